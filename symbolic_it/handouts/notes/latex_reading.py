"""The token stream of a LaTeX file, with the further ways of taking arguments that a handout needs."""

from __future__ import annotations

import re
from itertools import accumulate

from symbolic_it.handouts.notes.slots import without_slots
from symbolic_it.syntax.document.collector import ENVIRONMENT
from symbolic_it.syntax.document.definitions import Macros
from symbolic_it.syntax.document.expander import Expander
from symbolic_it.syntax.document.stream import Stream
from symbolic_it.syntax.tokens import Token, joined, tokenize

_CLOSERS = {"$": "$", r"\(": r"\)", r"\[": r"\]"}
_OPTIONS = {"[": "]", "<": ">", "(": ")"}
_LENGTH = re.compile(r"\s*=?\s*-?[\d.]*\s*(?:[a-z]{2}\b|\\[a-z]+)(?:\s*(?:plus|minus)\s*[\d.]+\s*[a-z]+)*")


class LatexStream(Stream):
    def __init__(self, text: str, macros: Macros) -> None:
        super().__init__(text)
        self.expander = Expander(self, macros)

    def expanded(self) -> Token | None:
        return self.expander.take()

    def expanded_name(self) -> str:
        return joined(iter(Expander(Stream(tokens=self.argument()), self.expander.macros).take, None)).strip()

    def is_next(self, text: str) -> bool:
        """Whether `text` follows in this paragraph."""
        seen = []
        while (token := self.take()) and token.is_blank and token.text.count("\n") < 2:
            seen.append(token)
        self.push([*seen, token] if token else seen)
        return token is not None and token.text == text

    def skip(self, signature: str) -> None:
        """Passes over arguments, as `latex_commands` writes them."""
        for kind in signature:
            if kind == "{":
                self.argument()
            elif kind == "=":
                ahead = [token for _ in range(40) if (token := self.take())]
                length = _LENGTH.match("".join(token.text for token in ahead))
                ends = accumulate(len(token.text) for token in ahead)
                self.push([token for token, end in zip(ahead, ends, strict=True) if not length or end > length.end()])
            elif self.is_next(kind):
                self.accept("*") if kind == "*" else self.option(kind, _OPTIONS[kind])

    def file_name(self) -> str:
        return self.name() if self.is_next("{") else self.solid_run()

    def solid_run(self) -> str:
        letters, token = "", self.solid()
        while token and not token.is_blank and token.text[0] not in "\\}":
            letters, token = letters + token.text, self.take()
        self.push([token] if token else [])
        return letters

    def raw(self, closer: str) -> str:
        """The text up to `closer`, in which `%` and braces mean nothing."""
        text = ""
        while token := self.take():
            searched = max(len(text) - len(closer), 0)
            text += token.text
            if (found := text.find(closer, searched)) >= 0:
                text, rest = text[:found], text[found + len(closer) :]
                self.push(tokenize(rest, token.at + len(token.text) - len(rest)))
                break
        return without_slots(text)

    def raw_argument(self, options: bool) -> str:
        r"""Of `\verb|...|` or `\url{...}`."""
        self.skip("*[" if options else "*")
        opener = self.solid()
        return self.raw("}" if opener.text == "{" else opener.text) if opener else ""

    def opens_math(self, text: str) -> bool:
        return text in _CLOSERS or (text.startswith(r"\begin") and ENVIRONMENT.fullmatch(text) is not None)

    def math(self, opener: str, last: int) -> tuple[list[Token], bool]:
        """The tokens of a formula that goes on at least to the offset `last`, and whether it is a display."""
        closer = _CLOSERS.get(opener) or opener.replace("begin", "end", 1)
        double = opener == "$" and self._takes_dollar()
        tokens: list[Token] = []
        self.expander.in_math = True
        try:
            while token := self.expanded():
                if (token.text == closer and token.at >= last) or (last < 0 and token.text.count("\n") > 1):
                    break
                tokens.append(token)
        finally:
            self.expander.in_math = False
        if double:
            self._takes_dollar()
        return tokens, double or opener not in ("$", r"\(")

    def _takes_dollar(self) -> bool:
        token = self.take()
        self.push([token] if token and token.text != "$" else [])
        return token is not None and token.text == "$"
