"""The public sets that `general` learns from, and how much of each."""

import dataclasses
import gzip
import pathlib
import random
import zlib

from awe_keras.data import labels
from awe_keras.data.pair_files import read_pairs
from awe_keras.data.sources import catalog
from scripts.general_data import rows
from scripts.general_data.rows import Row


@dataclasses.dataclass(frozen=True)
class Use:
    """How many pairs a set gives to training, repeats included, and to dev.

    Attributes:
        for_tables: The share of its premises that only the AWE tables see. A
            model would trust tables too much on the pairs that they hold.
        most_words: Longer pairs cost more to train on than they teach.
    """

    train: int
    dev: int = 0
    for_tables: float = 0.0
    most_words: int = 70


USES = {
    "multinli": Use(220_000, dev=3500),
    "snli": Use(250_000, dev=1500, for_tables=0.3),
    "scitail": Use(36_000, dev=500),
    "lingnli": Use(75_000, dev=400),
    "new_protocols": Use(44_000, dev=500),
    "new_protocols_contrast": Use(12_000),
    "wanli": Use(26_000, dev=400),
    "semi_auto_wiki": Use(14_000, dev=300),
    "inli": Use(18_000, dev=300, most_words=50),
    "fever": Use(30_000, dev=400, for_tables=0.3, most_words=50),
    "cad_snli": Use(12_000),
    "paws_wiki": Use(6000),
    "med_crowd": Use(5000),
    "monli": Use(2000),
    "help": Use(1000),
    "qnli": Use(34_000, dev=500),
    "fever_subject_missing": Use(0, for_tables=1.0),
    # Two genres that training never sees: infoboxes and paragraphs of news.
    "infotabs": Use(0, dev=500),
    "factcg": Use(0, dev=300),
}
_DEV_SHARE = 0.045


@dataclasses.dataclass(frozen=True)
class Source:
    pool: list[Row]
    dev: list[Row]
    for_tables: list[Row]


def place_of(premise: str) -> float:
    """Hashes a premise to a number from 0 to 1, which decides its split.

    A premise that several sets share thus never lands in both train and dev.
    """
    return (
        zlib.crc32("".join(filter(str.isalnum, premise.lower())).encode())
        / 2**32
    )


def is_for_dev(premise: str) -> bool:
    return place_of(premise) < _DEV_SHARE


def load(name: str, data_dir: pathlib.Path) -> Source:
    use, found, dev = USES[name], [], []
    if name in catalog.NAMED_SETS:
        paths = catalog.find_files(name, data_dir)
        renamed = catalog.NAMED_SETS[name].renamed
        found, dev = (
            [
                (premise, hypothesis, renamed.get(label, label))
                for premise, hypothesis, label in rows.rows_of(
                    read_pairs(paths[split])
                )
            ]
            if split in paths
            else []
            for split in ("train", "dev")
        )
    more = data_dir / "more" / f"{name}.tsv.gz"
    # Dev is drawn from `more/` if possible, as `general-1` trained on the rest.
    fresh = found
    if more.exists() or not found:
        fresh = [(p, h, labels.canonical_label(g)) for p, h, g in cells(more)]
        found = found + fresh
    places = {premise: place_of(premise) for premise, _, _ in found}
    lowest = 0 if dev else _DEV_SHARE
    dev = dev or [row for row in fresh if places[row[0]] < _DEV_SHARE]
    pool = [
        row
        for row in found
        if lowest <= places[row[0]] < 1 - use.for_tables
        and rows.length(row) <= use.most_words
    ]
    return Source(
        pool,
        sample(dev, use.dev, random.Random(0)),
        [row for row in found if places[row[0]] >= 1 - use.for_tables],
    )


def cells(path: pathlib.Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as stream:
        return [line.rstrip("\r\n").split("\t") for line in stream]


def drawn(pool: list, count: int, generator: random.Random) -> list:
    """Like `sample`, but a pool that is too small is repeated."""
    rounds, rest = divmod(count, max(len(pool), 1))
    return pool * rounds + generator.sample(pool, min(rest, len(pool)))


def sample(pool: list, count: int, generator: random.Random) -> list:
    return generator.sample(pool, min(count, len(pool)))
