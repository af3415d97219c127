import json
import subprocess
import sys

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from symbolic_it.cli import main
from symbolic_it.cli.app import app


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        (
            "check",
            "--format --strict --assume --timeout --jobs --unchecked --verbose --stdin-filename --force-exclude "
            "--certificates --no-cache --fix --diff --watch",
        ),
        ("prove", "--format --assume --timeout --axioms --certificates"),
        ("verify", "--timeout"),
        ("derive", "--to --in-terms-of --format --assume --timeout"),
        ("list", "--format"),
        ("show", "--format"),
    ],
)
def test_the_flags(command, flags):
    parameters = get_command(app).commands[command].params
    assert " ".join(flag for parameter in parameters for flag in parameter.opts if flag[0] == "-") == flags


@pytest.mark.parametrize(
    ("claim", "verdict", "status"),
    [
        (r"-\ln x \ge 1 - x", "proved", 0),
        (r"-h(X) = -h(X)", "proved", 0),
        (r"-x = x", "refuted", 1),
        (r"H(X,Y) = H(X) + H(Y)", "conditional", 1),
        (r"9^{9^{9^9}} = 9^{9^{9^9} - 1} \cdot 9", "open", 3),
    ],
)
def test_prove(claim, verdict, status):
    result = run("prove", claim)
    assert (result.stdout.splitlines()[0], result.exit_code) == (f"{verdict}: {claim}", status)


def test_prove_as_json():
    result = json.loads(run("prove", "x > 0", "--assume", "-x < -1", "--format", "json").stdout)
    assert " ".join(result) == (
        "version claim assume verdict reason code evidence provided holds_if counterexample repair remainder reading "
        "proof axioms"
    )
    assert (result["verdict"], result["assume"]) == ("proved", ["-x < -1"])


def test_prove_gives_conditions_and_axioms():
    output = run("prove", r"\ln x \le x - 1", "--axioms").stdout
    assert "provided: x > 0" in output
    assert "the mean value theorem" in output.partition("axioms:")[2]


def test_prove_as_latex():
    output = run("prove", "H(X,Y) = H(X) + H(Y)", "--format", "latex").stdout
    assert output.startswith(r"\[ H(X, Y) = H(X) + H(Y) \]")
    assert r"It holds if $X \perp Y$." in output
    assert output.isascii()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["prove", "1 = H(X"], "\n  | 1 = H(X\n  |      ^\n"),
        (["prove", "(" * 5000 + "x" + ")" * 5000 + " = x"], "nests more than"),
        (["prove", "--axiom"], "no option '--axiom'"),
        (["prove", "x = x", "--timeout", "nan"], "above 0"),
        (["show", "gibs"], "gibbs"),
    ],
    ids=["bracket", "nesting", "option", "timeout", "name"],
)
def test_a_bad_call(arguments, message, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["symbolic-it", *arguments])
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # typer puts its own there
    with pytest.raises(SystemExit) as ending:
        main()
    output = capsys.readouterr()
    assert (ending.value.code, output.out) == (2, "")
    assert message in output.err


def test_derive():
    result = run("derive", r"-\ln \frac{1}{x}", "--to", r"\ln x", "--format", "markdown")
    assert (result.exit_code, r"\begin{aligned}" in result.stdout) == (0, True)
    result = run("derive", "-x", "--to", "x")
    assert (result.exit_code, "counterexample" in result.stdout) == (1, True)


def test_list_and_show():
    entry = json.loads(run("list", "--format", "json").stdout)[0]
    assert list(entry) == ["name", "title", "topic"]
    assert entry["title"] in run("list").stdout
    assert run("show", entry["name"]).stdout.startswith(entry["title"])


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"sympy", "numpy", "flint", "lark", "rich", "symbolic_it.core"}),
        (["--version"], {"sympy", "numpy", "flint", "lark", "rich", "symbolic_it.core"}),
        (["check", "-"], {"sympy", "nbformat", "matplotlib"}),
    ],
)
def test_what_a_command_does_not_import(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "symbolic_it", *arguments]
    result = subprocess.run(command, input=r"$$\ln 1 = 0$$", capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & unwanted
