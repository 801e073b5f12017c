"""Reads the written summaries of public articles. See README.md."""

import hashlib
import pathlib
from collections.abc import Iterator

from awe_keras.data.answer_rows import AnswerRow
from scripts.checker_data import public, written_answers

FOLDER = pathlib.Path(__file__).with_name("summaries")
_KEY_LENGTH = 12


def rows(data_dir: pathlib.Path) -> Iterator[AnswerRow]:
    """The articles are not ours to publish, so they come from `data_dir`."""
    articles: dict[str, dict[str, str]] = {}
    for name, key, summary in summaries():
        if name not in articles:
            found = (str(row.source) for row in public.answers(data_dir, name))
            articles[name] = {key_of(text): text for text in found}
        yield from written_answers.rows_of(articles[name][key], None, summary)


def summaries() -> Iterator[tuple[str, str, str]]:
    """Yields each summary, after the set and the key of its article."""
    for path in sorted(FOLDER.glob("*.txt")):
        for block in path.read_text("utf-8").split("=== ")[1:]:
            title, *lines = filter(None, block.splitlines())
            name, key = title.split()
            for line in lines:
                yield name, key, line.removeprefix("A: ").replace("\\n", "\n")


def key_of(article: str) -> str:
    return hashlib.sha256(article.encode()).hexdigest()[:_KEY_LENGTH]
