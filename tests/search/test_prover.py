"""What the search proves, what it must not, and what it reports."""

from pathlib import Path

import pytest

from symbolic_it.core.budget import Budget
from symbolic_it.meaning.claims import read_claim
from symbolic_it.render.latex import latex
from symbolic_it.search.prover import Proved, Prover, find_proof

TRUE_CLAIMS = Path(__file__).with_name("true_claims.txt").read_text(encoding="utf-8").splitlines()


def attempts(text, work=200_000):
    goal, *assumptions = text.split(";;")
    return (find_proof(reading, Budget(work)) for reading in read_claim(goal, assumptions))


@pytest.mark.parametrize("text", TRUE_CLAIMS)
def test_a_textbook_result_is_proved(text):
    assert any(isinstance(outcome, Proved) for outcome in attempts(text))


@pytest.mark.parametrize(
    "text",
    [
        "H(X) = H(Y)",
        r"\sum_x p(x) \log p(x) = \sum_y p(y) \log p(y)",
        r"D(P \| Q) < D(P \| Q) + 1",
        r"H(P) = 0 ;; H(P,Q) = D(P \| Q)",
        r"\sum_x P(x) \frac{Q(x)}{P(x)} = 1",
        r"1 \le 0 ;; x = 0",
        r"\frac{1}{x} \ge 1 ;; x \le 1",
        r"\frac{d}{dx} x^2 = 0 ;; x = 1",
        r"\frac{d}{dx} (y + x) = 1 ;; y + 1 = u ;; u + 1 = x^2",
        r"\lim_{p \to 0} H(X) = H(X) ;; X \sim \mathrm{Bern}(p)",
        r"\arg\max_t L = \arg\min_t L ;; L = -t^2",
        r"h(X) \ge 0",
        r"h(X) < \infty",
        r"h(X) < h(X) + 1",
        r"\int_a^b x^2 dx \ge 0",
        r"\lim_{x \to 0} \frac{|x|}{x} = 1",
        r"\frac{\partial}{\partial a_k} \ln \sum_{i=1}^n e^{a_i} = 1 ;; 1 \le k \le n",
        r"\sum_{i=1}^n \sum_{j=1}^n a_i b_j c_i = \sum_{i=1}^n \sum_{j=1}^n a_i b_j c_j",
        r"\sum_{k=0}^{\infty} r^k = \frac{1}{1-r} ;; r > 1",
        r"\frac{d}{d\mu} \mathbb{E}[X] = 0 ;; X \sim \mathcal{N}(\mu, 1)",
        r"-p \log p - (1-p) \log(1-p) > 0",
    ],
)
def test_a_tempting_falsehood_is_not_proved(text):
    assert not any(isinstance(outcome, Proved) for outcome in attempts(text, 8000))


def test_conditions_are_read_before_anything_cancels():
    [proof] = attempts(r"\frac{x}{x} + e^{\ln y} = 1 + y")
    assert [latex(condition) for condition in proof.provided] == [r"x \ne 0", "y > 0"]


def test_splitting_an_integral_is_reported_and_a_closed_form_is_not():
    assert next(attempts(r"\int p(x) \ln \frac{p(x)}{q(x)} dx \ge 0")).converges
    assert not next(attempts(r"\int_0^\infty x e^{-x} dx = 1")).converges


def test_a_hypothesis_that_a_theorem_denies_is_contradictory():
    assert next(attempts(r"D(P \| Q) < 1 ;; D(P \| Q) < 0")).contradictory


def test_what_is_left_of_an_open_claim_is_in_the_author_s_letters():
    next(attempts(r"\sum_x p(x)^2 = \sum_x p(x)^3 + a", 2000))
    assert latex(next(attempts(r"\sum_x P(x)^2 + 1 = 1 + a", 2000)).remainder) == r"\sum_x P(x)^2 - a"


@pytest.mark.parametrize("cut", [5, 60, 200, 450, 900])
def test_a_search_that_was_cut_short_leaves_nothing_in_the_way_of_a_longer_one(cut):
    [claim, *_] = read_claim(r"\sum_x p(x) \ln \frac{q(x)}{p(x)} \le \ln \sum_x q(x) f(x)", ["f(x) = 1", "q(x) > 0"])
    prover = Prover(claim, Budget())
    prover.attempt(cut)
    assert isinstance(prover.attempt(20_000), Proved)
