"""Terms with their shapes, while some lengths are still unknown. Putting two together may settle a length."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.matrices import of
from symbolic_it.core.node import node
from symbolic_it.core.terms import ONE, ZERO, Term, Var

_MOST_FACTORS = 6  # of a power


@node
class Partition(Term):
    """The length of a side that is cut into blocks."""

    lengths: tuple[Term, ...]


class Typed(NamedTuple):
    term: Term
    shape: m.Shape | None = None

    @property
    def is_vector(self) -> bool:
        return self.shape is not None and self.shape[1] == ONE


class Misfit(Exception):
    """The parts do not fit, if their letters are what they were taken for."""

    def __init__(self, action: str, *parts: Typed) -> None:
        self.action, self.parts = action, parts


def product_of(factors: Sequence[Term]) -> Term:
    return factors[0] if len(factors) == 1 else t.Mul(tuple(factors))


class Shapes:
    def __init__(self) -> None:
        self.settled: dict[Term, Term] = {}
        self.unknowns: list[Var] = []
        self._indices = 0

    def unknown(self) -> Var:
        self.unknowns.append(Var(f"?{len(self.unknowns)}", t.Sort.COUNT))
        return self.unknowns[-1]

    def new_index(self) -> Var:
        self._indices += 1
        return Var(f"i_{{{self._indices}}}", t.Sort.INTEGER)

    def resolved(self, length: Term) -> Term:
        while length in self.settled:
            length = self.settled[length]
        return length.map(self.resolved) if isinstance(length, Partition) else length

    def equate(self, a: Term, b: Term) -> bool:
        """An unknown length is never 1: a vector is no matrix that happens to be thin."""
        a, b = sorted(map(self.resolved, (a, b)), key=lambda length: length not in self.unknowns)
        if isinstance(a, Partition) and isinstance(b, Partition):
            return len(a.lengths) == len(b.lengths) and all(map(self.equate, a.lengths, b.lengths))
        if a in self.unknowns and b != ONE and a not in b.walk():
            self.settled[a] = b
            return True
        return a == b

    def alike(self, action: str, *parts: Typed) -> list[Typed]:
        """With one shape. A plain 0 takes any, and a plain 1 is added to each entry of a vector."""
        model = next((part for part in parts if part.shape), None)
        if model is None or model.shape is None:
            return list(parts)
        found = []
        for part in parts:
            if part.term == ZERO or (action == "added" and part.term in (ONE, -ONE) and model.is_vector):
                part = self.filled(model.shape, part.term)
            if part.shape is None or not all(map(self.equate, part.shape, model.shape)):
                raise Misfit(action, model, part)
            found.append(part)
        return found

    def filled(self, shape: m.Shape, entry: Term) -> Typed:
        shown = {ZERO: "0", ONE: r"\mathbf{1}", -ONE: r"-\mathbf{1}"}[entry]
        return Typed(m.Tabulated((Var("i", t.Sort.INTEGER), Var("j", t.Sort.INTEGER)), *shape, entry, shown), shape)

    def tabulated(self, shape: m.Shape, entry: Callable[[Term, Term], Term], shown: str | None = None) -> Typed:
        i, j = self.new_index(), self.new_index()
        body = entry(ONE if shape[0] == ONE else i, ONE if shape[1] == ONE else j)
        whole = m.operand_of(body, "entry")
        places = tuple(ONE if length == ONE else index for length, index in zip(shape, (i, j), strict=True))
        is_own = isinstance(whole, m.MatrixSymbol) and not whole.args and body.children[1:] == places
        if isinstance(whole, m.MatrixSymbol) and is_own and all(map(self.equate, (whole.rows, whole.columns), shape)):
            return Typed(whole, shape)
        return Typed(m.Tabulated((i, j), *shape, body, shown), shape)

    def entrywise(self, combine: Callable[..., Term], *parts: Typed, shown: str | None = None) -> Typed:
        first, *_ = parts = tuple(self.alike("combined entry by entry", *parts))
        if first.shape is None:
            return Typed(combine(*(part.term for part in parts)))
        return self.tabulated(first.shape, lambda i, j: combine(*(of("entry", x.term, i, j) for x in parts)), shown)

    def number(self, part: Typed) -> Term:
        if part.shape is not None:
            raise Misfit("used as a number", part)
        return part.term

    def square(self, part: Typed) -> Term:
        if part.shape is None or not self.equate(*part.shape):
            raise Misfit("used as a square matrix", part)
        return part.term

    def transposed(self, part: Typed) -> Typed:
        if part.shape is not None:
            return Typed(m.transpose(part.term), (part.shape[1], part.shape[0]))
        if not part.term.has(m.MatrixFn):
            raise Misfit("transposed", part)
        return part

    def power(self, base: Typed, exponent: Term) -> Typed:
        if base.shape is None:
            if isinstance(base.term, t.Pow) and base.term.style == "root" and exponent == t.TWO:
                return Typed(base.term.base if m.operand_of(base.term.base, "squared norm") else base.term**exponent)
            return Typed(t.Pow(base.term, exponent))
        size = exponent.arg if isinstance(exponent, t.Neg) else exponent
        if not isinstance(size, t.Num) or size.value not in range(1, _MOST_FACTORS + 1):
            raise Misfit("raised to this power", base)
        factor = self.square(base) if size is exponent else of("inverse", self.square(base))
        return Typed(of("product", *[factor] * int(size.value)), base.shape)

    def product(self, factors: Sequence[Typed]) -> Typed:
        """A row times a column is a number, which may stand anywhere."""
        numbers: list[Term] = []
        chains: list[list[Typed]] = []
        for factor in factors:
            if factor.shape is None:
                numbers.append(factor.term)
                continue
            before = chains[-1][-1] if chains else None
            if before is None or (factor.shape[0] == ONE and not before.is_vector):
                chains.append([])
            elif before.shape is None or not self.equate(before.shape[1], factor.shape[0]):
                raise Misfit("multiplied", before, factor)
            chains[-1].append(factor)
            if (whole := _joined(chains[-1])).shape == (ONE, ONE):
                chains.pop()
                numbers.append(of("number", whole.term))
        if len(chains) > 1:
            raise Misfit("multiplied", *map(_joined, chains[:2]))
        whole = _joined(chains[0]) if chains else Typed(ONE)
        return Typed(product_of([*numbers, whole.term] if chains else numbers), whole.shape)


def _joined(chain: Sequence[Typed]) -> Typed:
    first, last = chain[0].shape, chain[-1].shape
    assert first is not None and last is not None
    return Typed(of("product", *(factor.term for factor in chain)), (first[0], last[1]))
