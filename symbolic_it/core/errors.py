"""The errors that bad input raises. Both are `ValueError`s."""

from __future__ import annotations


class ReadError(ValueError):
    """Text that cannot be read. `position` counts code points of `text` from 0."""

    def __init__(self, cause: str, position: int = 0, text: str = "") -> None:
        super().__init__(cause, position, text)
        self.cause, self.position, self.text = cause, position, text

    def __str__(self) -> str:
        return f"column {self.position + 1}: {self.cause}"


class LimitError(ValueError):
    """Input beyond one of the limits in `docs/limits.md`. The message names the limit."""
