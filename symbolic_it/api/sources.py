"""Formulas as callers give them: LaTeX, SymPy, or a mixture, which is read as the LaTeX that it prints as."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from symbolic_it.core.claims import Claim
from symbolic_it.core.latex import latex
from symbolic_it.core.node import Node
from symbolic_it.core.terms import Prop, Sort, Term, Var
from symbolic_it.read.claims import read_claim, read_together

Source: TypeAlias = Any  # LaTeX, a SymPy object, or a term that a move made


def as_list(sources: Source | Iterable[Source]) -> list[Source]:
    return list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]


def read_terms(expressions: Sequence[Source], assume: Sequence[Source] = ()) -> tuple[list[Term], tuple[Prop, ...]]:
    """Several expressions in one scope, and the hypotheses."""
    expressions, assume = _without_sympy(expressions, assume, "term")
    if any(isinstance(source, str) for source in (*expressions, *assume)):
        return read_together([_as_text(source) for source in expressions], [_as_text(source) for source in assume])
    return expressions, tuple(assume)


def read_claims(claim: Source, assume: Sequence[Source] = ()) -> list[Claim]:
    """The readings of a claim, the likeliest first."""
    (claim,), assume = _without_sympy([claim], assume, "prop")
    if any(isinstance(source, str) for source in (claim, *assume)):
        return read_claim(_as_text(claim), [_as_text(source) for source in assume])
    return [Claim(claim, tuple(assume))]


def _as_text(source: str | Node) -> str:
    return source if isinstance(source, str) else latex(source)


def _without_sympy(
    subjects: Sequence[Source], assume: Sequence[Source], kind: str
) -> tuple[list[Source], list[Source]]:
    sources = [*subjects, *assume]
    foreign = [source for source in sources if not isinstance(source, str | Node)]
    if not foreign:
        return list(subjects), list(assume)
    from symbolic_it.core.symbolic.bridge import Converter  # late: text alone does not pay for SymPy

    converter = Converter(foreign)
    convert = converter.term if kind == "term" else converter.prop
    converted = [source if isinstance(source, str | Node) else convert(source) for source in subjects]
    stated = [source if isinstance(source, str | Node) else converter.hypothesis(source) for source in assume]
    if any(isinstance(source, str) for source in sources):
        # Printed, a letter no longer shows that it is an integer.
        whole = [v for v in converter.letters.values() if isinstance(v, Var) and v.sort in (Sort.INTEGER, Sort.COUNT)]
        stated += [rf"{var.name} \in \mathbb{{Z}}" for var in whole]
    return converted, [*converter.hypotheses, *stated]
