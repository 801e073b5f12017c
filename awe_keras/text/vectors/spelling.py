"""Vectors for missing words, from known words that are spelled like them."""

import zlib
from collections.abc import Sequence

import numpy as np
import scipy.sparse

from awe_keras.text.vectors.word_vectors import WordVectors

_PIECE_SIZES = (3, 4, 5)
_NEIGHBOURS = 8
# How much noise each word's vector gets. Without it, two rare
# words with the same neighbours would look like one word.
_NOISE = 0.5
_CHUNK_WORDS = 256


def vectors_by_spelling(
    words: Sequence[str], known: WordVectors
) -> WordVectors:
    """Averages the known words that share the rarest letter sequences."""
    columns: dict[str, int] = {}
    for word in words:
        for piece in _pieces(word):
            columns.setdefault(piece, len(columns))
    known_pieces = _piece_matrix(known.words, columns)
    counts = known_pieces.count_nonzero(axis=0)
    rarity = np.log((1 + len(known.words)) / (1 + counts))
    wanted_pieces = _piece_matrix(words, columns).multiply(rarity).tocsr()

    vectors = np.empty((len(words), known.dim), "float32")
    for start in range(0, len(words), _CHUNK_WORDS):
        overlaps = wanted_pieces[start : start + _CHUNK_WORDS] @ known_pieces.T
        for row, word in enumerate(words[start : start + _CHUNK_WORDS]):
            found = slice(*overlaps.indptr[row : row + 2])
            scores, neighbours = overlaps.data[found], overlaps.indices[found]
            best = np.lexsort((neighbours, -scores))[:_NEIGHBOURS]
            mean = scores[best] ** 3 @ _unit(known.floats(neighbours[best]))
            random = np.random.RandomState(zlib.crc32(word.encode()))
            noise = _unit(random.standard_normal(known.dim))
            vectors[start + row] = _unit(_unit(mean) + _NOISE * noise)
    length = np.median(known.lengths())
    return WordVectors.rounded(list(words), vectors * length)


def _pieces(word: str) -> list[str]:
    marked = f"<{word}>"
    return [
        marked[start : start + size]
        for size in _PIECE_SIZES
        for start in range(len(marked) - size + 1)
    ]


def _piece_matrix(
    words: Sequence[str], columns: dict[str, int]
) -> scipy.sparse.csr_array:
    indices: list[int] = []
    ends, weights = [0], []
    for word in words:
        pieces = _pieces(word)
        indices += [columns[piece] for piece in pieces if piece in columns]
        ends.append(len(indices))
        # Without this weight, a long word would be every word's neighbour.
        weights.append(len(pieces) ** -0.5)
    return scipy.sparse.csr_array(
        (np.repeat(weights, np.diff(ends)), indices, ends),
        shape=(len(words), len(columns)),
    )


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
