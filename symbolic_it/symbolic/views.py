"""Results and derivations as SymPy objects. Each is converted when it is asked for, in its author's own symbols."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import Any

import sympy

from symbolic_it.core.chain import Worked
from symbolic_it.core.claims import Definition, HasLaw, Relation
from symbolic_it.core.results import JointTable, Result
from symbolic_it.core.terms import Apply, Prop, Var
from symbolic_it.symbolic.arithmetic import Exporter
from symbolic_it.symbolic.export import exporter, is_nameless
from symbolic_it.symbolic.laws import Table


class _Statement:
    def __init__(self, claim: Prop | None, hypotheses: Iterable[Prop], export: Exporter) -> None:
        self._claim, self._export = claim, export
        self._hypotheses = [prop for prop in hypotheses if not is_nameless(prop)]

    @property
    def claim(self) -> Any:
        return None if self._claim is None else self._export(self._claim)

    @property
    def lhs(self) -> Any:
        """None if the claim is no single relation."""
        return self._export(self._claim.lhs) if isinstance(self._claim, Relation) else None

    @property
    def rhs(self) -> Any:
        return self._export(self._claim.rhs) if isinstance(self._claim, Relation) else None

    @property
    def hypotheses(self) -> tuple[Any, ...]:
        return tuple(self._export.each(self._hypotheses))


class DerivationView(_Statement):
    """`claim`, `lhs`, `rhs`, `hypotheses`, `provided`, `chains` and `lines` of a derivation."""

    def __init__(self, worked: Worked, provided: Iterable[Prop] = ()) -> None:
        self._worked, self._provided = worked, tuple(provided)
        stated = (*worked.definitions, *worked.hypotheses)
        terms = [term for chain in worked.chains for term in chain.terms]
        super().__init__(worked.statement, stated, exporter([*terms, *stated, *filter(None, [worked.statement])]))

    @property
    def provided(self) -> tuple[Any, ...]:
        return tuple(self._export.each(self._provided))

    @property
    def chains(self) -> tuple[tuple[Any, ...], ...]:
        return tuple(tuple(self._export.each(chain.terms)) for chain in self._worked.chains)

    @property
    def lines(self) -> tuple[Any, ...]:
        """Those of the last chain, from its start."""
        return tuple(self._export.each(self._worked.chains[-1].terms)) if self._worked.chains else ()


class ResultView(_Statement):
    """The claim of a result with its sides and hypotheses, and what the verdict adds to them."""

    def __init__(self, result: Result, worked: Worked | None = None) -> None:
        if result.terms is None:
            raise ValueError(f"this result has no formulas, as it is {result.verdict}: {result.reason}")
        self._result, self._terms, self._worked = result, result.terms, worked
        claim = result.terms.claim
        super().__init__(claim.goal, claim.hypotheses, exporter([claim.goal, *claim.hypotheses]))

    @property
    def provided(self) -> tuple[Any, ...]:
        return tuple(self._export.each(self._terms.provided))

    @property
    def holds_if(self) -> tuple[Any, ...]:
        return tuple(self._export.each(self._terms.holds_if))

    @property
    def repair(self) -> Any:
        return None if self._terms.repair is None else self._export(self._terms.repair)

    @property
    def lines(self) -> tuple[Any, ...]:
        """Those of the chain that `derive` found."""
        return DerivationView(self._worked).lines if self._worked else ()

    @property
    def counterexample(self) -> dict[Any, Any] | None:
        """For `subs`: the values of letters, entries, functions, discrete laws and the base of a plain log."""
        if self._result.counterexample is None:
            return None
        export, assignment = self._export, self._result.counterexample.assignment
        values = dict(map(self._law, assignment.tables))
        definitions = [prop for prop in self._hypotheses if isinstance(prop, Definition)]
        functions = [(d.head, d.body) for d in definitions if isinstance(d.head, Apply) and d.head.style == "call"]
        for term, value in [*assignment.values.items(), *functions]:
            if isinstance(term, Apply) and term.has(Var):
                values[export(term).func] = sympy.Lambda(tuple(export.each(term.args)), export(value))
            else:
                values[export(term)] = export(value)
        numbers = {key: value for key, value in values.items() if value.is_number}
        for law, member in (export(prop).args for prop in self._hypotheses if isinstance(prop, HasLaw)):
            values.setdefault(law, member.subs(numbers))
        return values

    def _law(self, table: JointTable) -> tuple[Any, Any]:
        variables, axes = self._export.each(table.variables), list(map(self._export.each, table.outcomes))
        rows = dict.fromkeys(product(*axes), sympy.S.Zero)
        for places, mass in table.masses.items():
            rows[tuple(axis[place] for axis, place in zip(axes, places, strict=True))] = self._export(mass)
        return self._export(table.law).of(*variables), Table.listing(rows, variables)
