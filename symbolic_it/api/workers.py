"""Runs calls in worker processes, none of which outlives its caller."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

_Result = TypeVar("_Result")
_MOST_WORKERS = 61  # Windows allows no more
_NEEDS_GUARD = (
    "no worker process could start. Each one imports your script again, so put the line `if __name__ == '__main__':`"
    " above the code that asks for several jobs, and indent that code; or else use jobs=1"
)

_shared: list[object] = []  # in a worker


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def workers_start_as_copies() -> bool:
    """Then they start at once, and what they share is not pickled."""
    import multiprocessing

    return multiprocessing.get_start_method() == "fork"


def in_parallel(
    function: Callable[..., _Result], calls: Sequence[tuple[Any, ...]], jobs: int, *shared: object
) -> Generator[tuple[int, _Result], None, None]:
    """The index and the result of each call, as they end. `shared` are first arguments that each worker gets once."""
    if min(jobs, len(calls)) <= 1:
        yield from ((index, function(*shared, *arguments)) for index, arguments in enumerate(calls))
        return
    import multiprocessing  # late: one page needs no workers, and should not wait for these imports
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    others = set(multiprocessing.active_children())
    started = multiprocessing.Event()
    with ProcessPoolExecutor(
        min(jobs, len(calls), _MOST_WORKERS), initializer=_start_worker, initargs=(started, shared)
    ) as pool:
        try:
            futures = {pool.submit(_call, function, *arguments): index for index, arguments in enumerate(calls)}
            for future in as_completed(futures):
                yield futures.pop(future), future.result()
        except (BrokenExecutor, ConnectionError, EOFError):
            if not started.is_set() and multiprocessing.get_start_method() != "fork":
                raise ChildProcessError(_NEEDS_GUARD) from None
            raise ChildProcessError("a worker process was ended from outside, perhaps for lack of memory") from None
        except BaseException:  # Ctrl-C included: the pool alone would wait for the calls that have begun
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _call(function: Callable[..., _Result], *arguments: object) -> _Result:
    return function(*_shared, *arguments)


def _start_worker(started: Any, shared: Sequence[object]) -> None:
    _shared[:] = shared
    started.set()
    follow_parent()


def follow_parent() -> None:
    """For a worker to call: it then ends with the process that started it."""
    import multiprocessing
    import threading

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent deals with it
    threading.Thread(target=wait, daemon=True).start()
