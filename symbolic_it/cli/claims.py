"""The commands `prove` and `derive`."""

from __future__ import annotations

import re
from enum import StrEnum
from typing import Annotated

import typer

from symbolic_it.cli.options import Assume, ChainFormat, Timeout, emit

_STATUS = {"proved": 0, "refuted": 1, "conditional": 1, "open": 3}


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    LATEX = "latex"


def _formula(text: str) -> str:
    if re.match(r"--[a-z]{2}", text):
        raise typer.BadParameter(f"there is no option {text!r}")
    return text


def prove(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", callback=_formula, help="In LaTeX or ITIP's plain syntax.")],
    format: Annotated[Format, typer.Option(help="How to report.")] = Format.TEXT,
    assume: Assume = None,
    timeout: Timeout = 10,
    axioms: Annotated[bool, typer.Option("--axioms", help="List the axioms that the proof rests on.")] = False,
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

        read = read_itip(claim, assume or []) or read_claims(claim, assume or [])[0]
        emit(result_latex(read, result, axioms=axioms))
    else:
        emit(result_text(claim, result, axioms=axioms))
    raise typer.Exit(_STATUS[result.verdict])


def derive(
    expression: Annotated[str, typer.Argument(metavar="EXPR", callback=_formula, help="Where the chain starts.")],
    to: Annotated[str, typer.Option(metavar="EXPR", help="Where it ends.")],
    format: Annotated[ChainFormat, typer.Option(help="How to print it.")] = ChainFormat.TEXT,
    assume: Assume = None,
    timeout: Timeout = 10,
) -> None:
    """Find a short chain from one expression to another.

    Each line comes with its reason. The exit status is as for prove.
    """
    from symbolic_it.api import deriving
    from symbolic_it.render.report_text import result_text

    result = deriving.derive(expression, to=to, assume=assume or (), timeout=timeout)
    emit(result.render(format.value) if result.worked else result_text(result.claim, result))
    raise typer.Exit(_STATUS[result.verdict])
