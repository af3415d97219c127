"""A derivative, a limit or an extremum holds other symbols fixed. Given `y = x^2`, nobody means that of `y`."""

from __future__ import annotations

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import HasLaw, Relation
from symbolic_it.core.node import Node
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Rejected


def _symbols(tree: Node, moving: set[str]) -> set[object]:
    letters = {var.name for var in free_vars(tree) if var.sort is t.Sort.REAL or var.name in moving}
    named: list[t.Apply | t.Law] = [*tree.find(t.Apply), *tree.find(t.Law)]
    return {*letters, *((type(part), part.name) for part in named), *tree.find(t.Size)}


def _ties(prop: t.Prop, *, derivative: bool) -> bool:
    """A derivative sees through a named law by itself, and a bound leaves it room."""
    if any(part.op == "=" for part in prop.find(Relation)):
        return True
    return not derivative and prop.has(HasLaw, t.Law, t.Size)


def _other_entries(tree: Node, entry: t.Term) -> bool:
    return isinstance(entry, t.Apply) and any(x.name == entry.name and x != entry for x in tree.find(t.Apply))


def _recurs(prop: t.Prop, wrt: t.Var | t.Apply) -> bool:
    """As `h_t = w h_{t-1}` does."""
    givens = (part for part in prop.find(Relation) if part.op == "=" and getattr(part.lhs, "name", "") == wrt.name)
    return any(_other_entries(part.rhs, part.lhs) for part in givens)


def refuse_if_tied(context: Context, term: t.Derivative | t.Binder) -> None:
    if isinstance(term, t.Derivative):
        names = {term.wrt.name}
        own: set[object] = {term.wrt.name if isinstance(term.wrt, t.Var) else (t.Apply, term.wrt.name)}
        namesakes = {(t.Apply, term.wrt.name)} | (set() if context.families else {(t.Law, term.wrt.name)})
        if (namesakes - own) & _symbols(term.body, names):
            raise Rejected("a derivative is taken in a whole family or law, and not in one number")
        if _other_entries(term.body, term.wrt) and any(_recurs(prop, term.wrt) for prop in context.props):
            raise Rejected("a hypothesis ties the entries of a family, which a derivative would move one by one")
    elif term.has(t.Law) and any(not free_vars(law).isdisjoint(term.vars) for law in context.families.values()):
        raise Rejected("a bound variable is also a parameter of a named law")
    elif isinstance(term, t.Limit | t.Extremum):
        names = {var.name for var in term.vars}
        own = {*names}
    else:
        return
    links = [_symbols(prop, names) for prop in context.props if _ties(prop, derivative=isinstance(term, t.Derivative))]
    tied = own
    for _ in links:
        tied = tied.union(*(symbols for symbols in links if symbols & tied))
    if (tied - own) & _symbols(term, names):
        raise Rejected("a hypothesis ties a moving variable to another symbol that would be held fixed")
