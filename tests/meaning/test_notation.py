"""Notation as people type it: each spelling has its right value, and none turns a slip into a truth."""

import pytest

from symbolic_it import prove
from symbolic_it.syntax.formula.layout import chains_of

LOGISTIC = r"\frac{1}{1 + e^{-z}}"


def verdict(claim, *assume):
    return str(prove(claim, assume=assume).verdict)


@pytest.mark.parametrize(
    ("template", "right", "wrong"),
    [
        ("2^{10} = @", "1{,}024", "1{,}025"),
        ("2^{20} = @", "1,048,576", "1,048,577"),
        ("10^4 = @", r"10\,000", r"10\,001"),
        (r"\frac12 = @", "0{,}5", "0{,}9"),
        (r"@ \cdot 4 = 1", "0,25", "0,75"),
        (r"\frac{9}{8} = @", "1,125", "1,625"),
        ("1/6 = @", r"0.1\overline{6}", r"0.\overline{16}"),
        ("7/4 = @", r"1\frac34", r"1\frac14"),
        (r"1 + 1 = @ \pmod 2", "0", "1"),
        (r"3 \cdot 4 \equiv @ \quad (\text{mod } 5)", "2", "3"),
        (r"7 \bmod 3 = @", "1", "4"),
        (r"3000 \log_2 1024 = @ \text{ kbit/s}", "30", "40"),
        (r"(x \ln x)' = @", r"\ln x + 1", r"\ln x"),
        (r"\ln(1 + t^2)' = @", r"\frac{2t}{1 + t^2}", r"\ln(2t)"),
        ("{}_5C_2 = @", "10", "20"),
        (r"1 + x + x^2 + \cdots + x^n = \sum_{k=@}^n x^k", "0", "1"),
        (r"\frac12 + \frac{1}{2^2} + \frac{1}{2^3} + \cdots = \sum_{k=1}^\infty @", r"\frac{1}{2^k}", r"\frac{2}{2^k}"),
        (r"\nabla \ln \theta^2 = @", r"2 / \theta", r"1 / \theta"),
        (r"H_3(X) \log 3 = @", "H(X)", "2 H(X)"),
        (r"@ D_{JS}(p \| q) = D(p \| \frac{p+q}{2}) + D(q \| \frac{p+q}{2})", "2", "4"),
        (r"\mathbb{E}_{x' \sim p(x)}[f(x')] = \sum_x @", "p(x) f(x)", "f(x)"),
        (r"8 \text{ kbit} = @ \text{ bits}", "8000", "8"),
        (r"2 \text{ bytes} = @ \text{ bits}", "16", "2"),
        (r"2 \cdot 1\frac12 = @", "3", "1"),
        ("||1-4|-7| = @", "4", "10"),
        ("sqrt(9) + abs(-2) + floor(1.5) = @", "6", "2"),
        (r"\sum_{i=0,j=1}^{2,3} (i+j) = @", "27", "28"),
        (r"\sum_{k=0}^{2} \frac{d^k}{dx^k} x^2 = @", "x^2 + 2x + 2", "0"),
        (r"\tanh^{-1}(y) = @", r"\frac12 \ln \frac{1+y}{1-y}", r"1 / \tanh y"),
        (r"\log ab = @", r"\log(ab)", r"b \log a"),
        (r"\frac{d}{dp} (1-p) \ln(1-p) = @", r"-\ln(1-p) - 1", r"-\ln(1-p)"),
        (r"\prod_{i=1}^n e^{-x_i} \lambda = @ \prod_{i=1}^n e^{-x_i}", r"\lambda^n", r"\lambda"),
        (r"\mathbb{E}_{y \sim \pi(\cdot|x)}[r(y)] = \sum_y @", r"\pi(y|x) r(y)", "r(y)"),
        (r"\begin{aligned} a b &= a \\ &\quad (@) \end{aligned}", "2b - b", "1 + b"),
    ],
)
def test_the_right_value_is_proved_and_a_wrong_one_is_not(template, right, wrong):
    assert verdict(template.replace("@", right)) == "proved"
    assert verdict(template.replace("@", wrong)) in ("refuted", "conditional")


@pytest.mark.parametrize(("name", "head"), [("a", "a"), (r"\sigma", r"\sigma(z)")])
def test_a_bare_prime_on_a_defined_curve_is_its_derivative(name, head):
    assert verdict(f"{name}' = {name}(1 - {name})", f"{head} = {LOGISTIC}") == "proved"
    assert verdict(f"{name}' = 1 - {name}", f"{head} = {LOGISTIC}") == "refuted"


@pytest.mark.parametrize(
    ("claim", "premise"),
    [
        ("f(b) = 0", "f(a) = 0"),
        ("f(1) = 0", "f(x_0) = 0"),
        ("f(x) = x", "f(x^*) = x^*"),
        (r"H(X) = \log 2", "P(X = a) = 1/2"),
        (r"D(p\|q) = 0", r"\exists x: p(x) = q(x)"),
        ("p(x) = q(x)", r"\exists x, p(x) = q(x)"),
    ],
)
def test_a_premise_about_one_value_says_nothing_of_the_others(claim, premise):
    assert str(prove(claim, assume=[premise], timeout=1).verdict) != "proved"


def test_a_function_may_vanish_at_one_point_only():
    assert verdict("f(b) = 0", "f(a) = 0") == "refuted"


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        (r"f(x) = 0 \Rightarrow f(x + 1) = 0", False),
        (r"f(x) > 0 \Rightarrow f(x) + f(2x) > 0", False),
        (r"f(x) = x^2 \Rightarrow f(x + 1) = x^2 + 2x + 1", True),
        (r"p(x) = q(x) \Rightarrow D(p(x) \| q(x)) = 0", True),
    ],
)
def test_a_letter_on_both_sides_of_an_implication_is_one_value(claim, holds):
    assert verdict(claim) == ("proved" if holds else "refuted")


def test_a_listed_law_is_written_out_in_a_measure():
    assert verdict(r"H(p) = \frac32 \log 2", "p = (1/2, 1/4, 1/4)") == "proved"
    assert verdict(r"D(P \| Q) = \log 2", "P = (1/2, 1/2)", "Q = (1/4, 3/4)") == "refuted"


def test_a_point_has_no_probability_under_a_density():
    assert verdict("P(X = 0) = 0", r"X \sim \mathcal{N}(0, 1)") == "proved"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("H(Rain, Wet) <= H(Rain) + H(Wet)  # subadditivity", []),
        ("H(key | cipher_text) <= H(key)", []),
        ("I(x;z) <= I(x;y)", ["x/y/z"]),
        ("I(X;Y|Q) <= I(X;Y)", ["Q/X/Y"]),
        ("H(R,S) <= H(R) + H(S)", []),
        ("H(X) <= H(Y,Z)", ["X << Y,Z"]),
        ("H(X,Y) = H(X) + H(Y)", ["X || Y"]),
        ("H(P,Q) >= H(P) + D(P||Q)", []),
    ],
)
def test_plain_text(claim, assume):
    assert verdict(claim, *assume) == "proved"


@pytest.mark.parametrize(
    ("text", "name", "mark"),
    [
        (r"a \overset{c}{=} b", "=c", "c"),
        (r"a \overset{(c)}{=} b", "=", "(c)"),
        (r"X \stackrel{d}{=} Y", "=d", "d"),
        (r"a \overset{?}{\le} b", "?<=", "?"),
        (r"f'(x) \overset{!}{=} 0", ":=", "!"),
        (r"X \overset{\text{iid}}{\sim} p", r"\sim", "iid"),
        (r"P_e \doteq 2^{-n E}", r"\doteq", ""),
        (r"v(s) \doteq r + s", ":=", ""),
        (r"(a+b)^2 \equiv a^2 + b^2", "=", ""),
        (r"a = b \mod 2", r"\equiv", ""),
    ],
)
def test_a_marked_sign_has_its_own_name(text, name, mark):
    (sign,) = chains_of(text)[0].signs
    assert (sign.name, sign.mark) == (name, mark)


def test_a_short_list_is_no_decimal():
    assert verdict("y = 1.2", "y = 1,2") == "refuted"
    assert verdict("2y = 1", "y = 0,5") == "proved"
