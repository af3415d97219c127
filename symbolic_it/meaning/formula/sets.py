"""Named sets: which are a whole alphabet, and the test that a value lies in any other."""

from __future__ import annotations

from symbolic_it.core.claims import And, relation
from symbolic_it.core.terms import MAIN_LAW, Apply, Mass, Prop, Term
from symbolic_it.meaning.formula import customs
from symbolic_it.meaning.formula.letters import abbreviation_for, name_of
from symbolic_it.meaning.formula.mixtures import is_law, law_at
from symbolic_it.meaning.formula.names import capital, core
from symbolic_it.meaning.formula.scope import Scope
from symbolic_it.syntax.formula.tree import (
    Group,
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
    replaced,
    spelling,
    split,
    unbraced,
)


def is_alphabet(scope: Scope, tree: Syntax, variable: str) -> bool:
    r"""Whether a set is all the values of `variable`: `\mathcal{X}`, `A_X`, `X(\Omega)`, or a product with one."""
    items, name = items_of(unbraced(tree)), spelling(unbraced(tree))
    if scope.known[name].is_partial or not items or any(is_sign(item, "-", r"\setminus", r"\cap") for item in items):
        return False
    if any(is_sign(item, r"\times") for item in items):
        return any(is_alphabet(scope, item, variable) for item in items if is_letter(item))
    parts = parts_of(items[0])
    if len(items) == 2 and is_letter(parts):
        return variable in letters_in(tree) and head_name(parts) != r"\mathrm{supp}"
    if len(items) > 1 or not is_letter(parts):
        return False
    if scope.known[name].alphabet_of is not None or (parts.sub is not None and spelling(parts.sub) == variable):
        return True
    label = "" if parts.sub is None else "_" + spelling(parts.sub)
    has_label = variable.replace("{", "").replace("}", "").endswith(label)
    is_power = parts.sup is None or not is_sign(parts.sup, "+", "-", "c", r"\times")
    is_marked = parts.primes != variable.count("'") or name.startswith(r"\bar") != variable.startswith(r"\bar")
    return (
        has_label
        and is_power
        and not is_marked
        and (core(name) == core(variable) or head_name(parts) in customs.SPACES)
    )


def written_set(scope: Scope, tree: Syntax) -> Group | None:
    r"""The interval, the list or the `\{x : ...\}` that a set's name stands for."""
    if isinstance(tree, Group) or not is_letter(tree):
        return tree if isinstance(tree, Group) else None
    found = abbreviation_for(scope, name_of(scope, tree), None)
    if found is not None and not found.parameters and isinstance(found.body, Group):
        scope.findings.use(found)
        return found.body
    if (group := scope.conventions.written_out.get(spelling(tree))) is not None:
        scope.findings.lists.append(spelling(tree))
    return group


def set_builder(group: Group) -> tuple[Syntax, Syntax | None, Related] | None:
    r"""The letter, the set and the test of `\{x \in S : test\}`. The test may hold bars of its own."""
    letter, *tests = split(group.body, ":")
    letter, *tests = (letter, *tests) if tests else split(group.body, "|")
    letter, within = letter.members if isinstance(letter, Related) and letter.signs == (r"\in",) else (letter, None)
    if group.bracket == r"\{" and len(tests) == 1 and isinstance(tests[0], Related):
        return letter, within, tests[0]
    return None


def lies_in(scope: Scope, subject: Syntax, value: Term, tree: Syntax) -> Prop:
    """`subject`, whose term is `value`, lies in a set. Of a set that no formula gives, any choice may be made."""
    items, name = items_of(tree), spelling(tree)
    if head_name(items[0]) == r"\mathrm{supp}" and len(items) == 2 and (found := _support(scope, items[1], value)):
        return found
    group = written_set(scope, tree)
    if group is not None and (built := set_builder(group)) is not None:
        letter, within, test = built
        if isinstance(letter, Sym) or letter == subject:
            holds = scope.condition(replaced(test, {letter: subject}))
            variable = getattr(getattr(value, "sort", None), "name", "")
            is_whole = within is None or is_alphabet(scope, within, variable)
            return (
                holds if is_whole or within is None else And((lies_in(scope.deeper(), subject, value, within), holds))
            )
    if not scope.known[name].is_partial:
        scope.guess("set", name, f"no formula says what the set `{name}` is")
    outer = [term for letter, term in scope.bound.items() if letter in letters_in(tree) and term != value]
    free = [scope.letter(letter) for letter in letters_in(tree)[1:] if letter in customs.INDICES - set(scope.bound)]
    return relation(Apply(name, (*dict.fromkeys(outer + free), value)), ">", 0)


def _support(scope: Scope, of: Syntax, value: Term) -> Prop | None:
    of, variable = unbraced(of, "("), getattr(getattr(value, "sort", None), "name", None)
    if isinstance(of, Row) or variable is None or variable not in scope.known.outcomes.values():
        return None
    at = ((scope.variable(variable), value),)
    if is_law(scope, of):
        return relation(law_at(scope, of, at), ">", 0)
    return relation(Mass(MAIN_LAW, at), ">", 0) if capital(spelling(of)) == variable else None
