"""The derivatives of the primitive operations on matrices."""

from __future__ import annotations

from collections.abc import Callable

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.matrices import of
from symbolic_it.kernel.errors import Rejected, require


def matrix_slope(term: t.Term, slope: Callable[[t.Term], t.Term], moves: Callable[[t.Term], bool]) -> t.Term:
    match term:
        case m.MatrixFn("product", args):
            places = [k for k, arg in enumerate(args) if moves(arg)]
            return t.Add(tuple(of("product", *args[:k], slope(args[k]), *args[k + 1 :]) for k in places))
        case m.MatrixFn("transpose" | "trace" as name, (matrix,)):
            return of(name, slope(matrix))
        case m.MatrixFn("inverse", (matrix,)):
            return -of("product", term, slope(matrix), term)
        case m.MatrixFn("det", (matrix,)):
            return t.Mul((term, of("trace", of("product", of("inverse", matrix), slope(matrix)))))
        case m.MatrixSymbol(args=args):
            return t.Add(tuple(_through(term, k, slope(arg)) for k, arg in enumerate(args) if moves(arg)))
        case m.NormalMean(variables, drawn, mean, covariance, body) if not any(map(moves, (drawn, mean, covariance))):
            return m.NormalMean(variables, drawn, mean, covariance, slope(body))
    raise Rejected("no rule differentiates this matrix")


def _through(function: m.MatrixSymbol, place: int, slope: t.Term) -> t.Term:
    """The chain rule for one argument of an arbitrary function, whose Jacobian is another such."""
    name, shape = f"@{place} {function.name}", m.shape_of(function.args[place])
    if shape is None:
        return t.Mul((slope, m.MatrixSymbol(name, function.rows, function.columns, function.args)))
    if function.rows == function.columns == t.ONE:
        inner = of("trace", of("product", m.transpose(m.MatrixSymbol(name, *shape, function.args)), slope))
        return t.Mul((inner, of("identity", t.ONE)))
    require(function.columns == shape[1] == t.ONE, "the derivative of this function is no matrix")
    return of("product", m.MatrixSymbol(name, function.rows, shape[0], function.args), slope)
