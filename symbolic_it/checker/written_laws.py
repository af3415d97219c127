"""Knows the normal law when it is written out, so that later steps can use the family."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symbolic_it.core.budget import Budget
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.decide.attempts import proof_of_guess
from symbolic_it.meaning import shapes
from symbolic_it.meaning.claims import read_claim
from symbolic_it.meaning.declarations import Origin, Premise
from symbolic_it.meaning.formula.names import core
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.syntax.formula.tree import (
    Scripted,
    Sym,
    Syntax,
    is_letter,
    letters_in,
    spelling,
)


def name_written_laws(scopes: Scopes) -> None:
    """Adds the family of each law whose formula is proved to be that family's."""
    for premise in scopes.premises():
        chain = premise.chain
        if premise.origin is Origin.CLAIMED or not premise.is_readable or [s.name for s in chain.signs] != ["="]:
            continue
        if (normal := _as_normal(premise)) is not None:
            scopes.hide(premise, premise.scope)
            _add(scopes, premise, normal)


def _add(scopes: Scopes, premise: Premise, latex: str) -> None:
    scopes.add(replace(premise, assumption=Assumption(shapes.chains_in(latex)[0])))


def _as_normal(premise: Premise) -> str | None:
    left, formula = premise.chain.members
    call = shapes.call_in(left.tree)
    if premise.defines or call is None or not is_letter(call[1]) or r"\pi" not in letters_in(formula.tree):
        return None
    mean, deviation = _as_written(formula.tree, r"\mu"), _as_written(formula.tree, r"\sigma")
    named = rf"\mathcal{{N}}({spelling(call[1])}; {mean or 0}, {f'{deviation}^2' if deviation else 1})"
    is_normal = _is_proved(f"{formula.text} = {named}", [f"{deviation} > 0"] if deviation else [])
    return f"{left.text} = {named}" if is_normal else None


def _is_proved(text: str, assume: Sequence[str] = ()) -> bool:
    try:
        claim = read_claim(text, assume)[0]
    except (ReadError, LimitError):
        return False
    return proof_of_guess(claim, Budget()) is not None


def _as_written(tree: Syntax, letter: str) -> str | None:
    """That letter as the formula first writes it, with its subscript."""
    indexed = [Scripted(found.base, found.sub) for found in tree.find(Scripted) if found.sub and is_letter(found)]
    return next((name for name in map(spelling, (*indexed, *tree.find(Sym))) if core(name) == letter), None)
