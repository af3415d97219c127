"""What a hover says of a symbol: its type, and where it was bound."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbolic_it.editor.messages import Explanation, Span
from symbolic_it.editor.spans import holds, written_at
from symbolic_it.meaning import shapes
from symbolic_it.meaning.declarations import Aspect, Origin, Premise
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.elaboration import elaborate
from symbolic_it.meaning.outline import Passage
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.syntax.document.model import Place
from symbolic_it.syntax.formula.tokens import Token, tokenize
from symbolic_it.syntax.formula.tree import Sym, is_letter, letters_in

_MOST_PREMISES = 6
_WORDS = {"random": "random variable", "continuous": "continuous random variable", "real": "real number"}
_HOW = {Origin.REQUIRED: "declared", Origin.STATED: "stated", Origin.INFERRED: "from its use"}


def _flat(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _flat(token.items)


def symbol_at(passage: Passage, cursor: Span, scopes: Scopes) -> Explanation | None:
    for token in _flat(tokenize(passage.formula.text)) if passage.chains else ():
        if token.kind == "SYM" and is_letter(Sym(token.text)):
            span = written_at(passage.formula, token.start, token.end)
            if holds(span, cursor) and (lines := list(_described(token.text, passage, scopes))):
                return Explanation(span, "\n".join(lines))
    return None


def _described(name: str, passage: Passage, scopes: Scopes) -> Iterator[str]:
    position, own = passage.position, passage.formula.place()
    trees = [member.tree for chain in passage.chains for member in chain.members]
    premises = scopes.bearing_on(trees, position, lambda premise: premise.origin is not Origin.CLAIMED)
    binding_it = [premise for premise in premises if _binds(premise, name)][-_MOST_PREMISES:]
    if binding := scopes.binding(Aspect.KIND, name, position):
        how = _HOW.get(binding.origin, "by convention")
        yield f"{name}: {_WORDS.get(str(binding.value), binding.value)}, {how}{_where(binding.place, own)}"
    else:
        assumptions = [premise.assumption for premise in premises if premise.is_readable]
        table = elaborate(passage.chains, assumptions, Conventions(document=True))[0].table
        if name not in table.types and name not in table.laws and not any(each.defines for each in binding_it):
            return  # such as the `H` of an entropy
        yield f"{name}: {_WORDS.get(table.kind(name), table.kind(name))}, from its use"
    for premise in binding_it:
        how = "by convention" if premise.origin is Origin.DEFAULT else "defined" if premise.defines else "assumed"
        yield f"  {how}{_where(premise.place, own)}: {premise.words or shapes.text_of(premise.chain)}"


def _binds(premise: Premise, name: str) -> bool:
    if premise.defines is not None:
        return premise.defines.stem == name
    return any(name in letters_in(member.tree) for member in premise.chain.members)


def _where(place: Place | None, own: Place) -> str:
    if place is None:
        return ""
    cell = f" of cell {place.cell}" if place.cell != own.cell else ""
    return f" in line {place.line}{cell}" + (f" of {place.path}" if place.path != own.path else "")
