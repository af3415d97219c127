"""The standard inequalities, each as a move that replaces one side by the other."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import MIRRORED, Op
from symbolic_it.core.terms import (
    ONE,
    TWO,
    ZERO,
    Add,
    Const,
    CrossEntropy,
    Div,
    Divergence,
    E,
    Entropy,
    Expectation,
    Fn,
    Information,
    Integral,
    LawEntropy,
    Log,
    Mass,
    Mul,
    Num,
    Pow,
    RandomVariable,
    Size,
    Sum,
    Term,
)
from symbolic_it.moves.keys import key
from symbolic_it.moves.logs import weighted_logs
from symbolic_it.moves.masses import total_mass
from symbolic_it.moves.move import Rewrite, move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.settle import collected, merged, settled
from symbolic_it.moves.shape import (
    TOTALS,
    Factor,
    Total,
    add,
    as_power,
    factors,
    negate,
    nest,
    number,
    over,
    power,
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

M = TypeVar("M", Log, Pow)
_CONSTANT = {Num, Const, Div}
_bound = partial(move, bounds=True)


def _in_nats(term: Term, base: Term) -> Term:
    return term if base == E else times(term, Log(E, base))


@_bound("tangent bound", (Log,), r"tangent bound, $\ln t \le t - 1$", cost=1.2, level=1)
def tangent_bound(log: Log, scope: Scope) -> Iterator[Rewrite]:
    if not log.arg.kinds <= _CONSTANT:
        yield Rewrite(_in_nats(collected(log.arg - 1), log.base), "<=")


@_bound("lower tangent bound", (Log,), r"tangent bound, $\ln t \ge 1 - 1/t$", cost=1.3, level=1)
def lower_tangent_bound(log: Log, scope: Scope) -> Iterator[Rewrite]:
    if not log.arg.kinds <= _CONSTANT:
        yield Rewrite(_in_nats(1 - over(ONE, log.arg), log.base), ">=")


def _means(term: M, scope: Scope) -> list[M]:
    """The logs or exponentials of a mean that the claim mentions, at which a tangent to `term` may be drawn."""
    free = frozenset().union(*map(free_vars, scope.ends))
    means = [
        other
        for end in scope.ends
        for other in end.find(type(term))
        if other.base == term.base and free_vars(other) <= free and other.has(Add, Size, *TOTALS)
    ]
    return means if term not in means and not term.has(*TOTALS) and free_vars(term) else []


@_bound("tangent at", (Log, Pow), "the curve lies on one side of its tangent", cost=1.3, level=2)
def tangent_at(term: Log | Pow, scope: Scope) -> Iterator[Rewrite]:
    """This is how Jensen's inequality is proved."""
    if isinstance(term, Log):
        for log in _means(term, scope):
            tangent = add([log, _in_nats(over(term.arg, log.arg) - 1, term.base)])
            yield Rewrite(tangent, "<=", f"the log lies below its tangent at ${latex(log.arg)}$")
    elif term.base == E:
        for mean in _means(term, scope):
            tangent = times(mean, add([ONE, term.exponent, negate(mean.exponent)]))
            yield Rewrite(tangent, ">=", f"the exponential lies above its tangent at ${latex(mean.exponent)}$")


@_bound("weighted tangent bound", (Mul,), "tangent bound", cost=1.2, level=2)
def weighted_tangent_bound(term: Mul, scope: Scope) -> Iterator[Rewrite]:
    """The tangent bound times a weight that cancels, in which form it holds for zero masses too."""
    for weight, log in weighted_logs(term):
        for above in (True, False) if scope.sign(weight) > 0 else ():
            if Factor(weight, above) not in factors(log.arg):
                continue
            for mean in [*_means(log, scope), None]:
                ratio = over(log.arg, mean.arg) if mean else log.arg
                other = merged(over(weight, ratio) if above else times(weight, ratio))
                gap = _in_nats(weight - other if above else other - weight, log.base)
                reason = r"tangent bound, $u \ln(u/v) \ge u - v$" if above else r"tangent bound, $u \ln(v/u) \le v - u$"
                reason += f", after taking out ${latex(mean)}$" if mean else ""
                yield Rewrite(add([times(weight, mean or ZERO), gap]), ">=" if above else "<=", reason)


@_bound("exp bound", (Pow, Add), r"tangent bound, $e^t \ge 1 + t$", cost=1.2, level=2)
def exp_bound(term: Pow | Add, scope: Scope) -> Iterator[Rewrite]:
    if isinstance(term, Add):
        if ONE in term.terms and any(E in end.walk() for end in scope.ends or [E]):
            yield Rewrite(Pow(E, collected(term - 1)), "<=")
    elif term.base == E:
        yield Rewrite(collected(1 + term.exponent), ">=")


def is_normalised(totals: list[Total], weight: Term, scope: Scope) -> bool:
    """Whether `weight` plainly adds up to 1."""
    if all(isinstance(total, Expectation) for total in totals):
        return weight == ONE
    whole = wrap(totals, weight)
    values = [step.term for rule in (total_mass, constant_sum) for step in rule.rewrites(whole, scope)]
    stated = [key(fact.relation.lhs) for fact in scope.equations if fact.relation.rhs == ONE]
    masses = [part for part, above in factors(weight) if above and isinstance(part, Mass)]
    outcomes = [key(value) for mass in masses for _, value in mass.at]
    product = len(masses) == len(factors(weight)) and sorted(outcomes) == sorted(key(t.vars[0]) for t in totals)
    return product or ONE in map(settled, values) or key(whole) in stated


def _at_most_normalised(totals: list[Total], weight: Term, scope: Scope) -> bool:
    stated = [key(fact.relation.lhs) for fact in scope.bounds if fact.relation.rhs == ONE]
    return is_normalised(totals, weight, scope) or key(wrap(totals, weight)) in stated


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


def _weighted(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each way to read `term` as a weight times one factor."""
    for place, (part, above) in enumerate(factors(term)):
        yield without(term, [place]), part if above else Div(ONE, part)


def _jensen_inward(term: Term, scope: Scope) -> Iterator[Rewrite]:
    """From the mean of a function to the function of the mean."""
    totals, body = nest(term)
    for weight, part in _weighted(body) if totals else ():
        if (curve := _curved(part)) and depends(part, totals) and is_normalised(totals, weight, scope):
            inner, function, op, why = curve
            yield Rewrite(function(wrap(totals, times(weight, inner))), op, f"Jensen's inequality: {why}")
    terms = summands(term) if not term.has(*TOTALS) else []
    groups: dict[tuple[str, bool], dict[int, tuple[Term, Term]]] = {}
    for place, (negative, bare) in enumerate(map(unsigned, terms)) if len(terms) > 1 else ():
        for weight, part in _weighted(bare):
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


@_bound("jensen", (*TOTALS, Add, Log, Pow, Fn, Div), "Jensen's inequality", cost=1.1, level=3)
def jensen(term: Term, scope: Scope) -> Iterator[Rewrite]:
    yield from _jensen_inward(term, scope)
    if curve := _curved(term):
        mean, function, op, why = curve
        totals, body = nest(mean)
        weights = [(ONE, body), *((part, rest) for rest, part in _weighted(body))] if totals else []
        if not any(is_normalised(totals, weight, scope) for weight, _ in weights):
            # A sum with no law for a factor becomes a mean by multiplying and dividing by one.
            weights = [(mass, merged(over(body, mass))) for mass in body.find(Mass)] if totals else []
        for weight, inner in weights:
            if is_normalised(totals, weight, scope):
                result = wrap(totals, times(weight, function(inner)))
                yield Rewrite(result, MIRRORED[op], f"Jensen's inequality: {why}")


@_bound("gibbs", (Divergence, CrossEntropy, Sum, Integral), "Gibbs' inequality", cost=1.1, level=4)
def gibbs(term: Term, scope: Scope) -> Iterator[Rewrite]:
    if isinstance(term, Divergence):
        yield Rewrite(ZERO, ">=", "Gibbs' inequality: KL divergence is nonnegative")
    elif isinstance(term, CrossEntropy):
        yield Rewrite(LawEntropy(term.vars, term.p, term.base), ">=", level=5)
    totals, body = nest(term)
    for weight, log in weighted_logs(body) if totals else ():
        if not is_normalised(totals, weight, scope):
            continue
        if _at_most_normalised(totals, merged(over(weight, log.arg)), scope):
            yield Rewrite(ZERO, ">=")
        elif _at_most_normalised(totals, merged(times(weight, log.arg)), scope):
            yield Rewrite(ZERO, "<=")
        elif key(weight) != key(log.arg) and _at_most_normalised(totals, log.arg, scope):
            yield Rewrite(wrap(totals, times(weight, Log(weight, log.base))), "<=", level=5)


def _against(term: Term) -> Iterator[tuple[Term, Term, Term]]:
    """`term` as `a log(a/b)`: `a`, `b` and the base."""
    for weight, log in weighted_logs(term):
        if not unsigned(weight)[0] and isinstance(log.arg, Div):
            other = log.arg.bottom if key(weight) == key(log.arg.top) else merged(over(weight, log.arg))
            if len(factors(other)) <= len(factors(weight)) + len(factors(log.arg)) - 2:
                yield weight, other, log.base


@_bound("log-sum", (Sum, Integral, Add, Mul), "log-sum inequality", cost=1.15, level=5)
def log_sum(term: Term, scope: Scope) -> Iterator[Rewrite]:
    def joined(top: Term, bottom: Term, base: Term) -> Term:
        return Mul((top, Log(Div(top, bottom), base)))

    totals, body = nest(term)
    if totals:
        for top, bottom, base in _against(body):
            yield Rewrite(joined(wrap(totals, top), wrap(totals, bottom), base), ">=")
        return
    terms = summands(term)
    found = {place: parts for place, part in enumerate(terms) for parts in _against(part)}
    if len(found) > 1:
        tops, bottoms, bases = zip(*found.values(), strict=True)
        yield Rewrite(splice(terms, list(found), joined(add(tops), add(bottoms), bases[0])), ">=")
    for top, bottom, base in _against(term):
        if len(summands(top)) == len(summands(bottom)) > 1:
            pairs = zip(summands(top), summands(bottom), strict=True)
            yield Rewrite(add(times(a, Log(merged(over(a, b)), base)) for a, b in pairs), "<=")


@_bound("uniform bound", (Entropy,), "the uniform law has the most entropy", cost=1.1, level=6)
def uniform_bound(term: Entropy, scope: Scope) -> Iterator[Rewrite]:
    match term:
        case Entropy((RandomVariable(alphabet=alphabet),), ()) if not alphabet.continuous:
            yield Rewrite(Log(Size(alphabet), term.base), "<=")


@_bound("cauchy-schwarz", (Pow, Sum), "Cauchy-Schwarz inequality", cost=1.2, level=4)
def cauchy_schwarz(term: Pow | Sum, scope: Scope) -> Iterator[Rewrite]:
    match term:
        case Pow(base, Num(2)) if isinstance(base, TOTALS):
            totals, body = nest(base)
            for rest, part in _weighted(body):
                yield Rewrite(Mul(tuple(wrap(totals, power(side, TWO)) for side in (part, rest))), "<=")
        case Sum(body=Pow(base, Num(2))):
            for count in constant_sum.rewrites(replace(term, body=ONE), scope):
                yield Rewrite(Div(Pow(replace(term, body=base), TWO), count.term), ">=")


@_bound("am-gm", (Pow,), "the geometric mean is at most the arithmetic mean", cost=1.2, level=2)
def am_gm(term: Pow, scope: Scope) -> Iterator[Rewrite]:
    if number(term.exponent) == Fraction(1, 2) and isinstance(term.base, Mul) and len(term.base.factors) == 2:
        yield Rewrite(Div(Add(term.base.factors), TWO), "<=")


@_bound("probability bound", (Mass, Pow), "a probability is at most 1", cost=1.2)
def probability_bound(term: Mass | Pow, scope: Scope) -> Iterator[Rewrite]:
    mass, exponent = as_power(term)
    if isinstance(mass, Mass) and not any(variable.alphabet.continuous for variable, _ in mass.at):
        if term is mass:
            yield Rewrite(ONE, "<=")
        elif (number(exponent) or 0) > 1:
            yield Rewrite(mass, "<=")


@_bound("log sign", (Log,), "the sign of the logs", cost=2.5)
def log_sign(log: Log, scope: Scope) -> Iterator[Rewrite]:
    if not log.arg.kinds <= _CONSTANT and (sign := scope.sign(log)):
        side = "at least" if sign > 0 else "at most"
        yield Rewrite(ZERO, ">=" if sign > 0 else "<=", f"the log of a number that is {side} 1 is {side} 0")


@_bound("rounding bound", (Fn,), "rounding moves a number by less than 1", cost=1.1)
def rounding_bound(term: Fn, scope: Scope) -> Iterator[Rewrite]:
    if term.name == "ceil":
        yield Rewrite(term.args[0], ">=", "rounding up cannot lower a number")
        yield Rewrite(term.args[0] + 1, "<=", "rounding up adds less than 1")
    elif term.name == "floor":
        yield Rewrite(term.args[0], "<=", "rounding down cannot raise a number")
        yield Rewrite(term.args[0] - 1, ">=", "rounding down takes off less than 1")


def _why_signed(term: Term) -> str:
    squares = [part for part, _ in factors(nest(term)[1]) if isinstance(part, Pow) and part.exponent == TWO]
    return "a square is nonnegative" if squares else f"the term ${latex(term)}$ is nonnegative"


@_bound("drop term", (Add, Pow, Mul, Div, *TOTALS), "the terms dropped are nonnegative", cost=1.25)
def drop_term(term: Term, scope: Scope) -> Iterator[Rewrite]:
    terms = summands(term)
    if len(terms) == 1 and scope.ends and (ZERO not in scope.ends or term.has(Log)):
        return
    for place, part in enumerate(terms):
        # The sign of a measure or of a sum of logs is a theorem, with a move of its own.
        theorem = part.has(Entropy, Information, LawEntropy, CrossEntropy, Divergence) or (
            part.has(Log) and part.has(*TOTALS)
        )
        if not theorem and (sign := scope.sign(part)):
            reason = _why_signed(part if sign > 0 else negate(part))
            yield Rewrite(splice(terms, [place], ZERO), ">=" if sign > 0 else "<=", reason)
