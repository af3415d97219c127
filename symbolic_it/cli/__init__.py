"""The command line. Its modules import the rest of the package late, so that `--help` is quick."""

from symbolic_it.cli.app import main

__all__ = ["main"]
