"""Bounds on the logarithm. Gibbs, log-sum, Jensen and Pinsker are sums of instances of these, one for each outcome."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from symbolic_it.core.claims import Claim, Implies, relation
from symbolic_it.core.terms import ONE, Fn, Pow, Term, Var, as_term, exp, ln
from symbolic_it.kernel.certificates import (
    EVIDENT,
    Assumed,
    Cite,
    MeanValue,
    Proof,
    Reason,
    Split,
    Square,
    by,
    scaled,
)

x, a, b, d, s, u, v = map(Var, "xabdsuv")
_BETWEEN = Var("\\xi")
_SCALED_RATIO = Implies(relation(a, ">", 0), relation(d * u, ">=", a * v))
_WEIGHTS = (
    *(relation(letter, ">=", 0) for letter in (a, d, u, v)),
    Implies(relation(a, ">", 0), relation(u, ">", 0)),
    _SCALED_RATIO,
)


def root(term: Term) -> Term:
    return Pow(term, as_term(Fraction(1, 2)), "root")


def _least_at(point: Term, function: Callable[[Term], Term], letter: Var, *extra: Reason) -> Proof:
    """For a function that falls up to `point` and rises after it."""
    falling = MeanValue(_BETWEEN, function(_BETWEEN), letter, point, False, False, EVIDENT)
    rising = MeanValue(_BETWEEN, function(_BETWEEN), point, letter, True, False, EVIDENT)
    return Split(letter - point, by(scaled(-ONE, falling), *extra), by(*extra), by(rising, *extra))


def _where_positive(letter: Var, proof: Proof) -> Proof:
    return Split(letter, EVIDENT, EVIDENT, proof)


def log_le_sub_one() -> tuple[Claim, Proof]:
    """`x - 1 >= ln x`, from the sign of the derivative on each side of 1."""
    claim = Claim(relation(x - 1, ">=", ln(x)), (relation(x, ">", 0),))
    return claim, _least_at(ONE, lambda y: y - 1 - ln(y), x)


def add_one_le_exp() -> tuple[Claim, Proof]:
    return Claim(relation(exp(x), ">=", 1 + x)), by(Cite("log_le_sub_one", ((x, exp(x)),)))


def weighted_log_ge_sub() -> tuple[Claim, Proof]:
    """`a ln(u/v) >= a - d` for `d = a v / u`: the tangent bound times a weight, with every zero allowed."""
    main = by(scaled(a, Cite("log_le_sub_one", ((x, v / u),))), scaled(1 / u, Assumed(_SCALED_RATIO)))
    claim = Claim(relation(a * ln(u) - a * ln(v), ">=", a - d), _WEIGHTS)
    return claim, _where_positive(a, _where_positive(v, main))


def weighted_log_ge_sub_root() -> tuple[Claim, Proof]:
    """The same, sharper by `(sqrt a - sqrt d)^2`. That square settles the cases of equality."""
    main = by(scaled(2 * a, Cite("log_le_sub_one", ((x, root(v / u)),))))
    claim = Claim(relation(a * ln(u) - a * ln(v), ">=", 2 * a - 2 * root(a) * root(d)), _WEIGHTS)
    return claim, _where_positive(a, _where_positive(v, main))


def weighted_log_ge_abs() -> tuple[Claim, Proof]:
    """Summed over two laws, with `s` their L1 distance, this is Pinsker's inequality."""
    distance = Fn("abs", (a - b,))
    claim = Claim(
        relation(a * ln(a) - a * ln(b), ">=", a - b + s * distance - s**2 * (a + 2 * b) / 6),
        (relation(a, ">=", 0), relation(b, ">=", 0)),
    )

    def surplus(y: Term) -> Term:
        return a * ln(a) - a * ln(y) - a + y - 3 * (a - y) ** 2 / (2 * (a + 2 * y))

    square = scaled(1 / (6 * (a + 2 * b)), Square(s * (a + 2 * b) - 3 * distance))
    without_a = by(scaled(b / 3, Square(s - Fraction(3, 2))))
    return claim, Split(a, EVIDENT, without_a, _where_positive(b, _least_at(a, surplus, b, square)))


def weighted_log(weight: Term, top: Term, bottom: Term, shifted: Term, *, sharp: bool = False) -> Cite:
    """`weight ln(top/bottom) - weight + shifted >= 0`, where `shifted` is `weight bottom / top` in lowest terms."""
    name = "weighted_log_ge_sub_root" if sharp else "weighted_log_ge_sub"
    return Cite(name, ((a, weight), (u, top), (v, bottom), (d, shifted)))


def exp_tangent(exponent: Term) -> Cite:
    return Cite("add_one_le_exp", ((x, exponent),))


def pinsker_term(first: Term, second: Term, distance: Term) -> Cite:
    return Cite("weighted_log_ge_abs", ((a, first), (b, second), (s, distance)))
