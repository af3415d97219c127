"""Checked derivations as the sections of a handout, each after those that it uses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from symbolic_it.core import chain as w
from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.node import Node
from symbolic_it.handouts import model as m
from symbolic_it.handouts.drawing import BASES, CAPTIONS
from symbolic_it.handouts.examples import Calculation
from symbolic_it.handouts.exercises import Sheet
from symbolic_it.handouts.formula_parser import parse
from symbolic_it.handouts.hypotheses import clauses, in_one_sentence
from symbolic_it.handouts.notation import notation
from symbolic_it.handouts.planting import Planted, plant_error
from symbolic_it.handouts.wording import counterexample, listed, math, sentence, spaced
from symbolic_it.render.latex import SIGNS, latex
from symbolic_it.render.text import text

_LONG_HYPOTHESES = 85  # characters, beyond which they are set as a list
_FEW_TOPICS = 2  # more get a list of contents


def in_order(results: Sequence[w.Worked]) -> list[w.Worked]:
    """As given, but once each, and with a result moved ahead of any that cites it."""
    named = {result.name: result for result in reversed(results) if result.name}
    ordered: list[w.Worked] = []

    def visit(result: w.Worked, path: tuple[w.Worked, ...]) -> None:
        if result not in ordered and result not in path:
            for name in result.cites:
                visit(named.get(name, result), (*path, result))
            ordered.append(result)

    for result in results:
        visit(result, ())
    return ordered


def topic_title(topic: str) -> str:
    words = topic.replace("_", " ")
    return words[:1].upper() + words[1:]


def _title_of(result: w.Worked) -> str:
    return result.title or topic_title(result.name) or "Derivation"


def result_blocks(results: Sequence[w.Worked], base: m.Base | None, sheet: Sheet | None) -> m.Blocks:
    """With a `sheet`, exercises take the place of the working that would give them away."""
    results = in_order(results)
    book = _Book(base, sheet, alone=len(results) == 1)
    blocks: list[m.Block] = [*notation(m.find(tuple(results), Node), base)]
    topics = [(topic, list(group)) for topic, group in groupby(results, lambda result: result.topic)]
    contents: list[m.Blocks] = []
    for chapter, (topic, group) in enumerate(topics, 1):
        title, refs = topic_title(topic) or "Further results", []
        if len(topics) > 1:
            blocks.append(m.Heading(1, (title,), str(chapter)))
        for place, result in enumerate(group, 1):
            number = f"{chapter}.{place}" if len(topics) > 1 else str(place)
            ref = m.Ref(f"result-{number.replace('.', '-')}", number)
            blocks.append(m.Heading(2 if len(topics) > 1 else 1, sentence(_title_of(result)), number, ref.anchor))
            blocks += _Result(result, book).blocks()
            book.refs[result.name] = ref
            refs.append(ref)
        ends = m.joined([(ref,) for ref in dict.fromkeys((refs[0], refs[-1]))], last=" to ")
        contents.append((m.Paragraph((f"{title}: ", *ends)),))
    opening = (m.Heading(1, ("Contents",)), m.Items(tuple(contents))) if len(topics) > _FEW_TOPICS else ()
    return (*opening, *blocks)


def _needed_definitions(worked: w.Worked) -> list[c.Definition]:
    """Those without which the statement cannot be read. The others belong to its derivation."""
    if worked.statement is None:
        return list(worked.definitions)
    read: list[Node] = [worked.statement, *worked.hypotheses]
    for tree in read:
        names = {letter.name for letter in tree.walk() if isinstance(letter, t.Var | t.Apply)}
        read += [found for found in worked.definitions if found.head.name in names and found not in read]
    return [definition for definition in worked.definitions if definition in read]


@dataclass
class _Book:
    """What the results of one handout share."""

    base: m.Base | None
    sheet: Sheet | None
    alone: bool
    refs: dict[str, m.Ref] = field(default_factory=dict)
    figures: list[w.FigureName] = field(default_factory=list)
    errors_due: bool = False  # results take turns: gaps in one, an error in the next


def _runs_on(part: w.Part) -> bool:
    """Whether it is a sentence that the next chain completes."""
    return isinstance(part, w.Prose) and not part.text.rstrip().endswith((".", "!", "?", "。"))


def _is_in(head: t.Term, terms: Sequence[t.Term]) -> bool:
    return isinstance(head, t.Var) and any(head in term.walk() and not term.has(t.Derivative) for term in terms)


@dataclass
class _Result:
    worked: w.Worked
    book: _Book
    planted: Planted | None = None

    @property
    def longest(self) -> w.Chain | None:
        """The chain that exercises are set on."""
        return max(
            (chain for chain in self.worked.chains if chain.lines), key=lambda chain: len(chain.lines), default=None
        )

    def plant(self) -> None:
        book, chain, worked = self.book, self.longest, self.worked
        if book.sheet is None or chain is None:
            return
        before = takewhile(lambda part: part is not chain, worked.parts)
        cases = [part for part in before if isinstance(part, w.Case)]
        hypotheses = (*worked.definitions, *worked.hypotheses, *(cases[-1].hypotheses if cases else ()))
        # A line that goes on from the chain would show how it should end.
        after = takewhile(lambda part: not isinstance(part, w.Case), worked.parts[worked.parts.index(chain) + 1 :])
        is_last = not any(isinstance(part, w.Chain | w.Fact) for part in after)
        if (book.errors_due or book.alone) and len(chain.lines) > 1 and is_last:
            self.planted = plant_error(chain, hypotheses, book.sheet.chance(worked.name))
        book.errors_due = self.planted is None

    def tex(self, node: Node) -> str:
        tex = spaced(node, self.worked.unit, (term for chain in self.worked.chains for term in chain.terms)).replace(
            r"\quad \forall", r"\text{ for all }", 1
        )
        return tex.replace(r"\quad \forall", ",") if isinstance(node, c.ForAll) else tex

    def blocks(self) -> Iterator[m.Block]:
        worked = self.worked
        if worked.motivation:
            yield m.Paragraph(sentence(worked.motivation))
        needed = _needed_definitions(worked)
        self.plant()
        if statement := tuple(self.statement(needed)):
            yield m.Box("statement", statement)
        cited: list[m.Inlines] = [(ref,) for name, ref in self.book.refs.items() if name in worked.cites]
        uses = (f"This uses result{'s' * (len(cited) > 1)}\xa0", *m.joined(cited), ". ") if cited else ()
        if own := [definition for definition in worked.definitions if definition not in needed]:
            uses = (*uses, "Let ", *m.joined(clauses(own, self.tex)), ".")
        if uses or (worked.parts and isinstance(worked.parts[0], w.Chain) and not self.book.sheet):
            yield m.led_by("Derivation.", *uses)
        cases: list[tuple[w.Case | None, list[w.Part]]] = [(None, [])]
        for part in worked.parts:
            if isinstance(part, w.Case):
                cases.append((part, []))
            else:
                cases[-1][1].append(part)
        for case, parts in cases:
            yield from self.case(case, parts)
        yield from self.figure()

    def statement(self, definitions: Sequence[c.Definition]) -> Iterator[m.Block]:
        worked, opening = self.worked, list[m.Inline]()
        # The statement would show what is wrong with a chain that has an error planted in it.
        statement = None if self.planted else worked.statement
        lead: m.Inlines = (m.Styled("strong", ("Setting." if statement is None else "Statement.",)), " ")
        for verb, props in (("Let", definitions), ("Assume", worked.hypotheses)):
            stated = clauses(props, self.tex)
            if len(stated) > 1 and sum(len(text(prop)) for prop in props) > _LONG_HYPOTHESES:
                yield m.Paragraph((*lead, *opening, verb))
                yield m.Items(tuple((m.Paragraph(clause),) for clause in stated))
                lead, opening = (), []
            elif stated:
                opening += [f"{verb} ", *in_one_sentence(stated), ". "]
        if statement is None:
            yield from [m.Paragraph((*lead, *opening))] if opening else []
        else:
            weak = isinstance(statement, c.Relation) and statement.op == "!="
            yield m.Paragraph((*lead, *opening, "In general," if weak else "Then" if opening or not lead else ""))
            yield m.Display(parse(self.tex(statement)))
        assumed = {latex(prop) for prop in worked.hypotheses}
        if provided := [condition for condition in worked.provided if condition not in assumed]:
            yield m.Paragraph(("The lines hold provided that ", *listed(provided), "."))

    def case(self, case: w.Case | None, parts: list[w.Part]) -> Iterator[m.Block]:
        worked, sheet = self.worked, self.book.sheet
        hypotheses = (*worked.definitions, *worked.hypotheses, *(case.hypotheses if case else ()))
        if case:
            assumed = in_one_sentence(clauses(case.hypotheses, self.tex))
            title = m.Styled("strong", sentence(case.title.rstrip(".") + "."))
            yield m.Paragraph((title, " Assume ", *assumed, ".") if assumed else (title,))
        chains = [part for part in parts if isinstance(part, w.Chain) and part.lines]
        longest = self.longest
        lead: m.Blocks = ()
        for part, following in zip(parts, [*parts[1:], None], strict=False):
            if sheet and longest and part is longest:
                yield from self.exercises(longest, sheet, lead)
            elif sheet and longest and following is longest and _runs_on(part):
                lead = tuple(self.part(part))
            else:
                yield from self.part(part)
        example = case.example if case else worked.example
        if example and (calculation := self.calculation(case, chains, example, hypotheses)):
            if sheet:
                yield from sheet.computation(calculation, sheet.chance(f"{worked.name} {case and case.title}"))
            else:
                yield m.Box("example", (m.led_by("Example.", *calculation.setting()), *calculation.worked()))

    def part(self, part: w.Part) -> Iterator[m.Block]:
        match part:
            case w.Prose(prose):
                yield from (m.Paragraph(sentence(paragraph)) for paragraph in re.split(r"\n\s*\n", prose))
            case w.Chain(start, lines, operation):
                if operation and not (lines and lines[0].reason == operation):
                    yield m.Paragraph(sentence(operation[0].upper() + operation[1:].rstrip(".:") + ":"))
                yield self.steps(part) if lines else m.Display(parse(self.tex(start)))
            case w.Fact(statement, reason):
                yield m.Steps((), (m.Link(parse(self.tex(statement)), sentence(reason)),))
            case w.Disproof(claim, example):
                false = ("It is false that ", math(self.tex(claim)), ". ")
                yield m.led_by("Counterexample.", *false, *counterexample(example))

    def link(self, line: w.Line) -> m.Link:
        return m.Link(parse(f"{SIGNS[line.op]} {self.tex(line.term)}"), sentence(line.reason))

    def steps(self, chain: w.Chain) -> m.Steps:
        return m.Steps(parse(self.tex(chain.start)), tuple(map(self.link, chain.lines)))

    def exercises(self, chain: w.Chain, sheet: Sheet, lead: m.Blocks) -> m.Blocks:
        chance, planted = sheet.chance(self.worked.name), self.planted
        if planted is None:
            return sheet.gaps(self.steps(chain), chance, lead)
        # A second copy of the chain would give the error away, so a lone result has all its questions on the one.
        return sheet.error(
            planted, self.steps(planted.chain), self.steps(chain), lead, chance if self.book.alone else None
        )

    def calculation(
        self, case: w.Case | None, chains: list[w.Chain], example: w.Example, hypotheses: tuple[t.Prop, ...]
    ) -> Calculation | None:
        """Of the two sides of the statement, or else of the ends of the last chain that the example has numbers for."""
        statement = self.worked.statement
        sides = [(statement.lhs, statement.rhs)] if case is None and isinstance(statement, c.Relation) else []
        sides += [
            (chain.start, chain.lines[-1].term) for chain in reversed(chains or self.worked.chains) if chain.lines
        ]
        known = tuple(pair for chain in chains for pair in zip(chain.terms, chain.values, strict=False))
        signs = (
            [statement.op]
            if case is None and isinstance(statement, c.Relation)
            else [line.op for chain in chains for line in chain.lines]
        )
        is_equation = set(signs) <= {"="}
        for ends in sides:
            # A defined letter inside a side is worked out first.
            letters = [d.head for d in self.worked.definitions if d.head not in ends and _is_in(d.head, ends)]
            terms = tuple(term for term in dict.fromkeys((*letters, *ends)) if not isinstance(term, t.Num))
            calculation = Calculation(
                terms, example, hypotheses, self.worked.unit, {example: dict(known)}, len(letters), is_equation
            )
            if terms and calculation.is_possible():
                return calculation.in_base(BASES[self.book.base]) if self.book.base else calculation
        return None

    def figure(self) -> Iterator[m.Block]:
        name, figures = self.worked.figure, self.book.figures
        if name in figures:
            yield m.Paragraph((f"See also Figure {figures.index(name) + 1}.",))
        elif name is not None:
            figures.append(name)
            yield m.Figure(name, sentence(CAPTIONS[name]), len(figures))
