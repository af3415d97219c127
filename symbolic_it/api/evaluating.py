"""`evaluate`: numbers into an expression."""

from __future__ import annotations

import math
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from symbolic_it.api.sources import Source, as_list, read_terms
from symbolic_it.core.chain import Example, NamedLaw, Value
from symbolic_it.core.claims import Definition, HasLaw
from symbolic_it.core.matrices import shape_of
from symbolic_it.core.terms import Apply, E, Num, Prop, Term, as_term
from symbolic_it.refute import numeric
from symbolic_it.refute.matrix_examples import entries_at
from symbolic_it.refute.problem import numeral
from symbolic_it.refute.tables import entries, key
from symbolic_it.render.latex import latex
from symbolic_it.render.text import text


def evaluate(
    expression: Source,
    values: Mapping[Any, Any] | None = None,
    *,
    base: Any = "e",
    assume: Source | Iterable[Source] = (),
) -> Any:
    """The value of a SymPy or LaTeX expression: exact, as a SymPy number, if no value is a float, and else a float.

    `values` maps letters, laws and random variables, or their names, to numbers, lists or arrays. `base` is that of a
    plain log, and of a measure that names none. Masses that are negative or do not sum to 1 raise a `ValueError`.
    With matrices the value is a float, or a list of rows of floats.

    >>> evaluate("H(X)", {"p": ["1/2", "1/4", "1/4"]}, base=2)
    3/2
    """
    example = as_example(values or {}, base)
    if not isinstance(expression, str):
        import sympy

        from symbolic_it.symbolic.notation import strict

        if floats := strict(expression).atoms(sympy.Float):
            rational = expression.xreplace({number: sympy.Rational(repr(float(number))) for number in floats})
            return float(evaluate(rational, values, base=base, assume=assume))
    (term,), hypotheses = read_terms([expression], as_list(assume))
    require(example, hypotheses)
    if numeric.has_matrices(term, hypotheses):
        rows = entries_at(term, example, hypotheses)
        return rows if shape_of(term) else rows[0][0]
    leaves = [leaf for _, value in example.values for _, leaf in entries(value)]
    if any(isinstance(number, float) for leaf in leaves for number in getattr(leaf, "parameters", [leaf])):
        return numeric.evaluate(term, example, hypotheses)
    if isinstance(exact := numeric.evaluate_exactly(term, example, hypotheses), float):
        return exact
    from sympy import expand_mul  # late: floats do not pay for SymPy

    from symbolic_it.symbolic.export import to_sympy

    return expand_mul(to_sympy(exact))


def require(example: Example, hypotheses: tuple[Prop, ...]) -> None:
    if broken := numeric.unmet(example, hypotheses):
        raise ValueError(f"these numbers do not meet the hypothesis {text(broken[0])}")
    given = {key(name): value for name, value in example.values}
    for definition in hypotheses:
        if isinstance(definition, Definition) and key(definition.head.name) in given:
            _require_defined_value(definition, given[key(definition.head.name)], example, hypotheses)


def _require_defined_value(
    definition: Definition, value: Value, example: Example, hypotheses: tuple[Prop, ...]
) -> None:
    """The definition is what counts, so a number given for its name would otherwise be shown and not used."""
    for at, number in entries(value):
        head = definition.head
        if isinstance(number, NamedLaw) or len(at) != len(getattr(head, "args", ())):
            continue
        head = replace(head, args=tuple(map(as_term, at))) if isinstance(head, Apply) else head
        if not math.isclose(found := numeric.evaluate(head, example, hypotheses), number, rel_tol=1e-3, abs_tol=1e-9):
            raise ValueError(f"by its definition {text(head)} is {found:g} at these numbers, not {float(number):g}")


def as_example(values: Mapping[Any, Any], base: Any) -> Example:
    if not isinstance(values, Mapping):
        raise TypeError('the values map names to numbers, as in {"p": [0.5, 0.5]}')
    radix = E if str(base) in ("e", "E") or base == math.e else as_term(Fraction(_number(base)))
    return Example(tuple((_name(letter), _value(value)) for letter, value in values.items()), radix)


def _name(letter: Any) -> str:
    if isinstance(letter, str):
        return letter
    import sympy

    from symbolic_it.symbolic.bridge import from_sympy
    from symbolic_it.symbolic.laws import Distribution
    from symbolic_it.symbolic.variables import RandomVariable

    if isinstance(letter, RandomVariable | tuple):
        letter = Distribution("p", *as_list(letter))
    if isinstance(letter, Distribution):
        continuous = any(variable.continuous for variable in letter.variables)
        return str(sympy.latex(letter)) if continuous else latex(from_sympy(letter(*letter.variables)))
    if isinstance(letter, sympy.IndexedBase | sympy.FunctionClass):
        letter = sympy.Symbol(letter.name)
    return latex(from_sympy(letter))


def _value(value: Any) -> Value:
    if getattr(value, "is_concrete", False):
        raise ValueError(f"{value} is a SymPy law: put it into the expression with subs, or give its masses as a list")
    value = value.tolist() if hasattr(value, "tolist") else value  # arrays and matrices
    if isinstance(value, list | tuple):
        return tuple(map(_value, value))
    if isinstance(value, str) and "(" in value:
        _, hypotheses = read_terms(["X"], [rf"X \sim {value}"])
        for law in hypotheses:
            if isinstance(law, HasLaw):
                return NamedLaw(law.family, tuple(map(_parameter, law.parameters)))
    return _number(value)


def _parameter(term: Term) -> Fraction | float:
    """Exact if it is written as a whole number or a fraction."""
    written = [number.decimal or "" for number in term.find(Num)]
    exact = None if any("." in digits for digits in written) else numeral(term)
    return numeric.evaluate(term, Example(())) if exact is None else Fraction(int(exact.p), int(exact.q))


def _number(value: Any) -> Fraction | float:
    try:
        if isinstance(value, str):
            return Fraction(value)
        if isinstance(value, numbers.Rational):
            return Fraction(int(value.numerator), int(value.denominator))
        if not math.isnan(number := float(value)):
            return number
    except (TypeError, ValueError, ZeroDivisionError):
        pass
    raise ValueError(f"expected a number, a list of numbers or a named law, not {value!r}")
