import pytest

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.meaning.claims import read_together
from symbolic_it.moves.keys import key
from symbolic_it.moves.table import MOVE_NAMES, MoveError, apply_move
from symbolic_it.render.latex import latex
from symbolic_it.search.prover import Proved, find_proof

POSITIVE = ["a > 0", "b > 0"]
WEIGHTS = [r"p_i > 0", r"\sum_{i=1}^n p_i = 1"]
SIGMOID = [r"g(z) = \frac{1}{1+e^{-z}}"]
MARKOV = [r"X \to Y \to Z"]
EXPONENTIAL = [r"X \sim \mathrm{Exp}(\lambda)"]

# The move, a line, the relation, the next line, and the hypotheses.
EXAMPLES = [
    ("unfold", "H(Y|X)", "=", r"-\sum_x \sum_y p(x,y) \log p(y|x)", []),
    ("fold", r"\sum_x p(x) \log \frac{p(x)}{q(x)}", "=", r"D(p \| q)", []),
    ("average", "H(Y|X)", "=", r"\sum_x p(x) H(Y|X=x)", []),
    ("cross-entropy split", "H(p,q)", "=", r"H(p) + D(p \| q)", []),
    (
        "divergence chain rule",
        r"D(p(x,y) \| q(x,y))",
        "=",
        r"D(p(x) \| q(x)) + E_{x \sim p}[D(p(y|x) \| q(y|x))]",
        [],
    ),
    ("as divergence", "I(X;Y)", "=", r"D(p(x,y) \| p(x) p(y))", []),
    ("chain rule", "H(X,Y)", "=", "H(X) + H(Y|X)", []),
    ("chain rule", "H(X) + H(Y|X)", "=", "H(X,Y)", []),
    ("long chain rule", r"H(X_1,\ldots,X_n)", "=", r"\sum_{i=1}^n H(X_i|X_1,\ldots,X_{i-1})", []),
    ("information as entropies", "I(X;Y)", "=", "H(X) - H(X|Y)", []),
    ("nonnegative", "H(X) - I(X;Y)", "<=", "H(X)", [], "I(X;Y)"),
    ("conditioning reduces entropy", "H(X|Y)", "<=", "H(X)", []),
    ("more variables", "H(X,Y)", ">=", "H(X)", []),
    ("information bound", "I(X;Y)", "<=", "H(X)", []),
    ("subadditivity", "H(X,Y)", "<=", "H(X) + H(Y)", []),
    ("data processing", "I(X;Z)", "<=", "I(X;Y)", MARKOV),
    ("substitute", "g(-z)", "=", r"\frac{1}{1+e^z}", SIGMOID),
    ("substitute", r"c + \sum_{j=1}^n p_j", "=", "c + 1", WEIGHTS),
    ("bound", "1 - 2 x", ">=", "1 - 2 c", [r"x \le c"]),
    ("product rule", "p(x,y)", "=", "p(x) p(y|x)", []),
    ("conditional", "p(y|x)", "=", r"\frac{p(x,y)}{p(x)}", []),
    ("bayes", "p(x|y)", "=", r"\frac{p(y|x) p(x)}{p(y)}", []),
    ("join masses", "p(x) p(y|x)", "=", "p(x,y)", []),
    ("independence", "p(z|x,y)", "=", "p(z|y)", MARKOV),
    ("marginalise", r"\sum_x \sum_y p(x,y) \log p(x)", "=", r"\sum_x p(x) \log p(x)", []),
    ("total mass", r"\sum_y p(y|x) f(x)", "=", "f(x)", []),
    ("split log", r"c - \log \frac{a}{b}", "=", r"c - \log a + \log b", POSITIVE),
    ("prime logs", r"\log \frac{12}{5}", "=", r"2 \log 2 + \log 3 - \log 5", []),
    ("merge logs", r"c \log a - c \log b", "=", r"c \log \frac{a}{b}", POSITIVE),
    ("power rule", r"\ln(x^2)", "=", r"2 \ln |x|", []),
    ("power into log", r"c \log a", "=", r"\log(a^c)", POSITIVE),
    ("flip log", r"-\sum_x p(x) \log p(x)", "=", r"\sum_x p(x) \log \frac{1}{p(x)}", []),
    ("change of base", r"\log_2 a", "=", r"\frac{\ln a}{\ln 2}", POSITIVE),
    ("log of product", r"\log \prod_{i=1}^n p_i", "=", r"\sum_{i=1}^n \log p_i", WEIGHTS),
    ("evaluate log", r"\log_2 \frac{1}{8} + \ln e^x", "=", "-3 + x", []),
    ("split sum", r"\sum_x p(x) (f(x) - c)", "=", r"\sum_x p(x) f(x) - \sum_x p(x) c", []),
    ("merge sums", r"\sum_{i=1}^n a_i - 2 \sum_{j=1}^n b_j", "=", r"\sum_{i=1}^n (a_i - 2 b_i)", []),
    (
        "one log",
        r"\sum_x p(x) f(x) - \sum_x p(x) \ln p(x)",
        "=",
        r"\sum_x p(x) \ln \frac{e^{f(x)}}{p(x)}",
        [],
    ),
    ("pull out", r"\sum_{i=1}^n c a_i", "=", r"c \sum_{i=1}^n a_i", []),
    ("push in", r"c \sum_{i=1}^n a_i", "=", r"\sum_{i=1}^n c a_i", []),
    ("swap sums", r"\sum_{i=1}^n \sum_{j=1}^m a_i b_j", "=", r"\sum_{j=1}^m \sum_{i=1}^n a_i b_j", []),
    ("constant sum", r"\sum_{i=1}^n c", "=", "n c", []),
    ("write out", r"\sum_{i=1}^2 a_i", "=", "a_1 + a_2", []),
    ("leave support", r"\sum_x p(x) \frac{q(x)}{p(x)}", "<=", r"\sum_x q(x)", []),
    ("product of powers", r"\prod_{i=1}^n e^{a_i}", "=", r"e^{\sum_{i=1}^n a_i}", []),
    ("last term", r"\sum_{i=1}^{n+1} a_i", "=", r"\sum_{i=1}^n a_i + a_{n+1}", []),
    ("sift", r"\sum_{i=1}^n \delta_{ik} a_i", "=", "a_k", [r"1 \le k \le n"]),
    ("telescope", r"\sum_{i=1}^n (a_{i+1} - a_i)", "=", "a_{n+1} - a_1", []),
    ("geometric series", r"\sum_{k=0}^\infty r^k", "=", r"\frac{1}{1 - r}", ["0 < r < 1"]),
    ("multiply out", "(a - b) c", "=", "a c - b c", []),
    ("factor", "a c - b c", "=", "c (a - b)", []),
    ("collect", "2 a + b - a", "=", "a + b", []),
    ("cancel", r"\frac{a b}{b}", "=", "a", POSITIVE),
    ("common denominator", r"1 - \frac{1}{1 + a}", "=", r"\frac{a}{1 + a}", POSITIVE),
    ("lowest terms", r"\frac{1}{a} + \frac{1}{1 - a}", "=", r"\frac{1}{a (1 - a)}", []),
    ("split fraction", r"\frac{a + b}{c}", "=", r"\frac{a}{c} + \frac{b}{c}", []),
    ("clear fractions", r"\frac{1}{1 + e^{-z}}", "=", r"\frac{e^z}{e^z + 1}", []),
    ("complete square", "x^2 + 2 x", "=", "(x + 1)^2 - 1", []),
    ("split power", "e^{a - b}", "=", r"\frac{e^a}{e^b}", []),
    ("merge powers", "e^a e^b", "=", "e^{a + b}", []),
    ("differentiate", r"\frac{d}{dx} \ln(1 + e^x)", "=", r"\frac{e^x}{1 + e^x}", []),
    ("sigmoid derivative", r"\frac{d}{dz} g(z)", "=", "g(z) (1 - g(z))", SIGMOID),
    ("split derivative", r"\frac{d}{dx} (2 e^x - x^2)", "=", r"2 \frac{d}{dx} e^x - \frac{d}{dx} x^2", []),
    ("take limit", r"\lim_{x \to 0} (e^x + a)", "=", "1 + a", []),
    ("lhopital", r"\lim_{x \to 0} \frac{e^x - 1}{x}", "=", r"\lim_{x \to 0} e^x", []),
    ("integrate", r"\int_0^a 2 x \, dx", "=", "a^2", POSITIVE),
    ("family mass", r"\int p(x) \ln p(x) dx", "=", r"\int p(x) \ln(\lambda e^{-\lambda x}) dx", EXPONENTIAL),
    ("moment", r"\int p(x) x \, dx", "=", r"\frac{1}{\lambda}", EXPONENTIAL),
    ("tangent bound", r"-\ln a", ">=", "-a + 1", POSITIVE),
    ("lower tangent bound", r"\ln a", ">=", r"1 - \frac{1}{a}", POSITIVE),
    ("weighted tangent bound", r"a \ln \frac{a}{b}", ">=", "a - b", POSITIVE),
    ("exp bound", "e^x", ">=", "1 + x", []),
    ("jensen", r"\sum_{i=1}^n p_i \log a_i", "<=", r"\log \sum_{i=1}^n p_i a_i", [*WEIGHTS, "a_i > 0"]),
    ("gibbs", r"H(p) + D(p \| q)", ">=", "H(p)", []),
    (
        "log-sum",
        r"a \log \frac{a}{c} + b \log \frac{b}{d}",
        ">=",
        r"(a + b) \log \frac{a + b}{c + d}",
        [*POSITIVE, "c > 0", "d > 0"],
    ),
    ("gibbs", r"\sum_x \sum_y p(x,y) \log q(x|y)", "<=", r"\sum_x \sum_y p(x,y) \log p(x|y)", []),
    ("gibbs", r"-\sum_x p(x) \log p(x)", "<=", r"\sum_x p(x) \log |\mathcal{X}|", []),
    ("jensen", r"\sum_z q(z) \log \frac{p(x,z)}{q(z)}", "<=", r"\log \sum_z p(x,z)", []),
    ("kraft", r"\sum_x p(x) l(x)", ">=", r"-\sum_x p(x) \log_2 p(x)", [r"\sum_x 2^{-l(x)} \le 1"]),
    (
        "fano",
        r"H(X|\hat X)",
        "<=",
        r"-P_e \log P_e - (1 - P_e) \log(1 - P_e) + P_e \log(|\mathcal{X}| - 1)",
        [r"P_e = P(X \ne \hat X)"],
    ),
    ("binary entropy bound", r"c - a \log_2 a - (1 - a) \log_2(1 - a)", "<=", "c + 1", ["0 < a < 1"]),
    ("pinsker", r"D_e(p \| q)", ">=", r"\frac{1}{2} (\sum_x |p(x) - q(x)|)^2", []),
    ("uniform bound", "H(X)", "<=", r"\log |\mathcal{X}|", []),
    ("cauchy-schwarz", r"\sum_{i=1}^n a_i^2", ">=", r"\frac{(\sum_{i=1}^n a_i)^2}{n}", []),
    ("am-gm", r"\sqrt{a b}", "<=", r"\frac{a + b}{2}", POSITIVE),
    ("probability bound", "p(x)^2", "<=", "p(x)", []),
    ("log sign", r"c + \ln a", "<=", "c", ["0 < a < 1"]),
    ("rounding bound", r"\lceil x \rceil", ">=", "x", []),
    ("drop term", "c - (a - b)^2", "<=", "c", []),
]
# These look at the other end of the claim, so `test_derive.py` shows them at work.
FOR_THE_SEARCH = {"as log", "as marginal", "one term", "tangent at"}


def test_every_move_has_an_example():
    assert {example[0] for example in EXAMPLES} | FOR_THE_SEARCH == set(MOVE_NAMES)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example[0])
def test_a_move_gives_the_line_that_one_would_write_and_the_kernel_agrees(example):
    name, before, op, after, assume, *part = example
    (start, end, *at), hypotheses = read_together([before, after, *part], assume)
    found_op, line, reason = apply_move(name, start, hypotheses, at=at[0] if at else None)
    assert (found_op, latex(line)) == (op, latex(end))
    assert reason
    assert isinstance(find_proof(Claim(Relation(start, op, line), hypotheses), Budget(100_000)), Proved)


def test_a_move_applies_wherever_it_fits_unless_it_is_told_where():
    (start, second), _ = read_together([r"\log(a b) - \log(c d)", r"\log(c d)"])
    assert latex(apply_move("split log", start)[1]) == r"\log a + \log b - \log c - \log d"
    assert latex(apply_move("split log", start, at=second)[1]) == r"\log(a b) - \log c - \log d"


def test_the_next_line_picks_among_the_ways():
    (start, end), _ = read_together(["H(X,Y)", "H(X|Y) + H(Y)"])
    assert apply_move("chain rule", start, to=end) == ("=", end, "chain rule for entropy")


def test_a_bound_is_not_applied_under_a_factor_of_unknown_sign():
    (start,), _ = read_together([r"c \ln x"])
    with pytest.raises(MoveError, match="does not fit"):
        apply_move("tangent bound", start)


def test_an_unknown_name_gets_the_nearest():
    (start,), _ = read_together(["x"])
    with pytest.raises(MoveError, match="marginalise"):
        apply_move("marginalize", start)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("a - (b - c)", "c + a - b", True),
        (r"\sum_{i=1}^n a_i", r"\sum_{j=1}^n a_j", True),
        (r"\sum_x \sum_y p(x,y)", r"\sum_y \sum_x p(y,x)", True),
        (r"\frac{1}{n} a", r"\frac{a}{n}", True),
        ("H(X)", "H(Y)", False),
        (r"\sum_x p(x)^2", r"\sum_y p(y)^2", False),
        (r"\sum_{i=1}^n \sum_{j=1}^m a_i b_j", r"\sum_{i=1}^n \sum_{j=1}^m a_j b_i", False),
        ("a + a", "2 a", False),
        (r"\frac{a}{a}", "1", False),
    ],
)
def test_lines_are_the_same_up_to_order_and_bound_names_only(one, other, same):
    terms, _ = read_together([one, other])
    assert (key(terms[0]) == key(terms[1])) is same
