"""A formula from notes, laid out with one step to a line and each step's verdict beside it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from symbolic_it.core.results import Step, Verdict
from symbolic_it.handouts import model as m
from symbolic_it.handouts.formula_parser import parse_display, printable, split_at
from symbolic_it.handouts.wording import counterexample, listed, math
from symbolic_it.render.formulas import tree as t
from symbolic_it.syntax.document.model import Formula

PROVED = m.Mark("proved", "good")
_WEAK = {"witness": "by example", "rounding": "rounded"}
_NUMBERED = ("equation", "align", "gather", "multline", "eqnarray", "flalign", "alignat")
_MARK_SHARE = 0.14


def mark(step: Step) -> m.Mark:
    if step.verdict is Verdict.PROVED:
        return m.Mark(_WEAK[step.evidence], "plain") if step.evidence in _WEAK else PROVED
    return m.Mark(str(step.verdict), "bad" if step.verdict in (Verdict.REFUTED, Verdict.CONDITIONAL) else "plain")


def marks(steps: Sequence[Step]) -> m.Inlines:
    return tuple(part for step in steps for part in ("\xa0" if step is steps[0] else " ", mark(step)))


def remarks(steps: Sequence[Step]) -> m.Blocks:
    """What is wrong with each false step, and how to mend it."""
    boxes = []
    for step in steps:
        if step.verdict not in (Verdict.REFUTED, Verdict.CONDITIONAL):
            continue
        lead = "Wrong step." if step.verdict is Verdict.REFUTED else "False as written."
        claim = math(f"{step.lhs} {step.relation} {step.rhs}")
        blocks: list[m.Block] = [m.led_by(lead, claim, f" (line {step.line} of the source)")]
        if step.counterexample:
            blocks.append(m.led_by("Counterexample.", *counterexample(step.counterexample)))
        if step.holds_if:
            blocks.append(m.led_by("Repair.", "It holds if ", *listed(step.holds_if), "."))
        if step.repair:
            repair = math(step.repair)
            blocks.append(m.Paragraph(("Or write ", repair, ".")) if step.holds_if else m.led_by("Repair.", repair))
        boxes.append(m.Box("warning", tuple(blocks)))
    return tuple(boxes)


@dataclass
class _Line:
    items: list[t.Item] = field(default_factory=list)
    is_link: bool = False  # it starts with a relation; else it starts a chain
    steps: list[Step] = field(default_factory=list)
    tag: str = ""


@dataclass
class Marking:
    """Keeps the author's equation numbers, so that the prose still points at the right lines."""

    numbers: Iterator[int] = field(default_factory=lambda: count(1))
    labels: dict[str, str] = field(default_factory=dict)

    def display(self, formula: Formula, steps: Sequence[Step]) -> m.Blocks:
        offsets = {(p.line, p.column): at for at in reversed(range(len(formula.text))) for p in [formula.place(at)]}
        waiting = [(offsets.get((step.line, step.column), 0), step) for step in steps]
        outer = parse_display(formula.text)
        by_row = formula.environment in _NUMBERED and formula.environment not in ("equation", "multline")
        starred = f"{{{formula.environment}*}}" in formula.source.text[formula.span[0] : formula.span[1]]
        lines: list[_Line] = []
        for group in split_at(outer, "row") if by_row else [outer]:
            flat = tuple(_flattened(group))
            for row in split_at(flat, "row"):
                _add_row(lines, printable(row), {at for at, _ in waiting}, formula)
            if lines and printable(flat):
                lines[-1].tag = self._tag(flat, formula.environment in _NUMBERED and not starred) or lines[-1].tag
        lines = lines or [_Line([t.NOTHING])]
        for at, step in waiting:
            holders = [line for line in lines if line.items[0].at <= at] or lines[:1]
            holders[-1].steps.append(step)
        return tuple(_blocks(lines))

    def _tag(self, row: t.Row, numbered: bool) -> str:
        markers = {item.name: item.text for item in row if isinstance(item, t.Marker)}
        tag = markers.get("tag", "")[:6] or (str(next(self.numbers)) if numbered and "notag" not in markers else "")
        if "label" in markers:
            self.labels[markers["label"]] = tag = tag or str(next(self.numbers))
        return tag


def _flattened(row: t.Row) -> Iterator[t.Item]:
    """The rows of an `aligned` become rows of the display."""
    for place, item in enumerate(row):
        if isinstance(item, t.Grid) and item.name == "aligned":
            for number, cells in enumerate(item.rows):
                yield from [t.Marker("row")] if number else []
                yield from _flattened(tuple(part for cell in cells for part in (t.Marker("cell"), *cell))[1:])
        elif item == t.Marker("cell") and row[:place].count(item) == 1 and "rel" not in t.kinds(row[place + 1 :][:1]):
            yield t.Space(r"\quad", 1)  # a remark in a further column
        else:
            yield item


def _add_row(lines: list[_Line], row: t.Row, signs: set[int], formula: Formula) -> None:
    while row and (isinstance(row[0], t.Space) or row[0] == t.NOTHING):
        row = row[1:]
    for place, item in enumerate(row):
        kind = t.kind_of(item)
        if kind == "rel" and (item.at in signs or place == 0):
            lines.append(_Line(is_link=True))
        elif not lines or (place == 0 and kind != "bin" and formula.environment != "multline" and _is_whole(lines[-1])):
            lines.append(_Line())
        lines[-1].items.append(item)


def _is_whole(line: _Line) -> bool:
    return t.kind_of(line.items[-1]) not in ("bin", "rel")


def _blocks(lines: list[_Line]) -> Iterator[m.Block]:
    chains: list[list[_Line]] = []
    for line in lines:
        chains += [] if chains and line.is_link else [[]]
        chains[-1].append(line)
    for chain in chains:
        first = chain[0]
        if len(chain) == 1 and not first.steps:
            yield m.Display(tuple(first.items), first.tag)
            continue
        start = () if first.is_link or first.steps or first.tag else tuple(chain.pop(0).items)
        links = tuple(m.Link(tuple(line.items), marks(line.steps)[1:], line.tag) for line in chain)
        yield m.Steps(start, links, _MARK_SHARE)
