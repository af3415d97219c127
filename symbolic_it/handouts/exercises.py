"""Exercises, each with its key: fill in a step, name the reason, compute a value, find the error."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from string import ascii_lowercase

from symbolic_it.handouts import model as m
from symbolic_it.handouts.examples import Calculation
from symbolic_it.handouts.planting import Planted
from symbolic_it.handouts.wording import counterexample, math, spaced
from symbolic_it.render.formulas.tree import Blank

_LINES_ON_A_PAGE = 6
_BLANK_STEP, _BLANK_REASON = Blank(12), m.Math((Blank(9),))


@dataclass(frozen=True)
class _Task:
    kind: str
    question: m.Inlines
    answer: m.Blocks


def _lettered(steps: m.Steps) -> list[m.Link]:
    """So that the questions can name the lines. An author's numbers stay, and the 27th letter is `aa`."""
    tags = (ascii_lowercase[place % 26] * (place // 26 + 1) for place in range(len(steps.links)))
    return [replace(link, tag=link.tag or tag) for link, tag in zip(steps.links, tags, strict=True)]


def _blank_step(links: list[m.Link], place: int) -> _Task:
    link = links[place]
    links[place] = replace(link, row=(link.row[0], _BLANK_STEP))
    answer = (m.Paragraph((f"Line ({link.tag}) reads",)), m.Display(link.row))
    return _Task("fill in the step", (f"Complete line ({link.tag}).",), answer)


def _blank_reason(links: list[m.Link], place: int) -> _Task:
    link = links[place]
    links[place] = replace(link, reason=(_BLANK_REASON,))
    answer = m.Paragraph((f"The reason for line ({link.tag}): ", *link.reason, "."))
    return _Task("name the reason", (f"Say why line ({link.tag}) holds.",), (answer,))


def _blanks(links: list[m.Link], places: Sequence[int], explained: Sequence[int], chance: random.Random) -> list[_Task]:
    """Leaves out one of the lines at `places`, and the reason of another of those at `explained`."""
    missing = chance.choice(places) if places else -2
    others = [place for place in explained if links[place].reason and place != missing]
    # A reason cannot be named for a line that follows a blank, unless there is no other.
    others = [place for place in others if place != missing + 1] or others
    tasks = [_blank_step(links, missing)] if places else []
    return tasks + ([_blank_reason(links, chance.choice(others))] if others else [])


@dataclass
class Sheet:
    """Numbers the exercises as they are set, and collects their solutions."""

    seed: int
    key: list[m.Block] = field(default_factory=list)
    count: int = 0

    def chance(self, subject: str) -> random.Random:
        """The variant of one result does not depend on which others are in the handout."""
        return random.Random(f"{self.seed} {subject}")

    def _set(self, tasks: Sequence[_Task]) -> m.Paragraph:
        """One exercise for all that is asked about the same lines."""
        self.count += 1
        answers = tuple(block for task in tasks for block in task.answer)
        self.key += m.run_in(m.Styled("strong", (f"Solution {self.count}.",)), answers)
        questions = (part for task in tasks for part in (" ", *task.question))
        return m.led_by(f"Exercise {self.count} ({', '.join(task.kind for task in tasks)}).", *list(questions)[1:])

    def _under(self, lead: m.Blocks, steps: m.Steps, tasks: Sequence[_Task]) -> m.Blocks:
        """The question stands right under its lines, so the sentence that leads to them stays whole."""
        blocks: m.Blocks = (*lead, steps, self._set(tasks))
        return (m.Box("example", blocks),) if len(steps.links) <= _LINES_ON_A_PAGE else blocks

    def gaps(self, steps: m.Steps, chance: random.Random, lead: m.Blocks = ()) -> m.Blocks:
        """A derivation with one line left out, and the reason of another."""
        links = _lettered(steps)
        # The last line is in the statement, where there is more than one.
        tasks = _blanks(links, range(max(len(links) - 1, 1)), range(len(links)), chance)
        return self._under(lead, replace(steps, links=tuple(links)), tasks)

    def error(
        self, planted: Planted, steps: m.Steps, correct: m.Steps, lead: m.Blocks, chance: random.Random | None
    ) -> m.Blocks:
        """With a `chance`, the same lines get blanks too, before the wrong one if there is room."""
        links, wrong = _lettered(steps), planted.wrong
        others = [place for place in range(len(links)) if place != wrong]
        tasks = _blanks(links, others[:wrong] or others[:-1] or others, others, chance) if chance else []
        # Only a line that is to be filled in keeps its reason: any other would show which lines are right.
        links = [
            link if _BLANK_STEP in link.row or _BLANK_REASON in link.reason else replace(link, reason=())
            for link in links
        ]
        found = m.Paragraph(
            (
                f"Line ({links[wrong].tag}) is wrong. ",
                *counterexample(planted.counterexample, ("the line before it", "this line")),
                " The lines should read",
            )
        )
        question = (
            "Exactly one line does not follow from the one before it. Find it, and mend it and the lines after it."
        )
        tasks.append(_Task("find the error", (question,), (found, replace(correct, links=tuple(_lettered(correct))))))
        share = steps.reason_share * any(link.reason for link in links)
        return self._under(lead, m.Steps(steps.start, tuple(links), share), tasks)

    def computation(self, calculation: Calculation, chance: random.Random) -> m.Blocks:
        varied = calculation.asked().varied(chance)
        setting = varied.setting()
        wanted = m.joined([(math(spaced(term, varied.unit)),) for term in varied.terms[varied.letters :]])
        question = (*setting, " " * bool(setting) + "Compute\xa0", *wanted, ".")
        return (self._set([_Task("compute the value", question, varied.worked())]),)

    def solutions(self) -> m.Blocks:
        return (m.Heading(1, ("Solutions",), new_page=True), *self.key)
