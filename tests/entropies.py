"""Short names for terms, and their values on a joint pmf, computed straight from the definitions."""

import math
import random
from collections import Counter
from itertools import product

from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, ForAll
from symbolic_it.kernel.entropic import Entropic, check_entropic
from symbolic_it.meaning.itip import read_itip
from symbolic_it.refute.entropic.counterexamples import find_entropic_counterexample
from symbolic_it.search.entropic.finding import find_entropic

n, i = t.Var("n", t.Sort.COUNT), t.Var("i", t.Sort.INTEGER)


def family(name, continuous=False):
    """`X()` is a plain variable, `X(k)` a member and `X(a, b)` a block."""
    alphabet = t.Alphabet(name, continuous)

    def member(*ends):
        return (t.Block if len(ends) == 2 else t.RandomVariable)(name, alphabet, *map(t.as_term, ends))

    return member


X, Y, W, V = map(family, "XYWV")
A, B, C = (family(name, continuous=True) for name in "ABC")


def H(*of, given=(), **spelling):
    return t.Entropy(of, tuple(given), **spelling)


def MI(left, right, given=(), **spelling):
    return t.Information(*(tuple(g) if isinstance(g, list | tuple) else (g,) for g in (left, right, given)), **spelling)


def total(body, low=1):
    return t.Sum((i,), t.Range(t.as_term(low), n), body)


def each(body, low=1):
    return ForAll((i,), t.Range(t.as_term(low), n), body)


def claim_of(goal, hypotheses):
    return read_itip(goal, hypotheses) if isinstance(goal, str) else Claim(goal, tuple(hypotheses))


def search(goal, *hypotheses):
    """Whatever the search finds. A certificate has passed the kernel."""
    claim = claim_of(goal, hypotheses)
    found = find_entropic(claim, Budget())
    if isinstance(found, Entropic):
        check_entropic(claim.hypotheses, claim.goal, found)
    return found


def proves(goal, *hypotheses):
    return isinstance(search(goal, *hypotheses), Entropic)


def refute(goal, *hypotheses):
    return find_entropic_counterexample(claim_of(goal, hypotheses), Budget(100_000))


def entropy(pmf, read):
    marginal = Counter()
    for outcome, mass in pmf:
        marginal[read(outcome)] += mass
    return -sum(mass * math.log2(mass) for mass in marginal.values())


def random_pmf(keys, seed, values=2):
    """A few outcomes with random masses, so that the variables depend strongly on each other."""
    chance = random.Random(seed)
    outcomes = [{key: chance.randrange(values) for key in keys} for _ in range(chance.randint(2, 9))]
    masses = [chance.random() + 0.05 for _ in outcomes]
    return [(outcome, mass / sum(masses)) for outcome, mass in zip(outcomes, masses, strict=True)]


def members(names, indices):
    return list(product(names, [None, *indices]))


def value(term, pmf, letters, outcome=None):
    """In bits. An outcome maps `(name, index)` to a number."""

    def of(part, **changes):
        return value(part, pmf, letters | changes, outcome)

    def joint(*groups):
        def read(variable, point):
            if isinstance(variable, t.Block):
                return tuple(point[variable.name, k] for k in range(int(of(variable.low)), int(of(variable.high)) + 1))
            return value(variable.body if isinstance(variable, t.Transformed) else variable, pmf, letters, point)

        return entropy(pmf, lambda point: tuple(read(variable, point) for group in groups for variable in group))

    match term:
        case t.Num(number):
            return number
        case t.Var(name):
            return letters[name]
        case t.RandomVariable(name, _, index):
            return outcome[name, None if index is None else of(index)]
        case t.Apply(_, args):
            return sum(map(of, args)) ** 2 % 3
        case t.Log(t.Size()):
            return 1  # the tests that use it have binary alphabets
        case t.Add(parts):
            return sum(map(of, parts))
        case t.Neg(arg):
            return -of(arg)
        case t.Mul(parts):
            return math.prod(map(of, parts))
        case t.Div(top, bottom):
            return of(top) / of(bottom)
        case t.Sum((index,), t.Range(low, high), body):
            return sum(of(body, **{index.name: k}) for k in range(int(of(low)), int(of(high)) + 1))
        case t.Entropy(a, c):
            return joint(a, c) - joint(c)
        case t.Information(a, b, c):
            return joint(a, c) + joint(b, c) - joint(a, b, c) - joint(c)
    raise TypeError(term)


def gap(relation, pmf, **letters):
    """How far the greater side exceeds the lesser one."""
    difference = value(relation.lhs, pmf, letters) - value(relation.rhs, pmf, letters)
    return -difference if "<" in relation.op else difference
