"""Claims that give entropies as numbers, such as `H(X) = 2`. A further fair bit stands for the number 1."""

from __future__ import annotations

from symbolic_it.core import terms as t
from symbolic_it.core.claims import Relation, relation
from symbolic_it.core.node import Node
from symbolic_it.refute.entropic.linear import NotLinear

UNIT = t.RandomVariable(r"\text{unit}", t.Alphabet(r"\text{unit}"))


def without_constants(props: list[t.Prop]) -> list[t.Prop]:
    """The goal and the hypotheses, with each number times the entropy of `UNIT`. That must be one bit."""
    measures = [found for prop in props for kind in (t.Entropy, t.Information) for found in prop.find(kind)]
    bases = {getattr(measure, "base", None) for measure in measures}
    if not measures or len(bases) > 1 or not bases <= {t.BASE, t.TWO}:
        return props
    bit = t.Entropy((UNIT,), law=measures[0].find(t.Law)[0], base=t.TWO if t.TWO in bases else t.BASE)

    def scaled(tree: Node) -> Node:
        if isinstance(tree, t.Term) and tree.kinds <= {t.Num, t.Neg, t.Div, t.Mul} and tree != t.ZERO:
            return t.Mul((tree, bit))
        return tree.map(scaled) if isinstance(tree, Relation | t.Add | t.Neg) else tree

    changed = [prop.map(scaled) if isinstance(prop, Relation) else prop for prop in props]
    if changed[1:] == props[1:]:  # a number in the goal alone is better met by a large alphabet
        return props
    if any(alphabet.continuous for prop in props for alphabet in prop.find(t.Alphabet)):
        raise NotLinear
    return [*changed, relation(bit, ">", 0)]
