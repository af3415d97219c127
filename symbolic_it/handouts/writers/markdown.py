"""Markdown for GitHub. Formulas stand in its code-like delimiters, within which Markdown's own escapes do not apply."""

from __future__ import annotations

import re
from textwrap import indent

from symbolic_it.handouts import model as m
from symbolic_it.handouts.drawing import picture
from symbolic_it.handouts.writers.setting import Setter
from symbolic_it.handouts.writers.text import SIGNS, visible
from symbolic_it.render.formulas.github import github_tex
from symbolic_it.render.formulas.tree import Words

_LINE = 46.0  # em


def write_markdown(handout: m.Handout, folder: str) -> tuple[bytes, dict[str, bytes]]:
    """The page, and its figures by their names in `folder`."""
    writer = _Writer(handout, folder)
    parts = [f"# {_text(handout.title)}", _text(handout.byline), writer.blocks(handout.blocks)]
    return ("\n\n".join(filter(None, parts)) + "\n").encode(), writer.figures


def _text(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]#|~$]", r"\\\g<0>", visible(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _table(rows: list[list[str]], rules: list[str]) -> str:
    escaped = [[re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells] for cells in (rows[0], rules, *rows[1:])]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in escaped)


class _Writer:
    def __init__(self, handout: m.Handout, folder: str) -> None:
        self.base, self.folder, self.setter = handout.base, folder, Setter(handout)
        self.figures: dict[str, bytes] = {}

    def blocks(self, blocks: m.Blocks) -> str:
        return "\n\n".join(map(self.block, blocks))

    def block(self, block: m.Block) -> str:
        match block:
            case m.Heading(level, content, number, anchor):
                target = f'<a id="{anchor}"></a>\n\n' if anchor else ""
                return f"{target}{'#' * (level + 1)} {number and number + ' '}{self.inlines(content)}"
            case m.Paragraph(content):
                return re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", self.inlines(content).strip())
            case m.Display(row, tag):
                lines = [github_tex(fitted.row) for fitted in self.setter.display(row, _LINE)]
                tex = (
                    lines[0] if len(lines) == 1 else "\\begin{aligned}\n&" + " \\\\\n&".join(lines) + "\n\\end{aligned}"
                )
                number = r" \qquad " + github_tex((Words(f"({tag})"),)) if tag else ""
                return f"```math\n{tex}{number}\n```"
            case m.Steps():
                return self.steps(block)
            case m.Box("example", blocks):
                return self.blocks(blocks)
            case m.Box(_, blocks):
                return indent(self.blocks(blocks), "> ", lambda _: True)
            case m.Items(entries, first):
                marks = ["- " if first is None else f"{first + place}. " for place in range(len(entries))]
                bodies = (
                    indent(self.blocks(entry), " " * len(mark)) for mark, entry in zip(marks, entries, strict=True)
                )
                return "\n\n".join(mark + body.lstrip() for mark, body in zip(marks, bodies, strict=True))
            case m.Table(header, rows):
                return _table([list(map(self.inlines, cells)) for cells in (header, *rows)], ["---"] * len(header))
            case m.Listing(text):
                return f"{_fence(text, 3)}\n{text}\n{_fence(text, 3)}"
            case m.Figure(name, caption, figure_number):
                self.figures[f"{name}.svg"] = picture(name, self.base, "svg").data
                words = self.inlines(m.led_by(f"Figure {figure_number}.", *caption).content)
                return f"![{name.replace('_', ' ')}]({self.folder}/{name}.svg)\n\n{words}"

    def steps(self, steps: m.Steps) -> str:
        rows = [["", "step", "why", ""]]
        for line in self.setter.steps(steps, _LINE):
            left, right = (
                rf"$`\displaystyle {github_tex(row)}`$" if row else "" for row in (line.left, line.right.row)
            )
            rows.append([left, right, self.inlines(line.reason), f"({_text(line.tag)})" if line.tag else ""])
        return _table(rows, ["--:", ":--", ":--", "--:"])

    def inlines(self, content: m.Inlines) -> str:
        return "".join(map(self.inline, content))

    def inline(self, part: m.Inline) -> str:
        match part:
            case str():
                return _text(part)
            case m.Math(row):
                return f"$`{github_tex(row)}`$" if row else ""
            case m.Code(text):
                return f"{_fence(text, 1)} {visible(text)} {_fence(text, 1)}"
            case m.Styled(style, content):
                stars, inner = "*" if style == "emph" else "**", self.inlines(content)
                return inner.replace(inner.strip(), stars + inner.strip() + stars) if inner.strip() else inner
            case m.Ref(anchor, number):
                return f"[{number}](#{anchor})"
            case m.Mark(text, tone):
                return f"**{SIGNS[tone]}{text}**" if tone == "bad" else f"*{SIGNS[tone]}{text}*"
