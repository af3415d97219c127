"""Cross-entropy and the Kullback-Leibler divergence."""

from typing import Any

from symbolic_it import Derivation

from .entries import Topic
from .logarithm import tangent_bound

TOPIC = Topic("divergence", "Cross-entropy and KL divergence")
TWO_LAWS = {"p": ["1/2", "1/4", "1/4"], "q": ["1/8", "1/8", "3/4"]}


def laws(*names: str, continuous: bool = False) -> tuple[Any, ...]:
    """Arbitrary laws of one variable `X`, and then its outcome `x`."""
    from symbolic_it import Distribution, RandomVariable

    X = RandomVariable("X", continuous=continuous)
    return *(Distribution(name, X) for name in names), X.outcome


def coins(**biases: str) -> tuple[Any, ...]:
    """Laws with these names, and then the hypotheses that give each its bias."""
    from sympy import Eq, Rational

    from symbolic_it import Distribution

    *named, _ = laws(*biases)
    families = [Distribution.family("bernoulli", Rational(bias)) for bias in biases.values()]
    return *named, list(map(Eq, named, families))


@TOPIC.entry("From the likelihood ratio of two coins to KL divergence")
def coin_ratio() -> Derivation:
    from sympy import Eq, symbols

    from symbolic_it import Log

    p1, p2, q1, q2, heads, tails, N, R = symbols("p_1 p_2 q_1 q_2 N_H N_T N R")
    return (
        Derivation(
            R,
            assume=[Eq(R, p1**heads * p2**tails / (q1**heads * q2**tails)), *(s > 0 for s in (p1, p2, q1, q2, N))],
            motivation="Toss a coin $N$ times, and see $N_H$ heads and $N_T$ tails. "
            "The ratio $R$ says how much better the true coin $p$ explains the tosses than another coin $q$ does.",
            figure="coin_ratio",
        )
        .eq((p1 / q1) ** heads * (p2 / q2) ** tails, "gather equal powers")
        .say("The ratio grows exponentially with $N$. Its rate of growth is")
        .both_sides(lambda side: Log(side) / N, r"take $\frac{1}{N} \log$ of both sides")
        .move("split log")
        .move("power rule")
        .move("multiply out")
        .example({"p": ["1/2", "1/2"], "q": ["1/4", "3/4"], N: 10, heads: 6, tails: 4})
        .case("When the frequencies are the probabilities", [Eq(heads / N, p1), Eq(tails / N, p2)])
        .say("By the law of large numbers, this is what the frequencies tend to. For a given $N$ it is a hypothesis.")
        .start(Log(R) / N)
        .eq(heads / N * Log(p1 / q1) + tails / N * Log(p2 / q2), "as above")
        .move("substitute", reason="the frequencies are the probabilities")
        .say(r"This is $D(p \| q)$: the evidence against the wrong coin, per toss.")
        .example({"p": ["1/2", "1/2"], "q": ["1/4", "3/4"], N: 10, heads: 5, tails: 5})
    )


@TOPIC.entry("The likelihood ratio for any number of outcomes")
def die_ratio() -> Derivation:
    from sympy import Eq, IndexedBase, Product, Symbol

    from symbolic_it import Log

    p, q, n = IndexedBase("p"), IndexedBase("q"), IndexedBase("n")
    i, k, N = Symbol("i", integer=True), Symbol("k", integer=True, positive=True), Symbol("N")
    return (
        Derivation(
            Log(Product((p[i] / q[i]) ** n[i], (i, 1, k))) / N,
            assume=[p[i] > 0, q[i] > 0, N > 0, Eq(n[i], N * p[i])],
            motivation="Roll a die with $k$ faces $N$ times, and let face $i$ come up $n_i$ times, as often as $p$ "
            "predicts. The log of the likelihood ratio, per roll, is the KL divergence.",
        )
        .move("log of product")
        .move("power rule")
        .move("substitute", at=n[i], reason="the frequencies are the probabilities")
        .move("pull out")
        .move("cancel")
        .example({**TWO_LAWS, k: 3, N: 8, n: [4, 2, 2]})
    )


@TOPIC.entry("KL divergence as an expectation, a sum and an integral")
def kl_forms() -> Derivation:
    from sympy import Eq

    from symbolic_it import KL, Expectation, Log

    def mean_log_ratio(p: Any, q: Any, x: Any) -> Any:
        return Expectation(Log(p(x) / q(x)), p)

    p, q, x = laws("p", "q")
    return (
        Derivation(motivation="The divergence is the mean log-ratio of two laws, when the data come from the first.")
        .conclude(Eq(KL(p, q), mean_log_ratio(p, q, x)))
        .case("Masses")
        .start(mean_log_ratio(p, q, x))
        .move("unfold", reason="the expectation is a sum")
        .move("fold")
        .example(TWO_LAWS)
        .case("Densities")
        .start(mean_log_ratio(*laws("p", "q", continuous=True)))
        .move("unfold", reason="the expectation is an integral")
        .move("fold")
        .example({"p": r"\mathrm{Exp}(1)", "q": r"\mathrm{Exp}(2)"})
    )


@TOPIC.entry("KL divergence is cross-entropy minus entropy")
def kl_cross_entropy() -> Derivation:
    from sympy import Eq

    from symbolic_it import KL, CrossEntropy, Entropy

    p, q, _ = laws("p", "q")
    return (
        Derivation(
            KL(p, q),
            motivation="Describing data from $p$ with the model $q$ costs $H(p, q)$. "
            "The part $H(p)$ cannot be avoided, and the divergence is the rest.",
        )
        .move("unfold")
        .move("split log")
        .move("split sum")
        .move("fold", to=CrossEntropy(p, q) - Entropy(p))
        .say("Read the other way round, cross-entropy is entropy plus divergence:")
        .fact(Eq(CrossEntropy(p, q), Entropy(p) + KL(p, q)), "add $H(p)$ to both sides")
        .example(TWO_LAWS)
    )


@TOPIC.entry("The cross-entropy of a law with itself is its entropy")
def cross_entropy_self() -> Derivation:
    from sympy import Eq

    from symbolic_it import KL, CrossEntropy, Entropy

    p, _ = laws("p")
    return (
        Derivation(CrossEntropy(p, p), motivation="A model that is exactly right pays nothing beyond the entropy.")
        .move("unfold")
        .move("fold", to=Entropy(p))
        .say("So the divergence of a law from itself vanishes:")
        .start(KL(p, p))
        .cite(kl_cross_entropy.derivation)
        .move("cross-entropy split")
        .eq(0, "as above")
        .conclude(Eq(CrossEntropy(p, p), Entropy(p)))
        .example({p: TWO_LAWS["p"]})
    )


@TOPIC.entry("Gibbs' inequality, by the tangent bound")
def gibbs() -> Derivation:
    from symbolic_it import KL

    p, q, _ = laws("p", "q")
    return (
        Derivation(-KL(p, q), motivation="No model describes the data better, on average, than their true law does.")
        .cite(tangent_bound.derivation)
        .move("unfold")
        .move("flip log")
        .move("tangent bound")
        .move("split sum")
        .move("leave support")
        .move("total mass")
        .move("collect")
        .say(r"The factor $\log e$ turns the natural log of the tangent bound into any other base.")
        .conclude(KL(p, q) >= 0)
        .example(TWO_LAWS)
    )


@TOPIC.entry("Gibbs' inequality, by Jensen's")
def gibbs_jensen() -> Derivation:
    from symbolic_it import KL

    p, q, _ = laws("p", "q")
    return (
        Derivation(-KL(p, q), motivation="The same bound follows from the concavity of the logarithm alone.")
        .see("jensen")
        .move("unfold")
        .move("flip log")
        .move("jensen")
        .move("total mass")
        .move("evaluate log")
        .conclude(KL(p, q) >= 0)
        .example(TWO_LAWS)
    )


@TOPIC.entry("KL divergence is zero only between equal laws")
def gibbs_equality() -> Derivation:
    from sympy import E, Eq, Implies, Sum

    from symbolic_it import KL, Log

    p, q, x = laws("p", "q")
    (X,) = p.variables
    return (
        Derivation(
            KL(p, q), motivation="To serve as a loss, the divergence must vanish at the right answer and nowhere else."
        )
        .cite(tangent_bound.derivation)
        .move("unfold")
        .eq(Sum(p(x) * Log(p(x) / q(x)) + (q(x) - p(x)) * Log(E), (x, 1, X.size)), "both laws sum to 1")
        .ge(0, "tangent bound, term by term")
        .say("Such a sum is zero only if each term is, and the tangent touches the logarithm only at 1.")
        .conclude(Implies(Eq(KL(p, q), 0), Eq(p(x), q(x))))
        .example({p: TWO_LAWS["p"], q: TWO_LAWS["p"]})
    )


@TOPIC.entry("Cross-entropy is nonnegative, and least at the true law")
def cross_entropy_minimum() -> Derivation:
    from symbolic_it import CrossEntropy, Entropy

    p, q, _ = laws("p", "q")
    return (
        Derivation(
            CrossEntropy(p, q), motivation="A learner who lowers the cross-entropy is driven towards the true law."
        )
        .cite(kl_cross_entropy.derivation)
        .cite(gibbs.derivation)
        .move("cross-entropy split")
        .move("gibbs")
        .eq(CrossEntropy(p, p), "a law against itself")
        .say("That least value is itself never negative, and so no cross-entropy is:")
        .start(CrossEntropy(p, p))
        .eq(Entropy(p), "a law against itself")
        .ge(0, "entropy is nonnegative")
        .see("entropy-nonnegative", "cross-entropy-self")
        .conclude(CrossEntropy(p, q) >= CrossEntropy(p, p))
        .example(TWO_LAWS)
    )


@TOPIC.entry("KL divergence is not symmetric")
def kl_asymmetry() -> Derivation:
    from symbolic_it import KL

    p, q, biases = coins(p="1/2", q="1/4")
    return (
        Derivation(
            KL(p, q) - KL(q, p),
            assume=biases,
            motivation="Taking a fair coin $p$ for a bent one $q$ is not the same mistake as taking $q$ for $p$.",
            figure="kl_directions",
        )
        .move("unfold")
        .move("family mass")
        .move("prime logs")
        .move("lowest terms")
        .gt(0, "$2^8$ exceeds $3^5$")
        .conclude(KL(p, q) > KL(q, p))
        .example({})
    )


@TOPIC.entry("Cross-entropy is not symmetric")
def cross_entropy_asymmetry() -> Derivation:
    from symbolic_it import CrossEntropy

    p, q, biases = coins(p="1/2", q="1/4")
    return (
        Derivation(
            CrossEntropy(p, q) - CrossEntropy(q, p),
            assume=biases,
            motivation="One law makes the data and the other judges them, so a fair $p$ and a bent $q$ cannot swap.",
        )
        .move("unfold")
        .move("family mass")
        .move("prime logs")
        .move("lowest terms")
        .gt(0, "$2^2$ exceeds 3")
        .conclude(CrossEntropy(p, q) > CrossEntropy(q, p))
        .example({})
    )


@TOPIC.entry("KL divergence has no triangle inequality")
def kl_no_triangle() -> Derivation:
    from symbolic_it import KL

    p, q, r, biases = coins(p="1/2", q="1/4", r="1/8")
    return (
        Derivation(
            KL(p, q) + KL(q, r) - KL(p, r),
            assume=biases,
            motivation="The divergence is no distance: from a fair coin $p$ to $r$, the way through $q$ is shorter.",
        )
        .move("unfold")
        .move("family mass")
        .move("prime logs")
        .move("lowest terms")
        .lt(0, "the log increases")
        .conclude(KL(p, q) + KL(q, r) < KL(p, r))
        .example({})
    )


@TOPIC.entry("The log-sum inequality")
def log_sum() -> Derivation:
    from sympy import Eq, IndexedBase, Sum, Symbol, log, symbols

    a, b = IndexedBase("a"), IndexedBase("b")
    i, n = Symbol("i", integer=True), Symbol("n", integer=True, positive=True)
    A, B = symbols("A B")

    def total(term: Any) -> Any:
        return Sum(term, (i, 1, n))

    return (
        Derivation(
            A * log(A / B) - total(a[i] * log(a[i] / b[i])),
            assume=[Eq(A, total(a[i])), Eq(B, total(b[i])), a[i] > 0, b[i] > 0],
            motivation="Lumping outcomes together can only make two measures harder to tell apart.",
        )
        .cite(tangent_bound.derivation)
        .eq(total(a[i] * log(A / B)) - total(a[i] * log(a[i] / b[i])), "definition of $A$")
        .move("merge sums")
        .move("merge logs")
        .move("tangent bound")
        .move("split sum")
        .move("cancel")
        .move("pull out")
        .eq(0, "the sums are $B$ and $A$")
        .conclude(total(a[i] * log(a[i] / b[i])) >= A * log(A / B))
        .example({a: [1, 2, 3], b: [2, 1, 1], n: 3})
    )


@TOPIC.entry("KL divergence is convex")
def kl_convexity() -> Derivation:
    from sympy import Symbol

    from symbolic_it import KL, Log

    p1, p2, q1, q2, x = laws("p_1", "p_2", "q_1", "q_2")
    t = Symbol("t")
    mixed_p, mixed_q = t * p1(x) + (1 - t) * p2(x), t * q1(x) + (1 - t) * q2(x)
    return (
        Derivation(
            KL(t * p1 + (1 - t) * p2, t * q1 + (1 - t) * q2),
            assume=[t > 0, t < 1],
            motivation="Mixing two pairs of laws with the same weights brings them closer, on average.",
        )
        .see("log-sum")
        .move("unfold")
        .move("log-sum", at=mixed_p * Log(mixed_p / mixed_q), reason="log-sum inequality, for each $x$")
        .move("split sum")
        .move("pull out")
        .move("fold")
        .example({t: "1/2", p1: [0.5, 0.5], p2: [0.9, 0.1], q1: [0.75, 0.25], q2: [0.5, 0.5]})
    )
