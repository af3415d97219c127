"""A joint law on listed values, as a product of conditional laws whose masses are letters.

Every joint law has that form, whatever the order of the variables. The order is chosen so that the masses which the
hypotheses give, such as those of a channel, are letters themselves.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from symbolic_it.core import terms as t
from symbolic_it.core.claims import Independent, Markov
from symbolic_it.meaning.finite.unknowns import Unknowns, added, folded
from symbolic_it.meaning.finite.values import Listing, stated_masses

Variables = tuple[t.RandomVariable, ...]
Outcome = Mapping[t.RandomVariable, t.Term]


class Factor(NamedTuple):
    of: Variables
    given: Variables = ()


class Joint:
    def __init__(
        self,
        law: t.Law,
        values: Mapping[t.RandomVariable, Listing],
        hypotheses: Sequence[t.Prop],
        inputs: Variables,
        unknowns: Unknowns,
    ) -> None:
        """`inputs` are the variables over whose law an extremum is taken."""
        self.law, self.values, self.unknowns = law, values, unknowns
        self.built_in: list[t.Prop] = []  # the independences that hold by the form of the product
        self.factors = self._factors(tuple(values), hypotheses, inputs)
        self.trial: Callable[[Outcome], t.Term] | None = None  # the law of the inputs, inside an extremum
        self.inputs = frozenset(inputs)
        self._letters: dict[t.Event, t.Term] = {}
        self.forget()

    def forget(self) -> None:
        """The values of the letters have changed."""
        self._marginals: dict[frozenset[t.RandomVariable], dict[frozenset[object], t.Term]] = {}

    def _factors(self, variables: Variables, hypotheses: Sequence[t.Prop], inputs: Variables) -> list[Factor]:
        def among(*groups: Sequence[t.Variable]) -> Variables:
            return tuple(variable for variable in variables if any(variable in group for group in groups))

        def covers(*groups: Sequence[t.Variable]) -> bool:
            return sum(map(len, groups)) == len(variables) and among(*groups) == variables

        for prop in hypotheses:
            if isinstance(prop, Independent | Markov) and prop.law == self.law:
                groups, given = prop.groups, getattr(prop, "given", ())
                if isinstance(prop, Markov) and covers(*groups):
                    self.built_in.append(prop)
                    links = zip(groups, ((), *groups), strict=False)
                    return [Factor(among(group), among(before)) for group, before in links]
                if covers(*groups, given):
                    self.built_in.append(prop)
                    first = self._factors(among(given), hypotheses, inputs) if given else []
                    return [*first, *(Factor(among(group), among(given)) for group in groups)]
        channels = [(dict(mass.at), dict(mass.given)) for mass, _ in stated_masses(hypotheses) if mass.law == self.law]
        channels.insert(0, (dict.fromkeys(set(variables) - set(inputs), t.ZERO), dict.fromkeys(inputs, t.ZERO)))
        for of, conditions in channels:
            if of and conditions and covers(list(of), list(conditions)):
                earlier = among(list(conditions))
                return [*self._factors(earlier, hypotheses, inputs), Factor(among(list(of)), earlier)]
        return [Factor(variables)]

    def outcomes(self, variables: Sequence[t.RandomVariable]) -> Iterator[Outcome]:
        return (dict(zip(variables, cell, strict=True)) for cell in product(*map(self.values.__getitem__, variables)))

    def entry(self, factor: Factor, outcome: Outcome) -> t.Term:
        if self.trial is not None and set(factor.of) == self.inputs:
            return self.trial(outcome)
        at, given = (tuple((variable, outcome[variable]) for variable in side) for side in factor)
        if (key := at + given) not in self._letters:
            self._letters[key] = self.unknowns.letter(t.Mass(self.law, at, given))
        return self.unknowns.value(self._letters[key])

    def row_sums(self) -> Iterator[t.Term]:
        for factor in self.factors:
            for case in self.outcomes(factor.given):
                yield t.Add(tuple(self.entry(factor, {**case, **cell}) for cell in self.outcomes(factor.of)))

    def factor_for(self, at: Outcome, given: Outcome) -> Factor | None:
        return next((f for f in self.factors if (set(f.of), set(f.given)) == (set(at), set(given))), None)

    def mass(self, at: Outcome) -> t.Term:
        if not at:
            return t.ONE
        if (factor := self.factor_for(at, {})) is not None:
            return self.entry(factor, at)
        wanted = frozenset(at)
        if wanted not in self._marginals:
            # A factor sums to 1 over its own variables, so only those count that the wanted ones depend on.
            reached, needed = set(wanted), list[Factor]()
            for factor in reversed(self.factors):
                if not reached.isdisjoint(factor.of):
                    needed.insert(0, factor)
                    reached.update(factor.of, factor.given)
            parts: dict[frozenset[object], list[t.Term]] = {}
            for cell in self.outcomes([variable for variable in self.values if variable in reached]):
                key: frozenset[object] = frozenset((variable, cell[variable]) for variable in wanted)
                parts.setdefault(key, []).append(folded(t.Mul(tuple(self.entry(factor, cell) for factor in needed))))
            self._marginals[wanted] = {key: added(terms) for key, terms in parts.items()}
        return self._marginals[wanted][frozenset(at.items())]
