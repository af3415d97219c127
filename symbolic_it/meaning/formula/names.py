"""How names relate by their spelling: `x` to `X`, `\\mathbf{x}` to `x`, and `P` to `p`."""

from __future__ import annotations

import re
from functools import lru_cache

from symbolic_it.syntax.formula import vocabulary as v

_CAPITAL_GREEK = ("gamma", "delta", "theta", "lambda", "xi", "pi", "sigma", "upsilon", "phi", "psi", "omega")
_LETTER = re.compile(
    r"((?:\\(?:math(?:bf|bb|cal)|hat|tilde|bar|vec|check|d?dot|breve)\{)*)(\\[A-Za-z]+(?:\{[^}]*\})?|.)(.*)", re.S
)
_FOLDED = {"P": "p", r"\Pr": "p", "Q": "q", "R": "r", "M": "m"}


@lru_cache(maxsize=4096)
def core(name: str) -> str:
    r"""The letter under a name's fonts, accents and scripts: `y` for `\hat{\mathbf{y}}_1`."""
    found = _LETTER.fullmatch(name)
    return found[2] if found else name


def _with_core(name: str, letter: str) -> str:
    found = _LETTER.fullmatch(name)
    return found[1] + letter + found[3] if found else name


@lru_cache(maxsize=4096)
def is_capital(name: str) -> bool:
    letter = core(name)
    return letter.isupper() if len(letter) == 1 else letter[1:].lower() in _CAPITAL_GREEK and letter[1].isupper()


def is_word(name: str) -> bool:
    return name.startswith((r"\mathrm", r"\text"))


@lru_cache(maxsize=4096)
def capital(name: str) -> str:
    """The variable of which `name` is the usual value. A letter with no capital names both."""
    letter = core(name)
    if letter[1:] in _CAPITAL_GREEK:
        return _with_core(name, "\\" + letter[1:].capitalize())
    return _with_core(name, letter.upper()) if len(letter) == 1 else name


@lru_cache(maxsize=4096)
def small(name: str) -> str:
    return _with_core(name, core(name).lower()) if is_capital(name) else name


@lru_cache(maxsize=4096)
def unbold(name: str) -> str:
    """The letter of a vector's entries."""
    return re.sub(r"\\(?:mathbf|vec)\{((?:[^{}]|\{[^{}]*\})*)\}", r"\1", name)


@lru_cache(maxsize=4096)
def law_key(stem: str) -> str:
    r"""`p`, `P` and `\Pr` name one law."""
    stem = unbold(v.measure_letter(stem))
    return stem.replace(core(stem), _FOLDED[core(stem)], 1) if core(stem) in _FOLDED and "mathcal" not in stem else stem
