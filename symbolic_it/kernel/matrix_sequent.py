"""A claim about matrices, as relations between numbers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import cast

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import And, Claim, Definition, ForAll, HasLaw, Iff, Implies, Or, Relation, relation
from symbolic_it.core.matrices import of, operand_of
from symbolic_it.core.node import Node
from symbolic_it.core.unfold import definition_of
from symbolic_it.kernel.assumptions import conjuncts
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.context import Record
from symbolic_it.kernel.definedness import conditions
from symbolic_it.kernel.derivatives import differentiate
from symbolic_it.kernel.errors import Contradictory, Rejected, require
from symbolic_it.kernel.matrix_words import Algebra
from symbolic_it.kernel.reasoner import Reasoner

# The first three would make uncountably many matrices. The next would let an inverse be undefined in a proved claim.
_APART_FROM_MATRICES = (t.Integral, t.Limit, t.Extremum, t.Cases, Implies, Iff, Or, t.Evaluated, m.Misshapen)


class MatrixSequent:
    """`goal` holds in `context` only if the claim does wherever `provided` does."""

    def __init__(self, claim: Claim, budget: Budget, record: Record, by_entries: bool, times: t.Term | None) -> None:
        self.blank = Reasoner(budget, record)
        self.blank.uses(Axiom.MATRICES)
        given = [part for hypothesis in claim.hypotheses for part in conjuncts(hypothesis)]
        whole = And((claim.goal, *given))
        _require_fitting(whole)
        # A general hypothesis speaks only where it is defined, so it is used only if that is everywhere.
        self.stated = [x for x in given if not x.has(ForAll) or all(map(self._always, conditions(x, given)))]
        self.links = [_symbols(prop) for prop in given if any(part.op == "=" for part in prop.find(Relation))]
        plain = [prop for prop in self.stated if not prop.has(ForAll, Implies, Or)]
        known = [*self.stated, *(condition for prop in plain for condition in conditions(prop, given))]
        needed = conditions(claim.goal, given)
        bound = {var for binder in whole.walk() if isinstance(binder, t.Binder) for var in binder.vars}
        everywhere = [prop for prop in (*known, *needed) if bound.isdisjoint(free_vars(prop))]  # under binders too
        self.definite = [prop for prop in everywhere if prop in self.stated and prop.has(m.Definite)]
        self.algebra = Algebra(self.blank.assuming(x for x in everywhere if not x.has(*m.KINDS)), by_entries)
        known += self._learn(plain)
        known += _signs(self, And((claim.goal, *plain)))
        self.context = self.blank.assuming(self._hypothesis(prop) for prop in known)
        if self.context.absurd:
            raise Contradictory("the hypotheses contradict each other")
        provided = []
        for condition in needed:
            if not self._is_evident(condition):
                provided.append(condition)
                self.context = self.context.assuming([self._hypothesis(condition)])
        goal = claim.goal
        if times is not None:
            require(relation(of("det", times), "!=", 0) in needed, "the multiplier is not known to be invertible")
            require(isinstance(goal, Relation), "only an equation can be multiplied")
            goal = goal.map(lambda side: of("product", times, side))
        self.provided, self.goal = tuple(provided), self._lowered(goal)
        free = [x for x in self.algebra.divisors if not any(var.name.startswith("@") for var in free_vars(x))]
        self.context = self.context.assuming(relation(x, "!=", 0) for x in dict.fromkeys(free) if x != t.ONE)
        require(not self.context.absurd, "the sides are nowhere both defined")

    def _always(self, condition: t.Prop) -> bool:
        return not condition.has(*m.KINDS) and self.blank.holds(condition)

    def _learn(self, hypotheses: list[t.Prop]) -> Iterator[t.Prop]:
        """Symmetry is known of letters. Any other equation rewrites its longest word."""
        symmetric = [(prop, _symmetric_in(prop)) for prop in self.stated]
        self.algebra.is_symmetric = lambda x: any(y is not None and _covers(prop, y, x) for prop, y in symmetric)
        for prop in hypotheses:
            if isinstance(prop, Relation) and m.shape_of(prop.lhs):
                zero = self._primitive(t.Add((prop.lhs, -prop.rhs)))
                for each in (zero, m.transpose(zero)):
                    self.algebra.rules += self.algebra.rule_from(self.algebra.words(each))
            match prop:  # a square matrix has the same inverse on both sides
                case Relation(m.MatrixFn("product", (a, b)), "=", m.MatrixFn("identity") as one):
                    if m.shape_of(a) == m.shape_of(one):
                        zero = self._primitive(of("product", b, a) - one)
                        self.algebra.rules += self.algebra.rule_from(self.algebra.words(zero))
                        yield relation(of("det", a) * of("det", b), "=", 1)

    def _is_evident(self, condition: t.Prop) -> bool:
        with suppress(Rejected):
            return condition in self.stated or self.context.holds(self._lowered(condition))
        return False

    def _hypothesis(self, prop: t.Prop) -> t.Prop:
        """What it says of numbers. That may be less than it says."""
        if isinstance(prop, And | ForAll):
            return self._inside(prop).map(lambda part: self._hypothesis(part) if isinstance(part, t.Prop) else part)
        if isinstance(prop, m.Definite):
            return self._lowered(relation(of("det", prop.matrix), ">" if prop.strictly else ">=", 0))
        return self._lowered(prop)

    def _inside(self, prop: And | ForAll) -> t.Prop:
        if isinstance(prop, And) or not prop.has(*m.KINDS):
            return prop
        new = self.algebra.new_var(prop.vars[0].sort)
        domain = cast(t.Domain | None, prop.domain and self.algebra.lowered(self._primitive_node(prop.domain)))
        return ForAll((new,), domain, substitute(prop.body, {prop.vars[0]: new}))

    def _lowered(self, prop: t.Prop) -> t.Prop:
        """Two matrices are equal if `u^T A v = u^T B v` for arbitrary vectors."""
        if not prop.has(*m.KINDS):
            return prop
        if isinstance(prop, And | ForAll):
            return self._inside(prop).map(lambda part: self._lowered(part) if isinstance(part, t.Prop) else part)
        if isinstance(prop, m.Definite):
            require(self.definiteness(prop.matrix) > prop.strictly, "its form does not show the matrix to be definite")
            return And(())
        if isinstance(prop, Relation) and (shape := m.shape_of(prop.lhs)):
            return prop.map(lambda side: self.algebra.probed(self._primitive(side), shape, "@u", "@v"))
        return cast(t.Prop, self.algebra.lowered(self._primitive_node(prop)))

    def definiteness(self, term: t.Term) -> int:
        """2 for a matrix that is plainly definite or a positive number, 1 for a semidefinite or nonnegative one."""
        for prop in self.definite:
            if isinstance(fact := prop.body if isinstance(prop, ForAll) else prop, m.Definite) and _covers(
                prop, fact.matrix, term
            ):
                return 1 + fact.strictly
        if not term.has(*m.KINDS):
            context = self.algebra.context
            return 2 if context.holds(relation(term, ">", 0)) else int(context.holds(relation(term, ">=", 0)))
        match term:
            case m.MatrixFn("identity"):
                return 2
            case m.MatrixFn("inverse", (matrix,)):
                return 2 * bool(self.definiteness(matrix))
            case m.MatrixFn("transpose" | "trace" | "number" | "det", (matrix,)):
                return self.definiteness(matrix)
            case m.MatrixFn("squared norm"):
                return 1
            case m.MatrixFn("product", (a, *inner, b)) if a == m.transpose(b) or b == m.transpose(a):
                return int(not inner or self.definiteness(of("product", *inner)) > 0)
            case t.Add(parts):
                return max(found) if all(found := list(map(self.definiteness, parts))) else 0
            case t.Mul() | t.Div():
                return min(self.definiteness(cast(t.Term, part)) for part in term.children)
            case t.Sum(body=body) | t.Expectation(p=t.Mass(), body=body) | m.NormalMean(body=body):
                return min(self.definiteness(body), 1)
        return 0

    def _primitive(self, term: t.Term) -> t.Term:
        return cast(t.Term, self._primitive_node(term))

    def _primitive_node(self, tree: Node) -> Node:
        """With definitions unfolded and derivatives taken, before any hypothesis is used."""
        self.blank.budget.spend()
        if not tree.has(*m.KINDS):
            return tree
        if isinstance(tree, t.Term) and (meaning := m.meaning_of(tree) or definition_of(tree)) is not None:
            return self._primitive(meaning)
        if isinstance(tree, t.Product):  # the variables of sums are renamed as they are opened
            new = self.algebra.new_var(tree.vars[0].sort)
            body, where = (part and substitute(part, {tree.vars[0]: new}) for part in (tree.body, tree.where))
            tree = replace(tree, vars=(new,), body=cast(t.Term, body), where=cast(t.Prop | None, where))
        if isinstance(tree, m.Gradient | t.Derivative):
            _refuse_if_tied(tree, self.links)
            if isinstance(tree, m.Gradient):
                return self._gradient(tree)
            return differentiate(self.blank, self._primitive(tree.body), tree.wrt)
        return tree.map(self._primitive_node)

    def _gradient(self, term: m.Gradient) -> t.Term:
        """Each entry is the slope along one unit matrix."""
        wrt, shape = term.wrt, (term.wrt.rows, term.wrt.columns)
        i, j, step = self.algebra.new_var(), self.algebra.new_var(), self.algebra.new_var(t.Sort.REAL)
        direction = m.unit(shape, i, j)

        def moved(symbol: m.MatrixSymbol) -> t.Term:
            require(not any(arg.has(*m.KINDS) for arg in (*symbol.args, *wrt.args)), "a function is no variable")
            same = [t.Indicator(relation(a, "=", b)) for a, b in zip(symbol.args, wrt.args, strict=True)]
            return t.Add((symbol, t.Mul((step, *same, direction))))

        body = m.with_symbol(self._primitive(term.body), wrt.name, moved, free_vars(wrt))
        slope = substitute(differentiate(self.blank, cast(t.Term, body), step), {step: t.ZERO})
        if term.at != wrt:
            at = self._primitive(term.at)
            slope = cast(t.Term, m.with_symbol(slope, wrt.name, lambda _: at, free_vars(at)))
        each = of("product", slope, m.transpose(direction)) if m.shape_of(term.body) else t.Mul((slope, direction))
        return m.over(i, shape[0], m.over(j, shape[1], each))


def _require_fitting(whole: t.Prop) -> None:
    try:
        m.shape_of(whole)
        signatures = {(x.name, x.rows, x.columns, *map(m.shape_of, x.args)) for x in whole.find(m.MatrixSymbol)}
    except m.ShapeError as error:
        raise Rejected(str(error)) from None
    require(len(signatures) == len({name for name, *_ in signatures}), "one name has two shapes")
    require(not whole.has(Definition, HasLaw), "a claim about matrices has no definitions and no named laws")
    for part in whole.walk():
        require(
            not (isinstance(part, t.Apply | m.MatrixSymbol) and part.name.startswith("@")), "a name is the kernel's"
        )
        if part.has(*m.KINDS):
            sorts = {var.sort for var in part.vars} if isinstance(part, t.Binder) else set()
            is_plain = not isinstance(part, _APART_FROM_MATRICES) and sorts.isdisjoint((t.Sort.REAL, t.Sort.COUNT))
            require(
                is_plain and not any(getattr(sort, "continuous", False) for sort in sorts), "this cannot hold a matrix"
            )
            if isinstance(part, t.Derivative):
                require(getattr(part.wrt, "sort", t.Sort.REAL) is t.Sort.REAL, "a derivative is in a real letter")


def _symmetric_in(prop: t.Prop) -> t.Term | None:
    match prop.body if isinstance(prop, ForAll) else prop:
        case m.Definite(matrix):
            return operand_of(matrix, "inverse") or matrix
        case Relation(a, "=", b) if a == m.transpose(b) or b == m.transpose(a):
            return a if b == m.transpose(a) else b
    return None


def _covers(hypothesis: t.Prop, subject: t.Term, term: t.Term) -> bool:
    """Whether what is said of `subject` is said of `term`: it is the same, or a member of the same whole family."""
    if not isinstance(hypothesis, ForAll):
        return subject == term
    if not isinstance(subject, m.MatrixSymbol) or not isinstance(term, m.MatrixSymbol) or hypothesis.domain is not None:
        return False
    is_index = [isinstance(arg, t.Var) and arg.sort is t.Sort.INTEGER for arg in term.args] == [True]
    is_numeral = [isinstance(arg, t.Num) and arg.value.denominator == 1 for arg in term.args] == [True]
    is_general = subject.args == hypothesis.vars and hypothesis.vars[0].sort is t.Sort.INTEGER
    return is_general and subject.name == term.name and (is_index or is_numeral)


def _signs(sequent: MatrixSequent, tree: Node) -> Iterator[t.Prop]:
    """Of the traces and determinants that are plainly not negative."""
    if isinstance(tree, m.MatrixFn) and m.shape_of(tree) is None and (level := sequent.definiteness(tree)):
        yield relation(tree, ">" if level == 2 else ">=", 0)
    if isinstance(tree, t.Sum | t.Product) and tree.where is None:
        yield from (ForAll(tree.vars, tree.domain, fact) for fact in _signs(sequent, tree.body))
    elif not isinstance(tree, t.Binder | m.Gradient):
        yield from (fact for child in tree.children if child.has(*m.KINDS) for fact in _signs(sequent, child))


def _symbols(tree: Node) -> set[str]:
    named = {part.name for part in tree.walk() if isinstance(part, t.Apply | m.MatrixSymbol)}
    return named | {var.name for var in free_vars(tree) if var.sort is t.Sort.REAL}


def _refuse_if_tied(derivative: m.Gradient | t.Derivative, links: list[set[str]]) -> None:
    """Given `y = A x`, nobody means `y` to be held fixed while `x` moves."""
    tied = own = {derivative.wrt.name}
    for _ in links:
        tied = tied.union(*(names for names in links if names & tied))
    require(not (tied - own) & _symbols(derivative.body), "a hypothesis ties a moving variable to another symbol")
