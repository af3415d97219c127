"""A seeded fuzzer that sets the kernel and the refuter against each other.

    python tests/fuzz/soundness.py --claims 100000 --seed 1 --jobs 2

It grows distinct claims, true and false, from `claims.txt` and from careless laws. Every claim that the kernel
proves is attacked by the refuter, and its certificate is replayed on mutations of the claim. A clash is a defect in
one of the two.
"""

from __future__ import annotations

import argparse
import os
import runpy
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Claim, Definition, ForAll, HasLaw, Relation, relation
from symbolic_it.core.errors import LimitError
from symbolic_it.decide import edits
from symbolic_it.kernel.errors import Rejected
from symbolic_it.lemmas.library import certify
from symbolic_it.meaning.claims import read_claim
from symbolic_it.meaning.finite.tabulation import tabulated
from symbolic_it.refute.search import Effort, Refuter, presented
from symbolic_it.render.latex import latex
from symbolic_it.search.prover import Proved, find_proof

# Most claims get only the work that a normal form needs; one in `DEEP` gets a real search, as does each
# of `DEEP_TOPICS`, where that little work proves next to nothing.
DEEP, SHALLOW_PROOF, DEEP_PROOF, ATTACK = 12, 80, 800, 450
DEEP_TOPICS = ("convex functions", "sequences", "ranges and powers")
OPS = ("=", "=", "<=", "<=", ">=", ">=", "<", ">", "!=")
LETTERS = [t.Var(name) for name in "abc"]
INDEX, COUNT = t.Var("u", t.Sort.INTEGER), t.Var("n", t.Sort.COUNT)
X, Y = (t.RandomVariable(name, t.Alphabet(name)) for name in "XY")

SEQUENCES, CARELESS, MATRICES = (
    runpy.run_path(str(Path(__file__).with_name(name)))
    for name in ("sequence_claims.py", "careless_claims.py", "matrices.py")
)


def labelled_claims():
    """The topic, truth, text and hypotheses of each line of `claims.txt`."""
    topic = ""
    for line in Path(__file__).with_name("claims.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("# "):
            topic = line[2:]
        elif line.startswith(("T ", "F ")):
            text, *assume = line[2:].split(" @ ")
            yield topic, line[0] == "T", text, assume


def expression(random, leaves, depth):
    if depth == 0 or random.random() < 0.15:
        return random.choice(leaves) if random.random() < 0.8 else t.as_term(random.choice((0, 1, 1, 2, 3)))
    a, b = (expression(random, leaves, depth - 1) for _ in range(2))
    small = t.as_term(random.choice((2, 3)))
    return random.choice(
        [
            *(a + b, a - b, a * b, a * b, a / b, -a, a**small, a**-small, a**b, t.Pow(a, t.ONE / 2, "root")),
            *(t.Log(a), t.ln(a), t.exp(a), a * t.Log(a / b), t.Fn("abs", (a,))),
            t.Fn(random.choice(("min", "max")), (a, b)),
            random.choice((t.Fn("ceil", (a,)), t.Indicator(Relation(a, random.choice(OPS), b)))),
        ]
    )


def careless_law(random, a, b, c):
    """Two sides that school algebra equates, mostly with a side condition that it forgets."""
    root = t.Pow(a * a, t.ONE / 2, "root")
    return random.choice(
        [
            *[(t.Log(a * b), t.Log(a) + t.Log(b)), (t.Log(a / b), t.Log(a) - t.Log(b)), (t.Log(a**b), b * t.Log(a))],
            *[(a * t.Log(a / b), a * t.Log(a) - a * t.Log(b)), (a * t.Log(b) - a * t.Log(b), t.ZERO)],
            *[(a * t.Log(a * b / (a * c)), a * t.Log(b / c)), (a * t.Log(a / b), -(a * t.Log(b / a)))],
            *[(a * (b / a), b), (a / a, t.ONE), (a - a, t.ZERO), (a + b, a), (a * (b + c), a * b + a * c)],
            *[((a**b) ** c, a ** (b * c)), ((a * b) ** c, a**c * b**c), (a**b * a**c, a ** (b + c)), (a**0, t.ONE)],
            *[(t.ZERO**a, t.ZERO), (root, a), (root, t.Fn("abs", (a,))), (t.exp(t.ln(a)), a), (1 / (1 / a), a)],
            *[(a * t.ln(a / b), a - b), (t.ln(a), a - 1), (a, t.ZERO), (a, t.ZERO), (a, b), (a, t.INFINITY)],
        ]
    )


def careless_algebra(random):
    lhs, rhs = careless_law(random, *(expression(random, LETTERS, random.choice((0, 0, 1, 2))) for _ in range(3)))
    bounds = [relation(x, random.choice(OPS[1:]), random.choice((0, 0, 0, 1, LETTERS[0]))) for x in LETTERS[::-1]]
    return Claim(
        Relation(lhs, random.choice(OPS), rhs), tuple(b for b in bounds if b.lhs != b.rhs and random.random() < 0.5)
    )


def careless_sum(random):
    """The same laws, of masses that may be zero, under a sum or an integral."""
    dense = random.random() < 0.25
    first, second = (replace(v, alphabet=t.Alphabet(v.name, dense)) for v in (X, Y))
    x, y = (first, t.outcome(first)), (second, t.outcome(second))
    p, q = t.MAIN_LAW, t.Law("q")
    leaves = [t.Mass(p, (x,)), t.Mass(p, (x,)), t.Mass(q, (x,)), t.Apply("f", (x[1],))]
    if random.random() < 0.4:
        leaves += [t.Mass(p, (x, y)), t.Mass(p, (y,), (x,)), t.Mass(p, (x,), (y,)), t.Mass(p, (y,))]
    sides = careless_law(random, *(expression(random, leaves, random.choice((0, 0, 0, 1))) for _ in range(3)))
    weight = random.choice([None, *leaves])
    sides = [side if weight is None else weight * side for side in sides]
    outcomes = tuple(var for _, var in (x, y) if any(var in free_vars(side) for side in sides))
    lhs, rhs = (t.total(outcomes, side) for side in sides)
    if random.random() < 0.25:
        rhs = random.choice((t.ZERO, t.ONE, t.Entropy((first,)), lhs + 1))
    bounds = [ForAll((x[1],), None, relation(leaf, random.choice((">", ">=")), 0)) for leaf in leaves[1:4]]
    return Claim(Relation(lhs, random.choice(OPS), rhs), tuple(bound for bound in bounds if random.random() < 0.25))


def real_letters(claim):
    if any(prop.has(Definition, HasLaw) for prop in claim.hypotheses):
        return []
    return [var for var in claim.goal.find(t.Var) if var in free_vars(claim.goal) and var.sort is t.Sort.REAL]


def instantiated(random, claim):
    if not (letters := real_letters(claim)):
        return claim
    values = {random.choice(letters): expression(random, letters + LETTERS[:1], 1)}
    return Claim(substitute(claim.goal, values), tuple(substitute(prop, values) for prop in claim.hypotheses))


def on_both_sides(random, claim):
    letters, goal = real_letters(claim), claim.goal
    other, var = expression(random, letters + LETTERS[:1], 1), random.choice(letters or LETTERS)
    ends = [random.choice((t.ZERO, t.ONE, -t.ONE, t.Var("w"), t.INFINITY)) for _ in range(2)]
    operation = random.choice(
        [
            *(lambda s: s + other, lambda s: other - s, lambda s: other * s, lambda s: s / other, lambda s: s**2),
            *(t.exp, t.Log, lambda s: 1 / s, lambda s: s + goal.lhs, lambda s: s - goal.rhs),
            lambda s: t.Derivative(s, var),
            lambda s: t.Integral((var,), t.Interval(*ends), s),
            lambda s: t.Limit((var,), ends[0], s, "+" if ends[0] != t.INFINITY else "both"),
        ]
    )
    return replace(claim, goal=Relation(operation(goal.lhs), goal.op, operation(goal.rhs)))


def summed(random, claim):
    letters, goal = real_letters(claim), claim.goal
    if not letters or INDEX in goal.find(t.Var):
        return claim
    entries = {var: t.Apply(var.name.upper(), (INDEX,), "sub") for var in letters if random.random() < 0.8}
    weight = random.choice((t.ONE, t.ONE, t.Apply("w", (INDEX,), "sub")))
    binder = random.choice((t.Sum, t.Sum, t.Sum, t.Product))
    domain = t.Range(t.as_term(random.choice((1, 1, 0, 2))), COUNT)
    lhs, rhs = (binder((INDEX,), domain, weight * substitute(side, entries)) for side in (goal.lhs, goal.rhs))
    general = [substitute(prop, entries) for prop in claim.hypotheses]
    hypotheses = [ForAll((INDEX,), None, prop) if INDEX in free_vars(prop) else prop for prop in general]
    return Claim(Relation(lhs, goal.op, rhs), tuple(hypotheses))


def mutated(random, claim):
    goal, hypotheses, roll = claim.goal, list(claim.hypotheses), random.random()
    if roll < 0.35 and hypotheses:
        dropped = hypotheses.pop(random.randrange(len(hypotheses)))
        if isinstance(dropped, Relation) and roll < 0.15:
            hypotheses.append(replace(dropped, op=random.choice(OPS)))
        return Claim(goal, tuple(hypotheses))
    if roll < 0.6:
        return replace(claim, goal=replace(goal, op=random.choice([op for op in OPS if op != goal.op])))
    if roll < 0.65:
        return replace(claim, goal=replace(goal, rhs=goal.rhs + t.as_term(random.choice((1, -1))) / 10**12))
    changes = (
        edits.signs,
        edits.swaps,
        edits.numbers,
        edits.factors,
        edits.powers,
        edits.terms,
        edits.renamings(goal),
        edits.additions(goal),
    )
    options = [
        edit for edit in islice(edits.edited_by(random.choice(changes), goal), 8) if edits.is_sensible(edit, goal)
    ]
    return replace(claim, goal=random.choice(options)) if options else claim


def claims(seed):
    """Endlessly many distinct claims, each with its topic."""
    random, seen = Random(seed), set()
    stock = [(topic, read_claim(text, assume)[0]) for topic, _, text, assume in labelled_claims()]
    stock = [(topic, claim) for topic, claim in stock if isinstance(claim.goal, Relation)]
    matrices = MATRICES["claims"](seed)
    while True:
        if (roll := random.random()) < 0.33:
            topic, claim = ("algebra", careless_algebra(random)) if roll < 0.18 else ("sums", careless_sum(random))
            steps = random.choice((0, 0, 0, 1))
        elif roll < 0.38:
            topic, claim, steps = "matrices", next(matrices), 0
        elif roll < 0.53:
            topic, steps = random.choice(list(CARELESS["MAKERS"])), random.choice((0, 0, 1))
            claim = CARELESS["MAKERS"][topic](random)
        elif roll < 0.58:
            topic, steps = "sequences", random.choice((0, 0, 1))
            claim = SEQUENCES["nearly_true"](random, random.choice(list(SEQUENCES["CLAIMS"])))
        else:
            (topic, claim), steps = random.choice(stock), random.choice((1, 1, 2, 2, 3))
        for _ in range(steps):
            claim = random.choice((instantiated, on_both_sides, summed, mutated, mutated))(random, claim)
        if (fingerprint := hash(claim)) not in seen:
            seen.add(fingerprint)
            yield topic, claim


class Fuzzer:
    def __init__(self):
        self.counts, self.topics, self.proved, self.defects = Counter(), Counter(), Counter(), []

    def report(self, kind, claim, detail):
        self.counts[kind] += 1
        self.defects.append(f"{kind}: {' @ '.join(map(latex, (claim.goal, *claim.hypotheses)))}\n    {detail}")
        print(self.defects[-1], flush=True)

    def attack(self, claim, kind):
        refuter = Refuter(claim, Budget())
        found = refuter.search(ATTACK, Effort.THOROUGH)
        self.counts["attacks that found no model"] += not (found or refuter.models_tried)
        if found:
            self.report(kind, claim, presented(found)[1])

    def check_table(self, claim, table):
        """What is proved of the written-out claim must hold of the original, which the refuter evaluates itself."""
        self.counts["written out"] += 1
        if isinstance(proof := find_proof(table.claim, Budget(DEEP_PROOF)), Proved):
            self.counts["written out and proved"] += 1
            provided = (*table.provided, *map(table.restored, proof.provided))
            self.attack(Claim(claim.goal, (*claim.hypotheses, *provided)), "WRONG TABLE")

    def check(self, topic, claim, random):
        self.counts["claims"] += 1
        self.topics[topic] += 1
        if topic == "matrices":
            for wrong in MATRICES["check"](claim, self.counts):
                self.report("WRONG PROOF", wrong, "it fails for small matrices")
            return
        if (table := tabulated(claim)) is not None:
            self.check_table(claim, table)
        is_deep = not random.randrange(DEEP) or topic in DEEP_TOPICS
        proof = find_proof(claim, Budget(DEEP_PROOF if is_deep else SHALLOW_PROOF))
        if not isinstance(proof, Proved):
            return
        self.counts["proved"] += 1
        self.attack(claim, "WRONG PROOF")
        if (mutant := mutated(random, claim)) != claim:
            self.counts["certificates replayed"] += 1
            with suppress(Rejected, OutOfWork):
                certify(mutant, proof.theorem.certificate, Budget(DEEP_PROOF))
                self.counts["replays accepted"] += 1
                self.attack(mutant, "WRONG REPLAY")


def fuzz(count, seed, job=0, jobs=1):
    """Job number `job` of `jobs` takes its share of the first `count` claims."""
    fuzzer = Fuzzer()
    for number, (topic, claim) in islice(enumerate(claims(seed)), job, count, jobs):
        proved = fuzzer.counts["proved"] + fuzzer.counts["written out and proved"]
        try:
            fuzzer.check(topic, claim, Random(number))
        except LimitError:
            fuzzer.counts["beyond a limit"] += 1
        except Exception:
            fuzzer.report("CRASH", claim, "".join(traceback.format_exc().splitlines(keepends=True)[-7:]))
        fuzzer.proved[topic] += fuzzer.counts["proved"] + fuzzer.counts["written out and proved"] > proved
        if number % 5000 == 4999:
            print(f"reached claim {number + 1}", file=sys.stderr, flush=True)
    return fuzzer


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        done = list(pool.map(partial(fuzz, options.claims, options.seed, jobs=options.jobs), range(options.jobs)))
    defects = sum(len(fuzzer.defects) for fuzzer in done)
    for topic, total in sorted(sum((fuzzer.topics for fuzzer in done), Counter()).items()):
        print(f"{topic}: {sum(fuzzer.proved[topic] for fuzzer in done)} proved of {total}")
    print(dict(sum((fuzzer.counts for fuzzer in done), Counter())))
    print(f"{defects} defects, {os.times().children_user:.0f} s of CPU time")
    sys.exit(bool(defects))
