"""The blocks and roles of MyST, MkDocs, VuePress, Quarto, Jekyll and GitHub, respelt as pandoc's Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from textwrap import dedent

from symbolic_it.handouts import model as m
from symbolic_it.handouts.notes.numbering import REFERENCES, Style
from symbolic_it.handouts.notes.slots import SLOT, Slots
from symbolic_it.syntax.document.definitions import DEFINERS

_FENCE = re.compile(r"([ \t>]*)(`{3,}(?!.*`)|~{3,}|:{3,})[ \t]*(.*?)[ \t]*")
_DIRECTIVE = re.compile(r"\{([a-z][\w:-]*)\}[ \t]*(.*)")
_OPTION = re.compile(r"[ \t]*:([\w-]+):[ \t]*(.*)")
_INDENTED = re.compile(r"([ \t]*)(?:!!!|\?\?\?\+?) +([\w-]+)[^\"]*(?:\"(.*)\")?\s*")
_ALERT = re.compile(r"([ \t]*)> ?\[!(\w+)\][-+]? *(.*)")
_RULER = re.compile(r"[ \t]*\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")
_CODE_SPAN = r"(?P<code>(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?!\n)){1,2000}?(?<!`)(?P=ticks)(?!`))"
_CODE_DIRECTIVES = ("code", "code-block", "code-cell", "sourcecode", "r", "python", "julia", "bash", "ojs")
_DIAGRAMS = ("mermaid", "dot", "tikz", "graphviz")
_DEFINER = "|".join(map(re.escape, DEFINERS))
_INLINE = re.compile(
    rf"""\{{(?P<role>[a-z][\w:-]*)\}}`(?P<argument>[^`\n]+)` | :(?P<rst>eq|num|)ref:`(?P<key>[^`\n]+)`
    | {_CODE_SPAN}
    | (?P<reference>{"|".join(map(re.escape, REFERENCES))}|\\?\\@ref)[{{(](?P<labels>[^{{}}()\n]*)[}})]
    | (?P<dollars>\$\$?)\s*(?:{_DEFINER})(?![a-zA-Z])[^$]*(?P=dollars)
    | \\{{1,2}}[(\[]\s*(?:{_DEFINER})(?![a-zA-Z])(?s:.){{0,9000}}?\\{{1,2}}[)\]]
    | ^[ \t]*(?:{_DEFINER})(?![a-zA-Z]).* | ^[ \t]*%+[ \t]*it[ \t]*:.*
    | (?P<contents>^\[(?i:toc)\][ \t]*$|^(?:[*-]|1\.)[ ].*\n\{{:[ ]?toc\}})
    | ^\((?P<target>[\w:.-]+)\)=[ \t]*$
    | \{{%-?\s*highlight\s*(?P<language>\w*)[^%]*%\}}(?P<listing>(?s:.)*?)\{{%-?\s*endhighlight\s*-?%\}}
    | \{{%-?\s*comment\s*-?%\}}(?s:.)*?\{{%-?\s*endcomment\s*-?%\}} | \{{%-?\s*(?:end)?raw\s*-?%\}}
    | \{{:[^{{}}\n]*\}} | \{{\{{\s*site\.(?:base)?url\s*\}}\}} | \{{(?:static|filename|attach)\}}
    | \{{\{{\s*["'](?P<path>[^"'\n]*)["']\s*\|[^{{}}\n]*\}}\}}
    | (?<!%)%%(?:[^%\n]{{1,2000}}%%|\n[^%]{{0,20000}}\n%%[ \t]*$) | \{{/\*(?s:.){{0,20000}}?\*/\}}
    | (?P<template>\{{\{{\#include[^\n]*?\}}\}}|\{{%[^\n]*?%\}}|\{{\{{[<%][^\n]*?[>%]\}}\}})
    | !\[\[(?P<embedded>[^\]|\n]+)[^\]\n]*\]\]""",
    re.VERBOSE | re.MULTILINE,
)
_ROLES: dict[str, Style] = {"eq": "bracketed", "numref": "named", "prf:ref": "named", "ref": "title"}
_CONTENTS = "\n\n::: it-contents\n:::\n\n"


@dataclass
class Dialects:
    slots: Slots

    def respelt(self, text: str) -> str:
        shown, prose = "", ""
        for part, is_prose in self._parts(text.split("\n")):
            shown, prose = (shown, prose + part) if is_prose else (shown + self._inline(prose) + part, "")
        return shown + self._inline(prose)

    def _parts(self, lines: list[str]) -> Iterator[tuple[str, bool]]:
        """Stretches of text, and whether each is prose that is still to be respelt."""
        place, columns, in_comment = 0, 0, False
        while place < len(lines):
            line, end = lines[place], place + 1
            if in_comment:
                yield line + "\n", True
            elif fence := _FENCE.fullmatch(line):
                end = _fence_end(lines, place, fence[2]) if fence[3] or fence[2][0] != ":" else end
                yield self._fenced(fence, lines[place + 1 : end]), False
                end += end < len(lines) and bool(fence[3] or fence[2][0] != ":")
            elif block := _INDENTED.fullmatch(line) or _ALERT.fullmatch(line):
                margin = block[1] + (">" if block.re is _ALERT else "    ")
                while end < len(lines) and _is_under(lines[end].expandtabs(4), margin):
                    end += 1
                body = dedent("\n".join(text.expandtabs(4).removeprefix(margin) for text in lines[place + 1 : end]))
                yield _under(block[1], self._division("callout-" + block[2].lower(), block[3] or "", body)), False
            elif end < len(lines) and "|" in line and _RULER.fullmatch(lines[end].rstrip()):
                columns = len(re.findall("-+", lines[end]))
                yield f"\n{line}\n", True
            else:
                columns *= "|" in line
                yield (_within(line, columns) if columns else line) + "\n", True
            marks = re.findall("<!--|-->", re.sub(_CODE_SPAN, "", line))
            place, in_comment = end, marks[-1] == "<!--" and "-->" in "".join(lines[end:]) if marks else in_comment

    def _fenced(self, fence: re.Match[str], lines: list[str]) -> str:
        margin, marker, info = fence.groups()
        body = "\n".join(line.removeprefix(margin).removeprefix(margin.rstrip()) for line in lines)
        directive = _DIRECTIVE.fullmatch(info)
        chunk = re.match(r"\{([a-zA-Z]+)[ ,}]", info)
        if marker[0] == ":" and not info:
            return ""  # it closes nothing
        if info.strip("{}") in _DIAGRAMS:
            shown = self._gap(info, "a diagram", "it would have to be run") + "\n\n" + self.slots.listing(body)
        elif chunk and marker[0] != ":" and chunk[1].lower() in _CODE_DIRECTIVES:
            shown = self._chunk(info, body)
        elif directive:
            shown = self._directive(directive[1], directive[2], body)
        elif marker[0] == ":" and info.startswith("{"):
            shown = f"::: {info.rstrip(': ')}\n{self.respelt(body)}\n:::"
        elif marker[0] == ":" or info.startswith("ad-"):
            name, title = re.split(r"[ \[]|$", info.removeprefix("ad-").rstrip(": "), maxsplit=1)
            shown = self._division(f"callout-{name.removeprefix('callout-')}", title.rstrip("]"), body)
        elif info.startswith("{=") or SLOT.search(body):
            shown = f"```{info}\n{body}\n```" if info.startswith("{=") else self.respelt(body)
        else:
            shown = self.slots.listing(body)
        return _under(margin, shown)

    def _chunk(self, info: str, body: str) -> str:
        """Code that the author's renderer would run."""
        options = info + "".join(re.findall(r"(?m)^#\|.*", body))
        if re.search(r"include *[=:] *(FALSE|F\b|false)", options):
            return ""
        shown = "" if re.search(r"echo *[=:] *(FALSE|F\b|false)", options) else re.sub(r"(?m)^#\|.*\n", "", body)
        if re.search(r"eval *[=:] *(FALSE|F\b|false)", options):
            return self.slots.listing(shown)
        gap = self._gap(body.strip()[:200], "the output of this code", "nothing is run")
        return f"{self.slots.listing(shown)}\n\n{gap}"

    def _directive(self, name: str, argument: str, body: str) -> str:
        options, body = _options(body)
        label = options.get("label") or options.get("name", "")
        if name in _CODE_DIRECTIVES:
            return self.slots.listing(body)
        if name in ("include", "literalinclude"):
            return self._gap(argument, f"the file `{argument}`", "it is not found, or is not prose")
        if name in ("contents", "tableofcontents"):
            return _CONTENTS
        if name in ("figure", "image"):
            width = f' width="{escape(options["width"])}"' if "width" in options else ""
            caption = " ".join(self._inline(body).split())
            return f'![{caption}](<{argument}>){{id="{escape(label)}"{width}}}'
        if name in ("bibliography", "math", "toctree", "index"):
            return self.respelt(body) if SLOT.search(body) else ""
        if name == "list-table":
            rows = [re.split(r"(?m)^\s*- ", row)[1:] for row in re.split(r"(?m)^\* ", body)[1:]]
            lines = ["|" + "|".join(" ".join(cell.split()) for cell in row) + "|" for row in rows]
            body = "\n".join([*lines[:1], "|" + "-|" * max(map(len, rows), default=1), *lines[1:]])
        kind = "table" if name.endswith("table") else name.removeprefix("prf:")
        return self._division(f"directive-{kind}", argument, body, label)

    def _division(self, kind: str, title: str, body: str, label: str = "") -> str:
        heading = f"::: it-name\n{self._inline(title)}\n:::\n\n" if title.strip() else ""
        attributes = f'.{re.sub(r"[^a-zA-Z0-9-]", "-", kind)} id="{escape(label)}"'
        return f"::: {{{attributes}}}\n{heading}{self.respelt(body)}\n:::"

    def _gap(self, written: str, what: str, cause: str) -> str:
        return self.slots.inline(self.slots.gap(self.slots.place_of(written), what, cause))

    def _inline(self, text: str) -> str:
        return _INLINE.sub(self._replacement, text)

    def _replacement(self, found: re.Match[str]) -> str:
        slots = self.slots
        if found["code"]:
            return found[0]
        if found["role"]:
            return self._role(found["role"], found["argument"])
        if found["key"]:
            return slots.references([found["key"]], _ROLES.get(found["rst"], "named"))
        if found["reference"]:
            style = REFERENCES.get(found["reference"], "bracketed" if found["labels"].startswith("eq:") else "number")
            return slots.references(found["labels"].split(","), style)
        if found["target"]:
            return f'\n::: {{.it-target id="{found["target"]}"}}\n:::\n'
        if found["listing"] is not None:
            return f"\n\n{slots.listing(found['listing'])}\n\n"
        if found["template"]:
            name = re.search(r"\w+|$", found[0])
            return self._gap(found[0], f"the template tag `{name and name[0]}`", f"{found[0][:200]} is not run")
        if found["embedded"]:
            return f"![](<{found['embedded']}>)"
        return _CONTENTS if found["contents"] else found["path"] or ""

    def _role(self, role: str, argument: str) -> str:
        keys = [key.strip() for key in argument.split(",")]
        if role.startswith("cite"):
            return (
                " ".join(f"@{{{key}}}" for key in keys)
                if role.endswith("t")
                else f"[{'; '.join(f'@{{{key}}}' for key in keys)}]"
            )
        if titled := re.fullmatch(r"(.*?) *<(.*)>", argument):
            return titled[1] if "%s" not in titled[1] else self.slots.references([titled[2]], "named")
        return (
            self.slots.references([argument], _ROLES[role])
            if role in _ROLES
            else self.slots.inline(m.Code(argument) if role == "code" else argument)
        )


def _fence_end(lines: list[str], start: int, marker: str) -> int:
    """The place of the line that closes a fence. Fences of colons nest."""
    depth = 1
    for place in range(start + 1, len(lines)):
        if (fence := _FENCE.fullmatch(lines[place])) and fence[2][0] == marker[0]:
            if marker[0] == ":":
                depth += 1 if fence[3] else -1
            elif not fence[3] and len(fence[2]) >= len(marker):
                depth = 0
            if not depth:
                return place
    return len(lines)


def _is_under(line: str, margin: str) -> bool:
    return line.startswith(margin) or (not line.strip() and not margin.endswith(">"))


def _under(margin: str, text: str) -> str:
    return "".join(f"{margin}{line}\n" for line in ("", *text.split("\n"), ""))


def _options(body: str) -> tuple[dict[str, str], str]:
    """A directive's options, and the rest of its body."""
    if block := re.match(r"\s*---\n(.*?)\n\s*---(\n|$)", body, re.DOTALL):
        return dict(re.findall(r"(?m)^\s*([\w-]+): *(.*)", block[1])), body[block.end() :]
    lines, options = body.split("\n"), {}
    while lines and (option := _OPTION.fullmatch(lines[0])):
        options[option[1]] = option[2]
        lines.pop(0)
    return options, "\n".join(lines)


def _within(row: str, columns: int) -> str:
    """A table's row, with any cells beyond its columns joined to the last: Markdown would drop them."""
    inner = row.strip().removeprefix("|")
    bars = [found.start() for found in re.finditer(rf"{_CODE_SPAN}|\\.|\|(?!$)", inner) if found[0] == "|"]
    for bar in reversed(bars[columns - 1 :]):
        inner = f"{inner[:bar]}\\{inner[bar:]}"
    return f"|{inner}" if bars[columns - 1 :] else row
