"""Statements that are about one case only: an example in passing, a hypothesis under test, or what follows "if"."""

from __future__ import annotations

import re
from dataclasses import replace

from symbolic_it.meaning.declarations import Extent, Premise
from symbolic_it.meaning.lifetimes import supposition, surely_supposed
from symbolic_it.meaning.outline import Paragraph
from symbolic_it.meaning.prose.phrasebook import FORMULA, phrase, source
from symbolic_it.meaning.prose.sentences import Sentence
from symbolic_it.meaning.prose.stances import Stance, clause_cue, goes_on
from symbolic_it.meaning.shapes import Shape
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import spelling

_HYPOTHESIS = re.compile(r"(H|\\mathcal\{H\})_[01aA]")


def is_under_test(chain: Chain, sentence: Sentence, offset: int) -> bool:
    r"""`H_0: \mu = 0`, which nobody asserts."""
    if clause_cue(sentence, offset).stance is Stance.SUPPOSES:
        return False
    is_labelled = chain.label is not None and _HYPOTHESIS.fullmatch(spelling(chain.label.tree))
    return bool(is_labelled or phrase("grammar", "tested").search(sentence.text[:offset]))


def within_its_case(premise: Premise, paragraph: Paragraph, sentence: Sentence, offset: int, stance: Stance) -> Premise:
    """With a home that ends where the case does."""
    is_formula = premise.shape is Shape.DEFINITION
    is_one_of_several = premise.shape is Shape.VALUE and _has_other_values(premise.chain, paragraph, sentence)
    if is_under_test(premise.chain, sentence, offset) or (is_one_of_several and stance is Stance.STATES):
        end = premise.steps[0] + 1
    elif is_set_aside(sentence, offset) and premise.shape is not Shape.TYPE:
        extent = Extent(premise.home.start, premise.steps[0] + 1)
        return replace(premise, scope=extent if is_formula else premise.scope, home=extent, is_a_case=True)
    elif not is_formula and _holds_at_times(premise.shape, sentence, offset, stance):
        later = paragraph.sentences[paragraph.sentences.index(sentence) + 1 :]
        end = next((paragraph.extent_of(other).start for other in later if not goes_on(other)), paragraph.reach)
    elif premise.shape is Shape.VALUE and _is_in_passing(sentence, offset, stance):
        end = paragraph.reach
    elif is_formula and _is_an_example(sentence, offset):
        extent = Extent(premise.home.start, min(premise.scope.end, paragraph.extent.end))
        return replace(premise, scope=extent, home=extent)
    elif (
        premise.defines and stance is Stance.CONCLUDES and (condition := condition_before(sentence, offset)) is not None
    ):
        supposed = supposition(paragraph, sentence, condition)
        end = max(premise.steps[0] + 1, surely_supposed(paragraph, sentence, condition, supposed).end)
    else:
        return premise
    return replace(premise, home=Extent(premise.home.start, min(premise.home.end, end)), is_a_case=True)


def is_set_aside(sentence: Sentence, offset: int) -> bool:
    """After "instead of", "unlike" or "ideally", and as one of two alternatives."""
    pairs = re.finditer(rf"{FORMULA}(?=([\s,，]*{source('grammar', 'or')}\s*){FORMULA})", sentence.text, re.IGNORECASE)
    alternatives = [(found.start(), found.end(1)) for found in pairs]
    if any(offset in pair and all(sentence.mention_at(at).is_relation for at in pair) for pair in alternatives):
        return (
            not sentence.mention_at(offset).is_display and clause_cue(sentence, offset).stance is not Stance.CONCLUDES
        )
    return phrase("grammar", "sets_aside").search(sentence.text[:offset]) is not None


def _holds_at_times(shape: Shape, sentence: Sentence, offset: int, stance: Stance) -> bool:
    """After "usually", and as the condition that ends "we stop when ..."."""
    if stance is not Stance.SUPPOSES:
        return shape is Shape.VALUE and phrase("grammar", "at_times").search(sentence.text[:offset]) is not None
    clause = re.split("[,;:(]", sentence.text[: clause_cue(sentence, offset).start])[-1].split()
    return len(clause) > 2 and clause[-1] != "that" and not sentence.text[offset + 1 :].strip(" .")


def _has_other_values(value: Chain, paragraph: Paragraph, sentence: Sentence) -> bool:
    """As in "the roots are x = 1 and x = 2"."""
    passages = paragraph.passages[sentence.first : sentence.first + len(sentence.mentions)]
    inline = [chain for passage in passages if not passage.formula.display for chain in passage.chains if chain.signs]
    return len({chain.members[-1].tree for chain in inline if chain.members[0].tree == value.members[0].tree}) > 1


def _is_an_example(sentence: Sentence, offset: int) -> bool:
    lead = sentence.text[:offset]
    return not sentence.mention_at(offset).is_display and phrase("grammar", "instance").search(lead) is not None


def _is_in_passing(sentence: Sentence, offset: int, stance: Stance) -> bool:
    """Of a value: in brackets, as an example, or set only for what its own sentence says."""
    lead, cue = sentence.text[:offset], clause_cue(sentence, offset)
    if sentence.mention_at(offset).is_display:
        return False
    is_bracketed = len(re.findall("[(（]", lead)) > len(re.findall("[)）]", lead))
    is_tried = phrase("grammar", "tries").fullmatch(lead[cue.start : cue.end]) is not None
    is_shown = stance in (Stance.EXPLAINS, Stance.CONCLUDES) and phrase("grammar", "illustration").search(lead)
    return is_bracketed or is_tried or bool(is_shown) or _is_an_example(sentence, offset)


def condition_before(sentence: Sentence, offset: int) -> int | None:
    """Where the last "if" before `offset` has its formula, or else ends."""
    cues = (clause_cue(sentence, at) for at in range(offset, 0, -1))
    cue = next((cue for cue in cues if cue.stance is Stance.SUPPOSES), None)
    if cue is None:
        return None
    first = sentence.text.index(FORMULA, cue.end)
    return first if clause_cue(sentence, first) == cue else cue.end
