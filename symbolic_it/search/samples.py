"""Floating-point trials that tell the search which subgoals are hopeless. They never decide a verdict."""

from __future__ import annotations

import math
import random

from symbolic_it.core import terms as t
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.facts import facts_about
from symbolic_it.kernel.polynomial import Atom, Kind, Poly

TRIALS = 120
ENOUGH = 16
TOLERANCE = 1e-9
_FUNCTIONS = (Kind.LOG, Kind.EXP, Kind.ABS, Kind.DENOMINATOR, Kind.INDICATOR)


def leaves(poly: Poly) -> list[Atom]:
    """The atoms that are no elementary function of others."""
    found = [leaf for base in poly.atoms for leaf in (leaves(base.inner) if base.kind in _FUNCTIONS else [base])]
    return [leaf for leaf in dict.fromkeys(found) if leaf.term != t.PI]


def _terms(poly: Poly, values: dict[Atom, float]) -> list[float]:
    return [float(c) * math.prod(math.pow(_atom(base, values), k) for base, k in monomial) for monomial, c in poly]


def _atom(base: Atom, values: dict[Atom, float]) -> float:
    if base.kind not in _FUNCTIONS:
        return values.get(base, math.pi)
    inner = sum(_terms(base.inner, values))
    match base.term:
        case t.Indicator(condition):
            return float(inner > 0 if getattr(condition, "op", "") == ">" else inner != 0)
    return {Kind.LOG: lambda x: math.log(abs(x)), Kind.EXP: math.exp, Kind.ABS: abs}.get(base.kind, float)(inner)


def _draw(rng: random.Random) -> float:
    return rng.choice((rng.random(), rng.random(), rng.uniform(1, 4), -rng.random(), rng.uniform(-4, 9)))


def looks_false(context: Context, gap: Poly) -> bool:
    """Whether the gap is negative at some values of its letters that meet the known facts."""
    letters, facts = leaves(gap), []
    for letter in letters:  # grows as facts bring in other letters
        if not isinstance(letter.term, t.Var | t.Apply | t.Const | t.Mass) or letter.term == t.INFINITY:
            return False
        facts += facts_about(context, letter)
        letters += dict.fromkeys(leaf for poly, _ in facts for leaf in leaves(poly) if leaf not in letters)
    facts += [
        (f.gap, f.signs) for f in context.facts if not f.bound and not f.premises and {*leaves(f.gap)} <= {*letters}
    ]
    rng, met = random.Random(0), 0
    for _ in range(TRIALS if letters else 1):
        context.budget.spend()
        values = {letter: _draw(rng) for letter in letters}
        values.update({a: round(2 * value) for a, value in values.items() if context.is_integer(Poly.of(a))})
        try:
            if all(((value := sum(_terms(poly, values))) > 0) - (value < 0) in signs for poly, signs in facts):
                terms = _terms(gap, values)
                if sum(terms) < -TOLERANCE * sum(map(abs, terms)):
                    return True
                if (met := met + 1) == ENOUGH:
                    break
        except (ValueError, OverflowError):
            continue
    return False
