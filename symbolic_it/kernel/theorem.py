"""Theorems, and the one function that makes them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self
from weakref import WeakSet

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim
from symbolic_it.core.errors import LimitError
from symbolic_it.core.terms import Prop, Var
from symbolic_it.kernel.certificates import Certificate, InNumbers, Proof, Shannon
from symbolic_it.kernel.context import Advisor, Hint, Record
from symbolic_it.kernel.errors import Rejected, require
from symbolic_it.kernel.polynomial import Value
from symbolic_it.kernel.sequent import check
from symbolic_it.kernel.wellformed import require_wellformed


@dataclass(frozen=True, eq=False, init=False)
class Theorem:
    """The claim holds wherever `provided` does; if `converges`, also its integrals and series converge absolutely."""

    claim: Claim
    provided: tuple[Prop, ...]
    converges: bool
    axioms: frozenset[str]
    certificate: Certificate
    hints: tuple[Hint, ...]  # those that the check asked for
    lemmas: tuple[str, ...]  # those that the certificate cites

    def __new__(cls, *_: object, **__: object) -> Self:  # which also stops copying and unpickling
        raise Rejected("only `verify` makes theorems")


_SEALED: WeakSet[Theorem] = WeakSet()


def verify(
    claim: Claim,
    certificate: Sequence[Proof] | Shannon | InNumbers,
    budget: Budget | None = None,
    hints: Sequence[Hint] = (),
    lemmas: Callable[[str], Theorem | None] = lambda name: None,
) -> Theorem:
    """The theorem that the certificate proves, in a context that no caller has seen. Else it raises `Rejected`."""
    cited: dict[str, Theorem] = {}

    def cite(name: str) -> tuple[Claim, tuple[Prop, ...]]:
        lemma = cited.get(name) or lemmas(name)
        if lemma is None or type(lemma) is not Theorem or lemma not in _SEALED:
            raise Rejected(f"{name!r} is not a proved lemma")
        require(not lemma.converges, f"{name!r} takes its integrals to converge")
        cited[name] = lemma
        return lemma.claim, lemma.provided

    try:
        certificate = certificate if isinstance(certificate, Shannon | InNumbers) else tuple(certificate)
        hints = tuple(hints)
        require_wellformed((claim, certificate, hints), tuple[Claim, Certificate, tuple[Hint, ...]])
        for prop in (claim.goal, *claim.hypotheses):
            reserved = prop.has(Value) or any(var.name.startswith(("#", "@")) for var in prop.find(Var))
            require(not reserved, "a claim uses the kernel's own names")
        record = Record(Advisor(hints), cite)
        provided = check(claim, certificate, budget or Budget(), record)
    except LimitError:
        raise
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise Rejected(f"the claim or the certificate is malformed ({error})") from error
    theorem = object.__new__(Theorem)
    vars(theorem).update(
        claim=claim,
        provided=provided,
        converges=record.converges,
        axioms=frozenset(record.axioms).union(*(lemma.axioms for lemma in cited.values())),
        certificate=certificate,
        hints=tuple(record.advisor.used),
        lemmas=tuple(cited),
    )
    _SEALED.add(theorem)
    return theorem
