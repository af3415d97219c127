"""The measures as SymPy expressions.

`doit()` unfolds a measure of arbitrary laws to its defining `Sum` or `Integral`, and gives one of concrete laws in
closed form. Each takes a `base`; with none it has the base of a plain `\\log`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import sympy

from symbolic_it.core import terms as t
from symbolic_it.core.chain import Example
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.results import Verdict
from symbolic_it.decide.verdict import decide
from symbolic_it.refute.numeric import Calculator
from symbolic_it.symbolic import closed_forms, stats
from symbolic_it.symbolic.bridge import Converter
from symbolic_it.symbolic.laws import Distribution, Member, Product, aligned, as_law, is_pending, of_stats
from symbolic_it.symbolic.logs import Log, as_base, in_base, with_base
from symbolic_it.symbolic.masses import is_table
from symbolic_it.symbolic.notation import (
    Computable,
    conditioned,
    is_latex,
    is_placeholder,
    listed,
    several,
    shortest,
    special_value,
    strict,
)
from symbolic_it.symbolic.variables import AlphabetSize, Mass, RandomVariable, primed

MAIN = Distribution("p")
Event: TypeAlias = list[tuple[Any, Any]]  # random variables with their values
_MOST_BITS = 80  # that `evalf` may ask of a sum or an integral with no closed form
_EQUALS_SECONDS = 10


class Measure(Computable):
    """An average over the outcomes of `over`, under the first of `laws`."""

    @property
    def laws(self) -> Sequence[Any]:
        raise NotImplementedError

    @property
    def over(self) -> Sequence[Any]:
        return list(self.laws[0].variables)

    @property
    def base(self) -> Any:
        return self.args[-1]

    def _summand(self, at: Event) -> Any:
        raise NotImplementedError

    def _reduced(self) -> Any:
        """In simpler measures: joint entropies, cross-entropies, and means of single terms."""
        return self

    def _rearranged(self) -> list[Any]:
        """Other finite sums that equal the definition and may be shorter."""
        return []

    def _lowered(self, converter: Converter) -> t.Term:
        raise NotImplementedError

    # The definition

    @property
    def is_concrete(self) -> bool:
        return all(getattr(law, "is_concrete", False) for law in self.laws)

    @property
    def _can_unfold(self) -> bool:
        return not any(map(is_pending, self.laws)) and all(isinstance(v, RandomVariable) for v in self.over)

    def _outcomes(self, avoided: set[Any]) -> list[Any]:
        outcomes: list[Any] = []
        for variable in self.over:
            outcomes.append(primed(variable.outcome, {*self.free_symbols, *avoided, *outcomes}))
        return outcomes

    def _events(self) -> Iterator[Event]:
        """Those with mass, under a law whose masses are listed."""
        law = self.laws[0].of(*self.over)
        for at, mass in law.rows.items():
            if not mass.is_zero:
                values = dict(zip(law.variables, at, strict=True))
                yield [(variable, values[variable]) for variable in self.over]

    @property
    def _is_listed(self) -> bool:
        return self._can_unfold and self.laws[0].of(*self.over).rows is not None

    def definition(self) -> Any:
        """The defining sum or integral, written out if the masses are listed."""
        if not self._can_unfold:
            return self
        if self._is_listed:
            return sympy.Add(*map(self._summand, self._events()))
        at = list(zip(self.over, self._outcomes(set()), strict=True))
        total = self._summand(at)
        sign = -1 if isinstance(self, Entropy | CrossEntropy) else 1
        for variable, outcome in reversed(at):
            total = _over(self.laws[0], variable, outcome, sign * total) * sign
        return total

    def _log(self, arg: Any) -> Any:
        if arg == 1:
            return sympy.S.Zero
        return sympy.log(arg) if self.base == sympy.E and not arg.is_zero else Log(arg, self.base)

    def _weighted_log(self, weight: Any, top: Any, bottom: Any) -> Any:
        """`weight log(top / bottom)`, which is 0 where the weight is."""
        if isinstance(bottom, sympy.Piecewise):
            return sympy.Piecewise(*((self._weighted_log(weight, top, value), when) for value, when in bottom.args))
        if bottom.is_zero and weight.as_numer_denom()[0].is_nonzero:
            return -Log(0, self.base).doit()
        if bottom.is_zero:
            return sympy.Piecewise((0, sympy.Eq(weight, 0)), (-Log(0, self.base).doit(), True))
        return weight * self._log(top / bottom)

    def closed_form(self) -> Any:
        """None if the laws are not concrete, or the kernel finds none."""
        return _closed_form(self) if self.is_concrete and self._can_unfold else None

    def to_term(self, converter: Converter) -> t.Term:
        if not self._can_unfold:
            raise converter.refusal(self, f"{self} is no measure of random variables")
        if all(law.rows is None or law.name == "bernoulli" for law in self.laws):
            reduced = self._reduced() if self.is_concrete and isinstance(self.laws[0], Product) else self
            if reduced != self:
                return converter.term(reduced)
            if not any(part.rows and part.name != "bernoulli" for law in self.laws for part in law.atoms(Distribution)):
                return self._lowered(converter)
        converter.require(condition for law in self.laws for condition in law.conditions())
        return converter.term(self.definition())

    # SymPy's hooks

    @property
    def is_number(self) -> bool:  # type: ignore[override]
        return self.is_concrete and not self.free_symbols and bool(self.base.is_number)

    @property
    def free_symbols(self) -> set[Any]:
        free = set().union(*(arg.free_symbols for arg in self.args))
        return free - {v for law in self.laws if getattr(law, "is_concrete", False) for v in law.variables}

    def doit(self, **hints: Any) -> Any:
        # Never deeper than that: SymPy cannot add up a sum of masses, and spends long in trying.
        return self.definition() if (form := self.closed_form()) is None else form

    def _special_value(self) -> Any:
        form = self.closed_form() if self.is_concrete and not self.free_symbols else None
        return form if form is not None and form.is_Number else self

    def _in_nats(self) -> Any:
        return self.func(*self.args[:-1], sympy.E)

    def _plain(self) -> Any:
        if (form := self.closed_form()) is not None:
            return form.rewrite(sympy.log)
        if self.base.free_symbols:
            return self._in_nats() / sympy.log(self.base)
        return None

    def _numeric(self) -> Any:
        if not self.is_concrete:
            raise ValueError(f"{self} has no numeric value: put in a law such as Distribution([a, 1 - a]) with subs")
        if not self._is_listed:
            return self._required_plain()
        weights = (self.laws[0].mass(at) for at in self._events())
        cases = zip(weights, map(self._summand, self._events()), strict=True)
        return sympy.Add(*(sympy.Piecewise((0, sympy.Eq(weight, 0)), (value, True)) for weight, value in cases))

    def _eval_evalf(self, precision: int) -> Any:
        if not self.is_number or self.closed_form() is not None:
            return super()._eval_evalf(precision)
        if precision > _MOST_BITS:
            return None
        exact = _without_floats(self)
        try:
            converter = Converter([exact])
            term = converter.term(exact)
            return sympy.Float(Calculator(Example(()), converter.hypotheses).value(term), precision=precision)
        except ValueError:
            return None

    def _eval_rewrite(self, rule: Any, args: Any, **hints: Any) -> Any:
        if rule in (sympy.Sum, sympy.Integral):
            return self.func(*args).definition()
        return super()._eval_rewrite(rule, args, **hints)

    def _eval_expand_basic(self, **hints: Any) -> Any:
        return self._reduced() if (form := self.closed_form()) is None else form

    def _eval_expand_multinomial(self, **hints: Any) -> Any:
        # As for `Log`: this lets `simplify` compare measures in different bases.
        return self if hints.get("mul") or self.base == sympy.E else self._in_nats() / sympy.log(self.base)

    def _eval_simplify(self, **options: Any) -> Any:
        return shortest(self, sympy.expand(self)) if (form := self.closed_form()) is None else form

    def _eval_derivative(self, wrt: Any) -> Any:
        if isinstance(wrt, RandomVariable) or not self._can_unfold:
            return None
        if not isinstance(wrt, Mass) or self.is_concrete:
            return self.doit().diff(wrt)
        if (reduced := self._reduced()) != self:
            return reduced.diff(wrt)
        return self._derivative_in(wrt)

    def _derivative_in(self, wrt: Any) -> Any:
        """In one mass of a table, with its other entries held fixed: only the summand at that outcome moves."""
        if self._is_listed:
            return self.definition().diff(wrt)
        at = list(zip(self.over, self._outcomes(wrt.free_symbols), strict=True))
        summand, values = self._summand(at), dict(iter(wrt.at))
        moving = [mass for mass in summand.atoms(Mass) if mass.law == wrt.law]
        if not moving:
            return None if summand.has(Measure) else sympy.S.Zero
        if summand.has(Measure, sympy.Sum) or wrt.given or not set(self.over) <= values.keys():
            return None
        if any(mass.given or set(mass.at) != set(several(at)) for mass in moving):
            return None
        letter = sympy.Dummy()
        slope = summand.xreplace(dict.fromkeys(moving, letter)).diff(letter).xreplace({letter: moving[0]})
        return slope.xreplace({outcome: values[variable] for variable, outcome in at})

    def equals(self, other: Any, failing_expression: bool = False) -> bool | None:
        """True if it is proved, False if it is refuted, and otherwise None."""
        try:
            converter = Converter([self, other])
            goal = Relation(converter.term(self), "=", converter.term(other))
        except ValueError:
            form = self.closed_form()
            return None if form is None else form.equals(other)
        verdict = decide(Claim(goal, tuple(converter.hypotheses)), timeout=_EQUALS_SECONDS).verdict
        return None if verdict is Verdict.OPEN else verdict is Verdict.PROVED


def _over(law: Any, variable: Any, outcome: Any, body: Any) -> Any:
    """`body` summed or integrated over the outcomes of one variable of a law."""
    if (rows := law.of(variable).rows) is not None:
        return sympy.Add(*(body.xreplace({outcome: value}) for (value,) in rows))
    low, high = law.limits(variable)
    if law.is_concrete:
        evident = [outcome >= low, outcome <= high, sympy.Eq(sympy.floor(outcome), outcome)]
        evident = [fact for fact in evident[: 2 if variable.continuous else 3] if fact.is_Relational]
        body = body.xreplace({form: sympy.true for fact in evident for form in (fact, fact.reversed, fact.canonical)})
    return (sympy.Integral if variable.continuous else sympy.Sum)(body, (outcome, low, high))


@lru_cache(maxsize=256)
def _closed_form(measure: Any) -> Any:
    if measure._is_listed:
        definition = measure.definition()
        if isinstance(measure, Expectation):
            return shortest(definition, sympy.expand(definition))
        masses = [mass for law in measure.laws for mass in (law.rows or {}).values()]
        form = closed_forms.of_table(definition, measure._rearranged, masses, measure.base)
        return form.replace(lambda part: isinstance(part, Log), special_value)
    if ((reduced := measure._reduced()) != measure and not isinstance(measure, KL)) or _splits(measure):
        forms = {part: part.closed_form() for part in reduced.atoms(Measure)}
        return None if None in forms.values() else reduced.xreplace(forms)
    general, values = _generalised(measure._in_nats())
    form = closed_forms.of_families(general)
    return None if form is None else in_base(form.xreplace(values), measure.base)


def _splits(measure: Any) -> bool:
    """Whether it compares two products factor by factor."""
    groups = [[set(part.variables) for part in law.laws] for law in measure.laws if isinstance(law, Product)]
    return len(groups) == 2 and groups[0] == groups[1]


def _without_floats(measure: Any) -> Any:
    return measure.xreplace({number: sympy.Rational(repr(float(number))) for number in measure.atoms(sympy.Float)})


def _generalised(measure: Any) -> tuple[Any, dict[Any, Any]]:
    """With a letter for each compound parameter, so that `log(s**2)` does not become `2 log(s)`, which needs `s > 0`.

    The ends of a uniform law stay, as their order decides the answer.
    """
    letters: dict[Any, Any] = {}

    def general(law: Any) -> Any:
        if "uniform" in law.name:
            return law
        whole = FAMILIES[law.name].integer_parameters
        parameters = [
            value if value.is_Rational else letters.setdefault(value, sympy.Dummy("u", integer=n in whole or None))
            for n, value in enumerate(law.parameters)
        ]
        return law.func(*law.args[:2], several(parameters))

    exact = measure.xreplace({law: general(law) for law in sympy.ordered(measure.atoms(Member))})
    return _without_floats(exact), {letter: value for value, letter in letters.items()}


# Measures of random variables


def group(values: Any) -> Any:
    """Random variables, or functions of them."""
    variables = several(values)
    if not variables or not all(v.has(RandomVariable) and not v.has(Distribution) for v in variables):
        raise TypeError(f"expected random variables, not {values}")
    return variables


def _conditions(given: Any) -> Any:
    """Random variables, and events `Eq(X, x)`, which are kept as pairs so that `subs` cannot decide them."""
    conditions = [sympy.Tuple(*c.args) if isinstance(c, sympy.Eq) else c for c in several(given)]
    for condition in conditions:
        group(condition[0] if isinstance(condition, sympy.Tuple) else condition)
    return sympy.Tuple(*conditions)


def _under(law: Any, *groups: Any) -> list[Any]:
    """The groups of variables, the last of them the conditions, and then their law."""
    groups = tuple(map(several, groups))
    subjects = [item.lhs if isinstance(item, sympy.Eq) else item for items in groups for item in items]
    if law is None and stats.random_symbols(sympy.Tuple(*subjects)):
        distinct = list(dict.fromkeys(subjects))
        law = of_stats(distinct)
        groups = tuple(items.xreplace(dict(zip(distinct, law.variables, strict=True))) for items in groups)
    law = MAIN if law is None else as_law(law).of()
    found = [*map(group, groups[:-1]), _conditions(groups[-1])]
    if law.variables:
        for variable in sympy.ordered(sympy.Tuple(*found).atoms(RandomVariable) - set(law.variables)):
            raise ValueError(f"{law} is a law of {', '.join(map(str, law.variables))}, and not of {variable}")
    return [*found, law]


class _OfVariables(Measure):
    """Its args are one or two groups of variables, the conditions, the law and the base."""

    letter = ""
    laws = property(lambda self: [self.args[-2]])
    groups = property(lambda self: self.args[:-3])
    given = property(lambda self: [item for item in self.args[-3] if not isinstance(item, sympy.Tuple)])
    event = property(lambda self: [tuple(item) for item in self.args[-3] if isinstance(item, sympy.Tuple)])

    @property
    def _variables(self) -> list[Any]:
        return [*(variable for items in self.groups for variable in items), *self.given]

    @property
    def _is_proper(self) -> bool:
        """A continuous variable has no density given itself."""
        used = [*self._variables, *(variable for variable, _ in self.event)]
        dense = [variable for item in used for variable in item.atoms(RandomVariable) if variable.continuous]
        return len(set(dense)) == len(dense)

    @property
    def _can_unfold(self) -> bool:
        return super()._can_unfold and self._is_proper and not any(v in self.over for v, _ in self.event)

    def _mass(self, at: Event, of: Sequence[Any], given: Sequence[Any] = ()) -> Any:
        values = dict(at)
        pairs = [[(v, values[v]) for v in dict.fromkeys(part)] for part in ([v for v in of if v not in given], given)]
        if not pairs[0]:
            return sympy.S.One
        mass = self.laws[0].mass(pairs[0], pairs[1] + self.event)
        return shortest(mass, sympy.cancel(mass)) if self.is_concrete and self._is_listed else mass

    def _events(self) -> Iterator[Event]:
        return (at for at in super()._events() if not self.event or not self._mass(at, self.over).is_zero)

    def _entropy(self, of: Sequence[Any], given: Sequence[Any] = ()) -> Any:
        """Of these variables, under the same event, law and base."""
        of = [variable for variable in sympy.ordered(set(of)) if not variable.is_number]
        if not of:
            return sympy.S.Zero
        if self.laws[0].variables and not given and not self.event and set(of) <= set(self.laws[0].variables):
            return LawEntropy(self.laws[0].of(*of), self.base)
        return Entropy(several(of), several([*given, *self.event]), *self.args[-2:])

    def to_term(self, converter: Converter) -> t.Term:
        if self.laws[0].variables and not self._is_listed and not self.event and self._reduced() != self:
            return converter.term(self._reduced())
        if self.laws[0].variables:
            converter.require(self.laws[0].conditions())
            if (definition := self.definition()) == self:
                raise converter.refusal(self, f"{self} cannot be worked out from its law")
            return converter.term(definition)
        kind = t.Entropy if isinstance(self, Entropy) else t.Information
        groups: Any = map(converter.group, (*self.groups, self.given))
        return kind(*groups, converter.event(self.event), converter.law(self.laws[0]), converter.term(self.base))  # type: ignore[call-arg]

    def _written(self, printer: Any) -> tuple[str, str]:
        given, law, base = self.args[-3:]
        letter = _entropy_letter(self.args[0]) if isinstance(self, Entropy) else "I"
        head = with_base(letter if law == MAIN else f"{letter}^{{{printer._print(law)}}}", printer, base)
        subject = "; ".join(listed(printer, items) for items in self.groups)
        return head, conditioned(printer, subject, listed(printer, given))


def _entropy_letter(variables: Any) -> str:
    return "h" if any(variable.continuous for variable in variables.atoms(RandomVariable)) else "H"


class Entropy(_OfVariables):
    """`H(X, Y | Z, W = w)` under `law`, which by default is `p`; or `H(q)` of a law. It is differential if continuous.

    >>> X, Y, a = RandomVariable("X"), RandomVariable("Y"), sympy.Symbol("a")
    >>> Entropy(Y, given=X).doit()
    -Sum(log(p(y | x))*p(x, y), (y, 1, |Y|), (x, 1, |X|))
    >>> Entropy([a, 1 - a], base=2).diff(a)
    -log_2(a) + log_2(1 - a)
    """

    def __new__(cls, *of: Any, given: Any = (), law: Any = None, base: Any = None) -> Any:
        if len(of) == 4 and isinstance(of[0], sympy.Tuple):  # SymPy rebuilds an object from its args
            return super().__new__(cls, *of[:2], of[2] if is_pending(of[2]) else as_law(of[2]).of(), as_base(of[3]))
        if len(of) == 1 and law is None and _is_law(of[0], alone=not several(given)):
            law = as_law(of[0])
            if not several(given):
                return LawEntropy(law, base)
            of = tuple(law.variables)
        return super().__new__(cls, *_under(law, of[0] if len(of) == 1 else of, given), as_base(base))

    @property
    def over(self) -> Sequence[Any]:
        return list(dict.fromkeys([*self.given, *self.args[0]]))

    def definition(self) -> Any:
        return sympy.S.Zero if self._can_unfold and set(self.args[0]) <= set(self.given) else super().definition()

    def _summand(self, at: Event) -> Any:
        return -(self._mass(at, self.over) * self._log(self._mass(at, self.args[0], self.given)))

    def _reduced(self) -> Any:
        return self._entropy(self._variables) - self._entropy(self.given) if self._is_proper else self

    def _rearranged(self) -> list[Any]:
        if not self.given:
            return []
        return [self._entropy(self.over).definition() - self._entropy(self.given).doit()]


def _is_law(value: Any, alone: bool) -> bool:
    if is_table(value):
        return not any(isinstance(item, RandomVariable) or stats.random_symbols(item) for item in value)
    return bool(strict(value).has(Distribution) or (alone and stats.random_symbols(value)))


class MutualInformation(_OfVariables):
    """`I(X; Y | Z)` under `law`, which by default is `p`. Each side may be a list of variables.

    Given only a joint law of two variables, it is the information between those.
    """

    def __new__(cls, left: Any, right: Any = None, given: Any = (), law: Any = None, base: Any = None) -> Any:
        if isinstance(left, sympy.Tuple) and law is not None:  # SymPy rebuilds an object from its args
            return super().__new__(cls, left, right, given, law if is_pending(law) else as_law(law).of(), as_base(base))
        if right is None:
            if len((law := as_law(left)).variables) != 2:
                raise ValueError(f"{law} is not a joint law of two variables: say which ones are meant")
            left, right = law.variables
        return super().__new__(cls, *_under(law, left, right, given), as_base(base))

    @property
    def over(self) -> Sequence[Any]:
        sides = [variable for items in self.groups for variable in items if variable not in self.given]
        return list(dict.fromkeys([*sides, *self.given]))

    def definition(self) -> Any:
        known = self._can_unfold and any(set(items) <= set(self.given) for items in self.groups)
        return sympy.S.Zero if known else super().definition()

    def _summand(self, at: Event) -> Any:
        left, right = self.groups
        both, first, second = (self._mass(at, items, self.given) for items in (left + right, left, right))
        return self._mass(at, self.over) * self._log(both / (first * second))

    def _reduced(self) -> Any:
        if not self._is_proper:
            return self
        left, right, both = (self._entropy([*items, *self.given]) for items in (*self.groups, self.over))
        return left + right - both - self._entropy(self.given)

    def _rearranged(self) -> list[Any]:
        return [
            self._entropy(one, self.given).doit() - self._entropy(one, [*self.given, *other]).definition()
            for other, one in (self.groups, self.groups[::-1])
        ]


# Measures of laws


class _OfLaws(Measure):
    """Its args are one or two laws, and the base."""

    kind: Any = None
    laws = property(lambda self: self.args[:-1])

    def _lowered(self, converter: Converter) -> t.Term:
        outcomes, masses = converter.drawn(self.laws, self._outcomes(set()))
        return self.kind(outcomes, *masses, converter.term(self.base))  # type: ignore[no-any-return]

    def _sorted(self) -> list[Any]:
        """The laws, with their variables in one fixed order."""
        return [law if law.variables[1:] == () else law.of(*sympy.ordered(law.variables)) for law in self.laws]

    def _by_factors(self) -> Any:
        factors = zip(*(law.laws for law in self.laws), strict=True)
        return sympy.Add(*(self.func(*laws, self.base) for laws in factors))


class LawEntropy(_OfLaws, Entropy):
    kind = t.LawEntropy
    over = Measure.over
    _can_unfold = Measure._can_unfold
    _events, _rearranged, definition, to_term = (
        Measure._events,
        Measure._rearranged,
        Measure.definition,
        Measure.to_term,
    )

    def __new__(cls, law: Any, base: Any) -> Any:
        return sympy.Expr.__new__(cls, law if is_pending(law) else _of_some_variables(law), as_base(base))

    def _summand(self, at: Event) -> Any:
        mass = self.laws[0].mass(at)
        return -(mass * self._log(mass))

    def _reduced(self) -> Any:
        if not self._can_unfold:
            return self
        return self._by_factors() if isinstance(self.laws[0], Product) else self.func(*self._sorted(), self.base)

    def _written(self, printer: Any) -> tuple[str, str]:
        law, base = self.args
        shown = printer._print(law)
        if getattr(law, "name", "") == "table":  # its own brackets serve
            shown = shown.removeprefix(r"\left").removeprefix("(").removesuffix(")").removesuffix(r"\right")
        return with_base(_entropy_letter(law), printer, base), shown


def _of_some_variables(value: Any) -> Any:
    if not (law := as_law(value)).variables:
        raise TypeError(f"{law} names no random variables: write Distribution('{law}', X)")
    return law


class _OfTwoLaws(_OfLaws):
    def __new__(cls, p: Any, q: Any, base: Any = None) -> Any:
        if not is_pending(p) and not is_pending(q):
            p, q = _of_some_variables(p), _of_some_variables(q)
            p, q = (aligned(q, p), q) if p.is_concrete and not q.is_concrete else (p, aligned(p, q))
        return super().__new__(cls, p, q, as_base(base))


class CrossEntropy(_OfTwoLaws):
    """`H(p, q)`."""

    kind = t.CrossEntropy

    def _summand(self, at: Event) -> Any:
        p, q = (law.mass(at) for law in self.laws)
        may_vanish = q.is_zero or isinstance(q, sympy.Piecewise)
        return self._weighted_log(p, sympy.S.One, q) if may_vanish else -(p * self._log(q))

    def _reduced(self) -> Any:
        if not self._can_unfold:
            return self
        p, q = self._sorted()
        return (
            LawEntropy(p, self.base) if p == q else self._by_factors() if _splits(self) else self.func(p, q, self.base)
        )

    def _written(self, printer: Any) -> tuple[str, str]:
        return with_base("H", printer, self.base), listed(printer, self.laws)


class KL(_OfTwoLaws):
    """`D(p || q)`: a sum, or an integral if the variables are continuous."""

    kind = t.Divergence

    def _summand(self, at: Event) -> Any:
        p, q = (law.mass(at) for law in self.laws)
        return self._weighted_log(p, p, q)

    def _reduced(self) -> Any:
        if not self._can_unfold or _splits(self):
            return self._by_factors() if self._can_unfold else self
        return CrossEntropy(*self.args)._reduced() - LawEntropy(self.laws[0], self.base)._reduced()

    def _written(self, printer: Any) -> tuple[str, str]:
        between = r" \| " if is_latex(printer) else " || "
        return with_base("D", printer, self.base), between.join(map(printer._print, self.laws))


class SelfInformation(Measure):
    """`-log p(x)`, of a mass `p(x)`."""

    laws = ()

    def __new__(cls, mass: Any, base: Any = None) -> Any:
        if not isinstance(mass := strict(mass), Mass):
            if (mass.has(RandomVariable, Distribution) and not mass.has(Mass)) or mass.is_negative:
                raise TypeError(f"expected a mass such as p(x), not {mass}")
            return -Log(mass, base)
        return super().__new__(cls, mass, as_base(base))

    is_concrete = is_number = False

    def definition(self) -> Any:
        return -Log(*self.args)

    _reduced = _numeric = definition

    def _plain(self) -> Any:
        return self.definition().rewrite(sympy.log)

    def _eval_derivative(self, wrt: Any) -> Any:
        return self.definition().diff(wrt)

    def to_term(self, converter: Converter) -> t.Term:
        return converter.term(self.definition())

    def _written(self, printer: Any) -> tuple[str, str]:
        mass, base = self.args
        letter = "I" if mass.law == MAIN else f"I^{{{printer._print(mass.law)}}}"
        return with_base(letter, printer, base), mass._written(printer)[1]


class Expectation(Measure):
    """The mean of `body` under the distribution `law`, which binds the outcomes of its variables.

    An expression in the variables of `sympy.stats` needs no law.
    """

    laws = property(lambda self: [self.args[1]])
    base = sympy.E

    def __new__(cls, body: Any, law: Any = None, outcomes: Any = None) -> Any:
        if outcomes is not None:
            return cls._rebuilt(body, law, outcomes)
        if symbols := stats.random_symbols(body := strict(body)):
            law = of_stats(symbols)
            body = body.xreplace(dict(zip(symbols, law.variables, strict=True)))
        law = _of_some_variables(law)
        return super().__new__(cls, _at_outcomes(body, law.variables), law, several([v.outcome for v in law.variables]))

    @classmethod
    def _rebuilt(cls, body: Any, law: Any, outcomes: Any) -> Any:
        """With the usual letters for its outcomes where they are free to use, so that equal means are equal."""
        mean = super().__new__(cls, body, law if is_pending(law) else as_law(law), outcomes)
        if not mean._can_unfold or body.has(sympy.Dummy):
            return mean
        usual = Measure._outcomes(mean, body.atoms(sympy.Symbol) - set(outcomes))
        renamed = body.xreplace(dict(zip(outcomes, usual, strict=True)))
        return super().__new__(cls, renamed, mean.args[1], several(usual))

    @property
    def bound_symbols(self) -> list[Any]:
        return list(self.args[2])

    @property
    def free_symbols(self) -> set[Any]:
        return set(self.args[0].free_symbols - set(self.args[2]) | self.args[1].free_symbols)

    @property
    def is_concrete(self) -> bool:
        return super().is_concrete and not self.args[0].has(Mass, Measure)

    def _in_nats(self) -> Any:
        return self

    def _outcomes(self, avoided: set[Any]) -> list[Any]:
        taken = {*self.args[1].free_symbols, *avoided}
        used = {*taken, *self.args[0].free_symbols}
        return [primed(outcome, used) if outcome in taken else outcome for outcome in self.args[2]]

    def _summand(self, at: Event) -> Any:
        values = {outcome: value for outcome, (_, value) in zip(self.args[2], at, strict=True)}
        return self.args[0].subs(values, simultaneous=True) * self.laws[0].mass(at)

    def _reduced(self) -> Any:
        body, law, outcomes = self.args
        parts = [term.as_independent(*outcomes, as_Add=False) for term in sympy.Add.make_args(sympy.expand_mul(body))]
        return sympy.Add(*(fixed * (1 if rest == 1 else self.func(rest, law, outcomes)) for fixed, rest in parts))

    def _plain(self) -> Any:
        if (form := super()._plain()) is None and (reduced := self._reduced()) != self:
            return reduced
        return form

    def _lowered(self, converter: Converter) -> t.Term:
        symbols = self._outcomes(set())
        outcomes, (mass,) = converter.drawn(self.laws, symbols)
        body = self.args[0].xreplace(dict(zip(self.args[2], symbols, strict=True)))
        return t.Expectation(outcomes, mass, converter.within(dict(zip(symbols, outcomes, strict=True)), body))

    def _eval_subs(self, old: Any, new: Any) -> Any:
        body, law, outcomes = self.args
        if old.free_symbols & set(outcomes):
            return self.func(body, law._subs(old, new), outcomes)
        taken = self.atoms(sympy.Symbol) | new.atoms(sympy.Symbol)
        # A placeholder may yet turn out to be one of the outcomes.
        clashing = set(outcomes) if is_placeholder(new) and body.has(old) else new.free_symbols & set(outcomes)
        renaming = {outcome: primed(outcome, taken) for outcome in clashing}
        body, outcomes = body.xreplace(renaming)._subs(old, new), outcomes.xreplace(renaming)
        mean = self.func(body, law._subs(old, new), outcomes)
        return self if mean == self else special_value(mean)

    def _written(self, printer: Any) -> tuple[str, str]:
        body, law = map(printer._print, self.args[:2])
        if is_latex(printer):
            return rf"\mathbb{{E}}_{{{listed(printer, self.args[2])} \sim {law}}}", body
        return f"E_{law}", body


def _at_outcomes(body: Any, variables: Any) -> Any:
    """`X**2` as `x**2`. Within a mass or a measure, `X` goes on naming the variable."""
    if body in variables:
        return body.outcome
    if isinstance(body, Mass | Measure | AlphabetSize) or not body.has(*variables):
        return body
    return body.func(*(_at_outcomes(arg, variables) for arg in body.args))
