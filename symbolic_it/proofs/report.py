"""A replayed proof as text: all that the kernel took the claim to say, and nothing that the file says about it."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.kernel.theorem import Theorem
from symbolic_it.proofs.replay import Replayed
from symbolic_it.render.report_safety import one_line
from symbolic_it.render.text import plain, text

_SORTS = {t.Sort.REAL: "real", t.Sort.INTEGER: "an integer", t.Sort.COUNT: "a positive integer"}


def replayed_text(replayed: Replayed) -> str:
    name, outcome = replayed
    if not isinstance(outcome, Theorem):
        return f"rejected: {one_line(outcome)}\n  from      {one_line(name)}"
    try:
        rows = list(_rows(outcome))
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise ValueError(f"the claim from {one_line(name)} is too odd to print") from None
    (_, goal), *others = [*rows, ("from", name)]
    return "\n".join([f"verified: {one_line(goal)}", *(f"  {key:9} {one_line(value)}" for key, value in others)])


def _rows(theorem: Theorem) -> Iterator[tuple[str, str]]:
    props = (theorem.claim.goal, *theorem.claim.hypotheses)
    for key, group in (("goal", props[:1]), ("assuming", props[1:]), ("provided", theorem.provided)):
        yield from ((key, text(prop, among=props)) for prop in group)
    if theorem.converges:
        yield "provided", "the sums and integrals converge absolutely"
    if letters := [*_letters(props), *_variables(props)]:
        yield "where", "; ".join(dict.fromkeys(letters))
    yield from (("axiom", axiom) for axiom in sorted(theorem.axioms))


def _letters(props: tuple[t.Prop, ...]) -> Iterator[str]:
    for var in (var for prop in props for var in prop.find(t.Var) if var in free_vars(prop)):
        sort = _SORTS[var.sort] if isinstance(var.sort, t.Sort) else f"in {plain(var.sort.name)}"
        yield f"{plain(var.name)} is {sort}"


def _variables(props: tuple[t.Prop, ...]) -> Iterator[str]:
    for part in (part for prop in props for part in prop.walk()):
        if isinstance(part, t.RandomVariable | t.Block):
            yield f"{plain(part.name)} is {'continuous' if part.alphabet.continuous else 'discrete'}"
