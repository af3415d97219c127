"""Theorems, and the one function that makes them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import InitVar, dataclass, replace

from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import (
    And,
    Claim,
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
from symbolic_it.kernel.assumptions import conjuncts, instances
from symbolic_it.kernel.certificates import Proof, Shannon
from symbolic_it.kernel.context import Context, Record
from symbolic_it.kernel.definedness import conditions, restricts
from symbolic_it.kernel.errors import Contradictory, Rejected
from symbolic_it.kernel.polynomial import Value
from symbolic_it.kernel.rules import check_shannon, establish, require

_SEAL = object()
_ELEMENTARY = {Relation, Implies, t.Num, t.Const, t.Var, t.Add, t.Neg, t.Mul, t.Div, t.Pow, t.Log, t.Fn}


@dataclass(frozen=True, eq=False)
class Theorem:
    """The claim holds wherever `provided` does; if `converges`, also its integrals and series converge absolutely."""

    claim: Claim
    provided: tuple[t.Prop, ...]
    converges: bool
    axioms: frozenset[str]
    certificate: tuple[Proof, ...] | Shannon
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        require(seal is _SEAL, "only the kernel makes theorems")

    def unconditional_goal(self) -> t.Prop:
        require(not self.claim.hypotheses and not self.provided, "the theorem has conditions")
        return self.claim.goal

    def citable_form(self) -> tuple[Relation, tuple[t.Prop, ...]]:
        """The statement and all that it needs, if it is about real numbers and its logs are simple."""
        goal, hypotheses = self.claim.goal, self.claim.hypotheses
        if not isinstance(goal, Relation) or any(not prop.kinds <= _ELEMENTARY for prop in (goal, *hypotheses)):
            raise Rejected("only a relation between elementary terms can be cited")
        require(not any(prop.has(t.Log) for prop in hypotheses), "a hypothesis of a cited theorem holds a log")
        for side in (goal.lhs, goal.rhs):
            for summand in side.terms if isinstance(side, t.Add) else (side,):
                logs = [part for part in summand.walk() if isinstance(part, t.Log)]
                require(len(logs) <= 1, "a term of a cited theorem holds two logs")
        divisions = [relation(part.bottom, "!=", 0) for log in goal.find(t.Log) for part in log.find(t.Div)]
        divisions += [relation(part.base, "!=", 0) for log in goal.find(t.Log) for part in log.find(t.Pow)]
        needed = [needed for prop in (*hypotheses, goal) for needed in conditions(prop, hypotheses)]
        return goal, (*hypotheses, *needed, *divisions)


class Sequent:
    """A claim made ready: its definitions written out, and its goal split into relations, each with what is known."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        _refuse_reserved(claim)
        props = [part for hypothesis in claim.hypotheses for part in conjuncts(hypothesis)]
        definitions = [prop for prop in props if isinstance(prop, Definition)]
        stated = [expand_definitions(prop, definitions) for prop in props if not isinstance(prop, Definition)]
        stated = [_where_defined(prop, stated) for prop in stated]
        goal = expand_definitions(claim.goal, definitions)
        known = Context(budget).assuming([*stated, *_defined(stated)])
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
        self.obligations = _obligations(self.context, goal)

    def verify(self, proofs: Sequence[Proof]) -> Theorem:
        require(len(proofs) == len(self.obligations), "each relation of the goal needs one proof")
        for (context, goal), proof in zip(self.obligations, proofs, strict=True):
            establish(context, goal, proof)
        return _theorem(self.claim, self.provided, self.context.record, tuple(proofs))


def verify(claim: Claim, certificate: Sequence[Proof] | Shannon, budget: Budget | None = None) -> Theorem:
    """The theorem that the certificate proves. Raises `Rejected` if it does not."""
    if not isinstance(certificate, Shannon):
        return Sequent(claim, budget or Budget()).verify(certificate)
    require(certificate.statement == claim.goal, "the certificate is for another statement")
    context = Context(budget or Budget())
    if claim.goal.has(t.Div, t.Pow, t.Log, t.Fn) or any(prop.has(t.Var, t.Apply) for prop in claim.hypotheses):
        provided = _provided(claim, context.budget)
    else:
        provided = ()
    check_shannon(context, claim.hypotheses, certificate)
    return _theorem(claim, provided, context.record, certificate)


def _provided(claim: Claim, budget: Budget) -> tuple[t.Prop, ...]:
    """The conditions of a claim about entropies, by its hypotheses about numbers, which must be consistent."""
    numeric = tuple(prop for prop in claim.hypotheses if not prop.has(t.RandomVariable, t.Block))
    return Sequent(Claim(claim.goal, numeric), budget).provided


def _theorem(
    claim: Claim, provided: tuple[t.Prop, ...], record: Record, certificate: tuple[Proof, ...] | Shannon
) -> Theorem:
    return Theorem(claim, provided, record.converges, frozenset(record.axioms), certificate, _SEAL)


def _refuse_reserved(claim: Claim) -> None:
    for prop in (claim.goal, *claim.hypotheses):
        reserved = prop.has(Value) or any(var.name.startswith(("#", "@")) for var in prop.find(t.Var))
        require(not reserved, "a claim uses the kernel's own names")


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


def _obligations(context: Context, goal: t.Prop) -> list[tuple[Context, Relation]]:
    match goal:
        case Relation():
            return [(context, goal)]
        case Implies(premise, conclusion):
            inner = context.assuming([premise])
            if inner.absurd:
                raise Contradictory("the premise cannot hold")
            return _obligations(inner, conclusion)
        case ForAll():
            return [item for inner, _, body in instances(context, goal) for item in _obligations(inner, body)]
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
    return [item for part in parts for item in _obligations(context, part)]
