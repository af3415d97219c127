"""One operand: a number, a bracket, a fraction, or a letter with what it is applied to."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import Protocol

from symbolic_it.core.binding import fresh
from symbolic_it.core.terms import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Cases,
    Div,
    E,
    Fn,
    FunctionName,
    Indicator,
    Log,
    Mul,
    Num,
    Pow,
    Range,
    Size,
    Sort,
    Sum,
    Term,
    Var,
    total,
)
from symbolic_it.meaning.formula import calculus, customs, events, laws, letters, paths
from symbolic_it.meaning.formula.abbreviations import SEPARATORS
from symbolic_it.meaning.formula.expectations import covariance, expectation, is_variance, probability
from symbolic_it.meaning.formula.measures import binary_slope, bind_shape, measure
from symbolic_it.meaning.formula.members import family_mass, family_member
from symbolic_it.meaning.formula.mixtures import is_law, law_at, law_letters, shape_of
from symbolic_it.meaning.formula.named_functions import named_function
from symbolic_it.meaning.formula.names import core, is_capital, is_word, law_key, unbold
from symbolic_it.meaning.formula.scope import Choice, Scope, Unmodelled, fail
from symbolic_it.meaning.formula.set_syntax import INDICATORS
from symbolic_it.meaning.formula.sets import set_builder, written_set
from symbolic_it.meaning.formula.sums import Index, summation
from symbolic_it.meaning.formula.variables import is_random, sole_variable, variable_as_term
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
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
    parts_of,
    spelling,
    split,
    unbraced,
    with_scripts,
)

_FENCES: dict[str, FunctionName] = {"|": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_INDICATORS = (r"\mathbb{1}", r"\mathbb{I}", "I", r"\delta", r"\chi", r"\mathbf{I}")


class Following(Protocol):
    """The items after an operand, some of which may belong to it."""

    def peek(self, ahead: int = 0) -> Syntax | None: ...

    def take(self) -> Syntax: ...

    def give_back(self) -> None: ...


def raised(scope: Scope, term: Term, *powers: Syntax | None) -> Term:
    for power in powers:
        if power is not None:
            if is_sign(power, r"\top"):
                raise fail(v.MATRIX_ALGEBRA, power)
            term = Pow(term, scope.but(in_log=False).term(power))
    return term


def unit(scope: Scope, name: str) -> list[Term]:
    """A unit names its chain's base. Only where two units meet is it a factor."""
    return [Log(TWO if name == r"\bits" else E, scope.log_base)] if len(scope.known.units) > 1 else []


def operand(scope: Scope, item: Syntax, following: Following) -> Term:
    parts = parts_of(item)
    base = parts.base
    if isinstance(item, Number) and item.digits != "1":
        return _unscripted(scope, item)
    if (product := _dot_product(scope, parts, following)) is not None:
        return product
    if (indicator := _indicator(scope, parts, following)) is not None:
        return indicator
    if is_letter(item):
        return lettered(scope, item, following)
    if isinstance(base, Group) and base.bracket in (r"\langle", "||"):
        return _angled(scope, parts, base)
    if is_bracket(base, "(", "[") and {parts.sub, parts.sup} == {None, Sym("+")} and not parts.primes:
        return Fn("max", (_unscripted(scope, base), ZERO))
    if parts.sub is not None and isinstance(base, Group) and (parts.sup is not None or parts.sub.has(Related)):
        return calculus.between(scope, parts, base.body, lambda inner: inner.term(base.body))
    if parts.sub is not None or parts.primes:
        raise Unmodelled("a subscript or a prime on this expression is not understood", item.at)
    return raised(scope, _unscripted(scope, base), parts.sup)


def _unscripted(scope: Scope, tree: Syntax) -> Term:
    match tree:
        case Number(digits):
            return Num(Fraction(digits), digits if "." in digits else None)
        case Sym(r"\infty"):
            return INFINITY
        case Sym(r"\%"):
            return Num(Fraction(1, 100))
        case Group("|", body) if (size := events.size(scope, body) or _size(scope, body)) is not None:
            return size
        case Group(bracket, body) if bracket in _FENCES:
            return Fn(_FENCES[bracket], (scope.term(body),))
        case Group("[", Related() as body):
            return Indicator(scope.condition(body))
        case Group("(" | "[" | "{" | r"\{", body):
            return scope.term(body)
        case Command(r"\frac", (top, bottom)):
            return Div(scope.term(top), scope.term(bottom))
        case Command(r"\sqrt", (degree, radicand)):
            return Pow(scope.term(radicand), Div(ONE, scope.term(degree)), "root")
        case Command(r"\binom" | "!" as name, arguments):
            return Fn("factorial" if name == "!" else "binomial", tuple(map(scope.term, arguments)))
        case Command("comma", (thousands, decimal)):
            return scope.term(decimal if scope.takes(Choice.DECIMAL_COMMA) else thousands)
        case Command("prefix", (size, name)):  # the other side may count in thousands too, without saying so
            return Mul(
                (
                    ONE if scope.known.has_one_unit and scope.takes(Choice.UNIT_PREFIX) else scope.term(size),
                    *unit(scope, head_name(name)),
                )
            )
        case Command("matrix"):
            raise fail(v.MATRIX_ALGEBRA, tree)
        case Command("cases", branches):
            values, conditions = branches[::2], branches[1::2]
            tests = [scope.condition(tree) if items_of(tree) else None for tree in conditions]
            return Cases(tuple(zip(map(scope.term, values), tests, strict=True)))
        case Scripted():
            return scope.term(tree)
    raise fail(f"`{spelling(tree)}` is not expected here", tree)


def _typical_member(scope: Scope, name: Syntax) -> Syntax | None:
    r"""The `x` of a set `\{x : ...\}` of outcomes or of sequences."""
    group = written_set(scope, name)
    built = set_builder(group) if group is not None else None
    if built is None or not (paths.is_block(scope, built[0]) or scope.known[spelling(built[0])].outcome_of):
        return None
    return built[0]


def _size(scope: Scope, tree: Syntax) -> Term | None:
    r"""`|\mathcal{X}|`, and `|X|` outside an expectation."""
    if items_of(tree)[1:] == (Group("(", Sym(r"\Omega")),):  # `X(\Omega)`
        return Size(scope.alphabet(spelling(items_of(tree)[0])))
    if not is_letter(tree):
        return None
    name, parts, known = spelling(tree), parts_of(tree), scope.known
    if (variable := known[name].alphabet_of) is not None:
        return Size(scope.alphabet(variable))
    if (member := known[name].summed_by or _typical_member(scope, tree)) is not None and is_letter(member):
        counted = summation(scope, Sym(r"\sum"), [Index(member, within=tree)], Number("1"), lambda _: ONE)
        if isinstance(counted, Sum) and counted.where is not None:
            return counted
    if len(known[name].shape) > 0 and parts.sub is None:
        raise Unmodelled("a determinant, or the length of a vector, is not modelled", tree.at, code="matrix")
    if parts.sub is not None and is_capital(spelling(parts.sub)) and known[spelling(parts.sub)].is_variable:
        return Size(scope.alphabet(spelling(parts.sub)))
    if name in (r"\chi", r"\Omega"):
        return Size(scope.alphabet(sole_variable(scope)))
    if name.startswith(r"\mathcal"):
        size = Size(scope.alphabet(spelling(replace(parts, base=Sym(core(name)), sup=None))))
        if parts.sup is not None and not isinstance(parts.sup, Sym | Number):
            raise Unmodelled("the size of this set is not modelled", tree.at)
        return raised(scope, size, parts.sup)
    if (
        (known[name].is_variable or name in known.outcomes.values())
        and not scope.in_expectation
        and not scope.in_measure
    ):
        return Size(scope.alphabet(name)) if is_capital(name) else None
    if scope.kind(name) == LetterKind.SET or (is_capital(name) and known.has_measure and not is_random(scope, tree)):
        scope.guess("set", name, f"no formula says what the set `{name}` is")
        return Fn("abs", (Var(name, Sort.INTEGER),)) if parts.sub is None else None
    return None


def _indicator(scope: Scope, parts: Scripted, following: Following) -> Term | None:
    if parts.base != Number("1") and head_name(parts) not in _INDICATORS:
        return None
    if parts.sub is not None and isinstance(condition := unbraced(parts.sub, "(", "[", r"\{"), Related):
        return Indicator(scope.condition(condition))
    if parts.sub is not None and head_name(parts) in INDICATORS and not isinstance(following.peek(), Group):
        return events.indicator(scope, parts.sub) if parts.sup is None else None
    group = following.peek()
    if (
        parts.sub is None
        and isinstance(group, Group)
        and isinstance(group.body, Related)
        and (head_name(parts) != "I" or not is_capital(head_name(group.body.members[0]) or "x") or scope.in_expectation)
    ):
        following.take()
        return Indicator(scope.condition(group.body))
    return None


# Vectors


def _dot_product(scope: Scope, parts: Scripted, following: Following) -> Term | None:
    r"""`\theta^T x`, and `\mathbf{w} \cdot \mathbf{x}`."""
    after = following.peek()
    is_transposed = parts.sup is not None and is_sign(parts.sup, r"\top", "T") and not scope.known["T"].is_number
    if is_transposed and head_name(parts) != "e" and after is not None and (is_letter(after) or is_bracket(after, "(")):
        return _dot(scope, with_scripts(parts, parts.sub, None, parts.primes), following.take())
    other = following.peek(1)
    if (
        after is not None
        and other is not None
        and is_sign(after, r"\cdot")
        and _is_vector(scope, parts)
        and _is_vector(scope, other)
    ):
        following.take()
        return _dot(scope, parts, following.take())
    return None


def _is_vector(scope: Scope, tree: Syntax) -> bool:
    stem = head_name(tree)
    return is_letter(tree) and letters.is_vector(scope, stem) and (unbold(stem) != stem or parts_of(tree).sub is None)


def _dot(scope: Scope, left: Syntax, right: Syntax) -> Term:
    for side in (left, right):
        for found in law_letters(side):
            stem = head_name(found)
            if not is_letter(found):
                raise Unmodelled("the entries of this vector are not modelled", found.at)
            if is_capital(stem):
                raise fail(v.MATRIX_ALGEBRA, found)
            if scope.known[stem].outcome_of is not None or (stem in scope.bound and scope.binders[stem] != "parameter"):
                raise Unmodelled("the entries of a bound or random vector are not modelled", found.at)
    if scope.leaves_out_entries(letters.COMPONENT):
        raise Unmodelled("a sum here leaves out some entries, and no formula says how many there are", left.at)
    ends = scope.range_of(letters.COMPONENT)
    for found in (*law_letters(left), *law_letters(right)) if ends and ends[0] == Number("1") else ():
        if ends and scope.known[head_name(found)].shape not in ((), (None,), (ends[1],)):
            raise Unmodelled("a sum here does not run to the length of this vector", found.at)
    domain = scope.index_alphabet(letters.COMPONENT) if ends is None else Range(*map(scope.term, ends))
    taken = [Var(name) for name in (*scope.bound, *scope.known.types)]
    index = fresh(Var("k", Sort.INTEGER if isinstance(domain, Range) else domain), taken)
    inner = scope.but(component=index)
    return Sum((index,), domain, Mul((inner.term(left), inner.term(right))))


def _angled(scope: Scope, parts: Scripted, group: Group) -> Term:
    if group.bracket == r"\langle":
        sides = split(group.body, ",")
        return raised(
            scope, _dot(scope, *sides) if len(sides) == 2 else expectation(scope, parts.sub, group.body), parts.sup
        )
    if parts.sub == Number("1") and is_law(scope, group.body):
        inner, at, given = bind_shape(scope, shape_of(scope, [group.body]), "measure")
        distance = Fn("abs", (law_at(inner, group.body, at, given),))
        return raised(scope, total(tuple(value for _, value in at if isinstance(value, Var)), distance), parts.sup)
    if parts.sub is not None and spelling(parts.sub) not in ("2", r"\ell^2", r"\ell_2", "L^2", "L_2"):
        raise Unmodelled("only the Euclidean norm is modelled", group.at)
    if any(is_capital(head_name(found) or "x") for found in group.body.find(Sym)):
        raise Unmodelled("a norm with a matrix in it is not modelled", group.at, code="matrix")
    side = Group("(", group.body, group.at)
    square = _dot(scope, side, side)
    return square if parts.sup == Number("2") else raised(scope, Pow(square, Div(ONE, TWO), "root"), parts.sup)


# Letters


def lettered(scope: Scope, item: Syntax, following: Following) -> Term:
    after = following.peek()
    factorial = isinstance(after, Command) and after.name == "!" and is_bracket(after.args[0], "(")
    if after is not None and not factorial and is_bracket(after, "(", "[", r"\{"):
        scripts = parts_of(after)
        assert isinstance(scripts.base, Group)
        following.take()
        found = _applied(scope, item, scripts.base, scripts)
        if found is not None:
            return found
        following.give_back()
    if (member := paths.member_term(scope, item)) is not None:
        return member
    name = letters.name_of(scope, item)
    power, is_array = (
        spelling(name.power) if name.power else "",
        letters.is_vector(scope, name.stem) and not name.indices,
    )
    is_transposed = power == "T" and not scope.known["T"].is_number and (is_array or is_capital(name.stem))
    if power == r"\top" or is_transposed or (power == "-1" and name.stem in customs.MATRICES):
        raise fail(v.MATRIX_ALGEBRA, item)
    if laws.is_indexed_mass(scope, item):
        term = laws.indexed_mass(scope, item)
    elif is_random(scope, item) and letters.abbreviation_for(scope, name, None) is None:
        term = variable_as_term(scope, item)
    else:
        term = letters.number(scope, name)
    return raised(scope, term, name.power)


def _applied(scope: Scope, item: Syntax, group: Group, scripts: Scripted) -> Term | None:
    """A letter with the bracket after it; None if the two are factors."""
    name = letters.name_of(scope, item, applied=True)
    arguments = split(group.body, *SEPARATORS)
    if scripts.sub is not None:  # `softmax(z)_c`
        if (scripts.sup is not None and not isinstance(scripts.sub, Sym)) or letters.multiplies(scope, name, group):
            return None
        name = replace(name, indices=(*name.indices, scripts.sub))
    power = name.power
    if power is not None and spelling(power) == "-1" and not letters.multiplies(scope, name, group):
        name, power = replace(name, text=name.text + "^{-1}"), None
        scope.guess("undefined", name.text, f"`{name.text}` is read as an unknown function")
    found = letters.abbreviation_for(scope, name, arguments)
    if found is None and (named := named_function(scope, item, group, scripts.sub)) is not None:
        return raised(scope, named, power, scripts.sup)
    term = None if found is not None and found.arguments is not None else _standard(scope, item, group)
    if term is not None and scripts.sub is not None:
        raise Unmodelled(f"no formula says what the subscript `{spelling(scripts.sub)}` does here", scripts.at)
    if term is None:
        if (
            group.bracket == r"\{"
            or letters.multiplies(scope, name, group)
            or (is_random(scope, item) and not isinstance(group.body, Row))
        ):
            is_lone = is_letter(group.body) and parts_of(group.body).sup is None and scripts.sup is None
            if is_lone and group.bracket == "(" and scope.conventions.document and core(name.stem) in customs.FUNCTIONS:
                scope.guess("type", name.text, f"`{spelling(item)}` is read as a factor, and may be a function")
            return None
        if any(isinstance(argument, Related) for argument in arguments):
            raise Unmodelled(f"no formula says what `{name.text}` of an event is", group.at)
        if "||" in getattr(group.body, "separators", ()) and found is None:
            raise Unmodelled(f"no formula defines the divergence `{name.text}`", item.at)
        bars = [place for place, mark in enumerate(getattr(group.body, "separators", ())) if mark == "|"]
        if found is None and scope.run.bars.setdefault((name.text, len(arguments)), bars) != bars:
            raise Unmodelled(f"no formula says what the bar means to `{name.text}`", item.at)
        term = letters.call(scope, name, arguments)
    return raised(scope, term, power, scripts.sup)


def _require_one_place_for_each_word(scope: Scope, group: Group) -> None:
    """The words of `p(up, down)` and `p(down, up)` are values, whose places tell the variables."""
    listed = split(split(group.body, "|")[0], ",")
    for place, entry in enumerate(listed if listed[1:] else ()):
        if is_word(head_name(entry)) and scope.run.places.setdefault(entry, place) != place:
            raise Unmodelled(f"`{spelling(entry)}` seems to be a value of two variables", entry.at)


def _standard(scope: Scope, item: Syntax, group: Group) -> Term | None:
    """The calls whose meaning the notation fixes."""
    stem, parts = head_name(item), parts_of(item)
    if is_variance(scope, item, group):
        return covariance(scope, item, group.body)
    if law_key(stem) in ("p", "q"):
        _require_one_place_for_each_word(scope, group)
    if events.is_chance(scope, item, group):
        return events.chance(scope, item, group)
    if laws.is_mass(scope, item, group):
        entries = split(split(group.body, "|")[0], ",")
        if any(
            isinstance(e, Related)
            and (
                e.signs != ("=",)
                or not is_letter(e.members[0])
                or (is_random(scope.but(in_measure=True), e.members[1]) and is_letter(e.members[1]))
            )
            for e in entries
        ):
            return probability(scope, item, group.body)
        return laws.mass(scope, item, group.body)
    if (found := (binary_slope if parts.primes else measure)(scope, item, group)) is not None:
        return found
    member = family_member(Run((item, group), item.at))
    if member is not None:
        if member.at is None:
            raise Unmodelled("a distribution stands where a number is expected", item.at)
        return family_mass(scope, member)
    if isinstance(item, Sym) and scope.kind(stem) is None and not isinstance(group.body, Row):
        if stem == r"\Gamma" or (stem == r"\psi" and (scope.known.has_gamma or not scope.conventions.document)):
            return Fn("gamma" if stem == r"\Gamma" else "digamma", (scope.term(group.body),))
        if stem.lower() in (r"\mathrm{sigmoid}", r"\mathrm{expit}"):
            return Div(ONE, ONE + Pow(E, -scope.term(group.body)))
    return None
