"""A verdict as the Markdown that Jupyter typesets."""

from __future__ import annotations

import re
from collections.abc import Iterable

from symbolic_it.core.results import Result
from symbolic_it.render.latex import latex


def result_markdown(result: Result) -> str:
    claim = [f"$${latex(result.terms.claim.goal)}$$"] if result.terms else []
    reason = re.sub(r"([\\`*_\[\]<>$&~|])", r"\\\1", result.reason)
    details = {
        "holds if": result.holds_if,
        "provided": result.provided,
        "counterexample": [f"{name} = {value}" for name, value in result.counterexample.values.items()]
        if result.counterexample
        else [],
        "perhaps you meant": [result.repair] if result.repair else [],
        "left to show": [result.remainder] if result.remainder else [],
    }
    items = [f"- {label}: {_formulas(formulas)}" for label, formulas in details.items() if formulas]
    return "\n\n".join(filter(None, [*claim, f"**{result.verdict}**: {reason}", "\n".join(items)]))


def _formulas(formulas: Iterable[str]) -> str:
    return ", ".join(f"${formula}$" for formula in formulas)
