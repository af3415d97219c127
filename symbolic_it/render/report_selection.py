"""Which steps a report shows. The others are only counted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbolic_it.core.results import Step, Verdict, by_diagnostic

UNCHECKED = (Verdict.OPEN, Verdict.UNREAD)
_ALARMS = (Verdict.REFUTED, Verdict.CONDITIONAL)


def diagnostics(
    steps: Sequence[Step], *, strict: bool = False, verbose: bool = False, unchecked: bool = False
) -> Iterator[Step]:
    """The refuted and the conditional steps, the open and unread ones if `unchecked` or `strict`, all if `verbose`."""
    if verbose:
        yield from steps
        return
    shown = (*_ALARMS, *UNCHECKED) if strict or unchecked else _ALARMS
    for first, *rest in by_diagnostic(steps):
        if first.verdict in shown and not first.ignored:
            yield _mistyped_line(first) if rest else first


def _mistyped_line(step: Step) -> Step:
    """`step` leads into the line."""
    return replace(step, reason="what follows this sign differs from both its neighbours, which equal each other")
