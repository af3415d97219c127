"""One walk over the trees of a scope, which notes each use of a symbol and where it stands, but decides nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from symbolic_it.core.errors import ReadError
from symbolic_it.core.terms import Var
from symbolic_it.meaning.formula import customs, events, processes
from symbolic_it.meaning.formula.abbreviations import SEPARATORS, Abbreviation, differentiated_by
from symbolic_it.meaning.formula.dots import without_dots
from symbolic_it.meaning.formula.expectations import draws_of, is_expectation, is_variance
from symbolic_it.meaning.formula.letters import abbreviation_for, name_of
from symbolic_it.meaning.formula.measures import kindred_letter
from symbolic_it.meaning.formula.members import family_member
from symbolic_it.meaning.formula.mixtures import is_law, law_letters
from symbolic_it.meaning.formula.names import capital, law_key, small
from symbolic_it.meaning.formula.runs import BRACKETS, Cursor
from symbolic_it.meaning.formula.scope import Scope
from symbolic_it.meaning.formula.set_syntax import INDICATORS, Big, Named, SetTree, parts_in, set_in, sets_under
from symbolic_it.meaning.formula.statements import among_values, is_alphabet_name, subjects_of
from symbolic_it.meaning.formula.sums import Index, dotted, listing
from symbolic_it.meaning.formula.variables import entries_of
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Command,
    Group,
    Number,
    Related,
    Row,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_bracket,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    spelling,
    split,
    unbraced,
    with_scripts,
)


class Role(Enum):
    """What `Use.tree` and `Use.parts` are."""

    NUMBER = auto()  # a letter where a number may stand
    CALL = auto()  # a letter and the bracket after it; the arguments that are letters
    MEASURE = auto()  # likewise, for the letter of a measure; the letters that may be laws or variables
    DEFINED = auto()  # a defined name; the indices of its definition
    DOT = auto()  # the mark of an inner product; its sides
    WHOLE = auto()  # the argument of a factorial or a binomial
    BASE = auto()  # a log
    UNIT = auto()
    COMPLEMENT = auto()  # the `\pi` of `1 - \pi`
    SUM = auto()  # the body, for one index
    INTEGRAL = auto()  # the sign; one letter and the body
    DERIVATIVE = auto()  # the operand; the letters
    DRAW = auto()  # the law under an expectation; its letters, where they are written
    AVERAGE = auto()  # the subscript of an expectation that names no letter
    EVENT = auto()  # what follows the bar of an expectation
    VARIABLES = auto()  # one group of a Markov chain or of an independence
    PROCESS = auto()  # a statement about the members of a sequence
    LABEL = auto()  # the law before a colon
    FOLLOWS = auto()  # the law after `\sim`; its subject
    FAMILY = auto()  # a member of a named family; the variable that follows it
    MEMBER = auto()  # a set; its element, if one is written
    LESS = auto()  # a letter that is less than another
    LAWS = auto()  # an equation that may be between laws; their letters
    TRANSFORM = auto()  # the two sides of what may be `Y = g(X)`, as parts


class Use(NamedTuple):
    scope: Scope
    tree: Syntax
    parts: tuple[Syntax, ...] = ()
    under: Index | None = None


def _binding(scope: Scope, names: Sequence[str], operator: str) -> Scope:
    return scope.binding({name: Var(name) for name in names}, operator)


class Evidence:
    def __init__(self) -> None:
        self.uses: defaultdict[Role, list[Use]] = defaultdict(list)
        self._held: dict[int, list[Syntax]] = {}  # letters that a call around them answers for, by their identity
        self._met: set[object] = set()

    def note(self, role: Role, scope: Scope, tree: Syntax, *parts: Syntax, under: Index | None = None) -> None:
        self.uses[role].append(Use(scope, tree, parts, under))

    def term(self, scope: Scope, tree: Syntax | None) -> None:
        if tree is None or isinstance(tree, Number):
            return
        if isinstance(tree, Related):
            return self.relation(scope, tree.members, tree.signs)
        if isinstance(tree, Row):
            for entry in tree.entries:
                self.term(scope, entry)
            return
        items = items_of(tree)
        if items[1:] and any(is_sign(item, DOTS.name) for item in items):
            with suppress(ReadError):
                items = tuple(without_dots(items))
        if items[2:] and is_sign(items[-1], r"\pi") and items[-3:] == (Number("1"), Sym("-"), Sym(r"\pi")):
            self.note(Role.COMPLEMENT, scope, items[-1])
        cursor, scope = Cursor(items), scope.deeper()
        while cursor.peek() is not None:
            start = cursor.next
            try:
                self.item(scope, cursor)
            except ReadError:  # elaboration reports it
                cursor.next = max(cursor.next, start + 1)

    def holding(self, scope: Scope, tree: Syntax, letters: Sequence[Syntax]) -> list[Syntax]:
        """Walk `tree`, and return those of `letters` that are met where a number may stand, without noting them."""
        met: list[Syntax] = []
        before, self._held = self._held, {**self._held, **{id(letter): met for letter in letters}}
        self.term(scope, tree)
        self._held = before
        return met

    def law(self, scope: Scope, tree: Syntax) -> list[Syntax]:
        """The letters that would be laws, if `tree` is one."""
        return self.holding(scope, tree, [found for part in split(tree, *SEPARATORS) for found in _last_factors(part)])

    # Statements

    def relation(self, scope: Scope, trees: Sequence[Syntax], signs: Sequence[str]) -> None:
        if (stated := processes.stated_by(trees, signs)) is not None:
            self.note(Role.PROCESS, scope, Related(tuple(trees), tuple(signs)))
            return None if stated.law is None else self.link(scope, Sym(stated.variable), r"\sim", stated.law)
        if events.is_about_events(scope, trees, signs):
            return self.sets(scope, [set_in(side) for tree in trees for side in split(tree, "|")])
        if set(signs) == {r"\perp"} or (set(signs) == {r"\to"} and len(signs) > 1):
            for group in (group for tree in trees for group in split(tree, "|")):
                self.note(Role.VARIABLES, scope, group)
            return
        if not signs:
            self.term(scope, trees[0])
        for left, sign, right in zip(trees, signs, trees[1:], strict=False):
            with suppress(ReadError):
                self.link(scope, left, "=" if sign in (":=", "=:") else sign, right)

    def link(self, scope: Scope, left: Syntax, sign: str, right: Syntax) -> None:
        if sign == r"\sim":
            for subject in entries_of(left):
                self.note(Role.FOLLOWS, scope, right, subject)
            if (member := family_member(right, after_tilde=True)) is not None:
                self.term(scope, Row(member.parameters, ()))
        elif sign == r"\in" or (sign == "=" and among_values(left, right)):
            for subject in subjects_of(left):
                self.note(Role.MEMBER, scope, right, subject)
                self.holding(scope, subject, [subject])
            ends = dotted(split(right, ",")) if sign == "=" else listing(right)
            self.term(scope, Row(tuple(ends), ()) if ends else None if is_letter(right) else right)
        elif sign == "=" and is_alphabet_name(left):
            self.note(Role.MEMBER, scope, Related((left, right), ("=",)))
        elif sign == "=" and all(is_law(scope, side) or family_member(side) for side in (left, right)):
            self.note(Role.LAWS, scope, Related((left, right), ("=",)), *self.law(scope, left), *self.law(scope, right))
        elif sign not in (r"\subset", r"\supset", r"\notin"):
            if sign == "=" and family_member(right) is not None:
                self.note(Role.LAWS, scope, Related((left, right), ("=",)))
            elif sign == "=" and is_letter(left) and len(items_of(right)) == 2:
                self.note(Role.TRANSFORM, scope, left, left, right)
            elif sign[0] in "<>" and is_letter(left) and is_letter(right):
                self.note(Role.LESS, scope, left if sign[0] == "<" else right)
            for subject in (*subjects_of(left), *subjects_of(right)):
                if scope.depth or (subject, scope.is_goal) not in self._met:  # two steps share a member
                    self._met.add(None if scope.depth else (subject, scope.is_goal))
                    self.term(scope, subject)

    def sets(self, scope: Scope, trees: Sequence[SetTree | None]) -> None:
        """Their indices are numbers, and a union runs over its index as a sum does."""
        for part in (part for tree in filter(None, trees) for part in parts_in(tree)):
            if isinstance(part, Named):
                self.note(Role.DEFINED, scope, Sym(part.name), *part.indices)
            elif isinstance(part, Big):
                cursor = Cursor((Number("1"),))
                self.summation(scope, *cursor.summation_parts(scope, Scripted(Sym(r"\sum"), part.under, part.high)))

    # Operators

    def item(self, scope: Scope, cursor: Cursor) -> None:
        if isinstance(first := cursor.peek(), Number) or (isinstance(first, Sym) and first.name in v.INFIX):
            cursor.take()
            return
        if cursor.sees_lone_letter():
            return self.letter(scope, cursor.take())
        if (found := cursor.derivative_ahead()) is not None:
            letters, written, cursor.next = found
            return self.derivative(scope, letters, Run(written) if written else cursor.operand_of_derivative(scope))
        item = cursor.take()
        name, parts = head_name(item), parts_of(item)
        if name in v.LOGS:
            self.logarithm(scope, item, cursor)
        elif cursor.is_big_operator(item):
            self.summation(scope, *cursor.summation_parts(scope, item))
        elif name in v.INTEGRALS:
            self.integral(scope, item, *cursor.integral_parts(scope, item))
        elif (name == r"\lim" or name in v.EXTREMA) and parts.sub is not None:
            self.varying(scope, name, parts.sub, cursor.reach(letters_in(parts.sub)[:1]))
        elif name in (r"\nabla", r"\partial"):
            letter, operand = cursor.gradient_parts(scope, item)
            self.derivative(scope, [letter] if letter else [], operand)
        elif name in (r"\bits", r"\nats"):
            self.note(Role.UNIT, scope, item)
        elif is_expectation(scope, item, cursor.peek()):
            self.expectation(scope, parts.sub, cursor.expectation_parts(scope, item)[0])
        else:
            self.operand(scope, item, cursor)

    def logarithm(self, scope: Scope, item: Syntax, cursor: Cursor) -> None:
        self.note(Role.BASE, scope, item)
        self.term(scope, parts_of(item).sub)
        inner, first = scope.but(in_log=True).deeper(), cursor.peek()
        if first is not None:
            self.item(inner, cursor)
            while not isinstance(parts_of(first).base, Group | Command) and (cursor.continues() or cursor.sees("/")):
                self.item(inner, cursor)

    def summation(self, scope: Scope, sign: Syntax, indices: Sequence[Index], body: Syntax) -> None:
        for index in indices:
            self.note(Role.SUM, scope, body, under=index)
            for end in (index.low, index.high, *((index.within and listing(index.within)) or ())):
                self.term(scope, end)
            operator = "sum" if head_name(sign) == r"\sum" else "product"
            scope = _binding(scope, [index.letter, index.bound_letter], operator)
            self.term(scope, Row(index.conditions, ()))
        self.term(scope.but(in_log=False), body)

    def integral(self, scope: Scope, sign: Syntax, letters: Sequence[Syntax], body: Syntax) -> None:
        parts = parts_of(sign)
        self.term(scope, Row((parts.sub, parts.sup), ()) if parts.sub and parts.sup else None)
        for letter in letters:
            self.note(Role.INTEGRAL, scope, sign, letter, body)
        names = [name for letter in letters for name in (spelling(letter), small(spelling(letter)))]
        self.term(_binding(scope, names, "integral").but(in_log=False), body)

    def varying(self, scope: Scope, sign: str, sub: Syntax, body: Syntax) -> None:
        entries = split(split(sub, ":", "|")[0], ",")
        letters = [e.members[len(e.members) == 3] if isinstance(e, Related) else e for e in entries]
        inner = _binding(scope, [spelling(letter) for letter in letters], "limit" if sign == r"\lim" else "extremum")
        self.holding(inner, sub, letters)
        self.term(inner, body)

    def derivative(self, scope: Scope, letters: Sequence[Syntax], operand: Syntax) -> None:
        operand = operand.items[0] if isinstance(operand, Run) and len(operand.items) == 1 else operand
        self.note(Role.DERIVATIVE, scope, operand, *letters)
        self.term(scope, Row((*letters, operand), ()))

    def expectation(self, scope: Scope, sub: Syntax | None, inside: Syntax) -> None:
        body, *bars = split(inside, "|")
        if len(bars) == 1:
            self.note(Role.EVENT, scope, bars[0])
        names: list[str] = []
        for letters, law, given in draws_of(scope, sub) if sub is not None else ():
            if given is not None:
                self.note(Role.EVENT, scope, given)
            masses = [items_of(found)[1] for found in law_letters(law) if len(items_of(found)) == 2] if law else []
            written = [split(mass.body, "|", ";")[0] for mass in masses if isinstance(mass, Group)]
            drawn = [e for side in ([letters] if letters else written) for e in entries_of(side) if is_letter(e)]
            self.note(Role.DRAW, scope, Row(tuple(self.law(scope, law)) if law else (), ()), *drawn)
            if law is not None and letters is not None and family_member(law, after_tilde=True) is not None:
                self.note(Role.LAWS, scope, Related((letters, law), (r"\sim",)))
            names += [name for entry in drawn for name in (small(spelling(entry)), capital(spelling(entry)))]
        inner = _binding(scope, names, "expectation").but(in_expectation=True, in_log=False)
        if not names:
            inner = inner.but(captured={})
            self.note(Role.AVERAGE, inner, sub or Run(()), *bars)
        self.term(inner, body)

    # Operands

    def operand(self, scope: Scope, item: Syntax, cursor: Cursor) -> None:
        parts, after = parts_of(item), cursor.peek()
        counted = item.body if isinstance(item, Group) and item.bracket == "|" else None
        inside = parts.sub if head_name(item) in INDICATORS else counted
        if inside is not None and events.are_events(scope, [set_in(inside)]):
            return self.sets(scope, [set_in(inside)])
        is_transposed = parts.sup is not None and is_sign(parts.sup, r"\top", "T") and head_name(item) != "e"
        if is_transposed and after is not None and (is_letter(after) or is_bracket(after, "(")):
            item = with_scripts(parts, parts.sub, None, parts.primes)
            self.note(Role.DOT, scope, parts.sup or item, item, after)
            after = None
        elif is_letter(item) and cursor.sees(r"\cdot") and is_letter(other := cursor.peek(1) or Run(())):
            self.note(Role.DOT, scope, Sym(r"\cdot"), item, other)
        if is_letter(item):
            self.term(scope, None if is_transposed else name_of(scope, item).power)
            if parts.sub is not None and parts.sub.has(Related) and law_key(head_name(item)) not in ("p", "q"):
                self.term(scope, parts.sub)  # of an indicator
            if after is not None and is_bracket(after, "(", "[", r"\{"):
                return self.call(scope, item, cursor.take())
            return self.letter(scope, item)
        base = parts.base
        self.term(scope, None if is_transposed else parts.sup)
        self.term(scope, parts.sub if parts.sub is not None and (parts.sup or parts.sub.has(Related)) else None)
        if isinstance(base, Command):
            for argument in base.args:
                self.term(scope, argument)
                if base.name in ("!", r"\binom") and not argument.has(Command):
                    self.note(Role.WHOLE, scope, argument)
        elif isinstance(base, Group):
            self.group(scope, base, parts.sub)
        elif base is not item and not isinstance(base, Sym):
            self.term(scope, base)

    def group(self, scope: Scope, group: Group, sub: Syntax | None) -> None:
        sides = split(group.body, ",")
        if group.bracket == r"\langle" and len(sides) != 2:
            return self.expectation(scope, sub, group.body)
        if group.bracket == r"\langle" or (
            group.bracket == "||" and not (sub == Number("1") and is_law(scope, sides[0]))
        ):
            self.note(Role.DOT, scope, group, *sides)
        elif group.bracket == "||":
            return self.note(Role.LAWS, scope, group, *self.law(scope, group.body))
        if not (group.bracket == "|" and head_name(group.body).startswith(r"\mathcal")):
            self.term(scope, group.body)

    def letter(self, scope: Scope, item: Syntax) -> None:
        name, held = name_of(scope, item), self._held.get(id(item))
        found = abbreviation_for(scope, name, None)
        if held is None:
            if (key := (item, id(scope.binders), id(scope.captured), scope.expanding)) not in self._met:
                self._met.add(key)  # the same letter in the same place shows nothing new
                self.note(Role.NUMBER, scope, item)
        elif found is None or found.arguments is not None or law_key(name.text) in ("p", "q"):
            held.append(item)
        else:  # a name for a mixture, or for a group of variables
            held += [item, *self.law(scope.but(expanding=(*scope.expanding, found)), found.instance(name.indices))]
            return
        if found is not None:
            self.expand(scope, found, (*name.indices, *(found.arguments or ())))
        elif (primed := differentiated_by(item, scope.run.abbreviations)) and primed[0] not in scope.expanding:
            self.expand(scope, primed[0], primed[0].parameters)

    def expand(self, scope: Scope, found: Abbreviation, values: Sequence[Syntax]) -> None:
        key = (found, tuple(values), *scope.binders.items(), scope.in_log, id(scope.captured))
        if key in self._met:
            return
        self._met.add(key)
        inner = scope.but(expanding=(*scope.expanding, found), is_goal=False)
        self.note(Role.DEFINED, inner, Sym(found.name), *found.indices)
        self.term(inner, body := found.instance([unbraced(value) for value in values]))
        if found.is_arithmetic and body != found.body:  # it may be kept as a function of its own letters
            self.term(_binding(inner, [head_name(tree) for tree in found.parameters], "parameter"), found.body)

    def call(self, scope: Scope, head: Syntax, bracket: Syntax) -> None:
        group, name = parts_of(bracket).base, name_of(scope, head, applied=True)
        assert isinstance(group, Group)
        self.term(scope, parts_of(bracket).sup if parts_of(bracket).sup != Sym("T") else None)
        if events.is_chance(scope, head, group):
            return self.sets(scope, sets_under(head, group))
        letter, arguments = kindred_letter(head) or v.measure_letter(name.stem), split(group.body, *SEPARATORS)
        found = abbreviation_for(scope, name, arguments)
        if found is not None:
            indices = (*name.indices, *filter(None, [parts_of(bracket).sub]))[: len(found.indices)]
            self.expand(scope, found, (*indices, *(arguments if found.arguments is not None else ())))
        elif (bare := abbreviation_for(scope, name, None)) is not None and bare.arguments is None:
            self.expand(scope, bare, name.indices)  # it is a factor
        call, is_defined = Run((head, bracket), head.at), found is not None and found.arguments is not None
        if is_variance(scope, head, group) and not is_defined:
            self.expectation(scope, parts_of(head).sub, group.body)
        elif (
            letter in ("H", "h", "I", "D", "KL", "JS", "CE") and not is_defined and not isinstance(group.body, Related)
        ):
            self.note(Role.MEASURE, scope, call, *self.law(scope.but(in_log=False), group.body))
        elif law_key(name.stem) in ("p", "q") and _is_comparison(split(group.body, "|")[0]):
            self.note(Role.LABEL, scope, head)
            self.expectation(scope, None, group.body)
        else:
            sides = [side for entry in arguments for side in getattr(entry, "members", [entry])]
            self.note(
                Role.CALL, scope, call, *self.holding(scope, group.body, [e for s in sides for e in entries_of(s)])
            )


def _last_factors(tree: Syntax) -> list[Syntax]:
    if isinstance(tree, Related):
        return list(tree.members)
    inner = unbraced(tree, *BRACKETS)
    if isinstance(inner, Row):
        return [found for entry in inner.entries for found in _last_factors(entry)]
    marginals = [item for item in items_of(inner) if law_key(head_name(item)) in ("p", "q") and parts_of(item).sub]
    return [*law_letters(tree), *entries_of(tree), *marginals] if items_of(inner) else []


def _is_comparison(event: Syntax) -> bool:
    """`X > a` and `X = Y` have a probability, but no mass."""
    return any(
        entry.signs != ("=",) or not is_letter(entry.members[0]) or spelling(entry.members[1]) in customs.VARIABLES
        for entry in split(event, ",")
        if isinstance(entry, Related)
    )
