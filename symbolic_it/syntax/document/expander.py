"""Expands macros and conditionals. A macro's body takes the place of its call, and its arguments keep their own."""

from __future__ import annotations

import re

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.definitions import DEFINERS, Macro, Macros, Parameter
from symbolic_it.syntax.document.stream import Runaway, Stream
from symbolic_it.syntax.tokens import Token

_SILENT = frozenset((r"\relax", r"\protect", r"\xspace", r"\global", r"\long", r"\makeatletter", r"\makeatother"))
_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse$|toggle$|bool$|str|empty$|blank$)[A-Za-z]*")
# These take their arguments before expanding them, so `\frac\a\b` has two whatever `\a` and `\b` stand for.
_ARGUMENT_COUNTS = {
    **dict.fromkeys((r"\frac", r"\dfrac", r"\tfrac", r"\binom"), 2),
    **dict.fromkeys((r"\sqrt", r"\hat", r"\bar", r"\tilde", r"\vec", r"\overline"), 1),
}


class Expander:
    def __init__(self, stream: Stream, macros: Macros, in_math: bool = False) -> None:
        self.stream, self.macros, self.in_math = stream, macros, in_math
        self._branches: list[bool] = []  # for each open conditional, whether its `\else` part is to be skipped
        self._call = Token("", -1)  # the written call whose expansion is being read
        self._spent = 0

    def take(self) -> Token | None:
        r"""The next token that is not expandable. `\begin{name}` and `\end{name}` come as one token each."""
        while token := self.stream.take():
            if token.text[0] != "\\":
                return token
            if token.text in (r"\begin", r"\end"):
                token = Token(f"{token.text}{{{self.stream.name()}}}", token.at)
            macro = self.macros.table.get(token.text)
            if macro is not None and macro.primitive:
                token = Token(str(macro.body[0]), token.at)
            elif macro is not None:
                self._expand(token, macro)
                continue
            if not self._execute(token):
                return token
        return None

    def _execute(self, token: Token) -> bool:
        """Carries out a command that leaves nothing of itself behind, or returns False."""
        name, switches = token.text, self.macros.switches
        if name in DEFINERS:
            DEFINERS[name](self.stream, self.macros)
        elif name == r"\ensuremath" and self.in_math:
            self.stream.push(self.stream.argument())
        elif name in switches:
            self._branch(switches[name])
        elif name == r"\ifmmode":
            self._branch(self.in_math)
        elif name == r"\ifdefined":
            self._branch(self.stream.name() in self.macros.table)
        elif name in (r"\else", r"\fi") and self._branches:
            if name == r"\fi" or (self._branches[-1] and self._skip_branch(r"\fi")):
                self._branches.pop()
        elif (setting := re.fullmatch(r"\\(\w+)(true|false)", name)) and rf"\if{setting[1]}" in switches:
            switches[rf"\if{setting[1]}"] = setting[2] == "true"
        elif _CONDITIONAL.fullmatch(name) and not self.in_math:
            self._branches.append(False)  # a test that only TeX can make: both branches are read
        elif name in _ARGUMENT_COUNTS:
            self._brace_macros(_ARGUMENT_COUNTS[name])
            return False
        else:
            return name in _SILENT
        return True

    def _branch(self, taken: bool) -> None:
        if taken or self._skip_branch(r"\else", r"\fi") == r"\else":
            self._branches.append(taken)

    def _skip_branch(self, *ends: str) -> str:
        depth = 0
        while token := self.stream.take():
            if depth == 0 and token.text in ends:
                return token.text
            depth += (_CONDITIONAL.fullmatch(token.text) is not None) - (token.text == r"\fi")
        return r"\fi"

    def _brace_macros(self, count: int) -> None:
        tokens: list[Token] = []
        for _ in range(count if self.macros.table else 0):
            token = self.stream.solid()
            if token is None:
                break
            macro = self.macros.table.get(token.text)
            if macro is not None and not macro.parameters:
                tokens += [Token("{", token.at), token, Token("}", token.at)]
                continue
            tokens.append(token)
            if token.text == "{":
                tokens += self.stream.short_group()
            if tokens[-1].text != "}" and not token.text.isalnum():
                break
        self.stream.push(tokens)

    def _expand(self, call: Token, macro: Macro) -> None:
        if call.text in self.macros.runaways:
            raise Runaway(_too_long(call.text), call.at)
        if macro.sized and not self.stream.accept("*"):
            self.stream.option()
        for word in macro.prefix:
            self.stream.accept(word)
        arguments = [self._argument(parameter, call.at) for parameter in macro.parameters]
        self._spend(call, 1 + sum(len(arguments[part]) if isinstance(part, int) else 1 for part in macro.body))
        tokens: list[Token] = []
        for part in macro.body:
            tokens += arguments[part] if isinstance(part, int) else [Token(part, call.at)]
        self.stream.push(tokens)

    def _argument(self, parameter: Parameter, at: int) -> list[Token]:
        if parameter.ends_at is not None:
            return self.stream.until(parameter.ends_at)
        if not parameter.optional:
            return self.stream.argument()
        given = self.stream.option()
        return [Token(word, at) for word in parameter.default] if given is None else given

    def _spend(self, call: Token, tokens: int) -> None:
        if call.at > self._call.at:
            self._call, self._spent = call, 0
        self._spent += tokens
        self.macros.spent += tokens
        if self._spent > limits.CALL_TOKENS:
            self.macros.runaways.add(self._call.text)
            cause = _too_long(self._call.text)
        elif self.macros.spent > limits.DOCUMENT_TOKENS:
            cause = f"the document's macros expand to more than the limit of {limits.DOCUMENT_TOKENS:,} tokens"
        else:
            return
        self.stream.pending[:] = [token for token in self.stream.pending if token.at > call.at]
        self._spent = 0
        raise Runaway(cause, self._call.at)


def _too_long(name: str) -> str:
    return f"the macro `{name}` calls itself, or expands to more than the limit of {limits.CALL_TOKENS:,} tokens"
