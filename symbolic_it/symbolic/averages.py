"""What the measures share: their defining sums, their closed forms, and the hooks for SymPy's algorithms."""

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
from symbolic_it.symbolic import closed_forms
from symbolic_it.symbolic.bridge import Converter
from symbolic_it.symbolic.laws import Distribution, Member, Product, as_law, is_pending
from symbolic_it.symbolic.logs import Log, in_base
from symbolic_it.symbolic.notation import (
    Computable,
    several,
    shortest,
    special_value,
)
from symbolic_it.symbolic.variables import Mass, RandomVariable, primed

MAIN = Distribution("p")
Event: TypeAlias = list[tuple[Any, Any]]  # random variables with their values
_MOST_BITS = 80  # that `evalf` may ask of a sum or an integral with no closed form
_EQUALS_SECONDS = 10


class Measure(Computable):
    """An average over the outcomes of `over`, under the first of `laws`."""

    sign = 1  # that stands in front of the defining sum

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
        for variable, outcome in reversed(at):
            total = summed(self.laws[0], variable, outcome, self.sign * total) * self.sign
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

    @property
    def _is_worked_out_in_parts(self) -> bool:
        return True

    def _closed_sum(self) -> Any:
        masses = [mass for law in self.laws for mass in (law.rows or {}).values()]
        form = closed_forms.of_table(self.definition(), self._rearranged, masses, self.base)
        return form.replace(lambda part: isinstance(part, Log), special_value)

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
        return sympy.Add(*(_guarded(self.laws[0].mass(at), self._summand(at)) for at in self._events()))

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


class OfLaws(Measure):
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


def of_some_variables(value: Any) -> Any:
    if not (law := as_law(value)).variables:
        raise TypeError(f"{law} names no random variables: write Distribution('{law}', X)")
    return law


def _guarded(weight: Any, summand: Any) -> Any:
    """0 where the weight is. NumPy computes both branches, so the logs too are kept from 0."""
    vanishes = sympy.Eq(weight, 0)
    safe = {}
    for log in summand.atoms(Log, sympy.log):
        top, bottom = log.args[0].as_numer_denom()
        infinite = sympy.Eq(bottom, 0)
        ratio = top / (bottom + sympy.Piecewise((1, infinite), (0, True)))
        safe[log] = log.func(sympy.Piecewise((1, vanishes), (sympy.oo, infinite), (ratio, True)), *log.args[1:])
    return sympy.Piecewise((0, vanishes), (summand.xreplace(safe), True))


def summed(law: Any, variable: Any, outcome: Any, body: Any) -> Any:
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
        return measure._closed_sum()
    if measure._is_worked_out_in_parts and (reduced := measure._reduced()) != measure:
        forms = {part: part.closed_form() for part in reduced.atoms(Measure)}
        return None if None in forms.values() else reduced.xreplace(forms)
    general, values = _generalised(measure._in_nats())
    form = closed_forms.of_families(general)
    return None if form is None else in_base(form.xreplace(values), measure.base)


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
