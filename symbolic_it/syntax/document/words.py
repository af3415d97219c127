"""Takes the markup out of prose."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence

from symbolic_it.syntax.document.events import Event, Label, Mark
from symbolic_it.syntax.document.model import Prose, Source

REFERENCE = "ref"
# Pandoc's `(a)`, `ii.`, `#.` and `(@name)`.
FANCY_MARKER = r"(?:\((?:\d{1,2}|[a-zA-Z]|[ivx]{2,4}|@[\w-]{0,20})\)|(?:[a-z#]|[ivx]{2,4})[.)]|[A-Z](?:\)|\.(?=  )))"

_GROUP = r"\{(?:[^{}]|\{[^{}]{0,200}\}){0,300}+\}"
_OPTION = r"(?:\[[^\[\]]{0,200}\]|<[-+.,|@\w ]{1,30}>)"
_SHARED = rf"""(?P<blank>\n(?:[ \t>]*+\n)+|\\(?:par|(?:big|med|small)skip)(?![A-Za-z]))
    | (?P<end>[∎□■◻◼▢]|\\(?:qed|QED|qedsymbol|endproof)(?![A-Za-z])|\bQ\.?E\.?D\b\.?
        |[证證]明?完?[毕畢]|証明終わ?り?|증명\ ?끝)
    | (?P<rule>\\(?:hrule|hrulefill|newpage|clearpage)(?![A-Za-z]))
    | \\label\{{(?P<label>[^{{}}]{{1,200}})\}}
    | (?P<reference>\\(?:eq|auto|page|name|[cCv]|@)?ref\*?(?:{_GROUP}|\([\w:.-]{{1,80}}\)))
    | (?P<newline>\\\\\*?{_OPTION}?|\\(?:newline|linebreak)(?![A-Za-z]))
    | (?P<dots>\\[lc]?dots(?![A-Za-z]))
    | (?P<space>\\[ ,;:\n]|\\(?:q?quad|hfill|enspace|footnote)(?![A-Za-z])|[\u00a0\u3000])
    | \\(?:[a-z]{{0,5}}cite[a-z]{{0,6}}|[hv]space|includegraphics|(?:text|cell|row)?color(?:box)?|index|begin|end|url
        |bibliography(?:style)?|(?:this)?pagestyle|c(?:mid)?(?:line|rule)|hyper(?:link|target)|use[a-z]{{1,20}})
        \*?{_OPTION}{{0,2}}{_GROUP}{_OPTION}?
    | \\(?:set(?:length|counter)|addto(?:length|counter)|multi(?:column|row)|rule|resizebox){_GROUP}{_GROUP}
    | \\[A-Za-z]+\*?(?:<[-+.,|@\w ]{{1,30}}>)?
    | \\(?P<escaped>[][$%&\#_{{}}*|<>().!+-])
    | [{{}}\u200b\u2060\ufeff]"""
_LATEX = re.compile(
    rf"""(?P<bold>(?:^|(?<=\\noindent))[ \t{{]{{0,20}}
        \\(?:text(?:bf|it|sc)|emph|underline|bf|bfseries|it|em)(?![A-Za-z])\ ?)
    | {_SHARED} | (?P<tie>~) | \\.""",
    re.VERBOSE | re.MULTILINE,
)
_MARKDOWN = re.compile(
    rf"""^(?:[ \t>]|(?:[-*+]|\d{{1,9}}[.)]|{FANCY_MARKER}|\#{{1,6}})[ \t]){{0,40}}+
        (?:(?P<bold>(?:\*{{1,3}}|_{{1,3}}|\[!|<(?:b|strong|em|i)>|\\textbf\{{)(?=\S))|(?<=[^\n]))
    | \{{\#(?P<anchor>[\w:.-]{{1,200}})[^{{}}\n]{{0,200}}\}} | ^\([\w:.-]{{1,200}}\)=$
    | (?P<citation>(?<!\w)@(?:eq|thm|lem|cor|prp|def|exm|exr|sec|fig|tbl)-[\w-]+)
    | (?P<gap></?(?:p|center)\b[^<>]{{0,200}}>) | (?P<br><br\ ?/?>)
    | !\[[^\[\]]{{0,300}}\]\([^()]{{0,500}}\) | \[[\^@][^\[\]]{{1,200}}\]:? | ^\[[^\[\]\n]{{1,200}}\]:\ \S+
    | \](?:\((?:[^()\n]|\([^()\n]{{0,200}}\)){{0,500}}+\)|\[[^\[\]\n]{{0,80}}\]) | \[(?=[^\[\]]{{0,300}}\][(\[])
    | </?[A-Za-z][\w-]{{0,20}}(?:\s[^<>]{{0,500}})?/?> | <?https?://[^\s<>]+
    | \{{[%{{:.][^{{}}]{{0,300}}\}}\}}? | \{{[a-z:]{{2,20}}\}}(?![^`])
    | (?P<entity>&\#?\w{{2,20}};)
    | \*+ | (?<![^\W_])_+ | _++(?![^\W_]) | ~~ | \ \#+$
    | {_SHARED}""",
    re.VERBOSE | re.MULTILINE,
)
_RELATION = re.compile(r"=|\\[lg]eq?(?![A-Za-z])")
_MATHEMATICS = re.compile(r"\\(?:d?frac|sum|prod|int|log|ln|exp|sqrt|mid|cdot|math[a-z]+|[lg]eq?)(?![A-Za-z])")
_SHOWN = {
    **dict.fromkeys(("blank", "gap"), "\n\n"),
    **dict.fromkeys(("newline", "br"), "\n"),
    **dict.fromkeys(("space", "tie"), " "),
    **dict.fromkeys(("reference", "citation"), REFERENCE),
    "dots": "...",
}
_MARKS = {
    **dict.fromkeys(("blank", "gap"), Mark.BLANK_LINE),
    "end": Mark.END_OF_PROOF,
    "rule": Mark.RULE,
    "bold": Mark.BOLD,
}


def markdown_words(source: Source, start: int, end: int) -> Iterator[Event]:
    return _words(_MARKDOWN, Prose(source.text, source, range(len(source.text))), start, end)


def latex_words(written: Prose) -> Iterator[Event]:
    return _words(_LATEX, written, 0, len(written.text))


def stray_relations(text: str) -> Iterator[int]:
    """Where a line of prose has a relation among commands of mathematics, as in an environment that is not known."""
    for line in re.finditer(r".+", text):
        if (sign := _RELATION.search(line[0])) and _MATHEMATICS.search(line[0]):
            yield line.start() + sign.start()


def joined_prose(parts: Sequence[Prose]) -> Prose:
    text = "".join(part.text for part in parts)
    return Prose(text, parts[0].source, [origin for part in parts for origin in part.origins])


def _words(markup: re.Pattern[str], written: Prose, start: int, end: int) -> Iterator[Event]:
    parts: list[Prose] = []
    for match in markup.finditer(written.text, start, end):
        if start < match.start():
            parts.append(written.part(start, match.start()))
        start, role = match.end(), match.lastgroup or ""
        shown = html.unescape(match[role]).replace("\xa0", " ") if role in ("entity", "escaped") else _SHOWN.get(role)
        if shown:
            parts.append(Prose(shown, written.source, [written.origins[match.start()]] * len(shown)))
        if role in _MARKS and parts:
            yield joined_prose(parts)
            parts = []
        if role in _MARKS:
            yield _MARKS[role]
        elif role in ("label", "anchor"):
            yield Label(match[role])
    if start < end:
        parts.append(written.part(start, end))
    if parts:
        yield joined_prose(parts)
