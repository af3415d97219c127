"""`derive`: the chain from one expression to another, to its simplest form, or to a form in given quantities."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from symbolic_it.api.derived_forms import FormSearch
from symbolic_it.api.derived_matrices import matrix_form, matrix_relation
from symbolic_it.api.derived_relations import Derived, RelationSearch
from symbolic_it.api.sources import Source, as_list, read_terms
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.matrices import KINDS, Misshapen, has_matrices, shape_of
from symbolic_it.meaning.claims import read_claim
from symbolic_it.moves.restating import kind_named

if TYPE_CHECKING:
    from sympy import Basic

__all__ = ["Derived", "derive"]

_JOINT = " = "


def derive(
    expression: str | Basic,
    to: str | Basic | None = None,
    assume: str | Basic | Iterable[str | Basic] = (),
    timeout: float = 10,
    *,
    in_terms_of: str | Basic | Iterable[str | Basic] = (),
) -> Derived:
    r"""The short chain that works `expression` out, or that leads `to` another, or writes it `in_terms_of` others.

    With `to`, it finds whether `expression` is equal to that, below it or above it. `in_terms_of` takes expressions,
    and kinds of measure such as `"joint entropies"`. Text that cannot be read raises a `ValueError` with the position.

    >>> found = derive("H(X|Y)", to="H(X)")
    >>> found.relation
    '<='
    >>> [line.reason for line in found.worked.chains[0].lines]
    ['mutual information in terms of entropies', 'mutual information is nonnegative']
    >>> derive("H(1/2, 1/4, 1/4)").claim.partition("=")[2]
    ' \\frac{3}{2} \\log 2'
    >>> derive("I(X;Y)", in_terms_of="joint entropies").claim
    'I(X; Y) = H(X) + H(Y) - H(X, Y)'
    """
    if not timeout > 0:
        raise ValueError(f"the timeout must be a positive number of seconds, not {timeout}")
    quantities = [part for source in as_list(in_terms_of) for part in _listed(source)]
    if to is not None and quantities:
        raise ValueError("give either the last line or the quantities to write it in, not both")
    if to is not None:
        readings = _readings(expression, to, as_list(assume))
        if any(map(has_matrices, readings)):
            return matrix_relation(readings, timeout)
        return RelationSearch(readings, timeout).derived()
    kinds = [kind_named(source) if isinstance(source, str) else None for source in quantities]
    formulas = [source for source, kind in zip(quantities, kinds, strict=True) if kind is None]
    (start, *terms), hypotheses = read_terms([expression, *formulas], as_list(assume))
    if any(tree.has(*KINDS) for tree in (start, *terms, *hypotheses)):
        if quantities:
            raise ValueError("in_terms_of takes no matrices; give the last line instead")
        return matrix_form(start, hypotheses, timeout)
    return FormSearch(start, [*terms, *filter(None, kinds)], hypotheses, timeout).derived()


def _listed(source: Source) -> list[Source]:
    """`H(X), H(X, Y)` is two quantities."""
    if not isinstance(source, str):
        return [source]
    parts, depth = [""], 0
    for character in source:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and depth == 0 and not parts[-1].endswith("\\"):
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def _readings(expression: Source, to: Source, assumptions: list[Source]) -> list[Claim]:
    """The readings of `expression = to`."""
    if not all(isinstance(source, str) for source in (expression, to, *assumptions)):
        (start, end), hypotheses = read_terms([expression, to], assumptions)
        if shape_of(start) != shape_of(end):
            raise ValueError("the two expressions differ in shape")
        return [Claim(Relation(start, "=", end), hypotheses)]
    joined = expression + _JOINT + to
    try:
        readings = read_claim(joined, assumptions)
    except ReadError as error:
        if error.text != joined:
            raise
        offset = len(expression) + len(_JOINT)
        if error.position < offset and to.strip():
            raise ReadError(error.cause, min(error.position, len(expression)), expression) from None
        raise ReadError(error.cause, max(error.position - offset, 0), to) from None
    if isinstance(misfit := readings[0].goal, Misshapen):
        raise ValueError(misfit.cause)
    if not all(isinstance(claim.goal, Relation) for claim in readings):
        raise ValueError("derive takes two expressions, with no relation sign in either; to check a claim, use prove")
    return readings
