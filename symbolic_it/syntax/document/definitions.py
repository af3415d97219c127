r"""Reads `\newcommand`, `\def`, `\DeclareMathOperator` and their kin into a table of macros."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from symbolic_it.syntax.document.stream import Stream
from symbolic_it.syntax.tokens import Token, joined, split

# A body that programs TeX says nothing about mathematics. Its macro stays a name, which the reader may know.
_PROGRAMMING = re.compile(
    r"\\@|\\[A-Za-z]+@|\\(?:csname|expandafter|futurelet|mathpalette|mathchoice|ooalign|setbox|If[A-Z][A-Za-z]*"
    r"|if(?!(?:f|mmode|true|false|defined)(?![A-Za-z]))[A-Za-z]*)(?![A-Za-z])"
)


@dataclass(frozen=True)
class Parameter:
    optional: bool = False
    default: tuple[str, ...] = ()
    ends_at: str | None = None  # of `\def\pair(#1,#2)`: the token after the argument


@dataclass(frozen=True)
class Macro:
    body: tuple[str | int, ...]  # an integer stands for an argument, counted from 0
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # tokens that stand before the first argument
    sized: bool = False  # a paired delimiter, which may take a star or a size first
    primitive: bool = False  # `\let` gave it the meaning of a built-in command, whatever that name means later


class Macros:
    """The macros of one document. Groups do not limit their scope, and a later definition wins."""

    def __init__(self, presets: Mapping[str, str]) -> None:
        self.table: dict[str, Macro] = {}  # an environment is two macros: `\begin{name}` and `\end{name}`
        self.switches: dict[str, bool] = {r"\iftrue": True, r"\iffalse": False}
        self.theorems: dict[str, str] = {}  # by environment, the word that heads it
        self.runaways: set[str] = set()
        self.spent = 0
        for name, body in presets.items():
            self.preset(name, body)

    def preset(self, name: str, body: str) -> None:
        """Defines a macro as KaTeX's settings do: the body shows how many arguments it takes."""
        count = max(map(int, re.findall(r"(?<!\\)#([1-9])", body)), default=0)
        self.define("\\" + name, split(body), (Parameter(),) * count)

    def define(
        self,
        name: str,
        body: Iterable[str],
        parameters: tuple[Parameter, ...] = (),
        prefix: tuple[str, ...] = (),
        sized: bool = False,
    ) -> None:
        words = [word for word in body if word[0] != "%"]
        self.runaways.discard(name)
        if name in (r"\begin", r"\end") or not name.startswith("\\"):
            return
        if _PROGRAMMING.search("".join(word + " " * (word[0] == "\\") for word in words).replace(" @", "@")):
            self.table.pop(name, None)
        else:
            self.table[name] = Macro(_with_arguments(words, len(parameters)), parameters, prefix, sized)


def _with_arguments(words: list[str], count: int) -> tuple[str | int, ...]:
    body: list[str | int] = []
    rest = iter(words)
    for word in rest:
        if word == "#":
            word = next(rest, "#")
            if word in tuple("123456789"[:count]):
                body.append(int(word) - 1)
                continue
        body.append(word)
    return tuple(body)


def _words(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens if token.text[0] != "%")


def _command(stream: Stream) -> str:
    r"""The name being defined. One with `@` in it is several tokens here, and `\a@b` must not redefine `\a`."""
    name = stream.name()
    while (token := stream.take()) and (token.text == "@" or ("@" in name and token.text.isalpha())):
        name += token.text
    stream.push([token] if token else [])
    return name


def _parameters(stream: Stream) -> tuple[Parameter, ...]:
    digit = joined(stream.option() or []).strip()
    count = int(digit) if digit in tuple("123456789") else 0
    default = stream.option() if count else None
    if default is None:
        return (Parameter(),) * count
    return (Parameter(optional=True, default=_words(default)), *(Parameter(),) * (count - 1))


def _new_command(stream: Stream, macros: Macros, keep_old: bool = False) -> None:
    stream.accept("*")
    stream.option("<", ">")
    name, parameters, body = _command(stream), _parameters(stream), _words(stream.argument())
    if not (keep_old and name in macros.table):
        macros.define(name, body, parameters)


def _def(stream: Stream, macros: Macros) -> None:
    name = _command(stream)
    signature = "".join(token.text for token in stream.until("{") if not token.is_blank)
    prefix, *delimiters = (split(part) for part in re.split("#[1-9]", signature))
    body = _words(stream.until("}"))
    if all(len(delimiter) <= 1 for delimiter in delimiters):
        parameters = tuple(Parameter(ends_at=delimiter[0] if delimiter else None) for delimiter in delimiters)
        macros.define(name, body, parameters, tuple(prefix))


def _let(stream: Stream, macros: Macros) -> None:
    name = _command(stream)
    stream.accept("=")
    meaning = _command(stream)
    if meaning in macros.table:
        macros.table[name] = macros.table[meaning]
    elif meaning in ("", r"\relax", r"\undefined") or "@" in meaning:
        macros.table.pop(name, None)
    elif name.startswith("\\"):
        macros.table[name] = Macro((meaning,), primitive=True)


def _operator(stream: Stream, macros: Macros) -> None:
    stream.accept("*")
    name, body = _command(stream), _words(stream.argument())
    # `\DeclareMathOperator{\E}{\mathbb{E}}` names a symbol that has a font of its own.
    styled = bool(body) and re.match(r"\\(math|text|bm|bold)", body[0]) is not None
    macros.define(name, body if styled else (r"\operatorname", "{", *body, "}"))


def _paired_delimiter(stream: Stream, macros: Macros, with_body: bool = False, with_ends: bool = False) -> None:
    def part(present: bool = True) -> tuple[str, ...]:
        return _words(stream.argument()) if present else ()

    name = _command(stream)
    parameters = _parameters(stream) if with_body else (Parameter(),)
    before, left, right, after = part(with_ends), part(), part(), part(with_ends)
    inside = [word for word in part() if word != r"\delimsize"] if with_body else ["#", "1"]
    macros.define(name, (*before, r"\left", *left, *inside, r"\right", *right, *after), parameters, sized=True)


def _document_command(stream: Stream, macros: Macros) -> None:
    name, signature, body = _command(stream), stream.name(), _words(stream.argument())
    kind = r"\s*\+?(?:m|O\{([^{}]*)\})"
    if re.fullmatch(f"(?:{kind})*", signature):
        defaults = [match[1] for match in re.finditer(kind, signature)]
        macros.define(name, body, tuple(Parameter(text is not None, tuple(split(text or ""))) for text in defaults))


def _environment(stream: Stream, macros: Macros) -> None:
    stream.accept("*")
    name, parameters = stream.name(), _parameters(stream)
    macros.define(rf"\begin{{{name}}}", _words(stream.argument()), parameters)
    macros.define(rf"\end{{{name}}}", _words(stream.argument()))


def _theorem(stream: Stream, macros: Macros) -> None:
    stream.accept("*")
    stream.option()
    name = stream.name()
    stream.option()
    macros.theorems[name] = stream.name()
    stream.option()


def _switch(stream: Stream, macros: Macros) -> None:
    macros.switches[_command(stream)] = False


DEFINERS: dict[str, Callable[[Stream, Macros], None]] = {
    **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\DeclareRobustCommand", r"\newrobustcmd"), _new_command),
    r"\providecommand": lambda stream, macros: _new_command(stream, macros, keep_old=True),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
    r"\DeclarePairedDelimiterX": lambda stream, macros: _paired_delimiter(stream, macros, True),
    r"\DeclarePairedDelimiterXPP": lambda stream, macros: _paired_delimiter(stream, macros, True, True),
    **dict.fromkeys((r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand"), _document_command),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _environment),
    **dict.fromkeys((r"\newtheorem", r"\spnewtheorem", r"\newtcbtheorem", r"\newmdtheoremenv"), _theorem),
    r"\newif": _switch,
}
