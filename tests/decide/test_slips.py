"""The repair, the missing hypothesis and the counterexample that a reader would give."""

from fractions import Fraction

import pytest

from symbolic_it import prove


@pytest.mark.parametrize(
    ("claim", "mended"),
    [
        (r"(a + b)^2 c = a^2 c + a b c + b^2 c", "2 a b c"),
        (r"\sqrt{\frac{a^2}{b}} = \frac{|a|}{b}", r"\sqrt{b}"),
        (r"H(X) = \sum_x p(x) \frac{1}{\log p(x)}", r"\log \frac{1}{p(x)}"),
        (r"a^3 b^5 + c = c + b^3 a^5", "b^5 a^3"),
        (r"\sum_{i=1}^n a_i + a_{n+1} = \sum_{i=1}^n a_i", "^{n + 1}"),
    ],
)
def test_a_repair(claim, mended):
    assert mended in prove(claim).repair


@pytest.mark.parametrize(
    ("claim", "hypothesis"),
    [
        (r"H(X|Y) \le H(X|Z)", r"X \to Y \to Z"),
        (r"H(Z|X,Y) = H(Z|Y)", r"X \to Y \to Z"),
        (r"I(A;D) \le I(B;C)", r"A \to B \to C \to D"),
        (r"I(X;Y) \le I(X;Y|Z)", r"X \perp Z"),
    ],
)
def test_the_missing_hypothesis_is_the_natural_one(claim, hypothesis):
    assert prove(claim).holds_if == (hypothesis,)


def test_a_probability_in_a_counterexample_is_one():
    assert 0 <= Fraction(prove("p (1 - p) + p^2 = p^2").counterexample.values["p"]) <= 1


def test_a_letter_leaves_its_usual_range_if_it_must():
    assert 0 < Fraction(prove(r"n^2 \ge n").counterexample.values["n"]) < 1
