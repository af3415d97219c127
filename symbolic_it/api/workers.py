"""Runs calls in worker processes, none of which outlives its caller."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

_Result = TypeVar("_Result")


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
    with ProcessPoolExecutor(min(jobs, len(calls)), initializer=_start_worker) as pool:
        try:
            futures = {pool.submit(function, *arguments): index for index, arguments in enumerate(calls)}
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BrokenExecutor:
            raise ChildProcessError("a worker process was ended from outside, perhaps for lack of memory") from None
        except BaseException:  # Ctrl-C included: the pool alone would wait for the calls that have begun
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _start_worker() -> None:
    import multiprocessing
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent deals with it
    threading.Thread(target=follow_parent, daemon=True).start()
