"""Beamer's overlays within a formula. The formula is read as its last slide shows it."""

from __future__ import annotations

import re

from symbolic_it.syntax.document.stream import Stream
from symbolic_it.syntax.tokens import Token, joined

_REVEALING = (r"\uncover", r"\visible", r"\invisible", r"\onslide", r"\alert", r"\action", r"\structure")
_CHOOSING = (r"\only", r"\alt")
_STYLING = (r"\color", r"\textcolor", r"\mathbf", r"\textbf")
_COMMANDS = frozenset((*_REVEALING, *_CHOOSING, *_STYLING, r"\pause"))


def last_slide(tokens: list[Token]) -> list[Token]:
    if not any(token.text in _COMMANDS for token in tokens):
        return tokens
    written = re.findall(r"\\[a-zA-Z]+\s*<([-+.,\d ]*)>", joined(tokens))
    last = max((int(number) for slides in written for number in re.findall(r"\d{1,4}", slides)), default=1)
    stream = Stream(tokens=tokens)
    shown: list[Token] = []
    kept_braces: list[bool] = []
    while token := stream.take():
        if token.text not in _COMMANDS:
            if token.text == "{":
                kept_braces.append(True)
            if token.text != "}" or not kept_braces or kept_braces.pop():
                shown.append(token)
            continue
        slides = joined(stream.option("<", ">") or [])
        if token.text in _STYLING:
            shown.append(token)
        elif token.text == r"\alt":
            first, second = stream.argument(), stream.argument()
            stream.push(first if _includes(slides, last) else second)
        elif token.text == r"\only" and not _includes(slides, last):
            stream.argument()
        elif token.text != r"\pause" and stream.accept("{"):
            kept_braces.append(False)
    return shown


def _includes(slides: str, slide: int) -> bool:
    for part in slides.replace(" ", "").split(","):
        match = re.fullmatch(r"(\d{0,4})(-?)(\d{0,4})", part)
        if match is None or not part:
            return True
        first, dash, end = match.groups()
        if int(first or 0) <= slide <= int((end or slide) if dash else first):
            return True
    return False
