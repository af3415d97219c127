"""Why no code for a memoryless channel can beat its capacity."""

from symbolic_it import Derivation

from .entries import Topic

TOPIC = Topic("channel-coding", "Channel coding")
MEMORYLESS = r"(X^n, Y^{i-1}) \to X_i \to Y_i"
CAPACITY = r"I(X_i; Y_i) \le C"


@TOPIC.entry("Fano's inequality")
def fano() -> Derivation:
    return (
        Derivation(
            "H(X | Y)",
            assume=[r"X \to Y \to \hat{X}", r"P_e := P(X \ne \hat{X})"],
            motivation=r"If the estimate $\hat{X}$, made from $Y$, is seldom wrong, "
            "then $Y$ leaves little doubt about $X$.",
        )
        .le(r"H(X | \hat{X})", "data processing")
        .le(
            r"H_b(P_e) + P_e \log |\mathcal{X}|",
            r"Gibbs' inequality, against the guess with mass $1 - P_e$ on $\hat{X}$ and the rest spread evenly",
        )
        .say(r"The guess with mass $1/2$ on $\hat{X}$ gives a weaker bound, which is linear in $P_e$.")
        .start(r"H(X | \hat{X})")
        .le(r"\log 2 + P_e \log |\mathcal{X}|", "Gibbs' inequality")
        .conclude(r"H(X | Y) \le H_b(P_e) + P_e \log |\mathcal{X}|")
    )


@TOPIC.entry("Each use of a memoryless channel adds at most its capacity")
def memoryless_channel() -> Derivation:
    return (
        Derivation(
            "I(X^n; Y^n)",
            assume=[MEMORYLESS, CAPACITY],
            motivation="Each output depends on its own input alone, and no input law carries more than $C$ in one use.",
        )
        .eq("H(Y^n) - H(Y^n | X^n)", "mutual information as a difference of entropies")
        .eq(r"H(Y^n) - \sum_{i=1}^n H(Y_i | X^n, Y^{i-1})", "chain rule")
        .eq(r"H(Y^n) - \sum_{i=1}^n H(Y_i | X_i)", "the channel is memoryless")
        .le(r"\sum_{i=1}^n H(Y_i) - \sum_{i=1}^n H(Y_i | X_i)", "subadditivity")
        .eq(r"\sum_{i=1}^n I(X_i; Y_i)", "mutual information as a difference of entropies")
        .le("n C", "definition of capacity")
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
            motivation=r"A uniform message $W$ is coded as $X^n$, sent over a memoryless channel "
            "and decoded from $Y^n$. The rate is $R$.",
        )
        .eq("H(W)", "the message is uniform")
        .eq(r"H(W | \hat{W}) + I(W; \hat{W})", "mutual information as a difference of entropies")
        .le(r"\log 2 + P_e n R + I(W; \hat{W})", "Fano's inequality")
        .le(r"\log 2 + P_e n R + I(X^n; Y^n)", "data processing")
        .le(r"\log 2 + P_e n R + \sum_{i=1}^n I(X_i; Y_i)", "the channel is memoryless")
        .le(r"\log 2 + P_e n R + n C", "definition of capacity")
        .conclude(r"n R \le \log 2 + P_e n R + n C")
        .say("Divide by $n$. If $P_e$ goes to 0 as $n$ grows, then $R$ is at most $C$.")
    )
