import os
import random
import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from symbolic_it.derivations import catalogue

from symbolic_it import Derivation, figures, handout
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.decide.verdict import decide
from symbolic_it.handouts import model as m
from symbolic_it.handouts.assembly import assemble, render
from symbolic_it.handouts.planting import plant_error
from symbolic_it.handouts.results import result_blocks
from symbolic_it.handouts.saving import save

# Reports the page's width on a phone, and whatever it fetched. A frame, since a window cannot be that narrow.
PROBE = """<iframe src="all.html" width="360" onload="
  document.title = [contentDocument.documentElement.scrollWidth,
    contentWindow.performance.getEntriesByType('resource').length,
    [...contentDocument.images].every(image => image.naturalWidth > 0)]"></iframe>"""


@pytest.fixture(scope="module")
def course():
    return assemble([entry.derivation.worked for entry in catalogue()])


def written(made, path):
    save({path: render(made, path)})
    return path


@pytest.mark.parametrize("name", ["all.pdf", "all.tex"])
@pytest.mark.parametrize(("layout", "edge"), [("article", 524.5), ("slides", 425.3)])
def test_the_catalogue_prints(course, name, layout, edge, tmp_path, printed, run):
    words = printed(written(replace(course, layout=layout), tmp_path / name))
    assert "Example." in words
    if name == "all.pdf":  # Typst has no warning for a line that is too long, and lets punctuation hang
        boxes = run("pdftotext", "-bbox", tmp_path / name, "-")
        assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < edge + 4
    assert not re.search(r"\\[a-zA-Z]|\$", words)


@pytest.mark.parametrize("name", ["sheet.tex", "sheet.pdf"])
def test_every_kind_of_exercise_goes_on_slides(split, name, tmp_path, printed):
    handout(split, output=tmp_path / name, layout="slides", solutions=True)
    words = printed(tmp_path / name)
    assert "find the error" in words and "Solution 2" in words


def test_the_catalogue_fits_a_phone_and_fetches_nothing(course, tmp_path, run):
    page = written(course, tmp_path / "all.html").read_text()
    assert not re.search(r"\\[a-zA-Z]|\$|https?:|<script", page)
    (tmp_path / "probe.html").write_text(PROBE)
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--hide-scrollbars"]
    flags = ["--headless", "--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium will not start as root without it
    assert "<title>360,0,true</title>" in run(
        "chromium", *flags, *offline, "--dump-dom", (tmp_path / "probe.html").as_uri()
    )


def test_markdown_has_its_figures_beside_it(course, tmp_path):
    page = written(course, tmp_path / "week 1.md").read_text()
    images = re.findall(r"!\[.*\]\((.*)\)", page)
    assert {Path(image).stem for image in images} == set(figures.NAMES)
    assert all((tmp_path / image).is_file() for image in images)
    assert r"\operatorname" not in page


def test_a_fragment_fits_a_plain_article(split, tmp_path, printed):
    handout(split, output=tmp_path / "part.tex", layout="fragment", solutions=True)
    packages = re.search(r"\\usepackage\{.*\}", (tmp_path / "part.tex").read_text())[0]
    main = tmp_path / "main.tex"
    main.write_text(rf"\documentclass{{article}}{packages}\begin{{document}}\input{{part}}\end{{document}}")
    assert "Splitting the divergence" in printed(main)


def test_a_result_follows_those_that_it_cites(split):
    lemma = replace(split.worked, name="lemma", title="Lemma")
    blocks = result_blocks([replace(lemma, name="main", title="Main", cites=("lemma",)), lemma, lemma], None, None)
    assert [heading.content for heading in m.find(blocks, m.Heading)] == [("Notation",), ("Lemma",), ("Main",)]
    assert [ref.number for ref in m.find(blocks, m.Ref)] == ["1"]


@pytest.mark.parametrize(("base", "value"), [(None, "0.2075"), ("e", "0.1438"), (10, "0.0625")])
def test_the_example_is_worked_in_the_chosen_base(split, base, value, tmp_path):
    handout(split, output=tmp_path / "a.md", base=base)
    line = rf"0.5 \log \frac{{0.5}}{{0.25}} + 0.5 \log \frac{{0.5}}{{0.75}} \approx {value}"
    assert line in (tmp_path / "a.md").read_text()


def test_paper_size(split, tmp_path, run):
    handout(split, output=tmp_path / "a.pdf", paper="letter")
    assert "612 x 792" in run("pdfinfo", tmp_path / "a.pdf")


def test_exercises_vary_with_the_seed_alone(split, tmp_path):
    def sheet(**options):
        handout(split, output=tmp_path / "a.md", exercises=True, **options)
        return (tmp_path / "a.md").read_text().partition("## Notation")[2]

    first = sheet(seed=1)
    assert all(kind in first for kind in ("fill in the step", "name the reason", "compute the value", "find the error"))
    assert first == sheet(seed=1) != sheet(seed=2)
    assert "Solution" not in first
    assert sheet(seed=1, solutions=True).startswith(first)


@pytest.mark.parametrize("seed", range(3))
def test_a_sheet_shows_neither_the_statement_nor_the_right_line_of_an_error_problem(split, seed, tmp_path):
    handout(split, output=tmp_path / "a.md", solutions=True, seed=seed)
    sheet, key = (tmp_path / "a.md").read_text().split("## Solutions")
    assert "Statement." not in sheet and sheet.count("| step |") == 1
    assert "(c)" in sheet  # the chain runs to its end
    assert sheet.count("Exercise 1") == 1 and re.search(r"\(c\) \|\n\n\*\*Exercise 1", sheet)
    assert re.search(r"Line \(\w\) is wrong", key) and "split the sum" in key


@pytest.mark.parametrize("seed", range(8))
def test_labels_stay_one_hot(seed, tmp_path):
    loss = Derivation(r"-\sum_{i=1}^n y_i \ln a_i", assume="a_i > 0").eq(
        r"\sum_{i=1}^n y_i \ln \frac{1}{a_i}", "invert"
    )
    handout(
        loss.example({"y": [0, 1, 0], "a": [0.2, 0.5, 0.3], "n": 3}),
        output=tmp_path / "a.md",
        exercises=True,
        seed=seed,
    )
    assert sorted(re.search(r"y = \((.*?)\)", (tmp_path / "a.md").read_text())[1].split(", ")) == ["0", "0", "1"]


def test_one_command_makes_a_class_set_with_its_keys(split, tmp_path):
    handout(split, output=tmp_path / "quiz.md", variants=3)
    pages = {path.stem: path.read_text() for path in tmp_path.glob("*.md")}
    assert set(pages) == {f"quiz-{number}{end}" for number in "123" for end in ("", "-key")}
    assert all(("Solution 1" in page) == name.endswith("key") for name, page in pages.items())
    handout(split, output=tmp_path / "one.md", solutions=True, seed=2)
    assert (tmp_path / "one.md").read_text().replace("one-figures", "quiz-2-key-figures") == pages["quiz-2-key"]


@pytest.mark.parametrize("seed", range(4))
def test_only_the_planted_line_is_wrong(split, seed):
    planted = plant_error(split.worked.chains[0], (), random.Random(seed))
    links = zip(planted.chain.terms, planted.chain.lines, strict=False)
    verdicts = [decide(Claim(Relation(term, line.op, line.term)), timeout=60).verdict for term, line in links]
    assert verdicts.pop(planted.wrong) in ("refuted", "conditional")
    assert verdicts == ["proved"] * 2


def test_figures_follow_the_base():
    assert max(figures.draw("binary_entropy").axes[0].lines[0].get_ydata()) == pytest.approx(1)
    assert max(figures.draw("binary_entropy", base="e").axes[0].lines[0].get_ydata()) == pytest.approx(0.693147)
    with pytest.raises(ValueError, match="tangent"):
        figures.draw("tangents")


def test_without_the_extra_the_message_gives_the_command(split, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(ValueError, match=re.escape('pip install ".[handout]"')):
        handout(split, output=tmp_path / "a.pdf")
