"""Linear relations among entropies, as exact vectors over sets of random variables.

A set of variables is a bit mask. A sum over `i = low, ..., high` needs no rule of its own: take an independent
copy of the whole experiment for each `i`, and let a *summed* variable be the tuple, over `i`, of a variable of
copy `i`. Its joint entropies are then sums over `i`, and `n H(W)` is the entropy of the summed `W`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import Relation, relation
from symbolic_it.kernel.entropic_indices import at_most, known_gaps, position
from symbolic_it.kernel.errors import Rejected

Rational: TypeAlias = int | Fraction
Vector: TypeAlias = dict[int, Rational]  # a positive key is a set of variables, and a negative one a finite real
Monomial: TypeAlias = tuple[Rational, int, tuple[t.Term, ...], bool]  # weight, power of n, other factors, is it summed
UNIT, SUMMED_UNIT = -1, -2  # the keys of the number 1 and of the number of indices
MAX_MONOMIALS = 2000
INDEX = t.Var("i", t.Sort.INTEGER)


@dataclass(frozen=True)
class Frame:
    """The one range that sums run over, and the places at which blocks are cut, outside the sum and under it."""

    index: t.Var = INDEX
    low: int = 1
    count: t.Var | None = None  # sums end at `count + overhang`; None if there are no sums
    overhang: int = 0
    cuts: tuple[tuple[t.Term, ...], tuple[t.Term, ...]] = ((), ())
    instances: tuple[t.Term, ...] = ()  # outside the sum, a hypothesis about every index is used at these

    @property
    def span(self) -> t.Range:
        if self.count is None or self.count.sort is not t.Sort.COUNT or self.overhang + 2 < self.low:
            raise Rejected("the range of the sum may have a negative length")
        return t.Range(t.as_term(self.low), self.count + self.overhang if self.overhang else self.count)


def add_information(vector: Vector, weight: Rational, left: int, right: int, given: int) -> None:
    """Add `weight I(left; right | given)`. With `left == right` that is `H(left | given)`."""
    for key, sign in (left | given, 1), (right | given, 1), (left | right | given, -1), (given, -1):
        if key:
            vector[key] = vector.get(key, 0) + (weight if sign > 0 else -weight)


def is_finite(term: t.Term, random: bool = False) -> bool:
    """Whether `term` is, by its form, finite wherever it is defined. Only if `random` may it hold bare variables."""
    match term:
        case t.Log(t.Size() | t.Var(_, t.Sort.COUNT) | t.Num() as arg, base):
            return (not isinstance(arg, t.Num) or arg.value > 0) and is_finite(base, random)
        case t.Add() | t.Neg() | t.Mul() | t.Div() | t.Pow() | t.Apply():
            return all(isinstance(child, t.Term) and is_finite(child, random) for child in term.children)
        case t.Sum(outcomes, t.Alphabet(), body) | t.Expectation(outcomes, t.Mass(), body) if not random:
            return all(isinstance(x.sort, t.Alphabet) and not x.sort.continuous for x in outcomes) and is_finite(body)
        case t.Indicator() | t.Cases() if random:
            parts = [child.children if isinstance(child, Relation) else (child,) for child in term.children]
            return all(isinstance(part, t.Term) and is_finite(part, random) for group in parts for part in group)
        case t.Mass() | t.Indicator():
            return not random
        case t.RandomVariable():
            return random
    return isinstance(term, t.Num | t.Var | t.Size | t.Const) and term != t.INFINITY


class Space:
    """Gives each variable a bit as it is met. Two variables that get different bits may still be the same one."""

    def __init__(self, frame: Frame, hypotheses: Sequence[t.Prop]) -> None:
        self.frame = frame
        self.variables: list[tuple[t.Variable, bool]] = []  # by bit: the variable, and whether it is summed
        self.reals: list[tuple[tuple[t.Term, ...], bool]] = [((), False), ((), True)]  # by `-1 - key`
        self.continuous = self.mentioned = 0
        self.law: t.Law | None = None
        self.base: t.Term | None = None  # of the relations in which the base matters
        self._masks: tuple[dict[object, int], dict[object, int]] = ({}, {})
        self._factors: dict[t.Term, int] = {}
        facts = list(hypotheses) if frame.count or frame.instances or any(frame.cuts) else []
        inside = []
        if frame.count is not None:
            inside = [relation(frame.span.low, "<=", frame.index), relation(frame.index, "<=", frame.span.high)]
            if frame.index.sort is not t.Sort.INTEGER or frame.index.name == frame.count.name:
                raise Rejected("the index of the sum must be an integer letter of its own")
        self.gaps = (known_gaps(facts), known_gaps([*inside, *facts]))
        for cuts, gaps in zip(frame.cuts, self.gaps, strict=True):
            if not all(at_most(low, high, gaps) for low, high in pairwise(cuts)):
                raise Rejected("the cuts are not known to be in order")
        self._cuts = [[position(cut) for cut in cuts] for cuts in frame.cuts]

    def new_bit(self, variable: t.Variable, summed: bool) -> int:
        bit = 1 << len(self.variables)
        self.variables.append((variable, summed))
        if not isinstance(variable, t.Transformed) and variable.alphabet.continuous:
            self.continuous |= bit
        return bit

    def masks(self, groups: Sequence[Sequence[t.Variable]], summed: bool, law: t.Law) -> list[int]:
        """The mask of each group. No continuous variable may come twice, as it has no density given itself."""
        if law is not self.law:
            if (self.law or law) != law or (self.frame.count and self.frame.index in free_vars(law)):
                raise Rejected("the measures refer to different laws")
            self.law = law
        known, masks, seen = self._masks[summed], [], 0
        for group in groups:
            mask = 0
            for variable in group:
                if (bits := known.get(variable)) is None:
                    bits = known[variable] = self._bits(variable, summed)
                if bits & seen & self.continuous:
                    raise Rejected("a continuous variable is repeated")
                mask, seen = mask | bits, seen | bits
            masks.append(mask)
        self.mentioned |= seen
        return masks

    def _bits(self, variable: t.Variable, summed: bool) -> int:
        if isinstance(variable, t.Transformed):
            if not is_finite(variable.body, random=True) or any(a.continuous for a in variable.find(t.Alphabet)):
                raise Rejected("only a finite function of discrete variables is a discrete variable")
            return self.new_bit(variable, summed)
        low, high = (variable.low, variable.high) if isinstance(variable, t.Block) else (variable.index, variable.index)
        if low is None or high is None or (ends := (position(low - 1), position(high))).count(None):
            return self.new_bit(variable, summed)
        places, cuts, known = self._cuts[summed], self.frame.cuts[summed], self._masks[summed]
        if ends[0] in places and ends[1] in places:
            pieces = [(cuts[k] + 1, cuts[k + 1]) for k in range(places.index(ends[0]), places.index(ends[1]))]
        else:
            pieces = [] if at_most(high + 1, low, self.gaps[summed]) else [(low, high)]
        mask = 0
        for first, last in pieces:
            if (key := (variable.name, variable.alphabet, position(first), position(last))) not in known:
                known[key] = self.new_bit(t.Block(variable.name, variable.alphabet, first, last), summed)
            mask |= known[key]
        return mask

    def vector(self, claim: Relation, summed: bool) -> Vector:
        """`lhs - rhs`, times a power of the count; or, if `summed`, its sum over the index."""
        monomials = self._monomials(claim.lhs) + [(-w, d, f, s) for w, d, f, s in self._monomials(claim.rhs)]
        lowest = min([0, *[degree for _, degree, _, _ in monomials]])
        surplus = self.frame.low - 1 - self.frame.overhang  # the count less the number of indices
        vector: Vector = {}
        bases: list[t.Term] = []
        for weight, degree, factors, is_sum in monomials:
            if degree - lowest + is_sum + summed > 1:
                raise Rejected("a sum is nested, or is multiplied by the count")
            self._add(vector, weight, factors, summed or is_sum or degree > lowest, bases)
            if degree > lowest and surplus:
                self._add(vector, weight * surplus, factors, False, bases)
        vector = {key: weight for key, weight in vector.items() if weight}
        if bases and min(vector, default=0) < 0:
            self.base = self.base or bases[0]
            bases.append(self.base)
        for base in dict.fromkeys(bases):
            if base != bases[0] or not (base.value > 1 if isinstance(base, t.Num) else base in (t.BASE, t.E)):
                raise Rejected("the measures need one base above 1")
        return vector

    def _add(self, vector: Vector, weight: Rational, of: tuple[t.Term, ...], summed: bool, bases: list[t.Term]) -> None:
        match of:
            case (t.Entropy(left, given, (), law, base),):
                first, condition = self.masks((left, given), summed, law)
                add_information(vector, weight, first, first, condition)
                bases.append(base)
            case (t.Information(left, right, given, (), law, base),):
                add_information(vector, weight, *self.masks((left, right, given), summed, law))
                bases.append(base)
            case _ if all(map(is_finite, of)):
                order = self._factors
                real = (tuple(sorted(of, key=lambda factor: order.setdefault(factor, len(order)))), summed)
                if real not in self.reals:
                    self.reals.append(real)
                key = -1 - self.reals.index(real)
                vector[key] = vector.get(key, 0) + weight
            case _:
                raise Rejected("a term is neither a rational multiple of a measure nor plainly finite")

    def _monomials(self, term: t.Term) -> list[Monomial]:
        match term:
            case t.Entropy() | t.Information():
                pass
            case t.Num(value):
                return [(value.numerator if value.denominator == 1 else value, 0, (), False)]
            case t.Add(terms):
                return [monomial for part in terms for monomial in self._monomials(part)]
            case t.Neg(arg):
                return [(-w, d, f, s) for w, d, f, s in self._monomials(arg)]
            case t.Mul((first, *others)):
                product = self._monomials(first)
                for other in others:
                    product = list(_products(product, self._monomials(other)))
                return product
            case t.Div(top, bottom):
                match self._monomials(bottom):
                    case [(weight, degree, (), False)] if weight:
                        return list(_products(self._monomials(top), [(1 / Fraction(weight), -degree, (), False)]))
            case t.Var() if term == self.frame.count:
                return [(1, 1, (), False)]
            case t.Sum((index,), t.Range(t.Num(low), t.Num(high)), body, None) if low % 1 == high % 1 == 0:
                if high - low < MAX_MONOMIALS and not body.has(t.Sum):
                    values = range(int(low), int(high) + 1)
                    return [m for k in values for m in self._monomials(substitute(body, {index: t.as_term(k)}))]
            case t.Sum((index,), t.Range(low, high), body, None) if self.frame.count and not body.has(t.Sum):
                if position(low - self.frame.span.low) == position(high - self.frame.span.high) == frozenset():
                    return [
                        (w, d, f, True) for w, d, f, _ in self._monomials(substitute(body, {index: self.frame.index}))
                    ]
        return [(1, 0, (term,), False)]


def _products(first: list[Monomial], second: list[Monomial]) -> Iterator[Monomial]:
    if len(first) * len(second) > MAX_MONOMIALS:
        raise Rejected("a product has too many terms")
    for weight, degree, factors, summed in first:
        for other_weight, other_degree, other_factors, other_summed in second:
            if summed and other_summed:
                raise Rejected("a product of sums is not linear")
            yield weight * other_weight, degree + other_degree, factors + other_factors, summed or other_summed
