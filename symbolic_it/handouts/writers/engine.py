"""Typst, kept from every file of the user's, and the templates that ship with the writers."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast
from xml.etree import ElementTree

import typst

from symbolic_it.handouts.model import Image

_TEMPLATES = files(__package__) / "templates"
_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg", b"GIF8": "gif", b"%PDF": "pdf"}  # suffixes often lie


def template(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


@cache
def installed_fonts() -> typst.Fonts:
    return typst.Fonts()


def compiler(source: str, root: str = str(_TEMPLATES)) -> typst.Compiler:
    return typst.Compiler(source.encode(), root=root, font_paths=installed_fonts())


def compiled(source: str, pictures: Mapping[str, bytes], **options: Any) -> bytes:
    """`pictures` are the only files that `source` can name."""
    with TemporaryDirectory() as root:
        for name, data in pictures.items():
            Path(root, name).write_bytes(data)
        return cast(bytes, compiler(source, root).compile(**options))


class ImageError(ValueError):
    pass


def converted(data: bytes, form: str, wanted: str) -> bytes:
    source = f'#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#image("picture.{form}")'
    try:
        return compiled(source, {f"picture.{form}": data}, format=wanted)
    except typst.TypstError as error:
        raise ImageError(f"it cannot be read as a picture: {error.message}") from None


def image_of(data: bytes, form: str) -> Image:
    """With its size. A picture in PDF becomes SVG, which browsers show too."""
    form = next((name for start, name in _SIGNATURES.items() if data.startswith(start)), form.replace("jpeg", "jpg"))
    drawn = converted(data, form, "svg")
    width, height = map(float, ElementTree.fromstring(drawn).attrib["viewBox"].split()[2:])
    return (
        Image(drawn, "svg", width, width / height) if form == "pdf" else Image(data, form, width * 0.75, width / height)
    )
