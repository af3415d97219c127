"""Knows the normal density when it is written out, so that later steps have the family's moments."""

from __future__ import annotations

from dataclasses import replace

from symbolic_it.core.budget import Budget
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.decide.attempts import proof_of_guess
from symbolic_it.notes.context import Given, Shape
from symbolic_it.read.claims import read_claim
from symbolic_it.read.formula.layout import chains_of
from symbolic_it.read.formula.scope import core
from symbolic_it.read.formula.syntax import Group, Scripted, Sym, Syntax, is_letter, items_of, letters_in, spelling


def with_family_named(given: Given) -> Given:
    r"""`p(x) = \mathcal{N}(x; \mu, \sigma^2)` in place of a formula that is proved to be the same."""
    chain = given.chain
    if given.shape not in (Shape.DISTRIBUTION, Shape.DEFINITION) or len(chain.signs) != 1 or chain.signs[0].name != "=":
        return given
    call, formula = items_of(chain.members[0].tree), chain.members[1]
    if len(call) != 2 or not isinstance(call[1], Group) or not is_letter(call[1].body):
        return given
    if not given.is_readable or r"\pi" not in letters_in(formula.tree):
        return given
    mean, deviation = _only(formula.tree, r"\mu"), _only(formula.tree, r"\sigma")
    named = rf"\mathcal{{N}}({spelling(call[1].body)}; {mean or 0}, {f'{deviation}^2' if deviation else 1})"
    try:
        readings = read_claim(f"{formula.text} = {named}", [f"{deviation} > 0"] if deviation else [])
    except (ReadError, LimitError):
        return given
    if not proof_of_guess(readings[0], Budget()):
        return given
    members = (chain.members[0], replace(formula, tree=chains_of(named)[0].members[0].tree))
    return replace(given, assumption=replace(given.assumption, chain=replace(chain, members=members)))


def _only(tree: Syntax, letter: str) -> str | None:
    """That letter as the formula first writes it, with its subscript."""
    indexed = [Scripted(found.base, found.sub) for found in tree.find(Scripted) if found.sub and is_letter(found)]
    names = map(spelling, (*indexed, *tree.find(Sym)))
    return next((name for name in names if core(name) == letter), None)
