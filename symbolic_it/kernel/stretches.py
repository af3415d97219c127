"""Masses of the members of a sequence: `x_{1:t-1}, x_t` as one stretch, and what a `Process` makes of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from symbolic_it.core import terms as t
from symbolic_it.core.claims import ForAll, relation
from symbolic_it.core.sequences import Member, Process, Span, Splice, ends_of, member, taking
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.entropic_indices import at_most
from symbolic_it.kernel.errors import require

MAX_LISTED = 16  # members of a stretch of a known length that are written out
Pair = tuple[t.RandomVariable, t.Term]


class Stretch(NamedTuple):
    """The event that the members from `low` to `high` have the values of `sequence`."""

    variable: t.RandomVariable
    sequence: t.Term
    low: t.Term
    high: t.Term

    def at(self, index: t.Term) -> Pair:
        return taking(self.variable, self.sequence, index)


def stretch_of(pair: Pair) -> Stretch | None:
    match pair:
        case t.RandomVariable(index=Span(low, high) as span) as variable, Member(_, (sequence, same)) if span == same:
            return Stretch(replace(variable, index=None), sequence, low, high)
    return None


def lies_within(joint: t.Mass, marginal: t.Mass) -> bool:
    """Whether, by their form, the event of one mass implies that of the other."""
    return joint.law == marginal.law and all(any(_implies(mine, pair) for mine in joint.at) for pair in marginal.at)


def _implies(larger: Pair, smaller: Pair) -> bool:
    variable = smaller[0]
    if variable.index is None or (whole := stretch_of(larger)) is None or whole.at(variable.index) != smaller:
        return larger == smaller
    low, high = ends_of(variable.index)
    return at_most(whole.low, low, ()) and at_most(high, whole.high, ())


def in_order(context: Context, *indices: t.Term) -> bool:
    return all(context.holds(relation(low, "<=", high)) for low, high in pairwise(indices))


def normal_index(context: Context, index: t.Term) -> t.Term:
    return (
        Span(*(context.normal(end).term for end in ends_of(index)))
        if isinstance(index, Span)
        else context.normal(index).term
    )


def normal_member(context: Context, term: Member) -> Member:
    sequence, index = context.normal(term.args[0]).term, normal_index(context, term.args[1])
    low, high = ends_of(index)
    require(all(context.is_finite(context.normal(end)) for end in (low, high)), "an index may be infinite")
    while isinstance(sequence, Splice) and (span := sequence.domain.span):
        if not (in_order(context, high + 1, span.low) or in_order(context, span.high + 1, low)):
            break
        sequence = sequence.outside
    return member(sequence, index)


def _normal_pair(context: Context, pair: Pair) -> Pair:
    variable, value = pair
    index = None if variable.index is None else normal_index(context, variable.index)
    return replace(variable, index=index), context.normal(value).term


def _joined(context: Context, event: t.Event) -> list[Pair]:
    """Without the stretches that are empty, and with each of the others grown by its neighbours."""
    pairs = [_normal_pair(context, pair) for pair in event]
    pairs = [pair for pair in pairs if not ((s := stretch_of(pair)) and in_order(context, s.high + 1, s.low))]
    for first, second in permutations(pairs, 2):
        stretch, index = stretch_of(first), second[0].index
        if stretch and index is not None and _normal_pair(context, stretch.at(index)) == second:
            for (a, b), (c, d) in permutations([(stretch.low, stretch.high), ends_of(index)]):
                whole = all(context.is_integer(context.normal(end)) for end in (a, b, c, d))
                if whole and not context.normal(b + 1 - c) and in_order(context, a, c, d + 1):
                    return _joined(context, (stretch.at(Span(a, d)), *(p for p in pairs if p not in (first, second))))
    return pairs


def canonical_event(context: Context, event: t.Event) -> t.Event:
    """A block that a sum runs over is one variable, and a short stretch is its members."""
    if not any(isinstance(variable.index, Span) for variable, _ in event):
        return event
    out: list[Pair] = []
    for pair in _joined(context, event):
        match s := stretch_of(pair):
            case Stretch(variable, Splice(inside, outside, domain), low, high) if (
                (span := domain.span)
                and domain.members == variable.alphabet
                and in_order(context, low, span.low, span.high + 1, high + 1)
            ):
                rest = (
                    taking(variable, outside, ends) for ends in (Span(low, span.low - 1), Span(span.high + 1, high))
                )
                out += [(t.RandomVariable(variable.name, domain), inside), *canonical_event(context, tuple(rest))]
            case Stretch(low=low, high=high) if s and (length := context.normal(high - low).constant) in range(
                MAX_LISTED
            ):
                out += [s.at(low + k) for k in range(int(length or 0) + 1)]
            case _:
                out.append(pair)
    return tuple(out)


def has_property(context: Context, law: t.Law, variables: Sequence[t.RandomVariable], *kinds: str) -> bool:
    """Whether one hypothesis gives one of these properties to members that include all the `variables`."""

    def covers(process: Process, variable: t.RandomVariable) -> bool:
        if variable.index is None or replace(variable, index=None) != process.variable:
            return False
        (low, high), span = ends_of(variable.index), process.span
        if not all(context.is_integer(context.normal(end)) for end in (low, high)):
            return False
        return span is None or (
            in_order(context, span.low, low) and (span.high == t.INFINITY or in_order(context, high, span.high))
        )

    return any(
        isinstance(prop, Process)
        and prop.kind in kinds
        and prop.holds_under(law.name, len(law.parameters))
        and all(covers(prop, variable) for variable in variables)
        for prop in context.props
    )


def factorised(context: Context, mass: t.Mass, *, in_log: bool) -> t.Term | None:
    """What the hypotheses about a sequence make of a mass. The weight of a sum over a block stays whole."""
    if not mass.at or any(variable.index is None for variable, _ in mass.at + mass.given):
        return None
    at, given = _joined(context, mass.at), _joined(context, mass.given)
    variables = [variable for variable, _ in at + given]
    stretches = [stretch_of(pair) for pair in at + given if isinstance(pair[0].index, Span)]
    if not at or not all(s and (in_log or not isinstance(s.sequence, Splice)) for s in stretches):
        return None
    if len(variables) == 1 and not stretches:
        is_alike = has_property(context, mass.law, variables, "identical", "stationary")
        return t.Mass(mass.law, ((replace(variables[0], index=None), at[0][1]),)) if is_alike else None
    context = context.avoiding(mass)
    if has_property(context, mass.law, variables, "independent") and _are_disjoint(context, at + given):
        return _where_possible(mass, t.Mul(tuple(_independent(context, mass.law, pair) for pair in at)))
    if not has_property(context, mass.law, variables, "markov"):
        return None
    if given:
        return _forgetting(context, mass, at, given)
    return _markov(context, mass.law, at) if stretches or len(at) > 2 else None


def _ends(pair: Pair) -> tuple[t.Term, t.Term]:
    return ends_of(pair[0].index or t.ZERO)


def _end_members(pair: Pair) -> tuple[Pair, Pair]:
    return (s.at(s.low), s.at(s.high)) if (s := stretch_of(pair)) else (pair, pair)


def _where_possible(mass: t.Mass, value: t.Term) -> t.Term:
    return t.Indicator(relation(t.Mass(mass.law, mass.given), "!=", 0)) * value if mass.given else value


def _are_disjoint(context: Context, pairs: Sequence[Pair]) -> bool:
    return all(
        in_order(context, b + 1, c)
        or in_order(context, d + 1, a)
        or (a == b and c == d and context.holds(relation(a, "!=", c)))
        for (a, b), (c, d) in combinations(map(_ends, pairs), 2)
    )


def _independent(context: Context, law: t.Law, pair: Pair) -> t.Term:
    if (s := stretch_of(pair)) is None:
        return t.Mass(law, (pair,))
    k = context.new_var(t.Sort.INTEGER)
    each = (s.variable, s.at(k)[1]) if has_property(context, law, [pair[0]], "identical", "stationary") else s.at(k)
    return t.Product((k,), t.Range(s.low, s.high), t.Mass(law, (each,)))


def _forgetting(context: Context, mass: t.Mass, at: list[Pair], given: list[Pair]) -> t.Term | None:
    """Given its past, a Markov chain depends on the latest member only."""
    for pair in given if len(given) > 1 or stretch_of(given[0]) else ():
        low, now = _ends(pair)
        is_latest = in_order(context, low, now) and all(in_order(context, _ends(other)[1], now) for other in given)
        if is_latest and all(in_order(context, now + 1, _ends(other)[0]) for other in at):
            return _where_possible(mass, t.Mass(mass.law, tuple(at), (_end_members(pair)[1],)))
    return None


def _markov(context: Context, law: t.Law, pairs: list[Pair]) -> t.Term | None:
    """The chain is run backwards if that is known not to divide by 0."""
    pairs = sorted(pairs, key=lambda pair: sum(in_order(context, _ends(p)[1] + 1, _ends(pair)[0]) for p in pairs))
    ordered = all(in_order(context, _ends(a)[1] + 1, _ends(b)[0]) for a, b in pairwise(pairs))
    if not ordered or not all(in_order(context, *_ends(pair)) for pair in pairs):
        return None
    k = context.new_var(t.Sort.INTEGER)
    stretches = [(s, t.Range(s.low + 1, s.high)) for s in map(stretch_of, pairs) if s]
    if len(pairs) == 1:
        [(s, steps)] = stretches
        if context.holds(ForAll((k,), steps, relation(t.Mass(law, (s.at(k),)), ">", 0))):
            return t.Mass(law, (s.at(s.high),)) * t.Product((k,), steps, t.Mass(law, (s.at(k - 1),), (s.at(k),)))
    within = [t.Product((k,), steps, t.Mass(law, (s.at(k),), (s.at(k - 1),))) for s, steps in stretches]
    between = [t.Mass(law, (_end_members(b)[0],), (_end_members(a)[1],)) for a, b in pairwise(pairs)]
    return t.Mul((t.Mass(law, (_end_members(pairs[0])[0],)), *within, *between))
