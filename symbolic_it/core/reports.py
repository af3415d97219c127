"""What `check` returns: the steps of each file, and what went wrong around them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from symbolic_it.core.results import Step, Verdict


@dataclass(frozen=True, kw_only=True)
class Notice:
    """A problem that is no step: a file that cannot be opened, a misspelt directive, an input that is missing."""

    severity: Literal["error", "warning"]
    message: str
    path: str
    line: int | None = None
    column: int | None = None
    cell: int | None = None


@dataclass(frozen=True)
class FileReport:
    path: str
    steps: tuple[Step, ...] = ()
    problems: tuple[Notice, ...] = ()
    # The source lines that diagnostics quote, by path, cell and line.
    excerpts: Mapping[tuple[str, int | None, int], str] = field(default_factory=dict, repr=False, compare=False)

    @property
    def has_error(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)


@dataclass(frozen=True)
class Report:
    files: tuple[FileReport, ...]
    passed_over: tuple[str, ...] = ()  # documents in the folders whose format is not read

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for file in self.files for step in file.steps)

    @property
    def counts(self) -> dict[Verdict, int]:
        counts = Counter(step.verdict for step in self.steps)
        return {verdict: counts[verdict] for verdict in Verdict}

    def exit_status(self, *, strict: bool = False) -> int:
        """What the command `check` ends with."""
        if any(file.has_error for file in self.files):
            return 2
        failing = set(Verdict) - {Verdict.PROVED, Verdict.GIVEN} if strict else {Verdict.REFUTED}
        failed = any(step.verdict in failing and not step.ignored for step in self.steps)
        is_incomplete = self.passed_over or any(file.problems or not file.steps for file in self.files)
        return int(failed or bool(strict and is_incomplete))
