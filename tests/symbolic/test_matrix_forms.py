"""Matrices in SymPy, in `derive` and in `evaluate`. SymPy's own arithmetic is the oracle."""

import pytest
import sympy as sp

from symbolic_it import Derivation, DerivationError, derive, evaluate, from_latex, prove
from symbolic_it.symbolic.bridge import from_sympy
from symbolic_it.symbolic.export import to_sympy

n, k = sp.symbols("n k")
A, B = (sp.MatrixSymbol(name, n, n) for name in "AB")
X, x = sp.MatrixSymbol("X", n, k), sp.MatrixSymbol("x", n, 1)
S, T, v = sp.MatrixSymbol("S", 2, 2), sp.MatrixSymbol("T", 2, 2), sp.MatrixSymbol("v", 2, 1)
VALUES = {
    S: sp.ImmutableMatrix([[2, 1], [0, 3]]),
    T: sp.ImmutableMatrix([[1, -1], [2, 5]]),
    v: sp.ImmutableMatrix([1, 4]),
}


def equal(left, right):
    return sp.Eq(left, right, evaluate=False)


def floats(expression):
    value = expression.subs(VALUES).doit()
    return list(map(float, value.as_explicit() if value.is_Matrix else [value]))


@pytest.mark.parametrize(
    "expression",
    [
        S * T.T - 2 * T**2 + sp.Identity(2) / 3,
        S**-2 * v,
        sp.Trace(S * T) * sp.Determinant(T) + S[0, 1] * v[1, 0],
        sp.HadamardProduct(S, T.T) + sp.OneMatrix(2, 2),
        sp.DiagMatrix(v) * S,
        sp.ImmutableMatrix([[1, 2], [3, 4]]) * v,
        v.T * S * v,
    ],
)
def test_an_expression_keeps_its_value_there_and_back(expression):
    found = evaluate(expression, VALUES)
    entries = [entry for row in found for entry in row] if isinstance(found, list) else [found]
    assert entries == pytest.approx(floats(expression))
    assert floats(to_sympy(from_sympy(expression))) == floats(expression)


@pytest.mark.parametrize(
    ("claim", "hypothesis"),
    [
        (equal(sp.Derivative(x.T * A * x, x), 2 * A * x), sp.Q.symmetric(A)),
        (equal(sp.Trace(A.T * B * A), sp.Trace(B)), sp.Q.orthogonal(A)),
        (sp.Determinant(A) > 0, sp.Q.positive_definite(A)),
        (equal(A * B * x, B * A * x), equal(A * B, B * A)),
    ],
)
def test_a_hypothesis_is_needed_and_is_used(claim, hypothesis):
    assert prove(claim, hypothesis).verdict == "proved"
    assert prove(claim).counterexample is not None


def test_a_counterexample_is_ready_for_subs():
    view = prove(equal(A * B, B * A)).sympy
    assert not (view.lhs - view.rhs).subs(view.counterexample).doit().is_zero_matrix


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: prove(equal(A, X)), "shapes do not fit"),
        (lambda: prove(equal(A**n, A)), "not a matrix expression"),
        (lambda: prove(equal(A * X, X), "n > 1"), "cannot be mixed"),
        (lambda: evaluate("x^T A x", {"A": [[1, 0], [0, 1]], "x": [1, 2, 3]}), "3 by 3"),
        (lambda: evaluate(r"\det(A^{-1})", {"A": [[0, 0], [0, 1]]}), "no value at these numbers"),
        (lambda: evaluate(r"\det(A B)", {"A": [[0, 0], [0, 1]]}), "no value for B"),
        (lambda: evaluate(r"\det A", {"A": [[1, 2], [2, 1]]}, assume=r"A \succ 0"), "do not meet"),
        (lambda: derive("A^T B", in_terms_of="A"), "takes no matrices"),
    ],
)
def test_bad_input_gets_a_clear_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_text_comes_out_as_matrix_symbols():
    assert {symbol.name for symbol in from_latex("x^T A^{-1} x").atoms(sp.MatrixSymbol)} == {"A", "x"}


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (r"\nabla_w \|Xw - y\|^2", r"2 X^{\top} X w - 2 X^{\top} y"),
        (r"\nabla_x x^T A x", r"A x + A^{\top} x"),
        (r"\nabla_X \mathrm{tr}(A X B)", r"A^{\top} B^{\top}"),
        (r"\nabla_X \ln \det X", r"(X^{-1})^{\top}"),
        ("(AB)^{-1} A (B + I)", "I + B^{-1}"),
        (r"\mathrm{tr}(AB - BA)", "0"),
    ],
)
def test_derive_works_an_expression_out(start, end):
    found = derive(start)
    assert found.worked is not None and found.claim.endswith(f"= {end}")


def test_derive_reaches_a_last_line_or_says_why_not():
    assert derive(sp.Derivative(x.T * A * x, x), to=(A + A.T) * x).sympy.lines[-1] == (A + A.T) * x
    assert derive("(A + B)^T (A - B)", to="A^T A - B^T B").counterexample is not None
    assert derive(r"\|Ax\|^2", to="0").relation == ">="


def test_a_line_of_matrices_is_checked():
    derivation = Derivation("(A B)^T").eq("B^T A^T", "reverse")
    with pytest.raises(DerivationError):
        derivation.eq("A^T B^T", "commute")
