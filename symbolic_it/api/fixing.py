"""Applies the repairs that leave no doubt to the files of a document, or shows them as a diff."""

from __future__ import annotations

import difflib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from symbolic_it.checker.cache import Cache, Verdicts
from symbolic_it.checker.fixes import Fix, certain_fixes
from symbolic_it.checker.manuscripts import Manuscript
from symbolic_it.syntax.document.changes import changed_as_saved
from symbolic_it.syntax.document.files import DocumentError, read_text, real
from symbolic_it.syntax.settings import Settings


@dataclass(frozen=True)
class Rewrite:
    """One file, before and after."""

    path: Path
    encoding: str
    old: bytes
    new: bytes
    repairs: int

    def diff(self) -> str:
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", data.decode(self.encoding)) for data in (self.old, self.new))
        lines = difflib.unified_diff(old, new, self.path.as_posix(), self.path.as_posix())
        return "".join(line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in lines)

    def write(self) -> None:
        """The file is replaced whole, or it is left alone and `DocumentError` says why."""
        target = real(self.path)
        try:
            if not os.access(target, os.W_OK):
                raise DocumentError("it is read-only")
            with TemporaryDirectory(dir=target.parent, prefix=".fix-") as aside:
                with (draft := Path(aside, "draft")).open("wb") as file:
                    file.write(self.new)
                    file.flush()
                    os.fsync(file.fileno())
                shutil.copymode(target, draft)
                if target.read_bytes() != self.old:
                    raise DocumentError("it changed while it was being checked")
                draft.replace(target)
        except OSError as error:
            raise DocumentError(f"it cannot be written: {(error.strerror or str(error)).lower()}") from None


def rewrites(
    path: Path, settings: Settings, assume: Sequence[str], timeout: float, cache: Cache | None
) -> Iterator[Rewrite]:
    """For the document and each file that it inputs, if it has a repair. Raises `DocumentError`."""
    manuscript = Manuscript(read_text(path, settings.encoding), path, settings, assume, timeout, Verdicts(cache))
    by_file: dict[str, list[Fix]] = {}
    for fix in certain_fixes(manuscript):
        by_file.setdefault(fix.source.path, []).append(fix)
    for name, fixes in by_file.items():
        yield _rewrite(Path(name), "utf-8" if fixes[0].source.cell else settings.encoding, fixes)


def _rewrite(path: Path, encoding: str, fixes: Sequence[Fix]) -> Rewrite:
    try:
        old = path.read_bytes()
        text = old.decode(encoding)
        if text.encode(encoding) != old:
            raise DocumentError(f"saving {path} as {encoding.upper()} would change more than its repairs")
        for fix in fixes:
            text = changed_as_saved(text, fix.source, fix.changes)
        return Rewrite(path, encoding, old, text.encode(encoding), len(fixes))
    except DocumentError:
        raise
    except (OSError, ValueError) as error:
        raise DocumentError(f"{path} cannot be read again: {error}") from None
