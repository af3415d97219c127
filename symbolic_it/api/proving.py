"""`prove`: one claim in, one verdict out."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from symbolic_it.api.results import ShownResult
from symbolic_it.core.claims import Claim
from symbolic_it.core.results import Result
from symbolic_it.decide.verdict import decide_readings
from symbolic_it.meaning.itip import read_itip

if TYPE_CHECKING:
    from sympy import Basic


def prove(claim: str | Basic, assume: str | Basic | Iterable[str | Basic] = (), timeout: float = 10) -> ShownResult:
    r"""Prove or refute a claim in LaTeX, in ITIP's plain text or in SymPy, within `timeout` seconds.

    Text that cannot be read raises a `ValueError` that gives the position.

    >>> prove(r"I(X;Z) \le I(X;Y)", assume=[r"X \to Y \to Z"]).verdict
    <Verdict.PROVED: 'proved'>
    >>> prove("H(X,Y) = H(X) + H(Y)").holds_if
    ('X \\perp Y',)
    """
    if not timeout > 0:
        raise ValueError(f"the timeout must be a positive number of seconds, not {timeout}")
    if isinstance(claim, str) and is_approximation(claim):
        return ShownResult(**vars(_approximately(claim, assume, timeout)))
    return ShownResult(**vars(decide_readings(_readings(claim, assume), timeout=timeout)[1]))


def is_approximation(claim: str) -> bool:
    return re.search(r"\\approx|\\simeq|≈", claim) is not None


def _approximately(claim: str, assume: str | Basic | Iterable[str | Basic], timeout: float) -> Result:
    """Link by link, with decimals at the precision that is written, as in a document."""
    from symbolic_it.decide.steps import decide_approximation
    from symbolic_it.meaning.formula.texts import approximate_links

    assumptions = list(assume) if isinstance(assume, Iterable) and not isinstance(assume, str) else [assume]
    links = [(_readings(text, assumptions), is_approximate) for text, is_approximate in approximate_links(claim)]
    return decide_approximation(links, timeout)


def _readings(claim: str | Basic, assume: str | Basic | Iterable[str | Basic]) -> list[Claim]:
    assumptions = list(assume) if isinstance(assume, Iterable) and not isinstance(assume, str) else [assume]
    texts = [assumption for assumption in assumptions if isinstance(assumption, str)]
    if isinstance(claim, str) and len(texts) == len(assumptions) and (plain := read_itip(claim, texts)):
        return [plain]
    from symbolic_it.api.sources import read_claims  # late: plain ITIP text needs no grammar

    return read_claims(claim, assumptions)
