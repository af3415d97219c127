r"""Numbers that are typed in several pieces: `1{,}024`, `0,5`, `10\,000` and `0.\overline{3}`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symbolic_it.syntax.formula.tokens import MAX_DIGITS, Token

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_DECIMAL = re.compile(r"\d+,\d+")
_THIN_SPACE = re.compile(r"\s*(\\[,; ]|~|\\thinspace|[ \u2009\u202f])\s*")


def with_numerals(tokens: Sequence[Token], text: str, in_list: bool = False) -> list[Token]:
    """In a bracket or a script a bare comma separates entries, so only `{,}` is a part of a number there."""
    out: list[Token] = []
    brackets, i = 0, 0
    while i < len(tokens):
        token, end = tokens[i], i + 1
        brackets += (token.kind == "OPEN") - (token.kind == "CLOSE")
        if token.kind == "NEST":
            is_script = i > 0 and tokens[i - 1].kind in ("SUB", "SUP")
            out.append(replace(token, items=tuple(with_numerals(token.items, text, is_script or brackets > 0))))
        elif token.kind == "NUM":
            end = _end_of_number(tokens, i, text, in_list or brackets > 0)
            found = _number(tokens[i:end], text, tokens[i - 1 : i], tokens[end : end + 1])
            out += found or tokens[i:end]
        else:
            out.append(token)
        i = end
    return out


def repeating(whole: str, period: str) -> Fraction:
    r"""`0.1\overline{6}` is `repeating("0.1", "6")`."""
    places = len(whole.partition(".")[2])
    return Fraction(whole + "0") + Fraction(int(period), 10**places * (10 ** len(period) - 1))


def _end_of_number(tokens: Sequence[Token], start: int, text: str, in_list: bool) -> int:
    joints = ("{,}", r",\!") if in_list else ("{,}", r",\!", ",")
    end = start + 1
    while end < len(tokens):
        last, after = tokens[end - 1], end + tokens[end].matches("SEP", ",")
        if after == len(tokens) or tokens[after].kind != "NUM":
            break
        between = text[last.end : tokens[after].start]
        if between not in joints and not (_THIN_SPACE.fullmatch(between) and re.match(r"\d{3}\b", tokens[after].text)):
            break
        end = after + 1
    return end


def _number(parts: Sequence[Token], text: str, before: Sequence[Token], after: Sequence[Token]) -> list[Token] | None:
    digits = ",".join(part.text for part in parts if part.kind == "NUM")
    start, end = parts[0].start, parts[-1].end
    if len(digits) > MAX_DIGITS:
        return None
    if period := re.fullmatch(r"(\d*\.\d*)\((\d+)\)", digits):
        value = repeating(period[1], period[2])
        return _command(r"\frac", str(value.numerator), str(value.denominator), start, end)
    has_comma = any(part.kind == "SEP" for part in parts)
    is_thousands, is_decimal = _THOUSANDS.fullmatch(digits), has_comma and _DECIMAL.fullmatch(digits)
    if is_decimal and "{" not in text[start:end]:
        is_entry = any(token.matches("SEP", ",") for token in (*before, *after))
        counts_on = int(parts[-1].text) == int(parts[0].text) + 1 and str(int(parts[-1].text)) == parts[-1].text
        if is_entry or counts_on:  # `i = 1,2`
            return None
    whole, decimal = digits.replace(",", ""), digits.replace(",", ".")
    if is_thousands and is_decimal:
        return _command("comma", whole, decimal, start, end)
    return [Token("NUM", whole if is_thousands else decimal, start, end)] if is_thousands or is_decimal else None


def _command(name: str, first: str, second: str, start: int, end: int) -> list[Token]:
    arguments = [
        Token("NEST", "{", start, end, items=(Token("NUM", digits, start, end),)) for digits in (first, second)
    ]
    return [Token("FRAC", name, start, end), *arguments]
