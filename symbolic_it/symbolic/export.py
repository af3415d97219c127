"""Terms as SymPy expressions. SymPy sorts and cancels as it builds, so the shape of a term may be lost."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.node import Node
from symbolic_it.core.unfold import definition_of
from symbolic_it.render.text import text
from symbolic_it.symbolic import laws, measures
from symbolic_it.symbolic.bridge import CONSTANTS, FUNCTIONS, Converter

_ASSUMPTIONS: dict[object, dict[str, bool]] = {
    t.Sort.INTEGER: {"integer": True},
    t.Sort.COUNT: {"integer": True, "positive": True},
}


def to_sympy(node: t.Term | t.Prop) -> Any:
    return _Exporter(node, {}).convert(node)


def unfold(measure: Any) -> Any:
    """The defining sum or integral, in the user's own symbols."""
    if isinstance(measure, measures.Expectation):
        body, law, outcomes = measure.args
        at = [sympy.Tuple(*pair) for pair in zip(law.variables, outcomes, strict=True)]
        body *= laws.Mass(law.of(), sympy.Tuple(*at), sympy.Tuple())
        for variable, outcome in reversed(at):
            body = _over(variable, outcome, body)
        return body
    converter = Converter([measure])
    definition = definition_of(converter.term(measure))
    if definition is None:
        return measure
    return _Exporter(definition, {term: symbol for symbol, term in converter.letters.items()}).convert(definition)


def _over(variable: Any, outcome: Any, body: Any) -> Any:
    if variable.continuous:
        return sympy.Integral(body, (outcome, -sympy.oo, sympy.oo))
    return sympy.Sum(body, (outcome, 1, variable.size))


class _Exporter:
    def __init__(self, root: Node, known: Mapping[t.Term, Any]) -> None:
        self.known = known
        self.variables = {variable.alphabet: variable for variable in root.find(t.RandomVariable)}

    def each(self, nodes: tuple[Node, ...]) -> list[Any]:
        return [self.convert(node) for node in nodes]

    def convert(self, node: Node) -> Any:
        if isinstance(node, t.Term) and node in self.known:
            return self.known[node]
        match node:
            case t.Num(value):
                return sympy.Rational(value.numerator, value.denominator)
            case t.Const():
                return CONSTANTS[node]
            case t.Var(name, sort):
                return sympy.Symbol(name.lstrip("\\") if name[1:].isalpha() else name, **_ASSUMPTIONS.get(sort, {}))
            case t.Apply(name, args, "call"):
                return sympy.Function(name)(*self.each(args))
            case t.Apply(name, args):
                return sympy.IndexedBase(name)[tuple(self.each(args))]
            case t.Add(parts) | t.Mul(parts):
                return (sympy.Add if isinstance(node, t.Add) else sympy.Mul)(*self.each(parts))
            case t.Neg(arg):
                return -self.convert(arg)
            case t.Div(top, bottom):
                return self.convert(top) / self.convert(bottom)
            case t.Pow(base, exponent):
                return self.convert(base) ** self.convert(exponent)
            case t.Log(arg, base):
                return sympy.log(self.convert(arg)) if base == t.E else laws.Log(*self.each((arg, base)))
            case t.Fn(name, args):
                return (sympy.digamma if name == "digamma" else FUNCTIONS[name])(*self.each(args))
            case t.Indicator(condition):
                return sympy.Piecewise((1, self.convert(condition)), (0, True))
            case t.Cases(branches):
                return sympy.Piecewise(*[(self.convert(v), w is None or self.convert(w)) for v, w in branches])
            case t.Sum((var,), t.Alphabet() as alphabet, body, None) | t.Integral(
                (var,), t.Alphabet() as alphabet, body
            ):
                return _over(self.variable_on(alphabet), self.convert(var), self.convert(body))
            case t.Sum((var,), t.Range(low, high), body, None) | t.Product((var,), t.Range(low, high), body, None):
                kind = sympy.Sum if isinstance(node, t.Sum) else sympy.Product
                return kind(self.convert(body), tuple(self.each((var, low, high))))
            case t.Integral((var,), t.Interval(low, high), body):
                return sympy.Integral(self.convert(body), tuple(self.each((var, low, high))))
            case t.Limit((var,), point, body, side):
                return sympy.Limit(*self.each((body, var, point)), dir="+-" if side == "both" else side)
            case t.Derivative(body, wrt):
                return sympy.Derivative(*self.each((body, wrt)))
            case t.Evaluated(variables, values, body):
                return sympy.Subs(self.convert(body), self.each(variables), self.each(values))
            case c.Relation(lhs, op, rhs):
                return sympy.Rel(*self.each((lhs, rhs)), "==" if op == "=" else op, evaluate=False)
            case c.And(props) | c.Or(props):
                return (sympy.And if isinstance(node, c.And) else sympy.Or)(*self.each(props))
        return self.probabilistic(node)

    def variable_on(self, alphabet: t.Alphabet) -> Any:
        return self.convert(self.variables.get(alphabet) or t.RandomVariable(alphabet.name, alphabet))

    def pairs(self, event: t.Event) -> Any:
        return sympy.Tuple(*(sympy.Tuple(*self.each(pair)) for pair in event))

    def distribution(self, p: t.Term, outcomes: tuple[t.Var, ...]) -> Any:
        if not isinstance(p, t.Mass) or p.given or tuple(value for _, value in p.at) != outcomes:
            return None
        return self.convert(p.law).of(*(self.convert(variable) for variable, _ in p.at))

    def probabilistic(self, node: Node) -> Any:
        match node:
            case t.RandomVariable(name, alphabet, None):
                return laws.RandomVariable(name, alphabet.continuous)
            case t.Size(alphabet):
                return self.variable_on(alphabet).size
            case t.Law(name, parameters):
                return laws.Distribution(name, parameters=self.each(parameters))
            case t.Mass(law, at, given):
                return laws.Mass(self.convert(law), self.pairs(at), self.pairs(given))
            case t.Entropy(of, given, event, law, base):
                conditions = sympy.Tuple(*self.each(given), *self.pairs(event))
                return measures.Entropy(sympy.Tuple(*self.each(of)), conditions, *self.each((law, base)))
            case t.Information(left, right, given, event, law, base):
                conditions = sympy.Tuple(*self.each(given), *self.pairs(event))
                return measures.MutualInformation(
                    self.each(left), self.each(right), conditions, *self.each((law, base))
                )
            case t.LawEntropy(outcomes, p, base) if first := self.distribution(p, outcomes):
                return measures.Entropy(first, base=self.convert(base))
            case t.CrossEntropy(outcomes, p, q, base) | t.Divergence(outcomes, p, q, base):
                pair = self.distribution(p, outcomes), self.distribution(q, outcomes)
                if all(pair):
                    kind = measures.KL if isinstance(node, t.Divergence) else measures.CrossEntropy
                    return kind(*pair, self.convert(base))
            case t.Expectation(outcomes, p, body) if first := self.distribution(p, outcomes):
                return measures.Expectation(self.convert(body), first, sympy.Tuple(*self.each(outcomes)))
        if isinstance(node, t.Term) and (definition := definition_of(node)) is not None:
            return self.convert(definition)
        raise ValueError(f"SymPy has no form for {text(node)}")
