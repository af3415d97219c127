"""The binders that SymPy lacks: "for all", and extrema over a letter.

The args of each start with the symbol and what it runs over. That is a random variable, for its outcomes; `Reals`,
`Integers` or `Naturals`; a `FiniteSet`; or a `Tuple` of `Reals` or `Integers` and two limits.
"""

from __future__ import annotations

from typing import Any

import sympy

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.symbolic.bridge import Converter
from symbolic_it.symbolic.notation import Notation, is_latex
from symbolic_it.symbolic.statements import Statement
from symbolic_it.symbolic.variables import primed

SETS = {t.Sort.REAL: sympy.Reals, t.Sort.INTEGER: sympy.Integers, t.Sort.COUNT: sympy.Naturals}
_SORTS = {members: sort for sort, members in SETS.items()}


class _Binder(sympy.Basic):  # type: ignore[misc]
    @property
    def bound_symbols(self) -> list[Any]:
        return [self.args[0]]

    @property
    def free_symbols(self) -> set[Any]:
        symbol, over, *parts = self.args
        return set(sympy.Tuple(*parts).free_symbols - {symbol} | over.free_symbols)

    def _eval_subs(self, old: Any, new: Any) -> Any:
        symbol, over, *parts = self.args
        if symbol not in old.free_symbols:
            if symbol in new.free_symbols or (new.has(sympy.Dummy) and self.has(old)):  # a dummy may yet become it
                other = primed(symbol, self.atoms(sympy.Symbol) | new.free_symbols)
                symbol, parts = other, [part.xreplace({symbol: other}) for part in parts]
            parts = [part._subs(old, new) for part in parts]
        return self.func(symbol, over._subs(old, new), *parts)

    def _bound(self, converter: Converter) -> tuple[t.Var, t.Domain | None]:
        symbol, over = self.args[:2]
        domain: t.Domain | None = None
        sort: t.Sort | t.Alphabet = _SORTS.get(over[0] if isinstance(over, sympy.Tuple) else over, t.Sort.REAL)
        if isinstance(over, sympy.Tuple):
            domain = (t.Interval if sort is t.Sort.REAL else t.Range)(*map(converter.term, over[1:]))
        elif isinstance(over, sympy.FiniteSet):
            domain = t.Points(tuple(map(converter.term, over.args)))
        elif over not in _SORTS:
            sort = domain = converter.variable(over).alphabet
        return t.Var(converter.name(symbol, symbol.name), sort), domain


class ForAll(_Binder, Statement):
    """Its last arg is the statement."""

    def to_prop(self, converter: Converter) -> t.Prop:
        var, domain = self._bound(converter)
        with converter.binding({self.args[0]: var}):
            return c.ForAll((var,), domain, converter.prop(self.args[2]))

    def _sympystr(self, printer: Any) -> str:
        symbol, over, body = self.args
        if isinstance(over, sympy.Tuple):
            first, last = map(printer._print, over[1:])
            span = f"[{first}, {last}]" if over[0] == sympy.Reals else f"{first}, ..., {last}"
        else:
            span = printer._print(over) if isinstance(over, sympy.FiniteSet) else ""
        quantifier, within = (r"\quad \forall", r" \in ") if is_latex(printer) else ("for all", " in ")
        return f"{printer._print(body)} {quantifier} {printer._print(symbol)}{span and within + span}"


class Extremum(_Binder, Notation):
    """Its last args are the body, the condition on the symbol, and the kind: min, max, argmin or argmax."""

    is_Function = True  # or `solve` would take it for a constant

    def to_term(self, converter: Converter) -> t.Term:
        symbol, _, body, where, kind = self.args
        var, _ = self._bound(converter)
        with converter.binding({symbol: var}):
            condition = None if where is sympy.true else converter.prop(where)
            return t.Extremum(kind.name, (var,), converter.term(body), condition)

    def _eval_nseries(self, x: Any, n: Any, logx: Any, cdir: int = 0) -> Any:
        return self._eval_as_leading_term(x)

    def _eval_as_leading_term(self, x: Any, logx: Any = None, cdir: int = 0) -> Any:
        if self.has_free(x):
            raise ValueError(f"{self} has no closed form to compute with")
        return self

    def _written(self, printer: Any) -> tuple[str, str]:
        symbol, _, body, where, kind = self.args
        below = printer._print(symbol) + ("" if where is sympy.true else f" : {printer._print(where)}")
        name = rf"\operatorname*{{{kind.name}}}" if is_latex(printer) else kind.name
        return f"{name}_{{{below}}}", printer._print(body)
