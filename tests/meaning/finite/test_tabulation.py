"""Claims about events and listed laws: their verdicts, and their written-out forms against the evaluator."""

from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import pytest

from symbolic_it import prove
from symbolic_it.core import events
from symbolic_it.core import terms as t
from symbolic_it.core.claims import And, Claim, Or, Relation, relation
from symbolic_it.meaning.claims import read_claim, read_together
from symbolic_it.meaning.finite.tabulation import tabulated
from symbolic_it.refute.evaluate import random_values
from symbolic_it.render.latex import latex

LINES = Path(__file__).with_name("claims.txt").read_text(encoding="utf-8").splitlines()
BSC = r"p(y|x) = \begin{pmatrix} 1-f & f \\ f & 1-f \end{pmatrix}"
HALVES = ["P(X=0) = 1/2", "P(X=1) = 1/2"]


@pytest.mark.parametrize("line", [line for line in LINES if line.startswith(("T ", "F "))])
def test_verdicts(line):
    claim, *assume = line[2:].split(" @ ")
    assert prove(claim, assume, 60).verdict in (("proved",) if line[0] == "T" else ("refuted", "conditional"))


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (r"P(A \cap B \cap C) = P(A) P(B) P(C)", [r"A \perp B", r"B \perp C", r"A \perp C"]),
        ("P(A) = 2", ["P(A) = 0.3", "P(A^c) = 0.3"]),
        ("H(X) = 7", [*HALVES, "P(X=2) = 0.1"]),
        (r"H(Q) \le \log 2", HALVES),  # another law may have other values
        (r"H(\hat{X}) \le \log 2", HALVES),
        ("P(X=c) = 0", HALVES),  # `c` may be one of the values
        (r"\frac{d}{da} H(X) = 0", ["P(X=0) = a", "P(X=1) = 1 - a"]),
        (r"A \cap B = \emptyset", [r"P(A \cap B) = 0"]),
        (r"\max_{p(x)} I(X;Y) = I(X;Y)", [BSC]),
        (r"\max_{p(x)} I(X;Y) \le I(X;Y)", []),
        (r"\max_{p(x)} H(X) \le 1", ["H(X) = 1"]),
        (r"\max_{p(x)} I(X;Y) = \log 2 - H_b(f)", [r"p(y|x) = \begin{pmatrix} 1 & 0 \\ f & 1-f \end{pmatrix}"]),
        (r"P(A_i \cap A_j) = P(A_i) P(A_j^c)", []),
        (r"H(X) \ne 1", [*HALVES, r"H(X) = H(W)", r"\log = \log_2"]),
    ],
)
def test_what_does_not_follow_is_not_proved(claim, assume):
    assert prove(claim, assume, 60).verdict != "proved"


def test_a_sum_modulo_two_needs_bits():
    with pytest.raises(ValueError, match="oplus"):
        prove(r"H(X \oplus Z) \le \log 2")


def test_a_proof_lists_the_alphabet_that_it_takes_from_the_masses():
    assert prove(r"H(X) = \log |\mathcal{X}|", HALVES).provided == (r"X \in \{0, 1\}",)
    assert prove(r"H(X) = \log 2", HALVES).provided == ()


def test_a_counterexample_and_a_repair_speak_of_events():
    result = prove(r"P(A \cup B) = P(A) + P(B)")
    assert r"P(A \cap B)" in result.counterexample.values
    assert result.repair == r"P(A \cup B) \le P(A) + P(B)"


@pytest.mark.parametrize(
    "text",
    [
        r"P(A \mid B^c) = P((A \cup B)^c \cap C)",
        r"|A \cup B| \le |A| + |B|",
        r"A \cap B \subseteq A \cup B",
        r"P(\bigcup_{i=1}^n A_i) \ge P(\bigcap_{i=1}^n A_i)",
        r"\max_{p(x)} I(X; Y) \ge 0",
    ],
)
def test_printed_formulas_read_back(text):
    goal = read_claim(text)[0].goal
    assert read_claim(latex(goal))[0].goal == goal


def random_masses(random, count):
    weights = [random.choice((0, 1, 2, 3, 5)) for _ in range(count - 1)] + [1]
    return [Fraction(weight, sum(weights)) for weight in weights]


def written_out_value(term, hypotheses):
    table = tabulated(Claim(relation(term, "=", t.Var("w")), tuple(hypotheses)))
    assert table.is_whole and table.is_determined
    return random_values([table.claim.goal.lhs], table.claim.hypotheses)


MEASURES = [
    *("H(X)", "H(X, Y)", "H(X | Y)", "H(Y | X = 1)", "I(X; Y)", "H(X + Y)", "I(X; X Y)", "E[X Y^2]", "E[Y | X = 1]"),
    *(r"\mathrm{Cov}(X, Y)", r"P(X \ne Y)", "P(X = 0 | Y = 2)", r"\sum_{x, y} p(x, y) \log p(y | x)"),
]


@pytest.mark.parametrize("seed", range(6))
def test_written_out_measures_have_the_values_that_the_evaluator_gives(seed):
    random = Random(seed)
    if seed % 2:
        cells = zip(product((0, 1), (0, 1, 2)), random_masses(random, 6), strict=True)
        masses = [f"P(X={x}, Y={y}) = {mass}" for (x, y), mass in cells]
    else:
        masses = ["P(X=0) = 1/3", "P(X=1) = 2/3"]
        masses += [f"P(Y={y} | X={x}) = {mass}" for x in (0, 1) for y, mass in enumerate(random_masses(random, 3))]
    lists = [r"X \in \{0, 1\}", r"Y \in \{0, 1, 2\}", r"\log = \ln"]
    terms, hypotheses = read_together(MEASURES, [*lists, *masses])
    for term, value in zip(terms, random_values(terms, hypotheses), strict=True):
        assert written_out_value(term, hypotheses) == pytest.approx([value]), latex(term)


def random_event(random, depth):
    if depth == 0:
        return events.named_set(random.choice("ABC"))
    parts = (random_event(random, depth - 1), random_event(random, random.randrange(depth)))
    return random.choice((And(parts), Or(parts), events.complement(parts[0])))


@pytest.mark.parametrize("seed", range(12))
def test_written_out_probabilities_have_the_values_that_the_evaluator_gives(seed):
    """The evaluator draws sets and a law of its own. Its masses of the regions are then given as hypotheses."""
    random = Random(seed)
    sides = [(each, events.complement(each)) for each in map(events.named_set, "ABC")]
    regions = [events.chance(And(parts)) for parts in product(*sides)]
    term = events.chance(random_event(random, 3)) - events.chance(random_event(random, 2)) / 2
    value, *masses = random_values([term, *regions], seed=seed)
    exact = [t.Num(Fraction(mass).limit_denominator(10**6)) for mass in masses]
    hypotheses = [Relation(region, "=", mass) for region, mass in zip(regions[1:], exact[1:], strict=True)]
    assert written_out_value(term, hypotheses) == pytest.approx([value], abs=1e-9)
