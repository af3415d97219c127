r"""`X \oplus Z`, which is a sum modulo 2 only where its operands are known to be bits."""

from __future__ import annotations

from symbolic_it.meaning.formula.letters import abbreviation_for, name_of
from symbolic_it.meaning.formula.scope import Scope
from symbolic_it.syntax.formula.tree import Number, Syntax, is_letter, is_sign, items_of, spelling, unbraced

BIT_VALUES = [Number("0"), Number("1")]


def xor_operands(scope: Scope, tree: Syntax) -> list[Syntax]:
    """Nothing, for any other formula."""
    items = items_of(unbraced(tree, "("))
    if len(items) < 3 or len(items) % 2 == 0 or not all(is_sign(item, r"\oplus") for item in items[1::2]):
        return []
    return list(items[::2]) if all(_is_bit(scope, item) for item in items[::2]) else []


def _is_bit(scope: Scope, tree: Syntax) -> bool:
    if not is_letter(tree):
        return tree in BIT_VALUES or bool(xor_operands(scope, tree))
    if (found := abbreviation_for(scope, name_of(scope, tree), None)) is not None:
        return not found.parameters and _is_bit(scope.deeper(), found.body)
    known = scope.known[scope.known[spelling(tree)].outcome_of or spelling(tree)]
    return known.is_bit or known.family == "bernoulli" or scope.known[spelling(tree)].is_bit
