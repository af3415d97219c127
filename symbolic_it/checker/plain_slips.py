"""Slips in the algebra of a step that is not understood as a whole: it fails, and one edit makes it hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from symbolic_it.checker.plain_trials import Trial
from symbolic_it.core import terms as t
from symbolic_it.core.results import Edit
from symbolic_it.decide.instances import are_equal
from symbolic_it.meaning.declarations import Premise
from symbolic_it.meaning.formula.abbreviations import INDEX_LETTERS, bound_letters, free_letters
from symbolic_it.meaning.skeleton.edits import Sides, edited
from symbolic_it.meaning.skeleton.names import Choice, choices, has_lone_letter, is_equation, solved_names
from symbolic_it.meaning.skeleton.runs import is_bare_derivative, is_some_constant, quotient_of_differentials
from symbolic_it.meaning.skeleton.ways import Way
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import Command, Number, Sym, Syntax, items_of, letters_in

_LEAST_SYMBOLS = 8  # in a shorter step, some edit gives a truth by chance
_LEAST_RESTATED = 10  # a short second formula for a name is as a rule a second example
_LONG = 40
_LIKELY_WAYS = (Way.JOINT, Way.MEANS, Way.WIDE_LOGS, Way.CANCELS)
_MOST_CHOICES = 7
_MOST_TRIALS = 3  # whose edits are tried
_MOST_READS = 5000  # of parts of formulas, for one step
_POINTS = 4


class Slip(NamedTuple):
    trial: Trial  # in which the step fails
    edit: Edit | None  # None if no single one mends it
    mended: Sides
    leans_on: tuple[Premise, ...] = ()
    is_in_a_line: bool = False  # that differs from both its neighbours


def slip_in(sides: Sides, premises: Sequence[Premise]) -> Slip | None:
    """As an identity, with some of the names that the premises define written out."""
    every = [c for c in choices(sides, premises) if not any(isinstance(m.formula, Sym) for m in c)]  # as of a case
    every = [choice for choice in every if not has_lone_letter(sides, _formulas(choice))]
    starts = [(Trial(sides, _formulas(c)), tuple(dict.fromkeys(m.premise for m in c))) for c in every[:_MOST_CHOICES]]
    found = _first_slip(starts)
    return None if found is None or may_hold(sides, premises) else found


def slip_in_solving(sides: Sides, source: Premise, premises: Sequence[Premise]) -> Slip | None:
    """As what follows from an equation in the same letters."""
    given = _sides(source)
    restates = any(side in given for side in sides if letters_in(side))  # as in another case, or a second attempt
    if restates or (names := solved_names(sides, given)) is None:
        return None
    found = _first_slip([(Trial(sides, names, given), (source,))])
    both_ways = [Trial(sides, names, given), Trial(given, names, sides)]  # it may give one root of several
    return None if found is None or _some_holds(both_ways) or may_hold(sides, premises) else found


def mistyped_line(lines: Sequence[Syntax], premises: Sequence[Premise]) -> list[Slip]:
    """Both steps, if the second of three lines has no letter of its own, and differs from two that are equal."""
    before, line, after = lines
    if has_lone_letter((before, after), {}) or _symbols(line) < _LEAST_SYMBOLS:
        return []
    for whole in Trial((before, after)).readings(_LIKELY_WAYS[:2], 1):
        if whole.holds() and replace(whole, size=3).holds():
            first, second = replace(whole, sides=(before, line)), replace(whole, sides=(line, after))
            if first.point is None or second.point is None or not _letters(first.terms[1:]) <= _letters(whole.terms):
                return []
            if may_hold(first.sides, premises) or may_hold(second.sides, premises):
                return []
            return [Slip(trial, None, (before, after), is_in_a_line=True) for trial in (first, second)]
    return []


def slip_undone(slip: Slip, after: Syntax) -> Slip | None:
    """The next step, if it goes on from the mended line and not from the written one."""
    trial, mended = replace(slip.trial, sides=(slip.trial.sides[1], after)), (slip.mended[1], after)
    is_undone = trial.given is None and trial.holds(mended) and not trial.holds()
    return slip._replace(trial=trial, mended=mended, is_in_a_line=True) if is_undone else None


def may_hold(sides: Sides, premises: Sequence[Premise]) -> bool:
    """In some reading, with some names written out, or where one equation in force does."""
    letters = {name for side in sides for name in letters_in(side)}
    equations = [_sides(premise) for premise in premises if is_equation(premise)]
    return _some_holds(
        [Trial(sides, _formulas(choice)) for choice in choices(sides, premises)]
        + [Trial(sides, given=given) for given in equations if not letters.isdisjoint(letters_in(given[0]))]
    )


def _some_holds(starts: Iterable[Trial]) -> bool:
    """Each side may be meant in a way of its own."""
    for start in starts:
        values = [pair for trial in start.readings() for pair in trial.values(trial.sides, 2)]
        if any(are_equal(*pair) for pair in values):
            return True
        lefts, rights = ({pair[k] for pair in values} for k in (0, 1))
        if start.given is None and any(are_equal(left, right) for left in lefts for right in rights):
            return True
    return False


def _first_slip(starts: Sequence[tuple[Trial, tuple[Premise, ...]]]) -> Slip | None:
    trials, reads = [], 0
    for trial, leans_on in ((trial, p) for start, p in starts for trial in start.readings(_LIKELY_WAYS, 1)):
        if trial.holds():
            return None
        if trial.point is not None and (kinds := _edits_worth_trying(trial)):
            trials.append((trial, leans_on, kinds))
        if (reads := reads + trial.skeleton.reads) > _MOST_READS / 3:
            break
    for trial, leans_on, kinds in sorted(trials, key=lambda each: -len(each[2]))[:_MOST_TRIALS]:
        sieve = trial.smallest
        for edit, mended in edited(trial.sides, kinds, [*trial.formulas.values(), *(trial.given or ())]):
            if sieve.holds(mended) and _is_slip(trial, edit, mended):
                return None if _may_lose_a_term(trial) else Slip(trial, edit, mended, leans_on)
            if reads + sieve.skeleton.reads > _MOST_READS:
                return None
        reads += sieve.skeleton.reads
    return None


def _edits_worth_trying(trial: Trial) -> Sequence[Edit]:
    """If one side depends on a letter that the other lacks, few edits can make them equal."""
    left, right, given = _letters(trial.terms[:1]), _letters(trial.terms[1:2]), _letters(trial.terms[2:])
    if not left | right or _symbols(*trial.sides, *trial.formulas.values(), *(trial.given or ())) < _LEAST_SYMBOLS:
        return ()
    if _restates(trial) and _symbols(*trial.sides) < _LEAST_RESTATED:
        return tuple(Edit) if trial.given is not None and left | right == given else ()
    if Way.CANCELS in trial.ways:
        return (Edit.LETTER,) if max(len(side.find(Command)) for side in trial.sides) > 1 else ()
    if trial.given is not None:
        return tuple(Edit) if left | right <= given else ()
    if not trial.depends_on(left ^ right):
        return tuple(Edit)
    counts = Counter(part for term in trial.terms for part in term.walk() if isinstance(part, t.Var))
    free = {name for side in trial.sides for name in free_letters(side)}
    may_cancel = all(counts[letter] > 1 for letter in left ^ right)
    kinds = {
        Edit.SIGN: may_cancel,
        Edit.SWAP: may_cancel,
        Edit.LOG: may_cancel and Way.JOINT in trial.ways,
        Edit.LETTER: Way.JOINT in trial.ways or any(free & bound_letters(side) & INDEX_LETTERS for side in trial.sides),
        Edit.OPERATOR: any(is_slope(trial.skeleton.spellings[letter]) for letter in left ^ right),
    }
    return [edit for edit, is_worth_it in kinds.items() if is_worth_it]


def _may_lose_a_term(trial: Trial) -> bool:
    """Whether it holds if one term is 0, as cross terms and constants are said to be. Not deep in a long polynomial."""
    trees = [*trial.sides, *trial.formulas.values()]
    is_polynomial = not any(term.has(t.Div, t.Log, t.Fn) for term in trial.terms) and all(
        found.name not in v.PREFIX | {"T", r"\top"} and not is_some_constant(found.name)
        for tree in trees
        for found in tree.find(Sym)
    )
    for _, shorter in edited(trial.sides, [Edit.TERM]):
        is_deep = [len(items_of(side)) for side in shorter] == [len(items_of(side)) for side in trial.sides]
        if trial.holds(shorter) and not (is_polynomial and is_deep and _symbols(*shorter) > _LONG):
            return True
    return False


def is_slope(spelt: Syntax) -> bool:
    return Sym(r"\nabla") in spelt.find(Sym) or any(map(quotient_of_differentials, spelt.find(Command)))


def _is_slip(trial: Trial, edit: Edit, mended: Sides) -> bool:
    """Whether the edit mends the step in larger instances too, and leaves it saying something."""
    if not trial.holds(mended):
        return False
    larger = replace(trial, size=3)
    values = [*trial.values(mended, _POINTS), *larger.values(mended, 2)]
    if len(values) < _POINTS + 2 or not all(are_equal(*pair) for pair in values):
        return False
    if any(are_equal(*pair) for pair in larger.values(trial.sides, 2)):
        return False
    if trial.given is not None:
        if replace(trial, given=None).holds(mended):
            return False
    elif are_equal(values[0][0], values[1][0]) or _is_another_case(trial, edit, mended):
        return False
    spelt = replace(trial, ways=trial.ways - {Way.JOINT})
    written, meant = _letters(spelt.terms[:2]), _letters(spelt.read(mended))
    if edit is Edit.LETTER:  # a letter that the edit removes may equal the other one
        return written <= meant or Way.CANCELS in trial.ways or _mends_an_index(trial.sides, mended)
    return edit is Edit.OPERATOR or written == meant


def _restates(trial: Trial) -> bool:
    """Whether one side is a name that has a formula already. To work out a derivative is more than that."""
    formulas = [items_of(trial.formulas[side]) for side in trial.sides if side in trial.formulas]
    return any(not is_bare_derivative(items[0]) for items in formulas)


def _is_another_case(trial: Trial, edit: Edit, mended: Sides) -> bool:
    """`f(-x) = -f(x)` states a symmetry. A formula comes again with a minus in another case, or with a log."""
    if not trial.formulas:
        return len(set(trial.read(mended))) == 1
    is_restated = _restates(trial)
    if edit in (Edit.LOG, Edit.OPERATOR) and not any(map(is_slope, trial.sides)):
        return (is_restated and edit is Edit.OPERATOR) or any(side in trial.formulas.values() for side in trial.sides)
    [(left, right)] = trial.values(trial.sides, 1)
    return is_restated and are_equal(left, -right)


def _mends_an_index(sides: Sides, mended: Sides) -> bool:
    """Whether the edit takes away the only free use of an index that the step binds elsewhere."""
    free, left = ({name for side in trees for name in free_letters(side)} for trees in (sides, mended))
    return bool(free - left) and free - left <= {name for side in sides for name in bound_letters(side)} & INDEX_LETTERS


def _sides(equation: Premise) -> Sides:
    return equation.chain.members[0].tree, equation.chain.members[1].tree


def _formulas(choice: Choice) -> dict[Syntax, Syntax]:
    return {meaning.name: meaning.formula for meaning in choice}


def _symbols(*trees: Syntax) -> int:
    return sum(isinstance(part, Sym | Number) for tree in trees for part in tree.walk())


def _letters(terms: Sequence[t.Term]) -> set[t.Var]:
    return {letter for term in terms for letter in term.find(t.Var)}
