import json

import pytest

from symbolic_it.syntax.document.files import DocumentError
from symbolic_it.syntax.document.load import load_document, scan_text
from symbolic_it.syntax.document.model import Declaration, Directive, Formula, Problem, Prose
from symbolic_it.syntax.settings import Settings


def items(text, kind, suffix=".md", **options):
    return [item for item in scan_text(text, suffix, **options).root.leaves() if isinstance(item, kind)]


def formulas(text, suffix=".md", **options):
    return [" ".join(formula.text.split()) for formula in items(text, Formula, suffix, **options)]


def sign(formula):
    place = formula.place(formula.text.index("="))
    return place.line, place.column


@pytest.mark.parametrize(
    "text",
    [
        "So $a = b$.",
        "So $ a = b $.",
        "So $$a = b$$.",
        "$$\na\n=\nb\n$$",
        "$$\n\na = b\n\n$$",
        "$$\na\n\n    = b\n$$",
        r"So \(a = b\).",
        r"So \\(a = b\\).",
        "- item\n\\[a = b\\]",
        "\\\\[\na = b\n\\\\]",
        "So $`a = b`$.",
        "So {math}`a = b`.",
        "So :math:`a = b`.",
        "```math\na = b\n```",
        "```math\n$$a = b$$\n```",
        "> ```math\n> a = b\n> ```",
        "```{math}\n:label: first\n\na = b\n```",
        ":::{math}\na = b\n:::",
        "````{note}\n$a = b$\n```python\n$c = d$\n```\n````",
        "```{important} Mind $a = b$.\n```",
        "!!! note\n\n    $$a = b$$",
        "1. item\n\n    $$a = b$$",
        "> $$\n> a\n> = b\n> $$",
        "{% math %}\na = b\n{% endmath %}",
        "{% m %}a = b{% em %}",
        "{{< math >}}\n$$a = b$$\n{{< /math >}}",
        "{{< katex display >}}a = b{{< /katex >}}",
        '<script type="math/tex; mode=display">a = b</script>',
        "\\begin{equation}\na = b\n\\end{equation}",
        "$$\\begin{align*}a = b\\end{align*}$$",
        "\\begin{alignat}{2}a = b\\end{alignat}",
        "$$a = b$$ {#eq-first}",
        "It costs $5, so $a = b$.",
        "From $5 to $10, and 3$ or 4$: $a = b$",
        r"A \$ sign, and $a = b$",
        "Set $HOME and $PATH.\n\n$a = b$",
        "`$` and $a = b$ and ``$c = `d$``",
        "---\ntitle: $c = d$\n---\n$a = b$",
        "<!-- $c = d$ -->$a = b$<code>$e = f$</code>",
        "$$a = b % why = not\n$$",
        r"See \[1\] and [this](https://example.org/?q=1). $a = b$",
        "$a\u00a0=\u200bb$",
    ],
)
def test_finds_the_formula_and_its_sign(text):
    assert formulas(text) == ["a = b"]
    line, column = sign(items(text, Formula)[0])
    assert text.split("\n")[line - 1][column - 1] == "="
    assert items(text, Problem) == []


@pytest.mark.parametrize(
    "text",
    [
        "```\n$a = b$\n```",
        "~~~latex\n\\begin{equation}a = b\\end{equation}\n~~~",
        "```{r}\nx$a = y$b\n```",
        "```{code-cell} python\n'$a = b$'\n```",
        "Text\n\n    $$a = b$$\n",
        "{% highlight sh %}$a = $b{% endhighlight %}",
        "One costs $5 and two cost $6.",
        "Since $5 = 500 cents and $6 = 600 cents",
        "Between $5-$10",
    ],
)
def test_finds_no_formula_in_code_or_prices(text):
    assert items(text, Formula | Problem) == []


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"$H\_2(p) = a\*b$", "H_2(p) = a*b"),
        (r"\\(\\log x = \\frac{a}{b}\\)", r"\log x = \frac{a}{b}"),
        (r"$D(P\\|Q) = \\{x\\}$", r"D(P\|Q) = \{x\}"),
        (r"$$a &= b \\\\ &= c$$", r"a &= b \\ &= c"),
        (r"$$a &= b \\|c| &= d$$", r"a &= b \\|c| &= d"),
        (r"$$a = b \\[2pt] c = d$$", r"a = b \\[2pt] c = d"),
        ("$a &lt; b$", "a < b"),
        ("$p = 50%$", r"p = 50\%"),
        (r"$a = b \text{ if $c$ holds}$", r"a = b \text{ if $c$ holds}"),
        ("$$\na\n> b\n$$", "a > b"),
        ("$2 = x$", "2 = x"),
    ],
)
def test_undoes_escapes(written, meant):
    assert formulas(written) == [meant]


def test_an_unclosed_display_costs_only_itself():
    text = "$$a = b\n\nThen we see at once that\n\n$$c = d$$"
    assert formulas(text) == ["c = d"]
    [problem] = items(text, Problem)
    assert (problem.kind, problem.place.line, problem.place.column) == ("unread", 1, 1)


def test_double_dollars_are_inline_only_where_there_are_no_single_ones():
    assert [formula.display for formula in items("Let $$x$$ be\n\n$$a = b$$", Formula)] == [False, True]
    assert [formula.display for formula in items("Let $x$ meet $$a = b$$ here", Formula)] == [False, True]


def test_headings():
    [one] = scan_text("# One\n\nTwo\n---\n\n```\n# code\n```\n$$\na\n=\nb\n$$").root.children
    assert [(block.title, block.level) for block in (one, *one.children)] == [("One", 1), ("Two", 2)]


@pytest.mark.parametrize(
    "definition",
    [
        "$\\newcommand{\\ent}[1]{H(#1)}$",
        "\\newcommand{\\ent}[1]{H(#1)}",
        "```{math}\n\\def\\ent#1{H(#1)}\n```",
        "---\nmath:\n  '\\ent': 'H(#1)'\n---",
        "---\nheader-includes: |\n  \\newcommand{\\ent}[1]{H(#1)}\n---",
    ],
)
def test_macros_defined_in_markdown(definition):
    assert formulas(definition + "\n\n$\\ent{X} = 1$") == ["H(X) = 1"]


def test_macros_from_the_settings():
    assert formulas(r"$\KL PQ = 0$", settings=Settings(macros={"KL": r"D(#1\|#2)"})) == [r"D(P\|Q) = 0"]


@pytest.mark.parametrize(
    ("line", "found"),
    [
        (r"H(X) = -\sum_{x} p(x) \log p(x)", [r"H(X) = -\sum_{x} p(x) \log p(x)"]),
        (r"We know that \log(ab) = \log a + \log b, as a rule.", [r"\log(ab) = \log a + \log b"]),
        (r"This gives a H(X) \ge 0 a second time", [r"H(X) \ge 0"]),
        (r"所以\ln x \le x - 1成立", [r"\ln x \le x - 1"]),
        (r"- H(X) \ge 0 (3)", [r"H(X) \ge 0"]),
        ("\\log(ab) = \\log a\n+ \\log b", [r"\log(ab) = \log a + \log b"]),
        (r"so {\displaystyle a=b^{2}} holds", ["a=b^{2}"]),
        ("H(X,Y) = H(X) + H(Y|X)", ["H(X,Y) = H(X) + H(Y|X)"]),
        (r"Take \frac{1}{N} out", []),
        ("H(X) = p(x) log p(x)", []),
        ("(a + b)2 = a2 + 2ab + b2", []),
    ],
)
def test_bare_latex_in_text(line, found):
    assert formulas(line, ".txt") == found


def test_text_whose_formulas_were_lost_gets_a_warning():
    [problem] = items("Entropy\nH ( ) log ( ) = - x P\n", Problem, ".txt")
    assert (problem.kind, problem.place.line) == ("warning", 2)
    assert "lost" in problem.cause


def test_directives():
    text = "<!-- it: assume $X \\perp Y$ -->\n<!-- it: random U, V_1 -->\n% it: skip -- a trap\n$a = b$"
    assume, skip = items(text, Directive)
    assert (assume.kind, assume.argument.text, assume.argument.place().column) == ("assume", r"X \perp Y", 18)
    assert (skip.kind, skip.place.line) == ("skip", 3)
    assert [(found.kind, found.letters) for found in items(text, Declaration)] == [("random", ("U", "V_1"))]


@pytest.mark.parametrize(
    ("directive", "cause"),
    [
        ("asume x > 0", "unknown directive `asume`; did you mean `assume`?"),
        ("assume", "`it: assume` needs a formula"),
        ("given x > 0", "`it: given` takes no argument"),
        ("random X + Y", "`+` is not a letter"),
        ("", "unknown directive ``"),
    ],
)
def test_a_wrong_directive_is_an_error_that_names_it(directive, cause):
    [problem] = items(f"<!-- it: {directive} -->", Problem)
    assert problem.kind == "error"
    assert cause in problem.cause


def test_skip_does_not_pass_from_a_lost_formula_to_the_next():
    text = "<!-- it: skip -->\n$" + "(" * 200 + "$\n\n$a = b$"
    assert items(text, Directive | Problem) == []
    assert formulas(text) == ["a = b"]


def test_skip_passes_over_a_letter_in_the_sentence():
    found = items("<!-- it: skip -->\nFor $x_1$, $$a = b$$", Formula | Directive)
    assert [item.text if isinstance(item, Formula) else item.kind for item in found] == ["x_1", "skip", "a = b"]


def test_code_and_comments_are_not_prose():
    assert [prose.text for prose in items("Run `it` <!-- no -->and $a$.", Prose)] == ["Run ref and ", "."]


def test_a_notebook_counts_all_cells_and_shares_macros():
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": "$\\def\\one{1}$"},
        {"cell_type": "code", "metadata": {}, "source": "'$c = d$'", "outputs": [], "execution_count": None},
        {"cell_type": "markdown", "metadata": {}, "source": ["Text\r\n", "$a = \\one$"]},
    ]
    text = json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells})
    [formula] = items(text, Formula, ".IPYNB")
    assert (formula.text, formula.place().cell, sign(formula)) == ("a = 1", 3, (2, 4))


def test_a_cell_of_an_unknown_type_is_not_passed_over():
    cells = [{"cell_type": "Markdown", "metadata": {}, "source": "$1 = 2$"}]
    text = json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells})
    with pytest.raises(DocumentError, match="cell 1 has the type 'Markdown'"):
        scan_text(text, ".ipynb")


def test_a_notebook_of_version_3():
    sheets = [{"cells": [{"cell_type": "markdown", "metadata": {}, "source": ["$a = b$"]}], "metadata": {}}]
    text = json.dumps({"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": sheets})
    assert formulas(text, ".ipynb") == ["a = b"]


@pytest.mark.parametrize("text", ["", "{", "[]", "{}", '{"nbformat": 9}', '{"nbformat": 4, "cells": [1]}', "[" * 9999])
def test_a_malformed_notebook(text):
    with pytest.raises(DocumentError, match="not a Jupyter notebook"):
        scan_text(text, ".ipynb")


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    path = tmp_path / "NOTES.MD"
    path.write_bytes("\ufeff熵 $a = b$\r\n\r\n$$\r\nc = d\r\n$$\r\n".encode())
    assert [sign(item) for item in load_document(path).root.leaves() if isinstance(item, Formula)] == [(1, 6), (4, 3)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"one\ncaf\xe9", "not UTF-8 text: line 2 has the byte 0xe9"),
        ("a".encode("utf-16"), "not UTF-8"),
        (b"a\0b", "NUL"),
        (b" " * 5_000_001, "limit of 5,000,000 bytes"),
    ],
    ids=["latin-1", "utf-16", "binary", "large"],
)
def test_bytes_that_are_no_document(tmp_path, data, cause):
    (tmp_path / "notes.md").write_bytes(data)
    with pytest.raises(DocumentError, match=cause):
        load_document(tmp_path / "notes.md")
