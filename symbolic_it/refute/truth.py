"""The truth of statements in a model. Importing this module gives every kind of node its meaning."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from symbolic_it.core.claims import (
    And,
    Convex,
    ForAll,
    FunctionOf,
    HasLaw,
    Iff,
    Implies,
    Independent,
    Markov,
    Or,
    Relation,
)
from symbolic_it.core.sequences import Sequences
from symbolic_it.core.terms import Alphabet, Interval, Prop, Range, Sort
from symbolic_it.refute.binders import members, reads_only_masses
from symbolic_it.refute.closed_functions import pieces
from symbolic_it.refute.convexity import is_curved
from symbolic_it.refute.errors import Unsure
from symbolic_it.refute.infinities import INFINITE, compare, is_finite
from symbolic_it.refute.masses import columns_of, family_mass, joint_of, stated_family
from symbolic_it.refute.measures import outcomes_and_masses
from symbolic_it.refute.model import ACCEPTED_SIGNS
from symbolic_it.refute.paths import for_each_path
from symbolic_it.refute.problem import Separation, separations
from symbolic_it.refute.scope import Scope, meaning_of
from symbolic_it.refute.values import ONE, ZERO, Value, sign

meaning_of(Convex)(is_curved)


@meaning_of(Relation)
def _relation(prop: Relation, scope: Scope) -> bool:
    return compare(scope.value(prop.lhs), scope.value(prop.rhs)) in ACCEPTED_SIGNS[prop.op]


@meaning_of(And, Or)
def _connective(prop: And | Or, scope: Scope) -> bool:
    truths = [scope.value(part) for part in prop.props]  # all of them, as each must be defined
    return all(truths) if isinstance(prop, And) else any(truths)


@meaning_of(Implies)
def _implies(prop: Implies, scope: Scope) -> bool:
    return not scope.value(prop.premise) or bool(scope.value(prop.conclusion))


@meaning_of(Iff)
def _iff(prop: Iff, scope: Scope) -> bool:
    return bool(scope.value(prop.left) == scope.value(prop.right))


def deciding_values(prop: ForAll, scope: Scope) -> list[Value] | None:
    """Finitely many values of the variable that settle the statement, if there are such.

    Where the variable only indexes tables, the indices read so far do: the entries not yet drawn can be copies of
    those at the largest integer among them. So the answer stands only if no new index is read afterwards.
    """
    (var,), model = prop.vars, scope.model
    domain = prop.domain or (var.sort if isinstance(var.sort, Alphabet) else None)
    if isinstance(domain, Sequences):
        return None
    if domain is not None and (listed := members(domain, scope)) is not None:
        return listed
    if isinstance(domain, Alphabet):
        return scope.space(domain).points or None if reads_only_masses(var, prop.body) else None
    if isinstance(domain, Interval) or not model.problem.indexes_only_tables(prop):
        return None
    if var.sort is Sort.REAL and domain is None:
        return list(model.indices.values())
    low = scope.finite(domain.low) if isinstance(domain, Range) else ONE if var.sort is Sort.COUNT else -INFINITE
    if is_finite(low):
        model.index(low)
    return [value for name, value in model.indices.items() if isinstance(name, int) and compare(value, low) >= 0]


def instances(prop: Prop, scope: Scope) -> Iterator[tuple[Prop, Scope]]:
    """Statements, each in its scope, that together say what `prop` says."""
    if isinstance(prop, ForAll) and (points := deciding_values(prop, scope)) is not None:
        for point in points:
            yield from instances(prop.body, scope.bind(prop.vars, (point,)))
    elif isinstance(prop, And):
        for part in prop.props:
            yield from instances(part, scope)
    else:
        yield prop, scope


@meaning_of(ForAll)
def _for_all(prop: ForAll, scope: Scope) -> bool:
    (var,) = prop.vars
    holds = scope.function(var, prop.body)
    if isinstance(prop.body, HasLaw):
        return bool(holds(ONE))  # `refute.masses` gives the family to every index
    if isinstance(sequences := var.sort, Sequences):
        outcomes = scope.space(sequences.members).points
        if not outcomes or (sequences.continuous and not reads_only_masses(var, prop.body)):
            raise Unsure
        return all(for_each_path(sequences, holds, scope, lambda each: [found for x in outcomes for found in each(x)]))
    if (points := deciding_values(prop, scope)) is not None:
        return all([holds(point) for point in points])  # noqa: C419  (each instance must be defined)
    domain = prop.domain or var.sort
    if isinstance(domain, Interval | Range):
        intervals = [(scope.value(domain.low), scope.value(domain.high))]
    else:
        intervals = scope.space(domain).intervals if isinstance(domain, Alphabet) else [(-INFINITE, INFINITE)]
    dense = isinstance(domain, Alphabet) and domain.continuous  # then single points do not count
    if not dense and isinstance(domain, Alphabet):
        raise Unsure
    for low, high in intervals:
        if compare(low, high) >= 0:
            raise Unsure
        for piece, truth in pieces(holds, low, high, scope.model.budget):
            if not truth or not (dense or all(holds(end) for end in (piece.low, piece.high) if is_finite(end))):
                if var.sort in (Sort.INTEGER, Sort.COUNT):
                    raise Unsure  # it may fail only between the integers
                return False
    return True


def _separated(rule: Separation, scope: Scope) -> bool:
    tabled = [
        [v for v in group if all(scope.space(column.alphabet).points for column in columns_of(v, scope))]
        for group in rule[:3]
    ]
    apart = [
        c
        for group, kept in zip(rule[:3], tabled, strict=True)
        for v in group
        if v not in kept
        for c in columns_of(v, scope)
    ]
    columns = [column for group in tabled for variable in group for column in columns_of(variable, scope)]
    dense = [column for column in columns if column.alphabet.continuous]
    # Variables off the table are independent of all others; cells settle independence, but not being a function.
    if (
        len(set(apart + dense)) < len(apart + dense)
        or set(apart) & set(columns)
        or (not rule.earlier and (apart or dense))
    ):
        raise Unsure
    if any(scope.space(column.alphabet).points for column in apart):
        raise Unsure
    masses: list[dict[Hashable, Value]] = [{}, {}, {}, {}]
    cells = []
    for (earlier, given, later), mass in outcomes_and_masses(tabled, rule.law, scope):
        cells.append([(earlier, given, later), given, (earlier, given), (given, later)])
        for table, name in zip(masses, cells[-1], strict=True):
            table[name] = table.get(name, ZERO) + mass
    if not rule.earlier:
        return len(masses[3]) == len(masses[1])
    return not any(sign(masses[0][a] * masses[1][b] - masses[2][c] * masses[3][d]) for a, b, c, d in cells)


@meaning_of(Independent, Markov, FunctionOf)
def _structure(prop: Prop, scope: Scope) -> bool:
    if not isinstance(prop, FunctionOf) and not all(getattr(prop, "groups", ())):
        raise Unsure
    return all(_separated(rule, scope) for rule in separations(prop))


@meaning_of(HasLaw)
def _has_law(prop: HasLaw, scope: Scope) -> bool:
    """Only as a hypothesis, which the model was built to meet."""
    (column,), joint = columns_of(prop.variable, scope), joint_of(prop.law, scope)
    if prop not in scope.model.problem.families:
        raise Unsure
    points = scope.space(column.alphabet).points
    if not points:
        if stated_family(joint.name, column, scope) != prop:
            raise Unsure
        family_mass(prop.family, prop.parameters, scope.space(column.alphabet).member(0), scope)
        return True
    found = joint.marginal((column,))
    wanted = [family_mass(prop.family, prop.parameters, point, scope) for point in points]
    return not any(sign(found.get((place,), ZERO) - mass) for place, mass in enumerate(wanted))
