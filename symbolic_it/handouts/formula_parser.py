"""LaTeX to a tree. Any text gives one: what is unknown or ill-formed becomes words, shown as it was written."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from typing import Any

from symbolic_it.render.formulas import symbols as s
from symbolic_it.render.formulas.tree import (
    NOTHING,
    Atom,
    Command,
    Fenced,
    Grid,
    Item,
    Kind,
    Marker,
    Row,
    Scripts,
    Sized,
    Space,
    Words,
    kind_of,
)
from symbolic_it.syntax.document.stream import Stream
from symbolic_it.syntax.tokens import Token

MAX_DEPTH = 24
_PLAIN_NAME = re.compile(r"(?<![_^])(?:log|ln|exp)(?=\s*[(_]|\\left)")  # as in `log(x)`, with no backslash
_LENGTH = r"\s*-?[\d.]+\s*[a-z]{2}\s*"
_SIZED = re.compile(r"\\([bB]igg?)([lrm]?)")
_SIDES: dict[str, Kind] = {"l": "open", "r": "close", "m": "rel", "": "ord"}
_TEXT_FONTS = (r"\text", r"\textbf", r"\textit", r"\texttt")
_GRIDS = {"cases": "cases", "dcases": "cases", "subarray": "substack"}
_ALIGNED = ("align", "split", "gather", "eqnarray", "multline", "equation", "flalign")
_NEGATED = {"=": r"\ne", r"\in": r"\notin", r"\le": r"\nleq", r"\leq": r"\nleq", r"\ge": r"\ngeq", r"\geq": r"\ngeq"}
_PRIME = s.ATOMS[r"\prime"]


class _IllFormed(Exception):
    pass


def parse(tex: str) -> Row:
    return printable(parse_display(tex))


def parse_display(tex: str) -> Row:
    """With the markers of its rows, cells, tags and labels."""
    try:
        return _Parser(tex).row("")
    except _IllFormed:
        return tuple(
            Words(word[0], "texttt", unknown=True, at=word.start()) for word in re.finditer(r"\S{1,20}\s?", tex)
        )


def printable(row: Row) -> Row:
    return tuple(item for item in row if not isinstance(item, Marker))


def split_at(row: Row, marker: str) -> list[Row]:
    parts: list[list[Item]] = [[]]
    for item in row:
        if isinstance(item, Marker) and item.name == marker:
            parts.append([])
        else:
            parts[-1].append(item)
    return [tuple(part) for part in parts]


def _grid(name: str, body: Row) -> Grid:
    rows = [tuple(split_at(row, "cell")) for row in split_at(body, "row") if printable(row)]
    # Only the rows of `aligned` can become lines of their own, which need their tags.
    return Grid(name, tuple(cells if name == "aligned" else tuple(map(printable, cells)) for cells in rows))


def _atom_of(character: str) -> Atom:
    return s.ATOMS.get(character) or s.ATOMS.get("\\" + character) or s.BY_CHARACTER[character]


class _Parser:
    def __init__(self, tex: str, depth: int = 0) -> None:
        self.tex, self.stream, self.depth = tex, Stream(tex), depth
        self.start = 0  # of the token last taken

    def take(self) -> str:
        token, self.start = self.stream.solid() or Token("", len(self.tex))
        if token == "\\":  # at the end of a line
            return "\\ "
        if unicodedata.decomposition(token[:1] or " ").startswith("<wide>"):
            token = unicodedata.normalize("NFKC", token)
        return s.RESPELT.get(token, token)

    def takes(self, token: str) -> bool:
        position = self.stream.position
        if self.take() != token:
            self.stream.position = position
        return self.stream.position != position

    def row(self, end: str) -> Row:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise _IllFormed
        items: list[Item] = []
        while (token := self.take()) != end:
            at = self.start
            if token == "_" and self.tex.startswith("}", self.stream.position):  # it was `\_` in Markdown
                items.append(replace(s.ATOMS[r"\_"], at=at))
            elif token in ("^", "_", "'"):
                self.attach(items, token)
            elif token in s.FONT_SWITCHES:
                items.append(Command(s.FONT_SWITCHES[token], (printable(self.row(end)),), at=at))
                break
            elif token in (r"\over", r"\choose"):
                sides = printable(tuple(items)), printable(self.row(end))
                items = [Command("frac" if token == r"\over" else "binom", sides)]
                break
            else:
                items += [replace(item, at=at) for item in self.items(token)]
        self.depth -= 1
        return tuple(items)

    def attach(self, items: list[Item], mark: str) -> None:
        script = (_PRIME,) if mark == "'" else self.argument()
        base = items.pop() if items and kind_of(items[-1]) != "space" else NOTHING
        if not isinstance(base, Scripts):
            base = Scripts(base, at=base.at)
        elif base.sub if mark == "_" else any(item != _PRIME for item in base.sup):
            base = Scripts(Command("", ((base,),)), at=base.at)  # TeX refuses a second script on one base
        items.append(replace(base, sub=script) if mark == "_" else replace(base, sup=base.sup + script))

    def argument(self) -> Row:
        if (token := self.take()) == "{":
            return printable(self.row("}"))
        self.depth += 1
        if self.depth > MAX_DEPTH or token in ("^", "_"):
            raise _IllFormed
        found = printable(self.items(token))
        self.depth -= 1
        return found

    def raw_argument(self) -> str:
        if (token := self.take()) != "{":
            return token
        start, depth = self.stream.position, 1
        while depth:
            if not (token := self.take()):
                raise _IllFormed
            depth += (token == "{") - (token == "}")
        return self.tex[start : self.start]

    def skip(self, pattern: str) -> None:
        if found := re.compile(pattern).match(self.tex, self.stream.position):
            self.stream.position = found.end()

    def items(self, token: str) -> Row:
        if token in ("", "}", r"\end"):
            raise _IllFormed
        if token == "{":
            body = printable(self.row("}"))
            return body if len(body) == 1 and kind_of(body[0]) == "ord" else (Command("", (body,)),)
        if token in (":", "=") and self.takes("=" if token == ":" else ":"):
            return (s.ATOMS[":=" if token == ":" else "=:"],)
        if plain := _PLAIN_NAME.match(self.tex, self.start):
            self.stream.position = plain.end()
            return (s.ATOMS["\\" + plain[0]],)
        if token in s.ABBREVIATIONS:
            return parse(s.ABBREVIATIONS[token])
        if atom := s.ATOMS.get(token) or s.BY_CHARACTER.get(token):
            return (atom,)
        if token in s.SPACES:
            return (Space(token, s.SPACES[token]),)
        if token == "&":
            return (Marker("cell"),)
        if token.startswith("\\"):
            return self.command(token) or self.layout(token)
        return (Atom(token, token) if token.isascii() and token.isalnum() else Words(token),)

    def command(self, token: str) -> Row:
        """What a command that prints something stands for; nothing if `token` is not one."""
        name = token[1:]
        if name == "sqrt" and self.takes("["):
            return (Command("root", (printable(self.row("]")), self.argument())),)
        if name in s.ARITY:
            return (Command(name, tuple(self.argument() for _ in range(s.ARITY[name]))),)
        if token in _TEXT_FONTS:
            return self.words(self.raw_argument(), name)
        if sized := _SIZED.fullmatch(token):
            delimiter = self.delimiter()
            return (Sized(sized[1], delimiter, _SIDES[sized[2]] if sized[2] else delimiter.kind),)
        match name:
            case "left":
                return (Fenced(self.delimiter(), printable(self.row(r"\right")), self.delimiter()),)
            case "begin":
                return (self.environment(),)
            case "substack" if self.takes("{"):
                return (_grid("substack", self.row("}")),)
            case "operatorname":
                return (self.operator(),)
            case "not":
                return (self.negated(),)
            case "eqalign" | "displaylines" if self.takes("{"):
                return (_grid("aligned", self.row("}")),)
            case "xrightarrow" | "xleftarrow" | "xlongequal":
                below = printable(self.row("]")) if self.takes("[") else ()
                arrow = Command("overset", (self.argument(), (s.ATOMS.get(rf"\long{name[1:]}", s.ATOMS["="]),)))
                return (Command("underset", (below, (arrow,))) if below else arrow,)
            case "cancelto":
                value = self.argument()
                return (Scripts(Command("cancel", (self.argument(),)), sup=value),)
            case "pmod":
                return (*parse(r"\quad(\mathrm{mod}\;"), *self.argument(), s.ATOMS[")"])
        return ()

    def layout(self, token: str) -> Row:
        match token:
            case "\\\\":
                self.skip(rf"\*?(\[{_LENGTH}\])?")
                return (Marker("row"),)
            case r"\tag" | r"\label":
                self.takes("*")
                return (Marker("tag" if token == r"\tag" else "label", self.raw_argument()),)
            case r"\kern" | r"\mkern" | r"\hskip" | r"\mskip":
                self.skip(rf"{_LENGTH}|\{{{_LENGTH}\}}")
                return ()
            case r"\hline":
                return (Marker("rule"),)
            case r"\notag" | r"\nonumber" | r"\qedhere":
                return (Marker("qed" if token == r"\qedhere" else "notag"),)
        if token in s.DROPPED:
            for _ in range(s.DROPPED[token]):
                self.skip(r"\*?(\[\w+\])?")
                self.raw_argument()
            return ()
        shown: Row = (Words(token, "texttt", unknown=True),)
        while self.tex.startswith("{", self.stream.position):
            shown += (s.ATOMS[r"\{"], *self.argument(), s.ATOMS[r"\}"])
        return shown

    def delimiter(self) -> Atom:
        token = self.take()
        if token == ".":
            return s.NO_DELIMITER
        atom = s.ATOMS.get({"<": r"\langle", ">": r"\rangle", r"\mid": "|"}.get(token, token))
        if atom is None or atom.text not in s.DELIMITERS:
            raise _IllFormed
        return atom

    def environment(self) -> Item:
        name = self.raw_argument().rstrip("*")
        self.skip(r"\[[tbc]\]")
        columns = self.raw_argument() if name in ("array", "subarray", "alignat", "alignedat") else ""
        body = self.row(r"\end")
        self.raw_argument()
        grid = _grid("aligned" if name.startswith(_ALIGNED) else _GRIDS.get(name, "matrix"), body)
        if name == "array":
            rules = {above for above, row in enumerate(split_at(body, "row")) if Marker("rule") in row}
            grid = replace(grid, columns=re.sub(r"\{[^{}]*\}|[^lcr|]", "", columns), rules=tuple(sorted(rules)))
        if name == "rcases":
            return Fenced(s.NO_DELIMITER, (grid,), s.ATOMS[r"\}"])
        if name not in s.MATRICES:
            return grid
        left, right = map(_atom_of, s.MATRICES[name])
        return Fenced(left, (grid,), right)

    def operator(self) -> Item:
        star = "*" * self.takes("*")
        position = self.stream.position
        name = self.raw_argument()
        if re.fullmatch(r"([A-Za-z0-9 -]|\\,)+", name):
            return Atom(
                rf"\operatorname{star}{{{name}}}", name.replace(" ", "").replace(r"\,", " "), "name", bool(star)
            )
        self.stream.position = position
        return Command("mathop", ((Command("mathrm", (self.argument(),)),),))

    def negated(self) -> Atom:
        self.skip(r"(\s*\\!)*")
        token = self.take()
        if (atom := s.ATOMS.get(_NEGATED.get(token, token))) is None:
            raise _IllFormed
        return atom if token in _NEGATED else Atom(rf"\not{atom.tex}", atom.text + "\u0338", "rel")

    def words(self, text: str, font: Any) -> Row:
        found: list[Item] = []
        for place, part in enumerate(re.split(r"(?<!\\)\$|\\[()]", text)):
            if place % 2:
                found += printable(_Parser(part, self.depth).row(""))
            elif part:
                part = re.sub(r"\\(?:text[a-z]{0,2}|emph)\{([^{}]*)\}", r"\1", part)
                part = re.sub(r"\\([%#&_${}])", r"\1", re.sub(r"(\s|~|\\[ ,;]|\\q?quad\b)+", " ", part))
                found.append(Words(part, font))
        # One item, so that a script after it belongs to the whole.
        return (found[0] if len(found) == 1 else Command("", (tuple(found),)),)
