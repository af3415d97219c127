"""Proofs of claims about matrices: the ways to bring one down to numbers, tried in turn."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.errors import LimitError
from symbolic_it.kernel.certificates import EVIDENT, InNumbers, Proof
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Contradictory, Rejected
from symbolic_it.kernel.matrix_sequent import MatrixSequent
from symbolic_it.kernel.sequent import obligations
from symbolic_it.lemmas.library import certify, searching
from symbolic_it.search.explaining import reason_of
from symbolic_it.search.goals import accepts
from symbolic_it.search.prover import Proved, Unproved
from symbolic_it.search.solver import Search

_MOST_MULTIPLIERS = 3
_WORK_OF_ONE_WAY = 30_000


def find_matrix_proof(claim: Claim, budget: Budget) -> Proved | Unproved:
    """The normal form alone is tried in every way, before any longer search."""
    failure = Unproved()
    waiting: list[tuple[Claim, InNumbers, list[tuple[Context, Relation]], Budget]] = []
    with suppress(OutOfWork):
        for variant, way in _ways(claim):
            part = budget.part(min(budget.left, _WORK_OF_ONE_WAY))
            try:
                sequent = MatrixSequent(variant, part, searching(), way.by_entries, way.times)
                goals = obligations(sequent.context, sequent.goal)
                if all(accepts(context, goal, EVIDENT) for context, goal in goals):
                    return _checked(variant, replace(way, proofs=(EVIDENT,) * len(goals)), budget)
                waiting.append((variant, way, goals, part))
            except Contradictory as error:
                return Unproved(str(error), contradictory=True)
            except Rejected as error:
                failure = failure if waiting else Unproved(str(error))
            except (OutOfWork, LimitError, RecursionError):
                budget.spend(0)
        for variant, way, goals, part in waiting[:2]:
            part.left = min(part.left, _WORK_OF_ONE_WAY / 4)
            with suppress(Rejected, OutOfWork):
                proofs: list[Proof | None] = [Search().prove(context, goal) for context, goal in goals]
                if all(proofs):
                    return _checked(variant, replace(way, proofs=tuple(filter(None, proofs))), budget)
    return failure


def _ways(claim: Claim) -> Iterator[tuple[Claim, InNumbers]]:
    goal, plain = claim.goal, InNumbers(())
    yield claim, plain
    has_entries = any(p.has(m.Tabulated, m.Written) or _uses(p, "entry", "diag") for p in (goal, *claim.hypotheses))
    if has_entries or (isinstance(goal, Relation) and goal.op != "="):
        yield claim, InNumbers((), by_entries=True)
    if isinstance(goal, Relation) and goal.op == "=" and m.shape_of(goal.lhs):
        inverted = [found.args[0] for found in goal.find(m.MatrixFn) if found.name == "inverse"]
        fitting = [x for x in inverted if m.matrix_shape(x)[0] == m.matrix_shape(goal.lhs)[0]]
        for matrix in sorted(fitting, key=lambda x: not x.has(t.Add))[:_MOST_MULTIPLIERS]:
            yield claim, InNumbers((), times=matrix)
    # An equation may rewrite the very word that an inverse would cancel.
    fewer = tuple(prop for prop in claim.hypotheses if not _rewrites(prop))
    if fewer != claim.hypotheses and not goal.has(m.Gradient, t.Derivative):
        yield Claim(goal, fewer), plain


def _uses(prop: t.Prop, *names: str) -> bool:
    return any(found.name in names for found in prop.find(m.MatrixFn))


def _rewrites(prop: t.Prop) -> bool:
    if not isinstance(prop, Relation) or not m.shape_of(prop.lhs):
        return False
    return prop.lhs != m.transpose(prop.rhs) and prop.rhs != m.transpose(prop.lhs)


def _checked(claim: Claim, certificate: InNumbers, budget: Budget) -> Proved:
    theorem = certify(claim, certificate, Budget(seconds=budget.seconds_left))
    reason = reason_of(certificate.proofs, claim.goal) + (", entry by entry" if certificate.by_entries else "")
    if certificate.times is not None:
        reason += ", once both are multiplied by an invertible matrix"
    return Proved(theorem, reason, theorem.provided, theorem.converges, ())
