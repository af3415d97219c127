"""An author's document survives, and whatever does not is a warning with its place and a gap."""

import html
import json
import re
import threading
import warnings
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from typer.testing import CliRunner

from symbolic_it import handout
from symbolic_it.cli.app import app

PICTURE = (Path(__file__).parents[2] / "docs" / "handout.png").read_bytes()
BIB = "@book{ct, author={Cover, Thomas}, title={Elements}, year={2006}} @book{un, author={Unused, U}, title={No}}"
ARTICLE = r"""\documentclass{article}
\usepackage{amsmath,amsthm,graphicx}
\newtheorem{thm}{Theorem}[section] \newtheorem{lem}[thm]{Lemma} \numberwithin{equation}{section}
\newcommand{\be}{\begin{equation}} \newcommand{\ee}{\end{equation}}
\newcommand{\term}[1]{\emph{#1} ($n$ of them)}
\title{Codes\\Week one} \author{Ada \and Bo}
\begin{document} \maketitle
\section{First} \section{Second}\label{s}
Use \texttt{tt}, \verb|a%b\c|, \url{http://example.org/a_b}, \mbox{box} and \fbox{frame}.\footnote{Foot $x$.}
\term{Words}
\begin{thm}[Named]\label{t} Body. \end{thm} \begin{lem}\label{l} Small. \end{lem} \begin{proof} Clear. \end{proof}
\be x + x = 2x \label{e} \ee after
\begin{align} y &= y + 0 \nonumber \\ \intertext{and so} &= 0 + y \label{f} \end{align}
See \ref{s}, \ref{t}, \eqref{e}, \eqref{f} and \cite[p.~5]{ct}.
\begin{verbatim}
a_b % $kept$
\end{verbatim}
\begin{figure} \includegraphics[width=0.3\textwidth]{pic} \caption{Shown} \end{figure}
\begin{tabular}{@{}l|c} A & B \\ \hline \multicolumn{2}{c}{Wide} \end{tabular}
\begin{enumerate} \item[(*)] Starred \item Counted \end{enumerate}
\bibliographystyle{plain} \bibliography{works}
\end{document}
"""
POST = """---
title: "Codes"
author: [{name: Ada}]
bibliography: works.bib
---
::: {.hidden}
$$\\newcommand{\\two}{2}$$
:::
## First {#sec-a}
$$x + x = \\two x$$ {#eq-b}

::: {#thm-c}
## Named
Body.
:::
::: {.callout-tip}
Careful.
:::
![Shown](pic.png){#fig-d}

See @sec-a, @eq-b, @thm-c, @fig-d and [@ct].[^n]

[^n]: Foot.
"""


@pytest.fixture
def build(tmp_path):
    """The output and the warnings."""
    (tmp_path / "pic.png").write_bytes(PICTURE)
    (tmp_path / "works.bib").write_text(BIB)

    def build(name, text, suffix=".html", **options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        with warnings.catch_warnings(record=True, action="always") as caught:
            handout(tmp_path / name, output=tmp_path / f"out{suffix}", **options)
        return tmp_path / f"out{suffix}", [str(w.message).removeprefix(f"{tmp_path}/") for w in caught]

    return build


def words(path):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", path.read_text().partition("<body")[2])).split())


def lacking(shown, *parts):
    return [part for part in parts if part.replace(" ", "") not in shown.replace(" ", "")]


@pytest.mark.parametrize(("suffix", "layout"), [(".html", "article"), (".pdf", "article"), (".tex", "slides")])
def test_an_article_survives(suffix, layout, build, printed):
    output, warned = build("a.tex", ARTICLE, suffix, layout=layout)
    shown = words(output) if suffix == ".html" else printed(output)
    assert warned == []
    assert not lacking(shown, "Codes Week one", "Ada, Bo", "2 Second", r"Use tt, a%b\c,", "box and frame", "Foot")
    assert not lacking(shown, "Theorem 2.1 (Named). Body.", "Lemma 2.2. Small.", "Proof. Clear.", "after", "and so")
    assert not lacking(shown, "See 2, 2.1, (2.1), (2.2) and [1, p. 5].", "% $kept$", "Figure 1. Shown", "Wide")
    assert not lacking(shown, "Words", "of them", "(*) Starred", "1. Counted", "Cover, Thomas. 2006. Elements")
    assert "Unused" not in shown and "given" not in shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"\begin{tabular}{c} \hline \multirow{2}{*}{M} & x \\ \cline{2-2} & y \\ \hline \end{tabular}", "Mx y"),
        (r"\begin{longtable}{ll} h & g \\ \hline \endhead 1 & 2 \end{longtable}", "hg 12"),
        (r"\begin{enumerate}[label=(\roman*)] \item x \item y\label{i} \end{enumerate} \ref{i}", "(i)x (ii)y (ii)"),
        (r"\begin{algorithmic} \If{$x$} \State \Return y \EndIf \end{algorithmic}", "if x then return y end if"),
        (
            r"\begin{subequations}\begin{gather} a \\ b \label{b} \end{gather}\end{subequations}\ref{b}",
            "a(1a) b(1b) 1b",
        ),
        (r"\begin{frame}[t]{Title} \only<2>{Late} \pause \vskip 2cm text \end{frame}", "> Title Late text"),
    ],
)
def test_structures_of_latex(text, shown, build):
    output, warned = build("a.tex", text, marks="none")
    assert (words(output).removeprefix("> Notes "), warned) == (shown, [])


def test_a_quarto_post_survives(build):
    output, warned = build("a.qmd", POST)
    assert warned == [] and "data:image/png" in output.read_text()
    assert not lacking(
        words(output), "Codes Ada 1 First", "Theorem 1 (Named). Body.", "Tip Careful.", "Figure 1. Shown"
    )
    assert "See Section 1, Equation (1), Theorem 1, Figure 1 and (Cover 2006)." in words(output)
    assert not re.search(r":::|\{#|@|\\", words(output))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("```{prf:lemma} Twice\n:label: l\nBody.\n```\nBy {prf:ref}`l`.", "Lemma 1 (Twice). Body. By Lemma 1."),
        ("```{math}\n:label: e\nx\n```\nBy {eq}`e`.", "x(1) By (1)."),
        ("::::{admonition} Ask\nOne\n:::{note}\nTwo\n:::\n::::", "Ask One Note Two"),
        ('!!! warning "Mind"\n    Inside $x$\n\nOutside', "Mind Inside x Outside"),
        ("::: tip Mind\nInside\n:::", "Mind Inside"),
        ("> [!NOTE]\n> Inside", "Note Inside"),
        ("<details><summary>Open</summary>\n\nIn <b>bold</b>, <EOS>\n\n</details>", "Open In bold, <EOS>"),
        ("<table><tr><td>a</td><td>$x$</td></tr></table>", "ax"),
        ("| a |\n|---|\n| b | c |", "a b | c"),
        ("Text\n{: .wide}\n\n```\n::: {#kept} \\ref{x}\n```", r"Text ::: {#kept} \ref{x}"),
        ("One      Two\n------- -------\n$x + y$ b\n$z$     c", "OneTwo x+yb zc"),
        ("Write to @ada.", "Write to @ada."),
    ],
)
def test_dialects_of_markdown(text, shown, build):
    output, warned = build("a.md", text, marks="none")
    assert (words(output).removeprefix("> Notes "), warned) == (shown, [])


@pytest.mark.parametrize("directive", ["{{< include _part.md >}}", "```{include} _part.md\n```"])
def test_an_included_file_stands_in_its_place(directive, build, tmp_path):
    (tmp_path / "_part.md").write_text("Inside $1 + 1 = 3$")
    output, warned = build("a.qmd", f"Before $x$\n\n{directive}\n\nAfter %%private%%")
    assert re.search("Before x Inside .*refuted.* After Wrong step", words(output)) and not warned


def test_a_chapter_has_the_theorems_and_the_macros_of_its_main_file(build, tmp_path):
    main = r"\documentclass{book}\newtheorem{law}{Law}[chapter]\def\us{We}\begin{document}\input{ch}\end{document}"
    (tmp_path / "main.tex").write_text(main)
    output, warned = build("ch.tex", r"\chapter{One} \begin{law} \us{} count. \end{law}")
    assert "Law 1.1. We count." in words(output) and not warned


def test_a_notebook_keeps_its_code_and_its_saved_outputs(build):
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": "printed"},
        {"output_type": "display_data", "metadata": {}, "data": {"image/png": b64encode(PICTURE).decode()}},
    ]
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": "Prose $x$"},
        {"cell_type": "code", "metadata": {}, "source": "run()", "outputs": outputs, "execution_count": 1},
    ]
    output, warned = build("a.ipynb", json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}))
    assert "Prose x run() printed" in words(output) and "data:image/png" in output.read_text() and not warned


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tex", r"\begin{tikzpicture} \node{x}; \end{tikzpicture}", "a drawing"),
        ("a.tex", r"\input{absent}", "`absent`"),
        ("a.tex", r"\includegraphics{absent}", "not found"),
        ("a.tex", r"\ref{absent}", "`absent`"),
        ("a.tex", r"\mystery and", r"`\mystery`"),
        ("a.md", "![](works.bib)", "does not end in"),
        ("a.md", "<script>go()</script>", "script"),
        ("a.md", "{% include a.html %}", "a.html"),
        ("a.rmd", "```{r, echo=FALSE}\nplot(x)\n```", "nothing is run"),
    ],
)
def test_what_is_left_out_is_a_warning_with_its_place_and_a_gap(name, text, cause, build):
    output, (warning,) = build(name, f"Before\n\n{text}\n\nAfter")
    assert re.match(rf"{name}:[34]:\d+: ", warning) and cause in warning
    assert re.search(r"Before.*\[not shown: .*After", words(output))


@pytest.mark.parametrize(
    "text",
    [
        r"a } b \end{x} c",
        r"\begin{itemize} a \item {b \item c",
        r"a & b \item c",
        r"\emph{a \begin{quote} b \end{quote}} c",
    ],
)
def test_ill_formed_latex_loses_no_word(text, build):
    assert re.search("a.*b.*c", words(build("a.tex", text)[0]).removeprefix("> Notes"))


def test_nothing_outside_the_project_is_read_and_nothing_is_fetched(build, tmp_path):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "symbolic-it.toml").touch()
    (tmp_path / "course" / "link.png").symlink_to(tmp_path / "pic.png")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/x"
        text = (
            f"---\nbibliography: ../works.bib\ncsl: {address}\n---\n![](../pic.png) ![](link.png) ![]({address}) [@ct]"
        )
        output, warned = build("course/a.md", f'{text}\n\n<iframe src="{address}"></iframe>')
        server.shutdown()
    assert asked == [] and "data:image/png" not in output.read_text() and "Elements" not in words(output)
    assert sum("outside the project" in warning for warning in warned) == 3


def test_a_picture_that_was_read_is_never_replaced(build, tmp_path):
    build("a.md", "![](pic.png)", ".md")
    (copy,) = (tmp_path / "out-figures").iterdir()
    with pytest.raises(ValueError, match="would be overwritten"):
        build("a.md", f"![](out-figures/{copy.name})", ".md")


def test_the_command_prints_its_warnings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.md").write_text("![](absent.png)")
    result = CliRunner().invoke(app, ["handout", "a.md", "-o", "a.html"])
    assert result.exit_code == 0 and "warning: a.md:1:5: the picture `absent.png` is left out" in result.output
