r"""`(P(X = 0), P(X = 1)) = (0.2, 0.8)`: many masses in one equation, which is also what a table comes to."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.core.claims import Relation
from symbolic_it.core.events import takes_values
from symbolic_it.core.terms import Alphabet, Mass, Prop, Term
from symbolic_it.meaning.formula.names import law_key
from symbolic_it.syntax.formula.tree import Group, Row, Syntax, head_name, items_of


def listed_masses(left: Syntax, right: Syntax) -> list[tuple[Syntax, Syntax]] | None:
    """Each mass with its value."""
    match left, right:
        case Group("(", Row(masses, marks)), Group("(", Row(values, others)) if marks == others and set(marks) == {","}:
            return list(zip(masses, values, strict=True)) if all(map(_is_mass, masses)) else None
    return None


def cases_in(equations: Sequence[Relation]) -> list[Prop]:
    """A table of conditional masses has a row for each value of the condition."""
    cases: dict[Alphabet, dict[Term, None]] = {}
    for equation in equations:
        for variable, value in equation.lhs.given if isinstance(equation.lhs, Mass) else ():
            cases.setdefault(variable.alphabet, {})[value] = None
    return [takes_values(alphabet, list(values)) for alphabet, values in cases.items() if len(values) > 1]


def _is_mass(tree: Syntax) -> bool:
    head, *rest = items_of(tree) or (tree,)
    return law_key(head_name(head)) in ("p", "q") and len(rest) == 1 and isinstance(rest[0], Group)
