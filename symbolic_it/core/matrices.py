"""Real vectors and matrices of any size, their shapes, and the definitions of what is not primitive.

A vector is a matrix of one column. `Add`, `Neg`, `Sum`, `Expectation`, `Derivative` and the top of a `Div` may be
matrices too, and so may one factor of a `Mul`. A length is a positive numeral or a letter of sort `COUNT`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import field
from functools import lru_cache
from typing import Literal, TypeAlias

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, fresh, rename_apart, substitute
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.errors import LimitError
from symbolic_it.core.node import Node, node
from symbolic_it.core.terms import ONE, Binder, Prop, Term, Var

Shape: TypeAlias = tuple[Term, Term]
MAX_WRITTEN = 8  # rows or columns of a matrix that is written out
MAX_COFACTORS = 4  # rows of one whose inverse or determinant is worked out


@node
class MatrixSymbol(Term):
    """With `args`, a member of a family, or an arbitrary smooth function. One name has one shape."""

    name: str
    rows: Term
    columns: Term
    args: tuple[Term, ...] = ()
    style: Literal["call", "sub", "super", "silent"] = field(default="sub", compare=False)


Operation: TypeAlias = Literal[
    "product", "transpose", "inverse", "trace", "det", "identity", "basis",
    "number", "entry", "diag", "squared norm", "normal",
]  # fmt: skip


@node
class MatrixFn(Term):
    """`basis(n, i)` is `e_i`, `number` is the entry of a 1 x 1 matrix, and `normal(x, mean, covariance)` a density."""

    name: Operation
    args: tuple[Term, ...]


@node
class Tabulated(Term, Binder):
    """The matrix whose entry at `vars` is `body`: ones, a softmax, or anything that works entry by entry."""

    vars: tuple[Var, Var]
    rows: Term
    columns: Term
    body: Term
    shown: str | None = field(default=None, compare=False)


@node
class Written(Term):
    rows: tuple[tuple[Term, ...], ...]


@node
class Gradient(Term):
    """At `wrt = at`, with all entries free. That of a number is shaped like `wrt`; that of a vector is the Jacobian."""

    body: Term
    wrt: MatrixSymbol
    at: Term


@node
class NormalMean(Term, Binder):
    """The mean of `body`, where `drawn`, whose one argument is the bound variable, is a normal vector."""

    vars: tuple[Var]
    drawn: MatrixSymbol
    mean: Term
    covariance: Term
    body: Term


@node
class Definite(Prop):
    """Symmetric, and positive definite or semidefinite."""

    matrix: Term
    strictly: bool = True


@node
class Misshapen(Prop):
    """A statement whose shapes do not fit, and which is therefore false."""

    text: str
    cause: str


KINDS = (MatrixSymbol, MatrixFn, Tabulated, Written, Gradient, NormalMean, Definite, Misshapen)


class ShapeError(ValueError):
    pass


def has_matrices(claim: Claim) -> bool:
    return any(prop.has(*KINDS) for prop in (claim.goal, *claim.hypotheses))


def of(name: Operation, *args: Term) -> Term:
    return args[0] if name == "product" and len(args) == 1 else MatrixFn(name, args)


def transpose(matrix: Term) -> Term:
    return MatrixFn("transpose", (matrix,))


def operand_of(term: Node, name: Operation) -> Term | None:
    return term.args[0] if isinstance(term, MatrixFn) and term.name == name else None


def _fit(holds: object) -> None:
    if not holds:
        raise ShapeError("the shapes do not fit")


def _lengths(rows: Term, columns: Term) -> Shape:
    for length in (rows, columns):
        is_numeral = isinstance(length, t.Num) and length.value.denominator == 1 and length.value > 0
        _fit(is_numeral or (isinstance(length, Var) and length.sort is t.Sort.COUNT))
    return rows, columns


@lru_cache(maxsize=4096)
def shape_of(tree: Node) -> Shape | None:
    """None for a number. Raises `ShapeError` unless all parts fit."""
    if not tree.has(*KINDS):
        return None
    shapes = [shape_of(child) for child in tree.children]
    match tree:
        case MatrixSymbol(_, rows, columns):
            return _lengths(rows, columns)
        case MatrixFn():
            return _shape_of_operation(tree, shapes)
        case Tabulated((i, j), rows, columns):
            _fit(i != j and i.sort is j.sort is t.Sort.INTEGER and not any(shapes))
            return _lengths(rows, columns)
        case Written(lines):
            _fit(len(set(map(len, lines))) == 1 and not any(shapes))
            return _lengths(t.as_term(len(lines)), t.as_term(len(lines[0])))
        case Gradient(_, wrt, at):
            body = shapes[0]
            _fit(shapes[1] == shapes[2] and (at == wrt or not wrt.args) and (not body or body[1] == wrt.columns == ONE))
            return (body[0], wrt.rows) if body else shapes[1]
        case NormalMean(variables, drawn, mean, covariance):
            _fit(drawn.args == variables and variables[0] not in free_vars(mean) | free_vars(covariance))
            shape_of(of("normal", drawn, mean, covariance))
            return shapes[-1]
        case t.Add() | t.Neg() | Relation(op="="):
            _fit(len(set(shapes)) == 1)
            return None if isinstance(tree, Prop) else shapes[0]
        case t.Mul():
            _fit(sum(map(bool, shapes)) <= 1)
            return next(filter(None, shapes), None)
        case t.Div(body) | t.Sum(body=body) | t.Expectation(body=body) | t.Derivative(body):
            _fit(sum(map(bool, shapes)) == bool(shape_of(body)))
            return shape_of(body)
        case Definite(matrix):
            return shape_of(of("det", matrix))
    _fit(not any(shapes))
    return None


def _shape_of_operation(term: MatrixFn, shapes: list[Shape | None]) -> Shape | None:
    match term.name, shapes:
        case "identity", [None]:
            return _lengths(term.args[0], term.args[0])
        case "basis", [None, None]:
            return _lengths(term.args[0], ONE)
        case "transpose", [(rows, columns)]:
            return columns, rows
        case "product", [(rows, columns), *others]:
            for other in others:
                _fit(other and other[0] == columns)
                columns = other[1] if other else columns
            return rows, columns
        case "inverse" | "trace" | "det", [(rows, columns)] if rows == columns:
            return (rows, rows) if term.name == "inverse" else None
        case "diag", [(rows, t.ONE)]:
            return rows, rows
        case "normal", [(rows, t.ONE) as at, mean, covariance] if at == mean and covariance == (rows, rows):
            return None
        case ("number", [(t.ONE, t.ONE)]) | ("squared norm", [(_, _)]) | ("entry", [(_, _), None, None]):
            return None
    raise ShapeError("the shapes do not fit")


def matrix_shape(term: Term) -> Shape:
    if (shape := shape_of(term)) is None:
        raise ShapeError("a number stands where a matrix is expected")
    return shape


def unit(shape: Shape, row: Term, column: Term) -> Term:
    """The matrix with a 1 in one place."""
    left, right = of("basis", shape[0], row), transpose(of("basis", shape[1], column))
    return left if shape[1] == ONE else right if shape[0] == ONE else of("product", left, right)


def over(index: Var, length: Term, body: Term) -> Term:
    return t.Sum((index,), t.Range(ONE, length), body)


def meaning_of(term: Node) -> Term | None:
    """One step of unfolding; None for what is primitive."""
    match term:
        case Tabulated((i, j), rows, columns, body):
            return over(i, rows, over(j, columns, t.Mul((body, unit((rows, columns), i, j)))))
        case Written(rows):
            places = [(entry, i, j) for i, row in enumerate(rows, 1) for j, entry in enumerate(row, 1)]
            return t.Add(tuple(t.Mul((x, unit(matrix_shape(term), t.as_term(i), t.as_term(j)))) for x, i, j in places))
        case MatrixFn("number", (matrix,)):
            return of("trace", matrix)
        case MatrixFn("squared norm", (matrix,)):
            return of("trace", of("product", transpose(matrix), matrix))
        case MatrixFn("entry", (Tabulated(variables, _, _, body), *places)):
            return substitute(body, dict(zip(variables, places, strict=True)))
        case MatrixFn("entry", (matrix, row, column)):
            return of("trace", of("product", transpose(unit(matrix_shape(matrix), row, column)), matrix))
        case MatrixFn("diag", (vector,)):
            n, k = matrix_shape(vector)[0], fresh(Var("k", t.Sort.INTEGER), free_vars(vector))
            return over(k, n, t.Mul((of("entry", vector, k, ONE), unit((n, n), k, k))))
        case MatrixFn("normal", (at, mean, covariance)):
            gap, n = t.Add((at, -mean)), matrix_shape(at)[0]
            distance = of("trace", of("product", transpose(gap), of("inverse", covariance), gap))
            return t.exp(-(n * t.ln(2 * t.PI) + t.ln(of("det", covariance)) + distance) / 2)
        case MatrixFn("det" | "inverse" as name, (matrix,)) if matrix.has(Written):
            size = matrix_shape(matrix)[0]
            if isinstance(size, t.Num) and size.value <= MAX_COFACTORS:
                return _by_cofactors(matrix, [t.as_term(k + 1) for k in range(int(size.value))], name == "inverse")
    return None


def _by_cofactors(matrix: Term, places: list[Term], inverts: bool) -> Term:
    def minor(rows: list[Term], columns: list[Term]) -> Term:
        terms = (
            of("entry", matrix, rows[0], column) * cofactor(rows, columns, 0, k) for k, column in enumerate(columns)
        )
        return t.Add(tuple(terms)) if rows else ONE

    def cofactor(rows: list[Term], columns: list[Term], i: int, j: int) -> Term:
        return t.as_term((-1) ** (i + j)) * minor(rows[:i] + rows[i + 1 :], columns[:j] + columns[j + 1 :])

    each, determinant = range(len(places)), minor(places, places)
    if not inverts:
        return determinant
    return Written(tuple(tuple(cofactor(places, places, j, i) for j in each) for i in each)) / determinant


def with_symbol(tree: Node, name: str, value: Callable[[MatrixSymbol], Term], incoming: frozenset[Var]) -> Node:
    """Each symbol of this name gives way to its `value`, whose own free letters are among `incoming`."""
    if not tree.has(MatrixSymbol):
        return tree
    if isinstance(tree, Gradient | t.Derivative):
        raise LimitError("a value cannot be put for a matrix under a derivative")
    tree = rename_apart(tree, incoming).map(lambda child: with_symbol(child, name, value, incoming))
    return value(tree) if isinstance(tree, MatrixSymbol) and tree.name == name else tree
