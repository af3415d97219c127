"""What the written form of a relation shows, before any letter has a meaning."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache

from symbolic_it.meaning.formula.abbreviations import Abbreviation, abbreviation, bound_letters, free_letters
from symbolic_it.meaning.formula.matrices.survey import IDENTITIES, is_matrix_product
from symbolic_it.meaning.formula.members import family_member
from symbolic_it.meaning.formula.names import core, is_capital, law_key, small, unbold
from symbolic_it.meaning.formula.processes import properties_named
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.layout import Chain, chains_of
from symbolic_it.syntax.formula.tree import (
    DOTS,
    EMPTY,
    Group,
    Number,
    Row,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    replaced,
    spelling,
    split,
    unbraced,
)

EQUALS = ("=", ":=", "=:")
ORDERS = ("<", "<=", ">", ">=", "!=")
MEASURES = ("H", "h", "I", "D", "KL", "CE", "E", "Var", "Cov")
_STANDARD_WORDS = (r"\mathrm{sigmoid}", r"\mathrm{expit}")
_SHOWN = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}


class Shape(Enum):
    DEFINITION = auto()  # a formula for a name
    VALUE = auto()  # a number, or another letter, for a name
    RANGE = auto()  # a bound on letters
    TYPE = auto()  # `A \in \mathbb{R}^{n \times n}`
    LAW = auto()  # `X \sim \mathrm{Bern}(p)`
    RELATION = auto()


def shape_of(chain: Chain, defines: Abbreviation | None) -> Shape:
    if defines is not None:
        is_formula = defines.arguments or (letters_in(defines.body) and not is_letter(defines.body))
        return Shape.DEFINITION if is_formula else Shape.VALUE
    signs, last = {sign.name for sign in chain.signs}, chain.members[-1].tree
    if signs == {r"\sim"} or (signs <= set(EQUALS) and family_member(last) is not None):
        return Shape.LAW
    if signs == {r"\in"} and head_name(last).startswith(r"\mathbb") and letters_in(parts_of(last).sup or EMPTY):
        return Shape.TYPE
    if signs == {r"\subset"} and is_letter(chain.members[0].tree):
        return Shape.TYPE
    compares_letters = signs != {r"\in"} and all(letters_in(member.tree) for member in chain.members)
    return Shape.RANGE if bounded_in(chain) and not compares_letters else Shape.RELATION


def bounded_in(chain: Chain) -> list[Syntax]:
    r"""The letters of `0 \le \lambda \le 1`, `a, b > 0` and `x \in (0, 1)`."""
    signs, sides = {sign.name for sign in chain.signs}, [member.tree for member in chain.members]
    if signs == {r"\in"}:
        sides = sides[:1]
    elif not signs or not signs <= set(ORDERS):
        return []
    entries = [entry for side in sides if letters_in(side) for entry in split(side, ",") if entry != DOTS]
    return entries if all(map(is_letter, entries)) else []


@lru_cache(maxsize=512)
def chains_in(latex: str) -> tuple[Chain, ...]:
    """Of a formula that a phrase or a convention stands for."""
    return tuple(chains_of(latex))


def link_of(chain: Chain, step: int) -> Chain:
    return replace(chain, members=chain.members[step : step + 2], signs=chain.signs[step : step + 1])


def with_sign(link: Chain, name: str) -> Chain:
    return replace(link, signs=(replace(link.signs[0], name=name),))


def sign_text(chain: Chain, step: int) -> str:
    sign = chain.signs[step]
    return sign.text if len(sign.text) < 12 else _SHOWN.get(sign.name, sign.name)


def text_of(chain: Chain) -> str:
    links = (f" {sign_text(chain, step)} {member.text}" for step, member in enumerate(chain.members[1:]))
    return chain.members[0].text + "".join(links)


def symbols_of(trees: Iterable[Syntax], free_only: bool = False) -> frozenset[str]:
    """The letters of formulas, with those spellings made one that may name the same thing."""
    return _symbols_of(tuple(trees), free_only)


@lru_cache(1024)  # each step of a chain asks about all its lines
def _symbols_of(trees: tuple[Syntax, ...], free_only: bool) -> frozenset[str]:
    letters = {name for tree in trees for name in (free_letters if free_only else letters_in)(tree)}
    found = {symbol_key(name) for name in letters if v.measure_letter(name) not in MEASURES}
    found |= {
        symbol_key(name[5:-1]) for name in letters if name.startswith(r"\bar{") and not free_only
    }  # a sample's mean
    if any(v.measure_letter(name) in MEASURES for name in letters):
        found |= {"p", *(name for name in letters if name in MEASURES)}
    return frozenset(found | ({"x"} if found & {"p", "q"} and not free_only else set()))


@lru_cache(1024)
def symbol_key(name: str) -> str:
    return small(unbold(law_key(name)))


def is_dependence(chain: Chain) -> bool:
    """An independence or a Markov chain, which is one statement however many signs it has."""
    names = {sign.name for sign in chain.signs}
    if names == {r"\sim"}:
        return bool(properties_named(chain.members[-1].tree))
    return names == {r"\perp"} or (names == {r"\to"} and len(chain.signs) > 1)


def is_event(chain: Chain) -> bool:
    """`X = x` and `Y = 1` name an event. They say nothing of the variable."""
    if len(chain.signs) != 1 or chain.signs[0].name != "=":
        return False
    left, right = (member.tree for member in chain.members)
    if isinstance(left, Sym) and isinstance(right, Sym) and left == right and left.upright != right.upright:
        return True  # an upright letter is the variable whose value the italic one is
    *signs, last = items_of(right) or (right,)
    is_numeral = isinstance(last, Number) and all(is_sign(sign, "-") or is_sign(sign, "+") for sign in signs)
    is_value = is_numeral or (is_letter(right) and not is_capital(head_name(right)))
    return is_letter(left) and core(head_name(left)) in tuple("XYZUVW") and is_value


def is_normalisation(link: Chain) -> bool:
    """`a + b + c = 1`."""
    items = items_of(link.members[0].tree)
    is_sum = len(items) > 2 and all(map(is_letter, items[::2])) and all(is_sign(item, "+") for item in items[1::2])
    return is_sum and link.signs[0].name == "=" and link.members[1].tree == Number("1")


def is_list(tree: Syntax) -> bool:
    r"""`1 \ldots n`, or a vector or a set written out."""
    items, inside = items_of(tree), unbraced(tree, "(", "[", r"\{")
    return (len(items) == 3 and items[1] == DOTS) or isinstance(inside, Row) or inside == EMPTY != tree


def names_entries(link: Chain) -> bool:
    r"""`\vec{p} = (p_1, \ldots, p_n)`, which the notation takes for granted."""
    left, right = (member.tree for member in link.members)
    letter = core(head_name(left))
    entries = [entry for entry in split(unbraced(right, "(", "["), ",") if entry != DOTS]
    heads = [items_of(entry)[0] for entry in entries if items_of(entry)]
    return (
        letter.islower() and len(heads) > 1 and all(isinstance(h, Scripted) and head_name(h) == letter for h in heads)
    )


def is_set_to_a_number(before: Syntax, line: Syntax, after: Syntax) -> bool:
    r"""`f'(x) = 0 = 2x - 4` is an equation to be solved, and its `0` is no attempt to write either neighbour."""
    return isinstance(line, Number) and bool(letters_in(before)) and bool(letters_in(after))


def call_in(tree: Syntax) -> tuple[str, Syntax] | None:
    """The head and the inside of `f(...)`, if that is all of `tree`."""
    items = items_of(unbraced(tree))
    if len(items) == 2 and is_letter(items[0]) and isinstance(items[1], Group):
        return head_name(items[0]), items[1].body
    return None


def is_mass(tree: Syntax) -> bool:
    call = call_in(tree)
    if call is None:
        return False
    names_variables = is_capital(spelling(parts_of(items_of(unbraced(tree))[0]).sub or Number("0")))
    return core(law_key(call[0])) in ("p", "q") or (call[0] == "f" and names_variables)


def is_measure(tree: Syntax) -> bool:
    call = call_in(tree)
    return call is not None and v.measure_letter(call[0]) in MEASURES


def is_entropy(tree: Syntax) -> bool:
    return is_measure(tree) and v.measure_letter(head_name(items_of(unbraced(tree))[0])) == "H"


def name_defined(chain: Chain, step: int) -> Abbreviation | None:
    """The name that a step could define: its left side, or its right side if the chain ends there."""
    left, right = (member.tree for member in chain.members[step : step + 2])
    sign = chain.signs[step].name
    if sign not in EQUALS or family_member(right) is not None or is_event(chain) or is_list(right):
        return None
    if family_member(left) is not None or (call_in(left) or ("",))[0].lower() in _STANDARD_WORDS:
        return None
    if is_letter(left) and is_letter(right) and {law_key(head_name(left)), law_key(head_name(right))} == {"p", "q"}:
        return None
    body = right if chain.members[step + 1].error is None else Sym("?")
    found = None if sign == "=:" else abbreviation(left, body)
    if found is not None and _is_about_one_point(found):
        return None
    if found is not None or step < len(chain.signs) - 1 or chain.members[step].error is not None:
        return found
    # `a + b = c` may be a claim about `c`; a capital, a word or a function at the end of a chain is its name.
    found = None if sign == "=" and is_measure(right) else abbreviation(right, left)
    if sign == "=" and head_name(right) in IDENTITIES and is_letter(right) and is_matrix_product(left):
        return None
    is_letter_alone = found is not None and found.arguments is None and len(chain.signs) == 1 and found.stem.islower()
    return None if sign == "=" and is_letter_alone else found


def _is_about_one_point(name: Abbreviation) -> bool:
    r"""`f(\theta^{(t)}) = \ldots Q^{(t)} \ldots` ties its argument to the rest, so it holds for no other argument."""
    arguments = [argument for argument in name.arguments or () if is_letter(argument)]
    marks = {letter for argument in arguments for letter in letters_in(argument)[1:]}
    bases = {parts_of(argument).base for argument in arguments}
    rest = replaced(name.body, {found: Number("1") for found in name.body.find(Scripted) if found.base in bases})
    return not (marks - set(map(head_name, name.parameters))).isdisjoint(free_letters(rest))


def defines_a_variable(name: Abbreviation) -> bool:
    """`Y = X + Z`. Such letters are any random variables again once the example is over."""
    return name.name in tuple("XYZUVW") and not (bound_letters(name.body) and name.mentions.isdisjoint("XYZUVW"))


def as_definition(link: Chain, name: Abbreviation) -> Chain:
    """With the sign that shows which side is the name."""
    return with_sign(link, "=:" if name.body == link.members[0].tree else "=")
