"""Fuzzes the reader of certificate files, the kernel behind it and the printer, with atheris.

    pip install atheris
    python benchmarks/fuzz/certificates.py -max_total_time=600

An input is tried as a whole file, and as one entry under a right checksum, which random bytes would never meet.
Further arguments go to libFuzzer. A failing input is saved in the current folder; name it to run it again.
"""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["symbolic_it"], exclude=["symbolic_it.core"]):
    from symbolic_it.proofs import files
    from symbolic_it.proofs.replay import replay
    from symbolic_it.proofs.report import replayed_text

from symbolic_it import prove
from symbolic_it.kernel.wellformed import DATA
from symbolic_it.lemmas.library import lemma_named

SEEDS = Path(__file__).parents[2] / "tests" / "fuzz" / "claims.txt"
MAX_LENGTH = 24_000
ODD_VALUES = [None, True, -1, 0, 10**30, 0.5, "", "#1.0", "@0", [], {}, *({"@": kind.__name__} for kind in DATA)]


def target(data):
    with suppress(files.CertificateError):
        files.loads(data)
    try:
        lemmas, proofs = json.loads(data)
        head = {"format": files.FORMAT, "version": files.VERSION, "sha256": files.checksum(lemmas, proofs)}
    except (RecursionError, TypeError, ValueError):
        return
    with suppress(files.CertificateError):
        for replayed in replay(files.loads(json.dumps(head | {"lemmas": lemmas, "proofs": proofs}).encode()), 1):
            replayed_text(replayed)


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


def mutator(data, max_size, seed):
    """Half of the changes keep the JSON whole, and put one of its parts in the place of another."""
    random = Random(seed)
    with suppress(RecursionError, TypeError, ValueError):
        if random.random() < 0.5 and (spots := list(places(tree := json.loads(data)))):
            holder, key = random.choice(spots)
            alike = [other[k] for other, k in spots if type(other[k]) is type(holder[key])]
            holder[key] = json.loads(json.dumps(random.choice(ODD_VALUES if random.random() < 0.15 else alike)))
            return json.dumps(tree, separators=(",", ":")).encode()[:max_size]
    return atheris.Mutate(data, max_size)


def seeds():
    for line in SEEDS.read_text(encoding="utf-8").splitlines():
        if line.startswith("T "):
            claim, *assume = line[2:].split(" @ ")
            proofs = [("", entry) for entry in prove(claim, assume).theorems]
            written = json.loads(files.dumps(files.with_lemmas(proofs, lemma_named)))
            yield json.dumps([written["lemmas"], written["proofs"]], separators=(",", ":")).encode()
    yield files.dumps(files.Contents((), ()))


def main():
    inputs = [argument for argument in sys.argv[1:] if not argument.startswith("-")]
    flags = [argument for argument in sys.argv[1:] if argument.startswith("-")]
    with tempfile.TemporaryDirectory() as corpus:
        for index, seed in enumerate(() if inputs else seeds()):
            if len(seed) <= MAX_LENGTH:
                Path(corpus, str(index)).write_bytes(seed)
        arguments = [sys.argv[0], "-timeout=60", f"-max_len={MAX_LENGTH}", *flags, *(inputs or [corpus])]
        atheris.Setup(arguments, target, custom_mutator=mutator)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
