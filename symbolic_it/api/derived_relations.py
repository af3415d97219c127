"""`derive` with a last line: the relation between the two ends, and the chain that shows it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, TypeVar, cast

from symbolic_it.api.results import ShownResult
from symbolic_it.core.binding import free_vars
from symbolic_it.core.chain import Worked
from symbolic_it.core.claims import Claim, Definition, Op, Relation
from symbolic_it.core.node import Node
from symbolic_it.core.results import Counterexample, Result, Terms, Verdict
from symbolic_it.core.terms import BASE, TWO, Alphabet, E, Indicator, Pow, Size, Var
from symbolic_it.decide.attempts import Attempt, are_contradictory
from symbolic_it.decide.reporting import CONVERGENCE, proved
from symbolic_it.decide.verdict import Case, decide_readings
from symbolic_it.kernel.certificates import Shannon
from symbolic_it.moves.chains import STRICT, find_chain
from symbolic_it.moves.link_checks import Found
from symbolic_it.refute.search import Effort, find_counterexample
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain
from symbolic_it.search.prover import Proved, find_proof

_RELATIONS: tuple[Op, ...] = ("=", "<=", ">=")
_PROOF_WORK = (800, 5000, 400_000)
_REFUTATION_WORK = 3000
_STRICT_WORK = 3000
_AS_MEANT_WORK = 30_000
N = TypeVar("N", bound=Node)
_MOMENT = 0.001
NO_CHAIN = "the kernel accepts the claim, but no short chain was found"


@dataclass(frozen=True, kw_only=True)
class Derived(ShownResult):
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

    def _repr_markdown_(self) -> str:
        from symbolic_it.render.chain import for_notebook

        return for_notebook(self.worked) if self.worked else super()._repr_markdown_()


def _with_relation(claim: Claim, op: Op) -> Claim:
    return Claim(replace(claim.goal, op=op) if isinstance(claim.goal, Relation) else claim.goal, claim.hypotheses)


def _as_meant(claim: Claim) -> tuple[Claim, tuple[str, ...]] | None:
    """`claim` with what its own notation suggests, and those conditions in LaTeX. None if it suggests nothing.

    Beside `2^{-l(x)}` a plain log is in bits, and beside `e^r` in nats. In `P(X != Y)`, both take the same values.
    """
    props = (claim.goal, *claim.hypotheses)
    changes: dict[Node, Node] = {}
    bases = {power.base for prop in props for power in prop.find(Pow) if free_vars(power.exponent)} & {TWO, E}
    if len(bases) == 1 and BASE in claim.goal.walk():
        changes[BASE] = bases.pop()
    sized = [size.alphabet for size in claim.goal.find(Size)]
    for indicator in (indicator for prop in props for indicator in prop.find(Indicator)):
        match indicator.condition:
            case Relation(Var(sort=Alphabet() as one), "=" | "!=", Var(sort=Alphabet() as other)):
                changes |= {old: new for old, new in ((one, other), (other, one)) if sized == [new] != [old]}
    goal, *hypotheses = (_changed(prop, changes) for prop in props)
    conditions = tuple(f"{latex(old)} = {latex(new)}" for old, new in changes.items())
    return (Claim(goal, tuple(hypotheses)), conditions) if changes else None


def _changed(tree: N, changes: dict[Node, Node]) -> N:
    return cast(N, changes.get(tree)) or tree.map(lambda child: _changed(child, changes))


class RelationSearch(Case):
    """Tries the three relations in turn, with more work each round."""

    may_rewrite = False  # a chain is in the terms that were asked for

    def __init__(self, readings: list[Claim], timeout: float) -> None:
        super().__init__(readings, timeout, may_refute=True)
        self.relation: Op = "="
        self.worked: Worked | None = None
        self.cited = False
        self._against: dict[Op, Counterexample] = {}

    def derived(self) -> Derived:
        number, result = self.decided()
        stated = _with_relation(self.readings[number], self.relation)
        claim = latex(stated.goal)
        terms = replace(result.terms or Terms(stated), claim=stated)
        fields = vars(replace(result, remainder=None, reading=result.reading and claim, terms=terms))
        return Derived(**fields, claim=claim, relation=self.relation, worked=self.worked, cited=self.cited)

    def run(self) -> None:
        candidates = [(op, number) for op in _RELATIONS for number in range(len(self.readings))]
        for work in _PROOF_WORK:
            if work == _PROOF_WORK[-1] and self._prove_as_meant():
                return
            for op, number in list(candidates):
                claim = _with_relation(self.readings[number], op)
                proof = find_proof(claim, allowance := self.budget.part(work))
                if isinstance(proof, Proved) and not are_contradictory(claim.hypotheses, self.budget):
                    # The facts of other certificates are in the kernel's normal form, which is not for readers.
                    result = proved(proof)
                    facts = result.proof if isinstance(proof.theorem.certificate, Shannon) else ()
                    self.relation, self.best = op, (number, replace(result, reason=NO_CHAIN, proof=facts))
                    self.add_chain(claim, proof, work - allowance.left)
                    return
                if work == _PROOF_WORK[0] and (found := find_counterexample(claim, self.budget.part(_REFUTATION_WORK))):
                    candidates.remove((op, number))
                    self._against[op] = found
        self._give_up([op for op, _ in candidates])

    def _prove_as_meant(self) -> bool:
        if (meant := _as_meant(self.readings[0])) is None:
            return False
        narrower, conditions = meant
        for claim in (_with_relation(narrower, op) for op in _RELATIONS):
            if find_counterexample(claim, self.budget.part(_REFUTATION_WORK)):
                continue
            proof = find_proof(claim, allowance := self.budget.part(_AS_MEANT_WORK))
            if isinstance(proof, Proved) and not are_contradictory(claim.hypotheses, self.budget):
                result, self.readings = proved(proof), [*self.readings, narrower]
                provided = (*result.provided, *conditions)
                self.best = len(self.readings) - 1, replace(result, reason=NO_CHAIN, proof=(), provided=provided)
                self.relation = claim.goal.op if isinstance(claim.goal, Relation) else "="
                self.add_chain(claim, proof, _AS_MEANT_WORK - allowance.left)
                return True
        return False

    def add_chain(self, claim: Claim, proof: Proved, effort: float) -> None:
        goal, hypotheses = claim.goal, claim.hypotheses
        weak = self.relation
        self.relation = STRICT[weak] if (strict := self._is_strict(claim, proof)) else weak
        if isinstance(goal, Relation) and (found := find_chain(goal, hypotheses, proof, effort, self.budget, strict)):
            # The claim says no more than its chain shows.
            self.relation = self.relation if any(line.op == self.relation for line in found.chain.lines) else weak
            self.show(Claim(replace(goal, op=self.relation), hypotheses), found)

    def show(self, claim: Claim, found: Found) -> None:
        number, result = self.best
        further = (*map(latex, found.provided), *([CONVERGENCE] if found.converges else []))
        self.cited = found.cited
        self.worked = Worked(
            parts=(*found.groundwork, found.chain),
            statement=claim.goal,
            hypotheses=tuple(h for h in claim.hypotheses if not isinstance(h, Definition)),
            definitions=(*(h for h in claim.hypotheses if isinstance(h, Definition)), *found.definitions),
            provided=tuple(dict.fromkeys((*result.provided, *further))),
        )
        terms = result.terms and replace(
            result.terms, provided=(*dict.fromkeys((*result.terms.provided, *found.provided)),)
        )
        self.best = number, replace(result, reason="the kernel accepts each link of the chain", terms=terms)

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
        self.best = number, replace(result, reason=NO_CHAIN, proof=()) if result.verdict is Verdict.PROVED else result

    def _decide(self, op: Op) -> tuple[int, Result]:
        claims = [_with_relation(claim, op) for claim in self.readings]
        return decide_readings(claims, timeout=max(self.budget.seconds_left, _MOMENT))
