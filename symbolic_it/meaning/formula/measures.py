"""Entropy, cross-entropy, divergence and mutual information, in their usual spellings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from symbolic_it.core.binding import free_vars, fresh
from symbolic_it.core.sequences import Member
from symbolic_it.core.terms import (
    BASE,
    ONE,
    TWO,
    ZERO,
    Add,
    CrossEntropy,
    Derivative,
    Div,
    Divergence,
    E,
    Entropy,
    Event,
    Expectation,
    Information,
    Law,
    LawEntropy,
    Log,
    Mass,
    Mul,
    Neg,
    Num,
    RandomVariable,
    Term,
    Var,
    Variable,
)
from symbolic_it.meaning.formula import customs, paths
from symbolic_it.meaning.formula.laws import default_law, is_listed_law, law_of, mass, subscript_variables
from symbolic_it.meaning.formula.members import family_member
from symbolic_it.meaning.formula.mixtures import is_law, law_at, law_letters, shape_of
from symbolic_it.meaning.formula.names import capital, core, is_capital, law_key, small, unbold
from symbolic_it.meaning.formula.scope import Choice, Scope, Unmodelled
from symbolic_it.meaning.formula.symbols import Signature
from symbolic_it.meaning.formula.variables import (
    entries_of,
    event_of,
    is_random,
    split_conditions,
    value_of,
    variables_of,
)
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
    is_letter,
    items_of,
    letters_in,
    parts_of,
    spelling,
    split,
    unbraced,
)

_BINARY_LABELS = ("b", "2", r"\mathrm{bin}", r"\mathrm{binary}", r"\mathrm{bern}", "B")


class Form(Enum):
    """What a measure is of."""

    NUMBERS = auto()  # `H(1/2, 1/2)`, the binary `D(a \| b)`
    LAWS = auto()
    VARIABLES = auto()
    OUTCOMES = auto()  # `I(x)`


class Measure(NamedTuple):
    form: Form
    parts: Sequence[Syntax]  # the numbers, the laws, or the groups of variables or outcomes
    given: Syntax | None = None

    @property
    def has_capital(self) -> bool:
        return any(map(_has_capital, self.parts))

    @property
    def masses(self) -> list[Syntax]:
        """For outcomes, the insides of `p(x, y | z)`, `p(x | z)` and `p(y | z)`."""
        given = [self.given] if self.given else []
        groups = [self.parts, *([part] for part in self.parts if len(self.parts) > 1)]
        return [
            Row((*at, *given), (",",) * (len(at) - 1) + ("|",) * len(given)) if len(at) + len(given) > 1 else at[0]
            for at in groups
        ]


def form_of(scope: Scope, head: Syntax, group: Group) -> Measure | None:
    """None if `head` is no measure here, as the `h` of `h(x)` or the `D` of `D(x)`."""
    letter, inside = kindred_letter(head) or v.measure_letter(head_name(head)), group.body
    if letter not in ("H", "h", "I", "D", "KL", "JS", "CE") or scope.kind(head_name(head)) or not items_of(inside):
        return None
    has_bars = isinstance(inside, Row) and "||" in inside.separators
    if letter in ("D", "KL", "JS"):
        sides = split(inside, "||") if has_bars else split(inside, ",", ";", "|", ":")
        if len(sides) != 2 or not (has_bars or letter != "D" or _is_kl(parts_of(head).sub) or is_law(scope, sides[0])):
            return None
        return Measure(Form.NUMBERS if all(_is_number(scope, side) for side in sides) else Form.LAWS, sides)
    if letter == "I":
        return _form_of_information(scope, head, inside)
    if letter == "CE" or has_bars:
        sides = split(inside, ",", ";", "||")
        return Measure(Form.LAWS, sides) if len(sides) == 2 and (letter != "CE" or is_law(scope, sides[0])) else None
    return _form_of_entropy(scope, head, inside)


def kindred_letter(head: Syntax) -> str | None:
    """A total variation takes the arguments of a divergence, and a perplexity those of an entropy."""
    stem, label = head_name(head), parts_of(head).sub
    word = _word(Sym(stem)) if label is None and stem.startswith(r"\mathrm") else ""
    if word == "TV" or (label is not None and _word(label) == "TV" and stem in ("d", "D", r"\delta")):
        return "KL"
    return "H" if word in ("PERPLEXITY", "PPL") else None


def _is_kl(label: Syntax | None) -> bool:
    return label is not None and _word(label) == "KL"


def _word(label: Syntax) -> str:
    return spelling(label).replace(r"\mathrm{", "").strip("{}").upper()


def measure(scope: Scope, head: Syntax, group: Group) -> Term | None:
    found = form_of(scope, head, group)
    if found is None or kindred_letter(head):
        return None
    letter, label = v.measure_letter(head_name(head)), parts_of(head).sub
    if letter == "JS" or (letter == "D" and label is not None and _word(label) in ("JS", "JSD")):
        both = Run((*items_of(found.parts[0]), Sym("+"), *items_of(found.parts[1])), group.at)
        mixture = Command(r"\frac", (both, Number("2")))
        base = _marks(scope, label if letter == "JS" else None)[0]
        return Add(tuple(Div(_of_laws(scope, "D", (law, mixture), base), TWO) for law in found.parts))
    if letter in ("D", "KL"):
        return _of_laws(scope, "D", found.parts, _marks(scope, None if _is_kl(label) else label)[0])
    if letter == "I":
        return _information(scope, head, group.body, found)
    if letter == "CE" or "||" in getattr(group.body, "separators", ()):
        kind = "D" if letter != "CE" and scope.takes(Choice.RELATIVE_ENTROPY) else "H"
        return _of_laws(scope, kind, found.parts, _marks(scope, label)[0])
    return _entropy(scope, head, found)


def binary_slope(scope: Scope, head: Syntax, group: Group) -> Term | None:
    """`H'(p)` and `H''(p)`, in the base that the binary entropy was last given in."""
    parts, letter = parts_of(head), group.body
    if v.measure_letter(head_name(head)) != "H" or not isinstance(letter, Sym) or is_capital(letter.name):
        return None
    var, earlier = Var(letter.name), scope.conventions.measure_base
    inner = scope.binding({letter.name: var}, "derivative").but(base=scope.base if earlier == BASE else earlier)
    term = None if letter.name in scope.bound else measure(inner, replace(parts, primes=0), group)
    if term is None or term.has(Law):
        return None
    scope.guess("measure", head_name(head), f"`{head_name(head)}` is read as the binary entropy")
    for _ in range(parts.primes):
        term = Derivative(term, var)
    return term


def _is_stated_base(scope: Scope, mark: Syntax) -> bool:
    r"""In a document, `H_3` may as well be the third of several entropies, unless `\log_3` stands beside it."""
    if isinstance(mark, Sym) and any(getattr(base, "name", "") == mark.name for base in scope.known.bases):
        return True
    return not scope.conventions.document and isinstance(mark, Number) and Fraction(mark.digits) > 1


def _marks(scope: Scope, label: Syntax | None) -> tuple[Term, Law | None]:
    """The base and the law that a subscript names, as in `H_2(X)` and `H_q(X)`."""
    base, law = scope.measure_base, None
    for mark in [] if label is None else split(label, ","):
        if mark in (Number("2"), Number("10"), Sym("a"), Sym("b"), Sym("e")) or _is_stated_base(scope, mark):
            base = E if mark == Sym("e") else scope.conventions.base_letters.get(spelling(mark)) or scope.term(mark)
        elif is_letter(mark) and law_key(head_name(mark)) in ("p", "q", "r"):
            law = law_of(scope, mark)
        else:
            raise Unmodelled(f"no formula defines this measure, with the subscript `{spelling(mark)}`", mark.at)
    return base, law


def _is_number(scope: Scope, tree: Syntax) -> bool:
    """Whether an argument of `H` or `D` is a probability, as in `H(1/2)` and in `H(p) = -p \\log p - ...`."""
    letters = [found for found in law_letters(tree) if not isinstance(found, Number)]
    if any(is_capital(name) for name in letters_in(tree)) and not any(map(_is_error_rate, letters)):
        return False
    known = scope.known
    return all(
        _is_error_rate(found)
        or (
            is_letter(found)
            and (
                known[spelling(found)].is_number
                or spelling(found) in scope.bound
                or core(head_name(found)) in customs.PROBABILITIES
            )
            and known[spelling(found)].outcome_of is None
            and not known.law(law_key(spelling(found))).is_applied
        )
        for found in letters
    )


def _is_error_rate(tree: Syntax) -> bool:
    return head_name(tree) in ("P", "p") and parts_of(tree).sub == Sym("e")


def _form_of_entropy(scope: Scope, head: Syntax, inside: Syntax) -> Measure | None:
    letter, label = v.measure_letter(head_name(head)), parts_of(head).sub
    of, *rest = split(inside, "|")
    entries = split(unbraced(of, "(", "[", r"\{") if not rest else of, ",")
    is_binary = label is not None and spelling(label) in _BINARY_LABELS
    are_numbers = not rest and DOTS not in entries and all(_is_number(scope, entry) for entry in entries)
    if (not rest and len(entries) == 1 and is_binary and not is_capital(head_name(of) or "x")) or (
        are_numbers and (letter == "H" or is_binary)
    ):
        return Measure(Form.NUMBERS, entries)
    if (
        not rest
        and DOTS in entries
        and all(law_key(head_name(entry)) in ("p", "q") for entry in entries if entry != DOTS)
    ):
        entries = [parts_of(entries[0]).base]
    has_variable = any(is_random(scope.but(in_measure=True), Sym(name)) for name in letters_in(of))
    # `H(y, \hat{y})` beside `y_i` and `\hat{y}_i` is of two vectors of probabilities.
    known = scope.known
    are_vectors = all(isinstance(e, Sym) and core(e.name) in "yt" and known[unbold(e.name)].is_indexed for e in entries)
    if len(entries) == 2 and not rest and letter == "H" and are_vectors and label is None:
        return Measure(Form.LAWS, entries)
    if (
        len(entries) <= 2
        and not rest
        and not are_numbers
        and (is_law(scope, entries[0]) or (len(entries) == 2 and is_law(scope, entries[1]) and not has_variable))
    ):
        is_value = is_letter(entries[0]) and not is_capital(head_name(entries[0]))
        return None if letter == "h" and is_value and not known.laws else Measure(Form.LAWS, entries)
    if letter == "h" and (not has_variable or (label is not None and spelling(label) not in ("2", "e", "q"))):
        return None
    if len(rest) > 1 or (isinstance(of, Row) and ";" in of.separators):
        raise Unmodelled("these arguments of an entropy are not understood", inside.at)
    return Measure(Form.VARIABLES, [of], rest[0] if rest else None)


def _entropy(scope: Scope, head: Syntax, found: Measure) -> Term:
    label, entries = parts_of(head).sub, found.parts
    if found.form == Form.NUMBERS:
        # The 3 of `H_3(a, b, c)` counts the masses.
        base = _marks(scope, label if label in (Number("2"), Number("10"), Sym("e")) else None)[0]
        masses = [scope.term(entry) for entry in entries]
        masses = [masses[0], ONE - masses[0]] if len(masses) == 1 and masses != [ONE] else masses
        return Add(tuple(Neg(Mul((p, Log(p, base)))) for p in masses if p != ZERO))
    base, law = _marks(scope, label)
    if found.form == Form.LAWS:
        if entries == [Sym("p")] and len(scope.known.variables) > 1:
            scope.guess("measure", "p", "`H(p)` may be the binary entropy of a number")
        if law is not None and label is not None and len(entries) == 1:
            scope.guess("measure", head, "authors differ on which law of `H_p(q)` gives the weights")
            entries = [label, *entries]
        return _of_laws(scope, "H", entries, base)
    (of,) = entries
    if not found.has_capital and not all(letter.upright for letter in of.find(Sym)) and not scope.known.has_masses:
        scope.guess("variable", of, f"`{spelling(of)}` is read as a random variable")
    return Entropy(variables_of(scope, entries_of(of)), *_conditions(scope, found), law or default_law(scope), base)


def _conditions(scope: Scope, found: Measure) -> tuple[tuple[Variable, ...], Event]:
    given, fixed = split_conditions(entries_of(found.given), found.has_capital) if found.given else ([], [])
    return variables_of(scope, given), event_of(scope, fixed)


def _has_capital(tree: Syntax) -> bool:
    return any(map(is_capital, letters_in(tree)))


def _form_of_information(scope: Scope, head: Syntax, inside: Syntax) -> Measure | None:
    of, *rest = split(inside, "|")
    if isinstance(of, Related) or len(rest) > 1:
        return None
    groups = split(of, ";", ":")
    groups = split(of, ",") if len(groups) == 1 else groups
    are_values = not _has_capital(of) and not all(found.upright for found in of.find(Sym))
    given = rest[0] if rest else None
    is_pointwise = are_values and (
        any(isinstance(group, Scripted) for group in groups)
        or scope.in_expectation
        or any(n in scope.bound for n in letters_in(of))
    )
    if len(groups) == 1 or is_pointwise:
        are_outcomes = all(is_letter(group) or isinstance(group, Related) for group in groups)
        is_plain = (
            len(groups) <= 2 and parts_of(head).sub is None and core(head_name(groups[0])) not in ("p", r"\theta")
        )
        return Measure(Form.OUTCOMES, groups, given) if are_outcomes and is_plain else None
    if not is_letter(items_of(groups[0])[0]) and not _has_capital(of) and not isinstance(groups[0], Row):
        return None
    if len(groups) > 2 and ";" not in getattr(of, "separators", ()):
        raise Unmodelled("write `;` between the two sides of a mutual information", of.at)
    if len(groups) > 6:
        raise Unmodelled("an interaction information has at most six sides", of.at)
    return Measure(Form.VARIABLES, groups, given)


def _information(scope: Scope, head: Syntax, inside: Syntax, found: Measure) -> Term:
    groups, main = found.parts, Sym("p", head.at)
    is_pair = getattr(split(inside, "|")[0], "separators", ()) == (",",) and all(map(is_letter, groups))
    are_values = not found.has_capital and not all(letter.upright for group in groups for letter in group.find(Sym))
    if is_pair and are_values and parts_of(head).sub is None and scope.takes(Choice.JOINT_SELF_INFORMATION):
        return Neg(Log(mass(scope, main, inside), scope.measure_base))
    if found.form == Form.OUTCOMES:  # the self-information, or that which one outcome has of another
        if len(groups) > 1 or head_name(groups[0]) not in ("x", "y"):
            scope.guess("measure", head, "`I` of an outcome is read as its self-information")
        joint, *each = (mass(scope, main, tree) for tree in found.masses)
        return Log(joint / (each[0] * each[1]), scope.measure_base) if each else Neg(Log(joint, scope.measure_base))
    base, law = _marks(scope, parts_of(head).sub)
    sides = [variables_of(scope, entries_of(group)) for group in groups]
    given, event = _conditions(scope, found)

    def among(sides: list[tuple[Variable, ...]], given: tuple[Variable, ...]) -> Term:
        if len(sides) == 2:
            return Information(sides[0], sides[1], given, event, law or default_law(scope), base)
        scope.guess("measure", head, "authors differ on the sign of an interaction information")
        return Add((among(sides[:-1], given), Neg(among(sides[:-1], given + sides[-1]))))

    return among(sides, given)


def written_shape(scope: Scope, law: Syntax) -> tuple[Event, Event] | None:
    """The outcomes and the conditions of a law that is written as masses: `q(z | x)`, `p(x) p(y)`."""
    found = law_letters(law)
    member = family_member(found[0]) if found else None
    if not found or len(items_of(found[0])) != 2 or (member is not None and member.at is None):
        return None
    if member is not None and member.at is not None:
        law = Run((Sym("p"), Group("(", member.at)))
    masses = scope.but(in_measure=False, captured=None).term(law).find(Mass)
    at = {variable: value for found in masses for variable, value in found.at}
    given = {variable: value for found in masses for variable, value in found.given if variable not in at}
    if not masses and all(law_key(head_name(items_of(part)[0])) in scope.known.laws for part in found):
        raise Unmodelled("this expression is not read as a distribution", law.at)
    return tuple(at.items()), tuple(given.items())


def bind(scope: Scope, at: Sequence[tuple[RandomVariable, str]], operator: str) -> tuple[Scope, Event]:
    """A scope in which each variable, and its letter, stands for one bound outcome."""
    letters: dict[str, Term] = {}
    event = []
    for variable, letter in at:
        var = Var(letter, variable.alphabet)
        if operator == "measure" and any(name != letter and var == value for name, value in scope.bound.items()):
            var = fresh(var, [found for found in scope.bound.values() if isinstance(found, Var)])
        letters |= {letter: var, variable.name: var}
        if scope.known[(index := letter.partition("_")[2])].points_into is not None:
            letters[index] = var
        event.append((variable, var))
    return scope.binding(letters, operator), tuple(event)


def subjects_of(law: Syntax) -> list[Syntax]:
    """What stands before the bar of a law that is written as a mass."""
    group = items_of(law_letters(law)[0])[-1]
    return paths.collapsed(entries_of(split(group.body, "|", ";")[0])) if isinstance(group, Group) else []


def bind_written(scope: Scope, event: Event, law: Syntax, operator: str) -> tuple[Scope, Event]:
    """As `bind`, for the outcomes of a law that is written as masses. They may be members of a sequence."""
    along = [entry for entry in subjects_of(law) if paths.is_along(scope, entry)]
    plain = tuple(pair for pair in event if pair[0].index is None and not isinstance(pair[1], Member))
    if len(along) + len(plain) != len(event):
        raise Unmodelled("it is not clear which members of the sequence this law is on", law.at)
    scope, at = bind(scope, letters_of(plain, law), operator)
    for entry in along:
        scope, var = paths.bind(scope, entry, operator)
        at += ((scope.variable(capital(head_name(entry))), var),)
    return scope, at


def letters_of(event: Event, tree: Syntax) -> list[tuple[RandomVariable, str]]:
    if not all(isinstance(value, Var) for _, value in event):
        raise Unmodelled("a distribution is expected here, not its mass at one point", tree.at)
    return [(variable, value.name) for variable, value in event if isinstance(value, Var)]


def bind_shape(scope: Scope, shape: Signature, operator: str) -> tuple[Scope, Event, Event]:
    inner, at = bind(scope, [(scope.variable(name), letter) for name, letter in shape.at], operator)
    given = []
    for name, letter in shape.given:
        given.append(
            (
                scope.variable(name),
                value_of(scope, scope.variable(name)) if letter == small(name) else scope.letter(letter),
            )
        )
    return inner, at, tuple(given)


def _averaged_over(scope: Scope, letter: str, laws: Sequence[Syntax], weights: Syntax, base: Term) -> Term:
    r"""`D(P_{Y|X} \| Q_{Y|X} | P_X)`."""
    named = [subscript_variables(parts_of(law).sub) if is_letter(law) else None for law in (*laws, weights)]
    if named[-1] is None or named[-1][1] or not all(found and found[1] == named[-1][0] for found in named[:-1]):
        raise Unmodelled("a conditional divergence is read as `D(P_{Y|X} \\| Q_{Y|X} | P_X)` only", weights.at)
    inner, at, _ = bind_shape(scope, shape_of(scope, [weights]), "expectation")
    body = _of_laws(inner.but(in_expectation=True), letter, laws, base)
    return Expectation(tuple(value for _, value in at if isinstance(value, Var)), law_at(inner, weights, at), body)


def _listed_masses(scope: Scope, laws: Sequence[Syntax]) -> list[tuple[Term, ...]]:
    """Outcome by outcome over the first law's support, if all are given as lists that sum to 1 and cover it."""
    earlier = scope.conventions.written_out if scope.in_example or not scope.conventions.document else {}
    stated = {found.name: found.body for found in scope.run.abbreviations if is_listed_law(scope, found)}
    groups = [
        law if isinstance(law, Group) else stated.get(spelling(law)) or earlier.get(spelling(law)) for law in laws
    ]
    lists = [split(group.body, ",") for group in groups if isinstance(group, Group)]
    if len(lists) < len(laws) or len(set(map(len, lists))) > 1 or len(lists[0]) < 2:
        return []
    values = [[_fraction(entry) for entry in entries] for entries in lists]
    if any(None in masses or sum(filter(None, masses)) != 1 for masses in values):
        return []
    rows = [masses for masses in zip(*values, strict=True) if masses[0]]
    return [tuple(Num(mass) for mass in masses if mass) for masses in rows] if all(map(all, rows)) else []


def _fraction(tree: Syntax) -> Fraction | None:
    match tree:
        case Number(digits):
            return Fraction(digits)
        case Run((Number(top), Sym("/"), Number(bottom))) | Command(r"\frac", (Number(top), Number(bottom))):
            return Fraction(top) / Fraction(bottom) if Fraction(bottom) else None
    return None


def _of_laws(scope: Scope, letter: str, laws: Sequence[Syntax], base: Term) -> Term:
    if rows := _listed_masses(scope, laws):
        for found in scope.run.abbreviations:
            scope.findings.use(found) if Sym(found.name) in laws else None
        scope.findings.lists += [spelling(law) for law in laws if not isinstance(law, Group)]
        ratios = [masses[0] / masses[1] if letter == "D" else ONE / masses[-1] for masses in rows]
        terms: list[Term] = [Mul((p, Log(ratio, base))) for (p, *_), ratio in zip(rows, ratios, strict=True)]
        return Add(tuple(terms))
    if letter == "D" and all(_is_number(scope, law) for law in laws):
        p, q = map(scope.term, laws)
        return Add((Mul((p, Log(p / q, base))), Mul((ONE - p, Log((ONE - p) / (ONE - q), base)))))
    if any(is_letter(law) and capital(head_name(law)) in ("X", "Y", "Z") and not is_law(scope, law) for law in laws):
        scope.guess("measure", laws[0], "a divergence of two variables is read as one of their laws")
    averaged_over = None
    if isinstance(laws[-1], Row) and laws[-1].separators == ("|",):
        return _averaged_over(scope, letter, [*laws[:-1], laws[-1].entries[0]], laws[-1].entries[1], base)
    written = next(filter(None, (written_shape(scope, law) for law in laws)), None)
    if written is None:
        inner, at, given = bind_shape(scope, shape_of(scope, laws), "measure")
    else:
        inner, at = bind_written(scope, written[0], laws[0], "measure")
        given = written[1]
    terms = [law_at(inner.but(in_log=False), law, at, given) for law in laws]
    subjects = [{variable for mass in term.find(Mass) for variable, _ in mass.at} for term in terms]
    if len(terms) == 2 and all(subjects) and subjects[0].isdisjoint(subjects[1]):
        raise Unmodelled("these laws are on different variables", laws[1].at)
    outcomes = tuple(value for _, value in at if isinstance(value, Var))
    if not outcomes:
        raise Unmodelled("a distribution is expected here", laws[0].at)
    if len(terms) == 1:
        return LawEntropy(outcomes, terms[0], base)
    result = (Divergence if letter == "D" else CrossEntropy)(outcomes, terms[0], terms[1], base)
    if isinstance(first := terms[0], Mass) and first.given and not scope.in_expectation:
        loose = [value for _, value in first.given if isinstance(value, Var) and value not in scope.bound.values()]
        if len(loose) == len(first.given) and set(loose) <= free_vars(result):
            averaged_over = tuple(loose)
    if averaged_over and isinstance(first, Mass) and scope.takes(Choice.CONDITIONAL_DIVERGENCE):
        return Expectation(averaged_over, replace(first, at=first.given, given=()), result)
    return result
