from symbolic_it import prove

VECTORS = [r"x \in \mathbb{R}^n", r"w \in \mathbb{R}^n"]


def test_a_label_may_be_listed_beside_vectors():
    assume = [*VECTORS, r"y \in \{-1, 1\}"]
    assert prove(r"\nabla_w (y w^\top x) = y x", assume=assume).verdict == "proved"
    assert prove(r"\nabla_w (y w^\top x) = x", assume=assume).verdict == "refuted"


def test_vectors_may_be_said_to_differ():
    assert prove(r"\|x - w\|^2 > 0", assume=[*VECTORS, r"x \ne w"]).verdict == "proved"
    assert prove(r"\|x - w\|^2 > 0", assume=VECTORS).verdict != "proved"


def test_an_erasure_is_no_bit():
    rows = [rf"P(Y = {y} | X = {x}) = {mass}" for x in "01" for y, mass in ((x, "1 - a"), ("e", "a"))]
    assert prove("H(X | Y) = a H(X)", assume=[r"X \in \{0, 1\}", "0 < a < 1", *rows]).verdict != "refuted"
