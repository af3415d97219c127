"""The chains of a document, each step with its role. What they posit or claim goes into the scopes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symbolic_it.meaning import generality, lifetimes, shapes
from symbolic_it.meaning.assumptions import number_or_e
from symbolic_it.meaning.beyond_reals import bindings_shown, within_the_model
from symbolic_it.meaning.cases import condition_before, is_under_test, within_its_case
from symbolic_it.meaning.chances import is_datum
from symbolic_it.meaning.declarations import Aspect, Binding, Extent, Origin, Premise
from symbolic_it.meaning.families import in_our_convention
from symbolic_it.meaning.force import hedge_on, is_cued_by, is_recalled, may_be_either
from symbolic_it.meaning.formula.abbreviations import Abbreviation, free_letters
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.meaning.outline import Paragraph, Passage
from symbolic_it.meaning.prose.phrasebook import phrase
from symbolic_it.meaning.prose.sentences import Sentence
from symbolic_it.meaning.prose.stances import Stance, stance_at
from symbolic_it.meaning.roles import Role, Setting, role_of
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.meaning.shapes import EQUALS, Shape
from symbolic_it.syntax.document.model import BlockKind
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import Sym, head_name, is_letter, letters_in, spelling

_FOLLOWS = ("implies", "iff")
# The words or signs before a chain, within its formula.
_STANCES = {
    **dict.fromkeys(("if", "remark", "exists", "otherwise"), Stance.SUPPOSES),
    **dict.fromkeys(("implies", "iff", "so"), Stance.CONCLUDES),
    "for": Stance.RANGES,
    "where": Stance.EXPLAINS,
    "since": Stance.REASONS,
    "equality": Stance.ASKS,
}
_ASIDES = ("if", "for", "where", "exists", "equality", "since", "remark")


@dataclass(frozen=True, eq=False)
class Statement:
    """One chain. Its step `k` has the position `position + k`."""

    chain: Chain
    position: int
    roles: tuple[Role | None, ...]
    stance: Stance
    passage: Passage
    paragraph: Paragraph
    sentence: Sentence
    hedge: str | None = None  # why the text may not assert it as it stands
    follows: tuple[Premise, ...] = ()  # what stands before its `\Rightarrow`
    converse: Statement | None = None  # the way back of its `\iff`
    may_be_posited: bool = False  # its words leave open whether it is a condition or a claim
    supports: range = range(0)  # the earlier steps that may lean on it, as it is their reason

    @property
    def positions(self) -> range:
        return range(self.position, self.position + len(self.roles))


class Declarer:
    def __init__(self, scopes: Scopes, base_letters: frozenset[str]) -> None:
        self.scopes, self.base_letters = scopes, base_letters
        self.previous: Statement | None = None  # the last one that is no aside
        self.stated: dict[Statement, list[Premise]] = {}
        self.claims: list[Premise] = []

    def end_paragraph(self) -> None:
        for claim in self.claims:
            lifetimes.limit_to_its_premises(self.scopes, claim)
        self.claims.clear()

    def statements(
        self, passage: Passage, paragraph: Paragraph, sentence: Sentence, offset: int
    ) -> Iterator[Statement]:
        chains = [in_our_convention(chain, self.scopes, passage.position) for chain in passage.chains if chain.signs]
        starts = [passage.position + sum(len(chain.signs) for chain in chains[:k]) for k in range(len(chains))]
        asides = [len(chains) > 1 and chain.lead in _ASIDES for chain in chains]
        outer = stance_at(sentence, offset)
        if outer is Stance.STATES and paragraph.opens_block and paragraph.around.kind is BlockKind.CASE:
            outer = outer if passage.formula.display else Stance.ASSUMES
        if self.previous is not None and self.previous.paragraph.around.section != paragraph.around.section:
            self.previous = None
        for number, chain in enumerate(chains):
            main = [other for other, aside in zip(chains[number + 1 :], asides[number + 1 :], strict=True) if not aside]
            is_antecedent = (
                bool(main) and main[0].lead in _FOLLOWS and main[0].row == chain.row and len(chain.signs) <= 2
            )
            stance = _STANCES.get(chain.lead or "", outer)
            follows = () if asides[number] else self.antecedents(chain, passage)
            stance = Stance.CONCLUDES if follows else Stance.SUPPOSES if is_antecedent else stance
            if stance not in (Stance.CONCLUDES, Stance.DENIES) and is_under_test(chain, sentence, offset):
                stance = Stance.ASSUMES
            hedge = hedge_on(chain, stance, sentence, offset, any(asides))
            statement = Statement(chain, starts[number], (), stance, passage, paragraph, sentence, hedge, follows)
            beside = [k for k, other in enumerate(chains) if other.row == chain.row and not asides[k]]
            row = _extent(chains, starts, beside or list(range(len(chains))))
            within = row if asides[number] or is_antecedent else None
            if within is not None and follows:  # the `B` of `A => B => C` is no premise of what leads to it
                within = Extent(starts[number] + len(chain.signs), row.end)
            conditions = tuple(
                c
                for c in passage.chains
                if c.is_condition and c.row in (chain.row, chains[-1].row + 1, chains[-1].row) and c != chain
            )
            fixed = (
                frozenset(letters_in(main[0].members[0].tree) + letters_in(main[0].members[-1].tree))
                if is_antecedent
                else frozenset()
            )
            statement = self.declared(statement, offset, within, () if asides[number] else conditions, fixed)
            if chain.lead == "iff" and follows and self.previous is not None:
                statement = self.with_converse(statement, self.previous)
            if not asides[number]:
                self.previous = statement
            yield statement

    def antecedents(self, chain: Chain, passage: Passage) -> tuple[Premise, ...]:
        previous = self.previous
        if previous is None:
            return ()
        if chain.lead in _FOLLOWS:
            return (*previous.follows, *self.stated[previous])[-4:]
        is_beside = previous.passage is passage and previous.chain.row == chain.row
        return previous.follows if is_beside and chain.lead in (None, "and") else ()

    def with_converse(self, statement: Statement, before: Statement) -> Statement:
        fixed = frozenset(name for member in before.chain.members for name in letters_in(member.tree))
        assumption = Assumption(statement.chain, may_define=False, fixed=_values_among(fixed, statement.chain))
        place = statement.passage.formula.place(statement.chain.signs[0].start)
        premise = Premise(assumption, Origin.STATED, Extent(0), Extent(0), place, paragraph=statement.paragraph.extent)
        roles = tuple(role and Role.CLAIM for role in before.roles)
        converse = replace(before, roles=roles, stance=Stance.CONCLUDES, follows=(premise,), converse=None)
        made = replace(statement, converse=converse)
        self.stated[made] = self.stated[statement]
        return made

    def declared(
        self,
        statement: Statement,
        offset: int,
        within: Extent | None,
        conditions: tuple[Chain, ...],
        fixed: frozenset[str],
    ) -> Statement:
        """With its roles. `within` is the row of a formula to which a condition belongs."""
        chain, passage, paragraph, sentence = (
            statement.chain,
            statement.passage,
            statement.paragraph,
            statement.sentence,
        )
        if statement.stance is Stance.EXPLAINS and is_recalled(chain, sentence, offset):
            statement = replace(statement, stance=Stance.STATES)
        elif within is None and may_be_either(chain, statement.stance, paragraph, sentence, offset):
            statement = replace(statement, stance=Stance.STATES, may_be_posited=True)
        setting = Setting(
            statement.stance,
            paragraph.extent_of(sentence).start,
            passage.directive == "given",
            passage.is_continued and statement.position == passage.position,
            paragraph.around.kind is BlockKind.DEFINITION,
            not statement.follows and bool(phrase("sentence", "sets_to_zero").search(sentence.text[:offset])),
            self.previous.chain if self.previous else None,
            within is None and is_cued_by("shows", sentence, offset),
            statement.stance is Stance.CONCLUDES and condition_before(sentence, offset) is not None,
        )
        roles, premises = [], []
        for step in range(len(chain.signs)):
            role = role_of(chain, step, setting, self.scopes, statement.position + step)
            if role is not None and self.sets_a_base(statement):
                role = Role.NOTATION
            roles.append(role)
            if role not in (None, Role.NOTATION) and statement.stance not in (Stance.ASKS, Stance.DENIES):
                assert role is not None
                premise = self.premise(statement, step, role, offset, within, conditions, fixed)
                if premise.origin is not Origin.CLAIMED or statement.hedge is None:
                    self.add(premise, setting.sentence_start)
                    premises.append(premise)
        if (whole := _end_to_end(premises, statement)) is not None:
            self.add(whole, setting.sentence_start)
        if Role.CLAIM in roles:
            chain = within_the_model(chain, self.scopes, statement.position)
        first = min((p.scope.start for p in premises if p.origin is Origin.CLAIMED), default=statement.position)
        statement = replace(statement, chain=chain, roles=tuple(roles), supports=range(first, statement.position))
        self.stated[statement] = [whole] if whole is not None else premises
        return statement

    def add(self, premise: Premise, sentence_start: int) -> None:
        if premise.origin is Origin.CLAIMED:
            self.claims.append(premise)
        else:
            lifetimes.supersede(self.scopes, premise, sentence_start)
        self.scopes.add(premise)
        left, right = (member.tree for member in (premise.chain.members[0], premise.chain.members[-1]))
        for letter, aspect, value in bindings_shown(premise.chain):
            self.scopes.bind(Binding(letter, aspect, value, premise.home, place=premise.place))
        if premise.origin is not Origin.CLAIMED and is_letter(left) and shapes.is_list(right):
            self.scopes.bind(Binding(spelling(left), Aspect.LISTED, premise.chain, premise.home, place=premise.place))

    def sets_a_base(self, statement: Statement) -> bool:
        r"""`b = 2` beside `\log_b` is about the base alone, as `b` is often a parameter too."""
        chain = statement.chain
        left, base = chain.members[0].tree, number_or_e(chain.members[-1].tree)
        if [sign.name for sign in chain.signs] != ["="] or base is None or not isinstance(left, Sym):
            return False
        if left.name in self.base_letters:
            self.scopes.bind(Binding(left.name, Aspect.BASE, base, Extent(statement.position)))
        return left.name in self.base_letters

    def premise(
        self,
        statement: Statement,
        step: int,
        role: Role,
        offset: int,
        within: Extent | None,
        conditions: tuple[Chain, ...],
        fixed: frozenset[str],
    ) -> Premise:
        chain, paragraph, at = statement.chain, statement.paragraph, statement.position + step
        link = chain if shapes.is_dependence(chain) else shapes.link_of(chain, step)
        name = shapes.name_defined(chain, step) if role is not Role.HYPOTHESIS else None
        if role is Role.CLAIM and name is not None and name.name.endswith("'"):
            name = None  # a derivative
        sentence = statement.sentence
        fixed = _values_among(fixed | generality.said_of_one_value(link, sentence), link)
        fixed |= generality.particular_in(link, name, self.scopes, at)
        if chain.signs[step].name == "=" and not conditions:
            fixed |= generality.roots_in(link, sentence, statement.stance)
        if name is not None and name.parameters:
            beside = generality.conditions_beside(name, statement.passage, chain.row, paragraph, sentence)
            conditions = tuple(dict.fromkeys([*conditions, *beside]))
        if name is not None and not fixed.isdisjoint(map(head_name, name.parameters)):
            name = None
        domain = generality.domain_of(name, conditions) if name is not None else ()
        if name is not None and domain and set(map(head_name, name.parameters)).isdisjoint(letters_in(name.body)):
            name = None  # one case of several
        if name is not None:
            link, conditions = shapes.as_definition(link, name), ()
        shape = shapes.shape_of(link, name)
        if role is Role.CLAIM:
            scope = _claimed(statement, link, name, within)
            home = Extent(scope.start, min(scope.end, paragraph.around.section.end))
        else:
            stance = statement.stance if statement.passage.directive != "given" else Stance.DEFINES
            if stance is Stance.STATES and is_datum(link):  # it is not said in passing
                stance = Stance.ASSUMES
            scope, home = lifetimes.extents_of(shape, name, stance, paragraph, statement.sentence, offset, at)
            if within is not None:
                lasts = stance is Stance.EXPLAINS or (stance is Stance.RANGES and shape is Shape.RANGE)
                scope, home = (
                    Extent(within.start, scope.end if lasts else within.end),
                    Extent(within.start, home.end if stance is Stance.EXPLAINS else within.end),
                )
            elif shape is Shape.DEFINITION and name is not None and scope.end >= paragraph.around.block.end:
                is_first = self.scopes.definition(name, at) is None
                scope = Extent(paragraph.around.block.start if is_first else scope.start, scope.end)
        origin = Origin.CLAIMED if role is Role.CLAIM else Origin.STATED
        place = statement.passage.formula.place(link.signs[0].start)
        assumption = Assumption(link, conditions, may_define=name is not None, fixed=fixed)
        premise = Premise(assumption, origin, scope, home, place, "", name, (at,), paragraph.extent, domain)
        if origin is Origin.CLAIMED or within is not None or statement.passage.directive == "given":
            return premise
        return within_its_case(premise, paragraph, statement.sentence, offset, statement.stance)


def _values_among(letters: frozenset[str], link: Chain) -> frozenset[str]:
    """The letters that both sides of an implication have are about one value."""
    return letters.intersection(name for member in link.members for name in free_letters(member.tree))


def _extent(chains: list[Chain], starts: list[int], numbers: list[int]) -> Extent:
    return Extent(starts[numbers[0]], starts[numbers[-1]] + len(chains[numbers[-1]].signs))


def _claimed(statement: Statement, link: Chain, name: Abbreviation | None, within: Extent | None) -> Extent:
    """Where later steps may lean on a claim: after its chain, and after its proof if it is a theorem."""
    paragraph, around = statement.paragraph, statement.paragraph.around
    if within is not None or statement.stance is Stance.REASONS:
        return Extent((within or paragraph.extent_of(statement.sentence)).start, around.block.end)
    if around.kind is BlockKind.THEOREM:
        return Extent(around.block.end, around.section.end)
    # A chain that ends in `a + b = 1` has used that on its way.
    start = statement.position + (0 if shapes.is_normalisation(link) else len(statement.chain.signs))
    if name is not None and not statement.passage.formula.display and statement.stance is not Stance.CONCLUDES:
        return Extent(start, paragraph.extent.end)  # as a rule a special case, in passing
    return Extent(
        start,
        around.block.end if name is None or around.kind is BlockKind.CASE else around.example.end,
    )


def _end_to_end(premises: list[Premise], statement: Statement) -> Premise | None:
    """What a chain of several steps comes to."""
    chain = statement.chain
    signs = {sign.name for sign in chain.signs} - set(EQUALS)
    claims = [premise for premise in premises if premise.origin is Origin.CLAIMED]
    if len(premises) < max(2, len(chain.signs)) or not claims or not (signs <= {"<", "<="} or signs <= {">", ">="}):
        return None
    sign = replace(chain.signs[-1], name=max(signs, key=len, default="="))
    link = replace(chain, members=(chain.members[0], chain.members[-1]), signs=(sign,))
    name = shapes.name_defined(link, 0) if premises[0].defines is not None else None
    name = name if name is not None and name.body == link.members[1].tree else None
    roots = generality.roots_in(link, statement.sentence, statement.stance) if not signs else frozenset()
    name = None if roots else name
    fixed = claims[-1].assumption.fixed | roots
    assumption = replace(claims[-1].assumption, chain=link, may_define=name is not None, fixed=fixed)
    steps = tuple(step for premise in premises for step in premise.steps)
    return replace(claims[-1], assumption=assumption, defines=name, steps=steps)
