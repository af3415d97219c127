"""False claims that a natural kernel proves. The refuter is left out, since it would hide the fault."""

import pytest

from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, ForAll, Implies, relation
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.kernel import certificates as c
from symbolic_it.kernel.errors import Rejected
from symbolic_it.lemmas.library import LEMMAS, certify
from symbolic_it.meaning.claims import read_claim
from symbolic_it.search.prover import Proved, find_proof

BERNOULLI = r"X \sim \mathrm{Bernoulli}(\theta)"
FALSE_CLAIMS = {
    "a vanishing multiple of an infinity": [r"\lim_{t \to 0^+} (H(p) + t D(p \| q)) = H(p)"],
    "a finite end that mentions infinity": [r"\int_0^{\int_0^\infty e^{-t^4} dt} e^{-x} \, dx = 1"],
    "the order of ends that mention infinity": [r"\int_0^{\sum_{k=1}^\infty a_k} x^2 \, dx \ge 0"],
    "the slope of a product at a zero factor": [r"\frac{d}{dx} \prod_{i=0}^2 (x - i) = 0", "x = 0"],
    "the slope of a pmf off the integers": [r"\frac{d}{d\theta} \mathrm{Bern}(0.25; \theta) = -0.5"],
    "an unbounded supremum": [r"\sup_x e^x < \infty"],
    "a limit in a law's parameter": [r"\lim_{\theta \to 0} \mathbb{E}[X] > 0", r"X \sim \mathrm{Poisson}(\theta)"],
    "an integral over a law's parameter": [r"\int_0^1 \mathbb{E}[X] d\theta = \theta", BERNOULLI],
    "a parameter that moves a second variable": [r"\frac{d}{d\theta} H(Y) = 0", BERNOULLI, "H(X|Y) = 0", "H(Y|X) = 0"],
    "a limit in a letter that a hypothesis ties": [r"\lim_{n \to \infty} \frac{1}{n} H(W) = 0", "H(W) = n R"],
    "a constant's corner under a limit": [r"\lim_{x \to 0} (x + |a|) > 0"],
    "a constant's root under a derivative": [r"\frac{d}{dx} (\sqrt{a} x) > 0"],
    "a constant's root in a hypothesis": ["a > 0", r"\lim_{x \to 0} (x + \sqrt{a}) = b"],
    "a zero mass to a vanishing power": [r"\lim_{t \to 0^+} \sum_x p(x)^t = |\mathcal{X}|"],
    "a side on which the function is 0": [r"\lim_{x \to 0} \frac{|\max(x,0)|}{x} = 1"],
    "a function undefined near infinity": [r"\lim_{x \to \infty} \sqrt{1/x - 1} = 1"],
    "a corner inside an integral": [r"\frac{d^2}{d\mu^2} \int_0^1 |x - \mu| dx = 0", r"0 < \mu < 1"],
    "an integrand undefined on part of its range": [r"\int_{-2}^{1} \sqrt{x}^2 dx = \frac{5}{2}"],
    "a derivative in a whole family": [r"\frac{\partial}{\partial w} \sum_{i=1}^n w_i x_i = 0"],
    "a derivative in a law": [r"\frac{\partial}{\partial p} \sum_x p(x) \log p(x) = 0"],
    "a derivative in one mass": [r"\frac{\partial}{\partial p_1} H(p) = 0"],
    "a derivative in a defined letter": [r"\frac{d}{du} (u x) = x", "u = x^2"],
    "pairwise independence at equal indices": ["H(X_1) = 0", r"X_i \perp X_j", r"i \ne j"],
    "a general hypothesis where it is undefined": [r"f(-1) \le 0", r"f(x) \le \ln x"],
}

x, y, k = t.Var("x"), t.Var("y"), t.Var("k", t.Sort.INTEGER)
ABSURD = relation(1, "<=", 0)


def ln_2_except_at_zero(letter):
    return t.ln(letter + letter) - t.ln(letter)


def optimum(kind, at):
    return c.Optimum(t.Extremum(kind, (x,), ln_2_except_at_zero(x), relation(x, ">=", 0)), at, c.EVIDENT)


def vanishing_spike(at):
    spike = c.Evident(t.Indicator(relation(x, "=", 0)))
    return c.Vanishing(c.Over(x, t.Interval(-t.ONE, t.ONE), spike), at, c.EVIDENT)


def integral_up_to(letter):
    inner = c.Over(x, t.Interval(t.TWO, letter), c.Evident(t.exp(x)))
    return c.Over(letter, t.Interval(t.TWO, t.as_term(3)), inner)


FALSE_REASONS = {
    "induction from a log of 0": c.Steps(k, ln_2_except_at_zero(k), t.ZERO, t.ONE, "=", c.EVIDENT),
    "an optimum at a log of 0": c.Plus((optimum("max", t.ONE), optimum("min", t.ZERO))),
    "an integrand that vanishes at the integers": c.Over(k, t.Range(t.ZERO, t.ZERO), vanishing_spike(k)),
    "a letter with one of the kernel's names": integral_up_to(t.Var("#s")),
}


def refuted_by(reason, goal=ABSURD, hypotheses=()):
    return certify(Claim(goal, hypotheses), [c.Using(reason, c.EVIDENT)])


def is_proved(claim, *assume):
    try:
        return any(isinstance(find_proof(reading, Budget(20_000)), Proved) for reading in read_claim(claim, assume))
    except (ReadError, LimitError):
        return False


def test_a_true_claim_of_the_same_kind_is_proved():
    assert is_proved(r"\lim_{t \to 0^+} (H(p) + t) = H(p)")


@pytest.mark.parametrize("case", FALSE_CLAIMS)
def test_a_false_claim_is_not_proved(case):
    assert not is_proved(*FALSE_CLAIMS[case])


@pytest.mark.parametrize("case", FALSE_REASONS)
def test_a_false_reason_gives_no_contradiction(case):
    with pytest.raises(Rejected):
        refuted_by(FALSE_REASONS[case])


def test_a_theorem_is_not_cited_where_a_negative_power_in_its_log_is_undefined(monkeypatch):
    claim = Claim(relation(t.ln((x + x) * x**-1), "=", t.ln(2)), (relation(x, ">=", 0),))
    monkeypatch.setitem(LEMMAS, "log_of_ratio", lambda: (claim, c.EVIDENT))
    with pytest.raises(Rejected, match="condition"):
        refuted_by(c.Cite("log_of_ratio", ((x, t.ZERO),)))


def test_a_general_hypothesis_does_not_make_every_number_nonzero():
    hypothesis = ForAll((x,), None, relation(t.Apply("f", (x,)), "<=", 1 / x))
    with pytest.raises(Rejected):
        refuted_by(c.Assumed(ForAll((x,), None, relation(x, "!=", 0)), (t.ZERO,)), hypotheses=(hypothesis,))


def test_an_extremum_does_not_assume_its_body_defined_everywhere():
    a = t.Apply("a", (t.ONE,), "sub")
    goal = relation(t.Extremum("max", (x,), -(x**2) - t.ln(x - a) ** 2), "=", 7)
    with pytest.raises(Rejected):
        refuted_by(c.Assumed(ForAll((x,), None, relation(x - a, ">", 0)), (a,)), goal)


def test_a_strict_premise_between_infinite_sides_is_not_evident():
    variable = t.RandomVariable("X", t.Alphabet("X"))
    log = t.ln(t.Mass(t.MAIN_LAW, ((variable, t.outcome(variable)),)))
    goal = relation(y, ">", 0)
    with pytest.raises(Rejected):
        certify(Claim(goal, (Implies(relation(log, "<", log + 1), goal),)), [c.EVIDENT])


def test_an_equation_that_always_holds_makes_none_of_its_denominators_zero():
    a, b = t.Var("a"), t.Var("b")
    identity = relation(x * a / (a - b) - x * b / (a - b), "=", x)
    hypotheses = (relation(a, "!=", b), identity)
    with pytest.raises(Rejected):
        refuted_by(c.Assumed(identity), hypotheses=hypotheses)
    assert certify(Claim(relation(a - b, "!=", 0), hypotheses), [c.EVIDENT]).claim.hypotheses == hypotheses
