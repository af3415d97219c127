"""A run of operands and operators as a term: products, quotients, logs and binders."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from symbolic_it.core.terms import BASE, PI, TWO, ZERO, Add, Div, E, Fn, Log, Mul, Neg, Sort, Term, Var
from symbolic_it.meaning.formula import calculus, operands, sums
from symbolic_it.meaning.formula.abbreviations import is_mark
from symbolic_it.meaning.formula.bits import xor_operands
from symbolic_it.meaning.formula.dots import without_dots
from symbolic_it.meaning.formula.expectations import expectation, is_expectation
from symbolic_it.meaning.formula.letters import is_vector, multiplies, name_of
from symbolic_it.meaning.formula.named_functions import elementary_function
from symbolic_it.meaning.formula.runs import BRACKETS, TIMES, Cursor, has_terms
from symbolic_it.meaning.formula.scope import Choice, Scope, Unmodelled, fail
from symbolic_it.meaning.formula.set_syntax import set_in
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Command,
    Group,
    Macro,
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
    run_of,
    spelling,
    split,
)


def read_term(scope: Scope, tree: Syntax) -> Term:
    if isinstance(tree, Row):
        raise Unmodelled("a list or a vector stands where a number is expected", tree.at)
    if isinstance(tree, Related):
        raise fail("a relation stands where a number is expected", tree)
    items = items_of(tree)
    if not items:
        raise fail("an expression is missing", tree)
    if isinstance(tree, Run) and (bits := xor_operands(scope, tree)):
        return remainder(Add(tuple(map(scope.term, bits))), TWO)
    if (cause := _not_arithmetic(items)) is not None:
        return scope.unknown(tree, cause)
    if (cut := next((i for i, item in enumerate(items) if is_sign(item, r"\mod")), None)) is not None:
        return remainder(scope.term(run_of(items[:cut])), _Run(items[cut + 1 :]).whole_factor(scope, items[cut]))
    if any(is_sign(item, DOTS.name) for item in items):
        try:
            items = tuple(without_dots(items))
        except Unmodelled as error:
            return scope.unknown(tree, error.cause)
    return _Run(items).sum(scope.deeper())


def base_of(scope: Scope, log: Syntax) -> Term:
    sub, name = parts_of(log).sub, head_name(log)
    if sub == Sym("e"):
        return E
    if sub is not None:
        return scope.conventions.base_letters.get(spelling(sub)) or scope.term(sub)
    if name == r"\lg":
        scope.guess("base", name, r"`\lg` is read as `\log_2`")
    return {r"\ln": E, r"\lg": TWO, r"\lb": TWO}.get(name, BASE)


def remainder(term: Term, modulus: Term) -> Term:
    return Add((term, Neg(Mul((modulus, Fn("floor", (Div(term, modulus),)))))))


def _holds_vector(scope: Scope, term: Term) -> bool:
    """Whether a term is linear in a whole vector. Only such algebra is that of its entries."""
    if isinstance(term, Var):
        return term.sort == Sort.REAL and is_vector(scope, term.name) and "_" not in term.name
    return isinstance(term, Add | Neg | Mul) and any(
        _holds_vector(scope, part) for part in term.children if isinstance(part, Term)
    )


def _not_arithmetic(items: Sequence[Syntax]) -> str | None:
    """Why not even the terms of a run can be told apart: it has a sign that has no term, or may have one."""
    for item in items:
        if isinstance(item, Sym) and item.name in v.UNMODELLED_SIGNS:
            return f"`{spelling(item)}` is not modelled"
        if isinstance(macro := getattr(item, "base", item), Macro) and not macro.args:
            return _unknown_command(macro)
    return None


def has_macro(tree: Syntax) -> bool:
    return not isinstance(tree, Sym | Number) and tree.has(Macro) and set_in(tree) is None


def _unknown_command(macro: Macro) -> str:
    is_known = macro.name in v.UNMODELLED or macro.name in v.FONTS
    return f"`{spelling(macro)}` is not modelled" if is_known else f"unknown command `{macro.name}`"


def _is_proper_fraction(tree: Syntax | None) -> bool:
    match tree:
        case Command(r"\frac", (Number(top), Number(bottom))):
            return top.isdigit() and bottom.isdigit() and int(top) < int(bottom)
    return False


def _product_of(factors: Sequence[Term]) -> Term:
    if len(factors) == 2 and factors[0] == ZERO and isinstance(factors[1], Log) and ZERO in factors[1].arg.walk():
        return ZERO  # `0 log 0` and `0 log(0/0)`, by the usual convention
    return factors[0] if len(factors) == 1 else Mul(tuple(factors))


class _Run(Cursor):
    def sum(self, scope: Scope) -> Term:
        terms = []
        while self.peek() is not None:
            terms.append(self.signed(scope, self.product))
        return terms[0] if len(terms) == 1 else Add(tuple(terms))

    def whole_factor(self, scope: Scope, sign: Syntax) -> Term:
        term = self.factor(scope) if self.items else None
        if term is None or self.peek() is not None:
            raise Unmodelled(f"it is not clear how far this `{spelling(sign)}` reaches", sign.at)
        return term

    def signed(self, scope: Scope, read: Callable[[Scope], Term]) -> Term:
        if not self.sees("+", "-"):
            return read(scope)
        is_minus = is_sign(self.take(), "-")
        term = self.signed(scope.deeper(), read)
        return Neg(term) if is_minus else term

    def product(self, scope: Scope) -> Term:
        start = self.next
        if (whole := self.unknown_product(scope)) is not None:
            return whole
        factors = [self.mixed_number(scope) or self.factor(scope)]
        while self.peek() is not None and not self.sees("+", "-"):
            if head_name(self.items[self.next]) == r"\at":
                inside = run_of(self.items[start : self.next])
                factors = [calculus.between(scope, parts_of(self.take()), inside, lambda s, t=inside: s.term(t))]  # type: ignore[misc]
            elif self.sees("/"):
                self.take()
                factors = [Div(_product_of(factors), self.signed(scope, self.divisor))]
                scope = scope.deeper()
            elif self.sees(*v.PRODUCT_SIGNS):
                self.take()
                factors.append(self.mixed_number(scope) or self.signed(scope, self.factor))
            elif self.sees(r"\joined"):
                self.take()
                scope.guess("row", "", "a row with no sign is read as a part of the row before it")
            elif self.sees(r"\bits", r"\nats"):
                factors += operands.unit(scope, head_name(self.take()))
            elif self.sees(r"\pi") and factors == [TWO] and any(a.name == r"\pi" for a in scope.run.abbreviations):
                self.take()
                factors.append(PI)  # the `2 \pi` of a normal density, beside a `\pi` that is a weight
            elif isinstance(self.peek(), Number) and isinstance(self.items[self.next - 1], Number):
                raise fail("two numbers stand side by side", self.items[self.next])
            else:
                factors.append(self.factor(scope))
        if factors[1:] and sum(_holds_vector(scope, factor) for factor in factors) > 1:
            raise fail(v.MATRIX_ALGEBRA, self.items[start])
        return _product_of(factors)

    def unknown_product(self, scope: Scope) -> Term | None:
        """An unknown command may be a matrix, or an operator that reaches on: then its whole product is unknown."""
        if not any(map(has_macro, self.items[self.next :])):
            return None
        end = self.term_end(self.next)
        unknown = [item for item in self.items[self.next : end] if has_macro(item)]
        if not unknown:
            return None
        is_power = isinstance(unknown[0], Scripted) and unknown[0].base.has(Macro)
        reaches = isinstance(unknown[0], Macro) and unknown[0] is not self.items[end - 1]
        if len(unknown) == 1 and not is_power and not reaches:
            return None
        return scope.unknown(self.until(end), _unknown_command(unknown[0].find(Macro)[0]))

    def mixed_number(self, scope: Scope) -> Term | None:
        r"""`1\frac{3}{4}`, where no other factor follows."""
        whole, after = self.peek(), self.peek(2)
        if not (isinstance(whole, Number) and whole.digits.isdigit() and _is_proper_fraction(self.peek(1))):
            return None
        is_last = after is None or is_sign(after, "+", "-", r"\bits", r"\nats")
        if not is_last or (whole.digits != "1" and scope.takes(Choice.MIXED_NUMBER)):
            return None
        return Add((self.factor(scope), self.factor(scope)))

    def divisor(self, scope: Scope) -> Term:
        is_number = isinstance(self.peek(), Number) and isinstance(self.items[self.next - 2], Number)
        factors = [self.factor(scope)]
        while self.continues() and scope.takes(Choice.SLASH) == is_number:
            factors.append(self.factor(scope))
        return _product_of(factors)

    def factor(self, scope: Scope) -> Term:
        """One operand, or an operator with all that it reaches. What has no term is an unknown, if the scope allows."""
        start = self.next
        try:
            return self.operator(scope.deeper())
        except Unmodelled as error:
            # The size of a set is some number, but a set itself does not add and multiply like one.
            is_a_set = error.code == "set" and self.next == start + 1 and not is_bracket(self.items[start], "|")
            if is_a_set or error.cause.endswith(v.MATRIX_ALGEBRA):
                raise
            try:
                return scope.unknown(run_of(self.items[start : max(self.next, start + 1)]), error.cause)
            except Unmodelled:
                raise error from None

    def operator(self, scope: Scope) -> Term:
        if self.sees_lone_letter():
            return operands.lettered(scope, self.take(), self)
        if (found := self.derivative_ahead()) is not None:
            letters, operand, self.next = found
            return self.derivative(scope, letters, operand)
        item = self.take()
        name = head_name(item)
        if (primed := self.primed(scope, item)) is not None:
            return primed
        if isinstance(macro := parts_of(item).base, Macro):
            raise Unmodelled(_unknown_command(macro), item.at)
        if name == r"\diag":
            raise fail(v.MATRIX_ALGEBRA, item)
        if name in v.MATRIX_OPERATORS:  # these are numbers, so the algebra around them is sound
            self.until(self.next + 1 if is_bracket(self.peek() or item, *BRACKETS) else self.term_end(self.next))
            raise Unmodelled(f"`{name}` is not modelled", item.at, code="matrix")
        if name in v.LOGS:
            return self.logarithm(scope, item)
        if name in v.ELEMENTARY:
            return self.elementary(scope, item)
        if self.is_big_operator(item):
            return self.summation(scope, item)
        if name in v.INTEGRALS:
            return self.integral(scope, item)
        if name in (r"\min", r"\max") and parts_of(item).sub is None and isinstance(group := self.peek(), Group):
            self.take()
            if not isinstance(group.body, Row):
                raise Unmodelled("this extremum does not say what it is over", item.at)
            return Fn("min" if name == r"\min" else "max", tuple(map(scope.term, split(group.body, ","))))
        if name == r"\lim" or name in v.EXTREMA:
            body = self.reach(letters_in(parts_of(item).sub or item)[:1])
            if parts_of(item).sup is not None:
                raise Unmodelled(f"the superscript of this `{name}` is not understood", item.at)
            return (calculus.limit if name == r"\lim" else calculus.extremum)(scope, item, lambda s: s.term(body))
        if name in (r"\nabla", r"\partial"):
            return self.gradient(scope, item)
        if is_expectation(scope, item, self.peek()):
            return self.expectation(scope, item)
        return operands.operand(scope, item, self)

    def primed(self, scope: Scope, item: Syntax) -> Term | None:
        r"""`(x \ln x)'`, `f(x)'` and `\ln(x)'`."""
        parts, after = parts_of(item), self.peek()
        if parts.primes and isinstance(parts.base, Group):
            if not is_bracket(item, "(", "[", "{") or parts.sup is not None:
                raise Unmodelled("a prime on this expression is not understood", item.at)
            return calculus.primed(scope, parts.base, parts.primes, parts.sub)
        if parts.primes and (
            v.measure_letter(head_name(item)) in ("Var", "Cov", *(v.PREFIX - v.LOGS - v.ELEMENTARY))
            or is_expectation(scope, item, after)
        ):
            self.next = self.term_end(self.next)
            raise Unmodelled(f"`{spelling(item)}` is not modelled", item.at)
        if not isinstance(after, Scripted) or not isinstance(after.base, Group) or after.base.bracket not in BRACKETS:
            return None
        is_function = head_name(item) in v.LOGS | v.ELEMENTARY
        is_call = is_letter(item) and not multiplies(scope, name_of(scope, item, applied=True), after.base)
        if (after.primes and (is_function or is_call)) or (after.sub is not None and is_function):
            self.take()
            if after.sup is not None or not after.primes:
                raise Unmodelled("the scripts of this bracket are not understood", after.at)
            return calculus.primed(scope, Run((item, after.base), item.at), after.primes, after.sub)
        return None

    # Logs and the like

    def argument(self, scope: Scope) -> tuple[Term, Syntax | None]:
        """What a log is of, and a power that is taken of the log itself."""
        item = self.peek()
        if item is not None and is_bracket(item, "(", "[", r"\{") and parts_of(item).sub is None:
            parts = parts_of(item)
            self.take()
            if parts.sup is not None and scope.takes(Choice.LOG_POWER):
                return scope.term(parts.base), parts.sup
            factors = [scope.term(item)]
            while (after := self.peek()) is not None and is_bracket(after, "(") and scope.takes(Choice.LOG_PRODUCT):
                factors.append(self.factor(scope))
            return _product_of(factors), None
        inside = items_of(item.body) if isinstance(item, Group) and item.bracket == "{" else ()
        holds_a_log = any(is_sign(a, "+", "-") and head_name(b) in v.LOGS for a, b in pairwise(inside))
        if holds_a_log and scope.takes(Choice.LOG_BRACES):
            # Braces do not show, so one that closes late goes unnoticed.
            self.respell(self.next + 1, lambda _: run_of(inside))
            item = self.peek()
        is_closed = item is not None and (isinstance(item, Command) or is_bracket(item, "|", "{"))
        factors = [self.signed(scope, self.factor)]
        while True:
            if self.continues():
                if (is_closed or self.may_stand_apart()) and scope.takes(Choice.LOG_PRODUCT) != is_closed:
                    break
                factors.append(self.factor(scope))
                continue
            if not self.sees("/", *TIMES):
                break
            is_slash = is_sign(self.take(), "/")
            if not self.continues() or scope.takes(Choice.LOG_SLASH if is_slash else Choice.LOG_DOT) == is_slash:
                self.give_back()
                break
            factors = [Div(_product_of(factors), self.divisor(scope))] if is_slash else [*factors, self.factor(scope)]
        return _product_of(factors), None

    def may_stand_apart(self) -> bool:
        r"""Whether the next factor may lie outside a log, as in `\log q(x) p(x)` but not in `\log ab`."""
        parts, after = parts_of(self.items[self.next]), self.peek(1)
        if not isinstance(parts.base, Sym) or parts.base.spaced or (after is not None and is_bracket(after, "(")):
            return True
        return parts.sub is not None or (parts.sup is not None and not isinstance(parts.sup, Number))

    def logarithm(self, scope: Scope, item: Syntax) -> Term:
        parts, base = parts_of(item), base_of(scope, item)
        argument, power = self.argument(scope.but(in_log=True))
        if parts.primes or (parts.sup is not None and not isinstance(parts.sup, Number | Sym)) or is_mark(parts.sup):
            return operands.raised(scope, scope.unknown_function(item, argument), power)
        return operands.raised(scope, Log(argument, scope.log_base if base == BASE else base), parts.sup, power)

    def elementary(self, scope: Scope, item: Syntax) -> Term:
        name = head_name(item)
        following = self.peek()
        if following is not None and is_bracket(following, *BRACKETS):
            argument, power = scope.term(parts_of(self.take()).base), parts_of(following).sup
        else:
            argument, power = self.argument(scope)
        parts = parts_of(item)
        if parts.sup is not None and not isinstance(parts.sup, Number | Sym):  # an inverse, or a derivative
            name, parts = r"\artanh" if spelling(item) == r"\tanh^{-1}" else "", replace(parts, sup=None)
        else:
            item = replace(parts, sup=None)
        known = elementary_function(scope, name, argument) if parts.sub is None and not parts.primes else None
        return operands.raised(scope, known or scope.unknown_function(item, argument), parts.sup, power)

    # Binders

    def summation(self, scope: Scope, item: Syntax) -> Term:
        sign, indices, body = self.summation_parts(scope, item)
        if (
            head_name(sign) == r"\sum"
            and len(indices) == 1
            and (terms := sums.written_out(indices[0], body)) is not None
        ):
            return Add(tuple(map(scope.term, terms)))
        return sums.summation(scope, sign, indices, body, lambda inner: inner.term(body))

    def integral(self, scope: Scope, item: Syntax) -> Term:
        letters, body = self.integral_parts(scope, item)
        if any(head_name(letter) in ("P", "Q", "F", r"\mu") for letter in letters) and is_bracket(
            self.peek() or item, "("
        ):
            self.take()
            raise Unmodelled("an integral against a measure is not modelled", item.at)
        return calculus.integral(scope, item, letters, lambda inner: inner.term(body))

    def derivative(self, scope: Scope, letters: Sequence[Syntax], written: Sequence[Syntax]) -> Term:
        operand = run_of(written) if written else self.operand_of_derivative(scope)
        return calculus.derivative(scope, letters, operand, lambda inner: inner.term(operand))

    def gradient(self, scope: Scope, item: Syntax) -> Term:
        parts, (letter, operand) = parts_of(item), self.gradient_parts(scope, item)
        if parts.sup is not None and head_name(item) == r"\nabla":
            raise fail(v.MATRIX_ALGEBRA, item)
        if letter is None or parts.sup is not None:
            raise Unmodelled("this derivative does not say what it is in", item.at)
        return calculus.derivative(scope, [letter], operand, lambda inner: inner.term(operand))

    def expectation(self, scope: Scope, item: Syntax) -> Term:
        parts, (body, bracket) = parts_of(item), self.expectation_parts(scope, item)
        if bracket is None:
            return operands.raised(scope, expectation(scope, parts.sub, lambda inner: [inner.term(body)]), parts.sup)
        power = parts_of(bracket).sup
        if parts_of(bracket).sub is not None:
            raise Unmodelled("a subscript on this expectation's bracket is not understood", bracket.at)
        if power is not None and is_bracket(bracket, "(") and has_terms(body) != scope.takes(Choice.EXPECTATION_POWER):
            return operands.raised(scope, expectation(scope, parts.sub, bracket), parts.sup)
        return operands.raised(scope, expectation(scope, parts.sub, body), parts.sup, power)
