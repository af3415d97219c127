"""What the written form of a chain shows: that it defines a name, lists entries, or names an event or a case."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from symbolic_it.core.claims import Relation
from symbolic_it.core.results import Result, Verdict
from symbolic_it.core.terms import Prop
from symbolic_it.meaning.formula.abbreviations import INDEX_LETTERS, Abbreviation, abbreviation
from symbolic_it.meaning.formula.laws import law_key
from symbolic_it.meaning.formula.members import family_member
from symbolic_it.meaning.formula.scope import core, is_capital, is_unknown, unbold
from symbolic_it.meaning.formula.variables import USUAL_VARIABLES
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import (
    DOTS,
    EMPTY,
    Number,
    Row,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    items_of,
    parts_of,
    spelling,
    split,
    unbraced,
)

EQUALS = ("=", ":=", "=:")


def link_of(chain: Chain, step: int) -> Chain:
    return replace(chain, members=chain.members[step : step + 2], signs=chain.signs[step : step + 1])


def is_event(chain: Chain) -> bool:
    """`X = x` and `Y = 1` name an event. They say nothing of the variable."""
    if len(chain.signs) != 1 or chain.signs[0].name != "=":
        return False
    left, right = (member.tree for member in chain.members)
    if isinstance(left, Sym) and isinstance(right, Sym) and left == right and left.upright != right.upright:
        return True  # an upright letter is the variable whose value the italic one is
    is_value = isinstance(right, Number) or (is_letter(right) and not is_capital(head_name(right)))
    return is_letter(left) and core(head_name(left)) in USUAL_VARIABLES and is_value


def is_case(chain: Chain) -> bool:
    """`i = j` on its own is one of two cases."""
    trees = [member.tree for member in chain.members]
    return len(set(trees)) == len(trees) == 2 and all(isinstance(t, Sym) and t.name in INDEX_LETTERS for t in trees)


def gives_a_chance(chain: Chain, goal: Prop) -> bool:
    """`P(i > j) = ...`, where the event is not modelled."""
    items = items_of(chain.members[0].tree)
    is_chance = len(items) == 2 and law_key(head_name(items[0])) in ("p", "q")
    return is_chance and isinstance(goal, Relation) and goal.op == "=" and is_unknown(goal.lhs)


def is_list(tree: Syntax) -> bool:
    r"""`1 \ldots n`, or a vector or a set written out."""
    items = items_of(tree)
    inside = unbraced(tree, "(", "[", r"\{")
    return (len(items) == 3 and items[1] == DOTS) or isinstance(inside, Row) or inside == EMPTY != tree


def names_entries(left: Syntax, right: Syntax) -> bool:
    r"""`\vec{p} = (p_1, \ldots, p_n)`, which the notation takes for granted."""
    letter = core(head_name(left))
    entries = [entry for entry in split(unbraced(right, "(", "["), ",") if entry != DOTS]
    heads = [items_of(entry)[0] for entry in entries if items_of(entry)]
    return (
        letter.islower() and len(heads) > 1 and all(isinstance(h, Scripted) and head_name(h) == letter for h in heads)
    )


def defined_by(chain: Chain, step: int) -> Abbreviation | None:
    """The name that a step could define: its left side, or its right side if the chain ends there."""
    left, right = (member.tree for member in chain.members[step : step + 2])
    sign = chain.signs[step].name
    if sign not in EQUALS or family_member(right) is not None or is_event(chain):
        return None
    if is_list(right) or (
        is_letter(left) and is_letter(right) and {law_key(head_name(left)), law_key(head_name(right))} == {"p", "q"}
    ):
        return None
    body = right if chain.members[step + 1].error is None else Sym("?")
    found = None if sign == "=:" else abbreviation(left, body)
    if found is None and step == len(chain.signs) - 1 and chain.members[step].error is None:
        found = abbreviation(right, left)
        # `a + b = c` may be a claim about `c`; a capital, a word or a function at the end of a chain is its name.
        if (
            found is not None
            and sign == "="
            and found.arguments is None
            and len(chain.signs) == 1
            and found.stem.islower()
        ):
            return None
    return found


def restates_a_measure(chain: Chain) -> bool:
    r"""`H(X) = \sum ...`, which says nothing of the variable, even where the sum cannot be read."""
    heads = [v.measure_letter(head_name(item)) for item in items_of(chain.members[0].tree)]
    is_measure = len(heads) == 2 and heads[0] in ("H", "h", "I", "D", "KL")
    return is_measure and any(sign in chain.members[1].text for sign in (r"\sum", r"\int"))


def deviations_in(chain: Chain) -> list[str]:
    r"""The `\sigma` of each `\mathcal{N}(\mu, \sigma^2)`, which people take to be positive."""
    runs = [run.items for member in chain.members for run in member.tree.find(Run)]
    laws = [family_member(Run(pair), after_tilde=True) for items in runs for pair in pairwise(items)]
    variances = [parts_of(law.parameters[-1]) for law in laws if law is not None and law.family == "normal"]
    return [spelling(replace(part, sup=None)) for part in variances if is_letter(part) and part.sup == Number("2")]


def unsettled_by(chain: Chain, results: Sequence[Result | None]) -> str | None:
    r"""The letter, if any, of which a chain says something that later steps will not be told.

    That is so for a map, a whole vector whose entries they use, and an equation for an entry that is not taken up.
    """
    if chain.label is not None and is_letter(chain.label.tree) and chain.signs[0].name == r"\to":
        return head_name(chain.label.tree) if parts_of(chain.label.tree).sub is not None else None
    left, first = chain.members[0].tree, results[0]
    if not is_letter(left) or parts_of(left).sup is not None or chain.signs[0].name not in EQUALS or first is None:
        return None
    name = head_name(left)
    if unbold(name) != name and parts_of(left).sub is None:
        return None if first.verdict is Verdict.PROVED or is_list(chain.members[1].tree) else unbold(name)
    return unbold(name) if first.verdict in (Verdict.OPEN, Verdict.UNREAD) and parts_of(left).sub is not None else None
