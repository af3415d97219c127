"""Bytes to text, within the limits."""

from __future__ import annotations

import io
from pathlib import Path
from typing import BinaryIO

from symbolic_it.syntax.document import limits


class DocumentError(ValueError):
    """A file that cannot be opened, or is not a document. The message gives the cause, without the path."""


def size_limit(path: Path) -> int:
    return limits.NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else limits.FILE_BYTES


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return read_stream(file, size_limit(path))
    except OSError as error:
        raise DocumentError(f"it cannot be opened: {(error.strerror or str(error)).lower()}") from None


def read_stream(file: BinaryIO, limit: int) -> str:
    data = file.read(limit + 1)
    if len(data) > limit:
        raise DocumentError(f"it is larger than the limit of {limit:,} bytes")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"line {line} has the byte 0x{error.object[error.start]:02x}"
        raise DocumentError(f"it is not UTF-8 text: {cause}; save it with the encoding UTF-8") from None
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise DocumentError(f"it is not UTF-8 text: line {line} has a NUL byte, as binary files and UTF-16 do")
    return text
