"""Families of linear entropy inequalities at any size, in ITIP's syntax. It prints them as JSON lines.

usage: python benchmarks/psitip_problems.py [--seed N] SIZE...
"""

from __future__ import annotations

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

Sets = Counter[frozenset[int]]


def names(numbers: Iterable[int]) -> str:
    return ",".join(f"X{k + 1}" for k in sorted(numbers))


def inequality(weights: Sets) -> str:
    """`sum of weight * H(set) >= 0`, with each term on the side where it is positive."""
    sides = (
        " + ".join(f"{abs(w)} H({names(s)})".removeprefix("1 ") for s, w in weights.items() if s and w * sign > 0)
        for sign in (-1, 1)
    )
    return " <= ".join(side or "0" for side in sides)


def uncross(weights: Sets, first: frozenset[int], second: frozenset[int], weight: int) -> None:
    """Add `weight` times the gap in the submodular inequality."""
    for members, sign in (first, 1), (second, 1), (first | second, -1), (first & second, -1):
        weights[members] += sign * weight


def subset(size: int, chance: random.Random) -> frozenset[int]:
    return frozenset(k for k in range(size) if chance.random() < 0.5)


def scattered(size: int, chance: random.Random) -> Sets:
    """A sum of unrelated submodular inequalities."""
    weights: Sets = Counter()
    for _ in range(size):
        uncross(weights, subset(size, chance), subset(size, chance), chance.randint(1, 3))
    return weights


def tangled(size: int, chance: random.Random) -> Sets:
    """Each inequality uses sets that earlier ones made, so that the sets of the proof cancel out of the claim."""
    pool = [subset(size, chance) for _ in range(2 * size)]
    weights: Sets = Counter()
    for _ in range(2 * size):
        a, b = chance.sample(range(len(pool)), 2)
        uncross(weights, pool[a], pool[b], 1)
        pool[a], pool[b] = pool[a] | pool[b], pool[a] & pool[b]
    return weights


def problems(size: int, seed: int) -> Iterator[dict[str, Any]]:
    """All are true, and follow from Shannon's inequalities."""
    chance, every, half = random.Random(1000 * seed + size), range(size), size // 2
    whole = f"H({names(every)})"
    conditionals = ["H(X1)"] + [f"H(X{k + 1}|{names(range(k))})" for k in every[1:]]
    entropies = [f"H(X{k + 1})" for k in every]
    pairs = " + ".join(f"I(X{k + 1};X{half + k + 1})" for k in range(half))
    cover = " + ".join(f"H({names({k, (k + 1) % size, (k + 3) % size})})" for k in every)
    claims = {
        "chain": (f"{whole} = {' + '.join(conditionals)}", []),
        "subadd": (f"{whole} <= {' + '.join(entropies)}", []),
        "han": (f"{size - 1} {whole} <= " + " + ".join(f"H({names(set(every) - {k})})" for k in every), []),
        "dpi": (f"I(X1;X{size}) <= I(X{half};X{half + 1})", [names(every).replace(",", " -> ")]),
        "superadd": (
            f"{pairs} <= I({names(range(half))};{names(range(half, size))})",
            [f"H({names(range(half))}) = {' + '.join(entropies[:half])}"],
        ),
        "shearer": (f"3 {whole} <= {cover}", []),
        "random": (inequality(scattered(size, chance)), []),
        "tangled": (inequality(tangled(size, chance)), []),
    }
    for group, (claim, assume) in claims.items():
        yield {"id": f"{group}-{size}", "group": group, "n": size, "claim": claim, "assume": assume, "truth": True}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for n in arguments.sizes:
        for problem in problems(n, arguments.seed):
            print(json.dumps(problem))
