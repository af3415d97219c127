"""Undoes what authors do to a formula to get it past a Markdown renderer."""

from __future__ import annotations

import html
import re
from html.entities import html5

from symbolic_it.syntax.tokens import Token, tokenize

_COMMON = "frac|sum|log|ln|int|prod|left|right|math[a-z]+|text|begin|cdot|times|leq?|geq?|mid|theta|alpha|sigma|mu|pi"
# `50%` is a percentage, but not `b^2%` or `2% a remark`.
_ESCAPE = re.compile(
    r"""\(\\\#(?P<label>eq:[\w:./-]+)\) | \\{4} | \\\\[^\s\\] | \\. | &(?P<entity>\#?\w{2,30};) | <br\ ?/?>
    | (?P<code>`(?:r|\{\w+\})\ [^`\n]{1,200}`) | (?<=\d)(?<![\^_]\d)%(?!\ *[^\W\d]{2})""",
    re.VERBOSE,
)
_NEEDLESS = (r"\_", r"\*", r"\[", r"\]", r"\<", r"\=", r"\+")


def unescaped(text: str, start: int, end: int, quotes: int, escapes_bars: bool) -> list[Token]:
    """The tokens of the formula `text[start:end]`, which stands within `quotes` levels of block quotes."""
    written = text[start:end]
    if quotes:
        written = re.sub(rf"(?<=\n)(?:[ \t]*>){{1,{quotes}}}", lambda match: " " * len(match[0]), written)
    is_doubled = bool(re.search(rf"(?<!\\)\\\\(?:{_COMMON})(?![A-Za-z])", written))
    is_doubled = is_doubled and not re.search(r"(?<!\\)\\[A-Za-z]", written)
    # Where there are rows, `\\|` may be a new row that starts with a bar.
    doubled = "" if re.search(r"&|\\begin", written) else "|,;!_"
    doubled += "{}" if "\\\\{" in written and "\\\\}" in written else ""
    parts: list[str] = []
    origins: list[int] = []
    done = 0
    for match in _ESCAPE.finditer(written):
        meant = _meant(match, is_doubled or match[0][-1] in doubled)
        meant = meant[1] if meant in _NEEDLESS or (escapes_bars and match[0] == r"\|") else meant
        parts += [written[done : match.start()], meant]
        origins += range(done, match.start())
        origins += range(*match.span()) if meant == match[0] else [match.start()] * len(meant)
        done = match.end()
    origins += range(done, len(written))
    return [Token(word, start + origins[at]) for word, at in tokenize("".join(parts) + written[done:])]


def _meant(match: re.Match[str], is_doubled: bool) -> str:
    word, entity = match[0], match["entity"]
    if match["label"]:
        return rf"\label{{{match['label']}}}"
    if match["code"]:  # its value is known only when the page is built
        return r"\Sexpr{}"
    if entity:
        return html.unescape(word) if entity[0] == "#" else html5.get(entity, word)
    if word == "\\" * 4:
        return "\\\\"
    if word.startswith("\\\\") and len(word) > 2 and is_doubled:
        return word[1:]
    return " " if word[0] == "<" else r"\%" if word == "%" else word
