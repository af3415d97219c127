"""Each node, under each of SymPy's operations, keeps the value of its definition, written out here with plain logs."""

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_it import (
    KL,
    CrossEntropy,
    Distribution,
    Entropy,
    Expectation,
    Log,
    MutualInformation,
    RandomVariable,
    SelfInformation,
    evaluate,
    prove,
)

X, Y, Z = map(RandomVariable, "XYZ")
x, y = X.outcome, Y.outcome
a, b, k = sp.symbols("a b k")
half, third = sp.S.Half, sp.Rational(1, 3)
p, q, joint = Distribution("p", X), Distribution("q", X), Distribution("p", X, Y)
coin, other = Distribution([a, 1 - a], X), Distribution([b, 1 - b], X)
channel = coin.through([[1 - b, b], [b, 1 - b]], Y)


def bits(value):
    return sp.log(value) / sp.log(2)


def binary(value):
    return -value * bits(value) - (1 - value) * bits(1 - value)


def normal(mean, variance):
    return Distribution.family("normal", mean, variance)


NODES = {
    "log": (Log(a + b, 2), bits(a + b)),
    "log in its base": (Log(b, 1 + a), sp.log(b) / sp.log(1 + a)),
    "entropy": (Entropy(coin, base=2), binary(a)),
    "cross-entropy": (CrossEntropy(coin, other, base=2), -a * bits(b) - (1 - a) * bits(1 - b)),
    "divergence": (KL(coin, other, base=2), a * bits(a / b) + (1 - a) * bits((1 - a) / (1 - b))),
    "joint entropy": (Entropy(X, Y, law=channel, base=2), binary(a) + binary(b)),
    "equivocation": (Entropy(X, given=Y, law=channel, base=2), binary(a) + binary(b) - binary(a + b - 2 * a * b)),
    "information": (MutualInformation(channel, base=2), binary(a + b - 2 * a * b) - binary(b)),
    "self-information": (SelfInformation(coin(2), base=2), -bits(1 - a)),
    "mean": (Expectation(b * X**2, coin), b * (4 - 3 * a)),
    "mixture": (Entropy(third * coin + 2 * third * other, base=2), binary((a + 2 * b) / 3)),
    "normals": (KL(normal(b, a), normal(0, 1), base=sp.E), (a + b**2 - 1 - sp.log(a)) / 2),
    "geometric": (Entropy(Distribution.family("geometric", a), base=2), binary(a) / a),
}
OPERATIONS = {
    "subs": lambda e: e,
    "doit": lambda e: e.doit(),
    "expand": sp.expand,
    "simplify": sp.simplify,
    "rewrite": lambda e: e.rewrite(sp.log),
    "diff": lambda e: e.diff(a),
    "second diff": lambda e: e.diff(a, 2),
    "swap": lambda e: e.subs({a: b, b: a}, simultaneous=True),
    "series": lambda e: sp.series(e.subs(b, third), a, sp.Rational(1, 4), 2).removeO(),
    "limit": lambda e: sp.limit(a * e.subs(b, third), a, half),
    "sum": lambda e: sp.Sum(e.subs(a, 1 / k), (k, 2, 4)),
}
masses = st.fractions(min_value="1/20", max_value="19/20", max_denominator=20).map(sp.Rational)
examples = settings(max_examples=3, deadline=None, derandomize=True)
nodes = pytest.mark.parametrize(("node", "definition"), NODES.values(), ids=NODES)


@nodes
@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_an_operation_keeps_the_value_of_the_definition(node, definition, operation):
    result = operation(node)
    expected = definition if operation in (sp.simplify, sp.expand) else operation(definition)

    @examples
    @given(masses, masses)
    def agree(first, second):
        at = {a: first, b: second}
        assert float(result.subs(at).evalf()) == pytest.approx(float(expected.subs(at).doit()), abs=1e-9)

    agree()


@nodes
@pytest.mark.parametrize("module", ["math", "numpy", "mpmath"])
def test_lambdify_and_evalf(node, definition, module):
    expected = pytest.approx(float(definition.subs({a: 0.3, b: 0.15})))
    assert float(sp.lambdify((a, b), node, module)(0.3, 0.15)) == expected
    assert float(node.evalf(subs={a: 0.3, b: 0.15})) == expected


@nodes
def test_equals_and_is_constant(node, definition):
    node, definition = node.subs(b, third), definition.subs(b, third)
    assert node.equals(definition) is not False
    assert node.equals(definition + 1) is not True
    assert node.is_constant(a) is False
    assert node.is_constant(k) is True


ARBITRARY = [
    Entropy(X, Y),
    Entropy(Y, given=X),
    Entropy(Y, given=sp.Eq(X, 1), base=2),
    MutualInformation(X, Y),
    MutualInformation([X, Y], X),
    KL(p, q),
    CrossEntropy(p, q, base=2),
    SelfInformation(p(1)),
    Expectation(3 * X**2 + Log(q(x)) + 1, p),
]


@pytest.mark.parametrize("measure", ARBITRARY, ids=str)
@settings(max_examples=3, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 9), min_size=4, max_size=4), masses)
def test_measures_of_arbitrary_laws_keep_their_value(measure, weights, mass):
    table = (sp.Matrix(2, 2, weights) / sum(weights)).tolist()
    numbers = {(X, Y): table, q: [mass, 1 - mass]}
    expected = pytest.approx(float(evaluate(measure, numbers)))
    for form in (measure.doit(), sp.expand(measure), sp.simplify(measure), sp.simplify(measure + 1, doit=False) - 1):
        assert float(evaluate(form, numbers)) == expected
    concrete = measure.subs({joint: Distribution(table), q: Distribution([mass, 1 - mass])}, simultaneous=True)
    assert float(evaluate(concrete.doit())) == expected


def test_a_sum_does_not_stop_at_a_term_that_is_zero():
    assert sp.Sum(Log(k, 2), (k, 1, 4)).evalf() == pytest.approx(float(bits(24)))
    assert sp.Sum(Entropy([k / 2, 1 - k / 2], base=2), (k, 0, 2)).evalf() == pytest.approx(1)


def test_solve():
    assert sp.solve(Log(a, 2) - 3, a) == [8]
    assert sp.solve(Log(8, b) - 3, b) == [2]
    assert sp.solve(Entropy(coin, base=2).diff(a), a) == [half]
    assert sp.solve(KL(normal(a, 1), normal(0, 1), base=sp.E) - 2, a) == [-2, 2]
    assert sp.solve(CrossEntropy([0, 1], [1 - a, a], base=2) - 3, a) == [sp.Rational(1, 8)]


def test_zero_masses_count_for_nothing():
    entropy = Entropy(coin, base=2)
    assert entropy.subs(a, 0) == entropy.doit().subs(a, 0) == sp.limit(entropy, a, 0) == 0
    assert sp.lambdify(a, entropy, "math")(0) == 0
    assert KL([half, half], [1, 0]).doit() == sp.oo
    divergence = sp.lambdify((a, b), KL(coin, other, base=2))
    assert (divergence(0.5, 0.0), divergence(0.0, 0.0)) == (float("inf"), 0)


@pytest.mark.parametrize(
    "zero",
    [
        KL(p, q) - CrossEntropy(p, q) + Entropy(p),
        Entropy(X, Y) - Entropy(X) - Entropy(Y, given=X),
        MutualInformation(X, [Y, Z]) - MutualInformation(X, Y) - MutualInformation(Z, X, given=Y),
        Entropy(X, base=2) * sp.log(2) - Entropy(X, base=sp.E),
        Entropy(p) - Entropy(X),
        Expectation(a * X + b, p) - a * Expectation(X, p) - b,
        Log(a, 2) - bits(a),
    ],
    ids=str,
)
def test_simplify_finds_an_identity(zero):
    assert sp.simplify(zero) == 0


def test_equals_asks_the_prover():
    assert KL(p, q).equals(CrossEntropy(p, q) - Entropy(p)) is True
    assert KL(p, q).equals(KL(q, p)) is False
    assert Entropy(X).is_constant() is False


def test_derivatives_in_a_mass():
    assert Entropy(p, base=sp.E).diff(p(x)) == -sp.log(p(x)) - 1
    assert KL(p, q, base=sp.E).diff(q(x)) == -p(x) / q(x)
    assert Entropy(Y, given=X).diff(joint(x, y)) == Log(p(x)) - Log(joint(x, y))
    assert sp.solve(Entropy(p, base=sp.E).diff(p(x)) + a, p(x)) == [sp.exp(a - 1)]


def test_a_sum_does_not_capture_the_outcome_of_the_mass_that_varies():
    assert sp.Sum(p(x) ** 2, (x, 1, X.size)).diff(p(x)).has(sp.Derivative)
    assert sp.Sum(p(x) ** 2, (x, 1, X.size)).diff(p(2)).subs(X.size, 3).doit() == 2 * p(2)


def test_simultaneous_subs():
    assert KL(p, q).subs({p: q, q: p}, simultaneous=True) == KL(q, p)
    assert KL(p, q).doit().subs({p: q, q: p}, simultaneous=True) == KL(q, p).doit()
    assert Entropy(X, given=Y).subs({X: Y, Y: X}, simultaneous=True) == Entropy(Y, given=X)
    mean = Expectation(a * X, p).subs({a: x}, simultaneous=True)
    assert prove(sp.Eq(mean, x * Expectation(X, p))).verdict == "proved"


def test_where_there_is_no_answer():
    moving = KL(p, Distribution("q", X, parameters=[a]))
    assert moving.evalf() == moving
    with pytest.raises(NotImplementedError):
        sp.solve(moving - 1, a)
    with pytest.raises(ValueError, match="no closed form"):
        sp.series(moving, a)
    with pytest.raises(ValueError, match="no numeric value"):
        sp.lambdify(a, moving)
    with pytest.raises(ValueError, match="base=2"):
        sp.lambdify(a, Entropy(coin))
