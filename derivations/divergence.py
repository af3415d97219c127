"""Cross-entropy and the Kullback-Leibler divergence."""

from symbolic_it import Derivation

from .entries import Topic
from .logarithm import tangent_bound

TOPIC = Topic("divergence", "Cross-entropy and KL divergence")
TWO_LAWS = {"p": ["1/2", "1/4", "1/4"], "q": ["1/8", "1/8", "3/4"]}


@TOPIC.entry("From the likelihood ratio of two coins to KL divergence")
def coin_ratio() -> Derivation:
    from sympy import Eq, symbols

    from symbolic_it import Log

    p1, p2, q1, q2, heads, tails, n, ratio = symbols("p_1 p_2 q_1 q_2 N_H N_T N R")
    return (
        Derivation(
            ratio,
            assume=[
                r"R := \frac{p_1^{N_H} p_2^{N_T}}{q_1^{N_H} q_2^{N_T}}",
                *(letter > 0 for letter in (p1, p2, q1, q2, n)),
            ],
            motivation="Toss a coin $N$ times, and see $N_H$ heads and $N_T$ tails. "
            "The ratio $R$ says how much better the true coin $p$ explains the tosses than another coin $q$ does.",
            figure="coin_ratio",
        )
        .eq(r"\left(\frac{p_1}{q_1}\right)^{N_H} \left(\frac{p_2}{q_2}\right)^{N_T}", "gather equal powers")
        .say("The ratio grows exponentially with $N$. Its rate of growth is")
        .both_sides(lambda side: Log(side) / n, r"take $\frac{1}{N} \log$ of both sides")
        .eq((heads * Log(p1 / q1) + tails * Log(p2 / q2)) / n, "log of a product, and of a power")
        .eq(heads / n * Log(p1 / q1) + tails / n * Log(p2 / q2), "multiply out")
        .example({"p": ["1/2", "1/2"], "q": ["1/4", "3/4"], "N": 10, "N_H": 6, "N_T": 4})
        .case("When the frequencies are the probabilities", [Eq(heads / n, p1), Eq(tails / n, p2)])
        .say("By the law of large numbers, this is what the frequencies tend to. For a given $N$ it is a hypothesis.")
        .start(Log(ratio) / n)
        .eq(heads / n * Log(p1 / q1) + tails / n * Log(p2 / q2), "as above")
        .eq(p1 * Log(p1 / q1) + p2 * Log(p2 / q2), "the frequencies are the probabilities")
        .say(r"This is $D(p \| q)$: the evidence against the wrong coin, per toss.")
        .example({"p": ["1/2", "1/2"], "q": ["1/4", "3/4"], "N": 10, "N_H": 5, "N_T": 5})
    )


@TOPIC.entry("The likelihood ratio for any number of outcomes")
def die_ratio() -> Derivation:
    return (
        Derivation(
            r"\frac{1}{N} \log \prod_{i=1}^k \left(\frac{p_i}{q_i}\right)^{n_i}",
            assume=["p_i > 0", "q_i > 0", "N > 0", "n_i = N p_i"],
            motivation="Roll a die with $k$ faces $N$ times, and let face $i$ come up $n_i$ times, as often as $p$ "
            "predicts. The log of the likelihood ratio, per roll, is the KL divergence.",
        )
        .eq(r"\frac{1}{N} \sum_{i=1}^k \log\left(\left(\frac{p_i}{q_i}\right)^{n_i}\right)", "log of a product")
        .eq(r"\sum_{i=1}^k \frac{n_i}{N} \log \frac{p_i}{q_i}", "log of a power")
        .eq(r"\sum_{i=1}^k p_i \log \frac{p_i}{q_i}", "the frequencies are the probabilities")
        .example({**TWO_LAWS, "k": 3, "N": 8, "n": [4, 2, 2]})
    )


@TOPIC.entry("KL divergence as an expectation, a sum and an integral")
def kl_forms() -> Derivation:
    return (
        Derivation(motivation="The divergence is the mean log-ratio of two laws, when the data come from the first.")
        .conclude(r"D(p \| q) = \mathbb{E}_{x \sim p}\left[\log \frac{p(x)}{q(x)}\right]")
        .case("Masses")
        .start(r"\mathbb{E}_{x \sim p}\left[\log \frac{p(x)}{q(x)}\right]")
        .eq(r"\sum_x p(x) \log \frac{p(x)}{q(x)}", "the expectation is a sum")
        .eq(r"D(p \| q)", "definition of KL divergence")
        .example(TWO_LAWS)
        .case("Densities")
        .start(r"\mathbb{E}_{x \sim p}\left[\log \frac{p(x)}{q(x)}\right]")
        .eq(r"\int p(x) \log \frac{p(x)}{q(x)} \, dx", "the expectation is an integral")
        .eq(r"D(p \| q)", "definition of KL divergence")
        .example({"p": r"\mathrm{Exp}(1)", "q": r"\mathrm{Exp}(2)"})
    )


@TOPIC.entry("KL divergence is cross-entropy minus entropy")
def kl_cross_entropy() -> Derivation:
    from sympy import Eq, Sum

    from symbolic_it import KL, CrossEntropy, Distribution, Entropy, Log, RandomVariable

    variable = RandomVariable("X")
    p, q, x = Distribution("p", variable), Distribution("q", variable), variable.outcome
    outcomes = (x, 1, variable.size)
    return (
        Derivation(
            KL(p, q),
            motivation="Describing data from $p$ with the model $q$ costs $H(p, q)$. "
            "The part $H(p)$ cannot be avoided, and the divergence is the rest.",
        )
        .eq(KL(p, q).doit(), "definition of KL divergence")
        .eq(Sum(p(x) * (Log(p(x)) - Log(q(x))), outcomes), "log of a quotient")
        .eq(CrossEntropy(p, q).doit() - Entropy(p).doit(), "split the sum")
        .eq(CrossEntropy(p, q) - Entropy(p), "definitions of cross-entropy and entropy")
        .say("Read the other way round, cross-entropy is entropy plus divergence:")
        .fact(Eq(CrossEntropy(p, q), Entropy(p) + KL(p, q)), "add $H(p)$ to both sides")
        .example({p: TWO_LAWS["p"], q: TWO_LAWS["q"]})
    )


@TOPIC.entry("The cross-entropy of a law with itself is its entropy")
def cross_entropy_self() -> Derivation:
    return (
        Derivation("H(p, p)", motivation="A model that is exactly right pays nothing beyond the entropy.")
        .eq(r"-\sum_x p(x) \log p(x)", "definition of cross-entropy")
        .eq("H(p)", "definition of entropy")
        .say("So the divergence of a law from itself vanishes:")
        .start(r"D(p \| p)")
        .eq("H(p, p) - H(p)", "cross-entropy minus entropy")
        .eq("0", "as above")
        .cite(kl_cross_entropy.derivation)
        .conclude("H(p, p) = H(p)")
        .example({"p": TWO_LAWS["p"]})
    )


@TOPIC.entry("Gibbs' inequality, by the tangent bound")
def gibbs() -> Derivation:
    from sympy import Sum

    from symbolic_it import KL, Distribution, Log, RandomVariable

    variable = RandomVariable("X")
    p, q, x = Distribution("p", variable), Distribution("q", variable), variable.outcome
    outcomes = (x, 1, variable.size)
    return (
        Derivation(-KL(p, q), motivation="No model describes the data better, on average, than their true law does.")
        .cite(tangent_bound.derivation)
        .eq(-KL(p, q).doit(), "definition of KL divergence")
        .eq(Sum(p(x) * Log(q(x) / p(x)), outcomes), "log of a reciprocal")
        .le(r"(\log e) \sum_x p(x) \left(\frac{q(x)}{p(x)} - 1\right)", "tangent bound")
        .le(r"(\log e) \left(\sum_x q(x) - \sum_x p(x)\right)", "add the outcomes where $p$ is 0")
        .eq(0, "both laws sum to 1")
        .say(r"The factor $\log e$ turns the natural log of the tangent bound into any other base.")
        .conclude(KL(p, q) >= 0)
        .example(TWO_LAWS)
    )


@TOPIC.entry("Gibbs' inequality, by Jensen's")
def gibbs_jensen() -> Derivation:
    return (
        Derivation(r"-D(p \| q)", motivation="The same bound follows from the concavity of the logarithm alone.")
        .see("jensen")
        .eq(r"\sum_x p(x) \log \frac{q(x)}{p(x)}", "definition of KL divergence")
        .le(r"\log \sum_x p(x) \frac{q(x)}{p(x)}", "Jensen's inequality")
        .le(r"\log \sum_x q(x)", "add the outcomes where $p$ is 0")
        .eq("0", "the masses sum to 1")
        .conclude(r"D(p \| q) \ge 0")
        .example(TWO_LAWS)
    )


@TOPIC.entry("KL divergence is zero only between equal laws")
def gibbs_equality() -> Derivation:
    return (
        Derivation(
            r"D(p \| q)",
            motivation="To serve as a loss, the divergence must vanish at the right answer and nowhere else.",
        )
        .cite(tangent_bound.derivation)
        .eq(r"\sum_x p(x) \log \frac{p(x)}{q(x)}", "definition of KL divergence")
        .eq(r"\sum_x \left(p(x) \log \frac{p(x)}{q(x)} + (q(x) - p(x)) \log e\right)", "both laws sum to 1")
        .ge("0", "tangent bound, term by term")
        .say("Such a sum is zero only if each term is, and the tangent touches the logarithm only at 1.")
        .conclude(r"D(p \| q) = 0 \iff p(x) = q(x)")
        .example({"p": TWO_LAWS["p"], "q": TWO_LAWS["p"]})
    )


@TOPIC.entry("Cross-entropy is nonnegative, and least at the true law")
def cross_entropy_minimum() -> Derivation:
    return (
        Derivation("H(p, q)", motivation="A learner who lowers the cross-entropy is driven towards the true law.")
        .cite(kl_cross_entropy.derivation)
        .cite(gibbs.derivation)
        .eq(r"H(p) + D(p \| q)", "entropy plus divergence")
        .ge("H(p)", "Gibbs' inequality")
        .eq("H(p, p)", "a law against itself")
        .say("That least value is itself never negative, and so no cross-entropy is:")
        .start("H(p, p)")
        .eq("H(p)", "a law against itself")
        .ge("0", "entropy is nonnegative")
        .see("entropy-nonnegative", "cross-entropy-self")
        .conclude(r"H(p, q) \ge H(p, p)")
        .example(TWO_LAWS)
    )


FAIR_AND_BENT = [r"X \sim \mathrm{Bern}(1/2)", r"q: X \sim \mathrm{Bern}(1/4)"]


@TOPIC.entry("KL divergence is not symmetric")
def kl_asymmetry() -> Derivation:
    return (
        Derivation(
            r"D(p \| q)",
            assume=FAIR_AND_BENT,
            motivation="Taking a fair coin $p$ for a bent one $q$ is not the same mistake as taking $q$ for $p$.",
            figure="kl_directions",
        )
        .eq(r"\frac{1}{2} \log 2 + \frac{1}{2} \log \frac{2}{3}", "definition of KL divergence")
        .eq(r"\frac{1}{4} \log \frac{16}{9}", "merge the logs")
        .gt(r"\frac{1}{4} \log \frac{27}{16}", "the log increases")
        .eq(r"\frac{1}{4} \log \frac{1}{2} + \frac{3}{4} \log \frac{3}{2}", "split the log")
        .eq(r"D(q \| p)", "definition of KL divergence")
        .example({})
    )


@TOPIC.entry("Cross-entropy is not symmetric")
def cross_entropy_asymmetry() -> Derivation:
    return (
        Derivation(
            "H(p, q)",
            assume=FAIR_AND_BENT,
            motivation="One law makes the data and the other judges them, so a fair $p$ and a bent $q$ cannot swap.",
        )
        .eq(r"-\frac{1}{2} \log \frac{1}{4} - \frac{1}{2} \log \frac{3}{4}", "definition of cross-entropy")
        .eq(r"\frac{1}{2} \log \frac{16}{3}", "merge the logs")
        .gt(r"\frac{1}{2} \log 4", "the log increases")
        .eq(r"-\frac{1}{4} \log \frac{1}{2} - \frac{3}{4} \log \frac{1}{2}", r"both are $\log 2$")
        .eq("H(q, p)", "definition of cross-entropy")
        .example({})
    )


@TOPIC.entry("KL divergence has no triangle inequality")
def kl_no_triangle() -> Derivation:
    return (
        Derivation(
            r"D(p \| q) + D(q \| r)",
            assume=[*FAIR_AND_BENT, r"r: X \sim \mathrm{Bern}(1/8)"],
            motivation="The divergence is no distance: from a fair coin $p$ to $r$, the way through $q$ is shorter.",
        )
        .eq(
            r"\frac{1}{2} \log \frac{4}{3} + \frac{1}{4} \log 2 + \frac{3}{4} \log \frac{6}{7}",
            "definition of KL divergence",
        )
        .eq(r"\frac{1}{4} \log \frac{768}{343}", "merge the logs")
        .lt(r"\frac{1}{4} \log \frac{1792}{343}", "the log increases")
        .eq(r"\frac{1}{2} \log 4 + \frac{1}{2} \log \frac{4}{7}", "split the log")
        .eq(r"D(p \| r)", "definition of KL divergence")
        .example({})
    )


@TOPIC.entry("The log-sum inequality")
def log_sum() -> Derivation:
    return (
        Derivation(
            r"A \ln \frac{A}{B} - \sum_{i=1}^n a_i \ln \frac{a_i}{b_i}",
            assume=[r"A := \sum_{i=1}^n a_i", r"B := \sum_{i=1}^n b_i", "a_i > 0", "b_i > 0"],
            motivation="Lumping outcomes together can only make two measures harder to tell apart.",
        )
        .cite(tangent_bound.derivation)
        .eq(r"\sum_{i=1}^n a_i \ln \frac{A}{B} - \sum_{i=1}^n a_i \ln \frac{a_i}{b_i}", "definition of $A$")
        .eq(r"\sum_{i=1}^n a_i \ln \frac{A b_i}{B a_i}", "merge the logs")
        .le(r"\sum_{i=1}^n a_i \left(\frac{A b_i}{B a_i} - 1\right)", "tangent bound")
        .eq(r"\frac{A}{B} \sum_{i=1}^n b_i - \sum_{i=1}^n a_i", "split the sum")
        .eq("0", "the sums are $B$ and $A$")
        .conclude(r"\sum_{i=1}^n a_i \ln \frac{a_i}{b_i} \ge A \ln \frac{A}{B}")
        .example({"a": [1, 2, 3], "b": [2, 1, 1], "n": 3})
    )


@TOPIC.entry("KL divergence is convex")
def kl_convexity() -> Derivation:
    first, second = r"t p_1(x) + (1 - t) p_2(x)", r"t q_1(x) + (1 - t) q_2(x)"
    return (
        Derivation(
            r"D(t p_1 + (1 - t) p_2 \| t q_1 + (1 - t) q_2)",
            assume=["t > 0", "t < 1"],
            motivation="Mixing two pairs of laws with the same weights brings them closer, on average.",
        )
        .see("log-sum")
        .eq(rf"\sum_x ({first}) \log \frac{{{first}}}{{{second}}}", "definition of KL divergence")
        .le(
            r"\sum_x \left(t p_1(x) \log \frac{t p_1(x)}{t q_1(x)}"
            r" + (1 - t) p_2(x) \log \frac{(1 - t) p_2(x)}{(1 - t) q_2(x)}\right)",
            "log-sum inequality, for each $x$",
        )
        .eq(
            r"t \sum_x p_1(x) \log \frac{p_1(x)}{q_1(x)} + (1 - t) \sum_x p_2(x) \log \frac{p_2(x)}{q_2(x)}",
            "cancel, and split the sum",
        )
        .eq(r"t D(p_1 \| q_1) + (1 - t) D(p_2 \| q_2)", "definition of KL divergence")
        .example({"t": "1/2", "p_1": [0.5, 0.5], "p_2": [0.9, 0.1], "q_1": [0.75, 0.25], "q_2": [0.5, 0.5]})
    )
