"""The entries that are written in SymPy. SymPy alone works out the numbers here, so it is a check on the kernel."""

import mpmath
import pytest
import sympy as sp
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from symbolic_it.derivations import load

from symbolic_it import (
    KL,
    CrossEntropy,
    Derivation,
    Distribution,
    Entropy,
    Expectation,
    Log,
    MutualInformation,
    RandomVariable,
)
from symbolic_it.api import drafts
from symbolic_it.core.chain import Case, Chain
from symbolic_it.core.claims import Definition, HasLaw
from symbolic_it.core.unfold import definition_of
from symbolic_it.moves.keys import key
from symbolic_it.symbolic.bridge import from_sympy
from symbolic_it.symbolic.export import exporter

NAMES = ["logarithm", "entropy", "divergence", "conditional-average", "conditional-entropy", "chain-rule"]
ENTRIES = [entry for name in [*NAMES, "logistic-loss"] for entry in load(name)]
SIZE = 2  # of each alphabet and each range

shares = st.integers(1, 9).map(lambda tenths: sp.Rational(tenths, 10))


def masses(draw, count):
    weights = [draw(shares) for _ in range(count)]
    return [weight / sum(weights) for weight in weights]


def table(draw, variables):
    return sp.Array(masses(draw, SIZE ** len(variables)), (SIZE,) * len(variables)).tolist()


# What the hypotheses of an entry or of a case need of values that were drawn between 0 and 1.
TIED = {
    "The mean value theorem": lambda v: {"c": (v["x"] - 1) / sp.log(v["x"])},
    "To the right of 1": lambda v: {"c": 1 + v["c"], "x": 2 + v["x"]},
    "To the left of 1": lambda v: {"x": v["x"] * v["c"]},
    "At 1": lambda v: {"x": 1},
    "rarer-event": lambda v: {"a": v["a"] * v["b"]},
    "When the frequencies are the probabilities": lambda v: {"N_H": v["N"] * v["p_1"], "N_T": v["N"] * v["p_2"]},
    "die-ratio": lambda v: {"n": [v["N"] * mass for mass in v["p"]]},
    "independent-events": lambda v: {"p": sp.tensorproduct(*(sp.Array(row) / sum(row) for row in v["p"])).tolist()},
    "The uniform law reaches the bound": lambda v: {"p": [sp.Rational(1, SIZE)] * SIZE},
}


def chains_in_sympy(entry):
    """Each chain's case, its signs, its lines with all names written out, and the hypotheses on numbers."""
    worked, case = entry.derivation.worked, Case(entry.name)
    for part in worked.parts:
        case = part if isinstance(part, Case) else case
        if isinstance(part, Chain):
            known = (*worked.definitions, *worked.hypotheses, *case.hypotheses)
            export = exporter([*part.terms, *known], [prop for prop in known if isinstance(prop, HasLaw)])
            lines = [export(term) for term in part.terms]
            for definition in (prop for prop in known if isinstance(prop, Definition)):
                lines = [written_out(line, export(definition.head), export(definition.body)) for line in lines]
            stated = [export(prop) for prop in known if not isinstance(prop, Definition | HasLaw)]
            yield case.title, [line.op for line in part.lines], lines, [p for p in stated if p.is_Relational]


def written_out(line, head, body):
    return line.subs(head, body) if head.is_Symbol else line.replace(head.func, sp.Lambda(head.args, body))


def model(draw, title, formulas):
    """The substitutions that give every law, family, function and letter of `formulas` a value."""
    everything = sp.Tuple(*formulas)
    variables = sorted(everything.atoms(RandomVariable), key=str)
    laws = {law.name for law in everything.atoms(Distribution) if not law.is_concrete}
    families = everything.atoms(sp.IndexedBase)
    letters = [
        letter
        for letter in everything.free_symbols - {family.label for family in families}
        if type(letter) is sp.Symbol
    ]
    values = {letter.name: SIZE if letter.is_integer else draw(shares) for letter in sorted(letters, key=str)}
    values |= {family.name: masses(draw, SIZE) for family in sorted(families, key=str)}
    if any(variable.continuous for variable in variables):
        values |= {name: Distribution.family("exponential", draw(shares)) for name in sorted(laws)}
    else:
        values |= {name: table(draw, variables) for name in sorted(laws)}
    values |= TIED.get(title, lambda _: {})(values)
    return variables, laws, letters, values


def value_of(formula, variables, laws, letters, values):
    sizes = {variable.size: SIZE for variable in variables if not variable.continuous}
    counts = {letter: values[letter.name] for letter in letters if letter.is_integer}
    formula = formula.rewrite(sp.Sum).subs(sizes | counts).replace(sp.Function("f"), lambda at: 1 + at**2)
    formula = formula.replace(lambda part: isinstance(part, sp.Sum | sp.Product), term_by_term)
    formula = formula.replace(lambda part: isinstance(part, sp.Derivative), lambda part: part.doit())
    formula = formula.subs({variable.outcome: 1 for variable in variables})
    for name in laws:
        formula = formula.subs(Distribution(name, *variables), Distribution(values[name], *variables))
    formula = formula.replace(sp.Indexed, lambda family, index: values[family.name][index - 1])
    formula = formula.subs({letter: values[letter.name] for letter in letters})
    return formula.replace(lambda part: isinstance(part, Log), in_bits).replace(sp.Integral, by_quadrature)


def term_by_term(total):
    body, join = total.function, sp.Add if isinstance(total, sp.Sum) else sp.Mul
    for index, low, high in total.limits:
        first = 0 if body.has(sp.Piecewise) else low  # the mass of a coin, whose outcomes count from 0
        body = join(*(body.subs(index, value) for value in range(first, high + 1)))
    return body


def in_bits(log):
    argument, base = log.args
    return sp.log(argument) / sp.log(base if base.is_number and base.is_positive else 2)


def by_quadrature(body, limits):
    """The densities here start at 0, and may jump at a tenth."""
    x, low, high = limits
    ends = [*(sp.Rational(tenths, 10) for tenths in range(11)), 10, 100, 1000]
    pieces = [float(end) for end in ends if low <= end <= high]
    inside = sp.lambdify(x, body, "mpmath")
    return sp.Float(mpmath.quad(lambda at: 0 if mpmath.isnan(value := inside(at)) else value, pieces))


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_sympy_confirms_each_line(entry):
    chains = list(chains_in_sympy(entry))

    @settings(max_examples=3, deadline=None, derandomize=True, database=None, phases=[Phase.generate])
    @given(st.data())
    def holds(data):
        for title, signs, lines, hypotheses in chains:
            values = model(data.draw, title, [*lines, *hypotheses])
            for hypothesis in hypotheses:
                assert_holds(hypothesis.rel_op, *(value_of(side, *values) for side in hypothesis.args))
            numbers = [value_of(line, *values) for line in lines]
            for sign, before, after in zip(signs, numbers, numbers[1:], strict=False):
                assert_holds(sign, before, after)

    holds()


def assert_holds(sign, before, after):
    gap = float(after) - float(before)
    if abs(gap) < 1e-9:
        assert "=" in sign
    else:
        assert sign[0] == ("<" if gap > 0 else ">")


def test_no_formula_is_text_and_moves_compute_two_thirds_of_the_lines(monkeypatch):
    for entry in ENTRIES:
        entry.derivation  # noqa: B018 - so that building an entry again does not build those that it cites
    moves, sources, move, read_terms = [], [], Derivation.move, drafts.read_terms

    def counted(derivation, name, **options):
        moves.append(name)
        return move(derivation, name, **options)

    def recorded(expressions, assume):
        sources.extend([*expressions, *assume])
        return read_terms(expressions, assume)

    monkeypatch.setattr(Derivation, "move", counted)
    monkeypatch.setattr(drafts, "read_terms", recorded)
    lines = sum(len(chain.lines) for entry in ENTRIES for chain in entry.build().worked.chains)
    assert sources and not [source for source in sources if isinstance(source, str)]
    assert 3 * len(moves) >= 2 * lines


X, Y, Z, W = *map(RandomVariable, "XYZ"), RandomVariable("W", continuous=True)
p, q = Distribution("p", X), Distribution("q", X)
MEASURES = [
    Entropy(X),
    Entropy(X, Y, base=2),
    Entropy(Y, given=X),
    Entropy(Y, given=sp.Eq(X, X.outcome)),
    Entropy(W),
    Entropy(q),
    CrossEntropy(p, q),
    KL(p, q),
    KL(p.of(W), q.of(W)),
    MutualInformation(X, Y),
    MutualInformation(X, Y, given=Z),
    Expectation(X**2, p),
]


@pytest.mark.parametrize("measure", MEASURES, ids=str)
def test_the_definitions_in_sympy_are_those_of_the_kernel(measure):
    assert key(from_sympy(measure.doit())) == key(definition_of(from_sympy(measure)))
