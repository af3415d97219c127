"""Whole documents, each beside the verdicts that it should get."""

from pathlib import Path

import pytest

from symbolic_it import check

FOLDER = Path(__file__).with_name("snapshots")


def summary(path):
    rows = [
        f"{step.line}:{step.column} {step.verdict} {step.code} {step.lhs} {step.relation} {step.rhs}"
        + "".join(f"\n    given {premise}" for premise in step.leans_on)
        for step in check(path, timeout=60).steps
    ]
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize("path", [p for p in sorted(FOLDER.iterdir()) if p.suffix != ".steps"], ids=lambda p: p.name)
def test_a_document_gets_its_verdicts(path):
    assert summary(path) == path.with_suffix(".steps").read_text(encoding="utf-8")
