import random
import re
from fractions import Fraction
from itertools import product

import pytest

from symbolic_it.core import terms as t
from symbolic_it.core.claims import FunctionOf, Independent, relation
from symbolic_it.meaning.itip import read_itip

from ...entropies import MI, A, B, H, X, Y, each, gap, i, n, proves, refute, total


def pmf_of(counterexample, names):
    """The distribution, read back from what the user sees."""
    values = counterexample.values
    if heading := next((key for key in values if key.startswith("p(")), None):
        keys = [(name, None) for name in heading[2:-1].split(", ")]
        entries = re.findall(r"\(([\d,]+)\)\\colon ([\d/]+)", values[heading])
        return [(dict(zip(keys, point.split(","), strict=True)), float(Fraction(mass))) for point, mass in entries]
    bits = sorted({bit for name in names for bit in re.findall(r"\w_\{\d+\}", values[name])})
    lengths = [int((re.findall(r"string of \} (\d+)", values.get(bit, "")) or [1])[0]) for bit in bits]
    points = list(product(*[range(2**length) for length in lengths]))

    def read(name, point):
        parities = [0]
        for token in re.findall(r",|\w_\{\d+\}", values[name]):
            parities[-1:] = [parities[-1], 0] if token == "," else [parities[-1] ^ point[bits.index(token)]]
        return tuple(parities)

    return [({(name, None): read(name, point) for name in names}, 1 / len(points)) for point in points]


def assert_breaks(counterexample, claim):
    names = {variable.name for prop in (claim.goal, *claim.hypotheses) for variable in prop.find(t.RandomVariable)}
    pmf = pmf_of(counterexample, names)

    def holds(statement):
        room = gap(statement, pmf)
        return abs(room) < 1e-9 if statement.op == "=" else room > (-1e-9 if "=" in statement.op else 1e-9)

    assert all(map(holds, claim.hypotheses))
    assert not holds(claim.goal)


@pytest.mark.parametrize(
    "claim",
    [
        ["H(X|Y) = H(Y|X)"],
        ["I(X;Y|Z) <= I(X;Y)"],
        ["H(X) < H(X,Y)"],
        ["H(X,Y,Z) = H(X) + H(Y) + H(Z)", "I(X;Y) = 0", "I(Y;Z) = 0", "I(X;Z) = 0"],
        ["I(X;Y) <= 0", "I(X;Y) <= 0.2 H(X)"],
        ["H(X|Y) = 0", "H(X) = 2 H(Y)", "I(X;Y) > 0"],
        ["I(A;B) <= I(A;B|C) + I(A;B|D) + I(C;D)"],
        ["H(A) <= 0", *(f"I({a};{b}) + H(A,B,C,D|{a},{b}) = 0" for a, b in ("AB", "AC", "AD", "BC", "BD", "CD"))],
    ],
)
def test_the_distribution_shown_breaks_the_claim(claim):
    assert_breaks(refute(*claim), read_itip(claim[0], claim[1:]))


def test_every_small_claim_is_either_proved_or_refuted():
    chance = random.Random(0)

    def measure():
        a, b, c = (",".join(chance.sample("WXYZ", chance.randint(1, 2))) for _ in range(3))
        return chance.choice(["", "2 "]) + chance.choice([f"H({a})", f"H({a}|{b})", f"I({a};{b})", f"I({a};{b}|{c})"])

    for _ in range(150):
        goal = f"{measure()} + {measure()} <= {measure()} + {measure()}"
        hypotheses = [f"{measure()} = {chance.choice(['0', measure()])}" for _ in range(chance.randint(0, 2))]
        counterexample = refute(goal, *hypotheses)
        assert proves(goal, *hypotheses) == (counterexample is None), (goal, hypotheses)
        if counterexample:
            assert_breaks(counterexample, read_itip(goal, hypotheses))


def test_an_xor_is_shown_with_exact_values():
    found = refute("I(X;Y|Z) <= I(X;Y)")
    assert (found.values["Z"], found.lhs, found.rhs) == (r"B_{1} \oplus B_{2}", r"\log 2", "0")


def test_a_failure_by_one_part_in_ten_to_the_eighteen_is_found():
    assert refute("1.000000000000000001 I(X;Y) <= H(X)")
    leak = refute("I(X;Y) <= 0", "I(X;Y) <= 0.000000000000000001 H(X)")
    assert str(10**18 - 1) in leak.values["B_{1}"]


def test_a_symbolic_count_gets_a_value():
    assert refute(relation(H(X(1, n)), "=", total(H(X(i))))).values["n"] == "2"
    independent = each(Independent(((X(i),), (X(1, i - 1),))))
    assert refute(relation(H(X(1, n)), "=", total(H(X(i)))), independent) is None


def test_a_differential_entropy_may_be_negative():
    found = refute(relation(H(A(), base=t.TWO), ">=", 0))
    assert (found.values["A"], found.lhs) == ("2^{-1} (U_{1})", "-1")
    assert refute(relation(H(A(), given=[B()]), "<=", H(A()))) is None


@pytest.mark.parametrize(
    "claim",
    [
        [relation(H(X()), "<=", 0), relation(t.Size(X().alphabet), "=", 1)],
        [relation(H(X()), "<=", 0), relation(H(X(), law=t.Law("q")), "=", H(Y(), law=t.Law("q")))],
        [relation(H(X(), base=t.E), "<=", H(X(), base=t.TWO) - H(X(), base=t.E) / 10)],
        [relation(H(A()), "<=", H(B())), FunctionOf((A(),), (B(),))],
        [relation(MI(A(), A()), ">=", 0)],
        [relation(H(X(1, n)), "<=", n * H(X()))],
        [relation(H(t.RandomVariable("X_1", X().alphabet)), "<=", H(X(1, n)))],
    ],
)
def test_nothing_is_refuted_that_was_not_wholly_understood(claim):
    assert refute(*claim) is None
