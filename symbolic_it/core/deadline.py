"""Stops work at its time limit even where it counts no work, as inside a library."""

from __future__ import annotations

import ctypes
import inspect
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import FrameType

from symbolic_it.core.budget import OutOfTime

_GRACE = 0.2  # seconds for the budget to notice by itself, which is the cleaner stop
_RETRY = 1e-3
_LONGEST = 1e6
# Python drops an exception that is raised in a weak reference's callback, and here one would skip the cleaning up.
_NOT_TO_INTERRUPT = (
    "weakref",
    "_weakrefset",
    "contextlib",
    "signal",
    "threading",
    "symbolic_it.core.precision",
    __name__,
)


def _depth_of_imports(frame: FrameType | None) -> int:
    return sum(caller.f_code.co_name == "<module>" for caller, _ in traceback.walk_stack(frame)) if frame else 0


def _may_interrupt(frame: FrameType | None, imports: int) -> bool:
    """A half-done import would stay broken. `imports` were already under way when the work began."""
    if frame and (frame.f_code.co_name == "__del__" or frame.f_globals.get("__name__") in _NOT_TO_INTERRUPT):
        return False
    return _depth_of_imports(frame) <= imports


class _Unreported:
    """Python cannot raise out of what a finaliser calls, and prints the exception instead. Ours is sent again."""

    def __init__(self) -> None:
        self.report = sys.unraisablehook

    def __call__(self, unraisable: sys.UnraisableHookArgs) -> None:
        if unraisable.exc_type is not OutOfTime:
            self.report(unraisable)

    @classmethod
    def install(cls) -> None:
        """Only once an interrupt is due, and then for good: other threads may have one on its way."""
        if not isinstance(sys.unraisablehook, cls):
            sys.unraisablehook = cls()


def deadline(seconds: float) -> AbstractContextManager[None]:
    """Raises `OutOfTime` in the calling thread. A signal does it where one is free, as that also ends a wait."""
    if seconds > _LONGEST:
        return nullcontext()
    seconds, imports = max(seconds, 0) + _GRACE, _depth_of_imports(inspect.currentframe())
    if (
        sys.platform == "win32"
        or threading.current_thread() is not threading.main_thread()
        or signal.getitimer(signal.ITIMER_REAL)[0]
        or signal.getsignal(signal.SIGALRM) is None
    ):
        return _by_watcher(seconds, imports)
    return _by_signal(seconds, imports)


@contextmanager
def _by_watcher(seconds: float, imports: int) -> Iterator[None]:
    worker, done = threading.get_ident(), threading.Event()

    def watch() -> None:
        pause = seconds
        while not done.wait(pause):
            pause = _RETRY
            if _may_interrupt(sys._current_frames().get(worker), imports) and not done.is_set():
                _Unreported.install()
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(worker), ctypes.py_object(OutOfTime))
                pause = _GRACE

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


@contextmanager
def _by_signal(seconds: float, imports: int) -> Iterator[None]:
    def interrupt(number: int, frame: FrameType | None) -> None:
        if _may_interrupt(frame, imports):
            _Unreported.install()
            raise OutOfTime
        signal.setitimer(signal.ITIMER_REAL, _RETRY, _GRACE)

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds, _GRACE)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
