"""`derive` for expressions with vectors and matrices."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from symbolic_it.api.derived_relations import NO_CHAIN, Derived
from symbolic_it.core import matrices as m
from symbolic_it.core.budget import Budget
from symbolic_it.core.chain import Chain, Worked
from symbolic_it.core.claims import Claim, Op, Relation
from symbolic_it.core.errors import LimitError
from symbolic_it.core.results import Result, Verdict
from symbolic_it.core.terms import Prop, Term
from symbolic_it.decide.verdict import decide_readings
from symbolic_it.moves.matrices import chain_between, work_out
from symbolic_it.render.latex import latex

_MOMENT = 0.001


def matrix_relation(readings: list[Claim], timeout: float) -> Derived:
    """Numbers may also be below or above each other. Only an equation gets a chain."""
    budget, goal = Budget(seconds=timeout), readings[0].goal
    ops: tuple[Op, ...] = ("=", "<=", ">=") if isinstance(goal, Relation) and not m.shape_of(goal.lhs) else ("=",)
    verdicts = []
    for op in ops:
        claims = [replace(c, goal=replace(c.goal, op=op)) if isinstance(c.goal, Relation) else c for c in readings]
        number, result = _decided(claims, budget)
        verdicts.append(Derived(**vars(result), claim=latex(claims[number].goal), relation=op))
        if result.verdict is Verdict.PROVED:
            stated, found = claims[number], replace(verdicts[-1], reason=NO_CHAIN)
            with suppress(LimitError):
                if op == "=" and isinstance(stated.goal, Relation):
                    return _with_chain(found, stated, chain_between(stated.goal, stated.hypotheses), budget)
            return found
    return verdicts[0]


def matrix_form(start: Term, hypotheses: tuple[Prop, ...], timeout: float) -> Derived:
    budget, reason = Budget(seconds=timeout), "no move makes it simpler; give a last line"
    try:
        chain = work_out(start, hypotheses)
    except LimitError as error:
        chain, reason = Chain(start, ()), f"stopped at a limit: {error}"
    if chain.lines:
        claim = Claim(Relation(start, "=", chain.terms[-1]), hypotheses)
        if (result := _decided([claim], budget)[1]).verdict is Verdict.PROVED:
            found = Derived(**vars(replace(result, reason=NO_CHAIN)), claim=latex(claim.goal), relation="=")
            return _with_chain(found, claim, chain, budget)
        reason = "the lines that were found do not add up to a proof"
    return Derived(verdict=Verdict.OPEN, reason=reason, claim=latex(start), relation="=")


def _decided(claims: list[Claim], budget: Budget) -> tuple[int, Result]:
    return decide_readings(claims, timeout=max(budget.seconds_left, _MOMENT))


def _with_chain(found: Derived, claim: Claim, chain: Chain, budget: Budget) -> Derived:
    provided = list(found.provided)
    for before, line in zip(chain.terms, chain.lines, strict=False):
        link = _decided([Claim(Relation(before, line.op, line.term), claim.hypotheses)], budget)[1]
        if link.verdict is not Verdict.PROVED:
            return found
        provided += link.provided
    conditions = tuple(dict.fromkeys(provided))
    worked = Worked(parts=(chain,), statement=claim.goal, hypotheses=claim.hypotheses, provided=conditions)
    return replace(found, worked=worked, reason="the kernel accepts each link of the chain") if chain.lines else found
