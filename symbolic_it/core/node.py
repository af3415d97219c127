"""The base of every term and claim: an immutable tree that never evaluates, reorders or cancels what it is given."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import MISSING, dataclass, field, fields
from functools import lru_cache
from operator import attrgetter, is_
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def node(cls: type[T]) -> type[T]:
    """Declare a node. Fields with `compare=False` only say how it was spelt, and play no part in its meaning."""
    made: Any = dataclass(frozen=True, eq=False, init=False)(cls)
    made._all_fields = tuple(f.name for f in fields(made))
    made._read_all = _reader(made._all_fields)
    made.__init__ = _initialiser(made)
    return cls


def _initialiser(made: Any) -> Any:
    """That of a frozen dataclass calls `object.__setattr__` for each field, and searches make millions of nodes."""
    compared = "".join(f"{f.name}, " for f in fields(made) if f.compare)
    stores = "; ".join(f"own[{name!r}] = {name}" for name in made._all_fields)
    lines = ["own = self.__dict__", stores, f"own['parts'] = ({compared})", "own['_hash'] = None"]
    scope: dict[str, Any] = {}
    exec(f"def __init__(self, {', '.join(made._all_fields)}):\n " + "\n ".join(lines), scope)
    scope["__init__"].__defaults__ = tuple(f.default for f in fields(made) if f.default is not MISSING)
    scope["__init__"].__qualname__ = f"{made.__qualname__}.__init__"
    return scope["__init__"]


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


@lru_cache(maxsize=4096)  # few sets occur, so nodes share them
def _kinds_of(own: type[Node], *below: frozenset[type[Node]]) -> frozenset[type[Node]]:
    return frozenset([own]).union(*below)


@lru_cache(maxsize=4096)
def _subclasses(kinds: frozenset[type[Node]], kind: type) -> frozenset[type[Node]]:
    return frozenset(each for each in kinds if issubclass(each, kind))


class Node:
    """Two nodes are equal when they are the same tree; bound names count."""

    _all_fields: ClassVar[tuple[str, ...]]
    _read_all: ClassVar[Any]
    _hash: int | None
    parts: tuple[Any, ...]  # the fields that carry meaning

    @_remembered
    def children(self) -> tuple[Node, ...]:
        return tuple(_nodes_in(self.parts))

    def __hash__(self) -> int:
        if (found := self._hash) is None:
            found = self.__dict__["_hash"] = hash((type(self).__name__, self.parts))
        return found

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self.parts == other.parts)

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
        return _kinds_of(cast(Any, type(self)), *[child.kinds for child in self.children])

    def has(self, *kinds: type[Node]) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def find(self, kind: type[T]) -> list[T]:
        """The distinct nodes of one class, in reading order."""
        if not (wanted := _subclasses(self.kinds, cast(Any, kind))):
            return []
        known = self.__dict__.setdefault("_found", {})
        if kind not in known:
            found, stack = [], list[Node]([self])
            while stack:
                if not wanted.isdisjoint((current := stack.pop()).kinds):
                    if isinstance(current, kind):
                        found.append(current)
                    stack += current.children[::-1]
            known[kind] = tuple(dict.fromkeys(found))
        return list(known[kind])
