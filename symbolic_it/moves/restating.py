"""Writing an expression in terms of given quantities. What is found here is a guess, for the kernel to check.

The expression and the quantities are evaluated in random models, and a small integer relation among their values is
sought by lattice reduction. Sums of entropies and informations need no models: they are vectors of joint entropies.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from enum import StrEnum
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice

from flint import fmpz_mat

from symbolic_it.core.binding import expand_definitions, free_vars
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Relation
from symbolic_it.core.terms import (
    ONE,
    ZERO,
    Block,
    CrossEntropy,
    Divergence,
    Entropy,
    Information,
    LawEntropy,
    Prop,
    Sort,
    Term,
    Var,
)
from symbolic_it.moves.entropy_space import entropy_space
from symbolic_it.moves.keys import key
from symbolic_it.moves.measures import as_divergence, long_chain_rule
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.shannon import Variables, as_vector, entropy, information, subsets
from symbolic_it.moves.shape import add, numeral, plus_first, size, times
from symbolic_it.moves.simplest import lowest_terms
from symbolic_it.refute.evaluate import approximately, samples
from symbolic_it.search.entropic.problem import bits_of

_PRECISION = 10**11
_LARGEST_COEFFICIENT = 200
_MOST_COLUMNS = 60
_HIGHEST_DEGREE = 3
_MODELS, _MODEL_WORK = 24, 20_000
_MOST_VARIABLES = 4  # for the search through every measure of them


class Kind(StrEnum):
    """Quantities that may be asked for by name."""

    ENTROPY = "entropy"
    JOINT_ENTROPY = "joint entropy"
    CONDITIONAL_ENTROPY = "conditional entropy"
    MUTUAL_INFORMATION = "mutual information"
    CROSS_ENTROPY = "cross entropy"
    DIVERGENCE = "divergence"


def kind_named(words: str) -> Kind | None:
    """`joint entropies`, `Cross-entropy` and `KL` all name kinds."""
    name = " ".join(words.lower().replace("-", " ").split()).replace("entropies", "entropy").removesuffix("s")
    name = {"kl": "divergence", "kl divergence": "divergence", "relative entropy": "divergence"}.get(name, name)
    return next((kind for kind in Kind if kind == name), None)


def restated(start: Term, wanted: Sequence[Term | Kind], hypotheses: Sequence[Prop], budget: Budget) -> Iterator[Term]:
    """Guesses at `start` as a polynomial in the quantities `wanted`, of low degree first."""
    scope = Scope(hypotheses, (start,))
    written_out = expand_definitions(start, scope.definitions)
    if start.has(Block) and {Kind.CONDITIONAL_ENTROPY, Kind.MUTUAL_INFORMATION} & set(wanted):
        yield from (step.term for step in long_chain_rule.rewrites(start, scope))
    found = [part for one in wanted for part in (_of_kind(one, written_out, scope) if isinstance(one, Kind) else [one])]
    quantities = list({key(part): part for part in found}.values())
    if not quantities:
        return
    if guess := _combination_of(written_out, quantities[:_MOST_COLUMNS], scope):
        yield guess
    letters = [var for var in start.find(Var) + written_out.find(Var) if var in free_vars(written_out)]
    letters = [var for var in dict.fromkeys(letters) if isinstance(var.sort, Sort) and var not in quantities]
    yield from _by_models(start, quantities, letters, scope, budget)


def as_one_measure(start: Term, hypotheses: Sequence[Prop], budget: Budget) -> Iterator[Term]:
    """Guesses at a single measure, or 0, that a sum of measures comes to."""
    scope = Scope(hypotheses, (start,))
    if space := entropy_space(Relation(start, "=", ZERO), scope):
        candidates = [ZERO, *_every_measure(space.variables)]
        shorter = sorted((term for term in candidates if _length(term) < _length(start)), key=_length)
        yield from islice((term for term in shorter if _combination_of(start, [term], scope) == term), 1)
    elif len(start.find(LawEntropy) + start.find(CrossEntropy) + start.find(Divergence)) > 1:
        kinds = (Kind.ENTROPY, Kind.CROSS_ENTROPY, Kind.DIVERGENCE)
        measures = [measure for kind in kinds for measure in _of_kind(kind, start, scope)]
        yield from (guess for guess in _by_models(start, measures, [], scope, budget, 1) if size(guess) < size(start))


def _length(term: Term) -> int:
    return sum(1 for _ in term.walk())


def _every_measure(variables: Variables) -> Iterator[Term]:
    groups = subsets(variables.all) if len(variables.names) <= _MOST_VARIABLES else []
    for given in (0, *groups):
        free = [group for group in groups if not group & given]
        yield from (variables.term(entropy(group, given)) for group in free)
        yield from (variables.term(information(a, b, given)) for a, b in combinations(free, 2) if not a & b)


def _of_kind(kind: Kind, term: Term, scope: Scope) -> Iterator[Term]:
    """The measures of one kind that bear on those in `term`."""
    for part in term.walk():
        if isinstance(part, Entropy | Information):
            yield from _of_variables(kind, part, Variables(part, (term,), scope.hypotheses), scope)
        elif isinstance(part, LawEntropy | CrossEntropy | Divergence):
            other = part.p if isinstance(part, LawEntropy) else part.q
            if kind in (Kind.ENTROPY, Kind.JOINT_ENTROPY):
                yield LawEntropy(part.vars, part.p, part.base)
            elif kind is Kind.CROSS_ENTROPY:
                yield CrossEntropy(part.vars, part.p, other, part.base)
            elif kind is Kind.DIVERGENCE and other != part.p:
                yield Divergence(part.vars, part.p, other, part.base)


def _of_variables(kind: Kind, part: Entropy | Information, variables: Variables, scope: Scope) -> Iterator[Term]:
    if (measure := variables.measure(part)) is None:
        return
    left, right, given = measure
    if kind in (Kind.ENTROPY, Kind.JOINT_ENTROPY):
        yield from (variables.term(entropy(joint, 0)) for joint in as_vector([(measure, 1)]))
    if kind is Kind.CONDITIONAL_ENTROPY and right:
        yield from (variables.term(entropy(left, known)) for known in (given, given | right))
    elif kind is Kind.CONDITIONAL_ENTROPY:
        yield from (variables.term(entropy(single, given | (left & (single - 1)))) for single in bits_of(left))
    elif kind is Kind.DIVERGENCE:
        yield from (step.term for step in as_divergence.rewrites(part, scope))
    elif kind is Kind.MUTUAL_INFORMATION:
        every = [term for term in _every_measure(variables) if term != part]
        yield from (term for term in every if isinstance(term, Information))
    if kind is Kind.ENTROPY:
        yield from (variables.term(entropy(single, 0)) for single in bits_of(left))


def _combination_of(start: Term, quantities: Sequence[Term], scope: Scope) -> Term | None:
    """Exactly, where all are linear in entropies. What the hypotheses say to be 0 may be added freely."""
    space = entropy_space(Relation(start, "=", add(quantities)), scope)
    if space is None:
        return None
    lines = [as_vector(space.linear(term)) for term in (start, *quantities)]
    lines += [row.vector for row in space.rows if row.sign == "=" and min(row.vector, default=0) > 0]
    joints = list(dict.fromkeys(joint for line in lines for joint in line))
    weights = _relation([[float(line.get(joint, 0)) for joint in joints] for line in lines], len(quantities))
    return None if weights is None else _polynomial(weights, quantities)


def _by_models(
    start: Term,
    quantities: list[Term],
    letters: list[Var],
    scope: Scope,
    budget: Budget,
    highest_degree: int = _HIGHEST_DEGREE,
) -> Iterator[Term]:
    """The other `letters` of `start` may stand as coefficients, but only if the quantities alone will not do."""
    terms = [start, *quantities, *letters]
    models = samples(terms, scope.hypotheses, budget.part(_MODEL_WORK), 3 * _MODELS)
    rows = [row for row in (list(map(approximately, model)) for model in models) if all(abs(v) < 1e3 for v in row)]
    for count in dict.fromkeys([len(quantities), len(terms) - 1]) if rows else ():
        for degree in range(1, highest_degree + 1):
            products = [
                places for k in range(degree + 1) for places in combinations_with_replacement(range(1, count + 1), k)
            ]
            if len(products) > _MOST_COLUMNS:
                break
            columns = [[math.prod(row[place] for place in places) for row in rows] for places in [(0,), *products]]
            if (weights := _relation(columns, len(products))) is not None:
                monomials = [times(ONE, *(terms[place] for place in places)) for places in products]
                guess = _polynomial(weights, monomials)
                if count == len(quantities) or any(quantity in guess.walk() for quantity in quantities):
                    yield next((step.term for step in lowest_terms.rewrites(guess, scope) if degree > 1), guess)
                break


def _relation(columns: Sequence[Sequence[float]], counted: int) -> list[Fraction] | None:
    """Small weights with which the other columns add up to the first. Only the first `counted` of them are given."""
    count = len(columns)
    lattice = [
        [int(i == j) * (10 if i <= counted else 1) for j in range(count)] + [round(v * _PRECISION) for v in column]
        for i, column in enumerate(columns)
    ]
    rows = [[int(entry) for entry in row] for row in fmpz_mat(lattice).lll().tolist()]
    exact = [row for row in rows if max(map(abs, row)) <= 10 * _LARGEST_COEFFICIENT]
    usable = [row for row in exact if row[0]]
    if not usable:
        return None
    # Another relation may take terms out of this one.
    usable += [[a + sign * b for a, b in zip(u, v, strict=True)] for u in usable for v in exact for sign in (1, -1)]
    best = min((row for row in usable if row[0]), key=lambda row: (sum(map(bool, row[: counted + 1])), abs(row[0])))
    return [Fraction(-weight, best[0]) for weight in best[1 : counted + 1]]


def _polynomial(weights: Sequence[Fraction], monomials: Sequence[Term]) -> Term:
    return plus_first(times(numeral(weight), monomial) for weight, monomial in zip(weights, monomials, strict=True))
