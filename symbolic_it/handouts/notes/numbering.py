"""The numbers of sections, theorems, figures and equations, counted as LaTeX counts them, and what refers to them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Literal, TypeAlias

# `3`, `(3)`, `Theorem 3`, or the title if there is one.
Style: TypeAlias = Literal["number", "bracketed", "named", "title"]
REFERENCES: dict[str, Style] = {
    **dict.fromkeys((r"\ref", r"\vref", r"\subref", r"\labelcref"), "number"),
    **dict.fromkeys((r"\cref", r"\Cref", r"\autoref", r"\Autoref", r"\fref", r"\Fref"), "named"),
    r"\eqref": "bracketed",
    r"\nameref": "title",
}
THEOREMS = [
    "theorem",
    "lemma",
    "corollary",
    "proposition",
    "conjecture",
    "definition",
    "example",
    "exercise",
    "remark",
    "claim",
    "fact",
    "problem",
    "question",
    "axiom",
    "property",
    "assumption",
    "observation",
    "criterion",
]
SHORT_NAMES = {
    **{"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "prop": "proposition"},
    **{"cnj": "conjecture", "def": "definition", "defn": "definition", "exm": "example", "exmp": "example"},
    **{"exr": "exercise", "rem": "remark", "alg": "algorithm"},
}
PROOFS = ("proof", "solution", "answer")
_ROMAN = (("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def item_marker(number: int, pattern: str) -> str:
    """`pattern` is the first item's, such as `1.` or `(a)`."""
    first, shown = pattern.strip("()."), str(number)
    if first in ("a", "A") and 0 < number <= len(ascii_uppercase):
        shown = ascii_uppercase[number - 1].lower()
    elif first in ("i", "I") and 0 < number < 40:
        shown = ""
        for letters, value in _ROMAN:
            shown, number = shown + letters * (number // value), number % value
    return pattern.replace(first, shown.upper() if first.isupper() else shown)


@dataclass(frozen=True)
class Target:
    kind: str = ""  # such as "Theorem"
    number: str = ""
    title: str = ""

    def worded(self, style: Style) -> str:
        if not self.number or (style == "title" and self.title):
            return self.title or self.kind
        if style == "number":
            return self.number
        number = f"({self.number})" if style == "bracketed" or self.kind == "Equation" else self.number
        return number if style == "bracketed" else f"{self.kind}\xa0{number}"


@dataclass
class Numbering:
    counts: Counter[str] = field(default_factory=Counter)
    within: dict[str, str] = field(default_factory=lambda: {"subsection": "section", "subsubsection": "subsection"})
    lettered: str = ""  # the counter that an appendix shows as A, B, C
    parent_equation: str = ""  # within `subequations`
    letters: int = 0
    targets: dict[str, Target] = field(default_factory=dict)  # by label

    def step(self, counter: str) -> str:
        if counter == "equation" and self.parent_equation:
            self.letters += 1
            return self.parent_equation + ascii_uppercase[(self.letters - 1) % 26].lower()
        self.counts[counter] += 1
        for inner in self.within:
            if counter in self._outer(inner):
                self.counts[inner] = 0
        return self.shown(counter)

    def begin_subequations(self) -> str:
        self.parent_equation, self.letters = self.step("equation"), 0
        return self.parent_equation

    def shown(self, counter: str) -> str:
        path = [*reversed(self._outer(counter)), counter]
        return ".".join(
            ascii_uppercase[(self.counts[part] - 1) % 26] if part == self.lettered else str(self.counts[part])
            for part in path
        )

    def _outer(self, counter: str) -> list[str]:
        path = [counter]
        while path[-1] in self.within and self.within[path[-1]] not in path:
            path.append(self.within[path[-1]])
        return path[1:]
