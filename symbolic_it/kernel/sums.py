"""Normal forms of sums, integrals and products over a domain of any size.

A sum is spread over monomials. In each, nested sums are opened, whatever can be summed is summed, and the rest falls
into connected groups of bound variables. Each group is an atom, with canonical names for them.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, permutations
from itertools import product as choices

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, shared_var, substitute
from symbolic_it.core.claims import relation
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.sequences import Sequences
from symbolic_it.kernel.algebra import as_fraction, cancel, factor, multiply, power
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.context import Context, Index
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.facts import rewritten
from symbolic_it.kernel.moments import closed_form
from symbolic_it.kernel.polynomial import UNIT, Atom, Kind, Monomial, Poly, Value, atom, order
from symbolic_it.kernel.powers import exponential, logarithm, magnitude, raised_to, require_finite
from symbolic_it.kernel.sequences import count_of, over_members, require_summable, shifted, telescoped
from symbolic_it.kernel.signset import NONNEGATIVE, NONPOSITIVE, POSITIVE

MAX_WRITTEN_OUT = 64  # terms of a sum with numeric limits
MAX_NAMINGS = 120
MAX_PEELED = 3


def open_index(context: Context, term: t.Sum | t.Integral | t.Product) -> tuple[Context, Index, t.Term]:
    """The context under the binder, its index with a new name, and its body in that name."""
    inner, index = context.enter(_domain(context, term), term)
    if index.continuous != isinstance(term, t.Integral):
        raise Rejected("a sum runs over a continuous domain, or an integral over a discrete one")
    return inner, index, substitute(term.body, {term.vars[0]: index.var})


def _domain(context: Context, term: t.Sum | t.Integral | t.Product) -> t.Domain:
    if not isinstance(term.domain, t.Alphabet) or term.domain not in context.supports:
        return term.domain
    if support := context.supports[term.domain]:
        return support
    # The families on this alphabet differ in their supports, so only a weight can say where the sum runs.
    match term:
        case (
            t.Sum(body=t.Mul((t.Mass(law, ((variable, at),), ()), *_)))
            | t.Integral(body=t.Mul((t.Mass(law, ((variable, at),), ()), *_)))
        ) if at == term.vars[0] and (named := context.families.get((law, variable))):
            return FAMILIES[named.family].support(*named.parameters)
    raise Rejected("the alphabet is a union of different supports")


def _written_out(context: Context, term: t.Sum | t.Integral | t.Product) -> list[t.Term] | None:
    domain = _domain(context, term)
    if isinstance(domain, t.Range):
        count = (context.normal(domain.high) - context.normal(domain.low) + 1).constant
        if count is not None and count <= MAX_WRITTEN_OUT and context.is_integer(context.normal(domain.low)):
            domain = t.Points(tuple(domain.low + k for k in range(math.floor(count))))
    if not isinstance(domain, t.Points) or isinstance(term, t.Integral):
        return None
    return [substitute(term.body, {term.vars[0]: value}) for value in domain.values]


def total(context: Context, term: t.Sum | t.Integral) -> Poly:
    if isinstance(term, t.Sum) and term.where is not None:
        term = t.Sum(term.vars, term.domain, t.Mul((t.Indicator(term.where), term.body)))
    if isinstance(term.domain, t.Interval) and context.holds(relation(term.domain.low, ">", term.domain.high)):
        return -context.normal(replace(term, domain=t.Interval(term.domain.high, term.domain.low)))
    if (parts := _written_out(context, term)) is not None:
        return Poly.sum(map(context.normal, parts))
    inner, index, body = open_index(context, term)
    return summed(inner, [index], inner.normal(body))


def size(context: Context, domain: t.Domain) -> Poly:
    """The number of values in a domain, or its length."""
    if isinstance(domain, Sequences):
        return count_of(context, domain)
    if isinstance(domain, t.Alphabet) and domain not in context.supports:
        if domain.continuous:
            return _atom(context, [context.enter(domain, domain)[1]], UNIT)
        return rewritten(context, Poly.of(atom(t.Size(domain))))
    ends = context.supports[domain] if isinstance(domain, t.Alphabet) else domain
    if not isinstance(ends, t.Range | t.Interval) or t.is_infinite(ends):
        raise Rejected("a domain is not known to be finite")
    length = context.normal(ends.high - ends.low)
    return length if isinstance(ends, t.Interval) else context.normal(t.Fn("max", (length.term + 1, t.ZERO)))


def summed(context: Context, indices: list[Index], body: Poly) -> Poly:
    """The sum of `body` over `indices`, which `context` has bound, outermost first."""
    if not indices:
        return body
    if any(index.endless for index in indices):
        context.uses(Axiom.INTEGRALS)
        # Spread over monomials, a series with a Kronecker delta would fall into two that diverge.
        if len(indices) == 1 and (value := _around_one_point(context, indices[0], body)) is not None:
            return value
    return Poly.sum(_sum_monomial(context, indices, monomial) * coefficient for monomial, coefficient in body)


def _split(monomial: Monomial, variables: list[t.Var]) -> tuple[Monomial, Poly]:
    inside = tuple(item for item in monomial if not item[0].free.isdisjoint(variables))
    return inside, Poly({tuple(item for item in monomial if item[0].free.isdisjoint(variables)): 1})


def _sum_monomial(context: Context, indices: list[Index], monomial: Monomial) -> Poly:
    context.budget.spend(3)
    inside, outside = _split(monomial, [index.var for index in indices])
    for place, (base, exponent) in enumerate(inside):
        if isinstance(base.term, t.Sum | t.Integral) and exponent > 0:
            inner, opened, body = open_sum(context.avoiding(Poly({monomial: 1}).term), base)
            rest = Poly({inside[:place] + inside[place + 1 :]: 1}) * Poly.of(base, exponent - 1)
            return multiply(context, outside, summed(inner, indices + opened, multiply(inner, rest, body)))
    for index in reversed(indices):
        if not any(index.var in free_vars(other.domain) for other in indices):
            summand, rest = _split(inside, [index.var])
            if (value := _sum_over_one(context, index, summand)) is not None:
                others = [other for other in indices if other is not index]
                return multiply(context, outside, summed(context, others, multiply(context, rest, value)))
    atoms = [
        _atom(context, group, Poly({_split(inside, [index.var for index in group])[0]: 1}))
        for group in _connected(indices, inside)
    ]
    return multiply(context, outside, *atoms)


def open_sum(context: Context, base: Atom) -> tuple[Context, list[Index], Poly]:
    """The indices and the summand of a sum's atom."""
    indices, body = [], base.term
    while isinstance(body, t.Sum | t.Integral):
        context, index, body = open_index(context, body)
        indices.append(index)
    return context, indices, context.normal(body)


def _connected(indices: list[Index], monomial: Monomial) -> list[list[Index]]:
    groups = [[index] for index in indices]
    for link in [*(base.free for base, _ in monomial), *(free_vars(i.domain) | {i.var} for i in indices)]:
        linked = [index for group in groups if any(i.var in link for i in group) for index in group]
        groups = [group for group in groups if group[0] not in linked] + [[i for i in indices if i in linked]]
    return groups


def _sum_over_one(context: Context, index: Index, summand: Monomial) -> Poly | None:
    if not summand:
        return size(context, index.domain)
    for rule in (_marginal, over_members, _around_one_point, _on_alphabet, closed_form, _by_hypothesis):
        if (value := rule(context, index, Poly({summand: 1}))) is not None:
            return value
    return None


def _marginal(context: Context, index: Index, summand: Poly) -> Poly | None:
    single = summand.single
    mass, orders = single and single.term, list[t.Derivative]()
    while isinstance(mass, t.Derivative):
        orders.insert(0, mass)
        mass = mass.body
    if single is None or not isinstance(mass, t.Mass):
        return None
    for variable, value in mass.at:
        whole = (variable.alphabet, context.supports.get(variable.alphabet))
        covered = index.domain in whole or (variable.alphabet.continuous and index.domain == t.REAL_LINE)
        marginal: t.Term = t.Mass(mass.law, tuple(item for item in mass.at if item[0] != variable))
        for derivative in orders:
            marginal = replace(derivative, body=marginal)
        if value == index.var and covered and index.var not in free_vars(marginal) | free_vars(variable):
            return context.normal(marginal)
    return None


def _around_one_point(context: Context, index: Index, body: Poly) -> Poly | None:
    """A sum over `i != k` is the whole sum less its term at `k`."""
    for base in () if index.continuous else body.atoms:
        powers = base.inner.powers_of(atom(index.var))
        if isinstance(base.term, t.Indicator) and getattr(base.term.condition, "op", None) == "!=":
            slope = powers.get(1, Poly({})).constant
            point = powers.get(0, Poly({})) * -(slope or 0)
            solved = set(powers) <= {0, 1} and slope in (1, -1) and not point.depends_on(index.var)
            if solved and context.contains(index.domain, point.term):
                parts = body.powers_of(base)
                return summed(context, [index], Poly.sum(parts.values())) - context.at(parts[1], index.var, point.term)
    return None


def _on_alphabet(context: Context, index: Index, summand: Poly) -> Poly | None:
    """Over the whole line, an integrand with a density as a factor lives on that density's alphabet."""
    if index.domain != t.REAL_LINE:
        return None
    for variable, value in (item for base in summand.atoms if isinstance(base.term, t.Mass) for item in base.term.at):
        powers = context.normal(value).powers_of(atom(index.var))
        affine = 1 in powers and set(powers) <= {0, 1} and not any(p.depends_on(index.var) for p in powers.values())
        if not affine or not variable.alphabet.continuous or 0 in context.sign(powers[1]):
            continue
        if value != index.var or context.supports.get(variable.alphabet, ()) not in (t.REAL_LINE, None):
            if any(index.var in free_vars(v) and v != value for b in summand.atoms for v in _outcomes_in(b)):
                return None
            x = context.avoiding(summand.term).new_var(variable.alphabet)
            back = (x - powers.get(0, Poly({})).term) / powers[1].term
            body = substitute(summand.term, {index.var: Value(back)}) / t.Fn("abs", (powers[1].term,))
            return context.normal(t.Integral((x,), variable.alphabet, body))
    return None


def _outcomes_in(base: Atom) -> list[t.Term]:
    return [value for mass in base.term.find(t.Mass) for _, value in mass.at]


def _by_hypothesis(context: Context, index: Index, summand: Poly) -> Poly | None:
    if not context.rewrites:
        return None
    plain = _canonical(context, [index], summand)
    value = rewritten(context, plain)
    return None if value == plain else value


def _atom(context: Context, indices: list[Index], body: Poly) -> Poly:
    for rule in (shifted, _peeled) if len(indices) == 1 else ():
        if (moved := rule(context, indices[0], body)) is not None:
            return moved
    for index in indices:
        require_summable(context, index.domain)
    if any(index.endless for index in indices):
        context.assumes_convergence()
    return rewritten(context, _canonical(context, indices, body))


def _peeled(context: Context, index: Index, body: Poly) -> Poly | None:
    """A range starts at 1 and ends without an added constant; the terms that this moves are written out."""
    if not isinstance(index.domain, t.Range) or index.endless:
        return None
    low, high = context.normal(index.domain.low), context.normal(index.domain.high)
    early, late = 1 - (low.constant if low.constant is not None else 1), high.terms.get((), 0) * (high.constant is None)
    if not 0 < abs(int(early)) + abs(int(late)) <= MAX_PEELED:
        return None
    if early:
        moved, ends = (low if early > 0 else low - 1), (low + (1 if early > 0 else -1), high)
    else:
        moved, ends = (high if late > 0 else high + 1), (low, high - (1 if late > 0 else -1))
    shrinks = (early or late) > 0
    if not context.sign(high - low + int(not shrinks)) <= NONNEGATIVE:
        return None
    rest = context.normal(t.Sum((index.var,), t.Range(ends[0].term, ends[1].term), body.term))
    return rest + context.at(body, index.var, moved.term) * (1 if shrinks else -1)


def _namings(indices: list[Index]) -> Iterator[list[Index]]:
    if any(index.var in free_vars(other.domain) for index in indices for other in indices):
        return iter([indices])
    ranked = sorted(indices, key=lambda index: order(index.domain))
    alike = [list(group) for _, group in groupby(ranked, key=lambda index: index.domain)]
    if math.prod(math.factorial(len(group)) for group in alike) > MAX_NAMINGS:
        return iter([ranked])
    return ([index for group in choice for index in group] for choice in choices(*map(permutations, alike)))


def canonical_names(variables: list[t.Var], scope: t.Term) -> dict[t.Var, t.Var]:
    """Names that depend only on how deeply binders nest in `scope`, so that equal sums become equal terms."""
    free = free_vars(scope)
    bound = [var.name for var in scope.find(t.Var) if var.name.startswith("#") and var not in free]
    height = 1 + max((int(name[1:].partition(".")[0]) for name in bound), default=0)
    while any(var.name.startswith(f"#{height}.") for var in free):
        height += 1
    return {var: shared_var(f"#{height}.{place}", var.sort) for place, var in enumerate(variables)}


def _canonical(context: Context, indices: list[Index], body: Poly) -> Poly:
    candidates = []
    scope = t.Add((body.term, *(end for i in indices for end in i.domain.children if isinstance(end, t.Term))))
    for naming in _namings(indices):
        names = canonical_names([index.var for index in naming], scope)
        renamed = context.blank.normal(substitute(body.term, names))
        scale = renamed.in_order()[0][1] if renamed else 1
        term = (renamed * power(context, Poly.number(scale), -1)).term
        for index in reversed(naming):
            term = Index(names[index.var], substitute(index.domain, names)).over(term)
        candidates.append((order(term), term, scale))
    _, term, scale = min(candidates, key=lambda candidate: candidate[0])
    return Poly.of(atom(term, Kind.SUM)) * scale


def product(context: Context, term: t.Product) -> Poly:
    if term.where is not None:
        chosen = t.Indicator(term.where)
        term = t.Product(term.vars, term.domain, chosen * term.body + (1 - chosen))
    if (parts := _written_out(context, term)) is not None:
        return multiply(context, *map(context.normal, parts))
    inner, index, body = open_index(context, term)
    if index.endless:
        raise Rejected("an infinite product has no normal form")
    coefficient, factors = factor(inner, require_finite(inner, inner.normal(body)))
    results, factors = telescoped(context, inner, index, factors)
    count = size(context, index.domain)
    for part, k in factors:
        if inner.sign(part) <= NONPOSITIVE:
            part, coefficient = -part, coefficient * (-1) ** (k % 2)
        if not part.depends_on(index.var):
            value = raised_to(context, part, count)
        elif inner.sign(part) <= POSITIVE:
            value = exponential(context, summed(inner, [index], logarithm(inner, part)))
        elif (root := part.atoms[0]).kind is Kind.ABS and part == Poly.of(root, degree := max(part.powers_of(root))):
            whole = context.normal(t.Product((index.var,), index.domain, root.inner.term))
            value = magnitude(context, whole, degree)
        else:
            [name] = (names := canonical_names([index.var], part.term)).values()
            renamed = context.blank.normal(substitute(part.term, names))
            value = Poly.of(atom(t.Product((name,), index.domain, renamed.term)))
        results.append(power(context, value, k))
    return multiply(context, raised_to(context, Poly.number(coefficient), count), *results)


def is_zero(context: Context, poly: Poly) -> bool:
    if not poly or not as_fraction(context, poly)[0]:
        return True
    # Fractions under different sums cancel only when they are brought under one.
    loose, groups = [], dict[t.Domain, list[t.Term]]()
    for monomial, coefficient in poly:
        sums = [base for base, k in monomial if base.kind is Kind.SUM and k == 1 and _holds_fraction(base.term)]
        if sums and isinstance(found := sums[0].term, t.Sum | t.Integral):
            rest = Poly({tuple(item for item in monomial if item[0] is not sums[0]): coefficient})
            var = context.avoiding(poly.term).new_var(found.vars[0].sort)
            groups.setdefault(found.domain, []).append(rest.term * substitute(found.body, {found.vars[0]: var}))
        else:
            loose.append(Poly({monomial: coefficient}))
    for domain, bodies in groups.items():
        inner, index = context.enter(domain, poly.term)
        loose.append(summed(inner, [index], cancel(inner, Poly.sum(map(inner.normal, bodies)))))
    return bool(groups) and not as_fraction(context, Poly.sum(loose))[0]


def _holds_fraction(term: t.Term) -> bool:
    return any(isinstance(part.base, t.Add) for part in term.find(t.Pow))
