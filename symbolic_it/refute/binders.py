"""The values of sums, products, integrals, limits, derivatives and extrema."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace

from flint import fmpq

from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import MIRRORED, Relation
from symbolic_it.core.node import Node
from symbolic_it.core.sequences import Member, Sequences
from symbolic_it.core.terms import (
    Add,
    Alphabet,
    Apply,
    Cases,
    Derivative,
    Domain,
    Evaluated,
    Extremum,
    Fn,
    Indicator,
    Integral,
    Interval,
    Limit,
    Mass,
    Neg,
    Points,
    Product,
    Prop,
    Range,
    Sort,
    Sum,
    Var,
)
from symbolic_it.refute import calculus, infinities, values
from symbolic_it.refute.alphabets import integer
from symbolic_it.refute.arithmetic import entry_name
from symbolic_it.refute.calculus import BY_VALUE, Function
from symbolic_it.refute.errors import Undefined, Unsure
from symbolic_it.refute.infinities import INFINITE, compare, is_finite
from symbolic_it.refute.model import LARGEST_COUNT
from symbolic_it.refute.paths import for_each_path
from symbolic_it.refute.problem import conjuncts
from symbolic_it.refute.scope import Scope, meaning_of
from symbolic_it.refute.values import ONE, ZERO, Value

_SIDES = {"+": (1,), "-": (-1,), "both": (1, -1)}


def _integers(low: int, high: int) -> list[Value]:
    if high - low > LARGEST_COUNT:
        raise Unsure
    return [fmpq(k) for k in range(low, high + 1)]


def members(domain: Domain, scope: Scope) -> list[Value] | None:
    """None if there are infinitely many."""
    match domain:
        case Points(terms):
            return [scope.finite(term) for term in terms]
        case Range(low, high) if is_finite(last := scope.value(high)):
            if isinstance(high, Var) and high not in scope.bound and compare(last, ONE) < 0:
                raise Undefined
            return _integers(integer(scope.finite(low)), integer(last))
        case Alphabet(_, False):
            return scope.space(domain).points or None
    return None


def reads_only_masses(var: Var, tree: Node) -> bool:
    """Whether `var` serves only as an outcome on its own alphabet, so that `tree` is constant on each cell."""
    if isinstance(tree, Mass):
        if isinstance(var.sort, Sequences):
            return var not in free_vars(tree.law) and all(
                isinstance(value, Member | Var) for _, value in tree.at + tree.given
            )
        others = [value for variable, value in tree.at + tree.given if value != var or variable.alphabet != var.sort]
        variables = [variable for variable, _ in tree.at + tree.given]
        return not any(var in free_vars(part) for part in (tree.law, *others, *variables))
    return tree != var and all(reads_only_masses(var, part) for part in tree.children if var in free_vars(part))


def over(domain: Domain, function: Function, scope: Scope, *, stepwise: bool = False) -> Value:
    """The sum or the integral of a function, which is `stepwise` if it is constant on each cell of an alphabet."""
    budget = scope.model.budget
    if isinstance(domain, Sequences):
        return infinities.add(
            for_each_path(
                domain,
                function,
                scope,
                lambda inner: [over(domain.members, lambda x: infinities.add(inner(x)), scope, stepwise=stepwise)],
            )
        )
    if (points := members(domain, scope)) is not None:
        return infinities.add([function(point) for point in points])
    if isinstance(domain, Interval):
        return calculus.integral(function, scope.value(domain.low), scope.value(domain.high), budget)
    if isinstance(domain, Range):
        if compare(scope.value(domain.high), INFINITE):
            raise Unsure
        return calculus.series(function, integer(scope.finite(domain.low)), budget)
    if not isinstance(domain, Alphabet):
        raise Unsure
    space = scope.space(domain)
    if not space.continuous:
        return calculus.series(function, integer(space.intervals[0][0]), budget)
    if stepwise and space.points:
        return infinities.add([infinities.multiply((space.width(n), function(x))) for n, x in enumerate(space.points)])
    return infinities.add([calculus.integral(function, low, high, budget) for low, high in space.intervals])


def _restricted(term: Sum | Product, scope: Scope, neutral: Value) -> Function:
    def function(value: Value) -> Value:
        inner = scope.bind(term.vars, (value,))
        return inner.value(term.body) if term.where is None or inner.value(term.where) else neutral

    return function


def _is_continuous(domain: Domain) -> bool:
    return isinstance(domain, Interval) or (isinstance(domain, Alphabet) and domain.continuous)


@meaning_of(Sum)
def _sum(term: Sum, scope: Scope) -> Value:
    if _is_continuous(term.domain):
        raise Unsure
    return over(term.domain, _restricted(term, scope, ZERO), scope)


@meaning_of(Product)
def _product(term: Product, scope: Scope) -> Value:
    points = members(term.domain, scope)
    if points is None or len(points) > 100:  # a longer chain of products is too deep to recurse on
        raise Unsure
    return infinities.multiply([infinities.finite(value) for value in map(_restricted(term, scope, ONE), points)])


@meaning_of(Integral)
def _integral(term: Integral, scope: Scope) -> Value:
    if not _is_continuous(term.domain):
        raise Unsure
    (var,) = term.vars
    stepwise = var.sort == term.domain and reads_only_masses(var, term.body)
    try:
        return over(term.domain, scope.function(var, term.body), scope, stepwise=stepwise)
    except Unsure:
        if not isinstance(term.body, Add | Neg):
            raise
    # The terms may each have a closed form, though in different variables.
    return scope.finite(term.body.map(lambda part: replace(term, body=part)))


@meaning_of(Limit)
def _limit(term: Limit, scope: Scope) -> Value:
    function = scope.function(term.vars[0], term.body)
    return calculus.limit(function, scope.value(term.point), _SIDES[term.side], scope.model.budget)


@meaning_of(Evaluated)
def _evaluated(term: Evaluated, scope: Scope) -> Value:
    points = [scope.value(value) for value in term.values]
    if len(points) == 1 and type(points[0]) is float:  # an end of `[F]_a^b`
        return calculus.limit(scope.function(term.vars[0], term.body), points[0], (), scope.model.budget)
    return scope.bind(term.vars, map(infinities.finite, points)).value(term.body)


@meaning_of(Derivative)
def _derivative(term: Derivative, scope: Scope) -> Value:
    wrt = term.wrt
    if isinstance(wrt, Var) and wrt.sort is not Sort.REAL and not getattr(wrt.sort, "continuous", False):
        raise Unsure
    scope.model.budget.spend(3 ** len(term.find(Derivative)))  # each further order triples the work
    name = entry_name(wrt, scope) if isinstance(wrt, Apply) else wrt
    return values.slope_of(scope.function(name, term.body), scope.finite(wrt))


def _listed(var: Var, where: Prop | None, scope: Scope) -> Sequence[Value] | None:
    """A finite list that holds every value of `var` that meets `where`."""
    if isinstance(var.sort, Alphabet):
        return members(var.sort, scope)
    lows = [1] if var.sort is Sort.COUNT else []
    highs: list[int] = []
    for bound in conjuncts([where] if where and var.sort is not Sort.REAL else []):
        if isinstance(bound, Relation):
            for side, op, other in (bound.lhs, bound.op, bound.rhs), (bound.rhs, MIRRORED[bound.op], bound.lhs):
                if side == var and op not in ("=", "!=") and var not in free_vars(other):
                    (lows if op in (">", ">=") else highs).append(integer(values.floor(scope.finite(other))))
    return _integers(max(lows), min(highs)) if lows and highs else None


def _may_jump(tree: Node) -> bool:
    return tree.has(Indicator, Cases, Mass, Limit) or any(call.name in ("floor", "ceil") for call in tree.find(Fn))


@meaning_of(Extremum)
def _extremum(term: Extremum, scope: Scope) -> Value:
    """An arg-extremum has a value only if it is a single number."""
    if len(term.vars) > 1 and (term.kind.startswith("arg") or term.where):
        raise Unsure

    def allowed(*point: Value) -> bool:
        return term.where is None or bool(scope.bind(term.vars, point).value(term.where))

    def height(*point: Value) -> Value:
        value = scope.bind(term.vars, point).value(term.body)
        return value if term.kind.endswith("max") else infinities.negate(value)

    lists = [_listed(var, term.where, scope) for var in term.vars]
    if len(lists) == 1 and term.vars[0].sort is Sort.REAL and not _may_jump(term.body):
        lists = [calculus.peaks(height, allowed, scope.model.budget)]
    if None in lists:
        raise Unsure
    heights = [
        (height(*point), point) for point in itertools.product(*[each or () for each in lists]) if allowed(*point)
    ]
    if not heights:
        raise Undefined
    top = max((value for value, _ in heights), key=BY_VALUE)
    if not term.kind.startswith("arg"):
        return top if term.kind == "max" else infinities.negate(top)
    winners = [point for value, point in heights if value is top or not compare(value, top)]
    if len(winners) > 1:
        raise Unsure
    return winners[0][0]
