"""Hides what is not part of a text's wording, and keeps every offset."""

import re
from collections.abc import Container

# Stands for a character that is not read.
HIDDEN = "\0"
_STAND_IN = "Ẋ"
_STAND_INS = re.compile(f"{_STAND_IN}+")

_AS_ASCII = {
    **dict.fromkeys("‘’‚´ʼ", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("\xa0\u2009\u202f", " "),
}
_TYPOGRAPHIC = re.compile(f"[{''.join(_AS_ASCII)}]")
_CITED = (
    r"(?i:passages?|sources?|doc(?:ument)?s?|ref(?:erence)?s?|notes?|context"
    r"|chunk|citation|cite)"
)
_NUMBERS = rf"\d{{1,3}}(?:(?:, ?|-| and | & )(?:{_CITED} )?\d{{1,3}}){{0,9}}"
# What a citation may name: a file, an address or a title. Brackets with other
# words are kept, because those words might assert something.
_NAME = r"[^\s()\[\],]{1,200}(?: [A-Z\d][^\s()\[\],]{0,40}){0,6}"
_NAMES = rf"{_NAME}(?:, {_NAME}){{0,5}}"
_CITATION = (
    rf"\[(?:\^\w{{1,20}}|{_NUMBERS}|[a-z]|(?:citation|clarification) needed"
    rf"|{_CITED}(?:[ :_#]{{0,2}}{_NUMBERS}|: {_NAMES})?)\]"
)
_ADDRESS = r"\((?:[^()\s]|\([^()\s]{0,99}\)){1,2000}(?: \"[^\"\n]{0,200}\")?\)"
_LINK = re.compile(rf"(!?\[)([^\[\]]{{0,300}})\]({_ADDRESS})")
# One pattern for each first character: an alternation is many times slower.
NUMBERED_CITATIONS = [
    re.compile(rf"\[?{_CITATION}(?:\](?<=\]\]))?(?:{_ADDRESS})?"),
    re.compile(
        rf"\((?i:see |from |as per )?{_CITED}"
        rf"(?: {_NUMBERS}|: {_NAMES})\)"
    ),
]
_CITATIONS = [
    *NUMBERED_CITATIONS,
    re.compile(r"【[^【】\n]{0,100}[\d†][^【】\n]{0,100}】"),
]
FENCED_CODE = re.compile(
    r"^[ \t]*```[^\n`]*\n(.*?)(?:^[ \t]*```[ \t\r]*$|\Z)",
    re.MULTILINE | re.DOTALL,
)
CODE = re.compile(r"`(?<!``)[^`\n]{1,500}`")
# Stars, underscores and brackets in code and in addresses are not markup.
VERBATIM = re.compile(
    rf"{CODE.pattern}|https?://[^\s<>()\[\]\0]*[^\s<>()\[\]\0.,;:!?\"'*]"
)
_EMPTIED = re.compile(r"\(\0+\)|<\0+>")
_UNREAD_SYMBOLS = re.compile(
    "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff"
    "\ufe0f\u20e3\u200b-\u200d\u2060\ufeff\ud800-\udfff]+"
)
_RAISED_FOOTNOTE = re.compile(r"(?<=[.,!?\"])[¹²³⁰⁴-⁹†‡]+")
_EMPHASIS = [
    re.compile(pattern)
    for pattern in (
        # A star with a space on each side, or at the margin, is no emphasis.
        r"\*(?:\*+|(?<![\d*]\*)(?=[^\s*])|(?<=[^\s\d*]\*)|(?<=\d\*)(?!\d))",
        r"_(?:(?<!\w_)_*(?=\w)|(?<=[^\s_]_)_*(?!\w))",
        r"`(?:``\w*|`*)",
    )
]
_LINE_END_HYPHEN = re.compile(r"-(?<=[^\W\d_]-)[ \t]*\r?\n[ \t]*(\w+)")
_SOFT_HYPHEN = re.compile("\xad(?:[ \t]*\r?\n[ \t]*)?")
_WORD_END = re.compile(r"[^\W\d_]+$")
_LONGEST_WORD = 30
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;:!?](?: |$))")


def hide(text: str, words: Container[str] = ()) -> str:
    r"""Returns `text` with `HIDDEN` for each character that is not read.

    Those are citation marks, emphasis, emoji, and the break in a hyphenated
    word. Typographic quotes and dashes become ASCII.

    Args:
        words: Lower-case words. They tell a word that was broken at a line's
            end from a compound, which keeps its hyphen.

    >>> reading(hide("A **vio-\nlin** [plays](https://a.org) [1]."))
    'A violin plays (https://a.org).'
    """
    if not text.isascii():
        text = _TYPOGRAPHIC.sub(lambda match: _AS_ASCII[match[0]], text)
        for pattern in (_UNREAD_SYMBOLS, _RAISED_FOOTNOTE, _SOFT_HYPHEN):
            text = pattern.sub(hidden, text)
    marked = without_verbatim(text)
    for pattern in _CITATIONS:
        marked = pattern.sub(hidden, marked)
    marked = _LINK.sub(_link_with_address, marked)
    for pattern in (_EMPTIED, *_EMPHASIS):
        marked = pattern.sub(hidden, marked)
    text = _STAND_INS.sub(lambda run: _restored(run, text), marked)
    return _LINE_END_HYPHEN.sub(lambda match: _rejoined(match, words), text)


def without_verbatim(text: str) -> str:
    """Puts a letter that means nothing in place of code and of addresses."""
    return VERBATIM.sub(lambda match: _STAND_IN * len(match[0]), text)


def reading(visible: str) -> str:
    """Returns what `hide` left, on one line."""
    if HIDDEN not in visible:
        return " ".join(visible.split())
    line = " ".join(visible.replace(HIDDEN, "").split())
    return _SPACE_BEFORE_MARK.sub("", line)


def hidden(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


def _restored(run: re.Match[str], text: str) -> str:
    return text[run.start() : run.end()].replace("`", HIDDEN)


def _link_with_address(link: re.Match[str]) -> str:
    # An address within the site, such as "#top", says nothing to a reader.
    is_outside = _STAND_IN in link[3] or "@" in link[3] or "www." in link[3]
    address = f" {link[3]}" if is_outside else HIDDEN * (1 + len(link[3]))
    return HIDDEN * len(link[1]) + link[2] + address


def _rejoined(match: re.Match[str], words: Container[str]) -> str:
    before = match.string[max(match.start() - _LONGEST_WORD, 0) : match.start()]
    head, tail = "".join(_WORD_END.findall(before)).lower(), match[1]
    is_compound = not tail[0].islower() or (head in words and tail in words)
    hyphen = "-" if is_compound and head + tail.lower() not in words else ""
    return hyphen + tail.rjust(len(match[0]) - len(hyphen), HIDDEN)
