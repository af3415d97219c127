"""Which failures are reported: those that rest on no doubt, and those that bear the mark of a slip."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symbolic_it.checker.deciding import Decider, Outcome
from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions, free_vars
from symbolic_it.core.claims import NEGATED, Claim, Definition, Relation
from symbolic_it.core.results import Code, Edit, Result, Verdict
from symbolic_it.decide.steps import Task
from symbolic_it.decide.usual_hypotheses import as_probabilities
from symbolic_it.meaning.doubts import Doubt, is_condition, is_factorisation, is_one_quantity
from symbolic_it.meaning.formula.abbreviations import INDEX_LETTERS
from symbolic_it.meaning.formula.scope import has_unknown
from symbolic_it.meaning.obligations import Obligation
from symbolic_it.meaning.shapes import symbol_key
from symbolic_it.meaning.symbols import symbols_in

ALARMS = (Verdict.REFUTED, Verdict.CONDITIONAL)
# No hypothesis that an author leaves unsaid looks like one of these edits.
_SLIPS = (
    Edit.SIGN,
    Edit.DIRECTION,
    Edit.SWAP,
    Edit.TRANSPOSE,
    Edit.LETTER,
    Edit.NUMBER,
    Edit.FACTOR,
    Edit.POWER,
    Edit.LOG,
)
# A second example differs from the first in a number or a letter, but hardly in one of these.
_NO_VARIANTS = (Edit.SIGN, Edit.SWAP, Edit.LOG)
# In a shorter step, some edit gives a truth by chance.
_LEAST_PARTS = 9
# These say that a hypothesis may be unstated. None can save a step that fails wherever the stated ones hold.
_UNSTATED = (Code.UNREAD_WORDS, Code.UNSTATED_MODEL, Code.MAY_BE_CONDITION)


def task_for(obligation: Obligation) -> Task | None:
    """The search that could still lead to an alarm, if any."""
    codes, goal = {doubt.code for doubt in obligation.doubts}, obligation.claims[0].goal
    if Code.HEDGED in codes:
        return None
    may_name_it = Code.UNREAD_WORDS in codes or (Code.UNDEFINED_SYMBOL in codes and goal.has(t.Entropy))
    if not codes or (may_name_it and codes <= {*_UNSTATED, Code.UNDEFINED_SYMBOL}):
        return Task.REFUTE
    return Task.MEND if codes <= {*_UNSTATED} or _is_long(goal) or goal.has(t.Law) else None


def _is_long(goal: t.Prop) -> bool:
    if all(isinstance(side, t.Entropy | t.Information) or is_one_quantity(side) for side in goal.children):
        return False  # however many parts their indices have
    return sum(isinstance(part, t.Term) for part in goal.walk()) >= _LEAST_PARTS


def doubts_left(outcome: Outcome, decider: Decider, position: int) -> list[Doubt]:
    """Of a step that is refuted or conditional. It is reported if there are none."""
    claim, result, doubts = outcome.case.claim, outcome.result, list(outcome.obligation.doubts)
    if _is_slip(claim, result, doubts) or _has_stray_outcome(claim.goal):
        return []
    if result.code is Code.NEVER_DEFINED and not outcome.case.leans_on:  # no further premise gives it a value
        doubts = [doubt for doubt in doubts if doubt.code not in (*_UNSTATED, Code.UNREAD_PREMISE)]
    if result.verdict is Verdict.REFUTED and _is_only_tied(outcome, decider):
        return [Doubt(Code.UNSTATED_MODEL, "its sides are equal in a case that the text may rule out", topic="model")]
    if result.verdict is Verdict.CONDITIONAL:  # it names the hypothesis that the words may have meant
        is_hinted = any(doubt.code is Code.UNREAD_WORDS for doubt in doubts) and not is_factorisation(claim.goal)
        is_hinted &= isinstance(claim.goal, Relation)  # an independence would be its own missing hypothesis
        named = frozenset().union(*(symbols_in(p).names for p in result.terms.holds_if)) if result.terms else ()
        doubts = [
            doubt
            for doubt in doubts
            if not (is_hinted and doubt.code in _UNSTATED)
            and not (doubt.code is Code.UNDEFINED_SYMBOL and doubt.symbol in named and claim.goal.has(t.Entropy))
        ]
    elif not doubts and _holds_for_probabilities(claim, decider):
        return [Doubt(Code.UNSTATED_MODEL, "it may hold where its letters are probabilities", topic="probabilities")]
    is_at_home = all(premise.home.covers(position) for premise in outcome.case.leans_on)
    if doubts and is_at_home and all(doubt.code in _UNSTATED for doubt in doubts) and _never_holds(claim, decider):
        return []
    return doubts


def _is_slip(claim: Claim, result: Result, doubts: Sequence[Doubt]) -> bool:
    goal, edit = claim.goal, result.terms.edit if result.terms else None
    if edit not in _SLIPS or not isinstance(goal, Relation):
        return False
    if result.terms is not None and result.terms.repair is not None:
        gone = _names(goal) - _names(result.terms.repair)
        if gone - INDEX_LETTERS or any(doubt.symbol in gone for doubt in doubts):
            return False  # the letter that the edit removes may be short for something, or equal to another
    if any(doubt.topic in ("case", "convention", "type", "expectation", "figure") for doubt in doubts):
        return False  # another case, convention or reading is itself a small edit away
    if (
        edit in (Edit.LETTER, Edit.FACTOR)
        and goal.has(t.Law)
        and any(doubt.code is Code.UNREAD_WORDS for doubt in doubts)
    ):
        return False  # and so is a law with one condition less
    if edit not in _NO_VARIANTS and any(doubt.code is Code.SECOND_MEANING for doubt in doubts):
        return False
    if edit is Edit.TRANSPOSE and result.verdict is Verdict.CONDITIONAL:
        return False  # the matrix may be symmetric
    if edit is Edit.DIRECTION:
        return goal.has(t.Law)
    if goal.op != "=" and _has_unknown_quantity(claim):
        return False  # a bound has true neighbours by chance, and may rest on just what that quantity is
    return _is_long(goal) and (edit is Edit.SIGN or not is_condition(goal))


def _has_unknown_quantity(claim: Claim) -> bool:
    """Notation with no term, such as the maximiser of a likelihood, in the step or in a name that it uses."""
    definitions = (prop for prop in claim.hypotheses if isinstance(prop, Definition))
    return any(map(has_unknown, (claim.goal, *definitions)))


def _names(prop: t.Prop) -> frozenset[str]:
    symbols = symbols_in(prop)
    return symbols.names | symbols.variables | {law.name for law in symbols.laws}


def _has_stray_outcome(goal: t.Prop) -> bool:
    r"""The `p(y)` of `\sum_x p(y) \log p(x)`, whose variable is nowhere else in the step."""
    masses, free = goal.find(t.Mass), free_vars(goal)
    for mass in {mass for part in goal.walk() if isinstance(part, t.Sum | t.Integral) for mass in part.find(t.Mass)}:
        (variable, value), *others = (*mass.at, *mass.given)
        uses = sum(part == variable for part in goal.walk())
        if not others and isinstance(value, t.Var) and value in free and uses == 1 and len(masses) > 1:
            return True
    return False


def _is_only_tied(outcome: Outcome, decider: Decider) -> bool:
    """A strict inequality between numbers, whose sides meet where a letter is 0 whose range the text leaves open."""
    claim, example = outcome.case.claim, outcome.result.counterexample
    goal = claim.goal
    if not isinstance(goal, Relation) or goal.op not in ("<", ">") or goal.has(t.Law) or example is None:
        return False
    zeros = {symbol_key(name) for name, value in example.values.items() if value == "0"}
    is_degenerate = example.lhs == example.rhs and not zeros <= outcome.obligation.settled
    return is_degenerate and not _never_holds(claim, decider)


def _never_holds(claim: Claim, decider: Decider) -> bool:
    goal = claim.goal
    if not isinstance(goal, Relation):
        return False
    opposites = [replace(goal, op=op) for op in (("<", ">") if goal.op == "=" else (NEGATED[goal.op],))]
    if goal.op == "=" and goal.rhs == t.ZERO:  # it may change sign at a pole
        opposites.append(Relation(goal.lhs**2, ">", t.ZERO))
    claims = [Claim(opposite, claim.hypotheses) for opposite in opposites]
    return decider.claims(claims, Task.GLANCE)[1].code is Code.CERTIFICATE


def _holds_for_probabilities(claim: Claim, decider: Decider) -> bool:
    """Whether an inequality in some `p` and `1 - p` survives the trials in which `p` is a probability."""
    if not isinstance(claim.goal, Relation) or claim.goal.op in ("=", "!="):
        return False
    definitions = [prop for prop in claim.hypotheses if isinstance(prop, Definition)]
    ranges = as_probabilities(expand_definitions(claim.goal, definitions))
    narrowed = [Claim(claim.goal, (*claim.hypotheses, *ranges))]
    return bool(ranges) and decider.claims(narrowed, Task.GLANCE)[1].code in (Code.NO_PROOF, Code.CERTIFICATE)


def held_back(doubts: Sequence[Doubt], result: Result) -> Result:
    return Result(verdict=Verdict.OPEN, reason=doubts[0].cause, code=doubts[0].code, terms=result.terms)


def shrunk_domain(outcome: Outcome, generic: frozenset[str], decider: Decider) -> Result | None:
    """If the conditions of a proof leave only degenerate cases, or less than the author said it holds for."""
    terms, hypotheses = outcome.result.terms, outcome.case.claim.hypotheses
    for need, shown in zip(terms.provided if terms else (), outcome.result.provided, strict=False):
        if not isinstance(need, Relation) or need.op not in (">", ">=") or need.rhs != t.ZERO:
            continue
        letters = {var.name for var in free_vars(need)}
        if letters and letters <= generic and not _is_proved(replace(need, op=">="), hypotheses, decider):
            reason = f"it is stated for every value, but has one only where {shown}"
        elif need.lhs.has(t.Add, t.Neg) and _is_proved(replace(need, op="<="), hypotheses, decider):
            reason = f"it has a value only where {shown}, and that holds at most in a degenerate case"
        else:
            continue
        return Result(verdict=Verdict.OPEN, reason=reason, code=Code.DEGENERATE)
    return None


def _is_proved(goal: t.Prop, hypotheses: tuple[t.Prop, ...], decider: Decider) -> bool:
    return decider.claims([Claim(goal, hypotheses)], Task.GLANCE)[1].code is Code.CERTIFICATE
