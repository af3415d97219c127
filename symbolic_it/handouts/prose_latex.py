"""The prose of a LaTeX source as blocks. Nothing is expanded or opened: unknown commands leave only their words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pylatexenc import latexwalker as lw
from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from symbolic_it.handouts import model as m
from symbolic_it.handouts.prose import SLOT, Filler

_LEVELS = {"title": 1, "chapter": 1, "section": 1, "subsection": 2, "frametitle": 2, "subsubsection": 3, "paragraph": 3}
_STYLES: dict[str, Any] = {"textbf": "strong", "alert": "strong", "emph": "emph", "textit": "emph"}
_SILENT = ("label", "vspace", "hspace", "color", "includegraphics", "bibliography", "bibliographystyle", "index")
_THEOREMS = ("theorem", "lemma", "proposition", "corollary", "definition", "example", "remark", "proof")
_CONTEXT = lw.get_default_latex_context_db()
_CONTEXT.add_context_category(
    "handout",
    prepend=True,
    macros=[MacroSpec(name, "*[{") for name in (*_LEVELS, *_SILENT, "alert", "caption")],
    environments=[EnvironmentSpec(name, "[{") for name in ("minipage", "column")],
)
_TO_TEXT = LatexNodes2Text()


def latex_blocks(text: str, filler: Filler) -> m.Blocks:
    nodes, _, _ = lw.LatexWalker(text, _CONTEXT, tolerant_parsing=True).get_latex_nodes()
    return tuple(_blocks(nodes, filler))


def _is(node: Any, *names: str) -> bool:
    return isinstance(node, lw.LatexMacroNode) and node.macroname in names


def _arguments(node: Any) -> list[Any]:
    return [argument for argument in getattr(node.nodeargd, "argnlist", None) or () if argument is not None]


def _split(nodes: Sequence[Any], *macros: str) -> list[list[Any]]:
    """Each of `macros` starts a new part."""
    parts: list[list[Any]] = [[]]
    for node in nodes:
        parts += [[]] if _is(node, *macros) else []
        parts[-1].append(node)
    return parts


def _blocks(nodes: Sequence[Any], filler: Filler) -> Iterator[m.Block]:
    run: list[m.Inline] = []
    for node in nodes:
        blocks: m.Blocks = ()
        if isinstance(node, lw.LatexCharsNode):
            *ended, last = re.split(r"\n\s*\n", node.chars)
            for text in ended:
                yield from filler.paragraph([*run, text])
                run = []
            run.append(last)
            continue
        if isinstance(node, lw.LatexEnvironmentNode):
            blocks = tuple(_environment(node, filler))
        elif _is(node, *_LEVELS):
            blocks = filler.heading(_LEVELS[node.macroname], _inlines(_arguments(node)[-1:]))
        elif isinstance(node, lw.LatexGroupNode) and re.search(r"\\(begin|item)\b|\n\s*\n", node.latex_verbatim()):
            blocks = tuple(_blocks(node.nodelist, filler))
        elif not _is(node, "\\", "par", "item", "newline"):
            run += _inlines([node])
            continue
        yield from (*filler.paragraph(run), *blocks)
        run = [*_inlines(_arguments(node)), " "] if _is(node, "item") else []
    yield from filler.paragraph(run)


def _environment(node: Any, filler: Filler) -> Iterator[m.Block]:
    name, body = node.environmentname.rstrip("*"), list(node.nodelist)
    if name in ("itemize", "enumerate", "description"):
        before, *entries = _split(body, "item")
        yield from _blocks(before, filler)
        if entries:
            yield m.Items(tuple(tuple(_blocks(entry, filler)) for entry in entries), 1 if name == "enumerate" else None)
    elif name in ("verbatim", "lstlisting", "minted") and not SLOT.search(node.latex_verbatim()):
        yield m.Listing("\n".join(node.latex_verbatim().split("\n")[1:-1]))
    elif name == "tabular":
        rows = [_cells(row) for row in _split(body, "\\")]
        if filled := [row for row in rows if any("".join(m.find(cell, str)).strip() for cell in row)]:
            yield from filler.table(filled)
    elif name != "tikzpicture" or SLOT.search(node.latex_verbatim()):
        if name.endswith(("frame", "block")) and body and isinstance(body[0], lw.LatexGroupNode):
            yield from filler.heading(2 if name.endswith("frame") else 3, _inlines([body.pop(0)]))
        if name in _THEOREMS:
            yield m.led_by(name.capitalize() + ".", *filler.inlines(_inlines(_arguments(node))))
        yield from _blocks(body, filler)


def _cells(nodes: Sequence[Any]) -> list[m.Inlines]:
    cells: list[m.Inlines] = [()]
    for node in nodes:
        if isinstance(node, lw.LatexSpecialsNode) and node.specials_chars == "&":
            cells.append(())
        else:
            cells[-1] += _inlines([node])
    return cells


def _inlines(nodes: Sequence[Any]) -> m.Inlines:
    content: list[m.Inline] = []
    for node in nodes:
        if isinstance(node, lw.LatexCharsNode):
            content.append(node.chars)
        elif isinstance(node, lw.LatexGroupNode | lw.LatexEnvironmentNode):
            content += _inlines(node.nodelist)
        elif _is(node, *_STYLES):
            content.append(m.Styled(_STYLES[node.macroname], _inlines(_arguments(node)[-1:])))
        elif _is(node, "ref", "eqref", "input", "include"):
            content.append(node.latex_verbatim())  # a reference gets its number when the slots are filled
        elif _is(node, "cite", "citep", "citet"):
            content += ["[", *_inlines(_arguments(node)[-1:]), "]"]
        elif _is(node, "caption", "footnote"):
            content += [" (", *_inlines(_arguments(node)[-1:]), ")"]
        elif not _is(node, *_SILENT):
            content.append(_TO_TEXT.node_to_text(node))
    return tuple(content)
