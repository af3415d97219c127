"""The shapes in which people state what is given. A relation of any other shape is a claim, and is checked."""

from __future__ import annotations

from symbolic_it.checker.context import Shape
from symbolic_it.checker.symbols import Symbols, is_closed
from symbolic_it.core.claims import Relation
from symbolic_it.core.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Covariance,
    Derivative,
    Div,
    Expectation,
    Fn,
    Integral,
    Limit,
    Log,
    Mass,
    Mul,
    Neg,
    Num,
    Pow,
    Product,
    Prop,
    Size,
    Sum,
    Term,
    Var,
)
from symbolic_it.core.unfold import MEASURES
from symbolic_it.meaning.formula.statements import conjuncts


def shape_of(goal: Prop, *, is_first: bool, is_alone: bool, after_derivative: bool, defined: set[str]) -> Shape | None:
    """The shape of a step, if it has one. `is_first` and `is_alone` are about its place in its chain."""
    parts = conjuncts(goal)
    if not all(isinstance(part, Relation) for part in parts) or not parts:
        return Shape.DISTRIBUTION if is_first else None
    relation = parts[0]
    assert isinstance(relation, Relation)
    left, right = relation.lhs, relation.rhs
    if relation.op != "=":
        return (
            Shape.RANGE
            if _is_range(left, right, defined, is_alone) or _is_range(right, left, defined, is_alone)
            else None
        )
    if right == ZERO and ((after_derivative and not is_alone) or left.has(Derivative)) and not is_closed(left):
        return Shape.CONSTRAINT
    if right == ONE and isinstance(left, Add) and all(isinstance(part, Var | Apply) for part in left.terms):
        return None if Symbols.of(left).names & defined else Shape.CONSTRAINT
    if not is_first:
        return None
    if isinstance(left, Mass):
        return Shape.DISTRIBUTION if _names_a_law(left, right) else None
    if _is_named_quantity(left) and not Symbols.of(left).names & defined:
        is_moment = isinstance(left, Expectation | Covariance) and _is_simple(right)
        if (is_closed(right) and not is_closed(left) and not _is_trivial(left)) or is_moment:
            return Shape.VALUE
    if is_alone and is_closed(right) and not is_closed(left) and _is_constraint(left, defined):
        return Shape.CONSTRAINT
    if is_alone and _is_simple(right) and isinstance(left, Div) and _is_simple(left.top) and _is_simple(left.bottom):
        return Shape.CONSTRAINT if Symbols.of(left).names.isdisjoint(Symbols.of(right).names) else None
    return None


def _is_simple(term: Term) -> bool:
    """One letter, entry, value of a function or mass, perhaps negated, squared or between bars."""
    match term:
        case Neg(inner) | Fn("abs", (inner,)) | Pow(inner, Num()):
            return _is_simple(inner)
    return isinstance(term, Var | Apply | Mass | Size)


def _is_named_quantity(term: Term) -> bool:
    return _is_simple(term) or isinstance(term, MEASURES)


def _is_trivial(measure: Term) -> bool:
    """`H(X | X)` and `D(p \\| p)` have their values whatever the law is."""
    parts = [part for part in measure.parts if part and (isinstance(part, (Mass, tuple)))]
    return len(set(parts)) < len(parts) and not isinstance(measure, Covariance)


def _is_range(subject: Term, bound: Term, defined: set[str], is_alone: bool) -> bool:
    names = Symbols.of(subject).names
    if bound.has(*MEASURES) or subject.has(*MEASURES) or is_closed(subject):
        return False
    if isinstance(subject, Mass):
        # A mass may be said to be positive or small. That it exceeds another mass of its law is a claim.
        return not any(other.law == subject.law for other in bound.find(Mass)) and (bound != ONE or is_alone)
    if _is_simple(subject):
        is_function = isinstance(subject, Apply) and subject.style == "call" and subject.name in defined
        return not is_function and (names.isdisjoint(Symbols.of(bound).names) or type(subject) is type(bound) is Apply)
    return (
        is_closed(bound) and is_alone and _is_constraint(subject, defined) and not subject.has(Log, Pow)
    ) or _is_kraft(subject, bound)


def _is_kraft(total: Term, bound: Term) -> bool:
    return isinstance(total, Sum) and isinstance(total.body, Pow) and total.body.exponent.has(Apply) and bound == ONE


def _is_constraint(term: Term, defined: set[str]) -> bool:
    """A normalisation, a moment, or an equation to be solved: what is set to a number ties its letters."""
    if term.has(Limit, Product, *MEASURES) or Symbols.of(term).names & defined:
        return False
    if isinstance(term, Sum | Integral):
        if not term.has(Mass):
            return term.has(Apply)
        is_part = isinstance(term, Sum) and term.where is not None
        is_moment = isinstance(term.body, Mul) and len(term.body.find(Mass)) == 1 and not term.has(Log)
        return is_part or is_moment
    return isinstance(term, Add | Mul | Div) and (
        not term.has(Log, Pow) or (isinstance(term, Add) and _has_lone_part(term))
    )


def _has_lone_part(term: Add) -> bool:
    r"""`\log p + 1 + \lambda = 0` is solved for a letter; `\log(ab) - \log a - \log b = 1` is a claim."""
    names = [Symbols.of(part).names for part in term.terms]
    return any(own and sum(not own.isdisjoint(other) for other in names) == 1 for own in names)


def _names_a_law(mass: Mass, value: Term) -> bool:
    """A formula for a mass, or a factorisation. Any other relation among the masses of one law is a claim."""
    others = value.find(Mass)
    if (
        not others
        or any(other.law != mass.law for other in others)
        or (value.has(Apply, Num) and not value.has(Sum, Product))
    ):
        return True
    factors = value.factors if isinstance(value, Mul) else (value,)
    if not all(isinstance(factor, Mass) for factor in factors):
        return False
    subjects = [variable for factor in others for variable, _ in factor.at]
    return len(set(subjects)) == len(subjects) and set(subjects) == {variable for variable, _ in mass.at}
