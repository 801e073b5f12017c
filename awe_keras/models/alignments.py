"""How a model scores each premise word against each hypothesis word."""

from collections.abc import Callable

import keras

from awe_keras import layers
from awe_keras.layers import masking
from awe_keras.layers.masking import Tensor
from awe_keras.models import parts

Alignments = Callable[[Tensor, Tensor], dict[str, Tensor]]


def alignment_function(
    model: keras.Model, more: dict[str, Tensor] | None = None
) -> Alignments | None:
    """Returns a function from two batches of ids to the model's own scores.

    The scores are named `similarity` and, in a model with AWE, `awe`. Each has
    the shape `(batch, premise_length, hypothesis_length)`. In decomposable
    attention they are attention logits. In the other models they are cosines,
    or the probabilities of `WordRelations`. For a user's own model, the result
    is None.

    Args:
        more: Further tensors of the model, to be computed in the same pass.
    """
    more = more or {}
    by_name = {layer.name: layer for layer in model.layers}
    attention = by_name.get(parts.ATTENTION)
    if attention is None and parts.SIMILARITY in by_name:
        outputs = {"similarity": by_name[parts.SIMILARITY].output}
        if parts.NUMBERS in by_name:
            outputs["similarity"] = by_name[parts.NUMBERS].output[0]
        if parts.AWE_SIMILARITY in by_name:
            outputs["awe"] = by_name[parts.AWE_SIMILARITY].output
        if parts.RELATIONS in by_name:
            outputs["awe"] = by_name[parts.RELATIONS].output[0]
        scores = keras.Model(model.inputs, outputs | more)
        return lambda premise, hypothesis: scores([premise, hypothesis])
    if not isinstance(attention, layers.AweDecompAttention):
        return None
    sentences = [tensor for tensor in attention.input if tensor.ndim == 3]
    attended = keras.Model(model.inputs, [sentences, more])

    def attention_scores(premise: Tensor, hypothesis: Tensor) -> dict:
        (first, second, *awe), found = attended([premise, hypothesis])
        scores = {"similarity": attention.scores(first, second)}
        if awe:
            scores["awe"] = masking.dot_products(*awe)
        return scores | found

    return attention_scores
