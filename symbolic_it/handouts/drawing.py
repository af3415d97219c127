"""The figures. Their curves are terms of the core, evaluated as the examples are, and told apart without colour."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from symbolic_it.core import terms as t
from symbolic_it.core.chain import Example, FigureName, Value
from symbolic_it.handouts.model import Base
from symbolic_it.refute.numeric import evaluate
from symbolic_it.render.latex import latex

BASES: dict[Base, t.Term] = {"2": t.TWO, "e": t.E, "10": t.as_term(10)}
UNITS: dict[Base, str] = {"2": "bits", "e": "nats", "10": "hartleys"}
CAPTIONS: dict[FigureName, str] = {
    "tangent": r"The curve $\ln x$ lies under its tangent $x - 1$, and touches it only at $x = 1$.",
    "binary_entropy": "The entropy of a coin is greatest when it is fair.",
    "code_length": r"The ideal length $-\log p$ of a codeword: the rarer the outcome, the longer its word.",
    "kl_directions": "The divergence between a fixed coin $p$ and a varying coin $q$, in both directions.",
    "coin_ratio": r"Three runs of tosses of the coin $p$. The mean log-likelihood ratio settles on $D(p \| q)$.",
    "sigmoid_loss": "The sigmoid turns a score $z$ into a probability, and the loss punishes a confident mistake.",
    "jensen_chord": "A chord lies under a concave curve: the mean of the logs is at most the log of the mean.",
    "information_diagram": "Each circle is an entropy. Only the region where three overlap can be negative.",
}
_STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "cm",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.hashsalt": "symbolic-it",  # else the ids in an SVG are random
}
_SOLID: dict[str, Any] = {"color": "#1f3d63", "linewidth": 1.7}
_DASHED: dict[str, Any] = {"color": "#a04a10", "linewidth": 1.4, "linestyle": "--"}
_GUIDE: dict[str, Any] = {"color": "0.5", "linewidth": 0.7, "linestyle": ":"}

_X, _Y, _Z = (t.RandomVariable(name, t.Alphabet(name)) for name in "XYZ")
_x, _u = t.outcome(_X), t.Var("u")
_P, _Q = (t.Mass(t.Law(name), ((_X, _x),)) for name in "pq")
_DIVERGENCE = t.Divergence((_x,), _P, _Q)


@dataclass(frozen=True)
class Picture:
    data: bytes
    width_pt: float
    height_pt: float

    def width_within(self, width_pt: float, height_pt: float) -> float:
        return min(self.width_pt, width_pt, height_pt * self.width_pt / self.height_pt)


def draw(name: FigureName, base: Base) -> Figure:
    with matplotlib.rc_context({**_defaults(), **_STYLE}):
        figure = Figure(figsize=(5.8 if name in ("sigmoid_loss", "information_diagram") else 4.2, 2.2))
        _DRAWINGS[name](figure, base)
        figure.tight_layout(pad=0.4)
        figure.set_layout_engine("none")
    return figure


def _defaults() -> dict[Any, Any]:
    """A user's own style, or `text.usetex`, must not change a handout."""
    return {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}


@cache
def picture(name: FigureName, base: Base, form: str) -> Picture:
    figure, file = draw(name, base), BytesIO()
    undated = {"Date": None} if form == "svg" else {"CreationDate": None}
    with matplotlib.rc_context({**_defaults(), **_STYLE}):
        figure.savefig(file, format=form, metadata=undated)
    return Picture(file.getvalue(), 72 * figure.get_figwidth(), 72 * figure.get_figheight())


def _value(term: t.Term, base: Base, **values: Value) -> float:
    return evaluate(term, Example(tuple(values.items()), BASES[base]))


def _curve(term: t.Term, points: Iterable[float], base: Base) -> list[float]:
    return [_value(term, base, u=float(point)) for point in points]


def _grid(low: float, high: float) -> list[float]:
    """Closer together near the ends, where logs bend most."""
    return [low + (high - low) * (1 - math.cos(math.pi * step / 80)) / 2 for step in range(81)]


def _coin(heads: float) -> Value:
    return heads, 1 - heads


def _point(axes: Axes, at: tuple[float, float], label: str, offset: tuple[int, int], align: str = "left") -> None:
    axes.plot(*at, "o", color="black", markersize=4)
    axes.annotate(label, at, offset, textcoords="offset points", horizontalalignment=align)


def _tangent(figure: Figure, base: Base) -> None:
    axes, xs = figure.add_subplot(xlabel="$x$", xlim=(0, 3), ylim=(-2.5, 2)), _grid(0.05, 3)
    axes.plot(xs, _curve(t.ln(_u), xs, base), label=r"$\ln\,x$", **_SOLID)
    axes.plot([0, 3], _curve(_u - 1, [0, 3], base), label="$x - 1$", **_DASHED)
    axes.axhline(0, **_GUIDE)
    _point(axes, (1, 0), "$(1, 0)$", (4, -13))
    axes.legend(loc="lower right")


def _binary_entropy(figure: Figure, base: Base) -> None:
    axes, ps = figure.add_subplot(xlabel="chance of heads", ylabel=f"entropy ({UNITS[base]})", xlim=(0, 1)), _grid(0, 1)
    entropies = [_value(t.LawEntropy((_x,), _P), base, p=_coin(p)) for p in ps]
    axes.plot(ps, entropies, **_SOLID)
    axes.vlines(0.5, 0, max(entropies), **_GUIDE)
    _point(axes, (0.5, max(entropies)), f"$(0.5, {max(entropies):.3g})$", (0, 6), "center")
    axes.set_ylim(0, 1.15 * max(entropies))


def _code_length(figure: Figure, base: Base) -> None:
    axes, ps = figure.add_subplot(xlabel="$p$", ylabel=rf"$-\log\,p$ ({UNITS[base]})", xlim=(0, 1)), _grid(0.015, 1)
    axes.plot(ps, _curve(-t.Log(_u), ps, base), **_SOLID)
    for outcomes in (2, 4, 8, 16):
        length = _value(-t.Log(_u), base, u=1 / outcomes)
        _point(axes, (1 / outcomes, length), f"$(1/{outcomes}, {length:.3g})$", (5, 3))
    axes.set_ylim(bottom=0)


def _kl_directions(figure: Figure, base: Base) -> None:
    heads, qs = 0.2, _grid(0.005, 0.97)
    label = f"chance of heads under $q$, against {heads} under $p$"
    axes = figure.add_subplot(xlabel=label, ylabel=UNITS[base], xlim=(0, 1))
    forward = [_value(_DIVERGENCE, base, p=_coin(heads), q=_coin(q)) for q in qs]
    backward = [_value(_DIVERGENCE, base, p=_coin(q), q=_coin(heads)) for q in qs]
    axes.plot(qs, forward, label=r"$D(p\,\Vert\,q)$", **_SOLID)
    axes.plot(qs, backward, label=r"$D(q\,\Vert\,p)$", **_DASHED)
    axes.set_ylim(bottom=0)
    axes.legend(loc="upper left")


def _coin_ratio(figure: Figure, base: Base) -> None:
    heads, rival, tosses = 0.7, 0.4, 2000
    label = f"tosses $N$ (heads: {heads} under $p$, {rival} under $q$)"
    axes = figure.add_subplot(xlabel=label, ylabel=f"mean log ratio ({UNITS[base]})", xscale="log", xlim=(1, tosses))
    ratios = _curve(t.Log(_u), [heads / rival, (1 - heads) / (1 - rival)], base)
    for run, shade in enumerate(("#1f3d63", "0.45", "0.7")):
        coin, total, means = random.Random(run), 0.0, []
        for count in range(1, tosses + 1):
            total += ratios[coin.random() >= heads]
            means.append(total / count)
        axes.plot(range(1, tosses + 1), means, color=shade, linewidth=0.9)
    limit = _value(_DIVERGENCE, base, p=_coin(heads), q=_coin(rival))
    axes.axhline(limit, label=rf"$D(p\,\Vert\,q) = {limit:.3f}$", **_DASHED)
    axes.legend(loc="lower right")


def _sigmoid_loss(figure: Figure, base: Base) -> None:
    sigmoid, zs = 1 / (1 + t.exp(-_u)), _grid(-5, 5)
    left = figure.add_subplot(1, 2, 1, xlabel="$z$", ylabel=r"$\sigma(z)$", xlim=(-5, 5), ylim=(0, 1.02))
    left.plot(zs, _curve(sigmoid, zs, base), **_SOLID)
    left.plot([-5, 0, 0], [0.5, 0.5, 0], **_GUIDE)
    right = figure.add_subplot(1, 2, 2, xlabel="$z$", ylabel=f"loss ({UNITS[base]})", xlim=(-5, 5))
    right.plot(zs, _curve(-t.Log(sigmoid), zs, base), label="$y = 1$", **_SOLID)
    right.plot(zs, _curve(-t.Log(1 - sigmoid), zs, base), label="$y = 0$", **_DASHED)
    right.set_ylim(bottom=0)
    right.legend(loc="upper center")


def _jensen_chord(figure: Figure, base: Base) -> None:
    ends, xs = [0.5, 5.0], _grid(0.3, 5.5)
    mean, logs = sum(ends) / 2, _curve(t.Log(_u), ends, base)
    axes = figure.add_subplot(xlim=(0, 5.5), ylabel=r"$\log\,x$")
    axes.plot(xs, _curve(t.Log(_u), xs, base), **_SOLID)
    axes.plot(ends, logs, marker="o", markersize=3, **_DASHED)
    above, below = _value(t.Log(_u), base, u=mean), sum(logs) / 2
    axes.vlines(mean, below, above, **_GUIDE)
    _point(axes, (mean, above), r"$\log\,\mathrm{E}[X]$", (-4, 6), "right")
    _point(axes, (mean, below), r"$\mathrm{E}[\log\,X]$", (4, -12))
    axes.set_xticks([ends[0], mean, ends[1]], ["$x_1$", r"$\mathrm{E}[X]$", "$x_2$"])


def _venn(axes: Axes, centres: Sequence[tuple[float, float]], labels: dict[tuple[float, float], t.Term | str]) -> None:
    for centre, dashes in zip(centres, ("-", "--", ":"), strict=False):
        axes.add_patch(Circle(centre, 1, facecolor=(0.12, 0.24, 0.39, 0.1), edgecolor="black", linestyle=dashes))
    for at, measure in labels.items():
        shown = measure if isinstance(measure, str) else latex(measure).replace(r" \mid ", "|")
        axes.text(*at, f"${shown}$", ha="center", va="center", fontsize=9 if len(centres) == 2 else 8)
    axes.set(aspect="equal")
    axes.set_axis_off()


def _information_diagram(figure: Figure, base: Base) -> None:
    x, y, z = (_X,), (_Y,), (_Z,)
    figure.set_figheight(3.3)
    left, right = figure.subplots(1, 2, width_ratios=(1, 1.4))
    left.set(xlim=(-1.55, 1.55), ylim=(-1.3, 1.3))
    right.set(xlim=(-1.6, 1.6), ylim=(-1.65, 1.35))
    two: dict[tuple[float, float], t.Term | str] = {(0, 0): t.Information(x, y)}
    three: dict[tuple[float, float], t.Term | str] = {(0, 0): "I(X;Y;Z)", (0, 0.62): t.Information(x, y, z)}
    three[0, -1.12] = t.Entropy(z, x + y)
    for side, own, other in ((-1, x, y), (1, y, x)):
        two |= {(side, 0): t.Entropy(own, other), (1.2 * side, 1): t.Entropy(own)}
        three |= {(1.0 * side, 0.55): t.Entropy(own, other + z), (0.6 * side, -0.45): t.Information(own, z, other)}
    _venn(left, [(-0.5, 0), (0.5, 0)], two)
    _venn(right, [(-0.52, 0.3), (0.52, 0.3), (0, -0.6)], three)


_DRAWINGS: dict[FigureName, Callable[[Figure, Base], None]] = {
    "tangent": _tangent,
    "binary_entropy": _binary_entropy,
    "code_length": _code_length,
    "kl_directions": _kl_directions,
    "coin_ratio": _coin_ratio,
    "sigmoid_loss": _sigmoid_loss,
    "jensen_chord": _jensen_chord,
    "information_diagram": _information_diagram,
}
