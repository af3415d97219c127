"""What the equations in force say that the names in a step stand for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from symbolic_it.meaning.declarations import Premise
from symbolic_it.meaning.formula.abbreviations import bound_letters, free_letters
from symbolic_it.meaning.formula.names import core
from symbolic_it.meaning.shapes import EQUALS
from symbolic_it.meaning.skeleton import runs
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_bracket,
    is_letter,
    items_of,
    letters_in,
    parts_of,
    run_of,
    split,
    with_scripts,
)

_MOST_NAMES = 6
_DEEPEST = 3
# The reader knows these, so one use of them can come to nothing.
_NO_UNKNOWNS = {*"edETFIijk", "Var", "Cov", r"\prime"}


class Meaning(NamedTuple):
    name: Syntax  # as the step spells it
    formula: Syntax
    premise: Premise


Choice = tuple[Meaning, ...]


def is_equation(premise: Premise) -> bool:
    return premise.is_readable and len(premise.chain.signs) == 1 and premise.chain.signs[0].name in EQUALS


def choices(sides: Sequence[Syntax], premises: Sequence[Premise]) -> list[Choice]:
    """Which names to write out: none, each alone, all, all but one, and then the names within those too."""
    equations = [premise for premise in reversed(premises) if is_equation(premise)]
    direct = _meanings(sides, equations)
    found: list[Choice] = [(), *((meaning,) for meaning in direct)]
    newest = _newest(direct)
    found += [newest, *(tuple(m for m in newest if m is not left_out) for left_out in newest)]
    for start in dict.fromkeys([*found[1 : 1 + len(direct)], newest]):
        choice = start
        for _ in range(_DEEPEST - 1):
            inner = _meanings([meaning.formula for meaning in choice], equations)
            found += [_newest([*choice, meaning]) for meaning in inner] if choice is start else []
            found.append(choice := _newest([*choice, *inner]))
    return list(dict.fromkeys(found))


def _newest(meanings: Sequence[Meaning]) -> Choice:
    first: dict[Syntax, Meaning] = {}
    return tuple(m for m in meanings if first.setdefault(m.name, m) is m)


def _meanings(trees: Sequence[Syntax], equations: Sequence[Premise]) -> list[Meaning]:
    found = []
    for premise in equations:
        left, right = (member.tree for member in premise.chain.members)
        stems = set(letters_in(left)[:1])
        for name in dict.fromkeys(name for tree in trees if stems <= {*tree.letters} for name in _operands(tree)):
            is_named = name == left or (_has_arguments_of(name, left, right) and premise.defines is not None)
            formula = right if is_named and letters_in(left) else _instance(premise, name)
            formula = formula or _slope_of(premise, name)
            is_called = isinstance(left, Run) and any(_is_called(name, tree) for tree in trees)
            if formula is not None and not is_called and items_of(formula) and name not in _operands(formula):
                found.append(Meaning(name, formula, premise))
    return found[:_MOST_NAMES]


def _is_called(name: Syntax, tree: Syntax) -> bool:
    return any(isinstance(call, Run) and len(call.items) == 2 and call.items[0] == name for call in _operands(tree))


def _has_arguments_of(call: Syntax, name: Syntax, formula: Syntax) -> bool:
    """`L(w)` for an `L` whose formula has `w`."""
    match call:
        case Run((head, Group("(", body))) if head == name and v.measure_letter(head_name(head)) not in v.PROBABILISTIC:
            return all(map(is_letter, split(body, ",", ";"))) and {*letters_in(body)} <= {*letters_in(formula)}
    return False


@lru_cache(maxsize=512)
def _operands(tree: Syntax) -> dict[Syntax, None]:
    """All that an equation may have on its left. Labels are no operands."""
    found = {tree: None}
    items = items_of(tree)
    for item, after in zip(items, [*items[1:], None], strict=False):
        parts = parts_of(item)
        found[item] = None
        if parts.sup is not None and not runs.is_label(parts.sup) and head_name(item) not in v.PREFIX:
            found |= {with_scripts(parts, parts.sub, None, parts.primes): None} | _operands(parts.sup)
        if after is not None and is_letter(item) and is_bracket(after, *runs.BRACKETS):
            found[Run((item, Group("(", _body(after))))] = found[Run((item, parts_of(after).base))] = None
        if (derivative := runs.quotient_of_differentials(item)) and derivative[0][1:]:
            found[Run(derivative[0])] = None
        for inner in parts.base.children if isinstance(parts.base, Group | Command) else ():
            found |= _operands(inner) if isinstance(inner, Syntax) else {}
    return found


def _body(group: Syntax) -> Syntax:
    base = parts_of(group).base
    return base.body if isinstance(base, Group) else base


def _instance(premise: Premise, name: Syntax) -> Syntax | None:
    """The formula of a definition at the indices and the arguments of `name`, which may leave out the arguments."""
    defined, pattern = premise.defines, premise.chain.members[0].tree
    if (
        defined is None
        or not defined.parameters
        or head_name(items_of(name)[0] if items_of(name) else name) != defined.stem
    ):
        return None
    pattern = pattern if isinstance(name, Run) else items_of(pattern)[0]
    values: dict[Syntax, Syntax] = {}

    def fits(wanted: object, found: object) -> bool:
        if isinstance(wanted, Syntax) and isinstance(found, Syntax) and wanted in defined.parameters:
            is_count = wanted in defined.indices and head_name(wanted) in ("n", "m")  # `y_n` is often the last one
            return values.setdefault(wanted, found) == (wanted if is_count else found)
        if isinstance(wanted, Syntax) and isinstance(found, Syntax):
            return type(wanted) is type(found) and fits(wanted.parts, found.parts)
        if isinstance(wanted, tuple) and isinstance(found, tuple):
            return len(wanted) == len(found) and all(map(fits, wanted, found))
        return wanted == found

    return defined.instance([values.get(p, p) for p in defined.parameters]) if fits(pattern, name) else None


def solved_names(sides: Sequence[Syntax], given: Sequence[Syntax]) -> dict[Syntax, Syntax] | None:
    r"""`\theta` for the `\hat{\theta}` that solves an equation. None if the step has other letters than that does."""
    earlier, left = {name for tree in given for name in free_letters(tree)}, sides[0]
    names: dict[Syntax, Syntax] = {}
    if is_letter(left) and all(left not in _operands(tree) for tree in given):
        plain = [Sym(name) for name in earlier if core(name) == core(head_name(left)) and Sym(name) != left]
        if len(plain) == 1 and any(plain[0] in _operands(tree) for tree in given):
            names[left] = plain[0]
    own = {name for side in sides for name in free_letters(names.get(side, side))}
    means = {rf"\bar{{{name}}}" for name in earlier}
    counts = {name for tree in given for name in letters_in(tree)}
    return names if own and own <= earlier | means | counts and len(earlier - own) <= 1 and sides != given else None


def _slope_of(premise: Premise, name: Syntax) -> Syntax | None:
    r"""The formula of `f'(x)` or `\nabla f(x)`, from that of `f`."""
    match name:
        case Run((Scripted(_, sub, None, 1) as primed, Group("(", Sym() as variable) as at)):
            formula = _instance(premise, Run((with_scripts(primed, sub, None), at)))
        case Run((Sym(r"\nabla"), head, Group("(", Sym() as variable) as at)):
            formula = _instance(premise, Run((head, at)))
        case _:
            return None
    return formula and runs.differentiated(formula, variable)


def has_lone_letter(sides: Sequence[Syntax], formulas: Mapping[Syntax, Syntax]) -> bool:
    """Whether a letter stands in the step just once, so that no algebra can make the sides equal.

    It reads nothing, and spares most steps all further work.
    """
    counts = [Counter(_letters(side, formulas)) for side in sides]
    for own, other in (counts, counts[::-1]):
        drops_constants = r"\partial" in own or r"\nabla" in own
        if not drops_constants and any(number == 1 and name not in other for name, number in own.items()):
            return True
    return False


def _letters(tree: Syntax, formulas: Mapping[Syntax, Syntax]) -> Iterator[str]:
    if tree in formulas:
        yield from _letters(formulas[tree], {name: f for name, f in formulas.items() if name != tree})
    elif isinstance(tree, Sym):
        name = core(tree.name)
        is_unknown = is_letter(tree) and v.measure_letter(tree.name) not in _NO_UNKNOWNS and name != "I"
        is_unknown &= not runs.is_some_constant(name)
        yield from [name] if is_unknown or name == r"\nabla" else ()
    elif isinstance(tree, Scripted) and head_name(tree) in v.BIG_OPERATORS:
        yield from (core(name) for name in (*letters_in(tree), *bound_letters(tree)) * 2)
    elif isinstance(tree, Scripted):
        yield from _letters(tree.base if tree.sup is None else _lowered(tree, formulas), formulas)
        yield from () if tree.sup is None or runs.is_label(tree.sup) else _letters(tree.sup, formulas)
    elif isinstance(tree, Run):
        for part in _calls_joined(tree.items, formulas):
            yield from _letters(part, formulas)
    else:
        derivative = runs.quotient_of_differentials(tree)
        yield from [r"\partial"] if derivative else ()
        parts = (run_of(derivative[0]), derivative[1]) if derivative else tree.children
        yield from (name for part in parts if isinstance(part, Syntax) for name in _letters(part, formulas))


def _lowered(tree: Scripted, formulas: Mapping[Syntax, Syntax]) -> Syntax:
    return bare if (bare := with_scripts(tree, tree.sub, None, tree.primes)) in formulas else tree.base


def _calls_joined(items: runs.Items, formulas: Mapping[Syntax, Syntax]) -> Iterator[Syntax]:
    while items:
        call = Run((items[0], Group("(", _body(items[1])))) if formulas and items[1:] else None
        yield call if call is not None and call in formulas else items[0]
        items = items[1 + (call in formulas) :]
