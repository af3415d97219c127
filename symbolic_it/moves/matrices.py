"""Working out an expression with matrices, one idea to a line. The caller has the kernel check each link."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.chain import Chain, Line
from symbolic_it.core.claims import Relation
from symbolic_it.core.errors import LimitError
from symbolic_it.core.matrices import of, operand_of
from symbolic_it.render.latex import latex

MAX_TERMS = 32
Word = tuple[t.Term, ...]


class Product(NamedTuple):
    """One term of a sum: a coefficient, other numbers, and matrices in their order."""

    coefficient: Fraction = Fraction(1)
    numbers: Word = ()
    word: Word = ()


def work_out(start: t.Term, hypotheses: Sequence[t.Prop]) -> Chain:
    symmetric = frozenset(filter(None, map(_symmetric_in, hypotheses)))
    turned = partial(_everywhere, partial(_transposed, symmetric))
    collected = partial(_by_terms, partial(_collected, symmetric))
    moves: list[tuple[Callable[[t.Term], t.Term], str]] = [
        (partial(_everywhere, _norm), "a squared norm is a product"),
        (partial(_everywhere, _inverted), "the inverse of a product takes the factors in reverse"),
        (turned, "work out the transposes"),
        (partial(_by_terms, list), "multiply out"),
        (partial(_by_terms, _cancelled), "a matrix times its inverse is the identity"),
        (collected, "collect like terms; a number equals its transpose, and a trace may be rotated"),
        (partial(_everywhere, _differentiated), "differentiate term by term, by the product rule"),
        (turned, "work out the transposes"),
        (partial(_by_terms, _cancelled), "a matrix times its inverse is the identity"),
        (collected, "collect like terms"),
    ]
    term, lines = start, []
    for move, reason in moves:
        if latex(moved := move(term)) != latex(term):
            lines.append(Line("=", moved, reason))
        term = moved
    return Chain(start, tuple(lines))


def chain_between(goal: Relation, hypotheses: Sequence[t.Prop]) -> Chain:
    """Both ends are worked out until they meet, and the lines of the last are then read backwards."""
    down, up = (work_out(side, hypotheses) for side in (goal.lhs, goal.rhs))
    shown = [list(map(latex, chain.terms)) for chain in (down, up)]
    meetings = [(i + j, i, j) for i, a in enumerate(shown[0]) for j, b in enumerate(shown[1]) if a == b]
    _, i, j = min(meetings, default=(0, len(down.lines), len(up.lines)))
    middle = [] if meetings else [Line("=", up.terms[j], "rearrange" + ", by the hypotheses" * bool(hypotheses))]
    back = [Line("=", up.terms[k], f"backwards: {up.lines[k].reason}") for k in reversed(range(j))]
    return Chain(goal.lhs, (*down.lines[:i], *middle, *back))


def _symmetric_in(prop: t.Prop) -> t.Term | None:
    match prop:
        case m.Definite(matrix):
            return matrix
        case Relation(left, "=", right):
            return left if right == m.transpose(left) else right if left == m.transpose(right) else None
    return None


def _everywhere(rule: Callable[[t.Term], t.Term], term: t.Term) -> t.Term:
    if isinstance(term, m.Tabulated) or not term.has(*m.KINDS):
        return term
    return rule(term.map(lambda part: _everywhere(rule, part)))


def _factors(matrix: t.Term) -> Word:
    is_product = isinstance(matrix, m.MatrixFn) and matrix.name == "product"
    return tuple(x for part in matrix.args for x in _factors(part)) if is_product else (matrix,)  # type: ignore[attr-defined]


def _norm(term: t.Term) -> t.Term:
    if (matrix := operand_of(term, "squared norm")) is None:
        return term
    return of("number" if m.matrix_shape(matrix)[1] == t.ONE else "trace", of("product", m.transpose(matrix), matrix))


def _inverted(term: t.Term) -> t.Term:
    factors = _factors(matrix) if (matrix := operand_of(term, "inverse")) else ()
    if not factors or any(len(set(m.matrix_shape(factor))) > 1 for factor in factors):
        return term
    return of("product", *(operand_of(x, "inverse") or of("inverse", x) for x in reversed(factors)))


def _transposed(symmetric: frozenset[t.Term], term: t.Term) -> t.Term:
    def turn(matrix: t.Term) -> t.Term:
        match matrix:
            case m.MatrixFn("transpose", (inner,)):
                return inner
            case m.MatrixFn("product", factors):
                return of("product", *map(turn, reversed(factors)))
            case m.MatrixFn("inverse", (inner,)) if m.transpose(inner) != turn(inner):
                return of("inverse", turn(inner))
            case t.Add() | t.Neg() | t.Mul() | t.Div():
                return matrix.map(lambda part: turn(part) if m.shape_of(part) else part)
        is_own = matrix in symmetric or operand_of(matrix, "identity") or operand_of(matrix, "diag")
        return matrix if is_own else m.transpose(matrix)

    return turn(matrix) if (matrix := operand_of(term, "transpose")) else term


# Sums of products


def _products(term: t.Term) -> list[Product]:
    match term:
        case t.Num(value):
            return [Product(value)]
        case t.Neg(arg):
            return _times([[Product(Fraction(-1))], _products(arg)])
        case t.Div(top, t.Num(value)) if value:
            return _times([[Product(1 / value)], _products(top)])
        case t.Add(parts) if term.has(*m.KINDS):
            return [product for part in parts for product in _products(part)]
        case t.Mul(factors) | m.MatrixFn("product", factors):
            return _times(list(map(_products, factors)))
        case m.MatrixFn("number" | "trace" as name, (matrix,)):
            return [Product(c, (*rest, of(name, of("product", *word)))) for c, rest, word in _products(matrix)]
        case m.Tabulated(body=t.ZERO):
            return []
    return [Product(word=(term,)) if m.shape_of(term) else Product(numbers=(term,))]


def _times(sums: Sequence[Sequence[Product]]) -> list[Product]:
    found = [Product()]
    for terms in sums:
        pairs = itertools.product(found, terms)
        found = [Product(a.coefficient * b.coefficient, a.numbers + b.numbers, a.word + b.word) for a, b in pairs]
        if len(found) > MAX_TERMS:
            raise LimitError(f"a product of matrices has more than {MAX_TERMS} terms")
    return found


def _sum(products: Sequence[Product], shape: m.Shape | None) -> t.Term:
    terms: list[t.Term] = []
    for coefficient, numbers, word in products:
        size = abs(coefficient)
        factors = [*numbers, *([of("product", *word)] if word else [])]
        if size != 1 or not factors:
            factors.insert(
                0, t.as_term(size) if size.denominator == 1 else t.as_term(size.numerator) / size.denominator
            )
        term = t.Mul(tuple(factors)) if factors[1:] else factors[0]
        terms.append(-term if coefficient < 0 else term)
    if not terms:
        places = t.Var("i", t.Sort.INTEGER), t.Var("j", t.Sort.INTEGER)
        return t.ZERO if shape is None else m.Tabulated(places, *shape, t.ZERO, "0")
    return t.Add(tuple(terms)) if terms[1:] else terms[0]


def _by_terms(change: Callable[[list[Product]], list[Product]], term: t.Term) -> t.Term:
    def inside(part: t.Term) -> t.Term:
        return replace(part, body=_by_terms(change, part.body)) if isinstance(part, m.Gradient) else part

    return _sum(change(_products(_everywhere(inside, term))), m.shape_of(term))


def _traced(number: t.Term) -> Word:
    matrix = operand_of(number, "trace") or operand_of(number, "number")
    return _factors(matrix) if matrix else ()


def _cancelled(products: list[Product]) -> list[Product]:
    def shortened(word: Word) -> Word:
        kept: list[t.Term] = []
        for factor in (factor for factor in word if not operand_of(factor, "identity")):
            if kept and (of("inverse", kept[-1]) == factor or of("inverse", factor) == kept[-1]):
                kept.pop()
            else:
                kept.append(factor)
        return tuple(kept) if kept or not word else (of("identity", m.matrix_shape(word[0])[0]),)

    def in_number(number: t.Term) -> t.Term:
        return number.map(lambda _: of("product", *shortened(_traced(number)))) if _traced(number) else number

    return [Product(c, tuple(map(in_number, numbers)), shortened(word)) for c, numbers, word in products]


def _collected(symmetric: frozenset[t.Term], products: list[Product]) -> list[Product]:
    def spelling(number: t.Term) -> str:
        word = _traced(number)
        turned = tuple(_transposed(symmetric, m.transpose(factor)) for factor in reversed(word))
        forms = (each[k:] + each[:k] for each in (word, turned) for k in range(len(word)))
        return min((" ".join(map(latex, form)) for form in forms), default=latex(number))

    like: dict[object, Product] = {}
    for product in products:
        kind = tuple(sorted(map(spelling, product.numbers))), product.word
        first = like.get(kind, product._replace(coefficient=Fraction(0)))
        like[kind] = first._replace(coefficient=first.coefficient + product.coefficient)
    return [product for product in like.values() if product.coefficient]


# Gradients


def _differentiated(term: t.Term) -> t.Term:
    if not isinstance(term, m.Gradient) or term.at != term.wrt or m.shape_of(term.body):
        return term
    found: list[Product] = []
    for coefficient, numbers, _ in _products(term.body):
        for k, number in enumerate(numbers):
            slopes = list(_slopes(number, term.wrt))
            if None in slopes:
                return term
            found += _times([[Product(coefficient, numbers[:k] + numbers[k + 1 :])], list(filter(None, slopes))])
    return _sum(found, m.shape_of(term))


def _slopes(number: t.Term, x: m.MatrixSymbol) -> Iterator[Product | None]:
    """The terms of the gradient, with None for one that no rule gives."""
    inverse = of("inverse", x)
    if number == t.ln(of("det", x)):
        yield Product(word=(m.transpose(inverse),))
    elif number == of("det", x):
        yield Product(numbers=(number,), word=(m.transpose(inverse),))
    elif not _traced(number) and x.name in (symbol.name for symbol in number.find(m.MatrixSymbol)):
        yield None
    for k, factor in enumerate(word := _traced(number)):
        around = word[k + 1 :] + word[:k] or (of("identity", x.rows),)
        if factor == x:
            yield Product(word=(m.transpose(of("product", *around)),))
        elif factor == m.transpose(x):
            yield Product(word=around)
        elif factor == inverse:
            yield Product(Fraction(-1), word=(m.transpose(of("product", inverse, *around, inverse)),))
        elif x.name in (symbol.name for symbol in factor.find(m.MatrixSymbol)):
            yield None
