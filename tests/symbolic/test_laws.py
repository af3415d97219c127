import pickle

import numpy as np
import pytest
import sympy as sp
from scipy import stats
from sympy import stats as random

from symbolic_it import KL, Distribution, Entropy, Expectation, Log, MutualInformation, RandomVariable, prove
from symbolic_it.symbolic import closed_forms

X, Y = RandomVariable("X"), RandomVariable("Y")
a, b, e, m, s, w = sp.symbols("a b e m s w")
half = sp.S.Half
family = Distribution.family
coin = Distribution([a, 1 - a], X)


def binary(value):
    return -(value * Log(value, 2)) - (1 - value) * Log(1 - value, 2)


def test_the_closed_forms_of_a_first_course():
    assert Entropy(coin, base=2).doit() == binary(a)
    symmetric = MutualInformation(coin.through([[1 - e, e], [e, 1 - e]]), base=2)
    assert symmetric.subs(a, half).doit() == 1 - binary(e)
    erasure = MutualInformation(coin.through([[1 - e, e, 0], [0, e, 1 - e]]), base=2)
    assert sp.expand(erasure.doit() - (1 - e) * binary(a)) == 0
    divergence = KL(family("normal", m, s**2), family("normal", 0, 1), base=sp.E).doit()
    assert divergence == m**2 / 2 + s**2 / 2 - sp.log(s**2) / 2 - half


@pytest.mark.parametrize(
    ("name", "parameters", "reference"),
    [
        ("bernoulli", (0.3,), stats.bernoulli(0.3)),
        ("binomial", (5, 0.3), stats.binom(5, 0.3)),
        ("geometric", (0.3,), stats.geom(0.3)),
        ("poisson", (100,), stats.poisson(100)),
        ("discrete uniform", (2, 6), stats.randint(2, 7)),
        ("uniform", (1, 4), stats.uniform(1, 3)),
        ("exponential", (4,), stats.expon(scale=0.25)),
        ("laplace", (1, 2), stats.laplace(1, 2)),
        ("gamma", (2.5, 2), stats.gamma(2.5, scale=0.5)),
        ("normal", (100, 9), stats.norm(100, 3)),
    ],
)
def test_each_family_agrees_with_scipy(name, parameters, reference):
    letters = sp.symbols(f"t:{len(parameters)}")
    law, values = family(name, *letters), dict(zip(letters, parameters, strict=True))
    assert float(Entropy(law, base=sp.E).subs(values)) == pytest.approx(reference.entropy())
    assert float(Expectation(law.variables[0], law).subs(values)) == pytest.approx(reference.mean())
    assert pickle.loads(pickle.dumps(law)) == law


def test_a_closed_form_that_the_kernel_rejects_is_not_returned():
    assert closed_forms.of_table(binary(a), lambda: [Log(a, 2)], [a, 1 - a], sp.Integer(2)) == binary(a)


def test_tables_give_masses_marginals_and_conditionals():
    table = Distribution(np.array([[0.5, 0.25], [0.0, 0.25]]), X, Y)
    assert (table(1, 2), table.of(Y)(2), table(sp.Eq(Y, 2), given=sp.Eq(X, 1))) == (0.25, 0.5, pytest.approx(1 / 3))
    assert Expectation(X, Distribution({0: 1 - a, 10: a})).doit() == 10 * a


def test_mixtures_and_products():
    assert Entropy(w * Distribution([1, 0]) + (1 - w) * Distribution([0, 1]), base=2).doit() == binary(w)
    assert Entropy(Distribution([half, half]) * Distribution([half, half]), base=2).doit() == 2
    pair, standard = family("normal", a, 1) * family("normal", b, 1), family("normal", 0, 1) * family("normal", 0, 1)
    assert KL(pair, standard, base=sp.E).doit() == (a**2 + b**2) / 2
    apart = Entropy((family("normal", 0, 1) + family("normal", 100, 1)) / 2, base=sp.E)
    assert float(apart) == pytest.approx(stats.norm().entropy() + np.log(2))
    p, q = Distribution("p", X), Distribution("q", X)
    assert prove(Entropy(w * p + (1 - w) * q) >= w * Entropy(p) + (1 - w) * Entropy(q)).verdict == "proved"


def test_variables_of_sympy_stats():
    first, second = random.Die("A", 2), random.Die("B", 2)
    assert Entropy(random.Die("D", 8), base=2).doit() == 3
    assert MutualInformation(first, first + second, base=2).doit() == half
    assert Entropy(random.Normal("N", m, 2), base=sp.E).doit().equals(sp.log(8 * sp.pi) / 2 + half)
    assert Expectation(random.Gamma("G", 2, 3) ** 2).doit() == 54


def test_a_concrete_law_says_nothing_of_an_arbitrary_variable_of_its_name():
    assert prove(Entropy(X) <= Entropy(family("bernoulli", half))).verdict != "proved"
    assert prove(Entropy(coin, base=2) <= 1).verdict == "proved"
    assert prove(Entropy(X) <= Log(2), sp.Eq(X, family("bernoulli", a))).verdict == "proved"


def test_a_law_whose_outcomes_do_not_count_from_one_is_kept_out_of_an_unfolded_sum():
    p = Distribution("p", X)
    assert Entropy(p, base=2).doit().subs(p, coin).doit() == binary(a)
    with pytest.raises(ValueError, match="before you unfold"):
        Entropy(p).doit().subs(p, family("bernoulli", a))


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Distribution([a, 2 - a]), "sum to 2"),
        (lambda: Distribution([0.5, 0.6]), "sum to 1.1"),
        (lambda: Distribution([a**2 + 1, half]), "not to 1"),
        (lambda: Distribution([a, -half, 3 * half - a]), "negative"),
        (lambda: coin.subs(a, 2), "negative"),
        (lambda: Distribution([]), "at least one"),
        (lambda: Distribution([[half], [half, 0]]), "ragged"),
        (lambda: Distribution([half, [half]]), "ragged"),
        (lambda: Distribution([half, "x"]), "expected a real number"),
        (lambda: Distribution([half, None]), "expected a real number"),
        (lambda: Distribution([half, float("nan")]), "expected a real number"),
        (lambda: Distribution([half, half], X, Y), "1 distinct variables"),
        (lambda: coin.through([[1, 0]]), "2 rows"),
        (lambda: coin.through([[1, 0], [e, e + 2]]), "row 2 of the channel"),
        (lambda: family("cauchy", 0, 1), "no family 'cauchy'"),
        (lambda: Distribution(random.Cauchy("C", 0, 1)), "no family Cauchy"),
        (lambda: family("normal", 0), "mean, variance"),
        (lambda: family("normal", 0, -1), "variance = -1"),
        (lambda: family("binomial", half, a), "whole number"),
        (lambda: Entropy(half * coin + coin), "weights sum to 3/2"),
        (lambda: KL(coin, [1, 0, 0]), "different outcomes"),
        (lambda: KL(coin, family("bernoulli", b)), "different outcomes"),
        (lambda: Entropy(Y, law=coin), "not of Y"),
    ],
)
def test_a_bad_law_is_refused_with_its_cause(build, cause):
    with pytest.raises(ValueError, match=cause):
        build()
