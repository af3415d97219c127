"""How many slips in correct notes does `check` catch?

    python benchmarks/recall.py DOCUMENT... [--each 2] [--seed 0]

Each proved step gets a sign, an index, an order of arguments or a constant changed in the document's own text. Changes
after which the two sides still agree in random models are dropped. It exits 1 if a false step is proved, or if fewer
than 90% are caught.
"""

from __future__ import annotations

import argparse
import math
import operator
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from symbolic_it.checker.steps import check_document
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.results import Result, Step, Verdict
from symbolic_it.refute.evaluate import random_values
from symbolic_it.syntax.document.load import load_document
from symbolic_it.syntax.document.model import Block, Document, Formula
from symbolic_it.syntax.formula.layout import Member, chains_of
from symbolic_it.syntax.settings import Settings

SLIPS = {
    "sign": [(r"\+", "-"), (r"-", "+")],
    "index": [(r"(?<=_)i\b", "j"), (r"(?<=_)1\b", "2"), (r"(?<=_)2\b", "1"), (r"(?<=[pP]\()x(?=\))", "y")],
    "order": [(r"(?<=[(\[])\s*(\w)\s*(\||\\mid|\|\||\\\|)\s*(\w)\s*(?=[)\]])", r"\3 \2 \1")],
    "constant": [(r"(?<![_\d.])(?<!_\{)[1-8](?![\d.])", lambda found: str(int(found[0]) + 1))],
}
HOLDS = {"=": operator.eq, "<=": operator.le, "<": operator.le, ">=": operator.ge, ">": operator.ge}
TIMEOUT = 10


def slips(formula: Formula, member: Member, end: int) -> Iterator[tuple[str, Formula]]:
    for kind, edits in SLIPS.items():
        for pattern, change in edits:
            for found in re.compile(pattern).finditer(formula.text, member.start, end):
                new = change(found) if callable(change) else found.expand(change)
                start, stop = found.span()
                origins = [*formula.origins[:start], *[formula.origins[start]] * len(new), *formula.origins[stop:]]
                yield kind, replace(formula, text=formula.text[:start] + new + formula.text[stop:], origins=origins)


def mutants(document: Document, step: Step) -> list[tuple[str, Document]]:
    """The document with one slip in the step's right side."""
    for item in document.root.leaves():
        for chain in chains_of(item.text) if isinstance(item, Formula) else ():
            for sign, member in zip(chain.signs, chain.members[1:], strict=True):
                place = item.place(sign.start)
                if (place.cell, place.line, place.column) == (step.cell, step.line, step.column):
                    changed = slips(item, member, member.start + len(member.text))
                    return [(kind, replace(document, root=swapped(document.root, item, new))) for kind, new in changed]
    return []


def swapped(block: Block, old: Formula, new: Formula) -> Block:
    children = (swapped(c, old, new) if isinstance(c, Block) else new if c is old else c for c in block.children)
    return replace(block, children=tuple(children))


def is_false(claim: Claim) -> bool:
    goal = claim.goal
    if not isinstance(goal, Relation) or goal.op not in HOLDS:
        return False
    for seed in range(12):
        values = random_values([goal.lhs, goal.rhs], claim.hypotheses, seed)
        if values and not math.isclose(*values, rel_tol=1e-3, abs_tol=1e-3) and not HOLDS[goal.op](*values):
            return True
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", type=Path, nargs="+")
    parser.add_argument("--each", type=int, default=2, help="slips tried in each proved step")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance, counts = random.Random(arguments.seed), Counter()
    known: dict[str, tuple[int, Result]] = {}  # spares the mutants the searches that the original has done

    def checked(document: Document) -> list[Step]:
        return check_document(document, settings=Settings(), assume=(), timeout=TIMEOUT, known=known)

    for path in arguments.documents:
        document = load_document(path)
        for step in checked(document):
            found = mutants(document, step) if step.evidence == "certificate" and step.verdict == "proved" else []
            for kind, mutant in chance.sample(found, min(arguments.each, len(found))):
                place = step.cell, step.line, step.column
                after = next((s for s in checked(mutant) if (s.cell, s.line, s.column) == place), None)
                if after and after.terms and is_false(after.terms.claim):
                    counts[after.verdict] += 1
                    if after.verdict not in (Verdict.REFUTED, Verdict.CONDITIONAL):
                        print(f"{after.verdict} {kind} {path.name}:{step.line}: {after.rhs[:70]}: {after.reason}")
    caught = counts[Verdict.REFUTED] + counts[Verdict.CONDITIONAL]
    print(f"caught {caught}/{counts.total()}: " + ", ".join(f"{n} {verdict}" for verdict, n in counts.most_common()))
    return int(counts[Verdict.PROVED] > 0 or caught < 0.9 * counts.total())


if __name__ == "__main__":
    raise SystemExit(main())
