"""The command `verify`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from symbolic_it.cli.options import Timeout, emit


def verify(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="As written by --certificates.")],
    timeout: Timeout = 10,
) -> None:
    """Replay a file of certificates with the kernel alone.

    Exit status: 0 if every proof is accepted, 1 if one is rejected, 2 if the file cannot be read.
    """
    from symbolic_it.proofs.files import read
    from symbolic_it.proofs.replay import replay
    from symbolic_it.proofs.report import replayed_text

    verified = rejected = 0
    for replayed in replay(read(file), timeout):
        emit(replayed_text(replayed))
        if isinstance(replayed.outcome, str):
            rejected += 1
        else:
            verified += 1
    emit(f"{verified} verified, {rejected} rejected" if verified or rejected else "the file holds no proof")
    raise typer.Exit(1 if rejected else 0)
