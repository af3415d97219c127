"""The binary channels that words describe, from the input `X` to the output `Y` unless they name others."""

from __future__ import annotations

import re

from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.meaning import shapes
from symbolic_it.meaning.declarations import Extent, Origin, Premise
from symbolic_it.meaning.formula.texts import assumptions_in
from symbolic_it.meaning.grids import equation_for
from symbolic_it.meaning.outline import Paragraph
from symbolic_it.meaning.prose.phrasebook import FORMULA, phrase
from symbolic_it.meaning.prose.sentences import Sentence
from symbolic_it.meaning.prose.stances import Stance, stance_at
from symbolic_it.meaning.scopes import Scopes

# `#` is the probability that the words name.
_CHANNELS = {
    "symmetric": [["P(Y|X)", "Y=0", "Y=1"], ["X=0", "1 - #", "#"], ["X=1", "#", "1 - #"]],
    "erasure": [["P(Y|X)", "Y=0", "Y=1", "Y=?"], ["X=0", "1 - #", "0", "#"], ["X=1", "0", "1 - #", "#"]],
}


def declare_channel(scopes: Scopes, paragraph: Paragraph, sentence: Sentence) -> None:
    """It holds until its block ends, or until another is described."""
    said = [
        (grid, found) for key, grid in _CHANNELS.items() for found in phrase("channels", key).finditer(sentence.text)
    ]
    is_plain = phrase("channels", "binary").search(sentence.text) and not phrase("channels", "other").search(
        sentence.text
    )
    if len(said) != 1 or not is_plain:
        return
    [(grid, found)] = said
    if stance_at(sentence, found.end() - 1) in (Stance.ASKS, Stance.DENIES):
        return
    source, target = _end(paragraph, "input", "X"), _end(paragraph, "output", "Y")
    if source is None or target is None or source == target:
        return
    ends = str.maketrans({"X": source, "Y": target})
    try:
        chains = shapes.chains_in(sentence.mention_at(found.end() - 1).latex)
        if len(chains) != 1:
            return
        chance = chains[0].members[len(chains[0].members) == 3].text  # the `f` of `f = 0.1` and of `0 < f < 1`
        equation = equation_for([[cell.translate(ends).replace("#", f"({chance})") for cell in row] for row in grid])
        assumptions = assumptions_in(equation) if equation else []
    except (ReadError, LimitError):
        return
    scope = Extent(paragraph.extent_of(sentence).start, paragraph.around.block.end)
    for assumption in assumptions:
        for old in scopes.about([target.lower()], scope.start):
            if old.origin is Origin.STATED and old.words and old.symbols >= {"p", source.lower(), target.lower()}:
                scopes.hide(old, scope)
        place, words = paragraph.place(sentence, found.start()), sentence.quote(*found.span())
        scopes.add(Premise(assumption, Origin.STATED, scope, scope, place, words, paragraph=paragraph.extent))


def _end(paragraph: Paragraph, key: str, usual: str) -> str | None:
    """The variable that the paragraph calls the input or the output. None unless it is one plain capital."""
    names = {
        sentence.mention_at(sentence.text.rindex(FORMULA, *found.span())).latex.partition(r"\in")[0].strip()
        for sentence in paragraph.sentences
        for found in phrase("channels", key).finditer(sentence.text)
    }
    names = {name for name in names if re.search("[A-Z]", name)} or {usual}  # the others are values
    return names.pop() if len(names) == 1 and re.fullmatch("[A-Z]", min(names)) else None
