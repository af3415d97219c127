"""Terms and statements as SymPy objects. SymPy sorts and cancels as it builds, so the shape of a term may be lost.

A new kind of node gets its form from a function marked `form_of`, here or in `symbolic.arithmetic`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import sympy
from sympy.core.symbol import Str

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, fresh, substitute
from symbolic_it.core.node import Node
from symbolic_it.core.unfold import definition_of
from symbolic_it.symbolic import binders, matrices, measures, statements  # noqa: F401  (`matrices` has forms of its own)
from symbolic_it.symbolic.arithmetic import Exporter, big_operator, form_of, sympy_name
from symbolic_it.symbolic.averages import summed
from symbolic_it.symbolic.law_measures import KL, CrossEntropy
from symbolic_it.symbolic.laws import Distribution, Mixture, Product
from symbolic_it.symbolic.measures import LawEntropy
from symbolic_it.symbolic.notation import several
from symbolic_it.symbolic.variables import RandomVariable, takes


def to_sympy(node: t.Term | t.Prop, among: Iterable[Node] = ()) -> Any:
    """`among` are the other formulas of its scope, such as its hypotheses."""
    return exporter([node, *among])(node)


def exporter(roots: Sequence[Node], concrete: Iterable[c.HasLaw] | None = None) -> Exporter:
    """For the formulas of one scope. The laws in `concrete` become members of their families.

    By default those are the laws with no name of their own, as in `D(N(0, 1) || N(0, 2))`.
    """
    export = Exporter(roots)
    for stated in [law for law in export.find(c.HasLaw) if is_nameless(law)] if concrete is None else concrete:
        export.known[stated.law, stated.variable] = _member(stated, export)
    return export


def is_nameless(prop: t.Prop) -> bool:
    return isinstance(prop, c.HasLaw) and "(" in prop.law.name


def _member(stated: c.HasLaw, export: Exporter) -> Any:
    return Distribution.family(stated.family, *export.each(stated.parameters), of=export(stated.variable))


def _law_of(law: t.Law, variables: Sequence[Any], export: Exporter) -> Any:
    member = export.known.get((law, variables[0])) if len(variables) == 1 else None
    return export(law).of(*export.each(variables)) if member is None else member


def _pairs(event: t.Event, export: Exporter) -> list[Any]:
    return [sympy.Tuple(*export.each(pair)) for pair in event]


@form_of(t.RandomVariable)
def _variable(variable: t.RandomVariable, export: Exporter) -> Any:
    alike = {other.name for other in export.find(t.RandomVariable) if other.alphabet == variable.alphabet}
    if variable.index is not None or len(alike) > 1:
        return None
    name = sympy_name(variable.name)
    return RandomVariable(name.capitalize() if name == name.lower() else name, variable.alphabet.continuous)


@form_of(t.Transformed)
def _transformed(variable: t.Transformed, export: Exporter) -> Any:
    return export(variable.body)


def _variable_on(alphabet: t.Alphabet, export: Exporter) -> Any:
    found = (variable for variable in export.find(t.RandomVariable) if variable.alphabet == alphabet)
    return export(next(found, t.RandomVariable(alphabet.name, alphabet)))


@form_of(t.Alphabet)
def _limits(alphabet: t.Alphabet, export: Exporter) -> Any:
    return _variable_on(alphabet, export).limits


@form_of(t.Size)
def _size(term: t.Size, export: Exporter) -> Any:
    if (law := _covering(term.alphabet, export)) is None:
        return _variable_on(term.alphabet, export).size
    return None if law.rows is None else sympy.Integer(len(law.rows))


def _covering(alphabet: t.Alphabet, export: Exporter) -> Any:
    """A law whose support is the alphabet, if concrete laws fix that."""
    laws = [law for key, law in export.known.items() if isinstance(key, tuple) and key[1].alphabet == alphabet]
    return Mixture.of_laws((sympy.Rational(1, len(laws)), law) for law in laws) if laws else None


@form_of(t.Sum, t.Product, t.Integral)
def _big_operator(term: t.Sum | t.Product | t.Integral, export: Exporter) -> Any:
    """Only its usual letter shows that a symbol runs over an alphabet."""
    (var,) = term.vars
    if isinstance(term.domain, t.Alphabet) and not takes(variable := _variable_on(term.domain, export), export(var)):
        usual = fresh(t.Var(variable.outcome.name, var.sort), export.find(t.Var))
        export.roots.append(usual)
        parts = {name: getattr(term, name, None) for name in ("body", "where")}
        term = replace(term, vars=(usual,), **{n: substitute(p, {var: usual}) for n, p in parts.items() if p})
    if isinstance(term.domain, t.Alphabet) and (law := _covering(term.domain, export)) is not None:
        if isinstance(term, t.Product) or getattr(term, "where", None):
            return None
        return summed(law, law.variables[0], export(term.vars[0]), export(term.body))
    return big_operator(term, export)


@form_of(t.Law)
def _law(law: t.Law, export: Exporter) -> Any:
    return Distribution(sympy_name(law.name), parameters=export.each(law.parameters))


@form_of(t.Mass)
def _mass(mass: t.Mass, export: Exporter) -> Any:
    law = _law_of(mass.law, [variable for variable, _ in mass.at + mass.given], export)
    return law.mass(_pairs(mass.at, export), _pairs(mass.given, export))


@form_of(t.FamilyMass)
def _family_mass(mass: t.FamilyMass, export: Exporter) -> Any:
    law = Distribution.family(mass.family, *export.each(mass.parameters))
    return law.mass([(law.variables[0], export(mass.at))])


@form_of(t.Entropy, t.Information)
def _of_variables(term: t.Entropy | t.Information, export: Exporter) -> Any:
    groups = [term.of] if isinstance(term, t.Entropy) else [term.left, term.right]
    given = several([*export.each(term.given), *_pairs(term.event, export)])
    if isinstance(term, t.Entropy) and not given and (term.law, *term.of) in export.known:
        return LawEntropy(export.known[term.law, *term.of], export(term.base))
    kind: Any = measures.VariableEntropy if isinstance(term, t.Entropy) else measures.MutualInformation
    return kind(*(several(export.each(items)) for items in groups), given, export(term.law), export(term.base))


def _distribution(p: t.Term, outcomes: tuple[t.Var, ...], export: Exporter) -> Any:
    """The law whose mass at `outcomes` is `p`, if its form shows one."""
    match p:
        case t.Mass(law, at, ()) if tuple(value for _, value in at) == outcomes and not free_vars(law) & {*outcomes}:
            return _law_of(law, [variable for variable, _ in at], export)
        case t.FamilyMass(family, value, parameters) if (value,) == outcomes:
            if isinstance(sort := outcomes[0].sort, t.Alphabet) and outcomes[0] not in free_vars(t.Add(parameters)):
                return Distribution.family(family, *export.each(parameters), of=_variable_on(sort, export))
        case t.Mul(factors) if all(isinstance(factor, t.Mass) for factor in factors):
            own = [tuple(var for var in outcomes if var in free_vars(factor)) for factor in factors]
            laws = [_distribution(*pair, export) for pair in zip(factors, own, strict=True)]
            return Product.of_laws(*laws) if sum(own, ()) == outcomes and None not in laws else None
    return _mixture(p, outcomes, export) if isinstance(p, t.Add | t.Div) else None


def _mixture(p: t.Term, outcomes: tuple[t.Var, ...], export: Exporter) -> Any:
    masses = [*p.find(t.Mass), *p.find(t.FamilyMass)]
    laws = {sympy.Dummy(): _distribution(mass, outcomes, export) for mass in masses}
    total = Exporter(export.roots, export.known | dict(zip(masses, laws, strict=True)))(p)
    weights = {letter: total.diff(letter) for letter in laws}
    if not laws or None in laws.values() or sympy.Tuple(*weights.values()).has(*laws, *export.each(outcomes)):
        return None
    if total.subs(dict.fromkeys(laws, 0)) != 0 or sympy.cancel(sum(weights.values())) != 1:
        return None
    return Mixture.of_laws((weights[letter], law) for letter, law in laws.items())


@form_of(t.LawEntropy, t.CrossEntropy, t.Divergence, t.Expectation, t.Covariance)
def _of_laws(term: Any, export: Exporter) -> Any:
    """A measure of conditional laws, or of other terms that are no `Distribution`, is its defining sum."""
    laws = [_distribution(p, term.vars, export) for p in (term.p, getattr(term, "q", None)) if p is not None]
    if None in laws or isinstance(term, t.Covariance):
        return export(definition_of(term))  # type: ignore[arg-type]
    if isinstance(term, t.Expectation):
        return measures.Expectation(export(term.body), laws[0], several(export.each(term.vars)))
    kinds = {t.LawEntropy: LawEntropy, t.CrossEntropy: CrossEntropy, t.Divergence: KL}
    return kinds[type(term)](*laws, export(term.base))


@form_of(c.Independent, c.Markov)
def _separated(prop: c.Independent | c.Markov, export: Exporter) -> Any:
    groups = [export.each(items) for items in prop.groups]
    if isinstance(prop, c.Markov):
        return statements.Markov(*groups, law=export(prop.law))
    return statements.Independent(*groups, given=export.each(prop.given), law=export(prop.law))


@form_of(c.FunctionOf)
def _function_of(prop: c.FunctionOf, export: Exporter) -> Any:
    if not prop.given:
        return export(c.relation(t.Entropy(prop.of, law=prop.law), "=", 0))
    return statements.FunctionOf(export.each(prop.of), export.each(prop.given), export(prop.law))


@form_of(c.HasLaw)
def _has_law(prop: c.HasLaw, export: Exporter) -> Any:
    return sympy.Eq(export(prop.law).of(export(prop.variable)), _member(prop, export), evaluate=False)


def _runs_over(domain: t.Domain | t.Sort, export: Exporter) -> Any:
    if isinstance(domain, t.Alphabet):
        return _variable_on(domain, export)
    if isinstance(domain, t.Points):
        return sympy.FiniteSet(*export.each(domain.values))
    if isinstance(domain, t.Sort):
        return binders.SETS[domain]
    return sympy.Tuple(sympy.Integers if isinstance(domain, t.Range) else sympy.Reals, *export(domain))


@form_of(c.ForAll)
def _for_all(prop: c.ForAll, export: Exporter) -> Any:
    (var,) = prop.vars
    return binders.ForAll(export(var), _runs_over(prop.domain or var.sort, export), export(prop.body))


@form_of(t.Extremum)
def _extremum(term: t.Extremum, export: Exporter) -> Any:
    var, *others = term.vars
    if others or (isinstance(var.sort, t.Alphabet) and _covering(var.sort, export) is not None):
        return None
    where = sympy.true if term.where is None else export(term.where)
    return binders.Extremum(export(var), _runs_over(var.sort, export), export(term.body), where, Str(term.kind))
