"""Checks one long document on several cores, with the very steps that one core gives.

Each worker judges a slice of the entries, and guesses the standings of the claims before it. A pass in reading order
then keeps each judgement whose guesses were right, and makes the others again, mostly from the workers' verdicts.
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
    """Takes every claim before `start` to be proved, and notes what it is asked."""

    def __init__(self, standings: Mapping[int, Standing], start: int) -> None:
        self.standings, self.start = standings, start
        self.told: dict[int, Standing | None] = {}

    def __getitem__(self, position: int) -> Standing:
        standing = self.told[position] = Standing.PROVED if position < self.start else self.standings.get(position)
        if standing is None:
            raise KeyError(position)
        return standing

    def __iter__(self) -> Iterator[int]:
        raise TypeError("a judgement may ask only for single standings, or it could not be made ahead")

    def __len__(self) -> int:
        return self.start + len(self.standings)


class _Slice(NamedTuple):
    judged: list[tuple[Judged, dict[int, Standing | None]]]  # each with the standings that it rests on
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
        stop = min(size, start + max(_SHORTEST_SLICE, (size - start) // (3 * jobs)))
        yield start, stop
        start = stop


def _in_slices(work: _Work, jobs: int) -> Iterator[Step]:
    check = work.check
    standings: dict[int, Standing] = {}
    entries = iter(check.compiled.entries)
    calls = list(_bounds(len(check.compiled.entries), jobs))
    for ahead in in_order(_judge_slice, calls, jobs, work if workers_start_as_copies() else work.job):
        work.verdicts.at_hand |= ahead.verdicts
        check.decider.cut_short.update(ahead.cut_short)
        for judged, told in ahead.judged:
            entry = next(entries)
            if any(standings.get(position) is not standing for position, standing in told.items()):
                judged = check.judge(entry, standings)
            standings |= judged.standings
            yield from judged.steps


_compiled_anew = lru_cache(1)(_Work)


def _judge_slice(shared: _Work | Job, start: int, stop: int) -> _Slice:
    with rare_collections():
        work = _compiled_anew(shared) if isinstance(shared, Job) else shared
        entries, had = work.check.compiled.entries[start:stop], set(work.verdicts)
        first = next((entry.position for entry in entries if isinstance(entry, Statement)), 0)
        standings: dict[int, Standing] = {}
        found = []
        for entry in entries:
            guesses = _Guesses(standings, first)
            judged = work.check.judge(entry, guesses)
            standings |= judged.standings
            found.append((judged, guesses.told))
    new = {key: verdict for key, verdict in work.verdicts.at_hand.items() if key not in had}
    return _Slice(found, new, work.check.decider.cut_short)
