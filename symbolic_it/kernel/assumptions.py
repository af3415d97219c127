"""Taking hypotheses in. One that cannot be put to use is left out, which is always sound."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import NEGATED, And, ForAll, HasLaw, Iff, Implies, Independent, Markov, Relation, relation
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.node import Node
from symbolic_it.core.sequences import Process
from symbolic_it.kernel.algebra import divide, factor, multiply, power, vanishes_with
from symbolic_it.kernel.context import Context, Fact, General, Rewrite
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.facts import facts_about, resembles
from symbolic_it.kernel.polynomial import Atom, Kind, Poly, order
from symbolic_it.kernel.signset import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, SIGNS_OF, Signs, raised, times

MAX_JOINT = 5  # variables of a mass whose marginals inherit its being positive
_PLAIN = General((), (), ())
_WHOLE = (t.Sort.INTEGER, t.Sort.COUNT)


def conjuncts(prop: t.Prop) -> Iterator[t.Prop]:
    match prop:
        case And(parts):
            for part in parts:
                yield from conjuncts(part)
        case Iff(left, right):
            yield from (Implies(left, right), Implies(right, left))
        case _:
            yield prop


def assume(context: Context, props: tuple[t.Prop, ...]) -> Context:
    """Fill in a context that is still being built."""
    pending = list(dict.fromkeys(part for prop in props for part in conjuncts(prop)))
    context.props += tuple(pending)
    context.names = context.names.union(*map(free_vars, pending))
    for prop in tuple(pending):
        if isinstance(prop, HasLaw):
            pending += _name_law(context, prop)
        elif isinstance(prop, Independent | Markov):
            context.independences += (prop,)
    # Simple bounds first, so that the rest is read with their signs known.
    for prop in sorted(pending, key=lambda p: (any(r.op == "=" for r in p.find(Relation)), len(order(p)))):
        with suppress(Rejected):
            _take(context, context, prop, _PLAIN, inhabited=True)
    return context


def _name_law(context: Context, law: HasLaw) -> list[t.Prop]:
    family, alphabet = FAMILIES[law.family], law.variable.alphabet
    if family.continuous != alphabet.continuous or law.variable.index is not None:
        raise Rejected(f"{law.variable.name} cannot follow a {law.family} law")
    support = family.support(*law.parameters)
    if context.families.get((law.law, law.variable), law) != law:
        raise Rejected(f"the hypotheses give {law.variable.name} two laws")
    context.families = {**context.families, (law.law, law.variable): law}
    context.supports = {
        **context.supports,
        alphabet: support if context.supports.get(alphabet, support) == support else None,
    }
    return family.constraints(*law.parameters)


def _take(target: Context, inner: Context, prop: t.Prop, scope: General, *, inhabited: bool) -> None:
    """Add to `target` a statement that holds in `inner`, the context under the quantifiers and premises of `scope`."""
    match prop:
        case And() | Iff():
            for part in conjuncts(prop):
                _take(target, inner, part, scope, inhabited=inhabited)
        case ForAll():
            _take_general(target, inner, prop, scope, inhabited=inhabited)
        case Implies(premise, conclusion) if inner.holds(premise):
            _take(target, inner, conclusion, scope, inhabited=inhabited)
        case Implies(premise, conclusion):
            narrower = replace(scope, premises=(*scope.premises, premise), cues=(*scope.cues, *_cues(inner, premise)))
            _take(target, inner.assuming([premise]), conclusion, narrower, inhabited=False)
        case Relation():
            gap, signs = usable_gap(inner, prop), SIGNS_OF[prop.op]
            doubtful: list[t.Prop] = []
            if signs == NULL and scope.bound:
                # A general equation speaks only of where its conditionals are defined.
                for given in (inner.normal(t.Mass(mass.law, mass.given)) for mass in prop.find(t.Mass) if mass.given):
                    if not all(vanishes_with(inner, monomial, given) for monomial in gap.terms):
                        gap = multiply(inner, gap, given)
                        doubtful += [relation(given.term, ">", 0)] if 0 in inner.sign(given) else []
            if len(doubtful) > 1 and not scope.premises:  # the product could not be solved for a mass
                _take(target, inner, Implies(And(tuple(doubtful)), prop), scope, inhabited=False)
            elif inner.sign(gap).isdisjoint(signs):
                target.absurd |= inhabited
                match scope:
                    case General((), (Relation() as premise,)):  # as `b < 0 => a != 0` leaves `b >= 0` at `a = 0`
                        _take(target, target, replace(premise, op=NEGATED[premise.op]), _PLAIN, inhabited=False)
            else:
                _add_fact(target, inner, gap, signs, scope)


def _cues(context: Context, premise: t.Prop) -> list[Atom]:
    return [base for mass in premise.find(t.Mass) for base in context.normal(mass).atoms]


def usable_gap(context: Context, prop: Relation) -> Poly:
    """`lhs - rhs`, of a relation that is known to hold. `oo <= oo` says nothing of that difference."""
    lhs, rhs = context.normal(prop.lhs), context.normal(prop.rhs)
    if 0 in SIGNS_OF[prop.op] and not (context.is_finite(lhs) or context.is_finite(rhs)):
        raise Rejected("both sides of a relation may be infinite")
    return lhs - rhs


def _take_general(target: Context, inner: Context, prop: ForAll, scope: General, *, inhabited: bool) -> None:
    # What is said of each of some identical members is said of their common law, which has no index.
    for process in (p for p in inner.props if isinstance(p, Process) and p.kind in ("identical", "stationary")):
        first, [letter] = process.span.low if process.span else t.ONE, prop.vars
        if prop.has(t.Mass) and letter.sort in _WHOLE and inner.contains(prop.domain or letter.sort, first):
            with suppress(Rejected):
                _take(target, inner, substitute(prop.body, {letter: first}), scope, inhabited=inhabited)
    for deeper, bound, body in inner.instances(prop):
        if bound is None:
            _take(target, deeper, body, scope, inhabited=inhabited)
            continue
        var, domain = (bound, bound.sort) if isinstance(bound, t.Var) else (bound.var, bound.domain)
        nonempty = isinstance(bound, t.Var) or inner.is_ordered(bound, inhabited=True)
        ends = (domain.low, domain.high) if isinstance(domain, t.Range) and nonempty and inhabited else ()
        for end in (end for end in ends if not t.is_infinite(end)):
            target.absurd |= inner.child().assuming([substitute(body, {var: end})]).absurd
        wider = replace(scope, bound=(*scope.bound, (var, domain)))
        _take(target, deeper, body, wider, inhabited=inhabited and nonempty)


def _add_fact(target: Context, inner: Context, gap: Poly, signs: Signs, scope: General) -> None:
    derived = _consequences(inner, gap, signs) if gap.constant is None else []
    rewrite = _solved(inner, derived[-1][0], scope) if signs == NULL and derived else None
    kept = [*facts_about(inner, rewrite.pattern), _own_sign(inner, rewrite.pattern)] if rewrite else derived
    target.facts += tuple(Fact(_needed(scope, poly), scope.premises, scope.cues, poly, known) for poly, known in kept)
    target.forget()
    if rewrite:
        _add_rewrite(target, rewrite)


def _own_sign(context: Context, base: Atom) -> tuple[Poly, Signs]:
    return Poly.of(base), context.sign(Poly.of(base))


def _needed(scope: General, poly: Poly) -> tuple[tuple[t.Var, t.Domain | t.Sort], ...]:
    """The bound variables, less the outcomes that a fact does not mention: an alphabet is never empty."""
    used = free_vars(poly.term).union(*map(free_vars, scope.premises))
    used = used.union(*(free_vars(domain) for _, domain in scope.bound if not isinstance(domain, t.Sort)))
    return tuple(item for item in scope.bound if item[0] in used or not isinstance(item[1], t.Alphabet))


def _consequences(context: Context, gap: Poly, signs: Signs) -> list[tuple[Poly, Signs]]:
    """The fact itself, what it says of its factors, and last, its simplest form."""
    found = [(gap, signs)]
    if signs in (POSITIVE, NEGATIVE) and context.is_integer(gap):
        found.append((gap * min(signs) - 1, NONNEGATIVE))
    for base in (
        base for base in gap.atoms if base.kind is Kind.ABS and signs.isdisjoint(NEGATIVE) != (1 not in signs)
    ):
        powers = gap.powers_of(base)  # a bound on |u| from above bounds u and -u
        if set(powers) == {0, 1} and powers[1].constant and (powers[1].constant > 0) == (1 not in signs):
            found += [(powers[0] + base.inner * (side * powers[1].constant), signs) for side in (1, -1)]
    coefficient, factors = factor(context, gap)
    if not coefficient:  # the gap is 0 once its fractions are cleared, whatever the factors are
        return [(Poly({}), signs)]
    signs, unknown = times(signs, POSITIVE if coefficient > 0 else NEGATIVE), []
    for part, k in factors:
        known = raised(context.sign(part) & (NONZERO if 0 not in signs else NONZERO | NULL), k)
        if 0 not in signs:
            found += [(poly, NONZERO) for poly in _nonzero_with(context, part)]
        if known in (POSITIVE, NEGATIVE):
            signs = times(signs, known)
        else:
            unknown.append((part, k))
    if len(unknown) == 1 and (unknown[0][1] % 2 or signs == NULL):
        return [*found, (unknown[0][0], signs)]
    return [*found, (multiply(context, *[power(context, part, k) for part, k in unknown]), signs)]


def _nonzero_with(context: Context, poly: Poly) -> list[Poly]:
    single = poly.single
    if single and isinstance(mass := single.term, t.Mass) and len(mass.at) <= MAX_JOINT and not context.families:
        subsets = (at for size in range(1, len(mass.at)) for at in combinations(mass.at, size))
        return [poly, *(context.normal(t.Mass(mass.law, at)) for at in subsets)]
    return [poly, single.inner] if single and single.kind in (Kind.ABS, Kind.INDICATOR) else [poly]


def _solved(context: Context, gap: Poly, scope: General) -> Rewrite | None:
    """The equation `gap = 0`, solved for the atom that it most plainly determines."""

    def rank(base: Atom) -> tuple[bool, bool, int, int, str]:
        kinds = (t.Sum, t.Integral, t.Entropy, t.Mass, t.Const, t.Size, t.Apply, t.Var)
        place = next((k for k, kind in enumerate(kinds) if isinstance(base.term, kind)), len(kinds))
        place += getattr(base.term, "sort", t.Sort.REAL) is not t.Sort.REAL
        is_count = bool(scope.bound) and base.term.has(t.Indicator)  # as in an empirical law; it would not recur
        return is_count, gap.powers_of(base)[1].constant is None, place, -len(base.key), base.key

    variables = {var for var, _ in scope.bound}
    linear = [
        base for base in gap.atoms if set(gap.powers_of(base)) - {0} == {1} and base.kind in (Kind.SUM, Kind.PLAIN)
    ]
    for base in sorted(linear, key=rank):
        powers = gap.powers_of(base)
        fixed = base.term in (t.PI, t.INFINITY, *variables) or not variables <= base.free
        if not fixed and context.sign(powers[1]) <= NONZERO and context.is_finite(powers[1]):
            value = divide(context, -powers.get(0, Poly({})), powers[1]).term
            rewrite = Rewrite(scope.bound, scope.premises, scope.cues, base, value)
            if not any(resembles(rewrite, _unbound(part)) for part in value.walk() if type(part) is type(base.term)):
                return rewrite
    return None


def _unbound(part: Node) -> Node:
    """A part of a sum, as it is when the sum is opened."""
    return substitute(part, {var: t.Var("@" + var.name, var.sort) for var in free_vars(part) if var.name[0] == "#"})


def _add_rewrite(context: Context, rewrite: Rewrite) -> None:
    """From here on the atom is replaced, so what was known about it is said again of its value."""
    consequences = list(_total_mass(context, rewrite))
    context.rewrites += (rewrite,)
    context.forget()
    for fact in context.facts:
        if any(resembles(rewrite, part) for part in fact.gap.term.walk()):
            restated: t.Prop = And(
                tuple(relation(fact.gap.term, op, 0) for op in SIGNS_OF if SIGNS_OF[op] == fact.signs)
            )
            for premise in fact.premises:
                restated = Implies(premise, restated)
            for var, domain in reversed(fact.bound):
                restated = ForAll((var,), None if isinstance(domain, t.Sort) else domain, restated)
            context.facts = tuple(other for other in context.facts if other is not fact or fact.bound != rewrite.bound)
            consequences.insert(0, restated)
    for prop in consequences:
        with suppress(Rejected):
            _take(context, context, prop, _PLAIN, inhabited=True)


def _total_mass(context: Context, rewrite: Rewrite) -> Iterator[t.Prop]:
    """What replaces a mass still adds up to 1, and no nonnegative term exceeds its sum."""
    term, variables = rewrite.pattern.term, tuple(var for var, _ in rewrite.bound)
    if isinstance(term, t.Mass) and not rewrite.premises:
        if set(rewrite.bound) == {(value, variable.alphabet) for variable, value in term.at} and len(variables) == len(
            term.at
        ):
            yield relation(t.total(variables, rewrite.value), "=", 1)
    elif isinstance(term, t.Sum) and not rewrite.bound and not rewrite.premises and not term.body.has(t.Sum, t.Log):
        nonnegative = context.holds(ForAll(term.vars, term.domain, relation(term.body, ">=", 0)))
        yield from [ForAll(term.vars, term.domain, relation(term.body, "<=", rewrite.value))] if nonnegative else []
