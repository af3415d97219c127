"""A formula's tree as Typst math. Characters go by code point, since Typst renames its symbols between versions."""

from __future__ import annotations

from symbolic_it.render.formulas import tree as t
from symbolic_it.render.formulas.symbols import ACCENTS, SIZES

_CLASSES = {"bin": "binary", "rel": "relation", "open": "opening", "close": "closing", "punct": "punctuation"}
_COMMANDS = {
    "": 'class("normal",{0})',
    "frac": "frac({0},{1})",
    "tfrac": "inline(frac({0},{1}))",
    "binom": "binom({0},{1})",
    "sqrt": "sqrt({0})",
    "root": "root({0},{1})",
    "overset": "attach(limits({1}),t:{0})",
    "underset": "attach(limits({1}),b:{0})",
    "overline": "overline({0})",
    "underline": "underline({0})",
    "overbrace": "limits(overbrace({0}))",
    "underbrace": "limits(underbrace({0}))",
    "cancel": "cancel({0})",
    "boxed": "framed({0})",
    "mathrel": 'class("relation",{0})',
    "mathbin": 'class("binary",{0})',
    "mathop": "op({0},limits:#true)",
    "mathrm": "upright({0})",
    "mathbf": "upright(bold({0}))",
    "mathit": "italic({0})",
    "mathsf": "upright(sans({0}))",
    "mathtt": "mono({0})",
    "mathcal": "cal({0})",
    "mathbb": "bb({0})",
    "mathfrak": "frak({0})",
    "boldsymbol": "bold({0})",
    **{name: f"accent({{0}},\\u{{{{{ord(mark):x}}}}})" for name, mark in ACCENTS.items()},
}
_WORDS = {"text": "{0}", "textbf": "bold({0})", "textit": "italic({0})", "texttt": "mono({0})"}
_GRIDS = {"aligned": "aligned-rows", "cases": "case-rows", "matrix": "matrix-rows", "substack": "stacked-rows"}


def string(text: str) -> str:
    """A Typst string literal."""
    return '"' + "".join(c if c.isprintable() and c not in '"\\' else _escape(c) for c in text) + '"'


def _escape(text: str) -> str:
    return "".join(f"\\u{{{ord(character):x}}}" for character in text)


def typst_math(row: t.Row) -> str:
    # No space between items: Typst would keep it beside bars and words.
    return "".join(map(_item, row, t.kinds(row))) or '""'


def _classed(shown: str, kind: t.Kind) -> str:
    return f'class("{_CLASSES.get(kind, "normal")}",{shown})'


def _item(item: t.Item, kind: t.Kind) -> str:
    match item:
        case t.Atom(_, text, "name", limits):
            return f"op({string(text)},limits:#{str(limits).lower()})"
        case t.Atom(_, text) if kind == "large" or text.isalnum():
            return _escape(text) if len(text) == 1 else _classed(string(text), kind)
        case t.Atom(_, text):
            return _classed(_escape(text) if len(text) == 1 else string(text), kind)
        case t.Words(text, font):
            return _classed(_WORDS[font].format(string(text)), "ord")
        case t.Space(_, em):
            return f"#h({em:.3f}em);"
        case t.Scripts(base, sub, sup):
            shown = _item(base, kind)
            shown = shown if t.takes_limits(base) else f"scripts({shown})"
            scripts = "".join(f",{side}:{typst_math(row)}" for side, row in (("b", sub), ("t", sup)) if row)
            return f"attach({shown}{scripts})"
        case t.Command(name, args):
            return _COMMANDS[name].format(*map(typst_math, args))
        case t.Fenced(left, body, right):
            ends = [_classed(_escape(end.text), side) if end.text else "" for end, side in _ends(left, right)]
            return f"lr({ends[0]}{typst_math(body)}{ends[1]})"
        case t.Sized(size, delimiter) if delimiter.text:
            return _classed(f"stretch({_escape(delimiter.text)},size:#{SIZES[size]}em)", kind)
        case t.Grid(name, rows):
            cells = "".join(f"({''.join(f'${_cell(name, cell)}$,' for cell in row)})," for row in rows)
            return f"#{_GRIDS[name]}({_ruling(item)}{cells});"
        case t.Blank(em):
            return f"#blank({em}em);"
    return ""


def _ends(left: t.Atom, right: t.Atom) -> tuple[tuple[t.Atom, t.Kind], ...]:
    return (left, "open"), (right, "close")


def _ruling(grid: t.Grid) -> str:
    """Typst draws lines between cells only, and has one alignment for all."""
    if not grid.columns:
        return ""
    width = max(map(len, grid.rows), default=0)
    across = "".join(f"{above}," for above in grid.rules if 0 < above < len(grid.rows))
    down = "".join(f"{before}," for before in sorted(set(grid.bars)) if 0 < before < width)
    side = "left" if "c" not in grid.columns else "center"
    return f"align:{side},column-gap:1em,row-gap:0.45em,augment:(hline:({across}),vline:({down})),"


def _cell(grid: str, cell: t.Row) -> str:
    return f"display({typst_math((t.NOTHING, *cell))})" if grid == "aligned" else typst_math(cell)
