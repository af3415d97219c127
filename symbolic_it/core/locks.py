"""Guards for the state that all threads of a process share."""

from __future__ import annotations

import os
import threading


class ProcessLock:
    """A reentrant lock for the life of the process. A forked child starts with it free, whichever thread held it."""

    def __init__(self) -> None:
        self._renew()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._renew)

    def _renew(self) -> None:
        self._lock = threading.RLock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()
