"""Writes out a step as the chain that `derive` finds for it."""

from __future__ import annotations

import re

from symbolic_it.api.derived_relations import RelationSearch
from symbolic_it.checker.fixes import Fix, tried_out
from symbolic_it.checker.manuscripts import Site
from symbolic_it.checker.source_edits import Patch, in_source
from symbolic_it.core.claims import Relation
from symbolic_it.core.results import Code, Verdict
from symbolic_it.render.latex import SIGNS, latex
from symbolic_it.syntax.document.changes import Change

_SECONDS = 5  # someone waits for the menu


def derived_steps(site: Site) -> list[Fix]:
    """The author's two sides stay, and every new step must be proved where it then stands."""
    terms, formula = site.step.terms, site.statement.passage.formula
    if terms is None or not isinstance(terms.claim.goal, Relation) or terms.claim.goal.op == "!=":
        return []
    if site.step.code not in (Code.CERTIFICATE, Code.NO_PROOF, Code.NO_TRIAL):
        return []
    worked = RelationSearch([terms.claim], _SECONDS).derived().worked
    if worked is None or not worked.chains or len((chain := worked.chains[-1]).lines) < 2:
        return []
    sign = site.statement.chain.signs[site.sign]
    [(start, end, _)] = in_source(formula, [Patch(sign.start, sign.start + len(sign.text), sign.text)])
    before = formula.source.text[formula.source.text.rfind("\n", 0, start) + 1 : start]
    column = re.search(r"&\s*\Z", before)
    joint = " \\\\\n" + re.sub(r"\S", " ", before[: column.start()]) + column[0] if column else " "
    rows = [f"{SIGNS[line.op]} {latex(line.term, among=chain.terms)}" for line in chain.lines[:-1]]
    changes = (Change(start, end, joint.join([*rows, SIGNS[chain.lines[-1].op]])),)
    after = tried_out(site, changes)
    steps = after.signs(site.entry, site.standings) if after else {}
    new = [steps.get(site.sign + number) for number in range(len(chain.lines))]
    if not all(step and step.verdict is Verdict.PROVED for step in new):
        return []
    return [Fix(f"Write out as {len(chain.lines)} steps", formula.source, changes)]
