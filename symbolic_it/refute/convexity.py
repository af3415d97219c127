"""Convexity in a model, where an arbitrary function has a smooth formula."""

from __future__ import annotations

from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Convex, relation
from symbolic_it.core.terms import Apply, Derivative, Law
from symbolic_it.refute.closed_functions import pieces
from symbolic_it.refute.errors import Unsure
from symbolic_it.refute.infinities import compare
from symbolic_it.refute.scope import Scope


def is_curved(prop: Convex, scope: Scope) -> bool:
    """Only as a hypothesis: a False may also mean that the second derivative does not show it."""
    (var,), body = prop.vars, prop.body
    if not free_vars(prop) and not body.has(Apply, Law):
        return True  # it is a remark on a known function, and rules out no model
    low, high = scope.value(prop.domain.low), scope.value(prop.domain.high)
    if not isinstance(body, Apply) or body.args != prop.vars or compare(low, high) >= 0:
        raise Unsure
    bend = Derivative(Derivative(-body if prop.is_concave else body, var), var)
    holds = scope.function(var, relation(bend, ">" if prop.is_strict else ">=", 0))
    return all(truth for _, truth in pieces(holds, low, high, scope.model.budget))
