"""Rewrites or drops escapes, struck-out text, tick marks and page breaks."""

import collections
import html
import re
from collections.abc import Iterator

from awe_keras.applications.check.reading import records
from awe_keras.applications.check.reading.excerpts import Edit, Excerpt

_ENTITY = re.compile(r"&(?:amp;)?(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{2,30});")
# These show that a text still has JSON's escapes. A lone \n does not, as it may
# be part of a path such as C:\new.
_SIGN_OF_ESCAPES = re.compile(r"\\u[\da-fA-F]{4}|\\n\\n|[.!?:]\\n|n\\'t")
_STRUCK_OUT = re.compile(r"~~[^~\n]{1,1000}~~ ?|(?:.\u0336)+")

_YES, _NO = "✅✓✔☑☒🗹", "❌✗✘✖✕🚫☐"
_TICK = re.compile(rf"[\[{_YES}{_NO}]")
# A mark as a cell, after a key, or at the end of a line.
_MARK_AS_VALUE = re.compile(
    rf"(?:(?<=[|:]) *[{_YES}{_NO}]\ufe0f?| *[{_NO}]\ufe0f?(?= *$))",
    re.MULTILINE,
)
_MARK_BEFORE_ITEM = re.compile(
    rf"^[ \t]*(?:[-*+] +|\d+\. +)?(\[[ xX]\](?= )|[{_YES}{_NO}]\ufe0f?) *"
    r"(?=\S)([^\n]*[^\s.])",
    re.MULTILINE,
)
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|avoid)\b|n['’]t\b", re.I)

_PAGE_MARK = re.compile(
    r"page \d+(?: (?:of|/) \d+)?|- ?\d+ ?-|\d+ (?:of|/) \d+"
    r"|[^\n]{0,60}[|·–-] page \d+(?: of \d+)?",
    re.IGNORECASE,
)
_LINE = re.compile(r"\f|[^\s][^\n\f]*")
_LONGEST_RUNNING_HEAD = 80


def with_plain_characters(text: Excerpt) -> Excerpt:
    """Decodes entities and escapes, and drops what is struck out."""
    if _SIGN_OF_ESCAPES.search(text.text):
        text = records.unescaped(text)
    if "~~" in text.text or "\u0336" in text.text:
        text = text.sub(_STRUCK_OUT, "")
    return text.sub(_ENTITY, lambda each: html.unescape(html.unescape(each[0])))


def with_ticks_as_words(text: Excerpt) -> Excerpt:
    r"""Says "no" for a cross or an empty box, and "yes" for a tick.

    >>> with_ticks_as_words(Excerpt.of("- [ ] Paid\n- [x] Sent")).text
    '- Paid: no\n- Sent'
    """
    if not _TICK.search(text.text):
        return text
    return text.edited(_item_edits(text.text)).sub(_MARK_AS_VALUE, _as_word)


def _item_edits(text: str) -> Iterator[Edit]:
    for item in _MARK_BEFORE_ITEM.finditer(text):
        yield item.start(), item.start(2), "- "
        is_unticked = item[1] == "[ ]" or item[1][0] in _NO
        # In "❌ No refunds" the cross only repeats what the words say.
        if is_unticked and not _NEGATION.search(item[2]):
            yield item.end() - 1, item.end(), f"{item[2][-1]}: no"


def _as_word(mark: re.Match[str]) -> str:
    has_key = mark.string[mark.start() - 1 : mark.start()] in ("|", ":")
    if mark[0].strip()[0] in _YES:
        return " yes"
    return " no" if has_key else ": no"


def without_page_breaks(text: Excerpt) -> Excerpt:
    """Drops a PDF's page numbers and running heads, which cut its sentences."""
    lines = list(_LINE.finditer(text.text))
    names = [re.sub(r"\d+", "0", line[0].strip()[:200]) for line in lines]
    is_dropped = [
        line[0] == "\f" or bool(_PAGE_MARK.fullmatch(name))
        for line, name in zip(lines, names, strict=True)
    ]
    if not any(is_dropped):
        return text
    # A running head or foot stands beside a break, and on other pages too.
    counts = collections.Counter(names)
    for order in (range(1, len(lines)), range(len(lines) - 2, -1, -1)):
        for place in order:
            name = names[place]
            repeats = counts[name] > 1 and len(name) <= _LONGEST_RUNNING_HEAD
            is_furniture = name == "0" or (
                repeats
                and not name.endswith(".")
                and not re.search("[|:]", name)
            )
            is_dropped[place] |= is_furniture and is_dropped[place - order.step]
    return text.edited(_break_edits(lines, is_dropped))


def _break_edits(
    lines: list[re.Match[str]], dropped: list[bool]
) -> Iterator[Edit]:
    """Joins the lines around each page break, unless a sentence ended there."""
    before, start = "", 0
    for place, line in enumerate(lines):
        if dropped[place]:
            continue
        if place and dropped[place - 1]:
            joint = "\n" if before.endswith(("-", "|")) else " "
            is_whole = not before or before.endswith(tuple(".!?:"))
            yield start, line.start(), "\n\n" if is_whole else joint
        before = line[0].rstrip()
        start = line.start() + len(before)
    if dropped[-1]:
        yield start, lines[-1].end(), ""
