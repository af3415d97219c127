"""The context, with each of its questions joined to the module that answers it."""

from symbolic_it.kernel import assumptions, finiteness, normal, signs, sums
from symbolic_it.kernel.context import Context


class Reasoner(Context):
    _assume = assumptions.assume
    _normalise = normal.normalise
    _sign = signs.sign
    is_zero = sums.is_zero
    is_finite = finiteness.is_finite
    open_sum = sums.open_sum
