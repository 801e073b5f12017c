"""Cuts an answer into claims, and a claim into the parts that are scored."""

import bisect
import re
from collections.abc import Iterator
from typing import NamedTuple

from awe_keras.applications.check.facts import addresses
from awe_keras.applications.check.facts.fact import Fact
from awe_keras.applications.check.index import POINTS_BACK
from awe_keras.applications.check.reading.excerpts import Excerpt, Span
from awe_keras.applications.check.reading.reader import Reader
from awe_keras.applications.check.reading.statements import Form, Statement
from awe_keras.applications.check.vocabulary import Tokens, Vocabulary
from awe_keras.text import markup

# These lengths are in tokens. A lead is the earlier sentence or the heading
# that a part is read with.
_LONGEST_PART = 96
_LONGEST_QUESTION = 32
_LONGEST_LEAD = 14
_SHORT = 8

# A model's reasoning. Some servers leave out the tag that opens it.
_THOUGHTS = re.compile(
    r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)|\A(?:(?!<think>).)*?</think>",
    re.DOTALL,
)
_YES_OR_NO = re.compile(r"(?:yes|no|yep|nope|correct|not)\b(\W*$|,)?", re.I)
_CITED_NUMBERS = re.compile(r"(\d+)(?:-(\d+))?")


class Citation(NamedTuple):
    """A mark in an answer. `number` counts the sources from 1."""

    span: Span
    number: int


class Part(NamedTuple):
    """What the network scores at once: a sentence, a cell, or a window.

    Attributes:
        wording: The text of the whole statement.
        spans: The range of the wording that each token stands for.
        context: The ids that the network reads before the part, to know what
            it is about: the question, an earlier sentence, a heading or none.
        question: The ids of the question.
        number: How many statements of the answer come before it.
    """

    wording: Excerpt
    form: Form
    tokens: Tokens
    spans: list[Span]
    context: list[int]
    context_text: str
    question: list[int]
    question_text: str
    number: int

    @property
    def text(self) -> str:
        return self.wording.text[self.spans[0][0] : self.spans[-1][1]]

    @property
    def span(self) -> Span:
        return self.wording.span_of(self.spans[0][0], self.spans[-1][1])


class Claim(NamedTuple):
    """The claim `answer[start:end]`. All its offsets are into `answer`.

    Attributes:
        links: Its URLs and email addresses, even those hidden in markup.
        is_unreadable: It has no statement, or is only a yes or a no to an
            unknown question.
    """

    answer: str
    start: int
    end: int
    parts: list[Part]
    links: list[Fact]
    citations: list[Citation]
    is_unreadable: bool = False


def claims_of(
    given: str | list[str], question: str, vocabulary: Vocabulary
) -> list[Claim]:
    """Each sentence of a text is a claim, and so is each item of a list."""
    if isinstance(given, str):
        return _cut(given, question, vocabulary)
    return [_joined(_cut(text, question, vocabulary)) for text in given]


def _joined(claims: list[Claim]) -> Claim:
    return Claim(
        claims[0].answer,
        0,
        len(claims[0].answer),
        [part for claim in claims for part in claim.parts],
        [link for claim in claims for link in claim.links],
        [citation for claim in claims for citation in claim.citations],
        all(claim.is_unreadable for claim in claims),
    )


def _cut(answer: str, question: str, vocabulary: Vocabulary) -> list[Claim]:
    shown = answer
    if "<think" in answer or "<reasoning>" in answer or "</think>" in answer:
        shown = _THOUGHTS.sub(lambda each: "\n" * len(each[0]), answer)
    reader = Reader(vocabulary.words, is_source=False)
    statements = reader.read(Excerpt.of(shown))
    claims: list[Claim] = []
    for span, parts in _parts(statements, question, vocabulary):
        # The cells of a table's row share its span, and make one claim.
        if not claims or (claims[-1].start, claims[-1].end) != span:
            claims.append(Claim(answer, *span, [], [], []))
        claims[-1].parts.extend(parts)
    claims = claims or [Claim(answer, 0, len(answer), [], [], [], True)]
    if not question:
        claims = [_without_bare_answer(each, len(claims)) for each in claims]
    # A mark after a full stop belongs to the sentence before it.
    starts = [claim.start for claim in claims]
    for link in addresses.find(shown):
        claims[max(bisect.bisect(starts, link.start) - 1, 0)].links.append(link)
    for mark in _citations(shown):
        place = max(bisect.bisect(starts, mark.span[0]) - 1, 0)
        claims[place].citations.append(mark)
    return claims


def _without_bare_answer(claim: Claim, count: int) -> Claim:
    """Leaves a mere "Yes." or "No." unscored, as the question is unknown.

    It passes if the answer has other claims, and fails if it is the only one.
    """
    opening = len(claim.parts) == 1 and _YES_OR_NO.fullmatch(
        claim.parts[0].text
    )
    if not opening:
        return claim
    return claim._replace(parts=[], is_unreadable=count == 1)


def _citations(answer: str) -> Iterator[Citation]:
    text = markup.without_verbatim(
        markup.FENCED_CODE.sub(markup.hidden, answer)
    )
    for pattern in markup.NUMBERED_CITATIONS:
        for mark in pattern.finditer(text):
            label = mark[0].partition("](")[0]
            if ": " in label:  # It names a file, whose digits are no number.
                continue
            for first, last in _CITED_NUMBERS.findall(label):
                for number in range(int(first), int(last or first) + 1):
                    yield Citation(mark.span(), number)


def _parts(
    statements: list[Statement], question: str, vocabulary: Vocabulary
) -> Iterator[tuple[Span, list[Part]]]:
    """Yields each statement's place in the answer, with its parts."""
    # A long message tends to end with what it asks.
    question = markup.reading(markup.hide(question[-1000:]))
    asked = vocabulary.tokens(question).ids
    earlier = as_question = asked[-_LONGEST_QUESTION:], question
    for number, (wording, span, headings, form) in enumerate(statements):
        text = wording.text
        tokens = vocabulary.tokens(text)
        is_short = len(tokens.ids) < _SHORT
        points_back = POINTS_BACK.match(text)
        if headings and form in (Form.ITEM, Form.FIELD):
            heading = f"{headings[-1]}:"
            context = vocabulary.tokens(heading).ids[-_LONGEST_LEAD:], heading
        elif asked and (is_short or _YES_OR_NO.match(text)):
            context = as_question
        else:
            context = earlier if points_back else ([], "")
        if not (is_short or points_back):
            earlier = tokens.ids[:_LONGEST_LEAD], text
        spans = vocabulary.spans(text, tokens)
        shared = *context, asked, question, number
        parts = [
            Part(wording, form, window, spans[place], *shared)
            for place, window in tokens.windows(_LONGEST_PART)
        ]
        yield span, parts
