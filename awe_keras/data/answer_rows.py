"""Rows of sources and answers, for checking and for teaching a checker."""

from typing import Any, NamedTuple


class AnswerRow(NamedTuple):
    """An answer with its sources.

    Attributes:
        source: Whatever `Checker.check` takes: a text, a record, a list...
        supported: The label, if the row has one.
        unsupported_spans: `(start, end)` ranges of `claim`, if they are known.
        contradicted: Whether the sources say otherwise, if that is known.
        talk: Whether the answer asserts nothing, if that is known.
    """

    source: Any
    claim: str
    supported: bool | None = None
    question: str | None = None
    unsupported_spans: list[tuple[int, int]] | None = None
    contradicted: bool | None = None
    talk: bool | None = None
