"""The command `prove`."""

from __future__ import annotations

from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import typer

from symbolic_it.cli.certificates import Certificates, write_certificates
from symbolic_it.cli.options import EXIT_STATUS, Assume, Timeout, emit, not_an_option


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    LATEX = "latex"


def prove(
    claim: Annotated[
        str, typer.Argument(metavar="CLAIM", callback=not_an_option, help="In LaTeX or ITIP's plain syntax.")
    ],
    format: Annotated[Format, typer.Option(help="How to report.")] = Format.TEXT,
    assume: Assume = None,
    timeout: Timeout = 10,
    axioms: Annotated[bool, typer.Option("--axioms", help="List the axioms that the proof rests on.")] = False,
    certificates: Certificates = None,
) -> None:
    """Prove a claim, or find a counterexample.

    Exit status: 0 if it is proved, 1 if it is refuted or conditional, 2 if it cannot be read, 3 if it stays open.
    """
    from symbolic_it.api import proving
    from symbolic_it.render.report_data import result_json
    from symbolic_it.render.report_text import result_text

    result = proving.prove(claim, assume or (), timeout)
    if format is Format.JSON:
        emit(result_json(claim, assume or [], result))
    elif format is Format.LATEX:
        from symbolic_it.api.sources import read_claims
        from symbolic_it.meaning.itip import read_itip
        from symbolic_it.render.report_latex import result_latex

        if proving.is_approximation(claim) and result.terms is not None:  # no term has that sign
            read, result = result.terms.claim, replace(result, reading=claim)
        else:
            read = read_itip(claim, assume or []) or read_claims(claim, assume or [])[0]
        emit(result_latex(read, result, axioms=axioms))
    else:
        emit(result_text(claim, result, axioms=axioms))
    write_certificates(certificates, [(claim, result)])
    raise typer.Exit(EXIT_STATUS[result.verdict])
