import html

import pytest
from markdown_it import MarkdownIt

from symbolic_it import Derivation, check
from symbolic_it.render.formulas.symbols import ATOMS, in_font
from symbolic_it.render.text import plain


def test_markdown_keeps_its_backslashes_through_commonmark_and_is_read_back(tmp_path):
    derivation = Derivation(r"D(p \| q)").eq(r"\sum_x p(x) \log \frac{p(x)}{q(x)}", "definition")
    page = derivation.say(r"Both $D(q \| p)$ and $\int f(u) \, du$ differ.").render("markdown")
    shown = html.unescape(MarkdownIt().render(page))
    assert all(formula in shown for formula in (r"D(p \| q)", r"D(q \| p)", r"\, du"))
    (tmp_path / "page.md").write_text(page)
    assert check(tmp_path / "page.md").exit_status(strict=True) == 0


@pytest.mark.parametrize("name", ["lambda", "Lambda", "epsilon", "varepsilon", "phi", "vartheta", "nabla", "partial"])
@pytest.mark.parametrize("font", ["boldsymbol", "mathbf"])
def test_every_greek_letter_has_a_bold_form(name, font):
    assert ord(in_font(ATOMS["\\" + name].text, font)) >= 0x1D400


def test_a_terminal_gets_the_symbols_that_a_page_gets():
    assert plain(r"A \subseteq B \lnot \propto \dots \mathcal{L}") == "A ⊆ B ¬ ∝ … ℒ"
