"""`--certificates` and `verify`, each in a process of its own."""

import subprocess
import sys

REPLAY = """
import sys
from symbolic_it.cli.app import main
try:
    main()
finally:
    print(*sorted({name.split(".")[1] for name in sys.modules if name.startswith("symbolic_it.")}), file=sys.stderr)
"""


def run(folder, *arguments, program=("-m", "symbolic_it")):
    return subprocess.run([sys.executable, *program, *arguments], cwd=folder, capture_output=True, encoding="utf-8")


def test_a_proof_is_replayed_with_no_search_refuter_or_reader(tmp_path):
    assert run(tmp_path, "prove", r"\ln x \le x - y", "--assume", "y < 1", "--certificates", "p.json").returncode == 0
    replayed = run(tmp_path, "verify", "p.json", program=("-c", REPLAY))
    assert replayed.returncode == 0
    assert replayed.stderr.split() == ["cli", "core", "kernel", "proofs", "render"]
    lines = [" ".join(line.split()) for line in replayed.stdout.splitlines()]
    assert lines[:3] == ["verified: ln x ≤ x - y", "assuming y < 1", "provided x > 0"]
    assert "axiom the mean value theorem" in lines
    assert lines[-1] == "1 verified, 0 rejected"


def test_the_proved_steps_of_documents_come_back_from_their_workers(tmp_path):
    (tmp_path / "a.md").write_text("$$H(X,Y) = H(X) + H(Y|X)$$\n")
    (tmp_path / "b.md").write_text("$$(x+1)^2 = x^2 + 2x + 1$$\n\n$$(x+1)^2 = x^2 + 1$$\n")
    assert run(tmp_path, "check", "a.md", "b.md", "--jobs", "2", "--certificates", "p.json").returncode == 1
    replayed = run(tmp_path, "verify", "p.json")
    assert [line.split()[1] for line in replayed.stdout.splitlines() if "from" in line] == ["a.md:1:10", "b.md:1:11"]
    assert replayed.returncode == 0


def test_a_file_that_is_no_certificate_is_neither_replaced_nor_replayed(tmp_path):
    (tmp_path / "a.md").write_text("$1 = 1$")
    for arguments in (["check", "--certificates", "a.md", "."], ["verify", "a.md"]):
        refused = run(tmp_path, *arguments)
        assert (refused.returncode, refused.stdout) == (2, "")
        assert refused.stderr.startswith("error: ")
        assert "a.md" in refused.stderr
    assert (tmp_path / "a.md").read_text() == "$1 = 1$"
