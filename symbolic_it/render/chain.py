"""A worked derivation as text, Markdown that `check --strict` reads back, or LaTeX."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

from symbolic_it.core.chain import Case, Chain, Disproof, Example, Fact, NamedLaw, Part, Prose, Value, Worked
from symbolic_it.core.claims import Definition, HasLaw, Relation
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.terms import BASE, E, Num, Prop
from symbolic_it.render.chain_formats import LatexFormat, MarkdownFormat, NotebookFormat, TextFormat
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain, text

Format: TypeAlias = Literal["text", "latex", "markdown"]
_FORMATS = {"text": TextFormat, "latex": LatexFormat, "markdown": MarkdownFormat}


def render(worked: Worked | Sequence[Worked], format: str = "text") -> str:
    """LaTeX is a whole document if anything has a title, and else a fragment that needs amsmath and amssymb."""
    if format not in _FORMATS:
        raise ValueError(f"the format must be one of {', '.join(_FORMATS)}, not {format!r}")
    return _document([worked] if isinstance(worked, Worked) else worked, _FORMATS[format]())


def for_notebook(worked: Worked) -> str:
    """The Markdown that Jupyter shows."""
    return _document([worked], NotebookFormat())


def _document(derivations: Sequence[Worked], writer: TextFormat) -> str:
    blocks = [block for derivation in derivations for block in _blocks(derivation, writer)]
    return writer.document(blocks, any(derivation.title for derivation in derivations))


def _blocks(worked: Worked, writer: TextFormat) -> Iterator[str]:
    if worked.title:
        yield writer.heading(worked.title, 1)
    if worked.motivation:
        yield writer.paragraph(worked.motivation)
    yield from _givens((*worked.definitions, *worked.hypotheses), writer)
    if worked.title and worked.statement is not None:
        yield writer.paragraph("", "Statement.")
        # `check` proves each step on its own, so it would leave such a statement open: the lines carry the proof.
        if worked.rests_on_lines and isinstance(writer, MarkdownFormat):
            yield writer.aside("The lines show that", [latex(worked.statement)])
        else:
            yield writer.display(worked.statement)
    if worked.cites:
        yield writer.paragraph(f"It builds on the derivation{'s' * (len(worked.cites) > 1)} {_joined(worked.cites)}.")
    case = Case("", example=worked.example)
    for starts_case, group in itertools.groupby(worked.parts, lambda part: isinstance(part, Case)):
        parts = list(group)
        if worked.title and not starts_case and not case.title:
            yield writer.paragraph("", "Derivation.")
        for part in parts:
            case = part if isinstance(part, Case) else case
            yield from _part(part, writer)
        chains = [part for part in parts if isinstance(part, Chain) and part.values]
        if chains and (example := case.example or worked.example):
            yield writer.paragraph(_example(example, chains), "Example.")
    if worked.provided:
        yield writer.aside("The lines hold provided that", worked.provided)


def _givens(props: Sequence[Prop], writer: TextFormat) -> Iterator[str]:
    # In `D(Bern(a) || Bern(b))` each law is its own name, and needs no introduction.
    props = [prop for prop in props if not (isinstance(prop, HasLaw) and "(" in prop.law.name)]
    props = [
        Relation(prop.head, "=", prop.body) if isinstance(prop, Definition) and isinstance(prop.body, Num) else prop
        for prop in props
    ]
    for lead, is_definition in ("Define", True), ("Assume", False):
        if group := [prop for prop in props if isinstance(prop, Definition) == is_definition]:
            yield writer.givens(lead, group)


def _part(part: Part, writer: TextFormat) -> Iterator[str]:
    match part:
        case Prose(prose):
            yield writer.paragraph(prose)
        case Chain():
            yield writer.chain(part)
        case Fact(statement, reason):
            yield writer.display(statement, reason)
        case Case(title, hypotheses):
            yield writer.heading(title, 2)
            yield from _givens(hypotheses, writer)
        case Disproof(claim, example):
            yield writer.aside("It is not always so that", [latex(claim)])
            names = {name: r"\text{the base}" if plain(name) == "log base" else name for name in example.values}
            taken = _taken([(names[name], f"${value}$") for name, value in example.values.items()])
            yield writer.paragraph(f"{taken}The left side is ${example.lhs}$ and the right side ${example.rhs}$.")


def _joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _taken(values: Sequence[tuple[str, str]]) -> str:
    """In words, since a relation sign would make the example a claim about every value."""
    return f"Take {_joined([f'${name}$ to be {value}' for name, value in values])}. " if values else ""


def _example(example: Example, chains: list[Chain]) -> str:
    """Each value that a chain passes through is quoted once, by the shortest line that has it."""
    results: dict[str, None] = {}
    for chain in chains:
        pairs = zip(chain.terms, map(_decimal, chain.values), strict=True)
        for value, run in itertools.groupby(pairs, lambda pair: pair[1]):
            terms = [term for term, _ in run]
            if len(terms) == len(chain.terms) or not any(isinstance(term, Num) for term in terms):
                named = [term for term in terms if not isinstance(term, Num)] or terms
                results[f"${latex(min(named, key=lambda term: len(text(term))))}$ is ${value}$"] = None
    taken = _taken([(_letter(name), f"${_value(value)}$") for name, value in example.values])
    base = "natural logs" if example.base == E else f"logs to base ${latex(example.base)}$"
    in_base = any(BASE in term.walk() for chain in chains for term in chain.terms)
    return f"{taken}{f'With {base},' if in_base else 'Then' if taken else 'In numbers,'} {_joined(list(results))}."


def _letter(name: str) -> str:
    return "\\" + name if name.isalpha() and len(name) > 1 and len(plain("\\" + name)) == 1 else name


def _decimal(value: float) -> str:
    if math.isinf(value):
        return r"\infty" if value > 0 else r"-\infty"
    digits, _, exponent = f"{round(value, 12) + 0.0:.4g}".partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits


def _value(value: Value) -> str:
    if isinstance(value, NamedLaw):
        return FAMILIES[value.family].latex + _value(value.parameters)
    if isinstance(value, tuple):
        return f"({', '.join(map(_value, value))})"
    return str(value) if isinstance(value, Fraction) else _decimal(value)
