"""What a document shows by using its symbols: their types, the base of its logs, and the ranges left unsaid."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from symbolic_it.core.memory import REMEMBERED_FORMULAS
from symbolic_it.core.terms import BASE, TWO, Const, Num, Term
from symbolic_it.meaning import shapes
from symbolic_it.meaning.declarations import EVERYWHERE, Aspect, Binding, Extent, Origin, Premise
from symbolic_it.meaning.families import members_in
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.elaboration import Usage, elaborate, evident_types
from symbolic_it.meaning.formula.names import capital
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.meaning.outline import Passage
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.meaning.statements import Statement
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import (
    Group,
    Number,
    Run,
    Scripted,
    Sym,
    Syntax,
    is_letter,
    letters_in,
    parts_of,
    spelling,
    split,
)

_COUNTS = frozenset("nNmMK")
_SIGMOID = r"\sigma(z) = \frac{1}{1 + e^{-z}}"
_evident_types = lru_cache(REMEMBERED_FORMULAS)(evident_types)


@dataclass(frozen=True)
class Habits:
    conventions: Mapping[int, Conventions]  # by the position of each statement: what earlier ones have shown
    parameters: frozenset[str]  # the letters that some step has on both sides
    bases: tuple[Term, ...]  # those that the document mentions
    has_exponentials: bool


def infer(statements: Sequence[Statement], passages: Sequence[Passage], scopes: Scopes) -> Habits:
    conventions, known = {}, Conventions(document=True)
    implied: set[tuple[str, Extent]] = set()
    for statement in statements:
        with suppress(Exception):  # a defect of ours is reported when the formula is checked, and costs only that one
            _bind_types(statement, scopes)
            _bind_densities(statement, scopes)
    for statement in statements:
        conventions[statement.position] = known
        try:
            usage = _usage(statement.chain, replace(known, log_base=log_base(scopes, statement.position)))
        except Exception:  # likewise
            continue
        known = _learnt(known, usage)
        section = statement.paragraph.around.section
        for latex in _implied_ranges(statement.chain, usage):
            if (latex, section) not in implied:
                implied.add((latex, section))
                scopes.add(_by_default(latex, Extent(statement.position, section.end)))
    if _applies_sigma_only(statements, scopes):
        scopes.add(sigmoid := _by_default(_SIGMOID, EVERYWHERE))
        for scope in {
            said.scope for s in statements if (said := scopes.binding(Aspect.UNUSUAL, r"\sigma", s.position))
        }:
            scopes.hide(sigmoid, scope)
    latex = " ".join(passage.formula.text for passage in passages)
    mentioned = [scopes.binding(Aspect.BASE, key, 0) for key in ("base_2", "base_e", "base_10")]
    bases = [binding.value for binding in mentioned if binding and isinstance(binding.value, Term)]
    bases += [TWO] if TWO not in bases and re.search(r"log\s*_\s*\{?2|bits?\b", latex) else []
    links = [pair for statement in statements for pair in pairwise(statement.chain.members)]
    parameters = frozenset(name for left, right in links for name in _names(left.tree) & _names(right.tree))
    return Habits(conventions, parameters, tuple(bases), bool(re.search(r"\\exp|(?<![A-Za-z])e\s*\^", latex)))


@lru_cache(REMEMBERED_FORMULAS)
def _usage(chain: Chain, conventions: Conventions) -> Usage:
    goals = [shapes.with_sign(shapes.link_of(chain, k), "=") for k in range(len(chain.signs))]
    return elaborate(goals, (), conventions)[0].usage


def log_base(scopes: Scopes, position: int) -> Term:
    binding = scopes.binding(Aspect.BASE, "", position)
    return binding.value if binding and isinstance(binding.value, Term) else BASE


def _names(tree: Syntax) -> set[str]:
    return {*letters_in(tree), *(spelling(Scripted(found.base, found.sub)) for found in tree.find(Scripted))}


def _bind_types(statement: Statement, scopes: Scopes) -> None:
    """A matrix stays one. The other types are soon given to something else, and end with their section."""
    around = statement.paragraph.around
    said = scopes.binding(Aspect.CONTINUITY, "", statement.position)
    for letter, kind in _evident_types(statement.chain, None if said is None else bool(said.value)).items():
        end = around.example.end if kind is LetterKind.MATRIX else min(around.section.end, around.example.end)
        known = scopes.binding(Aspect.KIND, letter, statement.position)
        if known is None or known.value != kind:
            scopes.bind(
                Binding(letter, Aspect.KIND, kind, Extent(statement.paragraph.extent.start, end), Origin.INFERRED)
            )


def _bind_densities(statement: Statement, scopes: Scopes) -> None:
    """A density may exceed 1 and its entropy be negative, so in a bound it matters what the words call a law."""
    chain, position = statement.chain, statement.position
    if not any(sign.name in shapes.ORDERS for sign in chain.signs):
        return
    runs = (run.items for member in chain.members for run in member.tree.find(Run))
    calls = [Run(pair) for items in runs for pair in pairwise(items)]
    laws = [tree for tree in calls if shapes.is_mass(tree) or shapes.is_entropy(tree)]
    for head, inside in filter(None, map(shapes.call_in, laws)):
        said = scopes.binding(Aspect.DENSITY, head, position) or scopes.binding(Aspect.DENSITY, "", position)
        if said is not None and said.value:
            extent = Extent(position, position + len(chain.signs))
            for outcome in filter(is_letter, split(split(inside, "|", ";")[0], ",")):
                variable = capital(spelling(outcome))
                scopes.bind(Binding(variable, Aspect.KIND, LetterKind.CONTINUOUS, extent, Origin.INFERRED))


def _learnt(known: Conventions, usage: Usage) -> Conventions:
    base = known.measure_base if usage.measure_base is None else usage.measure_base
    return replace(
        known,
        laws=(known.laws | usage.laws) - usage.numbers,
        indexed_laws=(known.indexed_laws | usage.indexed_laws) - usage.numbers,
        measure_base=base if isinstance(base, Const | Num) else BASE,
    )


def _implied_ranges(chain: Chain, usage: Usage) -> Iterator[str]:
    yield from (rf"{letter} \ge 1" for letter in sorted(usage.counts & _COUNTS))
    yield from (rf"0 \le {letter} \le 1" for letter in sorted(usage.probabilities))
    for law in members_in(chain):
        variance = parts_of(law.parameters[-1]) if law.family == "normal" else None
        if variance is not None and is_letter(variance) and variance.sup == Number("2"):
            yield f"{spelling(replace(variance, sup=None))} > 0"


def _by_default(latex: str, scope: Extent) -> Premise:
    chain = shapes.chains_in(latex)[0]
    name = shapes.name_defined(chain, 0)
    return Premise(Assumption(chain, may_define=name is not None), Origin.DEFAULT, scope, scope, defines=name)


def _applies_sigma_only(statements: Sequence[Statement], scopes: Scopes) -> bool:
    r"""Whether `\sigma` is a function throughout the document, and never a deviation."""
    trees = [member.tree for statement in statements for member in statement.chain.members]
    sigma = Sym(r"\sigma")
    trees = [tree for tree in trees if sigma.name in tree.letters]
    uses = sum(part == sigma for tree in trees for part in tree.walk())
    runs = [part.items for tree in trees for part in tree.walk() if isinstance(part, Run)]
    calls = sum(
        parts_of(head).base == sigma and parts_of(head).sub is None and isinstance(parts_of(after).base, Group)
        for items in runs
        for head, after in pairwise(items)
    )
    return calls > 0 and (calls == uses or (2 * calls > uses and scopes.binding(Aspect.KIND, "sigmoid", 0) is not None))
