import pytest
import sympy as sp
from symbolic_it.derivations import load

from symbolic_it import Derivation, DerivationError, Entropy, RandomVariable
from symbolic_it.render.latex import latex


def test_a_wrong_line_fails_at_once_and_changes_nothing():
    derivation = Derivation(r"\log(a b)", assume=["a > 0", "b > 0"])
    with pytest.raises(DerivationError, match=r"(?s)line 2 is refuted.*counterexample: a = ") as caught:
        derivation.eq(r"(\log a) \log b", "a guess")
    assert caught.value.result.counterexample is not None
    assert len(derivation.eq(r"\log a + \log b", "log of a product").worked.chains[0].lines) == 1


def test_a_missing_hypothesis_is_named():
    with pytest.raises(DerivationError, match="X ⊥ Y"):
        Derivation("H(X, Y)").eq("H(X) + H(Y)", "additivity")


def test_moves_and_written_lines_mix_with_sympy_and_latex():
    derivation = Derivation(Entropy(RandomVariable("X"))).move("unfold").ge("0", "masses are at most 1")
    assert [latex(term) for term in derivation.worked.chains[0].terms] == ["H(X)", r"-\sum_x p(x) \log p(x)", "0"]
    assert latex(derivation.worked.statement) == r"H(X) \ge 0"
    assert derivation.numbers({"p": [0.5, 0.5]}) == [(1, 1, 0)]


def test_a_move_can_be_aimed_at_a_part():
    derivation = Derivation("H(X) + H(Y)").move("unfold", at="H(Y)")
    assert latex(derivation.worked.chains[0].terms[1]) == r"H(X) - \sum_y p(y) \log p(y)"


def test_a_chain_cannot_change_direction():
    with pytest.raises(ValueError, match="both up and down"):
        Derivation("x").le("x + 2", "add").ge("x + 1", "subtract")


@pytest.mark.parametrize(("operation", "statement"), [(r"2 \square", "2 x < 2 y"), (lambda side: -side, "-x > -y")])
def test_an_operation_on_both_sides_turns_the_sign_when_it_must(operation, statement):
    derivation = Derivation("x", assume="x < y").lt("y", "hypothesis").both_sides(operation, "scale")
    assert latex(derivation.worked.statement) == statement


def test_an_operation_that_keeps_no_order_is_refused():
    with pytest.raises(DerivationError):
        Derivation("x", assume="x < y").lt("y", "hypothesis").both_sides(r"\square^2", "square")


def test_the_hypothesis_of_a_case_stays_in_it():
    derivation = Derivation().case("positive", "x > 0").start("|x|").eq("x", "positive")
    with pytest.raises(DerivationError):
        derivation.conclude("|x| = x")
    with pytest.raises(DerivationError):
        derivation.case("negative", "x < 0").start("|x|").eq("x", "as above")


def test_a_cited_lemma_has_its_hypotheses_discharged():
    lemma = Derivation("x^2", assume="x > 1", title="growth").gt("x", "multiply by $x$")
    with pytest.raises(DerivationError, match="hypothesis of the cited lemma"):
        Derivation("y", assume="y > 0").cite(lemma, {"x": "y"})
    assert Derivation("y", assume="y > 0").cite(lemma, {"x": "y + 1"}).worked.cites == ("growth",)
    with pytest.raises(ValueError, match="no letter z"):
        Derivation("y").cite(lemma, {"z": "y"})


def test_a_lemma_does_not_lend_its_conditions_in_silence():
    lemma = Derivation(r"(\sqrt{x})^2").eq("x", "definition of the root")
    with pytest.raises(DerivationError):
        Derivation("x").cite(lemma).ge("0", "a square")


def test_a_statement_that_only_fails_in_general_cannot_be_cited():
    with pytest.raises(ValueError, match="cited"):
        Derivation("x").cite(Derivation().conclude(r"x \ne y"))


def test_a_fact_keeps_its_premise():
    assert "x > 1 ⇒ x² > x" in str(Derivation().fact(r"x > 1 \Rightarrow x^2 > x", "multiply"))
    u = sp.Symbol("u", positive=True)
    assert "u > 0 ⇒ " in str(Derivation().fact(u + 1 / u >= 2, "a square"))
    assert "x > 1" in str(Derivation(assume="x > 1").fact("x^2 > x", "multiply"))


def test_a_defined_name_is_kept():
    derivation = Derivation("L", assume=r"L := \sum_x p(x) f(x)").eq(r"\sum_x f(x) p(x)", "commute")
    assert latex(derivation.worked.chains[0].start) == "L"


def test_an_inequality_is_never_taken_for_a_definition():
    with pytest.raises(DerivationError):
        Derivation("x", assume=["L := 2 y", "x + 0 < y"]).eq("y", "a guess")


def test_a_disproof_needs_a_counterexample():
    assert "It is not always so that H(X) = H(Y)" in str(Derivation().disprove("H(X) = H(Y)"))
    with pytest.raises(DerivationError, match="proved"):
        Derivation().disprove(r"H(X) \ge 0")


def test_an_example_must_meet_the_hypotheses():
    with pytest.raises(ValueError, match="x > 1"):
        Derivation("x", assume="x > 1").gt("0", "bound").example({"x": 0})


def test_prose_stays_text():
    derivation = Derivation("x", title="50% <b>off</b>").eq("x", r"a_b & \input{c}").say("# *not* markup, $x$")
    assert r"50\% \textless{}b" in derivation.render("latex")
    assert r"a\_b \& \textbackslash{}input\{c\}" in derivation.render("latex")
    assert "&#35; &#42;not&#42; markup, $x$" in derivation._repr_markdown_()
    assert "<b>" not in derivation.render("markdown")


def test_a_file_of_derivations_loads_like_the_catalogue(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text('from symbolic_it import Derivation\n\nmy_square = Derivation("x^2").ge("0", "a square")\n')
    (entry,) = load(path)
    assert (entry.name, entry.derivation.worked.topic) == ("my-square", "mine")
    assert [entry.name for entry in load(f"{path}:my-square")] == ["my-square"]
    path.write_text(path.read_text().replace(".ge", ".le"))
    with pytest.raises(ValueError, match=r"mine\.py:3: line 2 is "):
        load(path)


def test_a_defined_function_of_outcomes_keeps_its_name():
    derivation = Derivation(r"\sum_x p(x) s(x)", assume=r"s(x) := -\log p(x)").eq("H(X)", "definition")
    assert latex(derivation.worked.chains[0].start) == r"\sum_x p(x) s(x)"


def test_the_probability_of_an_event_prints_as_written():
    assert latex(Derivation(r"P(X \ne Y)").worked.chains[0].start) == r"P(X \ne Y)"


def test_contradictory_hypotheses_prove_no_line():
    with pytest.raises(DerivationError, match="contradict"):
        Derivation("x", assume=["x > 1", r"\ln x < 0"]).eq("x + 0", "add nothing")


def test_numbers_go_into_blocks_of_variables():
    copies = {"n": 2, "p(x_1, x_2)": [["1/2", 0], [0, "1/2"]]}
    derivation = Derivation("H(X^n)").le(r"\sum_{i=1}^n H(X_i)", "subadditivity")
    assert derivation.numbers(copies) == [(1.0, 2.0)]
    with pytest.raises(ValueError, match="do not meet"):
        Derivation("H(X^n)", assume=r"H(X_i) \le C").example({**copies, "C": "1/2"})


def test_see_refers_to_a_result_and_proves_nothing_with_it():
    assert Derivation("x").see("gibbs", "jensen").see("gibbs").worked.cites == ("gibbs", "jensen")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: d.eq(None, "why"), "a formula is a string or a SymPy object"),
        (lambda d: d.eq("x", None), "the reason must be a string"),
        (lambda d: d.say(3), "the prose must be a string"),
        (lambda d: d.cite("gibbs"), "`see` refers to a result by name"),
        (lambda d: d.example([1, 2]), "map names to numbers"),
    ],
)
def test_an_argument_of_the_wrong_type_is_refused_at_once(call, message):
    with pytest.raises(TypeError, match=message):
        call(Derivation("x"))


def test_an_empty_reason_leaves_no_brackets():
    derivation = Derivation("2 x").eq("x + x", "")
    assert "[" not in str(derivation) and "()" not in derivation.render("markdown")
