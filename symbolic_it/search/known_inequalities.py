"""Known inequalities that share terms with a goal, offered to the linear program."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations, product

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import ForAll, Implies, Relation, relation
from symbolic_it.core.families import FAMILIES
from symbolic_it.kernel.algebra import power
from symbolic_it.kernel.certificates import Assumed, Evident, Over, Reason, Square, scaled
from symbolic_it.kernel.context import Context, Index
from symbolic_it.kernel.facts import facts_about
from symbolic_it.kernel.polynomial import UNIT, Atom, Kind, Poly
from symbolic_it.kernel.signset import NONNEGATIVE, POSITIVE
from symbolic_it.lemmas.logarithm import exp_tangent, pinsker_term, root, weighted_log
from symbolic_it.search.goals import Goal, over, total

MAX_VARIABLES = 4
MAX_POINTS = 4
MAX_PAIRS = 10


@dataclass(frozen=True)
class Later:
    """A term that is expected to be nonnegative. Its proof is sought only if the linear program uses it."""

    term: t.Term


Offer = Reason | Later
Source = Callable[[Goal], Iterator[Offer]]


def _sums(goal: Goal) -> Iterator[tuple[Atom, Context, list[Index], Poly]]:
    for base in goal.gap.atoms:
        if base.kind is Kind.SUM:
            yield base, *goal.context.avoiding(goal.gap.term).open_sum(base)


def _points(goal: Goal, domain: t.Domain | t.Sort) -> list[t.Term]:
    """Arguments in the goal, and letters of the hypotheses, that lie in the domain."""
    term = goal.gap.term
    arguments = [arg for entry in term.find(t.Apply) for arg in entry.args]
    arguments += [value for mass in term.find(t.Mass) for _, value in mass.at]
    arguments += [var for var in sorted(goal.context.names, key=lambda var: var.name) if var.sort is not t.Sort.REAL]
    free = [arg for arg in dict.fromkeys(arguments) if not any(var.name[0] == "#" for var in free_vars(arg))]
    return [arg for arg in free if goal.context.contains(domain, arg)][:MAX_POINTS]


def _domains(prop: t.Prop) -> list[t.Domain | t.Sort] | None:
    """Of the general variables of an equation or an inequality. None for any other statement."""
    domains: list[t.Domain | t.Sort] = []
    while isinstance(prop, ForAll | Implies):
        domains += [prop.domain or prop.vars[0].sort] if isinstance(prop, ForAll) else []
        prop = prop.body if isinstance(prop, ForAll) else prop.conclusion
    return domains if isinstance(prop, Relation) and prop.op != "!=" else None


def at_points(goal: Goal, prop: t.Prop) -> Iterator[Assumed]:
    """A hypothesis at the points that the goal mentions."""
    if (domains := _domains(prop)) is not None:
        yield from (Assumed(prop, values) for values in product(*(_points(goal, domain) for domain in domains)))


def hypotheses(goal: Goal) -> Iterator[Offer]:
    """Each hypothesis at the points that the goal mentions, and summed, bare or weighted, as the goal's sums are."""
    for prop in goal.context.props:
        yield from at_points(goal, prop)
        domains = _domains(prop) or []
        for _, inner, indices, summand in _sums(goal) if domains else ():
            if len(indices) == len(domains):
                instance = Assumed(prop, tuple(index.var for index in indices))
                weights = [base.term for base in summand.atoms if inner.sign(Poly.of(base)) <= NONNEGATIVE]
                yield from (over(indices, scaled(weight, instance)) for weight in (t.ONE, *weights))


def bounds(goal: Goal) -> Iterator[Offer]:
    for base in goal.gap.atoms:
        yield from (Evident(gap.term) for gap, _ in facts_about(goal.context, base) if len(gap.terms) > 1)


def measures(goal: Goal) -> Iterator[Offer]:
    """The signs of the measures as written, Shannon's basic inequalities, and `H(X) <= log |X|`."""
    if goal.source is None:
        return
    written = t.Add((goal.source.lhs, goal.source.rhs))
    scope = [written, *(prop for prop in goal.context.props if isinstance(prop, Relation))]
    for part in dict.fromkeys(part for tree in scope for part in tree.walk()):
        if isinstance(part, t.Divergence | t.CrossEntropy | t.LawEntropy) and free_vars(part) <= free_vars(written):
            yield Later(part)
            if isinstance(part, t.CrossEntropy):
                yield Later(t.Divergence(part.vars, part.p, part.q, part.base))
    found = list(dict.fromkeys(variable for tree in scope for variable in tree.find(t.RandomVariable)))
    variables = [variable for variable in found if variable.index is None]
    if written.has(t.Entropy, t.Information) and len(variables) <= MAX_VARIABLES:
        for x in (x for x in variables if not x.alphabet.continuous):
            yield Later(t.Entropy((x,), tuple(y for y in variables if y != x)))
            yield Later(t.Log(t.Size(x.alphabet)) - t.Entropy((x,)))
        for x, y in combinations(variables, 2):
            others = [z for z in variables if z not in (x, y)]
            subsets = (given for size in range(len(others) + 1) for given in combinations(others, size))
            yield from (Later(t.Information((x,), (y,), given)) for given in subsets)


def sum_signs(goal: Goal) -> Iterator[Offer]:
    """A sum of nonnegative terms is at least one of them, and at least its part over a subset."""
    for _, inner, indices, body in _sums(goal):
        if len(indices) == 1 and inner.sign(body) <= NONNEGATIVE:
            [index] = indices
            for point in () if index.continuous else _points(goal, index.domain):
                yield over(indices, Evident(t.Indicator(relation(index.var, "!=", point)) * body.term))
        for chosen in (base for base in body.atoms if base.kind is Kind.INDICATOR):
            yield over(indices, scaled(1 - chosen.term, Evident(body.powers_of(chosen)[1].term)))


def cauchy_schwarz(goal: Goal) -> Iterator[Offer]:
    """For sums of `w f^2` and `w g^2`: the double sum of `w w' (f g' - f' g)^2`."""
    squares = []
    for _, inner, indices, body in _sums(goal):
        if len(indices) == 1 and len(body.terms) == 1:
            [(monomial, _)] = body
            halves = Poly({tuple((base, k // 2) for base, k in monomial if k >= 2): 1})
            weight = Poly({tuple((base, k % 2 if k > 0 else k) for base, k in monomial if k < 0 or k % 2): 1})
            squares += [(inner, indices[0], weight, halves)] if halves != UNIT else []
            squares += [(inner, indices[0], body, UNIT)] if len(monomial) == 1 else []
    for inner, index, weight, f in squares:
        second = inner.enter(index.domain, f.term)[1]
        partners = [UNIT, power(inner, weight, -1), *(g for _, i, w, g in squares if (i, w) == (index, weight))]
        for g in (g for g in dict.fromkeys(partners) if g != f):
            other_weight, other_f, other_g = (substitute(p.term, {index.var: second.var}) for p in (weight, f, g))
            yield over([index, second], scaled(weight.term * other_weight, Square(f.term * other_g - other_f * g.term)))


def correlations(goal: Goal) -> Iterator[Offer]:
    """Cauchy-Schwarz for an expectation of `f g`, as it stands and about the means."""
    for _, inner, indices, body in _sums(goal):
        weight = t.Mul(tuple(base.term for base in body.atoms if isinstance(base.term, t.Mass)))
        others = [base.term for base in body.atoms if not isinstance(base.term, t.Mass)]
        if weight.factors and len(others) == 2 and not body.term.has(t.Log):
            copies = []
            for index in indices:
                inner, copy = inner.enter(index.domain, body.term)
                copies.append(copy)
            names = {index.var: copy.var for index, copy in zip(indices, copies, strict=True)}
            for f, g in (others, [part - total(indices, weight * part) for part in others]):
                crossed = Square(f * substitute(g, names) - substitute(f, names) * g)
                yield over([*indices, *copies], scaled(weight * substitute(weight, names), crossed))


def means(goal: Goal) -> Iterator[Offer]:
    """The arithmetic mean of two terms is at least their geometric mean."""
    context = goal.context
    if any(base.kind is Kind.SUM for base in goal.gap.atoms):
        return
    positive = [Poly({m: c}) for m, c in goal.gap if context.sign(Poly({m: c})) <= NONNEGATIVE]
    for first, second in list(combinations(positive, 2))[:MAX_PAIRS]:
        yield Square(root(first.term) - root(second.term))


def exp_tangents(goal: Goal) -> Iterator[Offer]:
    """`e^u >= e^v (1 + u - v)`, for the exponents in the goal and 0."""
    found = (Poly.sum(base.inner * k for base, k in monomial if base.kind is Kind.EXP) for monomial in goal.gap.terms)
    for u, v in list(permutations(dict.fromkeys([Poly({}), *found]), 2))[:MAX_PAIRS]:
        yield scaled(t.exp(v.term), exp_tangent((u - v).term))


def pinsker(goal: Goal) -> Iterator[Offer]:
    for base, _, indices, body in _sums(goal):
        if (single := body.single) and single.kind is Kind.ABS and len(single.inner.terms) == 2:
            first, second = (Poly({monomial: abs(Fraction(c))}).term for monomial, c in single.inner)
            yield over(indices, pinsker_term(first, second, base.term))
            yield over(indices, pinsker_term(second, first, base.term))


def maximum_entropy(goal: Goal) -> Iterator[Offer]:
    """Gibbs' inequality against the normal law with the mean and variance of a density whose entropy is in the goal."""
    context = goal.context
    for _, _, indices, body in _sums(goal):
        densities = [base.term for base in body.atoms if isinstance(base.term, t.Mass)]
        if len(indices) == 1 and indices[0].continuous and densities and body.term.has(t.Log):
            x = t.Var(indices[0].var.name)
            p = substitute(densities[0], {indices[0].var: x})
            mean, square = (t.Integral((x,), t.REAL_LINE, x**k * p) for k in (1, 2))
            for centre in dict.fromkeys([context.normal(mean).term, t.ZERO, *_real_letters(context)]):
                spread = context.normal(square - 2 * centre * mean + centre**2)
                if context.sign(spread) <= POSITIVE:
                    q = FAMILIES["normal"].mass(x, centre, spread.term)
                    yield Over(x, t.REAL_LINE, weighted_log(p, p, q, q))


def _real_letters(context: Context) -> list[t.Var]:
    return sorted((var for var in context.names if var.sort is t.Sort.REAL), key=lambda var: var.name)[:MAX_POINTS]


SOURCES: tuple[Source, ...] = (
    hypotheses,
    bounds,
    measures,
    sum_signs,
    cauchy_schwarz,
    correlations,
    means,
    exp_tangents,
    pinsker,
    maximum_entropy,
)
