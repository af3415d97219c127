"""A Markdown file, a notebook or a page of plain text as pandoc's tree, with its formulas as slots."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from symbolic_it.handouts import model as m
from symbolic_it.handouts.formula_parser import parse
from symbolic_it.handouts.notes import pandoc
from symbolic_it.handouts.notes.formulas import Formulas
from symbolic_it.handouts.notes.markdown_dialects import Dialects
from symbolic_it.handouts.notes.pandoc import Node, node
from symbolic_it.handouts.notes.slots import PADDING, Slots, without_slots
from symbolic_it.render.formulas.tree import Words
from symbolic_it.syntax.document.model import Formula, Source
from symbolic_it.syntax.tokens import joined, tokenize

_COMMON = (
    "markdown-tex_math_dollars-latex_macros-yaml_metadata_block-pandoc_title_block-example_lists"
    "-blank_before_header-blank_before_blockquote+gfm_auto_identifiers"
    "+lists_without_preceding_blankline+autolink_bare_uris+east_asian_line_breaks+mark"
)
# On GitHub, in Jupyter and in most site generators, these are plain text.
_NOT_PANDOC = "-raw_tex-smart-simple_tables-multiline_tables-fancy_lists-subscript-superscript-line_blocks-inline_notes"
_PANDOC_KEYS = ("bibliography", "format", "output", "header-includes", "documentclass")
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=[ \t]*[\w#\"'])((?:.*\n){1,500}?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_LABEL_AFTER = re.compile(
    r"[ \t]*(?:\n?[ \t]*\{#(eq[-:][^\s}]+)[^}\n]*\}|\(([a-zA-Z][\w:.-]{2,})\)(?=[ \t]*(?:\n|\Z)))|\n:eqlabel:`(.*)`"
)
_LOST_FOOTNOTES = {"NoteDefinedButNotUsed": "nothing refers to it", "DuplicateNoteReference": "another has its label"}
_INCLUDE = re.compile(r"\{[{%].*?\}+|[ \t>]*(`{3,}|~{3,}|:{3,})(?s:.)*?\n[ \t>]*\1[`~:]*")
_BULLET = re.compile(r"\s*[-•*](\s+|$)")
# A stretch of LaTeX in a page that was saved as text, such as `p_1 \cdot q^{N}`.
_TERM = r"(?:\\[A-Za-z]+|[A-Za-z0-9](?=[_^]))(?:[_^][A-Za-z0-9]|[_^]?\{(?:[^{}]|\{[^{}]*\})*\})*"
_BARE = re.compile(rf"(?<![\w\\]){_TERM}(?: (?:[-+] )?{_TERM})*(?![A-Za-z0-9_])", re.ASCII)


def with_slots(source: Source, formulas: Formulas) -> str:
    """Its text with a slot for each formula, and the files that it includes written out."""
    text, shown, done = without_slots(source.text), "", 0
    inputs = formulas.slots.document.inputs
    included = {found.at: found.source for found in inputs if found.parent is source and not found.silent}
    starting = formulas.starting(source)
    for start in sorted({*starting, *included}):
        if start >= done:
            end, filled = (
                _included(text, start, included[start], formulas)
                if start in included
                else _filled(text, starting[start], formulas)
            )
            shown, done = shown + text[done:start] + filled, end
    return shown + text[done:]


def as_latex_block(text: str) -> str:
    return f"\n\n~~~~~~{{=latex}}\n{text}\n~~~~~~\n\n"


def _included(text: str, start: int, part: Source, formulas: Formulas) -> tuple[int, str]:
    """Where the directive ends, and what takes its place."""
    directive, shown = _INCLUDE.match(text, start), with_slots(part, formulas)
    shown = as_latex_block(shown) if part.path.endswith(".tex") else front_matter(shown, formulas.slots)[1]
    return directive.end() if directive else start, shown + "\n"


def _filled(text: str, parts: list[Formula], formulas: Formulas) -> tuple[int, str]:
    """Where the parts of a formula end, with any label after them, and their slots."""
    start, end = parts[0].span[0], max(part.span[1] for part in parts)
    written = text[start:end]
    after = _LABEL_AFTER.match(text, end) if parts[0].display else None
    label = after or re.search(r":(?:label|name): *(\S+)", written)
    slots = formulas.divided(
        parts,
        tokenize(written, start) if "intertext" in written else [],
        starred=bool(re.search(r"\\begin\{\w+\*\}", written)),
        label=next(filter(None, label.groups()), "") if label else "",
    )
    # The span of a fence takes in the end of its last line.
    padding = "\n" * written.endswith("\n") if "\n" in written else PADDING * (len(written) - len(joined(slots)))
    return after.end() if after else end, joined(slots) + padding


def front_matter(text: str, slots: Slots) -> tuple[dict[str, Any], str]:
    """Its entries, and the text after it."""
    if titles := re.match(r"% (?!it *:)(.*)\n(?:%(.*)\n)?(?:%(.*)\n)?", text):
        return dict(zip(("title", "author", "date"), titles.groups(""), strict=True)) | {"format": ""}, text[
            titles.end() :
        ]
    found = _FRONT_MATTER.match(text)
    if found is None or not re.search(r"(?m)^\w[\w-]*\s*[:=]", found[2]):
        return {}, text
    try:
        entries = tomllib.loads(found[2]) if found[1] == "+++" else yaml.load(found[2], yaml.BaseLoader)
    except (ValueError, yaml.YAMLError):
        slots.warn(slots.place_of(found[2][:40]), "the front matter is ill-formed, so only its title is used")
        entries = dict(re.findall(r"(?m)^(title) *[:=] *[\"']?(.*?)[\"']?$", found[2]))
    return entries if isinstance(entries, dict) else {}, text[found.end() :]


def markup_of(path: str, entries: dict[str, Any], text: str) -> str:
    """Pandoc's name for the kind of Markdown."""
    is_pandoc = Path(path).suffix.lower() in (".qmd", ".rmd") or any(key in entries for key in _PANDOC_KEYS)
    is_pandoc |= re.search(r"(?m)^ *-{3,}( +-{3,})+ *$|^\\begin\{", text) is not None  # one of its tables, or LaTeX
    return _COMMON + _NOT_PANDOC * (not is_pandoc)


def markdown_tree(text: str, markup: str, slots: Slots) -> list[Node]:
    def reread(part: Node) -> list[Node] | None:
        """An indented passage with formulas in it is prose to the checker, and so to us."""
        if part["t"] != "CodeBlock" or part["c"][1] == without_slots(part["c"][1]):
            return None
        return pandoc.read(re.sub(r"(?m)^[ \t]+", "", part["c"][1]), markup)

    blocks, log = pandoc.read_with_log(Dialects(slots).respelt(text), markup)
    for entry in log:
        if cause := _LOST_FOOTNOTES.get(entry["type"]):
            start = f"[^{entry.get('key') or entry.get('contents')}]:"
            words = slots.restored(" ".join(re.split(r"\n(?!    )", text.partition(start)[2])[0].split()))
            slots.warn(slots.place_of(start), f"the footnote “{words}” is left out: {cause}")
    return list(pandoc.rewritten(blocks, reread))


def plain_tree(text: str, slots: Slots) -> Iterator[Node]:
    """Each line is a paragraph, unless it goes on in lower case from an unfinished one."""

    def bare_math(found: re.Match[str]) -> str:
        row = parse(found[0])
        is_math = re.search(r"\\[a-z]{2}|[_^]\{", found[0]) and row and not any(m.find(row, Words))
        return slots.inline(m.Math(row)) if is_math else found[0]

    entries: list[list[Node]] = []
    for line in [*re.sub(r"(?<=[\w,]) *\n(?=[a-z])", " ", text).split("\n"), ""]:
        bullet = _BULLET.match(line)
        words = _BARE.sub(bare_math, line[bullet.end() if bullet else 0 :].strip())
        paragraph = [node("Para", [node("Str", words)])] if words else []
        if bullet:
            entries += [paragraph] if paragraph else []
            continue
        if entries:
            yield node("BulletList", entries)
            entries = []
        yield from paragraph
