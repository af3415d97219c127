"""Writing a handout's files, so that a failure leaves whatever was there before."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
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


def save(output: Path, page: bytes, figures: Mapping[str, bytes], read: Sequence[Path] = ()) -> None:
    """Everything is written aside first, and the handout itself moves into place last."""
    folder, target = output.parent / figure_folder(output), output.resolve()
    for name in figures if folder.is_dir() else ():
        check_target(folder / name, read)
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".handout-") as aside:
            staged = {folder / name: Path(aside, name) for name in figures} | {target: Path(aside, "page")}
            for path, data in zip(staged.values(), (*figures.values(), page), strict=True):
                path.write_bytes(data)
            if target.exists():
                shutil.copymode(target, staged[target])
            if figures:
                folder.mkdir(exist_ok=True)
            for final, path in staged.items():
                path.replace(final)
    except OSError as error:
        raise HandoutError(f"cannot write {output}: {error.strerror}") from None
