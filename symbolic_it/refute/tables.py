"""The numbers that a user supplies, checked and arranged for `refute.numeric`."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TypeAlias

from symbolic_it.core.chain import NamedLaw, Value

Number: TypeAlias = Fraction | float
Outcomes: TypeAlias = tuple[int, ...]
MASS_TOLERANCE = 1e-6  # lets float32 arrays pass; exact masses must sum to exactly 1
_WITH_AXES = re.compile(r"([^(]+)\(([^|)]+)(?:\|([^)]+))?\)")
ANY_VARIABLE = ""  # the axis of a law that was given without its variable


def key(name: str) -> str:
    """One spelling for `\\theta` and `theta`, or `N_{H}` and `N_H`."""
    return re.sub(r"[\\{}\s]", "", name.replace(r"\mid", "|"))


def entries(value: Value, at: Outcomes = ()) -> Iterator[tuple[Outcomes, Number | NamedLaw]]:
    """The leaves of nested tuples, with their places counted from 1."""
    if isinstance(value, tuple):
        for place, item in enumerate(value, 1):
            yield from entries(item, (*at, place))
    else:
        yield at, value


class Table:
    """A pmf of the variables `of`, for each value of the variables `given`, whose axes come first."""

    def __init__(self, name: str, value: Value, of: list[str], given: list[str]) -> None:
        self.of, self.axes = of, given + of
        self.masses: dict[Outcomes, Number] = {}
        for at, mass in entries(value):
            if isinstance(mass, NamedLaw) or len(at) != len(self.axes):
                raise ValueError(f"{name} needs one level of lists for each variable, which a name like p(x, y) lists")
            if not mass >= 0:
                raise ValueError(f"{name} has the mass {mass}, and masses cannot be negative")
            self.masses[at] = mass
        self.sizes = [max(places) for places in zip(*self.masses, strict=True)]
        if not self.masses or len(self.masses) != math.prod(self.sizes):
            raise ValueError(f"the rows of {name} must have one length, and not be empty")
        for total in _totals(self.masses, list(range(len(given)))).values():
            if total != 1 and not (isinstance(total, float) and abs(total - 1) <= MASS_TOLERANCE):
                raise ValueError(f"the masses of {name} sum to {total}, not to 1")


def _totals(masses: dict[Outcomes, Number], kept: list[int]) -> dict[Outcomes, Number]:
    totals: dict[Outcomes, Number] = {}
    for at, mass in masses.items():
        place = tuple(at[axis] for axis in kept)
        totals[place] = totals.get(place, 0) + mass
    return totals


class JointLaw:
    """The product of one or more tables, such as `p(x)` and `p(y | x)`."""

    def __init__(self, name: str, tables: list[Table]) -> None:
        self.name = name
        self.sizes: dict[str, int] = {}
        for table in tables:
            if set(table.axes) - set(self.sizes) != set(table.of):
                raise ValueError(f"give each variable of {name} one table, after those of the variables it depends on")
            for axis, size in zip(table.axes, table.sizes, strict=True):
                if self.sizes.setdefault(axis, size) != size:
                    raise ValueError(f"the tables of {name} disagree on how many values {axis} has")
        axes = list(self.sizes)
        factors = [(table.masses, [axes.index(axis) for axis in table.axes]) for table in tables]
        self._joint: dict[Outcomes, Number] = {
            at: math.prod(masses[tuple(at[place] for place in places)] for masses, places in factors)
            for at in itertools.product(*(range(1, size + 1) for size in self.sizes.values()))
        }
        self._marginals: dict[tuple[str, ...], dict[Outcomes, Number]] = {}

    def marginal(self, variables: tuple[str, ...]) -> dict[Outcomes, Number]:
        if variables not in self._marginals:
            axes = list(self.sizes)
            if axes == [ANY_VARIABLE] and len(set(variables)) == 1:
                axes = [variables[0]]
            if not set(variables) <= set(axes):
                raise ValueError(f"no value for {self.name}({', '.join(variables)})")
            self._marginals[variables] = _totals(self._joint, [axes.index(variable) for variable in variables])
        return self._marginals[variables]


class Values:
    def __init__(self, values: Iterable[tuple[str, Value]]) -> None:
        self.named = {key(name): value for name, value in values}
        self._laws: dict[str, JointLaw] = {}

    def names_law(self, name: str) -> bool:
        return any(given.partition("(")[0] == name for given in self.named)

    def law(self, name: str) -> JointLaw:
        if name not in self._laws:
            tables = []
            for given, value in self.named.items():
                if given == name:
                    tables.append(Table(given, value, [ANY_VARIABLE], []))
                elif (match := _WITH_AXES.fullmatch(given)) and match[1] == name:
                    of, conditions = (part.lower().split(",") if part else [] for part in match.groups()[1:])
                    tables.append(Table(given, value, of, conditions))
            if not tables:
                raise ValueError(f"no value for {name}")
            self._laws[name] = JointLaw(name, tables)
        return self._laws[name]

    def size(self, variable: str, laws: list[str]) -> int:
        """How many values `variable` has under the `laws`, or, if none speaks of it, in any list that was given."""
        sizes = {
            size
            for name in laws or [given.partition("(")[0] for given in self.named if "(" in given]
            for axis, size in self.law(name).sizes.items()
            if axis in (variable, ANY_VARIABLE) or re.fullmatch(rf"{re.escape(variable)}_\d+", axis)
        } or self.lengths(self.named)
        if len(sizes) != 1:
            problem = "disagree on" if sizes else "do not say"
            raise ValueError(f"the given laws {problem} how many values {variable} has")
        return sizes.pop()

    def lengths(self, names: Iterable[str]) -> set[int]:
        return {len(value) for name in names if isinstance(value := self.named.get(name), tuple)}

    def entry(self, name: str, at: Outcomes = ()) -> Number:
        spelt = f"{name}_{','.join(map(str, at))}" if at else name
        value = self.named.get(spelt)
        if value is None:
            value = self.named.get(name)
            for place in at:
                value = value[place - 1] if isinstance(value, tuple) and 1 <= place <= len(value) else None
        if not isinstance(value, Fraction | float):
            raise ValueError(f"no value for {spelt}" if value is None else f"{spelt} must be one number")
        return value
