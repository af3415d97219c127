"""How the kernel says no."""


class Rejected(Exception):
    """A certificate, or a term in it, is not accepted. This never means that the claim is false."""


class Contradictory(Rejected):
    """The hypotheses cannot all hold, so nothing is proved from them."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)
