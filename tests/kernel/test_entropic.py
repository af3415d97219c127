"""Each rule refuses what it must, and what it accepts holds on random distributions."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from symbolic_it.core import terms as t
from symbolic_it.core.claims import And, Definition, ForAll, FunctionOf, HasLaw, Implies, Independent, Markov, relation
from symbolic_it.kernel.entropic import Combination, Entropic, System, check_entropic
from symbolic_it.kernel.entropic_indices import at_most, known_gaps
from symbolic_it.kernel.entropic_space import Frame
from symbolic_it.kernel.errors import Rejected
from symbolic_it.meaning.itip import read_itip

from ..entropies import MI, A, B, C, H, V, W, X, Y, each, entropy, gap, i, members, n, proves, random_pmf, search, total

a, k = t.Var("a"), t.Var("k", t.Sort.INTEGER)
q, half = t.Law("q"), t.as_term(Fraction(1, 2))
SUMS = Frame(count=n, cuts=((t.ZERO, n), (t.ZERO, i - 1, i, n)))


def one(*informations, rows=(), **fields):
    return Entropic((Combination(informations, tuple(rows)),), **fields)


def g(*args):
    return t.Apply("g", args)


@pytest.mark.parametrize(
    ("hypotheses", "goal", "certificate", "complaint"),
    [
        ([], relation(MI(X(), Y()), "<=", 0), one((-1, 1, 2, 0)), "nonnegative rational"),
        ([], relation(MI(X(), Y()), ">=", 0), one((1.0, 1, 2, 0)), "nonnegative rational"),
        ([], relation(MI(X(), Y()), ">=", 0), one((1, 1, 4, 0)), "known variables"),
        ([], relation(MI(X(), Y()), ">=", 0), one((1, 1, -2, 0)), "known variables"),
        ([], relation(MI(X(), Y()), "=", 0), one((1, 1, 2, 0)), "its own combination"),
        ([], relation(MI(X(), Y()), ">", 0), one((1, 1, 2, 0)), "strict"),
        ([], relation(H(X()), ">=", 1), one((1, 1, 1, 0)), "add up"),
        ([], relation(H(X()) + a, ">=", 0), one((1, 1, 1, 0)), "add up"),
        ([], relation(H(X()), "!=", 0), one((1, 1, 1, 0)), "not a linear"),
        ([relation(H(X()), "<=", 1)], relation(H(X()), ">=", 1), one(rows=[(-1, 0)]), "negative weight"),
        ([relation(H(X()), "<=", 1)], relation(H(X()), "<=", 1), one(rows=[(1, -1)]), "known number"),
        ([relation(H(X()), ">", 0)], relation(H(Y()), ">", 0), one((1, 1, 1, 0), rows=[(0, 0)]), "strict"),
        ([], relation(H(A()), ">=", 0), one((1, 1, 1, 0), converges=True), "may be negative"),
        ([], relation(H(A(), given=[B()]), "<=", H(A())), one((1, 1, 2, 0)), "does not say so"),
        ([], relation(H(A()), "<", H(A()) + 1), one(converges=True), "strict"),
        ([], relation(H(A(), given=[A()]), ">=", 0), one(converges=True), "repeated"),
        ([], relation(H(A(), A()), ">=", H(A())), one(converges=True), "repeated"),
        ([], relation(H(A(1, n), given=[A(n)]), ">=", 0), one(frame=Frame(cuts=((t.ZERO, n - 1, n), ()))), "repeated"),
        ([], relation(H(X()), ">=", H(X(), law=q)), one(), "different laws"),
        ([], relation(H(X(), base=t.TWO), "<=", H(X(), base=t.E)), one(), "one base"),
        ([], relation(H(X(), base=half), ">=", 0), one((1, 1, 1, 0)), "one base"),
        ([], relation(H(X(), event=((Y(), t.ONE),)), "<=", H(X())), one(), "neither"),
        ([], relation(H(X()) * H(X()), ">=", 0), one(), "neither"),
        ([], relation(H(X()) + t.INFINITY, "<=", t.INFINITY + H(X())), one(), "neither"),
        ([], relation(H(t.Transformed(2 * A())), ">=", 0), one((1, 1, 1, 0)), "discrete"),
        ([], relation(H(X()), ">=", 0), one(frame=Frame(cuts=((n, t.TWO), ()))), "in order"),
        ([], relation(H(X()), ">=", 0), one(frame=Frame(count=n, low=3)), "negative length"),
        ([], relation(H(X()), ">=", 0), one(frame=Frame(count=k)), "negative length"),
        ([], relation(total(H(X(i))), ">=", n * H(X(i))), one(frame=SUMS), "free in the claim"),
        ([], relation(n * total(H(X(i))), "<=", total(H(X(i)))), one(frame=SUMS), "multiplied"),
        ([], relation(total(H(X(i)), 2), ">=", total(H(X(i)))), one(frame=SUMS), "neither"),
        ([], relation(H(X()), ">=", 0), one(frame=SUMS, telescopes=((t.Transformed(X() / i),),)), "undefined"),
        ([], relation(H(X()), ">=", 0), one(telescopes=((X(1, i),),)), "negative length"),
        ([], relation(MI(X(), Y()), ">=", 0), one(copies=((1, 3),)), "copy lemma"),
        ([], relation(MI(X(), Y()), ">=", 0), one(copies=((4, 1),)), "copy lemma"),
        ([], relation(MI(A(), Y()), ">=", 0), one(copies=((1, 2),)), "copy lemma"),
    ],
)
def test_a_bad_certificate_is_rejected(hypotheses, goal, certificate, complaint):
    with pytest.raises(Rejected, match=complaint):
        check_entropic(hypotheses, goal, certificate)


def surprise(law):
    """A finite sum that may be infinite."""
    x = t.Var("x", X().alphabet)
    return t.Expectation((x,), t.Mass(t.MAIN_LAW, ((X(), x),)), -t.Log(t.Mass(law, ((X(), x),))))


def same_law(first, second):
    x = t.Var("x", first.alphabet)
    return ForAll((x,), x.sort, relation(t.Mass(t.MAIN_LAW, ((first, x),)), "=", t.Mass(t.MAIN_LAW, ((second, x),))))


@pytest.mark.parametrize(
    "claim",
    [
        [relation(MI(X(), Y()), "=", 0), Independent(((X(),), (Y(),)), law=q)],
        [relation(H(X(), base=t.TWO), "<=", 1), relation(H(X(), base=t.E), "<=", 1)],
        [relation(H(X()), "=", H(Y())), relation(a + H(X()), "=", a + H(Y())), And((Definition(a, t.INFINITY),))],
        [relation(H(X()), "=", H(Y())), relation(t.Log(a) + H(X()), "=", t.Log(a) + H(Y())), relation(a, ">=", 0)],
        [relation(H(A(), given=[B()]), "=", 0), FunctionOf((A(),), (B(),))],
        [relation(H(X()), "<", H(X()) + 1), HasLaw(X(), "poisson", (a,), q)],
        [relation(H(t.Transformed(0 * X())), "=", H(X()))],
        [relation(H(t.Transformed(a * X())), "=", H(X()))],
        [relation(H(t.Transformed(X() - X())), "=", H(X()))],
        [relation(H(t.Transformed(g(X()))), "=", H(X()))],
        [relation(H(X()), "=", H(Y())), same_law(X(), Y())],  # Y may have outcomes that X has not
        [relation(total(H(X(i))), "=", 0), each(relation(H(X(i)), "=", 0), 2)],
        [relation(H(X(n + 1)), "=", 0), each(relation(H(X(i)), "=", 0))],
        [relation(total(H(X(i)), 2), ">", 0), each(relation(H(X(i)), ">", 0), 2)],
        [relation(H(X(1, k)), "=", H(X(1, k - 1), X(k)))],
        [relation(H(X(2)), "<=", H(X(1, n)))],
        [relation(total(H(X(i))), "=", 0), each(Implies(relation(2, "<=", i), relation(H(X(i)), "=", 0)))],
        [relation(H(X()), "=", 0), Implies(relation(n, "<", 1), relation(H(X()), "=", 0))],
        [relation(H(X()), "=", H(Y())), relation(surprise(q) + H(X()), "=", surprise(q) + H(Y()))],
        [relation(H(X()), "<=", t.Fn("min", (H(X()), H(Y()))))],
        [relation(H(X()), "<=", 1), relation(t.Fn("min", (H(X()), H(Y()))), "<=", 1)],
        [relation(H(X()), ">=", 1), relation(1, "<=", t.Fn("max", (H(X()), H(Y()))))],
        [relation(H(X(1, n)), "<=", t.Log(t.Size(X().alphabet)))],
        [relation(H(X()), "<=", t.Log(t.Size(Y().alphabet)))],
        [relation(H(X()), "<=", t.Log(t.Size(X().alphabet), t.E))],
        [relation(H(A()), "<=", t.Log(t.Size(A().alphabet)))],
        [
            relation(
                total(H(X(1, i), law=t.Law("p", (i,))) - H(X(1, i - 1), law=t.Law("p", (i,)))),
                ">=",
                H(X(1, n), law=t.Law("p", (n,))),
            )
        ],
    ],
)
def test_what_does_not_follow_is_not_proved(claim):
    assert not proves(*claim)


def test_no_change_to_a_certificate_survives():
    claim = read_itip("3 H(S) <= H(B) + H(C)", [*("S:A,B", "S:B,C", "S:C,D"), *("S.A,C", "S.A,D", "S.B,D")])
    certificate = search(claim.goal, *claim.hypotheses)
    (combination,) = certificate.combinations
    for field in "informations", "rows":
        entries = getattr(combination, field)
        for place, (weight, *rest) in enumerate(entries):
            for changed in [], [(weight + Fraction(1, 10**30), *rest)], [(weight, *rest[:-1], rest[-1] ^ 1)]:
                mutant = replace(combination, **{field: (*entries[:place], *changed, *entries[place + 1 :])})
                with pytest.raises(Rejected):
                    check_entropic(claim.hypotheses, claim.goal, Entropic((mutant,)))
    for place in range(len(claim.hypotheses)):
        with pytest.raises(Rejected):
            check_entropic(claim.hypotheses[:place] + claim.hypotheses[place + 1 :], claim.goal, certificate)


def random_relation(chance, measure):
    lhs, rhs = (t.Add(tuple(measure() for _ in range(chance.randint(1, 2)))) for _ in range(2))
    return relation(lhs, "<=", rhs)


def check_on_samples(goals, keys, counts=(1,), values=2):
    proved = [goal for goal in goals if proves(goal)]
    assert len(proved) > len(goals) / 10
    for goal, count, seed in product(proved, counts, range(4)):
        assert gap(goal, random_pmf(keys, seed, values), n=count) > -1e-9, goal


def test_claims_about_functions_of_variables_hold_numerically():
    chance = random.Random(0)
    bodies = X() + Y(), X() - 2 * Y(), X() * Y(), g(X()), g(X() + Y()), X() + g(Y()), X() + g(X()), -X()
    pool = [X(), Y(), *map(t.Transformed, bodies)]

    def measure():
        return H(*chance.sample(pool, chance.randint(1, 2)), given=chance.sample(pool, chance.randint(0, 1)))

    check_on_samples([relation(measure(), "<=", measure()) for _ in range(150)], members("XY", []), values=3)


def test_claims_about_blocks_hold_numerically():
    chance = random.Random(1)

    def measure():
        summed = chance.random() < 0.6
        ends = [(1, i - 1), (i,), (1, i), (i + 1, n), (1, n), (i - 1,)] if summed else [(1, n), (1,), (n,), (2, n)]
        pool = [W(), *(X(*end) for end in ends), *(Y(*end) for end in ends[:2])]
        if chance.random() < 0.15:
            return chance.choice([1, n]) * t.Log(t.Size(X().alphabet))
        term = H(chance.choice(pool), given=chance.sample(pool, chance.randint(0, 2)))
        return total(term, chance.choice([1, 1, 1, 2])) if summed else chance.choice([1, 1, n, n - 1]) * term

    goals = [relation(measure(), "<=", measure()) for _ in range(70)]
    check_on_samples(goals, members("XYW", range(-1, 6)), counts=(1, 2, 4))


def test_telescoping_sums_hold_numerically():
    for low, variables in product((0, 1, 2), [(X(1, i), Y(i + 1, n)), (X(i), W()), (X(i, n), Y(2 * i))]):
        system = System((), relation(H(W()), ">=", 0), Frame(count=n, low=low))
        system.telescope(variables)
        for count in 1, 2, 3:
            assert gap(
                system.rows[-1].source, random_pmf(members("XYW", range(-2, 7)), count), n=count
            ) == pytest.approx(0)


def test_claims_about_densities_hold_for_gaussians():
    chance, noise = random.Random(2), np.random.default_rng(2)
    variables = [A(), B(), C()]

    def measure():
        first, *others = chance.sample(variables, chance.randint(1, 3))
        return H(first, given=others) if chance.random() < 0.7 else H(first, *others)

    def h(covariance, group):
        places = [variables.index(variable) for variable in group]
        return np.linalg.slogdet(covariance[np.ix_(places, places)])[1]

    proved = [goal for _ in range(300) if proves(goal := random_relation(chance, measure))]
    assert len(proved) > 10
    for goal, _ in product(proved, range(10)):
        root = noise.normal(size=(3, 3)) * np.exp(3 * noise.normal(size=(3, 1)))
        sides = [
            sum(h(root @ root.T, m.of + m.given) - h(root @ root.T, m.given) for m in s.terms) for s in goal.children
        ]
        assert sides[0] <= sides[1] + 1e-7, goal


@pytest.mark.parametrize(("copied", "fixed"), [(1, 6), (3, 4), (9, 0), (2, 13)])
def test_the_rows_of_the_copy_lemma_hold_for_a_real_copy(copied, fixed):
    system = System((), relation(H(X(), Y(), W(), V()), ">=", 0), Frame())
    system.copy(copied, fixed)

    def part(outcome, mask):
        return tuple(outcome[bit] for bit in range(len(outcome)) if mask >> bit & 1)

    for seed in range(5):
        pmf = random_pmf(range(4), seed)
        extended = []
        for first, mass in pmf:
            alike = [(second, other) for second, other in pmf if part(second, fixed) == part(first, fixed)]
            whole = sum(other for _, other in alike)
            extended += [(part(first, 15) + part(second, copied), mass * other / whole) for second, other in alike]
        for row in system.rows:
            terms = [
                weight * entropy(extended, lambda o, mask=mask: part(o, mask)) for mask, weight in row.vector.items()
            ]
            assert sum(terms) == pytest.approx(0, abs=1e-9)


def test_the_order_of_indices_holds_for_all_values():
    m = t.Var("m", t.Sort.COUNT)
    indices = [t.ZERO, t.TWO, n, n - 1, n + m, 2 * n, k, k - 1, n - k, -m]
    gaps = known_gaps([relation(1, "<=", k), relation(n, ">", k)])
    ordered = [relation(low, "<=", high) for low, high in product(indices, repeat=2) if at_most(low, high, gaps)]
    assert {relation(k, "<=", n - 1), relation(t.TWO, "<=", n), relation(n - k, "<=", n + m)} <= set(ordered)
    for order, count, other, index in product(ordered, range(1, 6), range(1, 4), range(1, 5)):
        assert index >= count or gap(order, None, n=count, m=other, k=index) >= 0


def test_a_hypothesis_that_cannot_be_read_is_left_out():
    unreadable = relation(H(X()) ** 2, "<=", t.Fn("floor", (a,)))
    assert proves(relation(MI(X(), W()), "<=", MI(X(), Y())), unreadable, Markov(((X(),), (Y(),), (W(),))))
