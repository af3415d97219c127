"""A formula that its own name or its own index shows to be wrong, beside the right one."""

import math
from fractions import Fraction

import pytest

from symbolic_it.checker.standard_formulas import STANDARDS
from symbolic_it.checker.steps import check_document
from symbolic_it.meaning.claims import read_together
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings


def steps(text):
    return check_document(scan_text(text, ".md"), settings=Settings(), assume=(), timeout=30)


def alarms(text):
    return [step.code for step in steps(text) if step.verdict in ("refuted", "conditional")]


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"$$\sigma(z) = \frac{1}{1 + e^{@}}$$", "z", "-z"),
        (r"The logistic function is $$g(t) = \frac{1}{1 @ e^{-t}}$$", "-", "+"),
        (r"The hyperbolic tangent is $$g(u) = \frac{e^u - e^{-u}}{e^u + e^{@}}$$", "u", "-u"),
        (r"A Poisson law counts calls. It has $$p(k) = \frac{\mu^k}{k!} e^{@}$$", r"\mu", r"-\mu"),
        (r"For normal noise, $$f(x) = \frac{1}{\sqrt{2\pi @}} e^{-(x-m)^2 / (2 s^2)}$$", "s", "s^2"),
        (r"With Gaussian errors, $$p(y|x) = \frac{1}{s\sqrt{2\pi}} \exp(-\frac{(y - a x - b)@}{2 s^2})$$", "", "^2"),
        (r"The binomial law is $$p(k) = \binom{n}{k} t^k (1-t)^{@}$$", "n+k", "n-k"),
        (r"The exponential density is $$f(t) = @ e^{-t/b}$$", "b", r"\frac{1}{b}"),
        (r"$$\mathrm{MSE} = \frac{1}{m} \sum_{j=1}^m (t_j - \hat{t}_j)@$$", "", "^2"),
        (r"均方误差定义为 $$L = \frac{1}{2m} \sum_{j=1}^m (t_j - f(x_j))@$$", "", "^2"),
        (r"The standard deviation is $$s = @{\frac{1}{n-1} \sum_{i=1}^n (Y_i - \bar{Y})^2}$$", "", r"\sqrt"),
        (r"$$s^2 = @{\frac{1}{n} \sum_{i=1}^n (y_i - m)^2}$$", r"\sqrt", ""),
        (r"$$R^2 = @ \frac{\sum_i (t_i - f_i)^2}{\sum_i (t_i - \bar{t})^2}$$", "", "1 -"),
        (r"The cross-entropy loss is $$L = -(t \ln a @ (1-t) \ln(1-a))$$", "-", "+"),
        (r"The cross entropy is given by $$J = @ \sum_{c=1}^C t_c \log s_c$$", "", "-"),
        (r"The mutual information is $$M = \sum_{x,y} p(x,y) @ \frac{p(x,y)}{p(x) p(y)}$$", "", r"\log"),
        (r"$$\mathrm{KL} = \ln\frac{s_2}{s_1} + \frac{s_1^2 + (m_1 - m_2)^2}{2 s_2^2} @ \frac{1}{2}$$", "+", "-"),
        (r"$$\mathrm{softmax}(z)_k = \frac{e^{@z_k}}{\sum_{j=1}^n e^{z_j}}$$", "-", ""),
    ],
)
def test_a_misquoted_formula_is_refuted(text, wrong, right):
    assert alarms(text.replace("@", wrong)) == ["misquoted-formula"]
    assert alarms(text.replace("@", right)) == []


@pytest.mark.parametrize(
    "text",
    [
        r"The gradient of the mean squared error is $$g = \frac{1}{n} \sum_{i=1}^n (t_i - y_i)$$",
        r"The mean squared error hides the bias $$b = \frac{1}{n} \sum_{i=1}^n (t_i - y_i)$$",
        r"The negative entropy is $$F = \sum_i p_i \log p_i$$",
        r"With the sigmoid, $$P(y = 0 | z) = \frac{1}{1 + e^{z}}$$",
        r"$$\sigma(-z) = \frac{1}{1 + e^{z}}$$",
        r"$$\sigma(z) = \frac{1}{1 + e^{-b z}}$$",
        r"The variance is $$v = \frac{1}{n} \sum_{i=1}^n (x_i^2 - m^2)$$",
        r"The standard deviation is $$\sigma^2 = \frac{1}{n} \sum_{i=1}^n (x_i - m)^2$$",
        r"A normal law with precision $b$ has $$p(x) = \sqrt{\frac{b}{2\pi}} e^{-b (x + m)^2 / 2}$$",
        r"The log-normal density is $$p(x) = \frac{1}{x s \sqrt{2\pi}} e^{-(\ln x - m)^2 / (2 s^2)}$$",
        r"The geometric law is $$p(k) = (1 - t) t^k$$",
        r"For an exponential law, $$P(T > t) = e^{-a t}$$",
        r"$$\mathrm{softmax}(z)_k = \frac{e^{-z_k / T}}{\sum_{j=1}^n e^{-z_j / T}}$$",
        r"<!-- it: given --> $$\sigma(z) = \frac{1}{1 + e^{z}}$$",
        r"$$w = \frac{p(z_k | x; a_t)}{\sum_{k=1}^K p(z_k | x; a_t)}$$",
        r"The log-softmax is $$s_k = \log \frac{e^{z_k}}{\sum_j e^{z_j}}$$",
        r"The entropy loss is $$L = \sum_i p_i \log p_i$$",
        r"$$\sigma^2 = \frac{1}{n (n - 1)} \sum_{i=1}^n (x_i - m)^2$$",
        r"$$\sigma_m^2 = \frac{1}{n^2} \sum_{i=1}^n (x_i - m)^2$$",
        r"$$s^2 = \frac{1}{2n} \sum_{i=1}^n (x_i - y_i)^2$$",
        r"A sum of two exponential variables has $$f(t) = a^2 t e^{-a t}$$",
        r"The exponential function $$f(x) = a e^{a x}$$",
        r"By the binomial theorem, $$f(k) = \binom{n}{k} t^k (1+t)^{n-k}$$",
        r"$$H = -\sum_{x \in X} p_i \log p_i$$",
        r"$$S_k = \sum_{i=1}^n a_k$$",
        r"For a fixed $k$, $$S = \sum_{i=1}^n a_k$$",
        r"$$S = \sum_{i=1}^n \sigma_n^2$$",
        r"$$w = \frac{a_i}{\sum_{j=1}^n a_i} = \frac{1}{n}$$",
    ],
)
def test_a_variant_or_another_quantity_is_left_alone(text):
    assert alarms(text) == []


@pytest.mark.parametrize(
    "text",
    [
        r"$$w_i = \frac{e^{a_i}}{\sum_{j=1}^n e^{a_@}}$$",
        r"$$L = \sum_{j=1}^n (y_@ - b x_@)^2$$",
        r"$$w_i = \frac{g(\text{data} | M_i)}{\sum_{j=1}^{2^d} g(\text{data} | M_@)}$$",
        r"$$T(\sum_j c_j U_j) = \sum_j c_@ T(U_j)$$",
        r"$$v_i = \sum_{@=1}^n W_{ij} u_j$$",
    ],
)
def test_an_escaped_index_is_refuted(text):
    assert alarms(text.replace("@", "i")) == ["escaped-index"]
    assert alarms(text.replace("@", "j")) == []


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"$$m(u) = \int g(u, v) d@$$", "u", "v"),
        (r"$$m(u_1) = \sum_{u_2} \sum_{u_@} \cdots \sum_{u_n} g(u_1, \ldots, u_n)$$", "2", "3"),
    ],
)
def test_a_total_over_the_wrong_letter_is_refuted(text, wrong, right):
    assert alarms(text.replace("@", wrong)) == ["escaped-index"]
    assert alarms(text.replace("@", right)) == []


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"$$L = \prod_i \frac{1}{\sqrt{2 \pi s@}} \exp(-\frac{(y_i - w^T x_i)^2}{2 s^2})$$", "", "^2"),
        (r"$$g = c (2 \pi v)^{-d/2} e^{-\frac{\|u\|^2}{@ v}}$$", "", "2"),
    ],
)
def test_a_normal_density_names_itself(text, wrong, right):
    assert alarms(text.replace("@", wrong)) == ["misquoted-formula"]
    assert alarms(text.replace("@", right)) == []


def test_a_counterexample_leaves_pi_its_value():
    [step] = steps(r"$$q = \frac{1}{\sqrt{2 \pi s^2}} \exp\{-\frac{(x-m)^2}{2 s}\}$$")
    x, m, s = (float(Fraction(step.counterexample.values.pop(letter))) for letter in "xms")
    assert step.counterexample.values == {}
    written = math.exp(-((x - m) ** 2) / (2 * s)) / math.sqrt(2 * math.pi * s**2)
    assert float(step.counterexample.rhs) == pytest.approx(written, rel=1e-3)


def test_a_wrong_definition_is_reported_once_with_its_repair():
    first, second = steps(r"The sigmoid is $$g(z) = \frac{1}{1 + e^{z}}$$ $$g'(z) = g(z) (1 - g(z))$$")
    assert first.repair == r"g(z) = \frac{1}{1 + e^{-z}}"
    assert first.counterexample.lhs != first.counterexample.rhs
    assert (second.verdict, second.code) == ("open", "carried-error")


def test_every_formula_of_the_table_can_be_read():
    for standard in STANDARDS:
        assert all(read_together([formula])[0] for formula in standard.formulas)


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"$$E_q[\log \frac{p(x,Z)}{q(Z)}] = \log p(x) @ KL(q \| p(Z|x))$$", "+", "-"),
        (
            r"$$\log \prod_{i=1}^n p(u^{(i)}|v^{(i)}) p(v^{(i)})"
            r" = \sum_{i=1}^n (\log p(u^{(i)}|v^{(i)}) @ \log p(v^{(i)}))$$",
            "",
            "+",
        ),
        ("# A\n$$v = (a + b)^2$$ $$u = v^2$$\n# B\n$$\\frac{d}{dv} (x - u v)^2 = @2 (x - u v) u$$", "", "-"),
    ],
)
def test_a_slip_is_reported_despite_a_doubt(text, wrong, right):
    assert alarms(text.replace("@", wrong))
    assert not alarms(text.replace("@", right))
