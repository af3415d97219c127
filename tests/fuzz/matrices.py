"""A seeded fuzzer that sets the normal form of matrices against their evaluator.

    python tests/fuzz/matrices.py --claims 5000 --seed 1

It grows a random term, rewrites it by laws that are true and by laws that are careless, and asks the kernel whether
the two are equal. Every proof is attacked with numbers, and its certificate is replayed on edits of the claim.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from contextlib import suppress
from itertools import count, islice
from random import Random

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Claim, Relation, relation
from symbolic_it.core.errors import LimitError
from symbolic_it.core.matrices import of, transpose
from symbolic_it.decide.edits import with_child
from symbolic_it.decide.matrix_edits import edited_matrices
from symbolic_it.kernel.errors import Rejected
from symbolic_it.lemmas.library import certify
from symbolic_it.refute.matrices import Trials
from symbolic_it.render.latex import latex
from symbolic_it.search.matrices import find_matrix_proof
from symbolic_it.search.prover import Proved

ONE, N, M = t.ONE, t.Var("n", t.Sort.COUNT), t.Var("m", t.Sort.COUNT)
NAMES = {(N, N): "ABSU", (M, N): "X", (M, M): "C", (N, ONE): "xy", (M, ONE): "b"}
S, U, A = (m.MatrixSymbol(name, N, N) for name in "SUA")
X, Y = (m.MatrixSymbol(name, N, ONE) for name in "xy")
OUTCOME = t.Var(r"\omega", t.Alphabet(r"\Omega"))
MASS = t.Mass(t.MAIN_LAW, ((t.RandomVariable(r"\Omega", OUTCOME.sort), OUTCOME),))
DRAWN = m.MatrixSymbol("z", N, ONE, (OUTCOME,))
HYPOTHESES = (
    m.Definite(S),
    Relation(of("product", transpose(U), U), "=", of("identity", N)),
    Relation(transpose(A), "=", A),
    Relation(Y, "=", of("product", A, X)),
)


class Grower:
    def __init__(self, chance):
        self.pick, self.names = chance.choice, count()

    def index(self):
        return t.Var(f"i_{next(self.names)}", t.Sort.INTEGER)

    def matrix(self, rows, columns, depth, extra=()):
        shape, pick = (rows, columns), self.pick

        def part(a=rows, b=columns, more=()):
            return self.matrix(a, b, depth - 1, (*extra, *more))

        if depth <= 0:
            own = [x for x in extra if m.shape_of(x) == shape]
            if shape in NAMES:
                return pick([*own, *own, *(m.MatrixSymbol(name, *shape) for name in NAMES[shape])])
            return transpose(part(columns, rows)) if rows != columns else of("product", part(ONE, N), part(N, ONE))
        inner, i, j = pick((N, N, M, ONE)), self.index(), self.index()
        options = [
            part,
            lambda: part() + pick((part(), -part())),
            lambda: of("product", part(rows, inner), part(inner, columns)),
            lambda: of("product", part(rows, N), part(N, columns)),
            lambda: transpose(part(columns, rows)),
            lambda: t.Mul((self.number(depth - 1, extra), part())),
            lambda: m.over(i, M, part(more=[m.MatrixSymbol("v", N, ONE, (i,))])),
            lambda: t.Expectation((OUTCOME,), MASS, part(more=[DRAWN])),
            lambda: m.Tabulated((i, j), *shape, of("entry", part(), i, j) * of("entry", part(), i, j)),
        ]
        if not any(DRAWN in x.walk() for x in extra):
            options.append(lambda: m.NormalMean((OUTCOME,), DRAWN, X, S, part(more=[DRAWN])))
        if rows == columns:
            options += [lambda: of("inverse", part())] * 3 + [lambda: of("diag", part(rows, ONE))]
            options.append(lambda: of("identity", rows) + part())
        if shape in NAMES:
            wrt = m.MatrixSymbol(NAMES[shape][0], *shape)
            options += [lambda: m.Gradient(self.number(depth, (*extra, wrt)), wrt, wrt)] * 2
        return pick(options)()

    def number(self, depth, extra=()):
        def part(a=N, b=N):
            return self.matrix(a, b, depth - 1, extra)

        options = [
            lambda: self.pick((t.Var("c"), t.TWO, N)),
            lambda: of("trace", part()),
            lambda: of("det", part()),
            lambda: t.ln(of("det", part())),
            lambda: of("number", of("product", part(ONE, N), part(N, ONE))),
            lambda: of("squared norm", part(N, ONE)),
            lambda: t.Fn(self.pick(("sin", "cos")), (of("trace", part()),)),
        ]
        return self.pick(options)()


def laws(term):
    """True ones, and others that only look it."""
    match term:
        case m.MatrixFn("transpose" | "inverse" as name, (m.MatrixFn("product", (a, b)),)):
            yield from (of("product", of(name, b), of(name, a)), of("product", of(name, a), of(name, b)))
        case m.MatrixFn(name, (t.Add((a, b)),)):
            yield of(name, a) + of(name, b)
        case m.MatrixFn("det" | "trace" as name, (m.MatrixFn("product", (a, b)),)):
            yield from (of(name, of("product", b, a)), of(name, a) * of(name, b))
        case m.MatrixFn(name, (t.Mul((c, a)),)):
            yield from (t.Mul((x, of(name, a))) for x in (c, c**N, 1 / c))
        case m.MatrixFn(name, (m.MatrixFn("transpose" | "inverse" as other, (a,)),)):
            yield from (of(name, a), of(other, of(name, a)), 1 / of(name, a))
        case m.MatrixFn("product", (a, t.Add((b, c)))):
            yield of("product", a, b) + of("product", a, c)
        case m.MatrixFn("product", (a, t.Sum() | t.Expectation() | m.NormalMean() as total)):
            yield with_child(total, len(total.children) - 1, of("product", a, total.body))
        case m.MatrixFn("product", (a, b)):
            yield from (of("product", b, a), of("identity", N), transpose(of("product", transpose(b), transpose(a))))
        case m.NormalMean(body=body):
            at_mean = m.with_symbol(body, "z", lambda _: X, frozenset())
            yield from (at_mean, at_mean + S, at_mean + of("trace", S))
        case m.Gradient(body, wrt):
            yield from (*term.find(m.MatrixSymbol), 2 * wrt, of("inverse", wrt), transpose(of("inverse", wrt)))
            yield from (transpose(x) for x in body.find(m.MatrixSymbol))
            yield t.Mul((t.ZERO, wrt))
    if isinstance(term, t.Term) and m.shape_of(term) == (N, N):
        yield from (transpose(term), of("product", U, transpose(U), term), of("inverse", of("inverse", term)))
        yield of("product", of("inverse", A + S), term, A + S)
        yield of("product", of("inverse", A + S), of("product", A, term) + of("product", S, term))


def rewritings(tree):
    with suppress(m.ShapeError, LimitError):
        yield from laws(tree)
    if not isinstance(tree, m.MatrixSymbol):
        for place, child in enumerate(tree.children[:1] if isinstance(tree, m.Gradient) else tree.children):
            if not (isinstance(tree, m.NormalMean) and child is not tree.body):
                yield from (with_child(tree, place, x) for x in rewritings(child))


def fits(prop):
    with suppress(m.ShapeError):
        return m.shape_of(prop) is None
    return False


def claims(seed):
    for number in count():
        chance = Random(f"{seed} {number}")
        grower, depth = Grower(chance), chance.choice((2, 2, 3))
        left = grower.number(depth) if number % 3 == 0 else grower.matrix(*chance.choice(list(NAMES)), depth)
        right = left
        for _ in range(chance.choice((1, 1, 2))):
            right = chance.choice([x for x in rewritings(right) if fits(Relation(left, "=", x))] or [right])
        goal = relation(left, ">=", 0) if number % 12 == 0 else Relation(left, "=", right)
        if goal.lhs != goal.rhs and goal.has(*m.KINDS):
            yield Claim(goal, tuple(prop for prop in HYPOTHESES if prop == HYPOTHESES[0] or chance.random() < 0.3))


def check(claim, counts):
    """Yields the claims that the kernel proves and the evaluator refutes."""

    def attack(claim):
        trials = Trials(claim, Budget(60_000))
        if trials.run(6):
            yield claim
        counts["proofs attacked"] += bool(trials.tried)

    found = find_matrix_proof(claim, Budget(8000))
    if isinstance(found, Proved):
        counts["proved"] += 1
        yield from attack(claim)
        for _, goal in islice(edited_matrices(claim.goal), 0, 12, 4):
            counts["certificates replayed"] += 1
            with suppress(Rejected, OutOfWork, LimitError, RecursionError):
                replayed = certify(Claim(goal, claim.hypotheses), found.theorem.certificate, Budget(8000))
                counts["replays accepted"] += 1
                yield from attack(replayed.claim)


def fuzz(how_many, seed):
    counts = Counter(claims=how_many)
    wrong = [found for claim in islice(claims(seed), how_many) for found in check(claim, counts)]
    return counts, [f"{latex(claim.goal)} given {list(map(latex, claim.hypotheses))}" for claim in wrong]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    counts, defects = fuzz(options.claims, options.seed)
    print(*defects, dict(counts), f"{len(defects)} defects", sep="\n")
    sys.exit(bool(defects))
