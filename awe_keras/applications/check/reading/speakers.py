"""Says who "I" is, in transcripts and in emails."""

import re

from awe_keras.applications.check.reading.excerpts import Excerpt

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?[\])]?"
_NAME = r"[^\W\d_][\w.'-]*(?: [\w.'-]+){0,3}"
# Such as "Kofi:", "[10:02] Dr. Lee (host):" and "Agent 2 - 10:02:".
_LABEL = re.compile(
    rf"(?:{_TIME}(?: -)? )?({_NAME})(?: \([^()\n]{{1,40}}\))?"
    rf"(?:,? (?:- )?{_TIME})?: *"
)
_SENDER = re.compile(
    rf"From: *\"?({_NAME})|On [^\n]{{6,60}}, ({_NAME})(?: <[^<>]*>)? wrote:"
)
_NOT_PEOPLE = re.compile(
    r"(?:note|warning|tip|important|example|q|a|question|answer|subject|to|cc"
    r"|date|re|sent|summary|title|passage|source|document|step|update|ps)"
    r"(?: \d+)?",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(
    r"\b(?:I(?:'m|'ve|'ll|'d| am| have| do|)|[Mm]y|mine|me|myself)\b"
)
_AS_THIRD_PERSON = {
    **dict.fromkeys(("i'm", "i am"), " is"),
    **dict.fromkeys(("i've", "i have"), " has"),
    **dict.fromkeys(("my", "mine"), "'s"),
    "i'll": " will",
    "i'd": " would",
    "i do": " does",
}


def label_of(line: str) -> tuple[str, int]:
    """The name before a line's colon, or "", and where its speech starts."""
    label = ":" in line and _LABEL.match(line)
    is_name = label and not _NOT_PEOPLE.fullmatch(label[1])
    return (label[1], label.end()) if label and is_name else ("", 0)


def sender_of(line: str) -> str:
    """The name in an email's line "From: ..." or "On ..., ... wrote:"."""
    sender = _SENDER.match(line)
    return (sender[1] or sender[2]) if sender else ""


def in_third_person(speech: Excerpt, speaker: str) -> Excerpt:
    """Puts the speaker's name for "I", "me" and "my".

    >>> in_third_person(Excerpt.of("I'll send my notes."), "Kofi").text
    "Kofi will send Kofi's notes."
    """
    return speech.sub(
        _FIRST_PERSON,
        lambda word: speaker + _AS_THIRD_PERSON.get(word[0].lower(), ""),
    )
