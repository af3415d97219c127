"""The errors that bad input raises. Both are `ValueError`s."""

from __future__ import annotations


class ReadError(ValueError):
    """Text that cannot be read. `position` counts code points of `text` from 0.

    `code` is the kind of fault, such as `unknown-command`, `bracket` or `matrix`, and `symbol` what it is about.
    """

    def __init__(self, cause: str, position: int = 0, text: str = "", code: str = "notation", symbol: str = "") -> None:
        super().__init__(cause, position, text, code, symbol)
        self.cause, self.position, self.text, self.code, self.symbol = cause, position, text, code, symbol

    def __str__(self) -> str:
        return f"column {self.position + 1}: {self.cause}"


class LimitError(ValueError):
    """Input beyond one of the limits in `docs/limits.md`. The message names the limit."""
