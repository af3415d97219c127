"""A run of operands and operators, as a number, a vector or a matrix."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import cast

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.claims import And, Op, Relation
from symbolic_it.core.matrices import of
from symbolic_it.core.terms import ONE, Term
from symbolic_it.meaning.formula import customs
from symbolic_it.meaning.formula.abbreviations import INDEX_LETTERS, SEPARATORS
from symbolic_it.meaning.formula.dots import without_dots
from symbolic_it.meaning.formula.matrices import chance, letters
from symbolic_it.meaning.formula.matrices.letters import Place
from symbolic_it.meaning.formula.matrices.scripts import is_inverse, lower_of, upper_of
from symbolic_it.meaning.formula.matrices.slopes import derivative, differential
from symbolic_it.meaning.formula.matrices.survey import IDENTITIES, ONES, Rank
from symbolic_it.meaning.formula.matrices.typed import Misfit, Typed
from symbolic_it.meaning.formula.matrices.written import diagonal, written
from symbolic_it.meaning.formula.named_functions import elementary_functions
from symbolic_it.meaning.formula.names import core, is_word, unbold
from symbolic_it.meaning.formula.runs import BRACKETS, TIMES, Cursor
from symbolic_it.meaning.formula.scope import Unmodelled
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

ORDERS = ("<", "<=", ">", ">=", "!=")
_EUCLIDEAN = ("2", r"\ell^2", r"\ell_2")
_FROBENIUS = ("F", r"\mathrm{F}")
_HALF = t.Div(ONE, t.TWO)


def read(place: Place, tree: Syntax) -> Typed:
    if isinstance(tree, Row | Related) or not items_of(tree):
        raise _unmodelled(tree)
    items = items_of(tree)
    return _Run(without_dots(items) if DOTS in items else items).sum(place)


def condition(place: Place, tree: Syntax) -> t.Prop:
    if not isinstance(tree, Related) or not set(tree.signs) <= {"=", *ORDERS}:
        raise _unmodelled(tree)
    sides = list(map(place.number, tree.members))
    links = [Relation(a, cast(Op, sign), b) for a, sign, b in zip(sides, tree.signs, sides[1:], strict=False)]
    return links[0] if len(links) == 1 else And(tuple(links))


def _unmodelled(tree: Syntax) -> Unmodelled:
    return Unmodelled(f"`{spelling(tree)[:40]}` is not modelled beside matrices", tree.at, code="matrix")


def _inside(item: Syntax) -> Syntax:
    return cast(Group, parts_of(item).base).body


class _Run(Cursor):
    def sum(self, place: Place) -> Typed:
        parts = []
        while self.peek() is not None:
            parts.append(self.signed(place, self.product))
        if place.attempt.conventions.document:
            parts = [_as_multiple_of_identity(place, part, parts) for part in parts]
        parts = place.attempt.shapes.alike("added", *parts) if parts[1:] else parts
        return parts[0] if len(parts) == 1 else Typed(t.Add(tuple(part.term for part in parts)), parts[0].shape)

    def signed(self, place: Place, read_rest: Callable[[Place], Typed]) -> Typed:
        if not self.sees("+", "-"):
            return read_rest(place)
        is_minus = is_sign(self.take(), "-")
        found = self.signed(place, read_rest)
        return found._replace(term=t.Neg(found.term)) if is_minus else found

    def product(self, place: Place) -> Typed:
        shapes, factors = place.attempt.shapes, [self.factor(place)]
        while self.peek() is not None and not self.sees("+", "-"):
            sign = head_name(self.take()) if self.sees("/", r"\odot", r"\joined", *TIMES) else ""
            if sign == r"\odot":
                end = self.next
                while end < self.term_end(self.next) and not is_sign(self.items[end], r"\odot"):
                    end += 1
                factors = [
                    shapes.entrywise(lambda a, b: t.Mul((a, b)), shapes.product(factors), place.typed(self.until(end)))
                ]
                continue
            following = self.signed(place, self.factor)
            if sign == "/":
                if self.continues() and following.shape is None and not isinstance(following.term, t.Num):
                    raise Unmodelled("it is not clear how far this `/` reaches", self.items[self.next].at)
                factors = [_quotient(place, shapes.product(factors), following)]
            elif sign == r"\cdot" and following.is_vector and (before := shapes.product(factors)).is_vector:
                factors = [shapes.transposed(before), following]
            else:
                factors.append(following)
        return shapes.product(factors)

    def factor(self, place: Place) -> Typed:
        if (found := self.derivative_ahead()) is not None:
            wrt, above, self.next = found
            body = run_of(above) if above else self.differentiated(place, wrt[0])
            return derivative(place, wrt, lambda inner: inner.typed(body), is_nabla=False)
        item = self.take()
        name = head_name(item)
        if name in (r"\sum", r"\prod") or (name in (r"\Sigma", r"\Pi") and isinstance(parts_of(item).sub, Related)):
            return self.summation(place, item)
        if name == r"\nabla":
            return self.gradient(place, item)
        if name in v.LOGS or name in (r"\exp", r"\tr", r"\det", r"\diag"):
            return self.prefixed(place, item)
        if name in v.ELEMENTARY:
            return self.elementary(place, item)
        if (indicator := self.indicator(place, item)) is not None:
            return indicator
        if is_letter(item):
            return self.lettered(place, item)
        return _scripted(place, _unscripted(place, item), item, has_entries=not is_bracket(item, "||"))

    def indicator(self, place: Place, item: Syntax) -> Typed | None:
        if parts_of(item).base != Number("1") and head_name(item) not in (ONES, *IDENTITIES):
            return None
        sub, after = parts_of(item).sub, self.peek()
        if sub is None and isinstance(after, Group) and isinstance(after.body, Related):
            sub = self.take()
        inner = unbraced(sub, *BRACKETS) if sub is not None else None
        return Typed(t.Indicator(condition(place, inner))) if isinstance(inner, Related) else None

    # Operators

    def argument(self, place: Place, takes_all: bool) -> tuple[Typed, Syntax | None]:
        """What an operator is of, and the bracket whose scripts apply to its value."""
        first = self.peek()
        if first is not None and is_bracket(first, *BRACKETS):
            is_plain = parts_of(first).sup is None and not parts_of(first).primes
            if is_plain or not takes_all:
                return place.typed(_inside(self.take())), first
            factors, after = [self.factor(place)], self.peek()
            if after is not None and (is_bracket(after, "|") or head_name(after) == r"\det"):  # `\log (2 \pi e)^n |K|`
                factors.append(self.factor(place))
            return place.attempt.shapes.product(factors), None
        factors = [self.signed(place, self.factor)]
        while self.continues() and not (isinstance(first, Command) or is_bracket(first or self.items[0], "|")):
            factors.append(self.factor(place))
            if factors[0].shape is None and not isinstance(factors[0].term, t.Num) and factors[-1].term.has(*m.KINDS):
                raise Unmodelled("it is not clear how far this operator reaches", self.items[self.next - 1].at)
        return place.attempt.shapes.product(factors), None

    def prefixed(self, place: Place, item: Syntax) -> Typed:
        name, parts, attempt = head_name(item), parts_of(item), place.attempt
        shapes, start = attempt.shapes, self.next
        if parts.sup is not None or parts.primes or (parts.sub is not None and name != r"\log"):
            raise _unmodelled(item)
        if name == r"\diag" and (after := self.peek()) is not None and is_bracket(after, *BRACKETS):
            return _scripted(place, diagonal(_on_diagonal(place, _inside(self.take()))), after)
        inner, bracket = self.argument(place, takes_all=name in v.LOGS)
        shown = spelling(run_of(self.items[start - 1 : self.next]))
        if name in (r"\tr", r"\det"):
            if inner.shape is None and name == r"\tr" and inner.term.has(m.MatrixFn):
                return inner
            found = Typed(of("trace" if name == r"\tr" else "det", shapes.square(inner)))
            attempt.sized.append((inner.term, cast(m.Shape, inner.shape)[0]))
        elif name == r"\diag" or (inner.shape is not None and not inner.is_vector):
            raise Misfit("used as a number", inner)
        elif name == r"\exp":
            found = shapes.entrywise(lambda x: t.Pow(t.E, x, "exp"), inner, shown=shown)
        else:
            base = {r"\ln": t.E, r"\log": attempt.conventions.log_base}.get(name, t.TWO)
            base = base if parts.sub is None else place.number(parts.sub)
            found = shapes.entrywise(lambda x: _log(x, base), inner, shown=shown)
        return found if bracket is None else _scripted(place, found, bracket)

    def elementary(self, place: Place, item: Syntax) -> Typed:
        """Of a number, or of each entry of a vector."""
        name, parts, start = head_name(item), parts_of(item), self.next
        inner, bracket = self.argument(place, takes_all=False)
        is_plain = parts.sub is None and not parts.primes and isinstance(parts.sup, Number | None)
        if not is_plain or name not in elementary_functions(ONE) or (inner.shape and not inner.is_vector):
            raise _unmodelled(item)

        def of_entry(x: Term) -> Term:
            value = elementary_functions(x)[name]
            return value if parts.sup is None else value ** place.number(parts.sup)

        shown = spelling(run_of(self.items[start - 1 : self.next]))
        found = place.attempt.shapes.entrywise(of_entry, inner, shown=shown)
        return found if bracket is None else _scripted(place, found, bracket)

    def summation(self, place: Place, item: Syntax) -> Typed:
        parts, attempt = parts_of(item), place.attempt
        sub = unbraced(parts.sub) if parts.sub is not None else item
        if isinstance(sub, Related) and sub.signs == ("=",) and parts.sup is not None:
            indices, low = split(sub.members[0], ","), place.number(sub.members[1])
        elif parts.sub is not None and not isinstance(sub, Related):
            indices, low = lower_of(item), ONE
        else:
            raise _unmodelled(item)
        if not all(isinstance(index, Sym) and index.name in INDEX_LETTERS | {"c", "d"} for index in indices):
            raise _unmodelled(item)
        inner, binders = place, []
        for index in indices:
            high = place.number(parts.sup) if parts.sup is not None else attempt.shape(index, Rank.VECTOR)[0]
            if isinstance(high, t.Var) and high.sort is t.Sort.REAL:
                raise _unmodelled(item)
            is_length = low == ONE and (isinstance(high, t.Num) or getattr(high, "sort", None) is t.Sort.COUNT)
            inner, var = inner.binding(head_name(index), high if is_length else None)
            binders.append((var, t.Range(low, high)))
        is_sum = head_name(item) in (r"\sum", r"\Sigma")
        body = inner.typed(
            self.reach(list(map(head_name, indices))) if is_sum else self.until(self.term_end(self.next))
        )
        term = body.term if is_sum else attempt.shapes.number(body)
        for var, domain in reversed(binders):
            term = (t.Sum if is_sum else t.Product)((var,), domain, term)
        return body._replace(term=term)

    def differentiated(self, place: Place, wrt: Syntax) -> Syntax:
        """The rest of the product, but for what a bracket or a call leaves outside and has no `wrt`."""
        start, end = self.next, self.term_end(self.next)
        if start < end and head_name(self.items[start]) == r"\sum":
            sub = parts_of(self.take()).sub
            self.reach(letters_in(sub)[:1] if sub else [])
            end, self.next = self.next, start
            return self.until(end)
        for k in range(start + 1, end):
            if head_name(self.items[k]) == r"\nabla" or Cursor(self.items[k:]).derivative_ahead():
                end = k - is_sign(self.items[k - 1], *TIMES)
                break
        is_call = start + 1 < end and is_letter(self.items[start]) and _is_call(place, *self.items[start : start + 2])
        narrow = start + 1 + is_call
        if narrow < end and (is_call or isinstance(self.items[start], Group)):
            if head_name(wrt) not in letters_in(run_of(self.items[narrow:end])):
                end = narrow
            elif is_sign(self.items[narrow], *TIMES):
                raise Unmodelled("it is not clear how far this derivative reaches", self.items[narrow].at)
        return self.until(end)

    def gradient(self, place: Place, item: Syntax) -> Typed:
        parts, head, call = parts_of(item), self.peek(), self.peek(1)
        if parts.sup not in (None, Number("2")):
            raise _unmodelled(item)
        is_call = head is not None and call is not None and is_letter(head) and is_bracket(call, "(")
        is_call = is_call and (parts.sub is None or _is_call(place, cast(Syntax, head), cast(Syntax, call)))
        if is_call and head is not None and call is not None and (parts.sub is None or parts_of(call).sup is not None):
            self.next += 2
            wrt, body, scripts = parts.sub or _inside(call), run_of([head, parts_of(call).base]), call
        elif parts.sub is not None:
            wrt, body, scripts = parts.sub, self.differentiated(place, parts.sub), Sym("")
        else:
            raise Unmodelled("this gradient does not say what it is in", item.at)
        found = derivative(place, [wrt] * (2 if parts.sup else 1), lambda inner: inner.typed(body), is_nabla=True)
        return _scripted(place, found, scripts)

    # Letters

    def lettered(self, place: Place, item: Syntax) -> Typed:
        after, survey = self.peek(), place.attempt.survey
        if after is not None and is_bracket(after, *BRACKETS):
            if (found := _standard(place, item, after)) is not None:
                return _scripted(place, found, self.take())
            if _is_call(place, item, after):
                return _scripted(place, _call(place, item, _inside(after)), self.take())
        if head_name(item) == r"\mathbb{E}" and after is not None:
            body = self.until(self.term_end(self.next))
            return chance.mean(place, parts_of(item).sub, lambda inner: inner.typed(body), item.at)
        if item == Sym("d") and after is not None and survey.differentials:
            return differential(place, self.take())
        if is_word(head_name(item)):
            place.attempt.guess(head_name(item), f"no formula says what `{head_name(item)}` is")
        return _scripted(place, letters.lettered(place, item), item, has_entries=False)


def _as_multiple_of_identity(place: Place, part: Typed, parts: list[Typed]) -> Typed:
    r"""The `\lambda` of `A - \lambda`."""
    square = next((other.shape for other in parts if other.shape and ONE not in other.shape), None)
    if square is None or part.shape or part.term.has(*m.KINDS) or not place.attempt.shapes.equate(*square):
        return part
    place.attempt.guess("I", "a number that is added to a matrix is read as a multiple of the identity")
    return Typed(t.Mul((part.term, of("identity", square[0]))), square)


def _log(arg: Term, base: Term) -> Term:
    """The log of a ratio of normal densities is a polynomial, once it is split."""
    if isinstance(arg, t.Div) and m.operand_of(arg.top, "normal") and m.operand_of(arg.bottom, "normal"):
        return t.Log(arg.top, base) - t.Log(arg.bottom, base)
    return t.Log(arg, base)


def _quotient(place: Place, top: Typed, bottom: Typed) -> Typed:
    return top._replace(term=t.Div(top.term, place.attempt.shapes.number(bottom)))


def _on_diagonal(place: Place, tree: Syntax) -> Typed:
    if isinstance(tree, Row):
        return written(place, [[entry] for entry in split(tree, ",")], tree.at)
    if is_letter(tree) and (power := upper_of(tree).power) is not None:
        exponent = place.number(power)
        return place.attempt.shapes.entrywise(
            lambda x: x**exponent, letters.lettered(place, tree), shown=spelling(tree)
        )
    return place.typed(tree)


def _scripted(place: Place, found: Typed, item: Syntax, has_entries: bool = True) -> Typed:
    """With the entry, the power and the transpose that the scripts of `item` ask for."""
    if not isinstance(item, Scripted):
        return found
    shapes, survey, upper = place.attempt.shapes, place.attempt.survey, upper_of(item)
    is_transposed = survey.transposes(item)
    if item.primes and not is_transposed and not is_letter(item):
        raise _unmodelled(item)
    if has_entries and item.sub is not None:
        if is_transposed or (upper.power is not None and found.shape and ONE not in found.shape):
            raise _unmodelled(item)  # the entry of the inverse, or the inverse of the entry
        found = letters.entry(place, found, lower_of(item))
    elif is_inverse(upper.power) and m.operand_of(found.term, "entry") and found.term.children[2] != ONE:
        raise _unmodelled(item)
    if (power := item.sup if upper.is_transposed and not is_transposed else upper.power) is not None:
        found = shapes.power(found, place.number(power))
    return shapes.transposed(found) if is_transposed else found


def _unscripted(place: Place, item: Syntax) -> Typed:
    shapes = place.attempt.shapes
    match tree := parts_of(item).base:
        case Number(digits):
            return Typed(t.Num(Fraction(digits), digits if "." in digits else None))
        case Group("||", body):
            return _norm(place, item, place.typed(body))
        case Group("|", body):
            inner = place.typed(body)
            if inner.shape is None:
                return Typed(t.Fn("abs", (inner.term,)))
            if inner.is_vector:
                return _norm(place, tree, inner)
            place.attempt.sized.append((inner.term, inner.shape[0]))
            return Typed(of("det", shapes.square(inner)))
        case Group(r"\langle", Row((left, right), (",",))):
            a, b = shapes.alike("paired", place.typed(left), place.typed(right))
            paired = shapes.product([shapes.transposed(a), b])
            return paired if paired.shape is None else Typed(of("trace", paired.term))
        case Group("(" | "[", Row(entries, separators)) if set(separators) == {","}:
            is_row = place.attempt.survey.transposes(item)
            return written(place, [entries] if is_row else [[entry] for entry in entries], tree.at)
        case Group("(" | "[" | "{" | r"\{", body):
            return place.typed(body)
        case Command(r"\frac", (top, bottom)):
            return _quotient(place, place.typed(top), place.typed(bottom))
        case Command(r"\sqrt", (degree, radicand)):
            return Typed(t.Pow(place.number(radicand), t.Div(ONE, place.number(degree)), "root"))
        case Command("matrix", rows) if rows:
            return written(place, [split(row, ",") for row in rows], tree.at)
        case Scripted():
            return place.typed(tree)
    raise _unmodelled(item)


def _norm(place: Place, item: Syntax, inner: Typed) -> Typed:
    sub = parts_of(item).sub
    if inner.shape is None:
        raise Misfit("used as a vector", inner)
    if (sub is not None or ONE not in inner.shape) and spelling(sub or item) not in (
        (*_EUCLIDEAN, *_FROBENIUS) if ONE in inner.shape else _FROBENIUS
    ):
        raise Misfit("given this norm, which is not modelled,", inner)
    return Typed(t.Pow(of("squared norm", inner.term), _HALF, "root"))


def _standard(place: Place, item: Syntax, bracket: Syntax) -> Typed | None:
    """The calls whose meaning the notation fixes."""
    stem, body, sub, shapes = head_name(item), _inside(bracket), parts_of(item).sub, place.attempt.shapes
    measure, sides = v.measure_letter(stem), split(body, ",")
    if parts_of(item).sup is not None:
        return None
    if measure == "E" and (
        stem == r"\mathbb{E}" or place.attempt.survey.letter(item).key not in place.attempt.survey.declared
    ):
        return chance.mean(place, sub, lambda inner: inner.typed(body), item.at)
    if measure in ("Var", "Cov") and len(sides) <= 2:
        return chance.covariance(place, sub, sides, item.at)
    base = None if sub is None else {"e": t.E, "2": t.TWO}.get(spelling(sub))
    if measure in ("KL", "D") and len(laws := split(body, "||", *([","] if measure == "KL" else []))) == 2:
        if sub is not None and base is None and v.measure_letter(spelling(sub)) != "KL":
            raise _unmodelled(item)
        return chance.information(place, laws, base)
    if (
        measure in ("H", "h")
        and (sub is None or base is not None)
        and (spelling(body) in place.attempt.laws or chance.normal_arguments(body))
    ):
        return chance.information(place, [body], base)
    if (entries := chance.normal_arguments(Run((item, parts_of(bracket).base)))) is not None:
        if len(entries) == 2:
            raise Unmodelled("a distribution stands where a number is expected", item.at)
        return chance.density(place, entries)
    if letters.definition_for(place, place.attempt.survey.letter(item), 1) is not None or sub is not None:
        return None
    shown = stem + spelling(parts_of(bracket).base)
    if stem.lower() == r"\mathrm{sigmoid}":
        return shapes.entrywise(lambda x: ONE / (ONE + t.exp(-x)), place.typed(body), shown=shown)
    if stem.lower() != r"\mathrm{softmax}":
        return None
    scores, k = place.typed(body), shapes.new_index()
    if scores.shape is None or not scores.is_vector:
        raise Misfit("used as a vector", scores)
    total = m.over(k, scores.shape[0], t.exp(of("entry", scores.term, k, ONE)))
    return shapes.entrywise(lambda x: t.exp(x) / total, scores, shown=shown)


def _is_call(place: Place, item: Syntax, bracket: Syntax) -> bool:
    if not is_bracket(bracket, "(", "[") or place.attempt.survey.transposes(item):
        return False
    letter, body = place.attempt.survey.letter(item), _inside(bracket)
    arguments = split(body, *SEPARATORS)
    if isinstance(body, Row) or is_word(letter.stem) or letters.definition_for(place, letter, len(arguments)):
        return True
    if upper_of(item).power is not None or letter.key.name in place.bound:
        return False
    # Nobody puts one letter in brackets to multiply by it.
    is_lone = is_letter(body) and upper_of(body).power is None and not place.attempt.survey.transposes(body)
    is_usual = core(unbold(letter.stem)) in customs.FUNCTIONS_OF_VECTORS or "mathcal" in letter.stem
    return (is_lone and parts_of(bracket).sup is None) or (is_usual and letter.key not in place.attempt.survey.firm)


def _call(place: Place, item: Syntax, body: Syntax) -> Typed:
    attempt, letter = place.attempt, place.attempt.survey.letter(item)
    if parts_of(item).primes or upper_of(item).power is not None:
        raise _unmodelled(item)
    arguments = list(map(place.typed, split(body, *SEPARATORS)))
    if (found := letters.defined(place, letter, arguments)) is not None:
        return found
    if letters.definition_for(place, letter, None) is not None:
        raise Unmodelled(f"`{letter.key.name}` is defined with other arguments", item.at)
    named = {getattr(part, "name", "") for argument in arguments for part in argument.term.walk()}
    for varying in place.varying:
        if not any(attempt.letters[name].key == varying.key for name in named & set(attempt.letters)):
            raise Unmodelled(f"no formula says how `{letter.key.name}` depends on `{varying.key.name}`", item.at)
    if place.outcome is not None and not any(place.outcome in argument.term.walk() for argument in arguments):
        arguments.append(Typed(place.outcome))  # such as the score `U(\theta)`
    is_standard = v.measure_letter(letter.stem) in (*v.PROBABILISTIC, r"\Gamma", r"\sigma", r"\psi")
    if attempt.conventions.document or is_standard or is_word(letter.stem):
        attempt.guess(letter.key.name, f"no formula says what `{letter.key.name}` is")
    ranks = tuple(argument.shape and tuple(length == ONE for length in argument.shape) for argument in arguments)
    signature = getattr(body, "separators", ()), ranks
    for slot, argument in enumerate(arguments):
        if argument.shape is not None:
            shape = attempt.shape((letter.key, signature, slot), Rank.MATRIX)
            for known, length in zip(shape, argument.shape, strict=True):
                if length != ONE and not attempt.shapes.equate(known, length):
                    raise Unmodelled(f"`{letter.key.name}` is applied to arguments of two sizes", item.at)
    return letters.symbol(place, letter._replace(key=letter.key._replace(is_call=True)), arguments, signature)
