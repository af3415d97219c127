"""Words about events and channels give no more than they say."""

import pytest

from symbolic_it.checker.steps import check_document
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings


@pytest.mark.parametrize(
    ("template", "true", "false"),
    [
        (r"Let $A$ and $B$ be disjoint#. Then $$P(A \cup B) = P(A) + P(B)$$", " events", " from $C$"),
        (r"Let $B_1, \ldots, B_n$ be #. Then $$\sum_{i=1}^n P(B_i) = 1$$", "a partition", "disjoint events"),
        (
            r"Let $B_1, \ldots, B_n$ be # events. Then $$P(A) = \sum_{i=1}^n P(A|B_i) P(B_i)$$",
            "disjoint and exhaustive",
            "any",
        ),
        (r"A # has crossover probability $f$. Then $$H(Y|X) = H_b(f)$$", "binary symmetric channel", "Z-channel"),
        (r"Each # is erased with probability $a$. Then $$H(X) \le \log 2$$", "bit", "symbol"),
    ],
)
def test_words_that_say_less_give_no_proof(template, true, false):
    def verdict(words):
        document = scan_text(template.replace("#", words), ".md")
        return check_document(document, settings=Settings(), assume=(), timeout=120)[-1].verdict

    assert verdict(true) == "proved"
    assert verdict(false) != "proved"
