"""Builds each given document as PDF and HTML, and looks for words of its prose that are lost and for raw markup.

    python benchmarks/handout_words.py OUT_FOLDER FILE...

The prose is what the checker's scanner finds, which shares nothing with pandoc. A word must stand in the output, or in
a warning, as often as in the prose. It needs `pdftotext`.
"""

import html
import re
import subprocess
import sys
import unicodedata
import warnings
from collections import Counter
from pathlib import Path

from symbolic_it import handout
from symbolic_it.syntax.document.load import load_document
from symbolic_it.syntax.document.model import Prose

WORD = re.compile(r"[a-z]{3,}|[\u3040-\u30fa\u30fc-\u9fff\uac00-\ud7af]")
MARKUP = re.compile(
    r"\\[a-zA-Z]{2,}|:::|"
    r"\{#[\w:-]+|\{[%:]|@(?:eq|sec|fig)-|\$\$|\*\*|\]\(|</?[a-z]+>|^#+ |[\ufdd0\U000f0000-\U0010ffff]",
    re.M,
)
# Code is raw on purpose, and so is a command in a formula that a warning says is not known.
CODE = re.compile(r"<(style|pre|code|math)\b.*?</\1>", re.DOTALL)


def squeezed(text):
    return re.sub(r"[\W\d_]", "", unicodedata.normalize("NFKC", text).lower())


def examine(path, output):
    """The lost words, the raw markup, and the number of words and of warnings."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        handout(path, output=output, marks="none")
    warned = "\n".join(str(warning.message) for warning in caught)
    output.with_suffix(".warnings").write_text(warned)
    raw = []
    if output.suffix == ".pdf":
        shown = subprocess.run(["pdftotext", "-raw", output, "-"], capture_output=True, text=True, check=True).stdout
    else:
        page = output.read_text().partition("<body")[2]
        shown = html.unescape(re.sub(r'<img alt="([^"]*)"[^>]*>|<[^>]*>', r"\1", page))
        raw = MARKUP.findall(html.unescape(re.sub("<[^>]*>", "", CODE.sub(" ", page))))
    prose = " ".join(leaf.text for leaf in load_document(path).root.leaves() if isinstance(leaf, Prose))
    words = Counter(WORD.findall(unicodedata.normalize("NFKC", prose).lower()))
    del words["ref"]  # the scanner's word for a reference or a span of code
    found = squeezed(shown + warned)
    return [word for word, count in words.items() if found.count(word) < count], raw, words.total(), len(caught)


def main(folder, *names):
    failed = False
    for number, name in enumerate(names):
        for suffix in (".html", ".pdf"):
            try:
                lost, raw, words, warned = examine(Path(name), Path(folder, f"{number:02}{suffix}"))
            except ValueError as error:
                lost, raw, words, warned = [f"NOT BUILT: {error}"], [], 0, 0
            failed |= bool(lost or raw)
            print(
                f"{number:02}{suffix} {Path(name).name}: {words} words, {warned} warnings", *lost, *Counter(raw).items()
            )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
