"""`derive` with no last line."""

import subprocess
import sys

import pytest

from symbolic_it import ReadError, check, derive
from symbolic_it.meaning.claims import read_together
from symbolic_it.moves.keys import key
from symbolic_it.render.latex import latex

SIGMOID = [r"\sigma(z) = \frac{1}{1+e^{-z}}"]
SOFTMAX = [
    r"s_i := \frac{e^{z_i}}{\sum_{j=1}^n e^{z_j}}",
    r"L := -\sum_{i=1}^n y_i \ln s_i",
    r"\sum_{i=1}^n y_i = 1",
    r"1 \le k \le n",
]

# An expression, its hypotheses, and its simplest form.
SIMPLEST = [
    ("H(1/2, 1/4, 1/4)", [], r"\frac{3}{2} \log 2"),
    ("H_2(1/3, 2/3)", [], r"\log_2 3 - \frac{2}{3}"),
    ("H(X)", [r"X \sim \mathrm{Bern}(p)"], r"-p \log p - (1 - p) \log(1 - p)"),
    ("h(X)", [r"X \sim \mathcal{N}(\mu, v)"], r"\frac{1}{2} \log(2 \pi e v)"),
    ("h(X)", [r"X \sim \mathrm{Laplace}(\mu, b)"], r"\log(2 b e)"),
    (r"D_e(\mathrm{Poisson}(a) \| \mathrm{Poisson}(b))", [], r"a \ln \frac{a}{b} - a + b"),
    (r"D_e(\mathcal{N}(a, 1) \| \mathcal{N}(b, 1))", [], r"\frac{1}{2} (a - b)^2"),
    (r"\frac{d^2}{dp^2} H_b(p)", [], r"-\frac{\log e}{p (1 - p)}"),
    (r"\frac{\partial}{\partial w} (-y \ln \sigma(w x) - (1-y) \ln(1-\sigma(w x)))", SIGMOID, r"x (\sigma(w x) - y)"),
    (r"\frac{\partial L}{\partial z_k}", SOFTMAX, "s_k - y_k"),
    (r"\prod_{i=1}^n \lambda e^{-\lambda x_i}", [], r"n \ln \lambda - \lambda \sum_{i=1}^n x_i"),
    (r"\ln(a^k b)", [], r"k \ln a + \ln b"),
    (r"\lim_{x \to 0^+} x \ln x", [], "0"),
    (r"\frac{d^2}{dz^2} \ln(1 + e^z)", [], r"\frac{e^z}{(1 + e^z)^2}"),
    (r"\ln(1 - \sigma(z))", SIGMOID, r"-z - \ln(1 + e^{-z})"),
    ("I(X;Y)", [], r"\sum_x \sum_y p(x,y) \log \frac{p(x,y)}{p(x) p(y)}"),
    (r"\log(2 \pi e (S + N)) - \log(2 \pi e N)", [], r"\log \frac{S + N}{N}"),
    ("H_2(X)", [r"X \sim \mathrm{Bin}(2, 1/2)"], r"\frac{3}{2}"),
    (r"a \log_2(2 a) + (1 - a) \log_2(2 (1 - a))", [], r"1 + a \log_2 a + (1 - a) \log_2(1 - a)"),
    (r"\frac{\partial}{\partial w} \frac{1}{2} \sum_{i=1}^m (w x_i - y_i)^2", [], r"\sum_{i=1}^m (w x_i - y_i) x_i"),
    ("H(X,Y) - H(X)", [], "H(Y|X)"),
    ("H(p,q) - H(p)", [], r"D(p \| q)"),
    ("I(X;Z|Y)", [r"X \to Y \to Z"], "0"),
]
# An expression, its hypotheses, the quantities, and its form in them.
RESTATED = [
    ("I(X;Y|Z)", [], "joint entropies", "H(X,Z) + H(Y,Z) - H(X,Y,Z) - H(Z)"),
    (r"D(p \| q)", [], ["Cross-entropy", "entropy"], "H(p,q) - H(p)"),
    (r"D(p \| q)", [], "H(p,q), H(p)", "H(p,q) - H(p)"),
    ("H(X,Y)", [], "H(X), H(Y), I(X;Y)", "H(X) + H(Y) - I(X;Y)"),
    ("H(X,Y,Z)", [], "conditional entropies", "H(X) + H(Y|X) + H(Z|X,Y)"),
    (r"H(X_1,\ldots,X_n)", [], "conditional entropies", r"\sum_{i=1}^n H(X_i|X_1,\ldots,X_{i-1})"),
    ("I(X;Y)", [], "KL", r"D(p(x,y) \| p(x) p(y))"),
    ("I(X;Y)", [r"X \to Y \to Z"], "I(X;Z), I(X;Y|Z)", "I(X;Z) + I(X;Y|Z)"),
    (r"\sigma'(z)", SIGMOID, r"\sigma(z)", r"\sigma(z) (1 - \sigma(z))"),
    (r"\log 12", [], r"\log 2, \log 3", r"2 \log 2 + \log 3"),
]


def assert_ends_in(found, expected, assume, tmp_path):
    chain = found.worked.chains[-1]
    (written, wanted), _ = read_together([latex(chain.terms[-1]), expected], assume)
    assert (found.verdict, found.relation, key(written)) == ("proved", "=", key(wanted))
    assert 0 < len(chain.lines) <= 9
    assert all(line.reason for line in chain.lines)
    (tmp_path / "chain.md").write_text(found.render("markdown"), encoding="utf-8")
    assert check(tmp_path / "chain.md", timeout=120).exit_status(strict=True) == 0


@pytest.mark.parametrize(("start", "assume", "expected"), SIMPLEST, ids=[row[0] for row in SIMPLEST])
def test_an_expression_is_worked_out(start, assume, expected, tmp_path):
    assert_ends_in(derive(start, assume=assume, timeout=120), expected, assume, tmp_path)


@pytest.mark.parametrize(("start", "assume", "wanted", "expected"), RESTATED, ids=[row[3] for row in RESTATED])
def test_an_expression_is_written_in_other_terms(start, assume, wanted, expected, tmp_path):
    assert_ends_in(derive(start, assume=assume, in_terms_of=wanted, timeout=120), expected, assume, tmp_path)


def test_a_measure_may_be_in_any_base():
    assert derive("H_3(X)", assume=r"X \sim \mathcal{U}(1, 9)").claim == "H_3(X) = 2"
    assert derive("H_e(1/2, 1/2)").claim.endswith(r"= \ln 2")


def test_laws_may_be_listed():
    laws = ["P = (1/2, 1/2)", "Q = (1/4, 3/4)"]
    assert derive(r"D_2(P \| Q)", assume=laws).claim.endswith(r"= 1 - \frac{1}{2} \log_2 3")


def test_a_number_is_given_in_both_bases():
    assert "about 1.4855 with logs to base 2, and about 1.0297 with natural" in str(derive("H(0.5, 0.3, 0.2)"))


def test_what_the_lines_need_is_listed_once_and_in_its_plainest_form():
    found = derive(r"\prod_{i=1}^n p^{x_i} (1-p)^{1-x_i}")
    assert found.provided == found.worked.provided == ("p > 0", "1 - p > 0")


def test_a_log_is_not_split_against_the_hypotheses():
    found = derive(r"\ln(a b)", assume=["a < 0", "b < 0"])
    assert r"\ln a" not in found.claim


def test_laws_that_are_named_by_their_family_get_letters():
    shown = str(derive(r"D(\mathrm{Exp}(p) \| \mathrm{Exp}(2))"))
    assert "q(x) log(q(x)/r(x))" in shown


@pytest.mark.parametrize(
    ("start", "options", "words"),
    [
        ("x + 1", {}, "no move makes it simpler"),
        ("H(X)", {"in_terms_of": "H(Y)"}, "in terms of H(Y)"),
        ("x + x", {"assume": ["x < 0", "x > 0"]}, "contradict"),
        ("H(1/2, 1/2)", {"timeout": 1e-9}, "time limit"),
    ],
)
def test_without_a_result_it_is_open_and_says_why(start, options, words):
    found = derive(start, **options)
    assert (found.verdict, found.worked) == ("open", None)
    assert words in found.reason


def test_bad_requests():
    with pytest.raises(ValueError, match="not both"):
        derive("H(X)", to="H(X)", in_terms_of="entropy")
    with pytest.raises(ReadError) as caught:
        derive("H(X)", in_terms_of=r"H(X), \nonsense")
    assert caught.value.text == r"\nonsense"
    with pytest.raises(ValueError, match="expression"):
        derive("x = y")


def test_text_is_worked_out_without_sympy():
    script = (
        "import sys; from symbolic_it import derive;"
        r"derive('H(1/2, 1/4, 1/4)'); derive(r'\frac{d}{dx} \frac{x}{1 + x}'); derive('D(p||q)', in_terms_of='KL');"
        "sys.exit('sympy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
