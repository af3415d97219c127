r"""Convexity, which the words of a hypothesis are lowered to as `f(\varsigma) \in \mathrm{convex}[a, b)`."""

from __future__ import annotations

from typing import Any, cast

from symbolic_it.core.claims import Convex
from symbolic_it.core.terms import REAL_LINE, Apply, Interval, Prop, Var
from symbolic_it.meaning.formula.scope import Scope, Unmodelled
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import Group, Syntax, head_name, items_of, split

ARGUMENT = r"\varsigma"
CURVATURES = {
    rf"\mathrm{{{strictly}{shape}}}": (shape == "concave", bool(strictly))
    for shape in ("convex", "concave")
    for strictly in ("", "strictly")
}


def is_curvature(chain: Chain) -> bool:
    return any(head_name(item) in CURVATURES for item in items_of(chain.members[-1].tree)[:1])


def curvature(scope: Scope, call: Syntax, within: Syntax) -> Prop | None:
    """None if `within` is any other set."""
    name, *ends = items_of(within)
    if head_name(name) not in CURVATURES:
        return None
    var, domain, brackets = Var(ARGUMENT), REAL_LINE, "()"
    body = scope.binding({ARGUMENT: var}, "value").term(call)
    if not isinstance(body, Apply) or body.args != (var,):
        raise Unmodelled("convexity is modelled only for a function of one number", call.at)
    if ends:
        group = ends[0]
        if len(ends) > 1 or not isinstance(group, Group) or len(limits := split(group.body, ",")) != 2:
            raise Unmodelled("this interval is not understood", within.at)
        domain = Interval(*map(scope.term, limits))
        brackets = {"(": "()", "[": "[]"}.get(group.bracket, group.bracket)
    return Convex((var,), domain, body, cast(Any, brackets), *CURVATURES[head_name(name)])
