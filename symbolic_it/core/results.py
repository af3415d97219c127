"""What `prove` and `check` return. The fields are the keys of the JSON, and formulas in them are LaTeX."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any

from symbolic_it.core.claims import Claim
from symbolic_it.core.terms import Law, Prop, RandomVariable, Term


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    CONDITIONAL = "conditional"
    OPEN = "open"
    GIVEN = "given"
    UNREAD = "unread"


class Code(StrEnum):
    """The kind of an outcome. The values are stable, and `docs/verdicts.md` lists them."""

    # proved
    CERTIFICATE = "certificate"
    WITNESS = "witness"
    ROUNDING = "rounding"
    # given
    DEFINITION = "definition"
    HYPOTHESIS = "hypothesis"
    NOTATION = "notation"
    # refuted and conditional
    COUNTEREXAMPLE = "counterexample"
    MISQUOTED_FORMULA = "misquoted-formula"
    ESCAPED_INDEX = "escaped-index"
    SLIP = "slip"
    MISTYPED_LINE = "mistyped-line"
    NEVER_DEFINED = "never-defined"
    SHAPE_MISMATCH = "shape-mismatch"
    MISSING_HYPOTHESIS = "missing-hypothesis"
    # open
    NO_PROOF = "no-proof"
    NO_TRIAL = "no-trial"
    FAILS_AS_READ = "fails-as-read"
    CONTRADICTION = "contradiction"
    LIMIT = "limit"
    TIMEOUT = "timeout"
    DEGENERATE = "degenerate"
    IMPRECISE = "imprecise"
    NOT_CHECKED = "not-checked"
    # open, though it fails as read
    GUESSED_NOTATION = "guessed-notation"
    UNREAD_PREMISE = "unread-premise"
    UNREAD_WORDS = "unread-words"
    UNDEFINED_SYMBOL = "undefined-symbol"
    UNSTATED_MODEL = "unstated-model"
    SECOND_MEANING = "second-meaning"
    MAY_BE_CONDITION = "may-be-condition"
    HEDGED = "hedged"
    CARRIED_ERROR = "carried-error"
    # unread
    UNKNOWN_COMMAND = "unknown-command"
    UNREAD = "unread"
    DEFECT = "defect"


class Edit(StrEnum):
    """The kind of a repair."""

    SIGN = "sign"
    DIRECTION = "direction"
    SWAP = "swap"
    TRANSPOSE = "transpose"
    LETTER = "letter"
    NUMBER = "number"
    FACTOR = "factor"
    POWER = "power"
    LOG = "log"
    TERM = "term"  # one more or one less
    OPERATOR = "operator"  # a lost derivative, or a product for a sum
    CONDITION = "condition"
    WEAKER = "weaker"  # an inequality for an equation, or a weak one for a strict one


@dataclass(frozen=True)
class JointTable:
    """A discrete law. `masses` has those that are not 0, by the places of their outcomes."""

    law: Law
    variables: tuple[RandomVariable, ...]
    outcomes: tuple[tuple[Term, ...], ...]
    masses: dict[tuple[int, ...], Term]


@dataclass(frozen=True)
class Assignment:
    """A counterexample as exact terms. The keys of `values` are letters, entries, calls, sizes and `BASE`."""

    values: dict[Term, Term] = field(default_factory=dict)
    tables: tuple[JointTable, ...] = ()


@dataclass(frozen=True)
class Counterexample:
    """Values that meet every assumption, and what the two sides come to there."""

    values: dict[str, str]
    lhs: str
    rhs: str
    assignment: Assignment = field(default_factory=Assignment, repr=False, compare=False)


@dataclass(frozen=True)
class Terms:
    """The formulas of a result as terms, for the code that goes on from it."""

    claim: Claim  # the reading that was judged
    provided: tuple[Prop, ...] = ()
    holds_if: tuple[Prop, ...] = ()
    repair: Prop | None = None
    edit: Edit | None = None


@dataclass(frozen=True, kw_only=True)
class Result:
    verdict: Verdict
    reason: str
    code: Code = Code.UNREAD
    evidence: str | None = None  # "certificate", "counterexample", "witness", "rounding" or "shapes"
    provided: tuple[str, ...] = ()  # where both sides are defined
    holds_if: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    repair: str | None = None  # the claim after the smallest edit that makes it provable
    remainder: str | None = None  # of an open claim: the difference between its sides that is left
    reading: str | None = None  # set where the notation could be read in several ways
    proof: tuple[str, ...] = ()  # the facts that the certificate adds up, one to a line
    axioms: tuple[str, ...] = ()
    terms: Terms | None = field(default=None, repr=False, compare=False)
    theorems: tuple[Any, ...] = field(default=(), repr=False, compare=False)  # their certificates, as data

    def record(self) -> dict[str, Any]:
        """The keys of the JSON, with their values."""
        return _shown(self) | {"counterexample": self.counterexample and _shown(self.counterexample)}


def _shown(record: Result | Counterexample) -> dict[str, Any]:
    return {found.name: getattr(record, found.name) for found in fields(record) if found.repr}


@dataclass(frozen=True, kw_only=True)
class Step(Result):
    """One relation sign in a document. `line` and `column` count code points from 1; `cell` is for notebooks."""

    path: str = ""  # a step may stand in a file that the document takes in
    line: int
    column: int
    cell: int | None = None
    lhs: str
    relation: str
    rhs: str
    leans_on: tuple[str, ...] = ()  # the premises and earlier steps that its verdict rests on
    needs: tuple[str, ...] = ()  # the symbols or words that stand in the way of a verdict
    hint: str | None = None  # what the author can add to get a verdict
    cause: str | None = None  # of an open or unread step: its reason without a place, so that steps can share it
    ignored: bool = False  # by `it: ignore`: it is not shown and fails no run


def by_diagnostic(steps: Sequence[Step]) -> Iterator[Sequence[Step]]:
    """Each step alone, but the two steps of a mistyped line together."""
    start = 0
    while start < len(steps):
        pair = steps[start : start + 2]
        is_line = [step.code for step in pair] == [Code.MISTYPED_LINE] * 2 and pair[0].rhs == pair[1].lhs
        yield pair if is_line else pair[:1]
        start += 1 + is_line
