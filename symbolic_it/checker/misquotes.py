"""Slips that one expression shows by itself, so that they are found in a definition too, and whatever is in doubt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from symbolic_it.checker.deciding import Decider
from symbolic_it.checker.naming import standards_named
from symbolic_it.checker.standard_formulas import Kind, Standard
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import Claim, Relation, relation
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.node import Node
from symbolic_it.core.results import Code, Result, Verdict
from symbolic_it.decide.lookalikes import atoms_of, lookalike
from symbolic_it.decide.steps import Task
from symbolic_it.meaning.formula.abbreviations import bound_letters, free_letters
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.names import core
from symbolic_it.meaning.formula.scope import is_unknown
from symbolic_it.meaning.formula.texts import read_expressions
from symbolic_it.meaning.statements import Statement
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula.layout import Member
from symbolic_it.syntax.formula.tree import letters_in

_INDICES = ("i", "j", "k")  # another subscript may be a label, as in `\sigma_n`
_LONGEST = 400  # characters of an expression


def misquoted_formula(statement: Statement, decider: Decider) -> Result | None:
    """If the first step names a standard quantity, and is one small edit from its formula and from no variant."""
    left, right = statement.chain.members[:2]
    named, mentioned = standards_named(statement)
    if not named or (written := _alone(right)) is None:
        return None
    matches = {s: lookalike(written, _patterns(s), s.free_constants) for s in (*named, *mentioned)}
    if any(found is not None and found.edit is None for found in matches.values()):
        return None
    for standard in named:
        found = matches[standard]
        if found is None or (standard.kind is Kind.FUNCTION and len(atoms_of(written)) > 1):
            continue
        repaired = Claim(Relation(found.edited, "=", found.standard), _usual_ranges(written))
        if decider.claims([repaired], Task.PROVE)[1].verdict is Verdict.PROVED:
            lead = f"this is not {standard.name}"
            return _refuted(Code.MISQUOTED_FORMULA, lead, written, found.edited, left, decider)
    return None


def escaped_index(statement: Statement, step: int, decider: Decider) -> Result | None:
    """If a sum on the right of the step never uses its index, and another index stands where that one belongs."""
    members = statement.chain.members
    if not bound_letters(members[step + 1].tree) or (written := _alone(members[step + 1])) is None:
        return None
    elsewhere = {name for member in members if member is not members[step + 1] for name in free_letters(member.tree)}
    # "For a fixed $k$" makes a constant of it.
    elsewhere |= {mention.latex.strip() for mention in statement.sentence.mentions}
    for total, stray in _idle_sums(written):
        (index,) = total.vars
        is_loose = stray.name in _INDICES and stray.name not in elsewhere and stray in free_vars(written)
        is_loose &= isinstance(total.domain, t.Range) or index.name in _INDICES  # else `p_i` may be the mass of `x`
        if is_loose or _normalises_itself(total, written):
            mended = _replaced(written, total, replace(total, body=substitute(total.body, {stray: index})))
            lead = f"the {type(total).__name__.lower()} over `{index.name}` has `{stray.name}` in its place"
            return _refuted(Code.ESCAPED_INDEX, lead, written, mended, members[step], decider)
    return None


def _idle_sums(written: t.Term) -> Iterator[tuple[t.Sum | t.Product, t.Var]]:
    """Each with the one index that its body has."""
    totals: list[t.Sum | t.Product] = [*written.find(t.Sum), *written.find(t.Product)]
    for total in totals:
        entries = [entry for entry in total.body.find(t.Apply) if entry.style != "call"]
        strays = {arg for entry in entries for arg in entry.args if isinstance(arg, t.Var)} & free_vars(total.body)
        (index,) = total.vars
        spelt = re.findall(r"\\[A-Za-z]+|.", latex(total.body))  # it may stand inside a name, as in `z_k`
        is_idle = index not in free_vars(total.body) and index.name not in spelt
        if is_idle and len(strays) == 1 and strays.isdisjoint(free_vars(total.domain)) and total.where is None:
            yield total, strays.pop()


def _normalises_itself(total: t.Sum | t.Product, written: t.Term) -> bool:
    r"""`a_i / \sum_j a_i`, which is 1 over the number of terms."""
    return isinstance(total, t.Sum) and t.Div(total.body, total) in written.find(t.Div)


def _replaced(term: t.Term, old: t.Term, new: t.Term) -> t.Term:
    def change(part: Node) -> Node:
        return new if part == old else part.map(change)

    return new if term == old else term.map(change)


def _alone(member: Member) -> t.Term | None:
    """As a formula in numbers, without the document's definitions. Its capitals may be data, as `X_i` is."""
    if member.error is not None or not 0 < len(member.text) <= _LONGEST:
        return None
    capitals = [name for name in letters_in(member.tree) if core(name) in tuple("XYZ")]
    conventions = Conventions(document=True, kinds=dict.fromkeys(capitals, LetterKind.REAL))
    try:
        [term], _ = read_expressions([member.text], {}, conventions)
    except (ReadError, LimitError):
        return None
    return None if any(map(is_unknown, term.find(t.Term))) else term


@cache
def _patterns(standard: Standard) -> list[t.Term]:
    return [read_expressions([formula], {}, Conventions())[0][0] for formula in standard.formulas]


def _usual_ranges(written: t.Term) -> tuple[t.Prop, ...]:
    """Its letters are positive, and the `p` of `1 - p` is a probability, or a label if it is no argument of a log."""
    letters = [atom for atom in atoms_of(written) if free_vars(atom) <= free_vars(written)]
    arguments = [*(log.arg for log in written.find(t.Log)), *(power.base for power in written.find(t.Pow))]
    ranges: list[t.Prop] = []
    for letter in letters:
        if 1 - letter not in written.find(t.Add):
            ranges.append(relation(letter, ">", 0))
        elif letter in arguments or 1 - letter in arguments:
            ranges += [relation(letter, ">", 0), relation(letter, "<", 1)]
        else:
            ranges += [relation(letter, ">=", 0), relation(letter, "<=", 1)]
    return tuple(ranges)


def _refuted(code: Code, lead: str, written: t.Term, meant: t.Term, left: Member, decider: Decider) -> Result | None:
    """The left side of the counterexample is the value that was meant."""
    found = decider.claims([Claim(Relation(meant, "=", written), _usual_ranges(written))], Task.MEND)[1]
    if found.verdict is not Verdict.REFUTED or (example := found.counterexample) is None:
        return None
    return Result(
        verdict=Verdict.REFUTED,
        reason=f"{lead}: it can give {plain(example.rhs)} where {plain(example.lhs)} is meant",
        code=code,
        evidence="counterexample",
        counterexample=example,
        repair=f"{left.text} = {latex(meant)}",
    )
