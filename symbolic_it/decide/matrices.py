"""The verdict on a claim about matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.node import Node
from symbolic_it.core.results import Code, Edit, Result, Terms, Verdict
from symbolic_it.decide.matrix_edits import edited_matrices
from symbolic_it.decide.reporting import CONTRADICTION, proved, refuted
from symbolic_it.refute.matrices import Trials
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain
from symbolic_it.search.matrices import find_matrix_proof
from symbolic_it.search.prover import Proved

# In units of `Budget`.
_TRIAL_WORK = 12_000
_REPAIR_WORK = 60_000
_FIRST_TRIALS, _ALL_TRIALS = 2, 12
_MOST_REPAIRS = 3
_IN_NATS: tuple[t.Prop, ...] = (Relation(t.BASE, "=", t.E),)


def decide_matrices(
    readings: Sequence[Claim], budget: Budget, may_refute: bool, allowance: Callable[[int], int]
) -> Iterator[tuple[int, Result]]:
    """Ever better verdicts, each with the reading that it speaks of. A limit may stop the work after any.

    `allowance` gives the work for a proof, from the number of trials that the claim has survived.
    """
    if isinstance(goal := readings[0].goal, m.Misshapen):
        verdict, code = (Verdict.REFUTED, Code.SHAPE_MISMATCH) if may_refute else (Verdict.OPEN, Code.FAILS_AS_READ)
        yield 0, Result(verdict=verdict, reason=goal.cause, code=code, evidence="shapes" if may_refute else None)
        return
    all_trials = [Trials(claim, budget.part(_TRIAL_WORK)) for claim in readings]
    undecided = None
    for number, trials in enumerate(all_trials):
        if trials.run(_FIRST_TRIALS):
            continue
        found = find_matrix_proof(trials.claim, budget.part(allowance(trials.tried)))
        if isinstance(found, Proved) or found.contradictory:
            yield number, proved(found) if isinstance(found, Proved) else CONTRADICTION
            return
        if not trials.run(_ALL_TRIALS) and undecided is None:
            undecided = number, _open(trials.tried, found.obstacle)
    if undecided is not None:
        yield undecided
    elif not may_refute:
        yield 0, Result(verdict=Verdict.OPEN, reason="it fails for small matrices", code=Code.FAILS_AS_READ)
    else:
        yield from ((0, result) for result in _explained(all_trials[0], budget))


def _open(tried: int, obstacle: str) -> Result:
    numbers = f"no counterexample in {tried} trials" if tried else "no numeric trial was possible"
    reason = f"no proof found, and {numbers}" + (f": {obstacle}" if obstacle else "")
    return Result(verdict=Verdict.OPEN, reason=reason, code=Code.NO_PROOF if tried else Code.NO_TRIAL)


def _proof_of_guess(claim: Claim, budget: Budget) -> Proved | None:
    trials = Trials(claim, budget.part(_TRIAL_WORK))
    found = None if trials.run(_FIRST_TRIALS + 2) or not trials.tried else find_matrix_proof(claim, budget)
    return found if isinstance(found, Proved) else None


def _explained(trials: Trials, budget: Budget) -> Iterator[Result]:
    claim, example = trials.claim, trials.counterexample()
    yield (result := refuted(claim, example))
    with suppress(OutOfWork):
        trials.budget = budget = budget.part(_REPAIR_WORK)
        for props, mended in _usual_conditions(claim):
            if proof := _proof_of_guess(mended, budget):
                stated = (r"\log = \ln",) if props == _IN_NATS else tuple(map(latex, props))
                reason = f"false as written, but true if {' and '.join(map(plain, stated))}"
                result = replace(
                    proved(proof), verdict=Verdict.CONDITIONAL, reason=reason, code=Code.MISSING_HYPOTHESIS
                )
                terms = Terms(claim, proof.provided, props)
                yield (result := replace(result, holds_if=stated, counterexample=example, terms=terms))
                break
        if isinstance(claim.goal, Relation) and claim.goal.op == "=":
            # Where symmetry would do, only a transpose is a likelier slip than an unsaid hypothesis.
            edited = (x for x in edited_matrices(claim.goal) if not result.holds_if or x[0] is Edit.TRANSPOSE)
            for edit, goal in islice((item for item in edited if trials.says(item[1])), _MOST_REPAIRS):
                if _proof_of_guess(Claim(goal, claim.hypotheses), budget):
                    terms = replace(result.terms or Terms(claim), repair=goal, edit=edit)
                    yield replace(result, repair=latex(goal), terms=terms)
                    return


def _usual_conditions(claim: Claim) -> Iterator[tuple[tuple[t.Prop, ...], Claim]]:
    """What people often leave unsaid, each with the claim under it."""

    def in_nats(tree: Node) -> Node:
        return t.E if tree == t.BASE else tree.map(in_nats)

    if t.BASE in claim.goal.find(t.Const):
        yield _IN_NATS, Claim(claim.goal.map(in_nats), tuple(prop.map(in_nats) for prop in claim.hypotheses))
    square = [x for x in claim.goal.find(m.MatrixSymbol) if x.rows == x.columns != t.ONE and x.style != "silent"]
    props = [Relation(m.transpose(x), "=", x) for x in square[:3]]
    for chosen in (chosen for count in (1, 2, 3) for chosen in combinations(props, count)):
        yield chosen, Claim(claim.goal, (*claim.hypotheses, *chosen))
