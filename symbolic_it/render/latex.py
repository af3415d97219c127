"""Terms and claims as LaTeX that needs only amsmath and amssymb, in their author's order and shape."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction

from symbolic_it.core import claims as c
from symbolic_it.core import matrices as m
from symbolic_it.core import sequences as s
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.node import Node
from symbolic_it.render.events import event_notation
from symbolic_it.render.matrices import is_compound, matrix

SIGNS: dict[c.Op, str] = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_CONSTANTS = {"e": "e", "pi": r"\pi", "oo": r"\infty", "base": r"\mathrm{base}"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r" \rfloor"), "ceil": (r"\lceil ", r" \rceil")}
_FUNCTIONS = {"gamma": r"\Gamma", "digamma": r"\psi", "min": r"\min", "max": r"\max", "sin": r"\sin", "cos": r"\cos"}
_EXTREMA = {"min": r"\min", "max": r"\max", "argmin": r"\arg\min", "argmax": r"\arg\max"}
_PROCESSES = {
    "independent": "independent",
    "identical": "identically distributed",
    "markov": "form a Markov chain",
    "stationary": "stationary",
}
_TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin)(?![a-zA-Z])")
_ONE_TOKEN = re.compile(r"[a-zA-Z0-9]")


def latex(node: Node, unit: t.Term = t.BASE, among: Iterable[Node] = ()) -> str:
    """`node` as LaTeX. A measure whose base is not `unit` carries that base as a subscript: `H_2(X)`.

    `among` are the formulas that the reader sees with it, such as the other lines of its chain.
    """
    return Printer(node, unit, among).show(node)


def _reaches_right(term: Node) -> bool:
    """Whether a factor written after `term` would be taken for a part of it."""
    match term:
        case t.Mul(factors):
            return bool(factors) and _reaches_right(factors[-1])
        case t.Neg(arg):
            return _reaches_right(arg)
        case t.Derivative():
            return not _is_primed(term)
    return isinstance(term, t.Log | t.Sum | t.Product | t.Integral | t.Limit | t.Extremum | t.LawExtremum)


def _is_primed(term: Node) -> bool:
    """Whether `term` is a derivative that is written `g'(x)`."""
    if not isinstance(term, t.Derivative):
        return False
    if isinstance(term.body, t.Derivative):
        return term.body.wrt == term.wrt and _is_primed(term.body)
    return isinstance(term.body, t.Apply) and term.body.style == "call" and term.body.args == (term.wrt,)


def _is_fraction(term: Node) -> bool:
    return isinstance(term, t.Div) or (isinstance(term, t.Num) and term.decimal is None and term.value.denominator != 1)


def _is_usual_outcome(variable: t.RandomVariable, value: t.Term) -> bool:
    """Whether `p(x)` says which variable takes the value; if not, it is written `p(X = x)`."""
    if isinstance(value, s.Member):
        return variable.index == value.args[1] and variable.name == getattr(s.sequences_of(value.args[0]), "name", "")
    if not isinstance(value, t.Var) or variable.index is not None:
        return False
    return variable.name.lower() in (value.name.lower().rstrip("'"), value.name.lower().partition("_")[0])


class Printer:
    """Decides where brackets go. The first six methods are all that another notation has to replace."""

    def __init__(self, root: Node, unit: t.Term, among: Iterable[Node] = ()) -> None:
        self.unit = unit
        # With a second variable in sight, `D(p \| q)` would not say which marginals it compares.
        self.one_variable = (
            len({(v.name, v.index) for tree in (root, *among) for v in tree.find(t.RandomVariable)}) <= 1
        )
        self.implied: tuple[t.Var, ...] = ()

    def fence(self, inner: str, left: str = "(", right: str = ")") -> str:
        return rf"\left{left}{inner}\right{right.lstrip()}" if _TALL.search(inner) else left + inner + right

    def script(self, mark: str, inner: str) -> str:
        return mark + (inner if _ONE_TOKEN.fullmatch(inner) else f"{{{inner}}}")

    def fraction(self, top: t.Term, bottom: t.Term) -> str:
        return rf"\frac{{{self.show(top)}}}{{{self.show(bottom)}}}"

    def stands_alone(self, term: t.Term) -> bool:
        """Whether `term` needs no brackets beside another factor, or after `\\log`."""
        return not isinstance(term, t.Add)

    def root(self, radicand: t.Term, degree: str) -> str:
        return rf"\sqrt{'' if degree == '2' else f'[{degree}]'}{{{self.show(radicand)}}}"

    def cases(self, rows: list[tuple[str, str]]) -> str:
        return r"\begin{cases} " + r" \\ ".join(f"{value} & {when}" for value, when in rows) + r" \end{cases}"

    def show(self, node: Node) -> str:
        if (usual := event_notation(self, node)) is not None:
            return usual
        if isinstance(node, m.KINDS):
            return matrix(self, node)
        if isinstance(node, t.Prop):
            return self.statement(node)
        match node:
            case t.Num():
                return self.number(node)
            case t.Const(name):
                return _CONSTANTS[name]
            case t.Var(name, s.Sequences(span=t.Range(low, high))):
                return self.scripted(name, "_", self.show(s.Span(low, high)))
            case t.Var(name) | t.RandomVariable(name, _, None):
                return name
            case t.RandomVariable(name, _, index):
                return self.scripted(name, "_", self.listed([index] if index else []))
            case s.Member(_, (sequence, index)):
                return self.scripted(self.show(sequence), "_", self.show(index))
            case s.Span(low, high):
                return f"{self.show(low)}:{self.show(high)}"
            case s.Splice(_, outside):
                return self.show(outside)
            case t.Apply():
                return self.application(node)
            case t.Add(terms):
                return self.addition(terms)
            case t.Neg(arg):
                return "-" + self.operand(arg)
            case t.Mul(factors):
                return self.multiplication(factors)
            case t.Div(top, bottom):
                return self.fraction(top, bottom)
            case t.Pow():
                return self.power(node)
            case t.Log():
                return self.logarithm(node)
            case t.Fn():
                return self.function(node)
            case t.Indicator(condition):
                return r"\mathbf{1}" + self.fence(self.show(condition), "[", "]")
            case t.Cases(branches):
                return self.cases([(self.show(value), self.branch(when)) for value, when in branches])
            case t.Sum() | t.Product() | t.Integral() | t.Limit() | t.Extremum():
                return self.big_operator(node)
            case t.Derivative() | t.Evaluated():
                return self.derivative(node)
        return self.probabilistic(node)

    # Arithmetic

    def listed(self, nodes: Iterable[Node]) -> str:
        return ", ".join(map(self.show, nodes))

    def scripted(self, name: str, mark: str, inner: str) -> str:
        """TeX refuses a second script of one kind, and a power after a prime's subscript."""
        taken = mark in name or (mark == "^" and "'" in name)
        return (f"{{{name}}}" if taken else name) + self.script(mark, inner)

    def number(self, number: t.Num) -> str:
        sign, size = "-" if number.value < 0 else "", abs(number.value)
        if number.decimal is not None:
            return sign + number.decimal.lstrip("-")
        if size.denominator == 1:
            return sign + str(size)
        return sign + self.fraction(t.as_term(size.numerator), t.as_term(size.denominator))

    def application(self, term: t.Apply) -> str:
        arguments = self.listed(term.args)
        if term.style == "call":
            return term.name + self.fence(arguments)
        if term.style == "sub":
            return self.scripted(term.name, "_", arguments)
        return self.scripted(term.name, "^", f"({arguments})")

    def operand(self, term: t.Term) -> str:
        """`term` after a minus sign or a big operator."""
        shown = self.show(term)
        return self.fence(shown) if isinstance(term, t.Add) or shown.startswith("-") else shown

    def addition(self, terms: tuple[t.Term, ...]) -> str:
        pieces = [self.fence(self.show(term)) if isinstance(term, t.Add) else self.show(term) for term in terms]
        signed = [f"- {piece[1:]}" if piece.startswith("-") else f"+ {piece}" for piece in pieces[1:]]
        return " ".join(pieces[:1] + signed) or "0"

    def multiplication(self, factors: tuple[t.Term, ...]) -> str:
        shown = ""
        for place, factor in enumerate(factors):
            piece = self.show(factor)
            swallows = place < len(factors) - 1 and _reaches_right(factor)
            if swallows or not self.stands_alone(factor) or (place > 0 and piece.startswith("-")):
                piece = self.fence(piece)
            if place > 0:
                shown += r" \cdot " if self.needs_dot(factors[place - 1], factor, piece) else " "
            shown += piece
        return shown or "1"

    def needs_dot(self, before: t.Term, after: t.Term, shown: str) -> bool:
        while isinstance(before, t.Mul | t.Neg) and before.children:
            before = before.factors[-1] if isinstance(before, t.Mul) else before.arg
        if shown[0].isdigit() or (_is_fraction(after) and (isinstance(before, t.Num) or _is_fraction(before))):
            return True
        if not shown.startswith(("(", r"\left(")):
            return before == t.Var("d")  # `d x` would be a differential
        # `f (x + 1)` would be a call, whereas in `p (1 - p)` the letter is seen to be a number.
        letter = before.base if isinstance(before, t.Pow) else before
        may_be_called = isinstance(letter, t.Var) or (isinstance(letter, t.Apply) and letter.style != "call")
        return may_be_called and letter not in after.walk()

    def is_atom(self, term: t.Term) -> bool:
        if isinstance(term, t.Num):
            return term.value >= 0 and not _is_fraction(term)
        composite = t.Add | t.Neg | t.Mul | t.Div | t.Pow | t.Cases | t.Evaluated
        return not isinstance(term, composite) and not _reaches_right(term) and not is_compound(term)

    def atom(self, term: t.Term) -> str:
        return self.show(term) if self.is_atom(term) else self.fence(self.show(term))

    def power(self, term: t.Pow) -> str:
        base, exponent = term.base, term.exponent
        if term.style == "root":
            match exponent:
                case t.Div(t.ONE, degree):
                    return self.root(base, self.show(degree))
                case t.Num(Fraction(numerator=1, denominator=denominator)):
                    return self.root(base, str(denominator))
        raised = self.show(exponent)
        if base == t.E and (term.style == "exp" or _TALL.search(raised)):
            return r"\exp" + self.fence(raised)
        shown = self.atom(base)
        if isinstance(base, t.Var | t.Apply) and "^" in shown.partition("(")[0]:
            shown = self.fence(shown)
        return shown + self.script("^", raised)

    def logarithm(self, term: t.Log) -> str:
        name = r"\ln" if term.base == t.E else r"\log"
        if term.base not in (t.E, t.BASE):
            name += self.script("_", self.show(term.base))
        arg, shown = term.arg, self.show(term.arg)
        plain = self.is_atom(arg.base if isinstance(arg, t.Pow) else arg) or _is_fraction(arg)
        if plain and self.stands_alone(arg) and not shown.startswith(("-", "(", r"\left(")):
            return f"{name} {shown}"
        return name + self.fence(shown)

    def function(self, term: t.Fn) -> str:
        if term.name in _FENCES:
            inner = self.show(term.args[0])
            nested = term.name == "abs" and "|" in inner
            if nested and (inner.startswith(("|", r"\left|")) or inner.endswith("|")):
                inner = self.fence(inner)  # two bars together would be a norm
            return rf"\left|{inner}\right|" if nested else self.fence(inner, *_FENCES[term.name])
        if term.name == "factorial":
            shown = self.atom(term.args[0])
            return (self.fence(shown) if shown.endswith("!") else shown) + "!"
        if term.name == "binomial":
            return rf"\binom{{{self.show(term.args[0])}}}{{{self.show(term.args[1])}}}"
        return _FUNCTIONS[term.name] + self.fence(self.listed(term.args))

    def branch(self, when: t.Prop | None) -> str:
        return r"\text{otherwise}" if when is None else r"\text{if } " + self.show(when)

    # Binders

    def big_operator(self, term: t.Sum | t.Product | t.Integral | t.Limit | t.Extremum) -> str:
        letters, body = self.listed(term.vars), self.operand(term.body)
        if isinstance(term, t.Limit):
            point = self.show(term.point) if term.side == "both" else self.atom(term.point) + "^" + term.side
            return r"\lim" + self.script("_", rf"{letters} \to {point}") + " " + body
        if isinstance(term, t.Integral):
            bounds = ""
            if isinstance(term.domain, t.Interval):
                bounds = self.script("_", self.show(term.domain.low)) + self.script("^", self.show(term.domain.high))
            return rf"\int{bounds} {body} \, d{letters}"
        where = "" if term.where is None else " : " + self.show(term.where)
        if isinstance(term, t.Extremum):
            return _EXTREMA[term.kind] + self.script("_", letters + where) + " " + body
        below, above = letters, ""
        if isinstance(term.domain, t.Range):
            below, above = f"{letters}={self.show(term.domain.low)}", self.script("^", self.show(term.domain.high))
        elif isinstance(term.domain, t.Points):
            below = rf"{letters} \in {self.show(term.domain)}"
        sign = r"\sum" if isinstance(term, t.Sum) else r"\prod"
        return f"{sign}{self.script('_', below + where)}{above} {body}"

    def primed(self, term: t.Term, at: t.Term) -> str:
        primes = ""
        while isinstance(term, t.Derivative):
            term, primes = term.body, primes + "'"
        return term.find(t.Apply)[0].name + primes + self.fence(self.show(at))

    def derivative(self, term: t.Derivative | t.Evaluated) -> str:
        if isinstance(term, t.Evaluated):
            if isinstance(term.body, t.Derivative) and _is_primed(term.body) and term.vars == (term.body.wrt,):
                return self.primed(term.body, term.values[0])
            pairs = zip(term.vars, term.values, strict=True)
            at = ", ".join(f"{var.name} = {self.show(value)}" for var, value in pairs)
            return rf"\left. {self.operand(term.body)} \right|" + self.script("_", at)
        if _is_primed(term):
            return self.primed(term, term.wrt)
        sign = "d" if free_vars(term.body) == {term.wrt} else r"\partial "
        body = self.fence(self.show(term.body)) if isinstance(term.body, t.Mul) else self.operand(term.body)
        return rf"\frac{{{sign.strip()}}}{{{sign}{self.show(term.wrt)}}} {body}"

    # Laws and measures

    def probabilistic(self, node: Node) -> str:
        match node:
            case t.Alphabet(name):
                return rf"\mathcal{{{name[0]}}}{name[1:]}" if name[0].isascii() and name[0].isupper() else name
            case t.Range(low, high):
                return rf"\{{{self.show(low)}, \ldots, {self.show(high)}\}}"
            case t.Interval(low, high):
                return f"[{self.show(low)}, {self.show(high)}]"
            case t.Points(values):
                return rf"\{{{self.listed(values)}\}}"
            case t.Size(alphabet):
                return f"|{self.show(alphabet)}|"
            case t.Block(name, _, low, high):
                return r", \ldots, ".join(self.scripted(name, "_", self.show(end)) for end in (low, high))
            case t.Transformed(body):
                return self.show(body)
            case t.Law(_, parameters):
                name = node.letter or node.name
                return self.scripted(name, "_", self.listed(parameters)) if parameters else name
            case t.Mass(law, at, given):
                if self.implied:
                    return self.show(law)
                return self.show(law) + self.conditioned(self.event(at), self.event(given))
            case t.FamilyMass(family, at, parameters):
                outcome = "" if self.implied else self.show(at) + "; "
                return FAMILIES[family].latex + self.fence(outcome + self.listed(parameters))
            case t.Entropy() | t.Information():
                return self.measure_of_variables(node)
            case t.LawExtremum(kind, inputs, body, law):
                varied = t.Mass(law, tuple((variable, t.outcome(variable)) for variable in inputs))
                return _EXTREMA[kind] + self.script("_", self.show(varied)) + " " + self.operand(body)
            case t.LawEntropy() | t.CrossEntropy() | t.Divergence():
                return self.measure_of_laws(node)
            case t.Expectation(p=t.Mass() as p) | t.Covariance(p=t.Mass() as p) if _is_of_sequences(p, node.vars):
                return self.moment_of_members(node, p)
            case t.Expectation(variables, t.Mass(law, at, ()), t.Indicator(c.Relation() as event)) if _is_event(
                event, at, variables
            ):
                named = {var: t.Var(self.show(variable)) for var, (variable, _) in zip(variables, at, strict=True)}
                return self.show(law) + self.fence(self.show(substitute(event, named)))
            case t.Expectation(_, _, body) if body.has(*m.KINDS):
                return r"\mathbb{E}" + self.fence(self.show(body), "[", "]")
            case t.Expectation(variables, p, body):
                return r"\mathbb{E}" + self.drawn(variables, p) + self.fence(self.show(body), "[", "]")
            case t.Covariance(variables, p, left, right):
                name, sides = ("Var", [left]) if left == right else ("Cov", [left, right])
                return rf"\mathrm{{{name}}}" + self.drawn(variables, p) + self.fence(self.listed(sides), "[", "]")
        raise TypeError(f"no notation for {type(node).__name__}")

    def moment_of_members(self, term: t.Expectation | t.Covariance, p: t.Mass) -> str:
        """In capitals, as it is over whatever is random in it."""
        named = {var: t.Var(variable.name, var.sort) for var, (variable, _) in zip(term.vars, p.at, strict=True)}
        sides = dict.fromkeys([term.body] if isinstance(term, t.Expectation) else [term.left, term.right])
        name = r"\mathbb{E}" if isinstance(term, t.Expectation) else rf"\mathrm{{{'Cov' if len(sides) > 1 else 'Var'}}}"
        given = rf" \mid {self.fixed(p.given)}" if p.given else ""
        inside = self.listed(substitute(side, named) for side in sides) + given
        return self.marked(name, self.unit, p.law) + self.fence(inside, "[", "]")

    def event(self, event: t.Event) -> str:
        return ", ".join(
            self.show(value) if _is_usual_outcome(variable, value) else self.fixed(((variable, value),))
            for variable, value in event
        )

    def fixed(self, event: t.Event) -> str:
        return ", ".join(f"{self.show(variable)} = {self.show(value)}" for variable, value in event)

    def conditioned(self, subject: str, *conditions: str) -> str:
        given = ", ".join(filter(None, conditions))
        return self.fence(rf"{subject} \mid {given}" if given else subject)

    def marked(self, letter: str, base: t.Term, law: t.Law = t.MAIN_LAW) -> str:
        marks: list[Node] = [] if _is_main(law) else [law]
        marks += [] if base == self.unit else [base]
        return letter + self.script("_", self.listed(marks)) if marks else letter

    def measure_of_variables(self, term: t.Entropy | t.Information) -> str:
        if isinstance(term, t.Information):
            letter, subject = "I", f"{self.listed(term.left)}; {self.listed(term.right)}"
        else:
            dense = any(alphabet.continuous for variable in term.of for alphabet in variable.find(t.Alphabet))
            letter, subject = "h" if dense else "H", self.listed(term.of)
        arguments = self.conditioned(subject, self.listed(term.given), self.fixed(term.event))
        return self.marked(letter, term.base, term.law) + arguments

    def measure_of_laws(self, term: t.LawEntropy | t.CrossEntropy | t.Divergence) -> str:
        laws = (term.p,) if isinstance(term, t.LawEntropy) else (term.p, term.q)
        outer = self.implied
        self.implied = term.vars if self.one_variable and all(_is_law(law, term.vars) for law in laws) else ()
        shown = [self.show(law) for law in laws]
        self.implied = outer
        if isinstance(term, t.Divergence):
            return self.marked("D", term.base) + self.fence(r" \| ".join(shown))
        dense = any(isinstance(var.sort, t.Alphabet) and var.sort.continuous for var in term.vars)
        letter = "h" if dense and isinstance(term, t.LawEntropy) else "H"
        return self.marked(letter, term.base) + self.fence(", ".join(shown))

    def drawn(self, variables: tuple[t.Var, ...], p: t.Term) -> str:
        if len(variables) > 1 or p.has(s.Span):
            return self.script("_", self.show(p))
        law = p.law if isinstance(p, t.Mass) and _is_law(p, variables) else p
        return self.script("_", rf"{self.listed(variables)} \sim {self.show(law)}")

    # Statements

    def statement(self, prop: t.Prop) -> str:
        match prop:
            case c.Relation(lhs, op, rhs):
                return f"{self.show(lhs)} {SIGNS[op]} {self.show(rhs)}"
            case c.Definition(head, body):
                return f"{self.show(head)} := {self.show(body)}"
            case c.ForAll(variables, domain, body):
                if domain is None and isinstance(body, c.ForAll) and body.domain is None:
                    return f"{self.show(body)}, {self.listed(variables)}"
                within = "" if domain is None or isinstance(domain, t.Alphabet) else rf" \in {self.show(domain)}"
                return rf"{self.clause(body)} \quad \forall {self.listed(variables)}{within}"
            case c.And(props):
                return r" \text{ and } ".join(map(self.clause, props))
            case c.Or(props):
                return r" \text{ or } ".join(map(self.clause, props))
            case c.Implies(premise, conclusion):
                return rf"{self.side(premise)} \Rightarrow {self.side(conclusion)}"
            case c.Iff(left, right):
                return rf"{self.side(left)} \iff {self.side(right)}"
            case c.Independent(groups, given, law):
                condition = rf" \mid {self.listed(given)}" if given else ""
                return self.under(law) + r" \perp ".join(map(self.group, groups)) + condition
            case c.Markov(groups, law):
                return self.under(law) + r" \to ".join(map(self.group, groups))
            case c.FunctionOf(of, given, law):
                return self.show(c.relation(t.Entropy(of, given, law=law, base=self.unit), "=", 0))
            case c.Convex(variables, domain, body, brackets, is_concave, is_strict):
                name = body.name if isinstance(body, t.Apply) and body.args == variables else self.show(body)
                shape = "strictly " * is_strict + ("concave" if is_concave else "convex")
                interval = f"{brackets[0]}{self.listed((domain.low, domain.high))}{brackets[1]}"
                return rf"{name} \text{{ is {shape}" + ("}" if domain == t.REAL_LINE else f" on }} {interval}")
            case s.Process():
                return self.process(prop)
            case c.HasLaw(variable, family, parameters, law):
                named = FAMILIES[family].latex + self.fence(self.listed(parameters))
                return rf"{self.under(law)}{self.show(variable)} \sim {named}"
        raise TypeError(f"no notation for {type(prop).__name__}")

    def process(self, prop: s.Process) -> str:
        """Words cannot follow the label of another law, so there it is a formula."""
        ends = (prop.span.low, prop.span.high) if prop.span else (t.Var("i"),)
        members = [self.scripted(prop.variable.name, "_", self.show(end)) for end in ends if end != t.INFINITY]
        dots = [r"\ldots"] if prop.span else []
        if prop.kind == "markov" and members[1:]:
            return self.under(prop.law) + r" \to \cdots \to ".join(members)
        said = rf"\text{{ {_PROCESSES[prop.kind]}}}" if _is_main(prop.law) else rf"\sim \mathrm{{{prop.kind}}}"
        return f"{self.under(prop.law)}{', '.join([members[0], *dots, *members[1:]])} {said}"

    def clause(self, prop: t.Prop) -> str:
        return self.fence(self.show(prop)) if isinstance(prop, c.And | c.Or) else self.side(prop)

    def side(self, prop: t.Prop) -> str:
        return self.fence(self.show(prop)) if isinstance(prop, c.Implies | c.Iff) else self.show(prop)

    def group(self, variables: tuple[t.Variable, ...]) -> str:
        single = len(variables) == 1 and not isinstance(variables[0], t.Block)
        return self.listed(variables) if single else self.fence(self.listed(variables))

    def under(self, law: t.Law) -> str:
        return "" if _is_main(law) else self.show(law) + ": "


def _is_main(law: t.Law) -> bool:
    return law.name in ("p", "P") and not law.parameters


def _is_of_sequences(p: t.Mass, variables: tuple[t.Var, ...]) -> bool:
    is_whole = any(isinstance(var.sort, s.Sequences) and var.sort.span is None for var in variables)
    return is_whole and tuple(value for _, value in p.at) == variables


def _is_event(relation: c.Relation, at: t.Event, variables: tuple[t.Var, ...]) -> bool:
    """Whether the mean of the relation's indicator may be written as its probability, `P(X \\ne Y)`."""
    sides = {relation.lhs, relation.rhs}
    plain = all(isinstance(side, t.Var | t.Num) for side in sides)
    return plain and tuple(value for _, value in at) == variables and set(variables) <= sides


def _is_law(term: t.Term, variables: tuple[t.Var, ...]) -> bool:
    """Whether `term` is a mass at `variables`, or a mixture of such, so that its argument may be left out."""
    match term:
        case t.Mass(law, at, given):
            return not given and tuple(value for _, value in at) == variables and free_vars(law).isdisjoint(variables)
        case t.FamilyMass(_, at, parameters):
            return (at,) == variables and all(free_vars(part).isdisjoint(variables) for part in parameters)
        case t.Add(terms):
            return all(_is_law(part, variables) for part in terms)
        case t.Mul((*weights, last)):
            return all(_is_weight(weight, variables) for weight in weights) and _is_law(last, variables)
        case t.Div(top, bottom):
            return _is_weight(bottom, variables) and _is_law(top, variables)
    return False


def _is_weight(term: t.Term, variables: tuple[t.Var, ...]) -> bool:
    return free_vars(term).isdisjoint(variables) and not term.has(t.Mass, t.FamilyMass)
