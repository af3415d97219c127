"""Splits a formula into chains at its rows, punctuation and words, and each chain into members at its relation signs.

Members are parsed one by one, so that an unreadable expression costs only the steps that touch it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.brackets import ends_operand, pair
from symbolic_it.syntax.formula.parser import parse
from symbolic_it.syntax.formula.tokens import Token, tokenize
from symbolic_it.syntax.formula.tree import EMPTY, Syntax

CONDITIONS = ("if", "for", "where", "exists")


@dataclass(frozen=True)
class Member:
    """One expression of a chain. `tree` is empty if there is an `error`, or nothing on that side of the sign."""

    text: str
    start: int
    tree: Syntax
    error: ReadError | None = None


@dataclass(frozen=True)
class Sign:
    name: str
    start: int
    text: str


@dataclass(frozen=True)
class Chain:
    members: tuple[Member, ...]
    signs: tuple[Sign, ...]
    lead: str | None = None  # the connective before it, such as "implies" or "for"
    label: Member | None = None  # `P` in `P: X \sim ...`
    row: int = 0
    remark: str = ""  # the words that follow it

    @property
    def is_condition(self) -> bool:
        return self.lead in CONDITIONS


@dataclass
class _Clause:
    tokens: list[Token] = field(default_factory=list)
    lead: str | None = None
    label: list[Token] = field(default_factory=list)
    row: int = 0
    remark: str = ""

    @property
    def has_sign(self) -> bool:
        return _has_sign(self.tokens)

    @property
    def is_waiting(self) -> bool:
        """Whether it ends in an operator or a sign."""
        return bool(self.tokens) and self.tokens[-1].kind in ("SYM", "REL") and not ends_operand(self.tokens[-1])


def chains_of(text: str) -> list[Chain]:
    """The chains of a formula in reading order. One with no sign is a lone expression."""
    splitter = _Splitter()
    rows: list[list[Token]] = [[]]
    for token in pair(tokenize(text)):
        rows.append([]) if token.kind == "BREAK" else rows[-1].append(token)
    for row in rows:
        splitter.add_row(row)
    return [_chain(clause, text) for clause in splitter.clauses if clause.tokens]


def _has_sign(tokens: list[Token] | tuple[Token, ...]) -> bool:
    return any(token.kind == "REL" for token in tokens)


def _meaning(words: str) -> str | None:
    return next((name for name, pattern in v.PHRASES if re.search(pattern, words.lower().lstrip("( "))), None)


def _is_words(token: Token) -> bool:
    return token.kind == "TEXT" or (token.kind == "SYM" and token.text.startswith(r"\mathrm"))


def _stretch(row: list[Token], start: int) -> list[Token]:
    """The tokens from `start` up to the next thing that surely ends a clause."""
    out: list[Token] = []
    for token in row[start:]:
        if token.kind == "LOGIC" or (token.kind == "TEXT" and _meaning(token.text)) or token.matches("SEP", ";"):
            break
        if token.kind == "QUAD" and out and ends_operand(out[-1]):
            break
        if token.kind not in ("QUAD", "AMP"):
            out.append(token)
    return out


class _Splitter:
    def __init__(self) -> None:
        self.clauses = [_Clause()]
        self.current = self.clauses[0]
        self.main = self.current  # what a row that starts with a sign continues
        self.row = 0
        self.postponed: str | None = None  # the `\iff` of `\iff \forall x: ...`, until its statement starts

    def begin(self, lead: str | None = None) -> None:
        while self.current.tokens and self.current.tokens[-1].matches("SEP", ",", ".", ";", ":"):
            self.current.tokens.pop()
        if self.current.tokens:
            self.current = _Clause(row=self.row)
            self.clauses.append(self.current)
        if lead == "for" and self.current.lead in ("implies", "iff"):
            self.postponed = self.current.lead
        elif lead is None and self.postponed is not None:
            lead, self.postponed = self.postponed, None
        self.current.lead, self.current.row = lead or self.current.lead, self.row

    def add_row(self, row: list[Token]) -> None:
        visible = [token for token in row if token.kind not in ("AMP", "QUAD")]
        if not visible:
            return
        if self.continues(visible):
            self.current = self.current if self.current.is_waiting else self.main
            while self.current.tokens and self.current.tokens[-1].matches("SEP", ",", "."):
                self.current.tokens.pop()
        else:
            self.row += 1
            self.begin()
            self.main = self.current
        row = row[row.index(visible[0]) :]
        for i, token in enumerate(row):
            if not self.breaks(token, row, i):
                self.current.tokens.append(token)
                is_statement = self.current.lead not in (*CONDITIONS, "since", "remark")
                if (token.kind == "REL" and is_statement and (not self.main.has_sign or self.current.lead)) or (
                    token.kind == "REL" and self.main.lead in CONDITIONS and is_statement
                ):
                    self.main = self.current

    def continues(self, visible: list[Token]) -> bool:
        first = visible[0]
        if first.kind == "REL" or self.current.is_waiting:
            return True
        if first.matches("SYM", "-"):
            return bool(self.main.tokens) and not (_has_sign(_stretch(visible, 0)) and self.main.has_sign)
        return first.matches("SYM", *v.INFIX)

    def breaks(self, token: Token, row: list[Token], i: int) -> bool:
        """Deal with a token that is not a part of an expression; False if it is one."""
        current = self.current
        if token.kind == "LOGIC":
            self.begin(token.text)
        elif token.kind == "TEXT":
            return self.words(token, row[i + 1 :])
        elif token.kind in ("QUAD", "AMP"):
            self.gap(token, row, i)
        elif token.matches("SEP", ":"):
            if current.has_sign or current.lead in CONDITIONS:
                current.lead = current.lead or "if"
                self.begin()
            else:
                current.label, current.tokens = current.tokens, []
        elif token.matches("SEP", ";", "."):
            self.begin()
        elif token.matches("SEP", ","):
            return self.comma(row, i)
        elif token.kind == "NEST" and token.text in ("(", "[") and self.is_aside(token, row, i):
            self.aside(token)
        else:
            return False
        return True

    def words(self, token: Token, rest: list[Token]) -> bool:
        following = next((other for other in rest if other.kind not in ("AMP", "QUAD")), None)
        meaning, current = _meaning(token.text), self.current
        is_operand = following is not None and (
            following.kind in ("REL", "SUB", "SUP") or (following.kind == "NEST" and following is rest[0])
        )
        if current.is_waiting or (meaning is None and is_operand and not (current.tokens and following.kind == "REL")):  # type: ignore[union-attr]
            return False
        if following is not None and following.matches("SYM", *v.PRODUCT_SIGNS, "+") and meaning is None:
            return False
        (current if current.tokens else self.main).remark += f" {token.text}"
        if following is None and meaning in CONDITIONS and len(token.text.split()) > 2:
            self.begin()  # the condition is in the words, and the next row is a statement of its own
        elif following is None or following.kind != "REL":
            stays = meaning in ("and", "or") and current.lead in (*CONDITIONS, "implies") and meaning == "and"
            self.begin(current.lead if stays else meaning or ("remark" if current.tokens else None))
        return True

    def gap(self, token: Token, row: list[Token], i: int) -> None:
        """A wide space or a new column starts a new clause, unless an expression goes on across it."""
        current, ahead = self.current, _stretch(row, i + 1)
        if not current.tokens or current.is_waiting or not ahead or ahead[0].kind == "REL":
            return
        if ahead[0].matches("SYM", *v.INFIX, r"\bits", r"\nats") and not (ahead[0].text == "-" and _has_sign(ahead)):
            return
        if current.lead in CONDITIONS:
            self.begin(current.lead if self.main is not current and self.main.has_sign else None)
        elif current.has_sign and _has_sign(ahead):
            self.begin()
        elif current.has_sign and (_is_words(ahead[0]) or current.tokens[-1].kind == "SEP"):
            self.begin("remark")

    def comma(self, row: list[Token], i: int) -> bool:
        current, ahead = self.current, _stretch(row, i + 1)
        if not current.tokens or not ahead:
            return True
        if not current.has_sign or not _has_sign(ahead):
            return False
        before_sign = ahead[: next(k for k, token in enumerate(ahead) if token.kind == "REL")]
        listing = any(token.matches("SYM", r"\ldots") for token in [current.tokens[-1], *before_sign])
        if listing and any(token.matches("SEP", ",") for token in before_sign):
            return False
        self.begin(current.lead if current.lead in CONDITIONS and self.main is not current else None)
        return True

    def is_aside(self, token: Token, row: list[Token], i: int) -> bool:
        """A reason, a condition or an equation's number, in brackets after the end of a statement."""
        if not self.main.has_sign or self.current.is_waiting or not token.items:
            return False
        following = row[i + 1] if i + 1 < len(row) else None
        if following is not None and following.kind not in ("SEP", "AMP", "QUAD"):
            return False
        apart = (i > 0 and row[i - 1].kind in ("QUAD", "AMP")) or not self.current.tokens
        first = token.items[0]
        if first.kind == "LOGIC" or (first.kind == "TEXT" and _meaning(first.text)):
            return True
        before = self.current.tokens[-1] if self.current.tokens else token
        if before.kind in ("NEST", "NUM") and any(item.matches("REL", r"\in") for item in token.items):
            return token.text == "("
        is_tag = len(token.items) == 1 and first.kind in ("NUM", "SYM")
        return apart and (is_tag or _has_sign(token.items) or any(map(_is_words, token.items)))

    def aside(self, token: Token) -> None:
        items = list(token.items)
        self.main.remark += "".join(f" {item.text}" for item in items if item.kind == "TEXT")
        lead = items[0].text if items[0].kind == "LOGIC" else _meaning(items[0].text) if _is_words(items[0]) else "for"
        if _has_sign(items) and lead in CONDITIONS:
            self.begin(lead)
            self.current.tokens += items[items[0].kind in ("LOGIC", "TEXT") :]
            self.begin()


def _chain(clause: _Clause, text: str) -> Chain:
    tokens = clause.tokens
    while len(tokens) > 1 and tokens[-1].matches("SEP", ",", ".", ";", ":"):
        tokens = tokens[:-1]
    cuts = [i for i, token in enumerate(tokens) if token.kind == "REL"]
    members = tuple(
        _member(tokens[a + 1 : b], text, tokens[min(max(a, 0), len(tokens) - 1)].start)
        for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)
    )
    signs = tuple(Sign(tokens[i].text, tokens[i].start, text[tokens[i].start : tokens[i].end]) for i in cuts)
    label = _member(clause.label, text, 0) if clause.label else None
    return Chain(members, signs, clause.lead, label, clause.row, clause.remark.strip())


def _member(tokens: list[Token], text: str, fallback: int) -> Member:
    if not tokens:
        return Member("", fallback, EMPTY)
    start, end = min(token.start for token in tokens), max(token.end for token in tokens)
    member = Member(" ".join(re.sub(r"\\\\|(?<!\\)&", " ", text[start:end]).split()), start, EMPTY)
    try:
        return replace(member, tree=parse(tokens))
    except ReadError as error:
        return replace(member, error=ReadError(error.cause, error.position, text))
    except LimitError as error:
        return replace(member, error=ReadError(str(error), start, text))
