"""For which values of its letters a statement is made: for all, for those in a range, or for one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbolic_it.meaning import shapes
from symbolic_it.meaning.assumptions import symbols_named
from symbolic_it.meaning.declarations import Aspect
from symbolic_it.meaning.formula.abbreviations import Abbreviation, free_letters, names_a_value
from symbolic_it.meaning.outline import Paragraph, Passage
from symbolic_it.meaning.prose.phrasebook import FORMULA, phrase
from symbolic_it.meaning.prose.sentences import Sentence
from symbolic_it.meaning.prose.stances import Stance, singled_out, stance_at
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import Group, Number, Row, Sym, head_name, letters_in, spelling, split

_SIGNS = {"for_positive": "> 0", "for_nonnegative": r"\ge 0", "for_negative": "< 0"}


def said_of_one_value(link: Chain, sentence: Sentence) -> frozenset[str]:
    """The letters of "for some x" and "for even n", and all of them "at the optimum"."""
    if phrase("sentence", "one_point").search(sentence.text):
        return frozenset(letter for member in link.members for letter in letters_in(member.tree))
    return frozenset(head_name(symbol) for latex in singled_out(sentence) for symbol in symbols_named(latex))


def roots_in(link: Chain, sentence: Sentence, stance: Stance) -> frozenset[str]:
    """`f(x) = 0` and `f(x) = y` are about one `x`, unless they define `f` or are said of every one."""
    left, right = (member.tree for member in (link.members[0], link.members[-1]))
    arguments = [entry for group in left.find(Group) for entry in split(group.body, ",", ";")]
    is_value = right == Number("0") or (shapes.call_in(left) is not None and names_a_value(arguments, right))
    if not is_value or phrase("sentence", "everywhere").search(sentence.text):
        return frozenset()
    is_defined = stance is Stance.DEFINES and not phrase("sentence", "sets_to_zero").search(sentence.text)
    if "p" in shapes.symbols_of([left]) or (is_defined and shapes.name_defined(link, 0) is not None):
        return frozenset()
    return frozenset(entry.name for entry in arguments if isinstance(entry, Sym) and entry.name in free_letters(left))


def particular_in(link: Chain, name: Abbreviation | None, scopes: Scopes, position: int) -> frozenset[str]:
    """The letters for whose one value alone it is stated."""
    left = link.members[0].tree
    letters = {letter for member in link.members for letter in letters_in(member.tree)}
    found = {letter for letter in letters if scopes.binding(Aspect.PARTICULAR, letter, position)}
    is_number = link.signs[0].name in shapes.EQUALS and not letters_in(link.members[-1].tree)
    if name is not None and not found.isdisjoint(free_letters(name.body)):
        found.clear()  # a formula in its own parameter is general
    if is_number and name is not None:
        found |= {head_name(index) for index in name.indices} - {"i", "j"}
    call = shapes.call_in(left)
    if is_number and call and shapes.is_mass(left) and isinstance(call[1], Row) and "|" in call[1].separators:
        found |= letters
    return frozenset(found)


def conditions_beside(
    name: Abbreviation, passage: Passage, row: int, paragraph: Paragraph, sentence: Sentence
) -> tuple[Chain, ...]:
    """The `x > 0` of "let f(x) = 1 for x > 0": after the formula, or else before it, or in words."""
    passages = paragraph.passages[sentence.first : sentence.first + len(sentence.mentions)]
    number, offsets = passages.index(passage), sentence.offsets()
    beside = [k for k in (number + 1, number - 1) if 0 <= k < len(passages)]
    cases = [passages[k].chains for k in beside if stance_at(sentence, offsets[k]) in (Stance.RANGES, Stance.SUPPOSES)]
    places = [[chain for chain in passage.chains if chain.row == row], *cases, list(_signs_in_words(sentence))]
    return next(filter(None, (domain_of(name, chains) for chains in places)), ())


def _signs_in_words(sentence: Sentence) -> Iterator[Chain]:
    for key, bound in _SIGNS.items():
        for found in phrase("sentence", key).finditer(sentence.text):
            for symbol in symbols_named(sentence.mention_at(sentence.text.index(FORMULA, found.start())).latex):
                yield from shapes.chains_in(f"{spelling(symbol)} {bound}")


def domain_of(name: Abbreviation, conditions: Sequence[Chain]) -> tuple[Chain, ...]:
    """Those that bound a parameter of the name."""
    parameters = set(name.parameters)
    bounds = (chain for chain in conditions if chain.signs and {s.name for s in chain.signs} <= set(shapes.ORDERS))
    return tuple(chain for chain in bounds if any(member.tree in parameters for member in chain.members))
