r"""Equality up to a constant term (`+ \text{const}`) or factor (`\propto`), as equations between numbers.

A real letter is varied by a derivative, and an outcome by comparing two of its values.
"""

from __future__ import annotations

import re

from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions, free_vars, fresh, substitute
from symbolic_it.core.claims import And, Relation, relation
from symbolic_it.meaning.formula.names import core
from symbolic_it.meaning.formula.scope import Choice, Scope, Unmodelled
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import Group, Sym, Syntax, is_letter, is_sign, items_of, letters_in, run_of

PROPORTIONAL = r"\propto"
LOOSE_SIGNS = ("=c", PROPORTIONAL)
_CONSTANT = re.compile(r"\\(mathrm|text)\{(const(ant)?s?|cst|cte)\}", re.IGNORECASE)
_SMOOTH = ("gamma", "factorial", "binomial", "sin", "cos")
Moving = list[t.Var | t.Apply]


def up_to_a_constant(scope: Scope, left: Syntax, sign: str, right: Syntax) -> t.Prop | None:
    """None for any other statement."""
    sides = _without_constant(left), _without_constant(right)
    if sign not in LOOSE_SIGNS and (sign != "=" or sides == (left, right)):
        return None
    if not scope.is_goal or scope.depth:
        raise Unmodelled("what holds only up to a constant is not used as a hypothesis", right.at)
    written = [scope.member(side) for side in sides]
    definitions = [definition for definition, _ in scope.run.definitions.values()]
    a, b = (expand_definitions(term, definitions) for term in written)
    is_factor = sign == PROPORTIONAL
    moving, is_plain = _moving(scope, sides[0], written[0], a, b, is_factor)
    if not moving:
        raise Unmodelled("no formula says what the constant is constant in", right.at)
    if not is_plain:
        names = ", ".join(letter.name for letter in moving)
        scope.guess("dependence", moving[0].name, f"the constant is read as one that does not depend on `{names}`")
    parts = [_unmoved(letter, a, b, is_factor, right) for letter in moving]
    if is_factor and not (isinstance(a, t.Mass) and _is_of_masses(b) and not b.has(t.Neg, t.Log)):
        parts.append(relation(a * b, ">=", 0))  # nobody means a negative factor
        parts.append(relation(t.Div(a, b) * b, "=", a))  # and there is none if `b` vanishes
    if is_factor and t.ZERO in (a, b, *getattr(a, "factors", ()), *getattr(b, "factors", ())):
        raise Unmodelled("a side of this proportion is 0", right.at)
    return parts[0] if len(parts) == 1 else And(tuple(parts))


def has_constant(chain: Chain) -> bool:
    is_written = any(_without_constant(member.tree) != member.tree for member in chain.members)
    return is_written or any(sign.name in LOOSE_SIGNS for sign in chain.signs)


def _without_constant(side: Syntax) -> Syntax:
    items = items_of(side)
    last = items[-1] if len(items) > 2 and is_sign(items[-2], "+", "-") else None
    return run_of(items[:-2]) if isinstance(last, Sym) and _CONSTANT.fullmatch(last.name) else side


def _moving(scope: Scope, left: Syntax, written: t.Term, a: t.Term, b: t.Term, is_factor: bool) -> tuple[Moving, bool]:
    """The letters on which the constant may not depend, and whether the notation leaves no doubt of them."""
    free = [var for var in (a + b).find(t.Var) if var in free_vars(a + b)]
    parameters = [var for var in free if any(var in free_vars(law) for law in (a + b).find(t.Law))]
    subject = _under_log(a)
    if isinstance(subject, t.Mass | t.FamilyMass):
        values = [value for _, value in subject.at] if isinstance(subject, t.Mass) else [subject.at]
        if not all(isinstance(value, t.Var) for value in values):
            return [], False
        outcomes: Moving = [var for var in free if var in values]
        is_plain = isinstance(subject, t.Mass) and _is_of_masses(b) and not parameters
        return outcomes if is_factor else [*outcomes, *parameters], is_plain
    if is_factor and isinstance(a, t.Div) and _is_of_masses(a.top):  # Bayes' rule, whose divisor normalises
        return [var for var in _letters(a.top) if var not in (*free_vars(a.bottom), *parameters)], False
    if parameters:
        return list(parameters), len(parameters) == 1 and not is_factor
    items = items_of(left)
    if len(items) == 2 and is_letter(items[0]) and isinstance(items[1], Group) and isinstance(written, t.Apply):
        arguments = letters_in(items[1].body)
        return [letter for letter in _letters(a + b) if letter.name in arguments], False
    shared = [letter for letter in _letters(a) if letter.name in {other.name for other in _letters(b)}]
    greek = [letter for letter in shared if core(letter.name).startswith("\\")]
    return greek if 0 < len(greek) < len(shared) and scope.takes(Choice.PARAMETERS_ONLY) else shared, False


def _under_log(term: t.Term) -> t.Term:
    return _under_log(term.arg) if isinstance(term, t.Log | t.Neg) else term


def _is_of_masses(term: t.Term) -> bool:
    if isinstance(term, t.Add | t.Neg | t.Mul | t.Div):
        return all(isinstance(part, t.Term) and _is_of_masses(part) for part in term.children)
    return _is_of_masses(term.arg) if isinstance(term, t.Log) else isinstance(term, t.Mass)


def _letters(term: t.Term) -> Moving:
    """The free real letters and outcomes, and one entry of each family."""
    letters = [
        var for var in term.find(t.Var) if var in free_vars(term) and var.sort not in (t.Sort.INTEGER, t.Sort.COUNT)
    ]
    entries = []
    for entry in term.find(t.Apply):
        indices = (
            fresh(t.Var("k" + "'" * place + "^*", t.Sort.INTEGER), term.find(t.Var)) for place in range(len(entry.args))
        )
        entries += [] if entry.style == "call" else [t.Apply(entry.name, tuple(indices), entry.style)]
    return [*letters, *dict.fromkeys(entries)]


def _unmoved(letter: t.Var | t.Apply, a: t.Term, b: t.Term, is_factor: bool, place: Syntax) -> Relation:
    if isinstance(letter, t.Var) and letter.sort is not t.Sort.REAL:
        other = fresh(letter, (a + b).find(t.Var))
        moved_a, moved_b = (substitute(side, {letter: other}) for side in (a, b))
        join = t.Mul if is_factor else t.Add
        return relation(join((a, moved_b)), "=", join((moved_a, b)))
    corners = [call for call in (a + b).find(t.Fn) if call.name not in _SMOOTH]
    roots = [power for power in (a + b).find(t.Pow) if power.style == "root" and power.base.has(t.Add)]
    for part in (*corners, *roots, *(a + b).find(t.Indicator), *(a + b).find(t.Cases)):
        if any(isinstance(found, t.Var | t.Apply) and found.name == letter.name for found in part.walk()):
            raise Unmodelled("a constant is not checked beside a function that may jump", place.at)
    if isinstance(letter, t.Apply) and any(var.name == letter.name for var in free_vars(a + b)):
        raise Unmodelled(f"no formula says how this depends on the entries of `{letter.name}`", place.at)
    if is_factor:
        return relation(t.Derivative(a / b, letter), "=", 0)
    return relation(t.Derivative(a, letter), "=", t.Derivative(b, letter))
