"""The classroom proofs that turn on an idea which no search would find. The kernel still checks each of their links."""

from __future__ import annotations

from typing import NamedTuple

from symbolic_it.core.binding import fresh
from symbolic_it.core.claims import MIRRORED, Definition, Op
from symbolic_it.core.terms import ONE, TWO, Div, Divergence, Entropy, Expectation, Fn, Log, Mul, Term, Var, total
from symbolic_it.moves.bounds import in_nats
from symbolic_it.moves.measures import unfold
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.search import Link, Why
from symbolic_it.moves.shape import add, over, summands, times
from symbolic_it.moves.theorems import fano_forms, l1_distance
from symbolic_it.render.latex import latex


class StandardProof(NamedTuple):
    links: list[Link]
    definitions: tuple[Definition, ...] = ()


def standard_proof(link: Link, scope: Scope) -> StandardProof | None:
    """The steps for a link whose one side is the measure that a cited theorem speaks of."""
    backwards = not isinstance(link.before, Entropy | Divergence)
    start, end = (link.after, link.before) if backwards else (link.before, link.after)
    if link.why.move == "fano" and isinstance(start, Entropy):
        proof = _fano(start, end, scope)
    elif link.why.move == "pinsker" and isinstance(start, Divergence):
        proof = _pinsker(start, end, scope)
    elif link.why.move == "divergence chain rule" and isinstance(start, Divergence):
        proof = _divergence_chain_rule(start, end, scope)
    else:
        return None
    if proof is None or not backwards:
        return proof
    return proof._replace(links=[Link(k.after, MIRRORED[k.op], k.before, k.why) for k in reversed(proof.links)])


def _links(start: Term, *lines: tuple[Op, Term, str]) -> list[Link]:
    before = [start, *(term for _, term, _ in lines)]
    return [
        Link(old, op, new, Why(reason, reason, reason)) for old, (op, new, reason) in zip(before, lines, strict=False)
    ]


def _definition(measure: Term, scope: Scope) -> tuple[Op, Term, str]:
    step = next(unfold.rewrites(measure, scope))
    return "=", step.term, step.reason


def _fano(start: Entropy, end: Term, scope: Scope) -> StandardProof | None:
    """Gibbs' inequality against a guess at the hidden variable."""
    for error, wrong in fano_forms(start, scope):
        if Log(error, start.base) in end.find(Log):
            right, others = 1 - error, Div(error, wrong)
            spread = Log(error, start.base) - Log(wrong, start.base)
        else:
            right, others = Div(ONE, TWO), Div(ONE, times(TWO, wrong))
            spread = Log(others, start.base)
        bound = -((1 - error) * Log(right, start.base)) - error * spread
        guess = (
            f"Gibbs' inequality, against the guess that gives ${latex(right)}$ to the estimate "
            f"and ${latex(others)}$ to each other outcome"
        )
        lines: list[tuple[Op, Term, str]] = [("<=", bound, guess), ("=", end, "collect the logs")]
        return StandardProof(_links(start, _definition(start, scope), *lines))
    return None


def _pinsker(start: Divergence, end: Term, scope: Scope) -> StandardProof:
    """Each term of the divergence lies above a parabola, and so above the tangents of that."""
    p, q, base = start.p, start.q, start.base
    s = fresh(Var("s"), [var for tree in (*scope.ends, *scope.hypotheses) for var in tree.find(Var)])
    tangent = s * Fn("abs", (p - q,)) - s**2 / 6 * (p + 2 * q)
    bound = r"$u \ln(u/v) + v - u \ge \frac{3 (u - v)^2}{2 (u + 2 v)}$, and $a^2/b \ge 2 a c - b c^2$"
    return StandardProof(
        _links(
            start,
            _definition(start, scope),
            ("=", nonnegative_terms(start), "both laws sum to 1"),
            (">=", in_nats(total(start.vars, tangent), base), f"{bound} with $c = {s.name}/3$"),
            ("=", in_nats(s**2 - s**2 / 2, base), f"definition of ${s.name}$; both laws sum to 1"),
            ("=", end, f"definition of ${s.name}$"),
        ),
        (Definition(s, l1_distance(start)),),
    )


def _divergence_chain_rule(start: Divergence, end: Term, scope: Scope) -> StandardProof | None:
    match sorted(summands(end), key=lambda part: isinstance(part, Expectation)):
        case [Divergence(first, p, q) as marginal, Expectation(_, _, Divergence(_, p_rest, q_rest) as conditional)]:
            joint, base = start.p, start.base
            ratio, rest = Log(p / q, base), Log(p_rest / q_rest, base)
            summed = total(first, p * ratio) + total(first, p * total(conditional.vars, p_rest * rest))
            lines: list[tuple[Op, Term, str]] = [
                _definition(start, scope),
                ("=", total(start.vars, joint * Log((p * p_rest) / (q * q_rest), base)), "product rule"),
                ("=", total(start.vars, joint * ratio) + total(start.vars, joint * rest), "log of a product"),
                ("=", summed, "marginalise in the first sum; product rule in the second"),
                ("=", marginal + total(first, p * conditional), "definition of KL divergence"),
                ("=", end, "definition of expectation"),
            ]
            return StandardProof(_links(start, *lines))
    return None


def nonnegative_terms(divergence: Divergence) -> Term:
    """The divergence as a sum in which, by the tangent bound, no term is negative."""
    p, q, base = divergence.p, divergence.q, divergence.base
    return total(divergence.vars, add([Mul((p, Log(over(p, q), base))), in_nats(q - p, base)]))
