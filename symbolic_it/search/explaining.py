"""Saying why a certificate proves its claim."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import ForAll, Relation, relation
from symbolic_it.kernel import certificates as c
from symbolic_it.kernel.rules import citable_form
from symbolic_it.lemmas import logarithm
from symbolic_it.lemmas.library import lemma_named
from symbolic_it.search.readable import readable

IDENTITY = "both sides have the same normal form"
SIGNS = "the difference of the sides has that sign, by the bounds on its terms"
_MONOTONE = "exp and ln being increasing"
_METHODS: dict[type, str] = {
    c.MeanValue: "the sign of a derivative",
    c.Steps: "induction",
    c.Renumbered: "renumbering a sum",
    c.Cut: "cutting a sum in two",
    c.Optimum: "comparing all points with the optimum",
    c.Square: "a square being nonnegative",
    c.Assumed: "the hypotheses",
    c.Enclosure: "ball arithmetic",
    c.Vanishing: "a sum of nonnegative terms being 0",
    c.Shannon: "Shannon's basic inequalities",
}


def _is_monotone_map(part: object) -> bool:
    """A relation that two tangents of `exp` hold between two multiples of another."""
    reasons = part.proof.reasons if isinstance(part, c.Have) and isinstance(part.proof, c.By) else ()
    return (
        len(reasons) == 2
        and isinstance(reasons[0], c.Plus)
        and any(isinstance(p, c.Cite) for p, _ in _parts(reasons[0].parts[1:]))
    )


def _parts(certificate: object, binders: tuple[c.Over, ...] = ()) -> Iterator[tuple[object, tuple[c.Over, ...]]]:
    if isinstance(certificate, tuple | list):
        for item in certificate:
            yield from _parts(item, binders)
    elif isinstance(certificate, c.Reason | c.Proof):
        yield certificate, binders
        inner = (*binders, certificate) if isinstance(certificate, c.Over) else binders
        yield from _parts(list(vars(certificate).values()), inner)


def _instance(cited: c.Cite) -> tuple[str, Relation]:
    values = dict(cited.values)
    statement = citable_form(lemma_named(cited.lemma).claim)[0]
    if logarithm.u in values:
        statement = Relation(logarithm.a * t.ln(logarithm.u / logarithm.v), statement.op, statement.rhs)
    name = "the tangent bound on exp" if set(values) == {logarithm.x} else "the tangent bound on ln"
    if any(var.name == "\\hat{x}" for value in values.values() for var in value.find(t.Var)):
        name = "Fano's argument"
    return "Pinsker's bound on one term" if logarithm.s in values else name, substitute(statement, values)


def _is_supporting_line(part: object) -> bool:
    calls = part.hypothesis.find(t.Apply) if isinstance(part, c.Assumed) else []
    return any(call.name.startswith("\\partial") for call in calls)


def _line_at(line: t.Prop, values: tuple[t.Term, ...]) -> t.Prop:
    variables = [general.vars[0] for general in line.find(ForAll)]
    return substitute(line.find(Relation)[-1], dict(zip(variables, values, strict=False)))


def facts_of(proofs: tuple[c.Proof, ...]) -> tuple[tuple[str, t.Prop], ...]:
    """The instances of lemmas, the squares and the hypotheses that the certificate adds up."""
    facts: list[tuple[str, t.Prop]] = []
    for part, binders in _parts(proofs):
        prop: t.Prop
        match part:
            case c.Cite():
                name, prop = _instance(part)
            case c.Square(term):
                name, prop = "a square", relation(term**2, ">=", 0)
            case c.MeanValue(var, function, low, high, increasing):
                slope = relation(t.Derivative(function, var), ">=" if increasing else "<=", 0)
                name, prop = "the mean value theorem", ForAll((var,), t.Interval(low, high), slope)
            case c.Assumed(hypothesis, values) if _is_supporting_line(part):
                name, prop = "a supporting line", _line_at(hypothesis, values)
            case c.Assumed(hypothesis):
                name, prop, binders = "hypothesis", hypothesis, ()
            case _:
                continue
        for binder in reversed(binders):
            prop = ForAll((binder.var,), binder.domain, prop)
        facts.append((name, readable(prop)))
    return tuple(dict.fromkeys(facts))


def _method(part: object) -> str | None:
    if isinstance(part, c.Cite):
        return _instance(part)[0]
    if _is_supporting_line(part):
        return "a supporting line, as in Jensen's inequality"
    return _MONOTONE if _is_monotone_map(part) else _METHODS.get(type(part))


def reason_of(proofs: tuple[c.Proof, ...], goal: t.Prop) -> str:
    methods, summed, cases = list[str](), False, False
    for part, binders in _parts(proofs):
        methods += filter(None, [_method(part)])
        summed, cases = summed or bool(binders), cases or isinstance(part, c.Split)
    if _MONOTONE in methods:
        methods = [method for method in methods if method != "the tangent bound on exp"]
        methods.sort(key=lambda method: method == _MONOTONE)
    manner = (", term by term" if summed else "") + (", case by case" if cases else "")
    if methods:
        return f"follows from {' and '.join(dict.fromkeys(methods))}{manner}"
    return (IDENTITY if all(part.op == "=" for part in goal.find(Relation)) else SIGNS) + manner
