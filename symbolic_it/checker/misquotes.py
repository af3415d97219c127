"""Slips that one expression shows by itself, so that they are found in a definition too, and whatever is in doubt."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from symbolic_it.checker.bell_curves import mismatched_bell
from symbolic_it.checker.deciding import Decider
from symbolic_it.checker.naming import standards_named
from symbolic_it.checker.plain_trials import Trial
from symbolic_it.checker.slip_verdicts import counterexample_in
from symbolic_it.checker.standard_formulas import Kind, Standard
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Claim, Relation, relation
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.results import Code, Counterexample, Result, Verdict
from symbolic_it.decide.lookalikes import atoms_of, lookalike
from symbolic_it.decide.steps import Task
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.names import core
from symbolic_it.meaning.formula.scope import has_unknown
from symbolic_it.meaning.formula.texts import read_expressions
from symbolic_it.meaning.skeleton.indices import wrong_index
from symbolic_it.meaning.statements import Statement
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula import printing
from symbolic_it.syntax.formula.layout import Member
from symbolic_it.syntax.formula.tree import Syntax, items_of, letters_in, replaced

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
    """If a sum, a product or an integral on the right of the step runs over the wrong letter."""
    members = statement.chain.members
    line, others = members[step + 1], [member.tree for k, member in enumerate(members) if k != step + 1]
    # "For a fixed $k$" makes a constant of it.
    named = frozenset(mention.latex.strip() for mention in statement.sentence.mentions)
    if any(member.error for member in members) or (found := wrong_index(line.tree, others, named)) is None:
        return None
    trial = Trial((found.mended, found.part))
    if trial.point is None or (example := counterexample_in(trial, decider)) is None:
        return None
    meant = printing.written(replaced(line.tree, {found.part: found.mended}))
    return _alarm(Code.ESCAPED_INDEX, found.says, example, f"{members[step].text} = {meant}")


def mismatched_normal(statement: Statement, step: int, reported: Iterable[Syntax], decider: Decider) -> Result | None:
    """If a normal density on the right of the step has not the mass 1. The `reported` lines were refuted before."""
    left, line = statement.chain.members[step : step + 2]
    if (trial := mismatched_bell(line.tree)) is None:
        return None
    meant, written = map(items_of, trial.sides)
    changes = {old: new for old, new in zip(written, meant, strict=False) if old != new}
    is_carried = any(old in tree.walk() for tree in (left.tree, *reported) for old in changes)
    if is_carried or len(meant) != len(written) or (example := counterexample_in(trial, decider)) is None:
        return None
    repair = f"{left.text} = {printing.written(replaced(line.tree, changes))}"
    return _alarm(Code.MISQUOTED_FORMULA, "this is not the normal density", example, repair)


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
    return None if has_unknown(term) else term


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
    return _alarm(code, lead, example, f"{left.text} = {latex(meant)}")


def _alarm(code: Code, lead: str, example: Counterexample, repair: str) -> Result:
    return Result(
        verdict=Verdict.REFUTED,
        reason=f"{lead}: it can give {plain(example.rhs)} where {plain(example.lhs)} is meant",
        code=code,
        evidence="counterexample",
        counterexample=example,
        repair=repair,
    )
