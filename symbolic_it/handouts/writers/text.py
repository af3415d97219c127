"""What the writers share about text."""

from __future__ import annotations

import re
import unicodedata

from symbolic_it.handouts import model as m

_LONG_WORD = re.compile(r"[!-~]{24,}")
BREAK = "\u200b"  # a place where a line may end
SIGNS: dict[m.Tone, str] = {"good": "✓ ", "bad": "✗ ", "plain": ""}


def visible(text: str) -> str:
    """On one line, and without the controls and private characters that no font shows."""
    text = unicodedata.normalize("NFC", re.sub(r"[^\S\xa0]+", " ", text))
    hidden = ("Cc", "Cf", "Co", "Cs", "Cn")
    return "".join(c for c in text if unicodedata.category(c) not in hidden and not "\ufe00" <= c <= "\ufe0f")


def breakable(text: str) -> str:
    """With places to break inside a very long word, such as an address."""
    return _LONG_WORD.sub(lambda word: re.sub(r"(.{1,7}?[/._-]|.{8})", rf"\1{BREAK}", word[0]), visible(text))


def all_text(handout: m.Handout) -> str:
    return visible("".join(m.find(handout, str)))


def leads_in(blocks: m.Blocks, place: int) -> bool:
    """Whether a block is a short paragraph that must stay on the page of the display after it."""
    match blocks[place : place + 2]:
        case (m.Paragraph(content), m.Steps() | m.Display() | m.Table() | m.Box("statement" | "warning")):
            return sum(len(part) for part in content if isinstance(part, str)) < 300
        case (m.Paragraph((m.Styled("strong", ("Derivation.",)), *_)), m.Box("example")):
            return True
    return False
