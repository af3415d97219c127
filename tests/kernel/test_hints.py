"""Each rule for hints, and each row of the tables of moments and limits: right uses, and wrong ones that it refuses."""

import math
from itertools import product
from random import Random

import mpmath
import pytest

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import relation
from symbolic_it.kernel import limits, moments, signs
from symbolic_it.kernel.certificates import EVIDENT
from symbolic_it.kernel.context import Advisor, Hint, Record
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import Value
from symbolic_it.kernel.reasoner import Reasoner
from symbolic_it.kernel.signset import SIGNS_OF
from symbolic_it.kernel.theorem import verify
from symbolic_it.lemmas.library import certify
from symbolic_it.meaning.claims import read_claim
from symbolic_it.refute.evaluate import random_values

x, y, z = map(t.Var, "xyz")


def claim(text):
    goal, *assumptions = text.split(";;")
    return read_claim(goal, assumptions)[0]


# For each rule: a claim that needs it, and a false one on which the same hints must fail.
NEEDS = {
    "fact": ("x - z > 0 ;; x > y ;; y > z", "x - z > 0 ;; x > y ;; y < z"),
    "ends": (
        r"x y + z - z y > 0 ;; 0 \le y \le 1 ;; x > 0 ;; z > 0",
        r"x y + z - z y > 0 ;; 0 \le y ;; x > 0 ;; z > 0",
    ),
    "factors": (r"x^2 - 2 x + 1 \ge 0", "x^2 - 2 x + 1 > 0"),
    "exp": (r"\ln x - \ln y > 0 ;; x > y ;; y > 0", r"\ln |x| - \ln |y| > 0 ;; x > y ;; y < 0 ;; x > 0"),
    "squares": (r"\sqrt{x} - y > 0 ;; x > y^2 ;; y > 0", r"\sqrt{x} - y < 0 ;; x < y^2 ;; y < 0"),
    "logs": (r"e^x - y > 0 ;; x > \ln y ;; y > 0", r"e^x - y < 0 ;; x < \ln |y| ;; y < 0"),
    "differences": (r"\sum_{k=1}^n k = n (n+1) / 2", r"\sum_{k=3}^n k = n (n+1) / 2 - 3"),
    "split": (r"\int_0^2 |x - 1| dx = 1", r"\int_2^3 |x - 1| dx = 5/2"),
    "move": (r"\int_1^2 \ln(x - 1) dx = -1", r"\int_1^3 \ln(x - 1) dx = -1"),
    "geometric": (r"\sum_{k=0}^\infty y^k = 1/(1-y) ;; -1 < y < 1", r"\sum_{k=0}^\infty y^k = 1/(1-y) ;; y < -1"),
}


@pytest.mark.parametrize("rule", NEEDS)
def test_a_hint_is_needed_and_is_checked(rule):
    true, false = map(claim, NEEDS[rule])
    hints = certify(true, [EVIDENT]).hints
    assert rule in {hint.rule for hint in hints}
    for statement, given in ((true, ()), (false, hints)):
        with pytest.raises(Rejected):
            verify(statement, [EVIDENT], hints=given)


class Guessing(Advisor):
    """For one polynomial, it names rules and values at random."""

    def __init__(self, random):
        super().__init__()
        self.random, self.target = random, None

    def on_sign(self, context, poly):
        facts, pick = [gap.term for gap, _ in signs.facts_near(context, poly)] or [x], self.random.choice
        terms = [x, y, -x, -y, x - y, t.ONE, -t.ONE, t.exp(x)]
        values = {"fact": [facts, terms], "ends": [terms, facts, terms, facts, terms], "factors": [], "exp": []}
        for rule in [*signs.RULES] * 8 if poly == self.target else ():
            yield Hint(poly.term, rule, tuple(map(pick, values.get(rule, [terms]))))


def test_no_hint_gives_a_sign_that_the_evaluator_contradicts():
    random, narrowed = Random(0), 0
    parts = [x, y, x * y, x * x, t.exp(x), t.Fn("abs", (y,)), t.ln(1 + x * x), t.ONE]
    for seed in range(1, 120):
        sides = [(x, t.ZERO), (y, t.ONE), (x, y), (y, -t.ONE)]
        bounds = [relation(a, random.choice(["<", "<=", ">", ">="]), b) for a, b in random.sample(sides, 3)]
        term = random.choice(parts) - random.choice(parts) + random.choice([0, 0, 1]) * random.choice(parts)
        context = Reasoner(Budget(), Record(Guessing(random), None)).assuming(bounds)
        context.record.advisor.target = poly = context.normal(term)
        known = context.child().sign(poly, 1)
        if len(known) < 3 and (values := random_values([term], bounds, seed)):
            narrowed += 1
            assert (values[0] > 1e-12) - (values[0] < -1e-12) in known, (term, bounds)
    assert narrowed > 30


def value(term, at):
    """By mpmath, which shares nothing with the tables."""
    match term:
        case t.Num(number):
            return mpmath.mpf(number.numerator) / number.denominator
        case t.Var():
            return at[term]
        case t.Const(name):
            return {"e": mpmath.e, "pi": mpmath.pi, "oo": mpmath.inf}[name]
        case t.Fn(name, (arg,)):
            return getattr(mpmath, name)(value(arg, at))
    operations = {t.Add: lambda *v: sum(v), t.Mul: lambda *v: math.prod(v), t.Neg: lambda v: -v, Value: lambda v: v}
    operations |= {t.Div: mpmath.fdiv, t.Pow: mpmath.power, t.Log: mpmath.log}
    return operations[type(term)](*(value(child, at) for child in term.children))


def holds(condition, at):
    return mpmath.sign(value(condition.lhs - condition.rhs, at)) in SIGNS_OF[condition.op]


@pytest.mark.parametrize("name", moments.MOMENTS)
def test_a_moment_is_the_numeric_sum_wherever_its_conditions_hold(name):
    row, letters = moments.MOMENTS[name], (moments.a, moments.b, moments.k, moments.s, moments.r)
    grid = product([-1, 0, 2], [3], [0, 1, 2], [-1.5, 0, 1.5], [-0.5, 0.25, 2])
    points = [dict(zip(letters, map(mpmath.mpf, point), strict=True)) for point in grid]
    points = [at for at in points if all(holds(condition, at) for condition in row.conditions)]
    for at in Random(name).sample(points, 5):
        ends = [value(end, at) for end in (row.domain.low, row.domain.high)]

        def summand(point, at=at):
            return value(row.term, at | {moments.x: point})

        if isinstance(row.domain, t.Range):
            total = sum(map(summand, range(int(ends[0]), int(min(ends[1], 150)) + 1)))
        else:
            with mpmath.workdps(40):  # for the pole of the beta law at 1
                total = mpmath.quad(summand, ends)
        order = int(at[moments.k]) if moments.s in free_vars(row.value) else 0
        closed = mpmath.diff(lambda s, at=at: value(row.value, at | {moments.s: s}), at[moments.s], order)
        assert mpmath.almosteq(total, closed, 1e-6, 1e-6), at


def test_a_hint_for_a_sum_brings_in_no_letter():
    true = claim(NEEDS["split"][0])
    hints = certify(true, [EVIDENT]).hints
    stray = [Hint(hint.about, hint.rule, tuple(part + 0 * z for part in hint.values)) for hint in hints]
    with pytest.raises(Rejected):
        verify(true, [EVIDENT], hints=stray)


@pytest.mark.parametrize("law", limits.LAWS, ids=lambda law: f"{law[0]} {law[1]}")
def test_a_law_of_limits_is_what_nearby_values_do(law):
    operation, infinite, condition, result = law
    forms = {"sum": x + y, "product": x * y, "reciprocal": 1 / x, "ln": t.ln(x), "exp": t.exp(x)}
    count, tried = len(free_vars(forms[operation])), 0
    for point in product(*[[-2, 0, 0.5]] * (count - infinite), *[[-1, 1]] * infinite):
        at = dict(zip((limits.a, limits.b), map(mpmath.mpf, point), strict=False))
        if condition is None or holds(condition, at):
            near = [
                p + mpmath.mpf(1e-90) if k < count - infinite else p * mpmath.mpf(1e90) for k, p in enumerate(point)
            ]
            seen, limit = value(forms[operation], dict(zip((x, y), near, strict=False))), value(result, at)
            assert seen * mpmath.sign(limit) > 100 if mpmath.isinf(limit) else mpmath.almosteq(seen, limit, 1e-9, 1e-9)
            tried += 1
    assert tried
