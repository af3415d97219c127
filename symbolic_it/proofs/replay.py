"""Hands each entry of a file to the kernel."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symbolic_it.core.budget import Budget, OutOfTime
from symbolic_it.core.deadline import deadline
from symbolic_it.core.errors import LimitError
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.theorem import Theorem, verify
from symbolic_it.proofs.files import Certified, Contents


class Replayed(NamedTuple):
    name: str
    outcome: Theorem | str  # or why there is none


def replay(contents: Contents, timeout: float) -> Iterator[Replayed]:
    """Each proof, after any lemma that is rejected. A lemma is only as good as its own certificate."""
    lemmas: dict[str, Theorem] = {}
    for name, entry in contents.lemmas:
        if isinstance(outcome := _outcome(entry, lemmas, timeout), Theorem):
            lemmas[name] = outcome
        else:
            yield Replayed(f"lemma {name}", outcome)
    for name, entry in contents.proofs:
        yield Replayed(name, _outcome(entry, lemmas, timeout))


def _outcome(entry: Certified, lemmas: dict[str, Theorem], timeout: float) -> Theorem | str:
    try:
        with deadline(timeout):
            return verify(entry.claim, entry.certificate, Budget(seconds=timeout), entry.hints, lemmas.get)
    except (Rejected, LimitError) as error:
        return str(error)
    except OutOfTime:
        return f"the check stopped at the time limit of {timeout:g} s"
