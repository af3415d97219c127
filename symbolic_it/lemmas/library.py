"""The lemmas by name, and the way from a certificate that was written or found to a theorem."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim
from symbolic_it.core.terms import Prop
from symbolic_it.hints.advisor import SearchingAdvisor
from symbolic_it.kernel.certificates import Proof, Shannon
from symbolic_it.kernel.context import Record
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.sequent import check
from symbolic_it.kernel.theorem import Theorem, verify

LEMMAS: dict[str, Callable[[], Theorem]] = {}


def lemma(prove: Callable[[], Theorem]) -> Callable[[], Theorem]:
    """Lets certificates cite a theorem by the name of the function that proves it, which runs on first use."""
    LEMMAS[prove.__name__] = cache(prove)
    return LEMMAS[prove.__name__]


def lemma_named(name: str) -> Theorem:
    if name not in LEMMAS:
        raise Rejected(f"there is no lemma {name!r}")
    return LEMMAS[name]()


def _statement(name: str) -> tuple[Claim, tuple[Prop, ...]]:
    return lemma_named(name).claim, lemma_named(name).provided


def searching() -> Record:
    """For a context in which to search: it makes up its own hints, and may cite every lemma."""
    return Record(SearchingAdvisor(), _statement)


def certify(claim: Claim, certificate: Sequence[Proof] | Shannon, budget: Budget | None = None) -> Theorem:
    """Rehearses the certificate to collect the hints that it needs, and then hands both to the kernel."""
    record, budget = searching(), budget or Budget()
    check(claim, certificate if isinstance(certificate, Shannon) else tuple(certificate), budget, record)
    return verify(claim, certificate, Budget(seconds=budget.seconds_left), list(record.advisor.used), lemma_named)
