from fractions import Fraction

import pytest

from symbolic_it.core import terms as t
from symbolic_it.core.claims import FunctionOf, Independent, Markov, relation
from symbolic_it.meaning.itip import read_itip, read_itip_statement

from ..entropies import MI, H, W, X, Y


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("I(X;Y|W) <= H(X,W)", relation(MI(X(), Y(), W()), "<=", H(X(), W()))),
        (" -2*H( X | Y )+0.1H(W)==0 ", relation(-(2 * H(X(), given=[Y()])) + Fraction(1, 10) * H(W()), "=", 0)),
        ("X/Y/W", Markov(((X(),), (Y(),), (W(),)))),
        ("X,W -> Y -> W", Markov(((X(), W()), (Y(),), (W(),)))),
        ("X.Y,W", Independent(((X(),), (Y(), W())))),
        ("X:Y,W", FunctionOf((X(),), (Y(), W()))),
    ],
)
def test_a_statement_is_read(text, meaning):
    assert read_itip_statement(text) == meaning


def test_one_variable_has_one_name():
    variables = read_itip("H(X1,X_1,X_{1},X12,X_{12}) >= 0").goal.find(t.RandomVariable)
    assert [variable.name for variable in variables] == ["X_1", "X_{12}"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "H(P,Q) >= H(P)",
            "H(XY) >= 0",
            "1/2 H(X) >= 0",
            "H(Y|x) >= 0",
            "H(X_n) >= 0",
            "1e-3 H(X) >= 0",
        ),
        *("H(X) H(Y) >= 0", "0 <= H(X) <= 1", "H(X) >=", "H(X)", "I(X) >= 0", "H(X;Y) >= 0", "H(X|) = 0", "1 = 1"),
        *("X/Y", "X:Y:W", "X.", "", "H(X) >= " + "9" * 5000, "H(X) => 0"),
    ],
)
def test_anything_else_is_left_to_the_latex_reader(text):
    assert read_itip(text) is None
    assert read_itip("H(X) >= 0", [text]) is None
