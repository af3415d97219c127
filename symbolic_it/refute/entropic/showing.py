"""A joint distribution, and the values of a claim's sides on it, as LaTeX."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from symbolic_it.core import terms as t
from symbolic_it.core.results import Assignment, JointTable
from symbolic_it.refute.entropic.linear import Form
from symbolic_it.refute.entropic.sources import Logs, Source, in_bits
from symbolic_it.render.latex import latex

_MOST_MASSES = 4096


class Part(NamedTuple):
    """`copies` independent runs of a source, and the variable that each of the claim's variables reads off it."""

    source: Source
    chosen: list[int]
    copies: int = 1


class Example(NamedTuple):
    """A continuous variable is its discrete value plus uniform noise on [0, 1), halved as often as `halvings` says."""

    parts: list[Part]
    halvings: dict[int, int]

    def value(self, form: Form) -> Logs:
        logs: Logs = {
            2: -sum((n * w for k, n in self.halvings.items() for m, w in form.items() if m >> k & 1), Fraction())
        }
        for source, chosen, copies in self.parts:
            for mask, weight in form.items():
                for prime, part in source.logs[source.together(chosen, mask)].items():
                    logs[prime] = logs.get(prime, 0) + copies * weight * part
        return {prime: weight for prime, weight in sorted(logs.items()) if weight}


def show_value(logs: Logs, base: t.Term) -> str:
    terms: list[t.Term] = []
    for prime, weight in sorted(logs.items(), key=lambda item: item[1] < 0):
        size = t.as_term(abs(weight))
        log = t.Log(t.as_term(prime), base)
        term = size if base == t.as_term(prime) else log if abs(weight) == 1 else size * log
        terms.append(term if weight > 0 else -term)
    shown = latex(t.Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else t.ZERO)
    return rf"{shown} \approx {in_bits(logs):.4g} \text{{ bits}}" if len(terms) > 1 else shown


def show_variables(example: Example, variables: Sequence[t.RandomVariable]) -> dict[str, str]:
    names = [latex(variable) for variable in variables]
    taken = {name[0] for name in names}
    letter, noise = [name for name in ("B", "U", "V", "N", "T", r"\beta", r"\nu") if name not in taken][:2]
    notes: dict[str, str] = {}
    if all(part.source.bits for part in example.parts):
        values = _parities(example.parts, len(names), letter, notes)
    else:
        ((source, chosen, _),) = example.parts
        outcomes = list(zip(*[source.variables[variable] for variable in chosen], strict=True))
        masses = [
            f"({','.join(map(str, o))})\\colon {Fraction(n, len(outcomes))}" for o, n in Counter(outcomes).items()
        ]
        values = [f"{letter}_{{{k + 1}}}" for k in range(len(names))]
        if not any(variable.alphabet.continuous for variable in variables):
            return {f"p({', '.join(names)})": r",\ ".join(masses)}
        notes[f"p({', '.join(values)})"] = r",\ ".join(masses)
    noises: list[str] = []
    for k, variable in enumerate(variables):
        if variable.alphabet.continuous:
            noises.append(f"{noise}_{{{len(noises) + 1}}}")
            value = noises[-1] if values[k] == "0" else f"{values[k]} + {noises[-1]}"
            values[k] = rf"2^{{-{example.halvings[k]}}} ({value})" if k in example.halvings else value
    if noises:
        notes[", ".join(noises)] = r"\text{uniform on } [0, 1) \text{, independent of all else}"
    return dict(zip(names, values, strict=True)) | notes


def as_assignment(example: Example, variables: Sequence[t.RandomVariable], law: t.Law) -> Assignment:
    """The joint law as a table. It is left out if it has a density, or is too large to write down."""
    runs = [(part.source, part.chosen) for part in example.parts for _ in range(min(part.copies, _MOST_MASSES))]
    count = math.prod(len(source.variables[0]) for source, _ in runs)
    if count > _MOST_MASSES or any(variable.alphabet.continuous for variable in variables):
        return Assignment()
    draws = [list(zip(*[source.variables[variable] for variable in chosen], strict=True)) for source, chosen in runs]
    places: list[dict[object, int]] = [{} for _ in variables]
    rows = Counter(
        tuple(axis.setdefault(tuple(run[k] for run in draw), len(axis)) for k, axis in enumerate(places))
        for draw in product(*draws)
    )
    if math.prod(map(len, places)) > _MOST_MASSES:
        return Assignment()
    outcomes = tuple(tuple(map(t.as_term, range(1, len(axis) + 1))) for axis in places)
    masses = {row: t.as_term(Fraction(times, count)) for row, times in rows.items()}
    return Assignment({t.BASE: t.TWO}, (JointTable(law, tuple(variables), outcomes, masses),))


def _parities(parts: Sequence[Part], size: int, letter: str, notes: dict[str, str]) -> list[str]:
    """Each variable as a list of parities of fair bits. A list of bits stands for the number with those digits."""
    entries: list[list[str]] = [[] for _ in range(size)]
    names: list[str] = []
    single = []
    for source, chosen, copies in parts:
        masks = [[generator + 1 for generator in source.parts[variable]] for variable in chosen]
        bits = {}
        for k in range(source.bits):
            if any(mask >> k & 1 for group in masks for mask in group):
                names.append(f"{letter}_{{{len(names) + 1}}}")
                bits[k] = names[-1]
                if copies > 1:
                    notes[bits[k]] = rf"\text{{a string of }} {copies} \text{{ further fair bits}}"
                else:
                    single.append(bits[k])
        for entry, group in zip(entries, masks, strict=True):
            entry += [r" \oplus ".join(name for k, name in bits.items() if mask >> k & 1) for mask in group]
    if single:
        notes[", ".join(single)] = r"\text{independent fair bits}" if len(single) > 1 else r"\text{a fair bit}"
    return [f"({', '.join(entry)})_2" if len(entry) > 1 else entry[0] if entry else "0" for entry in entries]
