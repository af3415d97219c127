"""Runs calls in worker processes, none of which outlives its caller."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

_Result = TypeVar("_Result")
_NEEDS_GUARD = (
    "no worker process could start. Each one imports your script again, so put the line `if __name__ == '__main__':`"
    " above the code that asks for several jobs, and indent that code; or else use jobs=1"
)


def in_parallel(
    function: Callable[..., _Result], calls: Sequence[tuple[Any, ...]], jobs: int
) -> Iterator[tuple[int, _Result]]:
    """The index and the result of each call, as they end."""
    if min(jobs, len(calls)) == 1:
        yield from ((index, function(*arguments)) for index, arguments in enumerate(calls))
        return
    import multiprocessing  # late: one page needs no workers, and should not wait for these imports
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    others = set(multiprocessing.active_children())
    started = multiprocessing.Event()
    with ProcessPoolExecutor(min(jobs, len(calls)), initializer=_start_worker, initargs=(started,)) as pool:
        try:
            futures = {pool.submit(function, *arguments): index for index, arguments in enumerate(calls)}
            for future in as_completed(futures):
                yield futures[future], future.result()
        except (BrokenExecutor, ConnectionError, EOFError):
            if not started.is_set() and multiprocessing.get_start_method() != "fork":
                raise ChildProcessError(_NEEDS_GUARD) from None
            raise ChildProcessError("a worker process was ended from outside, perhaps for lack of memory") from None
        except BaseException:  # Ctrl-C included: the pool alone would wait for the calls that have begun
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _start_worker(started: Any) -> None:
    import multiprocessing
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    started.set()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent deals with it
    threading.Thread(target=follow_parent, daemon=True).start()
