import shutil
import subprocess

import pytest

from symbolic_it import Derivation


@pytest.fixture(scope="session")
def run():
    """Runs a program in a folder, or skips the test if the program is not installed."""

    def run(program, *arguments, cwd=None):
        if shutil.which(program) is None:
            pytest.skip(f"{program} is not installed")
        done = subprocess.run([program, *map(str, arguments)], cwd=cwd, capture_output=True, timeout=300)
        output = done.stdout.decode(errors="replace")
        assert done.returncode == 0, output[-2000:]
        return output

    return run


@pytest.fixture(scope="session")
def printed(run):
    """The words of a PDF, or of a TeX file once it has compiled with nothing in the margin."""

    def printed(path):
        if path.suffix == ".tex":
            program = "xelatex" if "program = xelatex" in path.read_text() else "pdflatex"
            run(program, "-interaction=nonstopmode", "-no-shell-escape", path.name, cwd=path.parent)
            log = path.with_suffix(".log").read_text(errors="replace")
            assert "Overfull" not in log, log[log.index("Overfull") :][:600]
            assert "Missing character" not in log
        return " ".join(run("pdftotext", path.with_suffix(".pdf"), "-").split())

    return printed


@pytest.fixture(scope="session")
def split():
    return (
        Derivation(r"D(p \| q)", title="Splitting the divergence", figure="kl_directions")
        .eq(r"\sum_x p(x) \log \frac{p(x)}{q(x)}", "definition")
        .eq(r"\sum_x p(x) (\log p(x) - \log q(x))", "log of a quotient")
        .eq(r"\sum_x p(x) \log p(x) - \sum_x p(x) \log q(x)", "split the sum")
        .example({"p": ["1/2", "1/2"], "q": ["1/4", "3/4"]})
    )
