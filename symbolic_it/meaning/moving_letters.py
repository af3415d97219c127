"""The rules of calculus hold whatever the letters stand for, as the chain rule `d g(z) = g'(z) dz` does.

So a step is true if it holds where each defined letter, and each function and law that seems constant, is an arbitrary
function of the letters that are varied.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from symbolic_it.meaning.declarations import Premise
from symbolic_it.meaning.formula.abbreviations import bound_letters
from symbolic_it.meaning.formula.matrices.survey import shows_matrices
from symbolic_it.meaning.formula.names import unbold
from symbolic_it.meaning.simpler_claims import is_varied, varied_in
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Group,
    Related,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    letters_in,
    parts_of,
)

# Under these a defined letter may move with something else than the varied ones.
_OTHER_BINDERS = {*v.INTEGRALS, *v.EXTREMA, r"\lim", r"\at", "E", "Var", "Cov", "H", "I", "D", "KL"}


def moving_letters(premises: Sequence[Premise], trees: Sequence[Syntax]) -> frozenset[str]:
    """None if the definitions say more than that their letters move."""
    varied = {letter for tree in trees for letter in varied_in(tree)}
    names = [premise.defines for premise in premises if premise.defines is not None]
    hidden = {letter for name in names for letter in name.mentions}
    signs = {v.measure_letter(found.name) for tree in trees for found in tree.find(Sym)}
    captures = not hidden.isdisjoint(letter for tree in trees for letter in bound_letters(tree))
    scripted = (found for tree in trees for found in tree.find(Scripted) if isinstance(found.base, Group))
    captures |= any(found.sub is not None and found.sub.has(Related) for found in scripted)  # `(y)_{u=0}`
    if not varied or captures or signs & _OTHER_BINDERS or any(shows_matrices(name.body) for name in names):
        return frozenset()
    constants = {"e", r"\pi"} - {name.stem for name in names}
    moving = {name.stem for name in names if name.arguments is None or name.mentions - constants}
    if any(name.stem in varied and not is_varied(name, trees) for name in names):  # `h_2` cannot move without `h_1`
        return frozenset()
    if len(varied) > 1 and varied & moving:
        return frozenset()
    shown = set(map(unbold, moving | varied))
    calls = [
        (head, after)
        for tree in trees
        for run in tree.find(Run)
        for head, after in pairwise(run.items)
        if is_letter(head) and isinstance(parts_of(after).base, Group)
    ]
    still = {head_name(call[0]) for call in calls if shown.isdisjoint(map(unbold, letters_in(Run(call))))}
    return frozenset((moving | still) - varied)


def is_written_out(premise: Premise, sides: Sequence[Syntax]) -> bool:
    """Whether one side has the name that it defines where the other may have its formula."""
    name = premise.defines
    if name is None or name.parameters != name.indices or not name.mentions:
        return False
    uses = [sum(part == Sym(name.stem) for part in side.walk()) for side in sides]
    return min(uses) < max(uses) and name.mentions <= set(letters_in(sides[uses.index(min(uses))]))
