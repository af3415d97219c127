import pytest

from symbolic_it.checker.steps import check_document
from symbolic_it.core.errors import ReadError
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings

DEFAULTS = Settings()


def steps(text, assume=(), settings=DEFAULTS):
    return check_document(scan_text(text, ".md"), settings=settings, assume=assume, timeout=30)


def verdicts(text, **options):
    return " ".join(step.verdict for step in steps(text, **options))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Shapes
        (r"$$\log(a+b) = \log a + \log b$$", "refuted"),
        (r"$$s(t) = \frac{1}{1+e^{-t}}$$ $$s(-t) = 1 - s(t)$$", "given proved"),
        (r"$$f(t) = t^2$$ $$f(t) = t^3$$ $$f(2) + 1 = 9$$", "given open proved"),
        (r"$$H(X) = \sum_x p(x) \log p(x)$$", "refuted"),
        (r"$$p(a,b) = p(a) p(b)$$ $$H(A,B) = H(A) + H(B)$$", "open proved"),
        (r"$$\sum_{i=1}^n w_i = 1$$ $$\sum_{i=1}^n 3 w_i + 1 = 4$$", "open proved"),
        (r"$$\frac{d}{dt} (t^2 - 4t) = 2t - 4 = 0$$", "proved open"),
        (r"$$I(x_i; y_j) = \log \frac{p(x_i | y_j)}{p(x_i)}$$ $$I(X;Y) = H(X) - H(X|Y)$$", "proved proved"),
        # Chains
        (r"$$\frac{1}{x = 2$$", "unread"),
        (r"$$(a+1)^2 = a^2 + 2a + 1$$ and so $$= a(a+2) + 1$$", "proved proved"),
        (r"$$2a = \foo = a + a = 2a$$", "unread unread proved"),
        (r"$$X \perp Y \Rightarrow I(X;Y) = 0$$ $$H(X|Y) = H(X)$$", "given proved conditional"),
        # What the text says later, or in words
        (r"$$t^2 \le t$$ where $0 \le t \le 1$.", "proved given given"),
        (r"$$K(t) + 1 = t^2$$ Here $$K(t) = t^2 - 1$$", "proved given"),
        (r"$$\log u(t) = t^2 - 1$$", "open"),
        (r"$$\log(1+t) \approx t$$", "open"),
        (r"In general $H(X|Y) = H(Y|X)$ does not hold.", "open"),
        (r"It is tight only if $t = 1$. $$t^2 + t = 2t^3$$", "given refuted"),
        (r"$$w = w - 2 g$$", "open"),
        (r"For a coin that we can see through, as in the last example, $H(X|Y) = H(Y)$.", "open"),
        (r"Using the mass function of a fair die, $$2(a+1) = 2a + 2 = a + 2$$", "proved refuted"),
        (r"The event $X = 1$ has mass $P(X=1)$. $$H(X) \ge 0$$", "given proved"),
        (r"With $\mathcal{X} = \{1, \ldots, n\}$, $\mathrm{x} = x$ is an event.", "given given"),
        (r"$$H(\vec{p}) = -\sum_i p_i \log p_i$$", "proved"),
        (r"$$H(X) - \ln 2 = \sum_i p_i \left( \ln \frac{1}{p_i} - \ln 2 \right)$$", "proved"),
        (r"$$I(x | y) = -\log p(x | y)$$", "proved"),
        (r"$$p(x) > 0$$ $$H(X) - H(X|Y) = 3 - 2$$", "open open"),
        (r"For $\vec{p} = (p_1, \ldots, p_n)$, $$H(\vec{p}) = -\sum_i p_i \log p_i$$", "given proved"),
        (r"$0 \log 0 = 0$ and $0 \log \frac{0}{0} = 0$", "proved proved"),
        (r"$$g(t) = t \log t$$ $$2 g(0) = 1 - 1$$", "given open"),
        (
            r"$$D(p\|q) = \sum p \log \frac{p}{q} = E_p[\log p - \log q] = \sum p \log \frac{q}{p}$$",
            "proved proved refuted",
        ),
        (r"$$D(p\|q) = \int{p \log \frac{p}{q} dz}$$", "proved"),
        (r"$$H(X_1, \ldots, X_n) = H(X_1) + H(X_2|X_1) + \cdots + H(X_n|X_{n-1}, \ldots, X_1)$$", "proved"),
        (r"$$H(X_1, \ldots, X_n) = H(X_1) + H(X_1|X_2) + \cdots + H(X_n|X_{n-1}, \ldots, X_1)$$", "open"),
        (r"$$D(P_{XY} \| Q_{XY}) = D(P_X \| Q_X) + D(P_{Y|X} \| Q_{Y|X} | P_X)$$", "proved"),
        (r"$$P(A) = \sum_{B'} P(A, B')$$", "proved"),
        (r"$$\sum_{x,y} p(x,y) \log p(x,y) = -E[\log p(x,y)]$$", "refuted"),
        (r"$$\sum_{z_t} p(z_t | x_{1:t}) f(z_t) = p(z_t | x_{1:t}) \sum_{z_t} f(z_t)$$", "refuted"),
        (r"$$\max_{p(x)} I(X;Y) = \max_{p(x)} [H(Y) - H(Y|X)] = \max_{p(x)} H(Y)$$", "proved open"),
        (r"Let $X \perp Y$. $$\max_{p(x,y)} I(X;Y) = \max_{p(x,y)} 0$$", "given open"),
        (
            r"$$L(x_1, \ldots, x_n) = \sum_{i=1}^n x_i^2$$ $$\frac{d}{d x_1} L(x_1, \ldots, x_n) = 2 x_1$$",
            "given proved",
        ),
        (r"$Y = f(X) \Rightarrow H(Y|X) = 0, I(X;Y) = H(Y)$", "given proved proved"),
        (r"$$a (a + b) + b (a + b) = a + b = 1$$", "proved open"),
        (r"$$(0.1 - 0.43219)^2 = 0.11034$$", "proved"),
        (r"$$(0.1 - 0.43219)^2 = 0.12035$$", "refuted"),
        (r"$$\sum_{i=1}^n 2 = 2n$$ so $0 \le \frac{1}{n} \le 1$", "proved proved proved"),
        (r"$$2^t = t + 1 \text{ or } 2^t = t + 2$$", "open open"),
        (r"$$a \mkern-2mu + b = b + a = a \cup b$$", "proved open"),
        (r"$$b_k = b_0 + c_k$$ $$b_k - c_k + 1 = 1 + b_0$$", "open proved"),
        (r"Let $e_i \sim \mathrm{Foo}(1)$. $$\sum_i (a_i - b_i) = \sum_i a_i + \sum_i b_i$$", "given refuted"),
        # What the rest of the document must not spoil, or lend
        (r"Take $x = 3$. $$\frac{d}{dx} x^2 = 2x$$", "given proved"),
        (r"$$y = x^2$$ $$\frac{d}{dx} (x y) = y$$", "given refuted"),
        (r"$$y = \foo(x)$$ $$\frac{d}{dx} (x y) = y$$", "unread open"),
        (r"$$E = \begin{cases} 1 & X \ne Y \\ 0 & X = Y \end{cases}$$ $$H(X|Y) = H(X|Y) + H(E|X,Y)$$", "given proved"),
        (
            r"$$E = \begin{cases} 1 & X \ne Y \\ 0 & X = Y \end{cases}$$ $$H(X|Y) + H(E|Y) = H(X|Y)$$",
            "given refuted",
        ),
        (r"$$X \sim \mathcal{N}(0, s^2)$$ $$\sqrt{s^2} + s = 2s$$", "given proved"),
        (r"$$p(x|y) = 1/4$$ $$\log_2 p(x|y) - \log_2 p(x) = 3 - 2$$", "given open"),
        (r"For a uniform source, $$H(X) = \sum_x p(x) \log p(x)$$", "refuted"),
        (r"For a uniform source, $$H(X) + H(Y) = 2 H(X)$$", "open"),
        (r"$$D(p_1 \| q) + H(p_1) = H(p_2, q)$$", "refuted"),
        (r"$$\sum_x p(x) \log_b p(x) = -\sum_x p(x) \ln p(x)$$", "refuted"),
        (r"For a uniform source, $$H(X) = -\sum_x p(y) \log p(x)$$", "refuted"),
        ("$$I(X;Y) = H(X) - H(Y|X) + 0$$\n\n若信道是无噪的，且两者独立：", "refuted"),
        (r"$$\begin{aligned} H(X) &\ge 0 \text{ if it is discrete} \\ H(X) &= -H(X) \end{aligned}$$", "proved refuted"),
        (r"$$\delta_i^{(l)} + 1 = 1 + \delta_l^{(i)}$$", "refuted"),
        (r"$$L = \sum_{i=1}^m \|x_i - c\|^2$$ $$\frac{\partial L}{\partial x_i} = 2 (x_i - c)$$", "given open"),
        ("$$f(t) = t$$\n\nThus\n$$f(t) = c t$$\n# B\n$$2 f(t) = 2 t$$", "given open open"),
        ("$$f(t) = t$$\n# B\n$$2 f(t) = 3 t$$", "given refuted"),
        (r"$P = (0.5, 0.25, 0.25)$ $$H(P) = 1.5 \text{ bits}$$ $$H(P) = 1.7 \text{ bits}$$", "given proved refuted"),
        (r"$P = (0.5, 0.6)$ $$H(P) = 1.7 \text{ bits}$$", "given open"),
        (r"$P = (1/2, 1/2)$ $$H(P) = -\sum_x P(x) \log P(x)$$", "given proved"),
        (
            r"$A = \{x : p(x) > 0\}$ $$\sum_{x \in A} p(x) \frac{q(x)}{p(x)} = \sum_{x \in A} q(x) \le 1$$",
            "given proved proved",
        ),
        (r"$$\arg\min_q D(p\|q) = \arg\min_q H(p,q)$$ $$\arg\min_q D(q\|p) = \arg\min_q H(q,p)$$", "proved open"),
        (r"$$M = (P + Q)/2$$ $$D(P\|M) + D(Q\|M) = 2 H(M) - H(P) - H(Q)$$", "given proved"),
        (r"$$H(X,Y) = -\sum_{i,j} p_{ij} \log p_{ij}$$", "proved"),
        (r"$$H(Y|X) = \sum_{i=1}^n p_i H(Y|X=x_i)$$", "proved"),
        (r"$$D(\mathcal{N}(m, 1) \| \mathcal{N}(0, 1)) = m^2 / 2$$", "proved"),
        (
            r"$$p(x) = \frac{1}{\sigma\sqrt{2\pi}} e^{-x^2 / (2\sigma^2)}$$ $$2 E[X^2] = 2 \sigma^2$$",
            "given proved",
        ),
        (r"$$\arg\max_w \prod_{i=1}^n p(x_i | w) = \arg\max_w \sum_{i=1}^n \log p(x_i | w)$$", "proved"),
        (r"$$\arg\min_w \prod_{i=1}^n p(x_i | w) = \arg\max_w \sum_{i=1}^n \log p(x_i | w)$$", "open"),
        (r"$$\arg\max_w \prod_{i=1}^n (x_i - w) = \arg\max_w \sum_{i=1}^n \log |x_i - w|$$", "open"),
        (
            r"$$H(p) = -p\log_2 p - (1-p)\log_2(1-p)$$ $$H''(p) = \frac{-1}{p(1-p)\ln 2} < 0$$",
            "proved proved proved",
        ),
        (r"$$H(0) = H(1)$$ $$H_b(X) = (\log_b a) H_a(X)$$", "proved proved"),
        (r"$$\pi = 0.3$$ $$\pi + 0.7 = 1 < 2 \pi$$", "given proved proved"),
        (r"$$\pi = 3.14$$ $$\pi = 3.41$$", "proved refuted"),
        (r"$$\sum_x p_w(x) = 1$$ $$\int \mathcal{N}(x; m, 1) \, dx = 1$$ $$\log_b 1 + 2 = 2$$", "proved proved proved"),
        (r"$$H(X) = -\sum_{x_i \in \mathcal{X}} p(x_i) \log p(x_i)$$", "proved"),
        (r"$$p(y) = \sum_{x_i} p(x_i) p(y | X = x_i) = \sum_{x_i} p(y | x_i)$$", "proved refuted"),
        (r"$$\log |\mathcal{X}^n| = n \log |\mathcal{X}|$$", "proved"),
        (r"$$\sum_x p(x)^2 = \sum_x p(x) 2^{\log p(x)}$$", "proved"),
        (r"$$H(X) = -\sum_{k=0}^{K-1} p_k \log p_k \le \log K$$", "proved proved"),
        (r"$$H(X) = -\sum_{i=0}^n p(x_i) \log p(x_i) \le \log n$$", "proved open"),
        (r"$$H(y, \hat{y}) = -\sum_i y_i \log \hat{y}_i$$", "proved"),
        (r"$$H(X) = -\sum_{\forall x} p(x) \log p(x) = -\Sigma p(x) \log p(x)$$", "proved proved"),
        (r"$$H(X) = \sum_x \foo$$ $$H(X) = \sum_x p(x) \log p(x)$$", "unread refuted"),
        (r"$$H(X) = -\sum_{i=1}^{|X|} p(x_i) \log p(x_i)$$", "proved"),
        (r"$$I(x, y) = -\log p(x, y)$$", "proved"),
        (r"$$H(X) = -\sum_{\text{all } x} p(x) \log p(x) = -\sum_{\text{outcomes}} p(x) \log p(x)$$", "proved open"),
        (r"$$2 t \le t^2 + 1 \; (\forall t)$$", "proved"),
        (r"$$p_k = e^{a_k}$$ $$p_k (y + a) \frac{\partial \ln p_k}{\partial p_k} = y + a$$", "given proved"),
        (r"$$P(X=1) = a, P(X=0) = 1-a$$ $$H(X) = -a \log a - (1-a) \log(1-a)$$", "given given proved"),
        (r"$$P(X=1) = 1/2, P(X=0) = 1/4$$ $$E[X] + 1 = 3/2$$", "given given open"),
        (r"$$2 a_{\quad} + b^{\quad} = a + a + b$$", "proved"),
        # How long a statement lasts
        ("$$f(t) = t^2 + c$$ At zero this is $f(t) = t^2$.\n\nSo $$2 f(1) = 2 + 2c$$", "given open proved"),
        ("$$f(t) = t^2 + c$$ Now let $f(t) = t^2$.\n\nSo $$2 f(1) = 2$$", "given given proved"),
        ("# A\n$$Y = X + Z$$\n# B\n$$H(Y) = -\\sum_y p(y) \\log p(y)$$", "given proved"),
        ("$$t^3 \\le t \\quad \\forall t \\in (0, 1)$$\n\nThis is as $$t^2 \\le t$$", "proved given proved"),
        # Bases
        (r"$$H(X) = -\sum_x p(x) \ln p(x)$$ $$H(X) = -\sum_x p(x) \log_2 p(x)$$", "proved proved"),
        (r"$$\log t \le t - 1$$", "conditional"),
        (r"$$\frac{d}{dt} \log t = \frac{1}{t}$$", "proved"),
        # Directives
        ("<!-- it: skip -->\n$$1 = 2$$ $$1 = 1$$", "proved"),
        ("<!-- it: given -->\n$$a^2 = b^2$$ $$a^2 + 1 = b^2 + 1$$", "given proved"),
        ("# A\n<!-- it: assume X \\perp Y -->\n$$H(X|Y) = H(X)$$\n# B\n$$H(X|Y) = H(X)$$", "proved conditional"),
        ("<!-- it: assume \\foo -->\n$$2a = 3a$$", "unread open"),
        ("<!-- it: real c -->\n$$c(a+b) = c(a) + c(b)$$", "proved"),
    ],
)
def test_verdicts(text, expected):
    assert verdicts(text) == expected


def test_a_defect_of_ours_costs_one_formula(monkeypatch):
    monkeypatch.setattr("symbolic_it.checker.chains.ChainCheck.given", lambda *_: 1 / 0)
    failed, checked = steps("$$k = 2 m$$ $$2 + 2 = 4$$")
    assert (failed.verdict, checked.verdict) == ("unread", "proved")
    assert "failed on this formula" in failed.reason


@pytest.mark.parametrize(
    "text",
    [
        r"$$X \sim \mathcal{N}(0, s^2)$$ $$2 p(x) \le 2 + 0 \cdot p(x)$$",
        r"$$p(x) = \mathcal{N}(x; 0, s^2)$$ $$1 - E[\log p(X)] \ge 1$$",
        r"$$X \sim \mathcal{N}(0, s^2)$$ $$H(X) + 1 \ge 1$$",
        r"$$\int p \log p \, dp + 1 = 1 - h(P)$$",
        r"$$a_i a_j \ge 0 \text{ for } i = j$$ $$\delta_{ij} + 1 = 2$$",
        r"$$\delta_{ij} + 1 = 1 \text{ for } i \ne j$$ $$\delta_{ij} + 2 = 2$$",
        r"$$y = x^2$$ $$[x y]_{x=0}^{1} + 1 = y + 1$$",
        r"$$u = 2t$$ $$f(t) = u t$$ $$f'(t) + 1 = u + 1$$",
        r"$$u = 2t$$ $$\lim_{t \to 0} (u + t) + 1 = u + 1$$",
        r"$$Y = X^2$$ $$\mathrm{Var}(Y + X) = \mathrm{Var}(X)$$",
        r"$$y = x^2$$ $$z = 3 y$$ $$\frac{d}{dx} (z x) = z$$",
        r"$$a_i = i$$ $$b = a_i$$ $$\sum_{i=1}^n b + 1 = n b + 1$$",
        r"$$\pi = 0.3$$ $$\pi + 1 > 4$$",
    ],
)
def test_a_step_is_not_proved_by_forgetting_its_context(text):
    assert steps(text)[-1].verdict != "proved"


def test_a_formula_that_is_nearly_the_normal_density_is_not_taken_for_it():
    text = r"$$p(x) = \frac{1}{\sigma\sqrt{2\pi}} e^{-x^2 / \sigma^2}$$ $$2 E[X^2] = 2 \sigma^2$$"
    assert steps(text)[1].verdict != "proved"


def test_an_empty_bracket_in_a_sum_of_bare_laws_is_named():
    assert "missing" in steps(r"$$H(X) = \sum p \log p \cdot ()$$")[0].reason


def test_a_step_cites_its_given():
    assert "`k = 2 m` (line 1)" in steps("$$k = 2 m$$\n\n$$k^2 = 4 m^2$$")[1].reason


def test_a_later_scenario_ends_one_that_it_contradicts():
    assert (
        verdicts(r"Take $a > 0$. $$|a| + a = 2a$$ Now take $a < 0$. $$|a| + 3a = 2a$$") == "given proved given proved"
    )


def test_open_and_unread_steps_say_what_to_add():
    unread, unknown = steps(r"$$\foo + 1 = 1$$ $$2 u(t) = t$$")
    assert "macros" in unread.hint
    assert "it: assume u" in unknown.hint


def test_the_log_base_of_the_settings():
    assert verdicts(r"$$\log 8 + 1 = 4$$", settings=Settings(log_base="2")) == "proved"


def test_the_callers_assumptions():
    assert verdicts(r"$$\sqrt{a^2} + a = 2a$$", assume=["a > 0"]) == "proved"
    with pytest.raises(ReadError):
        steps("$$1 = 1$$", assume=[r"\foo"])


def test_a_step_finds_its_own_among_very_many_numbered_members():
    text = "".join(f"Let $a_{{{k}}} = b + {k}$.\n\n" for k in range(100))
    [step] = steps(text + "Then $a_{2} + a_{97} = 2 b + 99$.")[100:]
    assert step.verdict == "proved" and len(step.leans_on) == 2


def test_among_many_members_a_step_gets_those_that_are_linked_to_its_own():
    text = "".join(f"Assume $a_{{{k}}} > {k}$.\n\n" for k in range(1, 40)) + "Assume $a_{50} > a_{2}$. "
    assert verdicts(text + "Then $2 a_{50} > 4$.").endswith("proved")
    assert not verdicts(text + "Then $2 a_{50} > 5$.").endswith("proved")
