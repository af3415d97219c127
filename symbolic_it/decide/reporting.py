"""A proof or a counterexample, as a result."""

from __future__ import annotations

from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.results import Code, Counterexample, Result, Terms, Verdict
from symbolic_it.proofs.files import Certified
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain
from symbolic_it.search.prover import Proved

CONVERGENCE = r"\text{the sums and integrals converge absolutely}"
CONTRADICTION = Result(
    verdict=Verdict.OPEN, code=Code.CONTRADICTION, reason="the hypotheses contradict each other, so they prove nothing"
)


def proved(proof: Proved) -> Result:
    return Result(
        verdict=Verdict.PROVED,
        reason=proof.reason,
        code=Code.CERTIFICATE,
        evidence="certificate",
        provided=tuple(dict.fromkeys(map(latex, proof.provided))) + ((CONVERGENCE,) if proof.converges else ()),
        proof=tuple(rf"{latex(fact)} \quad \text{{({name})}}" for name, fact in proof.facts),
        axioms=tuple(sorted(proof.theorem.axioms)),
        terms=Terms(proof.theorem.claim, proof.provided),
        theorems=(Certified.of(proof.theorem),),
    )


def refuted(claim: Claim, example: Counterexample) -> Result:
    if not isinstance(claim.goal, Relation):
        reason = "it fails in a case that meets every hypothesis"
    elif example.lhs == example.rhs:
        reason = f"both sides can be {plain(example.lhs)}"
    else:
        verb = "can be" if example.values else "is"
        reason = f"the left side {verb} {plain(example.lhs)} and the right side {plain(example.rhs)}"
    return Result(
        verdict=Verdict.REFUTED,
        reason=reason,
        code=Code.COUNTEREXAMPLE,
        evidence="counterexample",
        counterexample=example,
    )
