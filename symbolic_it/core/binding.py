"""Free letters, and substitution that never captures one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar, cast

from symbolic_it.core.claims import Definition
from symbolic_it.core.errors import LimitError
from symbolic_it.core.node import Node
from symbolic_it.core.terms import Apply, Binder, Derivative, Evaluated, Extremum, Limit, Sort, Term, Var

N = TypeVar("N", bound=Node)
_UNBOUND_FIELDS = ("domain", "point", "values", "base")
_NONE: frozenset[Var] = frozenset()
_MOST_RENAMINGS = 32  # that one part keeps: it may live as long as the process
MAX_DEFINITION_DEPTH = 40


def _unbound_parts(binder: Binder) -> dict[str, Any]:
    return {name: value for name in _UNBOUND_FIELDS if (value := getattr(binder, name, None)) is not None}


def _bound_parts(binder: Binder) -> dict[str, Node]:
    names = [name for name in binder._all_fields if name not in _UNBOUND_FIELDS]
    return {name: value for name in names if isinstance(value := getattr(binder, name), Node)}


def free_vars(tree: Node) -> frozenset[Var]:
    found: frozenset[Var] | None = tree.__dict__.get("_free")
    if found is None:
        if isinstance(tree, Var):
            found = frozenset([tree])
        elif isinstance(tree, Binder):
            found = frozenset().union(*map(free_vars, _bound_parts(tree).values())).difference(tree.vars)
            for part in _unbound_parts(tree).values():
                found = found.union(*map(free_vars, part if isinstance(part, tuple) else (part,)))
        else:
            found = _NONE
            for child in tree.children:  # most nodes can share the set of a child
                own = free_vars(child)
                found = found if own <= found else own if found <= own else found | own
        tree.__dict__["_free"] = found
    return found


shared_var = lru_cache(maxsize=1024)(Var)  # one object for a much used name, as comparing it with itself is free


def fresh(var: Var, taken: Iterable[Var]) -> Var:
    """`var`, with as many primes as it needs to differ from every name in `taken`."""
    names = {other.name for other in taken}
    name = var.name
    while name in names:
        name += "'"
    return Var(name, var.sort)


def rename_apart(binder: N, taken: frozenset[Var]) -> N:
    """The same binder, with none of its variables in `taken`."""
    if not isinstance(binder, Binder) or taken.isdisjoint(binder.vars):
        return binder
    renaming: dict[Var, Var] = {}
    for var in binder.vars:
        if var in taken:
            renaming[var] = fresh(var, [*taken, *binder.find(Var), *renaming.values()])
    parts = {name: substitute(part, renaming) for name, part in _bound_parts(binder).items()}
    return cast(N, replace(cast(Any, binder), vars=tuple(renaming.get(var, var) for var in binder.vars), **parts))


def substitute(tree: N, values: Mapping[Var, Term]) -> N:
    """Put `values` for free letters, all at once."""
    changes = {var: value for var, value in values.items() if value != var}
    return cast(N, _Substitution(changes).visit(tree)) if changes else tree


class _Substitution:
    """A function that called itself would be a cycle, and leave all that it made to the garbage collector."""

    def __init__(self, changes: dict[Var, Term]) -> None:
        self.changes, self.letters = changes, frozenset(changes)
        # Sums are opened and closed again and again under the same few names, so each part keeps its renamings.
        self.renaming = frozenset(changes.items()) if all(type(new) is Var for new in changes.values()) else None

    def visit(self, part: Node) -> Node:
        free = free_vars(part)
        if free.isdisjoint(self.letters):
            return part
        if isinstance(part, Var):
            return self.changes[part]
        known: dict[object, Node] = part.__dict__.setdefault("_renamed", {}) if self.renaming else {}
        if (result := known.get(self.renaming)) is None:
            if isinstance(part, (Binder, Derivative)):
                result = _substitute_under(part, {var: new for var, new in self.changes.items() if var in free})
            else:
                result = part.map(self.visit)
            if len(known) < _MOST_RENAMINGS:
                known[self.renaming] = result
        return result


def _substitute_under(tree: Binder | Derivative, values: Mapping[Var, Term]) -> Node:
    incoming: frozenset[Var] = frozenset().union(*map(free_vars, values.values()))
    if isinstance(tree, Derivative) and _disturbs(tree.wrt, values, incoming):
        return Evaluated(tuple(values), tuple(values.values()), tree)
    if not isinstance(tree, Binder):
        return tree.map(lambda child: substitute(child, values))
    if isinstance(tree, Evaluated) and tree.body.has(Derivative) and not incoming.isdisjoint(tree.vars):
        # The variable of a derivative cannot be renamed, so the new values wait beside the old ones.
        waiting = {var: value for var, value in values.items() if var not in tree.vars}
        points = (*(substitute(point, values) for point in tree.values), *waiting.values())
        return Evaluated((*tree.vars, *waiting), points, tree.body)
    binder = rename_apart(tree, incoming)
    inner = {var: value for var, value in values.items() if var not in binder.vars}
    parts: dict[str, Any] = {name: substitute(part, inner) for name, part in _bound_parts(binder).items()}
    for name, part in _unbound_parts(binder).items():
        parts[name] = tuple(substitute(p, values) for p in part) if name == "values" else substitute(part, values)
    return cast(Node, replace(cast(Any, binder), **parts))


def _disturbs(wrt: Var | Apply, values: Mapping[Var, Term], incoming: frozenset[Var]) -> bool:
    """Whether substituting before differentiating would differ from substituting after."""
    if isinstance(wrt, Var):
        return wrt in values or wrt in incoming
    return any(entry.name == wrt.name for value in values.values() for entry in value.find(Apply))


def expand_definitions(tree: N, definitions: Iterable[Definition]) -> N:
    """Write out every use of the definitions, which may use one another but not themselves."""
    table = {_signature(definition.head): definition for definition in definitions}
    if not table:
        return tree
    heads = frozenset(d.head for d in table.values() if isinstance(d.head, Var))
    mentioned = heads.union(*(free_vars(d.body).difference(getattr(d.head, "args", ())) for d in table.values()))

    def expand(part: Node, depth: int) -> Node:
        if depth > MAX_DEFINITION_DEPTH:
            raise LimitError(f"definitions nest more than {MAX_DEFINITION_DEPTH} deep, or define themselves")
        if isinstance(part, Derivative) and _signature(part.wrt) in table:
            return chain_through(part, table[_signature(part.wrt)], depth)
        # Given `y = 1/x`, a limit or an extremum in `x` is meant to move `y` too.
        shielded = heads if isinstance(part, Limit | Extremum) else mentioned
        if isinstance(part, Evaluated) and part.body.has(Derivative) and not shielded.isdisjoint(part.vars):
            # The variable of a derivative cannot be renamed, so no definition may bring it in.
            uses = [
                found for found in part.body.walk() if isinstance(found, Var | Apply) and _signature(found) in table
            ]
            bodies = [expand(table[_signature(use)].head, depth + 1) for use in uses]
            own = [free_vars(table[_signature(use)].head) for use in uses]
            if any(
                set(part.vars) & (free_vars(body) - letters | heads) for body, letters in zip(bodies, own, strict=True)
            ):
                raise LimitError("a derivative is taken in a letter that a definition holds fixed")
            shielded = frozenset()
        part = rename_apart(part, shielded).map(lambda child: expand(child, depth))
        if not isinstance(part, Var | Apply) or (definition := table.get(_signature(part))) is None:
            return part
        body = expand(definition.body, depth + 1) if isinstance(part, Var) else expanded_body(definition, depth)
        arguments = zip(getattr(definition.head, "args", ()), getattr(part, "args", ()), strict=True)
        return substitute(body, dict(arguments))

    def expanded_body(definition: Definition, depth: int) -> Node:
        # A parameter hides a defined letter of the same name.
        parameters = cast(Apply, definition.head).args
        if any(_signature(cast(Var, parameter)) in table for parameter in parameters):
            others = [d for d in table.values() if d.head not in parameters and d is not definition]
            return expand_definitions(definition.body, others)
        return expand(definition.body, depth + 1)

    def chain_through(derivative: Derivative, definition: Definition, depth: int) -> Node:
        """A derivative in a defined letter is taken with that letter free, and then evaluated."""
        if not isinstance(derivative.wrt, Var):
            raise LimitError(f"cannot differentiate in an entry of {derivative.wrt.name}, which is itself defined")
        inner = expand_definitions(derivative, [d for d in table.values() if d is not definition])
        value = cast(Term, expand(definition.body, depth + 1))
        if any(var.sort is Sort.REAL for var in free_vars(value) & free_vars(inner)):
            raise LimitError(f"cannot hold a letter fixed while {derivative.wrt.name}, which it defines, varies")
        return Evaluated((derivative.wrt,), (value,), inner)

    return cast(N, expand(tree, 0))


def _signature(head: Var | Apply) -> object:
    return head if isinstance(head, Var) else (head.name, len(head.args))
