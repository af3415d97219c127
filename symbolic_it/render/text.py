"""Terms and claims as one line of plain Unicode, for terminals."""

from __future__ import annotations

import re
from collections.abc import Iterable

from symbolic_it.core import terms as t
from symbolic_it.core.node import Node
from symbolic_it.render.formulas.symbols import ACCENTS, ATOMS, RESPELT, SPACES, in_font
from symbolic_it.render.latex import Printer

# Where a terminal's fonts, or a single line, want something other than the typeset character.
_IN_A_TERMINAL = {
    **{"sim": "~", "sum": "Σ", "prod": "Π", "cdot": "·", "sqrt": "√", "perp": "⊥", "mid": "|", "parallel": "‖"},
    **{"forall": "for all", "iff": "⇔", "cdots": "…", "prime": "'", "epsilon": "ε", "phi": "φ"},
    **{"left": "", "right": "", "{": "⦃", "}": "⦄"},
}
_SYMBOLS = {
    **{tex[1:]: atom.text for tex, atom in ATOMS.items() if tex[0] == "\\"},
    **{tex[1:]: " " * (tex == "\\ ") for tex in SPACES},
    **_IN_A_TERMINAL,
}
_ACCENTS = ACCENTS | {"overline": ACCENTS["bar"]}
_SCRIPTS = {
    "_": dict(zip("0123456789+-=ijkn", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₙ", strict=True)),
    "^": dict(zip("0123456789+-()in", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱⁿ", strict=True)),
}
_FONT = re.compile(r"\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol|mbox)\s*\{([^{}]*)\}")
_GROUP = r"\{([^{}]*)\}"
_LOG = r"(?<![a-zA-Z])(?:ln|log(?:[₀-₉ᵢⱼₖₙ]+|_\w|_\([^()]*\))?)"
_FRACTION = re.compile(rf"({_LOG} ?|/ ?)?\\frac ?{_GROUP} ?{_GROUP}(?=( ?[\w(\\^!⦃√∫])?)")
_ARGUMENT = r"\s*(\{[^{}]*\}|\\[a-zA-Z]+|\w)"


def text(node: Node, unit: t.Term = t.BASE, among: Iterable[Node] = ()) -> str:
    """`node` as plain text; `unit` and `among` are as for `latex`."""
    return plain(_TextPrinter(node, unit, among).show(node))


def plain(formula: str) -> str:
    """A short piece of LaTeX, such as a name or a formula within a sentence, as Unicode."""
    formula = re.sub(r"\\mathcal\{([A-Z])\}", lambda match: in_font(match[1], "mathcal"), formula)
    formula = _FONT.sub(r"\1", formula)
    formula = re.sub(rf"\\({'|'.join(_ACCENTS)})(?![a-zA-Z])\s*(\{{[^{{}}]*\}}|\\?[a-zA-Z]+)", _accented, formula)
    formula = re.sub(r"\\(left|right)\.|\s*\\right(?![a-zA-Z])", "", formula)
    formula = re.sub(r"\\[dtc]frac", r"\\frac", formula)
    formula = re.sub(rf"\\frac{_ARGUMENT}{_ARGUMENT}", _braced, formula)
    formula = re.sub(r"(?<=[\w)])\\(?=ln|log)", r" \\", formula)
    formula = re.sub(r"\\begin\{cases\}(.*?)\\end\{cases\}", _cases, formula)
    formula = re.sub(r"\\begin\{pmatrix\}(.*?)\\end\{pmatrix\}", _matrix, formula)
    formula = re.sub(r"\^(\\top(?![a-zA-Z])|\{\\top\})", "ᵀ", formula)
    formula = re.sub(r"\\(?!frac|binom)([a-zA-Z]+|.)", _symbol, formula)
    while (simpler := _ungroup(formula)) != formula:
        formula = simpler
    formula = re.sub(r"(?<=[⌊⌈∂]) | (?=[⌋⌉])", "", " ".join(formula.split()))
    return formula.replace("⦃", "{").replace("⦄", "}")


def _accented(match: re.Match[str]) -> str:
    return match[2].strip("{}") + _ACCENTS[match[1]]


def _braced(match: re.Match[str]) -> str:
    return r"\frac" + "".join(part if part.startswith("{") else f"{{{part}}}" for part in match.groups())


def _cases(match: re.Match[str]) -> str:
    return r"\{" + "; ".join(row.replace("&", " ").strip() for row in match[1].split("\\\\")) + r"\}"


def _matrix(match: re.Match[str]) -> str:
    return "[" + "; ".join(", ".join(map(str.strip, row.split("&"))) for row in match[1].split("\\\\")) + "]"


def _symbol(match: re.Match[str]) -> str:
    usual = RESPELT.get(match[0], match[0]).removeprefix("\\")
    return _SYMBOLS.get(usual, usual)


def _bracketed(inner: str) -> str:
    """Brackets around all but a letter, a number or a call such as `p(x)`."""
    return (
        inner
        if re.fullmatch(r"[\w∂∞.\u0302-\u0304]+(\([^()]*\)|\[[^][]*\])?|\|\w\|", inner.replace("∂ ", "∂"))
        else f"({inner})"
    )


def _fraction(match: re.Match[str]) -> str:
    before, top, bottom, following = match.groups()
    quotient = f"{_bracketed(top)}/{_bracketed(bottom)}"
    if before:
        return f"{before.strip()}({quotient})"
    return quotient if following is None else f"({quotient})"


def _logged(match: re.Match[str]) -> str:
    inner = match[2].strip()
    shown = inner if re.fullmatch(r"\([^()]*\)", inner) else _bracketed(inner)
    return match[1] + (shown if shown.startswith("(") else f" {shown}")


def _script(match: re.Match[str]) -> str:
    mark, inner = match[1], match[2] or match[3] or ""
    small = _SCRIPTS[mark]
    if all(letter in small for letter in inner):
        return "".join(small[letter] for letter in inner)
    return mark + (inner if re.fullmatch(r".[\u0302-\u0304]?", inner) else f"({inner})")


def _ungroup(formula: str) -> str:
    """Rewrite the innermost braces."""
    formula = re.sub(rf"([_^])(?:{_GROUP}|([\w+-]))", _script, formula)
    formula = re.sub(rf"({_LOG}) ?\{{(\\frac{_GROUP}{_GROUP})\}}", r"\1 \2", formula)
    formula = re.sub(rf"({_LOG}){_GROUP}", _logged, formula)
    formula = _FRACTION.sub(_fraction, formula)
    formula = re.sub(rf"√\[(\w+)\]{_GROUP}", lambda m: f"{_bracketed(m[2])}^(1/{m[1]})", formula)
    formula = re.sub(rf"\\binom{_GROUP}{_GROUP}", r"C(\1, \2)", formula)
    formula = re.sub(rf"√{_GROUP}", lambda m: "√" + _bracketed(m[1]), formula)
    return re.sub(rf"(?<![_^}}√])(?<!\\frac)(?<!\\binom){_GROUP}", r"\1", formula)


class _TextPrinter(Printer):
    """A fraction on one line binds less tightly than a stacked one."""

    def fence(self, inner: str, left: str = "(", right: str = ")") -> str:
        return left + inner + right

    def fraction(self, top: t.Term, bottom: t.Term) -> str:
        return "/".join(self.show(part) if isinstance(part, t.Pow) else self.atom(part) for part in (top, bottom))

    def stands_alone(self, term: t.Term) -> bool:
        stacked = isinstance(term, t.Num) and "/" in self.number(term)
        return not stacked and not isinstance(term, t.Add | t.Div)

    def root(self, radicand: t.Term, degree: str) -> str:
        return "√" + self.atom(radicand) if degree == "2" else f"{self.atom(radicand)}^(1/{degree})"

    def cases(self, rows: list[tuple[str, str]]) -> str:
        return r"\{" + "; ".join(f"{value} {when}" for value, when in rows) + r"\}"
