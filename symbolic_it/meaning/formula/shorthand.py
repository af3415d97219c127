r"""Masses whose outcome is left out, as in `-\sum p \log p` and `E_q[\log q - \log p]`."""

from __future__ import annotations

from itertools import zip_longest

from symbolic_it.meaning.formula.scope import Scope
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Run,
    Sym,
    Syntax,
    is_bracket,
    is_sign,
    items_of,
    letters_in,
    run_of,
)


def is_bare_law(tree: Syntax) -> bool:
    return is_sign(tree, "p", "q", "P", "Q")


def with_outcomes(scope: Scope, body: Syntax, outcome: Syntax) -> Syntax:
    """`body` with `p(x)` for each `p`, if all of its letters are such laws. Any other body is left as it is."""
    letters = set(letters_in(body))
    are_laws = all(is_bare_law(Sym(name)) and name not in scope.bound and not scope.kind(name) for name in letters)
    numbers = {*letters_in(outcome), *(found.name for found in scope.run.abbreviations)}
    if not letters or not are_laws or not letters.isdisjoint(numbers):
        return body
    applied: list[Syntax] = []

    def respelt(tree: Syntax) -> Syntax:
        if isinstance(tree, Command):
            return Command(tree.name, tuple(map(respelt, tree.args)), tree.at)
        if isinstance(tree, Group):
            return Group(tree.bracket, respelt(tree.body), tree.at)
        if not isinstance(tree, Run) and not is_bare_law(tree):
            return tree
        items, out = items_of(tree), list[Syntax]()
        for item, after in zip_longest(items, items[1:]):
            is_factor = after is None or not is_bracket(after, "(") or any(map(is_bare_law, after.walk()))  # type: ignore[arg-type]
            if is_bare_law(item) and is_factor:
                applied.append(item)
                out += [item, Group("(", outcome, item.at)]
            else:
                out.append(item if is_bare_law(item) else respelt(item))
        return run_of(out)

    result = respelt(body)
    uses = sum(map(is_bare_law, body.walk()))  # type: ignore[arg-type]
    has_log = any(found.name in v.LOGS for found in body.find(Sym))
    return result if len(applied) == uses and has_log else body
