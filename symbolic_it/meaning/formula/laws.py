"""Laws and their masses: which letter names which law, and which variables a mass is of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symbolic_it.core.terms import (
    MAIN_LAW,
    ZERO,
    Law,
    Mass,
    Num,
    Term,
)
from symbolic_it.meaning.formula import customs
from symbolic_it.meaning.formula.abbreviations import Abbreviation, compares_parameters, index_parts
from symbolic_it.meaning.formula.letters import (
    abbreviation_for,
    as_argument,
    name_of,
    require_fixed_label,
    varied_terms,
)
from symbolic_it.meaning.formula.names import capital, core, is_capital, law_key, small
from symbolic_it.meaning.formula.scope import Scope, Unmodelled
from symbolic_it.meaning.formula.variables import entries_of, event_of, sole_variable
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
)

PLACEHOLDER = Sym(r"\cdot")


def names_a_law(scope: Scope, tree: Syntax) -> bool:
    """Whether a letter is one that stands for a law, if it is used as one."""
    stem = head_name(tree)
    kind = scope.kind(stem)
    if kind is not None:
        return kind == LetterKind.DISTRIBUTION
    key = law_key(stem)
    return key in ("p", "q") or key in scope.known.laws or key in scope.conventions.laws


def subscript_variables(sub: Syntax | None) -> tuple[list[str], list[str]] | None:
    """The variables of `p_{Y|X}`."""
    if sub is None or spelling(sub) in customs.LAW_LABELS:
        return None
    sides = [entries_of(side) for side in split(unbraced(sub, "("), "|")]
    entries = [entry for side in sides for entry in side]
    if len(sides) > 2 or not all(is_letter(e) and (is_capital(head_name(e)) or _is_upright(e)) for e in entries):
        return None
    at, given = ([capital(spelling(entry)) for entry in side] for side in (*sides, [])[:2])
    return at, given


def _is_upright(tree: Syntax) -> bool:
    return isinstance(tree, Sym) and tree.upright and tree.name in "xyz"


def law_name(scope: Scope, tree: Syntax, parameters: Sequence[Syntax] = ()) -> tuple[str, Sequence[Syntax]]:
    """With its labels, and its parameters: those of its subscript, and then `parameters`."""
    parts, key = parts_of(tree), law_key(head_name(tree))
    sub = parts.sub
    if subscript_variables(sub) is not None:
        key, sub = "p" if key == "f" else key, None
    elif key == "f" and sub is None and scope.known.f_is_main:
        key = "p"
    if sub is not None and sub.has(Related):
        scope.guess("law", spelling(tree), f"`{spelling(tree)}` is read as a law of its own")
    if sub is not None and not isinstance(sub, Number) and spelling(sub) not in customs.LAW_LABELS:
        found = index_parts(sub)
        if all(is_letter(part) and not head_name(part).startswith((r"\mathrm", r"\text")) for part in found) and (
            len(found) == 1 or isinstance(sub, Row)
        ):
            parameters, sub = [*found, *parameters], None
    name = spelling(Scripted(Sym(key), sub, parts.sup if name_of(scope, tree).power is None else None, parts.primes))
    return name, parameters


def is_listed_law(scope: Scope, found: Abbreviation) -> bool:
    """`P = (1/2, 1/2)` beside a lone claim. A document keeps such lists in `Conventions.written_out`."""
    is_list = isinstance(found.body, Group) and found.body.bracket == "(" and isinstance(found.body.body, Row)
    return is_list and found.name in customs.LAWS and not letters_in(found.body) and not scope.conventions.document


def law_of(scope: Scope, tree: Syntax, parameters: Sequence[Syntax] = ()) -> Law:
    name, parameters = law_name(scope, tree, parameters)
    if any(law_key(found.name) == name and is_listed_law(scope, found) for found in scope.run.abbreviations):
        raise Unmodelled(f"`{spelling(tree)}` is a list of masses, which only a measure of such lists can use", tree.at)
    key = law_key(head_name(tree))
    if subscript_variables(parts_of(tree).sub) is None:
        require_fixed_label(scope, tree, parameters)
    inner = scope.but(in_measure=False)
    letter = head_name(tree) if name == key and head_name(tree) in ("P", "Q", "R") else None
    is_moved = key in map(law_key, scope.conventions.moving)
    hidden = varied_terms(inner, scope.known.varied) if is_moved else []
    return Law(name, (*(as_argument(inner, parameter) for parameter in parameters), *hidden), letter)


def default_law(scope: Scope) -> Law:
    """The law of `H(X)` and of a plain expectation: `p`, or else the only one present."""
    present = scope.known.spellings
    if len(present) != 1 or (present[0].sub is not None and scope.bound):
        if present and all(tree.base != Sym("p") or tree.sub for tree in present):
            scope.guess("law", "", "it is not clear which law the variables follow")
        return MAIN_LAW
    parameters = () if present[0].sub is None else split(present[0].sub, ",")
    return Law(head_name(present[0]), tuple(map(scope.but(in_measure=False).term, parameters)))


def is_mass(scope: Scope, head: Syntax, group: Group) -> bool:
    stem, known = head_name(head), scope.known
    key = law_key(stem)
    if (
        not items_of(group.body)
        or scope.kind(stem) not in (None, LetterKind.DISTRIBUTION)
        or (stem in "QR" and known[stem].is_variable)
        or compares_parameters(stem, split(group.body, ",", "|", ";"))
    ):
        return False
    if v.measure_letter(stem) in ("H", "h", "I", "D") and not isinstance(group.body, Related):
        return False  # a letter may name both a measure and a law
    has_bar = isinstance(group.body, Row) and "|" in group.body.separators
    if key == "f" and subscript_variables(parts_of(head).sub) is not None:
        return True
    is_density = key == "f" and (
        has_bar
        or (";" in getattr(group.body, "separators", ()) and _starts_with_member(scope, group))
        or (
            known.f_is_main
            and scope.conventions.document
            and parts_of(head).sub is None
            and _takes_outcomes(scope, group)
        )
        or (known["f"].is_logged and known.has_measure and "p" not in known.laws)
    )
    is_plain = not key.startswith((r"\mathcal", r"\mathrm", r"\ell")) and core(key) not in ("L", "l")
    if not (names_a_law(scope, head) or is_density or (has_bar and is_plain and core(key) in ("p", "q", "r", r"\pi"))):
        return False
    if isinstance(group.body, Row | Related) or stem == r"\Pr" or subscript_variables(parts_of(head).sub):
        return True
    is_number = known[spelling(replace(parts_of(head), sup=None))].is_number or stem in scope.bound
    if parts_of(head).sub is not None and abbreviation_for(scope, name_of(scope, head), None) is not None:
        return False  # `p_i (1 - y)` after a formula for `p_i`
    if name_of(scope, head).power is not None and not isinstance(parts_of(head).sup, Number):
        return False
    if all(is_letter(item) or is_sign(item, r"\cap", r"\ldots") for item in items_of(group.body)):
        return not is_number or (len(items_of(group.body)) == 1 and core(head_name(group.body)) not in "pq")
    is_sum = any(is_sign(item, "+", "-") for item in items_of(group.body))
    return not is_number and not (is_sum and (stem in letters_in(group.body) or Number("1") in items_of(group.body)))


def _starts_with_member(scope: Scope, group: Group) -> bool:
    r"""As the likelihood `f(x_i; \theta)` of a sample does."""
    first = split(group.body, ",", ";")[0]
    return parts_of(first).sub is not None and scope.known[capital(head_name(first) or "x")].is_described


def _takes_outcomes(scope: Scope, group: Group) -> bool:
    r"""Whether an `f` beside `f_X` is a density too, as in `f(x, y) \log f(x, y)`, rather than the `f` of `E[f(X)]`."""
    return (scope.in_log or scope.known["f"].is_logged) and all(map(is_letter, split(group.body, ",")))


def _is_parameter(scope: Scope, letter: str) -> bool:
    r"""The `\theta` of `p(x | \theta)` is no outcome if it is varied, unless it has a mass of its own, as a prior."""
    if scope.known[letter].is_varied:
        return not (scope.known[letter].has_mass and core(letter) in customs.OUTCOMES)  # the `x` of a score
    is_outcome = scope.known[letter].has_mass or core(letter) in "xyzck"
    if core(letter) in customs.PARAMETERS and any(found.is_path for found in scope.known.types.values()):
        return not is_outcome
    return scope.binders.get(letter) == "extremum" and not is_outcome


class MassParts(NamedTuple):
    at: list[Syntax]
    given: list[Syntax]
    parameters: list[Syntax]
    named_at: list[str]  # the variables of `p_{Y|X}`
    named_given: list[str]


def _placeholder(scope: Scope, head: Syntax, given: Sequence[Syntax]) -> Syntax:
    r"""The letter for the dot of `\pi(\cdot | s)`: that of the other masses with these conditions, or a new one."""
    taken = [spelling(entry) for entry in given]
    laws = sorted(scope.known.signatures.items(), key=lambda law: not law[0].startswith(law_key(head_name(head))))
    for signature in (signature for _, signatures in laws for signature in signatures):
        if len(signature.at) == 1 and [small(name) for name, _ in signature.given] == [core(name) for name in taken]:
            return Sym(small(signature.at[0][0]), head.at)
    return Sym(next(letter for letter in "xyzw" * 2 if letter not in map(core, taken) or letter == "w"), head.at)


def mass_parts(scope: Scope, head: Syntax, inside: Syntax) -> MassParts:
    main, *parameters = split(inside, ";")
    sides = split(main, "|")
    if len(sides) > 2 or any("|" in getattr(part, "separators", ()) for part in parameters):
        raise Unmodelled("a probability has one bar", inside.at)
    at, given = (entries_of(side) if items_of(side) else [] for side in (*sides, Run(()))[:2])
    varied = [entry for entry in given if is_letter(entry) and _is_parameter(scope, head_name(entry))]
    given = [entry for entry in given if entry not in varied]
    at = [_placeholder(scope, head, given)] if at == [PLACEHOLDER] else at
    named_at, named_given = subscript_variables(parts_of(head).sub) or ([], [])
    if named_given and not given:
        raise Unmodelled("this mass gives no value to the condition of its subscript", inside.at)
    if (
        len(at) == 1
        and not named_at
        and not is_letter(at[0])
        and not isinstance(at[0], Related)
        and len({*scope.known.distributed, *scope.known.variables}) <= 1
        and DOTS not in at[0].find(Sym)
    ):
        named_at = [sole_variable(scope)]
    parameters = [*varied, *(entry for part in parameters for entry in split(part, ","))]
    return MassParts(at, given, parameters, named_at, named_given)


def mass(scope: Scope, head: Syntax, inside: Syntax) -> Term:
    """`p(x | y; \\theta)`, without a power on its head."""
    at, given, parameters, named_at, named_given = mass_parts(scope, head, inside)
    law = law_of(scope, head, parameters)
    event = event_of(scope, at, named_at, given), event_of(scope, given, named_given, at)
    is_point = any(isinstance(e, Related) and not letters_in(e.members[-1]) for e in at) and head_name(head) != "p"
    if (
        is_point
        and law_key(head_name(head)) == "p"
        and any(variable.alphabet.continuous and isinstance(value, Num) for variable, value in event[0])
    ):
        if scope.conventions.document:
            scope.guess("law", head, "the probability of one point is read as 0, though a density may be meant")
        return ZERO
    return Mass(law, *event)


def is_indexed_mass(scope: Scope, tree: Syntax) -> bool:
    r"""Whether `p_i` is a mass: it is where `p` is a whole law too, as in `H(p) = -\sum_i p_i \log p_i`."""
    if not isinstance(tree, Scripted):
        return False
    parts, known = tree, scope.known
    key = law_key(head_name(tree))
    indices = () if parts.primes or parts.sub is None else name_of(scope, tree).indices
    if len(indices) == len(set(indices)) == len(known.variables) == 2 and all(isinstance(i, Sym) for i in indices):
        return key == "p" and known.has_measure and abbreviation_for(scope, name_of(scope, tree), None) is None
    if not isinstance(parts.sub, Sym) or not indices:
        return False
    if key == "p" and parts.sub.name in customs.OUTCOMES and known.variables == [capital(parts.sub.name)]:
        return abbreviation_for(scope, name_of(scope, tree), None) is None
    if "categorical" in known.distributed.values() or known[key].is_number or scope.kind(key) == LetterKind.REAL:
        return False
    if abbreviation_for(scope, name_of(scope, tree), None) is not None:
        return False
    if known.law(key).is_whole or key in scope.conventions.indexed_laws:
        return True
    if scope.kind(head_name(tree)) == LetterKind.DISTRIBUTION:
        return True
    has_variable = len(known.variables) == 1 or known[parts.sub.name].points_into is not None
    return (key == "p" and has_variable and known.has_measure) or (key == "q" and known.law("p").is_indexed)


def indexed_outcomes(scope: Scope, tree: Syntax) -> list[tuple[str, str]]:
    """The variable of each index of `p_i` or `p_{ij}`, with it."""
    letters, known = [head_name(index) for index in name_of(scope, tree).indices], scope.known
    if len(letters) == 2:
        return list(zip(sorted(known.variables), letters, strict=True))
    index = known[letters[0]]
    is_pointer = len(known.variables) > 1 and index.points_into is not None
    return [((index.outcome_of if is_pointer else None) or sole_variable(scope), letters[0])]


def indexed_mass(scope: Scope, tree: Syntax) -> Term:
    pairs = indexed_outcomes(scope, tree)
    if len(pairs) > 1:
        scope.guess("law", head_name(tree), f"`{spelling(tree)}` is read as a joint mass")
        if any(scope.known[letter].outcome_of != name for name, letter in pairs):
            raise Unmodelled("it is not clear which variable each index belongs to", tree.at)
    at = tuple((scope.variable(name), scope.letter(letter)) for name, letter in pairs)
    return Mass(law_of(scope, parts_of(tree).base), at)
