"""The small clean-ups that a person does without a word: like terms, equal factors, and arithmetic."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

from symbolic_it.core.terms import ONE, TWO, ZERO, Add, Div, E, Fn, Log, Mul, Num, Pow, Term
from symbolic_it.moves.keys import key, outline
from symbolic_it.moves.shape import (
    Factor,
    add,
    as_power,
    edit,
    factors,
    fraction,
    number,
    numeral,
    over,
    power,
    signed,
    summands,
    tidy,
    times,
    unsigned,
    without,
)

_MOST_CHOSEN_FROM = 100


def collected(term: Term) -> Term:
    """`term` with like summands added up, each where it first stood."""
    groups: dict[str, list[Term]] = {}
    for part in summands(term):
        groups.setdefault(outline(part).body, []).append(part)
    return add(group[0] if len(group) == 1 else added_up(group) for group in groups.values())


def added_up(group: Sequence[Term]) -> Term:
    bare = without(unsigned(group[0])[1], [i for i, f in enumerate(factors(group[0])) if isinstance(f.term, Num)])
    coefficient = Fraction(sum(outline(part).coefficient for part in group))
    return times(numeral(coefficient / (outline(bare).coefficient or 1)), bare)


def merged(term: Term) -> Term:
    """A product with the powers of each base gathered, so that equal factors cancel."""
    parts = factors(term)
    groups: dict[str, list[int]] = {}
    for place, factor in enumerate(parts):
        if not isinstance(factor.term, Num):
            groups.setdefault(key(as_power(factor.term)[0]), []).append(place)
    changes: dict[int, Term] = {}
    for places in (places for places in groups.values() if len(places) > 1):
        exponent = collected(add(signed(not parts[i].above, as_power(parts[i].term)[1]) for i in places))
        above = (number(exponent) or 0) >= 0
        kept = next((i for i in places if parts[i].above == above), places[0])
        changes |= dict.fromkeys(places, ONE)
        base = as_power(parts[kept].term)[0]
        changes[kept] = power(base, signed(not parts[kept].above, exponent), parts[kept].term)
    return edit(term, changes) if changes else term


def _has_numeral(term: Term) -> bool:
    return any(isinstance(part, Num) and part != ONE for part, _ in factors(term))


def settled(term: Term, *, collecting: bool = True) -> Term:
    """`term` with its arithmetic done, equal factors cancelled and, if `collecting`, like terms added up throughout."""
    if isinstance(term, Num) or not term.children:
        return term
    term = term.map(lambda child: settled(child, collecting=collecting) if isinstance(child, Term) else child)
    if isinstance(term, Div) and term.bottom == ZERO:
        return term
    if (value := number(term := tidy(term))) is not None:
        return numeral(value)
    match term:
        case Add() if collecting:
            return collected(term)
        case Mul(parts) if any(isinstance(part, Div) and isinstance(part.bottom, Num) for part in parts) and any(
            isinstance(part, Num) for part in parts
        ):
            return merged(fraction(factors(term)))
        case Mul(parts):
            return merged(times(*parts))
        case Div():
            return merged(term)
        case Pow(base, Num(2 | 3) as exponent) if unsigned(base)[0] or _has_numeral(base):
            negative, bare = unsigned(base)
            raised = [Factor(settled(power(part, exponent)), above) for part, above in factors(bare)]
            return signed(negative and exponent != TWO, fraction(raised))
        case Pow(base, exponent) if number(exponent) == -1 and base != E:
            return over(ONE, base)
        case Fn("binomial", (Num(top), Num(chosen))) if (
            top % 1 == chosen % 1 == 0 <= chosen <= top <= _MOST_CHOSEN_FROM
        ):
            return numeral(math.comb(int(top), int(chosen)))
        case Log(arg, base) if arg in (ONE, base):
            return ZERO if arg == ONE else ONE
        case Log(Pow(inner, exponent), base) if inner == base:
            return exponent
    return term
