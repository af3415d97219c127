"""A model together with the values of the bound letters. The modules that evaluate each kind of node register here."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from symbolic_it.core.node import Node
from symbolic_it.core.sequences import Sequences
from symbolic_it.core.terms import Alphabet
from symbolic_it.refute.alphabets import Space, space_of
from symbolic_it.refute.errors import Unsure
from symbolic_it.refute.infinities import finite
from symbolic_it.refute.model import Model
from symbolic_it.refute.values import Value

F = TypeVar("F", bound=Callable[..., Any])
_MEANINGS: dict[type[Node], Callable[[Any, Scope], Any]] = {}


def meaning_of(*kinds: type[Node]) -> Callable[[F], F]:
    def register(function: F) -> F:
        _MEANINGS.update(dict.fromkeys(kinds, function))
        return function

    return register


def _no_meaning(tree: Node, scope: Scope) -> Value:
    raise Unsure


class Scope:
    __slots__ = ("bound", "model")

    def __init__(self, model: Model, bound: dict[Hashable, Value] | None = None) -> None:
        self.model, self.bound = model, bound or {}

    def value(self, tree: Node) -> Value:
        """The value of a term, or the truth of a statement."""
        return _MEANINGS.get(type(tree), _no_meaning)(tree, self)

    def finite(self, tree: Node) -> Value:
        return finite(self.value(tree))

    def bind(self, names: Iterable[Hashable], values: Iterable[Value]) -> Scope:
        self.model.budget.spend(2)
        return Scope(self.model, self.bound | dict(zip(names, values, strict=True)))

    def function(self, name: Hashable, body: Node) -> Callable[[Value], Value]:
        return lambda value: self.bind((name,), (value,)).value(body)

    def space(self, alphabet: Alphabet) -> Space:
        if isinstance(alphabet, Sequences):
            raise Unsure  # `refute.sequences` goes through them member by member
        return space_of(alphabet, self.model, Scope(self.model).value)
