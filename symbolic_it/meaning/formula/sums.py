"""What a sum or a product runs over: a range, an alphabet, listed points, or a part of one of these."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symbolic_it.core.claims import And, relation
from symbolic_it.core.terms import (
    INFINITY,
    Alphabet,
    Apply,
    Domain,
    Mass,
    Points,
    Product,
    Prop,
    Range,
    Sort,
    Sum,
    Term,
    Var,
)
from symbolic_it.meaning.formula.abbreviations import free_letters
from symbolic_it.meaning.formula.mixtures import is_law, law_at
from symbolic_it.meaning.formula.scope import Choice, Scope, capital, core, fail, is_capital, small
from symbolic_it.meaning.formula.variables import entries_of
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Group,
    Number,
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
    spelling,
    split,
    unbraced,
)

_WHOLE_SETS = (r"\chi", r"\Omega", r"\mathbb{R}")


@dataclass(frozen=True)
class Index:
    """One letter under a sum sign."""

    tree: Syntax
    low: Syntax | None = None
    high: Syntax | None = None
    within: Syntax | None = None
    conditions: tuple[Syntax, ...] = ()

    @property
    def letter(self) -> str:
        return spelling(self.tree)


def indices_under(scope: Scope, sign: Syntax, body: Sequence[Syntax]) -> list[Index]:
    parts = parts_of(sign)
    if parts.sub is None:
        return [Index(tree, Number("1") if parts.sup else None, parts.sup) for tree in _unstated(scope, sign, body)]
    subject, *wheres = split(parts.sub, ":", "|", ";")
    conditions = [entry for where in wheres for entry in split(where, ",")]
    out: list[Index] = []
    waiting: list[Syntax] = []
    entries = split(subject, ",")
    if DOTS in entries and isinstance(first := entries[0], Related) and first.signs == ("=",):
        return [Index(first.members[0], first.members[1], entries[-1], conditions=tuple(conditions))]
    highs = split(parts.sup, ",") if parts.sup is not None else []
    if len(highs) > 1 and len(highs) != len(entries):
        raise fail("this sum has more or fewer upper limits than letters", sign)
    for place, entry in enumerate(entries):
        if not isinstance(entry, Related):
            items = items_of(entry)
            waiting += entries_of(run_of(items[1:]) if items[1:] and is_sign(items[0], r"\mathrm{all}") else entry)
        elif entry.signs in (("=",), (r"\in",)) and not any(index.tree == entry.members[0] for index in out):
            letters, value = [*waiting, *entries_of(entry.members[0])], entry.members[1]
            is_range = entry.signs == ("=",)
            out += [
                _ranged(letter, value, highs[place] if highs[1:] else parts.sup)
                if is_range
                else Index(letter, within=value)
                for letter in letters
            ]
            waiting = []
        elif len(entry.signs) == 2 and set(entry.signs) == {"<="} and is_letter(entry.members[1]):
            out.append(Index(entry.members[1], entry.members[0], entry.members[2]))
        elif entry.signs == (">=",) and isinstance(entry.members[1], Number) and not out and not waiting:
            out.append(Index(entry.members[0], entry.members[1], parts.sup or Sym(r"\infty")))
        else:
            conditions.append(entry)
            if not out and not waiting:
                # `\sum_{j \ne i}` is over `j`, and `\sum_{i < j}` over both.
                is_pair = entry.members == (Sym("i"), Sym("j")) and "j" not in scope.bound and entry.signs != ("!=",)
                waiting += entry.members if is_pair else entry.members[:1]
    out += [Index(letter, Number("1") if parts.sup else None, parts.sup) for letter in waiting]
    if not out or not all(is_letter(index.tree) for index in out):
        raise fail("it is not clear what this sum runs over", parts.sub)
    if any(index.letter.startswith((r"\mathrm", r"\text")) for index in out):
        scope.doubt("words say what a sum runs over")
    last = out[-1]
    return [*out[:-1], Index(last.tree, last.low, last.high, last.within, tuple(conditions))]


def _ranged(letter: Syntax, low: Syntax, high: Syntax | None) -> Index:
    items = items_of(low)
    if high is None and DOTS in items[1:-1]:
        return Index(letter, run_of(items[: items.index(DOTS)]), run_of(items[items.index(DOTS) + 1 :]))
    return Index(letter, low, high)


def _unstated(scope: Scope, sign: Syntax, body: Sequence[Syntax]) -> list[Syntax]:
    r"""The letters of a bare `\sum`: the indices of its body, or else its outcomes."""
    tree = run_of(body)
    subscripts = [
        name for found in tree.find(Scripted) if found.sub for name in letters_in(found.sub) if name in "ijkn"
    ]
    letters = [name for name in free_letters(tree) if name not in scope.bound]
    found = [name for name in letters if name in subscripts] or [name for name in letters if name in ("x", "y", "z")]
    found = list(dict.fromkeys(found))
    if not found:
        raise fail("this sum does not say what it runs over", sign)
    if len(found) > 1:
        scope.doubt("a sum does not say what it runs over")
        found = found[:1] if scope.takes(Choice.SUM_LETTERS) else found
    return [Sym(name, sign.at) for name in found]


def written_out(index: Index, body: Syntax) -> list[Syntax] | None:
    r"""The terms of a short sum over the order of a derivative, for which there is no term."""
    orders = [found.sup for found in body.find(Scripted) if head_name(found) in ("d", r"\partial")]
    ends = [int(end.digits) for end in (index.low, index.high) if isinstance(end, Number) and end.digits.isdigit()]
    if index.tree not in orders or index.conditions or len(ends) < 2 or not 0 <= ends[1] - ends[0] <= 12:
        return None
    return [replaced(body, {index.tree: Number(str(k))}) for k in range(ends[0], ends[1] + 1)]


def summation(
    scope: Scope, sign: Syntax, indices: Sequence[Index], body: Syntax, read: Callable[[Scope], Term]
) -> Term:
    if not indices:
        return read(scope.but(in_log=False))
    index, is_sum = indices[0], head_name(sign) == r"\sum"
    domain, letters, subset = _domain(scope, index, body)
    var = next(iter(letters.values()))
    inner = scope.binding(letters, "sum" if is_sum else "product")
    conditions = [*([subset(var)] if subset else []), *map(inner.condition, index.conditions)]
    where = None if not conditions else conditions[0] if len(conditions) == 1 else And(tuple(conditions))
    term = summation(inner, sign, indices[1:], body, read)
    if isinstance(var, Var) and any(found.name == var.name and found.style != "call" for found in term.find(Apply)):
        scope.doubt(f"a sum over all the entries of `{var.name}` is not modelled")
    if not isinstance(domain, Alphabet):
        for found in term.find(Mass):
            for variable, value in (*found.at, *found.given):
                if value == var and variable.name not in scope.known.distributed:
                    scope.doubt(f"no formula says which values `{variable.name}` takes")
    return (Sum if is_sum else Product)((var,), domain, term, where)


def _domain(scope: Scope, index: Index, body: Syntax) -> tuple[Domain, dict[str, Var], Callable[[Var], Prop] | None]:
    """The domain, the letters that stand for the bound variable, and the test of a subset."""
    letter, known, seen = index.letter, scope.known, scope.seen
    if is_capital(letter) and index.low is None:
        letter = small(letter)
    seen.summed.add(letter)
    low, high = index.low, index.high
    listed = None if index.within is None else listing(index.within)
    if listed is not None and DOTS in listed:
        low, high = listed[0], listed[-1]
    elif listed is not None:
        values = tuple(map(scope.term, listed))
        return Points(values), {letter: Var(letter)}, None
    variable = _picked_variable(scope, letter, body)
    is_whole = variable is not None and variable not in known.distributed and letter not in known.bare
    if is_whole and low == Number("1") and isinstance(high, Group) and high.bracket == "|" and is_letter(high.body):
        low, high = (None, None) if core(spelling(high.body)) == variable else (low, high)
    if is_whole and low == Number("0") and high is not None and is_letter(size := next(iter(items_of(high)), high)):
        if items_of(high)[1:] == (Sym("-"), Number("1")):  # outcomes that are numbered from 0
            low, high = Number("1"), size
        elif high == size and letter in known.pointers:
            scope.doubt(f"no formula says how many values `{variable}` takes")
            low = high = None
    if low is not None and high is not None:
        if not (is_whole and low == Number("1") and is_letter(high)):
            return _range(scope, letter, low, high), {letter: Var(letter, Sort.INTEGER)}, None
        assert variable is not None
        if seen.sizes.setdefault(spelling(high), variable) != variable:
            scope.doubt(f"`{spelling(high)}` is the size of two alphabets")
    elif variable is None and index.within is None and (ends := scope.range_of(letter)) is not None:
        return _range(scope, letter, low or ends[0], ends[1], False), {letter: Var(letter, Sort.INTEGER)}, None
    elif low is not None and variable is None and low != Number("1"):
        raise fail("this sum has no upper limit", low)
    seen.unranged.add(letter)
    if variable is None and index.within is not None and core(head_name(index.within)) in known.variables:
        variable = seen.outcomes.setdefault(letter, core(head_name(index.within)))
    alphabet = scope.alphabet(variable) if variable else scope.index_alphabet(letter)
    seen.discrete.add(alphabet.name)
    if alphabet.continuous and alphabet.name in known.discrete:
        raise fail(f"`{alphabet.name}` is both summed over and continuous", index.tree)
    pointed = [name for name in _subscripted(letter, body) if name in known.listed]
    var = Var(f"{pointed[0]}_{letter}" if pointed and variable else letter, alphabet)
    return alphabet, {letter: var, index.letter: var}, _subset(scope, index, alphabet.name)


def _subscripted(letter: str, body: Syntax) -> list[str]:
    return [small(head_name(found)) for found in body.find(Scripted) if found.sub == Sym(letter)]


def _picked_variable(scope: Scope, letter: str, body: Syntax) -> str | None:
    known = scope.known
    pointed = [name for name in _subscripted(letter, body) if name in known.listed]
    if pointed and known.pointers.get(letter) != pointed[0]:
        return capital(pointed[0])
    return scope.variable_indexed_by(letter)


def _range(scope: Scope, letter: str, low: Syntax, high: Syntax, is_stated: bool = True) -> Range:
    seen = scope.seen
    ends = [name for end in (low, high) for name in letters_in(end)]
    if is_stated and not any(name in scope.bound for name in ends):
        seen.ranges.setdefault(letter, (low, high))
    seen.integers.update(name for name in ends if name not in scope.bound)
    if len(letters_in(high)) == 1 and not letters_in(low):
        seen.counts.update(name for name in letters_in(high) if name not in scope.bound)
    elif is_letter(high):
        seen.counts.update(
            [spelling(high)] if spelling(high) not in scope.bound and not scope.known.distributed else []
        )
    seen.counts.update([spelling(high)] if isinstance(high, Scripted) and is_letter(high) and not high.sup else [])
    inner = scope.but(captured=None, in_measure=False, component=None)
    top = inner.term(high)
    return Range(inner.term(low), INFINITY if is_sign(items_of(high)[-1], r"\infty") else top)


def listing(tree: Syntax) -> list[Syntax] | None:
    r"""The entries of `\{0, 1\}`, `\{1, \ldots, n\}` or `[n]`, with the dots as an entry of their own."""
    if isinstance(tree, Group) and tree.bracket == "[" and not isinstance(tree.body, Row):
        return [Number("1"), DOTS, tree.body]
    if not isinstance(tree, Group) or tree.bracket != r"\{" or tree.body.has(Related):
        return None
    return dotted(split(tree.body, ","))


def dotted(entries: Sequence[Syntax]) -> list[Syntax]:
    out: list[Syntax] = []
    for entry in entries:
        items = items_of(entry)
        cut = items.index(DOTS) if DOTS in items else len(items)
        out += [run_of(part) for part in (items[:cut], items[cut : cut + 1], items[cut + 1 :]) if part]
    if DOTS in out:
        start = out[: out.index(DOTS)]
        steps = [
            float(b.digits) - float(a.digits)
            for a, b in itertools.pairwise(start)
            if isinstance(a, Number) and isinstance(b, Number)
        ]
        if not start or any(step != 1 for step in steps):
            raise fail("these dots do not count upward in ones", entries[0])
        out += [Sym(r"\infty")] if out[-1] == DOTS else []
    return out


def _subset(scope: Scope, index: Index, variable: str) -> Callable[[Var], Prop] | None:
    """The test for the set that an index is said to lie in, unless that is the whole alphabet."""
    if index.within is None:
        return None
    tree = unbraced(index.within)
    items = items_of(tree)
    if head_name(items[0]) == r"\mathrm{supp}" and len(items) == 2 and is_law(scope, items[1]):
        return lambda var: relation(law_at(scope, items[1], ((scope.variable(variable), var),)), ">", 0)
    name = spelling(tree)
    if (builder := scope.conventions.written_out.get(name)) is not None and builder.bracket == r"\{":
        subject, *tests = split(builder.body, ":", "|")
        subject = subject.members[0] if isinstance(subject, Related) and subject.signs == (r"\in",) else subject
        if len(tests) == 1 and isinstance(tests[0], Related) and isinstance(subject, Sym):
            scope.findings.lists.append(name)
            test = replaced(tests[0], {subject: index.tree})
            return lambda var: scope.binding({index.letter: var}, "sum").condition(test)
    if (
        core(name) in (variable, core(variable))
        or name in _WHOLE_SETS
        or (
            variable in letters_in(tree)
            and (isinstance(tree, Scripted | Run))
            and not any(is_sign(i, "-") for i in items)
        )
    ):
        return None
    if any(is_sign(item, r"\times") for item in items) and core(variable) in map(core, letters_in(tree)):
        return None
    scope.seen.sets.setdefault(index.letter, set()).add(name)
    is_only = len(scope.known.sets.get(index.letter, ())) <= 1 and not any(n in scope.bound for n in letters_in(tree))
    if is_only and is_letter(tree) and (scope.known.has_measure or name.startswith(r"\mathcal")):
        scope.seen.set_alphabets[name] = variable
        return None
    if not is_letter(tree):
        scope.doubt(f"no formula says what the set `{name}` is")
    outer = tuple(value for letter, value in scope.bound.items() if letter in letters_in(tree))
    return lambda var: relation(Apply(name, (*outer, var)), ">", 0)
