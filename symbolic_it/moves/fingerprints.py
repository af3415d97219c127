"""A number for each term, the same for terms that differ only as rational functions of their other parts."""

from __future__ import annotations

import math
from functools import lru_cache
from hashlib import blake2b

from symbolic_it.core.terms import Add, Div, E, Mul, Neg, Num, Pow, Term
from symbolic_it.moves.keys import key
from symbolic_it.moves.places import operands
from symbolic_it.moves.shape import number, summands, unsigned

_PRIME = 2**61 - 1


def _hashed(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=7).digest())


def _power(value: int, exponent: int) -> int:
    return pow(value, exponent, _PRIME) if value else 0


@lru_cache(maxsize=1 << 16)
def fingerprint(term: Term) -> int:
    match term:
        case Num(value):
            return value.numerator * _power(value.denominator % _PRIME, -1) % _PRIME
        case Neg(arg):
            return -fingerprint(arg) % _PRIME
        case Add(terms):
            return sum(map(fingerprint, terms)) % _PRIME
        case Mul(factors):
            return math.prod(map(fingerprint, factors)) % _PRIME
        case Div(top, bottom):
            return fingerprint(top) * _power(fingerprint(bottom), -1) % _PRIME
        case Pow(base, exponent) if (whole := number(exponent)) is not None and whole.denominator == 1:
            return _power(fingerprint(base), int(whole))
        case Pow(base, exponent) if base == E:
            parts = map(unsigned, summands(exponent))
            return math.prod(_power(_hashed(fingerprint(bare)), -1 if minus else 1) for minus, bare in parts) % _PRIME
    inner = operands(term)
    rest = [key(child) for child in term.children if child not in inner] if inner else key(term)
    return _hashed(type(term).__name__, getattr(term, "name", ""), rest, [fingerprint(part) for part in inner])
