"""Citations and the list of works. Pandoc words the entries; we read their files, and tell a label from a work."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from symbolic_it.handouts import model as m
from symbolic_it.handouts.notes import pandoc
from symbolic_it.handouts.notes.numbering import SHORT_NAMES, Target
from symbolic_it.handouts.notes.pandoc import Node, div, node
from symbolic_it.handouts.notes.project import Project, Unavailable
from symbolic_it.handouts.notes.slots import Slots

_FORMATS = {".bib": "biblatex", ".bibtex": "bibtex", ".json": "csljson", ".ris": "ris"}
_CROSS_REFERENCE = re.compile(rf"(?i)(eq|sec|fig|tbl|lst|{'|'.join(SHORT_NAMES)})[-:]")


def with_citations(
    blocks: list[Node], files: Sequence[str], works: Mapping[str, str], project: Project, slots: Slots
) -> list[Node]:
    r"""`works` has the labels of an author's own list. A plain `\cite` is a number, and others are author and year."""
    gaps: list[Node] = []
    entries = {_key(entry): entry for name in files for entry in _entries(name, project, slots, gaps)}
    cites = list(pandoc.walk(blocks, "Cite"))
    keys = {citation["citationId"] for cite in cites for citation in cite["c"][0]}
    numeric = slots.document.markup == "latex" and all(re.match(r"\\cite\b", _written(cite)) for cite in cites)
    listed: list[Node] = []
    if used := [entry for key, entry in entries.items() if key in keys]:
        known = [cite for cite in cites if all(citation["citationId"] in entries for citation in cite["c"][0])]
        each = [
            node("Cite", [[cite["c"][0][0] | {"citationId": _key(entry)}], []]) for entry in used for cite in cites[:1]
        ]
        worded, *_, listing = pandoc.cited([node("Plain", known), node("Plain", each)], used)
        listed = listing["c"][1]
        for cite, shown in zip(known, [] if numeric else pandoc.walk(worded, "Cite"), strict=False):
            cite.update(node("Span", [["", [], []], shown["c"][1]]))
        numbers = {entry["c"][0][0].removeprefix("ref-"): str(number) for number, entry in enumerate(listed, 1)}
        works = {**numbers, **works}
        if numeric or len(known) < len(cites):
            listed = [
                node(
                    "BulletList",
                    [
                        _item(key, number, entry, slots)
                        for (key, number), entry in zip(numbers.items(), listed, strict=True)
                    ],
                )
            ]
    blocks = pandoc.rewritten(blocks, lambda part: _worded(part, works, slots) if part["t"] == "Cite" else None)
    ends_in_heading = any(block["t"] == "Header" for block in blocks[-1:])
    heading = [div("it-closing-heading", [node("Plain", [node("Str", "References")])])]
    return [*blocks, *(heading if (listed or gaps) and not ends_in_heading else []), *listed, *gaps]


def _key(entry: Node) -> str:
    return str(entry["c"]["id"]["c"])


def _written(cite: Node) -> str:
    return "".join(part["c"][1] for part in pandoc.walk(cite["c"][1], "RawInline"))


def _item(key: str, number: str, entry: Node, slots: Slots) -> list[Node]:
    anchor = slots.label(f"cite:{key}", Target("", number))
    return [
        div("it-marker", [node("Plain", [node("Str", f"[{number}]")])]),
        node("Plain", [node("Str", anchor)]),
        entry,
    ]


def _entries(name: str, project: Project, slots: Slots, gaps: list[Node]) -> list[Node]:
    try:
        path, data = project.load([name], _FORMATS)
        return pandoc.references(data.decode("utf-8-sig"), _FORMATS[path.suffix.lower()])
    except (Unavailable, pandoc.PandocError, UnicodeDecodeError) as error:
        cause = "it is not UTF-8 text" if isinstance(error, UnicodeDecodeError) else str(error)
        gap = slots.gap(slots.place_of(name), f"the bibliography `{name}`", cause)
        gaps.append(node("Para", [node("Str", slots.inline(gap))]))
        return []


def _worded(cite: Node, works: Mapping[str, str], slots: Slots) -> list[Node]:
    citations, written = cite["c"]
    keys = [citation["citationId"] for citation in citations]
    labels = [key[0].lower() + key[1:] if key not in slots.numbering.targets else key for key in keys]
    if slots.document.markup != "latex":
        if all(label in slots.numbering.targets or _CROSS_REFERENCE.match(label) for label in labels):
            bare = citations[0]["citationMode"]["t"] == "SuppressAuthor"
            return [node("Str", slots.references(labels, "number" if bare else "named"))]
        if (
            citations[0]["citationMode"]["t"] == "AuthorInText"
            and keys[0] not in works
            and "{" not in str(written[0].get("c"))
        ):
            return list(written)  # somebody's handle, as likely as a work
    parts = [part for citation in citations for part in (node("Str", ", "), *_one(citation, works, slots))]
    return [node("Str", "["), *parts[1:], node("Str", "]")]


def _one(citation: dict[str, Any], works: Mapping[str, str], slots: Slots) -> Iterator[Node]:
    key, prefix, suffix = citation["citationId"], citation["citationPrefix"], citation["citationSuffix"]
    if key not in works:
        slots.warn_once(
            f"cite:{key}", slots.place_of(key), f"no bibliography has the work `{key}`, so its key is shown"
        )
    yield from (*prefix, node("Str", " " * bool(prefix)))
    yield node("Str", slots.inline(m.Ref(slots.anchor(f"cite:{key}"), works[key]) if key in works else key))
    yield from (node("Str", ", " * bool(suffix and not str(suffix[0].get("c")).startswith(","))), *suffix)
