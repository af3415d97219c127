"""The words and the notation of a first course: supports, estimates, typical sets, labels and tilted laws."""

import pytest

from symbolic_it.checker.steps import check_document
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings

TYPICAL = r"Let $T^{(n)} = \{x^n : 2^{-n(h + \delta)} \le p(x^n) \le 2^{-n(h - \delta)}\}$. Then "
PROCESSING = r" Then $$H(X \mid Y) \le H(X \mid \hat{X})$$"
FACTORS = r" Then $$\log p(X_1, \ldots, X_n) = \sum_{i=1}^n \log p_X(X_i)$$"
JENSEN = r"，则 $$E[f(X)] \ge f(E[X])$$"


def last_verdict(text):
    return check_document(scan_text(text, ".md"), settings=Settings(), assume=(), timeout=30)[-1].verdict


@pytest.mark.parametrize(
    ("text", "words", "other_words"),
    [
        (r"Let $S$ be # of $p$. Then $$\sum_{x \in S} p(x) = 1$$", "the support", "a subset of the support"),
        (
            r"Let $u$ be the uniform distribution on #. Then $$D(p \| u) = \log |\mathcal{X}| - H(X)$$",
            r"$\mathcal{X}$",
            r"a part of $\mathcal{X}$",
        ),
        (r"Let $\hat{X}$ be computed from $Y$ #." + PROCESSING, "alone", "and the message"),
        (r"Let $\hat{X}$ be # of $X$ based on $Y$." + PROCESSING, "an estimate", "a randomised estimate"),
        (r"Let $X_1, \ldots, X_n$ be drawn independently from #." + FACTORS, "$p$", "$p_i$"),
        (r"All logs are #. $$\log e^x = x$$", "natural", "to base 2"),
        (
            r"Take a # label $\mathbf{y}$. Then $$\sum_{k=1}^K y_k (z_k - c) = \sum_{k=1}^K y_k z_k - c$$",
            "one-hot",
            "soft",
        ),
        ("设 $f$ 是#" + JENSEN, "凸函数", "上凸函数"),
        ("设 $f$ 是#" + JENSEN, "∪型凸函数", "∩型凸函数"),
        ("设 $f$ 是#" + JENSEN, "严格凸函数", "拟凸函数"),
        (TYPICAL + r"$$|T^{(n)}| \le 2^{n(h # \delta)}$$", "+", "-"),
        (TYPICAL + r"$$\sum_{x^n \in T^{(n)}} p(x^n) # |T^{(n)}| 2^{-n(h - \delta)}$$", r"\le", r"\ge"),
        (r"Let $A = \{x \in # : p(x) > 0\}$. Then $$\sum_{x \in A} p(x) = 1$$", r"\mathcal{X}", "B"),
        (
            r"Let $\ell_i = \lceil \log_2 (1/p_i) \rceil$. Then $$\sum_i p_i \ell_i # -\sum_i p_i \log_2 p_i$$",
            r"\ge",
            "<",
        ),
        (r"$$\prod_{i=1}^n a^{x_i} (1 - a)^{1 - x_i} = a^{\sum_i x_i} (1 - a)^{# - \sum_i x_i}$$", "n", "1"),
        (
            r"Let $\hat{p}(x) = \frac{1}{N} \sum_{n=1}^N \mathbb{1}[x = x_n]$. Then"
            r" $$D(\hat{p} \| q) = -H(\hat{p}) # \frac{1}{N} \sum_{n=1}^N \log q(x_n)$$",
            "-",
            "+",
        ),
    ],
)
def test_a_step_is_proved_by_what_the_text_says_and_no_less(text, words, other_words):
    assert last_verdict(text.replace("#", words)) == "proved"
    assert last_verdict(text.replace("#", other_words)) != "proved"


def test_a_word_for_convex_that_books_use_both_ways_raises_no_alarm():
    assert last_verdict("设 $f$ 是凹函数" + JENSEN) == "open"
    assert last_verdict("设 $f$ 是上凸函数" + JENSEN) == "refuted"
