"""The value of a term with matrices in it, at given sizes and entries. It shares no code with the kernel.

Numbers are balls of `BITS` bits. A derivative is a central difference, whose error is far below `TOLERANCE`.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Protocol, TypeAlias

from flint import arb, arb_mat

from symbolic_it.core import claims as c
from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.budget import Budget
from symbolic_it.core.node import Node

BITS = 640
TOLERANCE = 1e-20
_WIDEST = arb(TOLERANCE**1.5)  # radius of a ball
_STEP_BITS = 64
_MOST_TERMS = 64  # of one sum
Value: TypeAlias = Any  # an `arb` or an `arb_mat`
Key: TypeAlias = tuple[str, tuple[str, ...]]  # a name, and the values of its arguments


class Undefined(Exception):
    """The term has no value here. Other values of the symbols in `part` may give it one."""

    def __init__(self, part: Node) -> None:
        self.part = part


class Unevaluable(Exception):
    """No values would help."""


class Source(Protocol):
    def value(self, symbol: t.Term, key: Key, shape: tuple[int, int] | None) -> Value: ...

    @property
    def masses(self) -> Sequence[Fraction]: ...


def ball(number: Fraction | int) -> arb:
    return arb(number.numerator) / number.denominator


def table(rows: int, columns: int, entry: Callable[[int, int], Value]) -> arb_mat:
    return arb_mat([[entry(i, j) for j in range(columns)] for i in range(rows)])


def entries(value: Value) -> list[arb]:
    return list(value.entries()) if isinstance(value, arb_mat) else [value]


def sign(value: arb) -> int:
    """0 for what cannot be told from 0."""
    return 1 if value > TOLERANCE else -1 if value < -TOLERANCE else 0


def are_equal(left: Value, right: Value) -> bool:
    scale = 1 + max(abs(x).upper() for x in entries(left))
    return not any(sign(gap / scale) for gap in entries(left - right))


def cholesky(matrix: arb_mat) -> arb_mat | None:
    """None unless it is positive definite."""
    n = matrix.nrows()
    lower = arb_mat(n, n)
    for i in range(n):
        for j in range(i + 1):
            rest = matrix[i, j] - sum(lower[i, k] * lower[j, k] for k in range(j))
            if i == j and sign(rest) <= 0:
                return None
            lower[i, j] = rest.sqrt() if i == j else rest / lower[j, j]
    return lower if are_equal(matrix, matrix.transpose()) else None


@dataclass(frozen=True)
class Point:
    source: Source
    budget: Budget
    bound: Mapping[t.Var, arb] = field(default_factory=dict)
    moved: Mapping[Key, Value] = field(default_factory=dict)
    moving: frozenset[str] = frozenset()
    outer: tuple[Point, t.Var] | None = None  # it has the same values, but for terms in that variable
    known: dict[t.Term, Value] = field(default_factory=dict, init=False)  # so the source may not change meanwhile

    def at(self, var: t.Var, value: arb | int) -> Point:
        return Point(self.source, self.budget, {**self.bound, var: arb(value)}, self.moved, self.moving, (self, var))

    def moving_to(self, key: Key, value: Value, *names: str) -> Point:
        return Point(self.source, self.budget, self.bound, {**self.moved, key: value}, self.moving.union(names))

    def whole(self, term: t.Term) -> int:
        value = self.value(term)
        nearest = round(float(value))
        if sign(value - nearest):
            raise Undefined(term)
        return nearest

    def key(self, symbol: t.Var | t.Apply | m.MatrixSymbol) -> Key:
        args = getattr(symbol, "args", ())
        if any(map(self.moves, args)):
            raise Unevaluable  # the derivative of an arbitrary function
        shown = (",".join(f"{round(float(x), 9) + 0.0:.12g}" for x in entries(self.value(arg))) for arg in args)
        return symbol.name, tuple(shown)

    def moves(self, term: t.Term) -> bool:
        return bool(self.moving) and any(getattr(part, "name", None) in self.moving for part in term.walk())

    def value(self, term: t.Term) -> Value:
        if self.outer and self.outer[1] not in free_vars(term):
            return self.outer[0].value(term)
        if (found := self.known.get(term)) is None:
            self.budget.spend(2)
            found = self._value(term)
            for entry in entries(found):
                if not (entry.is_finite() and entry.rad() < _WIDEST):
                    raise Undefined(term)
            self.known[term] = found
        return found

    def _value(self, term: t.Term) -> Value:
        match term:
            case t.Num(number):
                return ball(number)
            case t.Const("e" | "pi" as name):
                return arb.pi() if name == "pi" else arb(1).exp()
            case t.Const("base"):
                return self.source.value(term, ("", ()), None)
            case t.Var() if term in self.bound:
                return self.bound[term]
            case t.Var() | t.Apply() | m.MatrixSymbol():
                key = self.key(term)
                shape = (self.whole(term.rows), self.whole(term.columns)) if isinstance(term, m.MatrixSymbol) else None
                return self.moved[key] if key in self.moved else self.source.value(term, key, shape)
            case t.Add(parts):
                return sum(map(self.value, parts[1:]), self.value(parts[0]))
            case t.Neg(arg):
                return -self.value(arg)
            case t.Mul(factors) | m.MatrixFn("product", factors):
                return math.prod(map(self.value, factors[1:]), start=self.value(factors[0]))
            case t.Div(top, bottom):
                return self.value(top) * (1 / self._nonzero(bottom))
            case t.Pow(base, exponent):
                return self._power(base, exponent)
            case t.Log(arg, base):
                return self._positive(arg).log() / self._positive(base).log()
            case t.Fn("abs", (arg,)):
                return abs(self._nonzero(arg) if self.moves(arg) else self.value(arg))
            case t.Fn("sin" | "cos" as name, (arg,)):
                return self.value(arg).sin() if name == "sin" else self.value(arg).cos()
            case t.Indicator(condition) if not self.moves(term):
                return arb(int(self.holds(condition)))
            case t.Sum() | t.Product() | t.Expectation():
                return self._total(term)
            case t.Derivative(body, wrt):
                return self._slope(body, wrt, self.value(wrt), arb(1))
            case m.MatrixFn(name, args):
                return self._operation(term, name, args)
            case m.Tabulated((i, j), rows, columns, body):
                return table(
                    self.whole(rows), self.whole(columns), lambda a, b: self.at(i, a + 1).at(j, b + 1).value(body)
                )
            case m.Written(rows):
                return arb_mat([list(map(self.value, row)) for row in rows])
            case m.Gradient():
                return self._gradient(term)
            case m.NormalMean():
                return self._normal_mean(term)
        raise Unevaluable

    def _nonzero(self, term: t.Term) -> arb:
        if not sign((value := self.value(term)) * 1e-8):
            raise Undefined(term)
        return value

    def _positive(self, term: t.Term) -> arb:
        if not (value := self.value(term)) > 1e-100:
            raise Undefined(term)
        return value

    def _power(self, base: t.Term, exponent: t.Term) -> arb:
        power = self.value(exponent)
        if not abs(power) < 1e6:
            raise Undefined(exponent)
        if power.is_exact() and power.is_integer() and not self.moves(exponent):
            whole = round(float(power))
            return (self.value(base) if whole >= 0 else self._nonzero(base)) ** whole
        return (self._nonzero(base).log() * power).exp()

    def _places(self, var: t.Var, domain: t.Domain | None) -> Iterator[Point]:
        if isinstance(domain, t.Range):
            places = range(self.whole(domain.low), self.whole(domain.high) + 1)
        elif isinstance(domain, t.Alphabet) and not domain.continuous:
            places = range(1, len(self.source.masses) + 1)
        else:
            raise Unevaluable
        if len(places) > _MOST_TERMS:
            raise Unevaluable
        return (self.at(var, place) for place in places)

    def _total(self, term: t.Sum | t.Product | t.Expectation) -> Value:
        var = term.vars[0]
        shape = m.shape_of(term)
        zero = arb(0) if shape is None else arb_mat(*map(self.whole, shape))
        if isinstance(term, t.Expectation):
            if len(term.vars) > 1 or not isinstance(term.p, t.Mass) or not isinstance(var.sort, t.Alphabet):
                raise Unevaluable
            weighted = zip(self._places(var, var.sort), self.source.masses, strict=True)
            return sum((point.value(term.body) * ball(mass) for point, mass in weighted), zero)
        points = [point for point in self._places(var, term.domain) if term.where is None or point.holds(term.where)]
        values = (point.value(term.body) for point in points)
        return sum(values, zero) if isinstance(term, t.Sum) else math.prod(values, start=arb(1))

    def _operation(self, term: t.Term, name: str, args: tuple[t.Term, ...]) -> Value:
        if name in ("identity", "basis"):
            n, one = self.whole(args[0]), name == "basis" and self.whole(args[1])
            if name == "basis" and not 1 <= one <= n:
                raise Undefined(args[1])
            return table(n, 1 if one else n, lambda i, j: int(i == (one - 1 if one else j)))
        matrix = self.value(args[0])
        rows, columns = matrix.nrows(), matrix.ncols()
        if name == "entry":
            i, j = map(self.whole, args[1:])
            if not (1 <= i <= rows and 1 <= j <= columns):
                raise Undefined(t.Add(args[1:]))
            return matrix[i - 1, j - 1]
        if name == "normal":
            gap, covariance = matrix - self.value(args[1]), self.value(args[2])
            if cholesky(covariance) is None:
                raise Undefined(args[2])
            height = (-(gap.transpose() * covariance.solve(gap))[0, 0] / 2).exp()
            return height / ((2 * arb.pi()) ** rows * covariance.det()).sqrt()
        if name == "inverse" and not sign(matrix.det() * 1e-8):
            raise Undefined(term)
        operations: dict[str, Callable[[], Value]] = {
            "transpose": matrix.transpose,
            "inverse": matrix.inv,
            "det": matrix.det,
            "trace": matrix.trace,
            "number": matrix.trace,
            "diag": lambda: table(rows, rows, lambda i, j: matrix[i, 0] * int(i == j)),
            "squared norm": lambda: sum(x * x for x in entries(matrix)),
        }
        return operations[name]()

    def _slope(self, body: t.Term, wrt: t.Var | t.Apply | m.MatrixSymbol, at: Value, direction: Value) -> Value:
        key, step = self.key(wrt), arb(2) ** -_STEP_BITS
        if wrt in self.bound:
            raise Unevaluable
        up, down = (self.moving_to(key, at + direction * shift, wrt.name).value(body) for shift in (step, -step))
        return (up - down) * (1 / (2 * step))

    def _gradient(self, term: m.Gradient) -> arb_mat:
        at = self.value(term.at)
        rows, columns = at.nrows(), at.ncols()

        def along(i: int, j: int) -> Value:
            return self._slope(term.body, term.wrt, at, table(rows, columns, lambda a, b: int((a, b) == (i, j))))

        if m.shape_of(term.body) is None:
            return table(rows, columns, along)
        return arb_mat([entries(along(i, 0)) for i in range(rows)]).transpose()

    def _normal_mean(self, term: m.NormalMean) -> Value:
        """Two of Gauss's rules. If they agree, the body is as good as a polynomial of degree 3."""
        mean, lower = self.value(term.mean), cholesky(self.value(term.covariance))
        if lower is None:
            raise Undefined(term.covariance)
        if term.body.has(t.Indicator, t.Fn):
            raise Unevaluable
        inner, root = self.at(term.vars[0], 0), arb(3).sqrt()
        key, results = inner.key(term.drawn), []
        for rule in ([(-1, 3), (1, 3)], [(-root, 1), (0, 4), (root, 1)]):
            values = []
            for nodes in itertools.product(rule, repeat=mean.nrows()):
                drawn = mean + lower * arb_mat([[place] for place, _ in nodes])
                weight = math.prod(arb(sixths) / 6 for _, sixths in nodes)
                values.append(inner.moving_to(key, drawn).value(term.body) * weight)
            results.append(sum(values[1:], values[0]))
        if not are_equal(*results):
            raise Unevaluable
        return results[0]

    def holds(self, prop: t.Prop) -> bool:
        match prop:
            case c.Relation(lhs, op, rhs):
                left, right = self.value(lhs), self.value(rhs)
                if are_equal(left, right):
                    return op in ("=", "<=", ">=")
                return op == "!=" or (op != "=" and (left < right) == (op in ("<", "<=")))
            case c.And(parts) | c.Or(parts):
                return (all if isinstance(prop, c.And) else any)(map(self.holds, parts))
            case c.Implies(premise, conclusion):
                return not self.holds(premise) or self.holds(conclusion)
            case c.ForAll((var,), None, body) if var.sort is t.Sort.INTEGER:
                return all(self.at(var, place).holds(body) for place in range(-1, 6))
            case c.ForAll((var,), domain, body):
                return all(point.holds(body) for point in self._places(var, domain))
            case m.Definite(matrix, strictly):
                value = self.value(matrix)
                slack = table(value.nrows(), value.nrows(), lambda i, j: 1e-9 * (i == j and not strictly))
                return cholesky(value + slack) is not None
        raise Unevaluable
