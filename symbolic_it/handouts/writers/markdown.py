"""Markdown for GitHub. Formulas stand in its code-like delimiters, within which Markdown's own escapes do not apply."""

from __future__ import annotations

import re
from textwrap import indent
from urllib.parse import quote

from symbolic_it.handouts import model as m
from symbolic_it.handouts.drawing import picture
from symbolic_it.handouts.writers.setting import Setter
from symbolic_it.handouts.writers.text import SIGNS, anchors_of, file_name, visible, without_marks
from symbolic_it.render.formulas.github import github_tex
from symbolic_it.render.formulas.tree import Words

_LINE = 46.0  # em
_STARS = {"strong": "**", "emph": "*", "strike": "~~", "smallcaps": ""}
_ELEMENTS = {"underline": "ins", "super": "sup", "sub": "sub"}
_RULES = {"left": "---", "center": ":-:", "right": "--:"}


def write_markdown(handout: m.Handout, folder: str) -> tuple[bytes, dict[str, bytes]]:
    """The page, and its figures by their names in `folder`."""
    writer = _Writer(handout, folder)
    parts = [f"# {_text(handout.title)}", _text(handout.subtitle), _text(handout.byline), writer.blocks(handout.blocks)]
    parts += [f"[^{number}]: {indent(note, '    ').lstrip()}" for number, note in enumerate(writer.footnotes, 1)]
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
        self.anchors, self.footnotes = anchors_of(handout), list[str]()

    def blocks(self, blocks: m.Blocks) -> str:
        return "\n\n".join(map(self.block, blocks))

    def block(self, block: m.Block) -> str:
        match block:
            case m.Heading(level, content, number, anchor):
                target = f'<a id="{anchor}"></a>\n\n' if anchor else ""
                return f"{target}{'#' * (level + 1)} {number and number + ' '}{self.inlines(content)}"
            case m.Paragraph(content):
                content, marks = without_marks(content)
                return re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", self.inlines(content).strip()) + self.below(marks)
            case m.Rule():
                return "---"
            case m.Display(row, tag, marks):
                lines = [github_tex(fitted.row) for fitted in self.setter.display(row, _LINE)]
                tex = (
                    lines[0] if len(lines) == 1 else "\\begin{aligned}\n&" + " \\\\\n&".join(lines) + "\n\\end{aligned}"
                )
                number = r" \qquad " + github_tex((Words(f"({tag})"),)) if tag else ""
                return f"```math\n{tex}{number}\n```{self.below(marks)}"
            case m.Steps():
                return self.steps(block)
            case m.Box("example" | "figure", blocks):
                return self.blocks(blocks)
            case m.Box(_, blocks):
                return indent(self.blocks(blocks), "> ", lambda _: True)
            case m.Items(entries, first, markers):
                if markers:
                    pairs = zip(markers, entries, strict=True)
                    entries, first = tuple(m.run_in(m.Styled("strong", marker), entry) for marker, entry in pairs), None
                bullets = ["- " if first is None else f"{first + place}. " for place in range(len(entries))]
                bodies = (
                    indent(self.blocks(entry), " " * len(mark)) for mark, entry in zip(bullets, entries, strict=True)
                )
                return "\n\n".join(mark + body.lstrip() for mark, body in zip(bullets, bodies, strict=True))
            case m.Table(header, rows):
                rules = [_RULES[cell.alignment] for cell in header or rows[0] for _ in range(cell.columns)]
                cells = [[text for cell in row for text in self.cell(cell)] for row in (header, *rows)]
                return _table([cells[0] or [""] * len(rules), *cells[1:]], rules)
            case m.Listing(text):
                return f"{_fence(text, 3)}\n{text}\n{_fence(text, 3)}"
            case m.Figure(name, caption, figure_number):
                self.figures[f"{name}.svg"] = picture(name, self.base, "svg").data
                words = self.inlines(m.led_by(f"Figure {figure_number}.", *caption).content)
                return f"![{name.replace('_', ' ')}]({self.folder}/{name}.svg)\n\n{words}"

    def below(self, marks: tuple[m.Mark, ...]) -> str:
        """Markdown has no margin, so marks get a line of their own."""
        return f"\n\n<sub>{self.marks(marks)}</sub>" if marks else ""

    def marks(self, marks: tuple[m.Mark, ...]) -> str:
        return ", ".join(map(self.inline, marks))

    def cell(self, cell: m.Cell) -> list[str]:
        content, marks = without_marks(cell.content)
        return [self.inlines(content) + self.below(marks).replace("\n\n", "<br>"), *[""] * (cell.columns - 1)]

    def steps(self, steps: m.Steps) -> str:
        lines = self.setter.steps(steps, _LINE)
        if steps.centred and not any(line.marks for line in lines):
            tags = (rf" && {github_tex((Words(f'({line.tag})'),))}" * bool(line.tag) for line in lines)
            aligned = (
                f"{github_tex(line.left)} &{github_tex(line.right.row)}{tag}"
                for line, tag in zip(lines, tags, strict=True)
            )
            return "```math\n\\begin{aligned}\n" + " \\\\\n".join(aligned) + "\n\\end{aligned}\n```"
        rows = [["", "step", "why", ""]]
        for line in lines:
            left, right = (
                rf"$`\displaystyle {github_tex(row)}`$" if row else "" for row in (line.left, line.right.row)
            )
            why = " ".join(filter(None, (self.inlines(line.reason), self.marks(line.marks))))
            rows.append([left, right, why, f"({_text(line.tag)})" if line.tag else ""])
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
            case m.Styled(style, content) if style in _ELEMENTS:
                return f"<{_ELEMENTS[style]}>{self.inlines(content)}</{_ELEMENTS[style]}>"
            case m.Styled(style, content):
                stars, inner = _STARS[style], self.inlines(content)
                return inner.replace(inner.strip(), stars + inner.strip() + stars) if inner.strip() else inner
            case m.Ref(anchor, number):
                return f"[{_text(number)}](#{anchor})" if anchor in self.anchors else _text(number)
            case m.Anchor(name):
                return f'<a id="{name}"></a>' * (name in self.anchors)
            case m.Hyperlink(content, address):
                return f"[{self.inlines(content)}]({quote(address, safe=':/?#@!$&*+,;=%')})"
            case m.Footnote(blocks):
                self.footnotes.append(self.blocks(blocks))
                return f"[^{len(self.footnotes)}]"
            case m.LineBreak():
                return "<br>"
            case m.Image():
                self.figures[name := file_name(part, "md")] = part.data
                return f"![{_text(part.description)}]({self.folder}/{name})"
            case m.Gap():
                return f"*{_text(part.text)}*"
            case m.Mark(text, tone):
                return f"**{SIGNS[tone]}{text}**" if tone == "bad" else f"*{SIGNS[tone]}{text}*"
