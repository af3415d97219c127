import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from symbolic_it.cli.app import app

PROVED, REFUTED = "$$H(X,Y) = H(X) + H(Y|X)$$\n", "$$\\log(a+b) = \\log a + \\log b$$\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        for name, content in files.items():
            Path(name).write_text(content, encoding="utf-8")
        return CliRunner().invoke(app, ["check", *arguments], catch_exceptions=False)

    return run


def test_documents_in_other_formats_are_counted(run):
    files = {"a.md": PROVED, "a.html": "", "b.rst": "", "c.typ": "$ 2^10 = 1024 $"}
    result = run(files, ".")
    assert (result.exit_code, run({}, ".", "--strict").exit_code) == (0, 1)
    assert "2 documents in other formats not read (.rst, .typ)." in result.stdout
    assert json.loads(run({}, ".", "--format", "json").stdout)["passed_over"] == ["b.rst", "c.typ"]
    assert run({"symbolic-it.toml": "exclude = ['*.rst', '*.typ']"}, ".", "--strict").exit_code == 0


def test_strict_passes_over_the_housekeeping_of_a_project(run):
    files = {"a.md": PROVED, "LICENSE.txt": "Free", "requirements.txt": "a>=1", "requirements-dev.txt": "b=2"}
    assert run(files, ".", "--strict").exit_code == 0


@pytest.mark.parametrize("rest", [r"\input{absent}", r"\iffalse"])
def test_strict_fails_on_what_is_not_read(run, rest):
    assert (run({"a.tex": PROVED + rest}, ".").exit_code, run({}, ".", "--strict").exit_code) == (0, 1)


@pytest.mark.parametrize("names", [["a.tex", "part.tex"], ["part.tex", "b.tex", "a.tex"], ["."]])
def test_a_step_is_reported_once(run, names):
    files = {"a.tex": r"\input{part}\input{part}", "b.tex": r"\input{./part}", "part.tex": REFUTED}
    assert run(files, *names).stdout.splitlines()[-1].startswith("1 step in 1 file: 0 proved, 1 refuted")


def test_a_bad_file_costs_only_itself(run):
    Path("broken.md").symlink_to("absent.md")
    Path("loop.tex").symlink_to("loop.tex")
    result = run({"a.md": REFUTED, "bad.ipynb": "{", "symbolic-it.toml": "exclude = ['drafts']"}, ".")
    assert result.exit_code == 2
    assert "1 refuted" in result.stdout
    assert "3 files with errors" in result.stdout
