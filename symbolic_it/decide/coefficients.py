"""Equal coefficients: where both sides are sums of the same logs, the hypothesis that each has one multiplier."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import ForAll, Relation
from symbolic_it.core.terms import ONE, Add, Apply, Div, Log, Mul, Neg, Pow, Prop, Sum, Term, Var

_MOST_PRODUCTS = 64


class Product(NamedTuple):
    sign: int = 1
    top: tuple[Term, ...] = ()
    bottom: tuple[Term, ...] = ()

    def times(self, other: Product) -> Product:
        return Product(self.sign * other.sign, self.top + other.top, self.bottom + other.bottom)

    def magnitude(self) -> Term:
        top, bottom = (parts[0] if len(parts) == 1 else Mul(parts) if parts else ONE for parts in self[1:])
        return top if bottom == ONE else Div(top, bottom)


def _scaled(products: list[Product], factor: Product) -> list[Product]:
    return [factor.times(product) for product in products]


def _expanded(term: Term) -> list[Product]:
    """Multiplied out around the logs, which are split without regard to signs: the result is only a guess."""
    match term:
        case Neg(arg):
            return _scaled(_expanded(arg), Product(-1))
        case Log(Div(top, bottom), base):
            return _expanded(Log(top, base) - Log(bottom, base))
        case Log(Mul(factors), base):
            return _expanded(Add(tuple(Log(factor, base) for factor in factors)))
        case Log(Pow(arg, exponent), base):
            return _expanded(exponent * Log(arg, base))
        case Log(arg) if arg == ONE:
            return []
        case Add(terms) if term.has(Log):
            return [product for part in terms for product in _expanded(part)]
        case Div(top, bottom):
            return _scaled(_expanded(top), Product(bottom=(bottom,)))
        case Mul(factors):
            products = [Product()]
            for factor in factors:
                products = [left.times(right) for left in products for right in _expanded(factor)][:_MOST_PRODUCTS]
            return products
    return [Product(top=() if term == ONE else (term,))]


def _by_atom(term: Term) -> dict[Term, list[Product]]:
    found: dict[Term, list[Product]] = {}
    for sign, top, bottom in _expanded(term):
        atom = next((factor for factor in top if isinstance(factor, Log | Sum)), ONE)
        found.setdefault(atom, []).append(Product(sign, tuple(factor for factor in top if factor is not atom), bottom))
    return found


def _identifies(letter: Term, other: Term) -> bool:
    """A letter may stand for a compound of other letters. To equate it with a letter or a number would hide a slip."""
    letters = [part for part in other.walk() if isinstance(part, Var | Apply)]
    return (
        isinstance(letter, Var | Apply) and isinstance(other, Div | Mul) and len(letters) > 1 and letter not in letters
    )


def _equations(lhs: Term, rhs: Term) -> Iterator[Prop]:
    left, right = _by_atom(lhs), _by_atom(rhs)
    ours = [atom for atom in left if isinstance(atom, Sum) and atom not in right]
    theirs = [atom for atom in right if isinstance(atom, Sum) and atom not in left]
    if len(ours) == len(theirs) == 1 and (first := ours[0]).domain == (second := theirs[0]).domain:
        renamed = substitute(second.body, {second.vars[0]: first.vars[0]})
        bodies = left[first][0].magnitude() * first.body, right[second][0].magnitude() * renamed
        yield from (ForAll(first.vars, first.domain, equation) for equation in _equations(*bodies))
    for atom, products in left.items():
        if isinstance(atom, Log) and len(products) == len(right.get(atom, ())) == 1:
            a, b = products[0].magnitude(), right[atom][0].magnitude()
            if _identifies(a, b) or _identifies(b, a):
                yield Relation(a, "=", b)


def equal_coefficients(goal: Relation) -> tuple[Prop, ...]:
    return tuple(dict.fromkeys(_equations(goal.lhs, goal.rhs)))
