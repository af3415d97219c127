"""Scans a LaTeX file, and the files that it inputs."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.collector import DIRECTIVE, ENVIRONMENT, Collector
from symbolic_it.syntax.document.environments import Structure
from symbolic_it.syntax.document.expander import Expander
from symbolic_it.syntax.document.files import DocumentError, real
from symbolic_it.syntax.document.model import Formula, Item, Prose, Source
from symbolic_it.syntax.document.stream import Runaway, Stream
from symbolic_it.syntax.tokens import Token

SUFFIXES = (".tex", ".ltx", ".latex", ".rnw", ".snw", ".rtex", ".sty", ".cls", ".clo", ".def", ".inc", ".cfg")
# In a picture or an algorithm, `=` labels or assigns. It claims nothing.
_PICTURE = re.compile(
    r"\\begin\{(?:tikzpicture|tikzcd|circuitikz|forest|p(?:s|gf)picture|picture|algorithm(?:ic|2e)?)\*?\}"
)
_PICTURE_FILE = re.compile(r".*\.(?:tikz|pgf|pdf_tex|eps_tex|pdf_t|pstex_t|bbl)")
_OF_TEX_ITSELF = re.compile(r"(?:glyphtounicode|xy|xypic|epsf|psfig|amssym|insbox|binhex|random)(?:\.\w+)?")
_INLINE_CODE = (r"\verb", r"\Verb", r"\lstinline", r"\mintinline", r"\url", r"\href", r"\path")
_INPUTS = (r"\input", r"\include", r"\subfile", r"\subfileinclude", r"\includestandalone", r"\SweaveInput")
_IMPORTS = (r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom", r"\includefrom", r"\subincludefrom")
_STYLES = {
    **dict.fromkeys((r"\usepackage", r"\RequirePackage"), "{}.sty"),
    **dict.fromkeys((r"\documentclass", r"\LoadClass", r"\LoadClassWithOptions"), "{}.cls"),
    r"\usetheme": "beamertheme{}.sty",
}
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_R_CODE = re.compile(
    r"^[ \t]*<<.*>>=.*(?:\n(?![ \t]*@(?!\S)).*)*+(?P<end>\n[ \t]*@)?|(?<=\\Sexpr\{)[^{}\n]*", re.MULTILINE
)


class ChapterReached(Exception):
    """A main file has come to the place at which it inputs the chapter."""


class Tex:
    """What the files of one LaTeX document share."""

    def __init__(self, collector: Collector, folders: list[Path], suffix: str = ".tex") -> None:
        self.collector, self.structure = collector, Structure(collector)
        self.folders = folders  # against which names are resolved
        self.suffix = suffix  # of a text that has no file
        self.styles: set[Path] = set()
        self.chapter: Path | None = None  # at which to raise `ChapterReached`
        self.preamble_only = False

    def scan(self, source: Source, silent: bool = False) -> None:
        """Of a `silent` file only the definitions count."""
        _File(self, source, silent).scan()


class _File:
    def __init__(self, tex: Tex, source: Source, silent: bool) -> None:
        self.tex, self.source, self.silent, self.collector = tex, source, silent, tex.collector
        self.suffix = Path(source.path).suffix.lower() or tex.suffix
        has_code = self.suffix in (".rnw", ".snw", ".rtex")
        self.stream = Stream(_R_CODE.sub(self._blanked, source.text) if has_code else source.text)
        self.expander = Expander(self.stream, self.collector.macros)
        self.prose: list[Token] = []
        self.first_event = len(self.collector.events)

    def _blanked(self, code: re.Match[str]) -> str:
        if code[0].lstrip().startswith("<<") and not code["end"]:
            self._warn("this chunk of code is never closed by `@`", code.start())
        return re.sub(".", " ", code[0])

    def scan(self) -> None:
        last = (r"\endinput", r"\begin{document}" if self.tex.preamble_only else r"\end{document}")
        depth = 0
        while True:
            try:
                token = self.expander.take()
                # Within braces it is an argument, as of `\ifthenelse`, and may never be carried out.
                if token is None or (token.text in last and depth == 0 and self.expander.is_certain):
                    break
                if token.text[0] not in "\\$%&":
                    depth = max(0, depth + (token.text == "{") - (token.text == "}"))
                    self.prose.append(token)
                elif not self._passes_over(token) and not self._follow(token) and not self.silent:
                    self._read(token)
            except Runaway as runaway:
                self._warn(runaway.cause, runaway.at)
        self._flush()

    def _read(self, token: Token) -> None:
        name, stream, events = token.text, self.stream, self.collector.events
        environment = ENVIRONMENT.fullmatch(name)
        if name[0] == "%":
            if DIRECTIVE.match(name):
                self._flush()
                self.collector.comment(name, self.source, token.at)
        elif name in _CLOSERS or (environment and environment[1] == "begin"):
            self._math(token)
        elif name == r"\ensuremath":
            stream.push([Token(r"\(", token.at), *stream.argument(), Token(r"\)", token.at)])
        elif name == r"\begin{document}":
            self.prose.clear()
            if self.source is self.collector.sources[0]:
                self.collector.strays.clear()
            preamble = events[self.first_event :]
            events[self.first_event :] = [
                item for item in preamble if isinstance(item, Item) and not isinstance(item, Prose)
            ]
            self.first_event = len(events)
        elif self.tex.structure.concerns(name):
            self._flush()
            self.tex.structure.read(token, stream, self.source)
        else:
            self.prose.append(token)

    def _passes_over(self, token: Token) -> bool:
        """Skips code or a picture, or returns False if none starts here."""
        name, stream = token.text, self.stream
        if name in self.collector.macros.verbatim:
            if not stream.skip_past(name.replace("begin", "end", 1)):
                self._warn(f"`{name}` is never closed", token.at)
        elif _PICTURE.fullmatch(name):
            self._picture(token)
        elif name in _INLINE_CODE:
            stream.accept("*")
            if name in (r"\lstinline", r"\mintinline"):
                stream.option()
            if name == r"\mintinline":
                stream.argument()
            opener = stream.take()
            if opener is not None and (opener.text == "{" or not (opener.is_blank or opener.text[0] in "\\}")):
                stream.skip_past("}" if opener.text == "{" else opener.text, within_line=True)
            elif opener is not None:
                stream.push([opener])
        else:
            return False
        return True

    def _picture(self, opener: Token) -> None:
        """Macros are expanded, as one may end the picture. What it defines stays in it."""
        closer, depth = opener.text.replace("begin", "end", 1), 1
        self.expander.defines = False
        while depth:
            with suppress(Runaway):
                token = self.expander.take()
                if token is None or token.text in (r"\section", r"\chapter", r"\end{document}"):
                    self._warn(f"`{opener.text}` is never closed", opener.at)
                    self.stream.push([token] if token else [])
                    break
                depth += (token.text == opener.text) - (token.text == closer)
        self.expander.defines = True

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
            self.collector.lost(failure, self.source, opener.at)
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
        if name in _INPUTS:
            stream.option()
            self._input(self._file_name(), token.at)
        elif name in _IMPORTS:
            stream.accept("*")
            folder = self._file_name()
            self._input(str(Path(folder, self._file_name())), token.at, Path(self.source.path).parent / folder)
        elif name in _STYLES:
            stream.option()
            for style in self._file_name().split(","):
                path = self._existing(_STYLES[name].format(style.strip()))
                if path is not None and real(path) not in self.tex.styles:
                    self.tex.styles.add(real(path))
                    self._input(_STYLES[name].format(style.strip()), token.at, silent=True)
        elif name in (r"\IfFileExists", r"\InputIfFileExists"):
            file, yes, no = self._file_name(), stream.argument(), stream.argument()
            exists = "\\" in file or self._existing(file) is not None
            stream.push(yes if exists else no)
            if exists and name == r"\InputIfFileExists":
                self._input(file, token.at)
        else:
            return False
        return True

    def _file_name(self) -> str:
        """With its macros expanded."""
        if self.stream.accept("{"):
            written = self.stream.until("}")
        else:
            written, token = [], self.stream.solid()
            while token is not None and not token.is_blank and token.text != "}":
                if written and token.text[0] == "\\":
                    break
                written.append(token)
                token = self.stream.take()
            self.stream.push([token] if token else [])
        known = {r"\jobname": self.collector.project.path.stem, r"\currfiledir": "", r"\_": "_", "{": "", "}": ""}
        # TeX drops the space that ends a command's name.
        kept = [token for last, token in zip([None, *written], written, strict=False) if not _ends_name(last, token)]
        tokens = iter(Expander(Stream(tokens=kept), self.collector.macros).take, None)
        return "".join(known.get(token.text, token.text) for token in tokens if token.text[0] != "%").strip().strip('"')

    def _find(self, name: str) -> Path:
        if "\\" in name:
            raise DocumentError("its name holds a command whose value is not known")
        folders = [*self.tex.folders, Path(self.source.path).parent]
        return self.collector.project.find((f"{name}.tex", name), folders, SUFFIXES)

    def _existing(self, name: str) -> Path | None:
        try:
            return self._find(name)
        except DocumentError:
            return None

    def _input(self, name: str, at: int, folder: Path | None = None, silent: bool = False) -> None:
        if _PICTURE_FILE.fullmatch(name) or (_OF_TEX_ITSELF.fullmatch(name) and not self._existing(name)):
            return
        outer, silent = self.tex.folders, silent or self.silent
        try:
            path = self._find(name)
            if real(path) == self.tex.chapter:
                raise ChapterReached
            with self.collector.project.reading(path, self.source, at, silent) as source:
                self._flush()
                self.collector.sources += [] if silent else [source]
                self.tex.folders = outer if folder is None else [folder, *outer]
                self.tex.scan(source, silent)
        except DocumentError as error:
            self._warn(f"`{name}` is not read: {error}", at)
        finally:
            self.tex.folders = outer

    def _warn(self, cause: str, at: int) -> None:
        if self.suffix not in (".sty", ".cls") or not self.silent:  # these program TeX, which is not followed in full
            self.collector.problem(cause, self.source, at)

    def _flush(self) -> None:
        if not self.silent:
            self.collector.latex_prose(self.prose, self.source)
        self.prose = []


def _ends_name(last: Token | None, token: Token) -> bool:
    return last is not None and last.text[0] == "\\" and token.is_blank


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
