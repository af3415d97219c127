r"""A LaTeX document made ready for pandoc, in one pass over the token stream that the checker reads.

Macros are expanded and inputs are taken in. Formulas, code and references become slots, and whatever LaTeX numbers gets
its number. Theorems, floats and their leads become environments named `it-...`, which pandoc passes on as divisions.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from symbolic_it.handouts import model as m
from symbolic_it.handouts.formula_parser import parse
from symbolic_it.handouts.notes import latex_commands as known
from symbolic_it.handouts.notes.formulas import Formulas
from symbolic_it.handouts.notes.latex_declarations import NEW_THEOREM, Declarations
from symbolic_it.handouts.notes.latex_reading import LatexStream
from symbolic_it.handouts.notes.latex_tree import Piece
from symbolic_it.handouts.notes.numbering import PROOFS, REFERENCES, Target, item_marker
from symbolic_it.handouts.notes.project import main_files
from symbolic_it.handouts.notes.slots import Filling, Slots
from symbolic_it.render import text as unicode_text
from symbolic_it.syntax.document.definitions import Macro, Macros
from symbolic_it.syntax.document.model import Formula, Input, Place, Source
from symbolic_it.syntax.document.stream import Runaway
from symbolic_it.syntax.tokens import Token, joined, spelled

_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*)\}", re.DOTALL)
_TITLE_PARTS = (r"\title", r"\subtitle", r"\author", r"\institute", r"\date")
_INPUTS = {r"\input": 1, r"\include": 1, r"\subfile": 1, r"\import": 2, r"\subimport": 2}
_STYLES = (r"\usepackage", r"\RequirePackage", r"\documentclass", r"\LoadClass", r"\usetheme")
_CHUNK = re.compile(r"^<<.*>>=.*\n((?:.*\n)*?)@", re.MULTILINE)  # of knitr
_SPARE_COLUMNS = "l" * 12  # pandoc gives up on a row with a cell too many; those that stay empty are dropped
_FRAME = re.compile(r"[a-z]{0,2}frame[a-z2]?|slide")
_BODY = re.compile(r"^[^%\n]*\\begin\s*\{document\}", re.MULTILINE)


class _ProseMacros(Macros):
    def __init__(self, presets: Mapping[str, str]) -> None:
        super().__init__(presets)
        # Under another name it gets past the expander, which keeps nothing of a theorem's counter.
        self.table |= dict.fromkeys((r"\newtheorem", r"\newmdtheoremenv"), Macro((NEW_THEOREM,), primitive=True))

    def define(self, name: str, body: Iterable[str], *rest: Any, **options: Any) -> None:
        if name not in known.STRUCTURE:
            super().define(name, body, *rest, **options)


@dataclass
class _Open:
    """A group or an environment that has not ended yet."""

    name: str  # the author's, or `{`
    closer: str  # for pandoc
    printed: bool  # false in a preamble
    outer_target: Target
    items: int = 0
    pattern: str = "1."  # of the markers of its items


@dataclass
class LatexSource:
    slots: Slots
    formulas: Formulas
    declared: Declarations
    macros: Macros
    pieces: list[Piece] = field(default_factory=list)
    opened: list[_Open] = field(default_factory=list)
    target: Target = field(default_factory=Target)  # what a `\label` here would name
    printing: bool = True  # not in a preamble

    def emit(self, text: str, source: Source, at: int) -> None:
        if text and (self.printing or self.within(*(f"it-{part[1:]}" for part in _TITLE_PARTS))):
            self.pieces.append(Piece(text, source, at, text.isspace() and text.count("\n") > 1 and not self.opened))

    def within(self, *names: str) -> bool:
        return any(entry.name.rstrip("*") in names for entry in self.opened)


def prepared(source: Source, formulas: Formulas, declared: Declarations, presets: Mapping[str, str]) -> list[Piece]:
    latex = LatexSource(formulas.slots, formulas, declared, _ProseMacros(presets))
    latex.printing = not _BODY.search(source.text)
    file = _File(latex, source, silent=False)
    for main in main_files(formulas.slots.document):
        if main in file.inputs:
            file.take_in(main)
    file.read()
    file.close(0)
    return latex.pieces


class _File:
    def __init__(self, latex: LatexSource, source: Source, silent: bool) -> None:
        self.latex, self.source, self.silent = latex, source, silent
        self.slots, self.numbering = latex.slots, latex.slots.numbering
        self.stream = LatexStream(source.text, latex.macros)
        self.inputs = [found for found in self.slots.document.inputs if found.parent is source]
        self.at = 0  # of the token in hand
        self.indentation = 0  # of pseudocode

    @property
    def place(self) -> Place:
        return self.source.place(self.at)

    def emit(self, *texts: str) -> None:
        for text in () if self.silent else texts:
            self.latex.emit(text, self.source, self.at)

    def push(self, *parts: str | list[Token]) -> None:
        """Has these read next. Each string is one token."""
        tokens = ([Token(part, self.at)] if isinstance(part, str) else part for part in parts if part)
        self.stream.push([token for part in tokens for token in part])

    def division(self, name: str, *parts: str | list[Token]) -> None:
        self.push(rf"\begin{{it-{name}}}", *parts, rf"\end{{it-{name}}}")

    def read(self) -> None:
        last = (r"\endinput", r"\begin{document}" if self.silent else r"\end{document}")
        while True:
            try:
                token = self.stream.expanded()
                if token is None or token.text in last:
                    return
                self.at = token.at
                self.token(token.text)
            except Runaway as runaway:
                self.emit(self.slots.inline(self.slots.gap(self.source.place(runaway.at), "a macro", runaway.cause)))

    def token(self, text: str) -> None:
        latex = self.latex
        if text[0] == "%":
            pass
        elif text in _STYLES:
            latex.declared.read(text, self.stream)
            self.take_in_styles()
        elif text == "<" and (chunk := _CHUNK.match(self.source.text, self.at)) and not self.stream.pending:
            self.stream.position = chunk.end()
            gap = self.slots.gap(self.place, "the output of this code", "nothing is run")
            self.emit("\n\n", self.slots.listing(chunk[1]), self.slots.inline(gap), "\n\n")
        elif text in _INPUTS:
            self.input(text)
        elif latex.declared.read(text, self.stream) or self.silent:
            pass
        elif self.stream.opens_math(text):
            self.math(text)
        elif environment := _ENVIRONMENT.fullmatch(text):
            (self.begin if environment[1] == "begin" else self.end)(environment[2])
        elif text[0] == "\\":
            self.command(text)
        elif text == "{":
            self.open("{", "{", "}")
        elif text == "}":
            self.close(len(latex.opened) - 1 if latex.opened and latex.opened[-1].name == "{" else len(latex.opened))
        elif text in "#_" or (text == "&" and not latex.within(*known.TABLES)):
            self.emit("\\" + text)
        else:
            self.emit(text)

    def take_in(self, found: Input) -> None:
        self.inputs.remove(found)
        printing, depth = self.latex.printing, len(self.latex.opened)
        part = _File(self.latex, found.source, found.silent)
        has_preamble = not found.silent and _BODY.search(found.source.text)
        self.latex.printing = printing and not has_preamble
        part.read()
        if has_preamble and printing:
            part.close(depth)

    def take_in_styles(self) -> None:
        """The packages or the class that the command in hand names."""
        for found in [found for found in self.inputs if found.at == self.at]:
            self.take_in(found)

    def input(self, command: str) -> None:
        name = "/".join(self.stream.file_name() for _ in range(_INPUTS[command]))
        # All the inputs in the body of a macro stand at its call, and each takes the next.
        if found := next((found for found in self.inputs if found.at == self.at), None):
            self.take_in(found)
        elif not self.silent:
            gap = self.slots.gap(self.place, f"the file `{name}`", "it is not found, or cannot be read")
            self.emit("\n\n", self.slots.inline(gap), "\n\n")

    def math(self, opener: str) -> None:
        waiting = self.latex.formulas.starting(self.source).get(self.at, [])
        # All the formulas in the body of a macro start at its call.
        in_macro = waiting and waiting[0].origins[-1] == self.at
        parts = [waiting.pop(0) for _ in waiting[: 1 if in_macro else None]]
        tokens, display = self.stream.math(opener, parts[-1].origins[-1] if parts else -1)
        starred = "*}" in opener or any(re.match(r"\\begin\{.*\*", token.text) for token in tokens[:2])
        if not parts:  # in a place that the checker passes over, such as an algorithm
            text, origins = spelled(tokens)
            parts = [Formula(text, display, self.source, origins, (self.at, self.at))] if text.strip() else []
        self.push(self.latex.formulas.divided(parts, tokens, starred))

    # Groups and environments

    def open(self, name: str, opener: str, closer: str) -> None:
        self.latex.opened.append(_Open(name, closer, self.latex.printing, self.latex.target))
        self.emit(opener)

    def open_as(self, name: str, shown: str, arguments: str = "") -> None:
        self.open(
            name,
            rf"\begin{{{shown}}}{arguments}" + "\n" * (not arguments and shown not in known.TABLES),
            rf"\end{{{shown}}}",
        )

    def close(self, depth: int) -> None:
        while len(self.latex.opened) > depth:
            self.emit(self.latex.opened[-1].closer)
            entry = self.latex.opened.pop()
            if entry.name != "{" and not entry.name.startswith("it-"):
                self.latex.target = entry.outer_target

    def end(self, name: str) -> None:
        names = [entry.name for entry in self.latex.opened]
        if name == "subequations":
            self.numbering.parent_equation = ""
        elif name in names:
            self.close(len(names) - 1 - names[::-1].index(name))

    def begin(self, name: str) -> None:
        stream, plain = self.stream, name.rstrip("*")
        if name == "document":
            while self.latex.opened and not self.latex.opened[-1].printed:
                self.latex.opened.pop()
            self.latex.printing = True
        elif name == "subequations":
            self.latex.target = Target("Equation", self.numbering.begin_subequations())
        elif (
            plain in (*known.VERBATIM, *known.DRAWINGS, *known.UNPRINTED)
            or rf"\begin{{{name}}}" in self.latex.macros.verbatim
        ):
            self.literal(name)
        elif name.startswith("it-") or name in ("quote", "quotation", "verse"):
            self.open_as(name, name)
        elif plain in known.TABLES:
            self.table(name)
        elif plain in known.LISTS or name in ("list", "thebibliography"):
            self.begin_list(name)
        elif plain in known.FLOATS or name == "center":
            stream.skip("[{[{" if name.startswith("wrap") else "" if name == "center" else "[")
            self.open_as(name, "it-callout" if plain.startswith("algorithm") else "it-figure")
        elif name in known.TRANSPARENT:
            stream.skip(known.TRANSPARENT[name])
            self.open(name, "\n\n", "\n\n")
        elif _FRAME.fullmatch(name):
            stream.skip("<[[")
            self.open(name, "\n\n", "\n\n")
            self.push(r"\frametitle" if stream.is_next("{") else "")
        elif name in (*known.CALLOUTS, "abstract"):
            stream.skip("<[")
            self.open_as(name, "it-callout")
            self.division(
                "title-line", stream.argument() if name.endswith("block") else "Abstract" * (name == "abstract")
            )
        elif not self.theorem(name):
            self.slots.warn_once(name, self.place, f"the environment `{name}` is not known, and only its text is shown")
            self.open_as(name, "it-plain", "{}")

    def literal(self, name: str) -> None:
        plain = name.rstrip("*")
        text = self.stream.raw(rf"\end{{{name}}}")
        if plain in known.DRAWINGS:
            self.drawing()
        elif plain not in known.UNPRINTED:
            options = r"[ \t]*(\[[^\n]*\])?" * ("[" in known.VERBATIM.get(plain, "[")) + r"(\{\w*\})?" * (
                plain == "minted"
            )
            self.emit("\n\n", self.slots.listing(re.sub(f"^{options}", "", text, count=1)), "\n\n")

    def drawing(self) -> None:
        cause = "only TeX can draw it; a .tex handout keeps it"
        self.emit(self.slots.inline(self.slots.gap(self.place, "a drawing", cause)))

    def table(self, name: str) -> None:
        self.stream.skip("{[" if name in ("tabular*", "tabularx", "tabulary") else "[")
        columns = re.sub(r"[@!<>]?\{(?:[^{}]|\{[^{}]*\})*\}", "", _repeated(self.stream.name()))
        alignments = "".join(letter if letter in "lcr" else "l" for letter in columns if letter.isalpha())
        self.open_as(name, "longtable" if name == "longtable" else "tabular", f"{{{alignments}{_SPARE_COLUMNS}}}")

    def begin_list(self, name: str) -> None:
        if name == "thebibliography":
            self.emit(r"\begin{it-closing-heading}References\end{it-closing-heading}")
        self.stream.skip({"list": "{{", "thebibliography": "{"}.get(name, "<"))
        pattern = re.sub(r".*label *= *|,.*|[{}\s]|\\text\w\w|\\emph", "", joined(self.stream.option() or []))
        for command, example in {"alph": "a", "Alph": "A", "roman": "i", "Roman": "I", "arabic": "1"}.items():
            pattern = pattern.replace(rf"\{command}*", example)
        options = f"[{pattern}]" if name == "enumerate" and re.fullmatch(r"\(?[aAiI1][.)]?", pattern) else ""
        self.open_as(name, "enumerate" if name == "enumerate" else "itemize", options)
        self.latex.opened[-1].pattern = pattern if options else "1."
        # Pandoc allows nothing before the first item.
        self.emit(r"\item", r"\begin{it-before}\end{it-before}")

    def item(self, label: list[Token] | None) -> None:
        opened = self.latex.opened
        while opened and opened[-1].name == "{":
            self.close(len(opened) - 1)
        if not opened or opened[-1].closer not in (r"\end{itemize}", r"\end{enumerate}"):
            self.begin_list("enumerate" if opened and re.search("enum|question|part", opened[-1].name) else "itemize")
        self.emit(r"\item", "{}" * (label is None))
        entry = opened[-1]
        if label is not None:
            self.division("term" if entry.name == "description" else "marker", label)
        elif entry.name == "enumerate":
            entry.items += 1
            self.latex.target = Target("Item", item_marker(entry.items, entry.pattern).rstrip("."))

    def theorem(self, name: str) -> bool:
        if name in PROOFS and name not in self.latex.declared.theorems:
            lead = self.stream.option()
            self.open_as(name, "it-proof" if name == "proof" else "it-plain")
            self.division("lead", lead or name.capitalize())
            return True
        if (theorem := self.latex.declared.theorem(name)) is None:
            return False
        self.stream.skip("<")
        title = self.stream.option()
        self.open_as(name, "it-theorem")
        number = self.numbering.step(theorem.counter) if theorem.counter else ""
        self.latex.target = Target(theorem.title, number)
        named = [Token(" (", self.at), *title, Token(")", self.at)] if title else []
        self.division("lead", f"{theorem.title} {number}".strip(), named)
        return True

    # Commands

    def command(self, name: str) -> None:
        stream, slots = self.stream, self.slots
        if name in known.LAYOUT:
            stream.skip(known.LAYOUT[name])
        elif name[1:] in (*known.SECTIONS, "frametitle", "framesubtitle", "paragraph", "subparagraph"):
            self.section(name[1:])
        elif name in _TITLE_PARTS:
            stream.skip("[")
            self.division(name[1:], stream.argument())
        elif name in REFERENCES or name == r"\pageref":
            stream.skip("*")
            self.emit(slots.references(stream.name().split(","), REFERENCES.get(name, "named"), self.place))
        elif name == r"\label":
            self.emit(slots.label(stream.name(), self.latex.target))
        elif name in (r"\caption", r"\captionof"):
            self.caption(stream.name() if name == r"\captionof" else "")
        elif name == r"\item":
            stream.skip("<")
            self.item(stream.option())
        elif name == r"\bibitem":
            self.bibliography_item()
        elif name in (r"\verb", r"\lstinline", r"\url", r"\href", r"\path"):
            self.literal_argument(name)
        elif name in (r"\includegraphics", r"\includepdf"):
            stream.skip("*<")
            self.emit(rf"\includegraphics[{_sizes(joined(stream.option() or []))}]{{{stream.expanded_name()}}}")
        elif name in (r"\lstinputlisting", r"\verbatiminput", r"\inputminted"):
            stream.skip("[{" if name == r"\inputminted" else "[")
            self.emit(slots.inline(slots.gap(self.place, f"the file `{stream.name()}`", "listings are not read in")))
        elif name == r"\tikz":
            stream.skip("[")
            stream.argument() if stream.is_next("{") else stream.until(";")
            self.drawing()
        elif name == r"\today":
            self.emit(date.today().isoformat())
        elif name == r"\tableofcontents":
            stream.skip("[")
            self.emit(r"\begin{it-contents}\end{it-contents}")
        elif name == r"\ensuremath":
            self.push(r"\(", stream.argument(), r"\)")
        elif name in (r"\texorpdfstring", r"\alt"):
            stream.skip("<")
            first, _ = stream.argument(), stream.argument()
            self.push(first)
        elif name == r"\the" + name[4:] and name[4:] in (*self.numbering.counts, *known.SECTIONS):
            self.emit(self.numbering.shown(name[4:]))
        elif self.latex.within("algorithmic") and name[1:].lower() in known.PSEUDOCODE:
            self.pseudocode(*known.PSEUDOCODE[name[1:].lower()])
        else:
            stream.skip(known.IGNORED_OPTIONS.get(name, ""))
            self.emit(known.SYNONYMS.get(name, name), "{}" * (name == "\\\\" and not self.latex.within(*known.TABLES)))

    def section(self, name: str) -> None:
        starred = self.stream.accept("*")
        self.stream.skip("<[")
        title = self.stream.argument()
        if name.endswith("paragraph"):
            self.push("\n\n", r"\textbf", "{", title, "}", " ")
            return
        numbered = not starred and name in known.SECTIONS and name != "part" and self.latex.declared.numbers_sections
        number = self.numbering.step(name) if numbered else ""
        self.latex.target = Target(
            "Chapter" if name == "chapter" else "Section",
            number,
            unicode_text.plain(re.sub(r"\$|\\emph|\\label\{.*?\}", "", joined(title))),
        )
        if name == "frametitle" and self.stream.is_next("{"):
            title += [Token(": ", self.at), *self.stream.argument()]
        level = known.SECTIONS.index(name) if name in known.SECTIONS else len(known.SECTIONS) + (name != "frametitle")
        self.division(f"heading-{level + 1}", number and f"{number}~~", title)

    def caption(self, environment: str) -> None:
        floats = [environment or entry.name.rstrip("*") for entry in reversed(self.latex.opened)] or [environment]
        name = next((name for name in floats if name in (*known.FLOATS, "subfigure", "subtable")), "figure")
        starred = self.stream.accept("*")
        self.stream.skip("[")
        lead: list[str] = []
        if name in known.FLOATS and not starred:
            kind = known.FLOATS[name]
            self.latex.target = Target(kind, self.numbering.step(kind.lower()))
            lead = [r"\textbf", "{", f"{kind} {self.latex.target.number}.", "}", " "]
        if name == "longtable":
            self.push(r"\it-caption", "{", *lead, self.stream.argument(), "}")
        else:
            self.division("caption", *lead, self.stream.argument())

    def bibliography_item(self) -> None:
        works = self.latex.declared.works
        label, key = self.stream.option(), self.stream.name()
        number = works[key] = joined(label).replace("~", " ").strip("{}") if label else str(len(works) + 1)
        self.item([Token(f"{{[}}{number}{{]}}", self.at)])
        self.emit(self.slots.label(f"cite:{key}", Target("", number)))

    def literal_argument(self, name: str) -> None:
        text = self.stream.raw_argument(options=name == r"\lstinline")
        if name in (r"\verb", r"\lstinline", r"\path"):
            self.emit(self.slots.inline(m.Code(text)))
            return
        address = re.sub(r"\\([%#&_~])", r"\1", text)
        slot = self.slots.later(lambda: Filling((m.Code(address),), written=address))
        self.emit(rf"\href{{{slot}}}", f"{{{slot}}}" * (name == r"\url"))

    def pseudocode(self, before: str, after: str | None, outdent: int, indent: int) -> None:
        self.indentation = max(self.indentation + outdent, 0)
        indentation = self.slots.inline(m.Math(parse(r"\quad" * self.indentation))) if self.indentation else ""
        condition: list[str | list[Token]] = (
            [self.stream.argument(), " ", r"\textbf", "{", after, "}"] if after is not None else []
        )
        self.push("\n\n", indentation, r"\textbf", "{", before, "}", " " * bool(before), *condition)
        self.indentation += indent


def _repeated(columns: str) -> str:
    return re.sub(r"\*\{(\d{1,2})\}\{((?:[^{}]|\{[^{}]*\})*)\}", lambda found: int(found[1]) * found[2], columns)


def _sizes(options: str) -> str:
    sizes = re.findall(
        r"\b(?:width|height) *= *[\d.]* *(?:\\[a-z]+|[a-z]{2})", options.replace("columnwidth", "linewidth")
    )
    return ",".join(re.sub(r"= *\\", r"=1\\", size) for size in sizes)
