"""Time `prove` and PSITIP on the same true inequalities, and print a table of CPU milliseconds.

PSITIP is under the GPL and is no dependency: it runs in an environment of its own. See docs/shannon.md.
Our time includes reading the text, the kernel's check and writing out the proof. Each time is the best of three
runs, or of one if that takes over a second.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from psitip_problems import problems

from symbolic_it import prove
from symbolic_it.core import terms as t
from symbolic_it.core.claims import Markov, Relation
from symbolic_it.meaning.itip import read_itip_statement


def weighted(term: t.Term, weight: float = 1.0) -> list[Any]:
    match term:
        case t.Add(parts):
            return [entry for part in parts for entry in weighted(part, weight)]
        case t.Neg(arg):
            return weighted(arg, -weight)
        case t.Mul((t.Num(value), measure)):
            return weighted(measure, weight * float(value))
        case t.Entropy(of, given):
            return [(weight, [names(of), names(given)])]
        case t.Information(left, right, given):
            return [(weight, [names(left), names(right), names(given)])]
        case t.Num(value) if not value:
            return []
    sys.exit("the benchmark takes only multiples of entropies, with no constant")


def names(group: tuple[t.Variable, ...]) -> list[str]:
    return ["".join(filter(str.isalnum, v.name)) for v in group if isinstance(v, t.RandomVariable)]


def for_peer(text: str) -> dict[str, Any]:
    match read_itip_statement(text):
        case Markov(groups):
            return {"op": "markov", "groups": list(map(names, groups))}
        case Relation(lhs, "<=" | ">=" | "=" as op, rhs):
            return {"op": op, "lhs": weighted(lhs), "rhs": weighted(rhs)}
    sys.exit(f"neither a linear relation nor a Markov chain in ITIP's syntax: {text}")


def time_ours(problem: dict[str, Any]) -> tuple[float, bool]:
    runs: list[tuple[float, bool]] = []
    while len(runs) < 3 and (not runs or runs[-1][0] < 1):
        start = time.process_time()
        verdict = prove(problem["claim"], assume=problem["assume"]).verdict
        runs.append((time.process_time() - start, verdict == "proved"))
    return min(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer", help="the Python of the environment that has PSITIP")
    parser.add_argument("--sizes", type=int, nargs="+", default=[4, 6, 8, 10], help="numbers of variables")
    parser.add_argument("--cases", type=Path, help="JSON lines like those of psitip_problems.py, to use in their place")
    arguments = parser.parse_args()
    cases = [problem for size in arguments.sizes for problem in problems(size, seed=0)]
    if arguments.cases:
        cases = [json.loads(line) for line in arguments.cases.read_text(encoding="utf-8").splitlines()]
        cases = [c for c in cases if c["truth"] and c["n"] in arguments.sizes and c["id"] == f"{c['group']}-{c['n']}"]
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    peer = subprocess.run(
        [arguments.peer, str(Path(__file__).with_name("psitip_peer.py"))],
        input="\n".join(json.dumps([for_peer(text) for text in (c["claim"], *c["assume"])]) for c in cases),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    print("| problem | PSITIP | symbolic-it | ratio |\n| --- | --- | --- | --- |")
    by_size: dict[int, list[tuple[float, float]]] = {}
    for case, answer in zip(cases, peer.stdout.splitlines(), strict=True):
        (theirs, they_proved), (ours, we_proved) = json.loads(answer), time_ours(case)
        failures = " (PSITIP failed)" * (not they_proved) + " (symbolic-it failed)" * (not we_proved)
        print_row(case["id"] + failures, theirs, ours)
        if case["group"] != "chain":
            by_size.setdefault(case["n"], []).append((theirs, ours))
    for size, times in by_size.items():
        print_row(f"geometric mean at {size}, without chain", *map(geometric_mean, zip(*times, strict=True)))


def print_row(name: str, theirs: float, ours: float) -> None:
    print(f"| {name} | {1000 * theirs:.1f} | {1000 * ours:.1f} | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
