"""Characters to pieces of LaTeX, and runs of letters to names: `plogp` is three names, and `softmax` is one."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.tokens import COMMAND

_POINTS = {"pt": 1, "cm": 28.5, "mm": 2.85, "in": 72.3, "em": 10, "ex": 4.3, "mu": 0.56}
_WIDE = 8  # points of space that part two formulas, as `\quad` does
_PIECE = re.compile(
    r"\\(?:[hm]skip|m?kern|hspace\*?(?P<brace>\s*\{)) \s* (?P<length>[-+]?[0-9]*\.?[0-9]+) \s*"
    rf"(?P<unit>{'|'.join(_POINTS)}) (?(brace)\s*\}}) |"
    rf"\\(?:operatorname|tag|hspace)\* | {COMMAND}"
    r"""
    | [0-9]+\.[0-9]*\\(?:overline|bar|dot)\s*(?:\{[0-9]+\}|[0-9])
    | s\.\s?t\. | [0-9]+(?:\.[0-9]+)? | (?<![\w.)}\]])\.[0-9]+ | [A-Za-z]+ | [\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+
    | <=> | <-> | <= | >= | == | := | =: | => | -> | != | \*\* | \.\.\.+ | &(?:lt|gt|amp); | \S""",
    re.VERBOSE | re.DOTALL,
)
_RESPELT = {"**": "^", "&lt;": "<", "&gt;": ">", "&amp;": "&", "√": r"\sqrt", r"\_": "_", r"\^": "^", "µ": r"\mu"}
_STYLES = {"BOLD": r"\mathbf", "SCRIPT": r"\mathcal", "DOUBLE-STRUCK": r"\mathbb"}
_ACCENTS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0305": r"\bar"}
_KNOWN = {*v.RELATIONS, *v.CONNECTIVES, *v.SIGNS, *v.OPENERS, *v.CLOSERS, *v.SEPARATORS, "’", "′"}
_LOG_INSIDE = re.compile(r"([A-Za-z]{0,2}?)(log|ln|exp)([A-Za-z]?)")


class Piece(NamedTuple):
    text: str
    start: int
    end: int


def pieces(text: str) -> list[Piece]:
    """Commands, numbers, runs of letters and single signs, with Unicode mathematics respelt as LaTeX."""
    out: list[Piece] = []
    script = None
    for match in _PIECE.finditer(text):
        found, (start, end) = match[0], match.span()
        if match["length"]:
            is_wide = float(match["length"]) * _POINTS[match["unit"]] >= _WIDE
            out += [Piece(r"\quad", start, end)] if is_wide else []
        elif found == "!=" and _is_factorial(text, start):
            out += [Piece("!", start, start + 1), Piece("=", start + 1, end)]
        elif found[0].isdigit() and "\\" in found:  # a repeating decimal, with its period in brackets
            out.append(Piece(re.sub(r"\\\D+(\d+)\}?", r"(\1)", found), start, end))
        elif found in _ACCENTS and out:
            out.insert(-1, Piece(_ACCENTS[found], out[-1].start, end))
        elif found.isascii() or found in _KNOWN or found in _RESPELT:
            out.append(Piece("..." if found.startswith("...") else _RESPELT.get(found, found), start, end))
        else:
            mark = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(found[0]).partition(" ")[0])
            spelt = _respelt(found)
            if mark and script == (mark, start):
                out.pop()  # the brace that closed the script so far
                spelt = [out.pop().text + spelt[0]] if (out[-1].text + spelt[0]).isdigit() else spelt
            elif mark:
                spelt = [mark, "{", *spelt]
            script = (mark, end)
            out += [Piece(part, start, end) for part in (*spelt, *(["}"] if mark else []))]
    return out


def _is_factorial(text: str, at: int) -> bool:
    """`n!=n(n-1)!` against `x!=0`."""
    return at > 0 and not text[at - 1].isspace() and ("\\" in text or text.count("!") > text.count("!="))


def _respelt(found: str) -> list[str]:
    if len(found) > 1:
        return [found]
    name = unicodedata.name(found, "")
    if unicodedata.category(found) == "Cf":
        return []
    out = [font for style, font in _STYLES.items() if re.search(rf"\b{style}\b", name)][:1]
    plain = unicodedata.normalize("NFKD", found)
    if len(plain) == 2 and plain[1] in _ACCENTS:
        out, plain = [_ACCENTS[plain[1]]], plain[0]
    if re.fullmatch(r"\d⁄\d", plain):
        return [r"\frac", plain[0], plain[2]]
    if len(plain) > 1:
        return [found]
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(plain, "")):
        letter = greek[2].lower().replace("lamda", "lambda")
        plain = "\\" + (letter.capitalize() if greek[1] == "CAPITAL" else letter)
    return [*out, plain]


def split_letters(run: str, upright: bool, applied: bool) -> list[str]:
    """The names in a run of letters. `applied` says that a bracket follows it."""
    if run in v.OPERATOR_WORDS or run in v.WORDS or run in v.UNITS or len(run) == 1:
        return [run]
    if upright:
        return list(run) if re.fullmatch(r"d[a-z]|X?Y?Z?", run) else [run]
    if run in v.APPLIED_WORDS and applied:
        return [run]
    if found := _LOG_INSIDE.fullmatch(run):
        return [*found[1], found[2], *found[3]]
    if re.fullmatch(r"(d[a-z])+", run) or list(run.lower()) == sorted(run.lower()):
        return list(run)
    if len(run) >= 4 and re.search(r"[aeiou]", run[1:], re.IGNORECASE):
        return [run]
    if len(run) == 3 and run.islower() and re.search("[eou]", run):
        return [run]
    is_acronym = applied and len(run) >= 3 and run.isupper() and run[-1] not in "HIDPQE"
    return [run] if is_acronym else list(run)


def word_name(word: str) -> str:
    """The canonical LaTeX of a letter or a word."""
    known = v.OPERATOR_WORDS.get(word) or v.UNITS.get(word)
    return word if len(word) == 1 else known or rf"\mathrm{{{word}}}"
