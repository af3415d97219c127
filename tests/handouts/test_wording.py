import random
import re
from dataclasses import replace

import pytest

from symbolic_it import Derivation, derive, handout
from symbolic_it.handouts import model as m
from symbolic_it.handouts.assembly import assemble, render
from symbolic_it.handouts.planting import plant_error
from symbolic_it.handouts.writers.setting import Setter


@pytest.fixture
def page(tmp_path):
    def page(*sources, **options):
        handout(*sources, output=tmp_path / "page.md", **options)
        return re.sub(r"[$`\\]", "", (tmp_path / "page.md").read_text().replace("\xa0", " "))

    return page


@pytest.mark.parametrize(
    ("assume", "words"),
    [
        (["t > 0", "t < 1"], "Assume 0 < t < 1."),
        (["a > 0", "b > 0", "t < 1"], "Assume a, b > 0 and t < 1."),
        (["a < 0", "0 < b"], "Assume a < 0 and 0 < b."),
        (["a < b", "a < t"], "Assume a < b and a < t."),
        (["a_i > 0", "b_i > 0"], "Assume a_i, b_i > 0 for all i."),
        (["a_i > 0", "t < 1"], "Assume a_i > 0 for all i, and t < 1."),
    ],
)
def test_hypotheses_are_worded_as_on_a_board(assume, words, page):
    shown = page(Derivation("2 u", assume=assume).eq("u + u", "twice"))
    assert words in shown.replace(" lt ", " < ").replace(" gt ", " > ")


def test_a_definition_that_the_statement_lacks_goes_with_the_derivation(page):
    shown = page(Derivation("2 u", assume="v := u + u").eq("v", "definition").eq("u + u", "definition"))
    assert shown.index("Derivation.") < shown.index("Let v")


def test_a_defined_letter_is_worked_out_first(page):
    shown = page(Derivation("2 v", assume="v := u + 1").eq("v + v", "twice").example({"u": 3}))
    assert shown.index("v = 3 + 1 = 4") < shown.index("2 cdot 4 = 8")


def test_an_exercise_gives_no_number_for_a_defined_name(page):
    counts = Derivation(r"\sum_{i=1}^k n_i", assume="n_i := N p_i").eq(r"N \sum_{i=1}^k p_i", "definition")
    counts.example({"k": 2, "N": 8, "p": ["1/4", "3/4"], "n": [2, 6]})
    assert "n = (" not in page(counts, exercises=True)
    with pytest.raises(ValueError, match="by its definition n₂ is 6"):
        counts.example({"k": 2, "N": 8, "p": ["1/4", "3/4"], "n": [2, 5]})


def test_a_sentence_stays_with_the_chain_that_completes_it(page):
    shown = page(Derivation().say("The square is").start("(a + b)^2").eq("a^2 + 2ab + b^2", "expand"), exercises=True)
    assert re.search(r"The square is\n\n(\|.*\n)+\n\*\*Exercise 1", shown)


@pytest.mark.parametrize("seed", range(3))
def test_the_error_is_not_planted_in_the_last_line(seed):
    squares = (
        Derivation("(a + b)^2 - 4 a b").eq("a^2 + 2 a b + b^2 - 4 a b", "expand").eq("a^2 - 2 a b + b^2", "collect")
    )
    (chain,) = squares.eq("a^2 + b^2 - 2 a b", "reorder").eq("(a - b)^2", "factor").worked.chains
    assert plant_error(chain, (), random.Random(seed)).wrong < len(chain.lines) - 1


def test_python_takes_names_and_results_of_derive(page):
    shown = page("certain-event", derive("H(X,Y)", to="H(X) + H(Y)"))
    assert "A certain event" in shown and "H(X) + H(Y)" in shown
    with pytest.raises(ValueError, match="the nearest are gibbs"):
        page("gibs")
    with pytest.raises(ValueError, match="no chain"):
        page(derive("H(X)", to="H(Y)"))
    with pytest.raises(ValueError, match="not a list"):
        page(["gibbs"])


def test_a_long_line_moves_its_reason_down_before_it_breaks():
    long = " + ".join(f"a_{{{place}}}" for place in range(10, 21))
    made = assemble([Derivation("S", assume=f"S := {long}").eq(long, "definition").worked])
    formula, reason = Setter(made).steps(next(m.find(made, m.Steps)), 41)
    assert (formula.wide, formula.tag, formula.reason) == (True, "1", ())
    assert (reason.right.row, reason.tag, reason.reason) == ((), "", ("definition",))


def test_a_derivation_gets_a_slide_of_its_own_before_it_is_cut(split, tmp_path):
    wordy = replace(split.worked, motivation="Many words come first. " * 50)
    made = replace(assemble([wordy]), layout="slides")
    frames = render(made, tmp_path / "slides.tex")[0].decode().split(r"\begin{frame}")
    (frame,) = (frame for frame in frames if "flalign" in frame)
    assert "Derivation." in frame and "Many words" not in frame


def test_a_disproof_is_printed_with_its_counterexample(page):
    shown = page(Derivation(title="A myth").disprove("H(X,Y) = H(X) + H(Y)"))
    assert "logs to base 2, the left side is 1 and the right side is 2" in shown


def test_a_full_stop_cannot_leave_its_formula_in_a_browser(tmp_path):
    handout(Derivation().say("It grows with $n$. So <b> does $m$ too"), output=tmp_path / "page.html")
    shown = re.sub(r"<math.*?</math>", "M", (tmp_path / "page.html").read_text())
    assert 'It grows with <span class="held">M.</span> So &lt;b&gt; does M too' in shown
