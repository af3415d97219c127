"""The losses of machine learning, and their gradients."""

from symbolic_it import Derivation

from .divergence import TWO_LAWS, gibbs, kl_cross_entropy
from .entries import Topic

TOPIC = Topic("learning", "Learning")
SIGMOID = r"\sigma(z) := \frac{1}{1 + e^{-z}}"
SOFTMAX = r"s_i := \frac{e^{z_i}}{\sum_{j=1}^n e^{z_j}}"
SOFTMAX_LOSS = r"L := -\sum_{i=1}^n y_i \ln s_i"
ONE_LABEL = r"\sum_{i=1}^n y_i = 1"
SCORES = {"z": [2, 1, 0], "y": [0, 1, 0], "n": 3}


@TOPIC.entry("Minimising KL divergence is minimising cross-entropy")
def minimising_kl() -> Derivation:
    return (
        Derivation(
            r"D(p \| q) - D(p \| r)",
            motivation="Compare two models $q$ and $r$ of data from $p$. The entropy of the data is unknown, "
            "but it is the same for both.",
        )
        .cite(kl_cross_entropy.derivation)
        .eq("(H(p, q) - H(p)) - (H(p, r) - H(p))", "cross-entropy minus entropy")
        .eq("H(p, q) - H(p, r)", "the entropy of the data cancels")
        .say("So the two losses rank all models alike, and are least at the same one.")
        .example({**TWO_LAWS, "r": ["1/3", "1/3", "1/3"]})
    )


@TOPIC.entry("The Bernoulli likelihood gives binary cross-entropy")
def binary_cross_entropy() -> Derivation:
    return (
        Derivation(
            r"\ln L",
            assume=[r"L := \prod_{i=1}^m a_i^{y_i} (1 - a_i)^{1 - y_i}", "a_i > 0", "a_i < 1"],
            motivation="A model gives the probability $a_i$ that the label $y_i$ is 1, and not 0. "
            "For $m$ independent labels the likelihood is $L$.",
        )
        .eq(r"\sum_{i=1}^m \ln\left(a_i^{y_i} (1 - a_i)^{1 - y_i}\right)", "log of a product")
        .eq(r"\sum_{i=1}^m (y_i \ln a_i + (1 - y_i) \ln(1 - a_i))", "log of a product, and of a power")
        .say("The loss is minus the mean of these terms. It is not their sum, but it is least where $L$ is greatest.")
        .both_sides(r"-\frac{1}{m} \square", "divide both sides by $-m$")
        .example({"a": [0.9, 0.2, 0.6], "y": [1, 0, 1], "m": 3})
    )


@TOPIC.entry("The logistic loss")
def logistic_loss() -> Derivation:
    from sympy import Eq, Function, exp, log, symbols

    y, z = symbols("y z")
    sigma = Function("sigma")
    return (
        Derivation(
            -y * log(sigma(z)) - (1 - y) * log(1 - sigma(z)),
            assume=Eq(sigma(z), 1 / (1 + exp(-z))),
            motivation="Logistic regression turns a score $z$ into a probability with the sigmoid. "
            "Its binary cross-entropy against the label $y$ has a short form in the score.",
            figure="sigmoid_loss",
        )
        .move("substitute")
        .move("clear fractions")
        .move("common denominator")
        .move("split log")
        .move("evaluate log")
        .move("lowest terms")
        .example({z: 2, y: 1})
    )


@TOPIC.entry("The derivative of the sigmoid")
def sigmoid_derivative() -> Derivation:
    return (
        Derivation(
            r"\sigma'(z)",
            assume=SIGMOID,
            motivation="The sigmoid's slope follows from its value, so backpropagation needs no further exponential.",
            figure="sigmoid_loss",
        )
        .eq(r"\frac{e^{-z}}{(1 + e^{-z})^2}", "chain rule")
        .eq(r"\frac{1}{1 + e^{-z}} \cdot \frac{e^{-z}}{1 + e^{-z}}", "split the fraction")
        .eq(r"\frac{1}{1 + e^{-z}} \left(1 - \frac{1}{1 + e^{-z}}\right)", "add and subtract 1 above")
        .eq(r"\sigma(z) (1 - \sigma(z))", "definition of the sigmoid")
        .example({"z": 1})
    )


@TOPIC.entry("The gradient of the logistic loss")
def logistic_gradient() -> Derivation:
    return (
        Derivation(
            "L'(w)",
            assume=[SIGMOID, r"L(w) := -y \ln \sigma(w x + b) - (1 - y) \ln(1 - \sigma(w x + b))"],
            motivation="For a feature $x$ with weight $w$, let $b$ hold the rest of the score. "
            "The gradient is the error of the prediction times the feature.",
        )
        .cite(sigmoid_derivative.derivation)
        .eq(
            r"\left(-\frac{y}{\sigma(w x + b)} + \frac{1 - y}{1 - \sigma(w x + b)}\right) \sigma'(w x + b) x",
            "chain rule",
        )
        .eq(
            r"((1 - y) \sigma(w x + b) - (1 - \sigma(w x + b)) y) x",
            "the sigmoid's derivative",
        )
        .eq(r"(\sigma(w x + b) - y) x", "multiply out")
        .example({"w": 1, "x": 2, "b": -1, "y": 1})
    )


@TOPIC.entry("Softmax with cross-entropy")
def softmax_cross_entropy() -> Derivation:
    return (
        Derivation(
            "L",
            assume=[SOFTMAX, SOFTMAX_LOSS, ONE_LABEL],
            motivation="Softmax turns the scores $z_i$ into a law $s_i$ on $n$ classes. "
            "Its cross-entropy against the labels $y_i$ can be computed from the scores directly.",
        )
        .eq(r"-\sum_{i=1}^n y_i \ln \frac{e^{z_i}}{\sum_{j=1}^n e^{z_j}}", "definitions of $L$ and $s_i$")
        .eq(r"-\sum_{i=1}^n y_i \left(z_i - \ln \sum_{j=1}^n e^{z_j}\right)", "log of a quotient")
        .eq(
            r"\left(\sum_{i=1}^n y_i\right) \ln\left(\sum_{j=1}^n e^{z_j}\right) - \sum_{i=1}^n y_i z_i",
            "split the sum",
        )
        .eq(r"\ln\left(\sum_{j=1}^n e^{z_j}\right) - \sum_{i=1}^n y_i z_i", "the labels sum to 1")
        .example(SCORES)
    )


@TOPIC.entry("The gradient of softmax with cross-entropy")
def softmax_gradient() -> Derivation:
    return (
        Derivation(
            r"\frac{\partial}{\partial z_k} L",
            assume=[SOFTMAX, SOFTMAX_LOSS, ONE_LABEL, r"1 \le k \le n"],
            motivation="As with the sigmoid, the gradient in each score is the prediction minus the label.",
        )
        .cite(softmax_cross_entropy.derivation)
        .eq(
            r"\frac{\partial}{\partial z_k} \left(\ln\left(\sum_{j=1}^n e^{z_j}\right) - \sum_{i=1}^n y_i z_i\right)",
            "the loss in terms of the scores",
        )
        .eq(r"\frac{e^{z_k}}{\sum_{j=1}^n e^{z_j}} - y_k", "one term of each sum holds $z_k$")
        .eq("s_k - y_k", "definition of softmax")
        .example({**SCORES, "k": 2})
    )


@TOPIC.entry("The gradient of softmax regression in its weights")
def softmax_regression() -> Derivation:
    score = r"\sum_{l=1}^m w_{%s,l} x_l"
    total, slope = rf"\sum_{{j=1}}^n e^{{{score % 'j'}}}", r"\frac{\partial}{\partial w_{k,t}}"
    return (
        Derivation(
            rf"{slope} \left(-\sum_{{i=1}}^n y_i \ln \frac{{e^{{{score % 'i'}}}}}{{{total}}}\right)",
            assume=[ONE_LABEL, r"1 \le k \le n", r"1 \le t \le m"],
            motivation="The scores are linear in the input $x$. The weight from the feature $t$ to the class $k$ "
            "moves by the error in that class, times that feature.",
        )
        .eq(rf"{slope} \left(\ln\left({total}\right) - \sum_{{i=1}}^n y_i {score % 'i'}\right)", "the labels sum to 1")
        .eq(rf"\frac{{e^{{{score % 'k'}}} x_t}}{{{total}}} - y_k x_t", "only the score of $k$ holds this weight")
        .eq(rf"\left(\frac{{e^{{{score % 'k'}}}}}{{{total}}} - y_k\right) x_t", "take out the feature")
        .see("softmax-gradient")
        .example({"w": [[1, 0], [0, 1]], "x": [2, 1], "y": [0, 1], "n": 2, "m": 2, "k": 2, "t": 1})
    )


@TOPIC.entry("The evidence lower bound")
def elbo() -> Derivation:
    return (
        Derivation(
            r"\log p(x)",
            assume=["p(x, z) > 0", "q(z) > 0"],
            motivation="The evidence $p(x)$ is a sum over a hidden $z$ that is too large to compute. "
            "Any law $q$ on $z$ gives a lower bound, which is tight when $q$ is the posterior.",
        )
        .eq(r"\sum_z q(z) \log p(x)", "the masses of $q$ sum to 1")
        .eq(r"\sum_z q(z) \log \frac{p(x, z)}{p(z \mid x)}", "product rule")
        .eq(
            r"\sum_z q(z) \log \frac{p(x, z)}{q(z)} + \sum_z q(z) \log \frac{q(z)}{p(z \mid x)}",
            "multiply and divide by $q(z)$",
        )
        .eq(
            r"\mathbb{E}_{z \sim q}\left[\log \frac{p(x, z)}{q(z)}\right] + D(q(z) \| p(z \mid x))",
            "definitions of expectation and KL divergence",
        )
        .ge(r"\mathbb{E}_{z \sim q}\left[\log \frac{p(x, z)}{q(z)}\right]", "Gibbs' inequality")
        .eq(r"\mathbb{E}_{z \sim q}[\log p(x \mid z)] - D(q(z) \| p(z))", "product rule, and split the log")
        .cite(gibbs.derivation)
        .example({"p(x, z)": [["3/8", "1/8"], ["1/8", "3/8"]], "q(z)": ["1/2", "1/2"], "x": 1})
    )
