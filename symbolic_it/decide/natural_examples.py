"""A counterexample convinces only if its numbers are what their letters suggest, though no hypothesis says so."""

from __future__ import annotations

from contextlib import suppress

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Claim, Or, relation
from symbolic_it.decide.attempts import Attempt, Disproved
from symbolic_it.decide.usual_hypotheses import as_probabilities
from symbolic_it.refute.search import Effort

_COUNTS = ("n", "N")
_SCALES = (r"\sigma", r"\lambda")
_WORK = 3000


def natural_example(claim: Claim, disproved: Disproved, budget: Budget) -> Disproved:
    """One in which a probability lies in [0, 1], a count is whole and a scale is positive; else the one given."""
    wishes, found = _wishes(claim.goal), disproved.refutation
    with suppress(OutOfWork):
        budget = budget.part(_WORK)
        if found is not None and any(found.says(wish, budget) is False for wish in wishes):
            narrowed = Attempt(Claim(claim.goal, (*claim.hypotheses, *wishes)), budget)
            return narrowed.refute(Effort.GLANCE) or narrowed.refute(Effort.QUICK) or disproved
    return disproved


def _wishes(goal: t.Prop) -> list[t.Prop]:
    wishes = list(as_probabilities(goal))
    for letter in goal.find(t.Var):
        if letter.sort is t.Sort.REAL and letter in free_vars(goal):
            if letter.name in _COUNTS:
                wishes.append(Or(tuple(relation(letter, "=", count) for count in range(1, 6))))
            elif letter.name in _SCALES:
                wishes.append(relation(letter, ">", 0))
    return wishes
