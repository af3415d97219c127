"""How firmly a sentence puts a relation: as a claim, as what may be a condition, or with a hedge."""

from __future__ import annotations

import re

from symbolic_it.meaning import shapes
from symbolic_it.meaning.cases import is_set_aside
from symbolic_it.meaning.formula.abbreviations import free_letters
from symbolic_it.meaning.outline import Paragraph
from symbolic_it.meaning.prose.phrasebook import FORMULA, phrase
from symbolic_it.meaning.prose.sentences import Sentence
from symbolic_it.meaning.prose.stances import Stance, clause_cue, is_qualified
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import head_name, is_letter

_FINITE_FIELD = re.compile(r"\\mathbb\s*\{?[FZ]\}?_\{?[\dpq]|GF\}?\s*\(")


def hedge_on(chain: Chain, stance: Stance, sentence: Sentence, offset: int, has_condition: bool) -> str | None:
    """Why the text may not assert it as it stands."""
    words = chain.remark.split()
    if stance is Stance.DENIES:
        return "its sentence denies it"
    if len(chain.signs) == 1 and is_set_aside(sentence, offset):
        return "its sentence sets it aside"
    if stance is Stance.ASKS:
        return "its sentence only asks when it holds"
    if chain.lead == "or" or words[:1] == ["or"]:
        return "it is one of two alternatives"
    if is_qualified(sentence, offset) or ("if" in words and "equality" not in words and not has_condition):
        return "its sentence says more about when it holds"
    if phrase("sentence", "inexact").search(sentence.text):
        return "its sentence says that terms are left out"
    if phrase("sentence", "other_arithmetic").search(sentence.text) or any(
        _FINITE_FIELD.search(mention.latex) for mention in sentence.mentions if not mention.is_relation
    ):
        return "its sentence is not about the arithmetic of real numbers"
    if phrase("sentence", "updates").search(sentence.text) and _is_an_update(chain):
        return "its sentence makes it an assignment"
    if phrase("sentence", "holds_fixed").search(sentence.text):
        return "its sentence holds a letter fixed"
    return None


def _is_an_update(chain: Chain) -> bool:
    left = chain.members[0].tree
    return len(chain.signs) == 1 and is_letter(left) and left in chain.members[1].tree.walk()


def is_recalled(chain: Chain, sentence: Sentence, offset: int) -> bool:
    r"""The inequality of "using `e^x \ge 1 + x`", which is a claim."""
    left, *_, right = (set(free_letters(member.tree)) for member in chain.members)
    return (
        chain.signs[0].name in shapes.ORDERS and not left.isdisjoint(right) and is_cued_by("recalls", sentence, offset)
    )


def may_be_either(chain: Chain, stance: Stance, paragraph: Paragraph, sentence: Sentence, offset: int) -> bool:
    """Whether its words fit both a condition and a claim. It is checked then, and reported only if it never holds."""
    left, *_, right = (set(free_letters(member.tree)) for member in chain.members)
    if shapes.name_defined(chain, 0) is not None or chain.signs[0].name not in ("=", *shapes.ORDERS):
        return False
    if stance in (Stance.STATES, Stance.EXPLAINS, Stance.RANGES) and not left.isdisjoint(right):
        return phrase("sentence", "equation").search(sentence.text[: offset + 1]) is not None
    if stance is Stance.DEFINES and is_cued_by("looks_at", sentence, offset) and not left.isdisjoint(right):
        return chain.signs[0].name == "=" and not shapes.is_mass(chain.members[0].tree)
    # The last formula of "Let x = 2, x^2 = 4." says more of letters that are introduced already.
    lead, rest = sentence.text[:offset], sentence.text[offset + 1 :]
    is_last = re.search(f"{FORMULA} *[,，] *$", lead) and not rest.strip(" .。")
    if not is_last or stance not in (Stance.DEFINES, Stance.ASSUMES):
        return False
    passages = paragraph.passages[sentence.first : sentence.first + sentence.text.count(FORMULA, 0, offset)]
    before = [other for passage in passages for other in passage.chains if is_letter(other.members[0].tree)]
    named = {head_name(other.members[0].tree) for other in before}
    valued = {head_name(other.members[0].tree) for other in before if other.signs and other.signs[0].name == "="}
    return bool(left) and left | right <= named and (left | right <= valued or not left.isdisjoint(right))


def is_cued_by(key: str, sentence: Sentence, offset: int) -> bool:
    cue = clause_cue(sentence, offset)
    return phrase("grammar", key).fullmatch(sentence.text[cue.start : cue.end].strip()) is not None
