import re

import pytest

from symbolic_it import handout

NOTES = r"""Let $u := 2t$ be twice the time. Then $u + u = 4t$ holds, and for every $a$ and $b$
\begin{align} (a + b)^2 &= (a + b)(a + b) \\ &\overset{(a)}{=} a^2 + b^2 \end{align}
"""
PREAMBLE = "\\documentclass{article}\n\\usepackage{amsmath}\n\\usepackage{mine} % mine\n"
DRAWING = r"\begin{picture}(9,9) \put(0,0){Drawn} \end{picture}"


def made(folder, suffix, text=NOTES, **options):
    (folder / "notes.md").write_text(text)
    handout(folder / "notes.md", output=folder / f"out{suffix}", **options)
    return folder / f"out{suffix}"


@pytest.mark.parametrize(
    ("options", "marks"),
    [({}, ["✗"]), ({"marks": "none"}, []), ({"marks": "all"}, ["given", "✓", "✓", "✗"])],
)
def test_students_see_only_the_errors_unless_asked(options, marks, tmp_path):
    page = made(tmp_path, ".html", **options).read_text()
    assert re.findall(r"<button[^>]*>([^ <]+)", page) == marks
    assert ("Counterexample." in page) == bool(marks)


def test_a_mark_opens_its_proof_or_its_counterexample(tmp_path):
    page = made(tmp_path, ".html", marks="all").read_text()
    opened = {
        tone: re.search(rf'<div popover id="{target}">(.*?)(?=<div popover|</body>)', page, re.DOTALL)[1]
        for tone, target in re.findall(r'class="mark (\w+)" popovertarget="(.*?)"', page)
    }
    assert "Counterexample." in opened["bad"] and "Proved." in opened["good"]


def margin_words(run, path, edge):
    found = re.findall(r'xMin="([\d.]+)".*>(.*)</word>', run("pdftotext", "-bbox", path.with_suffix(".pdf"), "-"))
    return [word for x, word in found if float(x) > edge]


@pytest.mark.parametrize("suffix", [".pdf", ".tex"])
def test_marks_stand_in_the_margin(suffix, tmp_path, run, printed):
    output = made(tmp_path, suffix, marks="all")
    printed(output), printed(output)
    margin = " ".join(margin_words(run, output, edge=524))
    assert "given" in margin and "proved" in margin and re.search("refuted|conditional", margin)


def test_reasons_and_missing_lines_come_on_request(tmp_path):
    text = r"$$I(X;Y) = H(X) - H(X|Y)$$ and $$H(X,Y) \le H(X) + H(Y)$$ and also $H(X) \ge 0$."
    plain = made(tmp_path, ".md", text).read_text()
    explained = made(tmp_path, ".md", text, reasons=True).read_text()
    assert "mutual information" not in plain and "mutual information" in explained
    assert explained.count(r"\displaystyle") > 4 and "Working." in explained.rpartition("and also")[2]


def test_from_tex_to_tex_only_marks_are_added(tmp_path, run, printed):
    source = f"{PREAMBLE}\\begin{{document}}\n\\mine {DRAWING} % note\n{NOTES}\\input{{words}}\\end{{document}}\n"
    for name, text in {"a.tex": source, "mine.sty": r"\def\mine{Mine}", "words.tex": "Words"}.items():
        (tmp_path / name).write_text(text)
    handout(tmp_path / "a.tex", output=tmp_path / "b.tex", marks="none")
    assert (tmp_path / "b.tex").read_text() == source
    (tmp_path / "out").mkdir()
    handout(tmp_path / "a.tex", output=(output := tmp_path / "out" / "b.tex"), marks="all")
    body = re.sub(r"\\stepmark\{\w+\}\{.*?\}", "", output.read_text().partition(r"\begin{document}")[2])
    assert body.startswith(source.partition(r"\begin{document}")[2].partition(r"\end{document}")[0])
    printed(output)
    assert all(part in printed(output) for part in ("Mine", "Drawn", "Words", "Counterexample."))
    assert "[1]" in margin_words(run, output, edge=478)


def test_a_chapter_gets_the_preamble_of_its_main_file_and_a_marked_input_is_written_out(tmp_path, printed):
    files = {
        "main.tex": r"\documentclass{article}\usepackage{amsmath}\def\mine{Mine}\begin{document}Other\end{document}",
        "ch.tex": "% !TeX root = main.tex\n\\mine\\input{part} End",
        "part.tex": NOTES,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    handout(tmp_path / "ch.tex", output=tmp_path / "out.tex")
    shown = printed(tmp_path / "out.tex")
    assert "Mine" in shown and "End" in shown and "Counterexample." in shown and "Other" not in shown
