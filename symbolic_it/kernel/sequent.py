"""A claim taken apart into the relations that prove it. Nothing here makes a theorem, so the search may use it."""

from __future__ import annotations

from dataclasses import replace

from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import (
    And,
    Claim,
    Convex,
    Definition,
    ForAll,
    FunctionOf,
    Iff,
    Implies,
    Independent,
    Markov,
    Or,
    Relation,
    relation,
)
from symbolic_it.core.convexity import supporting_lines
from symbolic_it.core.matrices import has_matrices
from symbolic_it.kernel.assumptions import conjuncts
from symbolic_it.kernel.certificates import Certificate, InNumbers, Proof, Shannon
from symbolic_it.kernel.context import Context, Record
from symbolic_it.kernel.definedness import conditions, restricts
from symbolic_it.kernel.errors import Contradictory, require
from symbolic_it.kernel.matrix_sequent import MatrixSequent
from symbolic_it.kernel.reasoner import Reasoner
from symbolic_it.kernel.rules import check_shannon, establish


class Sequent:
    """A claim made ready: its definitions written out, and its goal split into relations, each with what is known."""

    def __init__(self, claim: Claim, budget: Budget, record: Record) -> None:
        require(not has_matrices(claim), "a claim about matrices needs a certificate of its own kind")
        props = [part for hypothesis in claim.hypotheses for part in conjuncts(hypothesis)]
        definitions = [prop for prop in props if isinstance(prop, Definition)]
        stated = [expand_definitions(prop, definitions) for prop in props if not isinstance(prop, Definition)]
        stated = [_where_defined(prop, stated) for prop in stated]
        goal = expand_definitions(claim.goal, definitions)
        lines = [line for prop in stated if isinstance(prop, Convex) for line in supporting_lines(prop)]
        known = Reasoner(budget, record).assuming([*stated, *lines, *_defined(stated)])
        if known.absurd:
            raise Contradictory("the hypotheses contradict each other")
        provided: list[t.Prop] = []
        self.context = known
        for condition in conditions(goal, stated):
            if not self.context.holds(condition):
                _refuse_if_impossible(self.context, condition)
                provided.append(condition)
                self.context = self.context.assuming([condition])
        require(not self.context.absurd, "the sides are nowhere both defined")
        self.claim, self.provided = claim, tuple(provided)
        self.obligations = obligations(self.context, goal)


def check(claim: Claim, certificate: Certificate, budget: Budget, record: Record) -> tuple[t.Prop, ...]:
    """The conditions under which the certificate proves the claim. Raises `Rejected` if it does not."""
    if isinstance(certificate, InNumbers):
        lowered = MatrixSequent(claim, budget, record, certificate.by_entries, certificate.times)
        _establish_all(obligations(lowered.context, lowered.goal), certificate.proofs)
        return lowered.provided
    if isinstance(certificate, Shannon):
        require(not has_matrices(claim), "a claim about matrices needs a certificate of its own kind")
        require(certificate.statement == claim.goal, "the certificate is for another statement")
        check_shannon(Reasoner(budget, record), claim.hypotheses, certificate)
        if not claim.goal.has(t.Div, t.Pow, t.Log, t.Fn) and not any(p.has(t.Var, t.Apply) for p in claim.hypotheses):
            return ()
        # The conditions come from the hypotheses about numbers, which must be consistent.
        numeric = tuple(prop for prop in claim.hypotheses if not prop.has(t.RandomVariable, t.Block))
        return Sequent(Claim(claim.goal, numeric), budget, Record(record.advisor, record.cite)).provided
    sequent = Sequent(claim, budget, record)
    _establish_all(sequent.obligations, certificate)
    return sequent.provided


def _establish_all(relations: list[tuple[Context, Relation]], proofs: tuple[Proof, ...]) -> None:
    require(len(proofs) == len(relations), "each relation of the goal needs one proof")
    for (context, goal), proof in zip(relations, proofs, strict=True):
        establish(context, goal, proof)


def _refuse_if_impossible(context: Context, condition: t.Prop) -> None:
    """A condition on every point of an interval may be one that nothing meets, and would make the theorem empty."""
    for general in condition.find(ForAll):
        support = context.supports.get(general.domain) if isinstance(general.domain, t.Alphabet) else general.domain
        on_interval = isinstance(support, t.Interval) and restricts(general.body, general.vars)
        require(not on_interval, "an integrand is not known to be defined, or smooth, on all of its range")


def _where_defined(prop: t.Prop, hypotheses: list[t.Prop]) -> t.Prop:
    """`f(x) <= ln x`, for all `x`, speaks only of positive `x`."""
    if isinstance(prop, ForAll):
        body = _where_defined(prop.body, hypotheses)
        needed = tuple(condition for condition in conditions(body, hypotheses) if restricts(condition, prop.vars))
        return replace(prop, body=Implies(And(needed), body) if needed else body)
    nested = isinstance(prop, And | Implies | Iff) and prop.has(ForAll)
    return prop.map(lambda part: _where_defined(part, hypotheses)) if nested else prop


def _defined(hypotheses: list[t.Prop]) -> list[t.Prop]:
    """Hypotheses are defined. But an implication may be idle, and a general equation skips impossible conditions."""

    def speaks_everywhere(prop: t.Prop) -> bool:
        general = isinstance(prop, ForAll) and any(part.op == "=" for part in prop.find(Relation))
        return not prop.has(Implies, Or, t.Derivative) and not (
            general and any(mass.given for mass in prop.find(t.Mass))
        )

    return [needed for prop in hypotheses if speaks_everywhere(prop) for needed in conditions(prop, hypotheses)]


def obligations(context: Context, goal: t.Prop) -> list[tuple[Context, Relation]]:
    match goal:
        case Relation():
            return [(context, goal)]
        case Implies(premise, conclusion):
            inner = context.assuming([premise])
            if inner.absurd:
                raise Contradictory("the premise cannot hold")
            return obligations(inner, conclusion)
        case ForAll():
            return [item for inner, _, body in context.instances(goal) for item in obligations(inner, body)]
        case FunctionOf(of, given, law) if not any(alphabet.continuous for alphabet in goal.find(t.Alphabet)):
            return [(context, relation(t.Entropy(of, given, law=law), "=", 0))]
        case Independent(groups, given, law):
            shared = [t.Information(sum(groups[:k], ()), groups[k], given, law=law) for k in range(1, len(groups))]
            return [(context, relation(measure, "=", 0)) for measure in shared]
        case Markov(groups, law):
            cuts = range(1, len(groups) - 1)
            shared = [t.Information(sum(groups[:k], ()), groups[k + 1], groups[k], law=law) for k in cuts]
            return [(context, relation(measure, "=", 0)) for measure in shared]
    parts = list(conjuncts(goal))
    require(parts != [goal], f"a {type(goal).__name__} cannot be a goal")
    return [item for part in parts for item in obligations(context, part)]
