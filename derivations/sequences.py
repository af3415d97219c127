"""Samples and sequences of any length."""

from symbolic_it import Derivation

from .entries import Topic

TOPIC = Topic("sequences", "Samples and sequences")
IID = r"X_1, \ldots, X_n \text{ i.i.d.}"
SAMPLE = [IID, r"\mathbb{E}[X] = \mu", r"\mathrm{Var}(X) = \sigma^2"]
MEAN = r"\frac{1}{n} \sum_{j=1}^n X_j"
DRAWS = {"p(x)": ["1/2", "1/2"], "n": 3, "mu": "3/2", "sigma": "1/2"}
GIVEN_DATA = r"q(x_{1:T} \mid x_0)"


@TOPIC.entry("The variance of a sample's mean")
def variance_of_the_mean() -> Derivation:
    return (
        Derivation(
            rf"\mathrm{{Var}}\left({MEAN}\right)",
            assume=SAMPLE,
            motivation="The mean of $n$ independent draws scatters less than one draw does.",
        )
        .eq(r"\frac{1}{n^2} \sum_{i=1}^n \sum_{j=1}^n \mathrm{Cov}(X_i, X_j)", "covariance is bilinear")
        .eq(r"\frac{1}{n^2} \sum_{i=1}^n \mathrm{Var}(X_i)", "different draws are independent")
        .eq(r"\frac{\sigma^2}{n}", "all draws have the same variance")
        .example(DRAWS)
    )


@TOPIC.entry("The sample variance is unbiased")
def sample_variance() -> Derivation:
    return (
        Derivation(
            rf"\mathbb{{E}}\left[\sum_{{i=1}}^n \left(X_i - {MEAN}\right)^2\right]",
            assume=SAMPLE,
            motivation="Draws lie closer to their own mean than to the true one. By how much?",
        )
        .cite(variance_of_the_mean.derivation)
        .eq(
            rf"\mathbb{{E}}\left[\sum_{{i=1}}^n (X_i - \mu)^2 - n \left({MEAN} - \mu\right)^2\right]",
            r"expand the squares about $\mu$",
        )
        .eq(rf"n \sigma^2 - n \mathrm{{Var}}\left({MEAN}\right)", "both terms are variances")
        .eq(r"(n - 1) \sigma^2", "the variance of the mean")
        .say(r"So the sum of squares must be divided by $n - 1$, and not by $n$, to estimate $\sigma^2$ without bias.")
        .example(DRAWS)
    )


@TOPIC.entry("The asymptotic equipartition property")
def equipartition() -> Derivation:
    surprise = r"-\frac{1}{n} \log p(X^n)"
    return (
        Derivation(
            rf"\mathbb{{E}}\left[\left({surprise} - H(X)\right)^2\right]",
            assume=[IID, "p(x) > 0"],
            motivation="The surprise of a long i.i.d. sequence, per symbol, is nearly always close to the entropy.",
        )
        .eq(
            r"\mathbb{E}\left[\left(-\frac{1}{n} \sum_{i=1}^n \log p(X_i) - H(X)\right)^2\right]",
            "independent symbols",
        )
        .eq(r"\mathrm{Var}\left(\frac{1}{n} \sum_{i=1}^n \log p(X_i)\right)", "the mean surprise is the entropy")
        .eq(r"\frac{1}{n} \mathrm{Var}(\log p(X))", "the variance of a sample's mean")
        .see("variance-of-the-mean")
        .say("This tends to 0, so by Chebyshev's inequality the surprise per symbol tends to $H(X)$ in probability.")
        .example({"p(x)": ["3/4", "1/4"], "n": 4})
    )


@TOPIC.entry("The evidence lower bound of a diffusion model")
def diffusion_bound() -> Derivation:
    mean = rf"\mathbb{{E}}_{{{GIVEN_DATA}}}"
    return (
        Derivation(
            r"\log p(x_0)",
            assume=[rf"{law}: X_0 \to X_1 \to \cdots \to X_T" for law in "pq"],
            motivation="A diffusion model $p$ reaches the data $x_0$ through hidden steps $x_{1:T}$. "
            "The noising process $q$ supplies those steps, and gives a bound with one term for each.",
        )
        .ge(rf"\log p(x_0) - D({GIVEN_DATA} \| p(x_{{1:T}} \mid x_0))", "Gibbs' inequality")
        .see("gibbs")
        .eq(rf"{mean}\left[\log \frac{{p(x_{{0:T}})}}{{{GIVEN_DATA}}}\right]", "the product rule")
        .say("The right side has one term for each step.")
        .start(rf"{mean}\left[\log \frac{{p(x_{{0:T}})}}{{{GIVEN_DATA}}}\right]")
        .eq(
            mean + r"\left[\log p(x_T) + \sum_{t=1}^T \log \frac{p(x_{t-1} \mid x_t)}{q(x_t \mid x_{t-1})}\right]",
            "$p$ is a Markov chain backwards, and $q$ forwards",
        )
        .conclude(rf"\log p(x_0) \ge {mean}\left[\log \frac{{p(x_{{0:T}})}}{{{GIVEN_DATA}}}\right]")
        .example(
            {
                "p(x_0, x_1, x_2)": [[["9/32", "3/32"], ["1/32", "3/32"]], [["3/32", "1/32"], ["3/32", "9/32"]]],
                "q(x_0, x_1, x_2)": [[["1/8", "1/8"], ["1/8", "1/8"]], [["1/8", "1/8"], ["1/8", "1/8"]]],
                "T": 2,
                "x_0": 1,
            }
        )
    )


@TOPIC.entry("Few sequences are typical")
def typical_set() -> Derivation:
    likely = r"\sum_{x^n : p(x^n) \ge 2^{-n r}}"
    return (
        Derivation(
            f"{likely} 1",
            motivation="A typical sequence has a mass of at least $2^{-n r}$, for a rate $r$ just above the entropy. "
            "So $n r$ bits are enough to number them all.",
        )
        .le(rf"{likely} 2^{{n r}} p(x^n)", "each of these terms is at least 1")
        .le(r"2^{n r} \sum_{x^n} p(x^n)", "add the other sequences")
        .eq("2^{n r}", "the masses sum to 1")
        .example({"p(x_1, x_2)": [["9/16", "3/16"], ["3/16", "1/16"]], "n": 2, "r": 1})
    )
