"""The plain syntax of the ITIP family of provers, read without the LaTeX grammar.

Any identifier may name a variable. Whatever LaTeX might read in another way, such as `H(P,Q)`, `H(XY)`, `H(Y|x)` or
`1/2 H(X)`, is left to the LaTeX reader.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import cast

from symbolic_it.core.claims import Claim, FunctionOf, Independent, Markov, Op, Relation
from symbolic_it.core.terms import Add, Alphabet, Entropy, Information, Mul, Neg, Num, Prop, RandomVariable, Term

_NAME = r"(?:[A-Za-z]_\{[1-9][0-9]{0,5}\}|[A-Za-z][A-Za-z0-9_]{0,40})"
_LETTER = re.compile(r"([A-Za-z])(?:_?\{?([0-9]|[1-9][0-9]{1,5})\}?)?")
_LAWS = frozenset("PQRpqr")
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
    texts = [without_comments(each) for each in (text, *assume)]
    goal, *hypotheses = props = [read_itip_statement(each) for each in texts]
    if goal is None or None in props or not _are_variables(texts):
        return None
    return Claim(goal, tuple(cast(list[Prop], hypotheses)))


def without_comments(text: str) -> str:
    """Plain text with spaces for its `# comments`."""
    return re.sub(r"(?<!\S)#.*", lambda found: " " * len(found[0]), text) if "#" in text else text


def _are_variables(texts: Sequence[str]) -> bool:
    """Whether no name may be a law, a value, a number or several letters side by side."""
    whole = " ".join(texts)
    names = set(re.findall(rf"{_NAME}(?![\w(]|\s+\()", whole))
    letters = {name for name in names if _LETTER.fullmatch(name)}
    for word in names - letters:
        is_run = (
            word.isalpha() and len(word) <= 4 and (word.isupper() or (word.islower() and list(word) == sorted(word)))
        )
        if is_run or re.fullmatch(r"[A-Za-z]_.*|([A-Z]_?\d*)+", word):
            return False
    if len({name[0].isupper() for name in letters}) > 1:
        return False
    doubtful = {name for name in letters if name[0] in _LAWS}
    for text in texts if doubtful else ():
        for group in re.findall(r"\(([^()]*)\)", text) or [text + ";"]:
            members = set(re.findall(_NAME, group))
            if ";" in group or "|" in group or any(name[0] not in _LAWS or name not in letters for name in members):
                doubtful -= members
    return not doubtful


def read_itip_statement(text: str) -> Prop | None:
    """A linear relation, a Markov chain `X/Y/Z` or `X -> Y -> Z`, independence `X.Y.Z` or `X || Y || Z`, or a function
    `X:Y,Z` or `X << Y,Z`.
    """
    if "(" in text:
        return _relation(text)
    for separator in "->", "/", ".", "||", ":", "<<":
        parts = text.split(separator)
        if len(parts) > 1 and all(map(_IS_GROUP, parts)):
            groups = tuple(map(_group, parts))
            if separator in (".", "||"):
                return Independent(groups)
            if separator in (":", "<<"):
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
    if found := _LETTER.fullmatch(spelling):
        letter, number = found[1].upper(), found[2]
        name = letter if not number else f"{letter}_{number}" if len(number) == 1 else f"{letter}_{{{number}}}"
    else:
        name = rf"\mathrm{{{spelling}}}".replace("_", r"\_")
    return RandomVariable(name, Alphabet(name))
