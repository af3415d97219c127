"""A cursor in a run of operands and operators, which knows how far each operator reaches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from symbolic_it.meaning.formula import calculus, customs, paths, sums
from symbolic_it.meaning.formula.abbreviations import free_letters
from symbolic_it.meaning.formula.names import core, is_capital, small, unbold
from symbolic_it.meaning.formula.scope import Choice, Scope, fail
from symbolic_it.meaning.formula.shorthand import is_bare_law, with_outcomes
from symbolic_it.meaning.formula.variables import sole_variable
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Command,
    Group,
    Number,
    Related,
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
    with_scripts,
)

BRACKETS = ("(", "[", r"\{", "{")
_OPERATOR_LETTERS = ("d", "E", r"\Sigma", r"\Pi", r"\at")
TIMES = (r"\cdot", r"\times")


class Cursor:
    def __init__(self, items: Sequence[Syntax]) -> None:
        self.items, self.next = items, 0

    def peek(self, ahead: int = 0) -> Syntax | None:
        return self.items[self.next + ahead] if self.next + ahead < len(self.items) else None

    def sees(self, *signs: str) -> bool:
        return self.next < len(self.items) and is_sign(self.items[self.next], *signs)

    def sees_lone_letter(self) -> bool:
        """The commonest operand: a letter that is no operator, with nothing after it that may belong to it."""
        item, after = self.peek(), self.peek(1)
        if not isinstance(item, Sym) or item.name in v.NOT_LETTERS or core(item.name) in _OPERATOR_LETTERS:
            return False
        return after is None or isinstance(after, Number) or (isinstance(after, Sym) and after.name != r"\cdot")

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

    def continues(self) -> bool:
        """Whether an operand follows that an unbracketed log or a slash may take in."""
        item = self.peek()
        if item is None or head_name(item) in v.NOT_LETTERS | {r"\at"} or self.derivative_ahead() is not None:
            return False
        is_measure = v.measure_letter(head_name(item)) in ("H", "I", "D", "KL", "E", "Var")
        return not (is_measure and self.peek(1) is not None and is_bracket(self.items[self.next + 1], *BRACKETS))

    def is_big_operator(self, item: Syntax) -> bool:
        r"""A sum or a product, for which a plain `\Sigma` or `\Pi` may stand."""
        if head_name(item) not in (r"\Sigma", r"\Pi"):
            return head_name(item) in (r"\sum", r"\prod")
        sub = parts_of(item).sub
        if sub is None and head_name(item) == r"\Sigma" and is_bare_law(self.peek() or item):
            return is_bracket(self.peek(1) or item, "(")
        if self.peek() is None or self.sees(*v.INFIX):
            return False
        if sub is None:
            summand = unbraced(self.items[self.next], "(")
            has_index = any(is_sign(found.sub, *"ijk") for found in summand.find(Scripted) if found.sub)
            return item == Sym(r"\Sigma") and has_index and all(name == unbold(name) for name in letters_in(summand))
        return isinstance(sub, Related) or (
            isinstance(sub, Sym) and sub.name in letters_in(run_of(self.items[self.next :]))
        )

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
            if any(is_sign(item, r"\sum", r"\Sigma") for item in term):  # it takes these letters for its own
                break
            if set(letters).intersection(free_letters(run_of(without_divergences(term)))):
                wide = i
        if wide != end and scope is not None and any(_is_used_freely(scope, letter) for letter in letters):
            wide = end if scope.takes(Choice.SUM_REACH) else wide
        return self.until(wide)

    def summation_parts(self, scope: Scope, item: Syntax) -> tuple[Syntax, list[sums.Index], Syntax]:
        is_sum = head_name(item) in (r"\sum", r"\Sigma")
        sign = renamed(item, r"\sum" if is_sum else r"\prod")
        if parts_of(item).sub is None:
            self.respell(self.term_end(self.next), lambda body: with_outcomes(scope, body, Sym("x")))
        start, end = self.next, self.term_end(self.next)
        indices = sums.indices_under(scope, sign, self.items[start:end])
        letters = [letter for index in indices for letter in letters_in(index.tree)[-1:]]
        letters = [head_name(index.tree) for index in indices if paths.ends_written(index.tree)] or letters
        letters += [small(letter) for letter in letters if is_capital(letter)]
        body = self.reach(letters, scope) if is_sum else self.until(self.factors_end(scope, letters, end))
        return sign, indices, body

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

    def integral_parts(self, scope: Scope, item: Syntax) -> tuple[list[Syntax], Syntax]:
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
            inside = letters_in(run_of(self.items[self.next : start]))
            bold = {unbold(name): Sym(name) for name in inside if unbold(name) not in inside}
            letters = [bold.get(spelling(letter), letter) for letter in letters]  # a bold `x` with a plain `dx`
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
            body = run_of(items[:-1]) if len(items) > 1 and is_sign(items[-1], *TIMES) else body
        return letters, body

    def derivative_ahead(self) -> tuple[list[Syntax], tuple[Syntax, ...], int] | None:
        """The letters and the operand of a derivative written as a fraction or with a slash, and where it ends."""
        i, items = self.next, self.items
        if i == len(items):
            return None
        if isinstance(items[i], Sym | Number | Scripted) and head_name(items[i]) not in ("d", r"\partial"):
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
                    if is_sign(self.items[i], *TIMES)
                    or head_name(self.items[i]) == r"\nabla"
                    or (isinstance(self.items[i], Command) and Cursor(self.items[i:]).derivative_ahead())
                ),
                end,
            )
            group = parts_of(self.items[start]).base
            is_whole = start == 1 and end == len(self.items) and isinstance(group, Group) and has_terms(group.body)
            # The brackets of a sum are there anyway, so they do not show where the derivative ends.
            narrow = start + 1 if is_bracket(group, *BRACKETS) and not is_whole else narrow
            end = narrow if narrow < end and not scope.takes(Choice.DERIVATIVE_REACH) else end
        return self.until(end)

    def gradient_parts(self, scope: Scope, item: Syntax) -> tuple[Syntax | None, Syntax]:
        parts = parts_of(item)
        operand = self.operand_of_derivative(scope)
        letter = parts.sub
        if letter is None and len(call := items_of(operand)) == 2 and isinstance(call[1], Group):
            letter = call[1].body
        parameters = [name for name in letters_in(operand) if core(name) in customs.PARAMETERS]
        if parts.sub is None and len(parameters) == 1 and head_name(item) == r"\nabla":
            letter = Sym(parameters[0], item.at)
        return letter, operand

    def expectation_parts(self, scope: Scope, item: Syntax) -> tuple[Syntax, Syntax | None]:
        """What is averaged, and its bracket with any scripts."""
        parts = parts_of(item)
        if isinstance(parts.sub, Sym) and is_bare_law(parts.sub):
            end = self.next + 1 if is_bracket(self.items[self.next], *BRACKETS) else self.term_end(self.next)
            self.respell(end, lambda body: with_outcomes(scope, body, Sym(small(sole_variable(scope)))))
        if not is_bracket(self.items[self.next], *BRACKETS):
            return self.until(self.term_end(self.next)), None
        after = self.peek(1)
        if (
            after is not None
            and is_bracket(self.items[self.next], "(")
            and is_bracket(after, "(")
            and _has_variable(after)
        ):
            return self.until(self.next + 2), None  # `E (X - a)(Y - b)`
        bracket = self.take()
        group = parts_of(bracket).base
        assert isinstance(group, Group)
        return group.body, bracket


def renamed(item: Syntax, name: str) -> Syntax:
    parts = replace(parts_of(item), base=Sym(name, item.at))
    return with_scripts(parts, parts.sub, parts.sup, parts.primes)


def without_divergences(items: Sequence[Syntax]) -> list[Syntax]:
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


def _has_variable(group: Syntax) -> bool:
    """Whether a bracket starts with a random variable."""
    inside = parts_of(group).base
    return isinstance(inside, Group) and head_name(next(iter(items_of(inside.body)), group)) in customs.VARIABLES


def has_terms(tree: Syntax) -> bool:
    return any(is_sign(item, "+", "-") for item in items_of(tree))


def _bound_by(item: Syntax) -> set[str]:
    sub = parts_of(item).sub
    if sub is None:
        return set()
    entries = split(sub, ",")
    return {name for e in entries for name in letters_in(e.members[0] if isinstance(e, Related) else e)}


def _is_used_freely(scope: Scope, letter: str) -> bool:
    return letter in scope.bound or scope.known[letter].is_free
