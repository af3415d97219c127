"""A user's numbers put into terms. No verdict rests on this.

The refuter's evaluator does the computing. `Given` is its scope, but it looks letters and masses up in an `Example`
where the refuter would draw them, and it approximates where the refuter would give up.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any, TypeVar

from flint import fmpq

from symbolic_it.core import claims as c
from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions, free_vars
from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.chain import Example, NamedLaw
from symbolic_it.core.events import listed_values
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.node import Node
from symbolic_it.core.precision import precision
from symbolic_it.core.sequences import Member, Process, Sequences
from symbolic_it.core.unfold import MEASURES, definition_of
from symbolic_it.refute import approximations, infinities, matrix_examples, values
from symbolic_it.refute.allowed_zeros import SoftLog
from symbolic_it.refute.arithmetic import entry_name
from symbolic_it.refute.errors import NoValue, Undefined, Unsure
from symbolic_it.refute.infinities import INFINITE, Void, compare, is_finite
from symbolic_it.refute.masses import family_mass, outcomes_of
from symbolic_it.refute.model import Model, Style
from symbolic_it.refute.paths import for_each_path
from symbolic_it.refute.problem import Problem, separations
from symbolic_it.refute.scope import Scope
from symbolic_it.refute.tables import Number, Values, key
from symbolic_it.refute.truth import instances  # noqa: F401  (it gives every kind of node its meaning)
from symbolic_it.refute.value_terms import exact_term
from symbolic_it.refute.values import ONE, PRECISION, ZERO, Real, Value
from symbolic_it.render.latex import latex
from symbolic_it.render.text import text

TOLERANCE = fmpq(1, 10**9)  # within which a hypothesis counts as met
MAX_TERMS = 1_000_000
_MOST_VARIABLES = 20
_ENCLOSING_WORK = 20_000  # for one integral, series or limit, before it is approximated
_TIGHT = 1e-20
N = TypeVar("N", bound=Node)
F = TypeVar("F", bound=Callable[..., Any])
_MEANINGS: dict[type[Node], Callable[[Any, Given], Any]] = {}


class UndefinedError(ValueError):
    """The term has no value at these numbers."""


def evaluate(term: t.Term, example: Example, hypotheses: Sequence[t.Prop] = ()) -> float:
    """The value of `term`. The definitions and named laws among the `hypotheses` supply what `example` does not."""
    if has_matrices(term, hypotheses):
        if m.shape_of(term):
            raise ValueError(f"{text(term)} is a matrix, and no number")
        return matrix_examples.entries_at(term, example, hypotheses)[0][0]
    calculator = Calculator(example, hypotheses)
    return float(calculator.value(calculator.expanded(term)))


def evaluate_exactly(term: t.Term, example: Example, hypotheses: Sequence[t.Prop] = ()) -> t.Term | float:
    """A term without letters; or a float, if `term` needs an integral, a series, a derivative or a limit."""
    calculator = Calculator(example, hypotheses)
    with calculator.scope(term) as scope:
        term = calculator.expanded(term)
        # Term by term, as their sum would be put over one denominator.
        parts = [scope.defined(part) for part in (term.terms if isinstance(term, t.Add) else [term])]
        total = approximations.as_float(infinities.add(parts))
        if not calculator.used_calculus:
            with suppress(Unsure):
                return t.Add(tuple(map(exact_term, parts)))
        return float(total)


def unmet(example: Example, hypotheses: Sequence[t.Prop]) -> list[t.Prop]:
    """The hypotheses that `example` breaks."""
    if has_matrices(t.ZERO, hypotheses):
        return [prop for prop in hypotheses if not matrix_examples.holds_at(prop, example, hypotheses)]
    calculator = Calculator(example, hypotheses)
    return [prop for prop in hypotheses if not isinstance(prop, c.Definition) and not calculator.meets(prop)]


def has_matrices(term: t.Term, hypotheses: Sequence[t.Prop]) -> bool:
    return any(tree.has(*m.KINDS) for tree in (term, *hypotheses))


def _rational(number: Number) -> Value:
    """A float is the decimal that it prints as, so that `0.1 + 0.2` is `0.3`."""
    if number in (INFINITE, -INFINITE):
        return float(number)
    return values.rational(Fraction(repr(number)) if isinstance(number, float) else Fraction(number))


class Calculator:
    """The numbers of one example, with the definitions and named laws that go with them."""

    def __init__(self, example: Example, hypotheses: Sequence[t.Prop]) -> None:
        self.listed = dict(filter(None, map(listed_values, hypotheses)))  # a table's entries are for these, in order
        self.values = Values(example.values)
        self.definitions = [prop for prop in hypotheses if isinstance(prop, c.Definition)]
        self.named_laws = [self.expanded(prop) for prop in hypotheses if isinstance(prop, c.HasLaw)]
        self.processes = [prop for prop in hypotheses if isinstance(prop, Process)]
        self.model = Model(Problem((), ()), Style(base=example.base), Random(0), Budget())
        self.used_calculus = False
        self.tolerance = ZERO
        self.unfolded: dict[t.Term, t.Term | None] = {}
        self._families: dict[t.Mass, t.FamilyMass | None] = {}

    def expanded(self, tree: N) -> N:
        return expand_definitions(tree, self.definitions)

    @contextmanager
    def scope(self, subject: Node, bound: Mapping[t.Var, Number] | None = None) -> Iterator[Given]:
        """Within it, what the evaluator cannot do becomes a `ValueError` about `subject`."""
        try:
            with precision(PRECISION):
                yield Given(self, {var: _rational(number) for var, number in (bound or {}).items()})
        except (Undefined, ZeroDivisionError) as error:
            cause = f": {error}" if isinstance(error, Undefined) and error.args else ""
            raise UndefinedError(f"{text(subject)} is undefined at these numbers{cause}") from None
        except Unsure:
            raise ValueError(f"cannot put numbers into {text(subject)}") from None

    def value(self, term: t.Term, bound: Mapping[t.Var, Number] | None = None) -> Any:
        """As a number of mpmath."""
        with self.scope(term, bound) as scope:
            return approximations.as_float(scope.defined(term))

    def points(self, total: t.Sum, bound: Mapping[t.Var, Number]) -> list[Fraction]:
        """Those that a finite sum runs through."""
        with self.scope(total, bound) as scope:
            found = [exact_term(point) for point in scope.points(total.vars[0], total.domain, total.body)]
        if not all(isinstance(point, t.Num) for point in found):
            raise ValueError(f"{text(total)} does not run through rational numbers")
        return [point.value for point in found if isinstance(point, t.Num)]

    def meets(self, hypothesis: t.Prop) -> bool:
        self.tolerance = TOLERANCE
        with self.scope(hypothesis) as scope:
            return bool(scope.value(self.expanded(hypothesis)))

    def law_name(self, law: t.Law) -> str:
        """`P` and `p` name one law."""
        name = key(latex(law))
        other = name[0].swapcase() + name[1:]
        return other if self.values.names_law(other) and not self.values.names_law(name) else name

    def is_sample(self, variable: str) -> bool:
        """Whether its members are i.i.d., and so are given by the law of the plain variable."""
        return {"independent", "identical"} <= {p.kind for p in self.processes if p.variable.name == variable}

    def as_family(self, mass: t.Mass) -> t.FamilyMass | None:
        if mass not in self._families:
            self._families[mass] = self._family(mass.law, *mass.at[0]) if len(mass.at + mass.given) == 1 else None
        return self._families[mass]

    def _family(self, law: t.Law, variable: t.RandomVariable, at: t.Term) -> t.FamilyMass | None:
        for stated in self.named_laws:
            if (stated.law, stated.variable) == (law, variable):
                return t.FamilyMass(stated.family, at, stated.parameters)
        given = self.values.named.get(self.law_name(law))
        if isinstance(given, NamedLaw):
            return t.FamilyMass(given.family, at, tuple(exact_term(_rational(part)) for part in given.parameters))
        return None

    def families_of(self, var: t.Var, body: Node) -> list[t.FamilyMass]:
        """The named laws whose supports make up the alphabet of `var`."""
        found = [*body.find(t.FamilyMass), *map(self.as_family, body.find(t.Mass))]
        stated = [law for law in self.named_laws if law.variable.alphabet == var.sort]
        found += [t.FamilyMass(law.family, var, law.parameters) for law in stated]
        return [mass for mass in found if mass is not None and mass.at == var]

    def has_densities(self, var: t.Var, body: Node) -> bool | None:
        """None if no family speaks of `var`."""
        kinds = {FAMILIES[mass.family].continuous for mass in self.families_of(var, body)}
        if len(kinds) > 1:
            raise ValueError(f"{var.name} has both a density and a discrete law")
        return kinds.pop() if kinds else None

    def size(self, var: t.Var, alphabet: t.Alphabet, body: Node) -> int:
        masses = [(mass, v) for mass in body.find(t.Mass) for v, value in mass.at + mass.given if value == var]
        variable = key(latex(masses[0][1]) if masses else alphabet.name).removeprefix("mathcal").lower()
        return self.values.size(variable, [self.law_name(mass.law) for mass, _ in masses])


class Given(Scope):
    __slots__ = ("calculator",)

    def __init__(self, calculator: Calculator, bound: dict[Any, Value]) -> None:
        super().__init__(calculator.model, bound)
        self.calculator = calculator

    def value(self, tree: Node) -> Value:
        own = _MEANINGS.get(type(tree))
        return super().value(tree) if own is None else own(tree, self)

    def as_refuter(self, tree: Node) -> Value:
        return super().value(tree)

    def defined(self, term: t.Term) -> Value:
        if type(value := self.value(term)) is Void:
            raise Undefined
        return value

    def bind(self, names: Iterable[Hashable], values: Iterable[Value]) -> Given:
        return Given(self.calculator, super().bind(names, values).bound)

    def integers(self, terms: Sequence[t.Term]) -> tuple[int, ...]:
        found = [values.whole(value) if is_finite(value := self.value(term)) else None for term in terms]
        if None in found:
            raise ValueError(f"{', '.join(map(text, terms))} must be a whole number here")
        return tuple(number for number in found if number is not None)

    def support(self, mass: t.FamilyMass) -> tuple[Value, Value]:
        support = FAMILIES[mass.family].support(*mass.parameters)
        return self.value(support.low), self.value(support.high)

    def ends(self, var: t.Var, domain: t.Alphabet | t.Range | t.Interval, body: Node) -> tuple[Value, Value]:
        if not isinstance(domain, t.Alphabet):
            return self.value(domain.low), self.value(domain.high)
        if supports := [self.support(mass) for mass in self.calculator.families_of(var, body)]:
            lows, highs = zip(*supports, strict=True)
            return min(lows, key=approximations.as_float), max(highs, key=approximations.as_float)
        return (-INFINITE, INFINITE) if domain.continuous else (ONE, fmpq(self.calculator.size(var, domain, body)))

    def points(self, var: t.Var, domain: t.Domain, body: Node) -> list[Value]:
        if isinstance(domain, t.Points):
            return [self.value(value) for value in domain.values]
        if isinstance(domain, t.Alphabet) and domain in self.calculator.listed:
            return [self.value(value) for value in self.calculator.listed[domain]]
        low, high = (values.whole(end) if is_finite(end) else None for end in self.ends(var, domain, body))
        if low is None or high is None or high - low >= MAX_TERMS:
            raise ValueError(f"{var.name} must run between whole numbers, through at most {MAX_TERMS} values")
        return [fmpq(point) for point in range(low, high + 1)]

    def landmarks(self, var: t.Var, body: Node) -> Iterator[Value]:
        """Where the masses of the families in `body` jump, and around where they lie."""
        for mass in self.calculator.families_of(var, body):
            yield from self.support(mass)
            first, *others = mass.parameters
            if mass.family in ("normal", "laplace"):
                width = 8 * (others[0] ** Fraction(1, 2) if mass.family == "normal" else others[0])
                yield from map(self.value, (first - width, first, first + width))
            elif mass.family == "gamma":
                yield from map(self.value, (first / others[0], 8 * (first + 1) / others[0]))
            elif mass.family in ("exponential", "poisson"):
                yield self.value(8 / first if mass.family == "exponential" else 2 * first + 20)


def _meaning_of(*kinds: type[Node]) -> Callable[[F], F]:
    def register(function: F) -> F:
        _MEANINGS.update(dict.fromkeys(kinds, function))
        return function

    return register


# Letters and laws are looked up


@_meaning_of(t.Var)
def _letter(var: t.Var, scope: Given) -> Value:
    if var in scope.bound:
        return scope.bound[var]
    family, _, place = key(var.name).partition("_")
    at = (int(place),) if isinstance(var.sort, t.Alphabet) and place.isdigit() else ()  # of a list of outcomes
    return _rational(scope.calculator.values.entry(family if at else key(var.name), at))


@_meaning_of(t.Apply)
def _entry(term: t.Apply, scope: Given) -> Value:
    at = scope.integers(term.args)
    varied = scope.bound.get(entry_name(term, scope))
    return _rational(scope.calculator.values.entry(key(term.name), at)) if varied is None else varied


@_meaning_of(t.Size)
def _size(term: t.Size, scope: Given) -> Value:
    return fmpq(len(scope.points(t.Var("", term.alphabet), term.alphabet, term)))


@_meaning_of(t.Mass)
def _mass(mass: t.Mass, scope: Given) -> Value:
    calculator = scope.calculator
    if any(
        variable.index is not None or isinstance(variable.alphabet, Sequences) for variable, _ in mass.at + mass.given
    ):
        return scope.value(_of_members(mass, scope))
    if (family := calculator.as_family(mass)) is not None:
        return scope.value(family)
    if any(variable.alphabet.continuous for variable, _ in mass.at + mass.given):
        raise ValueError(f"{text(mass)} is a density: give it a named law, such as \\mathcal{{N}}(0, 1)")
    law = calculator.values.law(calculator.law_name(mass.law))

    def place(variable: t.RandomVariable, value: t.Term) -> t.Term:
        if variable.alphabet not in calculator.listed:
            return value
        listed = enumerate(calculator.listed[variable.alphabet], 1)
        return t.as_term(next((number for number, each in listed if scope.value(c.relation(each, "=", value))), 0))

    def chance(event: t.Event) -> Value:
        marginal = law.marginal(tuple(key(latex(variable)).lower() for variable, _ in event))
        return _rational(marginal.get(scope.integers([place(*pair) for pair in event]), Fraction(0)))

    if not mass.given:
        return chance(mass.at)
    if not (condition := chance(mass.given)):
        raise Undefined(f"the condition of {text(mass)} has mass 0")
    return chance(mass.at + mass.given) / condition


def _of_members(mass: t.Mass, scope: Given) -> t.Term:
    """In the variables `X_1, X_2, ...` of a table, or for a sample as a product of the masses of `X`."""
    if mass.given:
        return t.Mass(mass.law, mass.at + mass.given) / t.Mass(mass.law, mass.given)
    if (outcomes := outcomes_of(mass.at, scope)) is None:
        return t.ZERO
    event = [(t.RandomVariable(*column), exact_term(value)) for column, value in outcomes.items()]
    if not all(scope.calculator.is_sample(variable.name.rpartition("_")[0]) for variable, _ in event):
        return t.Mass(mass.law, tuple(event))
    return t.Mul(tuple(t.Mass(mass.law, ((replace(v, name=v.name.rpartition("_")[0]), value),)) for v, value in event))


@_meaning_of(Process)
def _process(prop: Process, scope: Given) -> bool:
    if scope.calculator.is_sample(prop.variable.name):
        return True
    if prop.kind not in ("independent", "markov") or prop.span is None:
        raise Unsure
    first, last = scope.integers((prop.span.low, prop.span.high))
    if last - first >= _MOST_VARIABLES:
        raise Unsure
    members = tuple((replace(prop.variable, name=f"{prop.variable.name}_{k}"),) for k in range(first, last + 1))
    return bool(scope.value((c.Markov if prop.kind == "markov" else c.Independent)(members, law=prop.law)))


@_meaning_of(t.FamilyMass)
def _family_mass(mass: t.FamilyMass, scope: Given) -> Value:
    family, at = FAMILIES[mass.family], scope.finite(mass.at)
    try:
        return family_mass(mass.family, mass.parameters, at, scope)
    except Undefined:
        for constraint in family.constraints(*mass.parameters):
            if not scope.value(constraint):
                raise Undefined(f"the {mass.family} law needs {text(constraint)}") from None
        raise
    except Unsure:
        if type(at) is not fmpq or all(compare(at, end) for end in scope.support(mass)):
            raise
    return scope.value(family.mass(mass.at, *mass.parameters))  # at an end of the support of a density


@_meaning_of(*MEASURES)
def _measure(term: t.Term, scope: Given) -> Value:
    """By its definition, so that masses count as they were given and are never rescaled."""
    unfolded = scope.calculator.unfolded
    if isinstance(term, t.Entropy | t.Information):
        fields = ("of", "given") if isinstance(term, t.Entropy) else ("left", "right", "given")
        groups: dict[str, Any] = {f: tuple(v for g in getattr(term, f) for v in _members(g, scope)) for f in fields}
        term = replace(term, **groups)
    if term not in unfolded:
        unfolded[term] = definition_of(term)
    if (definition := unfolded[term]) is None:
        raise ValueError(f"cannot put numbers into {text(term)}")
    return scope.value(definition)


def _members(variable: t.Variable, scope: Given) -> list[t.Variable]:
    """A block or an indexed variable as `X_1, X_2, ...`, which is how tables name them."""
    match variable:
        case t.Block(name, alphabet, low, high):
            first, last = scope.integers((low, high))
        case t.RandomVariable(name, alphabet, t.Term() as index):
            first, last = scope.integers((index, index))
        case _:
            return [variable]
    if last - first >= _MOST_VARIABLES:
        raise ValueError(f"cannot put numbers into a block of more than {_MOST_VARIABLES} variables")
    return [t.RandomVariable(f"{name}_{{{place}}}", alphabet) for place in range(first, last + 1)]


# With numbers at hand, the value of a term decides where in a claim its form would


@_meaning_of(t.Log)
def _log(term: t.Log, scope: Given) -> Value:
    """Any log may be of 0, and a letter may be a base below 1."""
    radix = scope.value(term.base)
    base = exact_term(radix) if type(radix) is fmpq else term.base
    return scope.as_refuter(SoftLog(term.arg, base))


@_meaning_of(t.Mul)
def _product(term: t.Mul, scope: Given) -> Value:
    return _multiplied((factor, scope) for factor in term.factors)


def _multiplied(factors: Iterable[tuple[t.Term, Given]]) -> Value:
    """A zero factor makes it 0, whatever the others are."""
    found, undefined = [], None
    for factor, scope in factors:
        try:
            found.append(scope.value(factor))
        except Undefined as error:
            undefined = error
        if found and values.is_zero(found[-1]):
            return ZERO
    if undefined is not None:
        raise undefined
    while len(found) > 8:  # in halves, as a long chain of products is too deep to recurse on
        found = [infinities.multiply(found[start : start + 2]) for start in range(0, len(found), 2)]
    return infinities.multiply(found)


@_meaning_of(t.Div)
def _fraction(term: t.Div, scope: Given) -> Value:
    top, bottom = scope.defined(term.top), scope.defined(term.bottom)
    if not is_finite(bottom):
        if is_finite(top):
            return ZERO
        raise Undefined("it is ∞/∞")
    if not values.sign(bottom):
        raise Undefined("it divides by 0")
    return infinities.multiply((top, ONE / bottom))


@_meaning_of(t.Pow)
def _power(term: t.Pow, scope: Given) -> Value:
    """A negative number has every whole power, and a positive one has infinite ones."""
    base, exponent = scope.value(term.base), scope.value(term.exponent)
    if type(exponent) is fmpq and exponent.q == 1 and is_finite(base):
        return values.power(base, exponent)
    if type(exponent) is float and is_finite(base) and values.sign(base) > 0 and (side := compare(base, ONE)):
        return INFINITE if side * exponent > 0 else ZERO
    letters = t.Var("#base"), t.Var("#exponent")
    return scope.bind(letters, (base, exponent)).as_refuter(t.Pow(t.E if term.base == t.E else letters[0], letters[1]))


# Sums and calculus


@_meaning_of(t.Sum, t.Product)
def _repeated(term: t.Sum | t.Product, scope: Given) -> Value:
    (var,) = term.vars
    if isinstance(term.domain, Sequences) and isinstance(term, t.Sum):
        body = term.body if term.where is None else t.Cases(((term.body, term.where), (t.ZERO, None)))
        outcomes = scope.points(t.Var("", term.domain.members), term.domain.members, body)
        summand = scope.function(var, body)
        return infinities.add(
            for_each_path(term.domain, summand, scope, lambda each: [v for x in outcomes for v in each(x)])
        )
    if isinstance(term, t.Sum) and term.where is None and not isinstance(term.domain, t.Points):
        if isinstance(term.domain, t.Alphabet) and scope.calculator.has_densities(var, term.body):
            return scope.value(t.Integral(term.vars, term.domain, term.body))  # `D(p || q)` does not say which it is
        low, high = scope.ends(var, term.domain, term.body)
        if high == INFINITE and is_finite(low) and (first := values.whole(low)) is not None:
            function, cuts = scope.function(var, term.body), list(scope.landmarks(var, term.body))
            series = replace(term, domain=t.Range(t.as_term(first), t.INFINITY))
            return _enclosed(series, scope, lambda: approximations.series(function, first, cuts))
    scopes = [scope.bind(term.vars, (point,)) for point in scope.points(var, term.domain, term.body)]
    scopes = [inner for inner in scopes if term.where is None or inner.value(term.where)]
    if isinstance(term, t.Product):
        return _multiplied((term.body, inner) for inner in scopes)
    return infinities.add([inner.value(term.body) for inner in scopes])


def _enclosed(term: t.Term, scope: Given, approximate: Callable[[], Value]) -> Value:
    """The refuter's value if it is tight, and else an approximation."""
    scope.calculator.used_calculus = True
    model, outer = scope.model, scope.model.budget
    model.budget = outer.part(_ENCLOSING_WORK)
    try:
        value = scope.as_refuter(term)
        if type(value) is not Real or value.ball.rad() <= _TIGHT * (1 + abs(value.ball.mid())):
            return value
    except (NoValue, OutOfWork):
        outer.spend(0)  # it may be an integral around this one that has run out
    finally:
        model.budget = outer
    return approximate()


@_meaning_of(t.Integral)
def _integral(term: t.Integral, scope: Given) -> Value:
    (var,) = term.vars
    if isinstance(term.domain, t.Points):
        raise ValueError("an integral cannot run over a list of points")
    if isinstance(term.domain, t.Alphabet) and scope.calculator.has_densities(var, term.body) is False:
        raise ValueError(f"{text(term)} needs densities, and its laws are discrete")
    low, high = scope.ends(var, term.domain, term.body)
    function, cuts = scope.function(var, term.body), list(scope.landmarks(var, term.body))
    ends = t.Var("#low"), t.Var("#high")
    explicit, inner = replace(term, domain=t.Interval(*ends)), scope.bind(ends, (low, high))
    return _enclosed(explicit, inner, lambda: approximations.integral(function, low, high, cuts))


@_meaning_of(t.Limit)
def _limit(term: t.Limit, scope: Given) -> Value:
    function = scope.function(term.vars[0], term.body)
    return _enclosed(term, scope, lambda: approximations.limit(function, scope.value(term.point), term.side))


@_meaning_of(t.Derivative)
def _derivative(term: t.Derivative, scope: Given) -> Value:
    wrt = term.wrt
    if any(wrt in law.walk() for law in term.find(t.Law)):
        raise ValueError(f"a table of masses does not say how the law changes with {text(wrt)}")
    scope.calculator.used_calculus = True
    function = scope.function(wrt if isinstance(wrt, t.Var) else entry_name(wrt, scope), term.body)
    try:
        return values.slope_of(function, scope.finite(wrt))
    except Unsure:
        return approximations.derivative(function, scope.finite(wrt))


@_meaning_of(t.Extremum)
def _extremum(term: t.Extremum, scope: Given) -> Value:
    if any(isinstance(var.sort, t.Alphabet) for var in term.vars):
        raise ValueError(f"cannot put numbers into {text(term)}")  # the refuter would draw an alphabet of its own
    return scope.as_refuter(term)


# Statements


@_meaning_of(c.Relation)
def _relation(prop: c.Relation, scope: Given) -> bool:
    sides = t.Var("#left"), t.Var("#right")
    left, right, tolerance = scope.value(prop.lhs), scope.value(prop.rhs), scope.calculator.tolerance
    is_weak = bool(tolerance) and prop.op in ("=", "<=", ">=")
    if is_weak and is_finite(left) and is_finite(right) and abs(values.ball(left - right)) <= tolerance:
        return True
    return bool(scope.bind(sides, (left, right)).as_refuter(c.Relation(sides[0], prop.op, sides[1])))


@_meaning_of(c.And, c.Or)
def _connective(prop: c.And | c.Or, scope: Given) -> bool:
    return (all if isinstance(prop, c.And) else any)(map(scope.value, prop.props))


@_meaning_of(c.HasLaw)
def _has_law(prop: c.HasLaw, scope: Given) -> bool:
    return all(map(scope.value, FAMILIES[prop.family].constraints(*prop.parameters)))


@_meaning_of(c.Independent, c.Markov, c.FunctionOf)
def _separated(prop: t.Prop, scope: Given) -> bool:
    """By the measures that are zero just when it holds, so that floats get their tolerance."""
    measures = [
        t.Information(earlier, later, given, law=law) if earlier else t.Entropy(later, given, law=law)
        for earlier, given, later, law in separations(prop)
    ]
    return all(scope.value(c.relation(measure, "=", 0)) for measure in measures)


@_meaning_of(c.ForAll)
def _for_all(prop: c.ForAll, scope: Given) -> bool:
    """A hypothesis on every index is tried as far as the lists that it indexes go."""
    (var,), calculator = prop.vars, scope.calculator
    domain = prop.domain or var.sort
    if isinstance(domain, t.Sort):
        lengths = calculator.values.lengths(key(a.name) for a in prop.find(t.Apply) if var in free_vars(a))
        for variable in prop.find(t.RandomVariable):
            if variable.index == var:
                axes = calculator.values.law(calculator.law_name(t.MAIN_LAW)).sizes
                lengths.add(sum(axis.startswith(key(variable.name).lower() + "_") for axis in axes))
        domain = t.Range(t.ONE, t.as_term(min(lengths, default=int(prop.has(Member)))))
    if isinstance(domain, t.Interval) or (isinstance(domain, t.Alphabet) and domain.continuous):
        return True
    return all(map(scope.function(var, prop.body), scope.points(var, domain, prop.body)))
