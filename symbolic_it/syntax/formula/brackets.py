"""Nests brackets, and tells the bars of an absolute value from those of a condition or a divergence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symbolic_it.core.errors import LimitError
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tokens import MAX_NESTING, Token

_LAYOUT = ("AMP", "BREAK", "QUAD")
_STRAY = "this bracket closes nothing"
_HALF_OPEN = {("[", "("): "[)", ("(", "["): "(]"}


def ends_operand(token: Token) -> bool:
    if token.kind == "SYM":
        return token.text not in v.INFIX and token.text not in v.PREFIX
    return token.kind in ("NUM", "NEST", "PRIME", "BANG", "BAD")


def pair(tokens: Sequence[Token], depth: int = 0) -> list[Token]:
    """A bracket with no partner becomes `BAD` and encloses nothing, so that it costs only its own expression."""
    levels: list[list[Token]] = [[]]

    def abandon() -> None:
        opener, *inside = levels.pop()
        levels[-1] += [
            replace(opener, kind="BAD", mark="bracket", text=_never_closed(opener.text)),
            *inside,
        ]

    for i, token in enumerate(tokens):
        if depth + len(levels) > MAX_NESTING:
            raise LimitError(f"a formula nests more than {MAX_NESTING} deep")
        if token.kind == "REL" and i and tokens[i - 1].kind in ("AMP", "BREAK"):
            while len(levels) > 1:
                abandon()
        if token.kind == "OPEN":
            levels.append([token])
        elif token.kind == "CLOSE":
            opened = levels[-1][0].text if len(levels) > 1 else ""
            bracket = opened if opened == token.text else _HALF_OPEN.get((opened, token.text))
            if bracket is None:
                levels[-1].append(replace(token, kind="BAD", mark="bracket", text=_STRAY))
            else:
                opener, *inside = levels.pop()
                levels[-1].append(Token("NEST", bracket, opener.start, token.end, items=_inner(inside)))
        elif token.kind == "NEST":
            is_quantified = i and tokens[i - 1].kind == "SUB" and token.items and token.items[0].matches("LOGIC", "for")
            inside = list(token.items[1:] if is_quantified else token.items)  # `\sum_{\forall x}`
            levels[-1].append(replace(token, items=_inner(pair(inside, depth + len(levels)))))
        else:
            levels[-1].append(token)
    while len(levels) > 1:
        abandon()
    return _joined(levels[0]) if depth else _bars(_joined(levels[0]))


def with_brackets_balanced(tokens: Sequence[Token]) -> list[Token] | None:
    """Without a last bracket that closes nothing, or with an open one closed where its group ends."""
    for i, token in enumerate(tokens):
        before, after = tokens[:i], tokens[i + 1 :]
        if token.matches("BAD", _STRAY):
            return None if after else list(before)
        for bracket in "([":
            if token.matches("BAD", _never_closed(bracket)) and after:
                return [*before, Token("NEST", bracket, token.start, after[-1].end, items=tuple(after))]
        if token.kind == "NEST" and (inside := with_brackets_balanced(token.items)) is not None:
            return [*before, replace(token, items=tuple(inside)), *after]
    return None


def _never_closed(bracket: str) -> str:
    return f"this `{bracket}` is never closed"


def _inner(items: list[Token]) -> tuple[Token, ...]:
    """Inside brackets, `X = x \\land Y = y` is a list."""
    kept = [
        replace(t, kind="SEP", text=",") if t.matches("LOGIC", "and") else t for t in items if t.kind not in _LAYOUT
    ]
    return tuple(_bars(_joined(kept)))


def _joined(items: list[Token]) -> list[Token]:
    r"""Signs that are typed in two halves: `\perp\!\!\!\perp`, `\arg\max`, `: =`, and `b i t` from a scanned page."""
    out: list[Token] = []
    for item in items:
        last = out[-1] if out else None
        if last and last.matches("REL", r"\perp") and item.matches("REL", r"\perp"):
            out[-1] = replace(last, end=item.end)
        elif last and last.matches("SYM", r"\arg") and item.matches("SYM", r"\min", r"\max"):
            out[-1] = replace(last, text=r"\arg" + item.text[1:], end=item.end)
        elif last and last.matches("SEP", ":") and item.matches("REL", "="):
            out[-1] = replace(item, text=":=")
        elif item.text == "t" and [token.text for token in out[-2:]] == ["b", "i"] and out[-3:-2]:
            out[-2:] = [replace(out[-2], text=r"\bits", end=item.end)] if out[-3].kind == "NUM" else [*out[-2:], item]
        else:
            out.append(item)
    return out


def _bars(items: list[Token]) -> list[Token]:
    """Two bars in a row are one double bar, unless only single ones pair up, as in `||a| - |b||`."""
    doubled = _paired_bars(items, doubling=True)
    if any(item.kind == "BAD" for item in doubled):
        single = _paired_bars(items, doubling=False)
        if not any(item.kind == "BAD" for item in single):
            return single
    return doubled


def _paired_bars(items: list[Token], doubling: bool) -> list[Token]:
    """After an operand, a bar opens an absolute value only if the bars from it on can all be paired."""
    levels: list[list[Token]] = [[]]
    skip = False
    for i, item in enumerate(items):
        if skip:
            skip = False
            continue
        current = levels[-1]
        if not item.matches("SEP", "|", "||"):
            current.append(item)
            continue
        opened = current[0].text if len(levels) > 1 else None
        last = current[-1] if len(current) > (opened is not None) else None
        after_operand = last is not None and (last.kind == "TEXT" or ends_operand(last))
        if last is not None and last.matches("SYM", r"\cdot"):  # it may stand for an argument, as in `p(\cdot | x)`
            after_operand = len(current) == 1 or current[-2].kind == "SEP"
        rest = _until_relation(items, i + 1)
        if doubling and item.text == "|" and rest and rest[0].matches("SEP", "|") and opened != "|":
            item, rest, skip = replace(item, text="||", end=rest[0].end), rest[1:], True
        if opened == item.text and after_operand:
            opener, *inside = levels.pop()
            levels[-1].append(Token("NEST", item.text, opener.start, item.end, items=tuple(inside)))
            continue
        later = sum(len(other.text) for other in rest if other.matches("SEP", "|", "||")) // len(item.text)
        if not after_operand or (later % 2 and not (rest and rest[0].kind == "SUB")):
            if len(levels) > MAX_NESTING:
                raise LimitError(f"a formula nests more than {MAX_NESTING} deep")
            levels.append([item])
        else:
            current.append(item)
    while len(levels) > 1:
        opener, *inside = levels.pop()
        levels[-1] += [replace(opener, kind="BAD", mark="bracket", text="this bar is never closed"), *inside]
    return levels[0]


def _until_relation(items: list[Token], start: int) -> list[Token]:
    end = next((i for i in range(start, len(items)) if items[i].kind in ("REL", "BREAK", "LOGIC")), len(items))
    return items[start:end]
