"""Which installed font prints each character that the main font lacks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from fontTools.ttLib import TTFont, TTLibError
from fontTools.unicodedata import script, script_name

from symbolic_it.handouts.model import HandoutError
from symbolic_it.handouts.writers.engine import installed_fonts

_CJK = ("Hani", "Hang", "Hira", "Kana", "Bopo")
_REGIONS = {"zh": "SC", "zh-Hant": "TC", "ja": "JP", "ko": "KR", "en": "SC"}


def language(text: str) -> str:
    """As far as the script tells: it picks the regional forms of Han characters, and the rules of line breaking."""
    scripts = {script(character) for character in set(text)}
    if "Hang" in scripts or "Hira" in scripts:
        return "ko" if "Hang" in scripts else "ja"
    if "Hani" not in scripts:
        return "en"
    return "zh" if len(text.encode("gb2312", "ignore")) >= len(text.encode("big5", "ignore")) else "zh-Hant"


def preferred_families(text: str) -> list[str]:
    region = _REGIONS[language(text)]
    regional = [f"Noto Serif CJK {region}", f"Noto Sans CJK {region}"]
    general = ["Noto Serif", "DejaVu Serif", "DejaVu Sans"]
    installed = installed_fonts().families()
    return [
        name for name in (general + regional if language(text) == "en" else regional + general) if name in installed
    ]


@cache
def _characters(path: str, index: int) -> frozenset[int]:
    try:
        with TTFont(path, fontNumber=index, lazy=True) as font:
            return frozenset(font.getBestCmap() or ())
    except TTLibError:
        return frozenset()


def families_for(characters: Iterable[str], text: str) -> dict[str, str]:
    """An installed family for each of `characters`, which stand in `text`."""
    order = preferred_families(text)
    fonts = [font for font in installed_fonts().fonts() if font.path and font.style == "normal"]
    fonts = [font for font in fonts if re.fullmatch(r"[\w .-]+", font.family, re.ASCII)]
    fonts.sort(key=lambda font: ([*order, font.family].index(font.family), abs(font.weight - 400), font.family))
    families = {}
    for character in sorted(characters):
        having = (font.family for font in fonts if ord(character) in _characters(font.path, font.index))
        if (family := next(having, None)) is None:
            raise missing_font(character)
        families[character] = family
    return families


def unprintable_symbols(text: str, for_tex: bool) -> list[str]:
    """The emoji and other symbols of `text` that no font has. TeX cannot print a font of coloured pictures."""
    symbols = {
        character for character in text if unicodedata.category(character) in ("So", "Sk") and character > "\u20ff"
    }
    fonts = (
        [font for font in installed_fonts().fonts() if font.path and not (for_tex and "Emoji" in font.family)]
        if symbols
        else []
    )
    return [
        symbol
        for symbol in sorted(symbols)
        if not any(ord(symbol) in _characters(str(font.path), font.index) for font in fonts)
    ]


def missing_font(character: str) -> HandoutError:
    code = script(character)
    name, font = script_name(code), f"Noto Sans {script_name(code)} (Debian: fonts-noto-core)"
    if code in _CJK or (
        code == "Zyyy" and unicodedata.east_asian_width(character) in "WF" and character < "\U0001f000"
    ):
        name = {"Hani": "Han (Chinese)", "Hang": "Hangul (Korean)"}.get(code, "CJK (Chinese, Japanese or Korean)")
        font = "Noto Serif CJK (Debian: fonts-noto-cjk)"
    elif code in ("Zyyy", "Zinh", "Zzzz"):
        name, font = "symbol or emoji", "Symbola or Noto Color Emoji (Debian: fonts-symbola, fonts-noto-color-emoji)"
    return HandoutError(
        f"no installed font has {character!r} (U+{ord(character):04X}), of the {name} script: install {font}"
    )
