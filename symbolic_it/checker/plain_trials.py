"""One small instance of a step as plain arithmetic, and whether it holds there. It is a sieve, and no evidence."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, islice

from symbolic_it.core import terms as t
from symbolic_it.core.errors import ReadError
from symbolic_it.decide.instances import Point, are_equal
from symbolic_it.meaning.skeleton.edits import Sides
from symbolic_it.meaning.skeleton.reader import Skeleton
from symbolic_it.meaning.skeleton.ways import Way
from symbolic_it.syntax.formula.tree import Syntax

_SEEDS = 10
_MOST_WAYS = 2  # at a time


@dataclass(frozen=True, eq=False)
class Trial:
    sides: Sides
    formulas: Mapping[Syntax, Syntax] = field(default_factory=dict)  # of the names that are written out
    given: Sides | None = None  # an equation that every point meets
    ways: frozenset[Way] = frozenset()
    size: int = 2

    @cached_property
    def skeleton(self) -> Skeleton:
        return Skeleton((*self.sides, *(self.given or ())), self.size, self.ways, self.formulas)

    @cached_property
    def terms(self) -> tuple[t.Term, ...]:
        """Of the sides, and then of what is given. Empty if one cannot be read."""
        return self.read((*self.sides, *(self.given or ())))

    def read(self, trees: tuple[Syntax, ...]) -> tuple[t.Term, ...]:
        with suppress(ReadError):
            return tuple(map(self.skeleton.read, trees))
        return ()

    def points(self) -> Iterator[Point]:
        """Those at which both sides have a value."""
        for seed in range(_SEEDS) if self.terms else ():
            point: Point | None = Point(self.size * _SEEDS + seed)
            point = point.meeting(*self.terms[2:]) if point and self.given else point
            if point is not None and all(math.isfinite(point.value(term)) for term in self.terms):
                yield point

    @cached_property
    def point(self) -> Point | None:
        return next(self.points(), None)

    def holds(self, sides: Sides | None = None) -> bool:
        """At one point. `sides` is an edit of the step."""
        terms = self.read(sides or self.sides)
        return bool(terms) and self.point is not None and are_equal(*map(self.point.value, terms))

    def values(self, sides: Sides, count: int) -> list[tuple[float, ...]]:
        """At the first few points."""
        terms = self.read(sides)
        return [tuple(map(point.value, terms)) for point in islice(self.points(), count)] if terms else []

    def depends_on(self, letters: Collection[t.Var]) -> bool:
        if not letters or self.point is None:
            return False
        moved = self.point.with_values({letter: 0.9 * self.point.value(letter) ** 1.1 for letter in letters})
        return not all(are_equal(self.point.value(term), moved.value(term)) for term in self.terms)

    @cached_property
    def smallest(self) -> Trial:
        """With sums of one term, if the step fails there too."""
        small = replace(self, size=1)
        return self if small.point is None or small.holds() else small

    def readings(self, allowed: Iterable[Way] = Way, most: int = _MOST_WAYS) -> Iterator[Trial]:
        """This one, and one for each other way in which it can be meant."""
        seen = {self.terms}
        yield self
        ways = [way for way in allowed if way in self.skeleton.open_ways]
        for chosen in (chosen for count in range(most) for chosen in combinations(ways, count + 1)):
            other = replace(self, ways=frozenset(chosen))
            if other.terms not in seen:
                seen.add(other.terms)
                yield other
