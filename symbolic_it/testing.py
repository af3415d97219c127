"""Keeps notes checked from a test suite. It needs no plugin, and does not import pytest."""

from __future__ import annotations

import os
from collections.abc import Sequence

from symbolic_it.api.checking import check
from symbolic_it.core.reports import Report
from symbolic_it.render.report_text import check_text, problems_text

__all__ = ["assert_checks"]


def assert_checks(
    *paths: str | os.PathLike[str], strict: bool = False, assume: str | Sequence[str] = (), timeout: float = 10
) -> Report:
    """Fails with the diagnostics wherever `symbolic-it check` would, and if no step is found at all."""
    __tracebackhide__ = True  # pytest then points at the caller's line
    report = check(*paths, assume=assume, timeout=timeout)
    if report.exit_status(strict=strict) or not report.steps:
        raise AssertionError(f"\n{problems_text(report)}\n{check_text(report, strict=strict)}")
    return report
