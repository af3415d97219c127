"""Compiles a document: its blocks to statements and scopes, and then the types of its letters."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.terms import E, as_term
from symbolic_it.meaning import lifetimes, shapes
from symbolic_it.meaning.assumptions import Assumed, assumed_by, number_or_e, symbols_named
from symbolic_it.meaning.claims import read_together
from symbolic_it.meaning.declarations import EVERYWHERE, Aspect, Binding, Extent, Origin, Premise, Remark
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.meaning.inference import Habits, infer
from symbolic_it.meaning.outline import Instruction, Paragraph, Passage, outline_of
from symbolic_it.meaning.prose.descriptions import restricting_words
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.meaning.statements import Declarer, Statement
from symbolic_it.meaning.wording import declare_words
from symbolic_it.syntax.document.model import Declaration, Document, Formula, LetterKind, Place
from symbolic_it.syntax.formula.layout import Chain, Member
from symbolic_it.syntax.formula.tree import EMPTY, Scripted, Sym, head_name, spelling
from symbolic_it.syntax.settings import Settings


@dataclass(frozen=True)
class Lost:
    """A formula or an assumption of which no step could be made."""

    error: ReadError
    place: Place
    text: str
    is_assumption: bool = False


@dataclass(frozen=True)
class Compiled:
    entries: tuple[Statement | Lost, ...]  # in reading order
    scopes: Scopes
    habits: Habits

    def statement_at(self, position: int) -> Statement:
        """The one that has the step at this position."""
        return next(e for e in reversed(self.entries) if isinstance(e, Statement) and e.position <= position)


def compile_document(document: Document, settings: Settings, assume: Sequence[str] = ()) -> Compiled:
    """Raises `ReadError` if one of `assume` cannot be read."""
    outline, scopes = outline_of(document.root), Scopes()
    passages = [passage for entry in outline if isinstance(entry, Paragraph) for passage in entry.passages]
    declarer = Declarer(scopes, _base_letters(passages))
    _require_settings(scopes, settings)
    read_together([], assume)
    for text in assume:
        _require(declarer, assumed_by(text), EVERYWHERE, None)
    entries: list[Statement | Lost] = []
    for entry in outline:
        entries += _paragraph(declarer, entry) if isinstance(entry, Paragraph) else _instruction(declarer, entry)
    statements = [entry for entry in entries if isinstance(entry, Statement)]
    return Compiled(tuple(entries), scopes, infer(statements, passages, scopes))


def _base_letters(passages: Sequence[Passage]) -> frozenset[str]:
    trees = [member.tree for passage in passages for chain in passage.chains for member in chain.members]
    logs = [found for tree in trees for found in tree.find(Scripted) if head_name(found) == r"\log"]
    return frozenset(found.sub.name for found in logs if isinstance(found.sub, Sym))


def _require_settings(scopes: Scopes, settings: Settings) -> None:
    if settings.log_base is not None:
        base = E if settings.log_base == "e" else as_term(int(settings.log_base))
        scopes.bind(Binding("", Aspect.BASE, base, EVERYWHERE, Origin.REQUIRED))
    _require_kinds(scopes, settings.letters, EVERYWHERE, None)


def _require_kinds(scopes: Scopes, kinds: Mapping[str, LetterKind], scope: Extent, place: Place | None) -> None:
    for letter, kind in kinds.items():
        name = next(map(spelling, symbols_named(letter)), letter)
        scopes.bind(Binding(name, Aspect.KIND, kind, scope, Origin.REQUIRED, place))


def _require(declarer: Declarer, assumed: Assumed, scope: Extent, place: Place | None) -> None:
    scopes = declarer.scopes
    if assumed.base is not None:
        scopes.bind(Binding("", Aspect.BASE, assumed.base, scope, Origin.REQUIRED, place))
    _require_kinds(scopes, assumed.kinds, scope, place)
    for assumption in assumed.assumptions:
        chain = assumption.chain
        name = shapes.name_defined(chain, 0) if len(chain.signs) == 1 and not assumption.conditions else None
        name = name if name is not None and name.body == chain.members[1].tree else None
        if name is not None and name.name in declarer.base_letters and (base := number_or_e(name.body)):
            scopes.bind(Binding(name.name, Aspect.BASE, base, scope, Origin.REQUIRED, place))
            continue
        premise = Premise(assumption, Origin.REQUIRED, scope, scope, place, defines=name)
        if place is not None:
            lifetimes.supersede(scopes, premise, scope.start)
        scopes.add(premise)


def _instruction(declarer: Declarer, instruction: Instruction) -> Iterator[Lost]:
    item, start = instruction.item, instruction.position
    if isinstance(item, Declaration):
        _require_kinds(declarer.scopes, dict.fromkeys(item.letters, item.kind), Extent(start), item.place)
    elif item.argument is not None:
        yield from _assume(declarer, item.argument, Extent(start, instruction.around.section.end))


def _assume(declarer: Declarer, formula: Formula, scope: Extent) -> Iterator[Lost]:
    try:
        read_together([], [formula.text], in_document=True)
        _require(declarer, assumed_by(formula.text), scope, formula.place())
    except (ReadError, LimitError) as failure:
        error = failure if isinstance(failure, ReadError) else ReadError(str(failure))
        unread = Assumption(Chain((Member(formula.text, 0, EMPTY, error),), ()))
        declarer.scopes.add(Premise(unread, Origin.REQUIRED, scope, scope, formula.place()))
        yield Lost(error, formula.place(), formula.text, is_assumption=True)


def _paragraph(declarer: Declarer, paragraph: Paragraph) -> Iterator[Statement | Lost]:
    around = paragraph.around
    if paragraph.extent.start == around.block.start:
        for word in restricting_words(around.title):
            declarer.scopes.remark(Remark("", word[0].lower(), around.block))
    for sentence in paragraph.sentences:
        declare_words(declarer.scopes, paragraph, sentence)
        for offset, passage in zip(sentence.offsets(), paragraph.passages[sentence.first :], strict=False):
            yield from _lost_in(passage)
            yield from declarer.statements(passage, paragraph, sentence, offset)
    declarer.end_paragraph()


def _lost_in(passage: Passage) -> Iterator[Lost]:
    formula = passage.formula
    if passage.failure is not None:
        yield Lost(ReadError(passage.failure), formula.place(), formula.text[:60])
    for member in (chain.members[0] for chain in passage.chains if not chain.signs):
        # Its relation signs may be inside the group that is never closed.
        if member.error is not None and member.text.count("{") > member.text.count("}"):
            yield Lost(member.error, formula.place(member.error.position), member.text)
