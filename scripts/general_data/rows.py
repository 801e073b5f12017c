"""Pairs as plain rows, and the files that hold them."""

import pathlib
from collections.abc import Iterable

from awe_keras._utils import files
from awe_keras.data.pairs import Pairs

# A premise, a hypothesis and a label.
Row = tuple[str, str, str]


def rows_of(pairs: Pairs) -> list[Row]:
    return list(
        zip(pairs.premises, pairs.hypotheses, pairs.labels, strict=True)
    )


def pairs_of(rows: Iterable[Row]) -> Pairs:
    premises, hypotheses, labels = map(list, zip(*rows, strict=True))
    return Pairs(premises, hypotheses, labels)


def length(row: Row) -> int:
    return len(row[0].split()) + len(row[1].split())


def write(path: pathlib.Path, rows: Iterable[Row]) -> None:
    lines = ("\t".join(" ".join(cell.split()) for cell in row) for row in rows)
    files.write_text(path, "".join(line + "\n" for line in lines))
