"""What it means that a function is convex: it lies above a line through each point of its graph."""

from __future__ import annotations

from symbolic_it.core.binding import free_vars, fresh
from symbolic_it.core.claims import And, Convex, ForAll, Implies, Relation, relation
from symbolic_it.core.terms import Apply, Prop, Term, Var, is_infinite


def inside(prop: Convex, point: Term) -> list[Relation]:
    low, high = prop.domain.low, prop.domain.high
    above = [] if is_infinite(low) else [relation(point, ">=" if prop.brackets[0] == "[" else ">", low)]
    return above + ([] if is_infinite(high) else [relation(point, "<=" if prop.brackets[1] == "]" else "<", high)])


def supporting_lines(prop: Convex) -> list[Prop]:
    """`f(u) >= f(v) + s(v) (u - v)`, and then its strict form. Nothing for a function that has a formula.

    The slope `s` bears the kernel's name for `f'`, which it is wherever `f` has a derivative. At a corner it is any
    slope that fits, and no rule takes an arbitrary function to be smooth.
    """
    if not isinstance(prop.body, Apply) or prop.body.args != prop.vars:
        return []
    name, u, v = prop.body.name, *(fresh(Var(letter), free_vars(prop)) for letter in "uv")
    sides = (Apply(name, (u,)), Apply(name, (v,)) + Apply(f"\\partial_1 {name}", (v,)) * (u - v))
    above, below = sides[::-1] if prop.is_concave else sides
    within = (*inside(prop, u), *inside(prop, v))
    lines = [(within, relation(above, ">=", below)), ((*within, relation(u, "!=", v)), relation(above, ">", below))]
    return [
        ForAll((u,), None, ForAll((v,), None, Implies(And(premises), line) if premises else line))
        for premises, line in lines[: 1 + prop.is_strict]
    ]
