"""Least squares and the multivariate normal law, in any number of dimensions."""

from symbolic_it import Derivation

from .entries import Topic

TOPIC = Topic("matrices", "Vectors and matrices")
BEST = r"(X^\top X)^{-1} X^\top y"
FIRST, SECOND = r"\mathcal{N}(\mu_0, \Sigma_0)", r"\mathcal{N}(\mu_1, \Sigma_1)"
WIDE, ROUND = [[2, 1], [1, 2]], [[1, 0], [0, 1]]


@TOPIC.entry("The gradient of least squares, and its minimum")
def least_squares() -> Derivation:
    return (
        Derivation(
            r"\nabla_w \|X w - y\|^2",
            motivation="Which weights $w$ bring the predictions $X w$ closest to the targets $y$?",
        )
        .eq(r"\nabla_w (w^\top X^\top X w - 2 y^\top X w + y^\top y)", "multiply out")
        .eq(r"2 X^\top (X w - y)", "differentiate term by term")
        .say("The gradient vanishes where the normal equations hold. No other weights do better:")
        .start(r"\|X w - y\|^2")
        .eq(rf"\|X (w - {BEST})\|^2 + \|X {BEST} - y\|^2", "the best residual is orthogonal to the columns of $X$")
        .ge(rf"\|X {BEST} - y\|^2", "a squared norm is nonnegative")
        .conclude(r"\nabla_w \|X w - y\|^2 = 2 X^\top (X w - y)")
        .example({"X": [[1, 0], [1, 1], [1, 2]], "y": [1, 2, 2], "w": [1, 1]})
    )


@TOPIC.entry("The entropy of a multivariate normal law")
def multivariate_normal_entropy() -> Derivation:
    law, constant = r"\mathcal{N}(\mu, \Sigma)", r"\frac{d}{2} \ln(2 \pi) + \frac{1}{2} \ln \det \Sigma"
    return (
        Derivation(
            rf"h({law})",
            assume=[r"\log = \ln", r"\Sigma \in \mathbb{R}^{d \times d}"],
            motivation="In $d$ dimensions, the determinant of the covariance takes the place of the variance.",
        )
        .eq(
            rf"{constant} + \frac{{1}}{{2}} \mathbb{{E}}_{{x \sim {law}}}[(x - \mu)^\top \Sigma^{{-1}} (x - \mu)]",
            "the log of the density",
        )
        .eq(rf"{constant} + \frac{{1}}{{2}} \mathrm{{tr}}(\Sigma^{{-1}} \Sigma)", "a quadratic form is a trace")
        .eq(r"\frac{d}{2} \ln(2 \pi e) + \frac{1}{2} \ln \det \Sigma", "the trace of the identity is $d$")
        .example({r"\mu": [0, 0], r"\Sigma": WIDE}, base="e")
    )


@TOPIC.entry("The KL divergence of two multivariate normal laws")
def multivariate_normal_kl() -> Derivation:
    ratio = r"\ln \frac{\det \Sigma_1}{\det \Sigma_0}"
    own, other = (
        rf"\mathbb{{E}}_{{x \sim {FIRST}}}[(x - \mu_{k})^\top \Sigma_{k}^{{-1}} (x - \mu_{k})]" for k in (0, 1)
    )
    apart = r"\mathrm{tr}(\Sigma_1^{-1} \Sigma_0) + (\mu_1 - \mu_0)^\top \Sigma_1^{-1} (\mu_1 - \mu_0)"
    return (
        Derivation(
            rf"D({FIRST} \| {SECOND})",
            assume=[r"\log = \ln", r"\Sigma_0 \in \mathbb{R}^{d \times d}"],
            motivation="This is the penalty of a variational autoencoder, and the loss of each step of a diffusion.",
        )
        .eq(rf"\frac{{1}}{{2}} \left({ratio} - {own} + {other}\right)", "the log of the ratio of the densities")
        .eq(rf"\frac{{1}}{{2}} \left({ratio} - d + {other}\right)", "the first mean is the trace of the identity")
        .eq(
            rf"\frac{{1}}{{2}} \left({ratio} - d + {apart}\right)", r"expand about $\mu_0$: the cross terms have mean 0"
        )
        .example({r"\mu_0": [1, 0], r"\mu_1": [0, 0], r"\Sigma_0": WIDE, r"\Sigma_1": ROUND}, base="e")
    )
