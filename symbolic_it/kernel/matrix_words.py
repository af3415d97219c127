"""The normal form of matrices, as sums of words, and from it the numbers that the rest of the kernel knows.

A *letter* is a symbol or a basis vector, perhaps transposed, an identity, or an inverse that cannot be taken apart.
The trace of a word becomes an arbitrary function of its letters' arguments, the same for its rotations and its
transpose. A matrix `M` that is an argument is given as `p^T M q`. Only countably many matrices occur, so there are
vectors `p` and `q` for which these numbers tell all of them apart.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import count, pairwise
from typing import NamedTuple, TypeAlias, cast

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import relation
from symbolic_it.core.matrices import matrix_shape, of, operand_of
from symbolic_it.core.node import Node
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Rejected, require
from symbolic_it.kernel.polynomial import order

Word: TypeAlias = tuple[t.Term, ...]
MAX_POWER = 6


class Monomial(NamedTuple):
    """The sum over `binders` of a product: numbers, the traces of `loops`, and a word that is empty for a number."""

    binders: tuple[tuple[t.Var, t.Domain], ...] = ()
    numbers: tuple[t.Term, ...] = ()
    loops: tuple[Word, ...] = ()
    word: Word = ()


Words: TypeAlias = dict[Monomial, Fraction]


def _one(monomial: Monomial) -> Words:
    return {monomial: Fraction(1)}


def _number(term: t.Term) -> Words:
    return _sum([{Monomial(): term.value}]) if isinstance(term, t.Num) else _one(Monomial(numbers=(term,)))


def _sum(parts: Iterable[Words]) -> Words:
    total: Words = {}
    for monomial, weight in (item for part in parts for item in part.items()):
        total[monomial] = total.get(monomial, 0) + weight
    return {monomial: weight for monomial, weight in total.items() if weight}


def _mul(factors: Iterable[t.Term]) -> t.Term:
    kept = tuple(factor for factor in factors if factor != t.ONE)
    return t.Mul(kept) if len(kept) > 1 else kept[0] if kept else t.ONE


def _under(binders: Iterable[tuple[t.Var, t.Domain]], body: t.Term) -> t.Term:
    return reduce(lambda inner, binder: t.Sum((binder[0],), binder[1], inner), reversed(list(binders)), body)


def _add(terms: list[t.Term]) -> t.Term:
    return t.Add(tuple(sorted(terms, key=order))) if len(terms) > 1 else terms[0] if terms else t.ZERO


def term_of(words: Words) -> t.Term:
    terms = []
    for (binders, numbers, loops, word), weight in words.items():
        factors = [t.Num(weight), *numbers, *(of("trace", of("product", *loop)) for loop in loops)]
        terms.append(_under(binders, _mul([*factors, *([of("product", *word)] if word else [])])))
    return _add(terms)


def _upright(letter: t.Term) -> t.Term:
    return operand_of(letter, "transpose") or letter


def _place(letter: t.Term) -> t.Term | None:
    """The `i` of `e_i`, or of its transpose."""
    return cast(m.MatrixFn, _upright(letter)).args[1] if operand_of(_upright(letter), "basis") else None


def _is_square(letter: t.Term) -> bool:
    return len(set(matrix_shape(letter))) == 1


def _cancelled(factors: Word) -> int | None:
    """Where a sum over an index stands beside its own inverse. No word of it could be rewritten."""
    pairs = enumerate(pairwise(factors))
    return next((k for k, (a, b) in pairs if a.has(t.Sum) and (a == of("inverse", b) or b == of("inverse", a))), None)


def _rotations(word: Word) -> list[Word]:
    return [word[k:] + word[:k] for k in range(len(word))]


def _pieces(loop: Word) -> tuple[Word, ...]:
    """A trace is a product of numbers, if some lengths along the word are 1."""
    cuts = [k for k, letter in enumerate(loop) if matrix_shape(letter)[0] == t.ONE]
    return (
        tuple((loop + loop)[a:b] for a, b in zip(cuts, [*cuts[1:], len(loop) + cuts[0]], strict=True))
        if cuts
        else (loop,)
    )


class Algebra:
    """`context` knows only hypotheses about plain numbers. Every bound variable has a name that it has not seen."""

    def __init__(self, context: Context, by_entries: bool) -> None:
        self.context, self.by_entries = context, by_entries
        self.is_symmetric: Callable[[m.MatrixSymbol], bool] = lambda symbol: False
        self.rules: list[tuple[Word, t.Term]] = []
        self.divisors: list[t.Term] = []  # numbers that cannot be 0, as they are factors of what is inverted
        self._names = count()
        self._cancellations: dict[t.Term, list[tuple[Word, t.Term]]] = {}
        self._flipped: dict[t.Term, t.Term] = {}

    def new_var(self, sort: t.Sort | t.Alphabet = t.Sort.INTEGER) -> t.Var:
        return t.Var(f"@m{next(self._names)}", sort)

    # From terms to words

    def words(self, term: t.Term) -> Words:
        self.context.budget.spend()
        match term:
            case t.Neg(arg):
                return {monomial: -weight for monomial, weight in self.words(arg).items()}
            case m.MatrixFn("product", args) if (k := _cancelled(args)) is not None:
                identity = of("identity", matrix_shape(args[k])[0])
                return self.words(of("product", *args[:k], identity, *args[k + 2 :]))
            case t.Mul(args) | m.MatrixFn("product", args):
                return self.times(*map(self.words, args))
            case t.Div(top, bottom):
                is_numeral = isinstance(bottom, t.Num) and bottom.value
                inverse = t.Num(1 / cast(t.Num, bottom).value) if is_numeral else t.ONE / self.number(bottom)
                return self.times(self.words(top), _number(inverse))
            case _ if not term.has(*m.KINDS):
                return _number(term)
            case t.Add(parts):
                return _sum(map(self.words, parts))
            case t.Pow(base, t.Num(power)) if power in range(1, MAX_POWER + 1):
                return self.times(*(self.words(base) for _ in range(int(power))))
            case t.Log(t.Pow(t.E, exponent), base):
                return self.words(exponent if base == t.E else exponent / t.ln(base))
            case t.Sum((var,), domain, body, where):
                body = body if where is None else t.Mul((t.Indicator(where), body))
                if domain == t.Range(t.ONE, t.ONE):
                    return self.words(substitute(body, {var: t.ONE}))
                new = self.new_var(var.sort)
                binder = _one(Monomial(((new, cast(t.Domain, self.lowered(domain))),)))
                return self.times(binder, self.words(substitute(body, {var: new})))
            case m.MatrixSymbol(args=args):
                return self.reduced((replace(term, args=tuple(term_of(self.words(arg)) for arg in args)),))
            case m.MatrixFn("identity"):
                return _one(Monomial(word=(term,)))
            case m.MatrixFn("basis", (length, place)):
                return _one(Monomial(word=(of("basis", length, self.number(place)),)))
            case m.MatrixFn("transpose", (matrix,)):
                return self._each(self.words(matrix), lambda word: self.reduced(self.flipped(word)))
            case m.MatrixFn("trace", (matrix,)):
                return self._each(self.words(matrix), self.closed)
            case m.MatrixFn("inverse", (matrix,)):
                return self._inverse(self.words(matrix))
            case m.MatrixFn("det", (matrix,)):
                return _number(self._determinant(self.words(matrix)))
            case m.NormalMean():
                return self._normal_mean(term)
        return _number(term.map(self.lowered))

    def times(self, *factors: Words) -> Words:
        def pair(left: Words, right: Words) -> Iterator[Words]:
            for a, x in left.items():
                for b, y in right.items():
                    self.context.budget.spend()
                    numbers, loops = sorted(a.numbers + b.numbers, key=order), sorted(a.loops + b.loops, key=order)
                    outside = Monomial(a.binders + b.binders, tuple(numbers), tuple(loops), a.word + b.word)
                    yield self._each({outside: x * y}, self.reduced) if a.word and b.word else {outside: x * y}

        return reduce(lambda left, right: _sum(pair(left, right)), factors, _one(Monomial()))

    def _each(self, words: Words, change: Callable[[Word], Words]) -> Words:
        return _sum(self.times({each._replace(word=()): weight}, change(each.word)) for each, weight in words.items())

    def flipped(self, word: Word) -> Word:
        for letter in word:
            if letter not in self._flipped:
                flipped = operand_of(letter, "transpose") or m.transpose(letter)
                if inverted := operand_of(letter, "inverse"):
                    flipped = of("inverse", term_of(self.words(m.transpose(inverted))))
                elif operand_of(letter, "identity") or (
                    isinstance(letter, m.MatrixSymbol) and self.is_symmetric(letter)
                ):
                    flipped = letter
                self._flipped[letter] = flipped
        return tuple(self._flipped[letter] for letter in reversed(word))

    # Rewriting

    def rule_from(self, zero: Words) -> list[tuple[Word, t.Term]]:
        """From a sum of words that is 0: its longest word, in terms of the others."""
        ranks = {
            each: (not each.binders, sum(not operand_of(x, "identity") for x in each.word), order(each.word))
            for each in zero
        }
        lead = max(ranks, key=ranks.__getitem__, default=None)
        if lead is None or lead.binders or lead.loops or not ranks[lead][1] or [*ranks.values()].count(ranks[lead]) > 1:
            return []
        factor = _mul([t.Num(zero[lead]), *lead.numbers])
        if lead.numbers and not self.context.holds(relation(factor, "!=", 0)):
            return []
        return [(lead.word, -term_of({each: weight for each, weight in zero.items() if each != lead}) / factor)]

    def _cancelling(self, letter: t.Term) -> list[tuple[Word, t.Term]]:
        """If `M = c w + r`, then `w M^-1 = (I - r M^-1) / c`, and likewise on the other side."""
        if (matrix := operand_of(letter, "inverse")) is None:
            return []
        if letter not in self._cancellations:
            self._cancellations[letter] = []
            words = self.words(matrix)
            for word, rest in self.rule_from(words):
                [factor] = [
                    _mul([t.Num(x), *each.numbers])
                    for each, x in words.items()
                    if each.word == word and not each.binders
                ]
                identity = of("identity", matrix_shape(letter)[0]) / factor
                self._cancellations[letter] = [
                    ((*word, letter), t.Add((identity, of("product", rest, letter)))),
                    ((letter, *word), t.Add((identity, of("product", letter, rest)))),
                ]
        return self._cancellations[letter]

    def _rewritten(self, word: Word) -> t.Term | None:
        rules = [*(rule for letter in dict.fromkeys(word) for rule in self._cancelling(letter)), *self.rules]
        for pattern, value in sorted(rules, key=lambda rule: len(rule[0])):
            for k in range(len(word) - len(pattern) + 1):
                if word[k : k + len(pattern)] == pattern:
                    return of("product", *word[:k], value, *word[k + len(pattern) :])
        return None

    def reduced(self, word: Word) -> Words:
        word = tuple(letter for letter in word if not operand_of(letter, "identity")) or word[:1]
        for k in range(1, len(word)):
            places = _place(word[k - 1]), _place(word[k])
            if all(isinstance(place, t.Num) for place in places) and matrix_shape(word[k])[0] != t.ONE:
                return (
                    self.reduced((*word[: k - 1], of("identity", t.ONE), *word[k + 1 :]))
                    if len(set(places)) == 1
                    else {}
                )
        changed = self._rewritten(word)
        return _one(Monomial(word=word)) if changed is None else self.words(changed)

    def closed(self, word: Word) -> Words:
        """The trace."""
        word = tuple(letter for letter in word if not operand_of(letter, "identity")) or word[:1]
        if length := operand_of(word[0], "identity"):
            return _number(length)
        for turned in _rotations(word):
            if (changed := self.reduced(turned)) != _one(Monomial(word=turned)):
                return self._each(changed, self.closed)
        return _one(Monomial(loops=tuple(sorted(_pieces(word), key=order))))

    # Inverses and determinants

    def _single(self, words: Words) -> tuple[t.Term, Word, t.Var | None] | None:
        """For a multiple of one word, or a diagonal matrix with its index."""
        if len(words) != 1:
            return None
        [(each, weight)] = words.items()
        factor = self.number(term_of({each._replace(binders=(), word=()): weight}))
        length = matrix_shape(each.word[0])[0]
        if not each.binders:
            return factor, each.word, None
        [(k, domain), *others], basis = each.binders, of("basis", length, each.binders[0][0])
        is_diagonal = not others and domain == t.Range(t.ONE, length) and each.word == (basis, m.transpose(basis))
        return (factor, each.word, k) if is_diagonal else None

    def _inverse(self, words: Words) -> Words:
        require(bool(words), "a zero matrix is inverted")
        if (single := self._single(words)) is None:
            return self.reduced((of("inverse", term_of(words)),))
        factor, word, k = single
        if k is not None:
            return self.words(m.over(k, matrix_shape(word[0])[0], of("product", *word) / factor))
        self.divisors.append(factor)
        if len(word) > 1 and (cut := 1 if _is_square(word[0]) else -1 if _is_square(word[-1]) else 0):
            inverse = of("product", *(of("inverse", of("product", *part)) for part in (word[cut:], word[:cut])))
        elif word[1:] or not (operand_of(word[0], "identity") or operand_of(word[0], "inverse")):
            return self.times(
                self.words(t.ONE if factor == t.ONE else t.ONE / factor),
                self.reduced((of("inverse", of("product", *word)),)),
            )
        else:
            inverse = operand_of(word[0], "inverse") or word[0]
        return self.words(inverse / factor)

    def _determinant(self, words: Words) -> t.Term:
        self.context.uses(Axiom.DETERMINANTS)
        if (single := self._single(words)) is None:
            return self._determinant_of_sum(words)
        factor, word, k = single
        length = matrix_shape(word[0])[0]
        if k is not None:
            return t.Product((k,), t.Range(t.ONE, length), factor)
        if len(word) > 1 and (cut := 1 if _is_square(word[0]) else -1 if _is_square(word[-1]) else 0):
            value = _mul(self._determinant(_one(Monomial(word=part))) for part in (word[:cut], word[cut:]))
        elif len(word) == 1 and (inverted := operand_of(word[0], "inverse")):
            value = t.ONE / self._determinant(self.words(inverted))
        else:
            value = t.ONE if operand_of(word[0], "identity") else self._determinant_of_sum(_one(Monomial(word=word)))
        return value if factor == t.ONE else t.Mul((factor**length, value))

    def _determinant_of_sum(self, words: Words) -> t.Term:
        """`det(I + c U V) = det(I + c V U)`, and a transpose changes nothing."""
        variants = [term_of(words)]
        if len(words) == 2 and not any(each.binders for each in words):
            unit, other = sorted(words, key=lambda each: not operand_of(each.word[0], "identity"))
            if words[unit] == 1 and unit == Monomial(word=(of("identity", matrix_shape(unit.word[0])[0]),)):
                turns = {turn: matrix_shape(turn[0])[0] for turn in _rotations(other.word)}
                if t.ONE in turns.values():
                    return 1 + self.number(of("trace", term_of({other: words[other]})))
                variants = [
                    of("identity", n) + term_of({other._replace(word=turn): words[other]}) for turn, n in turns.items()
                ]
        values = [t.Apply("@det", (self._argument(each),)) for x in variants for each in (x, m.transpose(x))]
        if (
            len(words) == 1
            and len(word := next(iter(words)).word) == 1
            and isinstance(_upright(word[0]), m.MatrixSymbol)
        ):
            values = values[word[0] != _upright(word[0]) :][:1] if variants == [word[0]] else values
        return _mean(values) if words else t.ZERO

    # Vectors that occur in pairs

    def _paired(self, loops: tuple[Word, ...], vector: t.Term, middle: t.Term) -> Words:
        """The sum over all ways to pair the occurrences of `vector`, with `middle` for each `vector vector^T`."""

        def endings(among: tuple[Word, ...]) -> Iterator[tuple[Word, tuple[Word, ...]]]:
            for k, loop in enumerate(among):
                for word in (loop, self.flipped(loop)):
                    if word[-1] == vector:
                        yield word[:-1], among[:k] + among[k + 1 :]

        if (first := next(endings(loops), None)) is None:
            return _one(Monomial(loops=loops))
        word, rest = first
        joined = [((*word, middle, *self.flipped(other)), others) for other, others in endings(rest)]
        joined += [((*word[1:], middle), rest)] if word[:1] == (m.transpose(vector),) else []
        return _sum(
            self.times({each._replace(loops=()): weight}, self._paired(each.loops + others, vector, middle))
            for loop, others in joined
            for each, weight in self.words(of("trace", of("product", *loop))).items()
        )

    def _stands_alone(self, each: Monomial, var: t.Var, vector: t.Term) -> int | None:
        """How often `vector` is a letter of the loops, if `var` is nowhere else."""
        letters = [_upright(letter) for loop in each.loops for letter in loop]
        others: list[Node] = [*each.numbers, *each.word, *(domain for _, domain in each.binders)]
        is_alone = all(var not in free_vars(part) for part in (*others, *letters) if part != vector or part in others)
        return letters.count(vector) if is_alone else None

    def _normal_mean(self, term: m.NormalMean) -> Words:
        self.context.uses(Axiom.NORMAL_VECTORS)
        var, drawn, shape = self.new_var(), term.drawn, m.shape_of(term.mean) or (term.drawn.rows, t.ONE)
        noise = m.MatrixSymbol("@noise", *shape, (var,))
        value = t.Add((term.mean, noise))
        taken = free_vars(value) | {*term.vars}  # so an inner mean gets a variable of its own
        body = m.with_symbol(term.body, drawn.name, lambda each: value if each == drawn else each, taken)
        require(term.vars[0] not in free_vars(body), "a normal vector is averaged together with another")
        parts: list[tuple[Monomial, Fraction]] = []
        for each, weight in self.words(cast(t.Term, body)).items():
            if any(var in free_vars(letter) for letter in each.word):  # an open word is closed entry by entry
                rows, columns = matrix_shape(of("product", *each.word))
                i, j = self.new_var(), self.new_var()
                place = m.unit((rows, columns), i, j)
                entry = of("trace", of("product", m.transpose(place), *each.word))
                opened = self.words(m.over(i, rows, m.over(j, columns, t.Mul((entry, place)))))
                parts += self.times({each._replace(word=()): weight}, opened).items()
            else:
                parts.append((each, weight))
        if any(self._stands_alone(each, var, noise) is None for each, _ in parts):
            raise Rejected("only a polynomial in a normal vector has a known mean")
        return _sum(
            self.times({each._replace(loops=()): x}, self._paired(each.loops, noise, term.covariance))
            for each, x in parts
        )

    # From words to numbers

    def lowered(self, tree: Node) -> Node:
        return self.number(tree) if isinstance(tree, t.Term) else tree.map(self.lowered)

    def number(self, term: t.Term) -> t.Term:
        """A term with no matrix in it. What is no sum and no trace keeps the form in which it is written."""
        if not term.has(*m.KINDS):
            return term
        if not isinstance(term, (t.Sum, *m.KINDS)):
            return term.map(self.lowered)
        return _add([self._summed(each, weight) for each, weight in self.words(term).items()])

    def _summed(self, each: Monomial, weight: Fraction) -> t.Term:
        require(not each.word, "a matrix stands where a number is expected")
        for binder in each.binders:  # the sum of all `e_k e_k^T` is the identity
            k, domain = binder
            if isinstance(domain, t.Range) and domain.low == t.ONE:
                basis, rest = of("basis", domain.high, k), tuple(other for other in each.binders if other != binder)
                if self._stands_alone(each, k, basis) == 2:
                    joined = self._paired(each.loops, basis, of("identity", domain.high))
                    return self.number(term_of(self.times({Monomial(rest, each.numbers): weight}, joined)))
        traces = map(self._by_entries if self.by_entries else self._trace, each.loops)
        return _under(each.binders, _mul([t.Num(weight), *each.numbers, *traces]))

    def _by_entries(self, loop: Word) -> t.Term:
        binders, word = [], []
        for before, letter in zip(loop[-1:] + loop, loop, strict=False):
            length = matrix_shape(letter)[0]
            if length != t.ONE and _place(before) is None and _place(letter) is None:
                binders.append((self.new_var(), t.Range(t.ONE, length)))
                word += [basis := of("basis", length, binders[-1][0]), m.transpose(basis)]
            word.append(letter)
        return _under(binders, _mul(map(self._trace, _pieces(tuple(word)))))

    def _trace(self, loop: Word) -> t.Term:
        places = [place for letter in loop if (place := _place(letter)) is not None]
        if len(places) == len(loop):
            return t.Indicator(relation(places[0], "=", places[-1]))
        variants = [loop, self.flipped(loop)]
        if matrix_shape(loop[0])[0] != t.ONE:
            variants = [turned for variant in variants for turned in _rotations(variant)]
        names = ["@" + repr(list(map(_name, variant))) for variant in variants]
        least = [variant for variant, name in zip(variants, names, strict=True) if name == min(names)]
        arguments = {letter: self._arguments(letter) for variant in least for letter in variant}
        return _mean([t.Apply(min(names), sum(map(arguments.__getitem__, variant), ())) for variant in least])

    def _arguments(self, letter: t.Term) -> tuple[t.Term, ...]:
        args = cast(m.MatrixFn | m.MatrixSymbol, _upright(letter)).args
        return tuple(map(self._argument, args[1:] if _place(letter) else args))

    def _argument(self, term: t.Term) -> t.Term:
        words = self.words(term)
        shape = next((matrix_shape(of("product", *each.word)) for each in words if each.word), None)
        return self.number(term) if words and shape is None else self.probed(term, shape, "@p", "@q")

    def probed(self, matrix: t.Term, shape: m.Shape | None, left: str, right: str) -> t.Term:
        if shape is None:
            return t.ZERO
        u, v = (m.MatrixSymbol(name + order(n), n, t.ONE) for name, n in zip((left, right), shape, strict=True))
        return self.number(of("trace", of("product", m.transpose(u), matrix, v)))


def _name(letter: t.Term) -> tuple[bool, str, str]:
    upright = cast(m.MatrixFn | m.MatrixSymbol, _upright(letter))
    return upright != letter, type(upright).__name__, upright.name


def _mean(equal: list[t.Apply]) -> t.Term:
    """Of spellings of one number. No one of them could be picked whatever the bound variables are called."""
    return equal[0] if len(set(equal)) == 1 else t.Add(tuple(equal)) / len(equal)
