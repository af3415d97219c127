"""Matches an expression against patterns by its value at one arbitrary point. It is a sieve, and no evidence.

`checker/standard_formulas.py` says what the letters of a pattern stand for.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product
from random import Random
from typing import NamedTuple

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import Relation
from symbolic_it.core.node import Node
from symbolic_it.core.results import Edit
from symbolic_it.decide.edits import edited_sides

_MOST_ATOMS = 7
_MOST_FILLINGS = 3000
_ARITHMETIC = (t.Num, t.Const, t.Add, t.Neg, t.Mul, t.Div, t.Pow, t.Log, t.Fn)
_RESIDUALS = ("e", r"\epsilon", r"\varepsilon", r"\hat{\epsilon}", r"\hat{\varepsilon}")
_SLIPS = (Edit.SIGN, Edit.SWAP, Edit.LETTER, Edit.NUMBER, Edit.FACTOR, Edit.POWER, Edit.LOG)
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "sin": math.sin,
    "cos": math.cos,
    "gamma": math.gamma,
    "factorial": lambda n: math.gamma(n + 1),
    "binomial": lambda n, k: math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1),
}


class Lookalike(NamedTuple):
    standard: t.Term  # a pattern, in the author's letters
    edited: t.Term  # what was written, after the edit that gives it the pattern's value
    edit: Edit | None  # None if it needs none


def lookalike(written: t.Term, patterns: Sequence[t.Term], free_constants: bool) -> Lookalike | None:
    """The pattern that has the value of `written`, or else one that is a small edit away."""
    atoms, own = atoms_of(written), _value(written)
    if len(atoms) > _MOST_ATOMS:
        return None
    standards = [(found, _value(found)) for pattern in patterns for found in _filled(pattern, written)]
    if same := next((found for found, value in standards if math.isclose(own, value)), None):
        return Lookalike(same, written, None)
    for edit, edited in _edits(written, patterns) if standards else ():
        if free_constants and edit in (Edit.NUMBER, Edit.FACTOR):
            continue
        value = _value(edited)
        near = next((found for found, other in standards if math.isclose(value, other)), None)
        if near is not None and _drops_nothing(written, edited):
            return Lookalike(near, edited, edit)
    return None


def _drops_nothing(written: t.Term, edited: t.Term) -> bool:
    """A letter or a log more makes another quantity, as `x p(x)` and `log p(x)` are."""

    def size(term: t.Term) -> int:
        return sum(isinstance(part, t.Log) or part in atoms_of(written) for part in term.walk())

    return set(atoms_of(edited)) == set(atoms_of(written)) and size(edited) >= size(written)


def _edits(written: t.Term, patterns: Sequence[t.Term]) -> Iterator[tuple[Edit, t.Term]]:
    for edit, goal in edited_sides(Relation(t.ZERO, "=", written)):
        if edit in _SLIPS and goal.lhs == t.ZERO:
            yield edit, goal.rhs
    yield Edit.POWER, t.Pow(written, t.ONE / t.TWO, "root")
    if any(isinstance(pattern, t.Add) and pattern.terms[0] == t.ONE for pattern in patterns):
        yield Edit.TERM, 1 - written


@lru_cache(maxsize=512)
def atoms_of(term: t.Term) -> tuple[t.Term, ...]:
    """The parts that arithmetic and sums do not divide further, without the sums' limits."""
    if not isinstance(term, (*_ARITHMETIC, t.Sum)):
        return (term,)
    parts = [term.body] if isinstance(term, t.Sum) else [term.arg] if isinstance(term, t.Log) else term.children
    return tuple(dict.fromkeys(atom for part in parts if isinstance(part, t.Term) for atom in atoms_of(part)))


def _filled(pattern: t.Term, written: t.Term) -> Iterator[t.Term]:
    """The pattern with parts of `written` for its letters, in each way that uses them all."""
    sums = _first_sums(written) if pattern.has(t.Sum) else []
    if pattern.has(t.Sum) and not sums:
        return
    indices = frozenset(total.vars[0] for total in sums)
    roles = list(dict.fromkeys(map(_role, atoms_of(pattern))))
    others: Sequence[t.Var | None] = sorted(free_vars(written), key=repr) if "z" in roles else [None]
    fillings = product(*(_parts_for(role, written, indices) for role in roles))
    base = next((log.base for log in written.find(t.Log)), t.BASE)
    wanted = set(atoms_of(written))
    for other, parts in product(others, islice(fillings, _MOST_FILLINGS)):
        used = {atom for part in parts for atom in atoms_of(part)}
        if len(set(parts)) == len(parts) and (other is not None or used == wanted):
            found = _instance(pattern, dict(zip(roles, parts, strict=True)), sums, other, base)
            if isinstance(found, t.Term):
                yield found


def _role(atom: Node) -> str:
    return atom.name if isinstance(atom, t.Var | t.Apply) else ""


def _first_sums(written: t.Term) -> list[t.Sum]:
    sums = written.find(t.Sum)[:1]
    while sums and isinstance(inner := sums[-1].body, t.Sum):
        sums.append(inner)
    return sums


def _parts_for(role: str, written: t.Term, indices: frozenset[t.Var]) -> list[t.Term]:
    atoms: list[t.Term] = list(atoms_of(written))
    if role == "z":
        parts = written.find(t.Term)
    elif role == "d":
        parts = [*filter(_is_difference, written.find(t.Add)), *(a for a in atoms if _role(a) in _RESIDUALS)]
    else:
        parts = [*written.find(t.Add), *atoms] if role == "r" else atoms
    allowed = free_vars(written) | indices
    varies = role in ("u", "v", "w", "d", "z")
    return [part for part in parts if free_vars(part) <= allowed and varies != indices.isdisjoint(free_vars(part))]


def _is_difference(total: t.Add) -> bool:
    return any(isinstance(term, t.Neg) for term in total.terms) and not total.has(t.Pow, t.Log)


def _instance(
    pattern: t.Term, parts: Mapping[str, t.Term], sums: Sequence[t.Sum], other: t.Var | None, base: t.Term
) -> Node:
    def fill(part: Node) -> Node:
        if isinstance(part, t.Sum) and isinstance(body := fill(part.body), t.Term):
            for total in reversed(sums):
                body = replace(total, body=body)
            return body
        if (chosen := parts.get(_role(part))) is None:
            return base if part == t.BASE else part.map(fill)
        if other is not None and isinstance(part, t.Apply) and _role(part.args[0]) == "k":
            return substitute(chosen, {sums[0].vars[0]: other})
        return chosen

    return fill(pattern)


def _value(term: t.Term) -> float:
    try:
        return _at(term, {})
    except (ArithmeticError, ValueError):
        return math.nan


def _at(term: t.Term, indices: Mapping[t.Var, int]) -> float:
    match term:
        case t.Num(value):
            return float(value)
        case t.Const("e" | "pi" as name):
            return math.e if name == "e" else math.pi
        case t.Add(terms):
            return sum(_at(part, indices) for part in terms)
        case t.Neg(arg):
            return -_at(arg, indices)
        case t.Mul(factors):
            return math.prod(_at(part, indices) for part in factors)
        case t.Div(top, bottom):
            return _at(top, indices) / _at(bottom, indices)
        case t.Pow(base, exponent):
            return math.pow(_at(base, indices), _at(exponent, indices))
        case t.Log(arg, _):
            return math.log(_at(arg, indices))
        case t.Fn(function, args) if function in _FUNCTIONS:
            return _FUNCTIONS[function](*(_at(arg, indices) for arg in args))
        case t.Sum((index,), _, body, _):
            return sum(_at(body, {**indices, index: point}) for point in range(3))
    return _arbitrary(term, indices)


def _arbitrary(atom: t.Term, indices: Mapping[t.Var, int]) -> float:
    """A count is above 2, and all else is a probability, so that the usual formulas have a value."""
    names = {var: t.Var(f"#{indices[var]}") for var in free_vars(atom) if var in indices}
    share = Random(repr(substitute(atom, names))).uniform(0.1, 0.9)
    return share + 3 * (_role(atom) in ("n", "N", "m", "M"))
