from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_it.handouts import model as m
from symbolic_it.handouts.formula_parser import parse
from symbolic_it.handouts.writers.pdf import write_pdf
from symbolic_it.handouts.writers.setting import Setter
from symbolic_it.handouts.writers.tex import write_tex
from symbolic_it.render.formulas import symbols
from symbolic_it.render.formulas.mathml import mathml
from symbolic_it.render.formulas.tex import TexPrinter

tex = TexPrinter(lambda words: f"«{words.text}»").row
TOKENS = r'x _ ^ { } & \\ < " # $ \left( \right) \frac \text \begin \end \sqrt ['
EVERYTHING = [
    *(f"a {command} b_1^2" for command in (*symbols.ATOMS, *symbols.SPACES, *symbols.ABBREVIATIONS)),
    *(f"\\{name}" + "{x+1}" * count + "_i" for name, count in symbols.ARITY.items()),
    *(
        rf"\left{atom.tex} x \right. \Big{atom.tex}"
        for atom in symbols.ATOMS.values()
        if atom.text in symbols.DELIMITERS
    ),
    *(rf"\begin{{{name}}} a & b & c \\ [d] \end{{{name}}}" for name in (*symbols.MATRICES, "cases", "aligned", "x")),
    r"\sum_{\substack{a \\ b}} \sqrt[3]{x} x_a_b x^a^b x'^2 x^2' {\rm d} {a \over b} \not\perp \pmod 2 \xrightarrow{n}",
    r"\frac{}{} \left. \right. x^{} \text{} \text{a $b$ c} \operatorname{a_b} \big. \begin{cases}\end{cases} \hat{}",
    r"\begin{array}{|l|c|} \hline a & b & c \\ \hline [d] \\ \hline \end{array} \cancelto{0}{x} \xleftarrow[a]{b}",
    r"\frac{a} \left( { } } ^ _ \end{x}",
]


@pytest.mark.parametrize(
    ("written", "tidy"),
    [
        (r"a+b\le-c", r"a + b \le -c"),
        (r"{a \over b}{\rm d}x", r"\frac{a}{b}\mathrm{d}x"),
        (r"\textcolor{red}{x}\label{a}_i", "x{}_i"),
        (r"α ≤ log(x)", r"\alpha \le \log(x)"),
        (r"a \kern-2mu b \\[2pt] c", "abc"),
        (r"x_a_b", "{x_a}_b"),
        (r"a \coloneqq b =: c", "a := b =: c"),
        (r"\input{secret} + 1", r"«\input»\{secret\} + 1"),
        (r"^^5cinput", "«^^5cinput»"),
        ("{" * 500 + "}" * 500, "«" + "»«".join(["{" * 20] * 25 + ["}" * 20] * 25) + "»"),
    ],
)
def test_formulas_are_printed_afresh(written, tidy):
    assert tex(parse(written)) == tidy


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(TOKENS.split())))
def test_any_text_gives_well_formed_mathml(tokens):
    assert ElementTree.fromstring(mathml(parse(" ".join(tokens)), display=True)).tag == "math"


@pytest.mark.parametrize("suffix", [".pdf", ".tex"])
def test_every_known_command_is_typeset(suffix, tmp_path, printed):
    handout = m.Handout("Every mark", tuple(m.Display(parse(formula)) for formula in EVERYTHING))
    path = tmp_path / f"marks{suffix}"
    path.write_bytes(write_pdf(handout) if suffix == ".pdf" else write_tex(handout, "")[0])
    assert "Every mark" in printed(path)


def rows(formula, room):
    row = parse(formula)
    setter = Setter(m.Handout("", (m.Display(row),)))
    fitted = setter.display(row, room)
    assert all(setter.breaker.width(part.row) * part.scale <= room for part in fitted)
    return [tex(part.row) for part in fitted]


def test_a_line_breaks_before_a_sign_outside_brackets():
    assert rows(r"f(a + b, c + d) + g(a + b, c + d)", 11) == ["f(a + b, c + d)", r"\qquad{} + g(a + b, c + d)"]


def test_brackets_that_span_rows_get_a_fixed_size():
    first, *_, last = rows(r"\left(" + " + ".join([r"\frac{a}{b}"] * 20) + r"\right)^2", 15)
    assert first.lower().startswith(r"\big")
    assert last.endswith("r)^2")


def test_what_cannot_break_is_shrunk():
    assert len(rows(r"\frac{" + "x + " * 30 + "1}{2}", 20)) == 1
