"""The language server's end of its worker, which it starts again whenever it dies."""

from __future__ import annotations

import asyncio
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Thread

from symbolic_it.api.workers import follow_parent
from symbolic_it.editor.messages import Answer, Findings, Question, Text


def _work(connection: Connection) -> None:
    os.dup2(2, 1)  # whatever a library prints must stay out of the protocol
    follow_parent()
    from symbolic_it.editor.worker import Worker  # late: the server itself never loads the prover

    Worker(connection).run()


class WorkerLink:
    """Its methods and its two callbacks run in the server's event loop, and none of them waits for the worker."""

    def __init__(self, on_findings: Callable[[Findings], None], on_death: Callable[[], None]) -> None:
        self._on_findings, self._on_death = on_findings, on_death
        self._connection: Connection | None = None
        self._sender = ThreadPoolExecutor(1)
        self._answers: dict[int, asyncio.Future[Answer]] = {}

    def send(self, message: Text | Question) -> None:
        """If the worker has died, the listener finds out."""
        self._connection = self._connection or self._start()
        self._sender.submit(self._connection.send, message)

    async def ask(self, question: Question) -> Answer:
        self._answers[question.number] = asyncio.get_running_loop().create_future()
        self.send(question)
        return await self._answers[question.number]

    def _start(self) -> Connection:
        context = multiprocessing.get_context("spawn")  # the server has threads, which a copy would lose
        ours, theirs = context.Pipe()
        process = context.Process(target=_work, args=(theirs,), daemon=True)
        process.start()
        theirs.close()
        loop = asyncio.get_running_loop()

        def listen() -> None:
            with suppress(RuntimeError):  # the loop has closed
                with suppress(EOFError, OSError):
                    while True:
                        loop.call_soon_threadsafe(self._received, ours.recv())
                loop.call_soon_threadsafe(self._died)

        Thread(target=listen, daemon=True).start()
        return ours

    def _received(self, message: Answer | Findings) -> None:
        if isinstance(message, Findings):
            self._on_findings(message)
        elif not (answer := self._answers.pop(message.number)).cancelled():
            answer.set_result(message)

    def _died(self) -> None:
        self._connection = None
        for number in list(self._answers):
            self._received(Answer(number))
        self._on_death()
