"""Expressions that stand for a whole law: a letter, a mixture, a product of marginals or a family's member."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import HasLaw
from symbolic_it.core.terms import (
    Add,
    Div,
    Event,
    Law,
    Mass,
    Mul,
    Neg,
    Term,
)
from symbolic_it.meaning.formula import customs
from symbolic_it.meaning.formula.laws import law_of, names_a_law, subscript_variables
from symbolic_it.meaning.formula.letters import abbreviation_for, name_of
from symbolic_it.meaning.formula.members import NamedLaw, family_member, family_of
from symbolic_it.meaning.formula.names import capital, core, is_capital, law_key, small
from symbolic_it.meaning.formula.scope import Scope, Unmodelled, fail
from symbolic_it.meaning.formula.symbols import Signature
from symbolic_it.meaning.formula.variables import sole_variable
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Related,
    Row,
    Run,
    Syntax,
    head_name,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    run_of,
    spelling,
    unbraced,
)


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
        mixture = abbreviation_for(scope, name_of(scope, head), None) if is_capital(stem) else None
        if mixture is not None and mixture.arguments is None and stem not in "PQ":
            return is_law(scope.but(expanding=(*scope.expanding, mixture)), mixture.body)
        if scope.known[stem].is_variable or (scope.known[spelling(head)].is_number and not is_capital(stem)):
            return False
        return (
            core(stem) in customs.LAWS
            or names_a_law(scope, head)
            or (stem.startswith(r"\vec") and not is_capital(stem))
        )

    found = law_letters(tree)
    return bool(found) and not isinstance(tree, Row | Related) and all(map(counts, found))


def shape_of(scope: Scope, laws: Sequence[Syntax]) -> Signature:
    """The variables that these laws are on: as they are written, or else as their masses are elsewhere in the scope."""
    for law in laws:
        for found in law_letters(law)[:1]:
            head = items_of(found)[0]
            if (
                len(items_of(found)) == 1
                and (named := subscript_variables(parts_of(head).sub)) is not None
                and not any(is_sign(item, r"\otimes", r"\times") for item in items_of(law))
            ):
                return Signature(*(tuple((name, small(name)) for name in side) for side in named))
    keys = [law_key(head_name(items_of(found)[0])) for law in laws for found in law_letters(law)]
    shapes = [
        shape
        for key in sorted(keys, key=lambda key: key == "p")
        for name, found in scope.known.signatures.items()
        if name == key or name.startswith(key + "_")
        for shape in sorted(found, key=lambda shape: -len(shape.at))
    ]
    bound = {name for name, found in scope.known.types.items() if found.is_summed or found.is_integrated}
    shapes = [s for s in shapes if all(letter.rpartition("_")[2] in bound for _, letter in s.at)] or shapes
    if not shapes:
        variable = sole_variable(scope)
        return Signature(((variable, small(variable)),))
    if len({(tuple(name for name, _ in shape.at), bool(shape.given)) for shape in shapes}) > 1:
        scope.guess("law", "", "it is not clear which variables these laws are on")
    return Signature(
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
    if is_letter(weights[-1]) and subscript_variables(parts_of(weights[-1]).sub) is not None:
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
        scope.findings.use(found)
        return law_at(scope.but(expanding=(*scope.expanding, found)), found.instance(name.indices), at, given)
    law = law_of(scope, tree)
    if (
        law_key(head_name(tree)) not in ("p", "q")
        and scope.conventions.document
        and not scope.kind(head_name(tree))
        and any(other.stem == head_name(tree) for other in scope.run.abbreviations)
    ):
        scope.guess("type", head_name(tree), f"`{head_name(tree)}` is both a defined name and a distribution")
    if head_name(tree) in (r"\mu", r"\nu") and scope.kind(head_name(tree)) is None:
        scope.guess("law", head_name(tree), f"`{head_name(tree)}` may be a measure whose mass is not 1")
    if (named := subscript_variables(parts_of(tree).sub)) is not None:
        values = {variable.name: (variable, value) for variable, value in (*given, *at)}
        if not all(variable in values for side in named for variable in side):
            raise Unmodelled("these laws are on different variables", tree.at)
        return Mass(law, *(tuple(values[variable] for variable in side) for side in named))
    # Beside `q(z)`, the `q` of `D(q \| p(z | x))` has no condition either.
    elsewhere = scope.known.signatures.get(law_key(head_name(tree)), ())
    names = [variable.name for variable, _ in at]
    if elsewhere and all(not shape.given and [name for name, _ in shape.at] == names for shape in elsewhere):
        return Mass(law, at)
    return Mass(law, at, given)


def _named_law(scope: Scope, member: NamedLaw, at: Event) -> Term:
    """A family's member as a law of its own, which a hypothesis ties to the family."""
    if len(at) != 1:
        raise Unmodelled("a named family is a law of one variable", member.tree.at)
    family, parameters = family_of(scope, member, at[0][0].name)
    if any(not free_vars(part).isdisjoint(scope.bound.values()) for part in parameters) or scope.varying:
        raise Unmodelled("a family whose parameters are bound is not modelled", member.tree.at)
    law = Law(spelling(member.tree))
    if (tie := HasLaw(at[0][0], family, parameters, law)) not in scope.run.implied:
        scope.run.implied.append(tie)
    return Mass(law, at)
