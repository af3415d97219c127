"""Measures the figures of docs/performance.md, most of them as ratios within one run.

    python benchmarks/speed.py [NOTES...]

NOTES are the files or folders on which throughput and `--jobs` are measured. It exits with 1 if a target is missed.
"""

import gc
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

COMMAND = str(Path(sys.executable).with_name("symbolic-it"))
PAGE = Path(__file__).parents[1] / "examples" / "notes.md"
ROUNDS = 7


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


class Figure(NamedTuple):
    name: str
    value: float
    comparison: str
    target: float

    @property
    def met(self):
        return self.value <= self.target if self.comparison == "<=" else self.value >= self.target


def run(*command):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1) or (command[0] == COMMAND and not output):
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def start_up():
    commands = {"check on one page": (("check", PAGE), 2.5), "--help": (("--help",), 0.5)}
    commands["--version"] = (("--version",), 0.5)
    for name, (arguments, target) in commands.items():
        # The two alternate, so that a change in the machine's load falls on both.
        pairs = [(run(COMMAND, *arguments), run(sys.executable, "-c", "import sympy")) for _ in range(ROUNDS)]
        ratio = median(ours.seconds / theirs.seconds for ours, theirs in pairs)
        yield Figure(f"{name} / import sympy", ratio, "<=", target)


def identities():
    from sympy import Eq, Rational, exp, log, simplify, symbols

    from symbolic_it import prove

    a, b, c, d, n = symbols("a b c d n", positive=True)
    x, y = symbols("x y", real=True)
    sigmoid = 1 / (1 + exp(-x))
    warm_up, *pairs = [
        (log(c * d * n) + exp(y) / (1 + exp(y)), log(c) + log(d) + log(n) + 1 / (1 + exp(-y))),
        (log(a * b), log(a) + log(b)),
        (log(a / b), -log(b / a)),
        (log(a**n) / n, log(a)),
        (log(a**x * b**y / (c**x * d**y)), x * log(a / c) + y * log(b / d)),
        (a * log(a / b) + c * log(c / d), a * log(a) + c * log(c) - a * log(b) - c * log(d)),
        (log(a / (b * c)), log(a / b) - log(c)),
        (1 - sigmoid, 1 / (1 + exp(x))),
        (log(sigmoid / (1 - sigmoid)), x),
        (sigmoid * (1 - sigmoid), exp(-x) / (1 + exp(-x)) ** 2),
        (exp(x) / (exp(x) + exp(y)), 1 / (1 + exp(y - x))),
        (exp(x + a) / (exp(x + a) + exp(y + a)), exp(x) / (exp(x) + exp(y))),
        (log(a * b**2) / 2, log(a) / 2 + log(b)),
        ((x - a) ** 2 / (2 * b) - (x - c) ** 2 / (2 * b), (c - a) * (2 * x - a - c) / (2 * b)),
        (a / (a + b) + b / (a + b), Rational(1)),
    ]
    simplify(warm_up[0] - warm_up[1])
    prove(Eq(*warm_up, evaluate=False))
    ours = theirs = 0
    for lhs, rhs in pairs:
        gc.collect()  # or a collection of what came before would fall on one of the two
        start = time.process_time()
        simplified = simplify(lhs - rhs)
        middle = time.process_time()
        verdict = prove(Eq(lhs, rhs, evaluate=False)).verdict
        if verdict != "proved":
            sys.exit(f"not proved: {lhs} = {rhs}")
        if simplified == 0:
            theirs, ours = theirs + middle - start, ours + time.process_time() - middle
    yield Figure("identities: simplify / prove", theirs / ours, ">=", 3)


def throughput(notes):
    one, two = (run(COMMAND, "check", "--format", "json", "--jobs", jobs, *notes) for jobs in "12")
    steps = sum(len(file["steps"]) for file in json.loads(one.output)["files"])
    yield Figure(f"steps a second, of {steps}", steps / one.seconds, ">=", 50)
    yield Figure("peak memory, MB", one.megabytes, "<=", 500)
    yield Figure("one job / two jobs", one.seconds / two.seconds, ">=", 1.6)
    yield Figure("their outputs are identical", one.output == two.output, ">=", 1)


# No two steps are alike, so that no cache can flatter the longer text.
def document(size):
    return "".join(f"## Part {k}\n\n$${k} H(X,Y) = {k} H(X) + {k} H(Y|X)$$\n\n" for k in range(2, size + 2))


def chain(size):
    rows = "".join(rf"&= {k + 1} \log a - {k} \log a + \log b \\" + "\n" for k in range(2, size + 2))
    return f"$$\\begin{{aligned}}\\log (a b) {rows}\\end{{aligned}}$$"


def long_sum(size):
    terms = range(2, size + 2)
    left = " + ".join(rf"\log (a (b + {k}))" for k in terms)
    right = " + ".join(rf"\log (b + {k})" for k in terms)
    return rf"For $a > 0$ and $b > 0$, $${left} = {size} \log a + {right}$$"


def cost(build, size, traced):
    """CPU seconds, or bytes at the peak. Imports and first uses are paid before, on a short text."""
    from symbolic_it import check

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "notes.md")
        path.write_text(build(2))
        check(path)
        path.write_text(build(size))
        if traced:
            tracemalloc.start()
        start = time.process_time()
        counts = check(path, timeout=600).counts
    if sum(counts.values()) != counts["proved"] + counts["given"] or not counts["proved"]:
        sys.exit(f"not all of {build.__name__}({size}) is proved")
    return tracemalloc.get_traced_memory()[1] if traced else time.process_time() - start


def scaling():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        for build, size in ((document, 50), (chain, 50), (long_sum, 20)):
            for resource, traced, rounds in (("time", False, 5), ("memory", True, 1)):
                # The two lengths alternate, so that a change in the machine's load falls on both.
                costs = [fresh.submit(cost, build, length, traced).result() for length in (size, 10 * size) * rounds]
                short, long = min(costs[::2]), min(costs[1::2])
                yield Figure(f"{build.__name__} of {10 * size} / of {size}, {resource}", long / short, "<=", 12)


def main():
    notes = sys.argv[1:]
    missed = False
    # Throughput comes first: a child's peak memory is never reported below that of this process.
    for figures in (throughput(notes) if notes else (), start_up(), identities(), scaling()):
        for figure in figures:
            missed |= not figure.met
            target = f"{figure.comparison} {figure.target:<4}"
            print(f"{figure.name:42} {figure.value:8.2f}   {target} {'' if figure.met else 'MISSED'}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
