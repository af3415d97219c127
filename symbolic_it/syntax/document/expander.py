"""Expands macros and conditionals. A macro's body takes the place of its call, and its arguments keep their own."""

from __future__ import annotations

import re
from enum import Enum, auto

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.definitions import DEFINERS, Macro, Macros, Parameter, command_name
from symbolic_it.syntax.document.stream import Runaway, Stream
from symbolic_it.syntax.tokens import Token

_SILENT = frozenset((r"\relax", r"\protect", r"\xspace", r"\global", r"\long", r"\makeatletter", r"\makeatother"))
# etoolbox and its kin have tests that take their branches as arguments, and have no `\fi`.
_CONDITIONAL = re.compile(
    r"\\if(?!(?:f|thenelse|toggle|bool(?:expr|e)?|blank|empty|(?:un)?def(?!ined$).*|cs(?!name$).*|r?str.*|(?:num|dim).+"
    r"|inlist.*|oddpage.+|nextchar|beamer.*)$)[A-Za-z]*"
)
_PRIMITIVES = (r"\ifcase", r"\ifmmode", r"\ifpdf", r"\ifx")  # after these a brace opens no argument
_NO_MEANING = (r"\undefined", r"\@undefined", r"\UNDEFINED", r"\relax")
# These take their arguments before expanding them, so `\frac\a\b` has two whatever `\a` and `\b` stand for.
_ARGUMENT_COUNTS = {
    **dict.fromkeys((r"\frac", r"\dfrac", r"\tfrac", r"\binom"), 2),
    **dict.fromkeys((r"\sqrt", r"\hat", r"\bar", r"\tilde", r"\vec", r"\overline"), 1),
}


class _Branch(Enum):
    TAKEN = auto()  # its `\else` part is to be skipped
    LAST = auto()
    UNKNOWN = auto()
    LIKELY = auto()
    UNLIKELY = auto()  # its definitions replace none


_OTHER_BRANCH = {_Branch.LIKELY: _Branch.UNLIKELY, _Branch.UNLIKELY: _Branch.LIKELY}


class Expander:
    def __init__(self, stream: Stream, macros: Macros, in_math: bool = False) -> None:
        self.stream, self.macros, self.in_math = stream, macros, in_math
        self.defines = True  # or else definitions are read and dropped
        self._branches: list[_Branch] = []  # one for each open conditional
        self._call = Token("", -1)  # the written call whose expansion is being read
        self._spent = 0

    @property
    def is_certain(self) -> bool:
        """Whether TeX is known to come to this place."""
        return all(branch in (_Branch.TAKEN, _Branch.LAST) for branch in self._branches[-limits.NESTING :])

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
            self.macros.keeps_old = _Branch.UNLIKELY in self._branches[-limits.NESTING :]
            try:
                DEFINERS[name](self.stream, self.macros if self.defines else Macros({}))
            except Runaway as runaway:
                raise Runaway(f"`{name}` is not read: {runaway.cause}", token.at) from None
            finally:
                self.macros.keeps_old = False
        elif name == r"\ensuremath" and self.in_math:
            self.stream.push(self.stream.argument())
        elif name == r"\DeclareOption":  # its code runs only if the option is given
            self.stream.push([Token(r"\ifcase", token.at), *self._option_code(), Token(r"\fi", token.at)])
        elif name in (r"\else", r"\fi") and self._branches:
            self._end_branch(token)
        elif (setting := re.fullmatch(r"\\(\w+)(true|false)", name)) and rf"\if{setting[1]}" in switches:
            switches[rf"\if{setting[1]}"] = setting[2] == "true" if self.is_certain else None
        elif self._is_conditional(token):
            return self._test(token)
        elif name in _ARGUMENT_COUNTS:
            self._brace_macros(_ARGUMENT_COUNTS[name])
            return False
        else:
            return name in _SILENT
        return True

    def _option_code(self) -> list[Token]:
        if not self.stream.accept("*"):
            self.stream.argument()
        return self.stream.argument()

    def _is_conditional(self, token: Token) -> bool:
        if token.text in self.macros.switches:
            return True
        if not _CONDITIONAL.fullmatch(token.text) or (self.stream.sees("{") and token.text not in _PRIMITIVES):
            return False
        macro = self.macros.table.get(token.text)
        return macro is None or (macro.primitive and _CONDITIONAL.fullmatch(str(macro.body[0])) is not None)

    def _test(self, token: Token) -> bool:
        """Where only TeX could tell, both branches are read. Within a formula that would garble it."""
        name, table = token.text, self.macros.table
        holds, guess = self.in_math if name == r"\ifmmode" else self.macros.switches.get(name), None
        if name == r"\ifdefined":
            holds, guess = command_name(self.stream) in table or None, False
        elif name == r"\ifx" and not self.in_math:
            sides = [command_name(self.stream, grouped=False), command_name(self.stream, grouped=False)]
            if all(side in table for side in sides):
                holds = table[sides[0]] == table[sides[1]]
            elif any(side in _NO_MEANING for side in sides):  # LaTeX or a package may have defined the other
                holds, guess = False if any(side in table for side in sides) else None, True
        if holds is None and self.in_math and (holds := guess) is None:
            return False
        if holds is None:
            self._branches.append({True: _Branch.LIKELY, False: _Branch.UNLIKELY, None: _Branch.UNKNOWN}[guess])
        elif holds or self._skip_branch(token, r"\else", r"\fi") == r"\else":
            self._branches.append(_Branch.TAKEN if holds else _Branch.LAST)
        return True

    def _end_branch(self, token: Token) -> None:
        branch = self._branches.pop()
        if token.text == r"\else" and branch is _Branch.TAKEN:
            self._skip_branch(token, r"\fi")
        elif token.text == r"\else":
            self._branches.append(_OTHER_BRANCH.get(branch, branch))

    def _skip_branch(self, opener: Token, *ends: str) -> str:
        depth, last = 0, opener
        for token in self.stream.search():
            if depth == 0 and token.text in ends:
                return token.text
            if token.text[0] == "\\":
                is_named = last.text in (r"\newif", r"\let", r"\def", r"\newcommand") and token.at - last.at < 15
                depth += (not is_named and self._is_conditional(token)) - (token.text == r"\fi")
                last = token
        raise Runaway(rf"`{opener.text}` is never closed by `\fi`", opener.at)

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
