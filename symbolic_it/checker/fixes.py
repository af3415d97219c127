"""Changes to an author's text that mend a step. Each is scanned and checked before it is offered."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple

from symbolic_it.checker import source_edits
from symbolic_it.checker.chains import ChainCheck, Standing
from symbolic_it.checker.manuscripts import Manuscript, Site, by_sign
from symbolic_it.checker.source_edits import Patch, end_of, printed_sides, tokens_of, visible
from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget, OutOfTime, OutOfWork
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.deadline import deadline
from symbolic_it.core.errors import LimitError
from symbolic_it.core.node import Node
from symbolic_it.core.results import Edit, Step, Verdict
from symbolic_it.decide.attempts import Attempt
from symbolic_it.decide.repairs import Repair, repairs
from symbolic_it.meaning import shapes
from symbolic_it.meaning.obligations import Elaborator
from symbolic_it.meaning.statements import Statement
from symbolic_it.refute.search import Effort
from symbolic_it.render.latex import latex
from symbolic_it.syntax.document.changes import Change
from symbolic_it.syntax.document.files import DocumentError
from symbolic_it.syntax.document.model import Source
from symbolic_it.syntax.formula.layout import chains_of

_MOST_READINGS = 300  # of edited formulas, for one repair
_REPAIRS_WORK = 60_000
_LOOK_AROUND = 4  # entries, for the formula that goes on from a line
_BASES = (t.BASE, t.E, t.TWO, t.as_term(10))


@dataclass(frozen=True)
class Fix:
    title: str
    source: Source
    changes: tuple[Change, ...]
    is_certain: bool = False  # it may be applied unasked


class _Tried(NamedTuple):
    repair: Repair
    line: int | None  # the member of the chain that it changes; None for the sign
    fix: Fix | None  # None if no change of the text gets the step proved
    mended: int  # steps on both sides of the line that it gets proved; 0 unless all of them then are
    is_small: bool


def repair_fixes(site: Site) -> list[Fix]:
    """One for each repair of a step, the best first."""
    terms = site.step.terms
    if terms is None or not isinstance(terms.repair, Relation) or terms.edit is None or not site.step.repair:
        return []
    found, is_complete = _all_repairs(terms.claim, site.manuscript.timeout)
    goals = {repair.goal: repair for repair in (Repair(terms.edit, terms.repair), *found)}
    repairer = _Repairer(site, terms.claim)
    tried = sorted(map(repairer.tried, goals.values()), key=lambda each: (each.line is None, -each.mended))
    certain = _the_one(site, tried) if is_complete and site.step.verdict is Verdict.REFUTED else None
    fixes: dict[tuple[Change, ...], Fix] = {}
    for each in sorted(tried, key=lambda each: each is not certain):
        if each.fix:
            fixes.setdefault(each.fix.changes, replace(each.fix, is_certain=each is certain))
    return list(fixes.values())


def _all_repairs(claim: Claim, timeout: float) -> tuple[list[Repair], bool]:
    """And whether the search came to its end."""
    found: list[Repair] = []
    with suppress(OutOfWork, OutOfTime, LimitError), deadline(timeout):
        budget = Budget(_REPAIRS_WORK, timeout)
        attempt = Attempt(claim, budget)
        if disproved := next(filter(None, map(attempt.refute, Effort)), None):
            found.extend(repairs(claim, disproved, budget))
            return found, True
    return found, False


def _the_one(site: Site, tried: Sequence[_Tried]) -> _Tried | None:
    """An inequality for an equation says less than the author did, so it is neither applied nor a rival."""
    is_equation = site.statement.chain.signs[site.sign].name in shapes.EQUALS
    rivals = [each for each in tried if not (is_equation and each.repair.edit is Edit.WEAKER)]
    earlier = _steps_beside(site.manuscript, site, site.sign)[:-1]
    if any(step.verdict is Verdict.PROVED for step in earlier):  # which vouches for the left side
        rivals = [each for each in rivals if each.line != site.sign]
    # A repair that mends two false steps at once is no chance.
    rivals = [each for each in rivals if each.mended > 1] or rivals
    distinct = {each.fix.changes if each.fix else each.repair.goal for each in rivals}
    return rivals[0] if len(distinct) == 1 and rivals[0].mended and rivals[0].is_small else None


def _steps_beside(manuscript: Manuscript, site: Site, line: int) -> list[Step]:
    """Those that end or start in this member of the site's chain, in reading order. It may go on in another formula."""
    entries, standings = manuscript.check.compiled.entries, dict(site.standings)
    own = entries[site.entry]
    assert isinstance(own, Statement)
    member, found = own.chain.members[line], []
    for entry in entries[max(0, site.entry - _LOOK_AROUND) : site.entry + _LOOK_AROUND + 1]:
        if not isinstance(entry, Statement):
            continue
        if entry is own:
            signs = [line - 1, line]
        elif entry.position < own.position:
            signs = (
                [len(entry.chain.signs) - 1] if own.passage.is_continued and entry.chain.members[-1] is member else []
            )
        else:
            signs = [0] if entry.passage.is_continued and entry.chain.members[0] is member else []
        if signs:
            judged = manuscript.check.judge(entry, standings)
            standings |= judged.standings
            found += [step for sign, step in by_sign(entry, judged.steps).items() if sign in signs]
    return found


class _Repairer:
    def __init__(self, site: Site, claim: Claim) -> None:
        assert isinstance(claim.goal, Relation)
        self.site, self.goal, self.formula = site, claim.goal, site.statement.passage.formula
        check = site.manuscript.check
        self.premises = ChainCheck(site.statement, check.compiled, check.decider, site.standings).premises(site.sign)
        # The quickest way to read the step that gives the claim: alone or within its chain, and in which base.
        ways = ((is_alone, base) for is_alone in (True, False) for base in _BASES)
        self.way = next((way for way in ways if latex(self.goal) in self.readings(self.formula.text, *way)), None)

    def readings(self, text: str, is_alone: bool, base: t.Term) -> list[str]:
        statement, sign = self.site.statement, self.site.sign
        starts = [chain.signs[0].start if chain.signs else None for chain in chains_of(self.formula.text)]
        number, chains = starts.index(statement.chain.signs[0].start), chains_of(text)
        if len(chains) != len(starts) or len(chains[number].signs) != len(statement.chain.signs):
            return []
        pairs = zip(statement.chain.members, chains[number].members, strict=True)
        members = tuple(new if new.text else old for old, new in pairs)  # the first may stand in an earlier formula
        if any(member.error for member in members[sign : sign + 2]):
            return []
        edited = replace(statement, chain=replace(chains[number], members=members))
        goals = [shapes.link_of(edited.chain, sign)] if is_alone else None
        elaborator = Elaborator(self.site.manuscript.check.compiled, edited, goals)
        return [
            latex(_in_base(claim.goal, base))
            for claim in elaborator.obligation(0 if is_alone else sign, self.premises).claims
        ]

    def reading_as(self, goal: Relation, candidates: Iterator[list[Patch]]) -> Iterator[list[Patch]]:
        wanted = latex(goal)
        for patches in islice(candidates, _MOST_READINGS) if self.way else ():
            assert self.way is not None
            with suppress(ValueError, LimitError):  # an edit may make nonsense
                if wanted in self.readings(source_edits.patched(self.formula, patches), *self.way):
                    yield patches

    def tried(self, repair: Repair) -> _Tried:
        site, goal = self.site, repair.goal
        line = None if goal.op != self.goal.op else site.sign + (goal.lhs == self.goal.lhs)
        whole: list[list[Patch]] = []
        if line is None:
            candidates = source_edits.for_sign(site.statement.chain.signs[site.sign], goal)
        elif line == 0 and site.statement.passage.is_continued:
            return _Tried(repair, line, None, 0, False)
        else:
            tokens = tokens_of(self.formula, site.statement.chain.members[line])
            old, new = (printed_sides(each)[line - site.sign] for each in (self.goal, goal))
            candidates = source_edits.for_side(tokens, old, new)
            whole = [[Patch(tokens[0].at, end_of(tokens[-1]), new)]]
        for patches in chain(islice(self.reading_as(goal, candidates), 3), whole):
            changes = source_edits.in_source(self.formula, patches)
            if (after := tried_out(site, changes)) is None or not self.is_as_patched(after, patches):
                continue
            if _is_proved(step := after.signs(site.entry, site.standings).get(site.sign)):
                assert step is not None
                fix = Fix(f"Change to {step.lhs} {step.relation} {step.rhs}", self.formula.source, changes)
                beside = [step] if line is None else _steps_beside(after, site, line)
                before = [site.step] if line is None else _steps_beside(site.manuscript, site, line)
                mended = sum(not _is_proved(each) for each in before) if all(map(_is_proved, beside)) else 0
                return _Tried(repair, line, fix, mended, patches not in whole)
        return _Tried(repair, line, None, 0, False)

    def is_as_patched(self, after: Manuscript, patches: list[Patch]) -> bool:
        entry = after.check.compiled.entries[self.site.entry]
        wanted = visible(source_edits.patched(self.formula, patches))
        return isinstance(entry, Statement) and visible(entry.passage.formula.text) == wanted


def _in_base(tree: Node, base: t.Term) -> Node:
    return base if tree == t.BASE else tree.map(lambda part: _in_base(part, base))


def _is_proved(step: Step | None) -> bool:
    return step is not None and step.verdict is Verdict.PROVED


def tried_out(site: Site, changes: Sequence[Change]) -> Manuscript | None:
    """None if the changes cannot be made, or add or remove an entry."""
    with suppress(DocumentError):
        after = site.manuscript.changed(site.statement.passage.formula.source, changes)
        if len(after.check.compiled.entries) == len(site.manuscript.check.compiled.entries):
            return after
    return None


def hypothesis_fixes(site: Site) -> list[Fix]:
    """States what a conditional step needs: for the reader, after its chain, or else in a directive."""
    step, formula = site.step, site.statement.passage.formula
    tokens = tokens_of(formula, site.statement.chain.members[-1])
    if not step.holds_if or not tokens:
        return []
    source, end = formula.source, end_of(tokens[-1])
    clause = r" \quad \text{if } " + r" \text{ and } ".join(step.holds_if)
    comment = "% it: assume {}\n" if site.manuscript.document.markup == "latex" else "<!-- it: assume {} -->\n"
    line = source.text.rfind("\n", 0, formula.span[0]) + 1
    ways = {
        "Add the hypothesis": source_edits.in_source(formula, [Patch(end, end, clause)]),
        "Assume until the section ends:": (Change(line, line, "".join(map(comment.format, step.holds_if))),),
    }
    fixes = []
    for title, changes in ways.items():
        with suppress(DocumentError):
            after = site.manuscript.changed(source, changes)
            if _is_proved(after.signs(site.entry, site.standings).get(site.sign)):
                fixes.append(Fix(f"{title} {', '.join(step.holds_if)}", source, changes))
    return fixes


def certain_fixes(manuscript: Manuscript) -> Iterator[Fix]:
    """Each counts in the text that those before it have left."""
    standings: dict[int, Standing] = {}
    for entry in range(len(manuscript.check.compiled.entries)):
        while fix := _certain_fix(manuscript, entry, standings):
            yield fix
            manuscript = manuscript.changed(fix.source, fix.changes)
        standings |= manuscript.check.judge(manuscript.check.compiled.entries[entry], standings).standings


def _certain_fix(manuscript: Manuscript, entry: int, standings: Mapping[int, Standing]) -> Fix | None:
    statement = manuscript.check.compiled.entries[entry]
    for sign, step in manuscript.signs(entry, standings).items():
        if step.verdict is Verdict.REFUTED and not step.ignored and isinstance(statement, Statement):
            fixes = repair_fixes(Site(manuscript, standings, entry, statement, sign, step))
            if fixes and fixes[0].is_certain:
                return fixes[0]
    return None
