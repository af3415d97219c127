"""Each step here is true as its author means it. Following its help must settle it, and never raise an alarm."""

import re

import pytest

from symbolic_it.checker.steps import check_document
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings


def last_step(text):
    return check_document(scan_text(text, ".md"), settings=Settings(), assume=(), timeout=30)[-1]


@pytest.mark.parametrize(
    ("words", "formula", "blank"),
    [
        ("", r"2 u(t) = 2 t^2 + 2", "t^2 + 1"),
        ("", r"u(2) + u(3) = 5 + 0 u(1)", "x"),
        ("", r"W + a = a (1 + b)", "a b"),
        ("", r"p(a, b) = p(a) p(b)", ""),
        ("", r"t^2 - 1 = 0", ""),
        ("The source is stationary.", r"H(X, Y) = H(X) + H(Y)", ""),
        ("", r"p (1 - p) + q (1 - q) \ge 0 \cdot p q", ""),
    ],
)
def test_the_directives_that_help_names_can_be_pasted(words, formula, blank):
    step = last_step(f"{words}\n\n$${formula}$$")
    assert step.verdict in ("open", "conditional")
    named = re.findall(r"`(it: (?:given|assume [^`]+))`", step.hint or "") or [f"it: assume {h}" for h in step.holds_if]
    assert named
    pasted = "".join(f"<!-- {directive.replace('...', blank)} -->\n" for directive in named)
    assert last_step(f"{words}\n\n{pasted}$${formula}$$").verdict in ("proved", "given")


@pytest.mark.parametrize(
    ("before", "words", "after"),
    [
        (r"$$\Exp[2X] = 2 \Exp[X]$$", r"define `\Exp`", r"$\newcommand{\Exp}{\mathbb{E}}$ $$\Exp[2X] = 2 \Exp[X]$$"),
        (r"$$2 (a + b - c = 2a + 2b - c$$", "brackets", r"$$2 (a + b) - c = 2a + 2b - c$$"),
        (r"$$\lg 1000 + 1 = 4$$", "write the base", r"$$\log_{10} 1000 + 1 = 4$$"),
        (
            r"$$p(x | y, z) p(y) = p(x, y)$$",
            "each independence",
            r"<!-- it: assume X \perp Z \mid Y --> $$p(x | y, z) p(y) = p(x, y)$$",
        ),
        (r"$$f(t) = t^2$$ $$f(t) = t^3$$", 'put "let"', r"$$f(t) = t^2$$ Let $$f(t) = t^3$$"),
    ],
)
def test_help_in_words(before, words, after):
    assert words in last_step(before).hint
    assert last_step(after).verdict in ("proved", "given")


@pytest.mark.parametrize("formula", [r"\log(1 + t) \approx t", r"p(x | y) \propto p(y | x) p(x) + 0"])
def test_nobody_is_told_to_make_an_equation_of_an_approximation(formula):
    assert last_step(f"$${formula}$$").hint is None
