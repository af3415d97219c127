"""Which standard quantity a formula says that it gives, by its left side or by the words before it."""

from __future__ import annotations

import re

from symbolic_it.checker.standard_formulas import STANDARDS, Kind, Standard
from symbolic_it.meaning.prose.phrasebook import FORMULA
from symbolic_it.meaning.statements import Statement
from symbolic_it.syntax.formula.tree import spelling

_DECORATION = re.compile(r"\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol)|[\\{}\s]")
_NAME = re.compile(r"(?P<head>[\w^-]+?)(?:[(\[](?P<inside>.*)[)\]](?:_\w)?)?")
_ONE_SYMBOL = re.compile(r"(?:hat|bar|tilde)?(?:[^\W\d]|ell|sigma|phi|varphi|pi|alpha|[Ll]oss|[Cc]ost|Var)(?:_\w+)?")
_LAW = re.compile(r"(?:[pPfq]|Pr)(?:_\w+)?")
_POINT = re.compile(r"(?:\w+=)?[^\W\d]\w*(?:[|;].*)?")
# All that may stand between a name and its formula.
_LINK = re.compile(
    rf"(?:[\s,:：，*_()（）{FORMULA}-]|\b(?:is|are|as|by|be|can|the|a|an|of|for|between|and|from|to|then|follows?|defined"
    r"|given|written|computed|calculated|expressed|estimated|loss|cost|error|function|activation|formula|divergence"
    r"|two|discrete|random|variables?|distributions?|sample|data|gaussians?|normals?|(?-i:[A-Z]{2,4}))\b"
    r"|损失|函数|公式|定义|计算|表达式|表示|如下|可以|[的为是]|関数|損失|定義|次の|以下の|ように|式|され(?:る|ます)|[はでを]"
    r"|함수|손실|다음과|같이|같다|같습니다|정의된다|[은는])*\.?",
    re.IGNORECASE,
)
# With one of these, the formula is of something that is made from the quantity.
_DERIVED = re.compile(
    r"\b(?:gradient|derivative|negat|neg-|minus|invers|reciprocal|complement|root of|square of|log(?:arithm)? of|unlike"
    r"|instead|than|maximi[sz]|bound|unnormali[sz]ed|cumulative|cdf|survival|tail|truncated|wrong|incorrect)"
    r"|梯度|导数|负|反函数|累积|微分|勾配|負|累積|미분|누적",
    re.IGNORECASE,
)


def standards_named(statement: Statement) -> tuple[list[Standard], list[Standard]]:
    """Those that its first step is said to give, and those that the words before it mention at all."""
    left = _NAME.fullmatch(_DECORATION.sub("", spelling(statement.chain.members[0].tree)))
    if left is None:
        return [], []
    head, inside = left["head"], left["inside"] or ""
    fitting = [s for s in STANDARDS if s.kind is not Kind.FUNCTION or re.fullmatch(r"[^\W\d]\w*", inside)]
    if by_symbol := [s for s in fitting if s.symbol and re.fullmatch(s.symbol, head)]:
        return [s for s in by_symbol if s.kind is not Kind.LAW or _POINT.fullmatch(inside)], []
    lead, sentence, paragraph = _words_before(statement)
    if not (_ONE_SYMBOL.fullmatch(head) or _LAW.fullmatch(head)) or _DERIVED.search(sentence):
        return [], []
    is_law = bool(_LAW.fullmatch(head) and _POINT.fullmatch(inside))
    mentioned = [s for s in STANDARDS if s.words and re.search(s.words, paragraph, re.IGNORECASE)]
    named = [s for s in mentioned if s in fitting and (is_law if s.kind is Kind.LAW else _leads_to_it(s, lead))]
    return named, mentioned if named else []


def _leads_to_it(standard: Standard, lead: str) -> bool:
    ends = [found.end() for found in re.finditer(standard.words, lead, re.IGNORECASE)]
    return bool(ends) and len(rest := lead[ends[-1] :].strip()) < 80 and _LINK.fullmatch(rest) is not None


def _words_before(statement: Statement) -> tuple[str, str, str]:
    """Since the last relation of its sentence; in that sentence; and in its paragraph, with the formulas written in."""
    sentence, paragraph = statement.sentence, statement.paragraph
    number = paragraph.passages.index(statement.passage) - sentence.first
    offsets = sentence.offsets()
    start = max(
        (at + 1 for at, m in zip(offsets[:number], sentence.mentions, strict=False) if m.is_relation), default=0
    )
    is_first = statement.position == statement.passage.position
    earlier = [other.quote() for other in paragraph.sentences if other.start < sentence.start][-2:]
    before = sentence.quote(0, offsets[number])
    lead = sentence.text[start : offsets[number]] if is_first else ""
    return lead, before, " ".join([paragraph.around.title, *earlier, before])
