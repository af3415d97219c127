"""A stream of tokens, and the ways in which commands take their arguments from it."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.tokens import TOKEN, Token, joined

_LOOKAHEAD = 200  # tokens; without a bound, brackets that are never closed would take quadratic time
TOO_DEEP = f"brackets are nested deeper than the limit of {limits.NESTING}"


class Runaway(Exception):
    """A group or a macro went past a limit. What had been read of it is gone from the stream."""

    def __init__(self, cause: str, at: int) -> None:
        super().__init__(cause)
        self.cause, self.at = cause, at


class Stream:
    """Tokens that were pushed back, then those of `text` from `position`."""

    def __init__(self, text: str = "", position: int = 0, tokens: Sequence[Token] = ()) -> None:
        self.text, self.position = text, position
        self.pending = list(reversed(tokens))

    def take(self) -> Token | None:
        if self.pending:
            return self.pending.pop()
        match = TOKEN.match(self.text, self.position)
        if match is None:
            return None
        self.position = match.end()
        return Token(match.group(), match.start())

    def push(self, tokens: Sequence[Token]) -> None:
        self.pending += reversed(tokens)

    def accept(self, text: str) -> Token | None:
        """Takes the next token that is not blank, if it is `text`."""
        seen = []
        while token := self.take():
            if token.text == text:
                return token
            seen.append(token)
            if not token.is_blank or len(seen) > _LOOKAHEAD:
                break
        self.push(seen)
        return None

    def solid(self) -> Token | None:
        """The next token that is not blank."""
        while (token := self.take()) and token.is_blank:
            pass
        return token

    def argument(self) -> list[Token]:
        """A group without its braces, or one token. What would end a formula or a group is not taken for one."""
        token = self.solid()
        if token is None:
            return []
        if token.text in ("}", "$", r"\]", r"\)", r"\end"):
            self.push([token])
            return []
        return self.until("}") if token.text == "{" else [token]

    def name(self) -> str:
        return joined(self.argument()).strip()

    def option(self, opener: str = "[", closer: str = "]") -> list[Token] | None:
        first = self.accept(opener)
        if first is None:
            return None
        seen, depth = [first], 0
        while len(seen) < _LOOKAHEAD and (token := self.take()):
            if token.text == closer and depth == 0:
                return seen[1:]
            depth += (token.text == "{") - (token.text == "}")
            seen.append(token)
        self.push(seen)
        return None

    def short_group(self) -> list[Token]:
        """The rest of a group with its closing brace, or as much of it as is cheap to look at."""
        tokens: list[Token] = []
        depth = 1
        while depth and len(tokens) < _LOOKAHEAD and (token := self.take()):
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        return tokens

    def until(self, closer: str) -> list[Token]:
        """The tokens before the next `closer` that is outside braces, or all that are left."""
        tokens: list[Token] = []
        depth = 0
        while (token := self.take()) and not (depth <= 0 and token.text == closer):
            depth += (token.text == "{") - (token.text == "}")
            if depth > limits.NESTING:
                raise Runaway(TOO_DEEP, token.at)
            tokens.append(token)
        return tokens

    def skip_past(self, literal: str) -> None:
        """Skips verbatim text, in which `%` and braces mean nothing."""
        passed = ""
        while self.pending:
            passed = passed[-len(literal) :] + self.pending.pop().text
            if literal in passed:
                return
        found = self.text.find(literal, self.position)
        self.position = len(self.text) if found < 0 else found + len(literal)
