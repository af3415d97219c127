"""What counts as data: the frozen dataclasses of a few modules, each field holding just what its annotation says.

A class that is added to one of those modules is accepted here, and can be written to a file, with no further code.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from symbolic_it.core import claims, matrices, sequences, terms
from symbolic_it.core.families import FAMILIES
from symbolic_it.kernel import certificates
from symbolic_it.kernel.context import Hint
from symbolic_it.kernel.entropic import Combination, Entropic
from symbolic_it.kernel.entropic_space import Frame
from symbolic_it.kernel.errors import Rejected, require
from symbolic_it.kernel.polynomial import Value

_DECLARED = [item for module in (terms, matrices, claims, sequences, certificates) for item in vars(module).values()]
DATA = {kind for kind in _DECLARED if isinstance(kind, type) and is_dataclass(kind)}
DATA |= {Value, Hint, Entropic, Combination, Frame}
Test = Callable[[Any, set[int]], bool]  # of a value, given the parts that have passed already


def require_wellformed(value: object, annotation: Any) -> None:
    require(_test(annotation)(value, set()), "the claim or the certificate is not of the right type")


@cache
def _test(annotation: Any) -> Test:
    """Classes must match exactly: a subclass could answer questions about itself as it liked."""
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return lambda value, _: type(value) is str and value in args
    if origin in (Union, UnionType):
        options = list(map(_test, args))
        return lambda value, seen: any(option(value, seen) for option in options)
    if origin is tuple and args[-1] is ...:
        each = _test(args[0])
        return lambda value, seen: type(value) is tuple and all(each(item, seen) for item in value)
    if origin is tuple:
        tests = list(map(_test, args))
        return lambda value, seen: (
            type(value) is tuple
            and len(value) == len(tests)
            and all(test(item, seen) for test, item in zip(tests, value, strict=True))
        )
    if kinds := {kind for kind in DATA if issubclass(kind, annotation)}:
        return lambda value, seen: type(value) in kinds and (id(value) in seen or _has_sound_fields(value, seen))
    return lambda value, _: type(value) is annotation


@cache
def _field_tests(kind: Any) -> list[tuple[str, Test]]:
    annotations = get_type_hints(kind)
    return [(name, _test(annotations[name])) for name in kind.__match_args__]


def _has_sound_fields(value: Any, seen: set[int]) -> bool:
    kind = value.__class__
    for name, test in _field_tests(kind):
        if not test(getattr(value, name), seen):
            raise Rejected(f"the field {name} of a {kind.__name__} is not of the right type")
    require(kind not in _INVARIANTS or _INVARIANTS[kind](value), f"a {kind.__name__} is malformed")
    seen.add(id(value))
    return True


def _is_family(node: terms.FamilyMass | claims.HasLaw) -> bool:
    return node.family in FAMILIES and len(node.parameters) == len(FAMILIES[node.family].parameters)


def _are_letters(parts: tuple[terms.Term, ...]) -> bool:
    return len({part for part in parts if isinstance(part, terms.Var)}) == len(parts)


_INVARIANTS: dict[type, Callable[[Any], bool]] = {
    terms.FamilyMass: _is_family,
    claims.HasLaw: _is_family,
    claims.Definition: lambda node: _are_letters(getattr(node.head, "args", ())),
    terms.Evaluated: lambda node: _are_letters(node.vars) and len(node.vars) == len(node.values),
    terms.Derivative: lambda node: not isinstance(node.wrt, sequences.Member),
    sequences.Member: lambda node: len(node.args) == 2,
    sequences.Process: lambda node: node.variable.index is None and type(node.variable.alphabet) is terms.Alphabet,
    terms.Extremum: lambda node: bool(node.vars) and _are_letters(node.vars),
}
