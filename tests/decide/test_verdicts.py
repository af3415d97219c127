"""Verdicts through `prove`: missing hypotheses, repairs, open claims and limits."""

import signal
import time

import pytest

from symbolic_it import prove
from symbolic_it.core.budget import OutOfTime
from symbolic_it.core.claims import Claim, relation
from symbolic_it.core.deadline import deadline
from symbolic_it.core.terms import Neg, Var
from symbolic_it.decide.verdict import decide, decide_readings
from symbolic_it.meaning.claims import read_claim


@pytest.mark.parametrize(
    ("claim", "holds_if"),
    [
        ("H(X,Y) = H(X) + H(Y)", [r"X \perp Y"]),
        (r"I(X;Z) \le I(X;Y)", [r"X \to Y \to Z"]),
        ("I(X;Y) = H(Y)", [r"Y \text{ is a function of } X"]),
        (r"H(X) = \log |\mathcal{X}|", [r"p(x) = \frac{1}{|\mathcal{X}|} \quad \forall x"]),
        (r"\log x \le x - 1", [r"\log = \ln"]),
        (r"t x^2 + (1-t) y^2 \ge (t x + (1-t) y)^2", [r"t \ge 0", r"t \le 1"]),
        (r"\log 8 = 3", [r"\log = \log_{2}"]),
        (r"\sqrt{x^2 y^2} = x |y|", [r"x \ge 0"]),
        (r"\sum_{i=1}^n w_i (a_i + c) = c + \sum_{i=1}^n w_i a_i", [r"\sum_{i=1}^n w_i = 1"]),
        (r"\frac{k}{m} \ln a + \frac{j}{m} \ln b = s \ln a + t \ln b", [r"\frac{k}{m} = s", r"\frac{j}{m} = t"]),
    ],
)
def test_a_usual_hypothesis_makes_a_claim_conditional(claim, holds_if):
    result = prove(claim)
    assert (result.verdict, list(result.holds_if)) == ("conditional", holds_if)
    assert result.counterexample.lhs != result.counterexample.rhs


@pytest.mark.parametrize(
    "claim",
    [
        r"a \ln x = b \ln x",
        r"\frac{1}{m} a \ln x = a \ln x",
        r"H(X|Y) = H(Y|X)",
        r"D_{KL}(P \| Q) = D_{KL}(Q \| P)",
        r"D_{KL}(P \| Q) = H(Q) - H(P)",
        r"H(X) = -H(X)",
        r"p(x|y) \le p(x)",
        r"X \perp Y",
    ],
)
def test_a_plain_error_is_not_excused_by_a_silly_hypothesis(claim):
    assert prove(claim).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "repair"),
    [
        (r"\ln x \ge x - 1", r"\ln x \le x - 1"),
        (r"\ln x < x - 1", r"\ln x \le x - 1"),
        (r"\ln \frac{a}{b} = \ln a + \ln b", r"\ln \frac{a}{b} = \ln a - \ln b"),
        (r"\log_2 x = \frac{\ln 2}{\ln x}", r"\log_2 x = \frac{\ln x}{\ln 2}"),
        ("H(X,Y) = H(X) + H(X|Y)", r"H(X, Y) = H(X) + H(Y \mid X)"),
        (r"\sum_{i=0}^n c = n c", r"\sum_{i=1}^n c = n c"),
        (r"\int_0^1 x^2 dx = \frac{1}{2}", r"\int_0^1 x^2 \, dx = \frac{1}{3}"),
        (r"H(X) = \sum_x p(x) \log p(x)", r"H(X) = -\sum_x p(x) \log p(x)"),
        (r"x^2 + y^2 \ge 3 x y", r"x^2 + y^2 \ge 2 x y"),
    ],
)
def test_a_slip_comes_with_a_proved_repair(claim, repair):
    result = prove(claim)
    assert (result.verdict, result.repair) == ("refuted", repair)
    assert prove(repair).verdict == "proved"


@pytest.mark.parametrize("claim", [r"H(X) \le \log 1000", r"H(X) \le 100", r"H(X|Y) \le 30"])
def test_large_alphabets(claim):
    result = prove(claim)
    assert result.verdict == "refuted"
    assert "uniform on" in str(result.counterexample.values)


@pytest.mark.parametrize("assume", [["x > 1", "x < 0"], ["H(X) < 0"], ["x^2 + y^2 = 1", "x > 2"], [r"e^x = -1"]])
@pytest.mark.parametrize("claim", ["x = x", "x = x + 1"])
def test_contradictory_hypotheses_prove_nothing(claim, assume):
    result = prove(claim, assume)
    assert result.verdict == "open"
    assert "contradict" in result.reason


def test_an_open_claim_shows_what_is_left():
    result = prove(r"c + \sum_{k=1}^{\infty} \frac{1}{k^4} = c + \frac{\pi^4}{90}")
    assert result.verdict == "open"
    assert r"\pi" in result.remainder
    assert "c " not in result.remainder


def test_one_true_reading_proves_and_only_all_false_ones_refute():
    true, false, other = (read_claim(text)[0] for text in ("x + x = 2 x", "x + x = x", "x + x = 3 x"))
    number, result = decide_readings([false, true], timeout=10)
    assert (number, result.verdict, result.reading) == (1, "proved", "x + x = 2 x")
    assert decide_readings([false, other], timeout=10)[1].verdict == "refuted"


def test_a_guessed_meaning_is_not_refuted():
    result = decide(read_claim("x + x = x")[0], timeout=10, may_refute=False)
    assert (result.verdict, result.counterexample) == ("open", None)


def test_limits_give_an_open_verdict_that_names_them():
    assert "time limit" in prove(r"\ln x \le x - 1", timeout=1e-9).reason
    deep = Var("x")
    for _ in range(5000):
        deep = Neg(deep)
    result = decide(Claim(relation(deep, "=", 1)), timeout=10)
    assert (result.verdict, result.reason) == ("open", "stopped at a limit: the formula nests too deeply")


@pytest.mark.parametrize("timeout", [0, -1, float("nan")])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(ValueError, match="timeout"):
        prove("x = x", timeout=timeout)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no interval timer")
def test_the_deadline_interrupts_a_call_that_counts_no_work():
    handler = signal.getsignal(signal.SIGALRM)
    with pytest.raises(OutOfTime), deadline(0.01):
        time.sleep(60)
    assert signal.getsignal(signal.SIGALRM) is handler
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_one_assumption_needs_no_list():
    assert prove("H(X,Y) = H(X) + H(Y)", assume=r"X \perp Y").verdict == "proved"


@pytest.mark.parametrize("claim", [r"\binom{10^{12}}{10^{11}} = 1", r"e^{e^{e^{x}}} \le 0"])
def test_a_number_too_large_to_show_is_no_crash(claim):
    assert prove(claim).verdict in ("open", "refuted")
