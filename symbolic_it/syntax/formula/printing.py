"""LaTeX for a syntax tree, which reads back as the same tree."""

from __future__ import annotations

import re
from collections.abc import Iterable

from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Macro,
    Number,
    Related,
    Row,
    Run,
    Scripted,
    Sym,
    Syntax,
    split,
)

_SPELLINGS = {
    **{"!=": r"\ne", "<=": r"\le", ">=": r"\ge", "||": r"\|", r"\at": "|"},
    **{"\\" + word: rf"\operatorname{{{word}}}" for word in ("tr", "diag", "rank", "artanh", "lb", "bits", "nats")},
    **{r"\argmin": r"\arg\min", r"\argmax": r"\arg\max"},
}
_BRACKETS = {
    **{"(": ("(", ")"), "[": ("[", "]"), "[)": ("[", ")"), "(]": ("(", "]"), "{": ("{", "}")},
    **{r"\{": (r"\{", r"\}"), "|": ("|", "|"), "||": (r"\|", r"\|")},
}


def written(tree: Syntax) -> str:
    match tree:
        case Sym(name):
            return _SPELLINGS.get(name, name)
        case Number(digits):
            return digits
        case Scripted(base, sub, sup, primes):
            inner = f"{{{written(base)}}}" if isinstance(base, Scripted) else written(base)
            scripts = (mark + _script(part) for mark, part in (("_", sub), ("^", sup)) if part is not None)
            return inner + "'" * primes + "".join(scripts)
        case Group(bracket, body):
            opener, closer = _BRACKETS.get(bracket) or (bracket + " ", " " + bracket.replace(r"\l", r"\r", 1))
            return opener + written(body) + closer
        case Command():
            return _command(tree)
        case Macro(name, args):
            return name + _braced(args)
        case Row(parts, marks) | Related(parts, marks):
            between = [f"{mark} " if mark in ",;" else f" {_SPELLINGS.get(mark, mark)} " for mark in marks]
            return "".join(written(part) + mark for part, mark in zip(parts, (*between, ""), strict=True))
        case Run(items):
            return _side_by_side(items)
    raise TypeError(f"{tree!r} is no syntax")


def _command(command: Command) -> str:
    name, args = command.name, command.args
    if name == "!":
        return written(args[0]) + "!"
    if name == r"\sqrt":
        return name + ("" if args[0] == Number("2") else f"[{written(args[0])}]") + _braced(args[1:])
    if name == "comma":
        return written(args[1]).replace(".", ",")
    if name == "prefix":
        return " ".join(map(written, args))
    if name in ("matrix", "cases"):
        rows = [split(row, ",") for row in args] if name == "matrix" else zip(args[::2], args[1::2], strict=True)
        body = r" \\ ".join(" & ".join(map(written, row)) for row in rows)
        return rf"\begin{{{name}}} {body} \end{{{name}}}"
    return name + _braced(args)


def _side_by_side(items: Iterable[Syntax]) -> str:
    out = ""
    for item in items:
        is_call = isinstance(item, Group) and re.search(r"[^-+]$", out) is not None
        out += written(item) if is_call or out in ("", "-") else " " + written(item)
    return out


def _braced(args: Iterable[Syntax]) -> str:
    return "".join(f"{{{written(arg)}}}" for arg in args)


def _script(tree: Syntax) -> str:
    text = "*" if tree == Sym(r"\times") else written(tree)
    return text if len(text) == 1 else f"{{{text}}}"
