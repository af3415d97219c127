"""The commands of LaTeX that open and close blocks: sections, frames, theorems, lists and tables."""

from __future__ import annotations

import re

from symbolic_it.syntax.document.collector import Collector
from symbolic_it.syntax.document.events import Closing, Mark, Opening
from symbolic_it.syntax.document.leads import kind_named
from symbolic_it.syntax.document.model import BlockKind, Place, Source
from symbolic_it.syntax.document.stream import Stream
from symbolic_it.syntax.tokens import Token

_LEVELS = {r"\part": 1, r"\chapter": 1, r"\section": 2, r"\subsection": 3, r"\subsubsection": 4, r"\paragraph": 5}
_FRAME_LEVEL = _LEVELS[r"\frametitle"] = 6
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*)\}")
_FRAME = re.compile(r"[a-z]{0,2}frame[a-z2]?|slide")
_LIST = re.compile(r"(?:itemize|enumerate|description|(?:compact|inpara)(?:item|enum)|questions|(?:sub)?parts)\*?")
_TABLE = re.compile(r"tabular[x*y]?|longtable|tblr")
_BOX = re.compile(r"(?:alert|example)?block|quot(?:e|ation)|tcolorbox|mdframed|framed|shaded")
_ITEMS = (r"\item", r"\question", r"\part", r"\subpart")
_END_OF_TITLE = r"\end of title"  # no written token has a space.


class Structure:
    def __init__(self, collector: Collector) -> None:
        self.collector = collector
        self.nested: list[str] = []  # the lists and tables that are open

    def concerns(self, name: str) -> bool:
        if name in ("&", r"\\", r"\tabularnewline"):
            return bool(self.nested and _TABLE.fullmatch(self.nested[-1]))
        if environment := _ENVIRONMENT.fullmatch(name):
            patterns = (_FRAME, _LIST, _TABLE, _BOX)
            is_declared = environment[2] in self.collector.macros.theorems
            return is_declared or any(p.fullmatch(environment[2]) for p in patterns) or bool(kind_named(environment[2]))
        return name in _LEVELS or name == _END_OF_TITLE or (name in _ITEMS and bool(self.nested))

    def read(self, token: Token, stream: Stream, source: Source) -> None:
        name, place, events = token.text, source.place(token.at), self.collector.events
        environment = _ENVIRONMENT.fullmatch(name)
        if name == _END_OF_TITLE:
            events.append(Mark.END_OF_TITLE)
        elif environment and environment[1] == "begin":
            self._begin(environment[2], stream, place)
        elif environment:
            self._end(environment[2])
        elif name in _ITEMS and self.nested:
            key = ("item", len(self.nested))
            stream.option("<", ">")
            events += [Closing(key), Opening(BlockKind.ITEM, place, key), Mark.BOLD]
            if marker := stream.option():
                stream.push([*marker, Token(_END_OF_TITLE, token.at), Token(" ", token.at)])
        elif name in _LEVELS:
            stream.accept("*")
            stream.option("<", ">")
            stream.option()
            events.append(
                Opening(BlockKind.SECTION, place, level=_LEVELS[name], title_follows=self._title(stream, "{}"))
            )
        else:
            if name != "&":
                stream.option()
            self._next_cell(place, new_row=name != "&")

    def _begin(self, name: str, stream: Stream, place: Place) -> None:
        events = self.collector.events
        stream.option("<", ">")
        if _LIST.fullmatch(name):
            stream.option()
            self.nested.append(name)
        elif _TABLE.fullmatch(name):
            for _ in range(1 + (name[-1] in "x*y")):
                stream.option()
                stream.argument()
            self.nested.append(name)
            events.append(Opening(BlockKind.TABLE, place, name))
            self._next_cell(place, new_row=True)
        elif _BOX.fullmatch(name):
            stream.option()
            events.append(
                Opening(None, place, name, title_follows=name.endswith("block") and self._title(stream, "{}"))
            )
        elif _FRAME.fullmatch(name):
            stream.option()
            is_titled = self._title(stream, "{}") or bool(stream.accept(r"\frametitle") and self._title(stream, "{}"))
            events.append(Opening(BlockKind.SECTION, place, level=_FRAME_LEVEL, title_follows=is_titled))
        else:
            words = re.findall(r"\w+", self.collector.macros.theorems.get(name, "").removesuffix("name"))
            kind = next(filter(None, map(kind_named, [*reversed(words), name])), None)
            events.append(Opening(kind, place, name, title_follows=self._title(stream, "[]")))

    def _end(self, name: str) -> None:
        if self.nested and self.nested[-1] == name:
            self.collector.events.append(Closing(("item", len(self.nested))))
            self.nested.pop()
        self.collector.events.append(Closing(name))

    def _next_cell(self, place: Place, new_row: bool) -> None:
        row, cell = ("row", len(self.nested)), ("cell", len(self.nested))
        self.collector.events += [Closing(row), Opening(BlockKind.ROW, place, row)] if new_row else [Closing(cell)]
        self.collector.events.append(Opening(BlockKind.CELL, place, cell))

    def _title(self, stream: Stream, brackets: str) -> bool:
        """Leaves a title in the stream with its end marked, as it may hold formulas and macros."""
        title = stream.option() if brackets == "[]" else stream.until("}") if stream.accept("{") else None
        if title is not None:
            stream.push([*title, Token(_END_OF_TITLE, title[-1].at if title else stream.position - 1)])
        return title is not None
