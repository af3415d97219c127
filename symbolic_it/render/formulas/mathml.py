"""A formula's tree as MathML Core, spaced as TeX would space it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from html import escape

from symbolic_it.render.formulas import tree as t
from symbolic_it.render.formulas.symbols import ACCENTS, FONTS, NO_DELIMITER, SIZES, in_font

_SPACING_ACCENTS = dict(zip("\u0302\u0303\u0304\u0306\u0307\u0308\u030c\u20d7", "ˆ˜¯˘˙¨ˇ→", strict=True))
_COMMANDS = {
    "frac": "<mfrac>{0}{1}</mfrac>",
    "tfrac": '<mfrac displaystyle="false">{0}{1}</mfrac>',
    "binom": '<mrow><mo>(</mo><mfrac linethickness="0">{0}{1}</mfrac><mo>)</mo></mrow>',
    "sqrt": "<msqrt>{0}</msqrt>",
    "root": "<mroot>{1}{0}</mroot>",
    "overset": "<mover>{1}{0}</mover>",
    "underset": "<munder>{1}{0}</munder>",
    "overbrace": "<mover>{0}<mo>⏞</mo></mover>",
    "underbrace": "<munder>{0}<mo>⏟</mo></munder>",
    **{name: f'<mrow class="{name}">{{0}}</mrow>' for name in ("overline", "underline", "boxed", "cancel")},
    **{
        name: f'<mover accent="true">{{0}}<mo stretchy="false">{_SPACING_ACCENTS[mark]}</mo></mover>'
        for name, mark in ACCENTS.items()
    },
    # The style sheet draws these: Chromium stretches an accent only in some fonts, and then off its centre.
    **{name: f'<mrow class="{name}">{{0}}</mrow>' for name in ("widehat", "widetilde")},
}


def mathml(row: t.Row, display: bool) -> str:
    style = ' displaystyle="true"' if display else ""
    return f"<math{style}>{_Printer(display).row(row)}</math>"


def _nested_font(outer: str, inner: str) -> str:
    bold = {outer, inner} & {"boldsymbol", "mathbf"}
    if bold and "mathcal" in (outer, inner):
        return "boldcal"
    return "mathbf" if outer in bold and inner == "mathrm" else inner


def _operator(text: str, attributes: str = "") -> str:
    """With no space of its own: browsers differ on it, and know nothing of `\\log`."""
    return f'<mo lspace="0" rspace="0"{attributes}>{escape(text)}</mo>' if text else ""


def _space(em: float) -> str:
    return f'<mspace width="{em:.2f}em"/>' if em >= 0 else f'<mspace style="margin-left:{em:.2f}em"/>'


@dataclass(frozen=True)
class _Printer:
    display: bool
    small: bool = False  # in a script
    font: str = ""

    def row(self, row: t.Row) -> str:
        parts = []
        for item, gap in zip(row, t.gaps(row), strict=True):
            if gap and not (self.small and gap > 3 / 18):
                parts.append(_space(gap))
            parts.append(self.item(item))
        return parts[0] if len(parts) == 1 else f"<mrow>{''.join(parts)}</mrow>"

    def item(self, item: t.Item) -> str:
        match item:
            case t.Atom():
                return self.atom(item)
            case t.Words(text, font):
                return f'<mtext class="{font}">{escape(text).replace(" ", "&#160;")}</mtext>'
            case t.Space(_, em):
                return _space(em)
            case t.Scripts(base, sub, sup) if t.are_primes(sup):  # a font's prime is raised already
                return f"<mrow>{self.item(t.Scripts(base, sub))}{self.row(sup)}</mrow>"
            case t.Scripts(base, sub, sup):
                small = replace(self, display=False, small=True)
                stacked = t.takes_limits(base) and (self.display or isinstance(base, t.Command))
                below, above = ("under", "over") if stacked else ("sub", "sup")
                tag = "m" + (below + above if sub and sup else below if sub else above)
                scripts = "".join(small.row(script) for script in (sub, sup) if script)
                return f"<{tag}>{self.item(base)}{scripts}</{tag}>" if scripts else self.item(base)
            case t.Command(name, args):
                inner = replace(self, font=_nested_font(self.font, name)) if name in FONTS else self
                inner = replace(inner, display=False) if name in ("frac", "tfrac", "binom") else inner
                return _COMMANDS.get(name, "{0}").format(*map(inner.row, args))
            case t.Fenced(left, body, right):
                return self.fenced(left.text, self.row(body), right.text)
            case t.Sized(size, delimiter) if delimiter != NO_DELIMITER:
                height = f"{SIZES[size]}em"
                attributes = f' stretchy="true" symmetric="true" minsize="{height}" maxsize="{height}"'
                return f"<mrow>{_operator(delimiter.text, attributes)}<mrow></mrow></mrow>"
            case t.Grid(name):
                return self.fenced("{", self.table(item), "") if name == "cases" else self.table(item)
            case t.Blank(em):
                return f'<mspace class="blank" width="{em}em" height="1.6em" depth="0.5em"/>'
        return "<mrow></mrow>"

    def table(self, grid: t.Grid) -> str:
        rows, alignments = "", grid.columns.replace("|", "")
        for above, row in enumerate(grid.rows):
            cells = ""
            for before, cell in enumerate(row):
                classes = {"ruled": above in grid.rules, "barred": before in grid.bars}
                classes |= {"flush": alignments[before : before + 1] == "l"}
                names = " ".join(name for name in classes if classes[name])
                opening = f'<mtd class="{names}">' if names else "<mtd>"
                cells += f"{opening}{self.row((t.NOTHING, *cell))}</mtd>"
            rows += f"<mtr>{cells}</mtr>"
        return f'<mtable class="{grid.name}">{rows}</mtable>'

    def fenced(self, left: str, body: str, right: str) -> str:
        grows = ' stretchy="true" symmetric="true"'
        return f"<mrow>{_operator(left, grows)}{body}{_operator(right, grows)}</mrow>"

    def atom(self, atom: t.Atom) -> str:
        if atom.kind == "name":
            return f'<mi mathvariant="normal">{escape(atom.text)}</mi>'
        if atom.text.isdigit() or atom.text == ".":
            return f"<mn>{in_font(atom.text, self.font)}</mn>"
        if len(atom.text) == 1 and (atom.text.isalpha() or atom.text in "∞∂∇"):
            upright = self.font == "mathrm" or (atom.text.isupper() and not atom.text.isascii())
            variant = ' mathvariant="normal"' if upright else ""
            return f"<mi{variant}>{in_font(atom.text, self.font)}</mi>"
        return _operator(atom.text, ' movablelimits="false"' if atom.kind == "large" else ' stretchy="false"')
