"""One HTML file with MathML and its figures inside. It has no script, and its policy forbids it to load anything."""

from __future__ import annotations

import re
from base64 import b64encode
from html import escape
from itertools import takewhile

from symbolic_it.handouts import model as m
from symbolic_it.handouts.drawing import picture
from symbolic_it.handouts.writers.engine import template
from symbolic_it.handouts.writers.fonts import language
from symbolic_it.handouts.writers.setting import Setter, page_of
from symbolic_it.handouts.writers.text import SIGNS, all_text, anchors_of, leads_in, visible, without_marks
from symbolic_it.render.formulas.mathml import mathml
from symbolic_it.render.formulas.tree import NOTHING, Row

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_PHONE_LINE, _DESK_LINE = 18.0, 40.0  # em
_PIXELS_PER_POINT = 1.55
_ELEMENTS = {"strong": "strong", "emph": "em", "underline": "u", "strike": "s", "super": "sup", "sub": "sub"}
_TYPES = {"svg": "svg+xml", "jpg": "jpeg"}
_TIED, _STOP = re.compile(r"\b[a-zA-Z]{1,8}\xa0$"), re.compile(r"[.,;:!?)，。；：！？]{1,2}")


def write_html(handout: m.Handout) -> bytes:
    page, title = page_of(handout), _text(handout.title)
    byline = f'<p class="subtitle">{_text(handout.subtitle)}</p>' if handout.subtitle else ""
    byline += f"<p>{_text(handout.byline)}</p>" if handout.byline else ""
    writer = _Writer(handout)
    body = writer.blocks(handout.blocks)
    return f"""<!DOCTYPE html>
<html lang="{language(all_text(handout))}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{title}</title>
<style>
@page {{ size: {page.width_mm}mm {page.height_mm}mm; margin: {page.margin_mm * 0.8:g}mm; }}
{template("page.css")}</style>
</head>
<body{' class="marked"' * any(m.find(handout, m.Mark))}>
<header><h1>{title}</h1>{byline}</header>
<main>
{body}
</main>
{writer.closing()}</body>
</html>
""".encode()


def _text(text: str) -> str:
    return escape(visible(text))


def _tag(tag: str) -> str:
    return f'<div class="tag">({_text(tag)})</div>' if tag else ""


class _Writer:
    def __init__(self, handout: m.Handout) -> None:
        self.base, self.setter = handout.base, Setter(handout)
        self.anchors = anchors_of(handout)
        self.footnotes: list[str] = []
        self.grounds: list[str] = []

    def closing(self) -> str:
        """The footnotes, and what the marks open."""
        notes = "".join(f'<li id="footnote-{number}">{note}</li>\n' for number, note in enumerate(self.footnotes, 1))
        opened = (f'<div popover id="mark-{number}">{text}</div>\n' for number, text in enumerate(self.grounds, 1))
        return f"<footer><ol>\n{notes}</ol></footer>\n" * bool(notes) + "".join(opened)

    def margin(self, marks: tuple[m.Mark, ...]) -> str:
        return f'<span class="margin">{" ".join(map(self.mark, marks))}</span>' if marks else ""

    def mark(self, mark: m.Mark) -> str:
        self.grounds.append(self.blocks(mark.grounds))
        target = f'popovertarget="mark-{len(self.grounds)}"'
        return f'<button class="mark {mark.tone}" {target}>{SIGNS[mark.tone]}{_text(mark.text)}</button>'

    def blocks(self, blocks: m.Blocks) -> str:
        return "\n".join(self.block(block, leads_in(blocks, place)) for place, block in enumerate(blocks))

    def block(self, block: m.Block, leads: bool) -> str:
        match block:
            case m.Heading(level, content, number, anchor, new_page):
                attributes = f' id="{anchor}"' * bool(anchor) + ' class="new-page"' * new_page
                return f"<h{level + 1}{attributes}>{number and number + '&ensp;'}{self.inlines(content)}</h{level + 1}>"
            case m.Paragraph(content, role):
                classes = " ".join(sorted({role, "lead" if leads else "text"} - {"text"}))
                return (f'<p class="{classes}">' if classes else "<p>") + f"{self.inlines(content)}</p>"
            case m.Rule():
                return "<hr>"
            case m.Display(row, tag, marks):
                shown = f'<div class="display{" tagged" * bool(tag)}">{self.formula(row)}{_tag(tag)}</div>'
                return self.margin(marks) + shown
            case m.Steps():
                return self.steps(block)
            case m.Box(kind, blocks):
                return f'<div class="{kind}">\n{self.blocks(blocks)}\n</div>'
            case m.Items(entries, _, markers) if markers:
                pairs = zip(markers, entries, strict=True)
                items = "\n".join(
                    f'<li><span class="marker">{self.inlines(a)}</span>{self.blocks(b)}</li>' for a, b in pairs
                )
                return f'<ul class="labelled">\n{items}\n</ul>'
            case m.Items(entries, first):
                items = "\n".join(f"<li>{self.blocks(entry)}</li>" for entry in entries)
                return f"<ul>\n{items}\n</ul>" if first is None else f'<ol start="{first}">\n{items}\n</ol>'
            case m.Table():
                return self.table(block)
            case m.Listing(text):
                return f"<pre>{escape(text)}</pre>"
            case m.Figure(name, caption, figure_number):
                drawn = picture(name, self.base, "svg")
                source = "data:image/svg+xml;base64," + b64encode(drawn.data).decode()
                width = round(drawn.width_pt * _PIXELS_PER_POINT)
                words = self.inlines(m.led_by(f"Figure {figure_number}.", *caption).content)
                image = f'<img alt="{name.replace("_", " ")}" width="{width}" src="{source}">'
                return f"<figure>{image}\n<figcaption>{words}</figcaption></figure>"

    def table(self, table: m.Table) -> str:
        marks: list[m.Mark] = []

        def row(cells: tuple[m.Cell, ...], element: str) -> str:
            shown = ""
            for cell in cells:
                content, found = without_marks(cell.content)
                marks.extend(found)
                attributes = f' colspan="{cell.columns}"' * (cell.columns > 1)
                attributes += f' class="{cell.alignment}"' * (cell.alignment != "left")
                shown += f"<{element}{attributes}>{self.inlines(content)}</{element}>"
            return f"<tr>{shown}</tr>\n"

        head = f"<thead>{row(table.header, 'th')}</thead>\n" if table.header else ""
        body, width = "".join(row(cells, "td") for cells in table.rows), ' class="full"' * bool(table.shares)
        return f'{self.margin(tuple(marks))}<div class="scroll"><table{width}>\n{head}{body}</table></div>'

    def steps(self, steps: m.Steps) -> str:
        beside = self.setter.left_side_fits(steps, _DESK_LINE * (1 - steps.reason_share) - 3)
        lines = []
        for place, link in enumerate(steps.links):
            row = link.left if place else steps.start
            left = self.formula(row, " left" * beside) if row else ""
            step = left * beside + self.formula((NOTHING, *link.row))
            notes = f'<div class="reason">{self.inlines(link.reason)}</div>{_tag(self.setter.tag(link))}'
            lines.append(f'{left * (not beside)}<div class="step">{step}{notes}{self.margin(link.marks)}</div>')
        opening = f'<div class="steps{" centred" * steps.centred}" style="--reason: {steps.reason_share:.0%}">'
        return "\n".join([opening, *lines, "</div>"])

    def formula(self, row: Row, role: str = "") -> str:
        return f'<div class="formula{role}">{self.pieces(row, display=True)}</div>'

    def pieces(self, row: Row, display: bool) -> str:
        shown = [(mathml(piece.row, display), piece.scale) for piece in self.setter.inline(row, _PHONE_LINE)]
        return "<wbr>".join(math if scale == 1 else f'<span class="wide">{math}</span>' for math, scale in shown)

    def inlines(self, content: m.Inlines) -> str:
        """A browser may end a line on either side of a formula, so its punctuation and tied word are held to it."""
        parts, shown = list(content), []
        for place in reversed(range(len(parts) - 1)):  # a mark must not part a formula from its stop
            if isinstance(parts[place], m.Math) and isinstance(parts[place + 1], m.Mark):
                marks = list(takewhile(lambda part: isinstance(part, m.Mark), parts[place + 1 :]))
                parts[place : place + len(marks) + 1] = [*marks, parts[place]]
        for place, part in enumerate(parts):
            before, after = parts[place - 1] if place else "", parts[place + 1] if parts[place + 1 :] else ""
            if not isinstance(part, m.Math) or len(self.setter.inline(part.row, _PHONE_LINE)) > 1:
                shown.append(self.inline(part))
                continue
            word = stop = ""
            if isinstance(before, str) and (tied := _TIED.search(before)):
                word, shown[-1] = tied[0], _text(before[: tied.start()])
            if isinstance(after, str) and (closing := _STOP.match(after)):
                stop, parts[place + 1] = closing[0], after[closing.end() :]
            held = f"{_text(word)}{self.inline(part)}{_text(stop)}"
            shown.append(f'<span class="held">{held}</span>' if word or stop else held)
        return "".join(shown)

    def inline(self, part: m.Inline) -> str:
        match part:
            case str():
                return _text(part)
            case m.Math(row):
                return self.pieces(row, display=False)
            case m.Code(text):
                return f"<code>{_text(text)}</code>"
            case m.Styled(style, content):
                if element := _ELEMENTS.get(style):
                    return f"<{element}>{self.inlines(content)}</{element}>"
                return f'<span class="{style}">{self.inlines(content)}</span>'
            case m.Ref(anchor, number):
                return f'<a href="#{anchor}">{_text(number)}</a>' if anchor in self.anchors else _text(number)
            case m.Anchor(name):
                return f'<span id="{name}"></span>' * (name in self.anchors)
            case m.Hyperlink(content, address):
                return f'<a href="{escape(address)}">{self.inlines(content)}</a>'
            case m.Footnote(blocks):
                self.footnotes.append(self.blocks(blocks))
                return f'<sup><a href="#footnote-{len(self.footnotes)}">{len(self.footnotes)}</a></sup>'
            case m.LineBreak():
                return "<br>"
            case m.Image(data, form, width_pt, _, share, description):
                width = f"{share:.0%}" if share else f"{width_pt / 0.75:.0f}px"
                source = f"data:image/{_TYPES.get(form, form)};base64,{b64encode(data).decode()}"
                return f'<img alt="{_text(description)}" style="width: {width}" src="{source}">'
            case m.Gap():
                return f'<span class="gap">{_text(part.text)}</span>'
            case m.Mark():
                return self.margin((part,))
