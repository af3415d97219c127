from pathlib import Path
from types import SimpleNamespace

from symbolic_it import check
from symbolic_it.checker import deciding
from symbolic_it.editor.messages import Text
from symbolic_it.editor.worker import Worker

STEPS = [f"$$(a + {k})^2 = a^2 + {2 * k} a + {k * k}$$\n\n" for k in range(2, 12)]
WRONG = "$$\\ln x \\ge x - 1$$\n\n"


def worker_and_its_reports():
    reports = []
    return Worker(SimpleNamespace(send=reports.append)), reports


def give(worker, text, path=Path("notes.md")):
    worker.newest["uri"] = message = Text("uri", 0, path, text)
    worker.start(message)


def finish(worker):
    while worker.waiting:
        worker.advance("uri")


def test_the_formula_that_changed_is_judged_first_and_the_end_is_what_check_reports(tmp_path):
    worker, reports = worker_and_its_reports()
    give(worker, WRONG + "".join(STEPS), path := tmp_path / "notes.md")
    finish(worker)
    path.write_text("\n" + WRONG + "".join(STEPS) + WRONG.replace("x", "y"))
    give(worker, path.read_text(), path)
    first = reports[-1]
    finish(worker)
    assert (first.is_complete, reports[-1].is_complete, first.findings) == (False, True, reports[-1].findings)
    places = [(step.line - 1, step.column - 1) for step in check(path).steps if step.verdict == "refuted"]
    assert [finding.span.start for finding in first.findings] == places == [(1, 8), (23, 8)]


def test_a_newer_text_ends_the_work_before_its_next_search(monkeypatch):
    worker, reports = worker_and_its_reports()
    searches, decide = [], deciding.decide_step

    def interrupted(*arguments):
        searches.append(arguments)
        worker.newest["uri"] = Text("uri", 1, Path("notes.md"), "")
        return decide(*arguments)

    monkeypatch.setattr(deciding, "decide_step", interrupted)
    give(worker, "".join(STEPS))
    finish(worker)
    assert len(searches) == 1
    assert not any(report.is_complete for report in reports)
