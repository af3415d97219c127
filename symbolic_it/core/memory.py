"""Searches make millions of small objects, and Python's collector would spend a fifth of the time looking at them."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 50_000  # between two collections; some tens of megabytes


@contextmanager
def rare_collections() -> Iterator[None]:
    """The caller's own setting comes back afterwards."""
    young, *older = gc.get_threshold()
    if not 0 < young < _ALLOCATIONS:
        yield
        return
    gc.set_threshold(_ALLOCATIONS, *older)
    try:
        yield
    finally:
        gc.set_threshold(young, *older)
