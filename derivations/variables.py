"""Joint and conditional entropy, and mutual information."""

from symbolic_it import Derivation

from .entries import Topic

TOPIC = Topic("variables", "Several variables")
JOINT = {"p(x, y)": [["1/2", "1/4"], [0, "1/4"]]}
NOISY_COPY = [["9/10", "1/10"], ["1/10", "9/10"]]
MARKOV_CHAIN = {"p(x)": ["1/2", "1/2"], r"p(y \mid x)": NOISY_COPY, r"p(z \mid y)": NOISY_COPY}


@TOPIC.entry("Conditional entropy is an average")
def conditional_average() -> Derivation:
    return (
        Derivation(
            r"H(Y \mid X)",
            motivation="Each value of $X$ leaves some doubt about $Y$. Conditional entropy is the mean of that doubt.",
        )
        .eq(r"-\sum_x \sum_y p(x, y) \log p(y \mid x)", "definition of conditional entropy")
        .eq(r"-\sum_x \sum_y p(x) p(y \mid x) \log p(y \mid x)", "product rule")
        .eq(r"\sum_x p(x) \left(-\sum_y p(y \mid x) \log p(y \mid x)\right)", "take $p(x)$ out of the inner sum")
        .eq(r"\sum_x p(x) H(Y \mid X = x)", "entropy given one value")
        .example(JOINT)
    )


@TOPIC.entry("Conditional entropy is joint entropy minus marginal entropy")
def conditional_entropy() -> Derivation:
    from sympy import Sum

    from symbolic_it import Distribution, Entropy, Log, RandomVariable

    first, second = RandomVariable("X"), RandomVariable("Y")
    p, x, y = Distribution("p", first, second), first.outcome, second.outcome
    pairs = (y, 1, second.size), (x, 1, first.size)
    joint = Entropy(first, second)
    return (
        Derivation(
            Entropy(second, given=first),
            motivation="What is left to learn of $Y$ once $X$ is known is the whole, less what $X$ has told us.",
        )
        .move("unfold")
        .eq(-Sum(p(x, y) * Log(p(x, y) / p(x)), *pairs), "definition of a conditional mass")
        .eq(Sum(p(x, y) * Log(p(x)), *pairs) + joint.doit(), "log of a quotient")
        .eq(Sum(p(x) * Log(p(x)), pairs[1]) + joint.doit(), "sum out $y$")
        .eq(joint - Entropy(first), "definition of entropy")
        .example({p: JOINT["p(x, y)"]})
    )


@TOPIC.entry("The chain rule for entropy")
def chain_rule() -> Derivation:
    return (
        Derivation("H(X, Y, Z)", motivation="Learning three things at once costs the same as learning them in turn.")
        .eq(r"-\sum_x \sum_y \sum_z p(x, y, z) \log p(x, y, z)", "definition of entropy")
        .eq(r"-\sum_x \sum_y \sum_z p(x, y, z) \log(p(x) p(y \mid x) p(z \mid x, y))", "product rule")
        .eq(
            r"-\sum_x \sum_y \sum_z p(x, y, z) (\log p(x) + \log p(y \mid x) + \log p(z \mid x, y))",
            "log of a product",
        )
        .eq(r"H(X) + H(Y \mid X) + H(Z \mid X, Y)", "sum out what each log lacks")
        .example(MARKOV_CHAIN)
    )


@TOPIC.entry("The forms of mutual information")
def mutual_information() -> Derivation:
    return (
        Derivation(
            "I(X; Y)",
            motivation="How far a pair is from independence is also how much each tells of the other.",
            figure="information_diagram",
        )
        .cite(conditional_entropy.derivation)
        .eq(r"\sum_x \sum_y p(x, y) \log \frac{p(x, y)}{p(x) p(y)}", "definition of mutual information")
        .eq(r"\sum_x \sum_y p(x, y) \log \frac{p(y \mid x)}{p(y)}", "product rule")
        .eq(r"-\sum_y p(y) \log p(y) + \sum_x \sum_y p(x, y) \log p(y \mid x)", "split the log, and sum out $x$")
        .eq(r"H(Y) - H(Y \mid X)", "definitions of the entropies")
        .eq("H(X) + H(Y) - H(X, Y)", "chain rule")
        .eq(r"H(X) - H(X \mid Y)", "chain rule, the other way")
        .conclude(r"I(X; Y) = H(Y) - H(Y \mid X)")
        .example(JOINT)
    )


@TOPIC.entry("Information gain in a decision tree")
def information_gain() -> Derivation:
    return (
        Derivation(
            "G",
            assume=r"G := H(Y) - \sum_x p(x) H(Y \mid X = x)",
            motivation="A tree splits on the feature $X$ that most lowers the entropy of the label $Y$, "
            "with each branch weighted by its share of the data. That gain $G$ is a mutual information.",
        )
        .cite(conditional_average.derivation)
        .cite(mutual_information.derivation)
        .eq(r"H(Y) - \sum_x p(x) H(Y \mid X = x)", "definition of the gain")
        .eq(r"H(Y) - H(Y \mid X)", "conditional entropy is an average")
        .eq("I(X; Y)", "a form of mutual information")
        .example({"p(x, y)": [["2/14", "3/14"], ["4/14", 0], ["3/14", "2/14"]]})
    )


@TOPIC.entry("Conditioning reduces entropy")
def conditioning_reduces_entropy() -> Derivation:
    return (
        Derivation(r"H(Y) - H(Y \mid X)", motivation="On average, knowing $X$ can only make $Y$ easier to guess.")
        .cite(mutual_information.derivation)
        .eq("I(X; Y)", "a form of mutual information")
        .eq(r"\sum_x \sum_y p(x, y) \log \frac{p(x, y)}{p(x) p(y)}", "definition of mutual information")
        .eq(r"D(p(x, y) \| p(x) p(y))", "definition of KL divergence")
        .ge("0", "Gibbs' inequality")
        .see("gibbs")
        .say("This speaks of the average. One particular value of $X$ may well leave us less sure of $Y$.")
        .conclude(r"H(Y \mid X) \le H(Y)")
        .example(JOINT)
    )


@TOPIC.entry("The data-processing inequality")
def data_processing() -> Derivation:
    return (
        Derivation(
            "I(X; Z)",
            assume=r"X \to Y \to Z",
            motivation="If $Z$ is computed from $Y$ alone, it cannot say more about $X$ than $Y$ does.",
        )
        .le(r"I(X; Z) + I(X; Y \mid Z)", "information is nonnegative")
        .eq("I(X; Y, Z)", "chain rule")
        .eq(r"I(X; Y) + I(X; Z \mid Y)", "chain rule, the other way")
        .eq("I(X; Y)", "the Markov property")
        .example(MARKOV_CHAIN)
    )
