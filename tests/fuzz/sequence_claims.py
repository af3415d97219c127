"""Claims about sequences that are true, or would be but for an index that is off by one or a missing hypothesis."""

import re

from symbolic_it.meaning.claims import read_claim

# `<a>` stands for the index `a`, or one beside it, and `~` gives the members a property.
CLAIMS = {
    "chain rule": [
        r"p(x_{<1>:<n>}) = \prod_{t=<1>}^{<n>} p(x_{<t>} \mid x_{<1>:<t-1>})",
        r"p(x_{<1>:<n>}) = p(x_{<1>}) \prod_{t=<2>}^{<n>} p(x_t \mid x_{1:<t-1>})",
        r"p(x_{<1>:<n>}) = p(x_{<1>:<n-1>}) p(x_{<n>} \mid x_{1:<n-1>})",
        r"\frac{p(x_{<1>})}{p(x_{<n>})} = \prod_{t=<2>}^{<n>} \frac{p(x_{<t-1>})}{p(x_t)} @ p(x_{1:n}) \ge 0",
    ],
    "shifted sums": [
        r"\log p(x_{<1>:<n>}) = \sum_{t=<1>}^{<n>} \log p(x_t \mid x_{<1>:<t-1>})",
        r"\sum_{t=<2>}^{<n>} (p(x_t, x_0) - p(x_{<t-1>}, x_0)) = p(x_{<n>}, x_0) - p(x_{<1>}, x_0)",
    ],
    "markov": [
        r"p(x_{<1>:<n>}) = p(x_{<1>}) \prod_{t=<2>}^{<n>} p(x_t \mid x_{<t-1>}) @ X_{<1>:<n>} ~ {Markov}",
        r"p(x_{<1>:<n>}) = p(x_{<n>}) \prod_{t=<2>}^{<n>} p(x_{<t-1>} \mid x_t) @ X_{<1>:<n>} ~ {Markov}",
        r"p(x_{<n>} \mid x_{<1>:<n-1>}) = p(x_{<n>} \mid x_{<n-1>}) @ n \ge <2> @ X_{<1>:<n>} ~ {Markov}",
        r"H(X_{<1>:<n>}) = H(X_{<1>}) + \sum_{t=<2>}^{<n>} H(X_t \mid X_{<t-1>}) @ X_{1:<n>} ~ {Markov}",
    ],
    "independent": [
        r"p(x_{<1>:<n>}) = \prod_{t=<1>}^{<n>} p(x_{<t>}) @ X_{<1>:<n>} ~ {Independent}",
        r"p(x_{<1>:<n>}) = \prod_{t=<1>}^{<n>} p_X(x_t) @ X_{<1>:<n>} ~ {Iid}",
        r"p(x_{<n>} \mid x_{1:<n-1>}) = p(x_{<n>}) @ X_{<1>:<n>} ~ {Independent}",
        r"H(X_{<1>:<n>}) = (<n>) H(X) @ X_{<1>:<n>} ~ {Iid}",
    ],
    "stationary": [
        r"H(X_{<n>} \mid X_{<1>:<n-1>}) \le \frac{1}{n} H(X_{<1>:<n>}) @ X_{<1>:<n>} ~ {Stationary}",
        r"H(X_{<n>} \mid X_{<1>:<n-1>}) \le H(X_{<n-1>} \mid X_{1:n-2}) @ n \ge <2> @ X_{1:<n>} ~ {Stationary}",
    ],
    "blocks": [
        r"\sum_{x_{<1>:<n>}} p(x_{<0>:<n>}) = p(x_{<0>})",
        r"\sum_{x_{<1>:<n>}} p(x_{<1>:<n>}) f(x_{<n>}) = \mathbb{E}[f(X_{<n>})]",
        r"\mathbb{E}_{p(x_{<1>:<n>} \mid x_0)}[f(x_{<1>})] = \mathbb{E}_{p(x_1 \mid x_0)}[f(x_1)]",
    ],
    "moments": [
        r"\mathrm{Var}(\sum_{t=<1>}^{<n>} X_{<t>}) = (<n>) \mathrm{Var}(X_{<1>}) @ X_{<1>:<n>} ~ {Iid}",
        r"\mathbb{E}[X_{<1>} \sum_{t=<1>}^{<n>} X_t] = \mathbb{E}[X^2] + (<n-1>) \mathbb{E}[X]^2 @ X_i ~ {Iid}",
        r"\mathbb{E}[X_{<1>} X_{<2>}^2] = \mathbb{E}[X_{<1>}] \mathbb{E}[X_2^2] @ X_{<1>:<2>} ~ {Independent}",
        r"\mathbb{E}[\sum_{t=<1>}^{<n>} X_{<t>}] = (<n>) \mu @ \mathbb{E}[X_1] = \mu @ X_{1:<n>} ~ {Identical}",
    ],
    "unfolding": [
        r"H(X_{<1>:<n>}) = -\sum_{x_{<1>:<n>}} p(x_{<1>:<n>}) \log p(x_{1:<n>})",
        r"a_{<n>} \prod_{t=<1>}^{<n-1>} a_t = \prod_{t=<1>}^{<n>} a_t",
        r"a_{<n>} \prod_{t=<2>}^{<n-1>} a_t = \prod_{t=<2>}^{<n>} a_t",
    ],
}
PROPERTIES = ("Markov", "Independent", "Iid", "Identical", "Stationary")


def nearly_true(random, rule):
    def index(found):
        letter, offset = re.fullmatch(r"([nt]?)(-?\d?)", found[1]).groups()
        number = int(offset or 0) + (random.choice((-1, 1)) if random.random() < 0.15 else 0)
        return f"{letter}{number:+}".removesuffix("+0") if letter else str(max(number, 0))

    text = re.sub(r"<([nt]?-?\d?)>", index, random.choice(CLAIMS[rule]))
    if random.random() < 0.25:
        text = re.sub("|".join(PROPERTIES), random.choice(PROPERTIES), text)
    goal, *assume = text.replace("~ ", r"\sim \mathrm").split(" @ ")
    return read_claim(goal, assume)[0]
