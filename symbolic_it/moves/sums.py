"""Moves on sums, integrals, expectations and products over an index."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from symbolic_it.core.binding import free_vars, rename_apart, substitute
from symbolic_it.core.claims import Relation
from symbolic_it.core.terms import (
    BASE,
    INFINITY,
    ONE,
    Add,
    Alphabet,
    Apply,
    Div,
    Expectation,
    Indicator,
    Integral,
    Interval,
    Log,
    Mass,
    Mul,
    Num,
    Points,
    Pow,
    Product,
    Range,
    Size,
    Sum,
    Term,
    Var,
)
from symbolic_it.moves.algebra import brackets, distributed, factored
from symbolic_it.moves.keys import key
from symbolic_it.moves.logs import weighted_logs
from symbolic_it.moves.move import Rewrite, move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.settle import collected, merged, settled
from symbolic_it.moves.shape import (
    TOTALS,
    Factor,
    Total,
    add,
    edit,
    factors,
    fraction,
    negate,
    nest,
    number,
    numeral,
    over,
    power,
    signed,
    splice,
    summands,
    tidy,
    times,
    unsigned,
    without,
    wrap,
)
from symbolic_it.render.latex import latex

_MOST_TERMS = 8
_NOUNS = {Sum: "sum", Integral: "integral", Expectation: "expectation"}


def depends(term: Term, totals: list[Total]) -> bool:
    return any(var in free_vars(term) for total in totals for var in total.vars)


@move("split sum", (*TOTALS, Product), "split the sums", "merge the sums")
def split_sum(term: Total | Product, scope: Scope) -> Iterator[Rewrite]:
    if isinstance(term, Product):
        if len(parts := factors(term.body)) > 1 and not unsigned(term.body)[0]:
            products = fraction(Factor(replace(term, body=part), above) for part, above in parts)
            yield Rewrite(products, reason="split the product", undo="merge the products")
        return
    totals, body = nest(term)
    noun = _NOUNS[type(term)]
    reasons = ("linearity of expectation", "") if noun == "expectation" else (f"split the {noun}", f"merge the {noun}s")
    for place in brackets(body):
        if depends(factors(body)[place].term, totals):
            yield Rewrite(add(wrap(totals, part) for part in distributed(body, place)), "=", *reasons)


def _pushed_in(term: Term) -> tuple[list[Total], Term] | None:
    """`term` as one nest of sums, with its other factors moved inside."""
    parts = factors(term)
    place = next((i for i, (part, above) in enumerate(parts) if above and isinstance(part, TOTALS)), None)
    if place is None:
        return None
    outside = without(term, [place])
    totals: list[Total] = []
    body = parts[place].term
    while isinstance(body, TOTALS):
        totals.append(rename_apart(body, free_vars(outside)))
        body = totals[-1].body
    return totals, times(outside, body)


@move("merge sums", (Add,), "merge the sums", "split the sum", cost=1.05)
def merge_sums(term: Add, scope: Scope) -> Iterator[Rewrite]:
    terms = summands(term)
    groups: dict[str, dict[int, tuple[list[Total], Term]]] = {}
    for place, part in enumerate(terms):
        if found := _pushed_in(part):
            groups.setdefault(key(wrap(found[0], ONE)), {})[place] = found
    for group in (group for group in groups.values() if len(group) > 1):
        for places in dict.fromkeys([tuple(group), *combinations(group, 2)]):
            totals = group[places[0]][0]
            if any(depends(terms[place], totals) for place in places):
                continue
            bodies = [
                substitute(body, dict(zip(_indices(others), _indices(totals), strict=True)))
                for others, body in (group[place] for place in places)
            ]
            noun = _NOUNS[type(totals[0])]
            result = splice(terms, places, wrap(totals, factored(bodies)))
            yield Rewrite(result, reason=f"merge the {noun}s", undo=f"split the {noun}")


@move("one log", (Add,), "write as the mean of one log", "split the log, and the sum", cost=1.2, bounds=True)
def one_log(term: Add, scope: Scope) -> Iterator[Rewrite]:
    """`sum p r - c sum p log(p/q)` is `c sum p log(q e^{r/c} / p)`, to which Jensen's inequality applies."""
    nests = [found for part in summands(term) if (found := _pushed_in(part))]
    if len(nests) < len(summands(term)) or len({key(wrap(totals, ONE)) for totals, _ in nests}) > 1:
        return
    totals = nests[0][0]
    bodies = [substitute(body, dict(zip(_indices(own), _indices(totals), strict=True))) for own, body in nests]
    logs = [pair for body in bodies for pair in weighted_logs(body)]
    if not 0 < len(logs) < len(bodies) or logs[0][1].base == BASE:  # the base of a plain log has no name to write
        return
    weight, base = unsigned(logs[0][0])[1], logs[0][1].base
    powers = [power(base, merged(over(body, weight))) for body in bodies if not body.has(Log)]
    if any(key(unsigned(other)[1]) != key(weight) for other, _ in logs) or any(part.has(Mass) for part in powers):
        return
    ratio = fraction([*(Factor(log.arg, not unsigned(other)[0]) for other, log in logs), *map(Factor, powers)])
    body = times(weight, Log(merged(fraction(factors(ratio))), base))
    cancels = not any(key(part) == key(other) for part in powers for other in body.find(Pow))
    undo = "add a mean, and take it away inside the log" if cancels else ""
    yield Rewrite(_separated(totals, body) or wrap(totals, body), undo=undo)


def _indices(totals: list[Total]) -> list[Var]:
    variables = [var for total in totals for var in total.vars]
    return sorted(variables, key=lambda var: var.sort.name if isinstance(var.sort, Alphabet) else "")


def _separated(totals: list[Total], body: Term) -> Term | None:
    """The sum of `body`, with the factors that do not depend on the indices outside it."""
    parts = factors(body)
    moving = [i for i, (part, _) in enumerate(parts) if depends(part, totals)]
    constant = [i for i, (part, _) in enumerate(parts) if i not in moving and part != ONE]
    if not moving or not constant:
        return None
    outside, inside = without(body, moving), wrap(totals, without(unsigned(body)[1], constant))
    return times(outside, inside)


@move("pull out", TOTALS, "take out the constant factor", "move the constant factor inside")
def pull_out(term: Total, scope: Scope) -> Iterator[Term | Rewrite]:
    totals, body = nest(term)
    if result := _separated(totals, body):
        yield result
    if len(totals) > 1 and _commute(totals):
        for inner in reversed(totals):
            if result := _separated([inner], body):
                name = ", ".join(var.name for var in inner.vars)
                outer = wrap([total for total in totals if total is not inner], result)
                yield Rewrite(outer, "=", f"take out what does not depend on ${name}$", "write as one double sum")


@move("push in", (Mul, Div), "move the constant factor inside", "take out the constant factor", cost=1.3)
def push_in(term: Term, scope: Scope) -> Iterator[Term]:
    if found := _pushed_in(term):
        yield wrap(*found)


def _commute(totals: list[Total]) -> bool:
    return not any(depends(replace(total, body=ONE), totals) for total in totals)


@move("swap sums", TOTALS, "swap the order of summation", cost=1.1)
def swap_sums(term: Total, scope: Scope) -> Iterator[Term]:
    if isinstance(inner := term.body, TOTALS) and _commute([term, inner]):
        yield wrap([inner, term], inner.body)


def _extent(term: Sum | Integral | Product) -> Term | None:
    """How many terms there are, or how long the interval is."""
    if getattr(term, "where", None) is not None:
        return None
    match term.domain:
        case Alphabet(continuous=False) as alphabet:
            return Size(alphabet)
        case Points(values):
            return numeral(len(values))
        case Range(low, high) | Interval(low, high) if not {INFINITY, negate(INFINITY)} & {low, high}:
            return collected(add([high, negate(low), *([ONE] if isinstance(term.domain, Range) else [])]))
    return None


@move("constant sum", (*TOTALS, Product), "all the terms are equal", cost=0.95)
def constant_sum(term: Total | Product, scope: Scope) -> Iterator[Term | Rewrite]:
    if not free_vars(term.body).isdisjoint(term.vars):
        return
    if isinstance(term, Expectation):
        yield Rewrite(term.body, reason="expectation of a constant")
    elif (extent := _extent(term)) is not None:
        if isinstance(term, Product):
            yield Rewrite(power(term.body, extent), reason="all the factors are equal")
        else:
            result = Mul((extent, term.body)) if isinstance(term.body, Div) else times(extent, term.body)
            yield Rewrite(result, reason="integral of a constant" if isinstance(term, Integral) else "")


@move("write out", (Sum, Product), "write out the terms", "write as a sum")
def write_out(term: Sum | Product, scope: Scope) -> Iterator[Term]:
    values: list[Term] = []
    match term.domain:
        case Points(listed):
            values = list(listed)
        case Range(Num(low), Num(high)) if high - low < _MOST_TERMS:
            values = [numeral(value) for value in range(int(low), int(high) + 1)]
    if values and term.where is None:
        parts = [settled(substitute(term.body, {term.vars[0]: value})) for value in values]
        yield add(parts) if isinstance(term, Sum) else times(*parts)


@move("leave support", (Sum, Integral), "cancel, and extend the sum beyond the support", cost=1.1, bounds=True)
def leave_support(term: Sum | Integral, scope: Scope) -> Iterator[Rewrite]:
    """A sum weighted by a mass runs over its support only, so cancelling that mass lets more terms in."""
    totals, body = nest(term)
    parts = factors(body)
    weights = [part for part, above in parts if above and isinstance(part, Mass) and Factor(part, False) in parts]
    if weights and (sign := scope.sign(result := merged(body))):
        reason = f"cancel ${latex(weights[0])}$, and include the outcomes where it is 0"
        yield Rewrite(wrap(totals, result), "<=" if sign > 0 else ">=", reason, "keep only the support")


@move("product of powers", (Product,), "a product of powers adds the exponents")
def product_of_powers(term: Product, scope: Scope) -> Iterator[Term]:
    if isinstance(body := term.body, Pow) and free_vars(body.base).isdisjoint(term.vars):
        yield replace(body, exponent=tidy(Sum(term.vars, term.domain, body.exponent, term.where)))


@move("last term", (Sum, Product), "split off the last term", "take the last term in", cost=1.2)
def last_term(term: Sum | Product, scope: Scope) -> Iterator[Term]:
    if isinstance(span := term.domain, Range) and span.high != INFINITY and term.where is None:
        shorter = Range(span.low, collected(span.high - 1))
        if not scope.ends or any(key(shorter) == key(other) for end in scope.ends for other in end.find(Range)):
            parts = [replace(term, domain=shorter), substitute(term.body, {term.vars[0]: span.high})]
            yield add(parts) if isinstance(term, Sum) else Mul(tuple(parts))


@move("one term", (Sum,), "keep one term; the others are nonnegative", cost=1.2, bounds=True)
def one_term(term: Sum, scope: Scope) -> Iterator[Rewrite]:
    (index,) = term.vars
    free = [var for end in scope.ends for var in end.find(Var) if var in free_vars(end)]
    indices = [arg for end in scope.ends for entry in end.find(Apply) for arg in entry.args]
    for var in dict.fromkeys(free) if scope.sign(term.body) > 0 else ():
        if var.sort == index.sort if isinstance(index.sort, Alphabet) else var in indices:
            yield Rewrite(substitute(term.body, {index: var}), ">=")


@move("sift", (Sum,), "only one term is not zero")
def sift(term: Sum, scope: Scope) -> Iterator[Term]:
    (index,) = term.vars
    for place, (part, _) in enumerate(factors(term.body)):
        match part:
            case Indicator(Relation(left, "=", right)) if index in (left, right):
                yield substitute(edit(term.body, {place: ONE}), {index: right if left == index else left})


@move("telescope", (Sum,), "the sum telescopes")
def telescope(term: Sum, scope: Scope) -> Iterator[Term]:
    (index,), parts = term.vars, summands(term.body)
    if len(parts) != 2 or not isinstance(term.domain, Range) or term.domain.high == INFINITY:
        return

    def at(part: Term, value: Term) -> Term:
        return settled(substitute(part, {index: value}))

    for later, earlier in (parts, parts[::-1]):
        if key(at(negate(earlier), index + 1)) == key(settled(later)):
            ends = [at(later, term.domain.high), at(earlier, term.domain.low)]
            yield add(ends if later is parts[0] else ends[::-1])


@move("geometric series", (Sum,), "geometric series")
def geometric_series(term: Sum, scope: Scope) -> Iterator[Term | Rewrite]:
    (index,), (negative, body) = term.vars, unsigned(term.body)
    parts = [factor for factor in factors(body) if factor.term != ONE]
    weighted = Factor(index) in parts
    match [part for part in parts if part != Factor(index)], term.domain:
        case [Factor(Pow(base, exponent), above)], Range(low, high) if index not in free_vars(base):
            inverse, bare = unsigned(exponent)
            ratio = fraction([Factor(base, above != inverse)])
            gap = add([ONE, negate(ratio)])
            if bare == index and not weighted:
                tail = [] if high == INFINITY else [negate(power(ratio, collected(high + 1)))]
                yield signed(negative, Div(add([power(ratio, low), *tail]), gap))
            elif bare == index and high == INFINITY and number(low) in (0, 1):
                result = signed(negative, Div(ratio, power(gap, numeral(2))))
                yield Rewrite(result, reason="derivative of the geometric series")
