"""What a report shows, what it only counts, and what `it: ignore` silences."""

import json

import pytest

from symbolic_it import check
from symbolic_it.render.report_data import check_github, check_json
from symbolic_it.render.report_text import check_text

UNKNOWN = "".join(f"$$\\Exp[X] + {n} = {n + 1}$$\n\n" for n in range(3)) + "$$\\log(1 + t) \\approx t$$\n"
MISTYPED = "$$(a+b)^2\n= a^2 + ab + b^2\n= a^2 + 2ab + b^2$$\n"
TWO_ERRORS = "$$2 + 2\n= 5\n= 6$$\n"
CONDITIONAL = "$$H(X,Y) = H(X) + H(Y)$$\n"


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def report(text, name="notes.md"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return check(name)

    return report


def test_steps_that_are_not_checked_are_counted_by_cause(report):
    assert check_text(report(UNKNOWN)).splitlines() == [
        "4 steps were not checked (`--unchecked` lists them):",
        r"  3  unknown command `\Exp` (first at notes.md:1:15)",
        r"     help: define `\Exp` with `\newcommand`, or under `macros` in the settings",
        "  1  an approximation is checked only between numbers (notes.md:7:15)",
        "",
        "4 steps in 1 file: 0 proved, 0 refuted, 0 conditional, 1 open, 0 given, 3 unread.",
    ]


def test_rare_causes_of_one_kind_share_a_line(report):
    text = check_text(report(r"$$2 u(t) = t$$ $$2 v(s) = s$$"))
    assert "2  symbols that no formula defines" in text
    assert "help" not in text


@pytest.mark.parametrize("option", ["unchecked", "strict", "verbose"])
def test_options_list_them(report, option):
    found = report(UNKNOWN)
    assert check_text(found, **{option: True}).count(" --> ") == 4
    assert "--unchecked" not in check_text(found, **{option: True})
    assert (check_github(found).count("title="), check_github(found, **{option: True}).count("title=")) == (0, 4)


def test_a_mistyped_line_is_one_diagnostic(report):
    found = report(MISTYPED)
    text = check_text(found)
    assert (text.count("error[refuted]"), check_github(found).count("::error")) == (1, 1)
    assert "differs from both its neighbours" in text
    assert "notes.md:2:1" in text
    assert [step["verdict"] for step in json.loads(check_json(found))["files"][0]["steps"]] == ["refuted"] * 2
    assert check_text(found, verbose=True).count("error[refuted]") == 2


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        ("<!-- it: ignore 2 -->\n" + TWO_ERRORS * 2, [False, True, False, False]),
        ("<!-- it: ignore -- on purpose -->\nFor $a$, " + TWO_ERRORS + CONDITIONAL, [True, True, False]),
        ("<!-- it: ignore missing-hypothesis -->\n" + TWO_ERRORS + CONDITIONAL, [False, False, False]),
        ("<!-- it: ignore 1 -->\n" + MISTYPED, [True, True]),
        ("<!-- it: ignore 2 -->\n$$1 = 2, \\quad 3 = 4$$", [False, True]),
        (
            f"# A\n<!-- it: ignore missing-hypothesis in this section -->\n{CONDITIONAL}{TWO_ERRORS}"
            f"## B\n{CONDITIONAL}# C\n{CONDITIONAL}",
            [True, False, False, True, False],
        ),
    ],
)
def test_what_ignore_silences(report, text, ignored):
    assert [step.ignored for step in report(text).steps] == ignored


def test_within_a_display_it_silences_its_own_line(report):
    found = report("\\begin{align}\n2 + 2 &= 5 \\\\\n&= 6 \\\\ % it: ignore\n&= 7\n\\end{align}\n$1 = 2$", "notes.tex")
    assert [step.ignored for step in found.steps] == [False, True, False, False]


def test_an_ignored_step_keeps_its_verdict_and_fails_no_run(report):
    found = report("<!-- it: ignore -->\n$$2 + 2 = 5$$")
    assert (found.steps[0].verdict, found.exit_status(strict=True)) == ("refuted", 0)
    assert check_text(found, strict=True).endswith(
        "1 refuted, 0 conditional, 0 open, 0 given, 0 unread. 1 step ignored."
    )
    assert "-->" not in check_text(found, strict=True)
    assert "code: counterexample, ignored" in check_text(found, verbose=True)


@pytest.mark.parametrize(
    ("argument", "message"),
    [("no-prof", "did you mean `no-proof`"), ("in this section", "needs one or more codes"), ("0", "unknown code")],
)
def test_a_wrong_argument_is_an_error(report, argument, message):
    with pytest.raises(ValueError, match=message):
        report(f"<!-- it: ignore {argument} -->\n{CONDITIONAL}")
