"""What is known at a point of a proof, and the questions that every part of the kernel asks of it.

Normal forms, signs and finiteness are defined by one another. Each asks the others through the abstract methods here,
and `reasoner` joins them up.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, shared_var, substitute
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import And, Claim, ForAll, HasLaw, Implies, Independent, Markov, Or, Relation, relation
from symbolic_it.core.node import Node
from symbolic_it.core.sequences import Member, Splice, sequences_of
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import LARGE, Atom, Kind, Monomial, Poly, Rational, atom
from symbolic_it.kernel.signset import NONNEGATIVE, NONZERO, POSITIVE, SIGNS_OF, Signs

MAX_GUARDS = 2  # how deeply "where this is not 0" may nest
SIGN_DEPTH = 3  # hints that one sign may chain


@dataclass(frozen=True)
class Index:
    """A bound variable on its domain."""

    var: t.Var
    domain: t.Alphabet | t.Range | t.Interval

    @property
    def continuous(self) -> bool:
        return isinstance(self.domain, t.Interval) or getattr(self.domain, "continuous", False)

    @property
    def endless(self) -> bool:
        return self.continuous or t.is_infinite(self.domain)

    def over(self, body: t.Term) -> t.Term:
        return (t.Integral if self.continuous else t.Sum)((self.var,), self.domain, body)


@dataclass(frozen=True)
class General:
    """Holds for all values of `bound` in their domains that meet `premises`."""

    bound: tuple[tuple[t.Var, t.Domain | t.Sort], ...]
    premises: tuple[t.Prop, ...]
    cues: tuple[Atom, ...]  # the masses in the premises, from which to guess the variables that a match leaves open


@dataclass(frozen=True)
class Fact(General):
    gap: Poly
    signs: Signs


@dataclass(frozen=True)
class Rewrite(General):
    pattern: Atom
    value: t.Term


@dataclass(frozen=True)
class Hint:
    """A rule to try on `about`, where a normal form or a sign is not plain. The rule checks it, so it may be wrong."""

    about: t.Term
    rule: str
    values: tuple[t.Term, ...] = ()


class Advisor:
    """Hands out the hints of a certificate. The search has a subclass that makes them up."""

    def __init__(self, hints: Iterable[Hint] = ()) -> None:
        self._hints: dict[t.Term, list[Hint]] = {}
        for hint in hints:
            self._hints.setdefault(hint.about, []).append(hint)
        self.used: dict[Hint, None] = {}

    def on_sign(self, context: Context, poly: Poly) -> Iterable[Hint]:
        return self._about(poly.term) if self._hints else ()

    def on_sum(self, context: Context, index: Index, summand: Poly) -> Iterable[Hint]:
        return self._about(index.over(summand.term))

    def _about(self, term: t.Term) -> list[Hint]:
        found = self._hints.get(term, [])
        self.used.update(dict.fromkeys(found))
        return found


@dataclass
class Record:
    """Where a proof gets its hints and its lemmas, and what it has leant on so far."""

    advisor: Advisor
    cite: Callable[[str], tuple[Claim, tuple[t.Prop, ...]]]  # a lemma's claim and its conditions
    axioms: set[str] = field(default_factory=set)
    converges: bool = False


class Context(ABC):
    """Never changes once built: `assuming` and `enter` give a new one."""

    def __init__(self, budget: Budget, record: Record, *, is_blank: bool = False) -> None:
        self.budget, self.record, self.is_blank = budget, record, is_blank
        # A context without hypotheses, in which atoms are sorted anew after their bound variables are renamed.
        self.blank: Context = self if is_blank else type(self)(budget, record, is_blank=True)
        self.props: tuple[t.Prop, ...] = ()
        self.names: frozenset[t.Var] = frozenset()
        self.facts: tuple[Fact, ...] = ()
        self.rewrites: tuple[Rewrite, ...] = ()
        self.bounds: dict[Atom, list[tuple[Poly, Signs]]] = {}  # of bound variables: they say nothing of other atoms
        self.families: dict[tuple[t.Law, t.RandomVariable], HasLaw] = {}
        self.supports: dict[t.Alphabet, t.Range | t.Interval | None] = {}  # None where families differ in it
        self.independences: tuple[Independent | Markov, ...] = ()
        self.absurd = False
        self._guards = 0
        self.forget()

    def forget(self) -> None:
        self._outer: tuple[Context, t.Var] | None = None
        self._normal: dict[t.Term, Poly] = {}
        self._children: dict[object, Context] = {}
        self.factored: dict[Poly, tuple[Rational, list[tuple[Poly, int]]]] = {}
        self.signs: dict[Poly, tuple[int, Signs]] = {}
        self.facts_by_atom: dict[Atom, list[tuple[Poly, Signs]]] = {}
        self.finite: dict[Poly, bool] = {}
        self.notes: dict[object, Any] = {}  # the advisor's own

    def _twin(self) -> Context:
        other = object.__new__(type(self))  # `copy` is many times slower
        other.__dict__.update(self.__dict__)
        return other

    def child(self) -> Context:
        other = self._twin()
        other.forget()
        return other

    # New contexts

    def assuming(self, props: Iterable[t.Prop]) -> Context:
        key = tuple(props)
        if key and key not in self._children:
            self._children[key] = self.child()._assume(key)
        return self._children[key].with_names(self.names) if key else self

    def where_nonzero(self, monomial: Monomial) -> Context:
        if self._guards == MAX_GUARDS:
            return self
        parts = [base.inner if base.kind is Kind.INDICATOR else Poly.of(base) for base, _ in monomial]
        simple = [part for part in parts if not any(base.kind in (Kind.LOG, Kind.SUM) for base in part.atoms)]
        key = tuple(relation(part.term, "!=", 0) for part in simple if not self.sign(part) <= NONZERO)
        if key and key not in self._children:
            guarded = self.child()
            guarded._guards += 1
            self._children[key] = guarded._assume(key)
        return self.assuming(key)

    def with_names(self, names: frozenset[t.Var]) -> Context:
        if names <= self.names:
            return self
        other = self._twin()
        other.names = self.names | names
        return other

    def avoiding(self, tree: Node) -> Context:
        return self.with_names(free_vars(tree))

    def new_var(self, sort: t.Sort | t.Alphabet) -> t.Var:
        taken = {var.name for var in self.names}
        return next(shared_var(name, sort) for k in count() if (name := f"@{k}") not in taken)

    def enter(self, domain: t.Domain, scope: Node) -> tuple[Context, Index]:
        """The context with a new variable on `domain`, which is not free in `scope`."""
        if isinstance(domain, t.Alphabet) and (support := self.supports.get(domain)):
            domain = support
        if isinstance(domain, t.Points):
            raise Rejected("listed values are taken one by one")
        outer = self.avoiding(scope)
        if isinstance(domain, t.Alphabet):
            index = Index(outer.new_var(domain), domain)
        else:
            ends = type(domain)(self._end(domain, domain.low, -1), self._end(domain, domain.high, 1))
            index = Index(outer.new_var(t.Sort.INTEGER if isinstance(domain, t.Range) else t.Sort.REAL), ends)
        return outer.binding(index), index

    def _end(self, domain: t.Range | t.Interval, end: t.Term, outwards: int) -> t.Term:
        poly = self.normal(end)
        if poly == Poly.of(LARGE) * outwards:
            return t.INFINITY if outwards > 0 else -t.INFINITY
        if not self.is_finite(poly) or (isinstance(domain, t.Range) and not self.is_integer(poly)):
            raise Rejected("a limit of a sum is not known to be an integer, or one of an integral to be finite")
        return poly.term

    def binding(self, index: Index, *, closed: bool = False) -> Context:
        if any(var.name == index.var.name for var in self.names):
            raise Rejected(f"{index.var.name} is already in use")
        if (index, closed) not in self._children:
            inner = self.child()
            inner._outer = (self, index.var)
            if isinstance(index.domain, t.Range) or (isinstance(index.domain, t.Interval) and self.is_ordered(index)):
                strict = index.continuous and not closed
                gaps = self.distances(index.domain, Poly.of(atom(index.var)))
                known = [(gap, POSITIVE if strict else NONNEGATIVE) for gap in gaps]
                inner.bounds = {**self.bounds, atom(index.var): known}
            elif isinstance(index.domain, t.Interval):  # in either order, it has the sign that its ends share
                ends = self.sign(self.normal(index.domain.low)) | self.sign(self.normal(index.domain.high))
                shared = [] if ends >= NONZERO else [(Poly.of(atom(index.var)), ends)]
                inner.bounds = {**self.bounds, atom(index.var): shared}
            self._children[index, closed] = inner
        return self._children[index, closed].with_names(self.names | {index.var})

    def instances(self, prop: ForAll) -> list[tuple[Context, Index | t.Var | None, t.Prop]]:
        """The body at each listed value, or at one new variable that stands for all values."""
        [var], domain = prop.vars, prop.domain
        if isinstance(domain, t.Points):
            return [(self, None, substitute(prop.body, {var: value})) for value in domain.values]
        if domain is None and isinstance(var.sort, t.Sort):
            new = self.avoiding(prop).new_var(var.sort)
            return [(self.avoiding(prop).avoiding(new), new, substitute(prop.body, {var: new}))]
        inner, index = self.enter(domain or var.sort, prop)  # type: ignore[arg-type]
        return [(inner, index, substitute(prop.body, {var: index.var}))]

    # Questions

    def normal(self, term: t.Term) -> Poly:
        if self._outer and self._outer[1] not in free_vars(term):
            return self._outer[0].normal(term)
        found = self._normal.get(term)
        if found is None:
            self.budget.spend()
            found = self._normal[term] = self._normalise(term)
        return found

    def sign(self, poly: Poly, depth: int = SIGN_DEPTH) -> Signs:
        if self._outer and not poly.depends_on(self._outer[1]):
            return self._outer[0].sign(poly, depth)
        return self._sign(poly, depth)

    def at(self, poly: Poly, var: t.Var, value: t.Term) -> Poly:
        """`poly` at `var = value`. A log of 0 must stay the same multiple of `L`, so its argument may not factor."""
        for base in poly.atoms if not self.is_finite(poly) else ():
            if var in base.free and not self.is_finite(Poly.of(base)):
                image = self.normal(substitute(base.term, {var: value}))
                if base.kind is not Kind.LOG or not (image.single or (-image).single or self.is_finite(image)):
                    raise Rejected("a log that may be infinite changes its form")
        return self.normal(substitute(poly.term, {var: value}))

    def holds(self, prop: t.Prop) -> bool:
        """Whether the statement is evident from signs alone."""
        try:
            match prop:
                case Relation(lhs, op, rhs):
                    gap = self.normal(lhs) - self.normal(rhs)
                    finite = self.is_finite(gap) and (0 in SIGNS_OF[op] or self.is_finite(self.normal(lhs)))
                    return finite and (self.sign(gap) <= SIGNS_OF[op] or self._tied(gap, op))
                case And(parts) | Or(parts):
                    return (all if isinstance(prop, And) else any)(map(self.holds, parts))
                case Implies(premise, conclusion):
                    inner = self if self.holds(conclusion) else self.assuming([premise])
                    return inner.absurd or inner.holds(conclusion)
                case ForAll():
                    return all(inner.holds(body) for inner, _, body in self.instances(prop))
        except Rejected:
            pass
        return False

    def _tied(self, gap: Poly, op: str) -> bool:
        return op in ("=", "<=", ">=") and self.is_zero(gap)

    def contains(self, domain: t.Domain | t.Sort, term: t.Term, *, closed: bool = False) -> bool:
        value = self.normal(term)
        if isinstance(domain, t.Sort):
            whole = self.is_integer(value) and (domain is t.Sort.INTEGER or self.sign(value) <= POSITIVE)
            return whole or (domain is t.Sort.REAL and self.is_finite(value))
        if isinstance(domain, t.Points):
            return any(value == self.normal(point) for point in domain.values)
        if isinstance(domain, t.Alphabet):
            support = self.supports.get(domain)
            own = (
                sequences_of(term) if isinstance(term, Splice) else term.alphabet if isinstance(term, Member) else None
            )
            return domain in (own, getattr(term, "sort", None)) or bool(support and self.contains(support, term))
        allowed = NONNEGATIVE if closed or isinstance(domain, t.Range) else POSITIVE
        inside = all(self.sign(gap) <= allowed for gap in self.distances(domain, value))
        return inside and (self.is_finite(value) if isinstance(domain, t.Interval) else self.is_integer(value))

    def distances(self, domain: t.Range | t.Interval, value: Poly) -> list[Poly]:
        """How far `value` lies inside each finite end."""
        low = [] if domain.low == -t.INFINITY else [value - self.normal(domain.low)]
        return low + ([] if domain.high == t.INFINITY else [self.normal(domain.high) - value])

    def is_ordered(self, index: Index, *, inhabited: bool = False) -> bool:
        """Whether a sum of nonnegative terms over the domain is nonnegative; or else, whether it has a point."""
        domain = index.domain
        if isinstance(domain, t.Alphabet) or t.is_infinite(domain):
            return True
        if isinstance(domain, t.Range):
            return not inhabited or self.holds(relation(domain.low, "<=", domain.high))
        return self.holds(relation(domain.low, "<" if inhabited else "<=", domain.high))

    def is_integer(self, poly: Poly) -> bool:
        def whole(base: Atom) -> bool:
            match base.term:
                case t.Var(sort=t.Alphabet() as alphabet) | Member(alphabet=t.Alphabet() as alphabet):
                    return isinstance(self.supports.get(alphabet), t.Range)
                case t.Var(sort=sort):
                    return sort is not t.Sort.REAL
            return isinstance(base.term, t.Size | t.Indicator) or (
                isinstance(base.term, t.Fn) and base.term.name == "ceil"
            )

        def natural(number: Rational) -> bool:
            return number.denominator == 1 and number > 0

        return all(c.denominator == 1 and all(natural(k) and whole(base) for base, k in m) for m, c in poly)

    def uses(self, axiom: str) -> None:
        self.record.axioms.add(str(axiom))

    def assumes_convergence(self) -> None:
        self.record.converges = True

    @abstractmethod
    def _assume(self, props: tuple[t.Prop, ...]) -> Context: ...

    @abstractmethod
    def _normalise(self, term: t.Term) -> Poly: ...

    @abstractmethod
    def _sign(self, poly: Poly, depth: int) -> Signs: ...

    @abstractmethod
    def is_zero(self, poly: Poly) -> bool: ...

    @abstractmethod
    def is_finite(self, poly: Poly) -> bool: ...

    @abstractmethod
    def open_sum(self, base: Atom) -> tuple[Context, list[Index], Poly]: ...
