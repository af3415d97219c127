"""What a counterexample might wrongly rest on: a guess of ours, or something that the text leaves unsaid.

A step that fails is reported only if it has no doubt, or if it bears the mark of a slip (`checker/alarms.py`).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions, free_vars
from symbolic_it.core.claims import Claim, Definition, ForAll, HasLaw, Relation
from symbolic_it.core.errors import LimitError
from symbolic_it.core.events import has_events
from symbolic_it.core.matrices import Gradient, MatrixSymbol, Misshapen, NormalMean
from symbolic_it.core.node import Node
from symbolic_it.core.results import Code
from symbolic_it.core.unfold import MEASURES
from symbolic_it.meaning.finite.tabulation import Tabulated
from symbolic_it.meaning.formula.names import core
from symbolic_it.meaning.formula.scope import has_unknown
from symbolic_it.meaning.shapes import symbol_key
from symbolic_it.meaning.symbols import Symbols, is_number, symbols_in


@dataclass(frozen=True)
class Doubt:
    code: Code
    cause: str  # in the author's terms
    symbol: str = ""
    topic: str = ""  # what is in doubt, where the code leaves several possibilities; it picks the help


@dataclass(frozen=True)
class Wording:
    """What the text around a step says of its symbols."""

    settled: frozenset[str] = frozenset()  # of these it says all that there is to say, as in "for all x"
    parameters: frozenset[str] = frozenset()  # other steps keep these on both sides
    functions: frozenset[str] = frozenset()  # applied, and never defined
    restriction: str | None = None  # a word such as "stationary" that no formula states
    is_in_a_sentence: bool = False  # inline, among words
    is_in_passing: bool = False  # inline, in a sentence that says much else

    def settles(self, name: str) -> bool:
        return symbol_key(core(name)) in self.settled or symbol_key(name) in self.settled


def doubts_with_table(claim: Claim, table: Tabulated | None, wording: Wording) -> Iterator[Doubt]:
    """Where the hypotheses fix every mass that a step needs, nothing that is left unsaid could change its sides."""
    if table is not None and table.is_determined:
        definitions = [prop for prop in table.claim.hypotheses if isinstance(prop, Definition)]
        numbers = replace(table.claim, goal=expand_definitions(table.claim.goal, definitions))
        yield from doubts_about(numbers, replace(wording, restriction=None))
    elif not has_events(claim.goal):
        yield from doubts_about(claim, wording)
    else:
        sets = {found.name for found in claim.goal.find(t.Apply)}
        settled = wording.settled | {symbol_key(name) for name in (*sets, *symbols_in(claim.goal).variables)}
        yield from doubts_about(claim, replace(wording, settled=settled))
        if not all(map(wording.settles, sets)) and (len(sets) > 1 or is_condition(claim.goal)):
            yield Doubt(Code.UNSTATED_MODEL, "no formula says how its events or sets lie to each other")


def doubts_about(claim: Claim, wording: Wording) -> Iterator[Doubt]:
    goal = claim.goal
    if isinstance(goal, Relation):
        try:
            goal = expand_definitions(goal, [prop for prop in claim.hypotheses if isinstance(prop, Definition)])
        except LimitError as error:
            yield Doubt(Code.GUESSED_NOTATION, str(error))
            return
        yield from _undefined_functions(goal, wording)
        yield from _unexplained_bars(goal, claim.hypotheses)
        yield from _unexplained_namesakes(goal, claim.hypotheses, wording)
        yield from _unrelated_laws(goal, claim.hypotheses, wording)
        yield from _bare_names(goal, claim.hypotheses, wording)
        if t.INFINITY in goal.children and goal.has(t.Sum, *MEASURES):
            yield Doubt(Code.GUESSED_NOTATION, "its alphabets and unstated ranges are taken to be finite")
        if len({symbols_in(side).names for side in claim.goal.children}) > 1:
            yield from _one_sided_letters(goal, claim.hypotheses, wording)
    symbols = symbols_in(goal)
    is_algebra = isinstance(goal, Relation) and goal.op == "=" and not symbols.laws and not is_condition(goal)
    if wording.restriction is not None and not is_algebra:
        yield Doubt(
            Code.UNREAD_WORDS, f'the word "{wording.restriction}" is not tied to its symbols', wording.restriction
        )
    # An index stands for any, unless the step is about nothing else.
    is_settled = all(map(wording.settles, symbols.variables | _letters(goal, symbols) or symbols.names))
    is_data = _is_a_figure(goal) or (wording.is_in_a_sentence and _compares_two_quantities(goal))
    is_special = is_condition(claim.goal) or (wording.is_in_passing and _compares_names(goal))
    if (is_data or (is_special and not is_settled)) and not is_number(goal):
        topic = "figure" if _is_a_figure(goal) else ""
        yield Doubt(Code.MAY_BE_CONDITION, "it may state a condition or a special case", topic=topic)


def _is_a_figure(goal: t.Prop) -> bool:
    """Two plain names, or a quantity and a number for it, but for the 0 and the 1 that general laws end in."""
    if not isinstance(goal, Relation) or goal.op != "=":
        return False
    if all(isinstance(side, t.Var) or getattr(side, "style", "") == "sub" for side in goal.children):
        return True
    return any(is_number(side) and side not in (t.ZERO, t.ONE) for side in (goal.lhs, goal.rhs))


def _compares_two_quantities(goal: t.Prop) -> bool:
    """`q(z) > 0` and `|c_n| = |c_m|`. In a sentence these say how things lie, and no law has their form."""
    return isinstance(goal, Relation) and all(map(is_one_quantity, goal.children)) and _differ_in_symbols(goal)


def is_one_quantity(side: Node) -> bool:
    """A number, a name or a mass, or a power or the size of one."""
    if isinstance(side, t.Pow | t.Fn) and not is_number(side):
        inner = [part for part in side.children if not is_number(part)]
        return len(inner) == 1 and is_one_quantity(inner[0])
    return isinstance(side, t.Var | t.Apply | t.Mass | t.Num)


def _differ_in_symbols(goal: Relation) -> bool:
    left, right = ({*side.find(t.Apply), *side.find(t.Mass)} or set(free_vars(side)) for side in (goal.lhs, goal.rhs))
    return left != right


def about_the_part(doubts: list[Doubt], part: Claim, whole: Claim) -> list[Doubt]:
    """A doubt about a symbol that both sides only carry along has no bearing on the step."""
    if has_unknown(part.goal):
        return doubts
    carried = _keys_in(whole) - _keys_in(part)
    return [doubt for doubt in doubts if not doubt.symbol or symbol_key(core(doubt.symbol)) not in carried]


def _keys_in(claim: Claim) -> set[str]:
    symbols = reduce(or_, map(symbols_in, (claim.goal, *claim.hypotheses)))
    names = [*symbols.names, *symbols.variables, *(law.name for law in symbols.laws)]
    names += [var.name for var in claim.goal.find(t.Var)]
    return {symbol_key(core(name)) for name in names}


def _letters(goal: t.Prop, symbols: Symbols) -> frozenset[str]:
    """Without the indices and the outcomes, which stand for any."""
    roaming = (var for var in goal.find(t.Var) if var.sort == t.Sort.INTEGER or isinstance(var.sort, t.Alphabet))
    lengths = {var.name for found in goal.find(MatrixSymbol) for var in free_vars(found.rows + found.columns)}
    drawn = {found.drawn.name for found in goal.find(NormalMean)}
    return symbols.names - {var.name for var in roaming} - lengths - drawn


def is_condition(goal: t.Prop) -> bool:
    """A value, a range, an equation to be solved or a factorisation. People state these without saying "assume"."""
    if not isinstance(goal, Relation):
        return not isinstance(goal, Misshapen)
    sides = (goal.lhs, goal.rhs)
    if goal.has(MatrixSymbol) and not goal.has(Gradient) and any(len(side.find(MatrixSymbol)) == 0 for side in sides):
        return True  # such as `U^T U = I`
    if any(map(is_number, sides)):
        return not all(map(is_number, sides))
    if isinstance(goal.lhs, t.Mass) and goal.op != "=" and goal.lhs in goal.rhs.walk() and not goal.rhs.has(t.Log):
        return True
    if isinstance(goal.lhs, t.Var | t.Apply | MatrixSymbol) and (goal.op != "=" or goal.lhs in goal.rhs.walk()):
        return True  # or an update, as in `w = w - g`
    return is_factorisation(goal)


def is_factorisation(goal: t.Prop) -> bool:
    if not isinstance(goal, Relation):
        return False
    factors = goal.rhs.factors if isinstance(goal.rhs, t.Mul) else (goal.rhs,)
    if not isinstance(goal.lhs, t.Mass) or not all(isinstance(factor, t.Mass) for factor in factors):
        return False
    subjects = [variable for mass in goal.rhs.find(t.Mass) for variable, _ in mass.at]
    return len(set(subjects)) == len(subjects) and set(subjects) == {variable for variable, _ in goal.lhs.at}


def _compares_names(goal: t.Prop) -> bool:
    compound = t.Add | t.Neg | t.Sum | t.Integral | t.Derivative
    return isinstance(goal, Relation) and not isinstance(goal.lhs, compound) and not isinstance(goal.rhs, compound)


def _undefined(name: str, kind: str = "") -> Doubt:
    return Doubt(Code.UNDEFINED_SYMBOL, f"{kind}`{name}` is not defined", name)


def _undefined_functions(goal: Relation, wording: Wording) -> Iterator[Doubt]:
    """Unless both sides only carry the function along."""
    left, right = symbols_in(goal.lhs), symbols_in(goal.rhs)
    calls = [call for call in goal.find(t.Apply) if call.name in wording.functions and not wording.settles(call.name)]
    is_differentiated = goal.lhs.has(t.Derivative) != goal.rhs.has(t.Derivative)
    for call in calls:
        uses = {tuple(isinstance(a, t.Var) or a for a in other.args) for other in calls if other.name == call.name}
        if call.name not in left.names & right.names or goal.op != "=" or len(uses) > 1 or is_differentiated:
            yield _undefined(call.name)


def _unexplained_bars(goal: Relation, hypotheses: Sequence[t.Prop]) -> Iterator[Doubt]:
    r"""Beside `a_t`, `\bar{a}_t` is their mean or their product, unless both sides only carry it along."""
    families = {found.name for found in goal.find(t.Apply) if found.style != "call"}
    tied = {name for prop in hypotheses if _is_equation(prop) for name in symbols_in(prop).names}
    for name in sorted(families - tied):
        members = [{found for found in side.find(t.Apply) if found.name == name} for side in (goal.lhs, goal.rhs)]
        if name.startswith(r"\bar") and members[0] != members[1]:
            yield _undefined(name)


def _unexplained_namesakes(goal: Relation, hypotheses: Sequence[t.Prop], wording: Wording) -> Iterator[Doubt]:
    """The count `n_k` is a symbol of its own. That both sides have a plain `n` says nothing of it."""
    left, right = ({found.name for found in side.find(t.Apply)} for side in (goal.lhs, goal.rhs))
    tied = {found.name for prop in hypotheses if _is_equation(prop) for found in prop.find(t.Apply)}
    plain = {var.name for var in free_vars(goal.lhs) & free_vars(goal.rhs)}
    for name in sorted((left ^ right) & plain - tied):
        if not wording.settles(name):
            yield Doubt(Code.UNDEFINED_SYMBOL, f"`{name}` with an index is not defined", name)


def _unrelated_laws(goal: Relation, hypotheses: Sequence[t.Prop], wording: Wording) -> Iterator[Doubt]:
    left, right = symbols_in(goal.lhs), symbols_in(goal.rhs)
    laws = sorted(left.laws | right.laws, key=repr)
    for law in laws if len(laws) > 1 else ():
        is_tied = any(law in prop.find(t.Law) for prop in hypotheses)
        # Beside `p_1`, `p_2` is one more of the same kind.
        has_sibling = law.name[-1].isdigit() and any(o != law and o.name[:-1] == law.name[:-1] for o in laws)
        is_usual = has_sibling or (law.name in ("p", "q") and not law.parameters)
        is_usual &= not left.laws.isdisjoint(right.laws) or not all(isinstance(x, MEASURES) for x in goal.children)
        # `p(z)` beside `p_\theta(x, z)` is as a rule the marginal that has no parameter.
        has_kin = any(other.name == law.name and other != law for other in laws)
        if has_kin or ((law in left.laws) != (law in right.laws) and not is_tied and not is_usual):
            yield Doubt(
                Code.UNDEFINED_SYMBOL, f"no formula relates the law `{law.name}` to the others", law.name, "relation"
            )
    if all(map(wording.settles, left.variables | right.variables)):
        return
    are_measures = all(side.has(t.Entropy, t.Information) for side in (goal.lhs, goal.rhs))
    are_measures &= not all(isinstance(side, t.Entropy) for side in (goal.lhs, goal.rhs))
    if left.variables and right.variables and left.variables.isdisjoint(right.variables) and not are_measures:
        yield Doubt(
            Code.UNDEFINED_SYMBOL, "no formula relates the variables of its two sides", min(right.variables), "relation"
        )
    if any(f"{name}'" in left.variables | right.variables for name in left.variables | right.variables):
        yield Doubt(Code.UNSTATED_MODEL, "a primed variable may be an independent copy", topic="model")
    sequences = {block.name for block in goal.find(t.Block)}
    if any(found.index is None and found.name in sequences for found in goal.find(t.RandomVariable)):
        yield Doubt(Code.UNSTATED_MODEL, "no formula says how the members of the sequence are distributed")
    if len(sequences) > 1 and goal.has(t.Sum) and any(found.index is not None for found in goal.find(t.RandomVariable)):
        yield Doubt(Code.UNSTATED_MODEL, "the channel between its sequences may be memoryless", topic="model")
    masses = goal.find(t.Mass)
    modelled = {variable for mass in masses for variable, _ in (*mass.at, *mass.given)}
    if len(modelled) > 2 and any(mass.given for mass in masses) and not goal.has(t.Entropy, t.Information):
        yield Doubt(Code.UNSTATED_MODEL, "the model may make some of its variables independent", topic="model")
    has_a_lawless_side = not all(side.laws or side.variables for side in (left, right))
    has_a_lawless_side |= isinstance(goal.lhs, t.Mass) and not right.laws and not goal.has(t.Size)
    is_mixture = isinstance(goal.lhs, t.Mass) and isinstance(goal.rhs, t.Sum | t.Integral) and right.laws > left.laws
    has_a_lawless_side |= is_mixture  # it says what that marginal is
    if goal.has(t.Mass, *MEASURES) and has_a_lawless_side and goal.op == "=" and not is_condition(goal):
        yield Doubt(Code.UNSTATED_MODEL, "no formula says which distribution is meant", topic="distribution")


def _is_equation(prop: t.Prop) -> bool:
    while isinstance(prop, ForAll):
        prop = prop.body
    return isinstance(prop, Relation) and prop.op == "="


def _bare_names(goal: Relation, hypotheses: Sequence[t.Prop], wording: Wording) -> Iterator[Doubt]:
    r"""The `n` of `\sum_k n_k = n`. A name that is a whole side, and is in no other equation, is being explained."""
    if goal.op != "=":
        return
    for side, other in (goal.children, goal.children[::-1]):
        if not isinstance(side, t.Var | t.Apply) or is_number(other) or wording.settles(side.name):
            continue
        rest = [other, *(prop for prop in hypotheses if isinstance(prop, HasLaw) or _is_equation(prop))]
        kin = (found for part in rest for found in part.find(type(side)) if found.name == side.name)
        # In a recurrence the other side has members of the family too, but not this one.
        fixed = {found for found in other.find(t.Apply) if found != side and free_vars(found) <= free_vars(other)}
        if not any(len(found.children) == len(side.children) and found not in fixed for found in kin):
            yield _undefined(side.name)


def _one_sided_letters(goal: Relation, hypotheses: Sequence[t.Prop], wording: Wording) -> Iterator[Doubt]:
    """A letter on one side only is, as a rule, short for something on the other."""
    symbols = symbols_in(goal)
    outcomes = {var.name for var in free_vars(goal) if isinstance(var.sort, t.Alphabet)}
    for name in sorted(symbols.names):
        if any(outcome.startswith(f"{name}_") for outcome in outcomes):
            yield Doubt(Code.GUESSED_NOTATION, f"`{name}` may be short for an outcome with an index", name)
    tied = {var.name for log in goal.find(t.Log) for var in free_vars(log.base)}
    for prop in hypotheses:
        if isinstance(prop, HasLaw) or (_is_equation(prop) and symbols_in(prop).names <= symbols.names):
            tied |= symbols_in(prop).names
    loose = {name for name in _letters(goal, symbols) - tied if not wording.settles(name)}
    left, right = symbols_in(goal.lhs).names, symbols_in(goal.rhs).names
    only_left, only_right = sorted(loose - right), sorted(loose - left)
    letters = [*only_left, *only_right]
    if not letters or is_number(goal.lhs) or is_number(goal.rhs):
        return
    # A decimal that only the other side has may be the letter's value.
    decimals = [{number for number in side.find(t.Num) if number.decimal} for side in (goal.lhs, goal.rhs)]
    may_drop_out = goal.has(t.Derivative, Gradient) or (
        set(letters) <= wording.parameters and decimals[0] == decimals[1]
    )
    if goal.has(t.Mass, *MEASURES) or (only_left and only_right) or not may_drop_out:
        yield _undefined(letters[0])
