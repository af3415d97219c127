"""Whether a step stays among the values that its symbols were given for."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from symbolic_it.meaning.declarations import Premise
from symbolic_it.meaning.formula.abbreviations import Abbreviation
from symbolic_it.syntax.formula.tree import Group, Run, Scripted, Syntax, head_name, items_of, parts_of, spelling

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}


def number_in(tree: Syntax) -> float | None:
    try:
        return float(Fraction("".join(map(spelling, items_of(tree)))))
    except (ValueError, ZeroDivisionError, OverflowError):
        return None


def is_used_outside(definition: Premise, trees: Sequence[Syntax]) -> bool:
    """As `f(x) = x` for `x > 0` is by `f(-1)`."""
    name = definition.defines
    if name is None or len(name.parameters) != 1 or not definition.domain:
        return False
    for value in (value for tree in trees for value in _arguments(name, tree)):
        for bound in definition.domain:
            sides = [number_in(value if m.tree == name.parameters[0] else m.tree) for m in bound.members]
            for sign, (left, right) in zip(bound.signs, pairwise(sides), strict=True):
                if left is not None and right is not None and not _COMPARISONS[sign.name](left, right):
                    return True
    return False


def _arguments(name: Abbreviation, tree: Syntax) -> Iterator[Syntax]:
    if name.indices:
        yield from (found.sub for found in tree.find(Scripted) if head_name(found) == name.stem and found.sub)
    for run in tree.find(Run) if name.arguments else ():
        for head, after in pairwise(run.items):
            if head_name(head) == name.stem and isinstance(group := parts_of(after).base, Group):
                yield group.body
