"""From a claim to a theorem: the search proposes certificates, and the kernel checks them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import NEGATED, Claim, FunctionOf, Independent, Markov, Relation, relation
from symbolic_it.core.sequences import Process, Splice
from symbolic_it.kernel.certificates import EVIDENT, Proof, Shannon
from symbolic_it.kernel.entropic import Entropic
from symbolic_it.kernel.errors import Contradictory, Rejected
from symbolic_it.kernel.polynomial import Poly
from symbolic_it.kernel.sequent import Sequent
from symbolic_it.kernel.theorem import Theorem, verify
from symbolic_it.lemmas.library import certify, lemma_named, searching
from symbolic_it.search.entropic.finding import NotShannon, find_entropic
from symbolic_it.search.explaining import facts_of, reason_of
from symbolic_it.search.readable import readable, respelled
from symbolic_it.search.solver import Search

SEARCH_WORK = 60_000
IDENTITY_WORK = 30_000
CONSISTENCY_WORK = 1_500
_SHANNON = "a nonnegative combination of Shannon's basic inequalities and the hypotheses"


@dataclass(frozen=True)
class Proved:
    theorem: Theorem
    reason: str
    provided: tuple[t.Prop, ...]
    converges: bool
    facts: tuple[tuple[str, t.Prop], ...]


@dataclass(frozen=True)
class Unproved:
    obstacle: str = ""  # what stood in the way, if more is known than that the search failed
    claim: Claim | None = None
    gap: Poly | None = None  # the normal form of the left side minus the right
    contradictory: bool = False

    @property
    def remainder(self) -> t.Term | None:
        return None if self.claim is None or self.gap is None else respelled(readable(self.gap.term), self.claim)


def find_proof(claim: Claim, budget: Budget) -> Proved | Unproved:
    return Prover(claim, budget).attempt(budget.left)


class Prover:
    """Keeps what the kernel has worked out about a claim, so that a longer search does not pay for it again."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget = claim, budget.part(0)
        self._variants = [_Variant(variant, self.budget.part(0)) for variant in _variants(claim)]

    def attempt(self, work: float, search_work: float = SEARCH_WORK) -> Proved | Unproved:
        """Only the linear program over entropies may spend more than `search_work` at a time."""
        claim, budget = self.claim, self.budget
        budget.left = work
        failure = Unproved()
        with suppress(OutOfWork):
            entropic = find_entropic(claim, budget)
            if isinstance(entropic, NotShannon) and (entropic.final or entropic.contradictory):
                return Unproved(entropic.reason, contradictory=entropic.contradictory)
            if isinstance(entropic, Entropic) and (outcome := _by_shannon(claim, entropic, budget)) is not None:
                return outcome
            for k, variant in enumerate(self._variants):
                outcome = variant.attempt(min(budget.left, search_work))
                if isinstance(outcome, Proved) or outcome.contradictory:
                    return outcome
                failure = failure if k else outcome
            if isinstance(entropic, NotShannon):
                return replace(failure, obstacle=entropic.reason)
        return failure


def _by_shannon(claim: Claim, entropic: Entropic, budget: Budget) -> Proved | Unproved | None:
    try:
        theorem = _shannon_theorem(claim, Shannon(claim.goal, entropic), Budget(seconds=budget.seconds_left))
    except Rejected as error:
        return Unproved(str(error), contradictory=True) if isinstance(error, Contradictory) else None
    reason = _SHANNON + (", after a use of the copy lemma" if entropic.copies else "")
    return Proved(theorem, reason, theorem.provided, theorem.converges, entropic.facts())


def _shannon_theorem(claim: Claim, certificate: Shannon, budget: Budget) -> Theorem:
    """Only what is said of numbers can need hints, and a rehearsal of a large combination is dear."""
    if any(prop.has(t.Var, t.Apply, t.Div, t.Pow, t.Log, t.Fn) for prop in (claim.goal, *claim.hypotheses)):
        return certify(claim, certificate, budget)
    return verify(claim, certificate, budget, lemmas=lemma_named)


def _variants(claim: Claim) -> Iterator[Claim]:
    """Independence factorises masses, which can hide a marginal; so the claim is also tried without it."""
    plain = tuple(prop for prop in claim.hypotheses if not isinstance(prop, Independent | Markov | Process))
    variants = list(dict.fromkeys([claim, Claim(claim.goal, plain)]))
    # A bound on a sum over a block needs the same mass in the log as in the weight.
    is_bound_on_block = claim.goal.has(Splice) and getattr(claim.goal, "op", "=") != "="
    yield from reversed(variants) if is_bound_on_block else variants


@dataclass
class _Variant:
    claim: Claim
    budget: Budget

    @cached_property
    def sequent(self) -> Sequent:
        return Sequent(self.claim, self.budget, searching())

    def attempt(self, work: float) -> Proved | Unproved:
        self.budget.left = work
        gap = None
        try:
            search, proofs = Search(), []
            for context, goal in self.sequent.obligations:
                with suppress(Rejected):
                    gap = context.normal(goal.lhs - goal.rhs)
                if (proof := search.prove(context, goal)) is None:
                    context.normal(goal.lhs - goal.rhs)  # if there is no normal form, its refusal says why
                    return Unproved("", self.claim, gap)
                proofs.append(proof)
            return _checked(self.sequent, tuple(proofs), self.budget)
        except Contradictory as error:
            return Unproved(str(error), contradictory=True)
        except Rejected as error:
            return Unproved(str(error))
        except OutOfWork:
            return Unproved("", self.claim, gap)


def _theorem(sequent: Sequent, proofs: tuple[Proof, ...], budget: Budget) -> Theorem:
    """The hints that the search met on its way mostly do. They can miss where it named a bound variable otherwise."""
    with suppress(Rejected):
        theorem = verify(sequent.claim, proofs, budget, list(sequent.context.record.advisor.used), lemma_named)
        if theorem.provided == sequent.provided and (sequent.context.record.converges or not theorem.converges):
            return theorem
    return certify(sequent.claim, proofs, budget)


def _checked(sequent: Sequent, proofs: tuple[Proof, ...], budget: Budget) -> Proved | Unproved:
    claim, theorem = sequent.claim, _theorem(sequent, proofs, Budget(seconds=budget.seconds_left))
    if _denies_a_hypothesis(claim, budget):
        return Unproved("the hypotheses contradict each other", contradictory=True)
    facts = tuple((name, respelled(fact, claim)) for name, fact in facts_of(proofs))
    return Proved(theorem, reason_of(proofs, claim.goal), theorem.provided, theorem.converges, facts)


def _denies_a_hypothesis(claim: Claim, budget: Budget) -> bool:
    """The kernel sees bounds that clash. A hypothesis such as `D(P||Q) < 0` needs a proof of its opposite."""
    for prop in claim.hypotheses:
        if isinstance(prop, Relation) and prop.op != "!=" and not prop.kinds <= {Relation, t.Var, t.Num, t.Apply}:
            numeric = any(side.kinds <= {t.Num, t.Neg, t.Div} and side != t.ZERO for side in (prop.lhs, prop.rhs))
            if prop.op in ("<", ">") or (numeric and prop.has(t.Entropy, t.Information, t.Divergence, t.Log)):
                others = tuple(
                    other for other in claim.hypotheses if other != prop and not isinstance(other, FunctionOf)
                )
                with suppress(Rejected, OutOfWork):
                    allowance = Budget(CONSISTENCY_WORK, budget.seconds_left)
                    sequent = Sequent(
                        Claim(Relation(prop.lhs, NEGATED[prop.op], prop.rhs), others), allowance, searching()
                    )
                    if Search().prove(*sequent.obligations[0], depth=2):
                        return True
    return False


def prove_identity(lhs: t.Term, rhs: t.Term, hypotheses: Sequence[t.Prop], budget: Budget) -> bool:
    """By the normal form alone."""
    try:
        certify(
            Claim(relation(lhs, "=", rhs), tuple(hypotheses)), [EVIDENT], budget.part(min(budget.left, IDENTITY_WORK))
        )
    except (Rejected, OutOfWork):
        return False
    return True
