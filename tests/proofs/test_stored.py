"""Files that earlier code wrote. They are never written anew: a change that breaks one needs a migration."""

from pathlib import Path

from symbolic_it.kernel.theorem import Theorem
from symbolic_it.proofs import files
from symbolic_it.proofs.replay import replay


def test_a_file_of_version_1_is_replayed_whole():
    contents = files.loads((Path(__file__).parent / "stored" / "version_1.json").read_bytes())
    replayed = [found for _, found in replay(contents, 60)]
    assert len(replayed) == 8
    assert all(isinstance(found, Theorem) for found in replayed)
