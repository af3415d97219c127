"""A model gives every letter, entry, alphabet and law a value. It draws each one when first asked, and keeps it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, Literal, NamedTuple

from flint import fmpq

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Op
from symbolic_it.core.terms import TWO, Alphabet, Apply, Num, Sort, Term, Var
from symbolic_it.refute import values
from symbolic_it.refute.errors import Unsure
from symbolic_it.refute.problem import Problem
from symbolic_it.refute.values import ONE, ZERO, Real, Value

ACCEPTED_SIGNS: dict[Op, tuple[int, ...]] = {
    "=": (0,),
    "!=": (-1, 1),
    "<": (-1,),
    "<=": (-1, 0),
    ">": (1,),
    ">=": (0, 1),
}
LARGEST_COUNT = 5000


def fractions(text: str) -> tuple[Value, ...]:
    return tuple(values.rational(Fraction(word)) for word in text.split())


UNIT = fractions("1/2 1/4 3/4 1/3 2/3 1/5 2/5 4/5")
_COEFFICIENTS = fractions("1 -1 2 0 1/2 -1/2")
_WIDTHS = fractions("1 1/2 2 1/4")


class Knob(NamedTuple):
    """One drawn value. `owner` is a letter, the name of a family, an alphabet or a law."""

    kind: Literal["letter", "entry", "outcome", "coefficient", "size", "shift", "width", "weight", "choice"]
    owner: Any
    place: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Style:
    """What kind of model to draw."""

    reals: tuple[Value, ...] = UNIT
    counts: tuple[int, ...] = (2,)  # of sums' limits and of alphabets
    weights: tuple[int, ...] = (1, 2, 3)
    links: tuple[str, ...] = ("noisy",)  # how a random variable depends on earlier ones: see `refute.laws`
    twins: bool = False  # all laws draw the same weights
    wild: bool = False  # outcomes are not 0, 1, ..., and cells are not of width 1
    base: Term = TWO


class Model:
    def __init__(self, problem: Problem, style: Style, random: Random, budget: Budget) -> None:
        self.problem, self.style, self.random, self.budget = problem, style, random, budget
        self.base = style.base
        self.drawn: dict[Knob, Value] = {}
        self.pins: dict[tuple[Hashable, Any, Any], Value] = {}  # dictated masses, by law, event and condition
        self.indices: dict[Hashable, Value] = {1: ONE}  # every argument at which a table has been read
        self.read: dict[Knob, None] = {}
        self.built: dict[Hashable, Any] = {}  # alphabets, laws and formulas, which follow from the drawn values
        self._irrational: list[Hashable] = []

    def forget(self) -> None:
        """Call after changing a drawn value."""
        self.built, self.read = {}, {}

    def __getitem__(self, knob: Knob) -> Value:
        self.read[knob] = None
        value = self.drawn.get(knob)
        if value is None:
            value = self.drawn[knob] = self.draw(knob)
        return value

    def choose(self, owner: Hashable, place: tuple[Any, ...], count: int) -> int:
        return int(self[Knob("choice", owner, place)].p) % count

    def index(self, value: Value) -> Hashable:
        """The key of an argument of a table. Equal numbers get the same one."""
        if type(value) is not fmpq and type(value) is not Real:
            raise Unsure
        name = values.key(value)
        if name not in self.indices:
            irrational = not isinstance(name, int) and type(values.simplest(value)) is Real
            for other in self.indices if irrational else self._irrational:
                if not values.sign(value - self.indices[other]):
                    return other
            self.indices[name] = values.simplest(value)
            self._irrational += [name] if irrational else []
        return name

    def draw(self, knob: Knob) -> Value:
        pick, style = self.random.choice, self.style
        match knob.kind:
            case "letter" | "entry":
                return self._number(knob)
            case "size":
                return fmpq(pick(style.counts))
            case "weight":
                twin = Knob("weight", None, knob.place)
                if style.twins and twin in self.drawn:
                    return self.drawn[twin]
                return (
                    self.drawn.setdefault(twin, fmpq(pick(style.weights))) if style.twins else fmpq(pick(style.weights))
                )
            case "coefficient":
                return pick(_COEFFICIENTS)
            case "shift":
                return pick(_COEFFICIENTS) * 2 if style.wild else ZERO
            case "width":
                return pick(_WIDTHS) if style.wild else ONE
        return fmpq(self.random.randrange(60))

    def _bounds(self, knob: Knob) -> list[tuple[Op, Value]]:
        bounds = self.problem.bounds
        if knob.kind == "entry" and all(isinstance(index, int) for index in knob.place):
            entry = Apply(knob.owner, tuple(Num(Fraction(index)) for index in knob.place))
            return bounds.get(knob.owner, []) + bounds.get(entry, [])
        return bounds.get(knob.owner, [])

    def _number(self, knob: Knob) -> Value:
        bounds = self._bounds(knob) if self.problem.bounds else []
        sort = knob.owner.sort if knob.kind == "letter" else Sort.REAL
        pool = self.style.reals
        if sort is not Sort.REAL:
            small = range(1, min(max(self.style.counts), 4) + 1) if sort is Sort.INTEGER else ()
            signed = (
                [value for value in pool if type(value) is fmpq and value.q == 1 and abs(value) < 9]
                if sort is Sort.INTEGER
                else []
            )
            pool = (*map(fmpq, (*self.style.counts, *small)), *signed)
        for _ in range(4):
            value = self.random.choice(pool)
            if all(values.sign(value - limit) in ACCEPTED_SIGNS[op] for op, limit in bounds):
                return value
        value = value if type(value) is fmpq else ONE
        low = max((limit for op, limit in bounds if op in (">", ">=", "=")), default=None)
        high = min((limit for op, limit in bounds if op in ("<", "<=", "=")), default=None)
        if low is not None and high is not None:
            value = low + (high - low) * (abs(value) if 0 < abs(value) < 1 else self.random.choice(UNIT))
        elif low is not None or high is not None:
            value = low + abs(value) if high is None else high - abs(value)
        return value if sort is Sort.REAL else fmpq(max(value.ceil(), 1) if sort is Sort.COUNT else value.ceil())

    def turn(self, knob: Knob, value: Value) -> bool:
        """Set a knob, if it can take this value."""
        if not _admits(knob, value):
            return False
        self.drawn[knob] = value
        self.forget()
        return True


def is_integral(knob: Knob) -> bool:
    return knob.kind in ("size", "outcome", "choice") or (knob.kind == "letter" and knob.owner.sort is not Sort.REAL)


def _admits(knob: Knob, value: Value) -> bool:
    if type(value) is not fmpq:
        return type(value) is Real and knob.kind in ("letter", "entry") and not is_integral(knob)
    if is_integral(knob):
        from_one = knob.kind == "size" or (knob.kind == "letter" and knob.owner.sort is Sort.COUNT)
        return bool(value.q == 1 and (1 if from_one else -LARGEST_COUNT) <= value <= LARGEST_COUNT)
    return bool(value > 0 if knob.kind == "width" else value >= 0 if knob.kind == "weight" else True)


@lru_cache(maxsize=256)
def knob_of(var: Var) -> Knob:
    return Knob("outcome" if isinstance(var.sort, Alphabet) else "letter", var)
