"""How rare each word is."""

from typing import Any

from keras import ops

from awe_keras.layers import masking
from awe_keras.layers.masking import Shape, Tensor

# The logarithm of a middling word's id.
_MIDDLE = 6.0


@masking.register
class Rarity(masking.PaddedLayer):
    """Scores words by their ids, where the commonest words come first.

    Args:
        highest_id: Larger ids, such as unknown words', count as this one.

    Call arguments:
        ids: Integers, `(batch, length)`.

    Returns:
        `(batch, length, 1)`, from -3 for id 1 to about 3. Padding gets zero.

    Example:

    >>> ops.convert_to_numpy(Rarity(100)(ops.array([[1]]))).tolist()
    [[[-3.0]]]
    """

    def __init__(self, highest_id: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        masking.check_positive(highest_id=highest_id)
        self.highest_id = highest_id

    def build(self, ids_shape: Shape) -> None:
        masking.check_axes("ids", ids_shape, "batch", "length")

    def call(self, ids: Tensor) -> Tensor:
        ranks = ops.cast(ids, "float32")
        logs = ops.log(ops.clip(ranks, 1.0, float(self.highest_id)))
        scores = 0.5 * (logs - _MIDDLE) * ops.clip(ranks, 0.0, 1.0)
        return ops.expand_dims(ops.cast(scores, self.compute_dtype), -1)

    def compute_mask(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        return ops.not_equal(ids, 0)

    def compute_output_shape(self, ids_shape: Shape) -> Shape:
        return (*ids_shape, 1)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"highest_id": self.highest_id}
