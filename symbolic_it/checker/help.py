"""What an author can do about a step that is unread or open."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.core.results import Code

_SKIP = "put `it: skip` in a comment before the formula"
# `#` is the symbol that stands in the way.
_HELP = {
    Code.UNKNOWN_COMMAND: r"define `#` with `\newcommand`, or under `macros` in the settings",
    Code.UNREAD: f"mend the formula, or {_SKIP}",
    Code.NO_PROOF: "add a line between the two sides",
    Code.CONTRADICTION: "remove one of the hypotheses, or start a new section to end it",
    Code.TIMEOUT: "raise `--timeout`, or split the step in two",
    Code.NOT_CHECKED: f"write the exact relation if there is one, or {_SKIP}",
    Code.IMPRECISE: "write more digits",
    Code.DEGENERATE: "check the sign of what stands under the log or the root",
    Code.UNDEFINED_SYMBOL: "give `#` a formula, in the text or with `it: assume # = ...`",
    Code.UNREAD_WORDS: 'name the symbols that are "#", or state it as a formula with `it: assume`',
    Code.UNSTATED_MODEL: "state all of the model, in the text or with `it: assume`",
    Code.SECOND_MEANING: 'say "let" before a new formula for `#`, or repeat the old one here',
    Code.MAY_BE_CONDITION: 'if it is a hypothesis, say "let" or "assume", or put `it: given` before it',
}


def help_for(code: Code, needs: Sequence[str]) -> str | None:
    text = _HELP.get(code)
    return text and text.replace("#", needs[0] if needs else "it")
