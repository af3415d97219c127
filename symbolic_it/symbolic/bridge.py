"""SymPy objects as terms and claims. What a symbol is assumed to be becomes a hypothesis.

A node of ours converts itself: give a new one a method `to_term(converter)`, or `to_prop(converter)`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symbolic_it.core import claims as c
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.errors import ReadError
from symbolic_it.core.families import FAMILIES
from symbolic_it.render.latex import latex
from symbolic_it.symbolic import matrices
from symbolic_it.symbolic.arithmetic import CONSTANTS, FUNCTIONS, NUMBERED, latex_name
from symbolic_it.symbolic.laws import Distribution, Member, Mixture, Product
from symbolic_it.symbolic.logs import Log
from symbolic_it.symbolic.notation import strict
from symbolic_it.symbolic.variables import AlphabetSize, Mass, RandomVariable, takes

_TERMS_OF_CONSTANTS = {constant: term for term, constant in CONSTANTS.items()}
_SIGNS: dict[str, c.Op] = {
    "zero": "=",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_REAL = sympy.Symbol("x", real=True).assumptions0.keys()
_INEXPRESSIBLE = ("prime", "composite", "irrational", "transcendental", "imaginary", "infinite")


def from_sympy(expression: Any) -> t.Term:
    """One expression, without what its symbols assume."""
    return Converter([expression]).term(expression)


def claim_from_sympy(relation: Any, assume: Sequence[Any] = ()) -> c.Claim:
    converter = Converter([relation, *assume])
    (premises, goal), stated = converter.claim(relation), [converter.hypothesis(prop) for prop in assume]
    return c.Claim(goal, (*converter.hypotheses, *premises, *stated))


def _declared(symbol: Any) -> t.Declared | None:
    """A `Dummy` cannot be made again from its name."""
    if getattr(symbol, "is_Dummy", False):
        return None
    given = symbol._kwargs if isinstance(symbol, sympy.FunctionClass) else symbol.assumptions0
    return t.Declared(symbol.name, tuple(sorted(given.items())))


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
        Mass,
        (),
        sympy.log | Log,
        sympy.Sum | sympy.Integral,
    )
    return next((rank for rank, kind in enumerate(kinds) if isinstance(base, kind)), 3), base.sort_key()


def _is_below_the_bar(factor: Any) -> bool:
    return bool(factor.is_Pow and factor.exp.could_extract_minus_sign() and not factor.base.is_Number) or bool(
        factor.is_Pow and factor.exp.is_Rational and factor.exp < 0
    )


def _head(defined: Any) -> Any:
    return defined.func if isinstance(defined, AppliedUndef) else defined


def _product(factors: list[t.Term]) -> t.Term:
    return t.Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else t.ONE


class Converter:
    """Converts the `objects` in one scope. `hypotheses` gathers what the symbols met so far are assumed to be."""

    refusal = staticmethod(_refuse)

    def __init__(self, objects: Sequence[Any], beside: str = "") -> None:
        """`beside` is the text of the other formulas in the scope."""
        whole = sympy.Tuple(*map(strict, objects))
        if floats := whole.atoms(sympy.Float):
            number = min(floats)
            raise _refuse(number, f"{float(number)} is a float, which is not exact: write Rational('{float(number)}')")
        self.hypotheses: list[t.Prop] = []
        self.letters: dict[Any, t.Term] = {}
        self._names: dict[Any, str] = {}
        self._bound: dict[Any, t.Var] = {}
        self._beside = beside + " ".join(str(symbol) for symbol in whole.free_symbols)
        self._definitions: dict[Any, Any] = {}
        self._hidden: dict[Any, t.RandomVariable] = {}
        self._counts = {limit[2] for s in whole.atoms(sympy.Sum, sympy.Product) for limit in s.limits if limit[2:]}
        self._lengths = matrices.lengths_in(whole)
        self._has_matrices = whole.has(sympy.MatrixExpr)
        self._indices = {index for entry in whole.atoms(sympy.Indexed) for index in entry.indices}
        self._indices |= {m.parameters[n] for m in whole.atoms(Member) for n in FAMILIES[m.name].integer_parameters}
        self._outcomes = {
            pair[1]: pair[0] for pair in sympy.ordered(whole.atoms(sympy.Tuple)) if len(pair) == 2 and takes(*pair)
        }

    # Letters

    def name(self, owner: Any, spelling: str) -> str:
        """SymPy tells apart symbols of one name, so a second one gets a prime. A letter and a family never clash."""
        if owner not in self._names:
            name, is_letter = latex_name(spelling), isinstance(owner, sympy.Symbol)
            taken = {n for other, n in self._names.items() if isinstance(other, sympy.Symbol) == is_letter}
            while name in taken or self._is_entry_of_family(name, owner):
                name += "'"
            self._names[owner] = name
        return self._names[owner]

    def _is_entry_of_family(self, name: str, owner: Any) -> bool:
        """The symbol `p_1` is written as an entry of a family `p`, which must then be no other family."""
        if isinstance(owner, sympy.Symbol):
            families = {n for other, n in self._names.items() if not isinstance(other, sympy.Symbol)}
            return bool((match := NUMBERED.fullmatch(name)) and match[1] in families)
        return any((match := NUMBERED.fullmatch(other)) and match[1] == name for other in self._names.values())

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
            self.suppose(prop)

    def suppose(self, prop: t.Prop) -> None:
        if prop not in self.hypotheses:
            self.hypotheses.append(prop)

    def require(self, conditions: Iterable[Any]) -> None:
        """What a law needs of its symbols. It holds for every value of those that a sum around it binds."""
        for condition in conditions:
            self.suppose(self._generalised(self.prop(condition)))

    def _generalised(self, prop: t.Prop) -> t.Prop:
        for var in self._bound.values():
            if var in free_vars(prop):
                if not any(var in entry.args for entry in prop.find(t.Apply)):
                    raise _refuse(var.name, f"a law cannot depend on the bound letter {var.name}, but as an index")
                prop = c.ForAll((var,), None, prop)
        return prop

    def letter(self, symbol: Any) -> t.Term:
        if symbol in self._bound:
            return self._bound[symbol]
        if symbol not in self.letters:
            name = self.name(symbol, symbol.name)
            sort, numbered = self._sort(symbol), NUMBERED.fullmatch(name)
            term: t.Term = t.Var(name, sort, _declared(symbol))
            if numbered and sort is t.Sort.REAL:
                term = t.Apply(numbered[1], (t.as_term(int(numbered[2])),), "sub", _declared(symbol))
            self.letters[symbol] = term
            self.assume(symbol, term)
        return self.letters[symbol]

    def _sort(self, symbol: Any) -> t.Sort | t.Alphabet:
        if symbol in self._outcomes:
            return self.variable(self._outcomes[symbol]).alphabet
        if symbol in self._lengths:
            return t.Sort.COUNT
        if symbol.is_integer:
            return t.Sort.COUNT if symbol.is_positive else t.Sort.INTEGER
        return t.Sort.COUNT if symbol in self._counts else t.Sort.INTEGER if symbol in self._indices else t.Sort.REAL

    def entry(self, expression: Any) -> t.Apply:
        indexed = isinstance(expression, sympy.Indexed)
        family, args = (expression.base, expression.indices) if indexed else (expression.func, expression.args)
        name, arguments = self.name(family, family.name), tuple(map(self.term, args))
        term = t.Apply(name, arguments, "sub" if indexed else "call", _declared(family))
        over = tuple(t.Var("i" + "'" * k, t.Sort.INTEGER if indexed else t.Sort.REAL) for k in range(len(args)))
        self.assume(expression, t.Apply(term.name, over, term.style), over)
        return term

    def variable(self, variable: Any) -> t.RandomVariable:
        if not isinstance(variable, RandomVariable):
            raise _refuse(variable, f"{variable} is not a random variable")
        name = self.name(variable, variable.name)
        self.letters[variable] = found = t.RandomVariable(name, t.Alphabet(name, variable.continuous))
        return found

    # Expressions

    def term(self, e: Any) -> t.Term:
        e = strict(e)
        if matrices.is_of_matrices(e):
            return matrices.fitting(matrices.matrix_term(self, e), e)
        if e in _TERMS_OF_CONSTANTS:
            return _TERMS_OF_CONSTANTS[e]
        if e.is_Rational or e == -sympy.oo:
            return -self.term(-e) if e < 0 else t.Num(Fraction(e.p, e.q))
        match e:
            case RandomVariable() if e in self._bound:
                return self.variable(e)
            case RandomVariable():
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
            case sympy.log() | Log():
                return t.Log(self.term(e.args[0]), self.term(e.args[1]) if len(e.args) > 1 else t.E)
            case sympy.tan() | sympy.cot() | sympy.sec() | sympy.csc():
                return t.trigonometric(self.term(e.args[0]))[type(e).__name__]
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
            case AlphabetSize():
                return t.Size(self.variable(e.args[0]).alphabet)
            case Mass():
                return t.Mass(self.law(e.law), self.event(e.at), self.event(e.given))
            case _ if hasattr(e, "to_term"):
                return e.to_term(self)  # type: ignore[no-any-return]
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
            elif _is_below_the_bar(factor):
                bottom.append(self.reciprocal(factor))
            else:
                (after if after or _place(factor)[0] > 3 else top).append(self.term(factor))
        term = _product([_product(top) / _product(bottom), *after] if bottom else top + after)
        return -term if negative else term

    @contextmanager
    def binding(self, bound: dict[Any, Any]) -> Iterator[None]:
        outer, self._bound = self._bound, {**self._bound, **bound}
        try:
            yield
        finally:
            self._bound = outer

    def within(self, bound: dict[Any, t.Var], body: Any, limits: list[Any] | None = None) -> t.Term:
        with self.binding(bound):
            return self.big_operator(body, limits) if limits else self.term(body if limits is None else body.function)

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
            self.suppose(ends)
        var = t.Var(name, domain or t.Sort.INTEGER)
        span = domain or t.Range(self.term(low), self.term(high))
        return (t.Sum if isinstance(e, sympy.Sum) else t.Product)(
            (var,), span, self.within({symbol: var}, e, limits[:-1])
        )

    def alphabet(self, e: Any, symbol: Any, low: Any, high: Any) -> t.Alphabet | None:
        """The alphabet that the limits stand for, if they do."""
        variable = self._outcomes.get(symbol)
        if not isinstance(e, sympy.Integral):
            whole = isinstance(high, AlphabetSize) and low == 1 and takes(high.args[0], symbol)
            return self.variable(high.args[0]).alphabet if whole else None
        if variable is None or not variable.continuous or (low, high) != (-sympy.oo, sympy.oo):
            return None
        weighted = all(
            any(isinstance(f, Mass) and sympy.Tuple(variable, symbol) in f.args[1] for f in sympy.Mul.make_args(part))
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
        if type(law) is not Distribution:
            raise _refuse(law, f"{law} is a concrete law, where only a named one such as Distribution('p', X) can be")
        return t.Law(latex_name(law.name), tuple(map(self.term, law.parameters)))

    def event(self, pairs: Any) -> t.Event:
        return tuple((self.variable(variable), self.term(value)) for variable, value in pairs)

    def group(self, items: Any) -> tuple[t.Variable, ...]:
        return tuple(self.variable(item) if item.is_Atom else self._transformed(item) for item in items)

    def _transformed(self, function: Any) -> t.Transformed:
        with self.binding({variable: self.variable(variable) for variable in function.atoms(RandomVariable)}):
            return t.Transformed(self.term(function))

    def drawn(self, laws: Sequence[Any], symbols: Sequence[Any]) -> tuple[tuple[t.Var, ...], list[t.Term]]:
        """The `symbols` as bound outcomes of the variables of the laws, and the mass there of each law."""
        convert = self._own_variable if all(law.is_concrete for law in laws) else self.variable
        at = {}
        for variable, symbol in zip(laws[0].variables, symbols, strict=True):
            found = convert(variable)
            at[variable] = found, t.Var(self.name(symbol, symbol.name), found.alphabet)
        return tuple(outcome for _, outcome in at.values()), [self._mass(law, at) for law in laws]

    def _own_variable(self, variable: Any) -> t.RandomVariable:
        """A family fixes the alphabet of its variable, so that of a concrete law must be no other formula's."""
        if variable not in self._hidden:
            name = latex_name(variable.name)
            while name in self._beside or any(name == other.name for other in self._hidden.values()):
                name += "'"
            self._hidden[variable] = t.RandomVariable(name, t.Alphabet(name, variable.continuous))
        return self._hidden[variable]

    def _mass(self, law: Any, at: dict[Any, tuple[t.RandomVariable, t.Var]]) -> t.Term:
        if isinstance(law, Mixture):
            self.require(law.weight_conditions())
            return t.Add(tuple(self.term(weight) * self._mass(part, at) for weight, part in law.parameters))
        if isinstance(law, Product):
            return t.Mul(tuple(self._mass(part, at) for part in law.laws))
        event = tuple(at[variable] for variable in law.variables)
        if not isinstance(law, Member):
            return t.Mass(self.law(law), event)
        parameters = tuple(map(self.term, law.parameters))
        if any(var in free_vars(part) for var in self._bound.values() for part in parameters):
            raise _refuse(law, f"{law} depends on a bound letter: call doit() on its measure first")
        named = t.Law(f"{FAMILIES[law.name].latex}({', '.join(map(latex, parameters))})")
        self.suppose(c.HasLaw(event[0][0], law.name, parameters, named))
        return t.Mass(named, event)

    # Statements

    def prop(self, e: Any) -> t.Prop:
        e = strict(e)
        if e in (sympy.true, sympy.false):
            raise _refuse(e, f"SymPy has already turned the relation into {e}: build it with evaluate=False")
        if isinstance(e, sympy.Eq) and isinstance(e.rhs, Member):
            return self._has_law(*e.args)
        if e.is_Relational:
            op: c.Op = "=" if e.rel_op == "==" else e.rel_op
            return matrices.fitting(c.Relation(self.term(e.lhs), op, self.term(e.rhs)), e)
        if matrices.is_property(e):
            return matrices.fitting(matrices.matrix_property(self, e), e)
        match e:
            case sympy.And() | sympy.Or():
                return (c.And if isinstance(e, sympy.And) else c.Or)(tuple(map(self.prop, e.args)))
            case sympy.Implies():
                return c.Implies(self.prop(e.args[0]), self.prop(e.args[1]))
            case sympy.Equivalent() if len(e.args) == 2:
                return c.Iff(self.prop(e.args[0]), self.prop(e.args[1]))
            case _ if hasattr(e, "to_prop"):
                return e.to_prop(self)  # type: ignore[no-any-return]
        raise _refuse(e, f"{e} is not a relation: write Eq(a, b), a <= b or the like")

    def _has_law(self, law: Any, member: Any) -> c.HasLaw:
        """`Eq(q, family)`; or `Eq(X, family)`, which speaks of the law `p`."""
        law = Distribution("p", law) if isinstance(law, RandomVariable) else law
        kinds = [[variable.continuous for variable in getattr(side, "variables", ())] for side in (law, member)]
        if kinds[0] != kinds[1]:
            raise _refuse(law, f"to be {member}, {law} must be a law of one variable with continuous={kinds[1][0]}")
        parameters = tuple(map(self.term, member.parameters))
        return c.HasLaw(self.variable(law.variables[0]), member.name, parameters, self.law(law))

    def claim(self, e: Any) -> tuple[list[t.Prop], t.Prop]:
        """The premises of an implication, which are hypotheses like any other, and what is claimed."""
        if not isinstance(e, sympy.Implies):
            return [], self.prop(e)
        return list(map(self.prop, sympy.And.make_args(e.args[0]))), self.prop(e.args[1])

    def _defines(self, head: Any, body: Any) -> bool:
        """As `L = a + b` and `g(z) = exp(z)` do; but not `a = 1` or `f(a) = 0`, which speak of one value."""
        if isinstance(head, AppliedUndef):
            free = all(arg in body.free_symbols and arg.assumptions0.keys() <= _REAL for arg in head.args)
            fits = free and len(set(head.args)) == len(head.args) and not body.has(Mass)
        else:
            letter = self.letters.get(head)
            fits = isinstance(letter, t.Var) and letter.sort is t.Sort.REAL and bool(body.free_symbols)
        used = [body]
        for part in used:  # grows by the definitions that it uses
            used += [other for name, other in self._definitions.items() if part.has(name) and other not in used]
        return fits and _head(head) not in self._definitions and not any(part.has(_head(head)) for part in used)

    def hypothesis(self, e: Any) -> t.Prop:
        """As `prop`, but for every value of an index or an outcome that is free in it."""
        prop = self.prop(e)
        if (
            isinstance(prop, c.Relation)
            and isinstance(e, sympy.Eq)
            and not self._has_matrices
            and self._defines(*e.args)
        ):
            self._definitions[_head(e.lhs)] = e.rhs
            if isinstance(prop.lhs, t.Var):
                return c.Definition(prop.lhs, prop.rhs)
            with self.binding({symbol: t.Var(self.name(symbol, symbol.name)) for symbol in e.lhs.args}):
                return c.Definition(self.entry(e.lhs), self.term(e.rhs))
        indices = {index for entry in e.atoms(sympy.Indexed) for index in entry.indices} | set(self._outcomes)
        arguments = [a.args for a in prop.find(t.Apply)] + [(v,) for m in prop.find(t.Mass) for _, v in m.at + m.given]
        for symbol in sympy.ordered((indices & e.free_symbols) - self._counts):
            var = self.letter(symbol)
            if isinstance(var, t.Var) and any(var in args for args in arguments):
                own = [fact for fact in self.hypotheses if isinstance(fact, c.Relation) and var in fact.walk()]
                prop = c.ForAll((var,), None, c.Implies(c.And(tuple(own)), prop) if own else prop)
        return prop
