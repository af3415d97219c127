"""Random variables: as the arguments of a measure, as terms, and as the events of a probability."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import relation
from symbolic_it.core.terms import (
    ONE,
    Apply,
    Block,
    Event,
    Num,
    RandomVariable,
    Term,
    Transformed,
    Var,
    Variable,
    as_term,
)
from symbolic_it.meaning.formula import customs, paths
from symbolic_it.meaning.formula.letters import abbreviation_for, indices_of, name_of, require_fixed_label
from symbolic_it.meaning.formula.names import capital, core, is_capital, small
from symbolic_it.meaning.formula.scope import Scope, Unmodelled, fail
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Number,
    Related,
    Row,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    run_of,
    spelling,
    split,
    unbraced,
    whole_name,
)

MAX_LISTED = 200
_SEQUENCES = "these members of a sequence are not understood"


def entries_of(tree: Syntax) -> list[Syntax]:
    r"""The entries of a list, which may be bracketed, joined by `\cap` or, if they are letters, side by side."""
    out: list[Syntax] = []
    for entry in split(unbraced(tree, "("), ","):
        items = items_of(unbraced(entry, "("))
        letters = [item for item in items if item != DOTS and not is_sign(item, r"\cap")]
        cases = {is_capital(head_name(item)) for item in letters}
        if isinstance(unbraced(entry, "("), Row) and set(unbraced(entry, "(").separators) == {","}:  # type: ignore[attr-defined]
            out += entries_of(entry)
        elif len(items) > 1 and all(map(is_letter, letters)) and len(cases) == 1:
            out += [item for item in items if not is_sign(item, r"\cap")]
        else:
            out.append(unbraced(entry, "("))
    return out


def is_random(scope: Scope, tree: Syntax) -> bool:
    """Whether a letter, where a number is expected, is a random variable."""
    stem = head_name(tree)
    name = whole_name(tree)
    kind = scope.kind(name) or scope.kind(stem)
    if kind is not None and not (kind in (LetterKind.VECTOR, LetterKind.MATRIX) and scope.known[name].is_variable):
        return kind in (LetterKind.RANDOM, LetterKind.CONTINUOUS)
    if (scope.known[name].is_variable and (is_capital(stem) or scope.in_measure)) or scope.known[stem].is_sequence:
        return True
    if not is_capital(stem):
        return False
    if scope.binders.get(name) in ("expectation", "measure") or scope.known[name].family is not None:
        return True
    return (scope.in_measure or scope.captured is not None) and core(stem) in customs.VARIABLES


def variable_as_term(scope: Scope, tree: Syntax) -> Term:
    """A random variable without its power: itself inside a measure, and elsewhere its value."""
    if (member := paths.with_upper_index(scope, tree)) is not None:
        return member
    variable = variable_of(scope, replace(parts_of(tree), sup=None))
    if scope.in_measure:
        return variable
    if variable.index is not None:
        return paths.value_of_member(scope, replace(parts_of(tree), sup=None), variable.index)
    if scope.in_expectation and any(scope.binders.get(n) == "sum" for n in letters_in(tree)[1:]):
        raise Unmodelled("random variables with several indices are not modelled", tree.at)
    return value_of(scope, variable)


def value_of(scope: Scope, variable: RandomVariable) -> Term:
    if variable.index is not None:
        return paths.value_of_member(scope, Sym(variable.name), variable.index)
    if scope.known[variable.name].is_described and scope.captured is not None and scope.is_goal:
        scope.guess("convention", variable.name, f"`{variable.name}` is read as distributed like each of its members")
    if variable.name in scope.bound:
        return scope.bound[variable.name]
    if scope.captured is not None:
        return scope.captured.setdefault(variable, Var(variable.name, variable.alphabet))
    return scope.letter(small(variable.name))


def variable_of(scope: Scope, tree: Syntax) -> RandomVariable:
    parts, stem = parts_of(tree), capital(head_name(tree))
    stem += "'" * parts.primes
    if parts.sub is not None:
        letters = letters_in(parts.sub)
        is_index = len(letters) == 1 and (letters[0] in "ijklmntN" or letters[0] in scope.bound)
        is_index = is_index or (len(letters) > 1 and any(is_sign(item, "+", "-") for item in items_of(parts.sub)))
        if is_index or (scope.known[stem].is_sequence and (isinstance(parts.sub, Number) or len(letters) == 1)):
            return RandomVariable(stem, scope.alphabet(stem), _end(scope, parts.sub))
    require_fixed_label(scope, tree)
    name = spelling(Scripted(Sym(stem), parts.sub, parts.sup))
    return scope.variable(name)


def _end(scope: Scope, tree: Syntax) -> Term:
    return scope.but(in_measure=False, captured=None).term(tree)


def _block(scope: Scope, stem: str, low: Term, high: Term) -> list[Variable]:
    if (
        isinstance(low, Num)
        and isinstance(high, Num)
        and not scope.known[stem].is_sequence
        and abs(high.value - low.value) <= MAX_LISTED
    ):
        numbers = range(int(low.value), int(high.value) + 1)
        return [variable_of(scope, Scripted(Sym(stem), Number(str(number)))) for number in numbers]
    return [Block(stem, scope.alphabet(stem), low, high)]


def _written_block(scope: Scope, tree: Syntax) -> list[Variable] | None:
    """`X^n`, `X_i^j`, `X_{1:n}` and `X_{<i}`."""
    parts = parts_of(tree)
    stem = capital(head_name(tree)) + "'" * parts.primes
    sub, sup = parts.sub, parts.sup
    if isinstance(sub, Row) and sub.separators == (":",) and sup is None:
        return _block(scope, stem, _end(scope, sub.entries[0]), _end(scope, sub.entries[1]))
    if isinstance(sub, Related) and not items_of(sub.members[0]) and sub.signs[0] in ("<", "<="):
        high = _end(scope, sub.members[1])
        return _block(scope, stem, ONE, high - 1 if sub.signs[0] == "<" else high)
    is_end = sup is not None and any(letter in customs.LENGTHS for letter in letters_in(sup))
    if sup is not None and is_end and name_of(scope, tree).power is not None:
        return _block(scope, stem, ONE if sub is None else _end(scope, sub), _end(scope, sup))
    return None


def _dotted(scope: Scope, before: list[Syntax], last: Syntax, dots: Syntax) -> list[Variable]:
    """`X_1, X_2, ..., X_n`, upward or downward. Takes from `before` the entries that start the list."""
    stem, last_index = head_name(last), parts_of(last).sub
    if not before or head_name(before[-1]) != stem or last_index is None or parts_of(before[-1]).sub is None:
        raise fail("the two ends of these dots are not members of one sequence", dots)
    indices = [parts_of(before.pop()).sub]
    while before and head_name(before[-1]) == stem and _are_neighbours(parts_of(before[-1]).sub, indices[0]):
        indices.insert(0, parts_of(before.pop()).sub)
    first = indices[0]
    assert first is not None
    ends = [first, last_index]
    if isinstance(last_index, Number) and (
        not isinstance(first, Number) or float(first.digits) > float(last_index.digits)
    ):
        ends.reverse()
    return _block(scope, capital(stem) + "'" * parts_of(last).primes, _end(scope, ends[0]), _end(scope, ends[1]))


def _are_neighbours(left: Syntax | None, right: Syntax | None) -> bool:
    if isinstance(left, Number) and isinstance(right, Number):
        return abs(float(left.digits) - float(right.digits)) == 1
    if left is None or right is None or items_of(left)[:1] != items_of(right)[:1]:
        return False
    offsets = [spelling(run_of(items_of(side)[1:])) or "0" for side in (left, right)]
    return all(text.lstrip("+-").isdigit() for text in offsets) and abs(int(offsets[0]) - int(offsets[1])) == 1


def variables_of(scope: Scope, entries: Sequence[Syntax]) -> tuple[Variable, ...]:
    out: list[Variable] = []
    waiting: list[Syntax] = []

    def flush() -> None:
        out.extend(variable for entry in waiting for variable in _entry(scope, entry))
        waiting.clear()

    rest = list(entries)
    while rest:
        entry = rest.pop(0)
        if entry != DOTS:
            waiting.append(entry)
            continue
        if not rest:
            raise fail("these dots have no end", entry)
        last = rest.pop(0)
        while (
            rest
            and head_name(rest[0]) == head_name(last)
            and _are_neighbours(parts_of(last).sub, parts_of(rest[0]).sub)
        ):
            last = rest.pop(0)
        block = _dotted(scope, waiting, last, entry)
        flush()
        out += block
    flush()
    return tuple(out)


def _entry(scope: Scope, tree: Syntax) -> list[Variable]:
    if isinstance(tree, Row | Related) or not items_of(tree):
        raise fail("a random variable is expected here", tree)
    if is_letter(tree):
        name = name_of(scope, tree)
        found = abbreviation_for(scope, name, None)
        if found is not None and found.arguments is None and isinstance(unbraced(found.body, "("), Row):
            scope.findings.use(found)
            return list(variables_of(scope.but(expanding=(*scope.expanding, found)), entries_of(found.body)))
        if (block := _written_block(scope, tree)) is not None:
            return block
        if found is None and not isinstance(name.power, Number):
            if head_name(tree).startswith(r"\mathcal"):
                tree = replace(parts_of(tree), base=Sym(core(head_name(tree))))
            return [variable_of(scope, tree)]
    body = scope.but(in_measure=True).term(tree)
    if isinstance(body, RandomVariable):
        return [body]
    if not body.has(RandomVariable) and isinstance(tree, Sym) and is_capital(tree.name):
        scope.guess("variable", tree, f"`{tree.name}` is read as a random variable, though a formula defines it")
        return [variable_of(scope, tree)]
    if not body.has(RandomVariable):
        raise Unmodelled("this argument holds no random variable", tree.at)
    return [Transformed(body)]


def split_conditions(entries: Sequence[Syntax], values: bool) -> tuple[list[Syntax], list[Syntax]]:
    """The variables after the bar of a measure, and the values. If `values`, the `x` of `H(Y | x)` is one."""
    fixed = [e for e in entries if isinstance(e, Related) or (values and is_letter(e) and _is_value(head_name(e)))]
    return [entry for entry in entries if entry not in fixed], fixed


def _is_value(name: str) -> bool:
    return capital(name) != name


def assignments(
    scope: Scope, entries: Sequence[Syntax], named: Sequence[str] = (), beside: Sequence[Syntax] = ()
) -> list[tuple[RandomVariable, Syntax | None]]:
    """The variable and the value of each entry of `p(...)`; None where the variable stands for its own value.

    `named` has the variables of `p_{X,Y}`, and `beside` the other side of the bar.
    """
    out: list[tuple[RandomVariable, Syntax | None]] = []
    for i, entry in enumerate(entries):
        if i < len(named) and not isinstance(entry, Related):
            out.append((scope.variable(named[i]), entry))
        elif isinstance(entry, Related) and entry.signs == ("=",) and is_letter(entry.members[0]):
            out.append((variable_of(scope, entry.members[0]), entry.members[1]))
        elif is_letter(entry):
            out.append(_outcome(scope, entry, len(entries) + len(beside) == 1))
        else:
            cause = _SEQUENCES if DOTS in entry.find(Sym) else "it is not clear which variable takes this value"
            raise Unmodelled(cause, entry.at)
    if len({variable for variable, _ in out}) < len(out):
        raise Unmodelled("one variable takes two values here", entries[0].at)
    return out


def event_of(
    scope: Scope, entries: Sequence[Syntax], named: Sequence[str] = (), beside: Sequence[Syntax] = ()
) -> Event:
    along, others, names = paths.apart(scope, entries, named)
    plain = [
        (variable, value_of(scope, variable)) if value is None else _fixed(scope, variable, value)
        for variable, value in assignments(scope, others, names, [*beside, *(entry for _, entry, _ in along)])
    ]
    for variable, _ in plain:
        if variable.index is not None:
            paths.note_use(scope, variable.name, variable.index)
    for place, entry, name in along:
        plain.insert(place, paths.event_at(scope, entry, name))
    return tuple(plain)


def _fixed(scope: Scope, variable: RandomVariable, value: Syntax) -> tuple[RandomVariable, Term]:
    if (found := paths.member_term(scope, value)) is not None:
        return variable, found
    if is_letter(value) and name_of(scope, value).power is None:
        if is_random(scope, value) or (is_capital(variable.name) and head_name(value) == variable.name):
            if head_name(value) != variable.name and scope.captured is None and head_name(value) not in scope.bound:
                raise Unmodelled("an event that compares two random variables is not modelled", value.at)
            return variable, value_of(scope, variable_of(scope, value))
        term = _value(scope, value, variable.name)
        if value == Sym("e") and variable.name != "E" and isinstance(term, Var) and "e" not in scope.bound:
            apart = (relation(term, "!=", bit) for bit in (0, 1))  # an erasure
            scope.run.implied += [prop for prop in apart if prop not in scope.run.implied]
        return variable, term
    if scope.known[variable.name].family is None:
        scope.guess("alphabet", variable.name, f"no formula says which values `{variable.name}` takes")
    return variable, scope.but(in_measure=False).term(value)


def sole_variable(scope: Scope) -> str:
    """The variable that a law is on, where the notation does not say."""
    known = scope.known
    usual = (name for letter, name in known.outcomes.items() if letter in customs.OUTCOMES or known[letter].is_drawn)
    candidates = [*known.distributed, *known.variables, *usual]
    return candidates[0] if candidates else "X"


def _outcome(scope: Scope, tree: Syntax, is_alone: bool) -> tuple[RandomVariable, Syntax | None]:
    parts, stem, known = parts_of(tree), head_name(tree), scope.known
    name = name_of(scope, tree)
    whole = capital(spelling(tree))
    if isinstance(parts.sub, Row | Related) or name.power is not None:
        raise Unmodelled(_SEQUENCES, tree.at)
    is_symbolic = any(map(letters_in, name.indices))
    if is_symbolic and (known[stem].is_joint or known[capital(stem)].is_described):
        raise Unmodelled("the masses of indexed random variables are not modelled", tree.at)
    if is_capital(stem) and parts.primes and parts.sub is None and spelling(tree) in scope.bound:
        return _outcome(scope, replace(parts, base=Sym(small(stem), tree.at)), is_alone)  # `\sum_{Y'} p(Y')`
    if is_capital(stem) and not is_symbolic:
        variable = variable_of(scope, tree) if scope.captured is not None else scope.variable(whole)
        if stem.startswith(r"\bar"):
            scope.guess("event", stem, f"`{stem}` is read as a variable of its own, and not as a complement")
        return variable, None
    if is_capital(stem):
        if scope.in_expectation:
            raise Unmodelled("the masses of indexed random variables are not modelled", tree.at)
        tree = replace(parts, base=Sym(small(stem), tree.at))
    is_label = parts.sub is not None and not name.indices and not isinstance(parts.sub, Number)
    if is_label and scope.binders.get(spelling(tree)) == "sum" and is_sign(parts.sub or tree, *"ijk"):
        is_label = known[capital(stem)].is_sequence  # `\sum_{x_i} p(x_i)` runs over the alphabet of `X`
    owner = whole if known[stem].is_joint or known[whole].is_variable or is_label else capital(stem)
    if isinstance(scope.bound.get(spelling(tree)), Var) and scope.binders[spelling(tree)] in ("expectation", "measure"):
        owner = known[spelling(tree)].outcome_of or owner
    elif stem in "ijk" and is_alone and not known[owner].is_variable and known[stem].outcome_of != owner:
        owner = sole_variable(scope)
    if stem.startswith((r"\mathrm", r"\text")):
        scope.guess("event", stem, f"no formula says what the event `{stem}` is")
    return scope.variable(owner), tree


def _value(scope: Scope, tree: Syntax, variable: str) -> Term:
    """A letter as a value of `variable`."""
    name, whole = name_of(scope, tree), spelling(tree)
    if abbreviation_for(scope, name, None) is not None and not name.indices and whole not in scope.bound:
        scope.guess("alphabet", variable, f"no formula says which values `{variable}` takes")
        return scope.term(tree)
    if whole in scope.bound or not any(map(letters_in, name.indices)):
        if name.indices and whole not in scope.bound:
            scope.guess("alphabet", whole, f"no formula says how `{whole}` lies in the alphabet of `{variable}`")
        if scope.known[whole].outcome_of in (None, variable) or whole in scope.bound:
            return scope.letter(whole)
        scope.guess("alphabet", whole, f"`{whole}` is a value of two variables")
        return scope.letter(whole)
    index = name.indices[0]
    is_list = not scope.known[name.text].is_sample and scope.known[variable].family is None
    if is_list and name.indices == (parts_of(tree).sub,) and isinstance(index, Sym):
        if scope.known[index.name].points_into in (None, name.text) or index.name in scope.binders:
            return scope.letter(index.name)
        return Var(whole, scope.alphabet(variable))
    scope.guess("sample", whole, f"`{whole}` is read as one of a sample")
    return Apply(name.text, indices_of(scope, name.indices), "sub" if parts_of(tree).sub else "super")


def lowered(term: Term, captured: dict[RandomVariable, Var], taken: set[str]) -> tuple[Term, Event]:
    """`term` with small letters for the variables that an expectation captured, and those letters."""
    renaming = {}
    for variable, var in captured.items():
        name = small(variable.name)
        while name in taken:
            name += "'"
        renaming[var] = Var(name, var.sort)
    return substitute(term, renaming), tuple((variable, as_term(renaming[var])) for variable, var in captured.items())
