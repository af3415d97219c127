"""The plain syntax of the ITIP family of provers, read without the LaTeX grammar.

Whatever LaTeX might read in another way, such as `H(P,Q)`, `H(XY)` or `1/2 H(X)`, is left to the LaTeX reader.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import cast

from symbolic_it.core.claims import Claim, FunctionOf, Independent, Markov, Op, Relation
from symbolic_it.core.terms import Add, Alphabet, Entropy, Information, Mul, Neg, Num, Prop, RandomVariable, Term

_NAME = r"[A-OS-Z](?:[1-9][0-9]{1,5}|_?[0-9]|_\{[1-9][0-9]{0,5}\})?"  # P, Q and R name laws
_GROUP = rf"\s*+{_NAME}\s*+(?:,\s*+{_NAME}\s*+)*+"
_NUMBER = r"[0-9]{1,100}(?:\.[0-9]{1,100})?"
_MEASURE = rf"(?:H\s*+\((?P<of>{_GROUP})|I\s*+\((?P<left>{_GROUP});(?P<right>{_GROUP}))(?:\|(?P<given>{_GROUP}))?\)"
_SUMMAND = re.compile(
    rf"\s*+(?P<sign>[+-]?)\s*+(?:(?:(?P<weight>{_NUMBER})\s*+\*?\s*+)?{_MEASURE}|(?P<number>{_NUMBER}))\s*+"
)
_SIGN = re.compile(r"(<=|>=|==|=|<|>)")
_IS_GROUP = re.compile(_GROUP).fullmatch


def read_itip(text: str, assume: Sequence[str] = ()) -> Claim | None:
    """None unless the claim and all the assumptions are in ITIP's syntax."""
    if (goal := read_itip_statement(text)) is None:
        return None
    hypotheses = [read_itip_statement(assumption) for assumption in assume]
    return None if None in hypotheses else Claim(goal, tuple(cast(list[Prop], hypotheses)))


def read_itip_statement(text: str) -> Prop | None:
    """A linear relation, a Markov chain `X/Y/Z` or `X -> Y -> Z`, independence `X.Y.Z`, or a function `X:Y,Z`."""
    if "(" in text:
        return _relation(text)
    for separator in "->", "/", ".", ":":
        parts = text.split(separator)
        if len(parts) > 1 and all(map(_IS_GROUP, parts)):
            groups = tuple(map(_group, parts))
            if separator == ".":
                return Independent(groups)
            if separator == ":":
                return FunctionOf(groups[0], groups[1]) if len(groups) == 2 else None
            return Markov(groups) if len(groups) > 2 else None
    return None


def _relation(text: str) -> Relation | None:
    match _SIGN.split(text):
        case [left, sign, right] if (lhs := _side(left)) and (rhs := _side(right)):
            return Relation(lhs, cast(Op, "=" if sign == "==" else sign), rhs)
    return None


def _side(text: str) -> Term | None:
    summands: list[Term] = []
    place = 0
    while place < len(text) or not summands:
        found = _SUMMAND.match(text, place)
        if found is None or (summands and not found["sign"]):
            return None
        term = _number(found["number"]) if found["number"] else _measure(found)
        if found["weight"]:
            term = Mul((_number(found["weight"]), term))
        summands.append(Neg(term) if found["sign"] == "-" else term)
        place = found.end()
    return Add(tuple(summands)) if len(summands) > 1 else summands[0]


def _measure(found: re.Match[str]) -> Term:
    given = _group(found["given"]) if found["given"] else ()
    if found["of"]:
        return Entropy(_group(found["of"]), given)
    return Information(_group(found["left"]), _group(found["right"]), given)


def _number(digits: str) -> Term:
    return Num(Fraction(digits), digits) if "." in digits else Num(Fraction(int(digits)))


def _group(text: str) -> tuple[RandomVariable, ...]:
    return tuple(map(_variable, "".join(text.split()).split(",")))


@lru_cache(maxsize=1024)
def _variable(spelling: str) -> RandomVariable:
    letter, number = spelling[0], spelling[1:].strip("_{}")
    name = letter if not number else f"{letter}_{number}" if len(number) == 1 else f"{letter}_{{{number}}}"
    return RandomVariable(name, Alphabet(name))
