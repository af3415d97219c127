"""The type that each symbol gets from its uses, and what rests on it."""

import pytest

from symbolic_it import ReadError, check, prove
from symbolic_it.meaning.formula.elaboration import Assumption, Conventions, elaborate, evident_types
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula.layout import chains_of
from symbolic_it.syntax.formula.tree import spelling


def reading(text, *premises, **conventions):
    assumed = [Assumption(chain) for premise in premises for chain in chains_of(premise)]
    return elaborate(chains_of(text), assumed, Conventions(document=True, **conventions))[0]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (r"\sum_{i=1}^n a_i = c", {"i": "index", "n": "integer", "c": "real"}),
        (r"H(X) = -\sum_x p(x) \log p(x)", {"X": "random", "x": "outcome", "p": "distribution"}),
        (r"\int p(x) dx = 1", {"X": "continuous", "x": "outcome"}),
        (r"H(X^n) \le \sum_i H(X_i)", {"X": "sequence"}),
        (r"D(p \| r) = \sum_x r(x) f(x)", {"r": "distribution", "f": "function"}),
        (r"\frac{dy}{dx} = 2", {"y": "function", "x": "real"}),
        (r"w^T x = \det A", {"w": "vector", "x": "vector", "A": "matrix"}),
        (r"P(A \cup B) \le |S \cap T|", {"A": "event", "S": "set"}),
        (r"H(X, Q) \le H(X) + H(Q)", {"Q": "random"}),
    ],
)
def test_uses_give_types(text, kinds):
    table = reading(text).table
    assert {name: str(table.kind(name)) for name in kinds} == kinds


def test_a_declared_shape_is_kept():
    table = reading("c = 1", r"A \in \mathbb{R}^{m \times n}", r"x \in \mathbb{R}^{n \times 1}").table
    assert [list(map(spelling, table[name].shape)) for name in "Ax"] == [["m", "n"], ["n"]]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (r"A, B \in \mathbb{R}^{n \times n}", {"A": "matrix", "B": "matrix"}),
        (r"S \subset T", {"S": "set", "T": "set"}),
        (r"X \sim \mathcal{N}(0, 1)", {"X": "continuous"}),
        (r"u^\top v = 0", {"u": "vector"}),
        (r"G = \gamma^T r + x \in \mathbb{R}^+", {}),
    ],
)
def test_evident_types(text, kinds):
    assert evident_types(chains_of(text)[0]) == kinds


def test_a_sum_up_to_a_lesser_count_is_partial_in_a_document(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(r"Let $m < n$. Then $$\sum_{i=1}^m q(y_i) = 1$$")
    assert check(path).steps[-1].verdict != "proved"


def test_a_type_is_no_claim():
    with pytest.raises(ReadError, match="assumed"):
        prove(r"n \in \mathbb{Z}")


def test_plain_use_overrules_an_earlier_type():
    kinds = dict.fromkeys("HXK", LetterKind.MATRIX)
    assert reading(r"H(X) = \sum_{i=1}^K a_i", kinds=kinds).goals[0].error is None


@pytest.mark.parametrize(
    ("claim", "premise"),
    [
        ("x x^T = x^T x", r"x \in \mathbb{R}^n"),
        ("x y = y x", r"x, y \in \mathbb{R}^n"),
    ],
)
def test_no_array_is_judged_as_a_number(claim, premise):
    assert reading(claim, premise).goals[0].error.code == "matrix"


@pytest.mark.parametrize(
    ("claim", "assume", "holds"),
    [
        (r"\sum_{x \in S} p(x) \le 1", [], True),
        (r"\sum_{x \in S} p(x) = 1", [], False),
        (r"H(X) = -\sum_{x \in S} p(x) \log p(x)", [], True),
        (r"H(X) = -\sum_{x \in S} p(x) \log p(x)", [r"S \subset \mathcal{X}"], False),
        (r"\sum_{x \in \mathcal{X}_1} p(x) = 1", [], False),
        (r"\sum_{x \in \mathrm{supp}(X)} q(x) = \sum_x q(x)", [], False),
        (r"\sum_{i=1}^k p(x_i) = 1", ["k < n"], False),
        (r"\int_A x \, dx = 1/2", ["A = [0, 1]"], True),
        (r"\int_A p(x) dx = 1", [], False),
        (r"\int_{x > 0} p(x) dx = 1", [], False),
        (r"\sum_{x \in \mathcal{X}'} p(x) = 1", [], False),
        (r"\sum_{x \in \bar{\mathcal{X}}} p(x) = 1", [], False),
        (r"\sum_{x \in A} p(x) + \sum_{x \notin A} p(x) = 1", [], True),
        (r"\min_{t \in T} (t - 1)^2 = 0", ["T = [2, 3]"], False),
        (r"\mathbb{1}[x \in A] = 1", [], False),
        (r"H(X) \le \log |S|", [r"X \in S"], True),
        (r"\frac{d}{dx} \frac{u}{v} = \frac{1}{v} \frac{du}{dx}", [], False),
        (r"H(X, Q) = H(Q) + H(X \mid Q)", [], True),
        (r"D(\pi(\cdot|s) \| q(\cdot|s)) = \sum_a \pi(a|s) \log \frac{\pi(a|s)}{q(a|s)}", [], True),
        (r"\|p - q\|_1 = \sum_x |p(x) - q(x)|", [], True),
        (r"D((1/2, 1/2) \| (1/4, 3/4)) = \frac12 \log \frac43", [], True),
    ],
)
def test_sets_and_dependence_count(claim, assume, holds):
    assert (str(prove(claim, assume=assume, timeout=10 if holds else 1).verdict) == "proved") == holds


@pytest.mark.parametrize(
    ("text", "code", "symbol"),
    [
        (r"\sum_{x \in S} p(x) = 1", "set", "S"),
        (r"\foo{x} + 1 = 1 + \foo{x}", "unknown-command", r"\foo"),
        (r"\frac{dy}{dx} = 2", "dependence", "y"),
    ],
)
def test_a_guess_names_its_symbol(text, code, symbol):
    assert [(guess.code, guess.symbol) for guess in reading(text).goals[0].guesses] == [(code, symbol)]
