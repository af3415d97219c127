"""How a run of operands and operators divides into terms, and what its operators say."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from symbolic_it.meaning.formula.abbreviations import bound_letters
from symbolic_it.meaning.formula.names import law_key
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Number,
    Related,
    Row,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_bracket,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    run_of,
    spelling,
    split,
    unbraced,
)

Items = tuple[Syntax, ...]
TIMES = (r"\cdot", r"\times", r"\odot")
BRACKETS = ("(", "[", "{", r"\{")
MOMENTS = ("E", "Var", "Cov")
_DIFFERENTIALS = (r"\partial", "d")


@lru_cache(maxsize=2048)
def summands(items: Items, is_wide: bool = False) -> tuple[tuple[int, int], ...]:
    """The range of each term, with its sign. A sum or an integral reaches on while later terms use its variable."""
    cuts = [k for k, item in enumerate(items) if k and is_sign(item, "+", "-") and _ends_operand(items[k - 1])]
    ranges: list[tuple[int, int]] = []
    for start, end in zip([0, *cuts], [*cuts, len(items)], strict=True):
        if ranges and _reaches(items[ranges[-1][0] : start], items[start:], is_wide):
            start = ranges.pop()[0]
        ranges.append((start, end))
    return tuple(ranges)


def without_braces(items: Items) -> Items:
    """Of those around several terms, which do not show in print."""
    return tuple(
        part
        for item in items
        for part in (
            items_of(item.body)
            if isinstance(item, Group) and item.bracket == "{" and summands(items_of(item.body))[1:]
            else (item,)
        )
    )


def _ends_operand(item: Syntax) -> bool:
    return head_name(item) not in v.INFIX | v.PREFIX or (isinstance(item, Scripted) and head_name(item) in v.INFIX)


def _reaches(term: Items, rest: Items, is_wide: bool) -> bool:
    if sum(head_name(item) == r"\int" for item in term) > sum(is_sign(item, "d") for item in term):
        after = next((item for item in rest if head_name(item) == r"\int" or is_sign(item, "d")), None)
        return after is not None and is_sign(after, "d")
    bound = {name for item in term if head_name(item) == r"\sum" for name in bound_letters(item)}
    operators = [item for item in term if head_name(item) in (r"\sum", r"\nabla") or is_bare_derivative(item)]
    takes_all = is_wide and bool(operators) and all(head_name(item) != r"\sum" for item in rest)
    return takes_all or _uses(bound, rest)


def is_bare_derivative(item: Syntax) -> bool:
    found = quotient_of_differentials(item)
    return found is not None and not found[0]


def _uses(bound: set[str], rest: Items) -> bool:
    """Whether the first term of `rest` has one of these indices."""
    if not bound:
        return False
    end = next((k for k, item in enumerate(rest) if k and is_sign(item, "+", "-")), len(rest))
    following = run_of(rest[:end])
    return not bound.isdisjoint(set(letters_in(following)) - bound_letters(following))


def factors_under(operator: Syntax, items: Items) -> int:
    """How many of the items after it a sum or a product takes. A product ends with the last one that has its index."""
    bound = bound_letters(operator)
    using = [k for k, item in enumerate(items) if not bound.isdisjoint(letters_in(item))]
    if head_name(operator) != r"\prod" or not using:
        return len(items)
    again = (k for k, item in enumerate(items) if k and head_name(item) == r"\prod" and bound_letters(item) == bound)
    end = next(again, using[-1] + 1)
    end += end < len(items) and is_letter(items[end - 1]) and is_bracket(items[end], "(")
    return end - is_sign(items[end - 1], *TIMES)


def reach(items: Items, is_tight: bool, is_wide: bool) -> int:
    """How many of the items after it a prefix operator takes. A tight one stops at the next operator."""
    if items and is_bracket(items[0], *BRACKETS) and not is_wide:
        return 1
    stops = {"+", "-", *(v.LOGS | v.BIG_OPERATORS if is_wide else (*v.PREFIX, *TIMES, "/"))} if is_tight else set()
    start = next((k for k, item in enumerate(items) if head_name(item) not in v.PREFIX | {"-"}), len(items))
    if any(head_name(item) in v.BIG_OPERATORS for item in items[:start]):
        return len(items)
    end = next((k for k in range(start + 1, len(items)) if head_name(items[k]) in stops), len(items))
    return end - (end > 1 and is_sign(items[end - 1], *TIMES, "/"))


def as_quotient_of_masses(head: Syntax, body: Syntax) -> list[Syntax]:
    """`p(x, y)` and `p(y)` for `p(x | y)`, and a mass with no condition alone. Nothing for any other call."""
    if law_key(head_name(head)) not in ("p", "q") or parts_of(head).sup is not None:
        return []
    event, *parameters = split(body, ";")
    first, *conditions = ([*split(part, ",")] for part in split(event, "|"))
    given = [entry for part in (*conditions, *(split(p, ",") for p in parameters)) for entry in part]
    rows = [entries for entries in ([*first, *given], given) if entries]
    return [Run((head, Group("(", Row(tuple(row), (",",) * (len(row) - 1)) if row[1:] else row[0]))) for row in rows]


def in_order(mass: Syntax) -> Syntax:
    """One spelling for `p(x, y)` and `p(y, x)`."""
    match mass:
        case Run((head, Group("(", Row(entries, marks)))) if set(marks) == {","}:
            if law_key(head_name(head)) in ("p", "q"):
                return Run((head, Group("(", Row(tuple(sorted(entries, key=spelling)), marks))))
    return mass


def entries_of_means(trees: Sequence[Syntax]) -> dict[Syntax, tuple[Syntax, Syntax]]:
    r"""`x_i` and `i` for the `\bar{x}` of formulas that have both."""
    names = {name for tree in trees for name in letters_in(tree)}
    entries = (found for tree in trees for found in tree.find(Scripted) if is_sign(found.sub or found, "i", "j", "k"))
    return {
        Sym(mean): (Scripted(entry.base, entry.sub), entry.sub)
        for entry in entries
        if entry.sub is not None and (mean := rf"\bar{{{head_name(entry)}}}") in names
    }


class Index(NamedTuple):
    letter: Syntax
    low: Syntax | None = None  # None for one that runs over a set, or over what is not said
    unlike: Syntax | None = None  # the `i` of `j \ne i`


def indices_of(operator: Scripted) -> list[Index] | None:
    """Of a sum or a product. None if more is said of them than a start, a set or an exception."""
    found: dict[Syntax, Index] = {}
    for entry in split(operator.sub, ",") if operator.sub is not None else ():
        if not isinstance(entry, Related):
            found[entry] = Index(entry)
            continue
        letter, other = entry.members[:2]
        known = found.get(letter, Index(letter))
        if entry.signs not in (("=",), ("!=",), (r"\in",)):
            return None
        found[letter] = {"=": known._replace(low=other), "!=": known._replace(unlike=other)}.get(entry.signs[0], known)
    return list(found.values()) if found and all(map(is_letter, found)) else None


def quotient_of_differentials(item: Syntax) -> tuple[Items, Syntax] | None:
    r"""The `f` and the `x` of `\frac{\partial f}{\partial x}`. An operator on its own has no `f`."""
    if not isinstance(item, Command) or item.name != r"\frac":
        return None
    top, bottom = map(items_of, item.args)
    if not top or len(bottom) < 2 or not is_sign(top[0], *_DIFFERENTIALS) or not is_sign(bottom[0], *_DIFFERENTIALS):
        return None
    return top[1:], unbraced(run_of(bottom[1:]), "(")


def differentiated(formula: Syntax, variable: Syntax) -> Syntax:
    partial = Sym(r"\partial")
    return Run((Command(r"\frac", (partial, Run((partial, variable)))), Group("[", formula)))


def is_higher_derivative(item: Syntax) -> bool:
    if not isinstance(item, Command) or item.name != r"\frac":
        return False
    return all(items and head_name(items[0]) in _DIFFERENTIALS for items in map(items_of, item.args))


def is_some_constant(name: str) -> bool:
    """The word "const", which takes in any terms."""
    return re.search("[cC]o?nst", name) is not None


def is_transpose(sup: Syntax | None) -> bool:
    return isinstance(sup, Sym) and sup.name in ("T", r"\top", r"\prime")


def is_label(sup: Syntax) -> bool:
    r"""The superscript of `x^{(i)}`, `a^{[l]}`, `x^*` or `\theta^{old}`."""
    is_word = isinstance(sup, Sym) and sup.name.startswith((r"\mathrm", r"\text"))
    return is_word or isinstance(sup, Group) or head_name(sup) in v.INFIX


def multiplying_letters(trees: Sequence[Syntax]) -> frozenset[str]:
    """Those that somewhere stand before no bracket, so that `a(1 - b)` is a product and `f(1 - b)` is not."""
    found: set[str] = set()

    def visit(tree: Syntax) -> None:
        items = items_of(tree)
        for item, after in zip(items, [*items[1:], None], strict=False):
            base = parts_of(item).base
            if isinstance(base, Sym) and (after is None or not is_bracket(after, *BRACKETS)):
                found.add(base.name)
            for part in [base.body] if isinstance(base, Group) else base.args if isinstance(base, Command) else ():
                visit(part)
            if (sup := parts_of(item).sup) is not None and not isinstance(sup, Number):
                visit(sup)

    for tree in trees:
        visit(tree)
    return frozenset(found)
