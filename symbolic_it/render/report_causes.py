"""The few causes behind most of the steps that were not checked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from symbolic_it.core.results import Code, Step

# These have one cause, whatever details their reasons add.
_UNIFORM = {
    Code.NO_PROOF: "no proof or counterexample was found",
    Code.NO_TRIAL: "no proof was found, and no numeric trial was possible",
    Code.MAY_BE_CONDITION: "a relation that may be a condition or a special case",
}
_KINDS = {
    Code.GUESSED_NOTATION: "notation whose meaning had to be guessed",
    Code.UNREAD_PREMISE: "an earlier formula that is not understood or not proved",
    Code.UNREAD_WORDS: "words that may state a hypothesis",
    Code.UNDEFINED_SYMBOL: "symbols that no formula defines",
    Code.UNSTATED_MODEL: "a model that no formula states",
    Code.SECOND_MEANING: "a name that may have a new meaning",
    Code.HEDGED: "a sentence that may not assert its formula",
    Code.CARRIED_ERROR: "an error that is reported further up",
    Code.NOT_CHECKED: "statements of a kind that is not checked",
    Code.UNKNOWN_COMMAND: "unknown commands",
    Code.UNREAD: "notation that cannot be read",
}
_FREQUENT = 3  # steps; a rarer cause is counted with the others of its code


class Cause(NamedTuple):
    text: str
    steps: list[Step]
    hint: str | None  # if it is the same for all of them


def causes(steps: Sequence[Step]) -> list[Cause]:
    """The commonest first."""
    counts = Counter(map(_own_cause, steps))
    groups: dict[str, list[Step]] = {}
    for step in steps:
        cause = _own_cause(step)
        groups.setdefault(cause if counts[cause] >= _FREQUENT else _KINDS.get(step.code, cause), []).append(step)
    found = []
    for text, members in groups.items():
        own, hints = set(map(_own_cause, members)), {step.hint for step in members}
        found.append(Cause(own.pop() if len(own) == 1 else text, members, hints.pop() if len(hints) == 1 else None))
    return sorted(found, key=lambda cause: -len(cause.steps))


def _own_cause(step: Step) -> str:
    return _UNIFORM.get(step.code) or step.cause or step.reason
