"""A claim as weighted joint entropies. The kernel has its own code for this, so that each can test the other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Literal

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute

Form = dict[int, Fraction]  # the weight of each set of variables, as a bit mask
Sign = Literal["=", ">=", ">"]
MAX_RANGE = 64


class NotLinear(Exception):
    """The claim holds something other than rational multiples of entropies."""


@dataclass(frozen=True)
class Condition:
    weights: dict[int, int]
    sign: Sign

    @classmethod
    def of(cls, form: Form, sign: Sign) -> Condition:
        scale = lcm(*[weight.denominator for weight in form.values()])
        return cls({mask: int(weight * scale) for mask, weight in form.items() if weight}, sign)

    def admits(self, value: float) -> bool:
        return value == 0 if self.sign == "=" else value > 0 if self.sign == ">" else value >= 0


def combined(parts: Iterable[tuple[Fraction | int, Form]]) -> Form:
    total: Form = {}
    for factor, form in parts:
        for mask, weight in form.items():
            total[mask] = total.get(mask, 0) + factor * weight
    return total


def number(term: t.Term) -> Fraction:
    match term:
        case t.Num(value):
            return value
        case t.Neg(arg):
            return -number(arg)
        case t.Add(terms):
            return sum(map(number, terms), Fraction(0))
        case t.Mul((first, *others)):
            return number(first) * (number(t.Mul(tuple(others))) if others else 1)
        case t.Div(top, bottom) if number(bottom):
            return number(top) / number(bottom)
    raise NotLinear


def _integers(low: t.Term, high: t.Term) -> list[t.Term]:
    first, last = number(low), number(high)
    if first % 1 or last % 1 or last - first >= MAX_RANGE:
        raise NotLinear
    return [t.as_term(k) for k in range(int(first), int(last) + 1)]


class Reading:
    """Numbers the variables as it meets them."""

    def __init__(self) -> None:
        self.variables: dict[t.RandomVariable, int] = {}
        # Those that share a law. Equal entropies stand for that, which is right for uniform laws only.
        self.alike: set[t.RandomVariable] = set()
        self._law: t.Law | None = None
        self._bases: list[t.Term] = []

    def conditions(self, prop: t.Prop) -> Iterator[Condition]:
        match prop:
            case c.And(props):
                for part in props:
                    yield from self.conditions(part)
            case c.ForAll((index,), t.Range(low, high), body):
                for value in _integers(low, high):
                    yield from self.conditions(substitute(body, {index: value}))
            case c.ForAll((index,), None, c.ForAll((x,), t.Alphabet() as domain, c.Implies(c.And(bounds), body))):
                match bounds:
                    case (c.Relation(low, "<=", first), c.Relation(last, "<=", high)) if first == last == index:
                        yield from self.conditions(c.ForAll((index,), t.Range(low, high), c.ForAll((x,), domain, body)))
                    case _:
                        raise NotLinear
            case c.ForAll((x,), _, c.Relation(t.Mass(law, ((a, u),), ()), "=", t.Mass(other, ((b, v),), ()))):
                if not (x == u == v and law == other and x.sort == a.alphabet == b.alphabet) or a.alphabet.continuous:
                    raise NotLinear
                self.alike |= {a, b}
                yield from self.conditions(c.Relation(t.Entropy((a,), law=law), "=", t.Entropy((b,), law=law)))
            case _:
                comparison = as_relation(prop)
                lhs, rhs, _ = self.sides(comparison)
                direction = -1 if "<" in comparison.op else 1
                if comparison.op == "!=":
                    raise NotLinear
                sign: Sign = "=" if comparison.op == "=" else ">=" if "=" in comparison.op else ">"
                yield Condition.of(combined([(direction, lhs), (-direction, rhs)]), sign)

    def sides(self, comparison: c.Relation) -> tuple[Form, Form, t.Term]:
        """Both sides, and the one base of their measures."""
        self._bases = []
        lhs, rhs = self._form(comparison.lhs), self._form(comparison.rhs)
        match list(dict.fromkeys(self._bases)) or [t.BASE]:
            case [base] if base in (t.BASE, t.E) or (isinstance(base, t.Num) and base.value > 1):
                return lhs, rhs, base
        raise NotLinear

    def _form(self, term: t.Term) -> Form:
        match term:
            case t.Entropy(of, given, (), law, base):
                a, b = self._masks(law, base, of, given)
                return _entropies((1, a | b), (-1, b))
            case t.Information(left, right, given, (), law, base):
                a, b, z = self._masks(law, base, left, right, given)
                return _entropies((1, a | z), (1, b | z), (-1, a | b | z), (-1, z))
            case t.Add(terms):
                return combined((1, self._form(part)) for part in terms)
            case t.Neg(arg):
                return combined([(-1, self._form(arg))])
            case t.Div(top, bottom):
                return combined([(number(1 / bottom), self._form(top))])
            case t.Mul(factors) if term.has(t.Entropy, t.Information):
                k = next(k for k, factor in enumerate(factors) if factor.has(t.Entropy, t.Information))
                return combined([(number(t.Mul((t.ONE, *factors[:k], *factors[k + 1 :]))), self._form(factors[k]))])
            case t.Sum((index,), t.Range(low, high), body, None) if not body.has(t.Sum):
                return combined((1, self._form(substitute(body, {index: k}))) for k in _integers(low, high))
        if number(term):
            raise NotLinear
        return {}

    def _masks(self, law: t.Law, base: t.Term, *groups: tuple[t.Variable, ...]) -> list[int]:
        self._law = self._law or law
        self._bases.append(base)
        members = [[member for variable in group for member in _members(variable)] for group in groups]
        continuous = [member for group in members for member in group if member.alphabet.continuous]
        if law != self._law or law.parameters or len(set(continuous)) < len(continuous):
            raise NotLinear
        return [sum({self.variables.setdefault(v, 1 << len(self.variables)) for v in group}) for group in members]


def _entropies(*terms: tuple[int, int]) -> Form:
    return combined((weight, {mask: Fraction(1)}) for weight, mask in terms if mask)


def _members(variable: t.Variable) -> list[t.RandomVariable]:
    match variable:
        case t.Block(name, alphabet, low, high):
            return [t.RandomVariable(name, alphabet, k) for k in _integers(low, high)]
        case t.RandomVariable(name, alphabet, index):
            return [variable] if index is None else _members(t.Block(name, alphabet, index, index))
    raise NotLinear


def as_relation(prop: t.Prop) -> c.Relation:
    """Independence, a Markov chain or a function, as the statement that a nonnegative quantity is 0."""
    match prop:
        case c.Relation():
            return prop
        case c.Independent(groups, given, law):
            zeros = [t.Information(sum(groups[:k], ()), groups[k], given, law=law) for k in range(1, len(groups))]
        case c.Markov(groups, law):
            zeros = [
                t.Information(sum(groups[: k - 1], ()), groups[k], groups[k - 1], law=law)
                for k in range(2, len(groups))
            ]
        case c.FunctionOf(of, given, law) if not any(m.alphabet.continuous for v in of for m in _members(v)):
            return c.Relation(t.Entropy(of, given, law=law), "=", t.ZERO)
        case _:
            raise NotLinear
    return c.Relation(t.Add(tuple(zeros)), "=", t.ZERO)
