"""Self-information, and entropy as its mean."""

from symbolic_it import Derivation

from .entries import Topic
from .logarithm import tangent_bound

TOPIC = Topic("entropy", "Information and entropy")
SELF_INFORMATION = r"\iota(x) := -\log p(x)"
SURPRISE = r"s(t) := -\log t"


@TOPIC.entry("A certain event carries no information")
def certain_event() -> Derivation:
    return (
        Derivation(
            "s(1)",
            assume=SURPRISE,
            motivation="Write $s(t)$ for the self-information of an event of probability $t$. "
            "It measures surprise, and nobody is surprised by what was bound to happen.",
        )
        .eq(r"-\log 1", "definition of self-information")
        .eq("0", "the log of 1 is 0 in every base")
        .example({})
    )


@TOPIC.entry("A rarer event carries more information")
def rarer_event() -> Derivation:
    return (
        Derivation(
            "s(a) - s(b)",
            assume=[SURPRISE, "a > 0", "a < b", r"b \le 1"],
            motivation="Write $s(t)$ for the self-information of an event of probability $t$. "
            "The less we expect an event, the more we learn when it happens.",
        )
        .eq(r"-\log a + \log b", "definition of self-information")
        .eq(r"\log \frac{b}{a}", "log of a quotient")
        .gt(r"\log 1", "the ratio exceeds 1")
        .eq("0", "the log of 1 is 0")
        .conclude("s(a) > s(b)")
        .example({"a": "1/8", "b": "1/2"})
    )


@TOPIC.entry("Information adds over independent events")
def independent_events() -> Derivation:
    return (
        Derivation(
            "s(p(x, y))",
            assume=[SURPRISE, r"X \perp Y"],
            motivation="Two unrelated messages should tell us the sum of what each tells. "
            "This is why the self-information $s(t)$ of an event of probability $t$ is a logarithm.",
        )
        .eq(r"-\log p(x, y)", "definition of self-information")
        .eq(r"-\log(p(x) p(y))", "independence")
        .eq(r"-\log p(x) - \log p(y)", "log of a product")
        .eq("s(p(x)) + s(p(y))", "definition of self-information")
        .example({"p(x)": ["1/2", "1/2"], "p(y)": ["1/4", "3/4"], "x": 1, "y": 1})
    )


@TOPIC.entry("Bits and nats")
def bits_and_nats() -> Derivation:
    return (
        Derivation(
            "H_2(X)",
            motivation="The base of the log only sets the unit: base 2 gives bits, and base $e$ gives nats.",
        )
        .eq(r"-\sum_x p(x) \log_2 p(x)", "entropy in bits")
        .eq(r"-\sum_x p(x) \frac{\ln p(x)}{\ln 2}", "change of base")
        .eq(r"\frac{1}{\ln 2} \left(-\sum_x p(x) \ln p(x)\right)", "take the constant out of the sum")
        .eq(r"\frac{H_e(X)}{\ln 2}", "entropy in nats")
        .say("So one nat is about 1.44 bits.")
        .example({"p": ["1/2", "1/4", "1/4"]})
    )


@TOPIC.entry("Entropy is the expected self-information")
def expected_information() -> Derivation:
    return (
        Derivation(
            r"\mathbb{E}_{x \sim p}[\iota(x)]",
            assume=SELF_INFORMATION,
            motivation=r"The self-information $\iota(x)$ speaks of one outcome. Its mean speaks of the whole source.",
        )
        .eq(r"\sum_x p(x) \iota(x)", "definition of expectation")
        .eq(r"\sum_x p(x) (-\log p(x))", "definition of self-information")
        .eq(r"-\sum_x p(x) \log p(x)", "take the sign out of the sum")
        .eq("H(X)", "definition of entropy")
        .example({"p": ["1/2", "1/4", "1/4"]})
    )


@TOPIC.entry("One source in base 10 and in base 2")
def entropy_example() -> Derivation:
    return (
        Derivation(
            "B",
            assume=[
                r"A := -0.5 \log_{10} 0.5 - 0.3 \log_{10} 0.3 - 0.2 \log_{10} 0.2",
                r"B := -0.5 \log_2 0.5 - 0.3 \log_2 0.3 - 0.2 \log_2 0.2",
            ],
            motivation="A source with the masses 0.5, 0.3 and 0.2 has the entropy $A$ in base 10, and $B$ in bits. "
            "A calculator's log key gives $A$, which then has to be converted.",
        )
        .eq(r"-0.5 \log_2 0.5 - 0.3 \log_2 0.3 - 0.2 \log_2 0.2", "definition of $B$")
        .eq(r"\frac{-0.5 \log_{10} 0.5 - 0.3 \log_{10} 0.3 - 0.2 \log_{10} 0.2}{\log_{10} 2}", "change of base")
        .eq(r"\frac{A}{\log_{10} 2}", "definition of $A$")
        .example({})
    )


@TOPIC.entry("Entropy is nonnegative, and zero only for a certain outcome")
def entropy_nonnegative() -> Derivation:
    return (
        Derivation(
            "H(X)", motivation="No outcome has negative self-information, and so neither has the source on average."
        )
        .eq(r"-\sum_x p(x) \log p(x)", "definition of entropy")
        .eq(r"\sum_x p(x) \log \frac{1}{p(x)}", "log of a reciprocal")
        .ge(r"\sum_x p(x) \log 1", "no mass exceeds 1")
        .eq("0", "the log of 1 is 0")
        .example({"p": ["9/10", "1/10"]})
        .case("When it is zero", "H(X) = 0")
        .say("A sum of nonnegative terms is zero only if each term is.")
        .fact("p(x) (1 - p(x)) = 0", "a term vanishes only at the masses 0 and 1")
        .say("As the masses add up to 1, one outcome is certain.")
    )


@TOPIC.entry("The uniform law has the most entropy")
def uniform_maximum() -> Derivation:
    return (
        Derivation(
            r"H(X) - \log |\mathcal{X}|",
            motivation="We are least sure of an outcome when all outcomes are equally likely.",
        )
        .cite(tangent_bound.derivation)
        .eq(r"-\sum_x p(x) \log p(x) - \log |\mathcal{X}|", "definition of entropy")
        .eq(r"-\sum_x p(x) \log p(x) - \sum_x p(x) \log |\mathcal{X}|", "the masses sum to 1")
        .eq(r"\sum_x p(x) \log \frac{1}{|\mathcal{X}| p(x)}", "merge the logs")
        .le(
            r"(\log e) \sum_x p(x) \left(\frac{1}{|\mathcal{X}| p(x)} - 1\right)",
            r"tangent bound, times $\log e$ for the base",
        )
        .le(r"(\log e) \left(\sum_x \frac{1}{|\mathcal{X}|} - 1\right)", "add the outcomes of mass 0")
        .eq("0", r"there are $|\mathcal{X}|$ outcomes")
        .conclude(r"H(X) \le \log |\mathcal{X}|")
        .example({"p": ["1/2", "1/4", "1/4"]})
        .case("The uniform law reaches the bound", r"p(x) = \frac{1}{|\mathcal{X}|}")
        .start("H(X)")
        .eq(r"-\sum_x \frac{1}{|\mathcal{X}|} \log \frac{1}{|\mathcal{X}|}", "definition of entropy")
        .eq(r"\log |\mathcal{X}|", r"there are $|\mathcal{X}|$ equal terms")
        .example({"p": ["1/3", "1/3", "1/3"]})
    )


@TOPIC.entry("The binary entropy function")
def binary_entropy() -> Derivation:
    return (
        Derivation(
            "f(1 - t)",
            assume=[r"f(t) := -t \log_2 t - (1 - t) \log_2(1 - t)", "t > 0", "t < 1"],
            motivation="A coin that shows heads with probability $t$ has $f(t)$ bits of entropy. "
            "The fair coin is the hardest to predict.",
            figure="binary_entropy",
        )
        .eq(r"-(1 - t) \log_2(1 - t) - t \log_2 t", "definition of $f$")
        .eq("f(t)", "the same two terms")
        .say(r"So the graph is symmetric about $\frac{1}{2}$. Its slope is")
        .start("f'(t)")
        .eq(r"-\log_2 t - \frac{1}{\ln 2} + \log_2(1 - t) + \frac{1}{\ln 2}", "product rule")
        .eq(r"\log_2 \frac{1 - t}{t}", "log of a quotient")
        .say(r"which is positive below $\frac{1}{2}$ and negative above it. Hence")
        .start("f(t)")
        .le(r"f\left(\frac{1}{2}\right)", "the function rises, then falls")
        .eq(r"-\frac{1}{2} \log_2 \frac{1}{2} - \frac{1}{2} \log_2 \frac{1}{2}", "definition of $f$")
        .eq("1", r"$\log_2 \frac{1}{2}$ is $-1$")
        .example({"t": "1/4"})
    )


@TOPIC.entry("Differential entropy can be negative")
def differential_entropy() -> Derivation:
    return (
        Derivation(
            "h(X)",
            assume=[r"X \sim \mathrm{Uniform}(0, a)"],
            motivation="For a density the sum becomes an integral. "
            "A density can exceed 1, so this entropy, unlike the discrete one, can fall below zero.",
        )
        .eq(r"-\int p(x) \log p(x) \, dx", "definition of differential entropy")
        .eq(r"-\int_0^a \frac{1}{a} \log \frac{1}{a} \, dx", "the density is constant on its support")
        .eq(r"-\log \frac{1}{a}", "the interval has length $a$")
        .eq(r"\log a", "log of a reciprocal")
        .example({"a": "1/2"})
        .case("A narrow interval", "a < 1")
        .start("h(X)")
        .eq(r"\log a", "as above")
        .lt("0", "the log is negative below 1")
    )
