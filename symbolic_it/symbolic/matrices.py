"""SymPy's matrix expressions as terms, and back. SymPy counts entries from 0, and a term from 1."""

from __future__ import annotations

from functools import reduce
from operator import mul
from typing import Any, Protocol, TypeVar

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from symbolic_it.core import claims as c
from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, fresh, substitute
from symbolic_it.core.errors import ReadError
from symbolic_it.core.matrices import of
from symbolic_it.core.node import Node
from symbolic_it.symbolic.arithmetic import Exporter, form_of, sympy_name

N = TypeVar("N", bound=Node)
MAX_POWER = 6
_PLACES = (t.Var("@i", t.Sort.INTEGER), t.Var("@j", t.Sort.INTEGER))
_OPERATIONS: dict[m.Operation, Any] = {
    "transpose": sympy.Transpose,
    "inverse": sympy.Inverse,
    "trace": sympy.Trace,
    "det": sympy.Determinant,
    "diag": sympy.DiagMatrix,
}
_PROPERTIES = (sympy.Q.symmetric, sympy.Q.orthogonal, sympy.Q.invertible, sympy.Q.positive_definite)


class Converting(Protocol):
    def term(self, e: Any) -> t.Term: ...
    def name(self, owner: Any, spelling: str) -> str: ...


def lengths_in(whole: Any) -> set[Any]:
    lengths = {length for matrix in whole.atoms(sympy.MatrixExpr) for length in matrix.shape}
    return {length for length in lengths if isinstance(length, sympy.Symbol)}


def is_of_matrices(e: Any) -> bool:
    if isinstance(e, sympy.Derivative):
        return any(isinstance(variable, sympy.MatrixExpr) for variable in e.variables)
    return isinstance(e, sympy.MatrixExpr | sympy.Trace | sympy.Determinant | MatrixElement)


def is_property(e: Any) -> bool:
    return isinstance(e, sympy.AppliedPredicate) and e.function in _PROPERTIES


def fitting(tree: N, e: Any) -> N:
    """SymPy lets lengths with different names meet, as they may be equal."""
    try:
        m.shape_of(tree)
    except m.ShapeError:
        cause = "the shapes do not fit: each length is one symbol or a number, and a matrix of 1 by 1 is no number"
        raise ReadError(cause, 0, str(e)) from None
    return tree


def matrix_term(converter: Converting, e: Any) -> t.Term:
    term = converter.term
    match e:
        case sympy.MatrixSymbol():
            return m.MatrixSymbol(converter.name(e, e.name), term(e.rows), term(e.cols))
        case sympy.MatrixBase() if max(e.shape) <= m.MAX_WRITTEN and min(e.shape) > 0:
            return m.Written(tuple(tuple(map(term, row)) for row in e.tolist()))
        case sympy.Identity():
            return of("identity", term(e.rows))
        case sympy.ZeroMatrix():
            return _tabulated(term(e.rows), term(e.cols), t.ZERO, "0")
        case sympy.OneMatrix():
            return _tabulated(term(e.rows), term(e.cols), t.ONE, r"\mathbf{1}")
        case sympy.HadamardProduct():
            entries = tuple(of("entry", term(part), *_PLACES) for part in e.args)
            return _tabulated(term(e.rows), term(e.cols), t.Mul(entries))
        case sympy.MatAdd():
            return t.Add(tuple(map(term, sorted(e.args, key=lambda part: part.could_extract_minus_sign()))))
        case sympy.MatMul():
            number, matrices = e.as_coeff_matrices()
            is_negative = number.could_extract_minus_sign()
            size, product = -number if is_negative else number, of("product", *map(term, matrices))
            product = product if size == 1 else t.Mul((term(size), product))
            return -product if is_negative else product
        case sympy.MatPow() if e.exp.is_Integer and 0 < abs(e.exp) <= MAX_POWER:
            return of("product", *[term(e.base) if e.exp > 0 else of("inverse", term(e.base))] * abs(int(e.exp)))
        case MatrixElement() if e.parent.shape == (1, 1):
            return of("number", term(e.parent))
        case MatrixElement():
            return of("entry", term(e.parent), term(e.i + 1), term(e.j + 1))
        case sympy.Derivative() if e.derivative_count == 1 and isinstance(wrt := term(e.variables[0]), m.MatrixSymbol):
            body = term(e.expr)
            if m.shape_of(body) in (None, (t.ONE, t.ONE)):
                return m.Gradient(of("number", body) if m.shape_of(body) else body, wrt, wrt)
    for name, kind in _OPERATIONS.items():
        if isinstance(e, kind):
            return of(name, term(e.args[0]))
    raise ReadError(f"{e} ({type(e).__name__}) is not a matrix expression that can be checked", 0, str(e))


def _tabulated(rows: t.Term, columns: t.Term, body: t.Term, shown: str | None = None) -> t.Term:
    taken = free_vars(body)
    i, j = (fresh(t.Var(place.name[1:], place.sort), taken) for place in _PLACES)
    return m.Tabulated((i, j), rows, columns, substitute(body, dict(zip(_PLACES, (i, j), strict=True))), shown)


def matrix_property(converter: Converting, e: Any) -> t.Prop:
    """A positive definite matrix is symmetric here, as it is in a formula."""
    matrix = converter.term(e.arguments[0])
    if (shape := m.shape_of(matrix)) is None:
        raise ReadError(f"{e} is not about a matrix", 0, str(e))
    props = (
        c.Relation(m.transpose(matrix), "=", matrix),
        c.Relation(of("product", m.transpose(matrix), matrix), "=", of("identity", shape[0])),
        c.relation(of("det", matrix), "!=", 0),
        m.Definite(matrix),
    )
    return props[_PROPERTIES.index(e.function)]


@form_of(m.MatrixSymbol)
def _symbol(symbol: m.MatrixSymbol, export: Exporter) -> Any:
    """SymPy has no families of matrices, but a numbered member can be a symbol of its own."""
    if not all(isinstance(arg, t.Num) for arg in symbol.args):
        return None
    name = "_".join([sympy_name(symbol.name), *map(str, export.each(symbol.args))])
    return sympy.MatrixSymbol(name, export(symbol.rows), export(symbol.columns))


@form_of(m.MatrixFn)
def _operation(term: m.MatrixFn, export: Exporter) -> Any:
    if term.name in ("squared norm", "normal"):
        return export(m.meaning_of(term) or term)
    first, *others = args = export.each(term.args)
    match term.name:
        case "product":
            return reduce(mul, args)
        case "identity":
            return sympy.Identity(first)
        case "basis":
            return sympy.Identity(first)[:, others[0] - 1]
        case "number":
            return MatrixElement(first, 0, 0)
        case "entry":
            return MatrixElement(first, *(index - 1 for index in others))
    return _OPERATIONS[term.name](first)


@form_of(m.Tabulated)
def _entrywise(term: m.Tabulated, export: Exporter) -> Any:
    shape = export.each((term.rows, term.columns))
    if term.body in (t.ZERO, t.ONE):
        return (sympy.ZeroMatrix if term.body == t.ZERO else sympy.OneMatrix)(*shape)
    factors = term.body.factors if isinstance(term.body, t.Mul) else (term.body,)
    matrices = [m.operand_of(factor, "entry") for factor in factors]
    if all(x and factor == of("entry", x, *term.vars) for x, factor in zip(matrices, factors, strict=True)):
        return sympy.HadamardProduct(*export.each(filter(None, matrices)))
    places = tuple(export.each(term.vars))
    entry = export(term.body).subs({place: place + 1 for place in places}, simultaneous=True)
    return sympy.FunctionMatrix(*shape, sympy.Lambda(places, entry))


@form_of(m.Written)
def _written(term: m.Written, export: Exporter) -> Any:
    return sympy.ImmutableMatrix([export.each(row) for row in term.rows])


@form_of(m.Gradient)
def _gradient(term: m.Gradient, export: Exporter) -> Any:
    is_plain = term.at == term.wrt and m.shape_of(term.body) is None
    return sympy.Derivative(export(term.body), export(term.wrt)) if is_plain else None


@form_of(m.Definite)
def _definite(prop: m.Definite, export: Exporter) -> Any:
    return sympy.Q.positive_definite(export(prop.matrix)) if prop.strictly else None
