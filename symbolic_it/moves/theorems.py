"""The named inequalities of information theory, as moves: Gibbs, log-sum, Kraft, Fano and Pinsker."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import Relation
from symbolic_it.core.terms import (
    ONE,
    TWO,
    ZERO,
    Add,
    Apply,
    CrossEntropy,
    Div,
    Divergence,
    Entropy,
    Expectation,
    Fn,
    Indicator,
    Integral,
    LawEntropy,
    Log,
    Mass,
    Mul,
    Neg,
    Num,
    Pow,
    RandomVariable,
    Size,
    Sum,
    Term,
    Var,
    Variable,
    total,
)
from symbolic_it.moves.algebra import factor_places
from symbolic_it.moves.bounds import in_nats
from symbolic_it.moves.jensen import is_normalised
from symbolic_it.moves.keys import key
from symbolic_it.moves.logs import weighted_logs
from symbolic_it.moves.move import Rewrite, bounding_move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.settle import merged, settled
from symbolic_it.moves.shape import (
    Total,
    add,
    factors,
    negate,
    nest,
    over,
    places_of,
    splice,
    summands,
    times,
    unsigned,
    without,
    wrap,
)
from symbolic_it.render.latex import latex

_HALF = Div(ONE, TWO)
_FANO_LEVEL = _PINSKER_LEVEL = 9


def _why_at_most_one(totals: list[Total], weight: Term, scope: Scope) -> str | None:
    """The reason for Gibbs' inequality against `weight`, if that plainly adds up to at most 1."""
    if is_normalised(totals, weight, scope):
        return "Gibbs' inequality"
    for fact in scope.bounds:
        if fact.relation.rhs == ONE and key(fact.relation.lhs) == key(wrap(totals, weight)):
            name = "Kraft's " if _code_lengths(fact.relation) else ""
            return f"Gibbs' inequality, with {name}${latex(fact.relation)}$"
    return None


@bounding_move("gibbs", (Divergence, CrossEntropy, Sum, Integral), "Gibbs' inequality", cost=1.1, level=4)
def gibbs(term: Term, scope: Scope) -> Iterator[Rewrite]:
    if isinstance(term, Divergence):
        yield Rewrite(ZERO, ">=", "Gibbs' inequality: KL divergence is nonnegative")
    elif isinstance(term, CrossEntropy):
        yield Rewrite(LawEntropy(term.vars, term.p, term.base), ">=", level=5)
    totals, body = nest(term)
    for weight, log in weighted_logs(body) if totals else ():
        if not is_normalised(totals, weight, scope):
            continue
        if reason := _why_at_most_one(totals, merged(over(weight, log.arg)), scope):
            yield Rewrite(ZERO, ">=", reason)
        elif reason := _why_at_most_one(totals, merged(times(weight, log.arg)), scope):
            yield Rewrite(ZERO, "<=", reason)
        elif key(weight) != key(log.arg) and (reason := _why_at_most_one(totals, log.arg, scope)):
            yield Rewrite(wrap(totals, times(weight, Log(weight, log.base))), "<=", reason, level=5)
        elif isinstance(weight, Mass) and isinstance(log.arg, Mass):
            yield from _against_a_rival(totals, weight, log.arg, log.base, scope)


def _against_a_rival(totals: list[Total], weight: Mass, mass: Mass, base: Term, scope: Scope) -> Iterator[Rewrite]:
    """The mean log of a marginal or a conditional is greatest for the true one."""
    if not set(mass.at + mass.given) <= set(weight.at + weight.given):
        return
    if mass.law != weight.law:
        given = ", ".join(latex(value) for pair in mass.given if pair in weight.at for value in pair[1:])
        result = wrap(totals, times(weight, Log(replace(mass, law=weight.law), base)))
        yield Rewrite(result, "<=", f"Gibbs' inequality, for each ${given}$" if given else "", level=5)
        return
    sizes = [Size(variable.alphabet) for variable, _ in mass.at if not variable.alphabet.continuous]
    if len(sizes) == len(mass.at) and all(_is_wanted(size, scope) for size in sizes):
        result = negate(wrap(totals, times(weight, Log(times(*sizes), base))))
        yield Rewrite(result, ">=", "Gibbs' inequality, against the uniform law", level=5)


def _is_wanted(part: Term, scope: Scope) -> bool:
    """Whether the claim mentions `part`. An author, who gives no last line, may want anything."""
    return not scope.ends or any(key(part) == key(other) for end in scope.ends for other in end.find(type(part)))


def _against(term: Term) -> Iterator[tuple[Term, Term, Term]]:
    """`term` as `a log(a/b)`: `a`, `b` and the base."""
    for weight, log in weighted_logs(term):
        if not unsigned(weight)[0] and isinstance(log.arg, Div):
            other = log.arg.bottom if key(weight) == key(log.arg.top) else merged(over(weight, log.arg))
            if len(factors(other)) <= len(factors(weight)) + len(factors(log.arg)) - 2:
                yield weight, other, log.base


@bounding_move("log-sum", (Sum, Integral, Add, Mul), "log-sum inequality", cost=1.15, level=5)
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


@bounding_move("uniform bound", (Entropy,), "the uniform law has the most entropy", cost=1.1, level=6)
def uniform_bound(term: Entropy, scope: Scope) -> Iterator[Rewrite]:
    match term:
        case Entropy((RandomVariable(alphabet=alphabet),), ()) if not alphabet.continuous:
            yield Rewrite(Log(Size(alphabet), term.base), "<=")


def _code_lengths(bound: Relation) -> tuple[Sum, Term, Term] | None:
    """If `bound` is Kraft's inequality: its sum, the number of code letters, and the length of a word."""
    match bound:
        case Relation(Sum(body=Pow(letters, Neg(Apply() as length))) as whole, _, Num(1)):
            return whole, letters, length
    return None


@bounding_move("kraft", (Sum,), "by Kraft's inequality, no code is shorter than the entropy", cost=1.1, level=6)
def kraft(term: Sum, scope: Scope) -> Iterator[Rewrite]:
    for whole, letters, length in filter(None, (_code_lengths(fact.relation) for fact in scope.bounds)):
        places = factor_places(substitute(length, {whole.vars[0]: term.vars[0]}), term.body)
        if (
            places
            and whole.domain == term.domain
            and is_normalised([term], weight := without(term.body, places), scope)
        ):
            yield Rewrite(negate(wrap([term], times(weight, Log(weight, letters)))), ">=")


def _errors(pair: set[Variable], scope: Scope) -> Iterator[Term]:
    """The names, or else the formulas, of the probability that the two variables differ."""

    def is_error(term: Term) -> bool:
        match term:
            case Expectation(_, Mass(_, at, ()), Indicator(Relation(Var(), "!=", Var()))):
                return {variable for variable, _ in at} == pair
        return False

    yield from (definition.head for definition in scope.definitions if is_error(definition.body))
    yield from (fact.relation.lhs for fact in scope.equations if is_error(fact.relation.rhs))
    yield from (part for end in scope.ends for part in end.find(Expectation) if is_error(part))


def binary_entropy(bias: Term, base: Term) -> Term:
    return add(negate(Mul((mass, Log(mass, base)))) for mass in (bias, 1 - bias))


def fano_forms(term: Term, scope: Scope) -> Iterator[tuple[Term, Term]]:
    """The probability of error, and the number of wrong guesses as the claim counts them."""
    match term:
        case Entropy((RandomVariable(alphabet=alphabet) as hidden,), (estimate,), ()) if not alphabet.continuous:
            size = Size(alphabet)
            wrong = size - 1 if _is_wanted(size - 1, scope) else size
            yield from ((error, wrong) for error in _errors({hidden, estimate}, scope))


@bounding_move("fano", (Entropy,), "Fano's inequality", cost=1.1, level=_FANO_LEVEL)
def fano(term: Entropy, scope: Scope) -> Iterator[Rewrite]:
    for error, wrong in fano_forms(term, scope):
        guessing = Mul((error, Log(wrong, term.base)))
        yield Rewrite(add([binary_entropy(error, term.base), guessing]), "<=")
        yield Rewrite(add([settled(Log(TWO, term.base)), guessing]), "<=", level=_FANO_LEVEL + 1)


@bounding_move("binary entropy bound", (Add,), "a binary entropy is at most one bit", cost=1.1, level=6)
def binary_entropy_bound(term: Add, scope: Scope) -> Iterator[Rewrite]:
    terms = summands(term)
    for log in term.find(Log):
        wanted = summands(binary_entropy(log.arg, log.base))
        if places := places_of(map(key, wanted), [key(part) for part in terms]):
            yield Rewrite(splice(terms, places, settled(Log(TWO, log.base))), "<=")


def l1_distance(term: Divergence) -> Term:
    return total(term.vars, Fn("abs", (term.p - term.q,)))


@bounding_move("pinsker", (Divergence,), "Pinsker's inequality", cost=1.1, level=_PINSKER_LEVEL)
def pinsker(term: Divergence, scope: Scope) -> Iterator[Rewrite]:
    for distance in (l1_distance(term), l1_distance(replace(term, p=term.q, q=term.p))):
        if _is_wanted(distance, scope):
            yield Rewrite(in_nats(times(_HALF, Pow(distance, TWO)), term.base), ">=")
            return
