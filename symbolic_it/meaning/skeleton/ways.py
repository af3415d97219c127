"""Where print leaves open how a formula is meant."""

from enum import Enum, auto


class Way(Enum):
    """A second way in which a formula can be meant."""

    WIDE_LOGS = auto()  # `\log(a) b` and `\nabla (a) b` take in the `b`
    WIDE_SLASHES = auto()  # `a / b c` divides by `c`
    WIDE_SUMS = auto()  # `\sum_i a_i + b` and `\prod_i a_i b` take in the `b`
    TIGHT_SLOPES = auto()  # `\nabla a b` leaves out the `b`
    CANCELS = auto()  # a derivative is a quotient of two differentials, as in the chain rule
    BITS = auto()  # `\log` has the base 2
    JOINT = auto()  # `p(x | y)` is `p(x, y) / p(y)`
    NEGATIVE = auto()  # `|a|` is `-a`
    POWERS = auto()  # `a^{(n - 1)}` is a power, and no label
    NO_BRACES = auto()  # `\log{a - b}` is what it looks like in print
    MEANS = auto()  # `\bar{x}` is the mean of the `x_i`
