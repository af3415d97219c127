"""Counterexamples with small rational matrices, which are neither square nor symmetric unless they have to be."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from flint import arb, arb_mat, fmpq_mat

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.node import Node
from symbolic_it.core.precision import precision
from symbolic_it.core.results import Assignment, Counterexample
from symbolic_it.refute.matrix_values import BITS, Key, Point, Undefined, Unevaluable, Value, ball, sign, table
from symbolic_it.render.latex import latex

_REDRAWS = 25
_OF_NUMBERS = ("any", "positive", "share", "bit")
_OF_VECTORS = ("any", "positive", "shares", "orthogonal")
_OF_MATRICES = ("any", "definite", "symmetric", "orthogonal")


@dataclass
class Model:
    """Values are drawn as they are asked for. A name's style changes when its values fail a hypothesis."""

    chance: random.Random
    sizes: Sequence[int]
    masses: Sequence[Fraction] = (Fraction(1, 2), Fraction(1, 2))
    base: int | None = None  # None for e
    solved: dict[t.Term, t.Term] = field(default_factory=dict)  # symbols that an equation gives in terms of others
    styles: dict[str, int] = field(default_factory=dict)
    values: dict[Key, Value] = field(default_factory=dict)
    symbols: dict[Key, t.Term] = field(default_factory=dict)

    def value(self, symbol: t.Term, key: Key, shape: tuple[int, int] | None) -> Value:
        if key not in self.values:
            self.symbols[key] = symbol
            self.values[key] = self._drawn(symbol, self.styles.get(key[0], 0), shape)
        found = self.values[key]
        if shape is not None and (found.nrows(), found.ncols()) != shape:
            raise Unevaluable  # its lengths were drawn again, or it has two
        return found

    def redraw(self, part: Node, least: int = 0) -> None:
        named = (x for x in part.walk() if isinstance(x, t.Var | t.Apply | m.MatrixSymbol))
        names = list(dict.fromkeys(x.name for x in named if getattr(x, "sort", None) is not t.Sort.COUNT))
        if not names or (part.has(t.Var) and not part.has(*m.KINDS)):
            names += [var.name for var in part.find(t.Var) if var.sort is t.Sort.COUNT]
        for name in self.chance.sample(names, min(len(names), self.chance.choice((1, 2)))):
            self.styles[name] = least or self.chance.choice((0, 1, 1, 2, 3))
            is_size = any(x.name == name and x.sort is t.Sort.COUNT for x in part.find(t.Var))
            self.values = {key: value for key, value in self.values.items() if key[0] != name and not is_size}
        self.values = {key: value for key, value in self.values.items() if self.symbols[key] not in self.solved}

    def _drawn(self, symbol: t.Term, style: int, shape: tuple[int, int] | None) -> Value:
        pick = self.chance.choice
        if symbol in self.solved:
            return Point(self, Budget()).value(self.solved[symbol])
        if symbol == t.BASE:
            return arb(self.base or arb(1).exp())
        if isinstance(symbol, t.Var) and symbol.sort is not t.Sort.REAL:
            return arb(pick(self.sizes if symbol.sort is t.Sort.COUNT else (1, 2)))
        if shape is None:
            choices = {"any": (-2, -1, 2, 3), "positive": (1, 2, 3), "bit": (0, 1), "share": (0.25, 0.5, 0.75)}
            return arb(pick(choices[_OF_NUMBERS[style]]))
        return self._matrix((_OF_VECTORS if 1 in shape else _OF_MATRICES)[style], *shape)

    def _matrix(self, style: str, rows: int, columns: int) -> arb_mat:
        pick, n = self.chance.choice, max(rows, columns)
        if style in ("positive", "shares"):
            drawn = table(rows, columns, lambda *_: pick((1, 2, 3)))
            return drawn * (1 / sum(drawn.entries())) if style == "shares" else drawn
        if style == "any" or (rows != columns and style != "orthogonal"):
            return table(rows, columns, lambda *_: pick((-2, -1, 0, 1, 1, 2, 3)))
        square = fmpq_mat([[pick((-1, 0, 1, 2)) for _ in range(n)] for _ in range(n)])
        one, turned = fmpq_mat([[int(i == j) for j in range(n)] for i in range(n)]), square.transpose()
        if style == "orthogonal":  # Cayley's transform
            square = (one - square + turned) * (one + square - turned).inv() * pick((1, -1))
        else:
            square = square * turned + one if style == "definite" else square + turned
        return table(rows, columns, lambda i, j: arb(square[i, j]))


@dataclass
class Trials:
    """The models of one claim's hypotheses in which its goal has a value."""

    claim: Claim
    budget: Budget
    tried: int = 0
    failing: Model | None = None
    _seeds: int = 0  # used so far

    def run(self, most: int) -> Model | None:
        """One in which the goal is false."""
        with precision(BITS), suppress(Unevaluable, OutOfWork, RecursionError, ZeroDivisionError):
            for seed in range(self._seeds, most):
                model, self._seeds = self._first_model(seed), seed + 1
                if (holds := self._verdict(model)) is not None:
                    self.tried += 1
                    if not holds:
                        self.failing = model
                        break
        return self.failing

    def _first_model(self, seed: int) -> Model:
        model = Model(random.Random(seed), (2,) if seed < 2 else (2, 3) if seed % 4 else (1, 2, 3))
        model.base = 2 if seed % 4 == 3 else None
        model.masses = (Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)) if seed % 2 else model.masses
        for prop in self.claim.hypotheses:
            for definite in prop.find(m.Definite):
                model.styles |= {x.name: 1 for x in definite.walk() if isinstance(x, m.MatrixSymbol | t.Var | t.Apply)}
            for symbol, value in _solutions(prop):
                if not any(part in model.solved or part == symbol for part in value.walk()):
                    model.solved.setdefault(symbol, value)
                    break
        return model

    def _verdict(self, model: Model) -> bool | None:
        for _ in range(_REDRAWS):
            point = Point(model, self.budget)
            try:
                failed = next((prop for prop in self.claim.hypotheses if not point.holds(prop)), None)
                if failed is None:
                    return point.holds(self.claim.goal)
                model.redraw(failed, _style_for(failed))
            except Undefined as error:
                model.redraw(error.part)
        return None

    def says(self, goal: t.Prop) -> bool:
        """Whether another goal holds in the failing model."""
        with precision(BITS), suppress(Undefined, Unevaluable, ZeroDivisionError):
            return self._sieve.holds(goal)
        return False

    @cached_property
    def _sieve(self) -> Point:
        """One for all goals, as an edit leaves most parts as they were."""
        assert self.failing is not None
        return Point(self.failing, self.budget)

    def counterexample(self) -> Counterexample:
        model, goal = self.failing, self.claim.goal
        assert model is not None
        with precision(BITS):
            values = {_name(model.symbols[key], key): shown(value) for key, value in model.values.items() if key[0]}
            if model.base and ("", ()) in model.values:
                values[r"\log"] = rf"\log_{model.base}"
            if any(prop.has(t.Expectation) for prop in (goal, *self.claim.hypotheses)):
                values |= {rf"p(\omega = {k})": latex(t.Num(mass)) for k, mass in enumerate(model.masses, 1)}
            if not isinstance(goal, Relation):
                return Counterexample(values, "", "")
            point = Point(model, Budget())
            return Counterexample(
                values, shown(point.value(goal.lhs)), shown(point.value(goal.rhs)), _assignment(model)
            )


def _assignment(model: Model) -> Assignment:
    """Of the symbols that have one rational value, and so no index."""
    values: dict[t.Term, t.Term] = {}
    for key, value in model.values.items():
        rows = [list(map(_rational, row)) for row in (value.tolist() if isinstance(value, arb_mat) else [[value]])]
        symbol = model.symbols[key]
        if not any(map(_has_letters, getattr(symbol, "args", ()))) and all(None not in row for row in rows):
            written = tuple(tuple(t.Num(entry or Fraction(0)) for entry in row) for row in rows)
            values[symbol] = m.Written(written) if isinstance(value, arb_mat) else written[0][0]
    return Assignment(values)


def _rational(value: arb) -> Fraction | None:
    near = Fraction(float(value)).limit_denominator(1000)
    return None if sign(value - ball(near)) else near


def _solutions(prop: t.Prop) -> Iterator[tuple[t.Term, t.Term]]:
    if isinstance(prop, Relation) and prop.op == "=":
        for side, other in ((prop.lhs, prop.rhs), (prop.rhs, prop.lhs)):
            if isinstance(side, t.Var) or (isinstance(side, m.MatrixSymbol) and not any(map(_has_letters, side.args))):
                yield side, other


def _has_letters(term: t.Term) -> bool:
    return not isinstance(term, t.Num)


def _style_for(failed: t.Prop) -> int:
    if isinstance(failed, Relation) and failed.op == "=" and len(failed.find(m.MatrixSymbol)) == 1:
        if m.transpose(failed.lhs) == failed.rhs or m.transpose(failed.rhs) == failed.lhs:
            return _OF_MATRICES.index("symmetric")
        if any(m.operand_of(side, "identity") for side in (failed.lhs, failed.rhs)):
            return _OF_MATRICES.index("orthogonal")
    return 0


def _name(symbol: t.Term, key: Key) -> str:
    name, args = key
    style, listed = getattr(symbol, "style", "sub"), ", ".join(f"({arg})" if "," in arg else arg for arg in args)
    if not args:
        return name
    forms = {
        "call": f"{name}({listed})",
        "super": f"{{{name}}}^{{({listed})}}",
        "silent": rf"{name}(\omega = {listed})",
    }
    return forms.get(style, f"{name if '_' not in name else f'{{{name}}}'}_{{{listed}}}")


def shown(value: Value) -> str:
    if isinstance(value, arb_mat):
        rows = (" & ".join(map(shown, row)) for row in value.tolist())
        return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"
    near = _rational(value)
    return f"{float(value):.6g}" if near is None else str(near)
