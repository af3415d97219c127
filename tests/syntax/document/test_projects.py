"""Documents among other files: inputs, main files, and the macros of sites."""

import pytest

from symbolic_it.syntax.document.load import load_document
from symbolic_it.syntax.document.model import Formula, Problem
from symbolic_it.syntax.settings import find_settings

MAIN = "\\documentclass{book}\n\\def\\a{1}\n\\begin{document}%s\\end{document}"


@pytest.fixture
def scanned(tmp_path):
    """The formulas and the problems of the first file, in a project of its own."""

    def scanned(files):
        root = tmp_path / "project"
        for name, text in {**files, ".git/HEAD": ""}.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        path = root / next(iter(files))
        leaves = list(load_document(path, find_settings(path.parent)).root.leaves())
        formulas = ["".join(leaf.text.split()) for leaf in leaves if isinstance(leaf, Formula)]
        return formulas, [leaf.cause for leaf in leaves if isinstance(leaf, Problem)]

    return scanned


@pytest.mark.parametrize(
    "command",
    [
        r"\includefrom{parts/}{one}",
        r"\subinputfrom{parts}{one}",
        r"\subimport*{parts/}{one.tex}",
        r"\InputIfFileExists{parts/one}{}{$no$}\InputIfFileExists{absent}{}{}",
        r"\def\folder{parts}\input{\folder/one}",
        r"\newcommand\chap[1]{\include{parts/#1}}\chap{one}",
        r"\input{glyphtounicode}\input{plot.pgf}\input parts/one",
    ],
)
def test_inputs_are_followed(scanned, command):
    assert scanned({"main.tex": command, "parts/one.tex": "$a$"}) == (["a"], [])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("main.tex", r"\input{\unknown}", "command whose value is not known"),
        ("main.tex", r"\input{old}", "not UTF-8"),
        ("main.tex", r"\input{../outside}", "outside the project"),
        ("main.tex", "% !TEX root = absent.tex", "the main file `absent.tex` is not read"),
        ("main.qmd", "{{< include _absent.qmd >}}", "not found"),
        ("main.qmd", "{{< include ../outside.tex >}}", "outside the project"),
        ("main.qmd", "{{< include main.qmd >}}", "cycle"),
        ("main.qmd", "---\ninclude-in-header: absent.tex\n---\n", "not found"),
        ("main.md", '---\nmath:\n  "\\q": [\n---\n', "macros in this YAML are not read"),
    ],
)
def test_an_input_that_is_not_read_is_reported(scanned, name, text, cause):
    formulas, [problem] = scanned({name: text, "old.tex": b"$a$ \xe9", "../outside.tex": "$a$"})
    assert formulas == []
    assert cause in problem


@pytest.mark.parametrize(
    "files",
    [
        {"main.tex": MAIN % r"$x$\include{absent}\include{parts/one}\def\a{2}", "aaa.tex": MAIN % r"\input{x}"},
        {"main.tex": MAIN % r"\def\a{2}\input{body}", "body.tex": r"\def\a{1}\input{parts/one}"},
        {"main.tex": MAIN % "\n%\\include{parts/one}\n\\def\\a{2}"},
        {"main.tex": r"\documentclass{my}\input{parts/one}", "my.cls": r"\RequirePackage{b}", "b.sty": r"\def\a{1}"},
    ],
)
def test_a_chapter_finds_its_main_file(scanned, files):
    assert scanned({"parts/one.tex": r"$\a$", **files}) == (["1"], [])


def test_a_document_that_does_not_know_the_chapter_lends_it_no_macros(scanned):
    assert scanned({"one.tex": r"$\a$", "main.tex": MAIN % r"\input{two}"}) == ([r"\a"], [])


@pytest.mark.parametrize(
    ("head", "files"),
    [
        ("---\nmath:\n  \\a: H(#1) # a remark\n---", {}),
        ("---\nmath:\n  '\\a':\n    macro: 'H(#1)'\n    title: Entropy\n---", {}),
        ('---\nheader-includes:\n  - "\\\\def\\\\a#1{H(#1)}"\n---', {}),
        ("---\nformat:\n  pdf:\n    include-in-header:\n      - file: m.tex\n---", {"a/m.tex": r"\def\a#1{H(#1)}"}),
        ('<script>MathJax = {tex: {macros: {b: "\\\\beta", a: ["H(#1)", 1]}}}</script>', {}),
        ("{{< include /_m.qmd >}}", {"_m.qmd": r"$\def\a#1{H(#1)}$"}),
        ("```{include} m.md\n```", {"a/m.md": r"\def\a#1{H(#1)}"}),
        ("```{r, child='m.Rmd'}\n```", {"a/m.Rmd": r"\def\a#1{H(#1)}"}),
        ("", {"myst.yml": "project:\n  math:\n    '\\a': H(#1)"}),
        ("", {"_config.yml": "sphinx:\n  config:\n    mathjax3_config: {tex: {macros: {a: ['H(#1)', 1]}}}"}),
        ("", {"_quarto.yml": "include-in-header: m.html", "m.html": "macros: {'\\\\a': 'H(#1)'}"}),
        ("", {"mkdocs.yml": "x: !!python/name:y\nextra_javascript: [m.js]", "docs/m.js": "macros: {a: 'H(#1)'}"}),
        ("", {"_includes/a.html": r'"\\def\\a{0}" \def\a#1{H(#1)} "\\let\\a\\b"'}),
        ("", {"conf.py": 'mathjax3_config = {"tex": {"macros": {"a": [r"H(#1)", 1]}}}'}),
        ("", {"_includes/head.html": "$$\\gdef \\a #1 {H(#1)}$$\n<!-- \\def\\a{0} -->"}),
        ("---\nlayout: b\n---", {"_layouts/b.html": "Macros: {a: 'H(#1)'}", "_layouts/c.html": "Macros: {a: '0'}"}),
        ("", {"index.Rmd": r"\newcommand{\a}[1]{H(#1)} $x$"}),
        ("", {"myst.yml": "math: {'\\a': '0'}", "symbolic-it.toml": "macros = {a = 'H(#1)'}"}),
    ],
)
def test_a_page_finds_the_macros_of_its_site(scanned, head, files):
    assert scanned({"a/page.Rmd": head + "\n\n$\\a{X}$", **files}) == (["H(X)"], [])


def test_a_site_outside_the_project_is_not_read(scanned):
    assert scanned({"page.md": r"$\a$", "../myst.yml": "math: {'\\a': '0'}"}) == ([r"\a"], [])


def test_the_encoding_of_a_project_holds_for_its_inputs(scanned):
    files = {"main.tex": "熵\\input{one}".encode("gbk"), "one.tex": "$\\text{熵}$".encode("gbk")}
    assert scanned({**files, "symbolic-it.toml": "encoding = 'gbk'"}) == ([r"\text{熵}"], [])
