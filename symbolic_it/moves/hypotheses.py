"""Moves that use what the claim assumes: definitions, equations and bounds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import MIRRORED, Definition, Op, Relation
from symbolic_it.core.terms import INFINITY, ONE, ZERO, Add, Apply, Derivative, Div, Mul, Term, Var
from symbolic_it.moves.algebra import factor_places
from symbolic_it.moves.keys import key, outline
from symbolic_it.moves.move import Rewrite, move
from symbolic_it.moves.scope import Fact, Scope
from symbolic_it.moves.shape import add, edit, factors, negate, number, places_of, signed, splice, summands, unsigned
from symbolic_it.render.latex import latex


def _replaced(term: Term, old: Term, new: Term, scope: Scope) -> Iterator[tuple[Term, int]]:
    """`term` with `new` for `old`, which is all of it or some of its summands or factors; and the sign of that part."""
    whole, wanted = outline(term), outline(old)
    if whole.body == wanted.body and abs(whole.coefficient) == abs(wanted.coefficient):
        negative = whole.coefficient != wanted.coefficient
        yield signed(negative, new), -1 if negative else 1
    elif isinstance(term, Add) and isinstance(old, Add):
        terms = summands(term)
        for negative in (False, True):
            sought = [key(signed(negative, part)) for part in summands(old)]
            if places := places_of(sought, [key(part) for part in terms]):
                yield splice(terms, places, signed(negative, new)), -1 if negative else 1
    elif isinstance(term, Mul | Div) and isinstance(old, Mul | Div) and not unsigned(old)[0]:
        places = factor_places(old, term)
        if places and (tops := [place for place in places if factors(term)[place].above]):
            others = dict.fromkeys(places, ONE)
            yield edit(term, others | {tops[0]: new}), scope.sign(edit(term, others))


@lru_cache(maxsize=1 << 10)
def _readings(relation: Relation) -> list[tuple[Term, Op, Term]]:
    """What may be put for what: each side for the other, and in a sum each term for what it comes to."""
    lhs, rhs = relation.lhs, relation.rhs
    op: Op = "=" if relation.op == "=" else "<="
    found = []
    for old, sign, new in ((lhs, op, rhs), (rhs, MIRRORED[op], lhs)):
        found.append((old, sign, new))
        terms = summands(old)
        for place in range(len(terms)) if len(terms) > 1 else ():
            found.append((terms[place], sign, add([new, *(negate(t) for i, t in enumerate(terms) if i != place)])))
    return [(old, sign, new) for old, sign, new in found if number(old) is None and INFINITY not in (old, new)]


def _applied(term: Term, fact: Fact, scope: Scope) -> Iterator[Rewrite]:
    for instance in fact.instances(term):
        for old, op, new in _readings(instance):
            for result, sign in _replaced(term, old, new, scope):
                if op == "=" or sign:
                    yield Rewrite(result, op if sign > 0 else MIRRORED[op], _assumed(instance, op))


def _assumed(instance: Relation, op: Op) -> str:
    lhs, rhs = instance.lhs, instance.rhs
    shown = Relation(rhs, MIRRORED[instance.op], lhs) if op != "=" and number(lhs) is not None else instance
    return f"since ${latex(shown)}$"


def _defines(definition: Definition, term: Term) -> bool:
    head = definition.head
    if isinstance(head, Apply) and isinstance(term, Apply):
        return head.name == term.name and len(head.args) == len(term.args)
    return head == term


def is_defined(term: Term, scope: Scope) -> bool:
    return any(_defines(definition, term) for definition in scope.definitions)


def _by_definition(term: Term, definition: Definition, scope: Scope) -> Iterator[Rewrite]:
    head, reason = definition.head, f"definition of ${definition.head.name}$"
    parameters = [argument for argument in getattr(head, "args", ()) if isinstance(argument, Var)]
    if _defines(definition, term):
        values = dict(zip(parameters, getattr(term, "args", ()), strict=True))
        yield Rewrite(_plain(substitute(definition.body, values)), reason=reason)
        return
    calls = [part for end in scope.ends for part in end.walk() if isinstance(part, Term) and _defines(definition, part)]
    if isinstance(head, Apply) and head.style == "sub":  # an entry may be wanted at any index that the term holds
        calls += [replace(head, args=entry.args) for entry in term.find(Apply) if len(entry.args) == len(head.args)]
    for call in dict.fromkeys([*calls, head]):
        body = substitute(definition.body, dict(zip(parameters, getattr(call, "args", ()), strict=True)))
        if number(body) is None and not isinstance(body, Var):
            yield from (Rewrite(result, reason=reason) for result, _ in _replaced(term, body, call, scope))


def _plain(term: Term) -> Term:
    """`term` without the double minus signs that putting `-z` for `z` leaves."""
    term = term.map(lambda child: _plain(child) if isinstance(child, Term) else child)
    negative, bare = unsigned(term)
    return term if negative or isinstance(term, Derivative) else bare


@move("substitute", (Term,), "by the hypotheses", cost=0.95)
def substitute_equal(term: Term, scope: Scope) -> Iterator[Rewrite]:
    for definition in scope.definitions:
        yield from _by_definition(term, definition, scope)
    for fact in scope.equations:
        yield from _applied(term, fact, scope)


@move("bound", (Term,), "by the hypotheses", cost=1.3, bounds=True)
def bound(term: Term, scope: Scope) -> Iterator[Rewrite]:
    for fact in scope.bounds:
        # The search leaves the mere sign of a term to `drop term`.
        if not scope.ends or fact.relation.lhs != ZERO or term in scope.ends:
            yield from _applied(term, fact, scope)
