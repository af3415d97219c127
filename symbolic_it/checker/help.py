"""What an author can do about a step that is unread or open.

Help asks only for what the author means anyway, so following it never makes an alarm of a true step. Where the limit is
ours and no change of the text would do, there is none.
"""

from __future__ import annotations

from symbolic_it.core import terms as t
from symbolic_it.core.errors import ReadError
from symbolic_it.core.results import Code, Result, Verdict
from symbolic_it.meaning.doubts import Doubt
from symbolic_it.meaning.formula.scope import Unmodelled
from symbolic_it.render.latex import latex

# `#` is the symbol that stands in the way, and `@` that symbol with its arguments.
_BY_CODE = {
    Code.UNKNOWN_COMMAND: r"define `#` with `\newcommand`, or under `macros` in the settings",
    Code.NO_PROOF: "add a line between the two sides",
    Code.CONTRADICTION: "remove one of the hypotheses, or start a new section to end it",
    Code.TIMEOUT: "raise `--timeout`, or split the step in two",
    Code.IMPRECISE: "write more digits",
    Code.DEGENERATE: "check the range that is stated, and the sign of what stands under a log or a root",
    Code.UNDEFINED_SYMBOL: "give `#` its formula, in the text or with `it: assume @ = ...`",
    Code.UNREAD_WORDS: 'say which symbols "#" is about, or state it as a formula with `it: assume`',
    Code.SECOND_MEANING: 'if `#` has a new meaning here, put "let" before its new formula',
    Code.MAY_BE_CONDITION: "if it is a hypothesis, put `it: given` before it",
    Code.CARRIED_ERROR: "mend that step first",
}
_BY_TOPIC = {
    "bracket": "balance the brackets",
    "base": r"write the base, as in `\log_2`",
    "limits": "write the limits of the sum or the integral",
    "row": "start the row with its sign",
    "expectation": r"name the law, as in `\mathbb{E}_{x \sim p}`",
    "type": "use another letter for one of the two meanings of `#`",
    "dependence": "define what depends on `#` by a formula",
    "relation": "state the relation with `it: assume`",
    "model": r"state each independence of the model, as in `it: assume X \perp Y \mid Z`",
    "distribution": r"state the law, as in `it: assume X \sim \mathrm{Bern}(p)`",
    "probabilities": r"state the range of each letter, as in `it: assume 0 \le p \le 1`",
}
_UNEXPLAINED = (Code.HEDGED, Code.CARRIED_ERROR, Code.SECOND_MEANING)  # by a missing hypothesis


def help_for(result: Result, doubt: Doubt | None, error: ReadError | None) -> str | None:
    """`doubt` is the one that the step's headline names."""
    if result.verdict not in (Verdict.OPEN, Verdict.UNREAD) or isinstance(error, Unmodelled):
        return None
    if result.terms is not None and result.terms.holds_if and result.code not in _UNEXPLAINED:
        missing = [prop for prop in result.terms.holds_if if t.BASE not in prop.children]
        if len(missing) == len(result.terms.holds_if):
            return "it is proved once you add " + " and ".join(f"`it: assume {latex(prop)}`" for prop in missing)
    topic, symbol = (doubt.topic, doubt.symbol) if doubt else (error.code, error.symbol) if error else ("", "")
    text = _BY_TOPIC.get(topic) or _BY_CODE.get(result.code)
    if text is None or ("#" in text and not symbol):
        return None
    return symbol.join(part.replace("@", _with_arguments(symbol, result)) for part in text.split("#"))


def _with_arguments(symbol: str, result: Result) -> str:
    """`f(x)` for `f`, as a formula for the bare letter would make a product of every call."""
    calls = result.terms.claim.goal.find(t.Apply) if result.terms else []
    call = next((call for call in calls if call.name == symbol), None)
    if call is None:
        return symbol
    if not all(isinstance(argument, t.Var) for argument in call.args):
        letters = "xyzuvw" if call.style == "call" else "ijklmn"
        call = t.Apply(symbol, tuple(map(t.Var, letters[: len(call.args)])), call.style)
    return latex(call)
