"""Polynomials in atoms, the normal form of every term.

A polynomial always has a real value, by two conventions. A zero atom makes its monomial 0 even under a negative
exponent. And `ln 0` is `-L`, where `L`, the atom of `oo`, is a real number as large as one likes: a term that is
defined has the limit of its polynomial as its value. So `p ln(p/q)` and `p ln p - p ln q` agree at every zero.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter
from typing import TypeAlias
from weakref import WeakValueDictionary

from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Relation
from symbolic_it.core.errors import LimitError
from symbolic_it.core.locks import ProcessLock
from symbolic_it.core.node import Node, node
from symbolic_it.core.terms import INFINITY, ONE, ZERO, Add, Indicator, Mul, Pow, Term, Var, as_term

Rational: TypeAlias = int | Fraction
MAX_PRODUCT_TERMS = 100_000
MAX_NUMBER_BITS = 100_000


@node
class Value(Term):
    """The value of a term's polynomial, taken whole: a log does not look at how it is written."""

    term: Term


class Kind(Enum):
    PLAIN = auto()
    LOG = auto()  # ln |inner|
    EXP = auto()  # e^inner, to any rational power
    ABS = auto()  # |inner|, to a power between 0 and 2
    DENOMINATOR = auto()  # inner, to a negative power
    INDICATOR = auto()  # of a condition on the sign of inner
    SINE = auto()  # sin(inner), to a power below 2
    SUM = auto()  # or an integral

    __hash__ = object.__hash__  # that of `Enum` is written in Python


def order(part: object) -> str:
    """A sort key that is the same in every process."""
    if isinstance(part, tuple):
        return f"[{','.join(map(order, part))}]"
    if not isinstance(part, Node):
        return str(part)
    if "_order" not in part.__dict__:
        part.__dict__["_order"] = type(part).__name__ + order(part.parts)
    return str(part.__dict__["_order"])


class Atom:
    """A term that the normal form does not take apart. Equal terms share one atom."""

    __slots__ = ("__weakref__", "alone", "free", "inner", "key", "kind", "term")

    def __init__(self, term: Term, kind: Kind, inner: Poly) -> None:
        self.term, self.kind, self.inner = term, kind, inner
        self.key = order(term)
        self.free = free_vars(term)
        self.alone = Poly({((self, 1),): 1})

    def __lt__(self, other: Atom) -> bool:
        return self.key < other.key

    def __repr__(self) -> str:
        return self.key


_ATOMS: WeakValueDictionary[tuple[Term, Kind, Poly | None], Atom] = WeakValueDictionary()
_ATOMS_LOCK = ProcessLock()
_KEY = attrgetter("key")
Monomial: TypeAlias = tuple[tuple[Atom, Rational], ...]


def atom(term: Term, kind: Kind = Kind.PLAIN, inner: Poly | None = None) -> Atom:
    key = term, kind, inner or None  # whole, so that no caller can plant a wrong reading of a term for the next
    if (found := _ATOMS.get(key)) is None:
        # In order, as an atom outlives its claim, and the work on a later one must not depend on who made it.
        made = Atom(term, kind, Poly(dict(inner.in_order()) if inner else {}))
        with _ATOMS_LOCK.held:
            found = _ATOMS.setdefault(key, made)
    return found


def nonzero_indicator(of: Atom) -> Atom:
    if of.kind is Kind.INDICATOR:
        return of
    inner = of.inner if of.kind in (Kind.ABS, Kind.DENOMINATOR) else Poly.of(of)
    return atom(Indicator(Relation(inner.term, "!=", ZERO)), Kind.INDICATOR, inner)


def exact(number: Rational) -> Rational:
    """Integers stay `int`, which is many times faster than `Fraction`."""
    return number if type(number) is int or number.denominator != 1 else number.numerator


def quotient(top: Rational, bottom: Rational) -> Rational:
    return top * bottom if bottom in (1, -1) else exact(Fraction(top, bottom))


def _times(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    powers = dict(left)
    for factor, exponent in right:
        combined = 1 if factor.kind is Kind.INDICATOR else exact(powers.get(factor, 0) + exponent)
        if combined:
            powers[factor] = combined
        else:
            del powers[factor]
            if factor.kind is not Kind.EXP:
                powers[nonzero_indicator(factor)] = 1  # p * (q/p) is not q where p is 0
    return tuple([(factor, powers[factor]) for factor in sorted(powers, key=_KEY)])


class Poly:
    """An immutable sum of rational multiples of monomials."""

    __slots__ = ("_atoms", "_hash", "_nested", "_term", "terms")

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms
        self._term: Term | None = None
        self._hash: int | None = None
        self._atoms: tuple[Atom, ...] | None = None
        self._nested: tuple[Atom, ...] | None = None

    @staticmethod
    def number(value: Rational) -> Poly:
        return Poly({(): exact(value)} if value else {})

    @staticmethod
    def of(base: Atom, exponent: Rational = 1) -> Poly:
        return base.alone if exponent == 1 else Poly({((base, exact(exponent)),) if exponent else (): 1})

    @staticmethod
    def sum(parts: Iterable[Poly]) -> Poly:
        terms: dict[Monomial, Rational] = {}
        for part in parts:
            for monomial, coefficient in part.terms.items():
                terms[monomial] = terms[monomial] + coefficient if monomial in terms else coefficient
        return Poly({monomial: exact(c) for monomial, c in terms.items() if c})

    def __add__(self, other: Poly | Rational) -> Poly:
        return Poly.sum((self, other if isinstance(other, Poly) else Poly.number(other)))

    def __neg__(self) -> Poly:
        return Poly({monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + -other

    def __mul__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            if (scale := exact(other)) == 1:
                return self
            return Poly({monomial: exact(c * scale) for monomial, c in self.terms.items()} if scale else {})
        if len(self.terms) * len(other.terms) > MAX_PRODUCT_TERMS:
            raise LimitError(f"a product expands to more than {MAX_PRODUCT_TERMS:,} terms")
        terms: dict[Monomial, Rational] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                monomial = _times(left, right)
                terms[monomial] = terms[monomial] + a * b if monomial in terms else a * b
        return Poly({monomial: exact(c) for monomial, c in terms.items() if c})

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __iter__(self) -> Iterator[tuple[Monomial, Rational]]:
        return iter(self.terms.items())

    def __repr__(self) -> str:
        return repr(self.terms)

    @property
    def constant(self) -> Rational | None:
        """The polynomial's value, if it is a rational number."""
        return self.terms.get((), 0) if len(self.terms) <= (() in self.terms) else None

    @property
    def single(self) -> Atom | None:
        """The atom that the polynomial is, if it is just one."""
        atoms = self.atoms
        return atoms[0] if len(atoms) == 1 and self.terms == atoms[0].alone.terms else None

    @property
    def atoms(self) -> tuple[Atom, ...]:
        if self._atoms is None:
            self._atoms = tuple({factor: None for monomial in self.terms for factor, _ in monomial})
        return self._atoms

    @property
    def nested_atoms(self) -> tuple[Atom, ...]:
        """The atoms, each followed by those of its argument."""
        if self._nested is None:
            self._nested = tuple({found: None for base in self.atoms for found in (base, *base.inner.nested_atoms)})
        return self._nested

    def depends_on(self, var: Var) -> bool:
        return any(var in factor.free for factor in self.atoms)

    def powers_of(self, base: Atom) -> dict[Rational, Poly]:
        """The coefficient of each power of `base`."""
        groups: dict[Rational, dict[Monomial, Rational]] = {}
        for monomial, coefficient in self.terms.items():
            for place, (factor, exponent) in enumerate(monomial):
                if factor is base:
                    groups.setdefault(exponent, {})[monomial[:place] + monomial[place + 1 :]] = coefficient
                    break
            else:
                groups.setdefault(0, {})[monomial] = coefficient
        return {exponent: Poly(terms) for exponent, terms in groups.items()}

    def in_order(self) -> list[tuple[Monomial, Rational]]:
        return sorted(self, key=lambda item: [(factor.key, exponent) for factor, exponent in item[0]], reverse=True)

    @property
    def term(self) -> Term:
        """A term with this normal form."""
        if self._term is None:
            terms = [_monomial_term(monomial, coefficient) for monomial, coefficient in self.in_order()]
            self._term = Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO
        return self._term


_numeral = lru_cache(maxsize=256)(as_term)


@lru_cache(maxsize=4096)  # the same term again has its hash and its free letters ready
def _monomial_term(monomial: Monomial, coefficient: Rational) -> Term:
    factors = [base.term if exponent == 1 else Pow(base.term, _numeral(exponent)) for base, exponent in monomial]
    if coefficient != 1:
        factors.insert(0, _numeral(coefficient))
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE


def rational_power(base: Rational, exponent: int) -> Rational:
    size = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
    if size * abs(exponent) > MAX_NUMBER_BITS:
        raise LimitError(f"a number has more than {MAX_NUMBER_BITS:,} bits")
    return base if base == 1 or exponent == 1 else exact(Fraction(base) ** exponent)


UNIT = Poly.number(1)
LARGE = atom(INFINITY)
