"""A family's convention: rate or scale, variance or deviation."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from symbolic_it.core.memory import REMEMBERED_FORMULAS
from symbolic_it.meaning.declarations import Aspect
from symbolic_it.meaning.formula.members import NamedLaw, family_member
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Number,
    Row,
    Run,
    Scripted,
    Syntax,
    head_name,
    is_letter,
    parts_of,
)


def members_in(chain: Chain) -> list[NamedLaw]:
    return [law for member in chain.members if _has_members(member.tree) for law in _members(member.tree)]


def _members(tree: Syntax) -> list[NamedLaw]:
    found = (family_member(Run(pair), after_tilde=True) for run in tree.find(Run) for pair in pairwise(run.items))
    return [law for law in found if law is not None and law.parameters]


@lru_cache(2 * REMEMBERED_FORMULAS)  # and not the members themselves, which know where they stand
def _has_members(tree: Syntax) -> bool:
    return bool(_members(tree))


def may_be_scales(chain: Chain) -> list[str]:
    """The letters that stand where we read a rate, though many books write a scale or a mean with them."""
    lasts = (law.parameters[-1] for law in members_in(chain) if law.family in ("exponential", "gamma"))
    return [head_name(last) for last in lasts if is_letter(last) and head_name(last) in (r"\beta", r"\theta", r"\mu")]


def in_our_convention(chain: Chain, scopes: Scopes, position: int) -> Chain:
    """With a rate for each scale and a variance for each deviation, where the words say that it is one."""
    changes: dict[Syntax, Syntax] = {}
    for law in members_in(chain):
        last, (_, group) = law.parameters[-1], law.tree.children
        if not is_letter(last) or parts_of(last).sup is not None or not isinstance(group, Group):
            continue
        if law.family in ("exponential", "gamma") and scopes.binding(Aspect.SCALE, head_name(last), position):
            changes[law.tree] = _with_last(group, Command(r"\frac", (Number("1"), last), last.at))
        elif law.family == "normal" and any(
            scopes.binding(Aspect.DEVIATION, s, position) for s in (head_name(last), "")
        ):
            changes[law.tree] = _with_last(
                group, Scripted(parts_of(last).base, parts_of(last).sub, Number("2"), at=last.at)
            )

    if not changes:
        return chain
    return replace(chain, members=tuple(replace(m, tree=_changed(m.tree, changes)) for m in chain.members))


def _changed(tree: Syntax, changes: dict[Syntax, Syntax]) -> Syntax:
    """`changes` go from a family's name with its bracket to the new bracket."""
    tree = tree.map(lambda child: _changed(child, changes))
    if not isinstance(tree, Run) or not tree.items:
        return tree
    return replace(tree, items=(tree.items[0], *(changes.get(Run(pair), pair[1]) for pair in pairwise(tree.items))))


def _with_last(group: Group, last: Syntax) -> Group:
    body = group.body
    return replace(group, body=replace(body, entries=(*body.entries[:-1], last)) if isinstance(body, Row) else last)
