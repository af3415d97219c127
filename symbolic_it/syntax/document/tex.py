"""Scans a LaTeX file, and the files that it inputs."""

from __future__ import annotations

import os
import re
from pathlib import Path, PureWindowsPath

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.collector import DIRECTIVE, ENVIRONMENT, Collector
from symbolic_it.syntax.document.environments import Structure
from symbolic_it.syntax.document.expander import Expander
from symbolic_it.syntax.document.files import DocumentError, read_text
from symbolic_it.syntax.document.model import Formula, Input, Prose, Source
from symbolic_it.syntax.document.stream import Runaway, Stream
from symbolic_it.syntax.tokens import Token, joined

# In a picture or an algorithm, `=` labels or assigns. It claims nothing.
_NOT_TEXT = re.compile(
    r"\\begin\{((?:[BL]?[vV]erbatim|lstlisting|minted|comment|filecontents|alltt|tikzpicture|tikzcd|pspicture|picture"
    r"|algorithm|algorithmic|algorithm2e)\*?)\}"
)
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_ROOT = re.compile(r"%\s*!\s*TeX\s+root\s*=\s*(.*\S)", re.IGNORECASE)


def scan_tex(source: Source, collector: Collector) -> None:
    _File(source, collector, _Inputs(source, collector), (Path(source.path).resolve(),)).scan()


class _Inputs:
    """What a document has input so far, for the limits."""

    def __init__(self, main: Source, collector: Collector) -> None:
        self.structure = Structure(collector)
        self.folder = Path(main.path).parent
        self.size, self.count = len(main.text), 0
        self.packages: set[Path] = set()


class _File:
    def __init__(
        self, source: Source, collector: Collector, inputs: _Inputs, parents: tuple[Path, ...], silent: bool = False
    ) -> None:
        self.source, self.collector, self.inputs, self.parents = source, collector, inputs, parents
        self.silent = silent  # a style file, or the preamble of another document: only its definitions count
        self.stream = Stream(source.text)
        self.expander = Expander(self.stream, collector.macros)
        self.structure = inputs.structure
        self.prose: list[Token] = []

    def scan(self) -> None:
        last = (r"\endinput", r"\begin{document}" if self.silent else r"\end{document}")
        while True:
            try:
                token = self.expander.take()
                if token is None or token.text in last:
                    break
                if token.text[0] not in "\\$%&":
                    self.prose.append(token)
                elif not self._follow(token) and not self.silent:
                    self._read(token)
            except Runaway as runaway:
                self._warn(runaway.cause, runaway.at)
        self._flush()

    def _read(self, token: Token) -> None:
        name, stream = token.text, self.stream
        environment = ENVIRONMENT.fullmatch(name)
        if name[0] == "%":
            if DIRECTIVE.match(name):
                self._flush()
                self.collector.comment(name, self.source, token.at)
        elif name in _CLOSERS or (environment and environment[1] == "begin"):
            self._math(token)
        elif name == r"\ensuremath":
            stream.push([Token(r"\(", token.at), *stream.argument(), Token(r"\)", token.at)])
        elif name == r"\begin{document}" and len(self.parents) == 1:
            self.prose.clear()
            self.collector.passages.clear()
            self.collector.events[:] = [event for event in self.collector.events if not isinstance(event, Prose)]
        elif self.structure.concerns(name):
            self._flush()
            self.structure.read(token, stream, self.source)
        elif skipped := _NOT_TEXT.fullmatch(name):
            stream.skip_past(rf"\end{{{skipped[1]}}}")
        elif name in (r"\verb", r"\lstinline", r"\url", r"\href"):
            opener = stream.take()
            if opener is not None and opener.text in ("*", "["):
                stream.skip_past("]" if opener.text == "[" else "")
                opener = stream.take()
            if opener is not None:
                stream.skip_past("}" if opener.text == "{" else opener.text)
        else:
            self.prose.append(token)

    def _math(self, opener: Token) -> None:
        self._flush()
        name = "$$" if opener.text == "$" and self._second_dollar() else opener.text
        closer = _CLOSERS.get(name) or name.replace("begin", "end", 1)
        tokens = [] if name in _CLOSERS else [opener]
        failure = None
        depth = 0
        self.expander.in_math = True
        while True:
            try:
                token = self.expander.take()
            except Runaway as runaway:
                failure = failure or runaway.cause
                continue
            if token is None or (token.text.count("\n") > 1 and not self._closes_later(name, closer)):
                failure = failure or f"`{name}` is not closed before the end of the paragraph"
                break
            if token.text == "$" and closer == "$$" and self._second_dollar():
                break
            # A dollar within braces belongs to a `\text{...}`, unless the braces are unbalanced.
            if token.text == closer and (closer != "$" or depth <= 0 or not _within_text(tokens)):
                break
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        self.expander.in_math = False
        span = (opener.at, max(opener.at, token.at) + len(closer) if token else len(self.source.text))
        if failure is not None:
            self.collector.lost(failure, self.source, *span)
        else:
            self.collector.formula(tokens, Formula("", name not in ("$", r"\("), self.source, (), span))

    def _second_dollar(self) -> bool:
        token = self.stream.take()
        if token is not None and token.text != "$":
            self.stream.push([token])
        return token is not None and token.text == "$"

    def _closes_later(self, opener: str, closer: str) -> bool:
        """Whether a display goes on after a blank line. TeX objects to that, yet it typesets the rest."""
        if opener == closer:
            return False
        start = self.stream.position
        end = self.source.text.find(closer, start, start + limits.FORMULA_LENGTH)
        return end >= 0 and self.source.text.find(opener, start, end) < 0

    def _follow(self, token: Token) -> bool:
        """Reads the files that a command names, or returns False if it names none."""
        name, stream = token.text, self.stream
        if name in (r"\input", r"\include", r"\subfile"):
            self._input(self._file_name(), ".tex", token.at, self.silent)
        elif name in (r"\import", r"\subimport"):
            self._input(f"{stream.name().rstrip('/')}/{stream.name()}", ".tex", token.at, self.silent)
        elif name in (r"\usepackage", r"\RequirePackage"):
            stream.option()
            for package in stream.name().split(","):
                path = self._find(package.strip() + ".sty", ".sty")
                if path is not None and path not in self.inputs.packages:
                    self.inputs.packages.add(path)
                    self._input(package.strip() + ".sty", ".sty", token.at, silent=True)
        elif name == r"\IfFileExists":
            exists, yes, no = self._find(stream.name(), ".tex"), stream.argument(), stream.argument()
            stream.push(yes if exists else no)
        elif len(self.parents) == 1 and (root := self._root(token)) and (path := self._find(root, ".tex")):
            if path.resolve() not in self.parents:
                self._input(root, ".tex", token.at, silent=True)
        else:
            return False
        return True

    def _root(self, token: Token) -> str | None:
        """The main file that a chapter names. Its preamble has the chapter's macros."""
        if token.text == r"\documentclass":
            option = joined(self.stream.option() or [])
            return option if self.stream.name() == "subfiles" else None
        match = _ROOT.match(token.text)
        return match[1] if match else None

    def _file_name(self) -> str:
        if self.stream.accept("{"):
            return joined(self.stream.until("}")).strip().strip('"')
        letters = []
        token = self.stream.solid()
        while token is not None and not token.is_blank and token.text[0] not in "\\}":
            letters.append(token.text)
            token = self.stream.take()
        self.stream.push([token] if token else [])
        return "".join(letters)

    def _find(self, name: str, suffix: str) -> Path | None:
        if PureWindowsPath(name).anchor:  # which knows the absolute paths of both systems
            return None
        for folder in (self.inputs.folder, Path(self.source.path).parent):
            for candidate in (name + suffix, name):
                path = Path(os.path.normpath(folder / candidate))
                if os.path.isfile(path) and path.resolve().suffix.lower() in (".tex", ".sty"):
                    return path
        return None

    def _input(self, name: str, suffix: str, at: int, silent: bool) -> None:
        path, inputs = self._find(name, suffix), self.inputs
        try:
            if path is None:
                raise DocumentError("it is not found; only relative paths to .tex and .sty files are followed")
            if path.resolve() in self.parents:
                raise DocumentError("it is already being read, so the files form a cycle")
            if len(self.parents) > limits.INPUT_DEPTH:
                raise DocumentError(f"inputs are nested deeper than the limit of {limits.INPUT_DEPTH}")
            if inputs.count >= limits.INPUT_FILES:
                raise DocumentError(f"the document inputs more than the limit of {limits.INPUT_FILES:,} files")
            inputs.count += 1
            source = Source(read_text(path), str(path))
            inputs.size += len(source.text)
            if inputs.size > limits.FILE_BYTES:
                raise DocumentError(f"the document grows beyond the limit of {limits.FILE_BYTES:,} bytes")
        except DocumentError as error:
            self._warn(f"`{name}` is not read: {error}", at)
            return
        self._flush()
        self.collector.inputs.append(Input(self.source, at, source, silent))
        if not silent:
            self.collector.sources.append(source)
        _File(source, self.collector, inputs, (*self.parents, path.resolve()), silent).scan()

    def _warn(self, cause: str, at: int) -> None:
        if not self.silent:
            self.collector.problem(cause, self.source, at)

    def _flush(self) -> None:
        if not self.silent:
            self.collector.latex_prose(self.prose, self.source)
        self.prose = []


def _within_text(tokens: list[Token]) -> bool:
    r"""Whether a brace that is still open follows a command such as `\text`."""
    depth = 0
    recent = [token.text for token in tokens[-500:] if not token.is_blank]
    for index in reversed(range(1, len(recent))):
        depth += (recent[index] == "}") - (recent[index] == "{")
        if depth < 0:
            if re.match(r"\\(?:text|.?box|tag)", recent[index - 1]):
                return True
            depth = 0
    return False
