"""`derive`: two expressions in, and out the relation between them with the chain that shows it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from symbolic_it.core.budget import Budget
from symbolic_it.core.chain import Worked
from symbolic_it.core.claims import Claim, Definition, Op, Relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.latex import latex
from symbolic_it.core.results import Result, Verdict
from symbolic_it.core.text import plain
from symbolic_it.decide.attempts import FIRST_PROOF, LAST_PROOF, Attempt, Disproved, are_contradictory
from symbolic_it.decide.verdict import CONVERGENCE, decide_readings, guarded, proved
from symbolic_it.moves.chains import find_chain
from symbolic_it.read.claims import read_claim
from symbolic_it.search.prover import Proved

if TYPE_CHECKING:
    from sympy import Basic

_RELATIONS: tuple[Op, ...] = ("=", "<=", ">=")
_JOINT = " = "


@dataclass(frozen=True, kw_only=True)
class Derived(Result):
    """The verdict on `claim`. `worked` is None unless it is proved and a short chain was found."""

    claim: str
    relation: Op
    worked: Worked | None = None
    cited: bool = False  # the claim is a standard theorem, which the chain names and does not derive

    def render(self, format: Literal["text", "latex", "markdown"] = "text") -> str:
        """The chain, typeset. Raises `ValueError` if there is none."""
        from symbolic_it.write.chain import render

        if self.worked is None:
            raise ValueError(f"there is no chain to show, as the claim is {self.verdict}: {self.reason}")
        return render(self.worked, format)

    def __str__(self) -> str:
        return self.render() if self.worked else f"{self.verdict}: {plain(self.claim)}: {self.reason}"

    def _repr_markdown_(self) -> str | None:
        return self.render("markdown") if self.worked else None


def derive(
    expression: str | Basic, to: str | Basic, assume: str | Basic | Iterable[str | Basic] = (), timeout: float = 10
) -> Derived:
    r"""Find whether `expression` is equal to `to`, at most it or at least it, and the short chain that shows so.

    Text that cannot be read raises a `ValueError` that gives the position.

    >>> found = derive("H(X|Y)", to="H(X)")
    >>> found.relation
    '<='
    >>> [line.reason for line in found.worked.chains[0].lines]
    ['mutual information in terms of entropies', 'mutual information is nonnegative']
    """
    if not timeout > 0:
        raise ValueError(f"the timeout must be a positive number of seconds, not {timeout}")
    assumptions = list(assume) if isinstance(assume, Iterable) and not isinstance(assume, str) else [assume]
    case = _Case(_readings(expression, to, assumptions), Budget(seconds=timeout))
    if stopped := guarded(case.run, timeout):
        found = case.best.verdict is Verdict.PROVED
        return replace(case.best, reason=f"the search for a chain {stopped}" if found else stopped)
    return case.best


def _readings(expression: str | Basic, to: str | Basic, assumptions: list[str | Basic]) -> list[Claim]:
    """The readings of `expression = to`."""
    texts = [assumption for assumption in assumptions if isinstance(assumption, str)]
    if not (isinstance(expression, str) and isinstance(to, str) and len(texts) == len(assumptions)):
        from symbolic_it.core.symbolic.bridge import terms_from_sympy

        (start, end), hypotheses = terms_from_sympy([expression, to], assumptions)
        return [Claim(Relation(start, "=", end), hypotheses)]
    joined = expression + _JOINT + to
    try:
        readings = read_claim(joined, texts)
    except ReadError as error:
        if error.text != joined:
            raise
        offset = len(expression) + len(_JOINT)
        if error.position < offset and to.strip():
            raise ReadError(error.cause, min(error.position, len(expression)), expression) from None
        raise ReadError(error.cause, max(error.position - offset, 0), to) from None
    if not all(isinstance(claim.goal, Relation) for claim in readings):
        raise ValueError("derive takes two expressions, with no relation sign in either; to check a claim, use prove")
    return readings


def _with_relation(claim: Claim, op: Op) -> Claim:
    return Claim(replace(claim.goal, op=op) if isinstance(claim.goal, Relation) else claim.goal, claim.hypotheses)


def _derived(result: Result, claim: Claim, op: Op) -> Derived:
    return Derived(**vars(result), claim=latex(claim.goal), relation=op)


class _Case:
    """`best` is always the answer to give if time runs out now."""

    def __init__(self, readings: list[Claim], budget: Budget) -> None:
        self._readings, self._budget = readings, budget
        self._disproved: dict[Attempt, Disproved] = {}
        self.best = _derived(Result(verdict=Verdict.OPEN, reason=""), readings[0], "=")

    def run(self) -> None:
        attempts = {
            op: [Attempt(_with_relation(claim, op), self._budget) for claim in self._readings] for op in _RELATIONS
        }
        for thorough, work in (False, FIRST_PROOF), (True, LAST_PROOF):
            for op, attempt in ((op, attempt) for op in _RELATIONS for attempt in attempts[op]):
                if attempt in self._disproved:
                    continue
                if found := attempt.refute(thorough=thorough):
                    self._disproved[attempt] = found
                elif (proof := attempt.prove(work)) and self._is_consistent(attempt):
                    self._explain(attempt.claim, op, proof)
                    return
        self._give_up(attempts)

    def _is_consistent(self, attempt: Attempt) -> bool:
        return bool(attempt.models_tried) or not are_contradictory(attempt.claim.hypotheses, self._budget)

    def _explain(self, claim: Claim, op: Op, proof: Proved) -> None:
        result = replace(proved(proof), reading=latex(claim.goal) if len(self._readings) > 1 else None)
        self.best = _derived(
            replace(result, reason=f"no short chain was found; the proof is {proof.reason}"), claim, op
        )
        if not isinstance(claim.goal, Relation):
            return
        if found := find_chain(claim.goal, claim.hypotheses, proof, self._budget):
            further = (*map(latex, found.provided), *([CONVERGENCE] if found.converges else []))
            worked = Worked(
                parts=(found.chain,),
                statement=claim.goal,
                hypotheses=tuple(h for h in claim.hypotheses if not isinstance(h, Definition)),
                definitions=tuple(h for h in claim.hypotheses if isinstance(h, Definition)),
                provided=tuple(dict.fromkeys((*result.provided, *further))),
            )
            self.best = replace(self.best, reason=proof.reason, worked=worked, cited=found.cited)

    def _give_up(self, attempts: dict[Op, list[Attempt]]) -> None:
        """Report on a relation that may yet hold, or else on the equality, with the way in which it fails."""
        undecided = [op for op in _RELATIONS if any(attempt not in self._disproved for attempt in attempts[op])]
        op = undecided[0] if undecided else "="
        claims = [attempt.claim for attempt in attempts[op]]
        number, result = decide_readings(claims, timeout=max(self._budget.seconds_left, 0.001))
        if result.verdict is Verdict.REFUTED:
            result = replace(result, reason=f"neither side is always the larger: {result.reason}")
        self.best = _derived(result, claims[number], op)
