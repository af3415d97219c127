"""The usual notation for what `core.events` builds."""

from __future__ import annotations

from typing import Protocol

from symbolic_it.core import terms as t
from symbolic_it.core.claims import And, ForAll, Or, Relation
from symbolic_it.core.events import EVERYTHING, NOTHING, POINT, SPACE, has_events, listed_values
from symbolic_it.core.node import Node

_SIGNS = {"=": "=", "<=": r"\subseteq", ">=": r"\supseteq"}


class Printing(Protocol):
    def show(self, node: Node) -> str: ...

    def fence(self, inner: str, left: str = "(", right: str = ")") -> str: ...

    def script(self, mark: str, inner: str) -> str: ...


def event_notation(printer: Printing, node: Node) -> str | None:
    """None for anything else."""
    if not isinstance(node, t.Div | t.Expectation | t.Sum | t.Indicator | ForAll):
        return None
    if (listed := listed_values(node)) is not None:
        return rf"{listed[0].name} \in " + printer.fence(", ".join(map(printer.show, listed[1])), r"\{", r"\}")
    match node:
        case t.Div(
            t.Expectation((point,), t.Mass(law), t.Mul((t.Indicator(event), t.Indicator(given)))),
            t.Expectation(_, t.Mass(other), t.Indicator(same)),
        ) if point == POINT and (law, given) == (other, same):
            return printer.show(law) + printer.fence(rf"{_set(printer, event)} \mid {_set(printer, given)}")
        case t.Expectation((point,), t.Mass(law), t.Indicator(event)) if point == POINT:
            return printer.show(law) + printer.fence(_set(printer, event))
        case t.Expectation((point,), t.Mass(law), t.Mul((t.Indicator(first), t.Indicator(second)))) if point == POINT:
            return printer.show(law) + printer.fence(_set(printer, And((first, second))))
        case t.Sum(_, domain, t.Indicator(members), None) if domain == SPACE:
            return printer.fence(_set(printer, members), "|", "|")
        case t.Indicator(event) if has_events(event) and not event.has(t.Law):
            return r"\mathbb{1}" + printer.script("_", _set(printer, event))
        case ForAll(_, domain, Relation(t.Indicator(left), op, t.Indicator(right))) if domain == SPACE and op in _SIGNS:
            return f"{_set(printer, left)} {_SIGNS[op]} {_set(printer, right)}"
        case ForAll(_, domain, body) if domain == SPACE:
            return printer.show(body)
    return None


def _set(printer: Printing, event: t.Prop) -> str:
    if event in (EVERYTHING, NOTHING):
        return r"\Omega" if event == EVERYTHING else r"\emptyset"
    match event:
        case And(parts) | Or(parts):
            return (r" \cap " if isinstance(event, And) else r" \cup ").join(_operand(printer, part) for part in parts)
        case Relation(t.Apply(name, (*indices, point)), ">", t.ZERO) if point == POINT:
            return name + (printer.script("_", ", ".join(map(printer.show, indices))) if indices else "")
        case Relation(t.Indicator(inner), "=", t.ZERO):
            is_named = isinstance(inner, Relation) and isinstance(inner.lhs, t.Apply)
            return (_set(printer, inner) if is_named else printer.fence(_set(printer, inner))) + printer.script(
                "^", "c"
            )
        case Relation(t.Sum((index,), domain, t.Indicator(inner), None), ">=", t.ONE):
            return rf"\bigcup{_limits(printer, index, domain)} {_operand(printer, inner)}"
        case Relation(
            t.Sum((index,), domain, t.Indicator(Relation(t.Indicator(inner), "=", t.ZERO)), None), "<", t.ONE
        ):
            return rf"\bigcap{_limits(printer, index, domain)} {_operand(printer, inner)}"
    return printer.fence(printer.show(event), r"\{", r"\}")


def _operand(printer: Printing, event: t.Prop) -> str:
    is_big = isinstance(event, Relation) and isinstance(event.lhs, t.Sum)
    is_compound = is_big or (isinstance(event, And | Or) and bool(event.props))
    return printer.fence(_set(printer, event)) if is_compound else _set(printer, event)


def _limits(printer: Printing, index: t.Var, domain: t.Domain) -> str:
    if isinstance(domain, t.Range):
        low, high = printer.show(domain.low), printer.show(domain.high)
        return printer.script("_", f"{index.name}={low}") + printer.script("^", high)
    within = rf" \in {printer.show(domain)}" if isinstance(domain, t.Points) else ""
    return printer.script("_", index.name + within)
