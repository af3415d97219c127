import os
import signal
import subprocess
import sys

import pytest

from symbolic_it import check
from symbolic_it.api import long_files

# What later steps lean on is open, refuted and proved, so a worker has to wait for its standing.
SECTION = r"""
## Part {k}

We have $f(a) = {k} a + 1$, and $$g(a) + f(a) = {k} b.$$

$$2 g(a) + 2 f(a) = 2 \cdot {k} b$$

$${k} H(X,Y) = {k} H(X) - {k} H(Y|X)$$

$$\Rightarrow H(X,Y) + H(Y|X) = H(X)$$

$$e^{{{k} c}} = \exp(c)^{k}$$

$$\exp({k} c) = \exp(c)^{k}$$
"""
NOTES = "".join(SECTION.format(k=k) for k in range(2, 6))


@pytest.mark.parametrize("are_copies", [True, False])
def test_workers_give_the_steps_of_one_core(tmp_path, monkeypatch, are_copies):
    (path := tmp_path / "notes.md").write_text(NOTES)
    for name in "_LEAST_FOR_COPIES", "_LEAST_FOR_OTHERS":
        monkeypatch.setattr(long_files, name, 1)
    if not are_copies:
        monkeypatch.setattr(long_files, "workers_start_as_copies", lambda: False)
    alone, shared = check(path), check(path, jobs=3)
    assert shared == alone
    assert any(step.leans_on for step in alone.steps)


def test_a_short_file_starts_no_worker(tmp_path, monkeypatch):
    (path := tmp_path / "notes.md").write_text("$$x + x = 2 x$$")
    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", None)
    assert check(path, jobs=8).counts["proved"] == 1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it holds the run with a named pipe")
@pytest.mark.parametrize("jobs", "12")
def test_diagnostics_appear_as_files_finish(tmp_path, jobs):
    (tmp_path / "a.md").write_text(r"$$\ln x \ge x - 1$$")
    os.mkfifo(tmp_path / "b.md")
    command = [sys.executable, "-m", "symbolic_it", "check", "--jobs", jobs, "a.md", "b.md"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert first.startswith("error[refuted]")
        assert " --> a.md:1:9" in process.stdout.read()


def test_workers_that_wait_for_a_dead_one_end_with_a_message(tmp_path, monkeypatch):
    if not long_files.workers_start_as_copies():
        pytest.skip("only a copy of this process has the fault")
    (path := tmp_path / "notes.md").write_text(NOTES)
    monkeypatch.setattr(long_files, "_LEAST_FOR_COPIES", 1)
    post = long_files._Board.post

    def post_or_die(board, positions, standings):
        if positions.start == 1:
            os._exit(1)
        post(board, positions, standings)

    monkeypatch.setattr(long_files._Board, "post", post_or_die)
    with pytest.raises(ChildProcessError, match="ended from outside"):
        check(path, jobs=2)
