"""One HTML file with MathML and its figures inside. It has no script, and its policy forbids it to load anything."""

from __future__ import annotations

import re
from base64 import b64encode
from html import escape

from symbolic_it.handouts import model as m
from symbolic_it.handouts.drawing import picture
from symbolic_it.handouts.writers.engine import template
from symbolic_it.handouts.writers.fonts import language
from symbolic_it.handouts.writers.setting import Setter, page_of
from symbolic_it.handouts.writers.text import SIGNS, all_text, leads_in, visible
from symbolic_it.render.formulas.mathml import mathml
from symbolic_it.render.formulas.tree import NOTHING, Row

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_PHONE_LINE, _DESK_LINE = 18.0, 40.0  # em
_PIXELS_PER_POINT = 1.55
_TIED, _STOP = re.compile(r"\b[a-zA-Z]{1,8}\xa0$"), re.compile(r"[.,;:!?)，。；：！？]{1,2}")


def write_html(handout: m.Handout) -> bytes:
    page, title = page_of(handout), _text(handout.title)
    byline = f"<p>{_text(handout.byline)}</p>" if handout.byline else ""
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
<body>
<header><h1>{title}</h1>{byline}</header>
<main>
{_Writer(handout).blocks(handout.blocks)}
</main>
</body>
</html>
""".encode()


def _text(text: str) -> str:
    return escape(visible(text))


def _tag(tag: str) -> str:
    return f'<div class="tag">({_text(tag)})</div>' if tag else ""


class _Writer:
    def __init__(self, handout: m.Handout) -> None:
        self.base, self.setter = handout.base, Setter(handout)

    def blocks(self, blocks: m.Blocks) -> str:
        return "\n".join(self.block(block, leads_in(blocks, place)) for place, block in enumerate(blocks))

    def block(self, block: m.Block, leads: bool) -> str:
        match block:
            case m.Heading(level, content, number, anchor, new_page):
                attributes = f' id="{anchor}"' * bool(anchor) + ' class="new-page"' * new_page
                return f"<h{level + 1}{attributes}>{number and number + '&ensp;'}{self.inlines(content)}</h{level + 1}>"
            case m.Paragraph(content):
                return ('<p class="lead">' if leads else "<p>") + f"{self.inlines(content)}</p>"
            case m.Display(row, tag):
                return f'<div class="display{" tagged" * bool(tag)}">{self.formula(row)}{_tag(tag)}</div>'
            case m.Steps():
                return self.steps(block)
            case m.Box(kind, blocks):
                return f'<div class="{kind}">\n{self.blocks(blocks)}\n</div>'
            case m.Items(entries, first):
                items = "\n".join(f"<li>{self.blocks(entry)}</li>" for entry in entries)
                return f"<ul>\n{items}\n</ul>" if first is None else f'<ol start="{first}">\n{items}\n</ol>'
            case m.Table(header, rows):
                head = "".join(f"<th>{self.inlines(cell)}</th>" for cell in header)
                body = "".join(f"<tr>{''.join(f'<td>{self.inlines(c)}</td>' for c in cells)}</tr>\n" for cells in rows)
                return f'<div class="scroll"><table>\n<thead><tr>{head}</tr></thead>\n{body}</table></div>'
            case m.Listing(text):
                return f"<pre>{escape(text)}</pre>"
            case m.Figure(name, caption, figure_number):
                drawn = picture(name, self.base, "svg")
                source = "data:image/svg+xml;base64," + b64encode(drawn.data).decode()
                width = round(drawn.width_pt * _PIXELS_PER_POINT)
                words = self.inlines(m.led_by(f"Figure {figure_number}.", *caption).content)
                image = f'<img alt="{name.replace("_", " ")}" width="{width}" src="{source}">'
                return f"<figure>{image}\n<figcaption>{words}</figcaption></figure>"

    def steps(self, steps: m.Steps) -> str:
        beside = self.setter.left_side_fits(steps, _DESK_LINE * (1 - steps.reason_share) - 3)
        left = self.formula(steps.start, " left" * beside) if steps.start else ""
        lines = [] if beside else [left]
        for place, link in enumerate(steps.links):
            step = left * (beside and place == 0) + self.formula((NOTHING, *link.row))
            reason = f'<div class="reason">{self.inlines(link.reason)}</div>'
            lines.append(f'<div class="step">{step}{reason}{_tag(self.setter.tag(link))}</div>')
        return f'<div class="steps" style="--reason: {steps.reason_share:.0%}">\n' + "\n".join(lines) + "\n</div>"

    def formula(self, row: Row, role: str = "") -> str:
        return f'<div class="formula{role}">{self.pieces(row, display=True)}</div>'

    def pieces(self, row: Row, display: bool) -> str:
        shown = [(mathml(piece.row, display), piece.scale) for piece in self.setter.inline(row, _PHONE_LINE)]
        return "<wbr>".join(math if scale == 1 else f'<span class="wide">{math}</span>' for math, scale in shown)

    def inlines(self, content: m.Inlines) -> str:
        """A browser may end a line on either side of a formula, so its punctuation and tied word are held to it."""
        parts, shown = list(content), []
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
                element = "em" if style == "emph" else style
                return f"<{element}>{self.inlines(content)}</{element}>"
            case m.Ref(anchor, number):
                return f'<a href="#{anchor}">{number}</a>'
            case m.Mark(text, tone):
                return f'<span class="mark {tone}">{SIGNS[tone]}{text}</span>'
