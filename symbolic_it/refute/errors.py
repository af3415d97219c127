"""The two ways in which a term fails to have a value in a model. Either one rules the model out as a counterexample."""


class NoValue(Exception):
    pass


class Undefined(NoValue):
    """The term is undefined here."""


class Unsure(NoValue):
    """The term may well have a value, but it cannot be enclosed with certainty."""
