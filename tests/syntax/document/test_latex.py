import pytest

from symbolic_it.syntax.document.load import load_document, scan_text
from symbolic_it.syntax.document.model import Directive, Formula, Problem


def of_kind(document, kind):
    return [item for item in document.root.leaves() if isinstance(item, kind)]


def formulas(document):
    document = scan_text(document, ".tex") if isinstance(document, str) else document
    return ["".join(formula.text.split()) for formula in of_kind(document, Formula)]


def project(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return load_document(folder / next(iter(files)))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (r"$a$$b$ $$c$$ \(d\) \[e\] \ensuremath{f} \$", list("abcdef")),
        (r"\begin{eqnarray*}a&=&b\end{eqnarray*}", ["a&=&b"]),
        (r"\begin {equation}\begin{split}a\end{split}\end{equation}", [r"\begin{split}a\end{split}"]),
        (r"\begin{align}a&=b\\\intertext{as $c$ is}&=d\end{align}", [r"a&=b\\", "c", "&=d"]),
        ("\\begin{gather}a\n\n=b\\end{gather}", ["a=b"]),
        (r"$a \text{ if $b$}$", [r"a\text{if$b$}"]),
        (r"$\frac{a}{b$ and $c$", [r"\frac{a}{b", "c"]),
        ("% $a$\n50\\% $b % c$\n$", ["b"]),
        (r"\verb|$| \verb*+%+ \url{a%b} $c$", ["c"]),
        (r"\begin{verbatim}$a$ %\end{verbatim} $b$", ["b"]),
        (r"\begin{algorithmic}$i = i + 1$\end{algorithmic}", []),
        (r"\iffalse $a$ \ifx\a\b\fi $b \iff c$ \else $d$ \fi $e$", ["d", "e"]),
        (r"\newif\ifkey \ifkey $a$\fi \keytrue \ifkey $b$\else $c$\fi", ["b"]),
        (r"\begin{document}$a$\end{document}$b$", ["a"]),
        (r"\[a \pause \uncover<2->{= b} \onslide<3-> + \alert<3>{c}\]", ["a=b+c"]),
        (r"\[a = \only<1>{?}\only<2->{b} + \alt<2>{c}{d}\]", ["a=b+c"]),
    ],
)
def test_finds_formulas(text, found):
    assert formulas(text) == found


@pytest.mark.parametrize(
    ("definition", "use", "expanded"),
    [
        (r"\newcommand{\KL}[2]{D(#1\|#2)}", r"\KL{P}Q", r"D(P\|Q)"),
        (r"\newcommand*\E[2][p]{E_{#1}[#2]}", r"\E{x}+\E[q]{y}", "E_{p}[x]+E_{q}[y]"),
        (r"\def\pair(#1,#2){#2#1}", r"\pair(ab,c)", "cab"),
        (r"\def\a{\b}\def\b{x}", r"\a", "x"),
        (r"\newcommand{\0}{o}", r"\0", "o"),
        (r"\newcommand\a{1}\providecommand\a{2}", r"\a", "1"),
        (r"\ifdefined\a\renewcommand\a{1}\else\newcommand\a{2}\fi", r"\a", "2"),
        (r"\let\old\log\renewcommand{\log}{\old_2}", r"\log x", r"\log_2x"),
        (r"\DeclareMathOperator*{\Var}{Var}", r"\Var", r"\operatorname{Var}"),
        (r"\DeclareMathOperator{\E}{\mathbb{E}}", r"\E", r"\mathbb{E}"),
        (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{x}\abs[\big]{y}", r"\left|x\right|\left|y\right|"),
        (r"\DeclarePairedDelimiterX\two[2]{(}{)}{#1\delimsize\|#2}", r"\two PQ", r"\left(P\|Q\right)"),
        (r"\newcommandx\f[2][1={a,b},2=c]{#1#2}", r"\f+\f[x]", "a,bc+xc"),
        (r"\NewDocumentCommand\f{O{1} m}{#1#2}", r"\f{x}", "1x"),
        (r"\newcommand\R{\ensuremath{r}\xspace}", r"\R", "r"),
        (r"\def\a{x+y}\def\b{2z}", r"\frac\a\b", r"\frac{x+y}{2z}"),
        (r"\def\a{x}\makeatletter\def\a@b{y}\def\c{\@ifstar\a\a}", r"\a\c", r"x\c"),
        (r"\newcommand{\make}[1]{\def#1##1{f(##1)}}\make\g", r"\g x", "f(x)"),
    ],
)
def test_expands_macros(definition, use, expanded):
    assert formulas(f"{definition} ${use}$") == [expanded]


def test_a_command_stays_apart_from_the_letter_after_it():
    [formula] = of_kind(scan_text(r"\def\l#1{\log#1} $\l{x}$", ".tex"), Formula)
    assert formula.text == r"\log x"


@pytest.mark.parametrize(
    "text",
    [
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a=b \ee",
        r"\newcommand\eq[1]{\begin{align*}#1\end{align*}} \eq{a=b}",
        r"\newenvironment{eq}{\[}{\]} \begin{eq}a=b\end{eq}",
    ],
)
def test_a_macro_may_open_a_formula(text):
    assert formulas(text) == ["a=b"]


def test_a_body_stands_at_its_call_and_an_argument_where_it_was_written():
    [formula] = of_kind(scan_text("\\def\\both#1{x<#1}\n$ \\both{y\n  =z}$", ".tex"), Formula)
    places = [formula.place(formula.text.index(sign)) for sign in "<="]
    assert [(place.line, place.column) for place in places] == [(2, 3), (3, 3)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\def\a{\a} $\a = 1$", r"`\a` calls itself"),
        (r"\def\a#1{\a{#1#1}} $\a x$", r"`\a` calls itself"),
        (r"\def\a{\b x}\def\b{\a y} $\a$", r"`\a` calls itself"),
        ("$" + "(" * 5000 + ")" * 5000 + "$", "nested deeper than the limit of 100"),
        ("$" + "a" * 100_001 + "$", "longer than the limit of 100,000"),
        ("$a = \n\n", "`$` is not closed"),
        ("\\begin{align} a \n\n", r"`\begin{align}` is not closed"),
    ],
    ids=["loop", "doubling", "mutual", "nesting", "length", "dollar", "environment"],
)
def test_a_formula_past_a_limit_costs_only_itself(text, cause):
    document = scan_text(text + " $c = d$", ".tex")
    [problem] = of_kind(document, Problem)
    assert problem.kind == "unread"
    assert cause in problem.cause
    assert formulas(document) == ["c=d"]


@pytest.mark.parametrize("opener", [r"\section{", r"\ensuremath{", r"\def\a{{"])
def test_groups_that_never_close_are_refused_at_the_limit(opener):
    assert "limit of 100" in of_kind(scan_text(opener * 500 + "$", ".tex"), Problem)[0].cause


def test_sections_frames_and_directives():
    text = "\\section*{One}\n\\begin{frame}[t]{Two}\n% it: given\n\\[a = b\\]"
    document = scan_text(text, ".tex")
    [section] = document.root.children
    assert [(block.title, block.level) for block in (section, *section.children)] == [("One", 2), ("Two", 6)]
    assert [(directive.kind, directive.place.line) for directive in of_kind(document, Directive)] == [("given", 3)]


def test_inputs_and_style_files(tmp_path):
    files = {
        "main.tex": r"\usepackage[x]{amsmath, mine}\input{parts/one} \input parts/two $\c$",
        "mine.sty": r"\newcommand\a{1} $unused$",
        "parts/one.tex": r"\def\c{3} $\a$",
        "parts/two.tex": r"$2$ \endinput $unused$",
    }
    document = project(tmp_path, files)
    assert formulas(document) == ["1", "2", "3"]
    assert of_kind(document, Formula)[0].place().path == str(tmp_path / "parts/one.tex")
    assert of_kind(document, Problem) == []


@pytest.mark.parametrize("pointer", ["% !TEX root = ../main.tex\n", r"\documentclass[../main.tex]{subfiles}"])
def test_a_chapter_takes_the_macros_of_its_root(tmp_path, pointer):
    files = {"parts/one.tex": pointer + r"$\a$", "main.tex": r"\def\a{1}\begin{document}$2$\input{parts/one}"}
    assert formulas(project(tmp_path, files)) == ["1"]
    assert formulas(load_document(tmp_path / "main.tex")) == ["2", "1"]


def test_only_relative_paths_to_tex_files_are_followed(tmp_path):
    (tmp_path / "link.tex").symlink_to(tmp_path / "data.txt")
    main = rf"\input{{{tmp_path}/other.tex}} \input{{data.txt}} \input{{link}} \input{{absent}}"
    document = project(tmp_path, {"main.tex": main, "other.tex": "$a$", "data.txt": "$b$"})
    assert formulas(document) == []
    causes = ["only relative paths", "only these kinds of file", "only these kinds of file", "not found"]
    assert all(cause in problem.cause for cause, problem in zip(causes, of_kind(document, Problem), strict=True))


def test_a_cycle_of_inputs(tmp_path):
    document = project(tmp_path, {"a.tex": r"$a$\input{b}", "b.tex": r"$b$\input{a}"})
    assert formulas(document) == ["a", "b"]
    assert "cycle" in of_kind(document, Problem)[0].cause


@pytest.mark.parametrize(("count", "copies", "cause"), [(30, 1, "limit of 20"), (15, 2, "limit of 1,000 files")])
def test_limits_on_inputs(tmp_path, count, copies, cause):
    files = {f"f{index}.tex": rf"\input{{f{index + 1}}}" * copies for index in range(count)} | {f"f{count}.tex": ""}
    assert cause in of_kind(project(tmp_path, files), Problem)[0].cause
