"""Bounds in a real letter, by the sign of a derivative and by ball arithmetic."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import cast

from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import relation
from symbolic_it.hints.witnesses import leaves
from symbolic_it.kernel.algebra import cancel, divide, factor
from symbolic_it.kernel.certificates import EVIDENT, Enclosure, MeanValue, Proof, Split, by, scaled
from symbolic_it.kernel.context import Context, Index
from symbolic_it.kernel.derivatives import differentiate
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.facts import facts_about
from symbolic_it.kernel.polynomial import Atom, Kind, Poly, Value, atom
from symbolic_it.kernel.powers import exponential, logarithm, magnitude
from symbolic_it.kernel.signset import NONNEGATIVE, NONZERO, POSITIVE
from symbolic_it.search.goals import Goal, replaced
from symbolic_it.search.hopeless import looks_false

MAX_LETTERS = 3
MAX_ANCHORS = 6
SUM_DEPTH = 3  # differentiating through sums is dear, and seldom needed
FAR = (2, 16)  # where the tails of an unbounded letter may begin


def _letters(gap: Poly) -> list[Atom]:
    """Those first that stand in no product with a log: their derivative is simplest."""
    found = [leaf for leaf in leaves(gap) if isinstance(leaf.term, t.Var | t.Apply | t.Mass | t.Size)]

    def tangled(leaf: Atom) -> tuple[bool, int]:
        inside = any(leaf in leaves(base.inner) for base in gap.atoms)
        return not inside, sum(leaf in dict(m) and any(b.kind is not Kind.PLAIN for b, _ in m) for m in gap.terms)

    return sorted(found, key=tangled)[:MAX_LETTERS]


def _roots(context: Context, poly: Poly, letter: Atom) -> Iterator[Poly]:
    """Values of the letter at which a factor of `poly` is 0, where one step of algebra finds them."""
    for part, _ in factor(context, poly)[1]:
        holders = [base for base in part.atoms if letter in leaves(Poly.of(base))]
        if len(holders) > 1 and all(base.kind is Kind.LOG and set(part.powers_of(base)) == {0, 1} for base in holders):
            yield from _roots(context, exponential(context, part) - 1, letter) if len(part.terms) <= 4 else ()
        powers = part.powers_of(holders[0]) if len(holders) == 1 else {}
        if len(set(powers) - {0}) == 1 and context.sign(powers[k := max(powers, key=bool)]) <= NONZERO:
            base, value = holders[0], divide(context, -powers.get(0, Poly({})), powers[k])
            if k != 1 and not context.sign(value) <= POSITIVE:
                continue
            value = value if k == 1 else magnitude(context, value, 1 / Fraction(k))
            if base is letter:
                yield value
            elif base.kind is Kind.EXP and context.sign(value) <= POSITIVE:
                yield from _roots(context, base.inner - logarithm(context, value), letter)
            elif base.kind is Kind.LOG:
                yield from _roots(context, base.inner - exponential(context, value), letter)


def _tidied(context: Context, slope: Poly) -> Poly:
    """Differentiating `u ln u` leaves fractions that cancel."""
    rational = Poly({m: c for m, c in slope if not any(base.kind is Kind.LOG and base.free and k > 0 for base, k in m)})
    return slope - rational + cancel(context, rational)


def _bounds(context: Context, letter: Atom) -> list[Poly]:
    return [root for gap, _ in facts_about(context, letter) for root in _roots(context, gap, letter)]


class _Curve:
    """The gap as a function of one of its letters."""

    def __init__(self, goal: Goal, letter: Atom) -> None:
        self.goal, self.letter = goal, letter
        self.var = goal.context.avoiding(goal.gap.term).new_var(t.Sort.REAL)
        self.function = cast(t.Term, replaced(goal.gap.term, letter.term, self.var))
        self.derivative = differentiate(goal.context.blank, self.function, self.var)

    def at(self, term: t.Term, point: t.Term, context: Context) -> Poly:
        return context.normal(substitute(term, {self.var: Value(point)}))

    def anchors(self) -> list[Poly]:
        """Points from which to start: first those at which the gap is 0."""
        context, gap = self.goal.context, self.goal.gap
        slope = self.at(self.derivative, self.letter.term, context)
        others = [Poly.of(leaf) for leaf in leaves(gap) if leaf is not self.letter and leaf.term != t.BASE]
        usual = [Poly.number(value) for value in (0, 1, Fraction(1, 2))]
        special = [*_roots(context, slope, self.letter), *_bounds(context, self.letter)]
        ranked: list[tuple[bool, int, Poly]] = []
        for point in dict.fromkeys([*special, *others, *usual]):
            with suppress(Rejected):
                value = self.at(self.function, point.term, context)
                tight = context.is_zero(value)
                if context.is_finite(value) and (tight or point in special) and self.letter not in leaves(point):
                    ranked.append((not tight, len(ranked), point))
        return [point for *_, point in sorted(ranked)[:MAX_ANCHORS]]

    def away_from(self, point: Poly, context: Context, *, upwards: bool) -> Proof | None:
        """The gap is nonnegative at `point`, and grows from there to the letter."""
        if context.absurd:
            return EVIDENT
        here = self.letter.term
        low, high = (point.term, here) if upwards else (here, point.term)
        ends = t.Interval(context.normal(low).term, context.normal(high).term)
        between = context.avoiding(ends).binding(Index(self.var, ends))
        slope = _tidied(between, between.normal(self.derivative)) * (1 if upwards else -1)
        value = self.at(self.function, point.term, context)
        if looks_false(between, slope):
            return None
        strictly = self.goal.strict and not context.sign(value) <= POSITIVE
        start = self.goal.sub(value, context, strict=self.goal.strict and not strictly).reason()
        proof = start and self.goal.sub(slope, between, strict=strictly).reason()
        if not start or not proof:
            return None
        sign = t.as_term(1 if upwards else -1)
        change = MeanValue(self.var, self.function, low, high, upwards, strictly, by(scaled(sign, proof)))
        return by(scaled(sign, change), start)

    def around(self, point: Poly) -> Proof | None:
        context, distance = self.goal.context, Poly.of(self.letter) - point
        if looks_false(context, self.at(self.function, point.term, context)):
            return None
        sides = []
        for op in ("<", ">"):
            side = context.assuming([relation(distance.term, op, 0)])
            proof = self.away_from(point, side, upwards=op == ">")
            if proof is None and context.sign(distance) >= NONZERO:
                proof = self.goal.within(side, cost=2).proof()
            if proof is None:
                return None
            sides.append(proof)
        on_point = context.assuming([relation(distance.term, "=", 0)])
        middle = EVIDENT if on_point.absurd else self.goal.within(on_point).proof()
        return middle and Split(distance.term, sides[0], middle, sides[1])

    def from_both_ends(self) -> Proof | None:
        """For a gap that rises and then falls, it is enough to know on which slope the letter lies."""
        context, here = self.goal.context, Poly.of(self.letter)
        slope = self.at(self.derivative, here.term, context)
        proofs = []
        for op, upwards in (("<", False), ("=", True), (">", True)):
            case = context.assuming([relation(slope.term, op, 0)])  # type: ignore[arg-type]
            ends = [
                b for b in _bounds(context, self.letter) if context.sign((here - b) * (2 * upwards - 1)) <= NONNEGATIVE
            ]
            if not ends or (proof := self.away_from(ends[0], case, upwards=upwards)) is None:
                return None
            proofs.append(proof)
        return Split(slope.term, *proofs)


def by_derivatives(goal: Goal) -> Iterator[Proof]:
    if not goal.context.is_finite(goal.gap):
        return
    curves = []
    summed = [leaf.term for leaf in leaves(goal.gap) if leaf.kind is Kind.SUM and goal.depth < SUM_DEPTH]
    for letter in (letter for letter in _letters(goal.gap) if not any(letter.term in term.walk() for term in summed)):
        with suppress(Rejected):
            curves.append(curve := _Curve(goal, letter))
            for point in curve.anchors():
                with suppress(Rejected):
                    if proof := curve.around(point):
                        yield proof
    for curve in curves[:1]:
        if proof := curve.from_both_ends():
            yield proof


def critical_points(goal: Goal, var: t.Var) -> list[Poly]:
    """Where the gap, as a function of `var`, may be least or greatest."""
    curve = _Curve(goal, atom(var))
    slope = _tidied(goal.context, curve.at(curve.derivative, var, goal.context))
    return list(dict.fromkeys([*_roots(goal.context, slope, curve.letter), *_bounds(goal.context, curve.letter)]))


def by_enclosure(goal: Goal) -> Iterator[Proof]:
    context, letters, box = goal.context, leaves(goal.gap), []
    if not 0 < len(letters) <= 2:
        return
    for letter in letters:
        if not isinstance(letter.term, t.Var):
            return
        here = Poly.of(letter)
        numbers = [Fraction(b.constant) for b in _bounds(context, letter) if b.constant is not None]
        lows = [number for number in numbers if context.sign(here - number) <= NONNEGATIVE]
        highs = [number for number in numbers if context.sign(-here + number) <= NONNEGATIVE]
        if not lows or not highs:
            yield from _with_tail(goal, here, 1 if lows else -1) if len(letters) == 1 else ()
            return
        box.append((letter.term, max(lows), min(highs)))
    yield by(Enclosure(goal.gap.term, tuple(box)))


def _with_tail(goal: Goal, letter: Poly, direction: int) -> Iterator[Proof]:
    for far in FAR:
        beyond = (letter * direction - far).term
        tail = goal.within(goal.context.assuming([relation(beyond, ">=", 0)]), cost=2).proof()
        if tail and (middle := goal.within(goal.context.assuming([relation(beyond, "<", 0)])).proof()):
            yield Split(beyond, middle, tail, tail)
