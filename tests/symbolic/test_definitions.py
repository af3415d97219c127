import pickle

import pytest
import sympy as sp

from symbolic_it import (
    KL,
    CrossEntropy,
    Distribution,
    Entropy,
    Expectation,
    Log,
    MutualInformation,
    RandomVariable,
    ReadError,
    SelfInformation,
    prove,
)
from symbolic_it.render.latex import latex
from symbolic_it.symbolic.bridge import claim_from_sympy, from_sympy
from symbolic_it.symbolic.export import to_sympy

X, Y, Z = RandomVariable("X"), RandomVariable("Y"), RandomVariable("Z", continuous=True)
x, y, z = X.outcome, Y.outcome, Z.outcome
joint, p, q = Distribution("p", X, Y), Distribution("p", X), Distribution("q", X)
a, b = sp.symbols("a b")
OVER_X, OVER_Y = (x, 1, X.size), (y, 1, Y.size)
DEFINITIONS = [
    (Entropy(X), "H(X)", -sp.Sum(p(x) * Log(p(x)), OVER_X)),
    (Entropy(q, base=2), "H_2(q)", -sp.Sum(q(x) * Log(q(x), 2), OVER_X)),
    (Entropy(Y, given=X), "H(Y | X)", -sp.Sum(joint(x, y) * Log(joint(y, given=x)), OVER_Y, OVER_X)),
    (Entropy(Y, given=sp.Eq(X, x)), "H(Y | X = x)", -sp.Sum(joint(y, given=x) * Log(joint(y, given=x)), OVER_Y)),
    (CrossEntropy(p, q), "H(p, q)", -sp.Sum(p(x) * Log(q(x)), OVER_X)),
    (KL(p, q, base=sp.E), "D_E(p || q)", sp.Sum(p(x) * sp.log(p(x) / q(x)), OVER_X)),
    (
        KL(p.of(Z), q.of(Z)),
        "D(p || q)",
        sp.Integral(p.of(Z)(z) * Log(p.of(Z)(z) / q.of(Z)(z)), (z, -sp.oo, sp.oo)),
    ),
    (MutualInformation(X, Y), "I(X; Y)", sp.Sum(joint(x, y) * Log(joint(x, y) / (p(x) * joint(y))), OVER_Y, OVER_X)),
    (SelfInformation(p(x)), "I(x)", -Log(p(x))),
    (Expectation(a * X**2, p), "E_p(a*x**2)", sp.Sum(a * x**2 * p(x), OVER_X)),
]


@pytest.mark.parametrize(("measure", "shown", "definition"), DEFINITIONS, ids=[row[1] for row in DEFINITIONS])
def test_a_measure_behaves_as_a_sympy_expression(measure, shown, definition):
    assert str(measure) == shown
    assert measure.doit() == measure.rewrite(sp.Sum) == definition
    assert pickle.loads(pickle.dumps(measure)) == measure.func(*measure.args) == measure
    assert sp.latex(measure**2) == sp.latex(measure) + "^{2}"
    assert sp.latex(measure) in measure._repr_latex_()
    assert to_sympy(from_sympy(definition)) == definition
    assert prove(sp.Eq(measure, definition)).verdict == "proved"


def test_subs_reaches_laws_bases_and_events():
    assert KL(p, q).subs(q, p) == KL(p, p)
    assert q(x).subs(q, p) == p(x)
    assert Entropy(X, base=b).subs(b, 2) == Entropy(X, base=2)
    assert str(Entropy(Y, given=sp.Eq(X, x)).subs(x, 1)) == "H(Y | X = 1)"
    assert len(Entropy(X).doit().subs(X.size, 3).doit().args) == 3


def test_an_expectation_binds_its_outcome():
    mean = Expectation(a * x, p)
    assert mean.free_symbols == {a, X}
    assert mean.subs(x, 5) == mean
    assert mean.subs(a, x).free_symbols == {x, X}
    assert prove(sp.Eq(mean.subs(a, x), x * Expectation(X, p))).verdict == "proved"


def test_derivatives():
    assert Expectation(a * x, p).diff(a) == sp.Sum(x * p(x), OVER_X)
    assert Log(a, 2).diff(a) == 1 / (a * sp.log(2))
    assert KL(p, q).diff(a) == 0
    assert KL(p, Distribution("q", X, parameters=[a])).diff(a).has(sp.Derivative)


@pytest.mark.parametrize(
    ("assumptions", "hypotheses"),
    [
        ({}, []),
        ({"positive": True}, ["n > 0"]),
        ({"nonpositive": True}, [r"n \le 0"]),
        ({"nonzero": True}, [r"n \ne 0"]),
    ],
)
def test_assumptions_become_hypotheses(assumptions, hypotheses):
    n = sp.Symbol("n", **assumptions)
    assert list(map(latex, claim_from_sympy(sp.Eq(n, a)).hypotheses)) == hypotheses


def test_an_assumption_decides_the_verdict():
    positive, whole = sp.Symbol("u", positive=True), sp.Symbol("n", integer=True)
    assert prove(positive + 1 / positive >= 2).verdict == "proved"
    assert prove(a + 1 / a >= 2).verdict in ("refuted", "conditional")
    assert prove(sp.Eq(sp.floor(whole, evaluate=False), whole, evaluate=False)).verdict == "proved"


def test_two_symbols_with_one_name_stay_apart():
    assert prove(sp.Eq(sp.Symbol("a", real=True), a)).verdict != "proved"
    assert prove(sp.Eq(sp.Symbol("w_1"), sp.IndexedBase("w")[1])).verdict != "proved"
    assert prove(sp.Eq(sp.Function("w")(1), sp.IndexedBase("w")[1])).verdict != "proved"


def test_factors_come_in_a_textbook_order():
    assert latex(from_sympy(KL(p, q).doit())) == r"\sum_x p(x) \log \frac{p(x)}{q(x)}"
    assert latex(from_sympy(-Log(a) * b / 2)) == r"-\frac{b}{2} \log a"
    assert latex(from_sympy(sp.Add(b, a, evaluate=False))) == "b + a"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (a <= 0.1, r"Rational\('0.1'\)"),
        (sp.Eq(a, a), "evaluate=False"),
        (sp.asin(a) <= 1, "not an expression that can be checked"),
        (sp.Eq(sp.Symbol("k", prime=True), a), "assumed prime"),
        (sp.Eq(sp.Sum(a, (b, 5, 1)), 0), "reversed"),
        (Entropy(X), "not a relation"),
        (X <= 1, "random variable"),
    ],
)
def test_what_cannot_be_checked_is_refused(claim, message):
    with pytest.raises(ReadError, match=message):
        prove(claim)


def test_misuse_gets_a_clear_error():
    with pytest.raises(TypeError, match="not the string"):
        Log("1 + 1")
    with pytest.raises(ValueError, match="base"):
        Entropy(X, base=1)
    with pytest.raises(ValueError, match="same variables"):
        KL(p, joint)
    with pytest.raises(ValueError, match="names no outcome"):
        joint(a)
