import json

import pytest

from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.document.model import Block, Declaration, Formula, Prose


def drawn(node):
    """A paragraph is `(words $formula$)`, and any other block `kind[...]`."""
    if isinstance(node, Block):
        if node.kind in ("paragraph", "cell"):
            return "(" + " ".join("".join(map(drawn, node.children)).split()) + ")"
        inside = " ".join(map(drawn, node.children))
        return inside if node.kind == "document" else f"{node.kind}[{inside}]"
    if isinstance(node, Formula):
        return f"${node.text.strip()}$"
    return node.text if isinstance(node, Prose) else f"<{node.kind}>"


def tree(text, suffix=".md"):
    return drawn(scan_text(text, suffix).root)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One\ntwo.\n\nThree $a$ $b$", "(One two.) (Three $a$ $b$)"),
        ("So\n\n$$a$$\n\nwhere $b$.\n\nNext", "(So $a$ where $b$.) (Next)"),
        ("有\n\n$$a$$\n\n其中 $b$\n\n下面", "(有 $a$ 其中 $b$) (下面)"),
        ("So:\n\n$a$\n\n$= b$\n\n$c$ is new.", "(So: $a$ $= b$) ($c$ is new.)"),
        ("So\n\n<!-- it: given -->\n$$a$$", "(So <given>$a$)"),
        ("$$a$$ (first)\n\nwhere b", "($a$ where b)"),
        ("So\n```\ncode\n```\n$$a$$", "(So) ($a$)"),
        ("$$\na\n+ b\n$$\n\nNext", "($a + b$) (Next)"),
        ("- a\n  - b\n- c\n\nD", "item[(a) item[(b)]] item[(c)] (D)"),
        ("1. If so then\n\n$$a$$\n\n2. B.\n\n$$c$$", "item[(If so then $a$)] item[(B.)] ($c$)"),
        ("(a) One\n(b) Two", "item[(One)] item[(Two)]"),
        ("(a) $a = b$ <details><summary>Proof", "item[($a = b$)]"),
        ("| $x$ | 0 |\n|--|--|\n| $p(a|b)$ | |\n\nEnd", "table[row[($x$) (0)] row[($p(a|b)$) ()]] (End)"),
        ("a | b\n--|--\n1 | 2", "table[row[(a) (b)] row[(1) (2)]]"),
        ("<table><tr><td>a<td>$b$</tr></table>", "table[row[(a) ($b$)]]"),
        ("# A\nx\n## B $b$\ny\n# C\nz", "section[(x) section[(B $b$) (y)]] section[(z)]"),
    ],
)
def test_paragraphs_lists_tables_and_sections(text, expected):
    assert tree(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "**Theorem.** If $a$.\n\n*Proof.* So $b$. ∎\n\nNext",
        "**Lemma 2.1 (Gibbs).** If $a$.\n**Proof**: So $b$. Q.E.D.\n\nNext",
        "**Gibbs' theorem:** If $a$.\n\nProof: So $b$. ∎\n\nNext",
        "Corollary 3: If $a$.\nProof. So $b$.\n\n---\nNext",
        "> **Theorem** If $a$.\n>\n> **Proof.** So $b$.\n\nNext",
        "> [!theorem] \n> If $a$.\n\n<details><summary>Proof</summary>\nSo $b$.\n</details>\n\nNext",
        "::: {#thm-a}\n## Name\nIf $a$.\n:::\n\n::: {.proof}\nSo $b$.\n:::\nNext",
        "::: theorem\nIf $a$.\n\n::: proof\nSo $b$.\n:::\n:::\nNext",
        "```{prf:lemma} Name\n:label: a\nIf $a$.\n```\n:::{prf:proof}\nSo $b$.\n:::\nNext",
        '```{theorem, a, name="Name"}\nIf $a$.\n```\n```{proof}\nSo $b$.\n```\nNext',
        '!!! note "Theorem 1"\n    If $a$.\n\n??? proof\n\n    So $b$.\n\nNext',
        '<div class="theorem">If $a$.</div>\n\\begin{proof}So $b$.\\end{proof}\nNext',
        "**定理1** If $a$.\n\n证明：So $b$.证毕\n\nNext",
        "정리 2. If $a$.\n\n증명. So $b$. □\n\nNext",
        "【補題】If $a$.\n\n**証明** So $b$. ■\n\nNext",
    ],
)
def test_a_theorem_and_its_proof_in_markdown(text):
    assert tree(text) == "theorem[(If $a$.)] proof[(So $b$.)] (Next)"


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{theorem}[Name]\label{a} If $a$.\end{theorem}\begin{proof}So $b$.\end{proof} Next",
        r"\newtheorem{z}[thm]{Key Lemma}\begin{z}If $a$.\begin{proof}So $b$.\end{proof}\end{z} Next",
        r"\begin{lemma*}If $a$.\end{lemma*} \noindent{\bf Proof:} So $b$. \qed Next",
        r"\begin{block}{Theorem 2}If $a$.\end{block}\begin{block}<2->{Proof}So $b$.\end{block} Next",
        "\\textbf{Claim 2} If $a$.\n\n\\emph{Proof.} So $b$.\\hfill\\qed\n\nNext",
        r"\newenvironment{pf}{\par\textit{Proof.} }{\qed}\begin{thm}If $a$.\end{thm}\begin{pf}So $b$.\end{pf} Next",
    ],
)
def test_a_theorem_and_its_proof_in_latex(text):
    assert tree(text, ".tex") == "theorem[(If $a$.)] proof[(So $b$.)] (Next)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Theorem.** Let $a$.\n\nThen $b$.\n\nNow $c$.", "theorem[(Let $a$.) (Then $b$.)] (Now $c$.)"),
        ("**Theorem.** Let $a$.\n\nSee $b$.\n\nProof. C", "theorem[(Let $a$.) (See $b$.)] proof[(C)]"),
        ("**Definition 1**\n\nLet $a$:\n\n- $b$\n\nSo $c$", "definition[(Let $a$:) item[($b$)]] (So $c$)"),
        ("Example 1. Let $a$.\n\nSo $b$.\n\nIn general $c$", "example[(Let $a$.) (So $b$.)] (In general $c$)"),
        ("Proof. I see.\n\nExample. 2 coins", "proof[(I see.)] example[(2 coins)]"),
        ("- Example: $a$\n- $b$", "item[example[($a$)]] item[($b$)]"),
        ("Exercise 1. A\n\nSolution: B\n\n# C", "exercise[(A)] solution[(B)] section[]"),
        ("Proof.\n\nCase 1: $a$.\n\nCase 2: $b$.\n\nIn both cases", "proof[case[($a$.)] case[($b$.)] (In both cases)]"),
        ("## Theorem 1\n$a$\n### Proof\n$b$\n## Next", "theorem[($a$)] proof[($b$)] section[]"),
        ("## Definition\nLet $a$.\n\nSo $b$.", "section[definition[(Let $a$.)] (So $b$.)]"),
        ("Example. $a$.\n\n<!-- it: assume b -->\nTheorem. $c$", "example[($a$.)] <assume> theorem[($c$)]"),
        ("```{exercise-start}\n```\n$a$\n```{exercise-end}\n```\nB", "exercise[($a$)] (B)"),
    ],
)
def test_where_a_block_with_no_written_end_stops(text, expected):
    assert tree(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Theorem 2 shows it.",
        "Examples abound.",
        "Problem solving",
        "例如 $a$",
        "定理2表明",
        "정리 2에 의해",
        "定义 $f$ 为",
    ],
)
def test_a_mention_is_no_lead(text):
    assert tree(text) == f"({text})"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\section{A}x\subsection*{B $b$}y\section{C}", "section[(x) section[(B $b$) (y)]] section[]"),
        (r"\begin{frame}\frametitle{A}x\end{frame}\begin{frame}{B}y\end{frame}", "section[(x)] section[(y)]"),
        (r"\frame{\frametitle{A}x}\frame{\frametitle{B}y}", "section[(x)] section[(y)]"),
        (r"\begin{itemize}\item a\begin{enumerate}\item b\end{enumerate}\end{itemize}c", "item[(a) item[(b)]] (c)"),
        (r"\begin{tabular}{c|c}$x$&0\\\hline a&$b$\\\hline\end{tabular}", "table[row[($x$) (0)] row[(a) ($b$)]]"),
        (r"\begin{lemma}[for $n$]a\end{lemma}", "theorem[(for $n$) (a)]"),
        (r"\title{T}\begin{document}A \emph{b}~\cite[p.~2]{c}by \eqref{d}, 5\%\end{document}", "(A b by ref, 5%)"),
    ],
)
def test_latex_blocks(text, expected):
    assert tree(text, ".tex") == expected


def test_prose_is_what_a_reader_sees_and_knows_its_place():
    text = "> A **bold** [link](http://a.b/c_d) <span id='x'>&amp;</span>\n> `code` _independent_[^1]"
    [prose] = scan_text(text).root.leaves()
    assert prose.text == "A bold link &\nref independent"
    place = prose.place(prose.text.index("independent"))
    assert (place.line, place.column) == (2, 11)


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        (r"\begin{lemma}[Name]\label{thm-a}\[x \label{eq-b}\tag{3}\]\end{lemma}", ".tex"),
        ("::: {#thm-a}\n## Name\n$$x \\tag{3}$$ {#eq-b}\n:::", ".qmd"),
        ("````{prf:lemma} Name\n:label: thm-a\n```{math}\n:label: eq-b\nx \\tag{3}\n```\n````", ".md"),
    ],
)
def test_titles_labels_and_tags(text, suffix):
    [theorem] = scan_text(text, suffix).root.children
    [formula] = theorem.leaves()
    assert (theorem.title, theorem.label, formula.label, formula.tag) == ("Name", "thm-a", "eq-b", "3")


def test_the_end_of_a_cell_is_a_blank_line():
    cells = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in ("So", "$$a$$", "where b.", "Next")]
    notebook = json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells})
    assert tree(notebook, ".ipynb") == "(So$a$where b.) (Next)"


def test_blocks_nested_past_the_limit_keep_their_formulas():
    assert "$a$" in tree(r"\begin{proof}" * 5000 + "$a$", ".tex")


def test_a_directive_declares_decorated_symbols():
    letters = (r"\pi_{\text{ref}}", r"\hat\theta_n", r"q_\phi", "p^*", r"\pi_\mathrm{old}", r"A_{i,j}^{(1)}")
    [declaration] = scan_text(f"<!-- it: set {', '.join(letters)} -->").root.leaves()
    assert isinstance(declaration, Declaration)
    assert declaration.letters == letters
