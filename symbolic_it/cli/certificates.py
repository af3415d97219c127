"""The option `--certificates`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from symbolic_it.core.results import Result, Step


def _writable(path: Path | None) -> Path | None:
    """Found out before the work is done."""
    if path is not None:
        from symbolic_it.proofs.files import require_writable

        require_writable(path)
    return path


Certificates = Annotated[
    Path | None, typer.Option(metavar="FILE", callback=_writable, help="Write the proofs here, for verify to replay.")
]


def place_of(step: Step) -> str:
    return ":".join(
        str(part) for part in (step.path, step.cell and f"cell {step.cell}", step.line, step.column) if part
    )


def write_certificates(path: Path | None, results: Iterable[tuple[str, Result]]) -> None:
    if path is not None:
        from symbolic_it.lemmas.library import lemma_named
        from symbolic_it.proofs.files import with_lemmas, write

        write(path, with_lemmas(((name, entry) for name, result in results for entry in result.theorems), lemma_named))
