"""Random vectors: means and covariances, and the normal law with its entropy and divergence."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import ForAll, relation
from symbolic_it.core.matrices import of
from symbolic_it.core.node import Node
from symbolic_it.meaning.formula.matrices.letters import Place
from symbolic_it.meaning.formula.matrices.survey import NORMALS
from symbolic_it.meaning.formula.matrices.typed import Misfit, Typed
from symbolic_it.meaning.formula.names import core, unbold
from symbolic_it.meaning.formula.scope import Unmodelled
from symbolic_it.syntax.formula.tree import (
    Group,
    Related,
    Syntax,
    head_name,
    is_letter,
    items_of,
    letters_in,
    spelling,
    split,
    unbraced,
)

_OUTCOMES = t.Alphabet(r"\Omega")
_OUTCOME = t.Var(r"\omega", _OUTCOMES)


class Normal(NamedTuple):
    mean: t.Term
    covariance: t.Term
    length: t.Term


def normal_arguments(tree: Syntax) -> list[Syntax] | None:
    r"""The two or three entries of `\mathcal{N}(x; \mu, \Sigma)`."""
    items = items_of(unbraced(tree))
    if len(items) != 2 or head_name(items[0]) not in NORMALS or not isinstance(items[1], Group):
        return None
    entries = split(items[1].body, ",", ";", "|")
    return entries if len(entries) in (2, 3) else None


def normal_law(place: Place, tree: Syntax) -> Normal:
    """One that is written, or that a letter names or follows."""
    named = items_of(tree)[0] if items_of(tree) else tree
    entries = normal_arguments(place.attempt.laws.get(spelling(named), tree) if len(items_of(tree)) <= 2 else tree)
    if entries is None:
        raise Unmodelled("among laws of vectors, only the normal is modelled", tree.at)
    return _normal(replace(place, outcome=None), *entries[-2:])


def _normal(place: Place, mean: Syntax, covariance: Syntax) -> Normal:
    shapes, spread = place.attempt.shapes, place.typed(covariance)
    shapes.square(spread)
    assert spread.shape is not None
    length = spread.shape[0]
    centre = shapes.alike("used as a mean", Typed(spread.term, (length, t.ONE)), place.typed(mean))[1]
    place.attempt.sized.append((spread.term, length))
    for prop in _definite(spread.term):
        for var in sorted(free_vars(prop) & set(place.ends), key=lambda var: var.name):
            prop = ForAll((var,), None, prop)
        place.attempt.implied.append(prop)
    return Normal(centre.term, spread.term, length)


def _definite(covariance: t.Term) -> list[t.Prop]:
    """It is positive definite by notation. So then are its plain parts."""
    found: list[t.Prop] = [m.Definite(covariance)]
    match covariance:
        case m.MatrixFn("inverse", (precision,)):
            found += _definite(precision)
        case t.Mul((scale, m.MatrixFn("identity"))):
            found.append(relation(scale, ">", 0))
        case m.MatrixFn("diag", (m.Tabulated((i, _), rows, _, entry),)):
            found.append(ForAll((i,), t.Range(t.ONE, rows), relation(entry, ">", 0)))
        case m.MatrixFn("diag", (m.MatrixSymbol() as vector,)):
            i = t.Var("i'", t.Sort.INTEGER)
            found.append(ForAll((i,), t.Range(t.ONE, vector.rows), relation(of("entry", vector, i, t.ONE), ">", 0)))
    return found


def density(place: Place, entries: list[Syntax]) -> Typed:
    at = place.typed(entries[0])
    if at.shape is None:
        mean, variance = map(place.number, entries[1:])
        return Typed(t.exp(-((at.term - mean) ** 2) / (2 * variance)) / t.Pow(2 * t.PI * variance, t.ONE / 2, "root"))
    law = _normal(place, *entries[1:])
    place.attempt.shapes.alike("used as a normal vector", at, Typed(law.mean, (law.length, t.ONE)))
    return Typed(of("normal", at.term, law.mean, law.covariance))


def information(place: Place, laws: list[Syntax], base: t.Term | None) -> Typed:
    """The entropy of one normal law, or the divergence of two."""
    p, *others = (normal_law(place, law) for law in laws)
    drawn = m.MatrixSymbol(r"\xi", p.length, t.ONE, (_OUTCOME,), "silent")
    base = base or place.attempt.measure_base
    logs = [t.Log(of("normal", drawn, law.mean, law.covariance), base) for law in (p, *others)]
    if others and not place.attempt.shapes.equate(p.length, others[0].length):
        raise Misfit("compared", *(Typed(law.mean, (law.length, t.ONE)) for law in (p, *others)))
    return Typed(m.NormalMean((_OUTCOME,), drawn, p.mean, p.covariance, logs[0] - logs[1] if others else -logs[0]))


def mean(place: Place, sub: Syntax | None, read: Callable[[Place], Typed], at: int) -> Typed:
    """Random letters are functions of one outcome, which ranges over any finite set."""
    attempt, name = place.attempt, "" if sub is None else spelling(sub)
    moving = {*place.bound, *(letter.stem for letter in place.varying)}
    if (place.outcome and name != place.law) or (sub is not None and not moving.isdisjoint(letters_in(sub))):
        raise Unmodelled("an expectation whose law moves with another letter is not modelled", at)
    body = read(replace(place, outcome=_OUTCOME, law=name))
    drawn = list(dict.fromkeys(_random_in(body.term)))
    vector = drawn[0] if len(drawn) == 1 and getattr(drawn[0], "args", ()) == (_OUTCOME,) else None
    if isinstance(vector, m.MatrixSymbol) and (written := _law_of(place, sub, attempt.letters[vector.name].key.name)):
        law = normal_law(place, written)
        shapes = (vector.rows, vector.columns), (law.length, t.ONE)
        attempt.shapes.alike("drawn from", *map(Typed, (vector, law.mean), shapes))
        return body._replace(term=m.NormalMean((_OUTCOME,), vector, law.mean, law.covariance, body.term))
    if drawn and (attempt.conventions.document or sub is not None or attempt.laws):
        attempt.guess("E", "no formula says how the letters of this expectation are distributed")
    mass = t.Mass(t.Law(f"p_{{{name}}}" if name else "p"), ((t.RandomVariable(r"\Omega", _OUTCOMES), _OUTCOME),))
    return body._replace(term=t.Expectation((_OUTCOME,), mass, body.term))


def _random_in(tree: Node) -> list[Node]:
    if _OUTCOME not in free_vars(tree):
        return []
    return [tree] if _OUTCOME in getattr(tree, "args", ()) else [x for part in tree.children for x in _random_in(part)]


def _law_of(place: Place, sub: Syntax | None, vector: str) -> Syntax | None:
    laws = place.attempt.laws
    if sub is None or spelling(sub) == vector:
        return laws.get(vector)
    if isinstance(sub, Related):
        if sub.signs != (r"\sim",) or spelling(sub.members[0]) != vector:
            return None
        sub = sub.members[1]
    elif core(unbold(vector)) not in ("x", "z", "X", "Z"):
        return None
    is_named = is_letter(items_of(sub)[0]) and spelling(items_of(sub)[0]) in laws
    return sub if is_named or normal_arguments(sub) else None


def covariance(place: Place, sub: Syntax | None, sides: list[Syntax], at: int) -> Typed:
    shapes = place.attempt.shapes

    def centred(inner: Place, side: Syntax) -> Typed:
        value = inner.typed(side)
        if value.shape and not value.is_vector:
            raise Misfit("used as a random vector", value)
        return value._replace(term=t.Add((value.term, -mean(inner, sub, lambda _: value, at).term)))

    def spread(inner: Place) -> Typed:
        left, right = centred(inner, sides[0]), centred(inner, sides[-1])
        return shapes.product([left, shapes.transposed(right) if right.shape else right])

    return mean(place, sub, spread, at)


def require_chance(goal: t.Prop, at: int) -> None:
    """Nobody takes means of constants alone, so some letter is random that is not taken to be."""
    if goal.has(t.Expectation) and not any(_OUTCOME in getattr(part, "args", ()) for part in goal.walk()):
        raise Unmodelled("it is not clear which letters of this expectation are random", at)
