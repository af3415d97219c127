"""What an author can add to a step that is unread or open, to get a verdict."""

from __future__ import annotations

import re

from symbolic_it.core.results import Result, Verdict

_SKIP = "put `it: skip` in a comment before the formula"
# The first pattern that matches the reason gives the hint; `\1` is what it captured.
_HINTS = (
    (r"unknown command `\\(\w+)`", r"define it with `\\newcommand`, or as `\1` under `macros` in the settings"),
    (r"matrix algebra", f"write the step for one entry, or {_SKIP}"),
    (r"never closed|closes nothing|has no `\\", "balance the brackets"),
    (r"this assumption is not read", "mend the formula after `it: assume`"),
    (r"holds if (.*), and divides", r"state that in a comment, with `it: assume`"),
    (r"contradict", "remove one of the hypotheses, or start a new section to end it"),
    (
        r"no formula says what (?:the \w+ )?`([^`]+)` is",
        r"define it in a formula, or add `it: assume \1 = ...` in a comment",
    ),
    (r"which (values|distribution)", r"name the law, as in `it: assume X \\sim \\mathrm{Bern}(p)`"),
    (r"hypothesis in words|says more about when", r"state the hypothesis in a comment, as in `it: assume X \\perp Y`"),
    (r"letters of this expectation|expectation is (over|under)", r"say what is drawn, as in `\\mathbb{E}_{x \\sim p}`"),
    (r"depends on", "define the quantity in an earlier formula"),
    (r"time limit", "raise `--timeout`, or split the step in two"),
    (r"is not checked", f"write the exact relation if there is one, or {_SKIP}"),
)


def hint_for(result: Result) -> str | None:
    if result.verdict not in (Verdict.OPEN, Verdict.UNREAD):
        return None
    for pattern, hint in _HINTS:
        if found := re.search(pattern, result.reason):
            return found.expand(hint)
    if result.verdict is Verdict.UNREAD:
        return f"declare what a letter is, as in `it: random X` or `it: function f`, or {_SKIP}"
    return "add a line in between, state a hypothesis with `it: assume`, or take the step on trust with `it: given`"
