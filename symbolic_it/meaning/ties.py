"""A derivative holds fixed all that no definition moves. Nobody means that of `h_t`, after `h_t = w h_{t-1}`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions, free_vars
from symbolic_it.core.claims import Claim, Definition
from symbolic_it.core.errors import LimitError
from symbolic_it.meaning.declarations import Premise
from symbolic_it.meaning.formula.names import law_key
from symbolic_it.meaning.shapes import EQUALS
from symbolic_it.syntax.formula.tree import (
    Group,
    Run,
    Scripted,
    head_name,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    split,
)


def ignored_tie(claim: Claim, premises: Sequence[Premise]) -> Premise | None:
    """An equation by which something moves that a derivative of the claim holds fixed."""
    goal = claim.goal
    with suppress(LimitError):  # then nothing is proved of it
        goal = expand_definitions(goal, [prop for prop in claim.hypotheses if isinstance(prop, Definition)])
    equations = [premise for premise in premises if premise.chain.signs[0].name in EQUALS]
    for derivative in goal.find(t.Derivative):
        has_other_step = _has_other_step(derivative)
        for premise in equations:
            if has_other_step and _is_recursion(premise, derivative.wrt.name, equations):
                return premise
            if premise.defines is None and _is_read_as_constant(premise, derivative):
                return premise
    return None


def _has_other_step(derivative: t.Derivative) -> bool:
    """`h_k` or `h_{t+1}` under a derivative in `h_t`. Of several indices, one must be shifted."""
    wrt, free = derivative.wrt, free_vars(derivative)
    if not isinstance(wrt, t.Apply):
        return False
    others = [entry for entry in derivative.body.find(t.Apply) if entry.name == wrt.name and entry != wrt]
    if len(wrt.args) == 1:
        return any(free_vars(entry) <= free for entry in others)
    indices = (pair for entry in others for pair in zip(entry.args, wrt.args, strict=False))
    return any(a != b and free_vars(a) == free_vars(b) != frozenset() for a, b in indices)


def _is_recursion(premise: Premise, family: str, equations: Sequence[Premise]) -> bool:
    """Whether it gives each member of the family by another, perhaps by way of other equations."""
    left = premise.chain.members[0].tree
    if not is_letter(left) or head_name(left) != family:
        return False
    chains = [premise.chain]
    for chain in chains:
        used = {letter for member in chain.members[1:] for letter in letters_in(member.tree)}
        sources = (p.chain for p in equations if is_letter(p.chain.members[0].tree) and p.chain not in chains)
        chains += [other for other in sources if head_name(other.members[0].tree) in used - {family}]
    returns = any(family in letters_in(member.tree) for chain in chains for member in chain.members[1:])
    entries = (found for chain in chains for member in chain.members for found in member.tree.find(Scripted))
    return returns and any(is_letter(entry) and _is_shifted(entry) for entry in entries)


def _is_shifted(entry: Scripted) -> bool:
    runs = (run for script in (entry.sub, entry.sup) if script is not None for run in script.find(Run))
    return any(is_sign(item, "+", "-") for run in runs for item in run.items[1:])


def _is_read_as_constant(premise: Premise, derivative: t.Derivative) -> bool:
    """After `p(x) = w^x` or `h_t = w h_{t-1}`, which define no name, under a derivative in `w`."""
    left, right = (member.tree for member in premise.chain.members[:2])
    wrt, items = derivative.wrt, items_of(left)
    if not items or wrt.name in letters_in(left) or wrt.name not in letters_in(right):
        return False
    if is_letter(left):
        own = (entry for entry in derivative.body.find(t.Apply) if wrt not in entry.walk())
        return any([entry.name, *(getattr(x, "name", "") for x in entry.args)] == [*letters_in(left)] for entry in own)
    if len(items) != 2 or not is_letter(items[0]) or not isinstance(items[1], Group):
        return False
    masses = (mass for mass in derivative.body.find(t.Mass) if mass.law.name == law_key(head_name(items[0])))
    outcomes = len(split(items[1].body, ",", "|"))
    return any(wrt not in mass.walk() and len(mass.at + mass.given) == outcomes for mass in masses)
