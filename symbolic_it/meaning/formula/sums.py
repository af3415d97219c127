"""What a sum or a product runs over: a range, an alphabet, listed points, or a part of one of these."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from symbolic_it.core.claims import And
from symbolic_it.core.terms import (
    INFINITY,
    Alphabet,
    Apply,
    Domain,
    Mass,
    Points,
    Product,
    Range,
    Sort,
    Sum,
    Term,
    Var,
    total,
)
from symbolic_it.meaning.formula import customs, paths
from symbolic_it.meaning.formula.abbreviations import free_letters, upper_index
from symbolic_it.meaning.formula.bound_members import require_apart
from symbolic_it.meaning.formula.names import capital, core, small
from symbolic_it.meaning.formula.scope import Choice, Scope, Unmodelled, fail
from symbolic_it.meaning.formula.sets import is_alphabet, lies_in, written_set
from symbolic_it.meaning.formula.variables import entries_of
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Group,
    Number,
    Related,
    Row,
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

    @property
    def bound_letter(self) -> str:
        r"""`\sum_X` runs over `x`."""
        return small(self.letter) if self.low is None else self.letter


@dataclass(frozen=True)
class Span:
    """What an index runs over: listed `points`, a range within `limits`, or else an alphabet."""

    points: tuple[Syntax, ...] | None = None
    limits: tuple[Syntax, Syntax] | None = None
    variable: str | None = None  # whose alphabet it is, if that is a variable's
    size: str | None = None  # the letter for its size


def indices_under(scope: Scope, sign: Syntax, body: Sequence[Syntax]) -> list[Index]:
    parts = parts_of(sign)
    if parts.sub is None:
        return [Index(tree, Number("1") if parts.sup else None, parts.sup) for tree in _unstated(scope, sign, body)]
    subject, *wheres = split(parts.sub, ":", "|", ";")
    conditions = [entry for where in wheres for entry in split(where, ",")]
    out: list[Index] = []
    waiting: list[Syntax] = []
    first, *more = entries = paths.collapsed(split(subject, ","))
    if DOTS in entries and isinstance(first, Related) and first.signs == ("=",):
        return [Index(first.members[0], first.members[1], entries[-1], conditions=tuple(conditions))]
    if (
        more
        and all(isinstance(entry, Number) for entry in more)
        and isinstance(first, Related)
        and first.signs == ("=",)
    ):
        values = Row((first.members[1], *more), (",",) * len(more))  # `x = 0, 1`
        return [Index(first.members[0], within=Group(r"\{", values), conditions=tuple(conditions))]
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
                if entry.members == (Sym("i"), Sym("j")) and not is_pair and "j" not in scope.bound:
                    scope.guess("limits", parts.sub, "the sum may run over `i`, over `j` or over both")
    if parts.sup is not None and any(index.within is not None for index in out):
        scope.guess("limits", parts.sup, "the upper limit of a sum over a set is passed over")
    out += [Index(letter, Number("1") if parts.sup else None, parts.sup) for letter in waiting]
    if not out or not all(is_letter(index.tree) for index in out):
        raise fail("it is not clear what this sum runs over", parts.sub)
    if any(index.letter.startswith((r"\mathrm", r"\text")) for index in out):
        scope.guess("limits", parts.sub, "words say what a sum runs over")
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
        name
        for found in tree.find(Scripted)
        for script in filter(None, (found.sub, upper_index(found.sup, head_name(found))))
        for name in letters_in(script)
        if name in "ijkn"
    ]
    letters = [name for name in free_letters(tree) if name not in scope.bound]
    found = [name for name in letters if name in subscripts] or [name for name in letters if name in customs.OUTCOMES]
    found = list(dict.fromkeys(found))
    if not found:
        raise fail("this sum does not say what it runs over", sign)
    if len(found) > 1:
        scope.guess("limits", found[0], "a sum does not say what it runs over")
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
    if is_sum and index.low is None and paths.is_block(scope, index.tree):
        inner, block = paths.bind(scope, index.tree, "sum")
        tests = list(map(inner.condition, index.conditions))
        if index.within is not None and not paths.is_every_block(index.tree, index.within):
            tests.insert(0, lies_in(inner, index.tree, block, unbraced(index.within)))
        whole = total((block,), summation(inner, sign, indices[1:], body, read))
        if tests and not isinstance(whole, Sum):
            raise Unmodelled("a sum over only some continuous sequences is not modelled", index.tree.at)
        return (
            replace(whole, where=And(tuple(tests)) if tests[1:] else tests[0])
            if isinstance(whole, Sum) and tests
            else whole
        )
    domain, letters = _domain(scope, index, body)
    var = next(iter(letters.values()))
    inner = scope.binding(letters, "sum" if is_sum else "product")
    conditions = list(map(inner.condition, index.conditions))
    if isinstance(domain, Alphabet) and index.within is not None and not is_alphabet(scope, index.within, domain.name):
        conditions.insert(0, lies_in(inner, index.tree, var, unbraced(index.within)))
    where = None if not conditions else conditions[0] if len(conditions) == 1 else And(tuple(conditions))
    term = summation(inner, sign, indices[1:], body, read)
    if isinstance(var, Var) and where is None:
        require_apart(scope, var, domain, term, sign)
    if isinstance(var, Var) and any(found.name == var.name and found.style != "call" for found in term.find(Apply)):
        scope.guess("vector", var.name, f"a sum over all the entries of `{var.name}` is not modelled")
    if not isinstance(domain, Alphabet):
        for found in term.find(Mass):
            for variable, value in (*found.at, *found.given):
                if value == var and scope.known[variable.name].family is None:
                    scope.guess("alphabet", variable.name, f"no formula says which values `{variable.name}` takes")
    return (Sum if is_sum else Product)((var,), domain, term, where)


def span_of(scope: Scope, index: Index, body: Syntax) -> Span:
    letter, known = index.bound_letter, scope.known
    low, high = index.low, index.high
    variable = _picked_variable(scope, letter, body)
    within = index.within
    if within is not None and not (variable and is_alphabet(scope, within, variable)):
        within = written_set(scope, within)
    listed = None if within is None else listing(within)
    if listed is not None and DOTS not in listed:
        return Span(points=tuple(listed))
    if listed is not None:
        low, high = listed[0], listed[-1]
    is_whole = variable is not None and known[variable].family is None and not known[letter].is_number
    if is_whole and low == Number("1") and isinstance(high, Group) and high.bracket == "|" and is_letter(high.body):
        low, high = (None, None) if core(spelling(high.body)) == variable else (low, high)
    if is_whole and low == Number("0") and high is not None and is_letter(size := next(iter(items_of(high)), high)):
        if items_of(high)[1:] == (Sym("-"), Number("1")):  # outcomes that are numbered from 0
            low, high = Number("1"), size
        elif high == size and known[letter].points_into is not None:
            scope.guess("alphabet", size, f"no formula says how many values `{variable}` takes")
            low = high = None
    if low is not None and high is not None:
        if is_whole and low == Number("1") and is_letter(high) and not known[spelling(high)].is_partial:
            return Span(variable=variable, size=spelling(high))
        return Span(limits=(low, high))
    if variable is None and index.within is None and (ends := scope.range_of(letter)) is not None:
        return Span(limits=(low or ends[0], ends[1]))
    if low is not None and not (low == Number("1") or (variable is not None and low == Number("0"))):
        raise fail("this sum has no upper limit", low)
    if variable is None and index.within is not None and known[core(head_name(index.within))].is_variable:
        variable = core(head_name(index.within))
    return Span(variable=variable)


def _domain(scope: Scope, index: Index, body: Syntax) -> tuple[Domain, dict[str, Var]]:
    """The domain, and the letters that stand for the bound variable."""
    letter, span = index.bound_letter, span_of(scope, index, body)
    if span.points is not None:
        return Points(tuple(map(scope.term, span.points))), {letter: Var(letter)}
    if span.limits is not None:
        low, high = span.limits
        inner = scope.but(captured=None, in_measure=False, component=None)
        top = (
            INFINITY if is_sign(items_of(high)[-1], r"\infty") and Sym("-") not in items_of(high) else inner.term(high)
        )
        return Range(inner.term(low), top), {letter: Var(letter, Sort.INTEGER)}
    if span.size is not None and scope.known[span.size].size_of != span.variable:
        scope.guess("alphabet", span.size, f"`{span.size}` is the size of two alphabets")
    alphabet = scope.alphabet(span.variable) if span.variable else scope.index_alphabet(letter)
    if alphabet.continuous:
        raise fail(f"`{alphabet.name}` is both summed over and continuous", index.tree)
    pointed = [name for name in _subscripted(letter, body) if scope.known[name].is_listed]
    var = Var(f"{pointed[0]}_{letter}" if pointed and span.variable else letter, alphabet)
    return alphabet, {letter: var, index.letter: var}


def _subscripted(letter: str, body: Syntax) -> list[str]:
    return [small(head_name(found)) for found in body.find(Scripted) if found.sub == Sym(letter)]


def _picked_variable(scope: Scope, letter: str, body: Syntax) -> str | None:
    known = scope.known
    pointed = [name for name in _subscripted(letter, body) if known[name].is_listed]
    if pointed and known[letter].points_into != pointed[0]:
        return capital(pointed[0])
    return scope.variable_indexed_by(letter)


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
