"""What all our SymPy nodes share: one description for every printer, and the hooks that let SymPy compute with them."""

from __future__ import annotations

from typing import Any

import sympy
from sympy.printing.pretty.stringpict import prettyForm

from symbolic_it.render.text import plain


def strict(value: Any) -> Any:
    """`value` as a SymPy object. A string is refused, as SymPy would run it."""
    if isinstance(value, str):
        raise TypeError(f"expected a SymPy expression or a number, not the string {value!r}")
    return sympy.sympify(value, strict=True)


def several(value: Any) -> Any:
    """One object, or a list of them, as a `Tuple`."""
    return sympy.Tuple(*map(strict, value if isinstance(value, list | tuple | sympy.Tuple) else [value]))


def is_placeholder(value: Any) -> bool:
    """Whether `value` is the product of dummies that a simultaneous `subs` puts in for a moment."""
    return isinstance(value, sympy.Mul) and all(factor.is_Dummy for factor in value.args)


def shortest(*forms: Any) -> Any:
    return min(forms, key=sympy.count_ops)


def is_latex(printer: Any) -> bool:
    return bool(printer.printmethod == "_latex")


def listed(printer: Any, items: Any) -> str:
    """With commas between. A pair of a variable and its value is an equation."""
    show = printer._print
    return ", ".join(" = ".join(map(show, item)) if isinstance(item, sympy.Tuple) else show(item) for item in items)


def conditioned(printer: Any, subject: str, given: str) -> str:
    return subject + (r" \mid " if is_latex(printer) else " | ") + given if given else subject


def pretty(node: Any, printer: Any) -> Any:
    return prettyForm(plain(sympy.latex(node)) if printer._use_unicode else str(node))


class Notation(sympy.Expr):  # type: ignore[misc]
    """Prints as `head(arguments)`."""

    is_commutative = True
    is_number = False
    _pretty = pretty

    def _written(self, printer: Any) -> tuple[str, str]:
        raise NotImplementedError

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        head, arguments = self._written(printer)
        written = rf"{head}\left({arguments}\right)"
        return written if exp is None else f"{written}^{{{exp}}}"

    def _sympystr(self, printer: Any) -> str:
        head, arguments = self._written(printer)
        return f"{head.replace('{', '').replace('}', '')}({arguments})"


def special_value(node: Any) -> Any:
    return node._special_value() if isinstance(node, Computable) else node


class Computable(Notation):
    """A node that SymPy's algorithms see through, wherever `_plain` can say it in SymPy's own functions."""

    is_Function = True  # `solve` takes any other node for a constant, and finds no solutions

    def _plain(self) -> Any:
        """None if there is no such form."""
        raise NotImplementedError

    def _required_plain(self) -> Any:
        if (form := self._plain()) is None:
            raise ValueError(f"{self} has no closed form to compute with")
        return form

    def _numeric(self) -> Any:
        """The form for `lambdify`."""
        return self._required_plain()

    def _special_value(self) -> Any:
        """The number that this node comes to, if it is rational or a float, and else the node itself."""
        return self

    def _eval_subs(self, old: Any, new: Any) -> Any:
        # As SymPy's own functions do. Its numeric sums stop at a term that is 0 and does not look it.
        args = tuple(arg._subs(old, new) for arg in self.args)
        return self if args == self.args else special_value(self.func(*args))

    def _eval_rewrite(self, rule: Any, args: Any, **hints: Any) -> Any:
        return self.func(*args)._plain() if rule in (sympy.log, sympy.exp, "tractable") else None

    def _eval_evalf(self, precision: int) -> Any:
        form = self._plain() if self.is_number else None
        return None if form is None else form._evalf(precision)

    def _eval_nseries(self, x: Any, n: Any, logx: Any, cdir: int = 0) -> Any:
        return self._required_plain()._eval_nseries(x, n, logx, cdir) if self.has_free(x) else self

    def _eval_as_leading_term(self, x: Any, logx: Any = None, cdir: int = 0) -> Any:
        return self._required_plain().as_leading_term(x, logx=logx, cdir=cdir) if self.has_free(x) else self

    def _eval_is_meromorphic(self, x: Any, point: Any) -> Any:
        return None if self.has_free(x) else True

    def _pythoncode(self, printer: Any) -> str:
        return f"({printer._print(self._numeric())})"

    _numpycode = _mpmathcode = _lambdacode = _numexprcode = _pythoncode
