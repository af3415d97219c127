"""Splits a formula into chains at its rows, punctuation and words, and each chain into members at its relation signs.

Members are parsed one by one, so that an unreadable expression costs only the steps that touch it.
"""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.brackets import ends_operand, pair, with_brackets_balanced
from symbolic_it.syntax.formula.numerals import with_numerals
from symbolic_it.syntax.formula.parser import parse
from symbolic_it.syntax.formula.tokens import Token, tokenize
from symbolic_it.syntax.formula.tree import (
    EMPTY,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_bracket,
    is_letter,
    items_of,
    letters_in,
)

CONDITIONS = ("if", "for", "where", "exists")
_REALS = ("R", r"\mathbf{R}", r"\mathrm{R}", r"\mathcal{R}", r"\Re")


@dataclass(frozen=True)
class Member:
    """One expression of a chain. `tree` is empty if there is an `error`, or nothing on that side of the sign."""

    text: str
    start: int
    tree: Syntax
    error: ReadError | None = None
    mended: Syntax | None = None  # if the error is one bracket too many or too few at an end


@dataclass(frozen=True)
class Sign:
    r"""A sign that says something else than its plain form has a name of its own.

    `=c` is equality up to a constant, `=d` in distribution, `\doteq` in the exponent, and `\equiv` a congruence.
    `?=` and `?<=` ask a question.
    """

    name: str
    start: int
    text: str
    mark: str = ""  # what is written over it, such as `iid`, `(a)` or `!`
    modulus: Member | None = None  # of a congruence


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
    for token in pair(with_numerals(tokenize(text), text)):
        rows.append([]) if token.kind == "BREAK" else rows[-1].append(token)
    rows = [row for row in rows if _visible(row)]
    for row, following in zip(rows, [*rows[1:], []], strict=False):
        splitter.add_row(row, _visible(following))
    return [_chain(clause, text) for clause in splitter.clauses if clause.tokens]


def _visible(row: list[Token]) -> list[Token]:
    return [token for token in row if token.kind not in ("AMP", "QUAD")]


def _has_sign(tokens: list[Token] | tuple[Token, ...]) -> bool:
    return any(token.kind == "REL" for token in tokens)


def _is_an_equation(tokens: list[Token]) -> bool:
    """An arrow between two of these says that one gives the other."""
    signs = [token.text for token in tokens if token.kind == "REL"]
    return bool(signs) and set(signs) == {"="} and not any(token.matches("SEP", ",") for token in tokens)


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

    def add_row(self, row: list[Token], following: list[Token]) -> None:
        visible = _visible(row)
        if self.carries_on(row, following):
            if visible[0] is row[0]:  # with no indent, it may as well be an expression of its own
                self.current.tokens.append(Token("SYM", r"\joined", row[0].start, row[0].start))
        elif self.continues(visible):
            self.current = self.current if self.current.is_waiting else self.main
            while self.current.tokens and self.current.tokens[-1].matches("SEP", ",", "."):
                self.current.tokens.pop()
            if visible[0].kind == "REL" and any(
                last.matches("REL", visible[0].text) for last in self.current.tokens[-1:]
            ):
                self.current.tokens.pop()  # a sign that ends one row is said again on the next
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

    def carries_on(self, row: list[Token], following: list[Token]) -> bool:
        """Whether a row with no sign holds more factors of the last row's last term."""
        visible, last = _visible(row), self.current.tokens[-1:]
        if self.current is not self.main or not self.main.has_sign or self.continues(visible) or _has_sign(visible):
            return False
        first = visible[0]
        if not ends_operand(last[0]) or first.kind in ("LOGIC", "SEP") or first.matches("SYM", r"\ldots"):
            return False
        is_remark = all(_is_words(token) or token.kind == "SEP" for token in first.items or visible)
        starts_chain = row[0].kind != "AMP" and following[:1] and following[0].kind == "REL"
        return not (is_remark or starts_chain or first.kind == "TEXT" or _has_sign(first.items))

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
        elif token.matches("REL", r"\to") and _is_an_equation(current.tokens) and _is_an_equation(_stretch(row, i + 1)):
            self.begin("implies")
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
        if _is_modulus(ahead[0]):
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
        if not _has_sign(ahead):
            return False
        before_sign = ahead[: next(k for k, token in enumerate(ahead) if token.kind == "REL")]
        if not current.has_sign:  # `\forall x, f(x) > 0` against `\forall x, y > 0`
            is_statement = any(token.kind == "NEST" and token.text != "{" for token in before_sign)
            is_statement |= any(token.matches("SYM", *v.INFIX, *v.PREFIX) for token in before_sign)
            if current.lead not in ("for", "exists") or not is_statement or (ahead[1:2] and ahead[1].kind == "SEP"):
                return False
            self.begin()
            return True
        listing = any(token.matches("SYM", r"\ldots") for token in [current.tokens[-1], *before_sign])
        if listing and any(token.matches("SEP", ",") for token in before_sign):
            return False
        self.begin(current.lead if current.lead in CONDITIONS and self.main is not current else None)
        return True

    def is_aside(self, token: Token, row: list[Token], i: int) -> bool:
        """A reason, a condition or an equation's number, in brackets after the end of a statement."""
        if not self.main.has_sign or self.current.is_waiting or not token.items or _is_modulus(token):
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
    tokens, modulus = _without_modulus(_without_number(tokens))
    cuts = [i for i, token in enumerate(tokens) if token.kind == "REL"]
    members = tuple(
        _member(tokens[a + 1 : b], text, tokens[min(max(a, 0), len(tokens) - 1)].start)
        for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)
    )
    members = (
        members[0],
        *(_as_space(m) if tokens[i].matches("REL", r"\in") else m for i, m in zip(cuts, members[1:], strict=True)),
    )
    divisor = _member(modulus, text, 0) if modulus else None
    signs = tuple(_sign(tokens[i], text, members[k].tree, members[k + 1].tree, divisor) for k, i in enumerate(cuts))
    label = _member(clause.label, text, 0) if clause.label else None
    return Chain(members, signs, clause.lead, label, clause.row, clause.remark.strip())


def _as_space(member: Member) -> Member:
    r"""After `\in`, an `R^n` in any font is `\mathbb{R}^n`."""
    space = member.tree
    if isinstance(space, Scripted) and space.sup is not None and head_name(space) in _REALS:
        return replace(member, tree=replace(space, base=Sym(r"\mathbb{R}", space.at)))
    return member


def _without_number(tokens: list[Token]) -> list[Token]:
    r"""Dots may lead to the number of an equation, as in `\cdots (2)`. In `n (n - 1) \cdots (2)` they do not."""
    rest, last = tokens[:-1], tokens[-1]
    while rest and rest[-1].matches("SYM", r"\ldots"):
        rest.pop()
    is_number = last.matches("NEST", "(") and [item.kind for item in last.items] == ["NUM"]
    if not is_number or not 0 < len(rest) < len(tokens) - 1 or not ends_operand(rest[-1]):
        return tokens
    is_factor = rest[-1].matches("NEST", "(") and [item.kind for item in rest[-1].items[-1:]] == ["NUM"]
    return tokens if is_factor else rest


def _is_modulus(token: Token) -> bool:
    return token.kind == "NEST" and token.text == "(" and bool(token.items) and token.items[0].matches("SYM", r"\mod")


def _without_modulus(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    r"""A `(\mod m)` at the end belongs to the whole chain. So does `\mod m`, unless it is an operator elsewhere too."""
    if _has_sign(tokens) and _is_modulus(tokens[-1]):
        return tokens[:-1], list(tokens[-1].items[1:])
    marks = [i for i, token in enumerate(tokens) if token.matches("SYM", r"\mod")]
    if (
        len(marks) == 1
        and _has_sign(tokens[: marks[0]])
        and not _has_sign(tokens[marks[0] :])
        and tokens[marks[0] + 1 :]
    ):
        return tokens[: marks[0]], tokens[marks[0] + 1 :]
    return tokens, []


def _sign(token: Token, text: str, left: Syntax, right: Syntax, modulus: Member | None) -> Sign:
    name = token.text
    if modulus is not None:
        name = r"\equiv" if name in ("=", ":=", r"\equiv") else rf"{name} \mod"
    elif name == r"\equiv":
        name = ":=" if _is_name(left) else "=:" if _is_name(right) else "="
    elif name == r"\doteq" and _is_name(left) and not is_letter(right):
        exponents = [found.sup for found in right.find(Scripted) if found.sup and not is_bracket(found.sup, "(")]
        grows = any({"n", "N"} & set(letters_in(power)) and len(items_of(power)) > 1 for power in exponents)
        name = name if grows or not letters_in(right) else ":="
    return Sign(name, token.start, text[token.start : token.end], token.mark, modulus)


def _is_name(tree: Syntax) -> bool:
    items = items_of(tree)
    return 1 <= len(items) <= 2 and is_letter(items[0]) and all(is_bracket(item, "(", "[") for item in items[1:])


def _member(tokens: list[Token], text: str, fallback: int) -> Member:
    if not tokens:
        return Member("", fallback, EMPTY)
    start, end = min(token.start for token in tokens), max(token.end for token in tokens)
    member = Member(" ".join(re.sub(r"\\\\|(?<!\\)&", " ", text[start:end]).split()), start, EMPTY)
    try:
        return replace(member, tree=parse(tokens))
    except ReadError as error:
        placed = ReadError(error.cause, error.position, text, error.code, error.symbol)
        return replace(member, error=placed, mended=_mended(tokens))
    except LimitError as error:
        return replace(member, error=ReadError(str(error), start, text))


def _mended(tokens: list[Token]) -> Syntax | None:
    with suppress(ReadError, LimitError):
        if (balanced := with_brackets_balanced(tokens)) is not None:
            return parse(balanced)
    return None
