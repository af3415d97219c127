"""Simpler claims from which a step follows: the step without most of its context, or inside its extrema."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from symbolic_it.meaning.declarations import Origin, Premise
from symbolic_it.meaning.formula.abbreviations import INDEX_LETTERS, Abbreviation
from symbolic_it.meaning.formula.names import core, law_key, unbold
from symbolic_it.meaning.shapes import Shape, symbols_of
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Related,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    items_of,
    letters_in,
    parts_of,
    replaced,
    run_of,
    spelling,
    split,
    with_scripts,
)

_PARAMETER = Sym(r"\vartheta")
_CONSTANTS = ("e", r"\pi")
_BINDERS = v.BIG_OPERATORS | {"d", r"\partial", r"\nabla", r"\at", r"\Sigma", r"\Pi", r"\ldots"}


class _Survey(NamedTuple):
    binds: bool
    in_derivatives: frozenset[str]
    names: frozenset[str]
    ends: frozenset[Syntax | None]  # of sums


@lru_cache(8)  # each step of a chain asks about all its lines
def _surveyed(trees: tuple[Syntax, ...]) -> _Survey:
    return _Survey(
        any(map(_may_bind, trees)),
        frozenset(letter for tree in trees for letter in varied_in(tree)),
        frozenset(found.name for tree in trees for found in tree.find(Sym)),
        frozenset(found.sup for tree in trees for found in tree.find(Scripted) if head_name(found) == r"\sum"),
    )


def indispensable(premises: Sequence[Premise], trees: Sequence[Syntax], functions: bool = True) -> list[Premise]:
    """The ranges, and the premises without which these formulas would mean something else.

    To drop any other premise only makes a step more general. Without `functions`, a defined function is an
    arbitrary one, unless its other letters move.
    """
    bodies = [
        premise.defines.body for premise in premises if premise.defines is not None and premise.defines.parameters
    ]
    binds, in_derivatives, names, ends = _surveyed(tuple(trees))
    binds = binds or any(map(_may_bind, bodies))
    reached = set(symbols_of(trees))
    varied = {letter for letter in in_derivatives if _is_operand(letter, trees, premises)}

    laws = [premise for premise in premises if premise.shape is Shape.LAW]

    def matters(premise: Premise) -> bool:
        found = premise.defines
        if found is None or premise in needed or (found.stem in varied and is_varied(found, trees)):
            return False
        is_function = bool((found.parameters and letters_in(found.body)) or found.arguments)
        if (is_function and functions) or found.name in _CONSTANTS:
            return True
        if not found.mentions.isdisjoint(INDEX_LETTERS) and any(found.stem in law.symbols for law in laws):
            return True  # the members of a sequence then differ in their laws
        # A letter that is defined by others of the chain moves with them, under a sum or a derivative.
        return binds and not (premise.is_readable and reached.isdisjoint(symbols_of([found.body])))

    needed: list[Premise] = []
    while more := list(filter(matters, premises)):
        needed += more
        reached.update(*(premise.symbols for premise in more))
    # A family may have a density, which makes `H` differential and lets `p(x)` exceed 1. A sum or an integral tells.
    needs_family = "H" in map(v.measure_letter, names) or names.isdisjoint((r"\sum", *v.INTEGRALS))
    # After `k < n`, a sum up to `k` leaves some outcomes out.
    needed += [premise for premise in premises if not ends.isdisjoint(_lesser_letters(premise))]
    return [
        premise
        for premise in premises
        if premise in needed
        or premise.origin is Origin.REQUIRED
        or (premise.shape in (Shape.RANGE, Shape.TYPE) and premise.is_readable and premise.origin is Origin.STATED)
        or (needs_family and premise.shape is Shape.LAW)
    ]


def is_outlived(premise: Premise, trees: Sequence[Syntax], position: int) -> bool:
    """Whether it defines, in an earlier passage, a letter that these formulas have only as an outcome of masses."""
    found = premise.defines
    if found is None or found.parameters or premise.home.covers(position) or premise.origin is Origin.REQUIRED:
        return False
    calls = (pair for tree in trees for run in tree.find(Run) for pair in pairwise(run.items))
    outcomes = [
        entry
        for head, group in calls
        if core(law_key(head_name(head))) in ("p", "q") and isinstance(group, Group)
        for entry in split(split(group.body, ";")[0], ",", "|")
    ]
    uses = sum(part == Sym(found.name) for tree in trees for part in tree.walk())
    return 0 < uses == outcomes.count(Sym(found.name)) and not any(map(varied_in, trees))


def _lesser_letters(premise: Premise) -> list[Syntax]:
    sides = [member.tree for member in premise.chain.members]
    links = zip(sides, (sign.name for sign in premise.chain.signs), sides[1:], strict=False)
    return [a if sign[0] == "<" else b for a, sign, b in links if sign[0] in "<>" and is_letter(a) and is_letter(b)]


def varied_in(tree: Syntax) -> list[str]:
    return list(map(head_name, _variables_of_derivatives(tree)))


def is_varied(name: Abbreviation, trees: Sequence[Syntax]) -> bool:
    """Whether a derivative is taken in this name or in its entries. One in `h_1` is none in `h_2`."""
    letters = [parts_of(letter) for tree in trees for letter in _variables_of_derivatives(tree)]
    forms = (with_scripts(p, sub, sup, p.primes) for p in letters for sub in (p.sub, None) for sup in (p.sup, None))
    return any(unbold(spelling(form)) == unbold(name.name) for form in forms)


def _variables_of_derivatives(tree: Syntax) -> list[Syntax]:
    r"""The `x` of each `\frac{\partial f}{\partial x}` and `\nabla_x`."""
    fractions = [part for part in tree.walk() if isinstance(part, Command) and part.name == r"\frac"]
    below = [items_of(fraction.args[1]) for fraction in fractions]
    letters = [items[1] for items in below if len(items) == 2 and head_name(items[0]) in ("d", r"\partial")]
    letters += [p.sub for p in tree.walk() if isinstance(p, Scripted) and head_name(p) == r"\nabla" and p.sub]
    return letters


def _is_operand(letter: str, trees: Sequence[Syntax], premises: Sequence[Premise]) -> bool:
    """Whether what is differentiated is written in this letter. It is then free, whatever value it was given."""
    uses = sum(part == Sym(letter) for tree in trees for part in tree.walk())
    in_definitions = any(premise.defines and letter in premise.defines.mentions for premise in premises)
    return in_definitions or uses > sum(varied_in(tree).count(letter) for tree in trees)


def _may_bind(tree: Syntax) -> bool:
    """Whether a formula may have an operator that moves a letter, such as a sum, a prime or `[F]_a^b`."""
    names = {found.name for found in tree.find(Sym)}
    if any(name in _BINDERS or v.measure_letter(name) in ("E", "Var", "Cov") for name in names):
        return True
    is_evaluated = any(part.primes or (part.sub and isinstance(part.base, Group)) for part in tree.find(Scripted))
    return is_evaluated or tree.has(Related) or any(group.bracket == r"\langle" for group in tree.find(Group))


def inside_extrema(left: Syntax, sign: str, right: Syntax) -> tuple[Syntax, Syntax] | None:
    r"""The `a` and `b` of `\max_p a = \max_p b`, which holds if they are so related everywhere.

    Where it is an `\arg\min` over a law, the result is the same extrema over a parameter of that law.
    """
    (head, *first), (other, *second) = (items_of(side) or (side,) for side in (left, right))
    signs = ("=", "<=", ">=") if head_name(head) in (r"\min", r"\max") else ("=",)
    if head != other or head_name(head) not in v.EXTREMA or sign not in signs or not first or not second:
        return None
    law = next(iter(items_of(parts_of(head).sub or head)), head)
    if head_name(head) in (r"\argmin", r"\argmax") and law in (Sym("q"), Sym("Q")) and _is_plain(law, left, right):
        # The laws on an alphabet are as many as the real numbers, so one parameter can run through them all.
        operator = Scripted(parts_of(head).base, _PARAMETER)
        changes = {law: Scripted(law, _PARAMETER)}
        first, second = ([operator, *(replaced(item, changes) for item in side)] for side in (first, second))
    return run_of(first), run_of(second)


def _is_plain(law: Syntax, *sides: Syntax) -> bool:
    """Whether a law is always written as one letter with no scripts."""
    name = head_name(law)
    letters = {letter for side in sides for letter in letters_in(side)}
    has_scripts = any(part.base == law for side in sides for part in side.find(Scripted))
    is_constrained = any(parts_of(items_of(side)[0]).has(Related) for side in sides)
    return not has_scripts and not is_constrained and letters.isdisjoint((name.swapcase(), _PARAMETER.name))
