"""The kinds of model that are tried, in order: the simplest first, then boundaries, large sizes and near misses."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from random import Random

from flint import fmpq

from symbolic_it.core.terms import TWO, E, Term, as_term
from symbolic_it.refute.model import LARGEST_COUNT, UNIT, Style, fractions
from symbolic_it.refute.problem import Problem
from symbolic_it.refute.values import HALF, ONE, ZERO, Value, exp

_POSITIVE = fractions("1 2 3 4 1/2 3/2 1/4 5")
_SIGNED = fractions("1 2 3 -1 -2 -3 1/2 -1/2 3/2 -1/4")
_EDGES = fractions("0 0 1 1 -1 2 1/2")
_EXTREME = fractions(
    "1/1000 1/1000000 999/1000 1/100 1/10 9/10 99/100 1 10 30 100 1000 1000000 -10 -100 -999/1000 1e-100 1e100"
)
_ANY_LINK = ("noisy", "noisy", "alone", "uniform", "copy", "sum", "function")

_FIRST = (
    Style(),
    Style(_POSITIVE, (3, 2), base=E),
    Style(_SIGNED, (2,), (0, 1, 2, 5), wild=True),
    Style((ONE,), links=("copy",), weights=(1,), twins=True),
    Style(_EDGES, (2, 3), (0, 1, 1, 2)),
    Style((HALF,), links=("parity",), base=as_term(10)),
    Style((ZERO,), weights=(0,)),
    Style(_POSITIVE, (1,)),
    Style((ONE,), (4,), links=("uniform",)),
    Style(UNIT, (3,), (1, 9, 30)),
    Style(_POSITIVE + UNIT, links=("alone",), twins=True),
)
TELLING = (  # a few that between them break most false claims, whether at ordinary values or only at a zero
    *_FIRST[:3],
    Style(_EDGES, (2,), (0, 1)),
    Style(UNIT, (3,), (0, 1, 9)),
    Style(_POSITIVE, (2,), (0, 1, 1, 2)),
    Style(UNIT, (3,), (0, 1, 1, 2)),
)
PLAINEST = (  # shared bits and their XORs
    Style((ONE,), links=("copy",), weights=(1,)),
    Style((ONE,), links=("parity",)),
    *[Style(_POSITIVE[:2], weights=(1,), links=("uniform", "copy", "function"))] * 3,
)


def _near(centre: Value, digits: int) -> tuple[Value, ...]:
    gap = fmpq(1, 10**digits)
    return centre, centre, centre + gap, centre - gap


def _large_counts(problem: Problem) -> list[int]:
    """Sizes just past the numbers in the claim, and past their powers of 2 and 3, for bounds on a log."""
    limits = sorted({int(abs(number).ceil()) for number in problem.numbers if 2 <= abs(number) < LARGEST_COUNT})[-3:]
    counts = {size + 1 for limit in limits for size in (limit, limit**2, 2 ** min(limit, 20), 3 ** min(limit, 20))}
    return sorted(size for size in counts | {5, 8, 16, 64} if size <= LARGEST_COUNT)


def _mixed(random: Random, pools: list[tuple[Value, ...]], weights: list[tuple[int, ...]], bases: list[Term]) -> Style:
    return Style(
        random.choice(pools),
        random.choice([(2,), (2,), (3,), (2, 3), (1, 2, 3, 4)]),
        random.choice(weights),
        random.choice([("noisy",), ("noisy",), _ANY_LINK, _ANY_LINK, ("uniform", "parity", "sum", "copy")]),
        twins=random.random() < 0.1,
        wild=random.random() < 0.4,
        base=random.choice(bases),
    )


def _marks(problem: Problem) -> list[Value]:
    """Numbers that the claim itself suggests."""
    return [value for number in problem.numbers for value in (number, number + 1, number * HALF, 1 / (number or ONE))]


def ordinary_styles(problem: Problem, random: Random) -> Iterator[Style]:
    """Endlessly many, with numbers that are easy to check by hand."""
    yield from _FIRST
    yield from (Style((number,)) for number in problem.numbers[:6] if number not in (ZERO, HALF, ONE))
    pools = [UNIT, _POSITIVE, _SIGNED, _EDGES, UNIT + _POSITIVE + _SIGNED, (*_marks(problem), ONE)]
    while True:
        yield _mixed(random, pools, [(1, 2, 3), (0, 1), (0, 1, 2, 5), (1, 9)], [TWO, TWO, TWO, E, as_term(10)])


def extreme_styles(problem: Problem, random: Random) -> Iterator[Style]:
    """Endlessly many, with numbers that are huge, tiny or nearly equal."""
    marks, bases = [*_marks(problem), HALF], [TWO, TWO, TWO, E, E, as_term(11) / 10, as_term(1000)]
    yield from (Style((value,), base=E) for value in (exp(ONE), exp(-ONE)))  # where bounds with logs are often attained
    for round_ in count():
        yield _mixed(random, [_EXTREME, _EXTREME + UNIT], [(1, 10, 100), (1, 1000, 10**6), (0, 1, 10**9)], bases)
        digits = (1, 2, 4, 7, 13)[round_ // 6 % 5]
        pool = _near([ZERO, HALF, ONE, random.choice(marks)][round_ % 4], digits)
        yield _mixed(random, [pool], [(10**digits, 10**digits + 1)], bases)


def large_styles(problem: Problem) -> Iterator[Style]:
    for size in _large_counts(problem):
        yield Style((ONE,), (size,), (1,), ("copy",))
        if size <= 64:
            yield Style(UNIT + _POSITIVE, (size,), (0, 1, 2, 9), _ANY_LINK)
