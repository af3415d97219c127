"""A step with the premises that bear on it, as claims for the prover and the refuter."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Claim, Definition, HasLaw, Relation
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.events import has_events
from symbolic_it.core.results import Code
from symbolic_it.core.sequences import Process
from symbolic_it.meaning import shapes
from symbolic_it.meaning.changed_parts import changed_parts
from symbolic_it.meaning.declarations import Aspect, Origin, Premise
from symbolic_it.meaning.defaults import existing_members, taken_positive, with_one_model
from symbolic_it.meaning.documents import Compiled
from symbolic_it.meaning.doubts import Doubt, Wording, about_the_part, doubts_with_table
from symbolic_it.meaning.families import may_be_scales
from symbolic_it.meaning.finite.tabulation import Tabulated, tabulated
from symbolic_it.meaning.finite.values import usually_binary
from symbolic_it.meaning.formula.abbreviations import INDEX_LETTERS
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.elaboration import Elaborated, Guess, Reading, elaborate
from symbolic_it.meaning.formula.names import capital, core
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.meaning.formula.scope import Unmodelled
from symbolic_it.meaning.formula.statements import conjuncts
from symbolic_it.meaning.inference import log_base
from symbolic_it.meaning.prose.phrasebook import phrase
from symbolic_it.meaning.prose.stances import Stance
from symbolic_it.meaning.shapes import Shape
from symbolic_it.meaning.statements import Statement
from symbolic_it.meaning.symbols import Symbols, linked_to, symbols_in
from symbolic_it.syntax.document.model import BlockKind, LetterKind
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import (
    Group,
    Number,
    Scripted,
    Sym,
    Syntax,
    items_of,
    letters_in,
    parts_of,
    spelling,
)

APPROXIMATE = r"\approx"
_WORDY = 6  # words


@dataclass(frozen=True)
class Case:
    """One reading of a step."""

    claim: Claim
    leans_on: tuple[Premise, ...]
    assumed: tuple[t.Prop, ...]  # the hypotheses that nothing states, which a proof must list


@dataclass(frozen=True)
class Obligation:
    cases: tuple[Case, ...]  # none if it cannot be read
    doubts: tuple[Doubt, ...] = ()
    error: ReadError | None = None
    is_approximate: bool = False
    settled: frozenset[str] = frozenset()  # the symbols of which the text says all that there is to say

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(case.claim for case in self.cases)


class Elaborator:
    """Of one statement. Its steps are read together, so that a letter means the same throughout."""

    def __init__(
        self,
        compiled: Compiled,
        statement: Statement,
        goals: Sequence[Chain] | None = None,
        moving: frozenset[str] = frozenset(),
    ) -> None:
        self.moving = moving
        self.scopes, self.habits, self.statement = compiled.scopes, compiled.habits, statement
        chain = statement.chain
        links = [chain] if shapes.is_dependence(chain) else [shapes.link_of(chain, k) for k in range(len(chain.signs))]
        self.goals = list(goals or links)
        self._readings: dict[tuple[Premise, ...], list[Reading]] = {}

    def obligation(self, step: int, premises: Sequence[Premise], divisors_are_positive: bool = True) -> Obligation:
        readings = [reading for reading in self._read(tuple(premises)) if reading.goals[step].prop is not None]
        if not readings:
            return Obligation((), error=self._read(tuple(premises))[0].goals[step].error)
        by_assumption = {premise.assumption: premise for premise in premises}
        cases: dict[Claim, Case] = {}
        doubts: list[Doubt] = []
        for reading in readings:
            case = _case(reading, reading.goals[step], by_assumption, divisors_are_positive)
            cases.setdefault(case.claim, case)
            doubts += _guesses(reading, reading.goals[step], case, premises, _table_of(case.claim))
        first = next(iter(cases.values()))
        if (events := self._mistaken_for_a_partition(first.claim.goal)) is not None:
            return Obligation((), error=Unmodelled(f"nothing says that the `{events}_i` are a partition", 0))
        if (found := self._mistaken_for_a_member(readings[0], first, step)) is not None:
            letter, alike = found
            rest = self.obligation(step, [p for p in premises if p not in alike], divisors_are_positive)
            doubt = Doubt(Code.SECOND_MEANING, f"no formula says how `{letter}` depends on the `{letter}_i`", letter)
            return replace(rest, doubts=(doubt, *rest.doubts))
        if (merged := with_one_model(first.claim)) is not None:
            cases.setdefault(merged, replace(first, claim=merged))
        stated = [readings[0].premises.get(premise.assumption) for premise in first.leans_on]
        functions = frozenset(name for found in (readings[0].goals[step], *stated) if found for name in found.functions)
        position = self.statement.position + step
        doubts += self._second_meanings(first, step)
        wording = self._wording(first, functions, position)
        doubts += doubts_with_table(first.claim, _table_of(first.claim), wording)
        if doubts and (parts := changed_parts(first.claim)):
            doubts = about_the_part(doubts, parts[-1], first.claim)
        if said := phrase("sentence", "constrains").search(self.statement.sentence.text):
            doubts.append(Doubt(Code.UNREAD_WORDS, f'the words "{said[0]}" are not tied to its symbols', said[0]))
        if self.statement.may_be_posited:
            doubts.append(Doubt(Code.MAY_BE_CONDITION, "it may state a condition or a special case"))
        if self.statement.hedge is not None:
            doubts.insert(0, Doubt(Code.HEDGED, self.statement.hedge))
        is_approximate = self.goals[step].signs[0].name == APPROXIMATE
        return Obligation(tuple(cases.values()), tuple(dict.fromkeys(doubts)), None, is_approximate, wording.settled)

    def _mistaken_for_a_partition(self, goal: t.Prop) -> str | None:
        """Events that are summed over as the values of one variable, though no words make them fill the space."""
        position = self.statement.position
        summed = [total.domain.name for total in goal.find(t.Sum) if isinstance(total.domain, t.Alphabet)]
        listed = (name for name in summed if self.scopes.binding(Aspect.EVENTS, name, position))
        return None if self.scopes.binding(Aspect.EVENTS, "", position) else next(listed, None)

    def _mistaken_for_a_member(self, reading: Reading, case: Case, step: int) -> tuple[str, list[Premise]] | None:
        """A plain `X` that the words make something else, and the premises that would give it the law of each `X_i`."""
        chains = [self.goals[step], *(premise.chain for premise in case.leans_on)]
        for process in (prop for prop in case.claim.hypotheses if isinstance(prop, Process)):
            letter = process.variable.name
            said = self.scopes.binding(Aspect.MADE_OF_MEMBERS, letter, self.statement.position)
            if process.kind not in ("identical", "stationary") or said is None or not said.value:
                continue
            is_defined = any(premise.defines and premise.defines.name == letter for premise in case.leans_on)
            is_copied = any(
                chain.signs[0].name == r"\sim" and chain.members[-1].tree == Sym(letter) for chain in chains
            )
            is_used = any(_stands_alone(letter, member.tree) for chain in chains for member in chain.members)
            stated = {premise: reading.premises.get(premise.assumption) for premise in case.leans_on}
            alike = [p for p, found in stated.items() if found and found.prop and process in found.prop.find(Process)]
            if alike and is_used and not is_defined and not is_copied:
                return letter, alike
        return None

    def _read(self, premises: tuple[Premise, ...]) -> list[Reading]:
        if premises not in self._readings:
            goals = [shapes.with_sign(goal, "=") if goal.signs[0].name == APPROXIMATE else goal for goal in self.goals]
            assumptions = [premise.assumption for premise in premises if premise.is_readable or premise.defines]
            chains = [*goals, *(assumption.chain for assumption in assumptions)]
            trees = [member.tree for chain in chains for member in chain.members]
            self._readings[premises] = elaborate(goals, assumptions, self._conventions(trees))
        return self._readings[premises]

    def _conventions(self, trees: Sequence[Syntax]) -> Conventions:
        position = self.statement.position
        names = {name for tree in trees for name in (*letters_in(tree), *map(_labelled, tree.find(Scripted)))}
        names |= {
            *map(capital, names),
            *(spelling(found) for tree in trees for found in tree.find(Scripted) if found.sup),
        }

        def bound(aspect: Aspect) -> dict[str, object]:
            bindings = (self.scopes.binding(aspect, name, position) for name in sorted(names))
            return {binding.symbol: binding.value for binding in bindings if binding is not None}

        lists = {
            name: chain.members[-1].tree for name, chain in bound(Aspect.LISTED).items() if isinstance(chain, Chain)
        }
        continuity, base = self.scopes.binding(Aspect.CONTINUITY, "", position), log_base(self.scopes, position)
        known = self.habits.conventions[position]
        return replace(
            known,
            log_base=base,
            measure_base=known.measure_base if base == t.BASE else base,
            kinds={name: kind for name, kind in bound(Aspect.KIND).items() if isinstance(kind, LetterKind)},
            moving=self.moving,
            drawn=frozenset(bound(Aspect.DRAWN)),
            base_letters={name: value for name, value in bound(Aspect.BASE).items() if isinstance(value, t.Term)},
            written_out={name: tree for name, tree in lists.items() if isinstance(tree, Group)},
            continuous=None if continuity is None else bool(continuity.value),
        )

    def _wording(self, case: Case, functions: frozenset[str], position: int) -> Wording:
        statement, scopes = self.statement, self.scopes
        paragraph = statement.paragraph
        symbols = shapes.symbols_of(member.tree for member in statement.chain.members)
        symbols = symbols.union(*(premise.symbols for premise in case.leans_on))
        all_generic = scopes.binding(Aspect.GENERIC, "", position) is not None
        settled = {symbol for symbol in symbols if all_generic or scopes.binding(Aspect.GENERIC, symbol, position)}
        if settled & {"p", "q"}:  # any law is on any variables
            settled |= {*"xyz"}
        if statement.stance is Stance.CONCLUDES:
            # What follows from the hypotheses just made needs no others, unless earlier words describe its symbols.
            is_theorem = paragraph.around.kind is BlockKind.THEOREM
            start = paragraph.around.block.start if is_theorem else paragraph.extent.start
            for premise in case.leans_on:
                is_near = premise.origin is Origin.STATED and premise.paragraph.start >= start
                if premise.origin is Origin.REQUIRED or is_near or premise in statement.follows:
                    settled |= {
                        s
                        for s in premise.symbols
                        if (not premise.defines or shapes.defines_a_variable(premise.defines))
                        and not self._is_described(s, start)
                    }
        if all(premise.shape is not Shape.LAW for premise in case.leans_on):  # the step itself names these laws
            settled |= {shapes.symbol_key(p.variable.name) for p in case.claim.hypotheses if isinstance(p, HasLaw)}
        parameters = self.habits.parameters
        if statement.stance is Stance.CONCLUDES:  # a name's own letters are no strangers to its next formula
            parameters = parameters.union(*(p.defines.mentions for p in case.leans_on if p.defines))
        restriction = next((remark.words for remark in scopes.remarks("", position)), None)
        words = len(re.findall(r"[A-Za-z]{2,}|[^\W\x00-\x7f]{2}", statement.sentence.text))
        in_a_sentence = not statement.passage.formula.display and words > 1
        in_passing = not statement.passage.formula.display and words > _WORDY and len(statement.chain.signs) == 1
        in_passing |= paragraph.around.kind in (BlockKind.EXAMPLE, BlockKind.EXERCISE, BlockKind.SOLUTION)
        return Wording(frozenset(settled), parameters, functions, restriction, in_a_sentence, in_passing)

    def _is_described(self, symbol: str, before: int) -> bool:
        return any(remark.scope.start < before for remark in self.scopes.remarks(symbol, self.statement.position))

    def _second_meanings(self, case: Case, step: int) -> Iterator[Doubt]:
        """A letter is soon used for something else, and a second formula for a name may be a second example."""
        statement, position = self.statement, self.statement.position + step
        restated = shapes.name_defined(self.goals[step], 0) if len(self.goals[step].signs) == 1 else None
        left = self.goals[step].members[0].tree
        head = parts_of(items_of(left)[0]) if shapes.is_measure(left) else None
        if head is not None and step == 0 and (isinstance(head.sub, Number) or head.sup is not None):
            yield Doubt(Code.SECOND_MEANING, f"`{spelling(head)}` may name another quantity", spelling(head))
        for premise in case.leans_on:
            name = premise.defines
            if phrase("sentence", "two_way").search(premise.words):
                yield Doubt(Code.HEDGED, f"some books mean the opposite by {premise}")
            if premise.origin is not Origin.REQUIRED and _is_another_case(statement.chain, premise):
                yield Doubt(Code.SECOND_MEANING, f"it may state another case than {premise}", topic="case")
            if premise.shape is Shape.LAW and case.claim.goal.has(t.Law):
                for letter in may_be_scales(premise.chain):
                    cause = f"`{letter}` is taken to be the rate of {premise}, and may be its scale"
                    yield Doubt(Code.GUESSED_NOTATION, cause, letter, topic="convention")
            if name is None or premise.origin is Origin.REQUIRED:
                continue
            if premise.origin is Origin.DEFAULT:
                if self.scopes.binding(Aspect.KIND, "sigmoid", position) is None:
                    yield Doubt(Code.GUESSED_NOTATION, f"`{name.name}` is taken to be the sigmoid", name.name)
            elif restated is not None and restated.name == name.name and statement.stance is not Stance.CONCLUDES:
                yield Doubt(Code.SECOND_MEANING, f"it may give `{name.name}` a new meaning", name.name)
            elif not premise.home.covers(position):
                is_named_anew = any(r.scope.start >= premise.home.end for r in self.scopes.remarks(name.stem, position))
                if is_named_anew or premise.is_a_case or not name.parameters or self.scopes.meanings(name) > 1:
                    yield Doubt(Code.SECOND_MEANING, f"`{name.name}` may no longer mean {premise}", name.name)


def _is_another_case(chain: Chain, premise: Premise) -> bool:
    r"""`\mu > 0` after `\mu = 0`: a second value or range for the same thing, as in an alternative hypothesis."""
    subject = chain.members[0].tree
    if len(chain.signs) != 1 or premise.shape in (Shape.DEFINITION, Shape.LAW) or shapes.is_measure(subject):
        return False
    sides = {member.tree for member in premise.chain.members}
    other = chain.members[1].tree
    is_short = other in sides or not letters_in(other) or chain.signs[0].name in ("!=", r"\in")
    return subject in sides and bool(letters_in(subject)) and is_short


def _stands_alone(letter: str, tree: Syntax) -> bool:
    indexed = [found for found in tree.find(Scripted) if found.base == Sym(letter)]
    members = [found for found in indexed if found.sub is not None or not isinstance(found.sup, Number)]
    return sum(part == Sym(letter) for part in tree.walk()) > len(members)


def _labelled(letter: Scripted) -> str:
    return spelling(Scripted(letter.base, letter.sub))


def _case(reading: Reading, goal: Elaborated, premises: dict[Assumption, Premise], divisors_are_positive: bool) -> Case:
    assert goal.prop is not None
    sources: dict[t.Prop, Premise] = {made: premises[origin] for origin, made in reading.definitions.items()}
    for assumption, stated in reading.premises.items():
        sources |= dict.fromkeys(conjuncts(stated.prop) if stated.prop else (), premises[assumption])
    hypotheses = linked_to(goal.prop, [*sources, *reading.implied])
    open_in = {var for prop in (goal.prop, *hypotheses) if not isinstance(prop, Definition) for var in free_vars(prop)}
    unsaid = [bound for var in sorted(open_in, key=lambda var: var.name) for bound in reading.index_ranges.get(var, ())]
    divisors = taken_positive(goal.prop, hypotheses) if divisors_are_positive else ()
    unsaid += [*existing_members(goal.prop), *(p for p in divisors if not has_events(p))]
    unsaid += usually_binary(Claim(goal.prop, tuple(hypotheses)))
    unsaid += reading.customary
    leans_on = [premises[origin] for origin in goal.definitions] + [sources[p] for p in hypotheses if p in sources]
    defaults = [
        p for p in hypotheses if p in sources and sources[p].origin is Origin.DEFAULT and not sources[p].defines
    ]
    claim = Claim(goal.prop, tuple(dict.fromkeys([*hypotheses, *unsaid])))
    return Case(claim, tuple(dict.fromkeys(leans_on)), (*defaults, *unsaid, *reading.named_lengths))


def _table_of(claim: Claim) -> Tabulated | None:
    try:
        table = tabulated(claim)
    except LimitError:  # the verdict reports it
        return None
    return table if table is not None and table.is_whole else None


def _guesses(
    reading: Reading, goal: Elaborated, case: Case, premises: Sequence[Premise], table: Tabulated | None
) -> Iterator[Doubt]:
    """What the reader of formulas guessed or could not read, in the step or in a premise about its symbols."""
    settled = ("alphabet",) if table is not None else ()
    yield from (_guessed(guess) for guess in goal.guesses if guess.code not in settled)
    definitions = [prop for prop in case.claim.hypotheses if isinstance(prop, Definition)]
    symbols = reduce(or_, map(symbols_in, definitions), symbols_in(case.claim.goal))
    with_masses = {variable.name for mass in case.claim.goal.find(t.Mass) for variable, _ in (*mass.at, *mass.given)}
    for premise in premises:
        stated = reading.premises.get(premise.assumption)
        if premise.defines is not None and premise.defines.name in with_masses and stated is None:
            # Written out in a measure and not in the masses, the name has two meanings, which one edit makes one again.
            topic = "type" if premise in case.leans_on else ""
            yield Doubt(Code.UNREAD_PREMISE, f"its masses are not worked out from {premise}", premise.text, topic)
        if spelling(premise.chain.members[0].tree) in goal.lists or premise.origin is Origin.DEFAULT:
            continue
        if not premise.is_readable or (stated is not None and stated.error is not None):
            if premise.origin is Origin.REQUIRED or _may_restrict(premise, case.claim.goal, symbols):
                yield Doubt(Code.UNREAD_PREMISE, f"{premise} is not understood", premise.text)
        elif stated is not None and premise in case.leans_on:
            yield from (_guessed(guess) for guess in stated.guesses if guess.code not in settled)


def _guessed(guess: Guess) -> Doubt:
    codes = {"unknown-command": Code.UNKNOWN_COMMAND, "undefined": Code.UNDEFINED_SYMBOL}
    return Doubt(codes.get(guess.code, Code.GUESSED_NOTATION), guess.text, guess.symbol, guess.code)


def _may_restrict(premise: Premise, goal: t.Prop, symbols: Symbols) -> bool:
    stems = {shapes.symbol_key(core(name)) for name in (*symbols.names, *symbols.variables)}
    subject = shapes.symbols_of([premise.chain.members[0].tree])
    if premise.shape is Shape.LAW:
        # It also gives the ranges of its parameters, on which an inequality may depend.
        is_equation = isinstance(goal, Relation) and goal.op == "="
        named = (subject if is_equation else premise.symbols) - INDEX_LETTERS
        return bool(symbols.laws) or not named or not stems.isdisjoint(map(core, named))
    if premise.shape in (Shape.RANGE, Shape.TYPE):
        return premise.shape is Shape.RANGE and not premise.symbols.isdisjoint(symbols.names)
    named = frozenset(map(core, (subject if premise.defines else premise.symbols) - INDEX_LETTERS))
    is_about_laws = not named.isdisjoint(("p", "q", *(core(law.name) for law in symbols.laws)))
    return not named or not stems.isdisjoint(named) or (is_about_laws and bool(symbols.laws))
