"""The option `--watch`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import watchfiles

from symbolic_it.render.report_text import error_text
from symbolic_it.syntax.document.files import real
from symbolic_it.syntax.document.load import MARKUP

_READ = (*MARKUP, ".sty", ".cls", ".toml", ".yml", ".yaml", ".html")  # documents, macros and settings
_PATIENCE = 200  # milliseconds


class _Sources(watchfiles.DefaultFilter):
    def __init__(self, named: Sequence[Path]) -> None:
        super().__init__()
        self.named = set(map(real, named))

    def __call__(self, change: watchfiles.Change, path: str) -> bool:
        return Path(path) in self.named or (path.lower().endswith(_READ) and super().__call__(change, path))


def on_every_save(named: Sequence[Path], check: Callable[[], int]) -> None:
    """Until Ctrl-C. It watches folders, as a file's inputs lie beside it and many editors save by replacing it."""
    folders = {real(path) if path.is_dir() else real(path).parent for path in named}
    saves = watchfiles.watch(
        *folders,
        watch_filter=_Sources(named),
        rust_timeout=_PATIENCE,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    # The first check waits until the watch has begun, so that no save during it is missed.
    for number, changes in enumerate(saves):
        if number and not changes:
            continue
        if sys.stdout.isatty():
            print("\x1b[H\x1b[2J", end="", flush=True)
        try:
            check()
        except ValueError as error:  # a setting may be half typed
            print(error_text(error), file=sys.stderr)
        print("watching for changes; Ctrl-C ends it", file=sys.stderr, flush=True)
