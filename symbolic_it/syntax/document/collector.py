"""Turns the pieces that a format's scanner finds into the items of a document."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate, groupby
from pathlib import Path
from typing import Literal

from symbolic_it.core.results import Code
from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.definitions import Macros
from symbolic_it.syntax.document.events import Event, Mark
from symbolic_it.syntax.document.expander import Expander
from symbolic_it.syntax.document.files import Project
from symbolic_it.syntax.document.model import (
    Declaration,
    Directive,
    Document,
    Formula,
    LetterKind,
    Markup,
    Place,
    Problem,
    Prose,
    Source,
)
from symbolic_it.syntax.document.outline import outline
from symbolic_it.syntax.document.overlays import last_slide
from symbolic_it.syntax.document.stream import TOO_DEEP, Runaway, Stream
from symbolic_it.syntax.document.words import latex_words, stray_relations
from symbolic_it.syntax.settings import Settings, unknown
from symbolic_it.syntax.tokens import Token, spelled, tokenize

DISPLAYS = "equation|align|alignat|flalign|xalignat|eqnarray|IEEEeqnarray|gather|multline|displaymath|dmath|empheq|math"
ENVIRONMENT = re.compile(rf"\\(begin|end)\{{({DISPLAYS})\*?\}}")
_WITH_ARGUMENT = ("alignat", "xalignat", "IEEEeqnarray", "empheq")
DIRECTIVE = re.compile(r"[%\s]*it\s*:\s*(\S*)\s*")
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_LETTER = re.compile(
    rf"(?:[^\W\d_]|\\[A-Za-z]++\s*(?:{_GROUP}|[A-Za-z]|\\[A-Za-z]++)?)\d*'*"
    rf"(?:[_^](?:[\w*]|{_GROUP}|\\[A-Za-z]++(?:{_GROUP})?)){{0,2}}'*"
)
_REMARK = re.compile(r"(?:--|[#–—]).*", re.DOTALL)
_IN_SECTION = re.compile(r"\bin this section\b")
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")
_END_OF_PROOF = re.compile(r"(?:\\(?:qed|(?:black)?square|Box)|[∎□■])[\s}]*$")
_INVISIBLE = dict.fromkeys(map(ord, "\u00a0\u2009\u200b\u202f\u2060\ufeff"), " ")


class Collector:
    def __init__(self, path: str, settings: Settings, drafts: Mapping[Path, str] | None = None) -> None:
        self.project = Project(path, settings, drafts)
        self.macros = Macros(settings.macros)
        self.events: list[Event] = []
        self.sources: list[Source] = []
        self.strays: list[Place] = []  # relation signs in prose
        self._waiting: Directive | None = None  # a `given` or a `skip` that no formula has followed yet

    def document(self, path: str, markup: Markup) -> Document:
        if self.strays:
            more = f" ({len(self.strays)} lines have such a one)" if len(self.strays) > 1 else ""
            why = "formulas may have been lost in saving" if markup == "plain" else "it is not checked"
            cause = f"this relation is in no formula that can be made out{more}; {why}"
            self.events.append(Problem(cause, self.strays[0], "warning"))
        if self._waiting is not None:
            self.events.append(
                Problem(f"no formula follows `it: {self._waiting.kind}`", self._waiting.place, "warning")
            )
        return Document(
            path,
            outline(self.events, path),
            tuple(self.sources),
            markup,
            tuple(self.project.inputs),
        )

    def latex_prose(self, tokens: list[Token], source: Source) -> None:
        text, origins = spelled(tokens)
        self.strays += [source.place(origins[at]) for at in stray_relations(text)]
        self.events += latex_words(Prose(text, source, origins))

    def problem(self, cause: str, source: Source, at: int, kind: Literal["error", "warning"] = "warning") -> None:
        self.events.append(Problem(cause, source.place(at), kind))

    def lost(self, cause: str, source: Source, at: int) -> None:
        """A formula that cannot be handed on. A directive that was meant for it must not pass to the next one."""
        waiting = self._withdraw()
        if waiting is None or waiting.kind != "skip":
            self.events.append(Problem(cause, source.place(at), "unread"))

    def _withdraw(self) -> Directive | None:
        waiting, self._waiting = self._waiting, None
        if waiting is not None:
            del self.events[next(i for i in reversed(range(len(self.events))) if self.events[i] is waiting)]
        return waiting

    def written(self, tokens: list[Token], shape: Formula) -> None:
        """Adds a formula whose macros are not expanded yet. `shape` has all but its text."""
        try:
            self.formula(self._expanded(tokens), shape)
        except Runaway as runaway:
            self.lost(runaway.cause, shape.source, shape.span[0])

    def formula(self, tokens: list[Token], shape: Formula) -> None:
        r"""Adds a formula, or several if display environments or `\intertext` divide it."""
        for token in tokens:
            if token.text[0] == "%":
                self.comment(token.text, shape.source, token.at)
        try:
            self._divide(Stream(tokens=last_slide(tokens)), shape)
        except Runaway as runaway:
            self.lost(runaway.cause, shape.source, shape.span[0])

    def _divide(self, stream: Stream, shape: Formula) -> None:
        part: list[Token] = []
        while token := stream.take():
            environment = ENVIRONMENT.fullmatch(token.text)
            if environment and environment[1] == "begin":
                shape = replace(shape, environment=environment[2], display=environment[2] != "math")
                if environment[2] in _WITH_ARGUMENT:
                    stream.option()
                    stream.argument()
            elif environment or token.text in (r"\intertext", r"\shortintertext"):
                self._add(part, shape)
                part = []
                if not environment:
                    self._intertext(stream.argument(), shape)
            else:
                part.append(token)
        self._add(part, shape)

    def comment(self, text: str, source: Source, at: int) -> None:
        """A comment whose text starts at `at`. Only a directive leaves a trace."""
        match = DIRECTIVE.match(text)
        if match is None:
            return
        word, rest = match[1], text[match.end() :].rstrip()
        place, start = source.place(at + match.start(1)), at + match.end()
        try:
            if word == "assume":
                self.events.append(Directive("assume", self._argument(word, rest, source, start), place))
            elif word in ("given", "skip"):
                if rest and not re.match(r"[-:(#–—]", rest):
                    raise ValueError(f"`it: {word}` takes no argument; put a remark after `--`")
                self._waiting = Directive("given" if word == "given" else "skip", None, place)
                self.events.append(self._waiting)
            elif word == "ignore":
                self.events.append(_ignoring(rest, place))
            elif word in list(LetterKind):
                letters = _letters(self._argument(word, rest, source, start).text)
                self.events.append(Declaration(LetterKind(word), letters, place))
            else:
                raise ValueError(unknown("directive", word, ["assume", "given", "skip", "ignore", *LetterKind]))
        except (ValueError, Runaway) as error:
            self.events.append(Problem(str(error), place, "error"))

    def _argument(self, word: str, text: str, source: Source, at: int) -> Formula:
        written = [token for token in tokenize(text, at) if token.text not in ("$", r"\(", r"\)")]
        expanded, origins = spelled(self._expanded(written))
        if not expanded.strip():
            raise ValueError(f"`it: {word}` needs {'a formula' if word == 'assume' else 'one or more letters'}")
        if cause := _beyond_limits(expanded):
            raise ValueError(cause)
        return Formula(expanded.translate(_INVISIBLE), False, source, origins, (at, at + len(text)))

    def _expanded(self, tokens: list[Token]) -> list[Token]:
        return list(iter(Expander(Stream(tokens=tokens), self.macros, in_math=True).take, None))

    def _intertext(self, tokens: list[Token], shape: Formula) -> None:
        in_math = False
        for is_dollar, run in groupby(tokens, lambda token: token.text == "$"):
            part = list(run)
            if is_dollar:
                in_math ^= len(part) % 2 == 1
            elif in_math:
                self._add(part, replace(shape, display=False, environment=None))
            else:
                self.latex_prose(part, shape.source)

    def _add(self, tokens: list[Token], shape: Formula) -> None:
        text, origins = spelled(tokens)
        if cause := _beyond_limits(text):
            self.lost(cause, shape.source, shape.span[0])
        elif text.strip():
            label, tag = _LABEL.search(text), _TAG.search(text)
            formula = replace(shape, text=text.translate(_INVISIBLE), origins=origins)
            formula = replace(formula, label=label[1] if label else shape.label, tag=tag[1] if tag else None)
            # A letter that the sentence mentions on its way is not the formula that a directive is meant for.
            passed_on = self._withdraw() if not shape.display and _LETTER.fullmatch(text.strip()) else None
            self._waiting = passed_on
            self.events += [formula, passed_on] if passed_on else [formula]
            if _END_OF_PROOF.search(text[-60:]):
                self.events.append(Mark.END_OF_PROOF)


def _beyond_limits(text: str) -> str | None:
    if len(text) > limits.FORMULA_LENGTH:
        return f"the formula is longer than the limit of {limits.FORMULA_LENGTH:,} characters"
    depths = accumulate(1 if bracket in "([{" else -1 for bracket in re.findall(r"[][(){}]", text))
    if max(depths, default=0) > limits.NESTING:
        return TOO_DEEP
    return None


def _ignoring(text: str, place: Place) -> Directive:
    listed, lasts = _IN_SECTION.subn("", _REMARK.sub("", text))
    targets = tuple(re.findall(r"[^\s,]+", listed))
    for target in targets:
        if not re.fullmatch("[1-9][0-9]*", target) and target not in list(Code):
            raise ValueError(unknown("code", target, list(Code)))
    if lasts and (not targets or any(target.isdigit() for target in targets)):
        raise ValueError("`in this section` needs one or more codes, as in `it: ignore no-proof in this section`")
    return Directive("ignore", None, place, targets, bool(lasts))


def _letters(text: str) -> tuple[str, ...]:
    letters = []
    for entry in re.findall(rf"(?:{_GROUP}|[^,])+", text):
        for letter in [entry.strip()] if _LETTER.fullmatch(entry.strip()) else entry.split():
            if not _LETTER.fullmatch(letter):
                raise ValueError(f"`{letter}` is not a letter; declare letters as in `it: random X, Y`")
            letters.append(letter)
    return tuple(letters)
