"""What only a step of a document may mean: a witness, a rounding, a side that is never defined."""

import pytest

from symbolic_it import prove
from symbolic_it.decide.steps import Task, decide_step
from symbolic_it.meaning.claims import read_claim


def step(text, is_approximate=False):
    result = decide_step(read_claim(text), Task.PROVE, 60, is_approximate)[1]
    return result if result.verdict == "proved" else decide_step(read_claim(text), Task.REFUTE, 60, is_approximate)[1]


@pytest.mark.parametrize(
    ("text", "verdict", "evidence"),
    [
        (r"H(X|Y) \ne H(Y|X)", "proved", "witness"),
        (r"H(X,Y) \ne H(Y,X)", "refuted", "counterexample"),
        (r"\ln 2 = 0.693", "proved", "rounding"),
        (r"-1.585 = -\log_2 3", "proved", "rounding"),
        (r"\frac{2}{3} = 0.67", "proved", "rounding"),
        (r"\frac{1}{4} = 0.25", "proved", "certificate"),
        (r"1 + \log_2 3 = 1 + 1.585", "proved", "rounding"),
        (r"\log_2 3 = 1.584", "proved", "rounding"),
        (r"0.5 \cdot 0.2 = 0.13", "refuted", "counterexample"),
        (r"\ln 2 = 0.694", "refuted", "counterexample"),
        (r"\ln 2 = 0.6930", "refuted", "counterexample"),
    ],
)
def test_weak_steps(text, verdict, evidence):
    result = step(text)
    assert (result.verdict, result.evidence) == (verdict, evidence)


@pytest.mark.parametrize("text", [r"H(X|Y) \ne H(Y|X)", r"\ln 2 = 0.693"])
def test_prove_takes_them_literally(text):
    assert prove(text).verdict == "refuted"


def test_a_side_that_is_never_defined_is_an_error():
    result = step(r"\ln \frac{1}{1 + x^2} = \ln(-1 - x^2)")
    assert (result.verdict, result.counterexample.rhs) == ("refuted", r"\text{undefined}")


def test_a_step_gets_enough_work_for_convexity():
    text = r"D(t p_1 + (1-t) p_2 \| t q_1 + (1-t) q_2) \le t D(p_1 \| q_1) + (1-t) D(p_2 \| q_2)"
    assert decide_step(read_claim(text, [r"0 \le t \le 1"]), Task.PROVE, 60)[1].verdict == "proved"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (r"\frac{2}{3} = 0.66", "rounding"),
        (r"e^3 = 20", "rounding"),
        (r"\frac{2}{3} = 0.68", "imprecise"),
        (r"\frac{3}{2} = 1.04", "counterexample"),
        (r"\ln(1 + x) = x", "not-checked"),
    ],
)
def test_an_approximation_holds_at_the_precision_that_is_written(text, code):
    assert step(text, is_approximate=True).code == code
