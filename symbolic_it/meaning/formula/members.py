"""The members of the named families, as they are spelt."""

from __future__ import annotations

import re
from dataclasses import dataclass

from symbolic_it.core.families import FAMILIES
from symbolic_it.core.terms import (
    FamilyMass,
    Sort,
    Term,
    Var,
)
from symbolic_it.meaning.formula.names import is_capital, unbold
from symbolic_it.meaning.formula.scope import Scope, Unmodelled, fail
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Command,
    Group,
    Sym,
    Syntax,
    is_bracket,
    items_of,
    letters_in,
    spelling,
    split,
    unbraced,
)


@dataclass(frozen=True)
class NamedLaw:
    """One law of a named family. `at` is set in `N(x; \\mu, \\sigma^2)`."""

    family: str
    parameters: tuple[Syntax, ...]
    at: Syntax | None
    tree: Syntax


def family_member(tree: Syntax, after_tilde: bool = False) -> NamedLaw | None:
    items = items_of(unbraced(tree))
    if len(items) != 2 or not isinstance(items[0], Sym) or not isinstance(group := items[1], Group):
        return None
    word = re.fullmatch(r"\\mathrm\{(\w+)\}", items[0].name)
    family = (
        v.FAMILY_WORDS.get(word[1].lower())
        if word
        else {r"\mathcal{N}": "normal", r"\mathcal{U}": "uniform"}.get(items[0].name)
    )
    if family is None and (after_tilde or (items[0].name == "N" and len(split(group.body, ",", ";", "|")) == 3)):
        family = {"N": "normal", "U": "uniform", "B": "binomial", r"\Gamma": "gamma", r"\exp": "exponential"}.get(
            items[0].name
        )
    if family is None:
        return None
    sides = split(group.body, ";", "|")
    parameters = split(unbraced(sides[-1], "[", r"\{"), ",")
    is_listed = group.bracket == r"\{" or is_bracket(sides[-1], r"\{") or DOTS in group.body.find(Sym)
    if family == "uniform" and is_listed and len(parameters) > 1:
        family, parameters = (
            "discrete uniform",
            [parameters[0], items_of(parameters[-1])[-1] if DOTS in items_of(parameters[-1]) else parameters[-1]],
        )
    return NamedLaw(family, tuple(parameters), sides[0] if len(sides) == 2 else None, tree)


def family_name(scope: Scope, member: NamedLaw, variable: str | None) -> str:
    """In `core.families`. A uniform law between whole numbers is discrete if its variable is."""
    if member.family != "uniform" or variable is None:
        return member.family
    found, cue = scope.known[variable], scope.conventions.continuous
    is_whole = not any(part.has(Command) or {".", "/"} & set(spelling(part)) for part in member.parameters)
    is_discrete = (cue is not True and found.is_discrete) or (cue is False and not found.is_continuous)
    return "discrete uniform" if is_whole and is_discrete else "uniform"


def family_of(scope: Scope, member: NamedLaw, variable: str | None) -> tuple[str, tuple[Term, ...]]:
    """The family's name in `core.families`, and the parameters. `variable` follows it."""
    family, known = family_name(scope, member, variable), scope.known
    inner = scope.but(in_measure=False, in_expectation=False)
    if any(
        is_capital(name) and (unbold(name) != name or name in ("I", r"\Sigma"))
        for part in member.parameters
        for name in letters_in(part)
    ):
        raise fail(v.MATRIX_ALGEBRA, member.tree)
    if family == "categorical" and len(member.parameters) in (1, 2) and isinstance(member.parameters[0], Sym):
        letter = unbold(member.parameters[0].name)
        ends = [scope.range_of(index) for index in known.slots.get((letter, 0), [])]
        count = member.parameters[1] if member.parameters[1:] else next((end[1] for end in ends if end), Sym("k"))
        size = inner.term(count)
        parameters: tuple[Term, ...] = (Var(letter), Var("k", Sort.COUNT) if size == Var("k") else size)
    elif len(member.parameters) != len(FAMILIES[family].parameters):
        raise Unmodelled(
            f"the {family} family has the parameters {', '.join(FAMILIES[family].parameters)}", member.tree.at
        )
    else:
        parameters = tuple(map(inner.term, member.parameters))
    return family, parameters


def family_mass(scope: Scope, member: NamedLaw) -> Term:
    assert member.at is not None
    family, parameters = family_of(scope, member, None)
    return FamilyMass(family, scope.term(member.at), parameters)
