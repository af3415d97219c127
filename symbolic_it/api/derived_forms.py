"""`derive` with no last line: the simplest form of an expression, or its form in given quantities."""

from __future__ import annotations

import math
from dataclasses import replace

from symbolic_it.api.derived_relations import NO_CHAIN, Derived, RelationSearch
from symbolic_it.core.binding import free_vars
from symbolic_it.core.chain import Example, Prose
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.results import Result, Verdict
from symbolic_it.core.terms import BASE, TWO, Alphabet, Apply, E, Integral, Law, Limit, Prop, Sum, Term, ln
from symbolic_it.decide.attempts import are_contradictory
from symbolic_it.decide.reporting import proved
from symbolic_it.moves.restating import Kind, as_one_measure, restated
from symbolic_it.moves.shape import number
from symbolic_it.moves.working_out import is_likelihood, with_short_law_names, work_out
from symbolic_it.refute.numeric import evaluate
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain
from symbolic_it.search.prover import Proved, find_proof

_GUESS_WORK, _PROOF_WORK = 30_000, 400_000


class FormSearch(RelationSearch):
    """Finds the last line too: a simplest form, or a form in the quantities that are `wanted`."""

    def __init__(self, start: Term, wanted: list[Term | Kind], hypotheses: tuple[Prop, ...], timeout: float) -> None:
        self.takes_log = not wanted and is_likelihood(start, hypotheses)
        self.start = ln(start) if self.takes_log else start
        self.wanted, self.hypotheses = wanted, hypotheses
        super().__init__([self._equal_to(self.start)], timeout)

    def run(self) -> None:
        if are_contradictory(self.hypotheses, self.budget):
            self._leave("the hypotheses contradict each other, so they prove nothing")
        elif self.wanted:
            if not any(map(self._reach, restated(self.start, self.wanted, self.hypotheses, self.budget))):
                names = ", ".join(one if isinstance(one, Kind) else plain(latex(one)) for one in self.wanted)
                self._leave(f"no way was found to write it in terms of {names}")
        elif not any(map(self._reach, as_one_measure(self.start, self.hypotheses, self.budget))):
            self._simplify()

    def derived(self) -> Derived:
        found = super().derived()
        return found if found.verdict is Verdict.PROVED else replace(found, claim=latex(self.start))

    def _equal_to(self, end: Term) -> Claim:
        return Claim(Relation(self.start, "=", end), self.hypotheses)

    def _leave(self, reason: str) -> None:
        self.best = 0, Result(verdict=Verdict.OPEN, reason=reason)

    def _reach(self, end: Term) -> bool:
        """Whether the guess `end` is proved."""
        claim, allowance = self._equal_to(end), self.budget.part(_GUESS_WORK)
        if not isinstance(proof := find_proof(claim, allowance), Proved):
            return False
        self.readings, self.best = [claim], (0, replace(proved(proof), reason=NO_CHAIN, proof=()))
        self.add_chain(claim, proof, _GUESS_WORK - allowance.left)
        return True

    def _simplify(self) -> None:
        start, hypotheses = with_short_law_names(self.start, self.hypotheses)
        found = work_out(start, hypotheses, self.budget)
        end = found.chain.terms[-1]
        numbers = _in_numbers(end)
        if not found.chain.lines and not numbers:
            self._leave("no move makes it simpler; give a last line, or the quantities to write it in")
            return
        shown = Claim(Relation(start, "=", end), hypotheses)
        self.readings = [shown if end.has(Law) else self._equal_to(end)]
        # The lines may hold in fewer cases than the two ends are defined in.
        known = (*self.readings[0].hypotheses, *found.provided)
        proof = find_proof(Claim(self.readings[0].goal, known), self.budget.part(_PROOF_WORK))
        if not isinstance(proof, Proved) or are_contradictory(known, self.budget):
            self._leave("the lines that were found do not add up to a proof")
            return
        self.best = 0, replace(proved(replace(proof, provided=found.provided)), proof=())
        opening = (Prose("A likelihood is worked out through its log."),) if self.takes_log else ()
        self.show(shown, replace(found, groundwork=opening))
        if self.worked and numbers:
            self.worked = replace(self.worked, parts=(*self.worked.parts, Prose(numbers)))


def _in_numbers(term: Term) -> str | None:
    """A sentence with the value of `term`, if it is a number that does not show its value."""
    if free_vars(term) or term.has(Apply, Law, Alphabet) or number(term) is not None:
        return None
    try:
        bits, nats = (evaluate(term, Example((), base)) for base in (TWO, E))
    except (ValueError, ArithmeticError):
        return None
    if not math.isfinite(bits):
        return None
    lead = "By numerical evaluation, that" if term.has(Sum, Integral, Limit) else "That"
    if BASE not in term.walk():
        return f"{lead} is {_rounded(bits)}."
    return f"{lead} is {_rounded(bits)} with logs to base 2, and {_rounded(nats)} with natural logs."


def _rounded(value: float) -> str:
    shown = f"{round(value, 12) + 0.0:.5g}"
    return shown if math.isclose(float(shown), value, rel_tol=1e-14, abs_tol=1e-14) else f"about {shown}"
