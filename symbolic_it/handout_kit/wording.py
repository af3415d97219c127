"""Terms, sentences and counterexamples as parts of a handout."""

from __future__ import annotations

import re

from symbolic_it.core.results import Counterexample
from symbolic_it.handout_kit import model as m
from symbolic_it.handout_kit.formulas.parse import parse

# As in Markdown, a price is no formula: "$5 and $6".
_MATH = re.compile(r"(?<!\\)\$(?=\S)([^$]+?)(?<=\S)\$(?!\d)")


def math(tex: str) -> m.Math:
    return m.Math(parse(tex))


def sentence(text: str) -> m.Inlines:
    """`$...$` holds LaTeX, and the rest is text."""
    return tuple(math(part) if place % 2 else part for place, part in enumerate(_MATH.split(text)) if part)


def listed(formulas: list[str] | tuple[str, ...]) -> m.Inlines:
    return m.joined([(math(tex),) for tex in formulas])


def counterexample(example: Counterexample) -> m.Inlines:
    # A table of outcomes and masses needs braces, to stand apart in a sentence.
    shown = {name: rf"\{{{value}\}}" if ":" in value else value for name, value in example.values.items()}
    values = listed([f"{name} = {value}" for name, value in shown.items()])
    if not (example.lhs or example.rhs):
        return ("It fails for ", *values, ".")
    opening = ("For ", *values, ", the") if values else ("The",)
    return (*opening, " left side is ", math(example.lhs), " and the right side is ", math(example.rhs), ".")
