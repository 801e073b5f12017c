"""DeIsTe as one would first write it in Keras: the baseline for training.

It has the `tuned` recipe's layers and widths, but no AWE.
"""

import keras
import numpy as np
from keras import ops

from awe_keras.layers.masking import Tensor


class PlainDeiste(keras.Model):
    def __init__(self, vectors: np.ndarray, filters: int) -> None:
        super().__init__()
        self.words = keras.layers.Embedding(
            *vectors.shape, weights=vectors, trainable=False
        )
        self.positions = keras.layers.Embedding(64, 50)
        self.dynamic = keras.layers.Conv1D(filters, 3, padding="same")
        self.position_aware = keras.layers.Conv1D(filters, 3, padding="same")
        self.attended = keras.layers.Dense(filters, use_bias=False)
        self.head = keras.layers.Dense(2, "softmax")

    def call(self, ids: tuple[Tensor, Tensor]) -> Tensor:
        masks = [ops.cast(each > 0, "float32")[:, :, None] for each in ids]
        words = [self.words(each) for each in ids]
        units = [ops.normalize(each) for each in words]
        cosines = ops.einsum("bid,bjd->bij", *units)
        first = self._encode(cosines, *words, *masks)
        second = self._encode(
            ops.transpose(cosines, (0, 2, 1)), *words[::-1], *masks[::-1]
        )
        return self.head(ops.concatenate([first, second, first * second], -1))

    def _encode(
        self,
        cosines: Tensor,
        words: Tensor,
        other: Tensor,
        mask: Tensor,
        other_mask: Tensor,
    ) -> Tensor:
        cosines = cosines + 9 * (ops.transpose(other_mask, (0, 2, 1)) - 1)
        best = ops.max(cosines, axis=2, keepdims=True)
        dynamic = self.dynamic(words / (1 + ops.relu(best)))

        slots = ops.pad(10 * cosines - 3.5, [[0, 0], [0, 0], [0, 1]])
        attended = ops.matmul(ops.softmax(slots)[:, :, :-1], other)
        places = self.positions(ops.minimum(ops.argmax(cosines, axis=2), 63))
        joined = ops.concatenate([words, places, best, best**4], -1) * mask
        position_aware = self.position_aware(joined) + self.attended(attended)

        features = ops.tanh(ops.concatenate([dynamic, position_aware], -1))
        return ops.max(features + 9 * (mask - 1), axis=1)
