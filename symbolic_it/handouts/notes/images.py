"""An author's pictures: from the project's files, from a notebook, or written out in the address."""

from __future__ import annotations

import binascii
import re
from base64 import b64decode
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from symbolic_it.handouts import model as m
from symbolic_it.handouts.notes.project import Project, Unavailable
from symbolic_it.handouts.notes.slots import Slots
from symbolic_it.handouts.writers.engine import ImageError, image_of

_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp")
_DATA = re.compile(r"data:image/(png|jpeg|gif|webp|svg)[^,]*;base64,(.*)", re.DOTALL)
_POINTS = {"": 0.75, "px": 0.75, "pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "em": 11}


@dataclass
class Images:
    project: Project
    slots: Slots
    folders: list[str] = field(default_factory=list)  # of `\graphicspath`
    attached: dict[str, str] = field(default_factory=dict)  # a notebook's attachments, as `data:` addresses

    def image(self, address: str, description: str, sizes: Mapping[str, str]) -> m.Image | m.Gap:
        try:
            image = self._load(self.attached.get(address, address))
        except (Unavailable, ImageError) as error:
            name = "" if address.startswith("data:") else f" `{unquote(address).rpartition('/')[2][:60]}`"
            place = self.slots.place_of(address, unquote(address), address.rpartition("/")[2])
            return self.slots.gap(place, f"the picture{name}", str(error))
        return _sized(replace(image, description=description), sizes)

    def _load(self, address: str) -> m.Image:
        if data := _DATA.fullmatch(address):
            try:
                return image_of(b64decode(unquote(data[2])), data[1])
            except binascii.Error:
                raise Unavailable("its data is damaged") from None
        if re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//", address):
            raise Unavailable(f"nothing is fetched; save {address[:200]} in the project, and give its path")
        names = dict.fromkeys((address, unquote(re.split("[?#]", address)[0])))
        path, content = self.project.load((f + name for f in ("", *self.folders) for name in names), _SUFFIXES)
        return image_of(content, path.suffix.lower()[1:])


def _sized(image: m.Image, sizes: Mapping[str, str]) -> m.Image:
    for side, factor in (("width", 1), ("height", image.aspect)):
        size = re.fullmatch(r"(\d*\.?\d+) *([a-z%]*)", sizes.get(side, ""))
        if size and float(size[1]) and size[2] in _POINTS:
            return replace(image, width_pt=float(size[1]) * _POINTS[size[2]] * factor)
        if size and float(size[1]) and size[2] == "%" and side == "width":
            return replace(image, share=min(float(size[1]) / 100, 1))
    return image
