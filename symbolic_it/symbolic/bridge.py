"""SymPy objects as terms and claims. What a symbol is assumed to be becomes a hypothesis."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.errors import ReadError
from symbolic_it.symbolic import laws, measures

FUNCTIONS: dict[t.FunctionName, Any] = {
    "abs": sympy.Abs,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "factorial": sympy.factorial,
    "gamma": sympy.gamma,
    "binomial": sympy.binomial,
    "min": sympy.Min,
    "max": sympy.Max,
}
CONSTANTS = {t.E: sympy.E, t.PI: sympy.pi, t.INFINITY: sympy.oo, t.BASE: laws.ANY_BASE}
_TERMS_OF_CONSTANTS = {constant: term for term, constant in CONSTANTS.items()}
_SIGNS: dict[str, c.Op] = {
    "zero": "=",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_INEXPRESSIBLE = ("prime", "composite", "irrational", "transcendental", "imaginary", "infinite")
_NUMBERED = re.compile(r"(.+)_(\d+)")


def from_sympy(expression: Any) -> t.Term:
    """One expression, without what its symbols assume."""
    return Converter([expression]).term(expression)


def claim_from_sympy(relation: Any, assume: Sequence[Any] = ()) -> c.Claim:
    converter = Converter([relation, *assume])
    goal, stated = converter.prop(relation), [converter.hypothesis(prop) for prop in assume]
    return c.Claim(goal, (*converter.hypotheses, *stated))


def terms_from_sympy(expressions: Sequence[Any], assume: Sequence[Any] = ()) -> tuple[list[t.Term], tuple[t.Prop, ...]]:
    converter = Converter([*expressions, *assume])
    terms, stated = list(map(converter.term, expressions)), list(map(converter.hypothesis, assume))
    return terms, (*converter.hypotheses, *stated)


def _refuse(expression: Any, cause: str) -> ReadError:
    return ReadError(cause, 0, str(expression))


def _as_written(expression: Any) -> bool:
    """Whether a sum or product was built with `evaluate=False`, so that its order is its author's."""
    rebuilt = expression.func(*expression.args)
    return bool(rebuilt.func != expression.func or rebuilt.args != expression.args)


def _place(factor: Any) -> tuple[int, Any]:
    """A textbook's order of factors: numbers, letters, masses, the rest, logs, sums."""
    base = factor.base if factor.is_Pow else factor
    kinds = (
        sympy.Number,
        sympy.Symbol | sympy.Indexed,
        laws.Mass,
        (),
        sympy.log | laws.Log,
        sympy.Sum | sympy.Integral,
    )
    return next((rank for rank, kind in enumerate(kinds) if isinstance(base, kind)), 3), base.sort_key()


def _product(factors: list[t.Term]) -> t.Term:
    return t.Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else t.ONE


class Converter:
    """Converts the `objects` in one scope. `hypotheses` gathers what the symbols met so far are assumed to be."""

    def __init__(self, objects: Sequence[Any]) -> None:
        whole = sympy.Tuple(*map(laws.strict, objects))
        if floats := whole.atoms(sympy.Float):
            number = min(floats)
            raise _refuse(number, f"{float(number)} is a float, which is not exact: write Rational('{float(number)}')")
        self.hypotheses: list[t.Prop] = []
        self.letters: dict[Any, t.Term] = {}
        self._names: dict[Any, str] = {}
        self._bound: dict[Any, t.Var] = {}
        self._counts = {limit[2] for s in whole.atoms(sympy.Sum, sympy.Product) for limit in s.limits}
        self._outcomes = {
            value: variable
            for mass in sympy.ordered(whole.atoms(laws.Mass, measures.Measure))
            for pair in sympy.ordered(mass.atoms(sympy.Tuple))
            if len(pair) == 2 and isinstance(pair[0], laws.RandomVariable)
            for variable, value in [pair]
            if variable.takes(value)
        }

    # Letters

    def name(self, owner: Any, spelling: str) -> str:
        """SymPy tells apart symbols of one name, so a second one gets a prime."""
        if owner not in self._names:
            name = re.sub(r"_\{(\w)\}", r"_\1", sympy.latex(sympy.Symbol(spelling)))
            while name in self._names.values() or self._is_entry_of_family(name, owner):
                name += "'"
            self._names[owner] = name
        return self._names[owner]

    def _is_entry_of_family(self, name: str, owner: Any) -> bool:
        """The symbol `p_1` is written as an entry of a family `p`, which must then be no other family."""
        others = {n: isinstance(o, sympy.Symbol) for o, n in self._names.items()}
        if isinstance(owner, sympy.Symbol):
            return bool((match := _NUMBERED.fullmatch(name)) and others.get(match[1]) is False)
        return any((match := _NUMBERED.fullmatch(other)) and match[1] == name for other in others)

    def assume(self, symbol: Any, term: t.Term, over: tuple[t.Var, ...] = ()) -> None:
        beyond = [fact for fact in _INEXPRESSIBLE if getattr(symbol, f"is_{fact}")]
        beyond += ["not real"] if symbol.is_real is False else []
        beyond += ["rational"] if symbol.is_rational and not symbol.is_integer else []
        if beyond and not symbol.is_zero:
            raise _refuse(symbol, f"{symbol} is assumed {beyond[0]}, which no hypothesis here can say")
        facts = [c.relation(term, op, 0) for fact, op in _SIGNS.items() if getattr(symbol, f"is_{fact}")][:1]
        if symbol.is_integer is False or (symbol.is_integer and not isinstance(term, t.Var)):
            facts.append(c.relation(t.Fn("floor", (term,)), "=" if symbol.is_integer else "<", term))
        if symbol.is_integer and symbol.is_even is not None and not symbol.is_zero:
            facts.append(c.relation(term - 2 * t.Fn("floor", (term / 2,)), "=", 0 if symbol.is_even else 1))
        for fact in facts:
            prop: t.Prop = fact
            for var in reversed(over):
                prop = c.ForAll((var,), None, prop)
            if prop not in self.hypotheses:
                self.hypotheses.append(prop)

    def letter(self, symbol: Any) -> t.Term:
        if symbol in self._bound:
            return self._bound[symbol]
        if symbol not in self.letters:
            name = self.name(symbol, symbol.name)
            term: t.Term = t.Var(name)
            if symbol in self._outcomes:
                term = t.Var(name, self.variable(self._outcomes[symbol]).alphabet)
            elif symbol.is_integer:
                term = t.Var(name, t.Sort.COUNT if symbol.is_positive else t.Sort.INTEGER)
            elif symbol in self._counts:
                term = t.Var(name, t.Sort.COUNT)
            elif match := _NUMBERED.fullmatch(name):
                term = t.Apply(match[1], (t.as_term(int(match[2])),), "sub")
            self.letters[symbol] = term
            self.assume(symbol, term)
        return self.letters[symbol]

    def entry(self, expression: Any) -> t.Term:
        indexed = isinstance(expression, sympy.Indexed)
        family, args = (expression.base, expression.indices) if indexed else (expression.func, expression.args)
        term = t.Apply(self.name(family, family.name), tuple(map(self.term, args)), "sub" if indexed else "call")
        over = tuple(t.Var("i" + "'" * k, t.Sort.INTEGER if indexed else t.Sort.REAL) for k in range(len(args)))
        self.assume(expression, t.Apply(term.name, over, term.style), over)
        return term

    def variable(self, variable: Any) -> t.RandomVariable:
        if not isinstance(variable, laws.RandomVariable):
            raise _refuse(variable, f"{variable} is not a random variable")
        name = self.name(variable, variable.name)
        self.letters[variable] = found = t.RandomVariable(name, t.Alphabet(name, variable.continuous))
        return found

    # Expressions

    def term(self, e: Any) -> t.Term:
        e = laws.strict(e)
        if e in _TERMS_OF_CONSTANTS:
            return _TERMS_OF_CONSTANTS[e]
        if e.is_Rational or e == -sympy.oo:
            return -self.term(-e) if e < 0 else t.Num(Fraction(e.p, e.q))
        match e:
            case laws.RandomVariable():
                raise _refuse(e, f"{e} is a random variable, not a number: use its outcome, or an Expectation")
            case sympy.Symbol():
                return self.letter(e)
            case sympy.Indexed() | AppliedUndef():
                return self.entry(e)
            case sympy.Add():
                ordered = sorted(e.as_ordered_terms(), key=lambda part: part.could_extract_minus_sign())
                return t.Add(tuple(map(self.term, e.args if _as_written(e) else ordered)))
            case sympy.Mul():
                return self.multiplication(e)
            case sympy.Pow() if e.exp.is_Rational and e.exp < 0:
                return t.ONE / self.reciprocal(e)
            case sympy.Pow():
                return t.Pow(self.term(e.base), self.term(e.exp), "root" if e.exp == sympy.S.Half else "power")
            case sympy.exp():
                return t.exp(self.term(e.args[0]))
            case sympy.log() | laws.Log():
                return t.Log(self.term(e.args[0]), self.term(e.args[1]) if len(e.args) > 1 else t.E)
            case sympy.polygamma() if e.args[0] == 0:
                return t.Fn("digamma", (self.term(e.args[1]),))
            case sympy.KroneckerDelta():
                return t.Indicator(c.Relation(self.term(e.args[0]), "=", self.term(e.args[1])))
            case sympy.Piecewise():
                return t.Cases(tuple((self.term(v), None if w is sympy.true else self.prop(w)) for v, w in e.args))
            case sympy.UnevaluatedExpr():
                return self.term(e.args[0])
            case sympy.Sum() | sympy.Product() | sympy.Integral():
                return self.big_operator(e, list(e.limits))
            case sympy.Derivative() | sympy.Limit() | sympy.Subs():
                return self.calculus(e)
            case laws.Notation() | laws.AlphabetSize():
                return self.probabilistic(e)
        for name, function in FUNCTIONS.items():
            if isinstance(e, function):
                return t.Fn(name, tuple(map(self.term, e.args)))
        raise _refuse(e, f"{e} ({type(e).__name__}) is not an expression that can be checked")

    def reciprocal(self, power: Any) -> t.Term:
        return self.term(power.base if power.exp == -1 else sympy.Pow(power.base, -power.exp, evaluate=False))

    def multiplication(self, product: Any) -> t.Term:
        top: list[t.Term] = []
        bottom: list[t.Term] = []
        after: list[t.Term] = []
        negative = False
        for factor in product.args if _as_written(product) else sorted(product.args, key=_place):
            if factor.is_Rational:
                negative ^= factor.p < 0
                top += [t.as_term(abs(factor.p))] if abs(factor.p) != 1 else []
                bottom += [t.as_term(factor.q)] if factor.q != 1 else []
            elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                bottom.append(self.reciprocal(factor))
            else:
                (after if after or _place(factor)[0] > 3 else top).append(self.term(factor))
        term = _product([_product(top) / _product(bottom), *after] if bottom else top + after)
        return -term if negative else term

    def within(self, bound: dict[Any, t.Var], body: Any, limits: list[Any] | None = None) -> t.Term:
        outer, self._bound = self._bound, {**self._bound, **bound}
        term = self.big_operator(body, limits) if limits else self.term(body if limits is None else body.function)
        self._bound = outer
        return term

    def big_operator(self, e: Any, limits: list[Any]) -> t.Term:
        """The last of `limits` is the outermost."""
        if len(limits[-1]) != 3:
            raise _refuse(e, f"{e} needs both of its limits")
        symbol, low, high = limits[-1]
        name, domain = self.name(symbol, symbol.name), self.alphabet(e, symbol, low, high)
        if isinstance(e, sympy.Integral):
            var = t.Var(name, domain or t.Sort.REAL)
            interval = domain or t.Interval(self.term(low), self.term(high))
            return t.Integral((var,), interval, self.within({symbol: var}, e, limits[:-1]))
        if not (high - low + 1).is_nonnegative and not (high.is_Symbol and low in (0, 1)) and not high.is_infinite:
            # SymPy gives a reversed range a sign, where a term's is empty: speak only of where the two agree.
            ends = c.relation(self.term(low), "<=", self.term(high + 1))
            if (high - low + 1).is_negative or not (low.free_symbols | high.free_symbols).isdisjoint(self._bound):
                raise _refuse(
                    e, f"the limits {low} and {high} may be reversed, which SymPy and textbooks read differently"
                )
            self.hypotheses.append(ends)
        var = t.Var(name, domain or t.Sort.INTEGER)
        span = domain or t.Range(self.term(low), self.term(high))
        return (t.Sum if isinstance(e, sympy.Sum) else t.Product)(
            (var,), span, self.within({symbol: var}, e, limits[:-1])
        )

    def alphabet(self, e: Any, symbol: Any, low: Any, high: Any) -> t.Alphabet | None:
        """The alphabet that the limits stand for, if they do."""
        variable = self._outcomes.get(symbol)
        if not isinstance(e, sympy.Integral):
            whole = isinstance(high, laws.AlphabetSize) and low == 1 and high.args[0] == variable
            return self.variable(variable).alphabet if whole else None
        if variable is None or not variable.continuous or (low, high) != (-sympy.oo, sympy.oo):
            return None
        weighted = all(
            any(
                isinstance(f, laws.Mass) and sympy.Tuple(variable, symbol) in f.args[1]
                for f in sympy.Mul.make_args(part)
            )
            for part in sympy.Add.make_args(e.function)
        )
        return self.variable(variable).alphabet if weighted else None

    def calculus(self, e: Any) -> t.Term:
        if isinstance(e, sympy.Derivative):
            term = self.term(e.expr)
            for symbol, order in e.variable_count:
                if not isinstance(wrt := self.term(symbol), t.Var | t.Apply) or not order.is_Integer:
                    raise _refuse(e, f"{e} must be taken a known number of times, in a letter")
                for _ in range(order):
                    term = t.Derivative(term, wrt)
            return term
        symbols = e.variables if isinstance(e, sympy.Subs) else [e.args[1]]
        bound = {s: t.Var(self.name(s, "t" if s.is_Dummy else s.name)) for s in symbols}
        body = self.within(bound, e.args[0])
        if isinstance(e, sympy.Subs):
            return t.Evaluated(tuple(bound.values()), tuple(map(self.term, e.point)), body)
        side = "both" if e.args[2].is_infinite else str(e.args[3])
        return t.Limit(
            (bound[e.args[1]],), self.term(e.args[2]), body, "+" if side == "+" else "-" if side == "-" else "both"
        )

    # Laws and measures

    def law(self, law: Any) -> t.Law:
        return t.Law(sympy.latex(sympy.Symbol(law.name)), tuple(map(self.term, law.parameters)))

    def event(self, pairs: Any) -> t.Event:
        return tuple((self.variable(pair[0]), self.term(pair[1])) for pair in pairs if isinstance(pair, sympy.Tuple))

    def group(self, items: Any) -> tuple[t.Variable, ...]:
        return tuple(self.variable(item) for item in items if not isinstance(item, sympy.Tuple))

    def drawn(self, variables: Any, symbols: Any, *distributions: Any) -> tuple[tuple[t.Var, ...], list[t.Term]]:
        """Bound outcomes for the variables, and the mass there of each distribution."""
        outcomes = [
            t.Var(self.name(s, s.name), self.variable(v).alphabet) for v, s in zip(variables, symbols, strict=True)
        ]
        at = tuple(zip(map(self.variable, variables), outcomes, strict=True))
        return tuple(outcomes), [t.Mass(self.law(law), at) for law in distributions]

    def probabilistic(self, e: Any) -> t.Term:
        match e:
            case laws.AlphabetSize():
                return t.Size(self.variable(e.args[0]).alphabet)
            case laws.Mass():
                return t.Mass(self.law(e.args[0]), self.event(e.args[1]), self.event(e.args[2]))
            case measures.SelfInformation():
                return -t.Log(self.term(e.args[0]), self.term(e.args[1]))
            case measures.Expectation():
                body, law, symbols = e.args
                outcomes, (p,) = self.drawn(law.variables, symbols, law)
                return t.Expectation(outcomes, p, self.within(dict(zip(symbols, outcomes, strict=True)), body))
            case measures.LawEntropy() | measures.CrossEntropy() | measures.KL():
                variables, base = e.args[0].variables, self.term(e.args[-1])
                outcomes, masses = self.drawn(variables, [v.outcome for v in variables], *e.args[:-1])
                if isinstance(e, measures.LawEntropy):
                    return t.LawEntropy(outcomes, masses[0], base)
                return (t.Divergence if isinstance(e, measures.KL) else t.CrossEntropy)(
                    outcomes, masses[0], masses[1], base
                )
        given, law, base = e.args[-3:]
        rest = self.group(given), self.event(given), self.law(law), self.term(base)
        if isinstance(e, measures.Entropy):
            return t.Entropy(self.group(e.args[0]), *rest)
        return t.Information(self.group(e.args[0]), self.group(e.args[1]), *rest)

    # Statements

    def prop(self, e: Any) -> t.Prop:
        e = laws.strict(e)
        if e in (sympy.true, sympy.false):
            raise _refuse(e, f"SymPy has already turned the relation into {e}: build it with evaluate=False")
        if e.is_Relational:
            return c.Relation(self.term(e.lhs), "=" if e.rel_op == "==" else e.rel_op, self.term(e.rhs))
        match e:
            case sympy.And() | sympy.Or():
                return (c.And if isinstance(e, sympy.And) else c.Or)(tuple(map(self.prop, e.args)))
            case sympy.Implies():
                return c.Implies(self.prop(e.args[0]), self.prop(e.args[1]))
            case sympy.Equivalent() if len(e.args) == 2:
                return c.Iff(self.prop(e.args[0]), self.prop(e.args[1]))
        raise _refuse(e, f"{e} is not a relation: write Eq(a, b), a <= b or the like")

    def hypothesis(self, e: Any) -> t.Prop:
        """As `prop`, but for every value of an index or an outcome that is free in it."""
        prop = self.prop(e)
        indices = {index for entry in e.atoms(sympy.Indexed) for index in entry.indices} | set(self._outcomes)
        arguments = [a.args for a in prop.find(t.Apply)] + [(v,) for m in prop.find(t.Mass) for _, v in m.at + m.given]
        for symbol in sympy.ordered((indices & e.free_symbols) - self._counts):
            var = self.letter(symbol)
            if isinstance(var, t.Var) and any(var in args for args in arguments):
                own = [fact for fact in self.hypotheses if isinstance(fact, c.Relation) and var in fact.walk()]
                prop = c.ForAll((var,), None, c.Implies(c.And(tuple(own)), prop) if own else prop)
        return prop
