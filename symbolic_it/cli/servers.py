"""The commands `lsp` and `mcp`."""

from __future__ import annotations

from importlib.util import find_spec


def _require(library: str, extra: str) -> None:
    if find_spec(library) is None:
        raise ValueError(f'this command needs {library}: in your clone of symbolic-it, run pip install ".[{extra}]"')


def lsp() -> None:
    """Serve an editor, over standard input and output."""
    _require("pygls", "lsp")
    from symbolic_it.editor.language_server import serve

    serve()


def mcp() -> None:
    """Serve an assistant, over standard input and output."""
    _require("mcp", "mcp")
    from symbolic_it.editor.assistant_server import serve

    serve()
