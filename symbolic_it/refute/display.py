"""A model in its author's letters, as short LaTeX that also reads as plain text."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Context, Decimal

from flint import fmpq

from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import ForAll
from symbolic_it.core.node import Node
from symbolic_it.core.terms import (
    BASE,
    Alphabet,
    Apply,
    Binder,
    Covariance,
    Expectation,
    Law,
    Size,
    Term,
    Transformed,
    Var,
)
from symbolic_it.refute import values
from symbolic_it.refute.arithmetic import placeholder
from symbolic_it.refute.binders import reads_only_masses
from symbolic_it.refute.errors import NoValue, Unsure
from symbolic_it.refute.laws import Column, Joint
from symbolic_it.refute.model import Model
from symbolic_it.refute.scope import Scope
from symbolic_it.refute.tilted_laws import growth
from symbolic_it.refute.values import ZERO, Real, Value
from symbolic_it.render.latex import latex

_DIGITS = 4
_MOST_LISTED = 8
_WIDEST_EXPONENT = 2_000_000  # of 2


def _decimal(value: Value) -> Decimal:
    """Raises `Unsure` for a number that is too large or too small to write down."""
    middle = values.ball(value).mid()
    if not middle.is_finite() or abs(middle.man_exp()[1]) > _WIDEST_EXPONENT:
        raise Unsure
    return Decimal(middle.str(70, radius=False))


def check_showable(sides: Iterable[Value]) -> None:
    for side in sides:
        if type(side) is not float:
            _decimal(side)


def number(value: Value, digits: int = _DIGITS, *, exactly: bool = False) -> str:
    """A short fraction, or else a decimal. `exactly` is for values that must be given back as they are."""
    if type(value) is float:
        return r"\infty" if value > 0 else r"-\infty"
    with suppress(NoValue):
        value = values.simplest(value)
    if type(value) is fmpq:
        if value.height_bits() <= 10 or (value.q == 1 and value.height_bits() < 50):
            return str(value)
        if exactly and value.height_bits() < 200 and 10**30 % int(value.q):
            return str(value)
    rounded = Context(prec=60 if exactly and type(value) is fmpq else digits).normalize(_decimal(value))
    return format(rounded, "f" if -7 < rounded.adjusted() < 12 else "e")


def both_sides(left: Value, right: Value, differ: bool) -> tuple[str, str]:
    """With as many digits as it takes to show that they differ."""
    digits = _DIGITS
    while differ and digits < 64 and type(left) is not float and type(right) is not float:
        if len({Context(prec=digits - 1).plus(_decimal(v)) for v in (left, right)}) > 1:
            break
        digits += 1
    return number(left, digits), number(right, digits)


def _given(value: Value) -> str:
    if type(value) is Real and value.ball > 0:
        with suppress(NoValue):
            if type(exponent := values.simplest(values.log(value))) is fmpq and exponent:
                return "e" if exponent == 1 else f"e^{{{exponent}}}"
    return number(value, 12, exactly=True)


def _tuple(parts: Iterable[str]) -> str:
    listed = list(parts)
    return listed[0] if len(listed) == 1 else f"({', '.join(listed)})"


def _entries(model: Model) -> Iterator[tuple[str, str]]:
    spelling = {(call.name, len(call.args)): call.style for call in reversed(model.problem.all(Apply))}

    def name(family: str, args: Iterable[str]) -> str:
        letters = tuple(map(Var, args))
        return latex(Apply(family, letters, spelling.get((family, len(letters)), "sub")))

    def shown(index: Hashable) -> str:
        return _given(model.indices[index])

    tables: dict[tuple[str, int], list[tuple[tuple[Hashable, ...], Value]]] = {}
    for knob in model.read:
        if knob.kind == "entry":
            tables.setdefault((knob.owner, len(knob.place)), []).append((knob.place, model.drawn[knob]))
    for (family, count), table in tables.items():
        table.sort(key=lambda entry: [float(values.ball(model.indices[index])) for index in entry[0]])
        if len(table) > 3 and len({values.key(value) for _, value in table}) == 1:
            yield name(family, "ijklmn"[:count]), rf"{_given(table[0][1])} \text{{ throughout}}"
        else:
            yield from ((name(family, map(shown, place)), _given(value)) for place, value in table)
    for key, body in model.built.items():
        if isinstance(key, tuple) and key[0] == "formula":
            letters = [Var("t" if len(key[2]) == 1 else f"t_{place + 1}") for place in range(len(key[2]))]
            args = [
                letter.name if index is None else shown(index) for letter, index in zip(letters, key[2], strict=True)
            ]
            renaming: dict[Var, Term] = {placeholder(place): letter for place, letter in enumerate(letters)}
            yield name(key[1], args), latex(substitute(body, renaming))


def _on_cells(name: str, columns: list[Column], joint: Joint, scope: Scope) -> Iterator[tuple[str, str]]:
    """A mass, or the height of a density, for each row that has any."""
    spaces = [scope.space(column.alphabet) for column in columns]
    for row, mass in sorted(joint.marginal(tuple(columns)).items()):
        events = []
        for column, space, place in zip(columns, spaces, row, strict=True):
            mass = mass / space.width(place)
            if space.continuous:
                low, high = map(_given, space.intervals[place])
                events.append(f"{low} < {column.name.lower()} < {high}")
            else:
                events.append(f"{column.name}={_given(space.points[place])}")
        dense = any(space.continuous for space in spaces)
        yield rf"{name} \text{{ on }} {', '.join(events)}" if dense else f"{name}({', '.join(events)})", _given(mass)


def _outcomes_matter(alphabet: Alphabet, model: Model) -> bool:
    """Whether the claim picks out an outcome, or uses one as a number."""
    return any(knob.kind == "outcome" for knob in model.drawn) or outcomes_are_numbers(alphabet, model)


def outcomes_are_numbers(alphabet: Alphabet, model: Model) -> bool:
    """If not, they are mere labels."""
    problem = model.problem
    if alphabet in problem.named_outcomes:
        return True
    trees = [*problem.subjects, *problem.hypotheses]
    outcomes = [var for var in problem.all(Var) if var.sort == alphabet]
    bodies = [part for binder in problem.all(Binder) for part in binder.children if not isinstance(part, Var)]
    return any(tree.has(Transformed, Covariance, Expectation) for tree in trees) or not all(
        reads_only_masses(var, body) for var in outcomes for body in bodies if var in free_vars(body)
    )


def _law(name: str, joint: Joint, scope: Scope) -> Iterator[tuple[str, str]]:
    columns = sorted(joint.columns, key=lambda column: column.name)
    rows, heading = joint.marginal(tuple(columns)), f"{name}({', '.join(column.name for column in columns)})"
    dense = any(column.alphabet.continuous for column in columns)
    flat = len({values.key(mass) for mass in rows.values()}) == 1 and all(len(set(row)) == 1 for row in rows)
    if len(rows) > _MOST_LISTED and flat and not dense:
        equal = ", all variables equal" if len(columns) > 1 else ""
        yield heading, rf"\text{{uniform on {len(rows)} outcomes{equal}}}"
    elif dense or len(columns) > 1:
        yield from _on_cells(name, columns, joint, scope)
    else:
        points = scope.space(alphabet := columns[0].alphabet).points
        if _outcomes_matter(alphabet, scope.model):
            yield latex(alphabet), rf"\{{{', '.join(map(_given, points))}\}}"
        masses = ", ".join(_given(rows.get((place,), ZERO)) for place in range(len(points)))
        yield name if name[0].isupper() else heading, f"({masses})"


def _laws(model: Model) -> Iterator[tuple[str, str]]:
    spelling = {law.name: latex(replace(law, parameters=())) for law in reversed(model.problem.all(Law))}
    for key, built in list(model.built.items()):
        if isinstance(key, tuple) and key[0] in ("law", "borrowed"):
            name, parameters = spelling.get(key[1][0], key[1][0]), key[1][1]
            name += f"_{{{', '.join(_given(model.indices[p]) for p in parameters)}}}" if parameters else ""
            if key[0] == "borrowed":
                yield f"{name}({key[2].name})", latex(built).partition(r"\sim ")[2]
            elif built.columns:
                yield from _law(name, built, Scope(model))
                if (law := model.built.get(("tilt", key[1]))) is not None:
                    weight = rf"{name} \cdot ({latex(growth(law))})^k"
                    yield latex(law), rf"{weight} \text{{ normalised, where k adds up the outcomes' places from 0}}"


def described(model: Model, subjects: Iterable[Node]) -> dict[str, str]:
    """The values that the subjects and the hypotheses use, in a model that has just been checked."""
    scope, problem = Scope(model), model.problem
    letters = [knob.owner for knob in model.read if knob.kind in ("letter", "outcome")]
    shown = {latex(var): _given(scope.value(var)) for var in sorted(letters, key=lambda var: var.name)}
    model.read = {}  # entries that only a universal hypothesis looked at would be noise
    for tree in (*subjects, *(prop for prop in problem.hypotheses if not isinstance(prop, ForAll))):
        scope.value(tree)
    shown.update(_entries(model))
    for term, body in [*problem.defined.items(), *((size, size) for size in problem.all(Size))]:
        with suppress(NoValue):
            shown[latex(term)] = _given(scope.finite(body))
    shown.update(_laws(model))
    if BASE in model.built:
        shown[r"\text{log base}"] = latex(model.base)
    return shown
