"""Masses and measures of variables with listed values, written out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

from symbolic_it.core import terms as t
from symbolic_it.core.claims import And, FunctionOf, HasLaw, Independent, Markov, Relation, relation
from symbolic_it.core.events import EVERYTHING as TRUE
from symbolic_it.core.events import listed_values
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.node import Node
from symbolic_it.core.unfold import definition_of
from symbolic_it.meaning.finite.joint import Joint, Outcome
from symbolic_it.meaning.finite.unknowns import NotFinite, added, folded, number_in
from symbolic_it.meaning.finite.values import MOST_CELLS, OTHER, Listing, Values, laws_and_variables, whole_numbers
from symbolic_it.meaning.finite.writing_out import Writer
from symbolic_it.render.latex import latex


class LawWriter(Writer):
    def __init__(self, goal: t.Prop, hypotheses: Sequence[t.Prop], values: Values) -> None:
        super().__init__()
        if any(value.has(t.Law) for listing in values.of.values() for value in listing):
            raise NotFinite  # as in `P(X = E[X]) = 1`: the value would be written out in terms of itself
        self.values = values
        variables: dict[t.Law, dict[t.RandomVariable, Listing]] = {}
        for law, variable in (pair for prop in (*hypotheses, goal) for pair in laws_and_variables(prop)):
            if variable.alphabet in values.of and variable.index is None:
                variables.setdefault(law, {})[variable] = values.of[variable.alphabet]
        if len({law.name for law in variables}) < len(variables):  # their parameters may be equal
            raise NotFinite
        if any(prod(map(len, listed.values())) > MOST_CELLS for listed in variables.values()):
            raise NotFinite
        inputs = {extremum.law: extremum.inputs for extremum in goal.find(t.LawExtremum)}
        self.joints = {
            law: Joint(law, listed, hypotheses, inputs.get(law, ()), self.unknowns) for law, listed in variables.items()
        }

    def concerns(self, tree: Node) -> bool:
        return tree.has(t.Law) or any(alphabet in self.values.of for alphabet in _summed_or_sized(tree))

    def totals(self) -> Iterator[t.Term]:
        return (total for joint in self.joints.values() for total in joint.row_sums())

    def forget(self) -> None:
        for joint in self.joints.values():
            joint.forget()

    def points(self, domain: t.Domain | None) -> Sequence[t.Term]:
        if not isinstance(domain, t.Alphabet):
            return super().points(domain)
        if OTHER in self.values.of.get(domain, (OTHER,)):
            raise NotFinite
        return self.values.of[domain]

    def own(self, tree: Node) -> Node | None:
        if (listed := listed_values(tree)) is not None and set(self.points(listed[0])) <= set(map(folded, listed[1])):
            return TRUE
        match tree:
            case t.Mass():
                return self._mass(tree)
            case t.Size(alphabet):
                return t.as_term(len(self.points(alphabet)))
            case t.Entropy(of, given):
                return self._entropies(tree, [(*of, *given)], [given])
            case t.Information(left, right, given):
                return self._entropies(tree, [(*left, *given), (*right, *given)], [(*left, *right, *given), given])
            case t.LawExtremum():
                return self._extremum(tree)
            case t.Term() if (definition := definition_of(tree)) is not None:
                return self.written(definition)
            case Independent() | Markov():
                return self._independence(tree)
            case FunctionOf(of, given, law):
                return relation(self.written(t.Entropy(of, given, law=law, base=t.E)), "=", 0)
            case HasLaw(variable, name, parameters, law):
                family = FAMILIES[name]
                support = whole_numbers(family.support(*parameters))
                if support is None:
                    raise NotFinite
                masses = [Relation(t.Mass(law, ((variable, k),)), "=", family.mass(k, *parameters)) for k in support]
                return And(tuple(map(self.written, (*masses, *family.constraints(*parameters)))))
            case t.Law() | t.RandomVariable() | t.Block():
                raise NotFinite
        return None

    def settled(self, prop: t.Prop) -> t.Prop:
        """Two labels of one list are different values."""
        if isinstance(prop, Relation) and prop.op in ("=", "!="):
            for listing in self.values.of.values():
                if prop.lhs in listing and prop.rhs in listing:
                    return super().settled(relation(listing.index(prop.lhs), prop.op, listing.index(prop.rhs)))
        return super().settled(prop)

    # Masses

    def _joint(self, law: t.Law, tree: Node) -> Joint:
        joint = self.joints.get(law)
        if joint is None or tree.has(t.Block) or not set(tree.find(t.RandomVariable)) <= set(joint.values):
            raise NotFinite
        return joint

    def _outcome(self, joint: Joint, event: t.Event) -> Outcome | None:
        """None if it cannot happen."""
        outcome: dict[t.RandomVariable, t.Term] = {}
        for variable, written in event:
            value, listing = folded(written), joint.values[variable]
            if value not in listing and any(number_in(each) is None for each in (value, *listing)):
                raise NotFinite
            if value not in listing or outcome.setdefault(variable, value) != value:
                return None
        return outcome

    def _chance(self, joint: Joint, event: t.Event) -> t.Term:
        outcome = self._outcome(joint, event)
        return t.ZERO if outcome is None else joint.mass(outcome)

    def _divisor(self, joint: Joint, given: t.Event) -> t.Term:
        value = self._chance(joint, given)
        if given and not self.sum_depth and joint.trial is None:
            self.conditions.append((t.Mass(joint.law, given), value))
        return value

    def _mass(self, mass: t.Mass) -> t.Term:
        joint = self._joint(mass.law, mass)
        at, given = self._outcome(joint, mass.at), self._outcome(joint, mass.given)
        divisor = self._divisor(joint, mass.given)
        if at is not None and given is not None and divisor != t.ZERO and (factor := joint.factor_for(at, given)):
            return joint.entry(factor, {**at, **given})
        return folded(self._chance(joint, mass.at + mass.given) / divisor)

    # Measures

    def _entropies(
        self,
        measure: t.Entropy | t.Information,
        plus: Sequence[Sequence[t.Variable]],
        minus: Sequence[Sequence[t.Variable]],
    ) -> t.Term:
        joint = self._joint(measure.law, measure)
        self._divisor(joint, measure.event)
        self.sum_depth += 1
        try:
            signed = [(-1, group) for group in plus] + [(1, group) for group in minus if group]
            masses = [(sign, mass) for sign, group in signed for mass in self._law_of(joint, group, measure.event)]
        finally:
            self.sum_depth -= 1
        terms = [(sign, t.Mul((mass, t.Log(mass, measure.base)))) for sign, mass in masses if mass != t.ZERO]
        return t.Add(tuple(term if sign > 0 else -term for sign, term in terms) or (t.ZERO,))

    def _law_of(self, joint: Joint, group: Sequence[t.Variable], event: t.Event) -> list[t.Term]:
        """The masses of the values that some variables, or functions of them, take together."""
        variables = list(dict.fromkeys(found for member in group for found in member.find(t.RandomVariable)))
        for variable in variables:
            self.points(variable.alphabet)
        masses: dict[tuple[t.Term, ...], list[t.Term]] = {}
        for outcome in joint.outcomes(variables):
            value = tuple(_value_of(member, outcome) for member in group)
            masses.setdefault(value, []).append(self._mass(t.Mass(joint.law, tuple(outcome.items()), event)))
        return list(map(added, masses.values()))

    def _extremum(self, extremum: t.LawExtremum) -> t.Term:
        joint = self._joint(extremum.law, extremum)
        factor = joint.factor_for(dict.fromkeys(extremum.inputs, t.ZERO), {})
        if factor is None or joint.trial is not None or set(factor.of) != joint.inputs:
            raise NotFinite
        for variable in factor.of:
            self.points(variable.alphabet)
        first, *others = (tuple(outcome.items()) for outcome in joint.outcomes(factor.of))
        letters = {at: t.Var(latex(t.Mass(t.Law(r"\tilde{p}"), at))) for at in others}
        masses: dict[t.Event, t.Term] = {first: folded(1 - added(letters.values())), **letters}
        joint.trial = lambda outcome: masses[tuple((variable, outcome[variable]) for variable in factor.of)]
        joint.forget()
        try:
            body = self.written(extremum.body)
        finally:
            joint.trial = None
            joint.forget()
        region = And(
            (*(relation(0, "<=", var) for var in letters.values()), relation(added(letters.values()), "<=", 1))
        )
        return t.Extremum(extremum.kind, tuple(letters.values()), body, region) if letters else body

    def _independence(self, prop: Independent | Markov) -> t.Prop:
        joint = self._joint(prop.law, prop)
        if prop in joint.built_in:
            return TRUE
        if prop.has(t.Transformed):
            raise NotFinite
        groups, equations = prop.groups, []
        if isinstance(prop, Markov):
            cuts = [(sum(groups[: k - 1], ()), groups[k], groups[k - 1]) for k in range(2, len(groups))]
        else:
            cuts = [(sum(groups[:k], ()), groups[k], prop.given) for k in range(1, len(groups))]
        for before, after, given in cuts:
            variables = [variable for variable in joint.values if variable in (*before, *after, *given)]
            for variable in variables:
                self.points(variable.alphabet)
            for cell in joint.outcomes(variables):
                both, shared, first, second = (
                    joint.mass({variable: cell[variable] for variable in variables if variable in (*group, *given)})
                    for group in (before + after, (), before, after)
                )
                equations.append(Relation(folded(t.Mul((both, shared))), "=", folded(t.Mul((first, second)))))
        return And(tuple(equations))


def _summed_or_sized(tree: Node) -> Iterator[Node]:
    yield from (size.alphabet for size in tree.find(t.Size))
    for binder in tree.find(t.Binder):
        yield from (var.sort for var in binder.vars if isinstance(var.sort, t.Alphabet))


def _value_of(member: t.Variable, outcome: Outcome) -> t.Term:
    def at_outcome(tree: Node) -> Node:
        return outcome[tree] if isinstance(tree, t.RandomVariable) else tree.map(at_outcome)

    if isinstance(member, t.RandomVariable):
        return outcome[member]
    if not isinstance(member, t.Transformed) or member.has(t.Law):
        raise NotFinite
    if (number := number_in(member.map(at_outcome).body)) is None:  # else two values may or may not be equal
        raise NotFinite
    return t.Num(number)
