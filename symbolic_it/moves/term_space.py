"""The space in which lines are any terms, and steps are the named moves."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, Op, Relation
from symbolic_it.core.terms import Log, Term
from symbolic_it.moves.fingerprints import fingerprint
from symbolic_it.moves.hypotheses import is_defined
from symbolic_it.moves.keys import outline
from symbolic_it.moves.move import Move, Rewrite
from symbolic_it.moves.places import everywhere, lifted, operands
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.search import Why
from symbolic_it.moves.shape import TOTALS, size
from symbolic_it.moves.table import MOVES
from symbolic_it.refute.search import Effort, Refuter

# What one does first on meeting an expression. None of these moves undoes another.
_USUAL = (
    "substitute",
    "evaluate log",
    "collect",
    "unfold",
    "family mass",
    "take limit",
    "lhopital",
    "log of product",
    "split log",
    "power rule",
    "differentiate",
    "cancel",
    "split sum",
    "total mass",
    "moment",
    "constant sum",
    "marginalise",
    "pull out",
    "multiply out",
)
_WORK_OF_A_TRIAL, _MOST_WORK_OF_TRIALS = 150, 600
_COST_OF_A_SYMBOL, _COST_OF_ALGEBRA = 0.008, 2.4
_WORK_OF_A_PART, _WORK_OF_A_REWRITE, _WORK_OF_A_LINE = 40, 14, 12


class TermSpace:
    weight = 0.5

    def __init__(self, scope: Scope, op: Op, ceiling: float) -> None:
        self.scope, self._op = scope, op
        self._usable = [m for m in MOVES.values() if m.cost and m.level < ceiling and (op != "=" or not m.bounds)]
        # In the proof of a bound these stay whole, as they are what it aims at.
        ends = scope.ends if op != "=" else ()
        self._logs_of_sums = [log for end in ends for log in end.find(Log) if log.has(*TOTALS)]
        self._moves: dict[type[Term], list[Move]] = {}
        self._own: dict[Term, list[tuple[Move, Rewrite]]] = {}
        self._within: dict[Term, list[tuple[Move, Rewrite]]] = {}
        self._steps: dict[Term, list[tuple[Move, Rewrite]]] = {}

    def steps(self, line: Term, op: Op, budget: Budget) -> Iterator[tuple[Term, Op, Why]]:
        for move, step in self._rewrites(line, budget):
            if step.op in ("=", op):
                budget.spend(_WORK_OF_A_LINE)
                cost = (move.cost or 1) + step.surcharge + _COST_OF_A_SYMBOL * size(step.term)
                yield step.term, step.op, Why(move.name, step.reason, step.undo, step.level, cost)

    def _rewrites(self, line: Term, budget: Budget) -> list[tuple[Move, Rewrite]]:
        if line not in self._steps:
            singles = self._rewrites_within(line, budget)
            self._steps[line] = [*self._rewrites_everywhere(line, singles), *singles]
        return self._steps[line]

    def _rewrites_within(self, term: Term, budget: Budget) -> list[tuple[Move, Rewrite]]:
        """Each rewrite of one part. Lines share most of their parts, so each part is worked out once."""
        if term not in self._within:
            kind = type(term)
            if kind not in self._moves:
                self._moves[kind] = [move for move in self._usable if issubclass(kind, move.kinds)]
            own = [(move, step) for move in self._moves[kind] for step in move.rewrites(term, self.scope)]
            found = list(own)
            for place, part in enumerate(operands(term)):
                for move, step in self._rewrites_within(part, budget):
                    if whole := lifted(term, place, step, self.scope):
                        found.append((move, whole))
            self._own[term], self._within[term] = own, found
            budget.spend(_WORK_OF_A_PART + _WORK_OF_A_REWRITE * len(own) + 2 * len(found))
        return self._within[term]

    def _rewrites_everywhere(self, line: Term, singles: list[tuple[Move, Rewrite]]) -> Iterator[tuple[Move, Rewrite]]:
        uses = [(move, step.op) for move, step in singles]
        for move, op in dict.fromkeys(uses):
            if uses.count((move, op)) > 1 and (
                step := everywhere(move, line, partial(self._first, move), op, self.scope)
            ):
                yield move, step

    def _first(self, wanted: Move, part: Term, op: Op) -> Rewrite | None:
        return next((step for move, step in self._own[part] if move is wanted and step.op == op), None)

    def usual_step(self, line: Term, budget: Budget) -> Term | None:
        defined = any(is_defined(part, self.scope) for part in line.find(Term))
        means = [log for log in line.find(Log) if log in self._logs_of_sums]

        def is_usual(move: Move, step: Rewrite) -> bool:
            if move.name == "substitute":
                return defined or size(step.term) < size(line)
            return move.name != "split log" or all(log in step.term.find(Log) for log in means)

        steps = [(move, step) for move, step in self._rewrites(line, budget) if step.op == "=" and is_usual(move, step)]
        return next((step.term for name in _USUAL for move, step in steps if move.name == name), None)

    def overshoots(self, line: Term, op: Op, budget: Budget) -> bool:
        end = self.scope.ends[op == self._op]
        budget.spend(_WORK_OF_A_TRIAL)
        claim = Claim(Relation(line, op, end), tuple(self.scope.hypotheses))
        return Refuter(claim, budget).search(_MOST_WORK_OF_TRIALS, Effort.QUICK) is not None

    def key(self, line: Term) -> str:
        return outline(line).key

    def value(self, line: Term) -> int:
        return fingerprint(line)

    def cost_of_algebra(self, one: Term, other: Term) -> float:
        return _COST_OF_ALGEBRA + 4 * _COST_OF_A_SYMBOL * (size(one) + size(other))

    def features(self, line: Term) -> int:
        return outline(line).features

    def term(self, line: Term) -> Term:
        return line
