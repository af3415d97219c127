"""The figures of the handouts, for your own use: `draw("binary_entropy").savefig("entropy.png")`."""

from __future__ import annotations

from typing import TYPE_CHECKING, get_args

from symbolic_it.core.chain import FigureName
from symbolic_it.handouts.extra import require_extra
from symbolic_it.handouts.model import Base, chosen

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["NAMES", "draw"]

NAMES: tuple[str, ...] = get_args(FigureName)


def draw(name: str, *, base: int | str = 2) -> Figure:
    """A new matplotlib figure. `name` is one of `NAMES`, and `base` is 2, 10 or "e"."""
    require_extra()
    from symbolic_it.handouts import drawing

    return drawing.draw(chosen("figure", name, FigureName), chosen("base", base, Base))
