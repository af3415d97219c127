"""Which parts of a goal to unfold: entropies beside masses, and a product beside one that is shorter."""

from __future__ import annotations

from symbolic_it.core import terms as t
from symbolic_it.core.claims import Relation
from symbolic_it.kernel.entropic_indices import position


def parts_to_unfold(goal: Relation) -> tuple[t.Term, ...]:
    parts: list[t.Term] = []
    if goal.has(t.Mass):
        parts += [entropy for entropy in goal.find(t.Entropy) if _is_of_members(entropy) or _is_of_a_test(entropy)]
    ends = {product: product.domain.high for product in goal.find(t.Product) if isinstance(product.domain, t.Range)}
    places = {position(high) for high in ends.values()} - {None}
    return (*parts, *(product for product, high in ends.items() if position(high - 1) in places))


def _is_of_members(entropy: t.Entropy) -> bool:
    return entropy.has(t.Block) or any(variable.index is not None for variable in entropy.find(t.RandomVariable))


def _is_of_a_test(entropy: t.Entropy) -> bool:
    return not entropy.given and [type(getattr(variable, "body", None)) for variable in entropy.of] == [t.Indicator]
