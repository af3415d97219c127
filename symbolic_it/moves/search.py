"""A best-first search from both ends of a claim, over any space of lines."""

from __future__ import annotations

import heapq
import math
from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Generic, NamedTuple, Protocol, TypeVar

from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import MIRRORED, Op, Relation
from symbolic_it.core.terms import Term

S = TypeVar("S")
_ANCHORS = 40  # the lines of one side that the other side steers towards
_LONGEST_SPINE = 14  # in cost
_PATIENCE = 14  # rounds without a better chain, after which the best one stands
_IMPROVEMENT_WORK = 20_000
_REPEAT_DISCOUNT = 0.5  # two steps in a row for one reason become one line
_BACKWARD_COST = 0.04  # a step reads best in the direction in which it was made
_FURTHER_BOUND_COST = 0.5  # most proofs turn on one inequality
_WEAK_BOUNDS = ("bound", "drop term")  # they fit almost anywhere, and so start no spine
_ONE_TO_A_LINE = ("algebra", "differentiate", "lhopital")


class Why(NamedTuple):
    """`undo` is the reason for the step taken backwards. A `level` above 0 marks a theorem."""

    move: str
    reason: str
    undo: str
    level: int = 0
    cost: float = 1

    def continues(self, before: Why) -> bool:
        """Whether this step and the one `before` it may share a line."""
        return self.reason == before.reason and self.move not in _ONE_TO_A_LINE


ALGEBRA = Why("algebra", "", "")


class Link(NamedTuple):
    before: Term
    op: Op
    after: Term
    why: Why

    @property
    def relation(self) -> Relation:
        return Relation(self.before, self.op, self.after)


class Space(Protocol[S]):
    """Lines, and the steps between them."""

    weight: float  # the steps that one differing feature is expected to cost

    def steps(self, line: S, op: Op, budget: Budget) -> Iterable[tuple[S, Op, Why]]:
        """The next lines that are equal to `line` or stand in relation `op` to it."""

    def usual_step(self, line: S, budget: Budget) -> S | None:
        """The next line of one who expands and tidies without looking at the goal."""

    def overshoots(self, line: S, op: Op, budget: Budget) -> bool:
        """Whether `line`, which was reached by steps in direction `op`, is seen to have passed the other end."""

    def key(self, line: S) -> Hashable: ...

    def value(self, line: S) -> Hashable:
        """Lines with the same value differ by school algebra alone."""

    def cost_of_algebra(self, one: S, other: S) -> float: ...

    def features(self, line: S) -> int: ...

    def term(self, line: S) -> Term: ...


@dataclass(eq=False)
class _Entry(Generic[S]):
    line: S
    features: int
    cost: float = 0
    parent: _Entry[S] | None = None
    op: Op = "="
    why: Why = ALGEBRA
    remaining: float = math.inf
    expanded: bool = False
    bounded: bool = False  # an inequality lies between this line and its end
    on_spine: bool = False
    dead: bool | None = None  # it has passed the other end

    def lineage(self) -> Iterator[tuple[_Entry[S], _Entry[S]]]:
        entry = self
        while entry.parent is not None:
            yield entry.parent, entry
            entry = entry.parent


@dataclass
class _Side(Generic[S]):
    op: Op
    spines: deque[_Entry[S]] = field(default_factory=deque)
    entries: dict[Hashable, _Entry[S]] = field(default_factory=dict)
    by_value: dict[Hashable, _Entry[S]] = field(default_factory=dict)
    anchors: list[_Entry[S]] = field(default_factory=list)
    queue: list[tuple[float, int, _Entry[S]]] = field(default_factory=list)


class Search(Generic[S]):
    """The cheapest chain found from `start` to `end`, of steps below `ceiling` in level and not among `refused`.

    Each side grows towards the lines that the other has reached. Each also follows *spines* of usual steps, from its
    end and from each theorem that applies near it: along those the two sides of most claims meet sooner or later.
    """

    def __init__(self, space: Space[S], op: Op, ceiling: float, refused: set[frozenset[Term]]) -> None:
        self.space, self.ceiling, self.refused = space, ceiling, refused
        self.suspects = {term for pair in refused for term in pair}
        self.sides: tuple[_Side[S], _Side[S]] = (_Side(op), _Side(MIRRORED[op]))
        self.order = count()
        self.best = math.inf
        self.meeting: tuple[_Entry[S], _Entry[S], bool] | None = None

    def run(self, start: S, end: S, budget: Budget) -> list[Link] | None:
        for side, line in zip(self.sides, (start, end), strict=True):
            side.spines.append(_Entry(line, self.space.features(line)))
            self._enter(side, self.space.key(line), side.spines[0])
        with suppress(OutOfWork):
            while not self.meeting and self._round(budget):
                pass
            budget, idle = budget.part(_IMPROVEMENT_WORK), 0
            while self.meeting and idle <= min(_PATIENCE, 3 * (self.best - 1.5)):
                best = self.best
                if not self._round(budget):
                    break
                idle = idle + 1 if self.best == best else 0
        return self._links()

    def _round(self, budget: Budget) -> bool:
        """False once neither side can grow."""
        grown = [self._advance(side, budget) for side in self.sides]
        return any(grown)

    def _other(self, side: _Side[S]) -> _Side[S]:
        return self.sides[side is self.sides[0]]

    def _advance(self, side: _Side[S], budget: Budget) -> bool:
        while side.spines and self._is_dead(side, side.spines[0], budget):
            side.spines.popleft()
        if side.spines:
            tip = side.spines.popleft()
            self._expand(side, tip, budget)
            line = self.space.usual_step(tip.line, budget)
            following = None if line is None else side.entries.get(self.space.key(line))
            if following and not following.on_spine and following.cost < min(self.best, _LONGEST_SPINE):
                following.on_spine = True
                side.spines.appendleft(following)
        while side.queue:
            entry = heapq.heappop(side.queue)[2]
            useful = not entry.expanded and entry.cost + 1 - _REPEAT_DISCOUNT < self.best
            if useful and not self._is_dead(side, entry, budget):
                self._expand(side, entry, budget)
                return True
        return False

    def _is_dead(self, side: _Side[S], entry: _Entry[S], budget: Budget) -> bool:
        if entry.dead is None:
            entry.dead = entry.op != "=" and self.space.overshoots(entry.line, side.op, budget)
        return entry.dead

    def _expand(self, side: _Side[S], entry: _Entry[S], budget: Budget) -> None:
        if entry.expanded:
            return
        entry.expanded = True
        if len(side.anchors) < _ANCHORS:
            side.anchors.append(entry)
            self._steer(self._other(side), entry, budget)
        handicap = 0 if side is self.sides[0] else _BACKWARD_COST
        for line, op, why in self.space.steps(entry.line, side.op, budget):
            repeated = why.continues(entry.why) and not why.level
            cost = entry.cost + why.cost + handicap - (_REPEAT_DISCOUNT if repeated else 0)
            cost += _FURTHER_BOUND_COST if op != "=" and entry.bounded else 0
            key = self.space.key(line)
            known = side.entries.get(key)
            if why.level < self.ceiling and (known is None or cost < known.cost) and self._allowed(entry.line, line):
                if known is not None:
                    known.expanded = True
                new = _Entry(line, self.space.features(line), cost, entry, op, why, bounded=entry.bounded or op != "=")
                self._enter(side, key, new)
                if (
                    op != "="
                    and why.move not in _WEAK_BOUNDS
                    and not entry.bounded
                    and entry.cost < 2.5
                    and not self.meeting
                ):
                    side.spines.append(new)

    def _allowed(self, one: S, other: S) -> bool:
        if not self.refused or (term := self.space.term(one)) not in self.suspects:
            return True
        return frozenset([term, self.space.term(other)]) not in self.refused

    def _steer(self, side: _Side[S], anchor: _Entry[S], budget: Budget) -> None:
        budget.spend(len(side.entries) // 25)
        weight, features = self.space.weight, anchor.features
        for entry in side.entries.values():
            remaining = anchor.cost + weight * (entry.features ^ features).bit_count()
            if remaining < entry.remaining and not entry.expanded:
                entry.remaining = remaining
                heapq.heappush(side.queue, (entry.cost + remaining, next(self.order), entry))

    def _enter(self, side: _Side[S], key: Hashable, entry: _Entry[S]) -> None:
        other, weight, features = self._other(side), self.space.weight, entry.features
        side.entries[key] = entry
        distances = [anchor.cost + weight * (features ^ anchor.features).bit_count() for anchor in other.anchors]
        entry.remaining = min(distances, default=math.inf)
        heapq.heappush(side.queue, (entry.cost + entry.remaining, next(self.order), entry))
        if (twin := other.entries.get(key)) is not None:
            self._meet(side, entry, twin, bridged=False)
        if (value := self.space.value(entry.line)) is not None:
            if entry.cost < side.by_value.setdefault(value, entry).cost:
                side.by_value[value] = entry
            twin = other.by_value.get(value)
            if twin is not None and entry.cost + twin.cost > 0 and self._allowed(entry.line, twin.line):
                self._meet(side, entry, twin, bridged=True)

    def _meet(self, side: _Side[S], entry: _Entry[S], twin: _Entry[S], *, bridged: bool) -> None:
        cost = entry.cost + twin.cost + (self.space.cost_of_algebra(entry.line, twin.line) if bridged else 0)
        if cost < self.best - 1e-9:
            self.best = cost
            self.meeting = (entry, twin, bridged) if side is self.sides[0] else (twin, entry, bridged)

    def _links(self) -> list[Link] | None:
        if self.meeting is None:
            return None
        ahead, behind, bridged = self.meeting
        term = self.space.term
        links = [Link(term(old.line), new.op, term(new.line), new.why) for old, new in ahead.lineage()][::-1]
        if bridged:
            links.append(Link(term(ahead.line), "=", term(behind.line), ALGEBRA))
        for old, new in behind.lineage():
            why = new.why._replace(reason=new.why.undo, undo=new.why.reason)
            links.append(Link(term(new.line), MIRRORED[new.op], term(old.line), why))
        return links
