"""Jensen's inequality: the mean of a convex or concave function against its value at the mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import MIRRORED, Op
from symbolic_it.core.terms import (
    ONE,
    TWO,
    Add,
    Div,
    E,
    Expectation,
    Fn,
    Integral,
    Log,
    Mass,
    Pow,
    Sum,
    Term,
    Var,
)
from symbolic_it.moves.keys import key
from symbolic_it.moves.logs import weighted_logs
from symbolic_it.moves.masses import total_mass
from symbolic_it.moves.move import Rewrite, bounding_move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.settle import merged, settled
from symbolic_it.moves.shape import (
    TOTALS,
    Factor,
    Total,
    add,
    factors,
    nest,
    number,
    over,
    signed,
    splice,
    summands,
    times,
    unsigned,
    without,
    wrap,
)
from symbolic_it.moves.sums import constant_sum, depends
from symbolic_it.render.latex import latex


def is_normalised(totals: list[Total], weight: Term, scope: Scope) -> bool:
    """Whether `weight` plainly adds up to 1."""
    if all(isinstance(total, Expectation) for total in totals):
        return weight == ONE
    if isinstance(weight, Add):
        return _is_mixture(totals, weight, scope)
    whole = wrap(totals, weight)
    values = [step.term for rule in (total_mass, constant_sum) for step in rule.rewrites(whole, scope)]
    stated = [key(fact.relation.lhs) for fact in scope.equations if fact.relation.rhs == ONE]
    masses = [part for part, above in factors(weight) if above and isinstance(part, Mass)]
    outcomes = [key(value) for mass in masses for _, value in mass.at]
    product = len(masses) == len(factors(weight)) and sorted(outcomes) == sorted(key(t.vars[0]) for t in totals)
    return product or ONE in map(settled, values) or key(whole) in stated


def _is_mixture(totals: list[Total], weight: Add, scope: Scope) -> bool:
    shares = []
    for part in weight.terms:
        moving = [place for place, (factor, _) in enumerate(factors(part)) if depends(factor, totals)]
        law = without(unsigned(part)[1], set(range(len(factors(part)))) - set(moving))
        if not moving or not is_normalised(totals, law, scope):
            return False
        shares.append(without(part, moving))
    return _add_up_to_one(shares, scope)


def _curved(term: Term) -> tuple[Term, Callable[[Term], Term], Op, str] | None:
    """`term` as a function of something, how the mean of its values compares with its value at the mean, and why."""
    match term:
        case Log(arg, base):
            return arg, lambda inner: Log(inner, base), "<=", "the log is concave"
        case Pow(base, exponent) if base == E or number(base) is not None:
            return exponent, lambda inner: replace(term, exponent=inner), ">=", "the exponential is convex"
        case Pow(base, exponent) if (value := number(exponent)) is not None:
            name = {Fraction(2): "square", Fraction(1, 2): "square root"}.get(value, "power")
            if 0 < value < 1:
                return base, lambda inner: replace(term, base=inner), "<=", f"the {name} is concave"
            return base, lambda inner: replace(term, base=inner), ">=", f"the {name} is convex"
        case Fn("abs", (arg,)):
            return arg, lambda inner: Fn("abs", (inner,)), ">=", "the absolute value is convex"
        case Div(top, bottom) if top == ONE:
            return bottom, lambda inner: Div(ONE, inner), ">=", "the reciprocal is convex"
    return None


def as_weighted(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each way to read `term` as a weight times one factor."""
    for place, (part, above) in enumerate(factors(term)):
        yield without(term, [place]), part if above else Div(ONE, part)


def _jensen_inward(term: Term, scope: Scope) -> Iterator[Rewrite]:
    """From the mean of a function to the function of the mean."""
    totals, body = nest(term)
    for weight, part in as_weighted(body) if totals else ():
        if (curve := _curved(part)) and depends(part, totals) and is_normalised(totals, weight, scope):
            inner, function, op, why = curve
            yield Rewrite(function(wrap(totals, times(weight, inner))), op, f"Jensen's inequality: {why}")
    terms = summands(term) if not term.has(*TOTALS) else []
    groups: dict[tuple[str, bool], dict[int, tuple[Term, Term]]] = {}
    for place, (negative, bare) in enumerate(map(unsigned, terms)) if len(terms) > 1 else ():
        for weight, part in as_weighted(bare):
            if curve := _curved(part):
                groups.setdefault((key(curve[1](TWO)), negative), {})[place] = (weight, part)
    for (_, negative), group in groups.items():
        if len(group) > 1 and _add_up_to_one([weight for weight, _ in group.values()], scope):
            curves = [(weight, curve) for weight, part in group.values() if (curve := _curved(part))]
            _, function, op, why = curves[0][1]
            mean = add(times(weight, curve[0]) for weight, curve in curves)
            result = splice(terms, list(group), signed(negative, function(mean)))
            yield Rewrite(result, MIRRORED[op] if negative else op, f"Jensen's inequality: {why}")


def _add_up_to_one(weights: list[Term], scope: Scope) -> bool:
    stated = [key(fact.relation.lhs) for fact in scope.equations if fact.relation.rhs == ONE]
    return settled(add(weights)) == ONE or key(add(weights)) in stated


def _laws_over(totals: list[Total], scope: Scope) -> Iterator[Mass]:
    """The masses of the claim that are laws of the outcomes that `totals` run over, in the same letters."""
    letters = {var.sort: var for total in totals for var in total.vars}
    for mass in dict.fromkeys(mass for end in scope.ends for mass in end.find(Mass)):
        values = {value: letters.get(value.sort) for _, value in mass.at if isinstance(value, Var)}
        if len(values) == len(letters) == len(totals) and set(values.values()) == set(letters.values()):
            yield substitute(mass, {value: letter for value, letter in values.items() if letter})


def _under_another_law(term: Term, scope: Scope) -> Iterator[Rewrite]:
    """`log sum g >= sum w log(g / w)`. Written as a mean of `g / w`, the sum would lose the terms where `w` is 0."""
    reason = "Jensen's inequality, for a mean under ${}$: the log is concave".format
    if isinstance(term, Log) and isinstance(term.arg, Sum | Integral):
        totals, body = nest(term.arg)
        for law in dict.fromkeys(_laws_over(totals, scope)):
            if law not in body.find(Mass):
                yield Rewrite(wrap(totals, times(law, Log(over(body, law), term.base))), ">=", reason(latex(law)))
    totals, body = nest(term)
    for weight, log in weighted_logs(body) if totals else ():
        divides = isinstance(weight, Mass) and Factor(weight, False) in factors(log.arg)
        if divides and is_normalised(totals, weight, scope):
            result = Log(wrap(totals, merged(times(weight, log.arg))), log.base)
            yield Rewrite(result, "<=", reason(latex(weight)))


@bounding_move("jensen", (*TOTALS, Add, Log, Pow, Fn, Div), "Jensen's inequality", cost=1.1, level=3)
def jensen(term: Term, scope: Scope) -> Iterator[Rewrite]:
    yield from _under_another_law(term, scope)
    yield from _jensen_inward(term, scope)
    if curve := _curved(term):
        mean, function, op, why = curve
        totals, body = nest(mean)
        weights = [(ONE, body), *((part, rest) for rest, part in as_weighted(body))] if totals else []
        if not any(is_normalised(totals, weight, scope) for weight, _ in weights):
            # A sum with no law for a factor becomes a mean by multiplying and dividing by one.
            weights = [(mass, merged(over(body, mass))) for mass in body.find(Mass)] if totals else []
        for weight, inner in weights:
            if is_normalised(totals, weight, scope):
                result = wrap(totals, times(weight, function(inner)))
                yield Rewrite(result, MIRRORED[op], f"Jensen's inequality: {why}")
