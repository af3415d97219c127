"""What the words around a formula say of it. They hold back an alarm or pick a reading, and prove nothing."""

from __future__ import annotations

import re
from dataclasses import dataclass

from symbolic_it.core.terms import TWO, E, Term

FORMULA = "\ufffc"  # stands for each formula in the text of a sentence
_LINK = re.compile(r"\]\([^)]*\)|\\(?:eqref|ref|cite|label)\{[^}]*\}|\\[A-Za-z]+|[\[\]{}*_`>]")
_SENTENCE_END = re.compile(r"(?<!i\.e)(?<!e\.g)(?<!i\.d)(?<!s\.t)[.!?](?:\s|$)|[。！？]|\n\s*(?:[-+]|\d+[.)])\s")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_LIST = rf"(?:\s*{FORMULA}\s*(?:,|and|, and|，|且|和|、))*[\s,:：，(（]*$"
_SUPPOSES = _words(rf"(?:\b(?:if|when|whenever|unless|provided(?: that)?|in case|case)|若|如果|当|當|만약){_LIST}")
_ONLY_IF = _words(rf"(?:\b(?:only (?:if|when)|iff|equality\b.*)|当且仅当|當且僅當){_LIST}")
_SETS = _words(
    r"(?:\b(?:let|letting|suppose|assume|assuming|set|setting|take|taking|put|choose|choosing|define|defining|where"
    r"|with|given|for(?: all| any| every| each)?|such that|subject to|substituting|constraint"
    rf")(?: that)?|设|設|令|假设|假設|其中){_LIST}"
)
_DEFINES = _words(
    r"\b(defin|denot|redefin|let\b|consider|instead|suppose|now\b|referred to as|called\b)|定义|定義|정의"
)
# Hypotheses that people state in words alone.
_UNWRITTEN = _words(
    r"independen|uniform|identical|deterministic"
    r"|(is|are|be) an? (\w+ )?function of|non-?negative|positive|invertible|bijecti"
    r"|one-to-one|markov"
    r"|one-hot|equally (likely|probable)|equiprobable|i\.?i\.?d|memoryless|noiseless"
    r"|optim(al|um)|equality (holds|is)|lagrang|solv(e|ing)"
    r"|独立|獨立|等概|均匀|均勻|一一对应|无记忆|独立|독립|凸"
)
_DENIED = _words(
    r"\b(not (true|hold|always|necessarily|in general|valid)|(does|do|need|is|may)(n't| not)|cannot)\b|不一定|不成立"
)
_CONDITIONED = _words(r"^[\s,，(]*(?:\w+\s+){0,3}?(if|iff|when|whenever|only|unless|for some)\b|^[\s,，]*(当|當|时|時)")
_BITS = _words(rf"base[- ](2|two)\b|\bbits?\b|以\s*(2|{FORMULA})\s*[为為]底|比特|位元|밑이 2")
_NATS = _words(r"natural log|\bnats?\b|base[- ]e\b|自然[对對][数數]|자연\s*로그")
# Chinese and Korean have no capitals to show that a sentence starts after a display.
_NEW_SENTENCE = re.compile(r"[\s>]*(?!其中|当|當|时|時|不)[\u3400-\u9fff\uac00-\ud7af]")
_CONTINUOUS = _words(r"\b(continuous|discrete)\b|连续|連續|离散|離散")


@dataclass(frozen=True)
class Cues:
    """`before` and `after` are the two halves of the sentence that a formula stands in."""

    before: str = ""
    after: str = ""

    @classmethod
    def around(cls, before: str, after: str, is_display: bool) -> Cues:
        if is_display and _NEW_SENTENCE.match(after):
            after = ""
        head = _SENTENCE_END.split(_LINK.sub("", before[-1200:]).rstrip())[-1]
        paragraphs = re.split(r"\n\s*\n", _SENTENCE_END.split(_LINK.sub("", after[:600]).lstrip())[0])
        return cls(re.split(r"\n\s*\n(?=\s*[A-Z])", head)[-1][-400:], paragraphs[0])

    @property
    def supposes(self) -> bool:
        """The formula is the condition of its sentence."""
        return bool(_SUPPOSES.search(self.before) or _ONLY_IF.search(self.before))

    @property
    def is_equality_case(self) -> bool:
        """The formula says when something else holds, and is not taken up."""
        return bool(_ONLY_IF.search(self.before))

    @property
    def sets(self) -> bool:
        return bool(_SETS.search(self.before))

    @property
    def is_wordy(self) -> bool:
        """The sentence says enough to be about a particular case."""
        return len(re.findall(r"[A-Za-z]{2,}|[^\W\x00-\x7f]{2}", f"{self.before} {self.after}")) > 6

    @property
    def defines(self) -> bool:
        return bool(_DEFINES.search(self.before))

    @property
    def unwritten_hypothesis(self) -> str | None:
        found = _UNWRITTEN.search(f"{self.before} {self._rest}".replace("nequality", ""))
        return found[0].lower() if found else None

    @property
    def denies(self) -> bool:
        return bool(_DENIED.search(self._rest[:40]) or _DENIED.search(self.before[-50:]))

    @property
    def is_qualified(self) -> bool:
        """The sentence denies the formula, or goes on to say when it holds."""
        return self.denies or bool(_CONDITIONED.search(self._rest))

    @property
    def _rest(self) -> str:
        """What follows the formula, unless that starts a new sentence."""
        return "" if self.after[:1].isupper() else self.after


def bases_named(prose: str) -> list[Term]:
    return [base for base, pattern in ((TWO, _BITS), (E, _NATS)) if pattern.search(prose)]


def says_continuous(prose: str) -> bool | None:
    """Whether the last word on it is that the variables are continuous."""
    found = [match[0].lower() for match in _CONTINUOUS.finditer(_LINK.sub("", prose))]
    return found[-1] in ("continuous", "连续", "連續") if found else None
