r"""Reads `\newcommand`, `\def`, `\DeclareMathOperator` and their kin into a table of macros."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from symbolic_it.syntax.document.stream import Stream
from symbolic_it.syntax.tokens import Token, joined, split

# A body that programs TeX says nothing about mathematics. Its macro stays a name, which the reader may know.
_PROGRAMMING = re.compile(
    r"\\@|\\[A-Za-z]+@|\\(?:csname|expandafter|futurelet|mathpalette|mathchoice|ooalign|setbox|If[A-Z][A-Za-z]*"
    r"|if(?!(?:f|mmode|true|false|defined)(?![A-Za-z]))[A-Za-z]*)(?![A-Za-z])"
)
_VERBATIM = (
    *("verbatim", "Verbatim", "BVerbatim", "LVerbatim", "semiverbatim", "alltt", "lstlisting", "minted", "comment"),
    *("filecontents", "Highlighting", "Sinput", "Soutput", "pycode", "luacode", "asy"),
)
PARAGRAPH = 2_000  # characters within which a code span or a definition in Markdown has to end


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
        self.switches: dict[str, bool | None] = {r"\iftrue": True, r"\iffalse": False}  # None if it is not known
        self.theorems: dict[str, str] = {}  # by environment, the word that heads it
        self.verbatim = {rf"\begin{{{name}{star}}}" for name in _VERBATIM for star in ("", "*")}
        self.keeps_old = False
        self.runaways: set[str] = set()
        self.spent = 0
        for name, body in presets.items():
            self.preset(name, body)

    def preset(self, name: str, body: str, default: str | None = None) -> None:
        """Defines a macro as KaTeX's settings do: the body shows how many arguments it takes."""
        count = max(map(int, re.findall(r"(?<!\\)#([1-9])", body)), default=0)
        first = Parameter() if default is None else Parameter(optional=True, default=tuple(split(default)))
        self.define("\\" + name.removeprefix("\\"), split(body), (first, *[Parameter()] * 8)[:count])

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
        if name in (r"\begin", r"\end") or not name.startswith("\\") or (self.keeps_old and name in self.table):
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


def command_name(stream: Stream, grouped: bool = True) -> str:
    r"""The name being defined. One with `@` in it is several tokens here, and `\a@b` must not redefine `\a`."""
    name = stream.name() if grouped else (stream.solid() or Token("", 0)).text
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
    name, parameters, body = command_name(stream), _parameters(stream), _words(stream.argument())
    if not (keep_old and name in macros.table):
        macros.define(name, body, parameters)


def _command_with_defaults(stream: Stream, macros: Macros) -> None:
    r"""As in `\newcommandx\f[2][1=x,2={a,b}]{...}`."""
    stream.accept("*")
    name, count = command_name(stream), joined(stream.option() or []).strip()
    defaults = dict(re.findall(r"([1-9])\s*(?:=\s*(\{[^=]*\}|[^,]*))?", joined(stream.option() or [])))
    numbers = "123456789"[: int(count)] if count in tuple("123456789") else ""
    texts = [re.sub(r"^\{(.*)\}$", r"\1", defaults.get(number, "")) for number in numbers]
    parameters = (
        Parameter(number in defaults, tuple(split(text))) for number, text in zip(numbers, texts, strict=True)
    )
    macros.define(name, _words(stream.argument()), tuple(parameters))


def _def(stream: Stream, macros: Macros) -> None:
    name = command_name(stream)
    signature = "".join(token.text for token in stream.until("{") if not token.is_blank)
    prefix, *delimiters = (split(part) for part in re.split("#[1-9]", signature))
    body = _words(stream.until("}"))
    if all(len(delimiter) <= 1 for delimiter in delimiters):
        parameters = tuple(Parameter(ends_at=delimiter[0] if delimiter else None) for delimiter in delimiters)
        macros.define(name, body, parameters, tuple(prefix))


def _let(stream: Stream, macros: Macros) -> None:
    name = command_name(stream)
    stream.accept("=")
    meaning = command_name(stream)
    if name in macros.switches or meaning in (r"\iftrue", r"\iffalse"):
        macros.switches[name] = macros.switches.get(meaning)
    elif meaning in macros.table:
        macros.table[name] = macros.table[meaning]
    elif meaning in ("", r"\relax", r"\undefined") or "@" in meaning:
        macros.table.pop(name, None)
    elif name.startswith("\\"):
        macros.table[name] = Macro((meaning,), primitive=True)


def _operator(stream: Stream, macros: Macros) -> None:
    stream.accept("*")
    name, body = command_name(stream), _words(stream.argument())
    # `\DeclareMathOperator{\E}{\mathbb{E}}` names a symbol that has a font of its own.
    styled = bool(body) and re.match(r"\\(math|text|bm|bold)", body[0]) is not None
    macros.define(name, body if styled else (r"\operatorname", "{", *body, "}"))


def _paired_delimiter(stream: Stream, macros: Macros, with_body: bool = False, with_ends: bool = False) -> None:
    def part(present: bool = True) -> tuple[str, ...]:
        return _words(stream.argument()) if present else ()

    name = command_name(stream)
    parameters = _parameters(stream) if with_body else (Parameter(),)
    before, left, right, after = part(with_ends), part(), part(), part(with_ends)
    inside = [word for word in part() if word != r"\delimsize"] if with_body else ["#", "1"]
    macros.define(name, (*before, r"\left", *left, *inside, r"\right", *right, *after), parameters, sized=True)


def _signature(signature: str) -> tuple[Parameter, ...] | None:
    kind = r"\s*\+?(?:m|O\{([^{}]*)\})"
    if not re.fullmatch(f"(?:{kind})*", signature):
        return None
    return tuple(
        Parameter(match[1] is not None, tuple(split(match[1] or ""))) for match in re.finditer(kind, signature)
    )


def _document_command(stream: Stream, macros: Macros) -> None:
    name, parameters, body = command_name(stream), _signature(stream.name()), _words(stream.argument())
    if parameters is not None:
        macros.define(name, body, parameters)


def _environment(stream: Stream, macros: Macros, by_signature: bool = False) -> None:
    stream.accept("*")
    stream.option("<", ">")
    name = stream.name()
    parameters = _signature(stream.name()) if by_signature else _parameters(stream)
    _define_environment(macros, name, parameters, _words(stream.argument()), _words(stream.argument()))


def _collecting_environment(stream: Stream, macros: Macros) -> None:
    name, parameters, body = stream.name(), _parameters(stream), _words(stream.argument())
    if body.count(r"\BODY") == 1:
        middle = body.index(r"\BODY")
        _define_environment(macros, name, parameters, body[:middle], body[middle + 1 :])


def _define_environment(
    macros: Macros, name: str, parameters: tuple[Parameter, ...] | None, begin: tuple[str, ...], end: tuple[str, ...]
) -> None:
    """Both halves or neither, or else one would open what nothing closes."""
    opener, closer = rf"\begin{{{name}}}", rf"\end{{{name}}}"
    macros.verbatim.discard(opener)
    if parameters is not None:
        macros.define(opener, begin, parameters)
        macros.define(closer, end)
    if re.search(rf"\\(?:begin\{{)?(?:{'|'.join(_VERBATIM)}|iffalse)\b", "".join(begin)):
        macros.verbatim.add(opener)
    if opener in macros.verbatim or opener not in macros.table or closer not in macros.table:
        macros.table.pop(opener, None)
        macros.table.pop(closer, None)


def _verbatim_environment(stream: Stream, macros: Macros) -> None:
    stream.option()
    macros.verbatim.add(rf"\begin{{{stream.name()}}}")


def _options(stream: Stream, _: Macros, count: int = 1) -> None:
    """Settings of a package. The dollars and the commands in them are not typeset here."""
    for _index in range(count):
        stream.option()
        stream.argument()


def _theorem(stream: Stream, macros: Macros) -> None:
    stream.accept("*")
    stream.option()
    name = stream.name()
    stream.option()
    macros.theorems[name] = stream.name()
    stream.option()


def _switch(stream: Stream, macros: Macros) -> None:
    macros.switches[command_name(stream)] = False


DEFINERS: dict[str, Callable[[Stream, Macros], None]] = {
    **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\DeclareRobustCommand", r"\newrobustcmd"), _new_command),
    r"\providecommand": lambda stream, macros: _new_command(stream, macros, keep_old=True),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    **dict.fromkeys((r"\newcommandx", r"\renewcommandx"), _command_with_defaults),
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
    r"\DeclarePairedDelimiterX": lambda stream, macros: _paired_delimiter(stream, macros, True),
    r"\DeclarePairedDelimiterXPP": lambda stream, macros: _paired_delimiter(stream, macros, True, True),
    **dict.fromkeys((r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand"), _document_command),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _environment),
    **dict.fromkeys((r"\newtheorem", r"\spnewtheorem", r"\newtcbtheorem", r"\newmdtheoremenv"), _theorem),
    **dict.fromkeys(
        (r"\NewDocumentEnvironment", r"\RenewDocumentEnvironment"), partial(_environment, by_signature=True)
    ),
    r"\NewEnviron": _collecting_environment,
    **dict.fromkeys((r"\lstnewenvironment", r"\DefineVerbatimEnvironment", r"\newtcblisting"), _verbatim_environment),
    **dict.fromkeys((r"\lstset", r"\tikzset", r"\pgfplotsset", r"\hypersetup", r"\tcbset"), _options),
    **dict.fromkeys((r"\newcolumntype", r"\lstdefinestyle", r"\lstdefinelanguage"), partial(_options, count=2)),
    r"\newif": _switch,
}
# A definition that stands outside any formula, in a file that is not LaTeX.
DEFINITION = re.compile(r"(?<!\\)(?:" + "|".join(map(re.escape, DEFINERS)) + r")(?=[*\s]{0,9}\{?\\(?!\\))")


def read_definition(command: re.Match[str], macros: Macros) -> int:
    """Reads it as pandoc does, and returns where it ends."""
    start = command.end()
    stream = Stream(re.split(r"\n[ \t>]*\n", command.string[start : start + PARAGRAPH], maxsplit=1)[0])
    DEFINERS[command[0]](stream, macros)
    return start + (stream.pending[-1].at if stream.pending else stream.position)
