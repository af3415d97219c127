"""The last touches to a chain before it is checked and shown."""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate, repeat

from symbolic_it.core.binding import free_vars, fresh, substitute
from symbolic_it.core.terms import Add, Div, Integral, Mul, Pow, Product, Sort, Sum, Term, Var
from symbolic_it.moves.keys import key
from symbolic_it.moves.search import ALGEBRA, Link
from symbolic_it.moves.shape import add, number, summands

_SHORT = 8
_INDEX_LETTERS = "jklm"


def polished(links: list[Link], start: Term, end: Term) -> list[Link]:
    """The chain from `start` to `end`, exactly as their author wrote them."""
    taken = frozenset(var.name for link in links for side in (link.before, link.after) for var in side.find(Var))
    middle = (_unshadowed(link.after, free_vars(link.after), taken) for link in links[:-1])
    lines = [*accumulate(middle, _in_order_of, initial=start), end]
    return _joined([_explained(link._replace(before=lines[i], after=lines[i + 1])) for i, link in enumerate(links)])


def without_detours(links: list[Link]) -> list[Link]:
    """A chain that comes back to a line leaves out what lies between."""
    kept: list[Link] = []
    for link in links:
        earlier = [key(old.after) for old in kept]
        if key(link.after) in earlier:
            del kept[earlier.index(key(link.after)) + 1 :]
            kept[-1] = kept[-1]._replace(after=link.after)
        else:
            kept.append(link)
    return kept


def unshadowed(line: Term) -> Term:
    return _unshadowed(line, free_vars(line), frozenset(var.name for var in line.find(Var)))


def _unshadowed(term: Term, outer: frozenset[Var], taken: frozenset[str]) -> Term:
    """A sum inside a sum over the same letter gets a letter of its own."""
    if isinstance(term, Sum | Integral | Product):
        (var,) = term.vars
        if var in outer and getattr(term, "where", None) is None:
            letters = [Var(name, var.sort) for name in _INDEX_LETTERS if name not in taken and var.sort is Sort.INTEGER]
            new = next((letter for letter in letters if letter not in outer), fresh(var, [*outer, *term.find(Var)]))
            term = replace(term, vars=(new,), body=substitute(term.body, {var: new}))
        outer |= frozenset(term.vars)
    return term.map(lambda part: _unshadowed(part, outer, taken) if isinstance(part, Term) else part)


def _in_order_of(before: Term, line: Term) -> Term:
    """`line` with the summands that it keeps from the line `before` in their old order, and new ones in the gaps."""
    old, terms = [key(part) for part in summands(before)], summands(line)
    gaps = [place for place, label in enumerate(old) if label not in map(key, terms)]
    if not isinstance(line, Add) or len(gaps) == len(old) or len(terms) != len(line.terms):
        return line
    spread = len(gaps) == sum(key(part) not in old for part in terms)
    free = iter(gaps) if spread else repeat(min(gaps, default=len(old)))
    places = [old.index(key(part)) if key(part) in old else next(free) for part in terms]
    return add(terms[i] for i in sorted(range(len(terms)), key=places.__getitem__))


def _explained(link: Link) -> Link:
    if link.why is not ALGEBRA:
        return link
    sides = (link.before, link.after)
    if any(number(part.bottom) is None for side in sides for part in side.find(Div)):
        reason = "equal over a common denominator"
    elif any(
        isinstance(factor, Add)
        for side in sides
        for part in side.find(Mul) + side.find(Pow)
        for factor in part.children
    ):
        reason = "equal once the brackets are multiplied out"
    elif len(summands(link.after)) > len(summands(link.before)):
        reason = "add and subtract the same term"
    else:
        reason = "collect like terms"
    return link._replace(why=ALGEBRA._replace(reason=reason))


def _joined(links: list[Link]) -> list[Link]:
    """Steps in a row for one reason become one line, unless only one is left. Theorems do so only in a long chain."""
    joined: list[Link] = []
    for link in links:
        light = not link.why.level or len(links) > _SHORT
        if joined and light and link.why.continues(joined[-1].why) and joined[-1].op == link.op:
            joined[-1] = joined[-1]._replace(after=link.after)
        else:
            joined.append(link)
    return joined if len(joined) > 1 else links
