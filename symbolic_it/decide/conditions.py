"""Finds a usual hypothesis under which a refuted claim is proved."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from symbolic_it.core.binding import expand_definitions
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, Definition, FunctionOf, Relation
from symbolic_it.core.node import Node
from symbolic_it.core.terms import BASE, Const, E, Law, Prop, RandomVariable, Term
from symbolic_it.decide import usual_hypotheses as usual
from symbolic_it.decide.attempts import FIRST_PROOF, LONG_PROOF, Allowances, Attempt, proof_of_guess
from symbolic_it.decide.usual_hypotheses import Guess
from symbolic_it.refute.evaluate import agree, sampled, varies
from symbolic_it.refute.trials import Refutation
from symbolic_it.render.latex import latex
from symbolic_it.search.prover import Proved

_MOST_PROOFS = 4
_MOST_GUESSES = 57


class Condition(NamedTuple):
    props: Guess
    proof: Proved

    @property
    def hypotheses(self) -> tuple[str, ...]:
        return tuple(map(_shown, self.props))


def _base_named_by(prop: Prop) -> Term | None:
    return prop.rhs if isinstance(prop, Relation) and prop.lhs == BASE else None


def _assuming(claim: Claim, guess: Guess) -> Claim:
    base = next(filter(None, map(_base_named_by, guess)), None)
    hypotheses = (*claim.hypotheses, *(prop for prop in guess if not _base_named_by(prop)))
    if base is None:
        return Claim(claim.goal, hypotheses)

    def rebased(tree: Node) -> Node:
        return base if tree == BASE else tree.map(rebased)

    return Claim(claim.goal.map(rebased), tuple(prop.map(rebased) for prop in hypotheses))


def _shown(prop: Prop) -> str:
    if base := _base_named_by(prop):
        return r"\log = \ln" if base == E else rf"\log = \log_{{{latex(base)}}}"
    if isinstance(prop, FunctionOf):
        return rf"{latex(prop.of[0])} \text{{ is a function of }} {latex(prop.given[0])}"
    return latex(prop)


def _guesses(claim: Claim) -> Iterator[Guess]:
    definitions = [prop for prop in claim.hypotheses if isinstance(prop, Definition)]
    if definitions and isinstance(claim.goal, Relation):  # the letters that need a hypothesis may be inside them
        claim = Claim(expand_definitions(claim.goal, definitions), claim.hypotheses)
    bases = usual.log_bases(claim.goal)
    yield from bases
    numeric = [guess for guess in usual.of_numbers(claim) if guess]
    yield from numeric
    yield from usual.of_variables(claim)
    yield from ((*base, *numeric[-1]) for base in bases[:1] if numeric)


def _collapses(claim: Claim, narrowed: Attempt, budget: Budget) -> bool:
    """Whether the further hypothesis makes a constant of a side that varied, or an equation of an inequality."""
    if not isinstance(claim.goal, Relation):
        return False
    left, right = narrowed.refuter.sides_seen()
    if claim.goal.op != "=" and all(map(agree, left, right)):
        return True
    if varies(left) and varies(right):
        return False
    return all(map(varies, sampled((claim.goal.lhs, claim.goal.rhs), claim.hypotheses, budget)))


def _restates(prop: Prop, goal: Prop) -> bool:
    if isinstance(prop, Relation) and isinstance(goal, Relation):
        return {prop.lhs, prop.rhs} == {goal.lhs, goal.rhs}
    return type(prop) is type(goal) and set(prop.find(RandomVariable)) == set(goal.find(RandomVariable))


def find_condition(claim: Claim, found: Refutation | None, budget: Budget, allowances: Allowances) -> Condition | None:
    if found and found.outcome.tie and found.outcome.is_finite:
        return None  # a strict sign where a weak one belongs is a slip
    unproved: list[tuple[Guess, Attempt]] = []
    fresh = (tuple(prop for prop in guess if prop not in claim.hypotheses) for guess in _guesses(claim))
    for guess in islice(filter(None, dict.fromkeys(fresh)), _MOST_GUESSES):
        if any(_restates(prop, claim.goal) for prop in guess):
            continue
        if found and all(found.says(prop, budget) for prop in guess):  # the counterexample meets the guess
            continue
        attempt = Attempt(_assuming(claim, guess), budget, allowances)
        if not attempt.is_plausible() or _collapses(claim, attempt, budget):
            continue
        if proof := attempt.prove(FIRST_PROOF):
            return _weakened(claim, guess, proof, budget)
        unproved.append((guess, attempt))
        if len(unproved) == _MOST_PROOFS:
            break
    # An inequality that only lacks the range of its letters can be a hard theorem, such as convexity.
    ranges = [(guess, attempt) for guess, attempt in unproved if not any(prop.has(Law, Const) for prop in guess)]
    for guess, attempt in ranges[-1:]:
        if not attempt.is_equation and (proof := attempt.prove(LONG_PROOF)):
            return _weakened(claim, guess, proof, budget)
    return None


def _weakened(claim: Claim, guess: Guess, proof: Proved, budget: Budget) -> Condition:
    for prop in guess[:12]:
        rest = tuple(other for other in guess if other != prop)
        if rest and (shorter := proof_of_guess(_assuming(claim, rest), budget)):
            guess, proof = rest, shorter
    return Condition(guess, proof)
