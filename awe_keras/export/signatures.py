"""The graphs that answer requests, in Python and in the SavedModel alike."""

from collections.abc import Callable, Sequence

import keras
import tensorflow as tf

from awe_keras import layers
from awe_keras._utils import private_apis
from awe_keras.models import alignments, roles
from awe_keras.text.tokenizer import Tokenizer

Outputs = dict[str, tf.Tensor]

# A request is worked on in chunks of this many rows of similar length. That
# removes most padding, keeps the work in the CPU's cache and bounds memory.
_CHUNK_ROWS = 64
_CHUNKS_A_GROUP = 2
_CHUNKS_AT_ONCE = 4
# Up to here, sorting rows and finding distinct words cost more than they save.
_FEW_ROWS = 4
# The tokenizer is kept on the CPU, because a GPU has no string ops. Its integer
# ops would otherwise run on the GPU, with a copy there and back for each.
_HOST = "/CPU:0"


class Signatures:
    """Builds the signatures of a model on ids. See docs/deployment.md."""

    def __init__(
        self,
        model: keras.Model,
        tokenizer: Tokenizer,
        class_names: Sequence[str],
    ) -> None:
        self._model = roles.in_role_order(model)
        self._tokenizer = tokenizer
        self._class_names = list(class_names)
        self._alignments = alignments.alignment_function(self._model)
        # TensorFlow runs every op of a graph more slowly if the graph has a
        # branch. So the two branches call the model as separate graphs. Keeping
        # the `If` op whole would be as fast, but on a GPU that op passes int32
        # tensors to its branches in the wrong memory.
        self._few_rows, self._many_rows = (
            _graph(function, tf.int32, 2, "_ids", private_apis.NOT_INLINED)
            for function in (self._call_model, self._in_chunks)
        )
        self.text = _graph(self._from_text, tf.string, 1, "")
        self.ids = _graph(self._from_ids, tf.int32, 2, "_ids")
        self.alignments = _graph(self._aligned, tf.string, 1, "")

    def by_name(self) -> dict[str, Callable]:
        named = {"serving_default": self.text, "token_ids": self.ids}
        if self._alignments is not None:
            named["alignments"] = self.alignments
        return named

    def _from_text(self, premise: tf.Tensor, hypothesis: tf.Tensor) -> Outputs:
        with tf.device(_HOST):
            count, texts = _stacked(premise, hypothesis)
            ids, cut = self._tokenizer.encode_padded(texts)
            truncated = cut[:count] | cut[count:]
        return self._answer(ids[:count], ids[count:], truncated)

    def _from_ids(
        self, premise_ids: tf.Tensor, hypothesis_ids: tf.Tensor
    ) -> Outputs:
        with tf.device(_HOST):
            premise, hypothesis = _paired(premise_ids, hypothesis_ids)
        limit = self._tokenizer.max_length
        truncated = (_lengths(premise) > limit) | (_lengths(hypothesis) > limit)
        return self._answer(
            premise[:, :limit], hypothesis[:, :limit], truncated
        )

    def _aligned(self, premise: tf.Tensor, hypothesis: tf.Tensor) -> Outputs:
        assert self._alignments is not None
        outputs, ids = {}, []
        with tf.device(_HOST):
            texts = _paired(premise, hypothesis)
            for role, text in zip(roles.ROLES, texts, strict=True):
                tokens, _ = self._tokenizer.split(text)
                outputs[f"{role}_tokens"] = tokens.to_tensor()
                ids.append(self._tokenizer.look_up(tokens).to_tensor())
        is_real = (ids[0] != 0)[:, :, None] & (ids[1] != 0)[:, None, :]
        shape = tf.shape(is_real)
        scores = self._alignments(*(_one_longer(each) for each in ids))
        for name, values in scores.items():
            values = tf.cast(values[:, : shape[1], : shape[2]], tf.float32)
            outputs[name] = tf.where(is_real, values, 0.0)
        return outputs

    def _answer(
        self, premise: tf.Tensor, hypothesis: tf.Tensor, truncated: tf.Tensor
    ) -> Outputs:
        probabilities = self._probabilities(premise, hypothesis)
        best = tf.argmax(probabilities, axis=1)
        with tf.device(_HOST):
            names = tf.constant(self._class_names)
            return {
                "label": tf.gather(names, best),
                "probabilities": probabilities,
                "class_names": tf.tile(names[None], [tf.size(best), 1]),
                "truncated": truncated,
            }

    def _probabilities(
        self, premise: tf.Tensor, hypothesis: tf.Tensor
    ) -> tf.Tensor:
        sentences = _one_longer(premise), _one_longer(hypothesis)
        return tf.cond(
            tf.shape(premise)[0] <= _FEW_ROWS,
            lambda: self._few_rows(*sentences),
            lambda: self._many_rows(*sentences),
        )

    def _in_chunks(
        self, premise: tf.Tensor, hypothesis: tf.Tensor
    ) -> tf.Tensor:
        lengths = _lengths(premise), _lengths(hypothesis)
        order = _length_order(*lengths)
        chunks = (tf.size(order) + _CHUNK_ROWS - 1) // _CHUNK_ROWS
        classes = len(self._class_names)

        def score_chunk(chunk: tf.Tensor, results: tf.TensorArray) -> tuple:
            rows = order[chunk * _CHUNK_ROWS : (chunk + 1) * _CHUNK_ROWS]
            ids = [
                tf.gather(sentence, rows)[
                    :, : tf.maximum(tf.reduce_max(tf.gather(length, rows)), 1)
                ]
                for sentence, length in zip(
                    (premise, hypothesis), lengths, strict=True
                )
            ]
            with layers.reusing_words():
                return chunk + 1, results.write(chunk, self._call_model(*ids))

        results = tf.TensorArray(
            tf.float32, chunks, infer_shape=False, element_shape=(None, classes)
        )
        _, results = tf.while_loop(
            lambda chunk, _: chunk < chunks,
            score_chunk,
            (0, results),
            parallel_iterations=_CHUNKS_AT_ONCE,
        )
        ordered = tf.reshape(results.concat(), (-1, classes))
        return tf.gather(ordered, tf.math.invert_permutation(order))

    def _call_model(
        self, premise: tf.Tensor, hypothesis: tf.Tensor
    ) -> tf.Tensor:
        outputs = self._model([premise, hypothesis], training=False)
        return tf.cast(outputs, tf.float32)


def _graph(
    function: Callable,
    dtype: tf.DType,
    rank: int,
    suffix: str,
    attributes: dict[str, bool] | None = None,
) -> Callable:
    specs = [
        tf.TensorSpec([None] * rank, dtype, role + suffix)
        for role in roles.ROLES
    ]
    return tf.function(
        function,
        input_signature=specs,
        autograph=False,
        experimental_attributes=attributes,
    )


def _paired(
    premise: tf.Tensor, hypothesis: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the inputs, once it is known that neither would broadcast."""
    counts = tf.shape(premise)[0], tf.shape(hypothesis)[0]
    message = "Expected as many premises as hypotheses. Received:"
    check = tf.raw_ops.Assert(
        condition=counts[0] == counts[1], data=[message, *counts]
    )
    with tf.control_dependencies([check]):
        return tf.identity(premise), tf.identity(hypothesis)


def _stacked(
    premise: tf.Tensor, hypothesis: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    # One pass through the tokenizer halves its fixed cost.
    return tf.shape(premise)[0], tf.concat(_paired(premise, hypothesis), axis=0)


def _lengths(ids: tf.Tensor) -> tf.Tensor:
    """Where each row's last real token ends."""
    ends = tf.where(ids != 0, tf.range(tf.shape(ids)[1]) + 1, 0)
    return tf.maximum(tf.reduce_max(ends, axis=1), 0)


def _one_longer(ids: tf.Tensor) -> tf.Tensor:
    # Layers need a token to work on, even if every text is empty.
    return tf.pad(ids, [[0, 0], [0, 1]])


def _length_order(first: tf.Tensor, second: tf.Tensor) -> tf.Tensor:
    """Sorts rows coarsely by one length, and then finely by the other."""
    rank = tf.math.invert_permutation(tf.argsort(second, stable=True))
    group = tf.cast(rank // (_CHUNK_ROWS * _CHUNKS_A_GROUP), tf.int64)
    return tf.argsort(group * 2**20 + tf.cast(first, tf.int64), stable=True)
