"""The small clean-up that a person does without a word after putting a value for a letter."""

from __future__ import annotations

from symbolic_it.core.terms import ONE, ZERO, Add, Div, Log, Mul, Num, Pow, Term
from symbolic_it.moves.algebra import collected, merged
from symbolic_it.moves.shape import number, numeral, tidy, times


def settled(term: Term) -> Term:
    """`term` with its arithmetic done, like terms added up, and equal factors cancelled, at every depth."""
    if isinstance(term, Num) or not term.children:
        return term
    term = term.map(lambda child: settled(child) if isinstance(child, Term) else child)
    if isinstance(term, Div) and term.bottom == ZERO:
        return term
    if (value := number(term := tidy(term))) is not None:
        return numeral(value)
    match term:
        case Add():
            return collected(term)
        case Mul(parts):
            return merged(times(*parts))
        case Div():
            return merged(term)
        case Log(arg, base) if arg in (ONE, base):
            return ZERO if arg == ONE else ONE
        case Log(Pow(inner, exponent), base) if inner == base:
            return exponent
    return term
