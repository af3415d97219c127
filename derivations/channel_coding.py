"""Why no code for a memoryless channel can beat its capacity."""

from symbolic_it import Derivation

from .entries import Topic

TOPIC = Topic("channel-coding", "Channel coding")
MEMORYLESS = r"(X^n, Y^{i-1}) \to X_i \to Y_i"
CAPACITY = r"I(X_i; Y_i) \le C"
FANO_BOUND = r"-P_e \log P_e - (1 - P_e) \log(1 - P_e) + P_e \log |\mathcal{X}|"
NOISY_COPY = [["9/10", "1/10"], ["1/10", "9/10"]]


@TOPIC.entry("Fano's inequality")
def fano() -> Derivation:
    log_guess = r"\mathbf{1}[x = \hat{x}] \log(1 - P_e) + \mathbf{1}[x \ne \hat{x}] \log \frac{P_e}{|\mathcal{X}|}"
    return (
        Derivation(
            r"H(X \mid \hat{X})",
            assume=[r"P_e := P(X \ne \hat{X})", "0 < P_e < 1"],
            motivation=r"If the estimate $\hat{X}$ is seldom wrong, then it leaves little doubt about $X$. "
            r"The idea is to compare the true law of $X$ with a guess that puts the mass $1 - P_e$ on $\hat{X}$, and "
            r"$P_e / |\mathcal{X}|$ on each other value.",
        )
        .see("gibbs")
        .eq(r"-\sum_x \sum_{\hat{x}} P(x, \hat{x}) \log P(x \mid \hat{x})", "definition of conditional entropy")
        .le(rf"-\sum_x \sum_{{\hat{{x}}}} P(x, \hat{{x}}) \left({log_guess}\right)", "Gibbs' inequality, for the guess")
        .eq(r"-(1 - P_e) \log(1 - P_e) - P_e \log \frac{P_e}{|\mathcal{X}|}", "an error has probability $P_e$")
        .eq(FANO_BOUND, "log of a quotient")
        .say(r"The first two terms are the entropy of a coin, which is at most $\log 2$. So a simpler bound is")
        .fact(r"H(X \mid \hat{X}) \le \log 2 + P_e \log |\mathcal{X}|", "a coin has at most one bit")
        .see("binary-entropy")
        .example({r"P(x, \hat{x})": [["9/20", "1/20"], ["1/20", "9/20"]]})
    )


@TOPIC.entry("Each use of a memoryless channel adds at most its capacity")
def memoryless_channel() -> Derivation:
    return (
        Derivation(
            "I(X^n; Y^n)",
            assume=[MEMORYLESS, CAPACITY],
            motivation="Each output depends on its own input alone, and no input law carries more than $C$ in one use.",
        )
        .see("chain-rule", "mutual-information", "conditioning-reduces-entropy")
        .eq("H(Y^n) - H(Y^n | X^n)", "a form of mutual information")
        .eq(r"H(Y^n) - \sum_{i=1}^n H(Y_i | X^n, Y^{i-1})", "chain rule")
        .eq(r"H(Y^n) - \sum_{i=1}^n H(Y_i | X_i)", "the channel is memoryless")
        .le(r"\sum_{i=1}^n H(Y_i) - \sum_{i=1}^n H(Y_i | X_i)", "subadditivity")
        .eq(r"\sum_{i=1}^n I(X_i; Y_i)", "a form of mutual information")
        .le("n C", "definition of capacity")
        .example(
            {
                "n": 2,
                "C": "0.54",
                "p(x_1, x_2)": [["1/2", 0], [0, "1/2"]],
                r"p(y_1 \mid x_1)": NOISY_COPY,
                r"p(y_2 \mid x_2)": NOISY_COPY,
            }
        )
    )


@TOPIC.entry("The converse of the channel coding theorem")
def channel_coding_converse() -> Derivation:
    return (
        Derivation(
            "n R",
            assume=[
                r"W \to X^n \to Y^n \to \hat{W}",
                MEMORYLESS,
                CAPACITY,
                r"P_e := P(W \ne \hat{W})",
                r"H(W) = \log |\mathcal{W}|",
                r"R := \frac{1}{n} \log |\mathcal{W}|",
            ],
            motivation=r"A uniform message $W$ is coded as $X_1, \ldots, X_n$, sent over a memoryless channel "
            r"of capacity $C$, and decoded as $\hat{W}$. The rate is $R$, and the chance of an error is $P_e$.",
        )
        .see("data-processing", "fano", "memoryless-channel")
        .eq("H(W)", "the message is uniform")
        .eq(r"H(W | \hat{W}) + I(W; \hat{W})", "a form of mutual information")
        .le(r"\log 2 + P_e n R + I(W; \hat{W})", "Fano's inequality")
        .le(r"\log 2 + P_e n R + I(X^n; Y^n)", "data processing")
        .le(r"\log 2 + P_e n R + \sum_{i=1}^n I(X_i; Y_i)", "the channel is memoryless")
        .le(r"\log 2 + P_e n R + n C", "definition of capacity")
        .conclude(r"n R \le \log 2 + P_e n R + n C")
        .say("Divide by $n$. If $P_e$ goes to 0 as $n$ grows, then $R$ is at most $C$.")
        .example(
            {
                "n": 1,
                "C": "0.54",
                "P(w)": ["1/2", "1/2"],
                r"P(x_1 \mid w)": [[1, 0], [0, 1]],
                r"P(y_1 \mid x_1)": NOISY_COPY,
                r"P(\hat{w} \mid y_1)": [[1, 0], [0, 1]],
            }
        )
    )


@TOPIC.entry("The capacity of the binary symmetric channel")
def symmetric_channel_capacity() -> Derivation:
    return (
        Derivation(
            "I(X; Y)",
            assume=[r"X \in \{0, 1\}", r"Y \in \{0, 1\}", r"P(Y = 1 \mid X = 0) = f", r"P(Y = 0 \mid X = 1) = f"],
            motivation="Each bit is flipped with probability $f$. The noise costs the same whatever is sent, so the "
            "best input is the one that leaves the output least predictable.",
        )
        .see("mutual-information", "binary-entropy")
        .eq(r"H(Y) - H(Y \mid X)", "mutual information as a drop in entropy")
        .eq(r"H(Y) + f \log f + (1 - f) \log(1 - f)", "given either input, the output is a coin with bias $f$")
        .le(r"\log 2 + f \log f + (1 - f) \log(1 - f)", "a coin has at most one bit")
        .say("A uniform input makes the output uniform, and so attains the bound.")
        .fact(r"\max_{p(x)} I(X; Y) = \log 2 + f \log f + (1 - f) \log(1 - f)", "the capacity")
        .example({"P(x, y)": [["9/40", "1/40"], ["3/40", "27/40"]], "f": "1/10"})
    )


@TOPIC.entry("The capacity of the binary erasure channel")
def erasure_channel_capacity() -> Derivation:
    kept = [rf"P(Y = {bit} \mid X = {bit}) = 1 - \alpha" for bit in (0, 1)]
    erased = [rf"P(Y = 2 \mid X = {bit}) = \alpha" for bit in (0, 1)]
    return (
        Derivation(
            "I(X; Y)",
            assume=[r"X \in \{0, 1\}", r"Y \in \{0, 1, 2\}", *kept, *erased],
            motivation=r"Each bit is erased with probability $\alpha$, and the output is then $2$. "
            "The receiver either knows the bit or has learnt nothing about it.",
        )
        .see("mutual-information", "binary-entropy")
        .eq(r"H(X) - H(X \mid Y)", "mutual information as a drop in entropy")
        .eq(r"H(X) - \alpha H(X)", "only an erasure leaves doubt, and it leaves all of it")
        .eq(r"(1 - \alpha) H(X)", "collect the terms")
        .le(r"(1 - \alpha) \log 2", "a coin has at most one bit")
        .say("A uniform input attains the bound.")
        .fact(r"\max_{p(x)} I(X; Y) = (1 - \alpha) \log 2", "the capacity")
        .example({"P(x, y)": [["1/5", "0", "1/20"], ["0", "3/5", "3/20"]], r"\alpha": "1/5"})
    )
