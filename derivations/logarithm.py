"""The two facts on which the inequalities of information theory rest."""

import math
from typing import Any

from symbolic_it import Derivation

from .entries import Topic

TOPIC = Topic("logarithm", "The logarithm")


@TOPIC.entry("The logarithm lies below its tangent")
def tangent_bound() -> Derivation:
    from sympy import Derivative, Eq, Function, log, symbols

    x, z, c = symbols("x z c")
    g = Function("g")
    rise = (x - 1) * Derivative(g(c), c)
    return (
        Derivation(
            Derivative(g(x), x),
            assume=Eq(g(z), z - 1 - log(z)),
            motivation="Nearly every inequality of information theory comes from this one. "
            "We show that the gap between the tangent at 1 and the logarithm is never negative.",
            figure="tangent",
        )
        .move("substitute")
        .move("differentiate")
        .conclude(log(x) <= x - 1)
        .example({x: 2})
        .case("The mean value theorem", [c > 0, Eq(x - 1 - log(x), (x - 1) * (1 - 1 / c))])
        .say("Unless $x$ is 1, the theorem gives such a $c$, strictly between 1 and $x$: there $g$ has its mean slope.")
        .start(x - 1 - log(x))
        .eq(g(x) - g(1), "$g$ vanishes at 1")
        .eq(rise, "mean value theorem")
        .example({x: 2, c: 1 / math.log(2)})
        .case("To the right of 1", [c > 1, c < x])
        .start(rise)
        .move("substitute")
        .move("differentiate")
        .gt(0, "both factors are positive")
        .case("To the left of 1", [x > 0, x < c, c < 1])
        .start(rise)
        .move("substitute")
        .move("differentiate")
        .gt(0, "both factors are negative")
        .case("At 1", Eq(x, 1))
        .start(log(x))
        .eq(x - 1, "both sides are 0")
    )


@TOPIC.entry("Jensen's inequality for the logarithm")
def jensen() -> Derivation:
    from sympy import Eq, Function, Sum, Symbol, log

    from symbolic_it import Distribution, RandomVariable

    X = RandomVariable("X")
    p, x, f, m = Distribution("p", X), X.outcome, Function("f"), Symbol("m")

    def mean(value: Any) -> Any:
        return Sum(p(x) * value, (x, 1, X.size))

    return (
        Derivation(
            mean(log(f(x) / m)),
            assume=[Eq(m, mean(f(x))), f(x) > 0],
            motivation="The logarithm bends downward, so the mean of the logs is at most the log of the mean $m$.",
            figure="jensen_chord",
        )
        .cite(tangent_bound.derivation)
        .move("split log")
        .move("split sum")
        .move("total mass")
        .say("The tangent bound shows that this difference is not positive:")
        .start(mean(log(f(x) / m)))
        .move("tangent bound")
        .move("split sum")
        .move("pull out")
        .eq(0, "the sums are $m$ and 1")
        .conclude(mean(log(f(x))) <= log(mean(f(x))))
        .example({p: ["1/2", "1/2"], "f": [1, 9]})
    )
