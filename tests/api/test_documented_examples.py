import re
from pathlib import Path

import matplotlib
import nbformat
import pytest
from symbolic_it.derivations import catalogue

ROOT = Path(__file__).parents[2]


@pytest.mark.filterwarnings("ignore:.*non-interactive")
def test_the_tour_runs(capsys):
    matplotlib.use("agg")
    names = {}
    for cell in nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    assert "counterexample" in capsys.readouterr().out
    assert names["fair"] == names["best"] == names["sp"].S.Half
    assert float(names["capacity"].subs(names["e"], 0.11)) == pytest.approx(0.5, abs=1e-3)


def test_the_catalogue_page_lists_every_entry():
    page = (ROOT / "docs" / "catalogue.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(.*)` \| (.*) \|$", page, re.MULTILINE) == [(e.name, e.title) for e in catalogue()]
