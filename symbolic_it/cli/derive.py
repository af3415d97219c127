"""The command `derive`."""

from __future__ import annotations

from typing import Annotated

import typer

from symbolic_it.cli.options import EXIT_STATUS, Assume, ChainFormat, Timeout, emit, not_an_option


def derive(
    expression: Annotated[str, typer.Argument(metavar="EXPR", callback=not_an_option, help="Where the chain starts.")],
    to: Annotated[str | None, typer.Option(metavar="EXPR", help="Where it ends.")] = None,
    in_terms_of: Annotated[
        list[str] | None,
        typer.Option(
            metavar="EXPR", help="A quantity to write it in, or a kind such as 'joint entropies'. Repeatable."
        ),
    ] = None,
    format: Annotated[ChainFormat, typer.Option(help="How to print it.")] = ChainFormat.TEXT,
    assume: Assume = None,
    timeout: Timeout = 10,
) -> None:
    """Work an expression out, or find a short chain from it to another.

    Each line comes with its reason. The exit status is as for prove.
    """
    from symbolic_it.api import deriving
    from symbolic_it.render.report_text import result_text

    result = deriving.derive(expression, to=to, assume=assume or (), timeout=timeout, in_terms_of=in_terms_of or ())
    emit(result.render(format.value) if result.worked else result_text(result.claim, result))
    raise typer.Exit(EXIT_STATUS[result.verdict])
