"""Editable LaTeX with amsmath: an article, beamer slides, or a fragment to `\\input`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from urllib.parse import quote

from symbolic_it.handouts import model as m
from symbolic_it.handouts.drawing import picture
from symbolic_it.handouts.writers.engine import converted, template
from symbolic_it.handouts.writers.setting import CELL_INSET, INSET, TAG_ROOM, Fitted, Setter, page_of
from symbolic_it.handouts.writers.slides import slides
from symbolic_it.handouts.writers.tex_text import TexText
from symbolic_it.handouts.writers.text import all_text, file_name, leads_in
from symbolic_it.render.formulas.tex import TexPrinter
from symbolic_it.render.formulas.tree import NOTHING

_PACKAGES = "amsmath, amssymb, array, graphicx, longtable"
_SECTIONS = ("section", "subsection", "subsubsection", "subsubsection")
_STYLES = {
    **{"strong": "textbf", "emph": "emph", "underline": "underline", "strike": "struck", "smallcaps": "textsc"},
    **{"super": "textsuperscript", "sub": "textsubscript"},
}
_ALIGNMENTS = {"left": r"\raggedright", "center": r"\centering", "right": r"\raggedleft"}
_SLIDE_HEIGHT = 23.0  # em, under the title
_MAX_HELD_ROWS = 12
_MAX_NESTING = 3  # beamer refuses a fourth list inside three


def write_tex(handout: m.Handout, folder: str) -> tuple[bytes, dict[str, bytes]]:
    """The source, and its figures by their names in `folder`."""
    writer = _Writer(handout, folder, TexText(all_text(handout)))
    return writer.source().encode(), writer.figures


def mark_tex(mark: m.Mark) -> str:
    """It needs `marks.tex`, and may stand in text or in a formula."""
    return rf"\stepmark{{{mark.tone}}}{{{mark.text}}}"


def remarks_tex(blocks: m.Blocks, slides: bool) -> str:
    """To go at the end of a document that is not ours."""
    writer = _Writer(m.Handout("", blocks, layout="fragment"), "", TexText(""))  # its fonts are its author's business
    body = writer.blocks(blocks[1:] if slides and isinstance(blocks[0], m.Heading) else blocks, writer.page.em)
    body = _environment("frame", body, "[allowframebreaks]{Remarks}") if slides else body
    return f"\n\\par\\begingroup\n{template('macros.tex')}{body}\n\\par\\endgroup\n"


def _environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{body}\n\\end{{{name}}}"


class _Writer:
    def __init__(self, handout: m.Handout, folder: str, text: TexText) -> None:
        self.handout, self.folder, self.page, self.setter = handout, folder, page_of(handout), Setter(handout)
        self.slides = handout.layout == "slides"
        self.text = text
        self.printer = TexPrinter(lambda words: f"\\{words.font}{{{self.text.escape(words.text)}}}")
        self.figures: dict[str, bytes] = {}
        self.nesting = 0
        self.numbered = {heading.anchor for heading in m.find(handout, m.Heading)}

    def source(self) -> str:
        fonts, macros = self.text.font_setup(), template("macros.tex")
        macros += template("marks.tex") * any(m.find(self.handout, m.Mark))
        program = f"% !TeX program = {'xelatex' if fonts else 'pdflatex'}"
        if self.handout.layout == "fragment":
            needs = f"% Needs \\usepackage{{{_PACKAGES}{', fontspec' * bool(fonts)}}}"
            body = self.blocks(self.handout.blocks, self.page.em)
            return "\n".join([program, needs, r"\begingroup", *fonts, macros, body, "\n\\endgroup\n"])
        encoding = (
            [r"\usepackage{fontspec}", *fonts] if fonts else [r"\usepackage[T1]{fontenc}", r"\usepackage{lmodern}"]
        )
        title, byline = self.text.escape(self.handout.title), self.text.escape(self.handout.byline)
        title += rf"\\[0.4em]\large {self.text.escape(self.handout.subtitle)}" * bool(self.handout.subtitle)
        head = [rf"\title{{{title}}}", rf"\author{{\parbox{{0.9\linewidth}}{{\centering {byline}}}}}", r"\date{}"]
        if self.slides:
            head = [rf"\title[]{{{title}}}", rf"\author[]{{{byline}}}", r"\date{}"]
        body = self.frames() if self.slides else "\\maketitle\n\n" + self.blocks(self.handout.blocks, self.page.em)
        first, *style = self.document_class()
        preamble = [program, first, *encoding, rf"\usepackage{{{_PACKAGES}}}", *style, macros, *head]
        return "\n".join([*preamble, "", _environment("document", body), ""])

    def document_class(self) -> list[str]:
        if self.slides:
            margin = f"{self.page.margin_mm}mm"
            return [
                *template("slides.tex").splitlines(),
                rf"\setbeamersize{{text margin left={margin}, text margin right={margin}}}",
            ]
        return [
            rf"\documentclass[{self.page.font_pt}pt]{{article}}",
            rf"\usepackage[{self.handout.paper}paper, margin={self.page.margin_mm}mm]{{geometry}}",
            r"\usepackage{parskip}",
            r"\usepackage[hidelinks, bookmarks=false]{hyperref}",
        ]

    def frames(self) -> str:
        """Beamer carries what is too long for one slide on over further ones."""
        frames, room = [r"\frame{\titlepage}"], self.page.em
        for slide in slides(self.handout.blocks, self.setter, room, _SLIDE_HEIGHT):
            title, label = self.text.escape(self.handout.title), ""
            if heading := slide.heading:
                title = f"{heading.number} {self.inlines(heading.content, room / 2)}".strip()
                label = f"\\hypertarget{{{heading.anchor}}}{{}}%\n" if heading.anchor and slide.opens else ""
            if not slide.blocks:
                frames.append(_environment("frame", rf"{label}\centering\Large\structure{{{title}}}"))
                continue
            options = "" if isinstance(slide.blocks[0], m.Figure) else "[allowframebreaks=0.99]"
            frames.append(
                _environment("frame", label + self.blocks(tuple(slide.blocks), room), f"{options}{{{title}}}")
            )
        return "\n\n".join(frames)

    def blocks(self, blocks: m.Blocks, room: float) -> str:
        shown, before, held = "", None, False
        leads = {id(block) for place, block in enumerate(blocks) if leads_in(blocks, place)}
        for gathered, run in groupby(blocks, lambda block: self.is_plain_row(block, room)):
            for group in [list(run)] if gathered else ([block] for block in run):
                # A blank line before a display would leave an empty line on the page.
                last = (
                    before.blocks[-1]
                    if isinstance(before, m.Box) and before.kind not in ("quote", "callout")
                    else before
                )
                block = before = group[0]
                if not isinstance(block, m.Steps | m.Display) or not isinstance(
                    last, m.Paragraph | m.Steps | m.Display
                ):
                    shown += "\n\\par\\nopagebreak\n" if held else "\n\n"
                else:
                    shown += "\n" if isinstance(last, m.Paragraph) else "\n\\nextdisplay\n"
                rows = [f"  {self.printer.row(part.row)}" for part in group if isinstance(part, m.Display)]
                shown += _environment("gather*", " \\\\\n".join(rows)) if group[1:] else self.block(block, room)
                held = id(block) in leads
        return shown.lstrip("\n")

    def is_plain_row(self, block: m.Block, room: float) -> bool:
        """Whether it is a display that may share an environment with its neighbours."""
        if not isinstance(block, m.Display) or block.tag or block.marks or not block.row:
            return False
        return self.setter.display(block.row, room) == [Fitted(block.row)]

    def block(self, block: m.Block, room: float) -> str:
        match block:
            case m.Heading(level, content, number, anchor, new_page):
                title = self.inlines(content, room / 2)
                if self.slides or self.nesting:
                    return rf"\textbf{{{title}}}"
                command = f"\\{_SECTIONS[level - 1]}{'' if number else '*'}{{{title}}}"
                return "\\clearpage\n" * new_page + command + rf"\label{{{anchor}}}" * bool(anchor)
            case m.Paragraph(content, "caption" | "picture" as role):
                size = r"\small " * (role == "caption")
                return rf"{{\centering {size}{self.inlines(content, room)}\par}}"
            case m.Rule():
                return r"\noindent\rule{\linewidth}{0.3pt}"
            case m.Paragraph(content):
                return self.inlines(content, room)
            case m.Display():
                return self.display(block, room)
            case m.Steps():
                return self.steps(block, room)
            case m.Box("quote" | "callout", blocks):
                return self.nested("list", [blocks], room, r"{}{\leftmargin=2em}")
            case m.Box("statement" | "theorem", blocks) if self.slides:
                return _environment("block", self.blocks(blocks, room), "{}")
            case m.Box(_, blocks):
                return self.blocks(blocks, room)
            case m.Items(entries, first, markers):
                labels = [self.inlines(marker, room) for marker in markers]
                labels = labels or ([] if first is None else [f"{first + place}." for place in range(len(entries))])
                return self.nested("itemize", list(entries), room, labels=labels)
            case m.Table():
                return self.table(block, room)
            case m.Listing(text):
                lines = (re.sub(r"(?<!\S) ", "\xa0", line) for line in text.split("\n"))
                body = "\\\\\n".join(r"\mbox{}" + self.text.escape(line) for line in lines)
                return f"{{\\ttfamily\\footnotesize\\raggedright\n{body}\\par}}"
            case m.Figure():
                return self.figure(block, room)

    def nested(
        self, name: str, entries: list[m.Blocks], room: float, options: str = "", labels: Sequence[str] = ()
    ) -> str:
        self.nesting += 1
        flat = self.nesting > _MAX_NESTING
        bodies = [self.blocks(entry, room if flat else room - INSET) for entry in entries]
        self.nesting -= 1
        marks = [rf"\item[{{{label}}}]" for label in labels] or [r"\item"] * len(bodies)
        items = "\n".join(f"{mark} {body}" for mark, body in zip(marks, bodies, strict=True))
        return "\n\n".join(bodies) if flat else _environment(name, items, options)

    def formula(self, fitted: Fitted, display: bool = True) -> str:
        tex = self.printer.row(fitted.row)
        if fitted.scale == 1:
            return tex
        style = r"\displaystyle " if display else ""
        return rf"\scalebox{{{fitted.scale:.3f}}}{{${style}{tex}$}}"

    def tag(self, tag: str) -> str:
        return rf" \tag{{{self.text.escape(tag)}}}" if tag else ""

    def display(self, display: m.Display, room: float) -> str:
        rows = [self.formula(row) for row in self.setter.display(display.row, room - 2 * TAG_ROOM * bool(display.tag))]
        rows[-1] += "".join(map(mark_tex, display.marks))
        if len(rows) == 1:
            return _environment("equation*", f"  {rows[0] or '{}'}{self.tag(display.tag)}")
        end = " \\\\*\n" if len(rows) < _MAX_HELD_ROWS else " \\\\\n"
        return _environment("align*", end.join(f"  &{row}" for row in rows) + self.tag(display.tag))

    def steps(self, steps: m.Steps, room: float) -> str:
        lines, rows, share = [], self.setter.steps(steps, room), self.setter.reason_share(steps, room)
        for line in rows:
            row = line.right.row
            right = Fitted(row[1:]) if row[:1] == (NOTHING,) and line.right.scale == 1 else line.right
            formula = rf"\lefteqn{{{self.formula(line.right)}}}" if line.wide else self.formula(right)
            shown = f"  {self.printer.row(line.left)} &{formula}{''.join(map(mark_tex, line.marks))}"
            if line.reason:
                reason = self.inlines(line.reason, share * room)
                shown += f"\n    && \\stepreason{{{share}}}{{{reason}}}"
            lines.append(shown + ("" if line.automatic else self.tag(line.tag) or r" \notag"))
        if not steps.centred and not any(link.reason for link in steps.links):
            lines[-1] += " &"
        # No page break strands the first row or the last, or parts the rows of one step.
        held = [
            place in (0, len(rows) - 2) or line.wide or not (line.reason or line.tag) for place, line in enumerate(rows)
        ]
        ends = [" \\\\*\n" if hold and len(rows) < _MAX_HELD_ROWS else " \\\\\n" for hold in held[:-1]]
        for place, line in enumerate(rows[1:]):
            if not line.right.row:  # a reason that moved down stays nearer to its own line than to the next
                ends[place] = " \\\\*[-1.5ex]\n"
        body = "".join(map(str.__add__, lines, [*ends, ""]))
        return _environment("align", body) if steps.centred else _environment("flalign", r"  \quad" + body[1:])

    def table(self, table: m.Table, room: float) -> str:
        widths = self.setter.columns(table, room)

        def column(start: int, count: int, alignment: str) -> str:
            share = sum(widths[start : start + count]) / room
            return rf">{{{_ALIGNMENTS[alignment]}}}p{{\dimexpr{share:.3f}\linewidth-13pt}}"

        def line(cells: tuple[m.Cell, ...]) -> str:
            shown = []
            for cell, start in zip(cells, accumulate((cell.columns for cell in cells), initial=0), strict=False):
                text = self.inlines(cell.content, sum(widths[start : start + cell.columns]) - CELL_INSET - 0.3)
                own = rf"\multicolumn{{{cell.columns}}}{{{column(start, cell.columns, cell.alignment)}}}{{{text}}}"
                shown.append(text if (cell.columns, cell.alignment) == (1, "left") else own)
            return " & ".join(shown)

        columns = "".join(column(start, 1, "left") for start in range(len(widths)))
        head = line(tuple(replace(cell, content=(m.Styled("strong", cell.content),)) for cell in table.header))
        rows = list(map(line, table.rows))
        if self.slides:  # a table for each row, so that a slide may end between two
            lines = [
                rf"\begin{{tabular}}[t]{{{columns}}} {row} \tabularnewline \end{{tabular}}"
                for row in (head, *rows)
                if row
            ]
            return "{\\small\\parskip=2pt\n" + "\n\n".join(lines) + "\\par}"
        body = [
            r"\hline",
            rf"{head} \tabularnewline \hline \endhead" * bool(head) or "%",
            *(rf"{row} \tabularnewline" for row in rows),
        ]
        longtable = _environment("longtable", "\n".join([*body, r"\hline"]), f"{{{columns}}}")
        return f"{{\\renewcommand{{\\arraystretch}}{{1.35}}\n{longtable}}}"

    def figure(self, figure: m.Figure, room: float) -> str:
        drawn = picture(figure.name, self.handout.base, "pdf")
        self.figures[f"{figure.name}.pdf"] = drawn.data
        width = self.page.figure_width(drawn, room) / room
        image = rf"\includegraphics[width={width:.2f}\linewidth]{{{self.folder}/{figure.name}.pdf}}"
        caption = self.inlines(m.led_by(f"Figure {figure.number}.", *figure.caption).content, room * 0.85)
        body = f"\\centering\n{image}\\par\n\\small {caption}"
        return _environment("center", _environment("minipage", body, r"{\linewidth}"))

    def inlines(self, content: m.Inlines, room: float) -> str:
        return "".join(self.inline(part, room) for part in content)

    def inline(self, part: m.Inline, room: float) -> str:
        match part:
            case str():
                return self.text.escape(part)
            case m.Math(row):
                pieces = (self.formula(piece, display=False) for piece in self.setter.inline(row, room))
                return r"\allowbreak".join(rf"\({piece}\)" for piece in pieces)
            case m.Code(text):
                return rf"\texttt{{{self.text.escape(text)}}}"
            case m.Styled(style, content):
                return f"\\{_STYLES[style]}{{{self.inlines(content, room)}}}"
            case m.Ref(anchor, number) if anchor not in self.numbered:
                return self.text.escape(number)
            case m.Ref(anchor, number):
                return rf"\hyperlink{{{anchor}}}{{{number}}}" if self.slides else rf"\ref{{{anchor}}}"
            case m.Anchor():
                return ""
            case m.Hyperlink(content, address):
                target = re.sub("[%#&]", r"\\\g<0>", quote(address, safe=":/?#@!&*+,;=%").replace("~", "%7E"))
                return rf"\href{{{target}}}{{{self.inlines(content, room)}}}"
            case m.Footnote(blocks):
                return rf"\footnote{{{self.blocks(blocks, room)}}}"
            case m.LineBreak():
                return r"\leavevmode\newline{}"
            case m.Image():
                return self.image(part, room)
            case m.Gap():
                return rf"\textit{{{self.text.escape(part.text)}}}"
            case m.Mark():
                return mark_tex(part)

    def image(self, image: m.Image, room: float) -> str:
        is_known = image.form in ("png", "jpg")
        name = file_name(image, "tex", "" if is_known else "pdf")
        self.figures[name] = image.data if is_known else converted(image.data, image.form, "pdf")
        share = 0.98 * self.page.image_width(image, room) / room
        return rf"\includegraphics[width={share:.3f}\linewidth]{{{self.folder}/{name}}}"
