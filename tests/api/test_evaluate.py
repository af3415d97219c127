import math
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from symbolic_it import KL, CrossEntropy, Distribution, Entropy, MutualInformation, RandomVariable, evaluate

X, Y = RandomVariable("X"), RandomVariable("Y")
p, q = Distribution("p", X), Distribution("q", X)
examples = settings(max_examples=40, deadline=None, derandomize=True)


def pmfs(size):
    weights = st.lists(st.just(0.0) | st.floats(1e-9, 1), min_size=size, max_size=size).filter(any)
    return weights.map(lambda row: np.array(row) / sum(row))


@examples
@given(st.integers(1, 6).flatmap(lambda size: st.tuples(pmfs(size), pmfs(size))), st.sampled_from([2, math.e, 10]))
def test_the_measures_of_two_laws_agree_with_scipy(pair, base):
    values = dict(zip((p, q), pair, strict=True))
    entropy, divergence = stats.entropy(pair[0], base=base), special.rel_entr(*pair).sum() / math.log(base)
    assert evaluate(Entropy(p), values, base=base) == pytest.approx(entropy, abs=1e-12)
    assert evaluate(KL(p, q), values, base=base) == pytest.approx(divergence, abs=1e-12)
    assert evaluate(CrossEntropy(p, q), values, base=base) == pytest.approx(entropy + divergence, abs=1e-12)


@examples
@given(pmfs(6))
def test_the_measures_of_two_variables_agree_with_scipy(masses):
    table = masses.reshape(2, 3)
    values, independent = {(X, Y): table}, np.outer(table.sum(1), table.sum(0))
    conditional = stats.entropy(masses) - stats.entropy(table.sum(1))
    assert evaluate(Entropy(Y, given=X), values) == pytest.approx(conditional, abs=1e-12)
    information = special.rel_entr(table, independent).sum()
    assert evaluate(MutualInformation(X, Y), values) == pytest.approx(information, abs=1e-12)


def test_rationals_give_exact_values():
    dyadic = [Fraction(1, 2), sp.Rational(1, 4), "1/4", 0]
    assert evaluate(Entropy(X, base=2), {X: dyadic}) == sp.Rational(3, 2)
    assert evaluate("H(X)", {"p": dyadic}) == 3 * sp.log(2) / 2
    assert evaluate(KL(p, q), {p: ["1/2", "1/2"], q: [1, 0]}) == sp.oo
    assert evaluate(KL(p, q), {p: [1, 0], q: ["1/2", "1/2"]}, base=2) == 1
    assert evaluate(r"\lceil \log_2 8 \rceil") == 3


def test_floats_are_welcome_in_numeric_evaluation():
    assert evaluate(0.5 * Entropy(X), {X: ["1/2", "1/2"]}, base=2) == 0.5
    assert evaluate(r"\lceil \log_{10} x \rceil", {"x": 1000.0}) == 3


@pytest.mark.parametrize(
    ("law", "reference"),
    [
        (r"\mathcal{N}(100, 9)", stats.norm(100, 3)),
        (r"\mathrm{Exp}(4)", stats.expon(scale=0.25)),
        (r"\mathrm{Uniform}(1, 4)", stats.uniform(1, 3)),
        (r"\mathrm{Laplace}(1, 2)", stats.laplace(1, 2)),
    ],
)
def test_differential_entropies_agree_with_scipy(law, reference):
    assert evaluate("h(X)", {"p": law}) == pytest.approx(reference.entropy())


def test_series_derivatives_and_limits():
    assert evaluate("H(X)", assume=r"X \sim \mathrm{Poisson}(3)") == pytest.approx(stats.poisson(3).entropy())
    assert evaluate(r"\frac{d}{dx} x^3", {"x": 2}) == pytest.approx(12)
    assert evaluate(r"\lim_{n \to \infty} (1 + 1/n)^n") == pytest.approx(math.e)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({p: [0.5, 0.6], q: [0.5, 0.5]}, "sum to 1.1"),
        ({p: ["1/3", "1/3"], q: [1, 0]}, "sum to 2/3"),
        ({p: [1.5, -0.5], q: [0.5, 0.5]}, "negative"),
        ({p: [0.5, math.nan], q: [0.5, 0.5]}, "expected a number"),
        ({p: [1, 0], q: [1, 0, 0]}, "disagree"),
        ({p: [], q: []}, "empty"),
        ({p: [[1], [0]], q: [1, 0]}, "one level"),
        ({p: [1]}, "no value for q"),
    ],
)
def test_bad_masses_are_refused(values, message):
    with pytest.raises(ValueError, match=message):
        evaluate(KL(p, q), values)


def test_undefined_values_and_broken_hypotheses_are_errors():
    with pytest.raises(ValueError, match="undefined"):
        evaluate(r"H(p, q) - D(p \| q)", {"p": [1, 0], "q": [0, 1]})
    with pytest.raises(ValueError, match="X ⊥ Y"):
        evaluate("H(X, Y)", {"p(x, y)": [[0.5, 0], [0, 0.5]]}, assume=r"X \perp Y")


@pytest.mark.parametrize(
    ("law", "reference"),
    [
        (r"\mathrm{Poisson}(100)", stats.poisson(100)),
        (r"\mathrm{Bin}(200, 0.3)", stats.binom(200, 0.3)),
        (r"\mathrm{Geom}(1/10)", stats.geom(0.1)),
    ],
)
def test_a_law_far_from_zero_keeps_its_mass(law, reference):
    assert evaluate("H(X)", {"p": law}) == pytest.approx(reference.entropy())


def test_named_laws_say_whether_a_divergence_is_an_integral():
    assert evaluate(r"D(p \| q)", {"p": r"\mathcal{N}(100, 1)", "q": r"\mathcal{N}(0, 1)"}) == pytest.approx(5000)
    assert evaluate(r"D(p \| q)", {"p": r"\mathcal{N}(1, 1)", "q": r"\mathrm{Exp}(1)"}) == math.inf
    with pytest.raises(ValueError, match="both a density and a discrete law"):
        evaluate(r"D(p \| q)", {"p": r"\mathrm{Poisson}(1)", "q": r"\mathrm{Exp}(1)"})


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (r"\int_0^\infty \frac{1}{1 + x^2} \, dx", math.pi / 2),
        (r"\sum_{k=1}^\infty \frac{(-1)^k}{k}", -math.log(2)),
        (r"\frac{d}{da} \int_0^1 \frac{1}{1 + a x^2} \, dx", 1 / 4 - math.pi / 8),
    ],
)
def test_what_the_refuter_cannot_enclose_is_approximated(expression, value):
    assert evaluate(expression, {"a": 1}) == pytest.approx(value, rel=1e-12)


@pytest.mark.parametrize(
    "expression", [r"\int_0^1 \frac{1}{x} dx", r"\sum_{k=1}^\infty \frac{1}{k}", r"\sum_{k=1}^\infty 2^k"]
)
def test_what_diverges_gets_no_number(expression):
    with pytest.raises(ValueError, match="undefined"):
        evaluate(expression)


def test_exact_values_of_special_functions_and_long_sums():
    assert evaluate(r"\Gamma(1/2)") == sp.sqrt(sp.pi)
    assert evaluate("H(X)", {"p": r"\mathrm{Bern}(1/3)"}) == sp.log(3) - 2 * sp.log(2) / 3
    assert evaluate(r"\sum_{k=1}^{6000} k") == 3000 * 6001
