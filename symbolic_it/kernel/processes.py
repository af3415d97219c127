"""What a hypothesis about a sequence says of its entropies, member by member."""

from __future__ import annotations

from dataclasses import replace

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, fresh
from symbolic_it.core.claims import ForAll, Implies, Independent, Markov, relation
from symbolic_it.core.sequences import Process


def consequences(process: Process, last: t.Term | None) -> list[t.Prop]:
    """`last` is the index at which the sums of the claim end."""
    plain, law, span = process.variable, process.law, process.span or t.Range(t.ONE, t.INFINITY)
    low, high = span.low, (last if span.high == t.INFINITY else span.high)
    i = fresh(t.Var("i", t.Sort.INTEGER), free_vars(process) | free_vars(last or t.ZERO))

    def block(first: t.Term, final: t.Term) -> tuple[t.Variable, ...]:
        return (t.Block(plain.name, plain.alphabet, first, final),)

    def news(first: t.Term, final: t.Term) -> t.Term:
        return t.Entropy((replace(plain, index=final),), block(first, final - 1), law=law)

    now, each, later = (replace(plain, index=i),), list[t.Prop](), list[t.Prop]()
    if process.kind == "independent":
        each.append(Independent((now, block(low, i - 1)), law=law))
    elif process.kind == "markov":
        later.append(Markov((block(low, i - 2), block(i - 1, i - 1), now), law))
        each += [Markov((block(low, i - 1), now, block(i + 1, high)), law)] if high else []
    else:
        each += [relation(t.Entropy(one, law=law), "=", t.Entropy((plain,), law=law)) for one in (now, block(low, low))]
    if process.kind == "stationary":
        later.append(relation(t.Entropy(block(low + 1, i), law=law), "=", t.Entropy(block(low, i - 1), law=law)))
        later.append(relation(news(low + 1, i), "=", news(low, i - 1)))
        # The first members, moved along: conditioning on those before them too does not raise the entropy.
        later.append(relation(news(low, i), "<=", news(low, i - 1)))
        each += [Implies(relation(i, "<=", high), relation(news(low, high), "<=", news(low, i)))] if high else []
    return [
        ForAll((i,), t.Range(start, span.high), p) for start, props in ((low, each), (low + 1, later)) for p in props
    ]
