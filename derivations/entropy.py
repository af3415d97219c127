"""Self-information, and entropy as its mean."""

from typing import Any

from symbolic_it import Derivation

from .entries import Topic

TOPIC = Topic("entropy", "Information and entropy")


def surprise() -> tuple[Any, Any]:
    """The self-information `s(t)` of an event of probability `t`, and its definition."""
    from sympy import Eq, Function, Symbol

    from symbolic_it import Log

    s, t = Function("s"), Symbol("t")
    return s, Eq(s(t), -Log(t))


@TOPIC.entry("A certain event carries no information")
def certain_event() -> Derivation:
    s, definition = surprise()
    return (
        Derivation(
            s(1),
            assume=definition,
            motivation="Write $s(t)$ for the self-information of an event of probability $t$. "
            "It measures surprise, and nobody is surprised by what was bound to happen.",
        )
        .move("substitute")
        .move("evaluate log", reason="the log of 1 is 0 in every base")
        .example({})
    )


@TOPIC.entry("A rarer event carries more information")
def rarer_event() -> Derivation:
    from sympy import symbols

    a, b = symbols("a b")
    s, definition = surprise()
    return (
        Derivation(
            s(a) - s(b),
            assume=[definition, a > 0, a < b, b <= 1],
            motivation="Write $s(t)$ for the self-information of an event of probability $t$. "
            "The less we expect an event, the more we learn when it happens.",
        )
        .move("substitute")
        .move("merge logs")
        .gt(0, "the ratio exceeds 1")
        .conclude(s(a) > s(b))
        .example({a: "1/8", b: "1/2"})
    )


@TOPIC.entry("Information adds over independent events")
def independent_events() -> Derivation:
    from symbolic_it import Distribution, Independent, RandomVariable

    X, Y = RandomVariable("X"), RandomVariable("Y")
    p, x, y = Distribution("p", X, Y), X.outcome, Y.outcome
    s, definition = surprise()
    return (
        Derivation(
            s(p(x, y)),
            assume=[definition, Independent(X, Y)],
            motivation="Two unrelated messages should tell us the sum of what each tells. "
            "This is why the self-information $s(t)$ of an event of probability $t$ is a logarithm.",
        )
        .move("substitute")
        .move("independence")
        .move("split log")
        .eq(s(p(x)) + s(p(y)), "definition of $s$")
        .example({X: ["1/2", "1/2"], Y: ["1/4", "3/4"], x: 1, y: 1})
    )


@TOPIC.entry("Bits and nats")
def bits_and_nats() -> Derivation:
    from sympy import E, log

    from symbolic_it import Entropy, RandomVariable

    X = RandomVariable("X")
    return (
        Derivation(
            Entropy(X, base=2),
            motivation="The base of the log only sets the unit: base 2 gives bits, and base $e$ gives nats.",
        )
        .move("unfold")
        .move("change of base")
        .move("pull out")
        .eq(Entropy(X, base=E) / log(2), "entropy in nats")
        .say("So one nat is about 1.44 bits.")
        .example({X: ["1/2", "1/4", "1/4"]})
    )


@TOPIC.entry("Entropy is the expected self-information")
def expected_information() -> Derivation:
    from symbolic_it import Distribution, Expectation, RandomVariable

    X = RandomVariable("X")
    p, x = Distribution("p", X), X.outcome
    s, definition = surprise()
    return (
        Derivation(
            Expectation(s(p(x)), p),
            assume=definition,
            motivation="The self-information $s(p(x))$ speaks of one outcome. Its mean speaks of the whole source.",
        )
        .move("unfold")
        .move("substitute")
        .move("fold")
        .example({p: ["1/2", "1/4", "1/4"]})
    )


@TOPIC.entry("One source in base 10 and in base 2")
def entropy_example() -> Derivation:
    from sympy import Rational

    from symbolic_it import Entropy, Log

    source = [Rational(1, 2), Rational(3, 10), Rational(1, 5)]
    return (
        Derivation(
            Entropy(source, base=2),
            motivation="Here is the entropy in bits of a source with the masses 0.5, 0.3 and 0.2. "
            "A calculator's log key works in base 10, so its result has to be converted.",
        )
        .eq(Entropy(source, base=10) / Log(2, 10), "change of base, in each term")
        .example({})
    )


@TOPIC.entry("Entropy is nonnegative, and zero only for a certain outcome")
def entropy_nonnegative() -> Derivation:
    from sympy import Eq

    from symbolic_it import Distribution, Entropy, Log, RandomVariable

    X = RandomVariable("X")
    p, x = Distribution("p", X), X.outcome
    return (
        Derivation(
            Entropy(X), motivation="No outcome has negative self-information, and so neither has the source on average."
        )
        .move("unfold")
        .move("probability bound", at=Log(p(x)))
        .move("evaluate log")
        .example({p: ["9/10", "1/10"]})
        .case("When it is zero", Eq(Entropy(X), 0))
        .say("A sum of nonnegative terms is zero only if each term is.")
        .fact(Eq(p(x) * (1 - p(x)), 0), "a term vanishes only at the masses 0 and 1")
        .say("As the masses add up to 1, one outcome is certain.")
    )


@TOPIC.entry("The uniform law has the most entropy")
def uniform_maximum() -> Derivation:
    from sympy import Eq

    from symbolic_it import Distribution, Entropy, Log, RandomVariable

    X = RandomVariable("X")
    p, x = Distribution("p", X), X.outcome
    return (
        Derivation(Entropy(X), motivation="We are least sure of an outcome when all outcomes are equally likely.")
        .see("gibbs")
        .move("unfold")
        .move("gibbs")
        .move("total mass")
        .example({p: ["1/2", "1/4", "1/4"]})
        .case("The uniform law reaches the bound", Eq(p(x), 1 / X.size))
        .start(Entropy(X))
        .move("unfold")
        .move("substitute", at=Log(p(x)))
        .move("total mass")
        .move("flip log")
        .example({p: ["1/3", "1/3", "1/3"]})
    )


@TOPIC.entry("The binary entropy function")
def binary_entropy() -> Derivation:
    from sympy import Derivative, Eq, Function, Rational, Symbol

    from symbolic_it import Log

    f, t = Function("f"), Symbol("t")
    return (
        Derivation(
            f(1 - t),
            assume=[Eq(f(t), -t * Log(t, 2) - (1 - t) * Log(1 - t, 2)), t > 0, t < 1],
            motivation="A coin that shows heads with probability $t$ has $f(t)$ bits of entropy. "
            "The fair coin is the hardest to predict.",
            figure="binary_entropy",
        )
        .move("substitute")
        .move("collect")
        .eq(f(t), "the same two terms")
        .say(r"So the graph is symmetric about $\frac{1}{2}$. Its slope is")
        .start(Derivative(f(t), t))
        .move("substitute")
        .move("differentiate")
        .move("cancel")
        .move("collect")
        .move("merge logs")
        .say(r"which is positive below $\frac{1}{2}$ and negative above it. Hence")
        .start(f(t))
        .le(f(Rational(1, 2)), "the function rises, then falls")
        .move("substitute")
        .eq(1, r"$\log_2 \frac{1}{2}$ is $-1$")
        .example({t: "1/4"})
    )


@TOPIC.entry("Differential entropy can be negative")
def differential_entropy() -> Derivation:
    from sympy import Eq, Symbol

    from symbolic_it import Distribution, Entropy, Log, RandomVariable

    X, a = RandomVariable("X", continuous=True), Symbol("a")
    return (
        Derivation(
            Entropy(X),
            assume=Eq(X, Distribution.family("uniform", 0, a)),
            motivation="For a density the sum becomes an integral. "
            "A density can exceed 1, so this entropy, unlike the discrete one, can fall below zero.",
        )
        .move("unfold")
        .move("family mass")
        .move("total mass")
        .move("flip log")
        .example({a: "1/2"})
        .case("A narrow interval", a < 1)
        .start(Entropy(X))
        .eq(Log(a), "as above")
        .lt(0, "the log is negative below 1")
    )
