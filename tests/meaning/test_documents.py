"""What the passes before any proof make of a document: roles, premises, scopes and types."""

import pytest

from symbolic_it.meaning.declarations import Aspect, Origin
from symbolic_it.meaning.documents import compile_document
from symbolic_it.meaning.shapes import text_of
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings


def compiled(text, suffix=".md"):
    return compile_document(scan_text(text, suffix), Settings())


def in_force(text, suffix=".md"):
    """At the last step."""
    document = compiled(text, suffix)
    last = document.entries[-1]
    trees = [member.tree for member in last.chain.members]
    premises = document.scopes.bearing_on(trees, last.position, lambda premise: premise.origin is Origin.STATED)
    return [text_of(premise.chain).replace(" ", "") for premise in premises]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $x > 0$.", "HYPOTHESIS"),
        ("Clearly $x > 0$.", "CLAIM"),
        ("$$L = a + b$$", "DEFINITION"),
        ("$$L = a + b$$\n\nExpanding, $$L = b + a$$", "DEFINITION CLAIM"),
        ("$$L = a + b$$\n\nNow let $L = a - b$.", "DEFINITION DEFINITION"),
        ("$$2 x + a = b$$\n\nSo $$x = (b - a) / 2$$", "CLAIM CLAIM"),
        (r"Let $X \sim \mathrm{Bern}(1/2)$. Then $H(X) = 2$.", "HYPOTHESIS CLAIM"),
        (r"$$P(y|x) = \frac{P(x|y) P(y)}{P(x)}$$", "CLAIM"),
        (r"$$P(X = 1) = \theta$$", "HYPOTHESIS"),
        (r"Define $H(X) = -\sum_x p(x) \log p(x)$.", "CLAIM"),
        ("Here we use that, where $(a+b)^2 = a^2 + b^2$.", "CLAIM"),
        (r"Setting the derivative to zero, $$2 t - 4 = 0 \Rightarrow t - 2 = 0$$", "HYPOTHESIS CLAIM"),
        ("The event $X = x$.", "NOTATION"),
    ],
)
def test_premise_or_claim(text, expected):
    assert " ".join(role.name for entry in compiled(text).entries for role in entry.roles) == expected


@pytest.mark.parametrize(
    "words",
    [
        "Let $X$ and $Y$ be independent.",
        "Since X and Y are independent,",
        "For independent random variables $X$ and $Y$,",
        "Suppose that $X$ is independent of $Y$.",
        "若 $X$ 与 $Y$ 相互独立，则",
        "$X$와 $Y$가 독립이면",
        "$X$ と $Y$ が独立ならば",
    ],
)
def test_words_state_a_premise(words):
    assert in_force(words + "\n$$H(X,Y) = H(X) + H(Y)$$") == [r"X\perpY"]


@pytest.mark.parametrize(
    "words",
    [
        "Let $X$ and $Y$ be not independent.",
        "Are $X$ and $Y$ independent?",
        "Let $U$ and $V$ be independent.",
        "The noise in $X$ and $Y$ is independent.",
        "Equality holds if $X$ and $Y$ are independent:",
        "Let $X$ and $Y$ be conditionally independent.",
        "If $X$ and $Y$ are independent, all is easy. In general,",
        "若 $X$ 与 $Y$ 不独立，则",
        "$X$와 $Y$가 독립이 아니면",
        "$X$ と $Y$ が独立でないならば",
    ],
)
def test_words_that_state_none(words):
    assert in_force(words + "\n$$H(X,Y) = H(X) + H(Y)$$") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $a > 0$. Now take $a < 0$. Then $$|a| = -a$$", ["a<0"]),
        ("Take $x = 1$.\n\nFor any $x > 0$, $$x + 1 > 1$$", ["x>0"]),
        ("# A\n\nLet $f(t) = t^2$.\n\n# B\n\n$$f(2) + 1 = 5$$", ["f(t)=t^2"]),
        ("# A\n\nLet $n = 8$.\n\n# B\n\n$$2 n + 1 = 17$$", []),
        ("## Example\n\nLet $f(t) = t^2$.\n\n## Next\n\n$$f(2) + 1 = 5$$", []),
        ("If $a = b$, all is well.\n\nWe go on: $$a - b + 1 = 1$$", []),
    ],
)
def test_how_long_a_premise_lasts(text, expected):
    assert in_force(text) == expected


def test_a_theorems_hypotheses_hold_in_its_proof_and_no_further():
    theorem = r"\begin{theorem}Let $a = 2 b$. Then all is well.\end{theorem}"
    step = r"\[ a + b = 3 b \]"
    assert in_force(rf"{theorem}\begin{{proof}}{step}\end{{proof}}", ".tex") == ["a=2b"]
    hypothesis = theorem.replace("a = 2 b", "a + 1 = 2 b")
    assert in_force(rf"{hypothesis}\begin{{proof}}Easy.\end{{proof}} {step}", ".tex") == []


def test_a_type_is_inferred_from_a_formula_and_stated_in_words():
    scopes = compiled(r"Let $A \in \mathbb{R}^{n \times n}$, and let $v$ be a vector. $$A v = v$$").scopes
    assert [scopes.binding(Aspect.KIND, letter, 2).value for letter in "Av"] == ["matrix", "vector"]
