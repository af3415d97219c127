"""Terms, sentences and counterexamples as parts of a handout."""

from __future__ import annotations

import re
from collections.abc import Iterable

from symbolic_it.core.chain import Chain
from symbolic_it.core.node import Node
from symbolic_it.core.results import Counterexample
from symbolic_it.core.terms import BASE, Term
from symbolic_it.handouts import model as m
from symbolic_it.handouts.formula_parser import parse
from symbolic_it.render.latex import SIGNS, latex
from symbolic_it.render.prose import split_prose
from symbolic_it.render.text import plain

_WORDS = re.compile(r"\\text\{([\w ]+)\}")


def spaced(node: Node, unit: Term = BASE, among: Iterable[Node] = ()) -> str:
    """`node` as LaTeX, with room round the bars of a divergence."""
    return latex(node, unit, among).replace(r" \| ", r" \,\|\, ")


def math(tex: str) -> m.Math:
    return m.Math(parse(tex))


def sentence(text: str) -> m.Inlines:
    """`$...$` holds LaTeX, and the rest is text."""
    return tuple(math(part) if place % 2 else part for place, part in enumerate(split_prose(text)) if part)


def chain_steps(chain: Chain) -> m.Steps:
    """A chain with no numbers on its lines."""
    start, *terms = (spaced(term, among=chain.terms) for term in chain.terms)
    rows = (parse(f"{SIGNS[line.op]} {term}") for line, term in zip(chain.lines, terms, strict=True))
    links = (m.Link(row, sentence(line.reason), "") for row, line in zip(rows, chain.lines, strict=True))
    return m.Steps(parse(start), tuple(links))


def listed(formulas: list[str] | tuple[str, ...]) -> m.Inlines:
    """A formula that is all words is set as prose."""
    return m.joined([(words[1] if (words := _WORDS.fullmatch(tex)) else math(tex),) for tex in formulas])


def _assigned(name: str, value: str) -> m.Inlines:
    if plain(name) == "log base":
        return "logs to base\xa0", math(value)
    if "<" in name:  # a density on an interval, where an equals sign would extend the inequalities
        return math(name), " equal to\xa0", math(value)
    return (math(f"{name} = {value}"),)


def counterexample(example: Counterexample, sides: tuple[str, str] = ("the left side", "the right side")) -> m.Inlines:
    # A table of outcomes and masses needs braces, to stand apart in a sentence.
    shown = {name: rf"\{{{value}\}}" if ":" in value else value for name, value in example.values.items()}
    values = m.joined([_assigned(name, value) for name, value in shown.items()])
    if not (example.lhs or example.rhs):
        return ("It fails for ", *values, ".")
    opening = ("For ", *values, f", {sides[0]}") if values else (sides[0].capitalize(),)
    return (*opening, " is ", math(example.lhs), f" and {sides[1]} is ", math(example.rhs), ".")
