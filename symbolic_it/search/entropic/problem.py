"""The linear program behind a claim, in plain integers: is `target` a nonnegative sum of informations and rows?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

from symbolic_it.core.budget import Budget
from symbolic_it.core.linear_systems import cone
from symbolic_it.kernel.entropic_space import Rational, Vector, add_information

Information: TypeAlias = tuple[int, int, int]  # the masks of I(A; B | C), which is H(A | C) if B is A
Column: TypeAlias = Information | int  # something nonnegative: an information, or the number of a row
Weights: TypeAlias = dict[Column, Rational]


class Undecided(Exception):
    """The search stopped without an answer, for the reason in its message."""


def bits_of(mask: int) -> Iterator[int]:
    while mask:
        yield mask & -mask
        mask &= mask - 1


def support(vector: Vector) -> int:
    """The variables in `vector`."""
    mask = 0
    for key in vector:
        mask |= max(key, 0)
    return mask


def plus(vector: Vector, weight: Rational, other: Vector) -> Vector:
    total = dict(vector)
    for key, coefficient in other.items():
        total[key] = total.get(key, 0) + weight * coefficient
    return {key: coefficient for key, coefficient in total.items() if coefficient}


def submodular(first: int, second: int) -> Information:
    """The gap in `H(A) + H(B) >= H(A ∪ B) + H(A ∩ B)`."""
    return first & ~second, second & ~first, first & second


def monotone(larger: int, smaller: int) -> Information:
    return larger & ~smaller, larger & ~smaller, smaller


def as_information(vector: Vector) -> tuple[Rational, Information] | None:
    """`vector` as a multiple of one information, if it is one."""
    if not 0 < len(vector) <= 4 or min(vector) < 0:
        return None
    top, *inner = sorted(vector, reverse=True)
    if len(inner) < 2:
        weight, information = vector[top], monotone(top, inner[0] if inner else 0)
    else:
        weight, information = -vector[top], submodular(inner[0], inner[1])
    rest = dict(vector)
    add_information(rest, -weight, *information)
    return None if any(rest.values()) else (weight, information)


@dataclass(frozen=True)
class Problem:
    """The variables are the lowest `size` bits. Each row is nonnegative."""

    size: int
    target: Vector
    rows: Sequence[Vector] = ()
    continuous: int = 0
    summed: int = 0  # no set holds both summed variables and others

    def vector(self, column: Column) -> Vector:
        if isinstance(column, int):
            return self.rows[column]
        vector: Vector = {}
        add_information(vector, 1, *column)
        return {key: weight for key, weight in vector.items() if weight}

    def worlds(self) -> list[int]:
        return [mask for mask in (((1 << self.size) - 1) & ~self.summed, self.summed) if mask]

    def elemental(self) -> Iterator[Information]:
        """The inequalities of the full program, which imply all the others."""
        for world in self.worlds():
            bits = list(bits_of(world))
            yield from ((bit, bit, world & ~bit) for bit in bits if not bit & self.continuous)
            for count in range(len(bits) - 1):
                for given in combinations(bits, count):
                    yield from ((a, b, sum(given)) for a, b in combinations([x for x in bits if x not in given], 2))


def solve_exactly(problem: Problem, columns: Sequence[Column], budget: Budget) -> Weights | None:
    """Nonnegative weights on `columns` that make the target. None if there are none. Earlier columns are preferred."""
    weights = cone([problem.vector(column) for column in columns], problem.target, budget)
    return None if weights is None else {column: w for column, w in zip(columns, weights, strict=True) if w}


class Merging:
    """Variables that always occur together count as one, and those that never occur are dropped."""

    def __init__(self, vectors: Iterable[Vector]) -> None:
        keys = dict.fromkeys(key for vector in vectors for key in vector if key > 0)
        classes: list[int] = []
        seen = 0
        for key in keys:
            classes = [part for old in classes for part in (old & key, old & ~key) if part]
            classes += [key & ~seen] if key & ~seen else []
            seen |= key
        self.classes = sorted(classes)
        self._unchanged = all(mask == 1 << k for k, mask in enumerate(self.classes))

    def problem(self, problem: Problem) -> Problem:
        target, *rows = ({self._merged(key): w for key, w in v.items()} for v in (problem.target, *problem.rows))
        return Problem(len(self.classes), target, rows, self._merged(problem.continuous), self._merged(problem.summed))

    def original(self, weights: Weights) -> Weights:
        if self._unchanged:
            return weights
        return {
            c if isinstance(c, int) else (self._split(c[0]), self._split(c[1]), self._split(c[2])): weight
            for c, weight in weights.items()
        }

    def _merged(self, mask: int) -> int:
        if mask < 0:
            return mask
        if self._unchanged:
            return mask & ((1 << len(self.classes)) - 1)
        return sum(1 << k for k, members in enumerate(self.classes) if members & mask)

    def _split(self, mask: int) -> int:
        return sum(self.classes[bit.bit_length() - 1] for bit in bits_of(mask))
