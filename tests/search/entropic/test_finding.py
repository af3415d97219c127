import random
import subprocess
import sys
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog

from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, Definition, ForAll, Independent, Markov, relation
from symbolic_it.meaning.itip import read_itip
from symbolic_it.render.text import text
from symbolic_it.search.entropic.finding import find_entropic
from symbolic_it.search.entropic.problem import Problem, plus, submodular
from symbolic_it.search.entropic.program import LazyProgram
from symbolic_it.search.entropic.screening import tight_polymatroid
from symbolic_it.search.entropic.solving import solve

from ...entropies import MI, A, B, C, H, V, W, X, Y, each, gap, i, members, n, proves, random_pmf, search, total

ZHANG_YEUNG = "2 I(C;D) <= I(A;B) + I(A;C,D) + 3 I(C;D|A) + I(C;D|B)"
x, capacity = t.Var("x", X().alphabet), t.Var("c")
INDEPENDENT = each(Independent(((X(i),), (X(1, i - 1),))))
IDENTICAL = each(
    ForAll((x,), x.sort, relation(t.Mass(t.MAIN_LAW, ((X(i), x),)), "=", t.Mass(t.MAIN_LAW, ((X(1), x),))))
)
MEMORYLESS = each(Markov(((X(1, n), Y(1, i - 1)), (X(i),), (Y(i),))))


def names(numbers):
    return ",".join(f"X{k}" for k in numbers)


@pytest.mark.parametrize(
    "claim",
    [
        ["I(X;Y,Z) = I(X;Y) + I(X;Z|Y)"],
        ["I(X;Z) + I(Y;W) <= I(X;W) + I(Y;Z)", "X/Y/Z/W"],
        ["H(X,Y,Z) = H(X) + H(Y) + H(Z)", "X.Y.Z"],
        ["H(X) <= H(Z)", "X.Y", "X:Y,Z"],
        ["Z/Y/X", "X/Y/Z"],
        ["X.Y,Z", "X.Y", "X/Y/Z"],
        ["X:Z", "X:Y", "Y:Z"],
        ["H(X) > 0", "I(X;Y) > 0"],
        ["H(X) < H(X,Y) + 0.001"],
        ["I(X;Y) <= 3", "H(X) <= 2"],
        ["I(X;Y) <= 1.000000000000000001 H(X)"],
        ["H(X) <= H(Y)", "0.000000000000000001 H(X|Y) = 0"],
        ["I(A;E) <= I(B;C) + 0.000000000000000001 H(D)", "I(A;E|B) + I(B;E|C,D) + I(D;A,B,C,E) <= 0"],
        [ZHANG_YEUNG],
        ["2 I(A;B) <= 5 I(A;B|C) + 3 I(A;C|B) + I(B;C|A) + 2 I(A;B|D) + 2 I(C;D)"],  # it takes two copies
        [relation(H(X(1, n)), "=", total(H(X(i), given=[X(1, i - 1)])))],
        [relation(H(A(1, n)), "=", total(H(A(i), given=[A(1, i - 1)])))],
        [relation(MI(X(1, n), Y()), "=", total(MI(X(i), Y(), X(1, i - 1))))],
        [relation(H(X(1, n)) / n, "<=", 1 / n * total(H(X(i))))],
        [relation(H(X(1, n)), "=", n * H(X(1))), INDEPENDENT, IDENTICAL],
        [relation((n - 1) * H(X(1, n)), "<=", total(H(X(1, i - 1), X(i + 1, n))))],
        [relation(total(MI(X(i + 1, n), Y(i), Y(1, i - 1))), "=", total(MI(Y(1, i - 1), X(i), X(i + 1, n))))],
        [relation(MI(X(1, n), Y(1, n)), ">=", total(MI(X(i), Y(i)))), INDEPENDENT],
        [relation(H(X(1, n + 1)), "=", H(X(1, n)) + H(X(n + 1), given=[X(1, n)]))],
        [relation(H(X(1, 3)), "=", 3 * H(X(1))), relation(3, "<=", n), INDEPENDENT, IDENTICAL],
        [relation(H(X(1, 3)), "<=", t.Sum((i,), t.Range(t.ONE, t.as_term(3)), H(X(i))))],
        [
            relation(H(X(1, n)), "=", H(X(1)) + total(H(X(i), given=[X(i - 1)]), 2)),
            each(Markov(((X(1, i - 2),), (X(i - 1),), (X(i),))), 2),
        ],
        [
            relation(MI(W(), V()), "<=", n * capacity),
            Markov(((W(),), (X(1, n),), (Y(1, n),), (V(),))),
            MEMORYLESS,
            each(relation(MI(X(i), Y(i)), "<=", capacity)),
        ],
        [relation(H(t.Transformed(X() + Y()), given=[X()]), "=", H(Y(), given=[X()]))],
        [relation(MI(X(), t.Transformed(t.Apply("g", (Y(),)))), "<=", MI(X(), Y()))],
        [relation(MI(X(), Y()), "<=", t.Log(t.Size(x.sort)))],
        [relation(H(X(1, n)), "<=", n * t.Log(t.Size(x.sort)))],
        [relation(capacity, "<=", H(X())), Definition(capacity, MI(X(), Y()))],
        [relation(MI(X(), Y(), base=t.TWO), "=", 0), relation(MI(X(), Y(), base=t.E), "<=", 0)],
        [relation(MI(X(), A()), "<=", H(X()))],
        [relation(MI(X(), Y()), "<=", t.Fn("min", (H(X()), H(Y()))))],
        [relation(H(X(), Y()), "<=", 2), relation(t.Fn("max", (H(X()), H(Y()))), "<=", 1)],
    ],
)
def test_a_true_claim_is_proved(claim):
    assert proves(*claim)


@pytest.mark.parametrize(
    "claim",
    [
        ["I(X;Y|Z) <= I(X;Y)"],
        ["1.000000000000000001 I(X;Y) <= H(X)"],
        ["I(X;Y) <= 0", "I(X;Y) <= 0.000000000000000001 H(X)"],
        ["1.000000000000000001 I(A;E) <= I(B;C)", "I(A;E|B) + I(B;E|C,D) + I(D;A,B,C,E) <= 0"],
        ["H(X) < H(X,Y)"],
        [relation(MI(X(1, n), Y(1, n)), "<=", total(MI(X(i), Y(i))))],
        [relation(H(A()), "<=", H(A(), B()))],
    ],
)
def test_a_false_claim_is_not_shannon_type(claim):
    assert search(*claim).reason.startswith("not Shannon-type")


@pytest.mark.parametrize(
    "claim",
    [
        ["H(X) >= 0", "H(Y) < 0"],
        ["H(X) = 7", "H(X) <= 1", "I(X;Y) >= 2"],
        [relation(H(X(1, n)), "<=", 0), each(relation(H(X(i)), "<=", -1))],
    ],
)
def test_contradictory_hypotheses_prove_nothing(claim):
    assert search(*claim).contradictory


def test_only_differential_entropy_rests_on_convergence():
    assert search(relation(H(A(), B(), C()), "<=", H(A()) + H(B(), C()))).converges
    assert not search(relation(H(X(), given=[Y()]), "<=", H(X())), relation(H(A()), "<=", H(X()))).converges


def test_other_claims_are_left_alone():
    assert find_entropic(Claim(relation(capacity**2, ">=", 0)), Budget(0)) is None
    assert search(relation(H(X()) ** 2, ">=", 0)) is None


def test_standard_inequalities_are_proved_at_48_variables():
    every = range(1, 49)
    whole = f"H({names(every)})"
    assert proves(f"{whole} = H(X1) + " + " + ".join(f"H(X{k}|{names(range(1, k))})" for k in every[1:]))
    assert proves(f"{whole} <= " + " + ".join(f"H(X{k})" for k in every))
    assert proves("I(X1;X48) <= I(X24;X25)", names(every).replace(",", "/"))
    han = search(f"47 {whole} <= " + " + ".join(f"H({names(j for j in every if j != k)})" for k in every))
    assert len(han.facts()) == 47


def test_the_limits_are_named():
    ring = " + ".join(f"I(X{k};X{k % 30 + 1}|X{(k + 1) % 30 + 1})" for k in range(1, 31))
    path = " + ".join(f"I(X{k};X{k % 30 + 1})" for k in range(1, 31))
    assert "its limit is 20" in search(f"{path} <= {ring}").reason
    assert "limit on work" in find_entropic(read_itip("I(X;Z) <= I(X;Y)", ["X/Y/Z"]), Budget(1)).reason


def test_a_proof_is_a_short_list_of_named_facts():
    facts = [(name, text(fact)) for name, fact in search("I(X;Z) <= I(X;Y)", "X/Y/Z").facts()]
    assert facts == [("Markov chain", "-I(X; Z | Y) = 0"), ("mutual information is nonnegative", "I(X; Y | Z) ≥ 0")]


@pytest.mark.parametrize(
    "claim",
    [
        ["3 H(S) <= H(B) + H(C)", "S:A,B", "S:B,C", "H(S|C,D) = 0", "S.A,C", "I(S;A,D) <= 0", "S.B,D"],
        ["I(A;S) <= 0.5 I(B;C) + 0.5 H(B)", "A/B/C/D/S"],
        [relation(MI(X(1, n), Y(1, n)), "<=", total(MI(X(i), Y(i)))), MEMORYLESS],
    ],
)
def test_the_facts_add_up_to_the_claim(claim):
    goal = read_itip(claim[0]).goal if isinstance(claim[0], str) else claim[0]
    facts = search(*claim).facts()
    for seed in range(5):
        pmf = random_pmf(members("ABCDSXY", range(1, 4)), seed)
        assert sum(gap(fact, pmf, n=3) for _, fact in facts) == pytest.approx(gap(goal, pmf, n=3))


def test_the_claims_of_a_first_course_load_no_solver():
    script = (
        "import sys; from symbolic_it.core.budget import Budget; from symbolic_it.meaning.itip import read_itip;"
        "from symbolic_it.search.entropic.finding import find_entropic;"
        "find_entropic(read_itip('I(X;W) <= I(Y;Z)', ['X/Y/Z/W']), Budget()).facts();"
        "print({'numpy', 'highspy', 'sympy'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "set()\n"
    )


def random_problem(chance):
    """A sum of submodular inequalities and of rows, which half of the time loses one more inequality."""
    size = chance.randint(3, 6)
    blank = Problem(size, {})

    def square():
        return blank.vector(submodular(chance.getrandbits(size), chance.getrandbits(size)))

    def term():
        return square() if chance.random() < 0.85 else {chance.randrange(1, 1 << size): 1}

    rows = [plus(term() if chance.random() < 0.3 else {}, -1, square()) for _ in range(chance.choice((0, 0, 1, 3)))]
    target = {}
    for vector in [*rows, *(term() for _ in range(chance.randint(2, 3 * size)))]:
        target = plus(target, chance.randint(1, 3), vector)
    return Problem(size, plus(target, -chance.choice((0, 1, 2, 3)), term()), [row for row in rows if row])


def by_full_program(problem):
    every = range(1 << problem.size)
    bits = [1 << k for k in range(problem.size)]
    rows = [Counter({every[-1]: 1, every[-1] ^ a: -1}) for a in bits] + [Counter(row) for row in problem.rows]
    rows += [
        Counter({a | c: 1, b | c: 1, a | b | c: -1, c: -1})
        for a, b in combinations(bits, 2)
        for c in every
        if not c & (a | b)
    ]
    matrix = np.zeros((len(rows), len(every)))
    for line, row in zip(matrix, rows, strict=True):
        line[list(row)] = list(row.values())
    cost = [problem.target.get(key, 0) for key in every[1:]]
    return linprog(cost, A_ub=-matrix[:, 1:], b_ub=np.zeros(len(rows)), bounds=(0, 1)).fun > -1e-7


def test_the_lazy_search_agrees_with_the_full_program():
    chance = random.Random(0)
    answers = Counter()
    for number in range(1000):
        problem = random_problem(chance)
        expected = by_full_program(problem)
        answers[expected] += 1
        # Every other problem goes to the lazy program with no help from the screening.
        tight = tight_polymatroid(problem, Budget()) if number % 2 else np.zeros(1 << problem.size, np.int64)
        lazy = None if tight is None else LazyProgram(problem, tight, Budget()).solve()
        for weights in lazy, solve(problem, Budget()):
            assert (weights is not None) == expected, problem
            rest = problem.target
            for column, weight in (weights or {}).items():
                assert weight >= 0
                rest = plus(rest, -weight, problem.vector(column))
            assert not expected or not rest
    assert min(answers[True], answers[False]) > 200
