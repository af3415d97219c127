"""Gradients, Jacobians and Hessians."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.meaning.formula.matrices.letters import Layout, Place, entry, lettered
from symbolic_it.meaning.formula.matrices.scripts import lower_of, upper_of
from symbolic_it.meaning.formula.matrices.survey import Rank
from symbolic_it.meaning.formula.matrices.typed import Misfit, Typed
from symbolic_it.meaning.formula.scope import Unmodelled
from symbolic_it.syntax.formula.tree import Syntax, is_letter, spelling, unbraced


def derivative(place: Place, letters: Sequence[Syntax], read: Callable[[Place], Typed], is_nabla: bool) -> Typed:
    """In each of `letters`, the first first."""
    if not letters:
        return read(place)
    attempt, item = place.attempt, unbraced(letters[-1])
    if not is_letter(item) or upper_of(item).power is not None:
        raise Unmodelled("a derivative in anything but a letter is not modelled", item.at)
    letter = attempt.survey.letter(item)
    if attempt.rank(letter) is Rank.NUMBER:
        for whole in attempt.survey.wholes(letter):
            if lettered(place, whole).shape is not None:
                return _in_an_entry(place, whole, item, lambda inner: derivative(inner, letters[:-1], read, is_nabla))
    inner = replace(place, varying=(*place.varying, letter))
    wrt, at = lettered(inner, item), lettered(place, item)
    body = derivative(inner, letters[:-1], read, is_nabla or len(letters) > 1)
    _require_moving(body, wrt, item)
    if isinstance(wrt.term, t.Var | t.Apply) and at == wrt:
        return body._replace(term=t.Derivative(body.term, wrt.term))
    if not isinstance(wrt.term, m.MatrixSymbol) or wrt.shape is None or (at != wrt and wrt.term.args):
        raise Unmodelled("a derivative in this defined letter is not modelled", item.at)
    attempt.shapes.alike("equated", wrt, at)
    is_turned = attempt.survey.transposes(item)
    if body.shape is None:
        found = Typed(m.Gradient(body.term, wrt.term, at.term), wrt.shape)
        attempt.has_layout |= wrt.is_vector and not is_nabla
        is_turned |= wrt.is_vector and not is_nabla and attempt.layout is Layout.NUMERATOR
        return attempt.shapes.transposed(found) if is_turned else found
    if not wrt.is_vector or t.ONE not in body.shape:
        raise Misfit("differentiated to a matrix", body, wrt)
    column = body if body.is_vector else attempt.shapes.transposed(body)
    found = Typed(
        m.Gradient(column.term, wrt.term, at.term), (column.shape[0] if column.shape else t.ONE, wrt.shape[0])
    )
    attempt.has_layout |= body.is_vector and not is_turned
    is_turned = not is_turned and (not body.is_vector or attempt.layout is Layout.DENOMINATOR)
    return attempt.shapes.transposed(found) if is_turned else found


def _require_moving(body: Typed, wrt: Typed, item: Syntax) -> None:
    """Nobody differentiates what is plainly constant, so it depends on the letter in some way that is not written."""
    name = getattr(wrt.term, "name", "")
    if not any(isinstance(x, t.Var | t.Apply | m.MatrixSymbol) and x.name == name for x in body.term.walk()):
        raise Unmodelled(f"no formula says how this depends on `{name}`", item.at)


def _in_an_entry(place: Place, whole: Syntax, item: Syntax, read: Callable[[Place], Typed]) -> Typed:
    def number(inner: Place) -> Typed:
        return Typed(place.attempt.shapes.number(read(inner)))

    return entry(place, derivative(place, [whole], number, is_nabla=True), lower_of(item))


def differential(place: Place, operand: Syntax) -> Typed:
    """`d(X^{-1})`, to first order in the `dX` of each letter that has one somewhere in the chain."""
    attempt, shapes = place.attempt, place.attempt.shapes
    value = place.typed(operand)
    steps: list[tuple[m.MatrixSymbol, m.MatrixSymbol]] = []
    for item in attempt.survey.differentials.values():
        moving = lettered(place, item).term
        if isinstance(moving, m.MatrixSymbol) and moving in value.term.walk():
            steps.append((moving, replace(moving, name="d" + moving.name)))
        elif isinstance(moving, t.Var | t.Apply) and moving in value.term.walk():
            raise Unmodelled("the differential of a number is not modelled", operand.at)
    if not steps:
        raise Unmodelled("it is not clear what moves in this differential", operand.at)
    attempt.guess("d", "a letter that has no differential of its own is taken to be constant")
    if value.term == steps[0][0]:
        return value._replace(term=steps[0][1])

    def change(number: t.Term) -> t.Term:
        slopes = (m.of("product", m.transpose(m.Gradient(number, x, x)), step) for x, step in steps)
        return t.Add(tuple(m.of("trace", slope) for slope in slopes))

    return shapes.entrywise(change, value, shown="d" + spelling(operand))
