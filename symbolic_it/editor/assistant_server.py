"""The Model Context Protocol: `prove`, `derive` and `check` for an assistant. It writes no file, not even the cache."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, TypeVar

import anyio.to_process
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from symbolic_it.editor import assistant_tools as tools
from symbolic_it.syntax.document.changes import with_plain_line_ends

_INSTRUCTIONS = r"""Checks the mathematics of information theory and machine learning, written in LaTeX.
`proved` holds under the conditions in `provided`. `refuted` comes with a counterexample. `conditional` is false as
written and proved under `holds_if`. `open` and `unread` say nothing either way, and `given` is taken on trust.
For a step that `check` leaves open, read the prose around it, and restate it for `prove` as one self-contained claim,
with each definition and hypothesis in `assume`. Assume only what the text says, and report what you assumed."""
_READS = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
_Result = TypeVar("_Result")
Assume = Annotated[
    Sequence[str], Field(description=r"Hypotheses and definitions, such as `X \to Y \to Z` or `f(x) = x^2`.")
]
Timeout = Annotated[float, Field(gt=0, le=600, description="Seconds for each claim.")]

server = MCPServer("symbolic-it", instructions=_INSTRUCTIONS, version=version("symbolic-it"), log_level="WARNING")


async def _in_a_worker(function: Callable[..., _Result], *arguments: object) -> _Result:
    """So the server stays responsive, and a call that is cancelled ends."""
    try:
        result = await anyio.to_process.run_sync(tools.or_its_error, function, *arguments, cancellable=True)
    except anyio.BrokenWorkerProcess:
        raise ToolError("the worker process was ended from outside, perhaps for lack of memory") from None
    if isinstance(result, str):
        raise ToolError(result)
    return result


@server.tool(annotations=_READS)
async def prove(
    claim: Annotated[str, Field(description=r"One relation in LaTeX, without dollars: `H(X|Y) \le H(X)`.")],
    assume: Assume = (),
    timeout: Timeout = 10,
) -> tools.Claimed:
    """Prove a claim for alphabets of every size, or find a counterexample, a missing hypothesis and a repair."""
    return await _in_a_worker(tools.proved, claim, assume, timeout)


@server.tool(annotations=_READS)
async def derive(
    expression: Annotated[str, Field(description="Where the chain starts, in LaTeX, with no relation sign.")],
    to: Annotated[str | None, Field(description="Where it ends.")] = None,
    in_terms_of: Annotated[Sequence[str], Field(description="Instead of `to`: quantities to write it in.")] = (),
    assume: Assume = (),
    timeout: Timeout = 10,
) -> tools.Derivation:
    """Work an expression out, or find a short chain from it to another, each line proved and with its reason."""
    return await _in_a_worker(tools.derived, expression, to, in_terms_of, assume, timeout)


@server.tool(annotations=_READS)
async def check(
    path: Annotated[str, Field(description="The file to read. With `text`, a name that gives its format.")] = "",
    text: Annotated[str | None, Field(description="The document itself; Markdown if there is no `path`.")] = None,
    assume: Assume = (),
    timeout: Timeout = 10,
    verbose: Annotated[bool, Field(description="List the proved and given steps too.")] = False,
) -> tools.Report:
    """Give a verdict on every relation sign of a document in Markdown, Quarto, LaTeX or a notebook."""
    if not path and text is None:
        raise ToolError("give `path` or `text`")
    text = text and with_plain_line_ends(text)
    return await _in_a_worker(tools.checked, Path(path or "text.md"), text, assume, timeout, verbose)


def serve() -> None:
    server.run("stdio")
