"""The advisor of a search: it makes hints up as the kernel asks for them, and keeps those that led somewhere."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic_it.hints.moments import sum_hints
from symbolic_it.hints.signs import sign_hints
from symbolic_it.kernel.context import Advisor, Context, Hint, Index
from symbolic_it.kernel.polynomial import Poly


class SearchingAdvisor(Advisor):
    """The kernel stops asking once a hint settles its question. So each is kept first, and dropped if it was idle."""

    def on_sign(self, context: Context, poly: Poly) -> Iterator[Hint]:
        for hint in sign_hints(context, poly):
            before, is_new = context.signs[poly][1], self._keep(hint)
            yield hint
            if is_new and context.signs[poly][1] == before:
                self.used.pop(hint, None)

    def on_sum(self, context: Context, index: Index, summand: Poly) -> Iterator[Hint]:
        for hint in sum_hints(context, index, summand):
            is_new = self._keep(hint)
            yield hint
            if is_new:
                self.used.pop(hint, None)

    def _keep(self, hint: Hint) -> bool:
        is_new = hint not in self.used
        self.used[hint] = None
        return is_new
