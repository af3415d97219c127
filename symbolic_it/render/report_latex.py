"""The verdict on one claim, as a fragment of LaTeX that needs amsmath and amssymb."""

from __future__ import annotations

from symbolic_it.core.claims import Claim
from symbolic_it.core.results import Result
from symbolic_it.render.chain_formats import LatexFormat
from symbolic_it.render.latex import latex


def result_latex(claim: Claim, result: Result, *, axioms: bool = False) -> str:
    rows = {
        "Assuming": [latex(hypothesis) for hypothesis in claim.hypotheses],
        "Using": list(result.proof),
    }
    if example := result.counterexample:
        rows["Counterexample:"] = [f"{name} = {value}" for name, value in example.values.items()]
        rows["Its two sides are"] = [side for side in (example.lhs, example.rhs) if side]
    rows["It holds if"], rows["Provided"] = list(result.holds_if), list(result.provided)
    rows["What remains is"] = [result.remainder] if result.remainder else []
    rows["The nearest true claim is"] = [result.repair] if result.repair else []
    # A reason is Unicode text, which pdflatex refuses. The hypothesis that it names follows as a formula.
    reason = "false as written" if result.holds_if else result.reason
    paragraph = LatexFormat().paragraph
    lines = [
        rf"\[ {result.reading or latex(claim.goal)} \]",
        paragraph(f"{reason}.", f"{result.verdict.capitalize()}:"),
        *(f"{label} {', '.join(f'${formula}$' for formula in row)}." for label, row in rows.items() if row),
    ]
    if axioms and result.evidence == "certificate":
        lines.append(paragraph(f"Axioms: {', '.join(result.axioms) or 'none'}."))
    return "\n".join(lines)
