import json
import subprocess
import sys
from pathlib import Path

import pytest
import sympy as sp

from symbolic_it import (
    KL,
    CrossEntropy,
    Derivation,
    Distribution,
    Entropy,
    FunctionOf,
    Independent,
    Log,
    Markov,
    MutualInformation,
    RandomVariable,
    check,
    derive,
    from_latex,
    prove,
)

X, Y, Z = map(RandomVariable, "XYZ")
p, q = Distribution("p", X), Distribution("q", X)
a, b, i, n, x, theta = sp.symbols("a b i n x theta")
w = sp.IndexedBase("w")
LINES = (Path(__file__).parents[2] / "benchmarks" / "textbook_claims.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"D(p \| q) - H(p, q)", KL(p, q) - CrossEntropy(p, q)),
        (r"\sum_x p(x) \log \frac{p(x)}{q(x)}", KL(p, q).doit()),
        (r"\sum_{i=1}^n \theta w_i", sp.Sum(theta * w[i], (i, 1, n))),
        (r"I(X; Y \mid Z) \le \log_2 a", MutualInformation(X, Y, given=Z) <= Log(a, 2)),
        (r"H(a p + (1 - a) q)", Entropy(a * p + (1 - a) * q)),
        (r"h(\mathcal{N}(a, b))", Entropy(Distribution.family("normal", a, b))),
        (r"X \to Y \to Z", Markov(X, Y, Z)),
        (r"X \perp Y \mid Z", Independent(X, Y, given=Z)),
    ],
)
def test_latex_becomes_what_a_user_would_write(text, expected):
    assert from_latex(text) == expected


def test_assumptions_say_what_the_letters_mean():
    assert from_latex("g(2a)", "g(z) = e^z") == sp.exp(2 * a)
    assert from_latex(r"\sum_x x p(x)", r"X \sim \mathrm{Bern}(a)") == a
    assert from_latex("a^2 > 0", "a > 0") == sp.Implies(a > 0, a**2 > 0)


@pytest.mark.parametrize("text", ["a + ", r"a \foo{b}", "a) b", r"a \text{ and so on}", r"H(X_1, \ldots, X_n)", "1/0"])
def test_no_text_is_dropped(text):
    with pytest.raises(ValueError):
        from_latex(text)


@pytest.mark.parametrize("case", [*map(json.loads, LINES[::5])], ids=lambda case: case["claim"])
def test_a_claim_keeps_its_verdict_through_sympy(case):
    text, assume = case["claim"], case.get("assume", [])
    assert prove(from_latex(text, assume)).verdict == prove(text, assume).verdict


@pytest.mark.parametrize(
    ("claim", "hypothesis"),
    [
        (MutualInformation(X, Z) <= MutualInformation(X, Y), Markov(X, Y, Z)),
        (Entropy(Y) <= Entropy(X), FunctionOf(Y, X)),
        (Independent(X, Y), Independent(X, [Y, Z])),
    ],
    ids=str,
)
def test_statements_about_variables(claim, hypothesis):
    assert prove(claim).verdict != "proved"
    assert prove(claim, hypothesis).verdict == "proved"
    assert hypothesis.func(*hypothesis.args) == hypothesis != hypothesis.subs(Y, RandomVariable("W"))


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (sp.Sum(w[i], (i, 1, n)) > 0, ["w_i > 0"]),
        (r"\sum_{i=1}^n w_i > 0", [w[i] > 0]),
        (r"\sum_x p(x) f(x) > 0", [sp.Function("f")(x) > 0]),
        (sp.Eq(a, 2 * b), ["a = b + b"]),
        (sp.Eq(sp.Function("g")(-a), 1 / sp.Function("g")(a)), ["g(z) = e^z"]),
        (r"\frac{da}{db} = 2b", [sp.Eq(a, b**2)]),
        (sp.Eq(Entropy(X), Log(2)), [r"X \sim \mathrm{Bern}(1/2)"]),
        (r"\lfloor n \rfloor = n", [sp.Symbol("n", integer=True) > -5]),
        # Printed and read again, these would be Euler's number and a differential.
        (sp.Symbol("e") * a < sp.Symbol("e") * a + b, ["b > 0"]),
        (sp.Eq(sp.Symbol("d") * x / (sp.Symbol("d") * b + sp.Symbol("d")), x / (b + 1)), ["b > 0"]),
    ],
    ids=str,
)
def test_sympy_and_text_share_their_letters(claim, assume):
    assert prove(claim, assume).verdict == "proved"


def test_a_symbol_named_e_is_not_eulers_number_beside_text():
    assert prove(sp.Symbol("e") + b > 2, "b > 0").verdict != "proved"


def test_a_result_gives_back_the_authors_symbols():
    u, v, w_1 = sp.symbols("u v w_1", positive=True)
    f = sp.IndexedBase("f", positive=True)
    claim = sp.Eq(Log(u * v) + w_1 + f[2], Log(u) - Log(v) + w_1 + f[2])
    view = prove(claim).sympy
    assert (view.claim, view.lhs, view.rhs) == (claim, claim.lhs, claim.rhs)
    assert sp.simplify(view.repair.lhs - view.repair.rhs) == 0


@pytest.mark.parametrize(
    "claim",
    [
        r"\ln(a + b) = \ln a + \ln b",
        r"D(p \| q) = D(q \| p)",
        r"H(Y | X) = -\sum_{x, y} p(x, y) \log p(x | y)",
        r"\sum_{i=1}^n w_i^2 = (\sum_{i=1}^n w_i)^2",
        r"\frac{d}{da} f(a)^2 = 2 f(a)",
        "I(X; Y | Z) + I(X; Y | W) = I(X; Y) + I(Z; W)",
    ],
)
def test_a_counterexample_can_be_substituted(claim):
    view = prove(claim).sympy
    gap = (view.lhs - view.rhs).subs({k: v for k, v in view.counterexample.items() if not v.is_number})
    assert abs(float(gap.doit().subs(view.counterexample).doit().subs(view.counterexample))) > 1e-6


def test_conditions_as_sympy():
    assert prove("H(X, Y) = H(X) + H(Y)").sympy.holds_if == (Independent(X, Y),)
    assert prove(r"\frac{a}{a} = 1").sympy.provided == (sp.Ne(a, 0),)


def test_the_lines_of_a_derivation():
    written = Derivation(r"\ln(ab)").eq(r"\ln a + \ln b", "log of a product").sympy
    assert written.lines == (sp.log(a * b), sp.log(a) + sp.log(b))
    assert {a > 0, b > 0} <= set(written.provided)
    lines = derive(KL(p, q), to=CrossEntropy(p, q) - Entropy(p)).sympy.lines
    assert (lines[0], lines[-1]) == (KL(p, q), CrossEntropy(p, q) - Entropy(p))


def test_the_steps_of_a_document(tmp_path):
    (tmp_path / "note.md").write_text("$$H(X \\mid Y) \\le H(X)$$\n", encoding="utf-8")
    (step,) = check(tmp_path / "note.md").steps
    assert step.sympy.claim == (Entropy(X, given=Y) <= Entropy(X))


def test_a_result_is_typeset_in_a_notebook():
    shown = prove("H(X, Y) = H(X) + H(Y)")._repr_markdown_()
    assert shown.startswith("$$H(X, Y) = H(X) + H(Y)$$\n\n**conditional**")
    assert r"- holds if: $X \perp Y$" in shown


def test_text_alone_does_not_import_sympy(tmp_path):
    (tmp_path / "note.md").write_text("$$\\ln(a + b) = \\ln a + \\ln b$$ $$H(X) \\ge 0$$\n", encoding="utf-8")
    program = (
        "import sys; from symbolic_it import check, prove; check(sys.argv[1]);"
        r"prove(r'D(p \| q) \ge 0'); prove('H(X) = 0')._repr_markdown_(); print('sympy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).strip() == "False"
