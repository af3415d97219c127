"""What a handout says of the author's steps: marks for the margin, what is wrong with a false step, and reasons."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from symbolic_it.core.budget import Budget, OutOfTime
from symbolic_it.core.chain import Chain
from symbolic_it.core.claims import Claim
from symbolic_it.core.results import Step, Verdict
from symbolic_it.handouts import model as m
from symbolic_it.handouts.wording import chain_steps, counterexample, listed, math, sentence
from symbolic_it.moves.chains import chain_for

_SECONDS = 10  # a backstop: the search is bounded by counted work
_WEAK = {"witness": "by example", "rounding": "rounded"}
_MEANINGS = {
    "proved": "by the kernel",
    "refuted": "false, with a counterexample",
    "conditional": "true only under a further hypothesis",
    "open": "neither proved nor refuted",
    "given": "a definition or a hypothesis",
    "unread": "notation not understood",
    "by example": "the sides differ in some case",
    "rounded": "a correctly rounded decimal",
}


def is_wrong(step: Step) -> bool:
    return step.verdict in (Verdict.REFUTED, Verdict.CONDITIONAL)


def name_of(step: Step) -> str:
    return _WEAK.get(step.evidence or "", "proved") if step.verdict is Verdict.PROVED else str(step.verdict)


@cache
def _chain_of(claim: Claim) -> Chain | None:
    """Only one that stands on its own: it needs no lines before it, and no letters that the author lacks."""
    try:
        found = chain_for(claim, Budget(seconds=_SECONDS))
    except OutOfTime:
        return None
    return found.chain if found and found.chain.lines and not (found.groundwork or found.definitions) else None


@dataclass(frozen=True)
class Marking:
    marks: m.Marks = "errors"
    reasons: bool = False
    opens: bool = False  # the format can show a proof when its mark is clicked

    def is_marked(self, step: Step) -> bool:
        return self.marks == "all" or (self.marks == "errors" and is_wrong(step))

    def marks_of(self, steps: Sequence[Step]) -> tuple[m.Mark, ...]:
        return tuple(self._mark(step) for step in steps if self.is_marked(step))

    def _mark(self, step: Step) -> m.Mark:
        name = name_of(step)
        tone: m.Tone = "bad" if is_wrong(step) else "good" if name == "proved" else "plain"
        return m.Mark(name, tone, self._grounds(step) if self.opens else ())

    def _chain(self, step: Step) -> Chain | None:
        return _chain_of(step.terms.claim) if step.terms and name_of(step) == "proved" else None

    def working(self, step: Step) -> Chain | None:
        """The lines and reasons to print for a step."""
        return self._chain(step) if self.reasons else None

    def _grounds(self, step: Step) -> m.Blocks:
        if is_wrong(step):
            return _fault(step)
        blocks: list[m.Block] = [m.led_by(name_of(step).capitalize() + ".", _claim(step))]
        if chain := self._chain(step):
            blocks.append(chain_steps(chain))
        else:
            blocks.append(m.Paragraph((step.reason[:1].upper() + step.reason[1:] + ".",)))
            blocks += [m.Items(tuple((m.Paragraph((math(fact),)),) for fact in step.proof))] if step.proof else []
        if step.provided:
            blocks.append(m.Paragraph(("Provided that ", *listed(step.provided), ".")))
        return tuple(blocks)

    def remarks(self, steps: Sequence[Step], explained: Sequence[Step] = ()) -> m.Blocks:
        """What is wrong with each false step, and the working of each of `explained`."""
        faults = (m.Box("warning", _fault(step)) for step in steps if is_wrong(step) and self.is_marked(step))
        return (*faults, *(m.Box("quote", _why(step, chain)) for step in explained if (chain := self.working(step))))

    def summary(self, steps: Sequence[Step]) -> m.Blocks:
        if self.marks != "all":
            return ()
        counts = Counter(map(name_of, steps))
        parts = [f"{counts[name]} {name} ({meaning})" for name, meaning in _MEANINGS.items() if counts[name]]
        return (m.led_by("Verdicts.", "; ".join(parts) + "." if parts else "Nothing checked: no step was found."),)


def _claim(step: Step) -> m.Math:
    return math(f"{step.lhs} {step.relation} {step.rhs}")


def _why(step: Step, chain: Chain) -> m.Blocks:
    if len(chain.lines) == 1:
        return (m.led_by("Reason.", _claim(step), ": ", *sentence(chain.lines[0].reason), "."),)
    return m.led_by("Working."), chain_steps(chain)


def _fault(step: Step) -> m.Blocks:
    lead = "Wrong step." if step.verdict is Verdict.REFUTED else "False as written."
    cell = "" if step.cell is None else f"cell {step.cell}, "
    blocks: list[m.Block] = [m.led_by(lead, _claim(step), f" ({cell}line {step.line} of the source)")]
    if step.counterexample:
        blocks.append(m.led_by("Counterexample.", *counterexample(step.counterexample)))
    if step.holds_if:
        blocks.append(m.led_by("Repair.", "It holds if ", *listed(step.holds_if), "."))
    if step.repair:
        repair = math(step.repair)
        blocks.append(m.Paragraph(("Or write ", repair, ".")) if step.holds_if else m.led_by("Repair.", repair))
    return tuple(blocks)
