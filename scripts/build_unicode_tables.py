"""Reads the Unicode tables off TensorFlow's text ops, for `PlainTokenizer`.

Run it when the tokenizer's rules name another class of characters.
"""

import json
import sys
from typing import Any

import numpy as np

from awe_keras._utils import console, files, tensorflow_start
from awe_keras.text import token_rules, unicode_tables

_CODES = np.r_[:0xD800, 0xE000:0x110000]  # Surrogates are not UTF-8.


def tables() -> dict[str, Any]:
    import tensorflow as tf
    import tensorflow_text as tf_text

    characters = tf.constant([chr(code) for code in _CODES])
    folded = tf_text.case_fold_utf8(characters)
    is_ignored = (folded == "").numpy()
    is_changed = (folded != characters).numpy() & ~is_ignored
    return {
        "classes": {
            name: _ranges(
                tf.strings.regex_full_match(characters, rf"\p{{{name}}}")
            )
            for name in _class_names()
        },
        "composable": _ranges(_is_composable(characters)),
        "ignored": _ranges(is_ignored),
        # Two strings are read much sooner than a mapping of their entries.
        "changed": "".join(map(chr, _CODES[is_changed])),
        "folded": b"\n".join(folded[is_changed].numpy()).decode(),
    }


def _is_composable(characters: Any) -> np.ndarray:
    """Whether normalising can split, join or reorder each character."""
    import tensorflow as tf
    import tensorflow_text as tf_text

    split = tf_text.normalize_utf8(characters, "NFD")
    parts = tf.strings.unicode_decode(split[split != characters], "UTF-8")
    # These two accents are out of order, unless a letter stands between them.
    between = "\u0345" + characters + "\u0334"
    changes = tf_text.normalize_utf8(between, "NFD") != between
    return changes.numpy() | np.isin(_CODES, parts.values)


def _class_names() -> list[str]:
    # A repr doubles each backslash, and so still holds every `\p{Name}`.
    return sorted(set(unicode_tables.class_names(repr(token_rules.VERSIONS))))


def _ranges(is_member: Any) -> list[list[int]]:
    """The first and last code of each run of members."""
    codes = _CODES[np.asarray(is_member)]
    runs = np.split(codes, np.flatnonzero(np.diff(codes) > 1) + 1)
    return [[int(run[0]), int(run[-1])] for run in runs]


def main() -> None:
    tensorflow_start.for_command()
    text = json.dumps(tables(), separators=(",", ":"))
    files.write_text(unicode_tables.FILE, text + "\n")


if __name__ == "__main__":
    sys.exit(console.run_command(main))
