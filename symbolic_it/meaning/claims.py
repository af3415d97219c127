"""A claim and its assumptions, written in LaTeX or in plain text, as terms."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.core.claims import Claim
from symbolic_it.core.terms import Prop, Term
from symbolic_it.meaning.itip import read_itip


def read_claim(text: str, assume: Sequence[str] = ()) -> list[Claim]:
    """The readings of a claim, the likeliest first. Raises `ReadError`, whose `text` is the string at fault."""
    plain = read_itip(text, assume)
    if plain is not None:
        return [plain]
    from symbolic_it.meaning.formula.texts import read_statement  # plain text does not pay for the grammar

    return [Claim(goal, hypotheses) for goal, hypotheses in read_statement(text, assume)]


def read_together(expressions: Sequence[str], assume: Sequence[str] = ()) -> tuple[list[Term], tuple[Prop, ...]]:
    """Several expressions in one scope, as the lines of one chain, and the hypotheses. It is the likeliest reading."""
    from symbolic_it.meaning.formula.texts import read_expressions

    return read_expressions(expressions, assume)
