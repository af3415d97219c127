"""The refuter's own values of terms, against closed forms and against SciPy."""

import math

import pytest
from scipy import special, stats

from symbolic_it.meaning.claims import read_together
from symbolic_it.refute.evaluate import random_values


def values(*expressions, assume=(), seed=0):
    return random_values(*read_together(expressions, assume), seed)


def test_a_log_in_the_end_of_a_range_needs_a_positive_argument():
    assert values(r"b \log b", assume=["2b = 0"]) == [0]
    assert values(r"\int_{b \log b}^1 x dx", assume=["2b = 0"]) is None


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (r"\log_2 8 + \ln e", 4),
        (r"0^0", 1),
        (r"\binom{5}{2} + \lceil \log_2 8 \rceil + \lfloor -\frac{1}{2} \rfloor", 12),
        (r"\sum_{k=1}^{\infty} k 2^{-k}", 2),
        (r"\sum_{k=1}^{\infty} \frac{1}{k^2}", math.pi**2 / 6),
        (r"\sum_{k=0}^{\infty} \frac{(-2)^k}{k!}", math.exp(-2)),
        (r"\sum_{k=1}^{\infty} \frac{1}{k 3^k}", math.log(1.5)),
        (r"\int_1^0 x^2 dx", -1 / 3),
        (r"\int_{-1}^2 |x| dx", 2.5),
        (r"\int_0^1 (x \ln x + (1-x) \ln(1-x)) dx", -0.5),
        (r"\int_0^{\infty} e^{-x} \ln x \, dx", special.digamma(1)),
        (r"\int_1^{\infty} \frac{\ln x}{x^3} dx", 0.25),
        (r"\int_{-\infty}^1 x^2 e^{-x^2/2} dx", math.sqrt(2 * math.pi) * stats.norm.cdf(1) - math.exp(-0.5)),
        (r"\lim_{x \to 0^+} x^x", 1),
        (r"\lim_{x \to 0} \frac{e^x - 1 - x}{x^2}", 0.5),
        (r"\lim_{x \to \infty} \left(1 + \frac{2}{x}\right)^x", math.exp(2)),
        (r"\lim_{x \to -\infty} \ln(1 + e^{-x}) / x", -1),
        (r"\lim_{x \to 0^+} \ln x", -math.inf),
        (r"\max_x (3 x - x^2)", 2.25),
    ],
)
def test_closed_terms(expression, expected):
    assert values(expression) == [pytest.approx(expected, rel=1e-12)]


def test_an_integral_without_a_closed_form_is_enclosed():
    assert values(r"\int_0^1 \frac{4}{1+x^2} dx") == [pytest.approx(math.pi, abs=1e-4)]


@pytest.mark.parametrize(
    "expression",
    [
        r"\ln 0",
        r"\frac{1}{0}",
        r"(-8)^{1/3}",
        r"\infty - \infty",
        r"\lim_{x \to 0} \frac{|x|}{x}",
        r"\int_{-1}^1 \frac{1}{x^2} dx",
        r"\sum_{k=1}^{\infty} \frac{1}{k}",
        r"\max_x x^2",
    ],
)
def test_what_is_undefined_or_divergent_has_no_value(expression):
    assert values(expression) is None


@pytest.mark.parametrize(
    ("measure", "family", "law"),
    [
        ("H", r"\mathrm{Bern}(1/4)", stats.bernoulli(0.25)),
        ("H", r"\mathrm{Bin}(5, 1/3)", stats.binom(5, 1 / 3)),
        ("H", r"\mathrm{Geom}(1/2)", stats.geom(0.5)),
        ("H", r"\mathrm{Poisson}(3)", stats.poisson(3)),
        ("h", r"\mathrm{Uniform}(-1, 3)", stats.uniform(-1, 4)),
        ("h", r"\mathrm{Exp}(3)", stats.expon(scale=1 / 3)),
        ("h", r"\mathrm{Laplace}(1, 2)", stats.laplace(1, 2)),
        ("h", r"\mathrm{Gamma}(5/2, 3)", stats.gamma(2.5, scale=1 / 3)),
        ("h", r"\mathcal{N}(1, 4)", stats.norm(1, 2)),
    ],
)
def test_families_agree_with_scipy(measure, family, law):
    found = values(rf"{measure}(X) / \log e", r"\mathbb{E}[X]", r"\mathrm{Var}(X)", assume=[rf"X \sim {family}"])
    assert found == pytest.approx([law.entropy(), law.mean(), law.var()])


@pytest.mark.parametrize("seed", range(1, 13))
def test_measures_agree_with_scipy(seed):
    masses = [f"{law}(X = {x})" for law in "PQ" for x in range(4)]
    *found, entropy, divergence = values(*masses, r"H(P) / \log e", r"D_{KL}(P \| Q) / \log e", seed=seed)
    assert entropy == pytest.approx(stats.entropy(found[:4]))
    assert divergence == pytest.approx(special.rel_entr(found[:4], found[4:]).sum())


def test_derivatives_of_any_order():
    found = values(r"\frac{d^3}{dx^3} \ln x", r"\frac{d^2}{dx^2} \ln \Gamma(x)", assume=["2 x = 3"])
    assert found == pytest.approx([2 / 1.5**3, float(special.polygamma(1, 1.5))])


@pytest.mark.parametrize(
    ("zero", "assume"),
    [
        ("I(X;Z|Y) + I(X,Y;W|Z)", [r"X \to Y \to Z \to W"]),
        ("I(X;Y) + H(Z|X)", [r"X \perp Y", "H(Z|X) = 0"]),
        ("I(X;Y)", ["p(x,y) = p(x) p(y)"]),
        (r"\sum_{i=1}^n p_i a_i - \mu", ["p_i > 0", r"\sum_{i=1}^n p_i = 1", r"\sum_{i=1}^n p_i a_i = \mu"]),
        ("x y - 6", ["x + y = 5", "x - y = 1"]),
        (r"x - e^2", [r"\ln x = 2"]),
        (r"P(Y = 1) - \frac{1}{5}", [r"P(Y = 1 | X = x) = \frac{1}{5}"]),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_models_meet_their_hypotheses(zero, assume, seed):
    assert values(zero, assume=assume, seed=seed) == [pytest.approx(0, abs=1e-30)]


def test_hypotheses_that_cannot_be_met_give_no_model():
    assert values("x", assume=["x > 1", "x^2 < 1"]) is None
