"""A project's settings: `symbolic-it.toml`, or `[tool.symbolic-it]` in `pyproject.toml`."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from symbolic_it.syntax.document.model import LetterKind

_KEYS = ("encoding", "exclude", "letters", "log-base", "macros")


class SettingsError(ValueError):
    """A settings file that cannot be used. The message names the file and the key."""


@dataclass(frozen=True)
class Settings:
    macros: Mapping[str, str] = field(default_factory=dict)  # "KL" -> r"D(#1 \| #2)"; the scanner expands them
    log_base: str | None = None  # of a plain `\log` and of the measures: "e", or the digits of an integer from 2
    letters: Mapping[str, LetterKind] = field(default_factory=dict)  # by the letter's LaTeX
    exclude: tuple[str, ...] = ()
    encoding: str = "utf-8"
    root: Path | None = None  # the folder of the settings file, to which `exclude` is relative

    def excludes(self, path: Path) -> bool:
        """Whether a pattern matches the path or a folder above it. One with no inner slash matches at any depth."""
        path = Path(os.path.realpath(path))
        if self.root is None or not path.is_relative_to(self.root):
            return False
        relative = path.relative_to(self.root)
        patterns = [pattern.rstrip("/") for pattern in self.exclude]
        return any(
            fnmatchcase(part.as_posix() if "/" in pattern else part.name, pattern.removeprefix("./").lstrip("/"))
            for part in (relative, *relative.parents[:-1])
            for pattern in patterns
        )


def find_settings(folder: Path) -> Settings:
    """The settings nearest to `folder`, in it or above it."""
    folder = Path(os.path.realpath(folder))
    for root in (folder, *folder.parents):
        for file in (root / "symbolic-it.toml", root / "pyproject.toml"):
            try:
                table = _table(file)
                if table is not None:
                    return _settings(table, root)
            except (OSError, ValueError) as error:
                raise SettingsError(f"{file}: {error}") from None
    return Settings()


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """The message for a misspelt name."""
    close = get_close_matches(name.lower(), known, 1)
    advice = f"did you mean `{close[0]}`?" if close else f"expected one of: {', '.join(known)}"
    return f"unknown {what} `{name}`; {advice}"


def _table(file: Path) -> dict[str, Any] | None:
    if not file.is_file():
        return None
    table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    tools = _typed(table.get("tool", {}), dict, "tool")
    for name in ("symbolic_it", "symbolicit"):
        if name in tools:
            raise ValueError(unknown("table", f"tool.{name}", ["tool.symbolic-it"]))
    if "symbolic-it" in tools:
        return dict(_typed(tools["symbolic-it"], dict, "tool.symbolic-it"))
    return None if file.name == "pyproject.toml" else table


def _settings(table: dict[str, Any], root: Path) -> Settings:
    for key in table:
        if key not in _KEYS:
            raise ValueError(unknown("key", key, _KEYS))
    return Settings(
        macros=_macros(_typed(table.get("macros", {}), dict, "macros")),
        log_base=_log_base(table["log-base"]) if "log-base" in table else None,
        letters=_letters(_typed(table.get("letters", {}), dict, "letters")),
        exclude=_strings(table.get("exclude", []), "exclude"),
        encoding=_encoding(_typed(table.get("encoding", "utf-8"), str, "encoding")),
        root=root,
    )


def _macros(table: dict[str, Any]) -> dict[str, str]:
    for name, body in table.items():
        if not re.fullmatch(r"\\?[A-Za-z]+", name):
            raise ValueError(f"`macros.{name}`: a macro's name is made of letters")
        if re.search(r"[\a\b\f\r\t\v]", _typed(body, str, f"macros.{name}")):
            raise ValueError(f"`macros.{name}` holds a control character; write LaTeX between single quotes")
    return {name.removeprefix("\\"): body for name, body in table.items()}


def _log_base(base: object) -> str:
    if not re.fullmatch(r"e|[2-9]|[1-9][0-9]{1,5}", str(base)):
        raise ValueError(f'`log-base` must be "e" or an integer from 2, not {base!r}')
    return str(base)


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f'`encoding`: `{name}` is not an encoding of text, such as "gbk" or "latin-1"') from None
    return name


def _letters(table: dict[str, Any]) -> dict[str, LetterKind]:
    kinds: dict[str, LetterKind] = {}
    for kind, letters in table.items():
        if kind not in list(LetterKind):
            raise ValueError(unknown("key", f"letters.{kind}", [f"letters.{known}" for known in LetterKind]))
        for letter in _strings(letters, f"letters.{kind}"):
            if kinds.setdefault(letter, LetterKind(kind)) != kind:
                raise ValueError(f"`{letter}` is in both `letters.{kinds[letter]}` and `letters.{kind}`")
    return kinds


def _strings(value: object, key: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(entry, str) for entry in value):
        raise ValueError(f"`{key}` must be a list of strings")
    return tuple(value)


def _typed(value: object, kind: type, key: str) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"`{key}` must be a {'table' if kind is dict else 'string'}")
    return value
