"""Each rule: a certificate that it accepts, one that it must refuse, and its conclusions against the evaluator."""

import math
import random
from dataclasses import replace
from fractions import Fraction

import pytest

from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, ForAll, relation
from symbolic_it.kernel import certificates as c
from symbolic_it.kernel.errors import Contradictory, Rejected
from symbolic_it.kernel.polynomial import Value
from symbolic_it.kernel.sequent import Sequent
from symbolic_it.lemmas import logarithm
from symbolic_it.lemmas.library import LEMMAS, certify, lemma_named, searching
from symbolic_it.meaning.claims import read_claim
from symbolic_it.refute.evaluate import random_values
from symbolic_it.refute.search import find_counterexample
from symbolic_it.search.prover import Proved, find_proof

x, y, u = map(t.Var, "xyu")
i, n = t.Var("i", t.Sort.INTEGER), t.Var("n", t.Sort.COUNT)
m = t.Var("m", t.Sort.COUNT)
a_i = t.Apply("a", (i,), "sub")
UP_TO_N = t.Range(t.ONE, n)
MINUS = -t.ONE


def claim(text):
    goal, *assumptions = text.split(";;")
    return read_claim(goal, assumptions)[0]


def tangent(at):
    return c.Cite("log_le_sub_one", ((logarithm.x, at),))


def slope(function, low, high, increasing=True):
    return c.MeanValue(u, function, low, high, increasing, False, c.EVIDENT)


ALL_POSITIVE = ForAll((i,), UP_TO_N, relation(a_i, ">=", x))
FIRST = t.Apply("a", (t.ONE,), "sub")
SQUARES = t.Sum((i,), UP_TO_N, a_i**2)
PARABOLA = t.Extremum("min", (u,), (u - 1) ** 2)

# For each rule: a claim that the proof establishes, and a false one for which the same kind of proof is refused.
RULES = {
    "evident": ((claim("x^2 + 1 > 0"), c.EVIDENT), (claim("x^2 > 0"), c.EVIDENT)),
    "square": (
        (claim(r"x^2 + y^2 \ge 2 x y"), c.by(c.Square(x - y))),
        (claim("x^2 + y^2 > 2 x y"), c.by(c.Square(x - y))),
    ),
    "assumed": (
        (Claim(relation(FIRST, ">=", x), (ALL_POSITIVE,)), c.by(c.Assumed(ALL_POSITIVE, (t.ONE,)))),
        (
            Claim(relation(t.Apply("a", (t.ZERO,)), ">=", x), (ALL_POSITIVE,)),
            c.by(c.Assumed(ALL_POSITIVE, (t.ZERO,))),
        ),
    ),
    "cite": (
        (claim(r"y^2 \ge \ln(1 + y^2)"), c.by(tangent(1 + y**2))),
        (claim(r"y - 1 \ge \ln |y| ;; y < 0"), c.by(tangent(y))),
    ),
    "times": (
        (claim(r"y (x - 1) \ge y \ln x ;; y > 0"), c.by(c.scaled(y, tangent(x)))),
        (claim(r"y (x - 1) \ge y \ln x"), c.by(c.scaled(y, tangent(x)))),
    ),
    "over": (
        (
            claim(r"\int_0^y e^{x^2} (x-1)^2 dx \ge 0 ;; y > 0"),
            c.by(c.Over(u, t.Interval(t.ZERO, y), c.scaled(t.exp(u**2), c.Square(u - 1)))),
        ),
        (claim(r"\int_0^y x^2 dx \ge 0"), c.by(c.Over(u, t.Interval(t.ZERO, y), c.Square(u)))),
    ),
    "have": (
        (claim(r"x^3 \ge x ;; x > 1"), c.by(c.scaled(x, c.Have(relation(x**2, ">=", 1), c.EVIDENT)))),
        (claim(r"x^3 \ge x ;; x > 0"), c.by(c.scaled(x, c.Have(relation(x**2, ">=", 1), c.EVIDENT)))),
    ),
    "mean value": (
        (claim(r"x \ge \ln(1 + x) ;; x \ge 0"), c.by(slope(u - t.ln(1 + u), t.ZERO, x))),
        (claim(r"1/x \ge 1 ;; x \le 1"), c.by(c.scaled(MINUS, slope(1 / u, x, t.ONE, increasing=False)))),
    ),
    "steps": (
        (
            claim(r"\sum_{k=1}^n \frac{1}{k (k+1)} = 1 - \frac{1}{n+1}"),
            c.by(
                c.Steps(
                    i,
                    t.Sum((k := t.Var("k", t.Sort.INTEGER),), t.Range(t.ONE, i), 1 / (k * (k + 1))) + 1 / (i + 1),
                    t.ONE,
                    n,
                    "=",
                    c.EVIDENT,
                )
            ),
        ),
        (
            Claim(relation(i**2, ">=", 4), (relation(i, ">=", -2),)),
            c.by(c.Steps(k, k**2, t.as_term(-2), i, ">=", c.EVIDENT)),
        ),
    ),
    "optimum": (
        (Claim(relation(PARABOLA, "=", 0)), c.by(c.Optimum(PARABOLA, t.ONE, c.EVIDENT))),
        (Claim(relation(PARABOLA, "=", 1)), c.by(c.Optimum(PARABOLA, t.ZERO, c.EVIDENT))),
    ),
    "vanishing": (
        (
            Claim(relation(FIRST**2, "=", 0), (relation(SQUARES, "<=", 0),)),
            c.by(c.Vanishing(c.Over(i, UP_TO_N, c.Square(a_i)), t.ONE, c.EVIDENT)),
        ),
        (
            Claim(relation(FIRST, "=", 0), (relation(t.Sum((i,), UP_TO_N, a_i), "=", 0),)),
            c.by(c.Vanishing(c.Over(i, UP_TO_N, c.Evident(a_i)), t.ONE, c.EVIDENT)),
        ),
    ),
    "enclosure": (
        (claim(r"e^x > 2 x ;; 0 \le x \le 2"), c.by(c.Enclosure(t.exp(x) - 2 * x, ((x, Fraction(0), Fraction(2)),)))),
        (
            claim(r"e^x > 3 x ;; 0 \le x \le 2"),
            c.by(c.Enclosure(t.exp(x) - 3 * x, ((x, Fraction(0), Fraction(1, 2)),))),
        ),
    ),
    "renumbered": (
        (
            claim(r"\sum_{i=1}^n a_i^2 = \sum_{i=1}^n a_{n+1-i}^2"),
            c.by(c.Renumbered(SQUARES, n + 1, True)),
        ),
        (
            Claim(relation(SQUARES, "=", t.Sum((i,), t.Range(1 - x, n - x), t.Apply("a", (i + x,)) ** 2))),
            c.by(c.Renumbered(SQUARES, x, False)),
        ),
    ),
    "cut": (
        (claim(r"\sum_{i=1}^n a_i^2 \ge \sum_{i=1}^m a_i^2 ;; m \le n"), c.by(c.Cut(SQUARES, m))),
        (claim(r"\sum_{i=1}^n a_i^2 \ge \sum_{i=1}^m a_i^2"), c.by(c.Cut(SQUARES, m))),
    ),
    "split": (
        (claim(r"x |x| + x^2 \ge 0"), c.Split(x, c.EVIDENT, c.EVIDENT, c.EVIDENT)),
        (claim(r"|x| > 0"), c.Split(x, c.EVIDENT, c.EVIDENT, c.EVIDENT)),
    ),
    "using": (
        (claim(r"e^{x-1} \ge x ;; x > 0"), c.Using(tangent(x), c.EVIDENT)),
        (claim(r"e^{x-1} > x ;; x > 0"), c.Using(tangent(x), c.EVIDENT)),
    ),
    "bounded": (
        (claim(r"-\sum_x P(x) \ln Q(x) \ge 0"), c.Bounded(c.EVIDENT)),
        (claim(r"\sum_x P(x) \frac{Q(x)}{Q(x)} \ge 1 - \sum_x Q(x) \ln P(x)"), c.Bounded(c.EVIDENT)),
    ),
    "squaring": (
        (claim(r"x \le \sqrt{x^2 + 1}"), c.Squaring(c.EVIDENT)),
        (claim(r"x \ge \sqrt{x^2}"), c.Squaring(c.EVIDENT)),
    ),
}
OPS = ("=", "<", "<=", ">", ">=")


@pytest.mark.parametrize("rule", RULES)
def test_the_rule_accepts_a_right_use(rule):
    statement, proof = RULES[rule][0]
    assert certify(statement, [proof]).claim == statement


@pytest.mark.parametrize("rule", RULES)
def test_the_rule_refuses_a_wrong_use(rule):
    statement, proof = RULES[rule][1]
    with pytest.raises(Rejected):
        certify(statement, [proof])


@pytest.mark.parametrize("rule", RULES)
def test_the_rule_accepts_no_variant_that_the_evaluator_refutes(rule):
    """The certificate is replayed against seeded changes of its claim."""
    statement, proof = RULES[rule][0]
    rng, accepted = random.Random(rule), 0
    for trial in range(24):
        goal, shift = statement.goal, rng.choice([0, 0, 1, -1, Fraction(1, 7), Fraction(-1, 1000)]) * bool(trial)
        op = rng.choice([goal.op, goal.op, *OPS]) if trial else goal.op
        hypotheses = tuple(prop for prop in statement.hypotheses if not trial or rng.random() < 0.7)
        variant = Claim(relation(goal.lhs + shift if shift else goal.lhs, op, goal.rhs), hypotheses)
        try:
            certify(variant, [proof])
        except Rejected:
            continue
        accepted += 1
        assert find_counterexample(variant, Budget(3000)) is None
    assert accepted


def random_term(rng, depth, bound):
    """Logs, powers, sums and masses, mixed at random."""
    if depth == 0:
        return rng.choice([x, y, t.as_term(rng.randint(1, 3)), *bound, *bound])
    first, second = random_term(rng, depth - 1, bound), random_term(rng, rng.randrange(depth), bound)
    variable = t.RandomVariable(name := rng.choice("VW"), t.Alphabet(name))
    value = t.outcome(variable)
    p, q = (t.Mass(t.Law(law), ((variable, value),)) for law in "pq")
    return rng.choice(
        [
            lambda: first + second,
            lambda: first - second,
            lambda: first * second,
            lambda: first / second,
            lambda: t.Log(first),
            lambda: t.exp(first / 4),
            lambda: first ** rng.choice([2, -1, Fraction(1, 2), y]),
            lambda: t.Fn("abs", (first,)),
            lambda: t.Fn("max", (first, second)),
            lambda: t.Derivative(first, x),
            lambda: t.Sum((i,), UP_TO_N, random_term(rng, depth - 1, [*bound, a_i, i])),
            lambda: t.total((value,), p * random_term(rng, depth - 1, [*bound, p, q])),
        ]
    )()


def test_a_normal_form_has_the_value_of_its_term():

    rng, compared = random.Random(1), 0
    for seed in range(1, 250):
        term = random_term(rng, 3, [])
        try:
            context = Sequent(Claim(relation(term, "=", 0)), Budget(), searching()).context
            poly = context.normal(term)
        except Rejected:
            continue
        values = random_values([term, evaluable(poly.term)], seed=seed) if context.is_finite(poly) else None
        if values:
            compared += 1
            assert math.isclose(*values, rel_tol=1e-9, abs_tol=1e-9), term
            assert (values[0] > 1e-9) - (values[0] < -1e-9) in context.sign(poly) | {0}, term
    assert compared > 120


def evaluable(term):
    """The kernel's logs are of absolute values."""
    if isinstance(term, Value):
        return evaluable(term.term)
    term = term.map(evaluable)
    return replace(term, arg=t.Fn("abs", (term.arg,))) if isinstance(term, t.Log) else term


def test_a_series_that_is_written_out_is_not_solved_for_from_its_tail():
    series = t.Sum((i,), t.Range(t.ZERO, t.INFINITY), x**i)
    tail = t.Sum((i,), t.Range(t.ONE, t.INFINITY), x**i)
    with pytest.raises(Rejected, match="no family"):
        certify(Claim(relation(series, "=", 1 + tail), (relation(x, ">", 2),)), [c.by(c.Cut(series, t.ZERO))])


def test_an_undefined_multiplier_gives_nothing():
    zero = relation(x, "=", 0)
    with pytest.raises(Rejected):
        certify(Claim(relation(0, ">=", 1), (zero,)), [c.by(c.scaled(-1 / x, c.Assumed(zero)))])


def test_the_conditions_of_a_theorem_are_discharged_at_each_use(monkeypatch):
    square_of_root = certify(Claim(relation(logarithm.root(x) ** 2, "=", x)), [c.EVIDENT])
    assert square_of_root.provided == (relation(x, ">=", 0),)
    monkeypatch.setitem(LEMMAS, "square_of_root", lambda: (square_of_root.claim, c.EVIDENT))
    with pytest.raises(Rejected, match="condition"):
        certify(claim(r"y \ge 0"), [c.by(c.scaled(MINUS, c.Cite("square_of_root", ((x, y),))))])


@pytest.mark.parametrize("hypotheses", [r"x > 1 ;; x < 0", r"x = 1 ;; x = 2", r"x > y ;; y > 1 ;; x < 0", r"e^x < 0"])
def test_contradictory_hypotheses_prove_nothing(hypotheses):
    with pytest.raises(Contradictory):
        certify(claim(f"1 = 1 ;; {hypotheses}"), [c.EVIDENT])


def test_the_tangent_bound_and_gibbs_are_theorems_and_name_their_axioms():
    proof = find_proof(claim(r"D(P \| Q) \ge 0"), Budget())
    assert isinstance(proof, Proved)
    assert "the mean value theorem" in lemma_named("log_le_sub_one").axioms <= proof.theorem.axioms
    assert not find_proof(claim("x + y = y + x"), Budget()).theorem.axioms
