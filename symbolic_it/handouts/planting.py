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
_LAST_RESORTS = 3
_CHANGES = 6  # that are tried on a later line
_GLANCE = 400
_WORK = 8_000  # for each proof and each refutation: a slip that is hard to expose makes a poor exercise


@dataclass(frozen=True)
class Planted:
    chain: Chain
    wrong: int  # the index of the one false line
    counterexample: Counterexample


def plant_error(chain: Chain, hypotheses: tuple[t.Prop, ...], chance: random.Random) -> Planted | None:
    """The slip is carried on to the last line, as a student would carry it, and each later link must stay right."""
    candidates = list(_slipped(chain))
    chance.shuffle(candidates)
    candidates.sort(key=lambda candidate: _is_obvious(*candidate))
    for wrong, lines in candidates[:_CANDIDATES] + candidates[_CANDIDATES:][-_LAST_RESORTS:]:
        found = find_counterexample(_link(chain.terms[wrong], lines[wrong], hypotheses), Budget(_WORK))
        if found and (carried := _carried(lines, wrong, hypotheses)):
            return Planted(Chain(chain.start, carried), wrong, found)
    return None


def _link(before: t.Term, line: Line, hypotheses: tuple[t.Prop, ...]) -> c.Claim:
    return c.Claim(c.Relation(before, line.op, line.term), hypotheses)


def _carried(lines: tuple[Line, ...], wrong: int, hypotheses: tuple[t.Prop, ...]) -> tuple[Line, ...] | None:
    """A later line may need a like change of its own to follow, as `(a - b)^2` becomes `(a + b)^2`."""
    done = list(lines[: wrong + 1])
    for line in lines[wrong + 1 :]:
        changed = (
            _replaced(line.term, part, slip) for part in dict.fromkeys(line.term.walk()) for slip in _slips(part)
        )
        for term in (line.term, *islice(changed, _CHANGES)):
            claim = _link(done[-1].term, replace(line, term=term), hypotheses)
            if not find_counterexample(claim, Budget(_GLANCE)) and isinstance(find_proof(claim, Budget(_WORK)), Proved):
                done.append(replace(line, term=term))
                break
        else:
            return None
    return tuple(done)


def _is_obvious(wrong: int, lines: tuple[Line, ...]) -> bool:
    """The last line can be compared with a known result, and a chain that goes both up and down betrays itself."""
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
