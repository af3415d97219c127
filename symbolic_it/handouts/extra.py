"""The check that the libraries of the `handout` extra are there."""

from __future__ import annotations

from importlib.util import find_spec

from symbolic_it.handouts.model import HandoutError

_INSTALL = 'pip install ".[handout]"'


def require_extra() -> None:
    if missing := [name for name in ("matplotlib", "pypandoc", "typst") if find_spec(name) is None]:
        raise HandoutError(
            f"handouts and figures need {', '.join(missing)}: in your clone of symbolic-it, run {_INSTALL}"
        )
