"""The functions and measures of machine learning that have one usual formula, each written out as that formula."""

from __future__ import annotations

from collections.abc import Callable

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, fresh
from symbolic_it.core.claims import relation
from symbolic_it.meaning.formula import letters
from symbolic_it.meaning.formula.measures import kindred_letter, measure
from symbolic_it.meaning.formula.names import is_capital, unbold
from symbolic_it.meaning.formula.scope import Scope, Unmodelled
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import Group, Row, Sym, Syntax, head_name, is_letter, parts_of, spelling

_OF_A_NUMBER: dict[str, Callable[[t.Term], t.Term]] = {
    "softplus": lambda x: t.ln(1 + t.exp(x)),
    "logit": lambda x: t.ln(x / (1 - x)),
    "relu": lambda x: t.Fn("max", (x, t.ZERO)),
}
_ORDER = Sym(r"\alpha")


def _word(tree: Syntax | None) -> str:
    name = "" if tree is None else spelling(tree)
    return name.removeprefix(r"\mathrm{").strip("{}").lower()


def elementary_functions(x: t.Term) -> dict[str, t.Term]:
    """At `x`, by their commands."""
    up, down = t.Pow(t.E, x, "exp"), t.Pow(t.E, -x, "exp")
    known = {r"\exp": up, r"\sinh": (up - down) / 2, r"\cosh": (up + down) / 2, r"\tanh": (up - down) / (up + down)}
    known |= {r"\coth": (up + down) / (up - down), r"\artanh": t.ln((1 + x) / (1 - x)) / 2}
    return known | {"\\" + name: value for name, value in t.trigonometric(x).items()}


def elementary_function(scope: Scope, command: str, x: t.Term) -> t.Term | None:
    looks_like_degrees = t.PI not in x.walk() and any(n.value > 0 and n.value % 15 == 0 for n in x.find(t.Num))
    if looks_like_degrees and command[1:] in t.trigonometric(x):
        scope.guess("angle", command, "an angle is read in radians, and may be in degrees")
    return elementary_functions(x).get(command)


def named_function(scope: Scope, head: Syntax, group: Group, entry: Syntax | None) -> t.Term | None:
    r"""`entry` is the subscript after the bracket, as in `\mathrm{softmax}(z)_i`."""
    parts, stem = parts_of(head), head_name(head)
    word = _word(parts.base) if stem.startswith(r"\mathrm") else ""
    if parts.primes or scope.kind(stem) is not None:
        return None
    if word == "softmax" and (entry is None) != (parts.sub is None):
        return _softmax(scope, group.body, entry or parts.sub)
    if entry is not None:
        return None
    if word in _OF_A_NUMBER and parts.sub is None and not isinstance(group.body, Row):
        return _OF_A_NUMBER[word](scope.term(group.body))
    letter = v.measure_letter(stem)
    if (kin := kindred_letter(head)) is not None:
        return _from_measure(scope, head, group, kin, _perplexity if kin == "H" else _total_variation)
    if letter == "D" and parts.sub == Sym("f"):
        return _from_measure(scope, head, group, letter, _f_divergence)
    if letter in ("H", "D") and parts.sub == _ORDER:
        return _from_measure(scope, head, group, letter, _renyi)
    return None


def _softmax(scope: Scope, vector: Syntax, entry: Syntax | None) -> t.Term | None:
    """Of a vector that has no formula. If no sum says how long it is, it has as many entries as it needs."""
    if entry is None or not isinstance(vector, Sym) or not is_letter(vector) or is_capital(vector.name):
        return None
    name, index = unbold(vector.name), scope.term(entry)
    is_defined = vector.name in scope.bound or any(unbold(found.stem) == name for found in scope.run.abbreviations)
    if is_defined or not isinstance(index, t.Var) or index.sort is t.Sort.REAL:
        return None
    if scope.leaves_out_entries(index.name):
        raise Unmodelled("a sum here leaves out some entries, and no formula says how many there are", entry.at)
    domain: t.Domain
    if isinstance(index.sort, t.Alphabet):
        domain = index.sort
    elif (ends := scope.range_of(index.name)) is not None:
        domain = t.Range(*map(scope.term, ends))
    elif index.name not in scope.bound:
        domain = t.Range(t.ONE, t.Var(rf"\dim {name}", t.Sort.COUNT))
        inside = relation(1, "<=", index), relation(index, "<=", domain.high)
        scope.run.implied += [bound for bound in inside if bound not in scope.run.implied]
    else:
        return None
    other = fresh(
        t.Var(index.name, index.sort if index.sort == domain else t.Sort.INTEGER), [index, *free_vars(domain)]
    )
    top, term = (t.exp(t.Apply(name, (place,), "sub")) for place in (index, other))
    return top / t.Sum((other,), domain, term)


Formula = Callable[[Scope, t.Term], t.Term | None]


def _from_measure(scope: Scope, head: Syntax, group: Group, letter: str, formula: Formula) -> t.Term | None:
    """The arguments are read as those of an entropy or a divergence, whose parts then go into the formula."""
    plain = measure(scope, Sym(r"\mathrm{KL}" if letter == "KL" else letter, head.at), group)
    if plain is None:
        return None
    if (term := formula(scope, plain)) is None:
        raise Unmodelled(f"`{spelling(head)}` is modelled only for whole laws", head.at)
    scope.guess("measure", spelling(head), f"`{spelling(head)}` is read by its usual formula, and authors differ")
    return term


def _perplexity(scope: Scope, entropy: t.Term) -> t.Term:
    bases = [log.base for log in entropy.find(t.Log)]
    return t.Pow(getattr(entropy, "base", bases[0] if bases else t.E), entropy)


def _total_variation(scope: Scope, plain: t.Term) -> t.Term | None:
    return t.total(plain.vars, t.Fn("abs", (plain.p - plain.q,))) / 2 if isinstance(plain, t.Divergence) else None


def _f_divergence(scope: Scope, plain: t.Term) -> t.Term | None:
    """As a divisor `q` has to be positive. As a weight it would leave out the mass of `p` where it is 0."""
    if not isinstance(plain, t.Divergence):
        return None
    inner = scope.binding({"t": plain.p / plain.q}, "value")
    value = letters.call(inner, letters.name_of(scope, Sym("f"), applied=True), [Sym("t")])
    return t.total(plain.vars, value / (1 / plain.q))


def _renyi(scope: Scope, plain: t.Term) -> t.Term | None:
    order = scope.term(_ORDER)
    match plain:
        case t.Entropy((t.RandomVariable(index=None) as variable,), (), (), law, base):
            at = t.outcome(variable)
            return t.Log(t.total((at,), t.Mass(law, ((variable, at),)) ** order), base) / (1 - order)
        case t.LawEntropy(outcomes, p, base):
            return t.Log(t.total(outcomes, p**order), base) / (1 - order)
        case t.Divergence(outcomes, p, q, base):
            return t.Log(t.total(outcomes, p**order * q ** (1 - order)), base) / (order - 1)
    return None
