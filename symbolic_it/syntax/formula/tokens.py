"""LaTeX to tokens that keep their positions. Spacing, sizes and colours go; what is not understood becomes `BAD`."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal, TypeAlias

from symbolic_it.core.errors import LimitError
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.words import Piece, pieces, split_letters, word_name

MAX_NESTING = 50
MAX_LENGTH = 20_000
MAX_DIGITS = 400

Kind: TypeAlias = Literal[
    "SYM", "NUM", "REL", "SEP", "SUB", "SUP", "PRIME", "BANG", "FRAC", "CASES", "MACRO", "NEST",
    "OPEN", "CLOSE", "LOGIC", "TEXT", "BREAK", "AMP", "QUAD", "BAD",
]  # fmt: skip


@dataclass(frozen=True)
class Token:
    """`text` is canonical, or the cause if the token is `BAD`. A `NEST` holds `items`, and `text` is its bracket."""

    kind: Kind
    text: str
    start: int
    end: int
    upright: bool = False
    items: tuple[Token, ...] = ()
    mark: str = ""  # what is written over a sign; for `BAD`, its code or the unknown command
    spaced: bool = False  # a thin space stands before it

    def matches(self, kind: Kind, *texts: str) -> bool:
        return self.kind == kind and self.text in texts


_SIMPLE: dict[str, tuple[Kind, str]] = {
    **{spelling: ("REL", name) for spelling, name in v.RELATIONS.items()},
    **{spelling: ("LOGIC", name) for spelling, name in v.CONNECTIVES.items()},
    **{spelling: ("SYM", name) for spelling, name in v.SIGNS.items()},
    **{spelling: ("OPEN", name) for spelling, name in v.OPENERS.items()},
    **{spelling: ("CLOSE", name) for spelling, name in v.CLOSERS.items()},
    **{spelling: ("SEP", name) for spelling, name in v.SEPARATORS.items()},
    **{"\\" + word: ("SYM", name) for word, name in v.OPERATOR_WORDS.items()},
    **{"\\" + name: ("SYM", "\\" + name) for name in v.GREEK},
    **{"\\" + letter: ("SYM", rf"\mathbb{{{letter}}}") for letter in "RNZE"},
    **dict.fromkeys(["'", "’", "′", r"\prime"], ("PRIME", "'")),
    **dict.fromkeys([r"\quad", r"\qquad"], ("QUAD", "")),
    "!=": ("REL", "!="),
    "!": ("BANG", "!"),
    "&": ("AMP", "&"),
}
_NEGATED = {"=": "!=", ":=": "!=", r"\in": r"\notin"}
_CHOOSE = re.compile(r"\{\s*\}\s*[_^]\s*(\w|\{[\w+ -]+\})\s*(C|\\(mathrm|text)\{C\})\s*_")
_PLAIN_FENCES = {"abs": "|", "floor": r"\lfloor", "ceil": r"\lceil"}
# Marks that make `=` another relation. A reason's label is in brackets, as in `\overset{(d)}{=}`.
_MARKED_EQUALS = (
    (r"def(n|inition)?\.?|triangle|Delta|!|set|let", ":="),
    (r"[+]?[cC]|[+]|[+]?const\.?", "=c"),
    (r"[dDL]|law|dist\.?", "=d"),
    (r"cdot|bullet|\.", r"\doteq"),
)


def tokenize(text: str) -> list[Token]:
    """The tokens of a formula. Braces are nested already; `brackets.pair` nests the rest."""
    if len(text) > MAX_LENGTH:
        raise LimitError(f"a formula has more than {MAX_LENGTH} characters")
    return _Lexer(text).run(None)


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.ahead = pieces(text)[::-1]  # the next piece is the last
        self.depth = 0
        self.upright = False
        self.end = 0

    def take(self) -> Piece:
        piece = self.ahead.pop()
        self.end = piece.end
        return piece

    def sees(self, *texts: str) -> bool:
        return bool(self.ahead) and self.ahead[-1].text in texts

    def token(self, kind: Kind, text: str, piece: Piece) -> Token:
        return Token(kind, text, piece.start, self.end)

    def nest(self, items: list[Token], start: int) -> Token:
        return Token("NEST", "{", start, self.end, items=tuple(items))

    def run(self, closer: str | None) -> list[Token]:
        """Tokens up to `closer`, which is left for the caller to take."""
        out: list[Token] = []
        while self.ahead and self.ahead[-1].text != closer:
            if self.sees(r"\over", r"\choose"):
                piece = self.take()
                top, bottom = self.nest(out, piece.start), self.nest(self.deeper(closer), piece.end)
                name = r"\frac" if piece.text == r"\over" else r"\binom"
                return [Token("FRAC", name, out[0].start if out else piece.start, piece.end), top, bottom]
            if self.ahead[-1].text in v.FONT_SWITCHES:
                piece = self.take()
                font = v.FONT_SWITCHES[piece.text]
                out += self.styled(font, self.argument(), piece) if font else self.in_upright(closer, piece)
            else:
                self.step(out)
        return out

    def descend(self) -> None:
        self.depth += 1
        if self.depth > 2 * MAX_NESTING:  # a level is a command and its braces
            raise LimitError(f"a formula nests more than {MAX_NESTING} deep")

    def deeper(self, closer: str | None) -> list[Token]:
        self.descend()
        items = self.run(closer)
        self.depth -= 1
        return items

    def braced(self) -> list[Token]:
        opener = self.take()
        items = self.deeper("}")
        if not self.ahead:
            return [Token("BAD", "this `{` is never closed", opener.start, opener.end, mark="bracket"), *items]
        self.take()
        return items

    def argument(self) -> list[Token]:
        """One argument as TeX takes it: a group, or a single character or command."""
        if not self.ahead or self.sees("}", "&", "\\\\"):
            return [Token("BAD", "an argument is missing", max(self.end - 1, 0), self.end)]
        if self.sees("{"):
            return self.braced()
        piece = self.ahead[-1]
        if len(piece.text) > 1 and piece.text[0].isalnum():
            self.ahead[-1:] = [Piece(piece.text[1:], piece.start + 1, piece.end)]
            self.ahead.append(Piece(piece.text[0], piece.start, piece.start + 1))
        out: list[Token] = []
        self.step(out, alone=True)
        return out

    def raw_argument(self, opener: str = "{", closer: str = "}") -> str:
        """An argument's source, which is not mathematics."""
        if not self.sees(opener):
            return self.take().text if self.ahead and opener == "{" else ""
        start, level = self.take().end, 1
        while self.ahead and level:
            text = self.take().text
            level += (text == opener) - (text == closer)
        return self.text[start : self.end - (level == 0)]

    def step(self, out: list[Token], alone: bool = False) -> None:
        self.descend()
        if self.sees("{") and _CHOOSE.match(self.text, self.ahead[-1].start):
            out += self.choose()
        elif self.sees("{"):
            start = self.ahead[-1].start
            items = self.braced()
            out += items if _is_transparent(items) and not self.is_scripted(items) else [self.nest(items, start)]
        else:
            piece = self.take()
            count = len(out)
            if piece.text in _SIMPLE:
                out.append(self.token(*_SIMPLE[piece.text], piece))
            elif piece.text[0] == "\\" or piece.text in ("^", "_", "~", "$", "}"):
                out += self.command(piece, out)
            else:
                out += self.characters(piece, alone)
            if out[count:] and self.text[max(piece.start - 4, 0) : piece.start].rstrip().endswith((r"\,", r"\;", "\\")):
                out[count] = replace(out[count], spaced=True)
        self.depth -= 1

    def choose(self) -> list[Token]:
        """`{}_nC_k`."""
        first, *_ = (self.take() for _ in range(3))
        top = self.arguments(1)
        while not self.sees("_"):
            self.take()
        self.take()
        return [self.token("FRAC", r"\binom", first), *top, *self.arguments(1)]

    def is_scripted(self, items: list[Token]) -> bool:
        return bool(items) and items[0].kind != "BAD" and self.sees("^", "_")

    def characters(self, piece: Piece, alone: bool) -> list[Token]:
        text = piece.text
        if text[0] in "0123456789.":
            if len(text) > MAX_DIGITS:
                return [self.token("BAD", f"a number has more than {MAX_DIGITS} digits", piece)]
            return [self.token("NUM", text, piece)]
        if text.startswith("s.") or (not text.isascii() and unicodedata.category(text[0]).startswith("L")):
            return [self.words(text, piece)]
        if not text.isalpha():
            return [self.token("BAD", f"`{text}` is not understood", piece)]
        if (call := self.plain_call(piece)) is not None:
            return call
        out, start = [], piece.start
        for part in split_letters(text, self.upright, self.sees("(", "[", r"\left")):
            end = min(start + len(part), piece.end)
            out.append(Token("SYM", word_name(part), start, end, self.upright))
            start = end
        if not alone and self.ahead and self.ahead[-1].text.isdigit() and self.ahead[-1].start == piece.end:
            # `X1` and `log2(x)` in plain text, but not `log2` or `ln2`, which are numbers.
            is_base = out[-1].text == r"\log" and len(self.ahead) > 1 and self.ahead[-2].text == "("
            if is_base or out[-1].text not in v.NOT_LETTERS:
                digits = self.take()
                number = self.characters(digits, alone=True)
                out += [self.token("SUB", "_", digits), self.nest(number, digits.start)]
        return out

    def plain_call(self, piece: Piece) -> list[Token] | None:
        """`sqrt(x)` and `abs(x)`."""
        if piece.text not in ("sqrt", *_PLAIN_FENCES) or not self.sees("("):
            return None
        items, level = list[Token](), 0
        while self.ahead and (level or not items):
            level += self.sees("(") - self.sees(")")
            self.step(items)
        if piece.text != "sqrt" or level:
            return [replace(self.nest(items, piece.start), text=_PLAIN_FENCES.get(piece.text, "{"))]
        degree = self.nest([self.token("NUM", "2", piece)], piece.end)
        return [self.token("FRAC", r"\sqrt", piece), degree, self.nest(items[1:-1], piece.end)]

    def unit(self, words: str, piece: Piece) -> Token | None:
        """`bits`, `bits per symbol` and `kbit/s`. Another unit with a slash, such as `m/s`, is a name."""
        found = re.fullmatch(r"\(?(\w+)\)?(\s*(/|per\b).*)?", words)
        name = re.sub(r"^([kKMG]?)b(ps)?$", r"\1bit", found[1]) if found and len(words) > 1 else ""
        if name in v.UNITS:
            return self.token("SYM", v.UNITS[name], piece)
        prefix, name = ("byte", "bits") if name in ("byte", "bytes") else (name[:1], name[1:])
        if prefix in v.PREFIXES and name in v.UNITS:
            size = self.nest([self.token("NUM", v.PREFIXES[prefix], piece)], piece.start)
            unit = self.nest([self.token("SYM", v.UNITS[name], piece)], piece.start)
            return self.nest([self.token("FRAC", "prefix", piece), size, unit], piece.start)
        is_rate = re.fullmatch(r"[A-Za-z]+(/[A-Za-z]+)+", words)
        return self.token("SYM", rf"\mathrm{{{words}}}", piece) if is_rate else None

    def words(self, text: str, piece: Piece) -> Token:
        """Prose inside a formula: a name if it is one word that joins no formulas."""
        bare = re.sub(r"\\[ ,;!]|~", " ", text).strip(" \n\t,.:;")
        if (unit := self.unit(bare, piece)) is not None:
            return unit
        if modulus := re.fullmatch(r"\(?mod(?:ulo)?(?:\s+(\d{1,9}|[a-zA-Z]))?\)?", bare):
            sign = self.token("SYM", r"\mod", piece)
            if not modulus[1]:
                return sign
            items = (sign, self.token("NUM" if modulus[1].isdigit() else "SYM", modulus[1], piece))
            return Token("NEST", "(", piece.start, self.end, items=items)
        if not bare:
            return (
                self.token("SEP", text.strip()[0], piece) if text.strip(" \n\t\\~!") else self.token("QUAD", "", piece)
            )
        if re.fullmatch(r"\d+(\.\d+)?", bare, re.ASCII) and len(bare) <= MAX_DIGITS:
            return self.token("NUM", bare, piece)
        if re.fullmatch(r"[A-Za-z]+", bare) and not any(re.search(phrase, bare) for _, phrase in v.PHRASES):
            return Token("SYM", word_name(bare), piece.start, self.end, upright=True)
        return self.token("TEXT", bare, piece)

    def command(self, piece: Piece, out: list[Token]) -> list[Token]:
        name = piece.text
        if name in v.SILENT or (not name[1:].strip() and name[0] == "\\"):
            return []
        if name in ("^", "_"):
            mark = self.token("SUP" if name == "^" else "SUB", name, piece)
            items = self.argument()
            if items and all(item.kind == "PRIME" for item in items):
                return items
            if name == "_" and len(items) > 1:  # the `*` of `x_{i*}` stands for every value of an index
                for end in (0, -1):
                    if items[end].matches("SYM", r"\times", r"\cdot") and items[-2].kind != "SUP":
                        items[end] = replace(items[end], text=r"\mathrm{all}")
            return [mark, self.nest(items, piece.end)] if items else []
        if name in ("\\\\", r"\cr", r"\newline"):
            if self.sees("[") and re.match(r"\[\s*-?[\d.]+\s*[a-z]{2}\s*\]", self.text[self.ahead[-1].start :]):
                self.raw_argument("[", "]")
            return [self.token("BREAK", "", piece)]
        if name in v.USUAL_MACROS and self.sees("(", "[", "_", r"\left", r"\big", r"\Big"):
            return [self.token("SYM", v.USUAL_MACROS[name], piece)]
        if name in (r"\kern", r"\mkern", r"\hskip", r"\mskip"):
            length = re.match(r"\s*[-+]?[\d.]+\s*(mu|pt|em|ex|mm|cm)", self.text[piece.end : piece.end + 30])
            while length and self.ahead and self.ahead[-1].end <= piece.end + length.end():
                self.take()
            return []
        if name in (r"\dif", r"\diff", r"\dd"):
            return [self.token("SYM", "d", piece)]
        if name in v.SIZES:
            return self.sized(piece)
        if name in v.FRACTIONS:
            return [self.token("FRAC", v.FRACTIONS[name], piece), *self.arguments(2)]
        if name == r"\sqrt":
            return self.root(piece)
        if name in v.FONTS:
            return self.styled(v.FONTS[name], self.argument(), piece)
        if name in v.UPRIGHT:
            return self.in_upright("argument", piece)
        if name in v.TEXT:
            word = self.words(self.raw_argument(), piece)
            is_bold_letter = name == r"\textbf" and word.kind == "SYM" and len(word.text) == 1
            return self.styled(r"\mathbf", [word], piece) if is_bold_letter else [word]
        return self.decoration(piece, out)

    def decoration(self, piece: Piece, out: list[Token]) -> list[Token]:
        name = piece.text
        if name in v.INVISIBLE:
            self.raw_argument()
            return [self.token("TEXT", "a reference", piece)] if name.endswith("ref") else []
        if name in v.DECORATIONS:
            self.raw_argument("[", "]") if name in (r"\bbox", r"\color", r"\textcolor", r"\smash") else None
            for _ in range(v.DECORATIONS[name]):
                self.raw_argument()
            items = self.argument() if self.sees("{") or name == r"\underline" else []
            if name == r"\underline" and [item.kind for item in items] == ["SYM"]:  # a vector, in handwriting
                return self.styled(r"\mathbf", items, piece)
            if name == r"\substack":
                return [replace(item, kind="SEP", text=",") if item.kind == "BREAK" else item for item in items]
            return [self.nest(items, piece.start)] if self.sees("^") and len(items) > 1 else items
        if name in (r"\underbrace", r"\overbrace", r"\underbracket"):
            items = self.argument()
            if self.sees("_" if name.startswith(r"\under") else "^"):
                self.take()
                self.argument()
            return items
        if name in (r"\overset", r"\stackrel", r"\underset"):
            return self.stacked(piece)
        if name == r"\xrightarrow":
            self.raw_argument("[", "]")
            self.raw_argument()
            return [self.token("REL", r"\to", piece)]
        if name == r"\not" and self.ahead and self.ahead[-1].text in v.RELATIONS:
            sign = v.RELATIONS[self.take().text]
            return [self.token("REL", _NEGATED.get(sign, rf"\not{sign}"), piece)]
        if name == r"\begin":
            return self.environment(piece, out)
        cause = {"}": "this `}` closes nothing", r"\end": r"this `\end` has no `\begin`"}.get(name)
        # A macro with no argument may be a sign, or several, so nothing beside it can be trusted.
        if cause or not (name in v.UNMODELLED or (name[1:].isalpha() and self.sees("{"))):
            return [
                replace(
                    self.token("BAD", cause or f"unknown command `{name}`", piece), mark="bracket" if cause else name
                )
            ]
        mark, arguments = self.token("MACRO", name, piece), list[Token]()
        while self.sees("{"):
            arguments += self.arguments(1)
        return [mark, self.nest(arguments, piece.start)]

    def arguments(self, count: int) -> list[Token]:
        return [self.nest(self.argument(), start) for start in (self.end for _ in range(count))]

    def sized(self, piece: Piece) -> list[Token]:
        if self.sees("."):
            self.take()
        elif self.sees("<", ">") and piece.text in (r"\left", r"\right"):
            return [self.token("OPEN" if self.take().text == "<" else "CLOSE", r"\langle", piece)]
        elif self.ahead and _SIMPLE.get(self.ahead[-1].text, ("", ""))[0] in ("OPEN", "CLOSE", "SEP"):
            return [self.token(*_SIMPLE[self.take().text], piece)]
        return []

    def root(self, piece: Piece) -> list[Token]:
        mark, degree = self.token("FRAC", r"\sqrt", piece), [self.token("NUM", "2", piece)]
        if self.sees("["):
            self.take()
            degree = self.deeper("]")
            if self.ahead:
                self.take()
        return [mark, self.nest(degree, piece.end), *self.arguments(1)]

    def in_upright(self, extent: str | None, piece: Piece) -> list[Token]:
        before, self.upright = self.upright, True
        items = self.argument() if extent == "argument" else self.deeper(extent)
        self.upright = before
        spelt = "".join(item.text for item in items)
        if len(items) > 1 and len(spelt) == len(items) and spelt in (*v.WORDS, *v.OPERATOR_WORDS):  # `K L`, from a scan
            return [self.words(spelt, piece)]
        if len(items) == 1 and items[0].kind == "SYM":
            word = self.words(items[0].text[8:-1], piece) if items[0].text.startswith(r"\mathrm") else items[0]
            return [replace(word, start=piece.start, end=self.end)]
        return items

    def styled(self, font: str, items: list[Token], piece: Piece) -> list[Token]:
        """A font or an accent, which becomes a part of the letter's name."""
        while len(items) == 1 and items[0].kind == "NEST":
            items = list(items[0].items)
        letters = [item for item in items if item.kind == "SYM" and item.text not in v.NOT_LETTERS]
        if len(items) == 1 and items[0].matches("NUM", "1") and font in (r"\mathbb", r"\mathbf"):
            return [self.token("SYM", r"\mathbb{1}", piece)]
        if bad := [item for item in items if item.kind == "BAD"]:
            return bad
        is_font = font.startswith(r"\math")
        if not is_font and (len(letters) != 1 or items[0] is not letters[0] or (items[1:] and items[1].kind != "SUB")):
            return [self.token("MACRO", font, piece), self.nest([self.nest(items, piece.end)], piece.start)]
        out = [
            replace(item, text=f"{font}{{{item.text}}}")
            if item in letters and not (is_font and item.text.startswith((r"\mathrm", font)))
            else item
            for item in items
        ]
        if out:
            out[0] = replace(out[0], start=piece.start)
            out[-1] = replace(out[-1], end=self.end)
        return out

    def stacked(self, piece: Piece) -> list[Token]:
        mark = self.end
        note = self.argument()
        reason = self.text[mark : self.end]
        items = self.argument()
        if len(items) == 1 and items[0].kind in ("REL", "LOGIC"):
            words = re.sub(r"\\(text\w*|math\w+|rm|tiny|small|scriptsize)\b|[\\{}$]", "", reason).strip()
            name = items[0].text
            if name == "=":
                name = next((new for pattern, new in _MARKED_EQUALS if re.fullmatch(pattern, words)), name)
            if items[0].kind == "REL" and words.strip("?") != words:
                name = "?" + name
            return [replace(self.token(items[0].kind, name, piece), mark=words)]
        if piece.text == r"\underset" and items and all(item.text in v.BIG_OPERATORS | {r"\arg"} for item in items):
            return [*items, self.token("SUB", "_", piece), self.nest(note, mark)]
        if len(items) == 1 and items[0].text in ("E", r"\mathbb{E}"):
            return [*items, self.token("SUB", "_", piece), self.nest(note, mark)]
        if piece.text != r"\underset" and items and items[0].text in (r"\sum", r"\prod"):
            return [*items, self.token("SUP", "^", piece), self.nest(note, mark)]
        if len(items) == len(note) == 1 and items[0].kind == "SYM" and note[0].kind != "TEXT":  # an accent
            return self.styled(
                {r"\sim": r"\tilde", "-": r"\bar", "and": r"\hat"}.get(note[0].text, r"\check"), items, piece
            )
        return items

    def environment(self, piece: Piece, out: list[Token]) -> list[Token]:
        name = self.raw_argument().strip().rstrip("*")
        if name in ("array", "subarray", "alignat", "alignedat"):
            self.raw_argument("[", "]")
            self.raw_argument()
        items = self.deeper(r"\end")
        if not self.ahead:
            return [Token("BAD", f"this `{name}` has no `\\end`", piece.start, piece.end), *items]
        self.take()
        self.raw_argument()
        braced = bool(out) and out[-1].matches("OPEN", r"\{") and not self.sees(r"\}")
        if braced:
            out.pop()
        if name.endswith("cases") or braced:
            is_system = not out or out[-1].kind in ("BREAK", "LOGIC", "TEXT", "QUAD")
            return (
                items if is_system else [self.token("CASES", "cases", piece), self.nest(_branches(items), piece.start)]
            )
        if name in v.ROW_ENVIRONMENTS and not (out and out[-1].kind == "OPEN"):
            return items
        if name.endswith("matrix") or name in v.ROW_ENVIRONMENTS:
            matrix = [self.token("CASES", "matrix", piece), self.nest(_rows(items, self.end), piece.start)]
            return [self.token("SYM", r"\det", piece), *matrix] if name == "vmatrix" else matrix
        return [self.token("BAD", f"unknown environment `{name}`", piece)]


def _is_transparent(items: list[Token]) -> bool:
    """Braces that group nothing for the eye: `{}`, `{=}`, `{+ b}`, or those around a whole formula."""
    if not items or (items[0].kind in ("BAD", "SEP", "OPEN", "CLOSE") and len(items) == 1):
        return True
    if (items[0].kind == "BAD" and "never closed" in items[0].text) or items[0].matches("SYM", *v.INFIX):
        return True
    if len(items) > 1 and items[-1].matches("SYM", "+", "-") and items[-2].kind not in ("SUB", "SUP"):
        return True
    if len(items) == 1 and items[0].kind in ("SYM", "TEXT"):
        return True
    levels = list(accumulate((item.kind == "OPEN") - (item.kind == "CLOSE") for item in items))
    if items[0].matches("OPEN", "(") and all(levels[:-1]):  # `p{(x)}`
        return True
    signs = (item for item, level in zip(items, levels, strict=True) if level == 0 and item.kind in ("REL", "BREAK"))
    return min(levels) < 0 or levels[-1] != 0 or any(signs)


def _rows(items: list[Token], end: int) -> list[Token]:
    """The rows of a matrix, with commas between their entries."""
    rows: list[list[Token]] = [[]]
    for item in items:
        entry = replace(item, kind="SEP", text=",") if item.kind == "AMP" else item
        rows.append([]) if item.kind == "BREAK" else rows[-1].append(entry)
    return [Token("NEST", "{", row[0].start, end, items=tuple(row)) for row in rows if row]


def _branches(items: list[Token]) -> list[Token]:
    """The rows of `cases`, as a value and a condition each. `otherwise` is an empty condition."""
    rows: list[list[Token]] = [[]]
    for item in items:
        rows.append([]) if item.kind == "BREAK" else rows[-1].append(item)
    out = []
    for row in filter(None, rows):
        while row[0].kind == "AMP" and len(row) > 1:
            row = row[1:]
        cut = next((i for i, item in enumerate(row) if i and item.kind in ("AMP", "TEXT", "QUAD")), len(row))
        for part in (row[:cut], row[cut:]):
            kept = [
                item
                for item in part
                if item.kind not in ("AMP", "QUAD")
                and not (item.kind == "TEXT" and re.fullmatch(r"if|for|when|otherwise|else(where)?|o\.?w", item.text))
            ]
            while kept and kept[-1].matches("SEP", ",", ".", ";"):
                kept.pop()
            kept = kept[1:] if kept and kept[0].matches("SEP", ",") else kept
            out.append(Token("NEST", "{", row[0].start, row[-1].end, items=tuple(kept)))
    return out
