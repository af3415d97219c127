"""Searches are bounded by counted work, so that verdicts do not depend on the machine. Time is only a backstop."""

from __future__ import annotations

import math
import time


class OutOfWork(Exception):  # the search that owns the budget gives up, and others may still run
    pass


class OutOfTime(BaseException):  # not an Exception, so that no handler on the way out can swallow it
    pass


class Budget:
    """One unit is roughly twenty microseconds of work."""

    def __init__(self, work: float = math.inf, seconds: float = math.inf, parent: Budget | None = None) -> None:
        self.left = work
        self.deadline = time.monotonic() + seconds
        self._parent = parent

    def spend(self, work: int = 1) -> None:
        budget, is_spent = self, False
        while True:
            budget.left -= work
            if budget.left < 0:
                is_spent = True
            if budget._parent is None:
                break
            budget = budget._parent
        if time.monotonic() > budget.deadline:
            raise OutOfTime
        if is_spent:
            raise OutOfWork

    def part(self, work: float) -> Budget:
        """A smaller budget, whose spending also counts here."""
        return Budget(work, self.seconds_left, self)

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()
