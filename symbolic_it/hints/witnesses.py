"""Signs that a polynomial is seen to take, in floating point, at points that meet the known facts.

Nothing here is trusted. A sign that was seen cannot be ruled out, so the hunt for a sign, or for a proof, stops.
A fault only leaves the kernel with a larger set, which is still true.
"""

from __future__ import annotations

import math
from contextlib import suppress
from random import Random

from symbolic_it.core.budget import Budget
from symbolic_it.core.terms import PI
from symbolic_it.kernel import balls
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.facts import facts_about
from symbolic_it.kernel.polynomial import LARGE, Atom, Kind, Poly
from symbolic_it.kernel.signset import ANY, NONZERO, SIGNS_OF, Signs

POINTS = 8
MAX_MOVES = 6  # of one letter, towards where its facts hold
MAX_ATOMS = 40
_LARGE = 1e5
_ROUNDING = 1e-11
_LETTERS = (Kind.PLAIN, Kind.SUM)


def leaves(poly: Poly) -> list[Atom]:
    """The atoms that are no elementary function of others."""
    found = [leaf for base in poly.atoms for leaf in ([base] if base.kind in _LETTERS else leaves(base.inner))]
    return [leaf for leaf in dict.fromkeys(found) if leaf.term != PI]


class Point(dict[Atom, float]):
    """Values of letters. Those of their functions are filled in on demand."""

    def __missing__(self, base: Atom) -> float:
        if base.kind in _LETTERS:
            value = _LARGE if base is LARGE else float(balls.enclose(Poly.of(base), {}))
        elif base.kind is Kind.INDICATOR:
            value = float(self.sign(base.inner) in SIGNS_OF[base.term.parts[0].op])
        elif base.kind is Kind.EXP:
            value = math.exp(inner) if abs(inner := self.value(base.inner)) < 60 else math.nan
        elif base.kind is Kind.LOG:
            value = math.log(abs(inner)) if (inner := self.value(base.inner)) else -_LARGE
        else:
            value = abs(self.value(base.inner)) if base.kind is Kind.ABS else self.value(base.inner)
        self[base] = value
        return value

    def value(self, poly: Poly) -> float:
        total = size = 0.0
        for monomial, coefficient in poly.terms.items():
            term = float(coefficient)
            for base, k in monomial:
                term *= self[base] if k == 1 else self[base] and math.pow(self[base], k)
            total, size = total + term, size + abs(term)
        if not math.isfinite(size):
            raise OverflowError
        return total if abs(total) > _ROUNDING * size else 0.0

    def sign(self, poly: Poly) -> int:
        return ((value := self.value(poly)) > 0) - (value < 0)


class Region:
    """Some letters, and the facts about them. Its points are drawn as they are needed, one letter after another."""

    def __init__(self, letters: list[Atom], facts: dict[Poly, Signs], integers: set[Atom]) -> None:
        self._integers = integers
        self.has_holes = NONZERO in facts.values()
        self.letters = sorted(letters, key=lambda letter: (len(letter.key), letter.key))
        self._facts: list[list[tuple[Poly, Signs]]] = [[] for _ in letters]  # those that each letter completes
        places = {letter: place for place, letter in enumerate(self.letters)}
        for gap, signs in facts.items():
            if used := [places[base] for base in gap.nested_atoms if base in places]:
                self._facts[max(used)].append((gap, signs))
        self._points: list[Point | None] = []
        self._random, self._work = Random(0), 1 + len(facts) // 2

    def point(self, number: int, budget: Budget) -> Point | None:
        if number == len(self._points):
            budget.spend(self._work)
            self._points.append(None)
            with suppress(ArithmeticError, ValueError):
                self._points[number] = self._drawn()
        return self._points[number]

    def _drawn(self) -> Point | None:
        values, random = dict[Atom, float](), self._random.random
        for letter, facts in zip(self.letters, self._facts, strict=True):
            x = (0.0, random(), random(), random() ** 4, 1 + 4 * random(), 30 * random())[int(6 * random())]
            x = -x if random() < 0.3 else x
            for _ in range(MAX_MOVES):
                values[letter] = x = float(round(x)) if letter in self._integers else x
                point = Point(values)
                unmet = next((fact for fact in facts if point.sign(fact[0]) not in fact[1]), None)
                if unmet is None:
                    break
                (gap, signs), step = unmet, (abs(x) or 1) / 8
                rise = Point({**values, letter: x + step}).value(gap) - point.value(gap)
                root = round(x - point.value(gap) * step / rise, 12) if rise else -x
                on_edge = 0 in signs and (len(signs) == 1 or random() < 0.2)
                x = root if on_edge else root + (root - x or math.copysign(1, rise * max(signs))) * random()
            else:
                return None
        return Point(values)


def _region(context: Context, poly: Poly) -> Region | None:
    atoms, letters, facts = list(poly.nested_atoms), [], dict[Poly, Signs]()
    for base in atoms:  # grows as facts bring in other atoms
        known = facts_about(context, base)
        if base.kind in _LETTERS and base is not LARGE and not balls.is_numeric(base):
            letters.append(base)
            known = [(Poly.of(base), context.sign(Poly.of(base), 0)), *known]
        for gap, signs in known:
            if gap not in facts:
                atoms += [other for other in gap.nested_atoms if other not in atoms]
            facts[gap] = facts.get(gap, ANY) & signs
        if len(atoms) > MAX_ATOMS or not all(facts.values()):
            return None
    for fact in context.facts:  # those about a function of the letters
        if not fact.bound and not fact.premises and set(leaves(fact.gap)) <= set(letters):
            facts[fact.gap] = facts.get(fact.gap, ANY) & fact.signs
    if not all(facts.values()):
        return None
    context.budget.spend(1 + len(facts) // 2)
    key, shared = frozenset(facts.items()), context.blank.notes
    if key not in shared:
        integers = {letter for letter in letters if context.is_integer(Poly.of(letter))}
        shared[key] = Region(letters, {gap: signs for gap, signs in facts.items() if signs != ANY}, integers)
    region: Region = shared[key]
    return region


def region_of(context: Context, poly: Poly) -> Region | None:
    key = frozenset(poly.atoms)
    if key not in context.notes:
        context.notes[key] = None  # finding the facts may ask again
        try:
            region = _region(context, poly)
        finally:
            del context.notes[key]
        context.notes[key] = region
    found: Region | None = context.notes[key]
    return found


def witnessed(context: Context, poly: Poly, wanted: Signs, points: int = POINTS) -> Signs:
    """Looks no further once it has seen the signs that are wanted."""
    region, seen = region_of(context, poly), set[int]()
    for number in range(points) if region else ():
        if region and (point := region.point(number, context.budget)) is not None:
            with suppress(ArithmeticError, ValueError):
                seen.add(point.sign(poly))
            if seen >= NONZERO and not region.has_holes:
                seen.add(0)
            if seen >= wanted:
                break
    return frozenset(seen)
