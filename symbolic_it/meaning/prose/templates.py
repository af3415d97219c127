"""The formulas and the types that a description in words amounts to."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symbolic_it.meaning.formula.names import unbold
from symbolic_it.meaning.prose.convexity import curvatures_in
from symbolic_it.meaning.prose.descriptions import Description
from symbolic_it.meaning.prose.phrasebook import phrase
from symbolic_it.syntax.document.model import LetterKind

# `#` is the subject.
_OF_EACH = {
    "positive": ("# > 0",),
    "negative": ("# < 0",),
    "nonnegative": (r"# \ge 0",),
    "nonzero": (r"# \ne 0",),
    "binary": (r"# \in \{0, 1\}",),
    "uniform": (r"# \sim \mathrm{Uniform}",),
    "one_hot": (r"#_i \in \{0, 1\}", r"\sum_i #_i = 1"),
    "positive_definite": (r"# \succ 0",),
    "positive_semidefinite": (r"# \succeq 0",),
    "symmetric": (r"#^\top = #",),
    "orthogonal": (r"#^\top # = I", r"# #^\top = I"),
    "sigmoid": (r"#(z) = \frac{1}{1 + e^{-z}}",),
}
_OF_FUNCTIONS = ("sigmoid",)
_KINDS = {
    "continuous": LetterKind.CONTINUOUS,
    **dict.fromkeys(("matrix", "derivatives", "orthogonal"), LetterKind.MATRIX),
    **dict.fromkeys(("positive_definite", "positive_semidefinite"), LetterKind.MATRIX),
    "vector": LetterKind.VECTOR,
    "event": LetterKind.EVENT,
    "set": LetterKind.SET,
    "integer": LetterKind.INTEGER,
    "random": LetterKind.RANDOM,
    "no_law": LetterKind.FUNCTION,
    "distribution": LetterKind.DISTRIBUTION,
}
_SIZE = re.compile(r"(\w+)\s*\\times\s*(\w+)")
_MATRIX_SIZE = re.compile(r"(\d+|[a-z])\s*\\times\s*(\d+|[a-z])")
_SEQUENCE = re.compile(r"\s*(\w)_\{?1\}?\s*,.*(?:dots|\.\.\.)\s*,?\s*\w_(\{.+\}|\w)\s*")
_LETTER = r"(?:[A-Za-z]|\\(?:mathbf|boldsymbol|bm)\s*\{\w\}|\\(?:var)?epsilon|\\xi)"
_DOTTED = r"_\{?[01]\}?\s*,.*(?:dots[cb]?|\.\.\.)\s*(?:,?\s*\1_(?:\{.+\}|\w))?"
_MEMBERS = re.compile(rf"({_LETTER})(?:{_DOTTED}|_\{{?(?:[ijkt]|[01]:\w)\}}?|\^\{{?(?:[nNKT]|\(i\))\}}?)")
_BRACKETED = re.compile(r"(?:\\left)?(?:\\\{|\()\s*(.*?)\s*(?:\\right)?(?:\\\}|\))(_.+)?")
_LIMITS = re.compile(r"_\{\w\s*=\s*([01])\}\^(\w|\{\w\})")
_OF_SEQUENCES = {
    "iid": "Iid",
    "memoryless": "Iid",
    "independent": "Independent",
    "identical": "Identical",
    "markov": "Markov",
    "stationary": "Stationary",
}
_OF_A_PART = re.compile(r"partitions? +(of +)?+(?!the (whole |entire |sample )*space|\W*(\\Omega|S\b|$))")
_INTERVAL = re.compile(r"\s(\\left)?[\[(][^,]+,[^,]+[\])]")
_ARGUMENTS = re.compile(r"\s*(?:\\left)?\(.*|\s*(?::|\\colon).*", re.DOTALL)


def kind_in(description: Description) -> LetterKind | None:
    if "uniform" in description.properties and _INTERVAL.search(description.words):
        return LetterKind.CONTINUOUS
    if description.value is not None and _MATRIX_SIZE.fullmatch(description.value.strip()):
        return LetterKind.MATRIX if _are_capitals(*description.subjects) else None
    return next((kind for key, kind in _KINDS.items() if key in description.properties), None)


def formulas_in(description: Description, symbols: list[str]) -> Iterator[tuple[str, str]]:
    """Each property that is understood, with a formula that it states. `symbols` are the subjects, one by one."""
    properties = description.properties
    for key, templates in _OF_EACH.items():
        for symbol in symbols if key in properties and _applies(key, description) else ():
            subject = _ARGUMENTS.sub("", symbol) if key in _OF_FUNCTIONS else symbol
            is_oblong = key == "orthogonal" and any(a != b for a, b in _SIZE.findall(description.words))
            stated = templates[:1] if is_oblong else templates  # only its columns are orthonormal
            if key == "uniform" and (mass := _uniform_mass(description, symbol)):
                stated = (mass,)
            for name in dict.fromkeys([subject, unbold(subject)] if key == "one_hot" else [subject]):
                yield from ((key, template.replace("#", name)) for template in stated)
    yield from curvatures_in(description, symbols)
    yield from (("independent", latex) for latex in _independence(description, symbols))
    yield from _of_sequence(description)
    yield from (("disjoint", latex) for latex in _disjointness(description, symbols))
    yield from _moments(description)
    for law in properties.get("support", ()):
        if len(symbols) == 1 and re.fullmatch("[A-Z]", symbols[0]) and re.fullmatch("[pqPQ]", law.strip()):
            yield "support", rf"{symbols[0]} = \{{x : {law}(x) > 0\}}"
    if "markov" in properties and len(symbols) > 2:
        yield "markov", r" \to ".join(symbols)
    if len(wholes := properties.get("subset_of", ())) == 1 and _are_capitals(*symbols, *wholes):
        yield from (("subset_of", rf"{symbol} \subseteq {wholes[0]}") for symbol in symbols)
    if arguments := properties.get("function_of"):
        for symbol in symbols if _are_capitals(*symbols, *arguments) else ():
            yield "function_of", rf"{symbol} = \varphi_{{{symbol}}}({', '.join(arguments)})"


def _uniform_mass(description: Description, symbol: str) -> str | None:
    r"""For a letter that is itself "the uniform distribution on \mathcal{X}", and no variable that follows it."""
    alphabet = re.search(r"(be|is|denotes?) the uniform \w+ (on|over) (\\mathcal\s*\{?([XYZ])\}?)$", description.words)
    if alphabet is None or symbol not in tuple("uqrQ"):
        return None
    return rf"#({alphabet[4].lower()}) = \frac{{1}}{{|{alphabet[3]}|}}"


def _members(description: Description) -> str | None:
    r"""The subject, if it is `X_1, \ldots, X_n`, `X^n`, `X_i`, `\{X_i\}_{i=1}^n`, or a source `X`."""
    subject = re.split(r"\\(?:sim|in)\b", ", ".join(description.subjects))[0].strip()
    if re.fullmatch("[A-Z]", subject) and {"stationary", "memoryless"} & set(description.properties):
        return f"{subject}_i"
    if (listed := _BRACKETED.fullmatch(subject)) and (each := re.fullmatch(rf"({_LETTER})_\{{?[a-z]\}}?", listed[1])):
        limits = _LIMITS.fullmatch(listed[2] or "")
        return rf"{each[1]}_{limits[1]}, \ldots, {each[1]}_{limits[2]}" if limits else f"{each[1]}_i"
    subject = listed[1] if listed and not listed[2] else subject
    return subject if _MEMBERS.fullmatch(subject) else None


def _of_sequence(description: Description) -> Iterator[tuple[str, str]]:
    properties, members = description.properties, _members(description)
    if any(re.fullmatch(r"\s*[pqPQ](_\{?X\}?)?(\(x\))?\s*", law) for law in properties.get("drawn_from", ())):
        properties = {**properties, "iid": ()}  # one law, with no index
    if members and not {"conditionally", "independent_of"} & set(properties):
        yield from (
            (key, rf"{members} \sim \mathrm{{{word}}}") for key, word in _OF_SEQUENCES.items() if key in properties
        )


def _moments(description: Description) -> Iterator[tuple[str, str]]:
    r"""Of a sample "with mean \mu and variance \sigma^2"."""
    members = _MEMBERS.fullmatch(_members(description) or "")
    if members is None or not {"iid", "independent", "identical"} & set(description.properties):
        return
    for key, operator in ("mean", r"\mathbb{E}"), ("variance", r"\mathrm{Var}"):
        match description.properties.get(key):
            case (value,) if not re.search("[=<>]", value) and "conditionally" not in description.properties:
                yield key, f"{operator}[{members[1]}_i] = {value}"


def _applies(key: str, description: Description) -> bool:
    if key == "uniform":  # on an interval or a subset it is another law
        if description.properties.get("conditionally") or phrase("properties", "set").search(description.words):
            return False
        return "continuous" not in description.properties and not re.search(r"[\[(].*,|\\\{", description.words)
    if key == "symmetric":
        return kind_in(description) is LetterKind.MATRIX
    if key in ("positive", "negative", "nonnegative", "nonzero", "binary"):
        return kind_in(description) not in (LetterKind.MATRIX, LetterKind.VECTOR, LetterKind.SET)
    return True


def _are_capitals(*symbols: str) -> bool:
    return all(re.match(r"\s*(\\(hat|tilde)\s*\{?)?[A-Z]", symbol) for symbol in symbols)


def _disjointness(description: Description, symbols: list[str]) -> list[str]:
    """No point lies in two of the sets. In a partition of the whole space, each lies in one."""
    properties = description.properties
    if not properties.keys() & {"disjoint", "partition"} or not _are_capitals(*symbols):
        return []
    sign = "=" if "partition" in properties and not _OF_A_PART.search(description.words) else r"\le"
    if sequence := _SEQUENCE.fullmatch(", ".join(description.subjects)):
        return [rf"\sum_{{i=1}}^{{{sequence[2]}}} \mathbb{{1}}_{{{sequence[1]}_i}} {sign} 1"]
    if len(symbols) < 2 or any("dots" in subject for subject in description.subjects):
        return []
    return [" + ".join(rf"\mathbb{{1}}_{{{symbol}}}" for symbol in symbols) + f" {sign} 1"]


def _independence(description: Description, symbols: list[str]) -> list[str]:
    properties = description.properties
    given = ", ".join(properties.get("conditionally", ()))
    if "conditionally" in properties and not given:
        return []
    condition = rf" \mid {given}" if given else ""
    if "independent_of" in properties:
        others = properties["independent_of"]
        is_random = others and _are_capitals(*symbols, *others)
        groups = symbols if phrase("grammar", "each").search(description.words) else [", ".join(symbols)]
        return [rf"{group} \perp {', '.join(others)}{condition}" for group in groups] if is_random else []
    if "independent" not in properties and "iid" not in properties:
        return []
    if not given and _members(description):
        return []  # `_of_sequence` has it
    if sequence := _SEQUENCE.fullmatch(", ".join(description.subjects)):
        letter, each = sequence[1].upper(), rf"\quad \forall i \in \{{1, \ldots, {sequence[2]}\}}"
        value = letter.lower()
        alike = [rf"P({letter}_i = {value}) = P({like} = {value}) {each}" for like in (f"{letter}_1", letter)]
        return [rf"{letter}_i \perp {letter}^{{i-1}}{condition} {each}", *(alike if "iid" in properties else [])]
    return [r" \perp ".join(symbols) + condition] if len(symbols) > 1 else []
