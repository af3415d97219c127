import html
import re

import pytest
import typst
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from symbolic_it import handout
from symbolic_it.cli.app import app
from symbolic_it.handouts.writers import engine, fonts

SPECIAL = r'50% -- a_b #1 \input{secret} <eos> #read("secret") & ~ ^^5c [x]'
LESSON = r"""# Logs

A product splits, and $\ln e = 1$. Call `log_sum()` for **many** terms.

$$\begin{aligned} \ln(a^2 b^2) &= \ln a^2 + \ln b^2 \\ &= \ln a^2 - \ln b^2 \end{aligned}$$

- Rounded, $\ln 2 = 0.693$.
- Also $H(X,Y) = H(X) + H(Y)$.

| law | entropy |
| --- | --- |
| sure | $0$ |
"""


def made(folder, text, suffix, name="notes.md", **options):
    (folder / name).write_text(text, encoding="utf-8")
    handout(folder / name, output=folder / f"out{suffix}", **options)
    return folder / f"out{suffix}"


@pytest.fixture
def shown(printed):
    def shown(path):
        if path.suffix in (".pdf", ".tex"):
            return printed(path)
        page = MarkdownIt().render(path.read_text()) if path.suffix == ".md" else path.read_text()
        assert "<script" not in page
        return html.unescape(re.sub("<[^>]*>", "", page))

    return shown


def test_each_step_has_its_verdict_and_only_a_proof_has_a_tick(tmp_path):
    page = made(tmp_path, LESSON, ".md", marks="all").read_text()
    assert page.startswith("# Logs\n")
    assert re.findall(r"\*(✓ proved|✗ \w+|rounded)\*", page) == [
        "✓ proved",
        "✓ proved",
        "✗ refuted",
        "rounded",
        "✗ conditional",
    ]
    assert page.count("**Counterexample.**") == page.count("**Repair.**") == 2
    assert "Call ` log_sum() ` for **many** terms." in page


@pytest.mark.parametrize("suffix", [".pdf", ".tex", ".html", ".md"])
@pytest.mark.filterwarnings("ignore:.*is not known")
def test_text_stays_text(suffix, tmp_path, shown):
    (tmp_path / "secret").write_text("HIDDEN")
    (tmp_path / "secret.tex").write_text("HIDDEN")
    formulas = rf"$x \input{{secret}} \write18{{ls}}$ and $$\text{{{SPECIAL.replace('%', '')}}} <script> #read(1)$$"
    words = shown(made(tmp_path, f"{SPECIAL}\n\n{formulas}\n\n{LESSON}", suffix, title=SPECIAL, author=SPECIAL))
    assert "HIDDEN" not in words
    assert re.sub(r"\s", "", words).count(SPECIAL.replace(" ", "")) >= 3


@pytest.mark.parametrize("suffix", [".pdf", ".tex"])
def test_chinese_and_korean_are_kept(suffix, tmp_path, printed):
    if "Noto Serif CJK KR" not in engine.installed_fonts().families():
        pytest.skip("Noto CJK is not installed")
    text = (
        "两个变量的联合熵不小于其中任何一个的熵。" * 6
        + "\n$$H(X,Y) \\ge H(X) \\text{ 总是}$$\n결합 엔트로피는 더 크다.\n"
    )
    words = printed(made(tmp_path, text, suffix, "notes.txt")).replace(" ", "")
    assert all(part in words for part in ("两个变量的联合熵", "总是", "결합엔트로피는"))


@pytest.mark.parametrize("suffix", [".pdf", ".tex"])
@pytest.mark.parametrize(("text", "script"), [("联合", "Chinese"), ("결합", "Korean"), (r"$\text{联}$", "Chinese")])
def test_a_missing_font_is_named_and_the_old_output_stays(suffix, text, script, tmp_path, monkeypatch):
    for module in (engine, fonts):
        monkeypatch.setattr(module, "installed_fonts", lambda: typst.Fonts(include_system_fonts=False))
    (tmp_path / f"out{suffix}").write_text("old")
    with pytest.raises(ValueError, match=rf"{script}.*install Noto"):
        made(tmp_path, text, suffix)
    assert (tmp_path / f"out{suffix}").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_nothing_long_runs_into_the_margin(tmp_path, printed):
    terms = " + ".join(f"a_{{{index}}}" for index in range(40))
    chain = r" \\ ".join(f"&= x + {index} - {index}" for index in range(45))
    text = rf"{'w' * 150} ${terms}$ $$\frac{{{terms}}}{{2}}$$ $$\left({terms}\right)$$"
    text += rf" $$\begin{{aligned}} x {chain} \end{{aligned}}$$"
    assert "45 proved" in printed(made(tmp_path, text, ".tex", paper="a5", marks="all"))


def test_latex_notes_keep_their_structure_and_equation_numbers(tmp_path):
    source = r"""\section{Sums} \section{More} Caf\'e, 5\% \emph{off}. \begin{itemize} \item One \item Two \end{itemize}
        \begin{equation} \label{twice} x + x = 2x \end{equation} See \eqref{twice}."""
    page = made(tmp_path, source, ".md", "notes.tex").read_text()
    assert all(part in page for part in ("## 1\xa0\xa0Sums", "Café, 5% *off*.", "- One", r"\text{(1)}", "See [(1)]"))


def test_bare_latex_in_plain_text_is_typeset(tmp_path):
    page = made(tmp_path, r"Scale file_name by \frac{1}{n} first.", ".md", "notes.txt", marks="all").read_text()
    assert r"Scale file\_name by $`\frac{1}{n}`$ first." in page
    assert "Nothing checked" in page


def test_an_output_never_overwrites_its_source(tmp_path):
    (tmp_path / "part.tex").write_text("$x = x$")
    (tmp_path / "main.tex").write_text(r"\input{part}")
    (tmp_path / "link.tex").symlink_to("main.tex")
    for name in ("main.tex", "link.tex", "part.tex"):
        with pytest.raises(ValueError, match="would be overwritten"):
            handout(tmp_path / "main.tex", output=tmp_path / name)
    assert (tmp_path / "part.tex").read_text() == "$x = x$"


@pytest.mark.parametrize("opening", ["% !TeX root = main.tex", r"\documentclass[main]{subfiles}"])
@pytest.mark.parametrize("name", ["main.tex", "macros.tex"])
def test_an_output_never_overwrites_a_file_that_was_read_for_macros(opening, name, tmp_path):
    files = {"main.tex": r"\input{macros}\begin{document}", "macros.tex": r"\def\y{x}", "ch.tex": opening + "\n$x=\\y$"}
    for file, text in files.items():
        (tmp_path / file).write_text(text)
    with pytest.raises(ValueError, match="would be overwritten"):
        handout(tmp_path / "ch.tex", output=tmp_path / name)
    assert (tmp_path / name).read_text() == files[name]


def test_two_outputs_never_share_a_figure(split, tmp_path):
    names = ["熵.md", "信息.md", "week 1.md", "week-1.md", "week_1.md", "week.1.md"]
    for name in names:
        handout(split, output=tmp_path / name)
    assert len(list(tmp_path.glob("*/kl_directions.svg"))) == len(names)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("notes.md -o a.docx", "must end in"),
        ("notes.md -o a.html --layout slides", "ends in .tex or .pdf"),
        ("notes.md -o a.pdf --paper a0", "a4, letter"),
        ("notes.md -o a.pdf --base 3", "2, e, 10"),
        ("notes.md -o none/a.pdf", "no folder"),
        ("notes.md -o a.md --exercises", "no exercise"),
        ("absent.md -o a.pdf", "absent.md"),
        ("gibs -o a.pdf", "gibbs"),
    ],
)
def test_a_bad_call_says_what_to_change(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.md").write_text("Words.")
    error = CliRunner().invoke(app, ["handout", *arguments.split()]).exception
    assert isinstance(error, ValueError)
    assert message in str(error)


def test_the_command_takes_names_python_files_and_notes_together(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.md").write_text("Twice: $$x + x = 2x$$")
    (tmp_path / "mine.py").write_text(
        "from symbolic_it import Derivation\nd = Derivation('(a + 1)^2', title='A square').eq('a^2 + 2a + 1', 'expand')"
    )
    result = CliRunner().invoke(app, ["handout", "chain-rule", "certain-event", "mine.py", "notes.md", "-o", "a.html"])
    assert result.exit_code == 0, result.exception
    assert all(part in (tmp_path / "a.html").read_text() for part in ("chain rule", "A square", "Twice"))
