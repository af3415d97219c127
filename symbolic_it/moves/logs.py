"""The laws of logarithms."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from flint import fmpz

from symbolic_it.core.terms import ONE, ZERO, Add, Apply, Div, E, Fn, Log, Mass, Mul, Pow, Product, Sum, Term, Var
from symbolic_it.moves.keys import key, outline
from symbolic_it.moves.move import Rewrite, move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.shape import (
    Factor,
    add,
    edit,
    factors,
    fraction,
    negate,
    number,
    numeral,
    over,
    power,
    signed,
    splice,
    summands,
    times,
    unsigned,
    without,
)

_SMALL_PRIMES = (2, 3, 5, 7)
_LARGEST_FACTORED = 10**12


def weighted_logs(term: Term) -> Iterator[tuple[Term, Log]]:
    """Each way to read `term` as a weight times a log."""
    for place, (part, above) in enumerate(factors(term)):
        if above and isinstance(part, Log):
            yield without(term, [place]), part


def _logs_of(parts: Sequence[Factor], base: Term) -> Rewrite:
    kept = [part for part in parts if part.term != ONE]
    kind = "a product" if all(above for _, above in kept) else "a quotient" if len(kept) > 1 else "a reciprocal"
    result = add(signed(not above, Log(part, base)) for part, above in kept)
    return Rewrite(result, reason=f"log of {kind}", undo="merge the logs" if len(kept) > 1 else f"log of {kind}")


def _ratios_of_masses(parts: Sequence[Factor]) -> list[Factor]:
    """`p(x) p(y|x) / (q(x) q(y|x))` as the ratios `p(x)/q(x)` and `p(y|x)/q(y|x)`; nothing for other shapes."""
    groups: dict[object, list[Factor]] = {}
    for part in parts:
        event = (part.term.at, part.term.given) if isinstance(part.term, Mass) else None
        groups.setdefault(event, []).append(part)
    paired = None not in groups and all(len(group) == 2 for group in groups.values())
    return [Factor(fraction(group)) for group in groups.values()] if paired else []


@move("split log", (Log,), "split the logs", "merge the logs")
def split_log(log: Log, scope: Scope) -> Iterator[Rewrite]:
    arg = log.arg
    if (value := number(arg)) is not None and value.denominator == 1 and value > 0:
        for prime in (prime for prime in _SMALL_PRIMES if value % prime == 0 and value > prime):
            yield _logs_of([Factor(numeral(prime)), Factor(numeral(value / prime))], log.base)
    if not isinstance(arg, Mul | Div) or unsigned(arg)[0]:
        return
    parts = factors(arg)
    yield _logs_of(parts, log.base)
    if len(ratios := _ratios_of_masses(parts)) > 1:
        yield _logs_of(ratios, log.base)
    if len(parts) > 2:
        if isinstance(arg, Div):
            yield _logs_of([Factor(arg.top), Factor(arg.bottom, False)], log.base)
        for place, part in enumerate(parts):
            rest = Factor(without(arg, [place]))
            yield _logs_of([part, rest] if place == 0 else [rest, part], log.base)


@move("prime logs", (Log,), "split the logs into those of primes", cost=None)
def prime_logs(log: Log, scope: Scope) -> Iterator[Term]:
    if (value := number(log.arg)) is not None and value > 0 and max(value.as_integer_ratio()) < _LARGEST_FACTORED:
        sides = ((value.numerator, 1), (value.denominator, -1))
        counts = [(int(prime), sign * count) for side, sign in sides for prime, count in fmpz(side).factor()]
        yield add(times(numeral(count), Log(numeral(prime), log.base)) for prime, count in counts)


@move("merge logs", (Add,), "merge the logs", "split the log", cost=1.05)
def merge_logs(term: Add, scope: Scope) -> Iterator[Term]:
    terms = summands(term)
    groups: dict[tuple[str, Fraction, Term], dict[int, tuple[Term, Log]]] = {}
    for place, part in enumerate(terms):
        for weight, log in weighted_logs(part):
            label = (outline(weight).body, abs(Fraction(outline(weight).coefficient)), log.base)
            groups.setdefault(label, {})[place] = (weight, log)
    for group in (group for group in groups.values() if len(group) > 1):
        for places in dict.fromkeys([tuple(group), *combinations(group, 2)]):
            chosen = [group[place] for place in places]
            weight, first = next((pair for pair in chosen if not unsigned(pair[0])[0]), chosen[0])
            arg = fraction(Factor(log.arg, key(other) == key(weight)) for other, log in chosen)
            yield splice(terms, places, times(weight, Log(arg, first.base)))


@move("power rule", (Log,), "log of a power")
def power_rule(log: Log, scope: Scope) -> Iterator[Term]:
    if isinstance(log.arg, Pow) and log.arg.base != log.base:
        base, exponent = log.arg.base, log.arg.exponent
        if (number(exponent) or 1) % 2 == 0 and scope.sign(base) != 1:
            yield times(exponent, Log(Fn("abs", (base,)), log.base))
        yield times(exponent, Log(base, log.base))
    elif (value := number(log.arg)) is not None:
        for prime in _SMALL_PRIMES:
            if (count := _exponent(value, Fraction(prime))) and count > 1 and number(log.base) != prime:
                yield times(numeral(count), Log(numeral(prime), log.base))


@move("power into log", (Mul,), "log of a power", cost=None)
def power_into_log(term: Mul, scope: Scope) -> Iterator[Term]:
    negative, bare = unsigned(term)
    for weight, log in weighted_logs(bare):
        yield signed(negative, Log(power(log.arg, weight), log.base))


@move("flip log", (Log,), "log of a reciprocal", cost=1.2)
def flip_log(log: Log, scope: Scope) -> Iterator[Term]:
    yield negate(Log(over(ONE, log.arg), log.base))


@move("change of base", (Log,), "change of base", cost=1.1)
def change_of_base(log: Log, scope: Scope) -> Iterator[Term]:
    # The base of a plain log has no name to write, but 1 / log e is its natural log.
    for base in dict.fromkeys([*scope.bases, *([] if len(scope.bases) == 1 else [E])]):
        if base != log.base and log.arg != base and log.arg != log.base:
            if number(log.base) is not None or not log.base.has(type(E)):
                yield Div(Log(log.arg, base), Log(log.base, base))
            if base == E:
                yield times(Log(E, log.base), Log(log.arg, E))
            elif log.base == E:
                yield Div(Log(log.arg, base), Log(E, base))


@move("log of product", (Log,), "the log of a product is the sum of the logs")
def log_of_product(log: Log, scope: Scope) -> Iterator[Term]:
    if isinstance(product := log.arg, Product):
        yield Sum(product.vars, product.domain, Log(product.body, log.base), product.where)


@move("as log", (Var, Apply), "write as the log of a power", "log and exponential undo each other", cost=1.1)
def as_log(term: Var | Apply, scope: Scope) -> Iterator[Term]:
    """Only with a power that a hypothesis speaks of, as Kraft's inequality does."""
    for stated in (found for hypothesis in scope.hypotheses for found in hypothesis.find(Pow)):
        negative, exponent = unsigned(stated.exponent)
        if exponent == term and stated.base in scope.bases:
            yield signed(negative, Log(stated, stated.base))


def _exponent(value: Fraction, base: Fraction) -> int | None:
    if value <= 0 or base <= 0 or base == 1:
        return None
    count = round((math.log(value.numerator) - math.log(value.denominator)) / math.log(base))
    return count if base**count == value else None


@move("evaluate log", (Log, Pow), "evaluate the logs", "write as a log")
def evaluate_log(term: Log | Pow, scope: Scope) -> Iterator[Rewrite]:
    undoes = "log and exponential undo each other"
    if isinstance(term, Pow):
        for place, (part, above) in enumerate(factors(term.exponent)):
            if above and isinstance(part, Log) and part.base == term.base:
                yield Rewrite(power(part.arg, edit(term.exponent, {place: ONE})), reason=undoes)
        return
    value, base = number(term.arg), number(term.base)
    if value == 1:
        yield Rewrite(ZERO, reason="the log of 1 is 0")
    elif term.arg == term.base:
        yield Rewrite(ONE, reason="the log of the base is 1")
    elif isinstance(term.arg, Pow) and term.arg.base == term.base:
        yield Rewrite(term.arg.exponent, reason=undoes)
    elif value is not None and base is not None and (count := _exponent(value, base)) is not None:
        yield Rewrite(numeral(count))
