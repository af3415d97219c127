"""One scope for formulas of which some are text and some are terms already.

The terms are never printed or parsed. The reader of the text is only shown their names, such as `n`, `f(x)` and
`p(x, y)`, so that it knows what kind of thing each is. What it makes of a name then says which of its own letters
that name is.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar, cast

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import Definition, ForAll, HasLaw
from symbolic_it.core.errors import ReadError
from symbolic_it.core.node import Node
from symbolic_it.render.latex import latex

N = TypeVar("N", bound=Node)
_SORTS = (t.Sort.REAL, t.Sort.INTEGER, t.Sort.COUNT)  # each says more than the one before, and an alphabet most


def names_in(nodes: Sequence[Node], text: str) -> list[t.Term]:
    """The smallest terms that show what the letters of `nodes` are, as far as `text` may speak of them."""
    return list(dict.fromkeys(name for node in nodes for name in _names(node, text)))


def _names(node: Node, text: str) -> Iterator[t.Term]:
    yield from sorted((var for var in free_vars(node) if var.name in text), key=lambda var: var.name)
    for part in node.walk():
        match part:
            case t.Apply(name, args) if name in text:
                plain = all(isinstance(arg, t.Var | t.Num) for arg in args)
                yield part if plain else replace(part, args=tuple(t.Var(r"\xi" + "'" * n) for n in range(len(args))))
            case t.Sum((var,), t.Range() as span) | t.Product((var,), t.Range() as span) if var.name in text:
                if all(isinstance(end, t.Var | t.Num | t.Const) for end in span.children):
                    yield t.Sum((var,), span, t.ONE)
            case t.Mass(law, at, given) if "(" not in law.name:
                yield t.Mass(law, _usual(at), _usual(given))
            case HasLaw(variable, _, _, law) if "(" not in law.name:
                yield t.Mass(law, _usual([(variable, t.ZERO)]))
            case t.RandomVariable(name, _, None) if name in text:
                yield t.Entropy((part,))


def _usual(event: Sequence[tuple[t.RandomVariable, t.Term]]) -> t.Event:
    return tuple((variable, t.outcome(variable)) for variable, _ in event)


class Joining:
    """Makes the letters of the terms and those of the text one.

    `meanings` is what the reader made of each name, and `read` all that it read.
    """

    def __init__(self, terms: Sequence[Node], meanings: Mapping[t.Term, t.Term], read: Sequence[Node]) -> None:
        self.definitions: list[t.Prop] = []
        self._same: dict[Node, Node] = {}
        self._written_out: dict[t.Var, t.Term] = {}
        self._masses: dict[t.Mass, t.Term] = {}
        for name, meaning in meanings.items():
            self._learn(name, meaning)
        for node in terms:
            for alphabet in [
                *(part.domain for part in node.find(t.Sum)),
                *(size.alphabet for size in node.find(t.Size)),
            ]:
                if isinstance(alphabet, t.Alphabet) and getattr(self._same.get(alphabet), "continuous", False):
                    raise ReadError(f"{alphabet.name} is continuous in the text, but not in SymPy")
        self._bound = {v.name: v for node in read for binder in node.find(t.Binder) for v in binder.vars}
        self._letters: dict[str, t.Var] = {}
        free = [var for node in (*read, *map(self._renamed, terms)) for var in free_vars(node)]
        declared = {var.name: var.declared for var in free if var.declared}
        for var in sorted(free, key=lambda var: _SORTS.index(var.sort) if var.sort in _SORTS else len(_SORTS)):
            self._letters[var.name] = replace(var, declared=declared.get(var.name))

    def _learn(self, name: t.Term, meaning: t.Term) -> None:
        match name, meaning:
            case t.Var(), t.Var() | t.Const():
                pass
            case t.Var() as var, _:
                self._written_out[var] = meaning
            case t.Apply() as head, _ if not isinstance(meaning, t.Apply) or meaning.name != head.name:
                if all(isinstance(arg, t.Var) for arg in head.args):
                    own = {var: arg for var in free_vars(meaning) for arg in head.args if latex(arg) == var.name}
                    self.definitions.append(Definition(head, substitute(meaning, own)))
            case t.Entropy((t.RandomVariable() as mine,)), t.Entropy((t.RandomVariable() as theirs,)):
                self._same[mine.alphabet] = theirs.alphabet
            case t.Mass(), t.Mass() if len(name.at + name.given) == len(meaning.at + meaning.given):
                self._same[t.Law(name.law.name)] = t.Law(meaning.law.name)
                for (mine, _), (theirs, _) in zip(name.at + name.given, meaning.at + meaning.given, strict=True):
                    self._same[mine.alphabet] = theirs.alphabet if mine.name == theirs.name else mine.alphabet
            case t.Mass() as mass, _ if meaning.has(t.Mass, t.FamilyMass):
                self._masses[mass] = meaning
            case t.Mass() | t.Entropy(), _:
                raise ReadError(f"the text gives {latex(name)} another meaning than it has in SymPy")

    def _renamed(self, tree: N) -> N:
        if isinstance(tree, t.Mass):
            usual = t.Mass(tree.law, _usual(tree.at), _usual(tree.given))
            if (meaning := self._masses.get(usual)) is not None:
                values = {t.outcome(variable).name: self._renamed(value) for variable, value in tree.at + tree.given}
                return cast(N, substitute(meaning, {v: values[v.name] for v in free_vars(meaning) if v.name in values}))
        if isinstance(tree, t.Law) and (same := self._same.get(t.Law(tree.name))):
            tree = replace(tree, name=cast(t.Law, same).name)
        return (
            cast(N, self._same[tree])
            if isinstance(tree, t.Alphabet) and tree in self._same
            else tree.map(self._renamed)
        )

    def of_text(self, tree: N, bound: frozenset[t.Var] = frozenset()) -> N:
        """With each free letter of the sort that says most about it."""
        if isinstance(tree, t.Var):
            return tree if tree in bound else cast(N, self._letters.get(tree.name, tree))
        own = tree.vars if isinstance(tree, t.Binder) else ()
        if isinstance(tree, Definition) and isinstance(tree.head, t.Apply):
            own = tuple(free_vars(tree.head))
        return tree.map(lambda child: self.of_text(child, bound.union(own)))

    def of_term(self, tree: N) -> N:
        return self.of_text(self._renamed(substitute(tree, self._written_out)))

    def of_hypothesis(self, prop: t.Prop) -> t.Prop:
        """`f(x) > 0` speaks of every `x` if the text sums over that letter."""
        prop = self.of_term(prop)
        arguments = {arg for call in prop.find(t.Apply) for arg in call.args}
        for var in sorted(free_vars(prop) & arguments, key=latex) if not isinstance(prop, Definition) else ():
            if (bound := self._bound.get(var.name)) and isinstance(var, t.Var):
                domain = bound.sort if isinstance(bound.sort, t.Alphabet) else None
                prop = ForAll((bound,), domain, substitute(prop, {var: bound}))
        return prop
