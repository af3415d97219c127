"""The lines that are linear in entropies and mutual informations. Searching them is much faster than searching terms.

A line keeps its measures as they are written. What it comes to, and what the hypotheses say, are the kernel's vectors.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import product
from operator import or_
from typing import TypeAlias

import numpy as np

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Op, Relation
from symbolic_it.core.terms import ZERO, Block, Entropy, Information, Num, Prop, Size, Term
from symbolic_it.core.unfold import MEASURES
from symbolic_it.kernel.entropic import Row, System
from symbolic_it.kernel.entropic_space import Frame
from symbolic_it.kernel.errors import Rejected
from symbolic_it.moves.keys import key, outline
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.search import Why
from symbolic_it.moves.shannon import Measure, Variables, as_vector, variables_in
from symbolic_it.moves.shape import add, factors, numeral, summands, times, unsigned, without
from symbolic_it.moves.theorems import fano, uniform_bound
from symbolic_it.render.latex import latex
from symbolic_it.search.entropic.problem import plus
from symbolic_it.search.entropic.screening import Table, meeting, on_matroids

# Whole coefficients, in units of `1 / scale`. A term that is no measure has an empty `left`, and its number in `given`.
Linear: TypeAlias = tuple[tuple[Measure, int], ...]
_MOST_SCREENED = 8  # variables
_MOST_VARIABLES = 24


def entropy_space(goal: Relation, scope: Scope) -> EntropySpace | None:
    """None unless the ends are linear in measures of one law, and in terms that hold no measure."""
    start, end = goal.lhs, goal.rhs
    measures = [part for side in (start, end) for part in side.walk() if isinstance(part, Entropy | Information)]
    if not measures or goal.has(Block):
        return None
    variables = Variables(measures[0], (start, end), scope.hypotheses)
    parts = [_scaled(part)[1] for side in (start, end) for part in summands(side)]
    linear = all(variables.measure(part) or not part.has(*MEASURES) for part in parts)
    return EntropySpace(variables, goal, scope) if linear and len(variables.names) <= _MOST_VARIABLES else None


def _scaled(term: Term) -> tuple[Fraction, Term]:
    bare = without(unsigned(term)[1], [i for i, (part, _) in enumerate(factors(term)) if isinstance(part, Num)])
    return Fraction(outline(term).coefficient) / (outline(bare).coefficient or 1), bare


def _plus(line: Linear, place: int, parts: Sequence[tuple[Measure, int]]) -> Linear:
    """`line` with `parts` added. New measures stand after `place`, and the others stay where they were."""
    sums = dict(line)
    new = []
    for measure, weight in parts:
        if measure in sums:
            sums[measure] += weight
        else:
            new.append((measure, weight))
    old = list(sums.items())
    return tuple([item for item in (*old[: place + 1], *new, *old[place + 1 :]) if item[1]])


class EntropySpace:
    weight = 0.42

    def __init__(self, variables: Variables, goal: Relation, scope: Scope) -> None:
        start, end = goal.lhs, goal.rhs
        self.variables, self.op = variables, goal.op
        self._others: dict[str, Term] = {}
        reasons = {
            fact.relation: Why("substitute", f"since ${latex(fact.relation)}$", f"since ${latex(fact.relation)}$")
            for fact in (*scope.equations, *scope.bounds)
            if not fact.variables
        }
        singles = [1 << place for place in range(len(variables.names))] if goal.has(Size) else []
        for of, given in product(singles, [0, *singles]):
            entropy = variables.term(Measure(of, 0, given))
            for theorem in (uniform_bound, fano):
                for step in theorem.rewrites(entropy, scope):
                    reasons[Relation(entropy, step.op, step.term)] = Why(
                        theorem.name, step.reason, step.undo, step.level
                    )
        sides = [start, end, *(side for relation in reasons for side in (relation.lhs, relation.rhs))]
        self.scale = math.lcm(*(_scaled(part)[0].denominator for side in sides for part in summands(side)))
        self.start, self.end = self.linear(start), self.linear(end)
        rows = [
            (self.linear(relation.lhs - relation.rhs), relation.op == "=", why) for relation, why in reasons.items()
        ]
        self._rows = [(row, exact, why) for row, exact, why in rows if len(row) > 1 or not exact]
        self._bits: dict[object, int] = {}

    @cached_property
    def _screen(self) -> _Screen:
        return _Screen(self)

    def linear(self, term: Term) -> Linear:
        line: Linear = ()
        for weight, bare in map(_scaled, summands(term)):
            if weight:
                line = _plus(
                    line, len(line), [(self.variables.measure(bare) or self._other(bare), int(weight * self.scale))]
                )
        return line

    def covers(self, facts: Sequence[Prop]) -> bool:
        """Whether `facts` speak of the claim's own variables alone, as those of the copy lemma do not."""
        return all(variable in self.variables.names for fact in facts for variable in variables_in(fact))

    @cached_property
    def rows(self) -> list[Row]:
        """The hypotheses as vectors. The kernel numbers variables as it meets them, so it meets them in our order."""
        variables = self.variables
        everything = Relation(variables.term(Measure(variables.all, 0, 0)), ">=", ZERO)
        try:
            return System(variables.hypotheses, everything, Frame()).rows
        except Rejected:
            return []

    def _other(self, term: Term) -> Measure:
        self._others.setdefault(key(term), term)
        return Measure(0, 0, list(self._others).index(key(term)))

    def steps(self, line: Linear, op: Op, budget: Budget) -> Iterator[tuple[Linear, Op, Why]]:
        slack = self._screen.slack(line, op)
        for place, (measure, weight) in enumerate(line):
            found = self.variables.replacements(measure) if measure.left else []
            one = self.scale if weight > 0 else -self.scale
            for share in (weight, one) if abs(weight) > self.scale else (weight,):
                budget.spend(len(found) * (2 + len(line) // 3))
                for relation, parts, (move, reason, level) in found:
                    if relation != "=" and (op == "=" or (relation == op) != (weight > 0)):
                        continue
                    change = [(measure, -share), *[(part, sign * share) for sign, part in parts]]
                    if relation == "=" or np.all(self._screen.rise(change, op) <= slack):
                        cost = 1 + level / 100 + 0.15 * (len(parts) > 1) + 0.3 * (not parts and op != self.op)
                        yield (
                            _plus(line, place, change),
                            "=" if relation == "=" else op,
                            Why(move, reason, reason, level, cost),
                        )
        yield from self._by_hypotheses(line, op)

    def _by_hypotheses(self, line: Linear, op: Op) -> Iterator[tuple[Linear, Op, Why]]:
        for row, exact, why in self._rows:
            for place, (measure, weight) in enumerate(line):
                if (own := dict(row).get(measure)) and all(other * weight % own == 0 for _, other in row):
                    # The row is at most 0, so taking it away raises the line.
                    sign: Op = "=" if exact else "<=" if weight * own > 0 else ">="
                    if sign in ("=", op):
                        change = [(part, -other * weight // own) for part, other in row]
                        yield _plus(line, place, change), sign, why

    def usual_step(self, line: Linear, budget: Budget) -> None:
        return None

    def overshoots(self, line: Linear, op: Op, budget: Budget) -> bool:
        return False  # `steps` leaves such lines out

    def key(self, line: Linear) -> frozenset[tuple[Measure, int]]:
        return frozenset(line)

    def value(self, line: Linear) -> None:
        return None

    def cost_of_algebra(self, one: Linear, other: Linear) -> float:
        return math.inf

    def features(self, line: Linear) -> int:
        """The terms, and the joint entropies that they come to."""
        bits = self._bits
        labels = [*line, *as_vector(line).items()]
        return reduce(or_, [bits.get(label) or bits.setdefault(label, 1 << len(bits)) for label in labels], 0)

    def in_joint_entropies(self, line: Linear) -> Linear:
        return tuple(
            (Measure(key, 0, 0) if key > 0 else Measure(0, 0, -1 - key), int(weight))
            for key, weight in as_vector(line).items()
        )

    def term(self, line: Linear) -> Term:
        others = list(self._others.values())
        lead = next((item for item in line if item[1] > 0), None)
        ordered = sorted(line, key=lambda item: item is not lead)
        return add(
            times(numeral(Fraction(weight, self.scale)), self.variables.term(part) if part.left else others[part.given])
            for part, weight in ordered
        )


class _Screen:
    """The simple matroids that meet the hypotheses. A bound that overshoots the claim on one of them is no use."""

    def __init__(self, space: EntropySpace) -> None:
        self.space, self.size = space, len(space.variables.names)
        self.usable = self.size <= _MOST_SCREENED and all(measure.left for measure, _ in space.start + space.end)
        rows = [row.vector for row in space.rows]
        rows += [plus({}, -1, row.vector) for row in space.rows if row.sign == "="]
        self.models = np.concatenate(meeting(rows, self.size)) if self.usable else None
        self._tables: dict[Measure, Table] = {}

    def _table(self, measure: Measure) -> Table:
        if measure not in self._tables:
            tables = on_matroids(as_vector([(measure, 1)]), self.size) or ()
            self._tables[measure] = np.concatenate(tables)[self.models]
        return self._tables[measure]

    def rise(self, change: Sequence[tuple[Measure, int]], op: Op) -> Table | int:
        """How far `change` goes in the direction of `op`, on each matroid."""
        sign = 1 if op == "<=" else -1
        return sum(sign * weight * self._table(measure) for measure, weight in change if self.usable and measure.left)

    def slack(self, line: Linear, op: Op) -> Table | int:
        """How far `line` may still go."""
        return self.rise(self.space.end if op == self.space.op else self.space.start, op) - self.rise(line, op)
