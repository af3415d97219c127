"""Counterexamples: what they show, and where there must be none."""

import pytest
from flint import ctx

from symbolic_it.core.budget import Budget
from symbolic_it.meaning.claims import read_claim
from symbolic_it.refute.search import find_counterexample


def counterexample(claim, *assume):
    return find_counterexample(read_claim(claim, assume)[0], Budget(4000))


@pytest.mark.parametrize(
    ("claim", "values", "lhs", "rhs"),
    [
        (r"\ln x < x - 1", {"x": "1"}, "0", "0"),
        (r"\sqrt{x^2} = x", {"x": "-1"}, "1", "-1"),
        (r"x \ln x > -\frac{1}{e}", {"x": "e^{-1}"}, "-0.3679", "-0.3679"),
        (r"\ln 2 = 0.693147180560", {}, "0.69314718055995", "0.69314718056"),
        (r"H_2(X) < \log_2 |\mathcal{X}|", {r"|\mathcal{X}|": "2", "p(X)": "(1/2, 1/2)"}, "1", "1"),
        (r"H_2(X) \le \log_2 100", {"p(X)": r"\text{uniform on 101 outcomes}"}, "6.658", "6.644"),
    ],
)
def test_what_is_shown(claim, values, lhs, rhs):
    found = counterexample(claim)
    assert (found.values, found.lhs, found.rhs) == (values, lhs, rhs)


def test_the_example_is_shrunk_to_an_xor():
    found = counterexample(r"I(X;Y|Z) \le I(X;Y)")
    masses = {f"p(X={x}, Y={y}, Z={x ^ y})": "1/4" for x in (0, 1) for y in (0, 1)}
    assert found.values == masses | {r"\text{log base}": "2"}
    assert (found.lhs, found.rhs) == ("1", "0")


def test_an_infinite_side_is_shown_only_if_no_finite_one_will_do():
    assert counterexample(r"D_{KL}(P \| Q) < \infty").lhs == r"\infty"
    assert counterexample(r"D_{KL}(P \| Q) \le H(P)").lhs != r"\infty"


@pytest.mark.parametrize(
    "claim",
    [
        (r"\ln(1 + 10^{-100}) > 0",),  # too close to call is not a tie
        (r"\ln x^2 = 2 \ln x",),  # a side is undefined where they would differ
        (r"x^{1/2} x^{1/2} = x",),
        (r"\sum_x P(x) \log \frac{P(x)}{Q(x)} = \sum_x P(x) (\log P(x) - \log Q(x))",),
        (r"\sum_{i=1}^n a_i \ge a_1", "a_i > 0"),
        (r"a_{n+5} > 0", "a_i > 0"),  # the hypothesis reaches entries that no sum does
        (r"a_1 \le a_3", r"a_i \le a_{i+1}"),
        (r"f(\ln e^2) = f(2)",),
        (r"\int_0^1 f(x) dx > 0", "f(x) > 0"),
        (r"x > 5", "x > 1", "x < 1"),
    ],
)
def test_no_false_alarm(claim):
    assert counterexample(*claim) is None


def test_flints_precision_is_left_alone():
    before = ctx.prec
    assert counterexample(r"\ln x = x")
    assert ctx.prec == before
