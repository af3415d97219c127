"""The space in which lines are linear in entropies and mutual informations. It is much faster than that of terms."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import product
from operator import or_
from typing import TypeAlias

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import FunctionOf, Independent, Markov, Op, Relation
from symbolic_it.core.terms import Block, Entropy, Information, Num, Prop, Size, Term
from symbolic_it.core.unfold import MEASURES
from symbolic_it.moves.independence import informations_stated_zero
from symbolic_it.moves.keys import key, outline
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.search import Why
from symbolic_it.moves.shannon import Measure, Variables, joint_entropies, variables_in
from symbolic_it.moves.shape import add, factors, numeral, summands, times, unsigned, without
from symbolic_it.moves.theorems import fano, uniform_bound
from symbolic_it.render.latex import latex

# Whole coefficients, in units of `1 / scale`. A term that is no measure has an empty `left`, and its number in `given`.
Linear: TypeAlias = tuple[tuple[Measure, int], ...]
_SAMPLES = 160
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
        return _Screen(self, self.variables.hypotheses)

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

    def vanishing(self) -> Iterator[Linear]:
        """What the hypotheses say to be 0, in joint entropies."""
        for hypothesis in self.variables.hypotheses:
            for groups in informations_stated_zero(hypothesis):
                yield self.in_joint_entropies(((Measure(*map(self.variables.bits, groups)), self.scale),))
        yield from (self.in_joint_entropies(row) for row, exact, _ in self._rows if exact)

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
                    if relation == "=" or self._screen.allows(slack, change, op):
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
        joint = self.in_joint_entropies(line)
        bits = self._bits
        labels = [*line, *[(measure.left, weight) for measure, weight in joint]]
        return reduce(or_, [bits.get(label) or bits.setdefault(label, 1 << len(bits)) for label in labels], 0)

    def in_joint_entropies(self, line: Linear) -> Linear:
        sums: dict[Measure, int] = {}
        for measure, weight in line:
            for sign, joint in joint_entropies(measure):
                sums[joint] = sums.get(joint, 0) + sign * weight
        return tuple([item for item in sums.items() if item[1]])

    def term(self, line: Linear) -> Term:
        others = list(self._others.values())
        lead = next((item for item in line if item[1] > 0), None)
        ordered = sorted(line, key=lambda item: item is not lead)
        return add(
            times(numeral(Fraction(weight, self.scale)), self.variables.term(part) if part.left else others[part.given])
            for part, weight in ordered
        )


class _Screen:
    """Sample laws that meet the hypotheses. A bound that overshoots the claim in one of them is no use.

    In each, the variables are linear functions of three fair bits. Their values are packed into one integer.
    """

    def __init__(self, space: EntropySpace, hypotheses: Sequence[Prop]) -> None:
        self.space = space
        variables = space.variables
        usable = variables.discrete and all(
            isinstance(h, Markov | Independent | FunctionOf) or _is_zero(h) for h in hypotheses
        )
        usable = usable and all(measure.left for measure, _ in space.start + space.end)
        zeros = [Measure(*map(variables.bits, groups)) for h in hypotheses for groups in informations_stated_zero(h)]
        rng = random.Random(0)
        laws = [
            tuple(tuple(rng.randrange(size) for _ in range(rng.choice((1, 1, 2)))) for _ in variables.names)
            for size in (2, 4, 4, 8) * (_SAMPLES // 2 if usable else 0)
        ]
        self.laws = [law for law in dict.fromkeys(laws) if not any(_size(law, zero) for zero in zeros)][:_SAMPLES]
        largest = max((abs(weight) for _, weight in space.start + space.end), default=1)
        self.width = largest.bit_length() + 14
        self.guard = sum(1 << (self.width * (lane + 1) - 1) for lane in range(len(self.laws)))
        self._packed: dict[Measure, int] = {}

    def _values(self, line: Sequence[tuple[Measure, int]]) -> int:
        total = 0
        for measure, weight in line:
            if (packed := self._packed.get(measure)) is None:
                if measure.right or measure.given:
                    packed = (
                        self._values([(joint, sign) for sign, joint in joint_entropies(measure)]) if measure.left else 0
                    )
                else:
                    packed = sum(_size(law, measure) << self.width * lane for lane, law in enumerate(self.laws))
                self._packed[measure] = packed
            total += weight * packed
        return total

    def slack(self, line: Linear, op: Op) -> int:
        """How far `line` may still go. Each lane has a guard bit, which stays set while it is not negative."""
        gap = self._values(self.space.end if op == self.space.op else self.space.start) - self._values(line)
        return self.guard + (gap if op == "<=" else -gap)

    def allows(self, slack: int, change: Sequence[tuple[Measure, int]], op: Op) -> bool:
        moved = self._values(change)
        return (slack - moved if op == "<=" else slack + moved) & self.guard == self.guard


def _is_zero(hypothesis: Prop) -> bool:
    return isinstance(hypothesis, Relation) and any(informations_stated_zero(hypothesis))


def _size(law: tuple[tuple[int, ...], ...], measure: Measure) -> int:
    """The value of `measure`, in bits."""
    total = 0
    for sign, joint in joint_entropies(measure):
        span = {0}
        for vector in (v for place, vectors in enumerate(law) if joint.left >> place & 1 for v in vectors):
            span |= {vector ^ other for other in span}
        total += sign * (len(span).bit_length() - 1)
    return total
