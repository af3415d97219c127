"""The Language Server Protocol: diagnostics, hovers and code actions. A worker does the checking."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib.metadata import version
from itertools import count
from typing import Literal

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from symbolic_it.editor.buffers import Buffer, OpenDocument
from symbolic_it.editor.messages import Action, Answer, Finding, Findings, Point, Question, Span, Text
from symbolic_it.editor.worker_link import WorkerLink

NAME = "symbolic-it"
_MOST_DEATHS = 3  # then a text waits for its next edit, as it may be the cause
_NOTEBOOKS = lsp.NotebookDocumentSyncOptions([lsp.NotebookDocumentFilterWithNotebook("jupyter-notebook")])


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__(NAME, version(NAME), notebook_document_sync=_NOTEBOOKS)
        self.documents: dict[str, OpenDocument] = {}
        self.worker = WorkerLink(self.publish, self.resume)
        self.numbers = count(1)

    def buffer(self, item: lsp.TextDocumentItem) -> Buffer:
        return Buffer(item, self.workspace.position_codec)

    def check(self, document: OpenDocument, deaths: int = 0) -> None:
        self.documents[document.uri] = document
        document.revision, document.is_settled, document.deaths = next(self.numbers), False, deaths
        document.published.clear()
        self.worker.send(Text(document.uri, document.revision, document.path, document.text))

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            self.worker.send(Text(uri, 0, document.path, None))
            for buffer in document.buffers:
                self.clear(buffer.uri)

    def clear(self, uri: str) -> None:
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))

    def resume(self) -> None:
        for document in list(self.documents.values()):
            if (deaths := document.deaths + (not document.is_settled)) < _MOST_DEATHS:
                self.check(document, deaths)
            else:
                words = "this file is not checked: the checker keeps being ended, perhaps for lack of memory"
                finding = Finding(Span(None, Point(0, 0), Point(0, 1)), "warning", words)
                self.publish(Findings(document.uri, document.revision, (finding,), is_complete=False))

    def publish(self, found: Findings) -> None:
        document = self.documents.get(found.uri)
        if document is None or document.revision != found.revision or not document.buffers:
            return
        document.is_settled = found.is_complete
        diagnostics: dict[Buffer, list[lsp.Diagnostic]] = {buffer: [] for buffer in document.buffers}
        for finding in found.findings:
            buffer = document.buffer(finding.span.cell)
            severity = lsp.DiagnosticSeverity[finding.severity.title()]
            diagnostics[buffer].append(
                lsp.Diagnostic(buffer.range(*finding.span[1:]), finding.message, severity, finding.code, source=NAME)
            )
        for buffer, own in diagnostics.items():
            if own != document.published.get(buffer.uri):
                document.published[buffer.uri] = own
                self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(buffer.uri, own, buffer.version))

    def holding(self, uri: str) -> Iterator[tuple[OpenDocument, Buffer]]:
        return ((each, buffer) for each in self.documents.values() for buffer in each.buffers if buffer.uri == uri)

    async def ask(
        self, uri: str, kind: Literal["explain", "fix", "fix and derive"], where: lsp.Range
    ) -> tuple[Answer, Buffer] | None:
        """None if the text has changed meanwhile, as the answer would then point at the wrong places."""
        for document, buffer in list(self.holding(uri)):
            revision = document.revision
            span = Span(document.cell_of(buffer), buffer.point(where.start), buffer.point(where.end))
            answer = await self.worker.ask(Question(next(self.numbers), document.uri, kind, span))
            if document.revision == revision:
                return answer, buffer
        return None


server = Server()


@server.feature(lsp.INITIALIZED)
def initialized(params: lsp.InitializedParams) -> None:
    """pygls would apply each change to its own copy first, and clip the change to lines that end at a form feed."""
    server.workspace.update_text_document = lambda text_doc, change: None  # type: ignore[method-assign]


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def opened(params: lsp.DidOpenTextDocumentParams) -> None:
    server.check(OpenDocument(params.text_document.uri, [server.buffer(params.text_document)]))


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: lsp.DidChangeTextDocumentParams) -> None:
    for document, buffer in list(server.holding(params.text_document.uri)):
        buffer.change(params.text_document.version, params.content_changes)
        server.check(document)


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def saved(params: lsp.DidSaveTextDocumentParams) -> None:
    """Other documents may take macros from it, and the settings may have changed. The last one is checked first."""
    for document in sorted(server.documents.values(), key=lambda document: document.uri == params.text_document.uri):
        server.check(document)


@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def changed_on_disk(params: lsp.DidChangeWatchedFilesParams) -> None:
    for document in list(server.documents.values()):
        server.check(document)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.close(params.text_document.uri)


def _check_notebook(uri: str, buffers: list[Buffer]) -> None:
    notebook, by_uri = server.workspace.get_notebook_document(notebook_uri=uri), {cell.uri: cell for cell in buffers}
    document = server.documents.get(uri) or OpenDocument(uri, [], is_notebook=True)
    document.buffers = [by_uri[cell.document] for cell in (notebook.cells if notebook else ())]
    server.check(document)


@server.feature(lsp.NOTEBOOK_DOCUMENT_DID_OPEN)
def notebook_opened(params: lsp.DidOpenNotebookDocumentParams) -> None:
    _check_notebook(params.notebook_document.uri, list(map(server.buffer, params.cell_text_documents)))


@server.feature(lsp.NOTEBOOK_DOCUMENT_DID_CHANGE)
def notebook_changed(params: lsp.DidChangeNotebookDocumentParams) -> None:
    uri, cells = params.notebook_document.uri, params.change.cells
    if cells is None or not (cells.structure or cells.text_content):
        return
    buffers = {buffer.uri: buffer for buffer in server.documents[uri].buffers}
    if cells.structure:
        buffers |= {item.uri: server.buffer(item) for item in cells.structure.did_open or ()}
        for gone in cells.structure.did_close or ():
            server.clear(gone.uri)
    for content in cells.text_content or ():
        buffers[content.document.uri].change(content.document.version, content.changes)
    _check_notebook(uri, list(buffers.values()))


@server.feature(lsp.NOTEBOOK_DOCUMENT_DID_CLOSE)
def notebook_closed(params: lsp.DidCloseNotebookDocumentParams) -> None:
    server.close(params.notebook_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
async def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    found = await server.ask(params.text_document.uri, "explain", lsp.Range(params.position, params.position))
    if found is None or (explanation := found[0].explanation) is None:
        return None
    # In a fence the author's text stays text.
    fence = "``" + max(re.findall("`+", explanation.text), key=len, default="`")
    content = lsp.MarkupContent(lsp.MarkupKind.Markdown, f"{fence}text\n{explanation.text}\n{fence}")
    return lsp.Hover(content, found[1].range(*explanation.span[1:]))


@server.feature(
    lsp.TEXT_DOCUMENT_CODE_ACTION,
    lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix, lsp.CodeActionKind.RefactorRewrite]),
)
async def code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    # An editor asks by itself whenever the cursor moves, which is no reason to search for a chain.
    is_automatic = params.context.trigger_kind == lsp.CodeActionTriggerKind.Automatic
    found = await server.ask(params.text_document.uri, "fix" if is_automatic else "fix and derive", params.range)
    actions = [_code_action(action, found[1], params.context) for action in found[0].actions] if found else []
    # Both steps beside a wrong line offer its repair.
    distinct = {repr(action.edit): action for action in reversed(actions)}
    wanted = tuple(params.context.only or [""])
    return [
        action for action in actions if action is distinct[repr(action.edit)] and (action.kind or "").startswith(wanted)
    ]


def _code_action(action: Action, buffer: Buffer, context: lsp.CodeActionContext) -> lsp.CodeAction:
    edits = [lsp.TextEdit(buffer.range(*span[1:]), text) for span, text in action.edits]
    sign = buffer.range(*action.sign[1:])
    return lsp.CodeAction(
        action.title,
        lsp.CodeActionKind.QuickFix if action.is_fix else lsp.CodeActionKind.RefactorRewrite,
        [each for each in context.diagnostics if each.source == NAME and each.range == sign],
        action.is_preferred,
        edit=lsp.WorkspaceEdit({buffer.uri: edits}),
    )


def serve() -> None:
    server.start_io()
