"""The measures of random variables, and means.

`doit()` unfolds a measure of arbitrary laws to its defining `Sum` or `Integral`, and gives one of concrete laws in
closed form. Each takes a `base`; with none it has the base of a plain `\\log`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import sympy

from symbolic_it.core import terms as t
from symbolic_it.symbolic import stats
from symbolic_it.symbolic.averages import MAIN, Event, Measure, OfLaws, of_some_variables
from symbolic_it.symbolic.bridge import Converter
from symbolic_it.symbolic.laws import Distribution, Product, as_law, is_pending, of_stats
from symbolic_it.symbolic.logs import Log, as_base, with_base
from symbolic_it.symbolic.masses import is_table
from symbolic_it.symbolic.notation import (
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
        return VariableEntropy(several(of), several([*given, *self.event]), *self.args[-2:])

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


class Entropy(Measure):
    """`H(X, Y | Z, W = w)` under `law`, which by default is `p`; or `H(q)` of a law. It is differential if continuous.

    >>> X, Y, a = RandomVariable("X"), RandomVariable("Y"), sympy.Symbol("a")
    >>> Entropy(Y, given=X).doit()
    -Sum(log(p(y | x))*p(x, y), (y, 1, |Y|), (x, 1, |X|))
    >>> Entropy([a, 1 - a], base=2).diff(a)
    -log_2(a) + log_2(1 - a)
    """

    sign = -1

    def __new__(cls, *of: Any, given: Any = (), law: Any = None, base: Any = None) -> Any:
        if len(of) == 1 and law is None and _is_law(of[0], alone=not several(given)):
            law = as_law(of[0])
            if not several(given):
                return LawEntropy(law, base)
            of = tuple(law.variables)
        variables, conditions, law = _under(law, of[0] if len(of) == 1 else of, given)
        return VariableEntropy(variables, conditions, law, base)


class VariableEntropy(_OfVariables, Entropy):
    def __new__(cls, of: Any, given: Any, law: Any, base: Any) -> Any:
        return sympy.Expr.__new__(cls, of, given, law if is_pending(law) else as_law(law).of(), as_base(base))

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


class LawEntropy(OfLaws, Entropy):
    """`H(p)`, which `Entropy(p)` gives."""

    kind = t.LawEntropy

    def __new__(cls, law: Any, base: Any) -> Any:
        return sympy.Expr.__new__(cls, law if is_pending(law) else of_some_variables(law), as_base(base))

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
        law = of_some_variables(law)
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

    def _closed_sum(self) -> Any:
        return shortest(definition := self.definition(), sympy.expand(definition))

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
