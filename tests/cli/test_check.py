import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from symbolic_it import check
from symbolic_it.cli.app import app
from symbolic_it.testing import assert_checks

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = [sys.executable, "-m", "symbolic_it"]
PROVED, REFUTED = "$$H(X,Y) = H(X) + H(Y|X)$$\n", "$$\\log(a+b) = \\log a + \\log b$$\n"
CONDITIONAL, UNREAD = "$$H(X,Y) = H(X) + H(Y)$$\n", "$$\\nosuchmacro{X} + 1 \\le H(X)$$\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Writes `notes.md` and any other files, and checks `notes.md`."""
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments, files=()):
        for name, content in {"notes.md": text, **dict(files)}.items():
            Path(name).write_text(content, encoding="utf-8")
        return CliRunner().invoke(app, ["check", "notes.md", *arguments], catch_exceptions=False)

    return run


@pytest.mark.parametrize(
    ("text", "status", "strict_status"),
    [(PROVED, 0, 0), (REFUTED, 1, 1), (CONDITIONAL, 0, 1), (UNREAD, 0, 1), ("No formula.", 0, 1)],
)
def test_exit_status(run, text, status, strict_status):
    assert (run(text).exit_code, run(text, "--strict").exit_code) == (status, strict_status)


def test_a_diagnostic_marks_the_sign_under_wide_characters(run):
    lines = run(PROVED + "\n熵\t" + REFUTED).stdout.splitlines()
    assert lines[0].startswith("error[refuted]: ")
    assert lines[1:5] == [" --> notes.md:3:15", "  |", "3 | 熵 " + REFUTED.strip(), "  | " + " " * 15 + "^"]
    assert any("counterexample: a = " in line for line in lines)
    assert lines[-1] == "2 steps in 1 file: 1 proved, 1 refuted, 0 conditional, 0 open, 0 given, 0 unread."


def test_only_verbose_shows_what_is_proved(run):
    assert len(run(PROVED).stdout.splitlines()) == 1
    assert "note[proved]" in run(PROVED, "--verbose").stdout


@pytest.mark.parametrize("format", ["text", "json", "github"])
def test_a_file_without_steps_never_looks_like_a_pass(run, format):
    assert "nothing checked" in run("Only $x$.", "--format", format).stdout


def test_the_keys_of_the_json(run):
    report = json.loads(run(CONDITIONAL, "--format", "json").stdout)
    assert (list(report), report["version"]) == (["version", "files", "counts"], 1)
    [file] = report["files"]
    assert list(file) == ["path", "steps", "problems", "note"]
    [step] = file["steps"]
    assert " ".join(step) == (
        "path line column lhs relation rhs verdict reason code evidence provided holds_if counterexample repair "
        "remainder reading proof axioms leans_on needs hint cause ignored"
    )
    assert (step["line"], step["column"], step["lhs"], step["rhs"]) == (1, 10, "H(X,Y)", "H(X) + H(Y)")
    assert (step["holds_if"], list(step["counterexample"])) == ([r"X \perp Y"], ["values", "lhs", "rhs"])


def test_a_file_that_cannot_be_opened_does_not_stop_the_others(run):
    result = run(REFUTED, "absent.md", "--format", "json")
    notes, absent = json.loads(result.stdout)["files"]
    assert (result.exit_code, notes["steps"][0]["verdict"]) == (2, "refuted")
    assert list(absent["problems"][0]) == ["path", "line", "column", "severity", "message"]
    assert "no such file" in result.stderr
    with pytest.raises(ValueError, match=r"absent\.md: it cannot be opened"):
        check("absent.md")


def test_a_misspelt_directive_is_an_error(run):
    result = run("<!-- it: skp -->\n" + PROVED)
    assert result.exit_code == 2
    assert "`skp`; did you mean `skip`?\n --> notes.md:1:10" in result.stderr
    assert "1 proved" in result.stdout


def test_assumptions_and_settings_reach_the_verdict(run):
    assert run(CONDITIONAL, "--strict", "--assume", r"X \perp Y").exit_code == 0
    assert run("<!-- it: assume X \\perp Y -->\n" + CONDITIONAL, "--strict").exit_code == 0
    settings = {"symbolic-it.toml": "log-base = 'e'\nmacros = {less = '#1 - 1'}"}
    assert run(r"$$\log x \le \less x$$", "--strict", files=settings).exit_code == 0


def test_a_lost_formula_is_an_unread_step_in_its_place(run):
    run(PROVED + "$\\def\\a{\\a} \\a = 1$\n" + PROVED)
    assert [(step.line, step.verdict) for step in check("notes.md").steps] == [
        (1, "proved"),
        (2, "unread"),
        (3, "proved"),
    ]


def test_a_step_in_an_input_file_names_that_file(run):
    result = run("", "main.tex", files={"main.tex": "\\input{part}", "part.tex": "\n" + REFUTED})
    assert " --> part.tex:2:13\n  |\n2 | " + REFUTED in result.stdout


def test_github_annotations_are_escaped_and_errors_come_first(run):
    lines = run(CONDITIONAL, "a,b%.md", "--format", "github", files={"a,b%.md": REFUTED}).stdout.splitlines()
    assert lines[0].startswith("::error file=a%2Cb%25.md,line=1,col=13,title=symbolic-it (refuted)::")
    assert "%0Acounterexample: " in lines[0]
    assert lines[1].startswith("::warning file=notes.md,line=1,col=10,")
    assert len(lines) == 3


@pytest.mark.parametrize("format", ["text", "json", "github"])
def test_terminal_escapes_do_not_get_through(run, format):
    result = run("\x1b]0;title\x07 $$\x1b[2J \x9b x \\le \u202e1$$ <!-- it: \x1b[31m -->", "--format", format)
    assert "unread" in result.stdout
    assert not set("\x1b\x07\x9b\u202e") & set(result.stdout + result.stderr)


def test_standard_input(tmp_path):
    arguments = ["check", "-", "--stdin-filename", str(tmp_path / "piped.tex")]
    result = CliRunner().invoke(app, arguments, input="% " + PROVED + REFUTED)
    assert "piped.tex:2:13" in result.stdout
    assert "1 step in 1 file" in result.stdout


def test_the_examples_and_workers():
    assert check(EXAMPLES, jobs=2) == check(EXAMPLES)
    assert_checks(EXAMPLES / "lecture.tex", EXAMPLES / "logistic.ipynb", strict=True)
    with pytest.raises(AssertionError, match=r"notes\.md:30:12"):
        assert_checks(EXAMPLES / "notes.md")


def test_the_helper_fails_if_nothing_is_checked(run):
    run("No formula.")
    with pytest.raises(AssertionError, match="nothing checked"):
        assert_checks("notes.md")


def test_a_closed_pipe_ends_it_silently():
    read, write = os.pipe()
    os.close(read)
    result = subprocess.run([*COMMAND, "--version"], stdout=write, stderr=subprocess.PIPE, check=False)
    os.close(write)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it holds the workers with named pipes")
@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_interruption_ends_the_workers_too(tmp_path, ending, status):
    paths = [tmp_path / "a.md", tmp_path / "b.md"]
    for path in paths:
        os.mkfifo(path)
    process = subprocess.Popen(
        [*COMMAND, "check", "--jobs", "2", *paths],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with paths[0].open("w"), paths[1].open("w"):  # each opens once a worker is reading it
        process.send_signal(ending)
        # The workers share the two streams, so these end only when no worker is left.
        assert process.communicate(timeout=120) == (b"", b"")
    assert process.returncode == status


def test_unchecked_lists_what_is_otherwise_counted(run):
    assert "warning[" not in run(UNREAD).stdout
    assert "1 step was not checked" in run(UNREAD).stdout
    assert "warning[" in run(UNREAD, "--unchecked").stdout
