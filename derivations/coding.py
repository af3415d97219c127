"""What entropy and divergence say about the lengths of binary codes."""

from symbolic_it import Derivation

from .entries import Topic
from .logarithm import tangent_bound

TOPIC = Topic("coding", "Coding")
EXPECTED_LENGTH = r"L := \sum_x p(x) \ell(x)"
SHANNON_LENGTHS = r"\ell(x) := \left\lceil \log_2 \frac{1}{p(x)} \right\rceil"


@TOPIC.entry("No code is shorter than the entropy")
def kraft_bound() -> Derivation:
    return (
        Derivation(
            "H_2(X) - L",
            assume=[EXPECTED_LENGTH, r"\sum_x 2^{-\ell(x)} \le 1"],
            motivation=r"The lengths $\ell(x)$ of any uniquely decodable binary code meet Kraft's inequality. "
            "That alone keeps the expected length $L$ from falling below the entropy in bits.",
            figure="code_length",
        )
        .cite(tangent_bound.derivation)
        .eq(r"-\sum_x p(x) \log_2 p(x) - \sum_x p(x) \ell(x)", "definitions of entropy and $L$")
        .eq(r"\sum_x p(x) \log_2 \frac{2^{-\ell(x)}}{p(x)}", "write each length as a log")
        .le(r"\frac{1}{\ln 2} \sum_x p(x) \left(\frac{2^{-\ell(x)}}{p(x)} - 1\right)", "tangent bound")
        .le(r"\frac{1}{\ln 2} \left(\sum_x 2^{-\ell(x)} - 1\right)", "add the outcomes of mass 0")
        .le("0", "Kraft's inequality")
        .conclude(r"L \ge H_2(X)")
        .example({"p": [0.5, 0.3, 0.2], r"\ell": [1, 2, 2]})
    )


@TOPIC.entry("Shannon's code comes within one bit of the entropy")
def shannon_code() -> Derivation:
    return (
        Derivation(
            r"\sum_x 2^{-\ell(x)}",
            assume=[SHANNON_LENGTHS, EXPECTED_LENGTH, "p(x) > 0"],
            motivation="Give each outcome as many bits as its self-information, rounded up.",
            figure="code_length",
        )
        .le(r"\sum_x 2^{-\log_2 \frac{1}{p(x)}}", "rounding up never shortens")
        .eq(r"\sum_x p(x)", "the power undoes the log")
        .eq("1", "the masses sum to 1")
        .say("So these lengths meet Kraft's inequality, and a prefix code has them. Its expected length is")
        .start("L")
        .eq(r"\sum_x p(x) \left\lceil \log_2 \frac{1}{p(x)} \right\rceil", r"definitions of $L$ and $\ell$")
        .lt(r"\sum_x p(x) \left(\log_2 \frac{1}{p(x)} + 1\right)", "rounding up adds less than 1")
        .eq(r"-\sum_x p(x) \log_2 p(x) + \sum_x p(x)", "split the sum")
        .eq("H_2(X) + 1", "definition of entropy")
        .example({"p": [0.5, 0.3, 0.2]})
    )


@TOPIC.entry("KL divergence is the excess length of the wrong code")
def wrong_code() -> Derivation:
    return (
        Derivation(
            "L - H_2(X)",
            assume=[r"\ell(x) := \log_2 \frac{1}{q(x)}", EXPECTED_LENGTH, "q(x) > 0"],
            motivation="Build an ideal code for $q$, with lengths that need not be whole, and use it on data from $p$.",
        )
        .eq(r"\sum_x p(x) \log_2 \frac{1}{q(x)} + \sum_x p(x) \log_2 p(x)", "definitions of $L$ and entropy")
        .eq(r"\sum_x p(x) \log_2 \frac{p(x)}{q(x)}", "merge the logs")
        .eq(r"D_2(p \| q)", "KL divergence in bits")
        .example({"p": ["1/2", "1/4", "1/4"], "q": ["1/4", "1/4", "1/2"]})
    )
