"""Opening all the sums of a polynomial over one list of indices, so that their terms can be compared."""

from __future__ import annotations

from dataclasses import dataclass

from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.kernel.algebra import multiply
from symbolic_it.kernel.context import Context, Index
from symbolic_it.kernel.polynomial import Kind, Poly


@dataclass(frozen=True)
class Frame:
    """The polynomial is the sum, over `pieces`, of each body summed over its indices."""

    context: Context
    indices: tuple[Index, ...]
    pieces: dict[tuple[Index, ...], Poly]


def open_frame(context: Context, poly: Poly) -> Frame:
    """Each monomial has one of its sums opened, one with a log in it if there is any."""
    inner, indices = context.avoiding(poly.term), list[Index]()
    pieces: dict[tuple[Index, ...], Poly] = {}
    for monomial, coefficient in poly:
        sums = [base for base, k in monomial if base.kind is Kind.SUM and k == 1]
        chosen = max(sums, key=lambda base: base.term.has(t.Log), default=None)
        own: list[Index] = []
        body = chosen.term if chosen else t.ONE
        while isinstance(body, t.Sum | t.Integral):
            index = next((index for index in indices if index.domain == body.domain and index not in own), None)
            if index is None:
                inner, index = inner.enter(body.domain, body)
                indices.append(index)
            own.append(index)
            body = substitute(body.body, {body.vars[0]: index.var})
        rest = Poly({tuple(item for item in monomial if item[0] is not chosen): coefficient})
        key = tuple(index for index in indices if index in own)
        pieces[key] = pieces.get(key, Poly({})) + multiply(inner, rest, inner.normal(body))
    return Frame(inner, tuple(indices), pieces)
