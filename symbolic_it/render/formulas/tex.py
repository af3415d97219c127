"""A formula's tree as tidy LaTeX."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from symbolic_it.render.formulas import tree as t

_SIDES = {"open": "l", "close": "r", "rel": "m"}
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")


@dataclass(frozen=True)
class TexPrinter:
    words: Callable[[t.Words], str]  # TeX and MathJax escape text in different ways

    def row(self, row: t.Row, tight: bool = False) -> str:
        parts: list[str] = []
        for item, gap in zip(row, t.gaps(row), strict=True):
            shown = self.item(item)
            joins = parts and _ENDS_IN_COMMAND.search(parts[-1]) and shown[:1].isalnum()
            # A browser would take `<b` for a tag.
            spaced = joins or (gap and not tight) or (parts and parts[-1] == "<")
            parts += [" ", shown] if spaced else [shown]
        return "".join(parts)

    def item(self, item: t.Item) -> str:
        match item:
            case t.Atom(tex) | t.Space(tex):
                return tex
            case t.Words():
                return self.words(item)
            case t.Scripts(base, sub, sup):
                if t.are_primes(sup):
                    return self.item(base) + "'" * len(sup) + self.script("_", sub)
                return self.item(base) + self.script("_", sub) + self.script("^", sup)
            case t.Command("root", (degree, body)):
                return rf"\sqrt[{{{self.row(degree)}}}]{{{self.row(body)}}}"
            case t.Command("mathbb", ((t.Atom(digit),),)) if digit.isdigit():
                return rf"\mathbf{{{digit}}}"  # amssymb has no double-struck digits
            case t.Command(name, args):
                return ("\\" + name if name else "") + "".join(f"{{{self.row(arg)}}}" for arg in args)
            case t.Fenced(left, body, right):
                return rf"\left{left.tex} {self.row(body)} \right{right.tex}"
            case t.Sized(size, delimiter, kind):
                return f"\\{size}{_SIDES.get(kind, '')}{delimiter.tex}"
            case t.Grid():
                return self.grid(item)
            case t.Blank(em):
                return rf"\underline{{\hspace{{{em}em}}\vphantom{{\bigg|}}}}"
        return ""

    def script(self, mark: str, row: t.Row) -> str:
        shown = self.row(row, tight=True)
        return "" if not row else mark + (shown if len(shown) == 1 and shown.isalnum() else f"{{{shown}}}")

    def grid(self, grid: t.Grid) -> str:
        columns = max((len(cells) for cells in grid.rows), default=1)
        joint = " & " if grid.name != "substack" and (grid.name != "cases" or columns <= 2) else r" \quad "
        rows = [joint.join(map(self.row, cells)) for cells in grid.rows]
        rows = [r"\hline " * (above in grid.rules) + row for above, row in enumerate(rows)]
        # After `\\` or `\begin{aligned}`, TeX takes a bracket or a star for an option.
        body = r" \\ ".join("{}" + row if row.startswith(("[", "*")) else row for row in rows)
        if grid.name == "substack":
            return rf"\substack{{{body}}}"
        if grid.name == "matrix":
            alignments = grid.columns + "c" * (columns - len(grid.columns.replace("|", "")))
            end = r" \\ \hline" * (len(rows) in grid.rules)
            return rf"\begin{{array}}{{{alignments}}} {body}{end} \end{{array}}"
        return rf"\begin{{{grid.name}}} {body} \end{{{grid.name}}}"
