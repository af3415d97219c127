"""Puts the commands together, and turns whatever ends a run into a message and an exit status."""

from __future__ import annotations

import atexit
import gc
import io
import signal
import sys
from typing import Annotated

import typer

from symbolic_it.cli.catalogue import list_, show
from symbolic_it.cli.check import check
from symbolic_it.cli.derive import derive
from symbolic_it.cli.handout import handout
from symbolic_it.cli.options import emit
from symbolic_it.cli.prove import prove
from symbolic_it.cli.servers import lsp, mcp
from symbolic_it.cli.verify import verify

# A formula may start with a minus sign. So these commands have no short options, and take unknown ones for arguments.
_FORMULAS = {"ignore_unknown_options": True}
_ALLOCATIONS = 50_000  # between collections. Imports make many objects, and no garbage.

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(check)
app.command()(handout)
app.command(context_settings=_FORMULAS)(prove)
app.command(context_settings=_FORMULAS)(derive)
app.command()(verify)
app.command("list")(list_)
app.command()(show)
app.command()(lsp)
app.command()(mcp)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        emit(f"symbolic-it {version('symbolic-it')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Derive, check and typeset the results of information theory."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # An orderly exit releases what the workers hold, which Python would otherwise warn of.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    gc.set_threshold(_ALLOCATIONS)
    atexit.register(gc.freeze)  # or Python would go through all that was imported once more, only to free it
    try:
        app(prog_name="symbolic-it")
    except Exception as error:  # Python would end with status 1, which says that a claim is false
        from symbolic_it.render.report_text import error_text

        print(error_text(error), file=sys.stderr)
        sys.exit(2)
