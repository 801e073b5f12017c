"""Reads rows of sources and answers from files and from Python's tables."""

import gzip
import json
import os
from typing import Any

from awe_keras.data.answer_rows import AnswerRow


def labelled_rows(data: Any) -> list[AnswerRow]:
    if isinstance(data, str | os.PathLike):
        with (gzip.open if str(data).endswith(".gz") else open)(
            data, "rb"
        ) as lines:
            data = list(map(json.loads, lines))
    return [AnswerRow(*map(row.get, AnswerRow._fields)) for row in data]
