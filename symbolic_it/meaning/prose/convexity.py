"""Which words say that a function of one number is convex or concave, and on which interval."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symbolic_it.meaning.formula.convexity import ARGUMENT
from symbolic_it.meaning.prose.descriptions import Description
from symbolic_it.meaning.prose.phrasebook import FORMULA

_FUNCTION = re.compile(r"([^(:]+?)\s*(?:(?:\\left)?\([^,;|]*|(?::|\\colon).*)?", re.DOTALL)
_INTERVAL = re.compile(r"(?:\\left)?[\[(][^,]+,[^,]+[\])]")
_POSITIVE_REALS = re.compile(r"\\mathbb\s*\{?R\}?\s*[_^]\s*\{?\s*(\++|>\s*0)\s*\}?")
_ANY_SET = re.compile(r"(\\math(bb|cal)\s*)?\{?[A-Z]\}?")  # which holds whatever the function is applied to
_OTHER_NOTION = re.compile(
    r"(log|quasi|pseudo|schur|strongly|locally|piecewise)\W*(convex|concave)|(convex|concave) or (strictly )?con"
    r"|(convex|concave)\W*(up|down|cap|frown|conjugate)",
    re.IGNORECASE,
)
_NARROWED = re.compile(
    rf"(convex|concave)( function)?( {FORMULA})?( defined| only)? (on|over|in|for|near|around|when|if|at)\b"
    rf"(?! (its (whole )?domain|the real|which))( (the|an|some)( open| closed)? interval)? ?(?P<set>{FORMULA})?",
    re.IGNORECASE,
)


def curvatures_in(description: Description, symbols: list[str]) -> Iterator[tuple[str, str]]:
    shapes = [shape for shape in ("convex", "concave") if shape in description.properties]
    if len(shapes) != 1 or _OTHER_NOTION.search(description.words):
        return
    interval = _interval_in(description)
    strictly = "strictly" if re.search(r"strictly\W+con|严格|狭義", description.words, re.IGNORECASE) else ""
    for function in filter(None, map(_FUNCTION.fullmatch, symbols)) if interval is not None else ():
        yield shapes[0], rf"{function[1]}({ARGUMENT}) \in \mathrm{{{strictly}{shapes[0]}}}{interval}"


def _interval_in(description: Description) -> str | None:
    """Empty where no words narrow it, and None where they do so in a way that is not understood."""
    sentence = description.sentence
    formulas = [mention.latex.strip() for mention in sentence.mentions]
    intervals = {r"(0, \infty)" for latex in formulas if _POSITIVE_REALS.fullmatch(latex)}
    intervals |= set(filter(_INTERVAL.fullmatch, formulas))
    for found in _NARROWED.finditer(sentence.text):
        latex = sentence.mention_at(found.start("set")).latex.strip() if found["set"] else ""
        if not any(known.fullmatch(latex) for known in (_INTERVAL, _POSITIVE_REALS, _ANY_SET)):
            return None
    return "".join(intervals) if len(intervals) <= 1 else None
