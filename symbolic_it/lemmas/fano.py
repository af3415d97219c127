"""Fano's inequality is Gibbs' inequality against a guess: `X` equals its estimate, or else is anything."""

from __future__ import annotations

from symbolic_it.core import terms as t
from symbolic_it.core.claims import relation
from symbolic_it.kernel.certificates import Over, Plus, Reason, scaled
from symbolic_it.lemmas.logarithm import weighted_log


def fano(variable: t.RandomVariable, estimate: t.RandomVariable, law: t.Law, right: t.Term, wrong: t.Term) -> Reason:
    """`-(1 - P_e) ln right - P_e ln wrong - H(X | estimate) >= 1 - right - (|X| - 1) wrong`, in nats.

    The guess puts the mass `right` on the estimate and `wrong` on each other outcome. Both variables have one alphabet.
    """
    x, y = (t.Var(name, variable.alphabet) for name in ("x", r"\hat{x}"))
    joint, marginal = t.Mass(law, ((variable, x), (estimate, y))), t.Mass(law, ((estimate, y),))
    error = t.Indicator(relation(x, "!=", y))
    cases = tuple(
        scaled(case, weighted_log(joint, joint, marginal * guess, marginal * guess))
        for case, guess in ((1 - error, right), (error, wrong))
    )
    return Over(y, variable.alphabet, Over(x, variable.alphabet, Plus(cases)))
