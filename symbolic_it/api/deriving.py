"""`derive`: two expressions in, and out the relation between them with the chain that shows it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from symbolic_it.api.sources import Source, as_list, read_terms
from symbolic_it.core.chain import Worked
from symbolic_it.core.claims import Claim, Definition, Op, Relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.results import Counterexample, Result, Verdict
from symbolic_it.decide.attempts import Attempt, are_contradictory
from symbolic_it.decide.verdict import CONVERGENCE, Case, decide_readings, proved
from symbolic_it.kernel.certificates import Shannon
from symbolic_it.meaning.claims import read_claim
from symbolic_it.moves.chains import STRICT, find_chain
from symbolic_it.refute.search import Effort, find_counterexample
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain
from symbolic_it.search.prover import Proved, find_proof

if TYPE_CHECKING:
    from sympy import Basic

_RELATIONS: tuple[Op, ...] = ("=", "<=", ">=")
_PROOF_WORK = (800, 5000, 400_000)
_REFUTATION_WORK = 3000
_STRICT_WORK = 3000
_MOMENT = 0.001
_NO_CHAIN = "the kernel accepts the claim, but no short chain was found"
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
        from symbolic_it.render.chain import render

        if self.worked is None:
            raise ValueError(f"there is no chain to show, as the claim is {self.verdict}: {self.reason}")
        return render(self.worked, format)

    def __str__(self) -> str:
        return self.render() if self.worked else f"{self.verdict}: {plain(self.claim)}: {self.reason}"

    def _repr_markdown_(self) -> str | None:
        from symbolic_it.render.chain import for_notebook

        return for_notebook(self.worked) if self.worked else None


def derive(
    expression: str | Basic, to: str | Basic, assume: str | Basic | Iterable[str | Basic] = (), timeout: float = 10
) -> Derived:
    r"""Find whether `expression` is equal to `to`, below it or above it, and the short chain that shows so.

    Text that cannot be read raises a `ValueError` that gives the position.

    >>> found = derive("H(X|Y)", to="H(X)")
    >>> found.relation
    '<='
    >>> [line.reason for line in found.worked.chains[0].lines]
    ['mutual information in terms of entropies', 'mutual information is nonnegative']
    """
    if not timeout > 0:
        raise ValueError(f"the timeout must be a positive number of seconds, not {timeout}")
    return _Search(_readings(expression, to, as_list(assume)), timeout).derived()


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


class _Search(Case):
    """Tries the three relations in turn, with more work each round."""

    def __init__(self, readings: list[Claim], timeout: float) -> None:
        super().__init__(readings, timeout, may_refute=True)
        self.relation: Op = "="
        self.worked: Worked | None = None
        self.cited = False
        self._against: dict[Op, Counterexample] = {}

    def derived(self) -> Derived:
        number, result = self.decided()
        claim = latex(_with_relation(self.readings[number], self.relation).goal)
        fields = vars(replace(result, remainder=None, reading=result.reading and claim))
        return Derived(**fields, claim=claim, relation=self.relation, worked=self.worked, cited=self.cited)

    def run(self) -> None:
        candidates = [(op, number) for op in _RELATIONS for number in range(len(self.readings))]
        for work in _PROOF_WORK:
            for op, number in list(candidates):
                claim = _with_relation(self.readings[number], op)
                proof = find_proof(claim, allowance := self.budget.part(work))
                if isinstance(proof, Proved) and not are_contradictory(claim.hypotheses, self.budget):
                    # The facts of other certificates are in the kernel's normal form, which is not for readers.
                    result = proved(proof)
                    facts = result.proof if isinstance(proof.theorem.certificate, Shannon) else ()
                    self.relation, self.best = op, (number, replace(result, reason=_NO_CHAIN, proof=facts))
                    self._work_out(claim, proof, work - allowance.left)
                    return
                if work == _PROOF_WORK[0] and (found := find_counterexample(claim, self.budget.part(_REFUTATION_WORK))):
                    candidates.remove((op, number))
                    self._against[op] = found
        self._give_up([op for op, _ in candidates])

    def _work_out(self, claim: Claim, proof: Proved, effort: float) -> None:
        number, result = self.best
        goal, hypotheses = claim.goal, claim.hypotheses
        weak = self.relation
        self.relation = STRICT[weak] if (strict := self._is_strict(claim, proof)) else weak
        if isinstance(goal, Relation) and (found := find_chain(goal, hypotheses, proof, effort, self.budget, strict)):
            # The claim says no more than its chain shows.
            self.relation = self.relation if any(line.op == self.relation for line in found.chain.lines) else weak
            goal = replace(goal, op=self.relation)
            further = (*map(latex, found.provided), *([CONVERGENCE] if found.converges else []))
            self.cited, self.worked = (
                found.cited,
                Worked(
                    parts=(found.chain,),
                    statement=goal,
                    hypotheses=tuple(h for h in hypotheses if not isinstance(h, Definition)),
                    definitions=tuple(h for h in hypotheses if isinstance(h, Definition)),
                    provided=tuple(dict.fromkeys((*result.provided, *further))),
                ),
            )
            self.best = number, replace(result, reason="the kernel accepts each link of the chain")

    def _is_strict(self, claim: Claim, weak: Proved) -> bool:
        if self.relation not in STRICT:
            return False
        claim = _with_relation(claim, STRICT[self.relation])
        if Attempt(claim, self.budget).refute(Effort.GLANCE):
            return False
        proof = find_proof(claim, self.budget.part(_STRICT_WORK))
        return (
            isinstance(proof, Proved)
            and set(proof.provided) <= set(weak.provided)
            and proof.converges <= weak.converges
        )

    def _give_up(self, undecided: list[Op]) -> None:
        """Report on a relation that may yet hold, or else on the equality and the way in which it fails."""
        verdicts = {op: self._decide(op) for op in dict.fromkeys(["=", *undecided])}
        self.relation = next((op for op, (_, result) in verdicts.items() if result.counterexample is None), "=")
        number, result = verdicts[self.relation]
        if result.verdict is Verdict.REFUTED:
            self._against |= {op: each.counterexample for op, (_, each) in verdicts.items() if each.counterexample}
            less, more = (
                f"{plain(self._against[op].lhs)} against {plain(self._against[op].rhs)}" for op in _RELATIONS[:0:-1]
            )
            result = replace(result, reason=f"the first can be less than the second ({less}) and greater ({more})")
        self.best = number, replace(result, reason=_NO_CHAIN, proof=()) if result.verdict is Verdict.PROVED else result

    def _decide(self, op: Op) -> tuple[int, Result]:
        claims = [_with_relation(claim, op) for claim in self.readings]
        return decide_readings(claims, timeout=max(self.budget.seconds_left, _MOMENT))
