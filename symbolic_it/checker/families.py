"""Knows the normal and Bernoulli laws when they are written out, so that later steps can use the family."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symbolic_it.checker.context import Given, Shape
from symbolic_it.core.budget import Budget
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.decide.attempts import proof_of_guess
from symbolic_it.meaning.claims import read_claim
from symbolic_it.meaning.formula.laws import law_key
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.meaning.formula.scope import core
from symbolic_it.syntax.formula.layout import chains_of
from symbolic_it.syntax.formula.tree import (
    Group,
    Number,
    Related,
    Scripted,
    Sym,
    Syntax,
    is_letter,
    items_of,
    letters_in,
    spelling,
)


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
    if not _is_proved(f"{formula.text} = {named}", [f"{deviation} > 0"] if deviation else []):
        return given
    members = (chain.members[0], replace(formula, tree=chains_of(named)[0].members[0].tree))
    return replace(given, assumption=replace(given.assumption, chain=replace(chain, members=members)))


def _is_proved(text: str, assume: Sequence[str] = ()) -> bool:
    try:
        claim = read_claim(text, assume)[0]
    except (ReadError, LimitError):
        return False
    return proof_of_guess(claim, Budget()) is not None


def _only(tree: Syntax, letter: str) -> str | None:
    """That letter as the formula first writes it, with its subscript."""
    indexed = [Scripted(found.base, found.sub) for found in tree.find(Scripted) if found.sub and is_letter(found)]
    names = map(spelling, (*indexed, *tree.find(Sym)))
    return next((name for name in names if core(name) == letter), None)


def bernoulli_law(given: Given, earlier: Sequence[Given]) -> Given | None:
    r"""`X \sim \mathrm{Bern}(p)`, if this statement completes `P(X = 1) = p` and `P(X = 0) = 1 - p`."""
    if (found := _binary_mass(given)) is None:
        return None
    law, variable, outcome, _ = found
    for other in filter(None, map(_binary_mass, reversed(earlier))):
        if other[:2] == (law, variable) and other[2] != outcome:
            zero, one = (other[3], found[3]) if outcome == "1" else (found[3], other[3])
            if not _is_proved(f"({zero}) + ({one}) = 1"):
                return None
            chain = chains_of(rf"{law}: {variable} \sim \mathrm{{Bern}}({one})")[0]
            return replace(given, assumption=Assumption(chain))
    return None


def _binary_mass(given: Given) -> tuple[str, str, str, str] | None:
    """The law, the variable, the outcome and the mass of `P(X = 1) = p`."""
    chain = given.chain
    if given.shape is not Shape.DISTRIBUTION or not given.is_readable or [s.name for s in chain.signs] != ["="]:
        return None
    match items_of(chain.members[0].tree):
        case (Sym(law), Group(_, Related((Sym(variable), Number("0" | "1" as outcome)), ("=",)))):
            return law_key(law), variable, outcome, chain.members[1].text
    return None
