"""The lemmas by name, and the way from a certificate that was written or found to a theorem."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim
from symbolic_it.core.terms import Prop
from symbolic_it.hints.advisor import SearchingAdvisor
from symbolic_it.kernel.certificates import InNumbers, Proof, Shannon
from symbolic_it.kernel.context import Record
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.sequent import check
from symbolic_it.kernel.theorem import Theorem, verify
from symbolic_it.lemmas import logarithm, measures

# A certificate cites a lemma by the name of the function that gives its claim and its proof.
LEMMAS: dict[str, Callable[[], tuple[Claim, Proof]]] = {
    written.__name__: written
    for written in (
        logarithm.log_le_sub_one,
        logarithm.add_one_le_exp,
        logarithm.weighted_log_ge_sub,
        logarithm.weighted_log_ge_sub_root,
        logarithm.weighted_log_ge_abs,
        measures.information_nonnegative,
        measures.entropy_nonnegative,
        measures.entropy_le_log_size,
    )
}


@cache
def lemma_named(name: str) -> Theorem:
    """The kernel checks it on first use."""
    if name not in LEMMAS:
        raise Rejected(f"there is no lemma {name!r}")
    claim, proof = LEMMAS[name]()
    return certify(claim, [proof])


def _statement(name: str) -> tuple[Claim, tuple[Prop, ...]]:
    return lemma_named(name).claim, lemma_named(name).provided


def searching() -> Record:
    """For a context in which to search: it makes up its own hints, and may cite every lemma."""
    return Record(SearchingAdvisor(), _statement)


def certify(claim: Claim, certificate: Sequence[Proof] | Shannon | InNumbers, budget: Budget | None = None) -> Theorem:
    """Rehearses the certificate to collect the hints that it needs, and then hands both to the kernel."""
    record, budget = searching(), budget or Budget()
    check(claim, certificate if isinstance(certificate, Shannon | InNumbers) else tuple(certificate), budget, record)
    return verify(claim, certificate, Budget(seconds=budget.seconds_left), list(record.advisor.used), lemma_named)
