import asyncio
import sys
from itertools import count

import psutil
import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig, LanguageClient

pytestmark = pytest.mark.asyncio(loop_scope="module")
WRONG, RIGHT = r"$\ln x \ge x - 1$", r"$\ln x \le x - 1$"
NUMBERS = count()


@pytest_lsp.fixture(
    scope="module", loop_scope="module", config=ClientServerConfig([sys.executable, "-m", "symbolic_it", "lsp"])
)
async def client(lsp_client: LanguageClient):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    capabilities.notebook_document = lsp.NotebookDocumentClientCapabilities(
        lsp.NotebookDocumentSyncClientCapabilities()
    )
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()


async def diagnostics(client, uri, *codes):
    """Waits until they have these codes."""
    async with asyncio.timeout(90):
        while uri not in client.diagnostics or tuple(found.code for found in client.diagnostics[uri]) != codes:
            await asyncio.sleep(0.02)
    return client.diagnostics[uri]


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Editor:
    """One open file."""

    def __init__(self, client, path, text, language):
        self.client, self.uri, self.text = client, path.as_uri(), text
        self.id = lsp.TextDocumentIdentifier(self.uri)
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(self.uri, language, 0, text)))

    def position(self, offset):
        before = self.text[:offset].split("\n")
        return lsp.Position(len(before) - 1, units(before[-1]))

    def range(self, part):
        start = self.text.rindex(part)
        return lsp.Range(self.position(start), self.position(start + len(part)))

    def edit(self, where, new):
        offsets = {repr(self.position(offset)): offset for offset in range(len(self.text) + 1)}
        self.text = self.text[: offsets[repr(where.start)]] + new + self.text[offsets[repr(where.end)] :]
        self.client.diagnostics.pop(self.uri, None)
        document = lsp.VersionedTextDocumentIdentifier(next(NUMBERS), self.uri)
        changes = [lsp.TextDocumentContentChangePartial(where, new)]
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, changes))

    def shows(self, *codes):
        return diagnostics(self.client, self.uri, *codes)

    async def hover(self, part):
        found = await self.client.text_document_hover_async(lsp.HoverParams(self.id, self.range(part).start))
        return found and found.contents.value

    async def actions(self, part, trigger=lsp.CodeActionTriggerKind.Invoked):
        start, context = self.range(part).start, lsp.CodeActionContext([], trigger_kind=trigger)
        return await self.client.text_document_code_action_async(
            lsp.CodeActionParams(self.id, lsp.Range(start, start), context)
        )

    def apply(self, action):
        for edit in reversed(action.edit.changes[self.uri]):
            self.edit(edit.range, edit.new_text)


@pytest.fixture
def edit(client, tmp_path):
    editors = []

    def edit(text, name="notes.md", language="markdown"):
        editors.append(Editor(client, tmp_path / name, text, language))
        return editors[-1]

    yield edit
    for editor in editors:
        client.text_document_did_close(lsp.DidCloseTextDocumentParams(editor.id))


@pytest.mark.parametrize(("name", "language"), [("a.md", "markdown"), ("a.qmd", "quarto"), ("a.tex", "latex")])
async def test_diagnostics_follow_the_typing_in_utf_16(edit, name, language):
    editor = edit(f"A form feed \f ends no line.\r\n\r\n𝑋 熵 🙂 {WRONG}\r\n", name, language)
    [found] = await editor.shows("counterexample")
    assert (found.range, found.severity) == (editor.range(r"\ge"), lsp.DiagnosticSeverity.Error)
    assert found.message.startswith("refuted: the left side can be ")
    editor.edit(found.range, r"\le")
    await editor.shows()


async def test_what_is_ignored_is_not_shown(edit):
    editor = edit(f"<!-- it: ignore -->\n{WRONG}\n\n{WRONG.replace('x', 'y')}")
    assert (await editor.shows("counterexample"))[0].range.start.line == 3


async def test_a_file_without_a_suffix_has_the_format_of_its_language(edit):
    editor = edit(f"% {WRONG}\n{WRONG}", "draft", "latex")
    assert (await editor.shows("counterexample"))[0].range.start.line == 1


async def test_an_edit_reaches_the_steps_that_lean_on_it(edit):
    editor = edit("Assume $X \\perp Y$. Then $$H(X,Y) = H(X) + H(Y)$$\n\n" + WRONG)
    await editor.shows("counterexample")
    editor.edit(editor.range("Assume $X \\perp Y$. Then "), "\n")
    assert (await editor.shows("missing-hypothesis", "counterexample"))[1].range == editor.range(r"\ge")


async def test_every_half_typed_state_is_survived(edit):
    editor = edit("")
    for character in "$$\\begin{aligned}\\ln\\left(\\frac{x}{1}\\right) &\\ge x - 1\\end{aligned}$$":
        end = editor.position(len(editor.text))
        editor.edit(lsp.Range(end, end), character)
        await editor.hover(character)
        assert not any("failed" in found.message for found in editor.client.diagnostics.get(editor.uri, ()))
    await editor.shows("counterexample")


async def test_a_hover_shows_a_verdict_with_its_proof_or_counterexample(edit):
    editor = edit(f"$$H(X|Y) \\leq H(X)$$\n\n{WRONG}")
    await editor.shows("counterexample")
    assert "proved: H(X|Y) \\leq H(X)" in (proof := await editor.hover(r"\leq"))
    assert "using: " in proof
    assert "counterexample: x = " in await editor.hover(r"\ge")


async def test_a_hover_shows_the_type_of_a_symbol_and_where_it_was_bound(edit):
    editor = edit("<!-- it: integer n -->\n\nLet $a = n + 1$.\n\nSo $$2 a = 2 n + 2$$ and $H(X) \\ge 0$.")
    await editor.shows()
    assert "n: integer, declared in line 1" in await editor.hover("n + 2")
    assert "defined in line 3: a = n + 1" in await editor.hover("a = 2")
    assert "X: random variable" in await editor.hover("X")
    assert await editor.hover("So") is None


async def test_a_quick_fix_applies_a_repair(edit):
    editor = edit("🙂 " + WRONG)
    await editor.shows("counterexample")
    [action] = await editor.actions("x - 1")
    assert (action.kind, action.is_preferred) == ("quickfix", True)
    editor.apply(action)
    assert editor.text == "🙂 " + RIGHT


@pytest.mark.parametrize(
    ("name", "title", "result"),
    [
        ("a.md", "Add the hypothesis", "$$H(X,Y) = H(X) + H(Y) \\quad \\text{if } X \\perp Y.$$"),
        ("a.md", "Assume", "<!-- it: assume X \\perp Y -->\n$$H(X,Y) = H(X) + H(Y).$$"),
        ("a.tex", "Assume", "% it: assume X \\perp Y\n$$H(X,Y) = H(X) + H(Y).$$"),
    ],
)
async def test_a_quick_fix_adds_a_hypothesis(edit, name, title, result):
    editor = edit("$$H(X,Y) = H(X) + H(Y).$$", name)
    await editor.shows("missing-hypothesis")
    [action] = [action for action in await editor.actions("=") if action.title.startswith(title)]
    editor.apply(action)
    assert editor.text == result
    await editor.shows()


async def test_an_action_inserts_the_steps_that_derive_finds(edit):
    editor = edit("\\begin{align}\n  H(X|Y) &\\le H(X)\n\\end{align}\n", "a.tex", "latex")
    await editor.shows()
    assert not await editor.actions(r"\le", lsp.CodeActionTriggerKind.Automatic)
    [action] = await editor.actions(r"\le")
    editor.apply(action)
    assert editor.text.splitlines()[1:3] == [r"  H(X|Y) &= H(X) - I(X; Y) \\", r"         &\le H(X)"]
    await editor.shows()


async def test_wrong_settings_are_reported_and_a_save_reads_them_again(edit, tmp_path):
    (tmp_path / "symbolic-it.toml").write_text("log-base = ")
    editor = edit(WRONG)
    assert "symbolic-it.toml" in (await editor.shows(None))[0].message
    (tmp_path / "symbolic-it.toml").unlink()
    editor.client.text_document_did_save(lsp.DidSaveTextDocumentParams(editor.id))
    await editor.shows("counterexample")


async def test_a_dead_worker_is_replaced(edit, client):
    editor = edit(WRONG)
    await editor.shows("counterexample")
    children = psutil.Process(client._server.pid).children()
    [worker] = [child for child in children if "spawn_main" in " ".join(child.cmdline())]
    worker.kill()
    editor.edit(editor.range(r"\ge"), r"\le")
    await editor.shows()
    assert "proved" in await editor.hover(r"\le")


async def test_the_cells_of_a_notebook_are_one_document(client, tmp_path):
    uri = (tmp_path / "a.ipynb").as_uri()
    texts = [("markdown", "Assume $X \\perp Y$."), ("python", WRONG), ("markdown", "$$H(X,Y) = H(X) + H(Y)$$")]
    items = [lsp.TextDocumentItem(f"cell:{k}", language, 0, text) for k, (language, text) in enumerate(texts)]
    cells = [lsp.NotebookCell(lsp.NotebookCellKind(1 + (item.language_id == "python")), item.uri) for item in items]
    notebook = lsp.NotebookDocument(uri, "jupyter-notebook", 0, cells)
    client.notebook_document_did_open(lsp.DidOpenNotebookDocumentParams(notebook, items))
    await diagnostics(client, "cell:2")

    def change(**parts):
        event = lsp.NotebookDocumentChangeEvent(cells=lsp.NotebookDocumentCellChanges(**parts))
        identifier = lsp.VersionedNotebookDocumentIdentifier(next(NUMBERS), uri)
        client.notebook_document_did_change(lsp.DidChangeNotebookDocumentParams(identifier, event))

    gone = [lsp.TextDocumentIdentifier("cell:0")]
    change(structure=lsp.NotebookDocumentCellChangeStructure(lsp.NotebookCellArrayChange(0, 1), did_close=gone))
    [found] = await diagnostics(client, "cell:2", "missing-hypothesis")
    cell = lsp.TextDocumentIdentifier("cell:2")
    actions = await client.text_document_code_action_async(
        lsp.CodeActionParams(cell, found.range, lsp.CodeActionContext([found]))
    )
    [edit] = actions[0].edit.changes["cell:2"]
    typed = [lsp.TextDocumentContentChangePartial(edit.range, edit.new_text)]
    change(
        text_content=[lsp.NotebookDocumentCellContentChanges(lsp.VersionedTextDocumentIdentifier(1, "cell:2"), typed)]
    )
    await diagnostics(client, "cell:2")
    assert not client.diagnostics["cell:1"]
