r"""A normal density names itself by its `2 \pi`, wherever it stands. Its constant and its exponent must agree."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from symbolic_it.checker.plain_trials import Trial
from symbolic_it.core import terms as t
from symbolic_it.core.results import Edit
from symbolic_it.decide.instances import Point
from symbolic_it.meaning.formula.names import core
from symbolic_it.meaning.skeleton import runs
from symbolic_it.meaning.skeleton.edits import edited
from symbolic_it.meaning.skeleton.runs import Items
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    EMPTY,
    Command,
    Number,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_bracket,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    run_of,
)

_PI = Sym(r"\pi")
_TWO = Number("2")
_SLIPS = (Edit.SIGN, Edit.POWER, Edit.FACTOR)
_STEP = 0.05


def mismatched_bell(line: Syntax) -> Trial | None:
    """Its sides are what is meant and what is written, if one edit gives a normal density of the line the mass 1."""
    for bell in _bells(line) if _PI in line.find(Sym) else ():
        raised = (found.sup for found in bell.find(Scripted) if found.sup and _PI in found.base.find(Sym))
        dimensions: dict[Syntax, Syntax] = {Sym(name): Number("1") for sup in raised for name in letters_in(sup)}
        trial = Trial((bell, bell), dimensions, size=1)
        if trial.point is None or any(_has_mass_one(reading, bell) for reading in trial.readings()):
            continue
        for _, (_, mended) in edited((EMPTY, bell), _SLIPS):
            if _is_like(mended, bell) and _has_mass_one(trial, mended):
                return Trial((mended, bell), dimensions, size=1)
    return None


def has_two_pi(tree: Syntax) -> bool:
    return any((_TWO, _PI) in pairwise(run.items) for run in tree.find(Run))


def _is_like(mended: Syntax, bell: Syntax) -> bool:
    r"""With the same letters and the same `2 \pi`. A letter that is not squared may be a square, as `RSS` is."""
    old, new = ([part for part in tree.walk() if isinstance(part, Sym) and is_letter(part)] for tree in (bell, mended))
    constant, squared = items_of(bell)[0], {found.base for found in mended.find(Scripted) if found.sup == _TWO}
    squared -= {found.base for found in bell.find(Scripted) if found.sup == _TWO}
    return old == new and has_two_pi(mended) and all(base in constant.walk() for base in squared if is_letter(base))


def _bells(line: Syntax) -> Iterator[Syntax]:
    r"""A constant with `\pi` times one exponential, where both have the variance and no other factor has."""
    for items in (run.items for run in line.find(Run)):
        for term in (items[start:end] for start, end in runs.summands(items)):
            constants = [item for item in term if _PI in item.find(Sym) and isinstance(item, Command | Scripted)]
            powers = [k for k, item in enumerate(term) if _is_exponential(item)]
            if len(constants) != 1 or len(powers) != 1 or any(is_sign(item, "/") for item in term):
                continue
            power = term[powers[0] : powers[0] + 1 + (head_name(term[powers[0]]) == r"\exp")]
            spread = _names(constants) & _names(power)
            others = [item for item in term if item not in (*constants, *power) and head_name(item) not in v.PREFIX]
            constant_like = [item for item in others if isinstance(item, Command) or parts_of(item).sup is not None]
            is_whole = spread.isdisjoint(_names(others)) and _names(power).isdisjoint(_names(constant_like))
            if spread and is_whole and not _has_open_end(power):
                yield run_of((*constants, *power))


def _is_exponential(item: Syntax) -> bool:
    return is_sign(item, r"\exp") or (head_name(item) == "e" and parts_of(item).sup is not None)


def _has_open_end(power: Items) -> bool:
    """Whether its exponent is not one term in brackets."""
    if len(power) == 2 and not is_bracket(power[1], *runs.BRACKETS):
        return True
    exponent = parts_of(power[0]).sup or getattr(power[-1], "body", EMPTY)
    return len(runs.summands(items_of(exponent))) != 1


def _names(items: Sequence[Syntax]) -> set[str]:
    return {core(name) for item in items for name in letters_in(item)} - {_PI.name, "e"}


def _has_mass_one(trial: Trial, bell: Syntax) -> bool:
    """As a function of one of its letters, whose log is then a parabola."""
    for term in trial.read((bell,)):
        pi = {t.Var(_PI.name): math.pi}
        for letter in (letter for letter in term.find(t.Var) if letter not in pi):
            if math.isclose(_mass(term, letter, Point(1, pi), pi), 1, rel_tol=1e-6):
                return True
    return False


def _mass(term: t.Term, letter: t.Var, point: Point, fixed: dict[t.Var, float]) -> float:
    places = (point.value(letter) + k * _STEP for k in (-1, 0, 1))
    heights = [point.with_values(fixed | {letter: place}).value(term) for place in places]
    if not all(height > 0 for height in heights):
        return math.nan
    low, middle, high = map(math.log, heights)
    slope, precision = (high - low) / (2 * _STEP), (2 * middle - low - high) / _STEP**2
    if precision < 1e-6 or (peak := middle + slope**2 / (2 * precision)) > 100:
        return math.nan
    return math.exp(peak) * math.sqrt(2 * math.pi / precision)
