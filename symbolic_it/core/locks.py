"""Guards for the state that all threads of a process share."""

from __future__ import annotations

import os
import threading


class ProcessLock:
    """For the life of the process: `with lock.held`. A forked child starts with it free, whichever thread had it."""

    def __init__(self) -> None:
        self._renew()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._renew)

    def _renew(self) -> None:
        self.held = threading.RLock()
