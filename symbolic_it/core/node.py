"""The base of every term and claim: an immutable tree that never evaluates, reorders or cancels what it is given."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from operator import attrgetter, is_
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def node(cls: type[T]) -> type[T]:
    """Declare a node. Fields with `compare=False` only say how it was spelt, and play no part in its meaning."""
    made: Any = dataclass(frozen=True, eq=False)(cls)
    made._all_fields = tuple(f.name for f in fields(made))
    made._read_all = _reader(made._all_fields)
    made._read_compared = _reader(tuple(f.name for f in fields(made) if f.compare))
    return cls


def _reader(names: tuple[str, ...]) -> Any:
    """From a node to the tuple of these fields."""
    read = attrgetter(*names) if names else lambda _: ()
    return staticmethod(read if len(names) != 1 else lambda tree: (read(tree),))


class _remembered(Generic[T]):
    """`functools.cached_property` without its lock, which on Python 3.11 costs more than most of these values."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name = compute, compute.__name__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        value = instance.__dict__[self._name] = self._compute(instance)
        return value


def _nodes_in(values: tuple[Any, ...]) -> list[Node]:
    found = []
    for value in values:
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            found += _nodes_in(value)
    return found


def _mapped(values: tuple[Any, ...], change: Callable[[Any], Node]) -> tuple[Any, ...]:
    """The very same tuple if nothing changes, so that a node keeps what it has worked out about itself."""
    new = [change(v) if isinstance(v, Node) else _mapped(v, change) if isinstance(v, tuple) else v for v in values]
    return values if all(map(is_, new, values)) else tuple(new)


class Node:
    """Two nodes are equal when they are the same tree; bound names count."""

    _all_fields: ClassVar[tuple[str, ...]]
    _read_all: ClassVar[Any]
    _read_compared: ClassVar[Any]

    @_remembered
    def parts(self) -> tuple[Any, ...]:
        """The fields that carry meaning."""
        return cast("tuple[Any, ...]", self._read_compared(self))

    @_remembered
    def children(self) -> tuple[Node, ...]:
        return tuple(_nodes_in(self.parts))

    @_remembered
    def _hash(self) -> int:
        return hash((type(self).__name__, self.parts))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self._hash == other._hash and self.parts == other.parts)

    def __reduce__(self) -> tuple[Any, ...]:
        # The cached hash must not travel: it differs from one process to the next.
        return type(self), self._read_all(self)

    def map(self, change: Callable[[Any], Node]) -> Self:
        """The same node with `change` applied to each child. It knows nothing of binding: see `core.binding`."""
        if not self.children:
            return self
        old = self._read_all(self)
        return self if (new := _mapped(old, change)) is old else type(self)(*new)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in reading order."""
        stack: list[Node] = [self]
        while stack:
            current = stack.pop()
            yield current
            stack += current.children[::-1]

    @_remembered
    def kinds(self) -> frozenset[type[Node]]:
        """The classes of this node and of all below it."""
        return frozenset([type(self)]).union(*[child.kinds for child in self.children])

    def has(self, *kinds: type[Node]) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def find(self, kind: type[T]) -> list[T]:
        """The distinct nodes of one class, in reading order."""
        known = self.__dict__.setdefault("_found", {})
        if kind not in known:
            known[kind] = tuple(dict.fromkeys([found for found in self.walk() if isinstance(found, kind)]))
        return list(known[kind])
