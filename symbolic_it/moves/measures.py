"""Definitions of the measures, and the theorems that relate them, as moves on any line."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import permutations
from typing import Any

from symbolic_it.core.binding import free_vars, fresh
from symbolic_it.core.terms import (
    Add,
    Alphabet,
    Block,
    Covariance,
    CrossEntropy,
    Div,
    Divergence,
    Entropy,
    Event,
    Expectation,
    Information,
    Integral,
    LawEntropy,
    Log,
    Mass,
    Mul,
    RandomVariable,
    Range,
    Sort,
    Sum,
    Term,
    Var,
    outcome,
    total,
)
from symbolic_it.core.unfold import MEASURES, definition_of
from symbolic_it.moves.keys import key, outline
from symbolic_it.moves.logs import weighted_logs
from symbolic_it.moves.move import Move, Rewrite, move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.settle import collected
from symbolic_it.moves.shannon import Replacement, Variables
from symbolic_it.moves.shape import add, factors, negate, nest, signed, summands, unsigned, without

_NAMES = {
    LawEntropy: "entropy",
    CrossEntropy: "cross-entropy",
    Divergence: "KL divergence",
    Expectation: "expectation",
    Entropy: "entropy",
    Information: "mutual information",
    Covariance: "covariance",
}


def _definition(measure: Term) -> str:
    name = _NAMES[type(measure)]
    if isinstance(measure, Covariance) and measure.left == measure.right:
        name = "variance"
    elif isinstance(measure, Entropy | Information) and (measure.given or measure.event):
        name = f"conditional {name}"
    elif isinstance(measure, Entropy) and len(measure.of) > 1:
        name = f"joint {name}"
    return f"definition of {name}"


def _sorted(event: Event) -> Event:
    return tuple(sorted(event, key=lambda pair: pair[0].name))


def _unfolded(measure: Term) -> Term | None:
    """The definition, with each joint mass and nest of sums in the order of the variables' names."""
    result = definition_of(measure)
    if result is None or not isinstance(measure, Entropy | Information):
        return result
    negative, bare = unsigned(result)
    match nest(bare):
        case totals, Mul((Mass() as weight, log)):
            variables = tuple(sorted((t.vars[0] for t in totals), key=lambda var: var.name))
            return signed(negative, total(variables, Mul((replace(weight, at=_sorted(weight.at)), log))))
    return result


@move("unfold", MEASURES, "definitions of the measures", cost=0.9)
def unfold(measure: Term, scope: Scope) -> Iterator[Rewrite]:
    if (result := _unfolded(measure)) is not None:
        yield Rewrite(result, reason=_definition(measure))


def _variables(event: Event) -> tuple[RandomVariable, ...]:
    return tuple(variable for variable, _ in event)


def _measures_like(variables: tuple[Var, ...], weight: Term, log: Log) -> Iterator[Term]:
    """The measures that the sum of `weight` times `log` may be the definition of."""
    if isinstance(weight, Mass):
        inside = log.arg.find(Mass)
        for mass in inside[:1]:
            given = _variables(tuple(pair for pair in mass.given if pair not in weight.given))
            yield Entropy(_variables(mass.at), given, weight.given, weight.law, log.base)
            for one, other in permutations(inside[1:3]) if len(inside) == 3 else ():
                yield Information(_variables(one.at), _variables(other.at), given, weight.given, weight.law, log.base)
    if weight.has(Mass):
        yield LawEntropy(variables, weight, log.base)
        if isinstance(log.arg, Div):
            yield Divergence(variables, weight, log.arg.bottom, log.base)
        if _is_law(log.arg, variables):
            yield CrossEntropy(variables, weight, log.arg, log.base)


def _is_law(term: Term, variables: tuple[Var, ...]) -> bool:
    """Whether `term` is a product of masses with each of `variables` as an outcome once."""
    parts = factors(term)
    values = [value for part, _ in parts if isinstance(part, Mass) for _, value in part.at]
    return all(above and isinstance(part, Mass) for part, above in parts) and sorted(map(key, values)) == sorted(
        map(key, variables)
    )


@move("fold", (Sum, Integral), "definitions of the measures", cost=0.95)
def fold(term: Sum | Integral, scope: Scope) -> Iterator[Rewrite]:
    totals, body = nest(term)
    if not all(isinstance(t, Sum | Integral) and isinstance(t.domain, Alphabet) for t in totals):
        return
    variables = tuple(t.vars[0] for t in totals)
    wanted = outline(term)
    written = {type(part) for end in scope.ends for part in end.walk()}
    candidates = [m for weight, log in weighted_logs(unsigned(body)[1]) for m in _measures_like(variables, weight, log)]
    candidates = [m for m in candidates if not isinstance(m, Divergence) or _is_law(m.q, variables) or m.q.has(Add)]
    candidates.sort(key=lambda measure: type(measure) not in written)
    for place, (part, above) in enumerate(factors(body)):
        if above and _is_law(part, variables) and (Expectation in written or not scope.ends):
            candidates.append(Expectation(variables, part, unsigned(without(body, [place]))[1]))
    for measure in candidates:
        if (definition := definition_of(measure)) is not None and outline(definition).body == wanted.body:
            negative = outline(definition).coefficient != wanted.coefficient
            yield Rewrite(signed(negative, measure), reason=_definition(measure))
            if scope.ends:
                return


@move("average", (Entropy, Information), "average over the values of the condition", cost=1.1, level=1)
def average(measure: Entropy | Information, scope: Scope) -> Iterator[Term]:
    given = [variable for variable in measure.given if isinstance(variable, RandomVariable)]
    if given and len(given) == len(measure.given):
        values = tuple(fresh(outcome(variable), free_vars(measure)) for variable in given)
        event = tuple(zip(given, values, strict=True))
        each = replace(measure, given=(), event=event + measure.event)
        yield total(values, Mul((Mass(measure.law, event, measure.event), each)))


@move("long chain rule", (Entropy, Information), "chain rule", level=1)
def long_chain_rule(measure: Entropy | Information, scope: Scope) -> Iterator[Rewrite]:
    """For a block `X_1, ..., X_n`."""
    written = [part.vars[0] for end in scope.ends for part in end.find(Sum) if isinstance(part.domain, Range)]
    index = fresh(next(iter(written), Var("i", Sort.INTEGER)), free_vars(measure))
    for side in ("of",) if isinstance(measure, Entropy) else ("left", "right"):
        match getattr(measure, side):
            case (Block(name, alphabet, low, high),):
                before = Block(name, alphabet, low, index - 1)
                changes: dict[str, Any] = {
                    side: (RandomVariable(name, alphabet, index),),
                    "given": (before, *measure.given),
                }
                reason = f"chain rule for {_NAMES[type(measure)]}"
                yield Rewrite(Sum((index,), Range(low, high), replace(measure, **changes)), reason=reason)


@move("divergence chain rule", (Divergence,), "chain rule for KL divergence", cost=1.05, level=2)
def divergence_chain_rule(measure: Divergence, scope: Scope) -> Iterator[Term]:
    p, q = measure.p, measure.q
    if not (isinstance(p, Mass) and isinstance(q, Mass) and p.at == q.at and len(p.at) == len(measure.vars) > 1):
        return
    for pair in p.at:
        first = tuple(var for var in measure.vars if var == pair[1])
        others = tuple(var for var in measure.vars if var != pair[1])
        marginals = [replace(mass, at=(pair,)) for mass in (p, q)]
        rests = [Mass(mass.law, tuple(k for k in mass.at if k != pair), (pair, *mass.given)) for mass in (p, q)]
        conditional = Expectation(first, marginals[0], Divergence(others, rests[0], rests[1], measure.base))
        yield add([Divergence(first, marginals[0], marginals[1], measure.base), conditional])


@move("cross-entropy split", (CrossEntropy, Divergence), "cross-entropy is entropy plus KL divergence", level=1)
def cross_entropy_split(measure: CrossEntropy | Divergence, scope: Scope) -> Iterator[Term]:
    own = LawEntropy(measure.vars, measure.p, measure.base)
    if isinstance(measure, CrossEntropy):
        yield add([own, Divergence(measure.vars, measure.p, measure.q, measure.base)])
    else:
        yield add([CrossEntropy(measure.vars, measure.p, measure.q, measure.base), negate(own)])


@move("as divergence", (Information,), "mutual information as a KL divergence", cost=1.2, level=1)
def as_divergence(measure: Information, scope: Scope) -> Iterator[Term]:
    totals, body = nest(definition_of(measure) or measure)
    match body:
        case Mul((joint, Log(Div(_, apart)))) if not measure.given:
            yield Divergence(tuple(t.vars[0] for t in totals), joint, apart, measure.base)


@lru_cache(maxsize=1 << 8)
def replacements(measure: Entropy | Information, scope: Scope) -> list[tuple[Term, Replacement]]:
    variables = Variables(measure, scope.ends, scope.hypotheses)
    own = variables.measure(measure)
    results = [
        (add(signed(sign < 0, variables.term(part)) for sign, part in found.parts), found)
        for found in (variables.replacements(own) if own else ())
    ]
    return results if _overlaps(measure) else [(term, found) for term, found in results if not _overlaps(term)]


def _overlaps(term: Term) -> bool:
    """The theorems take a block and one of its members for unrelated variables, and lead nowhere with both."""
    blocks = {block.name for block in term.find(Block)}
    return any(variable.name in blocks for variable in term.find(RandomVariable))


def _theorem(name: str, *, bounds: bool = True) -> Move:
    """The move that applies the theorems of `moves.shannon` that go by `name`."""

    def rule(term: Term, scope: Scope) -> Iterator[Rewrite]:
        if isinstance(term, Entropy | Information):
            for result, found in replacements(term, scope):
                if found.theorem.move == name:
                    yield Rewrite(result, found.op, found.theorem.reason, level=found.theorem.level)
            return
        # Read from right to left, an identity joins several terms of a sum into one.
        terms = summands(term)
        for place, (negative, part) in enumerate(map(unsigned, terms)):
            for step in rule(part, scope) if isinstance(part, Entropy | Information) else ():
                joined = collected(add([*terms[:place], signed(negative, step.term), *terms[place + 1 :]]))
                if step.op == "=" and len(summands(joined)) < len(terms) and len(summands(step.term)) > 1:
                    yield step._replace(term=joined)

    kinds = (Entropy, Information) if bounds else (Entropy, Information, Add)
    return move(name, kinds, name, cost=1.05, level=1, bounds=bounds)(rule)


chain_rule = _theorem("chain rule", bounds=False)
information_as_entropies = _theorem("information as entropies", bounds=False)
nonnegative = _theorem("nonnegative")
conditioning_reduces_entropy = _theorem("conditioning reduces entropy")
more_variables = _theorem("more variables")
information_bound = _theorem("information bound")
subadditivity = _theorem("subadditivity")
data_processing = _theorem("data processing")
