"""A stream of tokens, and the ways in which commands take their arguments from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.tokens import TOKEN, Token, joined

_LOOKAHEAD = 200  # tokens; without a bound, brackets that are never closed would take quadratic time
_LONGEST_LINE = 1_000  # characters of `\verb` or `\url`
TOO_DEEP = f"brackets are nested deeper than the limit of {limits.NESTING}"


class Runaway(Exception):
    """A group or a macro never ends, or goes past a limit."""

    def __init__(self, cause: str, at: int) -> None:
        super().__init__(cause)
        self.cause, self.at = cause, at


class Stream:
    """Tokens that were pushed back, then those of `text` from `position`."""

    def __init__(self, text: str = "", position: int = 0, tokens: Sequence[Token] = ()) -> None:
        self.text, self.position = text, position
        self.pending = list(reversed(tokens))
        self._failures = 0  # searches that ran to the end, each of which costs a pass over the file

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

    def sees(self, character: str) -> bool:
        return self.pending[-1].text == character if self.pending else self.text.startswith(character, self.position)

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
        """The tokens before the next `closer` that is outside braces."""
        tokens: list[Token] = []
        depth = 0
        for token in self.search():
            if depth <= 0 and token.text == closer:
                return tokens
            depth += (token.text == "{") - (token.text == "}")
            if depth > limits.NESTING:
                raise Runaway(TOO_DEEP, token.at)
            tokens.append(token)
        raise Runaway(f"the `{closer}` that should end this never comes", tokens[0].at if tokens else self.position)

    def search(self) -> Iterator[Token]:
        """Takes tokens until the caller has found what it looks for. If it never does, they are all given back."""
        position, taken = self.position, []
        while self.pending:
            taken.append(self.pending.pop())
            yield taken[-1]
        yield from iter(self.take, None)
        self._failures += 1
        if self._failures <= limits.UNCLOSED:
            self.position = position
            self.push(taken)

    def skip_past(self, literal: str, within_line: bool = False) -> bool:
        """Skips verbatim text, in which `%` and braces mean nothing. If its end is missing, nothing is skipped."""
        passed = ""
        while self.pending:
            passed = passed[-len(literal) :] + self.pending.pop().text
            if literal in passed:
                return True
        if within_line:
            line = self.text[self.position : self.position + _LONGEST_LINE].partition("\n")[0]
            found = self.position + line.index(literal) if literal in line else -1
        else:
            found = self.text.find(literal, self.position)
            self._failures += found < 0
        if found >= 0:
            self.position = found + len(literal)
        elif self._failures > limits.UNCLOSED and not within_line:
            self.position = len(self.text)
        return found >= 0
