"""What the words or the limits of a sum say of a vector or a matrix is not overridden by its usual reading."""

import pytest

from symbolic_it.checker.steps import check_document
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings


def last_verdict(text):
    return check_document(scan_text(text, ".md"), settings=Settings(), assume=(), timeout=120)[-1].verdict


@pytest.mark.parametrize(
    ("template", "true", "false"),
    [
        ("Let $A$ be a # matrix. Then $$A^T = A$$", "symmetric", "skew-symmetric"),
        ("Let $A$ be a # matrix. Then $$x^T A y = y^T A x$$", "symmetric", "real anti-symmetric"),
        ("Let $C$ be a # matrix. Then $$C^T = C$$", "covariance", "cross-covariance"),
        ("Let $U$ be a real # matrix. Then $$U U^T = I$$", "orthogonal", "semi-orthogonal"),
        (r"Let $x$ be a # vector. Then $$x^T x \ge 0$$", "real", "complex"),
        (r"Let $x \in \mathbb{#}^n$. Then $$x^T x \ge 0$$", "R", "C"),
        (r"Let $x$ be a # vector. Then $$x^T x = \|x\|^2$$", "column", "row"),
        (r"Let $W$ be a # matrix. Then $$E[x^T W x] = \mathrm{tr}(W E[x x^T])$$", "fixed", "random"),
        (r"Let $w$ be a # vector. Then $$\mathrm{Cov}(Ax + w) = A \mathrm{Cov}(x) A^T$$", "fixed", "noise"),
        (r"Let $Q$ be an $n \times #$ orthogonal matrix. Then $$Q Q^T = I$$", "n", "k"),
        (r"Let $x \in \mathbb{R}^n$. Then $$\|x\|^2 = \sum_{i=1}^# x_i^2$$", "n", "m"),
        (r"Let $x \in \mathbb{R}^3$. Then $$x^T x = \sum_{i=1}^# x_i^2$$", "3", "2"),
        (r"$$\sum_{i=#}^n x_i^2 = x^T x$$", "1", "2"),
        (r"$$\|x\|^2 = \sum_{i=1}^{#} x_i^2$$", "n", "n-1"),
        (r"$$\sum_{i=#}^n \mathrm{softmax}(z)_i = 1$$", "1", "2"),
    ],
)
def test_one_word_or_limit_decides(template, true, false):
    assert last_verdict(template.replace("#", true)) == "proved"
    assert last_verdict(template.replace("#", false)) != "proved"
