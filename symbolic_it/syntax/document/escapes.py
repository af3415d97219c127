"""Undoes what authors do to a formula to get it past a Markdown renderer."""

from __future__ import annotations

import html
import re

from symbolic_it.syntax.tokens import Token

_COMMON = "frac|sum|log|ln|int|prod|left|right|math[a-z]+|text|begin|cdot|times|leq?|geq?|mid|theta|alpha|sigma|mu|pi"
_PIECE = r"&(?:lt|gt|amp|nbsp|#\d{2,3});|<br ?/?>|(?<=\d)%|%.*\n?|\s+|."
_PLAIN = re.compile(rf"\\\\\\\\|\\\\[{{}}|,;!_]|\\[A-Za-z]+|\\.|{_PIECE}")
_DOUBLED = re.compile(rf"\\\\\\\\|\\{{1,2}}[A-Za-z]+|\\\\[^\s\\]|\\.|{_PIECE}")


def unescaped(text: str, start: int, end: int, quotes: int) -> list[Token]:
    """The tokens of the formula `text[start:end]`, which stands within `quotes` levels of block quotes."""
    written = text[start:end]
    if quotes:
        written = re.sub(rf"(?<=\n)(?:[ \t]*>){{1,{quotes}}}", lambda match: " " * len(match[0]), written)
    doubled = re.search(rf"(?<!\\)\\\\(?:{_COMMON})(?![A-Za-z])", written) and not re.search(
        r"(?<!\\)\\[A-Za-z]", written
    )
    # Where there are rows, `\\|` may be a new row that starts with a bar.
    has_rows = not doubled and re.search(r"&|\\begin", written) is not None
    escaped_braces = "\\\\{" in written and "\\\\}" in written
    tokens = []
    for match in (_DOUBLED if doubled else _PLAIN).finditer(written):
        word, at = match[0], start + match.start()
        if word == "\\" * 4:
            word = "\\\\"
        elif word.startswith("\\\\") and len(word) > 2:
            if not doubled and (not escaped_braces if word[2] in "{}" else has_rows):
                tokens += [Token("\\\\", at), Token(word[2], at + 2)]
                continue
            word = word[1:]
        elif word[0] == "&":
            word = html.unescape(word) or " "
        elif word.startswith("<br"):
            word = " "
        elif word == "%" and written[match.start() - 1 : match.start()].isdigit():
            word = r"\%"
        tokens.append(Token(word[1] if word in (r"\_", r"\*", r"\[", r"\]", r"\<", r"\=", r"\+") else word, at))
    return tokens
