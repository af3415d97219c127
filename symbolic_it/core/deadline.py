"""Stops work at its time limit even where it counts no work, as inside a library."""

from __future__ import annotations

import inspect
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from symbolic_it.core.budget import OutOfTime

_GRACE = 0.2  # seconds for the budget to notice by itself, which is the cleaner stop
_RETRY = 1e-4
_LONGEST = 1e6
# Python drops an exception that is raised in a weak reference's callback, and here one would skip the cleaning up.
_NOT_TO_INTERRUPT = ("weakref", "_weakrefset", "contextlib", "signal", __name__)


def _depth_of_imports(frame: FrameType | None) -> int:
    return sum(caller.f_code.co_name == "<module>" for caller, _ in traceback.walk_stack(frame)) if frame else 0


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raises `OutOfTime` by a signal. That needs the main thread and a free timer; else budgets alone stop work."""
    if (
        sys.platform == "win32"
        or seconds > _LONGEST
        or threading.current_thread() is not threading.main_thread()
        or signal.getitimer(signal.ITIMER_REAL)[0]
        or signal.getsignal(signal.SIGALRM) is None
    ):
        yield
        return
    depth = _depth_of_imports(inspect.currentframe())

    def interrupt(number: int, frame: FrameType | None) -> None:
        if frame and (frame.f_code.co_name == "__del__" or frame.f_globals.get("__name__") in _NOT_TO_INTERRUPT):
            signal.setitimer(signal.ITIMER_REAL, _RETRY, _GRACE)
        elif _depth_of_imports(frame) <= depth:  # a half-done import would stay broken; the timer rings again
            raise OutOfTime

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, max(seconds, 0) + _GRACE, _GRACE)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
