import operator
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from symbolic_it.derivations import catalogue, load

from symbolic_it import Derivation, DerivationError, check
from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.chain import Case, Chain
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.matrices import KINDS
from symbolic_it.refute.evaluate import random_values
from symbolic_it.refute.matrices import Trials
from symbolic_it.render.chain import render
from symbolic_it.search.prover import prove_identity

every_entry = pytest.mark.parametrize("entry", catalogue(), ids=lambda entry: entry.name)
METHODS = {"=": "eq", "<=": "le", "<": "lt", ">=": "ge", ">": "gt"}
WITH_BLOCKS = ["memoryless-channel", "channel-coding-converse"]  # no random model meets their hypotheses
CORE = ["coin-ratio", "kl-cross-entropy", "tangent-bound", "gibbs", "conditional-entropy"]


def chains_of(worked):
    """Each chain, with the hypotheses that hold in it."""
    shared = hypotheses = (*worked.definitions, *worked.hypotheses)
    for part in worked.parts:
        if isinstance(part, Case):
            hypotheses = (*shared, *part.hypotheses)
        elif isinstance(part, Chain):
            yield part, hypotheses


def assert_ordered(chain, values):
    for line, before, after in zip(chain.lines, values, values[1:], strict=False):
        compare = {"=": operator.eq, "<": operator.lt, ">": operator.gt}[line.op[0]]
        assert compare(before, after) or before == pytest.approx(after, abs=1e-7), line.reason


@every_entry
def test_an_entry_is_complete_and_its_example_bears_it_out(entry):
    worked = entry.derivation.worked
    assert worked.statement and worked.motivation
    assert set(worked.cites) <= {other.name for other in catalogue()}
    assert all(line.reason for chain in worked.chains for line in chain.lines)
    assert any(chain.values for chain in worked.chains)
    for chain in worked.chains:
        assert_ordered(chain, chain.values)


@every_entry
def test_the_markdown_passes_a_strict_check(entry, tmp_path):
    path = tmp_path / "entry.md"
    path.write_text(entry.derivation.render("markdown"), encoding="utf-8")
    lines, report = path.read_text(encoding="utf-8").splitlines(), check(path, timeout=120)
    for step in report.steps:
        declared = lines[step.line - 3] == "<!-- it: given -->"
        premise = r"\Rightarrow" in lines[step.line - 1][step.column :]
        allowed = ["given"] if declared else ["given", "proved"] if premise else ["proved"]
        assert step.verdict in allowed, (lines[step.line - 1], step.reason)
    assert sum(step.verdict == "proved" for step in report.steps) >= sum(
        len(chain.lines) for chain in entry.derivation.worked.chains
    )
    assert report.exit_status(strict=True) == 0


@pytest.mark.parametrize("entry", [e for e in catalogue() if e.name not in WITH_BLOCKS], ids=lambda entry: entry.name)
def test_every_line_holds_at_random_numbers(entry):
    chains, tried = list(chains_of(entry.derivation.worked)), set()

    @settings(max_examples=4, deadline=None, derandomize=True, database=None)
    @given(st.integers(0, 2**32))
    def holds(seed):
        for chain, hypotheses in chains:
            if chain.start.has(*KINDS):
                links = zip(chain.terms, chain.lines, strict=False)
                trials = [Trials(Claim(Relation(a, b.op, b.term), hypotheses), Budget(20_000)) for a, b in links]
                assert chain in tried or all(each.run(2) is None and each.tried for each in trials)
                tried.add(chain)
            elif values := random_values(chain.terms, hypotheses, seed):
                assert_ordered(chain, values)
                tried.add(chain)

    holds()
    assert len(tried) == len(chains)


def mutations(term):
    """`term` with one sign or one index changed."""
    match term:
        case t.Add((first, second, *rest)):
            yield t.Add((first, -second, *rest))
        case t.Apply(_, (t.Num(index),), "sub"):
            yield replace(term, args=(t.as_term(3 - index),))
        case t.Mass(law) if law.name in "pq":
            yield replace(term, law=t.Law("q" if law.name == "p" else "p"))
    for child in term.children:
        if isinstance(child, t.Term):
            for changed in mutations(child):
                yield term.map(lambda part, child=child, changed=changed: changed if part is child else part)


@pytest.mark.parametrize("name", CORE)
def test_changing_any_one_line_breaks_a_link(name):
    (entry,) = load(name)
    for chain, hypotheses in chains_of(entry.derivation.worked):
        for place, term in enumerate(chain.terms):
            others = (other for other in mutations(term) if not prove_identity(term, other, hypotheses, Budget()))
            changed = next(others, term - 1 if chain.lines[-1].op == "<=" else term + 1)
            terms = [*chain.terms[:place], changed, *chain.terms[place + 1 :]]
            with pytest.raises(DerivationError):
                derivation = Derivation(terms[0], assume=hypotheses)
                for line, written in zip(chain.lines, terms[1:], strict=True):
                    getattr(derivation, METHODS[line.op])(written, line.reason)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(tmp_path):
    (tmp_path / "all.tex").write_text(render([entry.derivation.worked for entry in catalogue()], "latex"))
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-2000:]


def test_names_and_topics():
    names = [entry.name for entry in catalogue()]
    assert len(set(names)) == len(names) >= 35
    assert [entry.name for entry in load("coding")] == ["kraft-bound", "shannon-code", "wrong-code"]
    with pytest.raises(ValueError, match="the nearest are gibbs"):
        load("gibs")


def test_listing_loads_neither_sympy_nor_the_prover():
    script = "import sys; from symbolic_it.derivations import catalogue; catalogue(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sympy", "symbolic_it.search.prover"} & set(loaded)
