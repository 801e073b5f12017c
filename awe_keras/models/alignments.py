"""How a model scores each premise word against each hypothesis word."""

from collections.abc import Callable

import keras

from awe_keras import layers
from awe_keras.layers import masking
from awe_keras.layers.masking import Tensor
from awe_keras.models import parts

Alignments = Callable[[Tensor, Tensor], dict[str, Tensor]]


def alignment_function(model: keras.Model) -> Alignments | None:
    """Returns a function from two batches of ids to the model's own scores.

    They are `similarity` and, in a model with AWE, `awe`, each of shape
    `(batch, premise_length, hypothesis_length)`: cosines in DeIsTe, and
    attention logits in decomposable attention. Returns None for other models.
    """
    by_name = {layer.name: layer for layer in model.layers}
    if parts.SIMILARITY in by_name:
        names = {"similarity": parts.SIMILARITY, "awe": parts.AWE_SIMILARITY}
        outputs = {
            key: by_name[name].output
            for key, name in names.items()
            if name in by_name
        }
        scores = keras.Model(model.inputs, outputs)
        return lambda premise, hypothesis: scores([premise, hypothesis])
    attention = by_name.get(parts.ATTENTION)
    if not isinstance(attention, layers.AweDecompAttention):
        return None
    sentences = [tensor for tensor in attention.input if tensor.ndim == 3]
    attended = keras.Model(model.inputs, sentences)

    def attention_scores(premise: Tensor, hypothesis: Tensor) -> dict:
        first, second, *awe = attended([premise, hypothesis])
        scores = {"similarity": attention.scores(first, second)}
        if awe:
            scores["awe"] = masking.dot_products(*awe)
        return scores

    return attention_scores
