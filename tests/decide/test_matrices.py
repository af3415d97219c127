"""Claims about vectors and matrices, from their text to a verdict."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from symbolic_it import check, prove
from symbolic_it.core import matrices as m
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.terms import ONE, ZERO, Mul, Sort, Var
from symbolic_it.kernel.certificates import EVIDENT, InNumbers
from symbolic_it.kernel.errors import Rejected
from symbolic_it.lemmas.library import certify
from symbolic_it.meaning.claims import read_claim

SQUARE, TALL = [r"A, B, C \in \mathbb{R}^{n \times n}"], [r"A \in \mathbb{R}^{m \times n}"]
NORMAL = [r"X \sim \mathcal{N}(\mu, \Sigma)"]
# Each rule, with a use of it and a use that it must refuse.
RULES = [
    ("(AB)^T = B^T A^T", "(AB)^T = A^T B^T", SQUARE),
    ("(AB)^{-1} = B^{-1} A^{-1}", "(AB)^{-1} = A^{-1} B^{-1}", SQUARE),
    ("(A^T A)^{-1} A^T A = I", "A (A^T A)^{-1} A^T = I", TALL),
    ("(I + AB)^{-1} A = A (I + BA)^{-1}", "(I + AB)^{-1} A = A (I + AB)^{-1}", SQUARE),
    (r"\mathrm{tr}(ABC) = \mathrm{tr}(CAB)", r"\mathrm{tr}(ABC) = \mathrm{tr}(BAC)", SQUARE),
    (r"\det(2A) = 2^n \det A", r"\det(2A) = 2 \det A", SQUARE),
    (r"\det(I + AB) = \det(I + BA)", r"\det(A + B) = \det A + \det B", SQUARE),
    (r"\|Ax\|^2 = \|x\|^2", "A A^T = I", [*TALL, "A^T A = I"]),
    ("x^T A y = y^T A x", "x^T B y = y^T B x", [*SQUARE, "A^T = A"]),
    (r"(AB)_{ij} = \sum_k A_{ik} B_{kj}", r"(AB)_{ij} = \sum_k A_{ik} B_{jk}", SQUARE),
    (r"A^T A \succeq 0", r"A^T A \succ 0", TALL),
    (r"\nabla_x (x^T A x) = (A + A^T) x", r"\nabla_x (x^T A x) = 2 A x", SQUARE),
    (r"\nabla_A \ln \det A = A^{-T}", r"\nabla_A \ln \det A = A^{-1}", SQUARE),
    (r"\mathbb{E}[X X^T] = \Sigma + \mu \mu^T", r"\mathbb{E}[X X^T] = \mu \mu^T", NORMAL),
    (r"\mathrm{Cov}(AX) = A \mathrm{Cov}(X) A^T", r"\mathrm{Cov}(AX) = A^T \mathrm{Cov}(X) A", SQUARE),
    (
        r"\det \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} = -2",
        r"\det \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} = 2",
        [],
    ),
]


@pytest.mark.parametrize(("true", "false", "assume"), RULES)
def test_a_rule_proves_and_refuses(true, false, assume):
    assert prove(true, assume).verdict == "proved"
    assert prove(false, assume).verdict in ("refuted", "conditional")
    for by_entries in (False, True):
        with pytest.raises(Rejected):
            certify(read_claim(false, assume)[0], InNumbers((EVIDENT,), by_entries))


def test_the_kernel_refuses_a_singular_multiplier_and_a_tied_letter():
    n = Var("n", Sort.COUNT)
    a, b, x, y = (m.MatrixSymbol(name, n, n if name.isupper() else ONE) for name in "ABxy")
    with pytest.raises(Rejected, match="invertible"):
        certify(Claim(Relation(a, "=", b)), InNumbers((EVIDENT,), times=Mul((ZERO, a))))
    slope = Relation(m.Gradient(m.of("number", m.of("product", m.transpose(y), x)), x, x), "=", y)
    with pytest.raises(Rejected, match="ties"):
        certify(Claim(slope, (Relation(y, "=", m.of("product", a, x)),)), InNumbers((EVIDENT,)))


def test_a_slip_is_mended_and_a_misfit_is_refuted():
    assert prove("(AB)^T = A^T B^T", SQUARE).repair == r"(A B)^{\top} = B^{\top} A^{\top}"
    assert prove("AB = BA", [*TALL, r"B \in \mathbb{R}^{n \times m}"]).code == "shape-mismatch"


def test_a_document_needs_no_declared_shapes(tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_text(r"$$\nabla_\mu (x - \mu)^T \Sigma^{-1} (x - \mu) = -2 \Sigma^{-1} (x - \mu)$$")
    [step] = check(notes).steps
    assert (step.verdict, step.provided) == ("proved", (r"\Sigma \succ 0",))


def test_no_random_proof_fails_with_numbers():
    counts, defects = runpy.run_path(str(Path(__file__).parents[1] / "fuzz" / "matrices.py"))["fuzz"](40, seed=0)
    assert defects == []
    assert counts["proofs attacked"] > 10


def blocks(text):
    return text.replace("[", r"\begin{pmatrix}").replace("]", r"\end{pmatrix}").replace(";", r"\\")


@pytest.mark.parametrize(
    ("left", "true", "false"),
    [
        ("[A & B; C & D]^T", "[A^T & C^T; B^T & D^T]", "[A^T & B^T; C^T & D^T]"),
        ("[A & B; C & D] [x; y]", "[Ax + By; Cx + Dy]", "[Ax + By; Cx - Dy]"),
        ("[A & B] [C; D]", "AC + BD", "CA + DB"),
        ("[I & B; 0 & I] [I & -B; 0 & I]", "I", "0"),
        (
            "[A & B; 0 & D]^{-1}",
            "[A^{-1} & -A^{-1} B D^{-1}; 0 & D^{-1}]",
            "[A^{-1} & A^{-1} B D^{-1}; 0 & D^{-1}]",
        ),
        (r"\det [A & B; C & D]", r"\det(A) \det(D - C A^{-1} B)", r"\det(A) \det(D + C A^{-1} B)"),
        (r"\det [A & B; C & D]", r"\det(D) \det(A - B D^{-1} C)", r"\det(A - B D^{-1} C)"),
        (r"\det [A & B; 0 & D]", r"\det A \det D", r"\det A + \det D"),
        (r"\mathrm{tr} [A & B; C & D]", r"\mathrm{tr}(A) + \mathrm{tr}(D)", r"\mathrm{tr}(A)"),
        ("[x; 1]^T [A & b; b^T & c] [x; 1]", "x^T A x + 2 b^T x + c", "x^T A x + b^T x + c"),
        (r"\| [X; 2 I] w - [y; 0] \|^2", r"\|Xw - y\|^2 + 4 \|w\|^2", r"\|Xw - y\|^2 + 2 \|w\|^2"),
        (r"\det [\cos t & -\sin t; \sin t & \cos t]", "1", r"\cos 2t"),
    ],
)
def test_blocks_are_worked_out(left, true, false):
    assert prove(blocks(f"{left} = {true}")).verdict == "proved"
    assert prove(blocks(f"{left} = {false}")).verdict in ("refuted", "conditional")


@pytest.mark.parametrize("seed", range(3))
def test_blocks_agree_with_the_whole_matrix(seed):
    whole = np.random.default_rng(seed).integers(-3, 4, (4, 4)) + 9 * np.eye(4, dtype=int)
    parts = {"A": whole[:2, :2], "B": whole[:2, 2:], "C": whole[2:, :2], "D": whole[2:, 2:]}
    rows = {name: ";".join("&".join(map(str, row)) for row in part) for name, part in parts.items()}
    assume = [blocks(f"{name} = [{entries}]") for name, entries in rows.items()] + [blocks("M = [A & B; C & D]")]
    assert (
        prove(rf"\mathrm{{tr}}(M M M^T - 2 M) = {np.trace(whole @ whole @ whole.T - 2 * whole)}", assume).verdict
        == "proved"
    )
    determinant = round(np.linalg.det(whole))
    assert prove(rf"\det M = {determinant} + 0 \det(A^{{-1}})", assume).verdict == "proved"


@pytest.mark.parametrize("text", [r"\det [A & B; C & D] = \det(AD - BC)", "M [A; B] = [A; B]"])
def test_a_matrix_that_cannot_be_worked_out_by_blocks_is_no_misfit(text):
    with pytest.raises(ReadError, match="in blocks"):
        prove(blocks(text), [r"M, A, B \in \mathbb{R}^{n \times n}"])
