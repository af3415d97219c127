"""What a LaTeX source declares for its later pages: theorems, counters, folders of pictures, bibliographies."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from symbolic_it.handouts.notes.latex_reading import LatexStream
from symbolic_it.handouts.notes.numbering import SHORT_NAMES, THEOREMS, Numbering
from symbolic_it.syntax.tokens import joined

NEW_THEOREM = r"\it-newtheorem"
_WITH_CHAPTERS = ("report", "book", "scrreprt", "scrbook", "memoir", "ctexbook", "ctexrep", "amsbook", "jsbook")


@dataclass(frozen=True)
class TheoremKind:
    title: str
    counter: str  # empty if it has no number


@dataclass
class Declarations:
    numbering: Numbering
    theorems: dict[str, TheoremKind] = field(default_factory=dict)
    picture_folders: list[str] = field(default_factory=list)
    bibliographies: list[str] = field(default_factory=list)
    works: dict[str, str] = field(default_factory=dict)  # the label of each `\bibitem`, by its key
    numbers_sections: bool = True

    def theorem(self, name: str) -> TheoremKind | None:
        """A usual name needs no declaration, which may be in a class or in a main file that is not at hand."""
        plain = name.rstrip("*")
        usual = SHORT_NAMES.get(plain, plain)
        default = TheoremKind(usual.capitalize(), usual * (plain == name and self.numbers_sections))
        return self.theorems.get(name, default if usual in THEOREMS else None)

    def read(self, command: str, stream: LatexStream) -> bool:
        """Takes a declaration's arguments, or returns False if `command` is none."""
        within, counts = self.numbering.within, self.numbering.counts
        match command:
            case r"\documentclass" | r"\LoadClass":
                stream.skip("[")
                name = stream.name()
                self.numbers_sections &= name != "beamer"
                if name in _WITH_CHAPTERS:
                    self.count_within_chapters()
            case r"\usepackage" | r"\RequirePackage" | r"\usetheme":
                stream.skip("[{")
            case _ if command == NEW_THEOREM:
                starred = stream.accept("*")
                stream.skip("[")
                name, shared = stream.name(), joined(stream.option() or [])
                title, outer = stream.expanded_name(), joined(stream.option() or [])
                self._declare(name, title, "" if starred else shared or name, outer)
            case r"\declaretheorem":
                before, name, after = joined(stream.option() or []), stream.name(), joined(stream.option() or [])
                keys = dict(re.findall(r"(\w+) *= *\{?([^,{}]*)", f"{before},{after}"))
                counter = "" if keys.get("numbered") == "no" else keys.get("sibling") or keys.get("numberlike") or name
                outer = keys.get("numberwithin") or keys.get("parent") or keys.get("within", "")
                self._declare(name, keys.get("name") or keys.get("title") or name.capitalize(), counter, outer)
            case r"\numberwithin" | r"\counterwithin":
                stream.skip("*[")
                inner = stream.name()
                within[inner] = stream.name()
            case r"\setcounter" | r"\addtocounter":
                name, value = stream.name(), stream.expanded_name()
                if re.fullmatch(r"-?\d{1,6}", value):
                    counts[name] = int(value) + counts[name] * (command == r"\addtocounter")
                    self.numbers_sections &= name != "secnumdepth" or int(value) > 0
            case r"\stepcounter" | r"\refstepcounter":
                self.numbering.step(stream.name())
            case r"\appendix":
                self.numbering.lettered = within.get("section", "section")
                counts[self.numbering.lettered] = 0
            case r"\graphicspath":
                self.picture_folders += re.findall(r"\{([^{}]*)\}", stream.expanded_name())
            case r"\bibliography" | r"\addbibresource":
                stream.skip("[")
                self.bibliographies += [name.strip() for name in stream.expanded_name().split(",")]
            case r"\printbibliography":
                stream.skip("[")
            case _:
                return False
        return True

    def count_within_chapters(self) -> None:
        self.numbering.within |= dict.fromkeys(("section", "equation", "figure", "table"), "chapter")

    def _declare(self, name: str, title: str, counter: str, outer: str) -> None:
        shared = self.theorems.get(counter)
        self.theorems[name] = TheoremKind(title, shared.counter if shared else counter)
        if outer:
            self.numbering.within[name] = outer
