"""Tells what a sentence asserts from the talk around it."""

import re

from awe_keras.text.blocks import Kind
from awe_keras.text.markup import HIDDEN
from awe_keras.text.sentences import Sentence, has_letter_or_digit

_NUMBERED = r"(?:passage|document|source)s? \d\d?(?:(?:,|,? and) \d){0,9}"
_SOURCE = (
    rf"(?:{_NUMBERED}|(?:the|this|these|given|provided) "
    r"(?:(?:given|provided|above|available|first|second|third|news) )*"
    r"(?:passages?|articles?|documents?|documentation|sources?|text|context"
    r"|information)(?: provided| given| above)?)"
)
_SAYS = (
    r"(?:state|say|mention|note|report|suggest|explain|indicate|discuss"
    r"|describe|highlight|provide|specif|contain|includ|list|show|give)\w*"
)
# To the end of a clause that names no amount, as in "sorry, it costs $5".
_REST = r"[^,;:—$\d]*?(?:[,;:—.!]|\s-\s|(?= (?:but|and|because|that) )|$)"
_NAME = r"(?: (?:there|again|all|everyone|team|(?-i:[A-Z][\w.']*))){0,3}"
_OPENING = re.compile(
    r"[\s\0,;:—.!\"-]*(?:but |and |so |however,|therefore,|unfortunately,)?"
    r"\s*(?:"
    + "|".join(
        [
            rf"(?:hi|hello|hey|dear|greetings|welcome(?: back)?|thanks|sorry"
            rf"|good (?:morning|afternoon|evening|luck|news)|(?:good)?bye"
            rf"|cheers|sincerely|(?:best |kind |warm )?(?:regards|wishes)"
            rf"|sure(?: thing)?|certainly|of course|absolutely|okay|ok|yes|no"
            rf"|no (?:problem|worries)|got it|great|you're welcome|enjoy"
            rf"|take care|in (?:summary|short|conclusion)|summary|answer|note"
            rf"),?{_NAME}\s*(?:[,:—.!]|-\s|$)",
            r"(?:thank you|(?:many )?thanks (?:for|so|a lot|again)"
            r"|(?:i'm |i am |we're |we are )?(?:so |very |really )?"
            r"(?:sorry (?:to|for|about)|(?:happy|glad) to (?:help|assist))"
            r"|i'd be (?:happy|glad) to|i(?:'m| am) sorry|(?:i|we) apologi[sz]e"
            r"|i understand (?:your|how)"
            r"|(?:i |we )?hope (?:this|that|these|you)"
            r"|(?:that's a |what a )?(?:great|good|excellent) question"
            r"|have a (?:nice|great|good|lovely|wonderful)"
            r"|let me (?:check|explain|help|look|see)"
            r"|(?:i(?:'m| am) )?unable to answer|i(?:'m| am) not sure"
            r"|i (?:do not|don't) (?:know|have (?:\w+ )?information)"
            r"|i (?:cannot|can't|could not|couldn't) (?:answer|find|provide)"
            rf"|{_SOURCE} (?:does not|do not|doesn't|don't) (?:\w+ly )?{_SAYS}"
            rf"){_REST}",
            r"(?:please )?(?:let (?:me|us) know|(?:feel free|(?:don't|do not) "
            r"hesitate) to (?:ask|reach out|contact us|let))[^$\d@]*$",
            r"if you (?:have|need) (?:any|more|further|other)\b[^,]*,"
            r"(?= (?:please |just )?(?:let|feel|don't|do not|ask))",
            r"here(?:'s| is| are) [^:]*(?::|$(?<![.!]))",
            r"here(?:'s| is| are) (?:a|the|your|what) "
            rf"(?:\w+ )?(?:summary|answer|i found){_REST}",
            rf"{_NUMBERED}:",
            r"i (?:can (?:confirm|see|tell you)|see|found|checked,? and)"
            r"(?: that\b|(?= (?:the|your?|it|we|our)\b))",
        ]
    )
    + ")",
    re.IGNORECASE,
)
_ATTRIBUTION = re.compile(
    r"\(?\b(?:based on|according to|(?:as )?(?:mentioned|stated|described"
    rf"|noted|provided|referenced) in) {_SOURCE}(?:\s*[,)]|(?=\s*[.:]|$))"
    rf"|\b{_SOURCE} (?:also |further )?{_SAYS}(?: that\b)?",
    re.IGNORECASE,
)
_NAMES_SOURCE = re.compile("passage|document|source|article|text|information")
_QUESTION = re.compile(r"[?？][!?\"')\s\0]*$")
# A question can carry a statement: after these words, or before a last clause.
_TELLING = re.compile(
    r".*?\b(?:did you know(?: that)?|(?:do you know|are you aware) that)\b",
    re.IGNORECASE,
)
_ASKS = (
    r"(?:do|does|did|is|are|was|were|can|could|will|would|shall|should|may"
    r"|have|has|what|which|who|when|where|why|how)(?:n't)?\b"
)
_TAG = re.compile(
    rf"(?:[,;—]|\s-)\s*(?:so |and |but )?"
    rf"(?:{_ASKS}[^,;]*|right|ok|okay)\W*$",
    re.IGNORECASE,
)
_OPEN_QUESTION = re.compile(rf"\W*(?:{_ASKS}|if\b)", re.IGNORECASE)
_SHORTEST_STATEMENT = 3  # Words.
_LONGEST_LABEL = 4  # Words.


def asserted(sentence: Sentence, is_followed: bool) -> str | None:
    """Returns `sentence.visible` with its talk hidden, or None if all is talk.

    Talk is a greeting, a question, a refusal to answer, a short heading, or a
    phrase such as "according to the passage".

    Args:
        is_followed: Whether more of the answer comes after it.
    """
    visible = re.sub(r"\s", " ", sentence.visible)
    if sentence.kind is Kind.TABLE_HEADER:
        return None
    visible = _after_openings(visible)
    if _QUESTION.search(visible[-20:]):
        visible = _statement_in(visible)
    if _NAMES_SOURCE.search(visible.lower()):
        visible = _ATTRIBUTION.sub(lambda each: HIDDEN * len(each[0]), visible)
        visible = _after_openings(visible)
    is_label = (
        is_followed
        and (sentence.kind is Kind.HEADING or visible.endswith(":"))
        and len(visible.replace(HIDDEN, "").split()) <= _LONGEST_LABEL
        and not any(map(str.isdigit, visible))
    )
    return visible if has_letter_or_digit(visible) and not is_label else None


def _after_openings(visible: str) -> str:
    start = 0
    while opening := _OPENING.match(visible, start):
        start = opening.end()
    return HIDDEN * start + visible[start:]


def _statement_in(question: str) -> str:
    if telling := _TELLING.match(question):
        return _without(telling)
    tag = _TAG.search(question)
    if not tag or _OPEN_QUESTION.match(question):
        return ""
    is_statement = len(question[: tag.start()].split()) >= _SHORTEST_STATEMENT
    return _without(tag) if is_statement else ""


def _without(match: re.Match[str]) -> str:
    text = match.string
    return text[: match.start()] + HIDDEN * len(match[0]) + text[match.end() :]
