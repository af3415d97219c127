"""Finds the macros of a Markdown page: in its front matter, and in the settings and layouts of its site."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.collector import Collector
from symbolic_it.syntax.document.definitions import DEFINITION, Macros, read_definition
from symbolic_it.syntax.document.files import DocumentError, real
from symbolic_it.syntax.document.model import Source
from symbolic_it.syntax.document.stream import Runaway

_SITE_FILES = (
    *("myst.yml", "_config.yml", "_config.yaml", "_quarto.yml", "_metadata.yml", "_output.yml", "mkdocs.yml"),
    *("conf.py", "preamble.sty", ".vscode/settings.json"),
    *("_includes/**/*.html", "_layouts/*.html", "layouts/partials/**/*.html", "layouts/_partials/**/*.html"),
)
_HEADER_KEYS = re.compile(r"include-(?:in-header|before-body)|in_header|before_body|extra_javascript|mathjax_path")
_HEADER_SUFFIXES = (".tex", ".sty", ".html", ".htm", ".js", ".md", ".qmd", ".rmd", ".txt")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[ \t]*[\w#\"'])((?:.*\n){1,500}?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_COMMENT = re.compile(r"^[ \t]*(?:%|//|#).*|<!--(?:(?!<!--)[\s\S])*?-->", re.MULTILINE)
_STRING = r"""(?:r|String\.raw)?(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`)"""
# An entry of a table of macros for MathJax or KaTeX: `RR: "{\\bf R}"` or `bold: ["{\\bf #1}", 1]`.
_ENTRY = re.compile(
    rf"(?:[\s,]|//.*|\#.*)*+(?P<name>\w+|{_STRING})\s*:\s*"
    rf"(?:(?P<body>{_STRING})|\[\s*(?P<listed>{_STRING})\s*(?:,\s*\d\s*(?:,\s*(?P<default>{_STRING}))?)?[\s,]*\])"
)
_TABLE = re.compile(r"""[mM]acros["']?\s*[:=]\s*\{""")


def front_matter(source: Source, collector: Collector) -> int:
    """Reads its macros, and returns where it ends."""
    match = _FRONT_MATTER.match(source.text)
    if match is None or not re.search(r"""^["']?\w[\w-]*["']?\s*[:=]""", match[2], re.MULTILINE):
        return 0
    _settings(match[2], source, collector)
    return match.end()


def site_macros(page: Source, collector: Collector) -> None:
    """The nearest file wins, and the layout that the page names wins over the others."""
    project = collector.project
    patterns = (*_SITE_FILES, *(["index.Rmd"] if project.path.suffix.lower() == ".rmd" else []))
    layout = re.search(r"^layout: *(\S+)", page.text[:2_000], re.MULTILINE)
    for folder in reversed(project.folders()):
        found = [path for pattern in patterns for path in sorted(folder.glob(pattern)) if os.path.isfile(path)]
        for path in sorted(found[: limits.SITE_FILES], key=lambda path: layout is not None and path.stem == layout[1]):
            if project.holds(path) and real(path) != real(page.path):
                _read(path, page, collector)
    for name, body in project.settings.macros.items():
        collector.macros.preset(name, body)


def script_macros(text: str, macros: Macros) -> None:
    """The tables of macros in JavaScript, JSON or Python."""
    for table in _TABLE.finditer(text):
        position = table.end()
        while entry := _ENTRY.match(text, position):
            default = _unquoted(entry["default"]) if entry["default"] else None
            macros.preset(_unquoted(entry["name"]), _unquoted(entry["body"] or entry["listed"]), default)
            position = entry.end()


def _unquoted(string: str) -> str:
    if string[-1] not in "\"'`":
        return string
    inside = string[string.index(string[-1]) + 1 : -1]
    return re.sub(r"""\\([\\"'])""", r"\1", inside) if string[0] == string[-1] else inside


def _read(path: Path, parent: Source, collector: Collector) -> None:
    try:
        with collector.project.reading(path, parent, 0, silent=True) as source:
            if path.suffix in (".yml", ".yaml"):
                _settings(source.text, source, collector)
            else:
                _definitions(source.text[front_matter(source, collector) :], source, collector)
    except DocumentError as error:
        collector.problem(f"`{path}`, which may hold macros, is not read: {error}", parent, 0)


def _definitions(text: str, source: Source, collector: Collector) -> None:
    text, position = _COMMENT.sub("", text), 0
    script_macros(text, collector.macros)
    while command := DEFINITION.search(text, position):
        try:
            position = read_definition(command, collector.macros)
        except Runaway as runaway:
            position = command.end()
            collector.problem(f"a definition is not read: {runaway.cause}", source, 0)


def _settings(text: str, source: Source, collector: Collector) -> None:
    if not re.search(rf"\\|{_HEADER_KEYS.pattern}|[mM]acros|math", text):
        return
    import yaml  # late: few pages have settings in their header

    try:
        entries = list(_entries(yaml.load(text, yaml.BaseLoader), (), set()))  # which builds nothing but text
    except (yaml.YAMLError, RecursionError) as error:
        if re.search(r"^\s*(?:math|[mM]acros):\s*$", text, re.MULTILINE):
            cause = getattr(error, "problem", None) or "it is nested too deeply"
            collector.problem(f"the macros in this YAML are not read: {cause}", source, 0)
        entries = [((), text)]
    for keys, value in entries:
        if _is_macro(keys):
            collector.macros.preset(keys[-2] if keys[-1] in ("macro", "0") else keys[-1], value)
        elif any(map(_HEADER_KEYS.fullmatch, keys)) and value.lower().endswith(_HEADER_SUFFIXES) and "://" not in value:
            folder = Path(source.path).parent
            try:
                _read(collector.project.find([value], [folder, folder / "docs"], _HEADER_SUFFIXES), source, collector)
            except DocumentError as error:
                collector.problem(f"`{value}` is not read: {error}", source, max(source.text.find(value), 0))
        else:
            _definitions(value, source, collector)


def _is_macro(keys: tuple[str, ...]) -> bool:
    r"""As in `math: {\a: body}`, `math: {\a: {macro: body}}` and `macros: {a: [body, 1]}`."""
    table, name = ("", "", *(keys[:-1] if keys[-1:] in (("macro",), ("0",)) else keys))[-2:]
    return table.lower() == "macros" or (table == "math" and name.startswith("\\"))


def _entries(node: object, keys: tuple[str, ...], seen: set[int]) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each text with the keys that lead to it. What aliases repeat is taken once."""
    if id(node) in seen:
        return
    if isinstance(node, dict | list) or len(str(node)) > 100:
        seen.add(id(node))
    if isinstance(node, str):
        yield keys, node
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield from _entries(child, (*keys, str(key)), seen)
