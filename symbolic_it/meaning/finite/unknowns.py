"""Letters for unknown masses and sizes, and the linear equations that fix them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import prod
from typing import TypeAlias

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import MIRRORED, Op, Relation, relation
from symbolic_it.core.node import Node
from symbolic_it.render.latex import latex

Form: TypeAlias = dict[t.Term, Fraction]  # a sum of multiples of terms; the constant is the multiple of `ONE`
_SIGNS: dict[Op, tuple[int, ...]] = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


class NotFinite(Exception):
    """A part of a claim cannot be written out over listed values."""


def form_of(term: t.Term) -> Form:
    match term:
        case t.Num(value):
            return {t.ONE: value} if value else {}
        case t.Neg(arg):
            return _scaled(form_of(arg), Fraction(-1))
        case t.Add(parts):
            form: Form = {}
            for part, weight in (item for each in parts for item in form_of(each).items()):
                form[part] = form.get(part, 0) + weight
            return {part: weight for part, weight in form.items() if weight}
        case t.Mul(factors):
            forms = list(map(form_of, factors))
            scale = prod((form.get(t.ONE, Fraction(0)) for form in forms if set(form) <= {t.ONE}), start=Fraction(1))
            rest = [form for form in forms if set(form) - {t.ONE}] or [{t.ONE: Fraction(1)}]
            return _scaled({t.Mul(tuple(map(_term_of, rest))): Fraction(1)} if rest[1:] else rest[0], scale)
        case t.Div(top, bottom) if divisor := number_in(bottom):
            return _scaled(form_of(top), 1 / divisor)
        case t.Fn("floor", (arg,)) if (number := number_in(arg)) is not None:
            return form_of(t.as_term(number // 1))
        case t.Fn("abs", (arg,)) if (number := number_in(arg)) is not None:
            return form_of(t.Num(abs(number)))
        case t.Pow(base, t.Num(power)) if power in range(9) and (number := number_in(base)) is not None:
            return form_of(t.Num(number ** int(power)))
        case t.Indicator(Relation() as condition) if (is_true := truth_of(condition)) is not None:
            return form_of(t.as_term(int(is_true)))
    return {term: Fraction(1)}


def _scaled(form: Form, factor: Fraction) -> Form:
    return {part: weight * factor for part, weight in form.items() if factor}


def _term_of(form: Form) -> t.Term:
    parts = []
    for part, weight in sorted(form.items(), key=lambda item: item[1] < 0):
        size = t.Num(abs(weight)) if part == t.ONE else part if abs(weight) == 1 else t.Mul((t.Num(abs(weight)), part))
        parts.append(size if weight > 0 else t.Neg(size))
    return t.Add(tuple(parts)) if parts[1:] else parts[0] if parts else t.ZERO


def folded(term: t.Term) -> t.Term:
    """With its rational arithmetic done."""
    return _term_of(form_of(term))


def added(terms: Iterable[t.Term]) -> t.Term:
    return folded(t.Add(tuple(terms)))


def number_in(term: t.Term) -> Fraction | None:
    form = form_of(term)
    return form.get(t.ONE, Fraction(0)) if set(form) <= {t.ONE} else None


def truth_of(prop: Relation) -> bool | None:
    """Of a relation between rational numbers."""
    left, right = number_in(prop.lhs), number_in(prop.rhs)
    return None if left is None or right is None else (left > right) - (left < right) in _SIGNS[prop.op]


def bound(term: t.Term, op: Op) -> Relation:
    """`term op 0`, solved for its letter if it has just one, as the search for a counterexample draws within those."""
    form = form_of(term)
    constant = form.pop(t.ONE, Fraction(0))
    if len(form) != 1:
        return relation(term, op, 0)
    [(part, weight)] = form.items()
    return Relation(part, op if weight > 0 else MIRRORED[op], folded(t.Num(-constant / weight)))


class Unknowns:
    """Each is nonnegative, and is named after what it stands for, so that it prints as that."""

    def __init__(self) -> None:
        self.meanings: dict[t.Var, t.Term] = {}
        self._values: dict[t.Var, t.Term] = {}

    def letter(self, meaning: t.Term, sort: t.Sort = t.Sort.REAL) -> t.Term:
        """The letter, or its value once an equation has fixed it."""
        var = t.Var(latex(meaning), sort)
        if self.meanings.setdefault(var, meaning) != meaning:
            raise NotFinite
        return self._values.get(var, var)

    def occur_in(self, tree: Node) -> bool:
        return any(var in self.meanings for var in free_vars(tree))

    def value(self, term: t.Term) -> t.Term:
        return folded(substitute(term, {var: self._values[var] for var in free_vars(term) if var in self._values}))

    def solve(self, gap: t.Term) -> bool:
        """Whether `gap = 0` now holds by the values of the letters."""
        form = form_of(self.value(gap))
        letters = [part for part in form if isinstance(part, t.Var) and part in self.meanings]
        if len(letters) == len(form) and len({weight > 0 for weight in form.values()}) <= 1:
            for var in letters:
                self._fix(var, t.ZERO)
            return True
        for var in reversed(letters):
            rest = _scaled({part: weight for part, weight in form.items() if part != var}, -1 / form[var])
            is_whole = all(weight.denominator == 1 and part in (t.ONE, *letters) for part, weight in rest.items())
            if (is_whole or var.sort is t.Sort.REAL) and not any(var in free_vars(part) for part in rest):
                self._fix(var, _term_of(rest))
                return True
        return False

    def _fix(self, var: t.Var, value: t.Term) -> None:
        for other, known in self._values.items():
            if var in free_vars(known):
                self._values[other] = folded(substitute(known, {var: value}))
        self._values[var] = value

    def ranges(self) -> Iterator[Relation]:
        for var in self.meanings:
            yield bound(self._values.get(var, var), ">=")
            if var not in self._values and var.sort is t.Sort.REAL:
                yield relation(var, "<=", 1)
