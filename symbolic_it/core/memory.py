"""Searches make millions of small objects, and Python's collector would spend a fifth of the time looking at them."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

REMEMBERED_FORMULAS = 4096  # so that after an edit only the formulas that changed are read again
_MOST_ALLOCATIONS = 200_000  # before a collection interrupts a search; some tens of megabytes
_BETWEEN_SEARCHES = 5000
_YOUNG_COLLECTIONS = 100  # for each one of the middle generation
_MIDDLE_COLLECTIONS = 2  # between two full ones


@contextmanager
def rare_collections() -> Iterator[None]:
    """The caller's own setting comes back afterwards."""
    young, *older = gc.get_threshold()
    if young == _MOST_ALLOCATIONS and gc.isenabled():
        # Between two searches nearly all that is new is garbage, so nothing is looked at twice.
        allocations, young_collections, middle_collections = gc.get_count()
        if allocations > _BETWEEN_SEARCHES:
            gc.collect(0 if young_collections < _YOUNG_COLLECTIONS else 1 + (middle_collections >= _MIDDLE_COLLECTIONS))
    if not 0 < young < _MOST_ALLOCATIONS:
        yield
        return
    gc.set_threshold(_MOST_ALLOCATIONS, *older)
    try:
        yield
    finally:
        gc.set_threshold(young, *older)
