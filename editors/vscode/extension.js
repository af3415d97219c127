// Starts `symbolic-it lsp`, and again whenever its path is changed. The server does the rest.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["markdown", "quarto", "rmd", "latex", "tex"];
const documentSelector = [
  ...["file", "untitled"].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language }))),
  { notebook: "jupyter-notebook", language: "markdown" },
];
let client;

async function start(fileEvents) {
  const command = vscode.workspace.getConfiguration("symbolic-it").get("path");
  client = new LanguageClient("symbolic-it", { command, args: ["lsp"] }, { documentSelector, synchronize: { fileEvents } });
  try {
    await client.start();
  } catch {
    const open = "Open the setting";
    const words = `"${command} lsp" did not start. Install symbolic-it with the extra lsp, and give its path.`;
    vscode.window.showErrorMessage(words, open).then((choice) => {
      if (choice === open) vscode.commands.executeCommand("workbench.action.openSettings", "symbolic-it.path");
    });
  }
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

async function activate(context) {
  const settings = vscode.workspace.createFileSystemWatcher("**/{symbolic-it.toml,pyproject.toml,*.sty}");
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (!change.affectsConfiguration("symbolic-it.path")) return;
    await deactivate();
    await start(settings);
  });
  context.subscriptions.push(settings, restart);
  await start(settings);
}

module.exports = { activate, deactivate };
