"""The kernel and the refuter, each as the other's oracle."""

import runpy
from pathlib import Path

from symbolic_it.core.budget import Budget
from symbolic_it.meaning.claims import read_claim
from symbolic_it.refute.search import Effort, Refuter

soundness = runpy.run_path(str(Path(__file__).with_name("soundness.py")))


def test_a_quick_run_finds_no_defect():
    fuzzer = soundness["fuzz"](300, seed=0)
    assert fuzzer.defects == []
    assert fuzzer.counts["proved"] > 30
    assert all(fuzzer.proved[topic] for topic in ("matrices", "sequences", "events", "angles"))
    assert fuzzer.counts["certificates replayed"] > fuzzer.counts["replays accepted"]


def test_the_fuzzer_notices_a_false_claim():
    fuzzer = soundness["Fuzzer"]()
    fuzzer.attack(read_claim(r"\sqrt{x^2} = x")[0], "WRONG PROOF")
    assert len(fuzzer.defects) == 1


def test_the_refuter_spares_every_true_claim_and_catches_nearly_every_false_one():
    alarms, misses = [], []
    for _, true, text, assume in soundness["labelled_claims"]():
        refuter = Refuter(read_claim(text, assume)[0], Budget())
        if bool(refuter.search(600 if true else 12_000, Effort.THOROUGH)) == true:
            (alarms if true else misses).append(text)
    assert alarms == []
    assert len(misses) <= 12, misses
