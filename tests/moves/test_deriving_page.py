import doctest
import re
from pathlib import Path

from symbolic_it.api import deriving
from symbolic_it.moves.table import MOVE_NAMES

PAGE = Path(__file__).parents[2] / "docs" / "deriving.md"


def test_the_examples_run():
    for results in (doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8"), doctest.testmod(deriving)):
        assert results.attempted
        assert not results.failed


def test_the_table_lists_each_move_once():
    section = PAGE.read_text(encoding="utf-8").partition("## Moves")[2].partition("### ")[0]
    rows = [line for line in section.splitlines() if line.startswith("|")]
    assert sorted(name for row in rows for name in re.findall("`(.*?)`", row)) == sorted(MOVE_NAMES)
