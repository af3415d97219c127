"""Sums, products and integrals that run over the wrong letter. How a formula is written shows that by itself."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from symbolic_it.meaning.formula.abbreviations import bound_letters, free_letters
from symbolic_it.meaning.formula.names import core, small
from symbolic_it.meaning.skeleton import runs
from symbolic_it.syntax.formula.printing import written
from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Macro,
    Related,
    Row,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    replaced,
    run_of,
    split,
)

_INDICES = ("i", "j", "k")  # another subscript may be a label, as in `\sigma_n`
_NOUNS = {r"\sum": "sum", r"\prod": "product", r"\int": "integral"}


class WrongIndex(NamedTuple):
    says: str
    part: Syntax
    mended: Syntax  # of that part


class _Total(NamedTuple):
    run: Run
    start: int  # of its operator in the run
    end: int
    letter: Syntax  # that it runs over
    written_at: int  # the item that names the letter

    @property
    def noun(self) -> str:
        return _NOUNS[head_name(self.run.items[self.start])]

    @property
    def body(self) -> Syntax:
        end = self.end if self.written_at == self.start else self.written_at - 1
        return run_of(self.run.items[self.start + 1 : end])

    def with_body(self, body: Syntax) -> Syntax:
        items, size = self.run.items, len(items_of(self.body))
        return Run((*items[: self.start + 1], *items_of(body), *items[self.start + 1 + size :]))

    def over(self, index: Syntax) -> Syntax:
        items, at = self.run.items, self.written_at
        return Run((*items[:at], replaced(items[at], {self.letter: index}), *items[at + 1 :]))


def wrong_index(line: Syntax, others: Sequence[Syntax], named: frozenset[str]) -> WrongIndex | None:
    """`others` are the other lines of its chain, and `named` the letters that the words around it fix."""
    for total in _totals(line):
        fixed = named.union(*map(free_letters, others))
        found = _idle(total, line, fixed) or _escaped(total, line, others, fixed)
        if found := found or _doubled(total, others) or _captured(total, line, others):
            return found
    return None


def _stem(name: str) -> str:
    return small(core(name))


def _totals(line: Syntax) -> Iterator[_Total]:
    for run in line.find(Run):
        for k, item in enumerate(run.items):
            if (name := head_name(item)) not in _NOUNS:
                continue
            end = next(end for _, end in runs.summands(run.items) if end > k)
            if name == r"\int":
                marks = [at + 1 for at in range(k + 2, end - 1) if is_sign(run.items[at], "d")]
                if len(marks) == 1 and is_letter(run.items[marks[0]]):
                    yield _Total(run, k, end, run.items[marks[0]], marks[0])
            elif len(indices := runs.indices_of(parts_of(item)) or []) == 1 and end > k + 1:
                yield _Total(run, k, end, indices[0].letter, k)


def _subscripts(tree: Syntax) -> set[str]:
    scripted = [found for found in tree.find(Scripted) if is_letter(found) or isinstance(found.base, Group)]
    labels = (found.sup.body for found in scripted if isinstance(found.sup, Group))
    return {name for script in (*(found.sub for found in scripted), *labels) if script for name in letters_in(script)}


def _idle(total: _Total, line: Syntax, fixed: frozenset[str]) -> WrongIndex | None:
    """It never uses its index, and another one stands where that belongs."""
    index, body = total.letter, total.body
    if not isinstance(index, Sym) or total.noun == "integral" or _mentions(body, index.name):
        return None
    limit = parts_of(total.run.items[total.start]).sup
    counted = {_stem(name) for name in letters_in(limit)} if limit is not None else set()
    strays = [name for name in _subscripts(body) & {*free_letters(body)} if name in _INDICES or name in counted]
    if _divides_its_term(total, line):
        strays = [*(_subscripts(body) & {*free_letters(body)})]
    elif not (index.name in _INDICES or limit) or any(s in fixed or s not in free_letters(line) for s in strays):
        return None
    if len(strays) != 1 or strays[0] in letters_in(limit or index):
        return None
    says = f"the {total.noun} over `{index.name}` has `{strays[0]}` in its place"
    return WrongIndex(says, total.run, total.with_body(replaced(body, {Sym(strays[0]): index})))


def _escaped(total: _Total, line: Syntax, others: Sequence[Syntax], fixed: frozenset[str]) -> WrongIndex | None:
    r"""`\sum_j b_i c_j`, where nothing says what `i` is, and another line sums `b_j`."""
    index = total.letter
    if not is_sign(index, *_INDICES) or total.noun == "integral":
        return None
    summed = [other.body for tree in others for other in _totals(tree) if other.letter == index]
    for entry in total.body.find(Scripted):
        stray = entry.sub
        if not isinstance(stray, Sym) or stray == index or stray.name not in _INDICES or stray.name in fixed:
            continue
        meant = replace(entry, sub=index)
        is_loose = stray.name in free_letters(line) and stray.name in free_letters(total.run)
        is_loose &= meant not in total.body.find(Scripted)  # `x_i - x_j` is no slip for 0
        if is_loose and not _is_in_a_limit(stray, line) and any(meant in body.find(Scripted) for body in summed):
            says = f"the {total.noun} over `{written(index)}` has `{written(entry)}`, where `{stray.name}` is free"
            return WrongIndex(says, total.run, total.with_body(replaced(total.body, {entry: meant})))
    return None


def _is_in_a_limit(index: Sym, line: Syntax) -> bool:
    r"""As the `j` of `\sum_{i < j}` is, which is summed too."""
    limits = [
        found.sub for found in line.find(Scripted) if not is_letter(found) and isinstance(found.sub, Related | Row)
    ]
    return any(index.name in letters_in(limit) and getattr(limit, "signs", ()) != ("=",) for limit in limits)


def _mentions(tree: Syntax, letter: str) -> bool:
    r"""Also inside a name, as in `\mathbf{x_i}`, and in a macro that is not known."""
    return any(letter == name or letter in _inside(name) for name in letters_in(tree)) or tree.has(Macro)


def _inside(name: str) -> list[str]:
    return re.findall(r"\\[A-Za-z]+|.", name)


def _divides_its_term(total: _Total, line: Syntax) -> bool:
    r"""`a_i / \sum_j a_i`, which is 1 over the number of terms."""
    return any(found.name == r"\frac" and found.args == (total.body, total.run) for found in line.find(Command))


def _doubled(total: _Total, others: Sequence[Syntax]) -> WrongIndex | None:
    r"""`\sum_{x_2} \sum_{x_2}`."""
    items, index = total.run.items, total.letter
    after = items[total.start + 1]
    if total.noun != "sum" or head_name(after) != r"\sum" or parts_of(after).sub != parts_of(items[total.start]).sub:
        return None
    bound = {found.letter for found in _totals(total.run)}
    spare: list[Syntax]
    if isinstance(index, Sym):
        spare = [Sym(name) for name in _INDICES if name in _subscripts(total.body) and Sym(name) not in bound]
    else:
        spare = [found for found in total.body.find(Scripted) if found.base == parts_of(index).base]
    spare = [found for found in spare if found not in bound and all(found not in tree.walk() for tree in others)]
    once = Run((*items[: total.start], *items[total.start + 1 :]))
    return WrongIndex(f"it sums over `{written(index)}` twice", total.run, total.over(spare[0]) if spare else once)


def _captured(total: _Total, line: Syntax, others: Sequence[Syntax]) -> WrongIndex | None:
    r"""`p(x) = \sum_x p(x, y)`: it runs over the letter that should stay, and the one that should go is left."""
    index = total.letter
    if not isinstance(index, Sym) or not others or index.name in free_letters(line):
        return None
    head, elsewhere = others[0], {name for tree in others for name in letters_in(tree)}
    if index.name in _INDICES:
        kept, beside = _subscripts(head), sorted(_subscripts(total.body) & {*_INDICES})
    else:
        kept, beside = {*_arguments(head)}, _arguments(total.body, beside=index)
    left = [name for name in beside if name in free_letters(line) and name not in elsewhere]
    if index.name not in kept or index.name in bound_letters(head) or len(left) != 1:
        return None
    if _is_in_a_limit(Sym(left[0]), line):
        return None
    says = f"the {total.noun} runs over `{index.name}`, which the other side depends on, and leaves `{left[0]}`"
    return WrongIndex(says, total.run, total.over(Sym(left[0])))


def _arguments(tree: Syntax, beside: Syntax | None = None) -> list[str]:
    """The plain letters that a call takes, or that it gives as values; but no parameters, after a semicolon."""
    found: list[str] = []
    for run in tree.find(Run):
        for head, after in zip(run.items, run.items[1:], strict=False):
            if is_letter(head) and isinstance(after, Group):
                entries = split(split(after.body, ";")[0], ",", "|")
                values = [entry.members[-1] if isinstance(entry, Related) else entry for entry in entries]
                if beside is None or beside in values:
                    found += [value.name for value in values if isinstance(value, Sym) and is_letter(value)]
    return list(dict.fromkeys(found))
