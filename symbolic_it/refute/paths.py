"""The values of a sequence. A bound one takes its members as they are asked for, so only those are summed over."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from symbolic_it.core.sequences import Member, Sequences, Span, Splice, member
from symbolic_it.core.terms import Alphabet, RandomVariable, Range, Term, Var
from symbolic_it.refute.alphabets import integer
from symbolic_it.refute.errors import Unsure
from symbolic_it.refute.laws import Column
from symbolic_it.refute.scope import Scope, meaning_of
from symbolic_it.refute.values import Value

_MOST_MEMBERS = 8
Branch: TypeAlias = Callable[[Callable[[Value], list[Value]]], list[Value]]


class _Path(NamedTuple):
    owner: object
    members: dict[int, Value]


class _Missing(Exception):
    def __init__(self, owner: object, index: int) -> None:
        self.owner, self.index = owner, index


def _indices(span: Range | Span, scope: Scope) -> range:
    found = range(integer(scope.finite(span.low)), integer(scope.finite(span.high)) + 1)
    if len(found) > _MOST_MEMBERS:
        raise Unsure
    return found


def for_each_path(domain: Sequences, function: Callable[[Any], Value], scope: Scope, branch: Branch) -> list[Value]:
    """The function's values. `branch` goes through the outcomes of one member, and may add up what they give."""
    owner, required = object(), _indices(domain.span, scope) if domain.span else ()

    def given(members: dict[int, Value]) -> list[Value]:
        index = next((index for index in required if index not in members), None)
        if index is None:
            try:
                return [function(_Path(owner, members))]
            except _Missing as missing:
                if missing.owner is not owner:
                    raise
                index = missing.index
        if len(members) >= _MOST_MEMBERS:
            raise Unsure
        return branch(lambda value: given({**members, index: value}))

    return given({})


def column_at(name: str, alphabet: Alphabet, index: int, scope: Scope) -> Column:
    scope.model.index(fmpq(index))  # a hypothesis about every member must hold of this one
    return Column(f"{name}_{index}", alphabet)


def _value_at(sequence: Term, index: int, scope: Scope) -> Value:
    if isinstance(sequence, Splice) and sequence.domain.span:
        is_inside = index in _indices(sequence.domain.span, scope)
        return _value_at(sequence.inside if is_inside else sequence.outside, index, scope)
    if not isinstance(sequence, Var) or not isinstance(sequence.sort, Sequences):
        raise Unsure
    scope.model.index(fmpq(index))
    path = scope.bound.get(sequence)
    if path is None:
        letter = f"{sequence.name}_{index}" if 0 <= index < 10 else f"{sequence.name}_{{{index}}}"
        return scope.value(Var(letter, sequence.sort.members))
    if not isinstance(path, _Path):
        raise Unsure
    if index not in path.members:
        raise _Missing(path.owner, index)
    return path.members[index]


@meaning_of(Member)
def _member(term: Member, scope: Scope) -> Value:
    return _value_at(term.args[0], integer(scope.finite(term.args[1])), scope)


def members_fixed(variable: RandomVariable, value: Term, scope: Scope) -> list[tuple[Column, Value]]:
    """Of the event that a stretch has these values, or that the whole sequence has those that were asked for."""
    alphabet = Alphabet(variable.alphabet.name, variable.alphabet.continuous)
    if (
        isinstance(variable.index, Span)
        and isinstance(value, Member)
        and value == member(value.args[0], variable.index)
    ):
        members = {index: _value_at(value.args[0], index, scope) for index in _indices(variable.index, scope)}
    elif isinstance(path := scope.bound.get(value), _Path) and variable.alphabet == getattr(value, "sort", None):
        members = path.members
    else:
        raise Unsure
    return [(column_at(variable.name, alphabet, index, scope), found) for index, found in members.items()]
