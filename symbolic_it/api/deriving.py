"""`derive`: two expressions in, and out the relation between them with the chain that shows it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from symbolic_it.api.sources import Source, as_list, read_terms
from symbolic_it.core.budget import Budget
from symbolic_it.core.chain import Worked
from symbolic_it.core.claims import Claim, Definition, Op, Relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.latex import latex
from symbolic_it.core.results import Result, Verdict
from symbolic_it.core.text import plain
from symbolic_it.decide.attempts import are_contradictory
from symbolic_it.decide.verdict import CONVERGENCE, decide_readings, guarded, proved
from symbolic_it.moves.chains import find_chain
from symbolic_it.read.claims import read_claim
from symbolic_it.refute.search import find_counterexample
from symbolic_it.search.prover import Proved, find_proof

if TYPE_CHECKING:
    from sympy import Basic

_RELATIONS: tuple[Op, ...] = ("=", "<=", ">=")
_PROOF_WORK = (800, 5000, 400_000)
_REFUTATION_WORK = 3000
_MOMENT = 0.001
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
    case = _Case(_readings(expression, to, as_list(assume)), Budget(seconds=timeout))
    if stopped := guarded(case.run, timeout):
        found = case.best.verdict is Verdict.PROVED
        return replace(case.best, reason=f"the search for a chain {stopped}" if found else stopped)
    return case.best


def _readings(expression: Source, to: Source, assumptions: list[Source]) -> list[Claim]:
    """The readings of `expression = to`."""
    if not all(isinstance(source, str) for source in (expression, to, *assumptions)):
        (start, end), hypotheses = read_terms([expression, to], assumptions)
        return [Claim(Relation(start, "=", end), hypotheses)]
    joined = expression + _JOINT + to
    try:
        readings = read_claim(joined, assumptions)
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
        self._budget, self._ambiguous = budget, len(readings) > 1
        self._claims = {op: [_with_relation(claim, op) for claim in readings] for op in _RELATIONS}
        self.best = _derived(Result(verdict=Verdict.OPEN, reason=""), readings[0], "=")

    def run(self) -> None:
        candidates = [(op, claim) for op in _RELATIONS for claim in self._claims[op]]
        for work in _PROOF_WORK:
            for op, claim in list(candidates):
                proof = find_proof(claim, allowance := self._budget.part(work))
                if isinstance(proof, Proved) and not are_contradictory(claim.hypotheses, self._budget):
                    self._explain(claim, op, proof, work - allowance.left)
                    return
                if work == _PROOF_WORK[0] and find_counterexample(claim, self._budget.part(_REFUTATION_WORK)):
                    candidates.remove((op, claim))
        self._give_up([op for op, _ in candidates])

    def _explain(self, claim: Claim, op: Op, proof: Proved, effort: float) -> None:
        result = replace(proved(proof), reading=latex(claim.goal) if self._ambiguous else None)
        self.best = _derived(replace(result, reason=f"{proof.reason}; but no short chain was found"), claim, op)
        if not isinstance(claim.goal, Relation):
            return
        if found := find_chain(claim.goal, claim.hypotheses, proof, effort, self._budget):
            further = (*map(latex, found.provided), *([CONVERGENCE] if found.converges else []))
            worked = Worked(
                parts=(found.chain,),
                statement=claim.goal,
                hypotheses=tuple(h for h in claim.hypotheses if not isinstance(h, Definition)),
                definitions=tuple(h for h in claim.hypotheses if isinstance(h, Definition)),
                provided=tuple(dict.fromkeys((*result.provided, *further))),
            )
            self.best = replace(self.best, reason=proof.reason, worked=worked, cited=found.cited)

    def _give_up(self, undecided: list[Op]) -> None:
        """Report on a relation that may yet hold, or else on the equality, with the way in which it fails."""
        for op in dict.fromkeys([*undecided, "="]):
            number, result = decide_readings(self._claims[op], timeout=max(self._budget.seconds_left, _MOMENT))
            if op == "=" or result.verdict is Verdict.OPEN:
                if result.verdict is Verdict.REFUTED:
                    result = replace(result, reason=f"not equal, and neither is always the larger: {result.reason}")
                self.best = _derived(result, self._claims[op][number], op)
                if result.verdict is Verdict.OPEN:
                    return
