"""Premise or claim. A relation is given if its author posits it, or if it introduces what means nothing yet."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from symbolic_it.meaning import shapes
from symbolic_it.meaning.chances import is_datum, is_left_free
from symbolic_it.meaning.declarations import Origin
from symbolic_it.meaning.formula.abbreviations import Abbreviation, bound_letters, differentiated_by, free_letters
from symbolic_it.meaning.formula.names import law_key
from symbolic_it.meaning.prose.stances import POSITING, Stance
from symbolic_it.meaning.scopes import Scopes, name_key
from symbolic_it.meaning.shapes import EQUALS, ORDERS, Shape
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Macro,
    Number,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    items_of,
    letters_in,
    parts_of,
    split,
    whole_name,
)

# A map, an assignment and a limit in passing relate nothing that could be true or false.
_NO_STATEMENT = (r"\to", r"\mapsto", r"\gets", r"\downarrow", r"\uparrow")
_KNOWN = frozenset(("e", r"\pi", "H"))  # a formula in these alone is arithmetic


class Role(Enum):
    DEFINITION = auto()
    HYPOTHESIS = auto()
    NOTATION = auto()  # it names an event or lists entries, and states nothing
    CLAIM = auto()


@dataclass(frozen=True)
class Setting:
    """How the text puts a chain."""

    stance: Stance
    sentence_start: int
    is_required: bool = False  # by `it: given`
    is_continued: bool = False
    is_definition_block: bool = False
    sets_to_zero: bool = False
    previous: Chain | None = None  # the last relation of the section
    is_to_be_shown: bool = False  # so its name has a meaning already, if only in words
    is_a_case: bool = False  # it follows "if ... then"


def role_of(chain: Chain, step: int, setting: Setting, scopes: Scopes, position: int) -> Role | None:
    """None for a sign that is no step."""
    link, sign = shapes.link_of(chain, step), chain.signs[step]
    is_posited = setting.stance in (*POSITING, Stance.ASKS)
    if shapes.is_dependence(chain):
        return None if step else Role.HYPOTHESIS if is_posited or setting.is_required else Role.CLAIM
    if sign.name in _NO_STATEMENT:
        return None
    if shapes.is_event(chain) or (sign.name in EQUALS and shapes.names_entries(link)):
        return Role.NOTATION
    name = shapes.name_defined(chain, step)
    if name is not None and _defines(name, chain, step, setting, scopes, position):
        return Role.DEFINITION
    if setting.is_required or sign.mark == "!":
        return Role.HYPOTHESIS
    if setting.sets_to_zero and sign.name == "=" and link.members[1].tree == Number("0"):
        return Role.HYPOTHESIS
    is_first = step == 0 and not setting.is_continued
    if (
        is_posited
        and (is_first or shapes.bounded_in(chain) or _lists_equals(chain))
        and _is_hypothesis(link, setting.stance)
    ):
        return Role.HYPOTHESIS
    if sign.name in (":=", "=:") and not _restates_a_measure(link):
        return Role.HYPOTHESIS
    is_new = is_first and name is None and _introduces(link, setting, scopes, position)
    return Role.HYPOTHESIS if is_new else Role.CLAIM


def _defines(name: Abbreviation, chain: Chain, step: int, setting: Setting, scopes: Scopes, position: int) -> bool:
    old = scopes.definition(name, position)
    kin = [premise.defines for premise in scopes.definitions(name.stem, position) if premise.defines]
    if differentiated_by(chain.members[step].tree, kin) is not None:
        return False
    if old is not None and (old.origin is Origin.REQUIRED or position - step <= min(old.steps, default=-1)):
        return setting.is_required
    is_posited = setting.stance in POSITING or setting.is_definition_block
    if setting.is_required or chain.signs[step].name != "=" or (is_posited and step == 0 and not setting.is_continued):
        return True
    if old is None or old.origin is Origin.DEFAULT:
        is_derived = _is_solved_for(name, setting) or _is_an_instance(name, setting, scopes, position)
        is_derived |= (
            setting.is_to_be_shown or _was_worked_out(name, scopes, position) or _rearranges(name, scopes, position)
        )
        is_derived |= name.body == chain.members[step].tree and _is_in_use(name, scopes, position - step)
        return not is_derived and not _inverts_a_definition(name, scopes, position)
    assert old.defines is not None
    if old.is_a_case and setting.is_a_case and not old.home.covers(position):
        return True
    if old.shape is Shape.VALUE or not old.is_readable:
        return setting.stance is not Stance.CONCLUDES or not old.home.covers(position)
    # In another part of the document, a formula in other letters gives the name a new meaning.
    return not old.home.covers(position) and not name.mentions <= old.defines.mentions


def _lists_equals(chain: Chain) -> bool:
    """`p(a) = p(b) = p(c) = 1/3` is one statement. In other chains, the later signs work something out."""
    *alike, last = (member.tree for member in chain.members)
    heads = {head_name(items_of(tree)[0]) if items_of(tree) else "" for tree in alike}
    are_single = all(is_letter(tree) or shapes.call_in(tree) for tree in alike)
    is_simple = not letters_in(last) or is_letter(last) or shapes.call_in(last) is not None
    return len(heads) == 1 and are_single and is_simple and all(sign.name == "=" for sign in chain.signs)


def _is_in_use(name: Abbreviation, scopes: Scopes, position: int) -> bool:
    """Of the letter in which a chain ends: whether words or a hypothesis have brought it in before."""
    stated = (old for old in scopes.about([shapes.symbol_key(name.stem)], position) if old.origin is Origin.STATED)
    trees = (member.tree for old in stated if old.home.covers(position) for member in old.chain.members)
    is_described = any(remark.scope.start < position for remark in scopes.remarks(name.stem, position))
    return not name.parameters and (is_described or any(name.stem in letters_in(tree) for tree in trees))


def _was_worked_out(name: Abbreviation, scopes: Scopes, position: int) -> bool:
    """Whether a claim in this part of the text has given it a formula already."""
    claims = (old for old in scopes.definitions(name.stem, position) if old.origin is Origin.CLAIMED)
    return any(
        old.defines and name_key(old.defines) == name_key(name) and old.home.covers(position)
        for old in claims
        if old.shape is Shape.DEFINITION and old.is_readable
    )


def _rearranges(name: Abbreviation, scopes: Scopes, position: int) -> bool:
    """Whether an equation in this part of the text ties it to just the letters of its formula."""
    letters = (name.mentions | {name.stem}) - _KNOWN
    if name.parameters or len(letters) < 2 or is_letter(name.body) or bound_letters(name.body):
        return False
    earlier = [old for stem in name.mentions for old in scopes.definitions(stem, position)]
    for old in [*earlier, *scopes.about([shapes.symbol_key(name.stem)], position)]:
        sides = [member.tree for member in old.chain.members]
        is_equation = old.chain.signs[0].name in EQUALS and old.home.covers(position)
        has_it = any(
            whole_name(part) == name.name for side in sides for part in side.walk() if isinstance(part, Sym | Scripted)
        )
        if is_equation and has_it and letters == {letter for side in sides for letter in letters_in(side)} - _KNOWN:
            return True
    return False


def _inverts_a_definition(name: Abbreviation, scopes: Scopes, position: int) -> bool:
    """Whether a function's formula holds a name that this part of the text defines by that very function."""
    used = (premise for stem in name.mentions - {name.stem} for premise in scopes.definitions(stem, position))
    return name.arguments is not None and any(
        premise.defines and name.stem in premise.defines.mentions and premise.home.covers(position) for premise in used
    )


def _is_an_instance(name: Abbreviation, setting: Setting, scopes: Scopes, position: int) -> bool:
    """Whether it is concluded of a function or a family of which some values were assumed."""
    assumed = (old for old in scopes.about([shapes.symbol_key(name.stem)], position) if old.origin is Origin.STATED)
    partial = (old.chain.members[0].tree for old in assumed if old.domain or old.assumption.fixed)
    heads = {letter for left in partial if not is_letter(left) or parts_of(left).sub for letter in letters_in(left)[:1]}
    return setting.stance is Stance.CONCLUDES and name.stem in heads


def _is_solved_for(name: Abbreviation, setting: Setting) -> bool:
    """Whether the last equation held the name, and this one is drawn from it."""
    previous = setting.previous
    if previous is None or name.arguments is not None or previous.signs[-1].name not in EQUALS:
        return False
    letters = {letter for member in previous.members[-2:] for letter in free_letters(member.tree)}
    is_inferred = setting.stance is Stance.CONCLUDES or (bool(name.mentions) and name.mentions <= letters)
    return name.stem in letters and is_inferred


def _is_hypothesis(link: Chain, stance: Stance) -> bool:
    """After "where" or "let", people also recall an identity, and that is a claim."""
    if stance in (Stance.SUPPOSES, Stance.ASSUMES, Stance.ASKS):
        return True
    left, right = (set(free_letters(member.tree)) for member in link.members)
    is_convention = not left and Number("0") in link.members[0].tree.walk()  # such as `0/0 = 1`
    is_convention |= shapes.call_in(link.members[0].tree) is not None and "H" not in left  # or a function `\pi(5)`
    if left | right <= _KNOWN and not is_convention and not any(member.tree.has(Macro) for member in link.members):
        return any(is_letter(member.tree) and parts_of(member.tree).sup is None for member in link.members)
    if link.signs[0].name not in EQUALS:
        # Two formulas in the same letters are compared by a known inequality, such as `\ln x \le x - 1`.
        is_bound = link.signs[0].name in ("<=", ">=") and not any(is_letter(member.tree) for member in link.members)
        return not (is_bound and left and right and (left <= right or right <= left)) or stance is Stance.RANGES
    if _restates_a_measure(link):
        return False
    return stance is Stance.DEFINES or left.isdisjoint(right) or shapes.is_mass(link.members[0].tree)


def _restates_a_measure(link: Chain) -> bool:
    r"""`H(X) = -\sum_x \ldots` and `I(X;Y) = H(X) - H(X|Y)`: the notation already says what the left side is."""
    left, right = (member.tree for member in link.members)
    return shapes.is_measure(left) and (bool(bound_letters(right)) or _has_measure_or_mass(right))


def _has_measure_or_mass(tree: Syntax) -> bool:
    names = {v.measure_letter(found.name) for found in tree.find(Sym)}
    return not names.isdisjoint((*shapes.MEASURES, "P", "Q", r"\sum", *v.INTEGRALS)) or {"p", r"\log"} <= names


def _introduces(link: Chain, setting: Setting, scopes: Scopes, position: int) -> bool:
    """Whether it gives its first meaning to a law, or a type or a list of entries to a letter."""
    left, right = (member.tree for member in link.members)
    sign, subjects = link.signs[0].name, [entry for entry in split(left, ",") if entry != DOTS]
    if all(map(is_letter, subjects)) and not any(scopes.definitions(head_name(s), position) for s in subjects):
        if sign in EQUALS and shapes.is_list(right):
            return True
        if sign not in ORDERS and (sign not in EQUALS or shapes.shape_of(link, None) is Shape.LAW):
            return setting.stance is not Stance.CONCLUDES and sign in (*EQUALS, r"\sim", r"\in", r"\subset")
    call = shapes.call_in(left)
    if sign not in EQUALS or call is None or not shapes.is_mass(left) or setting.stance is Stance.CONCLUDES:
        return False
    if call[0] in letters_in(call[1]):
        return False  # `p(1 - p)` is a product
    law = law_key(call[0])
    if any(law_key(name) == law for name in letters_in(right)) and right.has(type(left)):
        return setting.is_definition_block
    variables = shapes.symbols_of([call[1]], free_only=True)
    said = [
        premise
        for premise in scopes.about(variables, position)
        if premise.home.covers(position) and min(premise.steps, default=-1) < setting.sentence_start
    ]
    data = [premise for premise in said if is_datum(premise.chain)]
    is_among_data = bool(data) and all(premise in data or premise.origin is Origin.CLAIMED for premise in said)
    if is_among_data and is_datum(link):
        about = shapes.symbols_of(premise.chain.members[0].tree for premise in data)
        data = [p for p in scopes.about(about, position) if is_datum(p.chain) and p.home.covers(position)]
        if is_left_free(link, data):
            return True
    return not any(
        p.shape is Shape.LAW or p.chain.members[0].tree == left or _is_a_chance(p.chain, right) for p in said
    )


def _is_a_chance(earlier: Chain, value: Syntax) -> bool:
    """Whether an earlier number for a mass may fix this one."""
    return (
        shapes.is_mass(earlier.members[0].tree) and not letters_in(value) and not letters_in(earlier.members[-1].tree)
    )
