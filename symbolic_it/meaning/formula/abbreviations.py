"""Names that a formula defines. They are kept as syntax, as each scope that uses one gives its letters their sorts."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from symbolic_it.core.terms import Term
from symbolic_it.meaning.formula import customs
from symbolic_it.meaning.formula.names import capital, core, is_capital, small, unbold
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
    replaced,
    spelling,
    spelling_of,
    split,
    unbraced,
)

INDEX_LETTERS = customs.INDICES
SEPARATORS = (",", ";", "|", "||")


@dataclass(frozen=True, eq=False)
class Abbreviation:
    r"""`name_{indices}(arguments) = body`. `name` includes the scripts that are mere labels."""

    stem: str
    name: str
    indices: tuple[Syntax, ...]
    arguments: tuple[Syntax, ...] | None
    body: Syntax
    base: Term | None = None  # of the measures in the body
    origin: object = None  # the statement that made it
    listed: tuple[Syntax, ...] = ()  # arguments with dots among them, which are no parameters

    @property
    def parameters(self) -> tuple[Syntax, ...]:
        return (*self.indices, *(self.arguments or ()))

    @cached_property
    def mentions(self) -> frozenset[str]:
        return frozenset(free_letters(self.body)).difference(map(head_name, self.parameters))

    @cached_property
    def is_arithmetic(self) -> bool:
        """Whether it is a function of numbers that says nothing of laws, and so means the same wherever it is used."""
        applied = {
            head_name(item)
            for run in self.body.find(Run)
            for item, after in zip(run.items, run.items[1:], strict=False)
            if isinstance(parts_of(after).base, Group) and not is_sign(parts_of(item).base, *v.NOT_LETTERS)
        }
        if any(core(name) in v.PROBABILISTIC for name in applied) or self.body.has(Row):
            return False
        return all(isinstance(found, Sym) and found.name == unbold(found.name) for found in self.parameters)

    def instance(self, values: Sequence[Syntax]) -> Syntax:
        """The body with `values` for the parameters. The body's own indices step aside for letters of the values."""
        if (key := tuple(values)) not in self._instances:
            self._instances[key] = self._instance(values)
        return self._instances[key]

    @cached_property
    def _instances(self) -> dict[tuple[Syntax, ...], Syntax]:
        return {}

    def _instance(self, values: Sequence[Syntax]) -> Syntax:
        changes: dict[Syntax, Syntax] = {}
        for parameter, value in zip(self.parameters, values, strict=True):
            if parameter != value:
                changes.update(_matched(parameter, value))
        # A parameter `x'` that stays as it is does not change with `x`.
        changes |= {p: p for p in self.arguments or () if changes and p not in changes and isinstance(p, Scripted)}
        incoming = {letter for value in changes.values() for letter in letters_in(value)}
        taken = incoming.union(letters_in(self.body))
        for letter in sorted(incoming.intersection(bound_letters(self.body))):
            if Sym(letter) not in changes:
                changes[Sym(letter)] = Sym(
                    next(letter + "'" * n for n in range(1, 99) if letter + "'" * n not in taken)
                )
        return replaced(self.body, changes) if changes else self.body


def _matched(parameter: Syntax, value: Syntax) -> dict[Syntax, Syntax]:
    if isinstance(parameter, Run) and isinstance(value, Run) and len(parameter.items) == len(value.items):
        pairs = zip(parameter.items, value.items, strict=True)
        return {old: new for a, b in pairs if a != b for old, new in _matched(a, b).items()}
    if isinstance(parameter, Group) and isinstance(value, Group):
        return _matched(parameter.body, value.body)
    changes = {parameter: value if is_letter(value) or isinstance(value, Number) else Group("(", value, value.at)}
    if isinstance(parameter, Sym) and is_letter(value):
        name, parts = parameter.name, parts_of(value)
        # A law or a variable brings its other case along, and a vector its entries.
        respell = small if is_capital(name) else unbold if name != unbold(name) else None
        if respell is not None and (respell is unbold or is_capital(head_name(value))):
            changes[Sym(respell(name))] = replaced(value, {parts.base: Sym(respell(head_name(value)), value.at)})
    return changes


def bound_letters(tree: Syntax) -> set[str]:
    """The letters that some operator in `tree` binds."""
    found: set[str] = set()
    for scripted in tree.find(Scripted):
        is_binder = head_name(scripted) in (r"\sum", r"\prod", r"\lim", *v.EXTREMA) or core(head_name(scripted)) == "E"
        if is_binder and scripted.sub is not None:
            for entry in split(split(scripted.sub, ":", "|")[0], ","):
                subject = entry.members[0] if isinstance(entry, Related) else entry
                if isinstance(entry, Related) and len(entry.members) == 3:
                    subject = entry.members[1]
                found.update(letters_in(subject)[-1:] if isinstance(subject, Scripted) else letters_in(subject))
    for run in tree.find(Run):
        if any(head_name(item) in v.INTEGRALS for item in run.items):
            found.update(head_name(b) for a, b in zip(run.items, run.items[1:], strict=False) if is_sign(a, "d"))
    return found


@lru_cache(1024)
def free_letters(tree: Syntax) -> tuple[str, ...]:
    """The letters that no operator binds; one that is bound in a sum and free beside it counts as free."""
    bound = bound_letters(tree)
    return tuple(letter for letter in letters_in(tree) if letter not in bound or _stands_outside(letter, tree))


def _stands_outside(letter: str, tree: Syntax) -> bool:
    if isinstance(tree, Sym):
        return tree.name == letter
    if not isinstance(tree, Run):
        return any(_stands_outside(letter, child) for child in tree.children if isinstance(child, Syntax))
    for i, item in enumerate(tree.items):
        is_integral = head_name(item) in v.INTEGRALS
        if (
            (isinstance(item, Scripted) or is_integral)
            and is_letter(item) == (core(head_name(item)) == "E")
            and head_name(item)
            and letter in bound_letters(Run(tree.items[i:]) if is_integral else item)
        ):
            return False
        if _stands_outside(letter, item):
            return True
    return False


def index_parts(sub: Syntax) -> list[Syntax]:
    """`ij` and `i,j` are two indices; `i+1` is one."""
    if isinstance(sub, Run) and all(is_letter(item) or isinstance(item, Number) for item in sub.items):
        return list(sub.items) if not isinstance(sub.items[0], Number) else [sub]
    return split(sub, ",", ";")


def upper_index(sup: Syntax | None, stem: str) -> Syntax | None:
    """The `i` of `x^{(i)}`."""
    if not isinstance(sup, Group) or sup.bracket not in ("(", "[") or stem == "e":
        return None
    inner = items_of(sup.body)
    is_plain = isinstance(sup.body, Number) or (isinstance(sup.body, Sym) and is_letter(sup.body))
    if is_plain or head_name(sup.body) in INDEX_LETTERS:
        return sup.body
    is_step = len(inner) == 3 and head_name(inner[0]) in ("t", "l", r"\ell", "i") and is_sign(inner[1], "+", "-")
    return sup.body if is_step and inner[2] == Number("1") else None


def is_mark(sup: Syntax | None) -> bool:
    r"""Whether a superscript is a part of the name: `x^*`, `\theta^{old}`."""
    name = sup.name if isinstance(sup, Sym) else ""
    return name in (r"\times", "+", "-") or name.startswith((r"\mathrm", r"\text"))


def abbreviation(head: Syntax, body: Syntax, base: Term | None = None, origin: object = None) -> Abbreviation | None:
    """What `head = body` would define, if `head` has the form of a name that the notation leaves free."""
    items = items_of(unbraced(head))
    if not 1 <= len(items) <= 2 or not is_letter(items[0]) or isinstance(body, Row | Related) or not items_of(body):
        return None
    parts, stem = parts_of(items[0]), head_name(items[0])
    if items == (Sym(stem),) and stem in "ijk" and isinstance(body, Sym):
        return None  # `i = j` is a case, and both stay indices
    arguments = None
    free = free_letters(body)
    if len(items) == 2:
        call = parts_of(items[1])
        if not is_bracket(call, "(", "[") or call.sup or not isinstance(call.base, Group):
            return None
        arguments = tuple(split(call.base.body, *SEPARATORS))
        if DOTS in arguments and not parts.primes and core(stem) not in v.PROBABILISTIC and parts.sup is None:
            # `L(x_1, \ldots, x_n) = ...` can be used again only as it is written.
            name = spelling_of(parts.base, parts.sub)
            is_circular = stem in letters_in(body)
            return None if is_circular else Abbreviation(stem, name, (), None, body, base, origin, arguments)
        if parts.primes or not all(map(_is_parameter, arguments)) or len(set(arguments)) < len(arguments):
            return None
        if (
            (stem == "E" and call.base.bracket == "[")
            or _is_standard(parts, arguments, body)
            or _is_at_a_point(arguments, body)
        ):
            return None
    elif stem.startswith((r"\mathcal{X", r"\mathcal{Y", r"\mathbb")) or _is_constant(parts, body):
        return None
    upper = upper_index(parts.sup, stem)
    if parts.sup is not None and upper is None and not is_mark(parts.sup):
        return None
    lower = index_parts(parts.sub) if parts.sub else []
    if len(items) == 2 and (entry := parts_of(items[1]).sub) is not None:  # `softmax(z)_c`
        if lower or not isinstance(entry, Sym):
            return None
        lower = [entry]
    is_indexed = bool(lower) and all(_is_index(index, body, free) for index in lower)
    if (
        parts.sub
        and not is_indexed
        and any(letter in INDEX_LETTERS for letter in letters_in(parts.sub))
        and any(is_sign(item, "+", "-") for item in items_of(parts.sub))
    ):
        return None
    upper = upper if isinstance(upper, Sym) else None
    name = spelling(Scripted(parts.base, None if is_indexed else parts.sub, None if upper else parts.sup, parts.primes))
    indices = (*([upper] if upper else []), *(lower if is_indexed else []))
    if len(set(indices)) < len(indices) or _refers_to(body, items[0], bool(indices)):
        return None
    return Abbreviation(stem, name, indices, arguments, body, base, origin)


def _is_index(letter: Syntax, body: Syntax, free: Container[str]) -> bool:
    r"""In `S_{xy} = \sum_i x_i y_i` the letters name two sequences, and `S_{xx}` is another quantity."""
    if not isinstance(letter, Sym) or is_capital(letter.name):
        return False
    names_a_sequence = any(part.base == letter and part.sub is not None for part in body.find(Scripted))
    return letter.name in "ijk" or (letter.name in free and not names_a_sequence)


def _is_constant(name: Scripted, body: Syntax) -> bool:
    r"""Whether `name = body` says something of `e` or `\pi`, rather than naming a chance, a weight or an error."""
    is_probability = re.fullmatch(r"0\.\d+|1/\d+|\\frac\{1\}\{\d+\}", spelling(body))
    is_weight = is_probability or set(free_letters(body)) - {"e", "d"}
    is_unending = not {DOTS, Sym(r"\lim"), Sym(r"\infty")}.isdisjoint(body.walk())
    is_named = {"e": (is_weight and not is_unending) or spelling(body).isdigit(), r"\pi": is_weight}
    return name.sub is None and not is_named.get(head_name(name), True)


def is_particular(name: str) -> bool:
    """Whether a name is spelt as one special value: `x_0` or `x^*`."""
    return name.endswith(("_0", "^*"))


def _is_at_a_point(arguments: tuple[Syntax, ...], body: Syntax) -> bool:
    """`f(a) = 0` and `f(x^*) = x^*` are about one value, and define nothing."""
    names = [spelling(argument) for argument in arguments]
    is_unused = {head_name(argument) for argument in arguments}.isdisjoint(letters_in(body))
    if any(name.endswith("^*") for name in names) or (len(names) == 1 and is_particular(names[0])):
        return True
    if names_a_value(arguments, body):
        return True
    is_point = any(name in (*customs.CONSTANTS, "d") or name[-1].isdigit() for name in names)
    return is_unused and is_point and not letters_in(body)


def names_a_value(arguments: Sequence[Syntax], body: Syntax) -> bool:
    """The right side of `f(x) = y` or of `g(z_j) = a_j`, which nobody takes for a constant function."""
    if not is_letter(body) or not set(map(head_name, arguments)).isdisjoint(letters_in(body)):
        return False
    index = parts_of(body).sub
    return head_name(body) in "uvwxyz" or (index is not None and any(parts_of(a).sub == index for a in arguments))


def differentiated_by(head: Syntax, definitions: Sequence[Abbreviation]) -> tuple[Abbreviation, Syntax] | None:
    """For a bare `a'`, the definition of `a` and its one variable, if the prime is a derivative and no new name."""
    if not isinstance(head, Scripted) or not head.primes or not is_letter(head):
        return None
    name = spelling_of(head.base, head.sub)
    for found in reversed(definitions):
        if found.name == name and not found.indices:
            if found.arguments is not None:
                return (found, found.arguments[0]) if len(found.arguments) == 1 else None
            letters, signs = found.mentions - {"e", r"\pi"}, {sign.name for sign in found.body.find(Sym)}
            is_curve = not signs.isdisjoint({"e", *v.LOGS, *v.ELEMENTARY})
            return (found, Sym(min(letters))) if len(letters) == 1 and is_curve else None
    return None


def _is_parameter(tree: Syntax) -> bool:
    items = items_of(tree)
    is_law = len(items) == 2 and core(head_name(items[0])) in "pqPQ" and is_bracket(items[1], "(")
    return is_letter(items[0]) and (len(items) == 1 or is_law) if items else False


def _refers_to(body: Syntax, head: Syntax, is_indexed: bool) -> bool:
    stem = head_name(head)
    if is_indexed or (parts_of(head).sub is None and parts_of(head).sup is None and not parts_of(head).primes):
        scripted = sum(
            isinstance(part, Scripted) and part.base == Sym(stem) and not _is_power(part) for part in body.walk()
        )
        uses = sum(part == Sym(stem) for part in body.walk())
        return uses > (0 if is_indexed else scripted)
    wanted = parts_of(head)
    return any(
        (part.base, part.sub, part.primes) == (wanted.base, wanted.sub, wanted.primes)
        and (wanted.sup is None or part.sup == wanted.sup)
        for part in body.find(Scripted)
    )


def _is_power(part: Scripted) -> bool:
    return part.sub is None and not part.primes and not is_mark(part.sup)


def compares_parameters(stem: str, arguments: Sequence[Syntax]) -> bool:
    r"""The `Q(\theta, \theta^{(t)})` of EM, which is no mass."""
    names = set(map(head_name, arguments))
    return stem == "Q" and len(arguments) == 2 and len(names) == 1 and names <= customs.PARAMETERS


def _is_standard(parts: Scripted, arguments: tuple[Syntax, ...], body: Syntax) -> bool:
    """Whether the notation already gives this call a meaning, against which a restated definition is checked."""
    stem = v.measure_letter(head_name(parts))
    label = "" if parts.sub is None else spelling(parts.sub)
    if stem in ("H", "h", "I", "D") and label in ("2", "10", "e", "b") and (stem != "h" or label == "e"):
        label = ""  # it is the base
    names = [head_name(argument) for argument in arguments]
    are_values = all(name and capital(name) != name and name not in ("p", "q") for name in names)
    if compares_parameters(stem, arguments):
        return False
    if stem == r"\Gamma":  # no formula for the gamma function does without one of these
        signs = {part.name for part in body.walk() if isinstance(part, Sym | Command)}
        return not signs.isdisjoint((*v.INTEGRALS, *v.BIG_OPERATORS, stem, "!", r"\lim", r"\pi", DOTS.name))
    if stem in ("p", "q", "P", "Q", r"\Pr", "Var", "Cov") or (stem == "f" and label.isupper()):
        return True
    if stem == "V" and not label:  # the variance
        return len(arguments) == 1 and any(core(name) in "XYZ" for name in letters_in(arguments[0]))
    if stem == "E":
        is_an_energy = are_values and not set(names).isdisjoint(free_letters(body))
        is_an_energy &= not any(isinstance(parts_of(argument).sup, Number) for argument in arguments)
        return (not label and not is_an_energy) or head_name(parts) != "E"
    if stem == "KL" or (stem == "D" and label == r"\mathrm{KL}"):
        return True
    if stem in ("D", "CE"):
        return len(arguments) == 2 and not label and not are_values
    if stem == "I":
        has_mass = not {"p", "P"}.isdisjoint(letters_in(body)) and set(names) <= {"x", "y"}
        return not label and ((len(arguments) > 1 and not are_values) or has_mass)
    if stem == "H" and not label:
        return not are_values or bool(bound_letters(body)) or set(names).isdisjoint(letters_in(body))
    return stem == "h" and label in ("", "2") and not all(name and capital(name) != name for name in names)
