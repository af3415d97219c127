"""Which failures are reported, and what the others wait for."""

import pytest

from symbolic_it import prove
from symbolic_it.checker.steps import check_document
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.settings import Settings


def last(text, assume=()):
    return check_document(scan_text(text, ".md"), settings=Settings(), assume=assume, timeout=30)[-1]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (r"Let $X \sim \mathrm{Bern}(1/2)$. Then $$H(X) = 2 \text{ bits}$$", "counterexample"),
        ("If $X$ and $Y$ are independent, then $H(X,Y) = H(X) H(Y)$.", "counterexample"),
        (r"For $0 \le t \le 1$ we check that $$t (1 - t) \le \frac{1}{5}$$", "counterexample"),
        (r"All logs are base 2. $$\log 8 + 1 = 3.08$$", "counterexample"),
        (r"Let $L = (a - b)^2$. Expanding, $$L = a^2 - b^2$$", "counterexample"),
        (r"For a uniform source, $$H(X) = \sum_x p(x) \log p(x)$$", "counterexample"),
        (r"$$(a + b)^2 = a^2 + b^2 + a b = a^2 + 2 a b + b^2$$", "mistyped-line"),
        (r"$$H(X,Y) = H(X) + H(Y)$$", "missing-hypothesis"),
        (r"$$2 u(t) + 1 = t$$", "undefined-symbol"),
        (r"$$3 t + 1 = 0$$", "may-be-condition"),
        (r"For a stationary source, $$H(X_2|X_1) = H(X_3|X_2)$$", "unread-words"),
        (r"It is false that $$H(X|Y) = H(Y|X)$$", "hedged"),
        ("$$f(t) = t^2$$\n\nAnother choice is\n$$f(t) = t^3$$", "second-meaning"),
        ("Let $L = (a+b)^2$. Expanding,\n$$L = a^2 + b^2$$\nSo\n$$L - a^2 = b^2$$", "carried-error"),
        (r"If $X \perp Y$, then $I(X;Y) = 0$. A bound is $H(X|Y) \ge H(X)$.", "unread-premise"),
        (r"For all real $a \ne 0$, $$\ln a^2 = 2 \ln a$$", "degenerate"),
        (r"$$\ln(1 - p(x)) = \ln(p(x) - 1)$$", "degenerate"),
    ],
)
def test_the_code_of_a_step_that_fails(text, code):
    assert last(text).code == code


def test_a_proof_cites_the_words_that_it_uses():
    step = last("If $X$ and $Y$ are independent, then $H(X,Y) = H(X) + H(Y)$.")
    assert (step.verdict, step.leans_on) == ("proved", ('"X and Y are independent" (line 1)',))


def test_a_step_may_lean_on_an_open_claim_but_not_restate_it():
    step = last("$$3 t + 1 = 0$$\n\nSo\n$$6 t = -2$$")
    assert (step.verdict, step.leans_on) == ("proved", ("`3 t + 1 = 0` (line 1)",))
    assert last("$$3 t + 1 = 0$$\n\nSo\n$$3 t + 1 = 0$$").verdict == "open"


def test_a_mass_that_is_divided_by_is_taken_to_be_positive():
    step = last(r"$$\sum_x p(x) \frac{q(x)}{p(x)} = 1$$")
    assert step.verdict == "proved"
    assert any(condition.startswith("p(x) > 0") for condition in step.provided)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X \sim \mathrm{Gamma}(k, t)$ with shape $k$ and scale $t$. Then $$E[X] = k t$$",
        r"$$E_{q(z|x)}[\log p_w(x,z)] = E_{q(z|x)}[\log p_w(x|z) + \log p(z)]$$",
        r"$$\log\frac{a}{b} = \log{a - \log{b}}$$",
        r"$$1 + \log_2 3 = 1 + 1.585$$",
        "$$(a + b)^2 = a^2 + b^2$$\n\n$$+ 2 a b$$",
        r"$$\log \sigma(a) = -\log(1 + e^{-a})$$",
    ],
)
def test_what_authors_take_for_granted(text):
    assert last(text).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "assumption"),
    [
        (r"\log x \le x - 1", r"\log = \ln"),
        ("H(X,Y) = H(X) + H(Y)", r"X \text{ and } Y \text{ are independent}"),
        ("I(X;Y) = H(Y)", r"Y \text{ is a function of } X"),
        ("|a| = a", r"a \text{ nonnegative}"),
    ],
)
def test_an_assumption_can_state_what_a_phrase_can(claim, assumption):
    assert prove(claim, assume=[assumption]).verdict == "proved"
    assert last(f"$${claim}$$", assume=[assumption]).verdict == "proved"
    assert last(f"<!-- it: assume {assumption} -->\n$${claim}$$").verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"To test $H_0: a = b$ against the alternative we need $a > b$.",
        r"Let $m = 0$. It is excluded, and hence $m \in (0, 1)$.",
        r"Let $X \sim \mathrm{Exp}(\theta)$. Then $$E[X] = \int_0^\infty \frac{x}{\theta} e^{-x/\theta} dx$$",
        r"Each ball has one colour, so $\sum_k c_k = n$.",
        r"The totals are $n_i = \sum_{j=1}^N n_{ij}$.",
        r"A recurrent state has $$\sum_n r(n) = \infty$$",
        r"$$p(x) > 1 - p(x)$$",
        r"Let $n$ be even. Then $$(-1)^n = 1$$",
        r"We have two Markov chains, $X \to Y \to Z$ and $X \to Z \to Y$.",
        r"Take the code $f(d) = 111$. Then $f(a) = 0$.",
        r"A step is $Y_i = -1$ or its opposite. So $$\sum_{i=1}^n E[Y_i] = 0$$",
        r"$$y_i a_i + \sum_{i \ne j} y_j a_i = \sum_j y_j a_i$$",
    ],
)
def test_a_case_a_convention_or_an_explanation_is_no_error(text):
    assert last(text).verdict not in ("refuted", "conditional")
