"""flint has one precision for the whole process. So threads take turns with it, and each puts back what it found."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

from symbolic_it.core.locks import ProcessLock

_LOCK = ProcessLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with _LOCK.held:
        found = ctx.prec
        try:
            ctx.prec = bits
            yield
        finally:
            ctx.prec = found
