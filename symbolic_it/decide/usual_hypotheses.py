"""The hypotheses that authors leave to their prose, as candidates for one claim, the weakest first."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Claim, ForAll, FunctionOf, Independent, Markov, Op, Or, Relation, relation
from symbolic_it.core.sequences import Process, Property, Sequences
from symbolic_it.core.terms import BASE, Prop, Term
from symbolic_it.decide.coefficients import equal_coefficients

Guess = tuple[Prop, ...]
_MOST_VARIABLES = 4
_PROCESSES: tuple[tuple[Property, ...], ...] = (("markov",), ("independent",), ("independent", "identical"))


def log_bases(goal: Prop) -> list[Guess]:
    return [(relation(BASE, "=", base),) for base in (t.E, t.TWO, t.as_term(10))] if BASE in goal.find(t.Const) else []


def _families(goal: Prop) -> list[tuple[t.Var, t.Domain, t.Apply]]:
    """The entries that a sum or a product runs through, once for each family."""
    found: dict[str, tuple[t.Var, t.Domain, t.Apply]] = {}
    for binder in (part for part in goal.walk() if isinstance(part, t.Sum | t.Product)):
        for entry in binder.body.find(t.Apply):
            if entry.args == binder.vars and free_vars(binder.domain) <= free_vars(goal):
                found.setdefault(entry.name, (binder.vars[0], binder.domain, entry))
    return list(found.values())


def _letters(goal: Prop) -> list[Term]:
    free = free_vars(goal)
    letters: list[Term] = [var for var in goal.find(t.Var) if var in free and var.sort is t.Sort.REAL]
    return letters + [entry for entry in goal.find(t.Apply) if not free_vars(entry)]


def _bounds(goal: Prop, op: Op, limit: int, among: list[Term] | None = None) -> Guess:
    letters = [relation(letter, op, limit) for letter in _letters(goal) if among is None or letter in among]
    families = [family for family in _families(goal) if among is None or family[2] in among]
    return (*letters, *(ForAll((i,), domain, relation(entry, op, limit)) for i, domain, entry in families))


def _normalisations(goal: Prop) -> Guess:
    sums = [t.Sum((i,), domain, entry) for i, domain, entry in _families(goal)]
    listed: dict[str, list[Term]] = {}
    for entry in _letters(goal):
        if isinstance(entry, t.Apply):
            listed.setdefault(entry.name, []).append(entry)
    totals = [*sums, *(t.Add(tuple(entries)) for entries in listed.values() if len(entries) > 1)]
    return tuple(relation(total, "=", 1) for total in totals)


def _for_all_outcomes(variables: list[t.RandomVariable], law: t.Law, op: Op, value: Term) -> Prop:
    outcomes = [t.outcome(variable) for variable in variables]
    mass = t.Mass(law, tuple(zip(variables, outcomes, strict=True)))
    prop: Prop = Relation(mass, op, value)
    for outcome in reversed(outcomes):
        prop = ForAll((outcome,), None, prop)
    return prop


def of_numbers(claim: Claim) -> Iterator[Guess]:
    """Bundles, from which the caller drops what the proof does not need."""
    goal = claim.goal
    if isinstance(goal, Relation) and (equations := equal_coefficients(goal)):
        yield equations
    normalised, positive = _normalisations(goal), _bounds(goal, ">", 0)
    yield _bounds(goal, ">=", 0)
    yield positive
    yield tuple(_for_all_outcomes(_variables(goal), law, ">", t.ZERO) for law in goal.find(t.Law) if _variables(goal))
    if normalised:
        yield from ((*positive, prop) for prop in normalised[:3])
        yield (*positive, *normalised)
    if ranges := as_probabilities(goal):
        yield ranges
    yield from ((prop,) for prop in _binary_labels(goal))


def _binary_labels(goal: Prop) -> Iterator[Prop]:
    """That the `y` of `1[y = 1]` is 0 or 1."""
    tested = [found.condition.lhs for found in goal.find(t.Indicator) if isinstance(found.condition, Relation)]

    def binary(label: Term) -> Prop:
        return Or((relation(label, "=", 0), relation(label, "=", 1)))

    yield from (binary(letter) for letter in _letters(goal) if letter in tested)
    yield from (ForAll((i,), domain, binary(entry)) for i, domain, entry in _families(goal) if entry in tested)


def as_probabilities(goal: Prop) -> Guess:
    """That the letters are nonnegative and the `p` of each `1 - p` is at most 1; nothing if there is no such `p`."""
    complements = [part.terms[1] for part in goal.find(t.Add) if len(part.terms) == 2 and part.terms[0] == t.ONE]
    probabilities = [part.arg for part in complements if isinstance(part, t.Neg)]
    return (*_bounds(goal, ">=", 0), *_bounds(goal, "<=", 1, probabilities)) if probabilities else ()


def _variables(goal: Prop) -> list[t.RandomVariable]:
    variables = [variable for variable in goal.find(t.RandomVariable) if variable.index is None]
    variables = [variable for variable in variables if not isinstance(variable.alphabet, Sequences)]
    return variables if len(variables) <= _MOST_VARIABLES else []


def _of_sequences(claim: Claim) -> Iterator[Guess]:
    found = [v for v in claim.goal.find(t.RandomVariable) if v.index is not None or isinstance(v.alphabet, Sequences)]
    plain = dict.fromkeys(t.RandomVariable(v.name, t.Alphabet(v.alphabet.name, v.alphabet.continuous)) for v in found)
    laws = dict.fromkeys(t.Law(law.name) for law in claim.goal.find(t.Law))
    for kinds in _PROCESSES if len(plain) == 1 and not any(prop.has(Process) for prop in claim.hypotheses) else ():
        yield tuple(Process(kind, variable, None, law) for kind in kinds for variable in plain for law in laws)


def _chains(variables: list[t.RandomVariable], length: int) -> Iterator[tuple[tuple[t.RandomVariable], ...]]:
    """Each in the direction of the alphabet, as a chain holds backwards too."""
    for order in permutations(sorted(variables, key=lambda variable: variable.name), length):
        if order[0].name < order[-1].name:
            yield tuple((variable,) for variable in order)


def of_variables(claim: Claim) -> Iterator[Guess]:
    yield from _of_sequences(claim)
    variables, laws = _variables(claim.goal), claim.goal.find(t.Law)[:3]
    finite = [variable for variable in variables if not variable.alphabet.continuous]
    pairs = list(combinations(variables, 2))
    for law in laws[:1]:
        # A chain comes first. Independence also gives many a case of data processing, but nobody means it there.
        yield from ((Markov(groups, law),) for groups in _chains(variables, 3))
        yield from ((Independent(((a,), (b,)), law=law),) for a, b in pairs)
        yield from ((Markov(groups, law),) for groups in _chains(variables, 4))
        if len(variables) > 2:
            for alone in variables:
                yield (Independent(((alone,), tuple(other for other in variables if other != alone)), law=law),)
            yield (Independent(tuple((variable,) for variable in variables), law=law),)
    if len(laws) > 1 and pairs:
        yield tuple(Independent(tuple((variable,) for variable in variables), law=law) for law in laws)
    for law in () if any(prop.has(Independent) for prop in claim.hypotheses) else laws[:1]:
        yield from ((FunctionOf((a,), (b,), law),) for a, b in permutations(finite, 2))
        if len(finite) == 2 and not claim.goal.has(t.Add):  # with more terms, a mix-up of the two is likelier
            yield tuple(FunctionOf((a,), (b,), law) for a, b in permutations(finite, 2))
    counts = [
        letter
        for letter in claim.goal.find(t.Var)
        if letter in free_vars(claim.goal) and isinstance(letter.sort, t.Sort)
    ]
    for variable in finite:
        size = t.Size(variable.alphabet)
        named = [relation(size, "=", count) for count in counts if len(counts) == len(finite) == 1]
        yield tuple(named)
        if len(laws) == 1 or named or claim.goal.has(t.Size):  # else a uniform law would excuse mixing up two laws
            yield from ((*named, _for_all_outcomes([variable], law, "=", 1 / size)) for law in laws)
