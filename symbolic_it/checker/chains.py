"""Checks one chain: which of its steps are given, the verdicts of the others, and what later steps may use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from symbolic_it.checker.alarms import ALARMS, is_borne_out
from symbolic_it.checker.context import Context, Given, Shape, symbols_of
from symbolic_it.checker.forms import (
    EQUALS,
    defined_by,
    gives_a_chance,
    is_case,
    is_event,
    is_list,
    link_of,
    names_entries,
    restates_a_measure,
)
from symbolic_it.checker.judge import Case, ChainReadings, Goal, Judge, text_of
from symbolic_it.checker.lean import indispensable, inside_extrema
from symbolic_it.checker.passages import Passage
from symbolic_it.checker.shapes import shape_of
from symbolic_it.checker.symbols import Gap
from symbolic_it.core.claims import Relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.results import Result, Verdict
from symbolic_it.core.terms import Add, Derivative, Extremum, Integral, Law, Limit, Neg, Prop, Sum
from symbolic_it.core.unfold import MEASURES
from symbolic_it.meaning.formula.abbreviations import Abbreviation
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.meaning.formula.scope import Scope, Unmodelled
from symbolic_it.meaning.formula.statements import COMPARISONS, TRUE, link, statement, tree_of
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Number,
    Scripted,
    Syntax,
    head_name,
    is_letter,
    letters_in,
    split,
)

LOOSE = {r"\approx": "an approximation", r"\propto": "a proportionality", r"\ll": "an asymptotic comparison"}
_REASONS = {
    Shape.DEFINITION: "a definition",
    Shape.VALUE: "states a value",
    Shape.RANGE: "states a range",
    Shape.DISTRIBUTION: "says what the distribution is",
    Shape.CONSTRAINT: "states a constraint",
    Shape.HYPOTHESIS: "a hypothesis",
}


@dataclass
class ChainCheck:
    """`local` holds the conditions and premises beside the chain, and `later` what the text goes on to define."""

    chain: Chain
    passage: Passage
    context: Context
    judge: Judge
    local: Sequence[Given] = ()
    later: Callable[[], Sequence[Given]] = tuple
    is_supposed: bool = False  # it is a condition or a premise
    is_concluded: bool = False  # it follows `\Rightarrow`
    gap: Gap | None = None

    def __post_init__(self) -> None:
        self.stated: list[Given] = []
        self._agreed: Prop | None = None
        self._read_with: dict[tuple[Given, ...], ChainReadings] = {}

    @property
    def trees(self) -> list[Syntax]:
        return [member.tree for member in self.chain.members]

    def results(self) -> list[Result | None]:
        """One for each sign; None for a sign that relates nothing checkable, such as the arrow of a map."""
        names = [sign.name for sign in self.chain.signs]
        if set(names) == {r"\perp"} or (set(names) == {r"\to"} and len(names) > 1):
            return [self._whole_statement(), *[None] * (len(names) - 1)]
        fresh = [self._fresh_name(step) for step in range(len(names))]
        for step, found in enumerate(fresh):
            if found is not None:
                self._state(step, Shape.DEFINITION, found)
        out = [self._definition(step) if fresh[step] else self._result(step) for step in range(len(names))]
        if (readings := self.__dict__.get("readings") or self.__dict__.get("lean_readings")) is not None:
            self.context.learn(readings.scope)
        return out

    def _goal(self, step: int, scope: Scope) -> Prop:
        left, right = map(tree_of, self.chain.members[step : step + 2])
        sign = self.chain.signs[step].name
        return link(scope, left, "=" if sign in LOOSE else sign, right)

    @property
    def goals(self) -> list[Goal]:
        return [partial(self._goal, step) for step in range(len(self.chain.signs))]

    def _givens(self, extra: Sequence[Given] = ()) -> list[Given]:
        givens = self.context.relevant(
            self.trees, [*self.local, *self.stated, *(g for g in extra if g.shape is not Shape.RESULT)]
        )
        newest = {given.subject: given for given in givens if given.is_exclusive}
        givens = [given for given in givens if not given.is_exclusive or newest[given.subject] is given]
        return [*givens, *(g for g in extra if g.shape is Shape.RESULT)]

    def _read(self, givens: Sequence[Given]) -> ChainReadings:
        if (key := tuple(givens)) not in self._read_with:
            self._read_with[key] = ChainReadings(self.goals, self.chain, givens, self.context.conventions)
        return self._read_with[key]

    @cached_property
    def readings(self) -> ChainReadings:
        return self._read(self._givens())

    @cached_property
    def lean_readings(self) -> ChainReadings:
        """The chain with only those givens that fix its meaning."""
        return self._read(indispensable(self._givens(), self.trees))

    @cached_property
    def _ahead(self) -> list[Given]:
        ahead = self.later()
        return [given for given in self.context.relevant(self.trees, ahead) if given in ahead]

    def _on_its_own(self, step: int) -> tuple[Case, Result] | None:
        """The verdict without the rest of the document, whose leftovers often hide a proof and always slow it."""
        sign = self.chain.signs[step].name
        bodies = inside_extrema(self.trees[step], sign, self.trees[step + 1])
        readings = self.lean_readings
        if bodies is not None and self._is_opaque(step):
            # The extremum varies the law, so no hypothesis about it may help.
            definitions = [given for given in self._givens() if given.defines and given.shape is Shape.DEFINITION]
            goal = partial(link, left=bodies[0], sign=sign, right=bodies[1])
            readings, step = ChainReadings([goal], self.chain, definitions, self.context.conventions), 0
        if readings.error(step) is not None:
            return None
        cases = self._agreeing(readings.cases(step))
        return None if cases[0].claim.goal == TRUE else self.judge.briefly(cases)

    # What is given

    def _fresh_name(self, step: int) -> Abbreviation | None:
        found = defined_by(self.chain, step)
        if found is None or any(
            given.defines and given.subject == (found.name, len(found.indices)) for given in self.stated
        ):
            return None
        if self.is_concluded and any(found.stem in letters_in(m.tree) for g in self.local for m in g.chain.members):
            return None
        is_insisted = self.passage.is_given or self.is_supposed or self.chain.signs[step].name != "="
        return found if self.context.definition_of(found) is None or (is_insisted and step == 0) else None

    def _state(self, step: int, shape: Shape, found: Abbreviation | None = None) -> Result:
        chain = link_of(self.chain, step)
        if found is not None:
            is_reversed = head_name(chain.members[0].tree) != found.stem and found.body == chain.members[0].tree
            chain = replace(chain, signs=(replace(chain.signs[0], name="=:" if is_reversed else "="),))
            is_formula = found.arguments or (letters_in(found.body) and not is_letter(found.body))
            shape = shape if is_formula else Shape.VALUE
        conditions = () if found or self.is_supposed else tuple(g.chain for g in self.local if g.chain.is_condition)
        has_measure = any(
            v.measure_letter(name) in ("H", "h", "I", "D", "KL") for tree in self.trees for name in letters_in(tree)
        )
        base = self.lean_readings.scope.measure_base if has_measure and found is None else None
        assumption = Assumption(chain, conditions, base, may_define=found is not None)
        self.stated.append(Given(assumption, shape, self.passage.formula.place(chain.signs[0].start), found))
        return Result(verdict=Verdict.GIVEN, reason=_REASONS[shape] if found is None else f"defines `{found.name}`")

    def _definition(self, step: int) -> Result:
        found = defined_by(self.chain, step)
        assert found is not None
        error = self.lean_readings.error(step) and self.readings.error(step)
        if error is not None and (not isinstance(error, Unmodelled) or v.MATRIX_ALGEBRA in error.cause):
            return self._unread(error)
        return Result(verdict=Verdict.GIVEN, reason=f"defines `{found.name}`")

    def _whole_statement(self) -> Result:
        if self.is_concluded:
            readings = ChainReadings(
                [partial(statement, chain=self.chain)], self.chain, self._givens(), self.context.conventions
            )
            error = readings.error(0)
            return self._unread(error) if error else self.judge.verdict(readings.cases(0), self.gap)[1]
        place = self.passage.formula.place(self.chain.signs[0].start)
        self.stated.append(Given(Assumption(self.chain), Shape.HYPOTHESIS, place))
        return Result(verdict=Verdict.GIVEN, reason=_REASONS[Shape.HYPOTHESIS])

    def _unread(self, error: ReadError) -> Result:
        place = self.passage.formula.place(error.position)
        is_here = not self.passage.is_continued or error.text in ("", self.passage.formula.text)
        return Result(
            verdict=Verdict.UNREAD,
            reason=error.cause + (f" (line {place.line}, column {place.column})" if is_here else ""),
        )

    # What is claimed

    def _result(self, step: int) -> Result | None:
        sign = self.chain.signs[step].name
        members = self.chain.members[step : step + 2]
        if self.passage.is_inline and not all(member.text for member in members):
            return None
        if is_event(self.chain):
            return Result(verdict=Verdict.GIVEN, reason="names an event")
        if sign in EQUALS and names_entries(*(member.tree for member in members)):
            return Result(verdict=Verdict.GIVEN, reason="lists the entries of a vector or a set")
        if sign == r"\in" and not all(is_letter(entry) or entry == DOTS for entry in split(members[0].tree, ",")):
            return Result(verdict=Verdict.GIVEN, reason=_REASONS[Shape.RANGE])
        if sign in (r"\sim", r"\in"):
            return self._state(step, Shape.DISTRIBUTION if sign == r"\sim" else Shape.RANGE)
        if sign not in COMPARISONS and sign not in LOOSE:
            return None
        if sign in COMPARISONS and self.passage.is_given:
            error = self.readings.error(step)
            given = self._state(step, Shape.HYPOTHESIS)
            return given if error is None else self._unread(error)
        if sign in EQUALS and is_letter(members[0].tree) and is_list(members[1].tree) and self._is_opaque(step):
            self._state(step, Shape.DISTRIBUTION)
            self.context.write_out(members[0].tree, members[1].tree)
            return Result(verdict=Verdict.GIVEN, reason="lists the entries of a vector or a set")
        alone = None if self.is_supposed or sign == "!=" else self._on_its_own(step)
        if alone is not None and alone[1].verdict is Verdict.PROVED:
            return self._proved(step, *alone)
        if (error := self.readings.error(step)) is not None:
            is_statement = step == 0 and sign in COMPARISONS and (self.is_supposed or len(self.chain.signs) == 1)
            is_statement &= self.is_supposed or not restates_a_measure(self.chain)
            if is_statement and (self.is_supposed or isinstance(error, Unmodelled) or len(members[0].text) < 20):
                given = self._state(step, Shape.DISTRIBUTION if sign in EQUALS else Shape.RANGE)
                if isinstance(error, Unmodelled) and v.MATRIX_ALGEBRA not in error.cause and len(members[0].text) < 20:
                    return given
            return self._unread(error)
        cases = self._agreeing(self.readings.cases(step))
        if cases[0].claim.goal == TRUE:  # it only says what its letters are, as `\mathcal{X} = \{1, \ldots, n\}` does
            return self._state(step, Shape.RANGE)
        shape = None if sign in LOOSE else self._shape(step, cases[0])
        if shape is None and alone is not None and self._shape(step, alone[0]) is Shape.CONSTRAINT:
            shape = Shape.CONSTRAINT  # on letters that had a value in passing
        gap = (
            Gap(f"it is only {LOOSE[sign]}")
            if sign in LOOSE
            else Gap("it may be a given")
            if shape
            else self._gap(cases[0])
        )
        # Ranges and constraints are seldom the result of a computation.
        is_plain_given = shape in (Shape.RANGE, Shape.CONSTRAINT) or (shape and not cases[0].claim.hypotheses)
        case, result = self.judge.briefly(cases) if is_plain_given else self.judge.verdict(cases, gap)
        is_hidden = shape is None and result.verdict is not Verdict.PROVED and not is_borne_out(result)
        if is_hidden and alone is not None and is_borne_out(alone[1]) and alone[0].claim != case.claim:
            found = self.judge.without_alarm([alone[0]])
            case, result = found if found[1].verdict is Verdict.PROVED else (case, result)
        if result.verdict is not Verdict.PROVED and shape is None:
            case, result = self._retried(step, case, result, gap)
        if result.verdict is Verdict.PROVED and (result.evidence != "witness" or shape is None):
            return self._proved(step, case, result, is_kept=shape is None)
        self._agreed = None
        if shape is not None:
            return self._state(step, shape, defined_by(self.chain, step) if shape is Shape.DEFINITION else None)
        if sign in LOOSE:
            return Result(verdict=Verdict.OPEN, reason=f"{LOOSE[sign]} is not checked")
        return result

    def _proved(self, step: int, case: Case, result: Result, is_kept: bool = True) -> Result:
        if case.claim.goal.has(Derivative, Limit, Extremum):
            for given in self._givens():
                if given.defines is not None and not given.is_readable:  # so it may move, though it seems constant
                    return Result(
                        verdict=Verdict.OPEN, reason=f"it depends on `{given.defines.name}`, which is not read"
                    )
        self._agreed = case.claim.goal if result.reading else None
        sign = self.chain.signs[step]
        if is_kept and result.evidence == "certificate" and not self.local and sign.name in COMPARISONS:
            kept = Assumption(link_of(self.chain, step), (), self.lean_readings.scope.measure_base, may_define=False)
            place = self.passage.formula.place(sign.start)
            self.stated.append(Given(kept, Shape.RESULT, place, provided=result.provided))
        return result

    def _is_opaque(self, step: int) -> bool:
        return self.readings.error(step) is not None or not self.readings.is_sure(step)

    def _agreeing(self, cases: list[Case]) -> list[Case]:
        """The member that two steps share keeps the reading under which the first was proved."""
        before = self._agreed
        if not isinstance(before, Relation):
            return cases
        return [case for case in cases if getattr(case.claim.goal, "lhs", None) == before.rhs] or cases

    def _shape(self, step: int, case: Case) -> Shape | None:
        chain, goal = self.chain, case.claim.goal
        found = defined_by(chain, step)
        old = None if found is None else self.context.definition_of(found)
        if found is not None and old is not None and step == 0 and not self.is_concluded:
            return None if self._restates(found, old) else Shape.DEFINITION
        defined = {found.name for found in case.findings.abbreviations}
        first = self.readings.readings[0].goals[0].value
        shape = shape_of(
            goal,
            is_first=step == 0 and not self.passage.is_continued,
            is_alone=len(chain.signs) == 1,
            after_derivative=isinstance(first, Relation) and first.lhs.has(Derivative) and step == len(chain.signs) - 1,
            defined=defined,
        )
        if shape is None and step == 0 and is_case(chain):
            return Shape.HYPOTHESIS
        if shape is None and step == 0 and not self.passage.is_continued and gives_a_chance(chain, goal):
            shape = Shape.DISTRIBUTION
        if self.is_supposed:
            return shape or Shape.HYPOTHESIS
        if shape is Shape.RANGE and not self.passage.is_inline and len(chain.signs) > 2:
            return None
        if self.is_concluded and self.local and shape is not Shape.CONSTRAINT:
            return None
        is_measure = v.measure_letter(
            head_name(getattr(self.trees[step], "items", [Number("0")])[0])
        ) in v.PROBABILISTIC | {"KL"}
        is_measure |= isinstance(goal, Relation) and goal.lhs.has(*MEASURES) and goal.rhs.has(*MEASURES)
        return shape or (Shape.HYPOTHESIS if chain.signs[step].name in (":=", "=:") and not is_measure else None)

    def _restates(self, found: Abbreviation, old: Given) -> bool:
        """Whether `name = ...` says more of a defined name, in the same terms, rather than giving it a new meaning."""
        assert old.defines is not None
        if old.is_binding:
            return True
        if old.is_stale or self.passage.cues.defines or self.passage.is_inline or old.shape is Shape.VALUE:
            return False
        new_symbols, old_symbols = (
            symbols_of([body]) - {"H", "h", "I", "D", "E"} for body in (found.body, old.defines.body)
        )
        return new_symbols == old_symbols and not found.is_arithmetic and not is_letter(found.body)

    def _gap(self, case: Case) -> Gap | None:
        cues = self.passage.cues
        if self.gap is not None:
            return self.gap
        if self.chain.lead == "or" or self.chain.remark.split()[:1] == ["or"]:
            return Gap("it is one of two alternatives")
        letters = {head_name(entry) for tree in self.trees for entry in tree.find(Scripted) if entry.sub is not None}
        if unsettled := sorted(letters & self.context.unsettled.keys()):
            return Gap(f"`{text_of(self.context.unsettled[unsettled[0]])}` is not taken into account")
        if cues.is_qualified or (
            "if" in self.chain.remark.split() and "equality" not in self.chain.remark and not self.local
        ):
            is_asserted = not self.passage.is_inline and not cues.denies
            return Gap("its sentence says more about when it holds", allows_conditional=is_asserted)
        # Words about a distribution do not excuse a slip in the algebra that follows.
        goal = case.claim.goal
        is_algebra = isinstance(goal, Relation) and goal.op == "=" and not goal.has(Law) and len(self.chain.signs) > 1
        if (word := cues.unwritten_hypothesis) is not None and not is_algebra:
            cause = f"its sentence has a hypothesis in words ({word}...)"
            return Gap(cause, allows_conditional=not self.passage.is_inline, allows_slip=True)
        if self.passage.is_inline and isinstance(goal, Relation) and len(self.chain.signs) == 1 and goal.has(Law):
            is_remark = not any(isinstance(side, Add | Neg | Sum | Integral) for side in (goal.lhs, goal.rhs))
            if is_remark and (cues.is_wordy or goal.op in ("<", ">")):
                return Gap("its sentence may be about a particular case")
        for given in case.written_out:
            found = given.defines
            # A function that has had one meaning keeps it. A plain letter or a family is soon used for something else.
            if found is not None and given.is_stale and (found.arguments is None or given.is_redefinition):
                cause = f"`{found.name}` may no longer mean what an earlier section said"
                return Gap(cause, allows_conditional=bool(found.indices) and not given.is_redefinition)
        return None

    def _retried(self, step: int, case: Case, result: Result, gap: Gap | None) -> tuple[Case, Result]:
        """Try again: without a scenario that has ended, with what the text defines later, and with earlier results."""
        while ("contradict" in result.reason or "two laws" in result.reason) and (
            ended := [
                g
                for g in case.leans_on()
                if (not g.is_binding and g in self.context.givens and g.defines is None)
                or (g.shape is Shape.VALUE and g in self.context.givens)
            ]
        ):
            self.context.end(min(ended, key=self.context.givens.index))
            del self.readings
            if self.readings.error(step) is not None:
                break
            case, result = self.judge.verdict(self.readings.cases(step), gap)
        if result.verdict is Verdict.PROVED:
            return case, result
        # More hypotheses help a step that fails without them; earlier results help one that seems true.
        may_fail = result.verdict in ALARMS or result.remainder is None or "no numeric" in result.reason
        later = self._ahead if may_fail and result.reason else []
        earlier = self.context.results_about(self.trees[step : step + 2]) if result.remainder is not None else []
        for extra in filter(None, (later, earlier)):
            readings = self._read(self._givens(extra))
            if readings.error(step) is None and (cases := readings.cases(step))[0].claim != case.claim:
                other, found = self.judge.verdict(cases, gap) if extra is later else self.judge.briefly(cases)
                if found.verdict is Verdict.PROVED or (
                    extra is later and result.verdict in ALARMS and found.verdict not in ALARMS
                ):
                    return other, found
        return case, result
