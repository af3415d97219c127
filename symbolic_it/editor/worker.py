"""The process that checks for the language server. Between two statements it answers questions and takes new texts."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread

from symbolic_it.checker.cache import Cache, Verdicts, user_cache
from symbolic_it.checker.manuscripts import Manuscript
from symbolic_it.core.memory import rare_collections
from symbolic_it.core.results import Result
from symbolic_it.editor.analysis import Analysis
from symbolic_it.editor.messages import Answer, Finding, Findings, Point, Question, Span, Text
from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.files import DocumentError
from symbolic_it.syntax.settings import find_settings

_TIMEOUT = 10
_PAUSE = 0.5  # seconds between two reports of work in progress
_MOST_VERDICTS = 20_000  # in memory


class _Stale(BaseException):  # not an Exception, which the checker would report as a defect
    pass


class _Memory(Verdicts):
    """The checker asks it before every search, so this is where stale work ends."""

    def __init__(self, cache: Cache | None, is_stale: Callable[[], bool]) -> None:
        super().__init__(cache)
        self.is_stale = is_stale

    def __getitem__(self, key: str) -> tuple[int, Result]:
        if self.is_stale():
            raise _Stale
        return super().__getitem__(key)


class Worker:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.inbox: SimpleQueue[Text | Question] = SimpleQueue()
        self.newest: dict[str, Text] = {}
        self.current: Text | None = None  # that the work in hand is for
        self.memory = _Memory(user_cache(), lambda: self.current is not None and self.is_stale(self.current))
        self.analyses: dict[str, tuple[Text, Analysis]] = {}
        self.waiting: dict[str, tuple[Text, Iterator[None]]] = {}  # the last one goes first

    def is_stale(self, text: Text) -> bool:
        return self.newest[text.uri] is not text

    def run(self) -> None:
        Thread(target=self._listen, daemon=True).start()
        with rare_collections():
            while True:
                if self.waiting and self.inbox.empty():
                    self.advance(next(reversed(self.waiting)))
                elif isinstance(message := self.inbox.get(), Question):
                    self.connection.send(self._answer(message))
                elif not self.is_stale(message):
                    self.start(message)

    def _listen(self) -> None:
        while True:
            try:
                message = self.connection.recv()
            except (EOFError, OSError):  # the server has ended, and so will this process
                return
            if isinstance(message, Text):
                self.newest[message.uri] = message
            self.inbox.put(message)

    def start(self, text: Text) -> None:
        self.waiting.pop(text.uri, None)
        if len(self.memory) > _MOST_VERDICTS:
            self.memory.at_hand.clear()
        if text.text is None:
            self.analyses.pop(text.uri, None)
        else:
            self.waiting[text.uri] = text, self._checking(text, text.text)
            self.advance(text.uri)

    def advance(self, uri: str) -> None:
        self.current, checking = self.waiting[uri]
        try:
            next(checking)
        except (StopIteration, _Stale):
            del self.waiting[uri]

    def _checking(self, text: Text, content: str) -> Iterator[None]:
        def report(findings: tuple[Finding, ...], is_complete: bool) -> None:
            self.connection.send(Findings(text.uri, text.revision, findings, is_complete))

        try:
            if len(content) > limits.FILE_BYTES:
                raise DocumentError(f"it is larger than the limit of {limits.FILE_BYTES:,} bytes")
            manuscript = Manuscript(content, text.path, find_settings(text.path.parent), (), _TIMEOUT, self.memory)
            analysis = Analysis(manuscript, self.analyses[text.uri][1] if text.uri in self.analyses else None)
            self.analyses[text.uri], last = (text, analysis), time.monotonic()
            for is_awaited in analysis.work():
                if is_awaited or time.monotonic() > last + _PAUSE:
                    report(analysis.findings(), is_complete=False)
                    last = time.monotonic()
                yield
            report(analysis.findings(), is_complete=True)
        except Exception as error:  # a wrong setting, or a defect of ours: neither may end the service
            cause = str(error) if isinstance(error, ValueError) else f"symbolic-it failed on it: {error!r}"
            start = Span(None, Point(0, 0), Point(0, 1))
            report((Finding(start, "warning", f"this file is not checked: {cause}"),), is_complete=True)

    def _answer(self, question: Question) -> Answer:
        self.current, analysis = self.analyses.get(question.uri, (None, None))
        try:
            if self.current is not None and analysis is not None and not self.is_stale(self.current):
                if question.kind == "explain":
                    return Answer(question.number, explanation=analysis.explain(question.span))
                return Answer(question.number, actions=tuple(analysis.actions(question.span, question.kind != "fix")))
        except _Stale:
            pass
        except Exception:  # the editor keeps standard error as the server's log
            traceback.print_exc()
        return Answer(question.number)
