"""The checker's network: `stacked` with signals, scoring each word."""

import keras

from awe_keras import layers
from awe_keras.applications.check import network, signals
from awe_keras.awe.awe_tables import AweTables
from awe_keras.layers.masking import Tensor
from awe_keras.models import parts, stacked_model
from awe_keras.text.vectors.word_vectors import WordVectors

# As in `general-2`, whose weights it starts from.
_UNITS, _BLOCKS, _REVISION = 128, 2, 2
_SUM_SCALE = 1 / 3


def checker(
    vectors: WordVectors,
    awe: AweTables | None,
    dropout: float = 0.0,
    vector_dropout: float = 0.0,
) -> keras.Model:
    """Builds a model from `network.INPUTS` to `network.OUTPUTS`, as logits.

    The evidence is the premise, and the claim with its context the hypothesis.
    """
    evidence, claim = parts.embedded_inputs(vectors, awe, reads_numbers=True)
    given = [
        keras.Input((None, len(names)), name=name)
        for name, names in zip(
            network.INPUTS[2:],
            (signals.EVIDENCE_SIGNALS, signals.CLAIM_SIGNALS),
            strict=True,
        )
    ]
    states, interactions = stacked_model.first_states(
        evidence,
        claim,
        len(vectors.words),
        awe,
        _UNITS,
        vector_dropout,
        _REVISION,
    )
    # These start at zero, so that the first step sees what `general-2` knows.
    states = [
        _added(own, more, f"early_{name}", "zeros")
        for own, more, name in zip(
            states, given, network.INPUTS[2:], strict=True
        )
    ]
    _, words = stacked_model.aligned_states(
        states, interactions, _UNITS, _BLOCKS, _REVISION
    )

    hidden = keras.layers.Dense(_UNITS, "relu", name="mixed_signals")(given[1])
    hidden = layers.RestoreMask()(hidden, like=words)
    words = _added(words, hidden, "late_signals", "glorot_uniform")
    words = keras.layers.Dropout(dropout)(words)
    words = layers.DynamicConv(_UNITS, activation="relu", name="judge_0")(words)
    words = layers.Surroundings(_UNITS // 8, name="judge_surroundings")(words)
    words = layers.DynamicConv(
        _UNITS, activation="relu", residual=True, name="judge_1"
    )(words)

    sums = layers.MaskedSumPooling(0.5)(words)
    pooled = keras.layers.concatenate(
        [
            layers.MaskedMaxPooling()(words),
            keras.layers.Rescaling(_SUM_SCALE)(sums),
            # How much of the claim the sources have, as a whole.
            layers.MaskedSumPooling(1.0)(hidden),
            layers.MaskedMaxPooling()(hidden),
        ]
    )
    pooled = keras.layers.Dense(_UNITS, "relu", name="judge_claim")(pooled)
    outputs = [
        keras.layers.Dense(len(network.Judgement), name="claim_logits")(pooled),
        keras.layers.Dense(1, name="word_logits")(words),
    ]
    return keras.Model(
        [evidence.ids, claim.ids, *given], outputs, name="checker"
    )


def _added(states: Tensor, more: Tensor, name: str, initializer: str) -> Tensor:
    project = keras.layers.Dense(
        _UNITS, use_bias=False, kernel_initializer=initializer, name=name
    )
    added = keras.layers.add([states, project(more)])
    return layers.RestoreMask()(added, like=states)
