"""A document's steps and their verdicts, in reading order."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from symbolic_it.checker.alarms import ALARMS
from symbolic_it.checker.chains import ChainCheck
from symbolic_it.checker.context import Context, Given, Shape
from symbolic_it.checker.cues import FORMULA, bases_named, says_continuous
from symbolic_it.checker.families import bernoulli_law, with_family_named
from symbolic_it.checker.forms import defined_by, deviations_in, link_of, unsettled_by
from symbolic_it.checker.hints import hint_for
from symbolic_it.checker.judge import Judge
from symbolic_it.checker.passages import Passage, passages_of
from symbolic_it.checker.symbols import Gap
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.results import Result, Step, Verdict
from symbolic_it.core.terms import BASE, TWO, E, Term, as_term
from symbolic_it.meaning.formula.facts import Conventions
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.meaning.formula.texts import assumptions_in, read_expressions
from symbolic_it.meaning.formula.variables import USUAL_VARIABLES
from symbolic_it.syntax.document.model import Declaration, Directive, Document, Formula, Item, Place, Prose, Section
from symbolic_it.syntax.formula.layout import Chain, Member, chains_of
from symbolic_it.syntax.formula.tree import (
    EMPTY,
    Number,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    spelling,
)
from symbolic_it.syntax.settings import Settings

_FOLLOWS = ("implies", "iff")
_BELOW_ALL_HEADINGS = 7
_LOOK_AHEAD = 60  # items


def check_document(document: Document, *, settings: Settings, assume: Sequence[str], timeout: float) -> list[Step]:
    """Raises `ReadError` if one of `assume` cannot be read."""
    items = passages_of(document)
    base = BASE if settings.log_base is None else E if settings.log_base == "e" else as_term(int(settings.log_base))
    kinds = {_canonical(letter): kind for letter, kind in settings.letters.items()}
    context = Context(Conventions(document=True, log_base=base, measure_base=base, kinds=kinds))
    read_expressions([], assume)
    for text in assume:
        context.givens += [_binding(assumption, None) for assumption in assumptions_in(text)]
    return list(_Walk(items, context, _judge_for(document, items, timeout)).steps())


def _canonical(letter: str) -> str:
    chains = chains_of(letter)
    return spelling(chains[0].members[0].tree) if chains else letter


def _binding(assumption: Assumption, place: Place | None, level: int | None = None) -> Given:
    chain = assumption.chain
    found = defined_by(chain, 0) if len(chain.signs) == 1 and not assumption.conditions else None
    if found is not None and found.body != chain.members[1].tree:
        found = None
    return Given(assumption, Shape.HYPOTHESIS, place, found, level, is_binding=True)


def _judge_for(document: Document, items: Sequence[Passage | Item], timeout: float) -> Judge:
    chains = [chain for item in items if isinstance(item, Passage) for chain in item.chains]
    shared = {
        name
        for chain in chains
        for left, right in zip(chain.members, chain.members[1:], strict=False)
        for name in _names(left.tree) & _names(right.tree)
    }
    prose = "".join(item.text if isinstance(item, Prose) else FORMULA for item in document.items)
    latex = " ".join(item.text for item in document.items if isinstance(item, Formula))
    bases: list[Term] = bases_named(prose)
    bases += [TWO] if TWO not in bases and re.search(r"log\s*_\s*\{?2|bits?\b", latex) else []
    has_exponentials = bool(re.search(r"\\exp|(?<![A-Za-z])e\s*\^", latex))
    return Judge(timeout, frozenset(shared), tuple(bases), has_exponentials)


def _names(tree: Syntax) -> set[str]:
    return {*letters_in(tree), *(spelling(Scripted(found.base, found.sub)) for found in tree.find(Scripted))}


@dataclass
class _Walk:
    items: Sequence[Passage | Item]
    context: Context
    judge: Judge
    last: tuple[Chain, Sequence[Result | None], Place] | None = (
        None  # the statement that a leading `\Rightarrow` follows
    )
    base_letters: set[str] = field(default_factory=set)

    def steps(self) -> Iterator[Step]:
        for item in self.items:
            for chain in item.chains if isinstance(item, Passage) else ():
                logs = [found for member in chain.members for found in member.tree.find(Scripted)]
                self.base_letters.update(
                    found.sub.name for found in logs if head_name(found) == r"\log" and isinstance(found.sub, Sym)
                )
        for position, item in enumerate(self.items):
            if isinstance(item, Passage):
                try:
                    yield from list(self.passage(item, position))
                except Exception as error:  # a defect of ours must not cost the other formulas their check
                    cause = f"symbolic-it failed on this formula: {error!r}"
                    yield _step(Result(verdict=Verdict.UNREAD, reason=cause), item.formula.place(), "", "", "")
            elif isinstance(item, Section):
                self.context.enter_section(item.level)
                self.last = None
            elif isinstance(item, Directive) and item.argument is not None:
                yield from self.assume(item.argument)
            elif isinstance(item, Declaration):
                self.set(
                    kinds={**self.context.conventions.kinds, **dict.fromkeys(map(_canonical, item.letters), item.kind)}
                )
            elif isinstance(item, Prose) and (continuous := says_continuous(item.text)) is not None:
                self.set(continuous=continuous)

    def set(self, **changes: object) -> None:
        self.context.conventions = replace(self.context.conventions, **changes)  # type: ignore[arg-type]

    def assume(self, formula: Formula) -> Iterator[Step]:
        place = formula.place()
        try:
            read_expressions([], [formula.text], self.context.conventions)
            givens = [_binding(found, place, self.context.level) for found in assumptions_in(formula.text)]
        except (ReadError, LimitError) as error:
            cause = error.cause if isinstance(error, ReadError) else str(error)
            unread = Chain((Member(formula.text, 0, EMPTY, ReadError(cause)),), ())
            self.context.givens.append(
                Given(Assumption(unread), Shape.HYPOTHESIS, place, None, self.context.level, is_binding=True)
            )
            result = Result(
                verdict=Verdict.UNREAD, reason=f"this assumption is not read, so nothing is refuted under it: {cause}"
            )
            yield _step(result, place, formula.text, "", "")
            return
        for given in givens:
            if not self.sets_a_base(given.chain):
                self.context.add(given)

    def sets_a_base(self, chain: Chain) -> bool:
        r"""`b = 2` beside `\log_b` is about the base alone, as `b` is often a parameter too."""
        if len(chain.signs) != 1 or chain.signs[0].name != "=":
            return False
        left, right = (member.tree for member in chain.members)
        base = (
            E
            if right == Sym("e")
            else as_term(int(right.digits))
            if isinstance(right, Number) and right.digits.isdigit()
            else None
        )
        if (
            not isinstance(left, Sym)
            or left.name not in self.base_letters
            or base is None
            or base in (as_term(0), as_term(1))
        ):
            return False
        self.set(base_letters={**self.context.conventions.base_letters, left.name: base})
        return True

    def passage(self, passage: Passage, position: int) -> Iterator[Step]:
        formula = passage.formula
        if passage.failure is not None:
            yield _step(
                Result(verdict=Verdict.UNREAD, reason=passage.failure), formula.place(), formula.text[:60], "", ""
            )
        for member in (chain.members[0] for chain in passage.chains if not chain.signs):
            if member.error is not None and "`{`" in member.error.cause:  # its relation signs may be inside the group
                result = Result(verdict=Verdict.UNREAD, reason=member.error.cause)
                yield _step(result, formula.place(member.error.position), member.text, "", "")
        self.context.enter_paragraph(passage.paragraph)
        chains = [chain for chain in passage.chains if chain.signs]
        results: dict[int, Sequence[Result | None]] = {}
        conditions: list[tuple[Chain, list[Given]]] = []
        for i, chain in enumerate(chains):
            if (chain.is_condition or chain.lead in ("equality", "since", "remark")) and len(chains) > 1:
                check = ChainCheck(chain, passage, self.context, self.judge, is_supposed=True)
                results[i] = check.results()
                conditions.append((chain, check.stated if chain.lead != "equality" else []))
        premises: list[Given] = []
        rows = {chain.row for i, chain in enumerate(chains) if i not in results}
        for i, chain in enumerate(chains):
            if i not in results:
                local = [
                    g for other, stated in conditions if other.row == chain.row or other.row not in rows for g in stated
                ]
                following = next((other for k, other in enumerate(chains) if k > i and k not in results), None)
                results[i] = self.statement(chain, passage, position, local, premises, following)
        for chain, stated in conditions:
            for given in stated:
                if chain.lead == "where":
                    self.keep(given, passage)
                elif chain.lead == "for" and given.shape is Shape.RANGE and _is_domain(chain):
                    self.context.add_side_condition(given)
        for i, chain in enumerate(chains):
            for step, found in enumerate(results[i]):
                if found is not None:
                    sign, (left, right) = chain.signs[step], chain.members[step : step + 2]
                    shown = (
                        sign.text
                        if len(sign.text) < 12
                        else {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}.get(sign.name, sign.name)
                    )
                    yield _step(found, formula.place(sign.start), left.text, shown, right.text)

    def statement(
        self,
        chain: Chain,
        passage: Passage,
        position: int,
        local: list[Given],
        premises: list[Given],
        following: Chain | None,
    ) -> Sequence[Result | None]:
        """`premises` holds what the implications of this formula have supposed so far, and is kept up to date."""
        if self.sets_a_base(chain):
            return [Result(verdict=Verdict.GIVEN, reason="sets the base of the logarithm")]
        cues, gap = passage.cues, None
        place = passage.formula.place(chain.signs[0].start)
        is_beside = self.last is not None and self.last[0].row == chain.row
        goes_on = chain.lead == "and" or (chain.lead is None and is_beside)
        is_concluded = chain.lead in _FOLLOWS or (goes_on and bool(premises))
        if not is_concluded:
            premises.clear()
        elif chain.lead is None:
            pass  # a second conclusion from the same premises
        elif self.last is None or any(r is not None and r.verdict in (*ALARMS, Verdict.UNREAD) for r in self.last[1]):
            gap = Gap("the statement that it follows from is not established")
        elif (
            any(result is not None and result.verdict is not Verdict.PROVED for result in self.last[1]) and not premises
        ):
            premises.append(Given(Assumption(self.last[0], may_define=False), Shape.HYPOTHESIS, self.last[2]))
        is_premise = following is not None and following.lead in _FOLLOWS and not is_concluded and len(chain.signs) <= 2
        is_supposed = is_premise or chain.is_condition or (passage.is_inline and (cues.supposes or cues.sets))
        later = partial(self.stated_nearby, chain, position)
        check = ChainCheck(
            chain, passage, self.context, self.judge, [*local, *premises], later, is_supposed, is_concluded, gap
        )
        results = check.results()
        if (
            chain.lead == "iff"
            and self.last is not None
            and premises
            and all(r and r.verdict is Verdict.PROVED for r in results)
        ):
            results[-1] = self.converse(chain, passage, local) or results[-1]
        if is_premise:
            premises += [given for given in check.stated if given.shape is not Shape.RESULT]
        for given in check.stated if not is_premise and not premises else ():
            if not is_concluded or given.shape in (Shape.DEFINITION, Shape.RESULT):
                self.keep(given, passage)
        if letter := unsettled_by(chain, results):
            # A formula for every entry lasts, as a definition would.
            is_general = isinstance(parts_of(chain.members[0].tree).sub, Sym) and not passage.is_inline
            level = None if is_general else self.context.level
            self.context.unsettled[letter] = Given(Assumption(chain), Shape.HYPOTHESIS, place, level=level)
        self.last = chain, results, place
        return results

    def converse(self, chain: Chain, passage: Passage, local: list[Given]) -> Result | None:
        r"""What is wrong with the way back of an `\iff`, if anything is."""
        assert self.last is not None
        premise = Given(
            Assumption(chain, may_define=False), Shape.HYPOTHESIS, passage.formula.place(chain.signs[0].start)
        )
        check = ChainCheck(self.last[0], passage, self.context, self.judge, [*local, premise], is_concluded=True)
        for result in check.results():
            if result is not None and result.verdict not in (Verdict.PROVED, Verdict.GIVEN):
                return replace(result, reason=f"it follows, but for the converse: {result.reason}")
        return None

    def keep(self, given: Given, passage: Passage) -> None:
        """Put a statement in force, for as long as the text seems to mean it."""
        cues, named = passage.cues, with_family_named(given)
        given = named if given.defines is None else given  # a function keeps its formula
        for deviation in deviations_in(named.chain):
            self.context.add_implied_range(f"{deviation} > 0", given.place)
        if passage.is_inline and not passage.is_given:
            if cues.is_equality_case or (
                cues.is_qualified and given.shape is not Shape.RESULT and given.shape is not Shape.DEFINITION
            ):
                return
            is_passing = given.shape in (Shape.VALUE, Shape.HYPOTHESIS) and not cues.sets
            # `y_i = 1` in a sentence is about one entry.
            is_passing |= given.shape is Shape.VALUE and given.defines is not None and bool(given.defines.indices)
            # In a sentence, a second formula for a name is as a rule a special case of the first.
            is_passing |= not (cues.sets or cues.defines) and self.context.definition_of(given.defines) is not None
            if cues.supposes or is_passing or not given.is_readable:
                given.paragraph = passage.paragraph
        # `X` and `Y` are any random variables again once the example that defined them is over.
        is_example = given.defines is not None and given.defines.name in USUAL_VARIABLES
        lasts = given.shape is Shape.DEFINITION or (given.shape is Shape.RANGE and _is_domain(given.chain))
        if not lasts or given.paragraph is not None or is_example:
            given.level = self.context.level
        is_number = given.defines is None and not letters_in(given.chain.members[-1].tree)
        if passage.is_inline and not passage.is_given and given.shape is Shape.DISTRIBUTION and is_number:
            given.level = _BELOW_ALL_HEADINGS  # the data of an example
        law = bernoulli_law(given, self.context.givens)
        self.context.add(given)
        if law is not None:
            self.context.add(law)

    def stated_nearby(self, chain: Chain, position: int) -> list[Given]:
        """What else a step may have been written under."""
        item = self.items[position]
        assert isinstance(item, Passage)
        found = [*self.context.side_conditions, *self.stated_later(position)]
        if len(chain.signs) > 1 and _is_normalisation(last := link_of(chain, len(chain.signs) - 1)):
            place = item.formula.place(last.signs[0].start)
            found.append(Given(Assumption(last, may_define=False), Shape.CONSTRAINT, place))
        return found

    def stated_later(self, position: int) -> list[Given]:
        """The definitions that the rest of the section makes, and the ranges that the sentence goes on to state."""
        found: dict[tuple[object, ...], Given] = {}
        start = self.items[position]
        assert isinstance(start, Passage)
        for item in self.items[position + 1 : position + _LOOK_AHEAD]:
            if isinstance(item, Section):
                break
            for chain in item.chains if isinstance(item, Passage) else ():
                assert isinstance(item, Passage)
                is_near = item.paragraph <= start.paragraph + item.cues.before.lower().lstrip().startswith(
                    ("where", "here", "其中")
                )
                place = item.formula.place(chain.members[0].start)
                name = defined_by(chain, 0) if chain.signs else None
                if name is not None and name.body == chain.members[1].tree and self.context.definition_of(name) is None:
                    if (is_near or letters_in(name.body)) and not item.cues.supposes:
                        given = Given(Assumption(link_of(chain, 0)), Shape.DEFINITION, place, name)
                        found.setdefault(given.subject, given)
                elif (
                    is_near
                    and (item.is_inline or chain.lead == "where")
                    and _is_domain(chain)
                    and not item.cues.is_equality_case
                ):
                    found[(chain,)] = Given(Assumption(chain, may_define=False), Shape.RANGE, place)
        return list(found.values())


def _is_normalisation(chain: Chain) -> bool:
    """`a + b + c = 1`."""
    items = items_of(chain.members[0].tree)
    is_sum = len(items) > 2 and all(map(is_letter, items[::2])) and all(is_sign(item, "+") for item in items[1::2])
    return is_sum and chain.signs[0].name == "=" and chain.members[1].tree == Number("1")


def _is_domain(chain: Chain) -> bool:
    r"""`0 \le \lambda \le 1`, `x \in (0, 1)`, `\sum_i p_i = 1` or `X \sim \mathrm{Bern}(p)`."""
    names = {sign.name for sign in chain.signs}
    if not names or any(member.error for member in chain.members):
        return False
    if names <= {r"\in", r"\sim"}:
        return True
    sides = [member.tree for member in chain.members]
    if any(name in ("H", "I", "D", "h") for side in sides for name in letters_in(side)):
        return False
    has_number = any(not letters_in(side) for side in sides)
    return has_number and (
        (names <= {"<", "<=", ">", ">=", "!="} and all(len(m.text) < 20 for m in chain.members))
        or (sides[-1] == Number("1") and r"\sum" in chain.members[0].text)
    )


def _step(result: Result, place: Place, lhs: str, relation: str, rhs: str) -> Step:
    where = {"path": place.path, "line": place.line, "column": place.column, "cell": place.cell}
    return Step(**vars(result), **where, lhs=lhs, relation=relation, rhs=rhs, hint=hint_for(result))  # type: ignore[arg-type]
