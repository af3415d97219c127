r"""Reads any formula as arithmetic on letters, in one small instance.

Sums are written out to `size` terms, an expectation is a mean over `size` outcomes, an integral has `size` cells, and
a matrix is 1 by 1. Whatever else stands in the formula becomes a letter named by its spelling, as `p(x_1 | z)` is.
An identity of algebra holds in every such instance. One that needs to know more than algebra does not.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeVar

from symbolic_it.core import terms as t
from symbolic_it.core.errors import ReadError
from symbolic_it.meaning.formula.names import core, is_capital, small, unbold
from symbolic_it.meaning.skeleton import clues, runs
from symbolic_it.meaning.skeleton.runs import BRACKETS, TIMES, Items
from symbolic_it.meaning.skeleton.slopes import slope
from symbolic_it.meaning.skeleton.ways import Way
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.printing import written
from symbolic_it.syntax.formula.tree import (
    DOTS,
    EMPTY,
    Command,
    Group,
    Number,
    Related,
    Row,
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
    replaced,
    run_of,
    spelling,
    split,
    with_scripts,
)

T = TypeVar("T")
_MOST_READS = 700  # parts of one formula
_MOST_TERMS = 12  # of one sum
_LENGTHS = ("2", "F", r"\ell^2", r"\ell_2")  # the subscripts of a norm
_CONSTANTS = {*"abcnN", r"\alpha", r"\beta", r"\gamma", r"\lambda", r"\mu", r"\sigma", r"\pi"}
_INDICES = ("i", "j", "k", "l")


class _Place(NamedTuple):
    values: tuple[tuple[Syntax, Syntax], ...] = ()  # of the indices
    outcome: str = ""  # of the expectation around it
    drawn: frozenset[str] = frozenset()  # the letters that it says it averages over
    expanding: frozenset[Syntax] = frozenset()


@dataclass
class Skeleton:
    """For the sides of one step, and for any small edit of them."""

    sides: Sequence[Syntax]
    size: int
    ways: frozenset[Way] = frozenset()
    definitions: Mapping[Syntax, Syntax] = field(default_factory=dict)

    def __post_init__(self) -> None:
        trees = [*self.sides, *self.definitions.values()]
        parts = [found for tree in trees for found in tree.find(Scripted)]
        self.spellings: dict[t.Var, Syntax] = {}
        self._known: dict[tuple[Syntax, _Place], t.Term] = {}
        self.open_ways: set[Way] = set()  # those that would have made a difference
        self.reads = self._last_read = 0
        self._entries = runs.entries_of_means(trees)
        self._multiplying = runs.multiplying_letters(trees)
        self._has_matrices = any(runs.is_transpose(part.sup) for part in parts)
        self._moved = {operand for tree in trees for operand in clues.moving_parts(tree)}
        self._has_capitals = any(is_capital(name) for tree in trees for name in clues.averaged_letters(tree))
        limits = [part.sup for part in parts if head_name(part) in (r"\sum", r"\prod") and part.sup is not None]
        self.counts = [name for limit in limits for name in items_of(limit) if is_letter(name)]
        scripts = [script for part in parts for script in (part.sub, part.sup) if script is not None]
        free = [Sym(name) for name in _INDICES if limits and any(name in letters_in(script) for script in scripts)]
        fixed = {index: min(k + 1, self.size) for k, index in enumerate(free)} | dict.fromkeys(self.counts, self.size)
        starts = (part.sub.members[-1] for part in parts if part.sup in limits and isinstance(part.sub, Related))
        fixed = {start: 1 for start in starts if isinstance(start, Sym) and is_letter(start)} | fixed
        self._start = _Place(tuple((name, Number(str(value))) for name, value in fixed.items()))

    def read(self, side: Syntax) -> t.Term:
        """Raises `ReadError` if even its arithmetic is not understood."""
        self._last_read = self.reads + _MOST_READS
        return self._term(side, self._start)

    def _term(self, tree: Syntax, place: _Place) -> t.Term:
        if (key := (tree, place)) not in self._known:
            self.reads += 1
            if self.reads > self._last_read:
                raise ReadError("it is too long to write out", tree.at)
            made = self._defined(tree, place)
            if made is None:
                made = self._sum(tree.items, place) if isinstance(tree, Run) else self._operand(tree, place)
            self._known[key] = made
        return self._known[key]

    def _is_meant(self, way: Way) -> bool:
        self.open_ways.add(way)
        return way in self.ways

    def _either(self, usual: T, way: Way, other: T) -> T:
        return other if other != usual and self._is_meant(way) else usual

    # Runs

    def _sum(self, items: Items, place: _Place) -> t.Term:
        items = self._either(items, Way.NO_BRACES, runs.without_braces(items))
        ranges = self._either(runs.summands(items), Way.WIDE_SUMS, runs.summands(items, is_wide=True))
        if len(ranges) == 1:
            return self._product(items, place)
        return t.Add(tuple(self._term(Run(items[start:end]), place) for start, end in ranges))

    def _product(self, items: Items, place: _Place) -> t.Term:
        if not items:
            raise ReadError("an operand is missing", 0)
        if is_sign(items[0], "+", "-"):
            rest = self._product(items[1:], place)
            return -rest if is_sign(items[0], "-") else rest
        made, items = self._factor(items, place)
        while items:
            if is_sign(items[0], "/"):
                divisor, items = self._factor(items[1:], place)
                while items and head_name(items[0]) not in v.INFIX and self._is_meant(Way.WIDE_SLASHES):
                    more, items = self._factor(items, place)
                    divisor *= more
                made /= divisor
            else:
                more, items = self._factor(items[1:] if is_sign(items[0], *TIMES) else items, place)
                made *= more
        return made

    def _factor(self, items: Items, place: _Place) -> tuple[t.Term, Items]:
        """The first one, and the items after it."""
        if not items:
            raise ReadError("an operand is missing", 0)
        first, rest, name = items[0], items[1:], head_name(items[0])
        if is_sign(first, "-"):
            operand, rest = self._factor(rest, place)
            return -operand, rest
        if name in (r"\sum", r"\prod"):
            rest = rest[1:] if rest[:1] == (DOTS,) and len(rest) > 1 and head_name(rest[1]) == name else rest
            end = self._either(runs.factors_under(first, rest), Way.WIDE_SUMS, len(rest))
            return self._repeated(parts_of(first), rest[:end], place), rest[end:]
        if name == r"\int":
            return self._integral(items, place)
        if name in v.LOGS or name in (r"\exp", r"\tr", r"\det"):
            return self._elementary(parts_of(first), rest, place)
        derivative = runs.quotient_of_differentials(first)
        if (derivative and not derivative[0]) or (name == r"\nabla" and parts_of(first).sup is None):
            wide = self._reached(rest, is_tight=False)
            end = 2 if len(rest) > 1 and self._is_call(rest[0], rest[1]) else 1
            is_operand = bool(rest) and head_name(rest[0]) not in v.NOT_LETTERS
            operand_items, rest = self._either(wide, Way.TIGHT_SLOPES, (rest[:end], rest[end:]) if is_operand else wide)
            variable = derivative[1] if derivative else parts_of(first).sub
            return self._derivative(run_of(operand_items), variable, place), rest
        if (
            name in v.INFIX
            or name in v.PREFIX - v.ELEMENTARY
            or (derivative is None and runs.is_higher_derivative(first))
        ):
            if name in v.INFIX or (not rest and name):
                raise ReadError(f"`{name}` is not arithmetic", first.at)
            return self._opaque(run_of(items), place), ()
        if is_sign(first, "d") and rest and head_name(rest[0]) not in v.NOT_LETTERS:
            raise ReadError("a differential is not arithmetic", first.at)
        if rest and self._is_call(first, rest[0]):
            return self._call(first, rest[0], place), rest[1:]
        if rest and (name in v.ELEMENTARY or name == r"\mathbb{E}"):
            operand_items, rest = self._reached(rest, is_tight=name in v.ELEMENTARY)
            return self._call(first, Group("(", run_of(operand_items)), place), rest
        return self._term(first, place), rest

    def _reached(self, items: Items, is_tight: bool) -> tuple[Items, Items]:
        """The operand of a prefix operator, and what follows it."""
        end = self._either(runs.reach(items, is_tight, False), Way.WIDE_LOGS, runs.reach(items, is_tight, True))
        return items[:end], items[end:]

    def _elementary(self, head: Scripted, items: Items, place: _Place) -> tuple[t.Term, Items]:
        name, outer = head_name(head), None
        operand, rest = self._reached(items, is_tight=True)
        is_raised = len(operand) == 1 and isinstance(operand[0], Scripted) and is_bracket(operand[0], *BRACKETS)
        if is_raised and self._is_meant(Way.WIDE_LOGS) == (name in v.LOGS):  # the power in `\exp(x)^2`
            operand, outer = (parts_of(operand[0]).base,), parts_of(operand[0]).sup
        made = self._term(run_of(operand), place)
        if name in v.LOGS and head.sub is not None:
            made = t.Log(made, t.E if head.sub == Sym("e") else self._term(head.sub, place))
        elif name in v.LOGS:
            made = t.Log(made, t.TWO if name != r"\ln" and self._is_meant(Way.BITS) else t.E)
        elif name == r"\exp":
            made = t.exp(made)
        return self._raised(self._raised(made, outer, place), head.sup, place), rest

    def _repeated(self, operator: Scripted, body: Items, place: _Place) -> t.Term:
        indices = runs.indices_of(operator)
        if indices is None:
            return self._opaque(Run((operator, *body)), place)
        terms = []
        for values in product(*(self._values(index, operator.sup, place) for index in indices)):
            inside = _with_values(place, {index.letter: value for index, value in zip(indices, values, strict=True)})
            terms.append(self._term(Run(body), inside))
        if head_name(operator) == r"\sum":
            return t.Add(tuple(terms)) if terms else t.ZERO
        return t.Mul(tuple(terms)) if terms else t.ONE

    def _values(self, index: runs.Index, high: Syntax | None, place: _Place) -> list[Syntax]:
        letter, changes = index.letter, dict(place.values)
        is_counted = index.low is not None or high is not None or head_name(letter) in (*_INDICES, "n", "t")
        if not is_counted:
            return [Scripted(letter, Number(str(k + 1))) for k in range(self.size)]
        low = 1 if index.low is None else clues.whole_number(replaced(index.low, changes))
        last = None if high is None else clues.whole_number(replaced(high, changes))
        last = self.size if last is None else last
        if low is None or last - low >= _MOST_TERMS:
            raise ReadError("the limits of this sum are not understood", letter.at)
        skipped = index.unlike and clues.whole_number(replaced(index.unlike, changes))
        if index.unlike is not None and skipped is None:
            skipped = low
        return [Number(str(k)) for k in range(low, last + 1) if k != skipped]

    def _integral(self, items: Items, place: _Place) -> tuple[t.Term, Items]:
        """Each choice of limits has cells of its own."""
        marks = [k for k, item in enumerate(items[:-1]) if is_sign(item, "d") and is_letter(items[k + 1])]
        depth = sum(head_name(item) == r"\int" for item in items[: marks[0]]) if marks else 1
        if len(marks) < depth:
            return self._opaque(run_of(items), place), ()
        mark, operator = marks[depth - 1], parts_of(items[0])
        letter, limits = items[mark + 1], (operator.sub, operator.sup) if operator.sup else ()
        body, rest = (items[1:mark], items[mark + 2 :]) if mark > 1 else (items[3:], ())
        cells = [Scripted(letter, Run((Number(str(k + 1)), *filter(None, limits)))) for k in range(self.size)]
        return t.Add(tuple(self._term(Run(body), _with_values(place, {letter: cell})) for cell in cells)), rest

    def _derivative(self, body: Syntax, variable: Syntax | None, place: _Place) -> t.Term:
        if variable is None:
            return self._gradient(body, place)
        if self._is_meant(Way.CANCELS):
            top, bottom = (self._opaque(Run((Sym(r"\partial"), part)), place) for part in (body, variable))
            return top / bottom
        moving = self._term(variable, place._replace(expanding=frozenset(self.definitions)))
        if len(letters := moving.find(t.Var)) != 1:
            raise ReadError("the variable of this derivative is not understood", variable.at)
        stem = head_name(self.spellings[letters[0]])
        moved = {replaced(operand, dict(place.values)) for operand in self._moved}

        inside = self._term(body, place._replace(expanding=place.expanding | {variable}))
        spellings = [self.spellings[letter] for letter in inside.find(t.Var)]
        # Nobody differentiates what is constant, so if nothing shows what moves, everything may.
        heads = {head_name(operand) for operand in self._moved if is_letter(operand)} - {stem}
        moved |= {spelt for spelt in spellings if head_name(spelt) in heads}
        all_move = not any(spelt in moved or stem in letters_in(spelt) for spelt in spellings)

        def of_letter(letter: t.Var) -> t.Term:
            spelt = self.spellings[letter]
            if letter == letters[0]:
                return t.ONE
            if not all_move and spelt not in moved and (head_name(spelt) == stem or stem not in letters_in(spelt)):
                return t.ZERO
            parts = (Run((Sym(r"\partial"), part)) for part in (spelt, self.spellings[letters[0]]))
            return self._letter(Command(r"\frac", tuple(parts)))

        found = slope(inside, of_letter)
        return found if moving == letters[0] else found / slope(moving, of_letter)

    def _gradient(self, body: Syntax, place: _Place) -> t.Term:
        """By a variable that is not named, and that every call is taken to have."""

        def of_letter(letter: t.Var) -> t.Term:
            spelt = self.spellings[letter]
            return self._letter(Run((Sym(r"\nabla"), spelt))) if isinstance(spelt, Run) else t.ZERO

        found = slope(self._term(body, place), of_letter)
        return self._opaque(Run((Sym(r"\nabla"), body)), place) if found == t.ZERO else found

    # Operands

    def _is_call(self, head: Syntax, after: Syntax) -> bool:
        inside, name = parts_of(after).base, head_name(head)
        if (not is_letter(head) and name not in v.ELEMENTARY) or not is_bracket(after, "(", "[", r"\{"):
            return False
        if not isinstance(inside, Group) or runs.is_transpose(parts_of(head).sup):
            return False
        is_plain = not isinstance(inside.body, Run | Command) or is_sign(inside.body, "-")
        is_plain |= Run((head, inside)) in self.definitions
        is_named = name not in self._multiplying and not isinstance(parts_of(head).sup, Number | Run)
        return is_plain or is_named or isinstance(inside.body, Row | Related)

    def _call(self, head: Syntax, after: Syntax, place: _Place) -> t.Term:
        brackets = parts_of(after)
        assert isinstance(brackets.base, Group)
        call, kind = Run((head, Group("(", brackets.base.body))), v.measure_letter(head_name(head))
        made = self._defined(call, place)
        if made is None and kind in runs.MOMENTS and head_name(head) not in self._multiplying - {r"\mathbb{E}"}:
            made = self._moment(kind, parts_of(head), brackets.base.body, place)
        masses = runs.as_quotient_of_masses(head, brackets.base.body)
        if made is None and masses and self._is_meant(Way.JOINT):
            top, *bottom = (self._opaque(mass, place) for mass in masses)
            made = top / bottom[0] if bottom else top
        if made is None and isinstance(head, Scripted) and head.sup == Number("2"):
            made = self._call(with_scripts(head, head.sub, None, head.primes), brackets.base, place) ** 2
        return self._raised(self._opaque(call, place) if made is None else made, brackets.sup, place)

    def _moment(self, kind: str, head: Scripted, body: Syntax, place: _Place) -> t.Term | None:
        parts = split(body, ",") * (2 if kind == "Var" else 1)
        if len(parts) != (1 if kind == "E" else 2) or any(isinstance(part, Row | Related) for part in parts):
            return None
        law = "" if head.sub is None else ", " + written(replaced(head.sub, dict(place.values)))
        named = {small(core(name)) for name in letters_in(head.sub or EMPTY)} - {"p", "q"}
        drawn = frozenset(named.intersection(small(core(name)) for name in letters_in(body)))
        outcomes = [place._replace(outcome=rf"\omega_{k + 1}{law}", drawn=drawn) for k in range(self.size)]
        rows = [[self._term(part, outcome) for outcome in outcomes] for part in parts]
        means = [t.Add(tuple(row)) / self.size for row in rows]
        if kind == "E":
            return self._raised(means[0], head.sup, place)
        products = t.Add(tuple(t.Mul(pair) for pair in zip(*rows, strict=True)))
        return self._raised(products / self.size - means[0] * means[1], head.sup, place)

    def _operand(self, tree: Syntax, place: _Place) -> t.Term:
        if tree in self._entries and self._is_meant(Way.MEANS):
            entry, index = self._entries[tree]
            places = (_with_values(place, {index: Number(str(k + 1))}) for k in range(self.size))
            return t.Add(tuple(self._term(entry, inside) for inside in places)) / self.size
        match tree:
            case Number(digits):
                return t.Num(Fraction(digits))
            case Group(bracket, body) if not isinstance(body, Row | Related) and bracket in (*BRACKETS, "|", "||"):
                inner = self._term(body, place)
                if bracket in BRACKETS:
                    return inner
                return -inner if self._is_meant(Way.NEGATIVE) else t.Fn("abs", (inner,))
            case Group(r"\langle", Row((left, right), (",",))):
                return self._term(left, place) * self._term(right, place)
            case Group(r"\langle", body) | Scripted(Group(r"\langle", body), _, None) if not isinstance(body, Row):
                mean = self._moment("E", Scripted(Sym("E"), parts_of(tree).sub), body, place)
                return self._opaque(tree, place) if mean is None else mean
            case Sym(r"\ldots" | r"\partial" | r"\infty" | r"\nabla"):
                raise ReadError("this is no number", tree.at)
            case Command():
                return self._command(tree, place)
            case Scripted():
                return self._scripted(tree, place)
            case Sym(name) if core(name) == "I" and self._has_matrices:
                return t.ONE
            case Sym(name) if runs.is_some_constant(name):
                return t.ZERO
            case Row() | Related():
                raise ReadError("this is no number", tree.at)
        return self._opaque(tree, place)

    def _command(self, tree: Command, place: _Place) -> t.Term:
        if (derivative := runs.quotient_of_differentials(tree)) is not None:
            return self._derivative(run_of(derivative[0]), derivative[1], place)
        is_binomial = tree.name == r"\binom" or (tree.name == "matrix" and clues.is_column_of_counts(tree))
        if (tree.name not in (r"\frac", r"\sqrt", "!") and not is_binomial) or runs.is_higher_derivative(tree):
            return self._opaque(tree, place)
        args = tuple(self._term(arg, place) for arg in tree.args)
        if tree.name == r"\frac":
            return t.Div(*args)
        if tree.name == r"\sqrt":
            return t.Pow(args[1], 1 / args[0], "root")
        return t.Fn("binomial" if is_binomial else "factorial", args)

    def _scripted(self, tree: Scripted, place: _Place) -> t.Term:
        base, sup = tree.base, tree.sup
        if tree in dict(place.values) or (sup is not None and runs.is_label(sup) and base != Sym("e")):
            may_be_power = isinstance(sup, Group) and isinstance(sup.body, Run) and tree not in dict(place.values)
            if isinstance(base, Sym) and not (may_be_power and self._is_meant(Way.POWERS)):
                return self._opaque(tree, place)
        if base == Sym("e") and sup is not None and tree.sub is None and not runs.is_transpose(sup):
            return t.exp(self._term(sup, place))
        if sup is not None:
            bare = Scripted(base, tree.sub, None, tree.primes) if tree.sub is not None or tree.primes else base
            return self._raised(self._term(bare, place), sup, place)
        is_length = isinstance(base, Group) and base.bracket == "||" and spelling(tree.sub or EMPTY) in _LENGTHS
        if is_length or (core(head_name(base)) == "I" and self._has_matrices):
            return self._term(base, place)
        return self._opaque(tree, place)

    def _raised(self, base: t.Term, sup: Syntax | None, place: _Place) -> t.Term:
        return base if sup is None or runs.is_transpose(sup) else base ** self._term(sup, place)

    def _defined(self, name: Syntax, place: _Place) -> t.Term | None:
        if name not in self.definitions or name in place.expanding or name in dict(place.values):
            return None
        return self._term(self.definitions[name], place._replace(expanding=place.expanding | {name}))

    def _opaque(self, tree: Syntax, place: _Place) -> t.Term:
        spelt = clues.with_sums_done(replaced(tree, dict(place.values))) if place.values else tree
        if isinstance(spelt, Number):
            return t.Num(Fraction(spelt.digits))
        spelt = runs.in_order(spelt) if Way.JOINT in self.ways else spelt
        if place.outcome and self.size > 1 and self._is_random(letters_in(tree), place):
            spelt = Run((spelt, Group("(", Sym(place.outcome))))
        return self._letter(spelt)

    def _is_random(self, names: Sequence[str], place: _Place) -> bool:
        if place.drawn:
            return any(small(core(name)) in place.drawn for name in names)
        return any(map(is_capital, names)) if self._has_capitals else not set(map(core, names)) <= _CONSTANTS

    def _letter(self, spelt: Syntax) -> t.Var:
        letter = _named(spelt)
        self.spellings[letter] = spelt
        return letter


@lru_cache(maxsize=4096)
def _named(spelt: Syntax) -> t.Var:
    """People are careless about bold type."""
    return t.Var(unbold(written(spelt)))


def _with_values(place: _Place, values: Mapping[Syntax, Syntax]) -> _Place:
    return place._replace(values=tuple((dict(place.values) | dict(values)).items()))
