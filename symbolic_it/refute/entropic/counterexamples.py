"""Joint distributions that break a linear claim about entropies: shared bits, XORs, linear codes, then any function."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from typing import TypeVar

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Claim, FunctionOf, Independent, Markov, Relation
from symbolic_it.core.results import Counterexample
from symbolic_it.refute.entropic.constants import UNIT, without_constants
from symbolic_it.refute.entropic.linear import Condition, Form, NotLinear, Reading, as_relation, combined
from symbolic_it.refute.entropic.mixing import mix
from symbolic_it.refute.entropic.searching import Annealing, by_support, meets, simplified, values_on
from symbolic_it.refute.entropic.showing import Example, Part, as_assignment, show_value, show_variables
from symbolic_it.refute.entropic.sources import SCALE, functions, parities, ternary_code

__all__ = ["find_entropic_counterexample"]

T = TypeVar("T")
COUNTS = (2, 3, 1, 4)  # the values tried for a symbolic number of variables
ROUNDS = 3
MAX_LISTED = 1024  # choices of variables tried in order, on each of the two smallest sources


def find_entropic_counterexample(claim: Claim, budget: Budget) -> Counterexample | None:
    """None if none is found, or if any hypothesis is not a linear statement about entropies."""
    if not claim.goal.has(t.Entropy, t.Information, Markov, Independent, FunctionOf):
        return None
    props = (claim.goal, *claim.hypotheses)
    letters = sorted({var for prop in props for var in free_vars(prop)}, key=lambda var: var.name)
    if len(letters) > 2 or any(var.sort is not t.Sort.COUNT for var in letters):
        return None
    cases = [dict(zip(letters, map(t.as_term, counts), strict=True)) for counts in product(COUNTS, repeat=len(letters))]
    with suppress(OutOfWork, NotLinear):
        for thorough, counts in product((False, True), cases):
            goal, *hypotheses = without_constants([substitute(prop, counts) for prop in props])
            if (found := _refute(as_relation(goal), hypotheses, thorough, budget)) is not None:
                shown = {var.name: str(count.value) for var, count in counts.items() if isinstance(count, t.Num)}
                assignment = replace(found.assignment, values=dict([*found.assignment.values.items(), *counts.items()]))
                return replace(found, values=shown | found.values, assignment=assignment)
    return None


def _refute(goal: Relation, hypotheses: Sequence[t.Prop], thorough: bool, budget: Budget) -> Counterexample | None:
    reading = Reading()
    lhs, rhs, base = reading.sides(goal)
    given = [condition for hypothesis in hypotheses for condition in reading.conditions(hypothesis)]
    variables = list(reading.variables)
    families = {variable.name for variable in variables if variable.index is not None}
    loose = [variable for variable in variables if variable.index is None and variable not in reading.alike]
    if any(variable.name.partition("_")[0] in families for variable in loose):
        raise NotLinear  # beside a family, a plain X or X_1 may stand for one of its members
    for failure in _failures(lhs, rhs, goal):
        conditions = [failure, *given]
        if thorough:
            example = _annealed(len(variables), conditions, bool(reading.alike), budget)
        else:
            example = _listed(variables, conditions, budget)
        if example is not None and UNIT in variables:
            if example.value({1 << variables.index(UNIT): Fraction(1)}) != {2: 1}:
                continue
            parts = [part._replace(chosen=_without(part.chosen, variables.index(UNIT))) for part in example.parts]
            left, right = (show_value(example.value(side), t.TWO) for side in (lhs, rhs))
            example, variables = Example(parts, {}), _without(variables, variables.index(UNIT))
            assignment = as_assignment(example, variables, next(iter(goal.find(t.Law)), t.MAIN_LAW))
            return Counterexample({**show_variables(example, variables), r"\log": r"\log_2"}, left, right, assignment)
        if example is not None:
            left, right = (show_value(example.value(side), base) for side in (lhs, rhs))
            assignment = as_assignment(example, variables, next(iter(goal.find(t.Law)), t.MAIN_LAW))
            return Counterexample(show_variables(example, variables), left, right, assignment)
    return None


def _without(items: list[T], place: int) -> list[T]:
    return [*items[:place], *items[place + 1 :]]


def _failures(lhs: Form, rhs: Form, goal: Relation) -> Iterator[Condition]:
    """The ways in which the goal can be false."""
    if goal.op == "!=":
        yield Condition.of(combined([(1, lhs), (-1, rhs)]), "=")
    for direction, mark in (1, "<"), (-1, ">"):
        if goal.op == "=" or mark in goal.op:
            yield Condition.of(combined([(direction, lhs), (-direction, rhs)]), ">" if "=" in goal.op else ">=")


def _listed(variables: Sequence[t.RandomVariable], conditions: Sequence[Condition], budget: Budget) -> Example | None:
    """Shared bits and XORs with few variables that are not constant, alone and then mixed."""
    size = len(variables)
    work = 1 + size * sum(len(condition.weights) for condition in conditions) // 100
    seen: dict[tuple[int, ...], Part | int] = {}  # a part, or the place of a continuous variable to halve
    for k, variable in enumerate(variables):
        if variable.alphabet.continuous:
            seen.setdefault(tuple(-sum(w for m, w in c.weights.items() if m >> k & 1) for c in conditions), k)
    for source in parities(1), parities(2):
        for chosen in islice(by_support(source, size), MAX_LISTED if size <= 10 else MAX_LISTED // 6):
            budget.spend(work)
            values = tuple(value // SCALE for value in values_on(source, chosen, conditions))
            if all(condition.admits(value) for condition, value in zip(conditions, values, strict=True)):
                return Example([Part(source, chosen)], {})
            seen.setdefault(values, Part(source, chosen))
        if (counts := mix(list(seen), conditions, budget)) is not None:
            used = [(part, counts[k]) for k, part in enumerate(seen.values()) if k in counts]
            parts = [part._replace(copies=count) for part, count in used if isinstance(part, Part)]
            return Example(parts, {part: count for part, count in used if isinstance(part, int)})
    return None


def _annealed(size: int, conditions: Sequence[Condition], uniform: bool, budget: Budget) -> Example | None:
    if size < 2 or not conditions[0].weights:
        return None
    rounds = [(parities, 1, 1 + size // 4), (parities, 2, size), (parities, 3, 1 + size // 4)]
    sources = [(make(argument), starts) for make, argument, starts in rounds] + [(ternary_code(), 2)]
    if not uniform:
        sources += [(functions(4), 2 * size), (functions(3), 2), (functions(5), 2)]
    searches = [(Annealing(source, size, conditions), starts) for source, starts in sources]
    for _ in range(ROUNDS if size > 3 else 1):
        for search, starts in searches if size <= 6 else searches[:3]:
            chosen = search.run(starts, budget)
            if chosen is not None and meets(search.source, chosen, conditions):
                return Example([Part(search.source, simplified(search.source, chosen, conditions))], {})
    return None
