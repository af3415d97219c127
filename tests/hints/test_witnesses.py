"""Numeric witnesses save work, and can never make an answer wrong."""

import pytest

from symbolic_it.core.budget import Budget
from symbolic_it.hints import signs
from symbolic_it.hints.witnesses import witnessed
from symbolic_it.kernel.sequent import Sequent
from symbolic_it.kernel.signset import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE
from symbolic_it.lemmas.library import searching
from symbolic_it.meaning.claims import read_claim

CASES = [
    ("x - y", [], ANY),
    ("x - z", ["x > y", "y > z"], POSITIVE),
    ("x y - 1", ["x > 1", "y > 1"], POSITIVE),
    ("x - x^2", [r"0 \le x \le 1"], NONNEGATIVE),
    (r"\ln x", ["0 < x < 1"], NEGATIVE),
    ("x y - x", ["x > 0", r"y \ne 1"], NONZERO),
    ("p(x) - p(x,y)", [], NONNEGATIVE),
]


def question(term, assumptions):
    [(context, goal)] = Sequent(read_claim(f"{term} > 0", assumptions)[0], Budget(), searching()).obligations
    return context.child(), context.normal(goal.lhs)


@pytest.mark.parametrize(("term", "assumptions", "truth"), CASES)
def test_only_possible_signs_are_seen_and_no_answer_is_lost(term, assumptions, truth):
    context, poly = question(term, assumptions)
    assert frozenset() < witnessed(context, poly, ANY) <= truth
    assert context.sign(poly) == truth


@pytest.mark.parametrize("lie", [ANY, POSITIVE, NEGATIVE, NULL, frozenset()])
@pytest.mark.parametrize(("term", "assumptions", "truth"), CASES)
def test_a_false_witness_rules_out_no_sign(term, assumptions, truth, lie, monkeypatch):
    monkeypatch.setattr(signs, "witnessed", lambda *_: lie)
    context, poly = question(term, assumptions)
    assert context.sign(poly) >= truth
