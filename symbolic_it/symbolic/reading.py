"""`from_latex`: text into SymPy, through the reader that `prove` and `check` use."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import sympy

from symbolic_it.core.binding import expand_definitions
from symbolic_it.core.claims import Claim, Definition, HasLaw
from symbolic_it.core.errors import ReadError
from symbolic_it.core.events import has_events, listed_values
from symbolic_it.core.node import Node
from symbolic_it.meaning.claims import read_claim, read_together
from symbolic_it.render.text import text as as_text
from symbolic_it.symbolic.export import exporter, is_nameless
from symbolic_it.symbolic.laws import Distribution


def from_latex(text: str, assume: str | Iterable[str] = ()) -> Any:
    r"""An expression or a statement in LaTeX, as a SymPy object. Anything that is not understood raises a `ValueError`.

    `assume` says what the letters mean: defined names are written out, and a variable with a named law makes its
    measures concrete. A statement with further hypotheses comes back as `Implies(hypotheses, statement)`.

    >>> from_latex(r"D(p \| q) - H(p, q)")
    -H(p, q) + D(p || q)
    >>> from_latex("H(X)", assume=r"X \sim \mathrm{Geom}(1/2)").doit()
    2*log(2)
    """
    assumptions = [assume] if isinstance(assume, str) else list(assume)
    for source in (text, *assumptions):
        if not isinstance(source, str):
            raise TypeError(f"from_latex reads strings, not {type(source).__name__}")
    try:
        (term,), hypotheses = read_together([text], assumptions)
    except ReadError as as_expression:
        try:
            claim = read_claim(text, assumptions)[0]
        except ReadError as as_statement:
            # The reading that got further knows better what is wrong.
            raise max(as_statement, as_expression, key=lambda error: error.position) from None
        return _statement(claim)
    definitions = [prop for prop in hypotheses if isinstance(prop, Definition)]
    term = expand_definitions(term, definitions)
    laws = [expand_definitions(prop, definitions) for prop in hypotheses if isinstance(prop, HasLaw)]
    _refuse_events(term)
    export = exporter([term, *laws], laws)
    expression = export(term)
    arbitrary = {law.of() for law in expression.atoms(Distribution) if type(law) is Distribution}
    for stated in laws:
        if export(stated.law) in arbitrary and export(stated.variable) in expression.free_symbols:
            raise ValueError(f"{expression} has no place for {as_text(stated)}: pass that to `prove` as a hypothesis")
    return expression


def _refuse_events(tree: Node) -> None:
    if has_events(tree):
        raise ValueError(f"SymPy has no form for the events of {as_text(tree)}")


def _statement(claim: Claim) -> Any:
    definitions = [prop for prop in claim.hypotheses if isinstance(prop, Definition)]
    goal, *hypotheses = (
        expand_definitions(prop, definitions) for prop in (claim.goal, *claim.hypotheses) if prop not in definitions
    )
    _refuse_events(goal)
    export = exporter([goal, *hypotheses])
    premises = export.each(prop for prop in hypotheses if not is_nameless(prop) and not listed_values(prop))
    if not premises:
        return export(goal)
    premise = sympy.And(*premises, evaluate=False) if premises[1:] else premises[0]
    return sympy.Implies(premise, export(goal), evaluate=False)
