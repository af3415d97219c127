"""Chains that cite the theorems of information theory, and chains that prove them."""

import pytest

from symbolic_it import check, derive, prove
from symbolic_it.core.budget import Budget
from symbolic_it.meaning.claims import read_claim
from symbolic_it.moves.chains import chain_for

KRAFT = [r"L = \sum_x p(x) l(x)", r"\sum_x 2^{-l(x)} \le 1"]
ERROR = [r"P_e = P(X \ne \hat X)"]
REWARD, BEST_REWARD = r"E_p[r(x)] - \beta D_e(p \| q)", r"\beta \ln E_q[e^{r(x)/\beta}]"

# The two ends, the hypotheses, the most lines after the first, and words that a reason must hold.
CLAIMS = {
    "uniform": ("H(X)", r"\log |\mathcal{X}|", [], 3, "Gibbs"),
    "elbo": (r"\log p(x)", r"E_{z \sim q}[\log p(x,z) - \log q(z)]", [], 4, "Jensen"),
    "vae": (r"\log p(x)", r"E_{q(z|x)}[\log p(x|z)] - D(q(z|x) \| p(z))", [], 7, "Jensen"),
    "kraft": ("L", "H_2(X)", KRAFT, 4, "Kraft"),
    "kl chain rule": (
        r"D(p(x,y) \| q(x,y))",
        r"D(p(x) \| q(x)) + \sum_x p(x) D(p(y|x) \| q(y|x))",
        [],
        5,
        "product rule",
    ),
    "variational information": ("I(X;Y)", r"H(X) + E[\log q(x|y)]", [], 4, "Gibbs"),
    "regularised reward": (REWARD, BEST_REWARD, [r"\beta > 0"], 4, "Jensen"),
    "fano": (r"H(X|\hat X)", r"H_b(P_e) + P_e \log(|\mathcal{X}| - 1)", ERROR, 3, "against the guess"),
    "fano, processed": ("H(X|Y)", r"\log 2 + P_e \log |\mathcal{X}|", [*ERROR, r"X \to Y \to \hat X"], 3, "Fano"),
    "pinsker": (r"D_e(p \| q)", r"\frac{1}{2} (\sum_x |p(x) - q(x)|)^2", [], 5, "both laws sum to 1"),
    "binary pinsker": (
        r"a \ln \frac{a}{b} + (1-a) \ln \frac{1-a}{1-b}",
        "2 (a-b)^2",
        ["0 < a < 1", "0 < b < 1"],
        3,
        "least difference",
    ),
    "concavity": ("H(t p + (1-t) q)", "t H(p) + (1-t) H(q)", ["0 < t < 1"], 5, "Gibbs"),
    "equal laws": ("p(x)", "q(x)", [r"D(p \| q) = 0"], 4, "tangent"),
    "independent": ("p(x,y)", "p(x) p(y)", ["H(X|Y) = H(X)"], 4, "equality in Gibbs"),
    "uniform law": ("p(x)", r"\frac{1}{|\mathcal{X}|}", [r"H(X) = \log |\mathcal{X}|"], 7, "equality in Gibbs"),
}


def reasons(found):
    return [line.reason for chain in found.worked.chains for line in chain.lines]


@pytest.mark.parametrize("name", CLAIMS)
def test_a_theorem_gets_a_short_chain_that_passes_a_strict_check(name, tmp_path):
    start, end, assume, most_lines, words = CLAIMS[name]
    found = derive(start, to=end, assume=assume, timeout=120)
    assert (found.verdict, found.cited) == ("proved", False)
    assert len(reasons(found)) <= most_lines
    assert any(words in reason for reason in reasons(found))
    (tmp_path / "chain.md").write_text(found.render("markdown"), encoding="utf-8")
    assert check(tmp_path / "chain.md", timeout=120).exit_status(strict=True) == 0


def test_a_plain_measure_takes_the_base_that_the_claim_shows_and_says_so():
    found = derive("L", to="H(X)", assume=KRAFT, timeout=120)
    assert found.claim == r"L \ge H_2(X)"
    assert found.provided == (r"\mathrm{base} = 2",)


def test_fano_takes_a_variable_and_its_guess_on_one_alphabet_and_says_so():
    bound = r"H_b(P_e) + P_e \log(|\mathcal{X}| - 1)"
    found = derive("H(X|Y)", to=bound, assume=[r"P_e = P(X \ne Y)"], timeout=120)
    assert (found.relation, len(reasons(found))) == ("<=", 3)
    assert r"\mathcal{Y} = \mathcal{X}" in found.worked.provided


def test_a_claim_that_holds_in_every_base_keeps_its_plain_log():
    assert derive(r"\log e^x", to=r"x \log e").provided == ()


def test_an_equality_case_is_not_used_where_the_laws_are_equal_anyway():
    assert reasons(derive("p(x,y)", to="p(x) p(y)", assume=[r"X \perp Y", "H(X) = H(Y)"])) == ["independence"]


def test_the_log_is_split_before_the_softmax_loss_is_differentiated():
    loss = r"-\sum_{i=1}^n y_i \ln \frac{e^{z_i}}{\sum_{j=1}^n e^{z_j}}"
    found = derive(
        rf"\frac{{\partial}}{{\partial z_k}} \left({loss}\right)",
        to=r"\frac{e^{z_k}}{\sum_{j=1}^n e^{z_j}} - y_k",
        assume=[r"\sum_{i=1}^n y_i = 1", r"1 \le k \le n"],
    )
    assert reasons(found).index("log of a quotient") < reasons(found).index("differentiate term by term")


def test_a_temperature_must_be_positive():
    assert prove(rf"{REWARD} \le {BEST_REWARD}", [r"\beta < 0"]).verdict != "proved"


def test_a_claim_gets_the_chain_for_its_own_relation():
    (weak,), (strict,), (false,) = map(read_claim, [r"H(X|Y) \le H(X)", r"\ln(1 + e^z) > z", r"H(X|Y) \ge H(X)"])
    assert [line.op for line in chain_for(weak, Budget()).chain.lines] == ["=", "<="]
    assert chain_for(strict, Budget()).chain.lines[0].op == ">"
    assert chain_for(false, Budget()) is None
