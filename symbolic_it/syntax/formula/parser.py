"""Tokens to a syntax tree, by the grammar in `grammar.lark`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

import lark
from lark.lexer import Lexer

from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.syntax.formula.tokens import MAX_NESTING, Token
from symbolic_it.syntax.formula.tree import (
    EMPTY,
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
    is_letter,
    parts_of,
    unbraced,
)


def parse(tokens: Sequence[Token]) -> Syntax:
    """One expression, from tokens whose brackets are paired."""
    flat = list(_flat(tokens))
    for token in flat:
        if token.kind == "BAD":
            code = "unknown-command" if token.mark.startswith("\\") else token.mark or "notation"
            raise ReadError(token.text, token.start, code=code, symbol=token.mark if code != token.mark else "")
    parser = _parser().parse_interactive("")
    for token in flat:
        try:
            parser.feed_token(lark.Token(token.kind, token, token.start))
        except lark.UnexpectedInput:
            cause = {
                "CLOSE": "an expression is missing before this bracket",
                "LOGIC": "a statement stands where an expression is expected",
                "SUB": "this subscript is attached to nothing",
                "SUP": "this superscript is attached to nothing",
            }.get(token.kind, f"`{token.text}` is not expected here")
            raise ReadError(cause, token.start) from None
    try:
        tree: Syntax = parser.feed_token(lark.Token("$END", ""))
    except lark.UnexpectedInput:
        raise ReadError("the expression ends too early", flat[-1].start if flat else 0) from None
    return tree


def _flat(tokens: Sequence[Token]) -> Iterator[Token]:
    for i, token in enumerate(tokens):
        if token.kind == "NEST":
            yield replace(token, kind="OPEN")
            yield from _flat(token.items)
            yield Token("CLOSE", "", token.end - 1, token.end)
        elif token.kind == "TEXT":
            name = " ".join("".join(c if c.isalnum() or c in "-." else " " for c in token.text).split())
            yield replace(token, kind="SYM", text=rf"\text{{{name}}}")
        elif token.matches("SEP", "|") and tokens[i + 1 : i + 2] and tokens[i + 1].kind == "SUB":
            yield replace(token, kind="SYM", text=r"\at")
        elif token.kind not in ("AMP", "BREAK", "QUAD"):
            yield token


class _NoLexer(Lexer):
    """The parser is fed tokens, so lark needs to build no lexer."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, *_: Any) -> Iterator[lark.Token]:
        return iter(())


@cache
def _parser() -> lark.Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", lexer=_NoLexer, transformer=_Builder())


def _script(base: Syntax, mark: lark.Token, **script: Any) -> Syntax:
    if EMPTY in script.values():  # it held only spacing
        return base
    if isinstance(base, Group) and is_letter(unbraced(base)) and parts_of(unbraced(base)).sup is None:
        base = unbraced(base)  # `{a}_k` and `{x_i}^2`
    parts = parts_of(base)
    if any(getattr(parts, slot) is not None for slot in script if slot != "primes"):
        if not isinstance(base, Scripted) or isinstance(base.base, Scripted):
            raise ReadError("a double script needs braces", mark.value.start)
        parts = Scripted(base, at=base.at)
    return replace(parts, **script)


class _Builder(lark.Transformer[lark.Token, Syntax]):
    def symbol(self, children: list[Any]) -> Syntax:
        token = children[0].value
        return Sym(token.text, token.start, token.upright, token.spaced)

    def number(self, children: list[Any]) -> Syntax:
        return Number(children[0].value.text, children[0].value.start)

    def group(self, children: list[Any]) -> Syntax:
        opener = children[0].value
        return Group(opener.text, children[1] if len(children) == 3 else Run((), opener.start), opener.start)

    def command(self, children: list[Any]) -> Syntax:
        token = children[0].value
        return Command(token.text, tuple(map(unbraced, children[1:])), token.start)

    def cases(self, children: list[Any]) -> Syntax:
        return Command(children[0].value.text, tuple(map(unbraced, children[2:-1])), children[0].value.start)

    def macro(self, children: list[Any]) -> Syntax:
        return Macro(children[0].value.text, tuple(map(unbraced, children[2:-1])), children[0].value.start)

    def subscripted(self, children: list[Any]) -> Syntax:
        return _script(children[0], children[1], sub=unbraced(children[2]))

    def superscripted(self, children: list[Any]) -> Syntax:
        return _script(children[0], children[1], sup=unbraced(children[2]))

    def primed(self, children: list[Any]) -> Syntax:
        primes = parts_of(children[0]).primes + 1
        if primes > MAX_NESTING:
            raise LimitError(f"a letter has more than {MAX_NESTING} primes")
        return _script(children[0], children[1], primes=primes)

    def factorial(self, children: list[Any]) -> Syntax:
        if isinstance(inner := parts_of(children[0]).base, Command) and inner.name == "!":
            raise ReadError("a double factorial is not understood", children[1].value.start)
        return Command("!", (children[0],), children[0].at)

    def run(self, children: list[Any]) -> Syntax:
        return Run(tuple(children), children[0].at)

    def bound(self, children: list[Any]) -> Syntax:
        return Related((EMPTY, children[1]), (children[0].value.text,), children[0].value.start)

    def related(self, children: list[Any]) -> Syntax:
        return Related(tuple(children[::2]), tuple(sign.value.text for sign in children[1::2]), children[0].at)

    def row(self, children: list[Any]) -> Syntax:
        return Row(tuple(children[::2]), tuple(mark.value.text for mark in children[1::2]), children[0].at)
