from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_it.core import terms as t
from symbolic_it.core.chain import Example
from symbolic_it.meaning.claims import read_claim, read_together
from symbolic_it.refute.numeric import UndefinedError, evaluate
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain, text

a, b = t.Var("a"), t.Var("b")


@pytest.mark.parametrize(
    ("written", "unicode"),
    [
        (r"\sum_x p(x) \log \frac{p(x)}{q(x)}", "Σ_x p(x) log(p(x)/q(x))"),
        (r"H(X, Y \mid Z, W = w)", "H(X, Y | Z, W = w)"),
        (r"D(t p + (1 - t) q \| q)", "D(t p + (1 - t) q ‖ q)"),
        (r"D(p(x, y) \| p(x) p(y))", "D(p(x, y) ‖ p(x) p(y))"),
        (r"H_2(X) - \log_2 |\mathcal{X}|", "H₂(X) - log₂ |𝒳|"),
        (r"\sum_{i=1}^n a_i^2", "Σᵢ₌₁ⁿ aᵢ²"),
        (r"\frac{a + b}{2 \lambda}", "(a + b)/(2 λ)"),
        (r"\lim_{x \to 0^+} x \ln x", "lim_(x → 0⁺) x ln x"),
        (r"\int_0^{\infty} e^{-x} \, dx", "∫₀^∞ e^(-x) dx"),
        (r"\sqrt{2 \pi \sigma^2}", "√(2 π σ²)"),
    ],
)
def test_a_formula_prints_as_it_was_written(written, unicode):
    (term,), _ = read_together([written])
    assert (latex(term), text(term)) == (written, unicode)


@pytest.mark.parametrize("written", [r"X \perp Y \mid Z", r"X \to Y \to Z", r"X \sim \mathcal{N}(\mu, \sigma^2)"])
def test_a_hypothesis_prints_as_it_was_written(written):
    assert written in map(latex, read_claim(r"I(X; Y) \ge 0", [written])[0].hypotheses)


@pytest.mark.parametrize(
    ("term", "printed"),
    [
        (a + -2 * b, "a - 2 b"),
        (a - (-b), "a - (-b)"),
        (a - (a + b), "a - (a + b)"),
        (t.Log(a) * b, r"(\log a) b"),
        (t.Log(a) ** 2, r"(\log a)^2"),
        ((-a) ** 2, "(-a)^2"),
        (b * (a + 1), r"b \cdot (a + 1)"),
        (a * (1 - a), "a (1 - a)"),
        (t.TWO * Fraction(1, 2), r"2 \cdot \frac{1}{2}"),
        ((a**2) ** 3, "(a^2)^3"),
    ],
)
def test_brackets_and_dots_stand_just_where_they_are_needed(term, printed):
    assert latex(term) == printed


def test_a_short_formula_becomes_unicode():
    assert plain(r"\frac{\hat{y}_i}{1 + \beta} \le \log_{10} x") == "y\u0302ᵢ/(1 + β) ≤ log₁₀ x"
    assert plain(r"\frac{1}{2} P(x) \ln \frac{P(x)}{Q(x)}") == "(1/2) P(x) ln(P(x)/Q(x))"


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        (r"P(x)\ln{\frac{P(x)}{Q(x)}}", "P(x) ln(P(x)/Q(x))"),
        (r"\ln \dfrac{P\left(x \right)}{Q(x)}", "ln(P(x)/Q(x))"),
        (r"\log_b \frac{a}{c}", "log_b(a/c)"),
        (r"\ln{a + b} + \ln{x}", "ln(a + b) + ln x"),
        (r"\frac12 x", "(1/2) x"),
        (r"a/\frac{b}{c}", "a/(b/c)"),
        (r"\frac{1}{|\mathcal{X}|}", "1/|𝒳|"),
        (r"\sqrt[3]{x + 1}", "(x + 1)^(1/3)"),
        (r"\begin{cases} 1 & x > 0 \\ 2 & x \le 0 \end{cases}", "{1 x > 0; 2 x ≤ 0}"),
    ],
)
def test_a_formula_on_one_line_keeps_its_grouping(formula, shown):
    assert plain(formula) == shown


def _combined(inner):
    pairs = st.tuples(inner, inner)
    return st.one_of(
        pairs.map(t.Add),
        pairs.map(t.Mul),
        pairs.map(lambda pair: t.Div(*pair)),
        inner.map(t.Neg),
        inner.map(t.ln),
        inner.map(lambda base: base**2),
        inner.map(lambda arg: t.Fn("abs", (arg,))),
    )


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.recursive(
        st.sampled_from([a, b, t.as_term(3), t.as_term(-2), t.as_term(Fraction(1, 2))]), _combined, max_leaves=6
    )
)
def test_printed_arithmetic_reads_back_with_the_same_value(term):
    example = Example((("a", Fraction(7, 3)), ("b", Fraction(5, 4))))
    assert "+ -" not in latex(term) + text(term)
    try:
        value = evaluate(term, example)
    except UndefinedError:
        return
    (read,), _ = read_together([latex(term)])
    assert evaluate(read, example) == pytest.approx(value)
