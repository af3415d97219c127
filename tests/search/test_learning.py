"""Convex functions, laws with parameters, constants that are left unsaid, and rearranged equations."""

import math
import runpy
from pathlib import Path

import pytest
from scipy import integrate, stats

from symbolic_it import prove
from symbolic_it.checker.steps import check_document
from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, Relation, relation
from symbolic_it.core.convexity import supporting_lines
from symbolic_it.core.errors import ReadError
from symbolic_it.core.families import FAMILIES
from symbolic_it.kernel import certificates as c
from symbolic_it.kernel.context import Hint
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.sequent import Sequent
from symbolic_it.kernel.theorem import verify
from symbolic_it.lemmas.library import certify, searching
from symbolic_it.meaning.claims import read_claim
from symbolic_it.refute.evaluate import random_values
from symbolic_it.render.latex import latex
from symbolic_it.search.prover import Proved, find_proof
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings

TOPICS = ("convex functions", "learning", "rearranged equations", "angles", "ranges and powers", "indicators")
LABELLED = runpy.run_path(str(Path(__file__).parents[1] / "fuzz" / "soundness.py"))["labelled_claims"]
CLAIMS = [(true, text, assume) for topic, true, text, assume in LABELLED() if topic in TOPICS]
JENSEN, REVERSED = r"$$E[f(X)] \ge f(E[X])$$", r"$$E[f(X)] \le f(E[X])$$"
EM = (
    r"Define $Q(\theta,\theta^{(t)}) = \sum_z p(z|x,\theta^{(t)}) \log p(x,z|\theta)$. Then"
    r" $$\log p(x|\theta^{(t+1)}) - \log p(x|\theta^{(t)}) "
)
TILTED = r"Let $Z > 0$ and $s(y) = \frac{1}{Z} q(y) e^{r(y)/\beta}$. Then "
x, u = t.Var("x"), t.Var("u")


def last_verdict(text):
    return check_document(scan_text(text, ".md"), settings=Settings(), assume=(), timeout=30)[-1].verdict


@pytest.mark.parametrize(("true", "text", "assume"), CLAIMS)
def test_the_search_proves_just_the_true_claims(true, text, assume):
    found = find_proof(read_claim(text, assume)[0], Budget(20_000 if true else 3000))
    assert isinstance(found, Proved) == true


@pytest.mark.parametrize(("text", "assume"), [(text, assume) for true, text, assume in CLAIMS if not true])
def test_each_false_claim_has_a_counterexample(text, assume):
    assert prove(text, assume=assume, timeout=60).counterexample is not None


@pytest.mark.parametrize(
    "text",
    [
        r"\frac{\partial}{\partial z_j} \mathrm{softmax}(z)_i"
        r" = \mathrm{softmax}(z)_i (\delta_{ij} - \mathrm{softmax}(z)_j)",
        r"\mathrm{logit}(\mathrm{sigmoid}(x)) = x",
        r"\mathrm{ReLU}(x) - \mathrm{ReLU}(-x) = x",
        r"\mathrm{Perplexity}(p) = 2^{-\sum_x p(x) \log_2 p(x)}",
        r"H_\alpha(X) = \frac{1}{1 - \alpha} \log \sum_x p(x)^\alpha",
        r"D_\alpha(p \| q) = \frac{1}{\alpha - 1} \log \sum_x p(x)^\alpha q(x)^{1 - \alpha}",
        r"d_{TV}(p, q) = \frac12 \sum_x |p(x) - q(x)|",
        r"\sum_{i=1}^n (x_i - \mu)^2 = n \mu^2 - 2 \mu \sum_{i=1}^n x_i + \text{const}",
        r"\mathcal{N}(x; \mu, \sigma^2) \propto \exp(-(x - \mu)^2 / (2 \sigma^2))",
        r"E_{p_\theta}[\frac{\partial \ln p_\theta(x)}{\partial \theta_i} \frac{\partial \ln p_\theta(x)}{\partial"
        r" \theta_j}] = -E_{p_\theta}[\frac{\partial^2 \ln p_\theta(x)}{\partial \theta_i \partial \theta_j}]",
        r"p = \frac{1}{1 + e^{-z}} \iff z = \ln \frac{p}{1 - p}",
        r"x \ln x + 1 - x = 0 \iff x = 1",
        r"\sqrt{11 + 6 \sqrt{2}} = 3 + \sqrt{2}",
    ],
)
def test_what_the_notation_means(text):
    assert prove(text, timeout=60).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Let $f$ be convex. " + JENSEN, "proved"),
        ("Let $f$ be convex. " + REVERSED, "refuted"),
        (r"Let $f: \mathbb{R} \to \mathbb{R}$ be concave. " + REVERSED, "proved"),
        (r"If $f$ is concave on $(0,\infty)$ and $a,b>0$, then $f((a+b)/2) \ge (f(a)+f(b))/2$.", "proved"),
        (r"$$\nabla_\theta p_\theta(x) = p_\theta(x) \nabla_\theta \log p_\theta(x)$$", "proved"),
        (r"$$\log p(z|x) \overset{c}{=} \log p(x|z) + \log p(z)$$", "proved"),
        (r"$$(x + 1)^2 + \text{const} = x^2 + 2x + \text{const}$$", "proved"),
        (r"$$p(y|x) = \frac{p(x|y) p(y)}{p(x)} \propto p(x|y) p(y)$$", "proved"),
        (r"Let $d(x, x') = x - x'$. $$d(y, x') = y - x'$$", "proved"),
        (EM + r"\ge Q(\theta^{(t+1)},\theta^{(t)}) - Q(\theta^{(t)},\theta^{(t)})$$", "proved"),
        (TILTED + r"$$r(y) = \beta \ln \frac{s(y)}{q(y)} + \beta \ln Z$$", "proved"),
        (r"$$p(x) \propto e^{-E(x)}$$", "open"),
        (r"$$\ln \frac{u}{v} = c \Rightarrow u = v e^c$$", "proved"),
    ],
)
def test_in_a_document(text, verdict):
    assert last_verdict(text) == verdict


@pytest.mark.parametrize(
    "text",
    [
        EM + r"\le Q(\theta^{(t+1)},\theta^{(t)}) - Q(\theta^{(t)},\theta^{(t)})$$",
        "Let $f$ be log-concave. " + REVERSED,
        "Let $f$ be quasi-convex. " + JENSEN,
        "Let $f$ be convex near $0$. " + JENSEN,
        "Let $f(x)$ be convex for $x > 0$. " + JENSEN,
        r"Let $f$ be a convex $\frown$ function. " + JENSEN,
        "Let $f$ be convex.\n\nIf $f$ is concave, then " + JENSEN,
        r"For a convex function $f$ on $[0,1]$, $$f(2) \le (f(0) + f(4))/2$$",
        r"Let $y = x^2$. $$x + y = x + \text{const}$$",
        r"$$x + \lfloor x \rfloor = x + \text{const}$$",
        r"$$3 x^2 \propto -x^2$$",
        r"$$p(z|x) \propto -p(x,z)$$",
        r"$$p(z|x) \propto 0 \cdot p(x,z)$$",
        r"$$x + 1 = x + \text{const}$$ $$x + 2 = x + \text{const}$$ $$x + 1 = x + 2$$",
    ],
)
def test_what_must_not_be_proved(text):
    assert last_verdict(text) != "proved"


def test_a_function_of_a_whole_vector_has_no_derivative_in_an_entry():
    with pytest.raises(ReadError, match="entries"):
        prove(r"\frac{\partial}{\partial \theta_i} (f(\theta) p_\theta(x)) = 0")


@pytest.mark.parametrize("words", [r"f \text{ is convex}", r"g \text{ is strictly concave on } (0, 1]"])
def test_convexity_reads_back(words):
    assert [latex(prop) for prop in read_claim("f(1) = g(1)", [words])[0].hypotheses] == [words]


def test_a_supporting_line_is_refused_off_the_interval_and_for_a_defined_function():
    def by_line(text, *assume):
        claim = read_claim(text, assume)[0]
        line = supporting_lines(claim.hypotheses[-1])[0]
        return certify(claim, [c.by(c.Assumed(line, (t.TWO, t.ONE)))], Budget())

    tangent = "f(2) \\ge f(1) + f'(1)"
    assert by_line(tangent, r"f \text{ is convex on } [0, 2]")
    for assume in [r"f \text{ is convex on } [0, 2)"], [r"f(x) = -x^2", r"f \text{ convex}"]:
        with pytest.raises(Rejected):
            by_line(tangent, *assume)


@pytest.mark.parametrize("shape", ["convex", "concave", "strictly convex"])
def test_supporting_lines_hold_in_random_models(shape):
    (convex,) = read_claim("f(1) = 1", [rf"f \text{{ {shape}}}"])[0].hypotheses
    line = supporting_lines(convex)[-1].find(Relation)[-1]

    def with_slope(tree):
        is_slope = isinstance(tree, t.Apply) and tree.name != "f"
        return t.Derivative(t.Apply("f", tree.args), tree.args[0]) if is_slope else tree.map(with_slope)

    for seed in range(12):
        [gap] = random_values([with_slope(line.lhs - line.rhs)], [convex, relation(u, "!=", t.Var("v"))], seed)
        assert gap > 0 if convex.is_strict else gap >= -1e-30


@pytest.mark.parametrize(("domain", "scale"), [(t.Interval(t.ZERO, t.ONE), t.TWO), (t.REAL_LINE, u)])
def test_a_stretch_is_refused_off_the_line_and_for_a_scale_that_may_be_zero(domain, scale):
    left, right = (t.Integral((x,), domain, t.Apply("f", (at,))) for at in (scale * x, x))
    claim = Claim(relation(t.Fn("abs", (scale,)) * left, "=", right))
    record = searching()
    found = Sequent(Claim(claim.goal, (relation(u, ">", 0),)), Budget(), record).context
    inner, index = found.enter(domain, left)
    hint = Hint(index.over(inner.normal(substitute(left.body, {x: index.var})).term), "stretch", (t.ZERO, scale))
    with pytest.raises(Rejected):
        verify(claim, [c.EVIDENT], hints=[hint])
    if domain == t.REAL_LINE:
        assert verify(Claim(claim.goal, (relation(u, ">", 0),)), [c.EVIDENT], hints=[hint])


@pytest.mark.parametrize(
    ("text", "assume"),
    [
        (r"E_{z \sim \mathcal{N}(0, 1)}[f(m + s z)] = 0", [r"s \ne 0"]),
        (r"\sum_x \frac{\partial^2}{\partial \theta^2} p_\theta(x, y) = 0", []),
        (r"\frac{\partial^2}{\partial a \partial b} p(x; a, b) = 0", []),
        (r"\frac{\partial^2}{\partial b \partial a} p(x; a, b) = 0", []),
    ],
)
def test_normal_forms_agree_with_the_evaluator(text, assume):
    claim = read_claim(text, assume)[0]
    normal = Sequent(claim, Budget(), searching()).context.normal(claim.goal.lhs).term

    def plain(tree):
        return plain(tree.children[0]) if type(tree).__name__ == "Value" else tree.map(plain)

    for seed in range(6):
        before, after = random_values([claim.goal.lhs, plain(normal)], claim.hypotheses, seed)
        assert before == pytest.approx(after)


def test_the_beta_law_agrees_with_scipy():
    mass = FAMILIES["beta"].mass(t.ONE / 4, t.as_term(3), t.as_term(5) / 2)
    assert random_values([mass]) == pytest.approx([stats.beta(3, 2.5).pdf(0.25)])
    mean_log = integrate.quad(lambda at: math.log(at) * stats.beta(3, 2.5).pdf(at), 0, 1)[0]
    claim = read_claim(r"E[\ln X] = \psi(3) - \psi(11/2)", [r"X \sim \mathrm{Beta}(3, 5/2)"])[0]
    assert isinstance(find_proof(claim, Budget(20_000)), Proved)
    assert random_values([claim.goal.rhs]) == pytest.approx([mean_log])


def test_a_score_at_another_parameter_has_its_conditions():
    theta = t.Var(r"\theta")
    goal = read_claim(r"E_{x \sim p_\theta}[\nabla_\theta \ln p_\theta(x)] = 0")[0].goal
    (needed,) = Sequent(Claim(substitute(goal, {theta: -theta})), Budget(), searching()).provided
    assert needed.find(t.Law) == [t.Law("p", (-theta,))]


def test_a_counterexample_says_how_the_law_moves():
    example = prove(r"\nabla_\theta \ln p_\theta(x) = \nabla_\theta p_\theta(x)").counterexample
    assert r"(1 + \theta^2)^k" in example.values[r"p_{\theta}"]


def test_an_angle_that_may_be_in_degrees_raises_no_alarm():
    assert last_verdict(r"$$\sin(x + 90) = \cos x$$") == "open"
    assert last_verdict(r"$$\sin(x + \pi) = \sin x$$") == "refuted"


def test_a_value_is_put_beside_the_point_of_a_derivative():
    slope = t.Evaluated((x,), (t.TWO * u,), t.Derivative(u * x**2, x))
    assert isinstance(
        find_proof(Claim(relation(substitute(slope, {u: x + 1}), "=", 4 * (x + 1) ** 2)), Budget()), Proved
    )
