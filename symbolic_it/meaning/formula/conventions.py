"""What is settled before a scope is read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from symbolic_it.core.terms import BASE, Term
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula.tree import Group


@dataclass(frozen=True)
class Conventions:
    """What is settled before a scope is read: by settings, declarations and earlier formulas."""

    document: bool = False
    log_base: Term = BASE
    measure_base: Term = BASE  # of a measure in a chain that names no base
    # After "$b = 2$", `\log_b` is `\log_2`.
    base_letters: Mapping[str, Term] = field(default_factory=dict, hash=False)
    kinds: Mapping[str, LetterKind] = field(default_factory=dict, hash=False)
    drawn: frozenset[str] = frozenset()  # the letters that the words call random
    moving: frozenset[str] = frozenset()  # letters, functions and laws that depend on all that is varied
    laws: frozenset[str] = frozenset()
    indexed_laws: frozenset[str] = frozenset()  # those whose masses are written `p_i`
    # `P = (1/2, 1/2)` and `A = \{x : p(x) > 0\}`
    written_out: Mapping[str, Group] = field(default_factory=dict, hash=False)
    continuous: bool | None = None  # what the prose last said of the variables
