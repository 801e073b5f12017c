"""Show what a word entails and what entails it.

Each related word has a score for each direction. --output_dir saves the two
tables in word2vec's text format.
"""

import argparse
from typing import TYPE_CHECKING, Any

from awe_keras import presets
from awe_keras._utils import console, tensorflow_start, terminal
from awe_keras.cli import shared_flags
from awe_keras.data.readers import rows

if TYPE_CHECKING:
    from awe_keras.asymmetric_vectors import AsymmetricVectors

_WAYS = ("entails", "follows_from")


def add_flags(parser: argparse.ArgumentParser) -> None:
    shared_flags.add_model(
        parser, f"Use the AWE tables inside a model: {shared_flags.MODEL_HELP}."
    ).add_argument(
        "--awe_vectors",
        help="A folder of AWE tables. Default: general, the shipped ones.",
    )
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument(
        "--count",
        type=shared_flags.positive_integer,
        default=10,
        help="How many related words to list. Default: 10.",
    )
    parser.add_argument(
        "--output_dir",
        help="A folder to write premise.vec and hypothesis.vec in.",
    )
    shared_flags.add_json(parser, "one JSON line for each word")


def run(flags: argparse.Namespace) -> None:
    if not flags.words and flags.output_dir is None:
        raise ValueError("Give a word to look up, or --output_dir.")
    vectors = _vectors(flags)
    if flags.output_dir is not None:
        for path in vectors.save_word2vec(flags.output_dir):
            console.say(f"Wrote {path}.")
        if vectors.has_contradiction:
            console.say(
                "These tables also score contradiction, so a score needs the "
                "two files in contradiction/ too. It is exp(e) / (exp(e) + "
                "exp(c) + exp(3)), where e and c are the two dot products."
            )
    entries = [
        _entry(vectors, word, flags.count)
        for word in flags.words
        if word in vectors
    ]
    if entries and flags.json:
        print("\n".join(map(terminal.json_line, entries)))
    elif entries:
        tables = [_table(each, way) for each in entries for way in _WAYS]
        print("\n\n".join(tables))
    if unknown := [word for word in flags.words if word not in vectors]:
        raise ValueError(
            f"Not among the {len(vectors.words):,} words of the AWE tables: "
            f"{', '.join(map(rows.show, unknown))}."
        )


def _vectors(flags: argparse.Namespace) -> "AsymmetricVectors":
    from awe_keras.asymmetric_vectors import AsymmetricVectors
    from awe_keras.classifier import loading

    if flags.model is None:
        return AsymmetricVectors.load(flags.awe_vectors or presets.GENERAL)
    tensorflow_start.tune_for_command()
    tables = loading.load(flags.model, trusted=flags.trusted).awe_tables()
    if tables is None:
        raise ValueError(f"{flags.model} was trained without AWE.")
    return AsymmetricVectors.of(tables)


def _entry(
    vectors: "AsymmetricVectors", word: str, count: int
) -> dict[str, Any]:
    def scored(other: str, first: str, second: str) -> dict[str, Any]:
        return {
            "word": other,
            "score": vectors.score(first, second),
            "reverse_score": vectors.score(second, first),
        }

    return {
        "word": word,
        "entails": [
            scored(other, word, other)
            for other in vectors.entailed_by(word, count)
        ],
        "follows_from": [
            scored(other, other, word)
            for other in vectors.entailing(word, count)
        ],
    }


def _table(entry: dict[str, Any], way: str) -> str:
    header = f"{entry['word']} {way.replace('_', ' ')}", "Score", "Reverse"
    lines = [
        (each["word"], f"{each['score']:.3f}", f"{each['reverse_score']:.3f}")
        for each in entry[way]
    ]
    return terminal.table([header, *lines], "<>>")
