"""Prepared LaTeX through pandoc, so that no word is lost: not to an unknown command, and not to a syntax error."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from symbolic_it.handouts import model as m
from symbolic_it.handouts.notes import pandoc
from symbolic_it.handouts.notes.pandoc import Node, node
from symbolic_it.handouts.notes.slots import Slots
from symbolic_it.syntax.document.model import Source
from symbolic_it.syntax.tokens import Token, joined

_MARKUP = "latex-latex_macros-auto_identifiers"
_ROUNDS = 4  # pandoc skips a command with its arguments, so one inside them shows only in the next round


class Piece(NamedTuple):
    text: str
    source: Source
    at: int
    outermost: bool = False  # it is a blank line outside every group and environment


def latex_tree(pieces: Sequence[Piece], slots: Slots) -> list[Node]:
    try:
        return _converted(list(pieces), slots)
    except pandoc.PandocError:
        cuts = [place for place, piece in enumerate(pieces) if piece.outermost]
    if cuts:
        cut = cuts[len(cuts) // 2]
        return latex_tree(pieces[:cut], slots) + latex_tree(pieces[cut + 1 :], slots)
    first = next(piece for piece in pieces if piece.text.strip())
    gap = slots.gap(first.source.place(first.at), "the layout of this passage", "pandoc cannot read it")
    words = "".join(" " if piece.text[0] in "\\&~" else piece.text.strip("{}") for piece in pieces)
    return [node("Para", [node("Str", part)]) for part in (slots.inline(gap), *re.split(r"\n\s*\n", words))]


def _converted(pieces: list[Piece], slots: Slots) -> list[Node]:
    for _ in range(_ROUNDS):
        blocks, log = pandoc.read_with_log(joined(Token(piece.text, 0) for piece in pieces), _MARKUP)
        skipped = (entry["contents"] for entry in log if entry["type"] == "SkippedContent")
        unknown = {name[0] for text in skipped if (name := re.match(r"\\(?!begin\b|end\b)([a-zA-Z]+|.)", text))}
        if not unknown & {piece.text for piece in pieces}:
            break
        following = [piece.text for piece in pieces[1:]] + [""]
        pieces = [
            _without(piece, after == "{", slots) if piece.text in unknown else piece
            for piece, after in zip(pieces, following, strict=True)
        ]
    return blocks


def _without(command: Piece, has_argument: bool, slots: Slots) -> Piece:
    if command.text == r"\hline":
        return command._replace(text=" ")
    place = command.source.place(command.at)
    outcome = "only its arguments are shown" if has_argument else "a gap is left for it"
    slots.warn_once(command.text, place, f"`{command.text}` is not known, and {outcome}")
    return command._replace(text="{}" if has_argument else slots.inline(m.Gap(command.text[1:])))
