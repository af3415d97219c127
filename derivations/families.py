"""The entropies and divergences of named laws. Those of densities are in nats."""

from symbolic_it import Derivation

from .entries import Topic

TOPIC = Topic("families", "Families of laws")
NORMAL = r"X \sim \mathcal{N}(\mu, \sigma^2)"
EXPONENTIAL = r"X \sim \mathrm{Exp}(\lambda)"


@TOPIC.entry("The entropy of a Bernoulli law")
def bernoulli_entropy() -> Derivation:
    return (
        Derivation(
            "H(X)",
            assume=r"X \sim \mathrm{Bern}(t)",
            motivation="One toss of a bent coin is the smallest source that there is.",
            figure="binary_entropy",
        )
        .eq(r"-\sum_x p(x) \log p(x)", "definition of entropy")
        .eq(r"-p(X = 1) \log p(X = 1) - p(X = 0) \log p(X = 0)", "there are two outcomes")
        .eq(r"-t \log t - (1 - t) \log(1 - t)", "put in the masses")
        .example({"t": "1/4"})
    )


@TOPIC.entry("The KL divergence of two Bernoulli laws")
def bernoulli_kl() -> Derivation:
    return (
        Derivation(
            r"D(p \| q)",
            assume=[r"X \sim \mathrm{Bern}(a)", r"q: X \sim \mathrm{Bern}(b)"],
            motivation="This is the rate at which tosses of the coin $p$ tell it from the coin $q$.",
            figure="kl_directions",
        )
        .eq(r"\sum_x p(x) \log \frac{p(x)}{q(x)}", "definition of KL divergence")
        .eq(
            r"p(X = 1) \log \frac{p(X = 1)}{q(X = 1)} + p(X = 0) \log \frac{p(X = 0)}{q(X = 0)}",
            "there are two outcomes",
        )
        .eq(r"a \log \frac{a}{b} + (1 - a) \log \frac{1 - a}{1 - b}", "put in the masses")
        .example({"a": "1/2", "b": "1/4"})
    )


@TOPIC.entry("The entropy of an exponential law")
def exponential_entropy() -> Derivation:
    return (
        Derivation(
            "h_e(X)",
            assume=EXPONENTIAL,
            motivation=r"The higher the rate $\lambda$, the fewer nats it takes to say how long the wait will be.",
        )
        .eq(r"-\int p(x) \ln p(x) \, dx", "definition of differential entropy")
        .eq(r"-\int p(x) (\ln \lambda - \lambda x) \, dx", r"the density is $\lambda e^{-\lambda x}$")
        .eq(r"-\ln \lambda + \lambda \int x p(x) \, dx", "the density integrates to 1")
        .eq(r"1 - \ln \lambda", r"the mean is $1 / \lambda$")
        .example({r"\lambda": 2})
    )


@TOPIC.entry("The KL divergence of two exponential laws")
def exponential_kl() -> Derivation:
    return (
        Derivation(
            r"D_e(p \| q)",
            assume=[r"X \sim \mathrm{Exp}(a)", r"q: X \sim \mathrm{Exp}(b)"],
            motivation="Only the ratio of the rates matters, as a change of clock affects $p$ and $q$ alike.",
        )
        .eq(r"\int p(x) \ln \frac{p(x)}{q(x)} \, dx", "definition of KL divergence")
        .eq(r"\int p(x) \left(\ln \frac{a}{b} + (b - a) x\right) \, dx", "put in both densities")
        .eq(r"\ln \frac{a}{b} + (b - a) \int x p(x) \, dx", "the density integrates to 1")
        .eq(r"\ln \frac{a}{b} + \frac{b}{a} - 1", "the mean is $1 / a$")
        .example({"a": 1, "b": 2})
    )


@TOPIC.entry("The entropy of a normal law")
def normal_entropy() -> Derivation:
    return (
        Derivation(
            "h_e(X)",
            assume=NORMAL,
            motivation="The entropy of a normal law, here in nats, depends on its spread alone.",
        )
        .eq(r"-\int p(x) \ln p(x) \, dx", "definition of differential entropy")
        .eq(
            r"\int p(x) \left(\frac{1}{2} \ln(2 \pi \sigma^2) + \frac{(x - \mu)^2}{2 \sigma^2}\right) \, dx",
            "log of the density",
        )
        .eq(
            r"\frac{1}{2} \ln(2 \pi \sigma^2) + \frac{1}{2 \sigma^2} \int p(x) (x - \mu)^2 \, dx",
            "the density integrates to 1",
        )
        .eq(r"\frac{1}{2} \ln(2 \pi \sigma^2) + \frac{1}{2}", r"the variance is $\sigma^2$")
        .eq(r"\frac{1}{2} \ln(2 \pi e \sigma^2)", "merge the logs")
        .example({r"\mu": 0, r"\sigma": 1})
    )


@TOPIC.entry("The KL divergence of two normal laws")
def normal_kl() -> Derivation:
    return (
        Derivation(
            r"D_e(p \| q)",
            assume=[NORMAL, r"q: X \sim \mathcal{N}(m, s^2)", r"\sigma > 0", "s > 0"],
            motivation="With a standard normal for $q$, this is the penalty in a variational autoencoder.",
        )
        .eq(r"\int p(x) \ln \frac{p(x)}{q(x)} \, dx", "definition of KL divergence")
        .eq(
            r"\int p(x) \left(\ln \frac{s}{\sigma} - \frac{(x - \mu)^2}{2 \sigma^2}"
            r" + \frac{(x - m)^2}{2 s^2}\right) \, dx",
            "put in both densities",
        )
        .eq(
            r"\ln \frac{s}{\sigma} - \frac{1}{2} + \frac{1}{2 s^2} \int p(x) (x - m)^2 \, dx",
            r"the variance is $\sigma^2$",
        )
        .eq(
            r"\ln \frac{s}{\sigma} - \frac{1}{2} + \frac{\sigma^2 + (\mu - m)^2}{2 s^2}",
            "variance plus squared bias",
        )
        .example({r"\mu": 1, r"\sigma": 1, "m": 0, "s": 2})
    )


@TOPIC.entry("The normal law has the most entropy at a given variance")
def normal_maximum() -> Derivation:
    return (
        Derivation(
            "h_e(X)",
            assume=[r"\int p(x) (x - \mu)^2 \, dx = \sigma^2", r"\sigma > 0"],
            motivation="If all that we know of a quantity is its mean and variance, the normal law assumes the least.",
        )
        .eq(r"-\int p(x) \ln p(x) \, dx", "definition of differential entropy")
        .see("gibbs")
        .le(r"-\int p(x) \ln \mathcal{N}(x; \mu, \sigma^2) \, dx", "Gibbs' inequality")
        .eq(
            r"\int p(x) \left(\frac{1}{2} \ln(2 \pi \sigma^2) + \frac{(x - \mu)^2}{2 \sigma^2}\right) \, dx",
            "log of the normal density",
        )
        .eq(r"\frac{1}{2} \ln(2 \pi \sigma^2) + \frac{1}{2}", r"the variance is $\sigma^2$")
        .eq(r"\frac{1}{2} \ln(2 \pi e \sigma^2)", "merge the logs")
        .say("The last line is the entropy of the normal law itself.")
        .see("normal-entropy")
        .example({"p": r"\mathrm{Exp}(1)", r"\mu": 1, r"\sigma": 1})
    )
