"""Rewritten text that remembers where it stood in the user's own text."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

Span = tuple[int, int]
# The start and the end of what is replaced, and what replaces it.
Edit = tuple[int, int, str]


class Excerpt(NamedTuple):
    """A text, and for each of its characters a range of the user's text.

    >>> excerpt = Excerpt.of("R&amp;D team").sub(re.compile("&amp;"), "&")
    >>> excerpt.text, excerpt.part(0, 3).span
    ('R&D team', (0, 7))
    """

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Excerpt":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    @classmethod
    def standing_for(cls, span: Span, text: str) -> "Excerpt":
        """New text, all of which stands for one range of the user's."""
        return cls(text, [span[0]] * len(text), [span[1]] * len(text))

    @classmethod
    def joined(cls, parts: Sequence["Excerpt"]) -> "Excerpt":
        return cls(
            "".join(part.text for part in parts),
            list(itertools.chain.from_iterable(each.starts for each in parts)),
            list(itertools.chain.from_iterable(each.ends for each in parts)),
        )

    @property
    def span(self) -> Span:
        """The range of the user's text that a non-empty excerpt came from."""
        return self.span_of(0, len(self.text))

    def span_of(self, start: int, end: int) -> Span:
        """Turns a range of this text into a range of the user's."""
        return self.starts[start], max(self.starts[start], self.ends[end - 1])

    def part(self, start: int, end: int) -> "Excerpt":
        return Excerpt(
            self.text[start:end], self.starts[start:end], self.ends[start:end]
        )

    def stripped(self) -> "Excerpt":
        if self.text.strip() == self.text:
            return self
        start = len(self.text) - len(self.text.lstrip())
        return self.part(start, len(self.text.rstrip()))

    def between(self, before: str, after: str = "") -> "Excerpt":
        """Adds text around a non-empty excerpt."""
        start, end = self.span
        return Excerpt.joined(
            [
                Excerpt.standing_for((start, start), before),
                self,
                Excerpt.standing_for((end, end), after),
            ]
        )

    def edited(self, edits: Iterable[Edit]) -> "Excerpt":
        """Takes edits in order. Each must replace at least one character."""
        parts, done = [], 0
        for start, end, text in edits:
            span = self.starts[start], self.ends[end - 1]
            parts += [self.part(done, start), Excerpt.standing_for(span, text)]
            done = end
        if not parts:
            return self
        return Excerpt.joined([*parts, self.part(done, len(self.text))])

    def sub(
        self, pattern: re.Pattern[str], new: str | Callable[[re.Match], str]
    ) -> "Excerpt":
        if not pattern.search(self.text):
            return self
        return self.edited(
            (*match.span(), new if isinstance(new, str) else new(match))
            for match in pattern.finditer(self.text)
        )
