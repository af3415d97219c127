"""Moves of school algebra: brackets, like terms, fractions and powers."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from symbolic_it.core.terms import ONE, TWO, ZERO, Add, Div, E, Fn, Log, Mul, Neg, Num, Pow, Term
from symbolic_it.moves.keys import key, outline
from symbolic_it.moves.move import Rewrite, move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.settle import added_up, collected, merged
from symbolic_it.moves.shape import (
    TOTALS,
    Factor,
    add,
    as_power,
    edit,
    factors,
    fraction,
    negate,
    number,
    numeral,
    over,
    places_of,
    power,
    signed,
    splice,
    summands,
    times,
    unsigned,
    without,
)
from symbolic_it.render.latex import latex

HALF = Div(ONE, TWO)
_LONGEST_EXPANSION = 16
_MOST_TERMS_OF_A_SQUARE = 3


def distributed(term: Term, place: int) -> list[Term]:
    """The summands that the bracket at `place` among the factors of `term` opens into."""
    return [edit(term, {place: part}) for part in summands(factors(term)[place].term)]


def brackets(term: Term) -> list[int]:
    return [place for place, (part, above) in enumerate(factors(term)) if above and isinstance(part, Add)]


def expanded(term: Term) -> Term:
    """`term` with its brackets and small powers multiplied out, unless that would fill the page."""
    if isinstance(term, Add | Neg) and len(parts := summands(term)) > 1:
        return collected(add(map(expanded, parts)))
    for place, (part, above) in enumerate(factors(term)):
        base, exponent = as_power(part)
        if above and isinstance(base, Add) and (count := number(exponent)) in (1, 2, 3):
            rest = edit(term, {place: power(base, numeral((count or 1) - 1))})
            others = summands(expanded(rest))
            if len(others) * len(base.terms) <= _LONGEST_EXPANSION:
                pieces = [piece for summand in summands(base) for piece in summands(expanded(summand))]
                return collected(add(merged(times(piece, other)) for piece in pieces for other in others))
    return term


def factored(terms: Sequence[Term]) -> Term:
    """The sum of `terms`, with the factors that they all have outside a bracket."""
    shared = Counter(_labels(terms[0]))
    for term in terms[1:]:
        shared &= Counter(_labels(term))
    del shared[key(ONE), True]
    if not shared:
        return add(terms)
    negative = all(unsigned(term)[0] for term in terms)
    inner = add(signed(negative, without(term, places_of(shared.elements(), _labels(term)))) for term in terms)
    taken = places_of(shared.elements(), _labels(terms[0]))
    outer = without(unsigned(terms[0])[1], [i for i in range(len(factors(terms[0]))) if i not in taken])
    return signed(negative, times(outer, inner))


def _labels(term: Term) -> list[tuple[str, bool]]:
    return [(key(factor.term), factor.above) for factor in factors(term)]


def factor_places(part: Term, whole: Term) -> list[int]:
    """Where the factors of `part` stand among those of `whole`, if all do."""
    return places_of([label for label in _labels(part) if label != (key(ONE), True)], _labels(whole))


@move("multiply out", (Mul, Pow), "multiply out", "take out the common factor")
def multiply_out(term: Mul | Pow, scope: Scope) -> Iterator[Term | Rewrite]:
    if isinstance(term, Pow):
        square = number(term.exponent) == 2
        yield Rewrite(
            expanded(term), "=", *(("expand the square", "complete the square") if square else ("", "factorise"))
        )
        return
    opened = [add(distributed(term, place)) for place in brackets(term)]
    yield from opened
    if opened and key(whole := expanded(term)) not in map(key, opened):
        yield Rewrite(whole, reason="multiply out and collect", undo="factorise", surcharge=0.6)


@move("factor", (Add,), "take out the common factor", "multiply out", cost=1.1)
def factor(term: Add, scope: Scope) -> Iterator[Term | Rewrite]:
    terms = summands(term)
    holders: dict[tuple[str, bool], dict[int, None]] = {}
    for place, part in enumerate(terms):
        for label in _labels(part):
            holders.setdefault(label, {})[place] = None
    holders.pop((key(ONE), True), None)
    for places in sorted(dict.fromkeys(map(tuple, holders.values())), key=len, reverse=True):
        if len(places) > 1:
            yield splice(terms, places, factored([terms[place] for place in places]))
    for part in (part for part in terms if isinstance(part, Pow) and part.base == E and not term.has(Log)):
        inverse = power(E, negate(part.exponent), part)
        rest = add(merged(times(other, inverse)) for other in terms)
        yield Rewrite(Mul((part, rest)), reason=f"take out the factor ${latex(part)}$", undo="multiply out")


@move("collect", (Add, Mul, Div, Pow), "collect like terms", "split into parts")
def collect(term: Term, scope: Scope) -> Iterator[Term | Rewrite]:
    if (value := number(term)) is not None:
        if key(numeral(value)) != key(term):
            yield Rewrite(numeral(value), reason="arithmetic")
    elif isinstance(term, Add):
        before, result = summands(term), collected(term)
        after = summands(result)
        if len(after) < len(before) and (result == ZERO or all(part in before for part in after)):
            yield Rewrite(result, reason="opposite terms cancel", undo="add and subtract the same term")
        elif len(after) < len(before):
            yield result


@move("cancel", (Mul, Div), "cancel the common factor", "multiply and divide by the same factor")
def cancel(term: Term, scope: Scope) -> Iterator[Rewrite]:
    parts = factors(term)
    below = {key(as_power(f.term)[0]) for f in parts if not f.above and not isinstance(f.term, Num)}
    if shared := [f.term for f in parts if f.above and key(as_power(f.term)[0]) in below]:
        if len(shared) == 1 and Factor(shared[0], False) in parts:
            name = latex(shared[0])
            yield Rewrite(merged(term), reason=f"cancel ${name}$", undo=f"multiply and divide by ${name}$")
        else:
            yield Rewrite(merged(term))


@move("common denominator", (Add,), "put over a common denominator", "split the fraction", cost=1.1)
def common_denominator(term: Add, scope: Scope) -> Iterator[Term | Rewrite]:
    terms = summands(term)
    if any(merged(part) != part for part in terms):
        return
    highest: dict[str, tuple[Term, Fraction]] = {}
    for part in terms:
        for divisor in factors(merged(times(*(f.term for f in factors(part) if not f.above)))):
            base, exponent = as_power(divisor.term)
            count = number(exponent)
            if count is None:
                base, count = divisor.term, Fraction(1)
            if count > highest.get(key(base), (base, 0))[1]:
                highest[key(base)] = (base, count)
    bottom = times(*(power(base, numeral(count)) for base, count in highest.values()))
    if number(bottom) is None:
        top = add(
            merged(times(fraction(factors(part)), bottom, numeral(-1 if unsigned(part)[0] else 1))) for part in terms
        )
        short = expanded(top)
        if key(short) != key(top) and short != ZERO:
            undo = "add and subtract in the numerator, and split the fraction"
            surcharge = 0.15 * (len(summands(top)) + len(summands(short)) - 2)
            yield Rewrite(over(short, bottom), "=", "put over a common denominator, and collect", undo, 0, surcharge)
        yield over(top, bottom)


@move("split fraction", (Div,), "split the fraction", "put over a common denominator", cost=1.1)
def split_fraction(term: Div, scope: Scope) -> Iterator[Term | Rewrite]:
    for place in brackets(term):
        parts = distributed(term, place)
        cancelled = [merged(part) for part in parts]
        yield (
            add(parts)
            if cancelled == parts
            else Rewrite(
                add(cancelled), reason="divide term by term", undo="put over a common denominator", surcharge=0.2
            )
        )


@move("clear fractions", (Div,), "multiply top and bottom by the same factor", cost=1.1)
def clear_fractions(term: Div, scope: Scope) -> Iterator[Rewrite]:
    if not isinstance(term.bottom, Add) and not isinstance(term.top, Add):
        return
    inner = [factor for side in (term.bottom, term.top) for part in summands(side) for factor in factors(part)]
    for part, above in dict.fromkeys(inner):
        base, exponent = as_power(part)
        if (above and base != E) or any(merged(s) != s for s in summands(term.bottom)):
            continue
        multiplier = power(base, negate(exponent), part) if above else part
        top, bottom = (add(merged(times(s, multiplier)) for s in summands(side)) for side in (term.top, term.bottom))
        forward, back = ("divide", "multiply") if above and not unsigned(exponent)[0] else ("multiply", "divide")
        by = f"top and bottom by ${latex(part if forward == 'divide' else multiplier)}$"
        yield Rewrite(over(top, bottom), reason=f"{forward} {by}", undo=f"{back} {by}")


def _root(term: Term, roots: bool) -> Term | None:
    """The square root of a positive product; only with `roots` may it hold a root sign."""
    parts = []
    for part, above in factors(term):
        base, exponent = as_power(part)
        value, count = number(part), number(exponent)
        if value is not None and value > 0 and math.isqrt(value.numerator) ** 2 == value:
            parts.append(Factor(numeral(math.isqrt(value.numerator)), above))
        elif count is not None and count % 2 == 0:
            parts.append(Factor(power(base, numeral(count / 2)), above))
        elif roots and value is None:
            parts.append(Factor(Pow(part, HALF, "root"), above))
        else:
            return None
    return fraction(parts)


@move("complete square", (Add,), "complete the square", "expand the square", cost=1.3, bounds=True)
def complete_square(term: Add, scope: Scope) -> Iterator[Term]:
    terms = summands(term)
    if term.has(Log, *TOTALS):
        return
    roots = any(number(part.exponent) == Fraction(1, 2) for end in scope.ends for part in end.find(Pow))
    for i, j in permutations(range(len(terms)), 2) if len(terms) <= _MOST_TERMS_OF_A_SQUARE else ():
        scale = numeral(outline(terms[i]).coefficient or 1)
        first, second = (added_up([over(terms[place], scale)]) for place in (i, j))
        if number(first) is not None or (one := _root(first, roots)) is None:
            continue
        others = [added_up([merged(over(second, times(TWO, one)))])]
        if i < j and not unsigned(second)[0] and (root := _root(second, roots)):
            others = [negate(root), root]
        for other in others:
            if not any(key(part) == key(one) for part, _ in factors(other)):
                pieces = [first, times(TWO, one, other), _squared(other)]
                rest = collected(add([first, second, *(negate(merged(piece)) for piece in pieces)]))
                square = times(scale, Pow(add([one, other]), TWO))
                yield splice(terms, [i, j], add([square, *(times(scale, part) for part in summands(rest))]))


def _squared(term: Term) -> Term:
    return fraction(Factor(merged(Mul((part, part))), above) for part, above in factors(term))


@move("split power", (Pow,), "laws of exponents")
def split_power(term: Pow, scope: Scope) -> Iterator[Term | Rewrite]:
    base, exponent = term.base, term.exponent
    if isinstance(base, Pow):
        product = merged(times(base.exponent, exponent))
        if (number(base.exponent) or 1) % 2 == 0 and scope.sign(base.base) != 1:
            yield Rewrite(power(Fn("abs", (base.base,)), product), reason="an even power forgets the sign")
        yield Rewrite(power(base.base, product, base), reason="a power of a power")
    if len(parts := summands(exponent)) > 1 or unsigned(exponent)[0]:
        yield fraction(Factor(power(base, bare, term), not negative) for negative, bare in map(unsigned, parts))
    if isinstance(base, Mul | Div) and not unsigned(base)[0]:
        yield fraction(Factor(power(part, exponent, term), above) for part, above in factors(base))


@move("merge powers", (Mul, Div), "laws of exponents", cost=1.1)
def merge_powers(term: Term, scope: Scope) -> Iterator[Term | Rewrite]:
    parts = factors(term)
    if any(a.above == b.above or a.term != b.term for a, b in combinations(parts, 2)):
        yield merged(term)
    groups: dict[str, list[Factor]] = {}
    for part in parts:
        groups.setdefault(key(as_power(part.term)[1]), []).append(part)
    joined = groups.pop(key(ONE), [])
    if any(len(group) > 1 for group in groups.values()):
        for group in groups.values():
            base = fraction(Factor(as_power(part)[0], above) for part, above in group)
            first = group[0].term
            joined.append(Factor(power(base, as_power(first)[1], first)) if len(group) > 1 else group[0])
        yield Rewrite(
            signed(unsigned(term)[0], fraction(joined)), reason="group the equal powers", undo="laws of exponents"
        )
