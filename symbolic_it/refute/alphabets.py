"""The sets that alphabets stand for in a model."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import TypeAlias

from flint import fmpq

from symbolic_it.core.claims import HasLaw
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.terms import Alphabet, Term
from symbolic_it.refute import values
from symbolic_it.refute.calculus import BY_VALUE
from symbolic_it.refute.errors import Undefined, Unsure
from symbolic_it.refute.infinities import INFINITE, compare, is_finite
from symbolic_it.refute.model import LARGEST_COUNT, Knob, Model
from symbolic_it.refute.values import HALF, ONE, Value

Evaluate: TypeAlias = Callable[[Term], Value]
_MOST_CELLS = 6


@dataclass
class Space:
    """Finitely many `points`; or `intervals`, of reals if `continuous` and else of integers from a finite `low`.

    An arbitrary density is constant on each interval, and then `points` are their midpoints. Without `points`, every
    law on the space is a named family.
    """

    points: list[Value]
    intervals: list[tuple[Value, Value]]
    continuous: bool = False

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {values.key(point): place for place, point in enumerate(self.points)}

    def width(self, place: int) -> Value:
        return self.intervals[place][1] - self.intervals[place][0] if self.continuous else ONE

    def locate(self, value: Value) -> int | None:
        """The place of the point or of the cell; None outside the space."""
        if not self.continuous:
            if type(value) is fmpq:
                return self._places.get(values.key(value))
            return next((place for place, point in enumerate(self.points) if not compare(value, point)), None)
        for place, (low, high) in enumerate(self.intervals):
            sides = compare(low, value), compare(value, high)
            if 0 in sides:
                raise Unsure  # densities are known only almost everywhere
            if sides == (-1, -1):
                return place
        return None

    def member(self, number: int) -> Value:
        if self.points:
            return self.points[number % len(self.points)]
        low, high = self.intervals[number % len(self.intervals)]
        step = fmpq(number % 5 + 1, 2)
        if not self.continuous:
            return low + number % 5
        if is_finite(low):
            return low + (high - low) * step / 3 if is_finite(high) else low + step
        return high - step if is_finite(high) else step - ONE


def space_of(alphabet: Alphabet, model: Model, evaluate: Evaluate) -> Space:
    space: Space | None = model.built.get(alphabet)
    if space is None:
        laws = [law for law in model.problem.families if law.variable.alphabet == alphabet]
        space = model.built[alphabet] = _of_families(alphabet, laws, evaluate) if laws else _drawn(alphabet, model)
    return space


def _drawn(alphabet: Alphabet, model: Model) -> Space:
    size = int(model[Knob("size", alphabet)].p)
    shift = model[Knob("shift", alphabet)]
    model.budget.spend(size // 4)
    if alphabet.continuous:
        edges = [shift]
        for place in range(min(size, _MOST_CELLS)):
            edges.append(edges[-1] + model[Knob("width", alphabet, (place,))])
        return Space([(low + high) * HALF for low, high in pairwise(edges)], list(pairwise(edges)), True)
    points = list(model.problem.named_outcomes.get(alphabet, ()))
    named, step = list(points), model[Knob("width", alphabet)]
    for number in count():
        if len(points) >= size:
            break
        if (point := shift + step * number) not in named:
            points.append(point)
    return Space(sorted(points), [])


def _of_families(alphabet: Alphabet, laws: list[HasLaw], evaluate: Evaluate) -> Space:
    if any(FAMILIES[law.family].continuous != alphabet.continuous for law in laws):
        raise Unsure
    supports = [FAMILIES[law.family].support(*law.parameters) for law in laws]
    ends = sorted(((evaluate(s.low), evaluate(s.high)) for s in supports), key=lambda pair: BY_VALUE(pair[0]))
    union = ends[:1]
    for low, high in ends[1:]:
        if compare(low if alphabet.continuous else low - ONE, union[-1][1]) <= 0:
            union[-1] = union[-1][0], max(union[-1][1], high, key=BY_VALUE)
        else:
            union.append((low, high))
    if alphabet.continuous:
        return Space([], union, True)
    if type(union[-1][1]) is float:
        if len(union) > 1:
            raise Unsure
        return Space([], [(fmpq(integer(union[0][0])), INFINITE)])
    if integer(union[-1][1]) - integer(union[0][0]) > LARGEST_COUNT:
        raise Unsure
    return Space([fmpq(k) for low, high in union for k in range(integer(low), integer(high) + 1)], [])


def integer(value: Value) -> int:
    """For a place where nothing but an integer makes sense."""
    if not is_finite(value) or (found := values.whole(value)) is None:
        raise Undefined
    return found
