"""From the uses of the symbols in a scope to their types.

Each step asks only what the steps before it have settled: first what the look of a use shows, then which letters are
laws and variables, then which are outcomes of these, and last what sums, integrals and expectations run over.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.terms import ONE, Block, RandomVariable, Sort, Var
from symbolic_it.meaning.formula import customs, laws, paths, processes
from symbolic_it.meaning.formula.abbreviations import SEPARATORS
from symbolic_it.meaning.formula.bits import BIT_VALUES
from symbolic_it.meaning.formula.evidence import Evidence, Role, Use
from symbolic_it.meaning.formula.evident import NOT_NUMBERS, plainly_scalar_or_random, shown_types
from symbolic_it.meaning.formula.expectations import is_unnamed
from symbolic_it.meaning.formula.expressions import base_of
from symbolic_it.meaning.formula.letters import COMPONENT, Name, abbreviation_for, is_vector, multiplies, name_of
from symbolic_it.meaning.formula.measures import Form, form_of
from symbolic_it.meaning.formula.members import NamedLaw, family_member, family_name
from symbolic_it.meaning.formula.mixtures import is_law, law_letters, shape_of
from symbolic_it.meaning.formula.names import capital, core, is_capital, law_key, small, unbold
from symbolic_it.meaning.formula.scope import Findings, Pass, Scope
from symbolic_it.meaning.formula.set_syntax import event_letters
from symbolic_it.meaning.formula.sets import is_alphabet
from symbolic_it.meaning.formula.statements import are_equal_laws, is_function_of, sized_variable
from symbolic_it.meaning.formula.sums import dotted, listing, span_of
from symbolic_it.meaning.formula.symbols import LawType, Signature, Table, Type
from symbolic_it.meaning.formula.variables import (
    assignments,
    entries_of,
    is_random,
    split_conditions,
    variable_of,
    variables_of,
)
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Group,
    Number,
    Related,
    Row,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    spelling,
    split,
    unbraced,
    whole_name,
)

_SHAPES = {LetterKind.VECTOR: (None,), LetterKind.MATRIX: (None, None)}


def infer(run: Pass, goals: Sequence[Syntax], premises: Sequence[Syntax], labels: Sequence[Syntax] = ()) -> Table:
    """The table for these statements and expressions. `run` has the definitions, and is used up."""
    resolver = _Resolver(run)
    resolver.declare([*goals, *premises, *(found.body for found in run.abbreviations)])
    for trees, is_goal in ((goals, True), (premises, False)):
        for tree in trees:
            with suppress(LimitError, RecursionError):  # elaboration meets the same limit, and reports it
                resolver.evidence.term(Scope(run, Findings(), is_goal=is_goal), tree)
    for label in labels:
        resolver.evidence.note(Role.LABEL, Scope(run, Findings()), label)
    return resolver.resolve()


def _call(use: Use) -> tuple[Syntax, Group]:
    head, bracket = items_of(use.tree)
    group = parts_of(bracket).base
    assert isinstance(group, Group)
    return head, group


class _Resolver:
    def __init__(self, run: Pass) -> None:
        self.run, self.evidence = run, Evidence()
        self.types: dict[str, Type] = {}
        self.laws: dict[str, LawType] = {}
        self.slots: dict[tuple[str, int], tuple[str, ...]] = {}
        run.known = Table(MappingProxyType(self.types), MappingProxyType(self.laws), MappingProxyType(self.slots))
        self.masses: list[Use] = []  # and the conditions of measures and expectations, which have no head
        self.whole_laws: list[Use] = []
        self.compared: list[str] = []

    @property
    def known(self) -> Table:
        return self.run.known

    def mark(self, name: str, **fields: Any) -> None:
        self.types[name] = self.known[name]._replace(**fields)

    def mark_first(self, name: str, field: str, value: object) -> None:
        if getattr(self.known[name], field) is None:
            self.mark(name, **{field: value})

    def mark_law(self, name: str, **fields: Any) -> None:
        self.laws[name] = self.known.law(name)._replace(**fields)

    def mark_scope(self, **fields: Any) -> None:
        self.run.known = replace(self.known, **fields)

    def mark_whole(self, names: Iterable[str], sort: Sort = Sort.INTEGER) -> None:
        for name in names:
            if self.known[name].sort != Sort.COUNT:
                self.mark(name, sort=sort)

    def each(self, uses: Role | Sequence[Use], step: Callable[[Use], object]) -> None:
        for use in list(self.evidence.uses[uses] if isinstance(uses, Role) else uses):
            try:
                step(use)
            except (ReadError, LimitError, RecursionError):
                continue  # elaboration reports it

    def resolve(self) -> Table:
        each = self.each
        units = [head_name(use.tree) for use in self.evidence.uses[Role.UNIT]]
        self.mark_scope(units=frozenset(units), has_one_unit=len(units) == 1)
        each(Role.COMPLEMENT, lambda use: self.mark(r"\pi", is_probability=True))
        each(Role.LESS, lambda use: self.mark(spelling(use.tree), is_partial=True))
        each(Role.DERIVATIVE, self.varied)
        each(Role.PROCESS, self.process)
        each(Role.FOLLOWS, self.follows)
        each(Role.MEMBER, self.bit)
        each(Role.NUMBER, self.family)
        each(Role.NUMBER, self.number)
        each(Role.DOT, self.dot)
        each(Role.DEFINED, lambda use: self.indices(spelling(use.tree), use.parts))
        # Laws and variables
        each(Role.CALL, self.applied_law)
        each(Role.VARIABLES, lambda use: self.variables(use.scope, entries_of(use.tree)))
        each(Role.MEASURE, self.capitals_beside_variables)
        each(Role.DRAW, self.drawn_law)
        each(Role.LABEL, lambda use: self.law(use.scope, use.tree))
        each(Role.MEASURE, self.measure)
        each(Role.LAWS, self.equation)
        each(Role.TRANSFORM, self.transform)
        each(Role.CALL, self.call)
        each(Role.NUMBER, self.random)
        # Outcomes
        self.masses += self.evidence.uses[Role.EVENT]
        self.outcomes()
        each(Role.DRAW, self.draw)
        each(self.whole_laws, self.outcomes_of_laws)
        each(Role.MEMBER, self.member)
        each(Role.NUMBER, self.entry)
        # What the operators run over
        each(Role.AVERAGE, self.average)
        each(Role.WHOLE, lambda use: self.mark_whole(n for n in letters_in(use.tree) if not is_capital(n) or n == "N"))
        self.sums()
        each(Role.INTEGRAL, self.integral)
        self.alphabets()
        self.settle_continuity()
        each(Role.DERIVATIVE, self.dependence)
        each(Role.DERIVATIVE, self.dependence_beside)
        each(Role.DOT, self.components)
        each(Role.BASE, self.base)
        return self.known

    # What the look of a use shows

    def declare(self, trees: Sequence[Syntax]) -> None:
        self.compared = [stem for tree in trees for stem in paths.compared_with_members(tree)]
        overruled, kinds = plainly_scalar_or_random(trees), self.run.conventions.kinds
        for name, kind in kinds.items():
            if kind not in NOT_NUMBERS or name not in overruled:
                self.mark(name, declared=kind, shape=_SHAPES.get(kind, ()))
        for name, shown in shown_types(trees).items():
            if name not in overruled and self.known[name].declared in (None, *NOT_NUMBERS):
                self.types[name] = shown
        sets = {name for name, found in self.types.items() if found.declared in (LetterKind.SET, LetterKind.EVENT)}
        others = {name for name, found in self.types.items() if found.declared and name not in sets}
        formulas = [Related((Sym(found.name), found.body), ("=",)) for found in self.run.abbreviations]
        events, excluded = event_letters([*trees, *formulas], sets, others)
        for name in sorted(events):
            self.mark(name, is_event=True, declared=self.known[name].declared or LetterKind.EVENT)
        for name in sorted(name for name in excluded if self.known[name].declared == LetterKind.EVENT):
            self.mark(name, declared=None)

    def varied(self, use: Use) -> None:
        for letter in use.parts:
            self.mark(head_name(letter), is_varied=True)
        self.mark_scope(varied=tuple(dict.fromkeys([*self.known.varied, *filter(is_letter, use.parts)])))

    def process(self, use: Use) -> None:
        assert isinstance(use.tree, Related)
        if (stated := processes.stated_by(use.tree.members, use.tree.signs)) is not None:
            self.mark(stated.variable, is_sequence=True, is_described=True)
            self.mark_first(stated.variable, "members", stated.ends)
            if stated.ends is not None:
                self.mark_whole((name for end in stated.ends for name in letters_in(end)), Sort.COUNT)
                self.slot(stated.variable, 0, stated.variable)  # a sum that states no limits runs over these members
                self.mark_first(stated.variable, "limits", stated.ends if letters_in(stated.ends[1]) else None)
            averaged = (found.tree for found in self.evidence.uses[Role.NUMBER] if found.scope.captured is not None)
            if stated.stem != stated.variable and any(head_name(tree) == stated.stem for tree in averaged):
                self.mark(stated.stem, is_path=True)

    def follows(self, use: Use) -> None:
        (subject,), scope = use.parts, use.scope
        if not is_letter(subject) or (name := name_of(scope, subject)).power or any(map(letters_in, name.indices)):
            return
        variable = capital(letter := spelling(subject))
        self.mark(variable, is_variable=True)
        if variable != letter or variable == small(variable):
            self.mark(letter, is_drawn=True, outcome_of=variable)
        member = family_member(use.tree, after_tilde=True)
        if member is not None and (member.family != "uniform" or len(member.parameters) > 1):
            self.named_family(member, variable)

    def bit(self, use: Use) -> None:
        for subject in use.parts if listing(use.tree) == BIT_VALUES else ():
            self.mark(spelling(subject), is_bit=True)

    def named_family(self, member: NamedLaw, variable: str | None) -> None:
        parameters, family = member.parameters, FAMILIES[member.family]
        if member.family == "categorical":
            self.mark_whole(letters_in(parameters[1]) if parameters[1:] else [], Sort.COUNT)
        elif len(parameters) == len(family.parameters):
            self.mark_whole(name for place in family.integer_parameters for name in letters_in(parameters[place]))
        else:
            return
        if member.family == "bernoulli" and is_sign(parameters[0], r"\pi"):
            self.mark(r"\pi", is_probability=True)
        self.mark_scope(has_gamma=self.known.has_gamma or member.family == "gamma")
        if variable is not None:
            self.mark_first(variable, "family", member.family)
            self.evidence.note(Role.FAMILY, Scope(self.run, Findings()), member.tree, Sym(variable))
            if member.family != "uniform":
                self.mark(variable, **{"is_continuous" if family.continuous else "is_discrete": True})

    def family(self, use: Use) -> None:
        if isinstance(use.tree, Scripted) and whole_name(use.tree) not in use.scope.bound:
            name = name_of(use.scope, use.tree)
            if any(map(_is_symbolic_index, name.indices)):
                self.mark(name.text, is_indexed=True)

    def number(self, use: Use) -> None:
        scope, tree = use.scope, use.tree
        if not is_letter(tree):
            return
        name, whole = name_of(scope, tree), whole_name(tree)
        if whole in scope.bound:
            return self.mark(whole, is_number=not name.indices and not is_random(scope, tree))
        if abbreviation_for(scope, name, None) is not None or is_random(scope, tree):
            return
        if name.indices:
            return self.mark(whole, is_number=True)
        if name.text not in ("e", r"\pi") or self.known[name.text].is_probability or scope.kind(name.text):
            is_outside = self.known[name.text].is_outside or not scope.in_expectation
            self.mark(name.text, is_number=True, is_free=True, is_outside=is_outside)

    def numbers(self, scope: Scope, trees: Iterable[Syntax]) -> None:
        """Letters that were held back, and turn out to be numbers."""
        for tree in filter(is_letter, trees):
            self.evidence.note(Role.NUMBER, scope, tree)
            self.family(Use(scope, tree))
            self.number(Use(scope, tree))

    def dot(self, use: Use) -> None:
        if is_sign(use.tree, "T") and self.known["T"].is_number:
            return
        if is_sign(use.tree, r"\cdot") and not all(is_vector(use.scope, head_name(side)) for side in use.parts):
            return
        for found in (found for side in use.parts for found in law_letters(side) if is_letter(found)):
            stem = head_name(found)
            if is_capital(stem):
                if not isinstance(use.tree, Group) and parts_of(found).sub is None:
                    self.mark(stem, shape=self.known[stem].shape or (None, None))
            elif use.scope.binders.get(stem, "parameter") == "parameter":
                for name in (stem, unbold(stem)):
                    self.mark(name, shape=self.known[name].shape or (None,))
                self.mark(COMPONENT, is_unranged=True)

    def slot(self, family: str, place: int, letter: str) -> None:
        self.slots[family, place] = tuple(dict.fromkeys([*self.slots.get((family, place), ()), letter]))

    def indices(self, family: str, indices: Sequence[Syntax]) -> None:
        for place, index in enumerate(indices):
            if isinstance(index, Sym):
                self.slot(family, place, index.name)
            if _is_symbolic_index(index):
                self.mark(family, is_indexed=True)
                self.mark_whole(n for n in letters_in(index) if n not in customs.LAWS or not self.known[n].is_number)

    # Laws and variables

    def applied_law(self, use: Use) -> None:
        head, group = _call(use)
        if use.scope.in_log:
            self.mark(name_of(use.scope, head, applied=True).text, is_logged=True)
        if laws.is_mass(use.scope, head, group):
            self.mark_law(law_key(head_name(head)), is_applied=True)
            if law_key(head_name(head)) == "f" and laws.subscript_variables(parts_of(head).sub) is not None:
                self.mark_scope(f_is_main=True)

    def law(self, scope: Scope, head: Syntax, parameters: Sequence[Syntax] = ()) -> str:
        name, parameters = laws.law_name(scope, head, parameters)
        self.mark_law("p" if name == "p" else law_key(head_name(head)))
        self.numbers(scope, parameters)
        self.spelt(Scripted(Sym(name), Row(tuple(parameters), (",",) * (len(parameters) - 1)) if parameters else None))
        return name

    def spelt(self, law: Scripted) -> None:
        if law not in self.known.spellings:
            self.mark_scope(spellings=(*self.known.spellings, law))

    def whole(self, scope: Scope, trees: Sequence[Syntax], letters: Iterable[Syntax]) -> None:
        """`trees` are laws, in which `letters` stand for whole laws."""
        for letter in letters:
            defined = abbreviation_for(scope, name_of(scope, letter), None)
            if defined is None or defined.arguments is not None or law_key(spelling(letter)) in ("p", "q"):
                name = self.law(scope, letter)
                if parts_of(letter).sub is None:
                    self.mark_law(name, is_whole=True)
        for found in (found for tree in trees for found in law_letters(tree) if len(items_of(found)) == 2):
            if family_member(found, after_tilde=True) is None:
                self.mark_law(law_key(head_name(items_of(found)[0])), is_applied=True)
        self.whole_laws.append(Use(scope, Run(()), tuple(trees)))

    def drawn_law(self, use: Use) -> None:
        assert isinstance(use.tree, Row)
        for letter in use.tree.entries:
            self.law(use.scope, letter)

    def variable(self, variable: RandomVariable) -> None:
        if variable.index is None:
            return self.mark(variable.name, is_variable=True, is_number=False, is_outside=False)
        self.mark(variable.name, is_sequence=True)
        self.mark_whole((var.name for var in variable.index.find(Var)), Sort.COUNT)
        if isinstance(variable.index, Var):
            self.slot(variable.name, 0, variable.index.name)

    def variables(self, scope: Scope, entries: Sequence[Syntax]) -> list[str]:
        names = []
        for group in variables_of(scope, entries):
            if isinstance(group, Block):
                self.mark(group.name, is_sequence=True)
                self.mark_whole((var.name for var in group.find(Var) if var.name not in scope.bound), Sort.COUNT)
                high = getattr(group.high, "name", "i")
                if group.low == ONE and isinstance(group.high, Var) and high not in (*scope.bound, "i", "j", "t"):
                    self.slot(group.name, 0, group.name)  # a sum that states no limits runs over the whole of it
                    self.mark_first(group.name, "limits", (Number("1"), Sym(high)))
                names.append(group.name)
            for variable in group.find(RandomVariable):
                self.variable(variable)
                names.append(variable.name)
        return names

    def capitals_beside_variables(self, use: Use) -> None:
        """`Q` is a variable in `H(X, Q)`, `H(X | Q)` and `I(X; Q)`, unless it has masses."""
        head, group = _call(use)
        letter, entries = v.measure_letter(head_name(head)), split(group.body, ",", ";", "|")
        if letter not in ("H", "h", "I") or "||" in getattr(group.body, "separators", ()):
            return
        names = [head_name(entry) for entry in entries if is_letter(entry) and is_capital(head_name(entry))]
        is_list = letter == "I" or len(entries) > 2 or len(split(group.body, "|")) > 1
        bars = [_call(other)[1].body for other in self.evidence.uses[Role.MEASURE]]
        compared = {spelling(side) for inside in bars if len(sides := split(inside, "||")) > 1 for side in sides}
        if is_list or any(core(name) not in customs.CAPITAL_LAWS for name in names):
            for entry in entries:
                name = spelling(entry)
                if name not in compared and (
                    name in ("P", "Q", "R")
                    and not self.known.law(law_key(name)).is_applied
                    and not use.scope.kind(name)
                ):
                    self.mark(name, is_variable=True)

    def measure(self, use: Use) -> None:
        scope, (head, group) = use.scope, _call(use)
        found = form_of(scope, head, group)
        if found is None:
            return self.evidence.note(Role.CALL, scope, use.tree, *use.parts)
        self.mark_scope(has_measure=True)
        label = parts_of(head).sub
        for mark in split(label, ",") if label is not None else ():
            if is_letter(mark) and law_key(head_name(mark)) in ("p", "q", "r"):
                self.law(scope, mark)
        if found.form == Form.NUMBERS:
            self.numbers(scope, use.parts)
            for entry in found.parts if v.measure_letter(head_name(head)) in ("H", "h") else ():
                if isinstance(entry, Sym):
                    self.mark(entry.name, is_probability=True)
        elif found.form == Form.LAWS:
            letters = [part for part in found.parts if is_letter(part)] if DOTS in group.find(Sym) else use.parts
            self.whole(scope, found.parts, letters)
            self.whole_laws[-1] = self.whole_laws[-1]._replace(tree=head)
        elif found.form == Form.OUTCOMES:
            for inside in found.masses:
                self.masses.append(Use(scope, inside, (Sym("p"),)))
        else:
            given, fixed = split_conditions(entries_of(found.given), found.has_capital) if found.given else ([], [])
            names = [name for part in found.parts for name in self.variables(scope, entries_of(part))]
            conditions, letter = self.variables(scope, given), v.measure_letter(head_name(head))
            for name in {"H": names, "h": names + conditions}.get(letter, []):
                self.mark(name, **{"is_discrete" if letter == "H" else "is_continuous": True})
            if fixed:
                self.masses.append(Use(scope, Row(tuple(fixed), (",",) * (len(fixed) - 1))))
            if letter == "I" and not found.has_capital:  # in another reading they are values
                for name in names:
                    self.mark_first(small(name), "outcome_of", name)

    def equation(self, use: Use) -> None:
        scope, tree = use.scope, use.tree
        if not isinstance(tree, Related):
            return self.whole(scope, [unbraced(tree, "||")], use.parts)
        left, right = tree.members
        member = family_member(right, after_tilde=tree.signs != ("=",) or (is_letter(left) and is_law(scope, left)))
        head, *bracket = items_of(left) or (left,)
        if tree.signs != ("=",) and member is not None:
            self.named_family(member, capital(spelling(left)))
        elif member is not None and is_letter(head) and len(bracket) < 2:
            self.law(scope, head)
            at = unbraced(bracket[0], "(", "[") if bracket else None
            if at is None:
                self.whole_laws.append(Use(scope, Run(()), (head, right)))
            elif is_letter(at) and member.at in (None, at):
                self.named_family(member, capital(spelling(at)))
        elif are_equal_laws(scope, left, right):
            self.whole(scope, tree.members, use.parts)
        else:
            self.numbers(scope, use.parts)

    def transform(self, use: Use) -> None:
        left, right = use.parts
        if is_function_of(use.scope, left, right):
            self.variables(use.scope, [left, *entries_of(items_of(right)[1])])

    def call(self, use: Use) -> None:
        scope, (head, group) = use.scope, _call(use)
        name, arguments = name_of(scope, head, applied=True), split(group.body, *SEPARATORS)
        defined = abbreviation_for(scope, name, arguments)
        if (defined is None or defined.arguments is None) and laws.is_mass(scope, head, group):
            return self.masses.append(Use(scope, group.body, (head,)))
        self.numbers(scope, use.parts)
        if (member := family_member(Run((head, group)))) is not None:
            self.named_family(member, None)
        elif name.text == r"\Gamma":
            self.mark_scope(has_gamma=True)
        elif group.bracket == r"\{" or multiplies(scope, name, group) or is_random(scope, head):
            self.numbers(scope, [head])
        else:
            self.function(name, parts_of(items_of(use.tree)[1]).sub, [] if defined else arguments)

    def function(self, name: Name, entry: Syntax | None, arguments: Sequence[Syntax]) -> None:
        indices = (*name.indices, *([entry] if entry else []))
        self.mark(name.text, is_function=True)
        self.indices(name.text, indices)
        for place, argument in enumerate(arguments, len(indices)):
            if isinstance(argument, Sym):
                self.slot(name.text, place, argument.name)

    def random(self, use: Use) -> None:
        scope, tree = use.scope, use.tree
        if is_random(scope, tree) and abbreviation_for(scope, name_of(scope, tree), None) is None:
            self.variable(variable := variable_of(scope, replace(parts_of(tree), sup=None)))
            self.own_value(scope, variable)

    def own_value(self, scope: Scope, variable: RandomVariable) -> None:
        """Outside an expectation, `X` stands for a value `x`."""
        if variable.index is None and variable.name not in scope.bound and scope.captured is None:
            self.mark_first(small(variable.name), "outcome_of", variable.name)

    # Outcomes

    def outcomes(self) -> None:
        self.masses.sort(key=lambda use: laws.PLACEHOLDER in split(use.tree, *SEPARATORS))  # the others name it
        letters = [(use.scope, _letters_of_mass(use.tree)) for use in self.masses]
        weighted: set[str] = set()
        averaged: set[str] = set()
        for scope, entries in letters:
            for entry in entries:
                stem, index = head_name(entry), parts_of(entry).sub
                if any(head_name(other) == stem and other != entry for other in entries):
                    self.mark(stem, is_joint=True)
                if isinstance(entry, Sym) and stem in "ijk" and len({head_name(other) for other in entries}) > 1:
                    self.mark_first(stem, "outcome_of", capital(stem))  # so `p(k)` beside `p(x, k)` is no mass of `X`
                if isinstance(index, Sym):
                    is_paired = any(head_name(other) != stem and parts_of(other).sub == index for other in entries)
                    if is_paired or scope.binders.get(index.name) == "product":
                        self.mark(small(stem), is_sample=True)
                    elif index.name in scope.binders and spelling(entry) not in scope.bound:
                        (averaged if scope.in_log else weighted).add(small(stem))
        for stem in sorted(averaged - weighted):
            self.mark(stem, is_sample=True)
        for stem in self.compared:  # in the empirical law, the draws are values of the variable
            self.mark(stem, is_path=self.known[stem].is_path or self.known[stem].is_sample)
        for scope, entries in letters:
            for stem in paths.shown_by(scope, entries, weighted):
                self.mark(small(stem), is_path=True)
                self.mark(capital(stem), is_sequence=True)
        # What has a mass of its own is no parameter, so the masses without a condition go first.
        self.each([use for use in self.masses if "|" not in getattr(use.tree, "separators", ())], self.subjects)
        self.each(self.masses, self.iterates)
        self.each(self.masses, self.mass)

    def subjects(self, use: Use) -> None:
        for entry in _letters_of_mass(split(use.tree, ";")[0]) if use.parts else ():
            self.mark(spelling(entry), has_mass=True)

    def iterates(self, use: Use) -> None:
        for entry in (entry for given in split(use.tree, "|")[1:] for entry in split(given, ",", ";")):
            is_iterate = (
                is_letter(entry) and parts_of(entry).sup is not None and name_of(use.scope, entry).power is None
            )
            if is_iterate and head_name(entry) in customs.PARAMETERS:  # `p(x | \theta^{(t)})`
                self.mark(head_name(entry), is_varied=True)

    def mass(self, use: Use) -> None:
        scope = use.scope
        if not use.parts:
            for variable, _ in self.event(scope, entries_of(use.tree)):
                self.mark(variable, is_variable=self.known[variable].is_variable or scope.captured is None)
            return
        found = laws.mass_parts(scope, use.parts[0], use.tree)
        for entry in found.at:
            self.mark(spelling(entry), has_mass=True)
        name = self.law(scope, use.parts[0], found.parameters)
        self.mark_law(name, is_applied=True)
        at = self.event(scope, found.at, found.named_at, found.given)
        signature = Signature(at, self.event(scope, found.given, found.named_given, found.at))
        if not any(paths.is_along(scope, entry) for entry in found.at):
            self.mark_law(name, signatures=tuple(dict.fromkeys([*self.known.law(name).signatures, signature])))

    def event(
        self, scope: Scope, entries: Sequence[Syntax], named: Sequence[str] = (), beside: Sequence[Syntax] = ()
    ) -> tuple[tuple[str, str], ...]:
        out = []
        along, entries, named = paths.apart(scope, entries, named)
        beside = [*beside, *(entry for _, entry, _ in along)]
        for _, entry, _ in along:
            self.along(scope, entry)
        for entry, (variable, value) in zip(entries, assignments(scope, entries, named, beside), strict=True):
            if isinstance(entry, Related) or (value is None and scope.captured is not None):
                self.variable(variable)
            if value is None or (is_letter(value) and is_random(scope, value)):
                self.own_value(scope, variable)
                out.append((variable.name, small(variable.name)))
            elif paths.is_along(scope, value):
                self.along(scope, value)
            elif is_letter(value) and name_of(scope, value).power is None:
                self.value(scope, value, variable.name)
                out.append((variable.name, spelling(value)))
            else:
                out.append((variable.name, ""))
        return tuple(out)

    def along(self, scope: Scope, entry: Syntax) -> None:
        variable, index = capital(head_name(entry)), paths.index_written(entry)
        self.mark_first(small(spelling(entry)), "outcome_of", variable)
        for end in (ends := paths.ends_written(entry)) or filter(None, [index]):
            self.mark_whole((name for name in letters_in(end) if name not in scope.bound), Sort.COUNT)
        if ends is None and isinstance(index, Sym):
            self.slot(variable, 0, index.name)
        elif (
            ends
            and ends[0] == Number("1")
            and spelling(ends[1]) in customs.LAST
            and spelling(ends[1]) not in scope.bound
        ):
            self.slot(variable, 0, variable)
            self.mark_first(variable, "limits", ends)

    def value(self, scope: Scope, tree: Syntax, variable: str) -> None:
        name, whole = name_of(scope, tree), spelling(tree)
        if whole not in scope.bound and not name.indices and abbreviation_for(scope, name, None) is not None:
            return
        if whole in scope.bound or not any(map(letters_in, name.indices)):
            self.mark_first(whole, "outcome_of", variable)
            return self.mark(whole, is_free=self.known[whole].is_free or whole not in scope.bound)
        index = name.indices[0]
        is_list = not self.known[name.text].is_sample and self.known[variable].family is None
        if is_list and name.indices == (parts_of(tree).sub,) and isinstance(index, Sym):
            self.mark_first(index.name, "points_into", name.text)
            self.mark_first(index.name, "outcome_of", variable)
            self.mark(name.text, is_listed=True)
        else:
            self.indices(name.text, name.indices)

    def draw(self, use: Use) -> None:
        assert isinstance(use.tree, Row)
        for letter in use.parts:
            name = spelling(letter)
            variable = self.known[name].outcome_of or capital(name)
            self.mark_first(small(name), "outcome_of", variable)
            self.mark(small(name), is_summed=True)
            if is_capital(name):
                self.mark(variable, is_variable=True, is_number=False)
        for law in use.tree.entries:
            if use.parts or not is_unnamed(use.scope, law, is_conditional=False):
                self.whole(use.scope, [] if use.parts else [law], [law])

    def outcomes_of_laws(self, use: Use) -> None:
        """The outcomes that a measure of whole laws binds."""
        letters = [found for tree in use.parts for found in law_letters(tree)]
        members = [member for found in letters if (member := family_member(found, after_tilde=True))]
        signature = shape_of(use.scope, use.parts)
        if letters and all(len(items_of(found)) == 1 or family_member(found, after_tilde=True) for found in letters):
            for variable, letter in (*signature.at, *signature.given):
                self.mark_first(letter, "outcome_of", variable)
        for member in members:
            self.named_family(member, signature.at[0][0] if member.at is None else None)
        for variable, _ in signature.at if head_name(use.tree) == "h" else ():
            self.mark(variable, is_continuous=True)

    def member(self, use: Use) -> None:
        scope, within = use.scope, use.tree
        subject = use.parts[0] if use.parts else None
        if isinstance(within, Related):  # `\mathcal{X} = \{x_1, \ldots, x_n\}`
            variable, within = sized_variable(scope, within.members[0]), within.members[1]
        elif subject is not None and is_letter(subject) and is_random(scope.but(in_measure=True), subject):
            variable = spelling(subject)
        else:
            variable = None
        listed = dotted(split(within, ",")) if isinstance(within, Row | Run) else listing(within)
        if variable is not None and listed is not None and DOTS in listed:
            first, last = (parts_of(end).sub or end for end in (listed[0], listed[-1]))
            if first == Number("1") and is_letter(last) and self.known[variable].family is None:
                self.mark_first(spelling(last), "size_of", variable)
        elif variable is not None and is_letter(within) and not head_name(within).startswith(r"\mathbb"):
            self.mark_first(spelling(within), "alphabet_of", variable)
        elif subject is not None and variable is None:
            if not is_letter(within) or (head_name(within).startswith(r"\mathbb") and parts_of(within).sup is None):
                self.numbers(scope, [subject])
            if listed is not None and DOTS in listed:
                self.mark_whole(tree.name for tree in (subject, listed[-1]) if isinstance(tree, Sym))
            elif head_name(within) in (r"\mathbb{N}", r"\mathbb{Z}"):
                self.mark_whole([spelling(subject)])

    def entry(self, use: Use) -> None:
        """A letter with indices is a mass, a listed value, or an entry of a family."""
        scope, tree = use.scope, use.tree
        if not isinstance(tree, Scripted) or whole_name(tree) in scope.bound or is_random(scope, tree):
            return
        name = name_of(scope, tree)
        if paths.is_along(scope, tree):
            self.along(scope, replace(tree, sup=None) if tree.sub else tree)
        elif laws.is_indexed_mass(scope, tree):
            self.law(scope, tree.base)
            self.mark_law(law_key(name.stem), is_indexed=len(name.indices) == 1)
            for variable, index in laws.indexed_outcomes(scope, tree):
                self.mark_first(index, "outcome_of", variable)
        elif len(name.indices) == 1 and self.known[spelling(name.indices[0])].points_into == name.text:
            self.mark(whole_name(tree), is_number=False)
        elif self.known[spelling(tree)].outcome_of is None or not set(letters_in(tree)[1:]).isdisjoint(scope.bound):
            self.indices(name.text, name.indices)
            for letter in (letter for index in name.indices for letter in letters_in(index)):
                self.mark(letter, is_free=self.known[letter].is_free or letter not in scope.bound)

    # What the operators run over

    def average(self, use: Use) -> None:
        """In an expectation that has no capital variable, some small letter is random."""
        scope, sub = use.scope, use.tree
        if not items_of(sub):
            if "f" not in self.laws:
                self.spelt(Scripted(Sym("p")))
        elif not is_unnamed(scope, sub, is_conditional=bool(use.parts)):
            return
        inside = [found for found in self.evidence.uses[Role.NUMBER] if found.scope.captured is scope.captured]
        for found in (found for found in self.masses if found.scope.captured is scope.captured):
            inside += [Use(found.scope, letter) for letter in _letters_of_mass(found.tree)]
        said = (name_of(found.scope, found.tree) for found in inside if not is_random(found.scope, found.tree))
        for name in (name for name in said if name.text in scope.conventions.drawn and not name.indices):
            if self.known[name.text].is_free and not self.known[name.text].shape:
                self.mark(name.text, is_drawn=True)
                self.mark_first(name.text, "outcome_of", capital(name.text))
        if any(is_random(found.scope, found.tree) or spelling(found.tree) in customs.VARIABLES for found in inside):
            return
        if any(paths.is_along(found.scope, found.tree) for found in inside):
            return
        given = {name for tree in use.parts for name in letters_in(tree)}
        names = [
            name.text
            for found in inside
            if not (name := name_of(found.scope, found.tree)).indices and name.text not in (*found.scope.bound, *given)
        ]
        free = [name for name in dict.fromkeys(names) if self.known[name].is_free]
        drawn = [name for name in free if core(name) in customs.OUTCOMES]
        drawn = drawn or [name for name in free if name in customs.NOISES or name.startswith(r"\hat{")]
        drawn = drawn or [name for name in free if len(free) == 1 and not self.known[name].is_outside]
        if all(self.known[name].is_drawn or name in drawn for name in free if self.known[name].outcome_of):
            for letter in drawn:
                self.mark(letter, is_drawn=True)
                self.mark_first(letter, "outcome_of", capital(letter))

    def sums(self) -> None:
        uses = self.evidence.uses[Role.SUM]
        for use in uses:
            assert use.under is not None
            self.mark(use.under.bound_letter, is_summed=True)
        # The sums that state their limits go first, as the others may borrow them.
        self.each(sorted(uses, key=lambda use: use.under is None or use.under.high is None), self.sum)
        sizes = [(name, found.size_of) for name, found in self.types.items() if found.size_of]
        for name, variable in sizes:
            if sum(other == variable for _, other in sizes) > 1:  # at most one of them is the size
                self.mark(name, size_of=None, is_partial=True, sort=Sort.COUNT)

    def sum(self, use: Use) -> None:
        assert use.under is not None
        scope, letter = use.scope, use.under.bound_letter
        span = span_of(scope, use.under, use.tree)
        if span.limits is not None:
            low, high = span.limits
            ends = [name for end in span.limits for name in _unrounded(end)]
            if use.under.high is not None or use.under.within is not None:
                if not any(name in scope.bound for name in ends):
                    self.mark_first(letter, "limits", span.limits)
                self.mark_whole(name for name in ends if name not in scope.bound)
                is_count = len(letters_in(high)) == 1 and not letters_in(low)
                counts = [name for name in letters_in(high) if is_count and (name in ends or name in customs.COUNTS)]
                if is_letter(high) and not parts_of(high).sup and (parts_of(high).sub or not self.known.distributed):
                    counts.append(spelling(high))
                self.mark_whole((name for name in counts if name not in scope.bound), Sort.COUNT)
        elif span.points is None:
            self.mark(letter, is_unranged=True)
            if use.under.within is not None and is_letter(use.under.within):
                self.mark_first(spelling(use.under.within), "summed_by", use.under.tree)
            if span.variable is not None and span.size is not None:
                self.mark_first(span.size, "size_of", span.variable)
            if span.variable is not None and use.under.within is not None and not scope.variable_indexed_by(letter):
                self.mark_first(letter, "outcome_of", span.variable)
            self.mark(span.variable or scope.index_alphabet(letter).name, is_discrete=True, is_summed_over=True)

    def integral(self, use: Use) -> None:
        letter, parts = small(spelling(use.parts[0])), parts_of(use.tree)
        self.mark(letter, is_integrated=True)
        variable = self.known[letter].outcome_of
        if variable is not None or parts.sup is None:
            self.mark(variable or capital(letter), is_continuous=True)

    def alphabets(self) -> None:
        r"""A set of which nothing is said is the alphabet if it is the only one that its variable runs over, and it is
        calligraphic, or each sum over it writes out a measure: `H(X) = -\sum_{x \in S} p(x) \log p(x)`.
        """
        runs = [(use, use.under.bound_letter, use.under.within) for use in self.evidence.uses[Role.SUM] if use.under]
        for use in self.evidence.uses[Role.INTEGRAL]:
            parts = parts_of(use.tree)
            within = parts.sub.members[-1] if isinstance(parts.sub, Related) else parts.sub
            runs.append((use._replace(tree=use.parts[1]), small(spelling(use.parts[0])), None if parts.sup else within))
        for use, letter, within in runs:
            if within is None or not is_letter(within) or isinstance(within, Scripted):
                continue
            name, variable = spelling(within), use.scope.index_alphabet(letter).name
            others = [other for _, index, other in runs if index == letter and other is not None and other != within]
            bodies = [other.tree for other, _, each in runs if each == within]
            is_measure = self.known.has_measure and all(v.LOGS & {s.name for s in body.find(Sym)} for body in bodies)
            is_said = self.known[name].is_partial or use.scope.kind(name) == LetterKind.SET or name in use.scope.bound
            is_said |= name in self.run.conventions.written_out or any(a.name == name for a in self.run.abbreviations)
            is_said |= is_alphabet(use.scope, within, variable) or name.startswith(r"\mathbb")
            if not others and not is_said and (is_measure or name.startswith(r"\mathcal")):
                self.mark_first(name, "alphabet_of", variable)

    def settle_continuity(self) -> None:
        for use in self.evidence.uses[Role.FAMILY]:
            member, variable = family_member(use.tree, after_tilde=True), spelling(use.parts[0])
            if member is not None and member.family == "uniform":
                is_continuous = FAMILIES[family_name(use.scope, member, variable)].continuous
                self.mark(variable, **{"is_continuous" if is_continuous else "is_discrete": True})
                if not is_continuous:
                    self.mark_whole(name for end in member.parameters for name in letters_in(end))
        for found in list(self.types.values()):
            if found.is_varied and found.outcome_of is not None:
                self.mark(found.outcome_of, is_continuous=True)
        for name, found in list(self.types.items()):
            if found.declared == LetterKind.CONTINUOUS and found.is_summed_over:  # what the formula does comes first
                self.mark(name, declared=LetterKind.RANDOM)

    def dependence(self, use: Use) -> None:
        """Nobody writes `dy/dx` for a constant."""
        scope, operand = use.scope, unbraced(use.tree, "(")
        for letter in filter(is_letter, use.parts):
            if self.known[unbold(head_name(letter))].is_vector and not name_of(scope, letter).indices:
                self.mark_scope(has_gradient=True)
                self.mark_whole([COMPONENT])
        is_constant = not scope.conventions.document and spelling(operand) in (*customs.CONSTANTS, "C")
        if is_letter(operand) and not is_constant and (name := name_of(scope, operand)).power is None:
            self.depends(scope, name, use.parts)

    def dependence_beside(self, use: Use) -> None:
        """Where `u` depends on `x`, so does the `v` of `(u/v)'`."""
        letters = letters_in(use.tree)
        if any(set(self.known[name].depends_on) & set(use.parts) for name in letters):
            for name in customs.FUNCTIONS.intersection(letters):
                if self.known[name].is_number and not self.known[name].is_varied:
                    self.depends(use.scope, name_of(use.scope, Sym(name)), use.parts)

    def depends(self, scope: Scope, name: Name, letters: Sequence[Syntax]) -> None:
        if abbreviation_for(scope, name, None) is None:
            others = [letter for letter in letters if is_letter(letter) and head_name(letter) != name.stem]
            self.mark(name.text, depends_on=tuple(dict.fromkeys([*self.known[name.text].depends_on, *others])))

    def components(self, use: Use) -> None:
        """The entries of a vector run over the same range in an inner product as where they are written."""
        for found in (found for side in use.parts for found in law_letters(side) if is_letter(found)):
            if self.known[head_name(found)].is_vector:
                name = name_of(use.scope, found)
                self.indices(unbold(name.text), name.indices)
                self.slot(unbold(name.text), len(name.indices), COMPONENT)

    def base(self, use: Use) -> None:
        if use.scope.is_goal and (base := base_of(use.scope, use.tree)) not in self.known.bases:
            self.mark_scope(bases=(*self.known.bases, base))


def _unrounded(limit: Syntax) -> list[str]:
    """The letters of a limit that must be integers. A floor takes any number."""
    rounded = [group for group in limit.find(Group) if group.bracket in (r"\lfloor", r"\lceil")]
    reals = {name for group in rounded for name in letters_in(group)} - customs.LENGTHS
    return [name for name in letters_in(limit) if name not in reals]


def _is_symbolic_index(index: Syntax) -> bool:
    letters = letters_in(index)
    return bool(letters) and not any(core(letter).startswith("\\") and letter != r"\ell" for letter in letters)


def _letters_of_mass(inside: Syntax) -> list[Syntax]:
    sides = [side for side in split(split(inside, ";")[0], "|") if items_of(side)]
    return [entry for side in sides for entry in paths.collapsed(entries_of(side)) if is_letter(entry)]
