"""The words that say what a block is: "Theorem 2.", "Proof:", "证明", or the name of an environment."""

from __future__ import annotations

import re
from typing import NamedTuple

from symbolic_it.syntax.document.model import BlockKind

_WORDS = {
    BlockKind.THEOREM: "theorem|lemma|proposition|corollary|claim|fact|property|conjecture"
    "|定理|引理|命题|命題|推论|推論|性质|性質|補題|系|(?:보조|따름) ?정리|정리|명제|성질",
    BlockKind.PROOF: "(?:sketch of (?:the )?)?proof(?: sketch| idea| outline)?|pf|证明|證明|証明|证|證|증명",
    BlockKind.DEFINITION: "definition|defn?|定义|定義|정의",
    BlockKind.EXAMPLE: "(?:worked |counter-?)?example|例题|例題|例子|示例|例|예제|예시|예",
    BlockKind.EXERCISE: "exercise|problem|question|习题|習題|练习|練習|问题|問題|演習|問|연습 ?문제|문제",
    BlockKind.SOLUTION: "solution|answer|解答|答案|解|答|풀이|해답",
    BlockKind.REMARK: "remark|observation|注记|註記|备注|注|註|참고",
    BlockKind.CASE: "(?:sub)?case|情形|情况|情況|場合|경우",
}
_ABBREVIATIONS = {
    BlockKind.THEOREM: "thm|theo|lem|lemm|prop|prp|cor|coro|corr|clm|cnj|conj",
    BlockKind.PROOF: "prf|proofof|proofsketch|ieeeproof",
    BlockKind.DEFINITION: "dfn|defi|defin",
    BlockKind.EXAMPLE: "exm|exmp|exa|eg|ex|examples",
    BlockKind.EXERCISE: "exr|exer|prob",
    BlockKind.SOLUTION: "sol|soln",
    BlockKind.REMARK: "rem|rmk|remarks",
}
_NUMBER = r"(?:[A-Z]\.?)?\d{1,4}(?:[.-]\d{1,4}){0,3}[a-z]?|[IVX]{1,4}|[A-Z](?=[.:])|[一二三四五六七八九十]{1,3}"
_LEAD = re.compile(
    r"[\s【\[]{0,20}(?P<title>(?i:"
    + "|".join(f"(?P<{kind}>{words})" for kind, words in _WORDS.items())
    + rf")(?![a-z])(?:(?:(?<=ef)\.)? ?(?P<number>{_NUMBER})(?![A-Za-z]))?"
    r"(?(proof)(?P<of> (?:of|by) (?:[^.:\n]|\.\d){1,80})?)"
    r"(?:\.? ?[(（][^()（）\n]{1,80}[)）])?)(?P<stop> ?[.:：。．、】\]—–]+| -+ )?[ \t]*"
)
_NAMED = re.compile(r"((?:[\w'’-]{1,20} ){1,4}(?:[Tt]heorem|[Ll]emma|정리)|\w{2,12}(?:定理|引理)) ?[.:：] *")
_EVERYDAY = ("problem", "question", "solution", "answer", "case", "fact", "property", "claim", "observation")
_BARE = (BlockKind.PROOF, BlockKind.CASE)  # these need neither a number nor bold type
# "定理2表明" and "정리 2에 의해" speak of a theorem.
_MENTION = re.compile(
    r"表明|说明|說明|告诉|给出|指出|[的可中是和与與及就也还のはをにでがと,，]|より|から|[에의은는이가을를과와로]"
)


class Lead(NamedTuple):
    kind: BlockKind
    title: str
    end: int


def lead_of(text: str, start: int = 0, stands_out: bool = False) -> Lead | None:
    """The lead at `start`. A title or bold type `stands_out`, and needs no punctuation after it."""
    match = _LEAD.match(text, start)
    if match is None:
        return None
    kind = next(kind for kind in _WORDS if match[kind])
    word, after = match[kind], text[match.end() : match.end() + 2]
    if word[0].islower() and not stands_out:
        return None
    if match["stop"] or after[:1] in ("\n", "(", "（"):
        is_lead = True
    elif after[:1].islower() or after[:1] in (",", "-", "'", "’") or _MENTION.match(after):
        is_lead = stands_out and word.isascii() and bool(match["number"])
    elif after[:1].isalpha():  # "Theorem 1 Let", but not "Problem Setup" or "例如"
        is_set_off = match[0][-1] in " )）"
        is_lead = bool(match["number"]) or (
            is_set_off and word.lower() not in _EVERYDAY and (stands_out or kind in _BARE)
        )
    else:  # "Case $x > 0$", but not "Problem $P$ is" or "定义 $f$ 为"
        is_lead = bool(match["number"]) or stands_out or kind in _BARE
    return Lead(kind, match["title"].strip(), match.end()) if is_lead else None


def named_theorem(text: str) -> Lead | None:
    """A bold lead such as "Gibbs' theorem:"."""
    match = _NAMED.match(text)
    return Lead(BlockKind.THEOREM, match[1], match.end()) if match else None


def kind_named(name: str) -> BlockKind | None:
    """The kind of an environment, a directive or a class, such as `lemma*`, `prf:theorem` or `mythm`."""
    name = re.sub(r"^(?:prf:|my|ad-|callout-)|(?:\*|-start|box|env)$", "", name.strip().lower())
    for table in (_WORDS, _ABBREVIATIONS):
        for kind, words in table.items():
            if re.fullmatch(words, name):
                return kind
    return None
