"""A program that calls us keeps its own state, and its state and its threads change no verdict."""

import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import ctx

from symbolic_it import prove
from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.budget import OutOfTime
from symbolic_it.core.deadline import deadline

CLAIMS = [
    r"D(P \| Q) \ge 0",
    r"e^{\pi \sqrt{163}} < 640320^3 + 744",
    r"e^{\pi \sqrt{163}} = 640320^3 + 744",
    r"\ln(1 + x^2) \le x^2",
    r"\ln(1 + x^2) \ge x^2",
    r"\sum_x p(x) \log p(x) = 0",
]
ZHANG_YEUNG = "2 I(C;D) <= I(A;B) + I(A;C,D) + 3 I(C;D|A) + I(C;D|B)"
WITH_HIGHS = f"""
import highspy
from symbolic_it import prove

def theirs():
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 3)
    solver.addVar(0, 1)
    print(solver.run() == highspy.HighsStatus.kOk)

def ours():
    print(prove("{ZHANG_YEUNG}", timeout=60).verdict)
"""


def run_script(folder, text):
    (folder / "script.py").write_text(text)
    return subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True, timeout=120)


def test_threads_change_no_verdict_and_leave_the_precision_alone():
    def judged(claim):
        result = prove(claim, timeout=120)
        return result.verdict, result.counterexample

    alone, interval = list(map(judged, CLAIMS)), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ctx.workprec(11), ThreadPoolExecutor(6) as pool:
            assert list(pool.map(judged, CLAIMS * 4)) == alone * 4
            assert ctx.prec == 11
    finally:
        sys.setswitchinterval(interval)


def test_the_deadline_holds_off_the_main_thread():
    def endless():
        with deadline(0.01):
            while True:
                pass

    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(OutOfTime):
            pool.submit(endless).result()
        assert pool.submit(prove, "x = x").result().verdict == "proved"


@pytest.mark.parametrize("in_thread", [False, True])
def test_an_interrupt_that_lands_in_a_finaliser_is_silent_and_comes_again(monkeypatch, in_thread):
    reported = []
    monkeypatch.setattr(sys, "unraisablehook", lambda unraisable: reported.append(unraisable.exc_type))

    def spin(*_):
        while True:
            pass

    def endless():
        with deadline(0):
            held, failing = set(), set()
            references = [weakref.ref(held, spin), weakref.ref(failing, lambda _: 1 / 0)]
            del held, failing
            spin(references)

    with ThreadPoolExecutor(1) as pool, pytest.raises(OutOfTime):
        pool.submit(endless).result() if in_thread else endless()
    assert reported == [ZeroDivisionError]


@pytest.mark.parametrize(
    ("calls", "printed"), [("theirs(); ours()", "True proved"), ("ours(); theirs()", "proved True")]
)
def test_a_run_of_highs_before_or_after_ours_changes_nothing(tmp_path, calls, printed):
    assert run_script(tmp_path, WITH_HIGHS + calls).stdout.split() == printed.split()


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_script_with_no_guard_is_told_what_to_add(tmp_path, method):
    for name in "ab":
        (tmp_path / f"{name}.md").write_text("$$x + x = 2 x$$")
    start = f"import multiprocessing, symbolic_it\nmultiprocessing.set_start_method({method!r}, force=True)\n"
    call = "print(symbolic_it.check('a.md', 'b.md', jobs=2).counts['proved'])"
    assert "put the line `if __name__ == '__main__':`" in run_script(tmp_path, start + call).stderr
    assert run_script(tmp_path, f"{start}if __name__ == '__main__':\n    {call}").stdout == "2\n"


def test_a_term_that_lives_on_keeps_few_of_its_renamings():
    x = t.Var("x")
    term = x + 1
    assert all(substitute(term, {x: (y := t.Var(f"y{k}"))}) == y + 1 for k in range(500))
    assert len(vars(term)["_renamed"]) < 100
