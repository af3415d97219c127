"""Chains as statements: comparisons, memberships, laws of variables, independence and Markov chains."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import cast

from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import (
    NEGATED,
    And,
    ForAll,
    FunctionOf,
    HasLaw,
    Implies,
    Independent,
    Markov,
    Op,
    Or,
    Relation,
    relation,
)
from symbolic_it.core.events import POINT, takes_values
from symbolic_it.core.sequences import Process
from symbolic_it.core.terms import (
    INFINITY,
    MAIN_LAW,
    ONE,
    ZERO,
    Alphabet,
    Apply,
    Indicator,
    Law,
    Mass,
    Neg,
    Prop,
    RandomVariable,
    Range,
    Size,
    Sort,
    Term,
    Var,
)
from symbolic_it.meaning.formula import customs, events, laws, processes
from symbolic_it.meaning.formula.bits import xor_operands
from symbolic_it.meaning.formula.constants import up_to_a_constant
from symbolic_it.meaning.formula.convexity import curvature
from symbolic_it.meaning.formula.expectations import probability
from symbolic_it.meaning.formula.expressions import remainder
from symbolic_it.meaning.formula.factorisations import independences
from symbolic_it.meaning.formula.letters import abbreviation_for, name_of
from symbolic_it.meaning.formula.mass_lists import cases_in, listed_masses
from symbolic_it.meaning.formula.measures import bind_shape
from symbolic_it.meaning.formula.members import NamedLaw, family_member, family_of
from symbolic_it.meaning.formula.mixtures import is_law, law_at, law_letters, shape_of
from symbolic_it.meaning.formula.names import capital, core, is_capital, is_word, law_key, small
from symbolic_it.meaning.formula.scope import Scope, Unmodelled, fail
from symbolic_it.meaning.formula.sets import is_alphabet, lies_in, written_set
from symbolic_it.meaning.formula.sums import dotted, listing
from symbolic_it.meaning.formula.variables import entries_of, is_random, sole_variable, variables_of
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.layout import Chain, Member
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Group,
    Number,
    Related,
    Row,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    items_of,
    letters_in,
    parts_of,
    spelling,
    split,
    unbraced,
)

COMPARISONS = ("=", ":=", "=:", "!=", "<", "<=", ">", ">=")
TRUE = And(())


def conjunction(props: Sequence[Prop]) -> Prop:
    flat = [part for prop in props for part in conjuncts(prop)]
    return flat[0] if len(flat) == 1 else And(tuple(flat))


def conjuncts(prop: Prop) -> list[Prop]:
    return [part for inner in prop.props for part in conjuncts(inner)] if isinstance(prop, And) else [prop]


def tree_of(member: Member) -> Syntax:
    if member.error is not None:
        raise member.error
    if not items_of(member.tree):
        raise fail("an expression is missing beside this sign", Sym("", member.start))
    return member.tree


def read_condition(scope: Scope, tree: Syntax) -> Prop:
    """A statement inside a formula: under a sum, in a branch or in an indicator."""
    tree = unbraced(tree, "(")
    if isinstance(tree, Row) and set(tree.separators) == {","} and all(isinstance(e, Related) for e in tree.entries):
        return conjunction([read_condition(scope, entry) for entry in tree.entries])
    if not isinstance(tree, Related):
        raise Unmodelled("this condition is not understood", tree.at)
    return _related(scope, tree.members, tree.signs)


def statement(scope: Scope, chain: Chain) -> Prop:
    trees = [tree_of(member) for member in chain.members]
    if not chain.signs:
        if isinstance(inner := unbraced(trees[0], "("), Related):
            return read_condition(scope, inner)
        raise fail("a relation sign is missing", trees[0])
    if all(sign.name == r"\equiv" for sign in chain.signs) and (modulus := chain.signs[0].modulus) is not None:
        terms, divisor = [scope.term(tree) for tree in trees], scope.term(tree_of(modulus))
        return conjunction([relation(remainder(a - b, divisor), "=", 0) for a, b in itertools.pairwise(terms)])
    law = laws.law_of(scope, label) if (label := law_label(chain)) else None
    prop = _related(scope, trees, [sign.name for sign in chain.signs], law)
    is_iid = "iid" in chain.signs[0].mark.replace(".", "").replace(" ", "").lower()
    return conjunction([prop, *(replace(alike, kind="independent") for alike in prop.find(Process) if is_iid)])


def law_label(chain: Chain) -> Syntax | None:
    r"""The `Q` of `Q: X \sim ...`."""
    tree = chain.label.tree if chain.label is not None else None
    return tree if tree and is_letter(tree) and core(law_key(head_name(tree))) in "pqrfgm" else None


def _related(scope: Scope, trees: Sequence[Syntax], signs: Sequence[str], law: Law | None = None) -> Prop:
    if (stated := processes.stated_by(trees, signs)) is not None:
        own = [] if stated.law is None else [_follows(scope, Sym(stated.variable), stated.law, law)]
        return conjunction([*processes.read(scope, stated, law or laws.default_law(scope)), *own])
    if events.is_about_events(scope, trees, signs):
        return events.statement(scope, trees, signs)
    if set(signs) == {r"\to"} and len(signs) > 1:
        return Markov(tuple(variables_of(scope, entries_of(tree)) for tree in trees), law or laws.default_law(scope))
    if set(signs) == {r"\perp"}:
        last, *given = split(trees[-1], "|")
        groups = tuple(variables_of(scope, entries_of(tree)) for tree in (*trees[:-1], last))
        conditions = variables_of(scope, entries_of(given[0])) if given else ()
        return Independent(groups, conditions, law or laws.default_law(scope))
    links = zip(trees, signs, trees[1:], strict=False)
    return conjunction([link(scope, left, sign, right, law) for left, sign, right in links])


def link(scope: Scope, left: Syntax, sign: str, right: Syntax, law: Law | None = None) -> Prop:
    """One sign with its two sides."""
    if sign == r"\sim":
        return conjunction([_follows(scope, entry, right, law) for entry in entries_of(left)])
    if sign in (r"\in", r"\notin"):
        tests = [_membership(scope, entry, right) for entry in subjects_of(left)]
        is_claimed = scope.is_goal and not scope.depth and not scope.conventions.document
        if is_claimed and (TRUE in tests or head_name(right).startswith(r"\mathbb")):
            raise fail("this gives a letter its type, which can be assumed but not proved", right)
        return conjunction(tests if sign == r"\in" else [_negated(test) for test in tests])
    if sign in (r"\subset", r"\supset") and not scope.is_goal and all(map(is_letter, (*split(left, ","), right))):
        return TRUE  # the types of its letters have it
    if (loose := up_to_a_constant(scope, left, sign, right)) is not None:
        return loose
    if sign not in COMPARISONS:
        raise fail(f"a statement with `{sign}` is not understood", right)
    op = cast(Op, "=" if sign in (":=", "=:") else sign)
    if op == "=" and (found := _equation(scope, left, right)) is not None:
        return found
    if op == "=" and any(not letters_in(side) and side != Number("0") for side in (left, right)):
        scope = scope.but(in_example=True)
    if op == "=" and isinstance(left, Row) and letters_in(right):
        scope.guess("list", left, "the equation may be about the last of the listed expressions only")
    return conjunction(
        [Relation(scope.member(a), op, scope.member(b)) for a in subjects_of(left) for b in subjects_of(right)]
    )


def _negated(prop: Prop) -> Prop:
    return replace(prop, op=NEGATED[prop.op]) if isinstance(prop, Relation) else relation(Indicator(prop), "=", 0)


def subjects_of(tree: Syntax) -> list[Syntax]:
    r"""`a, b > 0` speaks of each entry, and `a_1, \ldots, a_n > 0` of `a_i`."""
    entries = split(tree, ",")
    if DOTS not in entries or parts_of(entries[0]).sub is None:
        return entries
    return [Scripted(base, Sym("i")) for base in dict.fromkeys(parts_of(e).base for e in entries if e != DOTS)]


def among_values(left: Syntax, right: Syntax) -> bool:
    r"""Whether an equation lists the values of a letter, as `i = 1, \ldots, n` does."""
    is_list = (DOTS in items_of(right) and len(items_of(right)) == 3) or isinstance(right, Row)
    return is_list and is_letter(left) and not is_alphabet_name(left) and not right.has(Scripted)


def is_alphabet_name(tree: Syntax) -> bool:
    return is_letter(tree) and (
        (head_name(tree).startswith(r"\mathcal") and core(head_name(tree)) not in "LFJ")
        or head_name(tree) in (r"\chi", r"\Omega")
    )


def sized_variable(scope: Scope, alphabet: Syntax) -> str:
    return core(head_name(alphabet)) if "mathcal" in head_name(alphabet) else sole_variable(scope)


def are_equal_laws(scope: Scope, left: Syntax, right: Syntax) -> bool:
    """Whether an equation is between whole laws."""
    sides = (left, right)
    if any(found.name in v.PREFIX for side in sides for found in side.find(Sym)):
        return False
    if not all(is_law(scope, side) and all(map(is_letter, law_letters(side))) for side in sides):
        return False
    if any(name_of(scope, found).power is not None for side in sides for found in law_letters(side)):
        return False
    keys = {law_key(head_name(found)) for side in sides for found in law_letters(side)}
    is_named = is_capital(head_name(left) or "x") and not scope.known[head_name(left)].is_number
    return (is_named and not keys.isdisjoint(("p", "q"))) or not keys.isdisjoint(scope.known.laws)


def _equation(scope: Scope, left: Syntax, right: Syntax) -> Prop | None:
    """The equations that are not between numbers."""
    if (pairs := listed_masses(left, right)) is not None:
        equations = [Relation(scope.term(mass), "=", scope.term(value)) for mass, value in pairs]
        return conjunction([*equations, *([] if scope.is_goal else cases_in(equations))])
    if isinstance(left, Sym) and is_capital(left.name) and not scope.in_expectation and xor_operands(scope, right):
        surely = relation(probability(scope, Sym("P"), Related((left, right), ("=",))), "=", 1)
        return surely if scope.is_goal else And((surely, takes_values(scope.alphabet(left.name), (ZERO, ONE))))
    if among_values(left, right):
        return _among(scope, left, dotted(split(right, ",")))
    if is_alphabet_name(left) and (listed := listing(right)) is not None:
        return _sized(scope, sized_variable(scope, left), listed)
    is_variable = is_letter(left) and is_capital(head_name(left)) and spelling(left) in scope.known.outcomes.values()
    if is_variable and (listed := listing(right)) is not None and not scope.is_goal:  # its letter names its values too
        return _sized(scope, spelling(left), listed)
    member = family_member(right, after_tilde=is_letter(left) and is_law(scope, left))
    if member is not None and (found := _family_equation(scope, left, member)) is not None:
        return found
    if are_equal_laws(scope, left, right):
        inner, at, given = bind_shape(scope, shape_of(scope, (left, right)), "measure")
        equation: Prop = Relation(law_at(inner, left, at, given), "=", law_at(inner, right, at, given))
        return _for_all([value for _, value in at if isinstance(value, Var)], equation)
    if is_function_of(scope, left, right):
        arguments = split(parts_of(items_of(right)[1]).base.body, ",")  # type: ignore[attr-defined]
        return FunctionOf(variables_of(scope, [left]), variables_of(scope, arguments), laws.default_law(scope))
    return None


def is_function_of(scope: Scope, left: Syntax, right: Syntax) -> bool:
    """`Y = g(X)` for a `g` that nothing defines, among the variables of a measure."""
    items = items_of(right)
    if len(items) != 2 or not is_letter(left) or not is_letter(items[0]) or not isinstance(items[1], Group):
        return False
    entries = split(items[1].body, ",")
    if not all(is_letter(tree) and is_capital(head_name(tree)) for tree in (left, *entries)):
        return False
    if core(head_name(items[0])) not in customs.TRANSFORMS:
        return False
    is_defined = abbreviation_for(scope, name_of(scope, items[0], applied=True), entries) is not None
    return (
        not is_defined
        and scope.known.has_measure
        and not any(found.is_continuous for found in scope.known.types.values())
    )


def _family_equation(scope: Scope, left: Syntax, member: NamedLaw) -> Prop | None:
    r"""`P = \mathrm{Bern}(p)`, and `q(z) = \mathcal{N}(z; \mu, \sigma^2)`."""
    items = items_of(left)
    if not is_letter(items[0]) or len(items) > 2:
        return None
    variable = shape_of(scope, [items[0]]).at[0][0]
    if len(items) == 2:
        if not isinstance(items[1], Group) or not is_letter(items[1].body) or member.at not in (None, items[1].body):
            if member.at is None:
                raise Unmodelled("a conditional law from a named family is not modelled", left.at)
            return None
        variable = capital(spelling(items[1].body))
    family, parameters = family_of(scope, member, variable)
    return HasLaw(scope.variable(variable), family, parameters, laws.law_of(scope, items[0]))


def _follows(scope: Scope, subject: Syntax, right: Syntax, law: Law | None) -> Prop:
    if not is_letter(subject) or name_of(scope, subject).power is not None:
        raise Unmodelled("only the law of a single variable is modelled", subject.at)
    if any(map(letters_in, name_of(scope, subject).indices)):
        raise Unmodelled("the laws of indexed random variables are not modelled", subject.at)
    name = capital(spelling(subject))
    variable = scope.variable(name)
    if law is None:
        law = laws.default_law(scope) if scope.known.spellings == (Scripted(Sym("f")),) else MAIN_LAW
    member = family_member(right, after_tilde=True)
    is_uniform = head_name(items_of(right)[0]).lower() in (r"\mathrm{uniform}", r"\mathrm{unif}", r"\mathcal{u}")
    if is_uniform and (member is None or len(member.parameters) == 1):
        value = Var(small(name), variable.alphabet)
        return _for_all([value], Relation(Mass(law, ((variable, value),)), "=", ONE / Size(variable.alphabet)))
    if member is not None:
        family, parameters = family_of(scope, member, name)
        return HasLaw(variable, family, parameters, law)
    head = items_of(right)[0]
    if not is_letter(head) or head_name(head).startswith((r"\mathrm", r"\mathcal")):
        raise Unmodelled(f"the family `{spelling(head)}` is not one of those that are modelled", right.at)
    if law_key(head_name(head)) != "p" and len(scope.known.spellings) > 1:
        scope.guess("law", name, f"it is not clear which law `{name}` follows")
    return TRUE


def _membership(scope: Scope, subject: Syntax, within: Syntax) -> Prop:
    if (curved := curvature(scope, subject, within)) is not None:
        return curved
    variable = scope.known[spelling(subject)].outcome_of or capital(spelling(subject))
    is_outcome = scope.binders.get(spelling(subject)) != "extremum" or scope.known[spelling(subject)].outcome_of
    is_named = is_letter(subject) and not head_name(within).startswith(r"\mathbb")
    if is_outcome and is_named and is_alphabet(scope, within, variable):
        return TRUE
    within = written_set(scope, within) or within
    parts, name = parts_of(within), head_name(within)
    if (listed := listing(within)) is not None:
        if is_letter(subject) and is_random(scope.but(in_measure=True), subject):
            return _sized(scope, spelling(subject), listed)
        return _among(scope, subject, listed)
    if isinstance(within, Group) and within.bracket != r"\{" and len(ends := split(within.body, ",")) == 2:
        term, (low, high) = scope.term(subject), map(scope.term, ends)
        above = [relation(low, "<=" if within.bracket[0] == "[" else "<", term)] if low != Neg(INFINITY) else []
        below = [relation(term, "<=" if within.bracket in ("[", "(]") else "<", high)] if high != INFINITY else []
        return conjunction([*above, *below])
    if name in (r"\mathbb{R}", r"\mathbb{N}", r"\mathbb{Z}"):
        marks = "".join(spelling(mark) for mark in (parts.sub, parts.sup) if mark is not None)
        if marks in ("+", "++", ">0", ">=0") or (name == r"\mathbb{N}" and marks in ("", "0")):
            is_strict = marks in ("+", "++", ">0")
            return relation(scope.term(subject), ">" if is_strict else ">=", 0)
        if not marks or (parts.sub is None and name == r"\mathbb{R}" and marks not in ("-", "*")):
            return TRUE
    if not is_letter(subject) or isinstance(within, Row) or scope.known[head_name(subject)].shape:
        raise Unmodelled("this set is not understood", within.at)
    return lies_in(scope, subject, scope.term(subject), within)


def _among(scope: Scope, subject: Syntax, listed: list[Syntax]) -> Prop:
    if DOTS not in listed:
        return Or(tuple(relation(scope.term(subject), "=", scope.term(value)) for value in listed))
    term = scope.term(subject)
    if isinstance(term, Var) and isinstance(term.sort, Alphabet):
        return TRUE
    high = scope.term(listed[-1])
    return conjunction(
        [relation(scope.term(listed[0]), "<=", term), *([relation(term, "<=", high)] if high != INFINITY else [])]
    )


def _sized(scope: Scope, variable: str, listed: list[Syntax]) -> Prop:
    """Of an alphabet that is listed with letters or dots, only the size is kept."""
    if scope.known[variable].family is not None:
        return TRUE
    if not any(map(letters_in, listed)) and DOTS not in listed and not scope.is_goal:
        values, alphabet = list(dict.fromkeys(map(scope.term, listed))), scope.alphabet(variable)
        return And((relation(Size(alphabet), "=", len(values)), takes_values(alphabet, values)))
    if (variable in scope.known.outcomes.values() and scope.known[small(variable)].is_number) or any(
        found.is_drawn for found in scope.known.types.values()
    ):
        scope.guess("alphabet", variable, f"the values of `{variable}` are not modelled")
    if DOTS not in listed:
        return relation(Size(scope.alphabet(variable)), "=", len(listed))
    ends = [parts_of(end).sub or end for end in (listed[0], listed[-1])]
    if ends[0] == Number("1") and is_letter(ends[1]) and scope.known[spelling(ends[1])].size_of == variable:
        return TRUE
    return relation(Size(scope.alphabet(variable)), "=", scope.term(ends[1]) - scope.term(ends[0]) + 1)


def _for_all(variables: Sequence[Var], prop: Prop) -> Prop:
    for var in reversed(variables):
        prop = ForAll((var,), var.sort if isinstance(var.sort, Alphabet) else None, prop)
    return prop


def generalised(scope: Scope, prop: Prop, conditions: Sequence[Chain] = (), fixed: Collection[str] = ()) -> Prop:
    """A hypothesis, for every value of its generic letters that meets the `conditions` written beside it.

    The letters in `fixed`, and those after `\\exists`, are about one value.
    """
    witnesses = {name for chain in conditions if chain.lead == "exists" for name in _quantified(chain)}
    if witnesses:
        if any(chain.lead == "for" for chain in conditions):
            raise Unmodelled(r"`\exists` beside `\forall` is not modelled", conditions[0].members[0].start)
        bounds = [statement(scope, chain) for chain in conditions if chain.lead == "exists" and chain.signs]
        prop = conjunction([prop, *bounds])
        conditions = [chain for chain in conditions if chain.lead != "exists"]
        # Each is a value of its own, and not the claim's letter of that name.
        scope.run.witnesses += 1
        label = "'" * (scope.run.witnesses - 1)
        own = {var: Var(rf"{var.name}{label}^\exists", var.sort) for var in free_vars(prop) if var.name in witnesses}
        prop = substitute(prop, own)
    premise = conjunction([statement(scope, chain) for chain in conditions if chain.signs])
    named = [name for chain in conditions if chain.lead == "for" for name in _quantified(chain)]
    out: list[Prop] = []
    if prop.has(Process) and premise != TRUE:
        span = next(filter(None, (_ends(premise, var) for var in premise.find(Var))), None)
        if span is None or any(found.span for found in prop.find(Process)):
            raise Unmodelled("it is not clear which members this condition is about", conditions[0].members[0].start)
        return conjunction(
            [replace(part, span=span) if isinstance(part, Process) else part for part in conjuncts(prop)]
        )
    for part in conjuncts(prop):
        variables = [
            var
            for var in part.find(Var)
            if var in free_vars(part)
            and (var.name in named or var == POINT or (var.name not in fixed and _is_generic(scope, var, part)))
        ]
        if isinstance(part, Independent) and len(variables) == 2:  # `X_i \perp X_j` is about different members
            distinct = conjunction([premise, relation(variables[0], "!=", variables[1])])
            out.append(_for_all(variables, Implies(distinct, part)))
        elif premise == TRUE and (independent := independences(part, variables)) is not None:
            out += independent
        elif premise == TRUE and (factorised := processes.factorisation(part, variables)):
            out += factorised
        elif len(variables) == 1 and (ends := _ends(premise, variables[0])) is not None:
            out.append(ForAll((variables[0],), ends, part))
        else:
            out.append(_for_all(variables, part if premise == TRUE else Implies(premise, part)))
    return conjunction(out)


def _quantified(chain: Chain) -> list[str]:
    return letters_in(chain.members[len(chain.members) == 3].tree)


def _ends(premise: Prop, var: Var) -> Range | None:
    match premise:
        case And((Relation(low, "<=", first), Relation(second, "<=", high))) if first == second == var:
            return Range(low, high) if var.sort in (Sort.INTEGER, Sort.COUNT) else None
    return None


def _is_generic(scope: Scope, var: Var, prop: Prop) -> bool:
    """`x` in `p(x) > 0` and `i` in `a_i > 0`, but not a particular value such as `x_0`, `x^*` or the last index `n`."""
    if (verdict := processes.is_generic(scope, var, prop)) is not None:
        return verdict
    if (
        (var.sort == Sort.COUNT and var.name not in "ijt")
        or ("^" in var.name or is_word(var.name))
        or (var.name in customs.CONSTANTS and getattr(var.sort, "name", "") != capital(var.name))
        or ("_" in var.name and var.name[-1] not in "ijk")
    ):
        return False
    if isinstance(var.sort, Alphabet) and not scope.known[var.name].is_number:
        return True
    places: list[Term] = [found.index for found in prop.find(RandomVariable) if found.index is not None]
    places += [value for found in prop.find(Mass) for _, value in (*found.at, *found.given) if value == var]
    for found in prop.find(Apply):
        is_usual = (
            found.style != "call"
            or core(var.name) in customs.ARGUMENTS
            or (not scope.conventions.document and var.name not in customs.CONSTANTS)
        )
        places += [argument for argument in found.args if is_usual and (argument == var or found.style != "call")]
    return any(var in free_vars(place) for place in places)
