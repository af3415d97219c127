"""What a sentence says of the symbols that it names: "X and Y are independent", "a convex function f"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from symbolic_it.meaning.prose.phrasebook import FORMULA, keys, phrase, source
from symbolic_it.meaning.prose.sentences import Sentence
from symbolic_it.meaning.prose.stances import Stance, clause_cue, in_sentence, stance_after

# In prose, people often leave the dollars off a random variable.
_SYMBOL = rf"(?:{FORMULA}|(?<![A-Za-z0-9'’-])(?-i:[U-Z])(?![A-Za-z0-9'’-]))"
_TAKES_OBJECTS = (
    "independent_of",
    "function_of",
    "support",
    "drawn_from",
    "depends_on",
    "subset_of",
    "conditionally",
    "scale",
    "mean",
    "variance",
    "deviation",
)
_ADJECTIVES = ("independent", "uniform", "binary", "positive", "negative", "nonnegative", "nonzero")
_OF_A_MATRIX = ("positive_definite", "positive_semidefinite", "symmetric", "orthogonal")
_HOLD_IF_HEDGED = ("matrix", "vector", "complex", "noncommuting")  # "a vector or a matrix" is no number either way


@dataclass(frozen=True)
class Description:
    subjects: tuple[str, ...]  # in LaTeX
    properties: dict[str, tuple[str, ...]]  # each with the formulas that follow it, as in "independent of Z"
    stance: Stance
    words: str  # to cite
    start: int
    is_predicate: bool  # the words follow the subjects, after "is" or the like
    sentence: Sentence
    value: str | None = None  # the formula of "S stands for ..."


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    conjunction, copula = source("grammar", "and"), source("grammar", "copula")
    symbols = rf"{_SYMBOL}(?:\s*(?:[,，]\s*{conjunction}?|{conjunction})\s*{_SYMBOL})*+"
    next_subject = rf"(?:[,，]|{conjunction})\s*(?:{conjunction}\s*)?(?:\w+\s+)?{symbols}\s*{copula}"
    next_subject += rf"|{conjunction}\s*{symbols}\s+{source('grammar', 'article')}"
    clause_end = (
        rf"[;:；：(（]|{source('grammar', 'clause_end')}|{next_subject}|[,，、](?!\s*[a-z-]+(?:,| [a-z]))|\.?\s*$"
    )
    return tuple(re.compile(pattern, re.IGNORECASE) for pattern in (symbols, rf"\s*{copula}", clause_end))


def descriptions_in(sentence: Sentence) -> Iterator[Description]:
    _, copula, clause_end = _patterns()
    text, last = sentence.text, 0
    for start, end in _lists_in(sentence):
        subjects = _symbols_in(sentence, start, end)
        # "the convex function f"
        before = re.split(rf"[,;:，；：、(（]|{source('grammar', 'clause_end')}", text[last:start], flags=re.I)[-1]
        before = _noun_phrase(before)
        if properties := _properties_in(sentence, start - len(before), start):
            yield _described(sentence, subjects, properties, start - len(before), end, is_predicate=False)
        last = end
        # "f is convex"
        verb = copula.match(text, end) or _verb_left_out(text, start, end)
        if re.search(r"dots|\.\.\.", "".join(subjects)) and phrase("properties", "iid").match(text[end:].lstrip()):
            stop = clause_end.search(text, end)  # "X_1, ..., X_n i.i.d. with mean m" has no verb
            assert stop is not None
            yield _described(sentence, subjects, _properties_in(sentence, end, stop.start()), start, stop.start(), True)
        elif verb and not _ends_in(text[:start], "preposition", "or", "attaches"):
            stop = clause_end.search(text, verb.end())
            assert stop is not None
            properties = _properties_in(sentence, verb.end(), stop.start())
            if not _is_asserted(text[:start]) or _is_limited(text, verb.end(), stop.start()):
                properties = _hedged(properties)
            yield _described(sentence, subjects, properties, start, stop.start(), True, verb.end())
        elif said := phrase("grammar", "partitions").match(text, end + 1):
            yield _described(sentence, subjects, {"partition": ()}, start, said.end(), True)
        elif not text[:start].strip() and FORMULA not in text[end:] and len(text[end:].split()) <= 4:  # "f convex"
            yield _described(sentence, subjects, _properties_in(sentence, end, len(text)), start, len(text), True)


def _verb_left_out(text: str, start: int, end: int) -> re.Match[str] | None:
    """In "let H be the Hessian and J the Jacobian", it is the gap after J."""
    is_second = _ends_in(text[:start], "and") and _patterns()[1].search(text, 0, start)
    return re.compile(rf"(?=\s+{source('grammar', 'article')})").match(text, end) if is_second else None


def _lists_in(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """Of symbols. In "for n > 1, X and Y are independent", a comma beside a relation starts a new one."""
    text = sentence.text
    for found in _patterns()[0].finditer(text):
        places = [symbol.start() for symbol in re.compile(_SYMBOL).finditer(text, *found.span())]
        conditions = [cue.end() - 1 for cue in phrase("grammar", "given").finditer(text, 0, found.start() + 1)]
        start = places[0]
        for pair in pairwise(places):
            mentions = [sentence.mention_at(at) for at in pair if text[at] == FORMULA]
            is_joined = phrase("grammar", "and").search(text, *pair) and not any(m.is_display for m in mentions)
            is_condition = pair[0] in conditions and _patterns()[1].match(text, found.end())  # "given Z, X and Y are"
            if (is_condition or any(mention.is_relation for mention in mentions)) and not is_joined:
                yield start, pair[0] + 1
                start = pair[1]
        yield start, found.end()


def _ends_in(text: str, *kinds: str) -> bool:
    last_words = text.rstrip()[-20:]
    return any(
        found.end() == len(last_words) for kind in kinds for found in phrase("grammar", kind).finditer(last_words)
    )


def _is_asserted(lead: str) -> bool:
    """Whether the words that lead up to a clause leave it as the author's own statement."""
    clause = re.split(rf"[,;:，；：、(（{FORMULA}]|{source('grammar', 'clause_end')}(?!\s*$)", lead, flags=re.I)[-1]
    clause = phrase("grammar", "idiom").sub("", clause)
    return not phrase("grammar", "negation").search(clause) and not phrase("grammar", "reports").search(clause)


def _is_limited(text: str, start: int, end: int) -> bool:
    """Whether a predicate holds only at times: "x is positive when the label is right"."""
    limit = phrase("grammar", "only_then").search(text, start)
    return limit is not None and limit.start() <= end and "," not in text[start : limit.start()]


def _hedged(properties: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    return {key: objects for key, objects in properties.items() if key in _HOLD_IF_HEDGED}


def _is_about_the_symbol(lead: str, adjective: str, rest: str) -> bool:
    """Unlike those of "has independent increments", "uniformly bounded" and "a positive multiple of y"."""
    if not (_ends_in(lead, "has") or adjective.endswith("ly") or re.match(r" \w+ of ", rest)):
        return True
    word = re.match(r"[ -]+(?=[A-Za-z])", rest)
    tables = [("grammar", "bearer"), ("grammar", "preposition"), *(("properties", key) for key in keys("properties"))]
    return word is None or any(phrase(*table).match(rest, word.end()) for table in tables)


def _noun_phrase(text: str) -> str:
    """The words just before a symbol that may describe it."""
    if _ends_in(text, "and"):
        return ""
    cuts = [*phrase("grammar", "preposition").finditer(text), *phrase("grammar", "copula").finditer(text)]
    rest = text[max((cut.end() for cut in cuts), default=0) :]
    words = list(re.finditer(r"[A-Za-z.'-]+|\S\S?", rest))
    return rest[words[-6:][0].start() :] if words else ""


def _symbols_in(sentence: Sentence, start: int, end: int) -> tuple[str, ...]:
    places = (start + found.start() for found in re.finditer(_SYMBOL, sentence.text[start:end]))
    return tuple(sentence.mention_at(at).latex if sentence.text[at] == FORMULA else sentence.text[at] for at in places)


def _properties_in(sentence: Sentence, start: int, end: int) -> dict[str, tuple[str, ...]]:
    """Next to nothing, if the words deny or hedge. What follows a preposition describes something else."""
    words = phrase("grammar", "opposite").sub(lambda found: " " * len(found[0]), sentence.text[start:end])
    if not words.strip():
        return {}
    turn = phrase("grammar", "preposition").search(words)
    # A formula before a noun is its size, as in "an n by n matrix".
    arrays = f"{source('properties', 'matrix')}|{source('properties', 'vector')}"
    sized = re.sub(rf"{FORMULA}(?=\W*\w*?\W*(?:{arrays}))", " ", words)
    own = re.split(rf"{FORMULA}|\bwith\b|{source('grammar', 'relative')}", sized[: turn.start() if turn else None])[0]
    properties = {}
    for key in keys("properties"):
        found = phrase("properties", key).search(words)
        if found is not None and key != "restricts" and (found.start() < len(own) or key in _TAKES_OBJECTS):
            if key in _ADJECTIVES and not _is_about_the_symbol(sentence.text[:start], found[0], words[found.end() :]):
                continue
            if key in _OF_A_MATRIX and phrase("grammar", "of_a_matrix").search(words, found.start(), len(own)):
                continue
            properties[key] = _objects_at(sentence, start + len(words) - len(words[found.end() :].lstrip()))
    if hedge := phrase("grammar", "negation").search(words):
        is_alternative = phrase("grammar", "or").fullmatch(hedge[0]) is not None
        undenied = words if is_alternative else words[: hedge.start()]
        kept = [key for key in _hedged(properties) if phrase("properties", key).search(undenied)]
        return {key: objects for key, objects in properties.items() if key in (*kept, "dependent")}
    return properties


def _objects_at(sentence: Sentence, start: int) -> tuple[str, ...]:
    """The list of symbols that starts here. The claim of "is independent of Z, I(X;Z) = 0" is no part of it."""
    if not _patterns()[0].match(sentence.text, start):
        return ()
    return _symbols_in(sentence, start, next((end for _, end in _lists_in(sentence) if end > start), start))


def _with_conditions(
    sentence: Sentence, subjects: tuple[str, ...], properties: dict[str, tuple[str, ...]]
) -> dict[str, tuple[str, ...]]:
    """An independence or a law is conditional on what its sentence gives, wherever that stands."""
    if properties.keys().isdisjoint(("independent", "iid", "uniform")):
        return properties
    given = list(properties.get("conditionally", ()))
    for cue in phrase("grammar", "given").finditer(sentence.text):
        first = sentence.text.index(FORMULA, cue.start())
        end = next((end for start, end in _lists_in(sentence) if start <= first < end), first + 1)
        symbols = _symbols_in(sentence, first, end)
        if not sentence.mention_at(first).is_relation and set(symbols).isdisjoint(subjects):
            given += symbols
    return {**properties, "conditionally": tuple(dict.fromkeys(given))} if given else properties


def _described(
    sentence: Sentence,
    subjects: tuple[str, ...],
    properties: dict[str, tuple[str, ...]],
    start: int,
    end: int,
    is_predicate: bool,
    verb_end: int | None = None,
) -> Description:
    stance, value = clause_cue(sentence, start + 1 if is_predicate else end - 1).stance, None
    if stance is Stance.STATES:  # in Korean and Japanese the cue ends the clause
        tails = (
            stance_after(sentence.text[at:]) for at in range(max(start, end - 8), min(end + 1, len(sentence.text)))
        )
        stance = next(filter(None, tails), stance)
    stance, properties = in_sentence(sentence, stance), _with_conditions(sentence, subjects, properties)
    if verb_end is not None:
        words, mark, rest = sentence.text[verb_end:end].partition(FORMULA)
        if mark and rest.strip(" ,") in ("", "and") and phrase("grammar", "equals").fullmatch(words.strip()):
            mention = sentence.mention_at(verb_end + len(words))
            value = None if mention.is_relation else mention.latex
    return Description(subjects, properties, stance, sentence.quote(start, end), start, is_predicate, sentence, value)


def restricting_words(text: str) -> list[re.Match[str]]:
    return list(phrase("properties", "restricts").finditer(text))
