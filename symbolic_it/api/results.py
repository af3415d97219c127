"""Results as callers get them: with a view in SymPy, and typeset in a notebook."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbolic_it.core.results import Result, Step

if TYPE_CHECKING:
    from symbolic_it.symbolic.views import ResultView


class ShownResult(Result):
    @property
    def sympy(self) -> ResultView:
        """The sides, conditions, counterexample and repair as SymPy objects."""
        from symbolic_it.symbolic.views import ResultView  # late: text alone does not pay for SymPy

        return ResultView(self, getattr(self, "worked", None))

    def _repr_markdown_(self) -> str:
        from symbolic_it.render.result_markdown import result_markdown

        return result_markdown(self)


@dataclass(frozen=True, kw_only=True)
class ShownStep(ShownResult, Step):
    pass
