"""Scans Markdown, a notebook's cell, or plain text."""

from __future__ import annotations

import re
from pathlib import Path

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.bare import bare_formulas
from symbolic_it.syntax.document.blocks import Stretch, layout
from symbolic_it.syntax.document.collector import DISPLAYS, Collector
from symbolic_it.syntax.document.definitions import DEFINITION, PARAGRAPH, read_definition
from symbolic_it.syntax.document.escapes import unescaped
from symbolic_it.syntax.document.events import Closing, Mark, Opening
from symbolic_it.syntax.document.files import DocumentError
from symbolic_it.syntax.document.leads import kind_named
from symbolic_it.syntax.document.model import BlockKind, Formula, Prose, Source
from symbolic_it.syntax.document.sites import front_matter, script_macros
from symbolic_it.syntax.document.stream import Runaway
from symbolic_it.syntax.document.tex import Tex
from symbolic_it.syntax.document.words import REFERENCE, markdown_words, stray_relations

_OPENER = re.compile(
    rf"""(?P<comment><!--)
    | (?P<hidden>(?<!%)%%(?!\s{{0,9}}it\s*:|%|markdown)
        (?:[^%\n]{{0,2000}}+%%|(?:[^%]|%(?!%)){{0,20000}}+%%[ \t]*$)
        | \{{/\*(?:(?!\{{/\*)[\s\S]){{0,20000}}?\*/\}})
    | (?P<include>(?:\{{\{{<\s*include|\{{%-?\s*include_relative|\{{\{{\#include)
        \s+["']?(?P<file>[^\s"'{{}}<>]+)["']?\s*[>%-]*\}}+)
    | (?P<remark>^[ \t]*%.*|^\[(?://|comment)\]:.*)
    | (?P<role>(?:\{{math\}}|:math:|\$)`)
    | (?P<ticks>`+)
    | (?P<tag>\{{%-?\s*(?P<liquid>math|m|katex|latex|highlight|comment)\b[^%\n]{{0,80}}%\}}
        | \{{\{{<\s*(?P<shortcode>math|katex)\b[^>\n]{{0,80}}>\}}\}}(?!\s*(?:\$|\\+[(\[]))
        | <(?P<element>script|pre|code|style)\b[^>\n]{{0,200}}>
        | ^(?P<colons>:{{3,9}})\{{math\}}.*)
    | (?P<address>https?://[!-#%-(*-;=?-\[\]-~]+)
    | (?P<definition>{DEFINITION.pattern})
    | (?P<environment>\\{{1,2}}begin\{{(?P<name>(?:{DISPLAYS}|aligned|split|gathered|array|cases)\*?)\}})
    | (?P<block>\\(?:begin|end)\{{(?P<latex>[A-Za-z]{{2,20}}\*?)\}}
        | </?(?P<html>div|details|summary|blockquote|h[1-6]|li|table|tr|t[dh])\b[^<>]{{0,300}}>)
    | (?P<bracket>\\{{1,2}}[(\[])
    | (?P<escape>\\[\\$`])
    | (?P<dollars>\$\$?)
    | (?P<saved>\{{\\displaystyle\b)""",
    re.VERBOSE | re.MULTILINE,
)
SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".myst", ".mkd", ".mdown", ".rmarkdown", ".jmd")
_ELEMENTS = {
    "li": BlockKind.ITEM,
    "table": BlockKind.TABLE,
    "tr": BlockKind.ROW,
    "td": BlockKind.CELL,
    "th": BlockKind.CELL,
}
_LABEL_AFTER = re.compile(r"[ \t]*(?:\{#([\w:.-]+)[^{}\n]{0,80}\}|\(([A-Za-z][\w:.-]+)\)(?=[ \t]*$))", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_TEXT_ARGUMENT = r"\\(?:text[a-z]*|mbox|hbox|tag|label|intertext)\s*\{(?:[^{}]|\{[^{}]{0,200}\}){0,400}+\}"
_INLINE_CODE = r"`(?:r|\{\w+\}) [^`\n]{1,200}`"
_INLINE = re.compile(
    rf"(?:{_TEXT_ARGUMENT}|{_INLINE_CODE}|\\.|\^`|[^$\n`]|\n(?![ \t>]*\n|[ \t]*(?:[*#]|\d+\.) ))*+\$", re.DOTALL
)
_SENTENCE = re.compile(
    r"(?<![\\A-Za-z])(?:[A-Za-z]{2,20}[,.]? ){4}|[\u3040-\u9fff\uac00-\ud7af]{4}|^#+ |\$", re.MULTILINE
)
_MATHEMATICAL = re.compile(r"\\[A-Za-z]|[=<>^≤≥≠]|_[{\w]")


def scan_markdown(source: Source, collector: Collector, plain: bool = False) -> None:
    """In `plain` text, indentation does not make code, and a formula needs no delimiters."""
    _Page(source, collector, plain).scan()


class _Page:
    def __init__(self, source: Source, collector: Collector, plain: bool) -> None:
        self.source, self.text, self.collector, self.plain = source, source.text, collector, plain
        self.done = 0  # all before it is collected or passed over
        self.missing: set[str] = set()  # closers that the rest of the text lacks
        self.in_row = self.in_cell = False  # of a pipe table
        self.keeps_bars = False  # a formula in this table has a bare `|`, so its renderer needs no `\|`
        # Jekyll has only `$$`, and takes it for inline math within a line of text.
        self.only_double = re.search(r"(?<![$\\])\$[^$\n]{1,200}\$(?!\$)", self.text) is None

    def scan(self) -> None:
        position = self.done = front_matter(self.source, self.collector)
        text = self.text
        end = Stretch(len(text), len(text), Mark.BLANK_LINE)
        match = _OPENER.search(text, position)
        for block in (*layout(self.source, position, indented_code=not self.plain), end):
            while match is not None and (match.start() < block.start or match.start() < position):
                if match.start() >= position:
                    position = self._open(match)
                match = _OPENER.search(text, position)
            if self.plain and text.startswith("+", block.start):  # a formula goes on, and no list starts
                continue
            if block.start >= position or block is end:
                position = self._block(block)
            elif isinstance(block.event, Closing) or block.event is Mark.END_OF_TITLE:
                self.collector.events.append(block.event)
                self.in_row = False

    def _define(self, command: re.Match[str]) -> int:
        try:
            return read_definition(command, self.collector.macros)
        except Runaway as runaway:
            self.collector.problem(f"`{command[0]}` is not read: {runaway.cause}", self.source, command.start())
            return command.end()

    def _include(self, name: str, at: int) -> None:
        project = self.collector.project
        folders = project.folders() if name.startswith("/") else [project.path.parent, Path(self.source.path).parent]
        try:
            path = project.find([name.lstrip("/")], folders, (*SUFFIXES, ".tex", ".html", ".txt"))
            with project.reading(path, self.source, at, silent=False) as source:
                self.collector.sources.append(source)
                if path.suffix == ".tex":
                    Tex(self.collector, folders).scan(source)
                else:
                    scan_markdown(source, self.collector)
        except DocumentError as error:
            self.collector.problem(f"`{name}` is not read: {error}", self.source, at)

    def _block(self, block: Stretch) -> int:
        if block.kind == "math":
            return self._fenced(block.start, *block.content, block.end)
        self._pass(block.start, block.end)
        if block.kind == "include":
            self._include(self.text[slice(*block.content)], block.start)
        event = block.event
        if isinstance(event, Opening) and event.kind is BlockKind.TABLE:
            self.keeps_bars = False
        self.collector.events += [event] if event else []
        self.in_row, self.in_cell = isinstance(event, Opening) and event.kind is BlockKind.ROW, False
        return block.end

    def _markup(self, match: re.Match[str]) -> int:
        """An environment or an HTML element that may be a block."""
        start, end = match.span()
        name, place, events = match["latex"] or match["html"], self.source.place(start), self.collector.events
        level = int(name[1]) if match["html"] and name[1].isdigit() else 0
        classes = re.search(r"""class=["']([^"']*)""", match[0])
        names = [name, *(classes[1].split() if classes else ())]
        kind = (_ELEMENTS.get(name) if match["html"] else None) or next(filter(None, map(kind_named, names)), None)
        if match["latex"] and kind is None:
            return end
        self._pass(start, end)
        if match[0].startswith(("</", r"\end")):
            events.append(Mark.END_OF_TITLE if level or name == "summary" else Closing(name))
        elif level:
            events.append(Opening(BlockKind.SECTION, place, level=level, title_follows=True))
        elif name != "summary":
            events += [Closing("td"), Closing("th")] if kind in (BlockKind.ROW, BlockKind.CELL) else []
            is_titled = name == "details" and self.text[end : end + 40].lstrip().startswith("<summary")
            events.append(Opening(kind, place, name, title_follows=is_titled))
        return end

    def _open(self, match: re.Match[str]) -> int:
        """Deals with what starts here, and returns where to go on."""
        start, inside = match.span()
        if match["dollars"] == "$":
            return self._inline(start)
        if match["dollars"]:
            return self._display(match, "$$")
        if match["bracket"]:
            return self._display(match, match[0].replace("(", ")").replace("[", "]"))
        if match["environment"]:
            return self._display(match, match[0].replace("begin", "end", 1))
        if match["tag"]:
            return self._tag(match)
        if match["block"]:
            return self._markup(match)
        if match["definition"]:
            return self._pass(start, self._define(match))
        if match["hidden"]:
            return self._pass(start, inside)
        if match["include"]:
            self._pass(start, inside)
            self._include(match["file"], start)
        elif match["remark"]:
            self._pass(start, inside)
            self.collector.comment(match[0], self.source, start)
        elif match["comment"] and (end := self._find("-->", inside)) >= 0:
            self._pass(start, end + 3)
            self.collector.comment(self.text[inside:end].rstrip("-"), self.source, inside)
            return end + 3
        elif match["role"] or match["ticks"]:
            return self._ticks(match)
        elif match["saved"] and self.plain:
            return self._saved(start, inside)
        return inside

    def _saved(self, start: int, inside: int) -> int:
        r"""Wikipedia leaves `{\displaystyle ...}` in a page that is saved as text."""
        depth = 1
        for mark in re.compile(r"\\.|[{}\n]|\Z").finditer(self.text, inside):
            depth += (mark[0] == "{") - (mark[0] == "}")
            if depth == 0 or mark[0] in ("\n", ""):
                break
        return self._formula(start, inside, mark.start(), mark.end(), display=True)

    def _inline(self, start: int) -> int:
        text = self.text
        match = _INLINE.match(text, start + 1, start + limits.FORMULA_LENGTH)
        if match is None:
            if re.match(r"[^\s\d][^\n]{0,200}?\\[A-Za-z]|[A-Za-z]\([^\n]{0,200}?=", text[start + 1 : start + 400]):
                self._lost("`$` is not closed before the end of the paragraph", start, start + 1)
            return start + 1
        end = match.end()
        if _is_money(text[start - 1 : start], text[start + 1 : end - 1], text[end : end + 1]):
            return start + 1
        return self._formula(start, start + 1, end - 1, end, display=False)

    def _display(self, opener: re.Match[str], closer: str) -> int:
        start, inside = opener.span()
        end = self._find(closer, inside)
        content = self.text[inside : min(end, inside + limits.FORMULA_LENGTH + 1)] if end >= 0 else ""
        reopened = opener["bracket"] and re.search(r"(?<!\\)" + re.escape(opener[0]), content)
        if end < 0 or reopened or (_BLANK_LINE.search(content) and _has_prose(content)):
            if not opener["bracket"]:  # to Markdown, `\[` alone is an escaped bracket
                self._lost(f"`{opener[0]}` is not closed before the end of the paragraph", start, inside)
            return inside
        after = end + len(closer)
        if opener["environment"]:
            return self._formula(start, start, after, after, display=True)
        if opener[0].endswith("[") and not _MATHEMATICAL.search(content):
            return inside
        inline = opener[0].endswith("(") or (closer == "$$" and self.only_double and not self._alone(start, after))
        return self._formula(start, inside, end, after, display=not inline or "\n" in content.strip())

    def _tag(self, match: re.Match[str]) -> int:
        name = match["liquid"] or match["shortcode"] or match["element"] or "math"
        if match["liquid"]:
            closer = rf"\{{%-?\s*(?:end{name}|em)\s*-?%\}}"
        else:
            closer = rf"\{{\{{<\s*/{name}\s*>\}}\}}" if match["shortcode"] else match["colons"] or f"</{name}>"
        end = None if closer in self.missing else re.compile(closer).search(self.text, match.end())
        if end is None:
            self.missing.add(closer)
            return match.end()
        if name in ("highlight", "comment") or (match["element"] and "math/tex" not in match[0]):
            script_macros(self.text[match.end() : end.start()] if name == "script" else "", self.collector.macros)
            return self._pass(match.start(), end.end())
        if name == "m" or (match["element"] and "display" not in match[0]):
            return self._formula(match.start(), match.end(), end.start(), end.end(), display=False)
        return self._fenced(match.start(), match.end(), end.start(), end.end())

    def _ticks(self, match: re.Match[str]) -> int:
        start, inside = match.span()
        ticks = "`" * match[0].count("`")
        paragraph = _BLANK_LINE.split(self.text[inside : inside + PARAGRAPH], maxsplit=1)[0]
        closer = re.search(f"(?<!`){ticks}(?!`)", paragraph) if len(ticks) < 10 else None
        if closer is None:
            return inside
        end, after = inside + closer.start(), inside + closer.end()
        if match["ticks"] or (match[0][0] == "$" and not self.text.startswith("$", after)):
            self._pass(start, after)
            self._enter_cell(start)
            self.collector.events.append(Prose(REFERENCE, self.source, [start] * len(REFERENCE)))
            return after
        return self._formula(start, inside, end, after + (match[0][0] == "$"), display=False)

    def _fenced(self, start: int, inside: int, end: int, after: int) -> int:
        """The content of a math fence or tag, which may begin with MyST's options and have dollars of its own."""
        head = re.compile(r"[\s>]*(?::[\w-]+:.*\n[\s>]*)*\$*").match(self.text, inside, end)
        label = re.search(r":(?:label|name): *(\S+)", head[0]) if head else None
        inside = head.end() if head else inside
        end = inside + len(self.text[inside:end].rstrip().rstrip("$"))
        if "\\begin" not in self.text[inside:end]:
            for gap in _BLANK_LINE.finditer(self.text, inside, end):  # MyST sets each paragraph as an equation
                self._formula(start, inside, gap.start(), gap.start(), display=True)
                inside = gap.end()
        return self._formula(start, inside, end, after, display=True, label=label[1] if label else None)

    def _formula(
        self, start: int, inside: int, end: int, after: int, display: bool, bare: bool = False, label: str | None = None
    ) -> int:
        if not bare:
            self._pass(start, after)
        self._enter_cell(start)
        if display and (written := _LABEL_AFTER.match(self.text, after)):
            label, self.done = written[1] or written[2], written.end()
        before = self.text[max(0, start - 200) : start].rpartition("\n")[2]
        quotes = re.match(r"(?:[ \t>]|[-*+] |\d+\. )*", before)
        self.keeps_bars |= self.in_row and re.search(r"(?<!\\)\|", self.text[inside:end]) is not None
        escapes_bars = self.in_row and not self.keeps_bars
        tokens = unescaped(self.text, inside, end, quotes[0].count(">") if quotes else 0, escapes_bars)
        self.collector.written(tokens, Formula("", display, self.source, (), (start, after), bare=bare, label=label))
        return max(after, self.done)

    def _lost(self, cause: str, start: int, end: int) -> None:
        self._pass(start, end)
        self.collector.lost(cause, self.source, start)

    def _pass(self, start: int, end: int) -> int:
        """Collects the prose before `start`, and passes over the text from there to `end`."""
        for first, last in bare_formulas(self.text, self.done, start) if self.plain and self.done < start else ():
            self._prose(first)
            self.done = self._formula(first, first, last, last, display=self._alone(first, last), bare=True)
        self._prose(start)
        self.done = max(self.done, end)
        return end

    def _prose(self, end: int) -> None:
        prose = self.text[self.done : end]
        start = self.done
        for bar in re.compile(r"(?<!\\)\|").finditer(self.text, start, end) if self.in_row else ():
            self._words(start, bar.start())
            if self.text[max(0, bar.start() - 80) : bar.start()].rpartition("\n")[2].strip(" \t>"):
                self._enter_cell(bar.start())
                self.collector.events.append(Closing("cell"))
            start, self.in_cell = bar.end(), False
        self._words(start, end)
        if self.plain:
            strays = re.finditer(r"^(?!.*://)[^=\n]*(=)(?![=\"'>])", prose, re.MULTILINE)
            self.collector.strays += [self.source.place(self.done + stray.start(1)) for stray in strays]
        else:
            self.collector.strays += [self.source.place(self.done + at) for at in stray_relations(prose)]

    def _words(self, start: int, end: int) -> None:
        if self.in_row and self.text[start:end].strip(" \t\n>"):
            self._enter_cell(start)
        self.collector.events += markdown_words(self.source, start, end) if start < end else ()

    def _enter_cell(self, at: int) -> None:
        if self.in_row and not self.in_cell:
            self.collector.events.append(Opening(BlockKind.CELL, self.source.place(at), "cell"))
            self.in_cell = True

    def _alone(self, start: int, end: int) -> bool:
        before = self.text[max(0, start - 200) : start].rpartition("\n")[2]
        after = self.text[end : end + 200].partition("\n")[0]
        return not before.strip(" \t>") and not re.search(r"[^\W\d]", re.sub(r"\{#.*|\(.*\)", "", after))

    def _find(self, closer: str, start: int) -> int:
        found = -1 if closer in self.missing else self.text.find(closer, start)
        if found < 0:
            self.missing.add(closer)
        return found


def _has_prose(content: str) -> bool:
    return _SENTENCE.search(re.sub(f"{_TEXT_ARGUMENT}|%.*", "", content)) is not None


def _is_money(before: str, content: str, after: str) -> bool:
    """Whether two dollar signs are currency or shell variables, and not the ends of a formula."""
    if not content.strip():
        return True
    opens_next = after.isdigit() or (content[-1] in " \t\n(" and not content[0].isspace() and after.strip() != "")
    if "\\" in content:
        return False
    if content[0].isdigit() and opens_next:
        return True
    has_word = re.search(r"(?<![\w^{])[A-Za-z]{3,}(?![\w(])", content) is not None
    return not _MATHEMATICAL.search(content) and (
        before.isdigit() or (has_word and (opens_next or content[0].isdigit()))
    )
