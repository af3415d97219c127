"""Numbers put into terms, for examples and for users. No verdict rests on this."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, TypeAlias

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions, free_vars
from symbolic_it.core.chain import Example, NamedLaw
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.node import Node
from symbolic_it.core.unfold import definition_of
from symbolic_it.refute.tables import Values, key
from symbolic_it.render.latex import latex
from symbolic_it.render.text import text

Real: TypeAlias = Any  # of mpmath, or of SymPy
Scope: TypeAlias = Mapping[object, Real]  # bound letters, and entries `(name, index)` that a derivative varies
TOLERANCE = 1e-9  # within which a hypothesis counts as met
MAX_TERMS = 1_000_000
_MOST_VARIABLES = 20
_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class UndefinedError(ValueError):
    """The term has no value at these numbers."""


def evaluate(term: t.Term, example: Example, hypotheses: Sequence[t.Prop] = ()) -> float:
    """The value of `term`. The definitions and named laws among the `hypotheses` supply what `example` does not."""
    model = Model(example, hypotheses)
    return float(model.value(model.expanded(term), {}))


def unmet(example: Example, hypotheses: Sequence[t.Prop]) -> list[t.Prop]:
    """The hypotheses that `example` breaks."""
    model = Model(example, hypotheses)
    stated = [prop for prop in hypotheses if not isinstance(prop, c.Definition)]
    return [prop for prop in stated if not model.holds(model.expanded(prop), {}, TOLERANCE)]


@cache
def _floats() -> Any:
    import mpmath

    context = mpmath.mp.clone()
    context.dps = 20
    return context


class Model:
    """Evaluates with mpmath. For exact values, a subclass replaces `math`, `number` and `settled`."""

    def __init__(self, example: Example, hypotheses: Sequence[t.Prop]) -> None:
        self.values, self.base = Values(example.values), example.base
        self.definitions = [prop for prop in hypotheses if isinstance(prop, c.Definition)]
        self.named_laws = [self.expanded(prop) for prop in hypotheses if isinstance(prop, c.HasLaw)]
        self._families: dict[t.Mass, t.FamilyMass | None] = {}
        self._unfolded: dict[t.Term, t.Term] = {}

    @cached_property
    def math(self) -> Any:
        return _floats()

    def number(self, value: Fraction | float) -> Real:
        if not isinstance(value, Fraction):
            return self.math.mpf(value)
        top = self.math.mpf(value.numerator)
        return top if value.denominator == 1 else top / value.denominator

    def settled(self, value: Real) -> Real:
        """`value` without the rounding noise that would push a ceiling up, or make a zero negative."""
        nearest = self.math.nint(value)
        return nearest if nearest and abs(value - nearest) < 1e-17 else value

    def expanded(self, node: Any) -> Any:
        return expand_definitions(node, self.definitions)

    def value(self, term: t.Term, scope: Scope) -> Real:
        match term:
            case t.Var(name):
                return scope[term] if term in scope else self.number(self.values.entry(key(name)))
            case t.Num(value):
                return self.number(value)
            case t.Mul(factors):
                return self.product([(factor, scope) for factor in factors])
            case t.Mass():
                return self.mass(term, scope)
            case t.Log(arg, base):
                return self.logarithm(arg, base, scope)
            case t.Div(top, bottom):
                return self.quotient(self.value(top, scope), self.value(bottom, scope))
            case t.Add(terms):
                return self.total([self.value(part, scope) for part in terms])
            case t.Neg(arg):
                return -self.value(arg, scope)
            case t.Const("base"):
                return self.value(self.base, scope)
            case t.Const(name):
                return +getattr(self.math, "inf" if name == "oo" else name)
            case t.Apply(name, args):
                entry = (key(name), self.indices(args, scope))
                return scope[entry] if entry in scope else self.number(self.values.entry(*entry))
            case t.Pow(base, exponent):
                return self.power(self.value(base, scope), self.value(exponent, scope))
            case t.Fn(name, args):
                return self.function(name, [self.value(arg, scope) for arg in args])
            case t.Indicator(condition):
                return self.number(Fraction(self.holds(condition, scope)))
            case t.Cases(branches):
                for branch, when in branches:
                    if when is None or self.holds(when, scope):
                        return self.value(branch, scope)
                raise UndefinedError("none of the cases applies")
            case t.Size(alphabet):
                return self.number(Fraction(len(self.points(t.Var("", alphabet), alphabet, term, scope))))
            case t.FamilyMass():
                return self.family_mass(term, scope)
            case t.Sum() | t.Product():
                return self.repeated(term, scope)
            case t.Integral() | t.Limit() | t.Derivative():
                return self.calculus(term, scope)
            case t.Evaluated(variables, values, body):
                return self.value(
                    body, {**scope, **dict(zip(variables, [self.value(v, scope) for v in values], strict=True))}
                )
        if isinstance(term, t.Entropy | t.Information):
            term = self.numbered(term, scope)
        if term not in self._unfolded:
            if (definition := definition_of(term)) is None:
                raise ValueError(f"cannot put numbers into {text(term)}")
            self._unfolded[term] = definition
        return self.value(self._unfolded[term], scope)

    # Arithmetic on the extended reals

    def is_infinite(self, value: Real) -> bool:
        return bool(abs(value) == self.math.inf)

    def total(self, values: list[Real]) -> Real:
        if self.math.inf in values and -self.math.inf in values:
            raise UndefinedError("∞ - ∞ is undefined")
        return self.math.fsum(values)

    def product(self, factors: list[tuple[t.Term, Scope]]) -> Real:
        """A zero factor makes it 0, whatever the others are."""
        result, undefined = self.number(Fraction(1)), None
        for factor, scope in factors:
            try:
                value = self.value(factor, scope)
            except UndefinedError as error:
                undefined = error
                continue
            if value == 0:
                return value
            result *= value
        if undefined is not None:
            raise undefined
        return result

    def quotient(self, top: Real, bottom: Real) -> Real:
        if bottom == 0 or (self.is_infinite(top) and self.is_infinite(bottom)):
            raise UndefinedError("division by zero" if bottom == 0 else "∞/∞ is undefined")
        return top / bottom

    def power(self, base: Real, exponent: Real) -> Real:
        if (base == 0 and exponent < 0) or (base < 0 and exponent != self.math.floor(exponent)):
            raise UndefinedError(f"{base} has no real power {exponent}")
        return base**exponent

    def logarithm(self, arg: t.Term, base: t.Term, scope: Scope) -> Real:
        if isinstance(arg, t.Div):
            top, bottom = self.value(arg.top, scope), self.value(arg.bottom, scope)
            value = self.math.inf if bottom == 0 and top > 0 else self.quotient(top, bottom)
        else:
            value = self.value(arg, scope)
        radix = self.value(base, scope)
        if value < 0 or radix <= 0 or radix == 1:
            raise UndefinedError(f"{value} has no log to the base {radix}")
        return (-self.math.inf if value == 0 else self.math.log(value)) / self.math.log(radix)

    def function(self, name: t.FunctionName, args: list[Real]) -> Real:
        if name in ("abs", "min", "max"):
            return abs(args[0]) if name == "abs" else min(args) if name == "min" else max(args)
        if name in ("floor", "ceil") and self.is_infinite(args[0]):
            return args[0]
        if name in ("gamma", "digamma", "factorial") and args[0] + (name == "factorial") <= 0:
            raise UndefinedError(f"{name} is not defined at {args[0]}")
        return getattr(self.math, name)(*map(self.settled, args))

    def indices(self, terms: Sequence[t.Term], scope: Scope) -> tuple[int, ...]:
        values = [self.value(term, scope) for term in terms]
        if any(self.is_infinite(value) or value - int(value) != 0 for value in values):
            raise ValueError(f"{', '.join(map(text, terms))} must be a whole number here")
        return tuple(map(int, values))

    # Laws

    def numbered(self, measure: t.Entropy | t.Information, scope: Scope) -> t.Term:
        """`measure` with its blocks and indexed variables as `X_1, X_2, ...`, which is how tables name them."""

        def members(variable: t.Variable) -> list[t.Variable]:
            match variable:
                case t.Block(name, alphabet, low, high):
                    first, last = self.indices((low, high), scope)
                case t.RandomVariable(name, alphabet, t.Term() as index):
                    first, last = self.indices((index, index), scope)
                case _:
                    return [variable]
            if last - first >= _MOST_VARIABLES:
                raise ValueError(f"cannot put numbers into a block of more than {_MOST_VARIABLES} variables")
            return [t.RandomVariable(f"{name}_{{{place}}}", alphabet) for place in range(first, last + 1)]

        fields = ("of", "given") if isinstance(measure, t.Entropy) else ("left", "right", "given")
        groups: dict[str, Any] = {f: tuple(v for group in getattr(measure, f) for v in members(group)) for f in fields}
        return replace(measure, **groups)

    def law_name(self, law: t.Law) -> str:
        """`P` and `p` name one law."""
        name = key(latex(law))
        other = name[0].swapcase() + name[1:]
        return other if self.values.names_law(other) and not self.values.names_law(name) else name

    def as_family(self, mass: t.Mass) -> t.FamilyMass | None:
        if len(mass.at) != 1 or mass.given:
            return None
        ((variable, at),) = mass.at
        for named in self.named_laws:
            if (named.law, named.variable) == (mass.law, variable):
                return t.FamilyMass(named.family, at, named.parameters)
        law = self.values.named.get(self.law_name(mass.law))
        if isinstance(law, NamedLaw):
            return t.FamilyMass(law.family, at, tuple(t.as_term(Fraction(value)) for value in law.parameters))
        return None

    def mass(self, mass: t.Mass, scope: Scope) -> Real:
        if mass not in self._families:
            self._families[mass] = self.as_family(mass)
        if (family := self._families[mass]) is not None:
            return self.family_mass(family, scope)
        if any(variable.alphabet.continuous for variable, _ in mass.at + mass.given):
            raise ValueError(f"{text(mass)} is a density: give it a named law, such as \\mathcal{{N}}(0, 1)")
        law = self.values.law(self.law_name(mass.law))

        def chance(event: t.Event) -> Real:
            marginal = law.marginal(tuple(key(latex(variable)).lower() for variable, _ in event))
            return self.number(marginal.get(self.indices([value for _, value in event], scope), Fraction(0)))

        return self.quotient(chance(mass.at + mass.given), chance(mass.given)) if mass.given else chance(mass.at)

    def support(self, mass: t.FamilyMass, scope: Scope) -> tuple[Real, Real]:
        support = FAMILIES[mass.family].support(*mass.parameters)
        return self.value(support.low, scope), self.value(support.high, scope)

    def family_mass(self, mass: t.FamilyMass, scope: Scope) -> Real:
        if mass not in self._unfolded:
            family = FAMILIES[mass.family]
            for constraint in family.constraints(*mass.parameters):
                if not self.holds(constraint, scope, TOLERANCE):
                    raise UndefinedError(f"the {mass.family} law needs {text(constraint)}")
            self._unfolded[mass] = family.mass(mass.at, *mass.parameters)
        low, high = self.support(mass, scope)
        return self.value(self._unfolded[mass] if low <= self.value(mass.at, scope) <= high else t.ZERO, scope)

    def families_of(self, var: t.Var, body: Node) -> list[t.FamilyMass]:
        """The named laws whose supports make up the alphabet of `var`."""
        found = [*body.find(t.FamilyMass), *map(self.as_family, body.find(t.Mass))]
        found += [
            t.FamilyMass(law.family, var, law.parameters)
            for law in self.named_laws
            if law.variable.alphabet == var.sort
        ]
        return [mass for mass in found if mass is not None and mass.at == var]

    # Binders

    def ends(
        self, var: t.Var, domain: t.Alphabet | t.Range | t.Interval, body: Node, scope: Scope
    ) -> tuple[Real, Real]:
        if not isinstance(domain, t.Alphabet):
            return self.value(domain.low, scope), self.value(domain.high, scope)
        if supports := [self.support(mass, scope) for mass in self.families_of(var, body)]:
            return min(low for low, _ in supports), max(high for _, high in supports)
        if domain.continuous:
            return -self.math.inf, self.math.inf
        masses = [(mass, v) for mass in body.find(t.Mass) for v, value in mass.at + mass.given if value == var]
        variable = key(latex(masses[0][1]) if masses else domain.name).removeprefix("mathcal").lower()
        size = self.values.size(variable, [self.law_name(mass.law) for mass, _ in masses])
        return self.number(Fraction(1)), self.number(Fraction(size))

    def points(self, var: t.Var, domain: t.Domain, body: Node, scope: Scope) -> list[Real]:
        if isinstance(domain, t.Points):
            return [self.value(value, scope) for value in domain.values]
        low, high = self.ends(var, domain, body, scope)
        if high - low >= MAX_TERMS or low - int(low) != 0 or high - int(high) != 0:
            raise ValueError(f"{var.name} must run between whole numbers, through at most {MAX_TERMS} values")
        return [self.number(Fraction(point)) for point in range(int(low), int(high) + 1)]

    def along(self, letter: object, body: t.Term, scope: Scope) -> Callable[[Real], Real]:
        return lambda point: self.value(body, {**scope, letter: point})

    def repeated(self, term: t.Sum | t.Product, scope: Scope) -> Real:
        (var,) = term.vars
        if isinstance(term, t.Sum) and term.where is None and not isinstance(term.domain, t.Points):
            low, high = self.ends(var, term.domain, term.body, scope)
            if self.is_infinite(high):
                return self.math.nsum(self.along(var, term.body, scope), [low, high])
        scopes = [{**scope, var: point} for point in self.points(var, term.domain, term.body, scope)]
        scopes = [inner for inner in scopes if term.where is None or self.holds(term.where, inner)]
        if isinstance(term, t.Product):
            return self.product([(term.body, inner) for inner in scopes])
        return self.total([self.value(term.body, inner) for inner in scopes])

    def calculus(self, term: t.Integral | t.Limit | t.Derivative, scope: Scope) -> Real:
        if isinstance(term, t.Derivative):
            wrt = term.wrt
            if any(wrt in law.walk() for law in term.find(t.Law)):
                raise ValueError(f"a table of masses does not say how the law changes with {text(wrt)}")
            letter = wrt if isinstance(wrt, t.Var) else (key(wrt.name), self.indices(wrt.args, scope))
            return self.math.diff(self.along(letter, term.body, scope), self.value(wrt, scope))
        (var,) = term.vars
        function = self.along(var, term.body, scope)
        if isinstance(term, t.Limit):
            return self.limit(function, self.value(term.point, scope), term.side)
        if isinstance(term.domain, t.Points):
            raise ValueError("an integral cannot run over a list of points")
        low, high = self.ends(var, term.domain, term.body, scope)
        # Quadrature must be told where a density jumps, and where its mass lies.
        cuts = [cut for mass in self.families_of(var, term.body) for cut in self.landmarks(mass, scope)]
        inner = sorted({cut for cut in cuts if min(low, high) < cut < max(low, high)}, reverse=bool(high < low))
        return self.math.quad(function, [low, *inner, high], maxdegree=5)

    def landmarks(self, mass: t.FamilyMass, scope: Scope) -> list[Real]:
        first, *others = (self.value(parameter, scope) for parameter in mass.parameters)
        match mass.family:
            case "normal" | "laplace":
                width = 8 * (self.math.sqrt(others[0]) if mass.family == "normal" else others[0])
                return [first - width, first, first + width]
            case "exponential":
                return [0, 8 / first]
            case "gamma":
                return [0, first / others[0], 8 * (first + 1) / others[0]]
        return list(self.support(mass, scope))

    def limit(self, function: Callable[[Real], Real], point: Real, side: str) -> Real:
        """The value so near the point that it no longer changes."""
        with self.math.workdps(400):
            steps = [self.math.mpf(10) ** -digits for digits in (30, 60)]
            if self.is_infinite(point):
                near = [self.math.sign(point) / step for step in steps]
            else:
                near = [point + sign * step for step in steps for sign in {"+": [1], "-": [-1], "both": [1, -1]}[side]]
            values = [function(at) for at in near]
        if max(values) - min(values) > TOLERANCE:
            raise UndefinedError("the limit does not settle on a number")
        return values[-1]

    # Statements

    def holds(self, prop: t.Prop, scope: Scope, tolerance: float = 0) -> bool:
        match prop:
            case c.Relation(lhs, op, rhs):
                left, right = self.value(lhs, scope), self.value(rhs, scope)
                close = op in ("=", "<=", ">=") and (left == right or abs(left - right) <= tolerance)
                return bool(close or _COMPARISONS[op](left, right))
            case c.And(props) | c.Or(props):
                return (all if isinstance(prop, c.And) else any)(self.holds(part, scope, tolerance) for part in props)
            case c.Implies(premise, conclusion):
                return not self.holds(premise, scope, tolerance) or self.holds(conclusion, scope, tolerance)
            case c.Iff(left, right):
                return self.holds(left, scope, tolerance) == self.holds(right, scope, tolerance)
            case c.ForAll((var,), _, body):
                return all(self.holds(body, {**scope, var: point}, tolerance) for point in self.range_of(prop, scope))
            case c.HasLaw(_, family, parameters):
                return all(self.holds(part, scope, tolerance) for part in FAMILIES[family].constraints(*parameters))
        return all(abs(self.value(measure, scope)) <= tolerance for measure in _vanishing(prop))

    def range_of(self, prop: c.ForAll, scope: Scope) -> list[Real]:
        """Where a hypothesis on every index can be tried: as far as the lists that it indexes go."""
        (var,) = prop.vars
        domain = prop.domain or var.sort
        if isinstance(domain, t.Sort):
            lengths = self.values.lengths(key(a.name) for a in prop.find(t.Apply) if var in free_vars(a))
            for variable in prop.find(t.RandomVariable):
                if variable.index == var:
                    stem = key(variable.name).lower() + "_"
                    lengths.add(sum(axis.startswith(stem) for axis in self.values.law(self.law_name(t.MAIN_LAW)).sizes))
            domain = t.Range(t.ONE, t.as_term(min(lengths, default=0)))
        if isinstance(domain, t.Interval) or (isinstance(domain, t.Alphabet) and domain.continuous):
            return []
        return self.points(var, domain, prop.body, scope)


def _vanishing(prop: t.Prop) -> list[t.Term]:
    """The measures that are zero just when `prop` holds."""
    match prop:
        case c.FunctionOf(of, given, law):
            return [t.Entropy(of, given, law=law)]
        case c.Independent(groups, given, law):
            return [t.Information(sum(groups[:k], ()), groups[k], given, law=law) for k in range(1, len(groups))]
        case c.Markov(groups, law):
            pairs = [(sum(groups[: k - 1], ()), groups[k], groups[k - 1]) for k in range(2, len(groups))]
            return [t.Information(past, future, present, law=law) for past, future, present in pairs]
    raise ValueError(f"cannot put numbers into {text(prop)}")
