"""The identities and inequalities among entropies and mutual informations, on sets of variables held as bits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from symbolic_it.core.claims import FunctionOf, Markov, Op
from symbolic_it.core.node import Node
from symbolic_it.core.terms import (
    Alphabet,
    Block,
    Entropy,
    Information,
    Prop,
    RandomVariable,
    Term,
    Transformed,
    Variable,
)
from symbolic_it.kernel.entropic_space import Vector, add_information
from symbolic_it.moves.independence import why_independent
from symbolic_it.search.entropic.problem import bits_of

_MOST_FREE_VARIABLES = 4  # beyond that, variables are moved one at a time


class Measure(NamedTuple):
    """`I(left; right | given)`, or `H(left | given)` if `right` is empty."""

    left: int
    right: int
    given: int


class Theorem(NamedTuple):
    """A kind of step. One of a higher `level` is derived from those of lower levels."""

    move: str
    reason: str
    level: int


class Replacement(NamedTuple):
    """A measure stands in relation `op` to the signed sum `parts`."""

    op: Op
    parts: tuple[tuple[int, Measure], ...]
    theorem: Theorem


CHAIN_RULE = Theorem("chain rule", "chain rule for entropy", 1)
AS_ENTROPIES = Theorem("information as entropies", "mutual information in terms of entropies", 1)
INFORMATION_CHAIN_RULE = Theorem("chain rule", "chain rule for mutual information", 2)
ENTROPY_SIGN = Theorem("nonnegative", "entropy is nonnegative", 2)
CONDITIONAL_SIGN = Theorem("nonnegative", "conditional entropy is nonnegative", 2)
INFORMATION_SIGN = Theorem("nonnegative", "mutual information is nonnegative", 5)
CONDITIONING = Theorem("conditioning reduces entropy", "conditioning reduces entropy", 6)
MORE_ENTROPY = Theorem("more variables", "more variables have no less entropy", 6)
MORE_INFORMATION = Theorem("more variables", "more variables carry no less information", 6)
BELOW_ENTROPY = Theorem("information bound", "mutual information is at most entropy", 6)
SUBADDITIVITY = Theorem("subadditivity", "entropy is subadditive", 7)
DATA_PROCESSING = Theorem("data processing", "data processing inequality", 8)
_BY_HYPOTHESIS_LEVEL = 6


def entropy(of: int, given: int) -> Measure:
    return Measure(of & ~given, 0, given)


def information(left: int, right: int, given: int) -> Measure:
    left, right = sorted((left & ~given, right & ~given))
    return Measure(left, right, given) if left else Measure(0, 0, given)


def as_vector(line: Iterable[tuple[Measure, int]]) -> Vector:
    """The joint entropies that weighted measures come to. One of no variables stands for a real."""
    vector: Vector = {}
    for (left, right, given), weight in line:
        if left:
            add_information(vector, weight, left, right or left, given)
        else:
            vector[-1 - given] = vector.get(-1 - given, 0) + weight
    return {key: weight for key, weight in vector.items() if weight}


def subsets(variables: int) -> list[int]:
    """Those that are not empty, small ones first."""
    singles = list(bits_of(variables))
    if len(singles) > _MOST_FREE_VARIABLES:
        return [*singles, *(variables ^ single for single in singles), variables]
    found = [0]
    for single in singles:
        found += [subset | single for subset in found]
    return sorted(found[1:], key=int.bit_count)


def variables_in(tree: Node) -> Iterator[Variable]:
    if isinstance(tree, RandomVariable | Block | Transformed):
        yield tree
    else:
        for child in tree.children:
            yield from variables_in(child)


class Variables:
    """The variables of a claim, and the measures of them that share the law, event and base of `like`."""

    def __init__(self, like: Entropy | Information, terms: Sequence[Term], hypotheses: Sequence[Prop]) -> None:
        self.like = like
        functions = [
            FunctionOf((part,), tuple(part.find(RandomVariable)), like.law)
            for term in (like, *terms)
            for part in term.find(Transformed)
        ]
        hypotheses = [*hypotheses, *dict.fromkeys(functions)]
        self.hypotheses = [] if like.event else hypotheses
        chained = [variable for h in hypotheses if isinstance(h, Markov) for variable in variables_in(h)]
        others = [variable for tree in (*terms, like, *hypotheses) for variable in variables_in(tree)]
        found = [*chained, *sorted(others, key=_name)]
        self.names = [v for v in dict.fromkeys(found) if v not in dict(like.event)]
        self.all = (1 << len(self.names)) - 1
        self.discrete = not any(alphabet.continuous for name in self.names for alphabet in name.find(Alphabet))
        written = [part for term in (like, *terms) for part in term.walk() if isinstance(part, Entropy | Information)]
        self._spelling = {measure: part for part in reversed(written) if (measure := self.measure(part))}
        self._replacements: dict[Measure, list[Replacement]] = {}
        self._zeros: dict[Measure, str | None] = {}

    def bits(self, group: Sequence[Variable]) -> int:
        return sum(1 << self.names.index(variable) for variable in dict.fromkeys(group) if variable in self.names)

    def group(self, bits: int) -> tuple[Variable, ...]:
        return tuple(name for place, name in enumerate(self.names) if bits >> place & 1)

    def measure(self, term: Term) -> Measure | None:
        like = self.like
        if not isinstance(term, Entropy | Information) or (term.law, term.base, term.event) != (
            like.law,
            like.base,
            like.event,
        ):
            return None
        if isinstance(term, Entropy):
            return Measure(self.bits(term.of), 0, self.bits(term.given))
        left, right = sorted((self.bits(term.left), self.bits(term.right)))
        return Measure(left, right, self.bits(term.given))

    def term(self, measure: Measure) -> Term:
        """`measure` as the author spells it, or else in the order of a Markov chain or of the variables' names."""
        if measure in self._spelling:
            return self._spelling[measure]
        left, right, given = map(self.group, measure)
        common = (given, self.like.event, self.like.law, self.like.base)
        if not right:
            return Entropy(left, *common)
        first, second = sorted((left, right), key=lambda group: min(map(self.names.index, group)))
        return Information(first, second, *common)

    def why_zero(self, measure: Measure) -> str | None:
        if measure not in self._zeros:
            left, right, given = (frozenset(self.group(bits)) for bits in measure)
            self._zeros[measure] = why_independent(left, right or left, given, self.like.law, self.hypotheses)
        return self._zeros[measure]

    def replacements(self, measure: Measure) -> list[Replacement]:
        if measure not in self._replacements:
            found = [
                Replacement(op, tuple(part for part in parts if part[1].left), theorem)
                for op, parts, theorem in self._generate(measure)
            ]
            self._replacements[measure] = [r for r in dict.fromkeys(found) if r.parts != ((1, measure),)]
        return self._replacements[measure]

    def _generate(self, measure: Measure) -> Iterator[Replacement]:
        left, right, given = measure
        if left & right or (left | right) & given:
            yield from self._repeated(measure)
            return
        if reason := self.why_zero(measure):
            yield Replacement("=", (), Theorem("independence", reason, 0))
        if right or self.discrete:
            yield Replacement(">=", (), INFORMATION_SIGN if right else CONDITIONAL_SIGN if given else ENTROPY_SIGN)
        for whole, first, second, theorem in self._sums_with(measure):
            if measure == whole:
                yield Replacement("=", ((1, first), (1, second)), theorem)
            else:
                yield Replacement("=", ((1, whole), (-1, first if measure == second else second)), theorem)
            for kept, dropped in ((first, second), (second, first)):
                if measure != dropped:
                    yield from self._dropping(measure, whole, kept, dropped)
        yield from self._longer_rules(measure)

    def _repeated(self, measure: Measure) -> Iterator[Replacement]:
        left, right, given = measure
        theorem = Theorem("independence", "a variable that is given has no uncertainty left", 1)
        plain = information(left, right, given) if right else entropy(left, given)
        if plain != measure:
            yield Replacement("=", ((1, plain),), theorem)
        else:
            for one, other in ((left, right), (right, left)):
                yield Replacement("=", ((1, entropy(one, given)), (-1, Measure(one, 0, other | given))), AS_ENTROPIES)

    def _sums_with(self, measure: Measure) -> Iterator[tuple[Measure, Measure, Measure, Theorem]]:
        """Each identity `whole = first + second` of which `measure` is one of the three."""
        left, right, given = measure
        others = subsets(self.all & ~(left | right | given))

        def chain(a: int, b: int, c: int) -> tuple[Measure, Measure, Measure, Theorem]:
            return entropy(a | b, c), entropy(a, c), entropy(b, a | c), CHAIN_RULE

        def shared(a: int, b: int, c: int) -> tuple[Measure, Measure, Measure, Theorem]:
            return entropy(a, c), information(a, b, c), entropy(a, b | c), AS_ENTROPIES

        def split(a: int, b: int, d: int, c: int) -> tuple[Measure, Measure, Measure, Theorem]:
            return information(a, b | d, c), information(a, b, c), information(a, d, b | c), INFORMATION_CHAIN_RULE

        if not right:
            yield from (chain(part, left ^ part, given) for part in subsets(left)[:-1])
            for known in reversed(subsets(given)):
                yield chain(known, left, given ^ known)
                yield shared(left, known, given ^ known)
            for other in others:
                yield shared(left, other, given)
                yield chain(left, other, given)
            return
        for one, two in ((left, right), (right, left)):
            yield shared(one, two, given)
            yield from (split(one, part, two ^ part, given) for part in subsets(two)[:-1])
        for one, two in ((left, right), (right, left)):
            yield from (split(one, known, two, given ^ known) for known in subsets(given))
            yield from (split(one, two, other, given) for other in others)

    def _dropping(self, measure: Measure, whole: Measure, kept: Measure, dropped: Measure) -> Iterator[Replacement]:
        """`whole` against `kept`, from which it differs by `dropped`."""
        parts = ((1, kept if measure == whole else whole),)
        if reason := self.why_zero(dropped):
            yield Replacement("=", parts, Theorem("independence", reason, _BY_HYPOTHESIS_LEVEL))
        elif (dropped.right or self.discrete) and (kept.given == whole.given or (dropped.right and not kept.right)):
            if dropped.right:
                theorem = MORE_INFORMATION if kept.right else CONDITIONING
            else:
                theorem = BELOW_ENTROPY if kept.right else MORE_ENTROPY
            yield Replacement(">=" if measure == whole else "<=", parts, theorem)

    def _one_by_one(self, measure: Measure) -> Iterator[Replacement]:
        """The chain rules and subadditivity for three or more variables at once."""
        left, right, given = measure
        for many, other in ((left, right), (right, left)):
            singles = list(bits_of(many))
            if len(singles) < 3:
                continue
            pairs = [(single, given | (many & (single - 1))) for single in singles]
            if other:
                parts = tuple((1, information(single, other, known)) for single, known in pairs)
                yield Replacement("=", parts, INFORMATION_CHAIN_RULE._replace(level=3))
            else:
                yield Replacement("=", tuple((1, entropy(*pair)) for pair in pairs), CHAIN_RULE._replace(level=3))
                yield Replacement("<=", tuple((1, entropy(single, given)) for single in singles), SUBADDITIVITY)

    def _longer_rules(self, measure: Measure) -> Iterator[Replacement]:
        left, right, given = measure
        yield from self._one_by_one(measure)
        if not right:
            for part in subsets(left)[:-1]:
                if part < left ^ part:
                    apart = ((1, entropy(part, given)), (1, entropy(left ^ part, given)))
                    shared = information(part, left ^ part, given)
                    if reason := self.why_zero(shared):
                        yield Replacement("=", apart, Theorem("independence", reason, SUBADDITIVITY.level))
                    else:
                        yield Replacement("<=", apart, SUBADDITIVITY)
                        yield Replacement("=", (*apart, (-1, shared)), AS_ENTROPIES._replace(level=2))
            return
        apart = ((1, entropy(left, given)), (1, entropy(right, given)))
        yield Replacement("=", (*apart, (-1, entropy(left | right, given))), AS_ENTROPIES._replace(level=2))
        for one, two in ((left, right), (right, left)):
            for other in subsets(self.all & ~(left | right | given)):
                if self.why_zero(information(one, two, other | given)):
                    yield Replacement("<=", ((1, information(one, other, given)),), DATA_PROCESSING)
                if self.why_zero(information(one, other, two | given)):
                    yield Replacement(">=", ((1, information(one, other, given)),), DATA_PROCESSING)


def _name(variable: Variable) -> tuple[int, str]:
    """`W` follows `X, Y, Z`, as it does in the books, and `X_2` comes before `X_{10}`."""
    name = getattr(variable, "name", "~")
    return len(name), "Z~" if name == "W" else name
