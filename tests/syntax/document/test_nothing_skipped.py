"""Valid markup hides nothing, and what cannot be read is reported."""

import json

import pytest

from symbolic_it.syntax.document.files import DocumentError
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.document.model import Formula, Problem


def scanned(text, suffix):
    leaves = list(scan_text(text, suffix).root.leaves())
    formulas = ["".join(leaf.text.split()) for leaf in leaves if isinstance(leaf, Formula)]
    return formulas, [leaf for leaf in leaves if isinstance(leaf, Problem)]


@pytest.mark.parametrize(
    "text",
    [
        r"\ifx\url\undefined \def\url#1{#1}\fi",
        r"\ifx\href\@undefined\fi \robustify\url",
        r"\ifx\guard\undefined\else\endinput\fi",
        r"\ifx\short\undefined\else\end{document}\fi",
        r"\ifnum\value{page}>1 \endinput\fi",
        r"\ifthenelse{\boolean{short}}{\end{document}}{}",
        r"\@ifundefined{guard}{}{\endinput}",
        r"\iffalse \ifdef{\a}{b}{c} \ifnumcomp{1}{<}{2}{}{} \iftoggle{t}{}{} $x$ \fi",
        r"\iffalse \newif\ifdraft \ifpdf $x$ \fi \fi",
        r"\newcommand\ifnice[1]{#1} \iffalse \ifnice{$x$} \fi",
        r"\iffalse \ifnovel{a}{b} $x$ \fi",
        r"\let\ifkey\iffalse \ifkey $x$\fi",
        r"\newenvironment{pic}{\begin{tikzpicture}}{\end{tikzpicture}}\begin{pic}\node{$x$};\end{pic}",
        r"\def\on{\begin{tikzpicture}}\def\off{\end{tikzpicture}} \on \on \off $x$ \off",
        r"\newenvironment{pic}{\begin{tikzpicture}}{\end{tikzpicture}\@afterheading}\begin{pic}\end{pic}",
        r"\begin{tikzpicture}\def\z{2}\end{tikzpicture}",
        r"\newenvironment{code}{\verbatim}{\endverbatim}\begin{code}$x$ { \end{code}",
        r"\lstnewenvironment{py}{}{}\begin{py}$x$ % \end{py}",
        r"\mintinline{sh}{echo $x} \lstinline[style=a]|$y| \url{http://a.b/%20$}",
        r"\newcolumntype{C}{>{$}c<{$}} \lstset{escapechar=$}",
    ],
)
def test_valid_latex_does_not_hide_what_follows(text):
    assert scanned(text + "\n\n$\\z = 1$", ".tex") == ([r"\z=1"], [])


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (r"\ifdefined\solutions $a$ \else $b$ \fi", ["a", "b"]),
        (r"\def\k{} \ifx\k\undefined $a$ \else $b$ \fi", ["b"]),
        (r"\ifx\k\undefined \def\k{1} \else \def\k{2} \fi $\k$", ["1"]),
        (r"\newif\ifkey \ifpdf \keytrue \else \keyfalse \fi \ifkey $a$ \fi", ["a"]),
        (r"\newif\ifkey \DeclareOption{on}{\keytrue}\DeclareOption{off}{\keyfalse} \ifkey $a$ \fi", ["a"]),
        (r"\ifnovel{a}{b} $a$ \end{document} $b$", ["a"]),
        (r"$a$ \iftrue \endinput \fi $b$", ["a"]),
        (r"\NewEnviron{eq}{\[\BODY\]} \begin{eq}a\end{eq}", ["a"]),
    ],
)
def test_a_branch_is_skipped_only_if_it_is_known_not_to_be_taken(text, found):
    assert scanned(text, ".tex") == (found, [])


@pytest.mark.parametrize(
    ("opener", "suffix", "goes_on"),
    [
        (r"\begin{verbatim}", ".tex", True),
        (r"\iffalse", ".tex", True),
        (r"\newcommand{\a}{b", ".tex", True),
        (r"\def\a{", ".tex", True),
        (r"\section{One", ".tex", True),
        (r"\begin{tikzpicture}", ".tex", False),
        ("<<plot>>=", ".Rnw", False),
        ("```python", ".md", False),
        (r"\newcommand{\a}{b", ".md", True),
    ],
)
def test_what_never_closes_is_reported_at_its_start(opener, suffix, goes_on):
    formulas, [problem] = scanned(f"Text\n\n{opener}\n\n$z$\n", suffix)
    assert (problem.place.line, "never" in problem.cause) == (3, True)
    assert formulas == ["z"] * goes_on


@pytest.mark.parametrize(
    "text",
    [
        "(@) Words.\n\n    $$a=b$$",
        "(@good) Words.\n\n    $$a=b$$",
        "a.  Words.\n\n    $$a=b$$",
        "(iv) Words.\n\n     $$a=b$$",
        "#.  Words.\n\n    $$a=b$$",
        "Term\n\n:   Words.\n\n    $$a=b$$",
        '```{theorem, name="Logs"}\n$$a=b$$\n```',
        "```{block2, type='rmdnote'}\n$$a=b$$\n```",
        "```{aside}\n$$a=b$$\n```",
        "```{exercise-start}\n:label: one\n$$a=b$$\n```",
        "```{=latex}\n% $c=d$\n\\[a=b\\]\n```",
        "<p>\n    <script type='math/tex'>% <![CDATA[\na=b %]]></script>\n</p>",
        "%%\n$$c=d$$\n%%\n\n$a=b$",
        "So %% $c=d$ %% $a=b$",
        "% $c=d$\n$a=b$",
        "%%%%\n$a=b$\n%%%%",
        "%% One\n$a=b$\n%% Two",
        "<!--\n```\n-->\n$a=b$",
        "{/* $c=d$ */}$a=b$",
        "{% comment %}$c=d$\n\n{% endcomment %}$a=b$",
    ],
)
def test_markdown_reads_mathematics_and_not_comments(text):
    assert scanned(text, ".md") == (["a=b"], [])


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("|x|y|\n|-|-|\n|$H(Y\\|X)$|$D(p\\|\\|q)$|\n\n$D(p\\|q)$", ["H(Y|X)", "D(p||q)", r"D(p\|q)"]),
        ("|x|y|\n|-|-|\n|$H(Y|X)$|$D(p\\|q)$|", ["H(Y|X)", r"D(p\|q)"]),
        ("$$a=b (\\#eq:one)$$", [r"a=b\label{eq:one}"]),
        ("$$b^2% square\n$$ $$2 = 2% two\n$$ $5% + 1% = 6%$", ["b^2", "2=2", r"5\%+1\%=6\%"]),
        ("$a = `r x$y`$ and $b$", [r"a=\Sexpr{}", "b"]),
        ("$a &le; H(X &#x7C; Y)$ $$a &b; c$$", ["a≤H(X|Y)", "a&b;c"]),
    ],
)
def test_escapes(text, found):
    assert scanned(text, ".md") == (found, [])


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        (r"\begin{unknown} a \log b = c \end{unknown}", ".tex"),
        (r"\begin{tabular}{>{$}c<{$}} \log b = c \end{tabular}", ".tex"),
        (r"a \log b = c", ".md"),
    ],
)
def test_mathematics_outside_any_formula_is_reported(text, suffix):
    formulas, [problem] = scanned(text, suffix)
    assert (formulas, problem.place.column) == ([], text.index("=") + 1)


def test_sweave_is_latex_without_its_code():
    text = "% $a$\n<<plot, echo=FALSE>>=\nx$y <- z$w\n@\n$b = \\Sexpr{x$y}$"
    assert scanned(text, ".Rnw") == ([r"b=\Sexpr{}"], [])


def test_typst_is_refused_with_its_cause():
    with pytest.raises(DocumentError, match="Typst"):
        scan_text("$ 2^10 = 1024 $", ".typ")


def test_raw_and_magic_cells_of_latex():
    cells = [
        {"cell_type": "raw", "metadata": {"raw_mimetype": "text/latex"}, "source": "% $x$\n\\def\\one{1}$a$"},
        {"cell_type": "raw", "metadata": {}, "source": "\\[\\one\\]"},
        {"cell_type": "raw", "metadata": {}, "source": "echo $A $B"},
        {"cell_type": "code", "metadata": {}, "source": "%%latex\n$b$ % $x$", "outputs": [], "execution_count": 1},
    ]
    notebook = json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells})
    assert scanned(notebook, ".ipynb") == (["a", "1", "b"], [])
