"""Finds the records in a text: JSON, JSON Lines, or a printed Python value."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from awe_keras.applications.check.reading.excerpts import Excerpt, Span

MAX_DEPTH = 50
TOO_DEEP = f"A record is nested more than {MAX_DEPTH} levels deep."

# A record starts a line, perhaps after a label such as "Result:".
_OPENING = re.compile(
    r"""^(?:[\w ]{1,40}: *|[ \t]*)"""
    r"""(?=\{\s*["']|\[\s*(?:["'{]|\[\s*["'\[{]))""",
    re.MULTILINE,
)
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_TOKEN = re.compile(rf"""{_STRING}|[\[\]{{}}()]|[^\s\[\]{{}}(),:"']+""")
_ESCAPE = re.compile(
    r"\\u[dD][89abAB][\da-fA-F]{2}\\u[\da-fA-F]{4}|\\u[\da-fA-F]{4}"
    r"""|\\x[\da-fA-F]{2}|\\[nrtbf"'\\/]"""
)
_OPENERS, _CLOSERS = ("[", "{", "("), ("]", "}", ")")


class Field(NamedTuple):
    """A value and its key, which is "" for an item of a list.

    Attributes:
        span: Its place in the user's text, from its key to its end.
        value: A plain value, or the fields of a list or an object.
    """

    key: str
    span: Span
    value: "Excerpt | list[Field]"


def find(text: Excerpt) -> Iterator[tuple[int, int, Field]]:
    """Yields each record with its start and its end in `text`."""
    done = 0
    while opening := _OPENING.search(text.text, done):
        start = opening.end()
        tokens = _balanced_tokens(text.text, start)
        done = tokens[-1].end()
        if _parses(text.text[start:done]):
            rest = iter(tokens)
            yield start, done, _field(text, "", next(rest), rest)


def unescaped(text: Excerpt) -> Excerpt:
    r"""Turns `\n`, `\u2019` and the like into their characters."""
    return text.sub(_ESCAPE, lambda escape: _character(escape[0]))


def _character(escape: str) -> str:
    if escape[1] == "x":
        return chr(int(escape[2:], 16))
    return "'" if escape[1] == "'" else json.loads(f'"{escape}"')


def _balanced_tokens(text: str, start: int) -> list[re.Match[str]]:
    """The tokens from an opening bracket to its partner, or to the end."""
    tokens, depth = [], 0
    for token in _TOKEN.finditer(text, start):
        tokens.append(token)
        depth += (token[0] in _OPENERS) - (token[0] in _CLOSERS)
        if depth > MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        if not depth:
            break
    return tokens


def _parses(text: str) -> bool:
    """Whether the text is valid JSON or a Python literal.

    The parsed value is of no use, as it lacks the offsets that `_field` finds.
    """
    parse: Any
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                parse(text)
        except (SyntaxError, TypeError, ValueError, RecursionError):
            continue
        return True
    return False


def _field(
    text: Excerpt, key: str, first: re.Match[str], rest: Iterator[re.Match[str]]
) -> Field:
    """Reads the value that starts with the token `first`."""
    if first[0] not in _OPENERS:
        return Field(key, text.span_of(*first.span()), _scalar(text, first))
    fields = []
    while (token := next(rest))[0] not in _CLOSERS:
        if first[0] == "{" and _is_key(token):
            field = _field(text, _scalar(text, token).text, next(rest), rest)
            span = text.starts[token.start()], field.span[1]
            fields.append(field._replace(span=span))
        else:
            fields.append(_field(text, "", token, rest))
    span = text.starts[first.start()], text.ends[token.start()]
    return Field(key, span, fields or Excerpt.standing_for(span, "none"))


def _is_key(token: re.Match[str]) -> bool:
    return bool(re.compile(r"\s*:").match(token.string, token.end()))


def _scalar(text: Excerpt, token: re.Match[str]) -> Excerpt:
    if token[0][0] in "\"'":
        return unescaped(text.part(token.start() + 1, token.end() - 1))
    value = text.part(*token.span())
    is_null = token[0] == "None"
    return Excerpt.standing_for(value.span, "null") if is_null else value
