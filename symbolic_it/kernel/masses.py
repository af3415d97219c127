"""Normal forms of masses: conditionals as ratios, named families written out, independence as a product."""

from __future__ import annotations

from dataclasses import replace

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, fresh
from symbolic_it.core.claims import And, Independent, Markov, relation
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.sequences import Member
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.facts import rewritten
from symbolic_it.kernel.polynomial import UNIT, Poly, Value, atom, order
from symbolic_it.kernel.powers import logarithm, magnitude, require_finite
from symbolic_it.kernel.signset import NONZERO
from symbolic_it.kernel.stretches import canonical_event, factorised, normal_index


def family_of(context: Context, mass: t.Mass) -> t.FamilyMass | None:
    if len(mass.at) != 1 or mass.given or (named := context.families.get((mass.law, mass.at[0][0]))) is None:
        return None
    return t.FamilyMass(named.family, mass.at[0][1], named.parameters)


def written_out(context: Context, mass: t.Mass | t.FamilyMass, *, in_log: bool = False) -> t.Term | None:
    """What a conditional mass, or the mass of a named family, stands for."""
    if isinstance(mass, t.Mass):
        if (product := factorised(context, mass, in_log=in_log)) is not None:
            return product
        if mass.given:
            return t.Mass(mass.law, mass.at + mass.given) / t.Mass(mass.law, mass.given)
        return family_of(context, mass)
    family = FAMILIES[mass.family]
    support = family.support(*mass.parameters)
    if context.contains(support, mass.at, closed=True):
        if mass.family == "bernoulli" and isinstance(mass.at, Member):  # in the form that adds up over a sample
            [p] = mass.parameters
            if context.holds(And((relation(0, "<", p), relation(p, "<", 1)))):
                return p**mass.at * (1 - p) ** (1 - mass.at)
        return family.mass(mass.at, *mass.parameters)
    if context.holds(relation(mass.at, "<", support.low)) or context.holds(relation(mass.at, ">", support.high)):
        return t.ZERO
    if not family.continuous and not context.is_integer(context.normal(mass.at)):
        raise Rejected("an outcome of a discrete family is not known to be an integer")
    ends = ((support.low, mass.at), (mass.at, support.high))
    inside = And(
        tuple(relation(low, "<=", high) for low, high in ends if not (t.is_infinite(low) or t.is_infinite(high)))
    )
    return Value(t.Indicator(inside) * family.mass(mass.at, *mass.parameters))


def joint_mass(context: Context, mass: t.Term) -> Poly:
    if not isinstance(mass, t.Mass):
        raise Rejected("not a mass")
    values: dict[t.RandomVariable, t.Term] = {}
    for variable, value in canonical_event(context, mass.at):
        variable, value = _indexed(context, variable), require_finite(context, context.normal(value)).term
        if variable in values and (values[variable] != value or variable.alphabet.continuous):
            raise Rejected(f"{variable.name} takes two values in one mass")
        values[variable] = value
    if not values:
        return UNIT
    for statement in (statement for statement in context.independences if statement.law == mass.law):
        if (product := _factorised(context, statement, values)) is not None:
            return context.normal(product)
    if any(rewrite.value == t.ZERO for rewrite in context.rewrites) and len(values) > 1:
        marginals = (t.Mass(mass.law, tuple(item for item in values.items() if item[0] != gone)) for gone in values)
        if not all(map(context.normal, marginals)):
            return Poly({})
    law = replace(mass.law, parameters=tuple(context.normal(parameter).term for parameter in mass.law.parameters))
    canonical = t.Mass(law, tuple(sorted(values.items(), key=order)))
    if written_out(context, canonical):
        return context.normal(canonical)
    return rewritten(context, Poly.of(atom(canonical)))


def _indexed(context: Context, variable: t.RandomVariable) -> t.RandomVariable:
    return variable if variable.index is None else replace(variable, index=normal_index(context, variable.index))


def _factorised(
    context: Context, statement: Independent | Markov, values: dict[t.RandomVariable, t.Term]
) -> t.Term | None:
    """`p(a, c) p(b, c) / p(c)`, if `A` and `B` are independent given `C`. A `C` that is left out is summed over."""
    groups = statement.groups
    if isinstance(statement, Markov):
        cuts = [(groups[:k], groups[k + 1 :], groups[k]) for k in range(1, len(groups) - 1)]
    else:
        cuts = [((groups[k],), groups[k + 1 :], statement.given) for k in range(len(groups) - 1)]
    for before, after, middle in sorted(cuts, key=lambda cut: not set(cut[2]) <= set(values)):
        left, right = (
            {v for group in side for v in group if v in values and v not in middle} for side in (before, after)
        )
        plain = [v for v in middle if isinstance(v, t.RandomVariable) and v.index is None]
        if left and right and left.isdisjoint(right) and set(values) <= {*left, *right, *middle} and plain == [*middle]:
            hidden, scope = {}, context.avoiding(t.Add(tuple(values.values())))
            for variable in (variable for variable in plain if variable not in values):
                hidden[variable] = scope.new_var(variable.alphabet)
                scope = scope.avoiding(hidden[variable])
            first, second, shared = (
                t.Mass(
                    statement.law, tuple(item for item in {**values, **hidden}.items() if item[0] in {*part, *plain})
                )
                for part in (left, right, ())
            )
            return t.total(tuple(hidden.values()), first * second / shared)
    return None


def joint_entropies(context: Context, measure: t.Entropy | t.Information) -> Poly:
    """A measure of indexed variables, blocks or functions of variables, with joint entropies in nats as atoms."""
    alphabets = measure.find(t.Alphabet)
    if any(alphabet.continuous for alphabet in alphabets):
        return _affine_entropy(context, measure)
    if measure.event or any(alphabet in context.supports for alphabet in alphabets):
        raise Rejected("this measure has no normal form")

    def joint(*groups: tuple[t.Variable, ...]) -> Poly:
        variables = {_canonical(context, variable) for group in (*groups, measure.given) for variable in group}
        entropy = t.Entropy(tuple(sorted(variables, key=order)), law=measure.law, base=t.E)
        if all(isinstance(variable, t.RandomVariable) and variable.index is None for variable in variables):
            return context.normal(entropy)
        return rewritten(context, Poly.of(atom(entropy)))

    if isinstance(measure, t.Entropy):
        return joint(measure.of) - joint()
    return joint(measure.left) + joint(measure.right) - joint(measure.left, measure.right) - joint()


def _canonical(context: Context, variable: t.Variable) -> t.Variable:
    if isinstance(variable, t.Block):
        return replace(variable, low=context.normal(variable.low).term, high=context.normal(variable.high).term)
    return _indexed(context, variable) if isinstance(variable, t.RandomVariable) else variable


def _affine_entropy(context: Context, measure: t.Entropy | t.Information) -> Poly:
    """The density of `a X + b` is that of `X`, moved and divided by `|a|`."""
    match measure:
        case t.Entropy((t.Transformed(body),), (), ()) if len(variables := body.find(t.RandomVariable)) == 1:
            x = fresh(t.Var("x"), [*body.find(t.Var), *free_vars(measure), *context.names])

            def with_outcome(part: t.Term) -> t.Term:
                return x if part == variables[0] else part.map(with_outcome)

            powers = context.normal(with_outcome(body)).powers_of(atom(x))
            slope = powers.get(1, Poly({}))
            affine = set(powers) <= {0, 1} and not any(part.depends_on(x) for part in powers.values())
            if affine and context.sign(slope) <= NONZERO and not body.has(t.Expectation, t.Entropy, t.Mass):
                context.uses(Axiom.INTEGRALS)
                stretch = logarithm(context, magnitude(context, slope))
                return context.normal(replace(measure, of=(variables[0],))) + stretch
    raise Rejected("this measure of continuous variables has no normal form")
