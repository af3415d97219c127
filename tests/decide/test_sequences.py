"""Sequences and samples, from their notation to a verdict."""

import runpy
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from symbolic_it import evaluate, prove
from symbolic_it.checker.steps import check_document
from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.errors import ReadError
from symbolic_it.kernel.certificates import EVIDENT, Unfolding
from symbolic_it.kernel.errors import Rejected
from symbolic_it.lemmas.library import certify
from symbolic_it.meaning.claims import read_claim
from symbolic_it.refute.search import Effort, Refuter
from symbolic_it.render.latex import latex
from symbolic_it.search.prover import Proved, find_proof
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings

FUZZ = Path(__file__).parents[1] / "fuzz"
LISTED = [
    (true, text, assume)
    for topic, true, text, assume in runpy.run_path(str(FUZZ / "soundness.py"))["labelled_claims"]()
    if topic == "sequences"
]
generator = runpy.run_path(str(FUZZ / "sequence_claims.py"))
IID, MARKOV = r"X_1, \ldots, X_n \text{ i.i.d.}", r"X_1 \to X_2 \to \cdots \to X_n"


def is_proved(text, *assume):
    return isinstance(find_proof(read_claim(text, assume)[0], Budget(8000)), Proved)


@pytest.mark.parametrize(("text", "assume"), [(text, assume) for true, text, assume in LISTED if true])
def test_a_true_claim_is_proved(text, assume):
    assert prove(text, assume=assume, timeout=120).verdict == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        *([text, *assume] for true, text, assume in LISTED if not true),
        [r"p(x_{0:n}) = p(x_0) \prod_{t=1}^n p(x_t \mid x_{t-1})", MARKOV],
        [r"\sum_{x_t} p(x_t \mid x_{t-1}) L = L", "L = x_t^2"],
        [r"\mathbb{E}[X^{(i)} X^{(j)}] = \mathbb{E}[X^{(i)} X^{(i)}]"],
        [r"\mathbb{E}[X X_1] = \mathbb{E}[X]^2", IID],
        [r"p(x_1, x_2 \mid y) = p(x_1 \mid y) p(x_2 \mid y)", IID],
        [r"\frac{d}{d\mu} \ln p(x^n) = 0", r"X_i \sim \mathcal{N}(\mu, 1)"],
        [r"\frac{d}{d\mu} \mathbb{E}[X_1] = 0", r"X_i \sim \mathcal{N}(\mu, 1)"],
        [r"\sum_{x^n} 1 < \infty", r"X_i \sim \mathrm{Poisson}(1)", r"p(x^n) \ge 0"],
        [r"\mathbb{E}[2^{2^{X_1 X_2}}] < \infty", r"X_i \sim \mathrm{Poisson}(1)"],
    ],
)
def test_the_kernel_refuses_a_false_claim(claim):
    assert not is_proved(*claim)


def test_an_empty_product_has_no_last_factor():
    [claim] = read_claim(r"\prod_{t=2}^n a_t = a_n \prod_{t=2}^{n-1} a_t")[:1]
    with pytest.raises(Rejected):
        certify(claim, [Unfolding((claim.goal.lhs,), EVIDENT)], Budget())


def test_an_entropy_with_infinitely_many_values_is_not_unfolded():
    [claim] = read_claim(r"H(X_1) = \mathbb{E}[-\log p(X_1)]", [r"X_i \sim \mathrm{Poisson}(1)"])[:1]
    with pytest.raises(Rejected, match="finitely many"):
        certify(claim, [Unfolding(tuple(claim.goal.find(t.Entropy)), EVIDENT)], Budget())


@pytest.mark.parametrize("rule", generator["CLAIMS"])
def test_what_a_rule_proves_holds_in_the_evaluator(rule):
    random = Random(0)
    claims = dict.fromkeys(generator["nearly_true"](random, rule) for _ in range(16))
    proved = [claim for claim in claims if isinstance(find_proof(claim, Budget(2500)), Proved)]
    assert 0 < len(proved) < len(claims)
    for claim in proved:
        refuter = Refuter(claim, Budget())
        assert not refuter.search(6000, Effort.QUICK), latex(claim.goal)
        assert refuter.models_tried


@pytest.mark.parametrize(
    "text",
    [
        r"p(x_{1:T}) = \prod_{t=1}^T p(x_t \mid x_{<t})",
        r"p(x_0) = \sum_{x_{1:T}} p(x_{0:T})",
        r"\log p(x_0) \ge \mathbb{E}_{q(x_{1:T} \mid x_0)}[\log p(x_{0:T}) - \log q(x_{1:T} \mid x_0)]",
        r"\mathrm{Var}(\sum_{i=1}^n X_i) = \sum_{i=1}^n \sum_{j=1}^n \mathrm{Cov}(X_i, X_j)",
        r"\mathbb{E}[X_{t+1} \mid X_t = a] = a",
    ],
)
def test_what_is_printed_reads_back(text):
    goal = read_claim(text)[0].goal
    assert read_claim(latex(goal))[0].goal == goal


@pytest.mark.parametrize(
    "text",
    [
        r"\sum_{x_t} p(x_{1:T}) = 1",
        r"\sum_{x_0} \prod_{t=1}^T p(x_t \mid x_{t-1}) = 1",
        r"N \sim \mathrm{Poisson}(1) \Rightarrow \mathbb{E}[X_N] = \mathbb{E}[X_1]",
        r"\sum_x p(x_{1:T}) = |\mathcal{X}| p(x_{1:T})",
        r"N \sim \mathrm{Poisson}(1) \Rightarrow \mathbb{E}[\sum_{i=1}^N X_i] = N \mathbb{E}[X_1]",
        r"\mathbb{E}_{y \sim p}[X_i] = X_i + 0 \cdot \mathbb{E}[X_i]",
        r"\mathbb{E}[\sum_i \sum_j X_{ij}] = 0",
        r"p(x_1, x_3, \ldots, x_n) = p(x^n)",
    ],
)
def test_notation_that_could_be_misread_is_refused(text):
    with pytest.raises(ReadError):
        read_claim(text)


def test_a_counterexample_gives_the_length_and_the_members():
    result = prove(r"p(x^n) = \sum_{i=1}^n p(x_i)", assume=[IID], timeout=120)
    assert result.verdict == "refuted"
    assert {"n", "x_1", "x_2"} <= set(result.counterexample.values)


def test_numbers_go_into_a_sample_and_into_a_table():
    coin = {"p(x)": ["3/4", "1/4"], "n": 3, "x": [1, 2, 2]}
    assert evaluate("p(x^n)", coin, assume=IID) == Fraction(3, 64)
    assert evaluate(r"\mathrm{Var}(X_1 + \cdots + X_n)", coin, assume=IID) == Fraction(9, 16)
    table = {"p(x_1, x_2)": [["1/2", 0], ["1/4", "1/4"]], "n": 2}
    assert evaluate(r"\mathbb{E}[\prod_{i=1}^n X_i]", table) == 2
    with pytest.raises(ValueError, match="do not meet"):
        evaluate(r"\mathbb{E}[X_1]", table, assume=r"X_1, \ldots, X_n \text{ independent}")


def test_a_missing_property_is_named():
    result = prove(r"p(x^n) = p(x_1) \prod_{t=2}^n p(x_t \mid x_{t-1})", timeout=120)
    assert result.verdict == "conditional"
    assert "Markov" in result.holds_if[0]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"Let $X_1, ..., X_n$ be iid with mean $m$ and variance $s$. Then $$V(\bar X) = s/n$$", "proved"),
        (r"Let $X_1, ..., X_n$ be iid with mean $m$ and variance $s$. Then $$E[\bar X^2] = s/n - m^2$$", "refuted"),
        (r"Let $\{X_i\}_{i=1}^n$ be i.i.d. Then $$H(X^n) = n H(X)$$", "proved"),
        (r"The data come from $X_1, ..., X_n$ iid random variables. Then $$H(X^n) = n H(X)$$", "proved"),
        (r"Suppose $X_i \sim N(0, 1)$ are independent. Then $$\mathrm{Var}(\sum_{i=1}^n X_i) = n$$", "proved"),
        (r"Let $X_1, ..., X_n$ be iid with mean $m$, and let $X$ be their sum. Then $$E[X] = n m$$", "open"),
        (r"Let $X_i$ be a stationary Markov chain. Then $$H(X_3 | X_1, X_2) = H(X_2 | X_1)$$", "proved"),
        (r"For a memoryless source $X$, $$H(X^K) = K H(X)$$", "proved"),
        (r"Let $\{X_n\}$ be a stationary process. $$H(X_n | X^{n-1}) \le \frac1n H(X^n)$$", "proved"),
        (r"Let $\{X_n\}$ be weakly stationary. $$H(X_n | X^{n-1}) \le \frac1n H(X^n)$$", "open"),
        (r"Let $X_t$ be a second-order Markov chain. $$p(x_t | x_{1:t-1}) = p(x_t | x_{t-1})$$", "open"),
        (r"Let $X_1, ..., X_n$ be pairwise independent. Then $$p(x^n) = \prod_i p(x_i)$$", "open"),
        (r"Suppose $X_i \overset{iid}{\sim} N(\mu, 1)$. Then $$E[X_1 X_2] = \mu^2$$", "proved"),
        (r"$$H(X_1 X_2 \dots X_K) = H(X_1) + H(X_2 | X_1) + \dots + H(X_K | X_1 X_2 \dots X_{K-1})$$", "proved"),
        (r"$$\begin{align} (a + b)^2 &= (a + b)(a + b) = \\ &= a^2 + 2ab + b^2 \end{align}$$", "proved"),
    ],
)
def test_a_document(text, verdict):
    steps = check_document(scan_text(text, ".md"), settings=Settings(), assume=(), timeout=120)
    assert steps[-1].verdict == verdict


SAMPLE = r"Let $X_1, \ldots, X_n$ be i.i.d. with mean $\mu$"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (SAMPLE + r", and let $X$ be their sum. Then $$E[X] = \mu$$", "open"),
        (SAMPLE + r", and let $X$ be their sum. Then $$E[X] = n \mu$$", "open"),
        (SAMPLE + r". Denote their maximum by $X$. Then $$E[X] = \mu$$", "open"),
        (SAMPLE + r". The total $X$ has $$H(X) = H(X_1)$$", "open"),
        (SAMPLE + r". Let $X \sim \mathrm{Bin}(n, p)$ be their sum. Then $$E[X_1] = np$$", "open"),
        (r"Let $X$ be the number of heads. " + SAMPLE + r". Then $$E[X] = \mu$$", "open"),
        (SAMPLE + r", and let $X$ be their sum. Then $$E[X_1 + X_2] = 2 \mu$$", "proved"),
        (r"Let $X$ be the outcome, and let $X_1, \ldots, X_n$ be i.i.d. copies of $X$. $$H(X^n) = n H(X)$$", "proved"),
    ],
)
def test_a_letter_that_the_words_make_something_else_is_no_member(text, verdict):
    steps = check_document(scan_text(text, ".md"), settings=Settings(), assume=(), timeout=120)
    assert steps[-1].verdict == verdict


@pytest.mark.parametrize(
    "text",
    [
        r"\sum_{x_1} p(x_1) \sum_{i=1}^n x_i = \sum_{i=1}^n x_i",
        r"\sum_{x_n} p(x_n) \prod_{i=1}^n p(x_i) = \prod_{i=1}^n p(x_i)",
        r"\sum_{t=1}^T \sum_{x_0} q(x_0) q(x_t|x_{t-1}) = \sum_{t=1}^T q(x_t|x_{t-1})",
    ],
)
def test_an_index_that_runs_through_a_bound_member_is_refused(text):
    with pytest.raises(ReadError, match="that is bound here"):
        read_claim(text, ())


def test_an_index_may_run_beside_a_bound_member():
    assert is_proved(r"\sum_{x_1} p(x_1) \sum_{i=2}^n x_i = \sum_{i=2}^n x_i")
    assert is_proved(r"\sum_{t=2}^T \sum_{x_0} q(x_0) q(x_t|x_{t-1}) = \sum_{t=2}^T q(x_t|x_{t-1})")


@pytest.mark.parametrize("words", ["2-wise independent", "independent in pairs", "a sorted random sample"])
def test_words_that_fall_short_of_independence(words):
    text = rf"Let $X_1, \ldots, X_n$ be {words}. Then $$H(X^n) = \sum_{{i=1}}^n H(X_i)$$"
    assert check_document(scan_text(text, ".md"), settings=Settings(), assume=(), timeout=120)[-1].verdict != "proved"


def test_a_set_of_sequences_need_not_hold_them_all():
    assert prove(r"\sum_{x^n \in A} p(x^n) \le 1").verdict == "proved"
    assert prove(r"\sum_{x^n \in A} p(x^n) = 1").verdict != "proved"
