"""Letters as numbers, vectors and matrices: symbols, members of families, entries, and defined names."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, fresh
from symbolic_it.core.claims import relation
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.matrices import of
from symbolic_it.core.terms import ONE, Term, Var
from symbolic_it.meaning.formula import customs
from symbolic_it.meaning.formula.abbreviations import Abbreviation
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.matrices.scripts import lower_of
from symbolic_it.meaning.formula.matrices.survey import IDENTITIES, ONES, Key, Letter, Rank, Survey, shows_matrices
from symbolic_it.meaning.formula.matrices.typed import Misfit, Shapes, Typed
from symbolic_it.meaning.formula.names import core, is_capital, unbold
from symbolic_it.meaning.formula.scope import Findings, Guess, Unmodelled
from symbolic_it.syntax.formula.tree import Number, Sym, Syntax, head_name, items_of, spelling

_MOST_PARTS = 5000


class Layout(Enum):
    r"""Of `\partial y / \partial x` for a vector `x`."""

    MIXED = "a gradient is a column, and a Jacobian has a row for each entry of y"
    NUMERATOR = "a gradient is a row"
    DENOMINATOR = "a Jacobian has a column for each entry of y"


@dataclass
class Attempt:
    """One reading of a goal and its premises, with a rank for each letter."""

    survey: Survey
    conventions: Conventions
    definitions: Sequence[Abbreviation]
    laws: Mapping[str, Syntax]  # the normal law that a letter follows or names
    ranks: Mapping[Key, Rank]  # where they are not the likeliest
    layout: Layout
    measure_base: Term
    read: Callable[[Place, Syntax], Typed]
    shapes: Shapes = field(default_factory=Shapes)
    findings: Findings = field(default_factory=Findings)
    implied: list[t.Prop] = field(default_factory=list)
    letters: dict[str, Letter] = field(default_factory=dict)  # by the names of the terms made of them
    sized: list[tuple[Term, Term]] = field(default_factory=list)  # terms with a length that the formula may name
    has_layout: bool = False
    parts: int = 0
    _names: dict[tuple[object, ...], str] = field(default_factory=dict)
    _shapes: dict[object, m.Shape] = field(default_factory=dict)

    def rank(self, letter: Letter) -> Rank:
        default = Rank.NUMBER if letter.key.is_call else self.survey.rank(letter)
        return self.ranks.get(letter.key, default)

    def guess(self, symbol: str, text: str) -> None:
        if (guess := Guess("matrix", symbol, text)) not in self.findings.guesses:
            self.findings.guesses.append(guess)

    def name(self, letter: Letter, *signature: object) -> str:
        """`x` and `x_i` may both be vectors, but one name has one signature."""
        if (key := (letter.key, *signature)) not in self._names:
            name = letter.key.name
            while name in self.letters:
                name += "{}"
            self._names[key], self.letters[name] = name, letter
        return self._names[key]

    def length(self, tree: Syntax) -> Term:
        if isinstance(tree, Number) and tree.digits.isdigit() and int(tree.digits):
            return t.as_term(int(tree.digits))
        return Var(tree.name, t.Sort.COUNT) if isinstance(tree, Sym) else self.shape(tree, Rank.VECTOR)[0]

    def shape(self, key: object, rank: Rank) -> m.Shape:
        if key not in self._shapes:
            written = self.survey.declared.get(key) if isinstance(key, Key) else None
            lengths = list(map(self.length, written)) if written else [self.shapes.unknown() for _ in range(rank)]
            self._shapes[key] = lengths[0], (*lengths, ONE)[1]
        return self._shapes[key]


@dataclass(frozen=True)
class Place:
    """Where an expression stands."""

    attempt: Attempt
    bound: Mapping[str, Typed] = field(default_factory=dict)
    ends: Mapping[Term, Term] = field(default_factory=dict)  # of the sums from 1 around it, by their indices
    expanding: tuple[Abbreviation, ...] = ()
    varying: tuple[Letter, ...] = ()  # these stand for themselves, whatever defines them
    outcome: Var | None = None  # of the expectation around it
    law: str = ""

    def typed(self, tree: Syntax) -> Typed:
        self.attempt.parts += 1
        if self.attempt.parts > _MOST_PARTS:
            raise LimitError(f"a formula with matrices has more than {_MOST_PARTS} parts")
        return self.attempt.read(self, tree)

    def number(self, tree: Syntax) -> Term:
        return self.attempt.shapes.number(self.typed(tree))

    def binding(self, name: str, end: Term | None) -> tuple[Place, Var]:
        var = fresh(Var(name, t.Sort.INTEGER), [x for value in self.bound.values() for x in free_vars(value.term)])
        ends = {**self.ends, var: end} if end is not None else self.ends
        return replace(self, bound={**self.bound, name: Typed(var)}, ends=ends), var


def lettered(place: Place, item: Syntax) -> Typed:
    """Without its power or its transpose."""
    attempt, letter = place.attempt, place.attempt.survey.letter(item)
    key = letter.key
    if not key.indices and key.name in place.bound:
        return place.bound[key.name]
    if letter.stem in IDENTITIES or letter.stem == ONES:
        return _constant(place, item)
    if letter.stem == r"\delta" and key.indices == 2 and key not in attempt.survey.firm:
        return Typed(t.Indicator(relation(place.number(letter.indices[0]), "=", place.number(letter.indices[1]))))
    is_held = any(unbold(key.name) == unbold(other.key.name) for other in place.varying)
    if not is_held and (found := defined(place, letter, None)) is not None:
        return found
    if attempt.rank(letter) is Rank.NUMBER and (found := _as_entry(place, letter, item)) is not None:
        return found
    return symbol(place, letter)


def _constant(place: Place, item: Syntax) -> Typed:
    attempt, lower = place.attempt, lower_of(item)
    lengths = {part for part in lower if part != Sym(r"\times")} if len(lower) != 1 else set(_factors(lower[0]))
    if len(lengths) > 1:
        raise Unmodelled("the size of this matrix is not understood", item.at)
    length = attempt.length(lengths.pop()) if lengths else attempt.shapes.unknown()
    is_ones = head_name(item) == ONES
    found = attempt.shapes.filled((length, ONE), ONE) if is_ones else Typed(of("identity", length), (length, length))
    attempt.sized += [(found.term, length)] if is_ones else []
    return found


def _factors(tree: Syntax) -> list[Syntax]:
    items = items_of(tree)
    return [items[0], items[2]] if len(items) == 3 and items[1] == Sym(r"\times") else [tree]


def symbol(place: Place, letter: Letter, arguments: Sequence[Typed] = (), signature: object = None) -> Typed:
    attempt, key, rank = place.attempt, letter.key, place.attempt.rank(letter)
    indices = tuple(map(place.number, letter.indices))
    for slot, index in enumerate(indices):
        if index in place.ends:  # sums with no limits run over one range, if they run over one family
            attempt.shapes.equate(attempt.shape((key, slot), Rank.VECTOR)[0], place.ends[index])
    for other in place.varying:
        if other.key != key and _are_kin(other, letter) and not key.is_call:
            raise Unmodelled(f"it is not clear how `{key.name}` moves with `{other.key.name}`", 0)
    outcome = (place.outcome,) if place.outcome and not key.is_call and _is_random(attempt, letter) else ()
    args = (*indices, *(argument.term for argument in arguments), *outcome)
    name = attempt.name(letter, bool(outcome), signature)
    if rank is Rank.NUMBER and not any(argument.shape for argument in arguments):
        if args:
            return Typed(t.Apply(name, args, "call" if key.is_call else "sub"))
        if name in ("e", r"\pi"):
            return Typed(t.E if name == "e" else t.PI)
        sort = t.Sort.COUNT if name in attempt.survey.counts else t.Sort.REAL
        return Typed(Var(name, t.Sort.INTEGER if name in attempt.survey.indices else sort))
    if rank is Rank.NUMBER:
        return Typed(of("number", m.MatrixSymbol(name, ONE, ONE, args, "call")))
    shape, is_upper = attempt.shape(key, rank), letter.whole is None
    found = m.MatrixSymbol(name, *shape, args, "call" if key.is_call else "super" if is_upper else "sub")
    return Typed(replace(found, style="silent") if outcome and not indices else found, shape)


def _are_kin(varying: Letter, letter: Letter) -> bool:
    """`x` and `x_i`, or `W` and `w_j`, but not `W_1` and `W_2`."""
    if unbold(varying.stem).lower() != unbold(letter.stem).lower():
        return False
    labelled = [found.key.name != found.stem for found in (varying, letter)]
    is_indexed = varying.key.indices or letter.key.indices
    return not all(labelled) and bool(is_indexed or is_capital(varying.stem) == is_capital(letter.stem))


def _is_random(attempt: Attempt, letter: Letter) -> bool:
    survey, name = attempt.survey, letter.key.name
    if letter.key in survey.random or "hat" in name or letter.stem in attempt.conventions.drawn:
        return True
    is_count = name in survey.counts | survey.indices or name in ("e", "n", "d", "k", "N")
    return not (is_count or core(name) in customs.NOT_RANDOM or attempt.rank(letter) is Rank.MATRIX)


def _as_entry(place: Place, letter: Letter, item: Syntax) -> Typed | None:
    lower = lower_of(item)
    if Number("0") in lower:
        return None
    for whole in place.attempt.survey.wholes(letter):
        found = lettered(place, whole)
        if found.shape is not None and len(places_in(found, lower)) == 2 - (ONE in found.shape):
            return entry(place, found, lower)
    return None


def places_in(whole: Typed, lower: Sequence[Syntax]) -> Sequence[Syntax]:
    """The `12` of `A_{12}` is two."""
    is_pair = len(lower) == 1 and isinstance(lower[0], Number) and len(lower[0].digits) == 2
    return [Number(digit) for digit in spelling(lower[0])] if is_pair and ONE not in (whole.shape or ()) else lower


def entry(place: Place, whole: Typed, lower: Sequence[Syntax]) -> Typed:
    indices = list(map(place.number, places_in(whole, lower)))
    lengths = [length for length in whole.shape or () if length != ONE]
    if whole.shape is None or len(lengths) != len(indices):
        raise Misfit("indexed", whole)
    for index, length in zip(indices, lengths, strict=True):
        if index in place.ends:
            place.attempt.shapes.equate(length, place.ends[index])
    places = [ONE if length == ONE else indices.pop(0) for length in whole.shape]
    return Typed(of("entry", whole.term, *places))


# Defined names


def definition_for(place: Place, letter: Letter, arguments: int | None) -> Abbreviation | None:
    for found in place.attempt.definitions:
        if found in place.expanding or (arguments is not None and len(found.arguments or ()) != arguments):
            continue
        if (found.name, len(found.indices)) == (letter.key.name, letter.key.indices):
            return found
        if not found.indices and letter.indices and found.name == _spelt(letter):
            return found
    return None


def _spelt(letter: Letter) -> str:
    inner = "".join(map(spelling, letter.indices))
    return f"{letter.key.name}_{inner if len(inner) == 1 else f'{{{inner}}}'}"


def defined(place: Place, letter: Letter, arguments: Sequence[Typed] | None) -> Typed | None:
    attempt = place.attempt
    found = definition_for(place, letter, None if arguments is None else len(arguments))
    if found is None:
        return _from_entries(place, letter) if arguments is None else None
    indices = [Typed(place.number(index)) for index in letter.indices] if found.indices else []
    try:
        if arguments and len(arguments) == 1 and arguments[0].shape and _is_of_a_number(found):
            value = attempt.shapes.entrywise(
                lambda x: attempt.shapes.number(_expanded(place, found, [Typed(x)])), *arguments
            )
        else:
            value = _expanded(place, found, [*indices, *(arguments or ())])
    except ReadError as error:
        is_bound = not found.mentions.isdisjoint(place.bound) or place.outcome is not None
        if not attempt.conventions.document or place.varying or is_bound:
            raise Unmodelled(f"the definition of `{found.name}` is not read: {error.cause}", 0) from None
        attempt.guess(found.name, f"the definition of `{found.name}` is not read: {error.cause}")
        return None
    attempt.findings.use(found)
    mentions_itself = any(unbold(name) == unbold(letter.stem) for name in found.mentions) and value.shape
    if arguments is None and (attempt.survey.declared.get(letter.key) or mentions_itself):
        rank = attempt.rank(letter)
        if rank is not Rank.NUMBER:
            value = attempt.shapes.alike(
                "equated", Typed(Var(attempt.name(letter, False, None)), attempt.shape(letter.key, rank)), value
            )[1]
    return value


def _is_of_a_number(found: Abbreviation) -> bool:
    r"""As `\sigma(z) = 1 / (1 + e^{-z})` is. It then works entry by entry."""
    return (
        found.is_arithmetic
        and not found.indices
        and not found.mentions - {"e"}
        and not shows_matrices(found.body)
        and not any(name in (r"\sum", r"\prod") for name in (sym.name for sym in found.body.find(Sym)))
    )


def _expanded(place: Place, found: Abbreviation, values: Sequence[Typed]) -> Typed:
    given = dict(zip(map(spelling, found.parameters), values, strict=False))
    return replace(place, bound={**place.bound, **given}, expanding=(*place.expanding, found)).typed(found.body)


def _from_entries(place: Place, letter: Letter) -> Typed | None:
    r"""The vector `\mathbf{y}`, after a formula for `y_k`."""
    attempt = place.attempt
    entries = Letter(Key(unbold(letter.key.name), 1), letter.stem, (), None)
    found = (
        None if letter.key.indices or attempt.rank(letter) is not Rank.VECTOR else definition_for(place, entries, None)
    )
    if found is None or found.arguments is not None:
        return None
    shape = attempt.shape(letter.key, Rank.VECTOR)
    attempt.findings.use(found)

    def at(i: Term, _: Term) -> Term:
        return attempt.shapes.number(_expanded(replace(place, ends={**place.ends, i: shape[0]}), found, [Typed(i)]))

    return attempt.shapes.tabulated(shape, at, letter.key.name)
