"""Normal forms turned back into terms for people: fractions, minus signs, and ordinary names for bound variables."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeVar, cast

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, fresh
from symbolic_it.core.claims import Claim
from symbolic_it.core.node import Node
from symbolic_it.kernel.polynomial import Value

N = TypeVar("N", bound=Node)
_INDEX_LETTERS = {t.Sort.INTEGER: "ijklm", t.Sort.COUNT: "nm", t.Sort.REAL: "tsuv"}


def readable(tree: N) -> N:
    return cast(N, _shaped(_named(tree, {}, [var for var in tree.find(t.Var) if not _is_internal(var)])))


def respelled(tree: N, claim: Claim) -> N:
    """With laws and families spelt as in the claim. Equal atoms are shared, and keep whichever spelling came first."""
    written = [part for prop in (*claim.hypotheses, claim.goal) for part in prop.walk()]
    letters = {part.name: part.letter for part in written if isinstance(part, t.Law)}
    styles = {part.name: part.style for part in written if isinstance(part, t.Apply)}

    def spelt(part: Node) -> Node:
        if isinstance(part, t.Law):
            part = replace(part, letter=letters.get(part.name))
        elif isinstance(part, t.Apply):
            part = replace(part, style=styles.get(part.name, "call"))
        return part.map(spelt)

    return cast(N, spelt(tree))


def _is_internal(var: t.Var) -> bool:
    return var.name.startswith(("#", "@"))


def _letter(var: t.Var, scope: Node, taken: list[t.Var]) -> t.Var:
    outcomes = [v.name.lower() for mass in scope.find(t.Mass) for v, value in mass.at if value == var]
    letters = outcomes or (["x", "y", "z"] if isinstance(var.sort, t.Alphabet) else _INDEX_LETTERS[var.sort])
    names = {other.name for other in taken}
    return fresh(t.Var(next((name for name in letters if name not in names), letters[0]), var.sort), taken)


def _named(tree: Node, names: dict[t.Var, t.Var], taken: list[t.Var]) -> Node:
    unnamed = [*sorted(free_vars(tree), key=lambda var: var.name), *getattr(tree, "vars", ())]
    for var in (var for var in unnamed if _is_internal(var) and var not in names):
        names = {**names, var: _letter(var, tree, [*taken, *names.values()])}
    return names.get(tree, tree) if isinstance(tree, t.Var) else tree.map(lambda child: _named(child, names, taken))


def _shaped(tree: Node) -> Any:
    match tree:
        case Value(inner):
            return _shaped(inner)
        case t.Mul() | t.Pow(exponent=t.Num()) | t.Num():
            return _product(tree)
        case t.Add(parts):
            shaped = sorted(map(_shaped, parts), key=lambda part: isinstance(part, t.Neg))
            return t.Add(tuple(shaped))
        case t.Log(Value(t.Add() as inner)):
            # The normal form's log is of an absolute value, and `p - 1` is likelier to have been `1 - p`.
            flipped = isinstance(inner.terms[-1], t.Num) and inner.terms[-1].value < 0
            return replace(tree, arg=_shaped(t.Add(tuple(-1 * part for part in inner.terms)) if flipped else inner))
    return tree.map(_shaped)


def _product(term: t.Term) -> t.Term:
    coefficient, top, bottom = Fraction(1), list[t.Term](), list[t.Term]()
    factors = [term]
    for factor in factors:  # grows as nested products are opened
        match factor:
            case t.Mul(parts):
                factors += parts
            case t.Num(value):
                coefficient *= value
            case t.Pow(t.Pow(t.E, exponent), t.Num(value)):
                top.append(t.exp(_product(value * (exponent.term if isinstance(exponent, Value) else exponent))))
            case t.Pow(base, t.Num(value)):
                raised = _shaped(base) if abs(value) == 1 else _shaped(base) ** abs(value)
                (top if value > 0 else bottom).append(raised)
            case _:
                top.append(_shaped(factor))
    natural_base = t.ln(t.BASE)
    logs = [k for k, factor in enumerate(top) if isinstance(factor, t.Log | t.Sum | t.Integral) and _one_log(factor)]
    if natural_base in bottom and logs:
        bottom.remove(natural_base)
        top[logs[0]] = _in_base(top[logs[0]])
    elif natural_base in bottom:
        bottom.remove(natural_base)
        top.append(t.Log(t.E))
    top.sort(key=lambda factor: factor.has(t.Log, t.Sum, t.Integral))
    above, below = _times(abs(coefficient.numerator), top), _times(coefficient.denominator, bottom)
    result = above if below == t.ONE else above / below
    return -result if coefficient < 0 else result


def _one_log(term: t.Term) -> bool:
    while isinstance(term, t.Sum | t.Integral):
        term = term.body
    return sum(isinstance(factor, t.Log) for factor in getattr(term, "factors", (term,))) == 1


def _in_base(term: t.Term) -> t.Term:
    if isinstance(term, t.Sum | t.Integral):
        return replace(term, body=_in_base(term.body))
    if isinstance(term, t.Mul):
        return t.Mul(tuple(t.Log(factor.arg) if isinstance(factor, t.Log) else factor for factor in term.factors))
    return t.Log(term.arg) if isinstance(term, t.Log) else term


def _times(number: int, factors: list[t.Term]) -> t.Term:
    parts = [t.as_term(number), *factors] if number != 1 or not factors else factors
    return parts[0] if len(parts) == 1 else t.Mul(tuple(parts))
