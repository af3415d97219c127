"""Checks one long document on several cores, with the very steps that one core gives.

Each worker judges a slice of the entries, and guesses the standings of the claims before it. Where a guess was wrong,
workers judge again with the standings of that first round, which are nearly all right. A pass in reading order then
keeps each judgement whose guesses hold, and makes the few others again.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from symbolic_it.api.workers import in_order, workers_start_as_copies
from symbolic_it.checker.cache import Cache, Verdicts
from symbolic_it.checker.chains import Standing
from symbolic_it.checker.deciding import Known
from symbolic_it.checker.steps import DocumentCheck, Judged
from symbolic_it.core.memory import rare_collections
from symbolic_it.core.results import Step
from symbolic_it.meaning.statements import Statement
from symbolic_it.syntax.document.model import Document
from symbolic_it.syntax.settings import Settings

# The least numbers of entries that repay the start of workers. Those that are no copies import and compile anew.
_LEAST_FOR_COPIES, _LEAST_FOR_OTHERS = 60, 300
_SHORTEST_SLICE = 6


@dataclass(frozen=True, eq=False)
class Job:
    document: Document
    settings: Settings
    assume: Sequence[str]
    timeout: float
    cache: Cache | None


class _Work:
    def __init__(self, job: Job) -> None:
        self.job, self.verdicts = job, Verdicts(job.cache)
        self.check = DocumentCheck(job.document, job.settings, job.assume, job.timeout, self.verdicts)


class _Guesses(Mapping[int, Standing]):
    """Takes a claim before `start` to be proved unless `standings` know better, and notes what it is asked."""

    def __init__(self, standings: Mapping[int, Standing], start: int) -> None:
        self.standings, self.start = standings, start
        self.told: dict[int, Standing | None] = {}

    def __getitem__(self, position: int) -> Standing:
        standing = self.standings.get(position, Standing.PROVED) if position < self.start else None
        self.told[position] = standing
        if standing is None:
            raise KeyError(position)
        return standing

    def __iter__(self) -> Iterator[int]:
        raise TypeError("a judgement may ask only for single standings, or it could not be made ahead")

    def __len__(self) -> int:
        return self.start


class _Guessed(NamedTuple):
    judged: Judged
    told: dict[int, Standing | None]  # the standings that it rests on

    def holds(self, standings: Mapping[int, Standing]) -> bool:
        return all(standings.get(position) is standing for position, standing in self.told.items())


class _Slice(NamedTuple):
    found: dict[int, _Guessed]  # by the number of the entry
    verdicts: Known
    cut_short: Known


def steps_of(job: Job, jobs: int) -> tuple[list[Step], bool]:
    """The steps, and whether the clock cut none of their searches short."""
    work = _Work(job)
    size = len(work.check.compiled.entries)
    if jobs > 1 and size >= _LEAST_FOR_COPIES and (size >= _LEAST_FOR_OTHERS or workers_start_as_copies()):
        steps = list(_in_slices(work, jobs))
    else:
        steps = work.check.steps()
    return steps, not work.check.decider.cut_short


def _bounds(size: int, jobs: int) -> Iterator[tuple[int, int]]:
    """Long slices need few guesses, and short ones at the end keep every worker busy."""
    start = 0
    while start < size:
        stop = min(size, start + max(_SHORTEST_SLICE, 2 * (size - start) // (3 * jobs)))
        yield start, stop
        start = stop


def _in_slices(work: _Work, jobs: int) -> Iterator[Step]:
    entries = work.check.compiled.entries
    ahead = _judged_ahead(work, range(len(entries)), {}, jobs)
    standings: dict[int, Standing] = {}
    misjudged = []
    for number in range(len(entries)):
        misjudged += [] if ahead[number].holds(standings) else [number]
        standings |= ahead[number].judged.standings
    if len(misjudged) > _SHORTEST_SLICE and workers_start_as_copies():  # which have the verdicts of the first round
        ahead |= _judged_ahead(work, misjudged, standings, jobs)
    standings = {}
    for number, entry in enumerate(entries):
        judged = ahead[number].judged if ahead[number].holds(standings) else work.check.judge(entry, standings)
        standings |= judged.standings
        yield from judged.steps


def _judged_ahead(
    work: _Work, numbers: Sequence[int], likely: Mapping[int, Standing], jobs: int
) -> dict[int, _Guessed]:
    calls = [(numbers[start:stop],) for start, stop in _bounds(len(numbers), jobs)]
    found: dict[int, _Guessed] = {}
    for each in in_order(_judge_slice, calls, jobs, work if workers_start_as_copies() else work.job, likely):
        work.verdicts.at_hand |= each.verdicts
        work.check.decider.cut_short.update(each.cut_short)
        found |= each.found
    return found


_compiled_anew = lru_cache(1)(_Work)


def _judge_slice(shared: _Work | Job, likely: Mapping[int, Standing], numbers: Sequence[int]) -> _Slice:
    with rare_collections():
        work = _compiled_anew(shared) if isinstance(shared, Job) else shared
        standings, had, found = dict(likely), set(work.verdicts), {}
        for number in numbers:
            entry = work.check.compiled.entries[number]
            guesses = _Guesses(standings, entry.position if isinstance(entry, Statement) else 0)
            found[number] = _Guessed(work.check.judge(entry, guesses), guesses.told)
            standings |= found[number].judged.standings
    new = {key: verdict for key, verdict in work.verdicts.at_hand.items() if key not in had}
    return _Slice(found, new, work.check.decider.cut_short)
