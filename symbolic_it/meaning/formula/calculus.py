"""Integrals, derivatives, limits and extrema."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from symbolic_it.core.binding import expand_definitions, free_vars
from symbolic_it.core.claims import And
from symbolic_it.core.node import Node
from symbolic_it.core.terms import (
    INFINITY,
    MAIN_LAW,
    REAL_LINE,
    Add,
    Alphabet,
    Apply,
    Derivative,
    Evaluated,
    Extremum,
    FamilyMass,
    Indicator,
    Integral,
    Interval,
    Law,
    LawExtremum,
    Limit,
    Mass,
    Mul,
    Neg,
    RandomVariable,
    Sort,
    Term,
    Var,
    total,
)
from symbolic_it.meaning.formula import customs, paths
from symbolic_it.meaning.formula.abbreviations import free_letters
from symbolic_it.meaning.formula.letters import abbreviation_for, is_vector, mentioned_through, name_of
from symbolic_it.meaning.formula.mixtures import is_law
from symbolic_it.meaning.formula.names import capital, core, is_capital, law_key, small, unbold
from symbolic_it.meaning.formula.scope import Scope, Unmodelled, fail
from symbolic_it.meaning.formula.sets import is_alphabet, lies_in, written_set
from symbolic_it.meaning.formula.variables import entries_of
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Group,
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
    replaced,
    run_of,
    spelling,
    split,
    unbraced,
    with_scripts,
)

Body: TypeAlias = Callable[[Scope], Term]
MAX_ORDER = 12


def differentials(sign: Syntax, items: Sequence[Syntax]) -> tuple[int, int] | None:
    """Where the differentials of the integral `sign` start and end among the `items` after it."""
    inner = 0
    i = 0
    while i < len(items):
        inner += v.INTEGRALS.get(head_name(items[i]), 0)
        if not _is_differential(items, i):
            i += 1
        elif inner:
            inner, i = inner - 1, i + 2
        else:
            end = i
            while _is_differential(items, end):
                end += 2
            return i, end
    return None


def _is_differential(items: Sequence[Syntax], i: int) -> bool:
    return i + 1 < len(items) and is_sign(items[i], "d") and is_letter(items[i + 1])


def unstated_letters(scope: Scope, sign: Syntax, body: Syntax) -> list[Syntax]:
    """The variables of an integral that has no differential."""
    parts = parts_of(sign)
    if parts.sub is not None and parts.sup is None and all(map(is_letter, entries := entries_of(parts.sub))):
        return [Sym(small(core(head_name(entry))), entry.at) for entry in entries]
    found = [name for name in letters_in(body) if name in customs.OUTCOMES and name not in scope.bound]
    if len(found) != v.INTEGRALS[head_name(sign)]:
        raise fail("this integral has no differential, such as `dx`", sign)
    return [Sym(name, sign.at) for name in found]


def integral(scope: Scope, sign: Syntax, letters: Sequence[Syntax], body: Body) -> Term:
    if not letters:
        return body(scope.but(in_log=False))
    parts, name, known = parts_of(sign), spelling(letters[-1]), scope.known
    if paths.is_block(scope, letters[-1]):
        if parts.sup is not None or parts.sub not in (None, letters[-1]):
            raise Unmodelled("an integral over only some of the sequences is not modelled", sign.at)
        inner, block = paths.bind(scope, letters[-1], "integral")
        return total((block,), integral(inner, sign, letters[:-1], body))
    letter = small(name)
    variable = known[letter].outcome_of or capital(letter)
    interval, subset = None, None
    if parts.sub is not None and parts.sup is not None:
        interval = Interval(scope.term(parts.sub), scope.term(parts.sup))
    elif parts.sup is not None:
        raise Unmodelled("this integral has no lower limit", sign.at)
    elif parts.sub is not None and spelling(parts.sub) == r"\mathbb{R}":
        interval = REAL_LINE
    elif parts.sub is not None and not _is_everything(scope, parts.sub, letters[-1], variable):
        subset = parts.sub.members[1] if isinstance(parts.sub, Related) and parts.sub.signs == (r"\in",) else parts.sub
        group = written_set(scope, subset)
        if len(letters) > 1 or isinstance(subset, Row):
            raise Unmodelled("an integral over this set is not modelled", parts.sub.at)
        if group is not None and group.bracket != r"\{" and len(ends := split(group.body, ",")) == 2:
            interval, subset = Interval(*map(scope.term, ends)), None

    def over(sort: Alphabet | Sort) -> tuple[Var, Term]:
        var = Var(letter, sort)
        inner = scope.binding({letter: var, name: var}, "integral")
        term = integral(inner, sign, letters[:-1], body)
        if subset is None:
            return var, term
        test = inner.condition(subset) if isinstance(subset, Related) else lies_in(inner, letters[-1], var, subset)
        return var, Mul((Indicator(test), term))

    is_line = interval is not None and _is_whole_line(interval)
    if interval is None or (is_line and known[letter].outcome_of is not None and known[variable].family is None):
        alphabet = Alphabet(variable, continuous=True)
        var, term = over(alphabet)
        if known[letter].outcome_of is not None or not any(var in free_vars(found) for found in term.find(FamilyMass)):
            if known[letter].outcome_of is None:
                scope.guess("limits", letter, "an integral does not say what it runs over")
            return Integral((var,), alphabet, term)
    var, term = over(Sort.REAL)
    if not is_line and any(var in free_vars(found) for found in term.find(Mass)) and known[variable].family is None:
        scope.guess("alphabet", variable, f"no formula says which values `{variable}` takes")
    return Integral((var,), REAL_LINE if is_line or interval is None else interval, term)


def _is_everything(scope: Scope, sub: Syntax, letter: Syntax, variable: str) -> bool:
    """Whether the subscript of an integral names only its letters, or all their values."""
    entries = [e.members[1] if isinstance(e, Related) and e.signs == (r"\in",) else e for e in split(sub, ",")]
    names = [spelling(entry) for part in entries for entry in entries_of(part)]
    if not sub.has(Related) and all(scope.known[unbold(name)].is_integrated for name in names):
        return True
    return spelling(letter) in names or any(is_alphabet(scope, entry, variable) for entry in entries)


def _is_whole_line(interval: Interval) -> bool:
    return interval.low == Neg(INFINITY) and interval.high == INFINITY


def between(scope: Scope, tree: Scripted, inside: Syntax, body: Body) -> Term:
    """`[F(x)]_a^b`, and `F(x) |_{x = a}`."""
    assert tree.sub is not None
    points = [entry.members for entry in split(tree.sub, ",") if isinstance(entry, Related) and entry.signs == ("=",)]
    if points and tree.sup is None:
        if not all(is_letter(letter) for letter, _ in points):
            raise fail("a letter is expected before this `=`", tree.sub)
        variables = tuple(Var(spelling(letter)) for letter, _ in points)
        inner = scope.binding({var.name: var for var in variables}, "value")
        return Evaluated(variables, tuple(scope.term(value) for _, value in points), body(inner))
    letters = (
        [spelling(points[0][0])]
        if points
        else [*(name for name, found in scope.known.types.items() if found.is_integrated), "x"]
    )
    letter = next((name for name in letters if name in letters_in(inside)), None)
    if letter is None or tree.sup is None:
        raise fail("it is not clear which letter takes these values", tree.sub)
    var = Var(letter)
    term = body(scope.binding({letter: var}, "value"))

    def at(end: Syntax) -> Term:
        point = scope.term(end.members[-1] if isinstance(end, Related) else end)
        return Limit((var,), point, term) if INFINITY in point.walk() else Evaluated((var,), (point,), term)

    return Add((at(tree.sup), Neg(at(tree.sub))))


def derivative_parts(top: Syntax, bottom: Syntax) -> tuple[list[Syntax], tuple[Syntax, ...]] | None:
    r"""For `\frac{d^2 f}{dx dy}`, the letters in the order of differentiating and the items of `f`."""
    above, below = items_of(top), items_of(bottom)
    if above[:1] == (Sym(r"\partial"),) and is_letter(bottom):  # it can mean nothing else
        below = (above[0], bottom)
    if not above or len(below) < 2 or len(below) % 2 or head_name(above[0]) not in ("d", r"\partial"):
        return None
    if (
        not all(is_sign(mark, "d", r"\partial") for mark in below[::2])
        or parts_of(above[0]).sub
        or parts_of(above[0]).primes
    ):
        return None
    letters: list[Syntax] = []
    order = parts_of(above[0]).sup
    if order is not None and not isinstance(order, Number):
        raise fail("a derivative of a symbolic order is not modelled", order)
    for item in below[1::2]:
        parts = parts_of(unbraced(item))
        power = parts.sup if order is not None and isinstance(parts.sup, Number) else None
        if power is not None and not (power.digits.isdigit() and int(power.digits) <= MAX_ORDER):
            raise fail(f"the order of a derivative is a whole number, of at most {MAX_ORDER}", power)
        letter = with_scripts(parts, parts.sub, None, parts.primes) if power else unbraced(item)
        letters += [unbraced(letter, "(")] * (int(power.digits) if power else 1)
    if (order or Number("1")) != Number(str(len(letters))):
        raise fail("the orders above and below this derivative's bar differ", top)
    return letters[::-1], above[1:]


def derivative(scope: Scope, letters: Sequence[Syntax], operand: Syntax, body: Body) -> Term:
    for letter in letters:
        if (
            not is_letter(letter)
            or name_of(scope, letter).power is not None
            or (is_law(scope, letter) and is_capital(head_name(letter)))
        ):
            raise Unmodelled("a derivative in anything but a letter is not modelled", letter.at)
    if len(letters) == 1 and (found := _in_a_defined_entry(scope, letters[0], operand)) is not None:
        return found
    variables = [_wrt(scope, letter) for letter in letters]
    varied = {**scope.varied, **dict.fromkeys(letters, scope.bound)}
    term = body(scope.but(varying=(*scope.varying, *variables), varied=varied))
    for wrt in variables:
        whole = expand_definitions(
            term, [definition for definition, _ in scope.run.definitions.values() if definition.head != wrt]
        )
        if isinstance(wrt, Apply):
            has_more_indices = any(a.name == wrt.name and len(a.args) != len(wrt.args) for a in whole.find(Apply))
            if has_more_indices or any(unbold(var.name) == wrt.name for var in free_vars(_without_laws(whole, wrt))):
                raise Unmodelled(f"no formula says how this depends on the entries of `{wrt.name}`", operand.at)
            is_present = any(found.name == wrt.name for found in whole.find(Apply)) or Var(wrt.name) in free_vars(whole)
        elif any(found.name == unbold(wrt.name) and found.style != "call" for found in whole.find(Apply)):
            raise Unmodelled(f"a derivative in the whole of `{wrt.name}` is not modelled; write one entry", operand.at)
        elif any(found.law.name == law_key(wrt.name) for found in whole.find(Mass)) and wrt not in free_vars(whole):
            raise Unmodelled(f"a derivative in the whole law `{wrt.name}` is not modelled", operand.at)
        else:
            is_present = wrt in free_vars(whole)
        if not is_present and any(map(is_letter, operand.walk())):  # type: ignore[arg-type]
            if scope.conventions.document and (whole.has(Mass) or len(items_of(operand)) <= 2):
                raise Unmodelled(f"no formula says how this depends on `{wrt.name}`", operand.at)
            scope.guess("dependence", wrt.name, f"no formula says how this depends on `{wrt.name}`")
        term = Derivative(term, wrt)
    return term


def _without_laws(tree: Node, entry: Apply) -> Node:
    r"""A law `p_\theta` is any function of the entries of its parameter, and so has a derivative in each."""
    if isinstance(tree, Law):
        return replace(tree, parameters=tuple(p for p in tree.parameters if p != Var(entry.name)))
    return tree.map(lambda child: _without_laws(child, entry))


def primed(scope: Scope, operand: Syntax, order: int, letter: Syntax | None) -> Term:
    """A prime on an expression is a derivative: in the letter of its subscript, or else in its only variable."""
    if letter is None:
        names = set(free_letters(operand))
        for found in scope.run.abbreviations:
            names |= mentioned_through(scope, found) if found.name in names and not found.parameters else set()
        names -= {found.name for found in scope.run.abbreviations}
        letters = [name for name in sorted(names) if scope.known[name].is_number and not is_capital(name)]
        usual = [name for name in letters if name in customs.ARGUMENTS]
        if len(letters) > 1 and len(usual) == 1:
            scope.guess("dependence", usual[0], f"a prime is read as a derivative in `{usual[0]}`")
        if len(usual or letters) != 1 or not customs.FUNCTIONS.isdisjoint(letters) or any(map(is_capital, names)):
            raise Unmodelled("no formula says which letter this prime is a derivative in", operand.at)
        letter = Sym((usual or letters)[0], operand.at)
    if any(
        found.primes and is_letter(found) and not scope.known[spelling(found.base)].is_function
        for found in operand.find(Scripted)
    ):
        raise Unmodelled("no formula says how this depends on its letter", operand.at)
    return derivative(scope, [letter] * order, operand, lambda inner: inner.term(operand))


def _in_a_defined_entry(scope: Scope, entry: Syntax, operand: Syntax) -> Term | None:
    r"""`\partial \log p_k / \partial p_k` in a chain rule, where `p_k` is defined and the operand has nothing else."""
    name, stand_in = name_of(scope, entry), Sym("u^*")
    if not name.indices or abbreviation_for(scope, name, None) is None:
        return None
    changed = replaced(operand, {entry: stand_in})
    if set(letters_in(changed)) != {stand_in.name}:
        return None
    var = Var(stand_in.name)
    body = scope.binding({var.name: var}, "derivative").term(changed)
    return Evaluated((var,), (scope.term(entry),), Derivative(body, var))


def _wrt(scope: Scope, letter: Syntax) -> Var | Apply:
    name = name_of(scope, letter)
    if scope.known[name.text].depends_on != ():
        raise Unmodelled(f"no formula defines `{name.text}`, which is both a variable and a function here", letter.at)
    found = scope.term(letter)
    if not isinstance(found, Var | Apply) or (isinstance(found, Apply) and abbreviation_for(scope, name, None)):
        raise Unmodelled(f"a derivative in `{name.text}`, which is itself defined, is not modelled", letter.at)
    if isinstance(found, Var) and found.sort != Sort.REAL:
        raise Unmodelled(
            f"a derivative in `{name.text}`, which is an outcome or an integer, is not modelled", letter.at
        )
    return found


def limit(scope: Scope, sign: Syntax, body: Body) -> Term:
    sub = parts_of(sign).sub
    if not isinstance(sub, Related) or len(sub.signs) != 1 or not is_letter(sub.members[0]):
        raise fail(r"a limit needs a subscript such as `x \to 0`", sign)
    if sub.signs[0] not in (r"\to", r"\downarrow", r"\uparrow", "="):
        raise fail(r"a limit needs a subscript such as `x \to 0`", sign)
    side: Literal["+", "-", "both"] = (
        "+" if sub.signs[0] == r"\downarrow" else "-" if sub.signs[0] == r"\uparrow" else "both"
    )
    *before, last = items_of(sub.members[1])
    parts = parts_of(last)
    mark = parts.sup or parts.sub
    if mark is not None and is_sign(mark, "+", "-"):
        side, last = (
            "+" if is_sign(mark, "+") else "-",
            with_scripts(parts, parts.sup and parts.sub, None, parts.primes),
        )
    elif before and is_sign(last, "+", "-"):
        side, last = "+" if is_sign(last, "+") else "-", before.pop()
    letter = spelling(sub.members[0])
    var = Var(letter, Sort.COUNT if scope.known[letter].sort == Sort.COUNT else Sort.REAL)
    if letter in ("n", "N", "m") and scope.conventions.document:
        scope.guess("dependence", letter, f"no formula says what depends on `{letter}`")
    inner = scope.binding({letter: var}, "limit")
    term = body(inner.but(varying=(*scope.varying, var)))
    if var not in free_vars(term) and scope.conventions.document:
        raise Unmodelled(f"no formula says how this depends on `{letter}`", sign.at)
    return Limit((var,), scope.term(run_of([*before, last])), term, side)


def _over_input_law(scope: Scope, sign: Syntax, sub: Syntax, body: Body) -> Term | None:
    r"""`\max_{p(x)}` and `\max_{P_X}`."""
    head, *bracket = items_of(sub) or (sub,)
    if head_name(sign) not in (r"\min", r"\max") or law_key(head_name(head)) != "p" or scope.bound or scope.varying:
        return None
    inside = bracket[0].body if len(bracket) == 1 and isinstance(bracket[0], Group) else None
    named = parts_of(head).sub or inside
    letters = [] if named is None or (bracket and inside is None) else split(named, ",")
    if not letters or not all(
        isinstance(letter, Sym) and capital(letter.name) in customs.VARIABLES for letter in letters
    ):
        return None
    term, inputs = body(scope), tuple(scope.variable(capital(spelling(letter))) for letter in letters)
    is_of_inputs = term.find(Law) == [MAIN_LAW] and set(inputs) <= set(term.find(RandomVariable))
    if not is_of_inputs or (inside is not None and "|" in getattr(inside, "separators", ())):
        return None
    scope.guess("alphabet", inputs[0].name, f"no formula says which values `{inputs[0].name}` takes")
    return LawExtremum("max" if head_name(sign) == r"\max" else "min", inputs, term)


def _computes_with(tree: Node, vectors: set[Var]) -> bool:
    """To an arbitrary function or law, a vector is no more than a number is."""
    is_passed = isinstance(tree, Law) or (isinstance(tree, Apply) and tree.style == "call")
    return tree in vectors or any(
        _computes_with(child, vectors) for child in tree.children if not (is_passed and child in vectors)
    )


def extremum(scope: Scope, sign: Syntax, body: Body) -> Term:
    sub = parts_of(sign).sub
    if sub is None:
        raise Unmodelled("this extremum does not say what it is over", sign.at)
    if (found := _over_input_law(scope, sign, sub, body)) is not None:
        return found
    subject, *wheres = split(sub, ":", "|")
    conditions = [entry for where in wheres for entry in split(where, ",")]
    letters: list[Syntax] = []
    for entry in split(subject, ","):
        if isinstance(entry, Related):
            conditions.append(entry)
            entry = entry.members[len(entry.members) == 3]
        letters.append(entry)
    if not all(map(is_letter, letters)):
        raise Unmodelled("an extremum is modelled only over letters", sub.at)
    bound = {}
    for letter in letters:
        found = scope.but(bound={}).letter(spelling(letter))
        bound[spelling(letter)] = found if isinstance(found, Var) else Var(spelling(letter))
        ends = scope.range_of(spelling(letter))
        if ends is not None and not conditions and len(letters) == 1:
            conditions.append(Related((ends[0], letter, ends[1]), ("<=", "<=")))
        if scope.known[unbold(head_name(letter))].is_indexed:
            raise Unmodelled("an extremum over a vector is not modelled", sub.at)
    inner = scope.binding(bound, "extremum")
    where = [prop for prop in map(inner.condition, conditions) if prop != And(())]
    term = body(inner.but(varying=(*scope.varying, *bound.values())))
    vectors = {bound[spelling(letter)] for letter in letters if is_vector(scope, head_name(letter))}
    if vectors and (where or _computes_with(term, vectors)):
        raise Unmodelled("an extremum over a vector is not modelled", sub.at)
    if any(law_key(head_name(letter)) in scope.known.laws for letter in letters):
        raise Unmodelled("an extremum over distributions is not modelled", sub.at)
    if not set(bound.values()) <= free_vars(term):
        raise Unmodelled(f"no formula says how this depends on `{spelling(subject)}`", sign.at)
    kind = {r"\min": "min", r"\max": "max", r"\argmin": "argmin", r"\argmax": "argmax"}[head_name(sign)]
    condition = None if not where else where[0] if len(where) == 1 else And(tuple(where))
    return replace(Extremum("min", tuple(bound.values()), term, condition), kind=kind)  # type: ignore[arg-type]
