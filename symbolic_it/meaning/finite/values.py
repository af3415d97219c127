"""Which values the variables of a claim take."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Claim, HasLaw, Relation
from symbolic_it.core.events import listed_values, takes_values
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.node import Node
from symbolic_it.meaning.finite.unknowns import added, folded, number_in

MOST_CELLS = 256  # of one joint law
OTHER = t.Var(r"\text{other}")  # all the values that a claim does not name, as one
Listing = tuple[t.Term, ...]


@dataclass(frozen=True)
class Values:
    """Different terms are different values. A list that ends in `OTHER` does not tell how many there are."""

    of: Mapping[t.Alphabet, Listing]
    inferred: frozenset[t.Alphabet]  # listed only by masses that add up to 1


def values_in(goal: t.Prop, hypotheses: Sequence[t.Prop]) -> Values:
    stated = _stated(hypotheses)
    found = {alphabet: values for alphabet, values in stated.items() if values}
    props = (goal, *hypotheses)
    while more := _by_masses(props, hypotheses, found, stated):
        found |= more
    inferred = frozenset(found) - frozenset(stated)
    for alphabet, named in _named(props).items():
        are_distinct = len(named) == 1 or all(number_in(value) is not None for value in named)
        if alphabet not in found and alphabet not in stated and not alphabet.continuous and are_distinct:
            found[alphabet] = (*named, OTHER)
    return Values(found, inferred)


def whole_numbers(domain: t.Domain) -> Listing | None:
    """Those of a short range with numbers at its ends."""
    if not isinstance(domain, t.Range):
        return None
    low, high = number_in(domain.low), number_in(domain.high)
    if low is None or high is None or low.denominator != 1 or high.denominator != 1 or high - low >= MOST_CELLS:
        return None
    return tuple(folded(t.as_term(k)) for k in range(int(low), int(high) + 1))


def _stated(hypotheses: Sequence[t.Prop]) -> dict[t.Alphabet, Listing]:
    """By a list or a family. The listing is empty where a family has too many values."""
    found: dict[t.Alphabet, Listing] = {}
    for law in (law for prop in hypotheses for law in prop.find(HasLaw)):
        support = whole_numbers(FAMILIES[law.family].support(*law.parameters)) if law in hypotheses else None
        known = found.get(law.variable.alphabet, support)
        found[law.variable.alphabet] = tuple(dict.fromkeys((*known, *support))) if known and support else ()
    for alphabet, values in filter(None, map(listed_values, hypotheses)):
        if all(number_in(v) is not None or isinstance(v, t.Var) for v in values) and not alphabet.continuous:
            found.setdefault(alphabet, tuple(dict.fromkeys(map(folded, values))))
    return found


def stated_masses(hypotheses: Sequence[t.Prop]) -> Iterator[tuple[t.Mass, t.Term]]:
    """Those that an equation gives. In `P(X = 0) = P(X = 1) = 1/2` it gives both."""
    equations = [(prop.lhs, prop.rhs) for prop in hypotheses if isinstance(prop, Relation) and prop.op == "="]
    equations += [(right, left) for left, right in equations]
    known: dict[t.Term, t.Term] = {
        left: right for left, right in equations if isinstance(left, t.Mass) and not right.has(t.Law)
    }
    while more := {a: known[b] for a, b in equations if isinstance(a, t.Mass) and a not in known and b in known}:
        known.update(more.items())
    yield from ((mass, value) for mass, value in known.items() if isinstance(mass, t.Mass))


def _by_masses(
    props: Sequence[t.Prop],
    hypotheses: Sequence[t.Prop],
    known: Mapping[t.Alphabet, Listing],
    stated: Mapping[t.Alphabet, Listing],
) -> dict[t.Alphabet, Listing]:
    """The alphabets on which every law in sight is given by masses that add up to 1."""
    tables: dict[tuple[t.Law, frozenset[t.RandomVariable], frozenset[t.RandomVariable]], Rows] = {}
    for mass, value in stated_masses(hypotheses):
        at, given = (frozenset((variable, folded(each)) for variable, each in side) for side in (mass.at, mass.given))
        rows = tables.setdefault((mass.law, frozenset(dict(at)), frozenset(dict(given))), defaultdict(dict))
        rows[given][at] = value
    supports: dict[tuple[t.Law, t.RandomVariable], Listing] = {}
    for (law, variables, conditions), rows in tables.items():
        if any(OTHER in known.get(variable.alphabet, (OTHER,)) for variable in conditions):
            continue
        cases = product(*([(variable, each) for each in known[variable.alphabet]] for variable in conditions))
        if all(added(rows.get(frozenset(case), {}).values()) == t.ONE for case in cases):
            for variable in variables:
                taken = (dict(cell)[variable] for row in rows.values() for cell in row)
                supports.setdefault((law, variable), tuple(dict.fromkeys(taken)))
    pairs = [pair for prop in props for pair in laws_and_variables(prop)]
    found = {}
    for alphabet in dict.fromkeys(variable.alphabet for _, variable in pairs):
        own = [pair for pair in pairs if pair[1].alphabet == alphabet]
        is_new = alphabet not in known and alphabet not in stated and not alphabet.continuous
        if is_new and all(pair in supports for pair in own):
            found[alphabet] = tuple(dict.fromkeys(value for pair in own for value in supports[pair]))
    return found


Rows = dict[frozenset[tuple[t.RandomVariable, t.Term]], dict[frozenset[tuple[t.RandomVariable, t.Term]], t.Term]]


def laws_and_variables(tree: Node) -> Iterator[tuple[t.Law, t.RandomVariable]]:
    for part in tree.walk():
        if isinstance(law := getattr(part, "law", None), t.Law):
            own = getattr(part, "inputs", None) or part.find(t.RandomVariable)
            yield from ((law, variable) for variable in own)


def _named(props: Sequence[t.Prop]) -> dict[t.Alphabet, list[t.Term]]:
    """The particular values at which masses are taken."""
    found: dict[t.Alphabet, list[t.Term]] = defaultdict(list)
    for prop in props:
        for mass in prop.find(t.Mass):
            for variable, value in (*mass.at, *mass.given):
                if free_vars(value) <= free_vars(prop) and folded(value) not in found[variable.alphabet]:
                    found[variable.alphabet].append(folded(value))
    return {alphabet: named for alphabet, named in found.items() if named}


def usually_binary(claim: Claim) -> list[t.Prop]:
    """That a variable has no other values, where a formula goes through the cases 0 and 1 and names no third."""
    props = (claim.goal, *claim.hypotheses)
    cases: dict[t.Alphabet, set[t.Term]] = defaultdict(set)
    for prop in props:
        bits = {total.vars[0] for total in prop.find(t.Sum) if total.domain in _BITS}
        for mass in prop.find(t.Mass):
            for variable, value in (*mass.at, *mass.given):
                cases[variable.alphabet].update(_BIT if value in bits else (value,) if mass.given else ())
        for variable, value in (pair for measure in prop.find(t.Entropy) for pair in measure.event):
            cases[variable.alphabet].add(value)
    candidates = [alphabet for alphabet, values in cases.items() if values >= set(_BIT) and not alphabet.continuous]
    if not candidates:
        return []
    spoken_for = {*_stated(claim.hypotheses), *(size.alphabet for prop in props for size in prop.find(t.Size))}
    spoken_for |= {found for prop in props for test in prop.find(t.Indicator) for found in test.find(t.Alphabet)}
    named, inferred = _named(props), values_in(claim.goal, claim.hypotheses).inferred
    return [
        takes_values(alphabet, _BIT)
        for alphabet in candidates
        if alphabet not in spoken_for | inferred and set(named.get(alphabet, ())) <= set(_BIT)
    ]


_BIT = (t.ZERO, t.ONE)
_BITS = (t.Range(*_BIT), t.Points(_BIT))
