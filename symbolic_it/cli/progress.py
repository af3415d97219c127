"""A progress bar that appears only on a terminal, and only once the work has proved long."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 1.5  # seconds
_REFRESH = 0.1
_PAINTING = threading.Lock()
if sys.platform != "win32":  # a worker must not start as a copy of a half-done import or write
    os.register_at_fork(before=_PAINTING.acquire, after_in_parent=_PAINTING.release, after_in_child=_PAINTING.release)


class Bar:
    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes = sizes
        self.done: list[int] = []  # the indices of the files
        self._shown: Progress | None = None

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """For printing."""
        with _PAINTING:
            self.hide()
            yield

    def hide(self) -> None:
        if self._shown:
            self._shown.stop()
            self._shown = None

    def paint(self) -> None:
        from rich.console import Console
        from rich.progress import Progress

        if self._shown is None:
            self._shown = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False, auto_refresh=False
            )
            # With one file there is no share to show, and the bar only pulses.
            self._shown.add_task("checking", total=sum(self.sizes) if len(self.sizes) > 1 else None)
            self._shown.start()
        completed = sum(self.sizes[index] for index in self.done)
        words = f"checked {len(self.done)} of {len(self.sizes)}"
        self._shown.update(self._shown.task_ids[0], completed=completed, description=words, refresh=True)


@contextmanager
def progress(sizes: Sequence[int]) -> Iterator[Bar]:
    bar, over = Bar(sizes), threading.Event()

    def keep_painting() -> None:
        pause = _PATIENCE
        while not over.wait(pause):
            pause = _REFRESH
            with _PAINTING:
                bar.paint()

    if not sys.stderr.isatty():
        yield bar
        return
    painter = threading.Thread(target=keep_painting, daemon=True)
    painter.start()
    try:
        yield bar
    finally:
        over.set()
        painter.join()
        bar.hide()
