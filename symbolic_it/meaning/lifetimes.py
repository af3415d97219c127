"""How long a statement lasts, and which earlier ones it replaces."""

from __future__ import annotations

import math
import re

from symbolic_it.meaning import shapes
from symbolic_it.meaning.declarations import END, Extent, Origin, Premise
from symbolic_it.meaning.domains import number_in
from symbolic_it.meaning.formula.abbreviations import Abbreviation
from symbolic_it.meaning.formula.mass_lists import listed_masses
from symbolic_it.meaning.formula.names import law_key
from symbolic_it.meaning.formula.processes import properties_named
from symbolic_it.meaning.outline import Paragraph
from symbolic_it.meaning.prose.phrasebook import FORMULA, phrase
from symbolic_it.meaning.prose.sentences import Sentence
from symbolic_it.meaning.prose.stances import Stance, clause_cue, goes_on, starts_afresh
from symbolic_it.meaning.scopes import Scopes, premise_members
from symbolic_it.meaning.shapes import EQUALS, Shape
from symbolic_it.syntax.document.model import BlockKind
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import Group, Row, Sym, head_name, letters_in, spelling

_GENERAL = (BlockKind.DOCUMENT, BlockKind.SECTION, BlockKind.DEFINITION)
_LONGEST_CONDITION = 5  # words


def supposition(paragraph: Paragraph, sentence: Sentence, offset: int) -> Extent:
    """Where "if ..." holds: in what it follows directly, or else up to a sentence that starts afresh."""
    cue, whole = clause_cue(sentence, offset + 1), paragraph.extent_of(sentence)
    before = sentence.text.rfind(FORMULA, 0, cue.start)
    if (
        before >= 0
        and sentence.mention_at(before).is_relation
        and len(sentence.text[before + 1 : cue.start].split()) < 3
    ):
        is_listed = any(word in sentence.text[before : cue.start] for word in ("and", "but", "while", ";", "；"))
        if not is_listed:
            return Extent(paragraph.position_of(sentence, before), paragraph.position_of(sentence, offset + 1))
    is_last = paragraph.position_of(sentence, offset + 1) == whole.end
    start = whole.start if is_last and before >= 0 else paragraph.position_of(sentence, offset)
    again = sentence.text.find(FORMULA, offset + 1)
    while again >= 0:  # "If A then B, and if C then D"
        later = clause_cue(sentence, again)
        if later.stance is Stance.SUPPOSES and later.start > offset and _has_claim(sentence, offset, later.start):
            return Extent(start, paragraph.position_of(sentence, later.start))
        again = sentence.text.find(FORMULA, again + 1)
    for later_sentence in paragraph.sentences[paragraph.sentences.index(sentence) + 1 :]:
        if starts_afresh(later_sentence):
            return Extent(start, paragraph.extent_of(later_sentence).start)
    governs_block = paragraph.opens_block and (is_last or paragraph.around.kind not in _GENERAL)
    return Extent(start, paragraph.around.block.end if governs_block else paragraph.extent.end)


def surely_supposed(paragraph: Paragraph, sentence: Sentence, offset: int, scope: Extent) -> Extent:
    """A supposition surely holds in its sentence, up to a first claim, and in the sentences that conclude from it."""
    has_claimed = _has_claim(sentence, offset, len(sentence.text)) or scope.start < paragraph.position_of(
        sentence, offset
    )
    has_claimed |= len(re.findall("[A-Za-z]{2,}", sentence.text)) > _LONGEST_CONDITION  # in words
    for later in paragraph.sentences[paragraph.sentences.index(sentence) + 1 :]:
        if has_claimed and not goes_on(later) and any(mention.is_relation for mention in later.mentions):
            return Extent(scope.start, min(scope.end, paragraph.extent_of(later).start))
        has_claimed |= any(mention.is_relation for mention in later.mentions)
    return scope


def _has_claim(sentence: Sentence, start: int, end: int) -> bool:
    return any(sentence.mention_at(at).is_relation for at in sentence.offsets() if start < at < end)


def explained(paragraph: Paragraph, sentence: Sentence) -> int:
    """Where the formula starts that a "where" clause reaches back to."""
    start = paragraph.extent_of(sentence).start
    if sentence.mentions and sentence.mentions[0].is_display:
        return start
    displays = [passage.position for passage in paragraph.passages[: sentence.first] if passage.formula.display]
    return displays[-1] if displays else start


def extents_of(
    shape: Shape,
    name: Abbreviation | None,
    stance: Stance,
    paragraph: Paragraph,
    sentence: Sentence,
    offset: int,
    at: int,
) -> tuple[Extent, Extent]:
    """The scope and the home of a premise that is stated at the position `at`."""
    around = paragraph.around
    start = explained(paragraph, sentence) if stance in (Stance.EXPLAINS, Stance.RANGES) else at
    if shape is not Shape.DEFINITION and phrase("sentence", "contrary").search(sentence.text):
        later = paragraph.sentences[paragraph.sentences.index(sentence) + 1 :]
        ends = (paragraph.extent_of(last).end for last in later if phrase("sentence", "absurd").search(last.text))
        extent = Extent(min(start, at), next(ends, around.block.end))
        return extent, extent
    is_a_case = stance is Stance.RANGES and shape in (Shape.VALUE, Shape.DEFINITION, Shape.RELATION)
    if stance in (Stance.SUPPOSES, Stance.REASONS) or is_a_case:
        extent = supposition(paragraph, sentence, offset)
        return extent, surely_supposed(paragraph, sentence, offset, extent)
    home = Extent(min(start, at), around.block.end)
    is_inline = sentence.text[offset] != FORMULA or not sentence.mention_at(offset).is_display
    if stance is Stance.STATES and is_inline and shape in (Shape.VALUE, Shape.RELATION):
        home = home if around.kind not in _GENERAL else Extent(at, paragraph.extent.end)  # said in passing
    if shape is Shape.DEFINITION and name is not None and not shapes.defines_a_variable(name):
        return Extent(home.start, around.example.end), Extent(home.start, min(around.section.end, around.example.end))
    if shape is Shape.TYPE or (shape is Shape.RANGE and around.kind in _GENERAL and around.block == around.section):
        return Extent(home.start, around.example.end if shape is Shape.TYPE else END), home
    return home, home


def supersede(scopes: Scopes, new: Premise, sentence_start: int) -> None:
    """Hide what `new` takes the place of. Definitions need no hiding: the newest one is found first."""
    position = new.steps[0] if new.steps else new.scope.start
    # A first definition also reaches back, but ends nothing before its own place.
    extent = Extent(max(new.scope.start, new.home.start), new.scope.end)
    for old in scopes.about(new.symbols, position, None if new.defines else premise_members(new)):
        is_earlier = max(old.steps, default=old.scope.start) < sentence_start
        is_made_precise = bool(old.words) and new.shape is Shape.LAW  # "uniform", and then its formula
        if old is not new and (is_earlier or is_made_precise) and _replaces(new, old, position):
            withdraw(scopes, old, position, extent)
    if new.shape is Shape.RANGE and new.origin is Origin.STATED:
        for letter in shapes.bounded_in(new.chain):
            for old in scopes.definitions(head_name(letter), position, members=premise_members(new)):
                if old.shape is Shape.VALUE and old.paragraph != new.paragraph and old.origin is Origin.STATED:
                    scopes.hide(old, extent)


def withdraw(scopes: Scopes, old: Premise, position: int, extent: Extent) -> None:
    """A hypothesis takes along what was claimed under it."""
    for claim in scopes.about(old.symbols, position) if old.origin is Origin.STATED else ():
        if claim.origin is Origin.CLAIMED and old.scope.start <= claim.steps[0] < position:
            scopes.hide(claim, extent)
    scopes.hide(old, extent)


def withdraw_the_last_case(scopes: Scopes, paragraph: Paragraph, sentence: Sentence) -> None:
    """ "In general" and "without this assumption" end what the last paragraph to assume anything has assumed."""
    is_other_case = phrase("sentence", "other_case").search(sentence.text)
    turns_away = is_other_case or phrase("sentence", "withdraws").search(sentence.text)
    has_claim = any(mention.is_relation for mention in sentence.mentions)  # or else it is a remark in passing
    if not (turns_away and has_claim) and not phrase("sentence", "drops").search(sentence.text):
        return
    ended = (Shape.RELATION, Shape.VALUE, *([Shape.RANGE] if is_other_case else []))
    start = paragraph.extent_of(sentence).start
    trees = [m.tree for passage in paragraph.passages for chain in passage.chains for m in chain.members]
    found = scopes.about(shapes.symbols_of(trees), start)
    found += [
        old for letter in {n for tree in trees for n in letters_in(tree)} for old in scopes.definitions(letter, start)
    ]
    cases = [old for old in found if old.origin is Origin.STATED and old.shape in ended and is_before(old, start)]
    last = max((old.paragraph for old in cases), default=None)
    for old in cases:
        if old.paragraph == last and last.end >= paragraph.extent.start:
            withdraw(scopes, old, start, Extent(start, paragraph.around.block.end))


def is_before(premise: Premise, position: int) -> bool:
    return max(premise.steps) < position if premise.steps else premise.scope.start <= position


def _replaces(new: Premise, old: Premise, position: int) -> bool:
    if (old.origin is Origin.REQUIRED) != (new.origin is Origin.REQUIRED) and old.origin is not Origin.CLAIMED:
        return False
    if new.defines is not None:  # what was said of a name says nothing of its next meaning
        mentions_it = any(new.defines.stem in letters_in(member.tree) for member in old.chain.members)
        return (
            mentions_it
            and (old.shape is not Shape.RANGE or not old.home.covers(position))
            and old.shape is not Shape.TYPE
        )
    if old.words and listed_masses(old.chain.members[0].tree, old.chain.members[-1].tree):
        # Formulas for a channel name its values in their own way, so they replace what words said of it.
        subject = new.chain.members[0].tree
        is_a_row = isinstance(subject, Group) or shapes.is_mass(subject)
        return is_a_row and any("|" in row.separators for row in subject.find(Row))
    if new.shape is Shape.RANGE and old.shape is Shape.RANGE:
        if set(shapes.bounded_in(new.chain)).isdisjoint(shapes.bounded_in(old.chain)):
            return False
        if new.chain.members[-1].tree == Sym(r"\mathbb{R}") and old.paragraph != new.paragraph:
            return True
        return not old.home.covers(position) or _are_apart(new.chain, old.chain)
    if _subject(new) == _subject(old) and new.chain.signs[0].name in (*EQUALS, r"\sim", r"\in"):
        return True
    if {member.tree for member in new.chain.members} == {member.tree for member in old.chain.members}:
        return True  # `i \ne j` after `i = j`
    # A new law for a variable starts a new example.
    is_about_it = (
        old.shape is Shape.RELATION and "p" in old.symbols and old.symbols <= new.symbols | {*shapes.MEASURES, "p", "x"}
    )
    return (
        new.shape is Shape.LAW
        and is_about_it
        and old.paragraph != new.paragraph
        and not shapes.is_dependence(old.chain)
    )


def _subject(premise: Premise) -> tuple[object, ...]:
    chain = premise.chain
    law = "p" if chain.label is None else law_key(spelling(chain.label.tree))
    return (
        chain.members[0].tree,
        tuple(sign.name for sign in chain.signs),
        law,
        properties_named(chain.members[-1].tree),
    )


def _are_apart(first: Chain, second: Chain) -> bool:
    (low, high), (other_low, other_high) = _ends(first), _ends(second)
    return max(low, other_low) >= min(high, other_high)


def _ends(chain: Chain) -> tuple[float, float]:
    """Of a range between numbers."""
    low, high = -math.inf, math.inf
    for step, sign in enumerate(chain.signs):
        left, right = (number_in(member.tree) for member in chain.members[step : step + 2])
        below, above = (left, right) if sign.name in ("<", "<=") else (right, left)
        if sign.name in ("<", "<=", ">", ">="):
            low, high = low if below is None else below, high if above is None else above
    return low, high


def limit_to_its_premises(scopes: Scopes, claim: Premise) -> None:
    """A claim holds only as long as the hypotheses do under which it was made."""
    position = claim.steps[0]
    premises = scopes.about(claim.symbols, position, members := premise_members(claim))
    letters = {name for member in claim.chain.members for name in letters_in(member.tree)}
    premises += [premise for letter in letters for premise in scopes.definitions(letter, position, members=members)]
    ends = [premise.scope.end for premise in premises if premise.origin in (Origin.STATED, Origin.REQUIRED)]
    if ends and min(ends) < claim.scope.end:
        scopes.hide(claim, Extent(min(ends)))
