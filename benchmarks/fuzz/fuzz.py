"""Fuzzes the formula grammar, the macro expander or the document scanner with atheris.

    pip install atheris
    python benchmarks/fuzz/fuzz.py {grammar,macros,scanner} -max_total_time=600

Further arguments go to libFuzzer. A failing input is saved in the current folder; name it to run it again.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["symbolic_it"]):
    from symbolic_it.core.errors import LimitError, ReadError
    from symbolic_it.render.latex import latex
    from symbolic_it.syntax.document import limits
    from symbolic_it.syntax.document.files import DocumentError
    from symbolic_it.syntax.document.load import MARKUP, scan_text
    from symbolic_it.syntax.document.model import Formula, Prose

    if "grammar" in sys.argv:
        import symbolic_it.meaning.formula.texts  # noqa: F401  `read_claim` would import it too late to be instrumented
        from symbolic_it.meaning.claims import read_claim

# Instrumented code is slow, and most random macros are endless. With lower limits the time goes to new inputs.
limits.CALL_TOKENS, limits.DOCUMENT_TOKENS = 1_000, 10_000

HERE = Path(__file__).parent
EXAMPLES = [path for path in sorted((HERE.parents[1] / "examples").iterdir()) if path.suffix in MARKUP]


def grammar(text):
    claim, *assume = text.split("\n", 3)
    with suppress(ReadError, LimitError):
        for reading in read_claim(claim, assume):
            latex(reading.goal)


def macros(text):
    scan(text, ".tex")


def scanner(text):
    for suffix in (".md", ".txt"):
        scan(text, suffix)
    if text.startswith("{"):
        with suppress(DocumentError):
            scan(text, ".ipynb")


def scan(text, suffix):
    for item in scan_text(text.replace("\r", "\n").replace("\0", ""), suffix).root.leaves():
        if isinstance(item, Formula | Prose):
            assert len(item.origins) == len(item.text)
            assert 0 <= min(item.origins) <= max(item.origins) < len(item.source.text)
            item.source.line(item.place().line)


def seeds(target):
    for path in EXAMPLES:
        text = path.read_text(encoding="utf-8")
        if target is grammar:
            yield from (item.text for item in scan_text(text, path.suffix).root.leaves() if isinstance(item, Formula))
        else:
            yield from text.split("\n\n")
    yield from (HERE / f"{target.__name__}.seeds").read_text(encoding="utf-8").split("\n\n")


def main():
    target = {function.__name__: function for function in (grammar, macros, scanner)}[sys.argv[1]]
    words = sorted({word for seed in seeds(target) for word in seed.split() if len(word.encode()) < 40})
    with tempfile.TemporaryDirectory() as folder:
        corpus, dictionary = Path(folder, "corpus"), Path(folder, "words")
        corpus.mkdir()
        for index, seed in enumerate(seeds(target)):
            (corpus / str(index)).write_text(seed, encoding="utf-8")
        dictionary.write_text("".join('"{}"\n'.format("".join(f"\\x{b:02x}" for b in w.encode())) for w in words))
        inputs = [argument for argument in sys.argv[2:] if not argument.startswith("-")] or [str(corpus)]
        flags = [argument for argument in sys.argv[2:] if argument.startswith("-")]
        arguments = [sys.argv[0], f"-dict={dictionary}", "-timeout=60", "-max_len=2000", *flags, *inputs]
        atheris.Setup(arguments, lambda data: target(data.decode("utf-8", "ignore")))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
