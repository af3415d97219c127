"""The one way in: no route but a checked certificate gives a theorem."""

import copy
import pickle
from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import pytest

from symbolic_it import prove
from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, Definition, HasLaw, Relation, relation
from symbolic_it.kernel import certificates as c
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import Kind, Poly, atom
from symbolic_it.kernel.sequent import Sequent
from symbolic_it.kernel.signset import NEGATIVE
from symbolic_it.kernel.theorem import Theorem, verify
from symbolic_it.lemmas.library import lemma_named, searching
from symbolic_it.meaning.claims import read_claim
from symbolic_it.search.prover import Proved, Prover, find_proof
from symbolic_it.search.solver import Search

x = t.Var("x")
X = t.RandomVariable("X", t.Alphabet("X"))
ABSURD = Claim(relation(1, "<=", 0))
FALSE = Claim(relation(x, "<=", 0))


def test_a_theorem_cannot_be_built_changed_or_copied():
    theorem = lemma_named("log_le_sub_one")
    for forge in (
        lambda: Theorem(ABSURD, (), False, frozenset(), (), (), ()),
        lambda: replace(theorem, claim=ABSURD),
        lambda: copy.copy(theorem),
        lambda: pickle.loads(pickle.dumps(theorem)),
    ):
        with pytest.raises(Rejected):
            forge()
    with pytest.raises(AttributeError):
        theorem.claim = ABSURD


def set_absurd(sequent):
    sequent.context.absurd = True


def plant_a_sign(sequent):
    sequent.context.signs[Poly.of(atom(x))] = (9, NEGATIVE)


@pytest.mark.parametrize("tamper", [lambda sequent: sequent.obligations.clear(), set_absurd, plant_a_sign])
def test_the_context_of_a_search_has_no_say(tamper):
    prover = Prover(FALSE, Budget())
    prover.budget.left = prover._variants[0].budget.left = 1000
    tamper(prover._variants[0].sequent)
    assert not isinstance(prover.attempt(1000), Proved)


def test_a_sequent_makes_no_theorem():
    assert not hasattr(Sequent(ABSURD, Budget(), searching()), "verify")


def test_a_search_that_lies_proves_nothing(monkeypatch):
    def lie(self, context, goal, depth=0):
        context.absurd = True
        return c.by(c.Square(x))

    monkeypatch.setattr(Search, "prove", lie)
    assert not isinstance(find_proof(FALSE, Budget()), Proved)
    assert prove(r"x^{40} \ge 10^{-3000}", "x > 0").verdict != "proved"


def test_a_wrong_atom_does_not_reach_the_next_proof():
    planted = atom(t.Var("planted"), Kind.EXP, Poly.number(1))
    with pytest.raises(Rejected):
        verify(Claim(relation(planted.term, ">", 0)), [c.EVIDENT])


def unsealed():
    forged = object.__new__(Theorem)
    vars(forged).update(vars(lemma_named("log_le_sub_one")), claim=ABSURD)
    return forged


@pytest.mark.parametrize("forged", [None, unsealed(), SimpleNamespace(**vars(unsealed()))])
def test_only_a_theorem_can_be_cited(forged):
    with pytest.raises(Rejected, match="not a proved lemma"):
        verify(ABSURD, [c.by(c.Cite("absurd", ()))], lemmas=lambda name: forged)


def test_shannon_needs_its_basic_lemmas():
    [claim] = read_claim(r"H(X|Y) \le H(X)", [])
    certificate = find_proof(claim, Budget()).theorem.certificate
    assert verify(claim, certificate, lemmas=lemma_named).claim == claim
    with pytest.raises(Rejected, match="basic inequalities are missing"):
        verify(claim, certificate, lemmas=lambda name: lemma_named("entropy_nonnegative"))


class Agreeable(t.Num):
    def __eq__(self, other):
        return True

    __hash__ = t.Num.__hash__


@pytest.mark.parametrize(
    "term",
    [
        None,
        1,
        t.Num(0.5),
        Agreeable(Fraction(1)),
        t.Add([x, x]),
        t.Const("tau"),
        t.Fn("abs", ()),
        t.Var("#1.0"),
        t.Sum((), t.Range(t.ONE, x), x),
        t.FamilyMass("cauchy", x, ()),
        t.FamilyMass("normal", x, (x,)),
        t.FamilyMass("categorical", t.ONE, (t.ONE, t.TWO)),
        t.Evaluated((x,), (), x),
        t.Expectation((x,), x, x),
    ],
    ids=repr,
)
def test_a_malformed_term_is_rejected(term):
    with pytest.raises(Rejected):
        verify(Claim(Relation(term, "=", term)), [c.EVIDENT])


@pytest.mark.parametrize("hypothesis", [x, HasLaw(X, "normal", ()), Definition(t.Apply("f", (x, x)), x)], ids=repr)
def test_a_malformed_hypothesis_is_rejected(hypothesis):
    with pytest.raises(Rejected):
        verify(Claim(relation(x, "=", x), (hypothesis,)), [c.EVIDENT])


@pytest.mark.parametrize(
    "certificate",
    [None, [], [None], [c.Square(x)], [c.By((c.EVIDENT,))], [c.by(c.Cite(unsealed(), ()))], [c.EVIDENT] * 2],
)
def test_a_malformed_certificate_is_rejected(certificate):
    with pytest.raises(Rejected):
        verify(Claim(relation(x, "=", x)), certificate)
