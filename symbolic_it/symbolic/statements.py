"""Statements about random variables, as SymPy booleans that `prove` takes as claims or as hypotheses."""

from __future__ import annotations

from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.symbolic.averages import MAIN
from symbolic_it.symbolic.bridge import Converter
from symbolic_it.symbolic.laws import Distribution, is_pending
from symbolic_it.symbolic.measures import group
from symbolic_it.symbolic.notation import conditioned, is_latex, listed, pretty, several


class Statement(Boolean):  # type: ignore[misc]
    _pretty = pretty

    def _sympystr(self, printer: Any) -> str:
        raise NotImplementedError

    def _latex(self, printer: Any) -> str:
        return self._sympystr(printer)

    @property
    def binary_symbols(self) -> set[Any]:
        return set()


class _OfGroups(Statement):
    """Its args are the groups of variables, the conditions and the law."""

    def __new__(cls, *groups: Any, given: Any = (), law: Any = MAIN) -> Any:
        if groups and (isinstance(groups[-1], Distribution) or is_pending(groups[-1])):  # SymPy rebuilds it
            return super().__new__(cls, *groups)
        if len(groups) < 2:
            raise ValueError(f"{cls.__name__} needs at least two variables, or lists of them")
        conditions = group(given) if several(given) else sympy.Tuple()
        return super().__new__(cls, several([*map(group, groups)]), conditions, law.of())

    def _terms(self, converter: Converter) -> tuple[Any, Any, t.Law]:
        groups, given, law = self.args
        return tuple(map(converter.group, groups)), converter.group(given), converter.law(law)

    def _joined(self, printer: Any, sign: str) -> str:
        groups, given, law = self.args
        shown = [listed(printer, items) if len(items) == 1 else f"({listed(printer, items)})" for items in groups]
        under = "" if law == MAIN else f"{printer._print(law)}: "
        return under + conditioned(printer, f" {sign} ".join(shown), listed(printer, given))


class Independent(_OfGroups):
    """The variables, or lists of variables, are mutually independent, conditionally on `given`."""

    def to_prop(self, converter: Converter) -> t.Prop:
        return c.Independent(*self._terms(converter))

    def _sympystr(self, printer: Any) -> str:
        return self._joined(printer, r"\perp" if is_latex(printer) else "⊥")


class Markov(_OfGroups):
    """The variables, or lists of variables, form a Markov chain in this order."""

    def __new__(cls, *groups: Any, law: Any = MAIN) -> Any:
        return super().__new__(cls, *groups, law=law)

    def to_prop(self, converter: Converter) -> t.Prop:
        groups, _, law = self._terms(converter)
        return c.Markov(groups, law)

    def _sympystr(self, printer: Any) -> str:
        return self._joined(printer, r"\to" if is_latex(printer) else "->")


class FunctionOf(_OfGroups):
    """`FunctionOf(Y, X)`: with probability 1, `Y` is a function of `X`. Either may be a list of variables."""

    def __new__(cls, of: Any, given: Any, law: Any = MAIN) -> Any:
        if isinstance(given, sympy.Tuple) and not given:  # SymPy rebuilds it
            return super().__new__(cls, of, given, law)
        return super().__new__(cls, of, given, law=law)

    def to_prop(self, converter: Converter) -> t.Prop:
        (of, given), _, law = self._terms(converter)
        return c.FunctionOf(of, given, law)

    def _sympystr(self, printer: Any) -> str:
        return self._joined(printer, r"\text{ is a function of }" if is_latex(printer) else "is a function of")
