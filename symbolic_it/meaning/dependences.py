"""Letters that move with the one that a derivative, a sum or an integral varies, though no definition says how."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from symbolic_it.core.errors import ReadError
from symbolic_it.meaning import shapes
from symbolic_it.meaning.declarations import Aspect, Origin, Premise
from symbolic_it.meaning.formula.calculus import derivative_parts
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Number,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    items_of,
    letters_in,
    parts_of,
    spelling,
)


def hidden_dependences(tree: Syntax, chain: Chain, scopes: Scopes, position: int) -> Iterator[str]:
    """Why `tree`, a member of `chain`, would be misjudged if its other letters were held constant."""
    varied = [wrt for letters, _ in _derivatives(tree) for wrt in letters]
    varied += [found.sub for found in tree.find(Scripted) if head_name(found) == r"\nabla" and found.sub]
    summed = [found.sub for found in tree.find(Scripted) if head_name(found) == r"\sum" and found.sub]
    if not varied and not summed:
        return
    written = [operand for member in chain.members for _, operand in _derivatives(member.tree)]
    constant = [
        letter
        for letter in letters_in(tree)
        if (Sym(letter),) not in written and not _is_applied(letter, tree) and not scopes.definitions(letter, position)
    ]
    for letter in constant:
        said = scopes.binding(Aspect.DEPENDS, letter, position)
        if said and isinstance(said.value, frozenset) and (moved := said.value.intersection(map(head_name, varied))):
            yield f"no formula says how `{letter}` depends on `{min(moved)}`"
    for bound in (index for index in summed if isinstance(index, Scripted) and isinstance(index.sub, Number)):
        for member in (found for found in tree.find(Scripted) if found.base == bound.base and found.sub):
            if any(scopes.definitions(letter, position) for letter in letters_in(member)[1:]):
                yield f"`{spelling(member)}` may be the `{spelling(bound)}` that is summed over"
    for tie in filter(_is_a_tie, scopes.about(shapes.symbols_of([*varied, *summed]), position)):
        sides = [member.tree for member in tie.chain.members]
        for wrt in varied:
            # A partial derivative holds the other letters of a constraint fixed.
            is_tied = wrt in sides or (_is_total(wrt, tree) and any(wrt in side.walk() for side in sides))
            others = {name for side in sides for name in letters_in(side)}.intersection(constant) - {
                head_name(wrt),
                "d",
            }
            if is_tied and others and tie.home.covers(position):
                yield f"{tie} ties `{min(others)}` to `{spelling(wrt)}`"
        for wrt in (index for index in summed if isinstance(index, Scripted)):
            if is_letter(sides[0]) and sides[0] != wrt and sides[0] in tree.walk() and wrt in sides[1].walk():
                yield f"{tie} ties `{spelling(sides[0])}` to `{spelling(wrt)}`"


def _is_a_tie(premise: Premise) -> bool:
    """An equation among letters that the author posits, such as `x^2 + y^2 = 1`."""
    trees = [member.tree for member in premise.chain.members]
    is_equation = premise.shape is shapes.Shape.RELATION and premise.chain.signs[0].name in shapes.EQUALS
    is_plain = not any(_derivatives(tree) or Sym(r"\nabla") in tree.walk() for tree in trees)
    return is_equation and is_plain and premise.origin is Origin.STATED and "p" not in premise.symbols


def _fractions(tree: Syntax) -> list[tuple[Syntax, ...]]:
    return [found.args for found in tree.find(Command) if found.name == r"\frac" and len(found.args) == 2]


def _derivatives(tree: Syntax) -> list[tuple[list[Syntax], tuple[Syntax, ...]]]:
    found = []
    for top, bottom in _fractions(tree):
        with suppress(ReadError):  # the step that has it is told so
            found.append(derivative_parts(top, bottom))
    return list(filter(None, found))


def _is_total(wrt: Syntax, tree: Syntax) -> bool:
    return any(items_of(below) == (Sym("d"), wrt) for _, below in _fractions(tree))


def _is_applied(letter: str, tree: Syntax) -> bool:
    pairs = (pair for run in tree.find(Run) for pair in pairwise(run.items))
    return any(head_name(head) == letter and isinstance(parts_of(after).base, Group) for head, after in pairs)
