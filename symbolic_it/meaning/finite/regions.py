"""Probabilities and sizes of a few named sets, as sums over the regions of their Venn diagram."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import And, ForAll, Relation, relation
from symbolic_it.core.events import DRAW, POINT, SPACE, chance, complement, count, has_events
from symbolic_it.core.events import EVERYTHING as TRUE
from symbolic_it.core.events import NOTHING as FALSE
from symbolic_it.core.node import Node
from symbolic_it.meaning.finite.unknowns import NotFinite, added, folded, number_in
from symbolic_it.meaning.finite.values import whole_numbers
from symbolic_it.meaning.finite.writing_out import Writer

MOST_SETS = 6
Region = Mapping[t.Apply, bool]  # whether it lies in each set


class RegionWriter(Writer):
    def __init__(self, goal: t.Prop, hypotheses: Sequence[t.Prop]) -> None:
        super().__init__()
        props = (goal, *hypotheses)
        sets = list(dict.fromkeys(found for prop in props for found in _sets_in(prop)))
        self.laws = list(dict.fromkeys(m.law for prop in props for m in prop.find(t.Mass) if has_events(m)))
        is_counted = any(total.domain == SPACE for prop in props for total in prop.find(t.Sum))
        if len(sets) > MOST_SETS or (is_counted and self.laws) or any(law.parameters for law in self.laws):
            raise NotFinite
        self.regions: list[Region] = [
            dict(zip(sets, bits, strict=True)) for bits in product((True, False), repeat=len(sets))
        ]
        self._region: Region | None = None  # in which the point lies, under a sum over the space
        self.built_in = [prop for prop in hypotheses if self._rules_out_regions(prop)]
        if not self.regions:
            raise NotFinite

    def _rules_out_regions(self, prop: t.Prop) -> bool:
        try:
            if isinstance(prop, ForAll) and prop.domain == SPACE:
                self.regions = [region for region in self.regions if self._holds(prop.body, region)]
                return True
        except NotFinite:
            pass
        return False

    def concerns(self, tree: Node) -> bool:
        return has_events(tree)

    def totals(self) -> Iterator[t.Term]:
        return (t.Add(tuple(self._letter(region, law) for region in self.regions)) for law in self.laws)

    def forget(self) -> None:
        pass

    def _letter(self, region: Region, law: t.Law | None) -> t.Term:
        sides = [relation(name, ">", 0) for name in region]
        parts = [side if inside else complement(side) for side, inside in zip(sides, region.values(), strict=True)]
        members = parts[0] if len(parts) == 1 else And(tuple(parts))
        if law is None:
            return self.unknowns.letter(count(members), t.Sort.INTEGER)
        return self.unknowns.letter(chance(members, law=law))

    def _inside(self, tree: t.Term, region: Region) -> t.Term:
        if self._region is not None or tree.has(t.Law):
            raise NotFinite
        self._region = region
        try:
            return self.written(tree)
        finally:
            self._region = None

    def _holds(self, prop: t.Prop, region: Region) -> bool:
        if (value := number_in(self._inside(t.Indicator(prop), region))) is None:
            raise NotFinite
        return value == 1

    def _truth(self, prop: t.Prop) -> t.Prop:
        if (found := self.settled(self.written(prop))) not in (TRUE, FALSE):
            raise NotFinite
        return found

    def _total(self, body: t.Term, law: t.Law | None) -> t.Term:
        heights = [(self._inside(body, region), region) for region in self.regions]
        return added(t.Mul((height, self._letter(region, law))) for height, region in heights)

    def own(self, tree: Node) -> Node | None:
        match tree:
            case t.Expectation(variables, t.Mass(law, at, ()), body) if (variables, at) == ((POINT,), ((DRAW, POINT),)):
                return self._total(body, law)
            case t.Sum(variables, domain, body, None) if (variables, domain) == ((POINT,), SPACE):
                return self._total(body, None)
            case t.Div(top, t.Expectation() as bottom) if self._region is None and has_events(bottom):
                divisor = self.written(bottom)
                self.conditions.append((bottom, divisor))
                return folded(self.written(top) / divisor)
            case ForAll(_, domain, body) if domain == SPACE:
                if tree in self.built_in:
                    return TRUE
                if self.laws:  # a region that has no mass need not be empty
                    raise NotFinite
                return relation(added(self._letter(r, None) for r in self.regions if not self._holds(body, r)), "=", 0)
            case t.Indicator(condition) if self._region is not None:
                return t.ONE if self._truth(condition) == TRUE else t.ZERO
            case Relation(t.Apply() as name, ">", t.ZERO) if self._region is not None and name in self._region:
                return TRUE if self._region[name] else FALSE
            case t.Var() | t.Alphabet():
                raise NotFinite
        return None


def _sets_in(tree: Node) -> Iterator[t.Apply]:
    """Those with numbers for indices. Two others, such as `A_i` and `A_j`, may be the same."""
    if isinstance(tree, t.Apply) and tree.args[-1:] == (POINT,):
        if all(isinstance(index, t.Num) for index in tree.args[:-1]):
            yield tree
    elif isinstance(tree, t.Sum | t.Product | ForAll) and (points := tree.domain and whole_numbers(tree.domain)):
        for point in points[: MOST_SETS + 1]:
            yield from _sets_in(substitute(tree.body, {tree.vars[0]: point}))
    elif has_events(tree):
        for child in tree.children:
            yield from _sets_in(child)
