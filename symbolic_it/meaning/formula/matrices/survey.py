"""What a scope shows of its letters before anything is read: which are numbers, vectors and matrices."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from symbolic_it.meaning.formula import customs
from symbolic_it.meaning.formula.abbreviations import INDEX_LETTERS, bound_letters
from symbolic_it.meaning.formula.matrices.scripts import is_inverse, lower_of, upper_of
from symbolic_it.meaning.formula.names import core, is_capital, is_word, unbold
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Number,
    Related,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_bracket,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    run_of,
    spelling_of,
    split,
    unbraced,
)

DEFINITE = (r"\succ", r"\succeq", r"\prec", r"\preceq")
NORMALS = (r"\mathcal{N}", "N", r"\mathrm{N}", r"\mathrm{Normal}", r"\mathrm{MVN}")
ONES, IDENTITIES = r"\mathbb{1}", ("I", r"\mathbf{I}", r"\mathbb{I}", r"\mathrm{I}", r"\mathrm{Id}")
_DIFFERENTIALS = ((Sym("d"),), (Sym(r"\partial"),))


class Rank(IntEnum):
    NUMBER = 0
    VECTOR = 1
    MATRIX = 2


class Key(NamedTuple):
    """One symbol, or one family of them."""

    name: str
    indices: int = 0
    is_call: bool = False


class Letter(NamedTuple):
    key: Key
    stem: str
    indices: tuple[Syntax, ...]
    whole: Syntax | None  # the same without its subscript, of which it may be an entry


@dataclass
class Survey:
    bound: frozenset[str]  # the letters that some operator binds
    families: frozenset[str]  # the stems that have a letter for an index somewhere
    has_t: bool  # `T` is a number, so `\gamma^T` is a power
    primes_transpose: bool
    has_blocks: bool = False  # a matrix that is written out has a capital in an entry
    letters: dict[Key, Letter] = field(default_factory=dict)
    declared: dict[Key, tuple[Syntax, ...]] = field(default_factory=dict)  # with the lengths that are written
    firm: dict[Key, Rank] = field(default_factory=dict)
    likely: dict[Key, Rank] = field(default_factory=dict)
    counts: set[str] = field(default_factory=set)
    indices: set[str] = field(default_factory=set)
    random: set[Key] = field(default_factory=set)
    differentials: dict[Key, Syntax] = field(default_factory=dict)  # the `X` of each `dX`

    def letter(self, item: Syntax) -> Letter:
        parts, stem, upper, lower = parts_of(item), head_name(item), upper_of(item), lower_of(item)
        is_family = unbold(stem) in self.families
        used = [name for part in lower for name in letters_in(part)]
        is_indexed = any(name in INDEX_LETTERS or name in self.bound for name in used)
        is_indexed |= is_family and bool(lower) and not any(is_word(name) or is_capital(name) for name in used)
        above = upper.member if is_family or letters_in(upper.member or Number("1")) else None
        mark = parts.sup if upper.member and not above and not upper.is_transposed else upper.mark
        mark = Group("(", upper.member) if upper.member and not above and not mark else mark
        primes = 0 if self.primes_transpose else parts.primes
        name = spelling_of(parts.base, None if is_indexed else parts.sub, mark, primes)
        indices = (*([above] if above else []), *(lower if is_indexed else []))
        sup = Group("(", upper.member) if upper.member else upper.mark
        return Letter(
            Key(name, len(indices)), stem, indices, Scripted(parts.base, None, sup, primes) if lower else None
        )

    def transposes(self, item: Syntax) -> bool:
        parts = parts_of(item)
        if self.primes_transpose and parts.primes == 1:
            return True
        is_plain = is_letter(item) and unbold(stem := head_name(item)) == stem and not is_capital(stem)
        is_power = self.has_t and parts.sup == Sym("T") and is_plain and core(stem) not in customs.VECTORS
        return upper_of(item).is_transposed and not is_power

    def rank(self, letter: Letter) -> Rank:
        """The likeliest."""
        if (known := self.firm.get(letter.key, self.likely.get(letter.key))) is not None:
            return known
        if is_capital(letter.stem):
            return Rank.NUMBER if letter.key.indices > 1 or "mathcal" in letter.stem else Rank.MATRIX
        if unbold(letter.stem) != letter.stem:
            return Rank.VECTOR
        if next(self.wholes(letter), None) is not None:
            return Rank.NUMBER
        return Rank.VECTOR if core(letter.stem) in customs.VECTORS else Rank.NUMBER

    def other_ranks(self, letter: Letter) -> list[Rank]:
        if letter.key in self.firm or letter.key.name in self.counts | self.indices:
            return [Rank.VECTOR] if self.firm.get(letter.key) is Rank.MATRIX and letter.key not in self.declared else []
        if not is_capital(letter.stem):
            return [Rank.NUMBER, Rank.VECTOR]
        may_be_number = core(letter.stem) in customs.CAPITAL_NUMBERS or letter.key.indices or letter.key in self.random
        return [Rank.VECTOR, Rank.MATRIX, *([Rank.NUMBER] if may_be_number or "bar" in letter.stem else [])]

    def wholes(self, letter: Letter) -> Iterator[Syntax]:
        """The vectors and matrices in scope of which it may be an entry: `\\mathbf{x}` for `x_i`, `A` for `a_{ij}`."""
        if letter.whole is None:
            return
        parts = parts_of(letter.whole)
        for known in list(self.letters.values()):
            plain = unbold(known.stem)
            is_kin = plain == unbold(letter.stem) or (letter.key.indices > 1 and plain == letter.stem.upper())
            whole = Scripted(Sym(known.stem), None, parts.sup, parts.primes)
            if is_kin and known.whole is None and self.letter(whole).key == known.key:
                yield whole


def survey(trees: Sequence[Syntax], kinds: Mapping[str, LetterKind]) -> Survey:
    bound = frozenset(name for tree in trees for name in bound_letters(tree))
    items = [item for tree in trees for item in _operands(tree)]
    indexed = (
        (item, name)
        for item in items
        for part in (*lower_of(item), *filter(None, [upper_of(item).member]))
        for name in letters_in(part)
    )
    families = frozenset(unbold(head_name(item)) for item, name in indexed if name in INDEX_LETTERS or name in bound)
    limits = [parts_of(item).sup for item in items if head_name(item) in (r"\sum", r"\prod")]
    has_t = Sym("T") in items or any(limit and "T" in letters_in(limit) for limit in limits)
    found = Survey(bound, families, has_t, any(map(_has_primed_transpose, trees)))
    rows = [row for tree in trees for command in tree.find(Command) if command.name == "matrix" for row in command.args]
    found.has_blocks = any(is_capital(name) for row in rows for name in letters_in(row))
    found.counts.update(limit.name for limit in limits if isinstance(limit, Sym) and is_letter(limit))
    for item in items:
        _note_operand(found, item, kinds)
    for tree in trees:
        _note_uses(found, tree)
    for tree in trees:
        for related in tree.find(Related):
            for left, sign, right in zip(related.members, related.signs, related.members[1:], strict=False):
                _note_relation(found, left, sign, right)
    found.indices -= found.counts
    for name in found.counts | found.indices:
        if Key(name) not in found.firm:
            found.likely[Key(name)] = Rank.NUMBER
    return found


@lru_cache(maxsize=2048)
def _operands(tree: Syntax) -> tuple[Syntax, ...]:
    """The letters and brackets with their scripts, and those inside them."""
    if not isinstance(tree, Scripted):
        inner = [item for child in tree.children if isinstance(child, Syntax) for item in _operands(child)]
        return (tree, *inner) if isinstance(tree, Sym | Group) else tuple(inner)
    power = upper_of(tree).power
    inside = [*(tree.base.children if not isinstance(tree.base, Scripted) else [tree.base]), *filter(None, [power])]
    inside += [tree.sub] if tree.sub is not None and not is_letter(tree) and head_name(tree) else []
    inside += [part for part in lower_of(tree) if isinstance(part, Scripted) and is_letter(tree)]
    return (tree, *(item for part in inside if isinstance(part, Syntax) for item in _operands(part)))


def _has_primed_transpose(tree: Syntax) -> bool:
    """`X'X`, or `(y - Xb)'(y - Xb)`."""
    for run in tree.find(Run):
        for item, after in itertools.pairwise(run.items):
            parts = parts_of(item)
            is_array = is_capital(head_name(item) or "x") or any(map(is_capital, letters_in(parts.base)))
            if parts.primes == 1 and is_array and after == parts.base:
                return True
    return False


def _note_operand(found: Survey, item: Syntax, kinds: Mapping[str, LetterKind]) -> None:
    if not is_letter(item):
        return
    letter = found.letter(item)
    key, stem = letter.key, letter.stem
    if stem in IDENTITIES or stem == ONES:
        found.counts.update(part.name for part in lower_of(item) if isinstance(part, Sym))
        return
    found.letters.setdefault(key, letter)
    found.indices.update(index.name for index in letter.indices if isinstance(index, Sym))
    said = {LetterKind.VECTOR: Rank.VECTOR, LetterKind.MATRIX: Rank.MATRIX}.get(kinds.get(key.name))  # type: ignore[arg-type]
    if found.transposes(item) or (unbold(stem) != stem and letter.whole is None):
        found.firm[key] = Rank.MATRIX if is_capital(stem) and said is not Rank.VECTOR else Rank.VECTOR
    elif said is not None and letter.whole is None and not key.indices:
        found.firm[key] = said
    elif is_capital(stem) and is_inverse(upper_of(item).power) and core(stem) not in customs.CAPITAL_NUMBERS:
        found.likely[key] = Rank.MATRIX


def _note_uses(found: Survey, tree: Syntax) -> None:
    def note(part: Syntax, rank: Rank) -> None:
        if is_letter(part := unbraced(part, "(", "[")):
            found.likely.setdefault(found.letter(part).key, rank)

    under_bars = [part for command in tree.find(Command) if command.name == r"\frac" for part in command.args]
    for command in tree.find(Command):
        below = items_of(command.args[1]) if command.name in (r"\frac", r"\sqrt") else ()
        if all(isinstance(item, Number | Sym) for item in below) and below[:1] not in _DIFFERENTIALS:
            for item in below:
                note(item, Rank.NUMBER)
    for scripted in tree.find(Scripted):
        if isinstance(power := upper_of(scripted).power, Sym) and head_name(scripted) != "e":
            note(power, Rank.NUMBER)
    for run in tree.find(Run):
        for item, after in itertools.pairwise(run.items):
            if item == Sym("d") and is_letter(after) and run not in under_bars and "d" not in found.counts:
                parts, upper = parts_of(after), upper_of(after)
                found.differentials[found.letter(after).key] = Scripted(parts.base, parts.sub, upper.mark)
            if v.measure_letter(head_name(item)) in ("E", "Var", "Cov") and is_bracket(after, "(", "[", r"\{"):
                for inside in split(unbraced(parts_of(after).base, "(", "[", r"\{"), ","):
                    if is_letter(inside):
                        found.random.add(found.letter(inside).key)
                outer = [a for run in after.find(Run) for a, b in itertools.pairwise(run.items) if _is_outer(a, b)]
                for inside in filter(is_letter, _operands(after)):
                    key = found.letter(inside).key
                    is_vector = core(key.name) in ("X", "Y", "Z", "U") and (key in found.random or inside in outer)
                    if is_vector and key not in found.declared:
                        (found.firm if key in found.firm else found.likely)[key] = Rank.VECTOR


def _is_outer(left: Syntax, right: Syntax) -> bool:
    return parts_of(right).base == left and upper_of(right).is_transposed


def _note_relation(found: Survey, left: Syntax, sign: str, right: Syntax) -> None:
    keys = [found.letter(subject).key for subject in split(left, ",") if is_letter(subject)]
    if sign == r"\in" and (lengths := lengths_of(right)) is not None:
        for key in keys:
            found.declared[key] = lengths
            found.firm[key] = Rank(len(lengths))
        found.counts.update(length.name for length in lengths if isinstance(length, Sym))
    elif sign in DEFINITE:
        found.firm |= {key: Rank.MATRIX for key in keys if is_capital(key.name)}
    elif sign in ("<", "<=", ">", ">=") and isinstance(right, Number):
        found.likely |= dict.fromkeys(keys, Rank.NUMBER)
    elif sign == r"\sim":
        found.random.update(keys)
        if shows_matrices(right):
            found.firm |= {key: Rank.VECTOR for key in keys if key not in found.declared}


def lengths_of(space: Syntax) -> tuple[Syntax, ...] | None:
    r"""For `\mathbb{R}`, `\mathbb{R}^n` and `\mathbb{R}^{m \times n}`."""
    parts = parts_of(space)
    if head_name(space) != r"\mathbb{R}" or parts.sub is not None or isinstance(parts.sup, Related):
        return None
    items = items_of(parts.sup) if parts.sup else ()
    if items and all(is_sign(item, "+", "-", r"\times") for item in items):
        return None
    cuts = itertools.groupby(items, lambda item: is_sign(item, r"\times"))
    lengths = tuple(unbraced(run_of(part), "(") for is_cut, part in cuts if not is_cut)
    lengths = lengths[:-1] if lengths[-1:] == (Number("1"),) else lengths
    return lengths if len(lengths) <= 2 else None


@lru_cache(maxsize=2048)
def shows_matrices(tree: Syntax) -> bool:
    """Whether its notation belongs to linear algebra, whatever has been said of its letters."""
    names = {found.name for found in tree.find(Sym)}
    if not names.isdisjoint((r"\top", r"\det", r"\tr", r"\diag", r"\odot")) or _has_primed_transpose(tree):
        return True
    if any(command.name == "matrix" for command in tree.find(Command)):
        return True
    if any(sign in DEFINITE for related in tree.find(Related) for sign in related.signs):
        return True
    for related in tree.find(Related):
        if head_name(related.members[-1]) in IDENTITIES and is_matrix_product(related.members[0]):
            return True
    is_normal = not names.isdisjoint(NORMALS[:1])
    for item in _operands(tree):
        stem, upper = head_name(item), upper_of(item)
        if (upper.is_transposed and stem not in v.NOT_LETTERS) or is_bracket(item, "||"):
            return True
        if core(stem) == r"\Sigma" and is_normal:
            return True
        if is_inverse(upper.power) and (core(stem) in customs.MATRICES or _has_adjacent_capitals(tree)):
            return True
        if (is_normal and stem in IDENTITIES) or (
            is_capital(stem or "x") and "mathbf" in stem and v.measure_letter(stem) == stem
        ):
            return True
    return False


def is_matrix_product(tree: Syntax) -> bool:
    """Whether it may equal the identity, though its notation could be that of numbers: `A A^{-1}`."""
    return shows_matrices(tree) or _has_adjacent_capitals(tree)


def _has_adjacent_capitals(tree: Syntax) -> bool:
    pairs = (list(map(head_name, pair)) for run in tree.find(Run) for pair in itertools.pairwise(run.items))
    usual = customs.CAPITAL_NUMBERS | v.PROBABILISTIC
    return any(all(name and is_capital(name) for name in pair) and not usual.issuperset(pair) for pair in pairs)
