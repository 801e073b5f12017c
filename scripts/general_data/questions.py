"""Pairs that ask whether a sentence answers a question."""

import collections
import random
import re
from collections.abc import Iterator, Sequence

from awe_keras.data.labels import ENTAILMENT, NEUTRAL
from awe_keras.text.token_rules import ANSWERS_MARK
from scripts.general_data.rows import Row

_DEFINITION = re.compile(
    r"(?:An? |The )?([A-Z][\w'-]*(?: [\w'-]+){0,3}?)(?: \(.*?\)|, [^,]*,)? "
    r"(is|was|are) (?:an?|the|one of) "
)
_NO_SUBJECT = re.compile(
    r"(It|He|She|They|Th[ie]s|There|His|Her|Its|In|Your?)e?\b"
)
# What the defining sentence must hold, and the question that it then answers.
_QUESTIONS = (
    (r"\(born|\d{4} ?(--|–)", "who {be} {}"),
    (r"\(.*born .*\d{4}", "when was {} born"),
    (r"\(.*born .*\d{4}", "how old is {}"),
    (r"\d{4} ?(--|–) ?.*\d{4}\) was", "when did {} die"),
    (r"^(?!.*\(born)", "what {be} {}"),
    (r"^(?!.*\(born)", "what {be} a {}"),
    (r"^An? ", "what does {} mean"),
    (r"used (to|for|in)", "what {be} {} used for"),
    (
        r"(city|town|country|state|island|located|region) (in|on|of)",
        "where {be} {}",
    ),
    (r"(written|created|directed|developed|founded) by", "who made {}"),
    (r"\b(\d{4} .*film|released .*\d{4})", "when did {} come out"),
)
_WORD = re.compile(r"\w+")


def marked(row: Row, generator: random.Random) -> Row:
    """Puts `ANSWERS_MARK` before the question, as `rank` does."""
    passage, question, label = row
    # People often leave the question mark out.
    question = question.rstrip(" ?") + generator.choice(["?", ""])
    label = ENTAILMENT if label == ENTAILMENT else NEUTRAL
    return passage, f"{ANSWERS_MARK} {question}", label


def unmarked(row: Row, generator: random.Random) -> Row:
    """Removes `ANSWERS_MARK`. A plain question makes a neutral pair."""
    passage, question = row[0], row[1].removeprefix(f"{ANSWERS_MARK} ")
    if generator.random() < 0.2:
        return question, passage, NEUTRAL
    return passage, question, NEUTRAL


def about_subjects(
    sentences: Sequence[str], generator: random.Random
) -> Iterator[Row]:
    """Asks about the subject of each sentence that defines one.

    That sentence answers the question. Another that only mentions the subject
    does not.
    """
    found = {each: _DEFINITION.match(each) for each in sentences}
    mentions = collections.defaultdict(list)
    for sentence in sentences:
        if not found[sentence]:
            for word in dict.fromkeys(_WORD.findall(sentence.lower())):
                mentions[word].append(sentence)
    for sentence, definition in found.items():
        if not definition or _NO_SUBJECT.match(sentence):
            continue
        subject, be = definition.groups()
        fitting = [each for each in _QUESTIONS if re.search(each[0], sentence)]
        words = _WORD.findall(subject.lower())
        others = min(
            filter(None, map(mentions.get, words)), key=len, default=[]
        )
        if fitting and others:
            question = generator.choice(fitting)[1].format(subject, be=be)
            yield sentence, question, ENTAILMENT
            yield generator.choice(others), question, NEUTRAL
