"""The conditions under which a term is defined, read off the way it is written. `docs/meaning.md` gives the rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import cast

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, rename_apart, substitute
from symbolic_it.core.claims import NEGATED, And, ForAll, Implies, Relation, relation
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.node import Node
from symbolic_it.core.unfold import definition_of
from symbolic_it.kernel.polynomial import Value


@dataclass(frozen=True)
class _Place:
    """What surrounds a subterm."""

    may_vanish: frozenset[str] | None  # letters that let a log's argument be 0; None inside a function
    weights: tuple[t.Mass, ...] | None = None  # the masses that weight the sum; None outside every sum
    moving: frozenset[str] = frozenset()  # the letters of derivatives, which need room around their point

    def moves(self, term: t.Term) -> bool:
        return any(isinstance(x, t.Var | t.Apply | m.MatrixSymbol) and x.name in self.moving for x in term.walk())

    @property
    def inside_function(self) -> _Place:
        return replace(self, may_vanish=None)


def conditions(tree: Node, hypotheses: Iterable[t.Prop]) -> list[t.Prop]:
    """Inner conditions come before those that rest on them."""
    bounds = [part for prop in hypotheses for part in prop.find(Relation) if part.op in ("<=", ">=")]
    closed = frozenset().union(
        *(_letters(side) for bound in bounds for side in (bound.lhs, bound.rhs) if isinstance(side, t.Var | t.Apply))
    )
    return list(dict.fromkeys(_of(tree, _Place(closed))))


def restricts(condition: Node, variables: tuple[t.Var, ...]) -> bool:
    """Whether it bears on the variables themselves, and not only on the values of functions at them."""
    if isinstance(condition, t.Apply | t.Mass) or free_vars(condition).isdisjoint(variables):
        return False
    return isinstance(condition, t.Var) or any(restricts(child, variables) for child in condition.children)


def _letters(tree: Node) -> frozenset[str]:
    reals = {var.name for var in free_vars(tree) if var.sort is t.Sort.REAL}
    return frozenset(reals | {entry.name for entry in tree.find(t.Apply)})


def _of(tree: Node, place: _Place) -> Iterator[t.Prop]:
    match tree:
        case t.Num() | t.Var() | t.Const() | Value():
            return
        case t.Mul(factors):
            yield from _of_product(factors, place)
        case t.Div(top, bottom):
            yield from _of(top, place)
            yield from _of(bottom, place.inside_function)
            yield from _nonzero(bottom, place)
        case t.Pow():
            yield from _of_power(tree, place)
        case t.Log(arg, base):
            yield from _of_log(arg, place)
            yield from _of_base(base, place)
        case t.Fn(name, args):
            yield from _of_all(args, place.inside_function)
            if name in ("factorial", "gamma", "digamma") or (name == "abs" and place.moves(args[0])):
                yield relation(args[0], {"factorial": ">=", "abs": "!="}.get(name, ">"), 0)  # type: ignore[arg-type]
        case t.Mass(law, _, given) | t.Entropy(law=law, event=given) | t.Information(law=law, event=given):
            yield from _of_all(tree.children, place.inside_function)
            yield from _nonzero(t.Mass(law, given), place) if given else ()
            yield from () if isinstance(tree, t.Mass) else _of_base(tree.base, place)
        case t.FamilyMass(name, _, parameters):
            yield from _of_all(tree.children, place.inside_function)
            yield from FAMILIES[name].constraints(*parameters)
        case t.Cases(branches):
            earlier: list[t.Prop] = []
            for value, condition in branches:
                premise = And((*earlier, *([condition] if condition else [])))
                yield from (Implies(premise, needed) for needed in _of(value, place))
                earlier += [_negated(condition)] if condition else []
        case t.Derivative(body, wrt):
            yield from _of(body, replace(place.inside_function, moving=place.moving | {wrt.name}))
        case m.MatrixFn() | m.Tabulated() | m.Gradient() | m.NormalMean():
            yield from _of_matrix(tree, place.inside_function)
        case t.Binder():
            yield from _of_binder(tree, place)
        case t.Add() | t.Neg() | t.Prop():
            yield from _of_all(tree.children, place)
        case _:
            yield from _of_all(tree.children, place.inside_function)


def _of_all(trees: Iterable[Node], place: _Place) -> Iterator[t.Prop]:
    for tree in trees:
        yield from _of(tree, place)


def _of_matrix(term: t.Term, place: _Place) -> Iterator[t.Prop]:
    match term:
        case m.Gradient(body, wrt, at):
            yield from _of(at, place)
            for needed in _of(body, replace(place, moving=place.moving | {wrt.name})):
                yield (
                    needed if at == wrt else cast(t.Prop, m.with_symbol(needed, wrt.name, lambda _: at, free_vars(at)))
                )
        case m.Tabulated((i, j), rows, columns, body):
            yield from _of(m.over(i, rows, m.over(j, columns, body)), place)
        case m.NormalMean(variables, _, mean, covariance, body):
            yield from (*_of_all((mean, covariance), place), m.Definite(covariance))
            yield from (_for_all(variables, None, None, needed) for needed in _of(body, place))
        case m.MatrixFn(name, args):
            yield from _of_all(args, place)
            if name == "inverse" or (name == "det" and place.moves(args[0])):
                yield relation(m.of("det", args[0]), "!=", 0)
            yield from [m.Definite(args[2])] if name == "normal" else []
            lengths = m.matrix_shape(args[0]) if name == "entry" else args[:1] if name == "basis" else ()
            for index, length in zip(args[1:], lengths, strict=False):
                yield from () if _is_whole(index) else (relation(t.Fn("floor", (index,)), "=", index),)
                yield from (relation(1, "<=", index), relation(index, "<=", length))


def _negated(prop: t.Prop) -> t.Prop:
    return replace(prop, op=NEGATED[prop.op]) if isinstance(prop, Relation) else relation(t.Indicator(prop), "=", 0)


def _of_product(factors: tuple[t.Term, ...], place: _Place) -> Iterator[t.Prop]:
    """Masses go first, and each guards what follows it, so that two conditionals never excuse each other."""
    ranked = sorted(factors, key=lambda factor: len(factor.given) if isinstance(factor, t.Mass) else float("inf"))
    for k, factor in enumerate(ranked):
        inner = place
        if place.may_vanish is not None and factor.has(t.Log):
            inner = replace(place, may_vanish=place.may_vanish.union(*map(_letters, ranked[:k] + ranked[k + 1 :])))
        yield from _of(factor, inner)
        weight = factor.arg if isinstance(factor, t.Neg) else factor
        if isinstance(weight, t.Mass) and place.weights is not None:
            place = replace(place, weights=(*place.weights, weight))


def _nonzero(divisor: t.Term, place: _Place) -> Iterator[t.Prop]:
    weights = [t.Mass(w.law, w.at + w.given) for w in place.weights or ()] if divisor.has(t.Mass) else []
    if isinstance(divisor, t.Mass):
        if any(w.law == divisor.law and set(divisor.at + divisor.given) <= set(w.at) for w in weights):
            return
    elif isinstance(divisor, t.Num) and divisor.value:
        return
    needed = relation(divisor, ">" if isinstance(divisor, t.Mass) else "!=", 0)
    yield Implies(And(tuple(relation(weight, ">", 0) for weight in weights)), needed) if weights else needed


def _is_whole(term: t.Term) -> bool:
    if isinstance(term, t.Add | t.Neg | t.Mul):
        return all(isinstance(child, t.Term) and _is_whole(child) for child in term.children)
    if isinstance(term, t.Num):
        return term.value.denominator == 1
    return isinstance(term, t.Size | t.Indicator) or getattr(term, "sort", None) in (t.Sort.INTEGER, t.Sort.COUNT)


def _of_power(term: t.Pow, place: _Place, *, in_log: bool = False) -> Iterator[t.Prop]:
    base, exponent = term.base, term.exponent
    natural = isinstance(exponent, t.Num) and _is_whole(exponent) and exponent.value >= 0
    yield from _of_log_argument(base, place) if in_log else _of(base, place.inside_function)
    yield from _of(exponent, place.inside_function)
    if base == t.E or natural:
        return
    if not _is_whole(exponent):
        yield relation(base, ">" if place.moves(base) else ">=", 0)
    if not in_log:
        for needed in _nonzero(base, place):
            yield needed if _is_negative(exponent) else Implies(relation(exponent, "<", 0), needed)


def _is_negative(term: t.Term) -> bool:
    match term:
        case t.Neg(t.Num(value)):
            return value > 0
    return isinstance(term, t.Num) and term.value < 0


def _of_log(arg: t.Term, place: _Place) -> Iterator[t.Prop]:
    tolerant = arg.has(t.Mass, t.FamilyMass) or not _letters(arg).isdisjoint(place.may_vanish or ())
    yield from _of_log_argument(arg, place)
    if tolerant and _is_ratio_of_masses(arg):  # a log has no slope at 0, and a function takes no infinite value
        is_argument = place.may_vanish is None and place.weights is None
        yield from (relation(mass, ">", 0) for mass in arg.find(t.Mass) if is_argument or place.moves(mass))
    else:
        yield from () if tolerant else _divisors_nonzero(arg)
        yield relation(arg, ">=" if tolerant else ">", 0)


def _is_ratio_of_masses(term: Node) -> bool:
    return isinstance(term, t.Mass) or (
        isinstance(term, t.Mul | t.Div) and all(map(_is_ratio_of_masses, term.children))
    )


def _divisors_nonzero(arg: Node) -> Iterator[t.Prop]:
    if isinstance(arg, t.Mul | t.Div):
        for child in arg.children:
            yield from _divisors_nonzero(child)
    if isinstance(arg, t.Div):
        yield from _nonzero(arg.bottom, _Place(None))


def _of_log_argument(arg: t.Term, place: _Place) -> Iterator[t.Prop]:
    """The conditions inside the factors of a log's argument; whether a factor may be 0 is settled by the caller."""
    if isinstance(arg, t.Mul | t.Div):
        for child in arg.factors if isinstance(arg, t.Mul) else (arg.top, arg.bottom):
            yield from _of_log_argument(child, place)
    elif isinstance(arg, t.Pow):
        yield from _of_power(arg, place, in_log=True)
    else:
        yield from _of(arg, place.inside_function)


def _of_base(base: t.Term, place: _Place) -> Iterator[t.Prop]:
    if base not in (t.E, t.BASE):
        yield from _of(base, place.inside_function)
        numeric = not free_vars(base) and not base.has(t.Apply)
        yield from (relation(base, ">", 0), relation(base, "!=", 1)) if numeric else (relation(base, ">", 1),)


def _of_binder(binder: t.Binder, place: _Place) -> Iterator[t.Prop]:
    if place.weights and isinstance(binder, t.Evaluated) and binder.has(t.Derivative):
        # The letter of a derivative cannot be renamed, so the weights that hold it excuse nothing here.
        place = replace(place, weights=tuple(w for w in place.weights if free_vars(w).isdisjoint(binder.vars)))
    binder = rename_apart(binder, frozenset().union(*map(free_vars, place.weights or ())))
    match binder:
        case t.Evaluated(variables, values, body):
            yield from _of_all(values, place.inside_function)
            yield from (substitute(needed, dict(zip(variables, values, strict=True))) for needed in _of(body, place))
        case t.Limit(variables, point, body):
            yield from _of(point, place.inside_function)
            nearby = _of(body, place.inside_function)
            yield from (needed for needed in nearby if variables[0] not in free_vars(needed))
        case t.Extremum(_, variables, body, where):
            # A condition on the variables themselves narrows where the extremum is sought.
            for needed in _of(body, place):
                if not restricts(needed, variables):
                    yield _for_all(variables, None, where, needed)
        case t.Sum() | t.Integral() | t.Product() | ForAll():
            summed = isinstance(binder, t.Sum | t.Integral)
            inner = replace(place, weights=place.weights or ()) if summed else place
            yield from _of_all(binder.domain.children if binder.domain else (), place.inside_function)
            for needed in _of(binder.body, inner):
                yield _for_all(binder.vars, binder.domain, getattr(binder, "where", None), needed)
        case t.Term() if (definition := definition_of(binder)) is not None:
            yield from _of(definition, place)


def _for_all(variables: tuple[t.Var, ...], domain: t.Domain | None, where: t.Prop | None, needed: t.Prop) -> t.Prop:
    if where is not None and not free_vars(needed).isdisjoint(variables):
        needed = Implies(where, needed)
    for var in reversed(variables):
        if var in free_vars(needed):
            needed = ForAll((var,), domain, needed)
    return needed
