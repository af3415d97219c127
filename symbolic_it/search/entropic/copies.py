"""Which uses of the copy lemma to try on a claim that Shannon's inequalities do not imply."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from symbolic_it.core.budget import Budget
from symbolic_it.kernel.entropic import System
from symbolic_it.kernel.entropic_space import Vector, add_information
from symbolic_it.search.entropic.problem import Merging, plus
from symbolic_it.search.entropic.solving import Premise, combine, linked

Copies = tuple[tuple[int, int], ...]
MAX_VARIABLES = 6


def copies_to_try(system: System, target: Vector, premises: Sequence[Premise], budget: Budget) -> Iterator[Copies]:
    """One copy of one variable, then one of two, then two in a row.

    The copy lemma cuts off only polymatroids that no linear code has. So nothing is tried unless Ingleton's
    inequality would prove the claim, and the instance that it would take says which pair to hold fixed first.
    """
    classes = Merging([target, *(premise.vector for premise in linked(target, premises))]).classes
    if not 4 <= len(classes) <= MAX_VARIABLES or sum(classes) & system.space.continuous:
        return
    pairs = list(combinations(classes, 2))
    quads = [(a, b, c, d) for a, b in pairs for c, d in pairs if not (a | b) & (c | d)]
    assumed = [Premise(_ingleton(*quad), {-1 - k: 1}) for k, quad in enumerate(quads)]
    if (weights := combine(system, target, [*premises, *assumed], budget)) is None:
        return
    telling = [a | b for k, (a, b, _, _) in enumerate(quads) if weights.get(-1 - k)]
    fixed_sets = list(dict.fromkeys([*telling, *(a | b for a, b in pairs)]))
    singles = [(copied, fixed) for fixed in fixed_sets for copied in classes if not copied & fixed]
    yield from ((single,) for single in singles)
    yield from (((a | b, fixed),) for fixed in telling for a, b in pairs if not (a | b) & fixed)
    if len(classes) == 4:
        for first in singles:
            copy = ((1 << first[0].bit_count()) - 1) << len(system.space.variables)
            for fixed in (sum(group) for size in (2, 3) for group in combinations([*classes, copy], size)):
                yield from ((first, (copied, fixed)) for copied in (copy, *classes) if not copied & fixed)


def _ingleton(a: int, b: int, c: int, d: int) -> Vector:
    vector: Vector = {}
    for weight, information in (1, (a, b, c)), (1, (a, b, d)), (1, (c, d, 0)), (-1, (a, b, 0)):
        add_information(vector, weight, *information)
    return plus({}, 1, vector)
