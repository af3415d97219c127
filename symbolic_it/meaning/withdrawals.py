"""Words about a symbol that end what was said of it before."""

from __future__ import annotations

from symbolic_it.meaning import lifetimes, shapes
from symbolic_it.meaning.assumptions import subjects_of
from symbolic_it.meaning.declarations import Extent, Origin
from symbolic_it.meaning.outline import Paragraph
from symbolic_it.meaning.prose.descriptions import Description
from symbolic_it.meaning.prose.phrasebook import phrase
from symbolic_it.meaning.prose.sentences import Sentence
from symbolic_it.meaning.prose.stances import POSITING, Stance
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.meaning.shapes import Shape
from symbolic_it.syntax.formula.tree import head_name, items_of

_DENIABLE = ("uniform", "symmetric", "orthogonal", "convex", "concave", "positive_definite", "positive", "binary")


def withdraw_described(scopes: Scopes, description: Description, paragraph: Paragraph, sentence: Sentence) -> None:
    start = paragraph.extent_of(sentence).start
    is_brief = description.stance in (Stance.SUPPOSES, Stance.RANGES)
    extent = Extent(start, paragraph.extent.end if is_brief else paragraph.around.block.end)
    _hypotheses(scopes, description, extent)
    _denied(scopes, description, extent)
    _formulas(scopes, description, paragraph, start)


def _hypotheses(scopes: Scopes, description: Description, extent: Extent) -> None:
    """ "Now let x be any number" and "now X and Y are dependent" end what was assumed of them."""
    properties, start = description.properties, extent.start
    is_any = "any_real" in properties or ("universal" in properties and description.is_predicate)
    is_anew = (is_any or "unrestricted" in properties) and description.stance in POSITING
    if not is_anew and ("dependent" not in properties or description.stance is Stance.ASKS):
        return
    symbols = shapes.symbols_of(subjects_of(description))
    for old in scopes.about(symbols, start):
        lasts = old.shape is Shape.TYPE or (old.shape is Shape.RANGE and not is_any)
        is_ended = not lasts if is_anew else shapes.is_dependence(old.chain)
        is_ended &= (
            shapes.symbols_of([old.chain.members[0].tree]) if old.shape is Shape.LAW else old.symbols
        ) <= symbols
        if is_ended and old.origin is Origin.STATED and lifetimes.is_before(old, start):
            lifetimes.withdraw(scopes, old, start, extent)


def _denied(scopes: Scopes, description: Description, extent: Extent) -> None:
    """ "If A is not symmetric" ends the words that said it is."""
    denial = phrase("grammar", "denial").search(description.words)
    if denial is None or description.stance is Stance.ASKS:
        return
    denied = [key for key in _DENIABLE if phrase("properties", key).search(description.words, denial.end())]
    for old in scopes.about(shapes.symbols_of(subjects_of(description)), extent.start):
        is_said = old.origin is Origin.STATED and any(phrase("properties", key).search(old.words) for key in denied)
        if is_said and not shapes.symbols_of(subjects_of(description)).isdisjoint(
            shapes.symbols_of([old.chain.members[0].tree])
        ):
            lifetimes.withdraw(scopes, old, extent.start, extent)


def _formulas(scopes: Scopes, description: Description, paragraph: Paragraph, start: int) -> None:
    """ "Where g is a convex function" and "for every function f" are about any such one, whatever formula it had."""
    said = description.properties.keys()
    is_any = {"function", "universal"} <= said or "kind_of_function" in said
    if not is_any and (description.stance not in POSITING or said.isdisjoint(("convex", "concave"))):
        return
    for subject in subjects_of(description):
        for old in scopes.definitions(head_name(items_of(subject)[0]), start):
            if old.paragraph != paragraph.extent and old.origin is not Origin.REQUIRED:
                scopes.hide(old, paragraph.extent)
