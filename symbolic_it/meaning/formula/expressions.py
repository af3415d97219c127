"""A run of operands and operators as a term: products, quotients, and how far each operator reaches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from symbolic_it.core.errors import ReadError
from symbolic_it.core.terms import BASE, PI, TWO, ZERO, Add, Div, E, Fn, Log, Mul, Neg, Pow, Term
from symbolic_it.meaning.formula import calculus, operands, sums
from symbolic_it.meaning.formula.abbreviations import free_letters, is_mark
from symbolic_it.meaning.formula.dots import without_dots
from symbolic_it.meaning.formula.expectations import expectation, is_expectation
from symbolic_it.meaning.formula.facts import note
from symbolic_it.meaning.formula.scope import Choice, Scope, Unmodelled, fail, is_capital, small
from symbolic_it.meaning.formula.shorthand import is_bare_law, with_outcomes
from symbolic_it.meaning.formula.variables import sole_variable
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Command,
    Group,
    Macro,
    Number,
    Related,
    Row,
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
    unbraced,
)

_BRACKETS = ("(", "[", r"\{", "{")
_DOTS = (r"\cdot", r"\times")
_ONE_MINUS_PI = (Number("1"), Sym("-"), Sym(r"\pi"))


def read_term(scope: Scope, tree: Syntax) -> Term:
    if isinstance(tree, Row):
        raise Unmodelled("a list or a vector stands where a number is expected", tree.at)
    if isinstance(tree, Related):
        raise fail("a relation stands where a number is expected", tree)
    items = items_of(tree)
    if not items:
        raise fail("an expression is missing", tree)
    if (cause := _not_arithmetic(items)) is not None:
        return scope.unknown(tree, cause)
    if (cut := next((i for i, item in enumerate(items) if is_sign(item, r"\mod")), None)) is not None:
        return remainder(scope.term(run_of(items[:cut])), _Run(items[cut + 1 :]).whole_factor(scope, items[cut]))
    if DOTS in items:
        try:
            items = tuple(without_dots(items))
        except Unmodelled as error:
            return scope.unknown(tree, error.cause)
    return _Run(items).sum(scope.deeper())


def remainder(term: Term, modulus: Term) -> Term:
    return Add((term, Neg(Mul((modulus, Fn("floor", (Div(term, modulus),)))))))


def _not_arithmetic(items: Sequence[Syntax]) -> str | None:
    """Why not even the terms of a run can be told apart: it has a sign that has no term, or may have one."""
    for item in items:
        if is_sign(item, *v.UNMODELLED_SIGNS):
            return f"`{spelling(item)}` is not modelled"
        if isinstance(macro := parts_of(item).base, Macro) and not macro.args:
            return _unknown_command(macro)
    return None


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


class _Run:
    def __init__(self, items: Sequence[Syntax]) -> None:
        self.items, self.next = items, 0

    def peek(self, ahead: int = 0) -> Syntax | None:
        return self.items[self.next + ahead] if self.next + ahead < len(self.items) else None

    def sees(self, *signs: str) -> bool:
        return self.next < len(self.items) and is_sign(self.items[self.next], *signs)

    def take(self) -> Syntax:
        if self.next == len(self.items):
            raise fail("an expression is missing after this", self.items[-1])
        self.next += 1
        return self.items[self.next - 1]

    def give_back(self) -> None:
        self.next -= 1

    def until(self, end: int) -> Syntax:
        """Take the items up to `end`."""
        if end <= self.next:
            raise fail("an expression is missing after this", self.items[self.next - 1])
        start, self.next = self.next, end
        return run_of(self.items[start:end])

    def respell(self, end: int, change: Callable[[Syntax], Syntax]) -> None:
        """Put other items for those up to `end`."""
        if end > self.next:
            changed = items_of(change(run_of(self.items[self.next : end])))
            self.items = (*self.items[: self.next], *changed, *self.items[end:])

    def sum(self, scope: Scope) -> Term:
        terms = []
        while self.peek() is not None:
            if self.items[self.next : self.next + 3] == _ONE_MINUS_PI:
                scope.seen.constants_shadowed.update([r"\pi"] if self.peek(3) is None else [])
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
                factors.append(self.signed(scope, self.factor))
            elif self.sees(r"\joined"):
                self.take()
                scope.doubt("a row with no sign is read as a part of the row before it")
            elif self.sees(r"\bits", r"\nats"):
                factors += operands.unit(scope, head_name(self.take()))
            elif self.sees(r"\pi") and factors == [TWO] and any(a.name == r"\pi" for a in scope.run.abbreviations):
                self.take()
                factors.append(PI)  # the `2 \pi` of a normal density, beside a `\pi` that is a weight
            elif isinstance(self.peek(), Number) and isinstance(self.items[self.next - 1], Number):
                raise fail("two numbers stand side by side", self.items[self.next])
            else:
                factors.append(self.factor(scope))
        return _product_of(factors)

    def unknown_product(self, scope: Scope) -> Term | None:
        """An unknown command may be a matrix, or an operator that reaches on: then its whole product is unknown."""
        if not any(item.has(Macro) for item in self.items[self.next :]):
            return None
        end = self.term_end(self.next)
        unknown = [item for item in self.items[self.next : end] if item.has(Macro)]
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

    def continues(self, scope: Scope) -> bool:
        """Whether an operand follows that an unbracketed log or a slash may take in."""
        item = self.peek()
        if item is None or head_name(item) in v.NOT_LETTERS | {r"\at"} or self.derivative_ahead() is not None:
            return False
        is_measure = v.measure_letter(head_name(item)) in ("H", "I", "D", "KL", "E", "Var")
        return not (is_measure and self.peek(1) is not None and is_bracket(self.items[self.next + 1], *_BRACKETS))

    def divisor(self, scope: Scope) -> Term:
        is_number = isinstance(self.peek(), Number) and isinstance(self.items[self.next - 2], Number)
        factors = [self.factor(scope)]
        while self.continues(scope) and scope.takes(Choice.SLASH) == is_number:
            factors.append(self.factor(scope))
        return _product_of(factors)

    def factor(self, scope: Scope) -> Term:
        """One operand, or an operator with all that it reaches. What has no term is an unknown, if the scope allows."""
        start = self.next
        try:
            return self.operator(scope.deeper())
        except Unmodelled as error:
            if error.cause.endswith(v.MATRIX_ALGEBRA):
                raise
            try:
                return scope.unknown(run_of(self.items[start : max(self.next, start + 1)]), error.cause)
            except Unmodelled:
                raise error from None

    def operator(self, scope: Scope) -> Term:
        if (found := self.derivative_ahead()) is not None:
            letters, operand, self.next = found
            return self.derivative(scope, letters, operand)
        item = self.take()
        name = head_name(item)
        if isinstance(macro := parts_of(item).base, Macro):
            raise Unmodelled(_unknown_command(macro), item.at)
        if name in v.MATRIX_OPERATORS:
            raise fail(v.MATRIX_ALGEBRA, item)
        if name in v.LOGS:
            return self.logarithm(scope, item)
        if name in v.ELEMENTARY:
            return self.elementary(scope, item)
        if name in (r"\sum", r"\prod") or (name in (r"\Sigma", r"\Pi") and self.is_sum_sign(item)):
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

    def is_sum_sign(self, item: Syntax) -> bool:
        sub = parts_of(item).sub
        if sub is None and head_name(item) == r"\Sigma" and is_bare_law(self.peek() or item):
            return is_bracket(self.peek(1) or item, "(")
        if sub is None or self.peek() is None or self.sees(*v.INFIX):
            return False
        return isinstance(sub, Related) or (
            isinstance(sub, Sym) and sub.name in letters_in(run_of(self.items[self.next :]))
        )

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
        is_closed = item is not None and (isinstance(item, Command) or is_bracket(item, "|", "{"))
        factors = [self.signed(scope, self.factor)]
        while True:
            if self.continues(scope):
                if (is_closed or self.may_stand_apart()) and scope.takes(Choice.LOG_PRODUCT) != is_closed:
                    break
                factors.append(self.factor(scope))
                continue
            if not self.sees("/", *_DOTS):
                break
            is_slash = is_sign(self.take(), "/")
            if not self.continues(scope) or scope.takes(Choice.LOG_SLASH if is_slash else Choice.LOG_DOT) == is_slash:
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
        parts, name = parts_of(item), head_name(item)
        if parts.sub is not None:
            base = scope.conventions.base_letters.get(spelling(parts.sub)) or scope.term(parts.sub)
        else:
            base = E if name == r"\ln" else BASE
        if name == r"\lg":
            base = TWO
            scope.doubt(r"`\lg` is read as `\log_2`")
        if scope.is_goal:
            note(scope.seen.bases, base)
        argument, power = self.argument(scope.but(in_log=True))
        if parts.primes or (parts.sup is not None and not isinstance(parts.sup, Number | Sym)) or is_mark(parts.sup):
            return operands.raised(scope, scope.unknown_function(item, argument), power)
        return operands.raised(scope, Log(argument, scope.log_base if base == BASE else base), parts.sup, power)

    def elementary(self, scope: Scope, item: Syntax) -> Term:
        name = head_name(item)
        following = self.peek()
        if following is not None and is_bracket(following, *_BRACKETS):
            argument, power = scope.term(parts_of(self.take()).base), parts_of(following).sup
        else:
            argument, power = self.argument(scope)
        up, down = Pow(E, argument, "exp"), Pow(E, Neg(argument), "exp")
        known = {r"\exp": up, r"\sinh": (up - down) / 2, r"\cosh": (up + down) / 2, r"\tanh": (up - down) / (up + down)}
        known[r"\artanh"] = Log((1 + argument) / (1 - argument), E) / 2
        parts = parts_of(item)
        if parts.sup is not None and not isinstance(parts.sup, Number | Sym):  # an inverse, or a derivative
            name, parts = r"\artanh" if spelling(item) == r"\tanh^{-1}" else "", replace(parts, sup=None)
        else:
            item = replace(parts, sup=None)
        is_known = name in known and parts.sub is None and not parts.primes
        return operands.raised(
            scope, known[name] if is_known else scope.unknown_function(item, argument), parts.sup, power
        )

    # Binders

    def term_end(self, start: int) -> int:
        """Where the product that starts at `start` ends. An integral runs on to its differential."""
        i = start
        while i < len(self.items):
            item = self.items[i]
            is_unary = i == start or head_name(self.items[i - 1]) in v.INFIX | v.PREFIX
            if (is_sign(item, "+", "-") and not is_unary) or is_sign(item, r"\bits", r"\nats"):
                break
            span = calculus.differentials(item, self.items[i + 1 :]) if head_name(item) in v.INTEGRALS else None
            i += 1 + (span[1] if span else 0)
        return i

    def reach(self, letters: Sequence[str], scope: Scope | None = None) -> Syntax:
        """The body of a binder: one product, and as many more terms as still use its letters."""
        end = wide = i = self.term_end(self.next)
        while i < len(self.items) and is_sign(self.items[i], "+", "-"):
            start, i = i, self.term_end(i + 1)
            term = self.items[start + 1 : i]
            if any(head_name(item) in v.BIG_OPERATORS and set(letters) & _bound_by(item) for item in term[:3]):
                break
            if set(letters).intersection(free_letters(run_of(_without_divergences(term)))):
                wide = i
        if wide != end and scope is not None and any(_is_used_freely(scope, letter) for letter in letters):
            wide = end if scope.takes(Choice.SUM_REACH) else wide
        return self.until(wide)

    def summation(self, scope: Scope, item: Syntax) -> Term:
        is_sum = head_name(item) in (r"\sum", r"\Sigma")
        sign = operands.renamed(item, r"\sum" if is_sum else r"\prod")
        if parts_of(item).sub is None:
            self.respell(self.term_end(self.next), lambda body: with_outcomes(scope, body, Sym("x")))
        start, end = self.next, self.term_end(self.next)
        indices = sums.indices_under(scope, sign, self.items[start:end])
        letters = [letter for index in indices for letter in letters_in(index.tree)[-1:]]
        letters += [small(letter) for letter in letters if is_capital(letter)]
        body = self.reach(letters, scope) if is_sum else self.until(self.factors_end(scope, letters, end))
        if is_sum and len(indices) == 1 and (terms := sums.written_out(indices[0], body)) is not None:
            return Add(tuple(map(scope.term, terms)))
        return sums.summation(scope, sign, indices, body, lambda inner: inner.term(body))

    def factors_end(self, scope: Scope, letters: Sequence[str], end: int) -> int:
        """A product stops at another over the same letter, and perhaps after the last factor that has its letter."""
        for i in range(self.next + 1, end):
            if head_name(self.items[i]) in v.BIG_OPERATORS and set(letters) & _bound_by(self.items[i]):
                end = i - is_sign(self.items[i - 1], *v.PRODUCT_SIGNS)
                break
        used = [i for i in range(self.next, end) if set(letters).intersection(letters_in(self.items[i]))]
        last = used[-1] + 1 if used else end
        last += last < end and is_letter(self.items[last - 1]) and is_bracket(self.items[last], "(")
        if end == last + 1 and isinstance(self.items[last], Sym | Number):  # one that is meant to be outside goes first
            return end
        return last if last < end and not scope.takes(Choice.PRODUCT_REACH) else end

    def integral(self, scope: Scope, item: Syntax) -> Term:
        if isinstance(group := self.peek(), Group) and group.bracket == "{":  # `\int{f(x) dx}`
            self.respell(self.next + 1, lambda _: group.body if _ends_in_differential(group.body) else group)
        span = calculus.differentials(item, self.items[self.next :])
        if span is None:
            self.respell(self.term_end(self.next), lambda body: with_outcomes(scope, body, Sym("x")))
        elif span[0] and span[1] == span[0] + 2 and parts_of(item).sup is None:
            letter = self.items[self.next + span[0] + 1]
            self.respell(self.next + span[0], lambda body: with_outcomes(scope, body, letter))
            span = calculus.differentials(item, self.items[self.next :])
        if span is None:
            letters = calculus.unstated_letters(scope, item, run_of(self.items[self.next : self.term_end(self.next)]))
            body = self.reach([spelling(letter) for letter in letters])
        else:
            start, end = self.next + span[0], self.next + span[1]
            letters = list(self.items[start + 1 : end : 2])
            if span[0]:
                body, self.next = self.until(start), end
            else:
                self.next = end
                body = (
                    self.until(self.term_end(end))
                    if self.peek() is not None and not self.sees("+", "-")
                    else Number("1")
                )
            items = items_of(body)
            body = run_of(items[:-1]) if len(items) > 1 and is_sign(items[-1], *_DOTS) else body
        if any(head_name(letter) in ("P", "Q", "F", r"\mu") for letter in letters) and is_bracket(
            self.peek() or item, "("
        ):
            self.take()
            raise Unmodelled("an integral against a measure is not modelled", item.at)
        return calculus.integral(scope, item, letters, lambda inner: inner.term(body))

    def derivative_ahead(self) -> tuple[list[Syntax], tuple[Syntax, ...], int] | None:
        """The letters and the operand of a derivative written as a fraction or with a slash, and where it ends."""
        i, items = self.next, self.items
        if i == len(items):
            return None
        item = unbraced(items[i])
        if isinstance(item, Command) and item.name == r"\frac":
            found = calculus.derivative_parts(*item.args)
            return None if found is None else (*found, i + 1)
        if not items_of(item) or head_name(items_of(item)[0]) not in ("d", r"\partial"):
            return None
        for slash in range(i + 1, min(i + 5, len(items) - 1)):
            if is_sign(items[slash], "/"):
                end = slash + (2 if isinstance(items[slash + 1], Group) else 3)
                top, bottom = (unbraced(run_of(part)) for part in (items[i:slash], items[slash + 1 : end]))
                found = calculus.derivative_parts(top, bottom)
                return None if found is None else (*found, end)
        return None

    def derivative(self, scope: Scope, letters: Sequence[Syntax], written: Sequence[Syntax]) -> Term:
        operand = run_of(written) if written else self.operand_of_derivative(scope)
        return calculus.derivative(scope, letters, operand, lambda inner: inner.term(operand))

    def operand_of_derivative(self, scope: Scope) -> Syntax:
        start, end = self.next, self.term_end(self.next)
        end = next((i for i in range(start, end) if head_name(self.items[i]) == r"\at"), end)
        if start < end and head_name(self.items[start]) in (r"\sum", r"\Sigma"):
            self.next += 1
            self.reach(sorted(_bound_by(self.items[start])))
            end, self.next = self.next, start
        elif start < end and not any(head_name(item) in v.BIG_OPERATORS for item in self.items[start:end]):
            narrow = next(
                (
                    i
                    for i in range(start + 1, end)
                    if is_sign(self.items[i], *_DOTS) or head_name(self.items[i]) == r"\nabla"
                ),
                end,
            )
            group = parts_of(self.items[start]).base
            is_whole = start == 1 and end == len(self.items) and isinstance(group, Group) and _is_sum(group.body)
            # The brackets of a sum are there anyway, so they do not show where the derivative ends.
            narrow = start + 1 if is_bracket(group, *_BRACKETS) and not is_whole else narrow
            end = narrow if narrow < end and not scope.takes(Choice.DERIVATIVE_REACH) else end
        return self.until(end)

    def gradient(self, scope: Scope, item: Syntax) -> Term:
        parts = parts_of(item)
        operand = self.operand_of_derivative(scope)
        letter = parts.sub
        if letter is None and len(call := items_of(operand)) == 2 and isinstance(call[1], Group):
            letter = call[1].body
        if parts.sup is not None and head_name(item) == r"\nabla":
            raise ReadError(v.MATRIX_ALGEBRA, item.at)
        if letter is None or parts.sup is not None:
            raise Unmodelled("this derivative does not say what it is in", item.at)
        return calculus.derivative(scope, [letter], operand, lambda inner: inner.term(operand))

    def expectation(self, scope: Scope, item: Syntax) -> Term:
        parts = parts_of(item)
        if isinstance(parts.sub, Sym) and is_bare_law(parts.sub):
            end = self.next + 1 if is_bracket(self.items[self.next], *_BRACKETS) else self.term_end(self.next)
            self.respell(end, lambda body: with_outcomes(scope, body, Sym(small(sole_variable(scope)))))
        following = self.items[self.next]
        if not is_bracket(following, *_BRACKETS):
            body = self.until(self.term_end(self.next))
            return operands.raised(scope, expectation(scope, parts.sub, lambda inner: [inner.term(body)]), parts.sup)
        group = parts_of(self.take())
        assert isinstance(group.base, Group)
        if (
            group.sup is not None
            and group.base.bracket == "("
            and _is_sum(group.base.body) != scope.takes(Choice.EXPECTATION_POWER)
        ):
            return expectation(scope, parts.sub, following)
        return operands.raised(scope, expectation(scope, parts.sub, group.base.body), parts.sup, group.sup)


def _without_divergences(items: Sequence[Syntax]) -> list[Syntax]:
    r"""`D(q(z) \| p(z))` and `H(q(z))` bind their outcomes."""
    return [
        item
        for before, item in zip((DOTS, *items), items, strict=False)
        if not (
            v.measure_letter(head_name(before)) in ("D", "KL", "H", "h")
            and isinstance(item, Group)
            and letters_in(item)[:1] in (["p"], ["q"], ["P"], ["Q"])
        )
    ]


def _ends_in_differential(tree: Syntax) -> bool:
    items = items_of(tree)
    return len(items) > 2 and is_sign(items[-2], "d") and is_letter(items[-1])


def _is_sum(tree: Syntax) -> bool:
    return any(is_sign(item, "+", "-") for item in items_of(tree))


def _bound_by(item: Syntax) -> set[str]:
    sub = parts_of(item).sub
    if sub is None:
        return set()
    entries = split(sub, ",")
    return {name for e in entries for name in letters_in(e.members[0] if isinstance(e, Related) else e)}


def _is_used_freely(scope: Scope, letter: str) -> bool:
    return letter in scope.bound or letter in scope.known.free
