"""Sums over ranges: numbering them alike, and cutting one where another ends."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Op, relation
from symbolic_it.kernel.algebra import multiply
from symbolic_it.kernel.certificates import Cut, Have, Proof, Reason, Renumbered, by, scaled
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import Atom, Kind, Poly, atom
from symbolic_it.kernel.rules import conclusion
from symbolic_it.search.goals import Goal, linear_parts

MAX_CHANGES = 6


def by_ranges(goal: Goal, op: Op = ">=") -> Iterator[Proof]:
    context, gap, reasons = goal.context, goal.gap, list[Reason]()
    if found := _written_cut(goal):
        reasons, gap = [found[0]], found[1]
    while len(reasons) < MAX_CHANGES and (found := _change(context, gap)):
        reason, gap = found
        reasons.append(reason)
    rest = relation(gap.term, ">" if goal.strict else op, 0)
    if reasons and goal.depth and (proof := goal.solver.prove(context, rest, goal.depth - 1)):
        yield by(*reasons, Have(rest, proof))


def _written_cut(goal: Goal) -> tuple[Reason, Poly] | None:
    """For a sum beside a part of itself, as the normal form may have summed the whole."""
    parts = linear_parts(t.ONE, goal.source.lhs - goal.source.rhs) if goal.source else ()
    sums = [(factor, total) for factor, total in parts if isinstance(total, t.Sum)]
    for (factor, total), (_, other) in permutations(sums, 2):
        for equation in _cuts_at(goal.context, total, other) if total.body == other.body else ():
            with suppress(Rejected):
                reason = scaled(factor, equation)
                return reason, goal.gap - conclusion(goal.context, reason)[0]
    return None


def _change(context: Context, gap: Poly) -> tuple[Reason, Poly] | None:
    """An equation that rids the gap of one of its sums, and what is left."""
    sums = {
        base: base.term
        for base in gap.atoms
        if base.kind is Kind.SUM and isinstance(base.term, t.Sum) and isinstance(base.term.domain, t.Range)
    }
    for base, equation in (*_renumberings(context, sums), *_cuts(context, sums)) if len(sums) > 1 else ():
        with suppress(Rejected):
            poly, powers = conclusion(context, equation)[0], gap.powers_of(base)
            if 1 in powers and base in poly.atoms:
                return scaled(powers[1].term, equation), gap - multiply(context, powers[1], poly)
    return None


def _renumberings(context: Context, sums: dict[Atom, t.Sum]) -> Iterator[tuple[Atom, Reason]]:
    """So that the first entry in the summand, such as `a_{k+1}` or `a_{n-k}`, becomes `a_k`."""
    for base, total in sums.items():
        [index] = total.vars
        places = [arg for entry in total.body.find(t.Apply) for arg in entry.args if index in free_vars(arg)]
        if places and index not in places and not total.body.has(t.Sum):
            powers = context.blank.normal(places[0]).powers_of(atom(index))
            slope, offset = powers.get(1, Poly({})).constant, powers.get(0, Poly({}))
            if slope in (1, -1):
                yield base, Renumbered(total, (offset * -slope).term, slope == -1)


def _cuts(context: Context, sums: dict[Atom, t.Sum]) -> Iterator[tuple[Atom, Reason]]:
    for (base, total), (_, other) in permutations(sums.items(), 2):
        if _entries(total) == _entries(other):
            yield from ((base, cut) for cut in _cuts_at(context, total, other))


def _cuts_at(context: Context, total: t.Sum, other: t.Sum) -> Iterator[Reason]:
    """Where the other sum starts or ends. The kernel refuses a place that is not inside."""
    if isinstance(total.domain, t.Range) and isinstance(other.domain, t.Range):
        if other.domain.low != total.domain.low:
            yield Cut(total, context.normal(other.domain.low - 1).term)
        if other.domain.high not in (total.domain.high, t.INFINITY):
            yield Cut(total, other.domain.high)


def _entries(total: t.Sum) -> set[str]:
    return {entry.name for entry in total.body.find(t.Apply)}
