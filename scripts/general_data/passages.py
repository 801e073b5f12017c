"""Premises of several sentences, headings, and edits that change nothing."""

import random
import re
from collections.abc import Iterator, Sequence

from awe_keras.data.labels import ENTAILMENT, NEUTRAL
from scripts.general_data.rows import Row

# A text's sentences, in order.
Document = list[str]

_END = re.compile(r"(?<=[a-z0-9)”][.!?]) +(?=[A-Z“])|(?:User|Agent): | - ")
_STATEMENT = re.compile(r"[A-Z].{20,260}\.")
_ASIDE = re.compile(
    r" \([^()]*\)|^(?:In|On|After|However|Also|Today)\b[^,]{0,30}, "
    r"|, which [^,]*,"
)
_SECOND_CLAUSE = re.compile(
    r"(?<=.{35})(?:, (?:and|but|which|where|while|including|with)|;) .*"
)
_RARE_WORD = re.compile(r"\w{5,}")
_OPENINGS = (
    "Well,",
    "Actually,",
    "So",
    "Basically,",
    "Yes,",
    "OK,",
    "Also,",
    "Sure!",
    "Um,",
    "Honestly,",
    "Note:",
    "-",
    "*",
    "Right,",
    "Oh,",
    "Anyway,",
    "Good news:",
    "Please note that",
    "By the way,",
)
_ENDINGS = (
    "",
    "",
    "!",
    "!!",
    "...",
    " :)",
    " ✅",
    ", you know.",
    ", of course.",
    ", actually.",
    ". Thanks!",
    ", by the way.",
    ";",
)
_ADVERBS = ("really", "actually", "just", "indeed", "simply", "basically")
_MOST_WORDS = 70


def document_of(text: str) -> Document:
    pieces = map(str.strip, _END.split(text))
    return list(filter(_STATEMENT.fullmatch, pieces))


def facts(
    documents: Sequence[Document], generator: random.Random
) -> Iterator[Row]:
    """Yields each sentence, perhaps shortened, as its passage's hypothesis."""
    for document in documents:
        for place, sentence in enumerate(document):
            claim = sentence
            for pattern in (_ASIDE, _SECOND_CLAUSE):
                if generator.random() < 0.8:
                    claim = pattern.sub("", claim)
            if len(claim.split()) <= 20:
                claim = claim[:1].upper() + claim[1:].rstrip(".") + "."
                yield _passage(document, place, generator), claim, ENTAILMENT


def elsewhere(
    documents: Sequence[Document], generator: random.Random
) -> Iterator[Row]:
    """Yields, without end, a passage and another sentence on its subject."""
    long = [each for each in documents if len(each) > 2]
    while True:
        document = generator.choice(long)
        premise = _passage(
            document, generator.randrange(len(document)), generator
        )
        claim = generator.choice(document)
        words = _RARE_WORD.findall(claim.lower())
        new = [word for word in words if word not in premise.lower()]
        if len(new) > max(1, len(words) / 2) and len(claim.split()) <= 20:
            yield premise, claim, NEUTRAL


def _passage(document: Document, place: int, generator: random.Random) -> str:
    before, after = generator.choices([0, 1], [3, 1], k=2)
    text = " ".join(document[max(0, place - before) : place + after + 1])
    return text if len(text.split()) <= _MOST_WORDS else document[place]


def surrounded(
    row: Row, others: Sequence[str], generator: random.Random
) -> Row:
    """Puts the premise under a heading, or among sentences that say nothing."""
    premise, hypothesis, label = row
    parts = [premise if premise[-1] in '.!?"' else premise + "."]
    for other in generator.sample(others, generator.choice([0, 1, 1, 1, 2])):
        parts.insert(generator.randint(0, len(parts)), other)
    if len(parts) == 1 or generator.random() < 0.2:
        words = _RARE_WORD.findall(generator.choice(parts)) or ["Notes"]
        heading = " ".join(generator.sample(words, min(len(words), 2)))
        parts.insert(0, heading.title() + generator.choice(".:"))
    return " ".join(parts), hypothesis, label


def roughened(row: Row, generator: random.Random) -> Row:
    """Changes the punctuation of one side, or gives it a filler word."""
    sides = list(row[:2])
    side = int(generator.random() < 0.7)
    text = sides[side]
    if not text.endswith("?"):
        sides[side] = generator.choice(
            [
                f"{generator.choice(_OPENINGS)} {text}",
                text.rstrip(".") + generator.choice(_ENDINGS),
                text.rstrip(".").replace(", ", " "),
                generator.choice(['"{}"', "({})", "**{}**"]).format(text),
                re.sub(
                    r"\b(is|are|was|will) ",
                    rf"\1 {generator.choice(_ADVERBS)} ",
                    text,
                    count=1,
                ),
            ]
        )
    return sides[0], sides[1], row[2]
