import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.meaning.claims import read_claim, read_together
from symbolic_it.render.latex import latex
from symbolic_it.syntax.formula.layout import chains_of


def terms(*texts, assume=()):
    return read_together(texts, assume)[0]


@pytest.mark.parametrize(
    "spellings",
    [
        [r"D(p \| q)", r"D_{KL}(P||Q)", r"\mathrm{KL}[P \,\vert\vert\, Q]", r"D_\text{KL}\left(p \parallel q\right)"],
        [r"H(X,Y)", r"\mathbb{H}[X, Y]", r"H(XY)", r"\operatorname{H}((X,Y))", r"H（X，Y）"],
        [r"p(y|x)", r"P(y \mid x)", r"p_{Y|X}(y|x)", r"\Pr\{Y=y | X=x\}", r"p\left(y \middle| x\right)"],
        [r"\mathbb{E}_{x \sim q}[f(x)]", r"E_{q(x)} f(x)", r"\langle f(x) \rangle_{q(x)}", r"E_q[f(X)]"],
        [r"p \log p", "plogp", r"{\color{red} p} \log p", r"\underbrace{p}_{\text{mass}} \log(p)"],
        [r"\frac{1}{2} x^2", r"\frac12 x^{2}", r"{1 \over 2} x²", r"\tfrac 1 2 \cdot x**2"],
        [r"\sum_{i=1}^n a_i", r"a_1 + a_2 + \cdots + a_n", r"\sum\limits_{1 \le i \le n} a_{i}", "∑_{i=1}^n aᵢ"],
        [r"H(X_1, \ldots, X_n)", r"H(X^n)", r"H(X_{1:n})", r"H(X_n, \dots, X_1)", r"H(X_1^n)"],
        [
            r"\frac{\partial}{\partial x} x^2",
            r"\frac{d x^2}{dx}",
            r"\nabla_x x^2",
            r"\frac{\mathrm{d}}{\mathrm{d}x}(x^2)",
        ],
        [r"\int p(x) f(x) dx", r"\int dx\, p(x) f(x)", r"\int_{\mathcal{X}} p(x) f(x) \,\mathrm{d}x"],
        [r"|a| |b|", r"|a||b|", r"\left|a\right| \lvert b \rvert"],
    ],
)
def test_spellings_agree(spellings):
    assert len({terms(text)[0] for text in spellings}) == 1


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (r"a(1+a)", r"a \cdot (1+a)"),
        (r"\log x \log y", r"(\log x)(\log y)"),
        (r"\log x / \log 2", r"\frac{\log x}{\log 2}"),
        (r"\sum_i a_i + b_i + c", r"\left(\sum_i (a_i + b_i)\right) + c"),
        (r"\sum_i a_i + \sum_i b_i", r"(\sum_i a_i) + (\sum_i b_i)"),
        (r"\sum_z q(z) + D(q(z) \| p(z))", r"(\sum_z q(z)) + D(q(z) \| p(z))"),
        (r"\prod_i a_i \prod_i b_i", r"(\prod_i a_i)(\prod_i b_i)"),
        (r"x^23", r"x^2 \cdot 3"),
        (r"a - \textcolor{red}{b + c}", "a - b + c"),
        (r"2^{(n-k)}", r"2^{n-k}"),
    ],
)
def test_reach(text, meaning):
    first, second = terms(text, meaning)
    assert first == second


def test_a_letter_that_is_never_bare_is_a_function():
    assert terms("f(1+a)") == [t.Apply("f", (t.ONE + t.Var("a"),))]


def test_outcomes_belong_to_their_variables():
    x, y = (sum_.domain for sum_ in terms(r"\sum_x p(x)", r"\sum_y p(y)"))
    assert x != y


def test_a_listed_alphabet_against_a_sample():
    listed, size = terms(r"\sum_{i=1}^N P(x_i) \log P(x_i)", "N")
    assert size == t.Size(listed.domain)
    assert isinstance(terms(r"\sum_{i=1}^N \log P(x_i)")[0].domain, t.Range)


def test_an_indexed_letter_is_a_mass_only_beside_a_measure():
    assert terms(r"\sum_i p_i", "H(X)")[0].has(t.Mass)
    assert not terms(r"\sum_i p_i")[0].has(t.Mass)


def test_h_makes_a_variable_continuous():
    assert terms("p(x)", "h(X)")[0].at[0][0].alphabet.continuous


def test_an_undefined_letter_is_not_a_constant_in_its_own_derivative():
    assert terms(r"\frac{dy}{dx}") == [t.Derivative(t.Apply("y", (t.Var("x"),)), t.Var("x"))]


def test_a_sum_captures_the_index_in_a_definition():
    short, long = terms(r"\sum_i z", r"\sum_i w x_i", assume=["z = w x_i"])
    assert short == long


def test_hypotheses_hold_for_free_indices_only():
    each, bound = read_claim(r"a_k > 0", [r"a_i > 0", r"k \le 3"])[0].hypotheses
    assert isinstance(each, c.ForAll)
    assert isinstance(bound, c.Relation)


def test_a_value_of_an_outcome_is_not_a_statement_about_every_outcome():
    assert not any(prop.has(c.ForAll) for prop in read_claim("p(x) = 1", ["x = 1"])[0].hypotheses)


def test_independence_of_two_members_leaves_out_a_member_and_itself():
    assert read_claim("H(X_1) = 0", [r"X_i \perp X_j"])[0].hypotheses[0].has(c.Implies)


def test_a_family_is_no_scalar_to_differentiate_in():
    with pytest.raises(ReadError, match="one entry"):
        read_claim(r"\frac{\partial}{\partial w} \sum_i w_i x_i = 0")


def test_a_numbered_entry_stays_in_its_family():
    (value,) = read_claim(r"\sum_{i=1}^2 p_i = 1", ["p_1 = 0.5"])[0].hypotheses
    assert value.lhs == t.Apply("p", (t.ONE,))


def test_a_quantifier_after_iff_keeps_the_iff():
    assert isinstance(read_claim(r"D(p\|q) = 0 \iff \forall x: p(x) = q(x)")[0].goal, c.Iff)


def test_both_readings_are_given():
    assert [latex(claim.goal.lhs) for claim in read_claim(r"\log(x)^2 = y")] == [r"\log x^2", r"(\log x)^2"]


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        (r"a = \frac{1}{2", 12, "never closed"),
        (r"a = \foo b", 4, "unknown command"),
        (r"(a + b = c", 0, "never closed"),
        (r"a + = c", 2, "missing"),
        (r"\arcsin x = 0", 0, "not modelled"),
        (r"a + b", 0, "relation sign"),
        (r"a = b \text{ on Sundays only}", 13, "not understood"),
    ],
)
def test_errors_have_a_place_and_a_cause(text, position, cause):
    with pytest.raises(ReadError, match=cause) as error:
        read_claim(text)
    assert (error.value.position, error.value.text) == (position, text)


def test_an_unused_assumption_must_still_be_readable():
    with pytest.raises(ReadError) as error:
        read_claim("x = x", [r"y = \foo"])
    assert error.value.text == r"y = \foo"


@pytest.mark.parametrize(
    "text",
    [
        "(" * 3000 + "x" + ")" * 3000,
        "{" * 3000,
        r"\log " * 3000 + "x",
        "-" * 3000 + "x",
        "x/" * 3000 + "x",
        r"\hat" * 3000,
    ],
)
def test_deep_formulas_meet_a_limit(text):
    with pytest.raises((ReadError, LimitError)):
        read_claim(text + " = 1")


def test_layout():
    text = r"a &= b \\ &\quad + c && \text{(by definition)} \\ &\overset{(1)}{\le} d, \quad \text{for } x > 0"
    chain, condition = chains_of(text)
    assert [member.text for member in chain.members] == ["a", r"b \quad + c", "d"]
    assert chain.signs[1].start == text.index(r"\overset")
    assert condition.is_condition


def test_an_unreadable_member_leaves_the_others():
    (chain,) = chains_of(r"a = (b \foo = c = d")
    assert [member.error is None for member in chain.members] == [True, False, True, True]


PIECES = r"""x i p q X Y H I D E h n 1 2.5 ( ) [ ] { } | \| , ; : = < + - / ^ _ ' ! & \\ \log \sum \prod \int dx \frac
\partial \nabla \ldots \lim \to \sim \in \max \text{if} \begin{cases} \end{cases} \hat \mathcal{N} \langle \rangle
p(x) H(X) _i ^T _{i=1}^n \perp \iff \forall \quad \{ \}"""


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=9))
def test_any_text_is_read_or_refused(pieces):
    try:
        readings = read_claim(" ".join(pieces) + " = x")
    except (ReadError, LimitError) as error:
        assert str(error)
    else:
        assert readings
