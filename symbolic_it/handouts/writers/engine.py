"""Typst, kept from every file of the user's, and the templates that ship with the writers."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

import typst

_TEMPLATES = files(__package__) / "templates"


def template(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


@cache
def installed_fonts() -> typst.Fonts:
    return typst.Fonts()


def compiler(source: str) -> typst.Compiler:
    return typst.Compiler(source.encode(), root=str(_TEMPLATES), font_paths=installed_fonts())
