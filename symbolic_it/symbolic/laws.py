"""Laws as SymPy objects: arbitrary ones, tables, members of families, mixtures and products."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import sympy
from sympy.core.symbol import Str

from symbolic_it.core.families import FAMILIES
from symbolic_it.symbolic import masses, stats
from symbolic_it.symbolic.masses import Rows
from symbolic_it.symbolic.notation import is_latex, is_placeholder, listed, pretty, several, strict
from symbolic_it.symbolic.variables import Mass, RandomVariable, takes

_LONGEST_WRITTEN_OUT = 256  # a family with more outcomes keeps its formula


class Distribution(sympy.Expr):  # type: ignore[misc]
    """The joint law of some random variables. Calling it gives a joint, marginal or conditional mass or density.

    With a name, it is any law: those with one name and the same parameters are marginals of one law. In place of the
    name, a list, a table, a mapping, a mixture or a variable of `sympy.stats` gives a concrete law.

    >>> X, Y, a = RandomVariable("X"), RandomVariable("Y"), sympy.Symbol("a")
    >>> p = Distribution("p", X, Y)
    >>> p(Y.outcome, given=X.outcome), p(sympy.Eq(X, 1))
    (p(y | x), p(X = 1))
    >>> Distribution([a, 1 - a], X)(2)
    1 - a
    """

    is_commutative = True
    is_number = False
    is_concrete = False
    is_Function = True  # or `solve` would hide it behind a dummy
    _pretty = pretty

    def __new__(cls, law: Any, *variables: Any, parameters: Iterable[Any] = ()) -> Any:
        if isinstance(law, Str):  # SymPy rebuilds an object from its args
            return super().__new__(cls, law, *variables)
        if not all(isinstance(variable, RandomVariable) for variable in variables):
            raise TypeError(f"a distribution is of random variables, not of {variables}")
        if isinstance(law, str):
            return super().__new__(cls, Str(law), several(variables), several(list(parameters)))
        found = as_law(law)
        return found.renamed(variables) if variables else found

    @staticmethod
    def family(name: str, *parameters: Any, of: RandomVariable | None = None) -> Any:
        """A member of a named family, such as `family("normal", mean, variance)`."""
        name = masses.family_name(name)
        law = Member(
            Str(name), several(_usual(1, FAMILIES[name].continuous)), several([*map(masses.number, parameters)])
        )
        return law if of is None else Distribution(law, of)

    name = property(lambda self: self.args[0].name)
    variables = property(lambda self: self.args[1])
    parameters = property(lambda self: self.args[2])

    def of(self, *variables: Any) -> Any:
        """The same law, of other variables."""
        return Distribution(self.args[0], several(variables), self.parameters)

    def renamed(self, variables: Sequence[Any]) -> Any:
        if len(variables) != len(self.variables) or len(set(variables)) < len(variables):
            raise ValueError(f"{self} is a law of {len(self.variables)} distinct variables, not of {variables}")
        for old, new in zip(self.variables, variables, strict=True):
            if old.continuous != new.continuous:
                raise ValueError(f"{self} needs a variable with continuous={old.continuous}, which {new} is not")
        return self.xreplace(dict(zip(self.variables, variables, strict=True)))

    def through(self, channel: Any, output: RandomVariable | None = None) -> Any:
        """The joint law of this input and the output of a channel, which has one row for each outcome of the input.

        If this law has several variables, the last is the input.
        """
        if self.rows is None:
            raise ValueError(f"the input of a channel must be a law with listed masses, not {self}")
        inputs, entries = _axis(self.rows, -1), masses.nested_rows(channel)
        if {len(at) for at in entries} != {2} or len(_axis(entries, 0)) != len(inputs):
            raise ValueError(f"the channel must be a matrix with {len(inputs)} rows, one for each input")
        outputs = _axis(entries, 1)
        for row in _axis(entries, 0):
            masses.require_masses([entries[row, y] for y in outputs], f"masses in row {row} of the channel")
        rows = {
            (*at, y): mass * entries[inputs.index(at[-1]) + 1, y] for at, mass in self.rows.items() for y in outputs
        }
        variables = [*self.variables, *_usual(1, False, self.variables)]
        return Table.listing(rows, variables).renamed([*self.variables, variables[-1] if output is None else output])

    def __mul__(self, other: Any) -> Any:
        return Product.of_laws(self, other) if isinstance(other, Distribution) else super().__mul__(other)

    def __call__(self, *at: Any, given: Any = ()) -> Any:
        if not at:
            raise TypeError(f"{self} needs an outcome")
        if len(at) == len(self.variables) and not any(self._names_variable(value) for value in at):
            event = [sympy.Tuple(variable, strict(value)) for variable, value in zip(self.variables, at, strict=True)]
        else:
            event = [self._paired(value) for value in several(at)]
        return self.mass(event, [self._paired(value) for value in several(given)])

    def _names_variable(self, value: Any) -> bool:
        return isinstance(value, sympy.Eq) or any(v == value or takes(v, value) for v in self.variables)

    def _paired(self, value: Any) -> Any:
        for variable in self.variables:
            if isinstance(value, sympy.Eq) and value.lhs == variable:
                return sympy.Tuple(*value.args)
            if value == variable or takes(variable, value):
                return sympy.Tuple(variable, variable.outcome if value == variable else value)
        raise ValueError(f"{value} names no outcome of {self}: write Eq(X, value) for one of {self.variables}")

    def mass(self, at: Sequence[Any], given: Sequence[Any] = ()) -> Any:
        """At pairs of a variable and its value."""
        return LawMass(self.of(), several([*map(tuple, at)]), several([*map(tuple, given)]))

    @property
    def rows(self) -> Rows | None:
        """The masses, if they can be listed."""
        return None

    def limits(self, variable: Any) -> tuple[Any, Any]:
        """Of a sum or an integral over the outcomes of `variable`."""
        return tuple(variable.limits)

    def conditions(self) -> list[Any]:
        """What the symbols must meet for this to be a law."""
        return []

    def _eval_subs(self, old: Any, new: Any) -> Any:
        if type(self) is type(old) is Distribution and old.of() == self.of():
            return Marginal(new, self.variables, old.variables)
        return None

    def _eval_derivative(self, symbol: Any) -> Any:
        return None

    def _sympystr(self, printer: Any) -> str:
        name = printer._print(sympy.Symbol(self.name))
        return f"{name}_{{{listed(printer, self.parameters)}}}" if self.parameters else str(name)

    def _latex(self, printer: Any) -> str:
        return self._sympystr(printer)


class Marginal(sympy.Expr):  # type: ignore[misc]
    """What `subs` puts for a marginal of the law of `whole`. It is a node only while the new law is a placeholder."""

    is_commutative = True

    def __new__(cls, law: Any, variables: Any, whole: Any) -> Any:
        if is_placeholder(law):
            return super().__new__(cls, law, variables, whole)
        law = as_law(law)
        if type(law) is not Distribution and set(law.variables) != set(whole) and len(law.variables) == len(whole):
            law = law.renamed(whole)
        return law.of(*variables) if variables or type(law) is Distribution else law


def is_pending(law: Any) -> bool:
    """Whether a simultaneous `subs` has yet to put in the law."""
    return isinstance(law, Marginal) or is_placeholder(law)


class LawMass(Mass):
    """A mass that takes its value once `subs` makes its law concrete."""

    def __new__(cls, law: Any, at: Any, given: Any) -> Any:
        if is_pending(law) or (type(law) is Distribution and not law.variables):
            return super().__new__(cls, law, at, given)
        return as_law(law).mass(at, given)


class Built(Distribution):
    """A law that is made of masses, parameters or other laws. Its args are a label, its variables and those parts."""

    is_concrete = True

    def __new__(cls, label: Any, variables: Any, parts: Any) -> Any:
        law = sympy.Expr.__new__(cls, label, variables, parts)
        law.validate()
        return law

    def validate(self) -> None:
        pass

    @property
    def free_symbols(self) -> set[Any]:
        return set(self.parameters.free_symbols)

    def of(self, *variables: Any) -> Any:
        """The marginal law of some of its variables."""
        if not variables or tuple(self.variables) == variables:
            return self
        if set(variables).isdisjoint(self.variables) and len(variables) == len(self.variables):
            return self.renamed(variables)
        self._require_variables(variables)
        return self._marginal(variables)

    def _require_variables(self, variables: Iterable[Any]) -> None:
        if missing := [variable for variable in variables if variable not in self.variables]:
            raise ValueError(f"{self} is a law of {', '.join(map(str, self.variables))}, and not of {missing[0]}")

    def _marginal(self, variables: Sequence[Any]) -> Any:
        return self

    def _at(self, values: Sequence[Any]) -> Any:
        """The joint mass."""
        raise NotImplementedError

    def mass(self, at: Sequence[Any], given: Sequence[Any] = ()) -> Any:
        if given:
            condition = self.mass(given)
            if condition.is_zero:
                event = ", ".join(f"{variable} = {value}" for variable, value in given)
                raise ValueError(f"the condition {event} has mass 0")
            return self.mass([*at, *given]) / condition
        values = dict(map(tuple, at))
        self._require_variables(values)
        agree = sympy.Mul(*(sympy.KroneckerDelta(value, values[variable]) for variable, value in at))
        return agree * self.of(*values)._at(list(values.values()))


class Table(Built):
    """Its parts are rows: the outcomes of the variables, and then their mass."""

    @classmethod
    def listing(cls, rows: Rows, variables: Sequence[Any] | None = None) -> Any:
        if len(rows) > masses.MOST_ROWS:
            raise ValueError(f"a table may have at most {masses.MOST_ROWS} masses")
        variables = _usual(len(next(iter(rows))), False) if variables is None else variables
        return cls(Str("table"), several(variables), several([(*at, mass) for at, mass in rows.items()]))

    def validate(self) -> None:
        masses.require_masses([row[-1] for row in self.parameters])

    @cached_property
    def rows(self) -> Rows:
        return masses.added_up((tuple(row[:-1]), row[-1]) for row in self.parameters)

    @cached_property
    def _marginals(self) -> dict[tuple[Any, ...], Any]:
        return {}

    def _marginal(self, variables: Sequence[Any]) -> Any:
        if (key := tuple(variables)) not in self._marginals:
            places = [self.variables.index(variable) for variable in variables]
            rows = masses.added_up((tuple(at[place] for place in places), mass) for at, mass in self.rows.items())
            self._marginals[key] = Table.listing(rows, variables)
        return self._marginals[key]

    def _at(self, values: Sequence[Any]) -> Any:
        if (mass := self.rows.get(tuple(values))) is not None:
            return mass
        cases = [(mass, sympy.And(*map(sympy.Eq, values, at))) for at, mass in self.rows.items()]
        return sympy.Piecewise(*cases, (0, True))

    def conditions(self) -> list[Any]:
        # The marginals and conditionals follow from the masses, but the prover cannot factor `a (1 - e) >= 0`.
        firsts = [self.of(*self.variables[:count]).rows for count in range(1, len(self.variables) + 1)]
        shares = [
            sympy.cancel(mass / before[at[:-1]])
            for before, rows in pairwise(firsts)
            for at, mass in rows.items()
            if not mass.is_number and not before[at[:-1]].is_zero
        ]
        polynomials = [share for share in shares if share.is_polynomial()]
        return _of_weights(list(self.rows.values()), [*firsts[0].values(), *polynomials])

    def _sympystr(self, printer: Any) -> str:
        axes = [_axis(self.rows, place) for place in range(len(self.variables))]
        left, right = (r"\left(", r"\right)") if is_latex(printer) else "()"

        def nested(at: tuple[Any, ...]) -> str:
            if len(at) == len(axes):
                return str(printer._print(self.rows.get(at, sympy.S.Zero)))
            return left + ", ".join(nested((*at, outcome)) for outcome in axes[len(at)]) + right

        if all(axis == list(range(1, len(axis) + 1)) for axis in axes):
            return nested(())
        shown = [f"{printer._print(at if at[1:] else at[0])}: {printer._print(m)}" for at, m in self.rows.items()]
        return left + ", ".join(shown) + right


class Member(Built):
    """Of the family in `core.families` that its label names."""

    def validate(self) -> None:
        masses.require_parameters(self.name, self.parameters)

    def limits(self, variable: Any) -> tuple[Any, Any]:
        slots, _, export = masses.in_parameters(self.parameters)
        return tuple(export(FAMILIES[self.name].support(*slots)))

    @cached_property
    def rows(self) -> Rows | None:
        low, high = self.limits(self.variables[0])
        if FAMILIES[self.name].continuous or not (high - low).is_Integer or high - low >= _LONGEST_WRITTEN_OUT:
            return None
        return {(low + step,): self.formula(low + step) for step in range(high - low + 1)}

    def formula(self, outcome: Any) -> Any:
        """The mass on the support."""
        slots, at, export = masses.in_parameters(self.parameters, outcome)
        return export(FAMILIES[self.name].mass(at, *slots))

    def _at(self, values: Sequence[Any]) -> Any:
        (value,), (low, high) = values, self.limits(self.variables[0])
        inside = within(value, low, high)
        if not FAMILIES[self.name].continuous and not value.is_integer:
            inside &= sympy.Eq(sympy.floor(value), value)
        return sympy.S.Zero if inside is sympy.false else sympy.Piecewise((self.formula(value), inside), (0, True))

    def conditions(self) -> list[Any]:
        slots, _, export = masses.in_parameters(self.parameters)
        family = FAMILIES[self.name]
        whole = [sympy.Eq(sympy.floor(self.parameters[n]), self.parameters[n]) for n in family.integer_parameters]
        return _unsettled([*export.each(family.constraints(*slots)), *whole])

    def _sympystr(self, printer: Any) -> str:
        name = FAMILIES[self.name].latex
        if is_latex(printer):
            return rf"{name}\left({listed(printer, self.parameters)}\right)"
        return f"{name.partition('{')[2].rstrip('}')}({listed(printer, self.parameters)})"


class Mixture(Built):
    """Its parts are pairs of a weight and a law. A mixture of listed laws is a `Table` instead."""

    def __new__(cls, label: Any, variables: Any, parts: Any) -> Any:
        if any(is_pending(law) for _, law in parts):
            return sympy.Expr.__new__(cls, label, variables, parts)
        masses.require_masses([weight for weight, _ in parts], "weights")
        first = next((law for _, law in parts if not law.is_concrete), parts[0][1])
        parts = [(weight, aligned(first, law)) for weight, law in parts]
        if all(law.rows is not None for _, law in parts):
            rows = masses.added_up((at, weight * mass) for weight, law in parts for at, mass in law.rows.items())
            return Table.listing(rows, first.variables)
        if any(isinstance(law, Table) for _, law in parts):
            raise ValueError("a law with listed masses can be mixed only with others whose masses can be listed")
        return sympy.Expr.__new__(cls, label, first.variables, several(parts))

    @classmethod
    def of_laws(cls, parts: Iterable[tuple[Any, Any]]) -> Any:
        return cls(Str("mixture"), sympy.Tuple(), list(parts))

    laws = property(lambda self: [law for _, law in self.parameters])
    is_concrete = property(lambda self: all(getattr(law, "is_concrete", False) for law in self.laws))

    def _marginal(self, variables: Sequence[Any]) -> Any:
        return Mixture.of_laws((weight, law.of(*variables)) for weight, law in self.parameters)

    def _at(self, values: Sequence[Any]) -> Any:
        at = list(zip(self.variables, values, strict=True))
        return sympy.Add(*(weight * law.mass(at) for weight, law in self.parameters))

    def limits(self, variable: Any) -> tuple[Any, Any]:
        if not self.is_concrete:
            return super().limits(variable)
        lows, highs = zip(*(law.limits(variable) for law in self.laws), strict=True)
        return sympy.Min(*lows), sympy.Max(*highs)

    def weight_conditions(self) -> list[Any]:
        return _of_weights([weight for weight, _ in self.parameters])

    def conditions(self) -> list[Any]:
        return self.weight_conditions() + [condition for law in self.laws for condition in law.conditions()]

    def _sympystr(self, printer: Any) -> str:
        return str(printer._print(sympy.Add(*(weight * law for weight, law in self.parameters))))


class Product(Built):
    """Its parts are the laws of independent groups of variables. A product of listed laws is a `Table` instead."""

    def __new__(cls, label: Any, variables: Any, parts: Any) -> Any:
        if any(map(is_pending, parts)):
            return sympy.Expr.__new__(cls, label, variables, parts)
        laws: list[Any] = []
        taken: list[Any] = []
        for law in (law for part in parts for law in (part.laws if isinstance(part, Product) else [part])):
            if not set(law.variables).isdisjoint(taken):
                if not law.is_concrete:
                    raise ValueError(f"a product needs laws of different variables, but {law} repeats one")
                law = law.renamed(_usual(len(law.variables), law.variables[0].continuous, taken))
            laws.append(law)
            taken += law.variables
        if all(law.rows is not None for law in laws):
            return Table.listing(masses.product_rows(law.rows for law in laws), taken)
        return sympy.Expr.__new__(cls, label, several(taken), several(laws))

    @classmethod
    def of_laws(cls, *laws: Any) -> Any:
        return laws[0] if len(laws) == 1 else cls(Str("product"), sympy.Tuple(), laws)

    laws = property(lambda self: list(self.parameters))
    is_concrete = Mixture.is_concrete

    def _marginal(self, variables: Sequence[Any]) -> Any:
        groups = [(law, [variable for variable in variables if variable in law.variables]) for law in self.laws]
        return Product.of_laws(*(law.of(*group) for law, group in groups if group))

    def mass(self, at: Sequence[Any], given: Sequence[Any] = ()) -> Any:
        self._require_variables(variable for variable, _ in (*at, *given))
        events = [[[p for p in event if p[0] in law.variables] for event in (at, given)] for law in self.laws]
        return sympy.Mul(*(law.mass(*event) for law, event in zip(self.laws, events, strict=True) if event[0]))

    def limits(self, variable: Any) -> tuple[Any, Any]:
        return tuple(next(law for law in self.laws if variable in law.variables).limits(variable))

    def conditions(self) -> list[Any]:
        return [condition for law in self.laws for condition in law.conditions()]

    def _sympystr(self, printer: Any) -> str:
        shown = [f"({printer._print(law)})" if isinstance(law, Mixture) else printer._print(law) for law in self.laws]
        return (r" \otimes " if is_latex(printer) else " * ").join(shown)


def within(value: Any, low: Any, high: Any) -> Any:
    return sympy.And(low.is_infinite or value >= low, high.is_infinite or value <= high)


def _axis(rows: Rows, place: int) -> list[Any]:
    return list(dict.fromkeys(at[place] for at in rows))


def _usual(count: int, continuous: bool, taken: Iterable[Any] = ()) -> list[Any]:
    """The variables of a concrete law that names none: `X`, `Y`, `Z`, `X_4`, ..."""
    used = {variable.name for variable in taken}
    names = [name for name in ("X", "Y", "Z", *(f"X_{n}" for n in range(4, count + len(used) + 1))) if name not in used]
    return [RandomVariable(name, continuous) for name in names[:count]]


def _unsettled(conditions: Iterable[Any]) -> list[Any]:
    return [c for c in dict.fromkeys(conditions) if c is not sympy.true and not all(s.is_number for s in c.args)]


def _of_weights(weights: Sequence[Any], others: Sequence[Any] = ()) -> list[Any]:
    total = sympy.cancel(sympy.Add(*weights))
    signs = [sympy.Ge(weight, 0, evaluate=False) for weight in (*others, *weights)]
    return _unsettled([*signs, sympy.Eq(total, 1, evaluate=False)])


def aligned(first: Any, second: Any) -> Any:
    """`second` as a law of the variables of `first`, for a measure or a mixture of the two."""
    if set(first.variables) != set(second.variables):
        kinds = [[variable.continuous for variable in law.variables] for law in (first, second)]
        if not second.is_concrete or kinds[0] != kinds[1]:
            raise ValueError(f"{first} and {second} must be distributions of the same variables")
        second = second.renamed(first.variables)
    if second.rows is not None and first.rows is not None:
        second = second.of(*first.variables)
        axes = [[set(_axis(law.rows, n)) for n in range(len(law.variables))] for law in (first, second)]
        if Table in (type(first), type(second)) and axes[0] != axes[1]:
            raise ValueError(
                f"{first} and {second} have different outcomes: those of a list count from 1, and a dict names its own"
            )
    return second


def as_law(value: Any) -> Any:
    """Whatever a user may give as a law."""
    if isinstance(value, Distribution):
        return value
    if masses.is_table(value):
        return Table.listing(masses.rows_of(value))
    if stats.random_symbols(value):
        return of_stats([value])
    if isinstance(value, sympy.Expr) and value.has(Distribution):
        weights = masses.added_up(((law,), weight) for weight, law in _weighted_laws(value))
        return Mixture.of_laws((weight, law) for (law,), weight in weights.items())
    raise TypeError(f"expected a distribution, a list of masses or a variable of sympy.stats, not {value!r}")


def _weighted_laws(mixture: Any) -> Iterator[tuple[Any, Any]]:
    def holds_law(part: Any) -> bool:
        return isinstance(part, Distribution) or ((part.is_Add or part.is_Mul) and any(map(holds_law, part.args)))

    for term in sympy.Add.make_args(mixture):
        laws, weights = sympy.sift(sympy.Mul.make_args(term), holds_law, binary=True)
        if len(laws) != 1:
            raise ValueError(f"each term of a mixture is a weight times one law, which {term} is not")
        parts = [(1, laws[0])] if isinstance(laws[0], Distribution) else _weighted_laws(laws[0])
        yield from ((sympy.Mul(weight, *weights), law) for weight, law in parts)


def of_stats(expressions: Sequence[Any]) -> Any:
    """The joint law of distinct expressions in the variables of `sympy.stats`, with one variable for each."""
    families = [stats.family_of(expression) for expression in expressions]
    if all(families):
        law = Product.of_laws(*(Distribution.family(name, *values) for name, values in filter(None, families)))
    else:
        law = Table.listing(stats.joint_rows(expressions))
    names = [str(expression) for expression in expressions]
    if len(set(names)) == len(names) and all(name.isidentifier() and name != name.lower() for name in names):
        return law.renamed([RandomVariable(n, v.continuous) for n, v in zip(names, law.variables, strict=True)])
    return law
