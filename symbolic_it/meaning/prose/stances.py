"""How a sentence means each of its formulas: as a supposition, a definition, a conclusion, and so on."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

from symbolic_it.meaning.prose.phrasebook import FORMULA, keys, phrase, source
from symbolic_it.meaning.prose.sentences import Sentence


class Stance(StrEnum):
    """The values are keys of the tables of phrases."""

    STATES = "states"  # with no word on how
    SUPPOSES = "supposes"  # if, when
    ASSUMES = "assumes"  # assume, subject to
    DEFINES = "defines"  # let, define
    EXPLAINS = "explains"  # where, with
    RANGES = "ranges"  # for
    REASONS = "reasons"  # since
    CONCLUDES = "concludes"  # then, hence
    ASKS = "asks"  # with equality if, whether
    DENIES = "denies"


POSITING = (Stance.SUPPOSES, Stance.ASSUMES, Stance.DEFINES, Stance.EXPLAINS, Stance.RANGES)
_PUNCTUATION = r"[\s,:;，：；(（)）]"


@dataclass(frozen=True)
class Cue:
    stance: Stance
    start: int = 0
    end: int = 0


@lru_cache(maxsize=64)
def _cues(sentence: Sentence) -> list[Cue]:
    """In reading order. Of two that overlap, as "only if" and "if" do, the longer counts."""
    found = [
        Cue(Stance(key), *match.span())
        for key in keys("before")
        for match in phrase("before", key).finditer(sentence.text)
    ]
    kept: list[Cue] = []
    for cue in sorted(found, key=lambda cue: (cue.start, -cue.end)):
        if not kept or cue.start >= kept[-1].end:
            is_a_part = bool(kept) and kept[-1].stance in POSITING and _is_filler(sentence.text[kept[-1].end : cue.end])
            kept += [] if is_a_part else [cue]
    return kept


@cache
def _fillers() -> re.Pattern[str]:
    return re.compile(rf"(?:{_PUNCTUATION}|{source('grammar', 'filler')})*+", re.IGNORECASE)


def _is_filler(text: str) -> bool:
    return bool(_fillers().fullmatch(text))


def clause_cue(sentence: Sentence, offset: int) -> Cue:
    """The last cue before `offset`, however far."""
    cues = _cues(sentence)
    number = bisect_right([cue.end for cue in cues], offset)
    return cues[number - 1] if number else Cue(Stance.STATES)


@lru_cache(1024)
def stance_after(text: str) -> Stance | None:
    """The cue with which `text` starts, in languages and phrases that put it after the formula."""
    rest = text.lstrip(" )）")
    return next(
        (Stance(key) for key in keys("after") if key in list(Stance) and phrase("after", key).match(rest)), None
    )


def in_sentence(sentence: Sentence, stance: Stance) -> Stance:
    """A question supposes nothing, and neither does a sentence on when a bound is met."""
    is_question = sentence.text.rstrip().endswith(("?", "？"))
    is_about_equality = stance is Stance.SUPPOSES and phrase("sentence", "equality").search(sentence.text)
    return Stance.ASKS if is_about_equality or (is_question and stance not in POSITING) else stance


def stance_at(sentence: Sentence, offset: int) -> Stance:
    """Of the formula at `offset`."""
    return in_sentence(sentence, _cued_stance(sentence, offset))


def _cued_stance(sentence: Sentence, offset: int) -> Stance:
    cue, after = clause_cue(sentence, offset), _stance_after_list(sentence, offset)
    if after is Stance.DENIES or (cue.stance is Stance.DENIES and offset - cue.end < 40):
        return Stance.DENIES
    if after is Stance.CONCLUDES and FORMULA in sentence.text[cue.end : offset]:
        return after
    if cue.stance in (*POSITING, Stance.REASONS, Stance.ASKS) and _reaches(sentence, cue, offset):
        return cue.stance
    if after is not None:
        return after
    follows_a_condition = cue.stance in (Stance.SUPPOSES, Stance.REASONS) and cue.start < offset
    return Stance.CONCLUDES if cue.stance is Stance.CONCLUDES or follows_a_condition else Stance.STATES


def _stance_after_list(sentence: Sentence, offset: int) -> Stance | None:
    if sentence.mention_at(offset).is_display:
        stance = stance_after(sentence.text[offset + 1 :])
        return None if stance is Stance.SUPPOSES and sentence.text[offset + 1 :].isascii() else stance
    rest = re.match(rf"(?:[\s,，]*(?:{source('grammar', 'and')})?\s*{FORMULA})*", sentence.text[offset + 1 :])
    assert rest is not None
    stance = stance_after(sentence.text[offset + 1 + rest.end() :])
    return None if rest.end() and stance is Stance.DENIES else stance


def _reaches(sentence: Sentence, cue: Cue, offset: int) -> bool:
    """Whether the formula is what the cue speaks of, or one of a list of such."""
    gap = sentence.text[cue.end : offset]
    if cue.stance is Stance.RANGES and sentence.mention_at(offset).is_display:
        return False  # as in "an example for"
    if phrase("grammar", "complete").search(sentence.text[cue.start : cue.end]) and gap.startswith(","):
        return False  # as "Substituting, ..." and "by this assumption, ..." are
    if FORMULA not in gap:
        is_short = (
            len(gap.split()) <= 3 and not re.search("[,:，：]", gap) and not phrase("grammar", "copula").search(gap)
        )
        is_short &= not any(found.end() == len(gap.rstrip()) for found in phrase("grammar", "and").finditer(gap))
        return _is_filler(gap) or (is_short and not sentence.mention_at(offset).is_display)
    link = gap.rpartition(FORMULA)[2]
    conjunction = [*phrase("grammar", "and").finditer(link)][-1:]
    if conjunction and _is_filler(link[conjunction[0].end() :]):
        return not phrase("grammar", "clause_end").search(gap)
    if not _is_filler(link) or re.search("[:：]", link):
        return False
    return _reaches(sentence, cue, sentence.text.rindex(FORMULA, 0, offset)) and not _is_the_point(
        sentence, cue, offset
    )


def _is_the_point(sentence: Sentence, cue: Cue, offset: int) -> bool:
    """The `B` of "For A, B." is what the sentence claims, though only a comma sets it apart."""
    mention, number = sentence.mention_at(offset), sentence.text.count(FORMULA, 0, offset)
    if mention.is_display:
        return True
    has_claimed = any(other.is_relation for other in sentence.mentions[: sentence.text.count(FORMULA, 0, cue.start)])
    goes_on = any(other.is_relation for other in sentence.mentions[number + 1 :])
    is_condition = cue.stance in (Stance.SUPPOSES, Stance.RANGES, Stance.REASONS)
    # "Assuming A, B." has no other main clause.
    is_a_phrase = phrase("grammar", "no_verb").fullmatch(sentence.text[: cue.end].strip())
    is_condition |= is_a_phrase is not None and not sentence.text[offset + 1 :].strip(" .")
    return is_condition and not has_claimed and not goes_on and clause_cue(sentence, len(sentence.text)) == cue


def is_qualified(sentence: Sentence, offset: int) -> bool:
    """Whether words go on to say when the formula holds."""
    return bool(phrase("after", "qualifies").match(sentence.text[offset + 1 :].lstrip(" ,，(")))


def singled_out(sentence: Sentence) -> list[str]:
    """The formulas that name one value, as in "for some x" and "choose t such that"."""
    cues = phrase("sentence", "one_value").finditer(sentence.text)
    return [sentence.mention_at(sentence.text.index(FORMULA, cue.start())).latex for cue in cues]


def starts_afresh(sentence: Sentence) -> bool:
    return bool(
        phrase("grammar", "afresh").match(sentence.text.lstrip()) or phrase("sentence", "general").search(sentence.text)
    )


def goes_on(sentence: Sentence) -> bool:
    """Whether it draws on the sentence before it, or has no words of its own. The "then" of its own "if" does not."""
    words = sentence.text.partition(FORMULA)[0]
    first = next((cue.stance for cue in _cues(sentence) if cue.stance in (Stance.SUPPOSES, Stance.CONCLUDES)), None)
    return not words.strip() or first is Stance.CONCLUDES
