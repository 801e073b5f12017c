"""Claims about the fields of records and tables, from sentence frames."""

import collections
import json
import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from awe_keras.applications.check.reading.excerpts import Excerpt
from awe_keras.applications.check.reading.reader import Reader
from awe_keras.applications.check.reading.statements import Form
from awe_keras.data.answer_rows import AnswerRow
from scripts.checker_data.edits import row_of
from scripts.checker_data.written_answers import Document

# Each has its affirmation and its denial. Square brackets hold what may be
# wrong, S is the subject, K the key and V the value.
_FLAG_FRAMES = (
    ("{S} [has] {K}.", "{S} [has no] {K}."),
    ("{S} [includes] {K}.", "{S} [does not include] {K}."),
    ("{S} [includes] the {K}.", "{S} [doesn't include] the {K}."),
    ("{S} [is] {K}.", "{S} [is not] {K}."),
    ("{S} [is] {K}.", "{S} [isn't] {K}."),
    ("{S} [offers] {K}.", "{S} [does not offer] {K}."),
    ("{S} comes [with] {K}.", "{S} comes [without] {K}."),
    ("{K} is [available] for {S}.", "{K} is [not available] for {S}."),
    ("There [is] {K} for {S}.", "There [is no] {K} for {S}."),
    ("You [get] {K} with {S}.", "You [don't get] {K} with {S}."),
    ("{S} [supports] {K}.", "{S} [lacks] {K}."),
)
_FLAG_QUESTIONS = (
    "Does {S} have {K}?",
    "Is {S} {K}?",
    "Do I get {K} with {S}?",
)
_VALUE_FRAMES = (
    "The {K} of {S} is [{V}].",
    "The {K} for {S} is [{V}].",
    "{S} has a {K} of [{V}].",
    "For {S}, the {K} is [{V}].",
    "{S}'s {K} is [{V}].",
    "[{V}] is the {K} of {S}.",
)
_COUNT_FRAMES = ("{S} has [{V}] {K}.", "{S} comes with [{V}] {K}.")
_TRUTH = {"yes": True, "no": False, "unknown": None}


class Field(NamedTuple):
    subject: str
    key: str
    value: str


def fields_of(sources: Sequence[str]) -> list[Field]:
    """The fields whose subject and key name them beyond doubt."""
    found = [
        Field(_subject(each.headings), *each.wording.text.split(": ", 1))
        for text in sources
        for each in Reader(()).read(Excerpt.of(text))
        if each.form is Form.FIELD
        and each.headings
        and ": " in each.wording.text
    ]
    counts = collections.Counter(each[:2] for each in found)
    return [
        each
        for each in found
        if counts[each[:2]] == 1
        and each.value not in each.subject
        and len(each.value) < 40
        and not re.search(r"[\[\]{}|]", "".join(each))
    ]


def _subject(headings: Sequence[str]) -> str:
    """A key such as "attributes" names nothing, so an outer heading is used."""
    named = [each for each in headings if " " in each or not each.islower()]
    return named[-1] if named else "the listing"


def rows(document: Document, generator: random.Random) -> Iterator[AnswerRow]:
    """Yields true and false claims, on the whole source and on parts of it."""
    fields = fields_of(list(document.sources.values()))
    flags = [each for each in fields if each.value in _TRUTH]
    values = [each for each in fields if each.value not in _TRUTH]
    for field in generator.sample(flags, min(len(flags), 12)):
        source, shown = _source(document, field, fields, generator)
        yield from _flag_rows(source, field, shown, generator)
    for field in generator.sample(values, min(len(values), 6)):
        source, shown = _source(document, field, fields, generator)
        yield from _value_rows(source, field, shown, generator)


def _source(
    document: Document,
    field: Field,
    fields: list[Field],
    generator: random.Random,
) -> tuple[object, list[Field]]:
    """The whole source, or a small one around `field` in some other form."""
    if generator.random() < 0.4:
        return document.sources, fields
    own = [each for each in fields if each.subject == field.subject]
    keys = {
        field.key,
        *(f.key for f in generator.sample(own, min(len(own), 3))),
    }
    others = [f.subject for f in fields if f.key == field.key and f != field]
    subjects = {field.subject, *others[: generator.randrange(3)]}
    shown = [f for f in fields if f.subject in subjects and f.key in keys]
    by_subject = collections.defaultdict(list)
    for each in shown:
        by_subject[each.subject].append(each)
    form = generator.choice(("json", "json", "lines", "prose"))
    if form == "json":
        records = [
            {"name": subject} | {each.key: each.value for each in own}
            for subject, own in by_subject.items()
        ]
        return json.dumps(records), shown
    if form == "lines":
        return "\n\n".join(
            "\n".join([f"# {subject}", *(f"- {f.key}: {f.value}" for f in own)])
            for subject, own in by_subject.items()
        ), shown
    stated = [each for each in shown if each.value != "unknown"]
    return " ".join(_as_prose(each, generator) for each in stated), shown


def _as_prose(field: Field, generator: random.Random) -> str:
    frame = generator.choice(_VALUE_FRAMES)
    if field.value in _TRUTH:
        frame = generator.choice(_FLAG_FRAMES)[not _TRUTH[field.value]]
    return re.sub(r"[\[\]]", "", _filled(frame, field, generator))


def _filled(frame: str, field: Field, generator: random.Random) -> str:
    subject = field.subject.rpartition(", ")[2]
    kind, _, name = subject.partition(" ")
    if name and generator.random() < 0.4:  # "Plan Team" is "the Team plan".
        subject = f"the {name} {kind.lower()}"
    key = re.sub(r"^(?:is|has) ", "", field.key.lower())
    text = frame.format(S=subject, K=key, V=field.value)
    return text[0].upper() + text[1:]


def _flag_rows(
    source: object, field: Field, fields: list[Field], generator: random.Random
) -> Iterator[AnswerRow]:
    truth = _TRUTH[field.value]
    frames, question = generator.choice(_FLAG_FRAMES), None
    others = [
        each
        for each in fields
        if each.subject == field.subject
        and each.value == "yes"
        and each != field
    ]
    chance = generator.random()
    if chance < 0.15:
        question = _filled(generator.choice(_FLAG_QUESTIONS), field, generator)
        frames = "[Yes].", "[No]."
    elif chance < 0.45 and others:
        listed = [each.key.lower() for each in others[:3]]
        spot = generator.randrange(len(listed) + 1)
        items = [*listed[:spot], "[{K}]", *listed[spot:]]
        frames = (
            f"{{S}} offers {', '.join(items[:-1])} and {items[-1]}.",
            f"{{S}} offers {' and '.join(listed)}, but [no {{K}}].",
        )
    elif chance < 0.6 and sum(each.key == field.key for each in fields) == 1:
        # "Theft covered: no" denies "Theft is covered".
        start, _, last = field.key.lower().rpartition(" ")
        verb = generator.choice(("is", "was", "has been"))
        denial = verb.replace(" been", "") + " not" + " been" * (" " in verb)
        if start:
            frames = f"{start} [{verb}] {last}.", f"{start} [{denial}] {last}."
    for frame, says in zip(frames, (True, False), strict=True):
        claim = _filled(frame, field, generator)
        yield row_of(source, claim, says == truth, question, truth is not None)


def _value_rows(
    source: object, field: Field, fields: list[Field], generator: random.Random
) -> Iterator[AnswerRow]:
    is_count = field.value.isdigit() and field.key.endswith("s")
    frame = generator.choice(_COUNT_FRAMES if is_count else _VALUE_FRAMES)
    question = None
    if generator.random() < 0.15:
        question = _filled("What is the {K} of {S}?", field, generator)
        frame = "[{V}]."
    borrowed = [
        each.value
        for each in fields
        if each.value.lower() not in (field.value.lower(), *_TRUTH)
        and (
            each.key == field.key
            or (each.subject == field.subject and _shape(each) == _shape(field))
        )
    ]
    if borrowed:
        wrong = field._replace(value=generator.choice(borrowed))
        yield row_of(source, _filled(frame, field, generator), True, question)
        yield row_of(source, _filled(frame, wrong, generator), False, question)


def _shape(field: Field) -> str:
    return re.sub(r"[\d.]+", "0", re.sub(r"[^\W\d]+", "a", field.value))
