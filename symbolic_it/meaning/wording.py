"""The premises, bindings and remarks that the words of a paragraph yield."""

from __future__ import annotations

import re
from dataclasses import replace

from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.terms import TWO, E, as_term
from symbolic_it.meaning import lifetimes, shapes
from symbolic_it.meaning.assumptions import descriptions_in_formula, subjects_of, symbols_named
from symbolic_it.meaning.channels import declare_channel
from symbolic_it.meaning.declarations import END, Aspect, Binding, Extent, Origin, Premise, Remark
from symbolic_it.meaning.formula.convexity import is_curvature
from symbolic_it.meaning.formula.names import core, is_capital
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.meaning.formula.texts import assumptions_in
from symbolic_it.meaning.outline import Paragraph
from symbolic_it.meaning.prose.descriptions import Description, descriptions_in, restricting_words
from symbolic_it.meaning.prose.phrasebook import FORMULA, phrase
from symbolic_it.meaning.prose.sentences import Sentence
from symbolic_it.meaning.prose.stances import POSITING, Stance, clause_cue, stance_at
from symbolic_it.meaning.prose.templates import formulas_in, kind_in
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.meaning.shapes import Shape
from symbolic_it.meaning.withdrawals import withdraw_described
from symbolic_it.syntax.document.model import BlockKind, LetterKind
from symbolic_it.syntax.formula.tree import Syntax, head_name, is_letter, items_of, letters_in, parts_of, spelling

_BASES = {"base_2": TWO, "base_e": E, "base_10": as_term(10)}
_PLAIN_ASPECTS = (Aspect.COMPLEX, Aspect.NONCOMMUTING, Aspect.ROW, Aspect.DRAWN, Aspect.FUNCTION)
_MAP = re.compile(r"\s*(\\[A-Za-z]+|[A-Za-z])\s*(?::|\\colon).*\\(?:to|(?:long)?rightarrow)\b")
_USUAL = {"no_mean": r"\\bar\{.*", "no_shannon": "[HD]", "no_sigmoid": r"\\sigma"}
_UNSAID = (Stance.CONCLUDES, Stance.ASKS, Stance.DENIES)


def declare_words(scopes: Scopes, paragraph: Paragraph, sentence: Sentence) -> None:
    _conventions(scopes, paragraph, sentence)
    lifetimes.withdraw_the_last_case(scopes, paragraph, sentence)
    declare_channel(scopes, paragraph, sentence)
    _plain_letters(scopes, paragraph, sentence)
    if phrase("samples", "covering").search(sentence.quote()):
        scopes.bind(Binding("", Aspect.EVENTS, True, _rest_of(paragraph.around.section, paragraph, sentence)))
    understood: list[tuple[int, int]] = []
    descriptions = list(descriptions_in(sentence))
    for offset in sentence.offsets():
        mention = sentence.mention_at(offset)
        if not mention.is_relation:
            stance = stance_at(sentence, offset)
            descriptions += [replace(d, start=offset, stance=stance) for d in descriptions_in_formula(mention.latex)]
            place, scope = paragraph.place(sentence, offset), _rest_of(paragraph.around.section, paragraph, sentence)
            for symbol in symbols_named(mention.latex):
                scopes.remark(Remark(_letter(symbol), sentence.quote()[:200], scope, place))
        elif mapping := _MAP.match(mention.latex):
            scopes.bind(
                Binding(mapping[1], Aspect.FUNCTION, True, _rest_of(paragraph.around.block, paragraph, sentence))
            )
    for description in descriptions:
        _bindings(scopes, description, paragraph, sentence)
        withdraw_described(scopes, description, paragraph, sentence)
        is_stated = description.stance not in _UNSAID and _premises(scopes, description, paragraph, sentence)
        # Of two variables that are i.i.d., only the independence is stated.
        if is_stated and not ("iid" in description.properties and len(subjects_of(description)) > 1):
            understood.append((description.start, description.start + len(description.words)))
    for word in restricting_words(sentence.text):
        if not any(start <= word.start() < end for start, end in understood):
            scopes.remark(_restriction(word, paragraph, sentence))


def _letter(symbol: Syntax) -> str:
    return head_name(items_of(symbol)[0])


def _rest_of(extent: Extent, paragraph: Paragraph, sentence: Sentence) -> Extent:
    return Extent(lifetimes.explained(paragraph, sentence), extent.end)


def _restriction(word: re.Match[str], paragraph: Paragraph, sentence: Sentence) -> Remark:
    around = paragraph.around
    is_posited = clause_cue(sentence, word.start()).stance in (Stance.ASSUMES, Stance.DEFINES)
    lasts = is_posited or around.kind not in (BlockKind.DOCUMENT, BlockKind.SECTION, BlockKind.PROOF)
    scope = Extent(paragraph.extent_of(sentence).start, around.block.end if lasts else paragraph.extent.end)
    return Remark("", word[0].lower(), scope, paragraph.place(sentence, word.start()))


def _conventions(scopes: Scopes, paragraph: Paragraph, sentence: Sentence) -> None:
    """What is said of all the symbols at once."""
    text, start, place = sentence.text, paragraph.extent_of(sentence).start, paragraph.place(sentence, 0)
    quoted = re.sub(
        r"(?<=base)[- ]\ufffc", lambda found: " " + sentence.mention_at(found.end() - 1).latex.strip(), text
    )
    quoted = phrase("conventions", "rejected").sub("", quoted)
    named = [(key, base) for key, base in _BASES.items() if phrase("conventions", f"mentions_{key}").search(quoted)]
    for key, base in named:
        scopes.bind(Binding(key, Aspect.BASE, base, Extent(0), Origin.INFERRED, place))
    for key, base in named if len(named) == 1 and clause_cue(sentence, len(text)).stance is not Stance.SUPPOSES else ():
        if phrase("conventions", key).search(quoted):
            scopes.bind(Binding("", Aspect.BASE, base, Extent(start, paragraph.around.example.end), place=place))
        elif phrase("conventions", f"here_{key}").search(text):
            scopes.bind(Binding("", Aspect.BASE, base, Extent(start, paragraph.extent.end), place=place))
    said = [(m.start(), key) for key in ("continuous", "discrete") for m in phrase("conventions", key).finditer(text)]
    if said:
        scopes.bind(Binding("", Aspect.CONTINUITY, max(said)[1] == "continuous", Extent(start), Origin.INFERRED))
    if laws := {key for key in ("densities", "masses") if phrase("conventions", key).search(text)}:
        extent = Extent(start, paragraph.extent.end)
        scopes.bind(Binding("", Aspect.DENSITY, laws == {"densities"}, extent, place=place))
    if phrase("conventions", "deviations").search(text):
        scopes.bind(Binding("", Aspect.DEVIATION, True, Extent(start), place=place))
    if phrase("conventions", "all_variables").search(text):
        extent = Extent(start, max(paragraph.extent.end, paragraph.around.block.end if paragraph.opens_block else 0))
        scopes.bind(Binding("", Aspect.GENERIC, True, extent, place=place))
        for old in scopes.about(["p", *"xyzuvw"], start):
            if old.origin is Origin.STATED and old.shape in (Shape.LAW, Shape.RELATION):
                scopes.hide(old, extent)
    if phrase("properties", "sigmoid").search(text):
        scopes.bind(Binding("sigmoid", Aspect.KIND, LetterKind.FUNCTION, Extent(0), Origin.INFERRED, place))


def _plain_letters(scopes: Scopes, paragraph: Paragraph, sentence: Sentence) -> None:
    """Whether an `X` is a quantity of its own, or the variable of which each `X_i` is a copy."""
    scope = _rest_of(paragraph.around.section, paragraph, sentence)
    for key in ("named", "copied"):
        for found in phrase("samples", key).finditer(sentence.text):
            latex = sentence.mention_at(sentence.text.rindex(FORMULA, *found.span())).latex
            if plain := re.fullmatch(r"\s*([A-Z])\s*(\\sim\b.*)?", latex, re.DOTALL):
                scopes.bind(Binding(plain[1], Aspect.MADE_OF_MEMBERS, key == "named", scope))


def _bindings(scopes: Scopes, description: Description, paragraph: Paragraph, sentence: Sentence) -> None:
    properties, around = description.properties, paragraph.around
    place, scope = paragraph.place(sentence, description.start), _rest_of(around.block, paragraph, sentence)
    kind = kind_in(description) if description.stance not in (Stance.ASKS, Stance.DENIES) else None
    for subject in subjects_of(description):
        letter = _letter(subject)
        if "density" in properties and description.is_predicate and _may_be(LetterKind.CONTINUOUS, subject) and kind:
            scopes.bind(Binding(letter, Aspect.KIND, LetterKind.CONTINUOUS, scope, place=place))
        elif kind is not None and _may_be(kind, subject):
            lasts = kind is LetterKind.MATRIX and "derivatives" not in properties
            lasting = Extent(scope.start, around.example.end if lasts else scope.end)
            scopes.bind(Binding(spelling(items_of(subject)[0]), Aspect.KIND, kind, lasting, place=place))
        if kind is LetterKind.DISTRIBUTION:
            is_density = "density" in properties and not phrase("conventions", "masses").search(sentence.text)
            scopes.bind(Binding(letter, Aspect.DENSITY, is_density, scope, place=place))
        is_plain = parts_of(items_of(subject)[0]).sub is None or letter.startswith(r"\bar")
        if is_plain and any(key in properties and re.fullmatch(usual, letter) for key, usual in _USUAL.items()):
            scopes.bind(Binding(letter, Aspect.UNUSUAL, True, scope, place=place))
        for aspect in _PLAIN_ASPECTS:
            if aspect in properties and is_letter(subject):
                scopes.bind(Binding(letter, aspect, True, scope, place=place))
        if (arguments := properties.get("depends_on")) and is_letter(subject):
            letters = frozenset(_letter(symbol) for latex in arguments for symbol in symbols_named(latex))
            scopes.bind(Binding(letter, Aspect.DEPENDS, letters, scope, place=place))
        if not properties.keys().isdisjoint(("event", "disjoint")) and "dots" in "".join(description.subjects):
            scopes.bind(Binding(letter, Aspect.EVENTS, True, scope, place=place))
        if "particular" in properties and is_letter(subject):
            scopes.bind(Binding(letter, Aspect.PARTICULAR, True, scope, place=place))
        elif "universal" in properties and not restricting_words(description.words):
            _open_anew(scopes, letter, paragraph, sentence)
        if not description.is_predicate:
            for key, aspect in ("scale", Aspect.SCALE), ("mean", Aspect.SCALE), ("deviation", Aspect.DEVIATION):
                if key in properties:
                    scopes.bind(Binding(letter, aspect, True, scope, place=place))


def _may_be(kind: LetterKind, subject: Syntax) -> bool:
    """A type is bound only where it says more than the notation does."""
    letter = _letter(subject)
    if kind is LetterKind.DISTRIBUTION:
        return core(letter) in ("f", "g", "r", r"\pi", r"\mu", r"\nu") and not is_letter(subject)
    if kind is LetterKind.FUNCTION:
        return letter in tuple("pqPQ")
    if kind is LetterKind.RANDOM:
        return is_letter(subject) and letter in tuple("PQR")
    if kind is LetterKind.CONTINUOUS:
        return is_letter(subject) and is_capital(letter) and letter not in tuple("PQ")
    return is_letter(subject) and (kind is not LetterKind.VECTOR or core(letter) not in tuple("pqPQ"))


def _open_anew(scopes: Scopes, letter: str, paragraph: Paragraph, sentence: Sentence) -> None:
    """ "For all x" is about a new x."""
    extent = Extent(paragraph.extent_of(sentence).start, paragraph.extent.end)
    scopes.bind(Binding(shapes.symbol_key(letter), Aspect.GENERIC, True, extent))
    for old in scopes.definitions(letter, extent.start):
        if old.origin is Origin.STATED and old.shape is Shape.VALUE and max(old.steps, default=0) < extent.start:
            scopes.hide(old, Extent(extent.start, paragraph.around.block.end))


def _premises(scopes: Scopes, description: Description, paragraph: Paragraph, sentence: Sentence) -> bool:
    """Whether the words stated any."""
    subjects = subjects_of(description)
    at = paragraph.position_of(sentence, description.start)
    # What is said of a name that has a formula is a claim about that formula.
    defined = any(scopes.definitions(_letter(subject), at) for subject in subjects)
    latex = [
        text
        for key, text in formulas_in(description, list(map(spelling, subjects)))
        if not defined or key == "independent"
    ]
    if description.value is not None and len(subjects) == 1 and not defined and kind_in(description) is None:
        latex.append(f"{description.subjects[0]} = {description.value}")
    try:
        assumptions = [assumption for text in latex for assumption in assumptions_in(text)]
    except (ReadError, LimitError):
        return False
    for assumption in assumptions:
        if premise := _premise(assumption, description, paragraph, sentence, at):
            for old in scopes.about(premise.symbols, at) if is_curvature(premise.chain) else ():
                if is_curvature(old.chain) and old.chain.members[0].tree == premise.chain.members[0].tree:
                    scopes.hide(old, premise.scope)  # "if f is concave" is about another f
            if premise.shape is Shape.RANGE:
                lifetimes.supersede(scopes, premise, paragraph.extent_of(sentence).start)
            scopes.add(premise)
            if "support" in description.properties:
                name = spelling(premise.chain.members[0].tree)
                scopes.bind(Binding(name, Aspect.LISTED, premise.chain, premise.home, place=premise.place))
    return bool(assumptions)


def _premise(
    assumption: Assumption, description: Description, paragraph: Paragraph, sentence: Sentence, at: int
) -> Premise | None:
    chain = assumption.chain
    name = shapes.name_defined(chain, 0) if len(chain.signs) == 1 and not assumption.conditions else None
    if description.value is not None and (name is None or not letters_in(name.body) or is_letter(name.body)):
        return None  # "x is 2" is said in passing
    if "function_of" in description.properties or "symmetric" in description.properties:
        name = None
    shape = shapes.shape_of(chain, name)
    stance = description.stance
    if stance not in (*POSITING, Stance.REASONS) and name is not None:
        stance = Stance.EXPLAINS
    offset = (
        description.start
        if description.is_predicate
        else max(description.start, sentence.text.find(FORMULA, description.start))
    )
    scope, home = lifetimes.extents_of(shape, name, stance, paragraph, sentence, offset, at)
    if name is not None and stance is not Stance.SUPPOSES:
        scope = Extent(paragraph.around.block.start, min(scope.end, END))
    place = paragraph.place(sentence, description.start)
    return Premise(assumption, Origin.STATED, scope, home, place, description.words, name, (), paragraph.extent)
