"""Working an expression out when no last line is given: the steps that one takes without looking at a goal.

Each line comes from the first *stage* that has something to do. A stage is one idea, such as the laws of logs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar, cast

from symbolic_it.core.binding import free_vars
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Op, Relation
from symbolic_it.core.node import Node
from symbolic_it.core.terms import (
    ONE,
    Add,
    Apply,
    Binder,
    Derivative,
    Div,
    E,
    FamilyMass,
    Law,
    Log,
    Mass,
    Num,
    Pow,
    Product,
    Prop,
    Term,
    Var,
)
from symbolic_it.moves.hypotheses import is_defined
from symbolic_it.moves.keys import key
from symbolic_it.moves.link_checks import LINK_WORK, Found, LinkChecker
from symbolic_it.moves.move import Move, Rewrite
from symbolic_it.moves.places import everywhere
from symbolic_it.moves.polish import unshadowed
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.search import Link, Why
from symbolic_it.moves.settle import settled
from symbolic_it.moves.shape import TOTALS, Factor, factors, number, plus_first, size
from symbolic_it.moves.table import MOVES

N = TypeVar("N", bound=Node)
_MOST_LINES = 14
_MOST_REASONS = 3  # on one line
_MOST_STEPS = 8  # on one line
_WORTH_A_LINE = 0.86  # of the size of a term, for its next form
_SPARE_WORK = 4 * LINK_WORK
_LOG_LAWS = ("evaluate log", "prime logs", "log of product", "split log", "power rule")
_AS_WRITTEN = ("substitute", "unfold", "take limit")  # other moves have their arithmetic done
_SUMMING = (
    "marginalise",
    "total mass",
    "moment",
    "constant sum",
    "sift",
    "telescope",
    "geometric series",
    "write out",
    "integrate",
)


class _Stage(NamedTuple):
    moves: tuple[str, ...]
    wanted: Callable[[Term, Move, Term], bool] = lambda part, move, result: True
    repeats: bool = False  # its steps share one line


def work_out(start: Term, hypotheses: Sequence[Prop], budget: Budget) -> Found:
    """The chain has no lines if there is nothing to do. Its lines may need conditions that `start` does not."""
    checker = LinkChecker(hypotheses, budget, _SPARE_WORK)
    worker = _Worker(start, hypotheses, checker)
    while len(worker.links) < _MOST_LINES and worker.add_line():
        budget.spend()
    found = checker.found(start, worker.links)
    return replace(found, provided=checker.essential(found.provided))


def with_short_law_names(term: Term, hypotheses: Sequence[Prop]) -> tuple[Term, tuple[Prop, ...]]:
    """In `D(Bern(a) || Bern(b))` each law is named by its family. To write its masses, it needs a letter."""
    trees = (term, *hypotheses)
    taken = {part.name for tree in trees for part in tree.walk() if isinstance(part, Law | Var | Apply)}
    letters = (Law(letter) for letter in "pqrs" if letter not in taken)
    names = dict(zip((law for law in term.find(Law) if "(" in law.name), letters, strict=False))

    def renamed(tree: N) -> N:
        return cast(N, names.get(tree, tree)) if isinstance(tree, Law) else tree.map(renamed)

    return renamed(term), tuple(map(renamed, hypotheses))


def is_likelihood(term: Term, hypotheses: Sequence[Prop]) -> bool:
    """A product over data, or of powers whose exponents are data. It is worked out by taking its log."""
    scope = Scope(hypotheses)
    if is_defined(term, scope):
        return any(is_likelihood(step.term, ()) for step in MOVES["substitute"].rewrites(term, scope))
    parts = [part for part, _ in factors(term)]
    over_data = any(isinstance(part, Product) and part.body.has(Apply) for part in parts)
    powers = [part for part in parts if isinstance(part, Pow) and free_vars(part.exponent)]
    return over_data or len({key(part.base) for part in powers}) > 1


class _Worker:
    def __init__(self, start: Term, hypotheses: Sequence[Prop], checker: LinkChecker) -> None:
        self.start = self.line = start
        self.checker, self.scope = checker, Scope(hypotheses, (start,))
        self.links: list[Link] = []
        self.seen = {key(start)}
        self.differentiated = False
        self.splits_logs = True
        self.stages = (
            _Stage(("collect",), repeats=True),
            _Stage(("sigmoid derivative",), self._is_no_citation),
            _Stage(("substitute",), self._is_substitution),
            _Stage(("unfold",), repeats=True),
            _Stage(("family mass",)),
            _Stage(("take limit", "lhopital")),
            _Stage(_LOG_LAWS, self._is_log_law, repeats=True),
            _Stage(("cancel",), repeats=True),
            _Stage(("differentiate",)),
            _Stage(_SUMMING, repeats=True),
            _Stage(("split sum", "pull out"), self._is_progress, repeats=True),
            _Stage(("merge logs",), self._is_shorter_log, repeats=True),
            _Stage(("common denominator",), self._frees_a_log),
            _Stage(("multiply out", "collect"), self._gathers_numbers, repeats=True),
            _Stage(("lowest terms",), _is_much_shorter),
            _Stage(("factor",), _gathers_a_log, repeats=True),
            _Stage(("substitute",), self._is_abbreviation),
        )

    def add_line(self) -> bool:
        """False if no stage has a line that the kernel accepts."""
        for stage in self.stages:
            steps = self._steps(stage)
            for taken in (steps, steps[:1])[: len(steps)]:
                line = unshadowed(taken[-1].term)
                if key(line) not in self.seen and self.checker.check_narrowing(Relation(self.line, "=", line)):
                    self._write(line, stage, taken)
                    return True
        return False

    def _write(self, line: Term, stage: _Stage, steps: list[Rewrite]) -> None:
        reasons = list(dict.fromkeys(step.reason for step in steps))
        reason = "; ".join(one for one in reasons if sum(one in other for other in reasons) == 1)
        self.links.append(Link(self.line, "=", line, Why(stage.moves[0], reason, "")))
        self.differentiated |= self.line.has(Derivative) and not line.has(Derivative)
        self.splits_logs &= "merge logs" not in stage.moves
        self.line = line
        self.seen.add(key(line))

    def _steps(self, stage: _Stage) -> list[Rewrite]:
        steps: list[Rewrite] = []
        while len(steps) < (_MOST_STEPS if stage.repeats else 1):
            step = self._step(stage, steps[-1].term if steps else self.line)
            if step is None or len({step.reason, *(earlier.reason for earlier in steps)}) > _MOST_REASONS:
                break
            steps.append(step)
        return steps

    def _step(self, stage: _Stage, line: Term) -> Rewrite | None:
        """The first move of the stage that fits, applied wherever it does."""
        for move in (MOVES[name] for name in stage.moves):

            def first(part: Term, op: Op, move: Move = move) -> Rewrite | None:
                steps = self._rewrites(move, part, line)
                return next((s for s in steps if s.op == "=" and stage.wanted(part, move, s.term)), None)

            if step := everywhere(move, line, first, "=", self.scope):
                as_written = move.name in _AS_WRITTEN or (move.name == "family mass" and step.term.has(*TOTALS, Pow))
                return (
                    step
                    if as_written
                    else step._replace(term=_differences_turned(settled(step.term, collecting=False)))
                )
        return None

    def _rewrites(self, move: Move, part: Term, line: Term) -> Iterator[Rewrite]:
        if move.name == "family mass" and isinstance(part, FamilyMass) and not line.has(*TOTALS):
            return move.rewrites(part, Scope(self.scope.hypotheses))
        return move.rewrites(part, self.scope)

    def _is_no_citation(self, part: Term, move: Move, result: Term) -> bool:
        """The sigmoid's own derivative is worked out, and cited only within a longer one."""
        return isinstance(part, Derivative) and not is_defined(part.body, self.scope)

    def _is_substitution(self, part: Term, move: Move, result: Term) -> bool:
        """Names are written out until the derivative has been taken. An equation is used where it shortens."""
        if is_defined(part, self.scope):
            return not self.differentiated or number(result) is not None
        names = [name for name in result.find(Term) if is_defined(name, self.scope) and name not in part.find(Term)]
        return size(result) < size(part) and not names

    def _is_abbreviation(self, part: Term, move: Move, result: Term) -> bool:
        return self.differentiated and size(result) < size(part)

    def _is_log_law(self, part: Term, move: Move, result: Term) -> bool:
        """A log is split where that frees what varies, so `log(2 pi v)` stays whole."""
        if move.name == "evaluate log" or not isinstance(part, Log):
            return True
        if not self.splits_logs or any(numeral.decimal for numeral in part.arg.find(Num)):
            return False
        if move.name == "prime logs":
            return not self.line.has(*TOTALS) and (len(self.line.find(Log)) > 1 or part in self.start.walk())
        if move.name != "split log":
            return True
        if part.has(Mass) and self.line.has(*TOTALS) and not self.line.has(Derivative):
            return False  # a measure of arbitrary laws stays as it is defined
        if self.start.find(Log) == [part]:
            return True
        pieces = [piece for piece, _ in factors(part.arg)]
        powers = [piece for piece in pieces if isinstance(piece, Pow) and not isinstance(piece.exponent, Num)]
        reciprocal = isinstance(part.arg, Div) and part.arg.top == ONE
        frees_a_number = part.base != E and part.base in pieces
        return (
            reciprocal
            or frees_a_number
            or bool(powers)
            or part.arg.has(Product)
            or not self._moving().isdisjoint(part.arg.walk())
        )

    def _frees_a_log(self, part: Term, move: Move, result: Term) -> bool:
        """As in `log(1 - 1/(1 + e^z))`, which can be split once it is one fraction."""
        is_argument = any(log.arg == part for log in self.line.find(Log))
        return self.splits_logs and is_argument and part.has(Pow) and size(result) <= size(part)

    def _gathers_numbers(self, part: Term, move: Move, result: Term) -> bool:
        """Brackets are opened in a line of numbers, and where they hold a number beside a log: `a (1 + log a)`."""
        if self.line.has(Apply, *TOTALS) or not free_vars(self.line):
            return not self.line.has(Apply, *TOTALS)
        if move.name == "collect":
            return True
        opened = [piece for piece, _ in factors(part) if isinstance(piece, Add) and piece not in result.walk()]
        return not self.differentiated and [{type(one) for one in piece.terms} for piece in opened] == [{Num, Log}]

    def _moving(self) -> set[Term]:
        """The letters that the line sums over or differentiates in."""
        bound = {var for binder in self.line.find(Binder) for var in binder.vars}
        return bound | {derivative.wrt for derivative in self.line.find(Derivative)}

    def _is_progress(self, part: Term, move: Move, result: Term) -> bool:
        """A sum is split only if something can then be done with a piece."""
        pieces = [piece for piece in result.walk() if isinstance(piece, TOTALS) and piece not in part.walk()]
        return move.name == "pull out" or any(
            step.op == "=" and (name != "substitute" or size(step.term) < size(piece))
            for piece in pieces
            for name in (*_SUMMING, "substitute", *([] if self.differentiated else ["pull out"]))
            for step in MOVES[name].rewrites(piece, self.scope)
        )

    def _is_shorter_log(self, part: Term, move: Move, result: Term) -> bool:
        """Logs are merged again at the end, unless splitting them was the point."""
        were_split = any(link.why.move == _LOG_LAWS[0] for link in self.links)
        if were_split and not self.differentiated and not (self.scope.laws and free_vars(part)):
            return False
        old, new = ([log for log in term.walk() if isinstance(log, Log)] for term in (part, result))
        used_twice = any(0 < new.count(log) < old.count(log) for log in old)
        divides_by_e = any(Factor(E, above=False) in factors(log.arg) for log in settled(result).find(Log))
        return not used_twice and not divides_by_e and size(settled(result)) < size(part)


def _is_much_shorter(part: Term, move: Move, result: Term) -> bool:
    return bool(free_vars(part) or part.has(Apply)) and size(result) <= _WORTH_A_LINE * size(part)


def _gathers_a_log(part: Term, move: Move, result: Term) -> bool:
    before, after = (sum(isinstance(piece, Log) for piece in term.walk()) for term in (part, result))
    return after < before


def _differences_turned(term: Term) -> Term:
    """With `b - a` for each `-a + b`."""
    term = term.map(lambda child: _differences_turned(child) if isinstance(child, Term) else child)
    return plus_first(term.terms) if isinstance(term, Add) and len(term.terms) == 2 else term
