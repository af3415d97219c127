"""The two facts on which the inequalities of information theory rest."""

import math

from symbolic_it import Derivation

from .entries import Topic

TOPIC = Topic("logarithm", "The logarithm")


@TOPIC.entry("The logarithm lies below its tangent")
def tangent_bound() -> Derivation:
    from sympy import Derivative, Eq, Function, Symbol, log

    x, g = Symbol("x"), Function("g")
    return (
        Derivation(
            Derivative(g(x), x),
            assume=r"g(z) := z - 1 - \ln z",
            motivation="Nearly every inequality of information theory comes from this one. "
            "We show that the gap between the tangent at 1 and the logarithm is never negative.",
            figure="tangent",
        )
        .eq(1 - 1 / x, "differentiate")
        .conclude(log(x) <= x - 1)
        .example({"x": 2})
        .case("The mean value theorem", ["c > 0", r"x - 1 - \ln x = (x - 1) \left(1 - \frac{1}{c}\right)"])
        .say("Unless $x$ is 1, the theorem gives such a $c$, strictly between 1 and $x$: there $g$ has its mean slope.")
        .start(r"x - 1 - \ln x")
        .eq(g(x) - g(1), "$g$ vanishes at 1")
        .eq("(x - 1) g'(c)", "mean value theorem")
        .example({"x": 2, "c": 1 / math.log(2)})
        .case("To the right of 1", "1 < c < x")
        .start("(x - 1) g'(c)")
        .eq(r"(x - 1) \left(1 - \frac{1}{c}\right)", "the derivative above")
        .gt(0, "both factors are positive")
        .case("To the left of 1", "0 < x < c < 1")
        .start("(x - 1) g'(c)")
        .eq(r"(x - 1) \left(1 - \frac{1}{c}\right)", "the derivative above")
        .gt(0, "both factors are negative")
        .case("At 1", Eq(x, 1))
        .start(log(x))
        .eq(x - 1, "both sides are 0")
    )


@TOPIC.entry("Jensen's inequality for the logarithm")
def jensen() -> Derivation:
    return (
        Derivation(
            r"\sum_x p(x) \ln f(x) - \ln m",
            assume=[r"m := \sum_x p(x) f(x)", "f(x) > 0"],
            motivation="The logarithm bends downward, so the mean of the logs is at most the log of the mean $m$.",
            figure="jensen_chord",
        )
        .cite(tangent_bound.derivation)
        .eq(r"\sum_x p(x) (\ln f(x) - \ln m)", "the masses sum to 1")
        .eq(r"\sum_x p(x) \ln \frac{f(x)}{m}", "log of a quotient")
        .le(r"\sum_x p(x) \left(\frac{f(x)}{m} - 1\right)", "tangent bound")
        .eq(r"\frac{1}{m} \sum_x p(x) f(x) - \sum_x p(x)", "split the sum")
        .eq("0", "the sums are $m$ and 1")
        .conclude(r"\sum_x p(x) \ln f(x) \le \ln \sum_x p(x) f(x)")
        .example({"p": ["1/2", "1/2"], "f": [1, 9]})
    )
