"""Measures the figures of docs/performance.md, most of them as ratios within one run.

    python benchmarks/speed.py [NOTES...] [--release FOLDER] [--only GROUP...] [--size N]

NOTES are the files or folders on which throughput is measured. It exits with 1 if a target is missed.
"""

import argparse
import asyncio
import gc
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
CHECK = (COMMAND, "check", "--format", "json")
ROUNDS = 7


class Run(NamedTuple):
    seconds: float
    cpu: float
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


def run(*command, **options):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1) or ("check" in command and not output):
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def start_up():
    commands = {"check on one page": (("check", "--no-cache", PAGE), 1.5), "--help": (("--help",), 0.5)}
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


def throughput(notes, release):
    first = run(*CHECK, "--jobs", "1", "--no-cache", *notes)
    yield Figure("peak memory, MB", first.megabytes, "<=", 500)
    if release:  # `-m` looks in the working folder first
        earlier = run(sys.executable, "-m", "symbolic_it", *CHECK[1:], *notes, cwd=release)
        yield Figure("CPU time / that of the release", first.cpu / earlier.cpu, "<=", 0.5)
    filling, again = run(*CHECK, "--jobs", "2", *notes), run(*CHECK, "--jobs", "1", *notes)
    yield Figure("CPU time with the cache / without", again.cpu / first.cpu, "<=", 0.2)
    yield Figure("the three outputs are identical", first.output == filling.output == again.output, ">=", 1)


def one_file(notes, folder):
    found = [file for path in notes for file in (sorted(path.rglob("*.md")) if path.is_dir() else [path])]
    files = [file for file in found if file.suffix == ".md"]
    (book := folder / "book.md").write_bytes(b"\n\n".join(file.read_bytes() for file in files))
    apart = run(*CHECK, "--no-cache", "--jobs", "1", *files)
    one, two = (run(*CHECK, "--no-cache", "--jobs", jobs, book) for jobs in "12")
    yield Figure("CPU time as one file / apart", one.cpu / apart.cpu, "<=", 1.5)
    yield Figure("that file: one job / two jobs", one.seconds / two.seconds, ">=", 1.6)
    yield Figure("their outputs are identical", one.output == two.output, ">=", 1)


async def edit_delays(steps, folder):
    """Each edit makes another step false. It comes once the server has had time to end its pass."""
    from lsprotocol import types as lsp
    from pygls.lsp.client import LanguageClient

    client, published = LanguageClient("speed", "1"), asyncio.Queue()
    client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))

    async def diagnostic_on(line):
        while line not in [found.range.start.line for found in (await published.get()).diagnostics]:
            pass

    await client.start_io(COMMAND, "lsp")
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    client.initialized(lsp.InitializedParams())
    uri, text = (folder / "edited.md").as_uri(), document(steps) + r"$$\ln x \ge x - 1$$"
    start = time.perf_counter()
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "markdown", 0, text)))
    await diagnostic_on(text.count("\n"))
    whole_pass, delays = time.perf_counter() - start, []
    for number in range(ROUNDS):
        line = 4 * (steps * (2 * number + 1) // (2 * ROUNDS)) + 2
        where = lsp.Range(lsp.Position(line, 2), lsp.Position(line, 2))
        change = lsp.TextDocumentContentChangePartial(where, "1 + ")
        start = time.perf_counter()
        client.text_document_did_change(
            lsp.DidChangeTextDocumentParams(lsp.VersionedTextDocumentIdentifier(number + 1, uri), [change])
        )
        await diagnostic_on(line)
        delays.append(time.perf_counter() - start)
        await asyncio.sleep(whole_pass / 2)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return delays


def editing(steps, folder):
    delay = median(asyncio.run(asyncio.wait_for(edit_delays(steps, folder), 900)))
    sympy = median(run(sys.executable, "-c", "import sympy").seconds for _ in range(ROUNDS))
    yield Figure(f"an edit among {steps} steps / import sympy", delay / sympy, "<=", 1)


# No two steps are alike, so that no cache can flatter the longer text.
def document(size):
    return "".join(f"## Part {k}\n\n$${k} H(X,Y) = {k} H(X) + {k} H(Y|X)$$\n\n" for k in range(2, size + 2))


def definitions(size):
    return "".join(f"Let $a_{{{k}}} = b + {k}$. Then $2 a_{{{k}}} = 2 b + {2 * k}$.\n\n" for k in range(2, size + 2))


def assumptions(size):
    return "".join(f"Assume $a_{{{k}}} > {k}$. Then $2 a_{{{k}}} > {k}$.\n\n" for k in range(2, size + 2))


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


def scaling(length):
    sizes = dict.fromkeys((document, definitions, assumptions, chain), length) | {long_sum: length * 2 // 5}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        for build, size in sizes.items():
            for resource, traced, rounds in (("time", False, 3), ("memory", True, 1)):
                # The two lengths alternate, so that a change in the machine's load falls on both.
                costs = [fresh.submit(cost, build, length, traced).result() for length in (size, 10 * size) * rounds]
                short, long = min(costs[::2]), min(costs[1::2])
                yield Figure(f"{build.__name__} of {10 * size} / of {size}, {resource}", long / short, "<=", 12)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("notes", type=Path, nargs="*")
    parser.add_argument("--release", type=Path, help="a checkout of the release to compare with")
    parser.add_argument("--only", nargs="+", choices=["notes", "book", "start", "edit", "identities", "length"])
    parser.add_argument("--size", type=int, default=50, help="steps of the short texts; the long ones have ten times")
    arguments = parser.parse_args()
    notes, missed = [path.resolve() for path in arguments.notes], False
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        # The notes come first: a child's peak memory is never reported below that of this process.
        groups = {
            "notes": throughput(notes, arguments.release) if notes else (),
            "book": one_file(notes, Path(scratch)) if notes else (),
            "start": start_up(),
            "edit": editing(10 * arguments.size, Path(scratch)),
            "identities": identities(),
            "length": scaling(arguments.size),
        }
        for figure in (figure for name in arguments.only or groups for figure in groups[name]):
            missed |= not figure.met
            target = f"{figure.comparison} {figure.target:<4}"
            print(f"{figure.name:42} {figure.value:8.2f}   {target} {'' if figure.met else 'MISSED'}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
