"""Vectors and matrices, for a printer of numbers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.node import Node


class Showing(Protocol):
    def show(self, node: Node) -> str: ...
    def atom(self, term: t.Term) -> str: ...
    def fence(self, inner: str, left: str = "(", right: str = ")") -> str: ...
    def script(self, mark: str, inner: str) -> str: ...
    def scripted(self, name: str, mark: str, inner: str) -> str: ...
    def listed(self, nodes: Iterable[Node]) -> str: ...
    def marked(self, letter: str, base: t.Term) -> str: ...


def is_compound(term: Node) -> bool:
    """Whether it needs brackets under a superscript."""
    if isinstance(term, m.MatrixFn):
        return term.name in ("product", "transpose", "inverse", "number", "squared norm")
    return isinstance(term, m.Gradient)


def matrix(printer: Showing, node: Node) -> str:
    match node:
        case m.MatrixSymbol(name, _, _, args, style):
            shown = printer.listed(arg for arg in args if not arg.has(t.Alphabet) and not _is_outcome(arg))
            if style == "call" or not shown:
                return name + (shown and printer.fence(shown))
            return printer.scripted(name, "^", f"({shown})") if style == "super" else printer.scripted(name, "_", shown)
        case m.MatrixFn():
            return _operation(printer, node)
        case m.Tabulated(variables, _, columns, body, shown):
            places = printer.listed(variables[: 1 if columns == t.ONE else 2])
            return shown or printer.fence(printer.show(body), "[", "]") + printer.script("_", places)
        case m.Written(rows):
            lines = (" & ".join(map(printer.show, row)) for row in rows)
            return r"\begin{pmatrix} " + r" \\ ".join(lines) + r" \end{pmatrix}"
        case m.Gradient(body, wrt, at):
            shown = r"\nabla" + printer.script("_", printer.show(wrt)) + " " + printer.fence(printer.show(body))
            return shown if at == wrt else rf"\left. {shown} \right|_{{{printer.show(wrt)} = {printer.show(at)}}}"
        case m.NormalMean():
            return _normal_mean(printer, node)
        case m.Definite(subject, strictly):
            return printer.show(subject) + (r" \succ 0" if strictly else r" \succeq 0")
        case m.Misshapen(text):
            return text
    raise TypeError(f"no notation for {type(node).__name__}")


def _is_outcome(term: t.Term) -> bool:
    return isinstance(term, t.Var) and isinstance(term.sort, t.Alphabet)


def _under_script(printer: Showing, term: t.Term, mark: str) -> str:
    shown = printer.atom(term)
    is_taken = isinstance(term, m.MatrixSymbol | m.Tabulated) and (mark in shown or "'" in shown)
    return printer.fence(shown) if is_taken else shown


def _operation(printer: Showing, term: m.MatrixFn) -> str:
    first, *others = term.args
    match term.name:
        case "product":
            bare = [isinstance(x, m.MatrixFn) or (x in term.args[-1:] and isinstance(x, m.Gradient)) for x in term.args]
            return " ".join(
                printer.show(x) if plain else printer.atom(x) for x, plain in zip(term.args, bare, strict=True)
            )
        case "transpose" | "inverse":
            return _under_script(printer, first, "^") + printer.script(
                "^", r"\top" if term.name == "transpose" else "-1"
            )
        case "identity":
            return "I"
        case "basis":
            return "e" + printer.script("_", printer.show(others[0]))
        case "number":
            return printer.show(first)
        case "entry":
            places = [index for index in others if index != t.ONE] or others[:1]
            is_matrix = t.ONE not in m.matrix_shape(first)
            return _under_script(printer, first, "_") + printer.script(
                "_", printer.listed(others if is_matrix else places)
            )
        case "squared norm":
            mark = "" if t.ONE in m.matrix_shape(first) else "_F"
            return printer.fence(printer.show(first), r"\|", r"\|") + mark + "^2"
        case "normal":
            return r"\mathcal{N}" + printer.fence(f"{printer.show(first)}; {printer.listed(others)}")
    name = {"trace": r"\mathrm{tr}", "det": r"\det", "diag": r"\mathrm{diag}"}[term.name]
    return name + printer.fence(printer.show(first))


def _normal_mean(printer: Showing, term: m.NormalMean) -> str:
    def law(parameters: Iterable[t.Term]) -> str:
        return r"\mathcal{N}" + printer.fence(printer.listed(parameters))

    own = m.of("normal", term.drawn, term.mean, term.covariance)
    match term.body:
        case t.Neg(t.Log(density, base)) if density == own:
            return printer.marked("h", base) + printer.fence(law(own.children[1:]))  # type: ignore[arg-type]
        case t.Add((t.Log(density, base), t.Neg(t.Log(m.MatrixFn("normal", (at, *other)), same)))):
            if (density, at, same) == (own, term.drawn, base):
                return printer.marked("D", base) + printer.fence(
                    rf"{law((term.mean, term.covariance))} \| {law(other)}"
                )
    drawn = rf"{printer.show(term.drawn)} \sim {law((term.mean, term.covariance))}"
    return r"\mathbb{E}" + printer.script("_", drawn) + printer.fence(printer.show(term.body), "[", "]")
