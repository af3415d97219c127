"""Expectations, variances, and the probability of a condition: which letters are random, and under which law."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from symbolic_it.core.binding import free_vars, fresh
from symbolic_it.core.sequences import Sequences
from symbolic_it.core.terms import (
    Add,
    Alphabet,
    Apply,
    Covariance,
    Event,
    Expectation,
    Indicator,
    Law,
    Mass,
    RandomVariable,
    Sort,
    Term,
    Var,
)
from symbolic_it.meaning.formula import customs, paths
from symbolic_it.meaning.formula.laws import default_law, law_of
from symbolic_it.meaning.formula.letters import name_of
from symbolic_it.meaning.formula.measures import bind, bind_shape, bind_written, letters_of, subjects_of, written_shape
from symbolic_it.meaning.formula.members import family_member
from symbolic_it.meaning.formula.mixtures import is_law, law_at, law_letters, shape_of
from symbolic_it.meaning.formula.names import capital, core, is_capital, law_key, small
from symbolic_it.meaning.formula.scope import Scope, Unmodelled
from symbolic_it.meaning.formula.variables import entries_of, event_of, lowered, sole_variable
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Group,
    Related,
    Row,
    Sym,
    Syntax,
    head_name,
    is_bracket,
    is_letter,
    items_of,
    letters_in,
    parts_of,
    replaced,
    spelling,
    split,
    unbraced,
)

_WHOLE = (Sort.INTEGER, Sort.COUNT)  # indices and sizes, which are not random in a sample
Bodies: TypeAlias = Callable[[Scope], list[Term]]


def is_expectation(scope: Scope, head: Syntax, following: Syntax | None) -> bool:
    """An italic `E` may be an energy or an error too."""
    name, parts = head_name(head), parts_of(head)
    if v.measure_letter(name) != "E" or following is None or scope.kind(name) is not None:
        return False
    if name != "E" or (isinstance(parts.base, Sym) and parts.base.upright):
        return parts.sub is None or not spelling(parts.sub).startswith(r"\mathrm")
    if parts.sub is not None and (parts.sub.has(Related, Group) or is_law(scope, parts.sub)):
        return True
    if not is_bracket(following, "(", "[", r"\{"):
        is_random = is_capital(head_name(following) or "x") or head_name(following) in v.LOGS
        return is_random and not scope.known["E"].is_number
    if not is_bracket(following, "("):
        return True
    return any(is_capital(found.name) or found.name in v.LOGS or found.name in "pq" for found in following.find(Sym))


def is_variance(scope: Scope, head: Syntax, group: Group) -> bool:
    """A plain `V` may be a value function or a potential too, but hardly of a random variable."""
    if v.measure_letter(head_name(head)) in ("Var", "Cov"):
        return True
    if head != Sym("V") or scope.kind("V") is not None or isinstance(group.body, Row | Related):
        return False
    return any(core(name) in ("X", "Y", "Z") for name in letters_in(group.body))


def expectation(scope: Scope, sub: Syntax | None, inside: Syntax | Bodies) -> Term:
    """`inside` is the bracket's content, which may have a bar, or reads the body of an `E` with no bracket."""
    outcomes, p, bodies = _averaged(scope, sub, inside)
    if len(bodies) != 1:
        raise Unmodelled("an expectation has one argument", getattr(inside, "at", 0))
    return Expectation(outcomes, p, bodies[0])


def covariance(scope: Scope, head: Syntax, inside: Syntax) -> Term:
    outcomes, p, bodies = _averaged(scope, parts_of(head).sub, inside)
    if head == Sym("V"):
        scope.guess("measure", "V", "`V` is read as the variance")
    if len(bodies) != (2 if v.measure_letter(head_name(head)) == "Cov" else 1):
        raise Unmodelled(v.MATRIX_ALGEBRA, inside.at, code="matrix")
    return Covariance(outcomes, p, bodies[0], bodies[-1])


def probability(scope: Scope, head: Syntax, inside: Syntax) -> Term:
    """`P(X > a)`, as the expectation of an indicator."""
    event, *given = split(inside, "|")
    conditions = event_of(scope, entries_of(given[0])) if given else ()

    def indicator(inner: Scope) -> list[Term]:
        found = [Indicator(inner.condition(event))]
        if not inner.captured:
            raise Unmodelled("this event names no random variable", inside.at)
        return [*found]

    outcomes, p, bodies = _unnamed(scope, law_of(scope, head), conditions, indicator, inside)
    return Expectation(outcomes, p, bodies[0])


def _averaged(scope: Scope, sub: Syntax | None, inside: Syntax | Bodies) -> tuple[tuple[Var, ...], Term, list[Term]]:
    given: Event = ()
    if isinstance(inside, Syntax):
        body, *bars = split(inside, "|")
        given = event_of(scope, entries_of(bars[0])) if len(bars) == 1 else ()
        trees = split(body if len(bars) == 1 else inside, ",")

        read: Bodies = partial(_terms, trees)
    else:
        read = inside
    place = inside if isinstance(inside, Syntax) else sub or Sym("E")
    scope = scope.but(in_log=False)
    if sub is None:
        return _unnamed(scope, default_law(scope), given, read, place)
    if is_letter(sub) and core(head_name(sub)) in customs.PARAMETERS and scope.known[spelling(sub)].outcome_of is None:
        raise Unmodelled("no formula says which law this expectation is under", sub.at)
    if is_unnamed(scope, sub, bool(given)):
        return _unnamed(scope, law_of(scope, sub), given, read, place)
    inner, outcomes, p = _named(scope, sub, given)
    return outcomes, p, read(inner.but(in_expectation=True))


def is_unnamed(scope: Scope, sub: Syntax, is_conditional: bool) -> bool:
    """Whether a subscript names only a law, whose masses do not tell what it is over."""
    if not is_letter(sub) or not is_law(scope, sub) or parts_of(sub).sub or name_of(scope, sub).power:
        return False
    key = law_key(head_name(sub))
    count = len(scope.known.law(key).signatures)
    return not count or (key == "p" and count > 1) or is_conditional


class Draw(NamedTuple):
    """One part of a subscript: `x \\sim p`, `q(z | x)`, `q`, `X, Y` or `Y | X`."""

    letters: Syntax | None
    law: Syntax | None
    given: Syntax | None = None


def draws_of(scope: Scope, sub: Syntax) -> list[Draw]:
    entries = split(sub, ",")
    if len(entries) > 1 and all(isinstance(entry, Related) and entry.signs == (r"\sim",) for entry in entries):
        return [draw for entry in entries for draw in draws_of(scope, entry)]
    if isinstance(sub, Row) and isinstance(last := sub.entries[-1], Related) and set(sub.separators) == {","}:
        sub = Related((Row((*sub.entries[:-1], last.members[0]), sub.separators), last.members[1]), last.signs)
    if isinstance(sub, Related) and sub.signs == (r"\sim",):
        letters, law = sub.members
        items = items_of(law)
        if isinstance(letters, Sym) and is_letter(law) and core(spelling(law)) == capital(letters.name) != letters.name:
            return [Draw(letters, None)]  # `x \sim X`
        return [
            Draw(
                letters,
                _with_subject(law, items[1].body, letters) if len(items) == 2 and isinstance(items[1], Group) else law,
            )
        ]
    if is_law(scope, sub) or _is_mass_like(sub):
        return [Draw(None, sub)]
    letters, *bars = split(sub, "|")
    return [Draw(letters, None, bars[0] if bars else None)]


def _terms(trees: Sequence[Syntax], scope: Scope) -> list[Term]:
    return [scope.term(tree) for tree in trees]


def _named(scope: Scope, sub: Syntax, given: Event) -> tuple[Scope, tuple[Var, ...], Term]:
    first, *others = draws_of(scope, sub)
    inner, outcomes, p = _drawing(scope, first, given)
    for draw in others:
        inner, more, q = _drawing(inner, draw, given)
        outcomes, p = outcomes + more, p * q
    return inner, outcomes, p


def _drawing(scope: Scope, draw: Draw, given: Event) -> tuple[Scope, tuple[Var, ...], Term]:
    letters, law = draw.letters, draw.law
    if law is None:
        assert letters is not None
        inner, at = bind(scope, _drawn(scope, letters), "expectation")
        given += event_of(scope, entries_of(draw.given)) if draw.given else ()
        return inner, _vars(at), Mass(default_law(scope), at, given)
    written = written_shape(scope, law)
    conditions: Event = ()
    if written is not None and any(paths.is_along(scope, entry) for entry in subjects_of(law)):
        inner, at = bind_written(scope, written[0], law, "expectation")
        if letters is not None and paths.collapsed(entries_of(letters)) != subjects_of(law):
            raise Unmodelled("the letters that are drawn are not the outcomes of this law", law.at)
    elif written is not None and written[0]:
        outcomes = letters_of(written[0], law)
        drawn = outcomes if letters is None else _drawn(scope, letters)
        if {small(name) for _, name in drawn} != {small(name) for _, name in outcomes}:
            raise Unmodelled("the letters that are drawn are not the outcomes of this law", law.at)
        inner, at = bind(scope, outcomes, "expectation")
    elif letters is not None:
        inner, at = bind(scope, _drawn(scope, letters), "expectation")
        conditions = _usual_conditions(scope, law, at)
    else:
        inner, at, conditions = bind_shape(scope, shape_of(scope, [law]), "expectation")
    if is_letter(law) and not is_law(scope, law):
        scope.guess("law", spelling(law), f"`{spelling(law)}` is read as a law of its own")
    p = law_at(inner, law, at, conditions + given)
    if given and written is not None:
        raise Unmodelled("a condition in both the subscript and the bracket is not modelled", law.at)
    return inner, _vars(at), p


def _with_subject(law: Syntax, arguments: Syntax, letters: Syntax) -> Syntax:
    r"""`z \sim q(\cdot | x)` is `q(z | x)`, and `x' \sim p(x)` is `p(x')`."""
    subject, *given = split(arguments, "|", ";")
    is_kin = isinstance(subject, Sym) and is_letter(letters) and core(spelling(subject)) == core(spelling(letters))
    if subject == Sym(r"\cdot") or (is_kin and not any(subject in part.walk() for part in given)):
        return replaced(law, {subject: unbraced(letters, "(")})
    return law


def _usual_conditions(scope: Scope, law: Syntax, at: Event) -> Event:
    r"""In `z \sim q`, the `x` of `q(z | x)`, if `q` is written in no other way."""
    shapes = scope.known.law(law_key(head_name(law))).signatures
    names = [variable.name for variable, _ in at]
    if len(shapes) == 1 and [name for name, _ in shapes[0].at] == names and law_key(head_name(law)) != "p":
        return bind_shape(scope, shapes[0], "expectation")[2]
    return ()


def _is_mass_like(tree: Syntax) -> bool:
    found = law_letters(tree)
    return (
        not isinstance(tree, Row | Related)
        and bool(found)
        and (len(items_of(found[0])) == 2 or family_member(tree) is not None)
    )


def _drawn(scope: Scope, letters: Syntax) -> list[tuple[RandomVariable, str]]:
    entries = entries_of(letters)
    if not all(map(is_letter, entries)) or any(paths.is_along(scope, entry) for entry in entries):
        raise Unmodelled("it is not clear what this expectation is over", letters.at)
    names = [spelling(entry) for entry in entries]
    owners = [scope.known[name].outcome_of or capital(name) for name in names]
    return [(scope.variable(owner), small(name)) for name, owner in zip(names, owners, strict=True)]


def _vars(event: Event) -> tuple[Var, ...]:
    return tuple(value for _, value in event if isinstance(value, Var))


def _unnamed(
    scope: Scope, law: Law, given: Event, read: Bodies, place: Syntax
) -> tuple[tuple[Var, ...], Term, list[Term]]:
    """An expectation over whatever is random in its body."""
    captured: dict[RandomVariable, Var] = {}
    bound = {
        name: value for name, value in scope.bound.items() if not (is_capital(name) and scope.known[name].is_variable)
    }
    bound |= {variable.name: value for variable, value in given if variable.index is None}
    whole: Term = Add(tuple(read(scope.but(captured=captured, in_expectation=True, bound=bound))))
    fixed = {*scope.bound.values(), *(value for _, value in given), *(scope.captured or {}).values()}
    free = [
        var for var in whole.find(Var) if var in free_vars(whole) and var not in fixed and var not in captured.values()
    ]
    paths.require_fixed_indices(scope, whole, place)
    drawn = paths.drawn_among(scope, free, bool(captured), given, place)
    is_sample = bool(drawn) or any(isinstance(var.sort, Sequences) for var in captured.values())
    free = [var for var in free if not isinstance(var.sort, Sequences) and not (is_sample and var.sort in _WHOLE)]
    random = _random_letters(scope, free, bool(captured or drawn), whole, place)
    whole, at = lowered(whole, captured, {var.name for var in free_vars(whole + Mass(law, given))})
    at += drawn
    at += tuple(
        (scope.variable(scope.known[var.name].outcome_of or capital(var.name)), var)
        for var in random
        if isinstance(var.sort, Alphabet)
    )
    if not at:
        if scope.conventions.document and whole.has(Var):
            scope.guess("expectation", "", "no formula says which letters of this expectation are random")
        variable = scope.variable(sole_variable(scope))
        at = ((variable, fresh(Var(small(variable.name), variable.alphabet), [*free_vars(whole), *_vars(given)])),)
        whole = _with_hidden_outcome(scope, whole, at[0][1])
    if len({variable for variable, _ in at}) < len(at):
        raise Unmodelled("it is not clear what this expectation is over", place.at)
    assert isinstance(whole, Add)
    return _vars(at), Mass(law, at, given), list(whole.terms)


def _with_hidden_outcome(scope: Scope, body: Term, outcome: Term) -> Term:
    """Where nothing else is random, an `R_t` may well be. It is then some function of the outcome."""
    if isinstance(body, Apply) and body.style == "sub" and is_capital(body.name) and not scope.known[body.name].shape:
        scope.guess("expectation", "", "no formula says which letters of this expectation are random")
        return Apply(rf"{body.name}_\omega", (*body.args, outcome))
    return body.map(lambda part: _with_hidden_outcome(scope, part, outcome) if isinstance(part, Term) else part)


def _random_letters(scope: Scope, free: Sequence[Var], has_capitals: bool, body: Term, place: Syntax) -> list[Var]:
    """The small letters of a body that are random. A letter that also stands outside every expectation is not."""
    known = scope.known
    random = [var for var in free if known[var.name].is_drawn]
    if not has_capitals:
        random = [var for var in free if known[var.name].outcome_of is not None or var in random]
        if not random and any(found.args and core(found.name) in "xyzXYZ" for found in body.find(Apply)):
            raise Unmodelled("it is not clear what this expectation is over", place.at)
    outcomes = {value for mass in body.find(Mass) for _, value in (*mass.at, *mass.given)}
    inner = [var for var in free if not known[var.name].is_outside]
    are_all_drawn = not has_capitals and set(random) <= outcomes.intersection(inner)
    if (len(random) > 1 and not are_all_drawn) or not set(inner) <= set(random):
        scope.guess("expectation", "", "no formula says which letters of this expectation are random")
    return random
