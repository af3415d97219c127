"""The rules: what each kind of certificate establishes, and when it is refused."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import reduce

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import And, Claim, ForAll, Implies, Op, Relation, relation
from symbolic_it.kernel import balls, signs, sums
from symbolic_it.kernel import certificates as c
from symbolic_it.kernel.algebra import multiply
from symbolic_it.kernel.assumptions import usable_gap
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.context import Context, Index
from symbolic_it.kernel.definedness import conditions
from symbolic_it.kernel.derivatives import differentiate
from symbolic_it.kernel.entropic import check_entropic
from symbolic_it.kernel.errors import Rejected, require
from symbolic_it.kernel.extrema import open_extremum
from symbolic_it.kernel.polynomial import LARGE, Kind, Poly, Value
from symbolic_it.kernel.sequences import unfolded
from symbolic_it.kernel.signset import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    SIGNS_OF,
    Signs,
    plus,
    raised,
    times,
)
from symbolic_it.kernel.smooth import is_continuous, is_smooth

_X, _Y, _Z = (t.RandomVariable(name, t.Alphabet(f"\\mathcal{{{name}}}")) for name in "XYZ")
SHANNON_BASICS = {
    "information_nonnegative": relation(t.Information((_X,), (_Y,), (_Z,)), ">=", 0),
    "entropy_nonnegative": relation(t.Entropy((_X,), (_Y,)), ">=", 0),
    "entropy_le_log_size": relation(t.Log(t.Size(_X.alphabet)), ">=", t.Entropy((_X,))),
}
_ELEMENTARY = {Relation, Implies, t.Num, t.Const, t.Var, t.Add, t.Neg, t.Mul, t.Div, t.Pow, t.Log, t.Fn}


def establish(context: Context, goal: Relation, proof: c.Proof) -> None:
    """Return only if the relation holds, in the context, wherever both its sides are defined."""
    match proof:
        case c.Split(on) if not context.absurd:
            pivot = _finite(context, on).term
            for op, branch in zip(("<", "=", ">"), (proof.negative, proof.zero, proof.positive), strict=True):
                establish(context.assuming([relation(pivot, op, 0)]), goal, branch)  # type: ignore[arg-type]
        case c.Using(reason, rest) if not context.absurd:
            poly, known = conclusion(context, reason)
            facts = [relation(_finite(context, poly.term).term, op, 0) for op in SIGNS_OF if SIGNS_OF[op] == known]
            establish(context.assuming(facts), goal, rest)
        case c.Bounded(rest) if not context.absurd:
            establish(context.assuming(coverage(context, goal)), goal, rest)
        case c.Squaring(rest) if not context.absurd:
            establish(context, squared(context, goal), rest)
        case c.Unfolding(parts, rest) if not context.absurd:
            establish(context, unfolded(context, goal, parts), rest)
        case c.By(reasons) if not context.absurd:
            _compare(context, goal, reasons)
        case _:
            require(context.absurd, "not a proof")


def _sides_in_order(goal: Relation) -> tuple[t.Term, t.Term]:
    require(goal.op in ("<=", ">="), "the rule is for inequalities that are not strict")
    return (goal.lhs, goal.rhs) if goal.op == "<=" else (goal.rhs, goal.lhs)


def coverage(context: Context, goal: Relation) -> list[t.Prop]:
    """What holds unless the larger side is `+oo` or the smaller is `-oo`."""
    below, above = _sides_in_order(goal)
    found = []
    for side in (above, -below):
        with suppress(Rejected):
            found += _covered(context.avoiding(goal), side)
    return found


def _covered(context: Context, side: t.Term) -> list[t.Prop]:
    """What holds unless the side is `+oo`: no log in it is of 0 where its weight is not. All must push it upwards."""
    poly, found = context.normal(side), list[t.Prop]()
    for base in (base for base in poly.atoms if not context.is_finite(Poly.of(base))):
        powers = poly.powers_of(base)
        require(set(powers) <= {0, 1} and context.is_finite(powers[1]), "the side is not linear in its infinite terms")
        inner, indices, body = context.avoiding(side).open_sum(base)
        named = [var.sort for var in context.names]
        generic = all(isinstance(i.domain, t.Alphabet) and i.domain not in named for i in indices if i.continuous)
        require(generic, "an integral says nothing of single points")
        for log in (log for log in body.atoms if not inner.is_finite(Poly.of(log))):
            parts = body.powers_of(log)
            require(log.kind is Kind.LOG and set(parts) == {1} and inner.is_finite(log.inner), "not a weighted log")
            weight = multiply(inner, parts[1], powers[1])
            if not inner.is_finite(multiply(inner, weight, Poly.of(log))):
                require(inner.is_finite(weight) and inner.sign(weight) <= NONPOSITIVE, "the side may be -oo")
                counts = And(tuple(relation(part.term, "!=", 0) for part in (powers[1], parts[1])))
                found.append(Implies(counts, relation(log.inner.term, "!=", 0)))
                for index in reversed(indices):
                    found[-1] = ForAll((index.var,), index.domain, found[-1])
    return found


def squared(context: Context, goal: Relation) -> Relation:
    """`a <= sqrt(b)` follows from `a^2 <= b`, even where `b` is infinite."""
    below, above = _sides_in_order(goal)
    if not isinstance(above, t.Pow) or context.normal(2 * above.exponent).constant != 1:
        raise Rejected("the larger side is no square root")
    return relation(below**2, "<=", above.base)


def _compare(context: Context, goal: Relation, reasons: tuple[c.Reason, ...]) -> None:
    lhs, rhs = (_plain_infinity(context, context.normal(side)) for side in (goal.lhs, goal.rhs))
    wanted, infinity = SIGNS_OF[goal.op], Poly.of(LARGE)
    for side, poly in ((goal.lhs, lhs), (goal.rhs, rhs)):
        written = isinstance(side, t.Add) and t.INFINITY in side.terms
        require(not written or LARGE in poly.atoms, "a side is oo - oo")
    if goal.op in ("<=", ">="):
        below, above = (lhs, rhs) if goal.op == "<=" else (rhs, lhs)
        if below == -infinity or above == infinity:
            return
    if 0 not in wanted and (lhs, rhs) not in ((infinity, -infinity), (-infinity, infinity)):
        # A strict gap survives the limit in L only if one side stays put, and convergence is never assumed for that.
        require(any(_surely_finite(context, side) for side in (lhs, rhs)), "both sides may be infinite")
        powers = [item for side in (lhs, rhs) for monomial in side.terms for item in monomial]
        squashed = [base for base, k in powers if (k < 0 or base.kind is Kind.EXP) and _may_diverge(base.term)]
        require(not squashed, "a strict gap may close where an integral or a series diverges")
    gap, found = lhs - rhs, ANY
    for reason in reasons or (c.Plus(()),):
        poly, known = conclusion(context, reason)
        if poly.constant is not None and signs.of_number(poly.constant).isdisjoint(known):
            return  # the reason shows that this case does not arise
        rest = gap - poly
        found &= plus(known, NULL if context.is_zero(rest) else context.sign(rest))
    require(found <= wanted, "the certificate does not give the difference of the sides its sign")


def _plain_infinity(context: Context, poly: Poly) -> Poly:
    powers = poly.powers_of(LARGE)
    if set(powers) - {0} == {1} and all(map(context.is_finite, powers.values())):
        direction = context.sign(powers[1])
        if len(direction) == 1 and direction <= NONZERO:
            return Poly.of(LARGE) * min(direction)
    return poly


def _may_diverge(term: t.Term) -> bool:
    unbounded = any(isinstance(var.sort, t.Sort) for part in term.find(t.Extremum) for var in part.vars)
    return unbounded or term.has(t.Integral) or t.INFINITY in term.walk()


def _surely_finite(context: Context, poly: Poly) -> bool:
    return not _may_diverge(poly.term) and context.is_finite(poly)


def _finite(context: Context, term: t.Term) -> Poly:
    poly = context.normal(term)
    require(context.is_finite(poly), "a term of the certificate may be infinite")
    return poly


def conclusion(context: Context, reason: c.Reason) -> tuple[Poly, Signs]:
    """A polynomial, and a set that holds its sign for all large `L`."""
    match reason:
        case c.Evident(term):
            poly = context.normal(term)
            return poly, context.sign(poly)
        case c.Square(term):
            root = context.normal(term)
            return multiply(context, root, root), raised(context.sign(root), 2)
        case c.Plus(parts):
            results = [conclusion(context, part) for part in parts]
            return Poly.sum(poly for poly, _ in results), reduce(plus, [known for _, known in results], NULL)
        case c.Times(left, right):
            (a, signs_a), (b, signs_b) = conclusion(context, left), conclusion(context, right)
            return multiply(context, a, b), times(signs_a, signs_b)
        case c.Have(Relation(lhs, op, rhs), proof):
            gap = _finite(context, lhs - rhs)
            establish(context, relation(gap.term, op, 0), proof)
            return gap, SIGNS_OF[op]
        case c.Over():
            inner, index, poly, known = _pointwise(context, reason)
            return sums.summed(inner, [index], poly), signs.of_sum(context, inner, [index], Poly({}), known)
        case c.Assumed():
            return _assumed(context, reason)
        case c.Cite():
            return _cite(context, reason)
        case c.MeanValue():
            return _mean_value(context, reason)
        case c.Steps():
            return _steps(context, reason)
        case c.Renumbered() | c.Cut():
            return _regrouped(context, reason), NULL
        case c.Optimum():
            return _optimum(context, reason)
        case c.Vanishing():
            return _vanishing(context, reason)
        case c.Enclosure():
            return _enclosure(context, reason)
        case c.Shannon(Relation() as statement):
            check_shannon(context, context.props, reason)
            return usable_gap(context, statement), SIGNS_OF[statement.op]
    raise Rejected("not a reason")


def _pointwise(context: Context, reason: c.Over) -> tuple[Context, Index, Poly, Signs]:
    require(context.supports.get(reason.domain, True) is not None, "an alphabet of no known extent")  # type: ignore[arg-type]
    _, model = context.enter(reason.domain, reason.domain)
    require(reason.var.sort == model.var.sort, "a variable does not fit its domain")
    index = Index(reason.var, model.domain)
    inner = context.avoiding(reason.domain).binding(index)
    return inner, index, *conclusion(inner, reason.reason)


def _assumed(context: Context, reason: c.Assumed) -> tuple[Poly, Signs]:
    prop, values = reason.hypothesis, list(reason.values)
    require(prop in context.props, "not a hypothesis")
    weights: list[t.Term] = []
    while isinstance(prop, ForAll | Implies):
        if isinstance(prop, Implies):
            require(context.holds(prop.premise), "the premise of a hypothesis is not evident")
            prop = prop.conclusion
        else:
            require(bool(values) and context.contains(prop.domain or prop.vars[0].sort, values[0]), "out of range")
            prop = substitute(prop.body, {prop.vars[0]: Value(_finite(context, values.pop(0)).term)})
            weights = [t.Mass(mass.law, mass.given) for mass in prop.find(t.Mass) if mass.given]
    if not isinstance(prop, Relation):
        raise Rejected("a hypothesis that is no relation")
    require(all(context.holds(relation(weight, ">", 0)) for weight in weights), "a conditional may be undefined")
    return usable_gap(context, prop), SIGNS_OF[prop.op]


def citable_form(claim: Claim) -> tuple[Relation, tuple[t.Prop, ...]]:
    """The statement and all that it needs, if it is about real numbers and its logs are simple."""
    goal, hypotheses = claim.goal, claim.hypotheses
    if not isinstance(goal, Relation) or any(not prop.kinds <= _ELEMENTARY for prop in (goal, *hypotheses)):
        raise Rejected("only a relation between elementary terms can be cited")
    require(not any(prop.has(t.Log) for prop in hypotheses), "a hypothesis of a cited theorem holds a log")
    for side in (goal.lhs, goal.rhs):
        for summand in side.terms if isinstance(side, t.Add) else (side,):
            logs = [part for part in summand.walk() if isinstance(part, t.Log)]
            require(len(logs) <= 1, "a term of a cited theorem holds two logs")
    divisions = [relation(part.bottom, "!=", 0) for log in goal.find(t.Log) for part in log.find(t.Div)]
    divisions += [relation(part.base, "!=", 0) for log in goal.find(t.Log) for part in log.find(t.Pow)]
    needed = [needed for prop in (*hypotheses, goal) for needed in conditions(prop, hypotheses)]
    return goal, (*hypotheses, *needed, *divisions)


def _cite(context: Context, reason: c.Cite) -> tuple[Poly, Signs]:
    statement, premises = citable_form(context.record.cite(reason.lemma)[0])
    values = {var: Value(_finite(context, value).term) for var, value in reason.values}
    letters = frozenset().union(*map(free_vars, (statement, *premises)))
    require(letters == set(values) and all(var.sort is t.Sort.REAL for var in values), "each real letter needs a value")
    for k, premise in enumerate(substitute(premise, values) for premise in premises):
        if k < len(reason.proofs) and isinstance(premise, Relation):
            _finite(context, premise.lhs - premise.rhs)
            establish(context, premise, reason.proofs[k])
            context = context.assuming([premise]) if premise.op != "=" else context
        else:
            require(context.holds(premise), "a condition of the theorem is not evident")
    instance = substitute(statement, values)
    for side in (instance.lhs, instance.rhs):
        summands = side.terms if isinstance(side, t.Add) else (side,)
        unbounded = [part for part in summands if not context.is_finite(context.normal(part))]
        require(len(unbounded) <= 1, "a side of the theorem may be oo - oo")
    return usable_gap(context, instance), SIGNS_OF[instance.op]


def _mean_value(context: Context, reason: c.MeanValue) -> tuple[Poly, Signs]:
    context.uses(Axiom.MEAN_VALUE)
    low, high = _finite(context, reason.low), _finite(context, reason.high)
    length = context.sign(high - low)
    require(length <= NONNEGATIVE and reason.var.sort is t.Sort.REAL, "the ends of an interval are not in order")
    index = Index(reason.var, t.Interval(low.term, high.term))
    outer = context.avoiding(index.domain)
    closed, between = outer.binding(index, closed=True), outer.binding(index)
    function = _finite(closed, reason.function)
    require(is_continuous(closed, function, index.var), "the function may not be continuous on the whole interval")
    require(is_smooth(between, function, index.var), "the function may not have a derivative between the ends")
    op: Op = (">" if reason.strictly else ">=") if reason.increasing else "<" if reason.strictly else "<="
    establish(between, relation(differentiate(context.blank, function.term, index.var), op, 0), reason.slope)
    start, end = (_finite(context, substitute(function.term, {index.var: point.term})) for point in (low, high))
    return end - start, times(SIGNS_OF[op], length)


def _steps(context: Context, reason: c.Steps) -> tuple[Poly, Signs]:
    low, high = (_finite(context, end) for end in (reason.low, reason.high))
    length = context.sign(high - low)
    whole = context.is_integer(low) and context.is_integer(high) and reason.var.sort is t.Sort.INTEGER
    require(whole and length <= NONNEGATIVE and reason.op != "!=", "the ends are not integers in order")
    index = Index(reason.var, t.Range(low.term, (high - 1).term))
    outer = context.avoiding(index.domain)
    inner, whole_range = outer.binding(index), outer.binding(Index(index.var, t.Range(low.term, high.term)))
    function = _finite(whole_range, reason.function).term

    def value(scope: Context, point: t.Term) -> Poly:
        return _finite(scope, substitute(function, {reason.var: point}))

    step = value(inner, reason.var + 1) - value(inner, reason.var)
    establish(inner, relation(step.term, reason.op, 0), reason.step)
    return value(context, high.term) - value(context, low.term), times(SIGNS_OF[reason.op], length)


def _regrouped(context: Context, reason: c.Renumbered | c.Cut) -> Poly:
    total, point = reason.total, reason.last if isinstance(reason, c.Cut) else reason.origin
    [var], span = total.vars, total.domain
    if not isinstance(span, t.Range) or total.where or var in free_vars(point) or span.low == -t.INFINITY:
        raise Rejected("not a plain sum over a range")
    require(context.is_integer(context.normal(point)), "the point is not known to be an integer")
    whole, endless = _finite(context, total), span.high == t.INFINITY
    # A series that is written out could diverge, and be solved for from its own tail.
    require(not endless or all(base.term.has(t.Apply) for base in whole.atoms if base.kind is Kind.SUM), "no family")
    if isinstance(reason, c.Cut):
        require(context.contains(t.Range(span.low - 1, span.high), point), "the point is not known to lie inside")
        parts = [replace(total, domain=half) for half in (t.Range(span.low, point), t.Range(point + 1, span.high))]
    elif reason.is_reversed:
        require(not endless, "a series has no last term")
        moved = t.Range(point - span.high, point - span.low)
        parts = [t.Sum((var,), moved, substitute(total.body, {var: point - var}))]
    else:
        moved = t.Range(span.low - point, span.high if endless else span.high - point)
        parts = [t.Sum((var,), moved, substitute(total.body, {var: point + var}))]
    return whole - Poly.sum(_finite(context, part) for part in parts)


def rivals(context: Context, extremum: t.Extremum, at: t.Term) -> tuple[Context, Relation, Poly]:
    """What must hold of every other point if `at` is the optimum, and the value of the extremum then."""
    require(len(extremum.vars) == 1, "an optimum is shown in one variable")
    inner, [var], body, region = open_extremum(context.avoiding(at), extremum)
    body, point = _finite(inner, body).term, Value(_finite(context, at).term)
    inside = context.contains(var.sort, at) and all(context.holds(substitute(p, {var: point})) for p in region)
    require(inside, "the point is not known to lie in the region")
    best, largest = _finite(context, substitute(body, {var: point})), extremum.kind.endswith("max")
    if not extremum.kind.startswith("arg"):
        return inner, relation(best.term, ">=" if largest else "<=", body), best
    others = inner.assuming([relation(var, "!=", point)])
    return others, relation(best.term, ">" if largest else "<", body), context.normal(point)


def _optimum(context: Context, reason: c.Optimum) -> tuple[Poly, Signs]:
    inner, comparison, value = rivals(context, reason.extremum, reason.at)
    establish(inner, comparison, reason.others)
    return context.normal(reason.extremum) - value, NULL


def _vanishing(context: Context, reason: c.Vanishing) -> tuple[Poly, Signs]:
    inner, index, poly, known = _pointwise(context, reason.terms)
    require(known <= NONNEGATIVE and inner.is_finite(poly), "the terms are not known to be nonnegative and finite")
    require(context.contains(index.domain, reason.at), "the point is not known to lie in the domain")
    # An integral says nothing of one point, so the point must be one that no hypothesis singles out.
    # Nor may it be asked of a continuum of integrands at once.
    singled_out = any(reason.at in free_vars(tree) for tree in (poly.term, *context.props))
    varying = any(var.name.startswith("@") and var.sort is t.Sort.REAL for var in context.names)
    generic = getattr(reason.at, "sort", None) == index.domain and not (singled_out or varying or context.bounds)
    require(generic or not index.continuous, "an integrand vanishes only almost everywhere")
    establish(context, relation(sums.summed(inner, [index], poly).term, "<=", 0), reason.bound)
    return context.normal(substitute(poly.term, {index.var: reason.at})), NULL


def _enclosure(context: Context, reason: c.Enclosure) -> tuple[Poly, Signs]:
    context.uses(Axiom.BALLS)
    for var, low, high in reason.box:
        inside = context.contains(t.Interval(t.as_term(low), t.as_term(high)), var, closed=True)
        require(inside and low <= high, "a letter is not known to lie in the box")
    poly = context.normal(reason.term)
    return poly, balls.sign_on_box(poly, {var: (low, high) for var, low, high in reason.box}, context.budget)


def check_shannon(context: Context, hypotheses: tuple[t.Prop, ...], reason: c.Shannon) -> None:
    for name, basic in SHANNON_BASICS.items():
        require(context.record.cite(name) == (Claim(basic), ()), "Shannon's basic inequalities are missing")
    check_entropic(hypotheses, reason.statement, reason.combination)
    context.record.converges |= reason.combination.converges
