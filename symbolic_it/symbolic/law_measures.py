"""The measures of two laws: cross-entropy and divergence."""

from __future__ import annotations

from typing import Any

import sympy

from symbolic_it.core import terms as t
from symbolic_it.symbolic.averages import Event, OfLaws, of_some_variables
from symbolic_it.symbolic.laws import Product, aligned, is_pending
from symbolic_it.symbolic.logs import as_base, with_base
from symbolic_it.symbolic.measures import LawEntropy
from symbolic_it.symbolic.notation import (
    is_latex,
    listed,
)


class _OfTwoLaws(OfLaws):
    def __new__(cls, p: Any, q: Any, base: Any = None) -> Any:
        if not is_pending(p) and not is_pending(q):
            p, q = of_some_variables(p), of_some_variables(q)
            p, q = (aligned(q, p), q) if p.is_concrete and not q.is_concrete else (p, aligned(p, q))
        return super().__new__(cls, p, q, as_base(base))

    @property
    def _splits(self) -> bool:
        """Whether it compares two products factor by factor."""
        groups = [[set(part.variables) for part in law.laws] for law in self.laws if isinstance(law, Product)]
        return len(groups) == 2 and groups[0] == groups[1]

    @property
    def _is_worked_out_in_parts(self) -> bool:
        return self._splits  # a divergence may have a closed form where an entropy has none


class CrossEntropy(_OfTwoLaws):
    """`H(p, q)`."""

    kind = t.CrossEntropy
    sign = -1

    def _summand(self, at: Event) -> Any:
        p, q = (law.mass(at) for law in self.laws)
        may_vanish = q.is_zero or isinstance(q, sympy.Piecewise)
        return self._weighted_log(p, sympy.S.One, q) if may_vanish else -(p * self._log(q))

    def _reduced(self) -> Any:
        if not self._can_unfold:
            return self
        p, q = self._sorted()
        return (
            LawEntropy(p, self.base) if p == q else self._by_factors() if self._splits else self.func(p, q, self.base)
        )

    def _written(self, printer: Any) -> tuple[str, str]:
        return with_base("H", printer, self.base), listed(printer, self.laws)


class KL(_OfTwoLaws):
    """`D(p || q)`: a sum, or an integral if the variables are continuous."""

    kind = t.Divergence

    def _summand(self, at: Event) -> Any:
        p, q = (law.mass(at) for law in self.laws)
        return self._weighted_log(p, p, q)

    def _reduced(self) -> Any:
        if not self._can_unfold or self._splits:
            return self._by_factors() if self._can_unfold else self
        return CrossEntropy(*self.args)._reduced() - LawEntropy(self.laws[0], self.base)._reduced()

    def _written(self, printer: Any) -> tuple[str, str]:
        between = r" \| " if is_latex(printer) else " || "
        return with_base("D", printer, self.base), between.join(map(printer._print, self.laws))
