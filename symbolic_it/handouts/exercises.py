"""Exercises, each with its key: fill in a step, name the reason, compute a value, find the error."""

from __future__ import annotations

import random
from dataclasses import dataclass, field, replace
from string import ascii_lowercase

from symbolic_it.handouts import model as m
from symbolic_it.handouts.examples import Calculation
from symbolic_it.handouts.planting import Planted
from symbolic_it.handouts.wording import counterexample, math, spaced
from symbolic_it.render.formulas.tree import Blank

_LINES_ON_A_PAGE = 6
_BLANK_STEP, _BLANK_REASON = Blank(12), m.Math((Blank(9),))


def _lettered(steps: m.Steps) -> m.Steps:
    """So that the questions can name the lines. The 27th is `aa`."""
    tags = (ascii_lowercase[place % 26] * (place // 26 + 1) for place in range(len(steps.links)))
    return replace(steps, links=tuple(replace(link, tag=tag) for link, tag in zip(steps.links, tags, strict=True)))


def _together(questions: m.Blocks, steps: m.Steps) -> m.Blocks:
    """On one page, if they surely fit."""
    blocks: m.Blocks = (*questions, steps)
    return (m.Box("example", blocks),) if len(steps.links) <= _LINES_ON_A_PAGE else blocks


@dataclass
class Sheet:
    """Numbers the exercises as they are set, and collects their solutions."""

    seed: int
    key: list[m.Block] = field(default_factory=list)
    count: int = 0

    def chance(self, subject: str) -> random.Random:
        """The variant of one result does not depend on which others are in the handout."""
        return random.Random(f"{self.seed} {subject}")

    def _set(self, kind: str, question: m.Inlines, answer: m.Inlines, *working: m.Block) -> m.Paragraph:
        self.count += 1
        self.key += [m.led_by(f"Solution {self.count}.", *answer), *working]
        return m.led_by(f"Exercise {self.count} ({kind}).", *question)

    def gaps(
        self,
        steps: m.Steps,
        chance: random.Random,
        ask_reason: bool = True,
        lead: m.Blocks = (),
        missing: int | None = None,
    ) -> m.Blocks:
        """A derivation with one line left out, and the reason of another."""
        steps = _lettered(steps)
        links, questions = list(steps.links), []
        # The last line is in the statement, where there is more than one.
        missing = chance.randrange(max(len(links) - 1, 1)) if missing is None else missing
        others = [place for place, link in enumerate(links) if link.reason and place != missing]
        # A reason cannot be named for a line that follows a blank, unless there is no other.
        unexplained = chance.choice([place for place in others if place != missing + 1] or others or [-1])
        link = links[missing]
        links[missing] = replace(link, row=(link.row[0], _BLANK_STEP), reason=link.reason if ask_reason else ())
        question, answer = (f"Complete line ({link.tag}).",), (f"Line ({link.tag}) reads",)
        questions.append(self._set("fill in the step", question, answer, m.Display(link.row)))
        if ask_reason and unexplained >= 0:
            link = links[unexplained]
            links[unexplained] = replace(link, reason=(_BLANK_REASON,))
            reason = (f"The reason for line ({link.tag}): ", *link.reason, ".")
            questions.append(self._set("name the reason", (f"Say why line ({link.tag}) holds.",), reason))
        return _together((*questions, *lead), replace(steps, links=tuple(links)))

    def error(self, planted: Planted, steps: m.Steps, correct: m.Link, lead: m.Blocks) -> m.Blocks:
        steps = _lettered(replace(steps, links=tuple(replace(link, reason=()) for link in steps.links), reason_share=0))
        question = ("Exactly one line does not follow from the one before it. Find it, and mend it.",)
        answer = (
            f"Line ({steps.links[planted.wrong].tag}) is wrong. ",
            *counterexample(planted.counterexample, ("the line before it", "this line")),
        )
        prompt = self._set("find the error", question, (*answer, " It should read"), m.Display(correct.row))
        return _together((prompt, *lead), steps)

    def computation(self, calculation: Calculation, chance: random.Random) -> m.Blocks:
        varied = replace(calculation, terms=calculation.terms[: calculation.letters + 1]).varied(chance)
        setting = varied.setting()
        question = (
            *setting,
            " Compute\xa0" if setting else "Compute\xa0",
            math(spaced(varied.terms[-1], varied.unit)),
            ".",
        )
        return (self._set("compute the value", question, (), *varied.worked()),)

    def solutions(self) -> m.Blocks:
        return (m.Heading(1, ("Solutions",), new_page=True), *self.key)
