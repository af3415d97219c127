"""Numbers for probabilities, which are the data of a worked example until the earlier ones fix the next."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.core.claims import Claim
from symbolic_it.core.errors import LimitError
from symbolic_it.meaning import shapes
from symbolic_it.meaning.declarations import Premise
from symbolic_it.meaning.finite.tabulation import tabulated
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.elaboration import elaborate
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import Sym


def is_datum(link: Chain) -> bool:
    """`P(A) = 0.02`, with no calculation on its right side."""
    left, right = link.members[0].tree, link.members[-1].tree
    is_number = {sign.name for sign in right.find(Sym)} <= {"/", r"\%"}
    return [sign.name for sign in link.signs] == ["="] and shapes.is_mass(left) and is_number


def is_left_free(link: Chain, earlier: Sequence[Premise]) -> bool:
    """Whether it is known that these premises do not fix the probability."""
    reading = elaborate([link], [premise.assumption for premise in earlier], Conventions(document=True))[0]
    goal, *hypotheses = (found.prop for found in (*reading.goals, *reading.premises.values()))
    if goal is None or None in hypotheses:
        return False
    try:
        table = tabulated(Claim(goal, (*reading.definitions.values(), *filter(None, hypotheses))))
    except LimitError:
        return False
    return table is not None and table.is_whole and not table.is_determined
