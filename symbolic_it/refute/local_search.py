"""Small changes to a model: towards a failure of the goal, or, once it fails, towards simpler numbers."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Relation
from symbolic_it.core.terms import BASE, TWO, Prop
from symbolic_it.refute.laws import Joint
from symbolic_it.refute.model import Knob, Model, fractions, is_integral
from symbolic_it.refute.styles import PLAINEST
from symbolic_it.refute.trials import Outcome, Refutation, outcome_of
from symbolic_it.refute.values import HALF, ONE, ZERO, Value, ball

_SIMPLE = {
    "letter": fractions("1 2 1/2 -1 3 1/4"),
    "entry": fractions("1 2 1/2"),
    "weight": fractions("1 0 2"),
    "size": fractions("2 3 4"),
    "coefficient": fractions("0 1"),
    "shift": (ZERO,),
    "width": (ONE,),
}
_DESCENT_STEPS = 90


def _changed(model: Model, settings: Mapping[Knob, Value]) -> Model | None:
    other = copy.copy(model)
    other.drawn, other.pins = dict(model.drawn), {}
    other.forget()
    return other if all(other.turn(knob, value) for knob, value in settings.items()) else None


def _attempt(goal: Prop, model: Model, settings: Mapping[Knob, Value]) -> tuple[Model, Outcome] | None:
    other = _changed(model, settings)
    outcome = other and outcome_of(goal, other, list(settings))
    return (other, outcome) if other and outcome else None


def _height(value: Value) -> float:
    return float(abs(value.p) + value.q + (value < 0)) if type(value) is fmpq and value.height_bits() < 900 else 1e280


def _simpler(knob: Knob, value: Value) -> Iterator[Value]:
    if type(value) is not fmpq:
        return
    counts = knob.kind == "size" or (knob.kind == "letter" and is_integral(knob))
    choices = _SIMPLE["size"] if counts else _SIMPLE.get(knob.kind, ())
    yield from (choice for choice in choices if _height(choice) < _height(value) - (knob.kind in ("letter", "entry")))
    if not counts and _height(value) > 200:
        rounded = (fmpq((value * 10**digits).round(), 10**digits) for digits in (0, 1, 2, 3, 4, 6))
        yield from (choice for choice in rounded if _height(choice) < _height(value))


def _complexity(model: Model) -> float:
    """Roughly the length of the numbers that a reader will be shown."""
    shown = [model.drawn[knob] for knob in model.read if knob.kind in _SIMPLE and knob.kind != "weight"]
    shown += [mass for law in model.built.values() if isinstance(law, Joint) for mass in law.rows.values()]
    return math.fsum(math.log(_height(value)) for value in shown) + (BASE in model.built and model.base != TWO) / 2


def _rivals(best: Refutation) -> Iterator[tuple[Model, dict[Knob, Value]]]:
    """Models that may be plainer, each as settings to make in another. The caller updates `best` in between."""
    if BASE in best.model.built and best.model.base != TWO:
        in_bits = copy.copy(best.model)
        in_bits.base = TWO
        yield in_bits, {}
    if any(knob.kind == "weight" for knob in best.model.read):
        yield from ((Model(best.model.problem, style, best.model.random, best.model.budget), {}) for style in PLAINEST)
    for knob in sorted(best.model.read, key=lambda knob: not is_integral(knob)):
        start = best.model
        for value in _simpler(knob, start.drawn[knob]) if knob in start.read else ():
            if best.model is start:
                yield start, {knob: value}


def shrunk(goal: Prop, found: Refutation, budget: Budget) -> Refutation:
    """A counterexample with smaller sizes and plainer numbers, but no more degenerate than it was."""
    best = replace(found)
    best.model.budget = budget
    with suppress(OutOfWork):
        for start, settings in _rivals(best):
            attempt = _attempt(goal, start, settings)
            if attempt is None or attempt[1].holds or _complexity(attempt[0]) >= _complexity(best.model):
                continue
            if attempt[1].is_finite >= best.outcome.is_finite and attempt[1].tie <= best.outcome.tie:
                best.model, best.outcome = attempt
    return best


def absolute_slack(goal: Relation, outcome: Outcome) -> float:
    left, right = map(ball, outcome.sides)
    slack = float(right - left if goal.op in ("<", "<=") else left - right)
    return slack if slack > 1e-60 else math.inf  # a tie is where descent gets stuck


def relative_slack(goal: Relation, outcome: Outcome) -> float:
    scale = float(sum(abs(ball(side)) for side in outcome.sides))
    return absolute_slack(goal, outcome) / scale if 0 < scale < math.inf else math.inf


def descend(
    goal: Relation, model: Model, outcome: Outcome, slack: Callable[[Relation, Outcome], float]
) -> Refutation | None:
    """Local search: each knob moves by a step that grows while it helps, and turns and shrinks when it does not."""
    best, random = slack(goal, outcome), model.random
    steps: dict[Knob, Value] = {}
    for _ in range(_DESCENT_STEPS):
        knobs = [knob for knob in model.read if knob.kind in _SIMPLE and type(model.drawn[knob]) is fmpq]
        if not knobs:
            return None
        knob = random.choice(knobs)
        value = model.drawn[knob]
        step: Value = steps.setdefault(
            knob, ONE if is_integral(knob) else (value or ONE) * HALF * random.choice((1, -1))
        )
        settings = {knob: value + step}
        if (leap := random.random()) < 0.15:
            settings = {knob: value * random.choice((ZERO, fmpq(1, 10), fmpq(10)))}
        elif leap < 0.25:  # along a valley in which knobs are nearly equal
            settings = {other: model.drawn[other] + step for other in knobs if other.kind == knob.kind}
        too_large = any(is_integral(other) and new > 12 for other, new in settings.items())
        attempt = None if too_large else _attempt(goal, model, settings)
        if attempt and not attempt[1].holds:
            return Refutation(*attempt)
        if attempt and attempt[1].is_finite and (now := slack(goal, attempt[1])) < best:
            model, best, steps[knob] = attempt[0], now, step * 2
        elif leap >= 0.15:
            steps[knob] = -step if is_integral(knob) else -step * HALF
    return None
