"""Terms for a sequence of random variables `X_1, X_2, ...` and its values. `docs/sequences.md` says what they denote.

A letter whose sort is `Sequences` stands for the values of all the members at once, so one binder can range over them.
"""

from __future__ import annotations

from typing import Literal, TypeAlias

from symbolic_it.core.node import node
from symbolic_it.core.terms import MAIN_LAW, Alphabet, Apply, Law, Prop, RandomVariable, Range, Term


@node
class Sequences(Alphabet):
    """The outcomes of the members in `span`, taken together; without a span, of all that a claim speaks of."""

    span: Range | None = None

    @property
    def members(self) -> Alphabet:
        return Alphabet(self.name, self.continuous)


@node
class Span(Term):
    """The `1:T` of `x_{1:T}`, which is empty if `high < low`. It is a term only as an index."""

    low: Term
    high: Term


@node
class Splice(Term):
    """The sequence that is `inside` on the span of `domain`, and `outside` elsewhere: `x` under `\\sum_{x_{1:T}}`."""

    inside: Term
    outside: Term
    domain: Sequences


@node
class Member(Apply):
    """`x_t` or `x_{1:T}`. Its arguments are the sequence and the index."""

    @property
    def alphabet(self) -> Alphabet | None:
        sequences = sequences_of(self.args[0])
        return None if sequences is None or isinstance(self.args[1], Span) else sequences.members


Property: TypeAlias = Literal["independent", "identical", "markov", "stationary"]


@node
class Process(Prop):
    """The members of `variable` in `span`, or all of them, have a property.

    Identical and stationary ones each have the law of the plain `variable`. It holds whatever the values of the
    parameters of `law`, and if `of_family`, however many they are.
    """

    kind: Property
    variable: RandomVariable
    span: Range | None = None
    law: Law = MAIN_LAW
    of_family: bool = True

    def holds_under(self, name: str, parameters: int) -> bool:
        return name == self.law.name and (self.of_family or parameters == len(self.law.parameters))


def sequences_of(sequence: Term) -> Sequences | None:
    found = sequence.domain if isinstance(sequence, Splice) else getattr(sequence, "sort", None)
    return Sequences(found.name, found.continuous) if isinstance(found, Sequences) else None


def member(sequence: Term, index: Term) -> Member:
    sequences = sequences_of(sequence)
    return Member(rf"{sequences.name if sequences else ''}_\bullet", (sequence, index), "sub")


def taking(variable: RandomVariable, sequence: Term, index: Term) -> tuple[RandomVariable, Term]:
    """The event `X_t = x_t`, or `X_{1:T} = x_{1:T}`."""
    return RandomVariable(variable.name, variable.alphabet, index), member(sequence, index)


def ends_of(index: Term) -> tuple[Term, Term]:
    return (index.low, index.high) if isinstance(index, Span) else (index, index)
