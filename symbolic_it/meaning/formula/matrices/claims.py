"""A goal and its premises as a claim about matrices. Letters take their likeliest ranks under which the shapes fit."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, cast

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import And, ForAll, Op, Or, Relation, relation
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.node import Node
from symbolic_it.meaning.formula.abbreviations import Abbreviation
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.matrices import expressions
from symbolic_it.meaning.formula.matrices.blocks import Blocks, block_by_block
from symbolic_it.meaning.formula.matrices.chance import normal_arguments, normal_law, require_chance
from symbolic_it.meaning.formula.matrices.letters import Attempt, Layout, Place
from symbolic_it.meaning.formula.matrices.survey import DEFINITE, Key, Rank, Survey, lengths_of, shows_matrices, survey
from symbolic_it.meaning.formula.matrices.typed import Misfit, Partition, Typed
from symbolic_it.meaning.formula.names import core, unbold
from symbolic_it.meaning.formula.readings import Assumption, Outcome
from symbolic_it.meaning.formula.scope import Findings, Unmodelled
from symbolic_it.meaning.formula.statements import TRUE, conjunction, tree_of
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Group,
    Related,
    Sym,
    Syntax,
    head_name,
    is_letter,
    items_of,
    letters_in,
    spelling,
    split,
)

N = TypeVar("N", bound=Node)
APART = ","  # as a sign, between members that share their letters and are not related
_MOST_ATTEMPTS = 40
_EQUALS = ("=", ":=", "=:")
_DIMENSIONS = "dDnNpkKmM"  # the likeliest first
_SPARE_LENGTHS = "nmkdpqr"


@dataclass(frozen=True)
class MatrixReading:
    goal: t.Prop
    findings: Findings
    premises: Mapping[Assumption, Outcome[t.Prop]]  # without those that define a name, which are written out
    implied: tuple[t.Prop, ...]  # by the notation
    assumed: tuple[t.Prop, ...] = ()  # by custom; a proof lists these
    lengths: tuple[t.Prop, ...] = ()  # the letters that were taken for lengths; a proof lists these too

    @property
    def has_matrix(self) -> bool:
        """Whether there is more to it than products of vectors, which are sums of entries."""
        symbols = self.goal.find(m.MatrixSymbol)
        is_array = any(m.shape_of(link.lhs) for link in self.goal.find(Relation)) and not self.goal.has(m.Gradient)
        return (
            is_array or any(x.columns != t.ONE for x in symbols) or self.goal.has(m.Misshapen, m.NormalMean, m.Written)
        )

    @property
    def only_passes_arrays(self) -> bool:
        """Whether its vectors and matrices are no more than whole arguments of functions whose values are numbers."""
        return not _computes_with_arrays(self.goal)


def _computes_with_arrays(tree: Node) -> bool:
    if isinstance(call := m.operand_of(tree, "number"), m.MatrixSymbol) and call.style == "call":
        return any(_computes_with_arrays(x) for x in call.args if not isinstance(x, m.MatrixSymbol))
    is_array = isinstance(tree, m.KINDS) and not isinstance(tree, m.NormalMean)
    return is_array or any(map(_computes_with_arrays, tree.children))


@dataclass
class Setting:
    """The formulas that share one meaning of each letter."""

    goals: Sequence[Chain]
    premises: Sequence[Assumption]
    conventions: Conventions
    definitions: list[Abbreviation] = field(default_factory=list)
    laws: dict[str, Syntax] = field(default_factory=dict)
    survey: Survey = field(init=False)

    def __post_init__(self) -> None:
        chains = [*self.goals, *(premise.chain for premise in self.premises)]
        self.survey = survey(list(map(_tree, chains)), self.conventions.kinds)
        for premise in self.premises:
            self._note(premise)

    def _note(self, premise: Assumption) -> None:
        chain, found = premise.chain, premise.abbreviation
        if len(chain.signs) != 1 or any(x.error for x in chain.members) or any(x.signs for x in premise.conditions):
            return
        left, right = premise.sides
        entries = normal_arguments(right)
        if (
            entries
            and items_of(left)
            and (len(entries) == 2 or found is None)
            and chain.signs[0].name in (*_EQUALS, r"\sim")
        ):
            is_plain = is_letter(left) or (
                len(items_of(left)) == 2 and is_letter(getattr(items_of(left)[1], "body", DOTS))
            )
            if is_plain:
                self.laws[spelling(items_of(left)[0])] = right
        elif found is not None and premise.may_define and chain.signs[0].name in _EQUALS and chain.lead != "exists":
            is_taken = any((x.name, len(x.parameters)) == (found.name, len(found.parameters)) for x in self.definitions)
            is_circular = found.stem in self.reached(found.mentions - {found.stem})
            if not (is_taken or is_circular or found.name in self.survey.counts | self.survey.indices):
                self.definitions.append(found)

    def reached(self, letters: frozenset[str]) -> frozenset[str]:
        """With those of the definitions that they use."""
        for _ in self.definitions:
            letters = letters.union(*(found.mentions for found in self.definitions if found.stem in letters))
        return letters

    def concerns(self, goal: Chain) -> bool:
        letters = self.reached(frozenset(letters_in(_tree(goal))))
        used = [found.body for found in self.definitions if found.stem in letters]
        arrays = {
            self.survey.letters[key].stem
            for key, rank in self.survey.firm.items()
            if rank and key in self.survey.letters
        }
        return any(map(shows_matrices, [_tree(goal), *used])) or not arrays.isdisjoint(letters)

    def readings(self, goal: Chain) -> list[MatrixReading]:
        """One for each layout of derivatives that fits. Raises `ReadError` if none does."""
        waiting: list[dict[Key, Rank]] = [{}]
        first: tuple[Attempt, Misfit] | None = None
        for ranks in itertools.islice(waiting, _MOST_ATTEMPTS):
            found = []
            for layout in Layout:
                attempt = self.attempt(goal, ranks, layout)
                try:
                    found.append(self._reading(attempt, goal))
                except Misfit as misfit:
                    first = first or (attempt, misfit)
                    waiting += [more for more in _other_ranks(attempt, misfit) if more not in waiting]
                if not attempt.has_layout:
                    break
            if found:
                return found
        assert first is not None
        return [self._misshapen(goal, *first)]

    def attempt(self, goal: Chain, ranks: Mapping[Key, Rank], layout: Layout) -> Attempt:
        conventions, signs = self.conventions, {found.name for found in _tree(goal).find(Sym)}
        base = conventions.measure_base if conventions.document and r"\log" not in signs else conventions.log_base
        base = t.E if conventions.document and r"\ln" in signs and r"\log" not in signs else base
        return Attempt(self.survey, conventions, self.definitions, self.laws, ranks, layout, base, expressions.read)

    def _reading(self, attempt: Attempt, goal: Chain) -> MatrixReading:
        prop, findings = _statement(Place(attempt), goal), attempt.findings
        if not prop.has(*m.KINDS):
            raise Unmodelled("it has no vector and no matrix in it", goal.members[0].start)
        require_chance(prop, goal.members[0].start)
        self._note_guesses(attempt, prop)
        sized = list(attempt.sized)
        stated = {x: _premise(attempt, x) for x in self.premises if x.abbreviation not in self.definitions}
        props = [prop, *(outcome.value for outcome in stated.values() if outcome.value), *attempt.implied]
        names, lengths = _named_lengths(attempt, And(tuple(props)), prop, sized)
        prop = substitute(prop, names)
        premises = {x: Outcome(y.value and substitute(y.value, names), y.error, y.findings) for x, y in stated.items()}
        implied = tuple(dict.fromkeys(substitute(each, names) for each in attempt.implied))
        known = And((*implied, *(outcome.value for outcome in premises.values() if outcome.value)))
        if prop.has(Partition) or known.has(Partition, Blocks):
            raise Unmodelled("a matrix is cut into blocks in one place only", goal.members[0].start, code="matrix")
        assumed = tuple(each for each in self._covariances(attempt, prop, known) if each not in known.walk())
        return MatrixReading(prop, findings, premises, implied, assumed, lengths)

    def _note_guesses(self, attempt: Attempt, prop: t.Prop) -> None:
        """In a document, words that were not understood may say that a matrix is special, or a vector."""
        symbols = [attempt.letters[x.name] for x in prop.find(m.MatrixSymbol) if x.name in attempt.letters]
        parameters = [
            x for found in prop.find(m.MatrixFn) if found.name == "normal" for x in found.find(m.MatrixSymbol)
        ]
        normal = [attempt.letters[x.name].key for x in parameters if x.name in attempt.letters]
        for letter in symbols if self.conventions.document else ():
            is_plain = self.survey.firm.get(letter.key) is Rank.VECTOR or letter.key in normal
            if letter.key not in self.survey.declared and not is_plain:
                attempt.guess(letter.key.name, f"no formula says what kind of vector or matrix `{letter.key.name}` is")

    def _covariances(self, attempt: Attempt, goal: t.Prop, known: t.Prop) -> Iterator[t.Prop]:
        r"""Whoever divides by a `\Sigma` or a semidefinite matrix, or takes its log, takes it to be definite."""
        places = [part for part in goal.walk() if isinstance(part, t.Div | t.Pow | t.Log)]
        determinants = [found for place in places for found in place.find(m.MatrixFn) if found.name == "det"]
        for found in [*(found for found in goal.find(m.MatrixFn) if found.name == "inverse"), *determinants]:
            matrix = found.args[0]
            if not isinstance(matrix, m.MatrixSymbol) or matrix.name not in attempt.letters:
                continue
            is_undeclared = self.conventions.document or attempt.letters[matrix.name].key not in self.survey.declared
            is_usual = core(matrix.name) == r"\Sigma" and is_undeclared and m.transpose(matrix) not in goal.walk()
            if is_usual or m.Definite(matrix, False) in known.walk():
                yield _generalised(m.Definite(matrix), everywhere=True)

    def _misshapen(self, goal: Chain, attempt: Attempt, misfit: Misfit) -> MatrixReading:
        """It is false only if every shape in it was declared."""
        shapes = [_shown(attempt, part) for part in misfit.parts]
        cause = f"{' and '.join(shapes)} cannot be {misfit.action}"
        symbols = [
            x for part in misfit.parts for x in part.term.walk() if isinstance(x, t.Var | t.Apply | m.MatrixSymbol)
        ]
        keys = [
            attempt.letters[x.name].key
            for x in symbols
            if x.name in attempt.letters and getattr(x, "sort", t.Sort.REAL) is t.Sort.REAL
        ]
        is_declared = all(key in self.survey.declared for key in keys) and not attempt.has_layout
        is_clash = misfit.action in ("added", "multiplied", "equated", "used as a square matrix")
        # Authors add a bias to each row, and write a vector of `R^n` as a row.
        is_loose = self.conventions.document and any(not x.shape or t.ONE in x.shape for x in misfit.parts)
        is_tied = any(
            set(letters_in(_tree(x.chain))) & self.survey.counts
            and x.chain.signs[0].name in _EQUALS
            and set(letters_in(_tree(x.chain))) <= self.survey.counts
            for x in self.premises
            if x.chain.signs
        )
        has_blocks = any(part.term.has(Blocks) for part in misfit.parts)  # another cut of a matrix may fit
        if not is_declared or not is_clash or is_loose or is_tied or has_blocks:
            raise Unmodelled(f"no shapes of its letters fit: {cause}", goal.members[0].start, code="matrix")
        text = " ".join(x.text for pair in itertools.zip_longest(goal.members, goal.signs) for x in pair if x)
        return MatrixReading(m.Misshapen(text, cause), attempt.findings, {}, ())


def matrix_readings(
    goals: Sequence[Chain], premises: Sequence[Assumption], conventions: Conventions
) -> list[list[MatrixReading] | ReadError | None]:
    """For each goal its readings, or why it has none, or None if it has nothing to do with matrices."""
    if not _may_have_matrices([*goals, *(premise.chain for premise in premises)], conventions):
        return [None] * len(goals)
    setting = Setting(goals, premises, conventions)

    def read(goal: Chain) -> list[MatrixReading] | ReadError | None:
        try:
            return setting.readings(goal) if setting.concerns(goal) else None
        except ReadError as error:
            return error
        except (LimitError, RecursionError) as error:
            return ReadError(str(error) if isinstance(error, LimitError) else "the formula nests too deep")

    return list(map(read, goals))


def _may_have_matrices(chains: Sequence[Chain], conventions: Conventions) -> bool:
    """A quick test, which spares most scopes the survey."""
    if any(kind in (LetterKind.VECTOR, LetterKind.MATRIX) for kind in conventions.kinds.values()):
        return True
    trees = list(map(_tree, chains))
    spaces = (member for tree in trees for member in tree.members[1:])
    is_bold = any("mathbf" in name or r"\vec" in name for tree in trees for name in tree.letters)
    return is_bold or any(map(lengths_of, spaces)) or any(map(shows_matrices, trees))


def _tree(chain: Chain) -> Related:
    return Related(tuple(member.tree for member in chain.members), tuple(sign.name for sign in chain.signs))


def _shown(attempt: Attempt, part: Typed) -> str:
    lengths = list(map(attempt.shapes.resolved, part.shape or ()))
    if isinstance(part.term, Blocks) or any(isinstance(length, Partition) for length in lengths):
        return "a matrix in blocks"
    if not lengths:
        return "a number"
    rows, columns = ("?" if x in attempt.shapes.unknowns else getattr(x, "name", None) or x.parts[0] for x in lengths)
    return f"a matrix of {rows} by {columns}"


def _other_ranks(attempt: Attempt, misfit: Misfit) -> Iterator[dict[Key, Rank]]:
    for part in reversed(misfit.parts):
        for name in dict.fromkeys(getattr(x, "name", "") for x in part.term.walk()):
            if (letter := attempt.letters.get(name)) is not None and letter.key not in attempt.ranks:
                others = attempt.survey.other_ranks(letter)
                yield from ({**attempt.ranks, letter.key: rank} for rank in others if rank != attempt.rank(letter))
        for found in part.term.find(m.MatrixFn):  # what was taken for an entry may be a vector of its own
            whole = attempt.letters.get(getattr(found.args[0], "name", "")) if found.name == "entry" else None
            for letter in attempt.survey.letters.values() if whole else ():
                if (
                    whole
                    and unbold(letter.stem) == unbold(whole.stem)
                    and letter.whole
                    and letter.key not in attempt.ranks
                ):
                    yield {**attempt.ranks, letter.key: attempt.rank(whole)}


def _statement(place: Place, chain: Chain) -> t.Prop:
    trees = list(map(tree_of, chain.members))
    if not chain.signs:
        raise Unmodelled("a relation sign is missing", trees[0].at)
    links = (link for link in zip(trees, chain.signs, trees[1:], strict=False) if link[1].name != APART)
    props = [_link(place, subject, sign.name, right) for left, sign, right in links for subject in split(left, ",")]
    return conjunction([block_by_block(place.attempt.shapes, prop) for prop in props])


def _link(place: Place, left: Syntax, sign: str, right: Syntax) -> t.Prop:
    shapes = place.attempt.shapes
    if sign in _EQUALS:
        a, b = shapes.alike("equated", place.typed(left), place.typed(right))
        return Relation(a.term, "=", b.term)
    if sign == "!=" and (a := place.typed(left)).shape is not None:
        a, b = shapes.alike("compared", a, place.typed(right))
        return relation(m.of("squared norm", a.term - b.term), ">", 0)
    if sign in expressions.ORDERS:
        return Relation(place.number(left), cast(Op, sign), place.number(right))
    if sign not in DEFINITE:
        raise Unmodelled(f"a statement with `{sign}` is not modelled beside matrices", right.at)
    small, large = shapes.alike("compared", *map(place.typed, (left, right) if "prec" in sign else (right, left)))
    is_zero = getattr(small.term, "body", None) == t.ZERO
    gap = large if is_zero else large._replace(term=large.term - small.term)
    return m.Definite(shapes.square(gap), not sign.endswith("eq"))


def _premise(attempt: Attempt, premise: Assumption) -> Outcome[t.Prop]:
    attempt.findings, settled, implied = Findings(), dict(attempt.shapes.settled), list(attempt.implied)
    try:
        return Outcome(_hypothesis(Place(attempt), premise), None, attempt.findings)
    except (ReadError, Misfit, LimitError) as error:
        attempt.shapes.settled, attempt.implied = settled, implied
        unread = Unmodelled("the shapes in this premise do not fit", premise.chain.members[0].start)
        return Outcome(None, error if isinstance(error, ReadError) else unread, attempt.findings)


def _hypothesis(place: Place, premise: Assumption) -> t.Prop:
    chain = premise.chain
    if chain.lead == "exists" or any(other.signs or other.lead == "exists" for other in premise.conditions):
        raise Unmodelled("a premise with conditions is not modelled beside matrices", chain.members[0].start)
    if len(chain.signs) == 1:
        left, right = map(tree_of, chain.members)
        if right in place.attempt.laws.values():
            normal_law(place, right)
            if chain.signs[0].name == r"\sim" or is_letter(left):
                return TRUE
        if chain.signs[0].name == r"\in":
            return _membership(place, left, right)
    prop = _statement(place, chain)
    return prop if premise.fixed else _generalised(prop)


def _membership(place: Place, subject: Syntax, space: Syntax) -> t.Prop:
    if lengths_of(space) is not None:
        return TRUE
    listed = split(space.body, ",") if isinstance(space, Group) and space.bracket == r"\{" else []
    if listed and DOTS not in listed:
        return Or(tuple(relation(place.number(subject), "=", place.number(value)) for value in listed))
    if DOTS not in listed[1:-1] or head_name(subject) not in place.attempt.survey.indices:
        raise Unmodelled("this set is not modelled beside matrices", space.at)
    low, term, high = map(place.number, (listed[0], subject, listed[-1]))
    return And((relation(low, "<=", term), relation(term, "<=", high)))


def _generalised(prop: t.Prop, everywhere: bool = False) -> t.Prop:
    """`x_i > 0` is about every `i`."""
    for var in sorted(free_vars(prop), key=lambda var: var.name):
        if var.sort is not t.Sort.INTEGER or not (everywhere or var.name in "ijk"):
            continue
        entries = [x for x in prop.find(m.MatrixFn) if x.name == "entry" and var in x.args[1:]]
        if entries and isinstance(whole := entries[0].args[0], m.MatrixSymbol):
            prop = ForAll((var,), t.Range(t.ONE, whole.rows if entries[0].args[1] == var else whole.columns), prop)
        elif any(var in x.args for x in prop.walk() if isinstance(x, t.Apply | m.MatrixSymbol)):
            prop = ForAll((var,), None, prop)
    return prop


def _named_lengths(
    attempt: Attempt, whole: t.Prop, goal: t.Prop, sized: Sequence[tuple[t.Term, t.Term]]
) -> tuple[dict[t.Var, t.Term], tuple[t.Prop, ...]]:
    """The `d` of `(2 \\pi)^{d/2}` is the one length that has no name. The others get spare letters."""
    shapes, names = attempt.shapes, dict[t.Var, t.Term]()
    unnamed = {shapes.resolved(length): term for term, length in sized if shapes.resolved(length) in shapes.unknowns}
    taken = {*map(shapes.resolved, shapes.unknowns), *(x.high for x in whole.find(t.Range))}
    taken |= {length for x in whole.find(m.MatrixSymbol) for length in (x.rows, x.columns)}
    loose = [
        x for x in free_vars(goal) if x.name in set(_DIMENSIONS) and x.sort is not t.Sort.INTEGER and x not in taken
    ]
    letter = min(loose, key=lambda var: _DIMENSIONS.index(var.name)) if loose and len(unnamed) == 1 else None
    if letter is not None:
        names[letter] = shapes.settled[next(iter(unnamed))] = t.Var(letter.name, t.Sort.COUNT)
    used = {getattr(part, "name", "") for part in whole.walk()}
    spare = (name for k in itertools.count() for x in _SPARE_LENGTHS if (name := x + "'" * k) not in used)
    present = set(map(shapes.resolved, free_vars(whole)))
    for unknown in shapes.unknowns:
        if unknown in present:
            shapes.settled[unknown] = t.Var(next(spare), t.Sort.COUNT)
    names |= {unknown: shapes.resolved(unknown) for unknown in shapes.unknowns}
    if letter is None:
        return names, ()
    term = substitute(next(iter(unnamed.values())), names)
    matrix = next((x for x in term.find(m.MatrixSymbol) if x.rows == names[letter]), term)
    return names, (relation(t.Apply(r"\dim", (matrix,)), "=", names[letter]),)
