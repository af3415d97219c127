"""Planting one error in a chain. The refuter confirms the wrong link, and the kernel proves each link after it."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.chain import Chain, Line
from symbolic_it.core.results import Counterexample
from symbolic_it.refute.search import find_counterexample
from symbolic_it.search.prover import Proved, find_proof

_CANDIDATES = 10
_ENOUGH_LINES = 3  # of a chain that is cut short, for it to be worth setting
_WORK = 8_000  # for each proof and each refutation: a slip that is hard to expose makes a poor exercise


@dataclass(frozen=True)
class Planted:
    chain: Chain
    wrong: int  # the index of the one false line
    correct: Line
    counterexample: Counterexample


def plant_error(chain: Chain, hypotheses: tuple[t.Prop, ...], chance: random.Random) -> Planted | None:
    """The slip is carried on through the later lines, as a student would carry it, for as long as they stay right."""
    candidates = list(_slipped(chain))
    chance.shuffle(candidates)
    candidates.sort(key=lambda candidate: _is_obvious(*candidate))
    best: Planted | None = None
    for wrong, lines in islice(candidates, _CANDIDATES):
        if best and len(best.chain.lines) >= _ENOUGH_LINES and _is_obvious(wrong, lines):
            break
        terms = (chain.start, *(line.term for line in lines))
        claims = [c.Claim(c.Relation(a, line.op, line.term), hypotheses) for a, line in zip(terms, lines, strict=False)]
        if (found := find_counterexample(claims[wrong], Budget(_WORK))) is None:
            continue
        end = wrong + 1
        while end < len(lines) and isinstance(find_proof(claims[end], Budget(_WORK)), Proved):
            end += 1
        planted = Planted(Chain(chain.start, lines[:end]), wrong, chain.lines[wrong], found)
        if end == len(lines):
            return planted
        best = planted if best is None or end > len(best.chain.lines) else best
    return best if best and len(best.chain.lines) > 1 else None


def _is_obvious(wrong: int, lines: tuple[Line, ...]) -> bool:
    """The last line can be compared with the statement, and a chain that goes both up and down betrays itself."""
    return wrong == len(lines) - 1 or {"<", ">"} <= {line.op[0] for line in lines}


def _slipped(chain: Chain) -> Iterator[tuple[int, tuple[Line, ...]]]:
    for place, line in enumerate(chain.lines):
        before, after = chain.lines[:place], chain.lines[place + 1 :]
        if line.op not in ("=", "!="):
            yield place, (*before, replace(line, op=c.MIRRORED[line.op]), *after)
        old = set(chain.terms[place].walk())
        for part in dict.fromkeys(line.term.walk()):
            # A slip is made in what the line has newly written.
            for slip in _slips(part) if part not in old else ():
                carried = (replace(later, term=_replaced(later.term, part, slip)) for later in (line, *after))
                yield place, (*before, *carried)


def _replaced(tree: Any, old: object, new: t.Term) -> Any:
    return new if tree == old else tree.map(lambda child: _replaced(child, old, new))


def _slips(term: object) -> Iterator[t.Term]:
    match term:
        case t.Neg(arg):
            yield arg
        case t.Add(terms):
            for place, part in enumerate(terms[1:], 1):
                flipped = part.arg if isinstance(part, t.Neg) else -part
                yield t.Add((*terms[:place], flipped, *terms[place + 1 :]))
        case t.Div(top, bottom) if top != t.ONE:
            yield t.Div(bottom, top)
        case t.Mass(_, at, given) if given:
            yield replace(term, at=given, given=at)
            yield replace(term, given=())
        case t.Entropy(of, given) if given:
            yield replace(term, of=given, given=of)
            yield replace(term, given=())
        case t.Divergence(_, p, q) | t.CrossEntropy(_, p, q) if p != q:
            yield replace(term, p=q, q=p)
        case t.Pow(base, t.TWO):
            yield base
