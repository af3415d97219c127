"""Delete or change one token of a formula: what is claimed changes, or the reader says that something is amiss."""

import re

import pytest

from symbolic_it.meaning.formula.elaboration import Assumption, Conventions, elaborate
from symbolic_it.syntax.formula.layout import chains_of

# Tokens stand between spaces. What is joined to its neighbour is decoration, or says again what the rest says.
FORMULAS = r"""
H(X) = - \sum_{x} p( x ) \log p( x )
\sum _{ x \in S } p( x ) \le 1
\sum _{ x : p( x ) > 0 } q( x ) \le 1
\sum _{ i = 2 } ^{ n } a _ i = n \bar{a}
\sum _{ j \ne i } a _{ i j } = 1
\sum _{ i = 0 , j = 2 } ^{ 3 , 4 } ( i + j ) = 27
\prod _{ k = 2 } ^{ m } ( 1 + r _ k ) \ge 1
\sum _{ k \in \{ 2 , 5 \} } k ^ 2 = 29
\int _ A p( x ) dx \le 1
\int _ 0 ^ 3 t ^ 2 dt = 9
[ t ^ 2 ] _{t = 1} ^ 3 = 8
\min _{ \theta \in \Theta } ( \theta - 1 ) ^ 2 \ge 0
\max _{ t \in [ 2 , 3 ) } t ^ 2 \le 9
\arg\max _{ t : t < 1 } t ^ 3 = 1
\lim _{ x \to 0 ^+ } x \ln x = 0
\frac { d ^ 2 } { d x ^ 2 } x ^ 3 = 6 x
\nabla _ w ( w ^ 2 + b ) = 2 w
\log _ 2 8 + \ln ^ 2 y = 3
\sqrt [ 3 ] { 8 } + \binom { 4 } { 2 } + 3 ! = 14
\lfloor 2.5 \rfloor + | a - b | \ge 2
\exp ( a ) ^ 2 + \tanh ^ 3 b > 0
\sin ^ 2 x + \cos x \le 2
I( X ; Y | Z , W = w ) \le H _ 2 ( X | Z )
H( X _ 1 ^ n ) \le n \log | \mathcal{X} |
D _ 2 ( p \| q ) + H( p , r ) \ge 0
\mathbb{E} _{ q } [ f( X ) ^ 2 ] \ge 0
\mathbb{E} _{ z \sim q( z | x ) } [ g( z ) ] ^ 3 = c
\mathrm{Var} _ q ( X + 1 ) \ge 0
P( X > a | Y = y ) \le 1
p _ \theta ( x | y ; \phi ) \ge 0
\mathcal{N}( x ; \mu , \sigma ^ 2 ) > 0
\mathbb{1}[ x \in A ] + \delta _{ i j } \le 2
\begin{cases} 1 & x > 0 \\ 2 & x < 0 \end{cases} \le 2
f ' ( x ) + g _ k ( x ) ^ 2 = 0
\| u - v \| ^ 2 \ge w ^ T v
7 \equiv 2 \pmod{ 5 }
3 \text{kbit} = 3000
X \perp Y | Z
X \to Y \to Z
X \sim \mathrm{Bin}( n , p )
a _ i > 0 \quad \forall i > 3
f( t ) > 1 \quad \exists t > 3
x \in ( 0 , 1 ]
\begin{aligned} a &= b \\ &\quad ( 1 + c ) \end{aligned}
""".strip().splitlines()
LAYOUT = (r"\\", "&", r"&\quad", r"\quad")
ADDED = ["_ 7", "^ 7", "'"]


def meaning(text):
    """The readings, or None if a diagnostic appears."""
    chains = chains_of(text)
    conditions = tuple(chain for chain in chains if chain.is_condition)
    stated = [Assumption(chain, conditions, may_define=False) for chain in chains if not chain.is_condition]
    if not stated or any(chain.remark or chain.label for chain in chains):
        return None
    reading = elaborate([], stated, Conventions(document=True))[0]
    found = list(reading.premises.values())
    return None if any(each.error for each in found) else [(each.prop, each.guesses) for each in found]


def changes(tokens):
    for i, token in enumerate(tokens):
        others = [] if token in LAYOUT else [""]
        if re.fullmatch(r"[\d.]+", token):
            others.append("6" if token != "6" else "7")
        elif re.fullmatch(r"[a-zA-Z]|\\(theta|Theta|phi|mu|sigma)", token):
            others.append("K" if token.lstrip("\\")[0].isupper() else "s")
        others += {"+": ["-"], "-": ["+"], "=": ["<"], "<": [">"], ">": ["<"], r"\in": [r"\notin"]}.get(token, [])
        if token[-1] not in "_^{([" and token not in LAYOUT and "\\begin" not in token:
            others += [f"{token} {script}" for script in ADDED]
        for other in others:
            yield " ".join([*tokens[:i], other, *tokens[i + 1 :]])


@pytest.mark.parametrize("formula", FORMULAS)
def test_no_token_is_passed_over(formula):
    original = meaning(formula)
    assert original is not None
    assert not [text for text in changes(formula.split()) if meaning(text) == original]
