"""The verdict on a slip in plain algebra, with a counterexample that the refuter has verified."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from symbolic_it.checker.bell_curves import has_two_pi
from symbolic_it.checker.deciding import Decider
from symbolic_it.checker.plain_slips import Slip, is_slope, mistyped_line, slip_in, slip_in_solving, slip_undone
from symbolic_it.checker.plain_trials import Trial
from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import Claim, Relation, relation
from symbolic_it.core.results import Code, Counterexample, Edit, Result, Verdict
from symbolic_it.decide.steps import Task
from symbolic_it.meaning.declarations import Premise
from symbolic_it.meaning.formula.names import law_key
from symbolic_it.meaning.prose.stances import POSITING, Stance
from symbolic_it.meaning.roles import Role
from symbolic_it.meaning.skeleton.names import is_equation
from symbolic_it.meaning.statements import Statement
from symbolic_it.render.text import plain
from symbolic_it.syntax.formula.layout import Member
from symbolic_it.syntax.formula.printing import written
from symbolic_it.syntax.formula.tree import EMPTY, head_name, items_of

_NEAR = 4  # formulas and relation signs
_WRONG = {
    Edit.SIGN: "a sign",
    Edit.SWAP: "the order of two parts",
    Edit.LETTER: "a letter or an index",
    Edit.NUMBER: "a number",
    Edit.FACTOR: "a factor",
    Edit.POWER: "a power",
    Edit.LOG: "a log",
    Edit.TERM: "a term",
    Edit.OPERATOR: "an operator",
}


def slips_of(statement: Statement, steps: Sequence[int], premises: Callable[[int], list[Premise]]) -> dict[int, Slip]:
    """Among these steps. `premises` gives those that a step may lean on."""
    chain = statement.chain
    found: dict[int, Slip] = {}
    trees = [member.tree for member in chain.members]
    steps = [k for k in steps if chain.signs[k].name == "=" and EMPTY not in trees[k : k + 2]]
    claims = [step for step in steps if statement.roles[step] is Role.CLAIM or (not step and is_slope(trees[0]))]
    for step in steps:
        may_be_solved = not step and statement.stance not in POSITING and _is_worked_out(statement)
        if step in found or not (step in claims or may_be_solved):
            continue
        sides, known = (trees[step], trees[step + 1]), premises(step)
        if step in claims and step + 1 in claims and (pair := mistyped_line(trees[step : step + 3], known)):
            found |= dict(enumerate(pair, step))
            continue
        slip = slip_in(sides, known) if step in claims else None
        if slip is None and may_be_solved and (source := _source(statement, known)) is not None:
            slip = slip_in_solving(sides, source, known)
        if slip is not None and step + 1 in claims and (after := slip_undone(slip, trees[step + 2])):
            found |= {step: slip._replace(is_in_a_line=True), step + 1: after}
        elif slip is not None:
            found[step] = slip
    return found


def _is_worked_out(statement: Statement) -> bool:
    return statement.passage.formula.display or statement.stance is Stance.CONCLUDES


def _source(statement: Statement, premises: Sequence[Premise]) -> Premise | None:
    """The equation just before."""
    near = range(statement.position - _NEAR, statement.position)
    equations = (p for p in premises if is_equation(p) and len(p.steps) == 1 and p.steps[0] in near)
    return max(equations, key=lambda premise: premise.steps, default=None)


def verdict_on(slip: Slip, members: tuple[Member, ...], decider: Decider) -> Result | None:
    """None if the refuter finds no case to show."""
    if (example := counterexample_in(slip.trial, decider)) is None:
        return None
    reason = f"as plain algebra, the left side can be {plain(example.lhs)} and the right side {plain(example.rhs)}"
    if slip.edit is not None:
        reason += f"; {_WRONG[slip.edit]} seems wrong"
    if slip.leans_on:
        reason += f"; given {', '.join(map(str, slip.leans_on))}"
    sides = (
        member.text if member.tree == side else written(side) for member, side in zip(members, slip.mended, strict=True)
    )
    return Result(
        verdict=Verdict.REFUTED,
        reason=reason,
        code=Code.MISTYPED_LINE if slip.is_in_a_line else Code.SLIP,
        evidence="counterexample",
        counterexample=example,
        repair=None if slip.edit is None else " = ".join(sides),
    )


def counterexample_in(failing: Trial, decider: Decider) -> Counterexample | None:
    trial = failing.smallest
    left, right, *given = trial.terms
    hypotheses = (*_ranges(trial), *([Relation(given[0], "=", given[1])] if given else []))
    claim = Claim(Relation(left, "=", right), hypotheses)
    if any(map(has_two_pi, trial.sides)):  # the trials took it for a letter
        goal, *ranges = (substitute(prop, {t.Var(r"\pi"): t.PI}) for prop in (claim.goal, *hypotheses))
        claim = Claim(goal, tuple(ranges))
    found = decider.claims([claim], Task.MEND)[1]
    if found.verdict is not Verdict.REFUTED or (example := found.counterexample) is None:
        return None
    counts = {written(count): str(trial.size) for count in trial.skeleton.counts}
    return replace(example, values=counts | example.values)


def _ranges(trial: Trial) -> Iterator[t.Prop]:
    """Every letter is positive, as in the trials, and a probability is below 1."""
    sums = [total for term in trial.terms for total in term.find(t.Add)]
    for letter in dict.fromkeys(letter for term in trial.terms for letter in term.find(t.Var)):
        yield relation(letter, ">", 0)
        head = head_name(items_of(trial.skeleton.spellings[letter])[0])
        if (head and law_key(head) in ("p", "q")) or 1 - letter in sums:
            yield relation(letter, "<", 1)
