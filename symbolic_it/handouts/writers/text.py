"""What the writers share about text."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from hashlib import sha256

from symbolic_it.handouts import model as m

_LONG_WORD = re.compile(r"[!-~]{24,}")
BREAK = "\u200b"  # a place where a line may end
SIGNS: dict[m.Tone, str] = {"good": "✓ ", "bad": "✗ ", "plain": ""}


def visible(text: str) -> str:
    """On one line, and without the controls and private characters that no font shows."""
    text = re.sub("ı(?=[\u0300-\u036f])", "i", text)  # TeX puts accents on a dotless i
    text = unicodedata.normalize("NFC", re.sub(r"[^\S\xa0]+", " ", text))
    hidden = ("Cc", "Cf", "Co", "Cs", "Cn")
    return "".join(c for c in text if unicodedata.category(c) not in hidden and not "\ufe00" <= c <= "\ufe0f")


def breakable(text: str) -> str:
    """With places to break inside a very long word, such as an address."""
    return _LONG_WORD.sub(lambda word: re.sub(r"(.{1,7}?[/._-]|.{8})", rf"\1{BREAK}", word[0]), visible(text))


def all_text(handout: m.Handout) -> str:
    return visible("".join(m.find(handout, str)))


def anchors_of(handout: m.Handout) -> set[str]:
    """Those that exist and are referred to."""
    targets = {anchor.name for anchor in m.find(handout, m.Anchor)} | {h.anchor for h in m.find(handout, m.Heading)}
    return targets & {ref.anchor for ref in m.find(handout, m.Ref)}


def file_name(image: m.Image, prefix: str, form: str = "") -> str:
    return f"{prefix}-{sha256(image.data).hexdigest()[:12]}.{form or image.form}"


def without_marks(content: m.Inlines) -> tuple[m.Inlines, tuple[m.Mark, ...]]:
    """For where a mark cannot reach the margin from its own place."""
    kept: list[m.Inline] = []
    marks: list[m.Mark] = []
    for part in content:
        if isinstance(part, m.Styled | m.Hyperlink):
            inner, found = without_marks(part.content)
            part, marks = replace(part, content=inner), [*marks, *found]
        if isinstance(part, m.Mark):
            marks.append(part)
        else:
            kept.append(part)
    return tuple(kept), tuple(marks)


def _is_label(words: str) -> bool:
    """Such as "Proof" or "Only if:", written as a paragraph."""
    return len(words) < 16 and (words.endswith((":", "：")) or words.rstrip(".").isalpha())


def leads_in(blocks: m.Blocks, place: int) -> bool:
    """Whether a block is a short paragraph that must stay on the page of the display after it."""
    match blocks[place : place + 2]:
        case (m.Paragraph(_, "lead"), _) | (m.Paragraph(_, "caption"), m.Table()):
            return True
        case (m.Paragraph(content, "text"), m.Paragraph() | m.Items() | m.Box()) if _is_label(m.words_of(content)):
            return True
        case (m.Paragraph(content), m.Items() | m.Listing()) if m.words_of(content).endswith((":", "：")):
            return len(m.words_of(content)) < 300
        case (m.Paragraph((m.Styled("strong" | "emph", words), *rest)), _) if len(m.words_of((*words, *rest))) < 40:
            return True  # "Proof." or "Derivation." on a line of its own
        case (m.Paragraph(content), m.Steps() | m.Display() | m.Table() | m.Box("statement" | "warning")):
            return sum(len(part) for part in content if isinstance(part, str)) < 300
        case (m.Paragraph((m.Styled("strong", ("Derivation.",)), *_)), m.Box("example")):
            return True
    return False
