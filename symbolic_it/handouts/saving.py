"""Writing a handout's files, so that a failure leaves whatever was there before."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from symbolic_it.handouts.model import HandoutError


def figure_folder(output: Path) -> str:
    """A name that needs no escaping in TeX or in an address. What it cannot spell of the output's goes into a hash."""
    spelt = re.sub(r"[^A-Za-z0-9_-]+", "-", output.stem)
    if spelt + output.suffix.lower() == output.name:
        return f"{spelt}-figures"
    return f"{spelt.strip('-') or 'handout'}-figures-{sha256(os.fsencode(output.name)).hexdigest()[:10]}"


def check_target(output: Path, sources: Iterable[Path]) -> None:
    if output.is_dir():
        raise HandoutError(f"cannot write {output}: it is a folder")
    if not output.parent.is_dir():
        raise HandoutError(f"cannot write {output}: there is no folder {output.parent}")
    if output.exists() and any(source.exists() and output.samefile(source) for source in sources):
        raise HandoutError(f"{output} is a source of this handout, and would be overwritten: choose another output")


def save(pages: Mapping[Path, tuple[bytes, Mapping[str, bytes]]], read: Sequence[Path] = ()) -> None:
    """Writes handouts of one folder with their figures. All goes aside first, and the handouts move into place last."""
    files = {
        output.parent / figure_folder(output) / name: data
        for output in pages
        for name, data in pages[output][1].items()
    }
    for path in (*files, *pages):
        if path.parent.is_dir():
            check_target(path, read)
    first = next(iter(pages))
    try:
        with ExitStack() as stack:
            aside = cache(lambda folder: stack.enter_context(TemporaryDirectory(dir=folder, prefix=".handout-")))
            staged: dict[Path, Path] = {}
            for path, data in (files | {output.resolve(): page for output, (page, _) in pages.items()}).items():
                staged[path] = Path(aside(first.parent if path in files else path.parent), str(len(staged)))
                staged[path].write_bytes(data)
                if path.exists():
                    shutil.copymode(path, staged[path])
            for folder in {path.parent for path in files}:
                folder.mkdir(exist_ok=True)
            for path, written in staged.items():
                written.replace(path)
    except OSError as error:
        raise HandoutError(f"cannot write {first}: {error.strerror}") from None
