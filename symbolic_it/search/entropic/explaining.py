"""A combination as a short list of named facts that a reader can add up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.kernel.entropic import Combination, Row, System
from symbolic_it.kernel.entropic_space import Rational
from symbolic_it.search.entropic.frames import tidy
from symbolic_it.search.entropic.problem import Information, Weights, as_information

HYPOTHESES = {c.Markov: "Markov chain", c.Independent: "independence", c.FunctionOf: "function of other variables"}
ORIGINS = {
    "copy": "copy lemma",
    "telescoping": "chain rule",
    "identical laws": "identical laws",
    "size": "size of the alphabet",
}


def shortened(weights: Weights) -> Combination:
    """Join terms of equal weight by the chain rule, as long as any two can be joined."""
    terms: dict[Information, Rational] = {}
    for column, weight in weights.items():
        if isinstance(column, tuple):
            for part in _disjoint(*column):
                terms[part] = terms.get(part, 0) + weight
    while _join(terms):
        pass
    rows = sorted((column, weight) for column, weight in weights.items() if isinstance(column, int) and weight)
    ordered = sorted(terms, key=lambda term: (term[2].bit_count(), term))
    return Combination(tuple((terms[term], *term) for term in ordered), tuple((weight, row) for row, weight in rows))


def _disjoint(left: int, right: int, given: int) -> Iterator[Information]:
    """`I(A, S; B, S | C)` is `H(S | C) + I(A; B | S, C)`."""
    if shared := left & right & ~given:
        yield shared, shared, given
    given |= shared
    if left & ~given and right & ~given:
        yield _ordered(left & ~given, right & ~given, given)


def _ordered(left: int, right: int, given: int) -> Information:
    return (left, right, given) if left & -left <= right & -right else (right, left, given)


def _join(terms: dict[Information, Rational]) -> bool:
    """One pass of `I(A; B | C) + I(A; D | B, C) = I(A; B, D | C)`, and of its forms for entropy."""
    above: dict[tuple[int, int, Rational], list[Information]] = {}
    for term, weight in terms.items():
        for side in (0,) if term[0] == term[1] else (0, 1):
            above.setdefault((term[side] if term[0] != term[1] else 0, term[2], weight), []).append(term)
    count = len(terms)
    for term in list(terms):
        if term not in terms:
            continue
        weight = terms[term]
        for other, joined in _partners(term, weight, above):
            if terms.get(other) == weight:
                del terms[term], terms[other]
                terms[joined] = terms.get(joined, 0) + weight
                break
    return len(terms) < count


def _partners(
    term: Information, weight: Rational, above: dict[tuple[int, int, Rational], list[Information]]
) -> Iterator[tuple[Information, Information]]:
    left, right, given = term
    if left == right:
        for other in above.get((0, given | left, weight), ()):
            yield other, (left | other[0], left | other[0], given)
        return
    for kept, grown in (left, right), (right, left):
        yield (kept, kept, given | grown), (kept, kept, given)
        for other in above.get((kept, given | grown, weight), ()):
            yield other, _ordered(kept, grown | (other[0] ^ other[1] ^ kept), given)


class Explainer:
    def __init__(self, system: System, originals: int, base: t.Term) -> None:
        """Variables from bit `originals` on are copies."""
        self.system, self.base, self.law = system, base, system.space.law or t.MAIN_LAW
        self.variables = [variable for variable, _ in system.space.variables]
        for k in range(originals, len(self.variables)):
            if isinstance(self.variables[k], t.Transformed):
                self.variables[k] = t.RandomVariable("U", t.Alphabet("U"))
            while self.variables[k] in self.variables[:k]:
                self.variables[k] = _primed(self.variables[k])
        self.order = sorted(range(len(self.variables)), key=lambda k: _alphabetical(self.variables[k]))

    def facts(self, combinations: Sequence[Combination]) -> Iterator[tuple[str, t.Prop]]:
        """An identity that needs only equalities has one proof for both of its directions."""
        mirrored = [(-weight, number) for weight, number in combinations[-1].rows] if combinations else []
        only_rows = not any(combination.informations for combination in combinations)
        if len(combinations) == 2 and only_rows and list(combinations[0].rows) == mirrored:
            combinations = combinations[1:]
        for combination in combinations:
            yield from self._facts(combination)

    def _facts(self, combination: Combination) -> Iterator[tuple[str, t.Prop]]:
        for weight, number in combination.rows:
            row = self.system.rows[number]
            yield ORIGINS.get(row.origin) or HYPOTHESES.get(type(row.source), "hypothesis"), self._used(row, weight)
        for weight, left, right, given in combination.informations:
            name = "entropy is nonnegative" if left == right else "mutual information is nonnegative"
            yield name, c.Relation(_times(weight, self._measure((left, right, given))), ">=", t.ZERO)

    def _used(self, row: Row, weight: Rational) -> t.Prop:
        """The row as it enters the sum: its left side less its right side is what it adds."""
        if isinstance(row.source, c.Relation):
            lhs, op, rhs = row.source.lhs, row.source.op, row.source.rhs
            if row.origin == "telescoping":
                lhs, rhs = _tidied(lhs), _tidied(rhs)
            if "<" in op or weight < 0:
                lhs, op, rhs = rhs, c.MIRRORED[op], lhs
            if row.summed:
                lhs, rhs = self._summed(lhs), self._summed(rhs)
            return c.Relation(_times(weight, lhs), op, _times(weight, rhs))
        if known := as_information(row.vector):
            size = _times(weight * known[0], self._measure(known[1]))
            return c.Relation(size if weight * known[0] > 0 else -size, "=", t.ZERO)
        keys = sorted(row.vector, key=lambda key: -weight * row.vector[key])
        sides = [_times(weight, self._measure((key, key, 0))) for key in keys]
        return c.Relation(sides[0], "=", sides[1]) if sides else row.source

    def _summed(self, body: t.Term) -> t.Term:
        frame = self.system.space.frame
        return body if body == t.ZERO else t.Sum((frame.index,), frame.span, body)

    def _measure(self, information: Information) -> t.Term:
        left, right, given = map(self._group, information)
        left, right = sorted((left, right), key=lambda group: _alphabetical(group[0]))
        measure: t.Term = t.Information(left, right, given, (), self.law, self.base)
        if information[0] == information[1]:
            measure = t.Entropy(left, given, (), self.law, self.base)
        return self._summed(measure) if self.system.space.variables[information[0].bit_length() - 1][1] else measure

    def _group(self, mask: int) -> tuple[t.Variable, ...]:
        group = [self.variables[k] for k in self.order if mask >> k & 1]
        return _joined(group)


def _joined(group: Sequence[t.Variable]) -> tuple[t.Variable, ...]:
    """Adjacent blocks as one, and a block of one as its member."""
    blocks = [replace(v, low=tidy(v.low), high=tidy(v.high)) for v in group if isinstance(v, t.Block)]
    blocks = [block for block in blocks if tidy(block.high + 1) != block.low]
    while pair := next(((a, b) for a in blocks for b in blocks if _continues(a, b)), None):
        blocks = [replace(v, high=pair[1].high) if v is pair[0] else v for v in blocks if v is not pair[1]]
    members = [t.RandomVariable(v.name, v.alphabet, v.low) if v.low == v.high else v for v in blocks]
    return (*[variable for variable in group if not isinstance(variable, t.Block)], *members)


def _tidied(term: t.Term) -> t.Term:
    """A side of a telescoping sum, without its empty blocks."""
    match term:
        case t.Entropy(of):
            return replace(term, of=_joined(of)) if _joined(of) else t.ZERO
        case t.Add((first, t.Neg(second))):
            first, second = _tidied(first), _tidied(second)
            return first if second == t.ZERO else -second if first == t.ZERO else first - second
        case t.Sum():
            return replace(term, body=_tidied(term.body))
    return term


def _alphabetical(variable: t.Variable) -> tuple[str, int, str]:
    """`X_9` comes before `X_{10}`, and functions of variables come last."""
    name = "~" if isinstance(variable, t.Transformed) else variable.name
    return name[0], len(name), name


def _continues(first: t.Block, second: t.Block) -> bool:
    return first is not second and first.name == second.name and tidy(first.high + 1) == second.low


def _primed(variable: t.Variable) -> t.Variable:
    return variable if isinstance(variable, t.Transformed) else replace(variable, name=variable.name + "'")


def _times(weight: Rational, term: t.Term) -> t.Term:
    """`term` times the size of `weight`."""
    return term if weight in (1, -1) or term == t.ZERO else t.Mul((t.as_term(max(weight, -weight)), term))
