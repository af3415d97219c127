"""From the text that a user writes to the verdict."""

import pytest
from symbolic_it.derivations import channel_coding

from symbolic_it import prove

ERROR = r"P_e = P(X \ne \hat{X})"
ESTIMATE = r"X \to Y \to \hat{X}"


@pytest.mark.parametrize(
    "claim",
    [
        [r"H(X_1,\ldots,X_n) = \sum_i H(X_i|X^{i-1})"],
        [r"I(X_1,\ldots,X_n;Y) = \sum_{i=1}^n I(X_i;Y|X_1,\ldots,X_{i-1})"],
        [r"H(X^n) = n H(X_1)", r"X_1, \ldots, X_n \text{ i.i.d.}"],
        [r"I(X^n;Y^n) \le n C", r"(X^n, Y^{i-1}) \to X_i \to Y_i", r"I(X_i;Y_i) \le C"],
        [r"H(X^n) = n H(X)", r"X_1, \ldots, X_n \overset{iid}{\sim} p(x)"],
        [r"H(X1) \le H(X_2)", "X1:X2"],
        [r"H(X|\hat{X}) \le \log 2 + P_e \log |\mathcal{X}|", ERROR],
        [r"H(X|Y) \le H(P_e) + P_e \log(|\mathcal{X}| - 1)", ERROR, ESTIMATE],
        [r"P_e \ge \frac{H(X|Y) - \log 2}{\log |\mathcal{X}|}", ERROR, ESTIMATE],
    ],
)
def test_a_true_claim_is_proved(claim):
    assert prove(claim[0], assume=claim[1:], timeout=120).verdict == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        [r"H(X|\hat{X}) \le P_e \log |\mathcal{X}|", ERROR],
        [r"h(X,Y) \ge h(X)"],
        [r"H(X^n) = H(X_1)", r"X_1, \ldots, X_n \text{ i.i.d.}"],
        [r"H(X^n) = \sum_{i=1}^n H(X_i)"],
        ["I(A;B) <= I(A;B|C) + I(A;B|D) + I(C;D)"],
    ],
)
def test_a_false_claim_has_a_counterexample(claim):
    assert prove(claim[0], assume=claim[1:], timeout=120).counterexample


@pytest.mark.parametrize("entry", channel_coding.TOPIC.entries, ids=lambda entry: entry.name)
def test_every_line_of_the_channel_coding_converse_is_checked(entry):
    assert entry.derivation.worked.parts


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        (r"H(1[X \ne Y] | X, Y) = 0", True),
        (r"H(1[X \ne Y] | X) = 0", False),
        (r"H(1[X \ne Y]) = 0", False),
        (r"H(X | X + 1[X \ne Y], Y) = 0", False),
    ],
)
def test_an_indicator_is_a_function_of_all_that_it_compares(claim, holds):
    assert (prove(claim).verdict == "proved") is holds
