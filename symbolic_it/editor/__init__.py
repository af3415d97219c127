"""The language server, and the server for assistants. Each needs its extra."""
