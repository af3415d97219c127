"""Worked examples in documents: tables of masses, and probabilities of events."""

import pytest

from symbolic_it import check

JOINT = [
    "| $p(x,y)$ | $Y=0$ | $Y=1$ |\n|---|---|---|\n| $X=0$ | 1/2 | 1/4 |\n| $X=1$ | 0 | 1/4 |",
    "| | Y=0 | Y=1 | total |\n|---|---|---|---|\n| X=0 | 50% | 25% | 75% |\n| X=1 | 0 | 25% | 25% |\n| total | 50% | 50% | 1 |",  # noqa: E501
    "| $Y \\backslash X$ | a | b |\n|---|---|---|\n| sun | 0.5 | 0 |\n| rain | 0.25 | 0.25 |",
    "| $x$ | $y$ | $p(x,y)$ |\n|---|---|---|\n| 0 | 0 | 1/2 |\n| 0 | 1 | 1/4 |\n| 1 | 1 | 1/4 |",
    r"$$\begin{array}{c|cc} p(x,y) & y=0 & y=1 \\ \hline x=0 & 1/2 & 1/4 \\ x=1 & 0 & 1/4 \end{array}$$",
    r"$$p(x,y) = \begin{pmatrix} 1/2 & 1/4 \\ 0 & 1/4 \end{pmatrix}$$",
    "| $x$ | 0 | 1 |\n|---|---|---|\n| $P(X=x)$ | 3/4 | 1/4 |\n\n"
    r"$$P(Y|X) = \begin{bmatrix} 2/3 & 1/3 \\ 0 & 1 \end{bmatrix}$$",
]
RATES = "- found: $P(B|A) = 0.95$\n- ill: $P(A) = 0.02$\n- false alarms: $P(B|A^c) = 0.05$\n\n"
TEST = r"Suppose $P(A) = 0.02$, $P(B \mid A) = 0.95$ and $P(B \mid A^c) = 0.05$. Then "


def last_step(tmp_path, text, suffix="md"):
    path = tmp_path / f"notes.{suffix}"
    path.write_text(text + "\n", encoding="utf-8")
    return check(path, timeout=60).steps[-1]


@pytest.mark.parametrize("table", JOINT)
@pytest.mark.parametrize(("claim", "verdict"), [(r"H(X) \approx 0.811", "proved"), ("H(Y) = 0.811", "refuted")])
def test_a_table_gives_a_law(tmp_path, table, claim, verdict):
    assert last_step(tmp_path, rf"{table}" + f"\n\n$${claim} \\text{{ bits}}$$").verdict == verdict


def test_a_tabular_gives_two_laws(tmp_path):
    table = r"\begin{tabular}{c|cc} $x$ & $p(x)$ & $q(x)$ \\ \hline 1 & 0.5 & 0.25 \\ 2 & 0.5 & 0.75 \end{tabular}"
    assert last_step(tmp_path, table + r" \[ D(p \| q) \approx 0.2075 \text{ bits} \]", "tex").verdict == "proved"


@pytest.mark.parametrize(
    "table",
    [
        "| $x$ | 0 | 1 |\n|---|---|---|\n| $p(x)$ | 0.5 | 0.3 |",  # there are further values
        "| $x$ | 0 | 1 |\n|---|---|---|\n| $f(x)$ | 0.5 | 0.5 |",
        "| $p(x,y)$ | 0 | 1 |\n|---|---|---|\n| 0 | 1/2 | 1/4 |\n| 1 | 0 | 1/4 |",  # the rows may be either variable
    ],
)
def test_a_table_that_leaves_the_law_in_doubt_decides_nothing(tmp_path, table):
    assert last_step(tmp_path, table + "\n\n$$H(X) = 1 \\text{ bits}$$").verdict not in ("proved", "refuted")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (TEST + r"$$P(A \mid B) \approx 0.279$$", "proved"),
        (TEST + r"$$P(A \mid B) \approx 0.95$$", "refuted"),
        (TEST + r"$$P(B) = 0.95 \cdot 0.02 + 0.05 \cdot 0.02$$", "refuted"),
        (r"Let $A$ and $B$ be mutually exclusive events. Then $$P(A \cup B) = P(A) + P(B)$$", "proved"),
        (r"Let $B_1, B_2$ be a partition of $\Omega$. Then $$P(A) = P(A \cap B_1) + P(A \cap B_2)$$", "proved"),
        (r"Each bit is flipped with probability $f$. Then $$H(Y \mid X) = H_b(f)$$", "proved"),
        (r"Each bit is erased with probability $a$. Then $$I(X;Y) = (1 - a) H(X)$$", "proved"),
        (r"Each bit is erased with probability $a$. Then $$I(X;Y) = a H(X)$$", "refuted"),
        (RATES + r"Hence $$P(B) = 0.068$$", "proved"),
        (RATES + r"Hence $$P(A \mid B) \approx 0.95$$", "refuted"),
        (RATES + r"The share of positive tests is $P(B) = 0.068$.", "proved"),
        (r"Let $A \in F$ and $A \subseteq \Omega$. Then $A \subseteq B \Rightarrow P(A) \le P(B)$.", "proved"),
        (r"Let $P(X=1) = p$ and $P(X=0) = 1 - p$. Then $$\mathrm{Var}(X) = p(1-p)$$", "proved"),
        (r"For the two dice, $$P(A \cap B) = P(A) P(B)$$", "open"),
        (r"Then $$p(y) = p(y \mid X=0) p(X=0) + p(y \mid X=1) p(X=1)$$", "proved"),
        (r"Then $$p(y) = p(y \mid X=0) p(X=1) + p(y \mid X=1) p(X=0)$$", "refuted"),
    ],
)
def test_worked_examples(tmp_path, text, verdict):
    assert last_step(tmp_path, text).verdict == verdict


def test_a_proof_that_takes_a_variable_to_be_binary_says_so(tmp_path):
    step = last_step(tmp_path, r"Then $$p(y) = p(y \mid X=0) p(X=0) + p(y \mid X=1) p(X=1)$$")
    assert r"X \in \{0, 1\}" in step.provided
