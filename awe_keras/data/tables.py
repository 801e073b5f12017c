"""Labelled pairs from whatever a Python caller has at hand."""

import dataclasses
import os
import pathlib
import tempfile
from typing import Any

from awe_keras.data import pair_files
from awe_keras.data.pairs import Pairs
from awe_keras.data.readers import columns, label_cells, python_tables
from awe_keras.data.readers.rows import DEFAULT_OPTIONS, FileOptions


def pairs_from(data: Any, options: FileOptions = DEFAULT_OPTIONS) -> Pairs:
    """Returns labelled pairs.

    Args:
        data: A `Pairs`; a path, or a file's bytes; a table of pandas, polars,
            Arrow or Hugging Face; a dict of columns; or a `tf.data.Dataset` or
            other iterable of dicts, of named tuples or of `(premise,
            hypothesis, label)` tuples. Their texts may be UTF-8 bytes.
        options: Column names, and names for labels.

    >>> pairs_from([("A dog runs.", "An animal moves.", "Entails")]).labels
    ['entailment']
    """
    if isinstance(data, str | os.PathLike):
        return pair_files.read_pairs(data, options)
    if isinstance(data, bytes):
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "pairs")
            path.write_bytes(data)
            return pair_files.read_pairs(path, options)
    if isinstance(data, Pairs) and not options.label_map:
        return data
    skipped = {}
    if isinstance(data, Pairs):
        skipped = data.skipped
        data = zip(data.premises, data.hypotheses, data.labels, strict=True)
    table = python_tables.read(data, columns.Finder(options), columns.ROLES)
    table.skipped.update(skipped)
    pairs = pair_files.RowStream(table, options, labelled=True).pairs()
    _refuse_another_order(pairs)
    return pairs


def take_options(settings: dict[str, Any]) -> FileOptions:
    """Removes the file options from a caller's keyword arguments."""
    fields = {field.name for field in dataclasses.fields(FileOptions)}
    fields.remove("keep_unlabelled")
    given = {name: settings.pop(name) for name in fields if name in settings}
    given["keep_unlabelled"] = bool(settings.get("teacher"))
    return FileOptions(**given)


def _refuse_another_order(pairs: Pairs) -> None:
    """Catches rows whose label is not last, and columns given as rows."""
    is_label = label_cells.is_standard
    sides = pairs.premises, pairs.hypotheses
    is_misplaced = any(all(map(is_label, side)) for side in sides)
    has_sentence_as_label = any(" " in label for label in set(pairs.labels))
    ends_in_labels = all(is_label(side[-1]) for side in sides)
    if (is_misplaced and has_sentence_as_label) or ends_in_labels:
        raise ValueError(
            "Expected rows of (premise, hypothesis, label). Found labels in "
            "the place of sentences."
        )
