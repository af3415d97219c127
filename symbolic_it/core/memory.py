"""Searches make millions of small objects, and Python's collector would spend a fifth of the time looking at them."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

REMEMBERED_FORMULAS = 4096  # so that after an edit only the formulas that changed are read again
_MOST_ALLOCATIONS = 200_000  # before a collection interrupts a search; some tens of megabytes
_BETWEEN_SEARCHES = 5000
_YOUNG_COLLECTIONS = 100  # for each one of the middle generation


@contextmanager
def rare_collections() -> Iterator[None]:
    """The caller's own setting comes back afterwards."""
    young, *older = gc.get_threshold()
    if young == _MOST_ALLOCATIONS and gc.isenabled():
        # Between two searches nearly all that is new is garbage, so nothing is looked at twice.
        allocations, collections, _ = gc.get_count()
        if allocations > _BETWEEN_SEARCHES:
            gc.collect(int(collections >= _YOUNG_COLLECTIONS))
    if not 0 < young < _MOST_ALLOCATIONS:
        yield
        return
    gc.set_threshold(_MOST_ALLOCATIONS, *older)
    try:
        yield
    finally:
        gc.set_threshold(young, *older)
