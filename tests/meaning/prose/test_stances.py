import re

import pytest

from symbolic_it.meaning.prose.phrasebook import FORMULA, keys, phrase
from symbolic_it.meaning.prose.sentences import Mention, sentences_of
from symbolic_it.meaning.prose.stances import stance_at


def sentences(text):
    """`$a$` is an inline formula and `#a#` a display."""
    found = re.findall(r"([$#])(.*?)\1", text)
    mentions = [Mention(latex, mark == "#", bool(re.search("[=<>]", latex))) for mark, latex in found]
    return list(sentences_of(re.sub(r"([$#]).*?\1", FORMULA, text), mentions))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("If $a>0$, then $b>0$.", "supposes concludes"),
        ("If $a>0$ and $b>0$, $c>0$.", "supposes supposes concludes"),
        ("Let $a=1$, $b=2$ and $c=3$. Then #d=4#", "defines defines defines concludes"),
        ("For $x>0$, #y=x#", "ranges states"),
        ("We have #y=x# where $x>0$.", "concludes explains"),
        ("Suppose that we have $x>0$.", "assumes"),
        ("Let us look at this: #y=x#", "states"),
        ("If we expand the square, we get #y=x#", "concludes"),
        ("The bound is $a<b$, with equality if and only if $c=d$.", "states asks"),
        ("It is false that #a=b#", "denies"),
        ("In general $a=b$ does not hold.", "denies"),
        ("Is $a=b$?", "asks"),
        ("若 $a>0$，则 $b>0$。", "supposes concludes"),
        ("当且仅当 $a=b$ 时等号成立。", "asks"),
        ("$a>0$이면 $b>0$이다.", "supposes states"),
        ("$a>0$ とする。よって $b>0$ である。", "defines concludes"),
    ],
)
def test_how_a_formula_is_meant(text, expected):
    found = [stance_at(sentence, offset) for sentence in sentences(text) for offset in sentence.offsets()]
    assert " ".join(found) == expected


def test_sentences_end_at_stops_and_after_displays():
    found = sentences("They are i.i.d. with mean $m$. So #a=b# Next #c=d.# and more")
    assert [sentence.quote() for sentence in found] == [
        "They are i.i.d. with mean m.",
        "So a=b",
        "Next c=d.",
        "and more",
    ]


@pytest.mark.parametrize("table", ["grammar", "before", "after", "sentence", "properties", "conventions"])
def test_no_phrase_is_found_in_plain_words(table):
    assert [key for key in keys(table) if (found := phrase(table, key).search("Quick foxes jump")) and found[0]] == []
