"""The table of the notation that a handout uses. Each definition is the one that the checker unfolds."""

from __future__ import annotations

from collections.abc import Iterable

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.node import Node
from symbolic_it.core.unfold import definition_of
from symbolic_it.handouts import model as m
from symbolic_it.handouts.drawing import UNITS
from symbolic_it.handouts.wording import math, sentence, spaced
from symbolic_it.render.latex import latex

_X, _Y, _Z = (t.RandomVariable(name, t.Alphabet(name)) for name in "XYZ")
_x = t.outcome(_X)
_P, _Q = (t.Mass(t.Law(name), ((_X, _x),)) for name in "pq")
_F, _G = (t.Apply(name, (_x,)) for name in "fg")
_MEASURES: dict[str, t.Term] = {
    "expectation": t.Expectation((_x,), _P, _F),
    "variance": t.Covariance((_x,), _P, _F, _F),
    "covariance": t.Covariance((_x,), _P, _F, _G),
    "entropy": t.Entropy((_X,)),
    "entropy of a law": t.LawEntropy((_x,), _P),
    "differential entropy": t.Entropy((t.RandomVariable("X", t.Alphabet("X", continuous=True)),)),
    "joint entropy": t.Entropy((_X, _Y)),
    "conditional entropy": t.Entropy((_Y,), (_X,)),
    "cross-entropy": t.CrossEntropy((_x,), _P, _Q),
    "KL divergence": t.Divergence((_x,), _P, _Q),
    "mutual information": t.Information((_X,), (_Y,)),
    "conditional mutual information": t.Information((_X,), (_Y,), (_Z,)),
}
_OTHERS = {
    "alphabet size": (r"|\mathcal{X}|", "the number of values of $X$"),
    "independence": (r"X \perp Y", "$p(x, y) = p(x) p(y)$"),
    "Markov chain": (r"X \to Y \to Z", r"$p(z \mid x, y) = p(z \mid y)$"),
}
_LETTERS = {"rate": r"\lambda", "mean": r"\mu", "variance": r"\sigma^2", "shape": r"\alpha", "scale": "b"}
_NAMES: dict[type[Node], str] = {
    t.Expectation: "expectation",
    t.CrossEntropy: "cross-entropy",
    t.Divergence: "KL divergence",
    t.Size: "alphabet size",
    c.Independent: "independence",
    c.Markov: "Markov chain",
}


def _name(node: Node) -> str | None:
    match node:
        case t.Entropy() | t.LawEntropy() if any(alphabet.continuous for alphabet in node.find(t.Alphabet)):
            return "differential entropy"
        case t.Entropy(of, given, event):
            return "conditional entropy" if given or event else "joint entropy" if len(of) > 1 else "entropy"
        case t.LawEntropy():
            return "entropy of a law"
        case t.Information(given=given):
            return "conditional mutual information" if given else "mutual information"
        case t.Covariance(left=left, right=right):
            return "variance" if left == right else "covariance"
        case t.FamilyMass(family) | c.HasLaw(family=family):
            return family
    return _NAMES.get(type(node))


def _support(tex: str) -> str:
    for closed, shown in ((r"[-\infty, \infty]", r"\mathbb{R}"), (r"\infty]", r"\infty)"), (r", \infty\}", r"\}")):
        tex = tex.replace(closed, shown)
    return rf"x \in {tex}".replace(r"0, \ldots, 1\}", r"0, 1\}")


def notation(trees: Iterable[Node], base: m.Base | None) -> m.Blocks:
    nodes = [node for tree in trees for node in tree.walk()]
    used = set(map(_name, nodes))
    rows: list[tuple[m.Inlines, ...]] = []
    for name, measure in _MEASURES.items():
        if name in used and (definition := definition_of(measure)):
            rows.append(((math(spaced(measure)),), (name,), (math(latex(definition)),)))
    rows += [((math(tex),), (name,), sentence(meaning)) for name, (tex, meaning) in _OTHERS.items() if name in used]
    for name, family in FAMILIES.items():
        if name in used:
            at, parameters = t.Var("x"), tuple(t.Var(_LETTERS.get(word, word)) for word in family.parameters)
            mass = math(latex(family.mass(at, *parameters)))
            support = math(_support(latex(family.support(*parameters))))
            sign = math(latex(t.FamilyMass(name, at, parameters)))
            rows.append(((sign,), (f"{name.replace('_', ' ').capitalize()} law",), (mass, " for ", support)))
    sentences = []
    if any(isinstance(node, t.Mass | t.Entropy | t.Information) for node in nodes):
        sentences.append(
            "Capitals such as $X$ are random variables, and $x$ is a value of $X$. A law such as $p(x)$ is a "
            r"probability under a sum and a density under an integral, and $0 \log 0 = 0$."
        )
    if t.BASE in nodes:
        fixed = (
            rf"is to base ${base}$, so values are in {UNITS[base]}." if base else "has any one fixed base above $1$."
        )
        sentences.append(rf"A plain $\log$ {fixed}")
    if any(getattr(node, "base", t.BASE) != t.BASE and _name(node) for node in nodes):
        sentences.append("A subscript on a measure, as in $H_2(X)$, is the base of its logs.")
    blocks: list[m.Block] = [m.Paragraph(sentence(" ".join(sentences)))] if sentences else []
    header, *body = (tuple(map(m.Cell, row)) for row in [(("Symbol",), ("Name",), ("Definition",)), *rows])
    blocks += [m.Table(header, tuple(body), (0.215, 0.36, 0.425))] if rows else []
    return (m.Heading(1, ("Notation",)), *blocks) if blocks else ()
