"""Laws: their masses, the named families, and expressions that stand for a whole law, such as mixtures."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import HasLaw
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.terms import (
    MAIN_LAW,
    Add,
    Div,
    Event,
    FamilyMass,
    Law,
    Mass,
    Mul,
    Neg,
    Term,
    Var,
)
from symbolic_it.read.document.model import LetterKind
from symbolic_it.read.formula import vocabulary as v
from symbolic_it.read.formula.abbreviations import index_parts
from symbolic_it.read.formula.facts import Shape, note
from symbolic_it.read.formula.letters import abbreviation_for, name_of
from symbolic_it.read.formula.scope import Scope, Unmodelled, capital, core, fail, is_capital, small, unbold
from symbolic_it.read.formula.syntax import (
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
    run_of,
    spelling,
    split,
    unbraced,
)
from symbolic_it.read.formula.variables import entries_of, event_of, sole_variable

_FOLDED = {"P": "p", r"\Pr": "p", "Q": "q", "R": "r", "M": "m"}
_PARAMETERS = (r"\theta", r"\phi", r"\varphi", r"\psi", r"\lambda", r"\omega", r"\eta", r"\beta", "w")


def law_key(stem: str) -> str:
    """`p`, `P` and `\\Pr` name one law."""
    stem = unbold(v.measure_letter(stem))
    return stem.replace(core(stem), _FOLDED[core(stem)], 1) if core(stem) in _FOLDED and "mathcal" not in stem else stem


def names_a_law(scope: Scope, tree: Syntax) -> bool:
    """Whether a letter is one that stands for a law, if it is used as one."""
    stem = head_name(tree)
    kind = scope.kind(stem)
    if kind is not None:
        return kind == LetterKind.DISTRIBUTION
    key = law_key(stem)
    return key in ("p", "q") or key in scope.known.laws or key in scope.conventions.laws


def _subscript_variables(sub: Syntax | None) -> tuple[list[str], list[str]] | None:
    """The variables of `p_{Y|X}`."""
    if sub is None:
        return None
    sides = [entries_of(side) for side in split(unbraced(sub, "("), "|")]
    entries = [entry for side in sides for entry in side]
    if len(sides) > 2 or not all(is_letter(e) and (is_capital(head_name(e)) or _is_upright(e)) for e in entries):
        return None
    at, given = ([capital(spelling(entry)) for entry in side] for side in (*sides, [])[:2])
    return at, given


def _is_upright(tree: Syntax) -> bool:
    return isinstance(tree, Sym) and tree.upright and tree.name in "xyz"


def law_of(scope: Scope, tree: Syntax, parameters: Sequence[Syntax] = ()) -> Law:
    parts, key = parts_of(tree), law_key(head_name(tree))
    sub = parts.sub
    if _subscript_variables(sub) is not None:
        key, sub = "p" if key == "f" else key, None
    if sub is not None and not isinstance(sub, Number):
        found = index_parts(sub)
        if all(is_letter(part) and not head_name(part).startswith((r"\mathrm", r"\text")) for part in found) and (
            len(found) == 1 or isinstance(sub, Row)
        ):
            parameters, sub = [*found, *parameters], None
    name = spelling(Scripted(Sym(key), sub, parts.sup if name_of(scope, tree).power is None else None, parts.primes))
    scope.seen.laws.add(key)
    written = Scripted(Sym(name), Row(tuple(parameters), (",",) * (len(parameters) - 1)) if parameters else None)
    note(scope.seen.spellings, written)
    inner = scope.but(in_measure=False)
    letter = head_name(tree) if name == key and head_name(tree) in ("P", "Q", "R") else None
    return Law(name, tuple(inner.term(parameter) for parameter in parameters), letter)


def default_law(scope: Scope) -> Law:
    """The law of `H(X)` and of a plain expectation: `p`, or else the only one present."""
    present = [parts_of(tree) for tree in scope.known.spellings]
    if len(present) != 1 or (present[0].sub is not None and scope.bound):
        if present and all(tree.base != Sym("p") or tree.sub for tree in present):
            scope.doubt("it is not clear which law the variables follow")
        return MAIN_LAW
    parameters = () if present[0].sub is None else split(present[0].sub, ",")
    return Law(head_name(present[0]), tuple(map(scope.but(in_measure=False).term, parameters)))


def is_mass(scope: Scope, head: Syntax, group: Group) -> bool:
    stem, known = head_name(head), scope.known
    key = law_key(stem)
    if not items_of(group.body) or scope.kind(stem) not in (None, LetterKind.DISTRIBUTION):
        return False
    if v.measure_letter(stem) in ("H", "h", "I", "D") and not isinstance(group.body, Related):
        return False  # a letter may name both a measure and a law
    has_bar = isinstance(group.body, Row) and "|" in group.body.separators
    if key == "f" and _subscript_variables(parts_of(head).sub) is not None:
        return True
    is_density = key == "f" and (has_bar or ("f" in known.logged and known.has_measure and "p" not in known.laws))
    is_plain = not key.startswith((r"\mathcal", r"\mathrm", r"\ell")) and core(key) not in ("L", "l")
    if not (names_a_law(scope, head) or is_density or (has_bar and is_plain and core(key) in ("p", "q", "r", r"\pi"))):
        return False
    if isinstance(group.body, Row | Related) or stem == r"\Pr" or _subscript_variables(parts_of(head).sub):
        return True
    is_number = spelling(replace(parts_of(head), sup=None)) in known.bare or stem in scope.bound
    if name_of(scope, head).power is not None and not isinstance(parts_of(head).sup, Number):
        return False
    if all(is_letter(item) or is_sign(item, r"\cap", r"\ldots") for item in items_of(group.body)):
        return not is_number or (len(items_of(group.body)) == 1 and core(head_name(group.body)) not in "pq")
    is_sum = any(is_sign(item, "+", "-") for item in items_of(group.body))
    return not is_number and not (is_sum and (stem in letters_in(group.body) or Number("1") in items_of(group.body)))


def mass(scope: Scope, head: Syntax, inside: Syntax) -> Term:
    """`p(x | y; \\theta)`, without a power on its head."""
    main, *parameters = split(inside, ";")
    sides = split(main, "|")
    if len(sides) > 2 or any("|" in getattr(part, "separators", ()) for part in parameters):
        raise Unmodelled("a probability has one bar", inside.at)
    at, given = (entries_of(side) if items_of(side) else [] for side in (*sides, Run(()))[:2])
    varied = [entry for entry in given if is_letter(entry) and head_name(entry) in scope.known.differentiated]
    given = [entry for entry in given if entry not in varied]
    law = law_of(scope, head, [*varied, *(entry for part in parameters for entry in split(part, ","))])
    named_at, named_given = _subscript_variables(parts_of(head).sub) or ([], [])
    if (
        len(at) == 1
        and not named_at
        and not is_letter(at[0])
        and not isinstance(at[0], Related)
        and len({*scope.known.distributed, *scope.known.variables}) <= 1
        and DOTS not in at[0].find(Sym)
    ):
        named_at = [sole_variable(scope)]
    event = event_of(scope, at, named_at, given), event_of(scope, given, named_given, at)
    shape = Shape(*(tuple((variable.name, getattr(value, "name", "")) for variable, value in side) for side in event))
    note(scope.seen.shapes.setdefault(law.name, []), shape)
    return Mass(law, *event)


def is_indexed_mass(scope: Scope, tree: Syntax) -> bool:
    r"""Whether `p_i` is a mass: it is where `p` is a whole law too, as in `H(p) = -\sum_i p_i \log p_i`."""
    parts, known = parts_of(tree), scope.known
    key = law_key(head_name(tree))
    if not isinstance(parts.sub, Sym) or parts.primes or not name_of(scope, tree).indices:
        return False
    if "categorical" in known.distributed.values() or key in known.bare or scope.kind(key) == LetterKind.REAL:
        return False
    if abbreviation_for(scope, name_of(scope, tree), None) is not None:
        return False
    if key in known.measured or key in scope.conventions.indexed_laws:
        return True
    if scope.kind(head_name(tree)) == LetterKind.DISTRIBUTION:
        return True
    return (key == "p" and len(known.variables) == 1 and known.has_measure) or (
        key == "q" and "p" in known.indexed_laws
    )


def indexed_mass(scope: Scope, tree: Syntax) -> Term:
    parts = parts_of(tree)
    assert isinstance(parts.sub, Sym)
    scope.seen.indexed_laws.add(law_key(head_name(tree)))
    variable = sole_variable(scope)
    scope.seen.outcomes.setdefault(parts.sub.name, variable)
    return Mass(law_of(scope, parts.base), ((scope.variable(variable), scope.letter(parts.sub.name)),))


# Families


@dataclass(frozen=True)
class Member:
    """One law of a named family. `at` is set in `N(x; \\mu, \\sigma^2)`."""

    family: str
    parameters: tuple[Syntax, ...]
    at: Syntax | None
    tree: Syntax


def family_member(tree: Syntax, after_tilde: bool = False) -> Member | None:
    items = items_of(unbraced(tree))
    if len(items) != 2 or not isinstance(items[0], Sym) or not isinstance(group := items[1], Group):
        return None
    word = re.fullmatch(r"\\mathrm\{(\w+)\}", items[0].name)
    family = (
        v.FAMILY_WORDS.get(word[1].lower())
        if word
        else {r"\mathcal{N}": "normal", r"\mathcal{U}": "uniform"}.get(items[0].name)
    )
    if family is None and (after_tilde or (items[0].name == "N" and len(split(group.body, ",", ";", "|")) == 3)):
        family = {"N": "normal", "U": "uniform", "B": "binomial", r"\Gamma": "gamma", r"\exp": "exponential"}.get(
            items[0].name
        )
    if family is None:
        return None
    sides = split(group.body, ";", "|")
    parameters = split(unbraced(sides[-1], "[", r"\{"), ",")
    is_listed = group.bracket == r"\{" or is_bracket(sides[-1], r"\{") or DOTS in group.body.find(Sym)
    if family == "uniform" and is_listed and len(parameters) > 1:
        family, parameters = (
            "discrete uniform",
            [parameters[0], items_of(parameters[-1])[-1] if DOTS in items_of(parameters[-1]) else parameters[-1]],
        )
    return Member(family, tuple(parameters), sides[0] if len(sides) == 2 else None, tree)


def family_of(scope: Scope, member: Member, variable: str | None) -> tuple[str, tuple[Term, ...]]:
    """The family's name in `core.families`, and the parameters. `variable` follows it."""
    family, known, seen = member.family, scope.known, scope.seen
    if (
        family == "uniform" and variable is not None and variable not in known.continuous | seen.continuous - {variable}
    ) or (family == "uniform" and variable in known.discrete):
        is_whole = not any(
            part.has(Command) or "." in spelling(part) or "/" in spelling(part) for part in member.parameters
        )
        cue = scope.conventions.continuous
        if is_whole and (cue is False or (cue is None and variable in known.discrete)):
            family = "discrete uniform"
    inner = scope.but(in_measure=False, in_expectation=False)
    if any(
        is_capital(name) and (unbold(name) != name or name in ("I", r"\Sigma"))
        for part in member.parameters
        for name in letters_in(part)
    ):
        raise fail(v.MATRIX_ALGEBRA, member.tree)
    if family == "categorical" and len(member.parameters) in (1, 2) and isinstance(member.parameters[0], Sym):
        letter = unbold(member.parameters[0].name)
        ends = [scope.range_of(index) for index in known.slots.get((letter, 0), [])]
        count = member.parameters[1] if member.parameters[1:] else next((end[1] for end in ends if end), Sym("k"))
        seen.counts.update(letters_in(count))
        parameters: tuple[Term, ...] = (Var(letter), inner.term(count))
    elif len(member.parameters) != len(FAMILIES[family].parameters):
        raise Unmodelled(
            f"the {family} family has the parameters {', '.join(FAMILIES[family].parameters)}", member.tree.at
        )
    else:
        for place in FAMILIES[family].integer_parameters:
            seen.integers.update(letters_in(member.parameters[place]))
        if family == "bernoulli" and is_sign(member.parameters[0], r"\pi"):
            seen.constants_shadowed.add(r"\pi")
        parameters = tuple(map(inner.term, member.parameters))
    seen.gamma |= family == "gamma"
    if variable is not None:
        seen.distributed.setdefault(variable, family)
        if member.family != "uniform" or (FAMILIES[family].continuous and variable not in known.discrete):
            (seen.continuous if FAMILIES[family].continuous else seen.discrete).add(variable)
        elif FAMILIES[family].continuous:
            seen.continuous.add(variable)
    return family, parameters


def family_mass(scope: Scope, member: Member) -> Term:
    assert member.at is not None
    family, parameters = family_of(scope, member, None)
    return FamilyMass(family, scope.term(member.at), parameters)


# Whole laws


def terms_of(tree: Syntax) -> list[tuple[bool, tuple[Syntax, ...]]]:
    """The terms of a sum, each with whether it is subtracted."""
    out: list[tuple[bool, tuple[Syntax, ...]]] = [(False, ())]
    for item in items_of(tree):
        if is_sign(item, "+", "-"):
            out.append((is_sign(item, "-"), ()))
        else:
            out[-1] = (out[-1][0], (*out[-1][1], item))
    return [term for term in out if term[1]]


def law_letters(tree: Syntax) -> list[Syntax]:
    """The letters or masses that would be the laws of a mixture: the last factor of each of its terms."""
    found: list[Syntax] = []
    for _, items in terms_of(unbraced(tree, "(", "[")):
        last = items[-3] if len(items) > 2 and is_sign(items[-2], "/") else items[-1]
        if (
            len(items) > 1
            and is_letter(items[-2])
            and isinstance(last, Group)
            and last is items[-1]
            and _is_applied(items[-2], last)
        ):
            found.append(Run(items[-2:], items[-2].at))
        elif isinstance(last, Group) and not isinstance(last.body, Row):
            found += law_letters(last.body)
        elif isinstance(last, Command) and last.name == r"\frac":
            found += law_letters(last.args[0])
        else:
            found.append(last)
    return found


def _is_applied(head: Syntax, group: Group) -> bool:
    return family_member(Run((head, group))) is not None or not any(is_sign(i, "+", "-") for i in items_of(group.body))


def is_law(scope: Scope, tree: Syntax) -> bool:
    """Whether an argument of `H`, or a side of an equation, is a law rather than a variable or a number."""

    def counts(found: Syntax) -> bool:
        head = items_of(found)[0]
        if family_member(found) is not None:
            return True
        if not is_letter(head):
            return False
        stem = head_name(head)
        if len(items_of(found)) == 2:
            return (
                core(law_key(stem)) in ("p", "q")
                or names_a_law(scope, head)
                or (stem in "fg" and not is_capital(letters_in(found)[-1]))
            )
        if scope.kind(stem) is not None:
            return scope.kind(stem) == LetterKind.DISTRIBUTION
        if (stem in scope.known.variables and stem not in "PQ") or (
            spelling(head) in scope.known.bare and not is_capital(stem)
        ):
            return False
        return core(stem) in "PQRpq" or names_a_law(scope, head) or (stem.startswith(r"\vec") and not is_capital(stem))

    found = law_letters(tree)
    return bool(found) and not isinstance(tree, Row | Related) and all(map(counts, found))


def shape_of(scope: Scope, laws: Sequence[Syntax]) -> Shape:
    """The variables that these laws are on: as they are written, or else as their masses are elsewhere in the scope."""
    for law in laws:
        for found in law_letters(law)[:1]:
            head = items_of(found)[0]
            if (
                len(items_of(found)) == 1
                and (named := _subscript_variables(parts_of(head).sub)) is not None
                and not any(is_sign(item, r"\otimes", r"\times") for item in items_of(law))
            ):
                return Shape(*(tuple((name, small(name)) for name in side) for side in named))
    keys = [law_key(head_name(items_of(found)[0])) for law in laws for found in law_letters(law)]
    shapes = [
        shape
        for key in sorted(keys, key=lambda key: key == "p")
        for name, found in scope.known.shapes.items()
        if name == key or name.startswith(key + "_")
        for shape in sorted(found, key=lambda shape: -len(shape.at))
    ]
    if not shapes:
        variable = sole_variable(scope)
        return Shape(((variable, small(variable)),))
    if len({(tuple(name for name, _ in shape.at), bool(shape.given)) for shape in shapes}) > 1:
        scope.doubt("it is not clear which variables these laws are on")
    return Shape(
        *(tuple((name, _usual(name, letter)) for name, letter in side) for side in (shapes[0].at, shapes[0].given))
    )


def _usual(variable: str, letter: str) -> str:
    return letter if letter and capital(letter) == variable != letter else small(variable)


def law_at(scope: Scope, tree: Syntax, at: Event, given: Event = ()) -> Term:
    """The mass of a law, or of a mixture of laws, at an outcome."""
    scope = scope.deeper()
    terms: list[Term] = []
    for subtracted, items in terms_of(unbraced(tree, "(", "[")):
        term = _weighted(scope, items, at, given)
        terms.append(Neg(term) if subtracted else term)
    if not terms or isinstance(tree, Row | Related):
        raise fail("a distribution is expected here", tree)
    return terms[0] if len(terms) == 1 else Add(tuple(terms))


def _weighted(scope: Scope, items: tuple[Syntax, ...], at: Event, given: Event) -> Term:
    if len(items) > 2 and is_sign(items[-2], "/"):
        return Div(_weighted(scope, items[:-2], at, given), scope.term(items[-1]))
    member = family_member(run_of(items[-2:]))
    if member is None and len(items) == 2 and is_sign(items[0], "N"):
        member = family_member(run_of(items), after_tilde=True)
    found = law_letters(run_of(items))
    if (member is None and len(items_of(found[0])) == 2) or (member is not None and member.at is not None):
        return scope.term(run_of(items))
    last, weights = items[-1], items[: -1 if member is None else -2]
    if member is not None:
        law = _named_law(scope, member, at)
    elif isinstance(last, Group):
        law = law_at(scope, last.body, at, given)
    elif isinstance(last, Command) and last.name == r"\frac":
        law = Div(law_at(scope, last.args[0], at, given), scope.term(last.args[1]))
    else:
        law = _lettered_law(scope, last, at, given)
    while weights and is_sign(weights[-1], r"\cdot", r"\times", r"\otimes"):
        weights = weights[:-1]
    if not weights:
        return law
    if is_letter(weights[-1]) and _subscript_variables(parts_of(weights[-1]).sub) is not None:
        return Mul((_weighted(scope, weights, at, given), law))
    if any(head_name(item) in v.PREFIX for item in weights):
        raise Unmodelled("this expression is not read as a distribution", items[0].at)
    return Mul((scope.term(run_of(weights)), law))


def _lettered_law(scope: Scope, tree: Syntax, at: Event, given: Event) -> Term:
    if not is_letter(tree) or name_of(scope, tree).power is not None:
        raise Unmodelled("a distribution is expected here", tree.at)
    name = name_of(scope, tree)
    found = abbreviation_for(scope, name, None)
    if found is not None and found.arguments is None and law_key(name.text) not in ("p", "q"):
        note(scope.findings.abbreviations, found)
        return law_at(scope.but(expanding=(*scope.expanding, found)), found.instance(name.indices), at, given)
    law = law_of(scope, tree)
    if (
        law_key(head_name(tree)) not in ("p", "q")
        and scope.conventions.document
        and not scope.kind(head_name(tree))
        and any(other.stem == head_name(tree) for other in scope.run.abbreviations)
    ):
        scope.doubt(f"`{head_name(tree)}` is both a defined name and a distribution")
    if parts_of(tree).sub is None:
        scope.seen.measured.add(law.name)
    if (named := _subscript_variables(parts_of(tree).sub)) is not None:
        values = {variable.name: (variable, value) for variable, value in (*given, *at)}
        if not all(variable in values for side in named for variable in side):
            raise Unmodelled("these laws are on different variables", tree.at)
        return Mass(law, *(tuple(values[variable] for variable in side) for side in named))
    return Mass(law, at, given)


def _named_law(scope: Scope, member: Member, at: Event) -> Term:
    """A family's member as a law of its own, which a hypothesis ties to the family."""
    if len(at) != 1:
        raise Unmodelled("a named family is a law of one variable", member.tree.at)
    family, parameters = family_of(scope, member, at[0][0].name)
    if any(not free_vars(part).isdisjoint(scope.bound.values()) for part in parameters) or scope.varying:
        raise Unmodelled("a family whose parameters are bound is not modelled", member.tree.at)
    law = Law(spelling(member.tree))
    note(scope.run.implied, HasLaw(at[0][0], family, parameters, law))
    return Mass(law, at)
