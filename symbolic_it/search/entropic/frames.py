"""For claims about `X_1, ..., X_n`: the range of the sums, the places to cut blocks, and the sums that telescope."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, fresh
from symbolic_it.core.claims import Claim, ForAll
from symbolic_it.kernel.entropic import System
from symbolic_it.kernel.entropic_indices import Position, at_most, position
from symbolic_it.kernel.entropic_space import INDEX, Frame
from symbolic_it.kernel.errors import Rejected

Telescopes = tuple[tuple[t.Variable, ...], ...]
MAX_TELESCOPES = 256
MAX_INSTANCES = 64


def tidy(index: t.Term) -> t.Term:
    """`n + 1 - 1` as `n`."""
    if (place := position(index)) is None:
        return index
    parts: list[t.Term] = []
    for letter, weight in sorted(
        place, key=lambda item: (item[0] is None, item[1] < 0, item[0].name if item[0] else "")
    ):
        part = t.as_term(abs(weight)) if letter is None else letter if abs(weight) == 1 else abs(weight) * letter
        parts.append(part if weight > 0 else -part)
    return t.Add(tuple(parts)) if len(parts) > 1 else parts[0] if parts else t.ZERO


def frames_for(claim: Claim) -> Iterator[tuple[Frame, Telescopes]]:
    props = (claim.goal, *claim.hypotheses)
    indexed = any(p.has(t.Block) or any(v.index is not None for v in p.find(t.RandomVariable)) for p in props)
    if not indexed and not claim.goal.has(t.Sum):
        yield Frame(), ()
        return
    index = fresh(INDEX, [var for prop in props for var in free_vars(prop)])
    spans = [node.domain for prop in props for node in prop.walk() if isinstance(node, t.Sum | ForAll)]
    spans += [t.Range(t.ONE, block.high) for block in claim.goal.find(t.Block)]
    frames = [frame for span in spans if isinstance(span, t.Range) and (frame := _over(span, index))]
    for frame in islice(dict.fromkeys([Frame(index), *frames]), 4):
        with suppress(Rejected):
            yield _completed(claim, frame)


def _over(span: t.Range, index: t.Var) -> Frame | None:
    low, high = position(span.low), position(span.high)
    if low is None or high is None or any(letter is not None for letter, _ in low):
        return None
    match [(letter, weight) for letter, weight in high if letter is not None]:
        case [(t.Var(_, t.Sort.COUNT) as count, 1)]:
            return Frame(index, dict(low).get(None, 0), count, dict(high).get(None, 0))
    return None


def _completed(claim: Claim, frame: Frame) -> tuple[Frame, Telescopes]:
    """Read the claim with no cuts, to learn which blocks it speaks of."""
    system = System(claim.hypotheses, claim.goal, frame)
    frame = replace(frame, instances=_instances(system))
    system = System(claim.hypotheses, claim.goal, frame)
    choices = _choices(system) if frame.count else []
    for variable in (variable for options in choices for variable in options):
        system.telescope((variable,))
    outer, inner = (_chain(system, summed) for summed in (False, True))
    selections = product(*[[None, *options] for options in choices])
    telescopes = [tuple(v for v in selection if v is not None) for selection in islice(selections, MAX_TELESCOPES)]
    moving = tuple(variables for variables in telescopes if any(frame.index in free_vars(v) for v in variables))
    return replace(frame, cuts=(outer, inner)), moving


def _blocks(system: System, summed: bool) -> list[t.Block]:
    return [v for v, is_summed in system.space.variables if isinstance(v, t.Block) and is_summed == summed]


def _instances(system: System) -> tuple[t.Term, ...]:
    """The indices of the single members outside the sum, and those of blocks whose ends are numbers."""
    indices = []
    for block in _blocks(system, False):
        match tidy(block.low), tidy(block.high):
            case t.Num(low), t.Num(high):
                indices += [t.as_term(k) for k in range(int(low), min(int(high) + 1, int(low) + MAX_INSTANCES))]
            case first, last if first == last:
                indices.append(first)
    return tuple(dict.fromkeys(indices))


def _choices(system: System) -> list[list[t.Variable]]:
    """For each family, the ways in which it may enter a telescoping sum; and the same for each plain variable."""
    frame = system.space.frame
    families: dict[tuple[str, t.Alphabet], list[t.Block]] = {}
    for block in (*_blocks(system, True), *_blocks(system, False)):
        families.setdefault((block.name, block.alphabet), []).append(block)
    choices: list[list[t.Variable]] = []
    for (name, alphabet), blocks in families.items():
        lows = [low for block in blocks if isinstance(low := tidy(block.low), t.Num)]
        low = min(lows, key=lambda number: number.value, default=t.as_term(frame.low))
        ends = [tidy(block.high) for block in blocks if frame.count in free_vars(block.high)]
        high = ends[0] if ends else frame.span.high
        spans = [(low, frame.index), (low, high), (frame.index + 1, high)]
        if any(tidy(block.low) == tidy(frame.index - 1) for block in blocks):
            spans.append((frame.index, frame.index))
        choices.append([t.Block(name, alphabet, first, last) for first, last in spans])
    plain: list[t.Variable] = [
        v for v, _ in system.space.variables if not isinstance(v, t.Block) and frame.index not in free_vars(v)
    ]
    return [*([variable] for variable in dict.fromkeys(plain)), *choices]


def _chain(system: System, summed: bool) -> tuple[t.Term, ...]:
    """As many ends of blocks as can be put in order; those that move with the index have the first claim."""
    ends = dict.fromkeys(tidy(end) for block in _blocks(system, summed) for end in (block.low - 1, block.high))
    chain: list[t.Term] = []
    for end in sorted(ends, key=lambda end: system.space.frame.index not in free_vars(end)):
        if (place := _place_in(chain, end, system.space.gaps[summed])) is not None:
            chain.insert(place, end)
    return tuple(chain)


def _place_in(chain: Sequence[t.Term], end: t.Term, gaps: Sequence[Position]) -> int | None:
    for k in range(len(chain) + 1):
        if (k == 0 or at_most(chain[k - 1], end, gaps)) and (k == len(chain) or at_most(end, chain[k], gaps)):
            return k
    return None
