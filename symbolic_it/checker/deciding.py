"""The verdict on one obligation: in the base that the document shows, and with what it leans on."""

from __future__ import annotations

import time
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import NamedTuple

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.claims import Claim, HasLaw, Relation
from symbolic_it.core.node import Node
from symbolic_it.core.results import Code, Result, Verdict
from symbolic_it.decide.steps import Task, decide_step
from symbolic_it.meaning.changed_parts import changed_parts
from symbolic_it.meaning.inference import Habits
from symbolic_it.meaning.obligations import Case, Obligation
from symbolic_it.meaning.symbols import has_loose_symbol
from symbolic_it.render.latex import latex

Known = MutableMapping[str, tuple[int, Result]]
_LOOSE = Result(
    verdict=Verdict.OPEN, reason="one side has a symbol that nothing else mentions", code=Code.FAILS_AS_READ
)


class Outcome(NamedTuple):
    obligation: Obligation
    case: Case
    result: Result

    @property
    def is_proved(self) -> bool:
        return self.result.verdict is Verdict.PROVED

    @property
    def fails(self) -> bool:
        return self.result.code is Code.FAILS_AS_READ


@dataclass(frozen=True)
class Decider:
    timeout: float
    habits: Habits
    known: Known
    cut_short: Known = field(default_factory=dict)  # by the clock, so another run may do better

    def claims(self, claims: Sequence[Claim], task: Task, is_approximate: bool = False) -> tuple[int, Result]:
        # Equal terms may be spelt differently, as 0.69 and 0.690 are, and a result shows the spelling.
        key = sha256(repr((tuple(claims), task, is_approximate, float(self.timeout))).encode()).hexdigest()
        if found := self.known.get(key) or self.cut_short.get(key):
            return found
        start = time.monotonic()
        found = decide_step(claims, task, self.timeout, is_approximate)
        is_in_time = time.monotonic() - start < self.timeout and found[1].code is not Code.TIMEOUT
        (self.known if is_in_time else self.cut_short)[key] = found
        return found

    def decide(self, obligation: Obligation, task: Task) -> Outcome:
        claims = obligation.claims
        if task in (Task.GLANCE, Task.PROVE) and not obligation.is_approximate and all(map(has_loose_symbol, claims)):
            return Outcome(obligation, obligation.cases[0], _LOOSE)
        number, result = self.claims(claims, task, obligation.is_approximate)
        outcome = Outcome(obligation, obligation.cases[number], result)
        if outcome.is_proved or task is Task.GLANCE:
            return outcome
        is_false = outcome.fails or result.verdict is Verdict.REFUTED or result.code is Code.NOT_CHECKED
        is_false |= result.code is Code.NO_TRIAL and t.E in claims[0].goal.find(t.Const)  # no trial could tell
        for base in self._bases_for(claims[0]) if is_false or claims[0].goal.has(t.Derivative) else ():
            number, found = self.claims([_rebased(claim, base) for claim in claims], task, obligation.is_approximate)
            if found.code not in (Code.FAILS_AS_READ, Code.COUNTEREXAMPLE, Code.NOT_CHECKED):
                condition = r"\log = \ln" if base == t.E else rf"\log = \log_{{{latex(base)}}}"
                return Outcome(
                    obligation, obligation.cases[number], replace(found, provided=(*found.provided, condition))
                )
        return outcome

    def decide_changed_part(self, obligation: Obligation) -> Outcome | None:
        """A proof from the part in which the sides differ."""
        for case in obligation.cases[:2]:
            for part in () if m.has_matrices(case.claim) else changed_parts(case.claim):
                outcome = self.decide(Obligation((replace(case, claim=part),)), Task.PROVE)
                if outcome.result.code is Code.CERTIFICATE:
                    reason = f"the sides differ only in `{latex(part.goal)}`, where {outcome.result.reason}"
                    terms = outcome.result.terms and replace(outcome.result.terms, claim=case.claim)
                    return Outcome(obligation, case, replace(outcome.result, reason=reason, terms=terms))
        return None

    def _bases_for(self, claim: Claim) -> list[t.Term]:
        r"""Those that a plain `\log` may have, if no words say which it has."""
        goal, props = claim.goal, (claim.goal, *claim.hypotheses)
        if not any(t.BASE in prop.find(t.Const) for prop in props):
            return []
        bases = list(self.habits.bases)
        powers = [power for prop in props for power in prop.find(t.Pow)]
        if any(power.base == t.TWO and power.exponent.has(t.Law, t.Log) for power in powers):
            bases.append(t.TWO)
        bases += [log.base for prop in props for log in prop.find(t.Log) if log.base == t.TWO and goal.has(t.Entropy)]
        uses_calculus = goal.has(t.Derivative, m.Gradient) or any(power.base == t.E for power in powers)
        has_family = any(prop.has(HasLaw, t.FamilyMass, *m.KINDS) for prop in props)
        # In another base, a normal's entropy has a `\log e` where this has a bare number.
        has_family |= any(t.PI in log.arg.walk() for log in goal.find(t.Log))
        if uses_calculus or (not bases and (self.habits.has_exponentials or has_family)):
            bases.append(t.E)
        is_figure = (
            isinstance(goal, Relation)
            and isinstance(goal.rhs, t.Num)
            and goal.op == "="
            and any(prop.has(t.Mass) for prop in claim.hypotheses)
            and not self.habits.bases
        )
        if is_figure or any(number.decimal for number in goal.find(t.Num)):
            bases += [t.E, t.TWO, t.as_term(10)]
        return list(dict.fromkeys(bases))


def _rebased(claim: Claim, base: t.Term) -> Claim:
    def changed(tree: Node) -> Node:
        return base if tree == t.BASE else tree.map(changed)

    return Claim(claim.goal.map(changed), tuple(prop.map(changed) for prop in claim.hypotheses))
