"""What a `Derivation` holds: its author's sources, case by case, and the checks that turn them into records."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from symbolic_it.api.evaluating import require
from symbolic_it.api.sources import Source, read_as_written, read_terms
from symbolic_it.core.binding import free_vars
from symbolic_it.core.chain import Chain, Example, Line, Part
from symbolic_it.core.claims import And, Claim, Definition, HasLaw, Implies, Op, Relation
from symbolic_it.core.matrices import shape_of
from symbolic_it.core.results import Result, Verdict
from symbolic_it.core.terms import Apply, Derivative, Prop, Term, Var
from symbolic_it.refute.numeric import evaluate
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain, text

_value = lru_cache(maxsize=512)(evaluate)  # an integral takes tenths of a second


class DerivationError(ValueError):
    """A line or a statement that was not proved. `result` holds the verdict and any counterexample."""

    def __init__(self, what: str, claim: Prop, result: Result) -> None:
        super().__init__(what, claim, result)
        self.result = result

    def __str__(self) -> str:
        what, claim, result = self.args
        rows = [f"{what} is {result.verdict}: {text(claim)}", result.reason]
        if (example := result.counterexample) and example.values:
            values = (f"{plain(name)} = {plain(value)}" for name, value in example.values.items())
            rows.append(f"counterexample: {'; '.join(values)}")
        if example and result.verdict is Verdict.CONDITIONAL:
            rows.append(f"there the left side is {plain(example.lhs)} and the right side {plain(example.rhs)}")
        rows += [f"did you mean: {plain(result.repair)}"] if result.repair else []
        rows += [f"the difference left is {plain(result.remainder)}"] if result.remainder else []
        return "\n  ".join(rows)


@dataclass(frozen=True)
class Lemma:
    """A proved statement, and the conditions that whoever uses it takes on."""

    statement: Prop
    provided: tuple[str, ...] = ()
    cited: bool = False  # proved in another derivation, where the definitions of this one did not hold


@dataclass(frozen=True)
class DraftChain:
    sources: tuple[Source, ...]
    links: tuple[tuple[Op, str], ...] = ()
    operation: str | None = None


def overall(ops: Iterable[Op]) -> Op:
    """The relation between the ends of a chain."""
    strict: list[Op] = ["<", ">", "<=", ">=", "="]
    used = {"=", *ops}
    if used & {"<", "<="} and used & {">", ">="}:
        raise ValueError("a chain cannot go both up and down, as nothing would follow from it: start another")
    return next(op for op in strict if op in used)


def conclusion(chain: Chain) -> Relation:
    return Relation(chain.start, overall(line.op for line in chain.lines), chain.terms[-1])


@dataclass(frozen=True)
class Draft:
    """One case. Its lines are read in one scope, so a new line can change what a letter in an older one is."""

    assume: tuple[Source, ...]
    title: str | None = None
    example: Example | None = None
    items: tuple[DraftChain | Part, ...] = ()
    of_facts: tuple[Prop, ...] = ()  # the hypotheses as the facts read them, with the definitions that only they use

    @cached_property
    def _read(self) -> tuple[list[Term], tuple[Prop, ...]]:
        sources = [source for item in self.items if isinstance(item, DraftChain) for source in item.sources]
        return read_terms(sources, self.assume)

    @property
    def hypotheses(self) -> tuple[Prop, ...]:
        return self._read[1]

    @cached_property
    def parts(self) -> list[Part]:
        terms = iter(self._read[0])
        return [
            Chain(next(terms), tuple(Line(op, next(terms), reason) for op, reason in item.links), item.operation)
            if isinstance(item, DraftChain)
            else item
            for item in self.items
        ]

    @property
    def chains(self) -> list[Chain]:
        return [part for part in self.parts if isinstance(part, Chain)]

    def adding(self, item: DraftChain | Part) -> Draft:
        return replace(self, items=(*self.items, item))

    def numbered(self, example: Example | None) -> list[Part]:
        """The parts, with the value of every line that is a number."""
        if example is None or not self.chains:
            return self.parts
        require(example, self.hypotheses)
        return [
            replace(part, values=tuple(_value(term, example, self.hypotheses) for term in part.terms))
            if isinstance(part, Chain) and not shape_of(part.start)
            else part
            for part in self.parts
        ]


class Checker:
    """Proves each claim once."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._proved: dict[Claim, Result] = {}
        self._consistent: set[tuple[Prop, ...]] = set()
        self.helped: set[Claim] = set()  # those that needed lemmas
        self.conditions: dict[str, Prop] = {}  # what the proofs provided, by its LaTeX

    def check_draft(self, draft: Draft, lemmas: Sequence[Lemma]) -> list[Lemma]:
        """Proves every link, and gives the conclusions of the chains."""
        concluded: list[Lemma] = []
        for chain in draft.chains:
            provided: list[str] = []
            for number, (before, line) in enumerate(zip(chain.terms, chain.lines, strict=False), 2):
                claim = Claim(Relation(before, line.op, line.term), draft.hypotheses)
                provided += self.prove(f"line {number}", [claim], [*lemmas, *concluded])[1].provided
            if chain.lines:
                concluded.append(Lemma(conclusion(chain), tuple(provided)))
        return concluded

    def prove(self, what: str, readings: Sequence[Claim], lemmas: Sequence[Lemma]) -> tuple[Claim, Result]:
        """The reading that is proved."""
        claim = readings[0]
        if claim not in self._proved:
            claim, result = self._decided(readings, lemmas)
            if result.verdict is not Verdict.PROVED:
                raise DerivationError(what, claim.goal, result)
            self._proved[claim] = result
            self.conditions |= {latex(prop): prop for prop in (result.terms.provided if result.terms else ())}
        return claim, self._proved[claim]

    def _decided(self, readings: Sequence[Claim], lemmas: Sequence[Lemma]) -> tuple[Claim, Result]:
        """Lemmas that bring conditions are tried last."""
        from symbolic_it.api.links import decide_fully, prove_briefly  # late: listing the catalogue proves nothing
        from symbolic_it.decide.verdict import decide

        claim = readings[0]
        if result := prove_briefly(claim, self.timeout, self._consistent):
            return claim, result
        own = [lemma for lemma in lemmas if not lemma.provided and not lemma.cited and _applies(lemma, claim)]
        if own and (result := prove_briefly(_given(own, claim), self.timeout, self._consistent)):
            self.helped.add(claim)
            return claim, result
        number, result = decide_fully(readings, self.timeout)
        claim = readings[number]
        if result.verdict is Verdict.OPEN and (usable := [lemma for lemma in lemmas if _applies(lemma, claim)]):
            second = decide(_given(usable, claim), timeout=self.timeout, may_refute=False)
            if second.verdict is Verdict.PROVED:
                self.helped.add(claim)
                result = replace(second, provided=sum((lemma.provided for lemma in usable), second.provided))
        return claim, result


def _given(lemmas: Sequence[Lemma], claim: Claim) -> Claim:
    return replace(claim, hypotheses=(*claim.hypotheses, *(lemma.statement for lemma in lemmas)))


def _applies(lemma: Lemma, claim: Claim) -> bool:
    """A lemma about an integer `n` says nothing of a real one, nor one on derivatives of a letter that we tie down."""
    ours = {var.name: var for prop in (claim.goal, *claim.hypotheses) for var in free_vars(prop)}
    defined = {prop.head.name for prop in claim.hypotheses if isinstance(prop, Definition)}
    letters = {part.name for part in lemma.statement.walk() if isinstance(part, Var | Apply)}
    if lemma.cited and lemma.statement.has(Derivative) and letters & defined:
        return False
    return all(ours.get(var.name, var) == var for var in free_vars(lemma.statement))


def as_stated(claim: Claim, assume: Sequence[Source]) -> Claim:
    """The reader makes hypotheses of a claim's own premises. Put them back, or the claim would print without them."""
    shared = {latex(prop) for prop in read_as_written(claim.goal, assume)[0].hypotheses}
    shared |= {latex(prop) for prop in claim.hypotheses if isinstance(prop, HasLaw) and "(" in prop.law.name}
    own = [prop for prop in claim.hypotheses if latex(prop) not in shared]
    if not own:
        return claim
    premises = tuple(Relation(p.head, "=", p.body) if isinstance(p, Definition) else p for p in own)
    goal = Implies(And(premises) if len(premises) > 1 else premises[0], claim.goal)
    return Claim(goal, tuple(prop for prop in claim.hypotheses if prop not in own))
