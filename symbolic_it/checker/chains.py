"""The verdicts on the steps of one chain, each with as few premises as will do."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from symbolic_it.checker.alarms import ALARMS, doubts_left, held_back, shrunk_domain, task_for
from symbolic_it.checker.deciding import Decider, Outcome
from symbolic_it.checker.misquotes import escaped_index, mismatched_normal, misquoted_formula
from symbolic_it.checker.slip_verdicts import slips_of, verdict_on
from symbolic_it.checker.zero_counts import with_zero_counts
from symbolic_it.core import terms as t
from symbolic_it.core.claims import Relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.matrices import Gradient, has_matrices
from symbolic_it.core.results import Code, Edit, Result, Verdict
from symbolic_it.decide.steps import Task
from symbolic_it.meaning import shapes
from symbolic_it.meaning.declarations import Aspect, Origin, Premise
from symbolic_it.meaning.documents import Compiled
from symbolic_it.meaning.doubts import Doubt
from symbolic_it.meaning.formula.constants import LOOSE_SIGNS, has_constant
from symbolic_it.meaning.formula.matrices.survey import DEFINITE
from symbolic_it.meaning.formula.scope import Unmodelled
from symbolic_it.meaning.formula.statements import TRUE
from symbolic_it.meaning.moving_letters import is_written_out, moving_letters
from symbolic_it.meaning.obligations import APPROXIMATE, Elaborator, Obligation
from symbolic_it.meaning.roles import Role
from symbolic_it.meaning.shapes import Shape
from symbolic_it.meaning.simpler_claims import indispensable, inside_extrema, is_outlived
from symbolic_it.meaning.statements import Statement
from symbolic_it.meaning.ties import ignored_tie
from symbolic_it.render.latex import latex
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import Syntax

_NEAR = 6  # steps
_CHECKED = (*shapes.EQUALS, *shapes.ORDERS, *LOOSE_SIGNS, APPROXIMATE, r"\equiv", r"\perp", r"\to", r"\in", *DEFINITE)


class Standing(Enum):
    """Of a claim, for the steps that come after it."""

    PROVED = auto()
    OPEN = auto()
    CONTINGENT = auto()  # it does not follow from its premises, so it says something new
    REFUTED = auto()
    USELESS = auto()  # it was proved in a sense that no other step may use


@dataclass(frozen=True)
class Judgement:
    result: Result
    leans_on: tuple[Premise, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # that keep it open; the first gives its reason
    error: ReadError | None = None
    fails: bool = False  # as it is read, whether or not that is reported
    is_hinted: bool = False  # it is conditional, and words nearby seem to state the condition

    @property
    def needs(self) -> tuple[str, ...]:
        symbols = [*(doubt.symbol for doubt in self.doubts), self.error.symbol if self.error else ""]
        return tuple(dict.fromkeys(filter(None, symbols)))

    @property
    def standing(self) -> Standing:
        result = self.result
        if self.is_hinted:
            return Standing.CONTINGENT
        if result.verdict in ALARMS or result.code is Code.CARRIED_ERROR:
            return Standing.REFUTED
        if result.code is Code.CERTIFICATE or result.verdict is Verdict.GIVEN:
            return Standing.PROVED
        if result.code in (Code.WITNESS, Code.ROUNDING, Code.IMPRECISE, Code.DEGENERATE, Code.HEDGED):
            return Standing.USELESS
        return Standing.CONTINGENT if self.fails or self.error else Standing.OPEN


class ChainCheck:
    def __init__(
        self, statement: Statement, compiled: Compiled, decider: Decider, standings: Mapping[int, Standing]
    ) -> None:
        self.statement, self.compiled, self.decider, self.standings = statement, compiled, decider, standings
        self.elaborator = Elaborator(compiled, statement)
        self.trees = [member.tree for member in statement.chain.members]
        self.agreed: t.Term | None = None  # the reading of the line that the last step ended in

    def judgements(self) -> list[Judgement | None]:
        found = [role and self.judge(step, role) for step, role in enumerate(self.statement.roles)]
        return self.with_plain_slips(self.with_evident_slips(self.with_mistyped_lines(found)))

    def judge(self, step: int, role: Role) -> Judgement | None:
        members = self.statement.chain.members[step : step + 2]
        if not self.statement.passage.formula.display and not all(member.text for member in members):
            return None
        if role is Role.CLAIM:
            return self.claim(step)
        self.agreed = None
        return self.given(step, role)

    # Premises

    def premises(self, step: int, *standings: Standing) -> list[Premise]:
        """Those in force, and the earlier claims that have one of these standings."""
        position, link = self.statement.position + step, self.elaborator.goals[step]
        sides = {member.tree for member in link.members}

        def admits(premise: Premise) -> bool:
            if premise.origin is not Origin.CLAIMED:
                # A definition further on is the last thing to try: the letter may be free until then.
                is_far_ahead = premise.home.start > position + _NEAR and premise.defines is not None
                if premise.may_have_lapsed(position):
                    return bool(standings)
                return not is_far_ahead or Standing.PROVED in standings
            if not standings and premise.defines is None:
                return False  # with no look at its standing, which a worker would have to guess
            if any(at in self.statement.supports for at in premise.steps):
                return False  # each would prove the other
            found = [self.standings.get(at, Standing.OPEN) for at in premise.steps]
            standing = max(found, key=lambda standing: standing.value)
            if premise.defines is not None and standing is Standing.CONTINGENT and len(found) == 1:
                return True  # the name has a new formula
            restates = standing is not Standing.PROVED and sides == {m.tree for m in premise.chain.members}
            is_own = any(self.statement.position <= at < position for at in premise.steps)
            return standing in standings and not restates and not is_own

        follows = [premise for premise in self.statement.follows if admits(premise)]
        trees = [*self.trees, *(member.tree for premise in follows for member in premise.chain.members)]
        return list(dict.fromkeys([*self.compiled.scopes.bearing_on(trees, position, admits), *follows]))

    def obligation(self, step: int, premises: Sequence[Premise], is_general: bool = False) -> Obligation:
        obligation = self.elaborator.obligation(step, premises, divisors_are_positive=not is_general)
        agreeing = tuple(case for case in obligation.cases if getattr(case.claim.goal, "lhs", None) == self.agreed)
        return replace(obligation, cases=agreeing) if agreeing and self.agreed is not None else obligation

    def general(self, step: int, premises: Sequence[Premise]) -> Obligation:
        """Without the leftovers of the document, which often hide a proof and always slow it."""
        premises = [premise for premise in premises if not is_outlived(premise, self.trees, self.statement.position)]
        # A constant may not depend on a letter through the names that it defines, so those all matter.
        kept = premises if has_constant(self.elaborator.goals[step]) else indispensable(premises, self.trees)
        obligation = self.obligation(step, kept, is_general=True)
        if obligation.error is not None:  # the error may be in a definition that the step does not need
            obligation = self.obligation(step, indispensable(premises, self.trees, functions=False), is_general=True)
        link = self.elaborator.goals[step]
        bodies = inside_extrema(link.members[0].tree, link.signs[0].name, link.members[-1].tree)
        if bodies is None or not (obligation.error or any(d.code is Code.GUESSED_NOTATION for d in obligation.doubts)):
            return obligation
        # The extremum varies the law, so no hypothesis about it may help.
        members = tuple(replace(member, tree=body) for member, body in zip(link.members, bodies, strict=True))
        inner = Elaborator(self.compiled, self.statement, [replace(link, members=members)])
        return inner.obligation(0, [p for p in premises if p.shape is Shape.DEFINITION], divisors_are_positive=False)

    # Verdicts

    def given(self, step: int, role: Role) -> Judgement:
        chain = self.statement.chain
        if role is Role.NOTATION:
            return Judgement(Result(verdict=Verdict.GIVEN, reason="it sets notation", code=Code.NOTATION))
        name = shapes.name_defined(chain, step) if role is Role.DEFINITION else None
        reason, code = (f"defines `{name.name}`", Code.DEFINITION) if name else ("a hypothesis", Code.HYPOTHESIS)
        judgement = Judgement(Result(verdict=Verdict.GIVEN, reason=reason, code=code))
        link = self.elaborator.goals[step]
        error = next((member.error for member in link.members if member.error), None)
        if error is not None:
            return _unread(error)
        is_relation = shapes.shape_of(link, None) is Shape.RELATION and link.signs[0].name in ("=", ":=", "<=", ">=")
        if is_relation and (name is None or self.compiled.scopes.definition(name, self.statement.position + step)):
            # What is true anyway needs no trust.
            premises = self.premises(step)
            obligation = self.obligation(step, premises) if name else self.general(step, premises)
            if obligation.cases and obligation.claims[0].goal != TRUE and self.statement.passage.directive is None:
                outcome = self.decider.decide(obligation, Task.GLANCE)
                if outcome.result.code is Code.CERTIFICATE and not self.ignored_tie(step, outcome):
                    return self.proved(step, outcome)
        return judgement

    def claim(self, step: int) -> Judgement:
        sign = self.statement.chain.signs[step].name
        if sign not in _CHECKED:
            reason = f"a statement with `{shapes.sign_text(self.statement.chain, step)}` is not checked"
            return Judgement(Result(verdict=Verdict.OPEN, reason=reason, code=Code.NOT_CHECKED))
        outcomes: list[Outcome] = []
        tie = None
        for outcome in self.attempts(step):
            if ignored := self.ignored_tie(step, outcome):
                tie = ignored
            elif outcome.is_proved:
                return self.proved(step, outcome)
            else:
                outcomes.append(outcome)
        self.agreed = None
        if tie is not None and not outcomes:
            reason = f"a derivative through {tie} is not modelled"
            return Judgement(Result(verdict=Verdict.OPEN, reason=reason, code=Code.NOT_CHECKED), fails=True)
        if not outcomes:
            error = self.obligation(step, self.premises(step)).error
            if error is None or isinstance(error, Unmodelled):
                reason = error.cause if error else "what it says of its letters is not checked"
                return Judgement(Result(verdict=Verdict.OPEN, reason=reason, code=Code.NOT_CHECKED), fails=True)
            return self.with_brackets_mended(step, error) or _unread(error)
        return self.unproved(step, outcomes)

    def with_brackets_mended(self, step: int, error: ReadError) -> Judgement | None:
        """A proof shows that the bracket was mended as it was meant. A counterexample would show nothing."""
        chain = self.statement.chain
        if not any(member.mended for member in chain.members[step : step + 2]):
            return None
        members = tuple(replace(m, tree=m.mended, error=None, mended=None) if m.mended else m for m in chain.members)
        statement = replace(self.statement, chain=replace(chain, members=members))
        check = ChainCheck(statement, self.compiled, self.decider, self.standings)
        outcome = next((o for o in check.attempts(step) if o.is_proved and not check.ignored_tie(step, o)), None)
        if outcome is None or (found := check.proved(step, outcome)).result.verdict is not Verdict.PROVED:
            return None
        reason = f"{found.result.reason}, once a bracket is mended: {error.cause}"
        return replace(found, result=replace(found.result, reason=reason))

    def ignored_tie(self, step: int, outcome: Outcome) -> Premise | None:
        claim = outcome.case.claim
        return ignored_tie(claim, self.premises(step)) if claim.goal.has(t.Derivative) else None

    def attempts(self, step: int) -> Iterator[Outcome]:
        """The searches for a proof. Those under the premises in force come in the order of their hypotheses."""
        premises = self.premises(step)
        general, stated = self.general(step, premises), self.obligation(step, premises)
        is_witnessed = self.elaborator.goals[step].signs[0].name == "!="  # more premises make that harder
        glance = None
        if _is_decidable(general) and general.claims != stated.claims and not is_witnessed:
            glance = self.decider.decide(general, Task.GLANCE)
            if glance.is_proved:
                yield glance
        tried, last = {stated.claims}, None
        if _is_decidable(stated):
            last = self.decider.decide(stated, Task.PROVE)
            if last.result.code is Code.CONTRADICTION:  # an example has ended, though no words say so
                here = self.statement.paragraph.extent
                recent = [p for p in premises if p.paragraph == here or p.shape is Shape.DEFINITION or p.place is None]
                if _is_decidable(obligation := self.obligation(step, recent)):
                    last = self.decider.decide(obligation, Task.PROVE)
            yield last
        if glance is not None and not glance.fails and (last is None or last.result.code is not Code.NO_PROOF):
            again = self.decider.decide(general, Task.PROVE)
            if again.is_proved or last is None:
                yield again
        for whole in (last, glance):
            if whole is not None and not whole.fails and (part := self.decider.decide_changed_part(whole.obligation)):
                yield part
        if (formal := self.by_the_rules_of_calculus(step, premises)) is not None:
            yield formal
        unsettled = (Standing.OPEN, Standing.CONTINGENT)
        for standings, task in (unsettled, Task.PROVE), ((*unsettled, Standing.PROVED), Task.GLANCE):
            obligation = self.obligation(step, self.premises(step, *standings))
            if obligation.claims not in tried and _is_decidable(obligation) and not is_witnessed:
                tried.add(obligation.claims)
                outcome = self.decider.decide(obligation, task)
                if outcome.is_proved or task is Task.PROVE:
                    yield outcome
            elif last is not None and task is Task.PROVE and obligation.cases:
                yield last._replace(obligation=obligation)  # with the claims that could not be read

    def by_the_rules_of_calculus(self, step: int, premises: Sequence[Premise]) -> Outcome | None:
        """A proof that needs of the definitions only that their letters move, but for the one that it writes out."""
        link = self.elaborator.goals[step]
        sides = [member.tree for member in link.members]
        if not (moving := moving_letters(premises, sides)):
            return None
        types = [premise for premise in premises if premise.shape is Shape.TYPE]
        for kept in ([], *([premise] for premise in premises if is_written_out(premise, sides))):
            others = moving - {premise.defines.stem for premise in kept if premise.defines}
            obligation = Elaborator(self.compiled, self.statement, [link], others).obligation(0, [*types, *kept])
            if _is_decidable(obligation) and not any(map(has_matrices, obligation.claims)):
                outcome = self.decider.decide(obligation, Task.PROVE)
                if outcome.is_proved:
                    return outcome
        return None

    def proved(self, step: int, outcome: Outcome) -> Judgement:
        case, result, position = outcome.case, outcome.result, self.statement.position + step
        if case.claim.goal.has(t.Derivative, Gradient, t.Limit, t.Extremum):
            for premise in self.premises(step):
                if not premise.is_readable and _may_move(premise, case.claim.goal):
                    doubt = Doubt(Code.UNREAD_PREMISE, f"it depends on {premise}, which is not read", premise.text)
                    return Judgement(held_back([doubt], result), doubts=(doubt,))
        for premise in case.leans_on:
            if premise.may_have_lapsed(position):
                doubt = Doubt(Code.UNREAD_PREMISE, f"it holds if {premise} is still supposed", premise.text)
                return Judgement(held_back([doubt], result), doubts=(doubt,), fails=True)
            if self.is_refuted_further_on(premise):
                doubt = Doubt(Code.CARRIED_ERROR, f"it rests on {premise}, which is refuted")
                return Judgement(held_back([doubt], result), (premise,), fails=True)

        def in_force() -> list[Premise]:
            return [premise for premise in self.premises(step) if premise.home.covers(position)]

        result = with_zero_counts(outcome, in_force, self.decider)
        if result.verdict is not Verdict.PROVED:
            return Judgement(result)
        letters = {var.name for var in case.claim.goal.find(t.Var)}
        generic = frozenset(name for name in letters if self.compiled.scopes.binding(Aspect.GENERIC, name, position))
        if (shrunk := shrunk_domain(outcome, generic, self.decider)) is not None:
            return Judgement(shrunk)
        goal = case.claim.goal
        self.agreed = goal.rhs if result.reading and isinstance(goal, Relation) else None
        provided = tuple(dict.fromkeys([*result.provided, *map(latex, case.assumed)]))
        cited = tuple(premise for premise in case.leans_on if premise.origin is not Origin.DEFAULT or premise.defines)
        return Judgement(replace(result, provided=provided), cited)

    def is_refuted_further_on(self, premise: Premise) -> bool:
        """A reason that follows its claim has no standing yet. It leans on nothing in between, so it can be judged."""
        own_end = self.statement.positions.stop
        later = [at for at in premise.steps if at >= own_end and premise.origin is Origin.CLAIMED]
        for at in later:
            reason = self.compiled.statement_at(at)
            check = ChainCheck(reason, self.compiled, self.decider, self.standings)
            judgement = check.judgements()[at - reason.position]
            if judgement is not None and judgement.standing is Standing.REFUTED:
                return True
        return False

    def unproved(self, step: int, outcomes: Sequence[Outcome]) -> Judgement:
        """The first outcome is under the premises in force. A later one has the open claims too."""
        first, last = outcomes[0], outcomes[-1]
        position = self.statement.position + step
        if not first.fails and (first.obligation.doubts or first.result.code not in (Code.NO_PROOF, Code.NO_TRIAL)):
            return _open(first)
        outcome = last if last.fails or not first.fails else first
        doubts = list(outcome.obligation.doubts)
        here = self.statement.paragraph.extent
        for claim in outcome.case.leans_on if first.obligation.doubts else ():
            if claim.paragraph != here and claim not in first.case.leans_on:
                doubts.append(Doubt(Code.SECOND_MEANING, f"{claim} may be about another example", topic="case"))
        if outcome is not last and last.result.code is not Code.CONTRADICTION:
            symbols = shapes.symbols_of(member.tree for member in self.elaborator.goals[step].members)
            for claim in (premise for premise in last.case.leans_on if premise not in first.case.leans_on):
                if last.result.code is Code.NO_PROOF or shapes.symbols_of([claim.chain.members[0].tree]) <= symbols:
                    doubts.append(Doubt(Code.UNREAD_PREMISE, f"it may follow from {claim}, which is open", claim.text))
        outcome = outcome._replace(obligation=replace(outcome.obligation, doubts=tuple(doubts)))
        if (task := task_for(outcome.obligation)) is None:
            return _open(outcome)
        refuted = self.decider.decide(outcome.obligation, task)
        if refuted.result.verdict not in ALARMS:
            return _open(first)
        if doubts := doubts_left(refuted, self.decider, position):
            held = Judgement(held_back(doubts, refuted.result), doubts=tuple(doubts), fails=True)
            return self.wrong_either_way(step, doubts) or held
        is_hinted = refuted.result.verdict is Verdict.CONDITIONAL and bool(refuted.obligation.doubts)
        alarm = Judgement(refuted.result, refuted.case.leans_on, fails=True, is_hinted=is_hinted)
        return self.carried(step, refuted) or alarm

    def wrong_either_way(self, step: int, doubts: Sequence[Doubt]) -> Judgement | None:
        """It fails under the definitions of another section. If they have lapsed, it may still have a wrong sign."""
        position, premises = self.statement.position + step, self.premises(step)
        nearby = [premise for premise in premises if premise.home.covers(position)]
        if len(nearby) == len(premises) or all(doubt.code is not Code.SECOND_MEANING for doubt in doubts):
            return None
        if not _is_decidable(obligation := self.obligation(step, nearby)) or task_for(obligation) is None:
            return None
        refuted = self.decider.decide(obligation, Task.MEND)
        has_wrong_sign = refuted.result.terms is not None and refuted.result.terms.edit is Edit.SIGN
        if not has_wrong_sign or doubts_left(refuted, self.decider, position):
            return None
        return Judgement(refuted.result, refuted.case.leans_on, fails=True)

    def carried(self, step: int, refuted: Outcome) -> Judgement | None:
        """An error is reported once, and not again in the steps that follow from it."""
        for premise in refuted.case.leans_on:  # a definition that is wrong stays in force
            if any(self.standings.get(at) is Standing.REFUTED for at in premise.steps):
                doubt = Doubt(Code.CARRIED_ERROR, f"it rests on {premise}, which is refuted")
                return Judgement(held_back([doubt], refuted.result), (premise,), fails=True)
        premises = self.premises(step, Standing.OPEN, Standing.CONTINGENT, Standing.REFUTED)
        errors = [p for p in premises if any(self.standings.get(at) is Standing.REFUTED for at in p.steps)]
        errors = [
            premise
            for premise in errors
            if premise.origin is Origin.CLAIMED and (premise.defines or premise in self.statement.follows)
        ]
        if not errors or not _is_decidable(obligation := self.obligation(step, premises)):
            return None
        outcome = self.decider.decide(obligation, Task.PROVE)
        used = tuple(premise for premise in errors if premise in outcome.case.leans_on)
        if not used or outcome.fails:
            return None
        doubt = Doubt(Code.CARRIED_ERROR, f"it carries on the error of {used[-1]}")
        return Judgement(held_back([doubt], refuted.result), used, fails=True)

    def with_evident_slips(self, found: list[Judgement | None]) -> list[Judgement | None]:
        """A misquoted standard formula or an escaped index, in a line that no verdict has settled."""
        statement = self.statement
        if statement.hedge or statement.passage.directive:
            return found
        for step, judgement in enumerate(found):
            around = [other.result for other in found[step : step + 2] if other is not None]
            if judgement is None or statement.chain.signs[step].name not in ("=", ":="):
                continue
            if around[0].verdict is Verdict.PROVED or any(
                r.verdict in ALARMS or r.code is Code.CARRIED_ERROR for r in around
            ):
                continue
            slip = None if step else misquoted_formula(statement, self.decider)
            if slip is None and around[-1].verdict is not Verdict.PROVED:
                slip = escaped_index(statement, step, self.decider)
            slip = slip or mismatched_normal(statement, step, self.refuted_lines(), self.decider)
            if slip is not None:
                found[step] = Judgement(slip, fails=True)
        return found

    def refuted_lines(self) -> Iterator[Syntax]:
        """Those that the step may lean on."""
        for premise in self.premises(0, Standing.REFUTED):
            if any(self.standings.get(at) is Standing.REFUTED for at in premise.steps):
                yield from (member.tree for member in premise.chain.members)

    def with_plain_slips(self, found: list[Judgement | None]) -> list[Judgement | None]:
        """Slips in the algebra of the steps that no verdict has settled."""
        statement = self.statement
        if statement.hedge or statement.passage.directive:
            return found
        unsettled = [step for step, judgement in enumerate(found) if judgement and _is_unsettled(judgement.result)]

        def premises(step: int) -> list[Premise]:
            standings = (Standing.OPEN, Standing.CONTINGENT, Standing.PROVED)
            return list(dict.fromkeys([*self.premises(step), *self.premises(step, *standings)]))

        for step, slip in slips_of(statement, unsettled, premises).items():
            is_carried = any(self.standings.get(at) is Standing.REFUTED for p in slip.leans_on for at in p.steps)
            if not is_carried and (result := verdict_on(slip, statement.chain.members[step : step + 2], self.decider)):
                found[step] = Judgement(result, slip.leans_on, fails=True)
        return found

    def with_mistyped_lines(self, found: list[Judgement | None]) -> list[Judgement | None]:
        """A line that differs from both its neighbours is wrong if they equal each other, whatever is in doubt."""
        chain = self.statement.chain
        for step in range(len(found) - 1):
            pair = [judgement for judgement in found[step : step + 2] if judgement is not None and judgement.fails]
            if len(pair) < 2 or any(sign.name != "=" for sign in chain.signs[step : step + 2]) or self.statement.hedge:
                continue
            if shapes.is_set_to_a_number(*self.trees[step : step + 3]):
                continue
            skipping = Chain((chain.members[step], chain.members[step + 2]), (chain.signs[step],))
            elaborator = Elaborator(self.compiled, self.statement, [skipping, *self.elaborator.goals])
            obligation = elaborator.obligation(0, self.premises(step))
            if not _is_decidable(obligation) or not self.decider.decide(obligation, Task.PROVE).is_proved:
                continue
            for at, judgement in enumerate(pair, step):
                found[at] = self.as_mistyped(at, judgement)
        return found

    def as_mistyped(self, step: int, judgement: Judgement) -> Judgement:
        result = judgement.result
        if result.verdict not in ALARMS:
            obligation = self.obligation(step, self.premises(step))
            # A line may be a detour through a name that only words define.
            if not _is_decidable(obligation) or any(
                doubt.code is not Code.UNSTATED_MODEL
                and doubt.code in (Code.UNDEFINED_SYMBOL, Code.GUESSED_NOTATION, Code.UNREAD_PREMISE)
                for doubt in obligation.doubts
            ):
                return judgement
            result = self.decider.decide(obligation, Task.REFUTE).result
        if result.verdict is not Verdict.REFUTED:
            return judgement
        return replace(judgement, result=replace(result, code=Code.MISTYPED_LINE), doubts=())


def _is_unsettled(result: Result) -> bool:
    """Not if the step passed numeric trials, or holds under a usual hypothesis that the text may mean."""
    if result.verdict is Verdict.GIVEN:
        return True
    is_explained = result.code in (Code.NO_PROOF, Code.CARRIED_ERROR) or bool(result.terms and result.terms.holds_if)
    return result.verdict in (Verdict.OPEN, Verdict.UNREAD) and not is_explained


def _is_decidable(obligation: Obligation) -> bool:
    return bool(obligation.cases) and obligation.claims[0].goal != TRUE


def _may_move(unread: Premise, goal: t.Prop) -> bool:
    """Whether a name whose formula is not read may depend on a variable, though it seems constant."""
    moved = {found.wrt.name for found in goal.find(t.Derivative)}
    moved |= {var.name for part in goal.walk() if isinstance(part, t.Limit | t.Extremum) for var in part.vars}
    return unread.defines is not None and unread.defines.stem not in moved


def _unread(error: ReadError) -> Judgement:
    code = Code.UNKNOWN_COMMAND if error.code == Code.UNKNOWN_COMMAND else Code.UNREAD
    return Judgement(Result(verdict=Verdict.UNREAD, reason=error.cause, code=code), error=error)


def _open(outcome: Outcome) -> Judgement:
    """If no trial was possible or the step fails, a doubt is the likely cause."""
    doubts, result = outcome.obligation.doubts, outcome.result
    if doubts and result.code in (Code.NO_TRIAL, Code.FAILS_AS_READ):
        return Judgement(held_back(doubts, result), doubts=tuple(doubts), fails=outcome.fails)
    return Judgement(result, fails=outcome.fails)
