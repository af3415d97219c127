"""What a user gives as a law, checked and brought to plain data: tables, and the parameters of families."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import sympy

from symbolic_it.core import terms as t
from symbolic_it.core.families import FAMILIES
from symbolic_it.refute.tables import MASS_TOLERANCE
from symbolic_it.symbolic.arithmetic import Exporter
from symbolic_it.symbolic.notation import strict

Rows: TypeAlias = dict[tuple[Any, ...], Any]  # from the outcomes of the variables to their mass
MOST_ROWS = 10_000
FAMILY_NAMES = tuple(name for name in FAMILIES if name != "categorical")  # which is a list


def is_table(value: Any) -> bool:
    return isinstance(value, list | tuple | Mapping | sympy.Tuple) or (
        hasattr(value, "tolist") and bool(getattr(value, "shape", ()))
    )


def rows_of(table: Any) -> Rows:
    """Of nested lists, an array or a matrix, whose outcomes count from 1; or of a mapping from outcomes to masses."""
    if isinstance(table, sympy.MatrixBase) and 1 in table.shape:
        table = list(table)
    if isinstance(table, Mapping):
        rows = {tuple(map(number, at if isinstance(at, tuple) else (at,))): number(m) for at, m in table.items()}
        if len({len(at) for at in rows}) > 1:
            raise ValueError("the table is ragged: its keys must all have one length")
    else:
        rows = nested_rows(table)
    if not rows:
        raise ValueError("a law needs at least one mass")
    return rows


def nested_rows(table: Any) -> Rows:
    if not is_table(table):
        return {(): number(table)}
    parts = [nested_rows(part) for part in (table.tolist() if hasattr(table, "tolist") else table)]
    if any(part.keys() != parts[0].keys() for part in parts):
        raise ValueError("the table is ragged: its rows must all have one length")
    return {(sympy.Integer(n), *at): mass for n, part in enumerate(parts, 1) for at, mass in part.items()}


def number(value: Any) -> Any:
    """A SymPy expression, or a number in any form that `evaluate` takes."""
    try:
        found = strict(Fraction(value) if isinstance(value, str) else value)
    except (ValueError, ZeroDivisionError):
        found = None
    if not isinstance(found, sympy.Expr) or found.has(sympy.nan, sympy.zoo) or found.is_real is False:
        raise ValueError(f"expected a real number or a SymPy expression, not {value!r}")
    return found


def _as_real(expression: Any) -> Any:
    """A symbol without assumptions is real to us, and complex to SymPy."""
    unknown = [symbol for symbol in expression.atoms(sympy.Symbol) if symbol.is_real is None and not symbol.is_Dummy]
    return expression.xreplace({symbol: sympy.Symbol(symbol.name, real=True) for symbol in unknown})


def require_masses(masses: Sequence[Any], what: str = "masses") -> None:
    """Refuses those that no values of their symbols can make into a law."""
    for mass in masses:
        if _as_real(mass).is_negative:
            raise ValueError(f"{what} cannot be negative, but one is {mass}")
    total = sympy.expand(sympy.Add(*masses))
    if total.is_number and total.has(sympy.Float):
        wrong = abs(total - 1) > MASS_TOLERANCE
    else:
        wrong = total != 1 and _as_real(sympy.cancel(total - 1)).is_zero is False
    if wrong or _needs_a_negative_mass(total, masses):
        raise ValueError(f"the {what} sum to {total}, not to 1")
    for mass in masses:
        if not mass.is_Float and _as_real(mass - 1).is_positive:
            raise ValueError(f"{what} cannot exceed 1, but one is {mass}")


def _needs_a_negative_mass(total: Any, masses: Sequence[Any]) -> bool:
    """Whether the total is a polynomial in one symbol, which is 1 only where a mass is negative."""
    if len(total.free_symbols) != 1 or total.has(sympy.Float):
        return False
    (symbol,) = total.free_symbols
    if (polynomial := (total - 1).as_poly(symbol)) is None or not (polynomial.domain.is_ZZ or polynomial.domain.is_QQ):
        return False
    return not polynomial.is_zero and all(
        any(mass.subs(symbol, root).is_negative for mass in masses) for root in polynomial.real_roots()
    )


def family_name(name: str) -> str:
    known = {"gaussian": "normal"}.get(name.lower(), name.lower())
    if known not in FAMILY_NAMES:
        raise ValueError(f"there is no family {name!r}; the families are {', '.join(FAMILY_NAMES)}")
    return known


def in_parameters(parameters: Sequence[Any], outcome: Any = None) -> tuple[list[t.Term], t.Var, Exporter]:
    """Letters for the formulas of `core.families`, and the exporter that puts these values for them."""
    slots: list[t.Term] = [t.Var(f"#{place}") for place in range(len(parameters))]
    at = t.Var("#x")
    return slots, at, Exporter([], {**dict(zip(slots, parameters, strict=True)), at: outcome})


def require_parameters(name: str, parameters: Sequence[Any]) -> None:
    family = FAMILIES[name]
    if len(parameters) != len(family.parameters):
        raise ValueError(f"the {name} family takes the parameters {', '.join(family.parameters)}")
    for place in family.integer_parameters:
        if parameters[place].is_integer is False:
            raise ValueError(f"the {name} family needs a whole number, not {parameters[place]}")
    slots, _, export = in_parameters(parameters)
    for condition in export.each(family.constraints(*slots)):
        if condition.func(*map(_as_real, condition.args)) is sympy.false:
            given = ", ".join(f"{n} = {value}" for n, value in zip(family.parameters, parameters, strict=True))
            raise ValueError(f"there is no {name} law with {given}: it needs {condition}")


def product_rows(tables: Iterable[Rows]) -> Rows:
    tables = list(tables)
    if sympy.prod(map(len, tables)) > MOST_ROWS:
        raise ValueError(f"a table may have at most {MOST_ROWS} masses")
    return {
        sum((at for at, _ in rows), ()): sympy.Mul(*(mass for _, mass in rows))
        for rows in itertools.product(*(table.items() for table in tables))
    }


def added_up(rows: Iterable[tuple[tuple[Any, ...], Any]]) -> Rows:
    """Rows with the same outcomes as one, whose mass is multiplied out only if that makes it shorter."""
    groups: dict[tuple[Any, ...], list[Any]] = {}
    for at, mass in rows:
        groups.setdefault(at, []).append(mass)
    totals = {at: sympy.Add(*parts) for at, parts in groups.items()}
    return {at: total if total.is_Number else _shortest_sum(total) for at, total in totals.items()}


def _shortest_sum(total: Any) -> Any:
    expanded = sympy.expand(total)
    return min((total, expanded, sympy.factor_terms(expanded)), key=sympy.count_ops)
