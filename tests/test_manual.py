"""The examples of the README and the manual run, and print what the pages show."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from symbolic_it.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    """For each page that has any, its blocks in that language."""
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    found = {page.name: pattern.findall(page.read_text(encoding="utf-8")) for page in PAGES}
    return [pytest.param(texts, id=name) for name, texts in found.items() if texts]


def run(line):
    command = [sys.executable, "-m", "symbolic_it", *shlex.split(line)[1:]]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("texts", blocks("python"))
def test_python_runs(texts):
    names = {}
    for text in texts:
        if not text.startswith(">>>"):  # those are doctests
            exec(text, names)


@pytest.mark.parametrize("texts", blocks("console"))
def test_a_transcript_is_what_the_command_prints(texts):
    for text in texts:
        for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
            assert run(line).stdout.rstrip() == shown.rstrip()


def test_commands_succeed():
    texts = [text for page in blocks("sh") for text in page.values[0]]
    lines = re.findall(r"^symbolic-it .*", "".join(texts), re.MULTILINE)
    assert lines
    for line in lines:
        done = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
        assert done.exit_code == 0, f"{line}: {done.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
