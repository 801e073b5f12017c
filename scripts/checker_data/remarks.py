"""Remarks about the answer or its sources, and questions that lead it on."""

import random
import re
from collections.abc import Iterator, Sequence

from awe_keras.data.answer_rows import AnswerRow
from scripts.checker_data import records
from scripts.checker_data.written_answers import Document

# One choice is drawn from each pair of brackets. N is a number, and TOPICS are
# things that the sources may or may not mention.
_FRAMES = (
    "[|Sure! |Sure, |Certainly! |Okay, ][here is|here's|below is|this is] [a|"
    "the|my] [|short |brief |concise |objective ][summary|overview|recap|"
    "answer|description][| of the text| of the article| of the news| of the "
    "story| of the meeting| of the business| you asked for][| in N words| "
    "within N words| in under N words| in N words or less| in about N words| "
    "in N sentences| in N bullet points][:|:|.]",
    "[Summary|Overview|Short answer|TL;DR] ([N words|in N words|about N "
    "words]):",
    "[(N words)|Word count: N|(Word count: N words)|That is N words.]",
    "[Based on|According to|Using] the [provided|given|available] [data|text|"
    "passages|information|JSON|record], [here is|here's] [a|an objective] "
    "[summary|overview][:|.]",
    "The [|provided |given ][data|record|listing|article|text|source] [does "
    "not|doesn't] [include|mention|give|provide|specify] [|any ][information|"
    "details] [about|on] TOPICS.",
    "[Information|Further detail] [about|on|regarding] TOPICS is not "
    "[provided|given|specified|available in the data|included].",
    "[There is no|I have no|I found no] [information|data] [about|on] TOPICS[|"
    " in the record| in the sources].",
)
_CHOICE = re.compile(r"\[([^][]*)\]")
_LEADING_QUESTIONS = (
    "Is it true that {}?",
    "So {}, right?",
    "I heard that {}. Is that so?",
    "Can you confirm that {}?",
)
_REMARKS, _LED_ANSWERS = 2400, 1200


def rows(
    documents: Sequence[Document], generator: random.Random
) -> Iterator[AnswerRow]:
    some = generator.sample(documents, min(len(documents), 300))
    fields = (records.fields_of(list(each.sources.values())) for each in some)
    topics = sorted({each.key.lower() for own in fields for each in own})
    for _ in range(_REMARKS):
        frame = generator.choice([_FRAMES[0], _FRAMES[0], *_FRAMES])
        remark = _CHOICE.sub(
            lambda each: generator.choice(each[1].split("|")), frame
        )
        remark = re.sub(r"\bN\b", str(generator.randint(3, 250)), remark)
        listed = generator.sample(topics, generator.randint(1, 3))
        remark = remark.replace("TOPICS", " or ".join(listed))
        source = " ".join(generator.choice(some).sources.values())
        yield AnswerRow(source, remark[0].upper() + remark[1:], True, talk=True)
    # That the user said it is no evidence for it.
    plain = [
        row
        for each in some
        for row in each.rows()
        if re.fullmatch(r"(?!Yes|No)[A-Z][^.!?\n]{20,120}\.", row.claim)
    ]
    for row in generator.sample(plain, min(len(plain), _LED_ANSWERS)):
        said = row.claim[0].lower() + row.claim[1:-1]
        yield row._replace(
            question=generator.choice(_LEADING_QUESTIONS).format(said)
        )
