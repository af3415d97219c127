"""Checks one long document on several cores, with the very steps that one core gives.

Workers take the entries in reading order. One that needs the standing of an earlier claim waits for it, and lends its
core to a spare worker meanwhile. The earliest entry at hand waits for nothing, so the work always goes on.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symbolic_it.api.workers import in_parallel, workers_start_as_copies
from symbolic_it.checker.cache import Cache, Verdicts
from symbolic_it.checker.chains import Standing
from symbolic_it.checker.steps import DocumentCheck
from symbolic_it.core.memory import rare_collections
from symbolic_it.core.results import Step
from symbolic_it.meaning.documents import Lost
from symbolic_it.meaning.statements import Statement
from symbolic_it.syntax.document.model import Document
from symbolic_it.syntax.settings import Settings

# The least numbers of entries that repay the start of workers. Those that are no copies import and compile anew.
_LEAST_FOR_COPIES, _LEAST_FOR_OTHERS = 60, 300
_SPARE_WORKERS = 2
_NO_STANDING, _PENDING = 0, -1  # beside the values of `Standing`


@dataclass(frozen=True)
class Job:
    document: Document
    settings: Settings
    assume: Sequence[str]
    timeout: float
    cache: Cache | None

    def compiled(self) -> DocumentCheck:
        return DocumentCheck(self.document, self.settings, self.assume, self.timeout, Verdicts(self.cache))


def steps_of(job: Job, jobs: int) -> tuple[list[Step], bool]:
    """The steps, and whether the clock cut none of their searches short."""
    check = job.compiled()
    entries = check.compiled.entries
    if jobs == 1 or not _repays_workers(len(entries)):
        return check.steps(), not check.decider.cut_short
    are_copies = workers_start_as_copies()
    workers = jobs + (_SPARE_WORKERS if are_copies else 0)
    ended = in_parallel(_judge_entries, [()] * workers, workers, check if are_copies else job, _Board(entries, jobs))
    shares = [share for _, share in ended]
    steps = {number: found for share in shares for number, found in share.steps.items()}
    return [step for number in range(len(entries)) for step in steps[number]], all(s.is_in_time for s in shares)


def _repays_workers(entries: int) -> bool:
    return entries >= _LEAST_FOR_COPIES and (entries >= _LEAST_FOR_OTHERS or workers_start_as_copies())


def _positions(entry: Statement | Lost) -> range:
    return entry.positions if isinstance(entry, Statement) else range(0)


class _Board:
    """What the workers share: the next entry to take, the standings so far, and the cores."""

    def __init__(self, entries: Sequence[Statement | Lost], cores: int) -> None:
        import multiprocessing  # late: one page needs no workers

        positions = [position for entry in entries for position in _positions(entry)]
        self.standings = multiprocessing.RawArray("b", max(positions, default=0) + 1)
        for position in positions:
            self.standings[position] = _PENDING
        self.taken = multiprocessing.RawValue("i", 0)
        self.changed, self.cores = multiprocessing.Condition(), multiprocessing.Semaphore(cores)

    def take(self) -> int:
        with self.changed:
            self.taken.value += 1
            return int(self.taken.value) - 1

    def post(self, positions: range, standings: Mapping[int, Standing]) -> None:
        with self.changed:
            for position in positions:
                self.standings[position] = standings[position].value if position in standings else _NO_STANDING
            self.changed.notify_all()

    def awaited(self, position: int) -> Standing | None:
        if self.standings[position] == _PENDING:
            self.cores.release()
            with self.changed:
                self.changed.wait_for(lambda: self.standings[position] != _PENDING)
            self.cores.acquire()
        value = self.standings[position]
        return None if value == _NO_STANDING else Standing(value)


class _Earlier(Mapping[int, Standing]):
    """The standings of the claims before `start`, as a pass in reading order would have them."""

    def __init__(self, board: _Board, start: int) -> None:
        self.board, self.start = board, start

    def __getitem__(self, position: int) -> Standing:
        if position >= self.start or (standing := self.board.awaited(position)) is None:
            raise KeyError(position)
        return standing

    def __iter__(self) -> Iterator[int]:
        return (position for position in range(self.start) if position in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _Share(NamedTuple):
    steps: dict[int, list[Step]]  # by the number of the entry
    is_in_time: bool


def _judge_entries(shared: DocumentCheck | Job, board: _Board) -> _Share:
    steps: dict[int, list[Step]] = {}
    with rare_collections():
        check = shared.compiled() if isinstance(shared, Job) else shared
        entries = check.compiled.entries
        while True:
            with board.cores:
                if (number := board.take()) >= len(entries):
                    return _Share(steps, not check.decider.cut_short)
                positions = _positions(entries[number])
                steps[number], standings = check.judge(entries[number], _Earlier(board, positions.start))
                board.post(positions, standings)
