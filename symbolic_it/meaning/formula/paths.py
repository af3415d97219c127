r"""The values of a sequence of random variables: `x_t`, `x_{1:T}`, `x^n`, `x_{<t}` and `x_1, \ldots, x_n`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from symbolic_it.core.binding import free_vars, fresh
from symbolic_it.core.claims import relation
from symbolic_it.core.sequences import Member, Sequences, Span, Splice, member
from symbolic_it.core.terms import Event, Num, Pow, RandomVariable, Range, Term, Var, as_term
from symbolic_it.meaning.formula import customs
from symbolic_it.meaning.formula.abbreviations import upper_index
from symbolic_it.meaning.formula.letters import abbreviation_for, component_of, is_vector, name_of
from symbolic_it.meaning.formula.names import capital, is_capital, small
from symbolic_it.meaning.formula.scope import Scope, Unmodelled
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula.tree import (
    DOTS,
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
    run_of,
    spelling,
    with_scripts,
)

_RANDOM_INDEX = "a random index, or a random number of terms, is not modelled"
_INDEX_LETTERS = customs.INDICES | customs.LENGTHS | {"s", r"\tau"}


# How they are written


def _is_index(tree: Syntax) -> bool:
    items = items_of(tree)
    operands = [item for item in items if not is_sign(item, "+", "-")]
    are_plain = all(isinstance(item, Number) or is_sign(item, *_INDEX_LETTERS) for item in operands)
    return bool(items) and are_plain and len(items) == 2 * len(operands) - 1


def _offset(index: Syntax) -> tuple[str, int] | None:
    """`t - 1` as `t` and -1."""
    match items_of(index):
        case (Number(digits),) if digits.isdigit():
            return "", int(digits)
        case (Sym(name),):
            return name, 0
        case (Sym(name), Sym("+" | "-" as sign), Number(digits)) if digits.isdigit():
            return name, int(sign + digits)
    return None


def _step(first: Syntax | None, second: Syntax | None) -> int | None:
    """By how much the second index is known to exceed the first."""
    a, b = (None if index is None else _offset(index) for index in (first, second))
    return b[1] - a[1] if a and b and a[0] == b[0] else None


def index_written(tree: Syntax) -> Syntax | None:
    """Of `x_t` and `x^{(t)}`."""
    parts = parts_of(tree)
    upper = upper_index(parts.sup, head_name(tree))
    index = parts.sub if upper is None else upper if parts.sub is None else None
    return index if is_letter(tree) and not parts.primes and index is not None and _is_index(index) else None


def ends_written(tree: Syntax) -> tuple[Syntax, Syntax] | None:
    """Of `x_{1:T}`, `x_{<t}`, `x^n` and `x_i^j`."""
    parts, one = parts_of(tree), Number("1")
    ends: tuple[Syntax, Syntax] | None = None
    match parts.sub, parts.sup:
        case Row((low, high), (":",)), None:
            ends = low, high
        case Related((Run(()), high), ("<" | "<=" as sign,)), None:
            ends = one, high if sign == "<=" else run_of([*items_of(high), Sym("-"), one])
        case low, high if high is not None and customs.LENGTHS.intersection(letters_in(high)):
            ends = low or one, high
    return ends if ends and is_letter(tree) and not parts.primes and all(map(_is_index, ends)) else None


def collapsed(entries: Sequence[Syntax]) -> list[Syntax]:
    r"""With `x_{1:n}` for `x_1, x_2, \ldots, x_n`, upward or downward. Dots that follow no such pattern stay."""
    if DOTS not in entries[1:-1]:
        return list(entries)
    cut, written, entries = entries.index(DOTS, 1), entries, list(map(_own_value, entries))
    base = parts_of(entries[cut - 1]).base

    def index(place: int) -> Syntax | None:
        entry = entries[place] if 0 <= place < len(entries) else DOTS
        return index_written(entry) if parts_of(entry).base == base and _has_no_power(entry) else None

    first, last, steps = cut - 1, cut + 1, set[int | None]()
    while (step := _step(index(first - 1), index(first))) in (1, -1):
        first, steps = first - 1, steps | {step}
    while (step := _step(index(last), index(last + 1))) in (1, -1):
        last, steps = last + 1, steps | {step}
    start, end = index(first), index(last)
    if start is None or end is None or len(steps) > 1 or index(first - 1) or index(last + 1):
        return list(written)
    is_downward = -1 in steps if steps else _runs_down(start, end)
    stretch = Scripted(base, Row((end, start) if is_downward else (start, end), (":",)), at=entries[first].at)
    return [*entries[:first], stretch, *collapsed(entries[last + 1 :])]


def _own_value(entry: Syntax) -> Syntax:
    """The `x_1` of `X_1 = x_1`."""
    match entry:
        case Related((variable, value), ("=",)) if index_written(value) and capital(spelling(value)) == spelling(
            variable
        ):
            return value
    return entry


def _runs_down(start: Syntax, end: Syntax) -> bool:
    """As `t - 1, ..., t - k` and `T, ..., t` do. A letter outweighs any number, and the last index any other letter."""
    rise: Counter[str] = Counter()
    for index, side in (start, -1), (end, 1):
        items = items_of(index)
        for sign, item in zip((Sym("+"), *items[1::2]), items[::2], strict=True):
            size = float(item.digits) if isinstance(item, Number) else 1
            rise[head_name(item)] += round(side * size * (-1 if is_sign(sign, "-") else 1))
    weights = [sum(rise[name] for name in names) for names in (customs.LAST, _INDEX_LETTERS, [""])]
    return next(filter(None, weights), 0) < 0


def _has_no_power(tree: Syntax) -> bool:
    return parts_of(tree).sub is None or parts_of(tree).sup is None


def shown_by(scope: Scope, entries: Sequence[Syntax], listed: Collection[str]) -> list[str]:
    """The letters that the entries of one mass show to be sequences. The `listed` ones number an alphabet."""

    def shows(entry: Syntax) -> bool:
        stem, index = head_name(entry), index_written(entry)
        if scope.kind(stem) in (LetterKind.EVENT, LetterKind.SET):
            return False
        if index is None or ends_written(entry):
            return ends_written(entry) is not None
        if scope.known[capital(stem)].is_sequence:
            return scope.known[stem].is_joint or small(stem) not in listed
        return bool(letters_in(index)) and any(
            head_name(e) == stem and index_written(e) not in (None, index) for e in entries
        )

    return [head_name(entry) for entry in entries if shows(entry)]


def compared_with_members(tree: Syntax) -> list[str]:
    """The `x` of `x = x_n`."""
    pairs = [
        pair for found in tree.find(Related) if found.signs == ("=",) for pair in (found.members, found.members[::-1])
    ]
    return [head_name(b) for a, b in pairs if isinstance(a, Sym) and a == parts_of(b).base and index_written(b)]


def is_along(scope: Scope, tree: Syntax) -> bool:
    """Whether it is a member or a stretch of a sequence's values."""
    if not isinstance(tree, Scripted) or not scope.known[small(head_name(tree))].is_path:
        return False
    return (ends_written(tree) or index_written(tree)) is not None


def is_block(scope: Scope, tree: Syntax) -> bool:
    return is_along(scope, tree) and ends_written(tree) is not None


def is_every_block(tree: Syntax, within: Syntax | None) -> bool:
    r"""Whether the set under a sum is all of `\mathcal{X}^n`."""
    ends, name = ends_written(tree), rf"\mathcal{{{capital(head_name(tree))}}}"
    return within is None or (
        ends is not None and ends[0] == Number("1") and within == Scripted(Sym(name), None, ends[1])
    )


def apart(
    scope: Scope, entries: Sequence[Syntax], named: Sequence[str]
) -> tuple[list[tuple[int, Syntax, str | None]], list[Syntax], list[str]]:
    """The entries of an event that lie along a sequence, each with its place and name; the others, and their names."""
    shorter = collapsed(entries)
    along = [(k, e, named[k] if k < len(named) else None) for k, e in enumerate(shorter) if is_along(scope, e)]
    if not along:
        return [], list(entries), list(named)
    places = [k for k in range(len(shorter)) if not is_along(scope, shorter[k])]
    return along, [shorter[k] for k in places], [named[k] for k in places if k < len(named)]


# What they denote


def _key(stem: str) -> str:
    return rf"{small(stem)}_\bullet"


def _sequences(scope: Scope, stem: str, span: Range | None = None) -> Sequences:
    alphabet = scope.alphabet(capital(stem))
    return Sequences(alphabet.name, alphabet.continuous, span)


def _index(scope: Scope, tree: Syntax) -> Term:
    return scope.but(in_measure=False, captured=None, component=None).term(tree)


def _sequence(scope: Scope, tree: Syntax) -> Term:
    """A capital is random within an expectation, and else stands for whatever values were drawn."""
    stem, sequences = head_name(tree), _sequences(scope, head_name(tree))
    if not is_capital(stem) and stem != capital(stem):
        if stem in scope.bound and (ends_written(tree) or not scope.known[stem].is_sample):
            raise Unmodelled(f"it is not clear whether `{spelling(tree)}` is a part of the bound `{stem}`", tree.at)
        return scope.bound.get(_key(stem)) or Var(stem, sequences)
    if scope.captured is not None and not (_key(stem) in scope.bound and scope.binders[_key(stem)] == "expectation"):
        return scope.captured.setdefault(RandomVariable(stem, sequences), Var(stem, sequences))
    if _key(stem) in scope.bound:
        return scope.bound[_key(stem)]
    if scope.in_expectation:
        raise Unmodelled(f"it is not clear whether this expectation is over `{spelling(tree)}`", tree.at)
    return Var(stem, sequences)


def _bound_members(scope: Scope, stem: str) -> list[str]:
    """The letters, such as `x_t`, of the members that are summed over one by one."""
    prefixes = (small(stem) + "_", small(stem) + "^")
    bound = [(name, value) for name, value in scope.bound.items() if name.startswith(prefixes)]
    return [name for name, value in bound if isinstance(value, Var) and not isinstance(value.sort, Sequences)]


def value_of_member(scope: Scope, tree: Syntax, index: Term) -> Term:
    stem, names = head_name(tree), list(scope.bound)
    if (own := scope.bound.get(small(spelling(tree)))) is not None and isinstance(tree, Scripted):
        return own
    if any(scope.known[letter].is_variable for letter in letters_in(tree)[1:]):
        raise Unmodelled(_RANDOM_INDEX, tree.at)
    for name in _bound_members(scope, stem):
        if any(var.name in names[names.index(name) :] for var in free_vars(index)):
            raise Unmodelled(f"`{spelling(tree)}` may be the `{name}` that is summed over", tree.at)
    note_use(scope, capital(stem), index)
    return member(_sequence(scope, tree), index)


def note_use(scope: Scope, variable: str, index: Term) -> None:
    """A member that a claim names, as in `X_2` or `X_j`, is one of those that its hypotheses speak of."""
    known, letters = scope.known[variable], {var.name for var in free_vars(index)}
    if scope.in_expectation and not known.is_described and (scope.is_goal or scope.expanding):
        scope.guess("sequence", variable, f"no formula says how the members of `{variable}` are distributed")
    if known.members is None or not scope.is_goal or not letters <= customs.ANY_MEMBER - set(scope.bound):
        return
    if not letters.isdisjoint(name for end in known.members for name in letters_in(end)):
        return
    low, high = (_index(scope, end) for end in known.members)
    bounds = [relation(low, "<=", index), relation(index, "<=", high)] if letters else []
    if isinstance(index, Num) and index.value > 1 and free_vars(high):
        bounds = [relation(index, "<=", high)]
    scope.run.implied += [bound for bound in bounds if bound not in scope.run.implied and letters_in(known.members[1])]


def _span(scope: Scope, tree: Syntax, ends: tuple[Syntax, Syntax]) -> Span:
    outside = [run_of([*items_of(ends[1])[:-2]]) if items_of(ends[1])[-2:] == (Sym("-"), Number("1")) else None]
    outside.append(Number("0") if ends[0] == Number("1") else None)
    beside = [small(spelling(Scripted(parts_of(tree).base, index))) for index in outside if index is not None]
    for name in _bound_members(scope, head_name(tree)):
        if name not in beside:
            raise Unmodelled(f"`{spelling(tree)}` may hold the `{name}` that is summed over", tree.at)
    return Span(_index(scope, ends[0]), _index(scope, ends[1]))


def member_term(scope: Scope, tree: Syntax) -> Term | None:
    """A small letter that lies along a sequence, where a number or an argument is expected."""
    stem, parts = head_name(tree), parts_of(tree)
    if not is_along(scope, tree) or is_capital(stem) or abbreviation_for(scope, name_of(scope, tree), None):
        return None
    if is_vector(scope, stem) and component_of(scope) is not None:
        raise Unmodelled("the entries of a sequence of vectors are not modelled", tree.at)
    if (index := index_written(tree)) is not None:
        if scope.in_measure:
            return None
        power = parts.sup if parts.sub else None
        value = value_of_member(
            scope, with_scripts(parts, parts.sub, None if power else parts.sup), _index(scope, index)
        )
        return value if power is None else Pow(value, scope.term(power))
    if parts.sup is not None and (stem in scope.bound or scope.known[stem].outcome_of is not None):
        raise Unmodelled(f"`{spelling(tree)}` may be a power or a sequence", tree.at)
    return event_at(scope, tree, None)[1]


def with_upper_index(scope: Scope, tree: Syntax) -> Term | None:
    """The random variable `X^{(i)}`."""
    index = index_written(tree) if parts_of(tree).sub is None and not scope.in_measure else None
    return None if index is None else value_of_member(scope, tree, _index(scope, index))


def require_fixed_indices(scope: Scope, body: Term, place: Syntax) -> None:
    places = [*body.find(Range), *(found.args[1] for found in body.find(Member))]
    for var in (var for part in places for var in free_vars(part) & free_vars(body)):
        if scope.known[var.name].outcome_of is not None and var not in scope.bound.values():
            raise Unmodelled(_RANDOM_INDEX, place.at)


def event_at(scope: Scope, entry: Syntax, named: str | None) -> tuple[RandomVariable, Term]:
    r"""`named` is the `X` of `p_X(x_i)`."""
    variable, ends = scope.variable(capital(head_name(entry))), ends_written(entry)
    named = named if scope.known[variable.name].is_sequence else named or variable.name
    if named != variable.name and not scope.known[variable.name].is_described:
        scope.guess("sequence", variable.name, f"no formula says how the members of `{variable.name}` are distributed")
    if ends is not None:
        index: Term = _span(scope, entry, ends)
        value: Term = member(_sequence(scope, entry), index)
    else:
        index = _index(scope, index_written(entry) or entry)
        value = value_of_member(scope, entry, index)
    if named is None or named == capital(spelling(entry)):
        return replace(variable, index=index), value
    stem, _, number = named.partition("_")
    if ends is not None or stem != variable.name or not (number.isdigit() or not number):
        raise Unmodelled(f"it is not clear how `{spelling(entry)}` is a value of `{named}`", entry.at)
    return replace(variable, index=as_term(int(number)) if number else None), value


def bind(scope: Scope, entry: Syntax, operator: str) -> tuple[Scope, Var]:
    """The scope under a sum over a member or a stretch, and the letter that it binds."""
    stem, letter, ends = small(head_name(entry)), small(spelling(entry)), ends_written(entry)
    if ends is None:
        var = Var(letter, scope.alphabet(capital(stem)))
        return scope.binding({letter: var}, operator), var
    span = _span(scope, entry, ends)
    domain = _sequences(scope, stem, Range(span.low, span.high))
    outside = scope.bound.get(_key(stem)) or Var(stem, _sequences(scope, stem))
    var = Var(stem, domain)
    var = fresh(var, free_vars(outside)) if var in free_vars(outside) else var
    return scope.binding({letter: var, _key(stem): Splice(var, outside, domain)}, operator), var


def drawn_among(scope: Scope, free: Sequence[Var], has_capitals: bool, given: Event, place: Syntax) -> Event:
    """The sequences in small letters over which an expectation runs, if it names no variable."""
    found = [(var, var.sort) for var in free if isinstance(var.sort, Sequences) and not has_capitals]
    for var, _ in found:
        if (
            _key(var.name) in scope.bound
            or _bound_members(scope, var.name)
            or any(isinstance(v, Member) for _, v in given)
        ):
            raise Unmodelled("it is not clear which members this expectation is over", place.at)
        if not scope.known[capital(var.name)].is_described or len(found) > 1:
            scope.guess("expectation", "", "no formula says which letters of this expectation are random")
    return tuple((RandomVariable(sort.name, sort), var) for var, sort in found)
