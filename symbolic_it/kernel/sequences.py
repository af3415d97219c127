"""Sums and products along a sequence, and over its values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, permutations

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import Relation, relation
from symbolic_it.core.sequences import Member, Sequences, Span, Splice, ends_of, taking
from symbolic_it.kernel.algebra import dominates, power
from symbolic_it.kernel.context import Context, Index
from symbolic_it.kernel.errors import Rejected, require
from symbolic_it.kernel.polynomial import Poly, atom
from symbolic_it.kernel.signset import NONZERO
from symbolic_it.kernel.stretches import has_property, in_order

MAX_MEMBERS = 4  # in one term of an expectation, as each way in which their indices may coincide is a case
Drawn = tuple[t.RandomVariable, t.Var]


def require_summable(context: Context, domain: t.Domain) -> None:
    """A sum over sequences counts as a finite one, which it is not if a member has infinitely many values."""
    if isinstance(domain, Sequences) and not domain.continuous and domain.members in context.supports:
        support = context.supports[domain.members]
        require(support is not None and not t.is_infinite(support), "a sum over sequences may be an infinite series")


def count_of(context: Context, domain: Sequences) -> Poly:
    require_summable(context, domain)
    require(domain.span is not None and not domain.continuous, "the sequences are not known to be finitely many")
    return context.normal(t.Product((t.Var("k", t.Sort.INTEGER),), domain.span or domain, t.Size(domain.members)))


def over_members(context: Context, index: Index, summand: Poly) -> Poly | None:
    """The mean of a function of a few members needs only their joint law."""
    domain, z = index.domain, index.var
    if not isinstance(domain, Sequences):
        return None
    [(monomial, _)] = summand
    whole = (t.RandomVariable(domain.name, domain), z)
    weight = next((b for b, k in monomial if k == 1 and isinstance(b.term, t.Mass) and whole in b.term.at), None)
    if weight is None or not isinstance(weight.term, t.Mass):
        return None
    others = replace(weight.term, at=tuple(pair for pair in weight.term.at if pair != whole))
    rest = Poly({tuple(item for item in monomial if item[0] is not weight): 1})
    body, drawn = _with_outcomes(context, domain, z, rest.term)
    if z in free_vars(body) and domain.span is None and z not in free_vars(others):
        return _over_stretch(context, domain, z, others, rest.term)
    if z in free_vars(body) | free_vars(others) or len(drawn) > MAX_MEMBERS:
        return None
    variables = [variable for variable, _ in drawn]
    if all(context.holds(relation(a.index or 0, "!=", b.index or 0)) for a, b in combinations(variables, 2)):
        joint = replace(others, at=(*others.at, *drawn))
        return context.normal(t.total(tuple(var for _, var in drawn), joint * body))
    if others.at or not has_property(context, others.law, variables, "independent") or not context.is_finite(rest):
        return None
    return context.normal(_by_cases(others.law, [], drawn, body))


def _over_stretch(context: Context, domain: Sequences, z: t.Var, others: t.Mass, body: t.Term) -> Poly | None:
    """Likewise the mean of a function of one stretch."""
    bound = {z, *(var for part in body.walk() if isinstance(part, t.Binder) for var in part.vars)}
    for span in (span for span in body.find(Span) if free_vars(span).isdisjoint(bound)):
        block = replace(domain, span=t.Range(span.low, span.high))
        w = context.avoiding(others * body).new_var(block)
        weight = replace(others, at=(*others.at, (t.RandomVariable(domain.name, block), w)))
        inside = context.avoiding(w).normal(substitute(body, {z: Splice(w, z, block)}))
        if not inside.depends_on(z):
            return context.normal(t.total((w,), weight * inside.term))
    return None


def _with_outcomes(context: Context, domain: Sequences, z: t.Var, body: t.Term) -> tuple[t.Term, list[Drawn]]:
    """`body` with a new letter for each member of `z`, but for those whose index is bound within it."""
    bound = {var for part in body.walk() if isinstance(part, t.Binder) for var in part.vars}
    letters: dict[t.Term, t.Var] = {}
    drawn: list[Drawn] = []
    for found in body.find(Member):
        sequence, place = found.args
        if isinstance(place, Span) or not free_vars(place).isdisjoint({*bound, z}):
            continue
        is_own = sequence == z and domain.span is None
        if isinstance(sequence, Splice) and (sequence.inside, sequence.domain) == (z, domain) and domain.span:
            is_own = in_order(context, domain.span.low, place, domain.span.high)
        if is_own and context.is_integer(context.normal(place)):
            letters[found] = context.avoiding(t.Add((body, *letters.values()))).new_var(domain.members)
            drawn.append((t.RandomVariable(domain.name, domain.members, place), letters[found]))

    def visit(part: t.Term) -> t.Term:
        return letters.get(part) or part.map(visit)

    return visit(body), drawn


def _by_cases(law: t.Law, distinct: list[Drawn], waiting: Sequence[Drawn], body: t.Term) -> t.Term:
    """Each member that waits is one of the `distinct` ones, or is independent of them all."""
    if not waiting:
        return t.total(tuple(var for _, var in distinct), t.Mul((*(t.Mass(law, (pair,)) for pair in distinct), body)))
    (variable, var), *later = waiting
    same = [t.Indicator(relation(variable.index or 0, "=", other.index or 0)) for other, _ in distinct]
    cases = [
        is_same * _by_cases(law, distinct, later, substitute(body, {var: letter}))
        for is_same, (_, letter) in zip(same, distinct, strict=True)
    ]
    return t.Add((*cases, (1 - t.Add(tuple(same))) * _by_cases(law, [*distinct, (variable, var)], later, body)))


def unfolded(context: Context, goal: Relation, parts: Sequence[t.Term]) -> Relation:
    """Each replacement is an identity in all its letters, and so may be made under a binder."""

    def visit(term: t.Term) -> t.Term:
        match term if term in parts else None:
            case t.Product((k,), t.Range(low, high), body, None) if context.is_integer(context.normal(high)):
                shorter = t.Product((k,), t.Range(low, high - 1), body)
                return t.Cases(((shorter * substitute(body, {k: high}), relation(low, "<=", high)), (t.ONE, None)))
            case t.Entropy((t.Transformed(t.Indicator() as bit),), (), (), law, base):
                one = _chance(context.avoiding(term), bit, law)
                return -one * t.Log(one, base) - (1 - one) * t.Log(1 - one, base)
            case t.Entropy(of, given, (), law, base):
                return _as_mean(context, of + given, law, base) - _as_mean(context, given, law, base)
        return term.map(visit)

    return Relation(visit(goal.lhs), goal.op, visit(goal.rhs))


def _chance(context: Context, bit: t.Indicator, law: t.Law) -> t.Term:
    letters: dict[t.RandomVariable, t.Var] = {}
    for variable in bit.find(t.RandomVariable):
        is_plain = variable.index is None and not (bit.has(t.Law) or bit.find(t.Binder) or context.supports)
        require(is_plain and not variable.alphabet.continuous, "only a test of plain, finite variables is unfolded")
        letters[variable] = context.new_var(variable.alphabet)
        context = context.avoiding(letters[variable])

    def visit(part: t.Term) -> t.Term:
        return letters[part] if isinstance(part, t.RandomVariable) else part.map(visit)

    return t.total(tuple(letters.values()), t.Mass(law, tuple(letters.items())) * visit(bit))


def _as_mean(context: Context, variables: Sequence[t.Variable], law: t.Law, base: t.Term) -> t.Term:
    """A joint entropy is the mean of `-log p`."""
    letters: dict[t.RandomVariable, t.Var] = {}
    event = []
    context = context.avoiding(t.Entropy(tuple(variables), law=law, base=base))
    for variable in variables:
        if isinstance(variable, t.Transformed) or variable.alphabet.continuous or variable.alphabet in context.supports:
            raise Rejected("only an entropy of variables with finitely many values is unfolded")
        plain = t.RandomVariable(variable.name, variable.alphabet)
        index = Span(variable.low, variable.high) if isinstance(variable, t.Block) else variable.index
        drawn = plain if index is None else replace(plain, alphabet=Sequences(plain.alphabet.name))
        letter = letters.setdefault(drawn, context.new_var(drawn.alphabet))
        event.append((plain, letter) if index is None else taking(plain, letter, index))
        context = context.avoiding(letter)
    surprise = -t.Log(t.Mass(law, tuple(event)), base)
    return t.total(tuple(letters.values()), t.Mass(law, tuple(letters.items())) * surprise)


def shifted(context: Context, index: Index, body: Poly) -> Poly | None:
    """A sum along a sequence is numbered by its latest member, so that what telescopes cancels."""
    if not isinstance(index.domain, t.Range) or index.endless or not body.term.has(t.Mass, Member):
        return None
    places = [
        *(v.index for v in body.term.find(t.RandomVariable) if v.index),
        *(m.args[1] for m in body.term.find(Member)),
    ]
    ends = [end for place in places for end in ends_of(place) if index.var in free_vars(end)]
    offsets = [(context.blank.normal(end) - Poly.of(atom(index.var))).constant for end in ends]
    whole = [int(offset) for offset in offsets if offset is not None and offset.denominator == 1]
    if len(whole) < len(offsets) or not (shift := max(whole, default=0)):
        return None
    moved = t.Range(index.domain.low + shift, index.domain.high + shift)
    return context.normal(t.Sum((index.var,), moved, substitute(body.term, {index.var: index.var - shift})))


def telescoped(
    context: Context, inner: Context, index: Index, factors: list[tuple[Poly, int]]
) -> tuple[list[Poly], list[tuple[Poly, int]]]:
    """The products of the ratios `F(t) / F(t - 1)` of masses, which is the chain rule, and the other factors."""
    span, var = index.domain, index.var
    masses = [(part, k) for part, k in factors if part.single and isinstance(part.single.term, t.Mass)]
    for (top, k), (bottom, opposite) in permutations(masses if isinstance(span, t.Range) else (), 2):
        assert isinstance(span, t.Range) and top.single and bottom.single
        if k <= 0 or opposite != -k or not in_order(context, span.low, span.high + 1):
            continue
        # A zero below must not go unnoticed: either there is none, or all the masses after it are 0 too.
        if not (inner.sign(bottom) <= NONZERO or dominates(top.single, bottom.single)):
            continue
        for later, earlier, ends in (top, bottom, (span.high, span.low - 1)), (bottom, top, (span.low - 1, span.high)):
            if inner.normal(substitute(later.term, {var: var - 1})) == earlier:
                above, below = (substitute(later.term, {var: end}) for end in ends)
                is_void = t.Indicator(relation(below, "=", 0)) * t.Indicator(relation(span.high, "<", span.low))
                found, rest = telescoped(context, inner, index, [f for f in factors if f[0] not in (top, bottom)])
                return [power(context, context.normal(above / below + is_void), k), *found], rest
    return [], factors
