"""Certificates: plain data, which anyone may build. `kernel.rules` gives them their force.

A *reason* yields a polynomial with the signs it can take. A *proof* establishes one relation. Terms in either stand for
their normal forms, so `1/0` is 0 in them and no multiplier is ever undefined.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from symbolic_it.core.claims import Op, Relation
from symbolic_it.core.terms import Domain, Extremum, Prop, Sum, Term, Var
from symbolic_it.kernel.entropic import Entropic


@dataclass(frozen=True)
class Evident:
    """A term, with the sign that the normal form and the known bounds give it."""

    term: Term


@dataclass(frozen=True)
class Square:
    term: Term


@dataclass(frozen=True)
class Assumed:
    """`lhs - rhs` of a hypothesis, with `values` for its general variables."""

    hypothesis: Prop
    values: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Cite:
    """`lhs - rhs` of a lemma about real letters, at finite values. Conditions that are not evident need proofs."""

    lemma: str
    values: tuple[tuple[Var, Term], ...]
    proofs: tuple[Proof, ...] = ()  # of its first hypotheses


@dataclass(frozen=True)
class Plus:
    parts: tuple[Reason, ...]


@dataclass(frozen=True)
class Times:
    left: Reason
    right: Reason


@dataclass(frozen=True)
class Over:
    """The sum or integral of a reason that holds for each value of a new variable."""

    var: Var
    domain: Domain
    reason: Reason


@dataclass(frozen=True)
class Have:
    """`lhs - rhs` of a relation between finite terms, with its own proof."""

    relation: Relation
    proof: Proof


@dataclass(frozen=True)
class MeanValue:
    """`f(high) - f(low)`, which has the sign of the derivative between them. `slope` proves `f'(var) op 0`."""

    var: Var
    function: Term
    low: Term
    high: Term
    increasing: bool
    strictly: bool
    slope: Proof


@dataclass(frozen=True)
class Steps:
    """`f(high) - f(low)` over the integers, by induction: `step` proves `f(var + 1) - f(var) op 0` between them."""

    var: Var
    function: Term
    low: Term
    high: Term
    op: Op
    step: Proof


@dataclass(frozen=True)
class Renumbered:
    """A sum over a range, less the same sum with `origin + i` for its index, or `origin - i`."""

    total: Sum
    origin: Term
    is_reversed: bool


@dataclass(frozen=True)
class Cut:
    """A sum over a range, less its terms up to `last` and its terms after it."""

    total: Sum
    last: Term


@dataclass(frozen=True)
class Optimum:
    """An extremum less its value, or its place, at `at`. `others` proves that no other point does as well."""

    extremum: Extremum
    at: Term
    others: Proof


@dataclass(frozen=True)
class Vanishing:
    """Nonnegative terms whose sum is at most 0, by `bound`, are 0 at `at`; almost everywhere, in an integral."""

    terms: Over
    at: Term
    bound: Proof


@dataclass(frozen=True)
class Enclosure:
    """A term, with the sign that ball arithmetic finds on a box which holds its letters."""

    term: Term
    box: tuple[tuple[Var, Fraction, Fraction], ...]


@dataclass(frozen=True)
class Shannon:
    """A linear statement about entropies, from the lemmas `I(X;Y|Z) >= 0`, `H(X|Y) >= 0` and `H(X) <= log |X|`."""

    statement: Prop
    combination: Entropic


Reason: TypeAlias = (
    Evident
    | Square
    | Assumed
    | Cite
    | Plus
    | Times
    | Over
    | Have
    | MeanValue
    | Steps
    | Renumbered
    | Cut
    | Optimum
    | Vanishing
    | Enclosure
    | Shannon
)


@dataclass(frozen=True)
class By:
    """`lhs - rhs` is the reason plus an evident rest. With several reasons, each narrows the sign."""

    reasons: tuple[Reason, ...] = ()


@dataclass(frozen=True)
class Split:
    """Cases on the sign of a finite term. A case that the hypotheses exclude needs no proof."""

    on: Term
    negative: Proof
    zero: Proof
    positive: Proof


@dataclass(frozen=True)
class Using:
    """Go on with a finite reason among the known facts. An equation is substituted from there on."""

    reason: Reason
    proof: Proof


@dataclass(frozen=True)
class Bounded:
    """For `a <= b`: nothing is to be shown where `b` is `+oo` or `a` is `-oo`: go on with each Q covering its P."""

    proof: Proof


@dataclass(frozen=True)
class Squaring:
    """For `a <= sqrt(b)`: go on with `a^2 <= b`."""

    proof: Proof


@dataclass(frozen=True)
class Unfolding:
    """Go on with these entropies as expectations, and these products with their last factor apart."""

    parts: tuple[Term, ...]
    proof: Proof


Proof: TypeAlias = By | Split | Using | Bounded | Squaring | Unfolding


@dataclass(frozen=True)
class InNumbers:
    """For a claim about matrices: the proofs of the relations between numbers that it comes to."""

    proofs: tuple[Proof, ...]
    by_entries: bool = False  # each product is a sum over indices
    times: Term | None = None  # an invertible matrix, by which both sides are first multiplied on the left


# A proof for each relation of the goal, or one for all of it.
Certificate: TypeAlias = tuple[Proof, ...] | Shannon | InNumbers
EVIDENT = By()


def by(*parts: Reason) -> By:
    return By((Plus(parts),))


def scaled(multiplier: Term, reason: Reason) -> Reason:
    return Times(Evident(multiplier), reason)
