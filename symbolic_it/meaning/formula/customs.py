"""What letters usually stand for. It is the last resort, where neither a declaration nor the use of a letter tells."""

from __future__ import annotations


def _letters(spellings: str) -> frozenset[str]:
    return frozenset(spellings.split())


VARIABLES = _letters("X Y Z U V W")  # inside a measure or an expectation
OUTCOMES = _letters("x y z")
NOISES = _letters(r"\epsilon \varepsilon \xi")  # in an expectation in which nothing else is random
INDICES = _letters(r"i j k l m n t \ell")
COUNTS = _letters("m n M N")  # where they are numbers as well as indices
LENGTHS = _letters("i j k l m n t K N T")  # the `n` of `X^n`
LAST = _letters("m n K N T")  # the index of the last member of a sequence
ANY_MEMBER = _letters("i j k t")  # `X_i` stands for each member
PARAMETERS = _letters(r"\theta \phi")  # of a law or a function, in its subscript
PROBABILITIES = _letters(r"\epsilon \varepsilon \alpha \delta \lambda")  # in `H(.)`
CONSTANTS = _letters("a b c")  # one value, in a hypothesis
ARGUMENTS = _letters("x y z t")  # every value, in a hypothesis about a function
FUNCTIONS = _letters("u v f g")  # beside another letter whose derivative is written
TRANSFORMS = _letters(r"f g \phi \varphi \psi T")  # in `Y = g(X)`
ORDERS = _letters(r"O o \mathcal{O} \mathrm{O} \tilde{O}")  # of growth, before a bracket
LAWS = _letters("P Q R p q")
CAPITAL_LAWS = _letters("P Q R M U")  # `H(P, U)` is a cross-entropy, but `H(P, X)` is not
LAW_LABELS = _letters(r"G \mathcal{D}")  # `p_G` is a law of its own, and `p_X` is a marginal
MATRICES = _letters(r"A X W \Sigma")  # under `^{-1}`
SPACES = _letters(r"\chi \Omega \mathbb{R}")  # the whole alphabet, whatever the variable
VECTORS = _letters(r"x y z u v w b \mu \theta \beta \epsilon \varepsilon")  # beside matrices
CAPITAL_NUMBERS = _letters("C D J K L N T Z")  # beside matrices, if they fit no other way
NOT_RANDOM = _letters(r"a b c m w \mu \theta \beta \alpha \lambda \sigma \pi")  # in the mean of a random vector
FUNCTIONS_OF_VECTORS = _letters(r"f g h p q F J \ell \phi \varphi \psi \sigma \Gamma")  # before a bracket
