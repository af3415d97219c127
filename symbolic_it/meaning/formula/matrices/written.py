"""Vectors and matrices whose entries are written out, perhaps with dots."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.claims import relation
from symbolic_it.core.errors import LimitError
from symbolic_it.meaning.formula.matrices.blocks import in_blocks
from symbolic_it.meaning.formula.matrices.letters import Place
from symbolic_it.meaning.formula.matrices.scripts import lower_of
from symbolic_it.meaning.formula.matrices.typed import Misfit, Typed
from symbolic_it.meaning.formula.scope import Unmodelled
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Macro,
    Number,
    Run,
    Sym,
    Syntax,
    items_of,
    letters_in,
    parts_of,
    replaced,
    spelling,
)

_NO_PATTERN = "the pattern of these entries is not understood"


def _is_dots(entry: Syntax) -> bool:
    return all(item == DOTS or (isinstance(item, Macro) and "dots" in item.name) for item in items_of(entry))


def written(place: Place, rows: Sequence[Sequence[Syntax]], at: int) -> Typed:
    if any(map(_is_dots, (entry for row in rows for entry in row))):
        return _with_dots(place, rows, at)
    if max(len(rows), *map(len, rows)) > m.MAX_WRITTEN:
        raise LimitError(f"a matrix that is written out has more than {m.MAX_WRITTEN} rows or columns")
    if len(set(map(len, rows))) > 1:
        raise Unmodelled("the rows of this matrix differ in length", at)
    entries = [[place.typed(entry) for entry in row] for row in rows]
    if block := next((entry for row in entries for entry in row if entry.shape), None):
        if not any(_is_surely_an_array(place, entry) for row in entries for entry in row):
            raise Misfit("used as an entry", block)
        return in_blocks(place.attempt.shapes, entries)
    if len(rows) == len(rows[0]) == 1:
        return entries[0][0]
    term = m.Written(tuple(tuple(entry.term for entry in row) for row in entries))
    return Typed(term, (t.as_term(len(rows)), t.as_term(len(rows[0]))))


def _is_surely_an_array(place: Place, entry: Typed) -> bool:
    """A small letter that nothing makes a vector is a number here."""
    attempt = place.attempt
    keys = [attempt.letters[x.name].key for x in entry.term.find(m.MatrixSymbol) if x.name in attempt.letters]
    is_said = attempt.survey.has_blocks or any(key in attempt.survey.firm for key in keys)
    return entry.shape is not None and (t.ONE not in entry.shape or is_said)


def _with_dots(place: Place, rows: Sequence[Sequence[Syntax]], at: int) -> Typed:
    if len(rows) == 1:
        return place.attempt.shapes.transposed(_column(place, rows[0], at))
    if all(len(row) == 1 for row in rows):
        return _column(place, [row[0] for row in rows], at)
    others = {entry for i, row in enumerate(rows) for j, entry in enumerate(row) if i != j and not _is_dots(entry)}
    if any(len(row) != len(rows) for row in rows) or len(others) != 1:
        return _with_two_indices(place, rows, at)
    main = [row[k] for k, row in enumerate(rows)]
    found = diagonal(_column(place, main, at))
    if (other := others.pop()) == Number("0"):
        return found
    assert found.shape is not None
    off = place.attempt.shapes.tabulated(
        found.shape, lambda i, j: (1 - t.Indicator(relation(i, "=", j))) * place.number(other)
    )
    return found._replace(term=found.term + off.term)


def _with_two_indices(place: Place, rows: Sequence[Sequence[Syntax]], at: int) -> Typed:
    """`a_{11}, ..., a_{mn}`. Every entry that is written must follow the pattern."""
    last = rows[-1][-1]
    ends = lower_of(last)
    if len(ends) != 2 or not all(isinstance(end, Sym) for end in ends) or len(set(map(len, rows))) > 1:
        raise Unmodelled(_NO_PATTERN, at)
    for i, row in enumerate(rows, 1):
        for j, entry in enumerate(row, 1):
            places = ends[0] if i == len(rows) else Number(str(i)), ends[1] if j == len(row) else Number(str(j))
            is_alike = replace(parts_of(entry), sub=None) == replace(parts_of(last), sub=None)
            if not _is_dots(entry) and not (
                is_alike and "".join(map(spelling, lower_of(entry))) == "".join(map(spelling, places))
            ):
                raise Unmodelled(_NO_PATTERN, at)
    pattern = replace(parts_of(last), sub=Run((Sym("i"), Sym("j"))))
    shape = place.attempt.length(ends[0]), place.attempt.length(ends[1])
    return place.attempt.shapes.tabulated(
        shape, lambda i, j: _at(place, {"i": (i, shape[0]), "j": (j, shape[1])}).number(pattern)
    )


def _at(place: Place, indices: Mapping[str, tuple[t.Term, t.Term]]) -> Place:
    bound = {name: Typed(index) for name, (index, _) in indices.items()}
    return replace(place, bound={**place.bound, **bound}, ends={**place.ends, **dict(indices.values())})


def diagonal(vector: Typed) -> Typed:
    if vector.shape is None or not vector.is_vector:
        raise Misfit("put on a diagonal", vector)
    return Typed(m.of("diag", vector.term), (vector.shape[0], vector.shape[0]))


def _column(place: Place, entries: Sequence[Syntax], at: int) -> Typed:
    """The last entry is the pattern, and its index the length."""
    attempt, first, last = place.attempt, list(entries[:-2]), entries[-1]
    if not first or not _is_dots(entries[-2]) or _is_dots(last):
        raise Unmodelled(_NO_PATTERN, at)
    if first == [last] * len(first):
        found = attempt.shapes.tabulated((length := attempt.shapes.unknown(), t.ONE), lambda *_: place.number(last))
        attempt.sized.append((found.term, length))
        return found

    def fits(name: str) -> bool:
        return all(entry == replaced(last, {Sym(name): Number(str(k))}) for k, entry in enumerate(first, 1))

    if (name := next(filter(fits, letters_in(last)), None)) is None or "i" in letters_in(last):
        raise Unmodelled(_NO_PATTERN, at)
    end, pattern = attempt.length(Sym(name)), replaced(last, {Sym(name): Sym("i")})
    return attempt.shapes.tabulated((end, t.ONE), lambda i, _: _at(place, {"i": (i, end)}).number(pattern))
