"""Most steps change one part of a long expression. An equation holds if the parts that differ are equal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import And, Claim, Definition, ForAll, Relation, relation
from symbolic_it.core.node import Node
from symbolic_it.meaning.symbols import linked_to, symbols_in

_MOST_PARTS = 2
_POINTWISE = (t.Neg, t.Div, t.Pow, t.Log, t.Fn, t.Apply)
_WITH_A_BODY = (t.Sum, t.Product, t.Integral, t.Expectation, t.Limit, t.Extremum, t.Derivative)


def changed_parts(claim: Claim) -> list[Claim]:
    """Smaller claims, each of which implies this one. The smallest is first."""
    goal, hypotheses = claim.goal, claim.hypotheses
    found: list[Claim] = []
    while isinstance(goal, Relation) and goal.op == "=" and (inner := _inside(goal, hypotheses)) is not None:
        goal, hypotheses = inner
        found.append(Claim(goal, tuple(linked_to(goal, hypotheses))))
    # The very smallest may have lost too much: `2 (a + b)` and `2 (b + c)` differ in `a` and `c`.
    return found[::-1][:_MOST_PARTS] + found[:-_MOST_PARTS][:1]


def _inside(goal: Relation, hypotheses: Sequence[t.Prop]) -> tuple[Relation, tuple[t.Prop, ...]] | None:
    left, right = goal.lhs, goal.rhs
    if isinstance(left, t.Add) or isinstance(right, t.Add):
        rest = _without_common(_terms(left), _terms(right))
        return rest and (Relation(_sum(rest[0]), "=", _sum(rest[1])), tuple(hypotheses))
    if isinstance(left, t.Mul) and isinstance(right, t.Mul):
        rest = _without_common_ends(left.factors, right.factors)
        return rest and (Relation(_product(rest[0]), "=", _product(rest[1])), tuple(hypotheses))
    if type(left) is not type(right) or not isinstance(left, _POINTWISE + _WITH_A_BODY):
        return None
    if len(left.children) != len(right.children):
        return None
    differing = [(a, b) for a, b in zip(left.children, right.children, strict=True) if a != b]
    if len(differing) != 1 or left.map(lambda child: differing[0][1] if child is differing[0][0] else child) != right:
        return None
    first, second = differing[0]
    if not isinstance(first, t.Term) or not isinstance(second, t.Term):
        return None
    if isinstance(left, _POINTWISE):
        return Relation(first, "=", second), tuple(hypotheses)
    if first is not getattr(left, "body", None):
        return None
    kept = _while_moving(left, hypotheses)
    return None if kept is None else (Relation(first, "=", second), (*kept, *_limits(left)))


def _while_moving(operator: Node, hypotheses: Sequence[t.Prop]) -> list[t.Prop] | None:
    """The hypotheses that hold wherever the operator takes its variables. None if a definition has one."""
    moved = (
        {operator.wrt.name} if isinstance(operator, t.Derivative) else {v.name for v in getattr(operator, "vars", ())}
    )
    definitions = [prop for prop in hypotheses if isinstance(prop, Definition)]
    if any(d.head.name in moved for d in definitions):
        return None
    if not isinstance(operator, t.Derivative) and any(moved & symbols_in(d).names for d in definitions):
        return None
    # A hypothesis may fix a letter that moves with the variable, so under a derivative only general ones stay.
    is_local = isinstance(operator, t.Derivative | t.Limit | t.Extremum)
    unmoved = [prop for prop in hypotheses if moved.isdisjoint(symbols_in(prop).names)]
    return [*definitions, *(p for p in unmoved if p not in definitions and not (is_local and _may_tie(p)))]


def _may_tie(prop: t.Prop) -> bool:
    while isinstance(prop, ForAll):
        prop = prop.body
    return not (isinstance(prop, Relation) and prop.op in ("<", ">", "!="))


def _limits(operator: Node) -> Iterator[t.Prop]:
    if not isinstance(operator, t.Sum | t.Product):
        return
    (index,), domain, where = operator.vars, operator.domain, operator.where
    if isinstance(domain, t.Range) and index not in free_vars(domain):
        ends = ((domain.low, index), (index, domain.high))
        yield from (
            relation(low, "<=", high) for low, high in ends if not t.is_infinite(low) and not t.is_infinite(high)
        )
    yield from () if where is None else where.props if isinstance(where, And) else (where,)


def _terms(term: t.Term) -> tuple[t.Term, ...]:
    return term.terms if isinstance(term, t.Add) else (term,)


def _without_common(left: Sequence[t.Term], right: Sequence[t.Term]) -> tuple[list[t.Term], list[t.Term]] | None:
    common = Counter(left) & Counter(right)
    if not common:
        return None
    return list((Counter(left) - common).elements()), list((Counter(right) - common).elements())


def _without_common_ends(left: Sequence[t.Term], right: Sequence[t.Term]) -> tuple[list[t.Term], list[t.Term]] | None:
    first, second = list(left), list(right)
    for end in (0, -1):
        while first and second and first[end] == second[end]:
            del first[end], second[end]
    return (first, second) if len(first) < len(left) else None


def _sum(terms: Sequence[t.Term]) -> t.Term:
    return t.ZERO if not terms else terms[0] if len(terms) == 1 else t.Add(tuple(terms))


def _product(factors: Sequence[t.Term]) -> t.Term:
    return t.ONE if not factors else factors[0] if len(factors) == 1 else t.Mul(tuple(factors))
