"""A progress bar that appears only on a terminal, and only once the work has proved long."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 1.0  # seconds


@contextmanager
def progress(sizes: Sequence[int]) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the index of each file that is done."""
    start = time.monotonic()
    finished: list[int] = []

    @cache
    def bar() -> Progress:
        from rich.console import Console
        from rich.progress import Progress

        shown = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
        shown.add_task("checking", total=sum(sizes))
        return shown

    def done(index: int) -> None:
        finished.append(sizes[index])
        if sys.stderr.isatty() and time.monotonic() - start > _PATIENCE and len(finished) < len(sizes):
            description = f"checked {len(finished)} of {len(sizes)} files"
            bar().update(bar().task_ids[0], completed=sum(finished), description=description)

    with ExitStack() as stack:
        yield done
