"""Terms: expressions as their author wrote them. `docs/meaning.md` says what each one denotes.

Every name is LaTeX (`x`, `\\theta`, `N_H`), so that it prints as it was read.
"""

from __future__ import annotations

from dataclasses import field
from enum import Enum
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from symbolic_it.core.node import Node, node


class Term(Node):
    """An extended real number, which may be undefined. The operators build trees and compute nothing."""

    def __add__(self, other: Operand) -> Term:
        return Add((*(self.terms if isinstance(self, Add) else (self,)), as_term(other)))

    def __radd__(self, other: Operand) -> Term:
        return as_term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return self + Neg(as_term(other))

    def __rsub__(self, other: Operand) -> Term:
        return as_term(other) - self

    def __mul__(self, other: Operand) -> Term:
        return Mul((*(self.factors if isinstance(self, Mul) else (self,)), as_term(other)))

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return Div(self, as_term(other))

    def __rtruediv__(self, other: Operand) -> Term:
        return Div(as_term(other), self)

    def __pow__(self, other: Operand) -> Term:
        return Pow(self, as_term(other))

    def __neg__(self) -> Term:
        return Neg(self)


Operand: TypeAlias = Term | int | Fraction


class Prop(Node):
    """A statement; `core.claims` holds the kinds."""


def as_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else Num(Fraction(value))


# Numbers and letters


@node
class Num(Term):
    value: Fraction
    decimal: str | None = field(default=None, compare=False)  # the digits as written, such as "0.50"


@node
class Const(Term):
    name: Literal["e", "pi", "oo", "base"]


ZERO, ONE, TWO = as_term(0), as_term(1), as_term(2)
E, PI, INFINITY = Const("e"), Const("pi"), Const("oo")
BASE = Const("base")  # of a plain `\log`: fixed, unknown and above 1


class Sort(Enum):
    REAL = "real"
    INTEGER = "integer"
    COUNT = "count"  # an integer from 1

    __hash__ = object.__hash__  # that of `Enum` is written in Python


@node
class Alphabet(Node):
    """A nonempty set of reals: finite and of any size, or, if `continuous`, measurable and of positive length."""

    name: str
    continuous: bool = False


class Declared(NamedTuple):
    """A letter as its author made it in SymPy, so that results can give back the very same symbol."""

    name: str
    assumptions: tuple[tuple[str, bool], ...]


@node
class Var(Term):
    """A letter. One whose sort is an alphabet is an outcome."""

    name: str
    sort: Sort | Alphabet = Sort.REAL
    declared: Declared | None = field(default=None, compare=False, repr=False)


@node
class Apply(Term):
    """An arbitrary real function, or an entry of an indexed family. `p_1` is `Apply("p", (ONE,), "sub")`."""

    name: str
    args: tuple[Term, ...]
    style: Literal["call", "sub", "super"] = field(default="call", compare=False)  # f(x), a_i, y^{(i)}
    declared: Declared | None = field(default=None, compare=False, repr=False)


# Arithmetic


@node
class Add(Term):
    terms: tuple[Term, ...]


@node
class Neg(Term):
    arg: Term


@node
class Mul(Term):
    factors: tuple[Term, ...]


@node
class Div(Term):
    top: Term
    bottom: Term


@node
class Pow(Term):
    """Also `e^x`, `\\exp(x)` and roots."""

    base: Term
    exponent: Term
    style: Literal["power", "exp", "root"] = field(default="power", compare=False)


@node
class Log(Term):
    arg: Term
    base: Term = BASE


FunctionName: TypeAlias = Literal[
    "abs", "floor", "ceil", "factorial", "gamma", "digamma", "binomial", "min", "max", "sin", "cos"
]


@node
class Fn(Term):
    name: FunctionName
    args: tuple[Term, ...]


@node
class Indicator(Term):
    """1 where the condition holds, else 0. A Kronecker delta is the indicator of an equality."""

    condition: Prop


@node
class Cases(Term):
    """The value of the first branch whose condition holds; a condition of None always does."""

    branches: tuple[tuple[Term, Prop | None], ...]


# Binders


@node
class Range(Node):
    """The integers from `low` to `high`, which may be infinite. It is empty if `high < low`."""

    low: Term
    high: Term


@node
class Interval(Node):
    """Limits of integration, which may be infinite or reversed."""

    low: Term
    high: Term


@node
class Points(Node):
    """The listed values, taken one by one."""

    values: tuple[Term, ...]


Domain: TypeAlias = Alphabet | Range | Interval | Points
REAL_LINE = Interval(-INFINITY, INFINITY)


def is_infinite(end: Node) -> bool:
    """Of a limit of a sum or an integral, or of the domain that it bounds."""
    return any(
        part in (INFINITY, -INFINITY) for part in (end.children if isinstance(end, Range | Interval) else (end,))
    )


class Binder(Node):
    """Binds `vars` in every field but `domain`, `point`, `values` and `base`."""

    vars: tuple[Var, ...]


@node
class Sum(Term, Binder):
    """Over one variable. Its sort is the alphabet if that is the domain, and INTEGER over a range."""

    vars: tuple[Var]
    domain: Domain
    body: Term
    where: Prop | None = None


@node
class Product(Term, Binder):
    vars: tuple[Var]
    domain: Domain
    body: Term
    where: Prop | None = None


@node
class Integral(Term, Binder):
    """Over a continuous alphabet, which is then the variable's sort, or over an interval."""

    vars: tuple[Var]
    domain: Domain
    body: Term


@node
class Limit(Term, Binder):
    vars: tuple[Var]
    point: Term
    body: Term
    side: Literal["+", "-", "both"] = "both"


@node
class Extremum(Term, Binder):
    """Over the values of the variables' sorts that meet `where`. Equal arg-extrema are equal sets."""

    kind: Literal["min", "max", "argmin", "argmax"]
    vars: tuple[Var, ...]
    body: Term
    where: Prop | None = None


@node
class Evaluated(Term, Binder):
    """`body` at `vars = values`, after any derivative in it has been taken: `g'(0)`, or an end of `[F]_a^b`."""

    vars: tuple[Var, ...]
    values: tuple[Term, ...]
    body: Term


@node
class Derivative(Term):
    """The partial derivative in a real letter, or in one entry of a family, as a function of that same letter."""

    body: Term
    wrt: Var | Apply


# Random variables and laws


@node
class RandomVariable(Term):
    """It is a term only inside `Transformed`. `X_i` with a symbolic `i` is `X` with an `index`."""

    name: str
    alphabet: Alphabet
    index: Term | None = None


@node
class Block(Node):
    """The variables `X_low, ..., X_high`; none at all if `high < low`."""

    name: str
    alphabet: Alphabet
    low: Term
    high: Term


@node
class Transformed(Node):
    """A function of random variables, such as `g(X)` or `a X + b`."""

    body: Term


Variable: TypeAlias = RandomVariable | Block | Transformed
Event: TypeAlias = tuple[tuple[RandomVariable, Term], ...]


@node
class Law(Node):
    """One joint law of all the random variables. Other `parameters` make another law: `q_\\phi`, `p(x; \\theta)`."""

    name: str
    parameters: tuple[Term, ...] = ()
    letter: str | None = field(default=None, compare=False)  # as the author wrote it, such as `P` for the law `p`


MAIN_LAW = Law("p")


@node
class Mass(Term):
    """`p(x, y | z)`: a probability, or a density in its continuous variables. It is 0 outside their alphabets."""

    law: Law
    at: Event
    given: Event = ()


@node
class FamilyMass(Term):
    """The pmf or density of a family in `core.families`, such as `N(x; \\mu, \\sigma^2)`. It is 0 off the support."""

    family: str
    at: Term
    parameters: tuple[Term, ...]


@node
class Size(Term):
    """The number of outcomes of a finite alphabet."""

    alphabet: Alphabet


# Measures


@node
class Entropy(Term):
    """`H(X, Y | Z, W = w)`, which is differential if the variables are continuous."""

    of: tuple[Variable, ...]
    given: tuple[Variable, ...] = ()
    event: Event = ()
    law: Law = MAIN_LAW
    base: Term = BASE


@node
class Information(Term):
    """`I(X; Y | Z, W = w)`."""

    left: tuple[Variable, ...]
    right: tuple[Variable, ...]
    given: tuple[Variable, ...] = ()
    event: Event = ()
    law: Law = MAIN_LAW
    base: Term = BASE


@node
class LawEntropy(Term, Binder):
    """`H(P)`. Here and below, `vars` are outcomes and `p` is any term in them: a mass, a mixture, a conditional."""

    vars: tuple[Var, ...]
    p: Term
    base: Term = BASE


@node
class CrossEntropy(Term, Binder):
    vars: tuple[Var, ...]
    p: Term
    q: Term
    base: Term = BASE


@node
class Divergence(Term, Binder):
    vars: tuple[Var, ...]
    p: Term
    q: Term
    base: Term = BASE


@node
class Expectation(Term, Binder):
    vars: tuple[Var, ...]
    p: Term
    body: Term


@node
class Covariance(Term, Binder):
    """A variance has `left == right`."""

    vars: tuple[Var, ...]
    p: Term
    left: Term
    right: Term


@node
class LawExtremum(Term):
    """`\\max_{p(x)} I(X;Y)`: over the law of the `inputs`, with the conditional law of all else held fixed.

    It has no normal form. `meaning.finite` writes it as an `Extremum` where the inputs have listed values.
    """

    kind: Literal["min", "max"]
    inputs: tuple[RandomVariable, ...]
    body: Term
    law: Law = MAIN_LAW


def ln(arg: Operand) -> Term:
    return Log(as_term(arg), E)


def exp(arg: Operand) -> Term:
    return Pow(E, as_term(arg))


def trigonometric(angle: Term) -> dict[str, Term]:
    """The six functions by name, in terms of the sine and the cosine."""
    sin, cos = Fn("sin", (angle,)), Fn("cos", (angle,))
    return {"sin": sin, "cos": cos, "tan": sin / cos, "cot": cos / sin, "sec": 1 / cos, "csc": 1 / sin}


def outcome(variable: RandomVariable, name: str | None = None) -> Var:
    """The usual letter for a value of `variable`: `x` for `X`."""
    return Var(name or variable.name.lower(), variable.alphabet)


def total(variables: tuple[Var, ...], body: Term) -> Term:
    """`body` summed, or integrated, over the alphabets of the outcomes `variables`."""
    for var in reversed(variables):
        if not isinstance(var.sort, Alphabet):
            raise TypeError(f"{var.name} is not an outcome")
        body = (Integral if var.sort.continuous else Sum)((var,), var.sort, body)
    return body
