import json
import queue
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from typer.testing import CliRunner

from symbolic_it.api.fixing import rewrites
from symbolic_it.cli.app import app
from symbolic_it.syntax.document.files import DocumentError
from symbolic_it.syntax.settings import Settings

WRONG, RIGHT = "$$\\ln x \\ge x - 1$$\n", "$$\\ln x \\le x - 1$$\n"
KL = r"\newcommand{\KL}[2]{D(#1 \| #2)}" + "\n"
RATIO = r"D(P \| Q) &= \sum_x P(x) \log \frac{P(x)}{Q(x)} \\"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(*arguments):
    return CliRunner().invoke(app, ["check", "--jobs", "1", *arguments], catch_exceptions=False)


def fixed(text, name="notes.md"):
    Path(name).write_bytes(text.encode())
    check(name, "--fix")
    return Path(name).read_bytes().decode()


@pytest.mark.parametrize(
    ("template", "wrong", "right"),
    [
        (r"$$\ln(e^a\,b)=\ln e^a+\ln b=a  @ \ln b$$", "-", "+"),
        (r"$$H(X|Y) @ H(X)$$", r"\geqslant", r"\leqslant"),
        (r"$$H(X) = @\sum_x p(x) \log p(x)$$", "", "-"),
        (r"$$\begin{aligned}" + RATIO + r"&= \sum_x P(x) \log P(x) - \sum_x P(x) \log @(x)\end{aligned}$$", "P", "Q"),
        (r"$$\begin{aligned}" + RATIO + r"&= \sum_x P(x) \log P(x) - \sum_x P(x) @Q(x)\end{aligned}$$", "", r"\log "),
        (r"$$\begin{aligned}" + RATIO + r"&= -\sum_x P(x) \log \dfrac@\end{aligned}$$", "{P(x)}{Q(x)}", "{Q(x)}{P(x)}"),
        (r"$$(a+b)^2 = (a+b)(a+b) = a^2 + 2ab + b@ = b^2 + 2ab + a^2$$", "", "^2"),
        (r"$$(a+b)^2 = a^2 + @ab + b^2 = b^2 + 2ab + a^2$$", "3", "2"),
        ("$$" + KL + r"\sum_x P(x) \log \frac{P(x)}{Q(x)} = \KL@ = H(P, Q) - H(P)$$", "{Q}{P}", "{P}{Q}"),
        ("$$(a+b)^2 = a^2 @ 2ab + b^2$$\n\n$$= b^2 + 2ab + a^2$$", "-", "+"),
    ],
)
def test_a_repair_changes_nothing_but_the_slip(template, wrong, right):
    assert fixed(template.replace("@", wrong)) == template.replace("@", right)
    assert check("notes.md", "--strict").exit_code == 0


@pytest.mark.parametrize(
    "text",
    [
        r"$$\log \frac{a}{b} = \log a + \log b$$",  # either side may be the wrong one
        r"$$\log \frac{a}{b} = \log a + \log b = \log (a b)$$",  # the next step would turn false
        r"$$H(X,Y) = H(X) + H(Y)$$",  # a hypothesis may be missing
        "$$(a+b)^2 = a^2 - 2ab + b^2$$\n\n$$= (a-b)^2$$",
        "<!-- it: ignore -->\n" + WRONG,
        "<!-- it: skp -->\n" + WRONG,
    ],
)
def test_what_is_in_doubt_stays(text):
    assert fixed(text) == text


def test_the_mark_the_line_ends_and_the_mode_stay():
    saved = "\ufeff# 熵 𝑋\r\n\n{}\r\n\r\n{}"
    Path("notes.md").touch(0o640)
    assert fixed(saved.format(WRONG.strip(), WRONG.replace("x", "y"))) == saved.format(
        RIGHT.strip(), RIGHT.replace("x", "y")
    )
    assert Path("notes.md").stat().st_mode & 0o777 == 0o640
    assert [path.name for path in Path().iterdir()] == ["notes.md"]


@pytest.mark.parametrize("layout", [{"indent": 1, "ensure_ascii": False}, {"separators": (",", ":")}])
def test_a_notebook_keeps_its_json(layout):
    def notebook(formula):
        cells = [
            {"cell_type": "code", "metadata": {}, "outputs": [], "source": ['𝑋 "\\alpha"\n', WRONG]},
            {"cell_type": "markdown", "metadata": {}, "source": ['𝑋 "\\alpha"\n', formula]},
        ]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, **layout)

    assert fixed(notebook(WRONG), "notes.ipynb") == notebook(RIGHT)


def test_a_file_that_is_input_is_repaired_in_its_own_encoding():
    Path("symbolic-it.toml").write_text("encoding = 'latin-1'")
    Path("part.tex").write_text("É " + WRONG, "latin-1")
    assert fixed(r"\input{part}", "main.tex") == r"\input{part}"
    assert Path("part.tex").read_text("latin-1") == "É " + RIGHT


def test_fix_reports_on_what_is_left():
    Path("notes.md").write_text(WRONG)
    result = check("notes.md", "--fix")
    assert (result.exit_code, result.stderr) == (0, "notes.md: 1 repair applied\n")
    assert "1 proved, 0 refuted" in result.stdout


def test_diff_shows_the_change_and_makes_none():
    Path("notes.md").write_text(WRONG)
    result = check("notes.md", "--diff")
    assert (result.exit_code, result.stdout) == (1, f"--- notes.md\n+++ notes.md\n@@ -1 +1 @@\n-{WRONG}+{RIGHT}")
    assert Path("notes.md").read_text() == WRONG


def test_a_file_that_changed_meanwhile_is_left_alone():
    (path := Path("notes.md")).write_text(WRONG)
    [rewrite] = rewrites(path, Settings(), (), 30, None)
    path.write_text(WRONG + "More.")
    with pytest.raises(DocumentError, match="changed while"):
        rewrite.write()
    assert path.read_text() == WRONG + "More."


@pytest.mark.parametrize("arguments", [["-", "--fix"], ["-", "--watch"], ["notes.md", "--fix", "--diff"]])
def test_options_that_do_not_go_together(arguments):
    Path("notes.md").write_text(WRONG)
    assert check(*arguments).exit_code == 2
    assert Path("notes.md").read_text() == WRONG


def test_annotations_name_paths_from_the_root_of_the_repository(monkeypatch):
    Path(".git").mkdir()
    Path("course").mkdir()
    Path("course/notes.md").write_text(WRONG)
    monkeypatch.chdir("course")
    assert check("notes.md", "--format", "github").stdout.startswith("::error file=course/notes.md,line=1,")


def test_watch_checks_again_on_a_save():
    Path("notes.md").write_text(WRONG)
    command = [sys.executable, "-m", "symbolic_it", "check", "notes.md", "--watch"]
    lines = queue.Queue()

    def wait_for(words):
        while words not in lines.get(timeout=120):
            pass

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        threading.Thread(target=lambda: list(map(lines.put, process.stdout)), daemon=True).start()
        try:
            wait_for("0 proved, 1 refuted")
            Path("symbolic-it.toml").write_text("log-base = ")
            wait_for("error: ")
            Path("symbolic-it.toml").unlink()
            Path(".swap").write_text(RIGHT)
            Path(".swap").replace("notes.md")
            wait_for("1 proved, 0 refuted")
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.wait(120) in (130, 143)  # while it waits, every signal counts as Ctrl-C
