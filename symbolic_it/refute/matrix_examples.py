"""The value of a term with matrices at the numbers of an example. The lengths are those of the given lists."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, arb_mat

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.chain import Example
from symbolic_it.core.chain import Value as Given
from symbolic_it.core.node import Node
from symbolic_it.core.precision import precision
from symbolic_it.refute.matrix_values import BITS, Key, Point, Undefined, Unevaluable, Value, ball
from symbolic_it.refute.tables import key
from symbolic_it.render.text import text


def entries_at(term: t.Term, example: Example, hypotheses: Sequence[t.Prop]) -> list[list[float]]:
    """Row by row. A number is one row of one entry."""
    with _point(term, example, hypotheses) as point:
        value = point.value(term)
        return [list(map(float, row)) for row in (value.tolist() if isinstance(value, arb_mat) else [[value]])]


def holds_at(prop: t.Prop, example: Example, hypotheses: Sequence[t.Prop]) -> bool:
    with _point(prop, example, hypotheses) as point:
        return point.holds(prop)


@contextmanager
def _point(subject: Node, example: Example, hypotheses: Sequence[t.Prop]) -> Iterator[Point]:
    symbols = [symbol for root in (subject, *hypotheses) for symbol in root.find(m.MatrixSymbol)]
    named = {key(name): value for name, value in example.values}
    try:
        with precision(BITS):
            yield Point(_Numbers(named, symbols, example.base), Budget())
    except Undefined as error:
        raise ValueError(f"{text(error.part)} has no value at these numbers") from None
    except Unevaluable:
        raise ValueError(f"no numbers can be put into {text(subject)}") from None


@dataclass(frozen=True)
class _Numbers:
    named: dict[str, Given]
    symbols: list[m.MatrixSymbol]
    base: t.Term

    @property
    def masses(self) -> Sequence[Fraction]:
        raise Unevaluable  # an example gives no law to a random vector

    def value(self, symbol: t.Term, at: Key, shape: tuple[int, int] | None) -> Value:
        if symbol == t.BASE:
            return Point(self, Budget()).value(self.base)
        given = self._given(*at)
        if given is None and isinstance(symbol, t.Var) and (length := self._length(symbol)):
            return arb(length)
        if given is None:
            raise ValueError(f"no value for {text(symbol)}")
        if shape is None:
            return _number(given, symbol)
        rows = _rows(given, is_row=shape[0] == 1)
        if len(rows) != shape[0] or any(len(row) != shape[1] for row in rows):
            raise ValueError(f"{text(symbol)} must be a matrix of {shape[0]} by {shape[1]}")
        return arb_mat([[_number(entry, symbol) for entry in row] for row in rows])

    def _given(self, name: str, indices: Sequence[str]) -> Given | None:
        """A member of a family has a name of its own, such as `x_1`, or a place in the family's list."""
        if indices and (own := self.named.get(key(f"{name}_{','.join(indices)}"))) is not None:
            return own
        found = self.named.get(key(name))
        for index in indices:
            if not (isinstance(found, tuple) and index.isdigit() and 1 <= int(index) <= len(found)):
                return None
            found = found[int(index) - 1]
        return found

    def _length(self, letter: t.Var) -> int | None:
        for symbol in (symbol for symbol in self.symbols if letter in (symbol.rows, symbol.columns)):
            indices = [str(arg.value) if isinstance(arg, t.Num) else "1" for arg in symbol.args]
            if rows := _rows(self._given(symbol.name, indices) or (), is_row=symbol.rows == t.ONE):
                return len(rows) if symbol.rows == letter else len(rows[0])
        return None


def _rows(given: Given, is_row: bool) -> list[tuple[Given, ...]]:
    items = given if isinstance(given, tuple) else (given,)
    if is_row and items and not isinstance(items[0], tuple):
        return [items]
    return [item if isinstance(item, tuple) else (item,) for item in items]


def _number(given: Given, symbol: t.Term) -> arb:
    if not isinstance(given, Fraction | float) or abs(given) == float("inf"):
        raise ValueError(f"{text(symbol)} needs a finite number where it has a list, a law or an infinity")
    return ball(Fraction(repr(given)) if isinstance(given, float) else given)
