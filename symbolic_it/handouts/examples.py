"""Numeric examples: a term with its numbers written in, and other numbers that meet the same hypotheses."""

from __future__ import annotations

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions
from symbolic_it.core.chain import Example, NamedLaw, Value
from symbolic_it.core.claims import Definition
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.matrices import KINDS
from symbolic_it.core.unfold import definition_of
from symbolic_it.handouts import model as m
from symbolic_it.handouts import wording
from symbolic_it.handouts.formula_parser import parse
from symbolic_it.refute.numeric import Calculator, evaluate, unmet
from symbolic_it.refute.tables import entries, key
from symbolic_it.render.formulas.symbols import ATOMS
from symbolic_it.render.latex import latex

_MOST_NUMBERS = 16  # in a line that is written out
_TRIES = 30
_ARITHMETIC = t.Add | t.Neg | t.Mul | t.Div | t.Pow | t.Log | t.Fn
_SHIFTS = (Fraction(1, 20), Fraction(1, 10), Fraction(3, 20), Fraction(1, 5))


@dataclass(frozen=True)
class Calculation:
    """Terms to be evaluated at the numbers of an example."""

    terms: tuple[t.Term, ...]
    example: Example
    hypotheses: Sequence[t.Prop]
    unit: t.Term
    known: Mapping[Example, Mapping[t.Term, float]]  # an integral takes tenths of a second
    letters: int = 0  # how many of the terms, at the front, are defined letters that the others use
    is_equation: bool = True

    @cached_property
    def values(self) -> list[float]:
        known = self.known.get(self.example, {})
        return [known[term] if term in known else evaluate(term, self.example, self.hypotheses) for term in self.terms]

    def is_possible(self) -> bool:
        try:
            return not any(map(math.isnan, self.values))
        except ValueError:
            return False

    def _is_allowed(self) -> bool:
        try:
            return not unmet(self.example, self.hypotheses) and self.is_possible()
        except ValueError:
            return False

    def in_base(self, base: t.Term) -> Calculation:
        """Unchanged if the hypotheses need the base that the example has."""
        rebased = replace(self, example=replace(self.example, base=base))
        return rebased if rebased._is_allowed() else self

    def asked(self) -> Calculation:
        """For an exercise: both sides of an inequality, and else the one that names a quantity, such as `H(X)`."""
        letters, sides = self.terms[: self.letters], self.terms[self.letters :]
        if self.is_equation:
            sides = (next((side for side in sides if not isinstance(side, _ARITHMETIC | t.Sum)), sides[0]),)
        return replace(self, terms=(*letters, *sides))

    def varied(self, chance: random.Random) -> Calculation:
        # Beside a list, a whole number is its length, an index or a count.
        has_lists = any(isinstance(value, tuple) for _, value in self.example.values)
        fixed = {name for name, v in self.example.values if has_lists and isinstance(v, Fraction) and v == int(v)}
        defined = {key(prop.head.name) for prop in self.hypotheses if isinstance(prop, Definition)}
        free = [(name, value) for name, value in self.example.values if key(name) not in defined]
        for _ in range(_TRIES):
            # A hypothesis may tie some values together, so each try leaves some alone.
            values = [
                (name, value if name in fixed or chance.random() < 0.3 else _varied(value, chance))
                for name, value in free
            ]
            variant = replace(self, example=replace(self.example, values=tuple(values)))
            if values != free and variant._is_allowed():
                return variant
        return self

    def setting(self) -> m.Inlines:
        """The sentence that gives the numbers."""
        given = wording.listed(
            [f"{_spelt(name)} {_sign(value)} {_value(value)}" for name, value in self.example.values]
        )
        model = Calculator(self.example, self.hypotheses)
        if not any(t.BASE in model.expanded(term).walk() for term in self.terms):
            return ("Take ", *given, ".", *self._legend()) if given else ()
        base = wording.math(latex(self.example.base))
        return ("Take ", *given, ", with " if given else "", "logs to base\xa0", base, ".", *self._legend())

    def _legend(self) -> m.Inlines:
        """Which way round the tables are."""
        tables = [name for name, value in self.example.values if "(" in name and _is_matrix(value)]
        rows = {_row_letter(name) for name in tables}
        if len(rows) == 1:
            return (" Each row is for one value of\xa0", wording.math(rows.pop()), ".")
        conditional = all("|" in name or r"\mid" in name for name in tables)
        return (" Each row is for one value of the condition.",) if rows and conditional else ()

    def worked(self) -> m.Blocks:
        return tuple(m.Display(parse(line)) for line in map(self._line, self.terms, self.values))

    def _line(self, term: t.Term, value: float) -> str:
        model = Calculator(self.example, self.hypotheses)
        earlier = dict(zip(self.terms[: self.terms.index(term)], self.values, strict=False))
        scope = {letter: known for letter, known in earlier.items() if isinstance(letter, t.Var)}
        expanded = expand_definitions(term, [found for found in model.definitions if found.head not in scope])
        steps = [wording.spaced(term, self.unit)]
        for candidate in (definition_of(expanded) or expanded, expanded):
            if not isinstance(candidate, _ARITHMETIC | t.Sum) or candidate.has(t.Integral, *KINDS):
                continue  # no numbers can be shown inside it
            rounded: list[t.Term] = []
            filled = _filled(candidate, model, scope, rounded)
            if sum(isinstance(node, t.Num) for node in filled.walk()) <= _MOST_NUMBERS:
                if not isinstance(filled.arg if isinstance(filled, t.Neg) else filled, t.Num) and filled != term:
                    steps.append((r"\approx " if rounded else "= ") + latex(filled, self.unit))
                break
        number, exact = _number(value)
        return " ".join([*steps, "=" if exact and not steps[-1].startswith(r"\approx") else r"\approx", latex(number)])


def _number(value: float) -> tuple[t.Term, bool]:
    """`value` to four places, and whether that is all of it."""
    if math.isinf(value):
        return t.INFINITY if value > 0 else -t.INFINITY, True
    places = 4 if abs(value) >= 0.01 or abs(value) < 1e-12 else 3 - math.floor(math.log10(abs(value)))
    digits = f"{abs(value):.{places}f}"
    exact = abs(float(digits) - abs(value)) < 1e-12
    digits = digits.rstrip("0").rstrip(".") if exact else digits
    number = t.Num(Fraction(digits), digits)
    return -number if value < 0 and number != t.ZERO else number, exact


def _filled(term: Any, model: Calculator, scope: Mapping[t.Var, Fraction | float], rounded: list[t.Term]) -> Any:
    """`term` with sums written out and numbers for everything else. `rounded` collects those that are not exact."""
    if isinstance(term, t.Num | t.Const):
        return term
    if isinstance(term, _ARITHMETIC):
        return term.map(lambda child: _filled(child, model, scope, rounded))
    if isinstance(term, t.Sum) and term.where is None:
        try:
            points = model.points(term, scope)
            if 0 < len(points) <= _MOST_NUMBERS:
                parts = [_filled(term.body, model, {**scope, term.vars[0]: point}, rounded) for point in points]
                nested = isinstance(term.body, t.Sum)
                return t.Add(
                    tuple(p for part in parts for p in (part.terms if nested and isinstance(part, t.Add) else (part,)))
                )
        except ValueError:  # a series, or a term that only its zero weight saves: its value stands for it
            pass
    value = float(model.value(term, scope))
    number, exact = _number(value)
    if not exact and abs((fraction := Fraction(value).limit_denominator(24)) - value) < 1e-12:
        return t.Num(fraction)
    rounded += [] if exact else [term]
    return number


def _is_matrix(value: Value) -> bool:
    return isinstance(value, tuple) and all(isinstance(row, tuple) and not isinstance(row[0], tuple) for row in value)


def _row_letter(name: str) -> str:
    inside = name.partition("(")[2].rstrip(")").replace(r"\mid", "|")
    return inside.rpartition("|")[2].partition(",")[0].strip()


def _spelt(name: str) -> str:
    """Python's keyword `theta` is the letter `\\theta`."""
    head = name.partition("_")[0].partition("(")[0]
    return "\\" + name if "\\" + head in ATOMS else name


def _sign(value: Value) -> str:
    rounded = any(isinstance(number, float) and not _number(number)[1] for _, number in entries(value))
    return r"\approx" if rounded else "="


def _value(value: Value) -> str:
    if isinstance(value, NamedLaw):
        return f"{FAMILIES[value.family].latex}({', '.join(map(_value, value.parameters))})"
    if not isinstance(value, tuple):
        number, exact = _number(float(value))
        return latex(number) if exact or isinstance(value, float) else str(value)
    if _is_matrix(value):
        rows = [row for row in value if isinstance(row, tuple)]
        return r"\begin{pmatrix}" + r" \\ ".join(" & ".join(map(_value, row)) for row in rows) + r"\end{pmatrix}"
    return (
        rf"\left({', '.join(map(_value, value))}\right)"
        if isinstance(value[0], tuple)
        else f"({', '.join(map(_value, value))})"
    )


def _varied(value: Value, chance: random.Random) -> Value:
    if isinstance(value, NamedLaw):
        return replace(value, parameters=tuple(_varied_number(number, chance) for number in value.parameters))
    if not isinstance(value, tuple):
        return _varied_number(value, chance)
    if all(entry in (0, 1) for entry in value):  # labels stay labels, and one-hot ones stay one-hot
        return tuple(chance.sample(value, len(value)))
    masses: dict[tuple[int, ...], Any] = {at: mass for at, mass in entries(value) if not isinstance(mass, NamedLaw)}
    if len(masses) < 2 or min(masses.values()) < 0 or abs(sum(masses.values()) - 1) > 1e-9:
        return tuple(_varied(part, chance) for part in value)
    for _ in range(3):  # moving mass keeps a law a law
        source, target = chance.sample(list(masses), 2)
        if masses[source] > (shift := chance.choice(_SHIFTS)):
            masses[source] -= shift
            masses[target] += shift

    def rebuilt(part: Value, at: tuple[int, ...]) -> Value:
        return (
            tuple(rebuilt(p, (*at, place)) for place, p in enumerate(part, 1))
            if isinstance(part, tuple)
            else masses[at]
        )

    return rebuilt(value, ())


def _varied_number(number: Fraction | float, chance: random.Random) -> Fraction | float:
    if number in (0, 1):  # as likely a label or a certainty as a measurement
        return number
    shift = chance.choice((1, 2, 3)) if number == int(number) else chance.choice(_SHIFTS)
    moved = number + shift * (1 if abs(float(number)) <= shift else chance.choice((-1, 1)))
    return number + shift if moved == 1 else moved
