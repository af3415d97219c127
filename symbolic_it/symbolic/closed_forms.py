"""Closed forms of measures. SymPy proposes one and makes it readable; only what the kernel accepts is returned."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import sympy

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.families import FAMILIES
from symbolic_it.search.prover import Proved, find_proof
from symbolic_it.symbolic.arithmetic import Exporter
from symbolic_it.symbolic.bridge import Converter
from symbolic_it.symbolic.logs import Log, in_base, log_of_number
from symbolic_it.symbolic.notation import shortest

_WORK = 40_000
_GLANCE = 4000
_UNKNOWN = t.Var(r"\text{value}")


def of_families(measure: Any) -> Any:
    """The closed form of a measure in nats, from the kernel's normal form of it. None if that still holds a sum."""
    try:
        converter = Converter([measure])
        term = converter.term(measure)
        hypotheses = _interior(converter.hypotheses)
        unproved = find_proof(c.Claim(c.Relation(term, "=", _UNKNOWN), hypotheses), Budget(_GLANCE))
        if (gap := getattr(unproved, "remainder", None)) is None or gap.has(t.Sum, t.Integral):
            return None
        known = {letter: symbol for symbol, letter in converter.letters.items()}
        form = Exporter([term, gap], {**known, _UNKNOWN: sympy.S.Zero})(gap)
        for candidate in dict.fromkeys([_gathered(sympy.expand_mul(sympy.expand_func(form))), form]):
            if _is_accepted(term, converter.term(candidate), hypotheses):
                return candidate
    except ValueError:  # a function that the kernel does not know
        pass
    return None


def of_table(definition: Any, rearranged: Callable[[], list[Any]], masses: Sequence[Any], base: Any) -> Any:
    """The shortest form of a finite sum, or of its rearrangements, if it is proved equal; and else the sum itself.

    It is checked where the `masses` and their marginals are positive; `0 log 0 = 0` carries it to the boundary.
    """
    if definition.has(sympy.Float, sympy.oo, -sympy.oo, sympy.Piecewise):
        return definition
    candidates = [definition, *rearranged()]
    form = shortest(*(_by_logs(candidate, base) for candidate in candidates))
    if form == definition:
        return form
    masses = [*masses, *(log.args[0] for log in sympy.ordered(sympy.Tuple(*candidates).atoms(Log, sympy.log)))]
    try:
        converter = Converter([definition, form])
        sides = converter.term(definition), converter.term(form)
        positive = [c.relation(converter.term(mass), ">", 0) for mass in dict.fromkeys(masses) if not mass.is_number]
    except ValueError:
        return definition
    return form if _is_accepted(*sides, (*converter.hypotheses, *positive)) else definition


def _is_accepted(lhs: t.Term, rhs: t.Term, hypotheses: tuple[t.Prop, ...]) -> bool:
    """Whether the equation is proved, with no condition that the hypotheses do not already give."""
    proof = find_proof(c.Claim(c.Relation(lhs, "=", rhs), hypotheses), Budget(_WORK))
    return isinstance(proof, Proved) and all(
        isinstance(find_proof(c.Claim(condition, hypotheses), Budget(_GLANCE)), Proved) for condition in proof.provided
    )


def _interior(hypotheses: Sequence[t.Prop]) -> tuple[t.Prop, ...]:
    """With the parameters off the ends of their ranges, where a formula holds only as a limit."""
    bounds = [
        replace(bound, op="<" if bound.op == "<=" else ">")
        for law in hypotheses
        if isinstance(law, c.HasLaw) and law.family != "discrete uniform"
        for bound in FAMILIES[law.family].constraints(*law.parameters)
        if isinstance(bound, c.Relation) and bound.op in ("<=", ">=") and bound.has(t.Var)
    ]
    return (*hypotheses, *bounds)


def _split(expression: Any) -> tuple[dict[Any, Any], Any]:
    """The coefficient of each log in a sum, and the rest."""
    coefficients: dict[Any, Any] = {}
    rest = []
    for term in sympy.Add.make_args(expression):
        logs = [factor for factor in sympy.Mul.make_args(term) if isinstance(factor, Log | sympy.log)]
        if len(logs) == 1:
            coefficients[logs[0]] = coefficients.get(logs[0], 0) + term / logs[0]
        else:
            rest.append(term)
    return coefficients, sympy.Add(*rest)


def _sign(expression: Any) -> int:
    """The sign that it has where its symbols are small and positive, as masses are. It only guides the layout."""
    value = expression.xreplace(
        {s: sympy.Rational(1, 7 + n) for n, s in enumerate(sympy.ordered(expression.free_symbols))}
    )
    return -1 if value.is_negative else 1


def _times(coefficient: Any, log: Any) -> Any:
    """With the sign in front: `-(1 - a) log(1 - a)`, and not `(a - 1) log(1 - a)`."""
    sign = _sign(coefficient)
    size = sign * coefficient
    if log.args and sympy.expand(size - log.args[0]) == 0:
        return sympy.Mul(sign, log.args[0], log)
    factors = [_sign(factor) * factor for factor in sympy.Mul.make_args(sympy.factor(size))]
    return sympy.Mul(sign, shortest(sympy.Mul(*factors), sympy.expand(size)), log)


def _by_logs(total: Any, base: Any) -> Any:
    """A sum of multiples of logs, with each log once and those of numbers in terms of primes."""

    def in_primes(log: Any) -> Any:
        return in_base(log_of_number(log.args[0]), base) if log.args[0].is_Rational else log

    terms = []
    for log, coefficient in _split(total)[0].items():
        terms += [coefficient * part for part in sympy.Add.make_args(in_primes(log))]
    logs, rest = _split(sympy.Add(*terms, _split(total)[1]))
    return sympy.Add(shortest(rest, sympy.expand(rest)), *(_times(size, log) for log, size in logs.items()))


def _gathered(form: Any) -> Any:
    """A normal form as a textbook has it: logs with one coefficient as one log, and squares completed."""
    logs, rest = _split(form)
    arguments: dict[Any, Any] = {}
    for log, coefficient in logs.items():
        sign = _sign(coefficient)
        size = sympy.expand(sign * coefficient)
        arguments[size] = arguments.get(size, 1) * log.args[0] ** sign
    parts = [
        _times(-size, sympy.log(1 / arg)) if arg.as_numer_denom()[0] == 1 else _times(size, sympy.log(arg))
        for size, arg in arguments.items()
    ]
    groups: list[Any] = []
    for term in sympy.Add.make_args(rest):
        top, bottom = term.as_numer_denom()
        kin = [
            group
            for group in groups
            if group.as_numer_denom()[1].free_symbols == bottom.free_symbols
            and group.free_symbols & top.free_symbols - bottom.free_symbols
        ]
        groups = [*(group for group in groups if group not in kin), sympy.Add(term, *kin)]
    return sympy.Add(*parts, *(shortest(group, sympy.factor(group)) for group in groups))
