"""Small sources of equally likely outcomes, and the random variables that can be read off them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import product

Labels = tuple[int, ...]  # a random variable: its value at each outcome, numbered in order of appearance
Logs = dict[int, Fraction]  # the weight of the logarithm of each prime
SCALE = 1 << 40  # entropies are integers, in this many parts of a bit, and are exact for sources of fair bits


def _relabelled(values: Iterable[object]) -> Labels:
    numbers: dict[object, int] = {}
    return tuple(numbers.setdefault(value, len(numbers)) for value in values)


def _prime_factors(count: int) -> Iterator[int]:
    for prime in range(2, count + 1):
        while count % prime == 0:
            count //= prime
            yield prime


def _entropy(labels: Labels) -> Logs:
    logs: Logs = {}
    for count in Counter(labels).values():
        for sign, factored in (1, len(labels)), (-1, count):
            for prime in _prime_factors(factored):
                logs[prime] = logs.get(prime, 0) + Fraction(sign * count, len(labels))
    return logs


def in_bits(logs: Logs) -> float:
    return sum(float(weight) * math.log2(prime) for prime, weight in logs.items())


class Source:
    """The variables that `generators` make when they are taken together. Number 0 is the constant."""

    def __init__(self, generators: list[Labels], bits: int = 0) -> None:
        self.bits = bits  # if not 0, the outcomes are that many fair bits, and each variable is a list of parities
        self.variables = [(0,) * len(generators[0])]
        self.parts: list[tuple[int, ...]] = [()]  # which generators make each variable
        numbers = {self.variables[0]: 0}
        steps: list[list[int]] = []
        for labels, parts in zip(self.variables, self.parts, strict=True):
            steps.append([])
            for k, generator in enumerate(generators):
                if (joint := _relabelled(zip(labels, generator, strict=True))) not in numbers:
                    numbers[joint] = len(self.variables)
                    self.variables.append(joint)
                    self.parts.append((*parts, k))
                steps[-1].append(numbers[joint])
        self.joint = [list(range(len(steps)))]  # of each pair of variables
        for parts in self.parts[1:]:
            self.joint.append([steps[other][parts[-1]] for other in self.joint[self.parts.index(parts[:-1])]])
        self.logs = [_entropy(labels) for labels in self.variables]
        self.entropy = [round(in_bits(logs) * SCALE) for logs in self.logs]

    def together(self, chosen: list[int], mask: int) -> int:
        joint = 0
        for k, variable in enumerate(chosen):
            if variable and mask >> k & 1:
                joint = self.joint[joint][variable]
        return joint


@cache
def parities(bits: int) -> Source:
    """Binary linear codes. Generator `k` is the parity of the bits in `k + 1`."""
    outcomes = range(1 << bits)
    return Source([tuple((outcome & mask).bit_count() % 2 for outcome in outcomes) for mask in outcomes[1:]], bits)


@cache
def ternary_code() -> Source:
    """Two fair trits and their two sums: four variables of which any two give the rest."""
    forms = (1, 0), (0, 1), (1, 1), (1, 2)
    return Source([tuple((a * x + b * y) % 3 for x, y in product(range(3), repeat=2)) for a, b in forms])


@cache
def functions(outcomes: int) -> Source:
    """Every function of one throw of a die."""
    return Source([(0, *rest) for rest in product((0, 1), repeat=outcomes - 1) if any(rest)])
