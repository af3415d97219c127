"""Splits a paragraph into sentences, in which each formula is one character."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbolic_it.meaning.prose.phrasebook import FORMULA

LONGEST = 1200  # characters; a longer run of words is cut, so that no pattern takes long
_END = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)(?<!\bi\.d)(?<!\bs\.t)(?<!\br\.v)(?<!\br\.t)(?<!\bEq)(?<!\bcf)[.!?](?=\s|$)|[。！？．]"
)
_FULL_STOP = re.compile(r"(?<!\\right)(?<!\.)[.。]\s*(\\\\|\\end\{\w+\*?\}|\\(label|tag)\{[^}]*\}|\s)*$")
# Chinese and Korean have no capitals to show that a sentence starts after a display.
_FRESH_START = re.compile(
    r"\s*(?:[A-Z][a-z ]|(?!其中|[时時]|不|と|の|な|が|を|이|일|라|로)[\u3040-\u9fff\uac00-\ud7af])"
)


@dataclass(frozen=True)
class Mention:
    """A formula, as its sentence sees it."""

    latex: str
    is_display: bool = False
    is_relation: bool = False


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    mentions: tuple[Mention, ...]
    start: int = 0  # in the text of its paragraph
    first: int = 0  # the number of formulas before it in its paragraph

    def offsets(self) -> list[int]:
        return [found.start() for found in re.finditer(FORMULA, self.text)]

    def mention_at(self, offset: int) -> Mention:
        return self.mentions[self.text.count(FORMULA, 0, offset)]

    def quote(self, start: int = 0, end: int | None = None) -> str:
        """A part of it, with its formulas written in."""
        latex = (mention.latex.strip() for mention in self.mentions[self.text.count(FORMULA, 0, start) :])
        return " ".join(re.sub(FORMULA, lambda _: next(latex), self.text[start:end]).split())


def sentences_of(text: str, mentions: Sequence[Mention]) -> Iterator[Sentence]:
    cuts = {found.end() for found in _END.finditer(text)} | {len(text)}
    for found, mention in zip(re.finditer(FORMULA, text), mentions, strict=True):
        if _FULL_STOP.search(mention.latex[-80:]) or (mention.is_display and _FRESH_START.match(text, found.end())):
            cuts.add(found.end())
    start = first = 0
    for cut in sorted(cuts):
        while start < cut:
            end = min(cut, start + LONGEST)
            count = text.count(FORMULA, start, end)
            if text[start:end].strip():
                yield Sentence(text[start:end].replace("\n", " "), tuple(mentions[first : first + count]), start, first)
            start, first = end, first + count
