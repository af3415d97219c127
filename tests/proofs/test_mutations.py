"""Seeded changes to the JSON of claims, certificates and hints: whatever the kernel still accepts must be true."""

import copy
import json
from collections import Counter
from random import Random

import pytest

from symbolic_it import prove
from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Claim
from symbolic_it.core.errors import LimitError
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.theorem import verify
from symbolic_it.lemmas.library import lemma_named
from symbolic_it.proofs.codec import decode, encode
from symbolic_it.refute.search import find_counterexample

CLAIMS = [
    [r"x^2 + y^2 \ge 2 x y"],
    [r"\ln x \ge 1 - 1/x"],
    [r"x y \le x", r"0 \le y \le 1", "x > 0"],
    [r"x y + (1 - y) z \ge 0", r"0 \le y \le 1", "x > 0", "z > 0"],
    [r"\sqrt{x} \le \sqrt{y}", r"0 \le x \le y"],
    [r"D(P \| Q) \ge 0"],
    [r"I(X;Z) \le I(X;Y)", r"X \to Y \to Z"],
    [r"\sum_{k=1}^n k^2 = \frac{n (n+1) (2n+1)}{6}"],
    [r"\sum_{k=1}^\infty k q^k = \frac{q}{(1-q)^2}", "0 < q < 1"],
    [r"\int_0^\infty x e^{-a x} dx = \frac{1}{a^2}", "a > 0"],
    [r"\int_0^2 |x - 1| dx = 1"],
    [r"\lim_{x \to \infty} (2 + 1/x) \ln(3 + e^{-x}) = 2 \ln 3"],
    [r"\min_x (x - 1)^2 = 0"],
]
OPS = ["=", "!=", "<", "<=", ">", ">="]


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


def mutate(random, data):
    """Mostly for a value of the same kind, so that the change gets past the check of types."""
    everywhere = list(places(data))
    holder, key = random.choice(list(places(random.choice([part for part in data if part]))))
    old = holder[key]
    if isinstance(holder, list) and random.random() < 0.3:
        del holder[key]
    elif old in OPS:
        holder[key] = random.choice(OPS)
    elif key == "value" and holder["@"] == "Fraction":
        holder[key] = random.choice(["0", "1", "-1", "2", "1/2", "-1/1000"])
    elif isinstance(old, int):
        holder[key] = not old if isinstance(old, bool) else old + random.choice([-1, 1])
    else:
        alike = [other[k] for other, k in everywhere if type(other[k]) is type(old) and (k == key or type(old) is dict)]
        holder[key] = copy.deepcopy(random.choice(alike))


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim[0])
def test_no_accepted_mutant_is_false(claim):
    [entry] = prove(claim[0], claim[1:], timeout=60).theorems
    written = json.dumps(encode((entry.claim, entry.certificate, entry.hints)))
    random, outcomes, accepted = Random(claim[0]), Counter(), set()
    for _ in range(250):
        data = json.loads(written)
        for _ in range(random.choice([1, 1, 2])):
            mutate(random, data)
        try:
            mutant, certificate, hints = decode(data)
        except ValueError:
            continue
        try:
            theorem = verify(mutant, certificate, Budget(5000), hints, lemma_named)
        except (Rejected, OutOfWork, LimitError):
            outcomes["rejected"] += 1
        else:
            accepted.add(Claim(mutant.goal, mutant.hypotheses + theorem.provided))
    assert outcomes["rejected"] > 50
    assert accepted
    assert [claim for claim in accepted if find_counterexample(claim, Budget(2000))] == []
