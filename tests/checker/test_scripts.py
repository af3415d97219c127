"""What subscripts, superscripts and arguments mean in a document."""

import pytest

from tests.checker.test_context import steps

BOLD = r"p(\mathbf{X}, \mathbf{Z} | \theta) = p(\mathbf{X} | \mathbf{Z}, \theta) "


@pytest.mark.parametrize(
    "text",
    [
        rf"$${BOLD} p(\mathbf{{Z}} | \theta)$$",
        r"Let $S \in \mathbb{R}^{n \times n}$. $$\log \prod_{i=1}^m p(x_i; S) = \sum_{i=1}^m \log p(x_i; S)$$",
        r"$$-\sum_i p_i \log_D p_i = H_D(X)$$",
        r"$$R_t = u R_A + v R_B$$ with $v = 1 - u$. So $$R_t = u (R_A - R_B) + R_B$$",
        r"$$\mathbb{E}_{x \sim p}[\|s\|_1 f(x)] = \|s\|_1 \mathbb{E}_{x \sim p}[f(x)]$$",
        r"Suppose $p_{real} = p_G$ and $p_G = p_{real}$. $$2 p_{real}(x) = p_{real}(x) + p_G(x)$$",
        r"Let $w^{opt} = 3$. $$2 w^{opt} = 6$$",
        r"$$\boldsymbol{\boldsymbol{a}}^\top \mathbf{b} = \mathbf{b}^\top \mathbf{a}$$",
        r"$$\sum_{i=1}^n 2 x_{i*} = 2 \sum_{i=1}^n x_{i*}$$",
        r"Let $X$ be a non-negative random variable and $a > 0$. $$\Pr[X \ge a] \le E[X] / a$$",
        r"$$W^{[2]}(W^{[1]} x + b) = W^{[2]} W^{[1]} x + W^{[2]} b$$",
        r"$$q^{(i+1)} = \frac{a}{a + b}$$ So $$q^{(i+1)} = 1 - \frac{b}{a + b}$$",
        r"$$H(X) \le \log |X(\Omega)|$$",
        r"$$\sum 2 x^{(i)} = 2 \sum x^{(i)}$$",
        r"$$\sum_{x = 0, 1} f(x) = f(0) + f(1)$$",
        r"$$\iint p(x, y) \log \frac{p(x, y)}{p(x) p(y)} = I(X; Y)$$",
        r"$$H(X) = -\sum_x p_X{(x)} \log{p_X{(x)}}$$",
        "# A\n\n$$x = w z + e$$\n\n# B\n\n" + r"$$\int p(z | x) \log p(x) \, dz = \log p(x)$$",
        r"$$f(x) = u x$$ $$2 f'(3) = 2 u$$",
        r"$$\Sigma (a_i + b_i) = \Sigma a_i + \Sigma b_i$$",
        r"Let a bit flip with chance $e = 0.1$. $$3 e^2 (1 - e) + e^3 = 0.028$$",
        r"$$E[X^2] = \sum_x x^2 p_x$$",
        r"$$\frac{0.5}{0.7071} = 0.7071$$",
        r"$$0.617 \times 812 = 501$$",
        r"$$a + b = 1 \longrightarrow (a + b)^2 = 1$$",
        r"$$H(X) = \mathbb{E}_{x \sim X}[-\log P(X = x)]$$",
        r"$$\frac{1}{2} \log(2 \pi s) + \frac{1}{2} = \frac{1}{2} \log(2 \pi e s)$$",
        r"$$\ln(\int q(z) dz)) = 0$$",
        r"$$\frac{2 (a + b}{2} = a + b$$",
        r"$$\int 2 p(\mathbf{x}) dx = 2$$",
        r"$$\frac{d}{dx} x^2 \frac{d}{dx} x^3 = 6 x^3$$",
        r"$$\sum_{k=0}^{n-1} \binom{n-1}{k} p^k (1-p)^{n-1-k} = \sum_{k=1}^n \binom{n-1}{k-1} p^{k-1} (1-p)^{n-k}$$",
        r"$$a {+ 2 b +} c = {a + 2 b +} c$$",
        r"$$p(k | x) = \frac{p(k) p(x | k)}{p(x)}$$",
        r"$$E(X - EX)(Y - EY) = E(XY) - (EX)(EY)$$",
        r"Let $K \in \mathbb{R}^{n \times n}$, $K \succ 0$. $$h(\mathcal{N}(0, K)) = \frac{1}{2} \ln (2 \pi e)^n |K|$$",
        "$$" + " + ".join([r"0.1 \log_2 \frac{1}{0.3}"] * 8) + " = 1.390$$",
        r"$$(x)^+ - [-x]_+ = x$$",
        r"$$(a + b)\^2 = a^2 + 2ab + b^2 \cdots (2)$$",
        r"$$\nabla_x \log p(x | y) = \nabla_x \log \frac{p(x) p(y | x)}{p(y)}$$",
        r"$$\arg\max_{\mathbf{w}} 2 f(\mathbf{w}) = \arg\min_{\mathbf{w}} -f(\mathbf{w})$$",
    ],
)
def test_true_steps_are_proved(text):
    assert steps(text)[-1].verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        rf"$${BOLD} p(\mathbf{{X}} | \theta)$$",
        r"$$\sum_{i=1}^n x_{i,\mathrm{old}} = n x_{i,\mathrm{old}}$$",
        r"$$\sum_{i=1}^n x_{i*} = n x_{i*}$$",
        r"$$\sum_{j=1}^n H(X_{i,j}) = n H(X_{i,j})$$",
        r"$$\sum_{j=1}^n p_{j,\mathrm{old}}(x) = n p_{j,\mathrm{old}}(x)$$",
        r"$$\mathbb{E}_{x \sim p}[\|s(x)\|_1 f(x)] = \|s(x)\|_1 \mathbb{E}_{x \sim p}[f(x)]$$",
        r"$$H(\underline{S}) = H(S)$$",
        r"$$f(x) = u x$$ $$2 f'(3) = 12$$",
        r"$$0.617 \times 812 = 511$$",
        r"$$p(\text{left}, \text{right}) = p(\text{right}, \text{left})$$",
        r"$$\frac{2 (a + b}{2} = a + 2 b$$",
        r"Let $p(0) = p(1)$. Then $$3 p + p^2 = p$$",
        r"$$\int x f_{X|A}(x) dx = \int x f_X(x) dx$$",
        r"$$2 g(x | y) = 2 g(x, y)$$",
        r"$$p(x) + 0 \frac{d}{dx} p(x) \le 1$$",
        r"$$n (n - 1) = n (n - 1) \cdots (2)$$",
        r"$$\frac{d^n}{dt^n} e^{2t} = e^{2t}$$",
    ],
)
def test_false_steps_do_not_pass(text):
    assert steps(text)[-1].verdict not in ("proved", "given")


def test_subject_to_may_be_typed_in_italics():
    assert steps(r"$$t^2 \le t, s.t., t \ge 0, t \le 1$$")[0].verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"$$x_{t-1} = \sqrt{a_{t-1}} x_0 + e_{t-1}$$",
        r"For a fair coin $$H(X) = \frac{1}{2} \log 2 + \frac{1}{2} \log 2$$",
        r"So $$H(P) \ge H(Q)$$",
        r"So $$H(X) = H(Y)$$",
        r"so $p_0 = 1, p_1 = p_2$",
        r"Let $P(\text{dry} | \text{hot}) = 0.8$. Then $$P(\text{dry} | \text{cold}) = 0.3$$",
        r"So we take any $q(z) > 0$ here.",
        r"So for the best code $|c_n| = |c_{n-1}|$ holds.",
        r"$$y_i - f^{-i}(x_i) = \frac{y_i - f(x_i)}{1 - S_{ii}}$$",
        r"Thus $$p(x; m) = \frac{1}{\sqrt{2 \pi}} \exp(-(x - m)^2 / 2)$$",
        r"$$a_t (1 - \bar{a}_{t-1}) + b_t = a_t - \bar{a}_t + b_t$$",
        r"$$s + 1 = 1 + s$$ $$\frac{u}{s} = \frac{u}{0.5}$$",
        r"$$\ln \frac{1}{0} = \infty$$",
        r"Let $A, B \in \mathbb{R}^{n \times n}$. $$A B \approx B A$$",
        r"$$-a^2 - b^2 - (a + b)^2 < 0$$",
        r"$$\Pr(X = X') \ge 2^{-H(X)}$$",
        r"$$E[f] = \sum_x p(x) f(x)$$",
        r"$$\mathrm{Var}(X) = \int (x - E[x])^2 f_X(x) dx$$",
        r"So $E[Y] = 3 \times \frac{8}{12} + 2 \times \frac{4}{12}$.",
        r"$$I(X^n; Y^n) \le \sum_{i=1}^n I(X_i; Y_i)$$",
        r"When $p(X = 1) = p(X = 2) = p(X = 3) = 1/3$",
        "Eight cards give $E[Y] = 3$.\n\nWith twelve cards, $E[Y] = 8/3$.",
        r"The chain is stationary, which is why we have in particular that $H(X_{n-1}) = H(X_n)$ below.",
    ],
)
def test_what_an_example_may_make_true_raises_no_alarm(text):
    assert steps(text)[-1].verdict != "refuted"


def test_a_derivative_at_a_point_ignores_definitions_that_it_does_not_use():
    text = r"$$s = a u$$ $$s + \frac{d}{da} a^2 |_{a=1} = a u + 2$$"
    assert steps(text)[-1].verdict == "proved"


def test_a_tie_refutes_what_is_claimed_for_every_value():
    assert steps(r"For all real $x$, $$x^2 + x^4 > 0$$")[-1].verdict == "refuted"
