"""A progress bar that appears only on a terminal, and only once the work has proved long."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

_PATIENCE = 1.5  # seconds
_REFRESH = 0.1


@contextmanager
def progress(sizes: Sequence[int]) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the index of each file that is done."""
    done: list[int] = []
    if not sys.stderr.isatty():
        yield done.append
        return
    over = threading.Event()
    painter = threading.Thread(target=_paint, args=(sizes, done, over), daemon=True)
    painter.start()
    try:
        yield done.append
    finally:
        over.set()
        painter.join()


def _paint(sizes: Sequence[int], done: Sequence[int], over: threading.Event) -> None:
    if over.wait(_PATIENCE):
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, auto_refresh=False) as bar:
        # With one file there is no share to show, and the bar only pulses.
        task = bar.add_task("checking", total=sum(sizes) if len(sizes) > 1 else None)
        while not over.wait(_REFRESH):
            completed = sum(sizes[index] for index in done)
            bar.update(task, completed=completed, description=f"checked {len(done)} of {len(sizes)}", refresh=True)
