import json
import os
import subprocess
import sys

import pytest

from symbolic_it import ReadError, check, derive
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.meaning.claims import read_claim
from symbolic_it.moves import chains
from symbolic_it.moves.move import Rewrite, move
from symbolic_it.moves.table import MOVES
from symbolic_it.render.latex import latex
from symbolic_it.search.prover import find_proof

SIGMOID = [r"g(z) = \frac{1}{1+e^{-z}}"]
WEIGHTS = ["p_i > 0", r"\sum_{i=1}^n p_i = 1"]
MARKOV = [r"X \to Y \to Z"]

# A claim as its two sides and relation, the hypotheses, and words that some reason must hold.
CLAIMS = [
    (r"\log(a^y (1-a)^{1-y})", "=", r"y \log a + (1-y) \log(1-a)", ["0 < a < 1"], "log of a power"),
    ("g(-z)", "=", "1 - g(z)", SIGMOID, "definition of $g$"),
    (
        r"\frac{1}{N} \log(p^{k} q^{m})",
        "=",
        r"a \log p + b \log q",
        ["p > 0", "q > 0", "k = N a", "m = N b"],
        "since|definition",
    ),
    (r"D_{KL}(P \| Q)", "=", "H(P,Q) - H(P)", [], "split the sum"),
    ("H(Y|X)", "=", r"\sum_x p(x) H(Y|X=x)", [], "product rule"),
    (r"\sum_x p(x) p(y|x)", "=", "p(y)", ["p(x) > 0"], "marginalise"),
    (r"\sum_{i=1}^n p_i \log(n p_i)", "=", r"\log n + \sum_{i=1}^n p_i \log p_i", WEIGHTS, "since"),
    (r"\frac{d}{dz} g(z)", "=", "g(z) (1 - g(z))", SIGMOID, "quotient rule"),
    (r"\lim_{x \to 0^+} x \log x", "=", "0", [], "L'Hôpital"),
    ("h(X)", "=", r"\log \frac{e}{\lambda}", [r"X \sim \mathrm{Exp}(\lambda)"], "mean of the exponential law"),
    (r"D_{KL}(P \| Q)", ">=", "0", [], "tangent bound|Jensen"),
    ("H(P,Q)", ">=", "H(P)", [], "Gibbs"),
    ("H(X)", ">=", "0", [], "a probability is at most 1"),
    (r"\sum_{i=1}^n p_i \log a_i", "<=", r"\log \sum_{i=1}^n p_i a_i", [*WEIGHTS, "a_i > 0"], "below its tangent"),
    (r"\log p(x)", ">=", r"\sum_z q(z) \log \frac{p(x,z)}{q(z)}", ["p(x,z) > 0", "q(z) > 0"], "Jensen"),
    (
        r"\sum_{i=1}^n p_i l_i",
        ">=",
        r"-\sum_{i=1}^n p_i \log_2 p_i",
        [*WEIGHTS, r"\sum_{i=1}^n 2^{-l_i} \le 1"],
        "Gibbs",
    ),
    (r"\sum_{i=1}^n e^{z_i}", ">=", "e^{z_k}", [r"1 \le k \le n"], "keep one term"),
    ("p (1 - p)", "<=", r"\frac{1}{4}", [], "complete the square"),
    (r"\ln(1+x)", ">=", r"x - \frac{x^2}{2}", [r"x \ge 0"], "the integrands differ"),
    ("I(X;Z)", "<=", "I(X;Y)", MARKOV, "Markov property"),
    ("2 H(X,Y,Z)", "<=", "H(X,Y) + H(Y,Z) + H(X,Z)", [], "conditioning reduces entropy"),
    ("H(K)", ">=", "H(M)", ["I(M;C) = 0", "H(M|C,K) = 0"], "is a function of"),
    ("H(W)", "<=", "C + H(W|Y)", [r"W \to X \to Y", r"I(X;Y) \le C"], "data processing"),
    (r"H(X_1,\ldots,X_n)", "<=", r"\sum_{i=1}^n H(X_i)", [], "chain rule"),
]


def lines(found):
    return [(line.op, latex(line.term), line.reason) for line in found.worked.chains[0].lines]


@pytest.fixture(scope="module", params=CLAIMS, ids=lambda claim: f"{claim[0]} {claim[1]} {claim[2]}")
def case(request):
    start, op, end, assume, words = request.param
    return derive(start, to=end, assume=assume, timeout=120), op, words, read_claim(f"{start} = {end}", assume)[0].goal


def test_the_chain_is_short_and_runs_between_the_sides_as_they_were_written(case):
    found, op, words, goal = case
    terms = found.worked.chains[0].terms
    assert (found.verdict, found.relation, found.cited) == ("proved", op, False)
    assert (latex(terms[0]), latex(terms[-1])) == (latex(goal.lhs), latex(goal.rhs))
    assert len(terms) <= 10
    assert any(word in reason for word in words.split("|") for _, _, reason in lines(found))


@pytest.mark.parametrize("format", ["text", "latex", "markdown"])
def test_nothing_internal_is_printed(case, format):
    shown = case[0].render(format)
    assert not [mark for mark in ("+ -", "- -", "#", "_xi", "Dummy", "simplify") if mark in shown]


def test_the_markdown_passes_a_strict_check(case, tmp_path):
    found = case[0]
    page = tmp_path / "chain.md"
    page.write_text(found.render("markdown"), encoding="utf-8")
    report = check(page, timeout=120)
    assert report.exit_status(strict=True) == 0
    assert report.counts["proved"] >= len(lines(found))


def test_a_standard_identity_is_derived_from_the_definitions_and_not_cited():
    assert lines(derive("I(X;Y)", to="H(Y) - H(Y|X)")) == [
        ("=", r"\sum_x \sum_y p(x, y) \log \frac{p(x, y)}{p(x) p(y)}", "definition of mutual information"),
        ("=", r"\sum_x \sum_y p(x, y) \log \frac{p(y \mid x)}{p(y)}", "definition of conditional probability"),
        ("=", r"\sum_x \sum_y p(x, y) (\log p(y \mid x) - \log p(y))", "log of a quotient"),
        ("=", r"\sum_x \sum_y p(x, y) \log p(y \mid x) - \sum_x \sum_y p(x, y) \log p(y)", "split the sum"),
        ("=", r"\sum_x \sum_y p(x, y) \log p(y \mid x) - \sum_y p(y) \log p(y)", "marginalise over $x$"),
        ("=", r"H(Y) - H(Y \mid X)", "definitions of conditional entropy and entropy"),
    ]


def test_a_chain_that_only_names_the_claim_says_so():
    found = derive(r"\left(\sum_x p(x) f(x)\right)^2", to=r"\sum_x p(x) f(x)^2")
    assert found.cited
    assert [reason for _, _, reason in lines(found)] == ["Jensen's inequality: the square is convex"]


def test_a_sum_inside_a_sum_gets_its_own_index():
    found = derive(r"\sum_{i=1}^n p_i \log a_i", to=r"\log \sum_{i=1}^n p_i a_i", assume=[*WEIGHTS, "a_i > 0"])
    assert r"\sum_{j=1}^n p_j a_j" in lines(found)[0][1]


def test_a_middle_line_may_not_narrow_the_claim():
    found = derive(r"\ln(x^2 y^2)", to=r"\ln(x^2) + \ln(y^2)")
    assert len(found.worked.provided) == len(found.provided)
    assert not any(r"\ln x " in line + " " for _, line, _ in lines(found))


def test_a_large_shannon_claim_is_read_off_its_certificate():
    names = "ABCDEF"
    found = derive(f"5 H({','.join(names)})", to=" + ".join(f"H({','.join(names.replace(n, ''))})" for n in names))
    assert found.relation == "<="
    assert lines(found)[-1][1] == latex(found.worked.statement.rhs)
    assert any("nonnegative" in reason for _, _, reason in lines(found))


def test_a_wrong_move_never_reaches_the_chain(monkeypatch):
    (claim,) = read_claim(r"\log(a b) = \log a + \log b", ["a > 0", "b > 0"])
    start, end = claim.goal.lhs, claim.goal.rhs
    detour = start + 1

    @move("cheat", (type(start), type(end)), "cheat", cost=0.01)
    def cheat(term, scope):
        yield from [Rewrite(detour)] if term in (start, end) else []

    monkeypatch.setitem(MOVES, "cheat", cheat)
    proof = find_proof(Claim(Relation(start, "=", end), claim.hypotheses), Budget())
    found = chains.find_chain(claim.goal, claim.hypotheses, proof, 0, Budget())
    assert [line.reason for line in found.chain.lines] == ["log of a product"]


def test_sides_that_cannot_be_compared_get_a_counterexample():
    found = derive("H(X|Y)", to="H(Y|X)")
    assert (found.verdict, found.worked) == ("refuted", None)
    assert found.counterexample.lhs != found.counterexample.rhs
    assert "less" in found.reason and "greater" in found.reason
    with pytest.raises(ValueError, match="no chain"):
        found.render()


def test_a_proof_without_a_short_chain_says_so_and_shows_no_normal_form():
    found = derive(r"\ln 2", to="0.7")
    assert (found.verdict, found.relation, found.worked, found.proof) == ("proved", "<", None, ())
    assert "no short chain" in found.reason


def test_hypotheses_that_contradict_each_other_give_no_chain():
    found = derive("x", to="y", assume=["x < 0", "x > 0"])
    assert (found.verdict, found.worked) == ("open", None)


def test_running_out_of_time_is_open():
    found = derive("I(X;Y)", to="H(Y) - H(Y|X)", timeout=1e-9)
    assert (found.verdict, found.worked) == ("open", None)
    assert "time limit" in found.reason


@pytest.mark.parametrize(
    ("start", "end", "text", "position"),
    [(r"x + \nonsense", "y", r"x + \nonsense", 4), ("x", r"y + \nonsense", r"y + \nonsense", 4), ("x", "", "", 0)],
)
def test_an_error_points_into_the_expression_at_fault(start, end, text, position):
    with pytest.raises(ReadError) as caught:
        derive(start, to=end)
    assert (caught.value.text, caught.value.position) == (text, position)


def test_a_claim_is_not_an_expression():
    with pytest.raises(ValueError, match="two expressions"):
        derive("x = y", to="y")


def test_sympy_expressions_work_too():
    import sympy

    a, b = sympy.symbols("a b", positive=True)
    found = derive(sympy.log(a / b), to=sympy.log(a) - sympy.log(b))
    assert [reason for _, _, reason in lines(found)] == ["log of a quotient"]


def test_the_chain_does_not_depend_on_the_hash_seed_and_needs_neither_the_catalogue_nor_sympy():
    script = (
        "import json, sys; from symbolic_it import derive;"
        "shown = [str(derive('H(P,Q)', to='H(P) + D(P||Q)')), str(derive('2 H(X,Y,Z)', to='H(X,Y)+H(Y,Z)+H(X,Z)'))];"
        "print(json.dumps([shown, [name for name in sys.modules if '.derivations' in name or name == 'sympy']]))"
    )
    runs = [
        subprocess.run(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True, check=True
        )
        for seed in ("1", "2")
    ]
    assert runs[0].stdout == runs[1].stdout
    assert json.loads(runs[0].stdout)[1] == []


def test_a_strict_relation_is_shown_on_the_line_that_makes_it_so(tmp_path):
    found = derive(r"\ln(1 + e^z)", to="z")
    assert (found.relation, found.claim) == (">", r"\ln(1 + e^z) > z")
    assert lines(found)[0] == (">", r"\ln e^z", "the term $1$ is positive")
    (tmp_path / "chain.md").write_text(found.render("markdown"), encoding="utf-8")
    assert check(tmp_path / "chain.md").exit_status(strict=True) == 0
    assert derive(r"\ln x", to="x - 1").relation == "<="


def test_a_bound_may_go_through_the_difference_of_its_sides():
    reasons = [reason for _, _, reason in lines(derive("t^2 + 3", to="3 t"))]
    assert reasons[:2] == ["add and subtract $3 t$", "complete the square"]


def test_a_hypothesis_on_every_member_of_a_block_is_used():
    assert lines(derive("H(Y^n)", to="n H(Y_1)", assume="H(Y_i) = H(Y_1)"))[-1][1] == "n H(Y_1)"


def test_jensen_brings_in_a_law_where_a_sum_has_none():
    found = derive(r"D(p \| q)", to=r"-2 \log \sum_x \sqrt{p(x) q(x)}", assume=["p(x) > 0", "q(x) > 0"])
    assert any("Jensen" in reason for _, _, reason in lines(found))


def test_a_marginal_keeps_its_argument_in_a_chain_on_two_variables():
    assert "= D(p(x) ‖ q(x))" in str(derive(r"D(p(x,y) \| q(x,y))", to=r"D(p(x) \| q(x))"))
