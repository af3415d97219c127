"""The theorems from which every Shannon-type inequality follows."""

from __future__ import annotations

from symbolic_it.core.claims import Claim
from symbolic_it.core.terms import BASE, MAIN_LAW, Mass, RandomVariable, Size, Term, ln, outcome
from symbolic_it.kernel.certificates import Evident, Over, Proof, Reason, by, scaled
from symbolic_it.kernel.rules import SHANNON_BASICS
from symbolic_it.lemmas.logarithm import weighted_log

X, Y, Z = SHANNON_BASICS["information_nonnegative"].find(RandomVariable)


def _p(*variables: RandomVariable) -> Term:
    return Mass(MAIN_LAW, tuple((variable, outcome(variable)) for variable in variables))


def _over(variables: tuple[RandomVariable, ...], reason: Reason) -> Reason:
    for variable in variables:
        reason = Over(outcome(variable), variable.alphabet, reason)
    return scaled(1 / ln(BASE), reason)


def information_nonnegative() -> tuple[Claim, Proof]:
    """Gibbs' argument, against the law under which X and Y are independent given Z."""
    joint, product = _p(X, Y, Z), _p(X, Z) * _p(Y, Z)
    term = weighted_log(joint, joint * _p(Z), product, product / _p(Z))
    return Claim(SHANNON_BASICS["information_nonnegative"]), by(_over((X, Y, Z), term))


def entropy_nonnegative() -> tuple[Claim, Proof]:
    """A joint mass is at most its marginal."""
    joint, marginal = _p(X, Y), _p(Y)
    term = weighted_log(joint, marginal, joint, joint * joint / marginal)
    excess = Evident(joint * (marginal - joint) / marginal)
    return Claim(SHANNON_BASICS["entropy_nonnegative"]), by(_over((X, Y), term), _over((X, Y), excess))


def entropy_le_log_size() -> tuple[Claim, Proof]:
    """Gibbs' argument, against the uniform law."""
    uniform = 1 / Size(X.alphabet)
    return Claim(SHANNON_BASICS["entropy_le_log_size"]), by(_over((X,), weighted_log(_p(X), _p(X), uniform, uniform)))
