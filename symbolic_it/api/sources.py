"""Formulas as callers give them: LaTeX, SymPy, or a mixture."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from numbers import Number
from typing import Any, TypeAlias, TypeVar

from symbolic_it.api.mixing import Joining, names_in
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Claim, Definition, ForAll, Relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.matrices import KINDS
from symbolic_it.core.node import Node
from symbolic_it.core.terms import ZERO, Add, Alphabet, Apply, Binder, Prop, Term, Var
from symbolic_it.meaning.claims import read_claim, read_together
from symbolic_it.render.latex import latex

Source: TypeAlias = Any  # LaTeX, a SymPy object, or a term that a move made
N = TypeVar("N", bound=Node)
Readings: TypeAlias = list[tuple[list[N], tuple[Prop, ...]]]


def as_list(sources: Source | Iterable[Source]) -> list[Source]:
    return list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]


def require_text(**values: object) -> None:
    for name, value in values.items():
        if not isinstance(value, str):
            raise TypeError(f"the {name} must be a string, not {type(value).__name__}")


def read_terms(expressions: Sequence[Source], assume: Sequence[Source] = ()) -> tuple[list[Term], tuple[Prop, ...]]:
    """Several expressions in one scope, and the hypotheses."""
    if _has_sympy([*expressions, *assume]):
        [(terms, hypotheses)] = _with_sympy(expressions, assume, is_claim=False)
        return terms, hypotheses
    if any(isinstance(source, str) for source in (*expressions, *assume)):
        return _read_expressions([_as_text(source) for source in expressions], assume)
    return list(expressions), tuple(assume)


def read_claims(claim: Source, assume: Sequence[Source] = ()) -> list[Claim]:
    """The readings of a claim, the likeliest first."""
    if _has_sympy([claim, *assume]):
        return [Claim(goal, hypotheses) for (goal,), hypotheses in _with_sympy([claim], assume, is_claim=True)]
    if any(isinstance(source, str) for source in (claim, *assume)):
        return read_claim(_as_text(claim), [_as_text(source) for source in assume])
    return [Claim(claim, tuple(assume))]


def read_as_written(claim: Source, assume: Sequence[Source] = ()) -> list[Claim]:
    """As `read_claims`, for a claim that will be printed."""
    if _has_sympy([claim, *assume]) or not any(isinstance(source, str) for source in (claim, *assume)):
        return read_claims(claim, assume)
    return [Claim(goal, hypotheses) for (goal,), hypotheses in _read_statement(_as_text(claim), assume)]


def _read_expressions(texts: Sequence[str], assume: Sequence[Source]) -> tuple[list[Term], tuple[Prop, ...]]:
    [(terms, hypotheses)] = _keeping_names(lambda stated: [read_together(texts, stated)], assume)
    return terms, hypotheses


def _read_statement(text: str, assume: Sequence[Source]) -> Readings[Prop]:
    return _keeping_names(lambda stated: [([c.goal], c.hypotheses) for c in read_claim(text, stated)], assume)


def _keeping_names(read: Callable[[list[str]], Readings[N]], assume: Sequence[Source]) -> Readings[N]:
    """The reader writes out most defined names, but on a board `L` must stay `L`.

    So `head := body` is read as `head + 0 < body`, which defines nothing, and then turned back. Where that could change
    the meaning, the reader has its way.
    """
    stated = [_as_text(source) for source in assume]
    disguised = [text.replace(":=", "+ 0 <", 1) for text in stated]
    if count := sum(":=" in text for text in stated):
        with suppress(ReadError):
            raw = read(disguised)
            readings = [(goals, tuple(map(_undisguised, hypotheses))) for goals, hypotheses in raw]
            # More than `count` would mean that a hypothesis of the author's own has the shape of the disguise.
            all_back = all(sum(_undisguised(prop) is not prop for prop in props) == count for _, props in raw)
            if all_back and all(_are_sound(goals, hypotheses) for goals, hypotheses in readings):
                return readings
    return read(stated)


def _undisguised(prop: Prop) -> Prop:
    inner = prop
    while isinstance(inner, ForAll) and isinstance(inner.domain, Alphabet | None):
        inner = inner.body
    match inner:
        case Relation(Add((Var() | Apply() as head, zero)), "<", body) if zero == ZERO:
            parameters = getattr(head, "args", ())
            if all(isinstance(letter, Var) for letter in parameters) and len(set(parameters)) == len(parameters):
                return Definition(head, body)
    return prop


def _are_sound(goals: Sequence[Node], hypotheses: Sequence[Prop]) -> bool:
    """Whether each name is defined once and used in kind, no disguise is left, and no sum captures a letter."""
    definitions = [prop for prop in hypotheses if isinstance(prop, Definition)]
    bound = {
        var.name
        for root in (*goals, *hypotheses)
        for binder in root.find(Binder)
        for var in binder.vars
        if not isinstance(binder, ForAll)
    }
    heads = {d.head.name: d.head for d in definitions if isinstance(d.head, Apply)}
    uses = [use for root in (*goals, *hypotheses) for use in root.find(Apply) if use.name in heads]
    return (
        not any(root.has(*KINDS) for root in (*goals, *hypotheses))
        and all(_fits(use, heads[use.name]) for use in uses)
        and len({definition.head.name for definition in definitions}) == len(definitions)
        and not any(
            isinstance(part.lhs, Add) and part.lhs.terms[-1] == ZERO
            for prop in hypotheses
            for part in prop.find(Relation)
        )
        and not any(var.name in bound for d in definitions for var in free_vars(d.body) - free_vars(d.head))
    )


def _fits(use: Apply, head: Apply) -> bool:
    """A function of the outcomes of one variable is not defined on anything else."""
    return all(
        isinstance(argument, Var) and argument.sort == parameter.sort
        for argument, parameter in zip(use.args, head.args, strict=False)
        if isinstance(parameter, Var) and isinstance(parameter.sort, Alphabet)
    )


def _as_text(source: str | Node) -> str:
    return source if isinstance(source, str) else latex(source)


def _has_sympy(sources: Sequence[Source]) -> bool:
    return not all(isinstance(source, str | Node) for source in sources)


def _with_sympy(subjects: Sequence[Source], assume: Sequence[Source], is_claim: bool) -> Readings[Any]:
    subjects, stated = _converted(subjects, assume, is_claim)
    terms = [source for source in (*subjects, *stated) if not isinstance(source, str)]
    texts, said = ([source for source in part if isinstance(source, str)] for part in (subjects, stated))
    if not texts and not said:
        return [(subjects, tuple(stated))]
    if any(term.has(*KINDS) for term in terms):
        raise ReadError("matrices in SymPy cannot be mixed with text: give each formula in the one or the other")
    names = names_in(terms, " ".join(texts + said))
    shown = [latex(name) for name in names]
    found, hypotheses = _read_expressions([*([] if is_claim else texts), *shown, "0"], said)
    meanings = dict(zip(names, found[-len(names) - 1 : -1], strict=True))
    readings: Readings[Any] = [(found[: len(texts)], hypotheses)]
    if is_claim and texts:
        # A claim has no place for further expressions, so the names stand in hypotheses that say nothing.
        readings = [
            (goals, (*(prop for prop in own if not _says_nothing(prop)), *hypotheses))
            for goals, own in _read_statement(texts[0], [*said, *(rf"{name} \le {name}" for name in shown)])
        ]
    joined = []
    for goals, read in readings:
        scope, rest = Joining(terms, meanings, [*goals, *read]), iter(goals)
        goals = [scope.of_text(next(rest)) if isinstance(part, str) else scope.of_term(part) for part in subjects]
        own = [scope.of_hypothesis(prop) for prop in stated if not isinstance(prop, str)]
        joined.append((goals, tuple(dict.fromkeys([*own, *map(scope.of_text, [*scope.definitions, *read])]))))
    return joined


def _says_nothing(prop: Prop) -> bool:
    if isinstance(prop, ForAll):
        return _says_nothing(prop.body)
    return isinstance(prop, Relation) and prop.op == "<=" and prop.lhs == prop.rhs


def _converted(
    subjects: Sequence[Source], assume: Sequence[Source], is_claim: bool
) -> tuple[list[Source], list[Source]]:
    """With terms in place of the SymPy objects, and what their symbols assume among the hypotheses."""
    from sympy import Basic  # late: text alone does not pay for SymPy

    from symbolic_it.symbolic.bridge import Converter

    foreign = [source for source in (*subjects, *assume) if _has_sympy([source])]
    for source in foreign:
        if not isinstance(source, Basic | Number) and not hasattr(source, "_sympy_"):
            raise TypeError(f"a formula is a string or a SymPy object, not {type(source).__name__}")
    converter = Converter(
        foreign, beside=" ".join(source for source in (*subjects, *assume) if isinstance(source, str))
    )
    premises: list[Prop] = []
    converted: list[Source]
    if is_claim and _has_sympy(subjects):
        premises, goal = converter.claim(subjects[0])
        converted = [goal]
    else:
        converted = [converter.term(source) if _has_sympy([source]) else source for source in subjects]
    stated = [converter.hypothesis(source) if _has_sympy([source]) else source for source in assume]
    return converted, [*converter.hypotheses, *premises, *stated]
