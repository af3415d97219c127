"""Results as JSON, with the spelling of their terms. Unpacking builds only the listed classes, and runs nothing.

The JSON is a list of rows, and the last one is the value. A row is a plain value, or a tag and the numbers of earlier
rows. So a term that stands in many places is written once.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import Any

from symbolic_it.core import results, terms
from symbolic_it.kernel.wellformed import DATA
from symbolic_it.proofs.files import Certified

_DECLARED = [kind for module in (terms, results) for kind in vars(module).values() if isinstance(kind, type)]
_CLASSES: dict[str, Any] = {
    f"{kind.__module__.rpartition('.')[2]}.{kind.__name__}": kind
    for kind in (*DATA, Certified, *_DECLARED)
    if is_dataclass(kind) or issubclass(kind, Enum)
}
_TAGS = {kind: tag for tag, kind in _CLASSES.items()}
_BUILDERS: dict[str, Callable[..., object]] = {
    "tuple": lambda *items: items,
    "dict": lambda keys, values: dict(zip(keys, values, strict=True)),
    "fraction": Fraction,
}


@cache
def _field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]


def _taken_apart(value: Any) -> tuple[str, Any]:
    kind: Any = type(value)
    if kind is tuple:
        return "tuple", value
    if kind is dict:
        return "dict", (tuple(value), tuple(value.values()))
    if kind is Fraction:
        return "fraction", value.as_integer_ratio()
    if kind not in _TAGS:
        raise ValueError(f"a {kind.__name__} is not data")
    return _TAGS[kind], [value.value] if isinstance(value, Enum) else [getattr(value, n) for n in _field_names(kind)]


def pack(whole: object) -> bytes:
    """Raises `ValueError` if a part is not data."""
    rows: list[object] = []
    seen: dict[int, tuple[int, object]] = {}  # holding a value keeps its id from being used again

    def row_of(value: object) -> int:
        if id(value) not in seen:
            if value is None or type(value) in (str, int, bool):
                rows.append(value)
            else:
                tag, parts = _taken_apart(value)
                rows.append([tag, *map(row_of, parts)])
            seen[id(value)] = len(rows) - 1, value
        return seen[id(value)][0]

    row_of(whole)
    return json.dumps(rows, separators=(",", ":")).encode()


def _built(tag: str, parts: list[object]) -> object:
    if tag in _BUILDERS:
        return _BUILDERS[tag](*parts)
    kind = _CLASSES[tag]
    return kind(*parts) if issubclass(kind, Enum) else kind(**dict(zip(_field_names(kind), parts, strict=True)))


def unpack(data: bytes) -> Any:
    """Raises `ValueError`."""
    values: list[object] = []
    try:
        for row in json.loads(data):
            values.append(_built(row[0], [values[part] for part in row[1:]]) if isinstance(row, list) else row)
        return values[-1]
    except (ArithmeticError, LookupError, RecursionError, TypeError) as error:
        raise ValueError(f"it is not packed data: {error!r}") from None
