"""Pandoc, given text and nothing else: in its sandbox it opens no file and no connection, and it runs no filter."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

Node: TypeAlias = dict[str, Any]  # of pandoc's tree: its type under "t", and its content under "c"

_SECONDS = 60
_API = [1, 23, 1]


class PandocError(ValueError):
    pass


@cache
def _program() -> str:
    """The one that pypandoc-binary ships. Its own search prefers any newer one, and logs a traceback."""
    if program := shutil.which("pandoc", path=str(files("pypandoc") / "files")):
        return program
    raise PandocError("pandoc is missing: install pypandoc-binary in place of pypandoc")


def _run(text: str, *options: str) -> tuple[str, list[Node]]:
    """The output and the log."""
    with TemporaryDirectory() as empty:
        command = [_program(), "--sandbox", "--quiet", f"--data-dir={empty}", "--log=log", *options]
        try:
            done = subprocess.run(
                command, input=text.encode(errors="replace"), cwd=empty, capture_output=True, timeout=_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise TimeoutError(f"pandoc did not finish within the limit of {_SECONDS} s") from None
        if done.returncode:
            raise PandocError(" ".join(done.stderr.decode(errors="replace").split()))
        return done.stdout.decode(), json.loads(Path(empty, "log").read_bytes())


def read(text: str, markup: str) -> list[Node]:
    return read_with_log(text, markup)[0]


def read_with_log(text: str, markup: str) -> tuple[list[Node], list[Node]]:
    """The blocks, and pandoc's notes on what it passed over."""
    tree, log = _run(text, f"--from={markup}", "--to=json")
    return json.loads(tree)["blocks"], log


def _document(blocks: list[Node], meta: Node) -> str:
    return json.dumps({"pandoc-api-version": _API, "meta": meta, "blocks": blocks})


def as_html(blocks: list[Node]) -> str:
    return _run(_document(blocks, {}), "--from=json", "--to=html", "--wrap=none", "--syntax-highlighting=none")[0]


def references(text: str, markup: str) -> list[Node]:
    """The entries of a bibliography."""
    meta = json.loads(_run(text, f"--from={markup}", "--to=json")[0])["meta"]
    return list(meta.get("references", {}).get("c", ()))


def cited(blocks: list[Node], entries: list[Node]) -> list[Node]:
    """`blocks` with their citations worded, and a last block that lists the works."""
    document = _document(blocks, {"references": node("MetaList", entries)})
    return list(json.loads(_run(document, "--from=json", "--to=json", "--citeproc")[0])["blocks"])


def node(kind: str, content: Any) -> Node:
    return {"t": kind, "c": content}


def div(name: str, blocks: list[Node]) -> Node:
    return node("Div", [["", [name], []], blocks])


def walk(tree: Any, *kinds: str) -> Iterator[Node]:
    """The nodes of these kinds, in reading order."""
    if isinstance(tree, dict):
        if tree.get("t") in kinds:
            yield tree
        tree = list(tree.values())
    for part in tree if isinstance(tree, list) else ():
        yield from walk(part, *kinds)


def rewritten(tree: Any, rewrite: Callable[[Node], list[Node] | None]) -> Any:
    """`tree` with each node replaced by those that `rewrite` gives for it, if any, from the leaves up."""
    if isinstance(tree, dict):
        return {key: rewritten(value, rewrite) for key, value in tree.items()}
    if not isinstance(tree, list):
        return tree
    parts: list[Any] = []
    for part in (rewritten(part, rewrite) for part in tree):
        replacement = rewrite(part) if isinstance(part, dict) and "t" in part else None
        parts += [part] if replacement is None else replacement
    return parts
