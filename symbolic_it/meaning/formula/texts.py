"""Strings that a caller passes, rather than formulas of a document: anything that is not read is an error."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeVar, cast

from symbolic_it.core.claims import And, Iff, Implies, Or, Relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.terms import Prop, Term
from symbolic_it.meaning.formula.abbreviations import Abbreviation, free_letters
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.letters import definition_of
from symbolic_it.meaning.formula.matrices.claims import APART, MatrixReading, matrix_readings
from symbolic_it.meaning.formula.matrices.survey import lengths_of
from symbolic_it.meaning.formula.readings import Assumption, Outcome, Reading, attempt, read_scope
from symbolic_it.meaning.formula.runs import without_divergences
from symbolic_it.meaning.formula.scope import Findings, Scope
from symbolic_it.meaning.formula.statements import conjunction, conjuncts, generalised, statement, tree_of
from symbolic_it.syntax.formula.layout import Chain, Member, Sign, chains_of
from symbolic_it.syntax.formula.tree import Scripted, Sym, head_name, items_of, letters_in, run_of

T = TypeVar("T")
_APART = Sign(APART, 0, APART)
Sources = Mapping[Assumption, str]  # each with the text that states it


def read_statement(text: str, assume: Sources, conventions: Conventions) -> list[tuple[Prop, tuple[Prop, ...]]]:
    chains = _chains(text)
    conditions = [chain for chain in chains if chain.is_condition and chain.signs]
    claimed = [chain for chain in chains if not chain.is_condition]
    if not claimed or any(chain.lead == "exists" for chain in chains):
        raise ReadError("a claim is expected, that holds for every value of its letters", 0, text)
    # The premise of one implication is a hypothesis like any other, and so may define a name.
    cut = next((i for i, chain in enumerate(claimed) if chain.lead in ("implies", "so")), 0)
    if not any(chain.lead in ("iff", "or") for chain in claimed[:cut]):
        conditions, claimed = [*conditions, *claimed[:cut]], claimed[cut:]
    own = {Assumption(chain, fixed=_shared_values(chain, claimed)): text for chain in conditions}
    sources = {**own, **assume}
    found = matrix_readings(claimed, list(sources), conventions)[0] if len(claimed) == 1 else None
    if isinstance(found, list) and (guesses := found[0].findings.guesses):
        found = ReadError(guesses[0].text, 0, text, "matrix")
    if isinstance(found, list) and (found[0].has_matrix or _declares_a_length(sources)):
        return [_matrix_claim(reading, sources) for reading in found]
    try:
        readings = _read([partial(_compound, claimed)], [text], sources, conventions)
    except ReadError as error:
        if isinstance(found, list):
            return [_matrix_claim(reading, sources) for reading in found]
        if found is not None and error.code == "matrix":
            raise ReadError(found.cause, found.position, text, found.code) from None
        raise
    return list(dict.fromkeys((goals[0], hypotheses) for goals, hypotheses in readings))


def _declares_a_length(sources: Sources) -> bool:
    return any(lengths_of(assumption.chain.members[-1].tree) for assumption in sources)


def _matrix_claim(reading: MatrixReading, sources: Sources) -> tuple[Prop, tuple[Prop, ...]]:
    stated = [
        part for source, outcome in reading.premises.items() for part in conjuncts(_value(outcome, sources[source]))
    ]
    return reading.goal, tuple(dict.fromkeys([*stated, *reading.implied, *reading.assumed]))


def _shared_values(premise: Chain, claimed: Sequence[Chain]) -> frozenset[str]:
    r"""In `f(x) = f(y) \Rightarrow x = y` each letter is one value throughout. A derivative needs more than one."""
    trees = [member.tree for chain in claimed for member in chain.members]
    signs = {found.name for tree in trees for found in tree.find(Sym)}
    has_prime = any(found.primes for tree in trees for found in tree.find(Scripted))
    found = Assumption(premise).abbreviation if premise.signs else None
    is_formula = found is not None and not set(map(head_name, found.parameters)).isdisjoint(letters_in(found.body))
    if premise.is_condition or is_formula or has_prime or signs & {"d", r"\partial", r"\nabla"}:
        return frozenset()
    return frozenset(name for tree in trees for name in free_letters(run_of(without_divergences(items_of(tree)))))


def read_expressions(
    expressions: Sequence[str], assume: Sources, conventions: Conventions
) -> tuple[list[Term], tuple[Prop, ...]]:
    goals: list[Callable[[Scope], Term]] = []
    for text in expressions:
        chains = _chains(text)
        if len(chains) > 1 or chains[0].signs:
            at = chains[0].signs[0].start if chains[0].signs else chains[1].members[0].start
            raise ReadError("one expression is expected, with no relation sign", at, text)
        goals.append(partial(lambda member, scope: scope.term(tree_of(member)), chains[0].members[0]))
    found = _as_matrices([_chains(text)[0].members[0] for text in expressions], assume, conventions)
    if found is not None and (found.has_matrix or _declares_a_length(assume)):
        return _matrix_lines(found, assume)
    try:
        return _read(goals, expressions, assume, conventions)[0]
    except ReadError:
        if found is None:
            raise
        return _matrix_lines(found, assume)


def _as_matrices(members: Sequence[Member], assume: Sources, conventions: Conventions) -> MatrixReading | None:
    """Each is equated with itself, and with the next one if all can have one shape, as the lines of a chain do."""
    if not members or conventions.document or any(member.error for member in members):
        return None
    for between in ("=", APART):
        signs = [Sign(name, 0, name) for _ in members for name in (between, "=")][1:]
        chain = Chain(tuple(member for member in members for _ in "ab"), tuple(signs))
        found = matrix_readings([chain], list(assume), conventions)[0]
        if isinstance(found, list) and not found[0].findings.guesses:
            links = found[0].goal.props if isinstance(found[0].goal, And) else (found[0].goal,)
            if all(isinstance(link, Relation) for link in links) and len(links) == len(signs) - signs.count(_APART):
                return replace(found[0], goal=And(links if between == APART else links[::2]))
    return None


def _matrix_lines(reading: MatrixReading, assume: Sources) -> tuple[list[Term], tuple[Prop, ...]]:
    goal, hypotheses = _matrix_claim(reading, assume)
    return [cast(Relation, link).lhs for link in goal.children], hypotheses


def approximate_links(text: str) -> list[tuple[str, bool]]:
    r"""The links of `a = b \approx c`, each with `=` for its `\approx`, and whether it had one."""
    chains = _chains(text)
    if len(chains) > 1 or all(sign.name != r"\approx" for sign in chains[0].signs):
        return [(text, False)]
    members, links = chains[0].members, []
    for left, sign, right in zip(members, chains[0].signs, members[1:], strict=False):
        if error := left.error or right.error:
            raise ReadError(error.cause, error.position, text)
        is_approximate = sign.name == r"\approx"
        links.append((f"{left.text} {'=' if is_approximate else sign.text} {right.text}", is_approximate))
    return links


def assumptions_in(latex: str) -> list[Assumption]:
    """The hypotheses that one formula states."""
    chains = _chains(latex)
    conditions = tuple(chain for chain in chains if chain.is_condition)
    stated = [chain for chain in chains if not chain.is_condition]
    if not stated:
        stated, conditions = [chain for chain in chains if chain.signs] or chains, ()
    for chain in stated[1:]:
        if chain.lead in ("implies", "iff", "or"):
            raise ReadError(f"an assumption cannot have `{chain.lead}` in it", chain.members[0].start, latex)
    return [Assumption(chain, conditions) for chain in stated]


@lru_cache(256)  # a derivation reads all its lines again with each new one
def _chains(text: str) -> list[Chain]:
    chains = chains_of(re.sub(r"^\s*\\[\[(]|\\[\])]\s*$", lambda found: " " * len(found[0]), text))
    if not chains:
        raise ReadError("there is nothing to read", 0, text)
    for chain in chains:
        if chain.remark and not re.fullmatch(
            r"((if|only|and|or|for|all|every|any|each|where|when|iff|with|then)\s*)+", chain.remark
        ):
            raise ReadError(f"the words `{chain.remark}` are not understood", max(text.find(chain.remark), 0), text)
        if chain.label is not None and (
            chain.label.error or not any(s.name in (r"\sim", r"\perp", r"\to") for s in chain.signs)
        ):
            raise ReadError("`:` is not expected here", chain.label.start, text)
    return chains


def _compound(chains: Sequence[Chain], scope: Scope) -> Prop:
    for leads in (("iff",), ("implies", "so"), ("or",)):
        cut = next((i for i, chain in enumerate(chains) if i and chain.lead in leads), None)
        if cut is not None:
            left, right = _compound(chains[:cut], scope), _compound(chains[cut:], scope)
            if leads == ("or",):
                return Or((left, right))
            return (
                Iff(generalised(scope, left), generalised(scope, right)) if leads == ("iff",) else Implies(left, right)
            )
    return conjunction([statement(scope, chain) for chain in chains])


def _read(
    goals: Sequence[Callable[[Scope], T]],
    texts: Sequence[str],
    sources: Sources,
    conventions: Conventions,
) -> list[tuple[list[T], tuple[Prop, ...]]]:
    out, errors = [], []
    stated = [assumption.chain for assumption in sources]
    written = [chain for text in texts for chain in _chains(text) if chain not in stated]
    for reading in read_scope(goals, written, list(sources), conventions):
        try:
            values = [_value(outcome, text) for outcome, text in zip(reading.goals, texts, strict=True)]
            out.append((values, tuple(_hypotheses(reading, sources))))
        except ReadError as error:
            errors.append(error)
    if not out:
        raise errors[0]
    return out


def _value(outcome: Outcome[T], text: str) -> T:
    if outcome.value is None:
        assert outcome.error is not None
        raise ReadError(outcome.error.cause, outcome.error.position, text, outcome.error.code, outcome.error.symbol)
    return outcome.value


def _hypotheses(reading: Reading[T], sources: Sources) -> list[Prop]:
    run = reading.scope.run
    stated = [
        part
        for assumption, outcome in reading.hypotheses.items()
        for part in conjuncts(_value(outcome, sources[assumption]))
    ]
    findings = [outcome.findings for outcome in reading.goals] + [o.findings for o in reading.hypotheses.values()]
    used = [found for each in findings for found in each.abbreviations]
    for found in run.abbreviations:
        if found not in used and isinstance(found.origin, Assumption):
            _value(attempt(Scope(run, Findings()), partial(_read_unused, found)), sources[found.origin])
    return [*(definition for definition, _ in run.definitions.values()), *stated, *run.implied]


def _read_unused(found: Abbreviation, scope: Scope) -> Term:
    """An equation that nothing uses must still be readable, and may still limit where the claim speaks."""
    if found.is_arithmetic:
        return definition_of(scope, found)[0].body
    return scope.but(run=replace(scope.run, definitions={}, implied=[])).term(found.body)
