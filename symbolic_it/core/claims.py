"""Statements about terms. A free letter is one fixed, unknown value, shared by a claim and its hypotheses."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from symbolic_it.core.node import node
from symbolic_it.core.terms import (
    MAIN_LAW,
    Apply,
    Binder,
    Domain,
    Interval,
    Law,
    Operand,
    Prop,
    RandomVariable,
    Term,
    Var,
    Variable,
    as_term,
)

Op: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]
MIRRORED: dict[Op, Op] = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
NEGATED: dict[Op, Op] = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@node
class Relation(Prop):
    lhs: Term
    op: Op
    rhs: Term


def relation(lhs: Operand, op: Op, rhs: Operand) -> Relation:
    return Relation(as_term(lhs), op, as_term(rhs))


@node
class ForAll(Prop, Binder):
    """Over one variable: on `domain` if there is one, else on all of its sort. The hypothesis `p_i > 0` is one."""

    vars: tuple[Var]
    domain: Domain | None
    body: Prop


@node
class And(Prop):
    props: tuple[Prop, ...]


@node
class Or(Prop):
    props: tuple[Prop, ...]


@node
class Implies(Prop):
    premise: Prop
    conclusion: Prop


@node
class Iff(Prop):
    left: Prop
    right: Prop


@node
class Definition(Prop):
    """`head` is short for `body`, under derivatives too. The arguments of an `Apply` head are distinct letters."""

    head: Var | Apply
    body: Term


@node
class Independent(Prop):
    """The groups are mutually independent, conditionally on `given`."""

    groups: tuple[tuple[Variable, ...], ...]
    given: tuple[Variable, ...] = ()
    law: Law = MAIN_LAW


@node
class Markov(Prop):
    groups: tuple[tuple[Variable, ...], ...]
    law: Law = MAIN_LAW


@node
class FunctionOf(Prop):
    """The variables `of` are, with probability 1, a function of the variables `given`."""

    of: tuple[Variable, ...]
    given: tuple[Variable, ...]
    law: Law = MAIN_LAW


@node
class HasLaw(Prop):
    """Under `law`, `variable` follows a family of `core.families`, whose constraints on the parameters then hold.

    The variable's alphabet is the union of the supports of the families that the hypotheses put on it, and may be
    infinite.
    """

    variable: RandomVariable
    family: str
    parameters: tuple[Term, ...]
    law: Law = MAIN_LAW


@node
class Convex(Prop, Binder):
    """`body` is a convex function of its variable on `domain`, whose ends are as `brackets` shows them."""

    vars: tuple[Var]
    domain: Interval
    body: Term
    brackets: Literal["()", "[]", "(]", "[)"] = "()"
    is_concave: bool = False
    is_strict: bool = False


@dataclass(frozen=True)
class Claim:
    """`goal` holds wherever the hypotheses hold and its own sides are defined."""

    goal: Prop
    hypotheses: tuple[Prop, ...] = ()
