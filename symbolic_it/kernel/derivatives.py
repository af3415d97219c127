"""Differentiation, on terms as they are written: no hypothesis about the point is used before it is done."""

from __future__ import annotations

from dataclasses import replace

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, rename_apart, substitute
from symbolic_it.core.claims import And, ForAll, HasLaw, relation
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.node import Node
from symbolic_it.core.unfold import definition_of
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.masses import written_out
from symbolic_it.kernel.matrix_slopes import matrix_slope
from symbolic_it.kernel.polynomial import Value, order
from symbolic_it.kernel.stretches import factorised
from symbolic_it.kernel.ties import refuse_if_tied


def take_derivatives(context: Context, term: t.Term) -> t.Term:
    """The term with its derivatives worked out. Those of masses, which are arbitrary functions, stay."""
    if not term.has(t.Derivative):
        return term
    inner = term.map(lambda child: take_derivatives(context, child))
    if not isinstance(inner, t.Derivative):
        return inner
    refuse_if_tied(context, inner)
    return differentiate(context, inner.body, inner.wrt)


def _depends(context: Context, tree: Node, wrt: t.Var | t.Apply) -> bool:
    def mentions(part: Node) -> bool:
        if isinstance(wrt, t.Var):
            return wrt in free_vars(part)
        return any(isinstance(entry, t.Apply | t.Var) and entry.name == wrt.name for entry in part.walk())

    named: list[HasLaw] = [law for law in context.families.values() if mentions(law)]
    return mentions(tree) or any(part in (law.law, law.variable.alphabet) for law in named for part in tree.walk())


def differentiate(context: Context, term: t.Term, wrt: t.Var | t.Apply) -> t.Term:
    context.uses(Axiom.DERIVATIVES)
    context.budget.spend(2)
    if not _depends(context, term, wrt):
        return t.ZERO

    def slope(part: t.Term) -> t.Term:
        return differentiate(context, part, wrt)

    match term:
        case t.Var():
            return t.ONE if term == wrt else t.ZERO
        case t.Apply(name, args):
            if isinstance(wrt, t.Apply) and (name, len(args)) == (wrt.name, len(wrt.args)):
                if not any(_depends(context, arg, wrt) for arg in args):
                    return t.Indicator(And(tuple(relation(a, "=", b) for a, b in zip(args, wrt.args, strict=True))))
            elif not isinstance(wrt, t.Apply) or name != wrt.name:
                return t.Add(
                    tuple(slope(arg) * t.Apply(f"\\partial_{k + 1} {name}", args) for k, arg in enumerate(args))
                )
        case Value(inner):
            return slope(inner)
        case t.Add(parts):
            return t.Add(tuple(map(slope, parts)))
        case t.Neg(arg):
            return -slope(arg)
        case t.Mul(factors):
            varying = [k for k, factor in enumerate(factors) if _depends(context, factor, wrt)]
            return t.Add(tuple(t.Mul((slope(factors[k]), *factors[:k], *factors[k + 1 :])) for k in varying))
        case t.Div(top, bottom):
            return slope(top) / bottom - slope(bottom) * top / bottom**2
        case t.Pow(base, exponent):
            if not _depends(context, exponent, wrt):
                return slope(base) * exponent * base ** (exponent - 1)
            return (slope(exponent) * t.ln(base) + slope(base) * exponent / base) * term
        case t.Log(t.Product(variables, domain, body, where), base):
            return slope(t.Sum(variables, domain, t.Log(body, base), where))
        case t.Log(t.Mass() as mass, base) if product := factorised(context, mass, in_log=True):
            return slope(t.Add(tuple(t.Log(part, base) for part in getattr(product, "factors", (product,)))))
        case t.Log(arg, base):
            return slope(arg) / arg if base == t.E else slope(t.ln(arg) / t.ln(base))
        case t.Fn("abs", (arg,)):
            return slope(arg) * term / arg
        case t.Fn("gamma", (arg,)):
            return slope(arg) * term * t.Fn("digamma", (arg,))
        case t.Fn("sin" | "cos" as name, (arg,)):
            return slope(arg) * (t.Fn("cos", (arg,)) if name == "sin" else -t.Fn("sin", (arg,)))
        case t.Sum() | t.Integral() | t.Product():
            return _under_binder(context, rename_apart(term, free_vars(wrt) | context.names), wrt)
        case t.Evaluated(variables, values, body) if not body.has(t.Derivative):
            return slope(substitute(body, dict(zip(variables, values, strict=True))))
        case t.FamilyMass(name, at, parameters):
            support = FAMILIES[name].support(*parameters)
            if support == t.REAL_LINE or not _depends(context, t.Add((at, support.low, support.high)), wrt):
                return slope(written_out(context, term) or t.ZERO)
        case m.MatrixFn() | m.MatrixSymbol() | m.NormalMean():
            return matrix_slope(term, slope, lambda part: _depends(context, part, wrt))
        case t.Mass(at=()):
            return t.ZERO
        case t.Mass() if product := factorised(context, term, in_log=False):
            return slope(product)
        case t.Mass(law, at, given) if given:
            return slope(t.Mass(law, at + given) / t.Mass(law, given))
        case t.Mass(law, ((variable, at),)) if named := context.families.get((law, variable)):
            return slope(t.FamilyMass(named.family, at, named.parameters))
        case t.Mass() | t.Derivative():
            if not _depends(context.blank, term, wrt):
                raise Rejected("a mass may move with a named law's parameter, in a way that nothing states")
            if isinstance(term, t.Derivative) and type(term.wrt) is type(wrt) and order(wrt) < order(term.wrt):
                context.uses(Axiom.MIXED_PARTIALS)
                return t.Derivative(t.Derivative(term.body, wrt), term.wrt)
            return t.Derivative(term, wrt)
        case _ if (definition := definition_of(term)) is not None:
            return slope(definition)
    raise Rejected(f"no rule differentiates this {type(term).__name__}")


def _under_binder(context: Context, term: t.Sum | t.Integral | t.Product, wrt: t.Var | t.Apply) -> t.Term:
    domain = context.supports.get(term.domain, term.domain) if isinstance(term.domain, t.Alphabet) else term.domain
    where = getattr(term, "where", None)
    if domain is None or _depends(context, domain, wrt) or (where is not None and _depends(context, where, wrt)):
        raise Rejected("the domain of a sum or an integral depends on the variable of a derivative")
    slope = differentiate(context, term.body, wrt)
    if isinstance(term, t.Product):
        if context.holds(ForAll(term.vars, term.domain, relation(term.body, "!=", 0))):
            return term * t.Sum(term.vars, term.domain, slope / term.body, where)
        if isinstance(domain, t.Points):
            raise Rejected("a factor of a product over listed values may be 0")
        others = rename_apart(term, frozenset(term.vars))
        apart = And((relation(others.vars[0], "!=", term.vars[0]), *([others.where] if others.where else [])))
        return t.Sum(term.vars, term.domain, slope * replace(others, where=apart), where)
    if isinstance(term, t.Integral) or t.INFINITY in domain.walk():
        context.assumes_convergence()
    return replace(term, body=slope)
