"""Text for TeX: every character prints as itself, in pdflatex where it can and in xelatex where it must."""

from __future__ import annotations

import re
from itertools import groupby
from string import ascii_uppercase

from symbolic_it.handouts.writers.fonts import families_for, language
from symbolic_it.handouts.writers.text import BREAK, breakable
from symbolic_it.render.formulas.symbols import BY_CHARACTER
from symbolic_it.render.prose import TEX_ESCAPES

_ESCAPES = {
    **{character: rf"\ensuremath{{{atom.tex}}}" for character, atom in BY_CHARACTER.items()},
    **TEX_ESCAPES,
    **{"`": r"\textasciigrave{}", "[": "{[}", "]": "{]}", "*": "{*}"},
    **{"\xa0": "~", BREAK: r"\allowbreak{}", "…": r"\ldots{}"},
}
_IN_LATIN_MODERN = re.compile(r"[ -~¡-ÿĀ-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž‘’“”„–—†‡•€™]")


class TexText:
    def __init__(self, text: str) -> None:
        foreign = {c for c in set(text) if c not in _ESCAPES and not _IN_LATIN_MODERN.match(c)}
        self.families = families_for(foreign, text)
        self.language = language(text)
        self.switches = {
            family: r"\handoutfont" + ascii_uppercase[place % 26] * (place // 26 + 1)
            for place, family in enumerate(sorted(set(self.families.values())))
        }

    def font_setup(self) -> list[str]:
        """Lines that need fontspec. There are none if pdflatex will do."""
        lines = [rf"\newfontfamily{switch}{{{family}}}" for family, switch in self.switches.items()]
        if self.language != "en":
            lines += [rf'\XeTeXlinebreaklocale "{self.language[:2]}"', r"\XeTeXlinebreakskip = 0pt plus 1pt"]
        return lines

    def escape(self, text: str) -> str:
        parts = []
        for family, run in groupby(breakable(text), self.families.get):
            shown = "".join(_ESCAPES.get(character, character) for character in run)
            shown = re.sub(r"([-,'])(?=\1)", r"\1{}", shown)  # no ligatures: `--` is two hyphens
            parts.append(shown if family is None else f"{{{self.switches[family]} {shown}}}")
        return "".join(parts)
