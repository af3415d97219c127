"""Letters as numbers: with labels and indices, applied to arguments, as vectors, and as defined names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from symbolic_it.core.binding import expand_definitions, free_vars, fresh
from symbolic_it.core.claims import Definition, relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.terms import PI, Alphabet, Apply, Derivative, E, Evaluated, Indicator, Sort, Term, Var
from symbolic_it.meaning.formula import customs
from symbolic_it.meaning.formula.abbreviations import (
    INDEX_LETTERS,
    Abbreviation,
    differentiated_by,
    index_parts,
    is_mark,
    upper_index,
)
from symbolic_it.meaning.formula.names import core, is_capital, unbold
from symbolic_it.meaning.formula.scope import Findings, Scope, Unmodelled, fail
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Group,
    Number,
    Related,
    Row,
    Sym,
    Syntax,
    head_name,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    spelling,
    spelling_of,
    unbraced,
    whole_name,
    with_scripts,
)

COMPONENT = "k^*"


@dataclass(frozen=True)
class Name:
    """A letter with its scripts sorted out. `text` has the labels; `power` is a superscript that is not one."""

    stem: str
    text: str
    indices: tuple[Syntax, ...]
    power: Syntax | None
    tree: Syntax


def name_of(scope: Scope, tree: Syntax, applied: bool = False) -> Name:
    """The primes of an `applied` letter are derivatives, and no part of its name."""
    if isinstance(tree, Sym):
        return Name(tree.name, tree.name, (), None, tree)
    parts, stem = parts_of(tree), head_name(tree)
    upper = upper_index(parts.sup, stem)
    lower = index_parts(parts.sub) if parts.sub is not None else []
    if not _are_indices(scope, stem, lower, applied, tree):
        lower = []
    whole = spelling_of(parts.base, parts.sub, parts.sup) if upper is not None else None
    if whole is not None and any(found.name == whole for found in scope.run.abbreviations):
        upper, lower, mark = None, [], parts.sup  # `q^{(i+1)} = \ldots` defines one member
    elif isinstance(upper, Number) and not scope.known[unbold(stem)].is_indexed:
        upper, mark = None, parts.sup
    else:
        mark = parts.sup if is_mark(parts.sup) else None
    text = spelling_of(parts.base, None if lower else parts.sub, mark, 0 if applied else parts.primes)
    power = None if upper is not None or mark is not None else parts.sup
    return Name(stem, text, (*([upper] if upper is not None else []), *lower), power, tree)


def _are_indices(scope: Scope, stem: str, parts: list[Syntax], applied: bool, tree: Syntax) -> bool:
    known = scope.known
    if not parts or not all(items_of(part) and not isinstance(part, Row | Related) for part in parts):
        return False
    defined = [found for found in scope.run.abbreviations if found.stem == stem]
    is_family = known[unbold(stem)].is_indexed or known[unbold(stem)].is_vector
    plain = spelling_of(parts_of(tree).base, parts_of(tree).sub)
    if plain in scope.bound or (any(found.name == plain for found in defined) and not is_family):
        return False
    if any(len(found.indices) >= len(parts) for found in defined):
        return True
    letters = [letter for part in parts for letter in letters_in(part)]
    if not letters:
        is_number = all(isinstance(item, Number) or is_sign(item, "+", "-") for p in parts for item in items_of(p))
        is_number = is_number and isinstance(items_of(parts[-1])[-1], Number)
        return is_number and (is_family or (not applied and known[plain].outcome_of is None and not is_capital(stem)))

    def is_index(letter: str) -> bool:
        if scope.binders.get(letter) in ("sum", "product", "parameter") or letter in INDEX_LETTERS:
            return True
        if applied and (known[letter].is_varied or core(letter) in customs.PARAMETERS):
            return True
        return is_family and not letter.startswith((r"\mathrm", r"\text"))

    return all(map(is_index, letters))


def indices_of(scope: Scope, indices: Sequence[Syntax]) -> tuple[Term, ...]:
    inner = scope.but(component=None, in_measure=False, captured=None)
    return tuple(inner.letter(index.name) if _is_plain(scope, index) else inner.term(index) for index in indices)  # type: ignore[attr-defined]


def _is_plain(scope: Scope, index: Syntax) -> bool:
    return isinstance(index, Sym) and all(found.name != index.name for found in scope.run.abbreviations)


def is_vector(scope: Scope, stem: str) -> bool:
    return unbold(stem) != stem or scope.known[stem].is_vector


def component_of(scope: Scope) -> Term | None:
    """The entry that vectors stand for here, if there is one."""
    if scope.component is None and scope.known.has_gradient and scope.is_goal:
        return scope.letter(COMPONENT)
    return scope.component


def number(scope: Scope, name: Name) -> Term:
    """A letter that is not applied to anything, without its power."""
    stem, text = name.stem, name.text
    whole = whole_name(name.tree)
    if whole in scope.bound and (scope.component is None or not is_vector(scope, stem)):
        return scope.bound[whole]
    if (len(scope.known[text].shape) > 1 and len(name.indices) < 2) or text == r"\mathbb{1}":
        raise fail(v.MATRIX_ALGEBRA, name.tree)
    if text == "e" and not name.indices and (own := abbreviation_for(scope, name, None)):
        is_exponential = name.power is not None and bool(letters_in(name.power))
        if is_exponential or own.mentions:
            scope.guess("type", text, "this `e` may be the letter that is defined, or the base of the exponential")
        if is_exponential and own.mentions:
            return E
    if (found := defined(scope, name, None)) is not None:
        return found
    if (primed := differentiated_by(name.tree, scope.run.abbreviations)) is not None:
        parts, var = parts_of(name.tree), scope.term(primed[1])
        term = scope.term(with_scripts(parts, parts.sub, None))
        if isinstance(var, Var) and var.sort == Sort.REAL:
            for _ in range(parts.primes):
                term = Derivative(term, var)
            return term
    if scope.kind(text) in (LetterKind.SET, LetterKind.EVENT):
        raise Unmodelled(f"`{text}` is a set or an event, and no number", name.tree.at, code="set")
    if is_capital(stem) and unbold(stem) != stem and not name.indices:
        raise fail(v.MATRIX_ALGEBRA, name.tree)
    require_fixed_label(scope, name.tree, name.indices)
    if stem.startswith((r"\mathrm", r"\text", r"\mathbb")):
        scope.guess("undefined", stem, f"no formula says what `{stem}` is")
    component = component_of(scope)
    if component is not None and is_vector(scope, stem) and not _has_component(scope, name):
        family = unbold(text)
        return Apply(family, (*indices_of(scope, name.indices), component), "sub")
    if is_capital(stem) and unbold(stem) != stem:
        scope.guess("matrix", stem, f"no formula says what the matrix `{stem}` is")
    if name.indices:
        return _entry(scope, name)
    if (
        text in ("e", r"\pi")
        and not scope.known[text].is_probability
        and scope.kind(text) is None
        and scope.known[text].outcome_of is None
        and not is_moving(scope, stem)
    ):
        return E if text == "e" else PI
    if unbold(stem) != stem and scope.known[text].outcome_of is None:
        scope.guess("vector", stem, f"the vector `{stem}` is read as one of its entries")
    return _dependent(scope, stem, text, ()) or scope.letter(text)


def require_fixed_label(scope: Scope, tree: Syntax, indices: Sequence[Syntax] = ()) -> None:
    r"""Under a sum over `i`, `x_{i, \mathrm{old}}` is not one name."""
    label = parts_of(tree).sub
    moving = [name for name in (letters_in(label) if label else ()) if scope.binders.get(name) in ("sum", "product")]
    if set(moving).difference(*map(letters_in, indices)) and whole_name(tree) not in scope.bound:
        raise Unmodelled(f"the subscript of `{spelling(tree)}` is neither an index nor a label", tree.at)


def _has_component(scope: Scope, name: Name) -> bool:
    r"""In a gradient's chain `x_j` is an entry already, but `\mathbf{x}_i` and `x^{(i)}` are vectors."""
    return (
        scope.component is None
        and name.stem == unbold(name.stem)
        and (name.text, 1) not in scope.known.slots
        and bool(name.indices)
    )


def _entry(scope: Scope, name: Name) -> Term:
    family, known = name.text, scope.known
    if len(name.indices) == 1 and known[index := spelling(name.indices[0])].points_into == family:
        return scope.letter(index)
    if known[(whole := spelling(name.tree))].outcome_of is not None and not any(
        i in scope.bound for i in letters_in(name.tree)[1:]
    ):
        return scope.letter(whole)
    indices = indices_of(scope, name.indices)
    if family == r"\delta" and len(indices) == 2 and (parts_of(name.tree).sup is None or name.power is not None):
        return Indicator(relation(indices[0], "=", indices[1]))
    is_upper = parts_of(name.tree).sub is None
    return _dependent(scope, name.stem, family, indices) or Apply(family, indices, "super" if is_upper else "sub")


def _dependent(scope: Scope, stem: str, family: str, indices: tuple[Term, ...]) -> Term | None:
    """A letter whose derivative is written, though no formula defines it, is an unknown function."""
    letters = scope.known.varied if is_moving(scope, stem) else scope.known[family].depends_on
    if not letters or any(found.stem == family for found in scope.expanding):
        return None
    scope.guess("dependence", family, f"no formula says how `{family}` depends on `{spelling(letters[0])}`")
    inner = scope.deeper().but(expanding=(*scope.expanding, Abbreviation(family, family, (), None, letters[0])))
    return Apply(family, (*indices, *varied_terms(inner, letters)))


def is_moving(scope: Scope, stem: str) -> bool:
    return stem in scope.conventions.moving


def varied_terms(scope: Scope, letters: Sequence[Syntax]) -> list[Term]:
    for letter in letters:
        outside = scope.varied.get(letter, scope.bound)
        if any(scope.bound.get(index) is not outside.get(index) for index in letters_in(letter)[1:]):
            raise Unmodelled(f"a sum inside the derivative in `{spelling(letter)}` reuses its index", letter.at)
    return list(map(scope.term, letters))


def multiplies(scope: Scope, name: Name, group: Group) -> bool:
    """Whether a letter before a bracket is a factor, and not a function."""
    if isinstance(group.body, Row | Related) or not items_of(group.body):
        return False
    if items_of(group.body)[-2:] == (Sym("-"), Sym(name.text)):  # `\sigma (1 - \sigma)`
        return True
    kind = scope.kind(name.stem)
    if kind is not None and not (kind == LetterKind.VECTOR and is_letter(group.body)):
        return kind not in (LetterKind.FUNCTION, LetterKind.DISTRIBUTION)
    for found in scope.run.abbreviations:
        if found.name == name.text and len(found.indices) == len(name.indices):
            return found.arguments is None and not (is_letter(group.body) and head_name(group.body) in found.mentions)
    whole = spelling_of(parts_of(name.tree).base, parts_of(name.tree).sub)
    known = scope.known
    if group.body in known[name.text].depends_on:
        return False
    if (
        whole in scope.bound
        or known[whole].is_number
        or (not name.indices and known[name.text].is_number)
        or known[whole].sort == Sort.COUNT
        or known[whole].outcome_of is not None
    ):
        is_argument = spelling(group.body) in scope.bound or (isinstance(group.body, Number) and whole in customs.LAWS)
        if scope.conventions.document and is_argument:
            scope.guess("type", whole, f"`{whole}` is used both as a number and as a function")
        return True
    if name.text in ("e", r"\pi") and not name.indices:
        return not is_letter(group.body)
    if name.text == r"\pi" or is_sign(name.power, r"\top", "T"):  # type: ignore[arg-type]
        return name.power is not None
    # No function is applied to a sum in square brackets, or has a power that is not a plain number.
    is_sum = any(is_sign(item, "+", "-") for item in items_of(group.body)[1:])
    if group.bracket == "[" and is_sum and not is_capital(name.stem):
        return True
    if name.power is not None and not isinstance(name.power, Number) and spelling(name.power) != "-1":
        return True
    is_entry = known[name.text].is_indexed or known.law(name.text.lower()).is_indexed
    return scope.conventions.document and is_sum and bool(name.indices) and is_entry


def call(scope: Scope, name: Name, arguments: Sequence[Syntax]) -> Term:
    """An arbitrary function, or a defined one, with its primes but without its power."""
    primes = parts_of(name.tree).primes
    if not primes:
        return _applied(scope, name, arguments)
    if len(arguments) != 1:
        raise fail("a prime on a function of several arguments is not understood", name.tree)
    point = scope.term(arguments[0])
    is_letter_itself = (
        isinstance(point, Var)
        and not isinstance(point.sort, Alphabet)
        and point.name not in {found.name for found in scope.run.abbreviations}
        and not _holds_fixed(scope, name, point.name)
    )
    var = (
        point
        if isinstance(point, Var) and is_letter_itself
        else fresh(Var("u"), [*point.find(Var), *map(Var, (*letters_in(name.tree), *scope.known.types))])
    )
    inner = scope.binding({var.name: var}, "derivative") if var != point else scope
    body = _applied(inner, name, [Sym(var.name) if var != point else arguments[0]])
    for _ in range(primes):
        body = Derivative(body, var)
    return body if var == point else Evaluated((var,), (point,), body)


def _holds_fixed(scope: Scope, function: Name, letter: str) -> bool:
    """After `f(x) = w x`, the prime of `f'(w)` does not move the factor `w`."""
    return is_moving(scope, function.stem) or any(
        letter in mentioned_through(scope, found) and letter not in map(head_name, found.parameters)
        for found in scope.run.abbreviations
        if found.stem == function.stem
    )


def is_order(head: str, arguments: Sequence[Syntax]) -> bool:
    r"""`O(h^2)` or `\Theta(n)`, which may be another function each time that it is written."""
    is_of_counts = {name for argument in arguments for name in letters_in(argument)} <= customs.COUNTS
    if any(
        isinstance(argument, Sym) and argument.name in customs.VARIABLES | customs.OUTCOMES for argument in arguments
    ):
        return False  # as with the odds `o(x)`
    return len(arguments) == 1 and (head in customs.ORDERS or (head in (r"\Theta", r"\Omega") and is_of_counts))


def _applied(scope: Scope, name: Name, arguments: Sequence[Syntax]) -> Term:
    if (found := defined(scope, name, arguments)) is not None:
        return found
    if is_order(name.text, arguments) and scope.kind(name.stem) is None and scope.conventions.document:
        if not scope.is_goal:
            raise ReadError("an order of growth is no formula for a number", name.tree.at)
        scope.guess("order", name.text, f"`{name.text}(...)` is an order of growth, and is read as one number")
    require_fixed_label(scope, name.tree, name.indices)
    if scope.conventions.document and scope.kind(name.stem) != LetterKind.FUNCTION:
        scope.findings.functions.append(name.text)
    if name.stem.startswith((r"\mathrm", r"\text")):
        scope.guess("undefined", name.stem, f"no formula says what `{name.stem}` is")
    indices = indices_of(scope, name.indices)
    hidden = varied_terms(scope, scope.known.varied) if is_moving(scope, name.stem) else []
    return Apply(name.text, (*indices, *(as_argument(scope, argument) for argument in arguments), *hidden))


def as_argument(scope: Scope, tree: Syntax) -> Term:
    """Of an arbitrary function or a law. To these a matrix is no more than a number is."""
    stem = head_name(tree)
    is_matrix = len(scope.known[spelling(tree)].shape) > 1 or (is_capital(stem or "x") and unbold(stem) != stem)
    if is_letter(tree) and is_matrix:
        scope.guess("matrix", head_name(tree), f"`{head_name(tree)}` is read as one number")
        return scope.letter(spelling(tree))
    return scope.term(tree)


# Defined names


def abbreviation_for(scope: Scope, name: Name, arguments: Sequence[Syntax] | None) -> Abbreviation | None:
    """The definition that a use refers to. A function's name may stand without its arguments."""
    candidates = [
        found
        for found in reversed(scope.run.abbreviations)
        if found.name == name.text and len(found.indices) == len(name.indices) and found not in scope.expanding
    ]
    if v.measure_letter(name.stem) in v.PROBABILISTIC and arguments is not None:  # `I(x; y)` does not define `I(X; Y)`
        cases = _capitals(arguments)
        candidates = [found for found in candidates if found.arguments is None or _capitals(found.arguments) == cases]
    count = None if arguments is None else len(arguments)
    exact = [found for found in candidates if (None if found.arguments is None else len(found.arguments)) == count]
    loose = [found for found in candidates if arguments is None or found.arguments is None]
    if arguments is not None:
        is_own = all(head_name(argument) in found.mentions for found in loose for argument in arguments)
        loose = [found for found in loose if (found.listed == tuple(arguments) if found.listed else is_own)]
    return next(iter(exact or loose), None)


def _capitals(trees: Sequence[Syntax]) -> list[bool]:
    return [any(map(is_capital, letters_in(tree)[:1])) for tree in trees]


def defined(scope: Scope, name: Name, arguments: Sequence[Syntax] | None) -> Term | None:
    found = abbreviation_for(scope, name, arguments)
    if found is None:
        return None
    scope.findings.use(found)
    given = () if found.arguments is None else found.arguments if arguments is None else arguments
    values = (*name.indices, *given)
    try:
        if _must_be_written_out(scope, found, values):
            inner = scope.but(expanding=(*scope.expanding, found), base=found.base or scope.base, is_goal=False)
            return inner.term(found.instance([unbraced(value) for value in values]))
        definition, findings = definition_of(scope, found)
    except ReadError as error:
        if error.cause.startswith("the definition of"):
            raise type(error)(error.cause, name.tree.at, "", error.code, error.symbol) from None
        cause = f"the definition of `{found.name}` is not read: {error.cause}"
        raise type(error)(cause, name.tree.at, "", error.code, error.symbol) from None
    scope.findings.extend(findings)
    head = definition.head
    if isinstance(head, Var):
        return head
    return Apply(head.name, (*indices_of(scope, name.indices), *map(scope.term, given)), head.style)


def mentioned_through(scope: Scope, found: Abbreviation) -> set[str]:
    """The letters of a definition, and of the definitions that it uses."""
    letters, waiting = set(found.mentions), list(scope.run.abbreviations)
    while used := [other for other in waiting if other.stem in letters]:
        waiting = [other for other in waiting if other not in used]
        letters.update(*(other.mentions for other in used))
    return letters


def _must_be_written_out(scope: Scope, found: Abbreviation, values: Sequence[Syntax]) -> bool:
    """A `Definition` cannot take a vector, or let a sum or an expectation around it capture one of its letters."""
    if (
        (not found.is_arithmetic and found.parameters)
        or scope.in_expectation
        or scope.in_measure
        or component_of(scope) is not None
    ):
        return True
    if any(is_vector(scope, head_name(tree)) for tree in (*found.parameters, *values) if is_letter(tree)):
        return True
    letters = mentioned_through(scope, found)
    if any("_" in name and name.partition("_")[0] in letters for name in scope.bound):  # a sum over `x_t` or `x_{1:T}`
        return True
    return any(letter in scope.bound or scope.known[letter].depends_on != () for letter in letters)


def definition_of(scope: Scope, found: Abbreviation) -> tuple[Definition, Findings]:
    if found not in scope.run.definitions:
        outer = Scope(scope.run, Findings(), found.base, False, expanding=(*scope.expanding, found), depth=scope.depth)
        parameters = {head_name(tree): _parameter(outer, head_name(tree)) for tree in found.parameters}
        body = outer.binding(parameters, "parameter").term(found.body)
        head = Apply(found.name, tuple(parameters.values()), "sub" if found.arguments is None else "call")
        made = [definition for definition, _ in scope.run.definitions.values()]
        whole = expand_definitions(body, made)
        if any(part.name == found.name and len(part.children) == len(parameters) for part in _named_parts(whole)):
            raise Unmodelled("it refers to itself", found.body.at)
        scope.run.definitions[found] = (
            Definition(head if parameters else _parameter(outer, found.name), body),
            outer.findings,
        )
    return scope.run.definitions[found]


def _named_parts(term: Term) -> list[Var | Apply]:
    return [*free_vars(term), *term.find(Apply)]


def _parameter(scope: Scope, letter: str) -> Var:
    var = scope.letter(letter)
    return var if isinstance(var, Var) else Var(letter)
