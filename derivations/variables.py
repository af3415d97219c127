"""Joint and conditional entropy, and mutual information."""

from symbolic_it import Derivation

from .entries import Topic

TOPIC = Topic("variables", "Several variables")
JOINT = {"p(x, y)": [["1/2", "1/4"], [0, "1/4"]]}
NOISY_COPY = [["9/10", "1/10"], ["1/10", "9/10"]]
MARKOV_CHAIN = {"p(x)": ["1/2", "1/2"], r"p(y \mid x)": NOISY_COPY, r"p(z \mid y)": NOISY_COPY}


@TOPIC.entry("Conditional entropy is an average")
def conditional_average() -> Derivation:
    from sympy import Eq, Sum

    from symbolic_it import Distribution, Entropy, RandomVariable

    X, Y = RandomVariable("X"), RandomVariable("Y")
    p, x, y = Distribution("p", X, Y), X.outcome, Y.outcome
    return (
        Derivation(
            Entropy(Y, given=X),
            motivation="Each value of $X$ leaves some doubt about $Y$. Conditional entropy is the mean of that doubt.",
        )
        .move("unfold")
        .move("product rule", at=p(x, y))
        .move("pull out")
        .move("fold", to=Sum(p(x) * Entropy(Y, given=Eq(X, x)), (x, 1, X.size)), reason="entropy given one value")
        .example(JOINT)
    )


@TOPIC.entry("Conditional entropy is joint entropy minus marginal entropy")
def conditional_entropy() -> Derivation:
    from symbolic_it import Entropy, RandomVariable

    X, Y = RandomVariable("X"), RandomVariable("Y")
    return (
        Derivation(
            Entropy(Y, given=X),
            motivation="What is left to learn of $Y$ once $X$ is known is the whole, less what $X$ has told us.",
        )
        .move("unfold")
        .move("conditional")
        .move("split log")
        .move("split sum")
        .move("marginalise")
        .move("fold")
        .example(JOINT)
    )


@TOPIC.entry("The chain rule for entropy")
def chain_rule() -> Derivation:
    from symbolic_it import Distribution, Entropy, Log, RandomVariable

    X, Y, Z = RandomVariable("X"), RandomVariable("Y"), RandomVariable("Z")
    p, x, y, z = Distribution("p", X, Y, Z), X.outcome, Y.outcome, Z.outcome
    return (
        Derivation(
            Entropy(X, Y, Z), motivation="Learning three things at once costs the same as learning them in turn."
        )
        .move("unfold")
        .move("product rule", at=Log(p(x, y, z)))
        .move("product rule", at=p(y, z, given=x))
        .move("split log")
        .move("split sum")
        .move("marginalise")
        .move("fold")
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
