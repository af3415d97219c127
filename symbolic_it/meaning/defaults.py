"""What authors take for granted. A proof that rests on one of these lists it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions, free_vars
from symbolic_it.core.claims import Claim, Definition, ForAll, Relation, relation
from symbolic_it.core.errors import LimitError
from symbolic_it.core.node import Node


def taken_positive(goal: t.Prop, hypotheses: Sequence[t.Prop]) -> list[t.Prop]:
    """Whoever divides by a mass, or applies a function to its log, takes it to be positive.

    So does whoever multiplies any number of powers, such as `p^{x_i}`, with their bases, and whoever sums powers of
    both `p` and `1 - p`.
    """
    with suppress(LimitError):
        goal = expand_definitions(goal, [prop for prop in hypotheses if isinstance(prop, Definition)])
    powers = [power for product in goal.find(t.Product) for power in product.find(t.Pow)]
    bases = [power.base for power in powers if power.exponent.has(t.Apply, t.Div) and free_vars(power.exponent)]
    summed = {power.base for total in goal.find(t.Sum) for power in total.find(t.Pow) if free_vars(power.exponent)}
    bases += [part for base in sorted(summed, key=repr) if t.ONE - base in summed for part in (base, t.ONE - base)]
    functions = [part for part in goal.walk() if isinstance(part, t.Apply | t.Pow | t.Fn | t.Derivative)]
    places = [quotient.bottom for quotient in goal.find(t.Div)] + [log for f in functions for log in f.find(t.Log)]
    # A formula for a conditional law speaks only of where its condition is possible.
    given = {mass.law for prop in hypotheses if isinstance(prop, ForAll) for mass in prop.find(t.Mass) if mass.given}
    conditions = [t.Mass(mass.law, mass.given) for mass in goal.find(t.Mass) if mass.given and mass.law in given]
    places += [mass for mass in conditions if len(given) > 1 and free_vars(mass) <= free_vars(goal)]
    found: list[t.Prop] = []
    for mass in (*(mass for place in places for mass in place.find(t.Mass)), *filter(free_vars, bases)):
        prop: t.Prop = relation(mass, ">", 0)
        for var in sorted(free_vars(mass) - free_vars(goal), key=lambda var: var.name):
            prop = ForAll((var,), var.sort if isinstance(var.sort, t.Alphabet) else None, prop)
        found.append(prop)
    return list(dict.fromkeys(found))


def existing_members(goal: t.Prop) -> list[t.Prop]:
    """Whoever writes `X_{n-1}` in a sequence takes it that there is one."""
    indices = [variable.index for variable in goal.find(t.RandomVariable) if isinstance(variable.index, t.Add)]
    lower = [index for index in indices if isinstance(index.terms[-1], t.Neg) and free_vars(index) <= free_vars(goal)]
    return [relation(index, ">=", 1) for index in lower if goal.has(t.Block)]


def with_one_model(claim: Claim) -> Claim | None:
    r"""The reading in which `p(z)` and `p(x | z; \mu)` belong to `p(x, z; \phi, \mu)`, and show what they depend on."""
    goal = claim.goal
    laws = {law for prop in (goal, *claim.hypotheses) for law in prop.find(t.Law)}
    parts = {
        part: whole
        for whole in sorted(laws, key=lambda law: (len(law.parameters), repr(law)))
        for part in laws
        if part.name == whole.name and set(part.parameters) < set(whole.parameters)
    }
    wholes = set(parts.values())
    if len(wholes) != 1 or goal.has(t.Derivative, t.Extremum):
        return None
    (whole,) = wholes
    if free_vars(whole) - free_vars(goal) or sum(law.name == whole.name for law in laws) > len(parts) + 1:
        return None
    for side in goal.children if isinstance(goal, Relation) else (goal,):
        masses = side.find(t.Mass)
        if any(mass.law in parts and replace(mass, law=whole) in masses for mass in masses):
            return None  # the two are compared, as the truth is with a model

    def merged(tree: Node) -> Node:
        return whole if tree in parts else tree.map(merged)

    return Claim(goal.map(merged), tuple(prop.map(merged) for prop in claim.hypotheses))
