"""What a hypothesis in words, an `it: assume` or an `--assume` states. Each can say all that the others can."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from symbolic_it.core.errors import LimitError
from symbolic_it.core.terms import TWO, E, Term, as_term
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.meaning.formula.texts import assumptions_in
from symbolic_it.meaning.grids import equation_for, grid_in
from symbolic_it.meaning.prose.descriptions import Description, descriptions_in
from symbolic_it.meaning.prose.phrasebook import FORMULA
from symbolic_it.meaning.prose.sentences import LONGEST, Mention, Sentence
from symbolic_it.meaning.prose.templates import formulas_in, kind_in
from symbolic_it.meaning.shapes import call_in, chains_in
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula.layout import chains_of
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Number,
    Scripted,
    Sym,
    Syntax,
    is_letter,
    items_of,
    parts_of,
    spelling,
    split,
)

_WORDS = re.compile(r"\\(?:text|textrm|mbox)\s*\{([^{}]*)\}|((?<![\\{\w])(?:[a-z][a-z.-]+|a(?= [a-z]{2}))(?:\s+|$))")
_BASE = re.compile(r"\s*\\?log\s*=\s*\\?(?:(ln)|log_?\{?(e|\d+)\}?)\s*")
_DASHED_CHAIN = re.compile(r"\s*[A-Z]\w*(\s*-+\s*[A-Z]\w*){2,}\s*")
_DRAWN_IID = re.compile(r"(.*?)\\(?:overset|stackrel)\s*\{.{0,8}i\.?i\.?d.{0,3}\}\s*\{?\\sim\}?\s*[pP](?:\(\w\))?\s*")


@dataclass
class Assumed:
    assumptions: list[Assumption] = field(default_factory=list)
    kinds: dict[str, LetterKind] = field(default_factory=dict)
    base: Term | None = None  # of `\log`


def assumed_by(text: str) -> Assumed:
    """Raises `ReadError` for text that is neither a formula nor a known phrase."""
    if (base := base_named_by(text)) is not None:
        return Assumed(base=base)
    text = equation_for(*grid_in(text)) or text
    if _DASHED_CHAIN.fullmatch(text):
        text = re.sub("-+", r" \\to ", text)
    found = Assumed()
    for description in descriptions_in_formula(text):
        subjects = subjects_of(description)
        for _, latex in formulas_in(description, [spelling(subject) for subject in subjects]):
            found.assumptions += assumptions_in(latex)
        if kind := kind_in(description):
            found.kinds |= {spelling(items_of(subject)[0]): kind for subject in subjects}
    return found if found.assumptions or found.kinds else Assumed(assumptions_in(text))


def base_named_by(text: str) -> Term | None:
    found = _BASE.fullmatch(text)
    if found is None or found[2] in ("0", "1") or len(found[2] or "") > 9:
        return None
    return E if found[1] or found[2] == "e" else TWO if found[2] == "2" else as_term(int(found[2]))


def number_or_e(tree: Syntax) -> Term | None:
    """What may be the base of a logarithm."""
    if tree == Sym("e"):
        return E
    is_whole = isinstance(tree, Number) and tree.digits.isdigit() and int(tree.digits) > 1
    return as_term(int(spelling(tree))) if is_whole else None


def descriptions_in_formula(text: str) -> list[Description]:
    r"""Of `f \text{ convex}` and `X, Y independent`."""
    if drawn := _DRAWN_IID.fullmatch(text[:LONGEST]):
        text = drawn[1] + r"\text{ i.i.d.}"
    if len(text) > LONGEST or not _WORDS.search(text):
        return []
    words, mentions, parts = "", [], _WORDS.split(text)
    for formula, quoted, plain in zip(parts[::3], [*parts[1::3], ""], [*parts[2::3], ""], strict=True):
        if formula := re.sub(r"^(\s|\\[ ,;]|\\q?quad|~)+|(\s|\\[ ,;]|\\q?quad|[~.])+$", "", formula):
            if any(chain.signs for chain in chains_of(formula)):
                return []
            words += f" {FORMULA} "
            mentions.append(Mention(formula))
        words += quoted or plain or ""
    return list(descriptions_in(Sentence(" ".join(words.split()), tuple(mentions))))


def subjects_of(description: Description) -> list[Syntax]:
    """The symbols that are described, one by one. Nothing if one of them is no symbol."""
    found = [symbols_named(latex) for latex in description.subjects]
    return [symbol for symbols in found for symbol in symbols] if all(found) else []


def symbols_named(latex: str) -> list[Syntax]:
    r"""The `X` and `Y` of `X, Y`, the `f(x)` of `f(x)`, and the `S` of `S \subset A`."""
    try:
        chains = chains_in(latex)
    except LimitError:
        return []
    if len(chains) != 1:
        return []
    chain = chains[0]
    is_between = len(chain.signs) == 2 and chain.signs[0].name in ("<", "<=")
    subject = chain.label or chain.members[is_between]
    entries = [entry for entry in split(subject.tree, ",") if entry != DOTS]
    are_symbols = all((is_letter(e) and not isinstance(parts_of(e).sup, Number)) or call_in(e) for e in entries)
    return _as_family(entries, DOTS in split(subject.tree, ",")) if are_symbols else []


def _as_family(entries: list[Syntax], has_dots: bool) -> list[Syntax]:
    r"""`a_i` for `a_1, \ldots, a_n`."""
    if not has_dots or any(parts_of(entry).sub is None for entry in entries):
        return entries
    return [Scripted(base, Sym("i")) for base in dict.fromkeys(parts_of(entry).base for entry in entries)]
