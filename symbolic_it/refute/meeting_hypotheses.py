"""Turns the knobs of a model until it meets the hypotheses. Whatever is guessed here is then checked exactly."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import ForAll, Relation
from symbolic_it.core.terms import BASE, Covariance, Expectation, Integral, Mass, Prop, Size, Sum
from symbolic_it.refute import values
from symbolic_it.refute.errors import NoValue, Undefined, Unsure
from symbolic_it.refute.masses import cells_of, law_name, outcomes_of
from symbolic_it.refute.model import Knob, Model, fractions
from symbolic_it.refute.scope import Scope
from symbolic_it.refute.truth import instances
from symbolic_it.refute.values import HALF, ONE, Value, sign

_ROUNDS = 24
_REDRAWS = 10
_ELSEWHERE = fractions("0 1 2 3 5 10 -1 -2 1/2 1/10 9/10")
_OF_OUTCOMES = (Sum, Integral, Expectation, Covariance)
_NUMERIC = ("letter", "entry", "coefficient", "size", "shift", "width")


def _log(value: Value) -> Value:
    if sign(value) <= 0:
        raise Undefined
    return values.log(value)


# A residual is tried as an affine function of the knob, and of each of these functions of it.
_CHARTS: list[tuple[Callable[[Value], Value], Callable[[Value], Value]]] = [
    (lambda x: x, lambda y: y),
    (lambda x: values.whole_power(x, -1), lambda y: values.whole_power(y, -1)),
    (lambda x: x * x, lambda y: values.power(y, HALF)),
    (_log, values.exp),
    (values.exp, _log),
]


def _guesses(residual: Callable[[Value], Value], a: Value, b: Value) -> Iterator[Value]:
    """Possible roots, from the residual at `a` and `b`."""
    at_a, at_b = residual(a), residual(b)
    for chart, back in _CHARTS if sign(at_a - at_b) else ():
        with suppress(NoValue):
            yield back(chart(a) - at_a * (chart(b) - chart(a)) / (at_b - at_a))
    # The parabola through a third point, in steps of `b - a` from `a`.
    curvature = (residual(b * 2 - a) - at_b * 2 + at_a) * HALF
    slope = at_b - at_a - curvature
    if sign(curvature):
        width = values.power(slope * slope - curvature * at_a * 4, HALF)
        yield from (a + (b - a) * (side * width - slope) / (curvature * 2) for side in (1, -1))


class Solved(NamedTuple):
    equation: Relation
    scope: Scope
    pivot: Knob


class Solver:
    def __init__(self, model: Model, held: Sequence[Knob] = ()) -> None:
        """The knobs in `held` keep their values."""
        self.model, self._held = model, held
        self._solved: list[Solved] = []
        self._locked: set[Knob] = set()
        self._redraws = 0

    def settle(self, extra: Sequence[Prop] = ()) -> bool:
        """Whether the model now meets every hypothesis, and these further statements."""
        model = self.model
        try:
            for _ in range(_ROUNDS):
                model.budget.spend(2 + len(model.problem.nodes) // 12)
                known = len(model.indices)
                unmet = self._first_unmet([*model.problem.hypotheses, *extra])
                if unmet is None and len(model.indices) == known:
                    self._check_definitions()
                    return True
                if unmet is not None and not self._mend(*unmet):
                    break
        except NoValue:
            pass
        return False

    def _check_definitions(self) -> None:
        for body in self.model.problem.defined.values():
            with suppress(Unsure):
                Scope(self.model).finite(body)

    def _first_unmet(self, hypotheses: Sequence[Prop]) -> tuple[Prop, Scope] | None:
        for hypothesis in hypotheses:
            for prop, scope in instances(hypothesis, Scope(self.model)):
                with suppress(Undefined):
                    if scope.value(prop):
                        continue
                return prop, scope
        return None

    def _knobs_of(self, prop: Prop, scope: Scope) -> list[Knob]:
        self.model.forget()
        with suppress(Undefined):
            scope.value(prop)
        return [knob for knob in self.model.read if knob not in self._held]

    def _mend(self, prop: Prop, scope: Scope) -> bool:
        knobs, random = self._knobs_of(prop, scope), self.model.random
        while isinstance(prop, ForAll) and not scope.bound:
            # A function with a formula: the equation at one point may well settle it.
            scope = scope.bind(prop.vars, (HALF,))
            prop = prop.body
        solvable = isinstance(prop, Relation) and (
            prop.op == "=" or (prop.op in ("<=", ">=") and random.random() < 0.3)
        )
        if isinstance(prop, Relation) and solvable and self._solve(prop, scope, knobs):
            self._locked.update(knobs)
            return True
        of_laws = not any(knob.kind in ("letter", "entry", "coefficient") for knob in knobs)
        self._redraws += 6 if of_laws else 1 if isinstance(prop, Relation) and prop.op != "=" else 3
        free = [knob for knob in knobs if knob not in self._locked] or knobs
        if not free or self._redraws > _REDRAWS:
            return False
        for knob in random.sample(free, 1 + len(free) // 2):
            far = knob.kind in ("letter", "entry") and self._redraws > 2 and random.random() < 0.4
            self.model.turn(knob, random.choice(_ELSEWHERE) if far else self.model.draw(knob))
        return True

    def _solve(self, equation: Relation, scope: Scope, knobs: list[Knob]) -> bool:
        model = self.model
        if BASE in (equation.lhs, equation.rhs):
            other = equation.rhs if equation.lhs == BASE else equation.lhs
            if free_vars(other) or any(part == BASE for part in other.walk()) or sign(scope.finite(other) - ONE) <= 0:
                return False
            model.base = other
            return True
        kinds = ("letter", "entry", "coefficient", *(("size",) if equation.has(Size) else ()))
        numeric = [knob for knob in knobs if knob.kind in (_NUMERIC if equation.has(*_OF_OUTCOMES) else kinds)]
        model.random.shuffle(numeric)
        numeric.sort(key=lambda knob: (knob in self._locked, _NUMERIC.index(knob.kind) > 1))
        pivots = [solved.pivot for solved in self._solved]
        moves = [[knob] for knob in numeric if knob not in pivots][:4]
        if moves and moves[0][0].kind == "entry":
            # Scaling a whole family keeps its signs, which is how masses get normalised.
            family = [knob for knob in numeric if knob.owner == moves[0][0].owner]
            moves = [family, *moves] if len(family) > 1 and self._locked.isdisjoint(family) else moves
        open_letter = bool(moves) and moves[0][0].kind in ("letter", "entry") and moves[0][0] not in self._locked
        if not open_letter and self._pin(equation, scope):
            return True
        for move in moves:
            if self._root(equation, scope, move, len(self._solved)):
                self._solved.append(Solved(equation, scope, move[0]))
                return True
        return self._pin(equation, scope)

    def _root(self, equation: Relation, scope: Scope, move: list[Knob], earlier: int) -> bool:
        """Set the first knob of `move`, and the rest in proportion, so that the equation holds."""
        model, saved = self.model, dict(self.model.drawn)
        start = [model.drawn[knob] for knob in move]
        replayed = self._solved[:earlier] if move[0] in self._locked else []

        def residual(x: Value) -> Value:
            model.budget.spend(8)
            settings = [x] if len(move) == 1 else [value * x for value in start]
            if not all(model.turn(knob, values.simplest(value)) for knob, value in zip(move, settings, strict=True)):
                raise Undefined
            for number, solved in enumerate(replayed):
                if not solved.scope.value(solved.equation) and not self._root(*solved[:2], [solved.pivot], number):
                    raise Undefined
            return scope.finite(equation.lhs) - scope.finite(equation.rhs)

        with suppress(NoValue):
            first = start[0] if len(move) == 1 and sign(start[0]) else ONE
            second = first * 2 if move[0].kind == "size" or values.whole(first) is not None else first * HALF
            for root in _guesses(residual, first, second):
                with suppress(NoValue):
                    if not sign(residual(root)):
                        return True
        model.drawn = saved
        model.forget()
        return False

    def _pin(self, equation: Relation, scope: Scope) -> bool:
        """Dictate a mass that stands alone on one side."""
        for side, other in (equation.lhs, equation.rhs), (equation.rhs, equation.lhs):
            if not isinstance(side, Mass):
                continue
            events = [outcomes_of(event, scope) for event in (side.at, side.given)]
            at, given = (None if event is None else cells_of(event, scope) for event in events)
            if not at or given is None or (name := (law_name(side.law, scope), at, given)) in self.model.pins:
                continue
            mass = scope.finite(other)
            for column, place in at:
                mass = mass * scope.space(column.alphabet).width(place)
            if type(mass := values.simplest(mass)) is fmpq and 0 <= mass <= 1:
                self.model.pins[name] = mass
                self.model.forget()
                return True
        return False
