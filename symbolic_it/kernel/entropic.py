"""The rule for linear inequalities among entropies.

The goal must be a sum of nonnegative multiples of `I(A; B | C)` and `H(A | B)`, and of multiples of *rows*: the
hypotheses, the fact that `g(X)` is a function of `X`, `H(X) <= log |X|`, telescoping sums, and the copy lemma.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions, free_vars, substitute
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.node import Node
from symbolic_it.core.sequences import Process
from symbolic_it.kernel.assumptions import conjuncts
from symbolic_it.kernel.entropic_indices import at_most, position
from symbolic_it.kernel.entropic_space import SUMMED_UNIT, UNIT, Frame, Rational, Space, Vector, add_information
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.processes import consequences

MAX_COPIED = 10  # variables in one use of the copy lemma, with those that are held fixed


@dataclass(frozen=True)
class Combination:
    informations: tuple[tuple[Rational, int, int, int], ...]  # a weight, and the masks A, B, C of I(A; B | C)
    rows: tuple[tuple[Rational, int], ...]  # a weight, and the number of a row


@dataclass(frozen=True)
class Entropic:
    """One combination for each inequality of the goal. An equality has two."""

    combinations: tuple[Combination, ...]
    frame: Frame = field(default_factory=Frame)
    telescopes: tuple[tuple[t.Variable, ...], ...] = ()
    copies: tuple[tuple[int, int], ...] = ()  # the masks of the variables copied and of those held fixed
    converges: bool = False  # whether the proof takes differential entropies, or infinite series, to be finite
    explanation: tuple[tuple[str, t.Prop], ...] = field(default=(), compare=False)

    def facts(self) -> tuple[tuple[str, t.Prop], ...]:
        """The proof for a reader. The check does not look at it."""
        return self.explanation


class Row(NamedTuple):
    """`vector` stands in `sign` to 0. `mentions` holds its variables, those that cancel too."""

    vector: Vector
    sign: Literal["=", ">=", ">"]
    source: t.Prop
    origin: str
    mentions: int
    summed: bool = False


class System:
    """A claim as vectors. Hypotheses that cannot be read are left out, which only makes the claim stronger."""

    def __init__(self, hypotheses: Sequence[t.Prop], goal: t.Prop, frame: Frame) -> None:
        hypotheses = [part for hypothesis in hypotheses for part in conjuncts(hypothesis)]
        definitions = [h for h in hypotheses if isinstance(h, c.Definition)]
        goal = expand_definitions(goal, definitions)
        stated = [expand_definitions(h, definitions) for h in hypotheses if not isinstance(h, c.Definition)]
        if frame.count and any(frame.index in free_vars(part) for part in (goal, *stated, *frame.instances)):
            raise Rejected("the index of the sum is free in the claim")
        self.space = space = Space(frame, stated)
        self.rows: list[Row] = []
        self.goals: list[Row] = []
        for row in self._read(goal, False, "goal"):
            if row.sign == "=":
                self.goals.append(row._replace(vector={key: -w for key, w in row.vector.items()}, sign=">="))
            if isinstance(goal, c.Relation):  # other goals say that an information, which is never negative, is 0
                self.goals.append(row._replace(sign=">=") if row.sign == "=" else row)
        for summed in (False, True) if frame.count else (False,):
            for hypothesis in stated:
                self._assume(hypothesis, summed, "hypothesis")
        for variable, summed in list(space.variables):
            if isinstance(variable, t.Transformed):
                for dependence in _dependences(variable, [known for known, _ in space.variables], space.law):
                    self._assume(dependence, summed, "function")
            elif not variable.alphabet.continuous:
                self._bound_by_size(variable, summed)
        laws = [law for h in stated if not isinstance(h, c.Relation | c.Markov) for law in h.find(c.HasLaw)]
        self.unbounded = any(not law.variable.alphabet.continuous and _has_infinite_support(law) for law in laws)

    def _bound_by_size(self, variable: t.RandomVariable | t.Block, summed: bool) -> None:
        """`H(X) <= log |X|`, if the claim holds that logarithm. Under the sum, a family is bounded at the index."""
        for factors, under_sum in self.space.reals[2:]:
            match factors:
                case (t.Log(t.Size(alphabet), base) as bound,) if alphabet == variable.alphabet and under_sum >= summed:
                    member = variable
                    if isinstance(variable, t.Block):
                        index = self.space.frame.index if under_sum else variable.high
                        member = t.RandomVariable(variable.name, alphabet, index)
                    entropy = t.Entropy((member,), law=self.space.law or t.MAIN_LAW, base=base)
                    self._assume(c.Relation(entropy, "<=", bound), under_sum, "size")

    def _assume(self, prop: t.Prop, summed: bool, origin: str) -> None:
        frame = self.space.frame
        match prop:
            case c.And(props):
                for part in props:
                    self._assume(part, summed, origin)
            case Process():
                for part in consequences(prop, frame.span.high if frame.count else None):
                    self._assume(part, summed, origin)
            case c.ForAll((x,), domain, c.Relation(t.Mass(law, ((a, u),), ()), "=", t.Mass(other, ((b, v),), ()))) if (
                x == u == v and law == other and x.sort == a.alphabet == b.alphabet and domain in (None, x.sort)
            ):
                if x not in free_vars(same := c.Relation(t.Entropy((a,), law=law), "=", t.Entropy((b,), law=law))):
                    self._assume(same, summed, "identical laws")
            case c.ForAll((index,), t.Range() | None as span, body) if isinstance(index.sort, t.Sort):
                for value in (frame.index,) if summed else frame.instances:
                    bounds = [(span.low, value), (value, span.high)] if span else []
                    bounds += [(t.ONE if index.sort is t.Sort.COUNT else value, value)]
                    inside = c.And(tuple(c.Relation(low, "<=", high) for low, high in bounds if high != t.INFINITY))
                    self._assume(c.Implies(inside, substitute(body, {index: value})), summed, origin)
            case c.ForAll((x,), domain, c.Implies(premise, conclusion)) if x not in free_vars(premise):
                self._assume(c.Implies(premise, c.ForAll((x,), domain, conclusion)), summed, origin)
            case c.Implies(premise, conclusion):
                gaps = self.space.gaps[summed]
                if all(
                    isinstance(p, c.Relation) and p.op == "<=" and at_most(p.lhs, p.rhs, gaps)
                    for p in conjuncts(premise)
                ):
                    self._assume(conclusion, summed, origin)
            case _:
                with suppress(Rejected):
                    self.rows += self._read(prop, summed, origin)

    def _read(self, prop: t.Prop, summed: bool, origin: str) -> list[Row]:
        space = self.space
        space.mentioned = 0
        match prop:
            case c.Relation(t.Fn("max", args), "<" | "<=" as op, bound) | c.Relation(
                t.Fn("min", args), ">" | ">=" as op, bound
            ):
                return [row for arg in args for row in self._read(c.Relation(arg, op, bound), summed, origin)]
            case c.Relation(bound, "<" | "<=" as op, t.Fn("min", args)) | c.Relation(
                bound, ">" | ">=" as op, t.Fn("max", args)
            ):
                return [row for arg in args for row in self._read(c.Relation(bound, op, arg), summed, origin)]
            case c.Relation(lhs, op, rhs) if op != "!=":
                vector = space.vector(c.Relation(rhs, op, lhs) if "<" in op else prop, summed)
                sign: Literal["=", ">=", ">"] = "=" if op == "=" else ">=" if "=" in op or summed else ">"
                return [Row(vector, sign, prop, origin, space.mentioned, summed)]
            case c.Markov(groups, law):
                masks = space.masks(groups, summed, law)
                zeros = [(_union(masks[:k]), _union(masks[k + 1 :]), masks[k]) for k in range(1, len(masks) - 1)]
            case c.Independent(groups, given, law):
                condition, *masks = space.masks((given, *groups), summed, law)
                zeros = [(_union(masks[:k]), masks[k], condition) for k in range(1, len(masks))]
            case c.FunctionOf(of, given, law):
                value, argument = space.masks((of, given), summed, law)
                if value & space.continuous:
                    raise Rejected("a continuous function of other variables has no density given them")
                zeros = [(value, value, argument)]
            case _:
                raise Rejected("this is not a linear statement about entropies")
        return [_vanishing(zero, prop, origin, space.mentioned) for zero in zeros]

    def telescope(self, variables: tuple[t.Variable, ...]) -> None:
        """The steps of `H(variables)` from one index to the next add up to its change over the whole range."""
        frame, law = self.space.frame, self.space.law or t.MAIN_LAW
        for variable in variables:
            indices = [part for part in variable.children if isinstance(part, t.Term)]
            if frame.index in free_vars(variable) and None in map(position, indices):
                raise Rejected("a telescoping sum may be undefined at its ends")
        now, before, last, first = (
            substitute(t.Entropy(variables, law=law), {frame.index: value})
            for value in (frame.index, frame.index - 1, frame.span.high, t.as_term(frame.low - 1))
        )
        steps = t.Sum((frame.index,), frame.span, now - before)
        self.rows += self._read(c.Relation(steps, "=", last - first), False, "telescoping")

    def copy(self, copied: int, fixed: int) -> None:
        """The copy lemma: new variables have the law of `copied` given `fixed`, and depend on nothing else."""
        space, everything = self.space, (1 << len(self.space.variables)) - 1
        both = copied | fixed
        if both & ~everything or both & space.continuous or copied & fixed or both.bit_count() > MAX_COPIED:
            raise Rejected("the copy lemma needs two small disjoint sets of discrete variables")
        pairs = [(0, 0)]  # each subset of `both`, and its image
        for k, (variable, summed) in enumerate(list(space.variables)):
            if both >> k & 1:
                image = space.new_bit(variable, summed) if copied >> k & 1 else 1 << k
                pairs += [(subset | 1 << k, mapped | image) for subset, mapped in pairs]
        new, said = pairs[-1][1] & ~everything, c.And(())
        self.rows.append(_vanishing((new, everything & ~fixed, fixed), said, "copy", everything | new))
        self.rows += [Row({a: 1, b: -1}, "=", said, "copy", a | b) for a, b in pairs if a != b]


def _has_infinite_support(law: c.HasLaw) -> bool:
    family = FAMILIES[law.family]
    return family.continuous or t.INFINITY in family.support(*law.parameters).walk()


def _union(masks: Sequence[int]) -> int:
    union = 0
    for mask in masks:
        union |= mask
    return union


def _vanishing(information: tuple[int, int, int], source: t.Prop, origin: str, mentions: int) -> Row:
    vector: Vector = {}
    add_information(vector, 1, *information)
    return Row({key: w for key, w in vector.items() if w}, "=", source, origin, mentions)


def _dependences(variable: t.Transformed, known: list[t.Variable], law: t.Law | None) -> Iterator[c.FunctionOf]:
    """A term is a function of its parts, and the sum `a X + rest` gives `X` back once the rest is known."""

    def sources(term: Node, stop: bool) -> tuple[t.Variable, ...]:
        if isinstance(term, t.RandomVariable):
            return (term,)
        if stop and isinstance(term, t.Term) and term is not variable.body and t.Transformed(term) in known:
            return (t.Transformed(term),)
        return tuple(v for child in term.children for v in sources(child, stop))

    law = law or t.MAIN_LAW
    for given in dict.fromkeys([sources(variable.body, False), sources(variable.body, True)]):
        yield c.FunctionOf((variable,), given, law)
    summands = variable.body.terms if isinstance(variable.body, t.Add) else (variable.body,)
    for k, summand in enumerate(summands):
        match summand.arg if isinstance(summand, t.Neg) else summand:
            case t.Mul((t.Num(value), _)) if not value:
                pass
            case (t.RandomVariable() as x) | t.Mul((t.Num(), t.RandomVariable() as x)):
                yield c.FunctionOf((x,), (variable, *sources(t.Add(summands[:k] + summands[k + 1 :]), False)), law)


def check_entropic(hypotheses: Sequence[t.Prop], goal: t.Prop, certificate: Entropic) -> None:
    """Raise `Rejected` unless `certificate` proves `goal`. It needs no axiom beyond the basic inequalities."""
    system = System(hypotheses, goal, certificate.frame)
    for variables in certificate.telescopes:
        system.telescope(variables)
    for copied, fixed in certificate.copies:
        system.copy(copied, fixed)
    if len(certificate.combinations) != len(system.goals):
        raise Rejected("each inequality of the goal needs its own combination")
    for target, combination in zip(system.goals, certificate.combinations, strict=True):
        if check_combination(system, target, combination) and not certificate.converges:
            raise Rejected("the proof takes entropies to be finite, and does not say so")


def check_combination(system: System, target: Row, combination: Combination) -> bool:
    """Whether the proof of `target` rests on finiteness."""
    rest, mentions, strict = dict(target.vector), target.mentions, False
    space = system.space
    for weight, left, right, given in combination.informations:
        used = left | right | given
        if not isinstance(weight, int | Fraction) or weight < 0 or used >> len(space.variables):
            raise Rejected("an information needs a nonnegative rational weight and known variables")
        if left & right & ~given & space.continuous:
            raise Rejected("a differential entropy may be negative")
        add_information(rest, -weight, left, right, given)
        mentions |= used
    for weight, number in combination.rows:
        if not isinstance(weight, int | Fraction) or not 0 <= number < len(system.rows):
            raise Rejected("a row needs a rational weight and a known number")
        row = system.rows[number]
        if weight < 0 and row.sign != "=":
            raise Rejected("an inequality has a negative weight")
        for key, coefficient in row.vector.items():
            rest[key] = rest.get(key, 0) - weight * coefficient
        mentions, strict = mentions | row.mentions, strict or (row.sign == ">" and weight > 0)
    if any(weight < 0 or (weight and key not in (UNIT, SUMMED_UNIT)) for key, weight in rest.items()):
        raise Rejected("the terms do not add up to the goal")
    converges = system.unbounded or bool(mentions & space.continuous)
    if target.sign == ">" and (converges or not (strict or rest.get(UNIT))):
        raise Rejected("the inequality is not shown to be strict")
    return converges
