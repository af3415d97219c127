"""Which conditional independences a single hypothesis states in so many words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from symbolic_it.core.claims import FunctionOf, Independent, Markov, Relation
from symbolic_it.core.terms import ZERO, Entropy, Information, Law, Prop, Variable
from symbolic_it.render.latex import latex

Group: TypeAlias = frozenset[Variable]


def why_independent(left: Group, right: Group, given: Group, law: Law, hypotheses: Iterable[Prop]) -> str | None:
    """The reason why `I(left; right | given)` is 0, if there is a plain one. Equal sides stand for an entropy."""
    for hypothesis in hypotheses:
        for one, other, known, reason in _statements(hypothesis, law, left):
            if not known <= given:
                continue
            if one == other:
                if left <= one | given or right <= one | given:
                    return reason
            elif given <= one | other | known and any(
                a <= one and b <= other for a, b in [(left, right), (right, left)]
            ):
                return reason
    return None


def _union(groups: Iterable[tuple[Variable, ...]]) -> Group:
    return frozenset(variable for group in groups for variable in group)


def _statements(hypothesis: Prop, law: Law, left: Group) -> Iterator[tuple[Group, Group, Group, str]]:
    match hypothesis:
        case Markov(groups) if hypothesis.law == law:
            for middle in range(1, len(groups) - 1):
                yield (
                    _union(groups[:middle]),
                    _union(groups[middle + 1 :]),
                    frozenset(groups[middle]),
                    "Markov property",
                )
        case Independent(groups, given) if hypothesis.law == law:
            near = _union(group for group in groups if not left.isdisjoint(group))
            if near and near != _union(groups):
                reason = "conditional independence" if given else "independence"
                yield near, _union(groups) - near, frozenset(given), reason
        case FunctionOf(of, given) | Relation(Entropy(of, given, ()), "=") if _states_zero(hypothesis, law):
            names = [", ".join(map(latex, group)) for group in (of, given)]
            reason = f"${names[0]}$ is a function of ${names[1]}$" if given else f"${names[0]}$ is constant"
            yield frozenset(of), frozenset(of), frozenset(given), reason
        case Relation(Information(one, other, given, ()), "=") if _states_zero(hypothesis, law):
            names = [", ".join(map(latex, group)) for group in (one, other, given)]
            reason = f"${names[0]}$ and ${names[1]}$ are independent" + (f" given ${names[2]}$" if given else "")
            yield frozenset(one), frozenset(other), frozenset(given), reason


def _states_zero(hypothesis: Prop, law: Law) -> bool:
    if isinstance(hypothesis, Relation):
        return hypothesis.rhs == ZERO and getattr(hypothesis.lhs, "law", None) == law
    return getattr(hypothesis, "law", None) == law
