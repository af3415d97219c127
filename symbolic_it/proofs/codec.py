"""Terms and certificates as JSON. Reading builds only the classes that the kernel lists as data, and runs nothing.

An object names its class under `"@"`, and has a key for each field that is not at its default. A tuple is an array.
"""

from __future__ import annotations

import re
from dataclasses import fields
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import Any

from symbolic_it.core import terms
from symbolic_it.kernel.wellformed import DATA

_CLASSES: dict[str, Any] = {kind.__name__: kind for kind in DATA}
_ENUMS = {name: kind for name, kind in vars(terms).items() if isinstance(kind, type) and issubclass(kind, Enum)}
_DECIMAL_BITS = 2000  # Python refuses to convert very long decimals, so larger numbers are written in hexadecimal
_WHOLE = r"-?(?:0x[0-9a-f]+|0|[1-9][0-9]{0,999})"
_FRACTION = re.compile(f"({_WHOLE})(?:/({_WHOLE}))?")


@cache
def _defaults(kind: Any) -> dict[str, Any]:
    """Fields that only say how a term was spelt are left out: a file could spell 1 as "0"."""
    return {field.name: field.default for field in fields(kind) if field.compare}


def _whole(number: int) -> str:
    return str(number) if number.bit_length() < _DECIMAL_BITS else hex(number)


def encode(value: Any) -> Any:
    if isinstance(value, tuple):
        return [encode(item) for item in value]
    if isinstance(value, Fraction):
        written = _whole(value.numerator) + (f"/{_whole(value.denominator)}" if value.denominator > 1 else "")
        return {"@": "Fraction", "value": written}
    if isinstance(value, Enum):
        return {"@": type(value).__name__, "value": value.value}
    if type(value) not in DATA:
        return value
    given = {
        name: part for name, usual in _defaults(value.__class__).items() if (part := getattr(value, name)) != usual
    }
    return {"@": type(value).__name__} | {name: encode(part) for name, part in given.items()}


def decode(data: Any) -> Any:
    """Raises `ValueError`. Whether each field holds the right type is for the kernel to check."""
    match data:
        case list():
            return tuple(decode(item) for item in data)
        case {"@": "Fraction", "value": str(written)} if found := _FRACTION.fullmatch(written):
            if denominator := int(found[2] or "1", 0):
                return Fraction(int(found[1], 0), denominator)
            raise ValueError("a fraction has the denominator 0")
        case {"@": str(name), "value": str(member)} if name in _ENUMS:
            return _ENUMS[name](member)
        case {"@": str(name)} if name in _CLASSES:
            given = {str(key): part for key, part in data.items() if key != "@"}
            if unknown := given.keys() - _defaults(_CLASSES[name]).keys():
                raise ValueError(f"a {name} has no field {min(unknown)!r:.40}")
            try:
                return _CLASSES[name](**{key: decode(part) for key, part in given.items()})
            except TypeError:
                raise ValueError(f"a {name} lacks a field") from None
        case dict():
            raise ValueError(f"{data.get('@')!r:.40} is no part of a certificate, or is malformed")
    return data
