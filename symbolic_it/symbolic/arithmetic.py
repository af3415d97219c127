"""Terms without random variables as SymPy expressions. `symbolic.export` adds the rest."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import sympy

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.node import Node
from symbolic_it.render.text import text
from symbolic_it.symbolic.logs import ANY_BASE, Log

FUNCTIONS: dict[t.FunctionName, Any] = {
    "abs": sympy.Abs,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "factorial": sympy.factorial,
    "gamma": sympy.gamma,
    "binomial": sympy.binomial,
    "min": sympy.Min,
    "max": sympy.Max,
    "sin": sympy.sin,
    "cos": sympy.cos,
}
CONSTANTS: dict[t.Term, Any] = {t.E: sympy.E, t.PI: sympy.pi, t.INFINITY: sympy.oo, t.BASE: ANY_BASE}
NUMBERED = re.compile(r"(.+)_\{?(\d+)\}?")
_ASSUMPTIONS: dict[object, dict[str, bool]] = {
    t.Sort.INTEGER: {"integer": True},
    t.Sort.COUNT: {"integer": True, "positive": True},
}

F = TypeVar("F", bound=Callable[..., Any])
_FORMS: dict[type[Node], Callable[[Any, Exporter], Any]] = {}


def form_of(*kinds: type[Node]) -> Callable[[F], F]:
    """Register the SymPy form of these kinds of node. The function may return None for a node that has none."""

    def register(function: F) -> F:
        _FORMS.update(dict.fromkeys(kinds, function))
        return function

    return register


def latex_name(name: str) -> str:
    """The LaTeX of a symbol's name: `\\theta_1` for `theta_1`."""
    return re.sub(r"_\{(\w)\}", r"_\1", str(sympy.latex(sympy.Symbol(name))))


def sympy_name(latex: str) -> str:
    """The name that a user of SymPy would type: `theta_1` for `\\theta_1`."""
    typed = re.sub(r"[\\{}]", "", latex)
    return typed if latex_name(typed) == latex else latex


def is_numbered_symbol(letter: t.Var | t.Apply) -> bool:
    """Whether it is the entry `p_1` of a family, and was declared as a symbol of its own."""
    return isinstance(letter, t.Apply) and bool(
        letter.declared and NUMBERED.fullmatch(latex_name(letter.declared.name))
    )


class Exporter:
    """Converts the nodes of one scope, which are those in `roots`. `known` holds forms that are fixed already."""

    def __init__(self, roots: Iterable[Node], known: Mapping[Any, Any] | None = None) -> None:
        self.roots = list(roots)
        self.known = dict(known or {})
        self.declared: dict[object, t.Declared] = {
            part if is_numbered_symbol(part) else (type(part), part.name): part.declared
            for root in self.roots
            for part in root.walk()
            if isinstance(part, t.Var | t.Apply) and part.declared
        }

    def __call__(self, node: Node) -> Any:
        if node in self.known:
            return self.known[node]
        form = _FORMS[type(node)](node, self) if type(node) in _FORMS else None
        if form is None:
            raise ValueError(f"SymPy has no form for {text(node)}")
        return form

    def each(self, nodes: Iterable[Node]) -> list[Any]:
        return list(map(self, nodes))

    def find(self, kind: type[Any]) -> list[Any]:
        return [found for root in self.roots for found in root.find(kind)]

    def sort_is_evident(self, var: t.Var) -> bool:
        """Whether the place of a whole number shows what it is, so that a plain `Symbol` can stand for it."""
        if not any(var in free_vars(root) for root in self.roots):
            return True
        if var.sort is t.Sort.COUNT:
            return any(span.high == var for span in self.find(t.Range))
        return any(var in entry.args and entry.style != "call" for entry in self.find(t.Apply))


@form_of(t.Num)
def _number(term: t.Num, export: Exporter) -> Any:
    return sympy.Rational(term.value.numerator, term.value.denominator)


@form_of(t.Const)
def _constant(term: t.Const, export: Exporter) -> Any:
    return CONSTANTS[term]


@form_of(t.Var)
def _letter(var: t.Var, export: Exporter) -> Any:
    if declared := export.declared.get((t.Var, var.name)):
        return sympy.Symbol(declared.name, **dict(declared.assumptions))
    assumptions = {} if var.sort not in _ASSUMPTIONS or export.sort_is_evident(var) else _ASSUMPTIONS[var.sort]
    return sympy.Symbol(sympy_name(var.name), **assumptions)


@form_of(t.Apply)
def _entry(term: t.Apply, export: Exporter) -> Any:
    args = export.each(term.args)
    if symbol := export.declared.get(term):  # such as `p_1`
        return sympy.Symbol(symbol.name, **dict(symbol.assumptions))
    name, assumptions = export.declared.get((t.Apply, term.name)) or (sympy_name(term.name), ())
    if term.style == "call":
        return sympy.Function(name, **dict(assumptions))(*args)
    return sympy.IndexedBase(name, **dict(assumptions))[tuple(args)]


@form_of(t.Add, t.Mul, t.Neg, t.Div, t.Pow)
def _operation(term: t.Term, export: Exporter) -> Any:
    parts = export.each(part for part in term.children)
    match term:
        case t.Neg():
            return -parts[0]
        case t.Div():
            return None if parts[1].is_zero else parts[0] / parts[1]
        case t.Pow():
            return parts[0] ** parts[1]
    return (sympy.Add if isinstance(term, t.Add) else sympy.Mul)(*parts)


@form_of(t.Log)
def _log(term: t.Log, export: Exporter) -> Any:
    arg = export(term.arg)
    return sympy.log(arg) if term.base == t.E and not arg.is_zero else Log(arg, export(term.base))


@form_of(t.Fn)
def _function(term: t.Fn, export: Exporter) -> Any:
    function = sympy.digamma if term.name == "digamma" else FUNCTIONS.get(term.name)
    return function and function(*export.each(term.args))


@form_of(t.Indicator)
def _indicator(term: t.Indicator, export: Exporter) -> Any:
    return sympy.Piecewise((1, export(term.condition)), (0, True))


@form_of(t.Cases)
def _cases(term: t.Cases, export: Exporter) -> Any:
    return sympy.Piecewise(*[(export(value), when is None or export(when)) for value, when in term.branches])


@form_of(t.Range, t.Interval)
def _limits(domain: t.Range | t.Interval, export: Exporter) -> Any:
    return export(domain.low), export(domain.high)


def big_operator(term: t.Sum | t.Product | t.Integral, export: Exporter) -> Any:
    adds, var, body = isinstance(term, t.Sum), export(term.vars[0]), export(term.body)
    if isinstance(term, t.Integral):
        return sympy.Integral(body, (var, *export(term.domain)))
    if term.where is not None:
        body = sympy.Piecewise((body, export(term.where)), (0 if adds else 1, True))
    if isinstance(term.domain, t.Points):
        return (sympy.Add if adds else sympy.Mul)(*(body.subs(var, at) for at in export.each(term.domain.values)))
    return (sympy.Sum if adds else sympy.Product)(body, (var, *export(term.domain)))


@form_of(t.Limit)
def _limit(term: t.Limit, export: Exporter) -> Any:
    return sympy.Limit(*export.each((term.body, *term.vars, term.point)), "+-" if term.side == "both" else term.side)


@form_of(t.Derivative)
def _derivative(term: t.Derivative, export: Exporter) -> Any:
    return sympy.Derivative(export(term.body), export(term.wrt))


@form_of(t.Evaluated)
def _evaluated(term: t.Evaluated, export: Exporter) -> Any:
    return sympy.Subs(export(term.body), export.each(term.vars), export.each(term.values))


@form_of(c.Relation)
def _relation(prop: c.Relation, export: Exporter) -> Any:
    return sympy.Rel(export(prop.lhs), export(prop.rhs), "==" if prop.op == "=" else prop.op, evaluate=False)


@form_of(c.Definition)
def _definition(prop: c.Definition, export: Exporter) -> Any:
    return sympy.Eq(export(prop.head), export(prop.body), evaluate=False)


@form_of(c.And, c.Or, c.Implies, c.Iff)
def _connective(prop: t.Prop, export: Exporter) -> Any:
    kinds = {c.And: sympy.And, c.Or: sympy.Or, c.Implies: sympy.Implies, c.Iff: sympy.Equivalent}
    return kinds[type(prop)](*export.each(prop.children), evaluate=False)
