"""The premise and hypothesis tables of asymmetric word embeddings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from keras import ops

from awe_keras._utils import files
from awe_keras.awe.awe_tables import AweTables
from awe_keras.layers import masking
from awe_keras.layers.masking import Shape, Tensor
from awe_keras.text import subwords, texts

# A vocabulary and the tables must share this part of the smaller one's words.
# They share less if the language differs, or subword marks are not understood.
_LEAST_SHARED = 0.1


@masking.register
class AsymmetricEmbedding(masking.TwoSentenceLayer):
    """Embeds a word one way in a premise and another way in a hypothesis.

    A large `u · v` says that the premise word entails the hypothesis word
    (Ma et al. 2018). Id 0 is padding: it gives zeros and is masked. Row 0 of
    each table is its unknown row (the paper's UNK1 and UNK2), which stands
    for every id of `input_dim` or more.

    Args:
        input_dim: The size of the vocabulary, padding included.
        output_dim: Width of a vector.
        num_rows: Rows in each table, if only some ids have their own.
            `from_vectors` sets it.

    Call arguments:
        premise_ids: Integers, `(batch, premise_length)`.
        hypothesis_ids: Integers, `(batch, hypothesis_length)`.

    Returns:
        `u`, `(batch, premise_length, output_dim)`, and `v`,
        `(batch, hypothesis_length, output_dim)`.

    Example:

    >>> layer = AsymmetricEmbedding(input_dim=10, output_dim=4)
    >>> u, v = layer(ops.array([[3, 7, 0]]), ops.array([[7, 2]]))
    >>> tuple(u.shape), tuple(v.shape)
    ((1, 3, 4), (1, 2, 4))
    """

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        num_rows: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        masking.check_positive(input_dim=input_dim, output_dim=output_dim)
        if num_rows is not None:
            masking.check_positive(num_rows=num_rows)
        self.input_dim = input_dim
        self.output_dim = output_dim
        self.num_rows = num_rows
        self.autocast = False  # float16 cannot hold large ids.
        shape = (num_rows or input_dim, output_dim)
        self.premise_table = self.add_weight(
            name="premise_table",
            shape=shape,
            initializer="random_uniform",
            autocast=False,
        )
        self.hypothesis_table = self.add_weight(
            name="hypothesis_table",
            shape=shape,
            initializer="random_uniform",
            autocast=False,
        )
        if num_rows is not None:
            # Not int32: TensorFlow keeps those variables off the GPU.
            self.rows = self.add_weight(
                name="rows",
                shape=(input_dim,),
                dtype="int64",
                initializer="zeros",
                trainable=False,
            )

    @classmethod
    def from_vectors(
        cls,
        vectors: AweTables | files.PathLike,
        vocabulary: subwords.Vocabulary,
        trainable: bool = False,
        **kwargs: Any,
    ) -> "AsymmetricEmbedding":
        """Makes a layer from trained tables, frozen unless `trainable`.

        Args:
            vectors: `AsymmetricVectors`, or what its `load` takes.
            vocabulary: The token of each id, from padding at 0 on, as
                `get_vocabulary()` gives it, or a dict of token to id. The
                marks of subword tokenizers, as in `▁dog` and `Ġdog`, are
                understood. Words that the tables lack get the unknown rows,
                and so do pieces that only continue a word.

        Raises:
            ValueError: The vocabulary and the tables share hardly any word.
        """
        if not isinstance(vectors, AweTables):
            vectors = AweTables.load(vectors)
        words = subwords.whole_words(vocabulary)
        wanted = vectors.rows_of(words)
        _check_overlap(words, int(np.count_nonzero(wanted)), vectors)
        # Unknown ids go through id 0, whatever word stands for padding.
        wanted[:1] = 0
        kept = np.union1d([0], wanted)
        layer = cls(
            len(words),
            vectors.entailment_dim,
            num_rows=len(kept),
            trainable=trainable,
            **kwargs,
        )
        part = kept, slice(vectors.entailment_dim)
        layer.premise_table.assign(vectors.premise_table[part])
        layer.hypothesis_table.assign(vectors.hypothesis_table[part])
        layer.rows.assign(np.searchsorted(kept, wanted))
        return layer

    def unknown_vectors(self) -> tuple[Tensor, Tensor]:
        """The two unknown rows, as `NegativeSamplingLoss` takes them."""
        u, v = (
            ops.cast(ops.take(table, 0, axis=0), self.compute_dtype)
            for table in (self.premise_table, self.hypothesis_table)
        )
        return u, v

    def tables_of(self, vocabulary: Sequence[str]) -> AweTables:
        """The reverse of `from_vectors`, for a vocabulary of whole words."""
        rows = np.arange(self.input_dim)
        if self.num_rows is not None:
            rows = ops.convert_to_numpy(self.rows)
        ids = np.flatnonzero(rows).tolist()
        u, v = (
            ops.convert_to_numpy(table)[np.append(0, rows[ids])]
            for table in (self.premise_table, self.hypothesis_table)
        )
        return AweTables([texts.fold(vocabulary[i]) for i in ids], u, v)

    def build(
        self, premise_ids_shape: Shape, hypothesis_ids_shape: Shape
    ) -> None:
        axes = ("batch", "length")
        masking.check_axes("premise_ids", premise_ids_shape, *axes)
        masking.check_axes("hypothesis_ids", hypothesis_ids_shape, *axes)

    def call(
        self, premise_ids: Tensor, hypothesis_ids: Tensor
    ) -> tuple[Tensor, Tensor]:
        u = self._look_up(self.premise_table, premise_ids)
        v = self._look_up(self.hypothesis_table, hypothesis_ids)
        return u, v

    def _look_up(self, table: Tensor, ids: Tensor) -> Tensor:
        ids = ops.cast(ids, "int32")
        rows = ops.where(ids < self.input_dim, ops.maximum(ids, 0), 0)
        if self.num_rows is not None:
            rows = ops.take(self.rows, rows, axis=0)
        vectors = ops.cast(ops.take(table, rows, axis=0), self.compute_dtype)
        mask = ops.not_equal(ids, 0)
        return masking.with_mask(masking.zero_padding(vectors, mask), mask)

    def compute_output_shape(
        self, premise_ids_shape: Shape, hypothesis_ids_shape: Shape
    ) -> tuple[Shape, Shape]:
        return (
            (*premise_ids_shape, self.output_dim),
            (*hypothesis_ids_shape, self.output_dim),
        )

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "input_dim": self.input_dim,
            "output_dim": self.output_dim,
            "num_rows": self.num_rows,
        }


def _check_overlap(words: list[str], shared: int, tables: AweTables) -> None:
    named = [word for word in words if word]
    if shared < _LEAST_SHARED * min(len(named), len(tables.words)):
        middle = len(named) // 2
        raise ValueError(
            f"The AWE tables know only {shared:,} of the {len(named):,} words "
            f"of `vocabulary`, which look like {named[middle : middle + 3]}. "
            f"The tables' own look like {tables.words[-3:]}. Give plain words "
            "or subwords of the same language, or make tables for your words "
            "with `AsymmetricVectors.from_word_pairs`."
        )
