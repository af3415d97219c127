"""Hypotheses as a lecturer words them: `0 < t < 1`, `a, b > 0`, and one "for all" for several formulas."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.node import Node
from symbolic_it.handouts import model as m
from symbolic_it.handouts.wording import math
from symbolic_it.render.latex import SIGNS

_FOR_ALL = " for all\xa0"
_ORDERS = ("<", "<=", ">", ">=")


def clauses(props: Sequence[t.Prop], tex: Callable[[Node], str]) -> list[m.Inlines]:
    found: list[m.Inlines] = []
    laws = {prop.law for prop in props if isinstance(prop, c.HasLaw)}
    for letters, group in groupby(map(_unquantified, props), lambda pair: pair[0]):
        shown: list[m.Inlines] = []
        for part in _merged([body for _, body in group], tex):
            if isinstance(part, c.HasLaw) and (len(laws) > 1 or part.law.name not in "pP"):
                plain = c.HasLaw(part.variable, part.family, part.parameters)
                shown.append((math(tex(plain)), " under\xa0", math(tex(part.law))))
            else:
                shown.append((math(part if isinstance(part, str) else tex(part)),))
        found += [(*m.joined(shown), _FOR_ALL, math(", ".join(sorted(map(tex, letters)))))] if letters else shown
    return found


def in_one_sentence(stated: list[m.Inlines]) -> m.Inlines:
    """A comma marks where a "for all" ends."""
    return m.joined(stated, last=", and " if any(_FOR_ALL in clause for clause in stated[:-1]) else " and ")


def _unquantified(prop: t.Prop) -> tuple[tuple[t.Var, ...], t.Prop]:
    if isinstance(prop, c.ForAll) and isinstance(prop.domain, t.Alphabet | None):
        letters, body = _unquantified(prop.body)
        return (*prop.vars, *letters), body
    if isinstance(prop, c.Definition) and isinstance(prop.body, t.Num):
        return (), c.Relation(prop.head, "=", prop.body)
    return (), prop


def _rising(relation: c.Relation) -> c.Relation:
    return relation if "<" in relation.op else c.Relation(relation.rhs, c.MIRRORED[relation.op], relation.lhs)


def _merged(props: list[t.Prop], tex: Callable[[Node], str]) -> list[t.Prop | str]:
    merged: list[t.Prop | str] = []
    for is_order, run in groupby(props, lambda prop: isinstance(prop, c.Relation) and prop.op in _ORDERS):
        members = list(run)
        merged += _orders([prop for prop in members if isinstance(prop, c.Relation)], tex) if is_order else members
    return merged


def _orders(relations: list[c.Relation], tex: Callable[[Node], str]) -> list[str]:
    ladders: list[list[c.Relation]] = []
    for relation in relations:
        low = _rising(relation).lhs
        if ladders and _rising(ladders[-1][-1]).rhs == low and not isinstance(low, t.Num):
            ladders[-1].append(relation)
        else:
            ladders.append([relation])
    shown = []
    for bound, group in groupby(ladders, _bound_on_letter):
        if bound:
            shown.append(f"{', '.join(tex(ladder[0].lhs) for ladder in group)} {SIGNS[bound[0]]} {tex(bound[1])}")
        else:
            shown += [_ladder(ladder, tex) for ladder in group]
    return shown


def _bound_on_letter(ladder: list[c.Relation]) -> tuple[c.Op, t.Term] | None:
    first = ladder[0]
    simple = len(ladder) == 1 and isinstance(first.lhs, t.Var | t.Apply) and isinstance(first.rhs, t.Num)
    return (first.op, first.rhs) if simple else None


def _ladder(ladder: list[c.Relation], tex: Callable[[Node], str]) -> str:
    first, *rest = map(_rising, ladder) if ladder[1:] else ladder
    return " ".join([tex(first), *(f"{SIGNS[rung.op]} {tex(rung.rhs)}" for rung in rest)])
