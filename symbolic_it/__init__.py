"""Derive, check and typeset the results of information theory."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symbolic_it.api.checking import check
    from symbolic_it.api.derivation import Derivation
    from symbolic_it.api.deriving import Derived, derive
    from symbolic_it.api.drafts import DerivationError
    from symbolic_it.api.evaluating import evaluate
    from symbolic_it.api.handouts import handout
    from symbolic_it.api.proving import prove
    from symbolic_it.core.errors import ReadError
    from symbolic_it.core.results import Result, Step, Verdict
    from symbolic_it.symbolic.law_measures import KL, CrossEntropy
    from symbolic_it.symbolic.laws import Distribution
    from symbolic_it.symbolic.logs import Log
    from symbolic_it.symbolic.measures import (
        Entropy,
        Expectation,
        MutualInformation,
        SelfInformation,
    )
    from symbolic_it.symbolic.reading import from_latex
    from symbolic_it.symbolic.statements import FunctionOf, Independent, Markov
    from symbolic_it.symbolic.variables import RandomVariable

__all__ = [
    "KL",
    "CrossEntropy",
    "Derivation",
    "DerivationError",
    "Derived",
    "Distribution",
    "Entropy",
    "Expectation",
    "FunctionOf",
    "Independent",
    "Log",
    "Markov",
    "MutualInformation",
    "RandomVariable",
    "ReadError",
    "Result",
    "SelfInformation",
    "Step",
    "Verdict",
    "check",
    "derive",
    "evaluate",
    "from_latex",
    "handout",
    "prove",
]

# Each name is imported on first use, so that the command line starts without SymPy.
_MODULE_OF = {
    "Derivation": "api.derivation",
    "DerivationError": "api.drafts",
    "evaluate": "api.evaluating",
    "RandomVariable": "symbolic.variables",
    "Distribution": "symbolic.laws",
    "Log": "symbolic.logs",
    "Independent": "symbolic.statements",
    "Markov": "symbolic.statements",
    "FunctionOf": "symbolic.statements",
    "from_latex": "symbolic.reading",
    "Entropy": "symbolic.measures",
    "CrossEntropy": "symbolic.law_measures",
    "KL": "symbolic.law_measures",
    "MutualInformation": "symbolic.measures",
    "SelfInformation": "symbolic.measures",
    "Expectation": "symbolic.measures",
    "Derived": "api.deriving",
    "ReadError": "core.errors",
    "Result": "core.results",
    "Step": "core.results",
    "Verdict": "core.results",
    "check": "api.checking",
    "derive": "api.deriving",
    "handout": "api.handouts",
    "prove": "api.proving",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
