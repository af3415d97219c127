"""Joint laws, built one variable at a time so that independence, Markov and family hypotheses hold by construction."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from typing import NamedTuple, TypeAlias

from flint import fmpq

from symbolic_it.core.terms import Alphabet
from symbolic_it.refute.alphabets import Space
from symbolic_it.refute.errors import Undefined, Unsure
from symbolic_it.refute.model import Knob, Model
from symbolic_it.refute.values import ONE, ZERO, Value, is_zero, sign, total

LawName: TypeAlias = tuple[str, tuple[Hashable, ...]]  # a letter, and the values of its parameters
Row: TypeAlias = tuple[int, ...]
_MOST_ROWS = 6000


class Column(NamedTuple):
    """One random variable, with any index worked out."""

    name: str
    alphabet: Alphabet


Cells: TypeAlias = tuple[tuple[Column, int], ...]


class Constraint(NamedTuple):
    """`refute.problem.Separation`, with columns for variables."""

    earlier: list[Column]
    given: list[Column]
    later: list[Column]


class Lineage(NamedTuple):
    """How a member of a sequence comes about."""

    previous: Column | None  # the one column on which it may depend
    common: Column | None  # whose law it has


class Joint:
    """The masses of the rows of outcomes, or of cells. A new column leaves the law of the earlier ones as it was."""

    def __init__(
        self,
        name: LawName,
        model: Model,
        space: Callable[[Alphabet], Space],
        marginal: Callable[[Column], list[Value] | None],
        constraints: Sequence[Constraint],
        lineage: Callable[[Column], Lineage | None] = lambda column: None,
    ) -> None:
        self.name, self.model, self._space, self._dictated, self._constraints = (
            name,
            model,
            space,
            marginal,
            constraints,
        )
        self._lineage = lineage
        self._positive = name[0] in model.problem.positive_laws
        self.columns: list[Column] = []
        self.rows: dict[Row, Value] = {(): ONE}
        self._marginals: dict[tuple[Column, ...], dict[Row, Value]] = {}
        ordered = [column for rule in constraints for column in (*rule.given, *rule.earlier, *rule.later)]
        self.include(column for column in ordered if space(column.alphabet).points)

    def include(self, columns: Iterable[Column]) -> None:
        for column in columns:
            if column not in self.columns:
                if any(column.name == other.name for other in self.columns):
                    raise Unsure  # one variable on two alphabets
                lineage = self._lineage(column)
                self._add(column) if lineage is None else self._add_member(column, lineage)

    def marginal(self, columns: tuple[Column, ...]) -> dict[Row, Value]:
        """Only the rows of positive mass."""
        found = self._marginals.get(columns)
        if found is None:
            self.include(columns)
            self.model.budget.spend(1 + len(self.rows) // 8)
            places = [self.columns.index(column) for column in columns]
            found = self._marginals[columns] = {}
            for row, mass in self.rows.items():
                part = tuple([row[place] for place in places])
                found[part] = found[part] + mass if part in found else mass
        return found

    def with_rows(self, rows: dict[Row, Value]) -> Joint:
        other = copy(self)
        other.rows, other.columns, other._marginals = rows, list(self.columns), {}
        return other

    def _parents(self, column: Column) -> tuple[list[int], bool]:
        """The places of the columns that this one may depend on, and whether it must be a function of them."""
        parents, determined = list(self.columns), False
        for rule in self._constraints:
            for own, other in (rule.later, rule.earlier), (rule.earlier, rule.later):
                function = not other and own is rule.later
                if column in own and column not in rule.given and (function or any(c in self.columns for c in other)):
                    parents = [parent for parent in parents if parent in rule.given or parent in own]
                    determined |= function
        return [self.columns.index(parent) for parent in parents], determined

    def _add(self, column: Column) -> None:
        model, size = self.model, len(self._space(column.alphabet).points)
        parents, determined = self._parents(column)
        links = model.style.links
        link = links[model.choose(None if model.style.twins else self.name, (column,), len(links))]
        if self._positive and link not in ("alone", "uniform"):
            link = "noisy"
        if link == "parity":  # of all earlier columns, which is how variables come to be only pairwise independent
            parents = list(range(len(self.columns)))
            link = "sum" if len(parents) > 1 else "uniform"
        if determined and link not in ("copy", "sum"):
            link = "function"
        dictated = self._dictated(column)
        if len(self.rows) * (size if dictated or link in ("noisy", "alone", "uniform") else 1) > _MOST_ROWS:
            raise Unsure
        if dictated and link in ("copy", "sum") and len(parents) == len(self.columns):
            rows = self._coupled(dictated)
        else:
            rows, kernels = {}, {}
            for row, mass in self.rows.items():
                given = () if dictated or link in ("alone", "uniform") else tuple([row[place] for place in parents])
                if given not in kernels:
                    kernels[given] = list(enumerate(dictated)) if dictated else self._kernel(column, size, link, given)
                rows.update({(*row, place): mass * share for place, share in kernels[given] if sign(share)})
        model.budget.spend(1 + len(rows) // 2)
        self.rows = rows
        self.columns.append(column)

    def _add_member(self, column: Column, lineage: Lineage) -> None:
        """A member that has the common law repeats the one before it, always with the same chance, or is drawn anew."""
        model, size, (previous, common) = self.model, len(self._space(column.alphabet).points), lineage
        self.include(filter(None, lineage))
        if len(self.rows) * size > _MOST_ROWS:
            raise Unsure
        before = self.columns.index(previous) if previous else None
        kernels = {}
        for given in [(place,) for place in range(size)] if previous else [()]:
            if common is None:
                kernels[given] = self._kernel(column, size, "noisy", given)
                continue
            repeats = fmpq(model.choose(self.name, (common, "repeats"), 3), 2) if previous else ZERO
            fresh = [self.marginal((common,)).get((place,), ZERO) * (1 - repeats) for place in range(size)]
            kernels[given] = [(place, mass + repeats * ((place,) == given)) for place, mass in enumerate(fresh)]
        self.rows = {
            (*row, place): mass * share
            for row, mass in self.rows.items()
            for place, share in kernels[() if before is None else (row[before],)]
            if sign(share)
        }
        model.budget.spend(1 + len(self.rows) // 4)
        self.columns.append(column)

    def _kernel(self, column: Column, size: int, link: str, given: Row) -> list[tuple[int, Value]]:
        """The law of a column given its parents."""
        if link == "function":
            return [(self.model.choose(self.name, (column, given), size), ONE)]
        if given and link in ("copy", "sum"):
            return [((given[-1] if link == "copy" else sum(given)) % size, ONE)]
        if link == "uniform" or size > 40:
            return [(place, ONE / size) for place in range(size)]
        weights = [self.model[Knob("weight", self.name, (column, given, place))] for place in range(size)]
        weights = [weight or ONE for weight in weights] if self._positive else weights
        if is_zero(whole := total(weights)):
            return [(0, ONE)]
        return [(place, weight / whole) for place, weight in enumerate(weights)]

    def _coupled(self, masses: list[Value]) -> dict[Row, Value]:
        """The closest coupling with the earlier columns that gives the new one these masses."""
        rows, left, place = {}, list(masses), 0
        for row, mass in self.rows.items():
            while sign(mass):
                share = mass if sign(left[place] - mass) >= 0 else left[place]
                if sign(share):
                    rows[(*row, place)] = share
                mass, left[place] = mass - share, left[place] - share
                place += not sign(left[place])
        return rows

    def pin(self, at: Cells, given: Cells, mass: Value, kept: Sequence[Cells]) -> None:
        """Rescale so that `at` has this mass given `given`. The events in `kept` keep theirs."""
        self.include(column for cells in (at, given, *kept) for column, _ in cells)

        def within(rows: Iterable[Row], cells: Cells) -> list[Row]:
            return [row for row in rows if all(row[self.columns.index(column)] == place for column, place in cells)]

        rows = within(self.rows, given)
        target, fixed = within(rows, at), [row for cells in kept for row in within(rows, cells)]
        free = [row for row in rows if row not in target and row not in fixed]
        self.model.budget.spend(len(rows))
        whole, now, room = (total([self.rows[row] for row in part]) for part in (rows, target, free))
        wanted = whole * mass
        for part, old, new in (target, now, wanted), (free, room, room + now - wanted):
            if sign(new) < 0 or (sign(new) and not part):
                raise Undefined
            for row in part:
                self.rows[row] = self.rows[row] * new / old if sign(new) else ZERO
        self.rows = {row: value for row, value in self.rows.items() if not is_zero(value)}
        self._marginals = {}
