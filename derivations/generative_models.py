"""The objectives by which generative models and policies are trained."""

from symbolic_it import Derivation

from .divergence import TWO_LAWS, gibbs
from .entries import Topic

TOPIC = Topic("generative-models", "Generative models")


@TOPIC.entry("The loss of a variational autoencoder")
def vae_loss() -> Derivation:
    return (
        Derivation(
            r"-\ln p(x)",
            assume=["p(x, z) > 0", r"q(x, z) > 0", r"\log = \ln"],
            motivation=r"An encoder $q(z \mid x)$ stands in for the posterior. "
            "The loss is an error of reconstruction, plus a penalty for straying from the prior.",
        )
        .eq(r"-\ln \sum_z q(z \mid x) \frac{p(x, z)}{q(z \mid x)}", "marginalise, and multiply and divide by $q$")
        .le(r"-\sum_z q(z \mid x) \ln \frac{p(x, z)}{q(z \mid x)}", "Jensen's inequality")
        .eq(
            r"-\sum_z q(z \mid x) \ln p(x \mid z) + \sum_z q(z \mid x) \ln \frac{q(z \mid x)}{p(z)}",
            "product rule, and split the log",
        )
        .example({"p(x, z)": [["3/8", "1/8"], ["1/8", "3/8"]], "q(x, z)": [["1/4", "1/4"], ["1/4", "1/4"]], "x": 1})
    )


@TOPIC.entry("A step of EM never lowers the likelihood")
def em_step() -> Derivation:
    return (
        Derivation(
            r"\log q(x) - \log p(x)",
            assume=["p(x, z) > 0", "q(x, z) > 0"],
            motivation="Let $p$ be the present model and $q$ the next. The M step makes the last line as large as "
            "it can, and the present model makes it 0. So the likelihood does not fall.",
        )
        .eq(r"\sum_z p(z \mid x) \log \frac{q(x)}{p(x)}", "the posterior sums to 1")
        .eq(
            r"\sum_z p(z \mid x) \log \frac{q(x, z)}{p(x, z)}"
            r" + \sum_z p(z \mid x) \log \frac{p(z \mid x)}{q(z \mid x)}",
            "product rule, and split the log",
        )
        .ge(r"\sum_z p(z \mid x) \log \frac{q(x, z)}{p(x, z)}", "Gibbs' inequality")
        .cite(gibbs.derivation)
        .example({"p(x, z)": [["3/8", "1/8"], ["1/8", "3/8"]], "q(x, z)": [["1/8", "1/8"], ["1/4", "1/2"]], "x": 1})
    )


@TOPIC.entry("The value of a GAN is a Jensen-Shannon divergence")
def gan_value() -> Derivation:
    return (
        Derivation(
            r"\sum_x p(x) \log d(x) + \sum_x q(x) \log(1 - d(x))",
            assume=["0 < d(x) < 1", "p(x) > 0", "q(x) > 0"],
            motivation="A discriminator $d$ tells data from $p$ from samples of the generator $q$. "
            "Against the best one, the generator minimises a divergence.",
        )
        .le(
            r"\sum_x p(x) \log \frac{p(x)}{p(x) + q(x)} + \sum_x q(x) \log \frac{q(x)}{p(x) + q(x)}",
            "each term is greatest at $d = p / (p + q)$",
        )
        .eq(
            r"D\left(p \| \frac{p + q}{2}\right) + D\left(q \| \frac{p + q}{2}\right) - \log 4",
            "halve each denominator",
        )
        .eq(r"2 \, \mathrm{JSD}(p \| q) - \log 4", "definition of the Jensen-Shannon divergence")
        .example({**TWO_LAWS, "d": ["1/2", "1/2", "1/2"]})
    )


@TOPIC.entry("Direct preference optimisation")
def dpo() -> Derivation:
    return (
        Derivation(
            r"\beta \ln \frac{s_1}{q_1} - \beta \ln \frac{s_2}{q_2}",
            assume=[r"s_i := \frac{q_i e^{r_i / \beta}}{Z}", "q_i > 0", "Z > 0", r"\beta > 0"],
            motivation=r"The policy $s$ earns the most reward $r$, less $\beta$ times its divergence from $q$. "
            "Its normaliser $Z$ is too dear to compute, but drops out when two answers are compared.",
        )
        .eq(r"\beta \ln \frac{e^{r_1 / \beta}}{Z} - \beta \ln \frac{e^{r_2 / \beta}}{Z}", "definition of $s$")
        .eq(r"(r_1 - \beta \ln Z) - (r_2 - \beta \ln Z)", "log of a quotient")
        .eq("r_1 - r_2", "the normaliser cancels")
        .say("So preferences, which depend on differences of reward, can be fitted by the policy alone.")
        .example({"q": ["1/2", "1/2"], "r": [2, 0], "Z": 1.859, r"\beta": 2})
    )


@TOPIC.entry("The best policy under a KL penalty")
def tilted_policy() -> Derivation:
    total = r"\sum_y q(y) e^{r(y) / \beta}"
    return (
        Derivation(
            r"\sum_y p(y) r(y) - \beta \sum_y p(y) \ln \frac{p(y)}{q(y)}",
            assume=["p(y) > 0", "q(y) > 0", r"\beta > 0"],
            motivation=r"A policy $p$ earns the reward $r$, and pays $\beta$ times its divergence from $q$.",
        )
        .eq(r"\beta \sum_y p(y) \ln \frac{q(y) e^{r(y) / \beta}}{p(y)}", "write the reward as a log")
        .le(rf"\beta \ln {total}", "Jensen's inequality")
        .say(r"The bound is reached when $p$ is proportional to $q e^{r / \beta}$.")
        .example({"p": ["1/2", "1/2"], "q": ["1/4", "3/4"], "r": [2, 0], r"\beta": 2})
    )
