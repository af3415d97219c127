"""The laws of the random variables of `sympy.stats`, as plain data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import sympy

from symbolic_it.symbolic.masses import FAMILY_NAMES, Rows, added_up, product_rows

# From SymPy's parameters to ours. None where the variable takes other values than our family does.
_FAMILIES: dict[str, tuple[str, Callable[..., tuple[Any, ...] | None]]] = {
    "Bernoulli": ("bernoulli", lambda p, *values: (p,) if values == (1, 0) else None),
    "Beta": ("beta", lambda a, b: (a, b)),
    "Binomial": ("binomial", lambda n, p, *values: (n, p) if values == (1, 0) else None),
    "Die": ("discrete uniform", lambda sides: (1, sides)),
    "Exponential": ("exponential", lambda rate: (rate,)),
    "Gamma": ("gamma", lambda shape, scale: (shape, 1 / scale)),
    "Geometric": ("geometric", lambda p: (p,)),
    "Laplace": ("laplace", lambda mean, scale: (mean, scale)),
    "Normal": ("normal", lambda mean, deviation: (mean, deviation**2)),
    "Poisson": ("poisson", lambda rate: (rate,)),
    "Uniform": ("uniform", lambda low, high: (low, high)),
}


def random_symbols(value: Any) -> list[Any]:
    """Those of `sympy.stats`, which is slow to import and so is not asked."""
    if not isinstance(value, sympy.Basic):
        return []
    return list(sympy.ordered({part for part in sympy.preorder_traversal(value) if hasattr(part, "pspace")}))


def _kind(symbol: Any) -> str:
    return type(getattr(symbol.pspace, "distribution", symbol.pspace)).__name__.removesuffix("Distribution")


def family_of(expression: Any) -> tuple[str, tuple[Any, ...]] | None:
    if random_symbols(expression) != [expression] or _kind(expression) not in _FAMILIES:
        return None
    name, convert = _FAMILIES[_kind(expression)]
    parameters = convert(*expression.pspace.distribution.args)
    return None if parameters is None else (name, parameters)


def joint_rows(expressions: Sequence[Any]) -> Rows:
    """Of functions of finite variables, which `sympy.stats` takes to be independent."""
    symbols = random_symbols(sympy.Tuple(*expressions))
    for symbol in symbols:
        if symbol.pspace.is_Finite and not symbol.pspace.distribution.is_symbolic:
            continue
        if family_of(symbol):
            raise ValueError(f"{symbol} is not finite, so the law of {', '.join(map(str, expressions))} is not known")
        raise ValueError(f"there is no family {_kind(symbol)}; the families are {', '.join(FAMILY_NAMES)}")
    tables = [{(sympy.S(at),): sympy.S(m) for at, m in s.pspace.distribution.dict.items()} for s in symbols]
    return added_up(
        (tuple(expression.xreplace(dict(zip(symbols, at, strict=True))) for expression in expressions), mass)
        for at, mass in product_rows(tables).items()
    )
