"""The elementary inequalities, each as a move that replaces one side by the other."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from symbolic_it.core.binding import free_vars
from symbolic_it.core.terms import (
    ONE,
    TWO,
    ZERO,
    Add,
    Const,
    CrossEntropy,
    Div,
    Divergence,
    E,
    Entropy,
    Fn,
    Information,
    LawEntropy,
    Log,
    Mass,
    Mul,
    Num,
    Pow,
    Size,
    Sum,
    Term,
)
from symbolic_it.moves.jensen import as_weighted
from symbolic_it.moves.logs import weighted_logs
from symbolic_it.moves.move import Rewrite, bounding_move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.settle import collected, merged
from symbolic_it.moves.shape import (
    TOTALS,
    Factor,
    add,
    as_power,
    factors,
    negate,
    nest,
    number,
    over,
    power,
    splice,
    summands,
    times,
    wrap,
)
from symbolic_it.moves.sums import constant_sum
from symbolic_it.render.latex import latex

M = TypeVar("M", Log, Pow)
_CONSTANT = {Num, Const, Div}


def in_nats(term: Term, base: Term) -> Term:
    return term if base == E else times(term, Log(E, base))


@bounding_move("tangent bound", (Log,), r"tangent bound, $\ln t \le t - 1$", cost=1.2, level=1)
def tangent_bound(log: Log, scope: Scope) -> Iterator[Rewrite]:
    if not log.arg.kinds <= _CONSTANT:
        yield Rewrite(in_nats(collected(log.arg - 1), log.base), "<=")


@bounding_move("lower tangent bound", (Log,), r"tangent bound, $\ln t \ge 1 - 1/t$", cost=1.3, level=1)
def lower_tangent_bound(log: Log, scope: Scope) -> Iterator[Rewrite]:
    if not log.arg.kinds <= _CONSTANT:
        yield Rewrite(in_nats(1 - over(ONE, log.arg), log.base), ">=")


def _means(term: M, scope: Scope) -> list[M]:
    """The logs or exponentials of a mean that the claim mentions, at which a tangent to `term` may be drawn."""
    free = frozenset().union(*map(free_vars, scope.ends))
    means = [
        other
        for end in scope.ends
        for other in end.find(type(term))
        if other.base == term.base and free_vars(other) <= free and other.has(Add, Size, *TOTALS)
    ]
    return means if term not in means and not term.has(*TOTALS) and free_vars(term) else []


@bounding_move("tangent at", (Log, Pow), "the curve lies on one side of its tangent", cost=1.3, level=2)
def tangent_at(term: Log | Pow, scope: Scope) -> Iterator[Rewrite]:
    """This is how Jensen's inequality is proved."""
    if isinstance(term, Log):
        for log in _means(term, scope):
            tangent = add([log, in_nats(over(term.arg, log.arg) - 1, term.base)])
            yield Rewrite(tangent, "<=", f"the log lies below its tangent at ${latex(log.arg)}$")
    elif term.base == E:
        for mean in _means(term, scope):
            tangent = times(mean, add([ONE, term.exponent, negate(mean.exponent)]))
            yield Rewrite(tangent, ">=", f"the exponential lies above its tangent at ${latex(mean.exponent)}$")


@bounding_move("weighted tangent bound", (Mul,), "tangent bound", cost=1.2, level=2)
def weighted_tangent_bound(term: Mul, scope: Scope) -> Iterator[Rewrite]:
    """The tangent bound times a weight that cancels, in which form it holds for zero masses too."""
    for weight, log in weighted_logs(term):
        for above in (True, False) if scope.sign(weight) > 0 else ():
            if Factor(weight, above) not in factors(log.arg):
                continue
            for mean in [*_means(log, scope), None]:
                ratio = over(log.arg, mean.arg) if mean else log.arg
                other = merged(over(weight, ratio) if above else times(weight, ratio))
                gap = in_nats(weight - other if above else other - weight, log.base)
                reason = r"tangent bound, $u \ln(u/v) \ge u - v$" if above else r"tangent bound, $u \ln(v/u) \le v - u$"
                reason += f", after taking out ${latex(mean)}$" if mean else ""
                yield Rewrite(add([times(weight, mean or ZERO), gap]), ">=" if above else "<=", reason)


@bounding_move("exp bound", (Pow, Add), r"tangent bound, $e^t \ge 1 + t$", cost=1.2, level=2)
def exp_bound(term: Pow | Add, scope: Scope) -> Iterator[Rewrite]:
    if isinstance(term, Add):
        if ONE in term.terms and any(E in end.walk() for end in scope.ends or [E]):
            yield Rewrite(Pow(E, collected(term - 1)), "<=")
    elif term.base == E:
        yield Rewrite(collected(1 + term.exponent), ">=")


@bounding_move("cauchy-schwarz", (Pow, Sum), "Cauchy-Schwarz inequality", cost=1.2, level=4)
def cauchy_schwarz(term: Pow | Sum, scope: Scope) -> Iterator[Rewrite]:
    match term:
        case Pow(base, Num(2)) if isinstance(base, TOTALS):
            totals, body = nest(base)
            for rest, part in as_weighted(body):
                yield Rewrite(Mul(tuple(wrap(totals, power(side, TWO)) for side in (part, rest))), "<=")
        case Sum(body=Pow(base, Num(2))):
            for count in constant_sum.rewrites(replace(term, body=ONE), scope):
                yield Rewrite(Div(Pow(replace(term, body=base), TWO), count.term), ">=")


@bounding_move("am-gm", (Pow,), "the geometric mean is at most the arithmetic mean", cost=1.2, level=2)
def am_gm(term: Pow, scope: Scope) -> Iterator[Rewrite]:
    if number(term.exponent) == Fraction(1, 2) and isinstance(term.base, Mul) and len(term.base.factors) == 2:
        yield Rewrite(Div(Add(term.base.factors), TWO), "<=")


@bounding_move("probability bound", (Mass, Pow), "a probability is at most 1", cost=1.2)
def probability_bound(term: Mass | Pow, scope: Scope) -> Iterator[Rewrite]:
    mass, exponent = as_power(term)
    if isinstance(mass, Mass) and not any(variable.alphabet.continuous for variable, _ in mass.at):
        if term is mass:
            yield Rewrite(ONE, "<=")
        elif (number(exponent) or 0) > 1:
            yield Rewrite(mass, "<=")


@bounding_move("log sign", (Log,), "the sign of the logs", cost=2.5)
def log_sign(log: Log, scope: Scope) -> Iterator[Rewrite]:
    if not log.arg.kinds <= _CONSTANT and (sign := scope.sign(log)):
        side = "at least" if sign > 0 else "at most"
        yield Rewrite(ZERO, ">=" if sign > 0 else "<=", f"the log of a number that is {side} 1 is {side} 0")


@bounding_move("rounding bound", (Fn,), "rounding moves a number by less than 1", cost=1.1)
def rounding_bound(term: Fn, scope: Scope) -> Iterator[Rewrite]:
    if term.name == "ceil":
        yield Rewrite(term.args[0], ">=", "rounding up cannot lower a number")
        yield Rewrite(term.args[0] + 1, "<=", "rounding up adds less than 1")
    elif term.name == "floor":
        yield Rewrite(term.args[0], "<=", "rounding down cannot raise a number")
        yield Rewrite(term.args[0] - 1, ">=", "rounding down takes off less than 1")


def _why_signed(term: Term) -> str:
    squares = [part for part, _ in factors(nest(term)[1]) if isinstance(part, Pow) and part.exponent == TWO]
    return "a square is nonnegative" if squares else f"the term ${latex(term)}$ is nonnegative"


@bounding_move("drop term", (Add, Pow, Mul, Div, *TOTALS), "the terms dropped are nonnegative", cost=1.25)
def drop_term(term: Term, scope: Scope) -> Iterator[Rewrite]:
    terms = summands(term)
    if len(terms) == 1 and scope.ends and (ZERO not in scope.ends or term.has(Log)):
        return
    for place, part in enumerate(terms):
        # The sign of a measure or of a sum of logs is a theorem, with a move of its own.
        theorem = part.has(Entropy, Information, LawEntropy, CrossEntropy, Divergence) or (
            part.has(Log) and part.has(*TOTALS)
        )
        if not theorem and (sign := scope.sign(part)):
            reason = _why_signed(part if sign > 0 else negate(part))
            yield Rewrite(splice(terms, [place], ZERO), ">=" if sign > 0 else "<=", reason)
