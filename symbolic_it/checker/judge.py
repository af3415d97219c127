"""The verdict of one step of a document, from its readings and the givens in force."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from typing import TypeVar

from symbolic_it.checker.alarms import held_back, is_borne_out, is_false_as_read
from symbolic_it.checker.context import Given, Shape, symbols_of
from symbolic_it.checker.symbols import Gap, Symbols, bearing_on, gap_in, has_loose_symbol, is_closed
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Claim, Definition, ForAll, HasLaw, Relation, relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.node import Node
from symbolic_it.core.results import Result, Verdict
from symbolic_it.core.terms import (
    BASE,
    TWO,
    Derivative,
    E,
    FamilyMass,
    Law,
    Mass,
    Num,
    Pow,
    Prop,
    Sort,
    Term,
    as_term,
)
from symbolic_it.decide import verdict
from symbolic_it.decide.attempts import SIDE_PROOF, Allowances, Attempt
from symbolic_it.decide.weak import SCREENING, decide_step
from symbolic_it.meaning.formula.abbreviations import INDEX_LETTERS
from symbolic_it.meaning.formula.facts import Conventions
from symbolic_it.meaning.formula.readings import Assumption, Reading, attempt, read_scope
from symbolic_it.meaning.formula.scope import Findings, Guess, Scope, core, small, unbold
from symbolic_it.meaning.formula.statements import conjuncts
from symbolic_it.refute.search import Effort
from symbolic_it.render.latex import latex
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import spelling

N = TypeVar("N", bound=Node)
_UNTRIED_PROOF = 1500  # for a step of which no numeric trial was possible
Goal = Callable[[Scope], Prop]


@dataclass(frozen=True)
class Case:
    """One reading of one step."""

    claim: Claim
    sources: dict[Prop, Given]  # of the hypotheses that the document states
    implied: tuple[Prop, ...]  # that a free index lies in the range of its sums
    written_out: tuple[Given, ...]  # the definitions that the goal has in it
    findings: Findings

    def leans_on(self) -> list[Given]:
        stated = [self.sources[prop] for prop in self.claim.hypotheses if prop in self.sources]
        return list(dict.fromkeys([*self.written_out, *stated]))

    def without_constraints(self) -> Case:
        """Definitions stay, and so do named laws, as they say what the alphabets are."""
        needed = [p for p in self.claim.hypotheses if isinstance(p, Definition | HasLaw) or p not in self.sources]
        kept = bearing_on(self.claim.goal, needed)
        return replace(self, claim=Claim(self.claim.goal, tuple(kept)))


class ChainReadings:
    """The steps of one chain, read in one scope with the givens that bear on them."""

    def __init__(self, goals: Sequence[Goal], chain: Chain, givens: Sequence[Given], conventions: Conventions) -> None:
        self._givens = {given.assumption: given for given in givens}
        readable = [given.assumption for given in givens if given.is_readable]
        self.readings = read_scope(goals, [chain], readable, conventions)

    @property
    def scope(self) -> Scope:
        return self.readings[0].scope

    def error(self, step: int) -> ReadError | None:
        errors = [reading.goals[step].error for reading in self.readings]
        return errors[0] if all(errors) else None

    def is_sure(self, step: int) -> bool:
        """Whether the step itself is read without a guess."""
        return not self.readings[0].goals[step].findings.guesses

    def cases(self, step: int) -> list[Case]:
        found = [self._case(reading, step) for reading in self.readings if reading.goals[step].error is None]
        return _distinct(found)

    def _case(self, reading: Reading[Prop], step: int) -> Case:
        outcome, run = reading.goals[step], reading.scope.run
        assert outcome.value is not None
        sources: dict[Prop, Given] = {}
        for found, (definition, _) in run.definitions.items():
            if isinstance(found.origin, Assumption):
                sources[definition] = self._givens[found.origin]
        for assumption, stated in reading.hypotheses.items():
            sources |= dict.fromkeys(conjuncts(stated.value) if stated.value else (), self._givens[assumption])
        hypotheses = bearing_on(outcome.value, [*sources, *run.implied])
        implied = _index_ranges(
            reading.scope, [outcome.value, *(p for p in hypotheses if not isinstance(p, Definition))]
        )
        findings = Findings()
        findings.extend(outcome.findings)
        definitions = [prop for prop in hypotheses if isinstance(prop, Definition)]
        symbols = reduce(or_, map(Symbols.of, definitions), Symbols.of(outcome.value))
        for assumption, given in self._givens.items():
            stated_here = reading.hypotheses.get(assumption)
            if given.is_list and spelling(given.chain.members[0].tree) in outcome.findings.lists:
                continue
            if not given.is_readable or (stated_here is not None and stated_here.error is not None):
                if given.is_binding or _may_bear_on(given, outcome.value, symbols):
                    findings.guesses.append(Guess("", "", f"the hypothesis `{text_of(given)}` is not understood"))
            elif stated_here is not None and any(sources[prop] is given for prop in hypotheses if prop in sources):
                findings.guesses += stated_here.findings.guesses
                if not given.is_binding and stated_here.value and _fixes_every_conditional(stated_here.value):
                    findings.guesses.append(Guess("", "", f"`{text_of(given)}` may be about particular outcomes"))
                findings.functions += stated_here.findings.functions
        origins = [found.origin for found in outcome.findings.abbreviations]
        written_out = tuple(self._givens[origin] for origin in origins if isinstance(origin, Assumption))
        return Case(Claim(outcome.value, (*hypotheses, *implied)), sources, implied, written_out, findings)


def _may_bear_on(given: Given, goal: Prop, symbols: Symbols) -> bool:
    """Whether a statement that is not understood could restrict a step that has these symbols."""
    stems = {small(unbold(core(name))) for name in (*symbols.names, *symbols.variables)}
    if [sign.name for sign in given.chain.signs] == [r"\sim"]:
        # It also gives the ranges of its parameters, on which an inequality may depend.
        is_equation = isinstance(goal, Relation) and goal.op == "="
        subjects = (symbols_of([given.chain.members[0].tree]) if is_equation else given.symbols) - INDEX_LETTERS
        return bool(symbols.laws) or not subjects or not stems.isdisjoint(map(core, subjects))
    if given.shape is Shape.RANGE:
        return not given.symbols.isdisjoint(symbols.names)
    named = set(map(core, given.symbols - INDEX_LETTERS))
    is_about_laws = not named.isdisjoint(("p", "q", *(core(law.name) for law in symbols.laws)))
    return not named or not stems.isdisjoint(named) or (is_about_laws and bool(symbols.laws))


def _fixes_every_conditional(prop: Prop) -> bool:
    """`p(x | y) = 1/4`, which for all outcomes would make the variables independent."""
    inner = prop
    while isinstance(inner, ForAll):
        inner = inner.body
    if inner is prop or not isinstance(inner, Relation) or inner.op != "=":
        return False
    return isinstance(inner.lhs, Mass) and bool(inner.lhs.given) and is_closed(inner.rhs)


def _distinct(cases: list[Case]) -> list[Case]:
    found: dict[Claim, Case] = {}
    for case in cases:
        found.setdefault(case.claim, case)
    return list(found.values())


def _index_ranges(scope: Scope, props: Sequence[Prop]) -> tuple[Prop, ...]:
    """A free index of a family that is summed from 1 to `n` is meant to lie between them."""
    out: list[Prop] = []
    for var in sorted({var for prop in props for var in free_vars(prop)}, key=lambda var: var.name):
        ends = scope.range_of(var.name) if var.sort == Sort.INTEGER else None
        if ends is not None:
            low, high = (attempt(scope, lambda s, end=end: s.term(end)).value for end in ends)  # type: ignore[misc]
            if low is not None and high is not None and var not in free_vars(low) | free_vars(high):
                out += [
                    relation(low, "<=", var),
                    *([] if is_closed(high) and not isinstance(high, Num) else [relation(var, "<=", high)]),
                ]
    return tuple(out)


def text_of(given: Given) -> str:
    chain = given.chain
    parts = [chain.members[0].text]
    for sign, member in zip(chain.signs, chain.members[1:], strict=True):
        parts += [sign.text if len(sign.text) < 12 else sign.name, member.text]
    text = " ".join(parts)
    return text if len(text) <= 60 else text[:57] + "..."


class _Brief(verdict.Case):
    efforts = (Effort.GLANCE,)

    def allowances(self, claim: Claim) -> Allowances:
        return Allowances(SCREENING)

    def allowance(self, attempt: Attempt, effort: Effort) -> float:
        return SIDE_PROOF if attempt.models_tried else _UNTRIED_PROOF


@dataclass(frozen=True)
class Judge:
    timeout: float
    parameters: frozenset[str]  # the letters that some step of the document has on both sides
    bases: tuple[Term, ...]  # those that the document names
    has_exponentials: bool
    # By the readings, and by whether they may be refuted (None for a brief search). Retries often come to the same.
    _known: dict[tuple[object, ...], tuple[int, Result]] = field(default_factory=dict)

    def verdict(self, cases: Sequence[Case], gap: Gap | None) -> tuple[Case, Result]:
        """`gap` is what the words around the step leave open."""
        doubts = [guess.text for case in cases for guess in case.findings.guesses]
        unknowns = gap_in(cases[0].claim, cases[0].findings.functions, self.parameters)
        gaps = [found for found in (gap, *map(Gap, doubts[:1]), unknowns) if found is not None]
        # A proof that needs no hypothesis is the better one, and does not depend on which are still in force.
        plain = [case.without_constraints() for case in cases]
        if [case.claim for case in plain] != [case.claim for case in cases]:
            case, result = self.briefly(plain)
            if result.verdict is Verdict.PROVED:
                return case, result
        blocking = [found for found in gaps if not found.allows_conditional and not found.allows_slip]
        if blocking and all(has_loose_symbol(case.claim) for case in cases):
            return cases[0], Result(verdict=Verdict.OPEN, reason=f"it cannot be checked, as {blocking[0].cause}")
        case, result = self._decided(cases, may_refute=not blocking)
        if result.verdict is not Verdict.PROVED:
            case, result = self._in_a_base(cases, result) or (case, result)
        return case, held_back(case.claim, result, gaps)

    def _decided(self, cases: Sequence[Case], may_refute: bool, is_retry: bool = False) -> tuple[Case, Result]:
        claims = tuple(case.claim for case in cases)
        digits = tuple(part.decimal for part in claims[0].goal.walk() if isinstance(part, Num))  # 0.69 is not 0.690
        if (key := (claims, digits, may_refute, is_retry)) not in self._known:
            self._known[key] = decide_step(claims, timeout=self.timeout, may_refute=may_refute, is_retry=is_retry)
        number, result = self._known[key]
        return self._explained(cases[number], result)

    def without_alarm(self, cases: Sequence[Case]) -> tuple[Case, Result]:
        """The whole search for a proof, unless the step fails at a glance."""
        case, result = self._decided(cases, may_refute=False)
        return (case, result) if result.verdict is Verdict.PROVED else self._in_a_base(cases, result) or (case, result)

    def briefly(self, cases: Sequence[Case]) -> tuple[Case, Result]:
        """A short search for a proof alone."""
        claims = tuple(case.claim for case in cases)
        if all(map(has_loose_symbol, claims)):
            return cases[0], Result(verdict=Verdict.OPEN, reason="one side has a symbol that nothing else mentions")
        if (claims, None) not in self._known:
            self._known[claims, None] = _Brief(claims, self.timeout, may_refute=False).decided()
        number, result = self._known[claims, None]
        return self._explained(cases[number], result)

    def _explained(self, case: Case, result: Result) -> tuple[Case, Result]:
        if result.verdict is Verdict.PROVED:
            leaning = case.leans_on()
            carried = [condition for given in leaning for condition in given.provided]
            implied = [latex(prop) for prop in case.implied if prop in case.claim.hypotheses]
            result = replace(result, provided=tuple(dict.fromkeys([*result.provided, *implied, *carried])))
            if leaning:
                result = replace(result, reason=f"{result.reason}; given {', '.join(map(_cited, leaning))}")
        return case, result

    def _in_a_base(self, cases: Sequence[Case], result: Result) -> tuple[Case, Result] | None:
        r"""The verdict with the base that the document shows a plain `\log` to have, if that makes it a better one."""
        claim = cases[0].claim
        if not any(BASE in tree.walk() for tree in (claim.goal, *claim.hypotheses)):
            return None
        if result.verdict is Verdict.OPEN and not is_false_as_read(result) and not claim.goal.has(Derivative):
            return None
        bases = list(self.bases)
        uses_calculus = (
            self.has_exponentials or claim.goal.has(Derivative) or any(p.base == E for p in claim.goal.find(Pow))
        )
        has_family = any(prop.has(HasLaw, FamilyMass) for prop in (claim.goal, *claim.hypotheses))
        if not bases and any(power.base == TWO and power.exponent.has(Law) for power in claim.goal.find(Pow)):
            bases = [TWO]
        elif not bases and (uses_calculus or has_family):
            bases = [E]
        if any(number.decimal for number in claim.goal.find(Num)):
            bases = list(dict.fromkeys([*bases, E, TWO, as_term(10)]))
        for base in bases:
            based = [
                replace(
                    case,
                    claim=Claim(
                        _rebased(case.claim.goal, base), tuple(_rebased(p, base) for p in case.claim.hypotheses)
                    ),
                )
                for case in cases
            ]
            case, found = self._decided(based, may_refute=result.verdict is Verdict.REFUTED, is_retry=True)
            seems_true = result.verdict is Verdict.REFUTED and is_borne_out(found)
            if found.verdict in (Verdict.PROVED, Verdict.CONDITIONAL) or seems_true:
                condition = r"\log = \ln" if base == E else rf"\log = \log_{{{latex(base)}}}"
                return cases[based.index(case)], replace(found, provided=(*found.provided, condition))
        return None


def _rebased(tree: N, base: Term) -> N:
    return base if tree == BASE else tree.map(lambda child: _rebased(child, base))  # type: ignore[return-value]


def _cited(given: Given) -> str:
    return f"`{text_of(given)}`" + ("" if given.place is None else f" (line {given.place.line})")
