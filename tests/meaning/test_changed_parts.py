import pytest

from symbolic_it.meaning.changed_parts import changed_parts
from symbolic_it.meaning.claims import read_claim
from symbolic_it.render.latex import latex


def smallest(text, assume=()):
    parts = changed_parts(read_claim(text, assume)[0])
    return (latex(parts[0].goal), [latex(prop) for prop in parts[0].hypotheses]) if parts else None


def test_what_the_sides_share_is_stripped():
    assert smallest(r"c + f(2 a) / b = c + f(a + a) / b") == ("2 a = a + a", [])


def test_an_index_keeps_its_limits():
    goal, hypotheses = smallest(r"\sum_{i=1}^n f(|i|) = \sum_{i=1}^n f(i)")
    assert (goal.replace(r"\lvert ", "|").replace(r" \rvert", "|"), hypotheses) == ("|i| = i", [r"1 \le i", r"i \le n"])


def test_an_equation_at_one_point_does_not_go_under_a_derivative():
    assert smallest(r"\frac{d}{dx} x^2 = \frac{d}{dx} |x|", ["2 x = 2"])[1] == []


@pytest.mark.parametrize(
    "text", [r"f(a) = g(a)", r"\sum_{i=1}^n a_i = \sum_{i=2}^n a_i", r"f(a, b) = f(b, a)", r"f(a) \le f(a + 1)"]
)
def test_sides_that_differ_otherwise_have_no_part(text):
    assert smallest(text) is None
