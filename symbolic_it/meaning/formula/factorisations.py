"""A factorisation of a law, as the independences that it amounts to."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Independent, Relation
from symbolic_it.core.terms import Event, Mass, Mul, Prop, RandomVariable, Var


def independences(prop: Prop, generic: Sequence[Var]) -> list[Prop] | None:
    """For `p(x, y, z) = p(x) p(y | x) p(z | y)` and `p(y | x) = p(y)`, where they hold for all the `generic` values."""
    if not isinstance(prop, Relation) or prop.op != "=" or not isinstance(whole := prop.lhs, Mass):
        return None
    written = prop.rhs.factors if isinstance(prop.rhs, Mul) else (prop.rhs,)
    factors = [factor for factor in written if isinstance(factor, Mass) and factor.law == whole.law]
    values = [value for _, value in (*whole.at, *whole.given)]
    if len(factors) < len(written) or len(set(values)) < len(values) or not set(values) <= set(generic):
        return None
    if not free_vars(whole.law).isdisjoint(generic):
        return None
    earlier, out = whole.given, []
    while factors:
        factor = next((found for found in factors if set(found.given) <= set(earlier)), None)
        if factor is None or not set(factor.at) <= set(whole.at) - set(earlier):
            return None
        if others := tuple(pair for pair in earlier if pair not in factor.given):
            out.append(Independent((_variables(factor.at), _variables(others)), _variables(factor.given), whole.law))
        factors.remove(factor)
        earlier += factor.at
    return [*out] if len(earlier) == len(values) else None


def _variables(event: Event) -> tuple[RandomVariable, ...]:
    return tuple(variable for variable, _ in event)
