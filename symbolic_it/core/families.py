"""The named families: parameters, support and mass. The kernel derives their entropies and divergences from these."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from symbolic_it.core.claims import ForAll, relation
from symbolic_it.core.terms import (
    INFINITY,
    ONE,
    PI,
    REAL_LINE,
    TWO,
    ZERO,
    Apply,
    Fn,
    Interval,
    Pow,
    Prop,
    Range,
    Sort,
    Sum,
    Term,
    Var,
    exp,
)


@dataclass(frozen=True)
class Family:
    """Each function takes the parameters in order; `mass` takes the outcome first, and holds on the support."""

    latex: str
    parameters: tuple[str, ...]
    support: Callable[..., Range | Interval]
    mass: Callable[..., Term]
    constraints: Callable[..., list[Prop]]
    integer_parameters: tuple[int, ...] = ()
    continuous: bool = False


def _probability(p: Term) -> list[Prop]:
    return [relation(p, ">=", 0), relation(p, "<=", 1)]


def _positive(*parameters: Term) -> list[Prop]:
    return [relation(parameter, ">", 0) for parameter in parameters]


def _entry(vector: Var, index: Term) -> Term:
    return Apply(vector.name, (index,), "sub")


def _simplex(p: Var, k: Term) -> list[Prop]:
    i = Var("i" if k != Var("i", Sort.COUNT) else "j", Sort.INTEGER)
    return [
        ForAll((i,), Range(ONE, k), relation(_entry(p, i), ">=", 0)),
        relation(Sum((i,), Range(ONE, k), _entry(p, i)), "=", 1),
    ]


FAMILIES: dict[str, Family] = {
    "bernoulli": Family(
        r"\mathrm{Bern}",
        ("p",),
        lambda p: Range(ZERO, ONE),
        lambda x, p: x * p + (1 - x) * (1 - p),
        _probability,
    ),
    "categorical": Family(  # the first parameter is a letter `p`, and the masses are `p_1, ..., p_k`
        r"\mathrm{Cat}",
        ("p", "k"),
        lambda p, k: Range(ONE, k),
        lambda x, p, k: _entry(p, x),
        _simplex,
        integer_parameters=(1,),
    ),
    "binomial": Family(
        r"\mathrm{Bin}",
        ("n", "p"),
        lambda n, p: Range(ZERO, n),
        lambda x, n, p: Fn("binomial", (n, x)) * p**x * (1 - p) ** (n - x),
        lambda n, p: [relation(n, ">=", 0), *_probability(p)],
        integer_parameters=(0,),
    ),
    "geometric": Family(  # the number of trials up to and with the first success
        r"\mathrm{Geom}",
        ("p",),
        lambda p: Range(ONE, INFINITY),
        lambda x, p: (1 - p) ** (x - 1) * p,
        lambda p: [relation(p, ">", 0), relation(p, "<=", 1)],
    ),
    "poisson": Family(
        r"\mathrm{Poisson}",
        ("rate",),
        lambda rate: Range(ZERO, INFINITY),
        lambda x, rate: rate**x * exp(-rate) / Fn("factorial", (x,)),
        _positive,
    ),
    "discrete uniform": Family(
        r"\mathrm{DiscreteUniform}",
        ("a", "b"),
        Range,
        lambda x, a, b: 1 / (b - a + 1),
        lambda a, b: [relation(a, "<=", b)],
        integer_parameters=(0, 1),
    ),
    "uniform": Family(
        r"\mathrm{Uniform}",
        ("a", "b"),
        Interval,
        lambda x, a, b: 1 / (b - a),
        lambda a, b: [relation(a, "<", b)],
        continuous=True,
    ),
    "exponential": Family(
        r"\mathrm{Exp}",
        ("rate",),
        lambda rate: Interval(ZERO, INFINITY),
        lambda x, rate: rate * exp(-(rate * x)),
        _positive,
        continuous=True,
    ),
    "laplace": Family(
        r"\mathrm{Laplace}",
        ("mean", "scale"),
        lambda mean, scale: REAL_LINE,
        lambda x, mean, scale: 1 / (2 * scale) * exp(-(Fn("abs", (x - mean,)) / scale)),
        lambda mean, scale: _positive(scale),
        continuous=True,
    ),
    "gamma": Family(
        r"\mathrm{Gamma}",
        ("shape", "rate"),
        lambda shape, rate: Interval(ZERO, INFINITY),
        lambda x, shape, rate: rate**shape / Fn("gamma", (shape,)) * x ** (shape - 1) * exp(-(rate * x)),
        _positive,
        continuous=True,
    ),
    "beta": Family(
        r"\mathrm{Beta}",
        ("a", "b"),
        lambda a, b: Interval(ZERO, ONE),
        lambda x, a, b: (
            Fn("gamma", (a + b,)) / (Fn("gamma", (a,)) * Fn("gamma", (b,))) * x ** (a - 1) * (1 - x) ** (b - 1)
        ),
        _positive,
        continuous=True,
    ),
    "normal": Family(
        r"\mathcal{N}",
        ("mean", "variance"),
        lambda mean, variance: REAL_LINE,
        lambda x, mean, variance: (
            1 / Pow(2 * PI * variance, ONE / TWO, "root") * exp(-((x - mean) ** 2 / (2 * variance)))
        ),
        lambda mean, variance: _positive(variance),
        continuous=True,
    ),
}
