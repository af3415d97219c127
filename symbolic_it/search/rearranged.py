"""A relation that only rearranges a hypothesis: by a factor, by taking logs or exponentials, or by its opposite."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain, islice
from typing import cast

from symbolic_it.core import terms as t
from symbolic_it.core.claims import ForAll, Op, Relation, relation
from symbolic_it.kernel.algebra import cancel, divide, factor, multiply, power
from symbolic_it.kernel.certificates import (
    EVIDENT,
    Assumed,
    By,
    Evident,
    Have,
    Plus,
    Proof,
    Reason,
    Split,
    Times,
    Using,
    by,
    scaled,
)
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import UNIT, Kind, Poly, quotient
from symbolic_it.kernel.powers import exponential, logarithm
from symbolic_it.kernel.reasoner import Reasoner
from symbolic_it.kernel.rules import conclusion
from symbolic_it.kernel.signset import NEGATIVE, NONZERO, NULL, POSITIVE, SIGNS_OF, Signs, times
from symbolic_it.lemmas.logarithm import exp_tangent
from symbolic_it.search.goals import Goal, accepts
from symbolic_it.search.known_inequalities import at_points
from symbolic_it.search.rearranging import pivots, split

MAX_PREMISES = 4
MAX_MAPS = 2
MAX_TERMS = 12
_OP_OF: dict[Signs, Op] = {signs: op for op, signs in SIGNS_OF.items()}


@dataclass(frozen=True)
class _Known:
    reason: Reason
    poly: Poly
    signs: Signs


def by_rearranging(goal: Goal, stated: Relation) -> Iterator[Proof]:
    """The gap of `goal` is the left side of `stated` less its right side."""
    context, premises = goal.context, list(_premises(goal))
    logs = [base.inner for known in premises for base in known.poly.atoms if base.kind is Kind.LOG]
    if any(isinstance(prop, Relation) and prop.op == "=" and prop.has(t.Log, t.Pow, t.Div) for prop in context.props):
        logs += [pivot for pivot in pivots(context, goal.gap) if not pivot.term.has(t.Sum, t.Integral)]
    unsigned = [inner for inner in logs if context.sign(inner) >= NONZERO]
    if unsigned and goal.depth > 1:  # in the normal form a log is that of `|u|`
        if proof := split(context, unsigned[0], lambda case: _in_case(goal, stated, case)):
            yield proof
        return
    for premise in premises:
        for known in _forms(context, premise, MAX_MAPS):
            with suppress(Rejected):
                ratio = _ratio(context, goal.gap, known.poly)
                if times(context.sign(ratio), known.signs) <= SIGNS_OF[stated.op]:
                    yield by(scaled(ratio.term, known.reason))
            if known is not premise:
                yield Using(known.reason, EVIDENT)
        yield from _by_idle_factor(goal, stated, premise)
    if stated.op == "=":
        yield from _by_instances(goal)
        yield from _by_squares(goal)


def _by_instances(goal: Goal) -> Iterator[Proof]:
    """An equation between conditional laws is substituted only at points where its conditions have mass."""
    proof: Proof = EVIDENT
    for prop in goal.context.props:
        if isinstance(prop, ForAll) and any(mass.given for mass in prop.find(t.Mass)) and _is_equation(prop):
            for instance in islice(at_points(goal, prop), MAX_PREMISES):
                with suppress(Rejected):
                    proof = Using(instance, proof) if conclusion(goal.context, instance)[0] else proof
    if proof is not EVIDENT:
        yield proof


def _is_equation(prop: t.Prop) -> bool:
    return any(part.op == "=" for part in prop.find(Relation))


def _by_squares(goal: Goal) -> Iterator[Proof]:
    """If `a^2 - b^2` is 0 and `a + b` is not, where `a` is a root, then `a - b` has no other sign left."""
    context = goal.context
    for monomial, coefficient in goal.gap:
        if any(base.kind is Kind.ABS and k.denominator == 2 for base, k in monomial) and len(goal.gap.terms) <= 4:
            root = Poly({monomial: coefficient})
            other = root * 2 - goal.gap
            if context.sign(other) <= NONZERO:
                clash = by(Times(Evident(goal.gap.term), Evident(other.term)))
                yield Split(goal.gap.term, clash, EVIDENT, clash)


def _by_idle_factor(goal: Goal, stated: Relation, premise: _Known) -> Iterator[Proof]:
    """The `x^2 + 2x + 4` of `x^3 - 8`, whose sign takes a proof."""
    context = goal.context
    own, factors = ({part for part, _ in factor(context, poly)[1]} for poly in (goal.gap, premise.poly))
    idle = [part for part in factors - own if 0 in context.sign(part)]
    if len(idle) == 1 and own & factors and goal.depth > 1:
        positive = relation(idle[0].term, ">", 0)
        proof = goal.solver.prove(_without(context, premise), positive, 2)
        if proof and (rest := _in_case(goal, stated, context.assuming([positive]))):
            yield Using(Have(positive, proof), rest)


def _without(context: Context, premise: _Known) -> Context:
    """The search gives up on what numeric trials find false, and trials seldom meet an equation."""
    others = [prop for prop in context.props if prop != getattr(premise.reason, "hypothesis", None)]
    return Reasoner(context.budget, context.record).assuming(others).with_names(context.names)


def _ratio(context: Context, top: Poly, bottom: Poly) -> Poly:
    """By their factors, as the bottom may be 0."""
    (above, factors), (below, divisors) = factor(context, top), factor(context, bottom)
    exponents = Counter(dict(factors))
    exponents.subtract(dict(divisors))
    if not below or any(k < 0 and 0 in context.sign(part) for part, k in exponents.items()):
        raise Rejected("the one is no multiple of the other")
    return multiply(context, *[power(context, part, k) for part, k in exponents.items() if k]) * quotient(above, below)


def _clashes(context: Context) -> Iterator[Proof]:
    """A case may give the factors of a hypothesis signs that do not fit it, as `p < 0` does in `p/(1 - p) > 0`."""
    for prop in context.props:
        if isinstance(prop, Relation) and isinstance(prop.lhs, t.Div | t.Mul):
            with suppress(Rejected):
                coefficient, factors = factor(context, conclusion(context, Assumed(prop))[0])
                parts: list[Reason] = [Evident(power(context, part, k).term) for part, k in factors]
                yield by(Assumed(prop), reduce(Times, parts, cast(Reason, Evident(t.as_term(-coefficient)))))


def _in_case(goal: Goal, stated: Relation, case: Context) -> Proof | None:
    inner = replace(goal, context=case, gap=case.normal(stated.lhs - stated.rhs), depth=goal.depth - 1)
    proofs = chain([EVIDENT], _clashes(case), by_rearranging(inner, stated))
    return next((proof for proof in proofs if accepts(case, stated, proof)), None)


def by_opposite(goal: Goal, stated: Relation) -> Iterator[Proof]:
    """Wherever the relation failed, so would a hypothesis. That is how `x ln x = x - 1` gives `x = 1`."""
    letters = set(goal.gap.term.find(t.Var))
    if goal.gap.term.has(t.Sum, t.Integral) or not goal.context.is_finite(goal.gap):
        return
    for premise in _premises(goal):
        if letters and letters <= set(premise.poly.term.find(t.Var)) and not _is_linear(premise.poly):
            cases = []
            for op in ("<", "=", ">"):
                is_wanted = SIGNS_OF[op] <= SIGNS_OF[stated.op]
                if (proof := EVIDENT if is_wanted else _denial(goal, relation(goal.gap.term, op, 0), premise)) is None:
                    break
                cases.append(proof)
            else:
                yield Split(goal.gap.term, *cases)


def _denial(goal: Goal, case: Relation, premise: _Known) -> Proof | None:
    """A proof that the case does not arise."""
    context = goal.context.assuming([case])
    if context.absurd:
        return EVIDENT
    unaware = _without(context, premise)
    for sign in (1, -1):
        if sign not in premise.signs:
            opposite = relation((premise.poly * sign).term, ">" if 0 in premise.signs else ">=", 0)
            if proof := goal.solver.prove(unaware, opposite, goal.depth - 1):
                return by(Have(opposite, proof), scaled(t.as_term(-sign), premise.reason))
    return None


def _premises(goal: Goal) -> Iterator[_Known]:
    """The last hypotheses that share a symbol with the goal, and that the normal form has not used up."""
    context, found = goal.context, 0
    symbols = _symbols(goal.gap)
    for prop in reversed(context.props):
        for reason in at_points(goal, prop):
            with suppress(Rejected):
                poly, signs = conclusion(context, reason)
                is_plain = len(poly.atoms) <= 1 and _is_linear(poly)  # the signs know all that it says
                if (
                    not is_plain
                    and len(poly.terms) <= MAX_TERMS
                    and symbols & _symbols(poly)
                    and context.is_finite(poly)
                ):
                    yield _Known(reason, poly, signs)
                    found += 1
        if found >= MAX_PREMISES:
            return


def _is_linear(poly: Poly) -> bool:
    return all(base.kind is Kind.PLAIN and k == 1 for monomial in poly.terms for base, k in monomial)


def _symbols(poly: Poly) -> set[object]:
    return {part.name for part in poly.term.walk() if isinstance(part, t.Var | t.Apply | t.Law)}


def _forms(context: Context, known: _Known, maps: int) -> Iterator[_Known]:
    yield known
    with suppress(Rejected):
        core = _without_factors(context, known)
        yield from [core] if core is not known and known.signs == NULL else []
        for image in (*_exponentials(context, core), *_logs(context, core)) if maps else ():
            yield from _forms(context, image, maps - 1)


def _divided(context: Context, known: _Known, divisor: Poly) -> _Known:
    reason = scaled(power(context, divisor, -1).term, known.reason)
    poly = cancel(context, divide(context, known.poly, divisor))
    return _Known(reason, poly, times(known.signs, context.sign(divisor)))


def _without_factors(context: Context, known: _Known) -> _Known:
    """Those whose sign is known. For an equation it is enough that they are not 0."""
    factors, usable = factor(context, known.poly)[1], (POSITIVE, NEGATIVE, *([NONZERO] if known.signs == NULL else []))
    # A strict inequality gives its own main factor a sign, and that factor has to stay.
    curved = [
        part for part, k in factors if k > 0 and any(a.kind in (Kind.LOG, Kind.EXP) and a.free for a in part.atoms)
    ]
    main = max(curved, key=lambda part: (len(context.blank.sign(part)), len(part.terms)), default=None)
    signed = [power(context, part, k) for part, k in factors if part != main and context.sign(part) in usable]
    return _divided(context, known, multiply(context, *signed)) if signed else known


def _between(known: _Known, image: Poly, slopes: tuple[Poly, Poly], slack: tuple[Reason, Reason]) -> _Known:
    """The image lies between two positive multiples of what is known, by the `slack` below it and above it."""
    below = Plus((scaled(slopes[0].term, known.reason), slack[0]))
    above = Plus((scaled(slopes[1].term, known.reason), scaled(-t.ONE, slack[1])))
    return _Known(Have(relation(image.term, _OP_OF[known.signs], 0), By((below, above))), image, known.signs)


def _exponentials(context: Context, known: _Known) -> Iterator[_Known]:
    """`h <= e^h - 1 <= h e^h`, with `h` scaled so that one of its logs stands alone."""
    for base in known.poly.atoms:
        powers = known.poly.powers_of(base)
        if base.kind is Kind.LOG and base.free and set(powers) <= {0, 1} and context.sign(powers[1]) <= NONZERO:
            h = _divided(context, known, powers[1])
            grown = exponential(context, h.poly)
            slack = exp_tangent(h.poly.term), scaled(grown.term, exp_tangent((-h.poly).term))
            if h.signs in _OP_OF:
                yield _between(h, grown - 1, (UNIT, grown), slack)
            return


def _logs(context: Context, known: _Known) -> Iterator[_Known]:
    """`(a - b)/a <= ln a - ln b <= (a - b)/b`, where `a` is the terms of one sign."""
    a = Poly({m: c for m, c in known.poly if context.sign(Poly({m: c})) <= POSITIVE})
    b = a - known.poly
    has_power = any(base.kind is Kind.EXP for base in known.poly.atoms)
    if has_power and known.signs in _OP_OF and context.sign(a) | context.sign(b) <= POSITIVE:
        image = logarithm(context, a) - logarithm(context, b)
        slopes = power(context, a, -1), power(context, b, -1)
        yield _between(known, image, slopes, (exp_tangent((-image).term), exp_tangent(image.term)))
