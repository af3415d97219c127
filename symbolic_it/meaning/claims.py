"""A claim and its assumptions, written in LaTeX, in words or in plain text, as terms."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from symbolic_it.core.claims import Claim
from symbolic_it.core.terms import BASE, Prop, Term
from symbolic_it.meaning.itip import read_itip, read_itip_statement, without_comments

if TYPE_CHECKING:
    from symbolic_it.meaning.formula.conventions import Conventions
    from symbolic_it.meaning.formula.texts import Sources
    from symbolic_it.syntax.document.model import LetterKind


def read_claim(text: str, assume: Sequence[str] = ()) -> list[Claim]:
    """The readings of a claim, the likeliest first. Raises `ReadError`, whose `text` is the string at fault."""
    plain = read_itip(text, assume)
    if plain is not None:
        return [plain]
    from symbolic_it.meaning.formula.texts import read_statement  # plain text does not pay for the grammar

    sources, conventions, props = _assumed(assume, in_document=False)
    readings = read_statement(without_comments(text), sources, conventions)
    return [Claim(goal, (*hypotheses, *props)) for goal, hypotheses in readings]


def read_together(
    expressions: Sequence[str], assume: Sequence[str] = (), in_document: bool = False
) -> tuple[list[Term], tuple[Prop, ...]]:
    """Several expressions in one scope, as the lines of one chain, and the hypotheses. It is the likeliest reading."""
    from symbolic_it.meaning.formula.texts import read_expressions

    sources, conventions, props = _assumed(assume, in_document)
    terms, hypotheses = read_expressions(expressions, sources, conventions)
    return terms, (*hypotheses, *props)


def _assumed(assume: Sequence[str], in_document: bool) -> tuple[Sources, Conventions, list[Prop]]:
    """The last are the hypotheses in ITIP's syntax, which are terms already."""
    from symbolic_it.meaning.assumptions import assumed_by
    from symbolic_it.meaning.formula.conventions import Conventions

    sources: Sources = {}
    kinds: dict[str, LetterKind] = {}
    props = []
    base: Term = BASE
    for text in map(without_comments, assume):
        prop = read_itip_statement(text) if re.fullmatch(r"[\w\s,]+([/.:][\w\s,]+)+", text) else None
        if prop is not None:
            props.append(prop)
            continue
        assumed = assumed_by(text)
        sources = {**sources, **dict.fromkeys(assumed.assumptions, text)}
        kinds |= assumed.kinds
        base = assumed.base or base
    return sources, Conventions(document=in_document, log_base=base, measure_base=base, kinds=kinds), props
