"""Slips in the algebra of steps that are not understood as a whole."""

import pytest

from symbolic_it.checker.chains import ChainCheck, Standing
from symbolic_it.checker.slip_verdicts import slips_of
from symbolic_it.checker.steps import check_document
from symbolic_it.core.results import Step
from symbolic_it.meaning.documents import compile_document
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.formula.layout import chains_of
from symbolic_it.syntax.formula.printing import written
from symbolic_it.syntax.settings import Settings


def steps_of(text: str) -> list[Step]:
    return check_document(scan_text(text, ".md", "notes.md", Settings()), settings=Settings(), assume=(), timeout=10)


def edits(text: str) -> list[str | None]:
    """Those that mend the last chain, whatever else the checker could say of it."""
    compiled = compile_document(scan_text(text, ".md", "notes.md", Settings()), Settings())
    statement = compiled.entries[-1]
    check = ChainCheck(statement, compiled, None, {})
    slips = slips_of(statement, range(len(statement.roles)), lambda step: check.premises(step, Standing.OPEN))
    return [slip.edit for slip in slips.values()]


# `@` is the wrong text in one run, and the right one in the other.
SLIPS = [
    (
        r"$$\langle \ln \frac{k(s) e^{-a s}}{e^{-b s}} \rangle = \langle \ln k(s) - a s @ b s \rangle$$",
        "-",
        "+",
        "sign",
    ),
    (r"$$E[(X - a + Y)^2] = E[(X - a)^2] + E[Y^2] + @ E[(X - a) Y]$$", "", "2", "factor"),
    (r"$$c \int g(s) (u + v(s)) ds = c u \int g(s) ds + @ \int g(s) v(s) ds$$", "", "c", "factor"),
    (r"$$\sum_{k=0}^{@} r^k = \frac{1 - r^m}{1 - r}$$", "m", "m - 1", "number"),
    (r"$$\sum_i (x_i - \bar{x})^2 + \sum_i \bar{x}^2 = \sum_i x_i@$$", "", "^2", "power"),
    (r"$$\sum_i \sum_j a_i b_j - \sum_i a_i b_@ = \sum_i a_i (\sum_j b_j - b_i)$$", "j", "i", "letter"),
    (r"$$\log p(u, v | w) = \log p(u | v, w) + @ p(v | w)$$", "", r"\log", "log"),
    (r"$$\frac{dC}{dU_1} = \frac{dC}{dh} \frac{dh}{dg} \frac{dg}{dU_@}$$", "2", "1", "letter"),
    (
        r"Let $C = \sum_k (o_k - y_k)^4$. Then $$\frac{dC}{dv} = @ \sum_k (o_k - y_k)^4$$",
        "",
        r"\frac{d}{dv}",
        "operator",
    ),
    (r"Let $s = r / \sqrt{W}$. Then $$\frac{\hat{m} - m}{s} = \frac{\hat{m} - m}{r / @}$$", "W", r"\sqrt{W}", "power"),
    (r"$$\frac{\nabla g_w(s)}{g_w(s)} = @ \log g_w(s)$$", "", r"\nabla", "operator"),
    (r"$$\frac{d}{db} \sum_i (y_i - a - b x_i)^2 = @ \sum_i x_i (y_i - a - b x_i)$$", "", "-2", "factor"),
    (r"Let $F(u) = (A u - b)^T (A u - b)$. Then $$\nabla F(u) = @ A^T (A u - b)$$", "", "2", "factor"),
    (r"Let $F(u) = a \ln u + b \ln(1 - u)$. Then $$F'(u) = \frac{a}{u} @ \frac{b}{1 - u}$$", "+", "-", "sign"),
    (r"We have $$g(u) - \frac{a}{b + c} = k g(u)$$ and so $$(1 - k) g(u) (b @ c) = a$$", "-", "+", "sign"),
]


@pytest.mark.parametrize(("text", "wrong", "right", "edit"), SLIPS)
def test_a_slip_is_found_and_its_mending_is_none(text, wrong, right, edit):
    assert edits(text.replace("@", wrong)) == [edit]
    assert edits(text.replace("@", right)) == []


@pytest.mark.parametrize(
    "text",
    [
        r"$$a^2 U^2 + b^2 V^2 + 2 a b U V = a^2 U^2 + b^2 V^2$$",
        r"$$|g(u) - a| \, b = b (a - g(u))$$",
        r"$$g(u) \log{a - \log b} = g(u) \log a - \log b$$",
        r"$$g(u) (a - \frac{b}{2}) + \text{const} = g(u) a + \text{const}$$",
        r"$$g(u_1, v) + a g(u_1, v) = (1 + a) g(u_2, v)$$",
        r"$$x^T V^T U^T U V x = x^T V^T V x$$",
        r"$$a \Lambda_{12} \Lambda_{21} (u - v) = a \Lambda_{12}^2 (u - v)$$",
        r"$$\sum_{i=1}^n X_i^2 - 2 X_i m + m^2 = \sum_{i=1}^n X_i^2 - 2 m \sum_{i=1}^n X_i + n m^2$$",
        r"Let $g(y) = f(s(y)) s'(y) + a f(y)$. If it falls, then $$g(y) = -f(s(y)) s'(y) - a f(y)$$",
        r"We have $$(x - a)^2 = b c^2 d$$ and so $$x = a - c \sqrt{b d}$$",
    ],
)
def test_what_a_hypothesis_or_another_reading_explains_is_no_slip(text):
    assert edits(text) == []


def test_a_line_between_two_equal_ones_needs_no_single_edit():
    assert edits(r"$$(a + g(u))^2 - a^2 = 3 a g(u) - g(u) + a = g(u) (2 a + g(u))$$") == [None, None]


@pytest.mark.parametrize(("result", "verdict"), [("0.00383410", "refuted"), ("0.00358410", "open")])
def test_a_fine_result_is_off_by_no_more_than_its_inputs_are(result, verdict):
    [step] = steps_of(rf"$0.0012 \cdot 0.9993 + 0.97 \cdot 0.0024 = {result}$")
    assert step.verdict == verdict


def test_a_slip_is_refuted_with_values_and_a_repair():
    text = r"Let $C = \sum_k (o_k - y_k)^4$. Then $$\frac{\partial C}{\partial v_{ab}} = \sum_k (o_k - y_k)^4$$"
    step = steps_of(text)[-1]
    assert (step.verdict, step.code) == ("refuted", "slip")
    assert step.counterexample.lhs != step.counterexample.rhs
    assert r"= \frac{\partial}{\partial v_{a b}}" in step.repair
    assert step.leans_on == (r"`C = \sum_k (o_k - y_k)^4` (line 1)",)


@pytest.mark.parametrize(
    "text",
    [r"\frac{\partial L}{\partial w_{ij}}", r"-\sum_{i=1}^n |x_i - \mu|^2 \sqrt[3]{p(x | y; \theta)}", "n! (a')^2"],
)
def test_a_tree_is_printed_so_that_it_reads_back(text):
    tree = chains_of(text)[0].members[0].tree
    assert chains_of(written(tree))[0].members[0].tree == tree
