"""Derives the built-in word vectors from a sentence encoder.

Needs the `vectors` extra. awe_keras/presets/word_vectors.md is their card.
"""

import argparse
import re
import string
from typing import Any

import huggingface_hub
import numpy as np
import onnxruntime
import wordfreq

from awe_keras import presets
from awe_keras._utils import array_files, console
from awe_keras.inference import hub_model
from awe_keras.text.vectors.word_vectors import WordVectors

# The ONNX build of sentence-transformers/all-MiniLM-L6-v2.
ENCODER = "Xenova/all-MiniLM-L6-v2"
WORDS = 80_000
DIM = 256
# Fewer levels than int8 has, so that they take under 20 MB of the wheel.
LEVELS = 63
GLOVE_LENGTH = 6.3

_CLITICS = ["n't", "'s", "'re", "'ve", "'ll", "'d", "'m"]
_READ_AS = {"n't": "not"}
_BATCH_SIZE = 256


def word_list() -> list[str]:
    """Symbols, clitics, numbers up to 2100, then words by frequency."""
    frequent = [
        word
        for word in wordfreq.top_n_list("en", 110_000)
        if re.fullmatch("[a-zà-ÿ]+", word)
    ]
    numbers = map(str, range(2101))
    words = [*string.punctuation, *_CLITICS, *numbers, *frequent]
    return list(dict.fromkeys(words))[:WORDS]


def encode(words: list[str]) -> np.ndarray:
    """The encoder's mean-pooled output for each word alone."""
    download = huggingface_hub.hf_hub_download
    tokenizer = hub_model.read_tokenizer(download(ENCODER, "tokenizer.json"))
    session = onnxruntime.InferenceSession(download(ENCODER, "onnx/model.onnx"))
    pieces = [tokenizer.encode(_READ_AS.get(word, word)).ids for word in words]
    lengths = np.array([len(ids) for ids in pieces])
    vectors = np.empty((len(words), 384), "float32")
    with console.progress("Encoding", len(words), "word") as bar:
        for length in np.unique(lengths):  # Equal lengths need no padding.
            rows = np.flatnonzero(lengths == length)
            for start in range(0, len(rows), _BATCH_SIZE):
                batch = rows[start : start + _BATCH_SIZE]
                ids = np.array([pieces[row] for row in batch])
                inputs = {
                    "input_ids": ids,
                    "attention_mask": np.ones_like(ids),
                    "token_type_ids": np.zeros_like(ids),
                }
                vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
                bar.update(len(batch))
    return vectors


def reduce(vectors: np.ndarray) -> np.ndarray:
    """Centres, projects on the main directions and half-whitens."""
    centred = _unit(vectors) - _unit(vectors).mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred / len(centred))
    variances, directions = variances[::-1][:DIM], directions[:, ::-1][:, :DIM]
    return _unit(centred @ directions / variances**0.25)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", default=presets.WORD_VECTORS)
    output = parser.parse_args().output
    words = word_list()
    vectors = reduce(encode(words)) * GLOVE_LENGTH
    table = WordVectors.from_floats(words, vectors, LEVELS)
    # Row 0 is for padding, so that a preset can use the table where it lies.
    codes = np.pad(table.codes, [(1, 0), (0, 0)])
    contents: dict[str, Any] = {"words": table.words, "codes": codes}
    array_files.write(output, 1, contents | {"scales": table.scales})
    print(f"Wrote {len(words):,} vectors to {output}.")


if __name__ == "__main__":
    main()
