"""Derive, check and typeset the results of information theory."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symbolic_it.api.checking import check
    from symbolic_it.api.proving import prove
    from symbolic_it.core.errors import ReadError
    from symbolic_it.core.results import Result, Step, Verdict

__all__ = ["ReadError", "Result", "Step", "Verdict", "check", "prove"]

# Each name is imported on first use, so that the command line starts without SymPy.
_MODULE_OF = {
    "ReadError": "core.errors",
    "Result": "core.results",
    "Step": "core.results",
    "Verdict": "core.results",
    "check": "api.checking",
    "prove": "api.proving",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
